//! The assembly language: shorthand, literals and relocations.

use super::aliases::ALIASES;
use super::platform::*;
use crate::assemble::aliases::split_mnemonic;
use crate::assemble::{Dialect, Patch, Site, Spellings, Style};
use crate::isa::aarch64::*;
use crate::platform::Fixup;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::prelude::{LOADS, Names, STORES, Spec};

pub(super) static DIALECT: Dialect = Dialect {
    style: Style {
        // Inline assembly may use any row.
        preamble: "\t.arch armv8.5-a+crypto+sha3\n",
        keywords:
            "x w b h s d q v z p pn za zt sp wsp xzr wzr fp lr lsl lsr asr ror msl mul uxtb uxth uxtw uxtx sxtb sxth
                   sxtw sxtx",
        amend: |text| {
            if let Some(at) = text.find('#').filter(|_| text.starts_with("adrp")) {
                text.remove(at);
            }
        },
        ..Style::PLAIN
    },
    comment: "//",
    registers: Names("x0..30 sp q0..31 0: w0..30 wsp d0..31 29: fp lr 32: b0..31 32: v0..31 32: s0..31"),
    respell,
    literal,
    relocate,
    constraints: &super::constraints::CONSTRAINTS,
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..Dialect::of::<AArch64>()
};

/// For each relocation of an instruction, the kind of its operand. The operator is in the relocation's own row.
#[rustfmt::skip]
const RELOCATED: &[(Spec, &[u16])] = &[
    (Rel26,  &[JUMP26]),
    (Rel19,  &[CONDBR19, GOT_LD_PREL19, TLSIE_LD_GOTTPREL19]),
    (Rel14,  &[TSTBR14]),
    (Near,   &[ADR_PREL_LO21]),
    (Page,   &[ADR_PREL_PG_HI21, ADR_PREL_PG_HI21_NC, ADR_GOT_PAGE, TLSIE_ADR_GOTTPREL, TLSDESC_ADR_PAGE21,
               TLSGD_ADR_PAGE21]),
    (U12,    &[ADD_ABS_LO12_NC, TLSDESC_ADD_LO12, TLSGD_ADD_LO12_NC, TLSLE_ADD_TPREL_HI12, TLSLE_ADD_TPREL_LO12,
               TLSLE_ADD_TPREL_FITS, TLSLD_ADD_DTPREL_HI12, TLSLD_ADD_DTPREL_LO12]),
    (U12x2,  &[LDST16_ABS_LO12_NC, TLSLE_LDST16_LO12_NC]),
    (U12x4,  &[LDST32_ABS_LO12_NC, TLSLE_LDST32_LO12_NC]),
    (U12x8,  &[LDST64_ABS_LO12_NC, TLSLE_LDST64_LO12_NC, LD64_GOT_LO12_NC, LD64_GOTPAGE_LO15, TLSIE_LD64_GOTTPREL,
               TLSDESC_LD64_LO12]),
    (U12x16, &[LDST128_ABS_LO12_NC]),
    (U16,    &[MOVW_UABS_G0, MOVW_UABS_G0_NC, MOVW_UABS_G1, MOVW_UABS_G1_NC, MOVW_UABS_G2, MOVW_UABS_G2_NC,
               MOVW_UABS_G3, MOVW_SABS_G0, MOVW_SABS_G1, MOVW_SABS_G2, TLSLE_MOVW_TPREL_G2, TLSLE_MOVW_TPREL_G1,
               TLSLE_MOVW_TPREL_G1_NC, TLSLE_MOVW_TPREL_G0, TLSLE_MOVW_TPREL_G0_NC]),
];
/// Those for the offset of a byte's load or store, whose kind is that of a sum's constant too.
const BYTE_OFFSETS: &[u16] = &[LDST8_ABS_LO12_NC, TLSLE_LDST8_LO12_NC];

fn respell(_: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (mnemonic, rest) = split_mnemonic(text);
    let mut operands = plain_lanes(&expand_range(rest).unwrap_or_else(|| rest.into()));
    // An operator such as `:abs_g1:` says which 16 bits it is for, and so gives the shift.
    if let Some(operator) = operands.split(':').nth(1).filter(|_| mnemonic.starts_with("mov"))
        && let Some(group) = operator.bytes().find(u8::is_ascii_digit)
    {
        operands += &format!(", lsl #{}", 16 * (group - b'0'));
    }
    let forms = ALIASES.expand(&mnemonic, &operands).into_iter();
    // Only the second form of a sum holds these operators' shift.
    let is_high = operands.to_ascii_lowercase().contains("prel_hi12:");
    let forms = forms.filter(|form| !is_high || form.operands.to_ascii_lowercase().contains("lsl"));
    spellings.texts.extend(forms.map(|form| form.spelt(&form.mnemonic, None)));
    Ok(())
}

/// Writes out a list such as `{v0.16b-v3.16b}`.
fn expand_range(text: &str) -> Option<String> {
    let (before, rest) = text.split_once('{')?;
    let (list, after) = rest.split_once('}')?;
    let member = |text: &str| {
        let (name, lanes) = text.trim_ascii().split_once('.')?;
        Some((Names("v0..31").whole(name)?, lanes.to_ascii_lowercase()))
    };
    let ((first, lanes), (last, same)) = list.split_once('-').and_then(|(from, to)| member(from).zip(member(to)))?;
    let members = (0..=last.wrapping_sub(first) % 32).map(|step| format!("v{}.{lanes}", (first + step) % 32));
    (lanes == same).then(|| format!("{before}{{{}}}{after}", members.collect::<Vec<_>>().join(", ")))
}

/// Drops the count of lanes before a lane's number: `v0.4s[1]` is `v0.s[1]`.
fn plain_lanes(text: &str) -> String {
    let parts = text.split_inclusive('.').enumerate().map(|(at, part)| {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_lane = rest.starts_with(|letter| "bhsdBHSD".contains(letter)) && rest[1..].starts_with('[');
        if at > 0 && is_lane { rest } else { part }
    });
    parts.collect()
}

fn literal(start: &str) -> Option<u8> {
    match start.to_ascii_lowercase().split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["ldrsw", ..] => Some(4),
        ["ldr", register, ..] if register.starts_with(['w', 's']) => Some(4),
        ["ldr", register, ..] if register.starts_with(['x', 'd', 'l', 'f']) => Some(8),
        _ => None,
    }
}

fn relocate(site: &Site<'_>) -> Option<Patch> {
    let roles = &ROLES[site.row as usize];
    let loads = roles.effects.intersects(LOADS | STORES) || site.row == rows::PrfmLiteral.first;
    let kinds = match RELOCATED.iter().find(|(kind, _)| kind.id() == site.kind)?.1 {
        _ if loads && site.kind == U12.id() => BYTE_OFFSETS,
        kinds => kinds,
    };
    let operator = if site.operator == ":pg_hi21:{}" && site.kind == Page.id() { "{}" } else { site.operator };
    let is_asked = |&(fixup, text): &(&Fixup, &&str)| *text == operator && kinds.contains(&fixup.kind());
    let kind = match FIXUPS.iter().zip(OPERATORS).find(is_asked)?.0.kind() {
        JUMP26 if site.row == rows::Bl.first => CALL26,
        CONDBR19 if loads => LD_PREL_LO19,
        kind => kind,
    };
    Some(Patch::new(kind))
}
