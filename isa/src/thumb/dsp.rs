//! The DSP extension of Armv7E-M. The Q and GE bits are no condition flags, so a row that needs the GE bits `ACTS`.

use super::*;

encodings! {
    // Packing, extension and saturation.
    Pkhbt   (d: Def Gpr, n: Gpr, m: Gpr, i: U5)       "pkhbt {d}, {n}, {m}{?, lsl #{i}}"   = "1110101 0110 0 n 0 i[4:2] d i[1:0] 00 m" if DSP;
    Pkhtb   (d: Def Gpr, n: Gpr, m: Gpr, i: Right)    "pkhtb {d}, {n}, {m}, asr #{i}"      = "1110101 0110 0 n 0 i[4:2] d i[1:0] 10 m" if DSP;
    Sxtah   (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "sxtah {d}, {n}, {m}{?, ror #{r}}"   = "11111010 0000 n 1111 d 10 r m" if DSP;
    Uxtah   (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "uxtah {d}, {n}, {m}{?, ror #{r}}"   = "11111010 0001 n 1111 d 10 r m" if DSP;
    Sxtab16 (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "sxtab16 {d}, {n}, {m}{?, ror #{r}}" = "11111010 0010 n 1111 d 10 r m" if DSP;
    Uxtab16 (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "uxtab16 {d}, {n}, {m}{?, ror #{r}}" = "11111010 0011 n 1111 d 10 r m" if DSP;
    Sxtab   (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "sxtab {d}, {n}, {m}{?, ror #{r}}"   = "11111010 0100 n 1111 d 10 r m" if DSP;
    Uxtab   (d: Def Gpr, n: Gpr, m: Gpr, r: Rotation) "uxtab {d}, {n}, {m}{?, ror #{r}}"   = "11111010 0101 n 1111 d 10 r m" if DSP;
    Sxtb16  (d: Def Gpr, m: Gpr, r: Rotation)         "sxtb16 {d}, {m}{?, ror #{r}}"       = "11111010 0010 1111 1111 d 10 r m" if DSP;
    Uxtb16  (d: Def Gpr, m: Gpr, r: Rotation)         "uxtb16 {d}, {m}{?, ror #{r}}"       = "11111010 0011 1111 1111 d 10 r m" if DSP;
    Ssat16  (d: Def Gpr, b: HalfWidth, n: Gpr)        "ssat16 {d}, #{b}, {n}"              = "11110 01 10010 n 0000 d 0000 b" if DSP;
    Usat16  (d: Def Gpr, b: U4, n: Gpr)               "usat16 {d}, #{b}, {n}"              = "11110 01 11010 n 0000 d 0000 b" if DSP;

    // Sums of lanes: signed or unsigned, and wrapping, saturating or halved, as the prefix says.
    Add8  (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}add8 {d}, {n}, {m}"  = "11111010 1000 n 1111 d 0 p m" if DSP => ACTS;
    Add16 (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}add16 {d}, {n}, {m}" = "11111010 1001 n 1111 d 0 p m" if DSP => ACTS;
    Asx   (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}asx {d}, {n}, {m}"   = "11111010 1010 n 1111 d 0 p m" if DSP => ACTS;
    Sub8  (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}sub8 {d}, {n}, {m}"  = "11111010 1100 n 1111 d 0 p m" if DSP => ACTS;
    Sub16 (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}sub16 {d}, {n}, {m}" = "11111010 1101 n 1111 d 0 p m" if DSP => ACTS;
    Sax   (p: Lanes, d: Def Gpr, n: Gpr, m: Gpr) "{p}sax {d}, {n}, {m}"   = "11111010 1110 n 1111 d 0 p m" if DSP => ACTS;
    Sel   (d: Def Gpr, n: Gpr, m: Gpr)           "sel {d}, {n}, {m}"      = "11111010 1010 n 1111 d 1000 m" if DSP => ACTS;

    // Saturating sums.
    Qadd  (d: Def Gpr, m: Gpr, n: Gpr) "qadd {d}, {m}, {n}"  = "11111010 1000 n 1111 d 1000 m" if DSP;
    Qdadd (d: Def Gpr, m: Gpr, n: Gpr) "qdadd {d}, {m}, {n}" = "11111010 1000 n 1111 d 1001 m" if DSP;
    Qsub  (d: Def Gpr, m: Gpr, n: Gpr) "qsub {d}, {m}, {n}"  = "11111010 1000 n 1111 d 1010 m" if DSP;
    Qdsub (d: Def Gpr, m: Gpr, n: Gpr) "qdsub {d}, {m}, {n}" = "11111010 1000 n 1111 d 1011 m" if DSP;

    // Products of halves, and the high words of products.
    Smulxy (d: Def Gpr, n: Gpr, m: Gpr, h: Halves)          "smul{h} {d}, {n}, {m}"          = "11111011 0001 n 1111 d 00 h m" if DSP;
    Smlaxy (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, h: Halves)  "smla{h} {d}, {n}, {m}, {a}"     = "11111011 0001 n a d 00 h m" if DSP;
    Smuad  (d: Def Gpr, n: Gpr, m: Gpr, x: Crossed)         "smuad{?{x}} {d}, {n}, {m}"      = "11111011 0010 n 1111 d 000 x m" if DSP;
    Smlad  (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, x: Crossed) "smlad{?{x}} {d}, {n}, {m}, {a}" = "11111011 0010 n a d 000 x m" if DSP;
    Smulw  (d: Def Gpr, n: Gpr, m: Gpr, h: Half)            "smulw{h} {d}, {n}, {m}"         = "11111011 0011 n 1111 d 000 h m" if DSP;
    Smlaw  (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, h: Half)    "smlaw{h} {d}, {n}, {m}, {a}"    = "11111011 0011 n a d 000 h m" if DSP;
    Smusd  (d: Def Gpr, n: Gpr, m: Gpr, x: Crossed)         "smusd{?{x}} {d}, {n}, {m}"      = "11111011 0100 n 1111 d 000 x m" if DSP;
    Smlsd  (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, x: Crossed) "smlsd{?{x}} {d}, {n}, {m}, {a}" = "11111011 0100 n a d 000 x m" if DSP;
    Smmul  (d: Def Gpr, n: Gpr, m: Gpr, r: Rounded)         "smmul{?{r}} {d}, {n}, {m}"      = "11111011 0101 n 1111 d 000 r m" if DSP;
    Smmla  (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, r: Rounded) "smmla{?{r}} {d}, {n}, {m}, {a}" = "11111011 0101 n a d 000 r m" if DSP;
    Smmls  (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr, r: Rounded) "smmls{?{r}} {d}, {n}, {m}, {a}" = "11111011 0110 n a d 000 r m" if DSP;
    Usad8  (d: Def Gpr, n: Gpr, m: Gpr)                     "usad8 {d}, {n}, {m}"            = "11111011 0111 n 1111 d 0000 m" if DSP;
    Usada8 (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr)             "usada8 {d}, {n}, {m}, {a}"      = "11111011 0111 n a d 0000 m" if DSP;

    // Products added to 64 bits.
    Smlalxy (l: Tied Gpr, u: Tied Gpr, n: Gpr, m: Gpr, h: Halves)  "smlal{h} {l}, {u}, {n}, {m}"     = "11111011 1100 n l u 10 h m" if DSP;
    Smlald  (l: Tied Gpr, u: Tied Gpr, n: Gpr, m: Gpr, x: Crossed) "smlald{?{x}} {l}, {u}, {n}, {m}" = "11111011 1100 n l u 110 x m" if DSP;
    Smlsld  (l: Tied Gpr, u: Tied Gpr, n: Gpr, m: Gpr, x: Crossed) "smlsld{?{x}} {l}, {u}, {n}, {m}" = "11111011 1101 n l u 110 x m" if DSP;
    Umaal   (l: Tied Gpr, u: Tied Gpr, n: Gpr, m: Gpr)             "umaal {l}, {u}, {n}, {m}"        = "11111011 1110 n l u 0110 m" if DSP;
}
