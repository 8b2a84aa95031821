//! The properties are in `src/unstable/fuzz.rs`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| celadon::unstable::fuzz::selector(input));
