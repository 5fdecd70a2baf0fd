//! Clears registers before a return, so that they leak nothing and are of no use to a chain of gadgets.

use super::{Constant, Emitter};
use crate::ir::{Attributes, Passing, Type};
use crate::passes::backend::{Convention, Place, Registers, Side};
use crate::records::body::Bits;
use crate::records::error::Result;
use tablature_isa_macros::machine::{Reg, RegSet};

/// The registers in which a convention passes arguments.
pub(crate) const fn passing_registers(convention: &Convention) -> RegSet {
    let (mut set, mut lists) = (0, [convention.integers, convention.floats]);
    while let [[first, rest @ ..], other] | [other, [first, rest @ ..]] = lists {
        (set, lists) = (set | 1 << first.0, [rest, other]);
    }
    if let Some(pointer) = convention.result_pointer { set | 1 << pointer.0 } else { set }
}

impl Emitter<'_> {
    /// The block that is being emitted.
    #[cfg(feature = "x86-64")]
    pub(crate) fn ir_block(&self) -> crate::ir::Block {
        self.body.blocks[self.block as usize].ir
    }

    /// After an epilogue, clears the registers that the attributes ask for. `arguments` are those that may pass one, and
    /// `scratch` those that expansions use unseen by the allocator.
    pub(crate) fn zero_registers(&mut self, arguments: RegSet, scratch: RegSet) -> Result<()> {
        let (attributes, signature) = (self.body.attributes, self.func.own_signature());
        let Registers { banks: [integers, floats], saved, .. } = self.body.registers;
        let (parameters, results) = (self.placed(Side::Params)?, self.placed(Side::Results)?);
        let gives_pointer = signature.params.iter().any(|param| param.passing.contains(Passing::STRUCT_RETURN));
        let pointer = self.backend.extras.struct_return.filter(|_| gives_pointer).map_or(0, |reg| 1 << reg.0);
        let mut set = (integers | floats | scratch) & !(saved | results | pointer);
        for (attribute, members) in
            [(Attributes::ZERO_ONLY_GENERAL, !floats), (Attributes::ZERO_ONLY_ARGUMENTS, arguments)]
        {
            set &= if attributes.contains(attribute) { members } else { !0 };
        }
        if !attributes.contains(Attributes::ZERO_ALL) {
            set &= self.body.used | parameters | scratch;
        }
        Bits(set).try_for_each(|number| match floats >> number & 1 {
            0 => (self.backend.constant)(self, self.backend.word, Reg(number as u8), &Constant::Int(0)),
            _ => (self.backend.constant)(self, Type::F64, Reg(number as u8), &Constant::Float(0)),
        })
    }

    /// The registers of the function's own parameters or results.
    fn placed(&mut self, side: Side) -> Result<RegSet> {
        let places = &mut self.scratch.places;
        places.clear();
        (self.backend.place)(self.target, &self.func.own_signature(), side, places)?;
        Ok(places.iter().fold(0, |set, place| if let Place::Reg(reg) = place { set | 1 << reg.0 } else { set }))
    }
}
