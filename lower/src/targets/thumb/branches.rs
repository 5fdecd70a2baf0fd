//! The forms of branches, shortest first.

use super::emit::put_exactly;
use super::jump_tables;
use crate::authoring::emit::branches;
use crate::isa::thumb::*;
use crate::targets::arm::cc::EQ;

branches! {
    (e, it, size) by put_exactly, length, else jump_tables;

    Branch(c: u32) => BCondN(c) -> to | BCond(c) -> to | BCondN(c ^ 1) -> past, Jump() -> to;
    Jump()         => JumpN() -> to | Jump() -> to;
    BranchZero(c: u32, n) if (n <= R7)
        => Cbz[if c == EQ { rows::Cbz.first } else { rows::Cbnz.first }](n) -> to
        |  CmpI8(n, 0), BCondN(c) -> to | CmpI8(n, 0), BCond(c) -> to | CmpI8(n, 0), BCondN(c ^ 1) -> past, Jump() -> to;
    BranchZero(c: u32, n)
        => CmpI(n, 0), BCondN(c) -> to  | CmpI(n, 0), BCond(c) -> to  | CmpI(n, 0), BCondN(c ^ 1) -> past, Jump() -> to;
}

const fn length(row: u16) -> u8 {
    PATTERNS[row as usize].bytes()
}
