//! Checks that the rows which selection rules emit have meanings.

use std::collections::BTreeSet;
use tablature_lower::authoring::backend::Backend;
use tablature_lower::authoring::macros::machine::Effects;
use tablature_lower::authoring::macros::rules::{Action, Head, Term};
use tablature_meanings::Meanings;

fn has_intrinsic(term: &Term) -> bool {
    matches!(term.head, Some(Head::Intrinsic { .. })) || term.arguments.iter().any(has_intrinsic)
}

/// The real rows that lack one, of the rules whose patterns hold an intrinsic or of the others.
pub fn rows_without_meaning(backend: &Backend, meanings: &Meanings, of_intrinsics: bool) -> Vec<&'static str> {
    let tables = backend.rules.iter().flat_map(|it| [it.instructions, it.conditions]);
    let rules = tables.flat_map(|table| table.sources.iter().copied().flatten());
    let steps = rules.filter(|rule| has_intrinsic(&rule.pattern) == of_intrinsics).flat_map(|rule| rule.steps);
    let named = steps.filter_map(|step| if let Action::Row(family, ..) = step.0 { Some(family) } else { None });
    let families: Vec<_> = named.flat_map(|family| family.memory.into_iter().chain([family])).collect();
    assert!(!families.is_empty(), "only a build with debug assertions lists its rules");
    let is_real = |row: u16| !meanings.table.declared.instance(row.into()).roles.effects.contains(Effects::PSEUDO);
    let lacking = families.into_iter().filter(|family| {
        (family.first..).take_while(|&row| family.has(row)).any(|row| is_real(row) && meanings.text(row).is_none())
    });
    lacking.map(|family| family.name).collect::<BTreeSet<_>>().into_iter().collect()
}
