//! The procedure call standard, AAPCS64.

use crate::abi::common::fill_list;
use crate::authoring::backend::conventions;
use crate::ir::{Opcode, Passing, Type, TypeSet, Value};
use crate::isa::aarch64::*;
use crate::passes::backend::{Call, Members, Overflow, Pairs, Registers, Target};
use crate::passes::select::Selector;
use crate::records::body::{Body, INCOMING, MachineInst};
use crate::records::error::Result;
use tablature_isa_macros::machine::RegSet;

conventions! {
    // x16 is left to the expansions.
    pub(super) AAPCS64 {
        word: Type::I64,
        integers: [X0..X7], integer_results: [X0..X7], floats: [V0..V7], float_results: [V0..V7],
        chain: Some(X15), result_pointer: Some(X8),
        pairs: Pairs::Even, overflow: Overflow::Whole, members: Members::Packed, most_align: 16,
        general: {X0..X15 X17..X29}, vector: {V0..V31}, saved: {X19..X29 V8..V15},
        saved_floats: (TypeSet::of(&[Type::F16, Type::F32, Type::F64]).or(TypeSet::V64)),
        // A value that no call takes is out of the way in these.
        preferred: {X8..X29 V8..V31}, exception: {X0 X1},
    }
}

pub(super) fn registers(target: &Target, body: &Body) -> Registers {
    let platform = Features::from_bits_retain(target.features).contains(Features::RESERVE_X18);
    super::frame::FRAMES.registers(body, u64::from(platform) << X18.0)
}

pub(super) fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        AAPCS64.forward(s, call, Some(Type::F128))?;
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
    Ok((inst, AAPCS64.clobbered()))
}

/// `vastart`. The prologue has saved the registers: the integers end where the stack arguments start, and the floats lie
/// below them.
pub(super) fn start_arguments(s: &mut Selector<'_>, list: Value) -> Result<()> {
    let placement = s.own_placement()?;
    let [integers, floats] = AAPCS64.unnamed(&placement);
    let (integers, floats) = (8 * integers.len() as u32, 16 * floats.len() as u32);
    let fields = [
        (0, s.stack_address(INCOMING, placement.stack)?),
        (8, s.stack_address(INCOMING, 0)?),
        (16, s.stack_address(INCOMING, integers.next_multiple_of(16).wrapping_neg())?),
        (24, s.int(Type::I64, i64::from(floats.wrapping_neg()) << 32 | i64::from(integers.wrapping_neg()))?),
    ];
    fill_list(s, list, fields)
}
