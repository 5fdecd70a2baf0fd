//! All that a module is refused for.
//!
//! The readers and the lowerer stop at their first error, which keeps them fast. So once a module has failed, it is read
//! again in rounds. A round notes the first error of each function. It then overwrites each refused attribute, feature or
//! intrinsic with harmless text of the same length, so that places stay valid and the next round gets further:
//!
//! ```text
//! define swiftcc i64 @f() { %x = call i64 @llvm.unheard.of() ...     round 1 refuses `swiftcc`
//! define         i64 @f() { %x = call i64 @llvm.unheard.of() ...     round 2 refuses the intrinsic
//! define         i64 @f() { %x = call i64 @llvm.assume    () ...     round 3 goes on behind it
//! ```

use super::source::Source;
use super::{Diagnostic, Options, parallel};
use crate::ir::Function;
use core::ops::Range;
use memchr::{memchr, memmem, memrchr};
use std::collections::{BTreeMap, BTreeSet};
use std::vec::Vec;

/// The most kinds of error that are listed, which also bounds the rounds.
const MOST_KINDS: usize = 64;

/// An intrinsic whose arguments the reader skips, and whose result is then unspecified.
const INERT: &[u8] = b"@llvm.assume";

impl Diagnostic {
    /// This error of [`compile`](super::compile), and the first of each other kind, in the order of the text. There
    /// are at most 64.
    ///
    /// A refused type, instruction or assembly statement hides the rest of its function.
    #[doc(hidden)]
    pub fn with_others_of_compile(self, text: &[u8], options: &Options) -> Vec<Diagnostic> {
        Survey { options, lowers: true, sound: BTreeSet::new() }.run(self, text)
    }

    /// The same for an error of [`check`](super::check).
    #[doc(hidden)]
    pub fn with_others_of_check(self, text: &[u8], options: &Options) -> Vec<Diagnostic> {
        Survey { options, lowers: false, sound: BTreeSet::new() }.run(self, text)
    }
}

struct Survey<'a> {
    options: &'a Options,
    lowers: bool,
    /// The numbers of the functions that need not be lowered again.
    sound: BTreeSet<usize>,
}

impl Survey<'_> {
    fn run(mut self, first: Diagnostic, original: &[u8]) -> Vec<Diagnostic> {
        let (mut found, mut patched) = (Vec::from([first]), None::<Vec<u8>>);
        for _ in 0..MOST_KINDS {
            let (text, mut patches) = (patched.as_deref().unwrap_or(original), BTreeMap::new());
            let mut note = |error: Diagnostic| {
                let patch = Patch::for_error(&error, text);
                let offset = error.offset.unwrap_or(0);
                let line = line_around(text, offset);
                let may_be_of_a_patch = patch.is_none() && text[line.clone()] != original[line];
                if found.len() == MOST_KINDS || may_be_of_a_patch {
                    return;
                }
                match found.iter_mut().find(|known| known.cause() == error.cause()) {
                    Some(known) if error.offset < known.offset => *known = error,
                    Some(_) => {}
                    None => found.push(error),
                }
                if let Some(patch) = patch {
                    patches.entry(patch).or_insert(offset);
                }
            };
            if let Err(error) = self.round(text, &mut note) {
                note(error);
            }
            if patches.is_empty() {
                break;
            }
            let text = patched.get_or_insert_with(|| original.into());
            if patches.iter().map(|(patch, &offset)| patch.apply(text, offset)).sum::<usize>() == 0 {
                break;
            }
        }
        found.sort_by_key(|error| error.offset);
        found
    }

    fn round(&mut self, text: &[u8], note: &mut dyn FnMut(Diagnostic)) -> super::Result<()> {
        let mut source = Source::open(text, &self.options.choice)?;
        let (mut context, mut function) = (self.options.context(), Function::new());
        for number in 0.. {
            let machine = match source.next(&mut function) {
                Ok(None) => break,
                Ok(Some(machine)) => machine,
                Err(error) => {
                    note(error);
                    continue;
                }
            };
            // Inline assembly may define macros for that of later functions.
            if self.lowers && (!self.sound.contains(&number) || parallel::has_assembly(&function)) {
                match context.compile(&machine.target(), source.module(), &mut function) {
                    Ok(_) => _ = self.sound.insert(number),
                    Err(error) => note(source.fault(&function, error.at, &context.describe(error))),
                }
            }
        }
        Ok(())
    }
}

/// A word to overwrite wherever it stands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Patch {
    /// A keyword, which goes with its argument.
    Erase(Vec<u8>),
    /// A name from an open-ended set, whose unknown members are skipped.
    Misspell(Vec<u8>),
    /// An intrinsic.
    Replace(Vec<u8>),
}

impl Patch {
    fn for_error(error: &Diagnostic, text: &[u8]) -> Option<Patch> {
        let mut parts = error.cause().split('`');
        match (parts.next()?, parts.next().unwrap_or_default().as_bytes()) {
            ("the attribute " | "the module flag " | "the metadata ", name @ [b'"' | b'!', _, ..])
            | ("the feature ", name @ [_, _, ..]) => Some(Patch::Misspell(name.into())),
            ("the attribute " | "the calling convention ", word @ [b'a'..=b'z', ..]) => Some(Patch::Erase(word.into())),
            _ => {
                let rest = text.get(error.offset?..line_around(text, error.offset?).end)?;
                let callee = &rest[memmem::find(rest, b"@llvm.")?..];
                let name = &callee[..1 + callee[1..].iter().take_while(|&&byte| is_in_name(byte)).count()];
                (name.len() >= INERT.len() && name != INERT).then(|| Patch::Replace(name.into()))
            }
        }
    }

    /// Takes the place of its error, and gives how many places it has changed.
    fn apply(&self, text: &mut [u8], offset: usize) -> usize {
        let (Patch::Erase(word) | Patch::Misspell(word) | Patch::Replace(word)) = self;
        let is_whole = |&at: &usize| {
            let is_in_name = |at: usize| text.get(at).is_some_and(|&byte| is_in_name(byte) || b"%@".contains(&byte));
            !is_in_name(at.wrapping_sub(1)) && !is_in_name(at + word.len())
        };
        let mut places: Vec<usize> = memmem::find_iter(text, word).filter(is_whole).collect();
        if let Patch::Replace(_) = self {
            // An earlier call is hidden behind another error so far, and is the first place.
            places.retain(|&at| at >= offset && !text[line_around(text, at)].starts_with(b"declare"));
        }
        for &at in &places {
            let end = at + word.len();
            match self {
                Patch::Misspell(_) => text[at + 1] = b'_',
                Patch::Erase(_) => {
                    let length = argument_length(&text[end..]);
                    text[at..end + length].fill(b' ');
                }
                Patch::Replace(_) => {
                    text[at..end].fill(b' ');
                    text[at..][..INERT.len()].copy_from_slice(INERT);
                }
            }
        }
        places.len()
    }
}

/// How far a place looks for the ends of its line, so that a text on one line takes linear time too.
const LONGEST_LINE: usize = 4096;

fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let at = at.min(text.len());
    let (start, end) = (at.saturating_sub(LONGEST_LINE), text.len().min(at + LONGEST_LINE));
    memrchr(b'\n', &text[start..at]).map_or(start, |length| start + length + 1)
        ..memchr(b'\n', &text[at..end]).map_or(end, |length| at + length)
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)
}

/// The length of the `(...)`, `=N` or ` N` that a text starts with.
fn argument_length(text: &[u8]) -> usize {
    match text {
        [b'(', ..] => memchr(b')', &text[line_around(text, 0)]).map_or(0, |at| at + 1),
        [b'=' | b' ', rest @ ..] => 1 + rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        _ => 0,
    }
}
