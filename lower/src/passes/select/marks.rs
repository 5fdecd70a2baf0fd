//! The pseudo-operations that only instruct the lowerer. Each becomes the target's marker row.

use super::Selector;
use crate::ir::{Inst, Opcode, Traits};
use crate::records::body::{MachineInst, Marks};
use crate::records::error::{Cause, Result};

impl Selector<'_> {
    /// Clobbers the caller-saved registers, unless the linked instruction has no other reason to stay.
    pub(super) fn fake_kill(&mut self, kill: &Inst) -> Result<()> {
        let linked = &self.func[kill.arg(0)];
        if linked.uses() == 1 && !linked.opcode.traits().contains(Traits::ACTS) {
            return Ok(());
        }
        let registers = (self.target.backend.registers)(self.target, self.body);
        let clobbers = (registers.banks[0] | registers.banks[1]) & !registers.saved;
        self.push_fixed(MachineInst::new(self.target.backend.marker_row, []), &[], clobbers)
    }

    /// One end of a locked group. A lock marks the instructions selected since its unlock.
    pub(super) fn bundle(&mut self, inst: &Inst) -> Result<()> {
        let is_lock = inst.opcode == Opcode::BundleLock;
        let mut marker = MachineInst::new(self.target.backend.marker_row, []);
        marker.marks = if is_lock { Marks::LOCKS | Marks::CONSTRAINED } else { Marks::UNLOCKS | Marks::CONSTRAINED };
        if is_lock {
            let (func, block) = (&*self.func, self.block);
            let group = self.body.insts.iter_mut().rev().take_while(|it| func.block_of(it.origin) == block);
            let mut group = group.take_while(|it| !it.marks.contains(Marks::LOCKS));
            group
                .find(|it| it.marks.contains(Marks::UNLOCKS))
                .ok_or(&Cause::Invalid("a locked group ends in its block, and holds no other"))?;
            for inst in self.body.insts.iter_mut().rev().take_while(|it| !it.marks.contains(Marks::UNLOCKS)) {
                inst.marks |= Marks::LOCKED;
            }
        }
        self.push(marker)
    }
}
