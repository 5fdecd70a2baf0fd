//! What AVX and AVX2 add to SSE's vectors.
//!
//! An operation on 256 bits has the legality row and the rule of the same on 128, with AVX if its lanes are floats and
//! with AVX2 if they are integers. The rows and rules here come before those.

use super::{legality as sse, pattern};
use crate::isa::x86_64::{Features, intrinsics::*, rows};
use crate::passes::legalise::prelude::*;
use tablature_isa_macros::legality::Declared;
use tablature_isa_macros::rules;

legality! {
    pub const ROWS;

    ConcatVectors And Or Xor                   [V256]                                   => Legal;
    Unmerge                                    [V256]                                   => Custom;
    ExtractElement InsertElement BuildVector   [V256]                                   => Halve;
    ShuffleVector Splat                        [V256] unless AVX2                       => Halve;
    SMin SMax UMin UMax Abs                    [V256] unless AVX2                       => Halve;
    SAddSat UAddSat SSubSat USubSat            [V256] unless AVX2                       => Halve;
    Shl LShr                                   [I32X4 I64X2 I32X8 I64X4] if AVX2        => Legal;
    AShr                                       [I32X4 I32X8] if AVX2                    => Legal;

    ZExt SExt AnyExt                           [I16X16 I32X8 I64X4] from [V128] if AVX2 => Legal;
    SiToFp UiToFp                              [F32X8] from [I16X8]                     => Widen(I32);
    FpToSi FpToUi                              [I16X8] from [F32X8]                     => Widen(I32);
    FpExt SiToFp                               [F64X4] from [F32X4 I32X4]               => Legal;
    FpTrunc FpToSi                             [F32X4 I32X4] from [F64X4]               => Legal;
    FpToSi                                     [I32X8] from [F32X8]                     => Legal;
}

/// SSE's rows, for the integers of twice the width and then for the floats.
pub const WIDE_ROWS: &[Declared<Action>] = &{
    let (mut all, mut at) = ([sse::ROWS[0]; 2 * sse::ROWS.len()], 0);
    while at < all.len() {
        let floats = TypeSet::F32X8.or(TypeSet::F64X4);
        let (types, needs) =
            if at % 2 == 0 { (TypeSet::V256.without(floats), Features::AVX2) } else { (floats, Features::AVX) };
        all[at] = sse::ROWS[at / 2];
        let row = &mut all[at].row;
        (row.types, row.needs) = (doubled(row.types).and(types), row.needs | needs.bits());
        if !TypeSet::ALL.without(row.sources).is_empty() {
            row.sources = doubled(row.sources);
        }
        at += 1;
    }
    all
};

/// The vectors that have twice the lanes of some.
const fn doubled(types: TypeSet) -> TypeSet {
    let (mut wide, mut index) = (TypeSet::EMPTY, 0);
    while let Some(ty) = Type::from_index(index) {
        if let (true, Some(double)) = (types.contains(ty), Type::vector(ty.lane(), 2 * ty.lanes())) {
            wide = wide.or(TypeSet::of(&[double]));
        }
        index += 1;
    }
    wide.and(TypeSet::V256)
}

/// Leaves an `unmerge` into halves to its rules, unless those are at hand or in memory.
pub fn unmerge(cursor: &mut Cursor<'_>) {
    let (inst, source) = (cursor.inst(), cursor.function()[cursor.inst().arg(0)]);
    if !inst.ty.is_vector() {
        cursor.scalarise();
    } else if let Some([low, high]) = cursor.loaded_halves(inst.arg(0)) {
        cursor.finish_pair(low, high);
    } else if source.opcode == Opcode::ConcatVectors && cursor.function().list(&source).len() == 2 {
        let [low, high] = [0, 1].map(|index| cursor.half(inst.arg(0), index));
        cursor.finish_pair(low, high);
    }
}

/// [`Legality::lane_signs`], for 256 bits.
pub(super) fn lane_signs(cursor: &mut Cursor<'_>, mask: Value) -> Value {
    let (intrinsic, view) = match cursor.ty(mask) {
        Type::I64X4 => (&AvxMovmskPd256, Type::F64X4),
        Type::I32X8 => (&AvxMovmskPs256, Type::F32X8),
        Type::I16X16 => {
            let halves = [0, 1].map(|index| cursor.half(mask, index));
            let bytes = cursor.intrinsic(&Sse2Packsswb128, Type::I8X16, &halves);
            return sse::lane_signs(cursor, bytes);
        }
        _ if cursor.features() & Features::AVX2.bits() != 0 => (&Avx2Pmovmskb, Type::I8X32),
        _ => {
            let halves = [0, 1].map(|index| cursor.half(mask, index));
            let [low, high] = halves.map(|half| sse::lane_signs(cursor, half));
            let high = cursor.binary_int(Opcode::Shl, high, 16);
            return cursor.binary(Opcode::Or, low, high);
        }
    };
    let mask = cursor.cast(Opcode::Bitcast, view, mask);
    cursor.intrinsic(intrinsic, Type::I32, &[mask])
}

rules! { pub(super) FIRST;
    low_half:   Unmerge(x): V256 where only_low(it)       => Same(x);
    halves:     Unmerge(x): V256                          => Vextractf128(out1, x, 1), Same(x);
    // A VEX prefix clears the upper half.
    join_any:   ConcatVectors(x, _ @ Undefined): V256     => MovupsVex.V(out, x);
    join_zero:  ConcatVectors(x, Each(0)): V256           => MovupsVex.V(out, x);
    join:       ConcatVectors(x, y): V256                 => Vinsertf128(out, x, y, 1);

    spread_load: Splat(Load(p)): Ints                     => Vpbroadcast(out, mem(p));
    spread_64:  Splat(x): Qwords                          => MovdToXmm.X(a, x), Vpbroadcast(out, a);
    spread:     Splat(x): Ints                            => MovdToXmm.W(a, x), Vpbroadcast(out, a);
    spread_f32: Splat(x): Singles                         => Vpbroadcast.PW(out, x);
    spread_f64: Splat(x): Doubles                         => Vpbroadcast.PX(out, x);

    zext_bytes:   ZeroOrAnyExt(x: I8X16): I16X16          => Pmovzxbw(out, x);
    zext_words:   ZeroOrAnyExt(x: I16X8): I32X8           => Pmovzxwd(out, x);
    zext_dwords:  ZeroOrAnyExt(x: I32X4): I64X4           => Pmovzxdq(out, x);
    sext_bytes:   SExt(x: I8X16): I16X16                  => Pmovsxbw(out, x);
    sext_words:   SExt(x: I16X8): I32X8                   => Pmovsxwd(out, x);
    sext_dwords:  SExt(x: I32X4): I64X4                   => Pmovsxdq(out, x);
    fpext_4:      FpExt(x: F32X4): F64X4                  => Cvtps2pd(out, x);
    to_double_4:  SiToFp(x: I32X4): F64X4                 => Cvtdq2pd(out, x);
    fptrunc_4:    FpTrunc(x: F64X4): F32X4                => Cvtpd2psYmm(out, x);
    from_double_4: FpToSi(x: F64X4): I32X4                => Cvttpd2dqYmm(out, x);
}

// These take what SSE's rules leave.
rules! { pub(super) LAST;
    shl_each:   Shl(x, y): Ints                           => Vpsllv(out, x, y);
    lshr_each:  LShr(x, y): Ints                          => Vpsrlv(out, x, y);
    ashr_each:  AShr(x, y): Dwords                        => Vpsrav(out, x, y);

    vpermq:     ShuffleVector(x): V256                    => Vpermq(out, x, qwords(it));
    vpblendd:   ShuffleVector(x, y): V256                 => Vpblendd.PW(out, x, y, dword_blend(it));
    vperm2i128: ShuffleVector(x, y): V256                 => Vperm2i128(out, x, y, whole_halves(it));
    first_8:    ShuffleVector(x): V256 where repeats_first(it, 1) => Vpbroadcast.PB(out, x);
    first_16:   ShuffleVector(x): V256 where repeats_first(it, 2) => Vpbroadcast.PH(out, x);
    first_32s:  ShuffleVector(x): V256 where repeats_first(it, 4) => Vpbroadcast.PW(out, x);
    vpshufb:    ShuffleVector(x): V256                    => Pshufb(out, x, tables(it));
    vpermd:     ShuffleVector(x): V256                    => Vpermd(out, dword_indices(it), x);
    vpblendvb:  ShuffleVector(x, y): V256                 => Pblendvb(out, x, y, byte_blend(it));
}
