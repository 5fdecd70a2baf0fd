//! What the passes that only make the code better may assume.

use crate::ir::Type;
use crate::isa::aarch64::{V0, V16, ZR};
use crate::passes::backend::Tuning;

pub(super) static TUNING: Tuning = Tuning {
    has_mode: |ty, scale, offset| {
        let bytes = i64::from(ty.bytes(Type::I64));
        match scale {
            0 => (-256..256).contains(&offset) || offset % bytes == 0 && (0..4096 * bytes).contains(&offset),
            _ => offset == 0 && (scale == 1 || scale == bytes),
        }
    },
    writes_back: |_, step| (-256..256).contains(&step),
    shares_tails: true,
    // x0 to x15, v0 to v7, and v16 to v31.
    unsaved: 0xffff | 0xff << V0.0 | 0xffff << V16.0 | 1u64.unbounded_shl(ZR.0 as u32),
    loop_align_log2: 3,
    ..Tuning::new(&super::BACKEND)
};
