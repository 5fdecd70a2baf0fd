//! Singles and doubles together on the Cortex-M7, where two single registers are one double register.

use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;
use tablature_lower::{Context, thumb};
use tablature_tests::random::Plan;
use tablature_tests::{Board, Call, Dice, Program, Unit, Variant, compare, report, seeds};

/// All the registers; four doubles that calls clobber; and a few of each sort, among singles that have lost their partners.
fn variants() -> [Variant; 3] {
    let board = Board::of("thumb").find(|board| board.name == "cortex-m7").unwrap();
    let holed = Board { name: "cortex-m7-holed", cramped: 0x0037_00f7_0000_00ff, ..*board };
    [(board, false), (board, true), (Box::leak(holed.into()), true)]
        .map(|(board, is_cramped)| Variant { board, is_cramped })
}

fn random(seed: u64) -> Program {
    const TYPES: &[Type] = &[Type::I32, Type::F32, Type::F64, Type::F32, Type::F64, Type::F32];
    Plan::from_seed(seed).with_types(TYPES).program(format!("seed {seed}"), Type::I32)
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn random_programs() {
    let programs: Vec<Program> = seeds(0..60).into_iter().map(random).collect();
    report(&programs, &compare(&programs, &variants()));
}

/// With units of half a single, values take one, two and four. No machine runs that, so the checker alone judges it.
#[test]
fn runs_of_four_units_are_proved() {
    let mut backend = thumb::BACKEND;
    backend.registers = |target, body| {
        let mut registers = (thumb::BACKEND.registers)(target, body);
        registers.float_unit = Some(Type::F16);
        registers
    };
    // Floats are passed in core registers, since the convention's own would not be aligned.
    let (triple, overlay) = ("thumbv7em-none-eabi", Some(&*Box::leak(backend.into())));
    let board = Box::leak(Board { triple, overlay, cramped: 0x003f_0fff_0000_00ff, ..*variants()[0].board }.into());
    for program in seeds(0..30).into_iter().map(random) {
        let unit = Unit::read(program.syntax, &program.text, board.machine().platform).unwrap();
        for (function, is_cramped) in unit.functions.iter().flat_map(|it| [(it, false), (it, true)]) {
            let target = Variant { board, is_cramped }.target();
            let proved = Context::checked().compile(&target, &unit.module, &mut function.clone()).map(drop);
            assert_eq!(proved.map_err(|error| error.cause), Ok(()), "{}", program.name);
        }
    }
}

/// `@shuffle` takes floats, permutes them on each turn of a loop, passes them on in another order, and reads some again.
fn shuffle(seed: u64) -> Program {
    let mut dice = Dice(seed);
    let types: Vec<Type> = (0..dice.pick(&[3, 5, 6, 11, 14, 26])).map(|_| dice.pick(&[Type::F32, Type::F64])).collect();
    let all: Vec<usize> = (0..types.len()).collect();
    let mut permuted = |keeps_types: bool| {
        let mut order = all.clone();
        for at in 1..order.len() {
            let other = dice.below(at + 1);
            if !keeps_types || types[at] == types[other] {
                order.swap(at, other);
            }
        }
        order
    };
    let (turned, passed) = (permuted(true), permuted(false));
    let kept = &passed[..dice.pick(&[0, 1, 3, passed.len()])];
    let list = |order: &[usize], item: &dyn Fn(usize) -> String| {
        order.iter().map(|&at| item(at)).collect::<Vec<_>>().join(", ")
    };
    let params = |order| list(order, &|at| format!("%p{at}: {}", types[at]));
    // Each step triples the sum so far, so that the order counts.
    let sum = |name: &str, order: &[usize]| {
        let steps = order.iter().enumerate().map(|(step, &at)| {
            let widen = if types[at] == Type::F32 { "fpext" } else { "copy" };
            let next = step + 1;
            format!("%w{at} = {widen}.f64 %{name}{at}\n%t{at} = fmul %s{step}, 3.0\n%s{next} = fadd %t{at}, %w{at}\n")
        });
        format!("{}return %s{}\n}}\n", steps.collect::<String>(), order.len())
    };
    let phi = |at: &usize| format!("%v{at} = phi.{} [entry: %p{at}, loop: %v{}]\n", types[*at], turned[*at]);
    let text = format!(
        "tir 1
function @sum({}) -> f64 {{
%s0 = copy.f64 1.0
{}function @shuffle({}) -> f64 {{
entry:
jump loop
loop:
{}%left = phi.i32 [entry: 3, loop: %less]
%less = sub %left, 1
%again = icmp ne %less, 0
branch %again, loop, done
done:
%s0 = call @sum({}) -> f64
{}function @entry(%unused: i32) -> f64 {{
%result = call @shuffle({}) -> f64
return %result
}}
",
        params(&passed),
        sum("p", &passed),
        params(&all),
        all.iter().map(phi).collect::<String>(),
        list(&passed, &|at| format!("%v{at}")),
        sum("v", kept),
        list(&all, &|at| format!("{} {at}.1", types[at])),
    );
    Program::new(format!("seed {seed}"), text, vec![Call::new("entry", vec![Datum::new(Type::I32, 0)])])
}

/// Sources and targets overlap in part, and their cycles run through a spare register or, without one, through a slot.
#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn parallel_moves() {
    let programs: Vec<Program> = seeds(0..150).into_iter().map(shuffle).collect();
    report(&programs, &compare(&programs, &variants()));
}
