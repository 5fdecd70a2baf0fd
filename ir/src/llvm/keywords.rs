//! Sets of keywords with their meanings, hashed at compile time by their first eight bytes.

/// Declares a set: `static NAME: Meaning = { "word" | "other" => meaning, };`
macro_rules! keywords {
    ($($(#[$doc:meta])* static $name:ident: $meaning:ty = { $($($word:literal)|+ => $value:expr,)* };)*) => {$(
        $(#[$doc])*
        static $name: $crate::llvm::keywords::Keywords<$meaning, { [$($($word),+),*].len() }> =
            $crate::llvm::keywords::Keywords::new([$($(($word, $value)),+),*]);
    )*};
}

#[derive(Clone, Copy)]
struct Row<T> {
    head: u64,
    word: &'static str,
    meaning: T,
}

pub(super) struct Keywords<T, const N: usize> {
    /// Open addressing: the number of a row, or `u8::MAX`.
    slots: [u8; 256],
    rows: [Row<T>; N],
}

/// The first eight bytes of a word, padded with zeros.
pub(super) const fn head_of(word: &[u8]) -> u64 {
    let (mut head, mut at) = (0, 0);
    while at < word.len() && at < 8 {
        head |= (word[at] as u64) << (8 * at);
        at += 1;
    }
    head
}

#[inline(always)]
const fn slot_of(head: u64) -> u8 {
    (head.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8
}

impl<T: Copy, const N: usize> Keywords<T, N> {
    pub const fn new(words: [(&'static str, T); N]) -> Self {
        assert!(N <= 160, "a full table makes misses slow");
        let mut table = Keywords { slots: [u8::MAX; 256], rows: [Row { head: 0, word: "", meaning: words[0].1 }; N] };
        let mut at = 0;
        while at < N {
            let (word, meaning) = words[at];
            let head = head_of(word.as_bytes());
            let mut slot = slot_of(head);
            while table.slots[slot as usize] != u8::MAX {
                slot = slot.wrapping_add(1);
            }
            table.slots[slot as usize] = at as u8;
            table.rows[at] = Row { head, word, meaning };
            at += 1;
        }
        table
    }

    /// The meaning of `word`, whose [`head_of`] is `head`.
    #[inline(always)]
    pub fn find(&self, head: u64, word: &[u8]) -> Option<T> {
        let mut slot = slot_of(head);
        loop {
            let row = self.rows.get(self.slots[slot as usize] as usize)?;
            if row.head == head && (word.len() < 8 || word == row.word.as_bytes()) {
                return Some(row.meaning);
            }
            slot = slot.wrapping_add(1);
        }
    }

    pub fn get(&self, word: &[u8]) -> Option<T> {
        self.find(head_of(word), word).filter(|_| !word.contains(&0))
    }
}
