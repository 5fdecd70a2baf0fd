//! Rows with no encoding, which the lowerer expands in either mode.

use super::*;

encodings! {
    // What the relocation `r` gives for the symbol `s` plus `i`, added to `pc`. From the global offset table, what is there.
    Relative (d: Def Gpr, s: Word, i: Word, r: U8) "relative {d}, {s}, {i}, {r}";

    // Atomic accesses of 64 bits, in fixed registers.
    LoadPair     () "loadpair"     => LOADS | ACTS;
    ExchangePair () "exchangepair" => LOADS | STORES | WRITES_FLAGS;
}
