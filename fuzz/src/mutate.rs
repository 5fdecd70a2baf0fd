//! Changes to text that tend to leave it valid, so that they reach past the parser: a word becomes another of its kind,
//! in one place or in all, or a line is moved. libFuzzer's own changes of bytes take the remaining turns.

use fastrand::Rng;
use std::ops::Range;
use tablature_lower::ir::Opcode;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Type,
    Number,
    Opcode,
    /// Any other word, by its sigil.
    Word(Option<u8>),
}

fn kind(word: &[u8]) -> Kind {
    match word {
        [b'i' | b'f', b'0'..=b'9', ..] | b"ptr" | b"half" | b"float" | b"double" => Kind::Type,
        [b'0'..=b'9' | b'-', ..] => Kind::Number,
        _ if Opcode::ALL.iter().any(|opcode| opcode.name().as_bytes() == word) => Kind::Opcode,
        _ => Kind::Word(word.first().copied().filter(|first| b"%@$!#".contains(first))),
    }
}

fn words(text: &[u8]) -> Vec<Range<usize>> {
    let runs = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"%@$!#_-".contains(byte));
    let start = |run: &[u8]| run.as_ptr().addr() - text.as_ptr().addr();
    runs.filter(|run| !run.is_empty()).map(|run| start(run)..start(run) + run.len()).collect()
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn any_type(rng: &mut Rng) -> String {
    let lane = match rng.u8(..8) {
        0..4 => format!("i{}", pick(rng, &[1, 8, 16, 32, 64, 128])),
        4 => format!("i{}", rng.u32(1..300)),
        5 | 6 => format!("f{}", pick(rng, &[16, 32, 32, 64, 64, 80, 128])),
        _ => pick(rng, &["ptr", "half", "float", "double", "x86_fp80", "fp128", "{ i8, i64 }", "[2 x float]"]).into(),
    };
    match (rng.u8(..6), pick(rng, &[1, 2, 2, 3, 4, 4, 7, 8, 16, 33])) {
        (0 | 1, lanes) => format!("{lane}x{lanes}"),
        (2, lanes) => format!("<{lanes} x {lane}>"),
        _ => lane,
    }
}

fn edge_number(rng: &mut Rng) -> String {
    let bits = if rng.bool() { rng.u32(..17) } else { pick(rng, &[20, 24, 28, 30, 31, 32, 40, 62, 63, 64]) };
    (((1i128 << bits) + pick(rng, &[-1, 0, 0, 1])) * pick(rng, &[1, 1, -1])).to_string()
}

fn change_word(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let words = words(text);
    let chosen = rng.choice(&words)?;
    let old = &text[chosen.clone()];
    let new: Vec<u8> = match kind(old) {
        Kind::Type => any_type(rng).into(),
        Kind::Number => edge_number(rng).into(),
        // Neighbours in the table tend to take the same operands.
        Kind::Opcode => {
            let at = Opcode::ALL.iter().position(|opcode| opcode.name().as_bytes() == old)?;
            Opcode::ALL.get((at + rng.usize(..17)).checked_sub(8)?)?.name().into()
        }
        own => {
            let others = std::iter::repeat_with(|| &text[pick(rng, &words)]);
            others.take(64).find(|word| kind(word) == own && *word != old)?.into()
        }
    };
    let everywhere = rng.u8(..8) < if kind(old) == Kind::Type { 7 } else { 1 };
    let (mut changed, mut done) = (Vec::new(), 0);
    for word in words.iter().filter(|&word| word == chosen || everywhere && text[word.clone()] == *old) {
        changed.extend(text[done..word.start].iter().chain(&new));
        done = word.end;
    }
    changed.extend(&text[done..]);
    Some(changed)
}

fn change_line(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
    let (from, to) = (rng.choice(0..lines.len())?, rng.choice(0..lines.len())?);
    match rng.u8(..3) {
        0 => drop(lines.remove(from)),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.concat())
}

/// Changes the first `size` bytes of `data` into at most `most`, and gives their count.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = match rng.u8(..8) {
        0..5 => change_word(&data[..size], &mut rng),
        5 => change_line(&data[..size], &mut rng),
        _ => None,
    };
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}
