//! `tabc cc`, `tabc c++` and `tabc cargo`, in the build systems that their users have.
//!
//! The tests whose names start with `slow_cargo` are left to `scripts/test cargo-projects`.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

const MAIN: &str = "int twice(int);\nint main(void) { return twice(21) - 42; }\n";
const TWICE: &str = "int scale = 2;\nint twice(int x) { return scale * x; }\n";

/// A fresh folder in which shell commands run, with our programs first in `PATH`.
struct Folder(PathBuf);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
        fs::remove_dir_all(&path).ok();
        fs::create_dir_all(path.join("tmp")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        Folder(path)
    }

    fn of_project(name: &str) -> Folder {
        let folder = Folder::with(&[]);
        folder.passes(&format!(r#"cp -R "$CLI/tests/projects/{name}/." ."#));
        folder
    }

    fn run(&self, line: &str) -> Output {
        let (own, path) = (Path::new(env!("CARGO_BIN_EXE_tabc")).parent().unwrap(), env::var_os("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", line]).current_dir(&self.0).env("CLI", env!("CARGO_MANIFEST_DIR"));
        shell.env("PATH", env::join_paths([own.into()].into_iter().chain(env::split_paths(&path))).unwrap());
        shell.env("TMPDIR", self.0.join("tmp")).env("CARGO_TARGET_DIR", "target").env("CARGO_TERM_COLOR", "never");
        shell.env_remove("TABC_CLANG").env_remove("CARGO_INCREMENTAL").output().unwrap()
    }

    /// Gives standard output.
    fn passes(&self, line: &str) -> String {
        let output = self.run(line);
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{line}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
        printed
    }

    fn prints(&self, line: &str, parts: &[&str]) {
        let printed = self.passes(line);
        parts.iter().for_each(|part| assert!(printed.contains(part), "{line}\n`{part}` is not in: {printed}"));
    }

    /// Gives standard error.
    fn fails(&self, line: &str, parts: &[&str]) -> String {
        let output = self.run(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success(), "{line}\n{said}");
        parts.iter().for_each(|part| assert!(said.contains(part), "{line}\n`{part}` is not in: {said}"));
        said
    }

    /// LLVM's code generator signs each object in this section.
    fn has_our_objects(&self, files: &str) {
        let sections = self.passes(&format!("llvm-readelf-22 -SW {files}"));
        assert!(sections.contains(".text") && !sections.contains(".comment"), "{sections}");
    }
}

#[test]
fn a_missing_clang_is_a_clear_error() {
    let folder = Folder::with(&[("a.c", MAIN)]);
    folder.fails(r#"own=$(command -v tabcc); PATH=$PWD "$own" -c a.c"#, &["no Clang is in PATH"]);
    folder.fails("TABC_CLANG=absent tabc c++ -c a.c", &["cannot run absent", "TABC_CLANG"]);
    folder.fails("TABC_CLANG=true tabc cc -c a.c", &["true is not Clang"]);
    // Without our check, this script's own count would end the recursion.
    let script = "#!/bin/sh\n[ \"$DEPTH\" != xxx ] && DEPTH=x$DEPTH exec tabcc \"$@\"\n";
    fs::write(folder.0.join("clang"), script).unwrap();
    folder.fails("chmod +x clang; PATH=$PWD:$PATH tabc cc -c a.c", &["/clang runs `tabc cc` again", "TABC_CLANG"]);
}

#[test]
#[ignore = "needs Clang"]
fn the_object_is_that_of_tabc_compile_on_each_target() {
    let folder = Folder::with(&[("a.c", &format!("{TWICE}__asm__(\"nop\");\nvoid f(void) {{ __asm__(\"nop\"); }}"))]);
    for (flags, options) in [
        ("", ""),
        ("-fno-pic -fno-plt -fno-omit-frame-pointer", "--relocation-model static"),
        ("-fPIC -g -ffunction-sections", "--function-sections"),
        ("-m32 -march=pentium4 -fdata-sections", "--data-sections"),
        ("--target=aarch64-linux-gnu -fPIC", ""),
        ("--target=armv7-linux-gnueabihf -mthumb", ""),
        ("--target=arm-none-eabi -mcpu=cortex-m0", ""),
        ("--target=arm-none-eabi -mcpu=cortex-m7 -mfloat-abi=hard", ""),
    ] {
        folder.passes(&format!(
            "clang-22 -O2 {flags} -S -emit-llvm a.c; tabc compile a.ll {options} -o b.o
             tabc cc -O2 {flags} -c a.c; cmp a.o b.o"
        ));
    }
    folder.has_our_objects("a.o");
    assert_eq!(folder.passes("ls tmp"), "");
}

#[test]
#[ignore = "needs Clang and GNU as"]
fn each_stage_can_be_the_last() {
    let folder = Folder::with(&[("a.c", MAIN), ("b.c", TWICE), ("bad.c", "int f( {")]);
    folder.passes("tabc cc a.c b.c; ./a.out");
    folder.passes("tabc cc -S a.c b.c; tabc cc a.s b.s -o from-text; ./from-text");
    folder.passes("tabcc -c -x c - -o - <b.c >piped.o; tabcxx -x c a.c -x none piped.o -o piped; ./piped");
    folder.passes("tabc cc -g -save-temps a.c b.c -o saved; ./saved");
    folder.passes("tabc cc -fno-integrated-as a.c b.c -o gnu; ./gnu");
    folder.prints("tabc cc -E -Dtwice=other a.c", &["other(21)"]);
    folder.prints("tabc cc -S -emit-llvm a.c -o -", &["define"]);
    folder.prints("TMPDIR=absent tabc cc --version", &["clang version", "Back end: Tablature"]);
    folder.passes("tabc cc a.c b.c -Xlinker -E -o exporting; ./exporting");
    folder.prints("rm -f a.o; tabc cc -c -Xclang -ast-dump a.c; test ! -e a.o", &["FunctionDecl"]);
    folder.prints("tabc cc -v a.c b.c 2>&1", &["Target: x86_64", "-emit-llvm", " -lc "]);
    folder.prints("tabc cc -c a.c -lm 2>&1", &["warning: -lm: 'linker' input unused"]);
    folder.fails("tabc cc -c absent.c", &["no such file or directory: 'absent.c'"]);
    folder.fails("tabc cc a.c", &["undefined reference to `twice'"]);
    let said = folder.fails("rm -f b.o; tabc cc -c bad.c b.c || tabc cc bad.c a.c", &["bad.c:1:8: error"]);
    assert!(!said.contains("ld:") && folder.0.join("b.o").exists(), "{said}");
}

#[test]
#[ignore = "needs Clang"]
fn a_failed_job_leaves_no_old_output() {
    let folder = Folder::with(&[("a.c", "int f( {"), ("b.c", "__asm__(\"nonsense\");"), ("c.s", "nonsense")]);
    folder.fails("touch a.o b.o c.o; tabc cc -c a.c b.c c.s", &["a.c:1:8", "module-level assembly", "c.s:1:1"]);
    folder.fails("mkfifo pipe; tabc cc -c a.c -o pipe", &["a.c:1:8"]);
    assert_eq!(folder.passes("ls"), "a.c\nb.c\nc.s\npipe\ntmp\n");
}

#[test]
#[ignore = "needs Clang"]
fn words_arrive_as_they_were_written() {
    let program = "int puts(const char *);\nint main(void) { puts(TEXT); }\n";
    let folder =
        Folder::with(&[("a $b\n\\ é.c", program), ("flags", "\u{feff}-O2\r\n'-DTEXT=\"$x \\\\\\\\ `y`\"'\r\n")]);
    assert_eq!(folder.passes(r#"tabc cc @flags a*.c -o '"out" put'; './"out" put'"#), "$x \\ `y`\n");
    // More than one argument of a process may hold.
    fs::write(folder.0.join("long"), format!("-DUNUSED={}", "x".repeat(200_000))).unwrap();
    assert_eq!(folder.passes("tabc cc @flags @long a*.c; ./a.out"), "$x \\ `y`\n");
}

#[test]
#[ignore = "needs Clang and LLVM"]
fn assembly_gets_its_options_and_its_places() {
    let text = "#define ONE 1\n.include \"value.inc\"\n.globl main\nmain:\n  mov eax, VALUE + GIVEN - ONE\n  ret\n";
    let folder =
        Folder::with(&[("a.S", text), ("b.S", "#if 0\n#endif\n  nop\n  nonsense\n"), ("c.s", ".warning \"old\"")]);
    folder.passes("mkdir include; echo '.set VALUE, 3' >include/value.inc");
    folder.prints("tabc cc -g -masm=intel -Iinclude -Wa,-defsym,GIVEN=40 a.S; ./a.out || echo $?", &["42"]);
    folder.prints("llvm-symbolizer-22 --obj a.out 0x$(nm a.out | sed -n 's/ T main//p')", &["/a.S:5"]);
    folder.prints("llvm-dwarfdump-22 --verify a.out", &["No errors"]);
    folder.fails("tabc cc -c b.S", &["b.S:4:3: ", "nonsense"]);
    folder.prints("tabc cc -c c.s 2>&1", &["warning: c.s:1:1: old"]);
    folder.fails("tabc cc -c c.s -Wa,--fatal-warnings", &["error: c.s:1:1: old"]);
    folder.passes(r#"echo '__asm__("mov eax, dword ptr [rdi]");' | tabc cc -masm=intel -c -x c - -o d.o"#);
    // Without a function, the IR names no CPU.
    let atomic = r#"echo '__asm__("cas w0, w1, [x2]");' | tabc cc --target=aarch64-linux-gnu -c -x c - -o d.o"#;
    folder.passes(&format!("{atomic} -march=armv8.1-a"));
    folder.fails(atomic, &["module-level assembly"]);
}

#[test]
#[ignore = "needs Clang"]
fn an_option_that_the_ir_does_not_show_is_honoured_or_named() {
    let folder = Folder::with(&[("a.c", "_Thread_local int own;\nint main(void) { return own; }\n")]);
    let host = "-flto -mcmodel=large -femulated-tls -fno-use-init-array -fno-zero-initialized-in-bss -mtls-dialect=gnu2 \
        -fstack-size-section -fbasic-block-sections=all -fno-unique-section-names -gsplit-dwarf -gdwarf64 \
        -fsjlj-exceptions -fforce-dwarf-frame -fembed-bitcode -MJa.json";
    let board = ["-fropi", "-frwpi", "-mabi=apcs-gnu"].map(|option| ("--target=arm-none-eabi -mcpu=cortex-m3", option));
    for (target, option) in host.split(' ').map(|option| ("", option)).chain(board) {
        let name = option.split('=').next().unwrap();
        folder.fails(&format!("tabc cc -g -c a.c {target} {option}"), &[&format!("error: the option `{name}")]);
    }
    folder.fails("tabc cc -c a.c -mllvm -enable-ipra -mcmodel=kernel", &["`-mllvm -enable-ipra`", "`-mcmodel=kernel`"]);
    folder.fails("tabc cc -c a.c --target=riscv64-linux-gnu", &["`riscv64-unknown-linux-gnu`", "the known"]);
    assert!(!folder.0.join("a.o").exists());
    folder.prints("tabc cc -c a.c -gdwarf-2 -gz 2>&1", &["`-gdwarf-2` has no effect", "`-gz` has no effect"]);
    folder.fails("tabc cc a.o -flto", &["`-flto`"]);
    folder.fails("clang-22 -c -flto a.c; tabc cc a.o -fuse-ld=lld", &["a.o holds LLVM bitcode"]);
    folder.fails("ar rcS a.a a.o; tabc cc a.a -fuse-ld=lld", &["a.a holds LLVM bitcode"]);
    folder.passes("tabc cc --target=armv7-linux-gnueabihf -c a.c -meabi gnu");
    folder.fails("tabc cc --target=arm-none-eabi -mcpu=cortex-m3 -c a.c -meabi gnu", &["`-meabi gnu`"]);
    folder.prints("tabc cc --target=armv7-linux-gnueabihf -S a.c -o - -mtp=soft", &["__aeabi_read_tp"]);
    folder.prints("tabc cc --target=armv7-linux-gnueabihf -S a.c -o - -mtp=cp15", &["mrc"]);
    let refusals = ["<IR of a.c>:", "-fsanitize=safe-stack", "-fno-split-stack"];
    folder.fails("tabc cc -c a.c -fsanitize=safe-stack -fsplit-stack", &refusals);
}

#[test]
#[ignore = "needs Clang and its run-time libraries"]
fn coverage_counts_lines() {
    let folder = Folder::with(&[("a.c", MAIN), ("b.c", TWICE)]);
    let line = "tabc cc --coverage -c a.c b.c; tabc cc --coverage a.o b.o; ./a.out; ./a.out; llvm-cov-22 gcov -t b.c";
    folder.prints(line, &["2:    2:int twice"]);
    let line = "tabc cc -fprofile-instr-generate -fcoverage-mapping a.c b.c; ./a.out
        llvm-profdata-22 merge default.profraw -o profile; llvm-cov-22 show a.out -instr-profile profile";
    folder.prints(line, &["2|      1|int twice"]);
}

#[test]
#[ignore = "needs Clang and ccache"]
fn ccache_keeps_our_objects() {
    let folder = Folder::with(&[("a.c", TWICE)]);
    let line = "export CCACHE_DIR=$PWD/cache; ccache tabcc -MD -c a.c; mv a.o first.o; ccache tabcc -MD -c a.c
        cmp a.o first.o; ccache --print-stats";
    let counts = folder.passes(line);
    assert!(counts.contains("_cache_hit\t1") && counts.contains("\ncache_miss\t1"), "{counts}");
    folder.has_our_objects("a.o");
}

#[test]
#[ignore = "needs Clang, CMake and make"]
fn cmake_builds_c_and_cxx_with_a_shared_library() {
    let folder = Folder::of_project("cmake");
    let configure = "CC='tabc cc' CXX='tabc c++' cmake -B build";
    folder.prints(configure, &["CXX compiler identification is Clang", "Detecting CXX compiler ABI info - done"]);
    for kind in ["Debug", "Release"] {
        let line = format!("(cmake -B build -DCMAKE_BUILD_TYPE={kind}; cmake --build build) >&2; build/program");
        assert_eq!(folder.passes(&line), "area 2.25, refused -2, made 1, tally 20, a \"quoted\" $title\n");
        folder.has_our_objects("build/CMakeFiles/*.dir/*.o");
    }
}

#[test]
#[ignore = "needs Clang, lld, make and qemu-system-arm"]
fn make_builds_firmware_with_a_gnu_start_up_file() {
    let folder = Folder::of_project("firmware");
    assert_eq!(folder.passes("make -s CC='tabc cc' 2>&1"), "");
    folder.has_our_objects("main.o");
    let line = "timeout 60 qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -nic none \
        -semihosting-config enable=on -kernel image.elf 2>&1 || echo $?";
    folder.prints(line, &["ticked\n42\n"]);
    assert!(!folder.passes("llvm-nm-22 image.elf").contains("unused"));
    folder.prints("cat main.su", &["main.c:SysTick_Handler\t0\tstatic"]);
    let again = folder.passes("make -n -W board.h");
    assert!(again.contains("startup.S") && again.contains("main.c") && !again.contains("semihost.s"), "{again}");
}

#[test]
#[ignore = "needs Clang, LLVM and the crate `cc`"]
fn cargo_builds_a_workspace_with_a_macro_and_a_build_script() {
    let folder = Folder::of_project("workspace");
    let cargo = "CC='tabc cc' tabc cargo --locked";
    assert_eq!(folder.passes(&format!("{cargo} run -- 3")), "13 42 true\n");
    folder.has_our_objects("target/debug/deps/libshapes.rlib target/debug/build/program-*/out/libtriple.a");
    folder.prints(&format!("{cargo} test"), &["1 passed"]);
    // Most units now come from rustc's incremental cache.
    folder.passes("sed -i 's/square(2)/square(4)/' src/main.rs");
    assert_eq!(folder.passes(&format!("{cargo} run -- 3")), "25 42 true\n");
    assert_eq!(folder.passes("find target/debug/deps tmp -name '*.ll' -o -name 'tabc-*'"), "");
}

const LIBRARY: &str = "[package]\nname = 'own'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n";

#[test]
#[ignore = "needs Clang and LLVM"]
fn cargo_builds_libraries_for_c_beside_plain_cargos() {
    let code =
        "#[unsafe(no_mangle)] extern \"C\" fn twice(x: i32) -> i32 { std::hint::black_box(vec![x; 2]).iter().sum() }";
    let manifest = format!("{LIBRARY}crate-type = ['staticlib', 'cdylib', 'rlib']\n[workspace]");
    let folder = Folder::with(&[("Cargo.toml", &manifest), ("lib.rs", code), ("a.c", MAIN)]);
    folder.passes("cargo build --release");
    folder.prints("tabc cargo build --release 2>&1", &["Compiling own"]);
    folder.has_our_objects("target/release/libown.rlib");
    folder.passes("for kind in a so; do tabc cc a.c \"$PWD/target/release/libown.$kind\"; ./a.out; done");
    assert!(!folder.passes("tabc cargo build --release 2>&1").contains("Compiling"));
    folder.prints("cargo build --release; llvm-readelf-22 -S target/release/libown.rlib", &[".comment"]);
}

#[test]
fn cargo_names_what_is_refused() {
    let module = |name, text| format!("pub mod {name} {{ pub fn f() {{ unsafe {{ std::arch::asm!({text:?}) }} }} }}");
    let code = &[module("a", "nonsense"), module("b", "nonsense"), module("c", "rubbish")].concat();
    let folder = Folder::with(&[("Cargo.toml", &format!("{LIBRARY}[workspace]")), ("lib.rs", code)]);
    let said = folder.fails("tabc cargo build", &["nonsense", "rubbish"]);
    assert_eq!(said.matches("error: <IR of the crate own>:").count(), 2, "{said}");
    assert_eq!(folder.passes("find target -name '*.rlib'"), "");
    folder.fails("RUSTFLAGS=-Ccode-model=large tabc cargo build", &["`-C code-model=large`"]);
    folder.passes("tabc cargo check");
    for option in ["-o other", "--emit link=other", "--emit llvm-ir=other"] {
        folder.fails(&format!("tabc cargo rustc -- {option}"), &[&format!("not supported: `{option}`")]);
    }
    let plugin = "RUSTFLAGS=-Clinker-plugin-lto tabc cargo rustc --crate-type rlib,cdylib";
    folder.fails(plugin, &["not supported: `-C linker-plugin-lto`"]);

    // LLVM refuses this too, but in other words.
    fs::write(folder.0.join("main.rs"), r#"fn main() { unsafe { std::arch::asm!("nonsense") } }"#).unwrap();
    let name_it = |name: &str| {
        let manifest = format!("[package]\nname = 'own'\nedition = '2024'\n[[bin]]\nname = '{name}'\npath = 'main.rs'");
        fs::write(folder.0.join("Cargo.toml"), manifest + "\n[workspace]").unwrap();
    };
    for (name, lto) in [("own", false), ("own", true), (&"n".repeat(60), false)] {
        name_it(name);
        let line = format!("CARGO_PROFILE_RELEASE_LTO={lto} tabc cargo build --release");
        folder.fails(&line, &[&format!("error: <IR of the crate {name}>:"), "nonsense"]);
    }
    name_it(&"n".repeat(73));
    folder.fails("tabc cargo build", &["is longer than 72 bytes"]);
}

#[test]
#[ignore = "needs LLVM"]
fn cargo_finds_the_units_whose_names_rustc_shortens() {
    let name = "n".repeat(72);
    let manifest = LIBRARY.replace("own", &name) + &format!("[[bin]]\nname = '{name}'\npath = 'main.rs'\n[workspace]");
    let main = format!("fn main() {{ print!(\"{{}}\", {name}::a::f() + {name}::b::f()) }}");
    let code = ["a", "b"].map(|it| format!("pub mod {it} {{ #[inline(never)] pub fn f() -> u8 {{ 21 }} }}")).concat();
    let folder = Folder::with(&[("Cargo.toml", &manifest), ("main.rs", &main)]);
    for attribute in ["", "#![no_builtins]"] {
        fs::write(folder.0.join("lib.rs"), [attribute, &code].concat()).unwrap();
        for profile in ["dev", "release"] {
            assert_eq!(folder.passes(&format!("CARGO_INCREMENTAL=0 tabc cargo run --profile {profile}")), "42");
        }
        folder.has_our_objects("target/*/deps/*.rlib");
        assert_eq!(folder.passes("find target -name '*.ll'; rm -r target"), "");
    }
    fs::write(folder.0.join("lib.rs"), code).unwrap();
    assert_eq!(folder.passes("CARGO_PROFILE_RELEASE_LTO=true tabc cargo run --release"), "42");
}

#[test]
#[ignore = "needs Clang"]
fn cargo_refuses_the_bitcode_of_other_compilers() {
    let folder = Folder::with(&[("Cargo.toml", &format!("{LIBRARY}[workspace]")), ("lib.rs", ""), ("b.c", TWICE)]);
    folder.passes("clang-22 -c -flto b.c; ar rcS libb.a b.o");
    folder.fails("tabc cargo rustc -- -L. -lstatic=b", &[".rlib(b.o) holds LLVM bitcode"]);
    for input in ["b.o", "libb.a"] {
        let line = format!("tabc cargo rustc --crate-type cdylib -- -Clink-arg={input}");
        folder.fails(&line, &[&format!("{input} holds LLVM bitcode")]);
    }
}

#[test]
#[ignore = "slow"]
fn slow_cargo_optimises_at_link_time() {
    let folder = Folder::of_project("workspace");
    // The library is then needed both as code, for C, and as bitcode.
    let line = "CARGO_PROFILE_RELEASE_LTO=thin tabc cargo --locked run --release -- 3";
    assert_eq!(folder.passes(line), "13 42 true\n");
}

#[test]
#[ignore = "slow"]
fn slow_cargo_builds_popular_crates() {
    let folder = Folder::of_project("popular");
    for profile in ["dev", "release"] {
        let printed = folder.passes(&format!("tabc cargo --locked run --profile {profile}"));
        assert_eq!(printed, folder.passes("cat expected"));
        folder.prints(&format!("tabc cargo --locked test --profile {profile}"), &["1 passed"]);
    }
    folder.has_our_objects("target/*/deps/libregex_automata-*.rlib");
}

#[test]
#[ignore = "slow"]
fn slow_cargo_builds_firmware() {
    let folder = Folder::of_project("board");
    for profile in ["dev", "release"] {
        let cross = r#"CROSS_WRAPPER=tabc "$CLI/../scripts/cross" thumbv7em-none-eabihf core"#;
        assert_eq!(folder.passes(&format!("{cross} --locked run --profile {profile}")), "3.75 6148914691236517205\n");
    }
    folder.has_our_objects("target/thumb*/debug/deps/libcortex_m_semihosting-*.rlib");
}
