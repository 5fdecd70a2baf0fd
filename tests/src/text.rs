//! Text tests: `.tir` and `.ll` files under `tests/text`, whose comments say what to run and what must come of it.
//!
//! ```text
//! ; run: @name(1, 2.5, <1, 2>) = 3, undef    a call and its results, as `.tir` literals
//! ; sweep                                    every function is called on edge values, and held to the interpreter
//! ; only: x86_64 cortex-m4                   the targets or boards that it is for
//! ; native                                   the interpreter cannot run it
//! ; asm x86-64 @name:                        a function's instructions on a board,
//! ;|  lea eax, [rdi + rsi]                   one a line
//! ```

use crate::values::inputs;
use crate::{Board, Call, Program, Syntax, Unit};
use std::path::{Path, PathBuf};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::interpret::{Datum, Interpreter, NoHost, Options};
use tablature_lower::ir::{Param, Type};

/// One file.
#[derive(Debug)]
pub struct TextTest {
    /// Where it is.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
}

/// The files under `tests/text` whose paths contain `ONLY`, if that is set in the environment.
pub fn files() -> Vec<TextTest> {
    let (mut pending, mut files) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("text")], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if crate::is_wanted(path.to_str().unwrap()) {
            files.push(TextTest { text: std::fs::read_to_string(&path).unwrap(), path });
        }
    }
    assert!(!files.is_empty(), "no text test is chosen");
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

impl TextTest {
    /// The rest of each line that starts with `; WORD`.
    pub fn directives(&self, word: &str) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(word))
    }

    /// Whether a line is just `; WORD`.
    pub fn says(&self, word: &str) -> bool {
        self.directives(word).any(|rest| rest.trim().is_empty())
    }

    /// Whether it is for a board.
    pub fn suits(&self, board: &Board) -> bool {
        self.is_for(&[board.name, board.target])
    }

    /// Whether it is for a board that has these names.
    pub fn is_for(&self, names: &[&str]) -> bool {
        self.directives("only:").all(|list| list.split_whitespace().any(|name| names.contains(&name)))
    }

    /// Whether it makes any call.
    pub fn is_run(&self) -> bool {
        self.says("sweep") || self.directives("run:").next().is_some()
    }

    /// Its language.
    pub fn syntax(&self) -> Syntax {
        if self.path.extension().is_some_and(|extension| extension == "ll") { Syntax::Llvm } else { Syntax::Tir }
    }

    /// The module, for a target.
    pub fn unit(&self, platform: &Platform) -> Unit {
        Unit::read(self.syntax(), &self.text, platform)
            .unwrap_or_else(|error| panic!("{}: {error}", self.path.display()))
    }

    /// The module and its calls.
    pub fn program(&self, platform: &Platform) -> Program {
        let (unit, name) = (self.unit(platform), self.path.file_name().unwrap().display().to_string());
        let call =
            |line: &str| parse_call(line, &unit, platform).unwrap_or_else(|error| panic!("{name}:{line}: {error}"));
        let mut calls: Vec<Call> = self.directives("run:").map(call).collect();
        for function in unit.functions.iter().filter(|_| self.says("sweep")) {
            let params: Vec<Type> = function.signature(function.sig).params.iter().map(|param| param.ty).collect();
            let name = String::from_utf8_lossy(unit.module.name(function.symbol));
            calls.extend(inputs(&params, 100).into_iter().map(|args| Call::new(name.clone(), args)));
        }
        assert!(!calls.is_empty() || self.directives("asm ").next().is_some(), "{name} checks nothing");
        let mut program = Program::new(name, self.text.clone(), calls);
        (program.syntax, program.is_interpreted) = (self.syntax(), !self.says("native"));
        program
    }
}

fn parse_call(line: &str, unit: &Unit, platform: &Platform) -> Result<Call, String> {
    let parts = line.trim().strip_prefix('@').and_then(|rest| {
        let (name, rest) = rest.split_once('(')?;
        rest.split_once(')').map(|(args, results)| (name, args, results.trim_start_matches([' ', '='])))
    });
    let (name, args, results) = parts.ok_or("expected `@name(arguments) = results`")?;
    let function = unit.function(name).ok_or("there is no such function")?;
    let signature = function.signature(function.sig);
    let (args, results) =
        (evaluate(args, signature.params, platform)?, evaluate(results, signature.results, platform)?);
    Ok(Call::giving(name, args, results))
}

/// The values of literals, which the `.tir` reader and the interpreter work out.
fn evaluate(literals: &str, params: &[Param], platform: &Platform) -> Result<Vec<Datum>, String> {
    if params.is_empty() && literals.trim().is_empty() {
        return Ok(Vec::new());
    }
    let types: Vec<String> = params.iter().map(|param| param.ty).map(|ty: Type| ty.to_string()).collect();
    let source = format!("tir 1\nfunction @values() -> {} {{\nreturn {literals}\n}}\n", types.join(", "));
    let unit = Unit::read(Syntax::Tir, &source, platform)?;
    Interpreter::new(&unit.module, &unit.functions, Options::new(platform.pointer), &mut NoHost)
        .and_then(|mut interpreter| interpreter.call(unit.functions[0].symbol, &[]))
        .map_err(|error| error.to_string())
}
