//! The LLVM reader, and the verifier and printer on what it gives.

#![no_main]

use tablature_fuzz::{mutate, read};

libfuzzer_sys::fuzz_target!(|text: &[u8]| read(text));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(data, size, most, seed) });
