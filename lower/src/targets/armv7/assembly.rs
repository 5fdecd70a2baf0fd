//! The unified assembly language in each mode. In A32 mode any instruction may have a condition, and `it` is ignored.

use super::aliases::ALIASES;
use super::attributes::select_machine;
use super::constraints;
use super::thumb::aliases::ALIASES as BASE_ALIASES;
use super::thumb::assembly::{CONDITIONS, DIALECT, TRANSFERS, complete_pair, referent};
use crate::assemble::aliases::{Form, among, split_mnemonic};
use crate::assemble::dialect::Set;
use crate::assemble::{Dialect, Spellings, Style};
use crate::isa::armv7::immediates::rotated;
use crate::isa::armv7::{self as isa, Arm};
use alloc::format;
use alloc::string::String;

pub static THUMB: Dialect = Dialect {
    set: {
        let mut set = Set::of::<isa::thumb::Thumb>();
        set.features = || &isa::thumb::FEATURES;
        set
    },
    style: Style { machine: select_machine, ..DIALECT.style },
    constraints: &constraints::THUMB,
    respell: |state, text, spellings| {
        let (name, rest) = split_mnemonic(text);
        let full = match &*name {
            "srs" | "srsea" | "rfe" | "rfefd" => "ia",
            "srsfd" | "rfeea" => "db",
            _ => return with_vector_forms(DIALECT.respell, state, text, spellings),
        };
        (DIALECT.respell)(state, &format!("{}{full} {rest}", &name[..3]), spellings)
    },
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..DIALECT
};

pub static ARM: Dialect = Dialect {
    set: {
        const ROWS: Set = Set::of::<Arm>();
        let mut set = ROWS;
        set.decode = |bytes| (ROWS.decode)(bytes).or_else(|| (ROWS.decode)(&with_least_rotation(bytes)?));
        set
    },
    style: Style { preamble: "\t.syntax unified\n\t.arm\n", amend: |_| {}, ..THUMB.style },
    comment: DIALECT.comment,
    directive: DIALECT.directive,
    respell: |state, text, spellings| with_vector_forms(respell, state, text, spellings),
    literal: DIALECT.literal,
    constant,
    referent: |line, around| referent(line, around, line.address.wrapping_add(8)),
    renamed_relocations: DIALECT.renamed_relocations,
    constraints: &constraints::ARM,
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..Dialect::of::<Arm>()
};

/// An unconditional `add` of a constant, as the rows encode it. In a linker's stubs, the rotations are fixed.
fn with_least_rotation(bytes: &[u8]) -> Option<[u8; 4]> {
    let word = Some(u32::from_le_bytes(*bytes.first_chunk()?)).filter(|word| word >> 20 == 0xe28)?;
    Some((word & !0xfff | rotated((word & 0xff).rotate_right(word >> 7 & 30))?).to_le_bytes())
}

type Respell = fn(&mut u32, &str, &mut Spellings) -> Result<(), &'static str>;

fn with_vector_forms(
    usual: Respell,
    state: &mut u32,
    text: &str,
    spellings: &mut Spellings,
) -> Result<(), &'static str> {
    // A move is the vector unit's `vorr` if it can be, unless it is of `f64`.
    let (before, others) = (*state, super::vectors::aliases::others(text));
    let (first, last): (alloc::vec::Vec<_>, alloc::vec::Vec<_>) = others.iter().partition(|it| it.starts_with("vorr "));
    first.iter().try_for_each(|other| usual(&mut { before }, other, spellings))?;
    usual(state, text, spellings)?;
    last.iter().try_for_each(|other| usual(&mut { before }, other, spellings))
}

/// The ways to take a condition out of a mnemonic, at whose end it stands or, in the old syntax, after its stem.
fn conditions(name: &str) -> impl Iterator<Item = (String, &str)> {
    let stem = if among("smull umull smlal umlal", name.get(..5).unwrap_or("")) { 5 } else { 3 };
    let places = [Some(name.len().saturating_sub(2)), Some(stem).filter(|stem| stem + 2 < name.len())];
    let found = places.into_iter().flatten().filter_map(|at| {
        let condition = name.get(at..at + 2).filter(|letters| at > 0 && CONDITIONS.whole(letters).is_some())?;
        Some(([&name[..at], &name[at + 2..]].concat(), if condition == "al" { "" } else { condition }))
    });
    [(name.into(), "")].into_iter().chain(found)
}

fn respell(_: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (word, rest) = split_mnemonic(text);
    if word.starts_with("it") && text.parse::<crate::isa::thumb::Instruction>().is_ok() {
        return Ok(());
    }
    let (name, suffix) = word.split_at(word.find('.').unwrap_or(word.len()));
    for (name, condition) in conditions(name) {
        let says_nothing = suffix == ".w" || among(TRANSFERS, &name) && among(".32 .64 .f32 .f64 .i32 .i64", suffix);
        let operands = complete_pair(&name, rest).unwrap_or_else(|| rest.into());
        for own in ALIASES.expand(&(name + if says_nothing { "" } else { suffix }), &operands) {
            for form in BASE_ALIASES.expand(&own.mnemonic, &own.operands) {
                let mnemonic = form.mnemonic.trim_end_matches(".w");
                let (name, suffix) = mnemonic.split_at(mnemonic.find('.').unwrap_or(mnemonic.len()));
                // Those aliases count from Thumb-2's `pc`.
                let operands = form.operands.replace("((. + 4) & -4)", "(. + 8)");
                let form = Form { operands, zeros: [&own.zeros[..], &form.zeros].concat(), ..Form::default() };
                spellings.texts.push(form.spelt(&format!("{name}{condition}{suffix}"), None));
            }
        }
    }
    Ok(())
}

fn constant(_: u32, start: &str, value: i64) -> Option<String> {
    let (mnemonic, register) = split_mnemonic(start);
    let condition = mnemonic.strip_prefix("ldr").filter(|it| it.is_empty() || CONDITIONS.whole(it).is_some())?;
    let word = u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned)).ok()?;
    let is_made = rotated(word).or(rotated(!word)).is_some()
        || word <= 0xffff && !register.to_ascii_lowercase().starts_with("pc");
    is_made.then(|| format!("mov{condition} {register} #{word}"))
}
