//! Branches, IT blocks, exceptions and hints.

use super::*;

encodings! {
    // Branches.
    BCondN (c: Cond, l: Rel9)  "b{c} {l}"               = "1101 c l" => READS_FLAGS | ACTS;
    BCond  (c: Cond, l: Rel21) "b{c}.w {l}"             = "11110 l[20] c l[17:12] 10 l[18] 0 l[19] l[11:1]" => READS_FLAGS | ACTS;
    JumpN  (l: Rel12)          "b {l}"                  = "11100 l" => ACTS | ENDS;
    Jump   (l: Rel25)          "b.w {l}"                = "11110 l[24] l[21:12] 10 l[23] 1 l[22] l[11:1]" => ACTS | ENDS;
    Bl     (l: Rel25)          "bl {l}"                 = "11110 l[24] l[21:12] 11 l[23] 1 l[22] l[11:1]" => ACTS;
    Cbz    (n: Low, l: Ahead)  "cbz {n}, {l}"           = "1011 0 0 l[6] 1 l[5:1] n" => ACTS;
    Cbnz   (n: Low, l: Ahead)  "cbnz {n}, {l}"          = "1011 1 0 l[6] 1 l[5:1] n" => ACTS;
    Bx     (m: Any)            "bx {m}"                 = "010001 11 0 m 000" => ACTS | ENDS;
    Blx    (m: Sp)             "blx {m}"                = "010001 11 1 m 000" => ACTS;
    Tbb    (n: Pc, m: Gpr)     "tbb [{n}, {m}]"         = "1110100 011 01 n 1111 0000 0000 m" => LOADS | ACTS | ENDS;
    Tbh    (n: Pc, m: Gpr)     "tbh [{n}, {m}, lsl #1]" = "1110100 011 01 n 1111 0000 0001 m" => LOADS | ACTS | ENDS;
    It     (c: Cond, m: Then)  "it{?{m}} {c}"           = "1011 1111 c m" => READS_FLAGS | ACTS;

    // Exceptions.
    Svc  (i: U8)  "svc #{i}"   = "1101 1111 i" => ACTS;
    Bkpt (i: U8)  "bkpt #{i}"  = "1011 1110 i" => ACTS;
    UdfN (i: U8)  "udf #{i}"   = "1101 1110 i" => ACTS | ENDS;
    Udf  (i: U16) "udf.w #{i}" = "11110 1111111 i[15:12] 1010 i[11:0]" => ACTS | ENDS;

    // Hints.
    HintN (h: Hinted) "{h}"      = "1011 1111 0 h 0000" => ACTS;
    Hint  (h: Hinted) "{h}.w"    = "11110 0111010 1111 1000 0000 00000 h" => ACTS;
}
