//! Guesses how often each block and edge runs, and which are cold.

use crate::ir::{Function, Inst, IntCond, Likelihood, Opcode, Type};
use crate::records::body::*;
use core::hint::cold_path;

/// How many times a loop is taken to run.
const TRIPS: u32 = 8;
/// Shares of a branch are out of this.
pub(super) const WHOLE: u32 = 1 << 16;
/// An edge with less than this share is cold.
const COLD: u32 = WHOLE / 64;

/// The share of a branch's first target: as stated, or by the habits of programs.
#[cfg_attr(feature = "speed", inline(always))]
pub(super) fn guess(func: &Function, branch: &Inst) -> u32 {
    if let Some(share) = Likelihood::from_field(branch.small as u32).share() {
        return share as u32;
    }
    let condition = &func[branch.arg(0)];
    if condition.opcode != Opcode::ICmp {
        return WHOLE / 2;
    }
    let (other, condition) = (&func[condition.arg(1)], condition.int_cond());
    let number = if other.opcode == Opcode::Const { other.int(0) } else { 2 };
    match condition {
        IntCond::Eq | IntCond::Ne if other.ty != Type::PTR && !matches!(number, 0 | -1) => WHOLE / 2,
        IntCond::Eq => WHOLE * 3 / 8,
        IntCond::Ne => WHOLE * 5 / 8,
        IntCond::Slt if matches!(number, 0 | 1) => WHOLE * 3 / 8,
        IntCond::Sgt if matches!(number, 0 | -1) => WHOLE * 5 / 8,
        _ => WHOLE / 2,
    }
}

/// A block that can only go on to cold ones is cold.
pub(super) fn spread_cold(body: &mut Body) {
    let (blocks, edges) = (&mut body.blocks, &body.edges);
    for number in (1..blocks.len()).rev() {
        let out = &edges[blocks[number].edges.range()];
        let is_cold = |edge: &Edge| edge.to as usize > number && blocks[edge.to as usize].is_cold;
        blocks[number].is_cold |= !out.is_empty() && out.iter().all(is_cold);
    }
}

/// Turns the edges' shares into frequencies, and finds the blocks that only cold edges lead to.
pub(super) fn weigh(body: &mut Body) {
    let Body { blocks, edges, loops, .. } = body;
    (blocks[0].frequency, blocks[0].is_cold) = (ONCE, false);
    for number in 0..blocks.count() {
        let BlockInfo { mut frequency, within, is_header, edges: out, exit, is_guessed, .. } = blocks[number as usize];
        // Guesses can make more leave a loop than entered it, so nothing runs more often than the loop around it.
        let (mut most, mut first, mut last) = (ONCE, 0, NONE);
        if within != NONE {
            let it = &loops[within as usize];
            let around = if is_header { loops.get(it.parent as usize) } else { Some(it) };
            (most, first, last) = (around.map_or(ONCE, |it| blocks[it.header as usize].frequency), it.header, it.last);
        }
        let block = &mut blocks[number as usize];
        // Only edges that are not cold have added to it.
        if frequency == 0 {
            cold_path();
            (frequency, block.is_cold) = (1, true);
        }
        frequency = frequency.min(most);
        if is_header {
            cold_path();
            frequency = (frequency * TRIPS).min(1 << 26);
        }
        block.frequency = frequency;
        let least_warm = if block.is_cold {
            u32::MAX
        } else if exit == Exit::Away {
            0
        } else {
            COLD
        };

        if is_guessed {
            let rank = |edge: u32| match edges[edge as usize].to {
                to if to > number && blocks[to as usize].is_cold => 0,
                to if to < first || to > last => 1,
                _ => 2,
            };
            let (a, b) = (rank(out.0), rank(out.0 + 1));
            if a != b {
                let rare = if a.min(b) == 0 { COLD / 8 } else { WHOLE / TRIPS };
                let share = if a < b { rare } else { WHOLE - rare };
                (edges[out.0 as usize].frequency, edges[out.0 as usize + 1].frequency) = (share, WHOLE - share);
            }
        }
        for edge in &mut edges[out.range()] {
            let is_warm = edge.frequency >= least_warm;
            edge.frequency = ((frequency as u64 * edge.frequency as u64) >> 16).max(1) as u32;
            if is_warm && edge.to > number {
                let to = &mut blocks[edge.to as usize].frequency;
                *to = to.saturating_add(edge.frequency);
            }
        }
    }
}
