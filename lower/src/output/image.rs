//! An object, linked for one address.
//!
//! The order is: read-only sections with names of the user's own (such as a vector table), code, stubs and pointers to
//! symbols, read-only data, data, zeros. Sections of one rank keep the order in which they were first used.

use super::data::Commons;
use super::place::{CELL, Cell, Memory};
use super::{Error, Fault, Object, Reference, Result, Section, SectionFlags, SectionId, SectionKind, To};
use crate::ir::{Buffer, Linkage, Module, OutOfMemory, Symbol, SymbolKind};
use crate::platform::{Fixup, Formula};
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Named,
    Code,
    ReadOnly,
    Data,
    Zeros,
}

fn rank(section: &Section) -> Option<Rank> {
    let flags = section.kind.flags;
    let is_table = [&b".eh_frame"[..], b".gcc_except_table", b".data.rel.ro"];
    Some(match () {
        _ if !flags.contains(SectionFlags::ALLOC) || flags.contains(SectionFlags::LINK_ORDER) => return None,
        // Only its index, which is left out too, leads to it.
        _ if section.name.starts_with(b".ARM.extab") => return None,
        _ if !section.has_bits() => Rank::Zeros,
        _ if is_table.iter().any(|name| section.name.starts_with(name)) => Rank::ReadOnly,
        _ if flags.contains(SectionFlags::WRITE) => Rank::Data,
        _ if SectionKind::by_name(&section.name).is_none() => Rank::Named,
        _ if flags.contains(SectionFlags::EXECUTE) => Rank::Code,
        _ => Rank::ReadOnly,
    })
}

/// An object whose sections are laid out, one after another.
#[derive(Debug)]
pub struct Image {
    pub(crate) object: Object,
    /// The offset of each section that is loaded.
    offsets: Buffer<Option<u64>>,
    /// The offset of each stub and pointer.
    cells: HashMap<(To, Cell), u64>,
    /// Where the part that may be written starts.
    pub(crate) writable: u64,
    size: u64,
    align: u64,
}

impl Object {
    /// Adds the module's data, and lays it all out as a flat image, which has no unwinding tables.
    pub fn into_image(mut self, module: &Module) -> Result<Image> {
        if let Some(structor) = module.constructors.iter().chain(module.destructors.iter()).next() {
            return Err(Fault::Unsupported("a constructor or destructor in a flat image").of(structor.function));
        }
        self.add_data(module, module.symbols(), Commons::Place)?;
        self.bind_helpers(module)?;
        Image::new(self, 1, &|object, symbol| object.place(symbol).is_none())
    }
}

impl Image {
    /// The writable part starts on a multiple of `page`. Calls of symbols that `is_far` get room for a stub.
    pub(crate) fn new(object: Object, page: u64, is_far: &dyn Fn(&Object, Symbol) -> bool) -> Result<Image> {
        let order = object.section_ids();
        Image::in_order(object, order, page, is_far)
    }

    /// The same, with the sections of each rank in this order.
    pub(crate) fn in_order(
        object: Object,
        order: impl Iterator<Item = SectionId> + Clone,
        page: u64,
        is_far: &dyn Fn(&Object, Symbol) -> bool,
    ) -> Result<Image> {
        let mut image = Image { object, offsets: Buffer::new(), cells: HashMap::new(), writable: 0, size: 0, align: 1 };
        image.offsets.reset(image.object.sections.len(), None)?;
        for wanted in [Rank::Named, Rank::Code, Rank::ReadOnly, Rank::Data, Rank::Zeros] {
            if wanted == Rank::ReadOnly {
                image.add_cells(is_far)?;
            } else if wanted == Rank::Data {
                image.writable = image.reserve(0, page)?;
            }
            for id in order.clone() {
                let section = &image.object[id];
                if rank(section) == Some(wanted) {
                    image.offsets[id.0 as usize] = Some(image.reserve(section.size(), 1 << section.align_log2)?);
                }
            }
        }
        Ok(image)
    }

    fn reserve(&mut self, size: u64, align: u64) -> Result<u64> {
        let offset = self.size.next_multiple_of(align);
        (self.size, self.align) = (offset + size, self.align.max(align));
        if self.size > i32::MAX as u64 { Err(Fault::TooLarge.into()) } else { Ok(offset) }
    }

    fn add_cells(&mut self, is_far: &dyn Fn(&Object, Symbol) -> bool) -> Result<()> {
        let fixups = self.object.machine.format().fixups;
        for id in self.object.section_ids() {
            for at in 0..self.object[id].references.len() {
                let Reference { kind, to, .. } = self.object[id].references[at];
                let fixup = Fixup::find(fixups, kind);
                let changes_mode = |symbol| {
                    let is_own = fixup.is_some_and(Fixup::stays_in_second_mode);
                    self.object.machine.platform.mode(true).is_some() && self.object.is_in_second_mode(symbol) != is_own
                };
                let cell = match (fixup.map(Fixup::formula), to) {
                    (Some(formula), _) if formula.uses_got() => Cell::Pointer,
                    (Some(Formula::Call), To::Symbol(symbol))
                        if is_far(&self.object, symbol) || changes_mode(symbol) =>
                    {
                        Cell::Jump
                    }
                    _ => continue,
                };
                if !self.cells.contains_key(&(to, cell)) {
                    let offset = self.reserve(CELL as u64, CELL as u64)?;
                    self.cells.try_reserve(1).map_err(|_| OutOfMemory)?;
                    self.cells.insert((to, cell), offset);
                }
            }
        }
        Ok(())
    }

    /// Its bytes, zeroed data included.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// The number of which its address must be a multiple.
    pub fn align(&self) -> u64 {
        self.align
    }

    pub(crate) fn section_offset(&self, section: SectionId) -> Option<u64> {
        self.offsets[section.0 as usize]
    }

    /// What to add to its address to get a pointer to a symbol that it defines.
    pub fn offset_of(&self, module: &Module, symbol: Symbol) -> Option<u64> {
        let place = self.object.place(symbol)?;
        Some(self.section_offset(place.section)?.wrapping_add(place.offset) | self.object.code_bit(module, symbol))
    }

    /// Writes it to the start of `buffer`, to run at the address `base`.
    ///
    /// `resolve` gives the address of each external symbol that it uses and does not define, by name. A weak one that
    /// has none is null.
    pub fn link(
        &self,
        module: &Module,
        buffer: &mut [u8],
        base: u64,
        resolve: &mut dyn FnMut(&[u8]) -> Option<u64>,
    ) -> Result<()> {
        let last = base.checked_add(self.size.saturating_sub(1)).ok_or(Fault::TooLarge)?;
        if last.unbounded_shr(8 * u32::from(self.object.machine.platform.pointer_bytes())) != 0 {
            return Err(Fault::TooLarge.into());
        }
        buffer.get_mut(..self.size()).ok_or(Fault::NoRoom(self.size))?.fill(0);
        self.write(module, buffer, base, &mut |symbol| match self.offset_of(module, symbol) {
            Some(offset) => Some(base.wrapping_add(offset)),
            None if module.get(symbol).is_some_and(|it| matches!(it.linkage, Linkage::Internal | Linkage::Private)) => {
                None
            }
            None => resolve(&self.object.machine.name(module, symbol)),
        })
    }

    /// Writes it to a large enough buffer of zeros. `resolve` gives the address of every symbol.
    pub(crate) fn write(
        &self,
        module: &Module,
        bytes: &mut [u8],
        base: u64,
        resolve: &mut dyn FnMut(Symbol) -> Option<u64>,
    ) -> Result<()> {
        if !base.is_multiple_of(self.align) {
            return Err(Fault::Misaligned(self.align).into());
        }
        let mut memory = Memory { linking: &self.object.machine.linking(), bytes, base };
        let to_table = memory.linking.fixups.iter().find(|it| it.formula == Formula::ToGot).map(Fixup::kind);
        for (section, start) in self.object.sections.iter().zip(self.offsets.iter()) {
            let Some(start) = start.map(|start| start as usize) else { continue };
            for (offset, run) in section.runs() {
                memory.bytes[start + offset as usize..][..run.len()].copy_from_slice(run);
            }
            for &Reference { offset, kind, to, addend } in section.references.iter() {
                let (address, symbol) = match to {
                    To::Section(section) => (self.section_offset(section).map(|offset| base + offset), None),
                    To::Symbol(_) if Some(kind) == to_table => (Some(0), None),
                    To::Symbol(symbol) => {
                        let is_weak = module.get(symbol).is_some_and(|data| data.linkage == Linkage::Weak);
                        let details = self.object.details(symbol);
                        if details.is_some_and(|details| details.is_indirect) {
                            return Err(
                                Fault::Unsupported("an indirect function, without a system's loader,").of(symbol)
                            );
                        }
                        let constant = details.and_then(|details| details.value);
                        (constant.or_else(|| resolve(symbol)).or(is_weak.then_some(0)), Some(symbol))
                    }
                };
                let machine = &self.object.machine;
                let is_second_mode = machine.platform.mode(true).is_some()
                    && Fixup::find(machine.format().fixups, kind).is_some_and(Fixup::stays_in_second_mode);
                // Only a function has a mode of its own.
                let is_label = |it| {
                    module.get(it).is_some_and(|it| it.kind == SymbolKind::Data) && self.object.place(it).is_some()
                };
                let address = address.map(|address| address | u64::from(is_second_mode && symbol.is_none_or(is_label)));
                let find_cell = |_: &[u8], cell, _: &_| {
                    let serves =
                        cell == Cell::Pointer || addend == machine.format_in(is_second_mode).call_addend.into();
                    let found = self.cells.get(&(to, cell)).filter(|_| serves);
                    found.map(|&offset| offset as usize).ok_or(Fault::OutOfReach(kind))
                };
                let address = address.ok_or(Error { fault: Fault::Undefined, symbol })?;
                let patched = memory.patch((start + offset as usize, kind), (address, addend), find_cell);
                patched.map_err(|fault| Error { fault, symbol })?;
            }
        }
        Ok(())
    }
}
