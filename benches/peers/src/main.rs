//! Measures Tablature beside its peers on an x86-64 Linux host, and prints Markdown tables.
//!
//! With no arguments it measures all, and draws `docs/performance.svg`. Name parts to measure only those; `--no-llc`
//! leaves out the slowest peer.

mod backends;
mod coding;
mod latency;
mod measure;
mod naive;
mod plot;
mod programs;
mod translate;

use programs::{BACK_ENDS, Figures, PROGRAMS};
use std::process::ExitCode;

/// Compile time, peak memory, code size and run time, each over Tablature's.
type Ratios = [f64; 4];

fn table(title: &str, rows: &[Ratios]) {
    println!("\n| {title} | Compile time | Peak memory | Code size | Run time |\n|---|--:|--:|--:|--:|");
    for (name, [time, memory, size, run]) in BACK_ENDS.iter().zip(rows) {
        println!("| {name} | {time:.1} | {memory:.1} | {size:.2} | {run:.2} |");
    }
    println!();
}

fn report(name: &str, all: &[Figures]) -> Vec<Ratios> {
    let columns = |of: &Figures| [of.compile.seconds, of.compile.peak_bytes, of.code_bytes, of.run_seconds];
    let ours @ [time, memory, size, run] = columns(&all[0]);
    let rows: Vec<Ratios> = all.iter().map(|each| std::array::from_fn(|at| columns(each)[at] / ours[at])).collect();
    table(&format!("{name} ({:.1} ms, {:.1} MB, {:.0} KB, {run:.2} s)", time * 1e3, memory / 1e6, size / 1e3), &rows);
    rows
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let parts = [&PROGRAMS.map(|program| program.name)[..], &[naive::NAME, "latency", "coding"]].concat();
    let (options, named): (Vec<&str>, Vec<_>) = arguments.iter().map(String::as_str).partition(|&it| it == "--no-llc");
    if !named.iter().all(|name| parts.contains(name)) {
        eprintln!("usage: tablature-peers [--no-llc] [{}]...", parts.join(" | "));
        return ExitCode::from(2);
    }
    let is_wanted = |name| named.is_empty() || named.contains(&name);
    let back_ends = BACK_ENDS.iter().filter(|name| options.is_empty() || !name.starts_with("llc")).count();

    let wanted = PROGRAMS.iter().filter(|program| is_wanted(program.name));
    let all: Vec<_> = wanted.map(|program| report(program.name, &program.measure(back_ends))).collect();
    if all.len() > 1 {
        let mean = |row: usize, column: usize| {
            all.iter().map(|each| each[row][column]).product::<f64>().powf(1.0 / all.len() as f64)
        };
        let means: Vec<Ratios> = (0..back_ends).map(|row| std::array::from_fn(|column| mean(row, column))).collect();
        table("Geometric mean", &means);
        if arguments.is_empty() {
            let best = means[back_ends - 1][3];
            let points = BACK_ENDS.iter().zip(means).map(|(&name, [time, .., run])| (name, time, run / best));
            let svg = plot::plot(&points.collect::<Vec<_>>());
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/performance.svg"), svg).unwrap();
        }
    }
    if is_wanted(naive::NAME) {
        report(naive::NAME, &naive::measure());
    }
    if is_wanted("latency") {
        latency::report();
    }
    if is_wanted("coding") {
        coding::report(&PROGRAMS[0].by_llvm());
    }
    ExitCode::SUCCESS
}
