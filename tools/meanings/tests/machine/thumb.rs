//! Thumb-2, on QEMU's Cortex-M7 and Cortex-M33.

use crate::Target;
use crate::cases::Case;
use crate::predict::Outcome;
use std::ops::Range;
use std::sync::LazyLock;
use tablature_lower::isa::thumb::{Instruction, SP, Thumb};
use tablature_meanings::prelude::Reg;
use tablature_meanings::thumb::MEANINGS;
use tablature_tests::{Board, samples};

const ORDERED: &str = "Lda Stl Ldaex Stlex";
/// RAM on both boards, past the driver's code.
const ARENA: Range<u64> = 0x20_0000..0x24_0000;
/// Where `sp` leaves room in the arena for an exception's frame.
const STACK: Range<u64> = ARENA.start + 0x100..ARENA.end;
/// The most that a frame without floats takes.
const FRAME_BYTES: u64 = 36;

static CELLS: LazyLock<[Reg; 7]> = LazyLock::new(|| {
    ["monitor", "primask", "faultmask", "fpscr", "basepri", "control", "other_sp"]
        .map(|name| MEANINGS.cells().find(|cell| cell.1 == name).unwrap().0)
});

fn prepare(case: &mut Case<Thumb>) -> bool {
    let [monitor, primask, faultmask, fpscr, basepri, control, other_sp] = *CELLS;
    let (name, slots) = (case.instruction.name(), *case.instruction.slots());
    let is_any = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    for (stack, usual) in [(SP, 0x8000), (other_sp, 0x9000)] {
        let own = case.get(stack) & !3;
        case.set(stack, if STACK.contains(&own) { own } else { ARENA.start + usual + (own & 0xffc) });
    }
    // `faultmask` would keep the closing trap from being taken, and the other masks may make a hard fault of `svc`.
    let may_mask = u64::from(!is_any("Svc"));
    let masks = [(primask, may_mask), (basepri, 0xff * may_mask), (faultmask, is_any("Cpsie").into()), (control, 2)];
    masks.into_iter().for_each(|(cell, mask)| case.set(cell, case.get(cell) & mask));
    // The meanings know only the default modes, and set no exception flag, so those are all set already.
    case.set(fpscr, if is_any("Vmrs Vmsr") { case.get(fpscr) & 0x07c0_009f } else { 0x9f });
    if is_any("Ldm Stm Ldrd Strd Ldrex Strex Lda Stl Vld Vst") {
        case.alignment = 4;
    }

    // Half of the cases are in an IT block. Any place in one is like the start of a shorter one.
    (case.context, case.prelude) = (0, Vec::new());
    if is_any("Strex Stlex") && case.get(monitor) != 0 {
        // It loads the status register, which the store then overwrites.
        let store = case.instruction.to_string();
        let [start, _, address] = store.splitn(3, ", ").collect::<Vec<_>>()[..] else { panic!("{store}") };
        let load: Instruction =
            format!("{}, {address}", start.replace("strex", "ldrex").replace("stlex", "ldaex")).parse().unwrap();
        case.prelude = load.encode().unwrap().to_vec();
    } else if case.seed & 1 != 0 {
        let (condition, mask) =
            ((case.seed >> 8) % 14, if case.seed & 2 != 0 { 8 } else { 1 + (case.seed >> 32) % 15 });
        case.context = (condition << 4 | mask) as u32;
        case.prelude = vec![case.context as u8, 0xbf];
    }
    // `wfi` would wait for ever, and `bkpt #0xab` asks for semihosting.
    !(is_any("Hint") && slots[0] == 3 || is_any("Bkpt") && slots[0] == 0xab)
}

/// The closing trap must be taken, and its frame must not hide a store.
fn accepts(case: &Case<Thumb>, outcome: &Outcome) -> bool {
    let after = |cell| outcome.writes.iter().find(|it| it.0 == cell).map_or(case.get(cell), |it| it.1.bits() as u64);
    let ([_, _, faultmask, .., other_sp], sp) = (*CELLS, after(SP));
    let mut stores = outcome.accesses.iter().filter(|access| !access.is_load);
    after(faultmask) == 0
        && STACK.contains(&sp)
        && (sp | after(other_sp)) % 4 == 0
        && stores.all(|it| it.address >= sp || it.address + it.bytes as u64 <= sp - FRAME_BYTES)
}

fn cortex_m7() -> Target<Thumb> {
    Target {
        meanings: MEANINGS,
        board: crate::board("cortex-m7"),
        trampoline: include_str!("thumb.c"),
        arena: ARENA,
        // `bkpt`, which stops in an IT block too.
        trap: &[0x00, 0xbe],
        hidden: "monitor",
        untested: &[
            (ORDERED, "only Armv8-M has them"),
            ("Tt Sg", "QEMU's Armv8-M boards run in Secure state"),
            ("MrsV8 MsrV8", "a random stack limit would stop the closing trap"),
        ],
        prepare,
        accepts,
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn each_meaning_is_the_machines() {
    cortex_m7().check();
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn ordered_accesses_are_those_of_armv8_m() {
    let board = Board {
        name: "cortex-m33",
        gcc: "arm-none-eabi-gcc -mcpu=cortex-m33 -mfloat-abi=hard --specs=picolibc.specs --oslib=semihost --crt0=semihost \
              -Wl,--defsym=__flash=0x10000000,--defsym=__flash_size=1M,--defsym=__ram=0x38000000,--defsym=__ram_size=1M",
        runner: cortex_m7().board.runner.replace("an500", "an505").leak(),
        ..cortex_m7().board
    };
    let target = Target { board, untested: &[], ..cortex_m7() };
    samples::report(target.faults(24, |name| ORDERED.split(' ').any(|own| own == name)));
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn a_meaning_that_ignores_its_it_block_is_caught() {
    let mut target = cortex_m7();
    target.meanings.around = |_, meaning| meaning();
    let faults = target.faults(24, |name| name == "Movw");
    for symptom in [" is i32 ", "it goes to"] {
        assert!(faults.iter().any(|fault| fault.1.contains(symptom)), "{faults:#?}");
    }
}
