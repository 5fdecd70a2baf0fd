//! The call of the profiler that `-pg` asks of each function.

use super::Parser;
use super::error::Result;
use crate::{Inst, Opcode, Type};

impl Parser<'_> {
    /// Some of these routines take the function's return address. The others find it by the frame pointer.
    #[cold]
    pub(super) fn call_profiler(&mut self, name: &str) -> Result<()> {
        self.body.start_instruction(crate::Value(self.f.value_count() as u32), self.src.offset());
        let caller = self.emit(Inst::new(Opcode::ReturnAddr, Type::PTR, [0; 3]))?;
        self.call_c(name, Type::VOID, &[caller]).map(drop)
    }
}
