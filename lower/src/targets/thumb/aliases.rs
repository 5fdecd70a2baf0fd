//! Other ways to write instructions: the manual's aliases, the names from before the unified language, and what
//! assemblers also take. The mnemonics here have no condition. One that ends in `.w` takes 32 bits.

use crate::assemble::aliases::aliases;
use tablature_isa_macros::encodings::Names;

const RESERVED: Names = Names("r0..15 sp lr pc ip fp sl sb lsl lsr asr asl ror rrx");

aliases! {
    is_reserved: |word| RESERVED.whole(word).is_some();

    preferred {
        "adds|subs D, D, #I" => "= D, #I";
    }

    fallbacks {
        // Other names, and operands that may be left out.
        "ldmia|ldmfd|ldmea|stmia|stmea|stmfd Z"         => "ldm|ldm|ldmdb|stm|stm|stmdb Z";
        "vldm|vstm|cpy|swi|bal Z"                       => "vldmia|vstmia|mov|svc|b Z";
        "saddsubx|ssubaddx|uaddsubx|usubaddx Z"         => "sasx|ssax|uasx|usax Z";
        "qaddsubx|qsubaddx|uqaddsubx|uqsubaddx Z"       => "qasx|qsax|uqasx|uqsax Z";
        "shaddsubx|shsubaddx|uhaddsubx|uhsubaddx Z"     => "shasx|shsax|uhasx|uhsax Z";
        "dmb|dsb|isb"                                   => "= sy";
        "bkpt|udf"                                      => "= #0";
        "blx #L"                                        => "bl L";
        "trap"                                          => "udf #254";
        "__brkdiv0"                                     => "udf #249";
        "neg|negs D, M"                                 => "rsb|rsbs D, M, #0";
        "pkhtb D, N, M"                                 => "pkhbt D, M, N";
        "bfi D, #0, L, W"                               => "bfc D, L, W";
        "mcr|mcr2|mrc|mrc2|cdp|cdp2 P, O, T, N, M, {Q}" => "= P, O, T, N, M, Q";
        "mcr|mcr2|mrc|mrc2|cdp|cdp2 P, O, T, N, M"      => "= P, O, T, N, M, #0";

        // Floats before the unified language.
        "flds|fldd|fsts|fstd|fmrx|fmxr Z"           => "vldr|vldr|vstr|vstr|vmrs|vmsr Z";
        "fldmias|fldmiad|fldmfds|fldmfdd Z"         => "vldmia Z";
        "fstmias|fstmiad|fstmeas|fstmead Z"         => "vstmia Z";
        "fldmdbs|fldmdbd|fldmeas|fldmead Z"         => "vldmdb Z";
        "fstmdbs|fstmdbd|fstmfds|fstmfdd Z"         => "vstmdb Z";
        "fmsr|fmrs|fmdrr|fmrrd Z"                   => "vmov Z";
        "fmstat"                                    => "vmrs apsr_nzcv, fpscr";
        "fcpys|fabss|fnegs|fsqrts|fcmps|fcmpes Z"   => "vmov.f32|vabs.f32|vneg.f32|vsqrt.f32|vcmp.f32|vcmpe.f32 Z";
        "fcpyd|fabsd|fnegd|fsqrtd|fcmpd|fcmped Z"   => "vmov.f64|vabs.f64|vneg.f64|vsqrt.f64|vcmp.f64|vcmpe.f64 Z";
        "fadds|fsubs|fmuls|fdivs|fmacs|fnmuls Z"    => "vadd.f32|vsub.f32|vmul.f32|vdiv.f32|vmla.f32|vnmul.f32 Z";
        "faddd|fsubd|fmuld|fdivd|fmacd|fnmuld Z"    => "vadd.f64|vsub.f64|vmul.f64|vdiv.f64|vmla.f64|vnmul.f64 Z";
        "fnmacs|fmscs|fnmscs|fnmacd|fmscd|fnmscd Z" => "vmls.f32|vnmls.f32|vnmla.f32|vmls.f64|vnmls.f64|vnmla.f64 Z";
        "fcmpzs|fcmpezs|fcmpzd|fcmpezd D"           => "vcmp.f32|vcmpe.f32|vcmp.f64|vcmpe.f64 D, #0";
        "fsitos|fuitos|fsitod|fuitod Z"             => "vcvt.f32.s32|vcvt.f32.u32|vcvt.f64.s32|vcvt.f64.u32 Z";
        "ftosizs|ftouizs|ftosizd|ftouizd Z"         => "vcvt.s32.f32|vcvt.u32.f32|vcvt.s32.f64|vcvt.u32.f64 Z";
        "ftosis|ftouis|ftosid|ftouid Z"             => "vcvtr.s32.f32|vcvtr.u32.f32|vcvtr.s32.f64|vcvtr.u32.f64 Z";
        "fcvtds|fcvtsd Z"                           => "vcvt.f64.f32|vcvt.f32.f64 Z";

        // Floats with a type too many or too few, or with an operand left out.
        "vmov.f32|vmov.f64|vmov.32|vmov.64|vmov.i32|vmov.s32|vmov.u32 Z"               => "vmov Z";
        "vmov sD, sM"                                                                  => "vmov.f32 sD, sM";
        "vmov dD, dM"                                                                  => "vmov.f64 dD, dM";
        "vmov D[X], T"                                                                 => "vmov.32 D[X], T";
        "vmov T, N[X]"                                                                 => "vmov.32 T, N[X]";
        "vadd.f32|vsub.f32|vmul.f32|vdiv.f32|vadd.f64|vsub.f64|vmul.f64|vdiv.f64 D, M" => "= D, D, M";

        // Addresses. One that is relative counts from the word that holds the instruction's address plus 4.
        "adr D, #L"                                                => "= D, #(L) - ((. + 4) & -4)";
        "ldr|ldrb|ldrh|ldrsb|ldrsh|vldr T, #L"                     => "= T, [pc, #(L) - ((. + 4) & -4)]";
        "ldrd T, U, #L"                                            => "= T, U, [pc, #(L) - ((. + 4) & -4)]";
        "pld|pli #L"                                               => "= [pc, #(L) - ((. + 4) & -4)]";
        "ldr T, [pc]"                                              => "= T, [pc, #0]";
        "ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh T, [N]!"          => "= T, [N, #0]!";
        "ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh T, [N, +M]"       => "= T, [N, M]";
        "ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh T, [N, M, asl S]" => "= T, [N, M, lsl S]";

        // Lists on the stack, and lists of one register.
        "push {T}"            => "str T, [sp, #-4]!";
        "pop {T}"             => "ldr T, [sp], #4";
        "ldm sp!, L"          => "pop L";
        "ldm|stm N, {T}"      => "ldr|str T, [N]";
        "ldm|stm N!, {T}"     => "ldr|str T, [N], #4";
        "ldmdb|stmdb N, {T}"  => "ldr|str T, [N, #-4]";
        "ldmdb|stmdb N!, {T}" => "ldr|str T, [N, #-4]!";

        // Shifts that are written as moves.
        "mov|movs D, M, asl S" => "lsl|lsls D, M, S";
        "mov|movs D, M, lsl S" => "lsl|lsls D, M, S";
        "mov|movs D, M, lsr S" => "lsr|lsrs D, M, S";
        "mov|movs D, M, asr S" => "asr|asrs D, M, S";
        "mov|movs D, M, ror S" => "ror|rors D, M, S";
        "mov|movs D, M, rrx"   => "rrx|rrxs D, M";

        // The result's register may be left out when it is the first operand's too, and must be in 16 bits.
        "muls D, D, M"                                         => "= D, M, D";
        "mul|muls D, M"                                        => "= D, M, D";
        "add|adds|sub|subs|adc|adcs|sbc|sbcs|rsb|rsbs|addw|subw|sdiv|udiv D, M" => "= D, D, M";
        "and|ands|orr|orrs|orn|orns|eor|eors|bic|bics D, M"    => "= D, D, M";
        "lsl|lsls|lsr|lsrs|asr|asrs|ror|rors D, M"             => "= D, D, M";
        "add|adds|sub|subs|adc|adcs|sbc|sbcs|rsb|rsbs D, M, S" => "= D, D, M, S";
        "and|ands|orr|orrs|orn|orns|eor|eors|bic|bics D, M, S" => "= D, D, M, S";
        "add|adds|sub|subs|adc|adcs|sbc|sbcs D, D, M"          => "= D, M";
        "and|ands|orr|orrs|eor|eors|bic|bics D, D, M"          => "= D, M";
        "lsl|lsls|lsr|lsrs|asr|asrs|ror|rors D, D, M"          => "= D, M";
        "add|adc|adcs|and|ands|orr|orrs|eor|eors D, N, D"      => "= D, N";
        "lsl|lsr|asr|ror D, M, #0"                             => "mov.w D, M";
        "lsls|lsrs|asrs|rors D, M, #0"                         => "movs|movs|movs|movs.w D, M";
        "sxtb|sxth|uxtb|uxth D, M, ror #0"                     => "= D, M";

        // Constants that are negated or inverted for the opposite operation, or that take the plain encoding.
        "add|addw D, pc, #I"           => "adr|adr.w D, #I";
        "sub|subw D, pc, #I"           => "adr.w D, #-(I)";
        // This form has only 16 bits, so it counts only where `.w` is dropped: without Thumb-2, or in the old syntax.
        "add|adds|sub|subs D, D, #I"   => "sub.w|subs.w|add.w|adds.w D, #-(I)";
        "add|adds|sub|subs D, N, %I"   => "sub.w|subs.w|add.w|adds.w D, N, #-(I) & 0xffffffff";
        "addw|subw D, N, %I"           => "subw|addw D, N, #-(I) & 0xffffffff";
        "cmp|cmn N, %I"                => "cmn.w|cmp.w N, #-(I) & 0xffffffff";
        "mov|movs|mvn|mvns D, %I"      => "mvn.w|mvns.w|mov.w|movs.w D, #~(I) & 0xffffffff";
        "and|ands|bic|bics D, N, %I"   => "bic|bics|and|ands D, N, #~(I) & 0xffffffff";
        "orr|orrs|orn|orns D, N, %I"   => "orn|orns|orr|orrs D, N, #~(I) & 0xffffffff";
        "adc|adcs|sbc|sbcs D, N, %I"   => "sbc|sbcs|adc|adcs D, N, #~(I) & 0xffffffff";
        "add|add.w|sub|sub.w D, N, #I" => "addw|addw|subw|subw D, N, #I";
        "mov D, #I"                    => "movw D, #I";
        // The complement of a word with its top bit set.
        "and|ands|bic|bics|orr|orrs|orn|orns|eor|eors D, N, %I" => "= D, N, #(I) + 0x100000000";
        "tst|teq|mov|movs|mvn|mvns D, %I" => "= D, #(I) + 0x100000000";
    }
}
