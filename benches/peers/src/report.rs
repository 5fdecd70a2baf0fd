//! The workloads' figures as tables: Tablature's own, and each peer's as a multiple of that.

use crate::programs::{BACK_ENDS, Figures};

/// One workload through the first so many back ends.
pub struct Workload {
    pub name: &'static str,
    /// How many functions, and IR instructions, each back end compiled.
    pub size: (usize, usize),
    /// What Cranelift cannot express, and so none of them compiled.
    pub left_out: String,
    pub figures: Vec<Figures>,
}

/// A figure's name, its unit, and how to get it in that unit.
type Metric = (&'static str, &'static str, fn(&Figures) -> f64);

const COMPILE_TIME: Metric = ("Compile time", "ms", |of| of.compile.seconds * 1e3);
const PEAK_MEMORY: Metric = ("Peak memory", "KB", |of| of.compile.peak_bytes / 1e3);
const CODE_SIZE: Metric = ("Code size", "KB", |of| of.code_bytes / 1e3);
const RUN_TIME: Metric = ("Run time", "ms", |of| of.run_seconds * 1e3);

/// For each back end, the geometric mean of its figure over Tablature's.
fn ratios(workloads: &[Workload], (.., get): Metric) -> Vec<f64> {
    let mean = |at: usize| {
        let each = workloads.iter().map(|workload| get(&workload.figures[at]) / get(&workload.figures[0]));
        each.product::<f64>().powf(1.0 / workloads.len() as f64)
    };
    (0..workloads[0].figures.len()).map(mean).collect()
}

/// To three figures, but with no more than two after the point.
fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 100.0) + usize::from(number < 10.0))
}

fn row(name: &str, ours: &str, ratios: &[f64]) -> String {
    let cell = |at| ratios.get(at).map_or(" |".into(), |&ratio| format!(" {}× |", rounded(ratio)));
    format!("| {name} | {ours} |{}\n", (1..BACK_ENDS.len()).map(cell).collect::<String>())
}

pub fn tables(programs: &[Workload], naive: Option<Workload>) -> String {
    if programs.is_empty() && naive.is_none() {
        return String::new();
    }
    let mut out = String::from("\n| Workload | Functions | IR instructions | Left out |\n|---|--:|--:|---|\n");
    for Workload { name, size: (functions, instructions), left_out, .. } in programs.iter().chain(&naive) {
        out += &format!("| {name} | {functions} | {instructions} | {left_out} |\n");
    }
    for metric @ (title, unit, get) in [COMPILE_TIME, PEAK_MEMORY, CODE_SIZE, RUN_TIME] {
        let one = |workload: &Workload| {
            let ours = format!("{} {unit}", rounded(get(&workload.figures[0])));
            row(workload.name, &ours, &ratios(std::slice::from_ref(workload), metric))
        };
        out += &format!("\n| {title} | {} |\n|---|{}\n", BACK_ENDS.join(" | "), "--:|".repeat(BACK_ENDS.len()));
        out.extend(programs.iter().map(one));
        out.extend((programs.len() > 1).then(|| row("**Mean of those**", "1×", &ratios(programs, metric))));
        out.extend(naive.iter().map(one));
    }
    out + "\n"
}

/// Each back end's compile time over Tablature's, and its code's run time over the last one's.
pub fn points(programs: &[Workload]) -> Vec<(&'static str, f64, f64)> {
    let [costs, times] = [COMPILE_TIME, RUN_TIME].map(|metric| ratios(programs, metric));
    (0..costs.len()).map(|at| (BACK_ENDS[at], costs[at], times[at] / times[times.len() - 1])).collect()
}
