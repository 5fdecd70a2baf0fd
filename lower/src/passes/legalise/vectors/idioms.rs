//! Idioms: what vector units do in one instruction, and the IR says in several.
//!
//! A target lists the intrinsics that it has for them as rows. A row is for one register, and a vector of any length is
//! cut into as many calls as it takes. With `pavgb` on 16 lanes, the average of two `i8x20` is:
//!
//! ```text
//! low = pavgb(a[0..16], b[0..16]), high = pavgb(a[16..20], b[16..20]), (concatvectors low, high)[0..20]
//! ```
//!
//! Those cuts are shuffles, which cost nothing where they fall between registers.

use super::super::{Cursor, Parts};
use super::ranges::Sign;
use crate::ir::{Inst, Opcode, Type, TypeSet, Value};
use arrayvec::ArrayVec;
use tablature_isa_macros::intrinsics::Facts;

/// What an intrinsic does. Its lanes must keep their order across the whole register, but one that takes two registers
/// of 256 bits end to end does so in each half. Where the operands or the result have more lanes than the other side
/// needs, the lowest count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Idiom {
    /// `(a + b) >> 1`, without overflow.
    Average(Sign),
    /// `(a + b + 1) >> 1`, without overflow.
    RoundedAverage(Sign),
    /// `abs(a - b)`, without overflow.
    Distance(Sign),
    /// `a * b`, in lanes of twice the width.
    Product(Sign),
    /// The same of the even lanes alone.
    EvenProduct(Sign),
    /// The signed products in lanes of twice the width, with each two neighbours added.
    PairProducts,
    /// The sum of each two neighbours, in lanes of twice the width.
    PairSums(Sign),
    /// The sum of each two neighbours, of two registers end to end.
    AddPairs,
    /// The sum of each eight unsigned distances.
    SummedDistances,
    /// Lanes of the first sign, clamped to half their width with the second. It takes one register, or two end to end.
    Saturate(Sign, Sign),
    /// A cast that changes the width of the lanes.
    Convert(Opcode),
    /// A shift of all lanes by the number in the low 64 bits of the second operand.
    ShiftAll(Opcode),
    /// A shift of each lane to the left, or to the right if its amount is negative.
    ShiftEitherWay(Sign),
    /// `a < b ? a : b`, of floats.
    Lesser,
    /// `a > b ? a : b`, of floats.
    Greater,
    /// `mask ? b : a`, of the operands `a`, `b` and `mask`.
    Blend,
    /// The byte of a table that each index names, or 0 if there is none.
    Swizzle,
    /// The byte that the low four bits of each index name, or 0 if its top bit is set.
    SwizzleLowBits,
    /// Loads records of this many lanes, and gives a register for each field.
    LoadFields(u32),
    /// Stores them.
    StoreFields(u32),
}

/// One line of `idioms!`.
#[derive(Debug)]
pub struct IdiomRow {
    pub(crate) idiom: Idiom,
    pub(crate) from: TypeSet,
    pub(crate) to: TypeSet,
    pub(crate) needs: u32,
    pub(crate) intrinsic: &'static Facts,
}

/// Declares a target's idioms: each with the types of its operands and of its result, the feature that it needs, and
/// its intrinsic. Of two rows for the same operands, the one with the shorter result comes first.
#[cfg(any(feature = "x86-64", feature = "neon", feature = "armv7"))]
macro_rules! idioms {
    ($vis:vis static $name:ident; $($idiom:ident $(($($detail:expr),+))? [$($from:ident)+ => $($to:ident)+] $(if $feature:ident)? => $intrinsic:ident;)*) => {
        $vis static $name: &[$crate::passes::legalise::vectors::IdiomRow] = {
            use $crate::ir::TypeSet;
            use $crate::passes::legalise::vectors::{Idiom, IdiomRow, Sign::*};
            &[$(IdiomRow {
                idiom: Idiom::$idiom $(($($detail),+))?,
                from: TypeSet::EMPTY$(.or(TypeSet::$from))+,
                to: TypeSet::EMPTY$(.or(TypeSet::$to))+,
                needs: 0 $(| Features::$feature.bits())?,
                intrinsic: &$intrinsic,
            }),*]
        };
    };
}
#[cfg(any(feature = "x86-64", feature = "neon", feature = "armv7"))]
pub(crate) use idioms;

/// A row at particular types.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub intrinsic: &'static Facts,
    pub from: Type,
    pub to: Type,
    /// How many lanes of an operand one call takes.
    pub step: u32,
    /// How many registers those lanes are in.
    registers: u32,
    /// How many of them go into one lane of the result.
    group: u32,
}

impl Cursor<'_> {
    /// The target's way to do an idiom on vectors of type `from`, giving these lanes: in the least register that takes
    /// them whole, or else in the largest.
    pub(super) fn offer(&self, idiom: Idiom, from: Type, lane: Type) -> Option<Offer> {
        let group = match idiom {
            Idiom::EvenProduct(_) | Idiom::PairProducts | Idiom::PairSums(_) | Idiom::AddPairs => 2,
            Idiom::SummedDistances => 8,
            _ => 1,
        };
        let rows = self.target.idioms.iter().filter(|row| row.idiom == idiom && row.needs & !self.features == 0);
        let at_size = |row: &IdiomRow, bits: u32| {
            let from = self.register_of(from.lane(), bits).filter(|&from| row.from.contains(from))?;
            let mut results = [bits, 128, 64, 256].into_iter().filter_map(|bits| self.register_of(lane, bits));
            let to = results.find(|&to| row.to.contains(to))?;
            let is_joining = matches!(idiom, Idiom::Saturate(..) | Idiom::AddPairs);
            let registers = if is_joining { row.intrinsic.params().len() as u32 } else { 1 };
            let step = (registers * from.lanes()).min(group * to.lanes());
            Some(Offer { intrinsic: row.intrinsic, from, to, step, registers, group })
        };
        let offers = rows.flat_map(|row| [64, 128, 256].into_iter().filter_map(move |bits| at_size(row, bits)));
        offers.min_by_key(|offer| (from.lanes().div_ceil(offer.step), offer.step))
    }

    /// Does an idiom on whole vectors.
    pub(super) fn apply(&mut self, offer: Offer, operands: &[Value]) -> Value {
        let lanes = self.ty(operands[0]).lanes();
        let results = self.build(lanes.div_ceil(offer.step), &mut |c, call| {
            let mut arguments = ArrayVec::<Value, 3>::new();
            for &operand in operands {
                for first in (0..offer.registers).map(|register| call * offer.step + register * offer.from.lanes()) {
                    // Another name for a register that is read anyway keeps the call from waiting for a stale one.
                    let spare = arguments.last().copied().filter(|_| first >= lanes);
                    arguments.push(spare.unwrap_or_else(|| c.cut(offer.from, operand, first, offer.step)));
                }
            }
            let result = c.intrinsic(offer.intrinsic, offer.to, &arguments);
            if offer.registers == 1 || offer.to.bits() <= 128 {
                return result;
            }
            let (quarter, none) = (offer.to.lanes() / 4, c.undef(offer.to));
            let place = |lane: u32| [0, 2, 1, 3][(lane / quarter) as usize] * quarter + lane % quarter;
            c.shuffle(offer.to, [result, none], &|lane| Some(place(lane)))
        });
        let ty = self.vector_type(offer.to.lane(), lanes.div_ceil(offer.group));
        self.concatenate(ty, results, offer.step / offer.group)
    }

    /// Does an idiom whose result has its operands' type, if the target has it.
    pub(super) fn try_idiom(&mut self, idiom: Idiom, operands: &[Value]) -> Option<Value> {
        let ty = self.ty(operands[0]);
        Some(self.apply(self.offer(idiom, ty, ty.lane())?, operands))
    }

    /// A vector that starts with up to `count` lanes of another, from `first` on. A part of a register is loaded by
    /// itself, so that its user may take it from memory.
    pub(super) fn cut(&mut self, ty: Type, vector: Value, first: u32, count: u32) -> Value {
        let (whole, lanes) = (self.f[vector], self.ty(vector).lanes());
        let is_part = count < ty.lanes() && count < lanes && first + count <= lanes;
        let (source, first, lanes) = if is_part && self.is_simple_load(vector) && whole.uses() == 1 {
            let (part, offset) = (self.vector_type(ty.lane(), count), first * self.bytes(ty.lane()));
            (self.before(vector, &mut |c| c.load(part, c.source(vector, 0), offset, whole.mem())), 0, count)
        } else {
            (vector, first, lanes)
        };
        let none = self.undef(self.ty(source));
        self.shuffle(ty, [source, none], &|lane| Some(first + lane).filter(|&pick| lane < count && pick < lanes))
    }

    /// The first `each` lanes of some registers, end to end.
    pub(super) fn concatenate(&mut self, ty: Type, registers: Parts, each: u32) -> Value {
        let mut whole = self.part(registers, 0);
        let lanes = self.ty(whole).lanes();
        if registers.count() > 1 {
            let long = self.vector_type(ty.lane(), registers.count() * lanes);
            whole = self.emit_with_list(Inst::new(Opcode::ConcatVectors, long, [0; 3]), registers);
        }
        let none = self.undef(self.ty(whole));
        self.shuffle(ty, [whole, none], &|lane| Some(lane / each * lanes + lane % each))
    }
}
