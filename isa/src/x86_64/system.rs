//! Control flow, the stack, atomics, strings and the rest of the general instructions.

use super::*;

const ATOMIC: Effects = ACTS.union(WRITES_FLAGS);

encodings! {
    Jmp        (to: Rel32)             "jmp {to}"         = "E9 id" => ACTS | ENDS;
    Jmp8       (to: Rel8)              "jmp {to}"         = "EB ib" => ACTS | ENDS;
    JmpM       (to: Rm Gpr64)          "jmp {to}"         = "FF /4" => ACTS | ENDS;
    JmpNotrack (to: Rm Gpr64)          "notrack jmp {to}" = "3E FF /4" => ACTS | ENDS;
    Jcc        (c: Cond, to: Rel32)    "j{c} {to}"        = "0F 80+cc id" => ACTS | READS_FLAGS;
    Jcc8       (c: Cond, to: Rel8)     "j{c} {to}"        = "70+cc ib" => ACTS | READS_FLAGS;
    Jrcxz      (to: Rel8, c: Rcx)      "jrcxz {to}"       = "E3 ib" => ACTS;
    Loop       (to: Rel8, c: Tied Rcx) "loop {to}"        = "E2 ib" => ACTS;
    Loope      (to: Rel8, c: Tied Rcx) "loope {to}"       = "E1 ib" => ACTS | READS_FLAGS;
    Loopne     (to: Rel8, c: Tied Rcx) "loopne {to}"      = "E0 ib" => ACTS | READS_FLAGS;
    Call       (to: Rel32)             "call {to}"        = "E8 id" => ACTS | WRITES_FLAGS;
    CallM      (to: Rm Gpr64)          "call {to}"        = "FF /2" => ACTS | WRITES_FLAGS;
    CallNotrack (to: Rm Gpr64)         "notrack call {to}" = "3E FF /2" => ACTS | WRITES_FLAGS;
    Ret        ()                      "ret"              = "C3" => ACTS | ENDS;
    RetI       (i: U16)                "ret {i}"          = "C2 iw" => ACTS | ENDS;

    Push  (a: Gpr64)        "push {a}" = "50+r" => ACTS | STORES;
    PushM (a: Rm Gpr64)     "push {a}" = "FF /6" => ACTS | STORES;
    PushI (i: Simm32)       "push {i}" = "68 id  s8: 6A" => ACTS | STORES;
    Pushf ()                "pushfq"   = "9C" => ACTS | STORES | READS_FLAGS;
    Pop   (a: Def Gpr64)    "pop {a}"  = "58+r" => ACTS | LOADS;
    PopM  (a: Def Rm Gpr64) "pop {a}"  = "8F /0" => ACTS | LOADS;
    Popf  ()                "popfq"    = "9D" => ACTS | LOADS | WRITES_FLAGS;
    Push16 (a: Gpr16)       "push {a}" = "66 50+r" => ACTS | STORES;
    Pop16 (a: Def Gpr16)    "pop {a}"  = "66 58+r" => ACTS | LOADS;
    Leave ()                "leave"    = "C9" => ACTS | LOADS;

    XchgAx [H W X]   (a: Tied Acc, b: Tied) "xchg {a}, {b}" = "OSZ 90+r";
    XchgRr [B H W X] (a: Tied, b: Tied)     "xchg {a}, {b}" = "OSZ 86+w /r";
    XchgMr [B H W X] (m: Tied Mem, a: Tied) "xchg {m}, {a}" = "OSZ 86+w /r" => ACTS;
    XchgRm [B H W X] (a: Tied, m: Tied Mem) "xchg {a}, {m}" = "OSZ 86+w /r synonym" => ACTS;
    Xadd   [B H W X] (m: Tied Rm, a: Tied)  "xadd {m}, {a}" = "OSZ 0F C0+w /r" => WRITES_FLAGS;

    Cmpxchg     [B H W X] (m: Tied Rm, b: Use, a: Tied Rax)  "cmpxchg {m}, {b}"      = "OSZ 0F B0+w /r" => WRITES_FLAGS;
    LockCmpxchg [B H W X] (m: Tied Mem, b: Use, a: Tied Rax) "lock cmpxchg {m}, {b}" = "OSZ F0 0F B0+w /r" => ATOMIC;
    // These compare rdx:rax and store rcx:rbx, which are more registers than the slots hold.
    Cmpxchg8b      (m: Tied M64)  "cmpxchg8b {m}"       = "0F C7 /1" => ATOMIC;
    Cmpxchg16b     (m: Tied M128) "cmpxchg16b {m}"      = "REX.W 0F C7 /1" if CX16 => ATOMIC;
    LockCmpxchg8b  (m: Tied M64)  "lock cmpxchg8b {m}"  = "F0 0F C7 /1" => ATOMIC;
    LockCmpxchg16b (m: Tied M128) "lock cmpxchg16b {m}" = "F0 REX.W 0F C7 /1" if CX16 => ATOMIC;

    LockXadd  [B H W X] (m: Tied Mem, a: Tied) "lock xadd {m}, {a}" = "OSZ F0 0F C0+w /r" => ATOMIC;
    LockAddMr [B H W X] (m: Tied Mem, a: Use)  "lock add {m}, {a}"  = "OSZ F0 00+w /r" => ATOMIC;
    LockAddMi [B H W X] (m: Tied Mem, i: Imm)  "lock add {m}, {i}"  = "OSZ F0 80+w /0 iz  s8: 83" => ATOMIC;
    LockOrMr  [B H W X] (m: Tied Mem, a: Use)  "lock or {m}, {a}"   = "OSZ F0 08+w /r" => ATOMIC;
    LockOrMi  [B H W X] (m: Tied Mem, i: Imm)  "lock or {m}, {i}"   = "OSZ F0 80+w /1 iz  s8: 83" => ATOMIC;
    LockAndMr [B H W X] (m: Tied Mem, a: Use)  "lock and {m}, {a}"  = "OSZ F0 20+w /r" => ATOMIC;
    LockAndMi [B H W X] (m: Tied Mem, i: Imm)  "lock and {m}, {i}"  = "OSZ F0 80+w /4 iz  s8: 83" => ATOMIC;
    LockSubMr [B H W X] (m: Tied Mem, a: Use)  "lock sub {m}, {a}"  = "OSZ F0 28+w /r" => ATOMIC;
    LockSubMi [B H W X] (m: Tied Mem, i: Imm)  "lock sub {m}, {i}"  = "OSZ F0 80+w /5 iz  s8: 83" => ATOMIC;
    LockXorMr [B H W X] (m: Tied Mem, a: Use)  "lock xor {m}, {a}"  = "OSZ F0 30+w /r" => ATOMIC;
    LockXorMi [B H W X] (m: Tied Mem, i: Imm)  "lock xor {m}, {i}"  = "OSZ F0 80+w /6 iz  s8: 83" => ATOMIC;
    LockInc   [B H W X] (m: Tied Mem)          "lock inc {m}"       = "OSZ F0 FE+w /0" => ATOMIC;
    LockDec   [B H W X] (m: Tied Mem)          "lock dec {m}"       = "OSZ F0 FE+w /1" => ATOMIC;
    LockNot   [B H W X] (m: Tied Mem)          "lock not {m}"       = "OSZ F0 F6+w /2" => ATOMIC;
    LockNeg   [B H W X] (m: Tied Mem)          "lock neg {m}"       = "OSZ F0 F6+w /3" => ATOMIC;
    LockBtsMr [H W X]   (m: Tied Mem, a: Use)  "lock bts {m}, {a}"  = "OSZ F0 0F AB /r" => ATOMIC;
    LockBtsMi [H W X]   (m: Tied Mem, i: U8)   "lock bts {m}, {i}"  = "OSZ F0 0F BA /5 ib" => ATOMIC;
    LockBtrMr [H W X]   (m: Tied Mem, a: Use)  "lock btr {m}, {a}"  = "OSZ F0 0F B3 /r" => ATOMIC;
    LockBtrMi [H W X]   (m: Tied Mem, i: U8)   "lock btr {m}, {i}"  = "OSZ F0 0F BA /6 ib" => ATOMIC;
    LockBtcMr [H W X]   (m: Tied Mem, a: Use)  "lock btc {m}, {a}"  = "OSZ F0 0F BB /r" => ATOMIC;
    LockBtcMi [H W X]   (m: Tied Mem, i: U8)   "lock btc {m}, {i}"  = "OSZ F0 0F BA /7 ib" => ATOMIC;

    Lfence      ()      "lfence"          = "0F AE E8" => ACTS;
    Mfence      ()      "mfence"          = "0F AE F0" => ACTS;
    Sfence      ()      "sfence"          = "0F AE F8" => ACTS;
    Clflush     (m: M8) "clflush {m}"     = "0F AE /7" => ACTS;
    Prefetchnta (m: M8) "prefetchnta {m}" = "0F 18 /0" => ACTS;
    Prefetcht0  (m: M8) "prefetcht0 {m}"  = "0F 18 /1" => ACTS;
    Prefetcht1  (m: M8) "prefetcht1 {m}"  = "0F 18 /2" => ACTS;
    Prefetcht2  (m: M8) "prefetcht2 {m}"  = "0F 18 /3" => ACTS;
    Prefetchw   (m: M8) "prefetchw {m}"   = "0F 0D /1" => ACTS;

    Movs [B H W X] (d: Tied Rdi, s: Tied Rsi) "movs{t}{? {ptr} ptr es:[rdi], {ptr} ptr [rsi]}"
        = "OSZ A4+w" => LOADS | STORES;
    Stos [B H W X] (d: Tied Rdi, a: Acc)      "stos{t}{? {ptr} ptr es:[rdi], {a}}"             = "OSZ AA+w" => STORES;
    Lods [B H W X] (a: Def Acc, s: Tied Rsi)  "lods{t}"                                        = "OSZ AC+w" => LOADS;
    Scas [B H W X] (d: Tied Rdi, a: Acc)      "scas{t}" = "OSZ AE+w" => LOADS | WRITES_FLAGS;
    Cmps [B H W X] (d: Tied Rdi, s: Tied Rsi) "cmps{t}" = "OSZ A6+w" => LOADS | WRITES_FLAGS;

    RepMovs   [B H W X] (d: Tied Rdi, s: Tied Rsi, c: Tied Rcx) "rep movs{t}{? {ptr} ptr es:[rdi], {ptr} ptr [rsi]}"
        = "F3 OSZ A4+w" => LOADS | STORES;
    RepStos   [B H W X] (d: Tied Rdi, a: Acc, c: Tied Rcx)      "rep stos{t}{? {ptr} ptr es:[rdi], {a}}"
        = "F3 OSZ AA+w" => STORES;
    RepCmps [B H W X] (d: Tied Rdi, s: Tied Rsi, c: Tied Rcx) "rep{?e} cmps{t}" = "F3 OSZ A6+w" => LOADS | WRITES_FLAGS;
    RepneScas [B H W X] (d: Tied Rdi, a: Acc, c: Tied Rcx)      "repne scas{t}" = "F2 OSZ AE+w" => LOADS | WRITES_FLAGS;

    Nop             ()              "nop"          = "90 alias";
    Nop2            ()              "nop"          = "66 90 alias";
    NopM    [H W X] (a: Rm)         "nop {a}"      = "OSZ 0F 1F /0";
    Pause           ()              "pause"        = "F3 90" => ACTS;
    Endbr64         ()              "endbr64"      = "F3 0F 1E FA" => ACTS;
    Ud2             ()              "ud2"          = "0F 0B" => ACTS | ENDS;
    Ud1     [W X]   (a: Use, b: Rm) "ud1 {a}, {b}" = "OSZ 0F B9 /r" => ACTS | ENDS;
    Int3            ()              "int3"         = "CC" => ACTS;
    Int             (i: U8)         "int {i}"      = "CD ib" => ACTS;
    Hlt             ()              "hlt"          = "F4" => ACTS;
    Syscall         ()              "syscall"      = "0F 05" => ACTS;
    Iretq           ()              "iretq"        = "REX.W CF" => ACTS | ENDS;
    Clc             ()              "clc"          = "F8" => WRITES_FLAGS;
    Stc             ()              "stc"          = "F9" => WRITES_FLAGS;
    Cmc             ()              "cmc"          = "F5" => READS_FLAGS | WRITES_FLAGS;
    Cli             ()              "cli"          = "FA" => ACTS;
    Sti             ()              "sti"          = "FB" => ACTS;
    Cld             ()              "cld"          = "FC" => ACTS;
    Std             ()              "std"          = "FD" => ACTS;
    Lahf            (a: Tied Rax)   "lahf"         = "9F" => READS_FLAGS;
    Xlat            (a: Tied Rax)   "xlatb"        = "D7" => LOADS;
    Sahf            (a: Use Rax)    "sahf"         = "9E" => WRITES_FLAGS;

    Cpuid  (a: Tied Rax, b: Def Rbx, c: Tied Rcx, d: Def Rdx) "cpuid"  = "0F A2" => ACTS;
    Rdtsc  (a: Def Rax, d: Def Rdx)                           "rdtsc"  = "0F 31" => ACTS;
    Rdtscp (a: Def Rax, d: Def Rdx, c: Def Rcx)               "rdtscp" = "0F 01 F9" => ACTS;
    Xgetbv (a: Def Rax, d: Def Rdx, c: Rcx)                   "xgetbv" = "0F 01 D0" => ACTS;
    Rdmsr  (a: Def Rax, d: Def Rdx, c: Rcx)                   "rdmsr"  = "0F 32" => ACTS;
    Wrmsr  (a: Rax, d: Rdx, c: Rcx)                           "wrmsr"  = "0F 30" => ACTS;

    In   [B H W] (a: Def Acc, d: Dx) "in {a}, {d}"  = "OSZ EC+w" => ACTS;
    InI  [B H W] (a: Def Acc, i: U8) "in {a}, {i}"  = "OSZ E4+w ib" => ACTS;
    Out  [B H W] (d: Dx, a: Acc)     "out {d}, {a}" = "OSZ EE+w" => ACTS;
    OutI [B H W] (i: U8, a: Acc)     "out {i}, {a}" = "OSZ E6+w ib" => ACTS;
}
