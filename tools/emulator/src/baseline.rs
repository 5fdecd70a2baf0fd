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
    /// The baseline, or 0 for a function that has none.
    pub before: u64,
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
        let mut all = vec![
            Rise { function: None, what: "instructions", before: self.instructions, after: profile.instructions },
            Rise { function: None, what: "bytes of stack", before: self.stack, after: profile.stack },
        ];
        let mut new = Vec::new();
        for it in &profile.functions {
            let rise = |what, before, after| Rise { function: Some(it.name.clone()), what, before, after };
            match self.functions.get(&it.name) {
                Some(&[own, inclusive]) => all.extend([
                    rise("own instructions", own, it.own),
                    rise("instructions with callees", inclusive, it.inclusive),
                ]),
                None => new.push(rise("own instructions", 0, it.own)),
            }
        }
        let is_allowed = |it: &Rise| 100.0 * (it.after - it.before) as f64 <= tolerance * it.before as f64;
        all.retain(|it| it.after > it.before && !is_allowed(it));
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

impl FromStr for Baseline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Baseline, Error> {
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty());
        match lines.next().and_then(|(line, _)| line.split_once(' ')) {
            Some((FORMAT, VERSION)) => {}
            Some((FORMAT, other)) => return Err(Error::input(format_args!("baseline version {other} is unknown"))),
            _ => return Err(Error::input(format_args!("this is no baseline, which starts with `{FORMAT} {VERSION}`"))),
        }
        let (mut instructions, mut stack, mut functions) = (None, None, BTreeMap::new());
        for (line, number) in lines {
            let count = |text: &str| text.parse::<u64>().ok();
            let mut is_new = || match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
                ["instructions", all] => Some(instructions.replace(count(all)?).is_none()),
                ["stack", bytes] => Some(stack.replace(count(bytes)?).is_none()),
                ["function", own, all, name] => {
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
