//! Gives symbols and constants the addresses that 32-bit mode has, once a function is selected.
//!
//! Static code has them as absolute addresses, to which an index may be added. Position-independent code counts from the
//! global offset table, whose address is a value like any other:
//!
//! ```text
//! a = [rip + x]; push y   =>   got = got_base; a = [got + x@GOTOFF]; t = lea [got + y@GOTOFF]; push t
//! ```
//!
//! The table's address is a constant at first, which the allocator would make wherever it needs it, in three instructions.
//! Unless that is seldom, it becomes a value that is made on entry. Whatever is left to the allocator, such as a phi's
//! argument or a constant that it loads before a loop, finds the table by itself.

use super::isa::*;
use crate::ir::{Block, Inst, Opcode, Symbol, Type, Value};
use crate::passes::emit::Constant;
use crate::passes::select::Selector;
use crate::records::body::{Bits, MachineInst, Marks, NONE, ONCE, Run, VIRTUAL};
use crate::records::code::OFFSET_TABLE;
use crate::records::error::{Cause, Result};
use crate::targets::x86_64::{constants, hooks::POOL, vex};
use tablature_isa_macros::machine::Reg;

/// In the scale slot of an address: from bit 8 up, the slot has a symbol that is added.
pub(super) const SYMBOL: u32 = 1 << 4;
/// The same for a constant in the read-only data.
pub(super) const POOLED: u32 = 1 << 5;

/// The address of the global offset table.
pub(super) fn offset_table(s: &mut Selector<'_>) -> Result<Value> {
    s.constant(Inst::new(Opcode::SymbolAddr, Type::PTR, [OFFSET_TABLE.0, 0, 0]))
}

/// Whether a slot reads a constant that may have an address. Few do, so this comes before any other work.
#[inline(always)]
fn is_addressed(s: &Selector<'_>, slot: u32) -> bool {
    let opcode = |value| s.func[Value(vex::named(s.body, value))].opcode;
    Reg::of(slot) == VIRTUAL && matches!(opcode(slot >> 8), Opcode::SymbolAddr | Opcode::FConst | Opcode::WideConst)
}

/// Whether any of an instruction's operands does.
#[inline(always)]
fn reads_addressed(s: &Selector<'_>, inst: &MachineInst) -> bool {
    let fixed = || &s.body.fixed[s.body.extras[inst.slots[7] as usize].uses.range()];
    Bits(s.target.backend.roles[inst.row.into()].uses.into()).any(|at| is_addressed(s, inst.slots[at]))
        || inst.marks.contains(Marks::EXTRA)
            && fixed().iter().any(|slot| is_addressed(s, slot & !0xff | VIRTUAL.slot()))
}

/// The constant that a slot reads, and its value.
fn constant_in<'a>(s: &'a Selector<'_>, slot: u32) -> Option<(Constant<'a>, Value)> {
    let value = (Reg::of(slot) == VIRTUAL).then(|| Value(vex::named(s.body, slot >> 8)))?;
    Some((Constant::of(s.func, value)?, value))
}

/// Moves the symbol or the constant of an instruction's address into its scale slot, and gives it this base.
#[inline(always)]
fn rebase(s: &mut Selector<'_>, index: usize, table: u32) -> Result<()> {
    let inst = &s.body.insts[index];
    let Some(at) = I686::OVERLAY.memory_slot(inst.row) else { return Ok(()) };
    let (base, scale, offset) = (inst.slots[at], inst.slots[at + 2], inst.slots[at + 3]);
    if !matches!(Reg::of(base), RIP | POOL) && !is_addressed(s, base) {
        return Ok(());
    }
    let is_direct = |it: Symbol| it.0 < 1 << 24 && constants::is_direct(s.target, s.module, it);
    let (what, id, more) = match (Reg::of(base), constant_in(s, base)) {
        (RIP, _) if s.target.pic => (SYMBOL, scale, 0),
        (POOL, _) if s.target.pic => (POOLED, scale, 0),
        (_, Some((Constant::Symbol(symbol, more), _))) if is_direct(symbol) => (SYMBOL | scale, symbol.0, more as u32),
        _ => return Ok(()),
    };
    if id >> 24 != 0 {
        return Err(Cause::Limit("position-independent code names at most 16 million symbols").refusal());
    }
    let slots = &mut s.body.insts[index].slots;
    (slots[at], slots[at + 2], slots[at + 3]) = (table, id << 8 | what, offset.wrapping_add(more));
    Ok(())
}

/// What stands for a register operand, given the row that makes it from the table, if it is not the table itself.
type Replace<'a> = dyn FnMut(&mut Selector<'_>, Value, Option<u16>) -> Result<Value> + 'a;

/// Replaces each register operand of an instruction that is the table's address or is best made from that.
fn replace_operands(
    s: &mut Selector<'_>,
    inst: &mut MachineInst,
    in_loop: bool,
    replace: &mut Replace<'_>,
) -> Result<()> {
    let mut replaced = |s: &mut Selector<'_>, slot: u32| {
        let (row, value) = match constant_in(s, slot) {
            Some((Constant::Symbol(OFFSET_TABLE, _), value)) => (None, value),
            Some((Constant::Symbol(..), value)) => (Some(rows::GotAddress.first), value),
            Some((Constant::Float(1..), value)) if !in_loop => (Some(rows::GotConstant.first), value),
            Some((Constant::Wide(bytes), value)) if !in_loop && constants::is_pooled(s.target, bytes) => {
                (Some(rows::GotConstant.first), value)
            }
            _ => return Ok(slot),
        };
        replace(s, value, row).map(|value| value.0 << 8 | slot & 0xff)
    };
    if inst.marks.contains(Marks::DEAD) {
        return Ok(());
    }
    for at in Bits(s.target.backend.roles[inst.row.into()].uses.into()) {
        inst.slots[at] = replaced(s, inst.slots[at])?;
    }
    for at in if inst.marks.contains(Marks::EXTRA) { s.body.extras[inst.slots[7] as usize].uses.range() } else { 0..0 }
    {
        let slot = s.body.fixed[at];
        s.body.fixed[at] = replaced(s, slot & !0xff | VIRTUAL.slot())? & !0xff | slot & 0xff;
    }
    Ok(())
}

pub(super) fn rewrite(s: &mut Selector<'_>) -> Result<()> {
    vex::rewrite(s)?;
    if !s.target.pic {
        return (0..s.body.insts.len()).try_for_each(|index| rebase(s, index, Reg::NONE.slot()));
    }
    // How many instructions are to be added; how many runs without a call need the table, and how often they do.
    let (mut table, mut added, mut runs, mut frequency) = (offset_table(s)?, 0, 0, 0u32);
    for number in 0..s.body.blocks.len() {
        let (block, mut is_counted) = (s.body.blocks[number], false);
        for index in block.insts.range() {
            rebase(s, index, Selector::slot(table))?;
            if reads_addressed(s, &s.body.insts[index]) {
                replace_operands(s, &mut { s.body.insts[index] }, block.within != NONE, &mut |_, value, row| {
                    added += usize::from(row.is_some());
                    if !core::mem::replace(&mut is_counted, true) {
                        (runs, frequency) = (runs + 1, frequency.saturating_add(block.frequency));
                    }
                    Ok(value)
                })?;
            }
            is_counted &= !s.body.insts[index].marks.contains(Marks::CALLS);
        }
    }
    let is_on_entry = runs > 2 || frequency > ONCE;
    if is_on_entry {
        let first = s.func.first(Block(0)).unwrap_or(s.root);
        (table, added) = (s.insert(first, Inst::new(Opcode::FakeDef, Type::PTR, [0; 3]))?, added + 1);
    }
    if added == 0 { Ok(()) } else { spread(s, table, added, is_on_entry) }
}

/// Moves the instructions up, last first, and puts the new ones before their readers.
fn spread(s: &mut Selector<'_>, table: Value, added: usize, is_on_entry: bool) -> Result<()> {
    let mut next = s.body.insts.len() + added;
    s.body.insts.resize(next, MachineInst::new(rows::Marker.first, []))?;
    for number in (0..s.body.blocks.len()).rev() {
        let (block, end) = (s.body.blocks[number], next);
        for index in block.insts.range().rev() {
            let (mut inst, place) = (s.body.insts[index], next - 1);
            let (marks, origin) = (inst.marks & Marks::LOCKED, inst.origin);
            next = place;
            s.body.insts[place] = inst;
            if !reads_addressed(s, &inst) {
                continue;
            }
            replace_operands(s, &mut inst, block.within != NONE, &mut |s, value, row| {
                let Some(row) = row else { return Ok(table) };
                let made = s.temporary(s.func[value].ty)?;
                let new = MachineInst::new(row, [Selector::slot(made), Selector::slot(table), value.0]);
                next -= 1;
                s.body.insts[next] = MachineInst { marks, origin, ..new };
                Ok(made)
            })?;
            s.body.insts[place] = inst;
        }
        s.body.blocks[number].insts = Run(if number == 0 { 0 } else { next as u32 }, end as u32);
    }
    if is_on_entry {
        s.body.insts[0] = MachineInst::new(rows::GotBase.first, [Selector::slot(table)]);
        // The marker that defines the parameters stays first.
        if s.body.insts[1].row == rows::Marker.first && s.body.insts[1].origin == Value::NONE {
            s.body.insts.swap(0, 1);
        }
    }
    Ok(())
}
