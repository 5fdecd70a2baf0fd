//! The assembly language: shorthand and literals.

use super::aliases::ALIASES;
use crate::assemble::aliases::split_mnemonic;
use crate::assemble::{Dialect, Line, Spellings, Style, Vicinity};
use crate::isa::aarch64::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::prelude::Names;

/// The starts of texts that GNU as 2.40 does not know, or takes only with SME.
const RECENT: [&str; 8] = ["rprfm", "smstart", "smstop", "apas", "msr PM,", "at s1e1a", "at s1e2a", "at s1e3a"];

pub(super) static DIALECT: Dialect = Dialect {
    style: Style {
        // Inline assembly may use any row.
        preamble: "\t.arch armv8.5-a+crypto+sha3+fp16\n",
        keywords:
            "x w b h s d q v z p pn za zt sp wsp xzr wzr fp lr lsl lsr asr ror msl mul uxtb uxth uxtw uxtx sxtb sxth
                   sxtw sxtx",
        amend: |text| {
            if let Some(at) = text.find('#').filter(|_| text.starts_with("adrp")) {
                text.remove(at);
            } else if RECENT.iter().any(|start| text.starts_with(start)) {
                text.clear();
            }
        },
        ..Style::PLAIN
    },
    comment: "//",
    registers: Names("x0..30 sp q0..31 0: w0..30 wsp d0..31 29: fp lr 32: b0..31 32: v0..31 32: s0..31"),
    respell,
    literal,
    referent,
    constraints: &super::constraints::CONSTRAINTS,
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..Dialect::of::<AArch64>()
};

/// The page of an `adrp`, or the address that the next instruction makes of that.
fn referent(line: &Line<'_>, around: &Vicinity<'_>) -> Option<u64> {
    let text = line.text.as_ref()?;
    match text.strip_prefix("adrp ") {
        Some(rest) => Some((line.address & !0xfff).wrapping_add_signed(rest.split_once('#')?.1.parse().ok()?)),
        None => around.follow_base(text, None),
    }
}

fn respell(_: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (mnemonic, rest) = split_mnemonic(text);
    let mut operands = plain_lanes(&expand_range(rest).unwrap_or_else(|| rest.into()));
    // An operator such as `:abs_g1:` says which 16 bits it is for, and so gives the shift.
    if let Some(operator) = operands.split(':').nth(1).filter(|_| mnemonic.starts_with("mov"))
        && let Some(group) = operator.bytes().find(u8::is_ascii_digit)
    {
        operands += &format!(", lsl #{}", 16 * (group - b'0'));
    }
    spellings.texts.extend(ALIASES.expand(&mnemonic, &operands).iter().map(|form| form.spelt(&form.mnemonic, None)));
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
