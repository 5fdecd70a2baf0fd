//! Emits inline assembly. Statements are assembled in the order of the code, and each sees what those before it defined.

use super::Emitter;
use crate::ir::Buffer;
use crate::records::body::MachineInst;
use crate::records::code::Relocation;
use crate::records::error::{Cause, Result};
use crate::records::statement::{Surroundings, Unfinished};
use core::mem::take;

impl Emitter<'_> {
    #[cold]
    pub(super) fn assembly(&mut self, inst: &MachineInst) -> Result<()> {
        let (statement, assembler) = (self.body.assembly.get(inst.slots[0] as usize), self.target.assembler);
        let (statement, assembler) = statement.zip(assembler).ok_or(&Cause::Unsupported("inline assembly"))?;
        if statement.frame_pointer & !self.body.registers.banks[0] != 0 {
            return Err(
                Cause::Unsupported("inline assembly that takes the frame pointer of a function with one").refusal()
            );
        }
        let (mut scope, features) = (take(&mut self.scratch.scope), self.target.features);
        let address = |slot, offset| self.address(slot, offset);
        let within = Surroundings { module: self.module, features, scope: &mut scope, address: &address };
        let assembled = (assembler.assemble)(assembler, statement, within);
        self.scratch.scope = scope;
        let it = assembled.map_err(|message| {
            self.scratch.assembly_error = Some(message);
            Cause::Assembly.refusal()
        })?;

        if it.align_log2 > self.backend.unit_log2 {
            self.align(it.align_log2)?;
        }
        let offset = self.offset();
        self.code.bytes.extend(&it.bytes)?;
        it.islands.iter().try_for_each(|&(from, to)| self.code.islands.push((offset + from, offset + to)))?;
        for relocation in it.relocations {
            self.code.relocations.push(Relocation { offset: offset + relocation.offset, ..relocation })?;
        }
        if let Some((bytes, inherited)) = it.unfinished {
            let mut text = Buffer::new();
            text.extend(&bytes)?;
            self.code.unfinished.push(Unfinished { offset, features, text, inherited })?;
        }
        (self.barrier, self.code.instructions) = (self.offset(), self.code.instructions + it.instructions);
        Ok(())
    }
}
