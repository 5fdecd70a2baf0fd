//! What pseudo rows and the steps of a frame become.

use super::calls::{FLOATS, POPPED, popped, stacked_floats};
use super::constants::{address, from_table, table_base};
use super::emit::{FAR, fill, note_lowered, put};
use super::frame::leave;
use super::isa::*;
use super::legality::TLS_GET_ADDR;
use super::moves::{load, store};
use crate::abi::common::{ThreadModel, skips_plt};
use crate::authoring::emit::{Memory, Purpose, Relocated, expansions};
use crate::ir::{Symbol, Type, Value};
use crate::passes::backend::Save;
use crate::passes::emit::{Constant, Emitter};
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use crate::targets::x86_64::emit::relative;
use crate::targets::x86_64::expansions::{PAGE, climb, long_jump, probe, set_jump};
use crate::targets::x86_64::hardening::before_return;
use tablature_isa_macros::machine::{Reg, Slots};

expansions! {
    pub(super) expand(e, it, size) by put, except TableAddr;

    Return                       => do push_floats(stacked_floats(&e.func.own_signature())), do leave(true, &ret);
    CallSymbol(callee: Symbol)   => do call_symbol(callee);
    TailSymbol(callee: Symbol)   => do leave(false, &|e| jump(e, callee));
    // The register is in the next slot, and is not r11.
    TailR11(row: u32)            => do leave(false, &|e| jump_to(e, row as u16, it.reg(1)));
    Trap(code: u32)              => do Emitter::trap(code), Ud2();
    FrameAddr(a, depth: u32)     => MovMr.W(a, RBP), do climb(a, depth, parent);
    Alloca(a, t)                 => Lea.W(t, Memory::at(RSP, PAGE)), SubRm.W(t, a), do probe(rows::Lea.at(W), t),
                                    Lea.W(a, Memory::at(RSP, e.body.outgoing.next_multiple_of(16) as i32));
    RaiseStack(bytes: i32)       => do lower(-bytes);
    Marker                       => ;
    Keep                         => ;
    Anything                     => ;
    Landing                      => ;
    SetJump                      => do set_jump(rows::Lea.at(W), 4, landing);
    LongJump                     => do long_jump(rows::Lea.at(W), 4);

    GotBase(a)                   => do table_base(a);
    GotAddress(a, got, id: u32)  => do remake(a, got, Value(id));
    GotConstant(a, got, id: u32) => do remake(a, got, Value(id));
    GotTable(a, got)             => let table = (e.distance_table(0)?), do address(a, got, Referent::Data, table.into());

    // The control word rounds toward zero for a moment.
    Truncate(p, t)
        => Fld80(Memory::at(p, 0)), Fisttp.X(Memory::at(p, 0))
         | Fld80(Memory::at(p, 0)), Fnstcw(Memory::at(p, 10)), Movzx16.memory.W(t, Memory::at(p, 10)), OrMi.W(t, 0xc00),
           MovMr.memory.W(Memory::at(p, 12), t), Fldcw(Memory::at(p, 12)), Fistp.X(Memory::at(p, 0)), Fldcw(Memory::at(p, 10));

    ThreadWord(a, offset: u32)   => MovRm.memory.W(a, in_thread(offset));
    ThreadAddr(a, symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalExec),
           MovRm.memory.W(a, in_thread(0)), Lea.W(a, Memory::at(a, FAR)), do fill(0, Relocated::to(Purpose::ThreadOffset, symbol))
         | do table_base(a), MovRm.memory.W(a, Memory::at(a, FAR)), do fill(0, Relocated::to(Purpose::ThreadEntry, symbol)),
           AddRm.memory.W(a, in_thread(0));
    // With `ebx` as an index, the general-dynamic sequence has the 12 bytes that a linker may rewrite.
    ThreadCall(symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalDynamic),
           do find_block(Memory::at(RBX, FAR), Purpose::ModuleIndex, symbol),
           Lea.W(RAX, Memory::at(RAX, FAR)), do fill(0, Relocated::to(Purpose::ModuleOffset, symbol))
         | case (skips_plt(e.module, TLS_GET_ADDR.symbol())), do find_block(Memory::at(RBX, FAR), Purpose::ThreadIndex, symbol)
         | do find_block(Memory::at(Reg::NONE, 0).indexed(RBX, 0), Purpose::ThreadIndex, symbol);
    do find_block(at: Memory, purpose: Purpose, symbol: Symbol)
        => Lea.W(RAX, at), do fill(0, Relocated::to(purpose, symbol)), do call_symbol(TLS_GET_ADDR.symbol());

    // A distance of the instruction's own length leaves zeros in its field.
    do call_symbol(s: Symbol)
        => case (skips_plt(e.module, s)), CallM32.memory(table_entry(e)), do fill(0, Relocated::to(Purpose::GotCall, s))
         | Call(5), do relative(0, Relocated::to(if e.is_local(s) { Purpose::Distance } else { Purpose::Call }, s));
    do jump(s: Symbol)
        => case (skips_plt(e.module, s)), JmpM32.memory(table_entry(e)), do fill(0, Relocated::to(Purpose::GotCall, s))
         | Jmp(5), do relative(0, Relocated::to(Purpose::Distance, s));
    do jump_to(row: u16, to)     => JmpM32[row](to);
    do pop_and_return(bytes: u32) => case (bytes == 0), Ret() | RetI(bytes);
    do push_float(bytes: u8)     => case (bytes == 4), Fld.S(TOP) | Fld.D(TOP);
    do pop_float(bytes: u8)      => case (bytes == 4), Fstp.S(TOP) | Fstp.D(TOP);
    do lower(bytes: i32)
        => case (bytes == 0) | case (bytes < 0), AddMi.W(RSP, -bytes), do note_lowered(bytes) | SubMi.W(RSP, bytes), do note_lowered(bytes);
    do landing()                 => Endbr32();
    do parent(a)                 => MovRm.memory.W(a, Memory::at(a, 0));

    do save(save: Save)          => Push32(save.first());
    do restore(save: Save)       => Pop32(save.first());
    do add(d, n, k: i32)         => case (k == 0 && d == n) | case (k == 0), MovMr.W(d, n) | Lea.W(d, Memory::at(n, k));
    do realign()                 => AndMi.W(RSP, -16);
    do shrink(bytes: i32, returns: bool) => AddMi.W(RSP, bytes);
    // Any register may hold an argument, so `eax` waits at the top of the frame.
    do grow(bytes: i32)
        => case (bytes == 4), Push32(RAX)
         | case (bytes < PAGE), SubMi.W(RSP, bytes)
         | Push32(RAX), do Emitter::note_base(RSP, 4), Lea.W(RAX, Memory::at(RSP, 4 + PAGE - bytes)),
           do Emitter::note_base(RAX, bytes - PAGE), do probe(rows::Lea.at(W), RAX), do Emitter::note_base(RSP, bytes),
           MovRm.memory.W(RAX, Memory::at(RSP, bytes - 4));
}

const TOP: Memory = Memory::at(RSP, 0);

const fn in_thread(offset: u32) -> Memory {
    Memory::at(Reg::NONE, offset as i32).indexed(Reg::NONE, GS)
}

fn table_entry(e: &Emitter<'_>) -> Memory {
    Memory::at(if e.target.pic { RBX } else { Reg::NONE }, FAR)
}

fn remake(e: &mut Emitter<'_>, to: Reg, got: Reg, value: Value) -> Result<()> {
    let func = e.func;
    from_table(e, func[value].ty, to, got, &Constant::of(func, value).unwrap_or(Constant::Undefined))
}

fn ret(e: &mut Emitter<'_>) -> Result<()> {
    // Some convention passes arguments in each register that a call may change.
    before_return(e, !0, each_float(stacked_floats(&e.func.own_signature())).count())?;
    match popped(&e.func.own_signature()) {
        bytes @ ..=0xffff => pop_and_return(e, bytes),
        _ => Err(Cause::Limit("a function pops under 64 KiB of arguments").refusal()),
    }
}

/// The register, the bytes and the type of each of some [`stacked_floats`], from the top of the x87 stack down.
fn each_float(floats: u32) -> impl DoubleEndedIterator<Item = (Reg, u8, Type)> {
    let each = [XMM0, XMM1, XMM2, XMM3].into_iter().zip(floats.to_le_bytes()).filter(|it| it.1 != 0);
    each.map(|(reg, bytes)| (reg, bytes, if bytes == 4 { Type::F32 } else { Type::F64 }))
}

/// Moves a function's results to the x87 stack, through its frame, which is done with.
fn push_floats(e: &mut Emitter<'_>, floats: u32) -> Result<()> {
    let room = if floats != 0 && e.frame.size < 8 { 8 } else { 0 };
    lower(e, room)?;
    each_float(floats).rev().try_for_each(|(reg, bytes, ty)| store(e, ty, reg, (RSP, 0)).and(push_float(e, bytes)))?;
    lower(e, -room)
}

/// Takes back what the callee has popped, and moves its results off the x87 stack.
pub(super) fn after_call(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    let (end, popped) = (e.offset(), slots[POPPED] as i32);
    if slots[FLOATS] | slots[POPPED] != 0 {
        note_lowered(e, -popped).and(lower(e, popped))?;
        each_float(slots[FLOATS])
            .try_for_each(|(reg, bytes, ty)| pop_float(e, bytes).and(load(e, ty, reg, (RSP, 0))))?;
    }
    e.after_return = (e.offset() - end) as u8;
    Ok(())
}
