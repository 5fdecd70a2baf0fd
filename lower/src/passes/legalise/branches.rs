//! Makes a branch on `and` or `or` two branches, and one on `not` a branch the other way.
//!
//! It runs when all else is legal, and mends the phis after each branch at once.

use super::Cursor;
use crate::ir::{Block, Blocks, Inst, Likelihood, Opcode, OutOfMemory, Type, Value, classes};
use Opcode::{And, Branch, FCmp, ICmp, Phi, Xor};

/// The most inputs of a phi that is mended. Each split copies them.
const MOST_INPUTS: usize = 64;

impl Cursor<'_> {
    pub(super) fn split_branches(&mut self) -> Result<(), OutOfMemory> {
        let mut blocks = self.f.blocks();
        while let Some((block, branch)) = blocks.find_map(|block| {
            let last = self.f.last(block)?;
            (self.f[last].opcode == Branch && self.f[self.f[last].arg(0)].opcode != ICmp).then_some((block, last))
        }) {
            self.split_all(block, branch)?;
        }
        Ok(())
    }

    /// Splits a block's branch, and those that it becomes.
    #[inline(never)]
    fn split_all(&mut self, home: Block, mut branch: Value) -> Result<(), OutOfMemory> {
        self.s.work.clear();
        loop {
            let Inst { words: [condition, taken, other], small, .. } = self.f[branch];
            let (condition, from) = (Value(condition), self.f[Value(condition)]);
            if from.opcode == Xor && self.f.as_const(from.arg(1)) == Some(-1) && self.is_own(condition, home) {
                let swapped = Inst::new(Branch, Type::VOID, [from.words[0], other, taken]);
                self.f.replace(branch, swapped.with_small(weigh(small, |share| (0x10000 - share, share))));
                self.f.remove(condition);
                self.sink(from.arg(0), home, branch);
            } else if let Some(first) = self.split_once(home, branch)? {
                self.s.work.push(first)?;
            } else if let Some(next) = self.s.work.pop() {
                branch = next;
            } else {
                return Ok(());
            }
        }
    }

    /// Moves a branch to a new block, where it tests the second half of its condition. Gives the one that takes its
    /// place and tests the first.
    fn split_once(&mut self, home: Block, branch: Value) -> Result<Option<Value>, OutOfMemory> {
        let Inst { words: [condition, taken, other], small, .. } = self.f[branch];
        let Some((both, first, second)) = self.as_logic(Value(condition), home) else { return Ok(None) };
        let is_test = |value| matches!(self.f[value].opcode, ICmp | FCmp) || self.as_logic(value, home).is_some();
        if taken == other
            || !(is_test(first) || is_test(second))
            || !self.takes_more_edges(Block(taken))
            || !self.takes_more_edges(Block(other))
        {
            return Ok(None);
        }
        let (block, middle) = (self.f.block_of(branch), self.f.add_block()?);
        // Each branch takes half of the way out that they share.
        let (words, early, late) = if both {
            let early = weigh(small, |share| (0x10000 + share, 0x10000 - share));
            ([first.0, middle.0, other], early, weigh(small, |share| (2 * share, 0x10000 - share)))
        } else {
            let early = weigh(small, |share| (share, 0x20000 - share));
            ([first.0, taken, middle.0], early, weigh(small, |share| (share, 0x20000 - 2 * share)))
        };
        let new = self.f.insert_before(branch, Inst::new(Branch, Type::VOID, words).with_small(early))?;
        self.f.unlink(branch);
        self.f.link(branch, middle, Value::NONE);
        self.f.set_operand(branch, 0, second);
        self.f.inst_mut(branch).small = late;
        self.f.remove(Value(condition));
        self.sink(first, home, new);
        self.sink(second, home, branch);
        self.mend_phis(Block(taken), block, middle, !both);
        self.mend_phis(Block(other), block, middle, both);
        Ok(Some(new))
    }

    fn takes_more_edges(&self, block: Block) -> bool {
        let is_large = |first: Value| self.f[first].opcode == Phi && self.f.list(&self.f[first]).len() >= MOST_INPUTS;
        !self.f.first(block).is_some_and(is_large) && !self.has_many_phis(block)
    }

    /// Makes what a block's phis take from `old` come from `new`: instead, or, if `is_shared`, too.
    fn mend_phis(&mut self, block: Block, old: Block, new: Block, is_shared: bool) {
        let mut next = self.f.first(block);
        while let Some(phi) = next.filter(|&phi| self.f[phi].opcode == Phi) {
            next = self.f.next(phi);
            let (inst, blocks) = (&self.f[phi], Blocks(self.f[phi].words[1]));
            if !is_shared {
                self.f.block_list_mut(blocks).iter_mut().filter(|from| **from == old).for_each(|from| *from = new);
            } else if let Some(at) = self.f.block_list(blocks).iter().position(|&from| from == old) {
                let Some(&value) = self.f.list(inst).get(at) else { continue };
                let added = self.f.add_input(phi, value, new);
                self.check(added);
            }
        }
    }

    /// Whether a value is made in a block for one use only.
    fn is_own(&self, value: Value, home: Block) -> bool {
        self.f[value].uses() == 1 && self.f.block_of(value) == home
    }

    /// A condition as `first && second` or `first || second`; `true` for the former.
    fn as_logic(&self, condition: Value, home: Block) -> Option<(bool, Value, Value)> {
        let it = self.is_own(condition, home).then(|| self.f.view(condition))?;
        if let Some(logic) = it.cast::<classes::LogicalBinOp>() {
            return (logic.opcode() != Xor).then(|| (logic.opcode() == And, logic.lhs(), logic.rhs()));
        }
        let select = it.cast::<classes::Select>()?;
        if self.f.as_const(select.if_false()) == Some(0) {
            return Some((true, select.condition(), select.if_true()));
        }
        (self.f.as_const(select.if_true()) == Some(-1)).then(|| (false, select.condition(), select.if_false()))
    }

    /// Moves a compare down to its only use, a branch.
    fn sink(&mut self, condition: Value, home: Block, branch: Value) {
        if matches!(self.f[condition].opcode, ICmp | FCmp) && self.is_own(condition, home) {
            self.f.unlink(condition);
            self.f.link(condition, self.f.block_of(branch), branch);
        }
    }
}

/// The field of a likelihood that follows from that of another.
fn weigh(field: u16, weights: fn(u32) -> (u32, u32)) -> u16 {
    let weights = Likelihood::from_field(field.into()).share().map(|share| weights(share.into()));
    weights.map_or(Likelihood::UNKNOWN, |(first, second)| Likelihood::from_weights(first, second)).to_field()
}
