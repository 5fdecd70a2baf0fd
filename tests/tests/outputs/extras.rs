//! What programs ask for beyond plain code: optional extensions, rarer builtins, profiling and hardening.

use crate::emit_llvm;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_lower::driver::{self, Compiled, Options};
use tablature_tests::{Board, Scratch, run_tool};

fn board(target: &str) -> &'static Board {
    Board::of(target).next().unwrap()
}

fn boards(targets: &'static str) -> impl Iterator<Item = &'static Board> {
    targets.split(' ').map(board)
}

/// The boards that run Linux, with one of Armv7 in each mode.
fn hosted() -> impl Iterator<Item = &'static Board> {
    boards("x86_64 i686 aarch64 armv7").chain(Board::of("armv7").last())
}

fn newest_aarch64() -> Board {
    Board { runner: board("aarch64").runner.replace("cortex-a53", "max").leak(), ..*board("aarch64") }
}

/// Each function has the features that the text gives it.
fn try_compile(triple: Option<&str>, text: &str) -> Result<Compiled, String> {
    let mut options = Options::default();
    (options.choice.triple, options.check_allocation) = (triple.map(Into::into), true);
    driver::compile(text.as_bytes(), &options).map_err(|error| error.to_string())
}

/// A file of the folder `extras`, compiled.
struct Program<'a> {
    board: &'a Board,
    scratch: Scratch,
    text: String,
    object: PathBuf,
}

impl<'a> Program<'a> {
    fn new(board: &'a Board, name: &str, options: &[&str]) -> Self {
        let (scratch, text) = (Scratch::default(), emit_llvm(board, &format!("extras/{name}"), options));
        let compiled = try_compile(None, &text).unwrap_or_else(|error| panic!("{}: {error}", board.name));
        let object = scratch.write("own.o", compiled.into_elf().unwrap().to_vec());
        Program { board, scratch, text, object }
    }

    /// Links an object with some more inputs, and gives what it prints as it succeeds.
    fn output_of(&self, object: &Path, inputs: &[&str]) -> String {
        let executable = self.scratch.path("program");
        self.board.link([object.into()].into_iter().chain(inputs.iter().map(Into::into)), &executable).unwrap();
        let output = self.board.run(&executable, 20);
        assert_eq!(output.status.code(), Some(0), "{} {inputs:?}", self.board.name);
        String::from_utf8(output.stdout).unwrap()
    }

    fn run(&self, inputs: &[&str]) {
        self.output_of(&self.object, inputs);
    }

    fn agrees_with_llc(&self, least_lines: usize) {
        let (theirs, mut llc) = (self.scratch.path("theirs.o"), Command::new("llc-22"));
        llc.args(["-O1", "-filetype=obj", "-relocation-model=pic", "-o"]).arg(&theirs);
        run_tool(llc.arg(self.scratch.write("own.ll", &self.text))).unwrap();
        let [own, theirs] = [&self.object, &theirs].map(|object| self.output_of(object, &[]));
        assert!(own.lines().count() == theirs.lines().count() && own.lines().count() >= least_lines);
        assert_eq!(own.lines().zip(theirs.lines()).find(|(own, theirs)| own != theirs), None, "{}", self.board.name);
    }

    fn read(&self, tool: &str, option: &str) -> String {
        String::from_utf8(run_tool(Command::new(tool).arg(option).arg(&self.object)).unwrap()).unwrap()
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and QEMU"]
fn a_long_jump_keeps_values_and_saved_registers() {
    for board in
        hosted().filter(|board| board.target != "aarch64").chain(Board::of("thumb").last()).chain(boards("thumb1"))
    {
        Program::new(board, "jumps.c", &[if board.target == "x86_64" { "-DWORD=\"64\"" } else { "-DWORD=\"32\"" }])
            .run(&[]);
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers and qemu-user"]
fn the_loader_resolves_indirect_functions() {
    for board in hosted() {
        let program = Program::new(board, "indirect.c", &["-fPIE"]);
        program.run(&[]);
        let image = try_compile(None, &program.text).unwrap().into_image(0x1000, &mut |_| Some(0x1000));
        assert!(image.unwrap_err().to_string().contains("an indirect function"));
    }
}

#[test]
#[ignore = "needs clang-22, the cross compilers, gprof and qemu-user"]
fn the_profiler_counts_calls() {
    for board in hosted() {
        let options = ["-pg", "-fPIE", "-meabi", "gnu"];
        let program = Program::new(board, "profiled.c", &options[..if board.target == "armv7" { 4 } else { 2 }]);
        let (executable, folder) = (program.scratch.path("program"), program.scratch.path(""));
        board.link([program.object.clone(), "-pg".into()], &executable).unwrap();
        let mut words = board.runner.split_whitespace().map(Path::new).chain([&*executable]);
        run_tool(Command::new(words.next().unwrap()).args(words).current_dir(&folder)).unwrap();
        let profile = run_tool(Command::new("gprof").args(["-b", "-p", "program"]).current_dir(&folder)).unwrap();
        let profile = String::from_utf8(profile).unwrap();
        assert!(
            profile.lines().any(|line| line.contains(" 37 ") && line.ends_with("counted")),
            "{}: {profile}",
            board.name
        );
    }
}

#[test]
#[ignore = "needs clang-22, llvm-22, the cross compilers and qemu-user"]
fn constrained_operations_round_and_raise_as_with_llvm() {
    for board in boards("x86_64 i686 aarch64") {
        Program::new(board, "strict.c", &["-ffp-model=strict", "-fno-math-errno", "-fPIE"]).agrees_with_llc(4000);
    }
}

#[test]
#[ignore = "needs clang-22 and gcc"]
fn intrinsics_of_avx512_run_without_it() {
    for level in ["-O0", "-O2"] {
        Program::new(board("x86_64"), "wide.c", &[level]).run(&[]);
    }
}

#[test]
#[ignore = "needs clang-22, llvm-22, aarch64-linux-gnu-gcc and qemu-user"]
fn the_extensions_of_advanced_simd_agree_with_llvm() {
    Program::new(&newest_aarch64(), "neon.c", &["-march=armv8.2-a+fp16+dotprod+crypto+sha3"]).agrees_with_llc(180);
}

#[test]
#[ignore = "needs clang-22, llvm-22, aarch64-linux-gnu-gcc and qemu-user"]
fn protected_code_runs_and_unwinds_on_guarded_pages() {
    let board = newest_aarch64();
    for (kind, note) in [
        ("standard", "feature: BTI, PAC, GCS\n"),
        ("bti", "feature: BTI\n"),
        ("bti+pac-ret+leaf", "feature: BTI, PAC\n"),
    ] {
        let program = Program::new(&board, "protected.cpp", &[&format!("-mbranch-protection={kind}")]);
        assert!(program.read("llvm-readelf-22", "-n").contains(note), "{kind}");
        assert_eq!(program.read("llvm-objdump-22", "-d").contains("autiasp"), kind != "bti");
        program.run(&["-l:libstdc++.so.6"]);
    }
    let (bare, executable) = (Program::new(&board, "protected.cpp", &[]), "bare");
    board.link([bare.object.clone(), "-l:libstdc++.so.6".into()], &bare.scratch.path(executable)).unwrap();
    assert!(!board.run(&bare.scratch.path(executable), 20).status.success(), "nothing checks the marks");
}

#[test]
#[ignore = "needs clang-22, llvm-22, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn non_secure_code_sees_no_secret() {
    let (m4, other_side) =
        (Board::of("thumb").nth(1).unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/outputs/extras/board.c"));
    for (triple, cpu, float) in [
        ("thumbv8m.main-none-eabihf", "cortex-m33", "hard"),
        ("thumbv8m.main-none-eabi", "cortex-m33+nofp", "soft"),
        ("thumbv8m.base-none-eabi", "cortex-m23", "soft"),
    ] {
        let gcc = m4.gcc.replace("cortex-m4", "cortex-m33").replace("=hard", &format!("={float}"));
        let gcc = gcc.replace("flash=0", "flash=0x10000000").replace("0x21000000", "0x80000000").leak();
        let (clang, runner) = (m4.clang.replace("cortex-m4", cpu).leak(), m4.runner.replace("an386", "an505").leak());
        let board = Board { name: cpu, triple, gcc, clang, runner, ..*m4 };
        let program = Program::new(&board, "secure.c", &["-mcmse"]);
        assert!(program.read("llvm-nm-22", "-g").contains("T __acle_se_narrow"));
        program.run(&["-O1", other_side, "-Wl,--section-start=.gnu.sgstubs=0x10100000"]);
    }
}

/// The instructions of a module's one function.
fn instructions(triple: &str, text: &str) -> String {
    let listing = try_compile(Some(triple), text).unwrap().into_assembly().unwrap();
    let lines = listing.lines().filter(|line| line.starts_with('\t') && !line.starts_with("\t."));
    lines.map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_return_clears_the_registers_that_it_is_asked_to() {
    let cleared = |triple, kind| {
        let text = format!(
            "define i32 @f(i32 %a, i32 %b, float %c) \"zero-call-used-regs\"=\"{kind}\" {{ %r = add i32 %a, %b ret i32 %r }}"
        );
        instructions(triple, &text)
    };
    assert!(cleared("x86_64", "used-gpr").ends_with("]; xor esi, esi; xor edi, edi; ret"));
    assert!(cleared("aarch64", "used-arg").ends_with("; mov w1, #0; movi v0.2d, #0x0; ret"));
    for (triple, kind, marks, counts) in [
        ("x86_64", "skip", ["xor ", "xorps", "fldz"], [0, 0, 0]),
        ("x86_64", "all-arg", ["xor ", "xorps", "fldz"], [6, 8, 0]),
        ("x86_64", "all", ["xor ", "xorps", "fldz"], [8, 16, 8]),
        ("i686-linux-gnu", "all-gpr", ["xor ", "xorps", "fldz"], [2, 0, 0]),
        ("aarch64", "all", ["mov w", "movi", "mov w0"], [18, 24, 0]),
    ] {
        assert_eq!(marks.map(|mark| cleared(triple, kind).matches(mark).count()), counts, "{triple} {kind}");
    }
}

#[test]
fn rare_paths_are_hardened_too() {
    let (zeroing, profiler) =
        (r#""zero-call-used-regs"="used-gpr""#, r#""instrument-function-entry-inlined"="llvm.arm.gnu.eabi.mcount""#);
    let code =
        |triple, attributes: &str, body| instructions(triple, &format!("define void @f() {attributes} {{ {body} }}"));
    let caller = "%a = call ptr @llvm.returnaddress(i32 1) store volatile ptr %a, ptr null ret void";
    assert!(code("aarch64", "", caller).contains("xpaclri"));
    let probed = "%a = alloca [9000 x i8] store volatile i8 0, ptr %a ret void";
    assert!(code("x86_64", zeroing, probed).ends_with("xor r11d, r11d; ret"));
    let naked = r#"call void asm "bx lr", ""() unreachable"#;
    assert_eq!(code("armv7a-none-eabi", &format!("naked {profiler}"), naked), "bx lr");
    let entry = code("thumbv8m.main-none-eabihf", r#""cmse_nonsecure_entry""#, "ret void");
    assert!(entry.starts_with("mrs r12, control; tst.w r12, #8; beq"), "{entry}");
}

#[test]
fn old_module_flags_protect_the_functions_that_do_not_opt_out() {
    let text = |own, value| {
        let flag = |name| format!("!{{i32 8, !\"{name}\", i32 {value}}}");
        let flags = ["branch-target-enforcement", "sign-return-address", "sign-return-address-all"].map(flag);
        format!(
            "define void @f() {own} {{ ret void }}\n!llvm.module.flags = !{{!0, !1, !2}}\n!0 = {}\n!1 = {}\n!2 = {}",
            flags[0], flags[1], flags[2]
        )
    };
    assert_eq!(instructions("aarch64", &text("", 1)), "paciasp; autiasp; ret");
    assert_eq!(instructions("aarch64", &text("\"sign-return-address\"=\"none\"", 1)), "bti c; ret");
    assert_eq!(instructions("aarch64", &text("", 2)), "ret");
}

#[test]
fn what_a_target_lacks_is_refused_by_name() {
    const SECURE: &str = "thumbv8m.main-none-eabi";
    let with = |attribute| format!("define void @f() {attribute} {{ ret void }}");
    let doing = |call| format!("define void @f(ptr %p) {{ {call} ret void }}");
    let non_secure = doing("call void %p() \"cmse_nonsecure_call\"");
    for (triple, text, cause) in [
        ("x86_64", with("\"sign-return-address\"=\"all\""), "`sign-return-address`"),
        (SECURE, with("\"branch-target-enforcement\""), "`branch-target-enforcement`"),
        (SECURE, with("\"zero-call-used-regs\"=\"all\""), "`zero-call-used-regs`"),
        (SECURE, with("\"instrument-function-entry-inlined\"=\"llvm.arm.gnu.eabi.mcount\""), "`__gnu_mcount_nc`"),
        ("armv7a-none-eabi", with("\"cmse_nonsecure_entry\""), "CMSE"),
        ("thumbv7m-none-eabi", with("\"cmse_nonsecure_entry\""), "8msecext"),
        ("aarch64", non_secure, "CMSE"),
        (SECURE, doing("call void %p(i64 0, i64 0, i32 0) \"cmse_nonsecure_call\""), "outside the usual registers"),
        (SECURE, doing("call void %p(i8 0) \"cmse_nonsecure_call\""), "not extended"),
        ("thumbv8m.main-none-eabihf", doing("call void %p(half 0.0) \"cmse_nonsecure_call\""), "not extended"),
        (SECURE, "define i24 @f(i24 %a) \"cmse_nonsecure_entry\" { ret i24 %a }".into(), "not extended"),
        (
            "armv7a-none-eabi",
            with("\"interrupt\"=\"IRQ\" \"instrument-function-entry-inlined\"=\"llvm.arm.gnu.eabi.mcount\""),
            "profiling an interrupt handler",
        ),
        ("aarch64", doing("call i32 @llvm.eh.sjlj.setjmp(ptr %p)"), "`__builtin_setjmp`"),
        ("aarch64", doing("call i32 @llvm.aarch64.crypto.sha1h(i32 0)"), "sha2"),
        ("x86_64", doing("call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> undef)"), "aes"),
        (
            "x86_64",
            doing("call <16 x float> @llvm.x86.avx512.max.ps.512(<16 x float> undef, <16 x float> undef, i32 8)"),
            "rounding",
        ),
        ("x86_64", doing("call <8 x i64> @llvm.x86.avx512.conflict.q.512(<8 x i64> undef)"), "conflict.q.512"),
    ] {
        let error = try_compile(Some(triple), &text).err().unwrap_or_else(|| panic!("{triple} takes {text}"));
        assert!(error.contains(cause), "{triple}: {error}");
    }
}
