//! The constraints and operand modifiers of inline assembly.

use super::assembly::CONDITIONS;
use crate::assemble::{Constraints, Letter, Operand};
use crate::isa::thumb::*;
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::Names;
use tablature_isa_macros::machine::{Reg, RegSet};

pub(crate) static CONSTRAINTS: Constraints = Constraints {
    letter,
    named,
    print,
    test_flags: |condition, reg| {
        let opposite = CONDITIONS.of(CONDITIONS.whole(condition)? ^ 1)?;
        Some(format!("ite {condition}\nmov{condition} r{0}, #1\nmov{opposite} r{0}, #0", reg.0))
    },
    set: |reg, number| format!("mov r{}, #{number}", reg.0),
    transfer: |name, operand| {
        let [write, read] = match named(name) {
            Some((reg, _)) if reg < S0 => ["mov"; 2],
            _ if name == "fpscr" => ["vmsr", "vmrs"],
            _ => ["msr", "mrs"],
        };
        [format!("{write} {name}, {operand}"), format!("{read} {operand}, {name}")]
    },
    jump: "b",
    frame_pointer: R7,
    link: 1 << LR.0,
    ..Constraints::PLAIN
};

/// The registers that hold no value of ours.
const OTHERS: Names = Names("cpsr apsr fpscr d16..31 q8..15");

fn letter(letter: char) -> Option<Letter> {
    Some(match letter {
        'l' => Letter::Registers(0xff),
        'h' => Letter::Registers(0xff00),
        'w' | 't' => Letter::Registers(SINGLES as RegSet),
        'x' => Letter::Registers(0xffff << S0.0),
        'Q' => Letter::Memory,
        'I' => Letter::Number(|n| fits(Modified.id(), n)),
        'J' => Letter::Number(|n| n.unsigned_abs() < 4096),
        'K' => Letter::Number(|n| fits(Modified.id(), !n)),
        'L' => Letter::Number(|n| fits(Modified.id(), n.wrapping_neg())),
        'M' => Letter::Number(|n| (0..=32).contains(&n) || n.count_ones() == 1),
        'j' => Letter::Number(|n| fits(U16.id(), n)),
        _ => return None,
    })
}

fn named(name: &str) -> Option<(Reg, RegSet)> {
    let of_kind = |kind: tablature_isa_macros::encodings::Spec| KINDS[kind.id() as usize].names.whole(name);
    let word = of_kind(Any).or(of_kind(Single)).map(|number| (number, 1 << number));
    let double = of_kind(Double).map(|number| (number, 3 << number));
    let quad = Names("q0..7").whole(name).map(|number| (Reg::NONE.slot(), 15 << (S0.slot() + 4 * number)));
    let other = OTHERS.whole(name).map(|_| (Reg::NONE.slot(), 0));
    word.or(double).or(quad).or(other).map(|(number, overlapped)| (Reg::of(number), overlapped))
}

fn print(operand: &Operand, modifier: Option<char>, _: bool) -> Option<String> {
    Some(match (operand, modifier) {
        (Operand::Register(reg, _), None) if *reg < S0 => format!("r{}", reg.0),
        (Operand::Register(reg, ty), None | Some('P')) if *reg >= S0 && ty.bits() == 64 => {
            format!("d{}", (reg.0 - S0.0) / 2)
        }
        (Operand::Register(reg, _), None) => format!("s{}", reg.0 - S0.0),
        (Operand::Memory(reg), None) => format!("[r{}]", reg.0),
        (Operand::Displaced(reg, offset), None) => format!("[r{}, #{offset}]", reg.0),
        (Operand::Memory(reg), Some('m')) => format!("r{}", reg.0),
        (Operand::Number(number), None) => format!("#{number}"),
        (Operand::Number(number), Some('B')) => format!("{}", !number),
        (Operand::Number(number), Some('L')) => format!("{}", number & 0xffff),
        (Operand::Symbol(name), None) => format!("#{name}"),
        _ => return None,
    })
}
