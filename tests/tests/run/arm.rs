//! Every intrinsic of Cortex-M, and of AArch64 outside Advanced SIMD, against LLVM. One module is compiled by both, and a
//! C driver compares what they store and the status registers that they leave.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use tablature_isa_macros::intrinsics::{Immediate, Intrinsic};
use tablature_isa_macros::typing::TypeExpr;
use tablature_lower::isa::INTRINSICS;
use tablature_tests::{Board, Scratch, Syntax, Unit, Variant, run_tool};

/// A case starts with random Q and GE bits on Cortex-M, and may change the state of the floating-point unit.
const DRIVER: &str = r#"#include <stdio.h>
#include <string.h>
typedef void Case(const unsigned *in, unsigned *out);
static const unsigned short EDGES[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0x7f80, 0x807f, 0x7fff, 0x8000, 0xffff, 0xffff};
static unsigned long long state;
static unsigned roll(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }
static void call(Case *function, const unsigned *in, unsigned *out) {
    unsigned long first = in[7], second = in[7] & 0x07c00000;
#ifndef __ARM_FP
    function(in, out);
#elif defined __arm__
    asm volatile("msr apsr_nzcvqg, %0; vmsr fpscr, %1" : : "r"(first), "r"(second) : "cc");
    function(in, out);
    asm volatile("mrs %0, apsr; vmrs %1, fpscr; vmsr fpscr, %2" : "=&r"(first), "=&r"(second) : "r"(0));
#else
    asm volatile("msr fpsr, %0; msr fpcr, %1" : : "r"(first), "r"(second));
    function(in, out);
    asm volatile("mrs %0, fpsr; mrs %1, fpcr; msr fpcr, xzr" : "=r"(first), "=r"(second));
#endif
    out[4] = first & 0x0fffffff, out[5] = second;
}
static void check(const char *name, Case *ours, Case *llvms) {
    for (int round = 0; round < 200; round++) {
        _Alignas(8) unsigned in[8], out[2][6];
        for (int at = 0; at < 8; at++) in[at] = roll() % 4 < round % 5 ? EDGES[roll() % 12] << 16 | EDGES[roll() % 12] : roll();
        for (int at = 0; at < 6; at++) out[0][at] = out[1][at] = roll();
        call(ours, in, out[0]), call(llvms, in, out[1]);
        if (memcmp(out[0], out[1], sizeof out[0])) return (void)printf("%s differs\n", name);
    }
}
"#;

/// Writes LLVM IR for a target whose registers have the type `word`.
struct Writer {
    word: &'static str,
    prefix: &'static str,
    /// Its exclusive load.
    load: &'static str,
}

impl Writer {
    fn spell(&self, ty: TypeExpr) -> String {
        if let TypeExpr::Fixed(ty) = ty { ty.to_string() } else { self.word.into() }
    }

    /// The bodies of an intrinsic's cases: one for each of some values of its immediate, or for each width of its access.
    fn bodies(&self, intrinsic: Intrinsic) -> Vec<String> {
        let (facts, Writer { word, prefix, load }) = (intrinsic.facts(), self);
        let result = facts.results().first().map_or("void".into(), |&ty| self.spell(ty));
        let body = |special: &str| {
            let (mut loads, mut arguments) = (String::new(), Vec::new());
            for (at, param) in facts.params().enumerate() {
                let ty = self.spell(param.ty);
                if ty == "ptr" || param.immediate.is_some() {
                    arguments.push(format!("{ty} {special}"));
                } else {
                    writeln!(loads, "%p{at} = getelementptr i64, ptr %in, i32 {at}\n%a{at} = load {ty}, ptr %p{at}")
                        .unwrap();
                    arguments.push(format!("{ty} %a{at}"));
                }
            }
            let call = format!("call {result} @{}({})", self.name(intrinsic), arguments.join(", "));
            if result == "void" { loads + &call } else { format!("{loads}%r = {call}\nstore {result} %r, ptr %out") }
        };
        match facts.params().find_map(|param| param.immediate) {
            Some(Immediate::Range(low, high)) => {
                // Hints 2 and 3 wait, and the low options of a barrier are other instructions.
                let values = match intrinsic.enum_name() {
                    "Hint" => vec![0, 1, 4],
                    "Dmb" | "Dsb" => vec![1, 11, 15],
                    _ => vec![low as u16, high / 2, high],
                };
                values.iter().map(|value| body(&value.to_string())).collect()
            }
            _ if facts.params().any(|param| self.spell(param.ty) == "ptr") => {
                let widths = ["i8", "i16", "i32", "i64"].into_iter().take(if *word == "i32" { 3 } else { 4 });
                let cases = widths.flat_map(|width| {
                    let pointer = format!("elementtype({width}) %cell");
                    let open = format!("%cell = getelementptr i64, ptr %out, i32 1\ncall {word} @llvm.{prefix}.{load}.p0(ptr {pointer})");
                    [String::new(), format!("call void @llvm.{prefix}.clrex()")].map(|close| format!("{open}\n{close}\n{}", body(&pointer)))
                });
                cases.collect()
            }
            _ => vec![body("")],
        }
    }

    fn name(&self, intrinsic: Intrinsic) -> String {
        let has_pointer = intrinsic.facts().params().any(|param| self.spell(param.ty) == "ptr");
        format!("{}{}", intrinsic.name(), if has_pointer { ".p0" } else { "" })
    }

    fn declaration(&self, intrinsic: Intrinsic) -> String {
        let result = intrinsic.facts().results().first().map_or("void".into(), |&ty| self.spell(ty));
        let params: Vec<_> = intrinsic.facts().params().map(|param| self.spell(param.ty)).collect();
        format!("declare {result} @{}({})\n", self.name(intrinsic), params.join(", "))
    }
}

/// The first mnemonic of a function, which is all that shows of a barrier or a hint.
fn first_mnemonic(listing: &str, name: &str) -> String {
    let (_, code) = listing.split_once(&format!("_{name}>:\n")).expect(name);
    code.split_whitespace().next().unwrap().into()
}

/// The intrinsics of Armv8-M Baseline.
const BASELINE: [&str; 9] = ["Clrex", "Dmb", "Dsb", "Hint", "Isb", "Ldaex", "Ldrex", "Stlex", "Strex"];

fn check(board: &'static Board, writer: &Writer, least: usize) {
    let (mut module, mut checks, mut silent) = (String::new(), String::new(), Vec::new());
    let is_tested_apart = |feature| ["neon", "aes", "sha2", "sha3", "rdm", "dotprod", "8msecext"].contains(&feature);
    let is_own = |it: &Intrinsic| {
        it.prefix() == writer.prefix && it.name().starts_with("llvm.") && !it.feature().is_some_and(is_tested_apart)
    };
    let is_there = |it: &Intrinsic| board.target != "thumb1" || BASELINE.contains(&it.enum_name());
    for intrinsic in INTRINSICS.iter().filter(is_own).filter(is_there) {
        module += &writer.declaration(intrinsic);
        for (index, body) in writer.bodies(intrinsic).into_iter().enumerate() {
            let name = format!("{}_{index}", intrinsic.enum_name());
            writeln!(module, "define void @WHOSE_{name}(ptr %in, ptr %out) nounwind {{\n{body}\nret void\n}}").unwrap();
            writeln!(checks, "Case ours_{name}, llvms_{name}; check(\"{name}\", ours_{name}, llvms_{name});").unwrap();
            silent.extend(body.starts_with("call void").then_some(name));
        }
    }
    assert!(checks.lines().count() >= least);
    let scratch = Scratch::default();
    let unit = Unit::read(Syntax::Llvm, &module.replace("WHOSE", "ours"), board.machine().platform).unwrap();
    let ours = scratch.write("ours.o", unit.compile(Variant { board, is_cramped: false }).unwrap());
    let (source, llvms) = (scratch.write("llvms.ll", module.replace("WHOSE", "llvms")), scratch.path("llvms.o"));
    let mut llc = Command::new("llc-22");
    llc.args(["-O1", "-filetype=obj", "-mtriple", board.triple, "-mcpu", board.cpu, "-o"]);
    run_tool(llc.arg(&llvms).arg(source)).unwrap();

    let list = |object: &Path| {
        let mut objdump = Command::new("llvm-objdump-22");
        String::from_utf8(
            run_tool(objdump.args(["-d", "--no-show-raw-insn", "--no-leading-addr"]).arg(object)).unwrap(),
        )
    };
    let listings = [&ours, &llvms].map(|object| list(object).unwrap());
    for name in silent {
        assert_eq!(first_mnemonic(&listings[0], &name), first_mnemonic(&listings[1], &name), "{name}");
    }
    let driver = scratch.write("driver.c", format!("{DRIVER}int main(void) {{\n{checks}puts(\"done\");\n}}\n"));
    board.link([driver, ours, llvms], &scratch.path("arm")).unwrap();
    let output = board.run(&scratch.path("arm"), 60);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "done\n", "{}", output.status);
}

/// The Cortex-M33 has the M4's intrinsics, and also the exclusive accesses that acquire and release.
#[test]
#[ignore = "needs llvm-22, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn cortex_m_agrees_with_llvm() {
    let m4 = Board::of("thumb").find(|board| board.name == "cortex-m4").unwrap();
    let gcc = m4.gcc.replace("cortex-m4", "cortex-m33").replace("flash=0", "flash=0x10000000");
    let (gcc, runner) = (gcc.replace("0x21000000", "0x80000000").leak(), m4.runner.replace("an386", "an505").leak());
    let m33 = Board { name: "cortex-m33", cpu: "cortex-m33", triple: "thumbv8m.main-none-eabihf", gcc, runner, ..*m4 };
    check(Box::leak(m33.into()), &Writer { word: "i32", prefix: "arm", load: "ldrex" }, 120);
}

#[test]
#[ignore = "needs llvm-22, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn cortex_m23_agrees_with_llvm() {
    let m23 = Board::of("thumb1").find(|board| board.name == "cortex-m23").unwrap();
    let gcc = m23.gcc.replace("flash=0", "flash=0x10000000").replace("0x21000000", "0x80000000").leak();
    let on_m33 = Board { gcc, runner: m23.runner.replace("an385", "an505").leak(), ..*m23 };
    check(Box::leak(on_m33.into()), &Writer { word: "i32", prefix: "arm", load: "ldrex" }, 30);
}

#[test]
#[ignore = "needs llvm-22, aarch64-linux-gnu-gcc and qemu-user"]
fn aarch64_agrees_with_llvm() {
    check(Board::of("aarch64").next().unwrap(), &Writer { word: "i64", prefix: "aarch64", load: "ldxr" }, 50);
}
