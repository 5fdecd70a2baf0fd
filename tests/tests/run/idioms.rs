//! The instructions that particular operations are promised to become. Other tests check what those compute.

use tablature_lower::driver::{self, Options};

/// The mnemonics of a function of LLVM IR on `TRIPLE CPU`, but for plain moves and the frame.
fn mnemonics(machine: &str, function: &str) -> String {
    const DULL: &str =
        "mov movs mov.w movzx movaps movups movd movq vmovaps vmovups fmov ldp stp push pop push.w pop.w ret bx";
    let (mut options, (triple, cpu)) = (Options::default(), machine.split_once(' ').unwrap());
    (options.choice.triple, options.choice.cpu) = (Some(triple.into()), Some(cpu.into()));
    let compiled = driver::compile(format!("define {function}\n{DECLARED}").as_bytes(), &options);
    let text =
        compiled.and_then(|compiled| compiled.into_assembly()).unwrap_or_else(|error| panic!("{function}: {error}"));
    let words = text.lines().filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
    words
        .filter(|word| !word.starts_with('.') && !DULL.split(' ').any(|dull| dull == *word))
        .collect::<Vec<_>>()
        .join(" ")
}

const DECLARED: &str = "declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
    declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
    declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)
    declare i32 @llvm.ctlz.i32(i32, i1)
    declare i32 @llvm.cttz.i32(i32, i1)
    declare i32 @llvm.ctpop.i32(i32)
    declare float @llvm.fmuladd.f32(float, float, float)";

const X86: &str = "x86_64-linux x86-64";
const X86_V3: &str = "x86_64-linux x86-64-v3";
const A64: &str = "aarch64-linux generic";
const LSE: &str = "aarch64-linux neoverse-n1";
const M4: &str = "thumbv7em-none-eabihf cortex-m4";

/// Each machine with the mnemonics that a function must have there.
#[track_caller]
fn check(function: &str, expected: &[(&str, &str)]) {
    let found: Vec<_> = expected.iter().map(|&(machine, _)| (machine, mnemonics(machine, function))).collect();
    assert!(found.iter().zip(expected).all(|(found, expected)| found.1 == expected.1), "{function}: {found:#?}");
}

/// How many of a function's mnemonics contain a part.
fn count(function: &str, machine: &str, part: &str) -> usize {
    mnemonics(machine, function).split(' ').filter(|word| word.contains(part)).count()
}

#[test]
fn a_carry_stays_in_the_flags() {
    let sum = "void @f(ptr %p, ptr %q) { %a = load i256, ptr %p  %b = load i256, ptr %q
        %c = add i256 %a, %b  store i256 %c, ptr %p  ret void }";
    check(sum, &[(X86, "add adc adc adc"), (A64, "adds adcs adcs adcs")]);
    let checked = "i32 @f(i32 %a, i32 %b) { %c = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
        %sum = extractvalue { i32, i1 } %c, 0  %over = extractvalue { i32, i1 } %c, 1
        br i1 %over, label %bad, label %good  good: ret i32 %sum  bad: ret i32 7 }";
    check(checked, &[(X86, "add jno"), (A64, "adds b.vc"), (M4, "adds bvc")]);
}

#[test]
fn a_shuffle_is_one_instruction_where_there_is_one() {
    for (lanes, x86, aarch64) in [
        ([0, 4, 1, 5], "punpckldq", "zip1"),
        ([2, 2, 2, 2], "pshufd", "dup"),
        ([1, 0, 3, 2], "pshufd", "rev64"),
        ([1, 3, 5, 7], "shufps", "uzp2"),
        ([1, 2, 3, 4], "palignr", "ext"),
        ([0, 4, 2, 6], "", "trn1"),
    ] {
        let mask = lanes.map(|lane| format!("i32 {lane}")).join(", ");
        let shuffle = format!("%r4 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <{mask}>");
        // The same as a chain of extracts and inserts.
        let mut chain = String::new();
        for at in [2, 0, 3, 1] {
            let (step, source) = (chain.lines().count(), ["%a", "%b"][lanes[at] / 4]);
            let into = if step == 0 { "poison".into() } else { format!("%r{step}") };
            chain += &format!("%x{at} = extractelement <4 x i32> {source}, i32 {} ", lanes[at] % 4);
            chain += &format!("%r{} = insertelement <4 x i32> {into}, i32 %x{at}, i32 {at}\n", step + 1);
        }
        for body in [shuffle, chain] {
            let function = format!("<4 x i32> @f(<4 x i32> %a, <4 x i32> %b) {{ {body} ret <4 x i32> %r4 }}");
            check(&function, &[(A64, aarch64), (X86_V3, &format!("v{x86}"))][..if x86.is_empty() { 1 } else { 2 }]);
        }
    }
}

#[test]
fn a_reduction_halves_its_lanes_unless_it_is_ordered() {
    let sum = "i32 @f(<4 x i32> %a) { %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)  ret i32 %r }";
    assert_eq!([count(sum, X86, "add"), count(sum, A64, "add")], [2, 1]);
    let floats = "float @f(float %s, <4 x float> %a) {
        %r = call FLAGS float @llvm.vector.reduce.fadd.v4f32(float %s, <4 x float> %a)  ret float %r }";
    for machine in [X86, A64] {
        assert_eq!(["", "reassoc"].map(|flags| count(&floats.replace("FLAGS", flags), machine, "add")), [4, 3]);
    }
}

#[test]
fn x86_uses_a_feature_only_where_it_has_it() {
    for (body, mnemonic) in [
        ("%r = call i32 @llvm.ctpop.i32(i32 %a)", "popcnt"),
        ("%r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)", "lzcnt"),
        ("%r = call i32 @llvm.cttz.i32(i32 %a, i1 false)", "tzcnt"),
        ("%n = xor i32 %a, -1  %r = and i32 %n, %b", "andn"),
        ("%r = shl i32 %a, %b", "shlx"),
        ("%y = call float @llvm.fmuladd.f32(float %x, float %x, float %x)  %r = bitcast float %y to i32", "vfmadd"),
    ] {
        let function = format!("i32 @f(i32 %a, i32 %b, float %x) {{ {body}  ret i32 %r }}");
        assert_eq!([X86, X86_V3].map(|machine| count(&function, machine, mnemonic)), [0, 1], "{mnemonic}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_native_cpu_is_the_hosts() {
    let function = "i32 @f(i32 %a) { %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)  ret i32 %r }";
    assert_eq!(count(function, "x86_64-linux native", "lzcnt") == 1, is_x86_feature_detected!("lzcnt"));
}

/// No result is used, so these also show that an atomic access is neither dropped nor merged.
#[test]
fn an_atomic_access_has_its_barriers() {
    let function = |body: &str| format!("void @f(ptr %p, i32 %x) {{ {body}  ret void }}");
    let twice = "load atomic i32, ptr %p monotonic, align 4  %q = getelementptr i32, ptr %p, i32 1
        load atomic i32, ptr %q monotonic, align 4";
    for (body, x86, aarch64, lse, thumb) in [
        (twice, "", "ldr ldr", "ldr ldr", "ldr ldr"),
        ("load atomic i32, ptr %p acquire, align 4", "", "ldar", "ldar", "ldr dmb"),
        ("store atomic i32 %x, ptr %p release, align 4", "", "stlr", "stlr", "dmb str"),
        ("store atomic i32 %x, ptr %p seq_cst, align 4", "xchg", "stlr", "stlr", "dmb str dmb"),
        ("atomicrmw add ptr %p, i32 %x monotonic", "lock", "ldxr add stxr cbnz", "ldadd", "ldrex add.w strex cmp bne"),
        ("atomicrmw xchg ptr %p, i32 %x acq_rel", "xchg", "ldaxr stlxr cbnz", "swpal", "dmb ldrex strex cmp bne dmb"),
        ("fence acquire", "", "dmb", "dmb", "dmb"),
        ("fence seq_cst", "mfence", "dmb", "dmb", "dmb"),
        ("fence syncscope(\"singlethread\") seq_cst", "", "", "", ""),
    ] {
        check(&function(body), &[(X86, x86), (A64, aarch64), (LSE, lse), (M4, thumb)]);
    }
}

#[test]
fn strict_alignment_splits_a_vector_that_is_aligned_to_8() {
    let copy = "void @f(ptr %p, ptr %q) { %v = load <4 x i32>, ptr %p, align 8  store <4 x i32> %v, ptr %q  ret void }";
    let text = |features: &str| {
        let mut options = Options::default();
        (options.choice.triple, options.choice.features) = (Some("aarch64-linux".into()), Some(features.into()));
        driver::compile(format!("define {copy}").as_bytes(), &options).unwrap().into_assembly().unwrap()
    };
    let loads_whole = |text: String| text.lines().any(|line| line.contains("ldr q") && line.ends_with("[x0]"));
    assert_eq!(["", "+strict-align"].map(|features| loads_whole(text(features))), [true, false]);
}
