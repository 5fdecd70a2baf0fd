//! Measures Tablature beside its peers on an x86-64 Linux host, and prints Markdown.
//!
//! With no arguments it measures all, puts the figures in `docs/performance.md`, and draws `docs/performance.svg`. Name
//! parts to measure and print only those; `--no-llc` leaves out the slowest peer.

mod backends;
mod coding;
mod latency;
mod measure;
mod naive;
mod plot;
mod programs;
mod report;
mod translate;

use programs::{BACK_ENDS, PROGRAMS};
use std::fs;
use std::path::Path;
use std::process::ExitCode;

/// What the page has before and after the figures.
const MARKS: [&str; 2] = ["<!-- scripts/test peers writes from here -->\n", "<!-- to here -->\n"];

fn publish(figures: &str, points: &[(&str, f64, f64)]) {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/performance.md");
    fs::write(page.with_extension("svg"), plot::plot(points)).unwrap();
    let text = fs::read_to_string(&page).unwrap();
    let [start, end] = MARKS.map(|mark| text.find(mark).expect("the page has both marks"));
    fs::write(page, [&text[..start], MARKS[0], figures, &text[end..]].concat()).unwrap();
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let parts = [&PROGRAMS.map(|program| program.name)[..], &[naive::NAME, "latency", "coding"]].concat();
    let (options, named): (Vec<&str>, Vec<_>) = arguments.iter().map(String::as_str).partition(|&it| it == "--no-llc");
    if !named.iter().all(|name| parts.contains(name)) {
        eprintln!("usage: tablature-peers [--no-llc] [{}]...", parts.join(" | "));
        return ExitCode::from(2);
    }
    let starts = |name: &str| (named.is_empty() || named.contains(&name)).then(|| eprintln!("measuring {name}"));
    let back_ends = BACK_ENDS.iter().filter(|name| options.is_empty() || !name.starts_with("llc")).count();

    let programs: Vec<_> = PROGRAMS.iter().filter_map(|it| starts(it.name).map(|()| it.measure(back_ends))).collect();
    let figures = [
        Some(report::tables(&programs, starts(naive::NAME).map(|()| naive::measure()))),
        starts("latency").map(|()| latency::report()),
        starts("coding").map(|()| coding::report(&PROGRAMS[0].by_llvm())),
    ];
    let figures: String = figures.into_iter().flatten().collect();
    print!("{figures}");
    if arguments.is_empty() {
        publish(&figures, &report::points(&programs));
    }
    ExitCode::SUCCESS
}
