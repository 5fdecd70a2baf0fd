//! Random functions in the shapes that the feature `optimise` looks for, and in shapes that just miss them.

mod exits;
mod lifetimes;
mod loops;
mod machines;
mod neighbours;

use std::fmt::Write;
use tablature_harness::private::checksum;
use tablature_lower::Context;
use tablature_lower::ir::{Attributes, Function, Type};
use tablature_tests::values::int;
use tablature_tests::{
    BOARDS, Call, Dice, Program, Unit, Variant, compare, expectations, on_each_target, report, seeds_of,
};

const FUNCTIONS: usize = 40;
/// The size of `@memory`.
const BYTES: usize = 4096;

/// Writes the body of a function of `%n: i32`, which is from 1 to 8, and `%x: i32`. It returns an `i32`.
struct Writer<'a> {
    dice: &'a mut Dice,
    text: String,
    count: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    fn emit(&mut self, operation: impl AsRef<str>) -> String {
        self.count += 1;
        self.line(format!("%v{} = {}", self.count, operation.as_ref()));
        format!("%v{}", self.count)
    }

    /// Folds an `i32` into another, so that their order matters.
    fn mix(&mut self, sum: &str, value: &str) -> String {
        let spread = self.emit(format!("mul {sum}, 33"));
        self.emit(format!("xor {spread}, {value}"))
    }

    /// An integer as one of another width.
    fn resize(&mut self, value: &str, from: usize, to: usize) -> String {
        let opcode = if to < from { "trunc" } else { self.dice.word("zext sext") };
        if to == from { value.into() } else { self.emit(format!("{opcode}.i{to} {value}")) }
    }
}

fn program(seed: u64) -> Program {
    let (mut dice, mut calls) = (Dice(seed), Vec::new());
    let bytes = String::from_iter((0..BYTES).map(|_| format!("\\{:02x}", dice.roll() as u8)));
    let mut text = format!(
        "tir 1\ndeclare @clobber\ndata @memory align 16 = \"{bytes}\"\ndata @middle align 8 = ptr @memory+{}
        function @sum() -> i32 {{\nentry:\n{}",
        BYTES / 2,
        checksum("0", "@memory", BYTES)
    );
    for index in 0..FUNCTIONS {
        let attribute = dice.pick(&["", "", "optsize", "framepointer"]);
        let mut writer = Writer { dice: &mut dice, text: String::new(), count: 0 };
        match index % 8 {
            0 => writer.state_machine(),
            1 => writer.scopes(),
            2 => writer.exits(),
            3 | 4 => writer.neighbours(),
            _ => writer.counted_loop(),
        }
        writeln!(text, "function @f{index}(%n: i32, %x: i32) -> i32 {attribute} {{\n{}}}", writer.text).unwrap();
        for n in [1, 2, 5, 8] {
            calls.push(Call::new(format!("f{index}"), vec![int(Type::I32, n), int(Type::I32, dice.roll().into())]));
        }
        calls.push(Call::new("sum", Vec::new()));
    }
    Program::new(format!("seed {seed}"), text, calls)
}

fn run(target: &str) {
    let programs: Vec<_> = seeds_of(target, 0..5).into_iter().map(program).collect();
    let variants = Variant::all(target);
    let (first, platform) = (&programs[0], variants[0].board.machine().platform);
    let unit = Unit::read(first.syntax, &first.text, platform).unwrap();
    assert_eq!(expectations(first, &unit, platform).unwrap().len(), first.calls.len(), "a call's outcome is open");
    report(&programs, &compare(&programs, &variants));
}

on_each_target!(run);
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");

#[test]
fn code_does_not_depend_on_the_function_before() {
    for board in BOARDS {
        let (target, platform) = (Variant { board, is_cramped: false }.target(), board.machine().platform);
        let program = program(0);
        let unit = Unit::read(program.syntax, &program.text, platform).unwrap();
        let is_for_size = |it: &&Function| it.attributes().contains(Attributes::OPT_SIZE);
        let befores = [true, false].map(|size| unit.functions.iter().find(|it| is_for_size(it) == size).unwrap());
        for (index, function) in unit.functions.iter().enumerate() {
            let [first, second] = befores.map(|before| {
                let mut context = Context::new();
                context.compile(&target, &unit.module, &mut before.clone()).unwrap();
                context.compile(&target, &unit.module, &mut function.clone()).unwrap().bytes.clone()
            });
            assert_eq!(first, second, "function {index} on {}", board.name);
        }
    }
}
