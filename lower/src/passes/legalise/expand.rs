//! Expansion: picks how an operation is said in simpler ones. What needs a loop or a choice is here, or in the file of
//! its subject; the rest is a recipe.

use super::{Cursor, FLOATS, When};
use crate::ir::c_types::float_layout;
use crate::ir::{Flags, FloatCond, Inst, IntCond, Likelihood, Mem, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// Rewrites the instruction as the `Expand` action does.
    pub fn expand(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        let a = inst.arg(0);
        #[cfg(feature = "vectors")]
        if ty.is_vector() && self.expand_vector() {
            return;
        }
        let value = match inst.opcode {
            Switch => return self.lower_switch(),
            BranchTable => {
                let word = self.as_word(a);
                return self.finish_with_operand(0, word);
            }
            SDiv | UDiv | SRem | URem => return self.expand_division(),
            AddrSpaceCast => a,
            FCmp if FLOATS => match inst.float_cond() {
                condition @ (FloatCond::False | FloatCond::True) => self.int(inst.ty, -i64::from(condition as u8 & 1)),
                FloatCond::One => self.either([FloatCond::Olt, FloatCond::Ogt]),
                FloatCond::Ueq => self.either([FloatCond::Oeq, FloatCond::Uno]),
                _ if self.lacks_more() => return,
                _ => return self.call_helper(),
            },
            _ if self.lacks_more() => return,
            StackAlloc | AtomicRmw | VaCopy | VaArg | Merge | Unmerge if self.lacks_rare() => return,
            IndexedLoad | IndexedZExtLoad | IndexedSExtLoad | IndexedStore if self.lacks_rare() => return,
            StackAlloc => return self.expand_stack_alloc(),
            Load | Store | ZExtLoad | SExtLoad => return self.expand_access(),
            MemCopy | MemMove | MemSet => return self.expand_bulk(),
            IndexedLoad | IndexedZExtLoad | IndexedSExtLoad | IndexedStore => return self.expand_indexed(),
            AtomicRmw => return self.expand_read_modify_write(),
            Bitcast => return self.bitcast_in_memory(),
            Unmerge => {
                let bits = inst.ty.bits().max(1);
                let parts = self.build(ty.bits() / bits, &mut |c, index| {
                    let moved = c.binary_int(LShr, a, (index * bits).into());
                    c.cast(Trunc, inst.ty, moved)
                });
                return self.finish_all(parts);
            }
            VaCopy => {
                let length = self.int(self.word, self.target.va_list_bytes.into());
                let mem = Mem::aligned(self.bytes(self.word).into());
                self.emit(Inst::new(MemCopy, Type::VOID, [a.0, inst.words[1], length.0]).with_small(mem.to_field()))
            }
            VaArg => self.next_stack_argument(a, ty),
            Merge => self.merge(),
            VScale => self.int(ty, inst.int(0)),
            Select => self.diamond(),
            RotL | RotR | FShl | FShr => return self.expand_funnel(),
            Ctlz | Cttz => return self.expand_zero_count(),
            BSwap => self.swap_groups(a, ty.lane_bits() / 2, 8),
            BitReverse => {
                let swapped = if ty.lane_bits() > 8 { self.unary(BSwap, a) } else { a };
                self.swap_groups(swapped, 4, 1)
            }
            // The recipe halves the integer, which loses a bit that this float would keep.
            UiToFp if FLOATS && self.ty(a).lane_bits() <= float_layout(inst.ty.lane()).0 + 1 => {
                let (signed, zero) = (self.cast(SiToFp, inst.ty, a), self.int(self.ty(a), 0));
                let range = self.power_of_two(inst.ty, self.ty(a).lane_bits(), false);
                let (is_high, raised) = (self.compare(IntCond::Slt, a, zero), self.binary(FAdd, signed, range));
                self.select(is_high, raised, signed)
            }
            _ => return self.follow_recipe(),
        };
        self.finish(value);
    }

    /// An integer or pointer as an unsigned word.
    pub(super) fn as_word(&mut self, value: Value) -> Value {
        if self.ty(value) == Type::PTR {
            self.reinterpret(self.word, value)
        } else {
            self.resize(ZExt, self.word, value)
        }
    }

    pub(super) fn either(&mut self, conditions: [FloatCond; 2]) -> Value {
        let [first, second] =
            conditions.map(|condition| self.compare_floats(condition, self.inst.arg(0), self.inst.arg(1)));
        self.binary(Or, first, second)
    }

    fn merge(&mut self) -> Value {
        let (sources, ty) = (self.arguments(), self.inst.ty);
        let mut whole = self.int(ty, 0);
        for index in 0..sources.count() {
            let part = self.cast(ZExt, ty, self.part(sources, index));
            let part = self.binary_int(Shl, part, (ty.bits() / sources.count() * index).into());
            whole = self.binary(Or, whole, part);
        }
        whole
    }

    /// A `select` as a branch around an empty block.
    fn diamond(&mut self) -> Value {
        let (other, end) = (self.block(), self.block());
        let taken = self.branch(self.inst.arg(0), [end, other], Likelihood::UNKNOWN);
        self.label(other);
        let fallen = self.jump(end);
        self.label(end);
        let phi = self.phi(self.inst.ty);
        self.join(phi, [(self.inst.arg(1), taken), (self.inst.arg(2), fallen)]);
        phi
    }

    /// Swaps neighbouring groups of `size` bits, then of half that, down to `least`.
    fn swap_groups(&mut self, mut value: Value, mut size: u32, least: u32) -> Value {
        while size >= least {
            let mask = self.pattern(self.inst.ty, &|bit| bit & size == 0);
            let down = self.binary_int(LShr, value, size.into());
            let [down, low] = [down, value].map(|half| self.binary(And, half, mask));
            let up = self.binary_int(Shl, low, size.into());
            (value, size) = (self.binary(Or, up, down), size / 2);
        }
        value
    }

    fn expand_funnel(&mut self) {
        let Inst { opcode, ty, .. } = self.inst;
        let (bits, last) = (ty.lane_bits(), opcode.values() - 1);
        let (high, low, amount) = (self.inst.arg(0), self.inst.arg(last - 1), self.inst.arg(last));
        let is_left = matches!(opcode, RotL | FShl);
        let known = match self.small_const(amount) {
            Some(amount) if bits <= 64 || amount >= 0 => {
                Some(((amount as u64 & super::cursor::low_mask(bits.min(64))) % u64::from(bits)) as u32)
            }
            _ => (bits == 1).then_some(0),
        };
        let facts = if known.is_some() { When::CONSTANT } else { When::empty() };
        let rotation = [RotL, RotR].into_iter().find(|&rotation| high == low && self.is_legal(rotation, ty, facts));
        let value = match (known, rotation) {
            (Some(0), _) => [low, high][usize::from(is_left)],
            (Some(known), _) => {
                let left = i64::from(if is_left { known } else { bits - known });
                let right = i64::from(bits) - left;
                if let Some(rotation) = rotation {
                    self.binary_int(rotation, high, if rotation == RotL { left } else { right })
                } else if let Some(funnel) = [FShl, FShr].into_iter().find(|&funnel| self.is_legal(funnel, ty, facts)) {
                    let amount = self.int(ty, if funnel == FShl { left } else { right });
                    self.emit(Inst::new(funnel, ty, [high.0, low.0, amount.0]))
                } else {
                    let (up, down) = (self.binary_int(Shl, high, left), self.binary_int(LShr, low, right));
                    let both = self.binary(Or, up, down);
                    self.promise(both, Or, Flags::DISJOINT)
                }
            }
            (None, Some(rotation)) if (rotation == RotL) == is_left => self.binary(rotation, high, amount),
            (None, Some(rotation)) => {
                let back = self.negate(amount);
                self.binary(rotation, high, back)
            }
            _ if last == 2 => return self.follow_recipe(),
            _ => self.emit(Inst::new(if is_left { FShl } else { FShr }, ty, [high.0, high.0, amount.0])),
        };
        self.finish(value);
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        let zero = self.int(self.ty(value), 0);
        self.binary(Sub, zero, value)
    }

    fn expand_zero_count(&mut self) {
        let Inst { opcode, ty, .. } = self.inst;
        let (mut source, bits) = (self.inst.arg(0), ty.lane_bits());
        let value = if self.is_legal(opcode, ty, When::NONZERO) {
            let count = self.emit(self.inst.with_flags(Flags::NNEG));
            let (is_zero, width) = (self.compare_int(IntCond::Eq, source, 0), self.int(ty, bits.into()));
            self.select(is_zero, width, count)
        } else if opcode == Ctlz {
            for step in 0..bits.ilog2() {
                let moved = self.binary_int(LShr, source, 1 << step);
                source = self.binary(Or, source, moved);
            }
            let zeros = self.binary_int(Xor, source, -1);
            self.unary(Ctpop, zeros)
        } else if self.is_legal(BitReverse, ty, When::empty()) {
            let reversed = self.unary(BitReverse, source);
            self.unary(Ctlz, reversed)
        } else {
            return self.follow_recipe();
        };
        self.finish(value);
    }
}
