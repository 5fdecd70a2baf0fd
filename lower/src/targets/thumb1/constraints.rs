//! The constraints of inline assembly, where they differ from Thumb-2's.

use crate::assemble::{Constraints, Letter};
use crate::isa::thumb::*;
use crate::targets::thumb::assembly::CONDITIONS;
use alloc::format;

const THUMB: &Constraints = crate::targets::thumb::PLATFORM.assembly.constraints;

pub(super) static CONSTRAINTS: Constraints = Constraints {
    letter,
    // A literal keeps the flags for any further output.
    test_flags: |condition, reg| {
        let (condition, past) = (CONDITIONS.of(CONDITIONS.whole(condition)?)?, 1u64 << 61);
        Some(format!("ldr r{0}, =1\nb{condition} {past}f\nldr r{0}, =0\n{past}:", reg.0))
    },
    set: |reg, number| format!("movs r{}, #{number}", reg.0),
    // No high register is allocated, so an operand in one is copied there, and the prologue must save it.
    link: 0x1f00 | 1 << LR.0,
    ..*THUMB
};

fn letter(letter: char) -> Option<Letter> {
    Some(match letter {
        'I' => Letter::Number(|n| fits(U8.id(), n)),
        'J' => Letter::Number(|n| (-255..0).contains(&n)),
        'K' => Letter::Number(|n| (n as u32).unbounded_shr((n as u32).trailing_zeros()) < 256),
        'L' => Letter::Number(|n| (-7..=7).contains(&n)),
        'M' => Letter::Number(|n| fits(Words8.id(), n)),
        'N' => Letter::Number(|n| fits(U5.id(), n)),
        'O' => Letter::Number(|n| fits(Words7.id(), n.wrapping_abs())),
        'l' | 'Q' | 'j' => return (THUMB.letter)(letter),
        _ => return None,
    })
}
