//! The few changes to terminators that the search makes on its way.

use crate::ir::{Attributes, CallKind, Function, Inst, Opcode, OutOfMemory, Sig, Type, Value};
use crate::records::features::RARE;

/// Makes a branch that has no choice a jump, and gives its target.
#[cold]
pub(super) fn decide(func: &mut Function, branch: Value) -> u32 {
    let inst = func[branch];
    let target = if func.as_const(inst.arg(0)) == Some(0) { inst.words[2] } else { inst.words[1] };
    func.replace(branch, Inst::new(Opcode::Jump, Type::VOID, [target, 0, 0]));
    target
}

/// Says whether the call before a terminator is cold. Makes a jump from a tail call to a bare return a return.
#[inline(never)]
pub(super) fn after_call(func: &mut Function, last: Value, is_for_size: bool) -> Result<bool, OutOfMemory> {
    let (inst, Some(call)) = (func[last], func.prev(last)) else { return Ok(false) };
    let is_cold = func.signature(Sig(func[call].words[2])).attributes.contains(Attributes::COLD);
    if RARE
        && inst.opcode == Opcode::Jump
        && func[call].small == CallKind::Tail as u16
        && let (Some(first), Some(end)) = (func.first(inst.target(0)), func.last(inst.target(0)))
        && func[end].opcode == Opcode::Return
        && !is_for_size
    {
        let results: &[_] = match func.list(&func[end]) {
            [] if first == end => &[],
            // The call is last in its block, so only this edge can bring it to the phi.
            &[phi] if phi == first && func.next(phi) == Some(end) && func[phi].opcode == Opcode::Phi => {
                let (values, blocks) = (func.list(&func[phi]), func.block_list(crate::ir::Blocks(func[phi].words[1])));
                let here = func.block_of(last);
                if !values.iter().zip(blocks).take(64).any(|(&value, &block)| (value, block) == (call, here)) {
                    return Ok(is_cold);
                }
                &[call]
            }
            _ => return Ok(is_cold),
        };
        let list = func.add_values(results)?;
        func.replace(last, Inst::new(Opcode::Return, Type::VOID, [list.0, 0, 0]));
    }
    Ok(is_cold)
}
