//! AArch64, under QEMU.

use crate::Target;
use crate::cases::Case;
use crate::rules::rows_without_meaning;
use tablature_lower::isa::aarch64::{AArch64, Instruction, rows};
use tablature_meanings::aarch64::{EXCLUSIVE, EXCLUSIVE_ADDRESS, MEANINGS};
use tablature_meanings::prelude::Reg;

fn target() -> Target<AArch64> {
    Target {
        meanings: MEANINGS,
        board: crate::board("neoverse-n1"),
        trampoline: include_str!("aarch64.c"),
        arena: 0x12_3456_0000..0x12_3458_0000,
        trap: &[0; 4],
        hidden: "exclusive exclusive_address",
        untested: &[("Svc", "the kernel would act on random registers")],
        prepare,
        accepts: |_, _| true,
    }
}

fn prepare(case: &mut Case<AArch64>) -> bool {
    let (instruction, name) = (case.instruction, case.instruction.name());
    let is_among = |names: &str| names.split(' ').any(|it| it == name);
    if is_among("Mrs Msr") {
        // Few of the system registers have a meaning: the flags, and the thread pointer.
        let mut slots = *instruction.slots();
        slots[1] = [0x5a10, 0x5e82][case.seed as usize % 2];
        case.instruction = Instruction::new(instruction.row(), &slots).unwrap();
    } else if is_among("Ldxr Ldaxr Ldxp Ldaxp Ldar Ldapr Ldlar Stlr Stllr Cas Casp Swp LdOp StOp") {
        case.alignment = 16;
    } else if is_among("Stxr Stlxr Stxp Stlxp") {
        let word = u32::from_le_bytes(instruction.encode().unwrap()[..].try_into().unwrap());
        let address = case.get(Reg((word >> 5 & 31) as u8));
        if case.get(EXCLUSIVE.0) == 0 {
            // QEMU takes -1 for the address of a monitor that is not armed.
            return address != u64::MAX;
        }
        // Only a load can arm the monitor: the store's own encoding with `L` set, into the zero register.
        (case.prelude, case.alignment) = ((word | 0x005f_7c1f).to_le_bytes().into(), 16);
        case.set(EXCLUSIVE_ADDRESS.0, address);
    }
    true
}

#[test]
#[ignore = "needs aarch64-linux-gnu-gcc and qemu-user"]
fn each_meaning_is_the_machines() {
    target().check();
}

#[test]
#[ignore = "needs aarch64-linux-gnu-gcc and qemu-user"]
fn wrong_meanings_are_caught() {
    let swaps = [
        (&rows::Add, &rows::Sub, " is i64 "),
        (&rows::Adds, &rows::Add, " is i1 "),
        (&rows::Branch, &rows::Nop, ": it "),
        (&rows::LdOp, &rows::Swp, "the byte at"),
        (&rows::Brk, &rows::Nop, "it raises a breakpoint"),
    ];
    let (mut target, mut table) = (target(), MEANINGS.table.rows.to_vec());
    for (row, other, _) in swaps {
        (row.first..).take_while(|&at| row.has(at)).for_each(|at| table[at as usize] = table[other.first as usize]);
    }
    target.meanings.table.rows = table.leak();
    // With no case of `Sub` accepted, nothing holds it to the machine. A branch to itself would never end.
    target.accepts = |case, _| case.instruction.name() != "Sub" && case.instruction.to_string() != "b .+0";
    let faults = target.faults(8, |name| name == "Sub" || swaps.iter().any(|swap| swap.0.name == name));
    for (row, symptom) in swaps.map(|swap| (swap.0.name, swap.2)).into_iter().chain([("Sub", "no case")]) {
        assert!(faults.iter().any(|fault| fault.0 == row && fault.1.contains(symptom)), "{row}: {faults:#?}");
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions, which keep the rules")]
fn each_row_of_a_rule_has_a_meaning_but_for_estimates_and_extensions() {
    let lacking = |of_intrinsics| rows_without_meaning(&tablature_lower::aarch64::BACKEND, &MEANINGS, of_intrinsics);
    assert_eq!(lacking(false), [""; 0]);
    let extensions = ["Sdot", "Sqrdml", "Udot", "Vaes", "Vbcax", "Veor3", "Vpmull64", "Vrax1", "Vsha", "Vxar"];
    let mut rows = lacking(true);
    rows.retain(|row| !(row.ends_with('H') || row.ends_with("Hs") || extensions.iter().any(|it| row.starts_with(it))));
    assert_eq!(rows, ["Sfrecpe", "Sfrsqrte", "Vfrecpe", "Vfrsqrte", "Vurecpe", "Vursqrte"]);
}
