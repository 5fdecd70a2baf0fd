//! The assembler takes a Thumb instruction for a core without Thumb-2 just if `llvm-mc` does, and gives the same bytes.
//!
//! It follows GNU as in three things: `nop` is `mov r8, r8`, a sum into its own register takes 8 bits of immediate, and
//! `mov.w` may be `movw`.

use crate::samples::{of_every_row, report};
use std::process::Command;
use tablature_lower::driver::{self, Options};
use tablature_lower::isa::thumb::Thumb;

fn assemble(triple: &str, text: &str) -> Result<Vec<u8>, String> {
    let mut options = Options::default();
    options.choice.triple = Some(triple.into());
    let assembled = driver::assemble(text.as_bytes(), &options);
    assembled.and_then(|it| it.into_image(0, &mut |_| None)).map_err(|error| error.message)
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn each_row_is_taken_or_refused_as_llvm_does() {
    let (samples, mut faults) = (of_every_row::<Thumb>(2), Vec::new());
    let special =
        ["mrs r0, basepri", "msr faultmask, r0", "mrs r0, basepri_ns", "mrs r0, msplim", "cpsid f", "cpsie i"];
    let mut texts: Vec<_> = samples.iter().map(|it| (it.name(), it.to_string())).collect();
    texts.extend(special.map(|text| ("special", text.into())));
    for (triple, features) in [("thumbv6m-none-eabi", "-mattr="), ("thumbv8m.base-none-eabi", "-mattr=+8msecext")] {
        let source = format!("{}/{triple}.s", env!("CARGO_TARGET_TMPDIR"));
        // LLVM finds every short branch to a distance from `.` out of range.
        let labelled = |text: &str| text.split_once(" .").map_or(text.into(), |(head, _)| format!("{head} there"));
        let lines: String = texts.iter().map(|(_, text)| labelled(text) + "\n.word 0\n").collect();
        std::fs::write(&source, lines).unwrap();
        let output = Command::new("llvm-mc-22").args(["-show-encoding", "-triple", triple, features, &source]).output();
        let listing = String::from_utf8(output.unwrap().stdout).unwrap();
        assert_eq!(listing.matches(".long\t0").count(), texts.len());
        for ((name, text), cell) in texts.iter().zip(listing.split(".long\t0")) {
            // LLVM leaves the bits of a label open.
            let encoding = cell.split_once("encoding: [").map(|(_, rest)| rest.split(']').next().unwrap().split(','));
            let theirs = encoding.map(|it| Vec::from_iter(it.map(|byte| u8::from_str_radix(byte.get(2..)?, 16).ok())));
            let agrees = match (assemble(triple, text), &theirs) {
                (Ok(_), Some(_)) if text == "nop" || ["AddsI3", "SubsI3"].contains(name) => true,
                (Ok(_), None) if *name == "MovI" && triple.contains("v8m") => true,
                // LLVM takes `beq.w` for Armv8-M Baseline, but only the Main extension has it.
                (Err(_), Some(_)) if *name == "BCond" => true,
                (Ok(ours), Some(theirs)) => {
                    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| b.is_none_or(|b| *a == b))
                }
                (ours, theirs) => ours.is_err() && theirs.is_none(),
            };
            faults.extend(
                (!agrees).then(|| {
                    (*name, format!("{triple}: `{text}` is {:02x?}, not {theirs:02x?}", assemble(triple, text)))
                }),
            );
        }
    }
    report(faults);
}

#[test]
fn a_directive_names_another_core() {
    let takes = |text: &str| assemble("thumbv6m-none-eabi", text).is_ok();
    assert!(!takes("udiv r0, r0, r1") && takes(".cpu cortex-m23; udiv r0, r0, r1"));
    assert!(
        !takes(".cpu cortex-m0plus; .fpu softvfp; 1: cbz r0, 2f; nop; 2:") && !takes(".cpu cortex-m23; clz.w r0, r0")
    );
    assert!(takes(".arch armv7-m; it eq; moveq r0, #1; mrs r0, basepri"));
    // Neither the constant nor the padding may take 32 bits.
    let bytes = assemble("thumbv6m-none-eabi", "ldr r0, =1; .balign 8").unwrap();
    assert_eq!(bytes, [1, 0x48, 0xc0, 0x46, 0xc0, 0x46, 0xc0, 0x46, 1, 0, 0, 0]);
}
