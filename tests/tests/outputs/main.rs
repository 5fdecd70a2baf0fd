//! What comes after lowering: ELF objects, assembly text and flat images.

mod assembly;
mod elf;
mod extras;
mod flat;
mod locations;
mod names;
mod requests;
mod symbols;

use std::path::Path;
use tablature_lower::driver::{self, Compiled, Options};
use tablature_lower::output::Split;
use tablature_tests::Board;

/// LLVM IR for a file of this folder.
fn emit_llvm(board: &Board, name: &str, options: &[&str]) -> String {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outputs").join(name);
    board.emit_llvm(&source, &[&["-O2"], options].concat())
}

fn options(board: &Board) -> Options {
    let mut options = Options::default();
    (options.choice.triple, options.choice.cpu) = (Some(board.triple.into()), Some(board.cpu.into()));
    options.choice.pic = Some(board.pic);
    options
}

fn compile(board: &Board, text: &str, split: Split) -> Compiled {
    let mut options = options(board);
    options.split = split;
    driver::compile(text.as_bytes(), &options).unwrap_or_else(|error| panic!("{}: {error}", board.name))
}

fn object(board: &Board, text: &str, split: Split) -> Vec<u8> {
    compile(board, text, split).into_elf().unwrap().to_vec()
}
