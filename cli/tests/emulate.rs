//! `tabc emulate`, on an image from GCC and picolibc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A fresh folder that holds `image`.
fn build(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("main.c"), include_str!("emulate.c")).unwrap();
    let options = "-O2 -mcpu=cortex-m4 -mfloat-abi=hard --specs=picolibc.specs --oslib=semihost --crt0=semihost \
        -Wl,--defsym=__flash=0,--defsym=__ram=0x20000000 main.c -o image";
    assert_eq!(run(&folder, "arm-none-eabi-gcc", options).0, 0);
    folder
}

/// The status, standard output and standard error. Standard input is `main.c`.
fn run(folder: &Path, program: &str, line: &str) -> (i32, String, String) {
    let input = fs::File::open(folder.join("main.c")).unwrap();
    let output = Command::new(program).args(line.split(' ')).current_dir(folder).stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn emulate(folder: &Path, line: &str) -> (i32, String, String) {
    run(folder, env!("CARGO_BIN_EXE_tabc"), &format!("emulate image {line}"))
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn the_count_is_that_of_qemus_trace() {
    let folder = build("emulate-trace");
    let options = "-M mps2-an386 -display none -monitor none -serial none -nic none \
        -d exec,nochain -D trace -semihosting-config enable=on,arg=3000,arg=5 -kernel image";
    // Newer releases have renamed the option.
    let is_old = run(&folder, "qemu-system-arm", "-help").1.contains("-singlestep");
    let stepping = if is_old { "-singlestep" } else { "-accel tcg,one-insn-per-tb=on" };
    let (status, _, printed) = run(&folder, "qemu-system-arm", &format!("{options} {stepping}"));
    let printed: String = printed.split_inclusive('\n').filter(|it| !it.starts_with("qemu")).collect();
    let count = fs::read_to_string(folder.join("trace")).unwrap().lines().filter(|it| it.starts_with("Trace")).count();
    for line in ["-- 3000 5", "--interpret -- 3000 5"] {
        assert_eq!(emulate(&folder, line), (status, printed.clone(), format!("instructions={count}\n")));
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and picolibc"]
fn a_program_has_the_console_and_the_memory_that_it_is_given() {
    let folder = build("emulate-console");
    let (status, output, error) = emulate(&folder, "--memory 0x40000000+4 -- 0 0 more");
    assert_eq!((status, &*output), (0, "/7 1.000\n"));
    assert!(error.starts_with("partial\ninstructions=") && !folder.join("made").exists(), "{error}");
    for (line, status, message) in [
        ("--memory 0x40000000+3 -- 0 0 more", 1, "a write to 0x40000000"),
        ("--limit 9000 -- 9000 0", 1, "in `work`+"),
        ("--memory 0xffffffff+2", 1, "outside the address space"),
        ("--memory 0+0x100000000", 1, "2 GiB at most"),
        ("--memory 16", 2, "START+SIZE"),
        ("--baseline main.c", 1, "this is no baseline"),
        ("--callgrind image", 1, "would replace the input"),
        ("-- 0 256", 1, "instructions="),
    ] {
        let ran = emulate(&folder, line);
        assert!(ran.0 == status && ran.2.contains(message), "{line}: {ran:?}");
    }
}

/// As behind a boot loader, the image does not start a page, so the linker loads its headers too.
#[test]
#[ignore = "needs arm-none-eabi-gcc and picolibc"]
fn a_vector_table_is_found_behind_the_headers() {
    let folder = build("emulate-vectors");
    let code = ".thumb; .word 0x20026 + 2, reset; .global reset; .thumb_func\n\
        reset: mov r1, sp; sub r1, #2; mov r0, #0x18; bkpt 0xab\n";
    fs::write(folder.join("start.s"), code).unwrap();
    for entry in ["reset", "0x8000400"] {
        let options = format!("-mcpu=cortex-m4 -nostdlib -Ttext=0x8000400 -e {entry} start.s -o image");
        assert_eq!(run(&folder, "arm-none-eabi-gcc", &options).0, 0);
        assert_eq!(emulate(&folder, "--limit 99"), (0, String::new(), "instructions=4\n".into()));
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and valgrind"]
fn all_reports_agree_and_a_baseline_holds() {
    let folder = build("emulate-reports");
    let (_, json, error) = emulate(&folder, "--json --stats --callgrind counts --save-baseline base -- 100 0");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let main = json["functions"].as_array().unwrap().iter().find(|it| it["name"] == "main").unwrap();
    let has_line =
        |text: &str, end| text.lines().any(|it| it.ends_with(end) && it.contains(&main["inclusive"].to_string()));
    assert!(
        has_line(&error, " main") && error.ends_with(&format!("instructions={}\n", json["instructions"])),
        "{error}"
    );
    let (_, annotated, warnings) = run(&folder, "callgrind_annotate", "--inclusive=yes counts");
    assert!(has_line(&annotated.replace(',', ""), ":main") && warnings.is_empty(), "{annotated}{warnings}");

    assert_eq!(emulate(&folder, "--baseline base -- 100 0").0, 0);
    assert_eq!(emulate(&folder, "--baseline base --tolerance 1000 -- 150 0").0, 0);
    let (status, _, error) = emulate(&folder, "--baseline base --tolerance 10 --save-baseline new -- 150 0");
    assert!(status == 1 && error.contains("`work`: own instructions rose") && !folder.join("new").exists(), "{error}");
}
