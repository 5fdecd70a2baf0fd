//! What Armv7-A and Armv7-R have and Cortex-M has not: two instruction sets, position independence, and handlers.

use crate::programs::{object, run, source};
use tablature_lower::driver::{self, Options};
use tablature_tests::{ARMV7_BOARDS, Board, Scratch};

#[test]
#[ignore = "needs clang-22, arm-linux-gnueabihf-gcc and qemu-user"]
fn both_instruction_sets_work_together() {
    for (board, model) in ARMV7_BOARDS.iter().zip(["-fPIC", "-fPIE", "-fno-pic"]) {
        run(board, &board.emit_llvm(&source("modes.c"), &["-O2", model]), &[source("modes.c")]);
    }
}

#[test]
#[ignore = "needs clang-22, arm-linux-gnueabihf-gcc and qemu-user"]
fn vectors_pass_to_gcc_and_to_inline_assembly() {
    for (board, level) in ARMV7_BOARDS.iter().zip(["-O2", "-O0", "-O1"]) {
        run(board, &board.emit_llvm(&source("quads.c"), &[level]), &[source("quads.c")]);
    }
}

#[test]
#[ignore = "needs clang-22, arm-linux-gnueabihf-gcc and qemu-user"]
fn a_shared_object_calls_its_own_functions_in_either_mode() {
    let (board, scratch) = (&ARMV7_BOARDS[0], Scratch::default());
    let text = board.emit_llvm(&source("modes.c"), &["-O2", "-fPIC", "-fno-semantic-interposition"]);
    let inputs = [scratch.write("own.o", object(board, &text)), source("modes.c"), "-shared".into(), "-fPIC".into()];
    board.link(inputs.into_iter().chain(["-Wl,-z,text".into()]), &scratch.path("own.so")).unwrap();
    board.link([scratch.path("own.so")], &scratch.path("program")).unwrap();
    assert_eq!(board.run(&scratch.path("program"), 20).status.code(), Some(0));
}

#[test]
#[ignore = "needs arm-linux-gnueabihf-gcc and qemu-user"]
fn a_flat_image_changes_mode_through_stubs() {
    let text = r#"
        define i32 @first(i32 %n) { %a = call i32 @second(i32 %n)  %b = add i32 %a, 1  %c = tail call i32 @third(i32 %b)  ret i32 %c }
        define i32 @second(i32 %n) #0 { %a = call i32 @third(i32 %n)  %b = tail call i32 @fourth(i32 %a)  ret i32 %b }
        define i32 @third(i32 %n) #0 { %a = call i32 @fourth(i32 %n)  %b = mul i32 %a, 10  ret i32 %b }
        define i32 @fourth(i32 %n) { %k = load i32, ptr @step  %a = add i32 %n, %k  ret i32 %a }
        @step = global i32 2
        attributes #0 = { "target-features"="+thumb-mode" }"#;
    let (board, scratch, mut options) = (&ARMV7_BOARDS[0], Scratch::default(), Options::default());
    options.choice.triple = Some(board.triple.into());
    let image = driver::compile(text.as_bytes(), &options).unwrap().into_image(0x2000_0000, &mut |_| None).unwrap();
    let driver = format!(
        "#include <string.h>\n#include <sys/mman.h>\nconst char image[] = {{{}}};
        int main(void) {{
            char *at = mmap((void *)0x20000000, 1 << 16, 7, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
            __builtin___clear_cache(at, memcpy(at, image, sizeof image) + sizeof image);
            return ((int (*)(int))at)(1) != 350;
        }}",
        image.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
    );
    board.link([scratch.write("main.c", driver)], &scratch.path("main")).unwrap();
    assert_eq!(board.run(&scratch.path("main"), 20).status.code(), Some(0));
}

#[test]
#[ignore = "needs clang-22, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn handlers_change_nothing() {
    let board = Board {
        triple: "armv7a-none-eabi",
        cpu: "generic",
        pic: false,
        clang: "-fshort-enums -mfloat-abi=soft",
        gcc: "arm-none-eabi-gcc -march=armv7-a -mthumb --specs=picolibc.specs --oslib=semihost --crt0=semihost \
              -Wl,-z,noexecstack,--defsym=__flash=0x40200000,--defsym=__flash_size=1M,--defsym=__ram=0x40400000,--defsym=__ram_size=1M",
        libraries: "",
        runner: "qemu-system-arm -M virt -cpu cortex-a15 -display none -monitor none -serial none -nic none -semihosting -kernel",
        ..ARMV7_BOARDS[0]
    };
    for level in ["-O0", "-O2"] {
        run(&board, &board.emit_llvm(&source("handlers.c"), &[level]), &[]);
    }
}

#[test]
fn what_is_not_built_is_refused() {
    let mut options = Options::default();
    options.choice.triple = Some(ARMV7_BOARDS[0].triple.into());
    for (text, cause) in [
        (
            r#"define void @f() "interrupt"="IRQ" { %x = load float, ptr null  %y = fadd float %x, %x  store float %y, ptr null  ret void }"#,
            "float registers",
        ),
        (r#"define void @f() "target-features"="+execute-only" { ret void }"#, "execute-only"),
        (r#"define void @f() "target-features"="-fpregs" { ret void }"#, "no floating-point unit"),
        (
            r#"define void @f() { call void asm sideeffect ".thumb", ""()  ret void }"#,
            "must end in its function's instruction set",
        ),
        (r#"define void @f() { call void asm sideeffect "sdiv r0, r0, r0", ""()  ret void }"#, "hwdiv-arm"),
        (
            r#"define <8 x i8> @f(<8 x i8> %a) "target-features"="-neon" { %b = call <8 x i8> @llvm.arm.neon.vabs.v8i8(<8 x i8> %a)  ret <8 x i8> %b }"#,
            "neon",
        ),
    ] {
        let error = driver::compile(text.as_bytes(), &options).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_handler_s_vectors_take_no_float_register() {
    let text = r#"target triple = "armv7-unknown-linux-gnueabihf"
        define void @f() "interrupt"="IRQ" { store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr null  ret void }"#;
    let listing = driver::compile(text.as_bytes(), &Options::default()).unwrap().into_assembly().unwrap();
    assert!(listing.contains("\tstr") && !listing.contains("\tv"), "{listing}");
    let passing = text.replace("ret void", "call void null(<4 x i16> <i16 1, i16 2, i16 3, i16 4>)  ret void");
    let error = driver::compile(passing.as_bytes(), &Options::default()).err().unwrap().to_string();
    assert!(error.contains("float"), "{error}");
}

#[test]
fn a_module_s_assembly_starts_in_the_triple_s_mode() {
    let text = r#"target triple = "armv7-unknown-linux-gnueabihf"
        module asm "first: addeq r0, r0, r1"
        define void @f() "target-features"="+thumb-mode" { call void asm sideeffect "nop", ""()  ret void }"#;
    let options = tablature_lower::driver::Options::default();
    let listing = tablature_lower::driver::compile(text.as_bytes(), &options).unwrap().into_assembly().unwrap();
    assert!(listing.contains("addeq r0, r0, r1"), "{listing}");
}

#[test]
fn what_would_go_wrong_unseen_is_refused() {
    for (attribute, body, expected) in [
        (r#""interrupt"="IRQ""#, r#"call void asm sideeffect "", "~{d0}"()"#, "float registers"),
        ("", "%now = call i64 @llvm.readcyclecounter()", "no lowering"),
    ] {
        let text = format!(
            "target triple = \"armv7a-none-eabihf\"  declare i64 @llvm.readcyclecounter()
            define void @f() {attribute} {{ {body}  ret void }}"
        );
        let error = tablature_lower::driver::compile(text.as_bytes(), &Default::default()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
