//! AArch64's intrinsics outside Advanced SIMD, under LLVM's names and in their order.
//!
//! An exclusive access has the type that LLVM gives as its pointer's `elementtype`.

use crate::Type;
use tablature_isa_macros::typing::Domain;
use tablature_isa_macros::typing::prelude::only;

const HELD: Domain = only(&[Type::I8, Type::I16, Type::I32, Type::I64]);

tablature_isa_macros::intrinsics! {
    set 4 "aarch64";

    Clrex   "llvm.aarch64.clrex"    [] () -> () [SIDE_EFFECTS];
    ClsW    "llvm.aarch64.cls"      [] (I32) -> (I32) [SPECULATABLE];
    ClsX    "llvm.aarch64.cls64"    [] (I64) -> (I32) [SPECULATABLE];
    Crc32b  "llvm.aarch64.crc32b"   [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32b") feature("crc");
    Crc32cb "llvm.aarch64.crc32cb"  [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32cb") feature("crc");
    Crc32ch "llvm.aarch64.crc32ch"  [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32ch") feature("crc");
    Crc32cw "llvm.aarch64.crc32cw"  [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32cw") feature("crc");
    Crc32cx "llvm.aarch64.crc32cx"  [] (I32, I64) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32cd") feature("crc");
    Crc32h  "llvm.aarch64.crc32h"   [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32h") feature("crc");
    Crc32w  "llvm.aarch64.crc32w"   [] (I32, I32) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32w") feature("crc");
    Crc32x  "llvm.aarch64.crc32x"   [] (I32, I64) -> (I32) [SPECULATABLE] gcc("__builtin_arm_crc32d") feature("crc");
    Dmb     "llvm.aarch64.dmb"      [] (I32.range(0, 15)) -> () [SIDE_EFFECTS];
    Dsb     "llvm.aarch64.dsb"      [] (I32.range(0, 15)) -> () [SIDE_EFFECTS];
    GetFpcr "llvm.aarch64.get.fpcr" [] () -> (I64) [SIDE_EFFECTS] gcc("__builtin_aarch64_get_fpcr64");
    GetFpsr "llvm.aarch64.get.fpsr" [] () -> (I64) [SIDE_EFFECTS] gcc("__builtin_aarch64_get_fpsr64");
    Hint    "llvm.aarch64.hint"     [] (I32.range(0, 127)) -> () [SIDE_EFFECTS];
    Isb     "llvm.aarch64.isb"      [] (I32.range(0, 15)) -> () [SIDE_EFFECTS];
    Ldaxr   "llvm.aarch64.ldaxr"    [T: HELD] (PTR.no_capture()) -> (T) [SIDE_EFFECTS] reads(ARGUMENT);
    Ldxr    "llvm.aarch64.ldxr"     [T: HELD] (PTR.no_capture()) -> (T) [SIDE_EFFECTS] reads(ARGUMENT);
    SetFpcr "llvm.aarch64.set.fpcr" [] (I64) -> () [SIDE_EFFECTS] gcc("__builtin_aarch64_set_fpcr64");
    SetFpsr "llvm.aarch64.set.fpsr" [] (I64) -> () [SIDE_EFFECTS] gcc("__builtin_aarch64_set_fpsr64");
    Stlxr   "llvm.aarch64.stlxr"    [T: HELD] (T, PTR.no_capture()) -> (I32) [SIDE_EFFECTS] writes(ARGUMENT);
    Stxr    "llvm.aarch64.stxr"     [T: HELD] (T, PTR.no_capture()) -> (I32) [SIDE_EFFECTS] writes(ARGUMENT);

    // What the legaliser makes.
    /// A sequentially consistent `cmpxchg` of 128 bits, in halves. It gives what it found.
    CmpXchgPair "tablature.aarch64.cmpxchg.pair" [] (PTR, I64, I64, I64, I64) -> (I64, I64)
                [SIDE_EFFECTS] updates(ANYWHERE);
    /// A sequentially consistent load of 128 bits, in halves, that writes nothing.
    LoadPair    "tablature.aarch64.load.pair" [] (PTR) -> (I64, I64) [SIDE_EFFECTS] updates(ANYWHERE);
}
