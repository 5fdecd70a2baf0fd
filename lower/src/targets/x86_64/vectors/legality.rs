//! The vector operations that SSE has, and the legaliser's part in those that it nearly has.

use super::super::vex::is_wide;
use crate::isa::x86_64::{Features, intrinsics::*};
use crate::passes::legalise::prelude::*;
use tablature_isa_macros::intrinsics::Facts;

legality! {
    pub const ROWS;

    ExtractElement                                   [V128] when CONSTANT              => Legal;
    Add Sub And Or Xor Splat                         [V128]                            => Legal;
    InsertElement                                    [I8X16] when CONSTANT unless SSE41 => Custom;
    InsertElement                                    [V128] when CONSTANT              => Legal;
    BuildVector                                      [I64X2 F64X2]                     => Legal;
    BuildVector                                      [I32X4 F32X4] unless SSE41        => Legal;
    ShuffleVector                                    [V128]                            => Custom;

    Mul                                              [I8X16]                           => Widen(I16);
    Mul                                              [I32X4] when CONSTANT unless SSE41 => Custom;
    Mul                                              [I64X2] when CONSTANT             => Custom;
    Mul                                              [I16X8 I32X4 I64X2]               => Legal;
    SMulH UMulH                                      [I16X8]                           => Legal;
    UMulH                                            [I32X4]                           => Legal;
    SMulH                                            [I32X4] if SSE41                  => Legal;
    SMulH UMulH                                      [I8X16 I32X4]                     => Expand;
    Shl LShr                                         [I16X8 I32X4 I64X2] when CONSTANT => Legal;
    AShr                                             [I16X8 I32X4] when CONSTANT       => Legal;
    Shl LShr AShr                                    [V128]                            => Custom;
    SAddSat UAddSat SSubSat USubSat                  [I8X16 I16X8]                     => Legal;
    UMin UMax                                        [I8X16]                           => Legal;
    SMin SMax                                        [I16X8]                           => Legal;
    SMin SMax UMin UMax                              [I8X16 I16X8 I32X4] if SSE41      => Legal;
    Abs                                              [I8X16 I16X8 I32X4] if SSSE3      => Legal;
    BSwap                                            [I16X8 I32X4 I64X2]               => Custom;
    Ctpop Ctlz Cttz BitReverse                       [I8X16 I16X8 I32X4]               => Expand;
    ICmp                                             [V128] when BASIC                 => Legal;
    ICmp                                             [V128]                            => Expand;

    FAdd FSub FMul FDiv FSqrt                        [V128]                            => Legal;
    FFloor FCeil FTrunc FRoundEven FRint             [V128] if SSE41                   => Legal;
    Fma FMulAdd                                      [V128] if FMA                     => Legal;
    FMinimum FMaximum                                [V128]                            => Expand;
    FCmp                                             [V128] when TWO_TESTS             => Expand;
    FCmp                                             [V128] when TRIVIAL               => Expand;
    FCmp                                             [V128]                            => Legal;
    SiToFp FpToSi                                    [F32X4 I32X4] from [I32X4 F32X4]  => Legal;
    UiToFp FpToUi FpToSiSat FpToUiSat                [F32X4 I32X4] from [I32X4 F32X4]  => Expand;
}

pub fn custom(cursor: &mut Cursor<'_>) {
    match cursor.inst().opcode {
        Opcode::ShuffleVector if is_wide(cursor.inst().ty) => super::permutes::legalise(cursor),
        Opcode::ShuffleVector => super::shuffles::legalise(cursor),
        Opcode::InsertElement => insert_byte(cursor),
        Opcode::BSwap => super::shuffles::swap_bytes(cursor),
        Opcode::Mul => cursor.product_by_shifts().into_iter().for_each(|product| cursor.finish(product)),
        _ => shift(cursor),
    }
}

/// A call of a pure intrinsic.
fn call(cursor: &mut Cursor<'_>, intrinsic: &Facts, ty: Type, arguments: &[Value]) -> Value {
    let arguments = cursor.list(arguments);
    cursor.emit_with_list(Inst::new(Opcode::Intrinsic, ty, [0, intrinsic.id.0, 0]), arguments)
}

/// What a mask says to be negative. The instructions that gather a mask read only signs, so they need no compare.
fn tested_for_sign(cursor: &Cursor<'_>, mask: Value) -> Option<Value> {
    let f = cursor.function();
    let compare =
        (f[mask].opcode == Opcode::SExt).then(|| &f[f[mask].arg(0)]).filter(|it| it.opcode == Opcode::ICmp)?;
    let tested = [IntCond::Slt, IntCond::Sgt].iter().position(|&condition| condition == compare.int_cond())?;
    let is_with_zero = cursor.small_const(compare.arg(1 - tested)) == Some(0);
    (is_with_zero && cursor.ty(compare.arg(tested)) == cursor.ty(mask)).then(|| compare.arg(tested))
}

pub fn lane_signs(cursor: &mut Cursor<'_>, mut mask: Value) -> Value {
    mask = tested_for_sign(cursor, mask).unwrap_or(mask);
    let (intrinsic, view) = match cursor.ty(mask) {
        ty if is_wide(ty) => return super::avx::lane_signs(cursor, mask),
        Type::I64X2 => (&Sse2MovmskPd, Type::F64X2),
        Type::I32X4 => (&SseMovmskPs, Type::F32X4),
        _ => (&Sse2Pmovmskb128, Type::I8X16),
    };
    if cursor.ty(mask) == Type::I16X8 {
        let zero = cursor.int(Type::I16X8, 0);
        mask = call(cursor, &Sse2Packsswb128, view, &[mask, zero]);
    }
    let mask = cursor.cast(Opcode::Bitcast, view, mask);
    call(cursor, intrinsic, Type::I32, &[mask])
}

/// SSE2 inserts only words, so a byte goes in with its neighbour.
fn insert_byte(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let lane = cursor.known_lane().unwrap_or(0);
    let mut bytes =
        [inst.arg(1), cursor.lane(inst.arg(0), lane ^ 1)].map(|byte| cursor.cast(Opcode::ZExt, Type::I16, byte));
    bytes.rotate_left(lane as usize % 2);
    let high = cursor.binary_int(Opcode::Shl, bytes[1], 8);
    let (word, words) =
        (cursor.binary(Opcode::Or, bytes[0], high), cursor.cast(Opcode::Bitcast, Type::I16X8, inst.arg(0)));
    let words = cursor.insert(words, word, lane / 2);
    let value = cursor.cast(Opcode::Bitcast, inst.ty, words);
    cursor.finish(value);
}

/// SSE shifts all lanes by one amount, and AVX2 each doubleword or quadword by its own. Neither has a shift of bytes, or a
/// signed one of quadwords.
fn shift(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let (opcode, ty, source, amount) = (inst.opcode, inst.ty, inst.arg(0), inst.arg(1));
    let (known, splat) = (cursor.small_const(amount), cursor.function()[amount]);
    let (is_uniform, bits) = (known.is_some() || splat.opcode == Opcode::Splat, ty.lane_bits());
    let value = if !is_uniform && cursor.features() & Features::AVX2.bits() == 0 {
        let Some(value) = shift_each_lane(cursor) else { return cursor.scalarise() };
        value
    } else if !is_uniform && bits < 32 {
        return cursor.widen(Type::I32);
    } else if opcode == Opcode::AShr && matches!(bits, 8 | 64) {
        // Flipping and subtracting the moved sign bit extends it.
        let sign = match known {
            Some(known) => cursor.pattern(ty, &|bit| i64::from(ty.lane_bits() - 1 - bit) == known),
            None => {
                let top = cursor.pattern(ty, &|bit| bit + 1 == ty.lane_bits());
                cursor.binary(Opcode::LShr, top, amount)
            }
        };
        let moved = cursor.binary(Opcode::LShr, source, amount);
        let flipped = cursor.binary(Opcode::Xor, moved, sign);
        cursor.binary(Opcode::Sub, flipped, sign)
    } else if bits == 8 {
        let pairs = if is_wide(ty) { Type::I16X16 } else { Type::I16X8 };
        let count = cursor.lane(amount, 0);
        let (ones, wide) = (cursor.int(Type::I8, -1), cursor.cast(Opcode::ZExt, Type::I16, count));
        let kept = cursor.binary(opcode, ones, count);
        let (kept, wide) = (cursor.splat(ty, kept), cursor.splat(pairs, wide));
        let words = cursor.cast(Opcode::Bitcast, pairs, source);
        let moved = cursor.binary(opcode, words, wide);
        let moved = cursor.cast(Opcode::Bitcast, ty, moved);
        cursor.binary(Opcode::And, moved, kept)
    } else {
        let by_width = match opcode {
            Opcode::Shl if is_wide(ty) => [&Avx2PslliW; 3],
            Opcode::LShr if is_wide(ty) => [&Avx2PsrliW; 3],
            _ if is_wide(ty) => [&Avx2PsraiW; 3],
            Opcode::Shl => [&Sse2PslliW, &Sse2PslliD, &Sse2PslliQ],
            Opcode::LShr => [&Sse2PsrliW, &Sse2PsrliD, &Sse2PsrliQ],
            _ => [&Sse2PsraiW, &Sse2PsraiD, &Sse2PsraiD],
        };
        let count = cursor.resize(Opcode::ZExt, Type::I32, splat.arg(0));
        call(cursor, by_width[ty.lane_bits() as usize / 32], ty, &[source, count])
    };
    cursor.finish(value);
}

/// A shift by an amount for each lane: to the left as a product, or else as one shift of the register for each lane.
fn shift_each_lane(cursor: &mut Cursor<'_>) -> Option<Value> {
    let inst = cursor.inst();
    let (ty, source, amounts) = (inst.ty, inst.arg(0), inst.arg(1));
    let intrinsic = match (inst.opcode, ty) {
        (Opcode::Shl, Type::I32X4) => {
            // The amount becomes the exponent of 1.0. Where that overflows, the conversion gives 2^31 all the same.
            let exponents = cursor.binary_int(Opcode::Shl, amounts, 23);
            let powers = cursor.binary_int(Opcode::Add, exponents, 1f32.to_bits().into());
            let powers = cursor.cast(Opcode::Bitcast, Type::F32X4, powers);
            let powers = call(cursor, &Sse2Cvttps2dq, ty, &[powers]);
            return Some(cursor.binary(Opcode::Mul, source, powers));
        }
        (Opcode::LShr, Type::I32X4) => &Sse2PsrlD,
        (Opcode::AShr, Type::I32X4) => &Sse2PsraD,
        (Opcode::Shl, Type::I64X2) => &Sse2PsllQ,
        (Opcode::LShr, Type::I64X2) => &Sse2PsrlQ,
        _ => return None,
    };
    let (zero, none) = (cursor.int(ty, 0), cursor.undef(ty));
    // The shifts by the two amounts of a pair of quadwords, each with its own lane kept.
    let by_both = |cursor: &mut Cursor<'_>, counts: Value, first: u32| {
        let second =
            cursor.shuffle(ty, [counts, none], &|lane| Some(lane + ty.lanes() / 2).filter(|&it| it < ty.lanes()));
        let shifted = [counts, second].map(|count| call(cursor, intrinsic, ty, &[source, count]));
        let each = ty.lanes() / 2;
        cursor.shuffle(ty, shifted, &|lane| (lane % each == 0).then_some(first + lane / each * (ty.lanes() + 1)))
    };
    if ty == Type::I64X2 {
        return Some(by_both(cursor, amounts, 0));
    }
    let halves = [0, 2].map(|first| {
        let counts = cursor.shuffle(ty, [amounts, zero], &|lane| Some(first + lane / 2 + lane % 2 * 4));
        by_both(cursor, counts, first)
    });
    Some(cursor.shuffle(ty, halves, &|lane| Some(2 * lane)))
}
