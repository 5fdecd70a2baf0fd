//! A value at run time: its bits, and which of them the IR leaves unspecified.
//!
//! A vector is one run of bits with lane 0 lowest, as it lies in memory. Inside the interpreter a pointer is the
//! integer of its width. Unspecified bits still hold something, so a program that depends on them goes on.

use crate::Type;
use alloc::vec::Vec;
use core::fmt;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

/// A value that a function takes or gives.
#[derive(Clone, PartialEq, Eq)]
pub struct Datum {
    pub(super) ty: Type,
    pub(super) bits: UBig,
    /// The unspecified bits.
    pub(super) loose: UBig,
    /// It comes of a broken promise, so a lane with unspecified bits leaves nothing specified in what is made from it.
    pub(super) poison: bool,
}

/// The number whose low `width` bits are set.
pub(super) fn ones(width: usize) -> UBig {
    match width {
        0 => UBig::ZERO,
        1..=128 => UBig::from(u128::MAX >> (128 - width)),
        _ => (UBig::ONE << width) - UBig::ONE,
    }
}

/// The low `width` bits of a number's two's complement.
pub(super) fn wrap(number: &IBig, width: usize) -> UBig {
    ones(width) & number
}

impl Datum {
    /// A value of type `ty` from the low bits of `bits`. A float is given by its bits, and a vector has lane 0 lowest.
    pub fn new(ty: Type, bits: u128) -> Datum {
        Datum::of(ty, UBig::from(bits))
    }

    /// A value of type `ty` from bytes, least significant first.
    pub fn from_bytes(ty: Type, bytes: &[u8]) -> Datum {
        Datum::of(ty, UBig::from_le_bytes(bytes))
    }

    /// A value of which no bit is specified.
    pub fn unspecified(ty: Type) -> Datum {
        Datum::new(ty, 0).loosened()
    }

    /// Its type. Pointers are integers of their width.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Its low 128 bits.
    pub fn bits(&self) -> u128 {
        u128::try_from(&self.bits & ones(128)).unwrap_or(0)
    }

    /// Its bytes, least significant first.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.spell(&self.bits)
    }

    /// A set bit for each unspecified bit of [`Datum::to_bytes`].
    pub fn unspecified_bytes(&self) -> Vec<u8> {
        self.spell(&self.loose)
    }

    /// Whether every bit is specified.
    pub fn is_specified(&self) -> bool {
        self.loose.is_zero()
    }

    /// Whether `other` specifies every bit that this does, and to the same value.
    pub fn admits(&self, other: &Datum) -> bool {
        self.width() == other.width() && ((&self.bits ^ &other.bits) | &other.loose | &self.loose) == self.loose
    }

    fn spell(&self, number: &UBig) -> Vec<u8> {
        let mut bytes = number.to_le_bytes().into_vec();
        bytes.resize(self.width().div_ceil(8), 0);
        bytes
    }

    pub(super) fn of(ty: Type, bits: UBig) -> Datum {
        Datum::masked(ty, bits, UBig::ZERO)
    }

    pub(super) fn masked(ty: Type, bits: UBig, loose: UBig) -> Datum {
        let ty = plain(ty, Type::I64);
        let all = ones(ty.bits() as usize);
        Datum { ty, bits: bits & &all, loose: loose & all, poison: false }
    }

    pub(super) fn wrapped(ty: Type, number: &IBig) -> Datum {
        Datum { ty, bits: wrap(number, ty.bits() as usize), loose: UBig::ZERO, poison: false }
    }

    pub(super) fn truth(holds: bool) -> Datum {
        Datum::new(Type::I1, holds.into())
    }

    pub(super) fn width(&self) -> usize {
        self.ty.bits() as usize
    }

    pub(super) fn low(&self) -> u64 {
        self.bits() as u64
    }

    /// As a count or an index, saturating.
    pub(super) fn count(&self) -> usize {
        usize::try_from(&self.bits).unwrap_or(usize::MAX)
    }

    /// As C's `int`, of either width.
    pub(super) fn as_int(&self) -> i32 {
        if self.ty == Type::I16 { self.low() as i16 as i32 } else { self.low() as i32 }
    }

    pub(super) fn is_negative(&self) -> bool {
        self.bits.bit(self.width().saturating_sub(1))
    }

    pub(super) fn unsigned(&self) -> IBig {
        self.bits.clone().into()
    }

    pub(super) fn signed(&self) -> IBig {
        if self.is_negative() { self.unsigned() - (IBig::ONE << self.width()) } else { self.unsigned() }
    }

    pub(super) fn is_poison(&self) -> bool {
        self.poison && !self.is_specified()
    }

    /// The same bits, none specified.
    pub(super) fn loosened(self) -> Datum {
        Datum { loose: ones(self.width()), ..self }
    }

    pub(super) fn loose_if(self, doubt: bool) -> Datum {
        if doubt { self.loosened() } else { self }
    }

    pub(super) fn poison_if(self, broken: bool) -> Datum {
        if broken { Datum { poison: true, ..self.loosened() } } else { self }
    }

    /// This or the other, as the machine likes.
    pub(super) fn or_else(self, other: &Datum) -> Datum {
        let loose = (&self.bits ^ &other.bits) | &self.loose | &other.loose;
        Datum { loose, poison: self.poison || other.poison, ..self }
    }

    /// The bits from `start` on, as a `ty`.
    pub(super) fn slice(&self, start: usize, ty: Type) -> Datum {
        Datum { poison: self.poison, ..Datum::masked(ty, &self.bits >> start, &self.loose >> start) }
    }

    /// One lane. A scalar stands for every lane.
    pub(super) fn lane(&self, index: usize) -> Datum {
        if !self.ty.is_vector() {
            return self.clone();
        }
        self.slice(index * self.ty.lane_bits() as usize, self.ty.lane())
    }

    pub(super) fn lanes(&self) -> impl Iterator<Item = Datum> {
        (0..self.ty.lanes() as usize).map(|index| self.lane(index))
    }

    /// The parts end to end, the first lowest.
    pub(super) fn join(ty: Type, parts: impl IntoIterator<Item = Datum>) -> Datum {
        let (mut bits, mut loose, mut poison, mut start) = (UBig::ZERO, UBig::ZERO, false, 0);
        for part in parts {
            poison |= part.is_poison();
            bits |= part.bits << start;
            loose |= part.loose << start;
            start += part.ty.bits() as usize;
        }
        Datum { poison, ..Datum::masked(ty, bits, loose) }
    }
}

/// `ty` with the integer type `pointer` in the place of pointers.
pub(super) fn plain(ty: Type, pointer: Type) -> Type {
    if ty.lane() == Type::PTR { ty.with_lane(pointer).unwrap_or(pointer) } else { ty }
}

/// The type and the bits in hexadecimal, with `?` for a digit that has unspecified bits.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} 0x", self.ty)?;
        for start in (0..self.width()).step_by(4).rev() {
            let digit = self.slice(start, Type::I8);
            if (digit.loose & 15u8) == 0 { write!(f, "{:x}", digit.bits & 15u8) } else { f.write_str("?") }?;
        }
        Ok(())
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
