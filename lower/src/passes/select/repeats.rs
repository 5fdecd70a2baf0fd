//! A condition is put in the flags again for each of its uses. This drops a test whose flags are still there.

use super::Selector;
use crate::records::body::*;
use tablature_isa_macros::machine::Effects;

const LOOK_BACK: usize = 6;

impl Selector<'_> {
    /// Looks at the instructions from `start` on, which are last first.
    #[inline(never)]
    pub(super) fn drop_repeated_tests(&mut self, start: usize) {
        let (roles, Body { insts, virtuals, .. }) = (self.target.backend.roles, &mut *self.body);
        let (mut later, mut later_at) = (None::<&mut MachineInst>, 0);
        for (at, inst) in insts[start..].iter_mut().enumerate() {
            let own = roles.of(inst.row.into());
            if inst.marks.intersects(Marks::EXTRA | Marks::ASSEMBLY) {
                later = None;
            } else if own.effects.contains(Effects::WRITES_FLAGS) {
                // Only a test's results, which nothing reads, may differ.
                let is_unread = |slot: u32| slot as u8 == VIRTUAL.0 && !virtuals[slot as usize >> 8].is(Facts::NEEDED);
                if let Some(later) = later.filter(|later| later.row == inst.row && at - later_at <= LOOK_BACK)
                    && (0..8).all(|slot| match own.defs >> slot & 1 {
                        0 => later.slots[slot] == inst.slots[slot],
                        _ => is_unread(later.slots[slot]),
                    })
                {
                    later.marks |= Marks::DEAD;
                }
                let is_pure =
                    !own.effects.intersects(Effects::READS_FLAGS | Effects::LOADS | Effects::STORES | Effects::ACTS);
                (later, later_at) = (is_pure.then_some(inst), at);
            }
        }
    }
}
