//! Required punctuation, and operands that a text leaves out.

use super::std::string::ToString;
use crate::encodings::{Evaluate, Instruction, InstructionError, InstructionSet, Kind, Literals};

#[allow(dead_code, unused_imports)]
mod strict {
    pub use crate::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { MORE = "more"; }
    kinds! { Gpr = Kind::register(GPR, "r0..1", 4); U4 = Kind::unsigned(4); }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Set: "strict"; strict; files: file; }
    fixed_width! { Set, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Load (d: Def Gpr, m: U4)                    "mov {d}, {m}"    = "0000 0000 d m";
            MovI (d: Def Gpr, i: U4)                    "mov {d}, {#}{i}" = "0000 0001 d i";
            Inc  (d: Tied Gpr)                          "add {d}, {#}1"   = "0000 0010 d 0000";
            Wait (r: Unprinted Gpr, hint: Unprinted U4) "wait"            = "0000 0011 r hint";
        }
    }
}

/// What compiles only in a set that is not `strict`.
#[allow(dead_code, unused_imports)]
mod lenient {
    pub use crate::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { MORE = "more"; }
    kinds! {
        Gpr = Kind::register(GPR, "r0..1", 4);
        U4 = Kind::unsigned(4);
        Pair = Kind::register(GPR, "r0..1", 4).syntax(
            |printer, slots, at| write!(printer, "r{}:r{}", slots[at], slots[at + 1]),
            |text, slots, at| text.operand(slots, at).and(text.eat(":")).and(text.operand(slots, at + 1)),
        );
    }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Set: "lenient"; files: file; }
    fixed_width! { Set, Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Wait  (hint: U4)         "wait"     = "0000 0000 0000 hint";
            Push  (a: Pair, b: Gpr)  "push {a}" = "0000 0001 a b";
            Spill (t: Early Def Gpr) "spill";
            Pop   (d: Def Gpr)       "pop"      = "0000 0010 0000 d";
            Typo  (d: Def Gpr)       "typo {e}" = "0000 0011 0000 d";
        }
    }
}

fn row<S: InstructionSet>(text: &str) -> Result<u16, InstructionError> {
    Instruction::<S>::parse(text).map(|instruction| instruction.row())
}

#[test]
fn a_required_hash_tells_rows_apart() {
    use strict::{Set, rows};
    assert_eq!(row::<Set>("mov r1, 5"), Ok(rows::Load.first));
    assert_eq!(row::<Set>("mov r1 , # 5"), Ok(rows::MovI.first));
    assert_eq!(row::<Set>("add r1, #0x1"), Ok(rows::Inc.first));
    assert_eq!(row::<Set>("add r1, 1"), Err(InstructionError::Operands));
    assert_eq!(Instruction::<Set>::parse("mov r1,#5").unwrap().to_string(), "mov r1, #5");
}

#[test]
fn a_required_hash_is_no_part_of_an_expression() {
    /// Skips a `#`, as an assembler's expressions do.
    struct Skipping;

    impl Evaluate for Skipping {
        fn evaluate(&mut self, text: &str, at: usize, kind: &Kind) -> Option<(i64, usize)> {
            let number = text.trim_start_matches('#');
            Literals.evaluate(number, at, kind).map(|(value, length)| (value, length + text.len() - number.len()))
        }
    }

    let reads = |row| strict::Set::tables().parse(row, "mov r1, #5", &mut Skipping).is_some();
    assert_eq!([strict::rows::Load.first, strict::rows::MovI.first].map(reads), [false, true]);
}

#[test]
fn an_unprinted_operand_is_decoded_and_parsed_as_zero() {
    let (decoded, _) = Instruction::<strict::Set>::decode(&[0x15, 0x03]).unwrap();
    assert_eq!((&decoded.slots()[..2], &*decoded.to_string()), (&[1, 5][..], "wait"));
    assert_eq!(Instruction::<strict::Set>::parse("wait").unwrap().encode().unwrap()[..], [0x00, 0x03]);
}

#[test]
fn a_set_that_is_not_strict_may_omit_operands() {
    for (text, bytes) in [("wait", [0x00, 0x00]), ("push r0:r1", [0x01, 0x01])] {
        let parsed = Instruction::<lenient::Set>::parse(text).unwrap();
        assert_eq!((&parsed.encode().unwrap()[..], &*parsed.to_string()), (&bytes[..], text));
    }
}
