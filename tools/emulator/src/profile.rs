//! What a run cost, and the forms in which that is written.

use serde_json::json;
use std::fmt::Write;

/// The counts of all that an emulator has run.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// All its instructions, also those whose condition failed.
    pub instructions: u64,
    /// The most bytes by which the stack pointer was below its start.
    pub stack: u64,
    /// The functions that ran, with the most instructions of their own first.
    pub functions: Vec<Function>,
}

/// The counts of one function.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its symbol. Where several have one name, the second in memory is `NAME #2`.
    pub name: String,
    /// Its own instructions.
    pub own: u64,
    /// The instructions from each call to its return, with those of callees and tail calls. Recursion counts once.
    pub inclusive: u64,
    /// How often it was called, by tail calls too.
    pub calls: u64,
    /// The most bytes of stack that a call took, with its callees.
    pub stack: u64,
    /// What it called.
    pub callees: Vec<Call>,
}

/// The calls from one function to another.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The callee's name.
    pub callee: String,
    /// How many there were.
    pub calls: u64,
    /// Their share of the callee's inclusive count.
    pub inclusive: u64,
}

impl Profile {
    /// The function of this name, if it ran.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// A table for people.
    pub fn to_table(&self) -> String {
        let mut table =
            format!("{:>14} {:>6} {:>14} {:>12} {:>8}  function\n", "own", "%", "inclusive", "calls", "stack");
        for Function { name, own, inclusive, calls, stack, .. } in &self.functions {
            let share = 100.0 * *own as f64 / self.instructions.max(1) as f64;
            _ = writeln!(table, "{own:>14} {share:>6.2} {inclusive:>14} {calls:>12} {stack:>8}  {name}");
        }
        table + &format!("deepest stack: {} bytes\n", self.stack)
    }

    /// One JSON object, whose keys are the names of the fields.
    pub fn to_json(&self) -> String {
        let call = |Call { callee, calls, inclusive }: &Call| json!({"callee": callee, "calls": calls, "inclusive": inclusive});
        let function = |Function { name, own, inclusive, calls, stack, callees }: &Function| {
            let callees: Vec<_> = callees.iter().map(call).collect();
            json!({"name": name, "own": own, "inclusive": inclusive, "calls": calls, "stack": stack, "callees": callees})
        };
        let functions: Vec<_> = self.functions.iter().map(function).collect();
        format!("{:#}\n", json!({"instructions": self.instructions, "stack": self.stack, "functions": functions}))
    }

    /// Callgrind's format, for KCachegrind and `callgrind_annotate`. It has functions, but no files or lines.
    pub fn to_callgrind(&self) -> String {
        let total = self.instructions;
        let mut text =
            format!("# callgrind format\nversion: 1\ncreator: tablature\nevents: Ir\nsummary: {total}\n\nfl=???\n");
        // A name that starts with a bracket would be read as the number of an earlier one.
        let spell = |name: &str| if name.starts_with('(') { format!("'{name}'") } else { name.into() };
        for function in &self.functions {
            _ = writeln!(text, "\nfn={}\n0 {}", spell(&function.name), function.own);
            for Call { callee, calls, inclusive } in &function.callees {
                _ = writeln!(text, "cfn={}\ncalls={calls} 0\n0 {inclusive}", spell(callee));
            }
        }
        text + &format!("\ntotals: {total}\n")
    }
}
