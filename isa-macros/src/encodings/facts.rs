//! How a row is encoded, told to an exporter that knows no scheme of encoding.

/// Takes each fact of a row's encoding, with its key.
pub type Facts<'a> = dyn FnMut(&'static str, Fact<'_>) + 'a;

/// One fact. `None` says that the row has no such part.
#[derive(Clone, Copy, Debug)]
pub enum Fact<'a> {
    /// One of a few words.
    Word(&'static str),
    /// Yes or no.
    Flag(bool),
    /// A number.
    Number(Option<u8>),
    /// Bytes, in memory order.
    Bytes(&'a [u8]),
    /// The operand that starts in this slot.
    Operand(Option<u8>),
    /// Where the bits of operands go.
    Slices(&'a [Slice]),
}

/// Adjacent bits of an operand that stay adjacent in the instruction.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    /// The operand's slot.
    pub slot: u8,
    /// The lowest of them in the operand.
    pub from: u8,
    /// Its place in the instruction's bytes, read as a little-endian number.
    pub to: u8,
    /// Their count.
    pub width: u8,
}
