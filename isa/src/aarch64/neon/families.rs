//! The families that Armv8.0 adds to Armv7's, or has otherwise. `neon/families.rs` says how a row is written.

use super::intrinsics::*;
use crate::generic::intrinsics as generic;
use crate::neon::elements::*;
use crate::neon::family::Sizes::*;
use crate::neon::family::*;

#[path = "../../neon/families.rs"]
mod shared;

const NEWER: u16 = 0;
const PAIRS: Sizes = Many;

header! {
    prefix: "__tablature_neon_", elements: ALL, machine: ("__aarch64__", "AArch64"), polynomial: "uint",
}

families! {
    // Making vectors, and their lanes and halves
    "vdup_laneq"          ". q l"        [ALL]                   Both => c("shuffle(a, a, #(b))");
    "vdup_lane"           "1 d l"        [INT P8 P16 F16 FLT]    Lone => c("a[b]");
    "vdup_laneq"          "1 q l"        [INT P8 P16 F16 FLT]    Lone => c("a[b]");
    "vcopy_lane"          ". . l d l"    [INT POLY FLT]          Both => c("a[b] = c[d], a");
    "vcopy_laneq"         ". . l q l"    [INT POLY FLT]          Both => c("a[b] = c[d], a");
    "vreinterpret_p64"    "pD ."         [ALL - P64]             Both => c("a");
    "vreinterpret_f64"    "fD ."         [ALL - F64]             Both => c("a");

    // Permutations
    "vzip1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(K / 2 + K % 2 * N))");
    "vzip2"               ". . ."        [ALL]                   Many =>
        c("shuffle(a, b, #((N + K) / 2 + K % 2 * N))");
    "vuzp1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(2 * K))");
    "vuzp2"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(2 * K + 1))");
    "vtrn1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #((K & ~1) + K % 2 * N))");
    "vtrn2"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #((K | 1) + K % 2 * N))");

    // Bits
    "vrbit"               ". ."          [BYTES]                 Both => one(generic::Bitreverse);

    // Table look-ups
    "vqtbl1"              ". q u"        [BYTES]                 Both => one(Tbl1);
    "vqtbl2"              ". q2 u"       [BYTES]                 Both => one(Tbl2);
    "vqtbl3"              ". q3 u"       [BYTES]                 Both => one(Tbl3);
    "vqtbl4"              ". q4 u"       [BYTES]                 Both => one(Tbl4);
    "vqtbx1"              ". . q u"      [BYTES]                 Both => one(Tbx1);
    "vqtbx2"              ". . q2 u"     [BYTES]                 Both => one(Tbx2);
    "vqtbx3"              ". . q3 u"     [BYTES]                 Both => one(Tbx3);
    "vqtbx4"              ". . q4 u"     [BYTES]                 Both => one(Tbx4);
    "vtbl1"               ". . i"        [BYTES]                 Half =>
        c("vqtbl1{}(vcombine{}(a, make({}, 0)), ({u})b)");
    "vtbl2"               ". 2 i"        [BYTES]                 Half =>
        c("vqtbl1{}(vcombine{}(a.val[0], a.val[1]), ({u})b)");
    "vtbl3"               ". 3 i"        [BYTES]                 Half =>
        c("vqtbl2{}(pair({q2}, vcombine{}(a.val[0], a.val[1]), vcombine{}(a.val[2], make({}, 0))), ({u})b)");
    "vtbl4"               ". 4 i"        [BYTES]                 Half =>
        c("vqtbl2{}(pair({q2}, vcombine{}(a.val[0], a.val[1]), vcombine{}(a.val[2], a.val[3])), ({u})b)");
    "vtbx1"               ". . . i"      [BYTES]                 Half =>
        c("vbsl{}(({u})(({u})c < vdup_n{u}(8)), vtbl1{}(b, c), a)");
    "vtbx2"               ". . 2 i"      [BYTES]                 Half =>
        c("vqtbx1{}(a, vcombine{}(b.val[0], b.val[1]), ({u})c)");
    "vtbx3"               ". . 3 i"      [BYTES]                 Half =>
        c("vbsl{}(({u})(({u})c < vdup_n{u}(24)), vtbl3{}(b, c), a)");
    "vtbx4"               ". . 4 i"      [BYTES]                 Half =>
        c("vqtbx2{}(a, pair({q2}, vcombine{}(b.val[0], b.val[1]), vcombine{}(b.val[2], b.val[3])), ({u})c)");

    // Widening and narrowing
    "vmovl_high"          "> q"          [NARROW]                Half => like("vmovl");
    "vmovn_high"          "<q < q"       [WIDE]                  Half => c("vcombine{<}(a, vmovn{}(b))");
    "vqmovn_high"         "<q < q"       [WIDE]                  Half => c("vcombine{<}(a, vqmovn{}(b))");
    "vqmovn"              "<1 !"         [WIDE]                  Lone => like("vqmovn");
    "vqmovun_high"        "<uq <u q"     [S16 S32 S64]           Half => c("vcombine{<u}(a, vqmovun{}(b))");
    "vqmovun"             "<u1 !"        [S16 S32 S64]           Lone => like("vqmovun");

    // Sums and differences
    "vadd"                "1 ! !"        [S64 U64]               Lone => like("vadd");
    "vaddl_high"          "> q q"        [NARROW]                Half => like("vaddl");
    "vaddw_high"          "> > q"        [NARROW]                Half => like("vaddw");
    "vqadd"               "1 ! !"        [INT]                   Lone => like("vqadd");
    "vaddhn_high"         "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vaddhn{}(b, c))");
    "vraddhn_high"        "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vraddhn{}(b, c))");
    "vsub"                "1 ! !"        [S64 U64]               Lone => like("vsub");
    "vsubl_high"          "> q q"        [NARROW]                Half => like("vsubl");
    "vsubw_high"          "> > q"        [NARROW]                Half => like("vsubw");
    "vqsub"               "1 ! !"        [INT]                   Lone => like("vqsub");
    "vsubhn_high"         "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vsubhn{}(b, c))");
    "vrsubhn_high"        "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vrsubhn{}(b, c))");
    "vuqadd"              ". . u"        [SIGNED]                Both => one(Suqadd);
    "vuqadd"              "1 ! u!"       [SIGNED]                Lone => like("vuqadd");
    "vsqadd"              ". . s"        [UNSIGNED]              Both => one(Usqadd);
    "vsqadd"              "1 ! s!"       [UNSIGNED]              Lone => like("vsqadd");

    // Signs and distances
    "vneg"                "1 !"          [S64]                   Lone => like("vneg");
    "vabs"                "1 !"          [S64]                   Lone => like("vabs");
    "vqneg"               "1 !"          [SIGNED]                Lone => like("vqneg");
    "vqabs"               "1 !"          [SIGNED]                Lone => like("vqabs");
    "vabd"                "1 ! !"        [FLT]                   Lone => like("vabd");
    "vabdl_high"          "> q q"        [NARROW]                Half => like("vabdl");
    "vabal_high"          "> > q q"      [NARROW]                Half => like("vabal");

    // Products
    "vmul_laneq"          ". . q l"      [MIDDLE FLT]            Both => like("vmul");
    "vmul_lane"           "1 ! d l"      [FLT]                   Lone => like("vmul");
    "vmul_laneq"          "1 ! q l"      [FLT]                   Lone => like("vmul");
    "vmulx"               ". . ."        [FLT]                   Both => one(Fmulx);
    "vmulx_lane"          ". . d l"      [FLT]                   Both => like("vmulx");
    "vmulx_laneq"         ". . q l"      [FLT]                   Both => like("vmulx");
    "vmulx"               "1 ! !"        [FLT]                   Lone => like("vmulx");
    "vmulx_lane"          "1 ! d l"      [FLT]                   Lone => like("vmulx");
    "vmulx_laneq"         "1 ! q l"      [FLT]                   Lone => like("vmulx");
    "vdiv"                ". . ."        [FLT]                   Both => c("a / b");
    "vmla_laneq"          ". . . q l"    [MIDDLE F32]            Both => like("vmla");
    "vmls_laneq"          ". . . q l"    [MIDDLE F32]            Both => like("vmls");
    "vfma_lane"           ". . . d l"    [FLT]                   Both => like("vfma");
    "vfma_laneq"          ". . . q l"    [FLT]                   Both => like("vfma");
    "vfma_lane"           "1 ! ! d l"    [FLT]                   Lone => like("vfma");
    "vfma_laneq"          "1 ! ! q l"    [FLT]                   Lone => like("vfma");
    "vfms_n"              ". . . !"      [FLT]                   Both => like("vfms");
    "vfms_lane"           ". . . d l"    [FLT]                   Both => like("vfms");
    "vfms_laneq"          ". . . q l"    [FLT]                   Both => like("vfms");
    "vfms_lane"           "1 ! ! d l"    [FLT]                   Lone => like("vfms");
    "vfms_laneq"          "1 ! ! q l"    [FLT]                   Lone => like("vfms");
    "vqdmulh_laneq"       ". . q l"      [S16 S32]               Both => like("vqdmulh");
    "vqdmulh"             "1 ! !"        [S16 S32]               Lone => like("vqdmulh");
    "vqdmulh_lane"        "1 ! d l"      [S16 S32]               Lone => like("vqdmulh");
    "vqdmulh_laneq"       "1 ! q l"      [S16 S32]               Lone => like("vqdmulh");
    "vqrdmulh_laneq"      ". . q l"      [S16 S32]               Both => like("vqrdmulh");
    "vqrdmulh"            "1 ! !"        [S16 S32]               Lone => like("vqrdmulh");
    "vqrdmulh_lane"       "1 ! d l"      [S16 S32]               Lone => like("vqrdmulh");
    "vqrdmulh_laneq"      "1 ! q l"      [S16 S32]               Lone => like("vqrdmulh");

    // Long products
    "vmull_laneq"         "> . q l"      [MIDDLE]                Half => like("vmull");
    "vmull_high"          "> q q"        [NARROW P8]             Half => like("vmull");
    "vmull_high_n"        "> q !"        [MIDDLE]                Half => like("vmull");
    "vmull_high_lane"     "> q d l"      [MIDDLE]                Half => like("vmull");
    "vmull_high_laneq"    "> q q l"      [MIDDLE]                Half => like("vmull");
    "vmlal_laneq"         "> > . q l"    [MIDDLE]                Half => like("vmlal");
    "vmlal_high"          "> > q q"      [NARROW]                Half => like("vmlal");
    "vmlal_high_n"        "> > q !"      [MIDDLE]                Half => like("vmlal");
    "vmlal_high_lane"     "> > q d l"    [MIDDLE]                Half => like("vmlal");
    "vmlal_high_laneq"    "> > q q l"    [MIDDLE]                Half => like("vmlal");
    "vmlsl_laneq"         "> > . q l"    [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high"          "> > q q"      [NARROW]                Half => like("vmlsl");
    "vmlsl_high_n"        "> > q !"      [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high_lane"     "> > q d l"    [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high_laneq"    "> > q q l"    [MIDDLE]                Half => like("vmlsl");
    "vqdmull_laneq"       "> . q l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull_high"        "> q q"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_n"      "> q !"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_lane"   "> q d l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_laneq"  "> q q l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull"             ">1 ! !"       [S16 S32]               Lone => like("vqdmull");
    "vqdmull_lane"        ">1 ! d l"     [S16 S32]               Lone => like("vqdmull");
    "vqdmull_laneq"       ">1 ! q l"     [S16 S32]               Lone => like("vqdmull");
    "vqdmlal_laneq"       "> > . q l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high"        "> > q q"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_n"      "> > q !"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_lane"   "> > q d l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_laneq"  "> > q q l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal"             ">1 >! ! !"    [S16 S32]               Lone => like("vqdmlal");
    "vqdmlal_lane"        ">1 >! ! d l"  [S16 S32]               Lone => like("vqdmlal");
    "vqdmlal_laneq"       ">1 >! ! q l"  [S16 S32]               Lone => like("vqdmlal");
    "vqdmlsl_laneq"       "> > . q l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high"        "> > q q"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_n"      "> > q !"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_lane"   "> > q d l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_laneq"  "> > q q l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl"             ">1 >! ! !"    [S16 S32]               Lone => like("vqdmlsl");
    "vqdmlsl_lane"        ">1 >! ! d l"  [S16 S32]               Lone => like("vqdmlsl");
    "vqdmlsl_laneq"       ">1 >! ! q l"  [S16 S32]               Lone => like("vqdmlsl");

    // Extremes, pairs and whole vectors
    "vmaxnm"              ". . ."        [FLT]                   Both => one(Fmaxnm);
    "vpmaxnm"             ". . ."        [FLT]                   Many => one(Fmaxnmp);
    "vmaxv"               "1 ."          [NARROW FLT]            Many => by_class(Smaxv, Umaxv, Fmaxv);
    "vmaxnmv"             "1 ."          [FLT]                   Many => one(Fmaxnmv);
    "vpmaxs"              "1 ."          [F32]                   Half => c("vmaxv{}(a)");
    "vpmaxqd"             "1 q"          [F64]                   Half => c("vmaxv{q}(a)");
    "vpmaxnms"            "1 ."          [F32]                   Half => c("vmaxnmv{}(a)");
    "vpmaxnmqd"           "1 q"          [F64]                   Half => c("vmaxnmv{q}(a)");
    "vminnm"              ". . ."        [FLT]                   Both => one(Fminnm);
    "vpminnm"             ". . ."        [FLT]                   Many => one(Fminnmp);
    "vminv"               "1 ."          [NARROW FLT]            Many => by_class(Sminv, Uminv, Fminv);
    "vminnmv"             "1 ."          [FLT]                   Many => one(Fminnmv);
    "vpmins"              "1 ."          [F32]                   Half => c("vminv{}(a)");
    "vpminqd"             "1 q"          [F64]                   Half => c("vminv{q}(a)");
    "vpminnms"            "1 ."          [F32]                   Half => c("vminnmv{}(a)");
    "vpminnmqd"           "1 q"          [F64]                   Half => c("vminnmv{q}(a)");
    "vaddv"               "1 ."          [INT FLT]               Many => by_class(Uaddv, Uaddv, Faddv);
    "vaddlv"              ">1 ."         [NARROW]                Both => by_sign(Saddlv, Uaddlv);
    "vpadds"              "1 ."          [F32]                   Half => c("vaddv{}(a)");
    "vpaddd"              "1 q"          [S64 U64 F64]           Half => c("vaddv{q}(a)");

    // Comparisons
    "vceq"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vceq");
    "vceqz"               "u ."          [INT FLT P8 P64]        Both => c("a == make({}, 0)");
    "vceqz"               "u1 !"         [S64 U64 FLT]           Lone => like("vceqz");
    "vcge"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcge");
    "vcgez"               "u ."          [SIGNED FLT]            Both => c("a >= make({}, 0)");
    "vcgez"               "u1 !"         [S64 FLT]               Lone => like("vcgez");
    "vcgt"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcgt");
    "vcgtz"               "u ."          [SIGNED FLT]            Both => c("a > make({}, 0)");
    "vcgtz"               "u1 !"         [S64 FLT]               Lone => like("vcgtz");
    "vcle"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcle");
    "vclez"               "u ."          [SIGNED FLT]            Both => c("a <= make({}, 0)");
    "vclez"               "u1 !"         [S64 FLT]               Lone => like("vclez");
    "vclt"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vclt");
    "vcltz"               "u ."          [SIGNED FLT]            Both => c("a < make({}, 0)");
    "vcltz"               "u1 !"         [S64 FLT]               Lone => like("vcltz");
    "vcage"               "u1 ! !"       [FLT]                   Lone => like("vcage");
    "vcagt"               "u1 ! !"       [FLT]                   Lone => like("vcagt");
    "vcale"               "u1 ! !"       [FLT]                   Lone => like("vcale");
    "vcalt"               "u1 ! !"       [FLT]                   Lone => like("vcalt");
    "vtst"                "u1 ! !"       [S64 U64]               Lone => like("vtst");

    // Shifts
    "vshl"                "1 ! s!"       [S64 U64]               Lone => like("vshl");
    "vrshl"               "1 ! s!"       [S64 U64]               Lone => like("vrshl");
    "vqshl"               "1 ! s!"       [INT]                   Lone => like("vqshl");
    "vqrshl"              "1 ! s!"       [INT]                   Lone => like("vqrshl");
    "vshl_n"              "1 ! L"        [S64 U64]               Lone => like("vshl_n");
    "vqshl_n"             "1 ! L"        [INT]                   Lone => like("vqshl_n");
    "vshr_n"              "1 ! R"        [S64 U64]               Lone => like("vshr_n");
    "vrshr_n"             "1 ! R"        [S64 U64]               Lone => like("vrshr_n");
    // Arm's manual makes this result unsigned. Programs are written against Clang's header, which does not.
    "vqshlu_n"            "1 ! L"        [SIGNED]                Lone => like("vqshlu_n");
    "vsra_n"              "1 ! ! R"      [S64 U64]               Lone => like("vsra_n");
    "vrsra_n"             "1 ! ! R"      [S64 U64]               Lone => like("vrsra_n");
    "vsli_n"              "1 ! ! L"      [S64 U64]               Lone => like("vsli_n");
    "vsri_n"              "1 ! ! R"      [S64 U64]               Lone => like("vsri_n");
    "vshll_high_n"        "> q W"        [NARROW]                Half => like("vshll_n");
    "vshrn_high_n"        "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vshrn_n{}(b, c))");
    "vrshrn_high_n"       "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vrshrn_n{}(b, c))");
    "vqshrn_high_n"       "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vqshrn_n{}(b, c))");
    "vqshrn_n"            "<1 ! <R"      [WIDE]                  Lone => like("vqshrn_n");
    "vqshrun_high_n"      "<uq <u q <R"  [S16 S32 S64]           Half => c("vcombine{<u}(a, vqshrun_n{}(b, c))");
    "vqshrun_n"           "<u1 ! <R"     [S16 S32 S64]           Lone => like("vqshrun_n");
    "vqrshrn_high_n"      "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vqrshrn_n{}(b, c))");
    "vqrshrn_n"           "<1 ! <R"      [WIDE]                  Lone => like("vqrshrn_n");
    "vqrshrun_high_n"     "<uq <u q <R"  [S16 S32 S64]           Half => c("vcombine{<u}(a, vqrshrun_n{}(b, c))");
    "vqrshrun_n"          "<u1 ! <R"     [S16 S32 S64]           Lone => like("vqrshrun_n");

    // Roots, estimates and rounding
    "vsqrt"               ". ."          [FLT]                   Both => one(generic::Sqrt);
    "vrecpe"              "1 !"          [FLT]                   Lone => like("vrecpe");
    "vrecps"              "1 ! !"        [FLT]                   Lone => like("vrecps");
    "vrsqrte"             "1 !"          [FLT]                   Lone => like("vrsqrte");
    "vrsqrts"             "1 ! !"        [FLT]                   Lone => like("vrsqrts");
    "vrecpx"              "1 1"          [FLT]                   Lone => one(Frecpx);
    "vrnd"                ". ."          [FLT]                   Both => one(generic::Trunc);
    "vrnda"               ". ."          [FLT]                   Both => one(generic::Round);
    "vrndi"               ". ."          [FLT]                   Both => one(generic::Nearbyint);
    "vrndm"               ". ."          [FLT]                   Both => one(generic::Floor);
    "vrndn"               ". ."          [FLT]                   Both => one(generic::Roundeven);
    "vrndp"               ". ."          [FLT]                   Both => one(generic::Ceil);
    "vrndx"               ". ."          [FLT]                   Both => one(generic::Rint);
    "vrndn"               "1 !"          [F32]                   Lone => like("vrndn");

    // Conversions
    "vcvt_{f}"            "f1 !"         [S32 S64 U32 U64]       Lone => like("vcvt_{f}");
    "vcvt_n_{f}"          "f1 ! R"       [S32 S64 U32 U64]       Lone => like("vcvt_n_{f}");
    "vcvt_{s}"            "s1 !"         [FLT]                   Lone => like("vcvt_{s}");
    "vcvta_{s}"           "s ."          [FLT]                   Both => one(Fcvtas);
    "vcvta_{s}"           "s1 !"         [FLT]                   Lone => like("vcvta_{s}");
    "vcvtn_{s}"           "s ."          [FLT]                   Both => one(Fcvtns);
    "vcvtn_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtn_{s}");
    "vcvtm_{s}"           "s ."          [FLT]                   Both => one(Fcvtms);
    "vcvtm_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtm_{s}");
    "vcvtp_{s}"           "s ."          [FLT]                   Both => one(Fcvtps);
    "vcvtp_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtp_{s}");
    "vcvt_n_{s}"          "s1 ! R"       [FLT]                   Lone => like("vcvt_n_{s}");
    "vcvt_{u}"            "u1 !"         [FLT]                   Lone => like("vcvt_{u}");
    "vcvta_{u}"           "u ."          [FLT]                   Both => one(Fcvtau);
    "vcvta_{u}"           "u1 !"         [FLT]                   Lone => like("vcvta_{u}");
    "vcvtn_{u}"           "u ."          [FLT]                   Both => one(Fcvtnu);
    "vcvtn_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtn_{u}");
    "vcvtm_{u}"           "u ."          [FLT]                   Both => one(Fcvtmu);
    "vcvtm_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtm_{u}");
    "vcvtp_{u}"           "u ."          [FLT]                   Both => one(Fcvtpu);
    "vcvtp_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtp_{u}");
    "vcvt_n_{u}"          "u1 ! R"       [FLT]                   Lone => like("vcvt_n_{u}");
    "vcvt_{>}"            "> ."          [F16 F32]               Half => c("convert(a, {>})");
    "vcvt_high_{>}"       "> q"          [F16 F32]               Half => like("vcvt_{>}");
    "vcvt_{<}"            "< q"          [FLT]                   Half => c("convert(a, {<})");
    "vcvt_high_{<}"       "<q < q"       [FLT]                   Half => c("vcombine{<}(a, convert(b, {<}))");
    "vcvtx_{<}"           "< q"          [F64]                   Half => one(Fcvtxn);
    "vcvtx_high_{<}"      "<q < q"       [F64]                   Half => c("vcombine{<}(a, vcvtx_f32{}(b))");
    "vcvtx_{<}"           "<1 !"         [F64]                   Lone => like("vcvtx_{<}");

    // Loads
    "vld1_{}_x2"          "2 c"          [ALL]                   Both => one(Ld1x2);
    "vld2"                "2 c"          [ALL]                   Both => one(Ld2);
    "vld2_dup"            "2 c"          [ALL]                   Both => one(Ld2r);
    "vld2_lane"           "2 c 2 l"      [ALL]                   Both => rotated(Ld2lane);
    "vld1_{}_x3"          "3 c"          [ALL]                   Both => one(Ld1x3);
    "vld3"                "3 c"          [ALL]                   Both => one(Ld3);
    "vld3_dup"            "3 c"          [ALL]                   Both => one(Ld3r);
    "vld3_lane"           "3 c 3 l"      [ALL]                   Both => rotated(Ld3lane);
    "vld1_{}_x4"          "4 c"          [ALL]                   Both => one(Ld1x4);
    "vld4"                "4 c"          [ALL]                   Both => one(Ld4);
    "vld4_dup"            "4 c"          [ALL]                   Both => one(Ld4r);
    "vld4_lane"           "4 c 4 l"      [ALL]                   Both => rotated(Ld4lane);

    // Stores
    "vst1_{}_x2"          "v * 2"        [ALL]                   Both => rotated(St1x2);
    "vst2"                "v * 2"        [ALL]                   Both => rotated(St2);
    "vst2_lane"           "v * 2 l"      [ALL]                   Both => rotated(St2lane);
    "vst1_{}_x3"          "v * 3"        [ALL]                   Both => rotated(St1x3);
    "vst3"                "v * 3"        [ALL]                   Both => rotated(St3);
    "vst3_lane"           "v * 3 l"      [ALL]                   Both => rotated(St3lane);
    "vst1_{}_x4"          "v * 4"        [ALL]                   Both => rotated(St1x4);
    "vst4"                "v * 4"        [ALL]                   Both => rotated(St4);
    "vst4_lane"           "v * 4 l"      [ALL]                   Both => rotated(St4lane);
}
