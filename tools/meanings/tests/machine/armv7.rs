//! A32, under QEMU. That also runs the meanings which Thumb-2 mode adds to Cortex-M's, since they are their twins'.

use crate::Target;
use crate::cases::Case;
use crate::predict::Outcome;
use tablature_lower::isa::armv7::{Arm, Instruction};
use tablature_meanings::armv7::MEANINGS;
use tablature_meanings::prelude::Reg;
use tablature_tests::{ARMV7_BOARDS, Board};

/// The flags of exceptions, and that of saturation.
const STICKY: u64 = 0x0800_009f;

fn cell(name: &str) -> Reg {
    MEANINGS.cells().find(|cell| cell.1 == name).unwrap().0
}

fn prepare(case: &mut Case<Arm>) -> bool {
    let name = case.instruction.name();
    let is_any = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    let (fpscr, monitor) = (cell("fpscr"), cell("monitor"));
    case.set(cell("thumb"), 0);
    // The meanings know only the default modes, and set no exception flag, so those are all set already.
    case.set(fpscr, if is_any("Vmrs Vmsr") { case.get(fpscr) & 0x07c0_009f } else { STICKY });
    if is_any("Ldm Stm Ldrd Strd Ldrex Strex Vld Vst Push Pop Vpush Vpop") {
        case.alignment = if case.instruction.to_string().contains(':') {
            32
        } else if name.ends_with("exd") {
            8
        } else {
            4
        };
    }
    case.prelude = Vec::new();
    if is_any("Strex") && case.get(monitor) != 0 {
        // Only a load can arm the monitor. It loads the status register, which the store then overwrites.
        let word = u32::from_le_bytes(case.instruction.encode().unwrap()[..].try_into().unwrap());
        let load = word & 0x0fff_0ff0 | 0xe010_000f | word & 0xf000;
        case.prelude = load.to_le_bytes().into();
        return !name.ends_with("exd") && word >> 28 == 14 && Instruction::decode(&case.prelude).is_some();
    }
    // `wfi` would wait for ever.
    !(is_any("Hint") && case.instruction.slots()[0] == 3)
}

/// The arena's trap stops either instruction set, but only at a multiple of 4.
fn accepts(case: &Case<Arm>, outcome: &Outcome) -> bool {
    let fpscr =
        outcome.writes.iter().find(|it| it.0 == cell("fpscr")).map_or(case.get(cell("fpscr")), |it| it.1.bits() as u64);
    outcome.jump.is_none_or(|to| to % 4 == 0) && (fpscr == STICKY || fpscr & !0x07c0_009f == 0)
}

#[test]
#[ignore = "needs arm-linux-gnueabihf-gcc and qemu-user"]
fn each_meaning_is_the_machines() {
    let target = Target {
        meanings: MEANINGS,
        board: Board { runner: "qemu-arm -cpu max -L /usr/arm-linux-gnueabihf", ..ARMV7_BOARDS[2] },
        trampoline: include_str!("armv7.c"),
        arena: 0x1234_0000..0x1238_0000,
        trap: &[0xf0, 0xde, 0xf0, 0xe7],
        hidden: "monitor",
        untested: &[("Svc", "the kernel would act on random registers"), ("MrcThread", "User mode cannot set it")],
        prepare,
        accepts,
    };
    target.check();
}
