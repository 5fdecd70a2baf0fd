//! The unified assembly language: IT blocks, width suffixes, shorthand and literals.
//!
//! The state is the machine's `ITSTATE`: the next instruction's condition in bits 7 to 4, and what is left of the block
//! in the bits below. Above those are [`DIVIDED`], [`NARROW`] and [`BASELINE`].

use super::aliases::ALIASES;
use super::attributes;
use super::platform::PREL31;
use crate::assemble::aliases::{Form, among, split_mnemonic};
use crate::assemble::{Dialect, Line, Spellings, Style, Vicinity, operands, pad_with};
use crate::isa::thumb::*;
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::Names;

pub(crate) static DIALECT: Dialect = Dialect {
    style: Style {
        preamble: "\t.syntax unified\n\t.thumb\n",
        machine: attributes::select_machine,
        amend,
        named_relocations: &[(PREL31, "R_ARM_PREL31")],
        directives_for: attributes::directives_for,
        keywords: "r s d q a v sp lr pc ip fp sl sb lsl lsr asr asl ror rrx apsr cpsr spsr fpscr",
        ..Style::PLAIN
    },
    comment: "@",
    directive,
    respell,
    finish: |state| if state & BLOCK == 0 { Ok(()) } else { Err("the last IT block lacks instructions") },
    literal,
    constant,
    makes_address: |text| text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("adr")),
    binds_exported: |row, is_hidden| is_hidden && row == rows::JumpN.first,
    pad: |gap| pad_with::<Thumb>(gap, &["nop.w", "nop"]),
    pad_in: |state| (state & NARROW != 0).then_some(|gap| pad_with::<Thumb>(gap, &["mov r8, r8"])),
    late_length: |text| {
        let has_two_lengths =
            text.get(..3).is_some_and(|stem| among("mov add sub cmp ldr str", &stem.to_ascii_lowercase()));
        if has_two_lengths { 4 } else { 0 }
    },
    annotate,
    renamed_relocations: &[
        (10, "R_ARM_THM_CALL"),
        (24, "R_ARM_GOTOFF32"),
        (25, "R_ARM_BASE_PREL"),
        (26, "R_ARM_GOT_BREL"),
        (102, "R_ARM_THM_JUMP11"),
        (103, "R_ARM_THM_JUMP8"),
    ],
    referent: |line, around| referent(line, around, line.address.wrapping_add(4) & !3),
    skip: Some(|bytes| if bytes.get(1).is_some_and(|&high| high >= 0xe8) { 4 } else { 2 }),
    constraints: &super::constraints::CONSTRAINTS,
    #[cfg(feature = "assembler")]
    extension: &super::directives::EXTENSION,
    ..Dialect::of::<Thumb>()
};

/// The address of an `adr` or of a literal, given what `pc` reads as there.
pub(crate) fn referent(line: &Line<'_>, around: &Vicinity<'_>, pc: u64) -> Option<u64> {
    let text = line.text.as_ref()?;
    match text.strip_prefix("adr") {
        Some(rest) => Some(pc.wrapping_add_signed(rest.split_once('#')?.1.parse().ok()?)),
        None => around.follow_base(text, Some(pc)),
    }
}

pub(crate) const CONDITIONS: Names = Names("eq ne hs lo mi pl vs vc hi ls ge lt gt le al 2: cs cc");
/// Those whose 16-bit forms set the flags outside an IT block, and do not inside one.
const SETTING: &str = "mov lsl lsr asr ror add sub adc sbc rsb and orr eor bic mvn mul";
/// Those that may have a suffix for their registers' size, which says nothing more than the registers do.
pub(crate) const TRANSFERS: &str = "vldr vstr vpush vpop vldm vstm vldmia vstmia vldmdb vstmdb";
/// The bits of the state that are `ITSTATE`.
const BLOCK: u32 = 0xff;
/// In the state: the syntax is the old one, in which a 16-bit form that sets the flags has no `s`.
const DIVIDED: u32 = 1 << 8;
/// In the state: the text is for a core without Thumb-2, so only the few 32-bit instructions that it has are chosen.
pub(crate) const NARROW: u32 = 1 << 9;
const NARROW_MACHINES: &str = "armv4t armv5t armv5te armv6 armv6-m armv6s-m cortex-m0 cortex-m0plus cortex-m1 sc000";
const NARROW_EXTRAS: &str = "bl mrs msr dmb dsb isb";
/// In the state, with [`NARROW`]: the core is of Armv8-M Baseline, which has some more.
pub(crate) const BASELINE: u32 = 1 << 10;
const BASELINE_MACHINES: &str = "armv8-m.base cortex-m23";
const BASELINE_EXTRAS: &str = "b movw movt sdiv udiv clrex sg tt ttt tta ttat ldrex ldrexb ldrexh strex strexb strexh \
                               lda ldab ldah ldaex ldaexb ldaexh stl stlb stlh stlex stlexb stlexh";

fn directive(state: &mut u32, name: &str, rest: &str) -> Option<Result<(), &'static str>> {
    match (name, rest) {
        (".code", "16") => Some(Ok(())),
        (".syntax", _) => {
            let syntax = Names("unified divided").whole(rest).ok_or("the syntax is `unified` or `divided`");
            Some(syntax.map(|syntax| *state = *state & !DIVIDED | (syntax * DIVIDED)))
        }
        // The assembler has more to do for these.
        (".arch" | ".cpu", _) => {
            let machines = [(NARROW_MACHINES, NARROW), (BASELINE_MACHINES, NARROW | BASELINE)];
            let found = machines.into_iter().find(|(names, _)| among(names, &rest.to_ascii_lowercase()));
            *state = *state & !(NARROW | BASELINE) | found.map_or(0, |(_, bits)| bits);
            None
        }
        (".arm" | ".code", _) => Some(Err("the M profile has no A32 mode")),
        _ => among(".thumb .force_thumb", name).then_some(Ok(())),
    }
}

/// The state after `text`, if that is an `it`.
fn block_of(text: &str) -> Option<u32> {
    let it: Instruction = text.get(..2).filter(|start| start.eq_ignore_ascii_case("it")).and(text.parse().ok())?;
    it.encode().ok().map(|bytes| bytes[0].into())
}

/// Steps past one instruction, and gives its condition if it is in a block.
pub(crate) fn step(state: &mut u32) -> Option<u32> {
    let block = *state & BLOCK;
    *state = *state & !BLOCK | if block & 7 == 0 { 0 } else { block & 0xe0 | block << 1 & 0x1f };
    (block != 0).then_some(block >> 4)
}

fn annotate(state: &mut u32, text: &mut String, length: usize) {
    if let Some(condition) = step(state).and_then(|condition| CONDITIONS.of(condition)) {
        let end = text.find([' ', '.']).unwrap_or(text.len());
        let is_silent = length == 2 && text[..end].strip_suffix('s').is_some_and(|stem| among(SETTING, stem));
        text.replace_range(end - usize::from(is_silent)..end, &format!("{condition}"));
    } else {
        *state = block_of(text).unwrap_or(0);
    }
}

/// A mnemonic without its condition, which ends it or, in the old syntax, follows its first three letters.
fn without_condition(name: &str, condition: u32) -> Option<String> {
    let is_there = |&at: &usize| name.get(at..at + 2).and_then(|letters| CONDITIONS.whole(letters)) == Some(condition);
    let at = [name.len().saturating_sub(2), 3].into_iter().find(is_there);
    at.map(|at| [&name[..at], &name[at + 2..]].concat()).or_else(|| (name == "bkpt").then(|| name.into()))
}

fn respell(state: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (is_narrow, is_divided) = (*state & NARROW != 0, *state & DIVIDED != 0);
    let (word, rest) = split_mnemonic(if is_narrow && text.eq_ignore_ascii_case("nop") { "mov r8, r8" } else { text });
    let (name, suffix) = word.split_at(word.find('.').unwrap_or(word.len()));
    let condition = step(state);
    let name = match condition {
        Some(condition) => {
            without_condition(name, condition).ok_or("the instruction lacks its IT block's condition")?
        }
        None => name.into(),
    };
    if *state & BLOCK != 0 && among("b bl bx blx tbb tbh", &name) {
        return Err("a branch must be the last of its IT block");
    } else if condition.is_none() {
        *state |= block_of(text).unwrap_or(0);
    }
    let (suffix, length) = match suffix {
        ".w" => ("", Some(4)),
        ".n" => ("", Some(2)),
        // The old syntax has only the forms that set the flags.
        "" if is_divided && condition.is_none() && among(SETTING, &name) => ("", Some(2)),
        _ if among(TRANSFERS, &name) && among(".32 .64 .f32 .f64 .i32 .i64", suffix) => ("", None),
        _ => (suffix, None),
    };
    let operands = complete_pair(&name, rest).unwrap_or_else(|| rest.into());

    // Inside a block, the 16-bit rows whose mnemonics end in `s` leave the flags alone.
    let is_silent = |stem: &str| condition.is_some() && among(SETTING, stem);
    let may_be_wide = |name: &str| among(NARROW_EXTRAS, name) || *state & BASELINE != 0 && among(BASELINE_EXTRAS, name);
    let mut add = |form: &Form, mnemonic: &str, wanted: Option<usize>| {
        let length = length.or((is_narrow && !may_be_wide(mnemonic.trim_end_matches(".w"))).then_some(2));
        if length.zip(wanted).is_none_or(|(written, wanted)| written == wanted) {
            spellings.texts.push(form.spelt(mnemonic, length.or(wanted)));
        }
    };
    if condition.is_some() || is_divided {
        if condition.is_none() && name == "mov" {
            add(&Form { operands: format!("{operands}, #0"), ..Form::default() }, "adds", Some(2));
        }
        let is_plain = condition.is_some() || name == "mov";
        let is_move = |form: &Form| is_plain && form.mnemonic == "movs" && !form.operands.contains('#');
        let stem = (among(SETTING, &name) || name == "neg").then(|| format!("{name}s"));
        let forms = stem.iter().flat_map(|name| ALIASES.expand(name, &operands));
        // The move between registers that sets the flags always does.
        forms.filter(|form| !is_move(form)).for_each(|form| {
            add(
                &form,
                if condition.is_none() { form.mnemonic.trim_end_matches(".w") } else { &form.mnemonic },
                Some(2),
            );
        });
    }
    // GNU as shortens `ldm` to `pop` only if it does not branch.
    let branches = name.starts_with("ldm") && operands.to_ascii_lowercase().contains("pc");
    for form in ALIASES.expand(&(name + suffix), &operands) {
        let (name, is_wide) = form.mnemonic.strip_suffix(".w").map_or((&*form.mnemonic, false), |name| (name, true));
        let is_wide =
            (is_wide || branches) && !is_narrow && length.is_none() || name.strip_suffix('s').is_some_and(is_silent);
        add(&form, name, is_wide.then_some(4));
        add(&form, &format!("{name}.w"), None);
    }
    Ok(())
}

/// The operands of `ldrd` or `strd` with the second register, if that is left out.
pub(crate) fn complete_pair(name: &str, text: &str) -> Option<String> {
    let (first, rest) = text.split_once(',').filter(|_| among("ldrd strd", name))?;
    let names = KINDS[Any.id() as usize].names;
    let next = names.of(names.whole(first.trim_ascii())? + 1)?;
    names.whole(operands(rest).first()?).is_none().then(|| format!("{first}, {next},{rest}"))
}

fn literal(start: &str) -> Option<u8> {
    let (mnemonic, register) = split_mnemonic(start);
    match mnemonic.as_bytes() {
        [b'l', b'd', b'r', b'd', ..] => None,
        [b'l', b'd', b'r', ..] => Some(4),
        [b'v', b'l', b'd', b'r', ..] => Some(if register.starts_with(['d', 'D']) { 8 } else { 4 }),
        _ => None,
    }
}

/// A 32-bit move, which leaves the flags alone.
fn constant(state: u32, start: &str, value: i64) -> Option<String> {
    let (mnemonic, register) = split_mnemonic(start);
    let condition = mnemonic.strip_prefix("ldr")?.trim_end_matches(".w");
    let (kind, word) =
        (&KINDS[Gpr.id() as usize], u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned)).ok()?);
    kind.names.find(register, |_| true).filter(|&(number, _)| kind.admits(number.into()))?;
    if state & NARROW != 0 {
        return (state & BASELINE != 0 && word <= 0xffff && condition.is_empty())
            .then(|| format!("movw {register} #{word}"));
    }
    let is_made = word <= 0xffff || immediates::modified(word).or(immediates::modified(!word)).is_some();
    (is_made && (condition.is_empty() || CONDITIONS.whole(condition).is_some()))
        .then(|| format!("mov{condition}.w {register} #{word}"))
}

/// Writes `adr` as a sum, since GNU as takes its number for an address, and drops the texts that it does not take.
fn amend(text: &mut String) {
    if text.ends_with("t al") || among("hint hint.w pac pacbti aut bti", text.split(' ').next().unwrap_or("")) {
        text.clear();
    }
    let Some((start, distance)) = text.split_once(", #").filter(|_| text.starts_with("adr")) else { return };
    let (mnemonic, register) = split_mnemonic(start);
    *text = match distance.strip_prefix('-') {
        Some(distance) => format!("subw {register}, pc, #{distance}"),
        None => format!("{} {register}, pc, #{distance}", if mnemonic == "adr" { "add" } else { "addw" }),
    };
}
