//! Random programs. `SEEDS=FROM..TO` in the environment picks others, for a long run.

use tablature_tests::random::Plan;
use tablature_tests::{
    BOARDS, Board, Failure, Program, Unit, Variant, compare, expectations, on_each_target, report, seeds_of,
};

const BATCH: usize = 200;
/// A long run stops once it has more.
const MOST_FAILURES: usize = 30;

/// A call whose result is unspecified would test nothing.
#[test]
fn results_are_specified_and_vary() {
    let (platform, mut results) = (BOARDS[0].machine().platform, Vec::new());
    for seed in 0..40 {
        let program = Plan::from_seed(seed).program(String::new(), platform.pointer);
        let unit = Unit::read(program.syntax, &program.text, platform).unwrap();
        let calls = expectations(&program, &unit, platform).unwrap().into_iter();
        results.extend(calls.flat_map(|call| call.results.unwrap()).filter(|it| it.is_specified()).map(|it| it.bits()));
    }
    results.sort_unstable();
    results.dedup();
    assert!(results.len() >= 130, "only {} of 160 calls give a result of their own", results.len());
}

/// A board without float registers stands for a fault that floats bring out.
#[test]
#[ignore = "needs gcc"]
fn a_failing_program_shrinks() {
    let board = Box::leak(Box::new(Board { cramped: BOARDS[0].cramped & 0xffff, ..BOARDS[0] }));
    let (variant, pointer) = (Variant { board, is_cramped: true }, board.machine().platform.pointer);
    let lines = |plan: &Plan| plan.program(String::new(), pointer).text.lines().count();
    let fails = |plan: &Plan| compare(&[plan.program(String::new(), pointer)], &[variant]).pop();
    let mut plans = (0..).map(Plan::from_seed).filter(|plan| (300..600).contains(&lines(plan)));
    let (plan, failure) = plans.find_map(|plan| fails(&plan).map(|failure| (plan, failure))).unwrap();
    let small = plan.clone().minimise(variant, failure).0;
    assert!(fails(&small).is_some() && lines(&small) < lines(&plan) / 2, "{} of {}", lines(&small), lines(&plan));
}

fn run(target: &str) {
    let variants = Variant::all_and_mixed(target);
    let pointer = variants[0].board.machine().platform.pointer;
    let (mut failed, mut found) = (Vec::new(), Vec::new());
    for seeds in seeds_of(target, 0..if matches!(target, "thumb1" | "i686") { 40 } else { BATCH as u64 }).chunks(BATCH)
    {
        let program = |&seed: &u64| Plan::from_seed(seed).program(format!("seed {seed}"), pointer);
        let programs: Vec<Program> = seeds.iter().map(program).collect();
        let failures = compare(&programs, &variants);
        let smallest = failures.iter().min_by_key(|failure| programs[failure.program].text.len());
        if let Some(failure) = smallest.filter(|_| std::env::var_os("SHRINK").is_some()) {
            let variant = variants.iter().find(|variant| variant.to_string() == failure.place).unwrap_or(&variants[0]);
            let (plan, small) = Plan::from_seed(seeds[failure.program]).minimise(*variant, failure.clone());
            let path = format!("{}/seed-{}.tir", env!("CARGO_TARGET_TMPDIR"), seeds[failure.program]);
            std::fs::write(&path, plan.program(String::new(), pointer).text).unwrap();
            println!("shrunk to {path}, on {}: {}", small.place, small.what);
        }
        for failure in failures {
            failed.push(programs[failure.program].clone());
            found.push(Failure::new(found.len(), failure.place, failure.what));
        }
        if found.len() > MOST_FAILURES {
            break;
        }
    }
    report(&failed, &found);
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
on_each_target!(run; i686 "needs i686-linux-gnu-gcc");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");
