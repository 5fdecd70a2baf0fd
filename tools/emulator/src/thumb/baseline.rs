//! The cores without Thumb-2, which fault on its instructions and on any access that is not aligned.

use super::MAINLINE;
use crate::Processor;
use object::read::elf::AttributesSection;
use object::{Endianness, elf};
use tablature_lower::isa::thumb::Features;
use tablature_lower::thumb1::PLATFORM;

/// Armv6-M: Cortex-M0, M0+ and M1.
pub static CORTEX_M0: Processor = Processor {
    has_row: |row| has_row(Features::empty(), row),
    needs_alignment: true,
    suits: |attributes| matches!(architecture(attributes), Some(11 | 12)),
    ..MAINLINE
};

/// Armv8-M Baseline.
pub static CORTEX_M23: Processor = Processor {
    has_row: |row| has_row(Features::V8 | Features::SECURE, row),
    needs_alignment: true,
    suits: |attributes| architecture(attributes) == Some(16),
    ..MAINLINE
};

fn has_row(features: Features, row: u16) -> bool {
    (PLATFORM.assembly.set.features)()[usize::from(row)] & !features.bits() == 0
}

/// The value of `Tag_CPU_arch`.
fn architecture(attributes: &[u8]) -> Option<u64> {
    let section = AttributesSection::<elf::FileHeader32<Endianness>>::new(Endianness::Little, attributes).ok()?;
    let standard = section.subsections().ok()?.next().ok()?.filter(|it| it.vendor() == b"aeabi")?;
    let mut reader = standard.subsubsections().next().ok()??.attributes();
    loop {
        match reader.read_tag().ok()?? {
            6 => return reader.read_integer().ok(),
            32 => reader.read_integer().and_then(|_| reader.read_string()).map(drop),
            tag if matches!(tag, 4 | 5) || tag > 32 && tag % 2 == 1 => reader.read_string().map(drop),
            _ => reader.read_integer().map(drop),
        }
        .ok()?;
    }
}
