//! With AVX, turns the SSE rows that the rules have selected into their twins, so that one set of rules serves all forms.
//!
//! A row becomes its `Ymm` twin if the IR instruction that it stands for gives or is controlled by a vector of 256 bits,
//! and else its `Vex` twin. A rule that wants the other width names that twin itself. A twin ties no operand and takes
//! memory of any alignment, so a load that has one reader then becomes that reader's operand, as does such a constant
//! outside loops:
//!
//! ```text
//! movups a, [p]; paddd b = a, x   =>   vmovups a, [p]; vpaddd b, a, x   =>   vpaddd b, x, [p]
//! ```

use super::hooks::POOL;
use super::upper_halves;
use crate::ir::{Function, Type, TypeSet, Value};
use crate::isa::InstructionSet;
use crate::isa::x86_64::*;
use crate::passes::backend::Target;
use crate::passes::emit::Constant;
use crate::passes::select::Selector;
use crate::records::body::{Bits, Body, Facts, MachineInst, Marks, NONE, VIRTUAL};
use crate::records::error::{Refusal, Result};
use tablature_isa_macros::machine::{Effects, Family, Reg, Slots};

/// How far on a load's reader may be.
const LOOK_AHEAD: usize = 24;

/// Rows whose wide twins need AVX2, and those that do the same without it.
const BITWISE: [(u16, u16); 4] = [
    (rows::Pand.first, rows::AndpsYmm.first),
    (rows::Pandn.first, rows::AndnpsYmm.first),
    (rows::Por.first, rows::OrpsYmm.first),
    (rows::Pxor.first, rows::XorpsYmm.first),
];

pub(crate) fn has_avx(target: &Target) -> bool {
    target.has(Features::AVX.bits())
}

pub(crate) fn is_wide(ty: Type) -> bool {
    TypeSet::V256.contains(ty)
}

pub(crate) fn rewrite(s: &mut Selector<'_>) -> Result<()> {
    if !has_avx(s.target) {
        return Ok(());
    }
    let (mut has_vectors, mut has_wide) = (false, false);
    for index in 0..s.body.insts.len() {
        let row = usize::from(s.body.insts[index].row);
        if IS_VECTOR.get(row) != Some(&false) {
            let row = take_twin(s, index)?;
            has_vectors = true;
            has_wide |= is_long(row);
        }
    }
    if has_vectors {
        fold_loads(s)?;
    }
    upper_halves::mark(s, has_wide)
}

/// For each row, whether it is a real instruction that works on vector registers.
static IS_VECTOR: [bool; ROW_COUNT] = {
    let (mut table, mut row) = ([false; _], 0);
    while row < ROW_COUNT {
        let writes_vector = REGISTER_SETS[ROLES[row].kinds[0] as usize] & XMM as u64 != 0;
        let is_vector = writes_vector || TWINS[row].vex != Twins::NONE || Encoder::of(row as u16).is_long();
        (table[row], row) = (is_vector && !ROLES[row].effects.contains(Effects::PSEUDO), row + 1);
    }
    table
};

/// Whether a row works on 256 bits.
pub(super) fn is_long(row: u16) -> bool {
    usize::from(row) < ROW_COUNT && Encoder::of(row).is_long()
}

fn is_vex(row: u16) -> bool {
    usize::from(row) < ROW_COUNT && Encoder::of(row).is_vex()
}

/// Gives an instruction the row that it needs with AVX, and returns that.
fn take_twin(s: &mut Selector<'_>, index: usize) -> Result<u16> {
    let MachineInst { mut row, slots, origin, .. } = s.body.insts[index];
    let root = s.func[origin];
    if let Some(twins) = TWINS.get(usize::from(row)) {
        if twins.ymm != Twins::NONE && (is_wide(root.ty) || is_wide(s.func.controlling_type(&root))) {
            let in_floats = BITWISE.iter().find(|it| it.0 == row && !s.target.has(Features::AVX2.bits()));
            row = in_floats.map_or(twins.ymm, |it| it.1);
        } else if twins.vex != Twins::NONE && ROLES[usize::from(twins.vex)].uses == ROLES[usize::from(row)].uses {
            // A twin that reads one more register is left to the emitter, which knows one that costs nothing.
            row = twins.vex;
        }
    }
    let (old, roles) = (core::mem::replace(&mut s.body.insts[index].row, row), s.target.backend.roles.of(row.into()));
    let result = (roles.defs & 1 != 0 && Reg::of(slots[0]) == VIRTUAL).then_some(Value(slots[0] >> 8));
    let has_features = old == row || s.target.has(X86_64::features()[usize::from(row)]);
    let is_short = roles.kinds[0] != Ymm.id() && (old != row || !is_vex(row));
    match result {
        _ if !has_features => return Err(Refusal::NO_LOWERING.at(origin)),
        // A rule for SSE has taken a wide vector, and its row has no twin that is as wide.
        Some(result) if is_short && is_wide(s.func[result].ty) => return Err(Refusal::NO_LOWERING.at(origin)),
        Some(temporary) if roles.kinds[0] == Ymm.id() && s.func[temporary].ty == Type::F128 => {
            s.func.inst_mut(temporary).ty = Type::I8X32;
            s.body.virtuals[temporary.index()].widen(Type::I8X32, Type::I64);
        }
        _ => {}
    }
    Ok(row)
}

/// The row and slots that the emitter gives an SSE row with AVX. An operand that only the twin has supplies lanes that
/// nothing reads, so it is a register that the instruction waits for anyway, or else its result.
pub(crate) fn encoded(row: u16, mut slots: Slots) -> (u16, Slots) {
    let twin = TWINS[usize::from(row)].vex;
    if twin == Twins::NONE {
        return (row, slots);
    }
    for at in Bits((ROLES[usize::from(twin)].uses & !ROLES[usize::from(row)].uses).into()) {
        slots[at] = slots[usize::from((XMM0..=XMM15).contains(&Reg::of(slots[1])))];
    }
    (twin, slots)
}

/// Whether a row, or the one that it is a twin of, is of one of some families.
fn is_among(row: u16, families: &[&Family]) -> bool {
    let model = TWINS.get(usize::from(row)).map(|it| it.model).filter(|&it| it != Twins::NONE).unwrap_or(row);
    families.iter().any(|family| family.has(model) || family.memory.is_some_and(|memory| memory.has(model)))
}

/// Whether a row's memory operand must be aligned even under a VEX prefix.
pub(super) fn is_aligned_move(row: u16) -> bool {
    is_among(row, &[&rows::Movaps, &rows::Movapd, &rows::Movdqa])
}

/// The address and the count of the bytes that an instruction puts at the bottom of a vector register, if that is all
/// that it does.
fn plain_load(inst: &MachineInst) -> Option<([u32; 4], u32)> {
    let loads = [&rows::Movups, &rows::Movdqu, &rows::MovsRm, &rows::Movq, &rows::MovdToXmm];
    let operand = memory_operand(inst.row).filter(|it| it.row == inst.row && is_among(inst.row, &loads))?;
    Some((*inst.slots[operand.slot.into()..].first_chunk()?, operand.bytes.into()))
}

/// Whether a value is a constant that would be loaded whole. A broadcast, or no load at all, makes one whose lanes repeat.
fn is_pooled(func: &Function, value: Value) -> bool {
    matches!(Constant::of(func, value), Some(Constant::Wide(bytes)) if bytes[8..] != bytes[..bytes.len() - 8])
}

/// The value that a virtual register names in the end.
pub(crate) fn named(body: &Body, value: u32) -> u32 {
    let it = &body.virtuals[value as usize];
    if it.is(Facts::ALIAS) { it.link.get() } else { value }
}

/// The slots in which an instruction reads virtual registers, and the values that those name.
fn reads<'a>(target: &Target, body: &'a Body, inst: &'a MachineInst) -> impl Iterator<Item = (usize, u32)> + use<'a> {
    let slots = Bits(target.backend.roles.of(inst.row.into()).uses.into());
    slots.filter(|&at| inst.reg(at) == VIRTUAL).map(|at| (at, named(body, inst.slots[at] >> 8)))
}

fn fold_loads(s: &mut Selector<'_>) -> Result<()> {
    let target = s.target;
    let (func, body, readers) = s.with_notes(s.body.virtuals.len())?;
    for inst in body.insts.iter() {
        reads(target, body, inst).for_each(|(_, value)| readers[value as usize] += 1);
    }
    let others = body.fixed.iter().map(|slot| slot >> 8).chain(body.arguments.iter().copied().filter(|&it| it != NONE));
    others.for_each(|value| readers[named(body, value) as usize] += 1);

    for number in 0..body.blocks.len() {
        let block = body.blocks[number].insts.range();
        for at in block.clone() {
            let load = body.insts[at];
            let is_pooled = |&(_, value): &(usize, u32)| readers[value as usize] == 1 && is_pooled(func, Value(value));
            let constant = reads(target, body, &load).find(is_pooled).filter(|_| body.blocks[number].within == NONE);
            if let Some((slot, value)) = constant {
                let (address, bytes) = ([POOL.slot(), Reg::NONE.slot(), value, 0], func[Value(value)].ty.bits() / 8);
                body.insts[at] = with_memory(load, slot, address, bytes).unwrap_or(load);
            }
            let value = load.slots[0] >> 8;
            let is_spare = |_: &_| load.marks.is_empty() && readers[value as usize] == 1;
            let Some((address, bytes)) = plain_load(&load).filter(is_spare) else { continue };
            for later in (at + 1..block.end).take(LOOK_AHEAD) {
                let reader = body.insts[later];
                let found = reads(target, body, &reader).find(|read| read.1 == value);
                if let Some(folded) = found.and_then(|(slot, _)| with_memory(reader, slot, address, bytes)) {
                    body.insts[later] = folded;
                }
                let effects = target.backend.roles.of(reader.row.into()).effects;
                let acts = effects.intersects(Effects::STORES | Effects::ACTS) || reader.marks.contains(Marks::KEEP);
                if found.is_some() || acts {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// An instruction that reads at most so many bytes of memory in place of the register in one of its slots, if it can.
fn with_memory(mut inst: MachineInst, slot: usize, address: [u32; 4], bytes: u32) -> Option<MachineInst> {
    let operand = memory_operand(inst.row)?;
    let (at, roles) = (usize::from(operand.slot), &ROLES[usize::from(inst.row)]);
    let is_aligned = if is_vex(inst.row) { is_aligned_move(inst.row) } else { operand.bytes >= 16 };
    let commutes =
        roles.effects.contains(Effects::COMMUTES) && roles.tied == 0 || is_among(inst.row, &[&rows::Fmadd231]);
    let is_placed = slot == at || slot + 1 == at && commutes;
    (is_placed && operand.row != inst.row && u32::from(operand.bytes) <= bytes && !is_aligned).then_some(())?;
    inst.slots.swap(slot, at);
    inst.slots[at..at + 4].copy_from_slice(&address);
    Some(MachineInst { row: operand.row, ..inst })
}
