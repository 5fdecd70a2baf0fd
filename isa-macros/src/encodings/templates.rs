//! Expands row templates into plain rows, so that nothing else needs to know of them.
//!
//! The macro multiplies tables out, which gives each row its name, sizes, operands, features and effects. It takes one
//! table of every template in each pass, so its depth is that of the deepest template, however many rows there are.
//! Const evaluation then puts the lines' strings into each row's text and bits. For example:
//!
//! ```text
//! for <op code> in { And "00"; Or "01"; } do { I (d: Tied, i: U4) "{op} {d}, {i}" = "{code} d i"; }
//!
//! after the macro:         AndI (d: Tied, i: U4) "{op} {d}, {i}" = "{code} d i", with op = And, code = "00"; OrI ...
//! after const evaluation:  AndI (d: Tied, i: U4) "and {d}, {i}"  = "00 d i"; OrI ...
//! ```

use super::{Fault, Instance, Row};
use crate::bytes::{strip_prefix, utf8};

/// The passes over a file that has templates. A plain row there is a template with no tables and one row.
///
/// A template's rows count as the lines of its last table, and each line becomes `{ [name] [text] (the rest) }`. Passes
/// over the whole file look no deeper than that, since rustc's matching slows with each repetition that it enters.
#[macro_export]
#[doc(hidden)]
macro_rules! __templates {
    (@parse $({
        for [$(($strings:tt $words:tt {$(
            $($part:ident)? $(_)? $([$($line_size:ident)+])? $(($($line_operands:tt)*))?
            $($string:literal)* $(, $word:ident)*
            $(if $line_feature:ident $(+ $line_more:ident)*)? $(=> $($line_effect:ident)|+)?;
        )+}))*]
        {$(
            $($name:ident)? $($digits:literal)? $(_)? $([$($size:ident)+])? ($($operands:tt)*)
            $text:literal $(= $bits:literal)?
            $(if $feature:ident $(+ $more:ident)*)? $(=> $($effect:ident)|+)?;
        )+}
    })*) => {
        $crate::__templates! { @next $({ [] () [
            $([$(({ [$($part)?] [] (
                [$($($line_size)+)?] [$($($line_operands)*)?] []
                [$($line_feature $($line_more)*)?] [$($($line_effect)+)?] $strings [$($string)*] $words [$($word)*]
            ) }))+])*
            [$(({ [$($name)? $($digits)?] [$text] (
                [$($($size)+)?] [$($operands)*] [$($bits)?] [$($feature $($more)*)?] [$($($effect)+)?] [] [] [] []
            ) }))+]
        ] })* }
    };

    // Each item is the lines chosen so far, the latest choice, and the tables that are left.
    (@next $({ [$($chosen:tt)*] ($($latest:tt)?) [] })*) => {
        $crate::__templates! { @file $([$($chosen)* $($latest)?])* }
    };
    // An item with no table left takes one whose only line is nothing.
    (@next $({ [$($chosen:tt)*] ($($latest:tt)?) [$($table:tt $($tables:tt)*)?] })*) => {
        $crate::__templates! { @multiply $({ [$($chosen)* $($latest)?] [$($($tables)*)?] $($table)? [()] })* }
    };
    (@multiply $({ $chosen:tt $tables:tt [$($line:tt)+] $($unused:tt)? })*) => {
        $crate::__templates! { @next $($({ $chosen $line $tables })+)* }
    };

    (@file $([$({ [$($part:tt)?] [$($text:literal)?] $rest:tt })+])*) => {
        use $crate::encodings::private as __private;

        static UNFILLED: &[$crate::encodings::Row] =
            &[$($crate::__templates!(@row $([$($part)?] [$($text)?] $rest)+)),*];
        #[allow(long_running_const_eval)]
        static FILLED: __private::Filled<{ UNFILLED.len() }> = __private::Filled::new(UNFILLED);
        // A copy, so that a program links the text and not the bits.
        static TEXT_BYTES: [u8; FILLED.text_length()] = FILLED.text();
        static TEXT: &str = __private::utf8(&TEXT_BYTES);
        static ROWS: &[$crate::encodings::Row] = &FILLED.rows(UNFILLED, TEXT);

        __private::paste! {
            $crate::__file! { TEXT; $([<$($($part)?)+>] ($($("`", $text, "`",)?)+))* }
        }
        $crate::__calls! { $($crate::__templates! { @call $([$($part)?] [$($text)?] $rest)+ })* }
    };

    (@row $([$($part:tt)?] [$($text:literal)?] (
        [$($size:ident)*] [$($operand:ident: $($spec:ident)+),*] [$($bits:literal)?] [$($feature:ident)*]
        [$($effect:ident)*] [$($string_column:ident)*] [$($string:literal)*] [$($word_column:ident)*] [$($word:ident)*]
    ))+) => {{
        $($(#[allow(unused_variables)] let $word_column = $word;)*)+
        $crate::encodings::Row {
            name: concat!($($(stringify!($part),)?)+),
            sizes: &[$($($size,)*)+],
            operands: &[$($((stringify!($operand), &[$($spec),+]),)*)+],
            text: $($($text)?)+,
            bits: concat!($($($bits)?)+),
            features: 0 $($(| Features::$feature.bits())*)+,
            effects: &[$($($effect,)*)+],
            lines: &[$($crate::encodings::private::Line {
                name: concat!($(stringify!($part))?),
                columns: &[$(stringify!($string_column)),*],
                strings: &[$($string),*],
            }),+],
        }
    }};

    (@call $([$($part:tt)?] [$($text:literal)?] (
        $sizes:tt [$($operand:ident: $($spec:ident)+),*] [$($bits:literal)?] $features:tt $effects:tt
        $string_columns:tt $strings:tt [$($word_column:ident)*] [$($word:ident)*]
    ))+) => {
        $crate::encodings::private::paste! { $crate::__call! { @rows [<$($($part)?)+>] (
            [$($($bits)?)+] [<$($($part)?)+>] ($($("`", $text, "`",)?)+) ($($($word_column,)*)+) ($($($word,)*)+)
            $($($operand: $($spec)+,)*)+
        ) } }
    };
}

/// A line of one of a template's tables, or one of its rows.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// What it adds to a row's name.
    pub name: &'static str,
    /// Its table's columns: that of the name, and those of the strings. A row has none.
    pub columns: &'static [&'static str],
    /// Its strings.
    pub strings: &'static [&'static str],
}

impl Line {
    /// Its name as it is written.
    pub(super) const fn label(&self) -> &'static str {
        if self.name.is_empty() { "_" } else { self.name }
    }
}

/// The most bytes of text, and of bits, in a file.
const CAPACITY: usize = u16::MAX as usize;
const FULL: &str = "a file's templates make over 64 KB of text or bits: split it";

/// Text that is being written.
#[derive(Debug)]
struct Buffer {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Buffer {
    const fn push(&mut self, mut text: &[u8]) {
        while let [byte, rest @ ..] = text {
            assert!(self.length < CAPACITY, "{}", FULL);
            self.bytes[self.length] = *byte;
            self.length += 1;
            text = rest;
        }
    }

    /// Adds `text`, with each `{column}` replaced by what `lines` have there.
    const fn fill(&mut self, mut text: &[u8], lines: &[Line]) {
        while let [byte, rest @ ..] = text {
            text = rest;
            if *byte == b'{' {
                if let [b'{', rest @ ..] = text {
                    self.push(b"{");
                    text = rest;
                } else if let Some(rest) = self.push_column(text, lines) {
                    text = rest;
                    continue;
                }
            }
            assert!(self.length < CAPACITY, "{}", FULL);
            self.bytes[self.length] = *byte;
            self.length += 1;
        }
    }

    /// If `text` starts with a column's name and `}`, adds what `lines` have there and gives the rest of `text`.
    const fn push_column<'a>(&mut self, text: &'a [u8], mut lines: &[Line]) -> Option<&'a [u8]> {
        while let [line, later @ ..] = lines {
            let (mut columns, mut at) = (line.columns, 0);
            while let [column, others @ ..] = columns {
                if let Some([b'}', rest @ ..]) = strip_prefix(text, column.as_bytes()) {
                    if at == 0 {
                        let start = self.length;
                        self.push(line.name.as_bytes());
                        self.bytes.split_at_mut(self.length).0.split_at_mut(start).1.make_ascii_lowercase();
                    } else if at <= line.strings.len() {
                        self.push(line.strings[at - 1].as_bytes());
                    }
                    return Some(rest);
                }
                columns = others;
                at += 1;
            }
            lines = later;
        }
        None
    }
}

/// The text and bits of a file's `N` rows, with their templates' strings put in.
#[derive(Debug)]
pub struct Filled<const N: usize> {
    /// As [`File::text`](super::File::text).
    text: Buffer,
    /// The bits of those rows that templates make.
    bits: Buffer,
    /// For each row, where its own text starts and ends, and the length of its part of `bits`.
    spans: [[usize; 3]; N],
}

impl<const N: usize> Filled<N> {
    /// Fills in these rows.
    pub const fn new(rows: &[Row]) -> Self {
        const EMPTY: Buffer = Buffer { bytes: [0; CAPACITY], length: 0 };
        let (mut filled, mut at) = (Filled { text: EMPTY, bits: EMPTY, spans: [[0; 3]; N] }, 0);
        let Filled { text, bits, spans } = &mut filled;
        while at < N {
            let (row, mut operands) = (&rows[at], rows[at].operands);
            text.push(row.name.as_bytes());
            while let [(name, _), rest @ ..] = operands {
                text.push(b" ");
                text.push(name.as_bytes());
                operands = rest;
            }
            text.push(b"\t");
            let (text_start, bits_start) = (text.length, bits.length);
            if let [_, _, ..] = row.lines {
                text.fill(row.text.as_bytes(), row.lines);
                bits.fill(row.bits.as_bytes(), row.lines);
            } else {
                text.push(row.text.as_bytes());
            }
            spans[at] = [text_start, text.length, bits.length - bits_start];
            text.push(b"\n");
            at += 1;
        }
        filled
    }

    /// The length of the file's text.
    pub const fn text_length(&self) -> usize {
        self.text.length
    }

    /// The file's text, which has `LENGTH` bytes.
    pub const fn text<const LENGTH: usize>(&self) -> [u8; LENGTH] {
        *self.text.bytes.first_chunk().unwrap()
    }

    /// The finished rows, given those that it was made from and the file's text.
    pub const fn rows(&'static self, unfilled: &[Row], text: &'static str) -> [Row; N] {
        let (mut rows, mut at): ([Row; N], _) = (*unfilled.first_chunk().unwrap(), 0);
        let mut bits = utf8(self.bits.bytes.split_at(self.bits.length).0);
        while at < N {
            if let [_, _, ..] = rows[at].lines {
                let [start, end, length] = self.spans[at];
                rows[at].text = text.split_at(end).0.split_at(start).1;
                (rows[at].bits, bits) = bits.split_at(length);
            }
            at += 1;
        }
        rows
    }
}

/// The fault of a row, if a line that made it has the wrong number of strings.
pub(super) const fn check_lines(instance: &Instance) -> Option<Fault> {
    let mut lines = instance.row.lines;
    while let [line, rest @ ..] = lines {
        if let [_, columns @ ..] = line.columns
            && columns.len() != line.strings.len()
        {
            let fault = Fault::of(instance).and(&[": line `", line.label(), "` has "]).number(line.strings.len());
            return Some(fault.and(&[" strings, but its table's heading names "]).number(columns.len()));
        }
        lines = rest;
    }
    None
}
