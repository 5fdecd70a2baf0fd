//! Receives a filter, compiles it into RAM, runs it, and holds the result against the interpreter's.

#![no_std]
#![no_main]

use core::sync::atomic::Ordering::Relaxed;
use cortex_m_semihosting::hprintln;
use tablature_firmware::compiler::{self, Compiler, Failure, Ram};
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{board, check, exit, fail, heap};

#[cortex_m_rt::entry]
fn main() -> ! {
    let (program, samples) = (Program::receive(), filter::samples());
    let (mut compiler, mut ram, mut outcome) = (Compiler::default(), Ram([0; _]), (Err(Failure::Other), 0));
    let stack =
        board::stack_of(&mut || outcome = board::count(|| compiler::place(compiler.compile(&program)?, &mut ram.0)));
    let (bytes, cost) = (outcome.0.unwrap_or_else(|_| fail("the filter does not compile")), outcome.1);
    hprintln!("compiled {} IR instructions to {} bytes in {} instructions", compiler.instructions, bytes, cost);

    // SAFETY: the filter is in place, and RAM is executable on this board.
    let (ours, fast) = board::count(|| (unsafe { compiler::call(&ram, &samples) }, filter::take_emitted()));
    let (theirs, slow) = board::count(|| (program.interpret(&samples), filter::take_emitted()));
    hprintln!("compiled: checksum {} and {} in {} instructions, {} times faster", ours.0, ours.1, fast, slow / fast);
    check(ours == theirs, "the compiled filter differs from the interpreted one");

    let before = heap::ALLOCATIONS.load(Relaxed);
    let (is_compiled, cost) = board::count(|| compiler.compile(&program).is_ok());
    check(is_compiled && heap::ALLOCATIONS.load(Relaxed) == before, "a warm compiler allocated");
    hprintln!(
        "compiled again in {} instructions, by a compiler of {} bytes besides its heap",
        cost,
        size_of::<Compiler>()
    );

    let (flash, ram) = board::image_size();
    hprintln!("image {} {} {} {}", flash, ram, heap::PEAK.load(Relaxed), stack);
    exit(true)
}
