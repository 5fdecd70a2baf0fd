//! The programs in `programs/`, through Clang or rustc and then us. Each checks itself, and prints nothing if all is well.

use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_lower::driver::{self, Compiled, Options};
use tablature_tests::{ARMV7_BOARDS, BOARDS, Board, SANDY_BRIDGE, Scratch, run_tool};

pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/programs").join(name)
}

pub fn object(board: &Board, text: &str) -> Vec<u8> {
    let mut options = Options::default();
    (options.choice.triple, options.choice.cpu) = (Some(board.triple.into()), Some(board.cpu.into()));
    (options.choice.pic, options.check_allocation) = (Some(board.pic), true);
    let elf = driver::compile(text.as_bytes(), &options).and_then(Compiled::into_elf);
    elf.unwrap_or_else(|error| panic!("{}: {error}", board.name)).to_vec()
}

/// Compiles LLVM IR, links it with more inputs, and runs it.
#[track_caller]
pub fn run(board: &Board, text: &str, more: &[PathBuf]) {
    let scratch = Scratch::default();
    let inputs = [scratch.write("own.o", object(board, text))].into_iter().chain(more.iter().cloned());
    board.link(inputs, &scratch.path("program")).unwrap_or_else(|error| panic!("{}: {error}", board.name));
    let output = board.run(&scratch.path("program"), 20);
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), (Some(0), ""), "{}", board.name);
}

/// The first board of each of the targets that have an operating system.
fn hosted() -> impl Iterator<Item = &'static Board> {
    ["x86_64", "i686", "aarch64"].into_iter().filter_map(|target| Board::of(target).next())
}

fn cortex_m() -> impl Iterator<Item = &'static Board> {
    Board::of("thumb").chain(Board::of("thumb1").take(1))
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn builtins_work() {
    for board in BOARDS.iter().chain(Board::of("i686")).chain(&ARMV7_BOARDS[..1]) {
        let cpu = format!("-m{}={}", if board.target.contains("86") { "arch" } else { "cpu" }, board.cpu);
        run(board, &board.emit_llvm(&source("builtins.c"), &["-O3", "-g", "-fstack-protector-strong", &cpu]), &[]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn thunks_pass_on_their_arguments() {
    for (board, level) in hosted().flat_map(|board| [(board, "-O0"), (board, "-O2")]) {
        let text = board.emit_llvm(&source("thunks.cpp"), &[level, "-fno-rtti", "-fno-exceptions"]);
        assert!(text.contains("musttail"));
        run(board, &text, &["-Wl,--defsym=__cxa_pure_virtual=main".into()]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn vectors_and_halves_are_passed_as_clang_passes_them() {
    let with_avx = [(&BOARDS[1], "-march=x86-64-v3"), (&SANDY_BRIDGE, "-mavx")];
    for (board, option) in hosted().chain(cortex_m()).map(|board| (board, "-w")).chain(with_avx) {
        let scratch = Scratch::default();
        let text = scratch.write("clangs.ll", board.emit_llvm(&source("passing.c"), &["-O1", option]));
        let mut llc = Command::new("llc-22");
        llc.args([
            "-O1",
            "-filetype=obj",
            if board.pic { "-relocation-model=pic" } else { "-relocation-model=static" },
        ]);
        run_tool(llc.arg(text).arg("-o").arg(scratch.path("clangs.o"))).unwrap();
        run(board, &board.emit_llvm(&source("passing.c"), &["-O1", "-DOURS", option]), &[scratch.path("clangs.o")]);
    }
}

#[test]
#[ignore = "needs clang-22 and i686-linux-gnu-gcc"]
fn i686_keeps_each_convention_as_gcc_does() {
    for (board, level) in Board::of("i686").flat_map(|board| [(board, "-O0"), (board, "-O2")]) {
        let text = board.emit_llvm(&source("i686.c"), &[level, "-DOURS"]);
        run(&Board { libraries: "", ..*board }, &text, &["-O2".into(), source("i686.c")]);
    }
}

#[test]
#[ignore = "needs clang-22 and gcc"]
fn avx_code_leaves_no_upper_half_in_use() {
    for level in ["-O0", "-O3"] {
        run(&BOARDS[1], &BOARDS[1].emit_llvm(&source("avx.c"), &[level, "-march=x86-64-v3"]), &[]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn large_frames_touch_the_guard_page() {
    for board in hosted() {
        run(board, &board.emit_llvm(&source("probes.c"), &["-O1"]), &[]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn an_overflow_meets_the_canary_first() {
    for (board, level) in hosted().chain(cortex_m().take(1)).flat_map(|board| [(board, "-O0"), (board, "-O2")]) {
        run(board, &board.emit_llvm(&source("protector.c"), &[level, "-fstack-protector-strong"]), &[]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn wide_atomics_take_no_lock() {
    let oldest = Board { cpu: "nocona", ..*hosted().next().unwrap() };
    for board in Board::of("x86_64").skip(1).chain(Board::of("aarch64")).copied().chain([oldest]) {
        let cpu = format!("-m{}={}", if board.target == "x86_64" { "arch" } else { "cpu" }, board.cpu);
        run(&Board { libraries: "", ..board }, &board.emit_llvm(&source("wide_atomics.c"), &["-O2", &cpu]), &[]);
    }
}

#[test]
#[ignore = "needs aarch64-linux-gnu-gcc and qemu-user"]
fn with_lse2_a_wide_atomic_load_reads_constant_memory() {
    let text = r#"@wide = constant i128 u0x0000000700000000000000000000002A, align 16
        define i32 @main() {
            %found = load atomic i128, ptr @wide seq_cst, align 16
            %differs = icmp ne i128 %found, u0x0000000700000000000000000000002A
            %status = zext i1 %differs to i32
            ret i32 %status
        }"#;
    let board = Board::of("aarch64").last().unwrap();
    run(&Board { cpu: "neoverse-v1", ..*board }, text, &[]);
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn the_unwinder_walks_every_shape_of_frame() {
    // picolibc's usual linker script drops the tables.
    let script = ["-Tpicolibcpp.ld".into()];
    for board in hosted().chain(cortex_m()).chain(&ARMV7_BOARDS[..2]) {
        for pointer in ["-fomit-frame-pointer", "-fno-omit-frame-pointer"] {
            let text = board.emit_llvm(&source("backtrace.c"), &["-O2", "-funwind-tables", pointer]);
            run(board, &text, if board.target.starts_with("thumb") { &script } else { &[] });
        }
    }
}

#[test]
#[ignore = "needs llvm-22, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn a_function_that_may_unwind_has_an_entry_and_links_without_the_unwinder() {
    let (board, scratch) = (cortex_m().next().unwrap(), Scratch::default());
    let text = "define void @quiet() nounwind { ret void }\ndefine i32 @main() { call void @quiet()\n ret i32 0 }";
    run(board, text, &[]);
    let own = scratch.write("own.o", object(board, text));
    let entries =
        String::from_utf8(run_tool(Command::new("llvm-readobj-22").arg("--unwind").arg(own)).unwrap()).unwrap();
    assert!(entries.matches("CantUnwind").count() == 1 && entries.contains("; pop {"), "{entries}");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs gcc"]
fn panics_cross_our_frames() {
    let rustc = |arguments: &str| {
        let mut rustc = Command::new("rustc");
        String::from_utf8(run_tool(rustc.args(arguments.split(' ')).arg(source("panics.rs"))).unwrap()).unwrap()
    };
    let folder = PathBuf::from(rustc("--print target-libdir").trim());
    let mut files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let library = files.find(|path| path.extension() == Some("so".as_ref())).expect("the standard library is shared");
    let text = rustc("--edition 2024 -O -g -C prefer-dynamic -C codegen-units=1 --emit llvm-ir=-");
    run(hosted().next().unwrap(), &text, &[library, format!("-Wl,-rpath,{}", folder.display()).into()]);
}

#[test]
fn an_inline_copy_is_never_a_call() {
    for board in BOARDS {
        let elf = object(board, include_str!("../../text/memory/inline_copies.ll"));
        assert!(!elf.windows(6).any(|name| name == b"memcpy" || name == b"memset"), "{}", board.name);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn forced_unwinding_runs_cleanups() {
    let script = ["-Tpicolibcpp.ld".into()];
    for (board, level) in hosted().chain(cortex_m()).flat_map(|board| [(board, "-O0"), (board, "-O2")]) {
        let text = board.emit_llvm(&source("cleanups.c"), &[level, "-fexceptions"]);
        assert!(text.contains("landingpad"));
        run(board, &text, if board.triple.contains("-none-") { &script } else { &[] });
    }
}

#[test]
fn x86_refuses_the_pairs_that_inline_assembly_could_not_name() {
    let compile = |triple: &str, ty: &str, constraints: &str, arguments: &str| {
        let text = format!(
            r#"target triple = "{triple}" define void @f(i32 %w, {ty} %x) {{ call void asm "", "{constraints}"({arguments}{ty} %x) ret void }}"#
        );
        driver::compile(text.as_bytes(), &Options::default()).map(drop).map_err(|error| error.to_string())
    };
    for (triple, ty) in [("i686-linux-gnu", "i64"), ("x86_64-linux-gnu", "i128")] {
        assert!(compile(triple, ty, "x", "").unwrap_err().contains("low half"));
        assert!(compile(triple, ty, "{ax}", "").unwrap_err().contains("no pair"));
    }
    // A byte chooses before the words take all the registers that have one.
    compile("i686-linux-gnu", "i8", "r,r,r,r,r", &"i32 %w, ".repeat(4)).unwrap();
}

#[test]
#[ignore = "needs llvm-22 and i686-linux-gnu-gcc"]
fn i686_returns_several_values_as_llvm_does() {
    let (board, scratch) = (Board::of("i686").next().unwrap(), Scratch::default());
    let (floats, mixed) = ("{ float, float, float }", "{ i32, i64, i32, double }");
    let theirs = format!(
        "define {floats} @floats() {{ ret {floats} {{ float 1.0, float 2.0, float 4.0 }} }}
        define {mixed} @mixed() {{ ret {mixed} {{ i32 1, i64 2, i32 3, double 4.0 }} }}"
    );
    let mut llc = Command::new("llc-22");
    llc.args(["-mtriple", board.triple, "-mcpu=pentium4", "-relocation-model=pic", "-filetype=obj"]);
    run_tool(llc.arg(scratch.write("theirs.ll", theirs)).arg("-o").arg(scratch.path("theirs.o"))).unwrap();
    let ours = format!(
        "declare {floats} @floats()  declare {mixed} @mixed()
        define i32 @main() {{
            %floats = call {floats} @floats()  %single = extractvalue {floats} %floats, 2
            %mixed = call {mixed} @mixed()  %double = extractvalue {mixed} %mixed, 3
            %wide = fpext float %single to double  %sum = fadd double %wide, %double
            %differs = fcmp une double %sum, 8.0  %status = zext i1 %differs to i32
            ret i32 %status
        }}"
    );
    run(board, &ours, &[scratch.path("theirs.o")]);
}

#[test]
fn only_i686_passes_an_argument_in_a_register_on_request() {
    for target in ["x86_64", "i686", "aarch64", "thumb"] {
        let mut options = Options::default();
        options.choice.triple = Board::of(target).next().map(|board| board.triple.into());
        let error = driver::compile(b"define i32 @f(i32 inreg %x) { ret i32 %x }", &options).err();
        assert_eq!(error.is_some_and(|it| it.to_string().contains("`inreg`")), target != "i686", "{target}");
    }
}

/// Clang's coverage counters are in such groups.
#[test]
#[ignore = "needs gcc"]
fn every_copy_of_a_nodeduplicate_group_is_kept() {
    let (board, scratch) = (hosted().next().unwrap(), Scratch::default());
    let text = |name: &str, body: &str| {
        format!("$n = comdat nodeduplicate\n@n = private global i32 0, comdat\ndefine i32 @{name}() {{ {body} }}\n")
    };
    let other = scratch.write("other.o", object(board, &text("other", "%n = load i32, ptr @n  ret i32 %n")));
    let main = text("main", "store i32 1, ptr @n  %n = call i32 @other()  ret i32 %n") + "declare i32 @other()";
    run(board, &main, &[other]);
}
