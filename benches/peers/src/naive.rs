//! What a simple front end builds, with no optimiser before the back end: a made-up program in the example language.
//!
//! It has no LLVM IR, so `llc` takes no part. Cranelift cannot call `printf` with a float, so `main` is always ours.

#[path = "../../../examples/language/src/compiler.rs"]
mod compiler;

use crate::programs::{BACK_ENDS, figures, path, size};
use crate::report::Workload;
use std::fmt::Write;
use tablature_lower::Machine;
use tablature_lower::ir::Module;
use tablature_tests::Dice;

pub const NAME: &str = "language";
const FUNCTIONS: usize = 400;
const VARIABLES: [&str; 8] = ["x", "y", "a", "b", "c", "d", "e", "f"];

/// An expression that stays within -1 and 1 if the variables do, so that no time goes on infinities.
fn expression(dice: &mut Dice, depth: usize) -> String {
    if depth == 0 {
        return match dice.below(5) {
            0 => format!("0.{}", 11 + dice.below(88)),
            _ => VARIABLES[dice.below(VARIABLES.len())].into(),
        };
    }
    let deeper = dice.below(depth);
    let (left, right) = (expression(dice, depth - 1), expression(dice, deeper));
    match dice.below(4) {
        0 => format!("({left} + {right}) * 0.5"),
        1 => format!("({left} - {right}) / 2"),
        2 => format!("(0.5 - {left} * {right} * (1 / 2))"),
        _ => format!("(0.75 - {left} * {left})"),
    }
}

fn statements(out: &mut String, dice: &mut Dice, depth: usize, callees: usize) {
    for _ in 0..2 + dice.below(3) {
        let (name, value, other) = (VARIABLES[dice.below(VARIABLES.len())], expression(dice, 2), expression(dice, 1));
        match dice.below(if depth == 0 { 5 } else { 10 }) {
            0 if callees > 0 => writeln!(out, "{name} = f{}({value}, {other});", dice.below(callees)).unwrap(),
            0..5 => writeln!(out, "{name} = {value};").unwrap(),
            5..8 => {
                writeln!(out, "if {name} < {other} {{").unwrap();
                statements(out, dice, depth - 1, callees);
                *out += "} else {\n";
                statements(out, dice, depth - 1, callees);
                *out += "}\n";
            }
            _ => {
                writeln!(out, "i{depth} = 0; while i{depth} < {} {{", 3 + dice.below(10)).unwrap();
                statements(out, dice, depth - 1, callees);
                writeln!(out, "i{depth} = i{depth} + 1; }}").unwrap();
            }
        }
    }
}

/// The first tenth of the functions are short and call nothing. The others call those, and `main` calls them all.
fn source() -> String {
    let (mut out, mut dice, leaves) = (String::new(), Dice(1), FUNCTIONS / 10);
    for at in 0..FUNCTIONS {
        writeln!(out, "fn f{at}(x, y) {{ a = x; b = y; c = x * y; d = 0.25; e = -x; f = 0.5;").unwrap();
        let (depth, callees) = if at < leaves { (0, 0) } else { (2, leaves) };
        statements(&mut out, &mut dice, depth, callees);
        writeln!(out, "return ({}) / 8; }}", VARIABLES.join(" + ")).unwrap();
    }
    out += "fn main() { sum = 0; at = 0; while at < 1 { sum = sum";
    (0..FUNCTIONS).for_each(|at| write!(out, " + f{at}(at, 0.3)").unwrap());
    out + "; at = at + 0.0002; } print sum; }"
}

/// The figures of each back end but `llc`.
pub fn measure() -> Workload {
    let (source, mut module, mut functions) = (source(), Module::new(), Vec::new());
    let machine = Machine::named(crate::backends::TRIPLE).unwrap();
    let mut compiler = compiler::Compiler::new(&source, machine, &mut module).unwrap();
    while let Some(function) = compiler.next_function(&mut module).unwrap() {
        functions.push(function.clone());
    }
    let main = functions.pop().filter(|main| main.symbol == compiler.entry).unwrap();
    let rest = path(NAME, "rest.o");
    std::fs::write(&rest, crate::backends::tablature(&module, &[main]).1).unwrap();
    let figures = figures(NAME, &BACK_ENDS[..3], &module, &functions);
    Workload { name: NAME, size: size(&functions), left_out: "`main`, which prints a float".into(), figures }
}
