//! The rows that only 32-bit mode has. In 64-bit mode their bytes are no instruction, or work on 64 bits.

use super::*;

encodings! {
    JmpM32         (to: Rm Gpr32)        "jmp {to}"          = "FF /4"    => ACTS | ENDS;
    JmpNotrack32   (to: Rm Gpr32)        "notrack jmp {to}"  = "3E FF /4" => ACTS | ENDS;
    CallM32        (to: Rm Gpr32)        "call {to}"         = "FF /2"    => ACTS | WRITES_FLAGS;
    CallNotrack32  (to: Rm Gpr32)        "notrack call {to}" = "3E FF /2" => ACTS | WRITES_FLAGS;
    Jecxz          (to: Rel8, c: Rcx)    "jecxz {to}"        = "E3 ib"    => ACTS;
    JmpM16         (to: Rm Gpr16)        "jmpw {to}"         = "66 FF /4" => ACTS | ENDS;
    CallM16        (to: Rm Gpr16)        "callw {to}"        = "66 FF /2" => ACTS | WRITES_FLAGS;
    JmpFarI        (to: Imm32, s: U16)   "ljmp {s}, {to}"    = "EA id iw" => ACTS | ENDS;
    CallFarI       (to: Imm32, s: U16)   "lcall {s}, {to}"   = "9A id iw" => ACTS | WRITES_FLAGS;
    Into           ()                    "into"              = "CE"       => ACTS | READS_FLAGS;

    Bound [H W] (a: Use, m: Use Address) "bound {a}, {m}" = "OSZ 62 /r" => ACTS;

    Push32         (a: Gpr32)            "push {a}"          = "50+r"     => ACTS | STORES;
    PushM32        (a: Rm Gpr32)         "push {a}"          = "FF /6"    => ACTS | STORES;
    Pushfd         ()                    "pushfd"            = "9C"       => ACTS | STORES | READS_FLAGS;
    Pushad         ()                    "pushal"            = "60"       => ACTS | STORES;
    Pop32          (a: Def Gpr32)        "pop {a}"           = "58+r"     => ACTS | LOADS;
    PopM32         (a: Def Rm Gpr32)     "pop {a}"           = "8F /0"    => ACTS | LOADS;
    Popfd          ()                    "popfd"             = "9D"       => ACTS | LOADS | WRITES_FLAGS;
    Popad          ()                    "popal"             = "61"       => ACTS | LOADS;
    Pushaw         ()                    "pushaw"            = "66 60"    => ACTS | STORES;
    Popaw          ()                    "popaw"             = "66 61"    => ACTS | LOADS;

    // Decimal arithmetic.
    Daa            (a: Tied Rax)         "daa"               = "27"       => READS_FLAGS | WRITES_FLAGS;
    Das            (a: Tied Rax)         "das"               = "2F"       => READS_FLAGS | WRITES_FLAGS;
    Aaa            (a: Tied Rax)         "aaa"               = "37"       => READS_FLAGS | WRITES_FLAGS;
    Aas            (a: Tied Rax)         "aas"               = "3F"       => READS_FLAGS | WRITES_FLAGS;
    Aam            (a: Tied Rax, i: U8)  "aam {i}"           = "D4 ib"    => ACTS | WRITES_FLAGS;
    Aad            (a: Tied Rax, i: U8)  "aad {i}"           = "D5 ib"    => WRITES_FLAGS;
    Salc           (a: Tied Rax)         "salc"              = "D6"       => READS_FLAGS;

    // Segment, control and debug registers.
    PushEs         ()                    "push es"           = "06"       => ACTS | STORES;
    PushCs         ()                    "push cs"           = "0E"       => ACTS | STORES;
    PushSs         ()                    "push ss"           = "16"       => ACTS | STORES;
    PushDs         ()                    "push ds"           = "1E"       => ACTS | STORES;
    PopEs          ()                    "pop es"            = "07"       => ACTS | LOADS;
    PopSs          ()                    "pop ss"            = "17"       => ACTS | LOADS;
    PopDs          ()                    "pop ds"            = "1F"       => ACTS | LOADS;
    MovFromControl32 (a: Def Gpr32, c: Control) "mov {a}, {c}" = "0F 20 /m" => ACTS;
    MovToControl32   (c: Def Control, a: Gpr32) "mov {c}, {a}" = "0F 22 /r" => ACTS;
    MovFromWatch32   (a: Def Gpr32, d: Watch)   "mov {a}, {d}" = "0F 21 /m" => ACTS;
    MovToWatch32     (d: Def Watch, a: Gpr32)   "mov {d}, {a}" = "0F 23 /r" => ACTS;

    // Selectors and tables. With 16 bits, a table's address has 24.
    Les  [H W] (a: Def, m: Use Address)     "les {a}, {m}"  = "OSZ C4 /r"   => ACTS;
    Lds  [H W] (a: Def, m: Use Address)     "lds {a}, {m}"  = "OSZ C5 /r"   => ACTS;
    Arpl       (a: Tied Rm Gpr16, b: Gpr16) "arpl {a}, {b}" = "63 /r"       => ACTS | WRITES_FLAGS;
    Sgdt16     (m: Def Address)             "sgdtw {m}"     = "66 0F 01 /0" => ACTS;
    Sidt16     (m: Def Address)             "sidtw {m}"     = "66 0F 01 /1" => ACTS;
    Lgdt16     (m: Use Address)             "lgdtw {m}"     = "66 0F 01 /2" => ACTS;
    Lidt16     (m: Use Address)             "lidtw {m}"     = "66 0F 01 /3" => ACTS;

    // The system's rows that take a whole register.
    Rdpid32   (a: Def Gpr32)              "rdpid {a}"        = "F3 0F C7 /7"    => ACTS;
    Invept32  (a: Gpr32, m: Use M128)     "invept {a}, {m}"  = "66 0F 38 80 /r" => ACTS | WRITES_FLAGS;
    Invvpid32 (a: Gpr32, m: Use M128)     "invvpid {a}, {m}" = "66 0F 38 81 /r" => ACTS | WRITES_FLAGS;
    Invpcid32 (a: Gpr32, m: Use M128)     "invpcid {a}, {m}" = "66 0F 38 82 /r" => ACTS;
    Vmread32  (a: Def Rm Gpr32, b: Gpr32) "vmread {a}, {b}"  = "0F 78 /r"       => ACTS | WRITES_FLAGS;
    Vmwrite32 (a: Gpr32, b: Rm Gpr32)     "vmwrite {a}, {b}" = "0F 79 /r"       => ACTS | WRITES_FLAGS;

    // Pseudo-instructions, for code generators. `got` holds the address of the global offset table.
    GotBase        (a: Def Gpr32)                         "got_base {a}"                       => WRITES_FLAGS;
    GotAddress     (a: Def Gpr32, got: Gpr32, id: Imm32)  "got_address {a}, {got}, {id}";
    GotConstant    (a: Def Xmm, got: Gpr32, id: Imm32)    "got_constant {a}, {got}, {id}";
    GotTable       (a: Def Gpr32, got: Gpr32)             "got_table {a}, {got}";
    RaiseStack     (bytes: Imm32)                         "raise_stack {bytes}"                => ACTS | WRITES_FLAGS;
    Truncate       (p: Gpr32, t: Early Def Gpr32)         "truncate {p}, {t}"                  => ACTS | LOADS | STORES | WRITES_FLAGS;
}
