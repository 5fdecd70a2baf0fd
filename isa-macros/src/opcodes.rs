//! The macro that declares generic opcodes, and what const evaluation derives from a row: its format, and where its
//! controlling type comes from.

use crate::encodings::Fault;
use crate::formats::{self, Format, Kind};
use crate::typing::{Domain, TypeExpr, Typing};

bitflags::bitflags! {
    /// What holds for every instruction of an opcode.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Traits: u16 {
        /// Its first two operands may trade places.
        const COMMUTES = 1 << 0;
        /// Reads memory.
        const LOADS = 1 << 1;
        /// May write memory.
        const STORES = 1 << 2;
        /// Counts even when no result is used.
        const ACTS = 1 << 3;
        /// Ends its block.
        const ENDS = 1 << 4;
        /// Stands outside the instruction stream, and is available everywhere in its function.
        const FLOATS = 1 << 5;
        /// Its controlling type is that of the value operand that its format names, which its result's need not be.
        /// This is derived: no row states it.
        const BY_OPERAND = 1 << 6;
        /// Its fields, not its row, say which results it has.
        const OPEN = 1 << 7;
    }
}

/// An opcode as it is declared.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Row {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its documentation.
    pub doc: &'static str,
    /// Its type variables.
    pub variables: &'static [(TypeExpr, Domain)],
    /// The names of its fixed values.
    pub value_names: &'static [&'static str],
    /// Their types.
    pub values: &'static [TypeExpr],
    /// The name of its value list, and the type of the items.
    pub list: Option<(&'static str, TypeExpr)>,
    /// The names and kinds of its immediates and entities.
    pub fields: &'static [(&'static str, Kind)],
    /// The types of its results.
    pub results: &'static [TypeExpr],
    /// The traits that it states.
    pub traits: Traits,
}

/// What is derived from a row.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Derived {
    pub format: u8,
    pub values: u8,
    pub list: bool,
    pub traits: Traits,
    fault: Option<Problem>,
}

#[derive(Clone, Copy, Debug)]
enum Problem {
    NoFormat,
    NoControl,
    Undeclared,
}

impl Row {
    /// The types of its results and fixed values.
    pub const fn typing(&self) -> Typing {
        Typing::new(self.variables, self.results, self.values)
    }

    /// `signatures` has that of each format.
    const fn derive(&self, formats: &[Format], signatures: &[u64]) -> Derived {
        const fn find(signatures: &[u64], wanted: u64) -> Option<usize> {
            let mut rest = signatures;
            while let [signature, later @ ..] = rest {
                if *signature == wanted {
                    return Some(signatures.len() - rest.len());
                }
                rest = later;
            }
            None
        }
        let mut derived = Derived { format: 0, values: 0, list: false, traits: self.traits, fault: None };
        let found = match find(signatures, formats::signature(self.values.len(), self.list.is_some(), self.fields)) {
            None => find(signatures, formats::signature(0, true, self.fields)),
            exact => exact,
        };
        let Some(found) = found else { return Derived { fault: Some(Problem::NoFormat), ..derived } };
        let format = &formats[found];
        (derived.format, derived.values, derived.list) = (format.id, format.values, format.list);

        let typing = self.typing();
        let operand = if let Some(operand) = format.controlling { operand as usize } else { 0 };
        if typing.has_undeclared_variable() {
            derived.fault = Some(Problem::Undeclared);
        } else if typing.domain(0).is_some() && !matches!(self.results, [TypeExpr::Variable(0), ..]) {
            if operand < self.values.len() && matches!(self.values[operand], TypeExpr::Variable(0)) {
                derived.traits = derived.traits.union(Traits::BY_OPERAND);
            } else {
                derived.fault = Some(Problem::NoControl);
            }
        }
        derived
    }
}

#[doc(hidden)]
pub const fn derive<const N: usize>(rows: &[Row; N], formats: &[Format]) -> [Derived; N] {
    let (mut signatures, mut at) = ([0; 256], 0);
    while at < formats.len() {
        (signatures[at], at) = (formats[at].signature(), at + 1);
    }
    let mut all = [Derived { format: 0, values: 0, list: false, traits: Traits::empty(), fault: None }; N];
    let (signatures, mut at) = (signatures.split_at(formats.len()).0, 0);
    while at < N {
        (all[at], at) = (rows[at].derive(formats, signatures), at + 1);
    }
    all
}

/// The first fault among opcodes.
#[doc(hidden)]
pub const fn check(mut rows: &[Row], mut derived: &[Derived]) -> Option<Fault> {
    while let ([row, later_rows @ ..], [Derived { fault, .. }, later @ ..]) = (rows, derived) {
        if let Some(problem) = fault {
            let fault = Fault::new(&["opcode `", row.name, "` "]);
            return Some(match problem {
                Problem::NoFormat => {
                    formats::show(fault.and(&["has no format: "]), row.values.len(), row.list.is_some(), row.fields)
                }
                Problem::NoControl => {
                    fault.and(&["has `T` neither as its first result nor as the operand that its format names"])
                }
                Problem::Undeclared => fault.and(&["uses a type variable that it does not declare"]),
            });
        }
        (rows, derived) = (later_rows, later);
    }
    None
}

/// Declares generic opcodes:
/// `Name "text" [T: DOMAIN, ...] (value: T, ... => list: T; field: Kind, ...) -> (results) [TRAITS];`
///
/// It needs `kinds` and `FORMATS` in scope, and gives the enum `Opcode`. Types are written in the words of
/// [`typing::prelude`](crate::typing::prelude).
///
/// An opcode's format is the one with its signature, or else the one with its fields, no fixed values and a list. `T`
/// is its controlling type, and must be that of its first result or of the value operand that its format names. An
/// opcode with no `T` is keyed by the type of its first result.
#[macro_export]
macro_rules! opcodes {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident $text:literal [$($variable:ident: $domain:expr),*]
        ($($value:ident: $value_type:expr),* $(=> $list:ident $(: $item:expr)?)? $(; $($field:ident: $kind:ident),*)?)
        -> ($($result:expr),*) [$($trait:ident)*];
    )*) => {
        /// A target-independent operation.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum Opcode {
            $($(#[doc = $doc])* $name,)*
        }

        #[allow(unused_imports)]
        const _: () = {
            use $crate::formats::{FieldKind, Format};
            use $crate::opcodes::{Derived, Row, Traits};
            use $crate::typing::{Typing, prelude::*};

            static ROWS: [Row; Opcode::COUNT] = [$(Row {
                name: stringify!($name),
                doc: concat!($($doc),*),
                variables: &[$(($variable, $domain)),*],
                value_names: &[$(stringify!($value)),*],
                values: &[$($value_type),*],
                list: $crate::opcodes!(@list $($list $($item)?)?),
                fields: &[$($((stringify!($field), <kinds::$kind as FieldKind>::KIND)),*)?],
                results: &[$($result),*],
                traits: Traits::from_bits_retain(0 $(| Traits::$trait.bits())*),
            }),*];
            static DERIVED: [Derived; Opcode::COUNT] = $crate::opcodes::derive(&ROWS, FORMATS);
            const _: () = if let Some(fault) = $crate::opcodes::check(&ROWS, &DERIVED) { panic!("{}", fault.text()) };

            impl Opcode {
                /// How many there are.
                pub const COUNT: usize = Opcode::ALL.len();
                /// Every opcode, in the order of their numbers.
                pub const ALL: &[Opcode] = &[$(Opcode::$name),*];

                /// Its name in the text form.
                pub const fn name(self) -> &'static str {
                    const NAMES: &str = concat!($($text),*);
                    const LENGTHS: [usize; Opcode::COUNT] = [$($text.len()),*];
                    static STARTS: [u16; Opcode::COUNT + 1] = $crate::opcodes::prefix_sums(&LENGTHS);
                    let (start, end) = (STARTS[self as usize], STARTS[self as usize + 1]);
                    NAMES.split_at(end as usize).0.split_at(start as usize).1
                }

                /// The opcode of a name in the text form.
                pub fn from_name(name: &str) -> Option<Opcode> {
                    match name {
                        $($text => Some(Opcode::$name),)*
                        _ => None,
                    }
                }

                /// Its declaration.
                #[doc(hidden)]
                pub const fn row(self) -> &'static Row {
                    &ROWS[self as usize]
                }

                /// The types of its results and fixed values.
                pub const fn typing(self) -> Typing {
                    ROWS[self as usize].typing()
                }

                /// Its format.
                pub const fn format(self) -> &'static Format {
                    &FORMATS[self.format_id() as usize]
                }

                /// The id of its format.
                #[inline]
                #[doc(hidden)]
                pub const fn format_id(self) -> u8 {
                    $crate::opcodes!(@column self DERIVED format: u8)
                }

                /// How many fixed value operands its format has.
                #[inline]
                pub const fn values(self) -> usize {
                    $crate::opcodes!(@column self DERIVED values: u8) as usize
                }

                /// Whether a list of values follows the fixed ones.
                #[inline]
                pub const fn has_list(self) -> bool {
                    $crate::opcodes!(@column self DERIVED list: bool)
                }

                /// What holds for all its instructions.
                #[inline]
                pub const fn traits(self) -> Traits {
                    $crate::opcodes!(@column self DERIVED traits: Traits)
                }

                /// The value operand that gives its controlling type; `None` if its first result does.
                pub const fn controlling_operand(self) -> Option<usize> {
                    match self.format().controlling {
                        _ if !self.traits().contains(Traits::BY_OPERAND) => None,
                        Some(operand) => Some(operand as usize),
                        None => Some(0),
                    }
                }
            }
        };
    };
    (@list) => { None };
    (@list $list:ident) => { Some((stringify!($list), $crate::typing::TypeExpr::Free)) };
    (@list $list:ident $item:expr) => { Some((stringify!($list), $item)) };
    // A dense table of one member, so that a program links only what it reads.
    (@column $self:ident $table:ident $member:ident: $ty:ty) => {{
        static COLUMN: [$ty; Opcode::COUNT] = {
            let (mut column, mut at) = ([$table[0].$member; Opcode::COUNT], 0);
            while at < Opcode::COUNT {
                (column[at], at) = ($table[at].$member, at + 1);
            }
            column
        };
        COLUMN[$self as usize]
    }};
}

/// Where each of some strings starts when they are laid end to end, and where the last ends.
#[doc(hidden)]
pub const fn prefix_sums<const N: usize>(lengths: &[usize]) -> [u16; N] {
    let (mut sums, mut at) = ([0; N], 0);
    while at < lengths.len() {
        (sums[at + 1], at) = (sums[at] + lengths[at] as u16, at + 1);
    }
    sums
}
