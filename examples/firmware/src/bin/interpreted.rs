//! The firmware without the compiler: what the other image's flash and RAM are measured against.

#![no_std]
#![no_main]

extern crate alloc;

use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{board, exit, heap};

#[cortex_m_rt::entry]
fn main() -> ! {
    // The samples grow on the heap, so that this image has the allocator too.
    let (program, mut samples, mut outcome) = (Program::receive(), alloc::vec::Vec::new(), (0, 0));
    filter::samples().into_iter().for_each(|sample| samples.push(sample));
    let stack = board::stack_of(&mut || outcome = board::count(|| program.interpret(black_box(&samples))));
    board::report(&[
        ("checksum", outcome.0 as usize),
        ("emitted", filter::take_emitted() as usize),
        ("took", outcome.1),
    ]);
    drop(samples);
    let ((image, statics), heap) = (board::image_size(), heap::PEAK.load(Relaxed));
    board::report(&[("image", image), ("statics", statics), ("heap", heap), ("stack", stack)]);
    black_box(&heap::ALLOCATIONS);
    exit(true)
}
