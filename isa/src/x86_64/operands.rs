//! The operand kinds and sizes.

use super::syntax::{parse_memory, print_memory};
use super::*;

/// In a memory operand's scale slot: the address is in the `fs` segment.
pub const FS: u32 = 1 << 2;
/// In a memory operand's scale slot: the address is in the `gs` segment.
pub const GS: u32 = 2 << 2;
/// The segments' names and prefixes, by the scale slot's bits from 2 up, less one.
pub(super) const SEGMENTS: [(&str, u8); 3] = [("fs", 0x64), ("gs", 0x65), ("cs", 0x2e)];

const NAMES_8: &str = "al cl dl bl spl bpl sil dil r8..15b 68: ah ch dh bh";
const NAMES_16: &str = "ax cx dx bx sp bp si di r8..15w";
pub(crate) const NAMES_32: &str = "eax ecx edx ebx esp ebp esi edi r8..15d";
pub(crate) const NAMES_64: &str = "rax rcx rdx rbx rsp rbp rsi rdi r8..15 101: rip";
const NAMES_XMM: &str = "16: xmm0..15";
const NAMES_YMM: &str = "16: ymm0..15";
const NAMES_X87: &str = "80: st(0..7) 80: st0..7 80: st";
const NAMES_MMX: &str = "80: mm0..7";
const CONDITIONS: &str =
    "o no b ae e ne be a s ns p np l ge le g 2: c nc z nz na nbe 10: pe po nge nl ng nle 2: nae nb";
const PREDICATES: &str = "eq lt le unord neq nlt nle ord eq_uq nge ngt false neq_oq ge gt true eq_os lt_oq le_oq unord_s \
    neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us \
    0: eq_oq lt_os le_os unord_q neq_uq nlt_us nle_us ord_q 9: nge_us ngt_us false_oq 13: ge_os gt_os true_uq";

/// Memory of so many bytes, which its field holds in place of a width; 0 if the size does not matter.
const fn memory(bytes: u8) -> Kind {
    let base = Kind::register(GPR, NAMES_64, bytes).with(RIP).optional();
    Kind::memory(base, Index, Scale, Simm32).syntax(print_memory, parse_memory)
}

/// Lanes of so many bytes, each at the index that a lane of a vector register has.
const fn gathered(bytes: u8, index: Spec) -> Kind {
    let base = Kind::register(GPR, NAMES_64, bytes).optional();
    Kind::memory(base, index, Scale, Simm32).syntax(print_memory, parse_memory)
}

const fn xmm(memory: Spec) -> Kind {
    Kind::register(XMM, NAMES_XMM, 4).or_memory(memory)
}

kinds! {
    Gpr8   = Kind::register(GPR | HIGH_BYTES, NAMES_8, 4).or_memory(M8);
    Gpr16  = Kind::register(GPR, NAMES_16, 4).or_memory(M16);
    Gpr32  = Kind::register(GPR, NAMES_32, 4).zero_extends().or_memory(M32);
    Gpr64  = Kind::register(GPR, NAMES_64, 4).or_memory(M64);
    Gpr32M8  = Kind::register(GPR, NAMES_32, 4).or_memory(M8);
    Gpr32M16 = Kind::register(GPR, NAMES_32, 4).or_memory(M16);
    Xmm8   = xmm(M8);
    Xmm16  = xmm(M16);
    Xmm32  = xmm(M32);
    Xmm64  = xmm(M64);
    Xmm    = xmm(M128);
    Ymm    = Kind::register(XMM, NAMES_YMM, 4).or_memory(M256);
    St     = Kind::register(X87_STACK, NAMES_X87, 3);
    Segment = Kind::register(0x3f << 32, "32: es cs ss ds fs gs", 3);
    Control = Kind::register(0x11d << 112, "112: cr0..8", 4);
    Watch   = Kind::register(0xff << 48, "48: dr0..7 48: db0..7", 3);

    Al     = Kind::fixed(RAX, NAMES_8);
    Ax     = Kind::fixed(RAX, NAMES_16);
    Eax    = Kind::fixed(RAX, NAMES_32);
    Rax    = Kind::fixed(RAX, NAMES_64);
    Cl     = Kind::fixed(RCX, NAMES_8);
    Rcx    = Kind::fixed(RCX, NAMES_64);
    Dx     = Kind::fixed(RDX, NAMES_16);
    Rdx    = Kind::fixed(RDX, NAMES_64);
    Rbx    = Kind::fixed(RBX, NAMES_64);
    Rsi    = Kind::fixed(RSI, NAMES_64);
    Rdi    = Kind::fixed(RDI, NAMES_64);
    Xmm0   = Kind::fixed(XMM0, NAMES_XMM);
    St0    = Kind::fixed(ST0, "80: st 80: st(0) 80: st0");

    Index  = Kind::register(GPR, NAMES_64, 4).without(RSP).optional();
    Scale  = Kind::unsigned(4);
    Address = memory(0);
    M8     = memory(1);
    M16    = memory(2);
    M32    = memory(4);
    M64    = memory(8);
    M80    = memory(10);
    M128   = memory(16);
    M256   = memory(32);
    DwordsByXmm = gathered(4, Xmm);
    DwordsByYmm = gathered(4, Ymm);
    QwordsByXmm = gathered(8, Xmm);
    QwordsByYmm = gathered(8, Ymm);

    Imm8   = Kind::signed(8).wrapping(8);
    Imm16  = Kind::signed(16).wrapping(16);
    Imm32  = Kind::signed(32).wrapping(32);
    Simm32 = Kind::signed(32);
    Imm64  = Kind::signed(64).wide();
    Big    = Kind::signed(64).wide().test(|value| i32::try_from(value).is_err());
    U8     = Kind::unsigned(8).wrapping(8);
    U16    = Kind::unsigned(16);
    Cond   = Kind::unsigned(4).named(CONDITIONS);
    Predicate = Kind::unsigned(3).named("eq lt le unord neq nlt nle ord");
    VexPredicate = Kind::unsigned(5).named(PREDICATES);
    // The machine counts from the end of the instruction, which is 2 bytes on, or at most 6.
    Rel8   = Kind::signed(8).range(-126, 129).label();
    Rel32  = Kind::signed(32).range(i32::MIN as i64 + 6, i32::MAX as i64).label();

    // MMX keeps its values in the x87 unit's registers.
    Mm     = Kind::register(X87_STACK, NAMES_MMX, 3).or_memory(M64);
    Mm32   = Kind::register(X87_STACK, NAMES_MMX, 3).or_memory(M32);
}

sizes! {
    B:  Gpr8  [I1 I8]         "t=b ptr=byte";
    H:  Gpr16 [I16]           "t=w ptr=word";
    W:  Gpr32 [I1 I8 I16 I32] "t=d ptr=dword";
    X:  Gpr64 [I64 PTR]       "t=q ptr=qword";
    S:  Xmm32 [F32]           "t=ss";
    D:  Xmm64 [F64]           "t=sd";
    // A rule for a vector of 256 bits takes the row of its lanes, and the lowerer turns that into its `Ymm` twin.
    PS: Xmm   [F32X4 F32X8]   "t=ps";
    PD: Xmm   [F64X2 F64X4]   "t=pd";
    PB: Xmm   [I8X16 I8X32]   "t=b";
    PH: Xmm   [I16X8 I16X16]  "t=w";
    PW: Xmm   [I32X4 I32X8]   "t=d";
    PX: Xmm   [I64X2 I64X4]   "t=q";
    V:  Xmm   [F128 I8X16 I16X8 I32X4 I64X2 F16X8 F32X4 F64X2 I8X32 I16X16 I32X8 I64X4 F32X8 F64X4];
}

sized_kinds! {
    Imm { B: Imm8, H: Imm16, W: Imm32, X: Simm32 }
    Mem { B: M8, H: M16, W: M32, X: M64, S: M32, D: M64, PS: M128, PD: M128, V: M128 }
    Element { PB: Xmm8, PH: Xmm16, PW: Xmm32, PX: Xmm64 }
    Acc { B: Al, H: Ax, W: Eax, X: Rax }
}
