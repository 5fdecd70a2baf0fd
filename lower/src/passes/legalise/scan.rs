//! Finds the instructions that may need work, at a table look-up each.

use super::Cursor;
#[cfg(feature = "speed")]
use super::{Legaliser, Legality};
use crate::ir::{Function, Inst, OutOfMemory, TypeSet};
#[cfg(feature = "speed")]
use crate::ir::{Opcode, Traits};

#[cfg(feature = "speed")]
impl Legaliser {
    pub(super) fn prepare(&mut self, target: &'static Legality, features: u32) -> Result<(), OutOfMemory> {
        let key = (core::ptr::from_ref(target).addr(), features);
        if self.prepared == key {
            return Ok(());
        }
        self.attention.resize(Opcode::COUNT, TypeSet::EMPTY)?;
        self.suspects.iter_mut().try_for_each(|suspects| suspects.resize(Opcode::COUNT, TypeSet::EMPTY))?;
        let registers = target.register_types(features);
        let plain = registers.without(TypeSet::VECTOR);
        for &opcode in Opcode::ALL {
            let attention = target.attention(opcode, features, registers);
            self.attention[opcode as usize] = attention;
            for (suspects, types) in self.suspects.iter_mut().zip([plain, registers]) {
                let is_indirect = opcode.traits().contains(Traits::BY_OPERAND) && !attention.and(types).is_empty()
                    || super::OPTIMISE && matches!(opcode, Opcode::Or | Opcode::Store);
                suspects[opcode as usize] =
                    TypeSet::ALL.without(if is_indirect { TypeSet::EMPTY } else { plain.without(attention) });
            }
        }
        self.prepared = key;
        Ok(())
    }
}

#[cfg_attr(feature = "speed", inline(always))]
fn needs_look(attention: TypeSet, f: &Function, inst: &Inst) -> bool {
    attention.contains(f.controlling_type(inst)) || inst.mem().is_atomic()
}

impl Cursor<'_> {
    /// Lists the instructions that may need work, and gives the values' types that are vectors or fit no register.
    #[cfg(feature = "speed")]
    pub(super) fn scan(&mut self, has_vectors: bool) -> Result<TypeSet, OutOfMemory> {
        let (
            Legaliser {
                suspects,
                attention,
                work,
                #[cfg(feature = "optimise")]
                combinable,
                ..
            },
            f,
        ) = (&mut *self.s, &*self.f);
        #[cfg(feature = "optimise")]
        combinable.clear();
        let Some(suspects) = suspects[usize::from(has_vectors)].first_chunk::<{ Opcode::COUNT }>() else {
            return Ok(TypeSet::ALL);
        };
        let Some(attention) = attention.first_chunk::<{ Opcode::COUNT }>() else { return Ok(TypeSet::ALL) };
        work.clear();
        let (mut seen, mut insts) = (0, f.all_insts());
        while let Some(inst) =
            insts.find(|inst| suspects[inst.opcode as usize].has_or_is_odd(inst.ty) || inst.mem().is_atomic())
        {
            if needs_look(attention[inst.opcode as usize], f, inst) {
                work.push(f.id_of(inst))?;
            }
            #[cfg(feature = "optimise")]
            if super::combine::may_combine(f, inst) {
                combinable.push(f.id_of(inst))?;
            }
            // Left to itself, the compiler would hoist this into the search.
            seen |= 1 << core::hint::black_box(inst).ty.index();
        }
        Ok(TypeSet::from_bits(seen))
    }

    /// The same without tables in the heap.
    #[cfg(not(feature = "speed"))]
    pub(super) fn scan(&mut self, _: bool) -> Result<TypeSet, OutOfMemory> {
        self.s.work.clear();
        #[cfg(feature = "optimise")]
        self.s.combinable.clear();
        let mut seen = 0;
        for (index, inst) in self.f.all_insts().enumerate() {
            seen |= 1 << inst.ty.index();
            if self.needs_look(inst) {
                self.s.work.push(crate::ir::Value(index as u32))?;
            }
            #[cfg(feature = "optimise")]
            if super::combine::may_combine(self.f, inst) {
                self.s.combinable.push(crate::ir::Value(index as u32))?;
            }
        }
        Ok(TypeSet::from_bits(seen))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn needs_look(&self, inst: &Inst) -> bool {
        #[cfg(feature = "speed")]
        let attention = self.s.attention[inst.opcode as usize];
        #[cfg(not(feature = "speed"))]
        let attention = self.target.attention(inst.opcode, self.features, self.registers);
        needs_look(attention, self.f, inst)
    }
}
