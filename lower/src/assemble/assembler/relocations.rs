//! Addresses in data, `.reloc`, and the relocations that are left for a linker.

use super::expression::{Term, Value};
use super::symbols::{Definition, Id, Symbol, Type};
use super::{Error, Result, Unit};
use crate::ir::Linkage;
use crate::output::{SectionFlags, SectionKind};
use crate::platform::{Fixup, Formula};
use alloc::format;

#[derive(Clone, Copy, Debug)]
pub(super) struct Relocation {
    pub offset: usize,
    pub fixup: &'static Fixup,
    pub symbol: Id,
    pub addend: i64,
    /// The offset of its statement.
    pub origin: usize,
    /// Whether the bytes that it patches hold a further addend, as under a `.reloc` where relocations hold none.
    adds_contents: bool,
}

/// The addend in a word of data, whose top bit may be no part of it.
fn stored_addend(fixup: &Fixup, bytes: &[u8]) -> Option<i64> {
    let word = *bytes.first_chunk()?;
    let is_stored = |&addend: &i64| {
        let mut again = word;
        fixup.store_addend(&mut again, addend).is_some() && again == word
    };
    [i32::from_le_bytes(word), i32::from_le_bytes(word) << 1 >> 1].map(i64::from).into_iter().find(is_stored)
}

impl Unit {
    pub(super) fn relocate(&mut self, offset: i64, fixup: &'static Fixup, symbol: Id, addend: i64) -> Result {
        let relocation =
            Relocation { offset: offset as usize, fixup, symbol, addend, origin: self.origin, adds_contents: false };
        if self.section().kind.ty == SectionKind::NOBITS || self.sections.structure.is_some() {
            return Err("this section holds only zeros".into());
        }
        self.section().relocations.push(relocation);
        Ok(())
    }

    /// Puts a relocation of the target's type `kind` at an offset in the current section.
    pub(crate) fn relocate_as(&mut self, offset: i64, kind: u16, value: Value) -> Result {
        let fixup = Fixup::find(self.format.fixups, kind).ok_or("this target has no such relocation")?;
        let symbol = value.symbol.filter(|_| value.minus.is_none()).ok_or("only an address can be relocated")?;
        self.relocate(offset, fixup, symbol, value.offset)
    }

    /// Appends a number or an address of `size` bytes.
    pub(super) fn address(&mut self, value: Value, size: u8) -> Result {
        self.datum(Ok(Term { value, ..Term::default() }), size)
    }

    /// As [`address`](Self::address), for a term with any operator. It takes its room even if it has an error.
    pub(super) fn datum(&mut self, term: Result<Term>, size: u8) -> Result {
        let (section, offset) = self.here();
        let number = term.as_ref().ok().and_then(|term| term.value.number().filter(|_| term.operator.is_empty()));
        self.data(&number.unwrap_or(0).to_le_bytes()[..size as usize])?;
        let Term { value, operator, .. } = term?;
        if let Some(number) = number {
            // The complement of any unsigned number fits too.
            let fits = size == 8 || (-1 << (8 * size)..1 << (8 * size)).contains(&number);
            return if fits { Ok(()) } else { Err(format!("{number} does not fit in {} bits", 8 * size)) };
        }
        let (formula, addend) = match value.minus.map(|minus| self.symbols.place(minus)) {
            None => (Formula::Absolute, value.offset),
            Some(Some(from)) if from.0 == section => {
                (Formula::Relative, value.offset.wrapping_add(offset.wrapping_sub(from.1)))
            }
            Some(_) => return Err("only an address in this section can be subtracted from one in another".into()),
        };
        let format = self.format;
        let asked = format.fixups.iter().zip(format.operators).find(|(fixup, text)| {
            let is_relative = matches!(fixup.formula(), Formula::Relative | Formula::Call);
            let is_wanted = formula == Formula::Absolute || is_relative;
            let is_for_data = fixup.is_data() || text.starts_with("{}(");
            text.eq_ignore_ascii_case(&operator) && fixup.size() == size as usize && is_for_data && is_wanted
        });
        let fixup = if operator.is_empty() {
            Fixup::for_data(format.fixups, formula, size)
        } else {
            asked.map(|found| found.0)
        };
        let missing = || format!("there is no relocation `{}` of {} bits", operator.replace("{}", "symbol"), 8 * size);
        let fixup = fixup.ok_or_else(|| missing().replace(" ``", ""))?;
        self.relocate(offset, fixup, value.symbol.ok_or("only an address can be relocated")?, addend)
    }

    /// The term for data whose text is `text`. As in GNU as, an exported constant that is defined later is filled in by
    /// the linker, which may put another in its place.
    pub(super) fn left_to_linker(&mut self, text: &str, term: Term) -> Term {
        let is_constant = term.has_names && term.value.number().is_some() && !self.is_inline;
        let is_open = |it: &Symbol| it.is_exported() && it.run != self.run && !it.varies;
        match is_constant && self.symbols.find(text.trim_ascii().as_bytes()).is_some_and(is_open) {
            true => Term { value: Value { symbol: self.symbol(text.trim_ascii()).ok(), ..Value::default() }, ..term },
            false => term,
        }
    }

    /// The relocation that a directive of the target's own stands for.
    pub(super) fn marked_by(&self, directive: &str) -> Option<&'static Fixup> {
        let format = self.format;
        let at = format.operators.iter().position(|operator| operator.strip_suffix(" {}") == Some(directive))?;
        format.fixups.get(at)
    }

    /// Puts a relocation here that takes no room.
    pub(super) fn mark(&mut self, fixup: &'static Fixup, symbol: &str) -> Result {
        let value = self.value(symbol)?;
        self.relocate_as(self.here().1, fixup.kind(), value)
    }

    /// `.reloc`, which takes a place, a relocation's name and a value.
    pub(super) fn request_relocation(&mut self, list: &[&str]) -> Result {
        let (at, (prefix, names)) = (self.value(list[0])?, self.dialect.extension.relocations);
        let place = at.number().map(|offset| (self.sections.current, offset)).or(self.place_of(at));
        let (section, offset) =
            place.filter(|place| place.1 >= 0).ok_or("a relocation's place must be in a section")?;
        let fixups = self.format.fixups;
        let fixup = match list[1].strip_prefix("BFD_RELOC_") {
            Some(bits) => [("NONE", 0), ("8", 1), ("16", 2), ("32", 4), ("64", 8)]
                .into_iter()
                .find_map(|(name, size)| Fixup::for_data(fixups, Formula::Absolute, size).filter(|_| name == bits)),
            None => list[1].strip_prefix(prefix).and_then(|name| Fixup::find(fixups, names.whole(name)? as u16)),
        };
        let fixup = fixup.ok_or_else(|| format!("the relocation `{}` is not supported", list[1]))?;
        let mut value = list.get(2).map_or(Ok(Value::of(0)), |text| self.value(text))?;
        if fixup.size() == 0 && value.symbol.is_none() {
            value = self.value_at((section, 0));
        }
        let current = core::mem::replace(&mut self.sections.current, section);
        let result = self.relocate_as(offset, fixup.kind(), value);
        self.sections.current = current;
        if let (Ok(()), Some(added)) = (&result, self.sections.all[section].relocations.last_mut()) {
            added.adds_contents = fixup.size() > 0 && !self.format.explicit_addends;
        }
        result
    }

    /// Patches what needs no linker, and refuses what none could patch.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        for number in 0..self.sections.all.len() {
            let mut relocations = core::mem::take(&mut self.sections.all[number].relocations);
            relocations.sort_by_key(|relocation| relocation.offset);
            for relocation in relocations {
                let left = self.settle_one(number, relocation);
                let left = left.map_err(|message| Error { offset: relocation.origin, message })?;
                self.sections.all[number].relocations.extend(left);
            }
        }
        Ok(())
    }

    fn settle_one(&mut self, section: usize, mut relocation: Relocation) -> Result<Option<Relocation>> {
        let Relocation { offset, fixup, symbol: id, .. } = relocation;
        let (place, symbol) = (self.symbols.place(id), &mut self.symbols[id]);
        let bytes = self.sections.all[section].bytes.get_mut(offset..).filter(|bytes| bytes.len() >= fixup.size());
        let bytes = bytes.ok_or("the relocation lies past the end of its section")?;
        if relocation.adds_contents {
            let stored = stored_addend(fixup, bytes).ok_or("`.reloc` cannot read an addend from these bytes")?;
            relocation.addend = relocation.addend.wrapping_add(stored);
        }
        let addend = relocation.addend;
        if symbol.name.is_empty() && place.is_none() {
            return Err("no label with that number follows".into());
        } else if symbol.is_weakly_used && !symbol.is_used && symbol.definition == Definition::None {
            symbol.linkage.get_or_insert(Linkage::Weak);
        }
        let Some((home, at)) = place.filter(|_| !symbol.is_exported()) else { return Ok(Some(relocation)) };
        let (total, is_relative) =
            (at.wrapping_add(addend), matches!(fixup.formula(), Formula::Relative | Formula::Call));
        // Only a function has a mode of its own.
        let code_bit =
            if symbol.ty == Type::Function { symbol.is_in_second_mode } else { fixup.stays_in_second_mode() };
        if home == section
            && is_relative
            && fixup
                .apply(bytes, (total | i64::from(code_bit)).wrapping_sub(fixup.origin(offset as u64) as i64))
                .is_some()
        {
            return Ok(None);
        }
        // Where the place holds the addend, a plain label becomes an offset in its section, as other assemblers have it.
        let home = &self.sections.all[home];
        let is_plain = symbol.ty != Type::Function
            && (is_relative || fixup.formula() == Formula::Absolute && fixup.is_data())
            && (addend == 0 || !home.kind.flags.contains(SectionFlags::MERGE));
        if !self.format.explicit_addends
            && is_plain
            && fixup.size() == 4
            && fixup.store_addend(&mut [0; 4], total).is_some()
        {
            return Ok(Some(Relocation { symbol: home.start, addend: total, ..relocation }));
        }
        Ok(Some(relocation))
    }
}
