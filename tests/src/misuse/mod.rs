//! Safe calls, made wrongly: IR that no verifier has seen, and targets that break their side of the bargain.
//!
//! Each case is spelled by bytes, so that a fuzzer can steer it and a seeded test can run a share.

mod hooks;
mod unverified;

pub use hooks::lower_with_misbehaving_target;
pub use unverified::lower_unverified;

use crate::BOARDS;
use tablature_lower::Machine;

/// A stream of choices, from bytes. Past their end it gives zeros.
struct Tape<'a>(&'a [u8]);

impl Tape<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.0.split_off_first().map_or(0, |&byte| usize::from(byte) % bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A small number, or one at an edge.
    fn number(&mut self) -> i64 {
        match self.one_in(4) {
            true => (1i64 << self.below(64)).wrapping_sub(self.pick(&[0, 1])).wrapping_mul(self.pick(&[1, -1])),
            false => self.below(20) as i64,
        }
    }

    fn machine(&mut self) -> Machine {
        BOARDS[self.below(BOARDS.len())].machine()
    }
}
