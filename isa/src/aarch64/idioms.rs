//! Pseudo-instructions: what a lowerer can only spell out once it knows the registers and the frame.

use super::*;

encodings! {
    Marker          ()                                            "marker"            => ACTS | LOADS | STORES | WRITES_FLAGS;
    Landing         (exception: Def OnlyX0, selector: Def OnlyX1) "landing"           => ACTS;
    Define    [X Q] (d: Def)                                      "define {d}"        ;
    Observe   [X Q] (n: Use)                                      "observe {n}"       => ACTS;
    Return          ()                                            "return"            => ACTS | ENDS;
    Call            (callee: Entity)                              "call {callee}"     => ACTS | LOADS | STORES | WRITES_FLAGS;
    CallR           (n: Use GprX)                                 "call {n}"          => ACTS | LOADS | STORES | WRITES_FLAGS;
    TailCall        (callee: Entity)                              "tailcall {callee}" => ACTS | ENDS;
    TailCallR       ()                                            "tailcall x17"      => ACTS | ENDS;
    Trap            (code: Entity)                                "trap {code}"       => ACTS | ENDS;
    Table           (t: Def GprX, n: Use GprW)                    "table {t}, {n}"    => ACTS | ENDS;

    // Any address, at any distance. The sizes are those of `Ldr` and `Str`.
    Load      [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, a: Use Memory)         "load {t}, {a}"       ;
    Store     [B H W X Fb Fh S D Q]                     (t: Use, a: Def Memory)         "store {t}, {a}"      ;
    LoadPair  [W X S D Q Swx]                           (t: Def, u: Def, a: Use Memory) "load {t}, {u}, {a}"  ;
    StorePair [W X S D Q]                               (t: Use, u: Use, a: Def Memory) "store {t}, {u}, {a}" ;

    // Loops of exclusive accesses, which nothing may come between. The last leaves `eq` if it stored.
    Exchange        [B H W X] (old: Early Def, t: Use, n: Use SpX, o: Ordered)                              "exchange {old}, {t}, [{n}], {o}"             => LOADS | STORES;
    Modify          [B H W X] (old: Early Def, new: Early Def, t: Use, n: Use SpX, o: Ordered, row: Entity) "modify {old}, {new}, {t}, [{n}], {o}, {row}" => LOADS | STORES;
    CompareExchange [B H W X] (old: Early Def, s: Use, t: Use, n: Use SpX, o: Ordered)                      "cmpxchg {old}, {s}, {t}, [{n}], {o}"         => LOADS | STORES | WRITES_FLAGS;

    // Thread-locals, by their model.
    LocalExec   (d: Def GprX, symbol: Entity) "localexec {d}, {symbol}"   ;
    InitialExec (d: Def GprX, symbol: Entity) "initialexec {d}, {symbol}" ;
    Descriptor  (symbol: Entity)              "descriptor {symbol}"       => WRITES_FLAGS;

    // Compares 16 bytes with x0 and x1, and exchanges them for x2 and x3.
    ExchangePair () "cmpxchg [x4]" => ACTS | LOADS | STORES | WRITES_FLAGS;

    // The stack.
    Allocate    (d: Def GprX, bytes: Use GprX) "allocate {d}, {bytes}"    => ACTS | WRITES_FLAGS;
    FrameRecord (d: Def GprX, depth: Entity)   "framerecord {d}, {depth}" => LOADS;
    ReturnAddress (d: Def GprX, n: Use GprX) "returnaddress {d}, [{n}]" => LOADS;
}
