//! The custom actions for vectors.

use crate::passes::legalise::prelude::*;

/// No instruction multiplies 64-bit lanes.
pub fn multiply(cursor: &mut Cursor<'_>) {
    match cursor.product_by_shifts() {
        Some(product) => cursor.finish(product),
        None => cursor.scalarise(),
    }
}

/// An `unmerge` stays if it gives two halves.
pub fn unmerge(cursor: &mut Cursor<'_>) {
    if !TypeSet::V64.contains(cursor.inst().ty) {
        cursor.scalarise();
    }
}

/// Each lane of a mask keeps its own bit, and the lanes are added up. A byte has too few, so two make a halfword first.
pub fn lane_signs(cursor: &mut Cursor<'_>, mask: Value) -> Value {
    let ty = cursor.ty(mask);
    let weights = cursor.constant_lanes(ty, &|_, lane| 1 << (lane % 8));
    let mut kept = cursor.binary(Opcode::And, mask, weights);
    if ty == Type::I8X16 {
        let none = cursor.undef(ty);
        let paired = cursor.shuffle(ty, [kept, none], &|lane| Some(lane / 2 + lane % 2 * 8));
        kept = cursor.cast(Opcode::Bitcast, Type::I16X8, paired);
    }
    let bits = cursor.emit(Inst::unary(Opcode::ReduceAdd, cursor.ty(kept).lane(), kept));
    cursor.resize(Opcode::ZExt, Type::I32, bits)
}
