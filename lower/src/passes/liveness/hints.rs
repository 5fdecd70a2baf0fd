//! Notes which register each value should take, so that no copy is needed.

use super::Pass;
use crate::ir::{OutOfMemory, Short};
use crate::records::body::*;
use crate::records::features::OPTIMISE;
use core::hint::cold_path;
use tablature_isa_macros::machine::Reg;

impl Pass<'_> {
    /// Points inputs at their fixed registers, or at what their tied outputs want.
    #[inline(never)]
    pub(super) fn hint(&self, body: &mut Body, inst: &MachineInst, slots: u8, position: u32) {
        let roles = &self.backend.roles[inst.row as usize];
        for slot in Bits(slots.into()) {
            let (operand, output) = (inst.slots[slot % 8], inst.slots[(slot + 7) % 8]);
            let allowed = self.backend.register_sets[roles.kinds[slot % 8] as usize];
            if Reg::of(operand) != VIRTUAL {
                continue;
            } else if allowed.is_power_of_two() {
                body.virtuals[operand as usize >> 8].hint = Reg(allowed.trailing_zeros() as u8);
                body.contested |= if OPTIMISE && self.within != NONE { allowed } else { 0 };
            } else if roles.tied << 1 >> slot & 1 != 0 && Reg::of(output) == VIRTUAL {
                inherit(body, operand >> 8, output >> 8, position);
            }
        }
    }
}

/// Puts a phi and its argument in one web, and makes the argument want what the phi wants.
#[cfg_attr(feature = "speed", inline(always))]
pub(super) fn join(body: &mut Body, phi: u32, value: u32) -> Result<(), OutOfMemory> {
    let Virtual { facts, hint, web, .. } = body.virtuals[phi as usize];
    let mut web = web.get();
    let it = &mut body.virtuals[value as usize];
    if it.hint == Reg::NONE {
        it.hint = hint;
    }
    if facts.intersects(Facts::CROSSES | Facts::FEEDS_CROSSING) {
        it.facts |= Facts::FEEDS_CROSSING;
    }
    let (is_member, other) = (!it.is(Facts::REMADE), it.is(Facts::IN_WEB).then_some(it.web.get()));
    match (facts.contains(Facts::IN_WEB), other) {
        // Whoever reads a member's web looks for its root.
        (true, None) => {
            if is_member {
                (it.web, it.facts) = (web.into(), it.facts | Facts::IN_WEB);
            }
            return Ok(());
        }
        (true, Some(other)) => {
            let (first, second) = (body.find_web(web), body.find_web(other));
            web = first.min(second);
            body.webs[first.max(second) as usize].parent = web.into();
        }
        (false, Some(other)) => web = body.find_web(other),
        (false, None) => {
            cold_path();
            web = body.webs.count();
            body.webs.push(Web {
                parent: web.into(),
                owner: Short::NONE,
                active: [Short::NONE; 3],
                pinned: Short::new(0),
                hint: Reg::NONE,
            })?;
        }
    }
    for member in [phi, value].into_iter().take(1 + usize::from(is_member)) {
        let it = &mut body.virtuals[member as usize];
        (it.web, it.facts) = (web.into(), it.facts | Facts::IN_WEB);
    }
    Ok(())
}

/// An input that dies into its tied output wants what that wants.
#[cfg_attr(feature = "speed", inline(always))]
pub(super) fn inherit(body: &mut Body, input: u32, output: u32, position: u32) {
    let Virtual { hint, web, facts, .. } = body.virtuals[output as usize];
    let it = &mut body.virtuals[input as usize];
    if it.end == position {
        it.hint = hint;
        if !it.is(Facts::IN_WEB) {
            it.web = web;
        }
        if facts.intersects(Facts::CROSSES | Facts::FEEDS_CROSSING) {
            it.facts |= Facts::FEEDS_CROSSING;
        }
    }
}
