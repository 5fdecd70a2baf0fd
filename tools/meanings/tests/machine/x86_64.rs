//! x86-64, on the host.

use crate::Target;
use crate::cases::Case;
use crate::predict::Outcome;
use crate::rules::rows_without_meaning;
use std::sync::LazyLock;
use tablature_lower::isa::x86_64::{RIP, ST0, ST7, X86_64, memory_operand, rows};
use tablature_lower::isa::{Instruction, InstructionSet};
use tablature_meanings::ir::interpret::Datum;
use tablature_meanings::prelude::*;
use tablature_meanings::x86_64::MEANINGS;
use tablature_tests::{Dice, values};

/// Low enough for a displacement to reach.
const WINDOW: u64 = 0x7655_0000;

pub fn target() -> Target<X86_64> {
    let mut meanings = MEANINGS;
    meanings.around = |l, meaning| touch_vector_operand(&MEANINGS, l, meaning);
    let has_adx = std::fs::read_to_string("/proc/cpuinfo").is_ok_and(|text| text.contains(" adx"));
    Target {
        meanings,
        board: crate::board("x86-64-v3"),
        trampoline: include_str!("x86_64.c"),
        arena: WINDOW - 0x10000..WINDOW + 0x10000,
        // `push es`, which is undefined in 64-bit mode.
        trap: &[0x06],
        hidden: "",
        untested: if has_adx { &[] } else { &[("Adcx Adox", "x86-64-v3 lacks them, and so does this host")] },
        prepare,
        accepts,
    }
}

/// The first slot and the bytes of a row's memory operand.
fn memory(row: u16) -> Option<(usize, u8)> {
    memory_operand(row).filter(|it| it.row == row).map(|it| (it.slot.into(), it.bytes))
}

/// Steers a misaligned operand into the window too, so that the machine has no other reason to fault.
pub fn touch_vector_operand<'l>(meanings: &Meanings, l: &'l Lifter<'l>, meaning: &dyn Fn()) {
    if let Some((at, 16 | 32)) = memory(l.fetched().row) {
        let address = (meanings.address)(l, *l.fetched().slots[at..].first_chunk().unwrap());
        l.load::<I128>(l.build::<I64>(|_| address));
    }
    (meanings.around)(l, meaning)
}

pub fn prepare<S: InstructionSet>(case: &mut Case<S>) -> bool {
    // The kernel takes only a user's address as a segment's base.
    for (cell, ..) in MEANINGS.cells().filter(|cell| cell.1.ends_with("_base")) {
        case.set(cell, case.get(cell) % (1 << 46));
    }
    // Code and data are both in the arena, so a distance between them is short.
    let (row, mut slots) = (case.instruction.row(), *case.instruction.slots());
    if let Some((at, _)) = memory(row).filter(|it| Reg::of(slots[it.0]) == RIP) {
        slots[at + 3] = (case.seed as i32 % 0x4000) as u32;
    }
    // A kernel may slow or stop a process whose locked access spans two cache lines.
    if ["Lock", "Xchg"].iter().any(|start| case.instruction.name().starts_with(start)) {
        case.alignment = 8;
    }
    // Only then does an aligned move of 32 bytes often run.
    if memory(row).is_some_and(|it| it.1 == 32) && case.seed.is_multiple_of(2) {
        case.alignment = 32;
    }
    // An address that is an immediate cannot be steered.
    if let Some(at) = [&rows::MovabsStore, &rows::MovabsLoad].iter().position(|family| family.has(row)) {
        (slots[at], slots[at + 1]) = ((WINDOW + case.seed % 128) as u32, 0);
    }
    case.instruction = Instruction::complete(row, &slots, 0).unwrap();
    !case.instruction.name().starts_with('F') || prepare_x87(case)
}

/// Puts edge values on the x87 stack, and keeps it from overflowing.
fn prepare_x87<S: InstructionSet>(case: &mut Case<S>) -> bool {
    static EDGES: LazyLock<Vec<Datum>> = LazyLock::new(|| values::edges(Type::F80));
    /// The exponents at which the formats of floats and integers end.
    const LIMITS: [i32; 12] = [-16382, -1074, -1022, -149, -126, 0, 15, 31, 63, 127, 1023, 16383];
    let mut dice = Dice(case.seed);
    let common = dice.below(EDGES.len());
    for cell in ST0.0..=ST7.0 {
        let value = match dice.below(10) {
            0 | 1 => EDGES[common].clone(),
            2 | 3 => EDGES[dice.below(EDGES.len())].clone(),
            // Small enough for any integer, and not whole.
            4 | 5 => values::float(Type::F80, dice.one_in(2), dice.below(15) as i32 - 1, dice.roll()),
            // Half of all bit patterns are invalid encodings.
            6 => Datum::new(Type::F80, u128::from(dice.roll() >> 48) << 64 | u128::from(dice.roll())),
            _ => {
                let exponent = dice.pick(&LIMITS) + dice.below(3) as i32 - 1;
                values::float(Type::F80, dice.one_in(2), exponent, dice.roll() << dice.below(64))
            }
        };
        let place = case.place(Reg(cell));
        case.cells[place].copy_from_slice(&value.to_bytes());
    }
    if ["Fld", "Fild"].iter().any(|start| case.instruction.name().starts_with(start)) {
        case.prelude = Instruction::<S>::parse("ffree st(7)").unwrap().encode().unwrap().to_vec();
    }
    !rows::FldSt.has(case.instruction.row()) || Reg::of(case.instruction.slots()[0]) != ST7
}

/// A masked store may fault on a bad address even if its mask is empty.
pub fn accepts<S: InstructionSet>(case: &Case<S>, outcome: &Outcome) -> bool {
    !case.instruction.name().starts_with("Maskmovdqu") || !outcome.accesses.is_empty()
}

#[test]
#[ignore = "needs gcc"]
fn each_meaning_is_the_machines() {
    target().check();
}

#[test]
#[ignore = "needs gcc"]
fn wrong_state_is_caught() {
    let finds = |change: fn(&mut Meanings), row: &str, symptom: &str| {
        let mut target = target();
        change(&mut target.meanings);
        let faults = target.faults(24, |name| name == row);
        assert!(faults.iter().any(|fault| fault.1.contains(symptom)), "{row}: {faults:#?}");
    };
    finds(|it| it.around = |_, meaning| meaning(), "Padd", "it raises a fault");
    finds(|it| it.write = |l, reg, value| l.write_cells(reg, value, false), "Sqrt", " is i128 ");
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions, which keep the rules")]
fn each_row_of_a_rule_outside_intrinsics_has_a_meaning() {
    assert_eq!(rows_without_meaning(&tablature_lower::x86_64::BACKEND, &MEANINGS, false), [""; 0]);
}
