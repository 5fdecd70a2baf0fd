//! The names of the Cortex-M cores, their ELF supplement and their DWARF numbers.

use super::tables::word;
use crate::authoring::platform::fixups;
use crate::ir::{Buffer, Module, Type};
use crate::isa::thumb::{DECLARED, Features, PATTERNS, PC, SP, W, rows};
use crate::output::{self, Object, SectionKind};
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

const TRIPLES: &[Triple] = &[
    SOFT,
    Triple { names: "thumbv7em-none-eabi armv7em-none-eabi", cpu: "cortex-m4", default_features: "-vfp4d16sp", ..SOFT },
    Triple { names: "thumbv7em-none-eabihf armv7em-none-eabihf", cpu: "cortex-m4", ..HARD },
    Triple {
        names: "thumbv8m.main-none-eabi thumbv8.1m.main-none-eabi",
        cpu: "cortex-m33",
        default_features: "-dsp,-vfp4d16sp",
        ..SOFT
    },
    Triple {
        names: "thumbv8m.main-none-eabihf thumbv8.1m.main-none-eabihf",
        cpu: "cortex-m33",
        default_features: "-dsp",
        ..HARD
    },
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
        ..FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits()))
    },
    data_layout: "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    pointer: Type::I32,
    va_list: (&[0; 4], 0),
    format: Format {
        explicit_addends: false,
        code_bit: 1,
        mapping_symbols: Some(["$t", "$d"]),
        padding: 0xde,
        annotate: Some(add_attributes),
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
            ("thumbv6m armv6m thumbv8m.base cortex-m0 cortex-m1 cortex-m23 sc000", "Cortex-M0 and its kin"),
            (
                "arm- armv4 armv5 armv6- armv7- armv7a armv7r armv8a armv8r armeb thumbv7- thumbv7a thumbv7neon",
                "Arm's A32 mode",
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

/// Writes `.ARM.attributes`, by which a linker refuses to mix conventions and a disassembler picks its instructions,
/// and marks execute-only code.
fn add_attributes(object: &mut Object, module: &Module) -> output::Result<()> {
    const SECTION_TYPE: u32 = 0x7000_0003;
    const CONFORMANCE: u8 = 67;
    let features = Features::from_bits_retain(object.machine.features);
    for id in object.section_ids().filter(|_| features.contains(Features::EXECUTE_ONLY)) {
        let is_pure = object[id].is_all_code();
        object[id].kind.flags.set(output::SectionFlags::PURE_CODE, is_pure);
    }
    let has = |feature| u8::from(features.contains(feature));
    let (is_v8, has_unit) = (has(Features::V8), has(Features::FP));
    let tags = [
        // The architecture, its profile, and the instruction set.
        [6, [[10, 13][usize::from(has(Features::DSP))], 17][usize::from(is_v8)]],
        [7, b'M'],
        [9, 2 + is_v8],
        // FPv4 or FPv5 with 16 double registers.
        [10, 6 * has_unit + 2 * has(Features::FP5)],
        // Whether r9 is left alone.
        [14, 3 * has(Features::RESERVE_R9)],
        // Imported data is addressed directly.
        [17, 1],
        [18, module.wchar_size.min(127)],
        // IEEE 754 numbers, subnormal ones too.
        [20, 1],
        [23, 3],
        // The stack's alignment to 8 bytes is needed, and kept.
        [24, 1],
        [25, 1],
        // Enumerations are as small as they can be, or have 32 bits.
        [26, module.enum_size.min(2)],
        // Single precision only, and floats passed in float registers.
        [27, has_unit - has(Features::FP64)],
        [28, has(Features::HARD_FLOAT)],
        // Unaligned accesses.
        [34, 1 - has(Features::STRICT_ALIGN)],
        // Instructions for half precision, whose format is IEEE 754's.
        [36, has_unit],
        [38, 1],
        // The DSP extension of Armv8-M.
        [46, is_v8 & has(Features::DSP)],
    ];
    // The version of the ABI must come first. Then the CPU's name and the tags, unless assembly text has set them.
    let is_open = |tag: u8| object.build_attributes().all(|(stated, _)| stated != tag.into());
    let mut body = Buffer::new();
    body.push(CONFORMANCE)?;
    body.extend(object.build_attributes().find(|it| it.0 == CONFORMANCE.into()).map_or(b"2.09\0", |it| it.1))?;
    if is_open(5) {
        [&[5], object.machine.cpu.as_bytes(), &[0]].into_iter().try_for_each(|bytes| body.extend(bytes))?;
    }
    tags.iter().filter(|tag| tag[1] != 0 && is_open(tag[0])).try_for_each(|tag| body.extend(tag))?;
    for (tag, value) in object.build_attributes().filter(|it| it.0 != CONFORMANCE.into()) {
        output::unsigned(&mut body, tag.into())?;
        body.extend(value)?;
    }
    let file = 5 + body.count();
    let id = object.section(&[b".ARM.attributes"], SectionKind::UNLOADED.typed(SECTION_TYPE), None)?;
    if object[id].size() != 0 {
        // Assembly text has brought its own.
        return Ok(());
    }
    let header: [&[u8]; 4] = [b"A", &(file + 10).to_le_bytes(), b"aeabi\0\x01", &file.to_le_bytes()];
    Ok(header.into_iter().chain([&body[..]]).try_for_each(|bytes| object[id].bytes.extend(bytes))?)
}
