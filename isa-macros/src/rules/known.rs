//! What rules say of the bits above their results.
//!
//! Selection runs backward, so a value's user is selected before it is known which rule will make the value. A fact
//! therefore holds of an opcode at a type only if every rule for them gives it. A rule that says nothing makes the code
//! around it longer, and never wrong.

use super::{Action, Rule, equal};
use crate::types::{Type, TypeSet};

/// Facts about the register of a rule's result, a bit each. The first five may follow `gives`; see [the syntax](super).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Known(u8);

#[allow(non_upper_case_globals, missing_docs)]
impl Known {
    pub const Clear: Known = Known(Known::Zeroed.0 | Known::WORD.0);
    pub const Zeroed: Known = Known(8 | Known::Masked.0);
    pub const Masked: Known = Known(4 | Known::Either.0);
    pub const Either: Known = Known(2 | Known::Both.0);
    pub const Both: Known = Known(1);

    pub const NOTHING: Known = Known(0);
    /// It has zeros above bit 32.
    pub const WORD: Known = Known(16);
    /// The rule leaves any later result to a rule of its own.
    pub const FIRST_ONLY: Known = Known(32);
    /// What holds where there is no rule.
    pub const VACUOUS: Known = Known(u8::MAX);

    /// Whether it has all these facts.
    #[inline(always)]
    pub const fn has(self, facts: Known) -> bool {
        self.0 & facts.0 == facts.0
    }

    /// The facts in common.
    #[inline(always)]
    pub const fn and(self, other: Known) -> Known {
        Known(self.0 & other.0)
    }
}

/// An opcode's facts at each controlling type that is an integer or a pointer. All floats have the place of `void`.
pub type ByType = [Known; 8];

/// A scalar type's place in [`ByType`].
#[inline(always)]
pub const fn place(ty: Type) -> usize {
    if ty.code() <= Type::PTR.code() { ty.code() as usize } else { 0 }
}

/// The types that have the place of one.
const fn types_at(ty: Type) -> TypeSet {
    if ty.is(Type::VOID) { TypeSet::FLOAT.or(TypeSet::VOID) } else { TypeSet::of(&[ty]) }
}

/// What a rule gives at each type.
pub(super) const fn of(rule: &Rule) -> ByType {
    let (mut facts, mut clearing) = (rule.gives.0 | Known::FIRST_ONLY.0, TypeSet::EMPTY);
    let mut steps = rule.steps;
    while let [(action, arguments), rest @ ..] = steps {
        let mut at = 0;
        while let (Action::Row(family, size, by), true) = (action, at < arguments.len()) {
            if let (Some((operand, true)), [b'o', b'u', b't', later @ ..]) =
                (family.argument(at), arguments[at].name.as_bytes())
            {
                facts &= if later.is_empty() { u8::MAX } else { !Known::FIRST_ONLY.0 };
                let mut index = 0;
                while let (Some(ty), true) = (Type::from_index(index), later.is_empty() && index <= Type::PTR.index()) {
                    let types = if equal(by, "") { types_at(ty) } else { TypeSet::ALL };
                    if family.sizes_for(size, types) & !operand.zero_extends == 0 {
                        clearing = clearing.or(TypeSet::of(&[ty]));
                    }
                    index += 1;
                }
            }
            at += 1;
        }
        if matches!(action, Action::Holds) {
            return [Known::VACUOUS; 8];
        }
        steps = rest;
    }
    let (mut all, mut index) = ([Known::VACUOUS; 8], 0);
    while let (Some(ty), true) = (Type::from_index(index), index < all.len()) {
        if !rule.pattern.types.and(types_at(ty)).is_empty() {
            all[index] = Known(facts | if clearing.contains(ty) { Known::WORD.0 } else { 0 });
        }
        index += 1;
    }
    all
}

/// The facts of each opcode, as a table keeps them.
pub struct Facts<const OPCODES: usize, const ROWS: usize> {
    /// For each opcode, its place in `rows`.
    pub(super) places: [u8; OPCODES],
    pub(super) rows: [ByType; ROWS],
}

impl<const OPCODES: usize, const ROWS: usize> Facts<OPCODES, ROWS> {
    /// Packs them as far as there is room, and gives the room that they need.
    pub const fn new(all: &[ByType; 256]) -> (Self, [usize; 2]) {
        let mut this = Facts { places: [0; OPCODES], rows: [[Known::VACUOUS; 8]; ROWS] };
        let (mut keys, mut opcodes, mut rows, mut opcode) = ([u64::MAX; 256], 0, 1, 0);
        while opcode < 255 {
            let [a, b, c, d, e, f, g, h] = all[opcode];
            let (key, mut place) = (u64::from_le_bytes([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0]), 0);
            while place < rows && keys[place] != key {
                place += 1;
            }
            (keys[place], rows) = (key, rows + (place == rows) as usize);
            if opcode < OPCODES {
                (this.places[opcode], this.rows[place]) = (place as u8, all[opcode]);
            }
            opcode += 1;
            opcodes = if place == 0 { opcodes } else { opcode };
        }
        (this, [opcodes, if opcodes == 0 { 0 } else { rows }])
    }
}
