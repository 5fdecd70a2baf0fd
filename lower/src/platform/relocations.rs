//! An object format's relocations as one table of rows, from which the linker, the assembler and the emitter get theirs.

#![allow(missing_docs, reason = "the macro's code calls the free functions, from a hidden module")]

use super::derive::{Declaration, Walk};
use super::fixup::{Fixup, Formula, Traits};
use crate::records::purpose::{Number, Numbers, Purpose};
use tablature_isa_macros::encodings::Fault;

/// Declares the relocations of one object format: a `u16` constant for each, and their [`Relocations`].
///
/// ```text
/// fixups! {
///     pub static ELF;
///
///     JAL     = 17 "{}"      Call     Jal|J(l)                    => Call;
///     HI20    = 26 "%hi({})" Absolute Lui(i)[31:12] .above(LO12)  => High;
///     LO12    = 27 "%lo({})" Absolute Addi|Load(i)[11:0]          => Low;
///     PCREL32 = 57 "{}"      Relative 4 .signed(32)               => Distance | TableEntry;
/// }
/// ```
///
/// A row has the name and number from the format's manual, the assembly text with any other spellings after `|`, the
/// [`Formula`], what it patches, any methods of [`Fixup`], and the [`Purpose`]s for which code gets it. The commonest rows
/// come first.
///
/// | It patches | Meaning |
/// |---|---|
/// | `4` | A plain number of 4 bytes |
/// | `Jal\|J(l)` | The operand `l` of these rows, whose patterns and kinds give the bits, range, alignment and bias |
/// | `Ldr(i: U12x8)` | Only at the sizes where it has this kind |
/// | `(x: Word)` | In every row that has it |
/// | `Lui(i), Movt(k)` | Each of these |
/// | `Lui(i)[31:12]` | The operand takes these bits of the value, and the others are ignored |
/// | `Movz(i)[:16]` | It takes all bits from 16 up, which must fit |
/// | `2 (x: Word)` | A plain number of 2 bytes, in data or wherever an instruction has this operand |
///
/// Where rows are named, the instruction set must be [`fixed_width!`](crate::authoring::macros::fixed_width), with its `rows`,
/// kinds, `DECLARED` and `PATTERNS` in scope. It is a compile error if rows differ in where they have the operand, or if a
/// purpose does not suit the formula.
///
/// Without the first line, each row has a size and says its bits by methods, and the tables are `FIXUPS` and `OPERATORS`:
///
/// ```
/// tablature_lower::authoring::platform::fixups! {
///     CALL26 = 283 "{}" Call 4 .signed(28) .aligned(2) .fields(&[[2, 26, 0]]);
/// }
/// let mut word = 0x9400_0000u32.to_le_bytes();
/// FIXUPS[0].apply(&mut word, -8).unwrap();
/// assert_eq!(u32::from_le_bytes(word), 0x97ff_fffe);
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __fixups {
    ($($name:ident = $kind:literal $text:literal $formula:ident $size:literal $(.$method:ident $arguments:tt)*;)*) => {
        $(
            #[doc = concat!("The relocation `", stringify!($name), "`.")]
            pub const $name: u16 = $kind;
        )*
        /// How each relocation is applied.
        pub static FIXUPS: &[$crate::authoring::platform::Fixup] = &[$(
            $crate::authoring::platform::Fixup::new($name, $crate::authoring::platform::Formula::$formula, $size)$(.$method $arguments)*
        ),*];
        /// How assembly text asks for each relocation.
        pub static OPERATORS: &[&str] = &[$($text),*];
    };
    (
        $vis:vis static $table:ident;
        $(
            $name:ident = $kind:literal $text:literal $(| $synonym:literal)* $formula:ident $($size:literal)?
            $($($row:ident)|* ($operand:ident $(: $spec:ident)?)),* $([$($high:literal)? : $low:literal])?
            $(.$method:ident $arguments:tt)* $(=> $($purpose:ident)|+)?;
        )*
    ) => {
        $(
            #[doc = concat!("The relocation `", stringify!($name), "`.")]
            pub const $name: u16 = $kind;
        )*
        /// The relocations of an object format.
        $vis static $table: $crate::authoring::platform::Relocations = {
            use $crate::authoring::platform::{Fixup, Formula, Relocations, private};

            #[allow(long_running_const_eval)]
            static ROWS: &[private::Declaration] = &[$({
                static OPERANDS: &[private::Operands] = &[$(private::Operands {
                    declared: &DECLARED,
                    patterns: &PATTERNS,
                    families: &[$(rows::$row),*],
                    name: stringify!($operand),
                    kind: &[$($spec)?],
                }),*];
                let row = private::Declaration::derive(private::Declaration {
                    name: stringify!($name),
                    fixup: Fixup::new($name, Formula::$formula, $crate::__fixups!(@or 0 $(, $size)?)),
                    is_plain: !stringify!($($size)?).is_empty(),
                    operands: OPERANDS,
                    slice: $crate::__fixups!(@or None $(, Some((&[$($high)?], $low)))?),
                    purposes: &[$($($crate::authoring::emit::Purpose::$purpose),+)?],
                    kind: None,
                    fault: None,
                });
                private::Declaration { fixup: row.fixup $(.$method $arguments)*, ..row }
            }),*];
            static FIXUPS: [Fixup; ROWS.len()] = private::fixups(ROWS);
            #[allow(long_running_const_eval)]
            static USES: [private::Use; private::count_uses(ROWS)] = private::uses(ROWS);
            static NUMBERS: [private::Number; private::count_numbers(ROWS, &USES)] = private::numbers(ROWS, &USES).0;
            const _: () = if let Some(fault) = private::check::<{ NUMBERS.len() }>(ROWS, &USES) {
                panic!("{}", fault.text())
            };
            Relocations::new(&FIXUPS, &[$($text),*], &[$($(($name, $synonym),)*)*], &USES, &NUMBERS)
        };
    };
    (@or $otherwise:expr) => { $otherwise };
    (@or $otherwise:expr, $given:expr) => { $given };
}

/// The relocations of one object format, from [`fixups!`](crate::authoring::platform::fixups).
#[derive(Debug)]
pub struct Relocations {
    pub(crate) fixups: &'static [Fixup],
    pub(crate) operators: &'static [&'static str],
    /// Other operators for some types.
    synonyms: &'static [(u16, &'static str)],
    pub(crate) uses: &'static [Use],
    numbers: Numbers,
}

/// An operand that a relocation may patch.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub(crate) row: u16,
    /// The relocation's index in its table.
    pub(crate) fixup: u16,
    pub(crate) slot: u8,
    /// As in a `Number`.
    pub(crate) offset: u8,
    pub(crate) bias: i8,
}

impl Relocations {
    #[doc(hidden)]
    pub const fn new(
        fixups: &'static [Fixup],
        operators: &'static [&'static str],
        synonyms: &'static [(u16, &'static str)],
        uses: &'static [Use],
        numbers: &'static [Number],
    ) -> Relocations {
        Relocations { fixups, operators, synonyms, uses, numbers: Numbers(numbers) }
    }

    /// The part that emitting code needs, for [`Emitter::use_relocations`](crate::authoring::emit::Emitter::use_relocations). In
    /// a constant, it keeps the rest out of a firmware image.
    #[inline]
    pub const fn numbers(&self) -> Numbers {
        self.numbers
    }

    /// The same table, for code that is selected as other rows than those that it names.
    #[cfg(feature = "armv7")]
    pub(crate) const fn with_numbers(&self, numbers: &'static [Number]) -> Relocations {
        Relocations { numbers: Numbers(numbers), ..*self }
    }

    /// Whether this is an operator of the relocation with this index.
    pub(crate) fn is_spelt(&self, index: usize, operator: &str) -> bool {
        let synonyms = self.synonyms.iter().filter(|it| it.0 == self.fixups[index].kind).map(|it| it.1);
        synonyms.chain([self.operators[index]]).any(|own| own.eq_ignore_ascii_case(operator))
    }

    /// What the addend gains in the first row that calls.
    pub(super) const fn call_addend(&self) -> i8 {
        let mut uses = self.uses;
        while let [first, rest @ ..] = uses {
            if matches!(self.fixups[first.fixup as usize].formula, Formula::Call) {
                return first.bias;
            }
            uses = rest;
        }
        0
    }
}

const fn position(rows: &[Declaration], kind: u16) -> Option<usize> {
    let mut at = 0;
    while at < rows.len() && rows[at].fixup.kind != kind {
        at += 1;
    }
    if at < rows.len() { Some(at) } else { None }
}

/// The rows' fixups, with what follows from their methods and from each other.
pub const fn fixups<const N: usize>(rows: &[Declaration]) -> [Fixup; N] {
    let (mut fixups, mut at) = ([Fixup::new(0, Formula::Absolute, 0); N], 0);
    while at < N {
        fixups[at] = rows[at].fixup.with(fixups[at].traits);
        if let (true, Some(kind)) = (fixups[at].traits.contains(Traits::INCLUDES_BIAS), rows[at].kind) {
            fixups[at].round = kind.field.bias as u16;
        }
        if let Some(low) = fixups[at].low()
            && let Some(low) = position(rows, low)
        {
            fixups[low] = fixups[low].with(Traits::LOW);
            if let (Some(kind), 1..=16) = (rows[low].kind, fixups[at].shift) {
                fixups[at].round = (kind.field.signed as u16) << (fixups[at].shift - 1);
            }
        }
        at += 1;
    }
    fixups
}

pub const fn count_uses(mut rows: &[Declaration]) -> usize {
    let mut count = 0;
    while let [row, rest @ ..] = rows {
        let mut walk = Walk::new(row.operands);
        while walk.next().is_some() {
            count += 1;
        }
        rows = rest;
    }
    count
}

pub const fn uses<const N: usize>(rows: &[Declaration]) -> [Use; N] {
    let (mut uses, mut count, mut at) = ([Use { row: 0, fixup: 0, slot: 0, offset: 0, bias: 0 }; N], 0, 0);
    while at < rows.len() {
        let mut walk = Walk::new(rows[at].operands);
        while let Some(operand) = walk.next() {
            let (offset, bias) = rows[at].place_in(&operand);
            (uses[count], count) =
                (Use { row: operand.row, fixup: at as u16, slot: operand.slot, offset, bias }, count + 1);
        }
        at += 1;
    }
    uses
}

/// The length of the hash table, which is at most two thirds full.
pub const fn count_numbers(rows: &[Declaration], mut uses: &[Use]) -> usize {
    let (mut count, mut at) = (0, 0);
    while at < rows.len() {
        (count, at) = (count + rows[at].is_plain as usize * rows[at].purposes.len(), at + 1);
    }
    while let [first, rest @ ..] = uses {
        (count, uses) = (count + rows[first.fixup as usize].purposes.len(), rest);
    }
    (count + count / 2 + 1).next_power_of_two()
}

/// The hash table, and the first relocation that has an earlier one's purpose in the same row.
pub const fn numbers<const N: usize>(rows: &[Declaration], mut uses: &[Use]) -> ([Number; N], Option<usize>) {
    let (mut table, mut rival, mut at) = ([Number::FREE; N], None, 0);
    let mut has_plain = false;
    while at < rows.len() {
        let Declaration { fixup, mut purposes, is_plain, .. } = rows[at];
        let (row, offset, bias) = match uses {
            _ if is_plain && !has_plain => {
                has_plain = true;
                (Number::plain(fixup.size), 0, 0)
            }
            [first, rest @ ..] if first.fixup as usize == at => {
                uses = rest;
                (first.row, first.offset, first.bias)
            }
            _ => {
                (at, has_plain) = (at + 1, false);
                continue;
            }
        };
        while let [purpose, rest @ ..] = purposes {
            let index = Numbers::index(&table, *purpose, row);
            if table[index].purpose.is_some() && rival.is_none() {
                rival = Some(at);
            }
            (table[index], purposes) = (Number { row, kind: fixup.kind, purpose: Some(*purpose), offset, bias }, rest);
        }
    }
    (table, rival)
}

/// What a relocation must be to serve a purpose, unless it is that.
const fn lacks(fixup: &Fixup, purpose: Purpose) -> Option<&'static str> {
    use {Formula as F, Purpose::*};
    let (holds, need) = match (purpose, fixup.formula) {
        (TableEntry, _) => (fixup.is_table_entry(), "a jump table's entry, which is a 32-bit distance from its place"),
        (Call, formula) => (matches!(formula, F::Call | F::Relative | F::Absolute), "a call"),
        (Address | High | Low, formula) => (matches!(formula, F::Absolute), "an address, whose formula is `Absolute`"),
        (Page, formula) => (matches!(formula, F::Page), "a page, whose formula is `Page`"),
        (Distance, formula) => (matches!(formula, F::Relative), "a distance, whose formula is `Relative`"),
        (GotBase, formula) => (matches!(formula, F::ToGot), "the table's distance, whose formula is `ToGot`"),
        (GotOffset, formula) => (matches!(formula, F::FromGot), "an offset from the table, whose formula is `FromGot`"),
        (GotLoad | GotCall, F::Got) => (true, ""),
        (GotEntry | GotLoad | GotCall, formula) => (matches!(formula, F::GotRelative), "a `GotRelative` distance"),
        (GotPage, formula) => (matches!(formula, F::GotPage), "an entry's page, whose formula is `GotPage`"),
        (GotLow, formula) => (matches!(formula, F::Got), "an entry's address, whose formula is `Got`"),
        (_, formula) => (matches!(formula, F::ThreadLocal), "a thread-local, whose formula is `ThreadLocal`"),
    };
    if holds { None } else { Some(need) }
}

/// The first fault among the rows. `N` is the length of their hash table.
pub const fn check<const N: usize>(rows: &[Declaration], uses: &[Use]) -> Option<Fault> {
    let (rival, mut at) = (numbers::<N>(rows, uses).1, 0);
    while at < rows.len() {
        let Declaration { name, fixup, mut purposes, kind, fault, .. } = rows[at];
        let start = Fault::new(&["relocation `", name, "`"]);
        if let Some((subject, problem)) = fault {
            return Some(start.and(&[": `", subject, "` ", problem]));
        }
        while let [purpose, rest @ ..] = purposes {
            if let Some(need) = lacks(&fixup, *purpose) {
                return Some(start.and(&[" cannot serve for ", need]));
            }
            purposes = rest;
        }
        if matches!(rival, Some(rival) if rival == at) {
            return Some(start.and(&[" has a purpose that another has for the same row or size"]));
        } else if fixup.traits.contains(Traits::INCLUDES_BIAS) && !matches!(kind, Some(kind) if kind.field.bias > 0) {
            return Some(start.and(&[" includes a bias, but patches no label that has one"]));
        } else if let Some(low) = fixup.low()
            && !matches!(position(rows, low), Some(low) if rows[low].fixup.top() == fixup.shift && fixup.shift <= 16)
        {
            return Some(start.and(&[" must start where its low part ends, at bit 16 or below"]));
        }
        at += 1;
    }
    None
}
