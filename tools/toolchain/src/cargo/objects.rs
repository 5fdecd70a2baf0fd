//! From the bitcode that rustc writes for each codegen unit to our object.

use super::invocation::Invocation;
use crate::report::{self, Report, Reporter, Result, Stop, conclude};
use crate::{bitcode, files, process};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::read::archive::ArchiveFile;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_lower::output::{SectionFlags, SectionKind};

const OBJECT: &str = ".rcgu.o";

/// Whether a file is the object of a codegen unit, of whichever crate.
pub(super) fn is_unit(name: &str) -> bool {
    name.ends_with(OBJECT)
}

/// The part of a file's name that tells the crate's units apart, if the file is one of this crate's.
///
/// The name is `STEM.UNIT` and the ending. If that is over 143 bytes, rustc puts `HASH-` in the place of its start.
/// Only a unit that is named after its crate is so long.
fn unit<'a>(invocation: &Invocation, name: &'a str, ending: &str) -> Option<&'a str> {
    let (start, unit) = name.strip_suffix(ending)?.split_once('.')?;
    let stem = invocation.stem();
    let is_shortened = || {
        let is_tail = |(hash, tail): (&str, &str)| u64::from_str_radix(hash, 16).is_ok() && stem.ends_with(tail);
        start.split_once('-').is_some_and(is_tail) && unit.split('.').next() == Some(invocation.crate_name())
    };
    (start == stem || is_shortened()).then_some(unit)
}

/// The files of IR that rustc has written for a crate of several units, each with its unit.
fn texts(invocation: &Invocation) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = fs::read_dir(invocation.folder()).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((unit(invocation, entry.file_name().to_str()?, ".rcgu.ll")?.into(), entry.path())))
}

/// The file of IR for a crate of one unit.
fn only_text(invocation: &Invocation) -> PathBuf {
    invocation.folder().join(invocation.stem() + ".ll")
}

/// Compiles a crate's units. It goes on after a refusal, so that the user hears of each kind at once, and once.
pub(super) struct Units<'a, 'b> {
    invocation: &'a Invocation,
    report: &'a mut Reporter<'b>,
    texts: BTreeMap<String, PathBuf>,
    told: BTreeSet<String>,
    has_failed: bool,
}

impl<'a, 'b> Units<'a, 'b> {
    pub fn new(invocation: &'a Invocation, report: &'a mut Reporter<'b>) -> Self {
        Units { invocation, report, texts: texts(invocation).collect(), told: BTreeSet::new(), has_failed: false }
    }

    /// The object that replaces the one of this name and these bytes. It is of use only if [`Units::outcome`] succeeds.
    pub fn compile(&mut self, name: &str, old: &[u8]) -> Vec<u8> {
        let mut once = |report: Report<'_>| {
            if self.told.insert(report.diagnostic.cause().into()) {
                (self.report)(report);
            }
        };
        let mut object = Vec::new();
        let text = find_text(self.invocation, &self.texts, name);
        let outcome = text.and_then(|text| compile(self.invocation, text, old, &mut once)).map(|new| object = new);
        self.has_failed |= conclude(outcome, &mut once) != 0;
        object
    }

    pub fn outcome(&self) -> Result {
        if self.has_failed { Err(Stop::Status(1)) } else { Ok(()) }
    }

    /// Copies an archive with its units compiled, and refuses any other bitcode in it.
    pub fn rewrite_archive(&mut self, from: &Path, to: &Path) -> Result {
        let malformed = |error: object::Error| Stop::new(format_args!("cannot read {}: {error}", from.display()));
        let (old, mut members) = (files::read(from)?, Vec::new());
        for member in ArchiveFile::parse(&old[..]).map_err(malformed)?.members() {
            let member = member.map_err(malformed)?;
            let (name, bytes) = (String::from_utf8_lossy(member.name()), member.data(&old[..]).map_err(malformed)?);
            let bytes: Cow<'_, [u8]> = if is_unit(&name) { self.compile(&name, bytes).into() } else { bytes.into() };
            if bytes.starts_with(bitcode::MAGIC) {
                return Err(bitcode::refusal(format_args!("{}({name})", from.display())));
            }
            members.push(NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name.into()));
        }
        self.outcome()?;
        let mut new = Cursor::new(Vec::new());
        write_archive_to_stream(&mut new, &members, ArchiveKind::Gnu, false, None)
            .map_err(Stop::cannot(format_args!("write {}", to.display())))?;
        files::write(to, [&new.get_ref()[..]])
    }
}

/// A unit is ours to make if it has text or is bitcode. Those of a `no_builtins` crate have text, but are machine code.
fn compile(invocation: &Invocation, text: Option<Vec<u8>>, old: &[u8], report: &mut Reporter<'_>) -> Result<Vec<u8>> {
    let text = match text {
        Some(text) => text,
        None if old.starts_with(bitcode::MAGIC) => print_bitcode(invocation, old)?,
        None => return Ok(old.into()),
    };
    let source = format!("the crate {}", invocation.crate_name());
    let mut compiled = report::compile(&source, &text, &invocation.options(), report)?;
    if invocation.embeds_bitcode() && old.starts_with(bitcode::MAGIC) {
        let object = &mut compiled.object;
        let section = object.section(&[b".llvmbc"], SectionKind::UNLOADED.with(SectionFlags::EXCLUDE), None);
        section.and_then(|section| object[section].append(old)).map_err(Stop::cannot("embed bitcode"))?;
    }
    Ok(compiled.into_elf().map_err(Stop::cannot(format_args!("compile {source}")))?.to_vec())
}

/// The text that rustc has written for an object.
fn find_text(invocation: &Invocation, texts: &BTreeMap<String, PathBuf>, name: &str) -> Result<Option<Vec<u8>>> {
    let Some(unit) = unit(invocation, name, OBJECT) else { return Ok(None) };
    if let Some(own) = texts.get(unit) {
        return files::read(own).map(Some);
    }
    let only = only_text(invocation);
    let is_its = |text: &Vec<u8>| {
        let id = text.strip_prefix(b"; ModuleID = '").and_then(|rest| rest.split(|&byte| byte == b'\'').next());
        id.is_some_and(|id| unit.as_bytes().starts_with(id))
    };
    Ok(only.is_file().then(|| files::read(&only)).transpose()?.filter(is_its))
}

/// rustc writes no text for the few functions that forward to the allocator. Its own linker is the one program of a
/// toolchain that can print them.
fn print_bitcode(invocation: &Invocation, bitcode: &[u8]) -> Result<Vec<u8>> {
    let libraries = process::ask(Command::new(&invocation.given[0]).args(["--print", "target-libdir"]))?.stdout;
    let own = Path::new(&process::os_string(libraries.trim_ascii_end().into())).with_file_name("bin").join("rust-lld");
    let scratch = process::scratch()?;
    files::write(&scratch.path().join("unit.o"), [bitcode])?;
    let mut linker = Command::new(if own.is_file() { own } else { "lld".into() });
    linker.args("-flavor gnu -r --lto-O0 --lto-newpm-passes=print --plugin-opt=emit-llvm unit.o -o unused".split(' '));
    Ok(process::ask(linker.current_dir(scratch.path()))?.stderr)
}

/// Removes the crate's IR.
pub(super) fn remove_texts(invocation: &Invocation) {
    for path in texts(invocation).map(|(_, path)| path).chain([only_text(invocation)]) {
        _ = fs::remove_file(path);
    }
}
