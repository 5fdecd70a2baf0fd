//! The rule harness under the emulator, on a machine with a link register and a bit that marks code.
#![cfg(all(feature = "harness", feature = "thumb"))]

use tablature_emulator::{Emulated, Image, thumb::CORTEX_M};
use tablature_harness::{Board, test_rules};
use tablature_lower::driver::{self, Options};
use tablature_lower::ir::Opcode;

#[test]
fn thumb_rules_are_right_with_no_outside_tool() {
    let mut options = Options::default();
    options.choice.triple = Some("thumbv7m-none-eabi".into());
    let empty = driver::compile(b"tir 1\n", &options).unwrap();
    let machine = empty.object.machine();
    let board = Board::new(machine, Emulated::new(&CORTEX_M, Image::link(empty, 0x1000).unwrap()));
    let report = test_rules(&[board], |rule| rule.opcodes() == [Opcode::Xor]).unwrap();
    assert!(report.failures.is_empty() && report.fired.len() >= 4, "{report}");
}
