//! Debug information, as a debugger and the tools around it read it.

mod builder;
mod variables;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tablature_lower::driver::{self, Compiled, Options};
use tablature_tests::Board;

#[track_caller]
fn run(directory: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(directory).output().expect(program);
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{program}: {printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

fn directory_of(test: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("debug").join(test);
    fs::create_dir_all(&directory).unwrap();
    directory
}

/// What GDB prints for some commands, given the executable `unit` stopped at its start. An emulator's stub is reached
/// through a pipe, or through a socket file beside the executable.
fn session(board: &Board, directory: &Path, commands: &[&str]) -> String {
    let (mut stub, mut words) = (None, board.runner.split_whitespace());
    let start = match words.next() {
        Some(emulator) if emulator.starts_with("qemu-system") => {
            format!(
                "target remote | exec timeout 120 {} unit -S -gdb stdio",
                board.runner.replace("stdio,id", "null,id")
            )
        }
        Some(emulator) if emulator.starts_with("qemu") => {
            _ = fs::remove_file(directory.join("stub"));
            let mut command = Command::new("timeout");
            command.args(["120", emulator]).args(words).args(["-g", "stub", "unit"]).current_dir(directory);
            let child = stub.insert(command.stderr(Stdio::null()).spawn().unwrap());
            while !directory.join("stub").exists() {
                assert!(child.try_wait().unwrap().is_none(), "{emulator} has no stub");
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            "target remote ./stub".into()
        }
        _ => "starti".into(),
    };
    let mut gdb = Command::new(if start == "starti" { "gdb" } else { "gdb-multiarch" });
    let commands = [&*start].into_iter().chain(commands.iter().copied()).chain(["kill"]);
    gdb.args(["-batch", "-nx", "unit"]).args(commands.flat_map(|command| ["-ex", command]));
    let output = gdb.current_dir(directory).output().expect("gdb");
    stub.map(|mut stub| stub.wait().unwrap());
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// Compiles a source through Clang and us, to `unit.o` in a directory of its own.
fn compile(test: &str, file: &str, source: &str, flags: &[&str]) -> PathBuf {
    let directory = directory_of(test);
    fs::write(directory.join(file), source).unwrap();
    let ir = run(&directory, "clang-22", &[flags, &["-S", "-emit-llvm", file, "-o", "-"]].concat());
    let object = driver::compile(ir.as_bytes(), &Options::default()).and_then(Compiled::into_elf).unwrap();
    fs::write(directory.join("unit.o"), object.to_vec()).unwrap();
    directory
}

const THROWS: &str = "struct Other {};
template <class T> T square(T x) {
  if (x > 9) throw x;
  return x * x;
}
namespace space {
int twice(int x) { return 2 * square(x); }
}
int main() {
  try { return space::twice(10); }
  catch (Other &) { return 1; }
  catch (int thrown) { return thrown - 10; }
}
";

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs clang-22, g++ and gdb"]
fn gdb_breaks_on_a_line_and_the_right_handler_catches() {
    let directory = compile("gdb", "unit.cpp", THROWS, &["-g"]);
    run(&directory, "g++", &["unit.o", "-o", "unit"]);
    let commands = ["break unit.cpp:3", "run", "backtrace", "continue"].map(|command| ["-ex", command]);
    let session = run(&directory, "gdb", &[&["-batch", "-nx"], commands.as_flattened(), &["./unit"]].concat());
    let frames: Vec<&str> = session.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(frames.len(), 3, "{session}");
    for (frame, (name, line)) in frames.iter().zip([("square<int>", 3), ("space::twice", 7), ("main", 10)]) {
        assert!(frame.contains(name) && frame.ends_with(&format!("unit.cpp:{line}")), "{session}");
    }
    assert!(session.contains("exited normally"), "{session}");
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn each_target_has_lines_names_and_frames_only_when_asked() {
    let source = "int other(int);\nint first(int x)\n{\n  return other(x) + 1;\n}\n";
    for target in [
        "x86_64-linux-gnu",
        "i686-linux-gnu",
        "aarch64-linux-gnu",
        "thumbv7em-none-eabihf",
        "armv7-linux-gnueabihf",
        "thumbv6m-none-eabi",
    ] {
        let flags = ["-target", target, "-O1", "-fno-asynchronous-unwind-tables", "-g"];
        let directory = compile(target, "unit.c", source, &flags);
        run(&directory, "llvm-dwarfdump-22", &["--verify", "unit.o"]);
        let entry = run(&directory, "llvm-addr2line-22", &["-fse", "unit.o", "0"]);
        assert_eq!(entry, "first\nunit.c:3\n", "{target}");
        let tables = run(&directory, "llvm-dwarfdump-22", &["--debug-line", "--debug-frame", "unit.o"]);
        assert!(
            tables.lines().any(|row| row.starts_with("0x") && row.split_whitespace().nth(1) == Some("4")),
            "{tables}"
        );
        assert!(tables.contains(" FDE ") && tables.contains("DW_CFA_def_cfa_offset"), "{tables}");

        let directory = compile(target, "unit.c", source, &flags[..4]);
        assert!(!run(&directory, "llvm-readelf-22", &["--sections", "unit.o"]).contains(".debug"), "{target}");
    }
}

/// No function has an `.ARM.exidx` entry that unwinds it.
#[test]
#[ignore = "needs clang-22, gdb-multiarch, arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn gdb_breaks_on_a_line_of_firmware() {
    let source = "volatile int sink;\n__attribute__((noinline)) void inner(int x) {\n  volatile int room[40];\n  \
                  sink = room[x];\n}\n__attribute__((noinline)) int outer(int x) { inner(x); return x + sink; }\n\
                  int main(void) { return outer(sink) + 1; }\n";
    let board = Board::of("thumb").next().unwrap();
    let directory = compile("firmware", "unit.c", source, &["-target", board.triple, "-fshort-enums", "-O1", "-g"]);
    board.link([directory.join("unit.o")], &directory.join("unit")).unwrap();
    let session = session(board, &directory, &["break unit.c:4", "continue", "backtrace"]);
    let frames: Vec<&str> = session.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(frames.len(), 3, "{session}");
    for (frame, (name, line)) in frames.iter().zip([("inner", 4), ("outer", 6), ("main", 7)]) {
        assert!(frame.contains(name) && frame.ends_with(&format!("unit.c:{line}")), "{session}");
    }
}
