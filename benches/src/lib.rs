//! The programs that the benchmarks compile. Their C sources come from crates, by way of Clang.

use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_tests::{Board, run_tool};

/// The folder of the benchmarks' own C files.
pub fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")
}

/// Where Cargo keeps the source of a crate that the package in `folder` depends on.
pub fn crate_folder(folder: &str, name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata = run_tool(cargo.args(["metadata", "--locked", "--format-version=1"]).current_dir(folder));
    let metadata = String::from_utf8(metadata.unwrap_or_else(|error| panic!("{error}"))).unwrap();
    let manifests =
        metadata.split("\"manifest_path\":\"").filter_map(|rest| Path::new(rest.split('"').next()?).parent());
    let is_named = |folder: &&Path| folder.file_name().is_some_and(|file| file.to_string_lossy().starts_with(name));
    manifests.into_iter().find(is_named).unwrap_or_else(|| panic!("no dependency `{name}`")).into()
}

/// LLVM IR for a C file, which is in [`programs`] unless its path is absolute. It may include the files in `sources`.
pub fn emit_llvm(board: &Board, file: impl AsRef<Path>, sources: &Path, more: &[&str]) -> String {
    let level = if board.triple.contains("linux") { "-O2" } else { "-Os" };
    let options = [level, "-fno-vectorize", "-fno-slp-vectorize", "-I", sources.to_str().unwrap()];
    board.emit_llvm(&programs().join(file), &[&options, more].concat())
}

/// Lua's sources within their crate.
pub const LUA: &str = "lua-5.4.9";

/// The board that stands for each target.
pub fn board(target: &str) -> &'static Board {
    let mut boards = Board::of(target).filter(|board| board.name != "cortex-m3");
    boards.next().unwrap_or_else(|| panic!("no target `{target}`"))
}

/// Where `prepare` leaves Lua's IR for a target.
pub fn lua_path(target: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../target/bench-inputs/lua-{target}.ll"))
}
