//! Finds rules that can never fire, because an earlier one takes all that they would.

use super::{Action, Head, Rule, Term, equal};
use crate::machine::Form;

/// Whether `general` matches all that `special` does, were no variable named twice.
pub(super) const fn covers(general: &Term, special: &Term) -> bool {
    if let Some(number) = general.number {
        return matches!(special.number, Some(other) if other == number);
    }
    if !special.types.without(general.types).is_empty() {
        return false;
    }
    let same_head = match (general.head, special.head) {
        (None, _) => return true,
        (Some(Head::Node { opcodes: all, .. }), Some(Head::Node { opcodes: some, .. })) => {
            some[0] & !all[0] | some[1] & !all[1] | some[2] & !all[2] | some[3] & !all[3] == 0
        }
        (Some(Head::Constant(a)), Some(Head::Constant(b))) => *a == *b,
        (Some(Head::Intrinsic { id: a, .. }), Some(Head::Intrinsic { id: b, .. })) => *a == *b,
        (Some(Head::Hook(a)), Some(Head::Hook(b))) => a.id == b.id,
        _ => false,
    };
    let mut at = 0;
    while same_head && at < general.arguments.len() && at < special.arguments.len() {
        if !covers(&general.arguments[at], &special.arguments[at]) {
            return false;
        }
        at += 1;
    }
    same_head && at == general.arguments.len()
}

const fn mentions(term: &Term, name: &str) -> usize {
    let (mut count, mut at) = (equal(term.name, name) as usize, 0);
    while at < term.arguments.len() {
        count += mentions(&term.arguments[at], name);
        at += 1;
    }
    count
}

const fn repeats(term: &Term, root: &Term) -> bool {
    let mut at = 0;
    while at < term.arguments.len() {
        if repeats(&term.arguments[at], root) {
            return true;
        }
        at += 1;
    }
    !equal(term.name, "_") && mentions(root, term.name) > 1
}

/// Whether a rule fires whenever [`covers`] says that its pattern matches and the target has its features.
pub(super) const fn is_total(rule: &Rule) -> bool {
    let mut step = 0;
    while step < rule.steps.len() {
        let (action, arguments) = rule.steps[step];
        let (mut at, mut variable) = (0, false);
        while at < arguments.len() {
            if arguments[at].head.is_some() {
                return false;
            }
            variable |= arguments[at].number.is_none();
            at += 1;
        }
        if let Action::Row(family, size, by) = action {
            let mut served = crate::types::TypeSet::EMPTY;
            at = 0;
            while at < family.sizes.len() {
                served = served.or(family.sizes[at].types);
                at += 1;
            }
            if at > 0 && size.is_empty() && !(by.is_empty() && rule.pattern.types.without(served).is_empty()) {
                return false;
            }
            at = 0;
            while at < family.operands.len() {
                if variable && matches!(family.operands[at].form, Form::Imm | Form::Wide) {
                    return false;
                }
                at += 1;
            }
        }
        step += 1;
    }
    rule.guards.is_empty() && !repeats(&rule.pattern, &rule.pattern)
}
