//! Jump tables, which lie in line after their dispatch, with entries of one, two or four bytes.

use super::emit::put_slots;
use crate::authoring::emit::expansions;
use crate::isa::aarch64::*;
use crate::passes::backend::Reach;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;

/// The bytes of a table branch before its entries, which count words from there.
const DISPATCH: i32 = 16;

pub(super) fn reaches(_: &MachineInst) -> &'static [Reach] {
    const fn table(entry: u8, least: i32, most: i32) -> Reach {
        Reach { least: DISPATCH + 4 * least, most: DISPATCH + 4 * most, size: DISPATCH as u8, entry }
    }
    const { &[table(1, 0, 255), table(2, -1 << 15, (1 << 15) - 1), table(4, -1 << 28, 1 << 28)] }
}

expansions! {
    (e) by put_slots;

    #[inline(never)]
    do branch(table: &MachineInst, form: usize, distances: &[i32])
        => Adr(X16, DISPATCH), do entry(form, table.reg(0), table.reg(1)), AddRs.X(X16, X16, table.reg(0), 0, 2), Br(X16),
           do Emitter::inline_table(distances, DISPATCH, 1 << form);
    do entry(form: usize, t, index)
        => case (form == 0), LdrRe.B(t, X16, index, 0) | case (form == 1), LdrRes.Shx(t, X16, index, 0) | LdrRes.Swx(t, X16, index, 0);
}
