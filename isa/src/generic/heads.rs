//! Opcodes as the heads of selection rules' patterns.

use super::{Opcode, Traits};
use tablature_isa_macros::rules::Head;

impl Opcode {
    /// As a pattern's head. A comparison commutes there, since the matcher swaps its condition with its operands.
    #[doc(hidden)]
    pub const fn head(self) -> Head {
        if matches!(self, Opcode::Const | Opcode::FConst) {
            return Head::Constant(self as u8);
        }
        let mut opcodes = [0; 4];
        opcodes[self as usize / 64] = 1 << (self as u8 % 64);
        let commutes = self.traits().contains(Traits::COMMUTES) || matches!(self, Opcode::ICmp);
        Head::Node { opcodes, values: self.values() as u8, list: self.has_list(), commutes }
    }
}
