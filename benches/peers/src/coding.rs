//! Decoding and encoding x86-64, beside `iced-x86`, on LLVM's code for a program.

use crate::measure::{best_of, child, here};
use iced_x86::{Decoder, DecoderOptions, Encoder};
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use tablature_lower::isa::x86_64::{Instruction, encode};

pub fn report(object: &Path) -> String {
    let text = object.with_extension("text");
    child(Command::new("llvm-objcopy-22").args(["-O", "binary", "--only-section=.text"]).args([object, &text]));
    let all = std::fs::read(text).unwrap();

    // Both get the instructions that both know.
    let (mut code, mut ours) = (Vec::new(), Vec::new());
    for theirs in Decoder::new(64, &all, DecoderOptions::NONE) {
        let bytes = &all[theirs.ip() as usize..theirs.next_ip() as usize];
        if let Some((instruction, _)) = Instruction::decode(bytes).filter(|&(_, length)| length == bytes.len()) {
            code.extend(bytes);
            ours.push(instruction);
        }
    }
    let theirs: Vec<_> = Decoder::new(64, &code, DecoderOptions::NONE).into_iter().collect();
    let each = |work: &dyn Fn()| best_of(9, || here(work)).seconds * 1e9 / ours.len() as f64;

    let decode = each(&|| {
        let mut rest = &code[..];
        while let Some((_, length)) = black_box(Instruction::decode(rest)) {
            rest = &rest[length..];
        }
    });
    let iced_decode =
        each(&|| Decoder::new(64, &code, DecoderOptions::NONE).iter().for_each(|each| _ = black_box(each)));
    let encode = each(&|| {
        let (mut out, mut bytes) = (Vec::with_capacity(code.len()), [0; 16]);
        for instruction in &ours {
            let length = encode(instruction.row(), instruction.slots(), &mut bytes);
            out.extend_from_slice(&bytes[..length]);
        }
        black_box(out);
    });
    let iced_encode = each(&|| {
        let mut encoder = Encoder::try_with_capacity(64, code.len()).unwrap();
        theirs.iter().for_each(|instruction| _ = encoder.encode(instruction, instruction.ip()).unwrap());
        black_box(encoder.take_buffer());
    });
    format!(
        "| Each of {} x86-64 instructions | Tablature | iced-x86 |\n|---|--:|--:|\n\
         | Decode | {decode:.1} ns | {iced_decode:.1} ns |\n| Encode | {encode:.1} ns | {iced_encode:.1} ns |\n\n",
        ours.len()
    )
}
