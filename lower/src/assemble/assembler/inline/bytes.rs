//! Assembles a statement when the emitter comes to it, and the frame is laid out.

use super::super::Result;
use super::super::symbols::{Definition, Symbol};
use super::template;
use crate::assemble::{Assembled, Assembler, Operand, Statement, Surroundings};
use crate::output::Content;
use crate::platform::Formula;
use crate::{Referent, Relocation};
use alloc::boxed::Box;
use alloc::vec::Vec;

pub(in crate::assemble) fn assemble(
    assembler: Assembler,
    statement: &Statement,
    within: Surroundings<'_>,
) -> Result<Assembled> {
    let (mut text, mut from) = (Vec::new(), 0);
    for hole in &statement.holes {
        text.extend(&statement.text[core::mem::replace(&mut from, hole.at)..hole.at]);
        let (base, offset) = (within.address)(hole.slot, hole.offset);
        let printed = (assembler.platform.assembly.constraints.print)(
            &Operand::Displaced(base, offset),
            hole.modifier,
            hole.is_second,
        );
        template::append_address(&mut text, &printed.ok_or("the frame's address cannot be an operand")?);
    }
    text.extend(&statement.text[from..]);
    if text.trim_ascii().is_empty() {
        return Ok(Assembled::default());
    }

    within.scope.enter(assembler, within.module)?;
    let (mut unit, inherited) = within.scope.assemble(assembler, within.features, &text)?;
    let is_alias = |symbol: &Symbol| matches!(symbol.definition, Definition::Value(value) if value.symbol.is_some());
    let has_symbols = unit.symbols.all.iter().any(|symbol| symbol.is_shared() || is_alias(symbol));
    let [code, others @ ..] = &mut unit.sections.all[..] else { return Ok(Assembled::default()) };
    // The symbols of its operands are the module's already, so a reference to one is like the compiler's own.
    let of_operands = code.relocations.iter().map(|it| {
        let &(_, symbol) = statement.symbols.iter().find(|(name, _)| **name == *unit.symbols[it.symbol].name)?;
        let (offset, kind, referent) = (it.offset as u32, it.fixup.kind(), Referent::Symbol(symbol));
        (it.fixup.formula() != Formula::ThreadLocal).then_some(Relocation { offset, kind, referent, addend: it.addend })
    });
    let relocations = of_operands.collect::<Option<Vec<_>>>().filter(|_| others.is_empty() && !has_symbols);
    let ends = code.marks.iter().skip(1).map(|mark| mark.0).chain([code.size as u32]);
    let islands =
        code.marks.iter().zip(ends).filter(|(mark, _)| mark.1 == Content::Data).map(|(mark, end)| (mark.0, end));
    Ok(Assembled {
        islands: islands.collect(),
        bytes: core::mem::take(&mut code.bytes),
        align_log2: code.align_log2,
        instructions: unit.instructions.count,
        unfinished: relocations.is_none().then(|| (text, Box::new(inherited))),
        relocations: relocations.unwrap_or_default(),
    })
}
