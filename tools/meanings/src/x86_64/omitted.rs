//! The groups of rows that have no meaning.

use super::*;

meanings! { pub static ALL(l) for T;
    // Their results depend on the processor, the time or the system.
    without {
        Rcp Rsqrt Cpuid Rdtsc Rdtscp Xgetbv Rdmsr Wrmsr In InI Out OutI Int Hlt Syscall Iretq Cli Sti
    }
    // They use the direction flag or the control register of SSE, which have no cells.
    without {
        Pushf Popf Cld Std Movs Stos Lods Scas Cmps RepMovs RepStos RepCmps RepneScas Ldmxcsr Stmxcsr
    }
    // Comparisons of strings, and ciphers.
    without {
        Pcmpestrm Pcmpestri Pcmpistrm Pcmpistri AesEncrypt AesEncryptLast AesDecrypt AesDecryptLast AesUnmix AesKey
        Pclmulqdq Sha1rnds4 Sha1nexte Sha1msg1 Sha1msg2 Sha256rnds2 Sha256msg1 Sha256msg2
    }
    // Only intrinsics and assembly text reach these: masked accesses and gathers.
    without {
        VmaskmovRm VmaskmovMr VpmaskmovRm VpmaskmovMr Vpgatherdd Vpgatherqd Vgatherdps Vgatherqps Vpgatherdq Vpgatherqq
        Vgatherdpd Vgatherqpd
    }
    // The rest of x87, which the lowerer does not emit.
    without {
        Ffree Fcmovb Fcmove Fcmovbe Fcmovu Fcmovnb Fcmovne Fcmovnbe Fcmovnu Ftst Fxam Fldl2T Fldl2E Fldpi Fldlg2 Fldln2
        F2Xm1 Fyl2X Fptan Fpatan Fxtract Fprem1 Fdecstp Fincstp Fprem Fyl2Xp1 Fsincos Fscale Fsin Fcos Fldcw Fnstcw
        Fldenv Fnstenv Fnclex Fninit Wait Emms Fcom Fcomp Ficom Ficomp Fbld Fbstp Frstor Fnsave Ffreep Fnop Fiadd Fimul
        Fisub Fisubr Fidiv Fidivr
    }
    // For operating systems and run-time libraries.
    without {
        MovFromSegment MovFromSegmentM MovToSegment MovFromControl MovToControl MovFromWatch MovToWatch PushFs PushGs
        PopFs PopGs Rdfsbase Rdgsbase Wrfsbase Wrgsbase Sldt SldtM Str StrM Lldt Ltr Verr Verw Sgdt Sidt Lgdt Lidt Smsw
        Lmsw Lsl Retf Retfq Iretd Sysret Sysretq Sysexit Sysenter Swapgs Vmcall Vmmcall Rsm Clts Clac Stac Monitor Mwait
        Xsetbv Rdpmc Rdpkru Wrpkru Serialize Rdpid Rdrand Rdseed Fxsave Fxrstor Xsave Xrstor Xsaveopt Xrstors Xsavec
        Xsaves Invd Wbinvd Invlpg Invpcid Clflushopt Clwb Ins Outs Rdssp Incssp Rstorssp Saveprevssp Xbegin Xabort Xend
        Xtest MovToSegmentR Lss Lfs Lgs SmswM Lar Lar16 Lsl16 CallFar JmpFar RetfI Iretw Sysexitq Getsec Vmxon Vmclear
        Vmptrld Vmptrst Vmread Vmwrite Invept Invvpid Vmlaunch Vmresume Vmxoff Vmfunc Vmrun Vmload Vmsave Stgi Clgi Skinit
        Invlpga RepIns RepOuts Wrss Wruss Setssbsy Clrssbsy
    }
    // General instructions that compilers have no use for.
    without {
        Enter PushM16 PopM16 Pushf16 Popf16 RepRet Ud1Half LockAdcMr LockAdcMi LockSbbMr LockSbbMi LockXchg
        RepLods RepScas RepneCmps
    }
    // MMX.
    without {
        MovqRmMmx MovqMrMmx MovdToMmx MovdFromMmx MovntqMmx MaskmovqMmx PmovmskbMmx PextrwMmx PinsrwMmx PshufwMmx
        PalignrMmx PaddMmx PsubMmx PaddsMmx PaddusMmx PsubsMmx PsubusMmx PavgMmx PcmpeqMmx PcmpgtMmx PminMmx PmaxMmx
        PsllMmx PsrlMmx PsraMmx PunpckhMmx PsignMmx PhaddMmx PhsubMmx PandMmx PandnMmx PorMmx PxorMmx PmullwMmx
        PmulhwMmx PmulhuwMmx PmuludqMmx PmaddwdMmx PsadbwMmx PacksswbMmx PackuswbMmx PackssdwMmx PshufbMmx PhaddswMmx
        PmaddubswMmx PhsubswMmx PmulhrswMmx PunpcklMmx PabsMmx PsllIMmx PsrlIMmx PsraIMmx MovdWideToMmx MovdWideFromMmx
        Movq2dq Movdq2q Cvtpi2ps Cvtpi2pd Cvttps2pi Cvttpd2pi Cvtps2pi Cvtpd2pi
    }
}
