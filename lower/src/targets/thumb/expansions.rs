//! What pseudo rows and the steps of a frame become. Each step is emitted in its shortest form.

use super::constants::add;
use super::emit::{put_in_block, put_slots};
use super::frame::leave;
use super::mode::{KINDS, POINTER, ROLES};
use super::{calls, constants, jump_tables, moves};
use crate::authoring::emit::{Memory, expansions};
use crate::ir::Symbol;
use crate::isa::thumb::immediates::then;
use crate::isa::thumb::*;
use crate::passes::backend::Save;
use crate::passes::emit::Emitter;
use crate::records::features::{FLOATS, OPTIMISE, RARE};
use crate::targets::arm::cc::{MI, NE};
use crate::targets::thumb::security;
use tablature_isa_macros::machine::Reg;

/// The rows of exclusive accesses, at each size of `Update` and `Exchange`.
const LOADS: [u16; 3] = [rows::LdrexPart.at(B), rows::LdrexPart.at(H), rows::Ldrex.first];
const STORES: [u16; 3] = [rows::StrexPart.at(B), rows::StrexPart.at(H), rows::Strex.first];

expansions! {
    pub expand(e, it, size) by put_slots, except Branch BranchZero Literal;

    Load(t, a: Memory, p: u32)  => do moves::load_any(it.row, t, a, p != 0);
    Store(t, a: Memory, p: u32) => do moves::store_any(it.row, t, a, p != 0);
    // An IT block with a move for each side whose value is not in place.
    Choose(d, a, i: u32, b, j: u32, c: u32)
        => case (a == d && b == d)
        |  case (b == d), It(c, then(0, 0)), do side(d, a, i)
        |  case (a == d), It(c ^ 1, then(0, 0)), do side(d, b, j)
        |  It(c, then(1, 1)), do side(d, a, i), do side(d, b, j);
    ChooseFloat(d, a, b, c: u32)
        => case (!FLOATS || a == d && b == d)
        |  case (b == d), It(c, then(0, 0)), Vmov(d, a)
        |  case (a == d), It(c ^ 1, then(0, 0)), Vmov(d, b)
        |  It(c, then(1, 1)), Vmov(d, a), Vmov(d, b);
    Adjust(d, row: u32, i: u32, c: u32) => if (OPTIMISE), It(c, then(0, 0)), do adjust(row as u16, d, i);
    Magnitude(d, m)            => SubsI(d, m, 0), It(MI, then(0, 0)), RsbI(d, d, 0);
    Call(m, s: Symbol, h: u32) => do calls::call_out(m, s, h);
    TailCall(m, s: Symbol, h: u32) => if (RARE), do calls::tail_call(m, s, h);
    Return                     => case (security::is_entry(e.body.attributes)), do leave(false, &security::ret) | do leave(true, &ret);
    Table                      => do jump_tables::start(it);
    Trap(code: u32)            => do Emitter::trap(code), UdfN(0xfe);
    ThreadOffset(d, s: Symbol) => if (RARE), do constants::thread_offset(d, s);
    Allocate(d, bytes)         => if (RARE), Sub(SP, SP, bytes, 0), do add(d, SP, e.body.outgoing.next_multiple_of(8) as i32);
    Marker                     => ;
    FakeDef                    => ;
    FakeUse                    => ;
    Landing                    => ;

    Update(old, status, new, n, m, row: u32)
        => if (RARE), let new = (if row == rows::Mov.first.into() { m } else { new }),
           again:, Ldrex[LOADS[size]](old, n, 0), do update(row as u16, new, old, m),
           Strex[STORES[size]](status, new, n, 0), CmpI(status, 0), Branch(NE) -> again;
    Exchange(old, status, n, expected, new)
        => if (RARE), again:, Ldrex[LOADS[size]](old, n, 0), Cmp(old, expected, 0), Branch(NE) -> done,
           Strex[STORES[size]](status, new, n, 0), CmpI(status, 0), Branch(NE) -> again, done:;

    do update(row: u16, new, old, m) => case (RARE && row == rows::Mov.first) | Add[row](new, old, m, 0);
    do ret() => Bx(LR);
    do nop() => HintN(0);
    do save(s: Save)
        => case (FLOATS && s.first() >= S0),           Vpush.Pair((s.registers >> 32) as u32)
        |  case (s.registers as u32 & !(1 << LR.0) < 0x100), PushN(s.registers as u32)
        |  case (s.step == 4),                         StrPre.W(s.first(), SP, -4)
        |                                            Push(s.registers as u32);
    do restore(s: Save)
        => case (FLOATS && s.first() >= S0),           Vpop.Pair((s.registers >> 32) as u32)
        |  case (s.registers as u32 & !(1 << PC.0) < 0x100), PopN(s.registers as u32)
        |  case (s.step == 4),                         LdrPost.W(s.first(), SP, 4)
        |                                            Pop(s.registers as u32);
    // In one step, since an interrupt may overwrite whatever is below the stack pointer.
    do reset(offset: i32) => do add(LR, POINTER, offset), MovN(SP, LR);
    do realign()          => MovN(LR, SP), BicI(LR, LR, 7), MovN(SP, LR), Ldr.W(LR, POINTER, 4);
}

expansions! {
    (e) by put_in_block;

    do adjust(row: u16, d, k: u32) => AddI[row](d, d, k);
    do side(d, m, k: u32) => case (m != Reg::NONE), MovN(d, m) | MovI(d, k) | MvnI(d, !k) | Movw(d, k);
}
