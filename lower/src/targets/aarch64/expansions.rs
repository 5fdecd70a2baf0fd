//! What pseudo rows, the steps of a frame and branches become.
//!
//! x16 is never allocated. Any expansion may use it, as a linker's veneers do.

use super::constants::add;
use super::emit::{THREAD_POINTER, put_slots};
use super::frame::leave;
use super::moves::{load_any, load_two, store_any, store_two};
use crate::abi::common::skips_plt;
use crate::authoring::emit::{Memory, Purpose, Relocated, branches, expansions};
use crate::ir::{Symbol, SymbolData};
use crate::isa::aarch64::*;
use crate::passes::backend::Save;
use crate::passes::emit::Emitter;
use crate::records::error::Result;
use crate::targets::arm::cc::{EQ, LS, NE};
use tablature_isa_macros::machine::Reg;

/// The stack is touched at least once in so many bytes, so that no guard page is stepped over.
const PAGE: i32 = 4096;
/// The most bytes above the stack pointer that a call may leave untouched, as GCC and LLVM have it.
const UNTOUCHED: i32 = 1024;
/// The sense of a `Cb` or `Tb`.
const NONZERO: u32 = 1;

expansions! {
    pub(super) expand(e, it, size) by put_slots;

    Load(t, a: Memory)               => do load_any(it.row, t, a);
    Store(t, a: Memory)              => do store_any(it.row, t, a);
    LoadPair(t, u, a: Memory)        => let (n, k) = (a.place(e)), do load_two(const { rows::Load.like::<6>(&rows::LoadPair) }[size], t, u, n, k);
    StorePair(t, u, a: Memory)       => let (n, k) = (a.place(e)), do store_two(const { rows::Store.like::<5>(&rows::StorePair) }[size], t, u, n, k);

    Return                           => do leave(&ret);
    Call(callee: Symbol)             => do call_symbol(callee);
    CallR(callee)                    => Blr(callee);
    TailCall(callee: Symbol)         => do leave(&|e| jump(e, callee));
    TailCallR                        => do leave(&jump_to_x17);
    Trap(code: u32)                  => do Emitter::trap(code), Brk(1);
    Table                            => do Emitter::branch_table(it);
    FrameRecord(d, depth: u32)       => Mov.X(d, X29), do climb(d, depth);
    // A caller may have signed its address. The frame record has the link register's own value, so `xpaclri` may work there.
    ReturnAddress(d, n)              => Ldr.X(X30, n, 8), Xpaclri(), Mov.X(d, X30);
    // The outgoing arguments stay lowest.
    Allocate(d, bytes)               => SubSp.X(X16, bytes, 0), do add(X16, X16, PAGE), do descend(), do touch(),
                                        do add(d, SP, e.body.outgoing.next_multiple_of(16) as i32);
    Marker                           => ;
    Landing                          => ;
    Define                           => ;
    Observe                          => ;

    Exchange(old, t, n, o: u32)
        => again:, Ldxr[LOADS[o as usize / 2 % 2][size]](old, n), Stxr[STORES[o as usize % 2][size]](X16, t, n), Cb.W(NONZERO, X16) -> again;
    Modify(old, new, t, n, o: u32, row: u32)
        => again:, Ldxr[LOADS[o as usize / 2 % 2][size]](old, n), Add[row as u16](new, old, t),
           Stxr[STORES[o as usize % 2][size]](X16, new, n), Cb.W(NONZERO, X16) -> again;
    CompareExchange(old, s, t, n, o: u32)
        => again:, Ldxr[LOADS[o as usize / 2 % 2][size]](old, n), Cmp(old, s), Bcond(NE) -> done,
           Stxr[STORES[o as usize % 2][size]](X16, t, n), Cb.W(NONZERO, X16) -> again, done:;
    // The loop stores back what it found if that differs, since only a store proves a load of a pair to have been atomic.
    ExchangePair
        => Casp.X(X0, X1, X2, X3, X4, 3)
        |  again:, Ldaxp.X(X5, X6, X4), Cmp.X(X5, X0), Ccmp.X(X6, X1, 0, EQ), Csel.X(X7, X2, X5, EQ), Csel.X(X8, X3, X6, EQ),
           Stlxp.X(X16, X7, X8, X4), Cb.W(NONZERO, X16) -> again;

    LocalExec(d, s: Symbol)
        => Mrs(d, THREAD_POINTER), AddHi.X(d, d, Relocated::to(Purpose::ThreadHigh, s)),
           AddI.X(d, d, Relocated::to(Purpose::ThreadLow, s));
    InitialExec(d, s: Symbol)
        => Adrp(d, Relocated::to(Purpose::ThreadEntryPage, s)), Ldr.X(d, d, Relocated::to(Purpose::ThreadEntryLow, s)),
           Mrs(X16, THREAD_POINTER), Add.X(d, X16, d);
    Descriptor(s: Symbol)
        => Adrp(X0, Relocated::to(Purpose::DescriptorPage, s)), Ldr.X(X1, X0, Relocated::to(Purpose::DescriptorLow, s)),
           AddI.X(X0, X0, Relocated::to(Purpose::DescriptorLow, s)), do Emitter::relocate_number(e.offset(), 4, Relocated::to(Purpose::DescriptorCall, s)), Blr(X1),
           Mrs(X16, THREAD_POINTER), Add.X(X0, X16, X0);

    /// Reads a symbol's address from the global offset table.
    do from_table(d, s: Symbol)      => Adrp(d, Relocated::to(Purpose::GotPage, s)), Ldr.X(d, d, Relocated::to(Purpose::GotLow, s));
    #[inline(always)]
    do call_symbol(callee: Symbol)   => case (skips_plt(e.module, callee)), do from_table(X16, callee), Blr(X16)
                                     |  Bl(Relocated::call(callee));
    do ret()                         => do super::hardening::before_return(), Ret();
    do jump_to_x17()                 => Br(X17);
    do nop()                         => Nop();
    do parent(d)                     => Ldr.X(d, d, 0);
    // A linker turns a jump to an absent weak function into a `nop`.
    do jump(callee: Symbol)
        => case (skips_plt(e.module, callee)), do from_table(X16, callee), Br(X16)
        |  case (e.module.get(callee).is_some_and(SymbolData::may_be_null)), Branch(Relocated::call(callee)), Ret()
        |  Branch(Relocated::call(callee));

    do save(s: Save)
        => case (s.first() != s.last() && s.step != 0), StpPre[banked(s, const { both(&rows::StpPre) })](s.first(), s.last(), SP, -s.step)
        |  case (s.first() != s.last()),                Stp[banked(s, const { both(&rows::Stp) })](s.first(), s.last(), SP, s.offset)
        |  case (s.step != 0),                          StrPre[banked(s, const { both(&rows::StrPre) })](s.first(), SP, -s.step)
        |                                             Str[banked(s, const { both(&rows::Str) })](s.first(), SP, s.offset);
    do restore(s: Save)
        => case (s.first() != s.last() && s.step != 0), LdpPost[banked(s, const { both(&rows::LdpPost) })](s.first(), s.last(), SP, s.step)
        |  case (s.first() != s.last()),                Ldp[banked(s, const { both(&rows::Ldp) })](s.first(), s.last(), SP, s.offset)
        |  case (s.step != 0),                          LdrPost[banked(s, const { both(&rows::LdrPost) })](s.first(), SP, s.step)
        |                                             Ldr[banked(s, const { both(&rows::Ldr) })](s.first(), SP, s.offset);
    do grow(bytes: i32)
        => case (bytes <= UNTOUCHED),        do add(SP, SP, -bytes)
        |  case (bytes <= PAGE - UNTOUCHED), do add(SP, SP, -bytes), do Emitter::note_base(SP, bytes), do touch()
        |  case (bytes <= PAGE), do touch(), do add(SP, SP, -bytes), do Emitter::note_base(SP, bytes), do touch()
        |  do add(X16, SP, PAGE - bytes), do Emitter::note_base(X16, bytes - PAGE), do descend(),
           do Emitter::note_base(SP, bytes), do touch();
    // A size of over 12 bits takes two instructions, and a signal may come between them.
    do shrink(bytes: i32, _returns: bool)
        => let high = (bytes & !0xfff), if (high != 0 && high != bytes),
           do add(SP, SP, high), do Emitter::note_base(SP, -high), do add(SP, SP, bytes - high)
        |  do add(SP, SP, bytes);
    do touch()                       => Ldr.X(ZR, SP, 0);
    /// Lowers the stack pointer to a page below the address in x16, and never further. Reads each page on the way but the last.
    do descend()
        => again:, do touch(), CmpSp.X(X16, 0), Bcond(LS) -> done, do add(SP, SP, -PAGE), Branch() -> again,
           done:, do add(SP, X16, -PAGE);
}

branches! {
    (e, it, size) by put_slots, length, else super::tables;

    Bcond(c: u32)         => Bcond(c) -> to    | Bcond(c ^ 1) -> past, Branch() -> to;
    Branch()              => Branch() -> to;
    Cb(o: u32, t)         => Cb(o, t) -> to    | Cb(o ^ 1, t) -> past, Branch() -> to;
    Tb(o: u32, t, i: u32) => Tb(o, t, i) -> to | Tb(o ^ 1, t, i) -> past, Branch() -> to;
}

const fn length(row: u16) -> u8 {
    PATTERNS[row as usize].bytes()
}

/// A family's rows for a whole integer register, and for the half of a vector register that calls preserve.
const fn both(family: &tablature_isa_macros::machine::Family) -> [u16; 2] {
    [family.at(X), family.at(D)]
}

fn banked(save: Save, rows: [u16; 2]) -> u16 {
    rows[usize::from(save.first() >= V0)]
}

/// The exclusive accesses at each size of the loops: plain ones, and those that acquire or release.
const LOADS: [[u16; 4]; 2] = [rows::Ldxr.like(&rows::Exchange), rows::Ldaxr.like(&rows::Exchange)];
const STORES: [[u16; 4]; 2] = [rows::Stxr.like(&rows::Exchange), rows::Stlxr.like(&rows::Exchange)];

/// Follows the chain of frame records.
fn climb(e: &mut Emitter<'_>, reg: Reg, depth: u32) -> Result<()> {
    (0..depth).try_for_each(|_| parent(e, reg))
}
