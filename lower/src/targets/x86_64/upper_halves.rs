//! Decides where `vzeroupper` goes.
//!
//! SSE code without VEX prefixes is slow while the upper half of any `ymm` register is in use, or *dirty*. So a call or a
//! return that may be reached from work on 256 bits, with no other call between, clears those halves, unless it passes a
//! value in one. No vector register outlives either, so nothing is lost. The instruction is only marked here, since the
//! allocator puts its moves and spills right before it.
//!
//! Each block is read once as if it were entered clean, and once more if it is found to be entered dirty.

use super::vex::{is_long, is_wide};
use crate::ir::{Function, Value};
use crate::isa::x86_64::rows;
use crate::passes::select::Selector;
use crate::records::body::{Body, MachineInst, Marks, NONE, Run};
use crate::records::error::Result;

/// The slot of a call or a return that is 1 if `vzeroupper` comes first. None has an operand there.
pub(crate) const CLEARS: usize = 6;

/// Whether a row hands control to another function.
pub(crate) fn is_transfer(row: u16) -> bool {
    use rows::*;
    const ROWS: &[u16] = &[
        Return.first,
        CallSymbol.first,
        CallM.first,
        CallM.memory.unwrap().first,
        CallNotrack.first,
        TailSymbol.first,
        TailR11.first,
        ThreadCall.first,
    ];
    ROWS.contains(&row)
}

fn has_wide(func: &Function, slots: &[u32]) -> bool {
    slots.iter().any(|slot| is_wide(func[Value(slot >> 8)].ty))
}

fn has_wide_phi(func: &Function, body: &Body, phis: Run) -> bool {
    body.phis[phis.range()].iter().any(|phi| is_wide(func[Value(phi.value)].ty))
}

/// Whether an instruction reads a wide value in a fixed register, and whether it writes one.
fn fixed_wide(func: &Function, body: &Body, inst: &MachineInst) -> [bool; 2] {
    let extra = inst.marks.contains(Marks::EXTRA).then(|| body.extras[inst.slots[7] as usize]);
    extra.map_or([false; 2], |it| [it.uses, it.defs].map(|run| has_wide(func, &body.fixed[run.range()])))
}

/// Marks a block's transfers that need it. Says whether the block ends dirty, and whether it has a wide instruction.
fn read_block(func: &Function, body: &mut Body, number: usize, mut is_dirty: bool) -> [bool; 2] {
    let mut is_ever_wide = false;
    for index in body.blocks[number].insts.range() {
        let inst = body.insts[index];
        let [reads, writes] = fixed_wide(func, body, &inst);
        if is_transfer(inst.row) {
            body.insts[index].slots[CLEARS] |= u32::from(is_dirty && !reads);
            is_dirty = is_wide(func[inst.origin].ty);
        }
        let is_wide = reads || writes || is_long(inst.row) && inst.row != rows::Vzeroall.first;
        (is_dirty, is_ever_wide) = (is_dirty || is_wide, is_ever_wide || is_wide);
    }
    [is_dirty, is_ever_wide]
}

/// Marks the transfers of a function. It is told whether any of its rows works on 256 bits.
pub(super) fn mark(s: &mut Selector<'_>, has_long_rows: bool) -> Result<()> {
    let (count, all_phis) = (s.body.blocks.len(), Run(0, s.body.phis.count()));
    if !has_long_rows && !has_wide(s.func, &s.body.fixed) && !has_wide_phi(s.func, s.body, all_phis) {
        return Ok(());
    }
    let (func, body, notes) = s.with_notes(2 * count)?;
    // The dirty blocks that are still to be read are linked by their numbers plus one, and one that is clean has 0.
    let ((links, is_loaded), mut last) = (notes.split_at_mut(count), NONE);
    let spread = |links: &mut [u32], body: &Body, from: usize, last: &mut u32| {
        for to in body.edges[body.blocks[from].edges.range()].iter().map(|edge| edge.to) {
            if links[to as usize] == 0 {
                links[to as usize] = core::mem::replace(last, to + 1);
            }
        }
    };
    for number in 0..count {
        let [ends_dirty, is_ever_wide] = read_block(func, body, number, false);
        if ends_dirty {
            spread(links, body, number, &mut last);
        }
        // The allocator fills a loop's registers, and those of phis, on the way there, and perhaps before the branch.
        is_loaded[number] |= u32::from(has_wide_phi(func, body, body.blocks[number].phis));
        if let Some(within) = body.loops.get(body.blocks[number].within as usize).filter(|_| is_ever_wide) {
            is_loaded[within.header as usize] = 1;
        }
    }
    for number in 0..count {
        if body.edges[body.blocks[number].edges.range()].iter().any(|edge| is_loaded[edge.to as usize] != 0) {
            spread(links, body, number, &mut last);
        }
    }
    while last != NONE {
        let number = last as usize - 1;
        last = links[number];
        if read_block(func, body, number, true)[0] {
            spread(links, body, number, &mut last);
        }
    }
    Ok(())
}
