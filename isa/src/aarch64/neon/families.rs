//! The intrinsics of Arm's C language extensions for Armv8.0, one row a family.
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

use super::family::*;
use super::intrinsics::*;
use crate::generic::intrinsics as generic;

const S8: u16 = 1 << 0;
const S16: u16 = 1 << 1;
const S32: u16 = 1 << 2;
const S64: u16 = 1 << 3;
const U8: u16 = 1 << 4;
const U16: u16 = 1 << 5;
const U32: u16 = 1 << 6;
const U64: u16 = 1 << 7;
const P8: u16 = 1 << 8;
const P16: u16 = 1 << 9;
const P64: u16 = 1 << 10;
const F16: u16 = 1 << 11;
const F32: u16 = 1 << 12;
const F64: u16 = 1 << 13;

const SIGNED: u16 = S8 | S16 | S32 | S64;
const UNSIGNED: u16 = U8 | U16 | U32 | U64;
const INT: u16 = SIGNED | UNSIGNED;
const MIDDLE: u16 = S16 | S32 | U16 | U32;
const NARROW: u16 = MIDDLE | S8 | U8;
const WIDE: u16 = MIDDLE | S64 | U64;
const BYTES: u16 = S8 | U8 | P8;
const POLY: u16 = P8 | P16 | P64;
/// The floats that have arithmetic.
const FLT: u16 = F32 | F64;
const ALL: u16 = INT | POLY | F16 | FLT;
pub(super) const BITS64: u16 = S64 | U64 | P64 | F64;

families! {
    // Making vectors, and their lanes and halves
    "vcreate"             ". uD1"        [ALL]                   Half => c("a");
    "vdup_n"              ". 1"          [ALL]                   Both => c("make({}, #(a))");
    "vmov_n"              ". 1"          [INT POLY F16 FLT]      Both => c("make({}, #(a))");
    "vdup_lane"           ". d l"        [ALL]                   Both => c("shuffle(a, a, #(b))");
    "vdup_laneq"          ". q l"        [ALL]                   Both => c("shuffle(a, a, #(b))");
    "vdup_lane"           "1 d l"        [INT P8 P16 F16 FLT]    Lone => c("a[b]");
    "vdup_laneq"          "1 q l"        [INT P8 P16 F16 FLT]    Lone => c("a[b]");
    "vget_lane"           "1 . l"        [ALL]                   Both => c("a[b]");
    "vset_lane"           ". 1 . l"      [ALL]                   Both => c("b[c] = a, b");
    "vcopy_lane"          ". . l d l"    [INT POLY FLT]          Both => c("a[b] = c[d], a");
    "vcopy_laneq"         ". . l q l"    [INT POLY FLT]          Both => c("a[b] = c[d], a");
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
    "vreinterpret_p64"    "pD ."         [ALL - P64]             Both => c("a");
    "vreinterpret_f16"    "fH ."         [ALL - F16]             Both => c("a");
    "vreinterpret_f32"    "fS ."         [ALL - F32]             Both => c("a");
    "vreinterpret_f64"    "fD ."         [ALL - F64]             Both => c("a");

    // Permutations
    "vext"                ". . . l"      [ALL]                   Both => c("shuffle(a, b, #(c + K))");
    "vrev16"              ". ."          [BYTES]                 Both => c("shuffle(a, a, #(K ^ 1))");
    "vrev32"              ". ."          [BYTES S16 U16 P16]     Both => c("shuffle(a, a, #(K ^ (32 / B - 1)))");
    "vrev64"              ". ."          [NARROW P8 P16 F16 F32] Both => c("shuffle(a, a, #(K ^ (64 / B - 1)))");
    "vzip1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(K / 2 + K % 2 * N))");
    "vzip2"               ". . ."        [ALL]                   Many =>
        c("shuffle(a, b, #((N + K) / 2 + K % 2 * N))");
    "vuzp1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(2 * K))");
    "vuzp2"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #(2 * K + 1))");
    "vtrn1"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #((K & ~1) + K % 2 * N))");
    "vtrn2"               ". . ."        [ALL]                   Many => c("shuffle(a, b, #((K | 1) + K % 2 * N))");
    "vzip"                "2 . ."        [NARROW P8 P16 F16 F32] Both => c("pair({2}, vzip1{}(a, b), vzip2{}(a, b))");
    "vuzp"                "2 . ."        [NARROW P8 P16 F16 F32] Both => c("pair({2}, vuzp1{}(a, b), vuzp2{}(a, b))");
    "vtrn"                "2 . ."        [NARROW P8 P16 F16 F32] Both => c("pair({2}, vtrn1{}(a, b), vtrn2{}(a, b))");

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
    "vmovl"               "> ."          [NARROW]                Half => c("convert(a, {>})");
    "vmovl_high"          "> q"          [NARROW]                Half => like("vmovl");
    "vmovn"               "< q"          [WIDE]                  Half => c("convert(a, {<})");
    "vmovn_high"          "<q < q"       [WIDE]                  Half => c("vcombine{<}(a, vmovn{}(b))");
    "vqmovn"              "< q"          [WIDE]                  Half => by_sign(Sqxtn, Uqxtn);
    "vqmovn_high"         "<q < q"       [WIDE]                  Half => c("vcombine{<}(a, vqmovn{}(b))");
    "vqmovn"              "<1 !"         [WIDE]                  Lone => like("vqmovn");
    "vqmovun"             "<u q"         [S16 S32 S64]           Half => one(Sqxtun);
    "vqmovun_high"        "<uq <u q"     [S16 S32 S64]           Half => c("vcombine{<u}(a, vqmovun{}(b))");
    "vqmovun"             "<u1 !"        [S16 S32 S64]           Lone => like("vqmovun");

    // Sums and differences
    "vadd"                ". . ."        [INT FLT]               Both => c("a + b");
    "vadd"                ". . ."        [POLY]                  Both => c("a ^ b");
    "vadd"                "1 ! !"        [S64 U64]               Lone => like("vadd");
    "vaddl"               "> . ."        [NARROW]                Half => c("vmovl{}(a) + vmovl{}(b)");
    "vaddl_high"          "> q q"        [NARROW]                Half => like("vaddl");
    "vaddw"               "> > ."        [NARROW]                Half => c("a + vmovl{}(b)");
    "vaddw_high"          "> > q"        [NARROW]                Half => like("vaddw");
    "vhadd"               ". . ."        [NARROW]                Both => by_sign(Shadd, Uhadd);
    "vrhadd"              ". . ."        [NARROW]                Both => by_sign(Srhadd, Urhadd);
    "vqadd"               ". . ."        [INT]                   Both => by_sign(Sqadd, Uqadd);
    "vqadd"               "1 ! !"        [INT]                   Lone => like("vqadd");
    "vaddhn"              "< q q"        [WIDE]                  Half => c("convert(({uq})(a + b) >> (B / 2), {<u})");
    "vaddhn_high"         "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vaddhn{}(b, c))");
    "vraddhn"             "< q q"        [WIDE]                  Half => one(Raddhn);
    "vraddhn_high"        "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vraddhn{}(b, c))");
    "vsub"                ". . ."        [INT FLT]               Both => c("a - b");
    "vsub"                "1 ! !"        [S64 U64]               Lone => like("vsub");
    "vsubl"               "> . ."        [NARROW]                Half => c("vmovl{}(a) - vmovl{}(b)");
    "vsubl_high"          "> q q"        [NARROW]                Half => like("vsubl");
    "vsubw"               "> > ."        [NARROW]                Half => c("a - vmovl{}(b)");
    "vsubw_high"          "> > q"        [NARROW]                Half => like("vsubw");
    "vhsub"               ". . ."        [NARROW]                Both => by_sign(Shsub, Uhsub);
    "vqsub"               ". . ."        [INT]                   Both => by_sign(Sqsub, Uqsub);
    "vqsub"               "1 ! !"        [INT]                   Lone => like("vqsub");
    "vsubhn"              "< q q"        [WIDE]                  Half => c("convert(({uq})(a - b) >> (B / 2), {<u})");
    "vsubhn_high"         "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vsubhn{}(b, c))");
    "vrsubhn"             "< q q"        [WIDE]                  Half => one(Rsubhn);
    "vrsubhn_high"        "<q < q q"     [WIDE]                  Half => c("vcombine{<}(a, vrsubhn{}(b, c))");
    "vuqadd"              ". . u"        [SIGNED]                Both => one(Suqadd);
    "vuqadd"              "1 ! u!"       [SIGNED]                Lone => like("vuqadd");
    "vsqadd"              ". . s"        [UNSIGNED]              Both => one(Usqadd);
    "vsqadd"              "1 ! s!"       [UNSIGNED]              Lone => like("vsqadd");

    // Signs and distances
    "vneg"                ". ."          [SIGNED FLT]            Both => c("-a");
    "vneg"                "1 !"          [S64]                   Lone => like("vneg");
    "vabs"                ". ."          [SIGNED FLT]            Both => by_class(Abs, Abs, generic::Fabs);
    "vabs"                "1 !"          [S64]                   Lone => like("vabs");
    "vqneg"               ". ."          [SIGNED]                Both => one(Sqneg);
    "vqneg"               "1 !"          [SIGNED]                Lone => like("vqneg");
    "vqabs"               ". ."          [SIGNED]                Both => one(Sqabs);
    "vqabs"               "1 !"          [SIGNED]                Lone => like("vqabs");
    "vabd"                ". . ."        [NARROW FLT]            Both => by_class(Sabd, Uabd, Fabd);
    "vabd"                "1 ! !"        [FLT]                   Lone => like("vabd");
    "vabdl"               "> . ."        [NARROW]                Half => c("vmovl{u}(({u})vabd{}(a, b))");
    "vabdl_high"          "> q q"        [NARROW]                Half => like("vabdl");
    "vaba"                ". . . ."      [NARROW]                Both => c("a + vabd{}(b, c)");
    "vabal"               "> > . ."      [NARROW]                Half => c("a + vabdl{}(b, c)");
    "vabal_high"          "> > q q"      [NARROW]                Half => like("vabal");

    // Products
    "vmul"                ". . ."        [NARROW FLT]            Both => c("a * b");
    "vmul"                ". . ."        [P8]                    Both => one(Pmul);
    "vmul_n"              ". . !"        [MIDDLE FLT]            Both => like("vmul");
    "vmul_lane"           ". . d l"      [MIDDLE FLT]            Both => like("vmul");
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
    "vmla"                ". . . ."      [NARROW FLT]            Both => c("a + b * c");
    "vmla_n"              ". . . !"      [MIDDLE F32]            Both => like("vmla");
    "vmla_lane"           ". . . d l"    [MIDDLE F32]            Both => like("vmla");
    "vmla_laneq"          ". . . q l"    [MIDDLE F32]            Both => like("vmla");
    "vmls"                ". . . ."      [NARROW FLT]            Both => c("a - b * c");
    "vmls_n"              ". . . !"      [MIDDLE F32]            Both => like("vmls");
    "vmls_lane"           ". . . d l"    [MIDDLE F32]            Both => like("vmls");
    "vmls_laneq"          ". . . q l"    [MIDDLE F32]            Both => like("vmls");
    "vfma"                ". . . ."      [FLT]                   Both => rotated(generic::Fma);
    "vfma_n"              ". . . !"      [FLT]                   Both => like("vfma");
    "vfma_lane"           ". . . d l"    [FLT]                   Both => like("vfma");
    "vfma_laneq"          ". . . q l"    [FLT]                   Both => like("vfma");
    "vfma_lane"           "1 ! ! d l"    [FLT]                   Lone => like("vfma");
    "vfma_laneq"          "1 ! ! q l"    [FLT]                   Lone => like("vfma");
    "vfms"                ". . . ."      [FLT]                   Both => c("vfma{}(a, -b, c)");
    "vfms_n"              ". . . !"      [FLT]                   Both => like("vfms");
    "vfms_lane"           ". . . d l"    [FLT]                   Both => like("vfms");
    "vfms_laneq"          ". . . q l"    [FLT]                   Both => like("vfms");
    "vfms_lane"           "1 ! ! d l"    [FLT]                   Lone => like("vfms");
    "vfms_laneq"          "1 ! ! q l"    [FLT]                   Lone => like("vfms");
    "vqdmulh"             ". . ."        [S16 S32]               Both => one(Sqdmulh);
    "vqdmulh_n"           ". . !"        [S16 S32]               Both => like("vqdmulh");
    "vqdmulh_lane"        ". . d l"      [S16 S32]               Both => like("vqdmulh");
    "vqdmulh_laneq"       ". . q l"      [S16 S32]               Both => like("vqdmulh");
    "vqdmulh"             "1 ! !"        [S16 S32]               Lone => like("vqdmulh");
    "vqdmulh_lane"        "1 ! d l"      [S16 S32]               Lone => like("vqdmulh");
    "vqdmulh_laneq"       "1 ! q l"      [S16 S32]               Lone => like("vqdmulh");
    "vqrdmulh"            ". . ."        [S16 S32]               Both => one(Sqrdmulh);
    "vqrdmulh_n"          ". . !"        [S16 S32]               Both => like("vqrdmulh");
    "vqrdmulh_lane"       ". . d l"      [S16 S32]               Both => like("vqrdmulh");
    "vqrdmulh_laneq"      ". . q l"      [S16 S32]               Both => like("vqrdmulh");
    "vqrdmulh"            "1 ! !"        [S16 S32]               Lone => like("vqrdmulh");
    "vqrdmulh_lane"       "1 ! d l"      [S16 S32]               Lone => like("vqrdmulh");
    "vqrdmulh_laneq"      "1 ! q l"      [S16 S32]               Lone => like("vqrdmulh");

    // Long products
    "vmull"               "> . ."        [NARROW P8]             Half => by_class(Smull, Umull, Pmull);
    "vmull_n"             "> . !"        [MIDDLE]                Half => like("vmull");
    "vmull_lane"          "> . d l"      [MIDDLE]                Half => like("vmull");
    "vmull_laneq"         "> . q l"      [MIDDLE]                Half => like("vmull");
    "vmull_high"          "> q q"        [NARROW P8]             Half => like("vmull");
    "vmull_high_n"        "> q !"        [MIDDLE]                Half => like("vmull");
    "vmull_high_lane"     "> q d l"      [MIDDLE]                Half => like("vmull");
    "vmull_high_laneq"    "> q q l"      [MIDDLE]                Half => like("vmull");
    "vmlal"               "> > . ."      [NARROW]                Half => c("a + vmull{}(b, c)");
    "vmlal_n"             "> > . !"      [MIDDLE]                Half => like("vmlal");
    "vmlal_lane"          "> > . d l"    [MIDDLE]                Half => like("vmlal");
    "vmlal_laneq"         "> > . q l"    [MIDDLE]                Half => like("vmlal");
    "vmlal_high"          "> > q q"      [NARROW]                Half => like("vmlal");
    "vmlal_high_n"        "> > q !"      [MIDDLE]                Half => like("vmlal");
    "vmlal_high_lane"     "> > q d l"    [MIDDLE]                Half => like("vmlal");
    "vmlal_high_laneq"    "> > q q l"    [MIDDLE]                Half => like("vmlal");
    "vmlsl"               "> > . ."      [NARROW]                Half => c("a - vmull{}(b, c)");
    "vmlsl_n"             "> > . !"      [MIDDLE]                Half => like("vmlsl");
    "vmlsl_lane"          "> > . d l"    [MIDDLE]                Half => like("vmlsl");
    "vmlsl_laneq"         "> > . q l"    [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high"          "> > q q"      [NARROW]                Half => like("vmlsl");
    "vmlsl_high_n"        "> > q !"      [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high_lane"     "> > q d l"    [MIDDLE]                Half => like("vmlsl");
    "vmlsl_high_laneq"    "> > q q l"    [MIDDLE]                Half => like("vmlsl");
    "vqdmull"             "> . ."        [S16 S32]               Half => one(Sqdmull);
    "vqdmull_n"           "> . !"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_lane"        "> . d l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull_laneq"       "> . q l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull_high"        "> q q"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_n"      "> q !"        [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_lane"   "> q d l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull_high_laneq"  "> q q l"      [S16 S32]               Half => like("vqdmull");
    "vqdmull"             ">1 ! !"       [S16 S32]               Lone => like("vqdmull");
    "vqdmull_lane"        ">1 ! d l"     [S16 S32]               Lone => like("vqdmull");
    "vqdmull_laneq"       ">1 ! q l"     [S16 S32]               Lone => like("vqdmull");
    "vqdmlal"             "> > . ."      [S16 S32]               Half => c("vqadd{>}(a, vqdmull{}(b, c))");
    "vqdmlal_n"           "> > . !"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_lane"        "> > . d l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_laneq"       "> > . q l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high"        "> > q q"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_n"      "> > q !"      [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_lane"   "> > q d l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal_high_laneq"  "> > q q l"    [S16 S32]               Half => like("vqdmlal");
    "vqdmlal"             ">1 >! ! !"    [S16 S32]               Lone => like("vqdmlal");
    "vqdmlal_lane"        ">1 >! ! d l"  [S16 S32]               Lone => like("vqdmlal");
    "vqdmlal_laneq"       ">1 >! ! q l"  [S16 S32]               Lone => like("vqdmlal");
    "vqdmlsl"             "> > . ."      [S16 S32]               Half => c("vqsub{>}(a, vqdmull{}(b, c))");
    "vqdmlsl_n"           "> > . !"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_lane"        "> > . d l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_laneq"       "> > . q l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high"        "> > q q"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_n"      "> > q !"      [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_lane"   "> > q d l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl_high_laneq"  "> > q q l"    [S16 S32]               Half => like("vqdmlsl");
    "vqdmlsl"             ">1 >! ! !"    [S16 S32]               Lone => like("vqdmlsl");
    "vqdmlsl_lane"        ">1 >! ! d l"  [S16 S32]               Lone => like("vqdmlsl");
    "vqdmlsl_laneq"       ">1 >! ! q l"  [S16 S32]               Lone => like("vqdmlsl");

    // Extremes, pairs and whole vectors
    "vmax"                ". . ."        [NARROW FLT]            Both => by_class(Smax, Umax, Fmax);
    "vmaxnm"              ". . ."        [FLT]                   Both => one(Fmaxnm);
    "vpmax"               ". . ."        [NARROW FLT]            Many => by_class(Smaxp, Umaxp, Fmaxp);
    "vpmaxnm"             ". . ."        [FLT]                   Many => one(Fmaxnmp);
    "vmaxv"               "1 ."          [NARROW FLT]            Many => by_class(Smaxv, Umaxv, Fmaxv);
    "vmaxnmv"             "1 ."          [FLT]                   Many => one(Fmaxnmv);
    "vpmaxs"              "1 ."          [F32]                   Half => c("vmaxv{}(a)");
    "vpmaxqd"             "1 q"          [F64]                   Half => c("vmaxv{q}(a)");
    "vpmaxnms"            "1 ."          [F32]                   Half => c("vmaxnmv{}(a)");
    "vpmaxnmqd"           "1 q"          [F64]                   Half => c("vmaxnmv{q}(a)");
    "vmin"                ". . ."        [NARROW FLT]            Both => by_class(Smin, Umin, Fmin);
    "vminnm"              ". . ."        [FLT]                   Both => one(Fminnm);
    "vpmin"               ". . ."        [NARROW FLT]            Many => by_class(Sminp, Uminp, Fminp);
    "vpminnm"             ". . ."        [FLT]                   Many => one(Fminnmp);
    "vminv"               "1 ."          [NARROW FLT]            Many => by_class(Sminv, Uminv, Fminv);
    "vminnmv"             "1 ."          [FLT]                   Many => one(Fminnmv);
    "vpmins"              "1 ."          [F32]                   Half => c("vminv{}(a)");
    "vpminqd"             "1 q"          [F64]                   Half => c("vminv{q}(a)");
    "vpminnms"            "1 ."          [F32]                   Half => c("vminnmv{}(a)");
    "vpminnmqd"           "1 q"          [F64]                   Half => c("vminnmv{q}(a)");
    "vpadd"               ". . ."        [INT FLT]               Many => by_class(Addp, Addp, Faddp);
    "vpaddl"              ">= ."         [NARROW]                Both => by_sign(Saddlp, Uaddlp);
    "vpadal"              ">= >= ."      [NARROW]                Both => c("a + vpaddl{}(b)");
    "vaddv"               "1 ."          [INT FLT]               Many => by_class(Uaddv, Uaddv, Faddv);
    "vaddlv"              ">1 ."         [NARROW]                Both => by_sign(Saddlv, Uaddlv);
    "vpadds"              "1 ."          [F32]                   Half => c("vaddv{}(a)");
    "vpaddd"              "1 q"          [S64 U64 F64]           Half => c("vaddv{q}(a)");

    // Comparisons
    "vceq"                "u . ."        [INT FLT P8 P64]        Both => c("a == b");
    "vceq"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vceq");
    "vceqz"               "u ."          [INT FLT P8 P64]        Both => c("a == make({}, 0)");
    "vceqz"               "u1 !"         [S64 U64 FLT]           Lone => like("vceqz");
    "vcge"                "u . ."        [INT FLT]               Both => c("a >= b");
    "vcge"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcge");
    "vcgez"               "u ."          [SIGNED FLT]            Both => c("a >= make({}, 0)");
    "vcgez"               "u1 !"         [S64 FLT]               Lone => like("vcgez");
    "vcgt"                "u . ."        [INT FLT]               Both => c("a > b");
    "vcgt"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcgt");
    "vcgtz"               "u ."          [SIGNED FLT]            Both => c("a > make({}, 0)");
    "vcgtz"               "u1 !"         [S64 FLT]               Lone => like("vcgtz");
    "vcle"                "u . ."        [INT FLT]               Both => c("a <= b");
    "vcle"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vcle");
    "vclez"               "u ."          [SIGNED FLT]            Both => c("a <= make({}, 0)");
    "vclez"               "u1 !"         [S64 FLT]               Lone => like("vclez");
    "vclt"                "u . ."        [INT FLT]               Both => c("a < b");
    "vclt"                "u1 ! !"       [S64 U64 FLT]           Lone => like("vclt");
    "vcltz"               "u ."          [SIGNED FLT]            Both => c("a < make({}, 0)");
    "vcltz"               "u1 !"         [S64 FLT]               Lone => like("vcltz");
    "vcage"               "u . ."        [FLT]                   Both => one(Facge);
    "vcage"               "u1 ! !"       [FLT]                   Lone => like("vcage");
    "vcagt"               "u . ."        [FLT]                   Both => one(Facgt);
    "vcagt"               "u1 ! !"       [FLT]                   Lone => like("vcagt");
    "vcale"               "u . ."        [FLT]                   Both => c("vcage{}(b, a)");
    "vcale"               "u1 ! !"       [FLT]                   Lone => like("vcale");
    "vcalt"               "u . ."        [FLT]                   Both => c("vcagt{}(b, a)");
    "vcalt"               "u1 ! !"       [FLT]                   Lone => like("vcalt");
    "vtst"                "u . ."        [INT POLY]              Both => c("(a & b) != make({}, 0)");
    "vtst"                "u1 ! !"       [S64 U64]               Lone => like("vtst");

    // Shifts
    "vshl"                ". . s"        [INT]                   Both => by_sign(Sshl, Ushl);
    "vshl"                "1 ! s!"       [S64 U64]               Lone => like("vshl");
    "vrshl"               ". . s"        [INT]                   Both => by_sign(Srshl, Urshl);
    "vrshl"               "1 ! s!"       [S64 U64]               Lone => like("vrshl");
    "vqshl"               ". . s"        [INT]                   Both => by_sign(Sqshl, Uqshl);
    "vqshl"               "1 ! s!"       [INT]                   Lone => like("vqshl");
    "vqrshl"              ". . s"        [INT]                   Both => by_sign(Sqrshl, Uqrshl);
    "vqrshl"              "1 ! s!"       [INT]                   Lone => like("vqrshl");
    "vshl_n"              ". . L"        [INT]                   Both => one(ShlN);
    "vshl_n"              "1 ! L"        [S64 U64]               Lone => like("vshl_n");
    "vqshl_n"             ". . L"        [INT]                   Both => by_sign(SqshlN, UqshlN);
    "vqshl_n"             "1 ! L"        [INT]                   Lone => like("vqshl_n");
    "vshr_n"              ". . R"        [INT]                   Both => by_sign(SshrN, UshrN);
    "vshr_n"              "1 ! R"        [S64 U64]               Lone => like("vshr_n");
    "vrshr_n"             ". . R"        [INT]                   Both => by_sign(SrshrN, UrshrN);
    "vrshr_n"             "1 ! R"        [S64 U64]               Lone => like("vrshr_n");
    "vqshlu_n"            "u . L"        [SIGNED]                Both => one(SqshluN);
    // Arm's manual makes this result unsigned. Programs are written against Clang's header, which does not.
    "vqshlu_n"            "1 ! L"        [SIGNED]                Lone => like("vqshlu_n");
    "vsra_n"              ". . . R"      [INT]                   Both => c("a + vshr_n{}(b, c)");
    "vsra_n"              "1 ! ! R"      [S64 U64]               Lone => like("vsra_n");
    "vrsra_n"             ". . . R"      [INT]                   Both => c("a + vrshr_n{}(b, c)");
    "vrsra_n"             "1 ! ! R"      [S64 U64]               Lone => like("vrsra_n");
    "vsli_n"              ". . . L"      [INT POLY]              Both => one(Vsli);
    "vsli_n"              "1 ! ! L"      [S64 U64]               Lone => like("vsli_n");
    "vsri_n"              ". . . R"      [INT POLY]              Both => one(Vsri);
    "vsri_n"              "1 ! ! R"      [S64 U64]               Lone => like("vsri_n");
    "vshll_n"             "> . W"        [NARROW]                Half => c("({>u})vmovl{}(a) << b");
    "vshll_high_n"        "> q W"        [NARROW]                Half => like("vshll_n");
    "vshrn_n"             "< q <R"       [WIDE]                  Half => c("convert(({uq})a >> b, {<u})");
    "vshrn_high_n"        "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vshrn_n{}(b, c))");
    "vrshrn_n"            "< q <R"       [WIDE]                  Half => one(Rshrn);
    "vrshrn_high_n"       "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vrshrn_n{}(b, c))");
    "vqshrn_n"            "< q <R"       [WIDE]                  Half => by_sign(Sqshrn, Uqshrn);
    "vqshrn_high_n"       "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vqshrn_n{}(b, c))");
    "vqshrn_n"            "<1 ! <R"      [WIDE]                  Lone => like("vqshrn_n");
    "vqshrun_n"           "<u q <R"      [S16 S32 S64]           Half => one(Sqshrun);
    "vqshrun_high_n"      "<uq <u q <R"  [S16 S32 S64]           Half => c("vcombine{<u}(a, vqshrun_n{}(b, c))");
    "vqshrun_n"           "<u1 ! <R"     [S16 S32 S64]           Lone => like("vqshrun_n");
    "vqrshrn_n"           "< q <R"       [WIDE]                  Half => by_sign(Sqrshrn, Uqrshrn);
    "vqrshrn_high_n"      "<q < q <R"    [WIDE]                  Half => c("vcombine{<}(a, vqrshrn_n{}(b, c))");
    "vqrshrn_n"           "<1 ! <R"      [WIDE]                  Lone => like("vqrshrn_n");
    "vqrshrun_n"          "<u q <R"      [S16 S32 S64]           Half => one(Sqrshrun);
    "vqrshrun_high_n"     "<uq <u q <R"  [S16 S32 S64]           Half => c("vcombine{<u}(a, vqrshrun_n{}(b, c))");
    "vqrshrun_n"          "<u1 ! <R"     [S16 S32 S64]           Lone => like("vqrshrun_n");

    // Roots, estimates and rounding
    "vsqrt"               ". ."          [FLT]                   Both => one(generic::Sqrt);
    "vrecpe"              ". ."          [U32 FLT]               Both => by_class(Urecpe, Urecpe, Frecpe);
    "vrecpe"              "1 !"          [FLT]                   Lone => like("vrecpe");
    "vrecps"              ". . ."        [FLT]                   Both => one(Frecps);
    "vrecps"              "1 ! !"        [FLT]                   Lone => like("vrecps");
    "vrsqrte"             ". ."          [U32 FLT]               Both => by_class(Ursqrte, Ursqrte, Frsqrte);
    "vrsqrte"             "1 !"          [FLT]                   Lone => like("vrsqrte");
    "vrsqrts"             ". . ."        [FLT]                   Both => one(Frsqrts);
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
    "vcvt_{f}"            "f ."          [S32 S64 U32 U64]       Both => c("convert(a, {f})");
    "vcvt_{f}"            "f1 !"         [S32 S64 U32 U64]       Lone => like("vcvt_{f}");
    "vcvt_n_{f}"          "f . R"        [S32 S64 U32 U64]       Both => by_sign(Vcvtfxs2fp, Vcvtfxu2fp);
    "vcvt_n_{f}"          "f1 ! R"       [S32 S64 U32 U64]       Lone => like("vcvt_n_{f}");
    "vcvt_{s}"            "s ."          [FLT]                   Both => one(Fcvtzs);
    "vcvt_{s}"            "s1 !"         [FLT]                   Lone => like("vcvt_{s}");
    "vcvta_{s}"           "s ."          [FLT]                   Both => one(Fcvtas);
    "vcvta_{s}"           "s1 !"         [FLT]                   Lone => like("vcvta_{s}");
    "vcvtn_{s}"           "s ."          [FLT]                   Both => one(Fcvtns);
    "vcvtn_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtn_{s}");
    "vcvtm_{s}"           "s ."          [FLT]                   Both => one(Fcvtms);
    "vcvtm_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtm_{s}");
    "vcvtp_{s}"           "s ."          [FLT]                   Both => one(Fcvtps);
    "vcvtp_{s}"           "s1 !"         [FLT]                   Lone => like("vcvtp_{s}");
    "vcvt_n_{s}"          "s . R"        [FLT]                   Both => one(Vcvtfp2fxs);
    "vcvt_n_{s}"          "s1 ! R"       [FLT]                   Lone => like("vcvt_n_{s}");
    "vcvt_{u}"            "u ."          [FLT]                   Both => one(Fcvtzu);
    "vcvt_{u}"            "u1 !"         [FLT]                   Lone => like("vcvt_{u}");
    "vcvta_{u}"           "u ."          [FLT]                   Both => one(Fcvtau);
    "vcvta_{u}"           "u1 !"         [FLT]                   Lone => like("vcvta_{u}");
    "vcvtn_{u}"           "u ."          [FLT]                   Both => one(Fcvtnu);
    "vcvtn_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtn_{u}");
    "vcvtm_{u}"           "u ."          [FLT]                   Both => one(Fcvtmu);
    "vcvtm_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtm_{u}");
    "vcvtp_{u}"           "u ."          [FLT]                   Both => one(Fcvtpu);
    "vcvtp_{u}"           "u1 !"         [FLT]                   Lone => like("vcvtp_{u}");
    "vcvt_n_{u}"          "u . R"        [FLT]                   Both => one(Vcvtfp2fxu);
    "vcvt_n_{u}"          "u1 ! R"       [FLT]                   Lone => like("vcvt_n_{u}");
    "vcvt_{>}"            "> ."          [F16 F32]               Half => c("convert(a, {>})");
    "vcvt_high_{>}"       "> q"          [F16 F32]               Half => like("vcvt_{>}");
    "vcvt_{<}"            "< q"          [FLT]                   Half => c("convert(a, {<})");
    "vcvt_high_{<}"       "<q < q"       [FLT]                   Half => c("vcombine{<}(a, convert(b, {<}))");
    "vcvtx_{<}"           "< q"          [F64]                   Half => one(Fcvtxn);
    "vcvtx_high_{<}"      "<q < q"       [F64]                   Half => c("vcombine{<}(a, vcvtx_f32{}(b))");
    "vcvtx_{<}"           "<1 !"         [F64]                   Lone => like("vcvtx_{<}");

    // Loads
    "vld1"                ". c"          [ALL]                   Both => c("load({}, a)");
    "vld1_dup"            ". c"          [ALL]                   Both => c("vdup_n{}(*a)");
    "vld1_lane"           ". c . l"      [ALL]                   Both => c("b[c] = *a, b");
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
    "vst1"                "v * ."        [ALL]                   Both => c("store(a, b)");
    "vst1_lane"           "v * . l"      [ALL]                   Both => c("*a = b[c]");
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
