//! Without the feature `speed`, the compiler writes the same objects.
//!
//! It builds the compiler a second time, so it runs only when named: `scripts/test without-speed`.

use std::path::{Path, PathBuf};
use std::{fs, process::Command};
use tablature_lower::driver::{self, Options};
use tablature_tests::random::Plan;
use tablature_tests::{BOARDS, Board, Scratch, lua_sources, run_tool, seeds, text};

/// Builds the example `compile` with every feature but `speed` and `jit`, which brings that in.
fn build_slow_compiler() -> PathBuf {
    let cargo = |arguments: &str| run_tool(Command::new(env!("CARGO")).args(arguments.split(' '))).unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&cargo("metadata --no-deps --format-version 1")).unwrap();
    let lower = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "tablature-lower").unwrap();
    let all = lower["features"].as_object().unwrap().keys().map(String::as_str);
    let features = all.filter(|name| !["default", "speed", "jit"].contains(name)).collect::<Vec<_>>().join(",");
    let options = "--locked -p tablature-lower --example compile --message-format json --no-default-features";
    let messages = cargo(&format!("build {options} --features {features}"));
    let messages: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&messages).into_iter().map(Result::unwrap).collect();
    let has_speed = |it: &serde_json::Value| it["features"].as_array().is_some_and(|all| all.contains(&"speed".into()));
    assert!(!messages.iter().any(has_speed), "another feature brings `speed` in");
    messages.iter().find_map(|message| message["executable"].as_str()).unwrap().into()
}

/// The text tests, random programs, and Lua: each file of it on one board of each target, at a level of its own.
fn inputs(board: &Board) -> Vec<(String, String)> {
    let name = |path: &Path| path.to_str().unwrap().replace('/', "-");
    let tests = text::files().into_iter().filter(|file| file.suits(board)).map(|file| (name(&file.path), file.text));
    let random =
        |seed| (format!("{seed}.tir"), Plan::from_seed(seed).program(String::new(), board.machine().pointer()).text);
    let mut sources: Vec<_> = lua_sources().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    sources.sort();
    let siblings: Vec<_> = Board::of(board.target).map(|sibling| sibling.name).collect();
    let levels: [&[&str]; 5] = [&["-O2"], &["-Os"], &["-O3"], &["-O2", "-g"], &["-O0"]];
    let own = sources.iter().enumerate().filter(|(at, _)| siblings[at % siblings.len()] == board.name);
    let lua = own.map(|(at, path)| (name(path) + ".ll", board.emit_llvm(path, levels[at % levels.len()])));
    tests.chain(seeds(0..20).into_iter().map(random)).chain(lua).collect()
}

#[test]
#[ignore = "needs clang-22"]
fn every_board_gets_the_same_objects() {
    let compiler = build_slow_compiler();
    for board in BOARDS {
        let (scratch, mut options, mut expected) = (Scratch::default(), Options::default(), Vec::new());
        (options.choice.triple, options.choice.cpu) = (Some(board.triple.into()), Some(board.cpu.into()));
        for (name, text) in inputs(board) {
            match driver::compile(text.as_bytes(), &options).and_then(driver::Compiled::into_elf) {
                Ok(object) => expected.push((scratch.write(&name, text), object.to_vec())),
                Err(error) => panic!("{}, {name}: {error}", board.name),
            }
        }
        run_tool(Command::new(&compiler).args([board.triple, board.cpu]).args(expected.iter().map(|it| &it.0)))
            .unwrap();
        for (input, object) in &expected {
            assert!(fs::read(input.with_extension("o")).unwrap() == *object, "{}: {input:?} differs", board.name);
        }
        let bytes: usize = expected.iter().map(|(_, object)| object.len()).sum();
        println!("{}: {} objects of {bytes} bytes are the same", board.name, expected.len());
        assert!(bytes > 100_000);
    }
}
