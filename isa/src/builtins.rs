//! Functions that a target's C header declares, and that stand for intrinsics. A reader turns calls of them into those.

use crate::Type;
use arrayvec::{ArrayString, ArrayVec};
use core::ops::RangeInclusive;
use tablature_isa_macros::intrinsics::IntrinsicId;

/// What the names of all builtins start with.
pub const PREFIX: &str = "__tablature_";

/// A builtin.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// Whether its last argument is a constant that says which types it works on.
    pub has_type_code: bool,
    pub(crate) key: u32,
    pub(crate) resolve: fn(u32, Option<i64>) -> Option<BuiltinCall>,
}

/// A builtin at one type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltinCall {
    /// The name by which the C program knows it.
    pub name: ArrayString<48>,
    /// The intrinsic that it stands for.
    pub intrinsic: IntrinsicId,
    /// Its parameters, without a pointer for its results and without the type code.
    pub params: ArrayVec<BuiltinParam, 8>,
    /// Whether the intrinsic takes the first of them last.
    pub first_goes_last: bool,
    /// The type of its results.
    pub result: Type,
    /// How many results it has. It stores several, end to end, where its first argument points.
    pub results: u8,
}

/// A parameter of a builtin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltinParam {
    /// The type that the argument's bits have.
    pub ty: Type,
    /// Which argument of the C program's call it is from, counted from 1.
    pub number: u8,
    /// If it must be a constant, which.
    pub range: Option<RangeInclusive<i64>>,
}

/// An intrinsic as a target's C header declares it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name.
    pub name: ArrayString<48>,
    /// The C type of its result.
    pub result: ArrayString<48>,
    /// The C type of each parameter, and its range if it must be a constant.
    pub params: ArrayVec<(ArrayString<48>, Option<RangeInclusive<i64>>), 8>,
    /// The builtin that it calls, and the intrinsic of the IR that stands for. Without those, it is plain C.
    pub calls: Option<(ArrayString<48>, IntrinsicId)>,
}

/// Gives `each` all that the enabled targets' headers declare.
pub fn declarations(each: &mut dyn FnMut(Declaration)) {
    crate::HEADERS.iter().for_each(|list| list(each));
}

impl Builtin {
    /// The builtin of a name, among those of the enabled targets.
    pub fn find(name: &[u8]) -> Option<Builtin> {
        crate::BUILTINS.iter().find_map(|find| find(name))
    }

    /// What a call with this type code, or with none, is.
    pub fn at(&self, type_code: Option<i64>) -> Option<BuiltinCall> {
        (self.resolve)(self.key, type_code)
    }
}

/// What a reader makes of an intrinsic of a machine's wider registers, which has no row.
#[derive(Clone, Copy, Debug)]
pub enum Substitute {
    /// This intrinsic, on each half of the arguments that have twice the lanes of its own. After its arguments may come
    /// the lanes to keep with a mask of those to replace, and then the number 4, which asks for the usual rounding.
    Halves(IntrinsicId),
    /// The lanes that the second argument numbers, modulo their count, among those of the first and of any third.
    Permute,
    /// Each bit is the one of the fourth argument that the bits of the first three number, the highest first.
    TruthTable,
    /// This shift, by one amount or by one for each lane. An amount of a lane's width or more shifts all bits out.
    Shift(crate::generic::Opcode),
}

impl Substitute {
    /// The one for a name, among those of the enabled targets.
    pub fn find(name: &[u8]) -> Option<Substitute> {
        crate::SUBSTITUTES.iter().find_map(|find| find(name))
    }
}
