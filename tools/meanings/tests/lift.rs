//! Instructions as functions of their own.

#![cfg(all(feature = "x86-64", feature = "aarch64", feature = "thumb"))]

use std::collections::BTreeSet;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::isa::thumb::{Instruction, Thumb};
use tablature_lower::isa::{InstructionSet, aarch64::AArch64, x86_64::X86_64};
use tablature_lower::{Code, Context, aarch64, thumb, x86_64};
use tablature_meanings::ir::Type;
use tablature_meanings::ir::interpret::{Datum, Interpreter, NoHost, Options};
use tablature_meanings::thumb::MEANINGS;
use tablature_meanings::{Event, Exit, Fetched, LiftError, Meanings, Transfer};
use tablature_tests::{ARMV7_BOARDS, BOARDS, Variant, samples, text};

/// A meaning may decline some operands, but not all, and what it makes must be valid. `more` has instructions of the
/// rows that accept too few operands for a sample to find them.
fn lift_every_row<S: InstructionSet>(platform: &Platform, more: &[&str]) {
    let mut all = samples::of_every_row::<S>(6);
    all.extend(more.iter().map(|text| tablature_lower::isa::Instruction::parse(text).unwrap()));
    all.sort_by_key(|it| it.row());
    let (meanings, mut faults) = (tablature_meanings::of(platform).unwrap(), Vec::new());
    for samples in all.chunk_by(|a, b| a.row() == b.row()) {
        let lift = |sample| Some((sample, meanings.lift(sample, 0x1000).err()?));
        let errors: Vec<_> = samples.iter().filter_map(lift).collect();
        let is_fault = |error: LiftError| match error {
            LiftError::NoMeaning(_) => meanings.text(samples[0].row()).is_some(),
            LiftError::Refused(_, reason) => reason.starts_with("makes") || errors.len() == samples.len(),
            _ => true,
        };
        faults.extend(
            errors.iter().filter(|it| is_fault(it.1)).map(|(it, error)| (it.name(), format!("`{it}`: {error}"))),
        );
    }
    samples::report(faults);
}

#[test]
fn every_row_of_x86_64_lifts_to_valid_ir() {
    lift_every_row::<X86_64>(&x86_64::PLATFORM, &[]);
}

#[test]
#[cfg(feature = "i686")]
fn every_row_of_i686_lifts_to_valid_ir() {
    lift_every_row::<tablature_lower::isa::i686::I686>(&tablature_lower::i686::PLATFORM, &[]);
}

#[test]
fn every_row_of_aarch64_lifts_to_valid_ir() {
    lift_every_row::<AArch64>(&aarch64::PLATFORM, &["mrs x0, nzcv", "msr nzcv, x0"]);
}

#[test]
fn every_row_of_thumb_lifts_to_valid_ir() {
    lift_every_row::<Thumb>(&thumb::PLATFORM, &[]);
}

/// What cannot be lifted of a function's code.
fn lift_errors(meanings: &Meanings, code: &Code) -> Vec<LiftError> {
    let (mut at, mut context, mut errors) = (0, 0, Vec::new());
    while at < code.bytes.len() {
        if let Some(island) = code.islands.iter().find(|island| (island.0..island.1).contains(&(at as u32))) {
            at = island.1 as usize;
            continue;
        }
        let mut fetched = meanings.fetch(&code.bytes[at..], at as u64).unwrap();
        fetched.context = context;
        context = meanings.lift_fetched(&fetched).map_err(|error| errors.push(error)).map_or(0, |it| it.context);
        at += usize::from(fetched.length);
    }
    errors
}

/// The tables do not list the rows that hooks and expansions emit, so this looks at code.
#[test]
fn the_code_of_the_text_tests_lifts() {
    let (mut context, mut faults) = (Context::new(), BTreeSet::new());
    let has_assembly = |text: &str| ["asm \"", "asm sideeffect", "inlineasm"].iter().any(|it| text.contains(it));
    for file in text::files().iter().filter(|file| !has_assembly(&file.text)) {
        for board in BOARDS.iter().chain(&ARMV7_BOARDS[..2]).filter(|board| file.suits(board)) {
            let (platform, target) = (board.machine().platform, Variant { board, is_cramped: false }.target());
            let (unit, meanings) =
                (file.unit(platform), tablature_meanings::of(platform).unwrap().for_machine(&board.machine()));
            for mut function in unit.functions {
                let errors = lift_errors(meanings, context.compile(&target, &unit.module, &mut function).unwrap());
                let name = file.path.file_name().unwrap().display();
                faults.extend(errors.iter().map(|error| format!("{}, {name}: {error}", board.target)));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

const RAM: u64 = 0x2000_0000;

/// Runs lines of Thumb-2 from address 0x100, with all cells and 16 bytes of RAM zero. Gives `r0`, and the last line's next
/// address and exit.
fn run(lines: &str) -> Result<(u128, u128, Option<Exit>), LiftError> {
    let (mut bytes, mut context, mut last) = (vec![0; MEANINGS.state_bytes() as usize + 16], 0, (0, 0x100, None));
    for line in lines.split(';') {
        let it: Instruction = line.parse().unwrap();
        let mut fetched = Fetched::new(it.row(), *it.slots(), last.1 as u64, it.encode().unwrap().len() as u8);
        fetched.context = context;
        let lifted = MEANINGS.lift_fetched(&fetched)?;
        let (functions, mut host) = ([lifted.function], NoHost);
        let mut interpreter = Interpreter::new(&lifted.module, &functions, Options::new(Type::I64), &mut host).unwrap();
        let state = interpreter.memory().allocate(bytes.len() as u64, 16).unwrap();
        interpreter.memory().write(state, &bytes).unwrap();
        let arguments =
            [state, (state + MEANINGS.state_bytes()).wrapping_sub(RAM)].map(|it| Datum::new(Type::I64, it.into()));
        let results = interpreter.call(functions[0].symbol, &arguments).unwrap();
        bytes = interpreter.memory().read(state, bytes.len() as u64).unwrap().to_vec();
        let r0 = interpreter.memory().load(state + MEANINGS.offset("r0").unwrap(), Type::I32).unwrap();
        (context, last) =
            (lifted.context, (r0.bits(), results[0].bits(), lifted.exits.get(results[1].bits() as usize).copied()));
    }
    Ok(last)
}

#[test]
fn an_access_happens_only_under_its_guard() {
    // `r2` is null, and `z` is clear.
    let program = "mov.w r1, #0x20000000; itte eq; str r1, [r2]; ldr r0, [r2]; str r1, [r1, #4]; ldrb r0, [r1, #7]";
    assert_eq!(run(program), Ok((0x20, 0x10e, None)));
}

#[test]
fn a_store_exclusive_needs_the_monitor_and_clears_it() {
    let fails = |before| run(&format!("mov.w r1, #0x20000000; {before}; strex r0, r1, [r1]")).unwrap().0;
    let starts =
        ["nop", "ldrex r2, [r1]", "ldrexb r2, [r1]", "ldrex r2, [r1]; clrex", "ldrex r2, [r1]; strex r3, r2, [r1]"];
    assert_eq!(starts.map(fails), [1, 0, 0, 1, 1]);
}

#[test]
fn the_masks_hold_their_values() {
    assert_eq!(["faultmask", "primask"].map(|mask| run(&format!("cpsid f; mrs r0, {mask}")).unwrap().0), [1, 0]);
}

#[test]
fn the_core_has_no_mpu_and_no_secure_state() {
    assert_eq!(["sg; tt r0, r1", "ttt r0, r1"].map(|lines| run(lines).unwrap().0), [0xc_0000; 2]);
    assert_eq!(run("tta r0, r1"), Ok((0, 0x104, Some(Exit::Event(Event::Undefined)))));
}

#[test]
fn the_results_say_which_exit_is_taken() {
    let jump = |lines| match run(lines) {
        Ok((_, to, Some(Exit::Jump(_, transfer)))) => Some((to, transfer)),
        _ => None,
    };
    assert_eq!(jump("bl .+8"), Some((0x108, Transfer::Call)));
    assert_eq!(jump("bl .+8; bx lr"), Some((0x104, Transfer::Return)));
    assert_eq!(
        jump("bl .+8; mov.w r1, #0x20000000; add.w sp, sp, #8; add sp, r1; push {lr}; pop {pc}"),
        Some((0x104, Transfer::Return))
    );
    assert_eq!(jump("cbz r0, .+8"), Some((0x108, Transfer::Plain)));
    assert_eq!(run("cbnz r0, .+8"), Ok((0, 0x102, None)));
    assert_eq!(run("svc #7"), Ok((0, 0x102, Some(Exit::Event(Event::Supervisor(7))))));
    assert_eq!(run("bx r0"), Ok((0, 0x102, Some(Exit::Event(Event::Fault)))));
}

#[test]
fn what_cannot_be_lifted_is_an_error() {
    assert_eq!(MEANINGS.lift_bytes(&[0x88, 0x18], 0).map(|it| it.exits), Ok(vec![]));
    assert_eq!(MEANINGS.lift_bytes(&[0x88], 0).err(), Some(LiftError::Unknown));
    assert_eq!(
        MEANINGS.lift(&tablature_lower::isa::Instruction::<X86_64>::parse("nop").unwrap(), 0).err(),
        Some(LiftError::Unknown)
    );
    assert_eq!(run("bxns r0"), Err(LiftError::NoMeaning("Bxns")));
    assert_eq!(run("itt ne; bx lr"), Err(LiftError::Refused("Bx", "is unpredictable before the end of an IT block")));
}
