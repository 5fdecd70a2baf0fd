//! Cortex-M.

#[cfg(feature = "thumb1")]
mod baseline;

#[cfg(feature = "thumb1")]
pub use baseline::{CORTEX_M0, CORTEX_M23};

use crate::{Calling, Emulator, Processor, Semihosting};
use tablature_lower::isa::thumb::{LR, R0, R1, R2, R3, SP};
use tablature_meanings::Event;
use tablature_meanings::thumb::MEANINGS;

/// Armv7-M and Armv8-M Mainline, with every extension that has meanings. It runs the code of any lesser core too.
pub static CORTEX_M: Processor = MAINLINE;

const MAINLINE: Processor = {
    let mut processor = Processor::new(&MEANINGS, object::elf::EM_ARM.0, SP);
    processor.code_bit = 1;
    processor.reset = reset;
    processor.ram = 0x2000_0000..0x4000_0000;
    // The private peripheral bus, which has the system control space.
    processor.devices = &[(0xe000_0000, 0x10_0000)];
    processor.semihosting = Some(Semihosting::new(Event::Breakpoint(0xab), R0, R1));
    processor.calling = Some(Calling::new(&[R0, R1, R2, R3], &[R0, R1], Some(LR), 8));
    processor
};

/// A vector table starts the lowest segment, or else it or its reset vector is the entry point. An image that has none is
/// for a debugger to load, and starts at its entry point.
fn reset(emulator: &mut Emulator) -> Option<u64> {
    emulator.set_register(LR, u32::MAX.into());
    let (image, word) = (emulator.image(), |address| emulator.read_word(address).ok());
    let lowest = image.segments().map(|segment| segment.start).min();
    let table = image.segments().find_map(|segment| {
        let (stack, start) = (word(segment.start)?, word(segment.start + 4)?);
        let is_code = start & 1 == 1 && image.segments().any(|segment| segment.contains(&start));
        let is_first = Some(segment.start) == lowest || start == image.entry() | 1 || segment.start == image.entry();
        (is_code && is_first && stack != 0 && stack % 4 == 0).then_some((stack, start))
    });
    let Some((stack, start)) = table else { return Some(image.entry()) };
    emulator.set_register(SP, stack.into());
    Some(start)
}
