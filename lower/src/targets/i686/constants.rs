//! Makes constants and addresses in registers.

use super::emit::{FAR, fill, from_base, note_lowered, put};
use super::expansions::add;
use super::isa::*;
use crate::authoring::emit::{Memory, Purpose, Relocated, expansions};
use crate::ir::{Symbol, Type};
use crate::passes::emit::Constant;
use crate::records::code::{OFFSET_TABLE, Referent};
use crate::targets::x86_64::constants::{integer, is_direct, is_pooled, pooled, repeated, uniform};
use crate::targets::x86_64::emit::FROM_RIP;
use tablature_isa_macros::machine::Reg;

expansions! {
    (e) by put;

    do constant(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do integer(d, (k as u32).into())
         | let (Constant::Frame(base, k)) = (*constant), let (n, k) = (e.address(base, k)), do add(d, n, k)
         | let (Constant::Symbol(OFFSET_TABLE, _)) = (*constant), do table_base(d)
         | case (e.target.pic && matches!(constant, Constant::Symbol(..))), do table_base(d), do from_table(ty, d, d, constant)
         | do from_table(ty, d, Reg::NONE, constant);
    /// Makes a constant that may be in memory, given the register that has the global offset table if any does.
    do from_table(ty: Type, d, got, constant: &Constant<'_>)
        => let (Constant::Symbol(s, k)) = (*constant), do symbol(d, got, s, k)
         | let (Constant::Float(bits)) = (*constant), do vector(d, got, &bits.to_le_bytes()[..ty.bits() as usize / 8])
         | let (Constant::Wide(bytes)) = (*constant), do vector(d, got, bytes)
         | if (*constant == Constant::Undefined);
    do symbol(d, got, s: Symbol, k: i64)
        => case (!e.target.pic || is_direct(e.target, e.module, s)), do address(d, got, Referent::Symbol(s), k)
         | MovRm.memory.W(d, Memory::at(got, FAR)), do fill(0, Relocated::to(Purpose::GotLoad, s)), do add(d, d, k as i32);
    do address(d, got, to: Referent, k: i64)
        => case (e.target.pic), Lea.W(d, Memory::at(got, FAR)), do fill(0, from_base(got, e, to, k))
         | MovRi.W(d, 0), do fill(0, from_base(got, e, to, k));
    // The bytes that count from `rip` in 64-bit mode have an absolute address here.
    do vector(d, got, bytes: &[u8])
        => case (!is_pooled(e.target, bytes)), do uniform(d, bytes)
         | case (e.target.pic && got == Reg::NONE), Push32(RAX), do note_lowered(4), do table_base(RAX), do vector(d, RAX, bytes),
           Pop32(RAX), do note_lowered(-4)
         | let unit = (repeated(e, bytes)), let at = (e.pool(unit)?),
           do pooled(d, unit.len(), bytes.len(), if e.target.pic { Memory::at(got, FAR) } else { FROM_RIP }),
           do fill(0, from_base(got, e, Referent::Data, at.into()));

    /// Finds the global offset table. Processors take a call of the next instruction for no call, and expect no return.
    do table_base(d)
        => let popped = (e.offset() + 5), Call(5), do note_lowered(4), Pop32(d), do note_lowered(-4), do add_far(d),
           do fill(0, Relocated::to(Purpose::GotBase, OFFSET_TABLE).plus((e.offset() - 4 - popped).into()));
    do add_far(d) => case (e.flags_live), Lea.W(d, Memory::at(d, FAR)) | AddMi.W(d, FAR);
}
