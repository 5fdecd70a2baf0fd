//! What the passes that only make the code better may assume.

use super::registers::LONG;
use super::thumb::tuning::TUNING;
use crate::ir::{Type, TypeSet};
use crate::passes::backend::Tuning;

pub static THUMB: Tuning =
    Tuning { of: &super::THUMB_BACKEND, has_mode, writes_back, unsaved: TUNING.unsaved | LONG, ..TUNING };

pub static ARM: Tuning = Tuning {
    of: &super::BACKEND,
    has_mode: |ty, scale, offset| {
        has_mode(ty, scale, offset) && (ty != Type::I16 || scale <= 1 && offset.unsigned_abs() < 256)
    },
    ..THUMB
};

/// A vector's address takes an addition, which is no more than a pointer of its own would.
fn has_mode(ty: Type, scale: i64, offset: i64) -> bool {
    (TUNING.has_mode)(if ty.is_vector() { Type::F64 } else { ty }, scale, offset)
}

/// A vector's base moves by its size.
#[inline(always)]
pub fn writes_back(ty: Type, step: i64) -> bool {
    match ty.is_vector() {
        true => TypeSet::V64.or(TypeSet::V128).contains(ty) && step == i64::from(ty.bits() / 8),
        false => (TUNING.writes_back)(ty, step),
    }
}
