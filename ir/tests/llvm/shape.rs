//! What the reader makes of attributes, metadata and addresses, which running the code does not show.

use crate::{print, read};
use tablature_ir::{Function, Opcode, text};

pub const ANNOTATED: &str = include_str!("annotated.ll");

#[track_caller]
fn holds(source: &str, parts: &[&str]) {
    let text = print(source);
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[test]
fn globals_keep_their_linkage_and_placement() {
    holds(
        ANNOTATED,
        &[
            "assembly \".globl mark\\nmark:\\09.byte 1\\n\"\n",
            "\nshared\n",
            "declare data @maybe weak\n",
            "@zeros common hidden used align 8 = zero 32\n",
            "@\"odd name\" weak dsolocal constant unnamedaddr align 2 section \".mine\" comdat \"shared\" = \"\\02\\01\"\n",
            "declare data @copy\n",
            "constructor @shared priority 101\n",
        ],
    );
}

#[test]
fn signatures_have_what_the_call_and_the_callee_say() {
    holds(
        ANNOTATED,
        &[
            "function @shared() optsize minsize noredzone stackprotector weak align 16 comdat \"shared\"",
            "-> i32 returnstwice\n",
            "%0: ptr structreturn, %1: ptr byvalue size 16 aligned 8, %2: i32 aligned 8, %3: i32 joined, %4: f32, %5: f32 joined",
            "convention hard_float framepointerifcalls",
            "call tail @narrow(i16 1 zeroext, ..., %2, %3 joined) -> i8 signext cold\n",
            "memcopy $0, @zeros, i32 8, align 4 volatile\n    trap 7\n}",
        ],
    );
}

#[test]
fn only_a_function_that_differs_names_its_cpu() {
    let (module, functions) = read(ANNOTATED);
    let cpu = |text: Option<_>| text.map(|text| str::from_utf8(module.text(text)).unwrap());
    assert_eq!(cpu(module.cpu), Some("usual"));
    assert_eq!(functions.iter().map(|function| cpu(function.cpu)).collect::<Vec<_>>(), [Some("other"), None, None]);
    assert_eq!(cpu(functions[0].features), Some(""));
}

#[test]
fn weights_places_and_selectors_are_kept() {
    holds(
        ANNOTATED,
        &[
            "debug file \"\" \"a (b), c.h\"\n",
            "debug function @catches \"catches<int>\" 0 3 0\n",
            "debug place 0 4 7\ndebug place 1 10 0\n",
            "selector @type\n",
            "share 16384 !1\n",
            // A phi's constant expression must be ready on both edges of the invoke.
            "ptrtoint.i32 @maybe\n    call invoke @shared() !2\n",
        ],
    );
}

#[test]
fn what_must_stay_with_another_global_stays_and_what_must_go_goes() {
    let source = "$group = comdat nodeduplicate
        @member = global i8 0, comdat($group)
        @note = global i8 0, !associated !{ptr @member}
        @copy = available_externally global i8 0
        @llvm.global_dtors = appending global [2 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 1, ptr @f, ptr @copy }, { i32, ptr, ptr } { i32 2, ptr @f, ptr @note }]
        declare void @f()";
    holds(source, &["@member used", "@note used", "destructor @f priority 2\n"]);
    assert_eq!(read(source).0.destructors.len(), 1);
}

#[test]
fn string_attributes_reach_the_features_and_the_protector() {
    let source = r#"define void @f() ssp "stack-protector-buffer-size"="4" "use-soft-float"="true" "target-features"="+a" {
        alloca [4 x i8] ret void }"#;
    holds(source, &["features \"+a,+soft-float\"", "stackprotector"]);
}

#[test]
fn c_functions_are_named_by_the_targets_types() {
    let body = "define void @f() { call i64 @llvm.lround.i64.f64(double 0.0) call fp128 @llvm.sin.f128(fp128 poison) ret void }";
    for (layout, names) in [
        ("e-p:32:32", ["@llround(", "@sinf128("]),
        ("e-i64:64", ["@lround(", "@sinl("]),
        ("e-p270:32:32-f80:128", ["@lround(", "@sinf128("]),
    ] {
        holds(&format!("target datalayout = \"{layout}\" {body}"), &names);
    }
}

#[test]
fn a_struct_is_padded_to_the_layouts_least_alignment() {
    holds("target datalayout = \"e-a:32\" @a = global [3 x { i8 }] zeroinitializer", &["align 4 = zero 12"]);
}

fn opcodes(body: &str) -> Vec<Opcode> {
    let (_, functions) =
        read(&format!("@g = global [9 x i64] zeroinitializer define void @f(ptr %p, i32 %i) {{ {body} ret void }}"));
    let function = &functions[0];
    let all = function.blocks().flat_map(|block| function.insts(block)).map(|value| function[value].opcode);
    all.filter(|&opcode| opcode != Opcode::Return).collect()
}

#[test]
fn addresses_take_as_few_instructions_as_they_can() {
    use Opcode::*;
    assert_eq!(opcodes("getelementptr { i8, [4 x i16] }, ptr %p, i64 0, i32 0"), []);
    assert_eq!(opcodes("getelementptr [9 x i64], ptr @g, i64 0, i64 8"), []);
    assert_eq!(opcodes("%s = alloca [9 x i8] getelementptr i8, ptr %s, i64 8"), []);
    assert_eq!(opcodes("getelementptr i8, ptr @g, i64 4294967296"), [PtrAdd]);
    assert_eq!(opcodes("getelementptr { i8, [4 x i16] }, ptr %p, i64 3, i32 1, i32 %i"), [SExt, Shl, PtrAdd, PtrAdd]);
    assert_eq!(opcodes("getelementptr [3 x i8], ptr %p, i32 %i"), [SExt, Mul, PtrAdd]);
    assert_eq!(
        opcodes("call void @llvm.lifetime.end.p0(i64 4, ptr %p) call i32 @llvm.fshr.i32(i32 %i, i32 %i, i32 3)"),
        [RotR]
    );
}

#[test]
fn nested_splats_are_read_once() {
    let (open, close) = ("extractelement (<256 x i8> splat (i8 ".repeat(30), "), i32 0)".repeat(30));
    assert_eq!(opcodes(&format!("add i8 1, {open}7{close}")).len(), 60);
}

#[test]
fn what_a_module_asks_of_its_code_is_kept_in_tir() {
    let source = r#"@a = thread_local(localdynamic) global i8 0
        @b = external thread_local(initialexec) global i8
        @c = external thread_local(localexec) global i8
        declare void @far() nonlazybind
        define double @f(ptr %p, double %x) nocf_check !func_sanitize !7 {
            call void %p() nocf_check
            %y = call double @llvm.sin.f64(double %x)
            ret double %y
        }
        !llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !8}
        !0 = !{i32 1, !"wchar_size", i32 2}
        !1 = !{i32 1, !"min_enum_size", i32 1}
        !2 = !{i32 8, !"cf-protection-branch", i32 1}
        !3 = !{i32 8, !"cf-protection-return", i32 0}
        !4 = !{i32 7, !"RtLibUseGOT", i32 1}
        !5 = !{i32 1, !"Code Model", i32 4}
        !6 = !{i32 8, !"PIC Level", i32 2}
        !7 = !{i32 1684234849, i32 -1}
        !8 = !{i32 8, !"sign-return-address", i32 0}"#;
    let parts = [
        "codemodel \"large\"\nshared\npic\nflags noplt protectbranches\nwcharsize 2\nenumsize 1\n",
        "@a threadlocal localdynamic",
        "@b threadlocal initialexec",
        "@c threadlocal localexec",
        "declare @far noplt",
        "declare @sin noplt",
        "nocfcheck prefix \"abcd\\ff\\ff\\ff\\ff\"",
        "call %0() nocfcheck",
    ];
    holds(source, &parts);
    let (printed, mut function) = (print(source), Function::new());
    let mut reader = text::Reader::new(printed.as_bytes()).unwrap();
    reader.next_function(&mut function).unwrap();
    assert_eq!(format!("{}{}", text::header(reader.module()), text::function(reader.module(), &function)), printed);
}

#[test]
fn a_guarded_function_has_its_arrays_last() {
    let source = "define ptr @f() sspstrong {
        %big = alloca [40 x i8]  %flag = alloca i32  %few = alloca i8, i32 3  %wide = alloca { ptr, ptr, ptr }
        ret ptr %big }";
    let (_, functions) = read(source);
    assert_eq!(functions[0].slots.iter().map(|slot| slot.size).collect::<Vec<_>>(), [4, 24, 3, 40]);
    holds(source, &["return $3"]);
}

/// The figures are those of `llc`.
#[test]
fn a_variable_without_an_alignment_gets_the_preferred_one() {
    let types = ["i1", "[2 x i16]", "{ i8, i8 }", "[16 x i8]", "[17 x i8]"];
    for (layout, expected) in
        [("e", [1, 2, 8, 1, 16]), ("e-p:32:32-a:0:32", [1, 2, 4, 1, 16]), ("e-i8:8:32-i16:16:32", [4, 4, 8, 4, 16])]
    {
        let align = |ty| {
            let (module, _) = crate::read(&format!("target datalayout = \"{layout}\"\n@v = global {ty} undef"));
            1 << module[module.symbols().next().unwrap()].align_log2
        };
        assert_eq!(types.map(align), expected, "{layout}");
    }
}
