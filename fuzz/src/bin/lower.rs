//! Verified IR, of either syntax, through the lowerer and the allocation checker to an object or to assembly. The text's
//! length picks the machine.

#![no_main]

use libfuzzer_sys::Corpus;
use tablature_fuzz::{MACHINES, mutate, options};
use tablature_lower::driver;

libfuzzer_sys::fuzz_target!(|text: &[u8]| -> Corpus {
    let mut options = options(MACHINES[text.len() % MACHINES.len()]);
    options.choice.pic = text.len().is_multiple_of(2).then_some(false);
    if driver::check(text, &options).is_err() {
        return Corpus::Reject;
    }
    match driver::compile(text, &options) {
        Ok(compiled) if text.len().is_multiple_of(5) => drop(compiled.into_assembly()),
        Ok(compiled) => drop(compiled.into_elf()),
        // A rewrite that goes round in a circle ends at a limit.
        Err(error) => assert!(!["internal fault", "rewrites"].iter().any(|it| error.message.contains(it)), "{error}"),
    }
    Corpus::Keep
});
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(data, size, most, seed) });
