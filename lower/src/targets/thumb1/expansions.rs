//! What pseudo rows, the steps of a frame and branches become.

use super::constants::{add, constant, integer, thread_offset};
use super::emit::put_branch;
use super::frame::{FRAMES, move_high};
use super::moves::{borrow, load, load_at, store_at};
use super::{LOW, is_v8, jump_tables};
use crate::authoring::emit::{Memory, branches, expansions};
use crate::ir::{Symbol, Type};
use crate::isa::thumb::*;
use crate::passes::backend::Save;
use crate::passes::emit::{Constant, Emitter};
use crate::targets::arm::cc::{EQ, NE};
use crate::targets::thumb::calls::{self, call_out, load_home};
use crate::targets::thumb::emit::put_slots;
use crate::targets::thumb::security;
use tablature_isa_macros::machine::Reg;

/// The rows of exclusive accesses, at each size of `Update` and `Exchange`.
const LOADS: [u16; 3] = [rows::LdrexPart.at(B), rows::LdrexPart.at(H), rows::Ldrex.first];
const STORES: [u16; 3] = [rows::StrexPart.at(B), rows::StrexPart.at(H), rows::Strex.first];

expansions! {
    pub expand(e, it, size) by put_slots, except Branch BranchZero ChooseFloat Magnitude Adjust;

    Load(t, a: Memory, p: u32)
        => if (a.index != Reg::NONE), LdrRN(t, a.base, a.index)
        |  let (n, k) = (a.place(e)), do load_at(rows::LdrN.first + size as u16, t, n, k);
    Store(t, a: Memory, p: u32)
        => if (a.index != Reg::NONE), StrRN(t, a.base, a.index)
        |  let (n, k) = (a.place(e)), do store_at(rows::StrN.first + size as u16, t, n, k);
    Choose(d, a, i: u32, b, j: u32, c: u32)
        => case (a == d && b == d)
        |  case (b != d && a != Reg::NONE), do add(d, a, 0), Branch(c) -> done, do side(d, b, j), done:
        |  case (b != Reg::NONE), do add(d, b, 0), Branch(c ^ 1) -> done, do side(d, a, i), done:
        |  Branch(c) -> holds, do integer(d, j), Jump() -> done, holds:, do integer(d, i), done:;
    // Rules select it only where no flag but the carry is live.
    Literal(d, k: u32, s: u32)      => MovsI8(d, k);
    Call(m, s: Symbol, h: u32)      => do call_out(m, s, h);
    TailCall(m, s: Symbol, h: u32)  => do load_home(h, e.frame.incoming), do leave(false, &|e| jump(e, m, s));
    Return                          => case (security::is_entry(e.body.attributes)), do leave(false, &security::ret) | do leave(true, &ret);
    Table(t, m)                     => do add(t, m, 0), do jump_tables::start(it);
    Trap(code: u32)                 => do Emitter::trap(code), UdfN(0xfe);
    ThreadOffset(d, s: Symbol)      => do thread_offset(d, s);
    Allocate(d, down)               => AddN(SP, down), do add(d, SP, e.body.outgoing.next_multiple_of(8) as i32);
    Marker                          => ;
    FakeDef                         => ;
    FakeUse                         => ;
    Landing                         => ;
    Update(old, status, new, n, m, row: u32)
        => let new = (if row == rows::MovN.first.into() { m } else { new }),
           again:, Ldrex[LOADS[size]](old, n, 0), do update(row as u16, new, old, m),
           Strex[STORES[size]](status, new, n, 0), CmpI8(status, 0), Branch(NE) -> again;
    Exchange(old, status, n, expected, new)
        => again:, Ldrex[LOADS[size]](old, n, 0), CmpN(old, expected), Branch(NE) -> done,
           Strex[STORES[size]](status, new, n, 0), CmpI8(status, 0), Branch(NE) -> again, done:;

    do side(d, m, k: u32)            => case (m != Reg::NONE), MovN(d, m) | do integer(d, k);
    do update(row: u16, new, old, m) => case (row == rows::MovN.first) | MovN(new, old), AddsN[row](new, new, m);
    do ret()                         => Bx(LR);
    do nop()                         => MovN(R8, R8);
    do skip_literals()               => Jump() -> after, do Emitter::place_literals(), after:;
    /// Without `b.w`, and with no register to spare, the address goes by way of the stack.
    do jump(callee, s: Symbol)
        => case (callee != Reg::NONE || is_v8(e.target)), do calls::jump(callee, s)
        |  do borrow(R1), PushN(1), do constant(Type::PTR, R0, &Constant::Symbol(s, 0)), StrSp(R0, SP, 4), PopN(1u32 | 1 << PC.0);

    do save(s: Save) => case (s.first() > R7 && s.first() != LR), do move_high(s.registers, true) | PushN(s.registers as u32);
    // A `pop` takes pc, but not lr.
    do restore(s: Save)
        => case (s.first() > R7 && s.first() < LR), do move_high(s.registers, false)
        |  case (s.last() != LR), PopN(s.registers as u32)
        |  case (s.first() == LR), do load(Type::PTR, LR, (SP, 0)), RaiseSp(SP, 4)
        |  LdrSp(s.first(), SP, s.step - 4), MovN(LR, s.first()), PopN((s.registers & LOW) as u32), RaiseSp(SP, 4);
    // In one step, since an interrupt may overwrite whatever is below the stack pointer.
    do reset(offset: i32) => do add(R4, R7, offset), MovN(SP, R4);
    do realign()          => MovN(R4, SP), LsrsIN(R4, R4, 3), LslsIN(R4, R4, 3), MovN(SP, R4);
}

fn leave(e: &mut Emitter<'_>, returns: bool, last: crate::passes::backend::Last<'_>) -> crate::Result<()> {
    FRAMES.epilogue(e, returns, last)
}

branches! {
    (e, it, size) by put_branch, length, else jump_tables;

    Branch(c: u32) => BCondN(c) -> to | BCondN(c ^ 1) -> past, JumpN() -> to | BCondN(c ^ 1) -> past, Jump() -> to;
    Jump()         => JumpN() -> to | Jump() -> to;
    BranchZero(c: u32, n)
        => Cbz[if c == EQ { rows::Cbz.first } else { rows::Cbnz.first }](n) -> to
        |  CmpI8(n, 0), BCondN(c) -> to
        |  Cbz[if c == EQ { rows::Cbnz.first } else { rows::Cbz.first }](n) -> past, JumpN() -> to
        |  Cbz[if c == EQ { rows::Cbnz.first } else { rows::Cbz.first }](n) -> past, Jump() -> to;
}

const fn length(row: u16) -> u8 {
    PATTERNS[row as usize].bytes()
}
