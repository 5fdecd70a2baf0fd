//! The calling conventions.
//!
//! An argument goes on the stack unless it is a vector or asks for a register. A float result is on the x87 stack: the
//! allocator has it in an `xmm` register, and the call or the return moves it. A function pops the pointer to its results,
//! and under three conventions all its arguments.

use super::addresses::offset_table;
use super::isa::*;
use crate::authoring::backend::{Convention, conventions};
use crate::ir::{
    self, Attributes, Buffer, CallKind, ModuleFlags, Opcode, Param, Passing, Signature, Symbol, Type, TypeSet, Value,
};
use crate::passes::backend::{Call, Place, Placement, Side, Target};
use crate::passes::emit::Constant;
use crate::passes::select::Selector;
use crate::passes::views::sig_of;
use crate::records::body::{MachineInst, OUTGOING};
use crate::records::error::{Cause, Result};
use crate::targets::x86_64::{calls::refuse_split_vectors, hooks::address};
use tablature_isa_macros::machine::{Family, Reg, RegSet};

conventions! {
    pub(super) SYSTEM_V {
        integers: [RAX RDX RCX], integer_results: [RAX RDX RCX], floats: [XMM0..XMM2], float_results: [XMM0..XMM3],
        chain: Some(RCX), general: {RAX..RBX RBP..RDI}, vector: {XMM0..XMM7}, saved: {RBX RBP..RDI},
        saved_floats: TypeSet::EMPTY, preferred: {RAX..RDI XMM0..XMM7}, exception: {RAX RDX},
    }
    FAST: SYSTEM_V { integers: [RCX RDX], chain: Some(RAX) }
    THIS: FAST { integers: [RCX] }
}

/// The slots of a call that say what follows it: its [`stacked_floats`], and the bytes that the callee pops.
pub(super) const FLOATS: usize = 4;
pub(super) const POPPED: usize = 5;

/// Offsets stop here, so that they cannot wrap before the list is refused.
const MOST_BYTES: u32 = 1 << 29;

fn is_float(param: &Param) -> bool {
    param.ty.is_float() || param.ty.is_vector()
}

/// Gives `put` each place in turn, and returns the bytes of stack and the registers that they take.
fn assign(signature: &Signature<'_>, side: Side, put: &mut dyn FnMut(Place)) -> (u32, RegSet) {
    use ir::Convention::*;
    let rows: &Convention = match signature.convention {
        Fast | FastCall => &FAST,
        ThisCall => &THIS,
        _ => &SYSTEM_V,
    };
    let (list, banks) = match side {
        Side::Params => (signature.params, [rows.integers, rows.floats]),
        Side::Results => (signature.results, [rows.integer_results, rows.float_results]),
    };
    let (mut stack, mut taken, mut asks) = (0u32, 0, false);
    for (index, param) in list.iter().enumerate() {
        let has = |passing| param.passing.contains(passing);
        asks = has(Passing::IN_REGISTER) || asks && has(Passing::JOINED);
        let registers = match signature.convention {
            _ if side == Side::Results => banks[usize::from(is_float(param))],
            _ if has(Passing::NEST) => rows.chain.as_slice(),
            _ if has(Passing::BY_VALUE) || signature.named.is_some() => &[],
            ThisCall if !is_float(param) && !has(Passing::STRUCT_RETURN) => rows.integers,
            convention if asks || convention == Fast || param.ty.is_vector() => banks[usize::from(is_float(param))],
            _ => &[],
        };
        if let Some(&reg) = registers.iter().find(|reg| taken >> reg.0 & 1 == 0) {
            put(Place::Reg(reg));
            taken |= 1 << reg.0;
            continue;
        }
        // The legaliser has made four words of an `i128` or an `f128`.
        let is_part = |it: &&Param| it.passing.contains(Passing::JOINED) && it.align_log2 == 0;
        let (size, align) = match param.ty.bytes(Type::I32) {
            _ if has(Passing::BY_VALUE) => (param.size.min(MOST_BYTES), 1 << param.align_log2.clamp(2, 29)),
            size if size > 8 || size == 8 && signature.convention == Fast => (size, size),
            4 if param.align_log2 == 3 && list[index + 1..].iter().take(4).take_while(is_part).count() == 3 => (4, 16),
            size => (size, 4),
        };
        let offset = stack.next_multiple_of(align);
        put(Place::Stack(offset));
        stack = (offset + size).next_multiple_of(4).min(MOST_BYTES);
    }
    (stack, taken)
}

pub(super) fn place(
    target: &Target,
    signature: &Signature<'_>,
    side: Side,
    places: &mut Buffer<Place>,
) -> Result<Placement> {
    refuse_split_vectors(target, signature, side)?;
    SYSTEM_V
        .place_by(signature, places, |put| Placement { stack: assign(signature, side, put).0, ..Placement::default() })
}

/// The bytes of its arguments that a function pops.
pub(super) fn popped(signature: &Signature<'_>) -> u32 {
    use ir::Convention::*;
    let passing = signature.params.first().map_or(Passing::empty(), |first| first.passing);
    match signature.convention {
        StdCall | FastCall | ThisCall if signature.named.is_none() => assign(signature, Side::Params, &mut drop).0,
        Fast => 0,
        _ => 4 * u32::from(passing & (Passing::STRUCT_RETURN | Passing::IN_REGISTER) == Passing::STRUCT_RETURN),
    }
}

/// The results that travel on the x87 stack. Each `xmm` register has a byte here: the size of such a result, or 0.
pub(super) fn stacked_floats(signature: &Signature<'_>) -> u32 {
    let is_stacked = |it: &Param| {
        it.ty.is_float() && !it.passing.contains(Passing::IN_REGISTER) && signature.convention != ir::Convention::Fast
    };
    let floats = signature.results.iter().filter(|it| is_float(it)).zip([0, 8, 16, 24]);
    floats.filter(|(it, _)| is_stacked(it)).map(|(it, shift)| it.ty.bytes(Type::I32) << shift).sum()
}

/// The symbol that a call names, and whether it must go by way of the global offset table, with that in `ebx`.
fn named_callee(s: &Selector<'_>, callee: Value) -> Option<(Symbol, bool)> {
    let Some(Constant::Symbol(symbol, 0)) = Constant::of(s.func, callee) else { return None };
    Some((symbol, !s.is_local(symbol)))
}

/// A register that the epilogue leaves alone, and that holds no argument.
fn spare_register(signature: &Signature<'_>) -> Option<Reg> {
    let taken = assign(signature, Side::Params, &mut drop).1;
    SYSTEM_V.integers.iter().copied().find(|reg| taken >> reg.0 & 1 == 0)
}

/// A callee that is jumped to must leave both stacks as this function would, and cannot count on `ebx`.
pub(super) fn may_jump(s: &Selector<'_>, call: Value) -> bool {
    let (inst, own) = (&s.func[call], s.func.own_signature());
    let theirs = s.func.signature(sig_of(inst));
    (popped(&own), stacked_floats(&own)) == (popped(&theirs), stacked_floats(&theirs))
        && match named_callee(s, inst.arg(0)) {
            Some((_, false)) => true,
            Some(_) if inst.small != CallKind::MustTail as u16 => false,
            _ => spare_register(&theirs).is_some(),
        }
}

pub(super) fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    let signature = s.func.signature(sig_of(&s.func[s.root]));
    let after = [stacked_floats(&signature), popped(&signature)];
    let is_unchecked = s.module.flags.contains(ModuleFlags::PROTECT_BRANCHES)
        && signature.attributes.contains(Attributes::NO_CF_CHECK);
    let spare = call.is_tail.then(|| spare_register(&signature)).flatten();
    if !call.is_tail {
        push_arguments(s, call.placement.stack)?;
        // A float result passes through the outgoing arguments.
        s.body.outgoing = s.body.outgoing.max(if after[0] == 0 { 0 } else { 8 });
    }
    let mut inst = match (named_callee(s, call.callee), call.is_tail) {
        (Some((symbol, false)), true) => MachineInst::new(rows::TailSymbol.first, [symbol.0]),
        (_, true) => {
            let reg = spare.ok_or(&Cause::OutOfRegisters)?;
            let jump = if is_unchecked { rows::JmpNotrack32.first } else { rows::JmpM32.first };
            s.fixed_use(call.callee, reg).map(|()| MachineInst::new(rows::TailR11.first, [jump.into(), reg.slot()]))?
        }
        (Some((symbol, is_far)), _) => {
            if is_far {
                offset_table(s).and_then(|table| s.fixed_use(table, RBX))?;
            }
            MachineInst::new(rows::CallSymbol.first, [symbol.0])
        }
        _ if is_unchecked => MachineInst::new(rows::CallNotrack.first, [s.read(call.callee)]),
        _ => with_operand(s, &rows::CallM, call.callee),
    };
    inst.slots[FLOATS..=POPPED].copy_from_slice(&after);
    Ok((inst, SYSTEM_V.clobbered()))
}

/// A row whose one operand is a word: in memory, if that is a load which can wait until the call.
fn with_operand(s: &mut Selector<'_>, family: &Family, value: Value) -> MachineInst {
    let inst = s.func[value];
    let is_load = inst.opcode == Opcode::Load && inst.ty >= Type::I32 && !s.target.has_exact_locations;
    match family.memory.filter(|_| is_load && s.can_fold(value)) {
        Some(memory) => {
            let slots = address(s, inst.arg(0)).0;
            s.read_slots(&slots[..2]);
            MachineInst::new(memory.first, slots)
        }
        None => MachineInst::new(family.first, [s.read(value)]),
    }
}

/// Turns the stores of a call's stack arguments into pushes, which are much shorter, if all are words. The stack pointer
/// first goes up, so that it ends where it was.
fn push_arguments(s: &mut Selector<'_>, bytes: u32) -> Result<()> {
    let (mut stores, mut at) = (arrayvec::ArrayVec::<(Value, Value), 16>::new(), s.root);
    while 4 * (stores.len() as u32) < bytes {
        let Some(before) = s.func.prev(at).filter(|_| !stores.is_full() && !s.body.returns_twice) else {
            return Ok(());
        };
        let (inst, place) = (s.func[before], [OUTGOING, bytes - 4 - 4 * stores.len() as u32, 0]);
        let is_next = |it: &ir::Inst| it.opcode == Opcode::StackAddr && it.words == place;
        match inst.opcode {
            Opcode::ZExt | Opcode::SExt if at != s.root && s.func[at].opcode == Opcode::Store => {}
            Opcode::Store if is_next(&s.func[inst.arg(1)]) && s.func[inst.arg(0)].ty <= Type::PTR => {
                stores.push((before, inst.arg(0)))
            }
            _ => return Ok(()),
        }
        at = before;
    }
    // One register is stored in fewer bytes.
    if bytes == 0 || bytes == 4 && !matches!(s.func[stores[0].1].opcode, Opcode::Const | Opcode::Load) {
        return Ok(());
    }
    stores.iter().for_each(|&(store, _)| s.func.remove(store));
    s.push(MachineInst::new(rows::RaiseStack.first, [bytes]))?;
    for (_, value) in stores {
        let mut push = match Constant::of(s.func, value) {
            Some(Constant::Int(number)) => MachineInst::new(rows::PushI.first, [number as u32]),
            _ => with_operand(s, &rows::PushM32, value),
        };
        // Blocks must not share a tail that starts among the pushes, where the stack pointer is not in its place.
        push.slots[POPPED] = s.root.0;
        s.push(push)?;
    }
    Ok(())
}
