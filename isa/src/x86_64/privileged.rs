//! What operating systems and run-time libraries use: segments, tables, control registers, saved state, shadow stacks,
//! virtual machines and transactions. These rows are not for a register allocator: they leave out the registers that
//! they imply.

use super::*;

encodings! {
    // Segment, control and debug registers.
    MovFromSegment  [H W X] (a: Def, s: Segment)             "mov {a}, {s}" = "OSZ 8C /m" => ACTS;
    MovFromSegmentM         (m: Def M16, s: Segment)         "mov {m}, {s}" = "8C /r" => ACTS;
    MovToSegment            (s: Def Segment, a: Rm Gpr32M16) "mov {s}, {a}" = "8E /r" => ACTS;
    MovToSegmentR   [H X]   (s: Def Segment, a: Use)         "mov {s}, {a}" = "OSZ 8E /r" => ACTS;
    MovFromControl          (a: Def Gpr64, c: Control)       "mov {a}, {c}" = "0F 20 /m" => ACTS;
    MovToControl            (c: Def Control, a: Gpr64)       "mov {c}, {a}" = "0F 22 /r" => ACTS;
    MovFromWatch            (a: Def Gpr64, d: Watch)         "mov {a}, {d}" = "0F 21 /m" => ACTS;
    MovToWatch              (d: Def Watch, a: Gpr64)         "mov {d}, {a}" = "0F 23 /r" => ACTS;
    PushFs                  ()                               "push fs"      = "0F A0" => ACTS | STORES;
    PushGs                  ()                               "push gs"      = "0F A8" => ACTS | STORES;
    PopFs                   ()                               "pop fs"       = "0F A1" => ACTS | LOADS;
    PopGs                   ()                               "pop gs"       = "0F A9" => ACTS | LOADS;
    Lss             [H W X] (a: Def, m: Use Address)         "lss {a}, {m}" = "OSZ 0F B2 /r" => ACTS;
    Lfs             [H W X] (a: Def, m: Use Address)         "lfs {a}, {m}" = "OSZ 0F B4 /r" => ACTS;
    Lgs             [H W X] (a: Def, m: Use Address)         "lgs {a}, {m}" = "OSZ 0F B5 /r" => ACTS;
    Rdfsbase        [W X]   (a: Def)                         "rdfsbase {a}" = "F3 OSZ 0F AE /0" => ACTS;
    Rdgsbase        [W X]   (a: Def)                         "rdgsbase {a}" = "F3 OSZ 0F AE /1" => ACTS;
    Wrfsbase        [W X]   (a: Use)                         "wrfsbase {a}" = "F3 OSZ 0F AE /2" => ACTS;
    Wrgsbase        [W X]   (a: Use)                         "wrgsbase {a}" = "F3 OSZ 0F AE /3" => ACTS;

    // Descriptors and their tables.
    Sldt  [H W X] (a: Def)                  "sldt {a}"     = "OSZ 0F 00 /0" => ACTS;
    SldtM         (m: Def M16)              "sldt {m}"     = "0F 00 /0" => ACTS;
    Str   [H W X] (a: Def)                  "str {a}"      = "OSZ 0F 00 /1" => ACTS;
    StrM          (m: Def M16)              "str {m}"      = "0F 00 /1" => ACTS;
    Lldt          (a: Rm Gpr16)             "lldt {a}"     = "0F 00 /2" => ACTS;
    Ltr           (a: Rm Gpr16)             "ltr {a}"      = "0F 00 /3" => ACTS;
    Verr          (a: Rm Gpr16)             "verr {a}"     = "0F 00 /4" => ACTS | WRITES_FLAGS;
    Verw          (a: Rm Gpr16)             "verw {a}"     = "0F 00 /5" => ACTS | WRITES_FLAGS;
    Sgdt          (m: Def Address)          "sgdt {m}"     = "0F 01 /0" => ACTS;
    Sidt          (m: Def Address)          "sidt {m}"     = "0F 01 /1" => ACTS;
    Lgdt          (m: Use Address)          "lgdt {m}"     = "0F 01 /2" => ACTS;
    Lidt          (m: Use Address)          "lidt {m}"     = "0F 01 /3" => ACTS;
    Smsw  [H W X] (a: Def)                  "smsw {a}"     = "OSZ 0F 01 /4" => ACTS;
    SmswM         (m: Def M16)              "smsw {m}"     = "0F 01 /4" => ACTS;
    Lmsw          (a: Rm Gpr16)             "lmsw {a}"     = "0F 01 /6" => ACTS;
    Lar   [W]     (a: Tied, b: Rm Gpr32M16) "lar {a}, {b}" = "0F 02 /r" => ACTS | WRITES_FLAGS;
    Lar16 [H W X] (a: Tied, b: Rm Gpr16)    "lar {a}, {b}" = "OSZ 0F 02 /r alias" => ACTS | WRITES_FLAGS;
    Lsl   [W]     (a: Tied, b: Rm Gpr32M16) "lsl {a}, {b}" = "0F 03 /r" => ACTS | WRITES_FLAGS;
    Lsl16 [H W X] (a: Tied, b: Rm Gpr16)    "lsl {a}, {b}" = "OSZ 0F 03 /r alias" => ACTS | WRITES_FLAGS;

    // Entering and leaving.
    CallFar [H W X] (m: Use Address) "lcall{w||q} {m}" = "OSZ FF /3" => ACTS | WRITES_FLAGS;
    JmpFar  [H W X] (m: Use Address) "ljmp{w||q} {m}"  = "OSZ FF /5" => ACTS | ENDS;
    RetfI   [W X]   (i: U16)         "retf{|q} {i}"    = "OSZ CA iw" => ACTS | ENDS;

    Retf     () "retf"     = "CB" => ACTS | ENDS;
    Retfq    () "retfq"    = "REX.W CB" => ACTS | ENDS;
    Iretw    () "iretw"    = "66 CF" => ACTS | ENDS;
    Iretd    () "iretd"    = "CF" => ACTS | ENDS;
    Sysret   () "sysret"   = "0F 07" => ACTS | ENDS;
    Sysretq  () "sysretq"  = "REX.W 0F 07" => ACTS | ENDS;
    Sysexit  () "sysexit"  = "0F 35" => ACTS | ENDS;
    Sysexitq () "sysexitq" = "REX.W 0F 35" => ACTS | ENDS;
    Sysenter () "sysenter" = "0F 34" => ACTS;
    Swapgs   () "swapgs"   = "0F 01 F8" => ACTS;
    Rsm      () "rsm"      = "0F AA" => ACTS;
    Getsec   () "getsec"   = "0F 37" => ACTS | WRITES_FLAGS;

    // Virtual machines: Intel's, which report in the flags, and AMD's.
    Vmxon    (m: Use M64)                "vmxon {m}"        = "F3 0F C7 /6" => ACTS | WRITES_FLAGS;
    Vmclear  (m: Use M64)                "vmclear {m}"      = "66 0F C7 /6" => ACTS | WRITES_FLAGS;
    Vmptrld  (m: Use M64)                "vmptrld {m}"      = "0F C7 /6" => ACTS | WRITES_FLAGS;
    Vmptrst  (m: Def M64)                "vmptrst {m}"      = "0F C7 /7" => ACTS | WRITES_FLAGS;
    Vmread   (a: Def Rm Gpr64, b: Gpr64) "vmread {a}, {b}"  = "0F 78 /r" => ACTS | WRITES_FLAGS;
    Vmwrite  (a: Gpr64, b: Rm Gpr64)     "vmwrite {a}, {b}" = "0F 79 /r" => ACTS | WRITES_FLAGS;
    Invept   (a: Gpr64, m: Use M128)     "invept {a}, {m}"  = "66 0F 38 80 /r" => ACTS | WRITES_FLAGS;
    Invvpid  (a: Gpr64, m: Use M128)     "invvpid {a}, {m}" = "66 0F 38 81 /r" => ACTS | WRITES_FLAGS;
    Vmlaunch ()                          "vmlaunch"         = "0F 01 C2" => ACTS | WRITES_FLAGS;
    Vmresume ()                          "vmresume"         = "0F 01 C3" => ACTS | WRITES_FLAGS;
    Vmxoff   ()                          "vmxoff"           = "0F 01 C4" => ACTS | WRITES_FLAGS;
    Vmcall   ()                          "vmcall"           = "0F 01 C1" => ACTS;
    Vmfunc   ()                          "vmfunc"           = "0F 01 D4" => ACTS;
    Vmrun    ()                          "vmrun"            = "0F 01 D8" => ACTS;
    Vmmcall  ()                          "vmmcall"          = "0F 01 D9" => ACTS;
    Vmload   ()                          "vmload"           = "0F 01 DA" => ACTS;
    Vmsave   ()                          "vmsave"           = "0F 01 DB" => ACTS;
    Stgi     ()                          "stgi"             = "0F 01 DC" => ACTS;
    Clgi     ()                          "clgi"             = "0F 01 DD" => ACTS;
    Skinit   ()                          "skinit"           = "0F 01 DE" => ACTS;
    Invlpga  ()                          "invlpga"          = "0F 01 DF" => ACTS;

    // The processor's state.
    Clts              ()             "clts"       = "0F 06" => ACTS;
    Clac              ()             "clac"       = "0F 01 CA" => ACTS;
    Stac              ()             "stac"       = "0F 01 CB" => ACTS;
    Monitor           ()             "monitor"    = "0F 01 C8" => ACTS;
    Mwait             ()             "mwait"      = "0F 01 C9" => ACTS;
    Xsetbv            ()             "xsetbv"     = "0F 01 D1" => ACTS;
    Rdpmc             ()             "rdpmc"      = "0F 33" => ACTS;
    Rdpkru            ()             "rdpkru"     = "0F 01 EE" => ACTS;
    Wrpkru            ()             "wrpkru"     = "0F 01 EF" => ACTS;
    Serialize         ()             "serialize"  = "0F 01 E8" => ACTS;
    Rdpid             (a: Def Gpr64) "rdpid {a}"  = "F3 0F C7 /7" => ACTS;
    Rdrand    [H W X] (a: Def)       "rdrand {a}" = "OSZ 0F C7 /6" => ACTS | WRITES_FLAGS;
    Rdseed    [H W X] (a: Def)       "rdseed {a}" = "OSZ 0F C7 /7" => ACTS | WRITES_FLAGS;

    // Saving and restoring it.
    Fxsave   [W X] (m: Def Address) "fxsave{|64} {m}"   = "OSZ 0F AE /0" => ACTS;
    Fxrstor  [W X] (m: Use Address) "fxrstor{|64} {m}"  = "OSZ 0F AE /1" => ACTS;
    Xsave    [W X] (m: Def Address) "xsave{|64} {m}"    = "OSZ 0F AE /4" => ACTS;
    Xrstor   [W X] (m: Use Address) "xrstor{|64} {m}"   = "OSZ 0F AE /5" => ACTS;
    Xsaveopt [W X] (m: Def Address) "xsaveopt{|64} {m}" = "OSZ 0F AE /6" => ACTS;
    Xrstors  [W X] (m: Use Address) "xrstors{|64} {m}"  = "OSZ 0F C7 /3" => ACTS;
    Xsavec   [W X] (m: Def Address) "xsavec{|64} {m}"   = "OSZ 0F C7 /4" => ACTS;
    Xsaves   [W X] (m: Def Address) "xsaves{|64} {m}"   = "OSZ 0F C7 /5" => ACTS;

    // Caches.
    Invd       ()                      "invd"             = "0F 08" => ACTS;
    Wbinvd     ()                      "wbinvd"           = "0F 09" => ACTS;
    Invlpg     (m: M8)                 "invlpg {m}"       = "0F 01 /7" => ACTS;
    Invpcid    (a: Gpr64, m: Use M128) "invpcid {a}, {m}" = "66 0F 38 82 /r" => ACTS;
    Clflushopt (m: M8)                 "clflushopt {m}"   = "66 0F AE /7" => ACTS;
    Clwb       (m: M8)                 "clwb {m}"         = "66 0F AE /6" => ACTS;
    Prefetch   (m: M8)                 "prefetch {m}"     = "0F 0D /0" => ACTS;

    // Strings from and to ports.
    Ins     [B H W] () "ins{t}"      = "OSZ 6C+w" => ACTS | STORES;
    Outs    [B H W] () "outs{t}"     = "OSZ 6E+w" => ACTS | LOADS;
    RepIns  [B H W] () "rep ins{t}"  = "F3 OSZ 6C+w" => ACTS | STORES;
    RepOuts [B H W] () "rep outs{t}" = "F3 OSZ 6E+w" => ACTS | LOADS;

    // Shadow stacks.
    Endbr32           ()                   "endbr32"           = "F3 0F 1E FB" => ACTS;
    Rdssp       [W X] (a: Tied)            "rdssp{t} {a}"      = "F3 OSZ 0F 1E /1" => ACTS;
    Incssp      [W X] (a: Use)             "incssp{t} {a}"     = "F3 OSZ 0F AE /5" => ACTS;
    Wrss        [W X] (m: Def Mem, a: Use) "wrss{t} {m}, {a}"  = "OSZ 0F 38 F6 /r" => ACTS;
    Wruss       [W X] (m: Def Mem, a: Use) "wruss{t} {m}, {a}" = "66 OSZ 0F 38 F5 /r" => ACTS;
    Rstorssp          (m: Address)         "rstorssp {m}"      = "F3 0F 01 /5" => ACTS;
    Saveprevssp       ()                   "saveprevssp"       = "F3 0F 01 EA" => ACTS;
    Setssbsy          ()                   "setssbsy"          = "F3 0F 01 E8" => ACTS;
    Clrssbsy          (m: Tied Address)    "clrssbsy {m}"      = "F3 0F AE /6" => ACTS | WRITES_FLAGS;

    // Transactions.
    Xbegin (to: Rel32) "xbegin {to}" = "C7 F8 id" => ACTS;
    Xabort (i: U8)     "xabort {i}"  = "C6 F8 ib" => ACTS;
    Xend   ()          "xend"        = "0F 01 D5" => ACTS;
    Xtest  ()          "xtest"       = "0F 01 D6" => ACTS | WRITES_FLAGS;
}
