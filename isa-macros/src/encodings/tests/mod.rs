//! A toy machine that uses each part of the row syntax.

extern crate std;

mod lengths;
mod texts;

use std::string::ToString;

use super::InstructionError;
use crate::machine::Form;
use toy::{Features, Toy, rows};

#[allow(dead_code, unused_imports)]
mod toy {
    pub use crate::prelude::*;

    registers! { GPR = 0: R0 R1 R2 R3; ZERO = 71: ZR; }
    features! { MUL = "mul"; DIV = "div" + MUL; }
    kinds! {
        GprW = Kind::register(GPR, "w0..3 71: wzr", 3).with(ZR);
        GprX = Kind::register(GPR, "x0..3 71: xzr 3: lr", 3).with(ZR);
        List = Kind::register(GPR, "x0..3", 2);
        Link = Kind::fixed(R3, "x0..3");
        U2 = Kind::unsigned(2);
        S8 = Kind::signed(8);
        S8W = Kind::signed(8).wrapping(32);
        Rel = Kind::signed(8).scaled(1).label();
        Cond = Kind::unsigned(2).named("eq ne hs lo 2: cs");
    }
    sizes! { W: GprW [I8 I32] "sf=0 t=w"; X: GprX [I64 PTR] "sf=1 t="; }
    sized_kinds! { Imm { W: S8W, X: S8 } }
    instruction_set! { pub struct Toy: "toy"; files: first, #[cfg(any())] absent, second; }
    fixed_width! { Toy, Order::Little, NoCodecs }

    mod first {
        use super::*;
        encodings! {
            Add [W X] (d: Def, n: Use, m: Use, i: U2) "add {d}, {n}, {m}{?, lsl #{i}}" = "0000 sf i m n d" => COMMUTES;
            Mov [W X] (d: Def, n: Use)                "mov {d}, {n}"                   = "0000 sf 00 111 n d";
            Div [W X] (d: Tied, i: Imm)               "div{t} {d}, #{i}"               = "0001 sf i d" if DIV => ACTS;
        }
    }
    mod second {
        use super::*;
        encodings! {
            Call (c: Cond, to: Rel, link: Def Link) "b{c} {to}"       = "0010 00 c to" => READS_FLAGS | ACTS;
            Pop  (a: Def List, b: Next Def List)    "pop {{{a}, {b}}}" = "0011 0000 0000 00 a";
            Swap [X] (a: Early Def, b: Use)         "swap {a}, {b}";
        }
    }
}

type Instruction = super::Instruction<Toy>;

#[test]
fn text_and_bytes_go_both_ways() {
    let cases = [
        ("add w1, w2, w3", 0x00d1),
        ("add x1, x2, x3, lsl #2", 0x0cd1),
        ("mov x0, xzr", 0x09f8),
        ("divw w2, #-1", 0x17fa),
        ("div x2, #5", 0x182a),
        ("bhs .-2", 0x22ff),
        ("pop {x3, x0}", 0x3003),
    ];
    for (text, word) in cases {
        let (parsed, bytes) = (Instruction::parse(text).unwrap(), u16::to_le_bytes(word));
        assert_eq!(parsed.encode().unwrap()[..], bytes, "{text}");
        assert_eq!(Instruction::decode(&bytes), Some((parsed, 2)));
        assert_eq!(parsed.to_string(), text);
    }
}

#[test]
fn other_spellings_are_read() {
    let cases = [
        ("\tADD  X1 ,x2,LR , lsl 0", "add x1, x2, x3"),
        ("divw w0, #0xffffffff", "divw w0, #-1"),
        ("bcs . + 4", "bhs .+4"),
        ("pop{ x1,x2 }", "pop {x1, x2}"),
    ];
    for (text, clean) in cases {
        assert_eq!(Instruction::parse(text).unwrap().to_string(), clean);
    }
}

#[test]
fn bad_text_is_refused() {
    for text in ["add w1, w2, x3", "add x1, x2, x30", "div x0, #128", "beq .+1", "pop {x0, x2}", "mov x0, x1 é"] {
        assert_eq!(Instruction::parse(text), Err(InstructionError::Operands), "{text}");
    }
    for text in ["", "addx1, x2, x3", "b1 .+2", "swap x0, x1", "é"] {
        assert_eq!(Instruction::parse(text), Err(InstructionError::Unknown), "{text}");
    }
}

#[test]
fn slots_are_checked() {
    let div = rows::Div.at(toy::X);
    assert_eq!(Instruction::new(div, &[0x501, 0x601, 7, 9, 0, 0, 0, 0]).unwrap().slots(), &[1, 1, 7, 0, 0, 0, 0, 0]);
    assert_eq!(Instruction::new(div, &[1, 2, 7, 0, 0, 0, 0, 0]), Err(InstructionError::Operand(1)));
    assert_eq!(Instruction::new(rows::Swap.first, &[0; 8]).unwrap().encode(), Err(InstructionError::Pseudo));
    assert!(toy::fits(toy::S8W.id(), 0xffff_ff80) && !toy::fits(toy::S8.id(), 0xffff_ff80));
    assert!(!toy::fits(toy::S8W.id(), 1 << 32));
}

#[test]
fn families_and_roles_come_from_the_rows() {
    assert_eq!([rows::Add.first, rows::Div.at(toy::X), rows::Pop.first], [0, 5, 7]);
    let forms = [rows::Div, rows::Call].map(|family| (family.operands[1].form, family.operands[1].slot));
    assert_eq!(forms, [(Form::Imm, 2), (Form::Label, 1)]);
    let [div, pop, swap] = [rows::Div, rows::Pop, rows::Swap].map(|family| toy::ROLES[family.first as usize]);
    assert_eq!((div.defs, div.uses, div.tied, pop.follows, swap.early), (1, 2, 1, 2, 1));
    assert_eq!(Features::named("div").unwrap().bits(), rows::Div.features | Features::MUL.bits());
}
