//! Rows for code generators: instructions whose result does not depend on the register that they seem to read, and
//! pseudo-instructions, which have no bits and which the emitter expands.

use super::*;

encodings! {
    Zero            (a: Def Gpr32) "xor {a}, {a}"     = "31 /d synonym" => WRITES_FLAGS;
    CarryMask [W X] (a: Def)       "sbb {a}, {a}"     = "OSZ 19 /d synonym" => READS_FLAGS | WRITES_FLAGS;
    ZeroXmm         (a: Def Xmm)   "xorps {a}, {a}"   = "0F 57 /d synonym";
    OnesXmm         (a: Def Xmm)   "pcmpeqd {a}, {a}" = "66 0F 76 /d synonym";

    Marker      ()                     "marker" => ACTS | LOADS | STORES | WRITES_FLAGS;
    Keep        [X V] (a: Use)         "keep {a}" => ACTS;
    Anything    [X V] (a: Def)         "anything {a}";
    Landing     (a: Def Rax, d: Def Rdx) "landing" => ACTS;
    Return      ()                     "return" => ACTS | ENDS | WRITES_FLAGS;
    Trap        (code: Imm32)          "trap {code}" => ACTS | ENDS;
    CallSymbol  (symbol: Imm32)        "call_symbol {symbol}" => ACTS | WRITES_FLAGS;
    TailSymbol  (symbol: Imm32)        "tail_symbol {symbol}" => ACTS | ENDS | WRITES_FLAGS;
    TailR11     (row: Imm32)           "tail_r11 {row}" => ACTS | ENDS | WRITES_FLAGS;
    Alloca      (a: Tied Gpr64, t: Early Def Gpr64) "alloca {a}, {t}" => ACTS | WRITES_FLAGS;
    FrameAddr   (a: Def Gpr64, depth: Imm32) "frame_address {a}, {depth}";
    TableAddr   (a: Def Gpr64)         "table_address {a}";
    ThreadAddr  (a: Def Gpr64, symbol: Imm32) "thread_address {a}, {symbol}" => WRITES_FLAGS;
    ThreadWord  (a: Def Gpr64, offset: Imm32) "thread_word {a}, {offset}" => LOADS;
    ThreadCall  (symbol: Imm32)        "thread_call {symbol}" => ACTS | WRITES_FLAGS;
    // `__builtin_setjmp` and `__builtin_longjmp`. The buffer's address is in rdi, and the result in eax.
    SetJump    ()                                 "set_jump"                     => ACTS | STORES | WRITES_FLAGS;
    LongJump   ()                                 "long_jump"                    => ACTS | LOADS | ENDS;
}
