//! One function, straight into memory: the least that a firmware image needs, and no heap.

use super::{Error, Fault, Result};
use crate::ir::Symbol;
use crate::platform::{Fixup, Formula, Linking};
use crate::records::features::RARE;
use crate::{Code, Referent, Relocation};

/// The size and alignment of a stub, and of an entry of the global offset table.
pub(super) const CELL: usize = 16;

/// What a cell holds of an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Cell {
    Pointer,
    Jump,
}

/// Memory that is being patched, and the address at which it will run.
pub(super) struct Memory<'a> {
    pub linking: &'a Linking,
    pub bytes: &'a mut [u8],
    pub base: u64,
}

impl Memory<'_> {
    /// Patches the place at `offset`. If that takes a cell, `find_cell` says where the cell with those bytes goes.
    pub fn patch(
        &mut self,
        (offset, kind): (usize, u16),
        (address, addend): (u64, i64),
        find_cell: impl FnOnce(&[u8], Cell, &[u8; CELL]) -> Result<usize, Fault>,
    ) -> Result<(), Fault> {
        let fixup = Fixup::find(self.linking.fixups, kind).ok_or(Fault::UnknownRelocation(kind))?;
        let apply = |bytes: &mut [u8], address: u64| {
            let origin = fixup.origin(self.base.wrapping_add(offset as u64));
            let value = fixup.formula.value(address.wrapping_add_signed(addend), origin);
            let value = value.ok_or(Fault::Unsupported("a thread-local variable outside an object file"))?;
            bytes.get_mut(offset..).and_then(|place| fixup.apply(place, value)).ok_or(Fault::OutOfReach(kind))
        };
        let (cell, contents) = if fixup.formula.uses_got() {
            (Cell::Pointer, u128::from(address).to_le_bytes())
        } else {
            match apply(self.bytes, address) {
                Err(_) if fixup.formula == Formula::Call => (Cell::Jump, (self.linking.far_jump)(address)),
                outcome => return outcome,
            }
        };
        let at = find_cell(self.bytes, cell, &contents)?;
        copy(self.bytes, at, &contents)?;
        // The second mode's stub is the second half of the cell, and has an odd address.
        let entry = if fixup.stays_in_second_mode() { at + CELL / 2 + 1 } else { at };
        apply(self.bytes, self.base.wrapping_add(entry as u64))
    }
}

fn copy(memory: &mut [u8], at: usize, bytes: &[u8]) -> Result<(), Fault> {
    let end = at + bytes.len();
    memory.get_mut(at..end).ok_or(Fault::NoRoom(end as u64))?.copy_from_slice(bytes);
    Ok(())
}

impl Code {
    /// Writes the function into `buffer`, to run at the address `base`, and gives the number of bytes used.
    ///
    /// Its code comes first, then its data, then a stub for each callee that a call cannot reach. `resolve` gives the
    /// address of each symbol that it refers to, its own too, as a pointer to that would hold it. To call the function,
    /// add [`Linking::code_bit`] to `base`, after making the instruction cache see the bytes.
    ///
    /// ```
    /// use tablature_lower::ir::{Builder, Module, Signature, SymbolKind};
    /// use tablature_lower::{Context, Machine};
    ///
    /// let (machine, mut module) = (Machine::named("thumbv7m-none-eabi")?, Module::new());
    /// let (mut b, nothing) = (Builder::new(machine.pointer()), Signature::new(&[], &[]));
    /// b.start(module.declare("blink", SymbolKind::Function)?, &nothing);
    /// b.call(module.declare("toggle", SymbolKind::Function)?, &nothing, &[]);
    /// b.ret(&[]);
    ///
    /// let (mut context, mut memory) = (Context::new(), [0; 64]);
    /// let code = context.compile(&machine.target(), &module, b.finish()?)?;
    /// let size = code.place(&machine.linking(), &mut memory, 0x2000, &mut |_| Some(0x4001))?;
    /// assert!(machine.disassemble(&memory[..size], 0x2000).any(|line| line.to_string().ends_with(" 0x4000")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(
        &self,
        linking: &Linking,
        buffer: &mut [u8],
        base: u64,
        resolve: &mut dyn FnMut(Symbol) -> Option<u64>,
    ) -> Result<usize> {
        if RARE && !self.unfinished.is_empty() {
            return Err(Fault::Unsupported("inline assembly with symbols or sections, outside an object,").into());
        }
        /// How many of the latest cells are searched for an equal one.
        const LOOK_BACK: usize = 32;
        if base & ((1 << self.align_log2) - 1) != 0 {
            return Err(Fault::Misaligned(1 << self.align_log2).into());
        }
        let aligned = |at: usize, align: usize| at + ((base as usize).wrapping_add(at).wrapping_neg() & (align - 1));
        let data = aligned(self.bytes.len(), if self.data.is_empty() { 1 } else { 1 << self.data_align_log2 });
        let mut end = data + self.data.len();
        let cells = aligned(end, CELL);
        copy(buffer, data, &self.data)?;
        copy(buffer, 0, &self.bytes)?;
        buffer[self.bytes.len()..data].fill(0);

        let mut memory = Memory { linking, bytes: buffer, base };
        for (start, relocations) in [(0, &self.relocations), (data, &self.data_relocations)] {
            for &Relocation { offset, kind, referent, addend } in relocations.iter() {
                let (address, symbol) = match referent {
                    Referent::Code => (base, None),
                    Referent::Data => (base.wrapping_add(data as u64), None),
                    Referent::Symbol(crate::records::code::OFFSET_TABLE) if RARE => (0, None),
                    Referent::Symbol(symbol) => {
                        let label = self.labels.iter().find(|&&(label, _)| RARE && label == symbol);
                        let label = label.map(|&(_, at)| base.wrapping_add(at.into()) | u64::from(linking.code_bit));
                        (label.or_else(|| resolve(symbol)).ok_or(Fault::Undefined.of(symbol))?, Some(symbol))
                    }
                };
                let find_cell = |bytes: &[u8], _, contents: &[u8; CELL]| {
                    let mut latest = (cells..end).step_by(CELL).rev().take(LOOK_BACK);
                    Ok(latest.find(|&at| bytes[at..].starts_with(contents)).unwrap_or_else(|| {
                        end = end.max(cells) + CELL;
                        end - CELL
                    }))
                };
                let patched = memory.patch((start + offset as usize, kind), (address, addend), find_cell);
                patched.map_err(|fault| Error { fault, symbol })?;
            }
        }
        Ok(end)
    }
}
