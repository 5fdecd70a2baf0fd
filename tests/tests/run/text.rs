//! The files under `tests/text`.

use tablature_tests::text::files;
use tablature_tests::{BOARDS, Failure, Variant, compare, expectations, on_each_target, report};

/// Needs no tool: each call gives its stated results in the interpreter, and each allocation is proved.
#[test]
fn interpreted_and_lowered() {
    let (mut programs, mut failures) = (Vec::new(), Vec::new());
    for file in files() {
        for board in BOARDS.iter().filter(|board| file.suits(board)) {
            let platform = board.machine().platform;
            let (program, unit) = (file.program(platform), file.unit(platform));
            let outcome =
                expectations(&program, &unit, platform).and_then(|_| unit.lower(Variant { board, is_cramped: false }));
            failures.extend(outcome.err().map(|what| Failure::new(programs.len(), board.name, what)));
            programs.push(program);
        }
    }
    report(&programs, &failures);
}

fn run(target: &str) {
    let (files, mut programs, mut failures) = (files(), Vec::new(), Vec::new());
    for variant in Variant::all(target) {
        let platform = variant.board.machine().platform;
        let suited: Vec<_> =
            files.iter().filter(|file| file.suits(variant.board)).map(|it| it.program(platform)).collect();
        let found = compare(&suited, &[variant]).into_iter();
        failures.extend(found.map(|it| Failure::new(programs.len() + it.program, it.place, it.what)));
        programs.extend(suited);
    }
    report(&programs, &failures);
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
on_each_target!(run; i686 "needs i686-linux-gnu-gcc");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");
