//! Advanced SIMD with two register sources. A row on whole vectors starts with `V`, and one on a scalar with `S`.

use super::*;

encodings! {
    // Three of the same size.
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } for <op code> in {
        hadd  [V8b V16b V4h V8h V2s V4s]     (d: Def)  "00000";
        qadd  [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "00001";
        rhadd [V8b V16b V4h V8h V2s V4s]     (d: Def)  "00010";
        hsub  [V8b V16b V4h V8h V2s V4s]     (d: Def)  "00100";
        qsub  [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "00101";
        shl   [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "01000";
        qshl  [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "01001";
        rshl  [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "01010";
        qrshl [V8b V16b V4h V8h V2s V4s V2d] (d: Def)  "01011";
        max   [V8b V16b V4h V8h V2s V4s]     (d: Def)  "01100";
        min   [V8b V16b V4h V8h V2s V4s]     (d: Def)  "01101";
        abd   [V8b V16b V4h V8h V2s V4s]     (d: Def)  "01110";
        aba   [V8b V16b V4h V8h V2s V4s]     (d: Tied) "01111";
        maxp  [V8b V16b V4h V8h V2s V4s]     (d: Def)  "10100";
        minp  [V8b V16b V4h V8h V2s V4s]     (d: Def)  "10101";
    } do {
        _ (n: Use, m: Use) "{sign}{op} {d}.{T}, {n}.{T}, {m}.{T}" = "0 q {U} 01110 size 1 m {code} 1 n d" if NEON;
    }
    Vcmgt     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmgt {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 00110 1 n d" if NEON;
    Vcmhi     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmhi {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 00110 1 n d" if NEON;
    Vcmge     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmge {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 0 01110 size 1 m 00111 1 n d" if NEON;
    Vcmhs     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmhs {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 00111 1 n d" if NEON;
    Vadd      [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "add {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10000 1 n d" if NEON;
    Vsub      [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "sub {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 1 01110 size 1 m 10000 1 n d" if NEON;
    Vcmtst    [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmtst {d}.{T}, {n}.{T}, {m}.{T}"    = "0 q 0 01110 size 1 m 10001 1 n d" if NEON;
    Vcmeq     [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)  "cmeq {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 10001 1 n d" if NEON;
    Vmla      [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "mla {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10010 1 n d" if NEON;
    Vmls      [V8b V16b V4h V8h V2s V4s]     (d: Tied, n: Use, m: Use) "mls {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 1 01110 size 1 m 10010 1 n d" if NEON;
    Vmul      [V8b V16b V4h V8h V2s V4s]     (d: Def, n: Use, m: Use)  "mul {d}.{T}, {n}.{T}, {m}.{T}"      = "0 q 0 01110 size 1 m 10011 1 n d" if NEON;
    Vpmul     [V8b V16b]                     (d: Def, n: Use, m: Use)  "pmul {d}.{T}, {n}.{T}, {m}.{T}"     = "0 q 1 01110 size 1 m 10011 1 n d" if NEON;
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
    for <name sign U> in { Ss "s" "0"; Su "u" "1"; } for <op code> in {
        qadd  [Fb Fh S D] (d: Def) "00001";
        qsub  [Fb Fh S D] (d: Def) "00101";
        shl   [D]         (d: Def) "01000";
        qshl  [Fb Fh S D] (d: Def) "01001";
        rshl  [D]         (d: Def) "01010";
        qrshl [Fb Fh S D] (d: Def) "01011";
    } do {
        _ (n: Use, m: Use) "{sign}{op} {d}, {n}, {m}" = "01 {U} 11110 size 1 m {code} 1 n d" if NEON;
    }
    Scmgt     [D]         (d: Def, n: Use, m: Use) "cmgt {d}, {n}, {m}"     = "01 0 11110 size 1 m 00110 1 n d" if NEON;
    Scmhi     [D]         (d: Def, n: Use, m: Use) "cmhi {d}, {n}, {m}"     = "01 1 11110 size 1 m 00110 1 n d" if NEON;
    Scmge     [D]         (d: Def, n: Use, m: Use) "cmge {d}, {n}, {m}"     = "01 0 11110 size 1 m 00111 1 n d" if NEON;
    Scmhs     [D]         (d: Def, n: Use, m: Use) "cmhs {d}, {n}, {m}"     = "01 1 11110 size 1 m 00111 1 n d" if NEON;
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
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } for <op code first> in {
        addl (d: Def)  "0000" "{T}";
        addw (d: Def)  "0001" "{Tw}";
        subl (d: Def)  "0010" "{T}";
        subw (d: Def)  "0011" "{Tw}";
        abal (d: Tied) "0101" "{T}";
        abdl (d: Def)  "0111" "{T}";
        mlal (d: Tied) "1000" "{T}";
        mlsl (d: Tied) "1010" "{T}";
        mull (d: Def)  "1100" "{T}";
    } do {
        _ [V8b V16b V4h V8h V2s V4s] (n: Use, m: Use) "{sign}{op}{two} {d}.{Tw}, {n}.{first}, {m}.{T}" = "0 q {U} 01110 size 1 m {code} 00 n d" if NEON;
    }
    Vsqdmlal [V4h V8h V2s V4s]          (d: Tied, n: Use, m: Use)        "sqdmlal{two} {d}.{Tw}, {n}.{T}, {m}.{T}" = "0 q 0 01110 size 1 m 1001 00 n d" if NEON;
    Vsqdmlsl [V4h V8h V2s V4s]          (d: Tied, n: Use, m: Use)        "sqdmlsl{two} {d}.{Tw}, {n}.{T}, {m}.{T}" = "0 q 0 01110 size 1 m 1011 00 n d" if NEON;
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
