//! The comparison with LLVM catches the slips that people make in copying a row from a manual.

use std::collections::BTreeSet;
use tablature_lower::isa::thumb;

#[allow(dead_code, unused_imports)]
mod slips {
    use tablature_isa_macros::prelude::*;
    use tablature_lower::isa::thumb::{self, *};

    instruction_set! { pub struct Slips: "slips"; base: thumb; files: extra; }
    fixed_width! { Slips, Order::HighHalfFirst, immediates::Immediates }

    mod extra {
        use super::*;
        encodings! {
            WrongBit      (d: Def Gpr, n: Gpr, m: Gpr)         "udiv {d}, {n}, {m}"       = "11111011 1001 n 1111 d 1111 m alias";
            WrongName     (d: Def Gpr, m: Gpr)                 "rev.w {d}, {m}"           = "11111010 1001 m 1111 d 1010 m alias";
            SwappedFields (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr) "mls {d}, {n}, {m}, {a}"   = "11111011 0000 n d a 0001 m alias";
            SwappedText   (d: Def Gpr, n: Gpr, m: Gpr)         "sdiv {d}, {m}, {n}"       = "11111011 1001 n 1111 d 1111 m alias";
            SplitBadly    (d: Def Gpr, i: U16)                 "movw {d}, #{i}"           = "11110 i[15] 1 00100 i[14:11] 0 i[10:8] d i[7:0] alias";
            OneBitAstray  (d: Def Gpr, n: Gpr, i: U12)         "addw {d}, {n}, #{i}"      = "11110 i[8] 1 00000 n 0 i[11:9] d i[7:0] alias";
            Sound         (d: Def Gpr, m: Gpr)                 "clz {d}, {m}"             = "11111010 1011 m 1111 d 1000 m alias";
        }
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-objdump-22"]
fn each_is_caught() {
    let mut samples = crate::samples::of_every_row::<slips::Slips>(6);
    samples.retain(|sample| usize::from(sample.row()) >= thumb::ROW_COUNT);
    let mut broken: BTreeSet<_> = samples.iter().map(|sample| sample.name()).collect();
    assert!(broken.remove("Sound") && broken.len() == 6);
    let caught = crate::llvm::faults(&crate::t32_oracle(), samples).into_iter().map(|fault| fault.0);
    assert_eq!(caught.collect::<BTreeSet<_>>(), broken);
}
