//! `tabc prove`.

use crate::files::write_output;
use crate::report::Failure;
use clap::ArgMatches;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tablature_prover::{Prover, Verdict};

/// Prints each function's verdict. It fails unless there are functions and all are proved.
pub fn prove(matches: &ArgMatches) -> Result<(), Failure> {
    let (input, options) = crate::open(matches)?;
    let mut prover =
        Prover::with_solver(matches.get_one::<PathBuf>("solver").expect("has a default")).map_err(Failure::new)?;
    prover.timeout = Duration::from_secs(*matches.get_one("timeout").expect("has a default"));
    let (mut all, mut proved) = (0, 0);
    let mut report = |name: &str, verdict: Verdict| {
        (all, proved) = (all + 1, proved + usize::from(verdict == Verdict::Proved));
        let line = format!("{name}: {verdict}\n");
        write_output(Path::new("-"), [line.as_bytes()]).unwrap_or_else(|failure| failure.exit());
    };
    prover.prove_text(&input.text, &options, &tablature_meanings::of, &mut report).map_err(input.blame())?;
    match all {
        0 => Err(Failure::new(format_args!("{} has no function to prove", input.name))),
        _ if proved < all => Err(Failure::new(format_args!("{proved} of {all} functions are proved"))),
        _ => Ok(()),
    }
}
