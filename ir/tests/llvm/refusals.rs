//! Faulty and unsupported input gets its place and its cause, and no input gets a panic.

use crate::{MEANINGS, PRINTED, read, try_read};

/// Checks that a text is refused at its `¦`, for a cause that holds `cause`. Text after it keeps the short cut in reach.
#[track_caller]
fn refused(marked: &str, cause: &str) {
    for padding in [0, 400] {
        let source = marked.replace('¦', "") + &"\n".repeat(padding);
        let Err((offset, message)) = try_read(source.as_bytes()) else { panic!("accepted: {marked}") };
        assert!(message.contains(cause), "{marked}: {message}");
        assert_eq!(Some(offset), marked.find('¦'), "{marked}: {message}");
    }
}

#[test]
fn faults_in_a_body() {
    for (body, cause) in [
        ("%2 = add i32 %0, ¦%9\n  ret void", "`%9` is not defined"),
        ("br label ¦%away", "`%away` is not defined"),
        ("%2 = add i64 ¦%0, 1\n  ret void", "`%0` has the type `i32`, but is used as `i64`"),
        ("br label ¦%0", "is used as `label`"),
        ("%a = add i32 1, 1\n  ¦%a = add i32 1, 2\n  ret void", "`%a` is defined twice"),
        ("br label %2\n2:\n  %3 = phi i64 [ ¦%0, %1 ]\n  ret void", "is used as `i64`"),
        ("%2 = add i32 %0, 1\n¦next:\n  ret void", "has no terminator"),
        ("¦%2 = store i32 0, ptr null\n  ret void", "no result to name"),
        ("%2 = load i32, ptr null, align ¦3\n  ret void", "power of two"),
        ("%2 = load i32¦* null\n  ret void", "typed pointers"),
        ("%2 = add i32 %0, ¦1.5\n  ret void", "expected an integer"),
        ("%2 = fneg float ¦0.1\n  ret void", "holds exactly"),
        ("%2 = fadd ¦bfloat 0.0, 0.0\n  ret void", "the type `bfloat` is not supported"),
        ("%2 = add ¦<vscale x 2 x i32> undef, undef\n  ret void", "is not supported"),
        ("%2 = getelementptr { i8 }, ptr null, i32 0, ¦i32 1\n  ret void", "has no member 1"),
        ("%2 = getelementptr { i8 }, ptr null, i32 0, ¦i32 %0\n  ret void", "only a constant"),
        ("%2 = freeze [2000 x i8] undef¦, !a !{}\n  ret void", "at most 1024 scalars"),
        ("call void ¦@missing()\n  ret void", "`@missing` is not defined"),
        ("call void ¦@llvm.made.up()\n  ret void", "the intrinsic `@llvm.made.up` is not supported"),
        ("¦%2 = call i32 @llvm.ctlz.i32(i32 %0)\n  ret void", "llvm.ctlz: the count of arguments is 1, must be 2"),
        (
            "¦%2 = call i32 @llvm.ctlz.i32(i32 %0, i1 icmp eq (i8 0, i8 0))\n  ret void",
            "llvm.ctlz: argument 2 is not a constant",
        ),
        ("¦%2 = call i32 @llvm.sin.i32(i32 %0)\n  ret void", "llvm.sin: argument 1 is `i32`, must be"),
        ("¦%2 = alloca [1073741825 x i8]\n  ret void", "a frame has at most 1 GiB"),
        ("¦%2 = alloca i64, i64 2305843009213693953\n  ret void", "a frame has at most 1 GiB"),
        ("br label %2\n2:\n  ¦%3 = alloca [4294967304 x i8], i32 %0\n  ret void", "a frame has at most 1 GiB"),
        ("call ¦swiftcc void @f(i32 0)\n  ret void", "calling convention"),
        ("call void @f(i32 ¦swiftself 0)\n  ret void", "the attribute `swiftself` is not supported"),
        ("call void @f(i32 0) ¦novel\n  ret void", "`novel` is not supported"),
        ("call void @f(i32 0) ¦#7\n  ret void", "`#7` is not defined"),
        ("call void @f(i32 0) ¦[ \"deopt\"() ]\n  ret void", "operand bundles"),
        ("¦callbr void asm \"\", \"\"() to label %2 [label %2]", "needs a constraint `!i`"),
        ("%2 = landingpad { ptr, i32 } ¦catch ptr inttoptr (i64 1 to ptr)", "a global or `null`"),
        ("%2 = ¦cleanuppad within none []", "the instruction `cleanuppad`"),
        ("¦%2 = load atomic i64, ptr null seq_cst, align 4\n  ret void", "less aligned than its size"),
        ("¦%2 = atomicrmw add ptr null, i32 1 seq_cst, align 1\n  ret void", "less aligned than its size"),
        ("call void @llvm.trap() ¦\"trap-func-name\"=\"die\"\n  unreachable", "trap-func-name"),
        ("fence acquire, ¦!pcsections !{}\n  ret void", "the metadata `!pcsections`"),
        ("¦%2 = call i128 @llvm.lround.i128.f64(double 0.0)\n  ret void", "do not suit"),
        // This one is the verifier's.
        ("%2 = add i32 %0, 1\n  ¦%3 = fadd i32 %2, %2\n  ret void", "fadd"),
    ] {
        refused(&format!("define void @f(i32 %0) {{\n  {body}\n}}"), cause);
    }
}

#[test]
fn faults_outside_bodies() {
    for (source, cause) in [
        ("¦int main() {}", "top-level item"),
        ("¦target datalayout = \"E-m:e\"", "big-endian"),
        ("@a = global ptr ¦@b", "`@b` is not defined"),
        ("@a = global i8 0\n¦@a = global i8 1", "defined twice"),
        ("@a = global [2 x i8] ¦c\"abc\"", "`[3 x i8]`"),
        ("@a = global [2 x i8] [i8 1¦]", "expected `,`"),
        ("@a = global i64 ¦mul (i64 ptrtoint (ptr @a to i64), i64 2)", "linker"),
        ("@a = ¦addrspace(1) global i8 0", "address spaces"),
        ("define ptr @r() { ret ptr null }\n@i = ifunc void (), ptr @r\n¦@a = ifunc void (), ptr @i", "`ifunc`"),
        ("¦@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "within 200 steps"),
        ("¦@a = alias i8, ptr @b\n@b = external global i8", "that this module defines"),
        ("¦target datalayout = \"e-p:64:64:64:32\"", "an index narrower"),
        ("¦target datalayout = \"e-pe:64:64\"", "flags and names"),
        ("@a = external global i8, ¦!absolute_symbol !{}", "`!absolute_symbol`"),
        ("@a = global i8 0, section \"a\", ¦!exclude !{}", "`!exclude`"),
        ("define void @f() ¦!kcfi_type !{} { ret void }", "`!kcfi_type`"),
        ("define void @f() ¦\"stack-probe-size\"=\"1024\" { ret void }", "stack-probe-size"),
        ("define void @f() ¦\"aarch64-jump-table-hardening\" { ret void }", "hardening"),
        (
            "declare void @g() #0 define void @f() { call void ¦@g() ret void } attributes #0 = { \"dontcall-error\"=\"no\" }",
            "`@g` is marked `dontcall-error`: `no`",
        ),
        (
            "define private float @expf(float %x) { ¦%r = call float @llvm.exp.f32(float %x) ret float %r }",
            "the private `@expf` hides",
        ),
        (
            "$a = comdat any @a = weak global i8 0, comdat declare void @f()
             @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } ¦{ i32 1, ptr @f, ptr @a }]",
            "in the COMDAT of its global",
        ),
        (
            "$a = comdat any @a = weak global i8 0, comdat define weak void @f() comdat($a) { ret void }
             @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } ¦{ i32 1, ptr @f, ptr @a }]",
            "must be local",
        ),
        ("@¦\"", "no end"),
        ("%t = type { %t }\n@a = global %t ¦zeroinitializer", "nest at most"),
        ("@a = global [4611686018427387904 x i16] ¦zeroinitializer", "2^62"),
        ("attributes #0 = { nounwind ¦novel }", "the attribute `novel`"),
        ("define void @f() ¦novel { ret void }", "the attribute `novel`"),
        ("define void @f() #0 { ret void }\nattributes #0 = { ¦\"split-stack\" }", "split-stack"),
        ("@a = global i8 0 #0\nattributes #0 = { ¦\"bss-section\"=\"fast\" }", "bss-section"),
        ("define ¦msp430_intrcc void @f() { ret void }", "calling convention"),
        ("declare preserve_mostcc void @g()\ndefine ¦preserve_mostcc void @f() { ret void }", "calling convention"),
        ("define void @f() ¦\"sign-return-address-key\"=\"b_key\" { ret void }", "sign-return-address-key"),
        ("!llvm.module.flags = !{!0}\n!0 = !{i32 8, !¦\"branch-protection-pauth-lr\", i32 1}", "pauth-lr"),
        ("@a = thread_local(¦quickest) global i8 0", "a model of thread-local storage"),
        ("define void @f() ¦gc \"x\" { ret void }", "`gc`"),
        ("define void @f() ¦{ ret void", "no closing"),
    ] {
        refused(source, cause);
    }
    assert!(try_read(b"BC\xc0\xde\x35\x14").unwrap_err().1.contains("llvm-dis"));
}

#[test]
fn depth_is_limited() {
    const DEEP: usize = 100_000;
    let array = "[1 x ".repeat(DEEP);
    let chain: String = (0..DEEP).map(|link| format!("%t{link} = type {{ %t{} }}\n", link + 1)).collect();
    let expression = "getelementptr (i8, ptr ".repeat(DEEP);
    for source in [
        format!("@a = global {array}"),
        format!("{chain}@a = global %t0 zeroinitializer"),
        format!("@a = global ptr {expression}"),
        format!("define ptr @f() {{ ret ptr {expression} }}"),
    ] {
        assert!(try_read(source.as_bytes()).unwrap_err().1.contains("nest at most"));
    }
}

#[test]
fn huge_zeros_and_wild_numbers_cost_nothing() {
    let (module, functions) = read(
        "@a = global { [1099511627776 x i8], i8 } { [1099511627776 x i8] zeroinitializer, i8 1 }
         define i8 @f() { %4000000000 = add i8 1, 2 ret i8 %4000000000, !a !4000000000 }
         !4000000000 = !{}",
    );
    let data = module.symbols().next().unwrap();
    assert_eq!((module[data].size, module.pieces(data).len(), functions.len()), ((1 << 40) + 1, 1, 1));
}

/// Set `MUTANTS` for a longer run.
#[test]
fn mutants_never_panic() {
    let count = std::env::var("MUTANTS").map_or(600, |count| count.parse().unwrap());
    let mut random = numbers(0x2545_f491_4f6c_dd1d);
    let samples = [MEANINGS, PRINTED, crate::shape::ANNOTATED];
    let odd = [
        "0",
        "-1",
        "i0",
        "i1",
        "i8192",
        "void",
        "label",
        "{}",
        "<1 x i1>",
        "4294967296",
        "9223372036854775808",
        "\"",
        "\0",
    ];
    let (mut accepted, mut total) = (0, 0);
    for round in 0..count {
        let mut tokens: Vec<&str> =
            samples[round % samples.len()].split_inclusive([' ', ',', '(', ')', '\n']).collect();
        let mut made = String::new();
        let (at, other) = (random(tokens.len()), random(tokens.len()));
        match random(6) {
            0 => drop(tokens.remove(at)),
            1 => tokens.insert(at, tokens[other]),
            2 => tokens.truncate(at),
            3 => made = format!("{} ", odd[random(odd.len())]),
            // Another token of the same kind gets furthest.
            _ => {
                let alike = tokens[other..].iter().find(|token| token.bytes().next() == tokens[at].bytes().next());
                made = alike.unwrap_or(&"").to_string();
            }
        }
        if !made.is_empty() {
            tokens[at] = &made;
        }
        let source = tokens.concat();
        let outcome = std::panic::catch_unwind(|| try_read(source.as_bytes()));
        match outcome.unwrap_or_else(|_| panic!("mutant {round}: {}", tokens[at.saturating_sub(12)..].concat())) {
            Ok(_) => accepted += 1,
            Err((offset, _)) => assert!(offset <= source.len()),
        }
        total += 1;
    }
    assert!(accepted > total / 20 && accepted < total * 3 / 4, "{accepted} of {total} were accepted");
}

/// Numbers below a bound, by xorshift.
fn numbers(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as usize % bound
    }
}
