//! The few changes to terminators that the search makes on its way.

use super::{Node, Orderer};
use crate::body::{Body, Exit, NONE};
use crate::features::RARE;
use crate::ir::{Attributes, Block, CallKind, Function, Inst, Opcode, OutOfMemory, Sig, Type, Value};

impl Orderer {
    /// Makes an arm of a branch that is an open end go on to the other arm, and says whether there was one.
    ///
    /// Optimisers leave such arms where a program's behaviour is undefined, and programs do get there. Any code is right
    /// then, but running on into whatever lies next is the worst.
    #[cold]
    pub(super) fn close_open_ends(&self, func: &mut Function, body: &Body) -> bool {
        let mut changed = false;
        for &block in self.post.iter() {
            let last = func.last(Block(block)).filter(|&last| is_open_end(func, last));
            let entry = body.edges.get(self.nodes[block as usize].entry as usize).filter(|edge| edge.next == NONE);
            let (Some(last), Some(entry)) = (last, entry) else { continue };
            let Node { exit: Exit::Branch, edges, .. } = self.nodes[entry.from as usize] else { continue };
            let other = body.edges[edges.range()].iter().map(|edge| edge.to).find(|&to| to != block).unwrap_or(block);
            if func.first(Block(other)).is_some_and(|first| func[first].opcode != Opcode::Phi) {
                func.replace(last, Inst::new(Opcode::Jump, Type::VOID, [other, 0, 0]));
                changed = true;
            }
        }
        changed
    }
}

/// Whether an instruction is an `unreachable` after a store, and not after something like a call that may well stop.
pub(crate) fn is_open_end(func: &Function, last: Value) -> bool {
    func[last].opcode == Opcode::Unreachable && func.prev(last).is_some_and(|it| func[it].opcode == Opcode::Store)
}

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
pub(super) fn after_call(func: &mut Function, last: Value) -> Result<bool, OutOfMemory> {
    let (inst, Some(call)) = (func[last], func.prev(last)) else { return Ok(false) };
    let is_cold = func.signature(Sig(func[call].words[2])).attributes.contains(Attributes::COLD);
    if RARE
        && inst.opcode == Opcode::Jump
        && func[call].small == CallKind::Tail as u16
        && let (Some(first), Some(end)) = (func.first(inst.target(0)), func.last(inst.target(0)))
        && func[end].opcode == Opcode::Return
        && !func.attributes().intersects(Attributes::OPT_SIZE | Attributes::MIN_SIZE)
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
