//! 32-bit x86 in user mode: the meanings of [`x86_64`], over eight general registers of 32 bits and eight vectors.
//!
//! Those meanings work out addresses in 64 bits. So a word reads as an `i64` with zeros above it, and takes the low half of
//! one.

use crate::ir::Value;
use crate::lifter::resize;
use crate::prelude::*;
use crate::x86_64::system::{STACK, branch, call, pop, push};
use crate::x86_64::{self, FS_BASE, UPPER_HALVES, flags, x87};
use tablature_lower::isa::i686::{self as isa, rows};
use tablature_lower::isa::x86_64::{RAX, ROW_COUNT, RSP, ST0, XMM0};

/// The meanings of 32-bit x86.
pub static MEANINGS: Meanings = Meanings {
    read,
    write,
    address,
    around: |l, meaning| {
        if usize::from(l.fetched().row) < ROW_COUNT { (x86_64::MEANINGS.around)(l, meaning) } else { meaning() }
    },
    ..Meanings::new::<isa::I686>(
        meaning_table!(@over x86_64::MEANINGS.table.rows, &[]; isa: OWN),
        Type::I32,
        &[
            Bank::new(RAX, Type::I32, "eax ecx edx ebx esp ebp esi edi"),
            Bank::new(XMM0, Type::I128, "xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"),
            Bank::new(flags::CF.0, Type::I1, "cf pf af zf sf of"),
            Bank::new(FS_BASE.0, Type::I32, "fs_base gs_base"),
            Bank::new(ST0, Type::int(80).unwrap(), "st0 st1 st2 st3 st4 st5 st6 st7"),
            Bank::new(x87::C0.0, Type::I1, "c0 c2 c3"),
            Bank::new(UPPER_HALVES, Type::I128, "ymm0h ymm1h ymm2h ymm3h ymm4h ymm5h ymm6h ymm7h"),
        ],
        x86_64::MEANINGS.sizes,
    )
};

meanings! { static OWN(l) for I32;
    JmpM32 | JmpNotrack32 (to)   => l.jump(to, Transfer::Plain);
    CallM32 | CallNotrack32 (to) => call(to.zext());
    Jecxz (to: i64, c)           => branch(c.eq(0), to);
    Push32 | PushM32 (a)         => push(a);
    Pop32 | PopM32 (a)           => a.set(pop(l, l.get(STACK)));
    without {
        Into Pushfd Popfd Pushad Popad Daa Das Aaa Aas Aam Aad PushEs PushCs PushSs PushDs PopEs PopSs PopDs
        MovFromControl32 MovToControl32 MovFromWatch32 MovToWatch32 JmpM16 CallM16 JmpFarI CallFarI Bound Pushaw Popaw
        Salc Les Lds Arpl Sgdt16 Sidt16 Lgdt16 Lidt16 Rdpid32 Invept32 Invvpid32 Invpcid32 Vmread32 Vmwrite32
    }
}

/// The part of a type that a register holds.
fn held(reg: Reg, ty: Type) -> Type {
    if ty == Type::I64 && MEANINGS.cell_type(reg) == Some(Type::I32) { Type::I32 } else { ty }
}

fn read<'l>(l: &'l Lifter<'l>, reg: Reg, ty: Type) -> Value {
    let value = (x86_64::MEANINGS.read)(l, reg, held(reg, ty));
    l.with_builder(|b| resize(b, value, ty))
}

fn write<'l>(l: &'l Lifter<'l>, reg: Reg, value: Value) {
    let value = l.with_builder(|b| resize(b, value, held(reg, b.type_of(value))));
    (x86_64::MEANINGS.write)(l, reg, value)
}

fn address<'l>(l: &'l Lifter<'l>, [base, index, scale, displacement]: [u32; 4]) -> Value {
    // `pop` has moved the stack pointer by the time that it stores.
    let moved = if Reg::of(base) == RSP && x86_64::is_memory_form(l, &rows::PopM32) { 4 } else { 0 };
    (x86_64::MEANINGS.address)(l, [base, index, scale, displacement.wrapping_add(moved)])
}
