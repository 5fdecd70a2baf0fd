//! What refers to code from outside it: the read-only data with its jump tables, and the symbols of labels.

use super::{Emitter, Label};
use crate::ir::{Block, Blocks, Opcode, Type};
use crate::records::body::NONE;
use crate::records::code::{Referent, Relocation};
use crate::records::error::{Cause, Result};
use crate::records::features::RARE;
use crate::records::purpose::Purpose;

impl Emitter<'_> {
    /// The offset in the read-only data of these bytes, aligned to their length's power of two.
    pub fn pool(&mut self, bytes: &[u8]) -> Result<u32> {
        let data = &mut self.code.data;
        let is_equal = |&&(start, length): &&(u32, u32)| data[start as usize..][..length as usize] == *bytes;
        if let Some(&(start, _)) = self.scratch.pooled.iter().rev().take(32).find(is_equal) {
            return Ok(start);
        }
        let start = self.align_data(bytes.len().next_power_of_two().min(16))?;
        self.code.data.extend(bytes)?;
        self.scratch.pooled.push((start, bytes.len() as u32))?;
        Ok(start)
    }

    fn align_data(&mut self, align: usize) -> Result<u32> {
        self.code.data_align_log2 = self.code.data_align_log2.max(align.ilog2() as u8);
        self.code.data.resize(self.code.data.len().next_multiple_of(align), 0)?;
        Ok(self.code.data.count())
    }

    /// Makes [`Emitter::edge_label`] answer for a block's edges.
    fn index_edges(&mut self, block: u32) -> Result<()> {
        self.scratch.edge_to.resize(self.scratch.edge_to.len().max(self.body.blocks.len()), 0)?;
        for edge in &self.body.edges[self.body.blocks[block as usize].edges.range()] {
            self.scratch.edge_to[edge.to as usize] = edge.state;
        }
        Ok(())
    }

    pub(super) fn edge_label(&self, to: Block) -> Label {
        Label(self.scratch.edge_to[self.body.numbers[to.index()] as usize])
    }

    /// The entries of the jump table of the `branchtable` that ends the current block.
    pub(super) fn table(&mut self) -> Result<Blocks> {
        self.index_edges(self.block)?;
        let last = self.func.last(self.body.blocks[self.block as usize].ir).map(|last| &self.func[last]);
        let last =
            last.filter(|last| last.opcode == Opcode::BranchTable).ok_or(&Cause::Invalid("a table has a branch"))?;
        Ok(Blocks(last.words[1]))
    }

    /// Puts the current block's jump table in the read-only data, and gives its offset. Each entry is its target's
    /// distance from the table, plus `bias`, in 32 bits; its relocation is the one for [`Purpose::TableEntry`].
    pub fn distance_table(&mut self, bias: i64) -> Result<u32> {
        self.write_table(self.relocation_type(Purpose::TableEntry, 4)?, 4, Some(bias))
    }

    /// As [`Emitter::distance_table`], with a relocation of this type. One that is no 32-bit distance from its place is
    /// refused, if the target comes from a [`Machine`](crate::Machine) and so knows its relocations.
    pub fn jump_table(&mut self, kind: u16, bias: i64) -> Result<u32> {
        if self.target.assembler.is_some_and(|assembler| !assembler.is_table_entry(kind)) {
            return Err(Cause::Unsupported("a jump table whose relocation is no 32-bit distance").refusal());
        }
        self.write_table(kind, 4, Some(bias))
    }

    /// As [`Emitter::distance_table`], but each entry is its target's address, in a word; its relocation is the one for
    /// [`Purpose::Address`].
    pub fn address_table(&mut self) -> Result<u32> {
        let size = (self.backend.word.bits() / 8) as u8;
        self.write_table(self.relocation_type(Purpose::Address, size)?, size.into(), None)
    }

    /// The entries are distances if they have a bias, and else addresses.
    #[inline]
    fn write_table(&mut self, kind: u16, size: usize, bias: Option<i64>) -> Result<u32> {
        let (table, start) = (self.table()?, self.align_data(size)?);
        for &block in self.func.block_list(table) {
            let offset = self.code.data.count();
            // Until the labels have their offsets, the entry itself holds its label.
            let label = u64::from(self.edge_label(block).0);
            if self.backend.word == Type::I16 && label >> 16 != 0 {
                return Err(
                    Cause::Limit("with 16-bit words, a function with a jump table has at most 65,536 labels").refusal()
                );
            }
            self.code.data.extend(&label.to_le_bytes()[..size])?;
            let addend = bias.map_or(0, |bias| i64::from(offset - start) + bias);
            self.code.data_relocations.push(Relocation { offset, kind, referent: Referent::Code, addend })?;
        }
        Ok(start)
    }

    /// Gives each label symbol the label that a jump to its address must reach. The legaliser has left each block at
    /// most one indirect branch that leads to it.
    pub(super) fn name_labels(&mut self) -> Result<()> {
        if !RARE || self.func.labels.is_empty() {
            return Ok(());
        }
        self.scratch.edge_to.clear();
        (0..self.body.blocks.count())
            .try_for_each(|block| self.scratch.edge_to.push(self.scratch.layout.label(block)))?;
        for (number, block) in self.body.blocks.iter().enumerate() {
            if self.func.last(block.ir).is_some_and(|last| self.func[last].opcode == Opcode::BranchIndirect) {
                self.index_edges(number as u32)?;
            }
        }
        for &(symbol, block) in self.func.labels.iter() {
            // Nothing may jump to a block that is unreachable, so any address will do.
            let label = if self.body.numbers[block.index()] == NONE { 0 } else { self.edge_label(block).0 };
            self.code.labels.push((symbol, label))?;
        }
        Ok(())
    }
}
