//! What a module asks of its code is honoured or refused, and never ignored.

use crate::elf::run;
use crate::{compile, emit_llvm, object, options};
use std::path::Path;
use std::process::Command;
use tablature_lower::driver::{self, Options};
use tablature_lower::output::Split;
use tablature_tests::{BOARDS, Board, Scratch, run_tool};

fn board(target: &str) -> &'static Board {
    Board::of(target).next().unwrap()
}

fn tool(name: &str, option: &str, file: &Path) -> String {
    String::from_utf8(run_tool(Command::new(name).arg(option).arg(file)).unwrap()).unwrap()
}

#[track_caller]
fn refused(text: &str, options: &Options, cause: &str) {
    let error = driver::compile(text.as_bytes(), options).expect_err(text).to_string();
    assert!(error.contains(cause), "{text}: {error}");
}

#[test]
#[ignore = "needs clang-22, llvm-22 and g++"]
fn indirect_branches_land_on_marks() {
    let (board, scratch) = (board("x86_64"), Scratch::default());
    for (kind, note) in
        [("return", "feature: SHSTK\n"), ("branch", "feature: IBT\n"), ("full", "feature: IBT, SHSTK\n")]
    {
        let text = emit_llvm(board, "landings.cpp", &[&format!("-fcf-protection={kind}")]);
        let own = scratch.write("own.o", object(board, &text, Split::empty()));
        assert!(tool("llvm-readelf-22", "-n", &own).contains(note), "{kind}");
        let listing = compile(board, &text, Split::empty()).into_assembly().unwrap();
        if kind == "return" {
            assert!(!listing.contains("endbr64") && !listing.contains("notrack"), "{listing}");
            continue;
        }
        // The instruction after each line that holds a text.
        let after = |text: &str| -> Vec<_> {
            let rests = listing.match_indices(text).map(|(at, _)| listing[at..].lines().skip(1));
            rests.filter_map(|mut rest| rest.find(|line| line.starts_with('\t') && !line.starts_with("\t."))).collect()
        };
        for place in ["\nmain:", "\ncatcher:", "call _setjmp"] {
            assert_eq!(after(place), ["\tendbr64"], "{place} in {listing}");
        }
        let labels = listing.lines().filter(|line| line.starts_with(".Lblockaddress") && line.ends_with(':'));
        assert_eq!(labels.flat_map(after).collect::<Vec<_>>(), ["\tendbr64"; 2], "{listing}");
        assert_ne!(after("\nunchecked:"), ["\tendbr64"]);
        run(board, &scratch, &[&[own, "-l:libstdc++.so.6".into()]]);
    }
}

#[test]
fn a_landing_pad_is_marked() {
    use tablature_lower::ir::{Function, ModuleFlags, llvm::Reader};
    let mut reader = Reader::new(include_bytes!("../../text/calls/unwinding.ll")).unwrap();
    reader.module_mut().flags |= ModuleFlags::PROTECT_BRANCHES;
    let (mut function, mut context, mut pads) = (Function::new(), tablature_lower::Context::new(), Vec::new());
    while reader.next_function(&mut function).unwrap() {
        let code = context.compile(&board("x86_64").machine().target(), reader.module(), &mut function).unwrap();
        pads.extend(code.call_sites.iter().map(|site| code.bytes[site.pad as usize..][..4].to_vec()));
    }
    assert!(!pads.is_empty() && pads.iter().all(|pad| pad == &[0xf3, 0x0f, 0x1e, 0xfa]), "{pads:x?}");
}

#[test]
fn no_wide_multiply_accumulate_follows_an_access_on_a_faulty_cortex_a53() {
    let text = |feature: &str| {
        let function = |(name, ty, body)| {
            format!(
                "define {ty} @{name}(ptr %p, {ty} %a, {ty} %b, i32 %c) \"target-features\"=\"{feature}\" {{
                    %x = load volatile {ty}, ptr %p  {body}  ret {ty} %r }}\n"
            )
        };
        [
            ("sum", "i64", "%m = mul i64 %a, %b  %r = add i64 %m, %x"),
            ("difference", "i64", "%m = mul i64 %a, %b  %r = sub i64 %x, %m"),
            ("signed", "i64", "%w = sext i32 %c to i64  %m = mul i64 %w, %w  %r = add i64 %m, %x"),
            ("unsigned", "i64", "%w = zext i32 %c to i64  %m = mul i64 %w, %w  %r = add i64 %m, %x"),
            ("narrow", "i32", "%m = mul i32 %a, %b  %r = add i32 %m, %x"),
            ("product", "i64", "%r = mul i64 %a, %x"),
        ]
        .map(function)
        .concat()
    };
    let sizes = |feature| -> Vec<_> {
        compile(board("aarch64"), &text(feature), Split::empty()).statistics.iter().map(|it| it.instructions).collect()
    };
    assert_eq!(sizes("+fix-cortex-a53-835769"), [4, 4, 4, 4, 3, 3]);
    assert_eq!(sizes("+neon"), [3; 6]);
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn build_attributes_are_those_of_llc() {
    let boards = Board::of("thumb").chain(Board::of("thumb1"));
    for (board, sizes) in boards.zip(["-fshort-enums", "-fno-short-enums", "-fshort-wchar"].into_iter().cycle()) {
        let scratch = Scratch::default();
        let text = board.emit_llvm(&scratch.write("own.c", "int f(void) { return 1; }"), &["-O1", sizes]);
        let mut llc = Command::new("llc-22");
        llc.args(["-filetype=obj", "-mcpu", board.cpu, "-o"]).arg(scratch.path("theirs.o"));
        run_tool(llc.arg(scratch.write("own.ll", &text))).unwrap();
        scratch.write("own.o", object(board, &text, Split::empty()));
        // A tag that is left out has the value 0. Tag 30 says how the optimiser was run.
        let [own, theirs] = ["own.o", "theirs.o"].map(|name| {
            let listed = tool("llvm-readobj-22", "-A", &scratch.path(name));
            let tags = listed
                .split("Attribute {")
                .skip(1)
                .map(|it| it.split_whitespace().take(6).collect::<Vec<_>>().join(" "));
            tags.filter(|tag| !tag.contains("Value: 0 ") && !tag.starts_with("Tag: 30 ")).collect::<Vec<_>>()
        });
        assert!(
            own == theirs && own.iter().any(|tag| tag.contains("enum_size")),
            "{}: {own:#?} {theirs:#?}",
            board.name
        );
    }
}

#[test]
fn a_lack_that_cannot_be_honoured_is_refused_unless_another_cpu_is_chosen() {
    let (text, mut options) = (r#"define void @f() "target-features"="-hwdiv" { ret void }"#, options(board("thumb")));
    assert!(driver::compile(text.as_bytes(), &options).is_ok());
    options.choice.cpu = None;
    refused(text, &options, "-hwdiv");
}

#[test]
fn a_feature_that_asks_for_other_code_is_refused_whatever_the_cpu() {
    for (target, feature) in [("aarch64", "+call-saved-x9"), ("aarch64", "+reserve-x20"), ("x86_64", "+retpoline")] {
        let text = format!("define void @f() \"target-features\"=\"{feature}\" {{ ret void }}");
        let mut options = options(board(target));
        refused(&text, &options, feature);
        options.choice.cpu = None;
        refused(&text, &options, feature);
    }
}

#[test]
fn a_flag_that_the_target_cannot_honour_is_refused() {
    let text = |flag| {
        format!("define void @f() {{ ret void }} !llvm.module.flags = !{{!0}} !0 = !{{i32 8, !\"{flag}\", i32 2}}")
    };
    for target in ["aarch64", "thumb"] {
        refused(&text("cf-protection-branch"), &options(board(target)), "control-flow protection");
        refused(&text("cf-protection-return"), &options(board(target)), "control-flow protection");
    }
    let mut options = options(board("thumb"));
    options.choice.pic = None;
    refused(&text("PIC Level"), &options, "position-independent");
}

#[test]
fn a_frame_past_the_limit_is_refused_and_never_wraps() {
    const CALL: &str = "call @g(ptr %p byvalue size 500000000 aligned 8)";
    for board in BOARDS {
        for body in [
            "slot $a size 1073741825 align 1\n call @g($a)",
            "slot $a size 4294967295 align 64\n call @g($a)",
            "slot $a size 4294967292 align 4\n slot $b size 12 align 4\n call @g($a, $b)",
            "slot $a size 8 align 2147483648\n call @g($a)",
            &format!("slot $a size 600000000 align 8\n call @g($a)\n {}", CALL.replace("ptr ", "")),
            "%a = stackalloc i64 4294967304\n call @g(%a)",
            "%a = stackalloc i32 -1\n call @g(%a)",
        ] {
            refused(
                &format!("tir 1\ndeclare @g\nfunction @f(%p: ptr) {{\n{body}\nreturn\n}}"),
                &options(board),
                "1 GiB",
            );
        }
    }
}

#[test]
fn the_figures_say_which_frames_grow() {
    let text = "declare void @g(ptr)
        define void @fixed() { %a = alloca [64 x i8], align 64  call void @g(ptr %a)  ret void }
        define void @sized(i32 %n) { %a = alloca i8, i32 %n  call void @g(ptr %a)  ret void }
        define ptr @asks() { %a = call ptr @llvm.frameaddress.p0(i32 0)  ret ptr %a }";
    for board in BOARDS {
        let grows: Vec<_> = compile(board, text, Split::empty()).statistics.iter().map(|it| it.frame_grows).collect();
        assert_eq!(grows, [false, true, false], "{}", board.name);
    }
}

#[test]
fn printed_ir_names_the_chosen_machine() {
    let text = br#"@x = external global i32
        define i32 @f(ptr %p, i32 %i) { %q = getelementptr i8, ptr %p, i32 %i  %v = load i32, ptr %q, align 1  ret i32 %v }
        define i32 @g(i32 %i) #0 { %old = atomicrmw add ptr @x, i32 %i monotonic  %n = call i32 @llvm.ctpop.i32(i32 %old)  ret i32 %n }
        define float @h(float %x) { %y = fadd float %x, %x  ret float %y }
        attributes #0 = { "target-features"="+lse,+popcnt" }"#;
    for (triple, cpu, features, pic) in [
        ("thumbv7m-none-eabi", None, None, None),
        ("thumbv7em-none-eabi", None, Some("+strict-align"), None),
        ("thumbv7em-none-eabi", Some("cortex-m7"), Some("-fp64"), None),
        ("aarch64-linux-gnu", None, None, Some(false)),
        ("aarch64-none-elf", Some("neoverse-n1"), Some("-lse"), Some(true)),
        ("x86_64-linux-musl", Some("k8"), None, None),
    ] {
        let mut options = Options::default();
        (options.choice.triple, options.choice.cpu) = (Some(triple.into()), cpu.map(Into::into));
        (options.choice.features, options.choice.pic) = (features.map(Into::into), pic);
        let printed = driver::print(text, &options).unwrap();
        let [direct, again] = [(&text[..], options), (printed.as_bytes(), Options::default())]
            .map(|(text, options)| driver::compile(text, &options).unwrap().into_assembly().unwrap());
        assert_eq!(direct, again, "{printed}");
    }
}
