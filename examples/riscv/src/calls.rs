//! The ILP32 calling convention. The legaliser has already split wide values into words and made integers of floats.

use crate::isa::*;
use tablature_lower::authoring::Result;
use tablature_lower::authoring::backend::{Call, Place, Placement, Registers, Side};
use tablature_lower::authoring::body::{Body, MachineInst};
use tablature_lower::authoring::macros::machine::{Reg, RegSet};
use tablature_lower::authoring::select::Selector;
use tablature_lower::ir::formats::GlobalOffset;
use tablature_lower::ir::{Buffer, Passing, Signature};
use tablature_lower::{Cause, Target};

const fn span(first: Reg, last: Reg) -> RegSet {
    (2 << last.0) - (1 << first.0)
}

const ARGUMENTS: u8 = 8;
pub const SAVED: RegSet = span(S0, S1) | span(S2, S11);
/// `t6` is the emitter's.
const ALLOCATED: RegSet = span(T0, T5);

pub fn registers(_: &Target, body: &Body) -> Registers {
    let frame_pointer = RegSet::from(body.needs_frame_pointer) << S0.0;
    let mut registers = Registers::new([ALLOCATED & !frame_pointer, 0], SAVED);
    registers.preferred = span(A0, A7);
    registers
}

pub fn place(_: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    let (params, mut used) =
        (if side == Side::Params { signature.params } else { signature.results }, Placement::default());
    for (index, param) in params.iter().enumerate() {
        let starts_pair = param.align_log2 >= 3 && !param.passing.contains(Passing::JOINED);
        let count = &mut used.registers[0];
        if starts_pair && side == Side::Params && signature.named.is_some_and(|named| index >= named as usize) {
            *count = count.next_multiple_of(2);
        }
        if *count < ARGUMENTS && !param.passing.contains(Passing::BY_VALUE) {
            places.push(Place::Reg(Reg(A0.0 + *count)))?;
            *count += 1;
        } else {
            let offset = used.stack.next_multiple_of(if starts_pair { 8 } else { 4 });
            places.push(Place::Stack(offset))?;
            let size = if param.passing.contains(Passing::BY_VALUE) { param.size } else { 4 };
            let end = offset.checked_add(size).filter(|&end| end < 1 << 29);
            used.stack = end.ok_or(&Cause::Limit("arguments take at most 512 MiB"))?.next_multiple_of(4);
        }
    }
    Ok(used)
}

/// The bytes of the argument registers that no parameter takes.
pub fn spare_bytes(placement: &Placement) -> u32 {
    4 * u32::from(ARGUMENTS - placement.registers[0])
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        (call.placement.registers[0]..ARGUMENTS).try_for_each(|at| s.forward(Reg(A0.0 + at), s.target.backend.word))?;
    }
    let callee = s.func[call.callee];
    let symbol = callee.field(GlobalOffset::SYMBOL).filter(|_| callee.field(GlobalOffset::OFFSET) == Some(0));
    let inst = match (symbol, call.is_tail) {
        (Some(symbol), false) => MachineInst::new(rows::Call.first, [symbol.slot()]),
        (Some(symbol), true) => MachineInst::new(rows::Tail.first, [symbol.slot()]),
        (None, false) => MachineInst::new(rows::CallR.first, [s.read(call.callee)]),
        (None, true) => s.fixed_use(call.callee, T1).map(|()| MachineInst::new(rows::TailR.first, []))?,
    };
    Ok((inst, ALLOCATED & !SAVED))
}
