//! Advanced SIMD with two register sources. A row on whole vectors starts with `V`, and one on a scalar with `S`.

use super::*;

encodings! {
    // Three of the same size.
    Vshadd    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "shadd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 00000 1 n d" if NEON;
    Vuhadd    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "uhadd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 00000 1 n d" if NEON;
    Vsqadd    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sqadd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 00001 1 n d" if NEON;
    Vuqadd    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "uqadd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 00001 1 n d" if NEON;
    Vsrhadd   [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "srhadd {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 00010 1 n d" if NEON;
    Vurhadd   [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "urhadd {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 00010 1 n d" if NEON;
    Vshsub    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "shsub {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 00100 1 n d" if NEON;
    Vuhsub    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "uhsub {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 00100 1 n d" if NEON;
    Vsqsub    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sqsub {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 00101 1 n d" if NEON;
    Vuqsub    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "uqsub {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 00101 1 n d" if NEON;
    Vcmgt     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmgt {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 00110 1 n d" if NEON;
    Vcmhi     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmhi {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 00110 1 n d" if NEON;
    Vcmge     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmge {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 00111 1 n d" if NEON;
    Vcmhs     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmhs {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 00111 1 n d" if NEON;
    Vsshl     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sshl {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 01000 1 n d" if NEON;
    Vushl     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "ushl {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 01000 1 n d" if NEON;
    Vsqshl    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sqshl {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 01001 1 n d" if NEON;
    Vuqshl    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "uqshl {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 01001 1 n d" if NEON;
    Vsrshl    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "srshl {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 01010 1 n d" if NEON;
    Vurshl    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "urshl {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 01010 1 n d" if NEON;
    Vsqrshl   [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sqrshl {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 01011 1 n d" if NEON;
    Vuqrshl   [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "uqrshl {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 01011 1 n d" if NEON;
    Vsmax     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "smax {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 01100 1 n d" if NEON;
    Vumax     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "umax {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 01100 1 n d" if NEON;
    Vsmin     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "smin {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 01101 1 n d" if NEON;
    Vumin     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "umin {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 01101 1 n d" if NEON;
    Vsabd     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "sabd {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 01110 1 n d" if NEON;
    Vuabd     [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "uabd {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 01110 1 n d" if NEON;
    Vsaba     [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "saba {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 01111 1 n d" if NEON;
    Vuaba     [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "uaba {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 01111 1 n d" if NEON;
    Vadd      [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "add {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10000 1 n d" if NEON;
    Vsub      [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sub {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 1 01110 size 1 m 10000 1 n d" if NEON;
    Vcmtst    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmtst {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 10001 1 n d" if NEON;
    Vcmeq     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmeq {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 10001 1 n d" if NEON;
    Vmla      [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "mla {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10010 1 n d" if NEON;
    Vmls      [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "mls {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 1 01110 size 1 m 10010 1 n d" if NEON;
    Vmul      [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "mul {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10011 1 n d" if NEON;
    Vpmul     [V8b V16b]                     (d: Def, n: Use, m: Use)  "pmul {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 10011 1 n d" if NEON;
    Vsmaxp    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "smaxp {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 10100 1 n d" if NEON;
    Vumaxp    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "umaxp {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 10100 1 n d" if NEON;
    Vsminp    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "sminp {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 10101 1 n d" if NEON;
    Vuminp    [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "uminp {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 size 1 m 10101 1 n d" if NEON;
    Vsqdmulh  [V4h V8h V2s V4s]              (d: Def, n: Use, m: Use)  "sqdmulh {d}.{T}, {n}.{T}, {m}.{T}"  = "0 q 0 01110 size 1 m 10110 1 n d" if NEON;
    Vsqrdmulh [V4h V8h V2s V4s]              (d: Def, n: Use, m: Use)  "sqrdmulh {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 size 1 m 10110 1 n d" if NEON;
    Vaddp     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "addp {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 10111 1 n d" if NEON;

    // Bitwise.
    Vand [V8b V16b] (d: Def, n: Use, m: Use)  "and {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 0 01110 00 1 m 00011 1 n d" if NEON;
    Vbic [V8b V16b] (d: Def, n: Use, m: Use)  "bic {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 0 01110 01 1 m 00011 1 n d" if NEON;
    Vorr [V8b V16b] (d: Def, n: Use, m: Use)  "orr {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 0 01110 10 1 m 00011 1 n d" if NEON;
    Vorn [V8b V16b] (d: Def, n: Use, m: Use)  "orn {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 0 01110 11 1 m 00011 1 n d" if NEON;
    Veor [V8b V16b] (d: Def, n: Use, m: Use)  "eor {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 00 1 m 00011 1 n d" if NEON;
    Vbsl [V8b V16b] (d: Tied, n: Use, m: Use) "bsl {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 01 1 m 00011 1 n d" if NEON;
    Vbit [V8b V16b] (d: Tied, n: Use, m: Use) "bit {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 10 1 m 00011 1 n d" if NEON;
    Vbif [V8b V16b] (d: Tied, n: Use, m: Use) "bif {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 11 1 m 00011 1 n d" if NEON;

    // Three floats of the same size.
    Vfmaxnm  [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmaxnm {d}.{T}, {n}.{T}, {m}.{T}"  = "0 q 0 01110 0 sz 1 m 11000 1 n d" if NEON;
    Vfmla    [V2s V4s V2d] (d: Tied, n: Use, m: Use) "fmla {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 0 sz 1 m 11001 1 n d" if NEON;
    Vfadd    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fadd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 0 sz 1 m 11010 1 n d" if NEON;
    Vfmulx   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmulx {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 0 sz 1 m 11011 1 n d" if NEON;
    Vfcmeq   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fcmeq {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 0 sz 1 m 11100 1 n d" if NEON;
    Vfmax    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmax {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 0 sz 1 m 11110 1 n d" if NEON;
    Vfrecps  [V2s V4s V2d] (d: Def, n: Use, m: Use)  "frecps {d}.{T}, {n}.{T}, {m}.{T}"  = "0 q 0 01110 0 sz 1 m 11111 1 n d" if NEON;
    Vfminnm  [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fminnm {d}.{T}, {n}.{T}, {m}.{T}"  = "0 q 0 01110 1 sz 1 m 11000 1 n d" if NEON;
    Vfmls    [V2s V4s V2d] (d: Tied, n: Use, m: Use) "fmls {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 1 sz 1 m 11001 1 n d" if NEON;
    Vfsub    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fsub {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 1 sz 1 m 11010 1 n d" if NEON;
    Vfmin    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmin {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 1 sz 1 m 11110 1 n d" if NEON;
    Vfrsqrts [V2s V4s V2d] (d: Def, n: Use, m: Use)  "frsqrts {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 0 01110 1 sz 1 m 11111 1 n d" if NEON;
    Vfmaxnmp [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmaxnmp {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 0 sz 1 m 11000 1 n d" if NEON;
    Vfaddp   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "faddp {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 0 sz 1 m 11010 1 n d" if NEON;
    Vfmul    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmul {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 0 sz 1 m 11011 1 n d" if NEON;
    Vfcmge   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fcmge {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 0 sz 1 m 11100 1 n d" if NEON;
    Vfacge   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "facge {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 0 sz 1 m 11101 1 n d" if NEON;
    Vfmaxp   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fmaxp {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 0 sz 1 m 11110 1 n d" if NEON;
    Vfdiv    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fdiv {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 0 sz 1 m 11111 1 n d" if NEON;
    Vfminnmp [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fminnmp {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 1 sz 1 m 11000 1 n d" if NEON;
    Vfabd    [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fabd {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 1 01110 1 sz 1 m 11010 1 n d" if NEON;
    Vfcmgt   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fcmgt {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 1 sz 1 m 11100 1 n d" if NEON;
    Vfacgt   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "facgt {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 1 sz 1 m 11101 1 n d" if NEON;
    Vfminp   [V2s V4s V2d] (d: Def, n: Use, m: Use)  "fminp {d}.{T}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 1 sz 1 m 11110 1 n d" if NEON;

    // Three scalars of the same size.
    Ssqadd    [Fb Fh S D] (d: Def, n: Use, m: Use) "sqadd {d}, {n}, {m}"    = "01 0 11110 size 1 m 00001 1 n d" if NEON;
    Suqadd    [Fb Fh S D] (d: Def, n: Use, m: Use) "uqadd {d}, {n}, {m}"    = "01 1 11110 size 1 m 00001 1 n d" if NEON;
    Ssqsub    [Fb Fh S D] (d: Def, n: Use, m: Use) "sqsub {d}, {n}, {m}"    = "01 0 11110 size 1 m 00101 1 n d" if NEON;
    Suqsub    [Fb Fh S D] (d: Def, n: Use, m: Use) "uqsub {d}, {n}, {m}"    = "01 1 11110 size 1 m 00101 1 n d" if NEON;
    Scmgt     [D]         (d: Def, n: Use, m: Use) "cmgt {d}, {n}, {m}"     = "01 0 11110 size 1 m 00110 1 n d" if NEON;
    Scmhi     [D]         (d: Def, n: Use, m: Use) "cmhi {d}, {n}, {m}"     = "01 1 11110 size 1 m 00110 1 n d" if NEON;
    Scmge     [D]         (d: Def, n: Use, m: Use) "cmge {d}, {n}, {m}"     = "01 0 11110 size 1 m 00111 1 n d" if NEON;
    Scmhs     [D]         (d: Def, n: Use, m: Use) "cmhs {d}, {n}, {m}"     = "01 1 11110 size 1 m 00111 1 n d" if NEON;
    Ssshl     [D]         (d: Def, n: Use, m: Use) "sshl {d}, {n}, {m}"     = "01 0 11110 size 1 m 01000 1 n d" if NEON;
    Sushl     [D]         (d: Def, n: Use, m: Use) "ushl {d}, {n}, {m}"     = "01 1 11110 size 1 m 01000 1 n d" if NEON;
    Ssqshl    [Fb Fh S D] (d: Def, n: Use, m: Use) "sqshl {d}, {n}, {m}"    = "01 0 11110 size 1 m 01001 1 n d" if NEON;
    Suqshl    [Fb Fh S D] (d: Def, n: Use, m: Use) "uqshl {d}, {n}, {m}"    = "01 1 11110 size 1 m 01001 1 n d" if NEON;
    Ssrshl    [D]         (d: Def, n: Use, m: Use) "srshl {d}, {n}, {m}"    = "01 0 11110 size 1 m 01010 1 n d" if NEON;
    Surshl    [D]         (d: Def, n: Use, m: Use) "urshl {d}, {n}, {m}"    = "01 1 11110 size 1 m 01010 1 n d" if NEON;
    Ssqrshl   [Fb Fh S D] (d: Def, n: Use, m: Use) "sqrshl {d}, {n}, {m}"   = "01 0 11110 size 1 m 01011 1 n d" if NEON;
    Suqrshl   [Fb Fh S D] (d: Def, n: Use, m: Use) "uqrshl {d}, {n}, {m}"   = "01 1 11110 size 1 m 01011 1 n d" if NEON;
    Sadd      [D]         (d: Def, n: Use, m: Use) "add {d}, {n}, {m}"      = "01 0 11110 size 1 m 10000 1 n d" if NEON;
    Ssub      [D]         (d: Def, n: Use, m: Use) "sub {d}, {n}, {m}"      = "01 1 11110 size 1 m 10000 1 n d" if NEON;
    Scmtst    [D]         (d: Def, n: Use, m: Use) "cmtst {d}, {n}, {m}"    = "01 0 11110 size 1 m 10001 1 n d" if NEON;
    Scmeq     [D]         (d: Def, n: Use, m: Use) "cmeq {d}, {n}, {m}"     = "01 1 11110 size 1 m 10001 1 n d" if NEON;
    Ssqdmulh  [Fh S]      (d: Def, n: Use, m: Use) "sqdmulh {d}, {n}, {m}"  = "01 0 11110 size 1 m 10110 1 n d" if NEON;
    Ssqrdmulh [Fh S]      (d: Def, n: Use, m: Use) "sqrdmulh {d}, {n}, {m}" = "01 1 11110 size 1 m 10110 1 n d" if NEON;
    Sfmulx    [S D]       (d: Def, n: Use, m: Use) "fmulx {d}, {n}, {m}"    = "01 0 11110 0 sz 1 m 11011 1 n d" if NEON;
    Sfcmeq    [S D]       (d: Def, n: Use, m: Use) "fcmeq {d}, {n}, {m}"    = "01 0 11110 0 sz 1 m 11100 1 n d" if NEON;
    Sfrecps   [S D]       (d: Def, n: Use, m: Use) "frecps {d}, {n}, {m}"   = "01 0 11110 0 sz 1 m 11111 1 n d" if NEON;
    Sfrsqrts  [S D]       (d: Def, n: Use, m: Use) "frsqrts {d}, {n}, {m}"  = "01 0 11110 1 sz 1 m 11111 1 n d" if NEON;
    Sfcmge    [S D]       (d: Def, n: Use, m: Use) "fcmge {d}, {n}, {m}"    = "01 1 11110 0 sz 1 m 11100 1 n d" if NEON;
    Sfacge    [S D]       (d: Def, n: Use, m: Use) "facge {d}, {n}, {m}"    = "01 1 11110 0 sz 1 m 11101 1 n d" if NEON;
    Sfabd     [S D]       (d: Def, n: Use, m: Use) "fabd {d}, {n}, {m}"     = "01 1 11110 1 sz 1 m 11010 1 n d" if NEON;
    Sfcmgt    [S D]       (d: Def, n: Use, m: Use) "fcmgt {d}, {n}, {m}"    = "01 1 11110 1 sz 1 m 11100 1 n d" if NEON;
    Sfacgt    [S D]       (d: Def, n: Use, m: Use) "facgt {d}, {n}, {m}"    = "01 1 11110 1 sz 1 m 11101 1 n d" if NEON;

    // Long and wide results. The size is the narrow one, and a 128-bit size works on the high half.
    Vsaddl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "saddl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 0000 00 n d" if NEON;
    Vuaddl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "uaddl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 0000 00 n d" if NEON;
    Vsaddw   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "saddw{two} {d}.{Tw}, {n}.{Tw}, {m}.{T}"  = "0 q 0 01110 size 1 m 0001 00 n d" if NEON;
    Vuaddw   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "uaddw{two} {d}.{Tw}, {n}.{Tw}, {m}.{T}"  = "0 q 1 01110 size 1 m 0001 00 n d" if NEON;
    Vssubl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "ssubl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 0010 00 n d" if NEON;
    Vusubl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "usubl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 0010 00 n d" if NEON;
    Vssubw   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "ssubw{two} {d}.{Tw}, {n}.{Tw}, {m}.{T}"  = "0 q 0 01110 size 1 m 0011 00 n d" if NEON;
    Vusubw   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "usubw{two} {d}.{Tw}, {n}.{Tw}, {m}.{T}"  = "0 q 1 01110 size 1 m 0011 00 n d" if NEON;
    Vsabal   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "sabal{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 0101 00 n d" if NEON;
    Vuabal   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "uabal{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 0101 00 n d" if NEON;
    Vsabdl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "sabdl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 0111 00 n d" if NEON;
    Vuabdl   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "uabdl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 0111 00 n d" if NEON;
    Vsmlal   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "smlal{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 1000 00 n d" if NEON;
    Vumlal   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "umlal{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 1000 00 n d" if NEON;
    Vsqdmlal [V4h V8h V2s V4s]          (d: Tied, n: Use, m: Use)        "sqdmlal{two} {d}.{Tw}, {n}.{T}, {m}.{T}" = "0 q 0 01110 size 1 m 1001 00 n d" if NEON;
    Vsmlsl   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "smlsl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 1010 00 n d" if NEON;
    Vumlsl   [V8b V16b V4h V8h V2s V4s] (d: Tied, n: Use, m: Use)        "umlsl{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 1010 00 n d" if NEON;
    Vsqdmlsl [V4h V8h V2s V4s]          (d: Tied, n: Use, m: Use)        "sqdmlsl{two} {d}.{Tw}, {n}.{T}, {m}.{T}" = "0 q 0 01110 size 1 m 1011 00 n d" if NEON;
    Vsmull   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "smull{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 1100 00 n d" if NEON;
    Vumull   [V8b V16b V4h V8h V2s V4s] (d: Def, n: Use, m: Use)         "umull{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 1 01110 size 1 m 1100 00 n d" if NEON;
    Vsqdmull [V4h V8h V2s V4s]          (d: Def, n: Use, m: Use)         "sqdmull{two} {d}.{Tw}, {n}.{T}, {m}.{T}" = "0 q 0 01110 size 1 m 1101 00 n d" if NEON;
    Vpmull   [V8b V16b]                 (d: Def, n: Use, m: Use)         "pmull{two} {d}.{Tw}, {n}.{T}, {m}.{T}"   = "0 q 0 01110 size 1 m 1110 00 n d" if NEON;
    Ssqdmlal [Fh S]                     (d: Tied Double, n: Use, m: Use) "sqdmlal {d}, {n}, {m}"                   = "01 0 11110 size 1 m 1001 00 n d" if NEON;
    Ssqdmlsl [Fh S]                     (d: Tied Double, n: Use, m: Use) "sqdmlsl {d}, {n}, {m}"                   = "01 0 11110 size 1 m 1011 00 n d" if NEON;
    Ssqdmull [Fh S]                     (d: Def Double, n: Use, m: Use)  "sqdmull {d}, {n}, {m}"                   = "01 0 11110 size 1 m 1101 00 n d" if NEON;

    // Narrow results. The rows that end in 2 fill the high half.
    Vaddhn   [V8b V4h V2s]  (d: Def, n: Use, m: Use)  "addhn {d}.{T}, {n}.{Tw}, {m}.{Tw}"   = "0 0 0 01110 size 1 m 0100 00 n d" if NEON;
    Vaddhn2  [V16b V8h V4s] (d: Tied, n: Use, m: Use) "addhn2 {d}.{T}, {n}.{Tw}, {m}.{Tw}"  = "0 1 0 01110 size 1 m 0100 00 n d" if NEON;
    Vraddhn  [V8b V4h V2s]  (d: Def, n: Use, m: Use)  "raddhn {d}.{T}, {n}.{Tw}, {m}.{Tw}"  = "0 0 1 01110 size 1 m 0100 00 n d" if NEON;
    Vraddhn2 [V16b V8h V4s] (d: Tied, n: Use, m: Use) "raddhn2 {d}.{T}, {n}.{Tw}, {m}.{Tw}" = "0 1 1 01110 size 1 m 0100 00 n d" if NEON;
    Vsubhn   [V8b V4h V2s]  (d: Def, n: Use, m: Use)  "subhn {d}.{T}, {n}.{Tw}, {m}.{Tw}"   = "0 0 0 01110 size 1 m 0110 00 n d" if NEON;
    Vsubhn2  [V16b V8h V4s] (d: Tied, n: Use, m: Use) "subhn2 {d}.{T}, {n}.{Tw}, {m}.{Tw}"  = "0 1 0 01110 size 1 m 0110 00 n d" if NEON;
    Vrsubhn  [V8b V4h V2s]  (d: Def, n: Use, m: Use)  "rsubhn {d}.{T}, {n}.{Tw}, {m}.{Tw}"  = "0 0 1 01110 size 1 m 0110 00 n d" if NEON;
    Vrsubhn2 [V16b V8h V4s] (d: Tied, n: Use, m: Use) "rsubhn2 {d}.{T}, {n}.{Tw}, {m}.{Tw}" = "0 1 1 01110 size 1 m 0110 00 n d" if NEON;

    // By element.
    VmlaLane      [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "mla {d}.{T}, {n}.{T}, {m}.{E}[{i}]"           = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0000 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VmlsLane      [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "mls {d}.{T}, {n}.{T}, {m}.{E}[{i}]"           = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0100 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VmulLane      [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "mul {d}.{T}, {n}.{T}, {m}.{E}[{i}]"           = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1000 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsqdmulhLane  [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "sqdmulh {d}.{T}, {n}.{T}, {m}.{E}[{i}]"       = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1100 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsqrdmulhLane [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "sqrdmulh {d}.{T}, {n}.{T}, {m}.{E}[{i}]"      = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1101 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsmlalLane    [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "smlal{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0010 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VumlalLane    [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "umlal{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0010 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsqdmlalLane  [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "sqdmlal{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]" = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0011 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsmlslLane    [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "smlsl{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0110 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VumlslLane    [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "umlsl{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0110 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsqdmlslLane  [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "sqdmlsl{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]" = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 0111 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsmullLane    [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "smull{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1010 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VumullLane    [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "umull{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]"   = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1010 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VsqdmullLane  [V4h V8h V2s V4s] (d: Def, n: Use, m: Use ByLane, i: Element)  "sqdmull{two} {d}.{Tw}, {n}.{T}, {m}.{E}[{i}]" = "0 q 0 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 1011 {i[2]|i[2]|i[1]|i[1]} 0 n d" if NEON;
    VfmlaLane     [V2s V4s V2d]     (d: Tied, n: Use, m: Use ByLane, i: Element) "fmla {d}.{T}, {n}.{T}, {m}.{E}[{i}]"          = "0 q 0 01111 1 sz {i[0]|i[0]|0} m 0001 {i[1]|i[1]|i[0]} 0 n d" if NEON;
    VfmlsLane     [V2s V4s V2d]     (d: Tied, n: Use, m: Use ByLane, i: Element) "fmls {d}.{T}, {n}.{T}, {m}.{E}[{i}]"          = "0 q 0 01111 1 sz {i[0]|i[0]|0} m 0101 {i[1]|i[1]|i[0]} 0 n d" if NEON;
    VfmulLane     [V2s V4s V2d]     (d: Def, n: Use, m: Use ByLane, i: Element)  "fmul {d}.{T}, {n}.{T}, {m}.{E}[{i}]"          = "0 q 0 01111 1 sz {i[0]|i[0]|0} m 1001 {i[1]|i[1]|i[0]} 0 n d" if NEON;
    VfmulxLane    [V2s V4s V2d]     (d: Def, n: Use, m: Use ByLane, i: Element)  "fmulx {d}.{T}, {n}.{T}, {m}.{E}[{i}]"         = "0 q 1 01111 1 sz {i[0]|i[0]|0} m 1001 {i[1]|i[1]|i[0]} 0 n d" if NEON;

    // Scalars by element.
    SsqdmulhLane  [Fh S] (d: Def, n: Use, m: Use ByLane, i: Element)         "sqdmulh {d}, {n}, {m}.{E}[{i}]"  = "01 0 11111 size {i[1:0]|i[0]} m 1100 {i[2]|i[1]} 0 n d" if NEON;
    SsqrdmulhLane [Fh S] (d: Def, n: Use, m: Use ByLane, i: Element)         "sqrdmulh {d}, {n}, {m}.{E}[{i}]" = "01 0 11111 size {i[1:0]|i[0]} m 1101 {i[2]|i[1]} 0 n d" if NEON;
    SsqdmlalLane  [Fh S] (d: Tied Double, n: Use, m: Use ByLane, i: Element) "sqdmlal {d}, {n}, {m}.{E}[{i}]"  = "01 0 11111 size {i[1:0]|i[0]} m 0011 {i[2]|i[1]} 0 n d" if NEON;
    SsqdmlslLane  [Fh S] (d: Tied Double, n: Use, m: Use ByLane, i: Element) "sqdmlsl {d}, {n}, {m}.{E}[{i}]"  = "01 0 11111 size {i[1:0]|i[0]} m 0111 {i[2]|i[1]} 0 n d" if NEON;
    SsqdmullLane  [Fh S] (d: Def Double, n: Use, m: Use ByLane, i: Element)  "sqdmull {d}, {n}, {m}.{E}[{i}]"  = "01 0 11111 size {i[1:0]|i[0]} m 1011 {i[2]|i[1]} 0 n d" if NEON;
    SfmlaLane     [S D]  (d: Tied, n: Use, m: Use ByLane, i: Element)        "fmla {d}, {n}, {m}.{E}[{i}]"     = "01 0 11111 1 sz {i[0]|0} m 0001 {i[1]|i[0]} 0 n d" if NEON;
    SfmlsLane     [S D]  (d: Tied, n: Use, m: Use ByLane, i: Element)        "fmls {d}, {n}, {m}.{E}[{i}]"     = "01 0 11111 1 sz {i[0]|0} m 0101 {i[1]|i[0]} 0 n d" if NEON;
    SfmulLane     [S D]  (d: Def, n: Use, m: Use ByLane, i: Element)         "fmul {d}, {n}, {m}.{E}[{i}]"     = "01 0 11111 1 sz {i[0]|0} m 1001 {i[1]|i[0]} 0 n d" if NEON;
    SfmulxLane    [S D]  (d: Def, n: Use, m: Use ByLane, i: Element)         "fmulx {d}, {n}, {m}.{E}[{i}]"    = "01 1 11111 1 sz {i[0]|0} m 1001 {i[1]|i[0]} 0 n d" if NEON;
}
