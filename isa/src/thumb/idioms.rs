//! Rows with no encoding, which the lowerer expands once it knows their registers, frame offsets and distances.

use super::*;

encodings! {
    // An access at an offset of any size, or at a scaled index. `p` says that it may be one half of `ldrd` or `strd`.
    Load  [B H W Sb Sh S Pair] (t: Def Held, a: Address, p: Unprinted U1) "load {t}, {a}"  => LOADS;
    Store [B H W S Pair]       (t: Use Held, a: Address, p: Unprinted U1) "store {t}, {a}" => STORES;

    // In an IT block: `a` if the condition holds, else `b`. Where a register is absent, its number stands in.
    Choose            (d: Def Gpr, a: Maybe, i: Word, b: Maybe, j: Word, c: Cond) "choose{c} {d}, {a}, {i}, {b}, {j}" => READS_FLAGS;
    ChooseFloat [S D] (d: Def, a: Use, b: Use, c: Cond)                           "choose{c} {d}, {a}, {b}"           if FP => READS_FLAGS;
    Magnitude         (d: Def Gpr, m: Gpr)                                        "abs {d}, {m}"                      => WRITES_FLAGS;
    // Does the row `o` on a register and a number, if the condition holds.
    Adjust (d: Tied Gpr, o: U16, i: U8, c: Cond) "adjust{c} {d}, {o}, {i}" => READS_FLAGS;

    // Loops of exclusive accesses. `Update` does the row `o` on the old value and `m`; `Exchange` succeeds with `eq`.
    Update   [B H W] (d: Early Def Gpr, s: Early Def Gpr, t: Early Def Gpr, n: Gpr, m: Gpr, o: U16) "update {d}, {s}, {t}, [{n}], {m}, {o}" => LOADS | STORES | WRITES_FLAGS;
    Exchange [B H W] (d: Early Def Gpr, s: Early Def Gpr, n: Gpr, e: Gpr, m: Gpr)                   "exchange {d}, {s}, [{n}], {e}, {m}"    => LOADS | STORES | WRITES_FLAGS;

    // The number `i`, plus the address of the symbol `s` if there is one; and a symbol's offset from the thread pointer.
    Literal      [W S D] (d: Def Held, i: Word, s: Word) "literal {d}, {i}, {s}";
    ThreadOffset         (d: Def Gpr, s: Word)           "threadoffset {d}, {s}";

    // Control.
    Branch     (c: Cond)            "b{c}"              => READS_FLAGS | ACTS;
    BranchZero (c: Cond, n: Gpr)    "b{c}z {n}"         => WRITES_FLAGS | ACTS;
    Table      (t: Def Gpr, m: Gpr) "table {t}, {m}"    => ACTS | ENDS;
    Return     ()                   "return"            => ACTS | ENDS;
    Trap       (i: Word)            "trap {i}"          => ACTS | ENDS;
    Allocate   (d: Def Gpr, m: Gpr) "allocate {d}, {m}" => ACTS;

    // To the register `m`, or else to the symbol `s`. The argument registers in the set `h` are loaded from the home area.
    Call     (m: Maybe, s: Unprinted Word, h: Unprinted Word) "call {m}"     => WRITES_FLAGS | ACTS;
    TailCall (m: Maybe, s: Unprinted Word, h: Unprinted Word) "tailcall {m}" => ACTS | ENDS;

    // No code.
    Marker          ()            "marker" => ACTS | LOADS | STORES | WRITES_FLAGS;
    FakeDef [W S D] (d: Def Held) "fakedef {d}";
    FakeUse [W S D] (m: Use Held) "fakeuse {m}" => ACTS;
    Landing         (exception: Def OnlyR0, selector: Def OnlyR1) "landing" => ACTS;
}
