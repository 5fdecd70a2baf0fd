//! The constraints and operand modifiers of inline assembly.

use super::assembly::{Mode, register};
use crate::assemble::{Constraints, Letter, Operand};
use crate::ir::Type;
use crate::isa::x86_64::*;
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::{Names, Spec};
use tablature_isa_macros::machine::{Reg, RegSet};

pub(crate) static CONSTRAINTS: Constraints = Constraints {
    letter,
    named,
    print: print::<X86_64>,
    test_flags: |condition, reg| {
        let [byte, word] = [Gpr8, Gpr32].map(|kind| name_in::<X86_64>(kind, reg));
        Some(format!(".intel_syntax\nset{condition} {}\nmovzx {}, {0}", byte?, word?))
    },
    set: |reg, number| format!(".intel_syntax\nmov {}, {number}", name_in::<X86_64>(Gpr32, reg).unwrap_or_default()),
    transfer: |name, operand| {
        [format!(".att_syntax\nmov {operand}, %{name}"), format!(".att_syntax\nmov %{name}, {operand}")]
    },
    second_syntax: ".intel_syntax",
    jump: "jmp",
    frame_pointer: RBP,
    prefers_addresses: true,
    names_pairs: false,
    ..Constraints::PLAIN
};

/// The registers that hold no value of ours.
const OTHERS: Names =
    Names("flags eflags dirflag fpsr fpcr fpsw st st(0..7) mm0..7 k0..7 tmm0..7 xmm16..31 ymm16..31 zmm16..31");

pub(crate) fn letter(letter: char) -> Option<Letter> {
    let one = |reg: Reg| Letter::Registers(1 << reg.0);
    Some(match letter {
        'a' => one(RAX),
        'b' => one(RBX),
        'c' => one(RCX),
        'd' => one(RDX),
        'S' => one(RSI),
        'D' => one(RDI),
        'A' => Letter::Registers(1 << RAX.0 | 1 << RDX.0),
        'Q' => Letter::Registers(0xf),
        'R' => Letter::Registers(0xff),
        'q' | 'l' => Letter::Registers(GPR as RegSet),
        'x' | 'v' => Letter::Registers(XMM as RegSet),
        'I' => Letter::Number(|n| (0..32).contains(&n)),
        'J' => Letter::Number(|n| (0..64).contains(&n)),
        'K' => Letter::Number(|n| i8::try_from(n).is_ok()),
        'L' => Letter::Number(|n| matches!(n, 0xff | 0xffff | 0xffff_ffff)),
        'M' => Letter::Number(|n| (0..4).contains(&n)),
        'N' => Letter::Number(|n| u8::try_from(n).is_ok()),
        'O' => Letter::Number(|n| (0..128).contains(&n)),
        'e' => Letter::Number(|n| i32::try_from(n).is_ok()),
        'Z' => Letter::Number(|n| u32::try_from(n).is_ok()),
        _ => return None,
    })
}

fn named(name: &str) -> Option<(Reg, RegSet)> {
    // What is left on the x87 stack would have to be popped.
    if OTHERS.whole(name).is_some() {
        return Some((if name.starts_with("st") { ST0 } else { Reg::NONE }, 0));
    }
    let name = name.replace("ymm", "xmm").replace("zmm", "xmm");
    let reg = Reg(register(&name)?.names.whole(&name)? as u8);
    Some((reg, 1u64.unbounded_shl(if reg >= AH && reg <= BH { reg.0 - AH.0 } else { reg.0 }.into())))
}

fn name_in<S: Mode>(kind: Spec, reg: Reg) -> Option<String> {
    S::kinds()[kind.id() as usize].names.of(reg.slot()).map(|name| format!("{name}"))
}

pub(crate) fn print<S: Mode>(operand: &Operand, modifier: Option<char>, is_intel: bool) -> Option<String> {
    let (name, print) = (name_in::<S>, print::<S>);
    let (percent, dollar) = if is_intel { ("", "") } else { ("%", "$") };
    let is_memory = matches!(operand, Operand::Memory(_) | Operand::Displaced(..) | Operand::Global(_));
    Some(match (operand, modifier) {
        (&Operand::Register(reg, ty), _) => {
            let text = match (modifier, ty) {
                (None, _) if reg >= XMM0 && super::vex::is_wide(ty) => name(Ymm, reg),
                (Some('t'), _) if reg >= XMM0 => name(Ymm, reg),
                (None | Some('x'), _) if reg >= XMM0 => name(Xmm, reg),
                (Some('h'), _) if reg <= RBX => name(Gpr8, Reg(AH.0 + reg.0)),
                (Some('b'), _) | (None, Type::I1 | Type::I8) => name(Gpr8, reg),
                (Some('w'), _) | (None, Type::I16) => name(Gpr16, reg),
                (Some('k'), _) | (None, Type::I32 | Type::F32) => name(Gpr32, reg),
                (None | Some('q' | 'P'), _) => name(Gpr64, reg),
                _ => None,
            };
            format!("{percent}{}", text?)
        }
        (&Operand::Memory(reg), Some('H')) => return print(&Operand::Displaced(reg, 8), None, is_intel),
        (&Operand::Displaced(reg, offset), Some('H')) => {
            return print(&Operand::Displaced(reg, offset.checked_add(8)?), None, is_intel);
        }
        (Operand::Global(name), Some('H')) => return print(&Operand::Global(format!("{name}+8")), None, is_intel),
        (_, Some('b' | 'w' | 'k' | 'q' | 'P')) if is_memory => return print(operand, None, is_intel),
        (&Operand::Memory(reg), None) if is_intel => format!("[{}]", name(Gpr64, reg)?),
        (&Operand::Memory(reg), None) => format!("(%{})", name(Gpr64, reg)?),
        (&Operand::Displaced(reg, offset), None) if is_intel => format!("[{}{offset:+}]", name(Gpr64, reg)?),
        (&Operand::Displaced(reg, offset), None) => format!("{offset}(%{})", name(Gpr64, reg)?),
        (Operand::Number(number), Some('P' | 'a')) => format!("{number}"),
        (Operand::Number(number), None | Some('b' | 'w' | 'k' | 'q')) => format!("{dollar}{number}"),
        (Operand::Symbol(name), Some('P')) => name.clone(),
        (Operand::Symbol(name), Some('a')) if !S::IS_LONG => name.clone(),
        // Position-independent code could not name it without a register.
        (Operand::Global(_), _) if !S::IS_LONG => return None,
        (Operand::Symbol(name), Some('a')) | (Operand::Global(name), None) => {
            if is_intel {
                format!("[rip + {name}]")
            } else {
                format!("{name}(%rip)")
            }
        }
        (Operand::Symbol(name), None) => format!("{}{name}", if is_intel { "offset " } else { "$" }),
        _ => return None,
    })
}
