//! The harness for rules catches the slips that people make. These rules are laid over a target's own, as a user's are.

use std::collections::BTreeSet;
use tablature_isa_macros::{rule_table, rules};
use tablature_lower::aarch64;
use tablature_lower::authoring::backend::{Backend, Rules};
use tablature_lower::authoring::select::hooks::{SHARED, pattern};
use tablature_lower::ir::IntCond;
use tablature_lower::isa::aarch64::rows;
use tablature_tests::{Board, Variant};

const UNSIGNED_LESS: u8 = 3;

rules! { BROKEN;
    swapped_operands:   FSub(x, y): Float                      => Fsub(out, y, x);
    swapped_in_a_fold:  Sub(a, Mul(x, y)): Full                => Msub(out, x, a, y);
    wrong_row:          BSwap(x): I32                          => Rev16(out, x);
    wrong_sign:         SDiv(x, y): Full                       => Udiv(out, x, y);
    wrong_size:         Ctlz(x): I64                           => Clz.W(out, x);
    wrong_direction:    RotL(x, Const(k)): Full                => RorI(out, x, k);
    missing_step:       URem(x, y): Full                       => Udiv(out, x, y);
    stray_high_bits:    AShr(x, y): Narrow                     => Asr(out, x, y);
    off_by_one:         SMulH(x, y): I32                       => Smull.X(t, x, y), LsrI.X(out, t, 31);
    wrong_condition:    SMin(x, y): Full                       => Cmp(x, y), Csel(out, x, y, {UNSIGNED_LESS});
    only_at_the_edge:   ICmp(x, y, {IntCond::Sle}): I64        => Sub(t, x, y), SubI(u, t, 1), LsrI(out, u, 63);
    only_for_nan:       FMinimum(x, y): Float                  => Fminnm(out, x, y);
    store_too_wide:     Store(x, p): I16                       => Str.W(x, p, 0);
    sound:              BitReverse(x): Full                    => Rbit(out, x);
}
rule_table! { static INSTRUCTIONS = [BROKEN]; }
rule_table! { static CONDITIONS = []; }

pub static BACKEND: Backend = Backend {
    rules: &Rules::new(&INSTRUCTIONS, &CONDITIONS, SHARED)
        .before::<{ 1 + aarch64::BACKEND.rules.len() }>(&aarch64::BACKEND),
    ..aarch64::BACKEND
};

#[test]
#[ignore = "needs aarch64-linux-gnu-gcc and qemu-user"]
fn each_is_caught_by_its_own_programs() {
    let mut board =
        tablature_harness::Board::from(Variant { board: Board::of("aarch64").next().unwrap(), is_cramped: false });
    board.target.backend = &BACKEND;
    let report = tablature_harness::test_rules(&[board], |rule| rule.layer() == 0).unwrap();
    let caught: BTreeSet<_> =
        report.failures.iter().map(|it| report.programs[it.program].rule.unwrap().name()).collect();
    assert_eq!(caught, BROKEN.iter().map(|rule| rule.name).filter(|&name| name != "sound").collect());
    assert_eq!(report.fired.len(), BROKEN.len());
    assert!(!report.is_clean() && report.to_string().contains("\"only_for_nan\""), "{report}");
}
