//! The names of 32-bit x86, its ELF supplement and its DWARF numbers.

use super::isa::{I686, RSP, XMM0, rows};
use crate::authoring::platform::fixups;
use crate::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding};
use crate::targets::x86_64::platform::{self as long, host_features};
use tablature_isa_macros::encodings::Encoding;
use tablature_isa_macros::machine::Reg;

// Addresses wrap around, so 32 bits reach everywhere.
fixups! {
    pub static ELF;

    PC32       = 2  "{}"           Relative    4             => Distance | TableEntry;
    PLT32      = 4  "{}@PLT"       Call        4             => Call;
    ABS32      = 1  "{}"           Absolute    4             => Address;
    GOTOFF     = 9  "{}@GOTOFF"    FromGot     4             => GotOffset;
    GOTPC      = 10 "{}"           ToGot       4             => GotBase;
    GOT32      = 3  "{}@GOT"       Got         4;
    GOT32X     = 43 "{}@GOT"       Got         4             => GotLoad | GotCall;
    ABS16      = 20 "{}"           Absolute    2 .either(16);
    PC16       = 21 "{}"           Relative    2 .signed(16);
    ABS8       = 22 "{}"           Absolute    1 .either(8);
    PC8        = 23 "{}"           Relative    1 .signed(8);
    TLS_IE     = 15 "{}@INDNTPOFF" ThreadLocal 4;
    TLS_GOTIE  = 16 "{}@GOTNTPOFF" ThreadLocal 4             => ThreadEntry;
    TLS_LE     = 17 "{}@NTPOFF"    ThreadLocal 4             => ThreadOffset;
    TLS_GD     = 18 "{}@TLSGD"     ThreadLocal 4             => ThreadIndex;
    TLS_LDM    = 19 "{}@TLSLDM"    ThreadLocal 4             => ModuleIndex;
    TLS_LDO_32 = 32 "{}@DTPOFF"    ThreadLocal 4             => ModuleOffset;
    TLS_IE_32  = 33 "{}@GOTTPOFF"  ThreadLocal 4;
    TLS_LE_32  = 34 "{}@TPOFF"     ThreadLocal 4;
    SIZE32     = 38 "{}@SIZE"      Opaque      4;
    NONE       = 0  "{}"           Absolute    0;
}

/// Clang's `-m32` says `i386`, whatever the CPU is.
const LINUX: Triple =
    Triple { pic: true, ..Triple::new("i686-unknown-linux-gnu i686-linux i686 i386-linux-gnu i386-linux", "pentium4") };

/// Those of 32 bits, and then x86-64's. Some builds of Clang name `i686` unless they are told otherwise.
const CPUS: [(&str, &str); 2 + long::CPUS.len()] = {
    let mut all = [("pentium4 pentium4m pentium-m i686", ""); _];
    all[1] = ("prescott yonah", "+sse3");
    all.split_at_mut(2).1.copy_from_slice(long::CPUS);
    all
};

/// 32-bit x86, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "i686",
    target: |_| super::target(),
    triples: &[LINUX, Triple { names: "i686-unknown-linux-musl i386-linux-musl", ..LINUX }],
    cpus: &CPUS,
    features: FeatureNames {
        refused: "-sse -sse2 -x87 -cmov -cx8 +soft-float +16bit-mode +64bit-mode +retpoline +retpoline-indirect-calls
                  +retpoline-indirect-branches +retpoline-external-thunk +lvi-cfi +lvi-load-hardening +seses
                  +harden-sls-ret +harden-sls-ijmp",
        ..long::PLATFORM.features
    },
    data_layout: "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128",
    pointer: super::calls::SYSTEM_V.word,
    va_list: (&[0; 4], 0),
    format: Format {
        explicit_addends: false,
        padding: 0xcc,
        call_addend: -4,
        annotate: Some(long::add_properties),
        ..Format::of(3, &ELF)
    },
    assembly: &super::assembly::DIALECT,
    unwinding: Unwinding {
        pushed: 4,
        ..Unwinding::new(|reg| u16::from(reg.0) + if reg < XMM0 { 0 } else { 5 }, RSP, 8)
    },
    far_jump,
    extras: Extras {
        c_abi: Some(super::abi::c_abi),
        relatives: &[("i386 i486 i586 pentium k6 athlon c3 geode lakemont winchip", "x86 without SSE2")],
        host: host_features!("x86"),
        absolute_jump: Some(absolute_jump),
        is_coherent: true,
        thread_offset: Some(TLS_LDO_32),
        ..Extras::NONE
    },
    ..long::PLATFORM
};

/// `push address` and `ret`. No call needs it.
fn far_jump(address: u64) -> [u8; 16] {
    let (mut bytes, mut ret) = ([0; 16], [0; 16]);
    let length = I686::encode(rows::PushI.first, &[address as u32; 8], &mut bytes);
    I686::encode(rows::Ret.first, &[0; 8], &mut ret);
    bytes[length..].fill(ret[0]);
    bytes
}

fn absolute_jump(pointer: u64) -> [u8; 8] {
    let (mut bytes, none) = ([0; 16], Reg::NONE.slot());
    let row = const { rows::JmpM32.memory.unwrap().first };
    let length = I686::encode(row, &[none, none, 0, pointer as u32, 0, 0, 0, 0], &mut bytes);
    core::array::from_fn(|at| if at < length { bytes[at] } else { PLATFORM.format.padding })
}
