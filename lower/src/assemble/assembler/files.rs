//! `.include` and `.incbin`. Each file is loaded once, however many runs and directives name it.
//!
//! A statement's origin is one number, so each included file has a range of its own, beyond the length of the main text.

use super::input::Input;
use super::source::{self, Statement};
use super::{Error, Result, Unit};
use crate::assemble::{LARGEST_FILES, Loader, Locator};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

struct File {
    name: String,
    bytes: Vec<u8>,
    statements: Option<Rc<[Statement]>>,
    /// The origin of its first byte, and that of the directive that first named it.
    base: usize,
    named_at: usize,
    /// The last run that included it.
    run: u32,
}

pub(super) struct Files<'a> {
    load: &'a mut Loader<'a>,
    pub locator: Option<&'a Locator<'a>>,
    all: Vec<File>,
    by_name: HashMap<Vec<u8>, Result<usize>>,
    /// The first origin that no text has.
    end: usize,
    loaded: usize,
}

/// The [`Loader`] of a text that can include nothing.
pub(crate) fn no_files(_: &[u8]) -> Result<Vec<u8>> {
    Err("no files can be read here".into())
}

impl<'a> Files<'a> {
    pub fn new(text: &[u8], load: &'a mut Loader<'a>) -> Files<'a> {
        Files { load, locator: None, all: Vec::new(), by_name: HashMap::new(), end: text.len() + 1, loaded: 0 }
    }

    fn open(&mut self, operand: &str, named_at: usize) -> Result<&mut File> {
        let path =
            source::string(operand).filter(|(_, rest)| rest.is_empty()).ok_or("expected a file's name in quotes")?.0;
        let opened = self.by_name.entry(path).or_insert_with_key(|path| {
            let name = String::from_utf8_lossy(path).into_owned();
            let bytes = if self.loaded > LARGEST_FILES { Ok(Vec::new()) } else { (self.load)(path) };
            let bytes = bytes.map_err(|cause| format!("cannot read {operand}: {cause}"))?;
            self.loaded += bytes.len();
            if self.loaded > LARGEST_FILES {
                return Err("past a limit: included files may hold 256 MiB".into());
            }
            let base = self.end;
            self.end += bytes.len() + 1;
            self.all.push(File { name, bytes, statements: None, base, named_at, run: 0 });
            Ok(self.all.len() - 1)
        });
        Ok(&mut self.all[opened.clone()?])
    }

    /// Moves errors in included files to the main text's `.include`, and puts the file and line in their messages.
    pub fn locate(&self, errors: &mut [Error]) {
        let mut line_starts = HashMap::<usize, Vec<usize>>::new();
        let holder = |offset| self.all[..self.all.partition_point(|file| file.base <= offset)].last();
        for error in errors {
            let Some(file) = holder(error.offset) else { continue };
            let starts = line_starts.entry(file.base).or_insert_with(|| {
                (file.base + 1..).zip(&file.bytes).filter(|&(_, &byte)| byte == b'\n').map(|(at, _)| at).collect()
            });
            let line = starts.partition_point(|&start| start <= error.offset) + 1;
            error.message = format!("in {}:{line}: {}", file.name.escape_debug(), error.message);
            while let Some(file) = holder(error.offset) {
                error.offset = file.named_at;
            }
        }
    }
}

impl Unit {
    pub(super) fn include(&mut self, operand: &str, input: &mut Input) -> Result {
        let file = input.files.open(operand, self.origin)?;
        if core::mem::replace(&mut file.run, self.run) == self.run {
            self.expanded += file.bytes.len();
        }
        let split = || source::split(&file.bytes, self.dialect.comment, file.base).into();
        let statements = file.statements.get_or_insert_with(split).clone();
        input.include(statements);
        Ok(())
    }

    /// Takes a file's name, how many of its bytes to skip, and how many to take.
    pub(super) fn include_bytes(&mut self, list: &[&str], input: &mut Input) -> Result {
        let (skip, count) = (self.optional(list, 1)?.unwrap_or(0), self.optional(list, 2)?.filter(|&count| count != 0));
        let bytes = &input.files.open(list[0], self.origin)?.bytes;
        let rest = usize::try_from(skip).ok().and_then(|skip| bytes.get(skip..));
        let part = count.map_or(rest, |count| rest?.get(..usize::try_from(count).ok()?));
        self.data(part.ok_or_else(|| format!("{} has only {} bytes", list[0], bytes.len()))?)
    }
}
