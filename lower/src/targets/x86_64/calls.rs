//! The System V calling convention.

use super::hooks::address;
use super::vex::has_avx;
use crate::abi::common::fill_list;
use crate::authoring::backend::conventions;
use crate::ir::{Attributes, Buffer, Inst, Mem, ModuleFlags, Opcode, Passing, Sig, Signature, Type, TypeSet, Value};
use crate::isa::x86_64::*;
use crate::passes::backend::{Call, Members, Overflow, Place, Placement, Side, Target};
use crate::passes::select::Selector;
use crate::records::body::{INCOMING, MachineInst};
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::RegSet;

conventions! {
    pub(super) SYSTEM_V {
        word: Type::I64,
        integers: [RDI RSI RDX RCX R8 R9], integer_results: [RAX RDX RCX],
        floats: [XMM0..XMM7], float_results: [XMM0..XMM3], chain: Some(R10),
        overflow: Overflow::SplitUnlessPair, members: Members::Aligned, most_align: (1 << 29),
        general: {RAX..RBX RBP..R15}, vector: {XMM0..XMM15}, saved: {RBX RBP R12..R15}, saved_floats: TypeSet::EMPTY,
        // These need no REX prefix.
        preferred: {RAX..RDI XMM0..XMM7}, exception: {RAX RDX},
    }
}

pub(super) fn place(
    target: &Target,
    signature: &Signature<'_>,
    side: Side,
    places: &mut Buffer<Place>,
) -> Result<Placement> {
    SYSTEM_V.place_plain(signature, side, places).map_or_else(|| place_any(target, signature, side, places), Ok)
}

#[inline(never)]
fn place_any(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    refuse_split_vectors(target, signature, side)?;
    SYSTEM_V.place(signature, side, places)
}

pub(crate) fn refuse_split_vectors(target: &Target, signature: &Signature<'_>, side: Side) -> Result<()> {
    let list = if side == Side::Params { signature.params } else { signature.results };
    // Other compilers pass the parts of such a vector in one register, which is not there to be used.
    if list.iter().any(|param| param.ty.is_vector() && param.passing.contains(Passing::JOINED)) {
        if target.has(Features::AVX_ABI.bits()) && !has_avx(target) {
            return Err(Cause::Unsupported("with `avx-abi` and no `avx`, passing a vector of over 128 bits").refusal());
        } else if target.has(Features::AVX512_ABI.bits()) && signature.convention != crate::ir::Convention::Fast {
            // No other compiler's code meets a function of the fast convention.
            return Err(Cause::Unsupported("with AVX-512, passing a vector of over 256 bits").refusal());
        }
    }
    Ok(())
}

pub(super) fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        let uses_floats = !s.body.attributes.contains(Attributes::NO_IMPLICIT_FLOAT);
        let is_wide = s.target.has((Features::AVX | Features::AVX_ABI).bits());
        SYSTEM_V.forward(s, call, uses_floats.then_some(if is_wide { Type::I8X32 } else { Type::F128 }))?;
        // The caller's count of the float registers.
        s.forward(RAX, Type::I64)?;
    } else if call.is_variadic {
        let floats = s.int(Type::I32, call.placement.registers[1].into())?;
        s.fixed_use(floats, RAX)?;
    }
    let callee = s.func[call.callee];
    let is_unchecked = |s: &Selector<'_>| {
        s.module.flags.contains(ModuleFlags::PROTECT_BRANCHES)
            && s.func.signature(Sig(s.func[s.root].words[2])).attributes.contains(Attributes::NO_CF_CHECK)
    };
    let inst = match (callee.opcode, call.is_tail) {
        (Opcode::SymbolAddr, false) if callee.int(1) == 0 => {
            MachineInst::new(rows::CallSymbol.first, [callee.words[0]])
        }
        (Opcode::SymbolAddr, true) if callee.int(1) == 0 => MachineInst::new(rows::TailSymbol.first, [callee.words[0]]),
        // No argument is in r11, and the epilogue leaves it alone.
        (_, true) => {
            let jump = if is_unchecked(s) { rows::JmpNotrack.first } else { rows::JmpM.first };
            s.fixed_use(call.callee, R11).map(|()| MachineInst::new(rows::TailR11.first, [jump.into()]))?
        }
        _ if is_unchecked(s) => MachineInst::new(rows::CallNotrack.first, [s.read(call.callee)]),
        // The stores of stack arguments come after this is decided, and could not be seen.
        (Opcode::Load, _) if call.placement.stack == 0 && s.can_fold(call.callee) => {
            let slots = address(s, callee.arg(0)).0;
            s.read_slots(&slots[..2]);
            MachineInst::new(const { rows::CallM.memory.unwrap().first }, slots)
        }
        _ => MachineInst::new(rows::CallM.first, [s.read(call.callee)]),
    };
    Ok((inst, SYSTEM_V.clobbered()))
}

/// `vastart`: saves the argument registers that no parameter takes, and fills in the list.
///
/// A `va_list` has the offsets of the next saved integer and float registers, and then the addresses of the next stack
/// argument and of the saved registers.
pub(super) fn start_arguments(s: &mut Selector<'_>, list: Value) -> Result<()> {
    let Placement { stack, registers: [integers, floats], .. } = s.own_placement()?;
    let (area, entry) = (s.add_slot(176, 16)?, s.func.first(crate::ir::Block(0)).unwrap_or(s.root));
    let uses_floats = !s.body.attributes.contains(Attributes::NO_IMPLICIT_FLOAT);
    let integer_saves = (0..).zip(SYSTEM_V.integers).skip(integers.into()).map(|(at, &reg)| (8 * at, reg, Type::I64));
    let float_saves = (0..).zip(SYSTEM_V.floats).skip(floats.into()).map(|(at, &reg)| (48 + 16 * at, reg, Type::F128));
    for (offset, reg, ty) in integer_saves.chain(float_saves.filter(|_| uses_floats)) {
        let (value, pointer) = (s.entry_register(reg, ty)?, s.stack_address(area, offset)?);
        s.insert(
            entry,
            Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(Mem::aligned(4).to_field()),
        )?;
    }
    let offsets = [s.int(Type::I32, 8 * integers as i64)?, s.int(Type::I32, 48 + 16 * floats as i64)?];
    let fields =
        [(0, offsets[0]), (4, offsets[1]), (8, s.stack_address(INCOMING, stack)?), (16, s.stack_address(area, 0)?)];
    fill_list(s, list, fields)
}
