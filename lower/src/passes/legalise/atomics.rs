//! Atomics that a target lacks: as compare-and-exchange, or relaxed between fences.

use super::Cursor;
use crate::ir::{Inst, Likelihood, Mem, Opcode, Ordering, RmwOp, Type};
use Opcode::*;

impl Cursor<'_> {
    pub(super) fn fence_around(&mut self) {
        let (inst, mem) = (self.inst, self.inst.mem());
        let fence = |c: &mut Self, ordering| {
            let fence = Mem::default().atomic(ordering);
            let fence = if mem.is_single_thread() { fence.single_thread() } else { fence };
            c.emit(Inst::new(Fence, Type::VOID, [0; 3]).with_small(fence.to_field()));
        };
        let ordering = mem.ordering();
        if ordering >= Ordering::Release && inst.opcode.traits().contains(crate::ir::Traits::STORES) {
            fence(self, ordering);
        }
        let value = self.emit(inst.with_small(mem.atomic(Ordering::Monotonic).to_field()));
        let flag = if inst.opcode == CmpXchg { self.result(value, 1, Type::I1) } else { value };
        if ordering >= Ordering::Acquire && ordering != Ordering::Release {
            fence(self, ordering);
        }
        if inst.opcode == Store { self.discard() } else { self.finish_pair(value, flag) }
    }

    /// A store is an exchange, and a load one that changes nothing.
    pub(super) fn access_by_exchange(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        let mem = inst.mem().atomic(inst.mem().ordering().max(Ordering::Monotonic)).to_field();
        if inst.opcode == Store {
            self.emit(Inst::new(AtomicRmw, ty, [inst.words[1], inst.words[0], RmwOp::Xchg as u32]).with_small(mem));
            return self.discard();
        }
        let zero = self.int(ty, 0);
        let value = self.emit(Inst::new(CmpXchg, ty, [inst.words[0], zero.0, zero.0]).with_small(mem));
        self.finish(value);
    }

    /// Rewrites an atomic load, store or `cmpxchg` of two words. `exchange` takes the address and the halves of the
    /// expected and the new value, and gives the halves that it found.
    #[cfg(any(feature = "x86-64", feature = "aarch64", feature = "armv7"))]
    pub(crate) fn access_pair(&mut self, exchange: &tablature_isa_macros::intrinsics::Facts) {
        let inst = self.inst;
        if inst.opcode != CmpXchg {
            return self.access_by_exchange();
        }
        let [expected, new] = [1, 2].map(|index| self.parts(inst.arg(index)));
        let [a, b, c, d] = [(expected, 0), (expected, 1), (new, 0), (new, 1)].map(|(parts, at)| self.part(parts, at));
        let low = self.intrinsic(exchange, self.word, &[inst.arg(0), a, b, c, d]);
        let high = self.result(low, 1, self.word);
        let halves = self.list(&[low, high]);
        let found = self.assemble(inst.ty, halves);
        let done = self.compare(crate::ir::IntCond::Eq, found, inst.arg(1));
        self.finish_pair(found, done);
    }

    /// Rewrites an atomic load of two words as an intrinsic that takes the address and gives the halves.
    #[cfg(any(feature = "aarch64", feature = "armv7"))]
    pub(crate) fn load_pair(&mut self, load: &tablature_isa_macros::intrinsics::Facts) {
        let low = self.intrinsic(load, self.word, &[self.inst.arg(0)]);
        let high = self.result(low, 1, self.word);
        let halves = self.list(&[low, high]);
        self.finish_parts(halves);
    }

    pub(super) fn expand_read_modify_write(&mut self) {
        const OPCODES: [Opcode; 15] =
            [Copy, Add, Sub, And, And, Or, Xor, SMax, SMin, UMax, UMin, FAdd, FSub, FMaxNum, FMinNum];
        let (inst, operation) = (self.inst, RmwOp::from_field(self.inst.words[2]));
        let (pointer, operand, int) = (inst.arg(0), inst.arg(1), self.int_type(self.word, 8 * self.bytes(inst.ty)));
        if operation == RmwOp::Xchg && int != inst.ty {
            return self.access_as_integer();
        }
        let Some(&opcode) = OPCODES.get(operation as usize) else { return self.refuse() };
        // A torn first guess only costs a turn.
        let guess = self.load(int, pointer, 0, Mem::aligned(inst.mem().align().into()));
        let (head, entry) = self.start_loop();
        let expected = self.phi(int);
        let old = self.reinterpret(inst.ty, expected);
        let mut new = if opcode == Copy { operand } else { self.binary(opcode, old, operand) };
        if operation == RmwOp::Nand {
            new = self.binary_int(Xor, new, -1);
        }
        let new = self.reinterpret(int, new);
        let found = self.emit(Inst::new(CmpXchg, int, [pointer.0, expected.0, new.0]).with_small(inst.small));
        let done = self.result(found, 1, Type::I1);
        let back = self.end_loop(head, done, Likelihood::from_weights(15, 1));
        self.join(expected, [(guess, entry), (found, back)]);
        let value = self.reinterpret(inst.ty, found);
        self.finish(value);
    }
}
