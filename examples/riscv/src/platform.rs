//! Names, relocations and the assembly language.

use crate::isa::*;
use tablature_lower::Target;
use tablature_lower::authoring::assembly::{Constraints, Dialect, Letter, Operand};
use tablature_lower::authoring::macros::encodings::Names;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::authoring::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding, fixups};

fixups! {
    pub static ELF;

    JAL     = 17 "{}"      Call     Jal|J(l)                                            => Call;
    HI20    = 26 "%hi({})" Absolute Lui(i)[31:12] .above(LO12_I)                        => High;
    LO12_I  = 27 "%lo({})" Absolute Addi|Li|Load|Jalr|Slti|Sltiu|Xori|Ori|Andi(i)[11:0] => Low;
    LO12_S  = 28 "%lo({})" Absolute Store(i)[11:0]                                      => Low;
    ABS32   =  1 "{}"      Absolute 4                                                   => Address;
    PCREL32 = 57 "{}"      Relative 4                                                   => TableEntry;

    TPREL_HI20   = 29 "%tprel_hi({})" ThreadLocal Lui(i)[31:12] => ThreadHigh;
    TPREL_LO12_I = 30 "%tprel_lo({})" ThreadLocal Addi(i)[11:0] => ThreadLow;
}

/// RV32IM with the ILP32 ABI, in ELF objects.
pub static PLATFORM: Platform = Platform {
    name: "RV32IM",
    target: |_| Target::new(&crate::BACKEND),
    triples: &[Triple {
        features: "+m",
        ..Triple::new("riscv32-unknown-elf riscv32 riscv32-linux-gnu", "generic-rv32")
    }],
    cpus: &[("generic-rv32", "")],
    features: FeatureNames {
        refused: "+e",
        ..FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits()))
    },
    intrinsic_prefix: "riscv",
    data_layout: "e-m:e-p:32:32-i64:64-n32-S128",
    pointer: crate::calls::ILP32.word,
    va_list: (&[0; 4], 0),
    format: Format { mapping_symbols: Some(["$x", "$d"]), ..Format::of(243, &ELF) },
    assembly: &Dialect { registers: Names(NAMES), constraints: &CONSTRAINTS, ..Dialect::of::<Rv32>() },
    unwinding: Unwinding::new(|reg| reg.0.into(), SP, RA.0),
    far_jump,
    extras: Extras { relatives: &[("riscv64", "RV64")], ..Extras::NONE },
};

/// What inline assembly may ask for, and how its operands are written.
static CONSTRAINTS: Constraints = Constraints {
    letter: |letter| (letter == 'I').then_some(Letter::Number(|number| fits(S12.id(), number))),
    named: |name| Names(NAMES).whole(name).map(|number| (Reg::of(number), 1 << number)),
    print: |operand, modifier, _| match (operand, modifier) {
        (Operand::Register(reg, _), None) => Names(NAMES).of(reg.slot()).map(|name| name.to_string()),
        (Operand::Memory(reg), None) => Names(NAMES).of(reg.slot()).map(|name| format!("0({name})")),
        (Operand::Number(number), None) => Some(number.to_string()),
        (Operand::Symbol(name), None) => Some(name.clone()),
        _ => None,
    },
    frame_pointer: S0,
    link: 1 << RA.0,
    ..Constraints::PLAIN
};

fn far_jump(address: u64) -> [u8; 16] {
    let (address, t6) = (address as u32, T6.slot());
    let upper = word(rows::Lui.first, &[t6, crate::emit::high(address as i32), 0, 0, 0, 0, 0, 0]);
    let jump = word(rows::Jalr.first, &[ZERO.slot(), t6, address, 0, 0, 0, 0, 0]);
    (u128::from(jump.bits) << 32 | u128::from(upper.bits)).to_le_bytes()
}
