//! What a test hands to the harness, and what it gets back.

use crate::Rule;
use tablature_lower::ir::interpret::Datum;

/// The language of a program's text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Syntax {
    /// `.tir`.
    Tir,
    /// LLVM's `.ll`.
    Llvm,
}

/// A module, and the calls to make into it, in order. Its data lasts from call to call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Its name in reports.
    pub name: String,
    /// The language of `text`.
    pub syntax: Syntax,
    /// The module.
    pub text: String,
    /// The calls.
    pub calls: Vec<Call>,
    /// Whether the interpreter can run it. If not, every call states its results.
    pub is_interpreted: bool,
    /// The rule from whose pattern it was made.
    pub rule: Option<Rule>,
}

/// One call. Neither arguments nor results can be addresses, which differ between the interpreter and a machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The function's name.
    pub function: String,
    /// The arguments.
    pub args: Vec<Datum>,
    /// The results. Without them the interpreter's count, and a call whose outcome the IR leaves open is skipped.
    pub results: Option<Vec<Datum>>,
}

impl Program {
    /// A `.tir` program.
    pub fn new(name: impl Into<String>, text: String, calls: Vec<Call>) -> Program {
        Program { name: name.into(), syntax: Syntax::Tir, text, calls, is_interpreted: true, rule: None }
    }
}

impl Call {
    /// A call whose results are the interpreter's.
    pub fn new(function: impl Into<String>, args: Vec<Datum>) -> Call {
        Call { function: function.into(), args, results: None }
    }

    /// A call that must give these results, in the interpreter too.
    pub fn giving(function: impl Into<String>, args: Vec<Datum>, results: Vec<Datum>) -> Call {
        Call { function: function.into(), args, results: Some(results) }
    }
}

impl std::fmt::Display for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "@{}{:?}", self.function, self.args)
    }
}

/// A program that did not do as it should.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its index among the programs.
    pub program: usize,
    /// The name of the board, or `the interpreter`.
    pub place: String,
    /// What happened.
    pub what: String,
}

impl Failure {
    #[doc(hidden)]
    pub fn new(program: usize, place: impl Into<String>, what: String) -> Failure {
        Failure { program, place: place.into(), what }
    }
}

/// The last blocks of a function, from a jump on, which return a checksum of `start` and the words of a global.
pub fn checksum(start: &str, global: &str, bytes: usize) -> String {
    format!(
        "jump top
top:
    jump sum
sum:
    %at = phi.ptr [top: {global}, sum: %next]
    %sum = phi.i32 [top: {start}, sum: %more]
    %word = load.i32 %at
    %spread = mul %sum, 33
    %more = add %spread, %word
    %next = ptradd %at, iptr 4
    %again = icmp ne %next, {global}+{bytes}
    branch %again, sum, done
done:
    return %more
}}
"
    )
}
