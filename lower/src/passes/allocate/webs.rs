//! Lets the members of a phi's web aim for one register, and share a spill slot.

use super::Allocator;
use crate::ir::OutOfMemory;
use crate::records::body::*;
use crate::records::features::{OPTIMISE, RARE};
use tablature_isa_macros::machine::Reg;

impl<const UNITS: bool> Allocator<UNITS> {
    /// At a value's definition: it shares its web's spill slot, unless a member that does is still live.
    #[inline(never)]
    pub(super) fn enter_web(&mut self, value: u32, reg: Reg) -> Result<(), OutOfMemory> {
        let web = self.body.find_web(self.value(value).web.get());
        let Body { webs, virtuals, returns_twice, has_exact_webs, .. } = &mut self.body;
        virtuals[value as usize].web = web.into();
        let (it, mut room) = (&mut webs[web as usize], None);
        let mut is_alone = !(RARE && *returns_twice);
        for (place, &member) in it.active.iter().enumerate() {
            if member == NONE || OPTIMISE && *has_exact_webs || virtuals[member.index()].end < self.position {
                room = Some(place);
            } else if virtuals[member.index()].lives_on(self.block_end, self.live_out) {
                is_alone = false;
                break;
            }
        }
        // One that overlaps another member cannot have its register, and must not draw the rest away from it.
        if reg != Reg::NONE && (is_alone && !(OPTIMISE && it.pinned >= self.position) || it.hint == Reg::NONE) {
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

    /// Makes the web of a header's phi aim for its register throughout the loop.
    pub(super) fn pin_web(&mut self, phi: u32, reg: usize) {
        let Virtual { web, facts, .. } = *self.value(phi);
        if OPTIMISE && facts.contains(Facts::SHARES_SLOT) {
            let (it, reg) = (&mut self.body.webs[web.index()], Reg(reg as u8));
            (it.pinned, it.hint) = (self.loop_end.max(if it.hint == reg { it.pinned.get() } else { 0 }).into(), reg);
        }
    }

    /// How often a phi's web gets a new value, or more.
    pub(super) fn writes(&self, phi: &Virtual) -> u32 {
        let is_known = OPTIMISE && self.body.has_exact_webs && phi.is(Facts::IN_WEB);
        if is_known { self.body.web_writes[phi.web.index()] } else { u32::MAX }
    }

    /// Lets the phis whose values mostly come in their slots have them there on every edge, so that they need no store later.
    pub(super) fn keep_phis_stored(&mut self, number: u32, total: u32) {
        let BlockInfo { phis, entry, is_header, .. } = self.body.blocks[number as usize];
        for (index, Phi { value, reg }) in phis.range().map(|at| self.body.phis[at]).enumerate() {
            let it = self.value(value);
            if reg == Reg::NONE || !it.is(Facts::SHARES_SLOT) || is_header && self.writes(it) > self.frequency / 2 {
                continue;
            }
            let (mut edge, mut stores) = (entry, 0u32);
            while let Some(&Edge { from, frequency, arguments, state, next, .. }) = self.body.edges.get(edge as usize) {
                let argument = self.body.arguments[arguments as usize + index];
                let is_stored = || {
                    self.body.home(argument) == self.body.home(value)
                        && self.argument_holder(edge, index) & self.body.snapshots[state as usize].dirty == 0
                };
                if from < number && argument != NONE && !is_stored() {
                    stores = stores.saturating_add(frequency);
                }
                edge = next;
            }
            if stores <= total / 2 {
                self.dirty &= !self.span(value, reg.0.into());
            }
        }
    }

    /// Gives a web a slot, or a wider one, for a new member.
    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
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
