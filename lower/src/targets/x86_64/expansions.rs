//! What pseudo rows, the steps of a frame and branches become.

use super::constants::address;
use super::emit::{FROM_RIP, put_known, put_slots, relative};
use super::frame::leave;
use super::hardening;
use super::hooks::cc;
use super::legality::TLS_GET_ADDR;
use crate::abi::common::{ThreadModel, skips_plt};
use crate::authoring::emit::{Memory, Purpose, Relocated, branches, expansions};
use crate::ir::{ModuleFlags, Symbol};
use crate::isa::x86_64::*;
use crate::passes::backend::Save;
use crate::passes::emit::Emitter;
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::Reg;

/// The stack is touched at least once in so many bytes, so that no guard page is stepped over.
pub(crate) const PAGE: i32 = 4096;

expansions! {
    pub(super) expand(e, it, size) by put_slots;

    Return                     => do leave(true, &ret);
    CallSymbol(callee: Symbol) => do call_symbol(callee);
    TailSymbol(callee: Symbol) => do leave(false, &|e| jump(e, callee));
    TailR11(row: u32)          => do leave(false, &|e| jump_to_r11(e, row as u16));
    Trap(code: u32)            => do Emitter::trap(code), Ud2();
    FrameAddr(a, depth: u32)   => MovMr.X(a, RBP), do climb(a, depth, parent);
    TableAddr(a)               => let table = (e.distance_table(0)?), do address(a, Relocated::new(Purpose::Distance, Referent::Data, table.into()));
    Alloca(a, t)               => Lea.X(t, Memory::at(RSP, PAGE)), SubRm.X(t, a), do probe(rows::Lea.at(X), t),
                                  Lea.X(a, Memory::at(RSP, e.body.outgoing.next_multiple_of(16) as i32));
    Marker                     => ;
    Keep                       => ;
    Anything                   => ;
    Landing                    => ;
    SetJump                   => do set_jump(rows::Lea.at(X), 8, landing);
    LongJump                  => do long_jump(rows::Lea.at(X), 8);

    ThreadWord(a, offset: u32) => MovRm.memory.X(a, in_thread(offset));
    ThreadAddr(a, symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalExec),
           MovRm.memory.X(a, in_thread(0)), do add_offset(a, Purpose::ThreadOffset, symbol)
        |  MovRm.memory.X(a, in_thread(0)), do add_from_table(a, symbol);
    // The idle prefixes of the general-dynamic sequence give a linker the 16 bytes that it may rewrite.
    ThreadCall(symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalDynamic),
           do address(RDI, Relocated::to(Purpose::ModuleIndex, symbol)), do call_symbol(TLS_GET_ADDR.symbol()), do add_offset(RAX, Purpose::ModuleOffset, symbol)
        |  do prefixes(&[0x66]), do address(RDI, Relocated::to(Purpose::ThreadIndex, symbol)),
           do prefixes(&[0x66, 0x66, 0x48][usize::from(skips_plt(e.module, TLS_GET_ADDR.symbol()))..]), do call_symbol(TLS_GET_ADDR.symbol());

    do ret()                  => do hardening::before_return(hardening::ARGUMENTS, 0), Ret();
    do jump_to_r11(row: u16) => JmpM[row](R11);
    do landing()             => Endbr64();
    do nop()                 => Nop();
    // Only forms whose text assembles to the same length.
    do long_nop(bytes: u32)
        => case (bytes == 1), Nop() | case (bytes == 2), Nop(), Nop() | case (bytes == 3), NopM.memory.W(Memory::at(RAX, 0))
        | case (bytes == 4), NopM.memory.W(Memory::at(RAX, 1)) | case (bytes == 7), NopM.memory.W(Memory::at(RAX, 1 << 8))
        | case (bytes == 6), NopM.memory.H(Memory::at(RAX, 1).indexed(RAX, 0))
        | NopM.memory.W(Memory::at(RAX, if bytes < 7 { 1 } else { 1 << 8 }).indexed(RAX, 0));
    do parent(a)             => MovRm.memory.X(a, Memory::at(a, 0));
    do save(save: Save)      => Push(save.first());
    do restore(save: Save)   => Pop(save.first());
    do add(d, n, k: i32)     => case (k == 0), MovMr.X(d, n) | Lea.X(d, Memory::at(n, k));
    do realign()             => AndMi.X(RSP, -16);
    do grow(bytes: i32)
        => case (bytes == 8), Push(RAX)
        |  case (bytes < PAGE), SubMi.X(RSP, bytes)
        |  Lea.X(R11, Memory::at(RSP, PAGE - bytes)), do Emitter::note_base(R11, bytes - PAGE), do probe(rows::Lea.at(X), R11);
    // No result is in rsi.
    do shrink(bytes: i32, returns: bool) => case (bytes == 8 && returns), Pop(RSI) | AddMi.X(RSP, bytes);
    /// Puts the place to resume at in the second word of the buffer at `rdi`. A shadow stack ignores a call of the next
    /// instruction. From there to that place are 11 bytes, and in 64-bit mode two REX prefixes.
    do set_jump[row: Lea](word: i32, landing: fn(&mut Emitter<'_>) -> Result<()>)
        => Call(5), Pop(RAX), AddMi(RAX, 11 + word / 8 * 2), MovMr.memory(Memory::at(RDI, word), RAX), Zero(RAX), Jmp() -> done,
           do land(landing), MovMi.W(RAX, 1), done:;
    do land(landing: fn(&mut Emitter<'_>) -> Result<()>)
        => case (!e.module.flags.contains(ModuleFlags::PROTECT_BRANCHES)) | do landing();
    do long_jump[row: Lea](word: i32)
        => MovRm.memory(RAX, Memory::at(RDI, word)), MovRm.memory(RBP, Memory::at(RDI, 0)),
           MovRm.memory(RSP, Memory::at(RDI, 2 * word)), JmpM(RAX);
    do clear_x87(slots: usize) => case (slots == 0) | Fldz(), do clear_x87(slots - 1), FstpSt(ST0);
    /// Lowers `rsp` to a page below the address in `last`, and never further. Reads each page on the way.
    do probe[row: Lea](last)
        => again:, TestMr.memory.W(Memory::at(RSP, 0), RAX), CmpRm(RSP, last), Jcc(cc::BE) -> done,
           SubMi(RSP, PAGE), Jmp() -> again,
           done:, Lea(RSP, Memory::at(last, -PAGE)), TestMr.memory.W(Memory::at(RSP, 0), RAX);
}

expansions! {
    (e) by const put_known;

    // A distance of the instruction's own length leaves zeros in its field.
    #[inline(always)]
    do call_symbol(s: Symbol) => case (skips_plt(e.module, s)), do call_by_table(s) | Call(5), do relative(0, Relocated::call(s));
    #[inline(never)]
    do call_by_table(s: Symbol) => CallM.memory(FROM_RIP), do relative(0, Relocated::to(Purpose::GotCall, s));
    do jump(s: Symbol)
        => case (skips_plt(e.module, s)), JmpM.memory(FROM_RIP), do relative(0, Relocated::to(Purpose::GotCall, s))
        |  Jmp(5), do relative(0, Relocated::call(s));
    do add_from_table(d, s: Symbol) => AddRm.memory.X(d, FROM_RIP), do relative(0, Relocated::to(Purpose::ThreadEntry, s));
}

branches! {
    (e, it, size) by put_slots, length;

    Jcc(c: u32) => Jcc8(c) -> to | Jcc(c) -> to;
    Jmp()       => Jmp8() -> to  | Jmp() -> to;
}

/// The bytes of a jump.
const fn length(row: u16) -> u8 {
    if row == rows::Jcc.first {
        6
    } else if row == rows::Jmp.first {
        5
    } else {
        2
    }
}

/// A bundle's padding may cross its end, so that is made of single bytes.
pub(crate) fn pad(e: &mut Emitter<'_>, bytes: u32) -> Result<()> {
    let most = if e.target.bundle_log2 == 0 { 8 } else { 1 };
    (0..bytes).step_by(most as usize).try_for_each(|done| long_nop(e, most.min(bytes - done)))
}

const fn in_thread(offset: u32) -> Memory {
    Memory::at(Reg::NONE, offset as i32).indexed(Reg::NONE, FS)
}

fn prefixes(e: &mut Emitter<'_>, bytes: &[u8]) -> Result<()> {
    Ok(e.code.bytes.extend(bytes)?)
}

/// Follows the chain of frame pointers.
pub(crate) fn climb(
    e: &mut Emitter<'_>,
    reg: Reg,
    depth: u32,
    parent: fn(&mut Emitter<'_>, Reg) -> Result<()>,
) -> Result<()> {
    if depth > 1024 {
        return Err(Cause::Limit("a frame's address is at most 1,024 calls up").refusal());
    }
    (0..depth).try_for_each(|_| parent(e, reg))
}

/// Adds to a register the offset of a thread-local that a relocation gives.
fn add_offset(e: &mut Emitter<'_>, to: Reg, purpose: Purpose, symbol: Symbol) -> Result<()> {
    // A large offset takes the 32-bit form, whose bits the relocation then replaces.
    add(e, to, to, 1 << 24)?;
    e.code.bytes.last_chunk_mut::<4>().into_iter().for_each(|field| *field = [0; 4]);
    e.relocate_number(e.offset() - 4, 4, Relocated::to(purpose, symbol))
}
