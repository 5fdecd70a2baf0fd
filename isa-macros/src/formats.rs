//! Operand kinds, and the formats that they make up.
//!
//! An instruction has three 32-bit words and one 16-bit field. A format gives its fixed values the first words and its
//! value list the next. A [`Width::Small`] immediate takes the 16 bits, and the others take the next words in order.

use crate::encodings::Fault;
use core::fmt;
use core::marker::PhantomData;

/// The room that an operand takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Width {
    /// 16 bits.
    Small,
    /// One word.
    Word,
    /// Two words, the low one first.
    Pair,
}

/// What an operand stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Sort {
    /// One value.
    Value,
    /// Any number of values.
    List,
    /// A number or a choice that the instruction holds.
    Immediate,
    /// Something that the function or module holds.
    Entity,
}

/// An operand kind.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// Its number among the kinds declared with it.
    #[doc(hidden)]
    pub id: u8,
    /// Its name.
    pub name: &'static str,
    /// The name of a field of this kind, unless its format gives another.
    pub member: &'static str,
    /// What it stands for.
    pub sort: Sort,
    /// The room that it takes.
    pub width: Width,
}

impl Kind {
    #[doc(hidden)]
    pub const fn new(id: u8, name: &'static str, member: &'static str, sort: Sort, width: Width) -> Kind {
        Kind { id, name, member, sort, width }
    }
}

/// A Rust type that an instruction can hold. Any item that this gains will have a default.
pub trait Packed: Copy {
    /// As it is stored. Bits past its kind's width are dropped.
    fn pack(self) -> u64;
    /// The inverse of `pack`.
    fn unpack(bits: u64) -> Self;
}

macro_rules! packed_numbers {
    ($($ty:ty)*) => {$(
        impl Packed for $ty {
            #[inline(always)]
            fn pack(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn unpack(bits: u64) -> $ty {
                bits as $ty
            }
        }
    )*};
}

packed_numbers!(u8 u16 i32 u32 i64 u64);

/// An operand kind as a type. Only [`operand_kinds!`](crate::operand_kinds) implements it.
pub trait FieldKind {
    /// What a field of this kind holds.
    type Value: Packed;
    /// The kind.
    #[doc(hidden)]
    const KIND: Kind;
}

/// Where a field lies in an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[doc(hidden)]
pub struct Place {
    width: Width,
    word: u8,
}

impl Place {
    /// The field's bits.
    #[inline(always)]
    pub const fn read(self, words: &[u32; 3], small: u16) -> u64 {
        let word = self.word as usize;
        match self.width {
            Width::Small => small as u64,
            Width::Word => words[word] as u64,
            Width::Pair => words[word] as u64 | (words[word + 1] as u64) << 32,
        }
    }

    /// Sets the field's bits.
    #[inline(always)]
    pub const fn write(self, words: &mut [u32; 3], small: &mut u16, bits: u64) {
        let word = self.word as usize;
        match self.width {
            Width::Small => *small = bits as u16,
            Width::Word => words[word] = bits as u32,
            Width::Pair => (words[word], words[word + 1]) = (bits as u32, (bits >> 32) as u32),
        }
    }

    /// How many bits it has.
    pub const fn bits(self) -> u32 {
        16 << self.width as u32
    }
}

/// A field of a format, with the type of what it holds.
#[derive(Debug)]
pub struct Field<K> {
    /// The [`Format::id`] of its format.
    #[doc(hidden)]
    pub format: u8,
    /// Where it lies.
    #[doc(hidden)]
    pub place: Place,
    kind: PhantomData<K>,
}

impl<K> Clone for Field<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Field<K> {}

/// The structure that the instructions of some opcodes share.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Format {
    /// Its number among the formats declared with it.
    #[doc(hidden)]
    pub id: u8,
    /// Its name.
    pub name: &'static str,
    /// How many fixed values it has.
    pub values: u8,
    /// Whether a list of values follows them.
    pub list: bool,
    /// The value operand that it names to give the controlling type, if not the first.
    pub controlling: Option<u8>,
    /// The name and kind of each immediate and entity.
    pub fields: &'static [(&'static str, Kind)],
}

/// What identifies a format, in one word.
pub(crate) const fn signature(values: usize, list: bool, mut fields: &[(&str, Kind)]) -> u64 {
    let mut kinds = 0;
    while let [(_, kind), rest @ ..] = fields {
        (kinds, fields) = (kinds << 9 | (kind.id as u64 + 1), rest);
    }
    kinds << 9 | (values as u64) << 1 | list as u64
}

/// Adds a signature to a compile error.
pub(crate) const fn show(fault: Fault, values: usize, list: bool, mut fields: &[(&str, Kind)]) -> Fault {
    let mut fault = fault.and(&["("]).number(values).and(&[" values", if list { " and a list" } else { "" }]);
    while let [(_, kind), rest @ ..] = fields {
        (fault, fields) = (fault.and(&[", ", kind.name]), rest);
    }
    fault.and(&[")"])
}

#[doc(hidden)]
pub const fn same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    true
}

impl Format {
    #[doc(hidden)]
    pub const fn new(
        id: u8,
        name: &'static str,
        values: u8,
        list: bool,
        controlling: Option<u8>,
        fields: &'static [(&'static str, Kind)],
    ) -> Format {
        Format { id, name, values, list, controlling, fields }
    }

    pub(crate) const fn signature(&self) -> u64 {
        signature(self.values as usize, self.list, self.fields)
    }

    /// The words that the values and the first `count` fields take.
    const fn words(&self, count: usize) -> u8 {
        let (mut words, mut fields) = (self.values + self.list as u8, self.fields.split_at(count).0);
        while let [(_, kind), rest @ ..] = fields {
            (words, fields) = (words + kind.width as u8, rest);
        }
        words
    }

    /// Where a field lies, by its number.
    #[doc(hidden)]
    pub const fn place(&self, field: usize) -> Place {
        Place { width: self.fields[field].1.width, word: self.words(field) }
    }

    #[doc(hidden)]
    pub const fn field<K>(&self, name: &str) -> Field<K> {
        let mut at = 0;
        while !same(self.fields[at].0, name) {
            at += 1;
        }
        Field { format: self.id, place: self.place(at), kind: PhantomData }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.name)?;
        for (name, kind) in self.fields {
            write!(f, "{name}: {}, ", kind.name)?;
        }
        write!(f, "values: {}{})", self.values, if self.list { " and a list" } else { "" })
    }
}

/// The first fault among formats.
#[doc(hidden)]
pub const fn check(mut formats: &[Format]) -> Option<Fault> {
    while let [format, rest @ ..] = formats {
        if matches!(format.controlling, Some(operand) if operand >= format.values) {
            let fault = Fault::new(&["format `", format.name, "` takes its controlling type from value "]);
            let fault = fault.number(format.controlling.unwrap() as usize).and(&[", counted from 0, but has "]);
            return Some(fault.number(format.values as usize));
        }
        let (mut fields, mut smalls) = (format.fields, 0);
        while let [(_, kind), rest @ ..] = fields {
            if matches!(kind.sort, Sort::Value | Sort::List) {
                return Some(Fault::new(&["format `", format.name, "` has values among its fields"]));
            }
            (fields, smalls) = (rest, smalls + matches!(kind.width, Width::Small) as u8);
        }
        if smalls > 1 || format.words(format.fields.len()) > 3 {
            return Some(Fault::new(&["format `", format.name, "` needs more than three words and one small field"]));
        }
        let (mut later, signature) = (rest, format.signature());
        while let [other, rest @ ..] = later {
            if other.signature() == signature {
                let fault = Fault::new(&["formats `", format.name, "` and `", other.name, "` have one signature: "]);
                return Some(show(fault, format.values as usize, format.list, format.fields));
            }
            later = rest;
        }
        formats = rest;
    }
    None
}

/// Declares operand kinds: `Name: RustType = Sort Width;`
///
/// It gives the enum `OperandKind`, and a module `kinds` with a [`FieldKind`] for each. A kind's default member name is
/// its own, in snake case.
#[macro_export]
macro_rules! operand_kinds {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $sort:ident $width:ident;)*) => {
        /// What an operand of a generic instruction may be.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum OperandKind {
            $($(#[$doc])* $name,)*
        }

        impl OperandKind {
            /// Every kind, in the order of their declaration.
            pub const ALL: &[OperandKind] = &[$(OperandKind::$name),*];
        }

        /// The operand kinds, as types.
        pub mod kinds {
            $($(#[$doc])* #[derive(Debug)] pub enum $name {})*
        }

        $crate::paste! {$(
            impl $crate::formats::FieldKind for kinds::$name {
                type Value = $ty;
                const KIND: $crate::formats::Kind = $crate::formats::Kind::new(
                    OperandKind::$name as u8,
                    stringify!($name),
                    stringify!([<$name:snake>]),
                    $crate::formats::Sort::$sort,
                    $crate::formats::Width::$width,
                );
            }
        )*}
    };
}

/// Declares formats: `Name(count of values + list; Kind, Kind as member) by controlling value;`
///
/// It needs `kinds` in scope. It gives `FORMATS`, and a module `formats` with a type for each, whose constants are its
/// `FORMAT` and its [`Field`]s. Two formats with one signature do not compile, nor does a controlling operand past the
/// format's values.
#[macro_export]
macro_rules! formats {
    ($(
        $(#[$doc:meta])*
        $name:ident($values:literal $(+ $list:ident)? $(; $($kind:ident $(as $member:ident)?),+)?) $(by $by:literal)?;
    )*) => {
        /// Every format, in the order of their declaration.
        pub static FORMATS: &[$crate::formats::Format] = &[$(formats::$name::FORMAT),*];
        const _: () = if let Some(fault) = $crate::formats::check(FORMATS) { panic!("{}", fault.text()) };

        /// The formats, with their fields.
        pub mod formats {
            #[allow(unused_imports)]
            use super::kinds;

            enum Id { $($name,)* }

            $(
                $(#[$doc])*
                #[derive(Debug)]
                pub enum $name {}

                impl $name {
                    /// Its structure.
                    pub const FORMAT: $crate::formats::Format = $crate::formats::Format::new(
                        Id::$name as u8,
                        stringify!($name),
                        $values,
                        !stringify!($($list)?).is_empty(),
                        $crate::formats!(@option $($by)?),
                        &[$($((
                            $crate::formats!(@member $kind $($member)?),
                            <kinds::$kind as $crate::formats::FieldKind>::KIND,
                        )),+)?],
                    );
                    $($($crate::formats!(@field $kind $($member)?);)+)?
                }
            )*
        }
    };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
    (@member $kind:ident) => { <kinds::$kind as $crate::formats::FieldKind>::KIND.member };
    (@member $kind:ident $member:ident) => { stringify!($member) };
    (@field $kind:ident) => { $crate::paste! { $crate::formats!(@field $kind [<$kind:snake>]); } };
    (@field $kind:ident $member:ident) => {
        $crate::paste! {
            #[doc = concat!("Its field `", stringify!($member), "`.")]
            pub const [<$member:upper>]: $crate::formats::Field<kinds::$kind> = Self::FORMAT.field(stringify!($member));
        }
    };
}
