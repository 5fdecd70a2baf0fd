//! What `clang -###` prints: a banner, the driver's own diagnostics, and a line of quoted words for each job.

use super::job::Job;
use crate::process;
use crate::report::{Result, Stop};
use memchr::memmem;
use std::io::{self, Write};
use std::process::Command;

#[derive(Default)]
pub(super) struct Plan {
    pub banner: Vec<u8>,
    pub warnings: Vec<u8>,
    pub jobs: Vec<Job>,
}

/// What a line of the banner holds.
const BANNER: [&str; 8] = [
    "clang version ",
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "onfiguration file",
    "Found ",
    "elected ",
];

impl Plan {
    pub fn ask(command: &mut Command) -> Result<Plan> {
        let output = process::capture(command).map_err(|stop| match stop {
            Stop::Error(cause) => Stop::Error(cause + "; TABC_CLANG may name another Clang"),
            stop => stop,
        })?;
        let plan = Plan::parse(&output.stderr);
        let has = |text: &[u8], part: &str| memmem::find(text, part.as_bytes()).is_some();
        // Older versions exit with 0 after an error.
        if !output.status.success() || has(&plan.warnings, ": error: ") {
            _ = io::stderr().write_all(&plan.warnings);
            return process::check(command, output.status).and(Err(Stop::Status(1)));
        }
        // Another compiler would seem to have no jobs, and be left to make the code itself.
        if !has(&plan.banner, BANNER[0]) && (!output.stderr.is_empty() || output.stdout.is_empty()) {
            return Err(Stop::new(format_args!("{} is not Clang", command.get_program().display())));
        }
        Ok(plan)
    }

    fn parse(mut text: &[u8]) -> Plan {
        let mut plan = Plan::default();
        while !text.is_empty() {
            let mut words = std::iter::from_fn(|| take_word(&mut text)).map(process::os_string);
            let job = words.next().map(|program| Job { program, arguments: words.collect() });
            let line;
            (line, text) = text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |at| at + 1));
            let has = |part: &str| memmem::find(line, part.as_bytes()).is_some();
            match job {
                Some(job) => plan.jobs.push(job),
                None if has(": warning: ") || has(": error: ") => plan.warnings.extend(line),
                None if BANNER.into_iter().any(has) || line.starts_with(b"Candidate ") => plan.banner.extend(line),
                None if line.trim_ascii() == b"(in-process)" => {}
                None => plan.warnings.extend(line),
            }
        }
        plan
    }
}

/// Takes a space and a quoted word, which may hold line breaks.
fn take_word(text: &mut &[u8]) -> Option<Vec<u8>> {
    let (mut rest, mut word) = (text.strip_prefix(b" \"")?, Vec::new());
    loop {
        match rest {
            [] => return None,
            [b'"', after @ ..] => {
                *text = after;
                return Some(word);
            }
            [b'\\', byte, after @ ..] | [byte, after @ ..] => {
                word.push(*byte);
                rest = after;
            }
        }
    }
}
