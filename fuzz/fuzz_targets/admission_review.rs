//! The properties are in `src/unstable/fuzz.rs`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| celadon::unstable::fuzz::admission_review(input));
