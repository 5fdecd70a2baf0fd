//! What the emulator needs besides the meanings.

use crate::isa::*;
use tablature_emulator::{Calling, Processor, Semihosting};
use tablature_meanings::Event;

/// A chip with RAM below `0x4000` and no peripherals. `mov #171, r3` makes the semihosting call that `r12` names.
pub static PROCESSOR: Processor = {
    let mut processor = Processor::new(&crate::MEANINGS, crate::PLATFORM.format.machine, SP);
    processor.ram = 0x200..0x4000;
    processor.semihosting = Some(Semihosting::new(Event::Supervisor(0), R12, R13));
    processor.calling = Some(Calling::new(&[R12, R13, R14, R15], &[R12, R13, R14, R15], None, 2));
    processor
};
