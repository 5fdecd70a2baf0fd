//! A symbolic value of the IR. Like the interpreter's, it has bits, and says which of them are unspecified.

use crate::term::{Term, Terms, join};
use tablature_lower::ir::Type;

#[derive(Clone, Copy)]
pub struct Datum<'t> {
    /// It has integers in the place of pointers.
    pub ty: Type,
    pub bits: Term<'t>,
    /// The unspecified bits.
    pub loose: Term<'t>,
    /// It comes of a broken promise, so a lane with unspecified bits leaves nothing specified in what is made from it.
    pub poison: Term<'t>,
}

impl<'t> Datum<'t> {
    pub fn of(ty: Type, bits: Term<'t>) -> Datum<'t> {
        Datum::masked(ty, bits, bits.like(0))
    }

    pub fn masked(ty: Type, bits: Term<'t>, loose: Term<'t>) -> Datum<'t> {
        Datum { ty, bits, loose, poison: bits.terms.truth(false) }
    }

    pub fn unspecified(terms: &'t Terms, ty: Type) -> Datum<'t> {
        Datum::masked(ty, terms.int(ty.bits(), 0), terms.int(ty.bits(), -1))
    }

    /// Whether some bit is unspecified.
    pub fn doubt(self) -> Term<'t> {
        self.loose.any()
    }

    pub fn is_poison(self) -> Term<'t> {
        if self.poison.is_zero() { self.poison } else { self.poison & self.doubt() }
    }

    pub fn loose_if(self, doubt: Term<'t>) -> Datum<'t> {
        if doubt.is_zero() { self } else { Datum { loose: self.loose | doubt.sext(self.bits.width), ..self } }
    }

    pub fn poison_if(self, broken: Term<'t>) -> Datum<'t> {
        Datum { poison: self.poison | broken, ..self.loose_if(broken) }
    }

    /// This if a truth value holds, and else the other.
    pub fn or_unless(self, truth: Term<'t>, other: Datum<'t>) -> Datum<'t> {
        let [bits, loose, poison] = [(self.bits, other.bits), (self.loose, other.loose), (self.poison, other.poison)]
            .map(|(yes, no)| truth.choose(yes, no));
        Datum { ty: self.ty, bits, loose, poison }
    }

    /// This or the other, as the machine likes.
    pub fn or_else(self, other: Datum<'t>) -> Datum<'t> {
        Datum { loose: (self.bits ^ other.bits) | self.loose | other.loose, poison: self.poison | other.poison, ..self }
    }

    /// The bits from `start` on, as a `ty`.
    pub fn slice(self, start: u32, ty: Type) -> Datum<'t> {
        Datum { ty, bits: self.bits.bits(start, ty.bits()), loose: self.loose.bits(start, ty.bits()), ..self }
    }

    /// One lane. A scalar stands for every lane.
    pub fn lane(self, index: u32) -> Datum<'t> {
        if self.ty.is_vector() { self.slice(index * self.ty.lane_bits(), self.ty.lane()) } else { self }
    }

    pub fn lanes(self) -> impl Iterator<Item = Datum<'t>> {
        (0..self.ty.lanes()).map(move |index| self.lane(index))
    }

    /// The parts end to end, the first lowest.
    pub fn join(ty: Type, parts: impl IntoIterator<Item = Datum<'t>>) -> Datum<'t> {
        let parts: Vec<_> = parts.into_iter().collect();
        let (bits, loose) = (join(parts.iter().map(|it| it.bits)), join(parts.iter().map(|it| it.loose)));
        Datum { ty, bits, loose, poison: bits.terms.any(parts.iter().map(|it| it.is_poison())) }
    }

    /// Whether some bits differ from those that it specifies.
    pub fn rejects(self, bits: Term<'t>) -> Term<'t> {
        if self.loose.is_zero() { !self.bits.equals(bits) } else { ((self.bits ^ bits) & !self.loose).any() }
    }
}

/// Whether any of some values has an unspecified bit.
pub fn in_doubt<'t>(args: &[Datum<'t>]) -> Term<'t> {
    args[0].bits.terms.any(args.iter().map(|arg| arg.doubt()))
}
