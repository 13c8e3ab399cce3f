//! The exports behind the npm package's `memory.assist`.
