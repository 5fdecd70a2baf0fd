//! Joins a load or store and a nearby increment of its pointer into one indexed access, for a target that has those.
//!
//! Whichever of the two the backward walk meets first looks a few instructions back for the other. By then it is known
//! whether the sum is wanted in a register, and whether the old pointer dies, so no other address mode is lost. The
//! access keeps its place, and the increment moves to it.

use super::Selector;
use crate::ir::classes::{Load, PtrAdd, Store};
use crate::ir::{Block, Inst, Opcode, Traits, Type, Value};

/// How many instructions apart the two may be.
const LOOK_BACK: usize = 6;

impl Selector<'_> {
    /// For [`Extras::index`](crate::passes::backend::Extras::index): forms an indexed access from the root, if `allows` takes
    /// its type and offset. Says whether the root is dealt with.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn form_indexed(&mut self, allows: impl Fn(Type, i64) -> bool) -> bool {
        let root = self.root;
        let found = match self.func[root].opcode {
            Opcode::PtrAdd => self.access_before(root).map(|access| (access, root)),
            _ => self.increment_before(root).map(|sum| (root, sum)),
        };
        match found {
            Some((access, sum))
                if allows(self.func.controlling_type(&self.func[access]), self.step(sum).unwrap_or(0)) =>
            {
                self.join(access, sum);
                true
            }
            _ => false,
        }
    }

    /// The pointer of a plain load or store.
    #[cfg_attr(feature = "speed", inline(always))]
    fn accessed(&self, access: Value) -> Option<Value> {
        let access = self.func.view(access);
        match access.cast::<Load>() {
            Some(load) => load.is_simple().then(|| load.pointer()),
            None => {
                access.cast::<Store>().filter(|it| it.is_simple() && it.value() != it.pointer()).map(|it| it.pointer())
            }
        }
    }

    /// What an instruction adds to a pointer that is in a register and that nothing later reads.
    #[cfg_attr(feature = "speed", inline(always))]
    fn step(&self, sum: Value) -> Option<i64> {
        let sum = self.func.view(sum).cast::<PtrAdd>()?;
        let base = Some(sum.base()).filter(|&base| !self.is_needed(base))?;
        let is_held = self.func.block_of(base) != Block::NONE || self.func[base].opcode == Opcode::Param;
        self.func.as_const(sum.offset()).filter(|_| is_held)
    }

    fn before(&self, value: Value) -> impl Iterator<Item = Value> {
        core::iter::successors(self.func.prev(value), |&at| self.func.prev(at)).take(LOOK_BACK)
    }

    /// Whether an instruction after `value` and before the root reads it.
    fn is_read_since(&self, value: Value) -> bool {
        let mut between = self.before(self.root).take_while(|&at| at != value);
        between.any(|at| self.func.operands(&self.func[at]).any(|operand| operand == value))
    }

    #[inline]
    fn access_before(&self, sum: Value) -> Option<Value> {
        let base = self.func.view(sum).cast::<PtrAdd>()?.base();
        self.step(sum).filter(|_| self.func[base].uses() > 1)?;
        let mut passed = self.before(sum).take_while(|&at| {
            !self.func[at].opcode.traits().contains(Traits::ACTS) || self.func[at].opcode == Opcode::Store
        });
        let access = passed.find(|&at| self.accessed(at) == Some(base))?;
        // A load that nothing will ask for is dead, or part of a later instruction.
        (self.func[access].opcode == Opcode::Store || self.is_needed(access) || self.is_read_since(access))
            .then_some(access)
    }

    #[inline]
    fn increment_before(&self, access: Value) -> Option<Value> {
        let pointer = self.accessed(access).filter(|&pointer| self.func[pointer].uses() > 1)?;
        let sum = if self.is_needed(pointer) {
            self.step(pointer)?;
            self.before(access).find(|&at| at == pointer)?
        } else {
            let base = |at| self.func.view(at).cast().map(PtrAdd::base);
            let adds_to_it = |&at: &Value| base(at) == Some(pointer) && self.is_needed(at) && self.step(at).is_some();
            self.before(access).find(adds_to_it)?
        };
        let stored = self.func.view(access).cast().map(Store::value);
        (!self.is_read_since(sum) && stored != Some(sum)).then_some(sum)
    }

    #[inline(never)]
    fn join(&mut self, access: Value, sum: Value) {
        let (old, [base, offset, _]) = (self.func[access], self.func[sum].words);
        let mem = if self.accessed(access) == Some(sum) { old.mem() } else { old.mem().post_indexed() }.to_field();
        // The walk goes on before the root, so this has it meet the new instructions.
        self.root = self.func.next(self.root).unwrap_or(Value::NONE);
        self.func.unlink(sum);
        self.func.link(sum, self.block, self.func.next(access).unwrap_or(Value::NONE));
        if let Some(stored) = self.func.view(access).cast().map(Store::value) {
            self.func
                .replace(sum, Inst::new(Opcode::IndexedStore, Type::PTR, [stored.0, base, offset]).with_small(mem));
            let location = self.func.location(access);
            self.func.locations.get_mut(sum.index()).into_iter().for_each(|own| *own = location.0);
            self.func.remove(access);
        } else {
            self.func.replace(access, Inst::new(Opcode::IndexedLoad, old.ty, [base, offset, 0]).with_small(mem));
            self.func.replace(sum, Inst::new(Opcode::Result, Type::PTR, [access.0, 1, 0]));
        }
    }
}
