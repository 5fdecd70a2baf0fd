//! What every instruction set offers, and one instruction of a set, whose operands are known to fit.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use super::text::Entry;
use super::{Fact, Facts, Kind, Substitute};
use crate::machine::{Effects, Reg, RegSet, Roles, Size, Slots};

/// The bytes of one instruction.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Encoded(#[doc(hidden)] pub ArrayVec<u8, 16>);

impl Deref for Encoded {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Encoded {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// What an instruction set's bit patterns mean. Any item that this gains will have a default.
pub trait Encoding {
    /// The length of which every instruction's is a multiple.
    const UNIT: usize;

    /// Writes an instruction and gives its length, checking nothing: operands that do not fit give wrong bytes. It may
    /// change the bytes past that length.
    ///
    /// # Panics
    /// If there is no such row.
    fn encode(row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize;

    /// Offers `take` each row that the start of `bytes` may be, the preferred first, with its operands and length,
    /// until it returns `true`. Tied, fixed and following registers need not be filled in.
    fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &Slots, usize) -> bool);

    /// Whether operands that each fit their kind can be encoded together.
    fn allows(_row: u16, _slots: &Slots) -> bool {
        true
    }

    /// Tells how a row that is no pseudo-instruction is encoded. The keys are those of the exported JSON.
    #[doc(hidden)]
    fn encoding_facts(_row: u16, note: &mut Facts<'_>) {
        note("scheme", Fact::Word("custom"));
    }
}

/// The tables that [`instruction_set!`](crate::instruction_set) builds. Only that macro implements it.
pub trait InstructionSet: Encoding + Copy + 'static {
    /// Its name.
    const NAME: &'static str;
    /// The names of its features, in the order of their bits.
    const FEATURE_NAMES: &'static [&'static str];
    /// The name of each operand kind from 1 on, after a space.
    #[doc(hidden)]
    const KIND_NAMES: &'static str;

    /// For each row, what its slots are.
    #[doc(hidden)]
    fn roles() -> &'static [Roles];
    /// For each operand kind, the registers that can be allocated to it.
    #[doc(hidden)]
    fn register_sets() -> &'static [RegSet];
    /// For each row, the bits of the features that it needs.
    #[doc(hidden)]
    fn features() -> &'static [u32];
    /// Whether an operand of this kind can hold `value`.
    #[doc(hidden)]
    fn fits(kind: u8, value: i64) -> bool;
    /// The operand kinds.
    #[doc(hidden)]
    fn kinds() -> &'static [Kind];
    /// The tables for assembly text.
    #[doc(hidden)]
    fn tables() -> Tables;
}

/// An instruction set's names and assembly text. It is no generic type, so that the code that reads it exists once.
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    pub(super) roles: &'static [Roles],
    pub(super) kinds: &'static [Kind],
    pub(super) entries: &'static [Entry],
    pub(super) texts: &'static [&'static str],
    pub(super) sizes: &'static [Size],
    pub(super) requires_hash: bool,
}

impl Tables {
    #[doc(hidden)]
    pub fn new<S: InstructionSet>(
        entries: &'static [Entry],
        texts: &'static [&str],
        sizes: &'static [Size],
        requires_hash: bool,
    ) -> Self {
        Tables { roles: S::roles(), kinds: S::kinds(), entries, texts, sizes, requires_hash }
    }
}

/// Why there is no such instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum InstructionError {
    /// No row has this number or mnemonic.
    Unknown,
    /// The operand in this slot does not fit its kind, or is not the register that another operand makes it.
    Operand(u8),
    /// No form of the instruction takes these operands together.
    Operands,
    /// It is a pseudo-instruction, which has no bytes.
    Pseudo,
}

impl fmt::Display for InstructionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstructionError::Unknown => f.write_str("unknown instruction"),
            InstructionError::Operand(slot) => write!(f, "the operand in slot {slot} does not fit the instruction"),
            InstructionError::Operands => f.write_str("no form of the instruction takes these operands"),
            InstructionError::Pseudo => f.write_str("a pseudo-instruction has no encoding"),
        }
    }
}

impl core::error::Error for InstructionError {}

/// The register that slot `at` must name, given the slots before it, if it has no choice.
#[inline]
fn implied(roles: &Roles, kind: &Kind, slots: &Slots, at: usize) -> Option<Reg> {
    let before = Reg::of(slots[at.saturating_sub(1)]);
    if roles.tied << 1 >> at & 1 != 0 {
        Some(before)
    } else if roles.follows >> at & 1 != 0 {
        let next = Reg(before.0.wrapping_add(1));
        Some(if kind.has(next) { next } else { Reg(kind.registers.trailing_zeros() as u8) })
    } else {
        kind.only()
    }
}

/// Checks `slots` and gives their one spelling. Slots that are not `given` are filled in, where they have no choice.
pub(super) fn settle(roles: &Roles, kinds: &[Kind], slots: &Slots, given: u8) -> Result<Slots, InstructionError> {
    let mut settled = Slots::default();
    for (at, &kind) in roles.kinds.iter().enumerate().filter(|&(_, &kind)| kind != 0) {
        let kind = &kinds[kind as usize];
        let value = kind.value(slots, at);
        let value = match implied(roles, kind, &settled, at) {
            Some(register) if given >> at & 1 == 0 || value == register.0.into() => register.0.into(),
            Some(_) => return Err(InstructionError::Operand(at as u8)),
            None => value,
        };
        kind.store(value, &mut settled, at).ok_or(InstructionError::Operand(at as u8))?;
    }
    Ok(settled)
}

/// One instruction of the set `S`, whose operands fit its row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction<S> {
    row: u16,
    slots: Slots,
    set: PhantomData<S>,
}

impl<S: InstructionSet> Instruction<S> {
    /// The instruction of this row with these slots.
    pub fn new(row: u16, slots: &Slots) -> Result<Self, InstructionError> {
        Self::complete(row, slots, u8::MAX)
    }

    /// As [`Instruction::new`], but tied, fixed and following registers are filled in unless their slot has a bit in
    /// `given`.
    #[doc(hidden)]
    pub fn complete(row: u16, slots: &Slots, given: u8) -> Result<Self, InstructionError> {
        let roles = S::roles().get(row as usize).ok_or(InstructionError::Unknown)?;
        let slots = settle(roles, S::kinds(), slots, given)?;
        if S::allows(row, &slots) {
            Ok(Instruction { row, slots, set: PhantomData })
        } else {
            Err(InstructionError::Operands)
        }
    }

    /// The instruction that `bytes` start with, and its length.
    pub fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        let mut found = None;
        S::candidates(bytes, &mut |row, slots, length| {
            found = Self::complete(row, slots, 0).ok().map(|instruction| (instruction, length));
            found.is_some()
        });
        found
    }

    /// The instruction that `text` spells: of several, the first of the shortest. A label is written `.+8`.
    pub fn parse(text: &str) -> Result<Self, InstructionError> {
        let (tables, text) = (S::tables(), text.trim_ascii());
        let rows = || tables.candidates(text).filter(|&row| tables.has_mnemonic(row, text));
        let spelt = rows().filter_map(|row| {
            let (slots, given) = tables.parse(row, text, &mut super::text::Literals)?;
            let instruction = Self::complete(row, &slots, given).ok()?;
            Some((instruction, instruction.encode().ok()?.len()))
        });
        match spelt.min_by_key(|&(_, length)| length) {
            Some((instruction, _)) => Ok(instruction),
            None if rows().next().is_some() => Err(InstructionError::Operands),
            None => Err(InstructionError::Unknown),
        }
    }

    /// Its bytes.
    pub fn encode(&self) -> Result<Encoded, InstructionError> {
        if self.roles().effects.contains(Effects::PSEUDO) {
            return Err(InstructionError::Pseudo);
        }
        let mut bytes = [0; 16];
        let length = S::encode(self.row, &self.slots, &mut bytes);
        Ok(Encoded(bytes.into_iter().take(length).collect()))
    }

    /// Its row number.
    pub fn row(&self) -> u16 {
        self.row
    }

    /// Its operands.
    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    /// What its slots are.
    pub fn roles(&self) -> &'static Roles {
        &S::roles()[self.row as usize]
    }

    /// The kind of what is in slot `at`.
    ///
    /// # Panics
    /// If there is no such slot.
    pub fn kind(&self, at: usize) -> &'static Kind {
        &S::kinds()[self.roles().kinds[at] as usize]
    }

    /// The name of its row.
    pub fn name(&self) -> &'static str {
        S::tables().name(self.row)
    }

    /// Its assembly text, with other text, such as a symbol's name, for some numbers.
    #[doc(hidden)]
    pub fn display_with<'a>(&'a self, substitute: Substitute<'a>) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| S::tables().print(self.row, &self.slots, substitute, f))
    }
}

impl<S: InstructionSet> fmt::Display for Instruction<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_with(&[]).fmt(f)
    }
}

impl<S: InstructionSet> fmt::Debug for Instruction<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{} `{self}`", self.name(), self.row)
    }
}

impl<S: InstructionSet> core::str::FromStr for Instruction<S> {
    type Err = InstructionError;

    fn from_str(text: &str) -> Result<Self, InstructionError> {
        Self::parse(text)
    }
}
