//! Joins each row to its twins: the rows right after it whose names end in `Vex` or `Ymm`.
//!
//! A twin has the sizes of its model, or some of them, and its operands lie in the same slots. A `Tied` register takes two
//! slots, and the twin has a `Def` and a `Use` there. So a change of the row number is all that turns `paddd xmm0, xmm1`
//! into `vpaddd xmm0, xmm0, xmm1` or `vpaddd ymm0, ymm0, ymm1`.

use tablature_isa_macros::encodings::Instance;

use super::{DECLARED, ROW_COUNT};

/// The rows that differ from one only in their prefix and the width of their registers. Each is [`Twins::NONE`] if
/// there is no such row.
#[derive(Clone, Copy, Debug)]
pub struct Twins {
    /// The row of which this is a twin.
    pub model: u16,
    /// Its twin with a VEX prefix.
    pub vex: u16,
    /// Its twin of 256 bits.
    pub ymm: u16,
}

impl Twins {
    /// No row.
    pub const NONE: u16 = u16::MAX;
}

const fn size_of(instance: &Instance) -> u8 {
    if instance.row.sizes.is_empty() { u8::MAX } else { instance.row.sizes[instance.size as usize].id }
}

/// The twins of each row.
pub static TWINS: [Twins; ROW_COUNT] = {
    let mut table = [Twins { model: Twins::NONE, vex: Twins::NONE, ymm: Twins::NONE }; ROW_COUNT];
    let (instances, mut row, mut first) = (DECLARED.instances::<ROW_COUNT>(), 0, 0);
    while row < ROW_COUNT {
        let own = instances[row];
        if let [.., last @ (b'x' | b'm')] = own.row.name.as_bytes()
            && matches!(own.row.name.as_bytes().last_chunk(), Some(b"Vex" | b"Ymm"))
        {
            let mut model = first;
            while size_of(instances[model]) != size_of(own) || instances[model].memory != own.memory {
                model += 1;
            }
            let (theirs, roles) = (instances[model].roles, own.roles);
            assert!(model < row && theirs.defs == roles.defs && theirs.uses & !roles.uses == 0, "{}", own.row.name);
            table[row].model = model as u16;
            *(if *last == b'x' { &mut table[model].vex } else { &mut table[model].ymm }) = row as u16;
        } else if own.size == 0 && !own.memory {
            first = row;
        }
        row += 1;
    }
    table
};
