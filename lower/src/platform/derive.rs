//! A relocation's bits, from the operands that it patches. All of this runs in const evaluation.
//!
//! A row's pattern gives the place of each bit of an operand, and the operand's kind gives its range, its alignment and
//! its bias. So `Ldr(i: U12x8)[11:0]`, whose `i` has its bits 3 to 14 at bit 10, takes bits 3 to 11 of the value there,
//! and needs the three below them to be zero.

#![allow(missing_docs, reason = "the macro's code calls these, from a hidden module")]

use super::fixup::{Fixup, Formula, Traits};
use crate::records::purpose::Purpose;
use tablature_isa_macros::encodings::{Class, Declared, Kind, Spec};
use tablature_isa_macros::fixed::Pattern;
use tablature_isa_macros::machine::Family;

/// The operands of one name in some rows.
#[derive(Clone, Copy)]
pub struct Operands {
    pub declared: &'static Declared,
    pub patterns: &'static [Pattern],
    /// With none, all rows.
    pub families: &'static [Family],
    pub name: &'static str,
    /// The kind that they must have, if one is given.
    pub kind: &'static [Spec],
}

/// One operand of one row.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub row: u16,
    pub slot: u8,
    kind: &'static Kind,
    name: &'static str,
    of: &'static Operands,
}

/// Goes through the operands that a relocation names.
pub(super) struct Walk {
    groups: &'static [Operands],
    family: usize,
    /// The next row within the family.
    size: usize,
    has_matched: bool,
    /// The first family, or operand of any row, that matched nothing.
    unmatched: Option<&'static str>,
}

impl Walk {
    pub const fn new(groups: &'static [Operands]) -> Walk {
        Walk { groups, family: 0, size: 0, has_matched: false, unmatched: None }
    }

    pub const fn next(&mut self) -> Option<Operand> {
        while let [group, later @ ..] = self.groups {
            let (name, first, count) = match group.families.split_at(self.family).1 {
                [Family { name, first, sizes: [], .. }, ..] => (*name, *first as usize, 1),
                [Family { name, first, sizes, .. }, ..] => (*name, *first as usize, sizes.len()),
                [] => (group.name, 0, group.declared.count()),
            };
            while self.size < count {
                self.size += 1;
                if let Some(operand) = group.find(first + self.size - 1) {
                    self.has_matched = true;
                    return Some(operand);
                }
            }
            if !self.has_matched && self.unmatched.is_none() {
                self.unmatched = Some(name);
            }
            (self.family, self.size, self.has_matched) = (self.family + 1, 0, false);
            if self.family >= group.families.len() {
                (self.groups, self.family) = (later, 0);
            }
        }
        None
    }
}

const fn is_equal(mut one: &[u8], mut other: &[u8]) -> bool {
    while let ([first, rest @ ..], [second, others @ ..]) = (one, other) {
        if *first != *second {
            return false;
        }
        (one, other) = (rest, others);
    }
    matches!((one, other), ([], []))
}

impl Operands {
    const fn find(&'static self, row: usize) -> Option<Operand> {
        let instance = self.declared.instance(row);
        let (mut operands, mut at) = (instance.row.operands, 0);
        while let [(name, _), rest @ ..] = operands {
            let slot = instance.slots[at];
            let id = instance.roles.kinds[slot as usize];
            let kind = &self.declared.kinds[id as usize];
            if !matches!(self.kind, [wanted] if wanted.id() != id) && is_equal(name.as_bytes(), self.name.as_bytes()) {
                let is_number = !kind.is_register() && !instance.row.bits.is_empty();
                let operand = Operand { row: row as u16, slot, kind, name: instance.row.name, of: self };
                return if is_number { Some(operand) } else { None };
            }
            (operands, at) = (rest, at + 1);
        }
        None
    }
}

impl Operand {
    const fn places(&self) -> Option<[u8; 32]> {
        Pattern::places(self.of.patterns, self.of.declared.count(), self.row as usize, self.slot)
    }
}

/// A row of `fixups!`.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub fixup: Fixup,
    /// Whether it gives a size, so that its place is a plain number and no whole instruction.
    pub is_plain: bool,
    pub operands: &'static [Operands],
    /// The highest bit of the value that the operands take, unless they take all; and the lowest.
    pub slice: Option<(&'static [u8], u8)>,
    pub purposes: &'static [Purpose],
    /// The kind of the first operand.
    pub kind: Option<&'static Kind>,
    /// A name, and what is wrong with that.
    pub fault: Option<(&'static str, &'static str)>,
}

impl Declaration {
    /// With the fixup that its operands give.
    pub const fn derive(mut self) -> Declaration {
        let (mut walk, plain) = (Walk::new(self.operands), self.fixup);
        while let Some(operand) = walk.next() {
            let derived = if self.is_plain { plain_number(plain, &operand) } else { self.of_operand(plain, &operand) };
            let problem = match (derived, self.kind) {
                (Err(problem), _) => problem,
                (Ok(fixup), None) => {
                    (self.fixup, self.kind) = (fixup, Some(operand.kind));
                    continue;
                }
                (Ok(fixup), Some(kind))
                    if is_same(&fixup, &self.fixup) && kind.field.bias == operand.kind.field.bias =>
                {
                    continue;
                }
                _ => "has its operand in other bits, or with another range, than the first row",
            };
            return Declaration { fault: Some((operand.name, problem)), ..self };
        }
        if let Some(name) = walk.unmatched {
            self.fault = Some((name, "gives no number or label of that name and kind in an encoded row"));
        } else if self.operands.is_empty() && (!self.is_plain || self.slice.is_some())
            || self.is_plain && self.slice.is_some()
        {
            self.fault = Some((self.name, "needs a size or some operands, and takes a slice only without a size"));
        }
        self
    }

    /// The fixup whose place is the operand's whole instruction.
    const fn of_operand(&self, plain: Fixup, operand: &Operand) -> Result<Fixup, &'static str> {
        let (kind, size) = (operand.kind, operand.of.patterns[operand.row as usize].bytes());
        let (field, is_label) = (kind.field, matches!(kind.class, Class::Label));
        let Some(places) = operand.places() else { return Err("places its operand twice") };
        if size > 8 {
            return Err("is longer than 8 bytes");
        } else if field.codec != 0 && self.slice.is_none() {
            return Err("has a codec, which is not derived: give a slice if that is all that it takes");
        } else if is_label
            && matches!(plain.formula, Formula::Absolute | Formula::Page | Formula::Got | Formula::GotPage)
        {
            return Err("has a label there, but the formula gives no distance");
        } else if field.slack != 0 && field.bias % (1 << field.shift) != 0 {
            return Err("aligns its PC, but has a bias that is not aligned");
        }
        let (mut fixup, mut end) =
            (Fixup { size, aligned: field.shift, flip: field.flip, ..plain }, field.shift + field.bits);
        let (high, low): (&[u8], u8) = if let Some(slice) = self.slice { slice } else { (&[], 0) };
        match high {
            [high] if *high < low || *high - low >= end => return Err("has too few bits for the slice"),
            [high] => end = *high - low + 1,
            _ if end + low >= 64 => {}
            _ if kind.limits.wrap != 0 => fixup = fixup.either(end + low),
            _ if field.signed => fixup = fixup.signed(end + low),
            _ => fixup = fixup.unsigned(end + low),
        }
        if low != 0 && field.shift != 0 {
            return Err("scales its operand, which so cannot take a high slice");
        }
        let (mut fields, mut count, mut bit) = ([[0; 3]; 5], 0, field.shift);
        while bit < end {
            let place = places[bit as usize];
            if count > 0 && fields[count - 1][2] + fields[count - 1][1] == place {
                fields[count - 1][1] += 1;
            } else if count < fields.len() {
                (fields[count], count) = ([bit, 1, place], count + 1);
            } else {
                return Err("has its operand in over five pieces");
            }
            bit += 1;
        }
        let traits = if field.slack == 0 { Traits::empty() } else { Traits::ALIGNS_PC };
        Ok(Fixup { fields, shift: low, ..fixup.with(traits) })
    }

    /// The offset of the place in an operand's instruction, and what the addend gains there.
    pub(super) const fn place_in(&self, operand: &Operand) -> (u8, i8) {
        let offset = match if self.is_plain { operand.places() } else { None } {
            Some(places) => places[0] / 8,
            None => 0,
        };
        let bias = if self.fixup.traits.contains(Traits::INCLUDES_BIAS) { 0 } else { operand.kind.field.bias };
        (offset, if matches!(operand.kind.class, Class::Label) { offset as i8 - bias } else { 0 })
    }
}

/// The fixup of a plain number, if the operand is one.
const fn plain_number(plain: Fixup, operand: &Operand) -> Result<Fixup, &'static str> {
    const PROBLEM: &str = "does not have its operand as a little-endian number of that size";
    let (Some(places), field, mut bit) = (operand.places(), operand.kind.field, 0) else { return Err(PROBLEM) };
    while bit < field.bits && places[0] % 8 == 0 && places[bit as usize] == places[0] + bit {
        bit += 1;
    }
    if bit == field.bits && bit == 8 * plain.size && field.codec == 0 && field.flip == 0 {
        Ok(plain)
    } else {
        Err(PROBLEM)
    }
}

const fn is_same(one: &Fixup, other: &Fixup) -> bool {
    const fn key(it: &Fixup) -> [u8; 9] {
        let [a, b, c, d] = it.flip.to_le_bytes();
        [it.size, it.below, it.above, it.aligned, it.traits.bits(), a, b, c, d]
    }
    is_equal(&key(one), &key(other)) && is_equal(one.fields.as_flattened(), other.fields.as_flattened())
}
