//! From an instruction's text to its bytes and relocations.
//!
//! The dialect gives the spellings, and each is held against every row with its mnemonic. The best fit is one that
//! names no symbol, then one that leaves an exported symbol to the linker, then the shortest, then the first.

use super::expression::Term;
use super::symbols::{Id, Symbol, Type};
use super::{PATIENT_RUNS, Result, Site, Spellings, Unit, operands, source};
use crate::assemble::Spelling;
use crate::ir::{Linkage, Visibility};
use crate::isa::Encoded;
use crate::output::Content;
use crate::platform::{Fixup, Formula, Mode};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use tablature_isa_macros::encodings::{Class, Evaluate, Kind};

/// What stands for the label of the literal that an instruction loads. It is a name that no program has.
const LITERAL: &str = "\"\\001\"";

/// What the runs remember of instructions.
#[derive(Debug, Default)]
pub(super) struct Instructions {
    rows: HashMap<String, Rc<[u16]>>,
    /// For a text that names no symbol: the dialect's state and the features before it, the state after, and its bytes.
    known: HashMap<String, (u32, u32, u32, Encoded)>,
    /// For each other instruction in turn, its offset and its least length.
    placed: Vec<(i64, usize)>,
    next: usize,
    /// The counts at those whose constant or literal was not yet known to be a number in some run.
    late: HashSet<u32>,
    /// How many this run has met.
    pub count: u32,
    /// Whether one of those is not where the run before had it.
    pub moved: bool,
    /// How far the current one has moved since then, as the labels ahead of it will have.
    pub drift: i64,
}

impl Instructions {
    /// Lets every instruction shrink again.
    pub fn forget_lengths(&mut self) {
        self.placed.clear();
    }

    /// For another instruction set.
    pub fn forget_rows(&mut self) {
        self.rows.clear();
        self.known.clear();
    }

    pub fn restart(&mut self) {
        (self.next, self.count, self.moved) = (0, 0, false);
    }
}

/// An operand for the linker.
struct Open {
    slot: usize,
    term: Term,
    stand_in: i64,
}

/// The operands of one try.
struct Operands<'a> {
    unit: &'a mut Unit,
    row: u16,
    /// The section and the offset of the row's bytes, which follow any prefix.
    here: (usize, i64),
    /// Whether an exported label in this section is reached without a linker.
    binds_exported: bool,
    saw_exported: bool,
    has_names: bool,
    open: Vec<Open>,
    /// What is to blame if no row fits.
    complaint: &'a mut Option<String>,
}

impl Evaluate for Operands<'_> {
    fn evaluate(&mut self, text: &str, slot: usize, kind: &Kind) -> Option<(i64, usize)> {
        let (term, length) = self.unit.leading_term(text, true).ok()?;
        let (unit, is_plain) = (&*self.unit, term.operator.is_empty());
        self.has_names |= term.has_names;
        if let Some(number) = term.value.number().filter(|_| is_plain) {
            return (kind.class != Class::Label).then_some((number, length));
        }
        if let Some(symbol) =
            term.value.symbol.map(|id| &unit.symbols[id]).filter(|_| kind.class == Class::Label && is_plain)
        {
            let (section, here) = self.here;
            let is_hidden = symbol.visibility != Visibility::Default;
            let is_bound = symbol.linkage != Some(Linkage::Weak)
                && (self.binds_exported || (unit.dialect.binds_exported)(self.row, is_hidden));
            match unit.place_of(term.value).filter(|place| place.0 == section) {
                // The label of an indirect function is its resolver's.
                Some(_) if symbol.is_indirect() => {}
                // A linker changes the mode for a function.
                Some(_) if unit.leaves_wrong_mode(self.row, symbol) => {}
                Some(_) if symbol.is_exported() && !is_bound => self.saw_exported = true,
                Some((_, offset)) => {
                    let is_ahead = symbol.run != unit.run && symbol.run != 0;
                    let distance =
                        offset.wrapping_sub(here).wrapping_add(if is_ahead { unit.instructions.drift } else { 0 });
                    let reaches = kind.reaches(here as u64, distance);
                    if !reaches {
                        *self.complaint =
                            Some(format!("its label, {distance} bytes away, is out of reach or not aligned"));
                    }
                    return reaches.then_some((distance, length));
                }
                // The first run takes what is ahead to be near, so that branches only grow.
                None if unit.run == 1 && symbol.run == 0 => return Some((kind.limits.min.max(0), length)),
                None => {}
            }
        }
        let stand_in = [0x7f7f_7f7f, 0, kind.limits.min].into_iter().find(|&value| kind.admits(value))?;
        self.open.push(Open { slot, term, stand_in });
        Some((stand_in, length))
    }
}

/// One way to encode an instruction.
struct Fit {
    row: u16,
    bytes: Encoded,
    /// Each with its offset in the instruction, its symbol and its addend.
    relocations: Vec<(usize, &'static Fixup, Id, i64)>,
    has_names: bool,
    binds_exported: bool,
    is_last_resort: bool,
}

impl Unit {
    pub(super) fn instruction(&mut self, text: &str) -> Result {
        let (state, features, unit) = (self.state, self.features, self.dialect.set.unit);
        self.instructions.count += 1;
        let aligned = self.expect_instruction();
        if let Some((.., after, bytes)) =
            self.instructions.known.get(text).filter(|known| (known.0, known.1) == (state, features))
        {
            self.state = *after;
            return self.repeat(&bytes.clone(), 1, Content::Code).and(aligned);
        }

        let mut spellings = Spellings::default();
        let rewritten = self.load_literal(text)?.or_else(|| self.add_code_bit(text));
        (self.dialect.respell)(&mut self.state, rewritten.as_deref().unwrap_or(text), &mut spellings)?;
        if spellings.texts.is_empty() {
            return self.repeat(&spellings.prefix, 1, Content::Code);
        }
        let (here, next) = (self.here().1, self.instructions.next);
        let (before, least) = self.instructions.placed.get(next).copied().unwrap_or((here, 0));
        self.instructions.drift = here - before;
        let least = least.max(self.late_length(text));
        let fit = self.choose(&spellings, least).map_err(|problem| format!("`{text}`: {problem}"));
        self.instructions.drift = 0;
        match &fit {
            Ok(Fit { has_names: false, bytes, .. }) => {
                if spellings.prefix.is_empty() && rewritten.is_none() {
                    self.instructions.known.insert(text.into(), (state, features, self.state, bytes.clone()));
                }
            }
            _ => {
                let length = fit.as_ref().map_or(least, |fit| fit.bytes.len());
                let Instructions { placed, next, moved, .. } = &mut self.instructions;
                placed.resize(placed.len().max(*next + 1), (0, 0));
                placed[*next] = (here, if self.run > 1 { length } else { 0 });
                (*next, *moved) = (*next + 1, *moved || here != before);
            }
        }
        // One that does not fit may in the next run, so it takes some room.
        let fit = fit.or_else(|problem| self.repeat(&[0], least.max(unit) as u64, Content::Code).and(Err(problem)))?;
        let mut bytes = [&*spellings.prefix, &*fit.bytes].concat();
        spellings.sort_prefixes.into_iter().for_each(|sort| sort(&mut bytes));
        self.repeat(&bytes, 1, Content::Code)?;
        for (offset, fixup, symbol, addend) in fit.relocations {
            self.relocate(here + (spellings.prefix.len() + offset) as i64, fixup, symbol, addend)?;
        }
        aligned
    }

    /// Aligns the section for instructions, and checks that one may start here.
    pub(super) fn expect_instruction(&mut self) -> Result {
        let (unit, section) = (self.dialect.set.unit, self.section());
        section.align_log2 = section.align_log2.max(unit.ilog2() as u8);
        if !section.size.is_multiple_of(unit as u64) {
            return Err(format!(
                "an instruction must start at a multiple of {unit} bytes: put `.balign {unit}` before it"
            ));
        }
        Ok(())
    }

    /// Whether some row takes `text` here, which names no symbol unless it may. Nothing is written.
    pub(super) fn is_instruction(&mut self, text: &str, may_name_symbols: bool) -> bool {
        let mut spellings = Spellings::default();
        (self.dialect.respell)(&mut self.state.clone(), text, &mut spellings).is_ok()
            && self.choose(&spellings, 0).is_ok_and(|fit| may_name_symbols || !fit.has_names)
    }

    /// If the last operand is `=value`, puts that in a pool and gives the text with its label, or gives the
    /// instruction that makes the value. As in GNU as, that is only for a constant whose symbols are defined before it.
    fn load_literal(&mut self, text: &str) -> Result<Option<String>> {
        let Some(value) = operands(text).last().and_then(|last| last.strip_prefix('=')) else { return Ok(None) };
        let start = &text[..text.len() - value.len() - 1];
        let size =
            (self.dialect.literal)(start).ok_or_else(|| format!("`{text}`: this instruction loads no literal"))?;
        let (term, count) = (self.term(value), self.instructions.count);
        let number = term.as_ref().ok().and_then(|term| term.value.number().filter(|_| term.operator.is_empty()));
        if number.is_none() {
            self.instructions.late.insert(count);
        } else if !self.instructions.late.contains(&count)
            && let Some(made) = number.and_then(|number| (self.dialect.constant)(self.state, start, number))
        {
            return Ok(Some(made));
        }
        let term = term?;
        let label = self.literal(term, size, self.instructions.late.contains(&count).then_some(value));
        self.symbols.rename(b"\x01", label);
        Ok(Some(format!("{start}{LITERAL}")))
    }

    /// If the instruction makes a function's address, its text with the bit that such an address has.
    fn add_code_bit(&mut self, text: &str) -> Option<String> {
        let label =
            Some(text).filter(|text| (self.dialect.makes_address)(text)).and_then(|text| operands(text).pop())?;
        let value = self.value(label).ok().filter(|value| value.minus.is_none())?;
        let symbol = &self.symbols[value.symbol?];
        (symbol.ty == Type::Function).then(|| format!("{text} + {}", self.code_bit(symbol) & !value.offset))
    }

    /// What is set in the address of a function.
    pub(super) fn code_bit(&self, function: &Symbol) -> i64 {
        self.platform.mode(true).map_or(self.format.code_bit.into(), |_| function.is_in_second_mode.into())
    }

    /// Whether a branch of this row would enter a function in another mode than that function's.
    fn leaves_wrong_mode(&self, row: u16, to: &Symbol) -> bool {
        let changes = to.is_in_second_mode != self.is_in_second_mode;
        let is_wrong = |mode: &Mode| (mode.exchanges)(self.is_in_second_mode, row) != changes;
        to.ty == Type::Function && self.platform.mode(true).is_some_and(is_wrong)
    }

    /// The length that GNU as gives an instruction whose constant it does not know when it comes to it; else 0.
    fn late_length(&mut self, text: &str) -> usize {
        let (length, count) = ((self.dialect.late_length)(text), self.instructions.count);
        let Some((_, constant)) = text.split_once('#').filter(|_| length != 0) else { return 0 };
        if !self.leading_term(constant, false).is_ok_and(|(term, _)| term.value.number().is_some()) {
            self.instructions.late.insert(count);
        }
        if self.instructions.late.contains(&count) { length } else { 0 }
    }

    /// Whether all these expressions are zero, and if so whether any names a symbol.
    fn are_zero(&mut self, expressions: &[String]) -> Option<bool> {
        expressions.iter().try_fold(false, |has_names, text| {
            let term = self.term(text).ok().filter(|term| term.operator.is_empty())?;
            (term.value.number()? == 0).then_some(has_names || term.has_names)
        })
    }

    fn rows_with_mnemonic(&mut self, text: &str) -> Rc<[u16]> {
        let (mnemonic, tables) = (source::first_word(text).0, (self.dialect.set.tables)());
        let rows = || tables.candidates(mnemonic).filter(|&row| tables.has_mnemonic(row, mnemonic)).collect();
        self.instructions.rows.entry_ref(mnemonic).or_insert_with(rows).clone()
    }

    fn choose(&mut self, spellings: &Spellings, least: usize) -> Result<Fit> {
        let (set, mut fits, mut complaint, mut is_known) = (self.dialect.set, Vec::new(), None, false);
        let here = (self.here().0, self.here().1 + spellings.prefix.len() as i64);
        for Spelling { text, length, zeros } in &spellings.texts {
            let Some(has_names) = self.are_zero(zeros) else { continue };
            for &row in self.rows_with_mnemonic(text).iter() {
                is_known = true;
                for binds_exported in [false, true] {
                    let (open, complaint) = (Vec::new(), &mut complaint);
                    let mut operands = Operands {
                        unit: self,
                        row,
                        here,
                        binds_exported,
                        saw_exported: false,
                        has_names,
                        open,
                        complaint,
                    };
                    let lengths = length.map_or(spellings.least_length..=usize::MAX, |length| length..=length);
                    fits.extend(operands.fit(row, text).filter(|fit| lengths.contains(&fit.bytes.len())));
                    if !operands.saw_exported {
                        break;
                    }
                }
            }
        }
        let lacks = |fit: &Fit| (set.features)()[fit.row as usize] & !self.features;
        let rank = |fit: &Fit| {
            let length = fit.bytes.len();
            let order = if self.run > PATIENT_RUNS && fit.has_names { usize::MAX - length } else { length };
            (
                fit.has_names,
                lacks(fit) != 0,
                fit.is_last_resort,
                fit.binds_exported,
                fit.has_names && length < least,
                order,
            )
        };
        let Some(best) = (0..fits.len()).min_by_key(|&at| rank(&fits[at])) else {
            let general =
                if is_known { "no form of the instruction takes these operands" } else { "unknown instruction" };
            return Err(complaint.unwrap_or(general.into()));
        };
        let memory = |fit: &Fit| (0..8).map(|slot| set.kind(fit.row, slot)).find(|kind| kind.class == Class::Memory);
        if fits.iter().filter_map(memory).any(|kind| memory(&fits[best]).is_some_and(|best| best.field != kind.field)) {
            return Err("the size of the memory operand is not clear".into());
        }
        match set.feature_names.get(lacks(&fits[best]).trailing_zeros() as usize) {
            Some(feature) => Err(format!("it needs the feature `{feature}`")),
            None => Ok(fits.swap_remove(best)),
        }
    }
}

impl Operands<'_> {
    fn fit(&mut self, row: u16, text: &str) -> Option<Fit> {
        let (dialect, format) = (self.unit.dialect, self.unit.format);
        let (slots, given) = (dialect.set.tables)().parse(row, text, self)?;
        let (slots, mut bytes) = (dialect.set.encode)(row, &slots, given)?;
        let (mut relocations, mut is_last_resort) = (Vec::<(usize, _, _, _)>::new(), false);
        for &Open { slot, ref term, stand_in } in &self.open {
            let (kind, operator) = ((dialect.set.roles)()[row as usize].kinds[slot], term.operator.as_str());
            let operator = if operator.is_empty() { "{}" } else { operator };
            // A difference from an address in this section is one from the relocation's place, plus a constant.
            let (section, here) = self.here;
            let from = term.value.minus.map(|id| self.unit.symbols.place(id).filter(|place| place.0 == section));
            let operator = &*if from.is_some() { format!("{operator} - .") } else { operator.into() };
            let is_local = |id: Id| !self.unit.symbols[id].is_exported() && self.unit.symbols.place(id).is_some();
            let is_direct = term.value.offset != 0 || term.value.symbol.is_some_and(is_local);
            let (length, is_marked) = (bytes.len(), term.is_marked);
            let is_table = term.value.symbol.is_some_and(|id| *self.unit.symbols[id].name == *b"_GLOBAL_OFFSET_TABLE_");
            let site =
                Site { row, slots: &slots, length, slot, kind, operator, is_marked, is_direct, is_table, format };
            let patch = (dialect.relocate)(&site).filter(|_| from != Some(None));
            let Some((patch, fixup)) = patch.and_then(|patch| Some((patch, Fixup::find(format.fixups, patch.kind)?)))
            else {
                let name = term.value.symbol.map(|id| &self.unit.symbols[id].name).filter(|name| !name.is_empty());
                let name = name.map(|name| operator.replace("{}", &String::from_utf8_lossy(name)));
                let blame =
                    name.map(|name| format!("no form takes these operands, with `{name}` as a symbol for the linker"));
                *self.complaint = self.complaint.take().or(blame);
                return None;
            };
            // The row's own syntax may have added other terms to the stand-in.
            let added = dialect.set.kind(row, slot).value(&slots, slot).wrapping_sub(stand_in);
            let to_place = from.flatten().map_or(0, |from| (here + patch.offset as i64).wrapping_sub(from.1));
            let addend = term.value.offset.wrapping_add(added).wrapping_add(patch.bias).wrapping_add(to_place);
            is_last_resort |= patch.is_last_resort;
            let place = &mut bytes[patch.offset..];
            match term.value.symbol {
                _ if relocations.iter().any(|&(offset, ..)| offset == patch.offset) => return None,
                Some(symbol) => {
                    relocations.push((patch.offset, fixup, symbol, addend));
                    if stand_in != 0 {
                        fixup.store_addend(place, 0)?;
                    }
                }
                None => fixup.apply(place, addend).filter(|()| fixup.formula() == Formula::Absolute)?,
            }
        }
        Some(Fit {
            row,
            bytes,
            relocations,
            has_names: self.has_names,
            binds_exported: self.binds_exported,
            is_last_resort,
        })
    }
}
