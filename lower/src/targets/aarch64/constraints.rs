//! The constraints and operand modifiers of inline assembly.

use crate::assemble::{Constraints, Letter, Operand};
use crate::isa::aarch64::*;
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::Names;
use tablature_isa_macros::machine::{Reg, RegSet};

pub(super) static CONSTRAINTS: Constraints = Constraints {
    letter,
    named,
    print,
    test_flags: |condition, reg| Some(format!("cset w{}, {condition}", reg.0)),
    set: |reg, number| format!("mov w{}, #{number}", reg.0),
    transfer,
    jump: "b",
    frame_pointer: X29,
    link: 1 << X30.0,
    ..Constraints::PLAIN
};

/// Those from 64 on hold no value of ours.
const NAMES: Names = Names(
    "x0..30 sp v0..31 0: w0..30 wsp q0..31 0: r0..30 29: fp lr 32: d0..31 32: s0..31 32: h0..31 32: b0..31 32: z0..31 \
     64: p0..15 ffr nzcv fpcr fpsr xzr wzr",
);

/// A system register may be named by its five fields, as in `3:3:13:0:2`.
fn transfer(name: &str, operand: &str) -> [String; 2] {
    let [write, read] = if named(name).is_some_and(|(reg, _)| reg <= SP) { ["mov"; 2] } else { ["msr", "mrs"] };
    let name = match name.split(':').collect::<alloc::vec::Vec<_>>()[..] {
        ["0" | "2", op1, n, m, op2] => format!("S2_{op1}_C{n}_C{m}_{op2}"),
        ["1" | "3", op1, n, m, op2] => format!("S3_{op1}_C{n}_C{m}_{op2}"),
        _ => name.into(),
    };
    [format!("{write} {name}, {operand}"), format!("{read} {operand}, {name}")]
}

fn letter(letter: char) -> Option<Letter> {
    Some(match letter {
        'w' => Letter::Registers(VEC as RegSet),
        'x' => Letter::Registers(0xffff << V0.0),
        'y' => Letter::Registers(0xff << V0.0),
        'Q' => Letter::Memory,
        'I' => Letter::Number(|n| fits(U12.id(), n) || fits(U12k.id(), n)),
        'J' => Letter::Number(|n| fits(Minus12.id(), n) || fits(Minus12k.id(), n)),
        'K' => Letter::Number(|n| fits(Mask32.id(), n)),
        'L' => Letter::Number(|n| fits(Mask64.id(), n)),
        'M' => Letter::Number(|n| [OneHalf32, NotOneHalf32, Mask32].iter().any(|kind| fits(kind.id(), n))),
        'N' => Letter::Number(|n| [OneHalf64, NotOneHalf64, Mask64].iter().any(|kind| fits(kind.id(), n))),
        'Z' | 'z' => Letter::Number(|n| n == 0),
        'S' => Letter::Symbol,
        _ => return None,
    })
}

fn named(name: &str) -> Option<(Reg, RegSet)> {
    NAMES
        .whole(name)
        .map(|number| (if number < 64 { Reg(number as u8) } else { Reg::NONE }, 1u64.unbounded_shl(number)))
}

fn print(operand: &Operand, modifier: Option<char>, _: bool) -> Option<String> {
    Some(match (operand, modifier) {
        (Operand::Register(reg, _), None | Some('w' | 'x')) if *reg < SP => {
            format!("{}{}", modifier.unwrap_or('x'), reg.0)
        }
        (Operand::Register(reg, _), None | Some('b' | 'h' | 's' | 'd' | 'q')) if *reg > SP => {
            format!("{}{}", modifier.unwrap_or('v'), reg.0 - V0.0)
        }
        (&Operand::Register(SP, _), None | Some('x')) => "sp".into(),
        (&Operand::Register(SP, _), Some('w')) => "wsp".into(),
        (Operand::Memory(reg), None | Some('a')) => format!("[x{}]", reg.0),
        (&Operand::Displaced(SP, offset), None | Some('a')) => format!("[sp, #{offset}]"),
        (Operand::Displaced(reg, offset), None | Some('a')) => format!("[x{}, #{offset}]", reg.0),
        (Operand::Number(0), Some(width @ ('w' | 'x'))) => format!("{width}zr"),
        (Operand::Number(number), None | Some('w' | 'x')) => format!("{number}"),
        (Operand::Symbol(name), None) => name.clone(),
        _ => return None,
    })
}
