//! Inline assembly: from LLVM's template and constraints to one machine instruction with fixed operands.
//!
//! Each operand gets its register or address when the statement is selected. The text is assembled when it is emitted,
//! into bytes that the emitter copies. If it needs more, such as a symbol or another section,
//! [`finish`](super::finish) assembles it again, into the object.

mod bytes;
mod memory;
mod places;
mod template;

pub(in crate::assemble) use bytes::assemble;

use super::Result;
use crate::assemble::{Assembler, Constraints, Operand, Statement};
use crate::ir::{AsmFlags, Bytes, Opcode, Symbol, Type, Value};
use crate::passes::select::Selector;
use crate::platform::Platform;
use crate::records::body::{MachineInst, Marks};
use crate::records::error::Cause;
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
    /// The stack pointer or reserved register that it names. Its value goes there, or comes from there, by way of the
    /// register that it is given.
    reserved: Option<Reg>,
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
    /// The addresses that are in registers.
    addresses: Vec<(memory::Base, i64, Reg)>,
    symbols: Vec<(Vec<u8>, Symbol)>,
    stack_pointer: Reg,
    names_stack_pointer: bool,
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
    let rules = platform.assembly_in(platform.mode_for(s.target.features).is_some()).constraints;
    let [template, constraints] = [1, 2].map(|word| s.func.bytes(Bytes(inst.words[word])).to_vec());
    let constraints = String::from_utf8_lossy(&constraints);
    let flags = AsmFlags::from_bits_retain(inst.small);

    // Whether the function has a frame pointer is not known yet, so that is never chosen.
    let registers = (s.target.backend.registers)(s.target, s.body);
    let banks = registers.banks.map(|bank| bank & !s.target.reserved);
    let (free, nameable) = (banks.map(|bank| bank & !bit(rules.frame_pointer)), banks[0] | banks[1]);
    let mut planner = Planner {
        s,
        rules,
        free,
        nameable,
        saved: registers.saved | rules.link,
        clobbers: 0,
        taken: [0; 2],
        uses: Vec::new(),
        defs: Vec::new(),
        casts: Vec::new(),
        addresses: Vec::new(),
        symbols: Vec::new(),
        stack_pointer: platform.unwinding.stack_pointer,
        names_stack_pointer: false,
    };
    let unique = u64::from(planner.s.func.symbol.0) << 24 | u64::from(root.0);
    let (mut entries, labels) = planner.read(&constraints, &inst)?;
    planner.place(&mut entries)?;

    let [before, after] = planner.reserved_copies(&mut entries)?;
    let is_second = flags.contains(AsmFlags::ALTERNATE_SYNTAX);
    let mut statement = Statement { text: before.into(), ..Statement::default() };
    template::expand(&mut statement, &template, &entries, &planner, is_second, unique)?;
    let text = &mut statement.text;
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
        let end = label(0);
        for number in 0..=labels {
            let (jump, start) = (rules.jump, label(number));
            let lead = if number == 0 { String::new() } else { format!("{jump} {end}f\n{start}:\n") };
            text.extend(format!("\n{lead}{}", (rules.set)(*reg, number)).bytes());
        }
        text.extend(format!("\n{end}:").bytes());
    }
    text.extend(after.bytes());

    let Planner { s, clobbers, uses, defs, casts, taken, symbols, .. } = planner;
    (statement.symbols, statement.frame_pointer) = (symbols, (taken[0] | taken[1]) & bit(rules.frame_pointer));
    // A statement that calls has the stack pointer as an operand, so that the frame is set up for that.
    s.body.has_calls |= entries.iter().any(|entry| entry.reserved == Some(platform.unwinding.stack_pointer));
    s.body.has_calls |= flags.contains(AsmFlags::ALIGN_STACK) || clobbers & rules.link != 0;
    let mut machine = MachineInst::new(s.target.backend.marker_row, [s.body.assembly.count()]);
    machine.marks = Marks::ASSEMBLY;
    s.body.assembly.push(statement).map_err(failed)?;
    uses.into_iter().try_for_each(|(value, reg)| s.fixed_use(value, reg)).map_err(failed)?;
    s.push_fixed(machine, &defs, clobbers).map_err(failed)?;
    casts.into_iter().try_for_each(|(result, written)| s.define_as_cast(result, written)).map_err(failed)
}

impl Planner<'_, '_> {
    /// Makes the operands in reserved registers print as those, and gives the copies before and after the text.
    fn reserved_copies(&self, entries: &mut [Entry<'_>]) -> Result<[String; 2]> {
        let (mut copies, print) =
            (<[String; 2]>::default(), |reg| (self.rules.print)(&Operand::Register(reg, Type::PTR), None, false));
        for entry in entries {
            let (Some(reserved), Some(Operand::Register(reg, _))) = (entry.reserved, &mut entry.operand) else {
                continue;
            };
            let carrier = core::mem::replace(reg, reserved);
            let both = print(reserved)
                .zip(print(carrier))
                .map(|(name, carrier)| (self.rules.transfer)(name.trim_start_matches('%'), &carrier));
            let copy = both.as_ref().map(|both| &both[usize::from(entry.is_output)]).filter(|copy| !copy.is_empty());
            let copy = copy.ok_or("this target has no reserved registers as operands")?;
            let held = if entry.is_output { &self.defs } else { &self.uses };
            let is_kept = |value| !entry.is_output && reserved == self.stack_pointer && self.is_unset(value);
            if held.iter().any(|&(value, reg)| reg == carrier && !is_kept(value)) {
                copies[usize::from(entry.is_output)] += &format!("\n{copy}\n");
            }
        }
        Ok(copies)
    }

    /// Whether a value is that of a variable that was never assigned, on some path. C code declares one in the stack
    /// pointer only to name that, and the LLVM reader makes it zero.
    fn is_unset(&self, value: Value) -> bool {
        let func = &*self.s.func;
        let is_zero = |value: Value| func[value].opcode == Opcode::ImplicitDef || func.as_const(value) == Some(0);
        is_zero(value) || func[value].opcode == Opcode::Phi && func.operands(&func[value]).any(is_zero)
    }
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

/// The numbered label of a way out of the text. No text uses a number so large.
fn label(number: usize) -> u64 {
    (1 << 62) + number as u64
}
