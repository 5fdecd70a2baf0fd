//! The names of x86-64, its ELF supplement and its DWARF numbers.

use crate::authoring::platform::fixups;
use crate::ir::{Module, ModuleFlags};
use crate::isa::x86_64::{Features, RIP, RSP, X86_64, memory_operand, rows};
use crate::output::{self, Object};
use crate::platform::{Extras, FeatureNames, Format, Platform, Triple, Unwinding};
use tablature_isa_macros::encodings::Encoding;
use tablature_isa_macros::machine::Reg;

// Every displacement and immediate is a plain number, so these name no rows.
fixups! {
    pub static ELF;

    PLT32         =  4 "{}@PLT"      Call        4 .signed(32) => Call;
    PC32          =  2 "{}"          Relative    4 .signed(32) => Distance | TableEntry;
    ABS64         =  1 "{}"          Absolute    8             => Address;
    GOTPCREL      =  9 "{}@GOTPCREL" GotRelative 4 .signed(32) => GotEntry;
    REX_GOTPCRELX = 42 "{}@GOTPCREL" GotRelative 4 .signed(32) => GotLoad;
    GOTPCRELX     = 41 "{}@GOTPCREL" GotRelative 4 .signed(32) => GotCall;
    ABS32         = 10 "{}"          Absolute    4 .unsigned(32);
    ABS32S        = 11 "{}"          Absolute    4 .signed(32);
    ABS16         = 12 "{}"          Absolute    2 .either(16);
    ABS8          = 14 "{}"          Absolute    1 .either(8);
    PC64          = 24 "{}"          Relative    8;
    PC16          = 13 "{}"          Relative    2 .signed(16);
    PC8           = 15 "{}"          Relative    1 .signed(8);
    TLSGD         = 19 "{}@TLSGD"    ThreadLocal 4 .relative() => ThreadIndex;
    TLSLD         = 20 "{}@TLSLD"    ThreadLocal 4 .relative() => ModuleIndex;
    DTPOFF32      = 21 "{}@DTPOFF"   ThreadLocal 4             => ModuleOffset;
    GOTTPOFF      = 22 "{}@GOTTPOFF" ThreadLocal 4 .relative() => ThreadEntry;
    TPOFF32       = 23 "{}@TPOFF"    ThreadLocal 4             => ThreadOffset;
    DTPOFF64      = 17 "{}@DTPOFF"   ThreadLocal 8;
    TPOFF64       = 18 "{}@TPOFF"    ThreadLocal 8;
    GOT32         =  3 "{}@GOT"      Opaque      4;
    GOT64         = 27 "{}@GOT"      Opaque      8;
    GOTOFF64      = 25 "{}@GOTOFF"   Opaque      8;
    PLTOFF64      = 31 "{}@PLTOFF"   Opaque      8;
    SIZE32        = 32 "{}@SIZE"     Opaque      4;
    SIZE64        = 33 "{}@SIZE"     Opaque      8;
    NONE          =  0 "{}"          Absolute    0;
}

const LINUX: Triple =
    Triple { pic: true, ..Triple::new("x86_64-unknown-linux-gnu x86_64-linux x86_64 x86-64", "x86-64") };

#[rustfmt::skip]
pub(crate) const CPUS: &[(&str, &str)] = &[
    ("x86-64 generic k8 opteron athlon64", ""),
    ("k8-sse3 opteron-sse3 athlon64-sse3", "+sse3"),
    ("nocona", "+sse3,+cx16"),
    ("amdfam10 barcelona", "+sse3,+cx16,+popcnt,+lzcnt"),
    ("core2", "+ssse3,+cx16"),
    ("atom bonnell", "+ssse3,+cx16,+movbe"),
    ("btver1", "+ssse3,+cx16,+popcnt,+lzcnt"),
    ("penryn", "+sse4.1,+cx16"),
    ("x86-64-v2 nehalem corei7", "+sse4.2,+cx16,+popcnt"),
    ("westmere", "+sse4.2,+cx16,+popcnt,+pclmul"),
    ("sandybridge corei7-avx", "+avx,+cx16,+popcnt,+pclmul,+xsave"),
    ("ivybridge core-avx-i", "+avx,+cx16,+popcnt,+pclmul,+f16c,+rdrnd,+xsave"),
    ("silvermont slm", "+sse4.2,+cx16,+popcnt,+movbe,+pclmul,+rdrnd"),
    ("goldmont goldmont-plus tremont", "+sse4.2,+cx16,+popcnt,+movbe,+aes,+pclmul,+sha,+rdrnd,+rdseed,+xsave"),
    ("bdver1", "+avx,+cx16,+popcnt,+lzcnt,+aes,+pclmul,+xsave"),
    ("btver2", "+avx,+cx16,+popcnt,+lzcnt,+bmi,+movbe,+aes,+pclmul,+f16c,+xsave"),
    ("bdver2 bdver3", "+avx,+fma,+cx16,+popcnt,+lzcnt,+bmi,+aes,+pclmul,+f16c,+xsave"),
    ("x86-64-v3", "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+f16c,+xsave"),
    ("haswell core-avx2", "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+pclmul,+f16c,+rdrnd,+xsave"),
    ("broadwell", "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+pclmul,+f16c,+rdrnd,+rdseed,+xsave"),
    ("skylake", "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+aes,+pclmul,+f16c,+rdrnd,+rdseed,+xsave"),
    ("alderlake raptorlake meteorlake arrowlake arrowlake-s lunarlake pantherlake wildcatlake gracemont sierraforest
      grandridge clearwaterforest znver3",
     "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+sha,+f16c,+rdrnd,+rdseed,+xsave,+vaes,+vpclmulqdq"),
    ("bdver4", "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+aes,+pclmul,+f16c,+rdrnd,+xsave"),
    ("znver1 znver2",
     "+avx2,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+aes,+pclmul,+sha,+f16c,+rdrnd,+rdseed,+xsave"),
    ("x86-64-v4", "+avx512f,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+f16c,+xsave"),
    ("skylake-avx512 skx cascadelake cooperlake knl knm",
     "+avx512f,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+aes,+pclmul,+f16c,+rdrnd,+rdseed,+xsave"),
    ("cannonlake",
     "+avx512f,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+aes,+pclmul,+sha,+f16c,+rdrnd,+rdseed,+xsave"),
    ("icelake-client icelake-server tigerlake rocketlake novalake sapphirerapids emeraldrapids graniterapids
      graniterapids-d diamondrapids znver4 znver5",
     "+avx512f,+fma,+cx16,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+sha,+f16c,+rdrnd,+rdseed,+xsave,+vaes,+vpclmulqdq"),
];

/// Finds the features of the host, if it has this architecture.
macro_rules! host_features {
    ($architecture:tt) => {
        $crate::platform::host!($architecture, is_x86_feature_detected:
            "sse3", "ssse3", "sse4.1", "sse4.2", "popcnt", "lzcnt", "bmi1" = "bmi", "bmi2", "fma", "movbe", "cmpxchg16b" = "cx16",
            "avx", "avx2", "aes", "pclmulqdq" = "pclmul", "sha", "f16c", "rdrand" = "rdrnd", "rdseed", "xsave", "vaes",
            "vpclmulqdq")
    };
}
#[cfg(feature = "i686")]
pub(crate) use host_features;

/// x86-64, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "x86-64",
    target: |_| super::target(),
    intrinsic_prefix: "x86",
    triples: &[LINUX, Triple { names: "x86_64-unknown-linux-musl", ..LINUX }],
    cpus: CPUS,
    features: FeatureNames {
        synonyms: &[
            ("+sse +sse2 +x87 +cmov +cx8 +fxsr +mmx +64bit +adx", ""),
            ("+avx +avx2 +f16c +vaes +vpclmulqdq", "+avx-abi"),
            ("+avx512f", "+avx2,+f16c,+avx-abi,+avx512-abi"),
            ("-avx", "-fma,-avx-abi,-avx512-abi"),
            ("-avx2 -avx512f", "-avx512-abi"),
        ],
        refused: "-sse -sse2 +soft-float +16bit-mode +32bit-mode +retpoline +retpoline-indirect-calls
                  +retpoline-indirect-branches +retpoline-external-thunk +lvi-cfi +lvi-load-hardening +seses
                  +harden-sls-ret +harden-sls-ijmp +tagged-globals",
        policies: "avx-abi avx512-abi",
        ..FeatureNames::new(Features::NAMES, |name| Features::named(name).map(|features| features.bits()))
    },
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    pointer: super::calls::SYSTEM_V.word,
    va_list: (&[48, 0, 0, 0, 176, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 8),
    format: Format { padding: 0xcc, call_addend: -4, annotate: Some(add_properties), ..Format::of(62, &ELF) },
    assembly: &super::assembly::DIALECT,
    unwinding: Unwinding { pushed: 8, ..Unwinding::new(dwarf_number, RSP, 16) },
    far_jump,
    extras: Extras {
        c_abi: Some(super::abi::c_abi),
        thread_offset: Some(DTPOFF32),
        relatives: &[
            ("i486 i586", "x86 without SSE2"),
            ("i386 i686 x86- pentium", "32-bit x86"),
            ("x86_64-unknown-linux-gnux32 x86_64-pc-linux-gnux32", "the x32 ABI"),
        ],
        host: host_features!("x86_64"),
        indirect_jump: Some(indirect_jump),
        is_coherent: true,
        ..Extras::NONE
    },
};

pub(crate) fn add_properties(object: &mut Object, module: &Module) -> output::Result<()> {
    const GNU_PROPERTY_X86_FEATURE_1_AND: u32 = 0xc000_0002;
    let features = [ModuleFlags::PROTECT_BRANCHES, ModuleFlags::PROTECT_RETURNS];
    object.add_property(GNU_PROPERTY_X86_FEATURE_1_AND, &features.map(|it| module.flags.contains(it)))
}

fn dwarf_number(register: Reg) -> u16 {
    match register.0 {
        number @ ..8 => [0, 2, 1, 3, 7, 6, 4, 5][usize::from(number)],
        number @ ..16 => number.into(),
        vector => u16::from(vector) + 1,
    }
}

/// `jmp [rip + 2]`, two bytes of padding, and the address.
fn far_jump(address: u64) -> [u8; 16] {
    (u128::from(address) << 64 | u128::from(u64::from_le_bytes(indirect_jump(8)))).to_le_bytes()
}

fn indirect_jump(distance: i32) -> [u8; 8] {
    const LENGTH: usize = 6;
    let row = memory_operand(rows::JmpM.first).map_or(rows::JmpM.first, |memory| memory.row);
    let (mut bytes, displacement) = ([0; 16], distance.wrapping_sub(LENGTH as i32) as u32);
    X86_64::encode(row, &[RIP.slot(), Reg::NONE.slot(), 0, displacement, 0, 0, 0, 0], &mut bytes);
    core::array::from_fn(|at| if at < LENGTH { bytes[at] } else { PLATFORM.format.padding })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Module;
    use crate::isa::x86_64::Instruction;
    use crate::platform::Choice;
    use alloc::string::{String, ToString};

    fn features(module: [&str; 2], cpu: Option<&str>, list: &str) -> Result<Features, String> {
        let mut own = Module::new();
        own.triple = own.add_text("x86_64-pc-linux-gnu").ok();
        [own.cpu, own.features] = module.map(|text| own.add_text(text).ok());
        let choice = Choice { cpu: cpu.map(Into::into), features: Some(list.into()), ..Choice::default() };
        Ok(Features::from_bits_retain(choice.machine(&own).map_err(|error| error.to_string())?.features))
    }

    #[test]
    fn features_follow_their_implications() {
        assert_eq!(features(["", "+ssse3,+amx-tile"], None, ""), Ok(Features::SSE3 | Features::SSSE3));
        assert_eq!(features(["", "+fma"], None, "-ssse3,-crc32"), Ok(Features::SSE3));
        assert_eq!(features(["", ""], None, "popcnt, +sse2"), Ok(Features::POPCNT));
    }

    #[test]
    fn the_users_cpu_replaces_the_modules() {
        assert_eq!(features(["nehalem", "+bmi2"], Some("nocona"), ""), Ok(Features::SSE3 | Features::CX16));
    }

    #[test]
    fn only_the_module_says_whether_vectors_are_passed_as_with_avx() {
        let has_avx = |module, cpu| features(module, cpu, "").unwrap().contains(Features::AVX_ABI);
        assert!(has_avx(["haswell", ""], None) && has_avx(["haswell", ""], Some("k8")));
        assert!(!has_avx(["", ""], Some("haswell")) && !has_avx(["haswell", "-avx"], Some("haswell")));
        assert_eq!(features(["", "+avx2"], Some("k8"), ""), Ok(Features::AVX_ABI));
        assert!(features(["", ""], Some("haswell"), "").unwrap().contains(Features::AVX | Features::AVX2));
    }

    #[test]
    fn unknown_names_are_refused_with_the_known_ones() {
        assert!(features(["", ""], Some("z80"), "").unwrap_err().contains("znver5"));
        assert!(features(["", ""], Some("pentium4"), "").unwrap_err().contains("32-bit x86"));
        assert!(features(["", ""], None, "+warp").unwrap_err().contains("popcnt"));
        assert!(features(["", "-sse2"], None, "").unwrap_err().contains("`-sse2` is not supported"));
    }

    #[test]
    fn a_far_jump_reads_its_own_address() {
        let bytes = far_jump(0x1122_3344_5566_7788);
        let (jump, length) = Instruction::decode(&bytes).unwrap();
        assert_eq!((jump.to_string().as_str(), length), ("jmp qword ptr [rip + 2]", 6));
    }
}
