//! The rules for the `llvm.x86.avx`, `avx2` and `fma` intrinsics. Where the result has 256 bits, a row stands for its
//! `Ymm` twin.

use super::super::hooks::cc;
use super::pattern;
use crate::isa::x86_64::rows;
use tablature_isa_macros::rules;

rules! { pub(super) AVX;
    // The predicates from 8 up need a VEX prefix.
    vcmp_pd:             Sse2CmpPd(x, y, Const(k))             => FcmpVex.PD(out, x, y, k);
    vcmp_ps:             SseCmpPs(x, y, Const(k))              => FcmpVex.PS(out, x, y, k);
    vcmp_sd:             Sse2CmpSd(x, y, Const(k))             => FcmpVex.D(out, x, y, k);
    vcmp_ss:             SseCmpSs(x, y, Const(k))              => FcmpVex.S(out, x, y, k);

    vaddsub_pd_256:      AvxAddsubPd256(x, y)                  => Addsub(out, x, y);
    vaddsub_ps_256:      AvxAddsubPs256(x, y)                  => Addsub(out, x, y);
    vblendv_pd_256:      AvxBlendvPd256(x, y, m)               => Blendv(out, x, y, m);
    vblendv_ps_256:      AvxBlendvPs256(x, y, m)               => Blendv(out, x, y, m);
    vcmp_pd_256:         AvxCmpPd256(x, y, Const(k))           => FcmpYmm(out, x, y, k);
    vcmp_ps_256:         AvxCmpPs256(x, y, Const(k))           => FcmpYmm(out, x, y, k);
    vcvt_pd2_ps_256:     AvxCvtPd2Ps256(x)                     => Cvtpd2psYmm(out, x);
    vcvt_pd2dq_256:      AvxCvtPd2dq256(x)                     => Cvtpd2dqYmm(out, x);
    vcvt_ps2dq_256:      AvxCvtPs2dq256(x)                     => Cvtps2dq(out, x);
    vcvtt_pd2dq_256:     AvxCvttPd2dq256(x)                    => Cvttpd2dqYmm(out, x);
    vcvtt_ps2dq_256:     AvxCvttPs2dq256(x)                    => Cvttps2dq(out, x);
    vdp_ps_256:          AvxDpPs256(x, y, Const(k))            => Dp(out, x, y, k);
    vhadd_pd_256:        AvxHaddPd256(x, y)                    => Hadd(out, x, y);
    vhadd_ps_256:        AvxHaddPs256(x, y)                    => Hadd(out, x, y);
    vhsub_pd_256:        AvxHsubPd256(x, y)                    => Hsub(out, x, y);
    vhsub_ps_256:        AvxHsubPs256(x, y)                    => Hsub(out, x, y);
    vldu_dq_256:         AvxLduDq256(p)                        => Lddqu(out, mem(p));
    vmaskload_pd:        AvxMaskloadPd(p, m)                   => VmaskmovRm(out, m, mem(p));
    vmaskload_pd_256:    AvxMaskloadPd256(p, m)                => VmaskmovRmYmm(out, m, mem(p));
    vmaskload_ps:        AvxMaskloadPs(p, m)                   => VmaskmovRm(out, m, mem(p));
    vmaskload_ps_256:    AvxMaskloadPs256(p, m)                => VmaskmovRmYmm(out, m, mem(p));
    vmaskstore_pd:       AvxMaskstorePd(p, m, x)               => VmaskmovMr.PD(mem(p), m, x);
    vmaskstore_pd_256:   AvxMaskstorePd256(p, m, x)            => VmaskmovMrYmm.PD(mem(p), m, x);
    vmaskstore_ps:       AvxMaskstorePs(p, m, x)               => VmaskmovMr.PS(mem(p), m, x);
    vmaskstore_ps_256:   AvxMaskstorePs256(p, m, x)            => VmaskmovMrYmm.PS(mem(p), m, x);
    vmax_pd_256:         AvxMaxPd256(x, y)                     => Fmax(out, x, y);
    vmax_ps_256:         AvxMaxPs256(x, y)                     => Fmax(out, x, y);
    vmin_pd_256:         AvxMinPd256(x, y)                     => Fmin(out, x, y);
    vmin_ps_256:         AvxMinPs256(x, y)                     => Fmin(out, x, y);
    vmovmsk_pd_256:      AvxMovmskPd256(x)                     => MovmskpYmm.PD(out, x);
    vmovmsk_ps_256:      AvxMovmskPs256(x)                     => MovmskpYmm.PS(out, x);
    vptestc_256:         AvxPtestc256(x, y)
        => PtestYmm.V(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    vptestnzc_256:       AvxPtestnzc256(x, y)
        => PtestYmm.V(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    vptestz_256:         AvxPtestz256(x, y)
        => PtestYmm.V(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    vrcp_ps_256:         AvxRcpPs256(x)                        => Rcp(out, x);
    vround_pd_256:       AvxRoundPd256(x, Const(k))            => Round(out, x, k);
    vround_ps_256:       AvxRoundPs256(x, Const(k))            => Round(out, x, k);
    vrsqrt_ps_256:       AvxRsqrtPs256(x)                      => Rsqrt(out, x);
    vpermilvar_pd:       AvxVpermilvarPd(x, y)                 => Vpermil(out, x, y);
    vpermilvar_pd_256:   AvxVpermilvarPd256(x, y)              => Vpermil(out, x, y);
    vpermilvar_ps:       AvxVpermilvarPs(x, y)                 => Vpermil(out, x, y);
    vpermilvar_ps_256:   AvxVpermilvarPs256(x, y)              => Vpermil(out, x, y);
    vtestc_pd:           AvxVtestcPd(x, y)
        => Vtest.PD(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    vtestc_pd_256:       AvxVtestcPd256(x, y)
        => VtestYmm.PD(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    vtestc_ps:           AvxVtestcPs(x, y)
        => Vtest.PS(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    vtestc_ps_256:       AvxVtestcPs256(x, y)
        => VtestYmm.PS(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    vtestnzc_pd:         AvxVtestnzcPd(x, y)
        => Vtest.PD(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    vtestnzc_pd_256:     AvxVtestnzcPd256(x, y)
        => VtestYmm.PD(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    vtestnzc_ps:         AvxVtestnzcPs(x, y)
        => Vtest.PS(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    vtestnzc_ps_256:     AvxVtestnzcPs256(x, y)
        => VtestYmm.PS(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    vtestz_pd:           AvxVtestzPd(x, y)
        => Vtest.PD(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    vtestz_pd_256:       AvxVtestzPd256(x, y)
        => VtestYmm.PD(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    vtestz_ps:           AvxVtestzPs(x, y)
        => Vtest.PS(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    vtestz_ps_256:       AvxVtestzPs256(x, y)
        => VtestYmm.PS(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    vzeroall:            AvxVzeroall()                         => Run(clear_vectors(1));
    vzeroupper:          AvxVzeroupper()                       => Run(clear_vectors(0));

    vfmaddsub_pd:        FmaVfmaddsubPd(x, y, z)               => Fmaddsub231(out, z, x, y);
    vfmaddsub_pd_256:    FmaVfmaddsubPd256(x, y, z)            => Fmaddsub231(out, z, x, y);
    vfmaddsub_ps:        FmaVfmaddsubPs(x, y, z)               => Fmaddsub231(out, z, x, y);
    vfmaddsub_ps_256:    FmaVfmaddsubPs256(x, y, z)            => Fmaddsub231(out, z, x, y);
}

rules! { pub(super) AVX2;
    vgather_d_d:         Avx2GatherDD(x, p, i, m, Const(k))    => Vpgatherdd(out, x, gathered(p, i, k), _, m);
    vgather_d_d_256:     Avx2GatherDD256(x, p, i, m, Const(k)) => VpgatherddYmm(out, x, gathered(p, i, k), _, m);
    vgather_d_pd:        Avx2GatherDPd(x, p, i, m, Const(k))   => Vgatherdpd(out, x, gathered(p, i, k), _, m);
    vgather_d_pd_256:    Avx2GatherDPd256(x, p, i, m, Const(k))
        => VgatherdpdYmm(out, x, gathered(p, i, k), _, m);
    vgather_d_ps:        Avx2GatherDPs(x, p, i, m, Const(k))   => Vgatherdps(out, x, gathered(p, i, k), _, m);
    vgather_d_ps_256:    Avx2GatherDPs256(x, p, i, m, Const(k))
        => VgatherdpsYmm(out, x, gathered(p, i, k), _, m);
    vgather_d_q:         Avx2GatherDQ(x, p, i, m, Const(k))    => Vpgatherdq(out, x, gathered(p, i, k), _, m);
    vgather_d_q_256:     Avx2GatherDQ256(x, p, i, m, Const(k)) => VpgatherdqYmm(out, x, gathered(p, i, k), _, m);
    vgather_q_d:         Avx2GatherQD(x, p, i, m, Const(k))    => Vpgatherqd(out, x, gathered(p, i, k), _, m);
    vgather_q_d_256:     Avx2GatherQD256(x, p, i, m, Const(k)) => VpgatherqdYmm(out, x, gathered(p, i, k), _, m);
    vgather_q_pd:        Avx2GatherQPd(x, p, i, m, Const(k))   => Vgatherqpd(out, x, gathered(p, i, k), _, m);
    vgather_q_pd_256:    Avx2GatherQPd256(x, p, i, m, Const(k))
        => VgatherqpdYmm(out, x, gathered(p, i, k), _, m);
    vgather_q_ps:        Avx2GatherQPs(x, p, i, m, Const(k))   => Vgatherqps(out, x, gathered(p, i, k), _, m);
    vgather_q_ps_256:    Avx2GatherQPs256(x, p, i, m, Const(k))
        => VgatherqpsYmm(out, x, gathered(p, i, k), _, m);
    vgather_q_q:         Avx2GatherQQ(x, p, i, m, Const(k))    => Vpgatherqq(out, x, gathered(p, i, k), _, m);
    vgather_q_q_256:     Avx2GatherQQ256(x, p, i, m, Const(k)) => VpgatherqqYmm(out, x, gathered(p, i, k), _, m);
    vmaskload_d:         Avx2MaskloadD(p, m)                   => VpmaskmovRm(out, m, mem(p));
    vmaskload_d_256:     Avx2MaskloadD256(p, m)                => VpmaskmovRmYmm(out, m, mem(p));
    vmaskload_q:         Avx2MaskloadQ(p, m)                   => VpmaskmovRm(out, m, mem(p));
    vmaskload_q_256:     Avx2MaskloadQ256(p, m)                => VpmaskmovRmYmm(out, m, mem(p));
    vmaskstore_d:        Avx2MaskstoreD(p, m, x)               => VpmaskmovMr.PW(mem(p), m, x);
    vmaskstore_d_256:    Avx2MaskstoreD256(p, m, x)            => VpmaskmovMrYmm.PW(mem(p), m, x);
    vmaskstore_q:        Avx2MaskstoreQ(p, m, x)               => VpmaskmovMr.PX(mem(p), m, x);
    vmaskstore_q_256:    Avx2MaskstoreQ256(p, m, x)            => VpmaskmovMrYmm.PX(mem(p), m, x);
    vmpsadbw:            Avx2Mpsadbw(x, y, Const(k))           => Mpsadbw(out, x, y, k);
    vpackssdw:           Avx2Packssdw(x, y)                    => Packssdw(out, x, y);
    vpacksswb:           Avx2Packsswb(x, y)                    => Packsswb(out, x, y);
    vpackusdw:           Avx2Packusdw(x, y)                    => Packusdw(out, x, y);
    vpackuswb:           Avx2Packuswb(x, y)                    => Packuswb(out, x, y);
    vpavg_b:             Avx2PavgB(x, y)                       => Pavg(out, x, y);
    vpavg_w:             Avx2PavgW(x, y)                       => Pavg(out, x, y);
    vpblendvb:           Avx2Pblendvb(x, y, m)                 => Pblendvb(out, x, y, m);
    vpermd:              Avx2Permd(x, i)                       => Vpermd(out, i, x);
    vpermps:             Avx2Permps(x, i)                      => Vpermps(out, i, x);
    vphadd_d:            Avx2PhaddD(x, y)                      => Phadd(out, x, y);
    vphadd_sw:           Avx2PhaddSw(x, y)                     => Phaddsw(out, x, y);
    vphadd_w:            Avx2PhaddW(x, y)                      => Phadd(out, x, y);
    vphsub_d:            Avx2PhsubD(x, y)                      => Phsub(out, x, y);
    vphsub_sw:           Avx2PhsubSw(x, y)                     => Phsubsw(out, x, y);
    vphsub_w:            Avx2PhsubW(x, y)                      => Phsub(out, x, y);
    vpmadd_ub_sw:        Avx2PmaddUbSw(x, y)                   => Pmaddubsw(out, x, y);
    vpmadd_wd:           Avx2PmaddWd(x, y)                     => Pmaddwd(out, x, y);
    vpmovmskb:           Avx2Pmovmskb(x)                       => PmovmskbYmm.V(out, x);
    vpmovsxbd:           Avx2Pmovsxbd(x)                       => Pmovsxbd(out, x);
    vpmovsxbq:           Avx2Pmovsxbq(x)                       => Pmovsxbq(out, x);
    vpmovsxwq:           Avx2Pmovsxwq(x)                       => Pmovsxwq(out, x);
    vpmovzxbd:           Avx2Pmovzxbd(x)                       => Pmovzxbd(out, x);
    vpmovzxbq:           Avx2Pmovzxbq(x)                       => Pmovzxbq(out, x);
    vpmovzxwq:           Avx2Pmovzxwq(x)                       => Pmovzxwq(out, x);
    vpmul_dq:            Avx2PmulDq(x, y)                      => Pmuldq(out, x, y);
    vpmul_hr_sw:         Avx2PmulHrSw(x, y)                    => Pmulhrsw(out, x, y);
    vpmulh_w:            Avx2PmulhW(x, y)                      => Pmulhw(out, x, y);
    vpmulhu_w:           Avx2PmulhuW(x, y)                     => Pmulhuw(out, x, y);
    vpmulu_dq:           Avx2PmuluDq(x, y)                     => Pmuludq(out, x, y);
    vpsad_bw:            Avx2PsadBw(x, y)                      => Psadbw(out, x, y);
    vpshuf_b:            Avx2PshufB(x, y)                      => Pshufb(out, x, y);
    vpsign_b:            Avx2PsignB(x, y)                      => Psign(out, x, y);
    vpsign_d:            Avx2PsignD(x, y)                      => Psign(out, x, y);
    vpsign_w:            Avx2PsignW(x, y)                      => Psign(out, x, y);
    vpsll_d:             Avx2PsllD(x, y)                       => Psll(out, x, y);
    vpsll_q:             Avx2PsllQ(x, y)                       => Psll(out, x, y);
    vpsll_w:             Avx2PsllW(x, y)                       => Psll(out, x, y);
    vpslli_d_k:          Avx2PslliD(x, Const(k))               => PsllI(out, x, bounded(k));
    vpslli_d:            Avx2PslliD(x, n)                      => MovdToXmm.W(count, n), Psll(out, x, count);
    vpslli_q_k:          Avx2PslliQ(x, Const(k))               => PsllI(out, x, bounded(k));
    vpslli_q:            Avx2PslliQ(x, n)                      => MovdToXmm.W(count, n), Psll(out, x, count);
    vpslli_w_k:          Avx2PslliW(x, Const(k))               => PsllI(out, x, bounded(k));
    vpslli_w:            Avx2PslliW(x, n)                      => MovdToXmm.W(count, n), Psll(out, x, count);
    vpsllv_d:            Avx2PsllvD(x, y)                      => Vpsllv(out, x, y);
    vpsllv_d_256:        Avx2PsllvD256(x, y)                   => Vpsllv(out, x, y);
    vpsllv_q:            Avx2PsllvQ(x, y)                      => Vpsllv(out, x, y);
    vpsllv_q_256:        Avx2PsllvQ256(x, y)                   => Vpsllv(out, x, y);
    vpsra_d:             Avx2PsraD(x, y)                       => Psra(out, x, y);
    vpsra_w:             Avx2PsraW(x, y)                       => Psra(out, x, y);
    vpsrai_d_k:          Avx2PsraiD(x, Const(k))               => PsraI(out, x, bounded(k));
    vpsrai_d:            Avx2PsraiD(x, n)                      => MovdToXmm.W(count, n), Psra(out, x, count);
    vpsrai_w_k:          Avx2PsraiW(x, Const(k))               => PsraI(out, x, bounded(k));
    vpsrai_w:            Avx2PsraiW(x, n)                      => MovdToXmm.W(count, n), Psra(out, x, count);
    vpsrav_d:            Avx2PsravD(x, y)                      => Vpsrav(out, x, y);
    vpsrav_d_256:        Avx2PsravD256(x, y)                   => Vpsrav(out, x, y);
    vpsrl_d:             Avx2PsrlD(x, y)                       => Psrl(out, x, y);
    vpsrl_q:             Avx2PsrlQ(x, y)                       => Psrl(out, x, y);
    vpsrl_w:             Avx2PsrlW(x, y)                       => Psrl(out, x, y);
    vpsrli_d_k:          Avx2PsrliD(x, Const(k))               => PsrlI(out, x, bounded(k));
    vpsrli_d:            Avx2PsrliD(x, n)                      => MovdToXmm.W(count, n), Psrl(out, x, count);
    vpsrli_q_k:          Avx2PsrliQ(x, Const(k))               => PsrlI(out, x, bounded(k));
    vpsrli_q:            Avx2PsrliQ(x, n)                      => MovdToXmm.W(count, n), Psrl(out, x, count);
    vpsrli_w_k:          Avx2PsrliW(x, Const(k))               => PsrlI(out, x, bounded(k));
    vpsrli_w:            Avx2PsrliW(x, n)                      => MovdToXmm.W(count, n), Psrl(out, x, count);
    vpsrlv_d:            Avx2PsrlvD(x, y)                      => Vpsrlv(out, x, y);
    vpsrlv_d_256:        Avx2PsrlvD256(x, y)                   => Vpsrlv(out, x, y);
    vpsrlv_q:            Avx2PsrlvQ(x, y)                      => Vpsrlv(out, x, y);
    vpsrlv_q_256:        Avx2PsrlvQ256(x, y)                   => Vpsrlv(out, x, y);
}
