//! The registers, operand kinds and rows of RV32IM.

use tablature_lower::authoring::macros::prelude::*;

registers! {
    GPR = 0: ZERO RA SP GP TP T0 T1 T2 S0 S1 A0 A1 A2 A3 A4 A5 A6 A7 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 T3 T4 T5 T6;
}

features! { M = "m"; }

/// The registers' names.
pub const NAMES: &str = "zero ra sp gp tp t0..2 s0..1 a0..7 s2..11 t3..6 0: x0..31 8: fp";

kinds! {
    Gpr    = Kind::register(GPR, NAMES, 5);
    U5     = Kind::unsigned(5);
    U20    = Kind::unsigned(20);
    S12    = Kind::signed(12);
    Rel13  = Kind::signed(12).scaled(1).label();
    Rel21  = Kind::signed(20).scaled(1).label();
    Cond   = Kind::unsigned(3).named("eq ne 4: lt ge ltu geu").test(|code| code & 6 != 2);
    Sorts  = Kind::unsigned(4).named("1: w r rw o ow or orw i iw ir irw io iow ior iorw").range(1, 15);
    /// A symbol or a trap's code, in a pseudo row.
    Entity = Kind::signed(32);
}

sizes! {
    B:  Gpr [I1 I8]   "ld=100 st=000 load=lbu store=sb";
    H:  Gpr [I16]     "ld=101 st=001 load=lhu store=sh";
    W:  Gpr [I32 PTR] "ld=010 st=010 load=lw store=sw";
    Sb: Gpr []        "ld=000 load=lb";
    Sh: Gpr []        "ld=001 load=lh";
}

instruction_set! { pub struct Rv32: "rv32im"; strict; files: base; }
fixed_width! { Rv32, Order::Little, NoCodecs }

mod base {
    use super::*;

    encodings! {
        Lui   (d: Def Gpr, i: U20) "lui {d}, {i}"   = "i d 0110111";
        Auipc (d: Def Gpr, i: U20) "auipc {d}, {i}" = "i d 0010111";

        Jal   (d: Def Gpr, l: Rel21)              "jal {d}, {l}" = "l[20] l[10:1] l[11] l[19:12] d 1101111" => ACTS;
        Jalr  (d: Def Gpr, a: Gpr, i: S12)        "jalr {d}, {i}({a})" = "i a 000 d 1100111" => ACTS;
        Bcond (c: Cond, a: Gpr, b: Gpr, l: Rel13) "b{c} {a}, {b}, {l}"
            = "l[12] l[10:5] b a c l[4:1] l[11] 1100011" => ACTS;

        Load  [B H W Sb Sh] (d: Def, a: Use, i: S12) "{load} {d}, {i}({a})"  = "i a ld d 0000011" => LOADS;
        Store [B H W] (b: Use, a: Use, i: S12) "{store} {b}, {i}({a})" = "i[11:5] b a st i[4:0] 0100011" => STORES;

        // A template makes each of its rows for each line of its table: `Addi`, `Add`, `Slti`, `Slt` and so on.
        for <op f3> in { Add "000"; Slt "010"; Xor "100"; Or "110"; And "111"; } do {
            i (d: Def Gpr, a: Gpr, i: S12) "{op}i {d}, {a}, {i}" = "i a {f3} d 0010011";
            _ (d: Def Gpr, a: Gpr, b: Gpr) "{op} {d}, {a}, {b}"  = "0000000 b a {f3} d 0110011";
        }
        for <op f7 f3> in { Sll "0000000" "001"; Srl "0000000" "101"; Sra "0100000" "101"; } do {
            i (d: Def Gpr, a: Gpr, i: U5)  "{op}i {d}, {a}, {i}" = "{f7} i a {f3} d 0010011";
            _ (d: Def Gpr, a: Gpr, b: Gpr) "{op} {d}, {a}, {b}"  = "{f7} b a {f3} d 0110011";
        }
        Sltiu (d: Def Gpr, a: Gpr, i: S12) "sltiu {d}, {a}, {i}" = "i a 011 d 0010011";
        Sltu  (d: Def Gpr, a: Gpr, b: Gpr) "sltu {d}, {a}, {b}"  = "0000000 b a 011 d 0110011";
        Sub   (d: Def Gpr, a: Gpr, b: Gpr) "sub {d}, {a}, {b}"   = "0100000 b a 000 d 0110011";

        for <op f3> in {
            Mul "000"; Mulh "001"; Mulhsu "010"; Mulhu "011"; Div "100"; Divu "101"; Rem "110"; Remu "111";
        } do {
            _ (d: Def Gpr, a: Gpr, b: Gpr) "{op} {d}, {a}, {b}" = "0000001 b a {f3} d 0110011" if M;
        }

        Fence  (p: Sorts, s: Sorts) "fence {p}, {s}" = "0000 p s 00000 000 00000 0001111" => ACTS;
        Ecall  ()                   "ecall"          = "000000000000 00000 000 00000 1110011" => ACTS;
        Ebreak ()                   "ebreak"         = "000000000001 00000 000 00000 1110011" => ACTS;
        Unimp  ()                   "unimp"          = "110000000000 00000 001 00000 1110011" => ACTS | ENDS;

        // A row that fixes more bits than another is preferred to it when decoding.
        Nop  ()                   "nop"           = "000000000000 00000 000 00000 0010011 alias";
        Li   (d: Def Gpr, i: S12) "li {d}, {i}"   = "i 00000 000 d 0010011 alias";
        Mv   (d: Def Gpr, a: Gpr) "mv {d}, {a}"   = "000000000000 a 000 d 0010011";
        Neg  (d: Def Gpr, b: Gpr) "neg {d}, {b}"  = "0100000 b 00000 000 d 0110011";
        Seqz (d: Def Gpr, a: Gpr) "seqz {d}, {a}" = "000000000001 a 011 d 0010011";
        Snez (d: Def Gpr, b: Gpr) "snez {d}, {b}" = "0000000 b 00000 011 d 0110011";
        J    (l: Rel21)           "j {l}"         = "l[20] l[10:1] l[11] l[19:12] 00000 1101111" => ACTS | ENDS;
        Jr   (a: Gpr)             "jr {a}"        = "000000000000 a 000 00000 1100111" => ACTS | ENDS;
        Ret  ()                   "ret"           = "000000000000 00001 000 00000 1100111" => ACTS | ENDS;

        // Rows without bits are pseudo-instructions, which the emitter expands.
        Marker   ()                           "marker"               => ACTS | LOADS | STORES;
        Return   ()                           "return"               => ACTS | ENDS;
        Call     (callee: Entity)             "call {callee}"        => ACTS | LOADS | STORES;
        CallR    (a: Gpr)                     "call {a}"             => ACTS | LOADS | STORES;
        Tail     (callee: Entity)             "tail {callee}"        => ACTS | ENDS;
        TailR    ()                           "tail t1"              => ACTS | ENDS;
        Table    (t: Def Gpr, a: Gpr)         "table {t}, {a}"       => ACTS | ENDS;
        Trap     (code: Entity)               "trap {code}"          => ACTS | ENDS;
        Allocate (d: Def Gpr, a: Gpr)         "allocate {d}, {a}"    => ACTS;
        Thread   (d: Def Gpr, symbol: Entity) "thread {d}, {symbol}";
        Define   (d: Def Gpr)                 "define {d}";
        Observe  (a: Gpr)                     "observe {a}"          => ACTS;
    }
}
