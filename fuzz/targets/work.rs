#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| wengu_fuzz::work(text));
