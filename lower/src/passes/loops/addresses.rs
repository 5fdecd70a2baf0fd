//! Gives addresses that are linear in a counter a pointer of their own. Those that differ by a constant share one.

use super::{Reducer, Result};
use crate::ir::{Buffer, Flags, Inst, Mem, Opcode, Type, Value};
use arrayvec::ArrayVec;

/// The most pointers that a loop gains.
const MOST_POINTERS: usize = 7;
/// How many operations deep an address is followed.
const DEPTH: u32 = 6;

/// `base + term.0 * term.1 + counter * scale`, where the first two are invariant.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Linear {
    base: Option<Base>,
    term: (Value, i64),
    /// Its place among the loop's.
    counter: Option<usize>,
    scale: i64,
}

/// A pointer. All places in one symbol or slot have the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Value(Value),
    /// The opcode of its address, and its id.
    Object(Opcode, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    inst: Value,
    group: usize,
    /// How far it is from its group's first.
    offset: i64,
}

/// Accesses at constant distances from each other.
struct Group {
    form: Linear,
    first: Value,
    /// What the first adds to the form.
    offset: i64,
    count: u32,
    /// The summed frequency of the accesses that no address mode does as they are.
    cost: u32,
}

/// Whether an instruction may be a step of a linear form.
pub(super) fn is_linear(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(inst.opcode, PtrAdd | Add | Sub | Shl | Mul | Copy)
        || inst.opcode == Or && inst.flags.contains(Flags::DISJOINT)
}

impl Reducer<'_> {
    /// Adds `factor` times a value to a form and its offset.
    fn expand(&self, value: Value, factor: i64, (form, offset): &mut (Linear, i64), depth: u32) -> Option<()> {
        let inst = &self.func[value];
        if inst.opcode == Opcode::Const && inst.ty != Type::PTR {
            *offset = offset.checked_add(inst.int(0).checked_mul(factor)?)?;
        } else if self.is_invariant(value) {
            let near = || self.func.as_const(inst.arg(1)).filter(|bytes| bytes.unsigned_abs() < 256);
            let (base, more) = match inst.opcode {
                Opcode::ImplicitDef => return None,
                Opcode::SymbolAddr => (Base::Object(inst.opcode, inst.words[0]), inst.int(1)),
                Opcode::StackAddr => (Base::Object(inst.opcode, inst.words[0]), (inst.words[1] as i32).into()),
                Opcode::PtrAdd if let Some(bytes) = near() => (Base::Value(inst.arg(0)), bytes),
                _ if inst.ty == Type::PTR => (Base::Value(value), 0),
                _ => return (core::mem::replace(&mut form.term, (value, factor)).0 == Value::NONE).then_some(()),
            };
            (form.base, *offset) = (Some(base), offset.checked_add(more)?);
        } else if inst.opcode == Opcode::Phi {
            let at = self.counters.iter().position(|it| it.phi == value && inst.ty == self.word())?;
            (*form.counter.get_or_insert(at) == at).then_some(())?;
            form.scale = form.scale.checked_add(factor)?;
        } else {
            (is_linear(inst) && depth > 0).then_some(())?;
            let constant = || self.func.as_const(inst.arg(1));
            let (first, second) = match inst.opcode {
                Opcode::Copy => (factor, 0),
                Opcode::Shl => (factor.checked_mul(1 << constant().filter(|amount| (0..15).contains(amount))?)?, 0),
                Opcode::Mul => (factor.checked_mul(constant()?)?, 0),
                Opcode::Sub => (factor, factor.checked_neg()?),
                _ => (factor, factor),
            };
            let mut sum = (*form, *offset);
            self.expand(inst.arg(0), first, &mut sum, depth - 1)?;
            if second != 0 {
                self.expand(inst.arg(1), second, &mut sum, depth - 1)?;
            }
            (*form, *offset) = sum;
        }
        Some(())
    }

    /// The form of an access's address, and its offset.
    fn form_of(&self, access: &Inst) -> Option<(Linear, i64)> {
        let mut sum = (Linear { base: None, term: (Value::NONE, 0), counter: None, scale: 0 }, 0);
        self.expand(access.arg(usize::from(access.opcode == Opcode::Store)), 1, &mut sum, DEPTH)?;
        let is_small = (1..1 << 16).contains(&sum.0.scale.unsigned_abs()) && sum.1.unsigned_abs() < 1 << 28;
        (sum.0.base.is_some() && is_small).then_some(sum)
    }

    /// Sorts the loop's accesses into groups. There are none if it makes calls, which leave few registers.
    fn group(&self, accesses: &mut Buffer<Access>) -> Result<ArrayVec<Group, MOST_POINTERS>> {
        let mut groups = ArrayVec::<Group, MOST_POINTERS>::new();
        accesses.clear();
        for block in &self.body.blocks[self.run.0 as usize..=self.run.1 as usize] {
            for value in self.func.insts(block.ir) {
                let inst = &self.func[value];
                let (form, offset) = match inst.opcode {
                    Opcode::Call if !block.is_cold => return Ok(ArrayVec::new()),
                    Opcode::Load if inst.uses() == 0 => continue,
                    Opcode::Load | Opcode::Store if let Some(found) = self.form_of(inst) => found,
                    _ => continue,
                };
                let ty = self.func.controlling_type(inst);
                let is_near = |it: &Group| it.form == form && (self.tuning.has_mode)(ty, 0, offset - it.offset);
                let group = groups.iter().position(is_near).unwrap_or(groups.len());
                if group == groups.len()
                    && groups.try_push(Group { form, first: value, offset, count: 0, cost: 0 }).is_err()
                {
                    continue;
                }
                let (it, is_free) =
                    (&mut groups[group], form.term.0 == Value::NONE && (self.tuning.has_mode)(ty, form.scale, offset));
                (it.count, it.cost) = (it.count + 1, it.cost.saturating_add(if is_free { 0 } else { block.frequency }));
                accesses.push(Access { inst: value, group, offset: offset - it.offset })?;
            }
        }
        Ok(groups)
    }

    pub(super) fn step_pointers(&mut self, accesses: &mut Buffer<Access>) -> Result<()> {
        if !self.counters.iter().any(|it| self.func[it.phi].ty == self.word()) {
            return Ok(());
        }
        let groups = self.group(accesses)?;
        let frequency = self.body.blocks[self.run.0 as usize].frequency;
        let pays = |it: &Group| it.cost >= frequency;
        // Where all of a counter's pointers step for nothing, it can go, or count down.
        let is_chosen = |group: &Group| {
            let mut fellows = groups.iter().filter(|it| it.form.counter == group.form.counter);
            let starts_simply = group.form.term.0 == Value::NONE
                && group.form.counter.is_some_and(|at| self.func.as_const(self.counters[at].start).is_some());
            (starts_simply || !self.body.is_for_size())
                && (pays(group) || fellows.all(|it| pays(it) || self.writes_back(it)))
        };
        for number in (0..groups.len()).filter(|&at| is_chosen(&groups[at])).collect::<ArrayVec<_, MOST_POINTERS>>() {
            self.step_pointer(&groups[number], accesses.iter().filter(|it| it.group == number))?;
        }
        Ok(())
    }

    fn stride(&self, group: &Group) -> i64 {
        group.form.counter.map_or(0, |at| self.counters[at].step) * group.form.scale
    }

    /// Whether a group's first access can step its pointer. It must run once in each round, and before the others.
    fn writes_back(&self, group: &Group) -> bool {
        let (first, block) = (&self.func[group.first], self.func.block_of(group.first));
        (block == self.header() || block == self.latch && group.count == 1)
            && (group.count == 1 || !self.body.is_for_size())
            && (self.tuning.extends_signs || self.sign_extension(group.first).is_none())
            && first.mem().is_simple()
            && (self.tuning.writes_back)(self.func.controlling_type(first), self.stride(group))
    }

    fn step_pointer<'a>(&mut self, group: &Group, accesses: impl Iterator<Item = &'a Access>) -> Result<()> {
        let (word, stride, writes_back) = (self.word(), self.stride(group), self.writes_back(group));
        // The others can then have offsets that are not negative, and the old pointer dies at once.
        let steps_first = writes_back && group.count > 1;
        let start = self.start_pointer(&group.form, group.offset - if steps_first { stride } else { 0 })?;
        let (values, blocks) =
            (self.func.add_values(&[start, start])?, self.func.add_blocks(&[self.entry, self.latch])?);
        let first = self.func.first(self.header()).unwrap_or(Value::NONE);
        let phi = self.func.insert_before(first, Inst::new(Opcode::Phi, Type::PTR, [values.0, blocks.0, 0]))?;
        let (stride, mut pointer) = (self.func.int(word, stride)?, phi);
        let mut next = Value::NONE;
        for access in accesses {
            let place = usize::from(self.func[access.inst].opcode == Opcode::Store);
            let old = self.func[access.inst].arg(place);
            if writes_back && access.inst == group.first {
                next = self.make_indexed(access.inst, [phi, stride], steps_first)?;
                pointer = next;
            } else if access.offset == 0 {
                self.func.set_operand(access.inst, place, pointer);
            } else {
                let offset = self.func.int(word, access.offset)?;
                let address =
                    self.func.insert_before(access.inst, Inst::binary(Opcode::PtrAdd, Type::PTR, pointer, offset))?;
                self.func.set_operand(access.inst, place, address);
            }
            self.prune(old, DEPTH);
        }
        if !writes_back {
            next = self
                .func
                .insert_before(self.end_of(self.latch), Inst::binary(Opcode::PtrAdd, Type::PTR, phi, stride))?;
        }
        self.func.set_operand(phi, 1, next);
        Ok(())
    }

    /// The value of a form in the first round.
    fn start_pointer(&mut self, form: &Linear, offset: i64) -> Result<Value> {
        let (word, mut constant) = (self.word(), offset);
        let mut terms = [form.term, (form.counter.map_or(Value::NONE, |at| self.counters[at].start), form.scale)];
        for (value, factor) in terms.iter_mut().filter(|term| term.0 != Value::NONE) {
            if let Some(number) = self.func.as_const(*value) {
                (constant, *value) = (constant.wrapping_add(number.wrapping_mul(*factor)), Value::NONE);
            }
        }
        let mut pointer = match form.base.unwrap_or(Base::Value(Value::NONE)) {
            Base::Value(value) => value,
            Base::Object(opcode, id) => {
                let inside = if constant.unsigned_abs() < 1 << 28 { core::mem::take(&mut constant) } else { 0 };
                let high = if opcode == Opcode::SymbolAddr { (inside >> 32) as u32 } else { 0 };
                self.func.constant(Inst::new(opcode, Type::PTR, [id, inside as u32, high]))?
            }
        };
        for (value, factor) in terms.into_iter().filter(|term| term.0 != Value::NONE) {
            let factor = self.func.int(word, factor)?;
            let product = self.prepare(Opcode::Mul, value, factor)?;
            pointer = self.prepare(Opcode::PtrAdd, pointer, product)?;
        }
        let constant = self.func.int(word, constant)?;
        self.prepare(Opcode::PtrAdd, pointer, constant)
    }

    /// The `sext` that follows a load, and is all that reads it.
    fn sign_extension(&self, load: Value) -> Option<Value> {
        let (next, inst) = (self.func.next(load)?, &self.func[load]);
        let is_it = |it: &Inst| it.opcode == Opcode::SExt && it.arg(0) == load && it.ty >= Type::I32;
        (is_it(&self.func[next]) && inst.uses() == 1 && inst.ty != Type::I1).then_some(next)
    }

    /// Makes a load or store one that also steps its pointer, and gives the new pointer.
    fn make_indexed(&mut self, mut access: Value, [base, step]: [Value; 2], steps_first: bool) -> Result<Value> {
        let old = self.func[access];
        let mut mem: Mem = if steps_first { old.mem() } else { old.mem().post_indexed() };
        if old.opcode == Opcode::Store {
            let store = Inst::new(Opcode::IndexedStore, Type::PTR, [old.words[0], base.0, step.0]);
            self.func.replace(access, store.with_small(mem.to_field()));
            return Ok(access);
        }
        let (mut opcode, load) = (Opcode::IndexedLoad, access);
        if let Some(extension) = self.sign_extension(load) {
            (opcode, access, mem) = (Opcode::IndexedSExtLoad, extension, mem.narrow(old.ty.bytes(self.word())));
        }
        self.func
            .replace(access, Inst::new(opcode, self.func[access].ty, [base.0, step.0, 0]).with_small(mem.to_field()));
        if access != load {
            let location = self.func.location(load);
            self.func.locations.get_mut(access.index()).into_iter().for_each(|own| *own = location.0);
            self.func.remove(load);
        }
        let after = self.func.next(access).unwrap_or(Value::NONE);
        self.func.insert_before(after, Inst::new(Opcode::Result, Type::PTR, [access.0, 1, 0]))
    }
}
