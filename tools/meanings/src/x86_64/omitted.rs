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
        Xtest
    }
}
