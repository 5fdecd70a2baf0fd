//! The intrinsics of SSE to SSE4.2, AVX, AVX2, FMA, BMI, F16C, the ciphers and hashes, random numbers and the
//! time-stamp counter, under LLVM's names and in their order.
//!
//! Those that C headers write with plain vector operators need no row. The widening conversions and products have one
//! all the same, under the name that LLVM once had for them, as the legaliser calls them.

tablature_isa_macros::intrinsics! {
    set 1 "x86";

    Addcarry32           "llvm.x86.addcarry.32"            [] (I8, I32, I32) -> (I8, I32) [];
    Addcarry64           "llvm.x86.addcarry.64"            [] (I8, I64, I64) -> (I8, I64) [];
    AesniAesdec          "llvm.x86.aesni.aesdec"           [] (I64X2, I64X2) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aesdec128");
    AesniAesdec256       "llvm.x86.aesni.aesdec.256"       [] (I64X4, I64X4) -> (I64X4)
                         [] feature("vaes") gcc("__builtin_ia32_aesdec256");
    AesniAesdeclast      "llvm.x86.aesni.aesdeclast"       [] (I64X2, I64X2) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aesdeclast128");
    AesniAesdeclast256   "llvm.x86.aesni.aesdeclast.256"   [] (I64X4, I64X4) -> (I64X4)
                         [] feature("vaes") gcc("__builtin_ia32_aesdeclast256");
    AesniAesenc          "llvm.x86.aesni.aesenc"           [] (I64X2, I64X2) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aesenc128");
    AesniAesenc256       "llvm.x86.aesni.aesenc.256"       [] (I64X4, I64X4) -> (I64X4)
                         [] feature("vaes") gcc("__builtin_ia32_aesenc256");
    AesniAesenclast      "llvm.x86.aesni.aesenclast"       [] (I64X2, I64X2) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aesenclast128");
    AesniAesenclast256   "llvm.x86.aesni.aesenclast.256"   [] (I64X4, I64X4) -> (I64X4)
                         [] feature("vaes") gcc("__builtin_ia32_aesenclast256");
    AesniAesimc          "llvm.x86.aesni.aesimc"           [] (I64X2) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aesimc128");
    AesniAeskeygenassist "llvm.x86.aesni.aeskeygenassist"  [] (I64X2, I8.constant()) -> (I64X2)
                         [] feature("aes") gcc("__builtin_ia32_aeskeygenassist128");
    AvxAddsubPd256       "llvm.x86.avx.addsub.pd.256"       [] (F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_addsubpd256");
    AvxAddsubPs256       "llvm.x86.avx.addsub.ps.256"       [] (F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_addsubps256");
    AvxBlendvPd256       "llvm.x86.avx.blendv.pd.256"       [] (F64X4, F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_blendvpd256");
    AvxBlendvPs256       "llvm.x86.avx.blendv.ps.256"       [] (F32X8, F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_blendvps256");
    AvxCmpPd256          "llvm.x86.avx.cmp.pd.256"          [] (F64X4, F64X4, I8.range(0, 31)) -> (F64X4)
                         [] feature("avx");
    AvxCmpPs256          "llvm.x86.avx.cmp.ps.256"          [] (F32X8, F32X8, I8.range(0, 31)) -> (F32X8)
                         [] feature("avx");
    AvxCvtPd2Ps256       "llvm.x86.avx.cvt.pd2.ps.256"      [] (F64X4) -> (F32X4)
                         [] feature("avx") gcc("__builtin_ia32_cvtpd2ps256");
    AvxCvtPd2dq256       "llvm.x86.avx.cvt.pd2dq.256"       [] (F64X4) -> (I32X4)
                         [] feature("avx") gcc("__builtin_ia32_cvtpd2dq256");
    AvxCvtPs2dq256       "llvm.x86.avx.cvt.ps2dq.256"       [] (F32X8) -> (I32X8)
                         [] feature("avx") gcc("__builtin_ia32_cvtps2dq256");
    AvxCvttPd2dq256      "llvm.x86.avx.cvtt.pd2dq.256"      [] (F64X4) -> (I32X4)
                         [] feature("avx") gcc("__builtin_ia32_cvttpd2dq256");
    AvxCvttPs2dq256      "llvm.x86.avx.cvtt.ps2dq.256"      [] (F32X8) -> (I32X8)
                         [] feature("avx") gcc("__builtin_ia32_cvttps2dq256");
    AvxDpPs256           "llvm.x86.avx.dp.ps.256"           [] (F32X8, F32X8, I8.constant()) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_dpps256");
    AvxHaddPd256         "llvm.x86.avx.hadd.pd.256"         [] (F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_haddpd256");
    AvxHaddPs256         "llvm.x86.avx.hadd.ps.256"         [] (F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_haddps256");
    AvxHsubPd256         "llvm.x86.avx.hsub.pd.256"         [] (F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_hsubpd256");
    AvxHsubPs256         "llvm.x86.avx.hsub.ps.256"         [] (F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_hsubps256");
    AvxLduDq256          "llvm.x86.avx.ldu.dq.256"          [] (PTR.no_capture().read_only()) -> (I8X32)
                         [] reads(ARGUMENT) feature("avx") gcc("__builtin_ia32_lddqu256");
    AvxMaskloadPd        "llvm.x86.avx.maskload.pd"         [] (PTR.no_capture().read_only(), I64X2) -> (F64X2)
                         [] reads(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskloadpd");
    AvxMaskloadPd256     "llvm.x86.avx.maskload.pd.256"     [] (PTR.no_capture().read_only(), I64X4) -> (F64X4)
                         [] reads(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskloadpd256");
    AvxMaskloadPs        "llvm.x86.avx.maskload.ps"         [] (PTR.no_capture().read_only(), I32X4) -> (F32X4)
                         [] reads(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskloadps");
    AvxMaskloadPs256     "llvm.x86.avx.maskload.ps.256"     [] (PTR.no_capture().read_only(), I32X8) -> (F32X8)
                         [] reads(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskloadps256");
    AvxMaskstorePd       "llvm.x86.avx.maskstore.pd"        [] (PTR.no_capture(), I64X2, F64X2) -> ()
                         [] updates(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskstorepd");
    AvxMaskstorePd256    "llvm.x86.avx.maskstore.pd.256"    [] (PTR.no_capture(), I64X4, F64X4) -> ()
                         [] updates(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskstorepd256");
    AvxMaskstorePs       "llvm.x86.avx.maskstore.ps"        [] (PTR.no_capture(), I32X4, F32X4) -> ()
                         [] updates(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskstoreps");
    AvxMaskstorePs256    "llvm.x86.avx.maskstore.ps.256"    [] (PTR.no_capture(), I32X8, F32X8) -> ()
                         [] updates(ARGUMENT) feature("avx") gcc("__builtin_ia32_maskstoreps256");
    AvxMaxPd256          "llvm.x86.avx.max.pd.256"          [] (F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_maxpd256");
    AvxMaxPs256          "llvm.x86.avx.max.ps.256"          [] (F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_maxps256");
    AvxMinPd256          "llvm.x86.avx.min.pd.256"          [] (F64X4, F64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_minpd256");
    AvxMinPs256          "llvm.x86.avx.min.ps.256"          [] (F32X8, F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_minps256");
    AvxMovmskPd256       "llvm.x86.avx.movmsk.pd.256"       [] (F64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_movmskpd256");
    AvxMovmskPs256       "llvm.x86.avx.movmsk.ps.256"       [] (F32X8) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_movmskps256");
    AvxPtestc256         "llvm.x86.avx.ptestc.256"          [] (I64X4, I64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_ptestc256");
    AvxPtestnzc256       "llvm.x86.avx.ptestnzc.256"        [] (I64X4, I64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_ptestnzc256");
    AvxPtestz256         "llvm.x86.avx.ptestz.256"          [] (I64X4, I64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_ptestz256");
    AvxRcpPs256          "llvm.x86.avx.rcp.ps.256"          [] (F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_rcpps256");
    AvxRoundPd256        "llvm.x86.avx.round.pd.256"        [] (F64X4, I32.range(0, 15)) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_roundpd256");
    AvxRoundPs256        "llvm.x86.avx.round.ps.256"        [] (F32X8, I32.range(0, 15)) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_roundps256");
    AvxRsqrtPs256        "llvm.x86.avx.rsqrt.ps.256"        [] (F32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_rsqrtps256");
    AvxVpermilvarPd      "llvm.x86.avx.vpermilvar.pd"       [] (F64X2, I64X2) -> (F64X2)
                         [] feature("avx") gcc("__builtin_ia32_vpermilvarpd");
    AvxVpermilvarPd256   "llvm.x86.avx.vpermilvar.pd.256"   [] (F64X4, I64X4) -> (F64X4)
                         [] feature("avx") gcc("__builtin_ia32_vpermilvarpd256");
    AvxVpermilvarPs      "llvm.x86.avx.vpermilvar.ps"       [] (F32X4, I32X4) -> (F32X4)
                         [] feature("avx") gcc("__builtin_ia32_vpermilvarps");
    AvxVpermilvarPs256   "llvm.x86.avx.vpermilvar.ps.256"   [] (F32X8, I32X8) -> (F32X8)
                         [] feature("avx") gcc("__builtin_ia32_vpermilvarps256");
    AvxVtestcPd          "llvm.x86.avx.vtestc.pd"           [] (F64X2, F64X2) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestcpd");
    AvxVtestcPd256       "llvm.x86.avx.vtestc.pd.256"       [] (F64X4, F64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestcpd256");
    AvxVtestcPs          "llvm.x86.avx.vtestc.ps"           [] (F32X4, F32X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestcps");
    AvxVtestcPs256       "llvm.x86.avx.vtestc.ps.256"       [] (F32X8, F32X8) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestcps256");
    AvxVtestnzcPd        "llvm.x86.avx.vtestnzc.pd"         [] (F64X2, F64X2) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestnzcpd");
    AvxVtestnzcPd256     "llvm.x86.avx.vtestnzc.pd.256"     [] (F64X4, F64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestnzcpd256");
    AvxVtestnzcPs        "llvm.x86.avx.vtestnzc.ps"         [] (F32X4, F32X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestnzcps");
    AvxVtestnzcPs256     "llvm.x86.avx.vtestnzc.ps.256"     [] (F32X8, F32X8) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestnzcps256");
    AvxVtestzPd          "llvm.x86.avx.vtestz.pd"           [] (F64X2, F64X2) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestzpd");
    AvxVtestzPd256       "llvm.x86.avx.vtestz.pd.256"       [] (F64X4, F64X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestzpd256");
    AvxVtestzPs          "llvm.x86.avx.vtestz.ps"           [] (F32X4, F32X4) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestzps");
    AvxVtestzPs256       "llvm.x86.avx.vtestz.ps.256"       [] (F32X8, F32X8) -> (I32)
                         [] feature("avx") gcc("__builtin_ia32_vtestzps256");
    AvxVzeroall          "llvm.x86.avx.vzeroall"            [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) feature("avx") gcc("__builtin_ia32_vzeroall");
    AvxVzeroupper        "llvm.x86.avx.vzeroupper"          [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) feature("avx") gcc("__builtin_ia32_vzeroupper");
    Avx2GatherDD         "llvm.x86.avx2.gather.d.d"
                         [] (I32X4, PTR.read_only(), I32X4, I32X4, I8.range(1, 8)) -> (I32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_d");
    Avx2GatherDD256      "llvm.x86.avx2.gather.d.d.256"
                         [] (I32X8, PTR.read_only(), I32X8, I32X8, I8.range(1, 8)) -> (I32X8)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_d256");
    Avx2GatherDPd        "llvm.x86.avx2.gather.d.pd"
                         [] (F64X2, PTR.read_only(), I32X4, F64X2, I8.range(1, 8)) -> (F64X2)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_pd");
    Avx2GatherDPd256     "llvm.x86.avx2.gather.d.pd.256"
                         [] (F64X4, PTR.read_only(), I32X4, F64X4, I8.range(1, 8)) -> (F64X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_pd256");
    Avx2GatherDPs        "llvm.x86.avx2.gather.d.ps"
                         [] (F32X4, PTR.read_only(), I32X4, F32X4, I8.range(1, 8)) -> (F32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_ps");
    Avx2GatherDPs256     "llvm.x86.avx2.gather.d.ps.256"
                         [] (F32X8, PTR.read_only(), I32X8, F32X8, I8.range(1, 8)) -> (F32X8)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_ps256");
    Avx2GatherDQ         "llvm.x86.avx2.gather.d.q"
                         [] (I64X2, PTR.read_only(), I32X4, I64X2, I8.range(1, 8)) -> (I64X2)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_q");
    Avx2GatherDQ256      "llvm.x86.avx2.gather.d.q.256"
                         [] (I64X4, PTR.read_only(), I32X4, I64X4, I8.range(1, 8)) -> (I64X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherd_q256");
    Avx2GatherQD         "llvm.x86.avx2.gather.q.d"
                         [] (I32X4, PTR.read_only(), I64X2, I32X4, I8.range(1, 8)) -> (I32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_d");
    Avx2GatherQD256      "llvm.x86.avx2.gather.q.d.256"
                         [] (I32X4, PTR.read_only(), I64X4, I32X4, I8.range(1, 8)) -> (I32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_d256");
    Avx2GatherQPd        "llvm.x86.avx2.gather.q.pd"
                         [] (F64X2, PTR.read_only(), I64X2, F64X2, I8.range(1, 8)) -> (F64X2)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_pd");
    Avx2GatherQPd256     "llvm.x86.avx2.gather.q.pd.256"
                         [] (F64X4, PTR.read_only(), I64X4, F64X4, I8.range(1, 8)) -> (F64X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_pd256");
    Avx2GatherQPs        "llvm.x86.avx2.gather.q.ps"
                         [] (F32X4, PTR.read_only(), I64X2, F32X4, I8.range(1, 8)) -> (F32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_ps");
    Avx2GatherQPs256     "llvm.x86.avx2.gather.q.ps.256"
                         [] (F32X4, PTR.read_only(), I64X4, F32X4, I8.range(1, 8)) -> (F32X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_ps256");
    Avx2GatherQQ         "llvm.x86.avx2.gather.q.q"
                         [] (I64X2, PTR.read_only(), I64X2, I64X2, I8.range(1, 8)) -> (I64X2)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_q");
    Avx2GatherQQ256      "llvm.x86.avx2.gather.q.q.256"
                         [] (I64X4, PTR.read_only(), I64X4, I64X4, I8.range(1, 8)) -> (I64X4)
                         [] reads(ANYWHERE) feature("avx2") gcc("__builtin_ia32_gatherq_q256");
    Avx2MaskloadD        "llvm.x86.avx2.maskload.d"         [] (PTR.no_capture().read_only(), I32X4) -> (I32X4)
                         [] reads(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskloadd");
    Avx2MaskloadD256     "llvm.x86.avx2.maskload.d.256"     [] (PTR.no_capture().read_only(), I32X8) -> (I32X8)
                         [] reads(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskloadd256");
    Avx2MaskloadQ        "llvm.x86.avx2.maskload.q"         [] (PTR.no_capture().read_only(), I64X2) -> (I64X2)
                         [] reads(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskloadq");
    Avx2MaskloadQ256     "llvm.x86.avx2.maskload.q.256"     [] (PTR.no_capture().read_only(), I64X4) -> (I64X4)
                         [] reads(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskloadq256");
    Avx2MaskstoreD       "llvm.x86.avx2.maskstore.d"        [] (PTR.no_capture(), I32X4, I32X4) -> ()
                         [] updates(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskstored");
    Avx2MaskstoreD256    "llvm.x86.avx2.maskstore.d.256"    [] (PTR.no_capture(), I32X8, I32X8) -> ()
                         [] updates(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskstored256");
    Avx2MaskstoreQ       "llvm.x86.avx2.maskstore.q"        [] (PTR.no_capture(), I64X2, I64X2) -> ()
                         [] updates(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskstoreq");
    Avx2MaskstoreQ256    "llvm.x86.avx2.maskstore.q.256"    [] (PTR.no_capture(), I64X4, I64X4) -> ()
                         [] updates(ARGUMENT) feature("avx2") gcc("__builtin_ia32_maskstoreq256");
    Avx2Mpsadbw          "llvm.x86.avx2.mpsadbw"            [] (I8X32, I8X32, I8.constant()) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_mpsadbw256");
    Avx2Packssdw         "llvm.x86.avx2.packssdw"           [] (I32X8, I32X8) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_packssdw256");
    Avx2Packsswb         "llvm.x86.avx2.packsswb"           [] (I16X16, I16X16) -> (I8X32)
                         [] feature("avx2") gcc("__builtin_ia32_packsswb256");
    Avx2Packusdw         "llvm.x86.avx2.packusdw"           [] (I32X8, I32X8) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_packusdw256");
    Avx2Packuswb         "llvm.x86.avx2.packuswb"           [] (I16X16, I16X16) -> (I8X32)
                         [] feature("avx2") gcc("__builtin_ia32_packuswb256");
    Avx2PavgB            "llvm.x86.avx2.pavg.b"             [] (I8X32, I8X32) -> (I8X32)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pavgb256");
    Avx2PavgW            "llvm.x86.avx2.pavg.w"             [] (I16X16, I16X16) -> (I16X16)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pavgw256");
    Avx2Pblendvb         "llvm.x86.avx2.pblendvb"           [] (I8X32, I8X32, I8X32) -> (I8X32)
                         [] feature("avx2") gcc("__builtin_ia32_pblendvb256");
    Avx2Permd            "llvm.x86.avx2.permd"              [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_permvarsi256");
    Avx2Permps           "llvm.x86.avx2.permps"             [] (F32X8, I32X8) -> (F32X8)
                         [] feature("avx2") gcc("__builtin_ia32_permvarsf256");
    Avx2PhaddD           "llvm.x86.avx2.phadd.d"            [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_phaddd256");
    Avx2PhaddSw          "llvm.x86.avx2.phadd.sw"           [] (I16X16, I16X16) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_phaddsw256");
    Avx2PhaddW           "llvm.x86.avx2.phadd.w"            [] (I16X16, I16X16) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_phaddw256");
    Avx2PhsubD           "llvm.x86.avx2.phsub.d"            [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_phsubd256");
    Avx2PhsubSw          "llvm.x86.avx2.phsub.sw"           [] (I16X16, I16X16) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_phsubsw256");
    Avx2PhsubW           "llvm.x86.avx2.phsub.w"            [] (I16X16, I16X16) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_phsubw256");
    Avx2PmaddUbSw        "llvm.x86.avx2.pmadd.ub.sw"        [] (I8X32, I8X32) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_pmaddubsw256");
    Avx2PmaddWd          "llvm.x86.avx2.pmadd.wd"           [] (I16X16, I16X16) -> (I32X8)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pmaddwd256");
    Avx2Pmovmskb         "llvm.x86.avx2.pmovmskb"           [] (I8X32) -> (I32)
                         [] feature("avx2") gcc("__builtin_ia32_pmovmskb256");
    Avx2Pmovsxbd         "llvm.x86.avx2.pmovsxbd"             [] (I8X16) -> (I32X8) [] feature("avx2");
    Avx2Pmovsxbq         "llvm.x86.avx2.pmovsxbq"             [] (I8X16) -> (I64X4) [] feature("avx2");
    Avx2Pmovsxwq         "llvm.x86.avx2.pmovsxwq"             [] (I16X8) -> (I64X4) [] feature("avx2");
    Avx2Pmovzxbd         "llvm.x86.avx2.pmovzxbd"             [] (I8X16) -> (I32X8) [] feature("avx2");
    Avx2Pmovzxbq         "llvm.x86.avx2.pmovzxbq"             [] (I8X16) -> (I64X4) [] feature("avx2");
    Avx2Pmovzxwq         "llvm.x86.avx2.pmovzxwq"             [] (I16X8) -> (I64X4) [] feature("avx2");
    Avx2PmulDq           "llvm.x86.avx2.pmul.dq"              [] (I32X8, I32X8) -> (I64X4)
                         [COMMUTATIVE] feature("avx2");
    Avx2PmulHrSw         "llvm.x86.avx2.pmul.hr.sw"         [] (I16X16, I16X16) -> (I16X16)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pmulhrsw256");
    Avx2PmulhW           "llvm.x86.avx2.pmulh.w"            [] (I16X16, I16X16) -> (I16X16)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pmulhw256");
    Avx2PmulhuW          "llvm.x86.avx2.pmulhu.w"           [] (I16X16, I16X16) -> (I16X16)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_pmulhuw256");
    Avx2PmuluDq          "llvm.x86.avx2.pmulu.dq"             [] (I32X8, I32X8) -> (I64X4)
                         [COMMUTATIVE] feature("avx2");
    Avx2PsadBw           "llvm.x86.avx2.psad.bw"            [] (I8X32, I8X32) -> (I64X4)
                         [COMMUTATIVE] feature("avx2") gcc("__builtin_ia32_psadbw256");
    Avx2PshufB           "llvm.x86.avx2.pshuf.b"            [] (I8X32, I8X32) -> (I8X32)
                         [] feature("avx2") gcc("__builtin_ia32_pshufb256");
    Avx2PsignB           "llvm.x86.avx2.psign.b"            [] (I8X32, I8X32) -> (I8X32)
                         [] feature("avx2") gcc("__builtin_ia32_psignb256");
    Avx2PsignD           "llvm.x86.avx2.psign.d"            [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psignd256");
    Avx2PsignW           "llvm.x86.avx2.psign.w"            [] (I16X16, I16X16) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psignw256");
    Avx2PsllD            "llvm.x86.avx2.psll.d"             [] (I32X8, I32X4) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_pslld256");
    Avx2PsllQ            "llvm.x86.avx2.psll.q"             [] (I64X4, I64X2) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psllq256");
    Avx2PsllW            "llvm.x86.avx2.psll.w"             [] (I16X16, I16X8) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psllw256");
    Avx2PslliD           "llvm.x86.avx2.pslli.d"            [] (I32X8, I32) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_pslldi256");
    Avx2PslliQ           "llvm.x86.avx2.pslli.q"            [] (I64X4, I32) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psllqi256");
    Avx2PslliW           "llvm.x86.avx2.pslli.w"            [] (I16X16, I32) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psllwi256");
    Avx2PsllvD           "llvm.x86.avx2.psllv.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] feature("avx2") gcc("__builtin_ia32_psllv4si");
    Avx2PsllvD256        "llvm.x86.avx2.psllv.d.256"        [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psllv8si");
    Avx2PsllvQ           "llvm.x86.avx2.psllv.q"            [] (I64X2, I64X2) -> (I64X2)
                         [] feature("avx2") gcc("__builtin_ia32_psllv2di");
    Avx2PsllvQ256        "llvm.x86.avx2.psllv.q.256"        [] (I64X4, I64X4) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psllv4di");
    Avx2PsraD            "llvm.x86.avx2.psra.d"             [] (I32X8, I32X4) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psrad256");
    Avx2PsraW            "llvm.x86.avx2.psra.w"             [] (I16X16, I16X8) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psraw256");
    Avx2PsraiD           "llvm.x86.avx2.psrai.d"            [] (I32X8, I32) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psradi256");
    Avx2PsraiW           "llvm.x86.avx2.psrai.w"            [] (I16X16, I32) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psrawi256");
    Avx2PsravD           "llvm.x86.avx2.psrav.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] feature("avx2") gcc("__builtin_ia32_psrav4si");
    Avx2PsravD256        "llvm.x86.avx2.psrav.d.256"        [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psrav8si");
    Avx2PsrlD            "llvm.x86.avx2.psrl.d"             [] (I32X8, I32X4) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psrld256");
    Avx2PsrlQ            "llvm.x86.avx2.psrl.q"             [] (I64X4, I64X2) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psrlq256");
    Avx2PsrlW            "llvm.x86.avx2.psrl.w"             [] (I16X16, I16X8) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psrlw256");
    Avx2PsrliD           "llvm.x86.avx2.psrli.d"            [] (I32X8, I32) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psrldi256");
    Avx2PsrliQ           "llvm.x86.avx2.psrli.q"            [] (I64X4, I32) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psrlqi256");
    Avx2PsrliW           "llvm.x86.avx2.psrli.w"            [] (I16X16, I32) -> (I16X16)
                         [] feature("avx2") gcc("__builtin_ia32_psrlwi256");
    Avx2PsrlvD           "llvm.x86.avx2.psrlv.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] feature("avx2") gcc("__builtin_ia32_psrlv4si");
    Avx2PsrlvD256        "llvm.x86.avx2.psrlv.d.256"        [] (I32X8, I32X8) -> (I32X8)
                         [] feature("avx2") gcc("__builtin_ia32_psrlv8si");
    Avx2PsrlvQ           "llvm.x86.avx2.psrlv.q"            [] (I64X2, I64X2) -> (I64X2)
                         [] feature("avx2") gcc("__builtin_ia32_psrlv2di");
    Avx2PsrlvQ256        "llvm.x86.avx2.psrlv.q.256"        [] (I64X4, I64X4) -> (I64X4)
                         [] feature("avx2") gcc("__builtin_ia32_psrlv4di");
    BmiBextr32           "llvm.x86.bmi.bextr.32"           [] (I32, I32) -> (I32)
                         [] feature("bmi") gcc("__builtin_ia32_bextr_u32");
    BmiBextr64           "llvm.x86.bmi.bextr.64"           [] (I64, I64) -> (I64)
                         [] feature("bmi") gcc("__builtin_ia32_bextr_u64");
    BmiBzhi32            "llvm.x86.bmi.bzhi.32"            [] (I32, I32) -> (I32)
                         [] feature("bmi2") gcc("__builtin_ia32_bzhi_si");
    BmiBzhi64            "llvm.x86.bmi.bzhi.64"            [] (I64, I64) -> (I64)
                         [] feature("bmi2") gcc("__builtin_ia32_bzhi_di");
    BmiPdep32            "llvm.x86.bmi.pdep.32"            [] (I32, I32) -> (I32)
                         [] feature("bmi2") gcc("__builtin_ia32_pdep_si");
    BmiPdep64            "llvm.x86.bmi.pdep.64"            [] (I64, I64) -> (I64)
                         [] feature("bmi2") gcc("__builtin_ia32_pdep_di");
    BmiPext32            "llvm.x86.bmi.pext.32"            [] (I32, I32) -> (I32)
                         [] feature("bmi2") gcc("__builtin_ia32_pext_si");
    BmiPext64            "llvm.x86.bmi.pext.64"            [] (I64, I64) -> (I64)
                         [] feature("bmi2") gcc("__builtin_ia32_pext_di");
    FmaVfmaddsubPd       "llvm.x86.fma.vfmaddsub.pd"        [] (F64X2, F64X2, F64X2) -> (F64X2)
                         [] feature("fma") gcc("__builtin_ia32_vfmaddsubpd");
    FmaVfmaddsubPd256    "llvm.x86.fma.vfmaddsub.pd.256"    [] (F64X4, F64X4, F64X4) -> (F64X4)
                         [] feature("fma") gcc("__builtin_ia32_vfmaddsubpd256");
    FmaVfmaddsubPs       "llvm.x86.fma.vfmaddsub.ps"        [] (F32X4, F32X4, F32X4) -> (F32X4)
                         [] feature("fma") gcc("__builtin_ia32_vfmaddsubps");
    FmaVfmaddsubPs256    "llvm.x86.fma.vfmaddsub.ps.256"    [] (F32X8, F32X8, F32X8) -> (F32X8)
                         [] feature("fma") gcc("__builtin_ia32_vfmaddsubps256");
    Pclmulqdq            "llvm.x86.pclmulqdq"              [] (I64X2, I64X2, I8.constant()) -> (I64X2)
                         [] feature("pclmul") gcc("__builtin_ia32_pclmulqdq128");
    Pclmulqdq256         "llvm.x86.pclmulqdq.256"          [] (I64X4, I64X4, I8.constant()) -> (I64X4)
                         [] feature("vpclmulqdq") gcc("__builtin_ia32_pclmulqdq256");
    Rdrand16             "llvm.x86.rdrand.16"              [] () -> (I16, I32) [SIDE_EFFECTS] feature("rdrnd");
    Rdrand32             "llvm.x86.rdrand.32"              [] () -> (I32, I32) [SIDE_EFFECTS] feature("rdrnd");
    Rdrand64             "llvm.x86.rdrand.64"              [] () -> (I64, I32) [SIDE_EFFECTS] feature("rdrnd");
    Rdseed16             "llvm.x86.rdseed.16"              [] () -> (I16, I32) [SIDE_EFFECTS] feature("rdseed");
    Rdseed32             "llvm.x86.rdseed.32"              [] () -> (I32, I32) [SIDE_EFFECTS] feature("rdseed");
    Rdseed64             "llvm.x86.rdseed.64"              [] () -> (I64, I32) [SIDE_EFFECTS] feature("rdseed");
    Rdtsc                "llvm.x86.rdtsc"                  [] () -> (I64) [SIDE_EFFECTS] gcc("__builtin_ia32_rdtsc");
    Rdtscp               "llvm.x86.rdtscp"                 [] () -> (I64, I32) [SIDE_EFFECTS];
    Sha1msg1             "llvm.x86.sha1msg1"               [] (I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha1msg1");
    Sha1msg2             "llvm.x86.sha1msg2"               [] (I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha1msg2");
    Sha1nexte            "llvm.x86.sha1nexte"              [] (I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha1nexte");
    Sha1rnds4            "llvm.x86.sha1rnds4"              [] (I32X4, I32X4, I8.range(0, 3)) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha1rnds4");
    Sha256msg1           "llvm.x86.sha256msg1"             [] (I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha256msg1");
    Sha256msg2           "llvm.x86.sha256msg2"             [] (I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha256msg2");
    Sha256rnds2          "llvm.x86.sha256rnds2"            [] (I32X4, I32X4, I32X4) -> (I32X4)
                         [] feature("sha") gcc("__builtin_ia32_sha256rnds2");
    SseCmpPs             "llvm.x86.sse.cmp.ps"             [] (F32X4, F32X4, I8.range(0, 31)) -> (F32X4) [];
    SseCmpSs             "llvm.x86.sse.cmp.ss"             [] (F32X4, F32X4, I8.range(0, 31)) -> (F32X4)
                         [] gcc("__builtin_ia32_cmpss");
    SseComieqSs          "llvm.x86.sse.comieq.ss"          [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comieq");
    SseComigeSs          "llvm.x86.sse.comige.ss"          [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comige");
    SseComigtSs          "llvm.x86.sse.comigt.ss"          [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comigt");
    SseComileSs          "llvm.x86.sse.comile.ss"          [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comile");
    SseComiltSs          "llvm.x86.sse.comilt.ss"          [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comilt");
    SseComineqSs         "llvm.x86.sse.comineq.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_comineq");
    SseCvtss2si          "llvm.x86.sse.cvtss2si"           [] (F32X4) -> (I32) [] gcc("__builtin_ia32_cvtss2si");
    SseCvtss2si64        "llvm.x86.sse.cvtss2si64"         [] (F32X4) -> (I64) [] gcc("__builtin_ia32_cvtss2si64");
    SseCvttss2si         "llvm.x86.sse.cvttss2si"          [] (F32X4) -> (I32) [] gcc("__builtin_ia32_cvttss2si");
    SseCvttss2si64       "llvm.x86.sse.cvttss2si64"        [] (F32X4) -> (I64) [] gcc("__builtin_ia32_cvttss2si64");
    SseLdmxcsr           "llvm.x86.sse.ldmxcsr"            [] (PTR.read_only()) -> () [SIDE_EFFECTS] updates(EITHER);
    SseMaxPs             "llvm.x86.sse.max.ps"             [] (F32X4, F32X4) -> (F32X4) [] gcc("__builtin_ia32_maxps");
    SseMaxSs             "llvm.x86.sse.max.ss"             [] (F32X4, F32X4) -> (F32X4) [] gcc("__builtin_ia32_maxss");
    SseMinPs             "llvm.x86.sse.min.ps"             [] (F32X4, F32X4) -> (F32X4) [] gcc("__builtin_ia32_minps");
    SseMinSs             "llvm.x86.sse.min.ss"             [] (F32X4, F32X4) -> (F32X4) [] gcc("__builtin_ia32_minss");
    SseMovmskPs          "llvm.x86.sse.movmsk.ps"          [] (F32X4) -> (I32) [] gcc("__builtin_ia32_movmskps");
    SseRcpPs             "llvm.x86.sse.rcp.ps"             [] (F32X4) -> (F32X4) [] gcc("__builtin_ia32_rcpps");
    SseRcpSs             "llvm.x86.sse.rcp.ss"             [] (F32X4) -> (F32X4) [] gcc("__builtin_ia32_rcpss");
    SseRsqrtPs           "llvm.x86.sse.rsqrt.ps"           [] (F32X4) -> (F32X4) [] gcc("__builtin_ia32_rsqrtps");
    SseRsqrtSs           "llvm.x86.sse.rsqrt.ss"           [] (F32X4) -> (F32X4) [] gcc("__builtin_ia32_rsqrtss");
    SseSfence            "llvm.x86.sse.sfence"             [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) gcc("__builtin_ia32_sfence");
    SseStmxcsr           "llvm.x86.sse.stmxcsr"            [] (PTR.write_only()) -> () [SIDE_EFFECTS] updates(EITHER);
    SseUcomieqSs         "llvm.x86.sse.ucomieq.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_ucomieq");
    SseUcomigeSs         "llvm.x86.sse.ucomige.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_ucomige");
    SseUcomigtSs         "llvm.x86.sse.ucomigt.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_ucomigt");
    SseUcomileSs         "llvm.x86.sse.ucomile.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_ucomile");
    SseUcomiltSs         "llvm.x86.sse.ucomilt.ss"         [] (F32X4, F32X4) -> (I32) [] gcc("__builtin_ia32_ucomilt");
    SseUcomineqSs        "llvm.x86.sse.ucomineq.ss"        [] (F32X4, F32X4) -> (I32)
                         [] gcc("__builtin_ia32_ucomineq");
    Sse2Clflush          "llvm.x86.sse2.clflush"           [] (PTR) -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) gcc("__builtin_ia32_clflush");
    Sse2CmpPd            "llvm.x86.sse2.cmp.pd"            [] (F64X2, F64X2, I8.range(0, 31)) -> (F64X2) [];
    Sse2CmpSd            "llvm.x86.sse2.cmp.sd"            [] (F64X2, F64X2, I8.range(0, 31)) -> (F64X2)
                         [] gcc("__builtin_ia32_cmpsd");
    Sse2ComieqSd         "llvm.x86.sse2.comieq.sd"         [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdeq");
    Sse2ComigeSd         "llvm.x86.sse2.comige.sd"         [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdge");
    Sse2ComigtSd         "llvm.x86.sse2.comigt.sd"         [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdgt");
    Sse2ComileSd         "llvm.x86.sse2.comile.sd"         [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdle");
    Sse2ComiltSd         "llvm.x86.sse2.comilt.sd"         [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdlt");
    Sse2ComineqSd        "llvm.x86.sse2.comineq.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_comisdneq");
    Sse2Cvtdq2pd         "llvm.x86.sse2.cvtdq2pd"          [] (I32X4) -> (F64X2) [];
    Sse2Cvtpd2dq         "llvm.x86.sse2.cvtpd2dq"          [] (F64X2) -> (I32X4) [] gcc("__builtin_ia32_cvtpd2dq");
    Sse2Cvtpd2ps         "llvm.x86.sse2.cvtpd2ps"          [] (F64X2) -> (F32X4) [] gcc("__builtin_ia32_cvtpd2ps");
    Sse2Cvtps2dq         "llvm.x86.sse2.cvtps2dq"          [] (F32X4) -> (I32X4) [] gcc("__builtin_ia32_cvtps2dq");
    Sse2Cvtps2pd         "llvm.x86.sse2.cvtps2pd"          [] (F32X4) -> (F64X2) [];
    Sse2Cvtsd2si         "llvm.x86.sse2.cvtsd2si"          [] (F64X2) -> (I32) [] gcc("__builtin_ia32_cvtsd2si");
    Sse2Cvtsd2si64       "llvm.x86.sse2.cvtsd2si64"        [] (F64X2) -> (I64) [] gcc("__builtin_ia32_cvtsd2si64");
    Sse2Cvtsd2ss         "llvm.x86.sse2.cvtsd2ss"          [] (F32X4, F64X2) -> (F32X4)
                         [] gcc("__builtin_ia32_cvtsd2ss");
    Sse2Cvttpd2dq        "llvm.x86.sse2.cvttpd2dq"         [] (F64X2) -> (I32X4) [] gcc("__builtin_ia32_cvttpd2dq");
    Sse2Cvttps2dq        "llvm.x86.sse2.cvttps2dq"         [] (F32X4) -> (I32X4) [] gcc("__builtin_ia32_cvttps2dq");
    Sse2Cvttsd2si        "llvm.x86.sse2.cvttsd2si"         [] (F64X2) -> (I32) [] gcc("__builtin_ia32_cvttsd2si");
    Sse2Cvttsd2si64      "llvm.x86.sse2.cvttsd2si64"       [] (F64X2) -> (I64) [] gcc("__builtin_ia32_cvttsd2si64");
    Sse2Lfence           "llvm.x86.sse2.lfence"            [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) gcc("__builtin_ia32_lfence");
    Sse2MaskmovDqu       "llvm.x86.sse2.maskmov.dqu"       [] (I8X16, I8X16, PTR.no_capture()) -> ()
                         [] updates(ARGUMENT) gcc("__builtin_ia32_maskmovdqu");
    Sse2MaxPd            "llvm.x86.sse2.max.pd"            [] (F64X2, F64X2) -> (F64X2) [] gcc("__builtin_ia32_maxpd");
    Sse2MaxSd            "llvm.x86.sse2.max.sd"            [] (F64X2, F64X2) -> (F64X2) [] gcc("__builtin_ia32_maxsd");
    Sse2Mfence           "llvm.x86.sse2.mfence"            [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) gcc("__builtin_ia32_mfence");
    Sse2MinPd            "llvm.x86.sse2.min.pd"            [] (F64X2, F64X2) -> (F64X2) [] gcc("__builtin_ia32_minpd");
    Sse2MinSd            "llvm.x86.sse2.min.sd"            [] (F64X2, F64X2) -> (F64X2) [] gcc("__builtin_ia32_minsd");
    Sse2MovmskPd         "llvm.x86.sse2.movmsk.pd"         [] (F64X2) -> (I32) [] gcc("__builtin_ia32_movmskpd");
    Sse2Packssdw128      "llvm.x86.sse2.packssdw.128"      [] (I32X4, I32X4) -> (I16X8)
                         [] gcc("__builtin_ia32_packssdw128");
    Sse2Packsswb128      "llvm.x86.sse2.packsswb.128"      [] (I16X8, I16X8) -> (I8X16)
                         [] gcc("__builtin_ia32_packsswb128");
    Sse2Packuswb128      "llvm.x86.sse2.packuswb.128"      [] (I16X8, I16X8) -> (I8X16)
                         [] gcc("__builtin_ia32_packuswb128");
    Sse2Pause            "llvm.x86.sse2.pause"             [] () -> ()
                         [SIDE_EFFECTS] updates(ANYWHERE) gcc("__builtin_ia32_pause");
    Sse2PavgB            "llvm.x86.sse2.pavg.b"            [] (I8X16, I8X16) -> (I8X16)
                         [COMMUTATIVE] gcc("__builtin_ia32_pavgb128");
    Sse2PavgW            "llvm.x86.sse2.pavg.w"            [] (I16X8, I16X8) -> (I16X8)
                         [COMMUTATIVE] gcc("__builtin_ia32_pavgw128");
    Sse2PmaddWd          "llvm.x86.sse2.pmadd.wd"          [] (I16X8, I16X8) -> (I32X4)
                         [COMMUTATIVE] gcc("__builtin_ia32_pmaddwd128");
    Sse2Pmovmskb128      "llvm.x86.sse2.pmovmskb.128"      [] (I8X16) -> (I32) [] gcc("__builtin_ia32_pmovmskb128");
    Sse2PmulhW           "llvm.x86.sse2.pmulh.w"           [] (I16X8, I16X8) -> (I16X8)
                         [COMMUTATIVE] gcc("__builtin_ia32_pmulhw128");
    Sse2PmulhuW          "llvm.x86.sse2.pmulhu.w"          [] (I16X8, I16X8) -> (I16X8)
                         [COMMUTATIVE] gcc("__builtin_ia32_pmulhuw128");
    Sse2PmuluDq          "llvm.x86.sse2.pmulu.dq"          [] (I32X4, I32X4) -> (I64X2) [COMMUTATIVE];
    Sse2PsadBw           "llvm.x86.sse2.psad.bw"           [] (I8X16, I8X16) -> (I64X2)
                         [COMMUTATIVE] gcc("__builtin_ia32_psadbw128");
    Sse2PsllD            "llvm.x86.sse2.psll.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] gcc("__builtin_ia32_pslld128");
    Sse2PsllQ            "llvm.x86.sse2.psll.q"            [] (I64X2, I64X2) -> (I64X2)
                         [] gcc("__builtin_ia32_psllq128");
    Sse2PsllW            "llvm.x86.sse2.psll.w"            [] (I16X8, I16X8) -> (I16X8)
                         [] gcc("__builtin_ia32_psllw128");
    Sse2PslliD           "llvm.x86.sse2.pslli.d"           [] (I32X4, I32) -> (I32X4)
                         [] gcc("__builtin_ia32_pslldi128");
    Sse2PslliQ           "llvm.x86.sse2.pslli.q"           [] (I64X2, I32) -> (I64X2)
                         [] gcc("__builtin_ia32_psllqi128");
    Sse2PslliW           "llvm.x86.sse2.pslli.w"           [] (I16X8, I32) -> (I16X8)
                         [] gcc("__builtin_ia32_psllwi128");
    Sse2PsraD            "llvm.x86.sse2.psra.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] gcc("__builtin_ia32_psrad128");
    Sse2PsraW            "llvm.x86.sse2.psra.w"            [] (I16X8, I16X8) -> (I16X8)
                         [] gcc("__builtin_ia32_psraw128");
    Sse2PsraiD           "llvm.x86.sse2.psrai.d"           [] (I32X4, I32) -> (I32X4)
                         [] gcc("__builtin_ia32_psradi128");
    Sse2PsraiW           "llvm.x86.sse2.psrai.w"           [] (I16X8, I32) -> (I16X8)
                         [] gcc("__builtin_ia32_psrawi128");
    Sse2PsrlD            "llvm.x86.sse2.psrl.d"            [] (I32X4, I32X4) -> (I32X4)
                         [] gcc("__builtin_ia32_psrld128");
    Sse2PsrlQ            "llvm.x86.sse2.psrl.q"            [] (I64X2, I64X2) -> (I64X2)
                         [] gcc("__builtin_ia32_psrlq128");
    Sse2PsrlW            "llvm.x86.sse2.psrl.w"            [] (I16X8, I16X8) -> (I16X8)
                         [] gcc("__builtin_ia32_psrlw128");
    Sse2PsrliD           "llvm.x86.sse2.psrli.d"           [] (I32X4, I32) -> (I32X4)
                         [] gcc("__builtin_ia32_psrldi128");
    Sse2PsrliQ           "llvm.x86.sse2.psrli.q"           [] (I64X2, I32) -> (I64X2)
                         [] gcc("__builtin_ia32_psrlqi128");
    Sse2PsrliW           "llvm.x86.sse2.psrli.w"           [] (I16X8, I32) -> (I16X8)
                         [] gcc("__builtin_ia32_psrlwi128");
    Sse2UcomieqSd        "llvm.x86.sse2.ucomieq.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdeq");
    Sse2UcomigeSd        "llvm.x86.sse2.ucomige.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdge");
    Sse2UcomigtSd        "llvm.x86.sse2.ucomigt.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdgt");
    Sse2UcomileSd        "llvm.x86.sse2.ucomile.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdle");
    Sse2UcomiltSd        "llvm.x86.sse2.ucomilt.sd"        [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdlt");
    Sse2UcomineqSd       "llvm.x86.sse2.ucomineq.sd"       [] (F64X2, F64X2) -> (I32)
                         [] gcc("__builtin_ia32_ucomisdneq");
    Sse3AddsubPd         "llvm.x86.sse3.addsub.pd"         [] (F64X2, F64X2) -> (F64X2)
                         [] feature("sse3") gcc("__builtin_ia32_addsubpd");
    Sse3AddsubPs         "llvm.x86.sse3.addsub.ps"         [] (F32X4, F32X4) -> (F32X4)
                         [] feature("sse3") gcc("__builtin_ia32_addsubps");
    Sse3HaddPd           "llvm.x86.sse3.hadd.pd"           [] (F64X2, F64X2) -> (F64X2)
                         [] feature("sse3") gcc("__builtin_ia32_haddpd");
    Sse3HaddPs           "llvm.x86.sse3.hadd.ps"           [] (F32X4, F32X4) -> (F32X4)
                         [] feature("sse3") gcc("__builtin_ia32_haddps");
    Sse3HsubPd           "llvm.x86.sse3.hsub.pd"           [] (F64X2, F64X2) -> (F64X2)
                         [] feature("sse3") gcc("__builtin_ia32_hsubpd");
    Sse3HsubPs           "llvm.x86.sse3.hsub.ps"           [] (F32X4, F32X4) -> (F32X4)
                         [] feature("sse3") gcc("__builtin_ia32_hsubps");
    Sse3LduDq            "llvm.x86.sse3.ldu.dq"            [] (PTR.no_capture().read_only()) -> (I8X16)
                         [] reads(ARGUMENT) feature("sse3") gcc("__builtin_ia32_lddqu");
    Sse41Blendvpd        "llvm.x86.sse41.blendvpd"         [] (F64X2, F64X2, F64X2) -> (F64X2)
                         [] feature("sse4.1") gcc("__builtin_ia32_blendvpd");
    Sse41Blendvps        "llvm.x86.sse41.blendvps"         [] (F32X4, F32X4, F32X4) -> (F32X4)
                         [] feature("sse4.1") gcc("__builtin_ia32_blendvps");
    Sse41Dppd            "llvm.x86.sse41.dppd"             [] (F64X2, F64X2, I8.constant()) -> (F64X2)
                         [] feature("sse4.1") gcc("__builtin_ia32_dppd");
    Sse41Dpps            "llvm.x86.sse41.dpps"             [] (F32X4, F32X4, I8.constant()) -> (F32X4)
                         [] feature("sse4.1") gcc("__builtin_ia32_dpps");
    Sse41Insertps        "llvm.x86.sse41.insertps"         [] (F32X4, F32X4, I8.constant()) -> (F32X4)
                         [] feature("sse4.1") gcc("__builtin_ia32_insertps128");
    Sse41Mpsadbw         "llvm.x86.sse41.mpsadbw"          [] (I8X16, I8X16, I8.constant()) -> (I16X8)
                         [] feature("sse4.1") gcc("__builtin_ia32_mpsadbw128");
    Sse41Packusdw        "llvm.x86.sse41.packusdw"         [] (I32X4, I32X4) -> (I16X8)
                         [] feature("sse4.1") gcc("__builtin_ia32_packusdw128");
    Sse41Pblendvb        "llvm.x86.sse41.pblendvb"         [] (I8X16, I8X16, I8X16) -> (I8X16)
                         [] feature("sse4.1") gcc("__builtin_ia32_pblendvb128");
    Sse41Phminposuw      "llvm.x86.sse41.phminposuw"       [] (I16X8) -> (I16X8)
                         [] feature("sse4.1") gcc("__builtin_ia32_phminposuw128");
    Sse41Pmovsxbd        "llvm.x86.sse41.pmovsxbd"         [] (I8X16) -> (I32X4) [] feature("sse4.1");
    Sse41Pmovsxbq        "llvm.x86.sse41.pmovsxbq"         [] (I8X16) -> (I64X2) [] feature("sse4.1");
    Sse41Pmovsxbw        "llvm.x86.sse41.pmovsxbw"         [] (I8X16) -> (I16X8) [] feature("sse4.1");
    Sse41Pmovsxdq        "llvm.x86.sse41.pmovsxdq"         [] (I32X4) -> (I64X2) [] feature("sse4.1");
    Sse41Pmovsxwd        "llvm.x86.sse41.pmovsxwd"         [] (I16X8) -> (I32X4) [] feature("sse4.1");
    Sse41Pmovsxwq        "llvm.x86.sse41.pmovsxwq"         [] (I16X8) -> (I64X2) [] feature("sse4.1");
    Sse41Pmovzxbd        "llvm.x86.sse41.pmovzxbd"         [] (I8X16) -> (I32X4) [] feature("sse4.1");
    Sse41Pmovzxbq        "llvm.x86.sse41.pmovzxbq"         [] (I8X16) -> (I64X2) [] feature("sse4.1");
    Sse41Pmovzxbw        "llvm.x86.sse41.pmovzxbw"         [] (I8X16) -> (I16X8) [] feature("sse4.1");
    Sse41Pmovzxdq        "llvm.x86.sse41.pmovzxdq"         [] (I32X4) -> (I64X2) [] feature("sse4.1");
    Sse41Pmovzxwd        "llvm.x86.sse41.pmovzxwd"         [] (I16X8) -> (I32X4) [] feature("sse4.1");
    Sse41Pmovzxwq        "llvm.x86.sse41.pmovzxwq"         [] (I16X8) -> (I64X2) [] feature("sse4.1");
    Sse41Pmuldq          "llvm.x86.sse41.pmuldq"           [] (I32X4, I32X4) -> (I64X2)
                         [COMMUTATIVE] feature("sse4.1");
    Sse41Ptestc          "llvm.x86.sse41.ptestc"           [] (I64X2, I64X2) -> (I32)
                         [] feature("sse4.1") gcc("__builtin_ia32_ptestc128");
    Sse41Ptestnzc        "llvm.x86.sse41.ptestnzc"         [] (I64X2, I64X2) -> (I32)
                         [] feature("sse4.1") gcc("__builtin_ia32_ptestnzc128");
    Sse41Ptestz          "llvm.x86.sse41.ptestz"           [] (I64X2, I64X2) -> (I32)
                         [] feature("sse4.1") gcc("__builtin_ia32_ptestz128");
    Sse41RoundPd         "llvm.x86.sse41.round.pd"         [] (F64X2, I32.range(0, 15)) -> (F64X2)
                         [] feature("sse4.1") gcc("__builtin_ia32_roundpd");
    Sse41RoundPs         "llvm.x86.sse41.round.ps"         [] (F32X4, I32.range(0, 15)) -> (F32X4)
                         [] feature("sse4.1") gcc("__builtin_ia32_roundps");
    Sse41RoundSd         "llvm.x86.sse41.round.sd"         [] (F64X2, F64X2, I32.range(0, 15)) -> (F64X2)
                         [] feature("sse4.1") gcc("__builtin_ia32_roundsd");
    Sse41RoundSs         "llvm.x86.sse41.round.ss"         [] (F32X4, F32X4, I32.range(0, 15)) -> (F32X4)
                         [] feature("sse4.1") gcc("__builtin_ia32_roundss");
    Sse42Crc32From16     "llvm.x86.sse42.crc32.32.16"      [] (I32, I16) -> (I32)
                         [] feature("crc32") gcc("__builtin_ia32_crc32hi");
    Sse42Crc32From32     "llvm.x86.sse42.crc32.32.32"      [] (I32, I32) -> (I32)
                         [] feature("crc32") gcc("__builtin_ia32_crc32si");
    Sse42Crc32From8      "llvm.x86.sse42.crc32.32.8"       [] (I32, I8) -> (I32)
                         [] feature("crc32") gcc("__builtin_ia32_crc32qi");
    Sse42Crc32From64     "llvm.x86.sse42.crc32.64.64"      [] (I64, I64) -> (I64)
                         [] feature("crc32") gcc("__builtin_ia32_crc32di");
    Sse42Pcmpestri128    "llvm.x86.sse42.pcmpestri128"     [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestri128");
    Sse42Pcmpestria128   "llvm.x86.sse42.pcmpestria128"    [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestria128");
    Sse42Pcmpestric128   "llvm.x86.sse42.pcmpestric128"    [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestric128");
    Sse42Pcmpestrio128   "llvm.x86.sse42.pcmpestrio128"    [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestrio128");
    Sse42Pcmpestris128   "llvm.x86.sse42.pcmpestris128"    [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestris128");
    Sse42Pcmpestriz128   "llvm.x86.sse42.pcmpestriz128"    [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestriz128");
    Sse42Pcmpestrm128    "llvm.x86.sse42.pcmpestrm128"     [] (I8X16, I32, I8X16, I32, I8.constant()) -> (I8X16)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpestrm128");
    Sse42Pcmpistri128    "llvm.x86.sse42.pcmpistri128"     [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistri128");
    Sse42Pcmpistria128   "llvm.x86.sse42.pcmpistria128"    [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistria128");
    Sse42Pcmpistric128   "llvm.x86.sse42.pcmpistric128"    [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistric128");
    Sse42Pcmpistrio128   "llvm.x86.sse42.pcmpistrio128"    [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistrio128");
    Sse42Pcmpistris128   "llvm.x86.sse42.pcmpistris128"    [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistris128");
    Sse42Pcmpistriz128   "llvm.x86.sse42.pcmpistriz128"    [] (I8X16, I8X16, I8.constant()) -> (I32)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistriz128");
    Sse42Pcmpistrm128    "llvm.x86.sse42.pcmpistrm128"     [] (I8X16, I8X16, I8.constant()) -> (I8X16)
                         [] feature("sse4.2") gcc("__builtin_ia32_pcmpistrm128");
    Ssse3PhaddD128       "llvm.x86.ssse3.phadd.d.128"      [] (I32X4, I32X4) -> (I32X4)
                         [] feature("ssse3") gcc("__builtin_ia32_phaddd128");
    Ssse3PhaddSw128      "llvm.x86.ssse3.phadd.sw.128"     [] (I16X8, I16X8) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_phaddsw128");
    Ssse3PhaddW128       "llvm.x86.ssse3.phadd.w.128"      [] (I16X8, I16X8) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_phaddw128");
    Ssse3PhsubD128       "llvm.x86.ssse3.phsub.d.128"      [] (I32X4, I32X4) -> (I32X4)
                         [] feature("ssse3") gcc("__builtin_ia32_phsubd128");
    Ssse3PhsubSw128      "llvm.x86.ssse3.phsub.sw.128"     [] (I16X8, I16X8) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_phsubsw128");
    Ssse3PhsubW128       "llvm.x86.ssse3.phsub.w.128"      [] (I16X8, I16X8) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_phsubw128");
    Ssse3PmaddUbSw128    "llvm.x86.ssse3.pmadd.ub.sw.128"  [] (I8X16, I8X16) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_pmaddubsw128");
    Ssse3PmulHrSw128     "llvm.x86.ssse3.pmul.hr.sw.128"   [] (I16X8, I16X8) -> (I16X8)
                         [COMMUTATIVE] feature("ssse3") gcc("__builtin_ia32_pmulhrsw128");
    Ssse3PshufB128       "llvm.x86.ssse3.pshuf.b.128"      [] (I8X16, I8X16) -> (I8X16)
                         [] feature("ssse3") gcc("__builtin_ia32_pshufb128");
    Ssse3PsignB128       "llvm.x86.ssse3.psign.b.128"      [] (I8X16, I8X16) -> (I8X16)
                         [] feature("ssse3") gcc("__builtin_ia32_psignb128");
    Ssse3PsignD128       "llvm.x86.ssse3.psign.d.128"      [] (I32X4, I32X4) -> (I32X4)
                         [] feature("ssse3") gcc("__builtin_ia32_psignd128");
    Ssse3PsignW128       "llvm.x86.ssse3.psign.w.128"      [] (I16X8, I16X8) -> (I16X8)
                         [] feature("ssse3") gcc("__builtin_ia32_psignw128");
    Subborrow32          "llvm.x86.subborrow.32"           [] (I8, I32, I32) -> (I8, I32) [];
    Subborrow64          "llvm.x86.subborrow.64"           [] (I8, I64, I64) -> (I8, I64) [];
    Vcvtph2ps128         "llvm.x86.vcvtph2ps.128"          [] (I16X8) -> (F32X4)
                         [] feature("f16c") gcc("__builtin_ia32_vcvtph2ps");
    Vcvtph2ps256         "llvm.x86.vcvtph2ps.256"          [] (I16X8) -> (F32X8)
                         [] feature("f16c") gcc("__builtin_ia32_vcvtph2ps256");
    Vcvtps2ph128         "llvm.x86.vcvtps2ph.128"          [] (F32X4, I32.range(0, 255)) -> (I16X8)
                         [] feature("f16c") gcc("__builtin_ia32_vcvtps2ph");
    Vcvtps2ph256         "llvm.x86.vcvtps2ph.256"          [] (F32X8, I32.range(0, 255)) -> (I16X8)
                         [] feature("f16c") gcc("__builtin_ia32_vcvtps2ph256");
    Xgetbv               "llvm.x86.xgetbv"                 [] (I32) -> (I64) [SIDE_EFFECTS] feature("xsave");

    // What the legaliser makes.
    /// An aligned load of 128 bits, which is atomic on a CPU with AVX.
    AtomicLoad           "tablature.x86.atomic.load"       [] (PTR) -> (I64X2) [SIDE_EFFECTS] updates(ANYWHERE);
    /// The stack protector's value, which the C library keeps in the thread's control block.
    Canary               "tablature.x86.canary"            [] () -> (PTR) [SIDE_EFFECTS];
    /// A sequentially consistent `cmpxchg` of 128 bits, in halves. It gives what it found.
    CmpXchgPair          "tablature.x86.cmpxchg.pair"      [] (PTR, I64, I64, I64, I64) -> (I64, I64)
                         [SIDE_EFFECTS] updates(ANYWHERE) feature("cx16");
    /// The same of 64 bits, for 32-bit mode.
    CmpXchgWords         "tablature.x86.cmpxchg.words"     [] (PTR, I32, I32, I32, I32) -> (I32, I32)
                         [SIDE_EFFECTS] updates(ANYWHERE);
    /// The halves of the time-stamp counter, for 32-bit mode.
    RdtscWords           "tablature.x86.rdtsc.words"       [] () -> (I32, I32) [SIDE_EFFECTS];
    /// Adds the `f80` 16 bytes past an address to the one there.
    X87Add               "tablature.x86.x87.add"           [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Compares the same two, and leaves the status word in place of the first.
    X87Compare           "tablature.x86.x87.compare"       [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Divides the first by the second.
    X87Div               "tablature.x86.x87.div"           [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Converts the float at an address to an `f80`, in place.
    X87FromF32           "tablature.x86.x87.from.f32"      [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// The same for an `f64`.
    X87FromF64           "tablature.x86.x87.from.f64"      [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// The same for an `i64`.
    X87FromI64           "tablature.x86.x87.from.i64"      [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Multiplies the first by the second.
    X87Mul               "tablature.x86.x87.mul"           [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Moves a callee's `f80` result from the x87 stack to an address.
    X87Pop               "tablature.x86.x87.pop"           [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Moves an `f80` from an address to the x87 stack, to be returned.
    X87Push              "tablature.x86.x87.push"          [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Takes a square root, in place.
    X87Sqrt              "tablature.x86.x87.sqrt"          [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Subtracts the second from the first.
    X87Sub               "tablature.x86.x87.sub"           [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Converts the `f80` at an address to an `f32`, in place.
    X87ToF32             "tablature.x86.x87.to.f32"        [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// The same for an `f64`.
    X87ToF64             "tablature.x86.x87.to.f64"        [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// Makes the `f80` at an address an `i64`, for 32-bit mode. It may write the 16 bytes there.
    X87ToI64             "tablature.x86.x87.to.i64"        [] (PTR.no_capture()) -> () [] updates(EITHER);
    /// The halves of an extended control register, for 32-bit mode.
    XgetbvWords          "tablature.x86.xgetbv.words"      [] (I32) -> (I32, I32) [SIDE_EFFECTS];
}
