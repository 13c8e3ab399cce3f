#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wengu_server::fuzz_reply(bytes));
