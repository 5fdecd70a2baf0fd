//! The statements that are still to be run: a stack of files and expansions, and the conditions that are open.

use super::files::Files;
use super::macros::Macros;
use super::source::{self, Statement};
use super::{Result, Unit, operands};
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

/// The most bytes that macros, repetition and repeated inclusion may make.
pub(super) const MOST_EXPANDED: usize = 16 << 20;
const DEEPEST: usize = 100;

/// A file or an expansion.
struct Level {
    statements: Rc<[Statement]>,
    next: usize,
    /// How often it is still to be run after this time.
    repeats: u64,
    /// Of an expansion: how many conditions were open at its start.
    conditions: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// None has been taken yet.
    Pending,
    /// One has been, or none may be.
    Closed,
}

struct Condition {
    branch: Branch,
    has_else: bool,
    origin: usize,
}

pub(super) struct Input<'a, 'b> {
    levels: Vec<Level>,
    conditions: Vec<Condition>,
    pub macros: Macros,
    pub files: &'a mut Files<'b>,
}

impl<'a, 'b> Input<'a, 'b> {
    pub fn new(statements: &Rc<[Statement]>, macros: Macros, files: &'a mut Files<'b>) -> Self {
        let mut input = Input { levels: Vec::new(), conditions: Vec::new(), macros, files };
        input.include(statements.clone());
        input
    }

    pub fn next(&mut self) -> Option<Statement> {
        loop {
            let level = self.levels.last_mut()?;
            if let Some(statement) = level.statements.get(level.next) {
                level.next += 1;
                return Some(statement.clone());
            } else if level.repeats > 0 && level.next > 0 {
                (level.next, level.repeats) = (0, level.repeats - 1);
            } else {
                self.levels.pop();
            }
        }
    }

    pub fn check_depth(&self) -> Result {
        if self.levels.len() > DEEPEST { Err("past a limit: macros and files nest 100 deep".into()) } else { Ok(()) }
    }

    pub fn include(&mut self, statements: Rc<[Statement]>) {
        self.levels.push(Level { statements, next: 0, repeats: 0, conditions: None });
    }

    /// Runs an expansion so many times.
    pub fn expand(&mut self, statements: Vec<Statement>, times: u64) {
        let (statements, conditions) = (statements.into(), Some(self.conditions.len()));
        self.levels.extend(times.checked_sub(1).map(|repeats| Level { statements, next: 0, repeats, conditions }));
    }

    /// Leaves the innermost expansion.
    pub fn exit(&mut self) -> Result {
        let open = self.levels.last().and_then(|level| level.conditions).ok_or("`.exitm` is in no macro")?;
        self.levels.pop();
        self.conditions.truncate(open);
        Ok(())
    }

    /// Drops all that is left.
    pub fn end(&mut self) {
        self.levels.clear();
        self.conditions.clear();
    }

    /// The offset of an `.if` that is still open.
    pub fn open_condition(&self) -> Option<usize> {
        self.conditions.last().map(|condition| condition.origin)
    }

    pub fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| condition.branch != Branch::Taken)
    }

    /// Takes the statements up to the `close` that matches the directive just read. Each of `opens` starts an inner block.
    pub fn block(&mut self, opens: &[&str], close: &str) -> Result<Vec<Statement>> {
        let (mut body, mut depth) = (Vec::new(), 0);
        while let Some(level) = self.levels.last_mut()
            && let Some(statement) = level.statements.get(level.next)
        {
            level.next += 1;
            let bare = source::after_labels(&statement.text);
            let is = |name: &&str| source::first_word(bare).0.eq_ignore_ascii_case(name);
            if depth == 0 && is(&close) {
                let labels = &statement.text[..statement.text.len() - bare.len()];
                body.extend((!labels.is_empty()).then(|| Statement { text: labels.into(), ..*statement }));
                return Ok(body);
            }
            depth += i64::from(opens.iter().any(is)) - i64::from(is(&close));
            body.push(statement.clone());
        }
        Err(format!("`{close}` is missing"))
    }
}

impl Unit {
    pub(super) fn check_expansion(&self) -> Result {
        if self.expanded > MOST_EXPANDED { Err("past a limit: macros make 16 MB of text".into()) } else { Ok(()) }
    }

    /// Runs `.if` and its kin, `.elseif`, `.else` and `.endif`, also within a branch that is skipped.
    pub(super) fn condition_directive(&mut self, name: &str, rest: &str, input: &mut Input) -> Option<Result> {
        let test = match name {
            ".endif" | ".endc" | ".else" | ".elsec" | ".elseif" => "",
            _ => name.strip_prefix(".if")?,
        };
        let mut condition = Condition { branch: Branch::Pending, has_else: false, origin: self.origin };
        if !name.starts_with(".if") {
            let Some(open) = input.conditions.pop() else { return Some(Err(format!("`{name}` has no `.if`"))) };
            condition = open;
        } else if input.is_skipping() {
            condition.branch = Branch::Closed;
        }
        let is_else = matches!(name, ".else" | ".elsec");
        let holds = match condition.branch {
            _ if name.starts_with(".end") => return Some(Ok(())),
            _ if condition.has_else => Err(format!("`{name}` follows `.else`")),
            Branch::Pending if is_else => Ok(Branch::Taken),
            Branch::Pending => self.test(test, rest).map(|holds| if holds { Branch::Taken } else { Branch::Pending }),
            _ => Ok(Branch::Closed),
        };
        let branch = *holds.as_ref().unwrap_or(&Branch::Closed);
        input.conditions.push(Condition { branch, has_else: is_else, ..condition });
        Some(holds.map(drop))
    }

    /// Evaluates the directive whose name is `.if` and then `test`.
    fn test(&mut self, test: &str, rest: &str) -> Result<bool> {
        let pair = || match operands(rest)[..] {
            [left, right] => Ok((left, right)),
            _ => rest.split_once(',').ok_or_else(|| format!("`.if{test}` compares two strings")),
        };
        Ok(match test {
            "" | "ne" => self.number(rest)? != 0,
            "eq" => self.number(rest)? == 0,
            "lt" => self.number(rest)? < 0,
            "le" => self.number(rest)? <= 0,
            "gt" => self.number(rest)? > 0,
            "ge" => self.number(rest)? >= 0,
            "b" | "nb" => rest.is_empty() == (test == "b"),
            "c" | "nc" => pair().map(|(left, right)| left.trim_ascii() == right.trim_ascii())? == (test == "c"),
            "eqs" | "nes" => {
                pair().map(|(left, right)| source::unquoted(left) == source::unquoted(right))? == (test == "eqs")
            }
            "def" | "ndef" | "notdef" => {
                let id = self.symbol(rest)?;
                (self.symbols[id].run == self.run) == (test == "def")
            }
            _ => return Err(format!("the directive `.if{test}` is not supported")),
        })
    }
}
