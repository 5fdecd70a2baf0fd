//! Seeded choices that are the same on every host and with every version of the dependencies.

/// A stream of choices, from a seed.
#[derive(Clone, Debug)]
pub struct Dice(pub u64);

/// Spreads each bit over all the others.
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits ^ bits >> 32
}

impl Dice {
    /// The stream that a name stands for.
    pub fn named(name: &[u8]) -> Dice {
        Dice(name.iter().fold(0, |seed: u64, &byte| seed.wrapping_mul(131).wrapping_add(byte.into())))
    }

    /// Any number.
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.roll() % bound as u64) as usize
    }

    /// True once in so many times.
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// One of the choices.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// One of the words, which single blanks part.
    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }
}
