//! The firmware without the compiler: what the other image's flash and RAM are measured against.

#![no_std]
#![no_main]

extern crate alloc;

use cortex_m_semihosting::hprintln;
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{board, exit, fail};

#[cortex_m_rt::entry]
fn main() -> ! {
    // The samples are on the heap so that this image has the allocator too.
    let (program, samples) =
        (Program::receive().unwrap_or_else(|| fail("no valid program in filter.txt")), filter::samples().to_vec());
    let (checksum, instructions) = board::count(|| program.interpret(&samples));
    hprintln!("interpreted: checksum {} and {} in {} instructions", checksum, filter::take_emitted(), instructions);
    // The other image uses these gauges, so they must take their RAM here too.
    core::hint::black_box([&board::ALLOCATIONS, &board::FAILING, &board::PEAK_HEAP]);
    let (flash, ram) = board::image_size();
    hprintln!("image {} {}", flash, ram);
    exit(true)
}
