//! Moves, arithmetic and bit operations on the general registers.

use super::*;

/// Writes the flags, as most of these rows do.
const F: Effects = WRITES_FLAGS;
/// Reads them too.
const CARRY: Effects = READS_FLAGS.union(WRITES_FLAGS);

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

    AddMr  [B H W X] (a: Tied Rm, b: Use) "add {a}, {b}"  = "OSZ 00+w /r" => F;
    AddRm  [B H W X] (a: Tied, b: Rm)     "add {a}, {b}"  = "OSZ 02+w /r" => F | COMMUTES;
    AddMi  [B H W X] (a: Tied Rm, i: Imm) "add {a}, {i}"  = "OSZ 80+w /0 iz  s8: 83  ax: 04+w" => F;
    OrMr   [B H W X] (a: Tied Rm, b: Use) "or {a}, {b}"   = "OSZ 08+w /r" => F;
    OrRm   [B H W X] (a: Tied, b: Rm)     "or {a}, {b}"   = "OSZ 0A+w /r" => F | COMMUTES;
    OrMi   [B H W X] (a: Tied Rm, i: Imm) "or {a}, {i}"   = "OSZ 80+w /1 iz  s8: 83  ax: 0C+w" => F;
    AdcMr  [B H W X] (a: Tied Rm, b: Use) "adc {a}, {b}"  = "OSZ 10+w /r" => CARRY;
    AdcRm  [B H W X] (a: Tied, b: Rm)     "adc {a}, {b}"  = "OSZ 12+w /r" => CARRY | COMMUTES;
    AdcMi  [B H W X] (a: Tied Rm, i: Imm) "adc {a}, {i}"  = "OSZ 80+w /2 iz  s8: 83  ax: 14+w" => CARRY;
    SbbMr  [B H W X] (a: Tied Rm, b: Use) "sbb {a}, {b}"  = "OSZ 18+w /r" => CARRY;
    SbbRm  [B H W X] (a: Tied, b: Rm)     "sbb {a}, {b}"  = "OSZ 1A+w /r" => CARRY;
    SbbMi  [B H W X] (a: Tied Rm, i: Imm) "sbb {a}, {i}"  = "OSZ 80+w /3 iz  s8: 83  ax: 1C+w" => CARRY;
    AndMr  [B H W X] (a: Tied Rm, b: Use) "and {a}, {b}"  = "OSZ 20+w /r" => F;
    AndRm  [B H W X] (a: Tied, b: Rm)     "and {a}, {b}"  = "OSZ 22+w /r" => F | COMMUTES;
    AndMi  [B H W X] (a: Tied Rm, i: Imm) "and {a}, {i}"  = "OSZ 80+w /4 iz  s8: 83  ax: 24+w" => F;
    SubMr  [B H W X] (a: Tied Rm, b: Use) "sub {a}, {b}"  = "OSZ 28+w /r" => F;
    SubRm  [B H W X] (a: Tied, b: Rm)     "sub {a}, {b}"  = "OSZ 2A+w /r" => F;
    SubMi  [B H W X] (a: Tied Rm, i: Imm) "sub {a}, {i}"  = "OSZ 80+w /5 iz  s8: 83  ax: 2C+w" => F;
    XorMr  [B H W X] (a: Tied Rm, b: Use) "xor {a}, {b}"  = "OSZ 30+w /r" => F;
    XorRm  [B H W X] (a: Tied, b: Rm)     "xor {a}, {b}"  = "OSZ 32+w /r" => F | COMMUTES;
    XorMi  [B H W X] (a: Tied Rm, i: Imm) "xor {a}, {i}"  = "OSZ 80+w /6 iz  s8: 83  ax: 34+w" => F;
    CmpMr  [B H W X] (a: Rm, b: Use)      "cmp {a}, {b}"  = "OSZ 38+w /r" => F;
    CmpRm  [B H W X] (a: Use, b: Rm)      "cmp {a}, {b}"  = "OSZ 3A+w /r" => F;
    CmpMi  [B H W X] (a: Rm, i: Imm)      "cmp {a}, {i}"  = "OSZ 80+w /7 iz  s8: 83  ax: 3C+w" => F;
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

    RolMi [B H W X] (a: Tied Rm, i: U8) "rol {a}, {i}" = "OSZ C0+w /0 ib  one: D0+w" => F;
    RolCl [B H W X] (a: Tied Rm, c: Cl) "rol {a}, {c}" = "OSZ D2+w /0" => F;
    Rol1  [B H W X] (a: Tied Rm)        "rol {a}"      = "OSZ D0+w /0" => F;
    RorMi [B H W X] (a: Tied Rm, i: U8) "ror {a}, {i}" = "OSZ C0+w /1 ib  one: D0+w" => F;
    RorCl [B H W X] (a: Tied Rm, c: Cl) "ror {a}, {c}" = "OSZ D2+w /1" => F;
    Ror1  [B H W X] (a: Tied Rm)        "ror {a}"      = "OSZ D0+w /1" => F;
    RclMi [B H W X] (a: Tied Rm, i: U8) "rcl {a}, {i}" = "OSZ C0+w /2 ib  one: D0+w" => CARRY;
    RclCl [B H W X] (a: Tied Rm, c: Cl) "rcl {a}, {c}" = "OSZ D2+w /2" => CARRY;
    Rcl1  [B H W X] (a: Tied Rm)        "rcl {a}"      = "OSZ D0+w /2" => CARRY;
    RcrMi [B H W X] (a: Tied Rm, i: U8) "rcr {a}, {i}" = "OSZ C0+w /3 ib  one: D0+w" => CARRY;
    RcrCl [B H W X] (a: Tied Rm, c: Cl) "rcr {a}, {c}" = "OSZ D2+w /3" => CARRY;
    Rcr1  [B H W X] (a: Tied Rm)        "rcr {a}"      = "OSZ D0+w /3" => CARRY;
    ShlMi [B H W X] (a: Tied Rm, i: U8) "shl {a}, {i}" = "OSZ C0+w /4 ib  one: D0+w" => F;
    ShlCl [B H W X] (a: Tied Rm, c: Cl) "shl {a}, {c}" = "OSZ D2+w /4" => F;
    Shl1  [B H W X] (a: Tied Rm)        "shl {a}"      = "OSZ D0+w /4" => F;
    SalMi [B H W X] (a: Tied Rm, i: U8) "sal {a}, {i}" = "OSZ C0+w /4 ib  one: D0+w synonym" => F;
    SalCl [B H W X] (a: Tied Rm, c: Cl) "sal {a}, {c}" = "OSZ D2+w /4 synonym" => F;
    Sal1  [B H W X] (a: Tied Rm)        "sal {a}"      = "OSZ D0+w /4 synonym" => F;
    ShrMi [B H W X] (a: Tied Rm, i: U8) "shr {a}, {i}" = "OSZ C0+w /5 ib  one: D0+w" => F;
    ShrCl [B H W X] (a: Tied Rm, c: Cl) "shr {a}, {c}" = "OSZ D2+w /5" => F;
    Shr1  [B H W X] (a: Tied Rm)        "shr {a}"      = "OSZ D0+w /5" => F;
    SarMi [B H W X] (a: Tied Rm, i: U8) "sar {a}, {i}" = "OSZ C0+w /7 ib  one: D0+w" => F;
    SarCl [B H W X] (a: Tied Rm, c: Cl) "sar {a}, {c}" = "OSZ D2+w /7" => F;
    Sar1  [B H W X] (a: Tied Rm)        "sar {a}"      = "OSZ D0+w /7" => F;

    ShldMi [H W X] (a: Tied Rm, b: Use, i: U8) "shld {a}, {b}, {i}" = "OSZ 0F A4 /r ib" => F;
    ShldCl [H W X] (a: Tied Rm, b: Use, c: Cl) "shld {a}, {b}, {c}" = "OSZ 0F A5 /r" => F;
    ShrdMi [H W X] (a: Tied Rm, b: Use, i: U8) "shrd {a}, {b}, {i}" = "OSZ 0F AC /r ib" => F;
    ShrdCl [H W X] (a: Tied Rm, b: Use, c: Cl) "shrd {a}, {b}, {c}" = "OSZ 0F AD /r" => F;

    // A bit number in a register reaches past a memory operand, so the two forms are no twins.
    BtRr  [W X H] (a: Use, b: Use)      "bt {a}, {b}"  = "OSZ 0F A3 /m" => F;
    BtMr  [H W X] (a: Use Mem, b: Use)  "bt {a}, {b}"  = "OSZ 0F A3 /r" => F;
    BtMi  [H W X] (a: Rm, i: U8)        "bt {a}, {i}"  = "OSZ 0F BA /4 ib" => F;
    BtsRr [W X H] (a: Tied, b: Use)     "bts {a}, {b}" = "OSZ 0F AB /m" => F;
    BtsMr [H W X] (a: Tied Mem, b: Use) "bts {a}, {b}" = "OSZ 0F AB /r" => F;
    BtsMi [H W X] (a: Tied Rm, i: U8)   "bts {a}, {i}" = "OSZ 0F BA /5 ib" => F;
    BtrRr [W X H] (a: Tied, b: Use)     "btr {a}, {b}" = "OSZ 0F B3 /m" => F;
    BtrMr [H W X] (a: Tied Mem, b: Use) "btr {a}, {b}" = "OSZ 0F B3 /r" => F;
    BtrMi [H W X] (a: Tied Rm, i: U8)   "btr {a}, {i}" = "OSZ 0F BA /6 ib" => F;
    BtcRr [W X H] (a: Tied, b: Use)     "btc {a}, {b}" = "OSZ 0F BB /m" => F;
    BtcMr [H W X] (a: Tied Mem, b: Use) "btc {a}, {b}" = "OSZ 0F BB /r" => F;
    BtcMi [H W X] (a: Tied Rm, i: U8)   "btc {a}, {i}" = "OSZ 0F BA /7 ib" => F;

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
