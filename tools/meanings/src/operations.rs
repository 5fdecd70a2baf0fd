//! The values of meanings, with a method for each generic opcode. Each does what the IR says, so a shift by the width or
//! more is unspecified, and a division by zero must be kept from happening.

use crate::Lifter;
use crate::ir::{Builder, FloatCond, IntCond, Type, Value};
use crate::lifter::resize;
use crate::types::{I1, Int, Real, Ty, Vector};
use core::marker::PhantomData;

/// A value of type `X`, or an operand of the instruction, which is read when it is used.
#[derive(Clone, Copy)]
pub struct Val<'l, X> {
    lifter: &'l Lifter<'l>,
    source: Source,
    ty: PhantomData<X>,
}

#[derive(Clone, Copy)]
enum Source {
    Value(Value),
    Operand(usize),
}

/// What may stand where a value of type `X` is wanted: one, or for an integer type a number.
pub trait Operand<'l, X>: Copy {
    #[doc(hidden)]
    fn given(self, lifter: &'l Lifter<'l>) -> Val<'l, X>;
}

impl<'l, X: Ty> Operand<'l, X> for Val<'l, X> {
    fn given(self, _: &'l Lifter<'l>) -> Val<'l, X> {
        self
    }
}

/// The low bits of a number, in each lane.
pub(crate) fn constant(b: &mut Builder, ty: Type, number: i128) -> Value {
    let spare = 64u32.saturating_sub(ty.lane_bits());
    let lane = match ty.lane_bits() {
        ..=64 => b.int(ty.lane(), (number as i64) << spare >> spare),
        bits => {
            let bytes: Vec<u8> = (0..bits.div_ceil(8)).map(|at| (number >> (8 * at).min(127)) as u8).collect();
            b.wideconst(ty.lane(), &bytes)
        }
    };
    if ty.is_vector() { b.splat(ty, lane) } else { lane }
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl<'l, X: Int> Operand<'l, X> for $ty {
            fn given(self, lifter: &'l Lifter<'l>) -> Val<'l, X> {
                let ty = lifter.ty::<X>();
                lifter.build(|b| constant(b, ty, self.into()))
            }
        }
    )*};
}

numbers!(bool i32 u32 i64 u64 i128);

impl<'l, X: Ty> Val<'l, X> {
    pub(crate) fn new(lifter: &'l Lifter<'l>, value: Value) -> Self {
        Val { lifter, source: Source::Value(value), ty: PhantomData }
    }

    pub(crate) fn operand(lifter: &'l Lifter<'l>, index: usize) -> Self {
        Val { lifter, source: Source::Operand(index), ty: PhantomData }
    }

    /// From an integer of the same size.
    pub(crate) fn of_bits(lifter: &'l Lifter<'l>, bits: Value) -> Self {
        let ty = lifter.ty::<X>();
        lifter.build(|b| if b.type_of(bits) == ty { bits } else { b.bitcast(ty, bits) })
    }

    /// As an integer of the same size.
    pub(crate) fn bits_value(self) -> Value {
        let (value, ty) = (self.value(), self.lifter.integer::<X>());
        if ty == self.ty() { value } else { self.lifter.with_builder(|b| b.bitcast(ty, value)) }
    }

    /// The lifter that it belongs to.
    pub fn lifter(self) -> &'l Lifter<'l> {
        self.lifter
    }

    /// Its type in the IR.
    pub fn ty(self) -> Type {
        self.lifter.ty::<X>()
    }

    /// The width of its lanes.
    pub fn width(self) -> u32 {
        self.ty().lane_bits()
    }

    /// Its value in the IR.
    pub fn value(self) -> Value {
        match self.source {
            Source::Value(value) => value,
            Source::Operand(index) => self.lifter.read_operand::<X>(index),
        }
    }

    /// Writes an operand.
    pub fn set(self, value: impl Operand<'l, X>) {
        match self.source {
            Source::Operand(index) => self.lifter.write_operand(index, value.given(self.lifter)),
            Source::Value(_) => _ = self.lifter.refuse("writes a value that is no operand"),
        }
    }

    /// An operand at another type: more or less of its register or memory.
    pub fn view<Y: Ty>(self) -> Val<'l, Y> {
        if matches!(self.source, Source::Value(_)) {
            self.lifter.refuse("takes a view of a value that is no operand");
        }
        Val { lifter: self.lifter, source: self.source, ty: PhantomData }
    }

    /// Whether it is a memory operand.
    pub fn is_memory(self) -> bool {
        matches!(self.source, Source::Operand(index) if self.lifter.is_memory(index))
    }

    /// A memory operand's address.
    pub fn address<Y: Int>(self) -> Val<'l, Y> {
        let address = if let Source::Operand(index) = self.source { self.lifter.operand_address(index) } else { None };
        let (address, ty) =
            (address.unwrap_or_else(|| self.lifter.refuse("takes the address of no memory")), self.lifter.ty::<Y>());
        self.lifter.build(|b| resize(b, address, ty))
    }

    /// The same bits as another type of the same size.
    pub fn bitcast<Y: Ty>(self) -> Val<'l, Y> {
        let value = self.value();
        Val::of_bits(self.lifter, value)
    }

    fn unary<Y: Ty>(self, build: impl FnOnce(&mut Builder, Type, Value) -> Value) -> Val<'l, Y> {
        let (value, ty) = (self.value(), self.lifter.ty::<Y>());
        self.lifter.build(|b| build(b, ty, value))
    }

    fn binary<Y: Ty>(
        self,
        other: impl Operand<'l, X>,
        build: impl FnOnce(&mut Builder, Value, Value) -> Value,
    ) -> Val<'l, Y> {
        let (left, right) = (self.value(), other.given(self.lifter).value());
        self.lifter.build(|b| build(b, left, right))
    }
}

macro_rules! opcodes {
    ($class:ident; unary: $($unary:ident)*; binary: $($binary:ident)*; ternary: $($ternary:ident)*; casts: $($cast:ident $to:ident)*) => {
        impl<'l, X: $class> Val<'l, X> {
            $(#[doc = concat!("`", stringify!($unary), "`.")]
            pub fn $unary(self) -> Self {
                self.unary(|b, _, value| b.$unary(value))
            })*
            $(#[doc = concat!("`", stringify!($binary), "`.")]
            pub fn $binary(self, other: impl Operand<'l, X>) -> Self {
                self.binary(other, |b, left, right| b.$binary(left, right))
            })*
            $(#[doc = concat!("`", stringify!($ternary), "`.")]
            pub fn $ternary(self, second: impl Operand<'l, X>, third: impl Operand<'l, X>) -> Self {
                let third = third.given(self.lifter).value();
                self.binary(second, |b, first, second| b.$ternary(first, second, third))
            })*
            $(#[doc = concat!("`", stringify!($cast), "`, or nothing if the types are the same.")]
            pub fn $cast<Y: $to<Bool = X::Bool>>(self) -> Val<'l, Y> {
                self.unary(|b, ty, value| if b.type_of(value) == ty { value } else { b.$cast(ty, value) })
            })*
        }
    };
}

opcodes! { Int;
    unary: abs ctlz cttz ctpop bswap bitreverse;
    binary: sdiv udiv srem urem smin smax umin umax smulh umulh saddsat uaddsat ssubsat usubsat lshr ashr rotl rotr;
    ternary: fshl fshr;
    casts: zext Int sext Int trunc Int sitofp Real uitofp Real
}

opcodes! { Real;
    unary: fneg fabs fsqrt ffloor fceil ftrunc fround froundeven frint;
    binary: fadd fsub fmul fdiv fminnum fmaxnum fminnumieee fmaxnumieee fminimum fmaximum fcopysign;
    ternary: fma;
    casts: fpext Real fptrunc Real fptosi Int fptoui Int fptosisat Int fptouisat Int
}

macro_rules! operators {
    ($($trait:ident $method:ident $opcode:ident)*) => {$(
        impl<'l, X: Int, R: Operand<'l, X>> core::ops::$trait<R> for Val<'l, X> {
            type Output = Self;
            fn $method(self, other: R) -> Self {
                self.binary(other, |b, left, right| b.$opcode(left, right))
            }
        }
    )*};
}

operators!(Add add add  Sub sub sub  Mul mul mul  BitAnd bitand and  BitOr bitor or  BitXor bitxor xor  Shl shl shl);

impl<X: Int> core::ops::Not for Val<'_, X> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ -1
    }
}

impl<X: Int> core::ops::Neg for Val<'_, X> {
    type Output = Self;
    fn neg(self) -> Self {
        self.lifter.int::<X>(0) - self
    }
}

macro_rules! comparisons {
    ($($method:ident $condition:ident)*) => {$(
        #[doc = concat!("`icmp ", stringify!($method), "`.")]
        pub fn $method(self, other: impl Operand<'l, X>) -> Val<'l, X::Bool> {
            self.binary(other, |b, left, right| b.icmp(left, right, IntCond::$condition))
        }
    )*};
}

impl<'l, X: Int> Val<'l, X> {
    comparisons!(eq Eq  ne Ne  slt Slt  sle Sle  sgt Sgt  sge Sge  ult Ult  ule Ule  ugt Ugt  uge Uge);

    /// Cut, or widened with zeros.
    pub fn resize<Y: Int<Bool = X::Bool>>(self) -> Val<'l, Y> {
        self.unary(|b, ty, value| resize(b, value, ty))
    }

    /// One of its bits.
    pub fn bit(self, number: u32) -> Val<'l, X::Bool> {
        self.lshr(number).unary(|b, ty, value| resize(b, value, ty))
    }

    /// `select`, with this as the condition.
    pub fn select<Y: Ty<Bool = X>>(self, if_true: impl Operand<'l, Y>, if_false: impl Operand<'l, Y>) -> Val<'l, Y> {
        let condition = self.value();
        if_true.given(self.lifter).binary(if_false, |b, yes, no| b.select(condition, yes, no))
    }
}

impl<'l, X: Real> Val<'l, X> {
    /// `fcmp`.
    pub fn fcmp(self, condition: FloatCond, other: Self) -> Val<'l, X::Bool> {
        self.binary(other, |b, left, right| b.fcmp(left, right, condition))
    }
}

impl<'l, X: Ty<Bool = I1>> Val<'l, X> {
    /// `splat`.
    pub fn splat<Y: Vector<Lane = X>>(self) -> Val<'l, Y> {
        self.unary(|b, ty, value| b.splat(ty, value))
    }
}

impl<'l, X: Vector> Val<'l, X> {
    /// How many lanes it has.
    pub fn lanes(self) -> u32 {
        self.ty().lanes()
    }

    /// `extractelement`.
    pub fn lane(self, index: u32) -> Val<'l, X::Lane> {
        self.unary(|b, _, vector| {
            let index = b.int(Type::I32, index.into());
            b.extractelement(vector, index)
        })
    }

    /// `insertelement`.
    pub fn with_lane(self, index: u32, lane: Val<'l, X::Lane>) -> Self {
        let lane = lane.value();
        self.unary(|b, _, vector| {
            let index = b.int(Type::I32, index.into());
            b.insertelement(vector, lane, index)
        })
    }

    /// `shufflevector`. `pick` gives each lane's place among the lanes of both sources.
    pub fn shuffle<Y: Vector>(self, other: Self, pick: impl Fn(u32) -> u32) -> Val<'l, Y> {
        let ty = self.lifter.ty::<Y>();
        let mask: Vec<_> = (0..ty.lanes()).map(|lane| Some(pick(lane) as u16)).collect();
        self.binary(other, |b, first, second| b.shufflevector(ty, first, second, &mask))
    }
}
