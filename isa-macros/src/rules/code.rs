//! The bytecode's operations, with the bytes that follow each. `v` and `to` are variables.

use crate::types::{TypeBits, TypeSet};

/// The bytes of a half-byte for each type.
pub const SIZES: usize = TypeSet::NAMES.len().div_ceil(2);

/// Four bytes of features that the target must have.
pub const NEEDS: u8 = 0;
/// `v opcode to`: an instruction that can be folded; its words and immediate go to four variables.
pub const NODE: u8 = 1;
/// `v count opcode.. to`: the same, for a class.
pub const CLASS: u8 = 2;
/// `v opcode to`: a constant; its bits go to a variable.
pub const CONSTANT: u8 = 3;
/// `v id:4 ends`: a call of this intrinsic, which never returns if `ends` is 1.
pub const INTRINSIC: u8 = 4;
/// `v count to`: an instruction's list has this length, and goes to variables.
pub const LIST: u8 = 5;
/// `bit v`: swaps `v` and the next, if the entry has this bit.
pub const SWAP: u8 = 6;
/// `v set`: a value's type is in the set.
pub const TYPE: u8 = 7;
/// `v v`: the two are equal.
pub const EQUAL: u8 = 8;
/// `v number:1`: equal to a signed byte.
pub const IS: u8 = 9;
/// `to number:8`.
pub const NUMBER: u8 = 10;
/// `id v v v v to`: calls a hook, whose outputs go to variables.
pub const HOOK: u8 = 11;
/// `index to`: a later result, or a temporary if the function has no node for it.
pub const RESULT: u8 = 12;
/// `row:2 out`: starts an instruction; if `out` is 1, its first slot writes the result.
pub const ROW: u8 = 13;
/// `row:2 out v sizes`: the same, at the size that a half-byte gives for the type of `v`, or for the controlling
/// type if `v` is 0xff. 15 is no size.
pub const SIZED: u8 = 14;
/// `slot v`: reads a value.
pub const USE: u8 = 15;
/// `slot`: writes the result.
pub const DEF: u8 = 16;
/// `slot to`: writes a new temporary.
pub const TEMP: u8 = 17;
/// `slot v`: a register's slot as it is.
pub const RAW: u8 = 18;
/// `slot v`: four slots as they are.
pub const ADDRESS: u8 = 19;
/// `slot v`: an immediate, which must fit.
pub const IMM: u8 = 20;
/// `slot v`: the same, in two slots.
pub const WIDE: u8 = 21;
/// Ends an instruction.
pub const PUSH: u8 = 22;
/// Ends an instruction, and the rule.
pub const LAST: u8 = 23;
/// `v`: the result is another name for this value. Ends the rule.
pub const SAME: u8 = 24;
/// `v`: the condition. Ends the rule.
pub const HOLDS: u8 = 25;
/// Ends the rule.
pub const DONE: u8 = 26;
/// `slot v`: writes a later result.
pub const LATER: u8 = 27;
/// `to number:1`: a signed byte.
pub const SMALL: u8 = 28;

/// The bytes of the operation that `code` starts with.
pub const fn length(code: &[u8]) -> usize {
    1 + match code[0] {
        PUSH | LAST | DONE => 0,
        DEF | SAME | HOLDS => 1,
        NODE | CONSTANT | LIST | ROW => 3,
        NEEDS => 4,
        TYPE => 1 + size_of::<TypeBits>(),
        INTRINSIC | HOOK => 6,
        NUMBER => 9,
        SIZED => 4 + SIZES,
        CLASS => 3 + code[2] as usize,
        _ => 2,
    }
}

/// Whether an operation is its rule's last.
#[cfg_attr(feature = "speed", inline(always))]
pub const fn ends(operation: u8) -> bool {
    matches!(operation, LAST | SAME | HOLDS | DONE)
}

/// Whether an operation may add a machine instruction, or meet an error.
#[cfg_attr(feature = "speed", inline(always))]
pub const fn acts(operation: u8) -> bool {
    matches!(operation, HOOK | RESULT | TEMP | PUSH | LAST | SAME)
}
