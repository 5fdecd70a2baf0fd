//! The names of the cores of the A and R profiles, and what A32 adds to their ELF supplement.

use super::{assembly, attributes, thumb};
use crate::authoring::platform::fixups;
use crate::isa::armv7::{self as isa, DECLARED, Features, PATTERNS, TWINS, rows};
use crate::isa::thumb::{PC, W};
use crate::platform::{Extras, FeatureNames, Fixup, Format, Mode, Platform, Relocations, Triple, Unwinding};
use crate::records::purpose::Number;
use tablature_isa_macros::encodings::private::concatenate;
use thumb::platform::ELF as THUMB;

fixups! {
    static OWN;

    CALL         = 28 "{}" | "{}(plt)"  Call     Bl(l)                => Call;
    JUMP24       = 29 "{}" | "{}(plt)"  Call     Jump|BCond|BlCond(l) => Call;
    MOVW_ABS_NC  = 43 ":lower16:{}"     Absolute Movw(i)[15:0]        => Low;
    MOVT_ABS     = 44 ":upper16:{}"     Absolute Movt(i)[31:16]       => High;
    MOVW_PREL_NC = 45 ":lower16:{} - ." Relative Movw(i)[15:0];
    MOVT_PREL    = 46 ":upper16:{} - ." Relative Movt(i)[31:16];
}

static NUMBERS: [Number; THUMB.numbers().0.len()] = THUMB.numbers().of_twins(OWN.numbers(), &TWINS);
pub static ARM: Relocations = OWN.with_numbers(&NUMBERS);

static OPERATORS: [&str; OWN.fixups.len() + THUMB.fixups.len()] = concatenate([OWN.operators, THUMB.operators]);
static FIXUPS: [Fixup; OPERATORS.len()] = {
    let (mut all, mut at): ([Fixup; _], _) = (concatenate([OWN.fixups, THUMB.fixups]), OWN.fixups.len());
    while at < all.len() {
        (all[at], at) = (all[at].in_second_mode(), at + 1);
    }
    all
};

const THUMB_FORMAT: Format = Format {
    fixups: &FIXUPS,
    operators: &OPERATORS,
    annotate: Some(attributes::add_attributes),
    ..thumb::PLATFORM.format
};

/// Version 5 of the EABI, with floats passed in core registers or in float registers.
const SOFT: Triple = Triple { features: "+dsp", elf_flags: 0x0500_0200, ..Triple::new("", "generic") };
const HARD: Triple =
    Triple { features: "+dsp,+hard-float-abi", default_features: "+neon", elf_flags: 0x0500_0400, ..SOFT };
const LINUX: Triple = Triple { pic: true, initial_features: "+read-tp-tpidruro", ..HARD };
const LINUX_SOFT: Triple = Triple { pic: true, initial_features: LINUX.initial_features, ..SOFT };
const SOFT_R: Triple = Triple { cpu: "cortex-r4", features: "+dsp,+rclass", ..SOFT };
const HARD_R: Triple =
    Triple { cpu: "cortex-r4f", features: "+dsp,+rclass,+hard-float-abi", default_features: "", ..HARD };

/// For each line, a triple that starts in A32 mode and one that starts in Thumb-2 mode, for each of these architectures.
macro_rules! triples {
    ($($base:ident $architectures:tt $systems:tt;)*) => {
        &[$(
            Triple { names: triples!(@names "arm" $architectures $systems), ..$base },
            Triple {
                names: triples!(@names "thumb" $architectures $systems),
                initial_features: if $base.pic { "+thumb-mode,+read-tp-tpidruro" } else { "+thumb-mode" },
                ..$base
            },
        )*]
    };
    (@names $mode:literal [$($architecture:literal)*] $systems:tt) => {
        concat!($(triples!(@systems $mode $architecture $systems)),*).trim_ascii_end()
    };
    (@systems $mode:literal $architecture:literal [$($system:literal)*]) => { concat!($($mode, $architecture, "-", $system, " "),*) };
}

const TRIPLES: &[Triple] = triples! {
    LINUX      ["v7" "v7a" "v7l" "v7ve" "v7neon"] ["unknown-linux-gnueabihf" "unknown-linux-musleabihf"];
    LINUX_SOFT ["v7" "v7a" "v7l" "v7ve"]          ["unknown-linux-gnueabi" "unknown-linux-musleabi"];
    SOFT       ["v7a" "v7" "v7ve"]                ["none-eabi"];
    HARD       ["v7a" "v7" "v7ve"]                ["none-eabihf"];
    SOFT_R     ["v7r"]                            ["none-eabi"];
    HARD_R     ["v7r"]                            ["none-eabihf"];
};

const CPUS: &[(&str, &str)] = &[
    ("generic", ""),
    ("cortex-a5", "+neon,+vfp4d16sp,+mp,+trustzone"),
    ("cortex-a8", "+neon,+trustzone"),
    ("cortex-a9", "+neon,+fp16,+mp,+trustzone"),
    ("cortex-a7 cortex-a12 cortex-a15 cortex-a17", "+neon,+vfp4d16sp,+mp,+trustzone,+virtualization"),
    ("krait swift", "+neon,+vfp4d16sp,+hwdiv-arm"),
    ("cortex-r4", "+rclass"),
    ("cortex-r4f", "+rclass,+fp64"),
    ("cortex-r5", "+rclass,+fp64,+hwdiv-arm"),
    ("cortex-r7 cortex-r8", "+rclass,+fp64,+fp16,+hwdiv-arm,+mp"),
];

/// Armv7-A and Armv7-R, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "Armv7",
    target: |machine| super::target(Features::from_bits_retain(machine.features)),
    triples: TRIPLES,
    cpus: CPUS,
    features: FeatureNames {
        synonyms: &[
            ("+v7 +thumb2 +aclass +armv7-a +fpregs +vfp2sp +vfp2", ""),
            ("+armv7-r", "+rclass"),
            ("+armv7ve", "+mp,+trustzone,+virtualization"),
            ("+vfp3sp", "+vfp3d16sp"),
            ("+vfp3d16", "+fp64"),
            ("+vfp3", "+d32"),
            ("+vfp4sp", "+vfp4d16sp"),
            ("+vfp4d16", "+vfp4d16sp,+fp64"),
            ("+vfp4", "+vfp4d16sp,+d32"),
            ("+fp-armv8d16", "+fp-armv8d16sp,+fp64"),
            ("+fp-armv8", "+fp-armv8d16sp,+d32"),
            ("+soft-float -fpregs -vfp2sp", "-vfp3d16sp"),
        ],
        refused: "+big-endian-instructions +harden-sls-retbr +harden-sls-blr +aapcs-frame-chain +no-movt +execute-only
                  +read-tp-tpidrurw +read-tp-tpidrprw +8msecext +acquire-release",
        policies: "thumb-mode read-tp-tpidruro strict-align long-calls
                   reserve-r6 reserve-r7 reserve-r8 reserve-r9 reserve-r10 reserve-r11",
        ..FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits()))
    },
    format: Format {
        code_bit: 0,
        call_addend: -8,
        mapping_symbols: Some(["$a", "$d"]),
        relocations: Some(&ARM),
        ..THUMB_FORMAT
    },
    assembly: &assembly::ARM,
    far_jump,
    unwinding: Unwinding {
        number: |reg| match reg.0.wrapping_sub(super::registers::FIRST_LONG) {
            double @ ..16 => 272 + u16::from(double),
            _ => (thumb::PLATFORM.unwinding.number)(reg),
        },
        ..thumb::PLATFORM.unwinding
    },
    extras: Extras {
        c_abi: thumb::PLATFORM.extras.c_abi,
        host: cfg_select! {
            all(feature = "std", target_arch = "arm", target_os = "linux", target_abi = "eabihf") => Some(host_features),
            _ => None,
        },
        indirect_jump: Some(indirect_jump),
        flushes_vectors: true,
        thread_offset: Some(thumb::platform::TLS_LDO32),
        second_mode: Some(&Mode {
            feature: Features::THUMB.bits(),
            format: THUMB_FORMAT,
            assembly: &assembly::THUMB,
            exchanges: |is_thumb, row| row == if is_thumb { isa::thumb::rows::BlxI.first } else { rows::BlxI.first },
            sign: (".ARM.attributes", attributes::names_profile),
        }),
        ..Extras::NONE
    },
    ..thumb::PLATFORM
};

/// In each mode, a load of `pc` from the word after it.
fn far_jump(address: u64) -> [u8; 16] {
    let thumb = isa::thumb::word(crate::isa::thumb::rows::Ldr.at(W), &[PC.slot(), PC.slot(), 0, 0, 0, 0, 0, 0]).bits;
    let stub = |load: u64| u128::from(address << 32 | load);
    (stub(thumb.into()) << 64 | stub(u64::from_le_bytes(indirect_jump(4)))).to_le_bytes()
}

/// A load of `pc`. It reaches past a page, which has 4 KiB on these cores.
fn indirect_jump(distance: i32) -> [u8; 8] {
    u64::from(isa::word(rows::Ldr.at(W), &[PC.slot(), PC.slot(), (distance - 8) as u32, 0, 0, 0, 0, 0]).bits)
        .to_le_bytes()
}

/// The features that Linux lists in `AT_HWCAP`, since `std::arch` detects none here.
#[cfg(all(feature = "std", target_arch = "arm", target_os = "linux", target_abi = "eabihf"))]
fn host_features() -> alloc::string::String {
    const BITS: [(u8, &str); 5] =
        [(12, ",+neon"), (16, ",+vfp4d16sp"), (17, ",+hwdiv-arm"), (18, ",+hwdiv"), (19, ",+d32")];
    let vector = std::fs::read("/proc/self/auxv").unwrap_or_default();
    let entries = vector.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry));
    let found = entries.filter(|&entry| entry as u32 == 16).fold(0, |_, entry| entry >> 32);
    ["+fp64"].into_iter().chain(BITS.iter().filter(|it| found >> it.0 & 1 != 0).map(|it| it.1)).collect()
}
