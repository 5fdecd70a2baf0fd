//! Lets the members of a phi's web aim for one register, and share a spill slot.

use super::Allocator;
use crate::ir::OutOfMemory;
use crate::records::body::*;
use crate::records::features::RARE;
use tablature_isa_macros::machine::Reg;

impl<const UNITS: bool> Allocator<UNITS> {
    /// At a value's definition: it shares its web's spill slot, unless a member that does is still live.
    #[inline(never)]
    pub(super) fn enter_web(&mut self, value: u32, reg: Reg) -> Result<(), OutOfMemory> {
        let web = self.body.find_web(self.value(value).web.get());
        let Body { webs, virtuals, returns_twice, .. } = &mut self.body;
        virtuals[value as usize].web = web.into();
        let (it, mut room) = (&mut webs[web as usize], None);
        let mut is_alone = !(RARE && *returns_twice);
        for (place, &member) in it.active.iter().enumerate() {
            if member == NONE || virtuals[member.index()].end < self.position {
                room = Some(place);
            } else if virtuals[member.index()].lives_on(self.block_end, self.live_out) {
                is_alone = false;
                break;
            }
        }
        // One that overlaps another member cannot have its register, and must not draw the rest away from it.
        if reg != Reg::NONE && (is_alone || it.hint == Reg::NONE) {
            it.hint = reg;
        }
        let Some(place) = room.filter(|_| is_alone) else { return Ok(()) };
        it.active[place] = value.into();
        let member = &mut virtuals[value as usize];
        member.facts |= Facts::SHARES_SLOT;
        let (ty, end) = (member.ty, member.end);
        if it.owner == NONE || virtuals[it.owner.index()].ty != ty {
            return self.fit_home(web, value);
        }
        let home = &mut virtuals[it.owner.index()];
        home.end = home.end.get().max(end.get()).into();
        Ok(())
    }

    /// Gives a web a slot, or a wider one, for a new member.
    #[inline(never)]
    fn fit_home(&mut self, web: u32, value: u32) -> Result<(), OutOfMemory> {
        if self.body.webs[web as usize].owner == NONE {
            self.body.webs[web as usize].owner = self.body.add_home(value, self.position)?.into();
        }
        let Virtual { ty, end, .. } = *self.value(value);
        let home = &mut self.body.virtuals[self.body.webs[web as usize].owner.index()];
        home.end = home.end.get().max(end.get()).into();
        if ty != home.ty {
            home.widen(ty, self.widest[0]);
        }
        Ok(())
    }
}
