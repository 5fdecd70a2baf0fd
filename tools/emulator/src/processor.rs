//! All that the emulator knows of a machine.

use crate::Emulator;
use std::ops::Range;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_meanings::{Event, Meanings};

/// A little-endian machine's instructions and conventions. Start from [`Processor::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Processor {
    pub(crate) meanings: &'static Meanings,
    pub(crate) elf_machine: u16,
    pub(crate) stack_pointer: Reg,
    /// What is set in a pointer to code, and is no part of its address.
    pub code_bit: u64,
    /// Sets the registers of a loaded image, and gives where it starts. Before it, the stack pointer is at the top of
    /// `ram` and all else is zero.
    pub reset: fn(&mut Emulator) -> Option<u64>,
    /// Memory that is always there.
    pub ram: Range<u64>,
    /// The start and size of each range of device registers that start-up code may write. They act as memory.
    pub devices: &'static [(u64, u64)],
    /// How a program asks the host for a service.
    pub semihosting: Option<Semihosting>,
    /// How [`Emulator::call`] calls a function.
    pub calling: Option<Calling>,
    /// Whether it has the row of this number. Any other is an error when it is reached.
    pub has_row: fn(u16) -> bool,
    /// Whether an access faults unless its address is a multiple of its size.
    pub needs_alignment: bool,
    /// Whether it is for an image with these build attributes.
    pub(crate) suits: fn(&[u8]) -> bool,
}

impl Processor {
    /// One that starts at an image's entry point, and has no memory but the image's.
    pub const fn new(meanings: &'static Meanings, elf_machine: u16, stack_pointer: Reg) -> Processor {
        Processor {
            meanings,
            elf_machine,
            stack_pointer,
            code_bit: 0,
            reset: |emulator| Some(emulator.image().entry()),
            ram: 0..0,
            devices: &[],
            semihosting: None,
            calling: None,
            has_row: |_| true,
            needs_alignment: false,
            suits: |_| true,
        }
    }

    pub(crate) fn word_bytes(&self) -> u64 {
        self.meanings.word.bits().div_ceil(8).clamp(1, 8).into()
    }

    /// The highest address, and so the mask of a word.
    pub(crate) fn last_address(&self) -> u64 {
        u64::MAX >> (64 - 8 * self.word_bytes())
    }
}

/// How a machine makes the calls of Arm's semihosting, whose fields are as wide as its addresses.
#[derive(Clone, Copy, Debug)]
pub struct Semihosting {
    pub(crate) trap: Event,
    pub(crate) operation: Reg,
    pub(crate) parameter: Reg,
}

impl Semihosting {
    /// The event that makes a call, the register of the operation's number and of its result, and that of its parameter.
    pub const fn new(trap: Event, operation: Reg, parameter: Reg) -> Semihosting {
        Semihosting { trap, operation, parameter }
    }
}

/// How words are passed to a function and back.
#[derive(Clone, Copy, Debug)]
pub struct Calling {
    pub(crate) arguments: &'static [Reg],
    pub(crate) results: &'static [Reg],
    pub(crate) link: Option<Reg>,
    pub(crate) stack_align: u64,
}

impl Calling {
    /// Further arguments go on the stack, which grows down and is aligned at them. Without a `link` register, the return
    /// address is pushed.
    pub const fn new(
        arguments: &'static [Reg],
        results: &'static [Reg],
        link: Option<Reg>,
        stack_align: u64,
    ) -> Calling {
        Calling { arguments, results, link, stack_align }
    }
}
