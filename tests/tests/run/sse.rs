//! Every x86 intrinsic that the host has, against Clang: one module of LLVM IR is compiled by both, and a C driver compares what they store.

use std::fmt::Write;
use std::process::Command;
use tablature_isa_macros::intrinsics::{Immediate, Intrinsic};
use tablature_isa_macros::typing::TypeExpr;
use tablature_lower::Machine;
use tablature_lower::ir::Type;
use tablature_lower::isa::INTRINSICS;
use tablature_tests::{Board, Scratch, Syntax, Unit, Variant, run_tool};

/// Each word of the output starts as a harmless value for `ldmxcsr`, as pointer arguments lead there.
const DRIVER: &str = r#"#include <stdio.h>
#include <string.h>
typedef void Case(const unsigned *in, unsigned *out);
static const unsigned EDGES[] = {0, 0, 1, 5, 17, 0x80000000, 0x7fffffff, -1, 0x7fc00000, 0x40200000, 0xc0091eb8, 0x00610061};
static unsigned long long state;
static unsigned roll(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }
static void check(const char *name, Case *ours, Case *clangs) {
    for (int round = 0; round < 400; round++) {
        unsigned in[40], out[2][16];
        for (int at = 0; at < 40; at++) in[at] = roll() % 4 < round % 5 ? EDGES[roll() % 12] : roll();
        if (round % 7 == 0) memcpy(in + 8, in, 32);
        if (round % 7 == 1) in[8] = roll() % 70, in[9] = 0;
        for (int at = 0; at < 16; at++) out[0][at] = out[1][at] = 0x1f80;
        __builtin_ia32_ldmxcsr(0x1f80), ours(in, out[0]);
        __builtin_ia32_ldmxcsr(0x1f80), clangs(in, out[1]);
        if (memcmp(out[0], out[1], sizeof out[0])) return (void)printf("%s differs\n", name);
    }
}
"#;

fn spell(ty: TypeExpr) -> String {
    let TypeExpr::Fixed(ty) = ty else { panic!("no x86 intrinsic is overloaded") };
    let lane = match ty.lane() {
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        lane => lane.to_string(),
    };
    if ty.is_vector() { format!("<{} x {lane}>", ty.lanes()) } else { lane }
}

/// A function that calls an intrinsic. Choices 0 and 1 give immediates their extremes, and 2 makes all integers constant.
fn case(intrinsic: Intrinsic, name: &str, choice: usize) -> String {
    let (mut body, mut arguments) = (String::new(), Vec::new());
    for (at, param) in intrinsic.facts().params().enumerate() {
        let ty = spell(param.ty);
        let argument = match param.immediate {
            Some(Immediate::Range(low, high)) => [low.into(), high.into(), i32::from(high) / 2][choice].to_string(),
            Some(_) => [0, 0x7f, 0x1d][choice].to_string(),
            None if ty == "ptr" && (name.contains("Gather") || name.contains("Maskload")) => "%in".into(),
            None if ty == "ptr" => "%spare".into(),
            None if name.starts_with("Xgetbv") => "0".into(),
            None if ty.starts_with('i') && choice == 2 => "5".into(),
            None => {
                writeln!(body, "  %p{at} = getelementptr i8, ptr %in, i64 {}", 32 * at).unwrap();
                writeln!(body, "  %a{at} = load {ty}, ptr %p{at}, align 4").unwrap();
                // A gather's indices must stay within the input.
                let lane = if ty.contains("i32") { "i32" } else { "i64" };
                match at == 2 && name.contains("Gather") {
                    true => {
                        writeln!(body, "  %index = and {ty} %a2, splat ({lane} 15)").map(|()| "%index".into()).unwrap()
                    }
                    false => format!("%a{at}"),
                }
            }
        };
        arguments.push(format!("{ty} {argument}"));
    }
    let call = format!("call {} @{}({})", result(intrinsic), intrinsic.name(), arguments.join(", "));
    let rest = match intrinsic.facts().results() {
        [] => call,
        // A clock says only that it has started.
        [_] if name.starts_with("Rdtsc") => format!("%r = {call}\n  %c = icmp ne i64 %r, 0\n  store i1 %c, ptr %out"),
        _ if name.starts_with("Rdtsc") => {
            format!(
                "%r = {call}\n  %t = extractvalue {{ i64, i32 }} %r, 0\n  %c = icmp ne i64 %t, 0\n  store i1 %c, ptr %out"
            )
        }
        // A random number says only that it is 0 if there was none.
        &[ty, _] if name.starts_with("Rd") => {
            let (pair, ty) = (result(intrinsic), spell(ty));
            format!(
                "%r = {call}\n  %n = extractvalue {pair} %r, 0\n  %f = extractvalue {pair} %r, 1\n  %z = icmp eq {ty} %n, 0
                 %w = zext i1 %z to i32\n  %c = or i32 %f, %w\n  store i32 %c, ptr %out"
            )
        }
        _ => format!("%r = {call}\n  store {} %r, ptr %out, align 4", result(intrinsic)),
    };
    format!(
        "define void @WHOSE_{name}(ptr %in, ptr %out) {{\n  %spare = getelementptr i8, ptr %out, i64 32\n{body}  {rest}\n  ret void\n}}\n"
    )
}

fn result(intrinsic: Intrinsic) -> String {
    match intrinsic.facts().results() {
        [] => "void".into(),
        [only] => spell(*only),
        all => format!("{{ {} }}", all.iter().map(|&ty| spell(ty)).collect::<Vec<_>>().join(", ")),
    }
}

#[test]
#[ignore = "needs clang-22 and gcc"]
fn every_intrinsic_agrees_with_clang() {
    let v3 = Board::of("x86_64").find(|board| board.name == "x86-64-v3").unwrap();
    let (board, host) = (&*Box::leak(Board { cpu: "znver3", ..*v3 }.into()), Machine::host().unwrap());
    let can_run = |it: &Intrinsic| it.feature().is_none_or(|feature| host.has_feature(feature));
    let (mut module, mut checks) = (String::new(), String::new());
    for intrinsic in INTRINSICS.iter().filter(|intrinsic| intrinsic.name().starts_with("llvm.x86.")).filter(can_run) {
        let params: Vec<_> = intrinsic.facts().params().map(|param| spell(param.ty)).collect();
        writeln!(module, "declare {} @{}({})", result(intrinsic), intrinsic.name(), params.join(", ")).unwrap();
        for choice in 0..if params.iter().any(|ty| ty.starts_with('i')) { 3 } else { 1 } {
            let name = format!("{}_{choice}", intrinsic.enum_name());
            module += &case(intrinsic, &name, choice);
            writeln!(checks, "Case ours_{name}, clangs_{name}; check(\"{name}\", ours_{name}, clangs_{name});")
                .unwrap();
        }
    }
    assert!(checks.lines().count() > 200);
    let scratch = Scratch::default();
    let unit = Unit::read(Syntax::Llvm, &module.replace("WHOSE", "ours"), board.machine().platform).unwrap();
    let ours = scratch.write("ours.o", unit.compile(Variant { board, is_cramped: false }).unwrap());
    let (source, clangs) = (scratch.write("clangs.ll", module.replace("WHOSE", "clangs")), scratch.path("clangs.o"));
    let mut clang = Command::new("clang-22");
    run_tool(clang.args(["-c", "-w", "-O0", "-march=znver3", "-o"]).arg(&clangs).arg(source)).unwrap();
    let driver = scratch.write("driver.c", format!("{DRIVER}int main(void) {{\n{checks}puts(\"done\");\n}}\n"));
    board.link(["-O0".into(), driver, ours, clangs], &scratch.path("sse")).unwrap();
    let output = board.run(&scratch.path("sse"), 60);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "done\n", "{}", output.status);
}
