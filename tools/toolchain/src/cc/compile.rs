//! A job that makes an object or assembly text from source.

use super::Session;
use super::job::{CODE_ACTIONS, Job};
use crate::files;
use crate::report::{self, Reporter, Result, Stop};
use memchr::memmem;
use std::fs;
use std::path::Path;
use tablature_lower::driver::{Compiled, Options, Statistics};
use tablature_lower::output::Split;

pub(super) fn run(job: &Job, session: &Session<'_>, report: &mut Reporter<'_>) -> Result {
    let Some(mut text) = make_ir(job, session)? else { return Ok(()) };
    if let Some(directive) = job.syntax_directive()
        && let Some(at) = memmem::find(&text, b"\nmodule asm ")
    {
        text.splice(at..at, format!("\nmodule asm \"{directive}\"").into_bytes());
    }

    let mut options = Options::default();
    // Only functions carry a CPU and features, which module-level assembly and build attributes need too.
    options.choice = if memmem::find(&text, b"\ndefine ").is_some() { job.choice() } else { job.whole_choice() };
    options.split.set(Split::FUNCTIONS, job.has("-ffunction-sections"));
    options.split.set(Split::DATA, job.has("-fdata-sections"));
    let source = job.source();
    let compiled = report::compile(&source, &text, &options, report)?;

    if let Some(path) = job.value("-stack-usage-file") {
        files::write(Path::new(path), [stack_usage(&source, &compiled).as_bytes()])?;
    }
    let blame = |error| Stop::new(format_args!("{source}: {error}"));
    match job.has("-S") {
        true => files::write(job.output(), [compiled.into_assembly().map_err(blame)?.as_bytes()]),
        false => files::write(job.output(), compiled.into_elf().map_err(blame)?.runs()),
    }
}

/// Runs the job up to the end of the optimiser. There is no IR if `-Xclang` has asked for another action.
fn make_ir(job: &Job, session: &Session<'_>) -> Result<Option<Vec<u8>>> {
    let (mut front_end, path) = (job.clone(), session.scratch.join("module.ll"));
    let mut is_output = false;
    for argument in &mut front_end.arguments {
        if std::mem::replace(&mut is_output, argument == "-o") {
            *argument = path.clone().into();
        } else if CODE_ACTIONS.iter().any(|action| argument == action) {
            *argument = "-emit-llvm".into();
        }
    }
    if path.exists() {
        fs::remove_file(&path).map_err(Stop::cannot("remove an earlier job's IR"))?;
    }
    session.run(front_end)?;
    path.exists().then(|| files::read(&path)).transpose()
}

/// The file of `-fstack-usage`.
fn stack_usage(source: &str, compiled: &Compiled) -> String {
    let line = |function: &Statistics| {
        let name = compiled.object.machine().name(&compiled.module, function.symbol);
        let kind = if function.frame_grows { "dynamic" } else { "static" };
        format!("{source}:{name}\t{}\t{kind}\n", function.frame_size)
    };
    compiled.statistics.iter().map(line).collect()
}
