//! Runs cases on the machine, in one process, and compares what it does with what is predicted.

use crate::cases::Case;
use crate::predict::Outcome;
use crate::{Target, WINDOW_BYTES};
use std::fmt::Write;
use tablature_lower::isa::InstructionSet;
use tablature_meanings::Event;
use tablature_meanings::ir::interpret::Datum;
use tablature_tests::Scratch;

const CODE_BYTES: usize = 32;
/// The bytes of `struct Case` before its window.
const HEAD_BYTES: usize = 32 + CODE_BYTES;
/// The names of `enum Event`.
const EVENTS: [&str; 5] = ["no event", "a breakpoint", "a supervisor call", "an undefined instruction", "a fault"];

/// A `struct Case`.
fn record<S: InstructionSet>(case: &Case<S>) -> Vec<u8> {
    let code = case.code();
    let mut bytes = [case.span().start, case.address, code.len() as u64].map(u64::to_le_bytes).concat();
    bytes.extend([case.context, 0].map(u32::to_le_bytes).concat());
    bytes.extend(code);
    assert!(bytes.len() <= HEAD_BYTES, "the prelude of `{}` is too long", case.instruction);
    bytes.resize(HEAD_BYTES, 0);
    [&bytes[..], &case.window, &case.cells].concat()
}

/// What is wrong with each case that fails, by the name of its row.
pub fn differences<S: InstructionSet>(target: &Target<S>, cases: &[(Case<S>, Outcome)]) -> Vec<(&'static str, String)> {
    let Some(size) = cases.first().map(|first| record(&first.0).len()) else { return Vec::new() };
    let (scratch, board) = (Scratch::default(), &target.board);
    let numbers = [
        ("ARENA", target.arena.start),
        ("ARENA_BYTES", target.arena.end - target.arena.start),
        ("WINDOW", target.window().start),
        ("WINDOW_BYTES", WINDOW_BYTES as u64),
        ("CODE_BYTES", CODE_BYTES as u64),
        ("CASE_BYTES", size as u64),
    ];
    let mut source: String = numbers.iter().map(|(name, number)| format!("#define {name} {number:#x}ul\n")).collect();
    writeln!(source, "#define TRAP {}", format!("{:?}", target.trap).trim_matches(['[', ']'])).unwrap();
    let source = source + &include_str!("driver.c").replace("#include TRAMPOLINE", target.trampoline);
    let driver = scratch.path("driver");
    board.link([scratch.write("driver.c", source)], &driver).unwrap_or_else(|complaint| panic!("{complaint}"));
    scratch.write("cases", cases.iter().map(|case| record(&case.0)).collect::<Vec<_>>().concat());
    let output = board.run(&driver, 60 + cases.len() as u32 / 500);

    let results = std::fs::read(scratch.path("results")).unwrap_or_else(|_| panic!("no results: {output:?}"));
    let mut faults: Vec<_> = (cases.iter().zip(results.chunks_exact(size)))
        .filter_map(|((case, outcome), result)| {
            Some((case.instruction.name(), compare(target, case, outcome, result)?))
        })
        .collect();
    if let Some((case, _)) = cases.get(results.len() / size) {
        faults.insert(0, (case.instruction.name(), format!("`{}` ends the driver: {output:?}", case.instruction)));
    }
    faults
}

fn compare<S: InstructionSet>(target: &Target<S>, case: &Case<S>, outcome: &Outcome, result: &[u8]) -> Option<String> {
    let word = |at: usize| u32::from_le_bytes(result[at..at + 4].try_into().unwrap());
    let (pc, context, event) = (u64::from(word(0)) | u64::from(word(4)) << 32, word(24), word(28) as usize);
    let (window, cells) = result[HEAD_BYTES..].split_at(WINDOW_BYTES);
    let mut wrong = Vec::new();

    let predicted = match outcome.event {
        None => 0,
        Some(Event::Breakpoint(_)) => 1,
        Some(Event::Supervisor(_)) => 2,
        Some(Event::Undefined) => 3,
        Some(_) => 4,
    };
    let next = outcome.jump.unwrap_or(case.span().end);
    if event != predicted {
        wrong.push(format!("it raises {}, not {}", EVENTS[event], EVENTS[predicted]));
    } else if event == 0 && (pc, context) != (next, outcome.context) {
        wrong.push(format!("it goes to {pc:#x} in context {context:#x}, not {next:#x} in {:#x}", outcome.context));
    }

    if window != outcome.window
        && let Some(at) =
            (0..WINDOW_BYTES).find(|&at| (window[at] ^ outcome.window[at]) & !outcome.unspecified[at] != 0)
    {
        let address = target.window().start + at as u64;
        wrong.push(format!("the byte at {address:#x} is {:#x}, not {:#x}", window[at], outcome.window[at]));
    }

    // Most cases agree bit for bit, which is quick to see.
    let mut expected = case.cells.clone();
    outcome.writes.iter().for_each(|(cell, value)| expected[case.place(*cell)].copy_from_slice(&value.to_bytes()));
    for (cell, name, ty) in (expected != cells).then(|| target.meanings.cells()).into_iter().flatten() {
        let place = case.place(cell);
        if expected[place.clone()] != cells[place.clone()] && !target.hidden.split_whitespace().any(|it| it == name) {
            let written = outcome.writes.iter().find(|write| write.0 == cell).map(|write| write.1.clone());
            let predicted = written.unwrap_or_else(|| Datum::from_bytes(ty, case.bytes(cell)));
            let seen = Datum::from_bytes(ty, &cells[place]);
            if !predicted.admits(&seen) {
                wrong.push(format!("{name} is {seen}, not {predicted}"));
            }
        }
    }
    let (instruction, address) = (case.instruction, case.address);
    (!wrong.is_empty()).then(|| {
        format!("`{instruction}` at {address:#x}: {}; from{}", wrong.join(", "), inputs(target, case, outcome))
    })
}

/// What the meaning reads.
fn inputs<S: InstructionSet>(target: &Target<S>, case: &Case<S>, outcome: &Outcome) -> String {
    let mut text = String::new();
    for (cell, name, ty) in target.meanings.cells().filter(|cell| outcome.reads.contains(&cell.0)) {
        write!(text, " {name} = {},", Datum::from_bytes(ty, case.bytes(cell))).unwrap();
    }
    for load in outcome.accesses.iter().filter(|access| access.is_load) {
        let start = (load.address - target.window().start) as usize;
        write!(text, " [{:#x}] = {:02x?},", load.address, &case.window[start..start + load.bytes]).unwrap();
    }
    text + &format!(" context {:#x}", case.context)
}
