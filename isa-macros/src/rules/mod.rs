//! Selection rules: their syntax, and the const evaluation that checks them and compiles them into a [`Table`].
//!
//! ```text
//! name: Pattern[: Types] [where Hook(x), ..] [if FEATURE] => Step, Step, .. [gives Fact];
//!
//! add_shl:  Add(x, Shl(y, Const(k))): Int  => AddRs(out, x, y, k);
//! srem:     SRem(x, y): Int                => Sdiv(tmp, x, y), Msub(out, tmp, y, x);
//! zext:     ZExt(x: Byte): Int             => Uxtb.W(out, x);
//! less:     ICmp(x, y, c)                  => Cmp(x, y), Holds(condition(c));
//! ```
//!
//! **Patterns.** `Head(..)` is an opcode, a class, an intrinsic or a hook. An opcode's arguments are its values, and
//! then its 16-bit immediate; trailing ones may be left out. A constant's one argument is its bits, and a hook's are
//! its outputs. `x` binds a variable, or must equal it if it is bound; `_` takes anything; `3` or `{ EXPR }` must equal
//! a number. `x @ Head(..)` or `x @ Hook` binds and matches, and `: Types` tests a value's type. After the whole
//! pattern it tests the controlling type. `it` is the instruction being matched. An inner instruction matches only if it
//! can be folded. Commuted operands are tried too, where the two patterns differ and neither is a constant.
//!
//! **Steps.** `Row(..)` takes its size from the controlling type, `Row.W(..)` names one, and `Row[x](..)` takes it
//! from the type of `x`. A tied operand takes two arguments, output and input. `out`, `out1` .. `out3` are the results, a
//! new name that is written is a temporary, `_` is a result that nothing reads, and `taken` is a branch's first target.
//! `hook(x, ..)` computes an operand, and picks a row's memory form if it gives an address. A number where a register
//! belongs is that register. `Same(x)` makes the result another name for `x`, `Holds(c)` gives the machine's condition
//! in a table of conditions, and `Run(hook(..))` leaves the work to a hook.
//!
//! **Facts.** `gives` says what the result's register holds above a narrow integer. A fact counts for an opcode and a
//! type only if all their rules give it, or one above it here.
//!
//! | Fact | The register has zeros above the result |
//! |---|---|
//! | `Clear` | To its end |
//! | `Zeroed` | Up to bit 32, and beyond if the row's kind [`zero_extends`](crate::encodings::Kind::zero_extends). For an `i1`, as far as the target writes a truth value. |
//! | `Masked` | If either operand is `Zeroed`, or is a constant |
//! | `Either` | If either operand is `Zeroed`. A negative constant is not. |
//! | `Both` | If all operands but a condition are. A negative constant is not, unless it is an `i1`. |
//!
//! The first rule that matches wins. A rule matches only if the target has its rows' features, its hooks agree, and
//! each immediate fits its operand, so no rule repeats a row's ranges.
//!
//! The calling file brings into scope `pattern` (heads, hooks and type sets), `rows`, and `Features` if it says `if`.

#[doc(hidden)]
pub mod code;
mod compile;
mod draft;
mod known;
mod shadow;
mod table;

pub use table::Table;
#[doc(hidden)]
pub use {
    compile::MOST_VARIABLES,
    draft::{Draft, Tables, capacity, names, take},
    known::{Facts, Known},
    table::{ANY, Entry, ZERO},
};

use crate::encodings::Fault;
use crate::formats::same as equal;
use crate::machine::Family;
use crate::types::TypeSet;

/// What a name in a pattern stands for.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Head {
    /// An instruction of one of a set of opcodes.
    Node {
        /// The opcodes, a bit each.
        opcodes: [u64; 4],
        /// How many fixed value operands they all have.
        values: u8,
        /// Whether the arguments after those are its value list, and not its 16-bit immediate.
        list: bool,
        /// Whether the first two values may trade places.
        commutes: bool,
    },
    /// A constant of this opcode.
    Constant(u8),
    /// A call of the intrinsic with this id.
    Intrinsic {
        /// The id.
        id: u32,
        /// Whether the first two arguments may trade places.
        commutes: bool,
        /// Whether it never returns.
        ends: bool,
    },
    /// A test written in Rust.
    Hook(Hook),
}

/// What a variable holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[doc(hidden)]
pub enum Sort {
    /// A value of the IR.
    Value,
    /// A number.
    Number,
    /// A register operand as its slot has it.
    Register,
    /// The four slots of a memory operand.
    Address,
}

/// A Rust function that rules call, for what is no pattern.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Hook {
    /// Its place among the hooks, of which the lowerer's come before the target's.
    pub id: u8,
    /// What it takes.
    pub inputs: &'static [Sort],
    /// What it gives.
    pub outputs: &'static [Sort],
    /// The opcode of the constants that it matches, if it matches nothing else.
    pub constant: Option<u8>,
}

impl Hook {
    /// As a pattern's head.
    pub const fn head(self) -> Head {
        Head::Hook(self)
    }
}

impl crate::classes::Class {
    /// As a pattern's head. Its arguments are all values, which each member must have.
    #[doc(hidden)]
    pub const fn head(&self) -> Head {
        Head::Node { opcodes: self.opcodes(), values: 3, list: false, commutes: self.commutes }
    }
}

impl crate::intrinsics::Facts {
    /// As a pattern's head.
    #[doc(hidden)]
    pub const fn head(&self) -> Head {
        let commutes = self.properties.contains(crate::intrinsics::Properties::COMMUTATIVE);
        let ends = self.properties.contains(crate::intrinsics::Properties::NO_RETURN);
        Head::Intrinsic { id: self.id.0, commutes, ends }
    }
}

/// A node of a pattern, or an argument of a step.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub name: &'static str,
    pub number: Option<i64>,
    pub head: Option<&'static Head>,
    pub arguments: &'static [Term],
    pub types: TypeSet,
}

#[doc(hidden)]
impl Term {
    pub const fn name(name: &'static str, types: TypeSet) -> Term {
        Term { name, number: None, head: None, arguments: &[], types }
    }

    pub const fn number(number: i64) -> Term {
        Term { number: Some(number), ..Term::name("_", TypeSet::ALL) }
    }

    pub const fn node(name: &'static str, head: &'static Head, arguments: &'static [Term], types: TypeSet) -> Term {
        Term { name, number: None, head: Some(head), arguments, types }
    }
}

/// What a step does.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Emits a row; the texts are the size, and the variable whose type gives it, if either is named.
    Row(&'static Family, &'static str, &'static str),
    Same,
    Holds,
    Run,
}

/// One row of [`rules!`](crate::rules!).
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Its name.
    pub name: &'static str,
    /// What it matches.
    #[doc(hidden)]
    pub pattern: Term,
    #[doc(hidden)]
    pub guards: &'static [Term],
    #[doc(hidden)]
    pub features: u32,
    #[doc(hidden)]
    pub steps: &'static [(Action, &'static [Term])],
    #[doc(hidden)]
    pub gives: Known,
}

/// ``rule `name`: before `subject` after``.
const fn fault(rule: &Rule, before: &str, subject: &str, after: &str) -> Option<Fault> {
    Some(Fault::new(&["rule `", rule.name, "`: ", before, " `", subject, "`", after]))
}

/// Declares a list of selection rules, `static NAME: &[Rule]`. See [the module](mod@crate::rules) for the syntax.
#[macro_export]
macro_rules! rules {
    ($vis:vis $list:ident; $(
        $name:ident: $root:ident $(($($inner:tt)*))? $(: $types:ident)?
        $(where $($guard:ident $guarded:tt),+)? $(if $($feature:ident)&+)?
        => $($row:ident $(.$size:ident)? $([$by:ident])? ($($argument:tt)*)),* $(gives $fact:ident)?;
    )*) => {
        $vis static $list: &[$crate::rules::Rule] = &[$($crate::rules::Rule {
            name: stringify!($name),
            pattern: $crate::rule_term!($root [] [$(($($inner)*))?] [$($types)?]),
            guards: &[$($($crate::rule_term!($guard [] [$guarded] [])),+)?],
            features: 0 $($(| Features::$feature.bits())+)?,
            steps: &[$((
                $crate::rule_action!($row [$($size)?] [$($by)?]),
                $crate::rule_terms!($($argument)*),
            )),*],
            gives: [$($crate::rules::Known::$fact,)? $crate::rules::Known::NOTHING][0],
        }),*];
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! rule_action {
    (Same [] []) => { $crate::rules::Action::Same };
    (Holds [] []) => { $crate::rules::Action::Holds };
    (Run [] []) => { $crate::rules::Action::Run };
    ($row:ident [$($size:ident)?] [$($by:ident)?]) => {
        $crate::rules::Action::Row(&rows::$row, stringify!($($size)?), stringify!($($by)?))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! rule_terms {
    ($($first:tt $(@ $head:ident)? $(($($inner:tt)*))? $(: $types:ident)?),*) => {
        &[$($crate::rule_term!($first [$($head)?] [$(($($inner)*))?] [$($types)?])),*]
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! rule_term {
    (@types) => { $crate::types::TypeSet::ALL };
    (@types $types:ident) => { pattern::$types };
    ($name:ident [] [] [$($types:ident)?]) => {
        $crate::rules::Term::name(stringify!($name), $crate::rule_term!(@types $($types)?))
    };
    (_ [] [] [$($types:ident)?]) => { $crate::rules::Term::name("_", $crate::rule_term!(@types $($types)?)) };
    ($head:ident [] [($($inner:tt)*)] [$($types:ident)?]) => {
        $crate::rule_term!(_ [$head] [($($inner)*)] [$($types)?])
    };
    ($name:tt [$head:ident] [$(($($inner:tt)*))?] [$($types:ident)?]) => {
        $crate::rules::Term::node(
            stringify!($name),
            &pattern::$head.head(),
            $crate::rule_terms!($($($inner)*)?),
            $crate::rule_term!(@types $($types)?),
        )
    };
    ({ $number:expr } [] [] []) => { $crate::rules::Term::number($number as i64) };
    ($number:literal [] [] []) => { $crate::rules::Term::number($number) };
}

/// Compiles lists of rules, in this order, into `static NAME: Table`. A bad rule is a compile error that names it.
#[macro_export]
macro_rules! rule_table {
    ($(#[$doc:meta])* $vis:vis static $table:ident = [$($list:path),* $(,)?];) => {
        $(#[$doc])*
        #[allow(long_running_const_eval)]
        $vis static $table: $crate::rules::Table = {
            use $crate::rules::{Draft, Rule, Tables, capacity, names};
            static LISTS: &[&[Rule]] = &[$($list),*];
            const ROOM: (usize, usize) = capacity(LISTS);
            static DRAFT: Draft<{ ROOM.0 }, { ROOM.1 }> = Draft::new(LISTS);
            const _: () = if let Some(fault) = &DRAFT.fault {
                panic!("{}", fault.text())
            };
            static TABLES: Tables<{ DRAFT.buckets() }, { DRAFT.entries() }, { DRAFT.bytes() }> = Tables::new(&DRAFT);
            static NAMES: [u8; names::<0>(LISTS).1] = names(LISTS).0;
            const __KNOWN: [usize; 2] = $crate::rules::Facts::<0, 0>::new(&DRAFT.known).1;
            static __FACTS: $crate::rules::Facts<{ __KNOWN[0] }, { __KNOWN[1] }> = $crate::rules::Facts::new(&DRAFT.known).0;
            TABLES.table(&__FACTS, LISTS, &NAMES)
        };
    };
}
