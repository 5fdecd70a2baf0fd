//! The DSP instructions, which every core of these profiles has.

use super::*;

encodings! {
    // Packing, extension and saturation.
    Pkhbt  (d: Def Sp, n: Sp, m: Sp, i: U5, c: If)    "pkhbt{?{c}} {d}, {n}, {m}{?, lsl #{i}}" = "c 01101000 n d i 001 m";
    Pkhtb  (d: Def Sp, n: Sp, m: Sp, i: Right, c: If) "pkhtb{?{c}} {d}, {n}, {m}, asr #{i}"    = "c 01101000 n d i 101 m";
    Ssat16 (d: Def Sp, b: HalfWidth, n: Sp, c: If)    "ssat16{?{c}} {d}, #{b}, {n}"            = "c 01101010 b d 1111 0011 n";
    Usat16 (d: Def Sp, b: U4, n: Sp, c: If)           "usat16{?{c}} {d}, #{b}, {n}"            = "c 01101110 b d 1111 0011 n";
    for <op code> in { Sxtab16 "000"; Sxtab "010"; Sxtah "011"; Uxtab16 "100"; Uxtab "110"; Uxtah "111"; } do {
        _ (d: Def Sp, n: Sp, m: Sp, r: Rotation, c: If) "{op}{?{c}} {d}, {n}, {m}{?, ror #{r}}" = "c 01101 {code} n d r 00 0111 m";
    }

    // Sums of lanes, and saturating sums.
    for <op code> in { Add16 "000"; Asx "001"; Sax "010"; Sub16 "011"; Add8 "100"; Sub8 "111"; } do {
        _ (p: Parallel, d: Def Sp, n: Sp, m: Sp, c: If) "{p}{op}{?{c}} {d}, {n}, {m}" = "c 01100 p n d 1111 {code} 1 m" => ACTS;
    }
    Sel (d: Def Sp, n: Sp, m: Sp, c: If) "sel{?{c}} {d}, {n}, {m}" = "c 01101000 n d 1111 1011 m" => ACTS;
    for <op code> in { Qadd "00"; Qsub "01"; Qdadd "10"; Qdsub "11"; } do {
        _ (d: Def Sp, m: Sp, n: Sp, c: If) "{op}{?{c}} {d}, {m}, {n}" = "c 00010 {code} 0 n d 0000 0101 m";
    }

    // Products of halves, and the high words of products.
    Smulxy (d: Def Sp, n: Sp, m: Sp, h: Halves, c: If)         "smul{h}{?{c}} {d}, {n}, {m}"          = "c 00010110 d 0000 m 1 h[0] h[1] 0 n";
    Smlaxy (d: Def Sp, n: Sp, m: Sp, a: Sp, h: Halves, c: If)  "smla{h}{?{c}} {d}, {n}, {m}, {a}"     = "c 00010000 d a m 1 h[0] h[1] 0 n";
    Smulw  (d: Def Sp, n: Sp, m: Sp, h: Half, c: If)           "smulw{h}{?{c}} {d}, {n}, {m}"         = "c 00010010 d 0000 m 1 h 10 n";
    Smlaw  (d: Def Sp, n: Sp, m: Sp, a: Sp, h: Half, c: If)    "smlaw{h}{?{c}} {d}, {n}, {m}, {a}"    = "c 00010010 d a m 1 h 00 n";
    Smuad  (d: Def Sp, n: Sp, m: Sp, x: Crossed, c: If)        "smuad{?{x}}{?{c}} {d}, {n}, {m}"      = "c 01110000 d 1111 m 00 x 1 n";
    Smlad  (d: Def Sp, n: Sp, m: Sp, a: Sp, x: Crossed, c: If) "smlad{?{x}}{?{c}} {d}, {n}, {m}, {a}" = "c 01110000 d a m 00 x 1 n";
    Smusd  (d: Def Sp, n: Sp, m: Sp, x: Crossed, c: If)        "smusd{?{x}}{?{c}} {d}, {n}, {m}"      = "c 01110000 d 1111 m 01 x 1 n";
    Smlsd  (d: Def Sp, n: Sp, m: Sp, a: Sp, x: Crossed, c: If) "smlsd{?{x}}{?{c}} {d}, {n}, {m}, {a}" = "c 01110000 d a m 01 x 1 n";
    Smmul  (d: Def Sp, n: Sp, m: Sp, r: Rounded, c: If)        "smmul{?{r}}{?{c}} {d}, {n}, {m}"      = "c 01110101 d 1111 m 00 r 1 n";
    Smmla  (d: Def Sp, n: Sp, m: Sp, a: Sp, r: Rounded, c: If) "smmla{?{r}}{?{c}} {d}, {n}, {m}, {a}" = "c 01110101 d a m 00 r 1 n";
    Smmls  (d: Def Sp, n: Sp, m: Sp, a: Sp, r: Rounded, c: If) "smmls{?{r}}{?{c}} {d}, {n}, {m}, {a}" = "c 01110101 d a m 11 r 1 n";
    Usad8  (d: Def Sp, n: Sp, m: Sp, c: If)                    "usad8{?{c}} {d}, {n}, {m}"            = "c 01111000 d 1111 m 0001 n";
    Usada8 (d: Def Sp, n: Sp, m: Sp, a: Sp, c: If)             "usada8{?{c}} {d}, {n}, {m}, {a}"      = "c 01111000 d a m 0001 n";

    // Products added to 64 bits.
    Smlalxy (l: Tied Sp, u: Tied Sp, n: Sp, m: Sp, h: Halves, c: If)  "smlal{h}{?{c}} {l}, {u}, {n}, {m}"     = "c 00010100 u l m 1 h[0] h[1] 0 n";
    Smlald  (l: Tied Sp, u: Tied Sp, n: Sp, m: Sp, x: Crossed, c: If) "smlald{?{x}}{?{c}} {l}, {u}, {n}, {m}" = "c 01110100 u l m 00 x 1 n";
    Smlsld  (l: Tied Sp, u: Tied Sp, n: Sp, m: Sp, x: Crossed, c: If) "smlsld{?{x}}{?{c}} {l}, {u}, {n}, {m}" = "c 01110100 u l m 01 x 1 n";
    Umaal   (l: Tied Sp, u: Tied Sp, n: Sp, m: Sp, c: If)             "umaal{?{c}} {l}, {u}, {n}, {m}"        = "c 00000100 u l m 1001 n";
}
