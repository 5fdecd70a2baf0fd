//! The rows of the floating-point unit and the system's coprocessors, which are derived from Thumb-2's.
//!
//! Their bits are the same in both sets, but that A32 has its condition where Thumb-2 has `1110`:
//!
//! ```text
//! Vabs (d, m)    "vabs.{T} {d}, {m}"       = "11101110 1 d[0] ..."
//! Vabs (d, m, c) "vabs{?{c}}.{T} {d}, {m}" = "c 1110 1 d[0] ..."
//! ```

use super::*;
use tablature_isa_macros::encodings::Row;
use tablature_isa_macros::encodings::private::{concatenate, utf8};

const FILES: [&[Row]; 2] = [crate::thumb::float::FILE.rows, thumb::coprocessors::FILE.rows];
const LENGTH: usize = FILES[0].len() + FILES[1].len();
static SOURCES: [Row; LENGTH] = concatenate(FILES);

/// Text that is being written.
struct Text([u8; 8192], usize);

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
        parts.bits = bits.push(&if has_condition { ["c ", row.bits.split_at(4).1] } else { [row.bits, " alias"] });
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
