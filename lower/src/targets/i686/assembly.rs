//! The assembly language: x86-64's, in 32-bit mode.

use super::isa::{I686, length};
use super::platform::GOTPC;
use crate::assemble::aliases::{Aliases, aliases};
use crate::assemble::{Constraints, Dialect, Letter, Patch, Set, Site};
use crate::targets::x86_64::assembly::{self as long, Mode, directive, find_patch, is_register, respell};
use crate::targets::x86_64::constraints::{CONSTRAINTS, letter, print};
use tablature_isa_macros::encodings::Names;

impl Mode for I686 {
    const IS_LONG: bool = false;
    const ALIASES: Option<&Aliases> = Some(&ALIASES);
}

aliases! {
    is_reserved: is_register;
    preferred {
        "xchg eax, eax" => "nop";
    }
    fallbacks {
        "pushf|popf|pusha|popa|pushad|popad" => "pushfd|popfd|pushal|popal|pushal|popal";
        "call|jmp word ptr A"                => "callw|jmpw A";
        "aam|aad"                            => "= 10";
    }
}

pub(super) static DIALECT: Dialect = Dialect {
    set: Set::of::<I686>(),
    registers: Names("eax ecx edx ebx esp ebp esi edi 16: xmm0..7"),
    directive: directive::<I686>,
    respell: if cfg!(feature = "assembler") { respell::<I686> } else { |_, _, _| Ok(()) },
    skip: Some(length::<false>),
    relocate,
    constraints: &Constraints {
        letter: |name| if name == 'q' { Some(Letter::Registers(BYTES)) } else { letter(name) },
        print: print::<I686>,
        bytes: BYTES | !0xff,
        ..CONSTRAINTS
    },
    #[cfg(feature = "assembler")]
    extension: &crate::assemble::assembler::Extension {
        dwarf_registers: Names("8: eip eflags 29: mm0..7 39: mxcsr es cs ss ds fs gs"),
        relocations: ("R_386_", Names("none 32 pc32 got32 plt32 9: gotoff gotpc 20: 16 pc16 8 pc8")),
        ..crate::targets::x86_64::directives::EXTENSION
    },
    ..long::DIALECT
};

/// The registers that have a low byte.
const BYTES: u64 = 0xf;

/// As an operand, `_GLOBAL_OFFSET_TABLE_` is the table's distance from the start of the instruction.
fn relocate(site: &Site<'_>) -> Option<Patch> {
    let patch = find_patch::<I686>(site)?;
    let is_distance = site.is_table && site.operator == "{}" && patch.kind == super::platform::ABS32;
    Some(if is_distance { Patch { kind: GOTPC, bias: patch.offset as i64, ..patch } } else { patch })
}
