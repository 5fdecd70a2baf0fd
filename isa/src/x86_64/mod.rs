//! x86-64: the general instructions, x87, MMX, SSE to SSE4.2, AVX, AVX2, BMI and FMA, in Intel syntax. There are
//! also rows for ciphers, for F16C and for the system. They need no feature of their own, but their intrinsics do.
//!
//! A row's name ends in the shape of its operands where it has several: `Rm` is register from register or memory,
//! `Mr` the other way, and `Mi` register or memory with an immediate. An SSE row is followed by its *twins*, whose
//! names add `Vex` for the form with a VEX prefix and `Ymm` for that of 256 bits. A pattern is written as in Intel's manual:
//!
//! | Word | Meaning |
//! |---|---|
//! | `66`, `F3`, `0F`, `B8` | Prefixes, escapes, the opcode, and then perhaps a fixed ModRM byte. |
//! | `OSZ` | `66` at size `H`, and `REX.W` at size `X`. |
//! | `SSE` | `F3` at size `S`, `F2` at `D`, nothing at `PS`, and `66` at `PD`. |
//! | `REX.W`, `VEX`, `VEX.256` | The W bit; a VEX prefix, whose extra register is the operand named `v`; one with L set. |
//! | `+w`, `+8w` | Add 1, or 8, to the opcode unless the size is `B`. |
//! | `+s` | Add 1 to the opcode for a scalar, and set W for doubles. |
//! | `+r`, `+cc` | Add the register, or the condition, to the opcode. |
//! | `/r`, `/m` | ModRM. The `Rm` or memory operand goes in r/m; with neither, the second register does, or the first. |
//! | `/0` to `/7`, `/d` | ModRM with this number in its reg field; with the one register in both fields. |
//! | `ib`, `iw`, `id`, `io`, `iz` | An immediate or label of 1, 2, 4 or 8 bytes, or as the size says but at most 4. |
//! | `iw ib`, `id iw` | Two immediates, which are neighbours among the operands. |
//! | `is4` | A byte whose upper half names a register. |
//! | `s8: 83` | A shorter opcode, for an immediate that a signed byte holds. |
//! | `ax: 04+w` | A shorter opcode without ModRM, for the accumulator. |
//! | `one: D0+w` | A shorter opcode without the immediate, when that is 1. |
//! | `{F3\|F2}` | One choice for each of the row's sizes. |
//! | `alias`, `synonym` | Another row has the same bytes; the decoder prefers this one, or never gives it. |

mod avx;
pub(crate) mod avx512;
mod ciphers;
mod decode;
mod encode;
mod float;
mod idioms;
mod integer;
pub mod intrinsics;
mod length;
mod mmx;
mod moves;
mod operands;
mod overlay;
mod pattern;
mod privileged;
mod rare;
mod syntax;
mod system;
mod twins;
mod vector;
mod x87;

#[doc(inline)]
pub use crate::__x86_64_overlay as overlay;
pub use encode::encode;
#[doc(hidden)]
pub use encode::{Encoder, MemoryOperand, immediate_bytes, memory_operand};
#[doc(hidden)]
pub use length::length;
pub use operands::*;
pub use overlay::Overlaid;
#[doc(hidden)]
pub use overlay::{Added, Overlay};
#[doc(hidden)]
pub use tablature_isa_macros::encodings::Facts;
use tablature_isa_macros::prelude::*;
#[doc(hidden)]
pub use twins::{TWINS, Twins};

// A register's encoding is the low four bits of its number.
registers! {
    GPR = 0: RAX RCX RDX RBX RSP RBP RSI RDI R8 R9 R10 R11 R12 R13 R14 R15;
    XMM = 16: XMM0 XMM1 XMM2 XMM3 XMM4 XMM5 XMM6 XMM7 XMM8 XMM9 XMM10 XMM11 XMM12 XMM13 XMM14 XMM15;
    HIGH_BYTES = 68: AH CH DH BH;
    X87_STACK = 80: ST0 ST1 ST2 ST3 ST4 ST5 ST6 ST7;
    POINTER = 101: RIP;
}

features! {
    SSE3 = "sse3";
    SSSE3 = "ssse3" + SSE3;
    SSE41 = "sse4.1" + SSSE3;
    SSE42 = "sse4.2" + SSE41 + CRC32;
    CRC32 = "crc32";
    POPCNT = "popcnt";
    LZCNT = "lzcnt";
    BMI = "bmi";
    BMI2 = "bmi2";
    FMA = "fma" + SSE42;
    MOVBE = "movbe";
    CX16 = "cx16";
    AVX = "avx" + SSE42;
    AVX2 = "avx2" + AVX;
    AVX_ABI = "avx-abi";
    AVX512_ABI = "avx512-abi";
    AES        = "aes";
    PCLMUL     = "pclmul";
    SHA        = "sha";
    F16C       = "f16c" + AVX;
    RDRND      = "rdrnd";
    RDSEED     = "rdseed";
    XSAVE      = "xsave";
    VAES       = "vaes" + AES + AVX2;
    VPCLMULQDQ = "vpclmulqdq" + PCLMUL + AVX;
}

instruction_set! {
    pub struct X86_64: "x86-64";
    strict;
    files: integer, system, moves, float, vector, avx, x87, #[doc(hidden)] idioms, ciphers, privileged, rare, mmx;
}

/// One x86-64 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<X86_64>;

impl Encoding for X86_64 {
    const UNIT: usize = 1;

    #[inline]
    fn encode(row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
        encode(row, slots, bytes)
    }

    fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &Slots, usize) -> bool) {
        decode::candidates([], bytes, true, take);
    }

    fn allows(row: u16, slots: &Slots) -> bool {
        encode::allows(&pattern::ENTRIES[row as usize], &ROLES[row as usize], row, slots)
    }

    fn encoding_facts(row: u16, note: &mut Facts<'_>) {
        pattern::ENTRIES[row as usize].tell(note);
    }
}

/// The registers by name, for typed calls.
pub mod names {
    tablature_isa_macros::register_names! {
        super::X86_64:
        rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 rip
        eax ecx edx ebx esp ebp esi edi r8d r9d r10d r11d r12d r13d r14d r15d
        ax cx dx bx sp bp si di r8w r9w r10w r11w r12w r13w r14w r15w
        al cl dl bl spl bpl sil dil r8b r9b r10b r11b r12b r13b r14b r15b ah ch dh bh
        xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 xmm8 xmm9 xmm10 xmm11 xmm12 xmm13 xmm14 xmm15
        ymm0 ymm1 ymm2 ymm3 ymm4 ymm5 ymm6 ymm7 ymm8 ymm9 ymm10 ymm11 ymm12 ymm13 ymm14 ymm15
        st0 st1 st2 st3 st4 st5 st6 st7
        mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7
    }
}
