//! Checks, in const evaluation, that a row's text names only what the row has and shows all its operands.
//!
//! The text is read once for all of the row's sizes. A set of sizes is a mask of their places in the row.

use super::text::is_required;
use super::{Fault, Instance, Kind, Row};
use crate::bytes::{find_constant, strip_prefix, utf8};

/// What has been found in a row's text so far.
struct Scan {
    row: &'static Row,
    /// For each operand, the sizes at which the text shows it.
    shown: [u128; 8],
    /// A name that means nothing, and the place of a size at which it does not.
    unknown: Option<(&'static [u8], usize)>,
    /// The latest constant that was found, and the sizes that have it. A text often names one several times.
    known: (&'static [u8], u128),
    requires_hash: bool,
}

/// Splits `text` around the first `stop` that is outside braces, if there is one.
const fn split_outside(text: &[u8], stop: u8) -> (&[u8], Option<&[u8]>) {
    let (mut depth, mut at, mut left) = (0, 0, text);
    while let [byte, rest @ ..] = left {
        match *byte {
            byte if byte == stop && depth == 0 => return (text.split_at(at).0, Some(rest)),
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        left = rest;
        at += 1;
    }
    (text, None)
}

impl Scan {
    /// Reads text that applies at `sizes`.
    const fn text(&mut self, mut text: &'static [u8], sizes: u128) {
        while let [byte, rest @ ..] = text {
            text = rest;
            if *byte != b'{' {
                continue;
            }
            match text {
                [b'{', rest @ ..] => text = rest,
                // Most names are one letter.
                [b'a'..=b'z', b'}', rest @ ..] => {
                    self.name(core::slice::from_ref(&text[0]), sizes);
                    text = rest;
                }
                _ => {
                    let (inside, rest) = split_outside(text, b'}');
                    self.group(inside, sizes);
                    text = if let Some(rest) = rest { rest } else { &[] };
                }
            }
        }
    }

    /// Reads the contents of braces.
    const fn group(&mut self, inside: &'static [u8], sizes: u128) {
        if let [b'?', optional @ ..] = inside {
            return self.text(optional, sizes);
        }
        let ((mut choice, mut rest), mut size) = (split_outside(inside, b'|'), 1);
        if rest.is_none() {
            self.requires_hash |= matches!(inside, b"#");
            return if !is_required(inside) {
                self.name(inside, sizes)
            };
        }
        loop {
            self.text(choice, sizes & size);
            let Some(others) = rest else { return };
            ((choice, rest), size) = (split_outside(others, b'|'), size << 1);
        }
    }

    /// Looks up an operand or a constant.
    const fn name(&mut self, name: &'static [u8], mut sizes: u128) {
        if sizes & !self.known.1 == 0 && matches!(strip_prefix(name, self.known.0), Some([])) {
            return;
        }
        let (mut operands, mut which) = (self.row.operands, 0);
        while let [(operand, _), rest @ ..] = operands {
            if let Some([]) = strip_prefix(name, operand.as_bytes()) {
                self.shown[which] |= sizes;
                return;
            }
            operands = rest;
            which += 1;
        }
        self.known = (name, sizes);
        let (mut left, mut place) = (self.row.sizes, 0);
        while sizes != 0 {
            let mut constants = "";
            if let [size, rest @ ..] = left {
                (constants, left) = (size.constants, rest);
            }
            if sizes & 1 != 0 && find_constant(constants.as_bytes(), name).is_none() {
                self.unknown = Some((name, place));
                return;
            }
            sizes >>= 1;
            place += 1;
        }
    }
}

/// The fault in the text of the row whose sizes start `instances`, if it has one. Notes whether it has a `{#}`.
pub(super) const fn check_text(
    instances: &[Instance],
    kinds: &[Kind],
    is_strict: bool,
    requires_hash: &mut bool,
) -> Option<Fault> {
    let row = instances[0].row;
    let sizes = u128::MAX >> (128 - row.size_count());
    let mut scan = Scan { row, shown: [0; 8], unknown: None, known: (&[], 0), requires_hash: false };
    scan.text(row.text.as_bytes(), sizes);
    *requires_hash |= scan.requires_hash;
    if !is_strict {
        return None;
    } else if let Some((name, size)) = scan.unknown {
        let problem = "}` in its text is not an operand of the row or a constant of its size";
        return Some(Fault::of(&instances[size]).and(&[": `{", utf8(name), problem]));
    }
    let (mut operands, mut which) = (row.operands, 0);
    while let [(name, _), rest @ ..] = operands {
        let mut omitted = sizes & !scan.shown[which];
        while omitted != 0 {
            let instance = &instances[omitted.trailing_zeros() as usize];
            let slot = instance.slots[which];
            let kind = &kinds[instance.roles.kinds[slot as usize] as usize];
            let is_implied = kind.only().is_some() || instance.roles.follows >> slot & 1 != 0;
            if !is_implied && instance.unprinted >> which & 1 == 0 {
                let advice = "}`, or mark the operand `Unprinted`";
                return Some(Fault::of(instance).and(&[": its text omits `", name, "`: add `{", name, advice]));
            }
            omitted &= omitted - 1;
        }
        operands = rest;
        which += 1;
    }
    None
}
