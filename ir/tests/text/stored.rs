//! Files that users have stored must read the same in every release.
//!
//! No file in `version_1` ever changes. Each is as the first release printed it, or has that text beside it as
//! `.printed`. A new opcode, intrinsic or word goes into a new file.

use super::*;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use tablature_ir::{AsmFlags, Attributes, Flags, Opcode, Passing, SymbolFlags};

fn files() -> Vec<(PathBuf, String)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text/version_1")).unwrap();
    folder.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The lines after the version line.
fn content(text: &str) -> Vec<&str> {
    text.lines().skip_while(|line| !line.starts_with("tir ")).skip(1).collect()
}

#[test]
fn each_file_reads_verifies_and_keeps_its_content() {
    for (path, stored) in files() {
        let printed = reprint(&stored).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let expected = fs::read_to_string(path.with_extension("printed")).unwrap_or(stored);
        let (found, expected) = (content(&printed), content(&expected));
        assert_eq!(found.iter().zip(&expected).find(|(found, expected)| found != expected), None, "{}", path.display());
        assert_eq!(found.len(), expected.len(), "{}", path.display());
    }
}

fn flags<F: bitflags::Flags>(set: F) -> Vec<String> {
    set.iter_names().map(|(name, _)| name.replace('_', "").to_lowercase()).collect()
}

fn choices<C: Into<&'static str>>(of: fn(u8) -> Option<C>) -> Vec<String> {
    (0..).map_while(of).map(|choice| choice.into().to_string()).collect()
}

#[test]
fn the_files_have_every_opcode_intrinsic_and_word() {
    let text: String = files().into_iter().map(|(_, text)| text).collect();
    let words = text.split([' ', '\n', ',', '(', ')']);
    let words: BTreeSet<_> = words.flat_map(|word| [word, word.split('.').next().unwrap()]).collect();
    // A parameter is written in its function's head.
    let opcodes = Opcode::ALL.iter().filter(|&&opcode| opcode != Opcode::Param);
    let known = [
        opcodes.map(|opcode| opcode.name().to_string()).collect(),
        tablature_isa::INTRINSICS.iter().map(|intrinsic| intrinsic.name().to_string()).collect(),
        flags(Flags::all()),
        flags(AsmFlags::all()),
        flags(Attributes::all()),
        flags(Passing::all()),
        flags(SymbolFlags::all() - SymbolFlags::DEFINED),
        choices(tablature_ir::IntCond::from_repr),
        choices(tablature_ir::FloatCond::from_repr),
        choices(tablature_ir::Ordering::from_repr),
        choices(tablature_ir::RmwOp::from_repr),
        choices(tablature_ir::CallKind::from_repr),
        choices(tablature_ir::BundlePlacement::from_repr),
    ];
    let missing: Vec<_> = known.iter().flatten().filter(|word| !words.contains(word.as_str())).collect();
    assert!(missing.is_empty(), "add a file with {missing:?}");
}
