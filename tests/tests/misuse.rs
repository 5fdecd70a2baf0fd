//! No safe call has undefined behaviour. `scripts/test sanitise` runs these under AddressSanitizer too.

use std::panic::catch_unwind;
use tablature_lower::ir::{Builder, CallKind, Module, Signature, SymbolKind};
use tablature_lower::{Cause, Context, Machine};
use tablature_tests::misuse::{lower_unverified, lower_with_misbehaving_target};
use tablature_tests::{Dice, seeds};

/// Runs a case for each seed, of which a good part must be a real misuse.
fn run(case: fn(&[u8]) -> bool) {
    let (seeds, mut misused, mut failed) = (seeds(0..3000), 0, Vec::new());
    for &seed in &seeds {
        let mut dice = Dice(seed);
        let bytes: Vec<u8> = (0..dice.pick(&[60, 200, 600, 2000])).map(|_| dice.roll() as u8).collect();
        catch_unwind(|| case(&bytes)).map_or_else(|_| failed.push(seed), |is_misuse| misused += usize::from(is_misuse));
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(misused >= seeds.len() / 4, "only {misused} cases were a misuse");
}

#[test]
fn unverified_functions_give_code_or_an_error() {
    run(lower_unverified);
}

#[test]
fn misbehaving_targets_harm_only_their_own_function() {
    run(lower_with_misbehaving_target);
}

#[test]
fn an_invoking_call_with_no_pad_is_an_error() {
    for triple in ["x86_64-linux-gnu", "aarch64-linux-gnu"] {
        let (machine, mut module) = (Machine::named(triple).unwrap(), Module::new());
        let (mut b, symbol) = (Builder::new(machine.pointer()), module.declare("f", SymbolKind::Function).unwrap());
        b.start(symbol, &Signature::default());
        b.call_as(CallKind::Invoke, symbol.into(), &Signature::default(), &[]);
        b.ret(&[]);
        let mut context = Context::new();
        let error = context.compile(&machine.target(), &module, b.finish().unwrap()).unwrap_err();
        assert!(matches!(error.cause, Cause::Invalid(_)), "{error}");
        assert!(context.describe(error).to_string().ends_with("its block must end in `invoked`"));
    }
}
