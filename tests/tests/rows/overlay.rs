//! A user's row, laid over a built-in instruction set.

use tablature_lower::isa::{Instruction, thumb};

#[allow(dead_code, unused_imports)]
mod custom {
    use tablature_isa_macros::prelude::*;
    use tablature_lower::isa::thumb::{self, *};

    instruction_set! { pub struct Custom: "custom"; base: thumb; files: extra; }
    fixed_width! { Custom, Order::HighHalfFirst, immediates::Immediates }

    mod extra {
        use super::*;
        encodings! { Mix (d: Def Gpr, n: Gpr) "mix {d}, {n}" = "1110 1110 0100 n 0000 0000 0000 d alias"; }
    }
}

#[test]
fn the_base_keeps_its_numbers_and_the_new_row_follows() {
    let parse = |text| Instruction::<custom::Custom>::parse(text).unwrap();
    assert_eq!(parse("clz r0, r1").row(), thumb::rows::Clz.first);
    let mix = parse("mix r2, r3");
    assert_eq!([mix.row(), custom::rows::Mix.first], [thumb::ROW_COUNT as u16; 2]);
    assert_eq!(Instruction::decode(&[0x43, 0xee, 0x02, 0x00]), Some((mix, 4)));
}
