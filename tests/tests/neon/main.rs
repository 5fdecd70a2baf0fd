//! Holds every NEON intrinsic against Clang, and the three lists against the header.
//!
//! One C file calls the intrinsics, at their lowest and highest immediates. It is compiled three ways: by Clang with its
//! own header, by us with that header, and by us with ours. `NEON_SHARE=N` takes one intrinsic in N, and `NEON_SEED`
//! says which; the default is one in four.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tablature_lower::driver::{self, Options};
use tablature_lower::isa::aarch64::neon::{self, Class, Form, Member, Shape};
use tablature_lower::isa::armv7;

/// A machine that has NEON.
struct Unit {
    name: &'static str,
    members: fn() -> Vec<Member>,
    header: fn(&mut dyn Write) -> std::fmt::Result,
    clang: &'static str,
    gcc: &'static str,
    qemu: &'static str,
}

const AARCH64: Unit = Unit {
    name: "aarch64",
    members: || neon::members().collect(),
    header: neon::write_header,
    clang: CLANG,
    gcc: "aarch64-linux-gnu-gcc",
    qemu: "qemu-aarch64 -cpu cortex-a72",
};

const A32: Unit = Unit {
    name: "a32",
    members: || armv7::neon::members().collect(),
    header: armv7::neon::write_header,
    clang: "clang-22 --target=armv7-linux-gnueabihf -mcpu=cortex-a15 -fPIE -flax-vector-conversions=none -Werror",
    gcc: "arm-linux-gnueabihf-gcc",
    qemu: "qemu-arm -cpu cortex-a15",
};

const THUMB: Unit = Unit {
    name: "thumb",
    clang: "clang-22 --target=thumbv7-linux-gnueabihf -mcpu=cortex-a15 -fPIE -flax-vector-conversions=none -Werror",
    ..A32
};

fn text(write: fn(&mut dyn Write) -> std::fmt::Result) -> String {
    let mut text = String::new();
    write(&mut text).unwrap();
    text
}

#[track_caller]
fn run(directory: &Path, command: &str) -> String {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(directory).output().expect(command);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command}: {}\n{:.6000}", output.status, errors);
    String::from_utf8(output.stdout).unwrap()
}

const CLANG: &str = "clang-22 --target=aarch64-linux-gnu -fPIE -flax-vector-conversions=none -Werror";

/// A directory with our header in `ours`.
fn directory(unit: &Unit, name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("neon").join(unit.name).join(name);
    fs::create_dir_all(directory.join("ours")).unwrap();
    fs::write(directory.join("ours/arm_neon.h"), text(unit.header)).unwrap();
    directory
}

fn compile(unit: &Unit, directory: &Path, source: &str, flags: &str) -> Result<Vec<u8>, String> {
    let ir = run(directory, &format!("{} {flags} -S -emit-llvm {source} -o -", unit.clang));
    let mut options = Options::default();
    options.check_allocation = true;
    let object = driver::compile(ir.as_bytes(), &options).and_then(driver::Compiled::into_elf);
    object.map(|elf| elf.to_vec()).map_err(|fault| {
        format!("{}\n{}", fault.message, ir[fault.offset.unwrap_or(0)..].lines().next().unwrap_or_default())
    })
}

/// Appends a function that calls `member`, and its entry in the driver's table.
fn write_case(calls: &mut String, table: &mut String, member: Member, highest: bool) {
    let (name, result) = (member.name(), member.result());
    let function = format!("test_{name}_{}", highest as u8);
    write!(calls, "void {function}(const char *in, char *out) {{").unwrap();
    let mut arguments = Vec::new();
    for (index, shape) in member.params().enumerate() {
        arguments.push(match shape.form {
            Form::Immediate(low, high) => if highest { high } else { low }.to_string(),
            Form::Pointer => format!("({shape})out"),
            Form::ConstPointer => format!("({shape})(in + 64 * {index})"),
            _ => {
                write!(calls, " {shape} a{index}; __builtin_memcpy(&a{index}, in + 64 * {index}, sizeof a{index});")
                    .unwrap();
                format!("a{index}")
            }
        });
    }
    let call = format!("{name}({})", arguments.join(", "));
    write!(calls, " _Static_assert(__builtin_types_compatible_p(__typeof__({call}), {result}), \"{name}\");").unwrap();
    match result.form {
        Form::Void => writeln!(calls, " {call}; }}"),
        _ => writeln!(calls, " {result} r = {call}; __builtin_memcpy(out, &r, sizeof r); }}"),
    }
    .unwrap();
    let params: Vec<String> = member.params().map(|shape| shape.to_string()).collect();
    let exact = format!("__builtin_types_compatible_p(__typeof__({name}), {result} ({}))", params.join(", "));
    writeln!(calls, "#ifndef {name}\n_Static_assert({exact}, \"{name}\");\n#endif").unwrap();

    let lanes = |shape: Shape| shape.bits as i32 / if shape.class == Class::Float { -8 } else { 8 };
    let params: Vec<String> = member.params().map(|shape| lanes(shape).to_string()).collect();
    writeln!(table, "CASE({function}, {}, {})", lanes(result), params.join(", ")).unwrap();
}

fn against_clang(unit: &Unit, level: &str, share: usize) {
    let Unit { clang, gcc, qemu, .. } = unit;
    let number = |name: &str, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let (share, seed) = (number("NEON_SHARE", share), number("NEON_SEED", 0));
    let (mut calls, mut table) = (String::from("#include <arm_neon.h>\n"), String::new());
    for (place, member) in (unit.members)().into_iter().enumerate() {
        // Families have regular lengths, so a plain stride would miss some types of each kind of family.
        if ((place as u32).wrapping_mul(0x9e37_79b9) >> 16) as usize % share == seed % share {
            write_case(&mut calls, &mut table, member, false);
            if member.params().any(|shape| shape.range().is_some_and(|range| range.start() != range.end())) {
                write_case(&mut calls, &mut table, member, true);
            }
        }
    }
    let directory = directory(unit, level);
    let cases = format!(
        "#define CASE(name, ...) void name(const char *, char *);\n{table}#undef CASE\n\
         #define CASE(name, result, ...) {{#name, name, result, {{__VA_ARGS__}}}},\n\
         static const struct test tests[] = {{\n{table}{{0}}}};\n"
    );
    for (name, text) in [("calls.c", &*calls), ("cases.h", &cases), ("driver.c", include_str!("driver.c"))] {
        fs::write(directory.join(name), text).unwrap();
    }
    run(&directory, &format!("{clang} -O1 -c driver.c"));
    let results = |object: &str| {
        run(&directory, &format!("{gcc} -static driver.o {object}.o -o {object}"));
        run(&directory, &format!("{qemu} ./{object}"))
    };
    run(&directory, &format!("{clang} -O1 -c calls.c -o reference.o"));
    let expected = results("reference");
    assert_eq!(expected.lines().count(), table.lines().count());
    let mut wrong = Vec::new();
    for (header, include) in [("our-header", " -Iours"), ("clangs-header", "")] {
        let object = compile(unit, &directory, "calls.c", &format!("-{level}{include}"));
        fs::write(directory.join(format!("{header}.o")), object.unwrap_or_else(|fault| panic!("{header}: {fault}")))
            .unwrap();
        let found = results(header);
        let differing = found.lines().zip(expected.lines()).filter(|(found, expected)| found != expected);
        wrong.extend(differing.map(|(line, _)| format!("{header}:{}", line.split(' ').next().unwrap())));
    }
    assert!(wrong.is_empty(), "{} of {} differ: {}", wrong.len(), 2 * table.lines().count(), wrong.join(" "));
}

#[test]
#[ignore = "needs clang-22, aarch64-linux-gnu-gcc and qemu-aarch64"]
fn optimised_calls_agree_with_clang() {
    against_clang(&AARCH64, "O2", 4);
}

#[test]
#[ignore = "needs clang-22, aarch64-linux-gnu-gcc and qemu-aarch64"]
fn unoptimised_calls_agree_with_clang() {
    against_clang(&AARCH64, "O0", 16);
}

#[test]
#[ignore = "needs clang-22, arm-linux-gnueabihf-gcc and qemu-arm"]
fn calls_on_armv7_agree_with_clang() {
    against_clang(&A32, "O2", 4);
    against_clang(&THUMB, "O0", 16);
}

#[test]
#[ignore = "needs clang-22, aarch64-linux-gnu-gcc and qemu-aarch64"]
fn status_registers_and_checksums_agree_with_clang() {
    let directory = directory(&AARCH64, "others");
    fs::write(directory.join("others.c"), include_str!("others.c")).unwrap();
    run(&directory, &format!("{CLANG} -O1 -march=armv8-a+crc -c others.c -o reference.o"));
    fs::write(
        directory.join("ours.o"),
        compile(&AARCH64, &directory, "others.c", "-O1 -march=armv8-a+crc -Iours").unwrap(),
    )
    .unwrap();
    let [expected, found] = ["reference", "ours"].map(|object| {
        run(&directory, &format!("aarch64-linux-gnu-gcc -static {object}.o -o {object}.elf"));
        run(&directory, &format!("qemu-aarch64 -cpu cortex-a72 ./{object}.elf"))
    });
    assert!(found.starts_with("0 8000000 400000 127\n"), "{found}");
    assert_eq!(found.lines().skip(1).collect::<Vec<_>>(), expected.lines().skip(1).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs clang-22"]
fn the_header_is_also_c_plus_plus_and_names_a_bad_constant() {
    let directory = directory(&AARCH64, "misuse");
    let source = |call: &str| format!("#include <arm_neon.h>\nint16x4_t f(int16x4_t x, int n) {{ return {call}; }}\n");
    fs::write(directory.join("good.cpp"), source("vmul_lane_s16(vshr_n_s16(vshr_n_s16(x, 1), 16), x, 3)")).unwrap();
    compile(&AARCH64, &directory, "good.cpp", "-O1 -Iours -Wall -pedantic").unwrap();
    for (call, message) in [
        ("vshr_n_s16(x, 17)", "vshr_n_s16: argument 2 is 17, must be 1 to 16"),
        ("vsli_n_s16(x, x, n)", "vsli_n_s16: argument 3 must be a constant, 0 to 15"),
    ] {
        fs::write(directory.join("bad.c"), source(call)).unwrap();
        let fault = compile(&AARCH64, &directory, "bad.c", "-O1 -Iours").unwrap_err();
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn names_are_many_and_distinct() {
    let names: BTreeSet<_> = neon::members().map(Member::name).collect();
    assert_eq!(names.len(), neon::members().len());
    assert!(names.len() >= 1800, "{}", names.len());
    assert!(["vst2q_lane_f32", "vld1q_u8_x3", "vcvtq_n_f32_s32", "vqaddb_s8"].iter().all(|name| names.contains(*name)));
}

/// The arguments of each line of a list.
fn entries<'a>(list: &'a str, head: &str) -> Vec<Vec<&'a str>> {
    let inside = |line: &'a str| line.strip_prefix(head).unwrap().strip_prefix('(').unwrap().strip_suffix(')').unwrap();
    list.lines().map(|line| inside(line).split(", ").collect()).collect()
}

fn hexadecimal(text: &str) -> u64 {
    u64::from_str_radix(text.trim_start_matches("0x").trim_end_matches("ULL"), 16).unwrap()
}

#[test]
fn the_lists_agree_with_the_calls_in_the_header() {
    let [header, builtins, overloads, immediates] =
        [neon::write_header, neon::write_builtins, neon::write_overloads, neon::write_immediates].map(text);
    let builtins = entries(&builtins, "BUILTIN");
    let prototypes: BTreeMap<_, _> = builtins.iter().map(|entry| (entry[0], entry[1].trim_matches('"'))).collect();
    assert_eq!(prototypes.len(), builtins.len(), "a builtin is listed twice");

    // What the header's calls imply that the other two lists hold.
    let (mut called, mut masks, mut constants) = (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
    for line in header.lines().filter(|line| !line.starts_with("__neon_builtin")) {
        let Some(start) = line.find("__tablature_neon_") else { continue };
        let (name, rest) = line[start..].split_once('(').unwrap();
        let arguments: Vec<&str> = rest.split(';').next().unwrap().split(", ").collect();
        // Each type in a prototype has just one of these letters.
        let types = prototypes[name].matches(['v', 'c', 's', 'i', 'f', 'd']).count();
        assert_eq!(types, 1 + arguments.len(), "{line}");
        called.insert(name);
        let last = arguments[arguments.len() - 1].trim_end_matches(')');
        let code = last.starts_with("0x").then(|| hexadecimal(last));
        if let Some(code) = code {
            *masks.entry(name).or_insert(0) |= 1 << code;
        }
        let positions = (0..).zip(&arguments).filter(|(_, argument)| argument.starts_with("(__"));
        constants.extend(positions.map(|(position, _)| (name, code, position)));
    }
    assert!(called.iter().eq(prototypes.keys()));
    assert_eq!(masks, entries(&overloads, "OVERLOAD").iter().map(|entry| (entry[0], hexadecimal(entry[1]))).collect());
    let listed = entries(&immediates, "IMMEDIATE");
    assert_eq!(
        constants,
        listed
            .iter()
            .map(|entry| (entry[0], masks.get(entry[0]).map(|_| hexadecimal(entry[1])), entry[2].parse().unwrap()))
            .collect()
    );

    for line in [
        "IMMEDIATE(__tablature_neon_vshr_n_v, 0x01, 1, 1, 16)",
        "IMMEDIATE(__tablature_neon_vshlq_n_v, 0x18, 1, 0, 7)",
        "IMMEDIATE(__tablature_neon_vld2q_lane_v, 0x17, 4, 0, 3)",
    ] {
        assert!(immediates.lines().any(|listed| listed == line), "{line}");
    }
    assert_eq!(prototypes["__tablature_neon_vld2q_lane_v"], "vv*vC*V16ScV16ScIiIi");
    assert_eq!(
        [prototypes["__tablature_neon_vaddv_i8"], prototypes["__tablature_neon_vaddlvq_u16"]],
        ["ScV8Sc", "UiV8Us"]
    );
}
