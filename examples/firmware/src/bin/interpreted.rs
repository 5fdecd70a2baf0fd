//! The firmware without the compiler: what the other image's flash and RAM are measured against.

#![no_std]
#![no_main]

extern crate alloc;

use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;
use cortex_m_semihosting::hprintln;
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{board, exit, heap};

#[cortex_m_rt::entry]
fn main() -> ! {
    // The samples grow on the heap, so that this image has the allocator too.
    let (program, mut samples, mut outcome) = (Program::receive(), alloc::vec::Vec::new(), (0, 0));
    filter::samples().into_iter().for_each(|sample| samples.push(sample));
    let stack = board::stack_of(&mut || outcome = board::count(|| program.interpret(black_box(&samples))));
    hprintln!("interpreted: checksum {} and {} in {} instructions", outcome.0, filter::take_emitted(), outcome.1);
    drop(samples);
    let (flash, ram) = board::image_size();
    hprintln!("image {} {} {} {}", flash, ram, heap::PEAK.load(Relaxed), stack);
    black_box([&heap::ALLOCATIONS, &heap::FAILING]);
    exit(true)
}
