//! C programs under the emulator, from our lowerer, from LLVM's, and from both at once.
//!
//! There is no other emulator to compare with, so it is LLVM's code and the host's output that check the meanings.

use crate::llvm::run;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_tests::Scratch;

pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tablature-msp430"))
}

/// A folder, and the tools that make files in it.
#[derive(Default)]
pub struct Workshop(pub Scratch);

impl Workshop {
    pub fn ours(&self, verb: &str, input: &Path) -> PathBuf {
        let object = input.with_extension("ours.o");
        run(command().arg(verb).args([input, &object]));
        object
    }

    pub fn link(&self, arguments: &[PathBuf]) -> PathBuf {
        let image = self.0.path("image");
        run(Command::new("ld.lld-22").args(["-n", "--image-base=0x4000", "-o"]).arg(&image).args(arguments));
        image
    }

    /// Our object and LLVM's, from the same IR.
    fn compile(&self, source: &Path, level: &str) -> [PathBuf; 2] {
        let text = self.0.path(source.file_name().unwrap().to_str().unwrap()).with_extension("ll");
        let theirs = text.with_extension("llvm.o");
        let flags = ["--target=msp430", "-ffreestanding", "-S", "-emit-llvm", level, "-o"];
        run(Command::new("clang-22").args(flags).args([&text, source]));
        run(Command::new("llc-22").args(["-filetype=obj", "-o"]).args([&theirs, &text]));
        [self.ours("compile", &text), theirs]
    }
}

#[test]
#[ignore = "needs clang-22, llc-22 and ld.lld-22"]
fn c_programs_print_what_they_print_on_the_host() {
    let (shop, folder) = (Workshop::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/msp430"));
    let (sources, host) = (["caller.c", "callee.c"].map(|name| folder.join(name)), shop.0.path("host"));
    run(Command::new("clang-22").args(&sources).arg("-o").arg(&host));
    let expected = run(&mut Command::new(host));
    assert!(expected.lines().count() >= 8, "{expected}");

    let runtime = shop.0.path("runtime.o");
    run(command().arg("runtime").arg(&runtime));
    for level in ["-O0", "-O2"] {
        let [callers, callees] = sources.each_ref().map(|source| shop.compile(source, level));
        for (caller, callee) in callers.iter().flat_map(|caller| callees.iter().map(move |callee| (caller, callee))) {
            let image = shop.link(&[caller, callee, &runtime].map(PathBuf::clone));
            assert_eq!(run(command().arg("emulate").arg(image)), expected, "{level}: {caller:?} and {callee:?}");
        }
    }
}

#[test]
#[ignore = "needs clang-22, llc-22 and llvm-objdump-22"]
fn float_helpers_have_the_names_that_llvm_calls() {
    let mut bodies = vec!["double x) { return (float)x".to_string(), "float x) { return x".into()];
    for float in ["float", "double"] {
        bodies.extend(["+", "-", "*", "/"].map(|operator| format!("{float} x, {float} y) {{ return x {operator} y")));
        for int in ["long", "unsigned long", "long long", "unsigned long long"] {
            bodies.push(format!("{int} x) {{ return ({float})x"));
            bodies.push(format!("{float} x, {int} *y) {{ *y = x; return 0"));
        }
    }
    let source: String = bodies.iter().zip(0..).map(|(body, n)| format!("double f{n}({body}; }}\n")).collect();
    let shop = Workshop::default();
    let [ours, theirs] = shop.compile(&shop.0.write("floats.c", source), "-O1").map(|object| {
        let listing = run(Command::new("llvm-objdump-22").arg("-r").arg(object));
        listing.split_whitespace().filter(|word| word.starts_with("__")).map(String::from).collect::<Vec<_>>()
    });
    assert!(ours.len() >= bodies.len());
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs ld.lld-22"]
fn an_exit_gives_its_status_and_count() {
    let (shop, text) = (Workshop::default(), ".globl main\nmain: mov #42, r12\nret\n");
    let objects = [shop.ours("assemble", &shop.0.write("main.s", text)), shop.0.path("runtime.o")];
    run(command().arg("runtime").arg(&objects[1]));
    let output = command().arg("emulate").arg(shop.link(&objects)).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(42), "instructions=8\n"));
}
