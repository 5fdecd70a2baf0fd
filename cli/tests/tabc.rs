//! `tabc`, as its users run it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const TWICE: &str = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";
const X86: &str = "--target x86_64-unknown-linux-gnu";

/// A fresh folder to run in.
struct Folder(PathBuf);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let name = std::thread::current().name().unwrap().to_owned();
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::remove_dir_all(&path).ok();
        fs::create_dir_all(&path).unwrap();
        files.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        Folder(path)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabc"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn passes(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn fails(&self, line: &str, message: &str) -> String {
        let output = self.run(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(said.contains(message), "`{message}` is not in: {said}");
        said
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }
}

#[test]
fn an_option_that_would_have_no_effect_is_a_wrong_use() {
    let folder = Folder::with(&[("a.ll", TWICE)]);
    for options in ["--base 0", "--emit asm --base 0 --symbol a=1", "--emit ir --stats", "--emit dot --json"] {
        assert_eq!(folder.run(&format!("compile a.ll {options}")).status.code(), Some(2), "{options}");
    }
}

#[test]
fn standard_input_and_output_give_the_same_object() {
    let folder = Folder::with(&[("a.ll", TWICE)]);
    folder.passes("compile a.ll");
    let mut child = folder.command("compile - -o -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("\u{feff}{}", TWICE.replace('\n', "\r\n")).as_bytes()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, folder.read("a.o"));
    assert!(folder.read("a.o").starts_with(b"\x7fELF"));
}

#[test]
fn printed_ir_compiles_to_the_same_object() {
    let folder = Folder::with(&[("a.ll", TWICE)]);
    folder.passes("compile a.ll --emit ir -o b.tir");
    folder.passes("compile a.ll");
    folder.passes("compile b.tir");
    assert_eq!(folder.read("a.o"), folder.read("b.o"));
}

#[test]
fn printed_ir_passes_vectors_as_its_source_did() {
    let folder = Folder::with(&[("a.tir", "tir 1\nfunction @f(%a: i32x8, %b: i32x8) -> i32x8 {\nreturn %b\n}\n")]);
    for choice in ["--cpu haswell", "--features +avx2"] {
        folder.passes(&format!("compile a.tir --target x86_64-linux-gnu {choice} --emit ir -o b.tir"));
        folder.passes(&format!("compile a.tir --target x86_64-linux-gnu {choice}"));
        folder.passes("compile b.tir");
        assert_eq!(folder.read("a.o"), folder.read("b.o"));
    }
}

#[test]
fn bad_input_is_shown_and_leaves_the_output() {
    let folder = Folder::with(&[("a.ll", &TWICE.replace("%x, %x", "%x, %z")), ("a.o", "old")]);
    for line in ["compile a.ll", "compile a.ll -j 2", "check a.ll", "run a.ll"] {
        assert!(folder.fails(line, "a.ll:2:20: in `twice`").contains("%y = add i32 %x, %z"));
    }
    assert_eq!(folder.read("a.o"), b"old");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn files_that_are_no_ir_are_refused() {
    let folder = Folder::with(&[("a.ll", TWICE)]);
    fs::write(folder.0.join("a.bc"), b"BC\xc0\xde\x35\x14\0\0").unwrap();
    fs::write(folder.0.join("noise"), (0..=255).rev().collect::<Vec<u8>>()).unwrap();
    folder.fails("check a.bc", "llvm-dis");
    folder.fails("check noise", "noise:1:1");
    folder.fails("check missing.ll", "cannot read missing.ll");
    folder.fails("compile a.ll -o ./a.ll", "would replace the input");
}

#[test]
fn targets_are_refused_by_name() {
    let layout = format!("target datalayout = \"e-m:e-p:32:32-i64:64-n32-S64\"\n{TWICE}");
    let folder = Folder::with(&[("a.ll", TWICE), ("b.ll", &layout), ("c.ll", "\ntarget triple = \"vax-dec-bsd\"")]);
    for (target, name) in [
        ("i586-unknown-linux-gnu", "x86 without SSE2"),
        ("armv5te-unknown-linux-gnueabi", "32-bit Arm architecture"),
        ("arm64-apple-darwin", "macOS"),
        ("x86_64-pc-windows-msvc", "Windows"),
        ("vax", "unknown target"),
    ] {
        assert!(folder.fails(&format!("check a.ll --target {target}"), name).contains("aarch64-unknown-linux-gnu"));
    }
    folder.fails("check a.ll --target thumbv7m-none-eabi --cpu cortex-m0", "with a Thumb-2 triple");
    folder.fails("check a.ll --target thumbv7m-none-eabi --cpu z80", "cortex-m3");
    folder.fails(&format!("check b.ll {X86}"), "contradicts");
    folder.fails("check c.ll", "c.ll:2:18: unknown target");
}

#[test]
fn features_come_from_the_function_unless_overridden() {
    let text = "define i32 @count(i32 %x) \"target-features\"=\"+popcnt\" {
        %y = call i32 @llvm.ctpop.i32(i32 %x)  ret i32 %y }  declare i32 @llvm.ctpop.i32(i32)";
    let folder = Folder::with(&[("a.ll", text)]);
    for (options, has) in
        [("", true), (" --features -popcnt", false), (" --cpu core2", false), (" --cpu nehalem", true)]
    {
        assert_eq!(
            folder.passes(&format!("compile a.ll {X86} --emit asm{options}")).contains("popcnt"),
            has,
            "{options}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_closed_pipe_are_errors() {
    let folder = Folder::with(&[("a.ll", TWICE)]);
    folder.fails("compile a.ll -o /dev/full", "cannot write /dev/full");
    folder.fails("compile a.ll -o missing/a.o", "cannot write missing/a.o");
    let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
    let output = folder.command("compile a.ll --emit ir").stdout(closed).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write standard output"));
}

#[test]
#[cfg(target_os = "linux")]
fn programs_run_with_arguments_and_a_status() {
    let text = "@format = private constant [4 x i8] c\"%s\\0A\\00\"  declare i32 @printf(ptr, ...)
        define i32 @main(i32 %count, ptr %arguments) {
          %at = getelementptr ptr, ptr %arguments, i64 2  %second = load ptr, ptr %at
          call i32 (ptr, ...) @printf(ptr @format, ptr %second)  ret i32 %count }";
    let missing = "declare i32 @nowhere() define i32 @main() { %x = call i32 @nowhere() ret i32 %x }";
    let folder = Folder::with(&[("a.ll", text), ("b.ll", missing), ("c.ll", TWICE)]);
    for run in ["run", "run --interpret"] {
        let output = folder.run(&format!("{run} a.ll -- one --two"));
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"--two\n"[..]));
        folder.fails(&format!("{run} b.ll"), "nowhere");
        folder.fails(&format!("{run} c.ll"), "main");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs clang-22 and gcc"]
fn a_program_starts_and_ends_as_if_it_were_linked() {
    const EXPECTED: &str = "first start_101(2,word,1) listed_150 start_200 old_300 listed sum=3 absent=1 arrays=1,2 \
        parts=111 name=start before_fork after_fork child=7 by_handle at_exit end old_end_300 end_200 listed_end_150 ";
    let folder = Folder::with(&[("start.c", include_str!("start_up.c"))]);
    let script = "clang-22 -O1 -S -emit-llvm start.c && clang-22 start.ll -o start && ./start word";
    let linked = Command::new("sh").args(["-c", script]).current_dir(&folder.0).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&linked.stdout), EXPECTED, "{}", String::from_utf8_lossy(&linked.stderr));
    assert_eq!(folder.passes("run start.ll -- word"), EXPECTED);
}

#[test]
#[cfg(target_os = "linux")]
fn the_example_prints_primes() {
    let folder = Folder::with(&[("a.tir", &fs::read_to_string("../examples/primes.tir").unwrap())]);
    assert_eq!(folder.passes("run a.tir").replace('\n', " "), "2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 ");
}

#[test]
fn threads_give_the_same_bytes() {
    let body: String = (0..400).map(|at| format!("  %v{} = call i32 @f0(i32 %v{at})\n", at + 1)).collect();
    let text: String =
        (0..120).map(|at| format!("define i32 @f{at}(i32 %v0) {{\n{body}  ret i32 %v{at}\n}}\n")).collect();
    let folder = Folder::with(&[("a.ll", &text)]);
    folder.passes("compile a.ll -o one.o");
    folder.passes("compile a.ll -o two.o -j 2");
    assert!(folder.read("one.o") == folder.read("two.o"));
}

#[test]
fn threads_give_the_same_bytes_for_assembly_that_counts() {
    let statement = r#"call void asm sideeffect ".set count, count + 1; pad count", ""()"#;
    let function = |at: usize| format!("define void @f{at}() {{ {} ret void }}\n", statement.repeat(at % 3));
    let module = r#"module asm ".set count, 0; .macro pad size; .fill \5Csize, 1, 0xfc; .endm""#;
    let folder = Folder::with(&[("a.ll", &format!("{module}\n{}", (0..30).map(function).collect::<String>()))]);
    folder.passes(&format!("compile a.ll {X86} -o one.o"));
    folder.passes(&format!("compile a.ll {X86} -o many.o -j 5"));
    assert!(folder.read("one.o") == folder.read("many.o"));
    assert_eq!(folder.passes("disasm many.o").matches("cld").count(), (1..=30).sum::<usize>());
}

/// Each thread's context sees other functions before each one than a lone context does.
#[test]
fn threads_give_the_same_bytes_for_unlike_functions() {
    let function = |at: usize| {
        let cases: String = (0..at % 9).map(|case| format!("i32 {case}, label %b{} ", case % 3)).collect();
        format!(
            "define double @f{at}(i32 %x, i64 %y) {{ entry: switch i32 %x, label %b2 [{cases}]
            b0: %q = udiv i64 %y, {at}1  %d = uitofp i64 %q to double  ret double %d
            b1: %r = call double @f{}(i32 {at}, i64 %y)  %s = fmul double %r, {at}.5  ret double %s
            b2: store i64 %y, ptr @data  ret double 0.{} }}\n",
            at / 2,
            ["25", "5"][at % 2]
        )
    };
    let folder =
        Folder::with(&[("a.ll", &("@data = global i64 0\n".to_owned() + &(0..40).map(function).collect::<String>()))]);
    for target in ["x86_64", "aarch64", "thumbv7m-none-eabi"] {
        folder.passes(&format!("compile a.ll --target {target} -o one.o"));
        folder.passes(&format!("compile a.ll --target {target} -o many.o -j 5"));
        assert!(folder.read("one.o") == folder.read("many.o"), "{target}");
    }
}

#[test]
fn assembly_includes_files_from_the_folders_given() {
    let folder = Folder::with(&[("a.s", ".include \"b.inc\"\n.print \"done\"\n")]);
    fs::create_dir(folder.0.join("more")).unwrap();
    fs::write(folder.0.join("more/b.inc"), "f: ret\n").unwrap();
    folder.fails(&format!("asm a.s {X86}"), "a.s:1:1: cannot read \"b.inc\"");
    assert_eq!(folder.passes(&format!("asm a.s {X86} -I absent -I more")), "done\n");
    assert_eq!(folder.passes("disasm a.o"), "section .text:\nf:\n0:\tc3\tret\n");
}

#[test]
fn assembly_goes_to_an_object_and_back() {
    let folder = Folder::with(&[("a.s", "f: add %rbx, %rax\n.byte 6\n"), ("b.s", "nop\n  frob\n")]);
    folder.passes(&format!("asm a.s {X86}"));
    let lines = "0:\t48 01 d8\tadd rax, rbx\n3:\t06\t(unknown)\n";
    assert_eq!(folder.passes("disasm a.o"), format!("section .text:\nf:\n{lines}"));
    assert_eq!(folder.passes(&format!("disasm --hex 4801D806 {X86}")), lines);
    assert_eq!(folder.passes("disasm --hex 0x70,0x47 --target thumbv7m-none-eabi"), "0:\t70 47\tbx lr\n");
    fs::write(folder.0.join("c.s"), "f: call g\njmp f\n").unwrap();
    folder.passes(&format!("asm c.s {X86}"));
    assert!(folder.passes("disasm c.o").ends_with("call 0x5\tR_X86_64_PLT32 g-0x4\n5:\teb f9\tjmp 0x0\t<f>\n"));
    folder.fails(&format!("asm b.s {X86}"), "b.s:2:3: `frob`: unknown instruction");
    folder.fails("disasm a.s", "no ELF file");
    folder.fails("disasm --hex a.s", "hexadecimal digits");
}

#[test]
fn names_stay_text_in_figures_and_graphs() {
    let folder = Folder::with(&[("a.ll", &TWICE.replace("@twice", "@\"a\\22b\""))]);
    let size = folder.passes(&format!("compile a.ll {X86} --emit bin --base 0 --json"));
    assert!(size.contains(r#""name": "a\"b""#) && size.contains(&format!("\"bytes\": {}", folder.read("a.bin").len())));
    assert_eq!(folder.passes("compile a.ll --stats").lines().count(), 2);
    assert!(folder.passes("compile a.ll --emit dot").contains(r#"label="a\\\"b";"#));
}

#[test]
fn a_code_model_gets_a_warning_and_a_growing_frame_a_remark() {
    let text = "define ptr @f(i32 %n) { %a = alloca i8, i32 %n  ret ptr %a }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !\"Code Model\", i32 4}";
    let output = Folder::with(&[("a.ll", text)]).run("compile a.ll --json");
    let [figures, said] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success() && said.starts_with("warning: a.ll:3:15: the code model `large`"), "{said}");
    assert!(figures.contains("\"frame_grows\": true"), "{figures}");
}

#[test]
fn flat_images_take_addresses_from_the_command_line() {
    let folder = Folder::with(&[("a.ll", "@table = constant [2 x ptr] [ptr @table, ptr @far]  declare void @far()")]);
    folder.fails(&format!("compile a.ll {X86} --emit bin --base 0x1000"), "`far`: undefined symbol");
    folder.passes(&format!("compile a.ll {X86} --emit bin --base 0x1000 --symbol far=77"));
    assert_eq!(folder.read("a.bin"), [0x1000u64, 77].map(u64::to_le_bytes).concat());
}

#[test]
fn each_pass_can_be_seen() {
    let text = "define i128 @quotient(i128 %x, i128 %y) { %z = sdiv i128 %x, %y  ret i128 %z }";
    let folder = Folder::with(&[("a.ll", TWICE), ("b.ll", text)]);
    for (pass, shown) in [
        ("legalise", "@__divti3("),
        ("order", "frequency 1"),
        ("select", "Call"),
        ("allocate", "Call"),
        ("emit", "; __divti3"),
    ] {
        let said = String::from_utf8(folder.run(&format!("compile b.ll {X86} --print-after {pass}")).stderr).unwrap();
        assert!(said.contains(shown), "{said}");
    }
    let explained = folder.passes("explain a.ll --target aarch64");
    let line = explained.lines().find(|line| line.contains("= add.i32")).unwrap();
    assert!(line.ends_with("add w0, w0, w0") && !line.contains(" - "), "{explained}");
}

#[test]
fn completions_name_the_options() {
    assert!(Folder::with(&[]).passes("completions bash").contains("--function-sections"));
}

#[test]
fn describe_knows_each_table_and_suggests_near_names() {
    let folder = Folder::with(&[]);
    for (name, fact) in [
        ("UADDO", "results      T, bool(T)"),
        ("ExtLoad", "opcodes      zextload, sextload"),
        ("Update", "format Update(mem: Mem, operation: RmwOp, values: 2)"),
        ("llvm.prefetch.p0", "argument 3   i32, a constant from 0 to 3"),
        ("__debugbreak", "intrinsic llvm.debugtrap"),
        ("vshr_n_s16", "a constant from 1 to 16"),
        ("tzcnt", "features     bmi"),
        ("mls", "instruction Mls: mls <d>, <n>, <m>, <a>\n  meaning      (d, n, m, a) => d.set(a - n * m)\n  d "),
    ] {
        let said = folder.passes(&format!("describe {name}"));
        assert!(said.contains(fact), "{said}");
    }
    folder.fails("describe shuflevector", "near names: `shufflevector`");
    assert!(folder.passes("describe clz").contains("AArch64 instruction"));
    assert!(!folder.passes("describe clz --target thumbv7m-none-eabi").contains("AArch64 instruction"));
}

#[test]
fn describe_exports_an_instruction_set_or_part_of_one() {
    let folder = Folder::with(&[]);
    let export = |line: &str| serde_json::from_str::<serde_json::Value>(&folder.passes(line)).unwrap();
    let whole = export("describe --json --target thumbv7m-none-eabi");
    let part = export("describe --json --target thumbv7m-none-eabi CLZ");
    let [clz] = &part["instructions"].as_array().unwrap()[..] else { panic!("{part}") };
    assert_eq!(clz["mnemonic"], "clz");
    assert_eq!(*clz, whole["instructions"][clz["row"].as_u64().unwrap() as usize]);
    folder
        .fails(&format!("describe --json {X86} tzcn"), "no instruction of x86-64 is named `tzcn`; near names: `tzcnt`");
    folder.fails("describe --json --target vax", "unknown target");
    assert_eq!(folder.run("describe").status.code(), Some(2));
}

#[test]
#[ignore = "needs z3"]
fn prove_succeeds_only_if_every_function_is_proved() {
    let endless = format!("{TWICE}define void @spin() {{\n  br label %top\ntop:\n  br label %top\n}}\n");
    let folder = Folder::with(&[("a.ll", TWICE), ("b.ll", &endless), ("c.ll", "")]);
    for target in ["x86_64-linux-gnu", "aarch64-linux-gnu", "thumbv7m-none-eabi"] {
        assert_eq!(folder.passes(&format!("prove a.ll --target {target}")), "twice: proved\n");
    }
    let output = folder.run(&format!("prove b.ll {X86}"));
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stdout, b"twice: proved\nspin: not proved: not modelled: a loop\n");
    folder.fails(&format!("prove c.ll {X86}"), "no function to prove");
    folder.fails("prove a.ll --solver ./absent", "proofs need Z3");
}

#[test]
fn each_kind_of_refusal_is_listed_once_with_its_first_place() {
    let text = r#"define swiftcc i64 @first(i64 %x) #0 {
  %a = call i64 @llvm.unheard.of(i64 %x)
  %b = call i64 @llvm.unheard.of(i64 %a)
  %c = call i32 @llvm.x86.sse42.crc32.32.32(i32 0, i32 1)
  call void @llvm.matrix.other(metadata !0)
  call void asm "nonsense", ""()
  ret i64 %b
}
define swiftcc void @second(ptr byref(i32) %p) #0 {
  call void @third() [ "deopt"() ]
  ret void
}
define void @third() "target-features"="+retpoline" {
  %a = call i64 @llvm.unheard.of(i64 0)
  ret void
}
declare i64 @llvm.unheard.of(i64)
attributes #0 = { safestack "split-stack" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"kcfi", i32 1}
"#;
    let folder = Folder::with(&[("a.ll", text)]);
    let said = folder.fails(&format!("compile a.ll {X86}"), "help: build without `-fsanitize=safe-stack`");
    let kinds = [
        ("1:8", "swiftcc"),
        ("2:17", "@llvm.unheard.of"),
        ("4:3", "needs the target feature"),
        ("5:13", "@llvm.matrix.other"),
        ("6:3", "in inline assembly"),
        ("9:33", "byref"),
        ("10:22", "operand bundles"),
        ("13:1", "+retpoline"),
        ("18:19", "safestack"),
        ("18:29", "split-stack"),
        ("20:16", "kcfi"),
    ];
    let errors: Vec<_> = said.lines().filter(|line| line.starts_with("error")).collect();
    assert_eq!(errors.len(), kinds.len(), "{said}");
    for (line, (place, name)) in errors.iter().zip(kinds) {
        assert!(line.starts_with(&format!("error: a.ll:{place}: ")) && line.contains(name), "{name}: {said}");
    }
    for flag in ["-fno-split-stack", "-mno-retpoline", "-fsanitize=kcfi", "-fenable-matrix", "-march"] {
        assert!(said.contains(&format!("`{flag}`")), "{flag}: {said}");
    }
    assert!(!folder.fails(&format!("check a.ll {X86}"), "operand bundles").contains("in inline assembly"));
}

#[test]
fn the_list_of_refusals_has_an_end() {
    let calls: String = (0..200).map(|number| format!("  call void @llvm.unheard.of{number}()\n")).collect();
    let folder = Folder::with(&[("a.ll", &format!("define void @f() {{\n{calls}  ret void\n}}\n"))]);
    assert_eq!(folder.fails("compile a.ll", "of63").matches("error: ").count(), 64);
}
