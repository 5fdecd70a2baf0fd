//! Variables, as GDB prints them. What it prints of `llc -O0`'s code on the host is taken for the truth.

use super::{directory_of, run, session};
use object::{Object, ObjectSection};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tablature_lower::driver::{self, Compiled, Options};
use tablature_tests::Board;

const UNKNOWN: &str = "<optimized out>";

/// The value of each variable of each frame at each stop.
type Printed = BTreeMap<String, String>;

fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/debug/programs").join(name)
}

fn board(name: &str) -> &'static Board {
    let targets = ["x86_64", "i686", "aarch64", "armv7", "thumb", "thumb1"];
    targets.into_iter().flat_map(Board::of).find(|board| board.name == name).unwrap()
}

fn object_of(ir: &str) -> Vec<u8> {
    driver::compile(ir.as_bytes(), &Options::default()).and_then(Compiled::into_elf).unwrap().to_vec()
}

fn link(board: &Board, directory: &Path) {
    if board.target == "x86_64" {
        run(directory, "g++", &["unit.o", "-o", "unit"]);
    } else {
        board.link([directory.join("unit.o"), "-static".into()], &directory.join("unit")).unwrap();
    }
}

/// Makes the executable `unit` with our code, whose debug information must verify.
fn build(board: &Board, test: &str, ir: &str) -> PathBuf {
    let directory = directory_of(&format!("{test}-{}", board.name));
    fs::write(directory.join("unit.o"), object_of(ir)).unwrap();
    run(&directory, "llvm-dwarfdump-22", &["--verify", "unit.o"]);
    link(board, &directory);
    directory
}

fn frames(board: &Board, directory: &Path) -> Printed {
    let printed = session(board, directory, &[&format!("source {}", program("frames.py").display()), "continue"]);
    let lines = printed.lines().filter_map(|line| line.strip_prefix('@')?.split_once(" = "));
    let frames: Printed = lines.map(|(name, value)| (name.into(), value.into())).collect();
    assert!(frames.len() > 20 && !printed.contains("Python Exception"), "{printed}");
    frames
}

fn truth(test: &str, ir: &str) -> Printed {
    let directory = directory_of(&format!("{test}-truth"));
    fs::write(directory.join("unit.ll"), ir).unwrap();
    run(&directory, "llc-22", &["-O0", "-relocation-model=pic", "-filetype=obj", "unit.ll", "-o", "unit.o"]);
    link(board("x86-64"), &directory);
    let mut frames = frames(board("x86-64"), &directory);
    frames.retain(|_, value| !value.contains("<error"));
    frames
}

/// Whether a value is another, but for parts that are optimised out.
fn agrees(value: &str, truth: &str) -> bool {
    let Some((first, rest)) = value.split_once(UNKNOWN) else { return value == truth };
    truth
        .strip_prefix(first)
        .is_some_and(|truth| (0..=truth.len()).any(|at| truth.get(at..).is_some_and(|it| agrees(rest, it))))
}

/// Holds that nothing is wrong or missing, and that so many percent are known.
#[track_caller]
fn compare(printed: &Printed, truth: &Printed, percent: usize) {
    for (name, right) in truth {
        let value = printed.get(name).unwrap_or_else(|| panic!("`{name}` is missing"));
        assert!(agrees(value, right) && (percent < 100 || value == right), "`{name}` is {value}, not {right}");
    }
    let known = truth.iter().filter(|&(name, right)| printed[name] == *right).count();
    assert!(100 * known >= percent * truth.len(), "{known} of {} are known", truth.len());
}

static TRUTH_OF_C: LazyLock<Printed> =
    LazyLock::new(|| truth("c", &board("x86-64").emit_llvm(&program("variables.c"), &["-g"])));

fn c_prints_rightly(board: &Board) {
    let source = program("variables.c");
    compare(&frames(board, &build(board, "c0", &board.emit_llvm(&source, &["-g"]))), &TRUTH_OF_C, 100);
    let ir = board.emit_llvm(&source, &["-g", "-O2"]);
    let directory = build(board, "c2", &ir);
    compare(&frames(board, &directory), &TRUTH_OF_C, 65);

    let commands = ["break *arguments", "break arguments", "continue", "info args", "continue", "info args"];
    let printed = session(board, &directory, &[&commands[..], &["print global", "print *list.next"]].concat());
    for (name, value) in TRUTH_OF_C.iter().filter_map(|(name, value)| Some((name.strip_prefix("0 arguments ")?, value)))
    {
        let count = printed.lines().filter(|line| **line == format!("{name} = {value}")).count();
        // On Arm, the optimiser drops the records of most of `k`.
        assert!(
            count == 2 || name == ".line" || name == "k" && !["x86_64", "i686", "aarch64"].contains(&board.target),
            "{name}: {printed}"
        );
    }
    assert!(
        printed.contains("{low = 5, high = -9, set = true}") && printed.contains("{item = 2, next = 0x0"),
        "{printed}"
    );

    let code = |ir: &str| {
        let bytes = object_of(ir);
        object::File::parse(&*bytes).unwrap().section_by_name(".text").unwrap().data().unwrap().to_vec()
    };
    assert!(code(&ir) == code(&board.emit_llvm(&source, &["-O2"])), "`-g` changes the code");
}

fn each_instruction_prints_rightly(board: &Board) {
    let directory = build(board, "steps", &board.emit_llvm(&program("tagged.c"), &["-g", "-O2"]));
    let printed = session(board, &directory, &[&format!("source {}", program("steps.py").display())]);
    let known = printed.lines().find_map(|line| line.strip_prefix("@right ")?.parse::<u32>().ok());
    assert!(!printed.contains("@wrong") && known >= Some(70), "{printed}");
}

macro_rules! on_boards {
    ($($test:ident: $board:literal $($check:ident)*;)*) => {$(
        #[test]
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        #[ignore = "needs clang-22, llvm-22, gdb-multiarch and the board's tools"]
        fn $test() {
            $($check(board($board));)*
        }
    )*};
}

on_boards! {
    c_prints_rightly_on_x86_64: "x86-64" c_prints_rightly each_instruction_prints_rightly;
    c_prints_rightly_on_i686: "pentium4" c_prints_rightly;
    c_prints_rightly_on_aarch64: "cortex-a53" c_prints_rightly;
    c_prints_rightly_on_armv7: "cortex-a9" c_prints_rightly each_instruction_prints_rightly;
    c_prints_rightly_on_cortex_m4: "cortex-m4" c_prints_rightly each_instruction_prints_rightly;
    c_prints_rightly_on_cortex_m0: "cortex-m0" c_prints_rightly;
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs clang-22, llvm-22, g++ and gdb"]
fn cpp_prints_rightly() {
    let (host, source) = (board("x86-64"), program("variables.cpp"));
    let (plain, optimised) = (host.emit_llvm(&source, &["-g"]), host.emit_llvm(&source, &["-g", "-O2"]));
    let (truth, directory) = (truth("cpp", &plain), build(host, "cpp0", &plain));
    compare(&frames(host, &directory), &truth, 100);
    compare(&frames(host, &build(host, "cpp2", &optimised)), &truth, 50);

    let values = [("counter", "5"), ("each", "41"), ("shared + fixed", "5"), ("depth", "7")];
    let prints = values.map(|(expression, _)| format!("print {expression}"));
    let commands = ["break Box<short, 2>::get", "continue"].into_iter().chain(prints.iter().map(|it| &**it));
    let printed = session(host, &directory, &commands.collect::<Vec<_>>());
    for (number, (_, value)) in (1..).zip(values) {
        assert!(printed.contains(&format!("${number} = {value}\n")), "{printed}");
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs llvm-22, g++ and gdb"]
fn rust_prints_rightly() {
    let (host, source) = (board("x86-64"), program("variables.rs"));
    let [plain, optimised] = ["-Copt-level=0", "-Copt-level=2"].map(|level| {
        let flags =
            "-g -Cpanic=abort -Cdebug-assertions=off --edition=2024 --crate-type=lib --emit=llvm-ir=- -Awarnings";
        let arguments: Vec<&str> = flags.split(' ').chain([level, source.to_str().unwrap()]).collect();
        run(&directory_of("rust"), "rustc", &arguments)
    });
    let (truth, printed) = (truth("rust", &plain), frames(host, &build(host, "rust0", &plain)));
    compare(&printed, &truth, 100);
    assert!(printed["0 variables::kinds signs"].contains("Below"), "{printed:?}");
    compare(&frames(host, &build(host, "rust2", &optimised)), &truth, 75);
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn threads_and_assembly_text_keep_variables_and_tir_drops_them() {
    let (directory, ir) = (directory_of("ways"), board("x86-64").emit_llvm(&program("variables.cpp"), &["-g", "-O2"]));
    let (object, mut options) = (object_of(&ir), Options::default());
    options.jobs = 3.try_into().unwrap();
    let compiled = || driver::compile(ir.as_bytes(), &options).unwrap();
    assert!(compiled().into_elf().unwrap().to_vec() == object);

    let entries = |object: &[u8]| {
        fs::write(directory.join("unit.o"), object).unwrap();
        run(&directory, "llvm-dwarfdump-22", &["--debug-info", "unit.o"])
    };
    fs::write(directory.join("unit.s"), compiled().into_assembly().unwrap()).unwrap();
    run(&directory, "llvm-mc-22", &["-triple=x86_64-linux-gnu", "-filetype=obj", "unit.s", "-o", "text.o"]);
    assert!(entries(&object).contains("DW_TAG_formal_parameter"));
    assert_eq!(entries(&fs::read(directory.join("text.o")).unwrap()), entries(&object));

    let lines_only = entries(&object_of(&driver::print(ir.as_bytes(), &options).unwrap()));
    assert!(lines_only.contains("(\"catches\")") && !lines_only.contains("DW_TAG_formal_parameter"), "{lines_only}");
}

/// Two stores that become one instruction must leave no line to stop at between them.
#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs clang-22, llvm-22, gdb-multiarch and the boards' tools"]
fn a_line_starts_only_once_the_stores_before_it_are_done() {
    let source = "int main(void) {\n  struct { long a, b; char c, d; } pair;\n  pair.a = 8;\n  pair.b = 21;\n  \
                  pair.c = 4;\n  pair.d = 5;\n  return pair.a - 8;\n}\n";
    let file = directory_of("stores").join("unit.c");
    fs::write(&file, source).unwrap();
    let board = board("cortex-a53");
    let directory = build(board, "stores", &board.emit_llvm(&file, &["-g"]));
    let commands = ["break unit.c:4", "continue", "print pair.a", "break unit.c:6", "continue", "print pair.c + 0"];
    let code = run(&directory, "llvm-objdump-22", &["-d", "unit.o"]);
    assert!(code.contains("stp") && code.contains("strh"), "{code}");
    let printed = session(board, &directory, &commands);
    assert!(printed.contains("$1 = 8\n") && printed.contains("$2 = 4\n"), "{printed}");
}

/// A function of one variable, with these records and these further nodes.
fn module_with(records: &str, nodes: &str) -> String {
    format!(
        r#"target triple = "x86_64-unknown-linux-gnu"
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        define i32 @f(i32 %x) !dbg !2 {{
          {records}
          ret i32 %x, !dbg !4
        }}
        !llvm.dbg.cu = !{{!0}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "f.c", directory: "/")
        !2 = distinct !DISubprogram(name: "f", file: !1, line: 1, unit: !0)
        !3 = !DILocalVariable(name: "x", arg: 1, scope: !2, type: !5)
        {nodes}"#
    )
}

const RECORD: &str = "#dbg_value(i32 %x, !3, !DIExpression(), !4)";
const PLACE: &str = "!4 = !DILocation(line: 2, scope: !2)\n";

#[test]
fn calls_of_intrinsics_stand_for_records() {
    let nodes = format!("{PLACE}!5 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)");
    let call = "tail call void @llvm.dbg.value(metadata i32 %x, metadata !3, metadata !DIExpression()), !dbg !4";
    assert!(object_of(&module_with(call, &nodes)) == object_of(&module_with(RECORD, &nodes)));
    assert!(object_of(&module_with(call, &nodes)) != object_of(&module_with("", &nodes)));
}

#[test]
fn types_may_nest_at_any_depth_and_in_rings() {
    let link = |at, next| format!("!{at} = !DIDerivedType(tag: DW_TAG_typedef, scope: !{next}, baseType: !{next})\n");
    let chain: String = (5..20_000).map(|at| link(at, at + 1)).collect();
    for end in [link(20_000, 5), "!20000 = !DINamespace(scope: null)".into()] {
        let bytes = object_of(&module_with(RECORD, &format!("{PLACE}{chain}{end}")));
        let size = object::File::parse(&*bytes).unwrap().section_by_name(".debug_info").unwrap().size();
        assert_eq!(size > 20_000, end.contains("DINamespace"));
    }
}

#[test]
fn metadata_past_a_limit_is_refused() {
    let wide: String =
        (7..400).map(|at| format!("!{at} = !DICompositeType(baseType: !{}, elements: !6)\n", at + 1)).collect();
    let shared = format!(
        "{PLACE}!5 = !DICompositeType(baseType: !7)\n!6 = !{{{}!400}}\n{wide}!400 = !DISubrange(count: 1)",
        "!400, ".repeat(400)
    );
    let nested = "scopes and inlined calls may nest at most 10000 deep";
    for (nodes, message) in [
        ("!4 = !DILocation(line: 2, scope: !5)\n!5 = distinct !DILexicalBlock(scope: !5, file: !1)", nested),
        ("!4 = !DILocation(line: 2, scope: !2, inlinedAt: !4)\n!5 = !{}", "debug metadata may share"),
        (&shared, "debug metadata may share"),
    ] {
        let error = driver::compile(module_with(RECORD, nodes).as_bytes(), &Options::default()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
