//! The directives that set build attributes, in place of those that the machine would give the object.

use crate::assemble::assembler::{Result, Unit, leb128, unquoted};
use alloc::format;
use alloc::vec::Vec;
use tablature_isa_macros::encodings::Names;

/// The build attributes, after `Tag_`.
const TAGS: Names = Names(
    "4: cpu_raw_name cpu_name cpu_arch cpu_arch_profile arm_isa_use thumb_isa_use fp_arch wmmx_arch advanced_simd_arch \
     pcs_config abi_pcs_r9_use abi_pcs_rw_data abi_pcs_ro_data abi_pcs_got_use abi_pcs_wchar_t abi_fp_rounding \
     abi_fp_denormal abi_fp_exceptions abi_fp_user_exceptions abi_fp_number_model abi_align_needed abi_align_preserved \
     abi_enum_size abi_hardfp_use abi_vfp_args abi_wmmx_args abi_optimization_goals abi_fp_optimization_goals \
     compatibility 34: cpu_unaligned_access 36: fp_hp_extension 38: abi_fp_16bit_format 42: mpextension_use 44: div_use \
     46: dsp_extension 48: mve_arch 50: pac_extension 52: bti_extension 64: nodefaults also_compatible_with t2ee_use \
     conformance virtualization_use 74: bti_use 76: pacret_use 10: vfp_arch 24: abi_align8_needed abi_align8_preserved \
     36: vfp_hp_extension",
);

/// `Tag_CPU_arch`, by the names of the M profile's architectures and cores.
const ARCHITECTURES: Names = Names(
    "10: armv7-m 10: armv7m 10: cortex-m3 10: sc300 11: armv6-m 11: cortex-m0 11: cortex-m0plus 11: cortex-m1 armv6s-m \
     armv7e-m 13: armv7em 13: cortex-m4 13: cortex-m7 16: armv8-m.base 16: cortex-m23 armv8-m.main 17: cortex-m33 \
     17: cortex-m35p 21: armv8.1-m.main 21: cortex-m52 21: cortex-m55 21: cortex-m85",
);

/// The float units: `Tag_FP_arch`, and whether one has only single precision.
const UNITS: [(&str, u8, bool); 6] = [
    ("softvfp", 0, false),
    ("vfpv4-d16", 6, false),
    ("fpv4-sp-d16", 6, true),
    ("fpv5-d16", 8, false),
    ("fpv5-sp-d16", 8, true),
    ("fp-armv8", 7, false),
];

/// `.arch`, `.cpu` and `.fpu`. A name of another profile leaves the machine's attributes, with which the object links.
pub(super) fn describe_machine(unit: &mut Unit, directive: &str, name: &str) {
    let name = name.split('+').next().unwrap_or(name);
    // An inline statement names a machine only to get its own instructions in.
    let is_whole = !unit.is_inline();
    let mut set = |tag, value: &[u8]| unit.build_attributes.extend(is_whole.then(|| (tag, value.into())));
    match (directive, UNITS.iter().find(|unit| unit.0 == name), ARCHITECTURES.whole(name)) {
        (".fpu", Some(&(_, version, is_single)), _) => {
            set(10, &[version]);
            set(27, &[is_single.into()]);
            set(36, &[(version != 0).into()]);
        }
        (".arch" | ".cpu", _, Some(architecture)) => {
            set(5, &[name.as_bytes(), &[0]].concat());
            set(6, &[architecture as u8]);
        }
        _ => {}
    }
}

/// `.eabi_attribute`.
pub(super) fn set_attribute(unit: &mut Unit, tag: &str, values: &[&str]) -> Result {
    let named = tag.strip_prefix("Tag_").and_then(|name| TAGS.whole(name));
    let tag = named.map_or_else(|| u32::try_from(unit.number(tag)?).map_err(|_| format!("`{tag}` is no tag")), Ok)?;
    // Whether each of its values is a string.
    let shape: &[bool] = match tag {
        ..4 => return Err("the tags below 4 are no attributes".into()),
        32 => &[false, true],
        _ => &[matches!(tag, 4 | 5) || tag > 32 && tag % 2 == 1],
    };
    if !values.iter().map(|value| value.starts_with('"')).eq(shape.iter().copied()) {
        return Err(format!("the attribute {tag} does not take these values"));
    }
    let mut encoded = Vec::new();
    for (value, &is_string) in values.iter().zip(shape) {
        match is_string {
            true => encoded.extend(unquoted(value).into_iter().take_while(|&byte| byte != 0).chain([0])),
            false => encoded.extend(leb128((unit.number(value)? as u32).into(), false)),
        }
    }
    unit.build_attributes.insert(tag, encoded);
    Ok(())
}
