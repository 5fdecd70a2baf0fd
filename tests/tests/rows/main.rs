//! Every row of every instruction set, held against LLVM's and GNU's tools and against itself.

mod assembler;
mod broken;
#[cfg(feature = "calls")]
mod calls;
mod coverage_arm;
mod coverage_x86;
mod directives;
mod gnu;
mod inline;
mod listing;
mod llvm;
mod logical_immediates;
mod overlay;
mod relocations;
mod round_trip;
mod thumb1;

use llvm::Oracle;
use tablature_tests::samples;

/// The tests of one instruction set.
macro_rules! rows {
    ($module:ident: $set:ty, $oracle:ident) => {
        mod $module {
            use tablature_lower::isa::*;

            #[test]
            #[ignore = "needs llvm-mc-22 and llvm-objdump-22"]
            fn every_row_agrees_with_llvm() {
                crate::llvm::check::<$set>(&crate::$oracle());
            }

            #[test]
            fn every_row_round_trips() {
                crate::round_trip::rows::<$set>();
            }

            #[test]
            fn random_bytes_decode_to_what_encodes_or_to_nothing() {
                crate::round_trip::random_bytes::<$set>();
            }

            #[test]
            fn damaged_text_is_read_or_refused() {
                crate::round_trip::damaged_text::<$set>();
            }
        }
    };
}

rows!(x86: x86_64::X86_64, x86_oracle);
rows!(x86_32: i686::I686, i686_oracle);
rows!(a64: aarch64::AArch64, a64_oracle);
rows!(t32: thumb::Thumb, t32_oracle);
rows!(a32: armv7::Arm, a32_oracle);
rows!(armv7_t32: armv7::thumb::Thumb, armv7_t32_oracle);

fn x86_oracle() -> Oracle {
    Oracle {
        preamble: ".intel_syntax noprefix",
        dump: "-Mintel",
        rewritten: &["int 3", "xchg rax, rax", "xchg r13w, ax"],
        // This may shorten a VEX prefix.
        commute: |text| {
            let mut operands: Vec<_> = text.split(", ").collect();
            (operands.len() >= 3).then(|| operands.swap(1, 2))?;
            Some(operands.join(", "))
        },
        // LLVM reads these at another size than they have, or by another name. They are held to GNU as.
        misread: &[
            "MovFromSegment",
            "PushFs",
            "PushGs",
            "PopFs",
            "PopGs",
            "PushM16",
            "PopM16",
            "Pushf16",
            "Popf16",
            "Iretw",
            "CallFar",
            "JmpFar",
        ],
        ..Oracle::new("x86_64", "")
    }
}

fn i686_oracle() -> Oracle {
    Oracle {
        triple: "i686",
        rewritten: &["int 3", "xchg eax, eax"],
        // LLVM also gives a suffix to those that load and store a table's register.
        misread: &[
            "MovFromSegment",
            "PushFs",
            "PushGs",
            "PopFs",
            "PopGs",
            "PushM16",
            "PopM16",
            "Pushf16",
            "Popf16",
            "Iretw",
            "CallFar",
            "JmpFar",
            "CallM16",
            "JmpM16",
            "PushEs",
            "PushCs",
            "PushSs",
            "PushDs",
            "PopEs",
            "PopSs",
            "PopDs",
            "Sgdt",
            "Sidt",
            "Lgdt",
            "Lidt",
        ],
        ..x86_oracle()
    }
}

fn a64_oracle() -> Oracle {
    Oracle::new(
        "aarch64",
        "+v8.2a,+lse,+crc,+el3,+aes,+sha2,+sha3,+rdm,+dotprod,+fullfp16,+pauth,+rcpc,+bti,+ras,+spe,+tracev8.4,+sb,+ssbs,+dit,+pan,+pan-rwv,+uaops,+mte,+ccdp,+tlb-rmi,+rme",
    )
}

fn t32_oracle() -> Oracle {
    Oracle { respell: fill_it_block, ..Oracle::new("thumbv8m.main", "+dsp,+fp-armv8d16,+8msecext") }
}

const ARMV7_FEATURES: &str = "+fp-armv8,+neon,+mp,+trustzone,+virtualization";

fn a32_oracle() -> Oracle {
    Oracle {
        // These are held to LLVM or GNU as in files. LLVM leaves every call to the linker, and prints no `ia`.
        misread: &["Bl", "BlCond", "BlxI", "LdmUser", "StmUser"],
        // LLVM crashes on the load of a half from `[pc]`, unless it has an offset.
        respell: |text| if text.starts_with("ldr") { text.replace("[pc]", "[pc, #0]") } else { text },
        ..Oracle::new("armv7a", ARMV7_FEATURES)
    }
}

fn armv7_t32_oracle() -> Oracle {
    Oracle {
        respell: fill_it_block,
        // The first needs an aligned target, and is held to LLVM in a file. The rest are of Armv8-M.
        misread: &[
            "BlxI", "Lda", "Stl", "Ldaex", "Stlex", "MrsV8", "MsrV8", "Bxns", "Blxns", "Sg", "Tt", "Vlstm", "Vlldm",
        ],
        ..Oracle::new("thumbv7a", ARMV7_FEATURES)
    }
}

/// Gives `it` the instructions that must follow it.
fn fill_it_block(text: String) -> String {
    const CONDITIONS: [&str; 15] =
        ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al"];
    let Some((mask, first)) = text.strip_prefix("it").and_then(|rest| rest.split_once(' ')) else { return text };
    let first = CONDITIONS.iter().position(|&known| known == first).unwrap();
    let conditions = "t".chars().chain(mask.chars()).map(|letter| CONDITIONS[first ^ usize::from(letter == 'e')]);
    conditions.fold(text.clone(), |block, condition| format!("{block}\nnop{condition}"))
}
