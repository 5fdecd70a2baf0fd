//! What the passes that only make the code better may assume.

use crate::isa::x86_64::{R11, RSP};
use crate::passes::backend::Tuning;

pub(crate) static TUNING: Tuning = Tuning {
    has_mode: |_, scale, _| matches!(scale, 0 | 1 | 2 | 4 | 8),
    shares_tails: true,
    spills_32_bits: true,
    // The prologue probes the stack with r11.
    unsaved: super::calls::SYSTEM_V.clobbered() & !(1 << R11.0 | 1 << RSP.0),
    loop_align_log2: 4,
    ..Tuning::new(&super::BACKEND)
};
