//! A stack language for filters, and its plain interpreter. `filter.txt` describes it.

use crate::board;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The variables are the letters, numbered from `A`.
pub const VARIABLES: usize = 58;
/// The variable that gets each sample.
pub const INPUT: usize = (b'x' - b'A') as usize;
/// The variable that is added to the checksum.
pub const OUTPUT: usize = INPUT + 1;
/// The most values on the stack, and the most `if`s that are open.
pub const DEPTH: usize = 8;

/// One word of a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Number(i32),
    Get(u8),
    Set(u8),
    Add,
    Subtract,
    Multiply,
    ShiftRight,
    Less,
    Min,
    Max,
    /// With the place of its `End`.
    If(u16),
    End,
    Emit,
}

/// A checked program: its stack stays within [`DEPTH`], and is empty after an `If` and at an `End`.
pub struct Program {
    words: [Word; 512],
    length: usize,
}

impl Program {
    /// Receives `filter.txt` from the host.
    #[inline(never)]
    pub fn receive() -> Program {
        let program = board::receive(c"filter.txt", &mut [0; 4096]).and_then(Program::parse);
        program.unwrap_or_else(|| crate::fail("no valid program in filter.txt"))
    }

    fn parse(text: &str) -> Option<Program> {
        let mut program = Program { words: [Word::End; 512], length: 0 };
        let (mut depth, mut open, mut opened) = (0usize, [0; DEPTH], 0usize);
        for name in text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace) {
            let (word, pops, pushes) = match name.as_bytes() {
                [letter] if letter.is_ascii_alphabetic() => (Word::Get(letter - b'A'), 0, 1),
                [b'=', letter] if letter.is_ascii_alphabetic() => (Word::Set(letter - b'A'), 1, 0),
                b"+" => (Word::Add, 2, 1),
                b"-" => (Word::Subtract, 2, 1),
                b"*" => (Word::Multiply, 2, 1),
                b">>" => (Word::ShiftRight, 2, 1),
                b"<" => (Word::Less, 2, 1),
                b"min" => (Word::Min, 2, 1),
                b"max" => (Word::Max, 2, 1),
                b"emit" => (Word::Emit, 1, 0),
                b"if" if depth == 1 => {
                    (*open.get_mut(opened)?, opened) = (program.length, opened + 1);
                    (Word::If(0), 1, 0)
                }
                b"end" if depth == 0 => {
                    opened = opened.checked_sub(1)?;
                    program.words[open[opened]] = Word::If(program.length as u16);
                    (Word::End, 0, 0)
                }
                _ => (Word::Number(name.parse().ok()?), 0, 1),
            };
            depth = Some(depth.checked_sub(pops)? + pushes).filter(|&depth| depth <= DEPTH)?;
            *program.words.get_mut(program.length)? = word;
            program.length += 1;
        }
        (depth == 0 && opened == 0).then_some(program)
    }

    /// Its words.
    pub fn words(&self) -> &[Word] {
        &self.words[..self.length]
    }

    /// Runs it on each sample, and gives the checksum.
    #[inline(never)]
    pub fn interpret(&self, samples: &[i16]) -> i32 {
        let (mut variables, mut stack, mut checksum) = ([0i32; VARIABLES], [0i32; DEPTH + 1], 0i32);
        for &sample in samples {
            let (mut at, mut depth) = (0, 0);
            variables[INPUT] = sample.into();
            while let Some(&word) = self.words().get(at) {
                let top = stack[depth];
                at += 1;
                match word {
                    Word::Number(number) => (stack[depth + 1], depth) = (number, depth + 1),
                    Word::Get(name) => (stack[depth + 1], depth) = (variables[usize::from(name)], depth + 1),
                    Word::End => {}
                    _ => {
                        depth -= 1;
                        let below = &mut stack[depth];
                        match word {
                            Word::Set(name) => variables[usize::from(name)] = top,
                            Word::Add => *below = below.wrapping_add(top),
                            Word::Subtract => *below = below.wrapping_sub(top),
                            Word::Multiply => *below = below.wrapping_mul(top),
                            Word::ShiftRight => *below = below.wrapping_shr(top as u32),
                            Word::Less => *below = (*below < top).into(),
                            Word::Min => *below = top.min(*below),
                            Word::Max => *below = top.max(*below),
                            Word::If(end) if top == 0 => at = end.into(),
                            Word::Emit => emit(top),
                            _ => {}
                        }
                    }
                }
            }
            checksum = checksum.wrapping_mul(31).wrapping_add(variables[OUTPUT]);
        }
        checksum
    }
}

static EMITTED: AtomicI32 = AtomicI32::new(0);

/// What `emit` calls.
pub extern "C" fn emit(value: i32) {
    EMITTED.store(EMITTED.load(Relaxed).rotate_left(5) ^ value, Relaxed);
}

/// A checksum of what has been emitted since the last call.
pub fn take_emitted() -> i32 {
    let emitted = EMITTED.load(Relaxed);
    EMITTED.store(0, Relaxed);
    emitted
}

/// Noise to filter.
pub fn samples() -> [i16; 1000] {
    let mut state = 1u32;
    core::array::from_fn(|_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i16
    })
}
