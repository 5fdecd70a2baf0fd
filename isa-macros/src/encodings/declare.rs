//! The macros. They only gather tokens into records; the checking and the building are `const fn`s.

/// Declares banks of registers: a [`Reg`](crate::machine::Reg) constant for each name, numbered upward from the bank's
/// first number, and a `u128` mask for the bank.
///
/// ```
/// tablature_isa_macros::registers! { GPR = 0: R0 R1 R2; FPR = 32: F0 F1; }
/// assert_eq!((F1.0, GPR), (33, 0b111));
/// ```
#[macro_export]
macro_rules! registers {
    ($($bank:ident = $first:literal: $($name:ident)+;)*) => {$(
        #[doc = concat!("The registers", $(" `", stringify!($name), "`",)+ ", one bit each.")]
        pub const $bank: u128 = 0 $(| 1 << $name.0)+;
        $(
            #[doc = concat!("Register `", stringify!($name), "`.")]
            pub const $name: $crate::machine::Reg = $crate::machine::Reg($first + $bank::$name as u8);
        )+
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum $bank { $($name),+ }
    )*};
}

/// Declares `Features`, the optional parts of an instruction set, each with LLVM's name and those that it implies.
///
/// ```
/// tablature_isa_macros::features! { SINGLE = "f"; DOUBLE = "d" + SINGLE; }
/// assert_eq!(Features::named("d"), Some(Features::DOUBLE | Features::SINGLE));
/// ```
#[macro_export]
macro_rules! features {
    ($($name:ident = $text:literal $(+ $implied:ident)*;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum FeatureBit { $($name),* }

        $crate::encodings::private::bitflags! {
            /// The optional parts of the instruction set.
            #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
            pub struct Features: u32 {
                $(#[doc = concat!("`", $text, "`.")] const $name = 1 << FeatureBit::$name as u32;)*
            }
        }

        impl Features {
            /// These features, apart from their instruction set.
            pub const fn erased(self) -> $crate::machine::FeatureSet {
                $crate::machine::FeatureSet(self.bits())
            }

            /// The name of each feature, in the order of their bits.
            pub const NAMES: &[&str] = &[$($text),*];

            /// The feature of this name, with all that it implies.
            pub fn named(name: &str) -> Option<Features> {
                let mut set = Features::from_bits(1 << Features::NAMES.iter().position(|&known| known == name)?)?;
                loop {
                    let before = set.bits();
                    $(if set.contains(Features::$name) {
                        set |= Features::$name $(| Features::$implied)*;
                    })*
                    if set.bits() == before {
                        return Some(set);
                    }
                }
            }
        }
    };
}

/// Declares the target's operand kinds, at most 255: a [`Spec`](crate::encodings::Spec) constant for each
/// [`Kind`](crate::encodings::Kind), the table `REGISTER_SETS`, and the function `fits`.
///
/// After `base: MODULE { Name = kind; }` they go on from another set's kinds, of which those in the braces are replaced.
#[macro_export]
macro_rules! kinds {
    (base: $($base:ident)::+ { $($old:ident = $new:expr;)* } $($(#[$doc:meta])* $name:ident = $kind:expr;)*) => {
        use $($base)::+ as __base;

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum KindId { $($name),* }
        $(
            #[doc = concat!("The operand kind `", stringify!($name), "`.")]
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::encodings::Spec =
                $crate::encodings::Spec::kind(__base::KINDS.len() as u8 + KindId::$name as u8);
        )*

        const KIND_COUNT: usize = __base::KINDS.len() + [$(KindId::$name),*].len();

        #[doc(hidden)]
        pub const __KIND_NAMES: &str = {
            use $crate::encodings::private::{concatenate, utf8};
            const PARTS: [&[u8]; 2] = [__base::__KIND_NAMES.as_bytes(), concat!($(" ", stringify!($name)),*).as_bytes()];
            utf8(&const { concatenate::<u8, { PARTS[0].len() + PARTS[1].len() }>(PARTS) })
        };

        /// The operand kinds, by number.
        #[doc(hidden)]
        pub static KINDS: [$crate::encodings::Kind; KIND_COUNT] = {
            let mut kinds = $crate::encodings::private::concatenate([&__base::KINDS, &[$($kind),*]]);
            $(kinds[__base::$old.id() as usize] = $new;)*
            kinds
        };

        /// For each operand kind, the registers that it may name and that can be allocated.
        pub const REGISTER_SETS: &[$crate::machine::RegSet] = {
            static SETS: [$crate::machine::RegSet; KIND_COUNT] = $crate::encodings::private::register_sets(&KINDS);
            &SETS
        };

        /// Whether an operand of this kind can hold `value`. If so, its slots lose nothing of it that counts.
        #[inline]
        pub fn fits(kind: u8, value: i64) -> bool {
            $(if kind == __base::$old.id() {
                return const { KINDS[__base::$old.id() as usize].limits }.admit(value);
            })*
            $(if kind == $name.id() {
                return const { KINDS[$name.id() as usize].limits }.admit(value);
            })*
            __base::fits(kind, value)
        }
    };
    ($($(#[$doc:meta])* $name:ident = $kind:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        #[repr(u8)]
        enum KindId { __None, $($name),* }
        $(
            #[doc = concat!("The operand kind `", stringify!($name), "`.")]
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::encodings::Spec = $crate::encodings::Spec::kind(KindId::$name as u8);
        )*
        const KIND_COUNT: usize = [KindId::__None, $(KindId::$name),*].len();

        #[doc(hidden)]
        pub const __KIND_NAMES: &str = concat!($(" ", stringify!($name)),*);

        /// The operand kinds, by number. Kind 0 is that of a slot with no operand.
        #[doc(hidden)]
        pub static KINDS: [$crate::encodings::Kind; KIND_COUNT] = [$crate::encodings::Kind::NONE, $($kind),*];

        /// For each operand kind, the registers that it may name and that can be allocated.
        pub const REGISTER_SETS: &[$crate::machine::RegSet] = {
            static SETS: [$crate::machine::RegSet; KIND_COUNT] = $crate::encodings::private::register_sets(&KINDS);
            &SETS
        };

        /// Whether an operand of this kind can hold `value`. If so, its slots lose nothing of it that counts.
        #[inline]
        pub fn fits(kind: u8, value: i64) -> bool {
            $(if kind == KindId::$name as u8 {
                return const { KINDS[KindId::$name as usize].limits }.admit(value);
            })*
            false
        }
    };
}

/// Declares the sizes that rows come in: a [`Size`](crate::machine::Size) constant for each.
///
/// `W: Gpr32 [I8 I16 I32] "sf=0";` gives the kind of its registers, its types, and its constants, if it has any.
/// A closing `if FEATURE` is needed by every row at this size. After `base: MODULE;` they go on from another set's sizes.
#[macro_export]
macro_rules! sizes {
    (base: $($base:ident)::+; $($rest:tt)*) => { $crate::sizes! { @after ($($base)::+::SIZES) $($rest)* } };
    ($($name:ident: $register:ident [$($ty:ident)*] $($constants:literal)? $(if $feature:ident)?;)*) => {
        $crate::sizes! { @after (&[]) $($name: $register [$($ty)*] $($constants)? $(if $feature)?;)* }
    };
    (@after ($before:expr) $($name:ident: $register:ident [$($ty:ident)*] $($constants:literal)? $(if $feature:ident)?;)*) => {
        const SIZES_BEFORE: usize = <[$crate::machine::Size]>::len($before);
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum SizeId { $($name),* }
        $(
            #[doc = concat!("The size `", stringify!($name), "`.")]
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::machine::Size = $crate::machine::Size::new(
                stringify!($name),
                $crate::types::TypeSet::of(&[$($crate::types::Type::$ty),*]),
                SIZES_BEFORE as u8 + SizeId::$name as u8,
                $register.id(),
                concat!($($constants)?),
                0 $(| Features::$feature.bits())?,
            );
        )*
        /// The sizes, by number.
        #[doc(hidden)]
        pub static SIZES: &[$crate::machine::Size] = &$crate::encodings::private::concatenate::<
            _,
            { SIZES_BEFORE + <[u8]>::len(&[$(SizeId::$name as u8),*]) },
        >([$before, &[$($name),*]]);
    };
}

/// Declares operand kinds that depend on the row's size: `Imm { W: Imm32, X: Imm64 }`.
#[macro_export]
macro_rules! sized_kinds {
    ($($(#[$doc:meta])* $name:ident { $($size:ident: $kind:ident),+ $(,)? })*) => {$(
        #[doc = concat!("The operand kind `", stringify!($name), "`, which depends on the row's size.")]
        $(#[$doc])*
        #[allow(non_upper_case_globals)]
        pub const $name: $crate::encodings::Spec = $crate::encodings::Spec::by_size(&[$(($size.id, $kind.id())),+]);
    )*};
}

/// Declares one file's rows, and a module `rows` with a [`Family`](crate::machine::Family) constant for each.
///
/// ```text
/// Name [SIZES] (operand: Role Kind, ...) "text" = "bits" if FEATURE + FEATURE => EFFECT | EFFECT;
/// ```
///
/// Sizes, features and effects may be left out; a row without bits is a pseudo-instruction. An operand is some
/// [`Spec`](crate::encodings::Spec)s: roles, and a kind unless it is the size's own register kind. In the text:
///
/// | Text | Meaning |
/// |---|---|
/// | `{d}` | Operand `d`, or the size's constant `d`. |
/// | `{w\|x}` | One choice for each of the row's sizes. |
/// | `{?, lsl #{i}}` | A part that is left out when its operands are 0. |
/// | `#`, `{#}` | A `#` that may be left out, and one that is required, as all other punctuation is. |
/// | `{{`, `}}` | A brace. |
///
/// In a set that has a `{#}`, a `#` is read only where a row's text has one.
///
/// The text shows every operand but fixed and `Next` registers and those marked
/// [`Unprinted`](crate::prelude::Unprinted). [`instruction_set!`](crate::instruction_set) says how far that is checked.
///
/// # Templates
///
/// A template stands among the rows. It makes each of its own rows once for every way to choose one line from each of
/// its tables:
///
/// ```
/// # use tablature_isa_macros::prelude::*;
/// # registers! { GPR = 0: R0 R1; }
/// # features! { MUL = "mul"; }
/// # kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U4 = Kind::unsigned(4); }
/// # sizes! { W: Gpr [I32]; }
/// # instruction_set! { pub struct Toy: "toy"; strict; files: file; }
/// # fixed_width! { Toy, Order::Little, NoCodecs }
/// # mod file { use super::*;
/// encodings! {
///     for <op code, role> in {
///         Mov "000", Def;
///         Adc "001", Tied => READS_FLAGS;
///     } for <s S> in {
///         _ "0";
///         s "1" => WRITES_FLAGS;
///     } do {
///         _ (d: role Gpr, m: Gpr) "{op}{s} {d}, {m}"  = "0000 {code} {S} d m";
///         I (d: role Gpr, i: U4)  "{op}{s} {d}, #{i}" = "0001 {code} {S} d i";
///     }
/// }
/// # }
/// # fn main() {
/// // The rows are Mov, MovI, Movs, MovsI, Adc, AdcI, Adcs and AdcsI, in that order.
/// let add = Instruction::<Toy>::parse("adcs r1, #5").unwrap();
/// assert_eq!((add.row(), &add.encode().unwrap()[..]), (rows::AdcsI.first, &[0x15, 0x13][..]));
/// # }
/// ```
///
/// A table's heading names its columns, and a line is:
///
/// ```text
/// Name [SIZES] (operand: Role Kind, ...) "string" "string", Word, Word if FEATURE => EFFECT;
/// ```
///
/// - **The name** of a row that is made joins those of its lines and of the template's row, whose own may be
///   a number. `_` adds nothing.
/// - **Sizes, operands, features and effects** are optional, and are joined in the same order.
/// - **Strings** replace `{column}` in the row's text and bits. The first column is the line's name in lower case. A
///   string may hold anything that the text or bits may, such as `{i}({n})`, but no other column.
/// - **Words** are roles, kinds or effects. The row uses one by its column's name, which must be no constant's.
///
/// The file starts with `use super::*`, from the module that calls [`instruction_set!`](crate::instruction_set). Keep a
/// call under about 300 rows: rustc's matching grows faster than the rows.
#[macro_export]
#[doc(hidden)]
macro_rules! __encodings {
    ($(
        $name:ident $([$($size:ident)+])? ($($operand:ident: $($spec:ident)+),*) $text:literal $(= $bits:literal)?
        $(if $feature:ident $(+ $more:ident)*)? $(=> $($effect:ident)|+)?;
    )*) => {
        static ROWS: &[$crate::encodings::Row] = &[$($crate::encodings::Row {
            name: stringify!($name),
            sizes: &[$($($size),+)?],
            operands: &[$((stringify!($operand), &[$($spec),+])),*],
            text: $text,
            bits: concat!($($bits)?),
            features: 0 $(| Features::$feature.bits() $(| Features::$more.bits())*)?,
            effects: &[$($($effect),+)?],
            lines: &[],
        }),*];
        $crate::__file! {
            concat!($(stringify!($name), $(" ", stringify!($operand),)* "\t", $text, "\n",)*);
            $($name ("`", $text, "`"))*
        }
        $crate::__calls! {
            $crate::__call! { @rows $($name ([$($bits)?] $name ("`", $text, "`") _ 0 $($operand: $($spec)+),*))* }
        }
    };
    // With templates. Their first `for` is taken as a name, since a matcher cannot choose between the two.
    ($(
        $name:ident
        $(
            $([$($size:ident)+])? ($($operands:tt)*) $text:literal $(= $bits:literal)?
            $(if $feature:ident $(+ $more:ident)*)? $(=> $($effect:ident)|+)?;
        )?
        $(
            <$($string:ident)+ $(, $word:ident)*> in $lines:tt
            $(for <$($next_string:ident)+ $(, $next_word:ident)*> in $next_lines:tt)*
            do $rows:tt
        )?
    )*) => {
        $crate::__templates! { @parse $({
            $(for [] {
                $name $([$($size)+])? ($($operands)*) $text $(= $bits)?
                $(if $feature $(+ $more)*)? $(=> $($effect)|+)?;
            })?
            $($name [([$($string)+] [$($word)*] $lines) $(([$($next_string)+] [$($next_word)*] $next_lines))*] $rows)?
        })* }
    };
}

/// Declares all that comes of a file's `ROWS`, given its text and each row's name and documentation.
#[macro_export]
#[doc(hidden)]
macro_rules! __file {
    ($text:expr; $($name:ident $doc:tt)*) => {
        const COUNT: usize = $crate::encodings::private::count(ROWS);
        static INSTANCES: [$crate::encodings::Instance; COUNT] = $crate::encodings::private::instances(ROWS, &KINDS);
        #[allow(long_running_const_eval)]
        static __FINDINGS: $crate::encodings::private::Findings =
            $crate::encodings::private::check(&INSTANCES, &KINDS, __IS_STRICT);
        const _: () = if let Some(fault) = &__FINDINGS.fault {
            panic!("{}", fault.text())
        };

        #[doc(hidden)]
        pub static FILE: $crate::encodings::File = $crate::encodings::File {
            path: module_path!(),
            rows: ROWS,
            instances: &INSTANCES,
            text: $text,
            findings: &__FINDINGS,
        };

        /// This file's rows.
        #[allow(non_upper_case_globals, non_camel_case_types, clippy::upper_case_acronyms)]
        pub mod rows {
            use $crate::encodings::private;
            use $crate::machine;
            use super::{DECLARED, FILE, KINDS, ROWS};

            enum Place { $($name),* }
            const LENGTH: usize = ROWS.len();
            const FIRST: usize = DECLARED.first_row(&FILE);
            static OPERANDS: [machine::Operand; private::count_operands(ROWS)] = private::operands(&FILE, &KINDS);
            static TWINS: [machine::Family; LENGTH] = private::twins(ROWS, FIRST, &OPERANDS);
            static FAMILIES: [machine::Family; LENGTH] = private::families(ROWS, FIRST, &OPERANDS, &TWINS);
            $(
                #[doc = concat! $doc]
                pub const $name: machine::Family = FAMILIES[Place::$name as usize];
            )*
        }
    };
}

/// Joins row files into an [`InstructionSet`](crate::encodings::InstructionSet). Rows are numbered in the files' order.
///
/// ```text
/// instruction_set! { pub struct Name: "name"; strict; files: integer, #[cfg(feature = "vectors")] vector; }
/// ```
///
/// It declares the type, a module `rows` with every file's rows, `ROW_COUNT` and the table `ROLES`. All that
/// [`kinds!`](crate::kinds), [`sizes!`](crate::sizes) and [`features!`](crate::features) declare must be in scope, and
/// the type needs an [`Encoding`](crate::encodings::Encoding). With the Cargo feature `calls` it declares `Assembler`.
/// `#[doc(hidden)]` before a file keeps its rows out of the documentation.
///
/// Write `strict;` in any new set. It makes compile errors of an unknown name in a row's text, an operand that the text
/// omits, and a register kind with too few bits for its registers.
///
/// `base: MODULE;` just before `files` lays the files over another set, whose rows keep their numbers. Its kinds,
/// sizes and features come into scope by `use MODULE::*`.
#[macro_export]
macro_rules! instruction_set {
    (
        $(#[$doc:meta])* pub struct $set:ident: $name:literal;
        $(strict $(@$strict:tt)?;)?
        $(base: $($base:ident)::+;)?
        files: $($(#[cfg $cfg:tt])* $(#[doc $hidden:tt])? $($file:ident)::+),+ $(,)?;
    ) => {
        #[doc = concat!("The instruction set `", $name, "`.")]
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
        pub struct $set;

        $crate::__assembler!($set);

        const FILE_LISTS: &[&[&$crate::encodings::File]] =
            &[$($($base)::+::DECLARED.files,)? &[$($(#[cfg $cfg])* &$($file)::+::FILE),+]];
        const FILE_COUNT: usize = FILE_LISTS[FILE_LISTS.len() - 1].len() $(+ $($base)::+::DECLARED.files.len())?;
        #[doc(hidden)]
        pub static DECLARED: $crate::encodings::Declared = $crate::encodings::Declared {
            files: &$crate::encodings::private::join::<FILE_COUNT>(FILE_LISTS),
            kinds: &KINDS,
        };

        #[doc(hidden)]
        pub const __IS_STRICT: bool = !concat!($("strict" $($strict)?)?).is_empty();

        /// How many rows there are, counting each size.
        pub const ROW_COUNT: usize = DECLARED.count();
        /// For each row, what a register allocator needs.
        pub const ROLES: &[$crate::machine::Roles] = {
            static ROLES: [$crate::machine::Roles; ROW_COUNT] = DECLARED.roles();
            &ROLES
        };

        /// One constant for each declared row.
        pub mod rows {
            $($(#[cfg $cfg])* $(#[doc $hidden])? pub use super::$($file)::+::rows::*;)+
        }

        impl $crate::encodings::InstructionSet for $set {
            const NAME: &'static str = $name;
            const FEATURE_NAMES: &'static [&'static str] = Features::NAMES;
            const KIND_NAMES: &'static str = __KIND_NAMES;

            #[inline]
            fn roles() -> &'static [$crate::machine::Roles] {
                ROLES
            }

            #[inline]
            fn register_sets() -> &'static [$crate::machine::RegSet] {
                REGISTER_SETS
            }

            #[inline]
            fn features() -> &'static [u32] {
                static FEATURES: [u32; ROW_COUNT] = DECLARED.features();
                &FEATURES
            }

            #[inline]
            fn fits(kind: u8, value: i64) -> bool {
                fits(kind, value)
            }

            fn kinds() -> &'static [$crate::encodings::Kind] {
                &KINDS
            }

            fn tables() -> $crate::encodings::Tables {
                static ENTRIES: [$crate::encodings::private::Entry; ROW_COUNT] = DECLARED.entries();
                static TEXTS: [&str; FILE_COUNT] = DECLARED.texts();
                $crate::encodings::Tables::new::<$set>(&ENTRIES, &TEXTS, SIZES, const { DECLARED.requires_hash() })
            }
        }
    };
}
