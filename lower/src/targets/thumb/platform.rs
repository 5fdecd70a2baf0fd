//! The names of the Cortex-M cores, their ELF supplement and their DWARF numbers.

use super::tables::word;
use crate::authoring::platform::fixups;
use crate::isa::thumb::{DECLARED, Features, PATTERNS, PC, SP, W, rows};
use crate::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding};

// A function's address is odd, and a branch drops that bit.
fixups! {
    pub static ELF;

    THM_CALL         =  10 "{}" | "{}(plt)"  Call        Bl(l) .aligned(0)   => Call;
    ABS32            =   2 "{}"              Absolute    4                   => Address;
    THM_JUMP24       =  30 "{}" | "{}(plt)"  Call        Jump(l) .aligned(0) => Call;
    THM_MOVW_ABS_NC  =  47 ":lower16:{}"     Absolute    Movw(i)[15:0]       => Low;
    THM_MOVT_ABS     =  48 ":upper16:{}"     Absolute    Movt(i)[31:16]      => High;
    PREL31           =  42 "{}(prel31)"      Relative    4 .signed(31) .fields(&[[0, 31, 0]]);
    REL32            =   3 "{}"              Relative    4;
    THM_JUMP19       =  51 "{}"              Call        BCond(l) .aligned(0);
    ABS16            =   5 "{}"              Absolute    2 .either(16);
    ABS8             =   8 "{}"              Absolute    1 .either(8);
    TLS_LE32         = 108 "{}(TPOFF)"       ThreadLocal 4                   => ThreadOffset;
    NONE             =   0 "{}"              Absolute    0;
    THM_MOVW_PREL_NC =  49 ":lower16:{} - ." Relative    Movw(i)[15:0];
    THM_MOVT_PREL    =  50 ":upper16:{} - ." Relative    Movt(i)[31:16];
    THM_JUMP11       = 102 "{}"              Relative    JumpN(l) .aligned(0) .last_resort();
    THM_JUMP8        = 103 "{}"              Relative    BCondN(l) .aligned(0) .last_resort();
    TARGET1          =  38 "{}(target1)"     Absolute    4;
    TARGET2          =  41 "{}(target2)"     Opaque      4;
    SBREL32          =   9 "{}(sbrel)"       Opaque      4;
    GOTOFF32         =  24 "{}(GOTOFF)"      Opaque      4;
    GOT_BREL         =  26 "{}(GOT)"         Opaque      4;
    GOT_PREL         =  96 "{}(GOT_PREL)"    GotRelative 4;
    TLS_GD32         = 104 "{}(TLSGD)"       ThreadLocal 4;
    TLS_LDM32        = 105 "{}(TLSLDM)"      ThreadLocal 4;
    TLS_LDO32        = 106 "{}(TLSLDO)"      ThreadLocal 4;
    TLS_IE32         = 107 "{}(GOTTPOFF)"    ThreadLocal 4;
}

/// Version 5 of the EABI, with floats passed in core registers or in float registers.
const SOFT: Triple =
    Triple { elf_flags: 0x0500_0200, ..Triple::new("thumbv7m-none-eabi armv7m-none-eabi", "cortex-m3") };
const HARD: Triple = Triple { features: "+hard-float-abi", elf_flags: 0x0500_0400, ..SOFT };

#[rustfmt::skip]
const TRIPLES: &[Triple] = &[
    SOFT,
    Triple { names: "thumbv7em-none-eabi armv7em-none-eabi",                 cpu: "cortex-m4",  default_features: "-vfp4d16sp",      ..SOFT },
    Triple { names: "thumbv7em-none-eabihf armv7em-none-eabihf",             cpu: "cortex-m4",  default_features: "",                ..HARD },
    Triple { names: "thumbv8m.main-none-eabi thumbv8.1m.main-none-eabi",     cpu: "cortex-m33", default_features: "-dsp,-vfp4d16sp", ..SOFT },
    Triple { names: "thumbv8m.main-none-eabihf thumbv8.1m.main-none-eabihf", cpu: "cortex-m33", default_features: "-dsp",            ..HARD },
];

const CPUS: &[(&str, &str)] = &[
    ("cortex-m3 sc300", ""),
    ("cortex-m4", "+dsp,+vfp4d16sp"),
    ("cortex-m7", "+dsp,+fp-armv8d16sp,+fp64"),
    ("cortex-m33 cortex-m35p star-mc1", "+v8m.main,+8msecext,+dsp,+fp-armv8d16sp"),
    ("cortex-m52 cortex-m55 cortex-m85", "+v8m.main,+8msecext,+dsp,+fp-armv8d16sp,+fp64"),
];

/// Thumb-2, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "Thumb-2",
    target: |machine| super::target(Features::from_bits_retain(machine.features)),
    intrinsic_prefix: "arm",
    triples: TRIPLES,
    cpus: CPUS,
    features: FeatureNames {
        synonyms: &[
            ("+thumb-mode +thumb2 +hwdiv +mclass +armv7-m +armv7e-m +fp16 +fpregs +vfp2sp +vfp3d16sp", ""),
            ("+armv8-m.main +armv8.1-m.main", "+v8m.main"),
            ("+vfp4 +vfp4d16", "+fp64"),
            ("+fp-armv8 +fp-armv8d16", "+fp-armv8d16sp,+fp64"),
            ("+soft-float -fpregs -vfp2sp", "-vfp4d16sp"),
        ],
        refused: "-thumb-mode +big-endian-instructions +harden-sls-retbr +harden-sls-blr +aapcs-frame-chain
                  -hwdiv +no-movt +read-tp-tpidrurw +read-tp-tpidruro +read-tp-tpidrprw",
        policies: "strict-align execute-only long-calls reserve-r6 reserve-r7 reserve-r8 reserve-r9 reserve-r10 reserve-r11",
        // No Cortex-M has an older unit than VFPv4.
        ..FeatureNames::new(Features::NAMES, |name| {
            Features::named(if name == "vfp3d16sp" { "vfp4d16sp" } else { name }).map(|features| features.bits())
        })
    },
    data_layout: "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    pointer: super::calls::AAPCS.word,
    va_list: (&[0; 4], 0),
    format: Format {
        explicit_addends: false,
        code_bit: 1,
        mapping_symbols: Some(["$t", "$d"]),
        padding: 0xde,
        annotate: Some(super::attributes::add_attributes),
        ..Format::of(40, &ELF)
    },
    assembly: &super::assembly::DIALECT,
    unwinding: Unwinding {
        describe: Some(super::unwind::describe),
        ..Unwinding::new(|reg| if reg.0 < 32 { reg.0.into() } else { 256 + u16::from(reg.0 - 32) / 2 }, SP, 14)
    },
    far_jump,
    extras: Extras {
        c_abi: Some(|machine| super::c_abi(Features::from_bits_retain(machine.features))),
        relatives: &[
            (
                "thumbv6m armv6m thumbv8m.base cortex-m0 cortex-m1 cortex-m23 sc000",
                if cfg!(feature = "thumb1") {
                    "with a Thumb-2 triple, this core"
                } else {
                    "without `thumb1`, Cortex-M0"
                },
            ),
            (
                "arm- armv4 armv5 armv6- armv7- armv7a armv7r armv8a armv8r armeb thumbv7- thumbv7a thumbv7neon",
                "This 32-bit Arm architecture",
            ),
        ],
        ..Extras::NONE
    },
};

/// `ldr pc, [pc]` and the address, for a place at a multiple of 4.
fn far_jump(address: u64) -> [u8; 16] {
    let load = word(rows::Ldr.at(W), &[PC.slot(), PC.slot(), 0, 0, 0, 0, 0, 0]);
    (u128::from(load.bits) | u128::from(address as u32 | 1) << 32).to_le_bytes()
}
