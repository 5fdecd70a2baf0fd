//! The intrinsics of AVX-512 that can be said without its registers.

use super::intrinsics::*;
use crate::builtins::Substitute::{self, *};
use crate::generic::Opcode::{AShr, LShr, Shl};

/// How each name starts, after `llvm.x86.`.
#[rustfmt::skip]
static SUBSTITUTES: &[(&str, Substitute)] = &[
    ("aesni.aesdec.512",           Halves(AesniAesdec256.id)),
    ("aesni.aesdeclast.512",       Halves(AesniAesdeclast256.id)),
    ("aesni.aesenc.512",           Halves(AesniAesenc256.id)),
    ("aesni.aesenclast.512",       Halves(AesniAesenclast256.id)),
    ("avx512.mask.cvtpd2dq.512",   Halves(AvxCvtPd2dq256.id)),
    ("avx512.mask.cvtpd2ps.512",   Halves(AvxCvtPd2Ps256.id)),
    ("avx512.mask.cvtps2dq.512",   Halves(AvxCvtPs2dq256.id)),
    ("avx512.mask.cvttpd2dq.512",  Halves(AvxCvttPd2dq256.id)),
    ("avx512.mask.cvttps2dq.512",  Halves(AvxCvttPs2dq256.id)),
    ("avx512.mask.vcvtps2ph.512",  Halves(Vcvtps2ph256.id)),
    ("avx512.max.pd.512",          Halves(AvxMaxPd256.id)),
    ("avx512.max.ps.512",          Halves(AvxMaxPs256.id)),
    ("avx512.min.pd.512",          Halves(AvxMinPd256.id)),
    ("avx512.min.ps.512",          Halves(AvxMinPs256.id)),
    ("avx512.packssdw.512",        Halves(Avx2Packssdw.id)),
    ("avx512.packsswb.512",        Halves(Avx2Packsswb.id)),
    ("avx512.packusdw.512",        Halves(Avx2Packusdw.id)),
    ("avx512.packuswb.512",        Halves(Avx2Packuswb.id)),
    ("avx512.pavg.b.512",          Halves(Avx2PavgB.id)),
    ("avx512.pavg.w.512",          Halves(Avx2PavgW.id)),
    ("avx512.pmaddubs.w.512",      Halves(Avx2PmaddUbSw.id)),
    ("avx512.pmaddw.d.512",        Halves(Avx2PmaddWd.id)),
    ("avx512.pmul.hr.sw.512",      Halves(Avx2PmulHrSw.id)),
    ("avx512.pmulh.w.512",         Halves(Avx2PmulhW.id)),
    ("avx512.pmulhu.w.512",        Halves(Avx2PmulhuW.id)),
    ("avx512.psad.bw.512",         Halves(Avx2PsadBw.id)),
    ("avx512.pshuf.b.512",         Halves(Avx2PshufB.id)),
    ("avx512.psll.d.512",          Halves(Avx2PsllD.id)),
    ("avx512.psll.q.512",          Halves(Avx2PsllQ.id)),
    ("avx512.psll.w.512",          Halves(Avx2PsllW.id)),
    ("avx512.pslli.d.512",         Halves(Avx2PslliD.id)),
    ("avx512.pslli.q.512",         Halves(Avx2PslliQ.id)),
    ("avx512.pslli.w.512",         Halves(Avx2PslliW.id)),
    ("avx512.psllv.d.512",         Halves(Avx2PsllvD256.id)),
    ("avx512.psllv.q.512",         Halves(Avx2PsllvQ256.id)),
    ("avx512.psra.d.512",          Halves(Avx2PsraD.id)),
    ("avx512.psra.w.512",          Halves(Avx2PsraW.id)),
    ("avx512.psrai.d.512",         Halves(Avx2PsraiD.id)),
    ("avx512.psrai.w.512",         Halves(Avx2PsraiW.id)),
    ("avx512.psrav.d.512",         Halves(Avx2PsravD256.id)),
    ("avx512.psrl.d.512",          Halves(Avx2PsrlD.id)),
    ("avx512.psrl.q.512",          Halves(Avx2PsrlQ.id)),
    ("avx512.psrl.w.512",          Halves(Avx2PsrlW.id)),
    ("avx512.psrli.d.512",         Halves(Avx2PsrliD.id)),
    ("avx512.psrli.q.512",         Halves(Avx2PsrliQ.id)),
    ("avx512.psrli.w.512",         Halves(Avx2PsrliW.id)),
    ("avx512.psrlv.d.512",         Halves(Avx2PsrlvD256.id)),
    ("avx512.psrlv.q.512",         Halves(Avx2PsrlvQ256.id)),
    ("avx512.vpermilvar.pd.512",   Halves(AvxVpermilvarPd256.id)),
    ("avx512.vpermilvar.ps.512",   Halves(AvxVpermilvarPs256.id)),
    ("pclmulqdq.512",              Halves(Pclmulqdq256.id)),
    ("avx512.permvar.",            Permute),
    ("avx512.vpermi2var.",         Permute),
    ("avx512.pternlog.",           TruthTable),
    ("avx512.psllv.w.",            Shift(Shl)),
    ("avx512.psrai.q.",            Shift(AShr)),
    ("avx512.psrav.q.",            Shift(AShr)),
    ("avx512.psrav.w.",            Shift(AShr)),
    ("avx512.psrlv.w.",            Shift(LShr)),
];

pub(crate) fn find_substitute(name: &[u8]) -> Option<Substitute> {
    let name = name.strip_prefix(b"llvm.x86.")?;
    SUBSTITUTES.iter().find(|(start, _)| name.starts_with(start.as_bytes())).map(|&(_, substitute)| substitute)
}
