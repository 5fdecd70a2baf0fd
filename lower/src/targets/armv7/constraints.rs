//! What inline assembly has here besides Cortex-M's constraints: quad registers, and the doubles past d15.

use super::a32::mode::POINTER;
use super::registers::{FIRST_LONG, LONG};
use super::thumb::assembly::CONDITIONS;
use super::thumb::constraints::CONSTRAINTS as BASE;
use crate::assemble::{Constraints, Letter, Operand};
use crate::isa::armv7::{Rotated, fits};
use crate::isa::thumb::{S0, SINGLES};
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::Names;
use tablature_isa_macros::machine::{Reg, RegSet};

pub static THUMB: Constraints = Constraints { letter, named, print, ..BASE };

pub static ARM: Constraints = Constraints {
    letter: |code| {
        Some(match code {
            'l' => Letter::Registers(0xffff),
            'I' => Letter::Number(|n| fits(Rotated.id(), n)),
            'K' => Letter::Number(|n| fits(Rotated.id(), !n)),
            'L' => Letter::Number(|n| fits(Rotated.id(), n.wrapping_neg())),
            _ => return letter(code),
        })
    },
    test_flags: |condition, reg| {
        CONDITIONS.whole(condition).map(|_| format!("mov r{0}, #0\nmov{condition} r{0}, #1", reg.0))
    },
    frame_pointer: POINTER,
    ..THUMB
};

fn letter(code: char) -> Option<Letter> {
    if code == 'w' { Some(Letter::Registers(SINGLES as RegSet | LONG)) } else { (BASE.letter)(code) }
}

fn named(name: &str) -> Option<(Reg, RegSet)> {
    let runs = [("q0..7", S0.0, 4), ("q8..15", FIRST_LONG, 2), ("d16..31", FIRST_LONG, 1)];
    let found = runs.into_iter().find_map(|(names, start, units)| {
        let first = start + units * Names(names).whole(name)? as u8;
        Some((Reg(first), ((1 << units) - 1) << first))
    });
    found.or_else(|| (BASE.named)(name))
}

fn print(operand: &Operand, modifier: Option<char>, is_intel: bool) -> Option<String> {
    let (&Operand::Register(Reg(number @ FIRST_LONG..), ty), 64 | 128) = (operand, bits_of(operand)) else {
        return (BASE.print)(operand, modifier, is_intel);
    };
    let double = if number < S0.0 { number } else { (number - S0.0) / 2 };
    Some(match (ty.bits(), modifier) {
        (64, None | Some('P')) | (128, Some('e')) => format!("d{double}"),
        (128, Some('f')) => format!("d{}", double + 1),
        (128, None | Some('q')) => format!("q{}", double / 2),
        _ => return None,
    })
}

fn bits_of(operand: &Operand) -> u32 {
    if let Operand::Register(_, ty) = operand { ty.bits() } else { 0 }
}
