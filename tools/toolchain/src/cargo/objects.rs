//! From the bitcode that rustc writes for each codegen unit to our object.

use super::invocation::Invocation;
use crate::files::{self, BITCODE};
use crate::process;
use crate::report::{self, Report, Reporter, Result, Stop, conclude};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::read::archive::ArchiveFile;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use tablature_lower::output::{SectionFlags, SectionKind};

/// The part of a file's name that tells the crate's units apart, if the file is a unit's.
fn unit<'a>(invocation: &Invocation, name: &'a str, ending: &str) -> Option<&'a str> {
    name.strip_prefix(&invocation.stem())?.strip_prefix('.')?.strip_suffix(ending)
}

/// Compiles a crate's units. It goes on after a refusal, so that the user hears of each kind at once, and once.
pub(super) struct Units<'a, 'b> {
    invocation: &'a Invocation,
    report: &'a mut Reporter<'b>,
    told: BTreeSet<String>,
    has_failed: bool,
}

impl<'a, 'b> Units<'a, 'b> {
    pub fn new(invocation: &'a Invocation, report: &'a mut Reporter<'b>) -> Self {
        Units { invocation, report, told: BTreeSet::new(), has_failed: false }
    }

    pub fn has(&self, name: &str) -> bool {
        unit(self.invocation, name, ".rcgu.o").is_some()
    }

    /// The object that replaces the one of this name and these bytes. It is of use only if [`Units::finish`] succeeds.
    pub fn compile(&mut self, name: &str, old: &[u8]) -> Vec<u8> {
        let mut once = |report: Report<'_>| {
            if self.told.insert(report.diagnostic.cause().into()) {
                (self.report)(report);
            }
        };
        let mut object = Vec::new();
        let outcome = compile(self.invocation, name, old, &mut once).map(|new| object = new);
        self.has_failed |= conclude(outcome, &mut once) != 0;
        object
    }

    pub fn finish(self) -> Result {
        if self.has_failed { Err(Stop::Status(1)) } else { Ok(()) }
    }
}

fn compile(invocation: &Invocation, name: &str, old: &[u8], report: &mut Reporter<'_>) -> Result<Vec<u8>> {
    let text = match find_text(invocation, name)? {
        Some(text) => text,
        None if old.starts_with(&BITCODE) => print_bitcode(invocation, old)?,
        None => return Ok(old.into()),
    };
    let source = format!("the crate {}", invocation.crate_name());
    let mut compiled = report::compile(&source, &text, &invocation.options(), report)?;
    if invocation.embeds_bitcode() && old.starts_with(&BITCODE) {
        let object = &mut compiled.object;
        let section = object.section(&[b".llvmbc"], SectionKind::UNLOADED.with(SectionFlags::EXCLUDE), None);
        section.and_then(|section| object[section].append(old)).map_err(Stop::cannot("embed bitcode"))?;
    }
    Ok(compiled.into_elf().map_err(Stop::cannot(format_args!("compile {source}")))?.to_vec())
}

/// The text that rustc has written for an object. That of a crate's only unit has the crate's name.
fn find_text(invocation: &Invocation, name: &str) -> Result<Option<Vec<u8>>> {
    let [own, only] = [Path::new(name).with_extension("ll"), (invocation.stem() + ".ll").into()];
    let [own, only] = [own, only].map(|name| invocation.folder().join(name));
    if own.is_file() {
        return files::read(&own).map(Some);
    }
    let is_its = |text: &Vec<u8>| {
        let id = text.strip_prefix(b"; ModuleID = '").and_then(|rest| rest.split(|&byte| byte == b'\'').next());
        id.zip(unit(invocation, name, ".rcgu.o")).is_some_and(|(id, unit)| unit.as_bytes().starts_with(id))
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

pub(super) fn rewrite_archive(invocation: &Invocation, path: &Path, report: &mut Reporter<'_>) -> Result {
    let malformed = |error: object::Error| Stop::new(format_args!("cannot read {}: {error}", path.display()));
    let old = files::read(path)?;
    let (mut units, mut members) = (Units::new(invocation, report), Vec::new());
    for member in ArchiveFile::parse(&old[..]).map_err(malformed)?.members() {
        let member = member.map_err(malformed)?;
        let (name, bytes) = (String::from_utf8_lossy(member.name()), member.data(&old[..]).map_err(malformed)?);
        let bytes: Cow<'_, [u8]> = if units.has(&name) { units.compile(&name, bytes).into() } else { bytes.into() };
        members.push(NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name.into()));
    }
    units.finish()?;
    let mut new = Cursor::new(Vec::new());
    write_archive_to_stream(&mut new, &members, ArchiveKind::Gnu, false, None)
        .map_err(Stop::cannot(format_args!("write {}", path.display())))?;
    files::write(path, [&new.get_ref()[..]])
}

/// Removes the IR that only we asked for.
pub(super) fn remove_texts(invocation: &Invocation) {
    let only = invocation.stem() + ".ll";
    let is_text = |name: &str| name == only || name.ends_with(".ll") && unit(invocation, name, ".rcgu.ll").is_some();
    for entry in fs::read_dir(invocation.folder()).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_text) && !invocation.keeps_ir() {
            _ = fs::remove_file(entry.path());
        }
    }
}
