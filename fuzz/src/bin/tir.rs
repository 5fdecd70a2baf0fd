//! The `.tir` parser, the verifier and the printer.

#![no_main]

use tablature_fuzz::{mutate, read};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if text.starts_with(b"tir ") {
        read(text);
    }
});
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(data, size, most, seed) });
