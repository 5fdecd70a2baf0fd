//! The rules for the `llvm.x86` intrinsics.

use super::super::hooks::cc;
use super::pattern;
use crate::isa::x86_64::rows;
use tablature_isa_macros::rules;

rules! { pub(super) GENERAL;
    addcarry_32:     Addcarry32(c, x, y)
        => AddMi.B(_, c, {-1}), AdcRm.W(out1, x, y), Set.B(out, {cc::B});
    subborrow_32:    Subborrow32(c, x, y)
        => AddMi.B(_, c, {-1}), SbbRm.W(out1, x, y), Set.B(out, {cc::B});
    bextr_32:        BmiBextr32(x, y)                     => Bextr(out, x, y);
    bzhi_32:         BmiBzhi32(x, y)                      => Bzhi(out, x, y);
    pdep_32:         BmiPdep32(x, y)                      => Pdep(out, x, y);
    pext_32:         BmiPext32(x, y)                      => Pext(out, x, y);
    addcarry_64:     Addcarry64(c, x, y)
        => AddMi.B(_, c, {-1}), AdcRm.X(out1, x, y), Set.B(out, {cc::B});
    subborrow_64:    Subborrow64(c, x, y)
        => AddMi.B(_, c, {-1}), SbbRm.X(out1, x, y), Set.B(out, {cc::B});
    bextr_64:        BmiBextr64(x, y)                     => Bextr(out, x, y);
    bzhi_64:         BmiBzhi64(x, y)                      => Bzhi(out, x, y);
    pdep_64:         BmiPdep64(x, y)                      => Pdep(out, x, y);
    pext_64:         BmiPext64(x, y)                      => Pext(out, x, y);
    crc32_32_8:      Sse42Crc32From8(x, y)                => Crc32.B(out, x, y);
    crc32_32_16:     Sse42Crc32From16(x, y)               => Crc32.H(out, x, y);
    crc32_32_32:     Sse42Crc32From32(x, y)               => Crc32.W(out, x, y);
    crc32_64_64:     Sse42Crc32From64(x, y)               => Crc32X.X(out, x, y);
    rdtsc:           Rdtsc()
        => Rdtsc(low, high), ShlMi.X(top, high, 32), OrRm.X(out, top, low);
    cycles:          Readcyclecounter()
        => Rdtsc(low, high), ShlMi.X(top, high, 32), OrRm.X(out, top, low);
    rdtscp:          Rdtscp()
        => Rdtscp(low, high, out1), ShlMi.X(top, high, 32), OrRm.X(out, top, low);
    sfence:          SseSfence()                          => Sfence();
    lfence:          Sse2Lfence()                         => Lfence();
    mfence:          Sse2Mfence()                         => Mfence();
    pause:           Sse2Pause()                          => Pause();
    clflush:         Sse2Clflush(p)                       => Clflush(mem(p));
    ldmxcsr:         SseLdmxcsr(p)                        => Ldmxcsr(mem(p));
    stmxcsr:         SseStmxcsr(p)                        => Stmxcsr(mem(p));
}

rules! { pub(super) FLOATS;
    cmp_ps:          SseCmpPs(x, y, Const(k))             => Fcmp.PS(out, x, y, k);
    max_ps:          SseMaxPs(x, y)                       => Fmax.PS(out, x, y);
    min_ps:          SseMinPs(x, y)                       => Fmin.PS(out, x, y);
    cmp_ss:          SseCmpSs(x, y, Const(k))             => Fcmp.S(out, x, y, k);
    max_ss:          SseMaxSs(x, y)                       => Fmax.S(out, x, y);
    min_ss:          SseMinSs(x, y)                       => Fmin.S(out, x, y);
    comieq_ss:       SseComieqSs(x, y)
        => Comis.S(x, y), Set.B(a, {cc::E}), Set.B(b, {cc::NP}), AndRm.W(bit, a, b), Movzx8.W(out, bit);
    comineq_ss:      SseComineqSs(x, y)
        => Comis.S(x, y), Set.B(a, {cc::NE}), Set.B(b, {cc::P}), OrRm.W(bit, a, b), Movzx8.W(out, bit);
    comigt_ss:       SseComigtSs(x, y)                    => Comis.S(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    comige_ss:       SseComigeSs(x, y)                    => Comis.S(x, y), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    comilt_ss:       SseComiltSs(x, y)                    => Comis.S(y, x), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    comile_ss:       SseComileSs(x, y)                    => Comis.S(y, x), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    ucomieq_ss:      SseUcomieqSs(x, y)
        => Ucomis.S(x, y), Set.B(a, {cc::E}), Set.B(b, {cc::NP}), AndRm.W(bit, a, b), Movzx8.W(out, bit);
    ucomineq_ss:     SseUcomineqSs(x, y)
        => Ucomis.S(x, y), Set.B(a, {cc::NE}), Set.B(b, {cc::P}), OrRm.W(bit, a, b), Movzx8.W(out, bit);
    ucomigt_ss:      SseUcomigtSs(x, y)                   => Ucomis.S(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    ucomige_ss:      SseUcomigeSs(x, y)                   => Ucomis.S(x, y), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    ucomilt_ss:      SseUcomiltSs(x, y)                   => Ucomis.S(y, x), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    ucomile_ss:      SseUcomileSs(x, y)                   => Ucomis.S(y, x), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    cvtss2si:        SseCvtss2si(x)                       => Cvtss2si(out, x);
    cvtss2si64:      SseCvtss2si64(x)                     => Cvtss2si(out, x);
    cvtps2dq:        Sse2Cvtps2dq(x)                      => Cvtps2dq(out, x);
    cvttss2si:       SseCvttss2si(x)                      => Cvttss2si(out, x);
    cvttss2si64:     SseCvttss2si64(x)                    => Cvttss2si(out, x);
    cvttps2dq:       Sse2Cvttps2dq(x)                     => Cvttps2dq(out, x);
    movmsk_ps:       SseMovmskPs(x)                       => Movmskp.PS(out, x);
    addsub_ps:       Sse3AddsubPs(x, y)                   => Addsub(out, x, y);
    hadd_ps:         Sse3HaddPs(x, y)                     => Hadd(out, x, y);
    hsub_ps:         Sse3HsubPs(x, y)                     => Hsub(out, x, y);
    blendvps:        Sse41Blendvps(x, y, m)               => Blendv(out, x, y, m);
    dpps:            Sse41Dpps(x, y, Const(k))            => Dp(out, x, y, k);
    round_ps:        Sse41RoundPs(x, Const(k))            => Round(out, x, k);
    round_ss:        Sse41RoundSs(x, y, Const(k))         => Round.S(low, y, k), MovsRr.S(out, x, low);
    cmp_pd:          Sse2CmpPd(x, y, Const(k))            => Fcmp.PD(out, x, y, k);
    max_pd:          Sse2MaxPd(x, y)                      => Fmax.PD(out, x, y);
    min_pd:          Sse2MinPd(x, y)                      => Fmin.PD(out, x, y);
    cmp_sd:          Sse2CmpSd(x, y, Const(k))            => Fcmp.D(out, x, y, k);
    max_sd:          Sse2MaxSd(x, y)                      => Fmax.D(out, x, y);
    min_sd:          Sse2MinSd(x, y)                      => Fmin.D(out, x, y);
    comieq_sd:       Sse2ComieqSd(x, y)
        => Comis.D(x, y), Set.B(a, {cc::E}), Set.B(b, {cc::NP}), AndRm.W(bit, a, b), Movzx8.W(out, bit);
    comineq_sd:      Sse2ComineqSd(x, y)
        => Comis.D(x, y), Set.B(a, {cc::NE}), Set.B(b, {cc::P}), OrRm.W(bit, a, b), Movzx8.W(out, bit);
    comigt_sd:       Sse2ComigtSd(x, y)                   => Comis.D(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    comige_sd:       Sse2ComigeSd(x, y)                   => Comis.D(x, y), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    comilt_sd:       Sse2ComiltSd(x, y)                   => Comis.D(y, x), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    comile_sd:       Sse2ComileSd(x, y)                   => Comis.D(y, x), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    ucomieq_sd:      Sse2UcomieqSd(x, y)
        => Ucomis.D(x, y), Set.B(a, {cc::E}), Set.B(b, {cc::NP}), AndRm.W(bit, a, b), Movzx8.W(out, bit);
    ucomineq_sd:     Sse2UcomineqSd(x, y)
        => Ucomis.D(x, y), Set.B(a, {cc::NE}), Set.B(b, {cc::P}), OrRm.W(bit, a, b), Movzx8.W(out, bit);
    ucomigt_sd:      Sse2UcomigtSd(x, y)                  => Ucomis.D(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    ucomige_sd:      Sse2UcomigeSd(x, y)                  => Ucomis.D(x, y), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    ucomilt_sd:      Sse2UcomiltSd(x, y)                  => Ucomis.D(y, x), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    ucomile_sd:      Sse2UcomileSd(x, y)                  => Ucomis.D(y, x), Set.B(bit, {cc::AE}), Movzx8.W(out, bit);
    cvtsd2si:        Sse2Cvtsd2si(x)                      => Cvtsd2si(out, x);
    cvtsd2si64:      Sse2Cvtsd2si64(x)                    => Cvtsd2si(out, x);
    cvtpd2dq:        Sse2Cvtpd2dq(x)                      => Cvtpd2dq(out, x);
    cvttsd2si:       Sse2Cvttsd2si(x)                     => Cvttsd2si(out, x);
    cvttsd2si64:     Sse2Cvttsd2si64(x)                   => Cvttsd2si(out, x);
    cvttpd2dq:       Sse2Cvttpd2dq(x)                     => Cvttpd2dq(out, x);
    movmsk_pd:       Sse2MovmskPd(x)                      => Movmskp.PD(out, x);
    addsub_pd:       Sse3AddsubPd(x, y)                   => Addsub(out, x, y);
    hadd_pd:         Sse3HaddPd(x, y)                     => Hadd(out, x, y);
    hsub_pd:         Sse3HsubPd(x, y)                     => Hsub(out, x, y);
    blendvpd:        Sse41Blendvpd(x, y, m)               => Blendv(out, x, y, m);
    dppd:            Sse41Dppd(x, y, Const(k))            => Dp(out, x, y, k);
    round_pd:        Sse41RoundPd(x, Const(k))            => Round(out, x, k);
    round_sd:        Sse41RoundSd(x, y, Const(k))         => Round.D(low, y, k), MovsRr.D(out, x, low);
    rcp_ps:          SseRcpPs(x)                          => Rcp(out, x);
    rcp_ss:          SseRcpSs(x)                          => Rcp.S(low, x), MovsRr.S(out, x, low);
    rsqrt_ps:        SseRsqrtPs(x)                        => Rsqrt(out, x);
    rsqrt_ss:        SseRsqrtSs(x)                        => Rsqrt.S(low, x), MovsRr.S(out, x, low);
    cvtpd2ps:        Sse2Cvtpd2ps(x)                      => Cvtpd2ps(out, x);
    cvtsd2ss:        Sse2Cvtsd2ss(x, y)                   => Cvtsd2ss.S(low, y), MovsRr.S(out, x, low);
    insertps:        Sse41Insertps(x, y, Const(k))        => Insertps(out, x, y, k);
}

rules! { pub(super) INTEGERS;
    maskmov_dqu:     Sse2MaskmovDqu(x, m, p)              => Maskmovdqu.V(x, m, p);
    ldu_dq:          Sse3LduDq(p)                         => Lddqu(out, mem(p));
    packssdw_128:    Sse2Packssdw128(x, y)                => Packssdw(out, x, y);
    packsswb_128:    Sse2Packsswb128(x, y)                => Packsswb(out, x, y);
    packuswb_128:    Sse2Packuswb128(x, y)                => Packuswb(out, x, y);
    packusdw:        Sse41Packusdw(x, y)                  => Packusdw(out, x, y);
    pavg_b:          Sse2PavgB(x, y)                      => Pavg(out, x, y);
    pavg_w:          Sse2PavgW(x, y)                      => Pavg(out, x, y);
    pmadd_wd:        Sse2PmaddWd(x, y)                    => Pmaddwd(out, x, y);
    pmulh_w:         Sse2PmulhW(x, y)                     => Pmulhw(out, x, y);
    pmulhu_w:        Sse2PmulhuW(x, y)                    => Pmulhuw(out, x, y);
    pmulu_dq:        Sse2PmuluDq(x, y)                    => Pmuludq(out, x, y);
    pmuldq:          Sse41Pmuldq(x, y)                    => Pmuldq(out, x, y);
    psad_bw:         Sse2PsadBw(x, y)                     => Psadbw(out, x, y);
    phadd_d_128:     Ssse3PhaddD128(x, y)                 => Phadd(out, x, y);
    phadd_w_128:     Ssse3PhaddW128(x, y)                 => Phadd(out, x, y);
    phadd_sw_128:    Ssse3PhaddSw128(x, y)                => Phaddsw(out, x, y);
    phsub_d_128:     Ssse3PhsubD128(x, y)                 => Phsub(out, x, y);
    phsub_w_128:     Ssse3PhsubW128(x, y)                 => Phsub(out, x, y);
    phsub_sw_128:    Ssse3PhsubSw128(x, y)                => Phsubsw(out, x, y);
    pmadd_ub_sw_128: Ssse3PmaddUbSw128(x, y)              => Pmaddubsw(out, x, y);
    pmul_hr_sw_128:  Ssse3PmulHrSw128(x, y)               => Pmulhrsw(out, x, y);
    pshuf_b_128:     Ssse3PshufB128(x, y)                 => Pshufb(out, x, y);
    psign_b_128:     Ssse3PsignB128(x, y)                 => Psign(out, x, y);
    psign_w_128:     Ssse3PsignW128(x, y)                 => Psign(out, x, y);
    psign_d_128:     Ssse3PsignD128(x, y)                 => Psign(out, x, y);
    pmovmskb_128:    Sse2Pmovmskb128(x)                   => Pmovmskb.V(out, x);
    phminposuw:      Sse41Phminposuw(x)                   => Phminposuw(out, x);
    psll_w:          Sse2PsllW(x, y)                      => Psll(out, x, y);
    pslli_w_k:       Sse2PslliW(x, Const(k))              => PsllI(out, x, bounded(k));
    pslli_w:         Sse2PslliW(x, n)                     => MovdToXmm.W(count, n), Psll(out, x, count);
    psll_d:          Sse2PsllD(x, y)                      => Psll(out, x, y);
    pslli_d_k:       Sse2PslliD(x, Const(k))              => PsllI(out, x, bounded(k));
    pslli_d:         Sse2PslliD(x, n)                     => MovdToXmm.W(count, n), Psll(out, x, count);
    psll_q:          Sse2PsllQ(x, y)                      => Psll(out, x, y);
    pslli_q_k:       Sse2PslliQ(x, Const(k))              => PsllI(out, x, bounded(k));
    pslli_q:         Sse2PslliQ(x, n)                     => MovdToXmm.W(count, n), Psll(out, x, count);
    psrl_w:          Sse2PsrlW(x, y)                      => Psrl(out, x, y);
    psrli_w_k:       Sse2PsrliW(x, Const(k))              => PsrlI(out, x, bounded(k));
    psrli_w:         Sse2PsrliW(x, n)                     => MovdToXmm.W(count, n), Psrl(out, x, count);
    psrl_d:          Sse2PsrlD(x, y)                      => Psrl(out, x, y);
    psrli_d_k:       Sse2PsrliD(x, Const(k))              => PsrlI(out, x, bounded(k));
    psrli_d:         Sse2PsrliD(x, n)                     => MovdToXmm.W(count, n), Psrl(out, x, count);
    psrl_q:          Sse2PsrlQ(x, y)                      => Psrl(out, x, y);
    psrli_q_k:       Sse2PsrliQ(x, Const(k))              => PsrlI(out, x, bounded(k));
    psrli_q:         Sse2PsrliQ(x, n)                     => MovdToXmm.W(count, n), Psrl(out, x, count);
    psra_w:          Sse2PsraW(x, y)                      => Psra(out, x, y);
    psrai_w_k:       Sse2PsraiW(x, Const(k))              => PsraI(out, x, bounded(k));
    psrai_w:         Sse2PsraiW(x, n)                     => MovdToXmm.W(count, n), Psra(out, x, count);
    psra_d:          Sse2PsraD(x, y)                      => Psra(out, x, y);
    psrai_d_k:       Sse2PsraiD(x, Const(k))              => PsraI(out, x, bounded(k));
    psrai_d:         Sse2PsraiD(x, n)                     => MovdToXmm.W(count, n), Psra(out, x, count);
    mpsadbw:         Sse41Mpsadbw(x, y, Const(k))         => Mpsadbw(out, x, y, k);
    pblendvb:        Sse41Pblendvb(x, y, m)               => Pblendvb(out, x, y, m);
    ptestc:          Sse41Ptestc(x, y)                    => Ptest.V(x, y), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    ptestnzc:        Sse41Ptestnzc(x, y)                  => Ptest.V(x, y), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    ptestz:          Sse41Ptestz(x, y)                    => Ptest.V(x, y), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    pcmpistri128:    Sse42Pcmpistri128(x, y, Const(k))    => Pcmpistri.V(out, x, y, k);
    pcmpestri128:    Sse42Pcmpestri128(_, _, _, _, _)     => Run(explicit_strings(it, 0));
    pcmpistrm128:    Sse42Pcmpistrm128(x, y, Const(k))    => Pcmpistrm.V(out, x, y, k);
    pcmpestrm128:    Sse42Pcmpestrm128(_, _, _, _, _)     => Run(explicit_strings(it, 1));
    pcmpistria128:   Sse42Pcmpistria128(x, y, Const(k))
        => Pcmpistri.V(_, x, y, k), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    pcmpestria128:   Sse42Pcmpestria128(_, _, _, _, _)
        => Run(explicit_strings(it, 2)), Set.B(bit, {cc::A}), Movzx8.W(out, bit);
    pcmpistric128:   Sse42Pcmpistric128(x, y, Const(k))
        => Pcmpistri.V(_, x, y, k), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    pcmpestric128:   Sse42Pcmpestric128(_, _, _, _, _)
        => Run(explicit_strings(it, 2)), Set.B(bit, {cc::B}), Movzx8.W(out, bit);
    pcmpistrio128:   Sse42Pcmpistrio128(x, y, Const(k))
        => Pcmpistri.V(_, x, y, k), Set.B(bit, {cc::O}), Movzx8.W(out, bit);
    pcmpestrio128:   Sse42Pcmpestrio128(_, _, _, _, _)
        => Run(explicit_strings(it, 2)), Set.B(bit, {cc::O}), Movzx8.W(out, bit);
    pcmpistris128:   Sse42Pcmpistris128(x, y, Const(k))
        => Pcmpistri.V(_, x, y, k), Set.B(bit, {cc::S}), Movzx8.W(out, bit);
    pcmpestris128:   Sse42Pcmpestris128(_, _, _, _, _)
        => Run(explicit_strings(it, 2)), Set.B(bit, {cc::S}), Movzx8.W(out, bit);
    pcmpistriz128:   Sse42Pcmpistriz128(x, y, Const(k))
        => Pcmpistri.V(_, x, y, k), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
    pcmpestriz128:   Sse42Pcmpestriz128(_, _, _, _, _)
        => Run(explicit_strings(it, 2)), Set.B(bit, {cc::E}), Movzx8.W(out, bit);
}

// These read only the low lanes of their operand, which are all that a short load brings.
rules! { pub(super) WIDENING;
    cvtdq2pd_load:   Sse2Cvtdq2pd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Cvtdq2pd(out, mem(p));
    cvtdq2pd:        Sse2Cvtdq2pd(x)                      => Cvtdq2pd(out, x);
    cvtps2pd_load:   Sse2Cvtps2pd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Cvtps2pd(out, mem(p));
    cvtps2pd:        Sse2Cvtps2pd(x)                      => Cvtps2pd(out, x);
    pmovsxbd_load:   Sse41Pmovsxbd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I32X4)) => Pmovsxbd(out, mem(p));
    pmovsxbd:        Sse41Pmovsxbd(x)                     => Pmovsxbd(out, x);
    pmovsxbq:        Sse41Pmovsxbq(x)                     => Pmovsxbq(out, x);
    pmovsxbw_load:   Sse41Pmovsxbw(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovsxbw(out, mem(p));
    pmovsxbw:        Sse41Pmovsxbw(x)                     => Pmovsxbw(out, x);
    pmovsxdq_load:   Sse41Pmovsxdq(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovsxdq(out, mem(p));
    pmovsxdq:        Sse41Pmovsxdq(x)                     => Pmovsxdq(out, x);
    pmovsxwd_load:   Sse41Pmovsxwd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovsxwd(out, mem(p));
    pmovsxwd:        Sse41Pmovsxwd(x)                     => Pmovsxwd(out, x);
    pmovsxwq_load:   Sse41Pmovsxwq(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I32X4)) => Pmovsxwq(out, mem(p));
    pmovsxwq:        Sse41Pmovsxwq(x)                     => Pmovsxwq(out, x);
    pmovzxbd_load:   Sse41Pmovzxbd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I32X4)) => Pmovzxbd(out, mem(p));
    pmovzxbd:        Sse41Pmovzxbd(x)                     => Pmovzxbd(out, x);
    pmovzxbq:        Sse41Pmovzxbq(x)                     => Pmovzxbq(out, x);
    pmovzxbw_load:   Sse41Pmovzxbw(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovzxbw(out, mem(p));
    pmovzxbw:        Sse41Pmovzxbw(x)                     => Pmovzxbw(out, x);
    pmovzxdq_load:   Sse41Pmovzxdq(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovzxdq(out, mem(p));
    pmovzxdq:        Sse41Pmovzxdq(x)                     => Pmovzxdq(out, x);
    pmovzxwd_load:   Sse41Pmovzxwd(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I64X2)) => Pmovzxwd(out, mem(p));
    pmovzxwd:        Sse41Pmovzxwd(x)                     => Pmovzxwd(out, x);
    pmovzxwq_load:   Sse41Pmovzxwq(Bitcast(InsertElement(_ @ Undefined, Load(p), Const(0)): I32X4)) => Pmovzxwq(out, mem(p));
    pmovzxwq:        Sse41Pmovzxwq(x)                     => Pmovzxwq(out, x);
}
