//! Counts that are kept in a file, to hold later runs to.

use crate::{Error, Profile};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

const FORMAT: &str = "tablature-baseline";
const VERSION: &str = "1";

/// The counts of a run. It prints as its file, and parses from that.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Baseline {
    instructions: u64,
    stack: u64,
    /// Own and inclusive counts, by name, so that two files compare line by line.
    functions: BTreeMap<String, [u64; 2]>,
}

/// A figure that is too far above its baseline.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Rise {
    /// Whose it is, if not the whole program's.
    pub function: Option<String>,
    /// What it counts, in words.
    pub what: &'static str,
    /// The baseline, unless the function has none.
    pub before: Option<u64>,
    /// The figure.
    pub after: u64,
}

impl From<&Profile> for Baseline {
    fn from(profile: &Profile) -> Baseline {
        let functions = profile.functions.iter().map(|it| (it.name.clone(), [it.own, it.inclusive])).collect();
        Baseline { instructions: profile.instructions, stack: profile.stack, functions }
    }
}

impl Baseline {
    /// The figures that are more than `tolerance` percent above these. A function that is new is only listed beside others,
    /// since its callers' counts show whether it costs anything.
    pub fn rises(&self, profile: &Profile, tolerance: f64) -> Vec<Rise> {
        let (mut all, mut new) = (Vec::new(), Vec::new());
        let mut compare = |function: Option<&String>, what, before: Option<u64>, after: u64| {
            let rise = Rise { function: function.cloned(), what, before, after };
            let is_allowed = |before| 100.0 * (after - before) as f64 <= tolerance * before as f64;
            match before {
                Some(before) if after <= before || is_allowed(before) => {}
                Some(_) => all.push(rise),
                None => new.push(rise),
            }
        };
        compare(None, "instructions", Some(self.instructions), profile.instructions);
        compare(None, "bytes of stack", Some(self.stack), profile.stack);
        for it in &profile.functions {
            let before = self.functions.get(&it.name);
            compare(Some(&it.name), "own instructions", before.map(|counts| counts[0]), it.own);
            if let Some(&[_, inclusive]) = before {
                compare(Some(&it.name), "instructions with callees", Some(inclusive), it.inclusive);
            }
        }
        if !all.is_empty() {
            all.append(&mut new);
        }
        all
    }
}

impl fmt::Display for Rise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Rise { what, before, after, .. } = self;
        let whose = self.function.as_ref().map_or("the program".into(), |name| format!("`{name}`"));
        let Some(before) = before else { return write!(f, "{whose}: {after} {what}, and no baseline") };
        write!(f, "{whose}: {what} rose from {before} to {after}")?;
        if before == 0 { Ok(()) } else { write!(f, " ({:+.2}%)", 100.0 * (after as f64 / before as f64 - 1.0)) }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{FORMAT} {VERSION}\ninstructions {}\nstack {}", self.instructions, self.stack)?;
        self.functions.iter().try_for_each(|(name, [own, inclusive])| writeln!(f, "function {own} {inclusive} {name}"))
    }
}

/// Three words, and all the rest, which may hold blanks. Those that a line lacks are empty.
fn fields(mut line: &str) -> [&str; 4] {
    let [first, second, third] = [(); 3].map(|()| {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        line = rest.trim_start();
        word
    });
    [first, second, third, line]
}

impl FromStr for Baseline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Baseline, Error> {
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        match lines.next().map(|(line, _)| fields(line)) {
            Some([FORMAT, VERSION, "", _]) => {}
            Some([FORMAT, other, "", _]) if !other.is_empty() => {
                return Err(Error::input(format_args!("baseline version {other} is unknown")));
            }
            _ => return Err(Error::input(format_args!("this is no baseline, which starts with `{FORMAT} {VERSION}`"))),
        }
        let (mut instructions, mut stack, mut functions) = (None, None, BTreeMap::new());
        for (line, number) in lines {
            let count = |text: &str| text.parse::<u64>().ok();
            let mut is_new = || match fields(line) {
                ["instructions", all, "", _] => Some(instructions.replace(count(all)?).is_none()),
                ["stack", bytes, "", _] => Some(stack.replace(count(bytes)?).is_none()),
                ["function", own, all, name] if !name.is_empty() => {
                    Some(functions.insert(name.into(), [count(own)?, count(all)?]).is_none())
                }
                _ => None,
            };
            if is_new() != Some(true) {
                return Err(Error::input(format_args!("line {number} of the baseline is malformed or repeated")));
            }
        }
        let (instructions, stack) =
            instructions.zip(stack).ok_or_else(|| Error::input("the baseline lacks its totals"))?;
        Ok(Baseline { instructions, stack, functions })
    }
}
