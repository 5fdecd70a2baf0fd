//! Other ways to write instructions, from the manual's lists of aliases and from what assemblers also take.

use crate::assemble::aliases::aliases;
use tablature_isa_macros::encodings::Names;

const REGISTERS: Names = Names("x0..30 w0..30 v0..31 b0..31 h0..31 s0..31 d0..31 q0..31 sp wsp xzr wzr fp lr ip0..1");

aliases! {
    is_reserved: |word| REGISTERS.whole(word).is_some();

    preferred {}

    fallbacks {
        // Other names.
        "lslv|lsrv|asrv|rorv|rev64 Z"               => "lsl|lsr|asr|ror|rev Z";
        "beq|bne|bcs|bhs|bcc|blo|bmi|bpl Z"         => "b.eq|b.ne|b.cs|b.hs|b.cc|b.lo|b.mi|b.pl Z";
        "bvs|bvc|bhi|bls|bge|blt|bgt|ble|bal|bnv Z" => "b.vs|b.vc|b.hi|b.ls|b.ge|b.lt|b.gt|b.le|b.al|b.nv Z";

        // Constants that are inverted, negated or shifted.
        "bic|bics|orn|eon D, N, #I"          => "and|ands|orr|eor D, N, #~(I)";
        "add|adds|sub|subs D, N, #I, lsl #0" => "= D, N, #I";
        "cmp|cmn N, #I, lsl #0"              => "= N, #I";
        "add|adds|sub|subs D, N, #I"         => "sub|subs|add|adds D, N, #-(I)";
        "add|adds|sub|subs D, N, #I, lsl S"  => "sub|subs|add|adds D, N, #-(I), lsl S";
        "cmp|cmn N, #I"                      => "cmn|cmp N, #-(I)";
        "cmp|cmn N, #I, lsl S"               => "cmn|cmp N, #-(I), lsl S";
        // The complement of a word with its top bit set.
        "and|ands|orr|eor wD, N, %I"         => "= wD, N, #(I) + 0x100000000";
        "mov|tst wD, %I"                     => "= wD, #(I) + 0x100000000";
        // A remainder spoils the shift.
        "add|adds|sub|subs D, N, #I"         => "= D, N, #(I) / 4096, lsl #12 + (I) % 4096";
        "cmp|cmn N, #I"                      => "= N, #(I) / 4096, lsl #12 + (I) % 4096";
        "add D, N, #:tprel_hi12:I"           => "= D, N, :tprel_hi12:I, lsl #12";
        "add D, N, #:dtprel_hi12:I"          => "= D, N, :dtprel_hi12:I, lsl #12";

        // Extensions and shifts.
        "uxtw xD, N"                         => "mov wD, N";
        "uxtw D, wN"                         => "mov D, wN";
        "uxtb|uxth xD, N"                    => "= wD, N";
        "add|adds|sub|subs D, N, xM, sxtE"   => "= D, N, wM, sxtE";
        "add|adds|sub|subs D, N, xM, uxtE"   => "= D, N, wM, uxtE";
        "add|adds|sub|subs D, sp, wM, lsl S" => "= D, sp, wM, uxtw S";
        "mov sp, #I"                         => "orr sp, xzr, #I";
        "mov wsp, #I"                        => "orr wsp, wzr, #I";
        "mov xD, M, S"                       => "orr xD, xzr, M, S";
        "mov wD, M, S"                       => "orr wD, wzr, M, S";

        // Addresses with an offset or a shift of zero.
        "ldr|ldrh|ldrsh|ldrsw|str|strh|prfm T, [N, M, lsl #0]"             => "= T, [N, M]";
        "ldr|ldrh|ldrsh|ldrsw|str|strh|prfm T, [N, M, uxtw #0]"            => "= T, [N, M, uxtw]";
        "ldr|ldrh|ldrsh|ldrsw|str|strh|prfm T, [N, M, sxtw #0]"            => "= T, [N, M, sxtw]";
        "ldr|ldrh|ldrsh|ldrsw|str|strh|prfm T, [N, M, sxtx #0]"            => "= T, [N, M, sxtx]";
        "ldxr|ldxrb|ldxrh|ldaxr|ldaxrb|ldaxrh T, [N, #0]"                  => "= T, [N]";
        "ldar|ldarb|ldarh|stlr|stlrb|stlrh|ldapr|ldaprb|ldaprh T, [N, #0]" => "= T, [N]";
        "ldlar|ldlarb|ldlarh|stllr|stllrb|stllrh T, [N, #0]"               => "= T, [N]";
        "stxr|stxrb|stxrh|stlxr|stlxrb|stlxrh|ldxp|ldaxp S, T, [N, #0]"    => "= S, T, [N]";
        "cas|casa|casl|casal S, T, [N, #0]"                                => "= S, T, [N]";
        "stxp|stlxp S, T, U, [N, #0]"                                      => "= S, T, U, [N]";
        "prfm P, [N, #I]"                                                  => "prfum P, [N, #I]";
        "sys P, N, M, Q"                                                   => "= P, N, M, Q, xzr";

        // Vectors.
        "dup D, N[I]"        => "mov D, N[I]";
        "mov D.4h, N.4h"     => "= D.8b, N.8b";
        "mov D.2s, N.2s"     => "= D.8b, N.8b";
        "mov D.1d, N.1d"     => "= D.8b, N.8b";
        "mov D.8h, N.8h"     => "= D.16b, N.16b";
        "mov D.4s, N.4s"     => "= D.16b, N.16b";
        "mov D.2d, N.2d"     => "= D.16b, N.16b";
        "movi D, #I, lsl #0" => "= D, #I";
        // A negative byte. A comparison that holds is -1, which spoils any other number.
        "movi D, #I"         => "= D, #((I) + 256) | ((I) >= 0) | ((I) < -128)";
    }
}
