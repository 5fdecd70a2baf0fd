//! Tidies up after vectors are split, which is done one instruction at a time and so repeats itself. Equal constants
//! become one value, and so share a register. So do equal shuffles nearby. What nothing uses goes, since a rule folds
//! only what has one use.

use super::super::Cursor;
use super::idioms::Idiom;
use crate::ir::{Block, Bytes, Inst, Opcode, Traits, Value};
use Opcode::*;

/// How many shuffles, splats and bitcasts are remembered, by a hash.
const RECENT: usize = 64;

/// How many instructions an idiom is moved at most.
const LOOK_BACK: usize = 96;

impl Cursor<'_> {
    pub(in super::super) fn tidy_vectors(&mut self) {
        self.s.forwarded.clear();
        self.drop_all_unused();
        self.share_constants();
        let mut recent = [Value::NONE; RECENT];
        for block in self.f.blocks() {
            let mut next = self.f.first(block);
            while let Some(value) = next {
                next = self.f.next(value);
                if self.ty(value).is_vector()
                    && let Some(equal) = self.tidied(value, &mut recent)
                {
                    self.forward(value, equal);
                }
            }
        }
        self.apply_forwarding();
    }

    /// Points all uses at the values that have replaced others.
    pub(super) fn apply_forwarding(&mut self) {
        if self.error.is_none() {
            #[cfg(feature = "elf")]
            self.rebind();
            self.replace_operands();
            self.s.forwarded.clear();
        }
    }

    fn drop_all_unused(&mut self) {
        (0..self.f.value_count() as u32).rev().for_each(|index| self.drop_unused(Value(index)));
    }

    /// Removes a vector operation that has no use and no effect, and then its operands likewise.
    pub(super) fn drop_unused(&mut self, value: Value) {
        self.s.waiting.clear();
        let mut next = Some(value);
        while let Some(value) = next {
            let inst = self.f[value];
            if inst.uses() == 0 && (self.is_forwarded(value) || self.is_droppable(value)) {
                let pushed = self.f.operands(&inst).try_for_each(|operand| self.s.waiting.push(operand));
                self.check(pushed);
                if self.f.block_of(value) != Block::NONE {
                    self.f.unlink(value);
                }
                self.f.replace(value, Inst::new(ImplicitDef, inst.ty, [0; 3]));
            }
            next = self.s.waiting.pop();
        }
    }

    fn is_droppable(&self, value: Value) -> bool {
        let inst = &self.f[value];
        let is_pure = match inst.opcode {
            Load => inst.mem().is_simple(),
            Result => self.f[inst.arg(0)].opcode == Unmerge,
            Phi | FakeDef => false,
            Intrinsic => true,
            opcode => !opcode.traits().intersects(Traits::LOADS | Traits::STORES | Traits::ACTS),
        };
        (inst.ty.is_vector() || inst.opcode == ExtractElement) && is_pure && self.f.block_of(value) != Block::NONE
    }

    /// Whether two values are one, or are equal constants.
    pub(super) fn is_equal(&self, a: Value, b: Value) -> bool {
        let bytes = |value: Value| self.f.bytes(Bytes(self.f[value].words[0]));
        a == b
            || self.ty(a) == self.ty(b)
                && match (self.f[a].opcode, self.f[b].opcode) {
                    (WideConst, WideConst) => bytes(a) == bytes(b),
                    opcodes => opcodes == (ImplicitDef, ImplicitDef),
                }
    }

    fn share_constants(&mut self) {
        let (f, constants) = (&*self.f, &mut self.s.work);
        constants.clear();
        let is_used = |inst: &&Inst| inst.opcode == WideConst && inst.uses() > 0;
        let pushed = f.all_insts().filter(is_used).try_for_each(|inst| constants.push(f.id_of(inst)));
        let key = |&value: &Value| (f[value].ty.code(), f.bytes(Bytes(f[value].words[0])), value);
        crate::records::sort::by_order(constants, |a, b| key(a) < key(b));
        self.check(pushed);
        for index in 1..self.s.work.len() {
            let (earlier, constant) = (self.successor(self.s.work[index - 1]), self.s.work[index]);
            if self.is_equal(earlier, constant) {
                self.forward(constant, earlier);
            }
        }
    }

    /// An earlier value that is equal to an instruction.
    fn tidied(&mut self, value: Value, recent: &mut [Value; RECENT]) -> Option<Value> {
        let inst = self.f[value];
        match inst.opcode {
            Add | Sub => {
                let [a, b] = [0, 1].map(|index| self.source(value, index));
                match [a, b].map(|term| self.small_const(term)) {
                    [_, Some(0)] => return Some(a),
                    [Some(0), _] if inst.opcode == Add => return Some(b),
                    // A value that stands for another has more users than it counts.
                    _ => (0..2).for_each(|index| self.sink_idiom(inst.arg(index), value)),
                }
            }
            ConcatVectors => self.sink_idiom(*self.f.list(&inst).last()?, value),
            ShuffleVector | Splat | Bitcast => {
                let mask =
                    |inst: &Inst| if inst.opcode == ShuffleVector { self.f.bytes(Bytes(inst.words[2])) } else { &[] };
                let hash = self.source(value, 0).index() * 4 + mask(&inst).first().map_or(0, |&pick| usize::from(pick));
                let earlier = recent[hash % RECENT];
                let has_operand = |index| self.is_equal(self.source(earlier, index), self.source(value, index));
                if earlier != Value::NONE
                    && self.f.block_of(earlier) == self.f.block_of(value)
                    && (self.f[earlier].opcode, self.ty(earlier), mask(&self.f[earlier]))
                        == (inst.opcode, inst.ty, mask(&inst))
                    && (0..inst.opcode.values()).all(has_operand)
                {
                    return Some(earlier);
                }
                recent[hash % RECENT] = value;
            }
            _ => {}
        }
        None
    }

    /// Moves an idiom down to its one user. The selector takes any intrinsic for a load, and folds none from far back.
    fn sink_idiom(&mut self, call: Value, user: Value) {
        let inst = self.f[call];
        let mut rows = self.target.idioms.iter().filter(|row| !matches!(row.idiom, Idiom::LoadFields(_)));
        let before = core::iter::successors(self.f.prev(user), |&at| self.f.prev(at)).take(LOOK_BACK);
        // Saturation sets a flag, which what acts may read.
        let mut passed =
            before.take_while(|&at| self.f[at].opcode == Store || !self.f[at].opcode.traits().contains(Traits::ACTS));
        if inst.opcode == Intrinsic
            && inst.uses() == 1
            && rows.any(|row| row.intrinsic.id.0 == inst.words[1])
            && passed.any(|at| at == call)
        {
            self.move_before(call, user);
        }
    }
}
