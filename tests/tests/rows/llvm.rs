//! One batch through `llvm-mc`, in which each instruction has a cell of its own that ends with its length.
//!
//! Our parser must give LLVM's bytes for each text, and our decoder LLVM's mnemonic for those bytes. A row's own bytes
//! may be another encoding than the one that LLVM picks, if LLVM's disassembler reads both alike.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tablature_isa_macros::encodings::{Instruction, InstructionSet};

use crate::samples::{of_every_row, report};

const CELL: usize = 32;
const MARK: &str = "The cells follow this, in order.";

/// How to call LLVM's tools for an instruction set.
pub struct Oracle {
    pub triple: &'static str,
    pub features: &'static str,
    /// The start of the assembly file.
    pub preamble: &'static str,
    /// An option for `llvm-objdump`.
    pub dump: &'static str,
    /// Turns our text into LLVM's, where that needs more around it. The cell's first instruction is what counts.
    pub respell: fn(String) -> String,
    /// Texts for which LLVM assembles another instruction that does the same.
    pub rewritten: &'static [&'static str],
    /// The same for a text that LLVM may assemble with its operands in another order.
    pub commute: fn(&str) -> Option<String>,
    /// The rows whose text LLVM gets wrong.
    pub misread: &'static [&'static str],
}

impl Oracle {
    pub fn new(triple: &'static str, features: &'static str) -> Oracle {
        let (respell, commute) = (|text| text, |_: &str| None);
        Oracle { triple, features, preamble: "", dump: "-d", respell, rewritten: &[], commute, misread: &[] }
    }

    /// The text of the first instruction in each cell.
    fn disassemble(&self, object: &Path) -> Vec<String> {
        let features = format!("--mattr={}", self.features);
        let listing = run(Command::new("llvm-objdump-22")
            .args(["-dz", "--no-show-raw-insn", self.dump, &features, "--triple", self.triple])
            .arg(object));
        let mut lines = listing.lines();
        let mut cells = Vec::new();
        while lines.any(|line| line.contains(" <cell_") && line.ends_with(">:")) {
            let mut next = || {
                let text = lines.next().unwrap().split_once('\t').unwrap().1;
                text.split(" # ").next().unwrap().trim().replace('\t', " ")
            };
            // A prefix gets a line of its own.
            let first = next();
            cells.push(if first == "lock" { format!("lock {}", next()) } else { first });
        }
        cells
    }
}

pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors: String =
        String::from_utf8_lossy(&output.stderr).lines().take(90).flat_map(|line| [line, "\n"]).collect();
    assert!(output.status.success(), "{command:?}:\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn check<S: InstructionSet>(oracle: &Oracle) {
    report(faults(oracle, of_every_row::<S>(6)));
}

/// Where LLVM disagrees with the samples: the name of the row, and how.
pub fn faults<S: InstructionSet>(oracle: &Oracle, mut samples: Vec<Instruction<S>>) -> Vec<(&'static str, String)> {
    samples
        .retain(|sample| !oracle.rewritten.contains(&&*sample.to_string()) && !oracle.misread.contains(&sample.name()));
    let mut source = format!("{}\n.ascii \"{MARK}\"\n", oracle.preamble);
    for (sample, n) in samples.iter().zip(0..) {
        let mut text = (oracle.respell)(sample.to_string());
        // LLVM does not take `.+8` everywhere that it takes a symbol.
        if let Some((start, distance)) = text.split_once(" .") {
            writeln!(source, ".set .Lto_{n}, cell_{n}{distance}").unwrap();
            text = format!("{start} .Lto_{n}");
        }
        writeln!(source, "cell_{n}: {text}\nend_{n}: .org {}\n.byte end_{n} - cell_{n}", (n + 2) * CELL - 1).unwrap();
    }
    let base = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(S::NAME);
    let [text, theirs, ours] = ["s", "llvm.o", "ours.o"].map(|extension| base.with_extension(extension));
    fs::write(&text, source).unwrap();
    let features = format!("-mattr={}", oracle.features);
    run(Command::new("llvm-mc-22")
        .args(["-filetype=obj", "-triple", oracle.triple, &features, "-o"])
        .args([&theirs, &text]));

    let object = fs::read(&theirs).unwrap();
    let start = object.windows(CELL).position(|window| window == MARK.as_bytes()).unwrap() + CELL;
    let mut patched = object.clone();
    for (sample, cell) in samples.iter().zip(patched[start..].chunks_mut(CELL)) {
        let bytes = sample.encode().unwrap();
        cell[..bytes.len()].copy_from_slice(&bytes);
    }
    fs::write(&ours, patched).unwrap();
    let [read_theirs, read_ours] = [&theirs, &ours].map(|object| oracle.disassemble(object));
    assert_eq!([read_theirs.len(), read_ours.len()], [samples.len(); 2]);

    let mnemonic = |text: &str| match text.trim_start_matches("notrack").split_whitespace().next().unwrap_or("") {
        // LLVM counts in the widest lanes that it can.
        "vext.16" | "vext.32" | "vext.64" => "vext.8".to_string(),
        word => word.to_string(),
    };
    let faults = samples.iter().zip(object[start..].chunks(CELL)).enumerate().filter_map(|(n, (sample, cell))| {
        let (text, bytes) = (sample.to_string(), sample.encode().unwrap());
        let whole = !(oracle.respell)(text.clone()).contains('\n');
        let expected = &cell[..if whole { cell[CELL - 1].into() } else { bytes.len() }];
        let parsed = Instruction::<S>::parse(&text).and_then(|parsed| parsed.encode());
        let decoded = Instruction::<S>::decode(&bytes).map_or(String::new(), |(decoded, _)| decoded.to_string());
        let commuted = (oracle.commute)(&text).and_then(|text| Instruction::<S>::parse(&text).ok()?.encode().ok());
        let is_commuted = commuted.is_some_and(|it| *it == *expected && it.len() < bytes.len());
        let expected = if is_commuted { &bytes } else { expected };
        let fault = if parsed.as_deref() != Ok(expected) {
            format!("is read as {parsed:02x?}, not {expected:02x?}")
        } else if *bytes != *expected && read_ours[n] != read_theirs[n] && read_ours[n] != text {
            format!("is {bytes:02x?} `{}`, not {expected:02x?} `{}`", read_ours[n], read_theirs[n])
        } else if mnemonic(&decoded) != mnemonic(&read_ours[n]) {
            format!("decodes to `{decoded}`, not `{}`", read_ours[n])
        } else {
            return None;
        };
        Some((sample.name(), format!("`{text}` {fault}")))
    });
    faults.collect()
}
