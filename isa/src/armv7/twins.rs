//! Pairs each row of Thumb-2 with the A32 row that does the same, so that rules and meanings are written once.
//!
//! Two rows are twins if they have one name, but for a `Part` in it, and one size, and if the operands of the Thumb-2
//! row have the names of the first operands of the other. So an instruction's slots serve both.

use super::{DECLARED, ROW_COUNT, thumb};
use tablature_isa_macros::encodings::Instance;

/// For each row of [`thumb`], its twin; or `u16::MAX`.
#[allow(long_running_const_eval)]
pub static TWINS: [u16; thumb::ROW_COUNT] = {
    const ROOM: usize = (2 * ROW_COUNT).next_power_of_two();
    let (ours, theirs) = (DECLARED.instances::<ROW_COUNT>(), thumb::DECLARED.instances::<{ thumb::ROW_COUNT }>());
    // An open hash table of A32's rows.
    let (mut table, mut twins, mut row) = ([(0, u16::MAX); ROOM], [u16::MAX; _], 0);
    while row < ROW_COUNT + thumb::ROW_COUNT {
        let instance = if row < ROW_COUNT { ours[row] } else { theirs[row - ROW_COUNT] };
        let key = key(instance);
        let mut at = (key >> 40) as usize % ROOM;
        while table[at].1 != u16::MAX && table[at].0 != key {
            at = (at + 1) % ROOM;
        }
        match table[at].1 {
            _ if row < ROW_COUNT => table[at] = (key, row as u16),
            u16::MAX => {}
            twin if starts_with(ours[twin as usize], instance) => twins[row - ROW_COUNT] = twin,
            _ => {}
        }
        row += 1;
    }
    twins
};

/// A hash of a row's name and size.
const fn key(instance: &Instance) -> u64 {
    let (row, mut name) = (instance.row, instance.row.name.as_bytes());
    let mut hash = if row.sizes.is_empty() { u8::MAX } else { row.sizes[instance.size as usize].id } as u64;
    loop {
        (hash, name) = match name {
            [] => return hash,
            [b'P', b'a', b'r', b't', rest @ ..] => (hash, rest),
            [byte, rest @ ..] => ((hash.rotate_left(8) ^ *byte as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15), rest),
        };
    }
}

const fn starts_with(ours: &Instance, theirs: &Instance) -> bool {
    let (mut own, mut other) = (ours.row.operands, theirs.row.operands);
    while let ([first, rest @ ..], [second, others @ ..]) = (own, other) {
        if !first.0.eq_ignore_ascii_case(second.0) {
            return false;
        }
        (own, other) = (rest, others);
    }
    let (a, b) = (&ours.roles, &theirs.roles);
    other.is_empty() && a.uses == b.uses && a.defs == b.defs && a.tied == b.tied
}
