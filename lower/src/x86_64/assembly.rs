//! The assembly language: AT&T syntax, which is rewritten as Intel's, and prefixes and relocations in both.

use super::platform::*;
use crate::assemble::{Dialect, Patch, Site, Spellings, Style, operands};
use crate::isa::x86_64::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::encodings::{Kind, Names, Spec};
use tablature_isa_macros::machine::Reg;

pub(super) static DIALECT: Dialect = Dialect {
    style: Style {
        preamble: "\t.intel_syntax noprefix\n",
        long_branch: ("{disp32} ", LONG_BRANCH),
        address: "offset ",
        keywords: "and or xor not mod shl shr eq ne lt le gt ge offset ptr short size type length flat byte word dword
                   fword qword mmword tbyte xword xmmword ymmword zmmword float double long opaque cs ds es fs gs ss ip
                   eip rip eiz riz flags eflags rflags dirflag fpsr fpcr mxcsr ssp fs_base gs_base st fp mm xmm ymm zmm
                   tmm k r cr dr db bnd",
        ..Style::PLAIN
    },
    word: 2,
    aligns_by_bytes: true,
    checks_features: false,
    registers: Names("rax rcx rdx rbx rsp rbp rsi rdi r8..15 xmm0..15"),
    pad,
    directive,
    // Only the assembler calls it, and it takes long to build.
    respell: if cfg!(feature = "assembler") { respell } else { |_, _, _| Ok(()) },
    is_reserved: |word| register(word).is_some(),
    relocate: relocate::<X86_64>,
    constraints: &super::constraints::CONSTRAINTS,
    ..Dialect::of::<X86_64>()
};

/// The least length of a jump with a 32-bit distance.
const LONG_BRANCH: usize = 5;

/// The state in which the text is in Intel syntax.
const INTEL: u32 = 1;

const PREFIXES: [(&str, u8); 9] = [
    ("notrack", 0x3e),
    ("lock", 0xf0),
    ("rep", 0xf3),
    ("repe", 0xf3),
    ("repz", 0xf3),
    ("repne", 0xf2),
    ("repnz", 0xf2),
    ("data16", 0x66),
    ("rex64", 0x48),
];

/// The mnemonics that have another name in the rows.
const RENAMED: &str = "cbtw=cbw cwtl=cwde cltq=cdqe cwtd=cwd cltd=cdq cqto=cqo pushf=pushfq popf=popfq fwait=wait \
    movsl=movsd stosl=stosd lodsl=lodsd scasl=scasd cmpsl=cmpsd ud2a=ud2";

/// Endings of AT&T mnemonics, and the size of memory that each gives.
type Suffixes = &'static [(&'static str, &'static str)];
const INTEGER: Suffixes = &[("b", "byte"), ("w", "word"), ("l", "dword"), ("q", "qword")];
const X87_INTEGER: Suffixes = &[("s", "word"), ("ll", "qword"), ("l", "dword"), ("q", "qword")];
const X87_FLOAT: Suffixes = &[("s", "dword"), ("l", "qword"), ("t", "tbyte")];

/// The kind of register that `name` names, if any.
pub(super) fn register(name: &str) -> Option<&'static Kind> {
    let kinds = [Gpr64, Gpr32, Gpr16, Gpr8, Xmm, St].map(|spec| &KINDS[spec.id() as usize]);
    kinds.into_iter().find(|kind| kind.names.whole(name).is_some())
}

fn pad(gap: &mut [u8]) {
    // The least displacements of each length, so that the lengths run from 3 to 9.
    let long =
        [(W, false, 0), (W, false, 1), (W, true, 1), (H, true, 1), (W, false, 128), (W, true, 128), (H, true, 128)];
    for part in gap.chunks_mut(long.len() + 2) {
        let (mut bytes, memory) = ([0; 16], const { rows::NopM.memory.unwrap() });
        match long.get(part.len().wrapping_sub(3)) {
            Some(&(size, is_indexed, displacement)) => {
                let index = if is_indexed { RAX } else { Reg::NONE };
                encode(memory.at(size), &[RAX.slot(), index.slot(), 0, displacement, 0, 0, 0, 0], &mut bytes)
            }
            None => encode(if part.len() == 1 { rows::Nop.first } else { rows::Nop2.first }, &[0; 8], &mut bytes),
        };
        part.copy_from_slice(&bytes[..part.len()]);
        if let Some(&(.., displacement @ 1..)) = long.get(part.len().wrapping_sub(3)) {
            // Tools know the padding by its zeros.
            let at = part.len() - if displacement == 1 { 1 } else { 4 };
            part[at] = 0;
        }
    }
}

fn directive(state: &mut u32, name: &str, rest: &str) -> Option<Result<(), &'static str>> {
    match (name, rest) {
        (".intel_syntax", "" | "noprefix") => *state = INTEL,
        (".att_syntax", "" | "prefix") => *state = 0,
        (".code64", "") => {}
        (".code16" | ".code32", _) => return Some(Err("16- and 32-bit x86 are not supported")),
        _ => return None,
    }
    Some(Ok(()))
}

fn respell(state: &mut u32, mut text: &str, spellings: &mut Spellings) -> Result<(), &'static str> {
    if let Some((_, branch)) = text.split_at_checked(8).filter(|(mark, _)| mark.eq_ignore_ascii_case("{disp32}")) {
        (text, spellings.least_length) = (branch.trim_ascii_start(), LONG_BRANCH);
        text.starts_with(['j', 'J']).then_some(()).ok_or("only a jump takes `{disp32}`")?;
    }
    let (mnemonic, rest) = loop {
        let (word, rest) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(text.len()));
        let (word, rest) = (word.to_ascii_lowercase(), rest.trim_ascii_start());
        let prefix = PREFIXES.iter().find(|(name, _)| *name == word);
        let Some(&(_, byte)) = prefix else { break (word, rest) };
        spellings.prefix.0.try_push(byte).map_err(|_| "too many prefixes")?;
        if rest.is_empty() {
            return Ok(());
        }
        text = rest;
    };
    let renamed = RENAMED.split_ascii_whitespace().find_map(|pair| pair.strip_prefix(&mnemonic)?.strip_prefix('='));
    let (mnemonic, mut list) = (renamed.unwrap_or(&mnemonic), operands(rest));
    // The x87 instructions that pop, and the exchange, work on the second register unless they name one.
    if list.is_empty() && ["faddp", "fmulp", "fsubp", "fsubrp", "fdivp", "fdivrp", "fxch"].contains(&mnemonic) {
        list.push(if *state == INTEL { "st(1)" } else { "%st(1)" });
    }
    if *state != INTEL {
        return respell_att(mnemonic, &list, spellings);
    }
    let marked = list.iter().map(|operand| match operand.split_at_checked(7) {
        Some((start, rest)) if start.eq_ignore_ascii_case("offset ") => format!("#{rest}"),
        _ => (*operand).into(),
    });
    spellings.add(format!("{mnemonic} {}", marked.collect::<Vec<_>>().join(", ")), None);
    Ok(())
}

/// An operand in Intel syntax.
enum Operand {
    Register(String),
    Value(String),
    Memory(String),
}

/// Takes `%segment:displacement(%base, %index, scale)`, of which any part may be left out.
fn att_memory(text: &str) -> Option<String> {
    let (segment, text) =
        text.strip_prefix('%').map_or(Some(("", text)), |rest| rest.split_at_checked(rest.find(':')? + 1))?;
    let open = text.rfind('(').filter(|&open| text[open + 1..].trim_ascii_start().starts_with(['%', ',']));
    let (displacement, registers) = text.split_at(open.unwrap_or(text.len()));
    let registers = if open.is_some() { operands(registers[1..].strip_suffix(')')?) } else { Vec::new() };
    let named = |text: &str| text.strip_prefix('%').filter(|name| register(name).is_some()).map(String::from);
    let mut terms = Vec::new();
    match registers[..] {
        [] => {}
        [base] => terms.push(named(base)?),
        [base, index] | [base, index, _] => {
            if !base.is_empty() {
                terms.push(named(base)?);
            }
            terms.push(format!("{}*{}", named(index)?, registers.get(2).unwrap_or(&"1")));
        }
        _ => return None,
    }
    terms.extend((!displacement.trim_ascii().is_empty()).then(|| format!("({displacement})")));
    Some(format!("{segment}[{}]", terms.join(" + ")))
}

fn att_operand(mnemonic: &str, text: &str) -> Option<Operand> {
    let is_branch = mnemonic.starts_with('j') || mnemonic.starts_with("call") || mnemonic == "loop";
    let (is_indirect, text) = text.strip_prefix('*').map_or((false, text), |rest| (true, rest.trim_ascii_start()));
    // In brackets, a symbol may have a register's name.
    Some(match text.strip_prefix('%') {
        Some(name) if !name.contains(':') => Operand::Register(register(name).map(|_| name.into())?),
        _ if text == "(%dx)" => Operand::Register("dx".into()),
        _ if let Some(value) = text.strip_prefix('$') => Operand::Value(format!("#({value})")),
        _ if is_branch && !is_indirect => Operand::Value(format!("({text})")),
        _ => Operand::Memory(att_memory(text)?),
    })
}

fn respell_att(mnemonic: &str, list: &[&str], spellings: &mut Spellings) -> Result<(), &'static str> {
    // A string instruction's operands say nothing more than its mnemonic.
    let is_string = list.iter().any(|operand| operand.starts_with("%es:"));
    let list = list.iter().rev().filter(|_| !is_string).map(|text| att_operand(mnemonic, text));
    let list: Vec<_> = list.collect::<Option<_>>().ok_or("an operand names no register, or is no address")?;
    let mut add = |mnemonic: &str, size: &str| {
        let texts = list.iter().map(|operand| match operand {
            Operand::Memory(text) if !size.is_empty() => format!("{size} ptr {text}"),
            Operand::Register(text) | Operand::Value(text) | Operand::Memory(text) => text.clone(),
        });
        spellings.add(format!("{mnemonic} {}", texts.collect::<Vec<_>>().join(", ")), None);
    };
    // Whether the operand is memory, or a general register of the size with this suffix.
    let has_size = |operand: &Operand, suffix: &str| match operand {
        Operand::Register(name) => {
            let sizes = [("b", Gpr8), ("w", Gpr16), ("l", Gpr32), ("q", Gpr64)];
            let kind = sizes.iter().find(|size| size.0 == suffix).map(|size| &KINDS[size.1.id() as usize]);
            kind.zip(register(name)).is_some_and(|(wanted, found)| core::ptr::eq(wanted, found))
        }
        _ => matches!(operand, Operand::Memory(_)),
    };

    let pops = mnemonic.ends_with('p');
    if let ([b'm', b'o', b'v', kind @ (b'z' | b's'), _, _], [to, from]) = (mnemonic.as_bytes(), &list[..])
        && let Some(&(suffix, size)) = INTEGER.iter().find(|(suffix, _)| **suffix == mnemonic[4..5])
        && has_size(from, suffix)
        && has_size(to, &mnemonic[5..])
    {
        add(
            if *kind == b'z' {
                "movzx"
            } else if suffix == "l" {
                "movsxd"
            } else {
                "movsx"
            },
            size,
        );
    } else if let Some(("fsub" | "fdiv", ending @ ("" | "r" | "p" | "rp"))) = mnemonic.split_at_checked(4)
        && (pops || matches!(&list[..], [Operand::Register(to), _] if !["st", "st(0)"].contains(&&**to)))
    {
        // AT&T has these the other way round when the result is not in the top register.
        add(
            &[&mnemonic[..4], if ending.starts_with('r') { "" } else { "r" }, if pops { "p" } else { "" }].concat(),
            "",
        );
    } else {
        add(mnemonic, "");
        let suffixes = if mnemonic.starts_with("fi") {
            X87_INTEGER
        } else if mnemonic.starts_with('f') {
            X87_FLOAT
        } else {
            INTEGER
        };
        let has_registers = list.iter().any(|operand| matches!(operand, Operand::Register(_)));
        if let Some((stem, suffix, size)) =
            suffixes.iter().find_map(|&(suffix, size)| Some((mnemonic.strip_suffix(suffix)?, suffix, size)))
            && (!has_registers || list.iter().any(|operand| has_size(operand, suffix)))
            && (suffix == "q" || !["push", "pop", "ret", "call", "jmp", "leave"].contains(&stem))
        {
            add(stem, if stem.ends_with("2si") { "" } else { size });
        }
    }
    Ok(())
}

pub(super) fn relocate<S: Overlaid>(site: &Site<'_>) -> Option<Patch> {
    let immediate = S::OVERLAY.has(site.row).then(|| S::OVERLAY.immediate_bytes(site.row, site.slots))?;
    let memory = S::OVERLAY.memory_slot(site.row).filter(|base| base + 3 == site.slot);
    let is_relative = memory.is_some_and(|base| Reg::of(site.slots[base]) == RIP);
    let is = |spec: Spec| site.kind == spec.id();
    let kind = match site.operator {
        "{}" | "{}@plt" if is(Rel32) => PLT32,
        "{}" if is_relative => PC32,
        "{}@gotpcrel" if is_relative => GOTPCREL,
        "{}@gottpoff" if is_relative => GOTTPOFF,
        "{}@tlsgd" if is_relative => TLSGD,
        "{}@tlsld" if is_relative => TLSLD,
        // In Intel syntax a bare symbol is not its address.
        _ if is_relative || memory.is_none() && !site.is_marked => return None,
        "{}" if is(Imm64) => ABS64,
        "{}" if is(Imm32) => ABS32,
        "{}" if is(Simm32) => ABS32S,
        "{}@tpoff" if is(Simm32) || is(Imm32) => TPOFF32,
        "{}@dtpoff" if is(Simm32) || is(Imm32) => DTPOFF32,
        _ => return None,
    };
    let from_end = immediate + if memory.is_some() { 4 } else { 0 };
    let bias = if is_relative || is(Rel32) { -(from_end as i64) } else { 0 };
    Some(Patch { kind, offset: site.length - from_end, bias })
}
