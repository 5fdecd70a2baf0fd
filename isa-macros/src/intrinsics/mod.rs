//! Intrinsics: what is known of each, and the table that finds them by name.
//!
//! One call of [`intrinsics!`](macro@crate::intrinsics) declares a [`Set`]: rows of one target prefix, sorted by
//! name. A [`Table`] is the built-in sets, with a user's own laid over them. A set's [`Facts`] lie apart from its names,
//! and neither holds a pointer.

mod facts;
mod table;

pub use facts::*;
pub use table::*;

/// Declares a set of intrinsics.
///
/// ```
/// use tablature_isa_macros::intrinsics;
///
/// intrinsics! {
///     set 128 "acme";
///     /// Reverses the bits of each field of `2 << size` bits.
///     Flip "acme.flip" [T: INT] (T, I32.range(0, 4)) -> (T) [SPECULATABLE] gcc("__builtin_acme_flip");
///     Peek "acme.peek" [] (PTR.no_capture().read_only()) -> (I32) [] reads(ARGUMENT) feature("debug");
/// }
///
/// static TABLE: intrinsics::Table = intrinsics::Table::new(&[&SET]);
/// assert_eq!(TABLE.find(b"acme.flip.i64").map(|found| found.id()), Some(Flip.id));
/// ```
///
/// The set's number is part of its ids; those from 128 are for users. A row has its constant's name, its dotted name,
/// type variables, parameters, results, [`Properties`], and then calls of [`Row`]'s methods. Types are written in the
/// words of [`typing::prelude`](crate::typing::prelude), and parameters take [`Argument`]'s methods. It gives `SET`,
/// and a [`Facts`] constant for each row. Rows out of order do not compile.
#[macro_export]
macro_rules! intrinsics {
    (set $number:literal $prefix:literal; $(
        $(#[$doc:meta])*
        $name:ident $text:literal [$($variable:ident: $domain:expr),*] ($($param:expr),*) -> ($($result:expr),*)
        [$($property:ident)*] $($method:ident($($argument:expr),*))*;
    )*) => {
        enum IntrinsicNumber { $($name,)* }

        #[allow(unused_imports)]
        static INTRINSIC_ROWS: [$crate::intrinsics::Row; <[&str]>::len(&[$($text),*])] = {
            use $crate::intrinsics::{Becomes::*, Properties, Row, places::*};
            use $crate::typing::prelude::*;
            [$(
                Row::new(
                    stringify!($name),
                    $text,
                    &[$(($variable, $domain)),*],
                    &[$($param.argument()),*],
                    &[$($result),*],
                    Properties::from_bits_retain(0 $(| Properties::$property.bits())*),
                )$(.$method($($argument),*))*
            ),*]
        };
        const _: () = if let Some(fault) = $crate::intrinsics::check(&INTRINSIC_ROWS) {
            panic!("{}", fault.text())
        };

        /// What is known of each intrinsic, by the index in its id.
        #[doc(hidden)]
        pub static FACTS: [$crate::intrinsics::Facts; INTRINSIC_ROWS.len()] =
            $crate::intrinsics::pack_facts($number, &INTRINSIC_ROWS);

        /// These intrinsics, with their names.
        pub static SET: $crate::intrinsics::Set = {
            use $crate::intrinsics::{Set, name_starts, pack_names};
            static STARTS: [u32; INTRINSIC_ROWS.len() + 1] = name_starts(&INTRINSIC_ROWS);
            static NAMES: [u8; STARTS[INTRINSIC_ROWS.len()] as usize] = pack_names(&INTRINSIC_ROWS);
            Set::new($number, $prefix, &FACTS, &STARTS, &NAMES)
        };

        $(
            #[doc = concat!("`", $text, "`.")]
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::intrinsics::Facts = FACTS[IntrinsicNumber::$name as usize];
        )*
    };
}
