//! The build attributes in which these profiles differ from Cortex-M, and the directives that select a machine.

use super::thumb::attributes::add_attributes_with;
use crate::ir::Module;
use crate::isa::armv7::Features;
use crate::output::{self, Object};
use alloc::format;
use alloc::string::String;

/// The float units, each before those that it includes.
pub const UNITS: [(&str, &str); 14] = [
    ("neon-fp-armv8", "neon fp-armv8d16sp"),
    ("fp-armv8", "d32 fp-armv8d16sp"),
    ("fpv5-d16", "fp64 fp-armv8d16sp"),
    ("neon-vfpv4", "neon vfp4d16sp"),
    ("vfpv4", "d32 vfp4d16sp"),
    ("vfpv4-d16", "fp64 vfp4d16sp"),
    ("fpv4-sp-d16", "vfp4d16sp"),
    ("neon-fp16", "neon fp16"),
    ("neon", "neon"),
    ("vfpv3-fp16", "d32 fp16"),
    ("vfpv3", "d32"),
    ("vfpv3-d16-fp16", "fp64 fp16"),
    ("vfpv3-d16", "fp64"),
    ("vfpv3xd", "vfp3d16sp"),
];

pub fn features_of(names: &str) -> Features {
    names.split(' ').filter_map(Features::named).collect()
}

/// The tags that describe a float unit, with their values.
pub fn unit_tags(features: Features) -> [[u8; 2]; 4] {
    let has = |feature| u8::from(features.contains(feature));
    let (version, is_fitted) = (has(Features::VFP4) + has(Features::FP5), has(Features::FP));
    [
        [10, is_fitted * (4 + 2 * version - has(Features::D32))],
        [12, has(Features::NEON) * (1 + version)],
        // Single precision only, and instructions for half precision.
        [27, is_fitted & !has(Features::FP64)],
        [36, is_fitted & has(Features::FP16)],
    ]
}

pub fn add_attributes(object: &mut Object, module: &Module) -> output::Result<()> {
    let (features, pic) = (Features::from_bits_retain(object.machine.features), u8::from(object.machine.pic));
    let has = |feature| u8::from(features.contains(feature));
    let [a, b, c, d] = unit_tags(features);
    #[rustfmt::skip]
    let tags = [
        // The architecture, its profile, and both instruction sets.
        [6, 10], [7, if features.contains(Features::REAL_TIME) { b'R' } else { b'A' }], [8, 1], [9, 2],
        a, b, c, d,
        // Data is addressed from `pc`, and imported data through the global offset table.
        [15, pic], [16, pic], [17, 1 + pic],
        [42, has(Features::MP)], [44, 2 * has(Features::HWDIV_ARM)], [46, 0],
        [68, has(Features::TRUSTZONE) | has(Features::VIRTUALIZATION) << 1],
    ];
    add_attributes_with(object, module, &tags)
}

/// Whether a section of build attributes has `Tag_CPU_arch` and then the profile A or R.
pub fn names_profile(section: &[u8]) -> bool {
    section.windows(4).any(|tags| matches!(tags, [6, _, 7, b'A' | b'R']))
}

/// The directives that select a machine with these features.
pub fn select_machine(features: u32) -> String {
    let features = Features::from_bits_retain(features);
    let mut lines = format!("\t.arch armv7-{}\n", if features.contains(Features::REAL_TIME) { 'r' } else { 'a' });
    let extensions = [
        (Features::HWDIV_ARM, "idiv"),
        (Features::MP, "mp"),
        (Features::TRUSTZONE, "sec"),
        (Features::VIRTUALIZATION, "virt"),
    ];
    lines.extend(
        extensions.iter().filter(|it| features.contains(it.0)).map(|it| format!("\t.arch_extension {}\n", it.1)),
    );
    lines.extend(UNITS.iter().find(|it| features.contains(features_of(it.1))).map(|it| format!("\t.fpu {}\n", it.0)));
    lines
}
