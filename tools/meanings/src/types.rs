//! The types of a meaning's values, as Rust types, so that the Rust compiler checks them.
//!
//! They mirror the typing of the generic opcodes. [`T`] and [`V`] stand for the type of the row's size, and the others
//! are fixed or derived. A meaning is so checked once for all its sizes.

use crate::ir::Type;
use core::marker::PhantomData;

/// A type of values.
pub trait Ty: Copy + 'static {
    /// Its shape with `i1` lanes, which its comparisons give.
    type Bool: Int;
    /// Whether it depends on the row's size.
    const IS_SIZED: bool;
    /// The IR's type, given that of the row's size.
    fn resolve(size: Type) -> Option<Type>;
}

/// An integer, or a vector of them.
pub trait Int: Ty {}
/// A float, or a vector of them.
pub trait Real: Ty {}
/// A vector.
pub trait Vector: Ty {
    /// The type of its lanes.
    type Lane: Ty<Bool = I1>;
}

macro_rules! fixed {
    ($($name:ident)*) => {$(
        #[doc = concat!("[`Type::", stringify!($name), "`].")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
        impl Int for $name {}
        impl Ty for $name {
            type Bool = I1;
            const IS_SIZED: bool = false;
            fn resolve(_: Type) -> Option<Type> {
                Some(Type::$name)
            }
        }
    )*};
}

fixed!(I1 I8 I16 I32 I64 I128);

/// The integer type of the row's size.
#[derive(Clone, Copy, Debug)]
pub struct T;

impl Int for T {}
impl Ty for T {
    type Bool = I1;
    const IS_SIZED: bool = true;
    fn resolve(size: Type) -> Option<Type> {
        size.is_int().then_some(size)
    }
}

/// The vector type of the row's size, with integer lanes.
#[derive(Clone, Copy, Debug)]
pub struct V;

impl Int for V {}
impl Ty for V {
    type Bool = Mask<V>;
    const IS_SIZED: bool = true;
    fn resolve(size: Type) -> Option<Type> {
        size.is_vector().then_some(size)
    }
}

/// [`V`] for a vector row, and [`T`] for a scalar one.
#[derive(Clone, Copy, Debug)]
pub struct Any;

impl Int for Any {}
impl Ty for Any {
    type Bool = Mask<Any>;
    const IS_SIZED: bool = true;
    fn resolve(size: Type) -> Option<Type> {
        (size.is_int() || size.is_vector()).then_some(size)
    }
}

macro_rules! derived {
    ($($(#[$doc:meta])* $name:ident: $class:ident, $bool:ty, |$of:ident| $resolved:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<X>(PhantomData<X>);
        impl<X: Int> $class for $name<X> {}
        impl<X: Int> Ty for $name<X> {
            type Bool = $bool;
            const IS_SIZED: bool = X::IS_SIZED;
            fn resolve(size: Type) -> Option<Type> {
                let $of = X::resolve(size)?;
                $resolved
            }
        }
    )*};
}

derived! {
    /// The same shape, with lanes twice as wide.
    Double: Int, X::Bool, |of| of.with_lane(Type::int(2 * of.lane_bits())?);
    /// The same shape, with lanes half as wide.
    Half: Int, X::Bool, |of| of.with_lane(Type::int(of.lane_bits() / 2)?);
    /// The same shape, with float lanes of the same width.
    Float: Real, X::Bool, |of| of.with_lane([Type::F16, Type::F32, Type::F64].into_iter().find(|it| it.bits() == of.lane_bits())?);
    /// The same shape, with `i1` lanes.
    Mask: Int, Self, |of| of.with_lane(Type::I1);
    /// A vector's lane type.
    Lane: Int, I1, |of| Some(of.lane());
    /// The 128-bit vector with the same lanes.
    V128: Int, Mask<Self>, |of| Type::vector(of.lane(), 128 / of.lane_bits());
    /// The 256-bit vector with the same lanes.
    V256: Int, Mask<Self>, |of| Type::vector(of.lane(), 256 / of.lane_bits());
    /// The 64-bit vector with the same lanes.
    V64: Int, Mask<Self>, |of| Type::vector(of.lane(), 64 / of.lane_bits());
}

/// IEEE binary16.
pub type F16 = Float<I16>;
/// IEEE binary32.
pub type F32 = Float<I32>;
/// IEEE binary64.
pub type F64 = Float<I64>;

/// [`Type::F80`].
#[derive(Clone, Copy, Debug)]
pub struct F80;

impl Real for F80 {}
impl Ty for F80 {
    type Bool = I1;
    const IS_SIZED: bool = false;
    fn resolve(_: Type) -> Option<Type> {
        Some(Type::F80)
    }
}

impl Vector for V {
    type Lane = Lane<V>;
}

impl Vector for Any {
    type Lane = Lane<Any>;
}

impl<X: Int> Vector for V128<X> {
    type Lane = Lane<X>;
}

impl<X: Int> Vector for V256<X> {
    type Lane = Lane<X>;
}

impl<X: Int> Vector for V64<X> {
    type Lane = Lane<X>;
}

impl<X: Int> Vector for Mask<X> {
    type Lane = I1;
}

macro_rules! lane_wise {
    ($($name:ident)*) => {$(
        impl<X: Int + Vector<Lane: Int>> Vector for $name<X> {
            type Lane = $name<X::Lane>;
        }
    )*};
}

lane_wise!(Double Half Float);
