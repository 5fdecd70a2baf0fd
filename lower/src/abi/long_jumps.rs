//! What `__builtin_setjmp` and `__builtin_longjmp` do to the registers.

use crate::ir::Type;
use crate::passes::select::Selector;
use crate::records::body::{MachineInst, Registers};
use crate::records::error::Result;
use tablature_isa_macros::machine::{Reg, RegSet};

/// Selects the root, which is `__builtin_setjmp` or `__builtin_longjmp`, as the first or the second instruction.
///
/// A long jump brings back only the frame pointer and the stack pointer. So where it lands, no other register holds
/// anything, and the prologue must have saved all those that the caller counts on. Those that the whole
/// program has `reserved` are left alone.
pub(crate) fn select_nonlocal_jump(
    s: &mut Selector<'_>,
    [set, jump]: [MachineInst; 2],
    buffer: Reg,
    result: Reg,
    reserved: RegSet,
) -> Result<()> {
    let root = s.func[s.root];
    s.fixed_use(s.func.list(&root)[0], buffer)?;
    if root.ty == Type::VOID {
        return s.push_fixed(jump, &[], 0);
    }
    (s.body.has_calls, s.body.needs_frame_pointer, s.body.returns_twice) = (true, true, true);
    let Registers { banks: [integers, floats], saved, .. } = (s.target.backend.registers)(s.target, s.body);
    let defs = [(s.root, result)];
    let defs = &defs[..usize::from(s.is_needed(s.root))];
    // It is not marked as a call, since the prologue saves nothing that a call clobbers.
    s.push_fixed(set, defs, (integers | floats | saved) & !reserved)
}
