//! Build attributes: those that a machine gives an object, the directives that set others, and both as assembly text.

#[cfg(feature = "assembler")]
use crate::assemble::assembler::{Result, Unit, leb128, unquoted};
use crate::ir::{Buffer, Module};
use crate::isa::thumb::Features;
use crate::output::{self, Object, SectionKind};
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::encodings::Names;

const SECTION: &[u8] = b".ARM.attributes";

/// The build attributes, after `Tag_`.
#[cfg(feature = "assembler")]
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

/// The least architecture and float unit that have these features.
fn least_machine(features: Features) -> (&'static str, (&'static str, u8, bool)) {
    let has = |feature| features.contains(feature);
    let architecture =
        if has(Features::V8) { "armv8-m.main" } else { ["armv7-m", "armv7e-m"][usize::from(has(Features::DSP))] };
    let unit = (if has(Features::FP5) { 8 } else { 6 }, !has(Features::FP64));
    (architecture, UNITS.into_iter().find(|it| has(Features::FP) && (it.1, it.2) == unit).unwrap_or(UNITS[0]))
}

/// For each of a tag's values, whether it is a string.
fn shape(tag: u64) -> &'static [bool] {
    match tag {
        32 => &[false, true],
        4 | 5 => &[true],
        33.. if tag % 2 == 1 => &[true],
        _ => &[false],
    }
}

/// What comes before so many bytes of standard attributes for the whole file.
fn header(bytes: u32) -> impl Iterator<Item = u8> {
    [b'A'].into_iter().chain((bytes + 15).to_le_bytes()).chain(*b"aeabi\0\x01").chain((bytes + 5).to_le_bytes())
}

/// `.arch`, `.cpu` and `.fpu`. A name of another profile leaves the machine's attributes, with which the object links.
#[cfg(feature = "assembler")]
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
#[cfg(feature = "assembler")]
pub(super) fn set_attribute(unit: &mut Unit, tag: &str, values: &[&str]) -> Result {
    let named = tag.strip_prefix("Tag_").and_then(|name| TAGS.whole(name));
    let tag = named.map_or_else(|| u32::try_from(unit.number(tag)?).map_err(|_| format!("`{tag}` is no tag")), Ok)?;
    let shape = (tag >= 4).then(|| shape(tag.into())).ok_or("the tags below 4 are no attributes")?;
    if !values.iter().map(|value| value.starts_with('"')).eq(shape.iter().copied()) {
        return Err(format!("the attribute {tag} does not take these values"));
    }
    let mut encoded = alloc::vec::Vec::new();
    for (value, &is_string) in values.iter().zip(shape) {
        match is_string {
            true => encoded.extend(unquoted(value).into_iter().take_while(|&byte| byte != 0).chain([0])),
            false => encoded.extend(leb128((unit.number(value)? as u32).into(), false)),
        }
    }
    unit.build_attributes.insert(tag, encoded);
    Ok(())
}

/// Writes `.ARM.attributes`, by which a linker refuses to mix conventions and a disassembler picks its instructions,
/// and marks execute-only code.
pub(super) fn add_attributes(object: &mut Object, module: &Module) -> output::Result<()> {
    add_attributes_with(object, module, &[])
}

/// The same for another profile, whose `own` tags and values replace those of the M profile.
pub(crate) fn add_attributes_with(object: &mut Object, module: &Module, own: &[[u8; 2]]) -> output::Result<()> {
    add_attributes_of(object, module, least_machine(Features::from_bits_retain(object.machine.features)).0, own)
}

/// The same, for the architecture of this name.
pub(crate) fn add_attributes_of(
    object: &mut Object,
    module: &Module,
    architecture: &str,
    own: &[[u8; 2]],
) -> output::Result<()> {
    const SECTION_TYPE: u32 = 0x7000_0003;
    const CONFORMANCE: u8 = 67;
    let features = Features::from_bits_retain(object.machine.features);
    for id in object.section_ids().filter(|_| features.contains(Features::EXECUTE_ONLY)) {
        let is_pure = object[id].is_all_code();
        object[id].kind.flags.set(output::SectionFlags::PURE_CODE, is_pure);
    }
    let has = |feature| u8::from(features.contains(feature));
    let (is_v8, (_, (_, unit, is_single))) = (has(Features::V8), least_machine(features));
    let tags = [
        // The architecture, its profile, and the instruction set.
        [6, ARCHITECTURES.whole(architecture).unwrap_or(0) as u8],
        [7, b'M'],
        [9, 2 + is_v8 - u8::from(architecture == "armv6s-m")],
        [10, unit],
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
        [27, is_single.into()],
        [28, has(Features::HARD_FLOAT)],
        // Unaligned accesses.
        [34, 1 - has(Features::STRICT_ALIGN)],
        // Instructions for half precision, whose format is IEEE 754's.
        [36, has(Features::FP)],
        [38, 1],
        // The DSP extension of Armv8-M.
        [46, is_v8 & has(Features::DSP)],
    ];
    let tags = (0..=u8::MAX).filter_map(|number| own.iter().chain(&tags).find(|tag| tag[0] == number));
    // The version of the ABI must come first. Then the CPU's name and the tags, unless assembly text has set them.
    let is_open = |tag: u8| object.build_attributes().all(|(stated, _)| stated != tag.into());
    let mut body = Buffer::new();
    body.push(CONFORMANCE)?;
    body.extend(object.build_attributes().find(|it| it.0 == CONFORMANCE.into()).map_or(b"2.09\0", |it| it.1))?;
    if is_open(5) {
        [&[5], object.machine.cpu.as_bytes(), &[0]].into_iter().try_for_each(|bytes| body.extend(bytes))?;
    }
    tags.filter(|tag| tag[1] != 0 && is_open(tag[0])).try_for_each(|tag| body.extend(tag))?;
    for (tag, value) in object.build_attributes().filter(|it| it.0 != CONFORMANCE.into()) {
        output::unsigned(&mut body, tag.into())?;
        body.extend(value)?;
    }
    let id = object.section(&[SECTION], SectionKind::UNLOADED.typed(SECTION_TYPE), None)?;
    if object[id].size() != 0 {
        // Assembly text has brought its own.
        return Ok(());
    }
    header(body.count()).try_for_each(|byte| object[id].bytes.push(byte))?;
    object[id].append(&body)
}

/// The directives that select a machine with these features.
pub(super) fn select_machine(features: u32) -> String {
    let features = Features::from_bits_retain(features);
    let (architecture, (unit, version, _)) = least_machine(features);
    let extension = if features.contains(Features::V8 | Features::DSP) { "\t.arch_extension dsp\n" } else { "" };
    let unit = if version == 0 { String::new() } else { format!("\t.fpu {unit}\n") };
    format!("\t.arch {architecture}\n{extension}{unit}")
}

/// The directives for a section of build attributes, if it has just the standard ones for the whole file.
pub(super) fn directives_for(section: &[u8], bytes: &[u8]) -> Option<String> {
    let (start, mut rest) = bytes.split_first_chunk::<16>().filter(|_| section == SECTION)?;
    header(rest.len().try_into().ok()?).eq(*start).then_some(())?;
    let number = |rest: &mut &[u8]| {
        let digits = rest.split_off(..=rest.iter().position(|&byte| byte < 0x80)?)?;
        digits.iter().try_rfold(0u64, |value, byte| Some(value.checked_mul(0x80)? | u64::from(byte & 0x7f)))
    };
    let mut lines = String::from("\n");
    while !rest.is_empty() {
        let tag = number(&mut rest)?;
        lines += &format!("\t.eabi_attribute {tag}");
        for &is_string in shape(tag) {
            if !is_string {
                lines += &format!(", {}", number(&mut rest)?);
                continue;
            }
            let (_, text) = rest.split_off(..=rest.iter().position(|&byte| byte == 0)?)?.split_last()?;
            let escaped = text.iter().map(|&byte| match byte {
                b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).into(),
                _ => format!("\\{byte:03o}"),
            });
            lines += &format!(", \"{}\"", escaped.collect::<String>());
        }
        lines.push('\n');
    }
    Some(lines)
}
