//! The unified assembly language: IT blocks, width suffixes, shorthand, literals and relocations.
//!
//! The state is the machine's `ITSTATE`: the next instruction's condition in bits 7 to 4, and what is left of the block
//! in the bits below.

use super::platform::*;
use crate::assemble::{Dialect, Patch, Site, Spellings, Style, operands};
use crate::isa::thumb::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::encodings::Names;

pub(super) static DIALECT: Dialect = Dialect {
    style: Style {
        preamble: "\t.syntax unified\n\t.thumb\n",
        keywords: "r s d q a v sp lr pc ip fp sl sb lsl lsr asr asl ror rrx apsr cpsr spsr fpscr",
        ..Style::PLAIN
    },
    comment: "@",
    directive,
    respell,
    finish: |state| if state == 0 { Ok(()) } else { Err("the last IT block lacks instructions") },
    literal: |start| start.get(..3).filter(|word| word.eq_ignore_ascii_case("ldr")).map(|_| 4),
    relocate,
    annotate,
    skip: Some(|bytes| if bytes.get(1).is_some_and(|&high| high >= 0xe8) { 4 } else { 2 }),
    constraints: &super::constraints::CONSTRAINTS,
    ..Dialect::of::<Thumb>()
};

pub(super) const CONDITIONS: Names = Names("eq ne hs lo mi pl vs vc hi ls ge lt gt le al 2: cs cc");
/// Those whose 16-bit forms set the flags outside an IT block, and do not inside one.
const SETTING: &str = "mov lsl lsr asr ror add sub adc sbc rsb and orr eor bic mvn mul";
/// Those whose result's register may be left out when it is the first operand's too.
const BINARY: &str = "lsl lsr asr ror add sub adc sbc rsb and orr orn eor bic mul addw subw sdiv udiv";
const COMMUTING: &str = "add adc and orr eor";
const RENAMED: &str = "ldmia=ldm ldmfd=ldm ldmea=ldmdb stmia=stm stmea=stm stmfd=stmdb vldm=vldmia vstm=vstmia \
                       cpy=mov swi=svc bal=b";
/// Pairs that do the same if the constant is negated or inverted.
const OPPOSITES: [(&str, &str, char); 7] = [
    ("add", "sub", '-'),
    ("addw", "subw", '-'),
    ("cmp", "cmn", '-'),
    ("mov", "mvn", '~'),
    ("and", "bic", '~'),
    ("orr", "orn", '~'),
    ("adc", "sbc", '~'),
];
/// The directives of unwinding and of build attributes, which the object's own tables stand in for.
const IGNORED: &str = ".thumb .force_thumb .eabi_attribute .fnstart .fnend .cantunwind .save .vsave .pad .setfp .movsp";

fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

fn directive(_: &mut u32, name: &str, rest: &str) -> Option<Result<(), &'static str>> {
    match (name, rest) {
        (".syntax", "unified") | (".code", "16") => Some(Ok(())),
        (".syntax", _) => Some(Err("only the unified syntax is supported")),
        (".arm" | ".code", _) => Some(Err("Arm's A32 mode is not supported")),
        _ => among(IGNORED, name).then_some(Ok(())),
    }
}

/// The state after `text`, if that is an `it`.
fn block_of(text: &str) -> Option<u32> {
    let it: Instruction = text.get(..2).filter(|start| start.eq_ignore_ascii_case("it")).and(text.parse().ok())?;
    it.encode().ok().map(|bytes| bytes[0].into())
}

/// Steps past one instruction, and gives its condition if it is in a block.
fn step(state: &mut u32) -> Option<u32> {
    let next = if *state & 7 == 0 { 0 } else { *state & 0xe0 | *state << 1 & 0x1f };
    Some(core::mem::replace(state, next)).filter(|&before| before != 0).map(|before| before >> 4)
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

fn respell(state: &mut u32, text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    let (word, rest) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.').unwrap_or(text.len()));
    let word = word.to_ascii_lowercase();
    let (mut name, suffix) = word.split_at(word.find('.').unwrap_or(word.len()));
    let condition = step(state);
    if let Some(condition) = condition {
        let (stem, ending) = name.split_at(name.len().saturating_sub(2));
        CONDITIONS.find(ending, |found| found == condition).ok_or("the instruction lacks its IT block's condition")?;
        name = stem;
        if *state != 0 && among("b bl bx blx tbb tbh", name) {
            return Err("a branch must be the last of its IT block");
        }
    } else {
        *state = block_of(text).unwrap_or(0);
    }
    let (suffix, length) = match suffix {
        ".w" => ("", Some(4)),
        ".n" => ("", Some(2)),
        ".32" | ".64" | ".f32" | ".f64" if among("vldr vstr vpush vpop", name) => ("", None),
        _ => (suffix, None),
    };
    let name =
        RENAMED.split_ascii_whitespace().find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or(name);
    let stem = name.strip_suffix('s').filter(|stem| among(SETTING, stem) || among("orn neg", stem));
    let sets_flags = stem.is_some();

    for (name, list) in
        shorthand(stem.unwrap_or(name), sets_flags, operands(rest).into_iter().map(String::from).collect())
    {
        let (flags, text) = (if sets_flags { "s" } else { "" }, list.join(", "));
        let is_silent = condition.is_some() && among(SETTING, name);
        if !(is_silent && sets_flags && length == Some(2)) {
            spellings
                .add(format!("{name}{flags}{suffix} {text}"), if is_silent && sets_flags { Some(4) } else { length });
        }
        // Inside a block, the 16-bit move between registers is not the one that sets the flags.
        if is_silent && !sets_flags && length != Some(4) && (name != "mov" || text.contains('#')) {
            spellings.add(format!("{name}s {text}"), Some(2));
        }
        spellings.add(format!("{name}{flags}.w {text}"), length);
    }
    Ok(())
}

/// The mnemonics, without a suffix, and the operands that an instruction may stand for: itself first.
fn shorthand(mut name: &str, sets_flags: bool, mut list: Vec<String>) -> Vec<(&str, Vec<String>)> {
    let from_pc = |label: &str| format!("#({label}) - ((. + 4) & -4)");
    let is_address = |text: &String| text.starts_with('[');
    let mut all = Vec::new();
    match (name, &mut list[..]) {
        ("dmb" | "dsb" | "isb", []) => list.push("sy".into()),
        ("pkhtb", [_, _, _]) => (name, _) = ("pkhbt", list.swap(1, 2)),
        ("bkpt", []) => list.push("#0".into()),
        ("trap", []) => (name, list) = ("udf", ["#254".into()].into()),
        ("neg", [_, _]) => (name, _) = ("rsb", list.push("#0".into())),
        ("adr", [_, label]) if !label.starts_with('#') => *label = from_pc(label),
        ("ldr" | "ldrb" | "ldrh" | "ldrsb" | "ldrsh" | "vldr", [_, label]) if !is_address(label) => {
            *label = format!("[pc, {}]", from_pc(label));
        }
        ("ldrd" | "strd", [first, address, ..]) if is_address(address) => {
            let names = KINDS[Any.id() as usize].names;
            let next = names.find(first, |_| true).and_then(|(number, _)| names.of(number + 1));
            list.insert(1, next.map_or(String::new(), |next| format!("{next}")));
        }
        ("mov", [to, from, shift]) if let Some((operation, amount)) = shift.split_at_checked(3) => {
            let known = ["lsl", "lsr", "asr", "ror"].into_iter().find(|known| known.eq_ignore_ascii_case(operation));
            all.extend(known.map(|name| (name, [&**to, from, amount.trim_ascii()].map(String::from).into())));
        }
        ("push" | "pop", [registers])
            if let Some(only) = registers.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) =>
        {
            let (name, address) = if name == "push" { ("str", "[sp, #-4]!") } else { ("ldr", "[sp], #4") };
            all.push((name, [only.into(), address.into()].into()));
        }
        _ => {}
    }
    all.insert(0, (name, list.clone()));
    let same = |left: &String, right: &String| left.eq_ignore_ascii_case(right);
    let is_shift =
        |text: &String| text.get(..3).is_some_and(|start| among("lsl lsr asr ror rrx", &start.to_ascii_lowercase()));
    match &list[..] {
        [to, from] if name == "mul" => all.push((name, [to, from, to].map(String::clone).into())),
        [to, left, right] if name == "mul" && sets_flags && same(to, left) => {
            all.push((name, [to, right, to].map(String::clone).into()))
        }
        _ if !among(BINARY, name) => {}
        [to, _] => all.push((name, [core::slice::from_ref(to), &list].concat())),
        [to, _, shift] if is_shift(shift) => all.push((name, [core::slice::from_ref(to), &list].concat())),
        [to, left, _] if same(to, left) => all.push((name, list[1..].into())),
        [to, _, right] if same(to, right) && among(COMMUTING, name) => all.push((name, list[..2].into())),
        _ => {}
    }
    for at in 0..all.len() {
        let (name, mut list) = all[at].clone();
        let opposite = OPPOSITES.iter().find_map(|&(one, other, sign)| {
            Some((if name == one { other } else { Some(one).filter(|_| name == other)? }, sign))
        });
        // An inverted constant would give another carry.
        if let (Some((opposite, sign)), Some(last)) = (opposite, list.last_mut().filter(|last| last.starts_with('#')))
            && !(sets_flags && among("mov mvn and bic orr orn", name))
        {
            *last = format!("#{sign}({}) & 0xffffffff", &last[1..]);
            all.push((opposite, list));
        }
    }
    let wider = |(name, list): &(&str, Vec<String>)| {
        Some((["addw", "subw", "movw"].into_iter().find(|wide| wide[..3] == **name)?, list.clone()))
    };
    let wider: Vec<_> = all.iter().filter(|_| !sets_flags).filter_map(wider).collect();
    [all, wider].concat()
}

fn relocate(site: &Site<'_>) -> Option<Patch> {
    let (kind, bias) = match site.operator {
        "{}" | "{}(plt)" if site.row == rows::Bl.first => (THM_CALL, -4),
        "{}" | "{}(plt)" if site.row == rows::Jump.first => (THM_JUMP24, -4),
        "{}" if site.row == rows::BCond.first => (THM_JUMP19, -4),
        ":lower16:{}" if site.row == rows::Movw.first => (THM_MOVW_ABS_NC, 0),
        ":upper16:{}" if site.row == rows::Movt.first => (THM_MOVT_ABS, 0),
        _ => return None,
    };
    Some(Patch { kind, offset: 0, bias })
}
