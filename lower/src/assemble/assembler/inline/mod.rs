//! Inline assembly: from LLVM's template and constraints to one machine instruction with fixed operands.
//!
//! Each operand gets its register here, and memory is reached through a register too. So the text is complete at once,
//! and is assembled on its own into bytes that the emitter copies. If it needs more than bytes, such as a relocation, a
//! symbol or another section, [`finish`](super::finish) assembles it again, into the object.

mod places;
mod template;

use super::{Result, Unit};
use crate::assemble::{Assembled, Assembler, Constraints, Operand};
use crate::body::{MachineInst, Marks};
use crate::error::Cause;
use crate::ir::{AsmFlags, Bytes, Value};
use crate::output::Content;
use crate::platform::Platform;
use crate::select::Selector;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use tablature_isa_macros::machine::{Reg, RegSet};

/// One entry of the constraint list that is no clobber.
#[derive(Clone, Default)]
struct Entry<'a> {
    is_output: bool,
    is_early: bool,
    /// Whether its argument is the address of the operand.
    is_indirect: bool,
    code: &'a str,
    /// Its argument, or its result if anything reads that.
    value: Option<Value>,
    /// If it takes a pair of registers: its high word in the same way.
    high: Option<Option<Value>>,
    operand: Option<Operand>,
    high_register: Option<Reg>,
}

/// The operands of one statement, as they get their places.
struct Planner<'a, 'b> {
    s: &'a mut Selector<'b>,
    rules: &'static Constraints,
    /// The registers of each bank that can be chosen, and those that can be named.
    free: [RegSet; 2],
    nameable: RegSet,
    saved: RegSet,
    clobbers: RegSet,
    /// The registers that inputs, and outputs, may not take.
    taken: [RegSet; 2],
    uses: Vec<(Value, Reg)>,
    defs: Vec<(Value, Reg)>,
    /// Results, each with the temporary of the other bank that the text writes.
    casts: Vec<(Value, Value)>,
}

pub(in crate::assemble) fn select(s: &mut Selector<'_>, assembler: Assembler) -> crate::Result<()> {
    plan(s, assembler.platform).map_err(|message| {
        s.body.assembly_error = message;
        Cause::Assembly.refusal()
    })
}

fn failed(error: impl ToString) -> String {
    error.to_string()
}

fn plan(s: &mut Selector<'_>, platform: &'static Platform) -> Result {
    let (root, inst) = (s.root, s.func[s.root]);
    let rules = platform.assembly.constraints;
    let [template, constraints] = [1, 2].map(|word| s.func.bytes(Bytes(inst.words[word])).to_vec());
    let constraints = String::from_utf8_lossy(&constraints);
    let flags = AsmFlags::from_bits_retain(inst.small);

    // Whether the function has a frame pointer is not known yet, so that is never chosen.
    let registers = (s.target.backend.registers)(s.target, s.body);
    let banks = registers.banks.map(|bank| bank & !s.target.reserved);
    let (free, nameable) = (banks.map(|bank| bank & !bit(rules.frame_pointer)), banks[0] | banks[1]);
    let (saved, uses, defs, casts) = (registers.saved | rules.link, Vec::new(), Vec::new(), Vec::new());
    let mut planner = Planner { s, rules, free, nameable, saved, clobbers: 0, taken: [0; 2], uses, defs, casts };
    let unique = u64::from(planner.s.func.symbol.0) << 24 | u64::from(root.0);
    let (mut entries, labels) = planner.read(&constraints, &inst, unique)?;
    planner.place(&mut entries)?;

    let is_second = flags.contains(AsmFlags::ALTERNATE_SYNTAX);
    let mut text = template::expand(&template, &entries, rules, is_second, unique)?;
    for entry in &entries {
        let Some(operand @ Operand::Register(reg, _)) = &entry.operand else { continue };
        if let Some(condition) = condition(entry.code) {
            let test = (rules.test_flags)(condition, *reg).ok_or_else(|| format!("`{condition}` is no condition"))?;
            text.extend(format!("\n{test}").bytes());
        } else if let Some(name) = copied(entry.code) {
            if (rules.named)(name).is_some_and(|(reg, _)| bit(reg) & (free[0] | free[1]) != 0) {
                return Err(format!("the register `{name}` must be reserved for this"));
            }
            let copies = (rules.transfer)(name, &(rules.print)(operand, None, false).unwrap_or_default());
            let copy = Some(&copies[usize::from(entry.is_output)]).filter(|copy| !copy.is_empty());
            text.extend(format!("\n{}", copy.ok_or("this target has no named registers")?).bytes());
        }
    }
    // Each way out of the text meets the others at its end, with its number in the last output.
    if let (Some(Operand::Register(reg, _)), 1..) = (entries.last().and_then(|entry| entry.operand.as_ref()), labels) {
        if (rules.set)(*reg, 0).is_empty() {
            return Err("this target has no labels as operands".into());
        }
        let end = label(unique, 0);
        for number in 0..=labels {
            let (jump, start) = (rules.jump, label(unique, number));
            let lead = if number == 0 { String::new() } else { format!("{jump} {end}\n{start}:\n") };
            text.extend(format!("\n{lead}{}", (rules.set)(*reg, number)).bytes());
        }
        text.extend(format!("\n{end}:").bytes());
    }

    let Planner { s, clobbers, uses, defs, casts, taken, .. } = planner;
    let mut assembled = assemble(platform, s.target.features, text)?;
    assembled.frame_pointer = (taken[0] | taken[1]) & bit(rules.frame_pointer);
    s.body.has_calls |= flags.contains(AsmFlags::ALIGN_STACK) || clobbers & rules.link != 0;
    let mut machine = MachineInst::new(s.target.backend.marker_row, [s.body.assembly.count()]);
    machine.marks = Marks::ASSEMBLY;
    s.body.assembly.push(assembled).map_err(failed)?;
    uses.into_iter().try_for_each(|(value, reg)| s.fixed_use(value, reg)).map_err(failed)?;
    s.push_fixed(machine, &defs, clobbers).map_err(failed)?;
    casts.into_iter().try_for_each(|(result, written)| s.define_as_cast(result, written)).map_err(failed)
}

fn bit(reg: Reg) -> RegSet {
    1u64.unbounded_shl(reg.0.into())
}

/// The condition of an output such as `{@ccz}`.
fn condition(code: &str) -> Option<&str> {
    code.strip_prefix("{@cc")?.strip_suffix('}')
}

/// The register of a constraint such as `{@register:sp}`, which the operand is copied to or from after the text.
fn copied(code: &str) -> Option<&str> {
    code.strip_prefix("{@register:")?.strip_suffix('}')
}

fn braced(code: &str) -> Option<&str> {
    code.strip_prefix('{')?.strip_suffix('}').filter(|_| condition(code).or(copied(code)).is_none())
}

fn label(unique: u64, number: usize) -> String {
    format!("{}goto{unique}_{number}", super::install::PRIVATE.escape_ascii())
}

fn assemble(platform: &'static Platform, features: u32, text: Vec<u8>) -> Result<Assembled> {
    if text.trim_ascii().is_empty() {
        return Ok(Assembled::default());
    }
    let mut unit = Unit::assemble(platform, features, &text, true).map_err(failed)?;
    let has_symbols = unit.symbols.all.iter().any(|symbol| symbol.is_shared());
    let instructions = unit.instructions.count;
    let [code, others @ ..] = &mut unit.sections.all[..] else { return Ok(Assembled::default()) };
    let is_finished = others.is_empty() && code.relocations.is_empty() && !has_symbols;
    let ends = code.marks.iter().skip(1).map(|mark| mark.0).chain([code.size as u32]);
    let islands =
        code.marks.iter().zip(ends).filter(|(mark, _)| mark.1 == Content::Data).map(|(mark, end)| (mark.0, end));
    Ok(Assembled {
        islands: islands.collect(),
        bytes: core::mem::take(&mut code.bytes),
        align_log2: code.align_log2,
        instructions,
        frame_pointer: 0,
        unfinished: if is_finished { Vec::new() } else { text },
    })
}
