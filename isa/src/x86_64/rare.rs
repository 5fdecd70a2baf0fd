//! The general instructions that compilers have no use for, and so only assembly text and the decoder reach.

use super::*;

const ATOMIC: Effects = ACTS.union(WRITES_FLAGS);
const COMPARES: Effects = LOADS.union(WRITES_FLAGS);

encodings! {
    // Without their suffix, a push or pop of memory would always have to say its size.
    PushM16 (m: Use M16)            "pushw {m}"             = "66 FF /6" => ACTS | STORES;
    PopM16  (m: Def M16)            "popw {m}"              = "66 8F /0" => ACTS | LOADS;
    Pushf16 ()                      "pushfw"                = "66 9C" => ACTS | STORES | READS_FLAGS;
    Popf16  ()                      "popfw"                 = "66 9D" => ACTS | LOADS | WRITES_FLAGS;
    Enter   (size: U16, depth: U8)  "enter {size}, {depth}" = "C8 iw ib" => ACTS | LOADS | STORES;
    RepRet  ()                      "rep ret"               = "F3 C3" => ACTS | ENDS;
    Ud1Half (a: Gpr16, b: Rm Gpr16) "ud1 {a}, {b}"          = "66 0F B9 /r" => ACTS | ENDS;

    LockAdcMr [B H W X] (m: Tied Mem, a: Use)  "lock adc {m}, {a}"  = "OSZ F0 10+w /r" => ATOMIC | READS_FLAGS;
    LockAdcMi [B H W X] (m: Tied Mem, i: Imm)  "lock adc {m}, {i}"  = "OSZ F0 80+w /2 iz  s8: 83" => ATOMIC | READS_FLAGS;
    LockSbbMr [B H W X] (m: Tied Mem, a: Use)  "lock sbb {m}, {a}"  = "OSZ F0 18+w /r" => ATOMIC | READS_FLAGS;
    LockSbbMi [B H W X] (m: Tied Mem, i: Imm)  "lock sbb {m}, {i}"  = "OSZ F0 80+w /3 iz  s8: 83" => ATOMIC | READS_FLAGS;
    LockXchg  [B H W X] (m: Tied Mem, a: Tied) "lock xchg {m}, {a}" = "OSZ F0 86+w /r" => ACTS;

    RepLods   [B H W X] (a: Tied Acc, s: Tied Rsi, c: Tied Rcx) "rep lods{t}"     = "F3 OSZ AC+w" => LOADS;
    RepScas   [B H W X] (d: Tied Rdi, a: Acc, c: Tied Rcx)      "rep{?e} scas{t}" = "F3 OSZ AE+w" => COMPARES;
    RepneCmps [B H W X] (d: Tied Rdi, s: Tied Rsi, c: Tied Rcx) "repne cmps{t}"   = "F2 OSZ A6+w" => COMPARES;
}
