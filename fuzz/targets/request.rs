#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| wengu_server::fuzz_request(text));
