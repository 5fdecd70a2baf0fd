//! The sample prints the expected numbers, in memory and as an object.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

const EXPECTED: &str = include_str!("../sample.expected");

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn it_runs_in_memory() {
    assert_eq!(output(Command::new(env!("CARGO_BIN_EXE_language")).arg("sample.calc")), EXPECTED);
}

#[test]
#[ignore = "needs gcc"]
fn it_links_as_an_object() {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sample");
    let object = program.with_extension("o");
    output(Command::new(env!("CARGO_BIN_EXE_language")).arg("sample.calc").arg(&object));
    output(Command::new("gcc").arg(&object).args(["-lm", "-o"]).arg(&program));
    assert_eq!(output(&mut Command::new(&program)), EXPECTED);
}
