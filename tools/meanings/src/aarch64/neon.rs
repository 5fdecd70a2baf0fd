//! Advanced SIMD.

use super::*;

meanings! { pub(super) static NEON(l) for V;
    without {
        Vmov Vcnt Vaddv VmoviMask Vshadd Vsqadd Vsrhadd Vshsub Vsqsub Vsshl Vsqshl Vsrshl Vsqrshl Vsmax Vsmin Vsabd
        Vsaba Vsmaxp Vsminp Vuhadd Vuqadd Vurhadd Vuhsub Vuqsub Vushl Vuqshl Vurshl Vuqrshl Vumax Vumin Vuabd Vuaba
        Vumaxp Vuminp Vcmgt Vcmhi Vcmge Vcmhs Vadd Vsub Vcmtst Vcmeq Vmla Vmls Vmul Vpmul Vsqdmulh Vsqrdmulh Vaddp Vand
        Vbic Vorr Vorn Veor Vbsl Vbit Vbif Vfmaxnm Vfmla Vfadd Vfmulx Vfcmeq Vfmax Vfrecps Vfminnm Vfmls Vfsub Vfmin
        Vfrsqrts Vfmaxnmp Vfaddp Vfmul Vfcmge Vfacge Vfmaxp Vfdiv Vfminnmp Vfabd Vfcmgt Vfacgt Vfminp Ssqadd Ssqsub
        Ssshl Ssqshl Ssrshl Ssqrshl Suqadd Suqsub Sushl Suqshl Surshl Suqrshl Scmgt Scmhi Scmge Scmhs Sadd Ssub Scmtst
        Scmeq Ssqdmulh Ssqrdmulh Sfmulx Sfcmeq Sfrecps Sfrsqrts Sfcmge Sfacge Sfabd Sfcmgt Sfacgt Vsaddl Vsaddw Vssubl
        Vssubw Vsabal Vsabdl Vsmlal Vsmlsl Vsmull Vuaddl Vuaddw Vusubl Vusubw Vuabal Vuabdl Vumlal Vumlsl Vumull
        Vsqdmlal Vsqdmlsl Vsqdmull Vpmull Ssqdmlal Ssqdmlsl Ssqdmull Vaddhn Vaddhn2 Vraddhn Vraddhn2 Vsubhn Vsubhn2
        Vrsubhn Vrsubhn2 VmlaLane VmlsLane VmulLane VsqdmulhLane VsqrdmulhLane VsmlalLane VumlalLane VsqdmlalLane
        VsmlslLane VumlslLane VsqdmlslLane VsmullLane VumullLane VsqdmullLane VfmlaLane VfmlsLane VfmulLane VfmulxLane
        SsqdmulhLane SsqrdmulhLane SsqdmlalLane SsqdmlslLane SsqdmullLane SfmlaLane SfmlsLane SfmulLane SfmulxLane
        Vrev64 Vrev32 Vrev16 Vsuqadd Vusqadd Vcls Vclz Vmvn Vsqabs Vsqneg Vabs Vneg Vrbit Vnot Vsaddlp Vuaddlp Vsadalp
        Vuadalp VcmgtZero VcmgeZero VcmeqZero VcmleZero VcmltZero Vshll Vxtn Vxtn2 Vsqxtun Vsqxtun2 Vsqxtn Vsqxtn2
        Vuqxtn Vuqxtn2 Vfrintn Vfrintm Vfcvtns Vfcvtms Vfcvtas Vscvtf Vfabs Vfrintp Vfrintz Vfcvtps Vfcvtzs Vfrecpe
        Vfrinta Vfrintx Vfcvtnu Vfcvtmu Vfcvtau Vucvtf Vfneg Vfrinti Vfcvtpu Vfcvtzu Vfrsqrte Vfsqrt Vurecpe Vursqrte
        VfcmgtZero VfcmgeZero VfcmeqZero VfcmleZero VfcmltZero Vfcvtl Vfcvtn Vfcvtn2 Vfcvtxn Vfcvtxn2 Ssuqadd Susqadd
        Ssqabs Ssqneg Sabs Sneg ScmgtZero ScmgeZero ScmeqZero ScmleZero ScmltZero Ssqxtun Ssqxtn Suqxtn Sfcvtns Sfcvtms
        Sfcvtas Sscvtf Sfcvtps Sfcvtzs Sfrecpe Sfcvtnu Sfcvtmu Sfcvtau Sucvtf Sfcvtpu Sfcvtzu Sfrsqrte Sfrecpx
        SfcmgtZero SfcmgeZero SfcmeqZero SfcmleZero SfcmltZero Sfcvtxn Vsaddlv Vuaddlv Vsmaxv Vumaxv Vsminv Vuminv
        Vfmaxnmv Vfmaxv Vfminnmv Vfminv Saddp Sfmaxnmp Sfaddp Sfmaxp Sfminnmp Sfminp VsshrI VushrI VssraI VusraI VsrshrI
        VurshrI VsrsraI VursraI VsriI VshlI VsliI VsqshluI VsqshlI VuqshlI VscvtfI VucvtfI VfcvtzsI VfcvtzuI Vsshll
        Vsxtl Vushll Vuxtl Vshrn Vshrn2 Vsqshrun Vsqshrun2 Vrshrn Vrshrn2 Vsqrshrun Vsqrshrun2 Vsqshrn Vsqshrn2 Vuqshrn
        Vuqshrn2 Vsqrshrn Vsqrshrn2 Vuqrshrn Vuqrshrn2 SsshrI SushrI SssraI SusraI SsrshrI SurshrI SsrsraI SursraI SsriI
        SshlI SsliI SsqshluI SsqshlI SuqshlI SscvtfI SucvtfI SfcvtzsI SfcvtzuI Ssqshrun Ssqrshrun Ssqshrn Suqshrn
        Ssqrshrn Suqrshrn VdupLane Vdup Vins VinsLane VsmovW VsmovX Vumov Sdup VinsSpelt VinsLaneSpelt VumovSpelt Vuzp1
        Vtrn1 Vzip1 Vuzp2 Vtrn2 Vzip2 Vext Vtbl1 Vtbl2 Vtbl3 Vtbl4 Vtbx1 Vtbx2 Vtbx3 Vtbx4 Vmovi Vmvni VorrI VbicI
        VmoviOnes VmvniOnes VmoviByte VfmovI Vld1 Vld1Post Vld1Step Vld1x2 Vld1x2Post Vld1x2Step Vld1x3 Vld1x3Post
        Vld1x3Step Vld1x4 Vld1x4Post Vld1x4Step Vld2 Vld2Post Vld2Step Vld3 Vld3Post Vld3Step Vld4 Vld4Post Vld4Step
        Vld1r Vld1rPost Vld1rStep Vld2r Vld2rPost Vld2rStep Vld3r Vld3rPost Vld3rStep Vld4r Vld4rPost Vld4rStep Vst1
        Vst1Post Vst1Step Vst1x2 Vst1x2Post Vst1x2Step Vst1x3 Vst1x3Post Vst1x3Step Vst1x4 Vst1x4Post Vst1x4Step Vst2
        Vst2Post Vst2Step Vst3 Vst3Post Vst3Step Vst4 Vst4Post Vst4Step Vld1Lane Vld2Lane Vld3Lane Vld4Lane Vst1Lane
        Vst2Lane Vst3Lane Vst4Lane Vld1LanePost Vld1LaneStep Vld2LanePost Vld2LaneStep Vld3LanePost Vld3LaneStep
        Vld4LanePost Vld4LaneStep Vst1LanePost Vst1LaneStep Vst2LanePost Vst2LaneStep Vst3LanePost Vst3LaneStep
        Vst4LanePost Vst4LaneStep Vaese Vaesd Vaesmc Vaesimc Vpmull64 Vsha1c Vsha1p Vsha1m Vsha1su0 Vsha1h Vsha1su1
        Vsha256h Vsha256h2 Vsha256su0 Vsha256su1 Vsha512h Vsha512h2 Vsha512su0 Vsha512su1 Veor3 Vbcax Vrax1 Vxar
    }
}
