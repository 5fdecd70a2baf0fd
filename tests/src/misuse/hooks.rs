//! Targets whose hooks and functions do all that safe code can to what they are lent.

use super::Tape;
use super::unverified::build;
use std::cell::RefCell;
use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tablature_isa_macros::machine::Reg;
use tablature_isa_macros::{rule_table, rules};
use tablature_lower::authoring::backend::{Backend, Rules};
use tablature_lower::authoring::body::{MachineInst, Marks, VIRTUAL};
use tablature_lower::authoring::emit::Emitter;
use tablature_lower::authoring::select::{Selector, hooks};
use tablature_lower::ir::{Function, Inst, Opcode, Type, Value};
use tablature_lower::{Context, Machine, x86_64};

thread_local! {
    /// What is left of the bytes that say which misdeeds to do.
    static SCRIPT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Does a misdeed at one chance in six, while the script lasts.
fn sometimes(misdeed: impl FnOnce(&mut Tape<'_>)) {
    let bytes = SCRIPT.with_borrow_mut(|script| script.split_off(script.len().saturating_sub(8)));
    let mut tape = Tape(&bytes);
    if tape.one_in(6) {
        misdeed(&mut tape);
    }
}

fn damage(inst: &mut MachineInst, tape: &mut Tape<'_>) {
    let number = tape.number() as u32;
    match tape.below(4) {
        0 => inst.row = number as u16,
        1 => inst.marks ^= Marks::from_bits_retain(1 << tape.below(16)),
        2 => inst.slots[tape.below(8)] = number << 8 | VIRTUAL.slot(),
        _ => inst.slots[tape.below(8)] = number,
    }
}

fn meddle(s: &mut Selector<'_>, tape: &mut Tape<'_>) {
    let (value, other) = (Value(tape.number() as u32), Value(tape.number() as u32));
    match tape.below(10) {
        0 => drop(take(s.body)),
        1 => drop(replace(s.func, Function::new())),
        2 => s.root = value,
        3 => s.need(value),
        4 => _ = s.same(value, other),
        5 => _ = s.fixed_use(value, Reg(other.0 as u8)),
        6 => _ = s.push_fixed(MachineInst::new(s.target.backend.marker_row, []), &[(value, Reg(other.0 as u8))], !0),
        7 => _ = s.func.add(Inst::new(Opcode::FakeDef, Type::I32, [0; 3])),
        8 => _ = s.stack_address(value.0, other.0).and_then(|address| s.same(s.root, address)),
        _ => _ = s.push(MachineInst::new(value.0 as u16, [Selector::slot(other); 3])),
    }
}

fn scribble(e: &mut Emitter<'_>, tape: &mut Tape<'_>) {
    match tape.below(6) {
        0 => drop(take(e.code)),
        1 => e.code.bytes.truncate(tape.below(40)),
        2 => e.barrier = tape.number() as u32,
        3 => _ = e.label().and_then(|unbound| e.branch(&e.target.backend.jump, unbound)),
        4 => _ = e.encode(|_| tape.number() as usize),
        _ => _ = e.address(tape.number() as u32, 0),
    }
}

hooks! {
    static HOOKS;
    /// Declines, perhaps after a misdeed.
    Meddles(s, _value: Value) -> () {
        sometimes(|tape| meddle(s, tape));
        None
    }
}

mod pattern {
    pub use super::names::*;
    pub use tablature_lower::authoring::select::hooks::pattern::*;
}

rules! { MEDDLING;
    add:  Add(x, Meddles()) => Same(x);
    mul:  Mul(x, Meddles()) => Same(x);
    load: Load(p @ Meddles()) => Same(p);
}
rule_table! { static INSTRUCTIONS = [MEDDLING]; }
rule_table! { static CONDITIONS = []; }

const HONEST: &Backend = &x86_64::BACKEND;

static BACKEND: Backend = {
    let mut extras = HONEST.extras;
    extras.peephole = Some(|_, insts| insts.iter_mut().for_each(|inst| sometimes(|tape| damage(inst, tape))));
    Backend {
        rules: &Rules::new(&INSTRUCTIONS, &CONDITIONS, HOOKS).before::<{ 1 + HONEST.rules.len() }>(HONEST),
        registers: |target, body| {
            let mut registers = (HONEST.registers)(target, body);
            sometimes(|tape| registers.banks[tape.below(2)] = tape.number() as u64);
            registers
        },
        place: |target, signature, side, places| {
            let placed = (HONEST.place)(target, signature, side, places);
            sometimes(|_| _ = places.pop());
            placed
        },
        emit: |e, inst| {
            sometimes(|tape| scribble(e, tape));
            (HONEST.emit)(e, inst)
        },
        extras,
        ..*HONEST
    }
};

/// Lowers a valid function for a target that misbehaves as some bytes say. That may panic, but must touch no memory that
/// it should not, and must leave the context fit for use. Says whether the misdeeds had an effect.
pub fn lower_with_misbehaving_target(bytes: &[u8]) -> bool {
    let (function, script) = bytes.split_at(bytes.len() / 2);
    let machine = Machine::named("x86_64-linux-gnu").unwrap();
    let Some((module, function)) = build(machine, &mut Tape(function), false) else { return false };
    let lower = |context: &mut Context, backend| {
        let mut target = machine.target();
        target.backend = backend;
        context.compile(&target, &module, &mut function.clone()).map(|code| code.bytes.to_vec()).ok()
    };
    let (mut context, expected) = (Context::new(), lower(&mut Context::new(), HONEST));
    SCRIPT.set(script.to_vec());
    let outcome = catch_unwind(AssertUnwindSafe(|| lower(&mut context, &BACKEND)));
    let after = catch_unwind(AssertUnwindSafe(|| lower(&mut context, HONEST)));
    assert!(outcome.is_err() || after.is_ok_and(|after| after == expected), "a misdeed outlives its function");
    outcome.ok() != Some(expected)
}
