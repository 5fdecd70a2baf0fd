//! The rows of the floating-point unit, Advanced SIMD and the system's coprocessors, which are derived from Thumb-2's.
//!
//! Their bits are the same in both sets, but that A32 has its condition where Thumb-2 has `1110`:
//!
//! ```text
//! Vabs (d, m)    "vabs.{T} {d}, {m}"       = "11101110 1 d[0] ..."
//! Vabs (d, m, c) "vabs{?{c}}.{T} {d}, {m}" = "c 1110 1 d[0] ..."
//! ```
//!
//! Most rows of Advanced SIMD have no condition, and another first byte: `111 U 1111` becomes `1111001 U`, and `11111001`
//! becomes `11110100`.

use super::*;
use tablature_isa_macros::encodings::Row;
use tablature_isa_macros::encodings::private::{concatenate, utf8};

const SCALAR: [&[Row]; 2] = [crate::thumb::float::FILE.rows, thumb::coprocessors::FILE.rows];
const VECTOR: [&[Row]; 2] = [thumb::neon_binary::FILE.rows, thumb::neon_unary::FILE.rows];
const COUNTS: [usize; 2] = [SCALAR[0].len() + SCALAR[1].len(), VECTOR[0].len() + VECTOR[1].len()];
const LENGTH: usize = COUNTS[0] + COUNTS[1] + thumb::neon_moves::FILE.rows.len();
static SOURCES: [Row; LENGTH] = {
    let (scalar, vector): ([Row; COUNTS[0]], [Row; COUNTS[1]]) = (concatenate(SCALAR), concatenate(VECTOR));
    concatenate([&concatenate::<_, { COUNTS[0] + COUNTS[1] }>([&scalar, &vector]), thumb::neon_moves::FILE.rows])
};

/// Text that is being written.
struct Text([u8; 1 << 15], usize);

impl Text {
    /// Adds these parts, and gives their span.
    const fn push(&mut self, mut parts: &[&str]) -> (usize, usize) {
        let start = self.1;
        while let [part, rest @ ..] = parts {
            self.0.split_at_mut(self.1).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
            (self.1, parts) = (self.1 + part.len(), rest);
        }
        (start, self.1)
    }

    const fn get(&self, (start, end): (usize, usize)) -> &str {
        utf8(self.0.split_at(end).0.split_at(start).1)
    }
}

/// What a row's slices point into.
#[derive(Clone, Copy)]
struct Parts {
    operands: [(&'static str, &'static [Spec]); 8],
    count: usize,
    text: (usize, usize),
    bits: (usize, usize),
}

/// The first words of a row's bits in A32, and the rest of those in Thumb-2.
const fn start(bits: &str) -> ([&str; 2], &str) {
    match bits.as_bytes() {
        [b'1', b'1', b'1', b'0', ..] => (["c ", ""], bits.split_at(4).1),
        [b'1', b'1', b'1', b' ', b'i', ..] => (["1111001 ", "i[7]"], bits.split_at(13).1),
        [b'1', b'1', b'1', b' ', ..] => (["1111001 ", bits.split_at(5).0.split_at(4).1], bits.split_at(10).1),
        [b'1', b'1', b'1', b'1', b'1', b'0', b'0', b'1', ..] => (["11110100", ""], bits.split_at(8).1),
        _ => (["", ""], bits),
    }
}

#[allow(long_running_const_eval)]
static DERIVED: (Text, Text, [Parts; LENGTH]) = {
    let blank = Parts { operands: [("c", &[If]); 8], count: 0, text: (0, 0), bits: (0, 0) };
    let (mut text, mut bits, mut all, mut at) = (Text([0; _], 0), Text([0; _], 0), [blank; LENGTH], 0);
    while at < LENGTH {
        let (row, parts, mut end, mut operand) = (&SOURCES[at], &mut all[at], 0, 0);
        let has_condition = row.bits.as_bytes()[3] == b'0';
        parts.operands.split_at_mut(row.operands.len()).0.copy_from_slice(row.operands);
        parts.count = row.operands.len() + has_condition as usize;
        text.push(&[row.name]);
        while operand < parts.count {
            text.push(&[" ", parts.operands[operand].0]);
            operand += 1;
        }
        while !matches!(row.text.as_bytes()[end], b'.' | b' ') {
            end += 1;
        }
        let (mnemonic, rest) = row.text.split_at(end);
        text.push(&["\t"]);
        parts.text = text.push(&[mnemonic, if has_condition { "{?{c}}" } else { "" }, rest]);
        text.push(&["\n"]);
        let ([first, second], rest) = start(row.bits);
        parts.bits = bits.push(&[first, second, rest, if has_condition { "" } else { " alias" }]);
        at += 1;
    }
    (text, bits, all)
};

static ROWS: &[Row] = &{
    let (mut rows, mut at) = (SOURCES, 0);
    while at < LENGTH {
        let (row, parts) = (&mut rows[at], &DERIVED.2[at]);
        (row.text, row.bits) = (DERIVED.0.get(parts.text), DERIVED.1.get(parts.bits));
        (row.operands, row.lines) = (parts.operands.split_at(parts.count).0, &[]);
        row.features |= thumb::further_features(row.name);
        at += 1;
    }
    rows
};

// A copy, so that a program links the text and not the bits.
static TEXT: [u8; DERIVED.0.1] = *DERIVED.0.0.first_chunk().unwrap();

tablature_isa_macros::__file! { utf8(&TEXT); }
