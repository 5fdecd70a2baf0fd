//! The procedure call standard, AAPCS64.

use super::emit::SCRATCH;
use crate::abi::common::{argument_bytes, fill_list, wants_frame_pointer};
use crate::backend::{Call, Place, Placement, Registers, Side, Target};
use crate::body::{Body, INCOMING, MachineInst};
use crate::error::Result;
use crate::ir::{Buffer, Opcode, Param, Passing, Signature, Type, TypeSet, Value};
use crate::isa::aarch64::*;
use crate::select::Selector;
use tablature_isa_macros::machine::{Reg, RegSet};

const fn span(first: Reg, last: Reg) -> RegSet {
    (u64::MAX >> (63 - last.0)) & u64::MAX << first.0
}

/// How many registers of each bank pass arguments.
pub(super) const ARGUMENTS: u8 = 8;
/// Of the vector registers among these, only the low 64 bits are kept.
pub(super) const SAVED: RegSet = span(X19, X29) | span(V8, V15);
const CLOBBERED: RegSet = (GPR | VEC) as RegSet & !SAVED;

pub(super) fn registers(target: &Target, body: &Body) -> Registers {
    let platform = Features::from_bits_retain(target.features).contains(Features::RESERVE_X18);
    let fixed = 1 << SCRATCH | u64::from(platform) << X18.0 | u64::from(wants_frame_pointer(body)) << X29.0;
    Registers {
        banks: [span(X0, X29) & !fixed, VEC as RegSet],
        saved: SAVED,
        // A value that no call takes is out of the way in these.
        preferred: !(span(X0, X7) | span(V0, V7)),
        exception: span(X0, X1),
        saved_floats: const { TypeSet::of(&[Type::F16, Type::F32, Type::F64]).or(TypeSet::V64) },
    }
}

/// Gives `each` the place of each parameter in turn.
#[inline(never)]
pub(super) fn assign(params: &[Param], side: Side, mut each: impl FnMut(Place) -> Result<()>) -> Result<Placement> {
    let (mut used, mut stack) = (Placement::default(), 0u64);
    let is_float = |param: &Param| param.ty.is_float() || param.ty.is_vector();
    for group in params.chunk_by(|a, b| b.passing.contains(Passing::JOINED) && is_float(a) == is_float(b)) {
        let (first, passing) = (group[0], group[0].passing);
        if passing.intersects(Passing::STRUCT_RETURN | Passing::NEST) {
            let reg = if passing.contains(Passing::NEST) { X15 } else { X8 };
            group.iter().try_for_each(|_| each(Place::Reg(reg)))?;
            continue;
        }
        let (is_copy, is_float) = (passing.contains(Passing::BY_VALUE), is_float(&first));
        if !is_copy {
            // A group takes consecutive registers or none, and then leaves none for later arguments.
            let count = &mut used.registers[usize::from(is_float)];
            // As in LLVM, a wide result follows the one before it without a gap.
            let is_even = first.align_log2 >= 4 && !is_float && side == Side::Params;
            let start = usize::from(*count).next_multiple_of(1 + usize::from(is_even));
            *count = (start + group.len()).min(ARGUMENTS.into()) as u8;
            if start + group.len() <= ARGUMENTS.into() {
                (start as u8..*count)
                    .try_for_each(|at| each(Place::Reg(Reg(at + if is_float { V0.0 } else { X0.0 }))))?;
                continue;
            }
        }
        let size = |param: &Param| u64::from(if is_copy { param.size } else { param.ty.bytes(Type::I64) });
        stack = stack.next_multiple_of(if first.align_log2 >= 4 || !is_copy && size(&first) >= 16 { 16 } else { 8 });
        for param in group {
            each(Place::Stack(stack as u32))?;
            stack += size(param);
        }
        stack = stack.next_multiple_of(8);
    }
    used.stack = argument_bytes(stack)?;
    Ok(used)
}

pub(super) fn place(
    _: &Target,
    signature: &Signature<'_>,
    side: Side,
    places: &mut Buffer<Place>,
) -> Result<Placement> {
    let list = if side == Side::Params { signature.params } else { signature.results };
    let plain = Placement::plain(list, &[X0, X1, X2, X3, X4, X5, X6, X7], places);
    plain.map_or_else(|| assign(list, side, |place| Ok(places.push(place)?)), Ok)
}

pub(super) fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        let [integers, floats] = call.placement.registers;
        (integers..ARGUMENTS).try_for_each(|at| s.forward(Reg(X0.0 + at), Type::I64))?;
        (floats..ARGUMENTS).try_for_each(|at| s.forward(Reg(V0.0 + at), Type::F128))?;
        // A thunk may not know that its callee returns through memory.
        if !s.func.signature(s.func.sig).params.iter().any(|param| param.passing.contains(Passing::STRUCT_RETURN)) {
            s.forward(X8, Type::I64)?;
        }
    }
    let callee = s.func[call.callee];
    let inst = match (callee.opcode == Opcode::SymbolAddr && callee.int(1) == 0, call.is_tail) {
        (true, false) => MachineInst::new(rows::Call.first, [callee.words[0]]),
        (true, true) => MachineInst::new(rows::TailCall.first, [callee.words[0]]),
        (false, false) => MachineInst::new(rows::CallR.first, [s.read(call.callee)]),
        // No argument is in x17, and the epilogue leaves it alone.
        (false, true) => s.fixed_use(call.callee, X17).map(|()| MachineInst::new(rows::TailCallR.first, []))?,
    };
    Ok((inst, CLOBBERED))
}

/// The bytes in which a variadic function saves the registers of each bank that no parameter takes. The integers end
/// where the stack arguments start, and the floats lie below them.
pub(super) fn saved_arguments(placement: &Placement) -> [u32; 2] {
    let [integers, floats] = placement.registers.map(|used| u32::from(ARGUMENTS - used));
    [8 * integers, 16 * floats]
}

/// `vastart`. The prologue has saved the registers.
pub(super) fn start_arguments(s: &mut Selector<'_>, list: Value) -> Result<()> {
    let placement = s.own_placement()?;
    let [integers, floats] = saved_arguments(&placement);
    let fields = [
        (0, s.stack_address(INCOMING, placement.stack)?),
        (8, s.stack_address(INCOMING, 0)?),
        (16, s.stack_address(INCOMING, integers.next_multiple_of(16).wrapping_neg())?),
        (24, s.int(Type::I64, i64::from(floats.wrapping_neg()) << 32 | i64::from(integers.wrapping_neg()))?),
    ];
    fill_list(s, list, fields)
}
