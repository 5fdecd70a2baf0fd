//! The rules for the intrinsics of the smaller extensions, and the conversions of `f16` that F16C does.

use super::super::hooks::cc;
use super::pattern;
use crate::isa::x86_64::intrinsics::{Vcvtph2ps128, Vcvtps2ph128};
use crate::isa::x86_64::{Features, rows};
use crate::passes::legalise::prelude::{Cursor, Opcode, Type};
use tablature_isa_macros::rules;

rules! { pub(super) CIPHERS;
    aesenc:      AesniAesenc(x, y) if AES                   => AesEncrypt(out, x, y);
    vaesenc:     AesniAesenc256(x, y) if VAES               => AesEncrypt(out, x, y);
    aesenclast:  AesniAesenclast(x, y) if AES               => AesEncryptLast(out, x, y);
    vaesenclast: AesniAesenclast256(x, y) if VAES           => AesEncryptLast(out, x, y);
    aesdec:      AesniAesdec(x, y) if AES                   => AesDecrypt(out, x, y);
    vaesdec:     AesniAesdec256(x, y) if VAES               => AesDecrypt(out, x, y);
    aesdeclast:  AesniAesdeclast(x, y) if AES               => AesDecryptLast(out, x, y);
    vaesdeclast: AesniAesdeclast256(x, y) if VAES           => AesDecryptLast(out, x, y);
    aesimc:      AesniAesimc(x) if AES                      => AesUnmix(out, x);
    aeskey:      AesniAeskeygenassist(x, Const(k)) if AES   => AesKey(out, x, k);
    pclmulqdq:   Pclmulqdq(x, y, Const(k)) if PCLMUL        => Pclmulqdq(out, x, y, k);
    vpclmulqdq:  Pclmulqdq256(x, y, Const(k)) if VPCLMULQDQ => Pclmulqdq(out, x, y, k);
    sha1msg1:    Sha1msg1(x, y) if SHA                      => Sha1msg1(out, x, y);
    sha1msg2:    Sha1msg2(x, y) if SHA                      => Sha1msg2(out, x, y);
    sha1nexte:   Sha1nexte(x, y) if SHA                     => Sha1nexte(out, x, y);
    sha1rnds4:   Sha1rnds4(x, y, Const(k)) if SHA           => Sha1rnds4(out, x, y, k);
    sha256msg1:  Sha256msg1(x, y) if SHA                    => Sha256msg1(out, x, y);
    sha256msg2:  Sha256msg2(x, y) if SHA                    => Sha256msg2(out, x, y);
    sha256rnds2: Sha256rnds2(x, y, k) if SHA                => Sha256rnds2(out, x, y, k);
}

rules! { pub(super) HALVES;
    ph2ps:     Vcvtph2ps128(x) if F16C           => Vcvtph2ps(out, x);
    ph2ps_256: Vcvtph2ps256(x) if F16C           => Vcvtph2psYmm(out, x);
    ps2ph:     Vcvtps2ph128(x, Const(k)) if F16C => Vcvtps2ph(out, x, k);
    ps2ph_256: Vcvtps2ph256(x, Const(k)) if F16C => Vcvtps2phYmm(out, x, k);
}

rules! { pub(super) SYSTEM;
    rdrand_16: Rdrand16() if RDRND  => Rdrand(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    rdrand_32: Rdrand32() if RDRND  => Rdrand(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    rdrand_64: Rdrand64() if RDRND  => Rdrand(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    rdseed_16: Rdseed16() if RDSEED => Rdseed(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    rdseed_32: Rdseed32() if RDSEED => Rdseed(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    rdseed_64: Rdseed64() if RDSEED => Rdseed(out), Set.B(bit, {cc::B}), Movzx8.W(out1, bit);
    xgetbv:    Xgetbv(c) if XSAVE   => Xgetbv(low, high, c), ShlMi.X(top, high, 32), OrRm.X(out, top, low);
}

/// The immediate of `vcvtps2ph` that takes the rounding mode from MXCSR.
const CURRENT_ROUNDING: i64 = 4;

/// Converts between `f16` and `f32`, in the first lane of a vector. The others are zeros, which raise no exception.
pub(crate) fn convert_half(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let value = if inst.opcode == Opcode::FpExt {
        let (bits, zeros) = (cursor.cast(Opcode::Bitcast, Type::I16, inst.arg(0)), cursor.int(Type::I16X8, 0));
        let halves = cursor.insert(zeros, bits, 0);
        let singles = cursor.intrinsic(&Vcvtph2ps128, Type::F32X4, &[halves]);
        cursor.lane(singles, 0)
    } else {
        let (zeros, mode) = (cursor.int(Type::F32X4, 0), cursor.int(Type::I32, CURRENT_ROUNDING));
        let singles = cursor.insert(zeros, inst.arg(0), 0);
        let halves = cursor.intrinsic(&Vcvtps2ph128, Type::I16X8, &[singles, mode]);
        let bits = cursor.lane(halves, 0);
        cursor.cast(Opcode::Bitcast, Type::F16, bits)
    };
    cursor.finish(value);
}
