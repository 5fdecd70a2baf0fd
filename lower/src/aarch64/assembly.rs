//! The assembly language: shorthand, literals and relocations.

use super::platform::*;
use crate::assemble::{Dialect, Patch, Site, Spellings, Style};
use crate::isa::aarch64::*;
use alloc::format;
use tablature_isa_macros::prelude::{LOADS, Names, STORES, Spec};

pub(super) static DIALECT: Dialect = Dialect {
    style: Style {
        keywords:
            "x w b h s d q v z p pn za zt sp wsp xzr wzr fp lr lsl lsr asr ror msl mul uxtb uxth uxtw uxtx sxtb sxth
                   sxtw sxtx",
        ..Style::PLAIN
    },
    comment: "//",
    registers: Names("x0..30 sp q0..31 0: w0..30 wsp d0..31 29: fp lr 32: b0..31 32: v0..31 32: s0..31"),
    respell,
    literal,
    relocate,
    constraints: &super::constraints::CONSTRAINTS,
    ..Dialect::of::<AArch64>()
};

/// For an operator on an operand of a kind, the relocation.
const RELOCATIONS: &[(&str, Spec, u16)] = &[
    ("{}", Rel26, JUMP26),
    ("{}", Rel19, CONDBR19),
    ("{}", Rel14, TSTBR14),
    ("{}", Near, ADR_PREL_LO21),
    ("{}", Page, ADR_PREL_PG_HI21),
    (":pg_hi21:{}", Page, ADR_PREL_PG_HI21),
    (":lo12:{}", U12, ADD_ABS_LO12_NC),
    (":lo12:{}", U12x2, LDST16_ABS_LO12_NC),
    (":lo12:{}", U12x4, LDST32_ABS_LO12_NC),
    (":lo12:{}", U12x8, LDST64_ABS_LO12_NC),
    (":lo12:{}", U12x16, LDST128_ABS_LO12_NC),
    (":got:{}", Page, ADR_GOT_PAGE),
    (":got_lo12:{}", U12x8, LD64_GOT_LO12_NC),
    (":gottprel:{}", Page, TLSIE_ADR_GOTTPREL),
    (":gottprel_lo12:{}", U12x8, TLSIE_LD64_GOTTPREL),
    (":tlsdesc:{}", Page, TLSDESC_ADR_PAGE21),
    (":tlsdesc_lo12:{}", U12x8, TLSDESC_LD64_LO12),
    (":tlsdesc_lo12:{}", U12, TLSDESC_ADD_LO12),
    (":tprel_hi12:{}", U12, TLSLE_ADD_TPREL_HI12),
    (":tprel_lo12_nc:{}", U12, TLSLE_ADD_TPREL_LO12),
];

fn respell(_: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let lower = text.to_ascii_lowercase();
    // The shift goes with the operator, written or not.
    if lower.contains(":tprel_hi12:") && !lower.contains(", lsl") {
        spellings.add(format!("{text}, lsl #12"), None);
        return Ok(());
    }
    spellings.add(text, None);
    // `beq` is `b.eq`.
    if let Some(rest) = lower.strip_prefix('b')
        && KINDS[Cc.id() as usize].names.find(rest, |_| true).is_some()
    {
        spellings.add(format!("b.{}", &text[1..]), None);
    }
    Ok(())
}

fn literal(start: &str) -> Option<u8> {
    match start.to_ascii_lowercase().split_ascii_whitespace().collect::<alloc::vec::Vec<_>>()[..] {
        ["ldr", register, ..] if register.starts_with(['w', 's']) => Some(4),
        ["ldr", register, ..] if register.starts_with(['x', 'd', 'l', 'f']) => Some(8),
        _ => None,
    }
}

fn relocate(site: &Site<'_>) -> Option<Patch> {
    let found = RELOCATIONS.iter().find(|(operator, kind, _)| *operator == site.operator && kind.id() == site.kind)?;
    let roles = &ROLES[site.row as usize];
    let kind = match found.2 {
        JUMP26 if site.row == rows::Bl.first => CALL26,
        CONDBR19 if roles.defs != 0 => LD_PREL_LO19,
        ADD_ABS_LO12_NC if roles.effects.intersects(LOADS | STORES) => LDST8_ABS_LO12_NC,
        kind => kind,
    };
    Some(Patch::new(kind))
}
