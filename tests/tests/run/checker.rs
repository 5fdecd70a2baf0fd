//! The allocation checker catches a broken allocation.

use tablature_lower::authoring::backend::Backend;
use tablature_lower::ir::Type;
use tablature_lower::{Cause, Context};
use tablature_tests::random::Plan;
use tablature_tests::{BOARDS, Unit, Variant};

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
