//! What Thumb-2's rules and expansions take from A32.

pub use crate::isa::armv7::KINDS;
use crate::isa::armv7::{self as isa, TWINS, thumb};
pub use crate::isa::thumb::R11 as POINTER;
use crate::isa::thumb::{B, LR, R4, W, rows};
use tablature_isa_macros::machine::{Effects, Reg, RegSet, Roles};

pub const RECORD: RegSet = 0xff << R4.0 | 1 << LR.0;

pub const ROTATION: u32 = 2;

pub const fn is_pair(low: Reg, high: Reg) -> bool {
    low.0.is_multiple_of(2) && high.0 == low.0 + 1
}

pub fn offset_mask(row: u16) -> i32 {
    const FAR: [u16; 4] = [rows::Load.at(B), rows::Load.at(W), rows::Store.at(B), rows::Store.at(W)];
    if FAR.contains(&row) { 0xfff } else { 0xff }
}

/// For each row of Thumb-2, the A32 row that is emitted for it; or `u16::MAX`. Expansions name a few 16-bit ones.
pub static ROWS: [u16; thumb::ROW_COUNT] = {
    let mut all = TWINS;
    macro_rules! as_wide {
        ($($narrow:ident $wide:ident,)*) => { $(all[rows::$narrow.first as usize] = isa::rows::$wide.first;)* };
    }
    as_wide!(MovN Mov, PushN Push, PopN Pop, HintN Hint, UdfN Udf,);
    all
};

/// The roles of Thumb-2's rows, with the kinds of their twins' numbers. No number fits a row that has no twin, so a rule
/// or an alternative that needs one gives way to the next.
pub const ROLES: &[Roles] = {
    #[allow(long_running_const_eval)]
    static ROLES: [Roles; thumb::ROW_COUNT] = {
        let (mut all, mut at): ([Roles; _], _) = (*thumb::ROLES.first_chunk().unwrap(), 0);
        while at < 8 * thumb::ROW_COUNT {
            let (roles, twin, slot) = (&mut all[at / 8], ROWS[at / 8], at % 8);
            let is_number = roles.kinds[slot] != 0 && (roles.uses | roles.defs) >> slot & 1 == 0;
            if is_number && !roles.effects.contains(Effects::PSEUDO) {
                roles.kinds[slot] = if twin == u16::MAX { 0 } else { isa::ROLES[twin as usize].kinds[slot] };
            }
            at += 1;
        }
        all
    };
    &ROLES
};
