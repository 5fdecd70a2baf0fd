//! Prints the bytes of each kernel's code, and the instructions that it executes, on x86 and Cortex-M.
//!
//! Valgrind counts on the host, and our emulator for the board. The driver holds each result against GCC's build of the
//! same kernels.

use std::path::Path;
use std::process::Command;
use tablature_benches::{board, emit_llvm, programs};
use tablature_emulator::{Emulator, Image, Profile};
use tablature_lower::driver::{self, Options};
use tablature_tests::{Board, Scratch, run_tool};

fn main() {
    let with_avx2 = Board::of("x86_64").find(|board| board.name == "x86-64-v3").unwrap();
    let vectorised: &[&str] = &["-fvectorize", "-fslp-vectorize"];
    let builds = [
        ("x86_64", board("x86_64"), &[][..]),
        ("sse2", board("x86_64"), vectorised),
        ("avx2", with_avx2, vectorised),
        ("i686", board("i686"), &[]),
        ("thumb", board("thumb"), &[]),
        ("thumb1", board("thumb1"), &[]),
    ];
    for (target, board, options) in builds {
        let (text, scratch) = (emit_llvm(board, "kernels.c", &programs(), options), Scratch::default());
        let compiled = driver::compile(text.as_bytes(), &Options::default()).unwrap();
        let mut kernels = Vec::new();
        for function in &compiled.statistics {
            let name = String::from_utf8_lossy(compiled.module.name(function.symbol)).into_owned();
            println!("{target}.bytes.{name} {}", function.bytes + function.data_bytes);
            kernels.push(name);
        }
        let object = scratch.write("kernels.o", compiled.into_elf().unwrap().to_vec());
        let executable = scratch.path("kernels");
        // The host may have no loader for 32-bit programs.
        let whole = (target == "i686").then(|| "-static".into());
        board.link([object, programs().join("kernels-driver.c")].into_iter().chain(whole), &executable).unwrap();
        let profile = board.triple.contains("-none-").then(|| emulate(&executable));
        for name in kernels {
            let count = profile
                .as_ref()
                .map_or_else(|| on_host(&executable, &name), |it| it.function(&name).unwrap().inclusive);
            println!("{target}.executed.{name} {count}");
        }
    }
}

fn on_host(executable: &Path, kernel: &str) -> u64 {
    let counts = executable.with_extension("counts");
    let options = [format!("--toggle-collect={kernel}"), format!("--callgrind-out-file={}", counts.display())];
    run_tool(Command::new("valgrind").arg("--tool=callgrind").args(options).arg(executable)).unwrap();
    let counts = std::fs::read_to_string(counts).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()
}

fn emulate(executable: &Path) -> Profile {
    let image = Image::from_elf(&std::fs::read(executable).unwrap()).unwrap();
    let mut emulator = Emulator::new(image.processor().unwrap(), image, &Default::default()).unwrap();
    assert_eq!(emulator.run(&mut Vec::new()).unwrap(), 0, "a kernel's result is wrong");
    emulator.profile()
}
