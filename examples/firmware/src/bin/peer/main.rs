//! Compiles the host's file `input`, and prints the code, for the host to hold against its own. The file's first line
//! is a target and a syntax. The last line printed is the most stack that a function took.

#![no_std]
#![no_main]

extern crate alloc;

mod lines;

use cortex_m_semihosting::hprintln;
use tablature_firmware::{board, exit, fail};

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut buffer = alloc::vec![0; 1 << 20];
    let input = board::receive(c"input", &mut buffer).and_then(|input| input.split_once('\n'));
    let (head, source) = input.unwrap_or_else(|| fail("no input"));
    let target = match head.split(' ').next() {
        Some("thumb") => lines::THUMB,
        #[cfg(feature = "everything")]
        Some("x86_64") => tablature_lower::x86_64::target(),
        #[cfg(feature = "everything")]
        Some("aarch64") => tablature_lower::aarch64::target(),
        _ => fail("no such target"),
    };
    let mut stack = 0;
    let mut watch = |lower: &mut dyn FnMut()| stack = stack.max(board::stack_of(lower));
    let read =
        lines::lines(source.as_bytes(), head.ends_with("llvm"), &target, &mut watch, &mut |line| hprintln!("{}", line));
    hprintln!("{}", stack);
    exit(read.is_some())
}
