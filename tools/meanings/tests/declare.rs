//! A small machine's meanings, lifted on constants.

use tablature_meanings::ir::{Builder, Signature, Symbol, Value};
use tablature_meanings::prelude::*;
use tablature_meanings::{Environment, Exit, Fetched, LiftError};

mod isa {
    use tablature_lower::authoring::macros::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { MUL = "mul"; }
    kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U4 = Kind::unsigned(4); }
    sizes! { B: Gpr [I8] "w=0"; W: Gpr [I32] "w=1"; }
    instruction_set! { pub struct Toy: "toy"; strict; files: file; }
    fixed_width! { Toy, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Add  [B W] (d: Tied, m: Use)     "add{w} {d}, {m}" = "0000 000 w d m";
            AddI [B W] (d: Tied, i: U4)      "add{w} {d}, {i}" = "0000 001 w d i";
            Swap       (a: Tied Gpr, b: Tied Gpr) "swap {a}, {b}" = "0001 0000 a b";
            Skip       (a: Gpr, i: U4)       "skip {a}, {i}"   = "0010 0000 a i";
            Halt       ()                    "halt"            = "1111 0000 0000 0000";
        }
    }
}

use isa::{self as sizes, R0, R1, rows};

meanings! { static ALL(l) for T;
    Add | AddI (d, m) => d.set(d + m);
    Swap (a: I32, b: I32) => { a.set(b); b.set(a) };
    Skip (a: I32, i: i64) => l.when(a.eq(0), || l.jump(l.relative::<I32>(i), Transfer::Plain));
    without { Halt }
}

static TOY: Meanings = Meanings::new::<isa::Toy>(
    meaning_table!(isa: ALL),
    Type::I32,
    &[Bank::new(R0, Type::I32, "r0 r1")],
    &[(sizes::B, Type::I8), (sizes::W, Type::I32)],
);

/// Cells that start as constants, so that the builder folds each result.
struct Constants(Builder, [Value; 2]);

impl Environment for Constants {
    fn builder(&mut self) -> &mut Builder {
        &mut self.0
    }
    fn read(&mut self, cell: Reg) -> Value {
        self.1[usize::from(cell.0)]
    }
    fn write(&mut self, cell: Reg, value: Value) {
        self.1[usize::from(cell.0)] = value;
    }
    fn load(&mut self, _: Type, _: Value, _: Option<Value>) -> Value {
        unreachable!("no row reads memory")
    }
    fn store(&mut self, _: Value, _: Value, _: Option<Value>) {
        unreachable!("no row writes memory")
    }
}

/// The registers after an instruction at address 100, and where it jumps.
fn run(text: &str, registers: [i64; 2]) -> Result<([i64; 2], Option<i64>), LiftError> {
    let instruction = tablature_lower::authoring::macros::encodings::Instruction::<isa::Toy>::parse(text).unwrap();
    let mut b = Builder::new(Type::I32);
    b.start(Symbol::of(0), &Signature::new(&[], &[]));
    let cells = registers.map(|number| b.int(Type::I32, number));
    let mut state = Constants(b, cells);
    let lifted = TOY.lift_into(&Fetched::new(instruction.row(), *instruction.slots(), 100, 2), &mut state)?;
    let number = |value| state.0.function().as_const(value).unwrap();
    let taken = lifted.exits.iter().find_map(|exit| match *exit {
        (guard, Exit::Jump(target, _)) if guard.is_none_or(|guard| number(guard) != 0) => Some(number(target)),
        _ => None,
    });
    Ok(([R0, R1].map(|reg| number(state.1[usize::from(reg.0)])), taken))
}

#[test]
fn one_meaning_serves_each_size_and_both_forms() {
    assert_eq!(run("add1 r0, r1", [0x1ff, 2]), Ok(([0x201, 2], None)));
    assert_eq!(run("add0 r0, 3", [0x1ff, 2]), Ok(([2, 2], None)));
}

#[test]
fn reads_see_the_state_before_the_instruction() {
    assert_eq!(run("swap r0, r1", [1, 2]), Ok(([2, 1], None)));
}

#[test]
fn a_jump_has_its_guard() {
    assert_eq!([0, 1].map(|first| run("skip r0, 6", [first, 0]).unwrap().1), [Some(106), None]);
}

#[test]
fn a_marked_row_has_no_meaning() {
    assert_eq!(run("halt", [0, 0]), Err(LiftError::NoMeaning("Halt")));
    assert_eq!(TOY.text(rows::Add.first), Some("(d, m) => d.set(d + m)"));
}
