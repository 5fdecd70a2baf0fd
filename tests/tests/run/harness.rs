//! `tablature-harness`, as a target's author uses it.

use std::io;
use tablature_harness::{Board, Call, Job, Program, Rule, Runner, Toolchain, compare, test_rules};
use tablature_lower::Machine;
use tablature_lower::ir::interpret::Datum;
use tablature_lower::ir::{Opcode, Type};

fn x86_64(runner: impl Runner + 'static) -> [Board; 1] {
    [Board::new(Machine::named("x86_64-linux-gnu").unwrap(), runner)]
}

/// A program that is not interpreted, so that it may state a wrong sum.
fn sum(stated: u128) -> Program {
    let text = "tir 1\nfunction @f(%a: i32, %b: i8) -> i32 {\n%c = zext.i32 %b\n%d = add %a, %c\nreturn %d\n}\n";
    let args = vec![Datum::new(Type::I32, 2), Datum::new(Type::I8, 3)];
    let mut program =
        Program::new("sum", text.into(), vec![Call::giving("f", args, vec![Datum::new(Type::I32, stated)])]);
    program.is_interpreted = false;
    program
}

fn tells_right_from_wrong(boards: &[Board]) {
    let failures = compare(&[sum(5), sum(6), sum(5)], boards).unwrap();
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert!(failure.program == 1 && failure.what.contains(" gives ["), "{failure:?}");
    let report = test_rules(boards, |rule| rule.opcodes() == [Opcode::BSwap]).unwrap();
    assert!(report.failures.is_empty() && !report.fired.is_empty(), "{report}");
}

#[test]
#[ignore = "needs gcc"]
fn a_toolchain_needs_no_header() {
    tells_right_from_wrong(&x86_64(Toolchain::new("gcc", "")));
}

/// Runs flat images in this process, as an emulator would in its own memory.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn a_runner_needs_no_linker() {
    unsafe extern "C" {
        fn mmap(address: *mut u8, size: usize, protection: i32, flags: i32, file: i32, offset: i64) -> *mut u8;
        fn memcpy(to: *mut u8, from: *const u8, size: usize) -> *mut u8;
    }
    const ALL_ACCESS: i32 = 7;
    const PRIVATE_ANONYMOUS: i32 = 0x22;

    fn run(Job { module, object, calls, .. }: Job) -> Result<(), String> {
        let image = object.into_image(&module).unwrap();
        // SAFETY: the pages are fresh, and checked to be there.
        let pages = unsafe {
            let start = mmap(std::ptr::null_mut(), image.size(), ALL_ACCESS, PRIVATE_ANONYMOUS, -1, 0);
            assert_ne!(start as isize, -1);
            std::slice::from_raw_parts_mut(start, image.size())
        };
        let base = pages.as_ptr() as u64;
        image
            .link(&module, pages, base, &mut |name| (name == b"memcpy").then_some(memcpy as *const () as u64))
            .unwrap();
        calls.iter().try_for_each(|call| {
            #[repr(align(16))]
            struct Buffer([u8; 256]);
            let (mut arguments, mut results, given) = (Buffer([0; _]), Buffer([0; _]), call.arguments());
            arguments.0[..given.len()].copy_from_slice(&given);
            let address = base + image.offset_of(&module, call.entry()).unwrap();
            // SAFETY: every entry has this signature.
            let entry = unsafe { std::mem::transmute::<usize, extern "C" fn(&Buffer, &mut Buffer)>(address as usize) };
            entry(&arguments, &mut results);
            call.check(&results.0)
        })
    }

    struct InProcess;
    impl Runner for InProcess {
        fn run(&self, jobs: Vec<Job>) -> io::Result<Vec<Result<(), String>>> {
            Ok(jobs.into_iter().map(run).collect())
        }
    }
    tells_right_from_wrong(&x86_64(InProcess));
}

struct Idle;

impl Runner for Idle {
    fn run(&self, _: Vec<Job>) -> io::Result<Vec<Result<(), String>>> {
        Ok(Vec::new())
    }
}

#[test]
fn what_is_not_run_does_not_pass() {
    let error = |boards: &[Board]| compare(&[sum(5)], boards).unwrap_err().to_string();
    assert!(error(&x86_64(Idle)).contains("0 outcomes for 1 jobs"));
    assert!(error(&x86_64(Toolchain::new("no-such-compiler", ""))).contains("cannot run \"no-such-compiler\""));
    assert!(error(&[]).contains("no board"));

    let mut short = sum(5);
    short.calls[0].args.pop();
    assert!(compare(&[short], &x86_64(Idle)).unwrap()[0].what.contains("does not have the function's arguments"));

    // The plain CPU has no `popcnt`.
    let report = test_rules(&x86_64(Idle), |rule| rule.opcodes() == [Opcode::Ctpop]).unwrap();
    assert!(!report.is_clean() && report.to_string().contains("no program fires these rules"), "{report}");
}

#[test]
fn cases_need_no_runner_and_are_the_same_each_time() {
    let machine = Machine::named("aarch64-linux-gnu").unwrap();
    let rule = Rule::all(&machine.target()).unwrap().into_iter().find(|it| it.opcodes() == [Opcode::BSwap]).unwrap();
    let [first, second] = [(); 2].map(|()| rule.cases(machine.platform, &machine.target()));
    assert!(!first.is_empty() && first.iter().all(|case| case.text.contains("bswap") && case.calls.len() > 1));
    assert!(first.iter().map(|case| &case.text).eq(second.iter().map(|case| &case.text)));
}
