//! Prints the bytes of each kernel's code, and the instructions that it executes, on x86-64 and Cortex-M4.
//!
//! Valgrind counts on the host. QEMU advances the board's clock by a fixed time for each instruction, and the driver
//! reads that. The driver holds each result against GCC's build of the same kernels.

use std::path::Path;
use std::process::Command;
use tablature_benches::{board, emit_llvm, programs};
use tablature_lower::driver::{self, Options};
use tablature_tests::{Board, Scratch, run_tool};

fn main() {
    for target in ["x86_64", "thumb"] {
        let (board, scratch) = (board(target), Scratch::default());
        let text = emit_llvm(board, "kernels.c", &programs(), &[]);
        let compiled = driver::compile(text.as_bytes(), &Options::default()).unwrap();
        let mut kernels = Vec::new();
        for function in &compiled.statistics {
            let name = String::from_utf8_lossy(compiled.module.name(function.symbol)).into_owned();
            println!("{target}.bytes.{name} {}", function.bytes + function.data_bytes);
            kernels.push(name);
        }
        let object = scratch.write("kernels.o", compiled.into_elf().unwrap().to_vec());
        let executable = scratch.path("kernels");
        board.link([object, programs().join("kernels-driver.c")], &executable).unwrap();
        if board.runner.is_empty() {
            kernels.iter().for_each(|name| println!("{target}.executed.{name} {}", on_host(&executable, name)));
        } else {
            on_board(board, &executable).lines().for_each(|line| println!("{target}.executed.{line}"));
        }
    }
}

fn on_host(executable: &Path, kernel: &str) -> String {
    let counts = executable.with_extension("counts");
    let options = [format!("--toggle-collect={kernel}"), format!("--callgrind-out-file={}", counts.display())];
    run_tool(Command::new("valgrind").arg("--tool=callgrind").args(options).arg(executable)).unwrap();
    let counts = std::fs::read_to_string(counts).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().into()
}

fn on_board(board: &Board, executable: &Path) -> String {
    let mut qemu = Command::new("timeout");
    qemu.arg("60").args(board.runner.split(' ')).arg(executable).args(["-icount", "shift=0"]);
    String::from_utf8(run_tool(qemu.stdin(std::process::Stdio::null())).unwrap()).unwrap()
}
