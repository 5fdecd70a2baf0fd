//! What the fuzz targets share: the machines, the check of a reader, and a mutator for text.

mod mutate;

pub use mutate::mutate;

use tablature_lower::driver::{self, Options};

/// Triples and CPUs. The first three are one for each instruction set, with its optional features.
pub const MACHINES: [(&str, &str); 7] = [
    ("aarch64-unknown-linux-gnu", "neoverse-n1"),
    ("thumbv7em-none-eabihf", "cortex-m7"),
    ("x86_64-unknown-linux-gnu", "x86-64-v3"),
    ("aarch64-unknown-linux-gnu", "cortex-a53"),
    ("thumbv7em-none-eabihf", "cortex-m4"),
    ("thumbv7m-none-eabi", "cortex-m3"),
    ("x86_64-unknown-linux-gnu", "x86-64"),
];

/// The options for one of [`MACHINES`], with the allocation checker on.
pub fn options((triple, cpu): (&str, &str)) -> Options {
    let mut options = Options::default();
    (options.choice.triple, options.choice.cpu) = (Some(triple.into()), Some(cpu.into()));
    options.check_allocation = true;
    options
}

/// Reads a module. An error lies within the text, and what verifies prints as `.tir` that reads back to itself.
pub fn read(text: &[u8]) {
    let options = Options::default();
    match driver::print(text, &options) {
        Err(error) => assert!(error.offset.is_none_or(|offset| offset <= text.len()), "{error:?}"),
        Ok(printed) => match driver::print(printed.as_bytes(), &options) {
            Ok(again) => assert!(again == printed, "this reads back differently:\n{printed}\n{again}"),
            Err(error) => panic!("{error:?} in what was printed:\n{printed}"),
        },
    }
}
