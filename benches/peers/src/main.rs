//! Measures Tablature beside its peers on an x86-64 Linux host, and prints Markdown tables.
//!
//! Name programs to measure only those. With none named, it also draws `docs/performance.svg`.

mod backends;
mod coding;
mod measure;
mod plot;
mod programs;
mod translate;

use programs::{BACK_ENDS, Figures, PROGRAMS};

/// Compile time and memory over Tablature's; code size and run time over those of `llc -O2`.
fn ratios(all: &[Figures; BACK_ENDS.len()]) -> [[f64; 4]; BACK_ENDS.len()] {
    let [ours, .., best] = all;
    all.map(|each| {
        let (time, memory) =
            (each.compile.seconds / ours.compile.seconds, each.compile.peak_bytes / ours.compile.peak_bytes);
        [time, memory, each.code_bytes / best.code_bytes, each.run_seconds / best.run_seconds]
    })
}

fn table(title: &str, rows: &[[f64; 4]]) {
    println!("\n| {title} | Compile time | Peak memory | Code size | Run time |\n|---|--:|--:|--:|--:|");
    for (name, [time, memory, size, run]) in BACK_ENDS.iter().zip(rows) {
        println!("| {name} | {time:.1} | {memory:.1} | {size:.2} | {run:.2} |");
    }
    println!();
}

fn main() {
    let named: Vec<String> = std::env::args().skip(1).collect();
    let known = PROGRAMS.map(|program| program.name);
    assert!(named.iter().all(|name| known.contains(&name.as_str())), "the programs are {known:?}");
    let mut all = Vec::new();
    for program in PROGRAMS.iter().filter(|program| named.is_empty() || named.iter().any(|name| name == program.name)) {
        let figures = program.measure();
        let ours = figures[0].compile;
        table(
            &format!("{} ({:.1} ms, {:.1} MB)", program.name, ours.seconds * 1e3, ours.peak_bytes / 1e6),
            &ratios(&figures),
        );
        all.push(ratios(&figures));
    }
    if !named.is_empty() {
        return;
    }
    let mean = |row: usize, column: usize| {
        all.iter().map(|each| each[row][column]).product::<f64>().powf(1.0 / all.len() as f64)
    };
    let means: [[f64; 4]; BACK_ENDS.len()] = std::array::from_fn(|row| std::array::from_fn(|column| mean(row, column)));
    table("Geometric mean", &means);
    let points: Vec<_> = BACK_ENDS.iter().zip(means).map(|(&name, [time, .., run])| (name, time, run)).collect();
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/performance.svg"), plot::plot(&points)).unwrap();
    coding::report(&PROGRAMS[1].path("llc -O2.o"));
}
