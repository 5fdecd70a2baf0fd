//! The rows have each form of each instruction that `llvm-mc` decodes for a CPU.
//!
//! A *form* is an instruction's text without its numbers, so `fadd v1.4h, v2.4h, v3.4h` is of `fadd v.4h, v.4h, v.4h`.
//! A sweep gives LLVM many encodings. Of those that it reads as one form, our decoder must read at least one, with the
//! same mnemonic. It need not read all, since LLVM also takes operands that the manuals call unpredictable.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::{Command, Stdio};

use tablature_isa_macros::encodings::{Instruction, InstructionSet};
use tablature_lower::isa::{aarch64::AArch64, thumb::Thumb};

use crate::samples::{Random, of_every_row};

// A sweep is patterns, each with how often it is drawn. The bits `x` take all their values. Each run of `?` is zeros,
// ones or random, since the first two often make another instruction.

#[rustfmt::skip]
const A64: &[(usize, &str)] = &[
    (1,  "xxx xxxxxxxx ????? xxxxxx ????? ?????"),       // The fields that hold most opcodes
    (12, "xxx 100xxxx ?????? ?????? ????? ?????"),       // Immediates
    (1,  "xxx 100110x 000000 xxxxxx ????? ?????"),       // Extensions
    (24, "xxx x101xxxx ????? 0000xx ????? ?????"),       // Registers
    (2,  "xxx 11010110 0000x 0xxxxx ????? ?????"),       // One source
    (64, "xx 001000xxx ????? x ????? ????? ?????"),      // Exclusive and ordered access
    (32, "xx 111000xx1 ????? xxxx00 ????? ?????"),       // Atomics
    (1,  "0xx x1110xx1 xxxxx xxxxx0 ????? ?????"),       // Vectors with one source
    (1,  "0xx x1110000 xxxxx 0xxxx1 ????? ?????"),       // Moves of lanes
    (1,  "x00 11110xxx xxxxx x00000 ????? ?????"),       // Conversions
    (1,  "11010100 xxx ???????????????? xxxxx"),         // Exceptions
    (1,  "1101011 xxxx 11111 0000xx 1111x xxxxx"),       // Branches to registers
    (1,  "1101010100 0 0x xxx xxxx xxxx xxx 11111"),     // Hints, barriers and maintenance
];

#[rustfmt::skip]
const T32: &[(usize, &str)] = &[
    (1,  "xxxxxxxxxx ??? ???"),                          // Those of 16 bits
    (1,  "0100 01xx xxxx xxxx"),                         // Their high registers
    (1,  "1011 xxxx xxxx xxxx"),                         // Their miscellany
    (1,  "1101 111x xxxx xxxx"),                         // Their exceptions
    (12, "11101xxxxxxx ???? ???? ???? xxxx ????"),       // The fields that hold most opcodes
    (12, "1111xxxxxxxx ???? ???? ???? xxxx ????"),
    (8,  "1111101xxxxx ???? 1111 ???? xxxx ????"),       // Arithmetic without a third source
    (16, "1110100 0x10x ???? ???? 1111 xxxx ????"),      // Exclusive access
    (1,  "11110 0111000 0001 1000 xx00 x00x xxxx"),      // Writes of special registers
    (1,  "11110 0111110 1111 1000 0001 x00x xxxx"),      // Reads
    (4,  "1110 1000 1101 ???? 1111 0000 xxxx ????"),     // Table branches
    (1,  "111x 11xx xxxx xxxx ???? 101x xx?x ????"),     // Floats
    (4,  "111x 1110 1011 xxxx ???? 101x xx00 ????"),     // Floats with one source
    (4,  "1110 1100 0xxx ???? 0000 101x x000 0000"),     // Lazy saving of floats
    (1,  "11110 011101x 1111 1000 xxxx xxxx xxxx"),      // Hints and barriers
    (1,  "1110 1001 0111 1111 1110 1001 xxxx xxxx"),     // The secure gateway
];

#[test]
#[ignore = "needs llvm-mc-22"]
fn cortex_m7() {
    check::<Thumb>("thumbv7em", "cortex-m7", T32);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn cortex_m33() {
    check::<Thumb>("thumbv8m.main", "cortex-m33", T32);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn neoverse_n1() {
    check::<AArch64>("aarch64", "neoverse-n1", A64);
}

fn check<S: InstructionSet>(triple: &str, cpu: &str, sweep: &[(usize, &str)]) {
    let mut words = Vec::new();
    for mut random in tablature_tests::seeds(0..1).into_iter().map(Random) {
        for &(times, pattern) in sweep {
            (0..times).for_each(|_| draw(pattern, S::UNIT, &mut random, &mut words));
        }
    }
    // For each mnemonic and each form, an example until we have read one.
    let (found, mut forms) = (disassemble(triple, cpu, &words), BTreeMap::new());
    for (bytes, text) in &found {
        for key in keys(text) {
            forms.entry(key).or_insert(Some((bytes, text))).take_if(|_| is_read::<S>(bytes, text));
        }
    }
    // All that the sweep drew of a rare form may be unpredictable.
    let variants: Vec<_> = forms.values().flatten().flat_map(|(bytes, _)| with_other_operands(bytes)).collect();
    for (_, text) in disassemble(triple, cpu, &variants).iter().filter(|(bytes, text)| is_read::<S>(bytes, text)) {
        keys(text).for_each(|key| _ = forms.entry(key).and_modify(|example| *example = None));
    }
    let missing: BTreeSet<_> = forms.values().flatten().map(|(bytes, text)| format!("{text}: {bytes:02x?}")).collect();
    assert!(missing.is_empty(), "no row reads these:\n{}", Vec::from_iter(missing).join("\n"));

    // A sweep that misses what we have could as well miss what we lack.
    let swept: BTreeSet<_> = forms.keys().map(|form| mnemonic(form)).collect();
    let samples: Vec<_> = of_every_row::<S>(1).iter().map(|sample| sample.encode().unwrap().to_vec()).collect();
    let known = disassemble(triple, cpu, &samples);
    let missed: BTreeSet<_> = known.iter().map(|(_, text)| mnemonic(text)).filter(|it| !swept.contains(it)).collect();
    assert!(known.len() > samples.len() / 2 && missed.is_empty(), "the sweep misses {missed:?}");
    println!("{cpu}: {} encodings, {} mnemonics, {} forms", words.len(), swept.len(), forms.len() - swept.len());
}

fn is_read<S: InstructionSet>(bytes: &[u8], text: &str) -> bool {
    let ours = Instruction::<S>::decode(bytes);
    ours.is_some_and(|(ours, length)| length == bytes.len() && mnemonic(&ours.to_string()) == mnemonic(text))
}

/// An encoding with each subset of its nibbles replaced: by zeros, and by numbers that differ.
fn with_other_operands(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let subsets =
        [0, 0x8765_4321u32].into_iter().flat_map(|fill| (0..1 << (2 * bytes.len())).map(move |it| (fill, it)));
    subsets.map(|(fill, subset): (u32, usize)| {
        let masks = (0..).map(|at| [0, 0x0f, 0xf0, 0xff][subset >> (2 * at) & 3]);
        bytes.iter().zip(fill.to_le_bytes()).zip(masks).map(|((byte, fill), mask)| byte & !mask | fill & mask).collect()
    })
}

/// Adds the encodings of a pattern, which is written in little-endian units of `unit` bytes.
fn draw(pattern: &str, unit: usize, random: &mut Random, words: &mut Vec<Vec<u8>>) {
    let bits = pattern.replace(' ', "");
    assert!(matches!(bits.len(), 16 | 32), "{pattern}");
    let mask = |symbol: char| bits.chars().fold(0, |mask, bit| mask << 1 | u32::from(bit == symbol));
    let (ones, counted, mut runs, mut place) = (mask('1'), mask('x'), Vec::new(), bits.len());
    for run in pattern.as_bytes().chunk_by(u8::eq).filter(|run| run[0] != b' ') {
        place -= run.len();
        runs.extend((run[0] == b'?').then(|| ((1 << run.len()) - 1) << place));
    }
    let mut count = 0u32;
    for _ in 0..1 << counted.count_ones() {
        let fill = |word, run: &u32| word | run & [0, u32::MAX, random.next() as u32][random.below(4).min(2)];
        let mut bytes = runs.iter().fold(ones | count, fill).to_be_bytes()[4 - bits.len() / 8..].to_vec();
        bytes.chunks_mut(unit).for_each(<[u8]>::reverse);
        words.push(bytes);
        count = count.wrapping_sub(counted) & counted;
    }
}

/// The bytes and text of each encoding that LLVM reads.
fn disassemble(triple: &str, cpu: &str, words: &[Vec<u8>]) -> Vec<(Vec<u8>, String)> {
    let mut source = String::new();
    for word in words {
        // Brackets keep a fault from running into the next encoding.
        source.push('[');
        word.iter().for_each(|byte| write!(source, "{byte} ").unwrap());
        source.push_str("]\n");
        // Four `bkpt` use up an IT block, whose condition would join the next mnemonics.
        if let [_, 0xbf] = word[..] {
            source.push_str("[0 190 0 190 0 190 0 190]\n");
        }
    }
    let path = format!("{}/{cpu}.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, source).unwrap();
    // It fails if any encoding is no instruction.
    let output = Command::new("llvm-mc-22")
        .args(["-disassemble", "-show-encoding", "-triple", triple, "-mcpu", cpu, &path])
        .stderr(Stdio::null())
        .output();
    let listing = String::from_utf8(output.unwrap().stdout).unwrap();
    let read = |line: &str| {
        let (text, bytes) = line.strip_suffix(']')?.rsplit_once("encoding: [")?;
        let bytes = bytes.split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap());
        Some((bytes.collect(), text.split(['@', '/']).next()?.trim().replace('\t', " ")))
    };
    listing.lines().filter_map(read).collect()
}

fn mnemonic(text: &str) -> &str {
    match text {
        // LLVM's own names for two of its codes.
        "trap" | "__brkdiv0" => "udf",
        _ => text.split(' ').next().unwrap_or(text),
    }
}

/// The form and the mnemonic that a text is a case of.
fn keys(text: &str) -> impl Iterator<Item = String> {
    let form = form(text);
    let is_defined = !form.as_deref().is_some_and(is_undefined);
    form.into_iter().chain([mnemonic(text).into()]).filter(move |_| is_defined)
}

/// The form of a text, unless it names a register or a coprocessor that few instructions may.
fn form(text: &str) -> Option<String> {
    const ENDS: [char; 6] = [' ', ',', '[', ']', '}', '!'];
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    let mut form = format!("{mnemonic} ");
    for word in operands.split_inclusive(ENDS) {
        let name = word.trim_end_matches(ENDS);
        let (stem, lanes) = name.split_at(name.find('.').unwrap_or(name.len()));
        match stem.as_bytes() {
            b"sp" | b"wsp" | b"pc" | [b'p', b'8' | b'9'] | [b'p', b'1', _] => return None,
            // Thumb's lists have one form at any length.
            [b'{', b'd' | b's', b'0'..=b'9', ..] => return Some(form + &stem[..2]),
            [b'{', _, ..] => return Some(form + "{"),
            b"lr" => form.push('r'),
            b"xzr" | b"wzr" | [b'#', ..] => form.push_str(&stem[..1]),
            _ => form.extend(stem.chars().filter(|letter| !letter.is_ascii_digit()).chain(lanes.chars())),
        }
        form.push_str(&word[name.len()..]);
    }
    Some(form)
}

/// Whether the M profile lacks what LLVM reads as this form.
fn is_undefined(form: &str) -> bool {
    match form.split_once(' ') {
        Some(("cpsie" | "cpsid", masks)) => masks.starts_with(['a', 'n']),
        Some(("vmrs" | "vmsr", operands)) => !operands.contains("fpscr"),
        // A special register that has only a number.
        Some(("mrs" | "msr", operands)) => matches!(operands, "r, " | ", r"),
        Some((mnemonic, "al")) => mnemonic.contains('e'),
        _ => false,
    }
}
