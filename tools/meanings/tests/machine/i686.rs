//! 32-bit x86, on the host.

use crate::Target;
use crate::x86_64::{self, touch_vector_operand};
use tablature_lower::isa::{i686::I686, x86_64::Overlaid};
use tablature_meanings::i686::MEANINGS;
use tablature_tests::{Board, is_wanted, samples};

#[test]
#[ignore = "needs i686-linux-gnu-gcc"]
fn each_meaning_is_the_machines() {
    let (long, mut meanings) = (x86_64::target(), MEANINGS);
    meanings.around = |l, meaning| touch_vector_operand(&MEANINGS, l, meaning);
    let target = Target::<I686> {
        meanings,
        board: *Board::of("i686").last().unwrap(),
        trampoline: include_str!("i686.c"),
        arena: long.arena,
        // `hlt`. No instruction of one byte is undefined in this mode.
        trap: &[0xf4],
        hidden: "",
        untested: &[],
        // The trampoline sets no segment's base.
        prepare: |case| {
            I686::OVERLAY.memory_slot(case.instruction.row()).is_none_or(|at| case.instruction.slots()[at + 2] < 4)
                && x86_64::prepare(case)
        },
        accepts: x86_64::accepts,
    };
    let is_chosen =
        |name: &str| is_wanted(name) && !long.untested.iter().any(|it| it.0.split(' ').any(|it| it == name));
    samples::report(target.faults(if std::env::var_os("WHOLE").is_some() { 100 } else { 8 }, is_chosen));
}
