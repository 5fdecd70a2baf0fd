//! Moves, arithmetic and bit operations on the general registers.

use super::*;

/// Writes the flags, as most of these rows do.
const F: Effects = WRITES_FLAGS;
/// Reads them too.
const CARRY: Effects = READS_FLAGS.union(WRITES_FLAGS);
/// Its inputs may not trade places.
const ORDERED: Effects = Effects::empty();

encodings! {
    MovMr   [B H W X] (a: Def Rm, b: Use)   "mov {a}, {b}"    = "OSZ 88+w /r";
    MovRm   [B H W X] (a: Def, b: Rm)       "mov {a}, {b}"    = "OSZ 8A+w /r";
    MovRi   [B H W]   (a: Def, i: Imm)      "mov {a}, {i}"    = "OSZ B0+8w+r iz";
    MovMi   [B H W X] (a: Def Rm, i: Imm)   "mov {a}, {i}"    = "OSZ C6+w /0 iz";
    Movabs  [X]       (a: Def, i: Imm64)    "movabs {a}, {i}" = "OSZ B8+r io";
    MovWide [X]       (a: Def, i: Big)      "mov {a}, {i}"    = "OSZ B8+r io synonym";
    Movzx8  [W X H]   (a: Def, b: Rm Gpr8)  "movzx {a}, {b}"  = "OSZ 0F B6 /r";
    Movzx16 [W X]     (a: Def, b: Rm Gpr16) "movzx {a}, {b}"  = "OSZ 0F B7 /r";
    Movsx8  [W X H]   (a: Def, b: Rm Gpr8)  "movsx {a}, {b}"  = "OSZ 0F BE /r";
    Movsx16 [W X]     (a: Def, b: Rm Gpr16) "movsx {a}, {b}"  = "OSZ 0F BF /r";
    Movsxd  [X]       (a: Def, b: Rm Gpr32) "movsxd {a}, {b}" = "OSZ 63 /r";
    Lea     [W X H]   (a: Def, m: Address)  "lea {a}, {m}"    = "OSZ 8D /r";
    MovbeRm [H W X]   (a: Def, m: Use Mem)  "movbe {a}, {m}"  = "OSZ 0F 38 F0 /r" if MOVBE;
    MovbeMr [H W X]   (m: Def Mem, a: Use)  "movbe {m}, {a}"  = "OSZ 0F 38 F1 /r" if MOVBE;
    Movnti  [W X]     (m: Def Mem, a: Use)  "movnti {m}, {a}" = "OSZ 0F C3 /r";

    Cmov [W X H] (a: Tied, b: Rm, c: Cond) "cmov{c} {a}, {b}" = "OSZ 0F 40+cc /r" => READS_FLAGS;
    Set  [B]     (a: Def Rm, c: Cond)      "set{c} {a}"       = "0F 90+cc /0" => READS_FLAGS;

    Cbw          (a: Tied Rax)            "cbw"           = "66 98";
    Cwde         (a: Tied Rax)            "cwde"          = "98";
    Cdqe         (a: Tied Rax)            "cdqe"          = "REX.W 98";
    Cdq  [H W X] (d: Def Rdx, a: Use Rax) "{cwd|cdq|cqo}" = "OSZ 99";

    for <op digit mr rm ax, role, order> in {
        Add "0" "00" "02" "04", Tied, COMMUTES => F;
        Or  "1" "08" "0A" "0C", Tied, COMMUTES => F;
        Adc "2" "10" "12" "14", Tied, COMMUTES => CARRY;
        Sbb "3" "18" "1A" "1C", Tied, ORDERED  => CARRY;
        And "4" "20" "22" "24", Tied, COMMUTES => F;
        Sub "5" "28" "2A" "2C", Tied, ORDERED  => F;
        Xor "6" "30" "32" "34", Tied, COMMUTES => F;
        Cmp "7" "38" "3A" "3C", Use,  ORDERED  => F;
    } do {
        Mr [B H W X] (a: role Rm, b: Use) "{op} {a}, {b}" = "OSZ {mr}+w /r";
        Rm [B H W X] (a: role, b: Rm)     "{op} {a}, {b}" = "OSZ {rm}+w /r" => order;
        Mi [B H W X] (a: role Rm, i: Imm) "{op} {a}, {i}" = "OSZ 80+w /{digit} iz  s8: 83  ax: {ax}+w";
    }
    TestMr [B H W X] (a: Rm, b: Use)      "test {a}, {b}" = "OSZ 84+w /r" => F;
    TestRm [B H W X] (a: Use, b: Use Mem) "test {a}, {b}" = "OSZ 84+w /r synonym" => F;
    TestMi [B H W X] (a: Rm, i: Imm)      "test {a}, {i}" = "OSZ F6+w /0 iz  ax: A8+w" => F;

    Inc [B H W X] (a: Tied Rm) "inc {a}" = "OSZ FE+w /0" => F;
    Dec [B H W X] (a: Tied Rm) "dec {a}" = "OSZ FE+w /1" => F;
    Not [B H W X] (a: Tied Rm) "not {a}" = "OSZ F6+w /2";
    Neg [B H W X] (a: Tied Rm) "neg {a}" = "OSZ F6+w /3" => F;

    ImulRm  [H W X] (a: Tied, b: Rm)        "imul {a}, {b}"      = "OSZ 0F AF /r" => F | COMMUTES;
    ImulRmi [H W X] (a: Def, b: Rm, i: Imm) "imul {a}, {b}, {i}" = "OSZ 69 /r iz  s8: 6B" => F;
    ImulRi  [H W X] (a: Tied, i: Imm)       "imul {a}, {i}"      = "OSZ 69 /d iz  s8: 6B synonym" => F;

    // The low half or the quotient is in rax, and the high half or the remainder in rdx.
    Mul  [H W X] (a: Tied Rax, d: Def Rdx, b: Rm)  "mul {b}"  = "OSZ F7 /4" => F;
    Imul [H W X] (a: Tied Rax, d: Def Rdx, b: Rm)  "imul {b}" = "OSZ F7 /5" => F;
    Div  [H W X] (a: Tied Rax, d: Tied Rdx, b: Rm) "div {b}"  = "OSZ F7 /6" => F | ACTS;
    Idiv [H W X] (a: Tied Rax, d: Tied Rdx, b: Rm) "idiv {b}" = "OSZ F7 /7" => F | ACTS;
    // With bytes, they are in al and ah.
    Mul8  [B] (a: Tied Rax, b: Rm) "mul {b}"  = "F6 /4" => F;
    Imul8 [B] (a: Tied Rax, b: Rm) "imul {b}" = "F6 /5" => F;
    Div8  [B] (a: Tied Rax, b: Rm) "div {b}"  = "F6 /6" => F | ACTS;
    Idiv8 [B] (a: Tied Rax, b: Rm) "idiv {b}" = "F6 /7" => F | ACTS;

    for <op digit standing> in {
        Rol "0" ""        => F;
        Ror "1" ""        => F;
        Rcl "2" ""        => CARRY;
        Rcr "3" ""        => CARRY;
        Shl "4" ""        => F;
        Sal "4" "synonym" => F;
        Shr "5" ""        => F;
        Sar "7" ""        => F;
    } do {
        Mi [B H W X] (a: Tied Rm, i: U8) "{op} {a}, {i}" = "OSZ C0+w /{digit} ib  one: D0+w {standing}";
        Cl [B H W X] (a: Tied Rm, c: Cl) "{op} {a}, {c}" = "OSZ D2+w /{digit} {standing}";
        1  [B H W X] (a: Tied Rm)        "{op} {a}"      = "OSZ D0+w /{digit} {standing}";
    }

    ShldMi [H W X] (a: Tied Rm, b: Use, i: U8) "shld {a}, {b}, {i}" = "OSZ 0F A4 /r ib" => F;
    ShldCl [H W X] (a: Tied Rm, b: Use, c: Cl) "shld {a}, {b}, {c}" = "OSZ 0F A5 /r" => F;
    ShrdMi [H W X] (a: Tied Rm, b: Use, i: U8) "shrd {a}, {b}, {i}" = "OSZ 0F AC /r ib" => F;
    ShrdCl [H W X] (a: Tied Rm, b: Use, c: Cl) "shrd {a}, {b}, {c}" = "OSZ 0F AD /r" => F;

    // A bit number in a register reaches past a memory operand, so the two forms are no twins.
    for <op code digit, role> in { Bt "A3" "4", Use; Bts "AB" "5", Tied; Btr "B3" "6", Tied; Btc "BB" "7", Tied; } do {
        Rr [W X H] (a: role, b: Use)     "{op} {a}, {b}" = "OSZ 0F {code} /m" => F;
        Mr [H W X] (a: role Mem, b: Use) "{op} {a}, {b}" = "OSZ 0F {code} /r" => F;
        Mi [H W X] (a: role Rm, i: U8)   "{op} {a}, {i}" = "OSZ 0F BA /{digit} ib" => F;
    }

    Bsf    [H W X] (a: Def, b: Rm) "bsf {a}, {b}"    = "OSZ 0F BC /r" => F;
    Bsr    [H W X] (a: Def, b: Rm) "bsr {a}, {b}"    = "OSZ 0F BD /r" => F;
    Tzcnt  [H W X] (a: Def, b: Rm) "tzcnt {a}, {b}"  = "OSZ F3 0F BC /r" if BMI => F;
    Lzcnt  [H W X] (a: Def, b: Rm) "lzcnt {a}, {b}"  = "OSZ F3 0F BD /r" if LZCNT => F;
    Popcnt [H W X] (a: Def, b: Rm) "popcnt {a}, {b}" = "OSZ F3 0F B8 /r" if POPCNT => F;
    Bswap  [W X]   (a: Tied)       "bswap {a}"       = "OSZ 0F C8+r";

    Crc32  [B H W] (a: Tied Gpr32, b: Rm) "crc32 {a}, {b}" = "OSZ F2 0F 38 F0+w /r" if CRC32;
    Crc32X [B X]   (a: Tied Gpr64, b: Rm) "crc32 {a}, {b}" = "F2 REX.W 0F 38 F0+w /r" if CRC32;

    Andn   [W X] (a: Def, v: Use, b: Rm) "andn {a}, {v}, {b}"  = "VEX OSZ 0F 38 F2 /r" if BMI => F;
    Bextr  [W X] (a: Def, b: Rm, v: Use) "bextr {a}, {b}, {v}" = "VEX OSZ 0F 38 F7 /r" if BMI => F;
    Blsr   [W X] (v: Def, b: Rm)         "blsr {v}, {b}"       = "VEX OSZ 0F 38 F3 /1" if BMI => F;
    Blsmsk [W X] (v: Def, b: Rm)         "blsmsk {v}, {b}"     = "VEX OSZ 0F 38 F3 /2" if BMI => F;
    Blsi   [W X] (v: Def, b: Rm)         "blsi {v}, {b}"       = "VEX OSZ 0F 38 F3 /3" if BMI => F;
    Bzhi   [W X] (a: Def, b: Rm, v: Use) "bzhi {a}, {b}, {v}"  = "VEX OSZ 0F 38 F5 /r" if BMI2 => F;
    Pdep   [W X] (a: Def, v: Use, b: Rm) "pdep {a}, {v}, {b}"  = "VEX OSZ F2 0F 38 F5 /r" if BMI2;
    Pext   [W X] (a: Def, v: Use, b: Rm) "pext {a}, {v}, {b}"  = "VEX OSZ F3 0F 38 F5 /r" if BMI2;
    Shlx   [W X] (a: Def, b: Rm, v: Use) "shlx {a}, {b}, {v}"  = "VEX OSZ 66 0F 38 F7 /r" if BMI2;
    Shrx   [W X] (a: Def, b: Rm, v: Use) "shrx {a}, {b}, {v}"  = "VEX OSZ F2 0F 38 F7 /r" if BMI2;
    Sarx   [W X] (a: Def, b: Rm, v: Use) "sarx {a}, {b}, {v}"  = "VEX OSZ F3 0F 38 F7 /r" if BMI2;
    Rorx   [W X] (a: Def, b: Rm, i: U8)  "rorx {a}, {b}, {i}"  = "VEX OSZ F2 0F 3A F0 /r ib" if BMI2;

    Mulx [W X] (high: Def, v: Def, d: Rdx, b: Rm) "mulx {high}, {v}, {b}" = "VEX OSZ F2 0F 38 F6 /r" if BMI2;

    // Sums with the carry flag alone, or with the overflow flag.
    Adcx [W X] (a: Tied, b: Rm) "adcx {a}, {b}" = "66 OSZ 0F 38 F6 /r" => CARRY;
    Adox [W X] (a: Tied, b: Rm) "adox {a}, {b}" = "F3 OSZ 0F 38 F6 /r" => CARRY;

    // The accumulator, from and to a 64-bit address.
    MovabsLoad  [B H W X] (a: Def Acc, i: Imm64) "movabs {a}, {?{ptr} ptr }[{i}]" = "OSZ A0+w io" => LOADS;
    MovabsStore [B H W X] (i: Imm64, a: Acc)     "movabs {?{ptr} ptr }[{i}], {a}" = "OSZ A2+w io" => STORES;
}
