//! Rewrites an instruction in AT&T syntax as the ones in Intel syntax that it may be.

use super::assembly::{is_register, register};
use crate::assemble::aliases::among;
use crate::assemble::operands;
use crate::isa::x86_64::*;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Endings of AT&T mnemonics, and the size of memory that each gives.
type Suffixes = &'static [(&'static str, &'static str)];
const INTEGER: Suffixes = &[("b", "byte"), ("w", "word"), ("l", "dword"), ("q", "qword")];
const X87_INTEGER: Suffixes = &[("s", "word"), ("ll", "qword"), ("l", "dword"), ("q", "qword")];
const X87_FLOAT: Suffixes = &[("s", "dword"), ("l", "qword"), ("t", "tbyte")];

/// Those that work on the width of an address unless a register says otherwise.
const WIDE_ANYWAY: &str = "push pop pushf popf ret call jmp lcall ljmp enter leave loop loope loopne";

/// Those whose suffix is part of the row's mnemonic, since their memory has no size.
const SUFFIXED: &str = "lcallw lcallq ljmpw ljmpq lgdtw lidtw sgdtw sidtw";

/// The starts of those whose operands have the same order in both syntaxes.
const UNREVERSED: [&str; 4] = ["enter", "bound", "lcall", "ljmp"];

const NARROW_DOUBLES: &str = "vcvtpd2ps vcvtpd2dq vcvttpd2dq";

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
    let named =
        |text: &str| text.strip_prefix('%').map(str::trim_ascii).filter(|name| is_register(name)).map(String::from);
    let mut terms = Vec::new();
    match registers[..] {
        [] => {}
        [base] => terms.push(named(base)?),
        [base, index] | [base, index, _] => {
            if !base.is_empty() {
                terms.push(named(base)?);
            }
            terms.push(format!(
                "{}*{}",
                named(index)?,
                registers.get(2).filter(|scale| !scale.is_empty()).unwrap_or(&"1")
            ));
        }
        _ => return None,
    }
    terms.extend((!displacement.trim_ascii().is_empty()).then(|| format!("({displacement})")));
    Some(format!("{segment}[{}]", terms.join(" + ")))
}

fn att_operand(mnemonic: &str, text: &str) -> Option<Operand> {
    let is_branch = ["j", "call", "loop", "xbegin"].iter().any(|start| mnemonic.starts_with(start));
    let (is_indirect, text) = text.strip_prefix('*').map_or((false, text), |rest| (true, rest.trim_ascii_start()));
    // In brackets, a symbol may have a register's name.
    Some(match text.strip_prefix('%') {
        Some(name) if !name.contains(':') => Operand::Register(
            Some(name.replace([' ', '\t'], "").to_ascii_lowercase()).filter(|name| is_register(name))?,
        ),
        _ if text == "(%dx)" => Operand::Register("dx".into()),
        _ if let Some(value) = text.strip_prefix('$') => Operand::Value(format!("#({value})")),
        _ if is_branch && !is_indirect => Operand::Value(format!("({text})")),
        _ => Operand::Memory(att_memory(text)?),
    })
}

/// The mnemonics and operands that an instruction may have in Intel syntax.
pub(super) fn to_intel(
    mnemonic: &str,
    list: &[&str],
    is_long: bool,
) -> Result<Vec<(String, Vec<String>)>, &'static str> {
    let list = list.iter().map(|text| att_operand(mnemonic, text));
    let mut list: Vec<_> = list.collect::<Option<_>>().ok_or("an operand names no register, or is no address")?;
    if !UNREVERSED.iter().any(|start| mnemonic.starts_with(start)) {
        list.reverse();
    }
    let mut all = Vec::new();
    let mut add = |mnemonic: &str, size: &str| {
        let texts = list.iter().map(|operand| match operand {
            Operand::Memory(text) if !size.is_empty() => format!("{size} ptr {text}"),
            Operand::Register(text) | Operand::Value(text) | Operand::Memory(text) => text.clone(),
        });
        all.push((mnemonic.into(), texts.collect()));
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
    // An extension has the size of its source, and then perhaps that of its result: `movzbl`, `movzb`, `movzxb`.
    if let (Some((stem @ ("movz" | "movs"), sizes)), [to @ Operand::Register(_), from]) =
        (mnemonic.split_at_checked(4), &list[..])
        && let Some((source, result)) = sizes.trim_start_matches('x').split_at_checked(1)
        && let Some(&(_, size)) = INTEGER.iter().find(|(suffix, _)| *suffix == source)
        && has_size(from, source)
        && (result.is_empty() || has_size(to, result))
    {
        add(&format!("{stem}x"), size);
    } else if let Some(("fsub" | "fdiv", ending @ ("" | "r" | "p" | "rp"))) = mnemonic.split_at_checked(4)
        && (pops || matches!(&list[..], [Operand::Register(to), _] if !["st", "st(0)"].contains(&&**to)))
    {
        // AT&T has these the other way round when the result is not in the top register.
        add(
            &[&mnemonic[..4], if ending.starts_with('r') { "" } else { "r" }, if pops { "p" } else { "" }].concat(),
            "",
        );
    } else if among(SUFFIXED, mnemonic) {
        add(mnemonic, "");
    } else {
        add(mnemonic, "");
        // These narrow either width into an `xmm` register.
        for (suffix, size) in [('x', "xmmword"), ('y', "ymmword")] {
            mnemonic
                .strip_suffix(suffix)
                .filter(|stem| among(NARROW_DOUBLES, stem))
                .into_iter()
                .for_each(|stem| add(stem, size));
        }
        let suffixes = if mnemonic.starts_with("fi") {
            X87_INTEGER
        } else if mnemonic.starts_with('f') {
            X87_FLOAT
        } else {
            INTEGER
        };
        let has_registers =
            list.iter().any(|operand| matches!(operand, Operand::Register(name) if register(name).is_some()));
        for (stem, suffix, size) in
            suffixes.iter().filter_map(|&(suffix, size)| Some((mnemonic.strip_suffix(suffix)?, suffix, size)))
        {
            // With no operand to show the size, a suffix may only repeat the one that the instruction has anyway.
            let is_usual = suffix == if is_long { "q" } else { "l" } && among(WIDE_ANYWAY, stem);
            if is_usual && !has_registers || list.iter().any(|operand| has_size(operand, suffix)) {
                add(stem, if stem.ends_with("2si") { "" } else { size });
            }
        }
    }
    Ok(all)
}
