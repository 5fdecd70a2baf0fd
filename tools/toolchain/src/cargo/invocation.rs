//! The command line that Cargo gives rustc, and what we add to it.

use crate::files;
use crate::report::{Result, Stop};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_lower::driver::Options;
use tablature_lower::output::Split;

pub(super) struct Invocation {
    /// rustc and its arguments, as they were given.
    pub given: Vec<String>,
    /// The arguments, with those of `@` files.
    arguments: Vec<String>,
}

/// The `-C` options that the IR does not show, and the values of each that we honour.
const RESTRICTED: [(&str, &[&str]); 5] = [
    ("relocation-model", &["static", "pic", "pie", "default"]),
    ("code-model", &["small"]),
    ("split-debuginfo", &["off"]),
    ("llvm-args", &[]),
    ("soft-float", &OFF),
];

const OFF: [&str; 4] = ["n", "no", "off", "false"];

/// Of a longer one, rustc's shortened file names may keep too little to tell whose they are.
const LONGEST_CRATE_NAME: usize = 72;

impl Invocation {
    pub fn new(given: &[OsString]) -> Result<Invocation> {
        let given: Option<Vec<_>> = given.iter().map(|word| word.to_str().map(String::from)).collect();
        let given =
            given.filter(|given| !given.is_empty()).ok_or(Stop::new("expected rustc's command line, in UTF-8"))?;
        let mut arguments = Vec::new();
        for word in &given[1..] {
            match word.strip_prefix('@') {
                Some(path) => {
                    arguments.extend(String::from_utf8_lossy(&files::read(path.as_ref())?).lines().map(Into::into));
                }
                None => arguments.push(word.clone()),
            }
        }
        Ok(Invocation { given, arguments })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.given[0]);
        command.args(&self.given[1..]);
        command
    }

    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    /// The value of each use of an option, in the same word or the next.
    fn values(&self, option: &'static str) -> impl Iterator<Item = &str> {
        self.arguments.iter().enumerate().filter_map(move |(at, word)| match word.strip_prefix(option)? {
            "" => self.arguments.get(at + 1).map(String::as_str),
            rest if option.starts_with("--") => rest.strip_prefix('='),
            rest => Some(rest),
        })
    }

    fn lists(&self, option: &'static str, item: &str) -> bool {
        self.values(option).flat_map(|list| list.split(',')).any(|entry| entry.split('=').next() == Some(item))
    }

    /// The last value of a `-C` option, which is empty if it is only named.
    pub fn codegen(&self, name: &str) -> Option<&str> {
        let all = self.values("-C").chain(self.values("--codegen")).map(|it| it.split_once('=').unwrap_or((it, "")));
        all.filter(|(key, _)| key.replace('_', "-") == name).last().map(|(_, value)| value)
    }

    fn is_on(&self, name: &str) -> bool {
        self.codegen(name).is_some_and(|value| !OFF.contains(&value))
    }

    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").last().unwrap_or_default()
    }

    /// What the names of its outputs start with.
    pub fn stem(&self) -> String {
        [self.crate_name(), self.codegen("extra-filename").unwrap_or_default()].concat()
    }

    pub fn folder(&self) -> &Path {
        Path::new(self.values("--out-dir").last().unwrap_or_default())
    }

    pub fn keeps_ir(&self) -> bool {
        self.lists("--emit", "llvm-ir") || self.is_on("save-temps")
    }

    fn is_library(&self) -> bool {
        !self.has("--test") && ["lib", "rlib"].iter().any(|kind| self.lists("--crate-type", kind))
    }

    /// Whether an rlib is all that it makes.
    pub fn is_only_library(&self) -> bool {
        let mut kinds = self.values("--crate-type").flat_map(|list| list.split(','));
        self.is_library() && kinds.all(|kind| matches!(kind, "lib" | "rlib"))
    }

    /// Whether it makes machine code that is ours to make.
    pub fn is_ours(&self) -> bool {
        let is_from_cargo = !self.crate_name().is_empty() && self.values("--out-dir").next().is_some();
        let is_standard_library = self.lists("-Z", "force-unstable-if-unmarked");
        let is_macro = self.lists("--crate-type", "proc-macro") || self.lists("--extern", "proc_macro");
        // Such a library stays bitcode until link-time optimisation merges it into a crate that we compile.
        let awaits_lto = self.is_only_library() && self.is_on("linker-plugin-lto");
        is_from_cargo && self.lists("--emit", "link") && !(is_standard_library || is_macro || awaits_lto)
    }

    /// Refuses the options that we cannot honour.
    pub fn check(&self) -> Result {
        if self.crate_name().len() > LONGEST_CRATE_NAME {
            let name = self.crate_name();
            return Err(Stop::new(format_args!("the crate name `{name}` is longer than {LONGEST_CRATE_NAME} bytes")));
        }
        let restricted = RESTRICTED.iter().filter_map(|(name, honoured)| {
            self.codegen(name).filter(|value| !honoured.contains(value)).map(|value| format!("-C {name}={value}"))
        });
        let mut refused: Vec<String> = restricted.collect();
        refused.extend(self.is_on("linker-plugin-lto").then(|| "-C linker-plugin-lto".into()));
        refused
            .extend(["asm", "obj"].iter().filter(|kind| self.lists("--emit", kind)).map(|it| format!("--emit {it}")));
        // We would not find these outputs.
        let is_moved = |entry: &&str| entry.starts_with("link=") || entry.starts_with("llvm-ir=");
        let moved = self.values("--emit").flat_map(|list| list.split(',')).filter(is_moved);
        refused.extend(moved.map(|it| format!("--emit {it}")).chain(self.values("-o").map(|it| format!("-o {it}"))));
        refused.extend(self.values("-Z").filter(|&it| it != "unstable-options").map(|it| format!("-Z {it}")));
        match refused.is_empty() {
            true => Ok(()),
            false => {
                Err(Stop::new(format_args!("these options of rustc are not supported: `{}`", refused.join("`, `"))))
            }
        }
    }

    /// The options that make rustc stop at optimised IR. Of two that clash, rustc takes the later.
    pub fn additions(&self) -> Vec<String> {
        let level = self.codegen("opt-level").unwrap_or(if self.has("-O") { "3" } else { "0" });
        let usual_units = if self.codegen("incremental").is_some() { "256" } else { "16" };
        // Several units would be inlined into each other only by a pass that comes after this IR.
        let units = if level == "0" { self.codegen("codegen-units").unwrap_or(usual_units) } else { "1" };
        let mut options =
            vec!["--emit=llvm-ir".into(), "-Clinker-plugin-lto".into(), format!("-Ccodegen-units={units}")];
        if self.is_on("lto") {
            // rustc would leave the thin kind to the linker.
            options.push("-Clto=fat".into());
        } else if level != "0" && !self.is_on("no-prepopulate-passes") {
            // The pipeline that expects a linker to go on neither unrolls nor vectorises. Each function carries its
            // own wish to be small.
            let level = if matches!(level, "s" | "z") { "2" } else { level };
            options.extend(["-Cno-prepopulate-passes".into(), format!("-Cpasses=default<O{level}>")]);
        }
        options
    }

    /// Whether its objects must hold their bitcode too, for another crate's link-time optimisation.
    pub fn embeds_bitcode(&self) -> bool {
        self.is_library() && (self.codegen("embed-bitcode").is_none() || self.is_on("embed-bitcode"))
    }

    /// The archives that it writes.
    pub fn archives(&self) -> impl Iterator<Item = PathBuf> {
        let kinds = [(self.is_library(), "rlib"), (self.lists("--crate-type", "staticlib"), "a")];
        let written = kinds.into_iter().filter(|&(is_written, _)| is_written);
        written.map(|(_, extension)| self.folder().join(format!("lib{}.{extension}", self.stem())))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.split = Split::all();
        options.choice.pic = (self.codegen("relocation-model") == Some("static")).then_some(false);
        options
    }
}
