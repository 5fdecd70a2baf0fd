//! Branch protection, and the clearing of registers before a return.
//!
//! Marks and signatures are hints, which a core without the extensions skips. The key is A, and the modifier the stack
//! pointer as the function was entered with it.

use super::calls::AAPCS64;
use super::emit::put_slots;
use crate::authoring::emit::expansions;
use crate::ir::{Attributes, Module, ModuleFlags};
use crate::isa::aarch64::*;
use crate::output::{self, Object};
use crate::passes::backend::Last;
use crate::passes::emit::Emitter;
use crate::passes::emit::hardening::{Hardening, SIGNS, ZEROES};
use crate::passes::emit::zeroing::passing_registers;
use crate::records::code::Unwind;
use crate::records::error::Result;

pub(super) static HARDENING: Hardening =
    Hardening { honours: Attributes::BRANCH_TARGETS.union(SIGNS).union(ZEROES), enter, landing };

/// The place in the emitter's state that is 1 once the prologue has signed the return address.
pub(super) const SIGNED: usize = 0;

/// The operands of `bti` for calls and for jumps, and those of `paciasp`.
const CALLS: u32 = 1;
const JUMPS: u32 = 2;
const KEY: u32 = 0;
const STACK_POINTER: u32 = 1;

expansions! {
    (e) by put_slots;

    do enter()   => case (!e.body.attributes.contains(Attributes::BRANCH_TARGETS)) | Bti(CALLS);
    do landing() => Bti(JUMPS);
    do sign()    => PacLr(KEY, STACK_POINTER), do Emitter::unwind(Unwind::ToggleSigning);
    // The code after the return or the jump has a signed address again.
    do authenticate(last: Last<'_>)
        => AutLr(KEY, STACK_POINTER), do Emitter::unwind(Unwind::ToggleSigning), do last(), do Emitter::unwind(Unwind::ToggleSigning);
    do before_return()
        => case (!e.body.attributes.intersects(ZEROES)) | do Emitter::zero_registers(passing_registers(&AAPCS64), 1 << X16.0);
}

#[inline]
pub(super) fn before_saves(e: &mut Emitter<'_>) -> Result<()> {
    if e.body.attributes.intersects(SIGNS) { sign_if_asked(e) } else { Ok(()) }
}

#[cold]
fn sign_if_asked(e: &mut Emitter<'_>) -> Result<()> {
    if e.frame.saved >> X30.0 & 1 == 0 && !e.body.attributes.contains(Attributes::SIGN_LEAF_RETURN) {
        return Ok(());
    }
    // A call may land on `paciasp` too.
    if e.body.attributes.contains(Attributes::BRANCH_TARGETS) && e.offset() == 4 {
        e.code.bytes.clear();
        e.code.instructions = 0;
    }
    e.state[SIGNED] = 1;
    sign(e)
}

pub(super) fn add_properties(object: &mut Object, module: &Module) -> output::Result<()> {
    const GNU_PROPERTY_AARCH64_FEATURE_1_AND: u32 = 0xc000_0000;
    let features = [ModuleFlags::BRANCH_TARGETS, ModuleFlags::SIGNED_RETURNS, ModuleFlags::GUARDED_STACK];
    object.add_property(GNU_PROPERTY_AARCH64_FEATURE_1_AND, &features.map(|it| module.flags.contains(it)))
}
