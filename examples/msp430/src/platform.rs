//! Names, relocations and the assembly language.

use crate::isa::*;
use tablature_lower::Target;
use tablature_lower::authoring::assembly::{Constraints, Dialect, Operand, Spellings};
use tablature_lower::authoring::macros::{encodings::Names, machine::Reg};
use tablature_lower::authoring::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding, fixups};

fixups! {
    pub static ELF;

    // A purpose picks one operand of a row, so destinations have the same relocation in a line of their own.
    ABS16   = 5 "{}" Absolute 2 (i: Word), (x: Word), (x: Location) .either(16) => Address;
    TO16    = 5 "{}" Absolute 2 (y: Word), (y: Location) .either(16);
    PCREL16 = 6 "{}" Relative 2 (x: Distance), (y: Distance);
    PCREL10 = 2 "{}" Relative Jmp|Jcc(to) .includes_bias();
    ABS32   = 1 "{}" Absolute 4 => Address;
    ABS8    = 9 "{}" Absolute 1 .either(8);
}

/// MSP430 with TI's EABI, in ELF objects.
pub static PLATFORM: Platform = Platform {
    name: "MSP430",
    target: |_| Target::new(&crate::BACKEND),
    triples: &[Triple::new("msp430 msp430-unknown-elf", "msp430")],
    cpus: &[("msp430 generic", "")],
    features: FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits())),
    intrinsic_prefix: "msp430",
    data_layout: "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16",
    pointer: crate::calls::EABI.word,
    va_list: (&[0; 2], 0),
    format: Format::of(105, &ELF),
    assembly: &Dialect {
        comment: ";",
        word: 2,
        registers: Names(NAMES),
        respell,
        is_reserved: |word| Names(NAMES).whole(word).is_some(),
        constraints: &CONSTRAINTS,
        ..Dialect::of::<Msp430>()
    },
    unwinding: Unwinding { pushed: 2, ..Unwinding::new(|reg| reg.0.into(), SP, PC.0) },
    far_jump: |address| (0x4030 | u128::from(address as u16) << 16).to_le_bytes(),
    extras: Extras { relatives: &[("msp430x", "MSP430X")], ..Extras::NONE },
};

/// What inline assembly may ask for, and how its operands are written.
static CONSTRAINTS: Constraints = Constraints {
    named: |name| Names(NAMES).whole(name).map(|number| (Reg::of(number), 1 << number)),
    print: |operand, modifier, _| match (operand, modifier) {
        (Operand::Register(reg, _), None) => Some(format!("r{}", reg.0)),
        (Operand::Memory(reg), None) => Some(format!("0(r{})", reg.0)),
        (Operand::Number(number), None) => Some(format!("#{number}")),
        (Operand::Symbol(name), None) => Some(format!("#{name}")),
        _ => None,
    },
    frame_pointer: R4,
    ..Constraints::PLAIN
};

/// Takes a needless `.w`, and the two mnemonics that stand for a sum of an operand and itself.
fn respell(_: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (mnemonic, operands) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    let mnemonic = mnemonic.to_ascii_lowercase().replace(".w", "");
    let text = match mnemonic.split_at_checked(3) {
        Some(("rla", size)) => format!("add{size} {operands}, {operands}"),
        Some(("rlc", size)) => format!("addc{size} {operands}, {operands}"),
        _ => format!("{mnemonic} {operands}"),
    };
    spellings.add(text.trim_end(), None);
    Ok(())
}
