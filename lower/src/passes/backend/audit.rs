//! Holds a target's rules to its rows, its registers and its legality, at compile time.

#![allow(missing_docs, reason = "the macros' code calls these, from a hidden module")]

use super::{Convention, Rules};
use crate::ir::Opcode::{self, *};
use crate::ir::{Traits, Type, TypeSet};
use crate::isa::generic::classes::CastOp;
use crate::passes::legalise::{Action, Legality};
use crate::records::features::SCOPE;
use tablature_isa_macros::encodings::{Fault, Kind};
use tablature_isa_macros::formats::same;
use tablature_isa_macros::machine::{Family, Form, Reg, RegSet, Roles};
use tablature_isa_macros::rules::{self, Head, MOST_VARIABLES, Rule, Term};
use tablature_isa_macros::typing::TypeExpr;

/// Compiles lists of rules into a constant of [`Rules`](crate::authoring::backend::Rules), for a convention's registers.
///
/// ```text
/// selection! { pub const RULES for ILP32: [MEMORY, ARITHMETIC], conditions [COMPARES], hooks HOOKS; }
/// ```
///
/// A rule that puts a value in a register that the value's bank lacks is a compile error, and so is a literal that its
/// operand never holds. The calling file brings the instruction set's `ROLES` and `KINDS` into scope. It gains the tables
/// `INSTRUCTIONS` and `CONDITIONS`.
#[macro_export]
#[doc(hidden)]
macro_rules! __selection {
    (
        $(#[$doc:meta])* $vis:vis const $name:ident for $convention:path:
        [$($list:path),* $(,)?], $(conditions [$($condition:path),*],)? hooks $hooks:expr;
    ) => {
        $(#[$doc])*
        $vis const $name: $crate::authoring::backend::Rules =
            $crate::authoring::backend::Rules::new(&INSTRUCTIONS, &CONDITIONS, $hooks);
        $crate::authoring::macros::rule_table! { #[doc(hidden)] $vis static INSTRUCTIONS = [$($list),*]; }
        $crate::authoring::macros::rule_table! { #[doc(hidden)] $vis static CONDITIONS = [$($($condition),*)?]; }
        #[allow(long_running_const_eval)]
        const _: () = if let Some(fault) = $crate::authoring::backend::private::find_misplaced(
            &[$($list,)* $($($condition),*)?],
            &$convention,
            ROLES,
            &KINDS,
        ) {
            panic!("{}", fault.text())
        };
    };
}

/// A rule's variables, each with the registers that it can be in.
struct Checker<'a> {
    convention: &'a Convention,
    roles: &'a [Roles],
    kinds: &'a [Kind],
    variables: [(&'static str, RegSet); MOST_VARIABLES],
    count: usize,
}

/// The first rule with an operand that its row can never take.
pub const fn find_misplaced(
    mut lists: &[&[Rule]],
    convention: &Convention,
    roles: &[Roles],
    kinds: &[Kind],
) -> Option<Fault> {
    let mut checker = Checker { convention, roles, kinds, variables: [("", 0); _], count: 0 };
    while let [list, later @ ..] = lists {
        let mut left = *list;
        while let [rule, rest @ ..] = left {
            checker.count = 0;
            checker.bind_pattern(&rule.pattern, TypeSet::ALL, true);
            let mut steps = rule.steps;
            while let [(action, arguments), next @ ..] = steps {
                if let rules::Action::Row(family, size, by) = *action {
                    let types = if by.is_empty() { rule.pattern.types } else { TypeSet::ALL };
                    if let Some(fault) = checker.check_step(rule, family, family.sizes_for(size, types), arguments) {
                        return Some(fault);
                    }
                }
                if let (rules::Action::Same, [source]) = (*action, *arguments)
                    && let (Some(from), Some(to)) = (checker.find(source.name), checker.find("out"))
                    && checker.variables[from].1 & checker.variables[to].1 == 0
                {
                    return Some(Fault::new(&[
                        "rule `",
                        rule.name,
                        "`: `",
                        source.name,
                        "` is in another bank than the result",
                    ]));
                }
                steps = next;
            }
            left = rest;
        }
        lists = later;
    }
    None
}

/// The types that an operand or result of an opcode may have, or more, given the controlling ones.
const fn types_of(opcode: Opcode, expr: TypeExpr, controlling: TypeSet) -> TypeSet {
    match expr {
        TypeExpr::Fixed(ty) => TypeSet::of(&[ty]),
        TypeExpr::Variable(0) => controlling.and(opcode.row().variables[0].1.types()),
        TypeExpr::Variable(number) if (number as usize) < opcode.row().variables.len() => {
            opcode.row().variables[number as usize].1.types()
        }
        TypeExpr::Bool(0) if controlling.and(TypeSet::VECTOR).is_empty() => TypeSet::I1,
        _ => TypeSet::ALL,
    }
}

impl Checker<'_> {
    const fn find(&self, name: &str) -> Option<usize> {
        let mut at = 0;
        while at < self.count && !same(self.variables[at].0, name) {
            at += 1;
        }
        if at < self.count { Some(at) } else { None }
    }

    const fn bind(&mut self, name: &'static str, registers: RegSet) {
        match self.find(name) {
            Some(at) => self.variables[at].1 |= registers,
            None if self.count == MOST_VARIABLES || same(name, "_") => {}
            None => (self.variables[self.count], self.count) = ((name, registers), self.count + 1),
        }
    }

    const fn banks(&self, types: TypeSet) -> RegSet {
        let general = if types.and(TypeSet::INT.or(TypeSet::PTR)).is_empty() { 0 } else { self.convention.general };
        general | if types.and(TypeSet::FLOAT.or(TypeSet::VECTOR)).is_empty() { 0 } else { self.convention.vector }
    }

    /// Binds the names in a pattern for a value of these types.
    const fn bind_pattern(&mut self, term: &Term, types: TypeSet, is_root: bool) {
        let types = types.and(term.types);
        self.bind(term.name, self.banks(types));
        let mut opcodes = if let Some(Head::Node { opcodes, .. }) = term.head { *opcodes } else { [0; 4] };
        let (mut operands, mut results) = ([TypeSet::EMPTY; 3], [TypeSet::EMPTY; 2]);
        while let Some(number) = rules::take(&mut opcodes) {
            let opcode = Opcode::ALL[number as usize];
            let (row, mut at) = (opcode.row(), 0);
            let controlling =
                if is_root || matches!(row.results, [TypeExpr::Variable(0), ..]) { types } else { TypeSet::ALL };
            while at < operands.len() {
                if at < row.values.len() {
                    operands[at] = operands[at].or(types_of(opcode, row.values[at], controlling));
                }
                if at < row.results.len() {
                    results[at] = results[at].or(types_of(opcode, row.results[at], controlling));
                }
                at += 1;
            }
        }
        if is_root {
            let is_open = results[0].is_empty();
            self.bind("out", self.banks(if is_open { types } else { results[0] }));
            self.bind("out1", self.banks(if results[1].is_empty() { TypeSet::ALL } else { results[1] }));
        }
        let mut at = 0;
        while at < term.arguments.len() {
            let is_typed = at < operands.len() && !operands[at].is_empty();
            self.bind_pattern(&term.arguments[at], if is_typed { operands[at] } else { TypeSet::ALL }, false);
            at += 1;
        }
    }

    /// `sizes` has a bit for each size that the step may take.
    const fn check_step(&mut self, rule: &Rule, family: &Family, sizes: u64, arguments: &[Term]) -> Option<Fault> {
        let mut at = 0;
        while let (Some((operand, is_written)), true) = (family.argument(at), at < arguments.len()) {
            let (term, mut left, mut registers, mut fits) = (&arguments[at], sizes, 0, false);
            while left != 0 {
                let roles = &self.roles[family.first as usize + left.trailing_zeros() as usize];
                let kind = &self.kinds[roles.kinds[operand.slot as usize] as usize];
                fits |= match term.number {
                    Some(number) if kind.is_register() => number as u8 as i64 == number && kind.has(Reg(number as u8)),
                    Some(number) => kind.limits.spans(number),
                    None => true,
                };
                (registers, left) = (registers | kind.registers as RegSet, left & (left - 1));
            }
            let is_variable = term.head.is_none() && term.number.is_none();
            let place = ["operand `", operand.name, "` of `", family.name, "`"];
            if !fits {
                return Some(Fault::new(&["rule `", rule.name, "`: a literal never fits "]).and(&place));
            } else if is_variable && matches!(operand.form, Form::Use | Form::Def | Form::Tied) {
                match self.find(term.name) {
                    Some(known) if self.variables[known].1 & registers == 0 => {
                        let problem = "` is never in a register that suits ";
                        return Some(Fault::new(&["rule `", rule.name, "`: `", term.name, problem]).and(&place));
                    }
                    None if is_written => self.bind(term.name, registers),
                    _ => {}
                }
            }
            at += 1;
        }
        None
    }
}

/// The types at which no rule is asked for an opcode: the lowerer does it itself, or no such instruction is valid.
const fn exempt(opcode: Opcode) -> TypeSet {
    match opcode {
        _ if opcode.traits().intersects(Traits::FLOATS.union(Traits::OPEN)) => TypeSet::ALL,
        Phi | Copy | Freeze | Result | IntToPtr | PtrToInt | AddrSpaceCast | FakeKill | BundleLock | BundleUnlock => {
            TypeSet::ALL
        }
        Jump | Invoked | Return | Unreachable => TypeSet::ALL,
        // A comparison of vectors comes only within the `sext` that makes its mask.
        ICmp | FCmp => TypeSet::VECTOR,
        ZExtLoad | SExtLoad | IndexedZExtLoad | IndexedSExtLoad => TypeSet::I1.or(TypeSet::I8),
        AtomicRmw | CmpXchg => TypeSet::I1,
        _ => TypeSet::EMPTY,
    }
}

/// The operations that the legaliser may leave as they are, and for which there is no rule.
pub const fn find_unselected(legality: &Legality, all: &[Rules]) -> Option<Fault> {
    let (mut registers, mut more) = (TypeSet::span(Type::I1, legality.pointer).or(TypeSet::PTR), legality.registers);
    while let [(_, types), rest @ ..] = more {
        (registers, more) = (registers.or(types.and(SCOPE.types())), rest);
    }
    let (mut fault, mut opcodes) = (None, Opcode::ALL);
    while let [opcode, rest @ ..] = opcodes {
        let domain = match (opcode.row().variables, opcode.row().results) {
            ([(TypeExpr::Variable(0), domain), ..], _) => domain.types().and(registers),
            (_, [TypeExpr::Fixed(ty), ..]) => TypeSet::of(&[*ty]),
            _ => TypeSet::VOID,
        };
        let mut left = domain.and(legal_from_any(legality, *opcode, registers)).without(exempt(*opcode));
        let mut rules = all;
        while let ([first, others @ ..], false) = (rules, left.is_empty()) {
            (left, rules) = (left.without(first.instructions.served(*opcode as usize)), others);
        }
        if !left.is_empty() && SCOPE.has(*opcode as u8) {
            let mut text = match fault {
                Some(earlier) => Fault::and(earlier, &[";"]),
                None => Fault::new(&["legal, but with no rule:"]),
            };
            text = text.and(&[" `", opcode.row().name, "` at"]);
            let mut bits = left.bits();
            while bits != 0 {
                (text, bits) = (text.and(&[" ", TypeSet::NAMES[bits.trailing_zeros() as usize]]), bits & (bits - 1));
            }
            fault = Some(text);
        }
        opcodes = rest;
    }
    fault
}

/// The controlling types at which an opcode is legal. A conversion must be so from some type that a register holds.
const fn legal_from_any(legality: &Legality, opcode: Opcode, registers: TypeSet) -> TypeSet {
    if !opcode.is_in(&CastOp) && !matches!(opcode, FpToSiSat | FpToUiSat) {
        return legal_from(legality, opcode, TypeSet::ALL);
    }
    let (mut legal, mut sources) =
        (TypeSet::EMPTY, types_of(opcode, TypeExpr::Variable(1), registers).and(registers).bits());
    while sources != 0 {
        // Integers, and floats, are in the order of their widths.
        let source = sources & sources.wrapping_neg();
        let possible = match opcode {
            _ if source & TypeSet::VECTOR.bits() != 0 => TypeSet::VECTOR,
            Trunc | FpTrunc => TypeSet::from_bits(source - 1),
            ZExt | SExt | AnyExt | FpExt => TypeSet::from_bits(source.wrapping_neg() << 1).without(TypeSet::VECTOR),
            _ => TypeSet::ALL.without(TypeSet::VECTOR),
        };
        (legal, sources) =
            (legal.or(legal_from(legality, opcode, TypeSet::from_bits(source)).and(possible)), sources ^ source);
    }
    legal
}

/// Those at which it is legal for some features, some facts and some of these types of its first operand.
const fn legal_from(legality: &Legality, opcode: Opcode, sources: TypeSet) -> TypeSet {
    let (mut legal, mut open, mut index) = (TypeSet::EMPTY, TypeSet::ALL, 0);
    while let Some(row) = legality.table.row(opcode as usize, index) {
        if matches!(row.action, Action::Legal) && !row.sources.and(sources).is_empty() {
            legal = legal.or(row.types.and(open));
        }
        if row.facts == 0 && row.needs | row.unless == 0 && sources.without(row.sources).is_empty() {
            open = open.without(row.types);
        }
        index += 1;
    }
    legal.or(open.without(TypeSet::VECTOR))
}
