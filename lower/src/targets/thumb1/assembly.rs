//! Thumb-2's assembly language, held to the rows that these cores have.

use super::platform::{NAMES, architecture};
use crate::assemble::aliases::{among, split_mnemonic};
use crate::assemble::{Dialect, Spellings, Style, operands};
use crate::isa::thumb::rows::*;
use crate::isa::thumb::{Features, PATTERNS, ROW_COUNT};
use crate::targets::thumb::assembly::NARROW;
use alloc::format;
use tablature_isa_macros::machine::Family;

const THUMB: &Dialect = crate::targets::thumb::PLATFORM.assembly;

/// What a row needs that no such core has. It takes the bit of a feature that they all lack.
const THUMB2: u32 = Features::DSP.bits();
const V8: u32 = Features::V8.bits();

/// The rows besides the 16-bit ones of data processing, loads and stores, by what they need.
#[rustfmt::skip]
const OTHERS: [(u32, &[Family]); 4] = [
    (0, &[BCondN, JumpN, Bl, Bx, Blx, Svc, Bkpt, UdfN, HintN, Dmb, Dsb, Isb, Ssbb, Pssbb, Cpsie, Cpsid, Mrs, Msr]),
    (0, &[HintIN, DmbI, DsbI, IsbI]),
    (V8, &[Jump, Cbz, Cbnz, Movw, Movt, Sdiv, Udiv, Clrex, Ldrex, Strex, LdrexPart, StrexPart, Lda, Stl, Ldaex, Stlex, MrsV8, MsrV8]),
    (Features::SECURE.bits(), &[Bxns, Blxns, Sg, Tt]),
];

static NEEDS: [u32; ROW_COUNT] = {
    let (mut needs, mut row, mut groups) = ([THUMB2; ROW_COUNT], MovsN.first as usize, OTHERS.as_slice());
    while PATTERNS[row].bytes() == 2 {
        (needs[row], row) = (0, row + 1);
    }
    while let [(feature, families), later @ ..] = groups {
        let mut families = *families;
        while let [family, rest @ ..] = families {
            row = family.first as usize;
            while family.has(row as u16) {
                (needs[row], row) = (*feature, row + 1);
            }
            families = rest;
        }
        groups = later;
    }
    needs
};

static NEEDED_NAMES: [&str; NAMES.len()] = {
    let mut names = NAMES;
    names[THUMB2.ilog2() as usize] = "thumb2";
    names
};

pub(super) static DIALECT: Dialect = Dialect {
    set: {
        let mut set = THUMB.set;
        set.feature_names = &NEEDED_NAMES;
        set.features = || &NEEDS;
        set
    },
    style: Style { machine: |features| format!("\t.arch {}\n", architecture(features)), ..THUMB.style },
    respell,
    constraints: &super::constraints::CONSTRAINTS,
    #[cfg(feature = "assembler")]
    extension: &{
        use crate::targets::thumb::assembly::BASELINE;
        crate::assemble::assembler::Extension {
            start: |features| match features & (THUMB2 | V8) {
                0 => NARROW,
                V8 => NARROW | BASELINE,
                _ => 0,
            },
            admitted: |state| match state & (NARROW | BASELINE) {
                0 => u32::MAX,
                NARROW => 0,
                _ => !THUMB2,
            },
            ..*THUMB.extension
        }
    },
    ..*THUMB
};

/// These cores also lack two of the special registers.
fn respell(state: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (mnemonic, rest) = split_mnemonic(text);
    let is_absent =
        |name: &&str| among("basepri basepri_max faultmask", name.to_ascii_lowercase().trim_end_matches("_ns"));
    if *state & NARROW != 0 && among("mrs msr", &mnemonic) && operands(rest).iter().any(is_absent) {
        return Err("this core has neither `basepri` nor `faultmask`");
    }
    (THUMB.respell)(state, text, spellings)
}
