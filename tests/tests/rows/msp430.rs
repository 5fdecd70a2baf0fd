//! MSP430's core instructions: a set of 2, 4 and 6 bytes that templates write, and in which a `#` is required.

use tablature_isa_macros::encodings::{Encoding, InstructionError};
use tablature_isa_macros::machine::Effects;

use crate::llvm::{self, Oracle};
use crate::{round_trip, samples};
use set::{B, Msp430, ROLES, W, rows};

#[allow(dead_code, unused_imports)]
pub mod set {
    pub use tablature_isa_macros::prelude::*;

    registers! { GPR = 0: PC SP SR CG R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15; }
    features! { MULTIPLIER = "hwmult16"; }

    const REGISTER: Kind = Kind::register(GPR, "r0..15 0: pc sp sr cg", 4);

    kinds! {
        Gpr      = REGISTER;
        /// The other three registers select other address modes.
        Base     = REGISTER.without(PC).without(SR).without(CG);
        Word     = Kind::signed(16).wrapping(16);
        Absolute = Kind::unsigned(16);
        Constant = Kind::custom(6, |value| matches!(value, -1..=2 | 4 | 8)).codec(GENERATED);
        Near     = Kind::signed(10).scaled(1).label().biased(2);
    }
    sizes! { W: Gpr [I16 PTR] "B=0 b="; B: Gpr [I8] "B=1 b=.b"; }
    instruction_set! { pub struct Msp430: "msp430"; strict; files: two_operands, others; }
    fixed_width! { Msp430 [16 32 48], Order::HighHalfFirst, Fields }

    const GENERATED: u8 = 1;
    /// The constants that need no word of their own, each with its address mode and its register.
    const CONSTANTS: [(i32, u32); 6] = [(0, 0x03), (1, 0x13), (2, 0x23), (-1, 0x33), (4, 0x22), (8, 0x32)];
    const UPDATES: Effects = LOADS.union(STORES);

    struct Fields;

    impl Codecs for Fields {
        fn pack(_: u8, slots: &Slots, at: usize) -> u32 {
            CONSTANTS.iter().find(|(value, _)| *value as u32 == slots[at]).map_or(0, |found| found.1)
        }

        fn unpack(_: u8, slots: &mut Slots, at: usize) -> bool {
            CONSTANTS.iter().find(|(_, bits)| *bits == slots[at]).map(|found| slots[at] = found.0 as u32).is_some()
        }
    }

    mod two_operands {
        use super::*;

        encodings! {
            for <op code, role, access> in {
                Mov  "0100", Def,  STORES;
                Add  "0101", Tied, UPDATES => WRITES_FLAGS;
                Addc "0110", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
                Subc "0111", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
                Sub  "1000", Tied, UPDATES => WRITES_FLAGS;
                Cmp  "1001", Use,  LOADS   => WRITES_FLAGS;
                Dadd "1010", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
                Bit  "1011", Use,  LOADS   => WRITES_FLAGS;
                Bic  "1100", Tied, UPDATES;
                Bis  "1101", Tied, UPDATES;
                Xor  "1110", Tied, UPDATES => WRITES_FLAGS;
                And  "1111", Tied, UPDATES => WRITES_FLAGS;
            } for <mode source register As word> in {
                R (s: Use)           "{s}"      "s"      "00"     "";
                X (s: Base, x: Word) "{x}({s})" "s"      "01"     "x" => LOADS;
                S (x: Word)          "{x}"      "0000"   "01"     "x" => LOADS;
                A (x: Absolute)      "&{x}"     "0010"   "01"     "x" => LOADS;
                N (s: Base)          "@{s}"     "s"      "10"     ""  => LOADS;
                P (s: Tied Base)     "@{s}+"    "s"      "11"     ""  => LOADS;
                I (i: Word)          "{#}{i}"   "0000"   "11"     "i";
                K (k: Constant)      "{#}{k}"   "k[3:0]" "k[5:4]" "alias";
            } do {
                R [W B] (d: role)          "{op}{b} {source}, {d}"      = "{code} {register} 0 B {As} d    {word}";
                X [W B] (d: Base, y: Word) "{op}{b} {source}, {y}({d})" = "{code} {register} 1 B {As} d    {word} y" => access;
                S [W B] (y: Word)          "{op}{b} {source}, {y}"      = "{code} {register} 1 B {As} 0000 {word} y" => access;
                A [W B] (y: Absolute)      "{op}{b} {source}, &{y}"     = "{code} {register} 1 B {As} 0010 {word} y" => access;
            }
        }
    }

    mod others {
        use super::*;

        encodings! {
            for <op code, role, access> in {
                Rrc  [W B] "000", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
                Swpb [W]   "001", Tied, UPDATES;
                Rra  [W B] "010", Tied, UPDATES => WRITES_FLAGS;
                Sxt  [W]   "011", Tied, UPDATES => WRITES_FLAGS;
                Push [W B] "100", Use,  LOADS   => STORES;
                Call [W]   "101", Use,  LOADS   => ACTS;
            } do {
                R (s: role)          "{op}{b} {s}"      = "000100 {code} B 00 s";
                X (s: Base, x: Word) "{op}{b} {x}({s})" = "000100 {code} B 01 s    x" => access;
                S (x: Word)          "{op}{b} {x}"      = "000100 {code} B 01 0000 x" => access;
                A (x: Absolute)      "{op}{b} &{x}"     = "000100 {code} B 01 0010 x" => access;
                N (s: Base)          "{op}{b} @{s}"     = "000100 {code} B 10 s" => access;
                P (s: Tied Base)     "{op}{b} @{s}+"    = "000100 {code} B 11 s" => access;
            }
            PushI [W B] (i: Word)     "push{b} {#}{i}" = "000100 100 B 11 0000 i" => STORES;
            PushK [W B] (k: Constant) "push{b} {#}{k}" = "000100 100 B k alias" => STORES;
            CallI       (i: Word)     "call {#}{i}"    = "000100 101 0 11 0000 i" => ACTS;
            Reti        ()            "reti"           = "000100 110 0 00 0000" => ACTS | ENDS;

            for <op condition> in { Jne "000"; Jeq "001"; Jlo "010"; Jhs "011"; Jn "100"; Jge "101"; Jl "110"; } do {
                _ (to: Near) "{op} {to}" = "001 {condition} to" => READS_FLAGS | ACTS;
            }
            Jmp (to: Near) "jmp {to}" = "001 111 to" => ACTS | ENDS;
        }
    }
}

type Instruction = tablature_isa_macros::encodings::Instruction<Msp430>;

/// Whether LLVM's assembler lacks this form.
fn is_unknown_to_llvm(instruction: &Instruction) -> bool {
    match instruction.name() {
        "MovPX" | "MovPS" | "MovPA" | "PushX" | "PushS" | "PushA" | "PushN" | "PushP" => true,
        _ => [rows::PushI.at(B), rows::PushK.at(B)].contains(&instruction.row()),
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-objdump-22"]
fn every_row_agrees_with_llvm() {
    // LLVM prints some instructions by the manual's emulated mnemonics, which this table leaves out.
    const EMULATED: &str =
        "adc br clr clrc clrn clrz dadc dec decd dint eint inc incd inv nop pop ret sbc setc setn setz tst";
    let is_emulated = |fault: &str| {
        let theirs = fault.split_once("decodes to").and_then(|(_, rest)| rest.split_once("not `"));
        theirs.is_some_and(|(_, text)| EMULATED.split(' ').any(|name| text.split([' ', '.', '`']).next() == Some(name)))
    };
    let mut samples = samples::of_every_row::<Msp430>(6);
    samples.retain(|sample| !is_unknown_to_llvm(sample));
    let mut faults = llvm::faults(&Oracle::new("msp430", ""), samples);
    faults.retain(|(_, fault)| !is_emulated(fault));
    samples::report(faults);
}

#[test]
fn every_row_round_trips() {
    round_trip::rows::<Msp430>();
    round_trip::random_bytes::<Msp430>();
    round_trip::damaged_text::<Msp430>();
}

#[test]
fn text_and_words_go_both_ways() {
    let cases: [(&str, u16, &[u16]); 11] = [
        ("mov r4, r5", rows::MovRR.at(W), &[0x4405]),
        ("mov.b 2(r4), 6(r5)", rows::MovXX.at(B), &[0x44d5, 2, 6]),
        ("add #300, &512", rows::AddIA.at(W), &[0x50b2, 300, 512]),
        ("add 300, &512", rows::AddSA.at(W), &[0x5092, 300, 512]),
        ("xor #-1, r9", rows::XorKR.at(W), &[0xe339]),
        ("dadd.b #2, 4(r5)", rows::DaddKX.at(B), &[0xa3e5, 4]),
        ("jeq .-2", rows::Jeq.first, &[0x27fe]),
        // Forms that LLVM lacks.
        ("mov @r4+, -2(r5)", rows::MovPX.at(W), &[0x44b5, 0xfffe]),
        ("push &2", rows::PushA.at(W), &[0x1212, 2]),
        ("push.b @r4+", rows::PushP.at(B), &[0x1274]),
        ("push.b #3", rows::PushI.at(B), &[0x1270, 3]),
    ];
    for (text, row, words) in cases {
        let parsed = Instruction::parse(text).unwrap();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        assert_eq!((parsed.row(), &parsed.encode().unwrap()[..]), (row, &bytes[..]), "{text}");
        assert_eq!(Instruction::decode(&bytes), Some((parsed, bytes.len())));
        assert_eq!(parsed.to_string(), text);
    }
    assert_eq!(Instruction::parse("mov r4, #2"), Err(InstructionError::Operands));
    assert_eq!(Msp430::UNIT, 2);
}

#[test]
fn a_row_has_the_roles_and_effects_of_all_its_lines() {
    let [mov, add, cmp] = [rows::MovRR, rows::AddRR, rows::CmpRR].map(|family| ROLES[family.first as usize]);
    assert_eq!([mov, add, cmp].map(|roles| (roles.uses, roles.defs)), [(0b001, 0b10), (0b101, 0b10), (0b011, 0)]);
    let effects =
        [rows::MovRX, rows::MovNR, rows::CmpIA, rows::BisRX].map(|family| ROLES[family.first as usize].effects);
    let (loads, stores) = (Effects::LOADS, Effects::STORES);
    assert_eq!(effects, [stores, loads, loads | Effects::WRITES_FLAGS, loads | stores]);
}
