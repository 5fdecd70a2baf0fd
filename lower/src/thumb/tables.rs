//! The tables of rows and of hooks, cut to what this build's rules and emitter can name.

use super::hooks::HOOKS;
use crate::features::{FLOATS, MORE};
use crate::isa::thumb::{self as isa, BASIC_ROWS, PATTERNS, ROW_COUNT, immediates::Immediates};
use crate::select::HookFn;
use tablature_isa_macros::fixed::{Encoder, Pattern, Word, count_layouts};
use tablature_isa_macros::machine::{RoleTable, SharedRoles, Slots};
use tablature_isa_macros::rules::{Table, code};

const ROWS: usize = if MORE { ROW_COUNT } else { BASIC_ROWS[FLOATS as usize] };

/// Rules never name a narrow row, and those come first.
const WIDE: usize = isa::rows::AndI.first as usize;
const SHARED_ROWS: usize = BASIC_ROWS[FLOATS as usize];
const DISTINCT: usize = SharedRoles::<SHARED_ROWS, 255>::new(&isa::ROLES, WIDE).1;
static SHARED: SharedRoles<SHARED_ROWS, DISTINCT> = SharedRoles::new(&isa::ROLES, WIDE).0;
pub const ROLES: RoleTable = if MORE { RoleTable::new(&isa::ROLES) } else { SHARED.table(&isa::ROLES) };

const KEPT: &[Pattern; ROWS] = PATTERNS.first_chunk().unwrap();
static ENCODER: Encoder<ROWS, { count_layouts(KEPT) }> = Encoder::new(KEPT);

/// An instruction's word.
#[inline]
pub fn word(row: u16, slots: &Slots) -> Word {
    if ROWS == ROW_COUNT { isa::word(row, slots) } else { ENCODER.encode::<Immediates>(row.into(), slots) }
}

/// The hooks, less those that no rule of these tables calls.
pub const fn hooks_of(tables: [&Table; 2]) -> [HookFn; HOOKS.len()] {
    let (mut kept, mut tables) = ([(|_, _, _, _| false) as HookFn; _], tables.as_slice());
    while let [table, later @ ..] = tables {
        let mut entries = table.entries;
        while let [entry, rest @ ..] = entries {
            let mut operations = table.code.split_at(entry.code as usize >> 3).1;
            while entry.code != 0 && !code::ends(operations[0]) {
                if let [code::HOOK, id @ 128..=255, ..] = *operations {
                    kept[id as usize - 128] = HOOKS[id as usize - 128];
                }
                operations = operations.split_at(code::length(operations)).1;
            }
            entries = rest;
        }
        tables = later;
    }
    kept
}
