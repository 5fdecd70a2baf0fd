//! x86-64, on the host.

use crate::Target;
use crate::cases::Case;
use crate::predict::Outcome;
use crate::rules::rows_without_meaning;
use tablature_lower::isa::x86_64::{Instruction, RIP, X86_64, memory_operand, rows};
use tablature_meanings::prelude::*;
use tablature_meanings::x86_64::MEANINGS;

/// Low enough for a displacement to reach.
const WINDOW: u64 = 0x7655_0000;

fn target() -> Target<X86_64> {
    let mut meanings = MEANINGS;
    meanings.around = touch_vector_operand;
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
fn touch_vector_operand<'l>(l: &'l Lifter<'l>, meaning: &dyn Fn()) {
    if let Some((at, 16)) = memory(l.fetched().row) {
        let address = (MEANINGS.address)(l, *l.fetched().slots[at..].first_chunk().unwrap());
        l.load::<I128>(l.build::<I64>(|_| address));
    }
    (MEANINGS.around)(l, meaning)
}

fn prepare(case: &mut Case<X86_64>) -> bool {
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
    // An address that is an immediate cannot be steered.
    if let Some(at) = [&rows::MovabsStore, &rows::MovabsLoad].iter().position(|family| family.has(row)) {
        (slots[at], slots[at + 1]) = ((WINDOW + case.seed % 128) as u32, 0);
    }
    case.instruction = Instruction::complete(row, &slots, 0).unwrap();
    true
}

/// A masked store may fault on a bad address even if its mask is empty.
fn accepts(case: &Case<X86_64>, outcome: &Outcome) -> bool {
    !rows::Maskmovdqu.has(case.instruction.row()) || !outcome.accesses.is_empty()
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
