//! Rows for code generators: instructions whose result does not depend on the register that they seem to read, and
//! pseudo-instructions, which have no bits and which the emitter expands.

use super::*;

encodings! {
    Zero            (a: Def Gpr32) "xor {a}, {a}"     = "31 /d synonym" => WRITES_FLAGS;
    CarryMask [W X] (a: Def)       "sbb {a}, {a}"     = "OSZ 19 /d synonym" => READS_FLAGS | WRITES_FLAGS;
    ZeroXmm         (a: Def Xmm)   "xorps {a}, {a}"   = "0F 57 /d synonym";
    OnesXmm         (a: Def Xmm)   "pcmpeqd {a}, {a}" = "66 0F 76 /d synonym";
}
