//! The macros that declare meanings, and the const evaluation that gives each row its own.

#![allow(missing_docs, reason = "only the macros name the rest, from a hidden module")]

use crate::types::Ty;
use crate::{Lifter, Val};
use tablature_lower::authoring::macros::encodings::{Declared, Fault};
use tablature_lower::authoring::macros::machine::{Effects, Family, Form, Size};

/// Declares a list of meanings.
///
/// ```text
/// meanings! { pub static INTEGER(l) for T;
///     Add | AddI (d, n, m)         => d.set(n + m);
///     Ldr.Sb (t: I32, n: I32, i: I32) => t.set(l.load::<I8>(n + i).sext());
///     Cbz (n, to: i64)             => l.when(n.eq(0), || l.jump(l.relative::<I32>(to), Transfer::Plain));
///     without { Wfi Wfe }
/// }
/// ```
///
/// A meaning names rows, at one size or at all, and then all their operands in order. It serves their memory forms too.
/// The first meaning that names a row is the row's. `without` marks the rows that have none.
///
/// An operand is a [`Val`] of the list's type, or of the one after its name, be it a register, memory or an immediate. One
/// of type `u32`, `i32` or `i64` is an immediate that is known while lifting, and a `Reg` is a register's number. The body
/// is a Rust expression, in which `l` is the [`Lifter`]. It reads the state from before the instruction, whatever it has
/// written.
///
/// The calling file brings the instruction set's `rows` into scope, and a module `sizes` that has its sizes.
#[macro_export]
macro_rules! meanings {
    ($vis:vis static $list:ident($l:ident) for $usual:ty; $($rest:tt)*) => {
        $crate::meanings! { @rows [$vis $list] ($l $usual) $($rest)* }
    };
    (@rows [$vis:vis $list:ident] $names:tt $(
        $($row:ident $(.$size:ident)?)|+ $(($($operand:ident $(: $ty:ty)?),*) => $body:expr;)? $({ $($bare:ident $(.$bare_size:ident)?)* })?
    )*) => {
        $vis static $list: $crate::private::List = &[$($crate::meanings!(
            @row $names [$($row $(.$size)?)+] $(($($operand [$($ty)?])*) $body)? $({ $($bare $(.$bare_size)?)* })?
        )),*];
    };
    (@row $names:tt [without] { $($row:ident $(.$size:ident)?)* }) => {
        $crate::private::Meaning { rows: &[$($crate::meanings!(@named $row $($size)?)),*], operands: &[], text: "", lift: None }
    };
    (@row ($l:ident $usual:ty) [$($row:ident $(.$size:ident)?)+] ($($operand:ident $ty:tt)*) $body:expr) => {
        $crate::private::Meaning {
            rows: &[$($crate::meanings!(@named $row $($size)?)),+],
            operands: &[$(<$crate::meanings!(@type $ty $usual) as $crate::private::Parameter>::SORT),*],
            text: concat!("(", stringify!($($operand),*), ") => ", stringify!($body)),
            #[allow(unused_variables, unused_mut)]
            lift: Some(|$l| {
                let mut indices = 0..;
                $(let $operand = <$crate::meanings!(@type $ty $usual) as $crate::private::Parameter>::take($l, indices.next().unwrap_or(0));)*
                $body
            }),
        }
    };
    (@named $row:ident) => { (&rows::$row, None) };
    (@named $row:ident $size:ident) => { (&rows::$row, Some(sizes::$size)) };
    (@type [] $usual:ty) => { $usual };
    (@type [$ty:ty] $usual:ty) => { $ty };
}

/// The [`Table`] of some lists of meanings, for an instruction set's module.
///
/// ```text
/// static TABLE: Table = meaning_table!(isa::thumb: INTEGER, MEMORY, CONTROL);
/// ```
///
/// These are compile errors that name the row: one with neither a meaning nor a mark that it has none, and one whose
/// operands are not its meaning's. Pseudo rows need neither.
#[macro_export]
macro_rules! meaning_table {
    ($($isa:ident)::+: $($list:path),+ $(,)?) => { $crate::meaning_table!(@models &[]; $($isa)::+: $($list),+) };
    // A row that no list names has the meaning of its model, if it has one.
    (@models $models:expr; $($rest:tt)*) => { $crate::meaning_table!(@over &[], $models; $($rest)*) };
    // The first rows have the meanings of another table.
    (@over $base:expr, $models:expr; $($isa:ident)::+: $($list:path),+ $(,)?) => {{
        use $($isa)::+::{DECLARED, ROW_COUNT};
        type Joined = ([Option<&'static $crate::private::Meaning>; ROW_COUNT], Option<$crate::private::Fault>);
        #[allow(long_running_const_eval)]
        static JOINED: Joined = $crate::private::join($base, &[$($list),+], $models, &DECLARED);
        const _: () = if let Some(fault) = &JOINED.1 {
            panic!("{}", fault.text())
        };
        $crate::Table { declared: &DECLARED, rows: &JOINED.0 }
    }};
}

/// The meaning of each row of an instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    #[doc(hidden)]
    pub declared: &'static Declared,
    #[doc(hidden)]
    pub rows: &'static [Option<&'static Meaning>],
}

pub type List = &'static [Meaning];
pub type Named = (&'static Family, Option<Size>);

#[derive(Debug)]
pub struct Meaning {
    pub rows: &'static [Named],
    pub operands: &'static [Sort],
    pub text: &'static str,
    /// None for the mark that there is no meaning.
    pub lift: Option<for<'l> fn(&'l Lifter<'l>)>,
}

/// What a meaning takes an operand for.
#[derive(Clone, Copy, Debug)]
pub enum Sort {
    Value { is_sized: bool },
    Number,
    Register,
}

pub trait Parameter {
    type Taken<'l>;
    const SORT: Sort;
    fn take<'l>(lifter: &'l Lifter<'l>, index: usize) -> Self::Taken<'l>;
}

impl<X: Ty> Parameter for X {
    type Taken<'l> = Val<'l, X>;
    const SORT: Sort = Sort::Value { is_sized: X::IS_SIZED };
    fn take<'l>(lifter: &'l Lifter<'l>, index: usize) -> Val<'l, X> {
        Val::operand(lifter, index)
    }
}

macro_rules! known {
    ($($ty:ty: $sort:ident, |$number:ident| $taken:expr;)*) => {$(
        impl Parameter for $ty {
            type Taken<'l> = $ty;
            const SORT: Sort = Sort::$sort;
            fn take<'l>(lifter: &'l Lifter<'l>, index: usize) -> $ty {
                let $number = lifter.number(index);
                $taken
            }
        }
    )*};
}

known! {
    u32: Number, |number| number as u32;
    i32: Number, |number| number as i32;
    i64: Number, |number| number;
    crate::prelude::Reg: Register, |number| crate::prelude::Reg(number as u8);
}

/// Why a meaning does not suit a family's operands.
const fn mismatch(meaning: &Meaning, family: &Family) -> Option<&'static str> {
    if meaning.operands.len() != family.operands.len() {
        return Some("has another count of operands");
    }
    let mut at = 0;
    while at < meaning.operands.len() {
        match (meaning.operands[at], family.operands[at].form) {
            (Sort::Value { is_sized: true }, _) if family.sizes.is_empty() => {
                return Some("needs a size, and the row has none");
            }
            (Sort::Number, Form::Use | Form::Def | Form::Tied | Form::Memory) => {
                return Some("takes a register for a number");
            }
            (Sort::Register, Form::Imm | Form::Wide | Form::Label | Form::Memory) => {
                return Some("takes a number for a register");
            }
            _ => at += 1,
        }
    }
    None
}

/// The meaning of each row, and what is wrong with them.
pub type Joined<const N: usize> = ([Option<&'static Meaning>; N], Option<Fault>);

/// The first rows have the meanings of `base` already.
pub const fn join<const N: usize>(
    base: &[Option<&'static Meaning>],
    mut lists: &[List],
    models: &[u16],
    declared: &Declared,
) -> Joined<N> {
    let mut table = [None; N];
    table.split_at_mut(base.len()).0.copy_from_slice(base);
    while let [list, later @ ..] = lists {
        let mut meanings: List = list;
        while let [meaning, rest @ ..] = meanings {
            let mut rows = meaning.rows;
            while let [(family, size), others @ ..] = rows {
                let (mut form, mut is_new) = (Some(*family), false);
                while let Some(family) = form {
                    if let (Some(_), Some(problem)) = (meaning.lift, mismatch(meaning, family)) {
                        return (table, Some(Fault::new(&["the meaning of `", family.name, "` ", problem])));
                    }
                    let mut row = if let Some(size) = size { family.at(*size) } else { family.first };
                    while family.has(row) {
                        if table[row as usize].is_none() {
                            (table[row as usize], is_new) = (Some(meaning), true);
                        }
                        row = if size.is_some() { u16::MAX } else { row + 1 };
                    }
                    form = family.memory;
                }
                if !is_new {
                    return (table, Some(Fault::new(&["`", family.name, "` has its meaning already"])));
                }
                rows = others;
            }
            meanings = rest;
        }
        lists = later;
    }
    let (mut fault, mut row, mut last) = (None, base.len(), "");
    while row < N {
        if table[row].is_none() && row < models.len() && (models[row] as usize) < row {
            table[row] = table[models[row] as usize];
        }
        if table[row].is_none() {
            let instance = declared.instance(row);
            if !instance.roles.effects.contains(Effects::PSEUDO) && !instance.row.name.eq_ignore_ascii_case(last) {
                let start = if let Some(fault) = fault {
                    fault
                } else {
                    Fault::new(&["no meaning, and no mark in `without`:"])
                };
                (fault, last) = (Some(start.and(&[" ", instance.row.name])), instance.row.name);
            }
        }
        row += 1;
    }
    (table, fault)
}
