//! The assembler, and the object that it makes. The first byte picks the instruction set.

#![no_main]

use tablature_fuzz::{MACHINES, mutate, options};
use tablature_lower::driver;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&first, text)) = data.split_first() else { return };
    let outcome = driver::assemble(text, &options(MACHINES[usize::from(first) % 3])).and_then(|it| it.into_elf());
    if let Err(error) = outcome {
        assert!(error.offset.is_none_or(|offset| offset <= text.len()), "{error:?}");
    }
});
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(data, size, most, seed) });
