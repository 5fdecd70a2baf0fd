//! What pseudo rows, the steps of a frame and branches become.

use super::emit::{NO_REGISTER, in_memory, put_relative, put_slots, relative, to_symbol};
use super::frame::leave;
use super::hooks::cc;
use super::legality::TLS_GET_ADDR;
use super::platform::*;
use crate::abi::common::{ThreadModel, skips_plt};
use crate::authoring::emit::{branches, expansions};
use crate::ir::Symbol;
use crate::isa::x86_64::*;
use crate::passes::backend::Save;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::Reg;

/// The stack is touched at least once in so many bytes, so that no guard page is stepped over.
const PAGE: i32 = 4096;

expansions! {
    pub(super) expand(e, it, size) by put_slots;

    Return                     => do leave(true, &ret);
    CallSymbol(callee: Symbol) => do call(callee);
    TailSymbol(callee: Symbol) => do leave(false, &|e| to_symbol::<{ rows::Jmp.first }>(e, callee));
    TailR11(row: u32)          => do leave(false, &|e| jump_to_r11(e, row as u16));
    Trap(code: u32)            => do Emitter::trap(code), Ud2();
    FrameAddr(a, depth: u32)   => MovMr.X(a, RBP), do climb(a, depth);
    TableAddr(a)               => let table = (e.jump_table(PC32, 0)?), do address(a, PC32, Referent::Data, table.into());
    Alloca(a, t)               => Lea.X(t, at(RSP, PAGE)), SubRm.X(t, a), do probe(t),
                                  Lea.X(a, at(RSP, e.body.outgoing.next_multiple_of(16) as i32));
    Marker                     => ;
    Keep                       => ;
    Anything                   => ;
    Landing                    => ;

    ThreadWord(a, offset: u32) => MovRm.memory.X(a, in_thread(offset));
    ThreadAddr(a, symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalExec),
           MovRm.memory.X(a, in_thread(0)), do add_offset(a, TPOFF32, symbol)
        |  MovRm.memory.X(a, in_thread(0)), do add_from_table(a, symbol);
    // The idle prefixes of the general-dynamic sequence give a linker the 16 bytes that it may rewrite.
    ThreadCall(symbol: Symbol)
        => case (ThreadModel::of(e.target, e.module, symbol) == ThreadModel::LocalDynamic),
           do address(RDI, TLSLD, Referent::Symbol(symbol), 0), do call(TLS_GET_ADDR.symbol()), do add_offset(RAX, DTPOFF32, symbol)
        |  do prefixes(&[0x66]), do address(RDI, TLSGD, Referent::Symbol(symbol), 0),
           do prefixes(&[0x66, 0x66, 0x48][usize::from(skips_plt(e.module, TLS_GET_ADDR.symbol()))..]), do call(TLS_GET_ADDR.symbol());

    do ret()                 => Ret();
    do jump_to_r11(row: u16) => JmpM[row](R11);
    do nop()                 => Nop();
    do parent(a)             => MovRm.memory.X(a, at(a, 0));
    do save(save: Save)      => Push(save.first());
    do restore(save: Save)   => Pop(save.first());
    do add(d, n, k: i32)     => case (k == 0), MovMr.X(d, n) | Lea.X(d, at(n, k));
    do realign()             => AndMi.X(RSP, -16);
    do grow(bytes: i32)
        => case (bytes == 8), Push(RAX)
        |  case (bytes < PAGE), SubMi.X(RSP, bytes)
        |  Lea.X(R11, at(RSP, PAGE - bytes)), do Emitter::note_base(R11, bytes - PAGE), do probe(R11);
    // No result is in rsi.
    do shrink(bytes: i32, returns: bool) => case (bytes == 8 && returns), Pop(RSI) | AddMi.X(RSP, bytes);
    /// Lowers `rsp` to a page below the address in `last`, and never further. Reads each page on the way.
    do probe(last)
        => again:, TestMr.memory.W(at(RSP, 0), RAX), CmpRm.X(RSP, last), Jcc(cc::BE as u32) -> done,
           SubMi.X(RSP, PAGE), Jmp() -> again,
           done:, Lea.X(RSP, at(last, -PAGE)), TestMr.memory.W(at(RSP, 0), RAX);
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

const fn at(base: Reg, offset: i32) -> [u32; 4] {
    [base.slot(), NO_REGISTER, 0, offset as u32]
}

const fn in_thread(offset: u32) -> [u32; 4] {
    [NO_REGISTER, NO_REGISTER, FS, offset]
}

fn call(e: &mut Emitter<'_>, callee: Symbol) -> Result<()> {
    to_symbol::<{ rows::Call.first }>(e, callee)
}

fn address(e: &mut Emitter<'_>, to: Reg, kind: u16, referent: Referent, addend: i64) -> Result<()> {
    put_relative(e, &relative(const { rows::Lea.at(X) }, to), kind, referent, addend)
}

fn prefixes(e: &mut Emitter<'_>, bytes: &[u8]) -> Result<()> {
    Ok(e.code.bytes.extend(bytes)?)
}

/// Follows the chain of frame pointers.
fn climb(e: &mut Emitter<'_>, reg: Reg, depth: u32) -> Result<()> {
    if depth > 1024 {
        return Err(Cause::Limit("a frame's address is at most 1,024 calls up").refusal());
    }
    (0..depth).try_for_each(|_| parent(e, reg))
}

/// Adds to a register the offset of a thread-local that the global offset table holds.
fn add_from_table(e: &mut Emitter<'_>, to: Reg, symbol: Symbol) -> Result<()> {
    let add =
        MachineInst::new(const { in_memory(&rows::AddRm).at(X) }, [to.slot(), to.slot(), RIP.slot(), NO_REGISTER]);
    put_relative(e, &add, GOTTPOFF, Referent::Symbol(symbol), 0)
}

/// The same for an offset that a relocation gives.
fn add_offset(e: &mut Emitter<'_>, to: Reg, kind: u16, symbol: Symbol) -> Result<()> {
    // A large offset takes the 32-bit form, whose bits the relocation then replaces.
    add(e, to, to, 1 << 24)?;
    e.code.bytes.last_chunk_mut::<4>().into_iter().for_each(|field| *field = [0; 4]);
    e.relocate(e.offset() - 4, kind, Referent::Symbol(symbol), 0)
}
