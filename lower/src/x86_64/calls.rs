//! The System V calling convention.

use super::hooks::address;
use crate::abi::common::{argument_bytes, fill_list};
use crate::backend::{Call, Place, Placement, Registers, Side, Target};
use crate::body::{Body, INCOMING, MachineInst};
use crate::error::{Cause, Result};
use crate::ir::{Attributes, Buffer, Inst, Mem, ModuleFlags, Opcode, Passing, Sig, Signature, Type, TypeSet, Value};
use crate::isa::x86_64::*;
use crate::select::Selector;
use tablature_isa_macros::machine::{Reg, RegSet};

const fn set(registers: &[Reg]) -> RegSet {
    match registers {
        [] => 0,
        [first, rest @ ..] => 1 << first.0 | set(rest),
    }
}

const INTEGER_ARGUMENTS: [Reg; 6] = [RDI, RSI, RDX, RCX, R8, R9];
const FLOAT_ARGUMENTS: [Reg; 8] = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];
pub(super) const SAVED: RegSet = set(&[RBX, RBP, R12, R13, R14, R15]);
pub(super) const CLOBBERED: RegSet = (GPR | XMM) as RegSet & !SAVED & !set(&[RSP]);

pub(super) fn registers(_: &Target, body: &Body) -> Registers {
    let pointers = if super::frame::has_pointer(body) { const { set(&[RSP, RBP]) } } else { const { set(&[RSP]) } };
    Registers {
        banks: [GPR as RegSet & !pointers, XMM as RegSet],
        saved: SAVED,
        // These need no REX prefix.
        preferred: 0xff << XMM0.0 | 0xff,
        exception: const { set(&[RAX, RDX]) },
        saved_floats: TypeSet::EMPTY,
    }
}

pub(super) fn place(
    target: &Target,
    signature: &Signature<'_>,
    side: Side,
    places: &mut Buffer<Place>,
) -> Result<Placement> {
    let plain = match side {
        Side::Params => Placement::plain(signature.params, &INTEGER_ARGUMENTS, places),
        Side::Results => Placement::plain(signature.results, &[RAX], places),
    };
    plain.map_or_else(|| place_any(target, signature, side, places), Ok)
}

#[inline(never)]
fn place_any(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    let (params, banks): (_, [&[Reg]; 2]) = match side {
        Side::Params => (signature.params, [&INTEGER_ARGUMENTS, &FLOAT_ARGUMENTS]),
        Side::Results => (signature.results, [&[RAX, RDX, RCX], &FLOAT_ARGUMENTS[..4]]),
    };
    let (mut used, mut stack, mut on_stack) = (Placement::default(), 0u64, false);
    for (index, param) in params.iter().enumerate() {
        let bank = (param.ty.is_float() || param.ty.is_vector()) as usize;
        let next = used.registers[bank] as usize;
        // With AVX, other compilers pass the parts of a wide vector in one register.
        if bank == 1
            && param.ty.is_vector()
            && param.passing.contains(Passing::JOINED)
            && target.features & Features::AVX.bits() != 0
        {
            return Err(Cause::Unsupported("with AVX, passing a vector of over 128 bits").refusal());
        }
        // The two halves of a 128-bit integer go together, in registers or on the stack.
        let is_pair = bank == 0
            && param.align_log2 == 4
            && params.get(index + 1).is_some_and(|it| it.passing.contains(Passing::JOINED));
        on_stack = on_stack && param.passing.contains(Passing::JOINED) || is_pair && next + 2 > banks[bank].len();
        places.push(match banks[bank].get(next) {
            _ if param.passing.contains(Passing::NEST) => Place::Reg(R10),
            Some(&reg) if !on_stack && !param.passing.contains(Passing::BY_VALUE) => {
                used.registers[bank] += 1;
                Place::Reg(reg)
            }
            _ => {
                let is_copy = param.passing.contains(Passing::BY_VALUE);
                let size = if is_copy { param.size } else { param.ty.bytes(Type::I64) } as u64;
                let align = if is_copy || size <= 8 { 1 << param.align_log2.clamp(3, 31) } else { 16 };
                let offset = stack.next_multiple_of(align);
                stack = offset + size.next_multiple_of(8);
                Place::Stack(offset as u32)
            }
        })?;
    }
    used.stack = argument_bytes(stack)?;
    Ok(used)
}

pub(super) fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        forward_arguments(s, call.placement)?;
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
    Ok((inst, CLOBBERED))
}

/// Passes on the argument registers that no parameter takes, and the caller's count of the float ones.
fn forward_arguments(s: &mut Selector<'_>, Placement { registers: [integers, floats], .. }: Placement) -> Result<()> {
    if !s.body.attributes.contains(Attributes::NO_IMPLICIT_FLOAT) {
        FLOAT_ARGUMENTS[floats.into()..].iter().try_for_each(|&reg| s.forward(reg, Type::F128))?;
    }
    INTEGER_ARGUMENTS[integers.into()..].iter().chain([&RAX]).try_for_each(|&reg| s.forward(reg, Type::I64))
}

/// `vastart`: saves the argument registers that no parameter takes, and fills in the list.
///
/// A `va_list` has the offsets of the next saved integer and float registers, and then the addresses of the next stack
/// argument and of the saved registers.
pub(super) fn start_arguments(s: &mut Selector<'_>, list: Value) -> Result<()> {
    let Placement { stack, registers: [integers, floats] } = s.own_placement()?;
    let (area, entry) = (s.add_slot(176, 16)?, s.func.first(crate::ir::Block(0)).unwrap_or(s.root));
    let uses_floats = !s.body.attributes.contains(Attributes::NO_IMPLICIT_FLOAT);
    let integer_saves = (0..).zip(INTEGER_ARGUMENTS).skip(integers.into()).map(|(at, reg)| (8 * at, reg, Type::I64));
    let float_saves = (0..).zip(FLOAT_ARGUMENTS).skip(floats.into()).map(|(at, reg)| (48 + 16 * at, reg, Type::F128));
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
