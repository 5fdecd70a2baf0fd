//! A module's data, aliases and constructors, into sections.
//!
//! This runs after the last function, as data may hold the distance between two labels. Every object gets its place
//! before any gets its contents, for the same reason.

use super::object::{Usual, aliased};
use super::section::GAP;
use super::{Content, Fault, Object, Place, Reference, Result, SectionFlags, SectionKind, To};
use crate::ir::{Buffer, Linkage, Module, Piece, Structor, Symbol, SymbolData, SymbolFlags, SymbolKind};
use crate::platform::Formula;
use core::ops::Range;

/// What becomes of common symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commons {
    /// A linker gives them their places.
    Leave,
    /// They are zeroed data like any other.
    Place,
}

impl Object {
    /// Adds the data objects and aliases among `symbols` that have no place yet.
    pub(crate) fn add_data(
        &mut self,
        module: &Module,
        symbols: impl Iterator<Item = Symbol>,
        commons: Commons,
    ) -> Result<()> {
        if !self.unfinished.is_empty() || module.assembly.is_some() {
            return Err(Fault::Unsupported(
                "assembly that names symbols or is the module's, without `assemble::finish`,",
            )
            .into());
        }
        if self.machine.platform.pointer != self.machine.target().backend.word {
            return Err(Fault::Unsupported("a platform whose pointer is not its back end's word").into());
        }
        let (mut objects, mut aliases) = (Buffer::new(), Buffer::new());
        for symbol in symbols {
            let data = &module[symbol];
            let left = commons == Commons::Leave && is_common(data);
            match data.kind {
                _ if self.place(symbol).is_some() => {}
                SymbolKind::Data if data.flags.contains(SymbolFlags::DEFINED) && !left => {
                    objects.push((symbol, self.place_data(module, symbol).map_err(|error| error.of(symbol))?))?;
                }
                SymbolKind::Alias { .. } => aliases.push(symbol)?,
                _ => {}
            }
        }
        for &alias in aliases.iter() {
            let unsupported = Fault::Unsupported("an alias of an import, or through 256 others,").of(alias);
            let (of, offset) = aliased(module, alias).ok_or(unsupported)?;
            let place = self.place(of).ok_or(unsupported)?;
            self.note_indirection(module, alias)?;
            let size = match module[alias].size {
                0 => place.size.saturating_sub(offset as u64),
                size => size,
            };
            self.define(alias, Place { offset: place.offset.wrapping_add_signed(offset), size, ..place })?;
            if self.is_in_second_mode(of) {
                self.put_in_second_mode(alias)?;
            }
        }
        objects
            .iter()
            .try_for_each(|&(symbol, place)| self.fill(module, symbol, place).map_err(|error| error.of(symbol)))
    }

    /// Notes that an alias is an indirect function, if it is one.
    fn note_indirection(&mut self, module: &Module, alias: Symbol) -> Result<()> {
        let is_indirect = |symbol: Symbol| module[symbol].flags.contains(SymbolFlags::INDIRECT);
        match module[alias].kind {
            SymbolKind::Alias { of, .. } if is_indirect(of) => {
                Err(Fault::Unsupported("an alias of an indirect function").of(alias))
            }
            _ if !is_indirect(alias) => Ok(()),
            #[cfg(feature = "assembler")]
            _ => {
                self.details.entry(alias).or_default().is_indirect = true;
                Ok(())
            }
            #[cfg(not(feature = "assembler"))]
            _ => Err(Fault::Unsupported("without `assembler`, an indirect function").of(alias)),
        }
    }

    fn place_data(&mut self, module: &Module, symbol: Symbol) -> Result<Place> {
        let (data, pieces) = (&module[symbol], module.pieces(symbol));
        let needs_loader = |piece: &Piece| matches!(piece, Piece::Address { minus: None, .. });
        let usual = match (data.flags.contains(SymbolFlags::THREAD_LOCAL), pieces.is_empty()) {
            (true, true) => Usual::ThreadZeros,
            (true, false) => Usual::ThreadData,
            _ if data.flags.contains(SymbolFlags::CONSTANT) => match is_string(module, data, pieces) {
                true => Usual::Strings,
                false if self.machine.pic && pieces.iter().any(needs_loader) => Usual::Relocated,
                false => Usual::ReadOnly,
            },
            (false, true) => Usual::Zeros,
            (false, false) => Usual::Data,
        };
        let id = self.section_for(module, symbol, usual)?;
        let section = &mut self[id];
        if !section.has_bits() && !pieces.is_empty() {
            return Err(Fault::Unsupported("data that is not zero in a section of zeros").into());
        }
        let offset = section.align(data.align_log2, 0)?;
        if section.kind.flags.contains(SectionFlags::EXECUTE) {
            section.mark(offset as u32, Content::Data)?;
        }
        // Distinct objects have distinct addresses, but the items of a named section often form one array.
        let size = data.size.max(data.section.is_none().into());
        if size < GAP {
            section.grow(size, 0)?;
        } else {
            let mut end = 0;
            for piece in pieces {
                let extent = extent(module, piece, size)?;
                section.skip(extent.start.saturating_sub(end), 0)?;
                section.grow(extent.end.saturating_sub(extent.start.max(end)), 0)?;
                end = end.max(extent.end);
            }
            section.skip(size - end, 0)?;
        }
        let place = Place { section: id, offset, size: data.size };
        self.define(symbol, place)?;
        Ok(place)
    }

    fn fill(&mut self, module: &Module, symbol: Symbol, place: Place) -> Result<()> {
        for piece in module.pieces(symbol) {
            let Range { start, end } = extent(module, piece, place.size)?;
            let at = Place { offset: place.offset + start, size: end - start, ..place };
            let room = self[at.section].at_mut(at.offset).get_mut(..at.size as usize);
            let room = room.ok_or(Fault::Unsupported("data whose pieces are out of order"))?;
            match *piece {
                Piece::Bytes { bytes, .. } => room.copy_from_slice(module.text(bytes)),
                Piece::Address { symbol, addend, minus, .. } => self.fill_address(at, symbol, addend, minus)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn fill_address(&mut self, at: Place, symbol: Symbol, addend: i64, minus: Option<Symbol>) -> Result<()> {
        let (formula, addend) = match (minus.map(|minus| self.place(minus)), self.place(symbol)) {
            (None, _) => (Formula::Absolute, addend),
            (Some(Some(from)), _) if from.section == at.section => {
                (Formula::Relative, addend.wrapping_add(at.offset.wrapping_sub(from.offset) as i64))
            }
            (Some(Some(from)), Some(to)) if from.section == to.section && at.size <= 8 => {
                let distance = to.offset.wrapping_sub(from.offset).wrapping_add_signed(addend).to_le_bytes();
                let size = at.size as usize;
                self[at.section].at_mut(at.offset)[..size].copy_from_slice(&distance[..size]);
                return Ok(());
            }
            _ => return Err(Fault::Unsupported("the distance between symbols of different sections").into()),
        };
        let kind = self.data_relocation(formula, at.size as u8)?;
        let reference = Reference { offset: at.offset as u32, kind, to: To::Symbol(symbol), addend };
        Ok(self[at.section].references.push(reference)?)
    }

    /// Adds the arrays of functions that run before and after `main`.
    #[cfg_attr(not(any(feature = "elf", feature = "assembler")), allow(dead_code))]
    pub(crate) fn add_structors(&mut self, module: &Module) -> Result<()> {
        let size = self.machine.platform.pointer_bytes();
        for (name, ty, list) in [
            (b".init_array", SectionKind::INIT_ARRAY, &module.constructors),
            (b".fini_array", SectionKind::FINI_ARRAY, &module.destructors),
        ] {
            for &Structor { function, priority, .. } in list.iter() {
                let mut suffix = [b'.'; 6];
                for (digit, unit) in suffix[1..].iter_mut().zip([10_000, 1_000, 100, 10, 1]) {
                    *digit = b'0' + (priority / unit % 10) as u8;
                }
                let suffix: &[u8] = if priority == u16::MAX { &[] } else { &suffix };
                // A linker that drops a local function leaves no other copy, so its entry must go with it.
                let is_local = |_: &Place| matches!(module[function].linkage, Linkage::Internal | Linkage::Private);
                let group = self.place(function).filter(is_local).and_then(|place| self[place.section].group);
                let id = self.section(&[name, suffix], SectionKind::DATA.typed(ty), group)?;
                let kind = self.data_relocation(Formula::Absolute, size)?;
                self[id].align(size.ilog2() as u8, 0)?;
                self[id].refer(kind, size, To::Symbol(function), 0)?;
            }
        }
        Ok(())
    }
}

/// The bytes that a piece covers of an object of this size.
fn extent(module: &Module, piece: &Piece, whole: u64) -> Result<Range<u64>, Fault> {
    let (offset, size) = match *piece {
        Piece::Bytes { offset, bytes } => (offset, module.text(bytes).len() as u64),
        Piece::Address { offset, size, .. } => (offset, size.into()),
        _ => return Err(Fault::Unsupported("this kind of data")),
    };
    let end = offset.checked_add(size).filter(|&end| end <= whole);
    Ok(offset..end.ok_or(Fault::Unsupported("data past the end of its object"))?)
}

/// Whether a symbol is left to the linker to place.
pub(super) fn is_common(data: &SymbolData) -> bool {
    data.linkage == Linkage::Common && data.section.is_none() && !data.flags.contains(SymbolFlags::THREAD_LOCAL)
}

/// Whether a constant is a C string that may share its bytes with others.
fn is_string(module: &Module, data: &SymbolData, pieces: &[Piece]) -> bool {
    let mergeable = data.flags & (SymbolFlags::UNNAMED_ADDR | SymbolFlags::USED) == SymbolFlags::UNNAMED_ADDR
        && matches!(data.linkage, Linkage::Private | Linkage::Internal)
        && (data.align_log2, data.section, data.comdat) == (0, None, None);
    let text = match *pieces {
        [] => &[],
        [Piece::Bytes { offset: 0, bytes }] => module.text(bytes),
        _ => return false,
    };
    let text = text.strip_suffix(&[0]).unwrap_or(text);
    mergeable && data.size == text.len() as u64 + 1 && !text.contains(&0)
}
