//! What a target's encoding rows compile to, as the lowerer and the rule compiler read it.
//!
//! A machine instruction is a row number and its [`Slots`]. Operands take slots in the order that the row declares
//! them. A slot holds what the manual's assembly would show, such as an offset in bytes, and never the encoded bits.
//!
//! | Operand | Slots |
//! |---|---|
//! | A register, a number or a condition | One |
//! | A label | One: the distance in bytes from the start of the instruction |
//! | A `Tied` register | Two, written and then read |
//! | A wide number | Two, low and then high |
//! | Memory, or `Rm` | Four: base, index, the scale's logarithm and displacement |

use crate::types::{Type, TypeSet};

/// The operands of one machine instruction.
///
/// A register slot names its register in the low byte. Encoders and printers ignore its upper bytes, where the lowerer
/// keeps the value that the register holds.
pub type Slots = [u32; 8];

/// A register's number. One numbering covers all of a target's banks: registers that can be allocated are below 64,
/// and the rest, such as a zero register, are from 64 to 0xEF.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct Reg(pub u8);

impl Reg {
    /// An absent base or index.
    pub const NONE: Reg = Reg(0xff);

    /// The register that a slot names.
    #[inline]
    pub const fn of(slot: u32) -> Reg {
        Reg(slot as u8)
    }

    /// The slot that names this register.
    #[inline]
    pub const fn slot(self) -> u32 {
        self.0 as u32
    }
}

/// A set of registers, one bit for each number below 64.
pub type RegSet = u64;

/// Features of any instruction set, as its `Features::erased` gives them. The default has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct FeatureSet(#[doc(hidden)] pub u32);

bitflags::bitflags! {
    /// What a row does besides reading and writing its operands.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Effects: u16 {
        /// Reads the condition flags.
        const READS_FLAGS = 1 << 0;
        /// May change the condition flags. A row that keeps some for a later reader also has `READS_FLAGS`.
        const WRITES_FLAGS = 1 << 1;
        /// Reads memory.
        const LOADS = 1 << 2;
        /// Writes memory.
        const STORES = 1 << 3;
        /// Does something else that counts even when no result is used: a branch, a barrier, a possible trap.
        const ACTS = 1 << 4;
        /// Its tied input and its first other input may trade places.
        const COMMUTES = 1 << 5;
        /// Has no encoding: the target's emitter expands it once registers are known.
        const PSEUDO = 1 << 6;
        /// Control does not go on to the next instruction.
        const ENDS = 1 << 7;
        /// It has a fixed register or a list of registers. This one is derived, never declared.
        const CONSTRAINS = 1 << 8;
    }
}

/// What the register allocator needs of one row. The masks have one bit for each slot.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
#[non_exhaustive]
pub struct Roles {
    /// Registers that are read: a memory operand's base and index, and the input of a tied pair, too.
    pub uses: u8,
    /// Registers that are written.
    pub defs: u8,
    /// Those `defs` that are written before the last input is read, and so share a register with none. A temporary is
    /// one of these that nothing reads.
    pub early: u8,
    /// Those `defs` that are the same register as the use in the slot after them.
    pub tied: u8,
    /// Registers that are numbered one above the register of the operand before them, which is in the same list.
    pub follows: u8,
    /// Its other effects.
    pub effects: Effects,
    /// For each slot, its place in the target's table of operand kinds. That gives a register slot its [`RegSet`], in
    /// which one member means a fixed register, and an immediate slot its test of what fits.
    #[doc(hidden)]
    pub kinds: [u8; 8],
}

impl Roles {
    /// Whether it writes at most its first slot, which is neither early nor tied.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_plain_result(&self) -> bool {
        u16::from_le_bytes([self.early, self.tied]) == 0 && self.defs < 2
    }

    /// Whether slot `at` is no result, or shares its register with no other result, nor with an input if it is early.
    #[doc(hidden)]
    #[inline]
    pub fn has_no_rival(&self, slots: &Slots, at: usize) -> bool {
        let (bit, own) = (1 << at, 1 << at | (self.tied & 1 << at) << 1);
        let rivals = (self.defs | if self.early & bit != 0 { self.uses } else { 0 }) & !own;
        self.defs & bit == 0 || (0..slots.len()).all(|other| rivals >> other & 1 == 0 || slots[other] != slots[at])
    }
}

/// The [`Roles`] of each row, by its number.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoleTable {
    roles: &'static [Roles],
    /// Each row's place in `roles`; empty where that is its number.
    #[cfg(not(feature = "speed"))]
    places: &'static [u8],
}

impl RoleTable {
    /// The table of one record for each row.
    pub const fn new(roles: &'static [Roles]) -> RoleTable {
        RoleTable {
            roles,
            #[cfg(not(feature = "speed"))]
            places: &[],
        }
    }

    /// The roles of a row.
    ///
    /// # Panics
    /// If there is no such row.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn of(&self, row: usize) -> &'static Roles {
        #[cfg(not(feature = "speed"))]
        let row = if self.places.is_empty() { row } else { self.places[row].into() };
        &self.roles[row]
    }
}

impl core::ops::Index<usize> for RoleTable {
    type Output = Roles;

    #[cfg_attr(feature = "speed", inline(always))]
    fn index(&self, row: usize) -> &Roles {
        self.of(row)
    }
}

/// The roles of some rows below `ROWS`, of which at most `DISTINCT` differ, in half the room.
#[doc(hidden)]
pub struct SharedRoles<const ROWS: usize, const DISTINCT: usize> {
    roles: [Roles; DISTINCT],
    places: [u8; ROWS],
}

impl<const ROWS: usize, const DISTINCT: usize> SharedRoles<ROWS, DISTINCT> {
    /// The arrays for the rows that are `wanted`, and how many records differ. To ask for any other row is to panic.
    pub const fn new(all: &[Roles], wanted: &[bool; ROWS]) -> (Self, usize) {
        const fn key(roles: &Roles) -> u128 {
            let Roles { uses, defs, early, tied, follows, effects, kinds } = *roles;
            let [low, high] = effects.bits().to_le_bytes();
            let masks = u64::from_le_bytes([uses, defs, early, tied, follows, low, high, 0]);
            (masks as u128) << 64 | u64::from_le_bytes(kinds) as u128
        }
        assert!(DISTINCT <= 255);
        let (mut this, mut keys) = (SharedRoles { roles: [all[0]; DISTINCT], places: [u8::MAX; ROWS] }, [0; DISTINCT]);
        let (mut count, mut row) = (0, 0);
        while row < ROWS {
            if !wanted[row] {
                row += 1;
                continue;
            }
            let (key, mut place) = (key(&all[row]), 0);
            while place < count && keys[place] != key {
                place += 1;
            }
            (this.roles[place], keys[place], this.places[row]) = (all[row], key, place as u8);
            (count, row) = (count + (place == count) as usize, row + 1);
        }
        (this, count)
    }

    /// Their table; or that of `all`, which saves a load, with the feature `speed`.
    pub const fn table(&'static self, all: &'static [Roles]) -> RoleTable {
        let _ = (&self.roles, &self.places, all);
        #[cfg(feature = "speed")]
        return RoleTable::new(all);
        #[cfg(not(feature = "speed"))]
        RoleTable { roles: &self.roles, places: &self.places }
    }
}

/// How an operand lies in the slots.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Form {
    /// One slot: a register that is read.
    Use,
    /// One slot: a register that is written.
    Def,
    /// Two slots, written and then read, that name one register.
    Tied,
    /// One slot: a number, a condition or the like, as an `i32`.
    Imm,
    /// Two slots, low and then high: a 64-bit number.
    Wide,
    /// One slot: a distance in bytes from the start of this instruction. Before emission, the lowerer's label.
    Label,
    /// Four slots: base, index, the scale's logarithm and displacement.
    Memory,
}

/// One operand of a [`Family`].
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Operand {
    /// Its name in the row.
    pub name: &'static str,
    /// How it lies in the slots.
    pub form: Form,
    /// Its first slot.
    pub slot: u8,
    /// The registers that it may name at some size; empty if it is no register.
    pub registers: RegSet,
    /// A bit for each size at which its kind [zero-extends](crate::encodings::Kind::zero_extends).
    pub zero_extends: u64,
}

/// One member of a size family.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Size {
    /// Its name in rows and rules.
    pub name: &'static str,
    /// The controlling types for which a rule that names no size takes this one, if no earlier size has them.
    pub types: TypeSet,
    /// Its place among the target's sizes.
    #[doc(hidden)]
    pub id: u8,
    /// The kind of a register operand that names no kind.
    #[doc(hidden)]
    pub register: u8,
    /// What it gives names to in bit patterns and assembly text, such as `"sf=1 T=2d"`.
    #[doc(hidden)]
    pub constants: &'static str,
    /// The target's feature bits that a row needs at this size, besides its own.
    #[doc(hidden)]
    pub features: u32,
}

impl Size {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        types: TypeSet,
        id: u8,
        register: u8,
        constants: &'static str,
        features: u32,
    ) -> Size {
        Size { name, types, id, register, constants, features }
    }
}

/// One declared row, for const evaluation: rules and hand-written lowering name rows by these constants.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Family {
    /// Its name.
    pub name: &'static str,
    /// The row number of its first size. The other sizes follow.
    pub first: u16,
    /// Its sizes; empty for a row of one size.
    pub sizes: &'static [Size],
    /// Its operands, in the declared order.
    #[doc(hidden)]
    pub operands: &'static [Operand],
    /// The target's feature bits that it needs, all of them.
    #[doc(hidden)]
    pub features: u32,
    /// Where an operand is a register or memory, and this is the register form: the memory form. All other operands
    /// have the same slots in both.
    pub memory: Option<&'static Family>,
}

impl Family {
    /// The row number of one size.
    ///
    /// # Panics
    /// If the family has no such size; in a constant, that is a compile error.
    pub const fn at(&self, size: Size) -> u16 {
        let mut at = 0;
        while self.sizes[at].id != size.id {
            at += 1;
        }
        self.first + at as u16
    }

    /// The place among its sizes of a row, if that is one of its own.
    #[inline(always)]
    pub const fn place_of(&self, row: u16) -> Option<usize> {
        let place = row.wrapping_sub(self.first) as usize;
        if place < self.sizes.len() || place == 0 { Some(place) } else { None }
    }

    /// Its row at each of another family's sizes, or `u16::MAX` where it lacks one.
    pub const fn like<const N: usize>(&self, other: &Family) -> [u16; N] {
        let (mut rows, mut at) = ([u16::MAX; N], 0);
        while at < other.sizes.len() * self.sizes.len() {
            let (theirs, own) = (at / self.sizes.len(), at % self.sizes.len());
            if other.sizes[theirs].id == self.sizes[own].id {
                rows[theirs] = self.first + own as u16;
            }
            at += 1;
        }
        rows
    }

    /// Whether a row is one of its own.
    #[inline(always)]
    pub const fn has(&self, row: u16) -> bool {
        self.place_of(row).is_some()
    }

    /// The operand that an argument of a rule's step stands for, and whether that is written. A tied one takes two.
    #[doc(hidden)]
    pub const fn argument(&self, mut index: usize) -> Option<(&'static Operand, bool)> {
        let mut operands = self.operands;
        while let [operand, rest @ ..] = operands {
            let count = 1 + matches!(operand.form, Form::Tied) as usize;
            if index < count {
                return Some((operand, index == 0 && matches!(operand.form, Form::Def | Form::Tied)));
            }
            (operands, index) = (rest, index - count);
        }
        None
    }

    /// A bit for each size that a rule's step may take: the one that it names, or else the first for each of some types.
    #[doc(hidden)]
    pub const fn sizes_for(&self, name: &str, mut types: TypeSet) -> u64 {
        let (mut found, mut at) = (self.sizes.is_empty() as u64, 0);
        while at < self.sizes.len() {
            let size = &self.sizes[at];
            let serves =
                if name.is_empty() { !size.types.and(types).is_empty() } else { crate::formats::same(size.name, name) };
            (found, types, at) = (found | (serves as u64) << at, types.without(size.types), at + 1);
        }
        found
    }

    /// The row number of the first size that has `ty`. A family without sizes has every type.
    pub const fn of(&self, ty: Type) -> Option<u16> {
        let mut at = 0;
        while at < self.sizes.len() {
            if self.sizes[at].types.contains(ty) {
                return Some(self.first + at as u16);
            }
            at += 1;
        }
        if self.sizes.is_empty() { Some(self.first) } else { None }
    }
}
