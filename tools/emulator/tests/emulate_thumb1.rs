//! The cores without Thumb-2 fault where the real ones do, interpreted and compiled.

#![cfg(feature = "thumb1")]

use tablature_emulator::thumb::{CORTEX_M, CORTEX_M0, CORTEX_M23};
use tablature_emulator::{Cause, Emulator, Image, Options, Processor};
use tablature_lower::driver;

const RAM: u64 = 0x2000_0000;

fn options(triple: &str) -> driver::Options {
    let mut options = driver::Options::default();
    options.choice.triple = Some(triple.into());
    options
}

/// A function `f` of these statements, which may be any of Thumb-2's.
fn emulator(processor: &'static Processor, body: &str, compile_after: Option<u32>) -> Emulator {
    let text = format!(".syntax unified; .type f, %function; f: {body}; bx lr; .ltorg; .size f, .-f");
    let image = Image::link(driver::assemble(text.as_bytes(), &options("thumbv7m-none-eabi")).unwrap(), 0x100).unwrap();
    let mut options = Options::default();
    options.compile_after = compile_after;
    Emulator::new(processor, image, &options).unwrap()
}

#[test]
fn an_access_that_is_not_aligned_faults() {
    let accesses = [("ldr r1, [r0]", 2), ("strh r1, [r0]", 1), ("ldm r0!, {r1, r2}", 2), ("str r1, [r0, #4]", 3)];
    for ((access, offset), compile_after) in accesses.into_iter().flat_map(|it| [(it, None), (it, Some(0))]) {
        let mut m0 = emulator(&CORTEX_M0, &format!("nop; {access}"), compile_after);
        (0..3).for_each(|_| _ = m0.call("f", &[RAM + 8]).unwrap());
        let error = m0.call("f", &[RAM + offset]).unwrap_err();
        assert!(matches!(error.cause, Cause::Misaligned(at) if at % 4 == offset), "{access}: {error}");
        assert_eq!(error.address, Some(0x102), "{access}");
    }
    // The address of this load is known when it is lifted.
    let constant = "movs r0, #0x81; lsls r0, #1; ldr r0, [r0]";
    assert!(matches!(
        emulator(&CORTEX_M23, constant, None).call("f", &[]).unwrap_err().cause,
        Cause::Misaligned(0x102)
    ));
    emulator(&CORTEX_M, constant, None).call("f", &[]).unwrap();
    emulator(&CORTEX_M0, "ldrb r1, [r0]; ldrh r1, [r0, r2]", None).call("f", &[RAM + 1, 0, 1]).unwrap();
}

#[test]
fn an_instruction_that_the_core_lacks_faults() {
    for (text, expected) in [
        ("dmb; muls r0, r1; mrs r1, primask", [true, true, true]),
        ("udiv r0, r0, r0", [false, true, true]),
        ("cbz r0, 1f; nop; 1: movw r0, #1", [false, true, true]),
        ("it eq; moveq r0, r1", [false, false, true]),
        ("add.w r0, r0, r8", [false, false, true]),
    ] {
        let runs = [&CORTEX_M0, &CORTEX_M23, &CORTEX_M].map(|core| match emulator(core, text, None).call("f", &[1]) {
            Err(error) if error.to_string().contains("this core lacks it") => false,
            outcome => outcome.map(|_| true).unwrap(),
        });
        assert_eq!(runs, expected, "{text}");
    }
}

#[test]
#[ignore = "needs ld.lld-22"]
fn the_build_attributes_choose_the_core() {
    let cores = [("thumbv6m", &CORTEX_M0), ("thumbv8m.base", &CORTEX_M23), ("thumbv7m", &CORTEX_M)];
    for (architecture, expected) in cores {
        let compiled = driver::assemble(b".globl _start; _start: bkpt", &options(&format!("{architecture}-none-eabi")));
        let object = format!("{}/{architecture}.o", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&object, compiled.unwrap().into_elf().unwrap().to_vec()).unwrap();
        let linked = std::process::Command::new("ld.lld-22").args([&object, "-o", "-"]).output().unwrap();
        assert!(
            std::ptr::eq(Image::from_elf(&linked.stdout).unwrap().processor().unwrap(), expected),
            "{architecture}"
        );
    }
}

/// A stub has no register to spare, and no long jump.
#[test]
fn a_call_in_a_flat_image_reaches_anywhere() {
    let mut m0 =
        emulator(&CORTEX_M0, "adds r0, r1; adds r0, r2; adds r0, r3; bx lr; .type g, %function; g: bx r1", None);
    let text = b"declare i32 @f(i32, i32, i32, i32)
        define i32 @near(i32 %x) { %r = call i32 @f(i32 %x, i32 20, i32 300, i32 4000)  ret i32 %r }";
    let far = m0.image().symbol("f");
    let image = driver::compile(text, &options("thumbv6m-none-eabi")).unwrap().into_image(RAM, &mut |_| far).unwrap();
    m0.write(RAM, &image).unwrap();
    assert_eq!(m0.call("g", &[1, RAM | 1]).unwrap().words[0], 4321);
}
