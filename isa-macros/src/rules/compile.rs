//! Checks one rule and turns it into bytecode.
//!
//! Variables are places in a small array. Place 0 is the instruction being matched, 1 to 3 its words and 4 its 16-bit
//! immediate; an inner instruction that matches lays its own in the next four. So binding a name costs nothing at run
//! time.

use super::{Action, Fault, Head, Hook, Rule, Sort, Term, code, equal};
use crate::machine::{Family, Form};
use crate::types::{Type, TypeSet};

/// The size of the array of variables.
pub const MOST_VARIABLES: usize = 32;

pub(super) const MOST_BYTES: usize = 400;
/// So a rule has at most eight entries for an opcode.
pub(super) const MOST_SWAPS: u8 = 3;

pub(super) struct Compiler {
    pub bytes: [u8; MOST_BYTES],
    pub length: usize,
    pub features: u32,
    /// How many nodes are tried both ways. If the root is one, it is the first.
    pub swaps: u8,
    pub root_swaps: bool,
    pub fault: Option<Fault>,
    rule: &'static Rule,
    names: [(&'static str, u8, Sort); MOST_VARIABLES],
    bound: usize,
    next: u8,
}

/// Whether a node's first two operands are worth trying both ways.
pub(super) const fn swaps(term: &Term) -> bool {
    let (Some(Head::Node { commutes: true, .. } | Head::Intrinsic { commutes: true, .. }), [a, b, ..]) =
        (term.head, term.arguments)
    else {
        return false;
    };
    match (a.head, b.head) {
        (None, None) | (Some(Head::Constant(_)), _) | (_, Some(Head::Constant(_))) => false,
        _ => !super::shadow::covers(a, b) || !super::shadow::covers(b, a),
    }
}

impl Compiler {
    pub const fn run(rule: &'static Rule) -> Compiler {
        let mut this = Compiler {
            bytes: [0; MOST_BYTES],
            length: 0,
            features: rule.features,
            swaps: 0,
            root_swaps: swaps(&rule.pattern),
            fault: None,
            rule,
            names: [("it", 0, Sort::Value); MOST_VARIABLES],
            bound: 1,
            next: 5,
        };
        let mut at = 0;
        while at < rule.steps.len() {
            if let Action::Row(family, ..) = rule.steps[at].0 {
                this.features |= family.features;
            }
            at += 1;
        }
        if this.features != 0 {
            this.put(&[code::NEEDS]);
            this.put(&this.features.to_le_bytes());
        }
        match rule.pattern.head {
            Some(&Head::Node { values, list, .. }) => this.operands(&rule.pattern, 0, 1, values, list),
            _ => this.pattern(&Term { types: TypeSet::ALL, ..rule.pattern }, 0, Sort::Value),
        }
        at = 0;
        while at < rule.guards.len() {
            this.argument(&rule.guards[at]);
            at += 1;
        }
        this.steps();
        this
    }

    const fn fail(&mut self, before: &'static str, subject: &'static str, after: &'static str) {
        if self.fault.is_none() {
            self.fault = super::fault(self.rule, before, subject, after);
        }
    }

    const fn put(&mut self, bytes: &[u8]) {
        if self.length + bytes.len() > MOST_BYTES {
            return self.fail("too many steps in", self.rule.name, "");
        }
        self.bytes.split_at_mut(self.length).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        self.length += bytes.len();
    }

    const fn fresh(&mut self, count: usize) -> u8 {
        if self.next as usize + count >= MOST_VARIABLES {
            self.fail("too many variables in", self.rule.name, "");
            return 0;
        }
        self.next += count as u8;
        self.next - count as u8
    }

    const fn find(&self, name: &str) -> Option<(u8, Sort)> {
        let mut at = 0;
        while at < self.bound {
            if equal(self.names[at].0, name) {
                return Some((self.names[at].1, self.names[at].2));
            }
            at += 1;
        }
        None
    }

    const fn bind(&mut self, name: &'static str, place: u8, sort: Sort) {
        if !equal(name, "_") && self.bound < MOST_VARIABLES {
            self.names[self.bound] = (name, place, sort);
            self.bound += 1;
        }
    }

    const fn number(&mut self, number: i64) -> u8 {
        let place = self.fresh(1);
        if number == number as i8 as i64 {
            self.put(&[code::SMALL, place, number as u8]);
        } else {
            self.put(&[code::NUMBER, place]);
            self.put(&number.to_le_bytes());
        }
        place
    }

    const fn expect(&mut self, term: &Term, found: Sort, wanted: Sort) {
        if found as u8 != wanted as u8 {
            let needs = match wanted {
                Sort::Value => " is of the wrong kind: a value belongs there",
                Sort::Number => " is of the wrong kind: a number belongs there",
                Sort::Register => " is of the wrong kind: a register belongs there",
                Sort::Address => " is of the wrong kind: an address belongs there",
            };
            self.fail("operand", term.name, needs);
        }
    }

    const fn pattern(&mut self, term: &Term, place: u8, sort: Sort) {
        if let Some(number) = term.number {
            self.expect(term, sort, Sort::Number);
            if number == number as i8 as i64 {
                return self.put(&[code::IS, place, number as u8]);
            }
            let other = self.number(number);
            return self.put(&[code::EQUAL, place, other]);
        }
        match self.find(term.name) {
            Some((other, known)) => {
                self.expect(term, sort, known);
                self.put(&[code::EQUAL, place, other]);
            }
            None => self.bind(term.name, place, sort),
        }
        if term.types.bits() != TypeSet::ALL.bits() {
            self.expect(term, sort, Sort::Value);
            self.put(&[code::TYPE, place]);
            self.put(&term.types.bits().to_le_bytes());
        }
        let Some(&head) = term.head else { return };
        if !matches!(head, Head::Hook(_)) {
            self.expect(term, sort, Sort::Value);
        }
        match head {
            Head::Node { opcodes, values, list, .. } => {
                match super::draft::count(&opcodes) {
                    1 => self.put(&[code::NODE, place]),
                    count => self.put(&[code::CLASS, place, count as u8]),
                }
                let mut rest = opcodes;
                while let Some(opcode) = super::draft::take(&mut rest) {
                    self.put(&[opcode]);
                }
                let to = self.fresh(4);
                self.put(&[to]);
                self.operands(term, place, to, values, list);
            }
            Head::Constant(opcode) => {
                let to = self.fresh(1);
                self.put(&[code::CONSTANT, place, opcode, to]);
                self.outputs(term, to, &[Sort::Number]);
            }
            Head::Intrinsic { id, ends, .. } => {
                let to = self.fresh(term.arguments.len());
                self.put(&[code::INTRINSIC, place]);
                self.put(&id.to_le_bytes());
                self.put(&[ends as u8]);
                self.put(&[code::LIST, place, term.arguments.len() as u8, to]);
                self.operands(term, place, to, term.arguments.len() as u8, false);
            }
            Head::Hook(hook) => {
                match hook.inputs {
                    &[wanted] => self.expect(term, sort, wanted),
                    _ => self.fail("the hook at", term.name, " must take one input to stand in a pattern"),
                }
                let to = self.call(&hook, &[place]);
                self.outputs(term, to, hook.outputs);
            }
        }
    }

    const fn outputs(&mut self, term: &Term, from: u8, sorts: &[Sort]) {
        if term.arguments.len() > sorts.len() {
            return self.fail("too many operands at", term.name, "");
        }
        let mut at = 0;
        while at < term.arguments.len() {
            self.pattern(&term.arguments[at], from + at as u8, sorts[at]);
            at += 1;
        }
    }

    const fn operands(&mut self, term: &Term, node: u8, from: u8, values: u8, list: bool) {
        if swaps(term) && self.swaps < MOST_SWAPS {
            self.put(&[code::SWAP, 1 << self.swaps, from]);
            self.swaps += 1;
        }
        let rest = term.arguments.len().saturating_sub(values as usize);
        let mut rest_from = from + 3;
        if list && rest > 0 {
            rest_from = self.fresh(rest);
            self.put(&[code::LIST, node, rest as u8, rest_from]);
        } else if rest > 1 {
            return self.fail("too many operands at", term.name, "");
        }
        let mut at = 0u8;
        while (at as usize) < term.arguments.len() {
            let (place, sort) = match at.checked_sub(values) {
                None => (from + at, Sort::Value),
                Some(index) => (rest_from + index, if list { Sort::Value } else { Sort::Number }),
            };
            self.pattern(&term.arguments[at as usize], place, sort);
            at += 1;
        }
    }

    const fn call(&mut self, hook: &Hook, inputs: &[u8]) -> u8 {
        let to = self.fresh(if matches!(hook.outputs, [Sort::Address]) { 4 } else { hook.outputs.len() });
        self.put(&[code::HOOK, hook.id]);
        self.put(inputs);
        self.put([0; 4].split_at(inputs.len()).1);
        self.put(&[to]);
        to
    }

    /// Computes an argument that is read.
    const fn argument(&mut self, term: &Term) -> (u8, Sort) {
        if let Some(number) = term.number {
            return (self.number(number), Sort::Number);
        }
        if let Some(Head::Hook(hook)) = term.head {
            if hook.inputs.len() != term.arguments.len() || hook.inputs.len() > 4 {
                self.fail("a hook has the wrong count of operands in", self.rule.name, "");
                return (0, Sort::Value);
            }
            let (mut inputs, mut at) = ([0; 4], 0);
            while at < hook.inputs.len() {
                let (place, sort) = self.argument(&term.arguments[at]);
                self.expect(&term.arguments[at], sort, hook.inputs[at]);
                inputs[at] = place;
                at += 1;
            }
            let to = self.call(hook, inputs.split_at(at).0);
            return (to, if let [sort, ..] = hook.outputs { *sort } else { Sort::Number });
        }
        match self.find(term.name) {
            Some(found) => found,
            None => {
                self.fail("variable", term.name, " is not bound");
                (0, Sort::Value)
            }
        }
    }

    const fn steps(&mut self) {
        let mut at = 0;
        while at < self.rule.steps.len() {
            let (action, arguments) = self.rule.steps[at];
            at += 1;
            let last = at == self.rule.steps.len();
            match (action, arguments) {
                (Action::Row(family, size, by), _) => {
                    self.row(family, size, by, arguments);
                    self.put(&[if last { code::LAST } else { code::PUSH }]);
                    if last {
                        return;
                    }
                }
                (Action::Run, [hook]) => _ = self.argument(hook),
                (Action::Same | Action::Holds, [term]) if last => {
                    let (place, sort) = self.argument(term);
                    let same = matches!(action, Action::Same);
                    self.expect(term, sort, if same { Sort::Value } else { Sort::Number });
                    return self.put(&[if same { code::SAME } else { code::HOLDS }, place]);
                }
                _ => self.fail("`Same`, `Holds` and `Run` take one operand, and the first two end", self.rule.name, ""),
            }
        }
        self.put(&[code::DONE]);
    }

    const fn is_address(&self, term: &Term) -> bool {
        match term.head {
            Some(Head::Hook(hook)) => matches!(hook.outputs, [Sort::Address]),
            _ => matches!(self.find(term.name), Some((_, Sort::Address))),
        }
    }

    const fn row(&mut self, mut family: &'static Family, size: &'static str, by: &'static str, arguments: &[Term]) {
        // Hooks may emit instructions of their own, so they all run before this one starts.
        let (mut computed, mut at) = ([(0, Sort::Value); 12], 0);
        while at < arguments.len() && at < computed.len() {
            if let (true, Some(memory)) = (self.is_address(&arguments[at]), family.memory) {
                family = memory;
            }
            if arguments[at].head.is_some() || arguments[at].number.is_some() {
                computed[at] = self.argument(&arguments[at]);
            }
            at += 1;
        }
        let writes_first = matches!(arguments, [first, ..] if equal(first.name, "out") && self.find("out").is_none());
        self.start(family, size, by, writes_first as u8);

        let (mut operand, mut input) = (0, false);
        at = 0;
        while operand < family.operands.len() && at < arguments.len() {
            let (form, slot) = (family.operands[operand].form, family.operands[operand].slot);
            let term = &arguments[at];
            let is_computed = term.head.is_some() || term.number.is_some();
            if matches!(form, Form::Def) || matches!(form, Form::Tied) && !input {
                if is_computed { self.register(term, slot, computed[at]) } else { self.def(term, slot) }
            } else if matches!(form, Form::Label) && equal(term.name, "taken") {
                // The emitter knows a branch's targets from its block.
            } else {
                let (place, sort) = if is_computed { computed[at] } else { self.argument(term) };
                let (operation, wanted) = match form {
                    Form::Use | Form::Tied => (code::USE, sort),
                    Form::Memory => (code::ADDRESS, Sort::Address),
                    Form::Wide => (code::WIDE, Sort::Number),
                    Form::Imm | Form::Label | Form::Def => (code::IMM, Sort::Number),
                };
                self.expect(term, sort, wanted);
                if operation == code::USE && !matches!(sort, Sort::Value) {
                    self.register(term, slot + input as u8, (place, sort));
                } else {
                    self.put(&[operation, slot + input as u8, place]);
                }
            }
            input = matches!(form, Form::Tied) && !input;
            operand += !input as usize;
            at += 1;
        }
        if operand < family.operands.len() || at < arguments.len() {
            self.fail("wrong count of operands for", family.name, "");
        }
    }

    /// Places a register that is no value: a literal one, or one from a hook.
    const fn register(&mut self, term: &Term, slot: u8, (place, sort): (u8, Sort)) {
        if term.number.is_none() {
            self.expect(term, sort, Sort::Register);
        }
        self.put(&[code::RAW, slot, place]);
    }

    const fn def(&mut self, term: &Term, slot: u8) {
        if self.find(term.name).is_some() {
            return self.fail("operand", term.name, " is of the wrong kind: it is bound, and the row writes there");
        }
        let place = match term.name.as_bytes() {
            b"out" => 0,
            _ => self.fresh(1),
        };
        match term.name.as_bytes() {
            b"out" if slot == 0 => {}
            b"out" => self.put(&[code::DEF, slot]),
            [b'o', b'u', b't', index @ b'1'..=b'9'] => {
                self.put(&[code::RESULT, *index - b'0', place, code::LATER, slot, place]);
            }
            _ => self.put(&[code::TEMP, slot, place]),
        }
        self.bind(term.name, place, Sort::Value);
    }

    const fn start(&mut self, family: &'static Family, size: &'static str, by: &'static str, out: u8) {
        let (sizes, mut at) = (family.sizes, 0);
        let mut types = self.rule.pattern.types;
        let mut place = 0xff;
        if !size.is_empty() {
            while at < sizes.len() && !equal(sizes[at].name, size) {
                at += 1;
            }
            if at == sizes.len() {
                self.fail("a row has no size", size, "");
            }
        } else if !by.is_empty() {
            (place, types) = (self.argument(&Term::name(by, TypeSet::ALL)).0, TypeSet::ALL);
        } else {
            // Where one size serves all the rule's types, there is nothing to choose at run time.
            while at < sizes.len() && sizes[at].types.and(types).is_empty() {
                at += 1;
            }
        }
        if !size.is_empty() || sizes.is_empty() || at < sizes.len() && types.without(sizes[at].types).is_empty() {
            self.put(&[code::ROW]);
            self.put(&(family.first + at as u16).to_le_bytes());
            return self.put(&[out]);
        }
        self.put(&[code::SIZED]);
        self.put(&family.first.to_le_bytes());
        self.put(&[out, place]);
        let (mut served, mut map) = (TypeSet::of(&[Type::VOID]), [u8::MAX; code::SIZES]);
        at = 0;
        while at < sizes.len() && at < 15 {
            let mut new = sizes[at].types.without(served).bits();
            while new != 0 {
                map[new.trailing_zeros() as usize / 2] ^= (15 ^ at as u8) << (new.trailing_zeros() % 2 * 4);
                new &= new - 1;
            }
            served = served.or(sizes[at].types);
            at += 1;
        }
        self.put(&map);
        if served.and(types).is_empty() {
            self.fail("no size of", family.name, " serves the rule's types");
        }
    }
}
