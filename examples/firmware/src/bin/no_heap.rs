//! Encodes a routine into RAM, runs it and disassembles it, with `tablature-isa` alone and no allocator.

#![no_std]
#![no_main]

#[path = "../exit.rs"]
mod exit;

use cortex_m_semihosting::hprintln;
use tablature_isa::thumb::Instruction;

/// Euclid's algorithm.
const GCD: [&str; 7] =
    ["cbz r1, .+16", "udiv r2, r0, r1", "mls r2, r2, r1, r0", "mov r0, r1", "mov r1, r2", "b .-14", "bx lr"];

#[repr(align(2))]
struct Ram([u8; 32]);

#[cortex_m_rt::entry]
fn main() -> ! {
    let (mut ram, mut length) = (Ram([0; 32]), 0);
    for line in GCD {
        let bytes = Instruction::parse(line).and_then(|instruction| instruction.encode()).unwrap();
        ram.0[length..][..bytes.len()].copy_from_slice(&bytes);
        length += bytes.len();
    }
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
    // SAFETY: the bytes are a whole function of this type, RAM is executable on this board, and the low bit of the
    // address selects Thumb state.
    let gcd: extern "C" fn(u32, u32) -> u32 = unsafe { core::mem::transmute(ram.0.as_ptr().add(1)) };
    let answer = gcd(1071, 462);

    let mut at = 0;
    while at < length {
        let (instruction, bytes) = Instruction::decode(&ram.0[at..]).unwrap();
        hprintln!("{:2}: {}", at, instruction);
        at += bytes;
    }
    hprintln!("gcd(1071, 462) = {}", answer);
    exit::check(answer == 21, "the routine gave a wrong answer");
    exit::exit(true)
}
