//! What the passes that only make the code better may assume.

use super::hooks::held;
use crate::ir::Type;
use crate::passes::backend::Tuning;
use crate::targets::thumb::calls::reserved;

pub(super) static TUNING: Tuning = Tuning {
    has_mode: |ty, scale, offset| match scale {
        0 => held(ty.bytes(Type::I32), offset) == offset,
        _ => offset == 0 && scale == 1,
    },
    shares_tails: true,
    // r0 to r3.
    unsaved: 0xf,
    // r8 to r12. A far jump overwrites lr.
    spill_registers: |target| 0x1f00 & !reserved(target),
    ..Tuning::new(&super::BACKEND)
};
