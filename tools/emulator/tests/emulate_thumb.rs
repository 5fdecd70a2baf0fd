//! Small Cortex-M programs, interpreted and compiled.

#![cfg(feature = "thumb")]

use tablature_emulator::thumb::CORTEX_M;
use tablature_emulator::{Baseline, Cause, Emulator, Image, Options, Profile};
use tablature_lower::driver;
use tablature_lower::isa::thumb::Instruction;
use tablature_meanings::thumb::MEANINGS;

const HAS_JIT: bool = cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));
const RAM: u64 = 0x2000_0000;

/// Functions and their statements, which `;` separates.
fn assemble(functions: &[(&str, &str)], base: u64) -> Image {
    let spell = |(name, body): &(&str, &str)| {
        format!(".type {name}, %function\n{name}:\n{}\n.ltorg\n.size {name}, .-{name}\n", body.replace(';', "\n"))
    };
    let text = String::from(".syntax unified\n.thumb\n") + &functions.iter().map(spell).collect::<String>();
    let mut options = driver::Options::default();
    options.choice.triple = Some("thumbv7em-none-eabihf".into());
    Image::link(driver::assemble(text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}\n{text}")), base)
        .unwrap()
}

/// One that only interprets, and one that compiles after so many runs.
fn both(image: Image, limit: u64, compile_after: u32) -> [Emulator; 2] {
    [None, Some(compile_after)].map(|compile_after| {
        let mut options = Options::default();
        (options.limit, options.compile_after) = (limit, compile_after);
        Emulator::new(&CORTEX_M, image.clone(), &options).unwrap()
    })
}

/// The profile of a call of the first function, which must be the same compiled and however often it is made.
fn profile(functions: &[(&str, &str)]) -> Profile {
    let [interpreted, compiled] = both(assemble(functions, 0x100), 100_000, 0).map(|mut emulator| {
        let returned = emulator.call(functions[0].0, &[]).unwrap();
        let first = emulator.profile();
        assert_eq!((returned.instructions, returned.stack), (first.instructions, first.stack));
        assert_eq!(emulator.call(functions[0].0, &[]).unwrap().instructions, first.instructions);
        (first, emulator.profile())
    });
    assert_eq!(interpreted, compiled);
    compiled.0
}

/// A function's own and inclusive counts, calls and stack.
fn figures(profile: &Profile, name: &str) -> [u64; 4] {
    profile.function(name).map(|it| [it.own, it.inclusive, it.calls, it.stack]).unwrap()
}

#[test]
fn recursion_counts_once() {
    let profile = profile(&[
        ("main", "push {r4, lr}; movs r0, #3; bl down; pop {r4, pc}"),
        ("down", "push {r4, lr}; subs r0, #1; it ne; blne down; bl leaf; pop {r4, pc}"),
        ("leaf", "sub sp, #16; add sp, #16; bx lr"),
    ]);
    assert_eq!(figures(&profile, "main"), [4, 31, 1, 48]);
    assert_eq!(figures(&profile, "down"), [18, 27, 3, 40]);
    assert_eq!(figures(&profile, "leaf"), [9, 9, 3, 16]);
    assert!(profile.to_callgrind().contains("fn=down\n0 18\ncfn=down\ncalls=2 0\n0 0\ncfn=leaf\ncalls=3 0\n0 9\n"));
}

#[test]
fn a_tail_call_counts_for_its_caller() {
    let profile = profile(&[
        ("main", "push {r4, lr}; movs r0, #100; bl ping; nop; pop {r4, pc}"),
        ("ping", "subs r0, #1; b pong"),
        ("pong", "bne ping"),
        ("rest", "bx lr"),
    ]);
    assert_eq!(figures(&profile, "main"), [5, 306, 1, 8]);
    assert_eq!(figures(&profile, "ping"), [200, 301, 100, 0]);
    assert_eq!(figures(&profile, "pong"), [100, 299, 100, 0]);
    assert_eq!(figures(&profile, "rest"), [1, 1, 1, 0]);
}

#[test]
fn a_long_jump_ends_the_calls_that_it_passes() {
    let profile = profile(&[
        ("main", "push {r4, lr}; mov r4, sp; ldr r5, =1f + 1; bl outer; udf #0; 1: nop; pop {r4, pc}"),
        ("outer", "push {r4, lr}; bl throw"),
        ("throw", "mov sp, r4; bx r5"),
    ]);
    assert_eq!(figures(&profile, "main"), [6, 10, 1, 16]);
    assert_eq!(figures(&profile, "outer"), [2, 4, 1, 8]);
}

#[test]
fn moving_the_stack_uses_none() {
    let leaf = ("leaf", "sub sp, #16; add sp, #16; bx lr");
    for (main, stack) in [
        ("ldr r0, =0x20008000; mov sp, r0; bl leaf", 16),
        ("orr r0, r1, #0x30000000; mov sp, r0; bl leaf", 16),
        ("bl leaf; mov r0, #0x40000000; mov sp, r0", 16),
        ("mov r0, sp; subs r0, #24; mov sp, r0; bl leaf", 40),
        ("push {r0, r1}; sub r0, sp, #24; b 1f; 1: mov sp, r0", 32),
    ] {
        // In RAM, a literal is no constant.
        for base in [0x100, RAM] {
            for mut emulator in both(assemble(&[("main", &format!("mov r4, lr; {main}; bx r4")), leaf], base), 100, 0) {
                assert_eq!([(); 2].map(|()| emulator.call("main", &[]).unwrap().stack), [stack; 2], "{main}");
            }
        }
    }
}

#[test]
fn a_call_passes_words_on_the_stack_too() {
    let [mut emulator, _] = both(assemble(&[("sum", "ldrd r1, r2, [sp]; add r0, r2; bx lr")], 0), 100, 0);
    assert_eq!(emulator.call("sum", &[1, 0, 0, 0, 20, 300]).unwrap().words, [301, 20]);
    assert_eq!(emulator.call("other", &[]).unwrap_err().to_string(), "the image has no `other`");
}

#[test]
fn every_nan_that_is_made_is_the_same() {
    let image = assemble(&[("nan", "vmov s0, r0; vdiv.f32 s0, s0, s0; vmov r0, s0; bx lr")], 0);
    for mut emulator in both(image, 100, 0) {
        assert_eq!(
            [0, 0, 0x4000_0000].map(|x| emulator.call("nan", &[x]).unwrap().words[0]),
            [0x7fc0_0000, 0x7fc0_0000, 0x3f80_0000]
        );
    }
}

/// Each function is first called on good addresses, so that the bad one meets compiled code.
#[test]
fn no_access_leaves_memory() {
    let functions = [("get", "nop; ldr r0, [r0]; bx lr"), ("put", "nop; str r1, [r0]; bx lr"), ("go", "nop; bx r0")];
    for mut emulator in both(assemble(&functions, 0x100), 1000, 0) {
        for address in [RAM, RAM, 0xe000_ed88, 0x3fff_fffc] {
            emulator.call("put", &[address, 77]).unwrap();
            assert_eq!(emulator.call("get", &[address]).unwrap().words[0], 77);
        }
        assert_eq!(emulator.call("get", &[0x100]).unwrap().words[0], 0x6800_bf00);
        assert!(!HAS_JIT || [emulator.instructions(), 6].contains(&emulator.interpreted()));
        let mut fails = |name, address: u64| {
            let before = emulator.instructions();
            (emulator.call(name, &[address]).unwrap_err().to_string(), emulator.instructions() - before)
        };
        for address in [0, 0xff, RAM - 1, 0x3fff_fffd, 0x4000_0000, 0xffff_fffe] {
            assert_eq!(
                fails("get", address),
                (format!("at 0x102 in `get`+0x2: a read of {address:#x} is outside memory"), 1)
            );
            assert!(
                fails("put", address)
                    .0
                    .ends_with(&format!("`put`+0x2: a write to {address:#x} is outside writable memory"))
            );
        }
        assert!(fails("put", 0x100).0.contains("a write to 0x100"));
        assert!(fails("go", 0x5001).0.ends_with("in `go`+0x2: control goes to 0x5000, which is outside memory"));
    }
}

#[test]
fn what_cannot_run_stops_at_its_place() {
    for (statement, message) in [
        (".short 0xffff, 0xffff", "unknown instruction, whose bytes start ff ff ff ff"),
        ("cdp p1, #0, c0, c0, c0, #0", "cannot run this instruction: the row `Cdp` has no meaning"),
        ("udf #1", "the program reached an undefined instruction"),
        ("bkpt #1", "the program reached breakpoint 0x1"),
        ("bkpt #0xab", "semihosting call 0x63 is unknown"),
        ("1: b 1b", "the program reached its limit of 500 instructions"),
    ] {
        for mut emulator in both(assemble(&[("main", &format!("movs r0, #99; {statement}"))], 0), 500, 0) {
            assert_eq!(
                emulator.run(&mut Vec::new()).unwrap_err().to_string(),
                format!("at 0x2 in `main`+0x2: {message}")
            );
        }
    }
}

#[test]
fn code_in_ram_may_change_itself() {
    // After 50 rounds, a store makes the very next instruction add 3 in place of 1.
    let body = "movs r0, #0; movs r1, #100; ldr r2, =2f; movw r3, #0x3003
        1: cmp r1, #50; it eq; strheq r3, [r2]; 2: adds r0, #1; subs r1, #1; bne 1b; bx lr";
    for mut emulator in both(assemble(&[("main", body)], RAM), 10_000, 1) {
        let returned = emulator.call("main", &[]).unwrap();
        assert_eq!((returned.words[0], returned.instructions), (200, 605));
    }
}

/// Loops of random instructions, which the limit stops at ever different places. `WHOLE=1` runs many more.
#[test]
fn compiled_code_has_the_interpreters_state_and_counts() {
    let mut seed = 1u64;
    let mut random = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 32) as u32
    };
    for _ in 0..if std::env::var_os("WHOLE").is_some() { 500 } else { 16 } {
        let mut pick = || loop {
            let bits = random() | [0, 0xe800, 0xee00][random() as usize % 3];
            let Some((instruction, length)) = Instruction::decode(&bits.to_le_bytes()) else { continue };
            let text = instruction.to_string();
            let is_excluded = ["[", "{", "pc", "sp", "lr"].iter().any(|word| text.contains(word))
                || ["b ", "b.", "bl", "bx", "bk", "cb", "it", "udf", "svc", "ms"]
                    .iter()
                    .any(|word| text.starts_with(word))
                || MEANINGS.text(instruction.row()).is_none_or(|meaning| meaning.contains("branch"));
            if !is_excluded {
                break if length == 2 { format!(".short {}", bits as u16) } else { format!(".long {bits}") };
            }
        };
        let mut some = || (0..6).map(|_| pick() + ";").collect::<String>();
        let main = format!(
            "1: {} ldr r0, [sp, #-8]; mla r0, r0, r0, r1; str r0, [sp, #-8]; bmi 2f; {} ite hi; strbhi r2, [sp, #-7]; ldrls r3, [sp, #-9]
             2: {} bvs 1b; bl other; and r0, r0, #1; tbb [pc, r0]; .byte 1, 2; adcs r1, r2; {} b 1b",
            some(), some(), some(), some()
        );
        let image = assemble(&[("main", &main), ("other", &format!("push {{r1, lr}}; {} pop {{r2, pc}}", some()))], 0);
        let registers: Vec<_> = MEANINGS.cells().filter(|cell| cell.1 != "sp").map(|cell| (cell.0, random())).collect();
        let [interpreted, compiled] = both(image, 1009, 4).map(|mut emulator| {
            registers.iter().for_each(|&(cell, bits)| emulator.set_register(cell, bits.into()));
            let stops = [(); 4].map(|()| {
                let error = emulator.run(&mut Vec::new()).unwrap_err();
                assert!(matches!(error.cause, Cause::Limit(_)), "{error}\n{main}");
                let cells: Vec<_> = MEANINGS.cells().map(|(cell, name, _)| (name, emulator.register(cell))).collect();
                (error.address, cells, emulator.read(0x3fff_ffe0, 32).unwrap().to_vec(), emulator.profile())
            });
            assert_eq!(emulator.instructions(), 4 * 1009);
            (stops, emulator.interpreted())
        });
        assert_eq!(interpreted.0, compiled.0, "{main}");
        assert!(!HAS_JIT || compiled.1 < 2000, "{main}");
    }
}

#[test]
fn every_function_has_a_name_of_its_own() {
    let long = format!("\"{} y\"", "x".repeat(1023));
    let profile = profile(&[("f", "nop"), ("\"f \"", "nop; nop"), ("\"f #2\"", "nop"), (&long, "bx lr")]);
    assert_eq!(["f", "f #2", "f #2 #2"].map(|name| figures(&profile, name)[0]), [1, 2, 1]);
    assert_eq!(Baseline::from(&profile).to_string().parse::<Baseline>().unwrap(), Baseline::from(&profile));
}

#[test]
fn a_baseline_names_what_rose() {
    let with = |leaf| profile(&[("main", "push {r4, lr}; bl leaf; pop {r4, pc}"), ("leaf", leaf)]);
    let (before, after) = (with("nop; nop; nop; bx lr"), with("nop; nop; nop; nop; bx lr"));
    let text = Baseline::from(&before).to_string();
    assert_eq!(text, "tablature-baseline 1\ninstructions 7\nstack 8\nfunction 4 4 leaf\nfunction 3 7 main\n");
    let baseline: Baseline = text.replace('\n', "\r\n").parse().unwrap();
    let rises = |tolerance| baseline.rises(&after, tolerance).iter().map(|it| it.to_string()).collect::<Vec<_>>();
    assert_eq!([0.0, 20.0, 25.0].map(|tolerance| rises(tolerance).len()), [4, 2, 0]);
    assert_eq!(rises(20.0)[0], "`leaf`: own instructions rose from 4 to 5 (+25.00%)");
    assert_eq!(Baseline::from(&after).rises(&before, 0.0), []);
    assert_eq!(format!("# Note\n{}", text.replace(' ', " \t ")).parse::<Baseline>().unwrap(), baseline);
    let partial: Baseline = text.replace("function 4", "# function 4").parse().unwrap();
    assert_eq!(partial.rises(&after, 0.0)[2].to_string(), "`leaf`: 5 own instructions, and no baseline");
    for (from, to) in [
        (" leaf", ""),
        ("stack 8", "stack 8 9"),
        ("baseline 1", "baseline 2"),
        ("stack 8\n", ""),
        ("4 4", "4 x"),
        ("main", "leaf"),
        ("tab", ""),
    ] {
        assert!(text.replace(from, to).parse::<Baseline>().is_err(), "{from}");
    }
}
