//! What models can add to the memory.
