//! The intrinsics of Arm's C language extensions that Armv7 and Armv8.0 share, one row a family. Each target compiles this
//! file with its own intrinsics, and adds rows of its own. `NEWER` is the 64-bit lanes, on a target that lacks them there.
//!
//! A row is `"name" "result parameter .." [element types] Sizes => body`. It may use the rows above it. Each position of
//! its prototype derives a type from the member's own vector, by letters that apply from left to right:
//!
//! | Letters | Give |
//! |---|---|
//! | `.` | The same |
//! | `s` `u` `p` `f` `i` | Signed, unsigned, polynomial or float lanes; integer lanes, signed only if they were |
//! | `B` `H` `S` `D` | Lanes of 8, 16, 32 or 64 bits |
//! | `>` `<` | Lanes twice as wide in 128 bits; lanes half as wide in 64 bits |
//! | `d` `q` `=` | 64 bits; 128 bits; the member's own size again |
//! | `1` `!` | A scalar; a scalar to splat |
//! | `2` `3` `4` | A struct of so many vectors |
//! | `*` `c` `v` | A pointer; a pointer to constants; void |
//! | `l` `L` `W` `R` | A constant: a lane of the parameter before; a left shift; one up to the width; a right shift |

use super::*;

families! {
    // Making vectors, and their lanes and halves
    "vcreate"             ". uD1"        [ALL]                   Half => c("a");
    "vdup_n"              ". 1"          [ALL]                   Both => c("make({}, #(a))");
    "vmov_n"              ". 1"          [INT POLY F16 FLT]      Both => c("make({}, #(a))");
    "vdup_lane"           ". d l"        [ALL]                   Both => c("shuffle(a, a, #(b))");
    "vget_lane"           "1 . l"        [ALL]                   Both => c("a[b]");
    "vset_lane"           ". 1 . l"      [ALL]                   Both => c("b[c] = a, b");
    "vcombine"            "q . ."        [ALL]                   Half => c("shuffle(a, b, #(K))");
    "vget_low"            ". q"          [ALL]                   Half => c("shuffle(a, a, #(K))");
    "vget_high"           ". q"          [ALL]                   Half => c("shuffle(a, a, #(N + K))");
    "vreinterpret_s8"     "sB ."         [ALL - S8]              Both => c("a");
    "vreinterpret_s16"    "sH ."         [ALL - S16]             Both => c("a");
    "vreinterpret_s32"    "sS ."         [ALL - S32]             Both => c("a");
    "vreinterpret_s64"    "sD ."         [ALL - S64]             Both => c("a");
    "vreinterpret_u8"     "uB ."         [ALL - U8]              Both => c("a");
    "vreinterpret_u16"    "uH ."         [ALL - U16]             Both => c("a");
    "vreinterpret_u32"    "uS ."         [ALL - U32]             Both => c("a");
    "vreinterpret_u64"    "uD ."         [ALL - U64]             Both => c("a");
    "vreinterpret_p8"     "pB ."         [ALL - P8]              Both => c("a");
    "vreinterpret_p16"    "pH ."         [ALL - P16]             Both => c("a");
    "vreinterpret_f16"    "fH ."         [ALL - F16]             Both => c("a");
    "vreinterpret_f32"    "fS ."         [ALL - F32]             Both => c("a");

    // Permutations
    "vext"                ". . . l"      [ALL]                   Both => c("shuffle(a, b, #(c + K))");
    "vrev16"              ". ."          [BYTES]                 Both => c("shuffle(a, a, #(K ^ 1))");
    "vrev32"              ". ."          [BYTES S16 U16 P16]     Both => c("shuffle(a, a, #(K ^ (32 / B - 1)))");
    "vrev64"              ". ."          [NARROW P8 P16 F16 F32] Both => c("shuffle(a, a, #(K ^ (64 / B - 1)))");
    "vzip"                "2 . ."        [NARROW P8 P16 F16 F32] Both =>
        c("pair({2}, shuffle(a, b, #(K / 2 + K % 2 * N)), shuffle(a, b, #((N + K) / 2 + K % 2 * N)))");
    "vuzp"                "2 . ."        [NARROW P8 P16 F16 F32] Both =>
        c("pair({2}, shuffle(a, b, #(2 * K)), shuffle(a, b, #(2 * K + 1)))");
    "vtrn"                "2 . ."        [NARROW P8 P16 F16 F32] Both =>
        c("pair({2}, shuffle(a, b, #((K & ~1) + K % 2 * N)), shuffle(a, b, #((K | 1) + K % 2 * N)))");

    // Bits
    "vmvn"                ". ."          [NARROW P8]             Both => c("~a");
    "vand"                ". . ."        [INT]                   Both => c("a & b");
    "vorr"                ". . ."        [INT]                   Both => c("a | b");
    "veor"                ". . ."        [INT]                   Both => c("a ^ b");
    "vbic"                ". . ."        [INT]                   Both => c("a & ~b");
    "vorn"                ". . ."        [INT]                   Both => c("a | ~b");
    "vbsl"                ". u . ."      [ALL]                   Both => c("(a & ({u})b) | (~a & ({u})c)");
    "vcls"                "s ."          [NARROW]                Both => one(Cls);
    "vclz"                ". ."          [NARROW]                Both => one(generic::Ctlz);
    "vcnt"                ". ."          [BYTES]                 Both => one(generic::Ctpop);

    // Widening and narrowing
    "vmovl"               "> ."          [NARROW]                Half => c("convert(a, {>})");
    "vmovn"               "< q"          [WIDE]                  Half => c("convert(a, {<})");
    "vqmovn"              "< q"          [WIDE]                  Half => by_sign(Sqxtn, Uqxtn);
    "vqmovun"             "<u q"         [S16 S32 S64]           Half => one(Sqxtun);

    // Sums and differences
    "vadd"                ". . ."        [INT FLT]               Both => c("a + b");
    "vadd"                ". . ."        [POLY]                  Both => c("a ^ b");
    "vaddl"               "> . ."        [NARROW]                Half => c("vmovl{}(a) + vmovl{}(b)");
    "vaddw"               "> > ."        [NARROW]                Half => c("a + vmovl{}(b)");
    "vhadd"               ". . ."        [NARROW]                Both => by_sign(Shadd, Uhadd);
    "vrhadd"              ". . ."        [NARROW]                Both => by_sign(Srhadd, Urhadd);
    "vqadd"               ". . ."        [INT]                   Both => by_sign(Sqadd, Uqadd);
    "vaddhn"              "< q q"        [WIDE]                  Half => c("convert(({uq})(a + b) >> (B / 2), {<u})");
    "vraddhn"             "< q q"        [WIDE]                  Half => one(Raddhn);
    "vsub"                ". . ."        [INT FLT]               Both => c("a - b");
    "vsubl"               "> . ."        [NARROW]                Half => c("vmovl{}(a) - vmovl{}(b)");
    "vsubw"               "> > ."        [NARROW]                Half => c("a - vmovl{}(b)");
    "vhsub"               ". . ."        [NARROW]                Both => by_sign(Shsub, Uhsub);
    "vqsub"               ". . ."        [INT]                   Both => by_sign(Sqsub, Uqsub);
    "vsubhn"              "< q q"        [WIDE]                  Half => c("convert(({uq})(a - b) >> (B / 2), {<u})");
    "vrsubhn"             "< q q"        [WIDE]                  Half => one(Rsubhn);

    // Signs and distances
    "vneg"                ". ."          [SIGNED FLT - NEWER]    Both => c("-a");
    "vabs"                ". ."          [SIGNED FLT - NEWER]    Both => by_class(Abs, Abs, generic::Fabs);
    "vqneg"               ". ."          [SIGNED - NEWER]        Both => one(Sqneg);
    "vqabs"               ". ."          [SIGNED - NEWER]        Both => one(Sqabs);
    "vabd"                ". . ."        [NARROW FLT]            Both => by_class(Sabd, Uabd, Fabd);
    "vabdl"               "> . ."        [NARROW]                Half => c("vmovl{u}(({u})vabd{}(a, b))");
    "vaba"                ". . . ."      [NARROW]                Both => c("a + vabd{}(b, c)");
    "vabal"               "> > . ."      [NARROW]                Half => c("a + vabdl{}(b, c)");

    // Products
    "vmul"                ". . ."        [NARROW FLT]            Both => c("a * b");
    "vmul"                ". . ."        [P8]                    Both => one(Pmul);
    "vmul_n"              ". . !"        [MIDDLE FLT]            Both => like("vmul");
    "vmul_lane"           ". . d l"      [MIDDLE FLT]            Both => like("vmul");
    "vmla"                ". . . ."      [NARROW FLT]            Both => c("a + b * c");
    "vmla_n"              ". . . !"      [MIDDLE F32]            Both => like("vmla");
    "vmla_lane"           ". . . d l"    [MIDDLE F32]            Both => like("vmla");
    "vmls"                ". . . ."      [NARROW FLT]            Both => c("a - b * c");
    "vmls_n"              ". . . !"      [MIDDLE F32]            Both => like("vmls");
    "vmls_lane"           ". . . d l"    [MIDDLE F32]            Both => like("vmls");
    "vfma"                ". . . ."      [FLT]                   Both => rotated(generic::Fma);
    "vfma_n"              ". . . !"      [FLT]                   Both => like("vfma");
    "vfms"                ". . . ."      [FLT]                   Both => c("vfma{}(a, -b, c)");
    "vqdmulh"             ". . ."        [S16 S32]               Both => one(Sqdmulh);
    "vqdmulh_n"           ". . !"        [S16 S32]               Both => like("vqdmulh");
    "vqdmulh_lane"        ". . d l"      [S16 S32]               Both => like("vqdmulh");
    "vqrdmulh"            ". . ."        [S16 S32]               Both => one(Sqrdmulh);
    "vqrdmulh_n"          ". . !"        [S16 S32]               Both => like("vqrdmulh");
    "vqrdmulh_lane"       ". . d l"      [S16 S32]               Both => like("vqrdmulh");

    // Long products
    "vmull"               "> . ."        [NARROW P8]             Half => by_class(Smull, Umull, Pmull);
    "vmull_n"             "> . !"        [MIDDLE]                Half => like("vmull");
    "vmull_lane"          "> . d l"      [MIDDLE]                Half => like("vmull");
    "vmlal"               "> > . ."      [NARROW]                Half => c("a + vmull{}(b, c)");
    "vmlal_n"             "> > . !"      [MIDDLE]                Half => like("vmlal");
    "vmlal_lane"          "> > . d l"    [MIDDLE]                Half => like("vmlal");
    "vmlsl"               "> > . ."      [NARROW]                Half => c("a - vmull{}(b, c)");
    "vmlsl_n"             "> > . !"      [MIDDLE]                Half => like("vmlsl");
    "vmlsl_lane"          "> > . d l"    [MIDDLE]                Half => like("vmlsl");
    "vqdmull"             "> . ."        [S16 S32]               Half => one(Sqdmull);
    "vqdmull_n"           "> . !"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_lane"        "> . d l"      [S16 S32]               Half => like("vqdmull");
    "vqdmlal"             "> > . ."      [S16 S32]               Half => c("vqadd{>}(a, vqdmull{}(b, c))");
    "vqdmlal_n"           "> > . !"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_lane"        "> > . d l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlsl"             "> > . ."      [S16 S32]               Half => c("vqsub{>}(a, vqdmull{}(b, c))");
    "vqdmlsl_n"           "> > . !"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_lane"        "> > . d l"    [S16 S32]               Half => like("vqdmlsl");

    // Extremes, pairs and whole vectors
    "vmax"                ". . ."        [NARROW FLT]            Both => by_class(Smax, Umax, Fmax);
    "vpmax"               ". . ."        [NARROW FLT]            PAIRS => by_class(Smaxp, Umaxp, Fmaxp);
    "vmin"                ". . ."        [NARROW FLT]            Both => by_class(Smin, Umin, Fmin);
    "vpmin"               ". . ."        [NARROW FLT]            PAIRS => by_class(Sminp, Uminp, Fminp);
    "vpadd"               ". . ."        [INT FLT - NEWER]       PAIRS => by_class(Addp, Addp, Faddp);
    "vpaddl"              ">= ."         [NARROW]                Both => by_sign(Saddlp, Uaddlp);
    "vpadal"              ">= >= ."      [NARROW]                Both => c("a + vpaddl{}(b)");

    // Comparisons
    "vceq"                "u . ."        [INT FLT P8 P64 - NEWER] Both => c("a == b");
    "vcge"                "u . ."        [INT FLT - NEWER]       Both => c("a >= b");
    "vcgt"                "u . ."        [INT FLT - NEWER]       Both => c("a > b");
    "vcle"                "u . ."        [INT FLT - NEWER]       Both => c("a <= b");
    "vclt"                "u . ."        [INT FLT - NEWER]       Both => c("a < b");
    "vcage"               "u . ."        [FLT]                   Both => one(Facge);
    "vcagt"               "u . ."        [FLT]                   Both => one(Facgt);
    "vcale"               "u . ."        [FLT]                   Both => c("vcage{}(b, a)");
    "vcalt"               "u . ."        [FLT]                   Both => c("vcagt{}(b, a)");
    "vtst"                "u . ."        [INT POLY - NEWER]      Both => c("(a & b) != make({}, 0)");

    // Shifts
    "vshl"                ". . s"        [INT]                   Both => by_sign(Sshl, Ushl);
    "vrshl"               ". . s"        [INT]                   Both => by_sign(Srshl, Urshl);
    "vqshl"               ". . s"        [INT]                   Both => by_sign(Sqshl, Uqshl);
    "vqrshl"              ". . s"        [INT]                   Both => by_sign(Sqrshl, Uqrshl);
    "vshl_n"              ". . L"        [INT]                   Both => one(ShlN);
    "vqshl_n"             ". . L"        [INT]                   Both => by_sign(SqshlN, UqshlN);
    "vshr_n"              ". . R"        [INT]                   Both => by_sign(SshrN, UshrN);
    "vrshr_n"             ". . R"        [INT]                   Both => by_sign(SrshrN, UrshrN);
    "vqshlu_n"            "u . L"        [SIGNED]                Both => one(SqshluN);
    "vsra_n"              ". . . R"      [INT]                   Both => c("a + vshr_n{}(b, c)");
    "vrsra_n"             ". . . R"      [INT]                   Both => c("a + vrshr_n{}(b, c)");
    "vsli_n"              ". . . L"      [INT POLY]              Both => one(Vsli);
    "vsri_n"              ". . . R"      [INT POLY]              Both => one(Vsri);
    "vshll_n"             "> . W"        [NARROW]                Half => c("({>u})vmovl{}(a) << b");
    "vshrn_n"             "< q <R"       [WIDE]                  Half => c("convert(({uq})a >> b, {<u})");
    "vrshrn_n"            "< q <R"       [WIDE]                  Half => one(Rshrn);
    "vqshrn_n"            "< q <R"       [WIDE]                  Half => by_sign(Sqshrn, Uqshrn);
    "vqshrun_n"           "<u q <R"      [S16 S32 S64]           Half => one(Sqshrun);
    "vqrshrn_n"           "< q <R"       [WIDE]                  Half => by_sign(Sqrshrn, Uqrshrn);
    "vqrshrun_n"          "<u q <R"      [S16 S32 S64]           Half => one(Sqrshrun);

    // Roots, estimates and rounding
    "vrecpe"              ". ."          [U32 FLT]               Both => by_class(Urecpe, Urecpe, Frecpe);
    "vrecps"              ". . ."        [FLT]                   Both => one(Frecps);
    "vrsqrte"             ". ."          [U32 FLT]               Both => by_class(Ursqrte, Ursqrte, Frsqrte);
    "vrsqrts"             ". . ."        [FLT]                   Both => one(Frsqrts);

    // Conversions
    "vcvt_{f}"            "f ."          [S32 S64 U32 U64 - NEWER] Both => c("convert(a, {f})");
    "vcvt_n_{f}"          "f . R"        [S32 S64 U32 U64 - NEWER] Both => by_sign(Vcvtfxs2fp, Vcvtfxu2fp);
    "vcvt_{s}"            "s ."          [FLT]                   Both => one(Fcvtzs);
    "vcvt_n_{s}"          "s . R"        [FLT]                   Both => one(Vcvtfp2fxs);
    "vcvt_{u}"            "u ."          [FLT]                   Both => one(Fcvtzu);
    "vcvt_n_{u}"          "u . R"        [FLT]                   Both => one(Vcvtfp2fxu);

    // Loads
    "vld1"                ". c"          [ALL]                   Both => c("load({}, a)");
    "vld1_dup"            ". c"          [ALL]                   Both => c("vdup_n{}(*a)");
    "vld1_lane"           ". c . l"      [ALL]                   Both => c("b[c] = *a, b");

    // Stores
    "vst1"                "v * ."        [ALL]                   Both => c("store(a, b)");
    "vst1_lane"           "v * . l"      [ALL]                   Both => c("*a = b[c]");
}
