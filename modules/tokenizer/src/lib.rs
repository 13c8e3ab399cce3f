//! wengu-tokenizer
