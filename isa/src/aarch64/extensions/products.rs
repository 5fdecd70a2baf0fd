//! Dot products of bytes, and doubling products that are rounded and added.

use super::*;

encodings! {
    for <op U> in { Sdot "0"; Udot "1"; } do {
        _    [V2s V4s] (d: Tied, n: Use, m: Use)        "{op} {d}.{T}, {n}.{bytes}b, {m}.{bytes}b" = "0 q {U} 01110 10 0 m 10010 1 n d" if DOTPROD;
        Lane [V2s V4s] (d: Tied, n: Use, m: Use, i: U2) "{op} {d}.{T}, {n}.{bytes}b, {m}.4b[{i}]"  = "0 q {U} 01111 10 i[0] m 1110 i[1] 0 n d" if DOTPROD;
    }

    for <op minus> in { Sqrdmlah "0"; Sqrdmlsh "1"; } do {
        _      [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use) "{op} {d}.{T}, {n}.{T}, {m}.{T}" = "0 q 1 01110 size 0 m 1000 {minus} 1 n d" if RDM;
        Scalar [Fh S]            (d: Tied, n: Use, m: Use) "{op} {d}, {n}, {m}"             = "01 1 11110 size 0 m 1000 {minus} 1 n d" if RDM;
        Lane   [V4h V8h V2s V4s] (d: Tied, n: Use, m: Use ByLane, i: Element) "{op} {d}.{T}, {n}.{T}, {m}.{E}[{i}]"
            = "0 q 1 01111 size {i[1:0]|i[1:0]|i[0]|i[0]} m 11 {minus} 1 {i[2]|i[2]|i[1]|i[1]} 0 n d" if RDM;
        ScalarLane [Fh S] (d: Tied, n: Use, m: Use ByLane, i: Element) "{op} {d}, {n}, {m}.{E}[{i}]"
            = "01 1 11111 size {i[1:0]|i[0]} m 11 {minus} 1 {i[2]|i[1]} 0 n d" if RDM;
    }
}
