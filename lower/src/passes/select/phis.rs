//! Turns each phi's list of inputs into one argument on each edge, in time linear in the lists.

use super::Selector;
use crate::ir::{Blocks, Opcode, Value};
use crate::records::body::*;
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;

impl Selector<'_> {
    pub(super) fn read_phis(&mut self) -> Result<()> {
        let (func, body, edge_from) = (&*self.func, &mut *self.body, &mut self.scratch.edge_from);
        body.phis.clear();
        body.arguments.clear();
        edge_from.reset(func.block_count(), (NONE, 0))?;
        for number in 1..body.blocks.count() {
            let start = body.phis.count();
            for phi in func.insts(body.blocks[number as usize].ir).take_while(|&it| func[it].opcode == Opcode::Phi) {
                body.phis.push(Phi { value: phi.0, reg: Reg::NONE })?;
            }
            let phis = Run(start, body.phis.count());
            if phis.is_empty() {
                continue;
            }
            body.blocks[number as usize].phis = phis;
            let (mut at, mut end) = (body.blocks[number as usize].entry, body.arguments.len());
            while let Some(edge) = body.edges.get_mut(at as usize) {
                let from = &mut body.blocks[edge.from as usize];
                (edge_from[from.ir.index()], edge.arguments, from.has_arguments) =
                    ((number, end as u32), end as u32, true);
                end += phis.len();
                at = edge.next;
            }
            body.arguments.resize(end, NONE)?;
            let (all, edge_from) = (&mut *body.arguments, &**edge_from);
            for (index, phi) in body.phis[phis.range()].iter().enumerate() {
                let inst = &func[Value(phi.value)];
                for (&value, block) in func.list(inst).iter().zip(func.block_list(Blocks(inst.words[1]))) {
                    // A predecessor may be unreachable, or have lost its edge to a simpler terminator.
                    let (to, arguments) = edge_from.get(block.index()).copied().unwrap_or((NONE, 0));
                    if to == number && func[value].opcode != Opcode::ImplicitDef {
                        all[arguments as usize + index] = value.0;
                    }
                }
            }
        }
        Ok(())
    }

    /// Asks for the arguments of the live phis after a block. A later block's uses are all known by now.
    pub(super) fn need_arguments(&mut self, number: usize) {
        let Body { blocks, edges, phis, arguments, virtuals, .. } = &mut *self.body;
        let virtuals = &mut **virtuals;
        for edge in &edges[blocks[number].edges.range()] {
            let run = blocks[edge.to as usize].phis;
            if run.is_empty() {
                continue;
            }
            for (phi, argument) in phis[run.range()].iter().zip(&mut arguments[edge.arguments as usize..]) {
                let is_live = match edge.to as usize > number {
                    true => virtuals[phi.value as usize].is(Facts::NEEDED),
                    false => self.func[Value(phi.value)].uses() > 0,
                };
                match *argument {
                    NONE => {}
                    value if is_live => virtuals[value as usize].facts |= Facts::NEEDED,
                    _ => *argument = NONE,
                }
            }
        }
    }

    /// A phi with one predecessor is another name for its argument.
    pub(super) fn name_single_phis(&mut self, number: usize) -> Result<()> {
        let BlockInfo { phis, entry, .. } = self.body.blocks[number];
        if self.body.edges[entry as usize].next != NONE {
            return Ok(());
        }
        self.body.blocks[number].phis = Run(0, 0);
        for (index, at) in phis.range().enumerate() {
            let phi = Value(self.body.phis[at].value);
            if self.is_needed(phi) {
                let source = match self.body.arguments[self.body.edges[entry as usize].arguments as usize + index] {
                    NONE => self.zero(self.func[phi].ty).and_then(|zero| self.constant(zero))?,
                    argument => Value(argument),
                };
                self.same(phi, source)?;
            }
        }
        Ok(())
    }
}
