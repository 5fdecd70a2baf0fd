//! Every logical immediate of AArch64 and modified immediate of Thumb-2, made from its definition and held against LLVM.

use std::path::Path;
use std::process::Command;

use tablature_lower::isa::{aarch64, thumb};

/// Each run of ones, at each rotation within each element, repeated through a register of `width` bits.
fn masks(width: u32) -> impl Iterator<Item = u64> {
    let elements = (1..=width.ilog2()).map(|log| 1u32 << log);
    let runs = elements.flat_map(|element| (1..element).map(move |ones| (element, ones)));
    runs.flat_map(move |(element, ones)| {
        (0..element).map(move |turn| (0..width).filter(|bit| (bit + turn) % element < ones).map(|bit| 1 << bit).sum())
    })
}

/// Holds each line's bytes, as `encode` gives them, against LLVM's.
fn agree(triple: &str, lines: &[String], encode: impl Fn(&str) -> Vec<u8>) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("immediates-{triple}.s"));
    std::fs::write(&path, lines.join("\n")).unwrap();
    let listing = crate::llvm::run(Command::new("llvm-mc-22").args(["-triple", triple, "-show-encoding"]).arg(path));
    let encodings: Vec<&str> = listing.lines().filter_map(|line| Some(line.split_once("encoding: ")?.1)).collect();
    assert_eq!(encodings.len(), lines.len());
    for (line, expected) in lines.iter().zip(encodings) {
        let spelt: Vec<String> = encode(line).iter().map(|byte| format!("{byte:#04x}")).collect();
        assert_eq!(format!("[{}]", spelt.join(",")), expected, "{line}");
    }
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn all_logical_ones_agree_with_llvm() {
    let words = masks(32).map(|mask| format!("and w1, w2, #{mask:#x}"));
    let lines: Vec<String> = words.chain(masks(64).map(|mask| format!("and x1, x2, #{mask:#x}"))).collect();
    assert_eq!(lines.len(), 1302 + 5334);
    agree("aarch64", &lines, |line| {
        let bytes = aarch64::Instruction::parse(line).unwrap().encode().unwrap();
        assert_eq!(aarch64::Instruction::decode(&bytes).unwrap().0.to_string(), line);
        bytes.to_vec()
    });
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn all_modified_ones_agree_with_llvm() {
    let repeated = (1..256u32).flat_map(|byte| [1, 0x0001_0001, 0x0100_0100, 0x0101_0101].map(|times| byte * times));
    let rotated = (8..32).flat_map(|turn| (128..256u32).map(move |byte| byte.rotate_right(turn)));
    let lines: Vec<String> = repeated.chain(rotated).chain([0]).map(|it| format!("eor r1, r2, #{it:#x}")).collect();
    assert_eq!(lines.len(), 4093);
    agree("thumbv7m", &lines, |line| thumb::Instruction::parse(line).unwrap().encode().unwrap().to_vec());
}
