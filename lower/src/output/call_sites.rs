//! The table that a personality routine reads: each call's landing pad, what that catches, and the types.

use super::object::Usual;
use super::unwind::{INDIRECT, signed, unsigned};
use super::{Object, Result, SectionId, To};
use crate::Code;
use crate::ir::{Buffer, Function, Opcode, OutOfMemory, Symbol, Value};
use gimli::constants::*;
use hashbrown::HashMap;

/// How a table names types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeNames {
    /// By the distances to pointers. A filter lists selectors.
    Indirect,
    /// By aligned words with this relocation, in filters too.
    #[allow(dead_code, reason = "only some targets have such tables")]
    Words(u16),
}

fn unsigned_length(number: usize) -> usize {
    (number | 1).ilog2() as usize / 7 + 1
}

impl Object {
    /// Appends a function's table, and gives its offset.
    pub(crate) fn add_call_sites(
        &mut self,
        id: SectionId,
        function: &Function,
        code: &Code,
        names: TypeNames,
    ) -> Result<u32> {
        let mut actions = Actions { counts_words: names != TypeNames::Indirect, ..Actions::default() };
        function.selectors.iter().try_for_each(|&caught| actions.add_type(caught).map(drop))?;
        let mut sites = Buffer::new();
        let mut site = |start: u32, end: u32, pad: u32, action: u32| {
            let fields = [start, end - start, pad, action];
            fields.into_iter().filter(|_| start < end).try_for_each(|field| unsigned(&mut sites, field.into()))
        };
        // A routine ends the program at a call that no entry covers, so the gaps get entries with no pad.
        let mut covered = 0;
        for call in code.call_sites.iter() {
            site(covered, call.end - 1, 0, 0)?;
            site(call.end - 1, call.end, call.pad, actions.of(function, call.landing)?)?;
            covered = call.end;
        }
        site(covered, code.bytes.count(), 0, 0)?;

        let mut body = Buffer::new();
        body.push(DW_EH_PE_uleb128.0)?;
        unsigned(&mut body, sites.len() as u64)?;
        body.extend(&sites)?;
        body.extend(&actions.records)?;
        let (start, out) = (self[id].end(), &mut self[id].bytes);
        if actions.records.is_empty() && actions.types.is_empty() {
            out.extend(&[DW_EH_PE_omit.0, DW_EH_PE_omit.0])?;
            return Ok(out.extend(&body).map(|()| start)?);
        }
        // The padding counts in the distance to the end of the types, and may lengthen that number.
        let types = 4 * actions.types.len();
        while actions.counts_words
            && !(start as usize + 2 + unsigned_length(body.len() + types) + body.len()).is_multiple_of(4)
        {
            body.push(0)?;
        }
        out.extend(&[DW_EH_PE_omit.0, if actions.counts_words { DW_EH_PE_absptr.0 } else { INDIRECT }])?;
        unsigned(out, (body.len() + types) as u64)?;
        out.extend(&body)?;
        actions.types.iter().rev().try_for_each(|&caught| self.add_type_name(id, caught, names))?;
        // The first filter is empty, and lets nothing through.
        for &selector in [0].iter().chain(actions.filters.iter()) {
            match names {
                TypeNames::Indirect => unsigned(&mut self[id].bytes, selector.into())?,
                _ => {
                    self.add_type_name(id, selector.checked_sub(1).and_then(|at| actions.types[at as usize]), names)?
                }
            }
        }
        Ok(start)
    }

    fn add_type_name(&mut self, id: SectionId, caught: Option<Symbol>, names: TypeNames) -> Result<()> {
        match (caught, names) {
            (None, _) => self[id].grow(4, 0).map(drop),
            (Some(symbol), TypeNames::Words(kind)) => self[id].refer(kind, 4, To::Symbol(symbol), 0),
            (Some(symbol), TypeNames::Indirect) => {
                let pointers = self.usual(Usual::Relocated)?;
                self.refer_indirectly(id, pointers, symbol)
            }
        }
    }
}

/// What a landing pad does besides catching: it cleans up, or takes all that its catches leave.
const CLEANUP: u32 = 1;
const FILTER: u32 = 2;

/// What a function's landing pads catch.
#[derive(Default)]
struct Actions {
    /// Chains of records: a selector, and the distance to the next.
    records: Buffer<u8>,
    /// The type of each selector, from 1 on; `None` catches all.
    types: Buffer<Option<Symbol>>,
    /// The first selector of each type.
    selectors: HashMap<Option<Symbol>, u32>,
    /// The selectors that each filter but the empty one lets through, and then 0.
    filters: Buffer<u32>,
    /// How far those reach, and whether that counts words and not bytes.
    filters_length: usize,
    counts_words: bool,
    chains: HashMap<Value, u32>,
}

impl Actions {
    fn selector(&mut self, function: &Function, caught: Value) -> Result<i64> {
        let caught = (function[caught].opcode == Opcode::SymbolAddr).then_some(Symbol(function[caught].words[0]));
        let known = self.selectors.get(&caught).copied();
        Ok(known.map_or_else(|| self.add_type(caught), Ok)?.into())
    }

    fn add_type(&mut self, caught: Option<Symbol>) -> Result<u32> {
        self.types.push(caught)?;
        self.selectors.try_reserve(1).map_err(|_| OutOfMemory)?;
        Ok(*self.selectors.entry(caught).or_insert(self.types.count()))
    }

    fn add_to_filter(&mut self, selector: u32) -> Result<(), OutOfMemory> {
        self.filters_length += if self.counts_words { 1 } else { unsigned_length(selector as usize) };
        self.filters.push(selector)
    }

    /// One more than the offset of a pad's chain, or 0 if it only cleans up.
    fn of(&mut self, function: &Function, landing: Value) -> Result<u32> {
        let pad = &function[landing];
        let catches = function.list(pad);
        if catches.is_empty() && pad.words[1] & FILTER == 0 {
            return Ok(0);
        }
        if let Some(&chain) = self.chains.get(&landing) {
            return Ok(chain);
        }
        let chain = self.records.count() + 1;
        let mut clauses = catches.iter();
        while let Some(&clause) = clauses.next() {
            let selector = match function.as_const(clause) {
                Some(count @ 1..) => {
                    let start = self.filters_length as i64;
                    for &allowed in clauses.by_ref().take(count.try_into().unwrap_or(usize::MAX)) {
                        let selector = self.selector(function, allowed)?;
                        self.add_to_filter(selector as u32)?;
                    }
                    self.add_to_filter(0)?;
                    -2 - start
                }
                _ => self.selector(function, clause)?,
            };
            signed(&mut self.records, selector)?;
            self.records.push(1)?;
        }
        for (kind, selector) in [(FILTER, -1), (CLEANUP, 0)] {
            if pad.words[1] & kind != 0 {
                signed(&mut self.records, selector)?;
                self.records.push(1)?;
            }
        }
        self.records.pop();
        self.records.push(0)?;
        self.chains.try_reserve(1).map_err(|_| OutOfMemory)?;
        Ok(*self.chains.entry(landing).or_insert(chain))
    }
}
