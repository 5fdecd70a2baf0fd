//! Sets whose rows have several lengths, in each order of bytes.

use super::std::string::ToString;
use crate::encodings::{Encoding, Instruction, InstructionSet};

/// Some of the 6502.
#[allow(dead_code, unused_imports)]
mod eight_bit {
    pub use crate::prelude::*;

    registers! { ACCUMULATOR = 0: A; }
    features! { CMOS = "65c02"; }
    kinds! { Acc = Kind::fixed(A, "a"); U8 = Kind::unsigned(8); U16 = Kind::unsigned(16); }
    sizes! { B: Acc [I8]; }
    instruction_set! { pub struct Set: "6502"; strict; files: file; }
    fixed_width! { Set [8 16 24], Order::HighByteFirst, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Nop () "nop" = "11101010";
            for <op code, role> in { Adc "011", Tied; Lda "101", Def; } do {
                I    (a: role Acc, i: U8)  "{op} {#}{i}" = "{code} 010 01 i";
                Zero (a: role Acc, m: U8)  "{op} {m}"    = "{code} 001 01 m";
                _    (a: role Acc, m: U16) "{op} {m}"    = "{code} 011 01 m[7:0] m[15:8]";
            }
        }
    }
}

/// Some of RISC-V with compressed instructions, and a made-up row of 48 bits.
#[allow(dead_code, unused_imports)]
mod compressed {
    pub use crate::prelude::*;

    registers! { GPR = 0: X0 X1 X2 X3 X4 X5 X6 X7 X8 X9 X10 X11 X12 X13 X14 X15; }
    features! { C = "c"; }
    kinds! {
        Gpr = Kind::register(GPR, "x0..15", 5);
        Common = Kind::register(GPR & !0xff, "x0..15", 3);
        S12 = Kind::signed(12);
        S32 = Kind::signed(32);
        Words = Kind::unsigned(5).scaled(2);
    }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Set: "rvc"; strict; files: file; }
    fixed_width! { Set [16 32 48], Order::Little, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            Lw      (d: Def Gpr, a: Gpr, i: S12)         "lw {d}, {i}({a})" = "i a 010 d 0000011";
            LwShort (d: Def Common, a: Common, i: Words) "lw {d}, {i}({a})" = "010 i[5:3] a i[2] i[6] d 00" if C;
            Li      (d: Def Gpr, i: S32)                 "li {d}, {i}"      = "i 0000 d 0011111";
        }
    }
}

/// Rows of odd lengths and of the greatest, two of which differ only in their last byte.
#[allow(dead_code, unused_imports)]
mod long {
    pub use crate::prelude::*;

    registers! { GPR = 0: R0 R1; }
    features! { MORE = "more"; }
    kinds! { Gpr = Kind::register(GPR, "r0..1", 4); S20 = Kind::signed(20); U32 = Kind::unsigned(32).hex(); }
    sizes! { W: Gpr [I32]; }
    instruction_set! { pub struct Set: "long"; strict; files: file; }
    fixed_width! { Set [40 128], Order::HighByteFirst, NoCodecs }

    mod file {
        use super::*;
        encodings! {
            for <op code> in { Get "00000100"; Put "00100100"; } do {
                _ (r: Gpr, i: S20) "{op} {r}, {i}" = "11100011 r i {code}";
            }
            Three (a: U32, b: U32, c: U32) "three {a}, {b}, {c}" = "11111111 a b c 00000001 00000010 00000011";
        }
    }
}

fn go_both_ways<S: InstructionSet + PartialEq>(cases: &[(&str, &[u8])]) {
    for &(text, bytes) in cases {
        let parsed = Instruction::<S>::parse(text).unwrap();
        assert_eq!(&parsed.encode().unwrap()[..], bytes, "{text}");
        assert_eq!(parsed.to_string(), text);
        assert_eq!(Instruction::decode(bytes), Some((parsed, bytes.len())));
        assert_eq!(Instruction::decode(&[bytes, &[0xff; 20]].concat()), Some((parsed, bytes.len())));
        assert_eq!(Instruction::<S>::decode(&bytes[..bytes.len() - 1]), None);
    }
}

#[test]
fn rows_have_one_to_three_bytes() {
    go_both_ways::<eight_bit::Set>(&[
        ("nop", &[0xea]),
        ("lda #18", &[0xa9, 0x12]),
        ("lda 18", &[0xa5, 0x12]),
        ("adc 4660", &[0x6d, 0x34, 0x12]),
    ]);
    assert_eq!(eight_bit::Set::UNIT, 1);
}

#[test]
fn a_little_endian_row_is_one_number() {
    go_both_ways::<compressed::Set>(&[
        ("lw x9, 68(x10)", &[0x64, 0x41]),
        ("lw x1, -4(x10)", &[0x83, 0x20, 0xc5, 0xff]),
        ("li x3, -305419896", &[0x9f, 0x01, 0x88, 0xa9, 0xcb, 0xed]),
    ]);
    assert_eq!(compressed::Set::UNIT, 2);
}

#[test]
fn operands_and_opcodes_cross_words() {
    go_both_ways::<long::Set>(&[
        ("get r1, -2", &[0xe3, 0x1f, 0xff, 0xfe, 0x04]),
        ("put r0, 74565", &[0xe3, 0x01, 0x23, 0x45, 0x24]),
        (
            "three 0x10203040, 0x50607080, 0x90a0b0c0",
            b"\xff\x10\x20\x30\x40\x50\x60\x70\x80\x90\xa0\xb0\xc0\x01\x02\x03",
        ),
    ]);
    assert_eq!(Instruction::<long::Set>::decode(&[0xe3, 0, 0, 0, 0x05]), None);
    assert_eq!(long::Set::UNIT, 1);
}
