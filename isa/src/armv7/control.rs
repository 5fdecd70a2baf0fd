//! Branches, exceptions and hints. A row that has no condition is an `alias`, since others have any bits in its place.

use super::*;

encodings! {
    // Branches.
    BCond  (c: Cond, l: Rel26) "b{c} {l}"      = "c 1010 l" => READS_FLAGS | ACTS;
    Jump   (l: Rel26)          "b {l}"         = "1110 1010 l" => ACTS | ENDS;
    BlCond (c: Cond, l: Rel26) "bl{c} {l}"     = "c 1011 l" => READS_FLAGS | ACTS;
    Bl     (l: Rel26)          "bl {l}"        = "1110 1011 l" => ACTS;
    BlxI   (l: ToThumb)        "blx {l}"       = "1111 101 l[1] l[25:2] alias" => ACTS;
    Bx     (m: Any, c: If)     "bx{?{c}} {m}"  = "c 00010010 1111 1111 1111 0001 m" => ACTS | ENDS;
    Blx    (m: Sp, c: If)      "blx{?{c}} {m}" = "c 00010010 1111 1111 1111 0011 m" => ACTS;

    // Exceptions, and returns from them.
    Svc    (i: U24, c: If) "svc{?{c}} #{i}"          = "c 1111 i" => ACTS;
    Smc    (i: U4, c: If)  "smc{?{c}} #{i}"          = "c 00010110 0000 0000 0000 0111 i" if TRUSTZONE => ACTS;
    Hvc    (i: U16)        "hvc #{i}"                = "1110 00010100 i[15:4] 0111 i[3:0]" if VIRTUALIZATION => ACTS;
    Bkpt   (i: U16)        "bkpt #{i}"               = "1110 00010010 i[15:4] 0111 i[3:0]" => ACTS;
    Udf    (i: U16)        "udf #{i}"                = "1110 01111111 i[15:4] 1111 i[3:0]" => ACTS | ENDS;
    SubsPc (i: U8, c: If)  "subs{?{c}} pc, lr, #{i}" = "c 001 0010 1 1110 1111 0000 i" => WRITES_FLAGS | ACTS | ENDS;
    Eret   (c: If)         "eret{?{c}}"              = "c 00010110 0000 0000 0000 0110 1110" if VIRTUALIZATION => WRITES_FLAGS | ACTS | ENDS;

    Srs (p: Direction, w: Bang, m: U5) "srs{p} sp{w}, #{m}" = "1111 100 p 1 w 0 1101 0000 0101 000 m alias" => STORES | ACTS;
    Rfe (p: Direction, n: Sp, w: Bang) "rfe{p} {n}{w}"      = "1111 100 p 0 w 1 n 0000 1010 0000 0000 alias" => LOADS | WRITES_FLAGS | ACTS | ENDS;

    // Hints.
    Hint (h: Hinted, c: If) "{h}{?{c}}"      = "c 00110010 0000 1111 0000 00000 h" => ACTS;
    Csdb ()                 "csdb"           = "1110 00110010 0000 1111 0000 0001 0100" => ACTS;
    Dbg  (i: U4, c: If)     "dbg{?{c}} #{i}" = "c 00110010 0000 1111 0000 1111 i" => ACTS;
}
