//! Which register a value takes, and which value gives up its own.

use super::{Allocator, bit, narrow};
use crate::ir::Short;
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, OPTIMISE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::{Reg, RegSet};

impl<const UNITS: bool> Allocator<UNITS> {
    /// How much it is worth to keep a register's value there.
    pub(super) fn worth(&self, reg: usize) -> u32 {
        let it = self.value(self.holds[reg]);
        if self.soft & bit(reg) != 0 {
            return (it.next <= self.block_end) as u32;
        }
        // In a state machine, most arguments only go on in their webs, and need no register.
        if it.next <= self.block_end - u32::from(OPTIMISE && self.body.has_exact_webs && self.body.is_irreducible) {
            return u32::MAX - it.next.get().saturating_sub(self.position);
        }
        self.weight_of(it, self.dirty & bit(reg) != 0)
    }

    /// About how many instructions lie before a position.
    fn until(&self, position: Short) -> u32 {
        position.get().saturating_sub(self.position) / 2
    }

    /// As [`Allocator::worth`], whatever the distance to its next use.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn weight_of(&self, it: &Virtual, is_dirty: bool) -> u32 {
        let weight = it.weight.min(1 << 29);
        let weight = if it.is(Facts::REMADE) { weight / 2 } else { weight };
        2 + if is_dirty { weight + weight / 2 } else { weight }
    }

    /// The saved registers that keep a value whole across a call.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn saved_for(&self, it: &Virtual) -> RegSet {
        if FLOATS && it.is(Facts::FLOAT) && !self.registers.saved_floats.contains(it.ty) {
            0
        } else {
            self.registers.saved
        }
    }

    /// Whether a value is better off in a register that calls preserve.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn wants_saved(&self, it: &Virtual) -> bool {
        it.is(Facts::CROSSES | Facts::FEEDS_CROSSING)
            && (it.is(Facts::FEEDS_CROSSING)
                || it.end.get() & 1 != 0
                || self.body.calls.last().is_some_and(|&call| it.end > call))
    }

    /// The best register for a value among some free units, which hold at least one; `also` is one more hint.
    #[inline(never)]
    pub(super) fn prefer(&mut self, value: u32, mut free: RegSet, also: RegSet) -> usize {
        let it = self.value(value);
        let (hint, web, wants_saved) = (it.hint, it.web.get(), self.wants_saved(it));
        let extent = self.extent(value);
        let saved = extent.starts(self.saved_for(it));
        free = extent.starts(free);
        if wants_saved && it.is(Facts::CROSSES) {
            free = narrow(free, saved);
        }
        if web != NONE {
            let web = self.body.find_web(web);
            let hint = self.body.webs[web as usize].hint;
            if hint != Reg::NONE && free & bit(hint.0 as usize) != 0 {
                return hint.0 as usize;
            }
        }
        if wants_saved {
            free = narrow(free, saved);
        }
        if hint != Reg::NONE && free & bit(hint.0 as usize) != 0 {
            return hint.0 as usize;
        }
        free = narrow(narrow(free, extent.starts(self.cheap())), extent.starts(also));
        if OPTIMISE {
            free = narrow(free, !self.body.contested);
        }
        if !wants_saved {
            free = narrow(free, extent.starts(!self.registers.saved));
        }
        free = narrow(narrow(free, extent.starts(!self.soft)), extent.starts(!self.loop_regs));
        if UNITS && extent.width < self.body.widest {
            // Beside another narrow value, it leaves a run free for a wide one.
            free = narrow(free, self.body.around(self.occupied & !self.soft));
        }
        // The short encodings are left to values that will soon use them.
        let (it, preferred) = (self.value(value), self.registers.preferred);
        let is_idle = || self.until(it.end) > 32 && self.until(it.next) > 8 && it.weight <= 2 * self.frequency;
        free = narrow(free, if OPTIMISE && self.body.is_for_size() && is_idle() { !preferred } else { preferred });
        free.lowest() as usize
    }

    /// The register that a value's web aims for, where that is at hand and nothing counts for more.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn web_hint(&self, it: &Virtual) -> Option<usize> {
        let web =
            self.body.webs.get(it.web.index()).filter(|web| SPEED && web.parent == it.web && !it.is(Facts::CROSSES))?;
        (web.hint != Reg::NONE).then_some(web.hint.0.into())
    }

    /// An empty register for a value, from `allowed`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn take(&mut self, value: u32, allowed: RegSet, also: RegSet) -> Result<usize> {
        let (free, also) = (self.starts(value, allowed & (!self.occupied | self.soft)), self.starts(value, also));
        if free == 0 {
            cold_path();
            return self.make_room(value, allowed);
        }
        let it = self.value(value);
        let plain = free & self.starts(value, self.easy & !self.soft);
        // Most values want nothing, or just their hint.
        let is_simple = !it.is(Facts::CROSSES | Facts::FEEDS_CROSSING) && it.web == NONE;
        let reg = if is_simple && it.hint != Reg::NONE && free & bit(it.hint.0 as usize) != 0 {
            it.hint.0 as usize
        } else if is_simple && plain != 0 && also & !plain == 0 {
            return Ok(if also != 0 { also } else { plain }.lowest() as usize);
        } else if let Some(reg) = self.web_hint(it).filter(|&reg| free & bit(reg) != 0) {
            reg
        } else {
            let extent = self.extent(value);
            self.prefer(value, extent.spread(free), extent.spread(also))
        };
        if self.soft & self.span(value, reg) != 0 {
            cold_path();
            self.release(self.whole(self.span(value, reg)));
        }
        Ok(reg)
    }

    #[inline(never)]
    fn make_room(&mut self, value: u32, allowed: RegSet) -> Result<usize> {
        // A value that dies soon would rather have a register with short encodings, so those seem to be needed later.
        let is_brief = OPTIMISE && self.body.is_for_size() && self.until(self.value(value).end) < 12;
        let worth = |&reg: &usize| match self.costliest(value, reg, |unit| self.worth(unit)) {
            worth if is_brief && worth > u32::MAX / 2 && self.registers.preferred & bit(reg) == 0 => !(!worth / 3),
            worth => worth,
        };
        let reg = Bits(self.starts(value, allowed)).min_by_key(worth).ok_or(&Cause::OutOfRegisters)?;
        self.evict_for(value, reg)?;
        Ok(reg)
    }
}
