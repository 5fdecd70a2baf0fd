//! Receives a filter, compiles it into RAM, runs it, and holds the result against the interpreter's.

#![no_std]
#![no_main]

use core::sync::atomic::Ordering::Relaxed;
use tablature_firmware::compiler::{self, Compiler, Failure, Ram};
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{board, check, exit, fail, heap};

#[cortex_m_rt::entry]
fn main() -> ! {
    let (program, samples) = (Program::receive(), filter::samples());
    let (mut compiler, mut ram, mut outcome) = (Compiler::default(), Ram([0; _]), (Err(Failure::Other), 0));
    let stack =
        board::stack_of(&mut || outcome = board::count(|| compiler::place(compiler.compile(&program)?, &mut ram.0)));
    let (bytes, cold) = (outcome.0.unwrap_or_else(|_| fail("the filter does not compile")), outcome.1);

    // SAFETY: the filter is in place, and RAM is executable on this board.
    let (ours, fast) = board::count(|| (unsafe { compiler::call(&ram, &samples) }, filter::take_emitted()));
    let (theirs, slow) = board::count(|| (program.interpret(&samples), filter::take_emitted()));
    check(ours == theirs, "the results differ");

    let before = heap::ALLOCATIONS.load(Relaxed);
    let (is_compiled, warm) = board::count(|| compiler.compile(&program).is_ok());
    check(is_compiled && heap::ALLOCATIONS.load(Relaxed) == before, "a warm compiler allocated");

    let ((image, statics), heap) = (board::image_size(), heap::PEAK.load(Relaxed));
    board::report(&[("ir", compiler.instructions), ("code", bytes), ("cold", cold), ("warm", warm)]);
    board::report(&[("compiled", fast), ("interpreted", slow), ("state", size_of::<Compiler>())]);
    board::report(&[("image", image), ("statics", statics), ("heap", heap), ("stack", stack)]);
    exit(true)
}
