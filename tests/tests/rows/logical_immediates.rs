//! Every logical immediate of AArch64, made from its definition and held against LLVM.

use std::path::Path;
use std::process::Command;

use tablature_lower::isa::aarch64::Instruction;

/// Each run of ones, at each rotation within each element, repeated through a register of `width` bits.
fn masks(width: u32) -> impl Iterator<Item = u64> {
    let elements = (1..=width.ilog2()).map(|log| 1u32 << log);
    let runs = elements.flat_map(|element| (1..element).map(move |ones| (element, ones)));
    runs.flat_map(move |(element, ones)| {
        (0..element).map(move |turn| (0..width).filter(|bit| (bit + turn) % element < ones).map(|bit| 1 << bit).sum())
    })
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn all_agree_with_llvm() {
    let words = masks(32).map(|mask| format!("and w1, w2, #{mask:#x}"));
    let lines: Vec<String> = words.chain(masks(64).map(|mask| format!("and x1, x2, #{mask:#x}"))).collect();
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("logical_immediates.s");
    std::fs::write(&path, lines.join("\n")).unwrap();
    let listing = crate::llvm::run(Command::new("llvm-mc-22").args(["-triple=aarch64", "-show-encoding"]).arg(path));
    let encodings: Vec<&str> = listing.lines().filter_map(|line| Some(line.split_once("encoding: ")?.1)).collect();
    assert_eq!([lines.len(), encodings.len()], [1302 + 5334; 2]);
    for (line, expected) in lines.iter().zip(encodings) {
        let bytes = Instruction::parse(line).unwrap().encode().unwrap();
        let spelt: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        assert_eq!(format!("[{}]", spelt.join(",")), expected, "{line}");
        assert_eq!(&Instruction::decode(&bytes).unwrap().0.to_string(), line);
    }
}
