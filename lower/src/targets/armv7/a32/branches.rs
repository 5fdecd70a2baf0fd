//! The forms of branches. One reaches 32 MiB.

use super::emit::put_exactly;
use super::jump_tables;
use super::mode::{KINDS, ROLES};
use crate::authoring::emit::branches;
use crate::isa::thumb::*;

branches! {
    (e, it, size) by put_exactly, length, else jump_tables;

    Branch(c: u32)        => BCond(c) -> to;
    Jump()                => Jump() -> to;
    BranchZero(c: u32, n) => CmpI(n, 0), BCond(c) -> to;
}

const fn length(_: u16) -> u8 {
    4
}
