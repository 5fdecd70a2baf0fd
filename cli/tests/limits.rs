//! Input past a stated limit is refused, and huge zeros are taken, in a process that has little memory.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// Runs a script that calls `tabc`, with a text as its input, in 200 MB of address space. The bound on its time only ends a hang.
fn confined(script: &str, text: &str) -> Output {
    let script = format!("ulimit -v 200000; ulimit -t 20; tabc() {{ \"$0\" \"$@\"; }}; {script}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_tabc")]).current_dir(env!("CARGO_TARGET_TMPDIR"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn refused(command: &str, text: &str, limit: &str) {
    let output = confined(&format!("tabc {command} - -o -"), text);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{text:.80}: {}: {said}", output.status);
    assert!(said.contains(limit), "{text:.80}: {said}");
}

fn function(params: &str, body: &str) -> String {
    format!("tir 1\nfunction @f({params}) {{\n{body}\nreturn\n}}\n")
}

#[test]
fn ir_past_a_limit() {
    let (open, close) = ("[1 x ".repeat(100_000), "]".repeat(100_000));
    let nested = "getelementptr (i8, ptr ".repeat(50_000) + "@a" + &", i64 1)".repeat(50_000);
    let params: Vec<_> = (0..1 << 16).map(|at| format!("%{at}: i8")).collect();
    let aliases: String = (0..300).map(|at| format!("alias @a{at} = @a{}\n", at + 1)).collect();
    for (text, limit) in [
        (format!("@a = global {open}i8{close} zeroinitializer"), "at most 200 deep"),
        (format!("@a = global ptr {nested}"), "at most 200 deep"),
        ("@a = global i8193 0".into(), "8,192 bits"),
        ("@a = global <257 x i8> zeroinitializer".into(), "256 lanes"),
        ("define void @f(ptr %p) { store [999999999 x i8] undef, ptr %p ret void }".into(), "1024 scalars"),
        (function("%x: i8193", ""), "8,192 bits"),
        (function("%x: i8x257", ""), "256 lanes"),
        (function(&params.join(", "), ""), "65,535 parameters"),
        (format!("tir 1\n{aliases}data @a300 = i8 1"), "256 others"),
    ] {
        refused("compile", &text, limit);
    }
}

#[test]
fn frames_and_sections_past_a_limit() {
    for target in ["x86_64-linux-gnu", "aarch64-linux-gnu", "thumbv7m-none-eabi"] {
        for (text, limit) in [
            (function("", "slot $s size 2000000000 align 8\nstore.i8 1, $s"), "a frame has at most 1 GiB"),
            ("@a = constant [1000000000000 x i8] zeroinitializer".into(), "a section holds 2 GiB"),
            ("tir 1\ndata @a = zero 9223372036854775807".into(), "must fit the address space"),
            ("tir 1\ndata @a align 2147483648 = i8 1".into(), "above 1 GiB"),
        ] {
            refused(&format!("compile --target {target}"), &text, limit);
        }
    }
}

#[test]
fn assembly_past_a_limit() {
    for (text, limit) in [
        (".zero 4000000000".into(), "32 MiB"),
        (".org 4000000000".into(), "32 MiB"),
        (".rept 99\n.byte 1\n.p2align 24\n.endr".into(), "32 MiB"),
        (".bss\n.zero 2000000000000".into(), "1 TiB"),
        (".p2align 31".into(), "16 MiB"),
        (".macro again\nagain\nagain\n.endm\nagain".into(), "nest 100 deep"),
        (".rept 1 << 40\nnop\n.endr".into(), "16 MB"),
        (
            (0..40).map(|n| format!(".eqv a{n}, a{0} + a{0}\n", n + 1)).collect::<String>() + "a40 = 1\n.long a0",
            "16 MB",
        ),
        (format!(".long {}1", "(".repeat(100_000)), "nest 64 deep"),
    ] {
        refused("asm --target aarch64-linux-gnu", &text, limit);
    }
    for statement in [".p2align 22", ".zero 3000000"] {
        let text = format!("define void @f() {{ call void asm sideeffect \"{statement}\", \"\"() ret void }}");
        refused("compile", &text, "2 MiB in inline assembly");
    }
}

#[test]
fn huge_zeros_take_no_memory() {
    const HUGE: usize = 300_000_000;
    let array = format!("[{HUGE} x i8]");
    let zeros = format!("@a = global {array} zeroinitializer\n@b = thread_local global {array} zeroinitializer\n");
    let filled = format!(
        "@a = constant {array} zeroinitializer\n@b = constant i8 5\n\
         @c = global {{ i8, {array} }} {{ i8 7, {array} zeroinitializer }}\n@d = global i8 9\n"
    );
    let within = format!("tir 1\ndata @a = i8 1, zero {HUGE}, ptr @a, zero {HUGE}, i8 2");
    for (text, in_file) in [(zeros, 0), (filled, 2 * HUGE), (within, 2 * HUGE)] {
        let size = confined("tabc compile - -o - | wc -c", &text).stdout;
        let size: usize = String::from_utf8(size).unwrap().trim().parse().unwrap();
        assert!((in_file + 300..in_file + 2000).contains(&size), "{size} bytes for {text}");
        let listing = String::from_utf8(confined("tabc compile - --emit asm -o -", &text).stdout).unwrap();
        assert_eq!(listing.matches(&format!(".zero {HUGE}\n")).count(), 2, "{listing}");
    }
}

#[test]
fn huge_alignments_take_no_memory() {
    const HUGE: usize = 1 << 28;
    for (section, in_file) in [("", 0), ("section \"s\"", HUGE)] {
        let comma = if section.is_empty() { "" } else { "," };
        let data = |name| format!("@{name} = global i8 1{comma} {section}, align {HUGE}\n");
        let code = |name| format!("define void @{name}() {section} align {HUGE} {{ ret void }}\n");
        for text in [data("a") + &data("b"), code("a") + &code("b")] {
            let size = confined("tabc compile - -o - | wc -c", &text).stdout;
            let size: usize = String::from_utf8(size).unwrap().trim().parse().unwrap();
            assert!((in_file + 300..in_file + 2000).contains(&size), "{size} bytes for {text}");
            let listing = String::from_utf8(confined("tabc compile - --emit asm -o -", &text).stdout).unwrap();
            assert!(listing.contains(".p2align 28\n") && listing.contains("\nb:"), "{listing}");
        }
    }
}

/// A bound on the size of files stands for a disk that fills up part of the way through.
#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let script =
        "mkdir -p full; cd full; echo old >a.o; trap '' XFSZ; ulimit -f 8; tabc compile - -o a.o; cat $(ls -A)";
    let output = confined(script, "@a = constant [99999 x i8] zeroinitializer");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.o"), "{output:?}");
    assert_eq!(output.stdout, b"old\n");
}
