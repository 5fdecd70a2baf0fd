//! The rows against LLVM's assembler, and against themselves.

use crate::llvm::{self, Oracle};
use crate::programs::Workshop;
use crate::{round_trip, samples};
use std::process::Command;
use tablature_emulator::{Emulator, Image};
use tablature_isa_macros::encodings::{Encoding, InstructionError};
use tablature_isa_macros::machine::Effects;
use tablature_lower::driver;
use tablature_msp430::isa::{B, Msp430, ROLES, W, rows};
use tablature_msp430::{PROCESSOR, options};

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
    let mut samples = samples::of_every_row::<Msp430>(6);
    samples.retain(|sample| !is_unknown_to_llvm(sample));
    samples::report(llvm::faults(&Oracle::new("msp430", ""), samples));
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn symbols_and_other_spellings_give_the_bytes_that_llvm_gives() {
    let text = "_start: mov #x + 2, r5 ; mov r4, r5\nmov #x, &y\nmov x(r4), &y + 6\nadd.b r4, y(r5)\n\
        mov x, y\nadd here, r4\ninc here\ncall #x\nbr #here\nhere: jmp near\njne near + 4\njz here\njnc here\n\
        rla r5\nrlc.b 2(r5)\nMOV.W sp, r4\nmov #0, r4\nadd #8, r4\nand #-1, r4\nand #65535, r4\npush #4\n\
        .word y\n.long x\n.byte small, 0\n";
    let shop = Workshop::default();
    let (source, theirs) = (shop.0.write("text.s", text), shop.0.path("theirs.o"));
    llvm::run(Command::new("llvm-mc-22").args(["-filetype=obj", "-triple=msp430", "-o"]).args([&theirs, &source]));
    let [theirs, ours] = [theirs, shop.ours("assemble", &source)].map(|object| {
        let symbols = ["x=0x8002", "y=0x234", "near=0x4000", "small=7"].map(|it| format!("--defsym={it}").into());
        let options = ["-Ttext=0x4100".into(), object];
        let image = Image::from_elf(&std::fs::read(shop.link(&[&symbols[..], &options].concat())).unwrap()).unwrap();
        let code = image.segments().find(|segment| segment.start == 0x4100).unwrap();
        let emulator = Emulator::new(&PROCESSOR, image, &Default::default()).unwrap();
        emulator.read(code.start, code.end - code.start).unwrap().to_vec()
    });
    assert_eq!(ours, theirs);
}

#[test]
fn every_row_round_trips() {
    round_trip::rows::<Msp430>();
    round_trip::random_bytes::<Msp430>();
    round_trip::damaged_text::<Msp430>();
}

#[test]
fn text_and_words_go_both_ways() {
    let cases: [(&str, u16, &[u16]); 12] = [
        ("mov r4, r5", rows::MovRR.at(W), &[0x4405]),
        ("mov.b 2(r4), 6(r5)", rows::MovXX.at(B), &[0x44d5, 2, 6]),
        ("add #300, &512", rows::AddIA.at(W), &[0x50b2, 300, 512]),
        ("add 300, &512", rows::AddSA.at(W), &[0x5092, 300, 512]),
        ("xor #8, r9", rows::XorKR.at(W), &[0xe239]),
        ("inv r9", rows::InvR.at(W), &[0xe339]),
        ("dadd.b #2, 4(r5)", rows::DaddKX.at(B), &[0xa3e5, 4]),
        ("jeq .-2", rows::Jcc.first, &[0x27fe]),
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

/// What no compiler emits. Each case starts with 0x1234 and 0x5678 on top of the stack, and its results are the manual's.
#[test]
fn rare_forms_do_what_the_manual_says() {
    let cases: [(&str, [u64; 2]); 11] = [
        ("mov #0x9958, r12; setc; dadd #0x0143, r12; clr r13; adc r13", [0x0102, 1]),
        ("mov #0x1299, r12; setc; dadc.b r12; mov sr, r13; and #7, r13", [0, 3]),
        ("mov #0x7f, r12; inc.b r12; mov sr, r13", [0x80, 0x104]),
        ("mov #0x8001, r12; xor #0x8001, r12; mov sr, r13", [0, 0x102]),
        ("mov #0x1203, r12; setc; rrc.b r12; mov sr, r13", [0x81, 5]),
        ("mov sp, r12; mov.b @r12+, r13; sub sp, r12", [1, 0x34]),
        ("mov sp, r12; mov.b @sp+, r13; sub sp, r12", [0xfffe, 0x34]),
        ("mov sp, r14; add @r14+, 0(r14); pop r12; pop r13", [0x1234, 0x68ac]),
        ("mov 1(sp), r12; swpb 2(sp); mov 2(sp), r13", [0x1234, 0x7856]),
        ("mov 1f, r12; mov pc, r13; 2: sub #2b, r13; add #2, pc; 1: .word 7", [7, 0]),
        ("push #1f; push #0x109; reti; clr r12; 1: mov sr, r12; pop r13", [0x109, 0x1234]),
    ];
    for (code, results) in cases {
        let code = format!("mov sp, r11; push #0x5678; push #0x1234; {code}; mov r11, sp; ret").replace(';', "\n");
        let text = format!("tir 1\nfunction @f() naked {{\ninlineasm (), {code:?}, \"\", sideeffects\nunreachable\n}}");
        let image = Image::link(driver::compile(text.as_bytes(), &options()).unwrap(), 0x4000).unwrap();
        let returned = Emulator::new(&PROCESSOR, image, &Default::default()).unwrap().call("f", &[]).unwrap();
        assert_eq!(returned.words[..2], results, "{code}");
    }
}
