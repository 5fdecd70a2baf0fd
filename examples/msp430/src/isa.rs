//! The registers, operand kinds and rows of MSP430.
//!
//! A row's name ends in its address modes, the source's first:
//!
//! | `R` | `X` | `S` | `A` | `N` | `P` | `I` | `K` |
//! |---|---|---|---|---|---|---|---|
//! | `r4` | `2(r4)` | `label` | `&label` | `@r4` | `@r4+` | `#300` | `#1`, from a constant generator |

use tablature_lower::authoring::macros::prelude::*;

registers! { GPR = 0: PC SP SR CG R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15; }
features! { MULTIPLIER = "hwmult16"; }

/// The registers' names.
pub const NAMES: &str = "r0..15 0: pc sp sr cg";
const REGISTER: Kind = Kind::register(GPR, NAMES, 4);

kinds! {
    Gpr      = REGISTER;
    /// The other three registers select other address modes.
    Base     = REGISTER.without(PC).without(SR).without(CG);
    Word     = Kind::signed(16).wrapping(16);
    /// From the word that holds it.
    Distance = Kind::signed(16).wrapping(16);
    Location = Kind::unsigned(16);
    Small    = Kind::custom(6, |value| matches!(value, -1..=2 | 4 | 8)).codec(1);
    Cond     = Kind::unsigned(3).named("ne eq lo hs n ge l 0: nz z nc c").range(0, 6);
    Near     = Kind::signed(10).scaled(1).label().biased(2);
    Anywhere = Kind::signed(24).label();
    /// A symbol or a number, in a pseudo row.
    Entity   = Kind::signed(32);
}

sizes! { W: Gpr [I16 PTR] "B=0 b="; B: Gpr [I1 I8] "B=1 b=.b"; }

instruction_set! { pub struct Msp430: "msp430"; strict; files: emulated, two_operands, others; }
fixed_width! { Msp430 [16 32 48], Order::HighHalfFirst, Generators }

/// The constants that need no word of their own, each with its address mode and its register.
const CONSTANTS: [(i32, u32); 6] = [(0, 0x03), (1, 0x13), (2, 0x23), (-1, 0x33), (4, 0x22), (8, 0x32)];
const UPDATES: Effects = LOADS.union(STORES);

struct Generators;

impl Codecs for Generators {
    fn pack(_: u8, slots: &Slots, at: usize) -> u32 {
        CONSTANTS.iter().find(|(value, _)| *value as u32 == slots[at]).map_or(0, |found| found.1)
    }

    fn unpack(_: u8, slots: &mut Slots, at: usize) -> bool {
        CONSTANTS.iter().find(|(_, bits)| *bits == slots[at]).map(|found| slots[at] = found.0 as u32).is_some()
    }
}

/// The manual's emulated mnemonics. Of two rows that are marked `alias`, the decoder prefers the earlier.
mod emulated {
    use super::*;

    encodings! {
        // A chip does nothing for these. The second is GDB's breakpoint, and the third asks our emulator for a service.
        Nop   () "nop"            = "0100 0011 0 0 00 0011 alias";
        Break () "clr.b r3"       = "0100 0011 0 1 00 0011 alias"            => ACTS;
        Host  () "mov {#}171, r3" = "0100 0000 0 0 11 0011 0000000010101011" => ACTS;

        for <op bits> in {
            Clrc "1100 0011 0 0 01"; Clrz "1100 0011 0 0 10"; Clrn "1100 0010 0 0 10"; Dint "1100 0010 0 0 11";
            Setc "1101 0011 0 0 01"; Setz "1101 0011 0 0 10"; Setn "1101 0010 0 0 10"; Eint "1101 0010 0 0 11";
        } do {
            _ () "{op}" = "{bits} 0010 alias" => ACTS | WRITES_FLAGS;
        }
        for <op code As, role, access> in {
            Clr  "0100" "00", Def,  STORES;
            Inc  "0101" "01", Tied, UPDATES => WRITES_FLAGS;
            Incd "0101" "10", Tied, UPDATES => WRITES_FLAGS;
            Adc  "0110" "00", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Sbc  "0111" "00", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Dec  "1000" "01", Tied, UPDATES => WRITES_FLAGS;
            Decd "1000" "10", Tied, UPDATES => WRITES_FLAGS;
            Tst  "1001" "00", Use,  LOADS   => WRITES_FLAGS;
            Dadc "1010" "00", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Inv  "1110" "11", Tied, UPDATES => WRITES_FLAGS;
        } do {
            R [W B] (d: role)          "{op}{b} {d}"      = "{code} 0011 0 B {As} d      alias";
            X [W B] (d: Base, y: Word) "{op}{b} {y}({d})" = "{code} 0011 1 B {As} d    y alias" => access;
            S [W B] (y: Distance)      "{op}{b} {y}"      = "{code} 0011 1 B {As} 0000 y alias" => access;
            A [W B] (y: Location)      "{op}{b} &{y}"     = "{code} 0011 1 B {As} 0010 y alias" => access;
        }

        BrR (s: Gpr)           "br {s}"      = "0100 s    0 0 00 0000 alias" => ACTS | ENDS;
        BrX (s: Base, x: Word) "br {x}({s})" = "0100 s    0 0 01 0000 x"     => ACTS | ENDS | LOADS;
        BrS (x: Distance)      "br {x}"      = "0100 0000 0 0 01 0000 x"     => ACTS | ENDS | LOADS;
        BrA (x: Location)      "br &{x}"     = "0100 0010 0 0 01 0000 x"     => ACTS | ENDS | LOADS;
        BrI (i: Word)          "br {#}{i}"   = "0100 0000 0 0 11 0000 i"     => ACTS | ENDS;
        Pop (d: Def Gpr)       "pop {d}"     = "0100 0001 0 0 11 d"          => ACTS | LOADS;
        Ret ()                 "ret"         = "0100 0001 0 0 11 0000"       => ACTS | ENDS;
    }
}

mod two_operands {
    use super::*;

    encodings! {
        for <op code, role, access> in {
            Mov  "0100", Def,  STORES;
            Add  "0101", Tied, UPDATES => WRITES_FLAGS;
            Addc "0110", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Subc "0111", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Sub  "1000", Tied, UPDATES => WRITES_FLAGS;
            Cmp  "1001", Use,  LOADS   => WRITES_FLAGS;
            Dadd "1010", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Bit  "1011", Use,  LOADS   => WRITES_FLAGS;
            Bic  "1100", Tied, UPDATES;
            Bis  "1101", Tied, UPDATES;
            Xor  "1110", Tied, UPDATES => WRITES_FLAGS;
            And  "1111", Tied, UPDATES => WRITES_FLAGS;
        } for <mode source register As word> in {
            R (s: Use)           "{s}"      "s"      "00"     "";
            X (s: Base, x: Word) "{x}({s})" "s"      "01"     "x" => LOADS;
            S (x: Distance)      "{x}"      "0000"   "01"     "x" => LOADS;
            A (x: Location)      "&{x}"     "0010"   "01"     "x" => LOADS;
            N (s: Base)          "@{s}"     "s"      "10"     ""  => LOADS;
            P (s: Tied Base)     "@{s}+"    "s"      "11"     ""  => LOADS;
            I (i: Word)          "{#}{i}"   "0000"   "11"     "i";
            K (k: Small)         "{#}{k}"   "k[3:0]" "k[5:4]" "alias";
        } do {
            R [W B] (d: role)          "{op}{b} {source}, {d}"      = "{code} {register} 0 B {As} d    {word}";
            X [W B] (d: Base, y: Word) "{op}{b} {source}, {y}({d})" = "{code} {register} 1 B {As} d    {word} y" => access;
            S [W B] (y: Distance)      "{op}{b} {source}, {y}"      = "{code} {register} 1 B {As} 0000 {word} y" => access;
            A [W B] (y: Location)      "{op}{b} {source}, &{y}"     = "{code} {register} 1 B {As} 0010 {word} y" => access;
        }
    }
}

mod others {
    use super::*;

    encodings! {
        for <op code, role, access> in {
            Rrc  [W B] "000", Tied, UPDATES => READS_FLAGS | WRITES_FLAGS;
            Swpb [W]   "001", Tied, UPDATES;
            Rra  [W B] "010", Tied, UPDATES => WRITES_FLAGS;
            Sxt  [W]   "011", Tied, UPDATES => WRITES_FLAGS;
            Push [W B] "100", Use,  LOADS   => STORES;
            Call [W]   "101", Use,  LOADS   => ACTS | LOADS | STORES;
        } do {
            R (s: role)          "{op}{b} {s}"      = "000100 {code} B 00 s";
            X (s: Base, x: Word) "{op}{b} {x}({s})" = "000100 {code} B 01 s    x" => access;
            S (x: Distance)      "{op}{b} {x}"      = "000100 {code} B 01 0000 x" => access;
            A (x: Location)      "{op}{b} &{x}"     = "000100 {code} B 01 0010 x" => access;
            N (s: Base)          "{op}{b} @{s}"     = "000100 {code} B 10 s"      => access;
            P (s: Tied Base)     "{op}{b} @{s}+"    = "000100 {code} B 11 s"      => access;
        }
        PushI [W B] (i: Word)  "push{b} {#}{i}" = "000100 100 B 11 0000 i" => STORES;
        PushK [W B] (k: Small) "push{b} {#}{k}" = "000100 100 B k alias"   => STORES;
        CallI       (i: Word)  "call {#}{i}"    = "000100 101 0 11 0000 i" => ACTS | LOADS | STORES;
        Reti        ()         "reti"           = "000100 110 0 00 0000"   => ACTS | ENDS;

        Jcc (c: Cond, to: Near) "j{c} {to}" = "001 c to"   => ACTS | READS_FLAGS;
        Jmp (to: Near)          "jmp {to}"  = "001 111 to" => ACTS | ENDS;

        // Rows without bits are pseudo-instructions, which the emitter expands.
        for <op> in { Shl; Lshr; Ashr; } do {
            _ (d: Tied Gpr, n: Entity) "{op} {d}, {n}" => WRITES_FLAGS;
        }
        Times       (d: Early Def Gpr, a: Gpr, k: Word) "times {d}, {a}, {k}"    => WRITES_FLAGS;
        Load  [W B] (d: Def, a: Use, k: Entity)         "load{b} {d}, {k}({a})"  => LOADS;
        Store [W B] (s: Use, a: Use, k: Entity)         "store{b} {s}, {k}({a})" => STORES;
        Set         (d: Def Gpr, c: Cond)               "set{c} {d}"             => READS_FLAGS;
        Choose      (d: Tied Gpr, a: Gpr, c: Cond)      "choose{c} {d}, {a}"     => READS_FLAGS;
        Allocate    (d: Def Gpr, a: Gpr)                "allocate {d}, {a}"      => ACTS | WRITES_FLAGS;
        Marker      ()                                  "marker"                 => ACTS | LOADS | STORES;
        Return      ()                                  "return"                 => ACTS | ENDS;
        Call        (callee: Entity)                    "call {callee}"          => ACTS | LOADS | STORES | WRITES_FLAGS;
        Tail        (callee: Entity)                    "tail {callee}"          => ACTS | ENDS;
        TailR       ()                                  "tail r11"               => ACTS | ENDS;
        Far         (to: Anywhere)                      "far {to}"               => ACTS | ENDS;
        Table       (a: Gpr)                            "table {a}"              => ACTS | ENDS;
        Trap        (code: Entity)                      "trap {code}"            => ACTS | ENDS;
        Define      (d: Def Gpr)                        "define {d}";
        Observe     (a: Gpr)                            "observe {a}"            => ACTS;
    }
}
