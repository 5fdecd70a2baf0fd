//! The rules for what the extensions up to Armv8.2 add to Advanced SIMD, and the operations on `f16` that they make legal.

use crate::authoring::backend::selection;
use crate::ir::FloatCond;
use crate::isa::aarch64::{Features, KINDS, ROLES, rows};
use crate::passes::legalise::prelude::*;
use crate::targets::neon::rules::shape;
use tablature_isa_macros::rules;

legality! {
    pub(super) const ROWS;
    FAdd FSub FMul FDiv FSqrt Fma FMulAdd           [F16 F16X4 F16X8] if FULLFP16                 => Legal;
    FFloor FCeil FTrunc FRound FRoundEven FRint     [F16 F16X4 F16X8] if FULLFP16                 => Legal;
    FMinNum FMaxNum FMinimum FMaximum               [F16 F16X4 F16X8] if FULLFP16                 => Legal;
    FCmp                                            [F16X4 F16X8] when BASIC if FULLFP16          => Legal;
    FCmp                                            [F16X4 F16X8] if FULLFP16                     => Expand;
    FpToSi FpToUi                                   [I16X4 I16X8] from [F16X4 F16X8] if FULLFP16  => Legal;
    SiToFp UiToFp                                   [F16X4 F16X8] from [I16X4 I16X8] if FULLFP16  => Legal;
}

selection! {
    pub(super) const RULES for super::calls::AAPCS64:
    [CIPHERS, PRODUCTS, UNARY, BINARY, PAIRS, ACROSS, TO_INTEGER, HALVES], hooks super::hooks::HOOKS;
}

#[allow(non_upper_case_globals)]
mod pattern {
    pub use crate::authoring::select::prelude::*;
    use crate::ir::TypeSet;
    pub use crate::isa::aarch64::extensions::intrinsics::*;
    pub use crate::isa::aarch64::neon::intrinsics::*;

    pub const Half: TypeSet = TypeSet::F16;
    pub const Halves: TypeSet = TypeSet::F16X4.or(TypeSet::F16X8);
    pub const Shorts: TypeSet = TypeSet::I16X4.or(TypeSet::I16X8);
    pub const I64X2: TypeSet = TypeSet::I64X2;
    pub const Vector: TypeSet = TypeSet::V64.or(TypeSet::V128);
}

rules! { CIPHERS;
    aesd:      Aesd(x, y) if AES           => Vaesd(out, x, y);
    aese:      Aese(x, y) if AES           => Vaese(out, x, y);
    aesimc:    Aesimc(x) if AES            => Vaesimc(out, x);
    aesmc:     Aesmc(x) if AES             => Vaesmc(out, x);
    sha1c:     Sha1c(x, y, z) if SHA2      => FmovToFp.Ws(e, y), Vsha1c(out, x, e, z);
    sha1m:     Sha1m(x, y, z) if SHA2      => FmovToFp.Ws(e, y), Vsha1m(out, x, e, z);
    sha1p:     Sha1p(x, y, z) if SHA2      => FmovToFp.Ws(e, y), Vsha1p(out, x, e, z);
    sha1h:     Sha1h(x) if SHA2            => FmovToFp.Ws(e, x), Vsha1h(t, e), FmovToGpr.Ws(out, t);
    sha1su0:   Sha1su0(x, y, z) if SHA2    => Vsha1su0(out, x, y, z);
    sha1su1:   Sha1su1(x, y) if SHA2       => Vsha1su1(out, x, y);
    sha256h:   Sha256h(x, y, z) if SHA2    => Vsha256h(out, x, y, z);
    sha256h2:  Sha256h2(x, y, z) if SHA2   => Vsha256h2(out, x, y, z);
    sha256su0: Sha256su0(x, y) if SHA2     => Vsha256su0(out, x, y);
    sha256su1: Sha256su1(x, y, z) if SHA2  => Vsha256su1(out, x, y, z);
    sha512h:   Sha512h(x, y, z) if SHA3    => Vsha512h(out, x, y, z);
    sha512h2:  Sha512h2(x, y, z) if SHA3   => Vsha512h2(out, x, y, z);
    sha512su0: Sha512su0(x, y) if SHA3     => Vsha512su0(out, x, y);
    sha512su1: Sha512su1(x, y, z) if SHA3  => Vsha512su1(out, x, y, z);
    rax1:      Rax1(x, y) if SHA3          => Vrax1(out, x, y);
    bcaxs:     Bcaxs(x, y, z) if SHA3      => Vbcax(out, x, y, z);
    bcaxu:     Bcaxu(x, y, z) if SHA3      => Vbcax(out, x, y, z);
    eor3s:     Eor3s(x, y, z) if SHA3      => Veor3(out, x, y, z);
    eor3u:     Eor3u(x, y, z) if SHA3      => Veor3(out, x, y, z);
    xar:       Xar(x, y, Const(k)) if SHA3 => Vxar(out, x, y, k);
}

rules! { PRODUCTS;
    pmull2:       Pmull64(ExtractElement(x: I64X2, Const(1)), ExtractElement(y: I64X2, Const(1))) if AES => Vpmull64.V2d(out, x, y);
    pmull1:       Pmull64(ExtractElement(x: I64X2, Const(0)), ExtractElement(y: I64X2, Const(0))) if AES => Vpmull64.V1d(out, x, y);
    pmull:        Pmull64(x, y) if AES      => FmovToFp.Xd(a, x), FmovToFp.Xd(b, y), Vpmull64.V1d(out, a, b);
    sdot:         Sdot(a, x, y)             => Sdot(out, a, x, y);
    udot:         Udot(a, x, y)             => Udot(out, a, x, y);
    sqrdmlah:     Sqrdmlah(a, x, y): Vector => Sqrdmlah(out, a, x, y);
    sqrdmlah_one: Sqrdmlah(a, x, y): I32    => FmovToFp.Ws(b, a), FmovToFp.Ws(u, x), FmovToFp.Ws(v, y),
        SqrdmlahScalar.S(t, b, u, v), FmovToGpr.Ws(out, t);
    sqrdmlsh:     Sqrdmlsh(a, x, y): Vector => Sqrdmlsh(out, a, x, y);
    sqrdmlsh_one: Sqrdmlsh(a, x, y): I32    => FmovToFp.Ws(b, a), FmovToFp.Ws(u, x), FmovToFp.Ws(v, y),
        SqrdmlshScalar.S(t, b, u, v), FmovToGpr.Ws(out, t);
}

shape! { UNARY ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $vector: $name(x): Halves => $vector(out, x);
    $scalar: $name(x): Half   => $scalar(out, x);
)*}
    FSqrt FsqrtH FsqrtHs; FRoundEven FrintnH FrintnHs; FCeil FrintpH FrintpHs; FFloor FrintmH FrintmHs;
    FTrunc FrintzH FrintzHs; FRound FrintaH FrintaHs; FRint FrintxH FrintxHs;
    Frecpe FrecpeH FrecpeHs; Frsqrte FrsqrteH FrsqrteHs;
}

shape! { BINARY ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $vector: $name(x, y): Halves => $vector(out, x, y);
    $scalar: $name(x, y): Half   => $scalar(out, x, y);
)*}
    FAdd FaddH FaddHs; FSub FsubH FsubHs; FMul FmulH FmulHs; FDiv FdivH FdivHs;
    FMaximum FmaxH FmaxHs; FMinimum FminH FminHs; FMaxNum FmaxnmH FmaxnmHs; FMinNum FminnmH FminnmHs;
    Fmax FmaxH FmaxHs; Fmin FminH FminHs; Fmaxnm FmaxnmH FmaxnmHs; Fminnm FminnmH FminnmHs;
    Fmulx FmulxH FmulxHs; Frecps FrecpsH FrecpsHs; Frsqrts FrsqrtsH FrsqrtsHs; Fabd FabdH FabdHs;
}

shape! { PAIRS ($($name:ident $row:ident;)*) {$(
    $row: $name(x: Halves, y) => $row(out, x, y);
)*}
    Faddp FaddpH; Fmaxp FmaxpH; Fminp FminpH; Fmaxnmp FmaxnmpH; Fminnmp FminnmpH; Facge FacgeH; Facgt FacgtH;
}

shape! { ACROSS ($($name:ident $row:ident;)*) {$(
    $row: $name(x: Halves) => $row[x](out, x);
)*}
    Fmaxv FmaxvH; Fminv FminvH; Fmaxnmv FmaxnmvH; Fminnmv FminnmvH;
}

shape! { TO_INTEGER ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $vector: $name(x: Halves): Shorts => $vector(out, x);
    $scalar: $name(x: Half): Full     => $scalar(out, x);
)*}
    Fcvtas FcvtasH FcvtasHs; Fcvtau FcvtauH FcvtauHs; Fcvtms FcvtmsH FcvtmsHs; Fcvtmu FcvtmuH FcvtmuHs;
    Fcvtns FcvtnsH FcvtnsHs; Fcvtnu FcvtnuH FcvtnuHs; Fcvtps FcvtpsH FcvtpsHs; Fcvtpu FcvtpuH FcvtpuHs;
    Fcvtzs FcvtzsH FcvtzsHs; Fcvtzu FcvtzuH FcvtzuHs;
}

rules! { HALVES;
    fmla_h:       Fused(x, y, a): Halves                             => FmlaH(out, a, x, y);
    fmadd_h:      Fused(x, y, a): Half                               => FmaddHs(out, x, y, a);
    oeq_h:        SExt(FCmp(x: Halves, y, {FloatCond::Oeq})): Shorts => FcmeqH(out, x, y);
    ogt_h:        SExt(FCmp(x: Halves, y, {FloatCond::Ogt})): Shorts => FcmgtH(out, x, y);
    oge_h:        SExt(FCmp(x: Halves, y, {FloatCond::Oge})): Shorts => FcmgeH(out, x, y);
    fcvtzs_h:     FpToSi(x: Halves): Shorts                          => FcvtzsH(out, x);
    fcvtzu_h:     FpToUi(x: Halves): Shorts                          => FcvtzuH(out, x);
    scvtf_h:      SiToFp(x: Shorts): Halves                          => ScvtfH(out, x);
    ucvtf_h:      UiToFp(x: Shorts): Halves                          => UcvtfH(out, x);
    frecpx_h:     Frecpx(x): Half                                    => FrecpxHs(out, x);
    fabd_h:       SisdFabd(x, y): Half                               => FabdHs(out, x, y);
    to_fixed_s:   Vcvtfp2fxs(x: Halves, Const(k)): Shorts            => FcvtzsFixedH(out, x, k);
    to_fixed_u:   Vcvtfp2fxu(x: Halves, Const(k)): Shorts            => FcvtzuFixedH(out, x, k);
    from_fixed_s: Vcvtfxs2fp(x: Shorts, Const(k)): Halves            => ScvtfFixedH(out, x, k);
    from_fixed_u: Vcvtfxu2fp(x: Shorts, Const(k)): Halves            => UcvtfFixedH(out, x, k);
}
