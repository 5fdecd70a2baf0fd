//! Shows what the lowerer does: a function after any pass, and each instruction beside its rule and its code.

use super::source::Source;
use super::{Options, Result};
use crate::assemble::disassemble;
use crate::ir::{Function, Module, Symbol, Value, text};
use crate::passes::context::Pass;
use crate::platform::Machine;
use crate::records::body::{Body, Edit, EditKind, MachineInst, Marks, VIRTUAL};
use crate::{Code, Referent};
use std::collections::BTreeMap;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;
use tablature_isa_macros::encodings::Class;
use tablature_isa_macros::machine::Reg;

/// Lowers a module, and gives each function as it is after a pass. The text is for people, and may change.
pub fn print_after(text: &[u8], options: &Options, wanted: Pass) -> Result<String> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    let (mut context, mut out) = (options.context(), String::new());
    while let Some(machine) = source.next(&mut function)? {
        let view = View { machine, module: source.module() };
        out += &format!("\n; {} after {wanted}\n", machine.name(view.module, function.symbol));
        let code = context.compile_watched(&machine.target(), view.module, &mut function, |pass, function, body| {
            match pass {
                _ if pass != wanted => {}
                Pass::Legalise => out += view.ir(text::function(view.module, function).with_ids()).trim_start(),
                _ => out += &view.body(pass, function, body),
            }
            Ok(())
        });
        let code = match code {
            Ok(code) => code,
            Err(error) => return Err(source.fault(&function, error.at, &context.describe(error))),
        };
        if wanted == Pass::Emit {
            out.extend(view.code(code).into_iter().map(|(_, line)| format!("    {line}\n")));
        }
    }
    Ok(out)
}

/// Lowers a module, and gives each legalised instruction beside the rules that took it and the code that came out.
/// Spills, reloads, moves and jumps stand with the instruction next to them. The text is for people, and may change.
pub fn explain(text: &[u8], options: &Options) -> Result<String> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    let (mut context, mut out) = (options.context(), String::new());
    while let Some(machine) = source.next(&mut function)? {
        let (view, target) = (View { machine, module: source.module() }, machine.target());
        let mut blocks = Vec::new();
        *context.fired() = Some(Default::default());
        let code = context.compile_watched(&target, view.module, &mut function, |pass, function, body| {
            if pass == Pass::Select {
                blocks.extend(body.blocks.iter().map(|block| block.ir));
                // The map from code to source then leads to the instructions that rules took, and to no folded load.
                function.locations.clear();
                let mut origins = body.insts.iter().map(|inst| inst.origin).filter(|&origin| origin != Value::NONE);
                origins.try_for_each(|origin| function.set_location(origin, origin.0 + 1))?;
            }
            Ok(())
        });
        let code = match code {
            Ok(code) => code,
            Err(error) => return Err(source.fault(&function, error.at, &context.describe(error))),
        };
        let mut lines = BTreeMap::<Option<Value>, Vec<String>>::new();
        for (offset, line) in view.code(code) {
            let known = &code.locations[..code.locations.partition_point(|&(start, _)| start <= offset)];
            lines.entry(known.last().map(|&(_, location)| Value(location - 1))).or_default().push(line);
        }
        function.locations.clear();
        let mut rules = BTreeMap::<Value, Vec<&str>>::new();
        for &(value, table, is_condition, rule) in context.fired().iter().flat_map(|fired| fired.iter()) {
            let tables = &target.backend.rules[usize::from(table)];
            rules
                .entry(value)
                .or_default()
                .extend(if is_condition { tables.conditions } else { tables.instructions }.name(rule));
        }

        out += &format!("\n{}:\n", machine.name(view.module, function.symbol));
        out += &row("(prologue)", "", lines.remove(&None).unwrap_or_default());
        for block in blocks {
            out += &format!("  b{}:\n", block.index());
            for value in function.insts(block) {
                let (rules, lines) =
                    (rules.remove(&value).unwrap_or_default(), lines.remove(&Some(value)).unwrap_or_default());
                let rules = if rules.is_empty() { "-".into() } else { rules.join(" + ") };
                out += &row(view.ir(text::instruction(view.module, &function, value)).trim(), &rules, lines);
            }
        }
        if !lines.is_empty() {
            out += &row("(other)", "", lines.into_values().flatten().collect());
        }
    }
    Ok(out)
}

/// Three columns, of which the last has any number of lines.
fn row(mut instruction: &str, mut rules: &str, mut lines: Vec<String>) -> String {
    if lines.is_empty() || instruction.len() > 48 {
        lines.insert(0, String::new());
    }
    let line = |line: String| {
        let line = format!("    {:<48} {:<24} {line}", core::mem::take(&mut instruction), core::mem::take(&mut rules));
        line.trim_end().to_string() + "\n"
    };
    lines.into_iter().map(line).collect()
}

struct View<'a> {
    machine: Machine,
    module: &'a Module,
}

impl View<'_> {
    /// IR, with the names of run-time helpers, which the module does not know.
    fn ir(&self, listing: text::Listing<'_>) -> String {
        let text = listing.to_string();
        let mut parts = text.split("\"helper 0x");
        let named = |part: &str| {
            let (digits, rest) = part.split_once('"')?;
            Some(format!("{}{rest}", self.machine.name(self.module, Symbol(u32::from_str_radix(digits, 16).ok()?))))
        };
        let first = parts.next().unwrap_or_default().to_string();
        parts.fold(first, |text, part| text + &named(part).unwrap_or_else(|| format!("\"helper 0x{part}")))
    }

    /// Each machine instruction's offset and text.
    fn code(&self, code: &Code) -> Vec<(u32, String)> {
        let (mut lines, mut start, mut relocations) = (Vec::new(), 0, code.relocations.iter().peekable());
        for &(from, to) in code.islands.iter().chain(&[(code.bytes.count(), code.bytes.count())]) {
            let bytes = &code.bytes[start as usize..from as usize];
            let instructions =
                disassemble(self.machine.platform.assembly_in(code.is_in_second_mode), bytes, start.into());
            let instructions = instructions.map(|line| (line.address as u32, line.bytes.len() as u32, line.text));
            let island = (from < to).then(|| (from, to - from, Some(format!("({} bytes of data)", to - from))));
            for (offset, length, text) in instructions.chain(island) {
                let mut line = format!("{offset:4x}: {}", text.as_deref().unwrap_or("(unknown)"));
                while let Some(relocation) = relocations.next_if(|next| next.offset < offset + length) {
                    line += &match relocation.referent {
                        Referent::Symbol(symbol) => format!("  ; {}", self.machine.name(self.module, symbol)),
                        _ => "  ; a table or constant".into(),
                    };
                }
                lines.push((offset, line));
            }
            start = to;
        }
        lines
    }

    /// The blocks in their order, with the instructions that they have after this pass.
    fn body(&self, pass: Pass, function: &Function, body: &Body) -> String {
        let mut out = String::new();
        for block in body.blocks.iter() {
            let depth = body.loops.get(block.within as usize).map_or(0, |within| within.depth);
            let frequency = f64::from(block.frequency) / f64::from(crate::records::body::ONCE);
            let cold = if block.is_cold { ", cold" } else { "" };
            out += &format!("b{}: ; frequency {frequency:.3}, loop depth {depth}{cold}\n", block.ir.index());
            let edits =
                |run: crate::records::body::Run| if pass == Pass::Allocate { &body.edits[run.range()] } else { &[] };
            if pass == Pass::Order {
                let lines =
                    function.insts(block.ir).map(|value| self.ir(text::instruction(self.module, function, value)));
                out.extend(lines.map(|line| format!("    {}\n", line.trim())));
                continue;
            }
            let mut own = edits(block.edits).iter().peekable();
            for (index, inst) in (block.insts.0..).zip(&body.insts[block.insts.range()]) {
                out.extend(
                    core::iter::from_fn(|| own.next_if(|edit| edit.before == index)).map(|edit| self.edit(edit)),
                );
                if !inst.marks.contains(Marks::DEAD) {
                    out += &self.instruction(inst);
                }
            }
            for edge in &body.edges[block.edges.range()] {
                out += &format!("  to b{}\n", body.blocks[edge.to as usize].ir.index());
                out.extend(edits(edge.edits).iter().map(|edit| self.edit(edit)));
            }
        }
        out
    }

    fn register(&self, register: Reg) -> String {
        let dialect = self.machine.platform.assembly;
        let by_kind = || (dialect.set.kinds)().iter().find(|kind| kind.has(register))?.names.of(register.0.into());
        let name = dialect.registers.of(register.0.into()).or_else(by_kind);
        name.map_or_else(|| format!("r{}", register.0), |name| name.to_string())
    }

    fn edit(&self, &Edit { value, kind, reg, from, .. }: &Edit) -> String {
        let value = value.get();
        let register = self.register(reg);
        match kind {
            EditKind::Copy => format!("    copy %{value}: {register} = {}\n", self.register(from)),
            EditKind::Make | EditKind::Load => format!("    load %{value}: {register}\n"),
            EditKind::Spill | EditKind::Store => format!("    spill %{value}: {register}\n"),
            _ => String::new(),
        }
    }

    /// A row's name and its slots. A register is shown with the value that it holds.
    fn instruction(&self, inst: &MachineInst) -> String {
        let set = &self.machine.platform.assembly_in(true).set;
        let operand = |(slot, &word): (usize, &u32)| match (set.kind(inst.row, slot).class, Reg::of(word), word >> 8) {
            (Class::None, ..) => None,
            (Class::Register | Class::Memory, register, value) => Some(match register {
                Reg::NONE => "_".into(),
                VIRTUAL => format!("%{value}"),
                crate::records::body::LOCAL => format!("${value}"),
                crate::records::body::SPILL => format!("spilled %{value}"),
                _ if value == 0 => self.register(register),
                _ => format!("%{value}:{}", self.register(register)),
            }),
            _ => Some((word as i32).to_string()),
        };
        let operands: Vec<_> = inst.slots.iter().enumerate().filter_map(operand).collect();
        format!("    {} {}", (set.tables)().name(inst.row), operands.join(", ")).trim_end().to_string() + "\n"
    }
}
