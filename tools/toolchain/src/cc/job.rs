//! One program that Clang's driver would run.

use crate::report::{Result, Stop};
use crate::{files, process};
use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::Command;
use tablature_lower::ir::Module;
use tablature_lower::{Choice, Machine};

#[derive(Clone)]
pub(super) struct Job {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It would run LLVM's code generator.
    Compile,
    /// It would run LLVM's assembler.
    Assemble,
    /// Any other work of Clang's, such as preprocessing.
    FrontEnd,
    /// A linker, or another program that is not Clang.
    Other,
}

/// The actions of `clang -cc1` that make machine code.
pub(super) const CODE_ACTIONS: [&str; 3] = ["-emit-obj", "-S", "-emit-codegen-only"];

/// Features that a triple may imply for us, but that Clang has only if it lists them.
const OFF_UNLESS_LISTED: [&str; 1] = ["read-tp-tpidruro"];

pub(super) fn starts_with(argument: &OsStr, start: &str) -> bool {
    argument.as_encoded_bytes().starts_with(start.as_bytes())
}

impl Job {
    pub fn kind(&self) -> Kind {
        let makes_code = |word: &OsString| CODE_ACTIONS.iter().any(|action| word == action);
        // Of several actions, which `-Xclang` can add, older versions take the last.
        let action = self.arguments.iter().rfind(|&word| makes_code(word) || word == "-emit-llvm");
        match self.arguments.first().and_then(|first| first.to_str()) {
            Some("-cc1") if action.is_some_and(makes_code) => Kind::Compile,
            Some("-cc1") => Kind::FrontEnd,
            Some("-cc1as") => Kind::Assemble,
            _ => Kind::Other,
        }
    }

    pub fn has(&self, option: &str) -> bool {
        self.arguments.iter().any(|argument| argument == option)
    }

    /// The word after each use of an option.
    pub fn values(&self, option: &str) -> impl DoubleEndedIterator<Item = &OsStr> {
        self.arguments.windows(2).filter(move |pair| pair[0] == option).map(|pair| &*pair[1])
    }

    pub fn value<'a>(&'a self, option: &str) -> Option<&'a OsStr> {
        self.arguments.windows(2).rfind(|pair| pair[0] == option).map(|pair| &*pair[1])
    }

    /// The rest of each word that starts so.
    pub fn joined(&self, start: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.arguments.iter().filter_map(move |argument| argument.to_str()?.strip_prefix(start))
    }

    pub fn input(&self) -> &Path {
        Path::new(self.arguments.last().unwrap_or(&self.program))
    }

    /// What the user calls the input, which may be a temporary file.
    pub fn source(&self) -> Cow<'_, str> {
        let own = self.value("-main-file-name").filter(|&name| self.input().file_name() != Some(name));
        own.unwrap_or(self.input().as_os_str()).to_string_lossy()
    }

    pub fn output(&self) -> &Path {
        Path::new(self.value("-o").unwrap_or(OsStr::new("-")))
    }

    /// Whether assembly text starts in Intel's syntax, and the directive that says so.
    pub fn syntax_directive(&self) -> Option<&'static str> {
        (self.joined("-x86-asm-syntax=").next_back() == Some("intel")).then_some(".intel_syntax noprefix")
    }

    /// The target, for a module whose functions name their own CPU and features.
    pub fn choice(&self) -> Choice {
        let mut choice = Choice::default();
        choice.triple = self.value("-triple").map(|triple| triple.to_string_lossy().into());
        choice.pic = self.value("-mrelocation-model").map(|model| model == "pic");
        if let Some(machine) = choice.triple.as_deref().and_then(|triple| Machine::named(triple).ok()) {
            let is_off = |name: &&str| machine.has_feature(name) && !self.has(&format!("+{name}"));
            choice.features = Some(OFF_UNLESS_LISTED.into_iter().filter(is_off).map(|it| format!("-{it},")).collect());
        }
        choice
    }

    /// The target with its CPU and features, for text that names neither.
    pub fn whole_choice(&self) -> Choice {
        let mut choice = self.choice();
        choice.cpu = self.value("-target-cpu").filter(|&cpu| cpu != "generic").map(|cpu| cpu.to_string_lossy().into());
        // The others speak of code that this text does not have, or of instructions that the assembler refuses anyway.
        let is_known = |feature: &Cow<'_, str>| {
            let mut alone = choice.clone();
            alone.features = Some(feature.to_string());
            alone.machine(&Module::new()).is_ok()
        };
        let known: Vec<_> = self.values("-target-feature").map(OsStr::to_string_lossy).filter(is_known).collect();
        choice.features.get_or_insert_default().push_str(&known.join(","));
        choice
    }

    pub fn run(&self, scratch: &Path) -> Result {
        let mut command = Command::new(&self.program);
        match command.args(&self.arguments).status() {
            Ok(status) => process::check(&command, status),
            Err(error) if error.kind() == io::ErrorKind::ArgumentListTooLong => {
                let (path, mut argument) = (scratch.join("arguments"), OsString::from("@"));
                files::write(&path, [&self.arguments.iter().flat_map(|it| quoted(it)).collect::<Vec<_>>()[..]])?;
                argument.push(path);
                process::run(Command::new(&self.program).arg(argument))
            }
            Err(error) => Err(Stop::cannot(format_args!("run {}", self.program.display()))(error)),
        }
    }

    /// As `clang -v` shows it. CMake and Libtool read the linker's line.
    pub fn to_line(&self) -> Vec<u8> {
        let shown = |word: &OsString| match word.as_encoded_bytes() {
            bytes if bytes.iter().any(|byte| b" \"\\$".contains(byte)) => quoted(word),
            bytes => [b" ", bytes].concat(),
        };
        quoted(&self.program).into_iter().chain(self.arguments.iter().flat_map(shown)).chain(*b"\n").collect()
    }
}

/// A space, and a word as a response file has it.
fn quoted(word: &OsStr) -> Vec<u8> {
    let escaped = |&byte: &u8| b"\"\\$".contains(&byte).then_some(b'\\').into_iter().chain([byte]);
    (*b" \"").into_iter().chain(word.as_encoded_bytes().iter().flat_map(escaped)).chain(*b"\"").collect()
}
