//! The names of the cores without Thumb-2.

use crate::isa::thumb::{Features, PC, R0, SP, W, rows, word};
use crate::platform::{Extras, FeatureNames, Format, Platform, Triple};
use crate::targets::thumb::PLATFORM as THUMB;
use crate::targets::thumb::attributes::add_attributes_of;

/// The features that mean something here.
pub(super) const FEATURES: Features = {
    let policies = 2 * Features::RESERVE_R11.bits() - Features::STRICT_ALIGN.bits();
    Features::from_bits_retain(policies).union(Features::V8).union(Features::SECURE)
};

/// Their names, by their bits. Armv8-M is Baseline here, and has LLVM's name for that.
pub(super) const NAMES: [&str; FEATURES.bits().ilog2() as usize + 1] = {
    let (mut names, mut bit) = ([""; _], 0);
    while FEATURES.bits() >> bit != 0 {
        names[bit] = if FEATURES.bits() >> bit & 1 != 0 { Features::NAMES[bit] } else { "" };
        bit += 1;
    }
    names[Features::V8.bits().ilog2() as usize] = "v8m";
    names
};

const V6M: Triple = Triple {
    names: "thumbv6m-none-eabi armv6m-none-eabi",
    cpu: "cortex-m0",
    features: "+strict-align",
    ..THUMB.triples[0]
};

/// Thumb-1, outside the lowerer.
pub static PLATFORM: Platform = Platform {
    name: "Thumb-1",
    target: |machine| super::target(Features::from_bits_retain(machine.features)),
    triples: &[V6M, Triple { names: "thumbv8m.base-none-eabi armv8m.base-none-eabi", cpu: "cortex-m23", ..V6M }],
    cpus: &[("cortex-m0 cortex-m0plus cortex-m1 sc000", ""), ("cortex-m23", "+v8m,+8msecext")],
    features: FeatureNames {
        synonyms: &[
            ("+thumb-mode +mclass +armv6-m +armv6s-m +v6m +soft-float +atomics-32", ""),
            ("+armv8-m.base", "+v8m"),
            ("-hwdiv", "-v8m"),
        ],
        refused:
            "-thumb-mode -strict-align +thumb2 +v8m.main +dsp +vfp4d16sp +fp-armv8d16sp +fp64 +hard-float-abi +no-movt
                  +big-endian-instructions +harden-sls-retbr +harden-sls-blr +aapcs-frame-chain",
        names: &NAMES,
        bits: |name| match name {
            "v8m" => Some(Features::V8.bits()),
            "v8m.main" => None,
            _ => (THUMB.features.bits)(name),
        },
        ..THUMB.features
    },
    format: Format {
        annotate: Some(|object, module| add_attributes_of(object, module, architecture(object.machine.features), &[])),
        ..THUMB.format
    },
    assembly: &super::assembly::DIALECT,
    far_jump,
    extras: Extras { relatives: &[], ..THUMB.extras },
    ..THUMB
};

/// The name that assemblers have for the architecture with these features.
pub(super) fn architecture(features: u32) -> &'static str {
    if features & Features::V8.bits() != 0 { "armv8-m.base" } else { "armv6s-m" }
}

/// A jump by way of the stack, and then the address, for a place at a multiple of 4.
fn far_jump(address: u64) -> [u8; 16] {
    let steps = [
        (rows::PushN.first, [3, 0, 0]),
        (rows::LdrPc.first, [R0.slot(), 4, 0]),
        (rows::StrSp.at(W), [R0.slot(), SP.slot(), 4]),
        (rows::PopN.first, [1 | 1 << PC.0, 0, 0]),
    ];
    let prepend = |rest: u128, &(row, [a, b, c]): &(u16, [u32; 3])| {
        rest << 16 | u128::from(word(row, &[a, b, c, 0, 0, 0, 0, 0]).bits)
    };
    steps.iter().rfold(u128::from(address as u32 | 1), prepend).to_le_bytes()
}
