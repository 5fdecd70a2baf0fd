//! The ILP32 calling convention and its frames. The legaliser has already split wide values into words and made integers of floats.

use crate::emit;
use crate::isa::*;
use tablature_lower::authoring::Result;
use tablature_lower::authoring::backend::{Call, Pairs, conventions, frames};
use tablature_lower::authoring::body::MachineInst;
use tablature_lower::authoring::macros::machine::RegSet;
use tablature_lower::authoring::select::Selector;
use tablature_lower::ir::formats::GlobalOffset;

conventions! {
    // `t6` is left to the expansions.
    pub ILP32 {
        integers: [A0..A7], integer_results: [A0..A7], pairs: Pairs::EvenIfUnnamed,
        general: {T0..T5}, saved: {S0 S1 S2..S11}, preferred: {A0..A7},
    }
}

frames! {
    pub FRAMES {
        convention: ILP32, stack: SP, pointer: S0, link: Some(RA), align: 16, reach: (2032, 2032),
        save: emit::save, restore: emit::restore, add: emit::add,
    }
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if call.forwards {
        ILP32.forward(s, call, None)?;
    }
    let callee = s.func[call.callee];
    let symbol = callee.field(GlobalOffset::SYMBOL).filter(|_| callee.field(GlobalOffset::OFFSET) == Some(0));
    let inst = match (symbol, call.is_tail) {
        (Some(symbol), false) => MachineInst::new(rows::Call.first, [symbol.slot()]),
        (Some(symbol), true) => MachineInst::new(rows::Tail.first, [symbol.slot()]),
        (None, false) => MachineInst::new(rows::CallR.first, [s.read(call.callee)]),
        (None, true) => s.fixed_use(call.callee, T1).map(|()| MachineInst::new(rows::TailR.first, []))?,
    };
    Ok((inst, ILP32.clobbered()))
}
