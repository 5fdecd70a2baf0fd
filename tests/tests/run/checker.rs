//! The allocation checker catches a broken allocation.

use tablature_lower::authoring::backend::{Backend, Place};
use tablature_lower::ir::Type;
use tablature_lower::isa::thumb::{S1, S2};
use tablature_lower::{Cause, Context, thumb};
use tablature_tests::random::Plan;
use tablature_tests::{BOARDS, Syntax, Unit, Variant};

#[test]
fn an_operand_that_is_never_reloaded_is_caught() {
    for board in BOARDS {
        let (sound, platform) = (Variant { board, is_cramped: true }.target(), board.machine().platform);
        // It claims to read a spilled operand from its slot, and names the first register instead.
        let mut backend: Backend = *sound.backend;
        backend.extras.fold_spill = Some(|inst, slot, ty, base| {
            if ty != Type::I32 {
                return false;
            }
            inst.slots[slot] = base & !0xff;
            true
        });
        let mut broken = sound;
        broken.backend = Box::leak(Box::new(backend));
        let programs = (0..).map(|seed| Plan::from_seed(seed).program(String::new(), platform.pointer));
        let mut caught = programs.take(10).flat_map(|program| {
            let unit = Unit::read(program.syntax, &program.text, platform).unwrap();
            let lower =
                |target, function| Context::checked().compile(target, &unit.module, &mut { function }).map(drop);
            let errors = unit.functions.iter().filter_map(|function| {
                lower(&sound, function.clone()).unwrap();
                lower(&broken, function.clone()).err()
            });
            errors.collect::<Vec<_>>()
        });
        let cause = caught.next().map(|error| error.cause);
        assert_eq!(cause, Some(Cause::Misallocated("an operand's place does not hold its value")), "{}", board.name);
    }
}

/// What the checker says of a function on the Cortex-M7 with a broken back end. It passes with the sound one.
fn verdict(text: &str, backend: Backend) -> Option<Cause> {
    let board = BOARDS.iter().find(|board| board.name == "cortex-m7").unwrap();
    let unit = Unit::read(Syntax::Tir, text, board.machine().platform).unwrap();
    let lower = |target| Context::checked().compile(&target, &unit.module, &mut unit.functions[0].clone()).map(drop);
    let mut target = Variant { board, is_cramped: false }.target();
    lower(target).unwrap();
    target.backend = Box::leak(Box::new(backend));
    lower(target).err().map(|error| error.cause)
}

#[test]
fn a_double_that_overwrites_a_single_is_caught() {
    // The allocator is told that a double takes one register number, so it widens `%a` into d0 while `%b` is in s1.
    let mut backend = thumb::BACKEND;
    backend.registers = |target, body| {
        let mut registers = (thumb::BACKEND.registers)(target, body);
        registers.float_unit = Some(Type::F64);
        registers
    };
    let text = "tir 1\nfunction @f(%a: f32, %b: f32) -> f64 {\n%x = fpext.f64 %a\n%y = fpext.f64 %b\n\
                %sum = fadd %x, %y\nreturn %sum\n}\n";
    assert_eq!(verdict(text, backend), Some(Cause::Misallocated("an operand's place does not hold its value")));
}

#[test]
fn a_single_that_overwrites_half_of_a_double_is_caught() {
    // The single that follows a double in d0 is passed in s1.
    let mut backend = thumb::BACKEND;
    backend.place = |target, signature, side, places| {
        let placement = (thumb::BACKEND.place)(target, signature, side, places)?;
        places.iter_mut().filter(|place| **place == Place::Reg(S2)).for_each(|place| *place = Place::Reg(S1));
        Ok(placement)
    };
    let text = "tir 1\ndeclare @g\nfunction @f() {\ncall @g(f64 1.0, f32 2.0)\nreturn\n}\n";
    assert_eq!(verdict(text, backend), Some(Cause::Misallocated("an operand's place does not hold its value")));
}
