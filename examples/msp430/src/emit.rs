//! What pseudo rows, constants and branches become. An offset has all 16 bits, so nothing needs a spare register.

use crate::calls::FRAMES;
use crate::isa::*;
use tablature_lower::Referent;
use tablature_lower::authoring::backend::{Last, Save};
use tablature_lower::authoring::emit::{Constant, Emitter, Purpose::Address, Relocated, branches, expansions};
use tablature_lower::authoring::macros::machine::{Reg, Slots};
use tablature_lower::authoring::{Result, body::MachineInst};
use tablature_lower::ir::{Symbol, Type};

expansions! {
    expand(e, it, size) by put;

    Shl(d, n: u32)       => do shl(d, n % 16);
    Lshr(d, n: u32)      => do lshr(d, n % 16);
    Ashr(d, n: u32)      => do ashr(d, n % 16);
    Times(d, a, k: i32)  => do times(d, a, k as i16 as i32);
    Load(d, _a, k: i32)  => do load_at(it.row, d, e.address(it.slots[1], k));
    Store(s, _a, k: i32) => do store_at(it.row, s, e.address(it.slots[1], k));
    Set(d, c: u32)       => MovKR.W(1, d), Jcc(c) -> done, ClrR.W(d), done:;
    Choose(d, a, c: u32) => Jcc(opposite(c)) -> done, MovRR.W(a, d), done:;
    Allocate(d, bytes)   => SubRR.W(bytes, SP), do add(d, SP, e.body.outgoing as i32);
    Call(callee: Symbol) => CallI(Relocated::to(Address, callee));
    Return               => do leave(&ret);
    Tail(callee: Symbol) => do leave(&|e| jump(e, callee));
    TailR                => do leave(&jump_to_r11);
    Far(distance: i32)   => AddIR.W(wrap(distance - 4), PC);
    Table(a)             => let table = (e.address_table()?),
                            BrX(a, Relocated::new(Address, Referent::Data, table.into()));
    Trap(code: u32)      => do Emitter::trap(code), Break(), Jmp(-2);
    Marker               => ;
    Define               => ;
    Observe              => ;

    do shl(d, n: u32)  => if (n == 0)
                       |  if (n >= 8), MovRR.B(d, d), SwpbR(d), do shl(d, n - 8)
                       |  AddRR.W(d, d), do shl(d, n - 1);
    do ashr(d, n: u32) => if (n == 0)
                       |  if (n >= 8), SwpbR(d), SxtR(d), do ashr(d, n - 8)
                       |  RraR.W(d), do ashr(d, n - 1);
    do lshr(d, n: u32) => if (n == 0)
                       |  if (n >= 8), SwpbR(d), MovRR.B(d, d), do ashr(d, n - 8)
                       |  Clrc(), RrcR.W(d), do ashr(d, n - 1);
    /// By Horner's rule, with digits of 1, 0 and -1.
    do times(d, a, k: i32) => if (k == 0), ClrR.W(d)
                           |  if (k == 1), MovRR.W(a, d)
                           |  if (k % 2 == 0), do times(d, a, k / 2), AddRR.W(d, d)
                           |  if (k & 3 == 1), do times(d, a, k - 1), AddRR.W(a, d)
                           |  do times(d, a, k + 1), SubRR.W(a, d);

    do ret()                => Ret();
    do jump(callee: Symbol) => BrI(Relocated::to(Address, callee));
    do jump_to_r11()        => BrR(R11);
    do nop()                => Nop();
    do save(save: Save)     => PushR.W(save.first());
    do restore(save: Save)  => Pop(save.first());

    do add(d, a, k: i32)
        => if (d == a && k == 0)
        |  if (k == 0), MovRR.W(a, d)
        |  if (e.flags_live), PushR.W(SR), MovRR.W(a, d), AddIR.W(wrap(k + 2 * i32::from(a == SP)), d), Pop(SR)
        |  if (d == a), AddKR.W(k, d)
        |  if (d == a), SubKR.W(-k, d)
        |  if (d == a), AddIR.W(wrap(k), d)
        // An interrupt would overwrite what the stack pointer had passed.
        |  if (d == SP), PushR.W(a), AddIX.W(wrap(k), SP, 0), MovNR.W(SP, SP)
        |  MovRR.W(a, d), do add(d, d, k);
    do load_at[row: Load](d, at: (Reg, i32))   => if (at.1 == 0), MovNR(at.0, d) | MovXR(at.0, wrap(at.1), d);
    do store_at[row: Store](s, at: (Reg, i32)) => MovRX(s, at.0, wrap(at.1));

    do copy(_ty: Type, d, a)               => do add(d, a, 0);
    do load(_ty: Type, d, at: (Reg, i32))  => do load_at(rows::Load.at(W), d, at);
    do store(_ty: Type, s, at: (Reg, i32)) => do store_at(rows::Store.at(W), s, at);
    do number(d, k: i32)                   => MovKR.W(k, d) | MovIR.W(k, d);
    do constant(_ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do number(d, wrap(k as i32))
        |  let (Constant::Symbol(symbol, k)) = (*constant), MovIR.W(Relocated::to(Address, symbol).plus(k), d)
        |  let (Constant::Frame(base, k)) = (*constant), let (a, k) = (e.address(base, k)), do add(d, a, k);
}

branches! {
    (e, it, size) by put, length;

    Jmp()       => Jmp() -> to | Far() -> to;
    Jcc(c: u32) => Jcc(c) -> to | Jcc(opposite(c)) -> past, Far() -> to;
}

const fn length(row: u16) -> u8 {
    if row == rows::Far.first { 4 } else { 2 }
}

/// Of any condition but `n`, which has no opposite and is never selected.
pub fn opposite(code: u32) -> u32 {
    code ^ if code < 4 { 1 } else { 3 }
}

fn wrap(number: i32) -> i32 {
    (number as i16).into()
}

fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    emit(e, &MachineInst::new(row, *slots))
}

fn leave(e: &mut Emitter<'_>, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, false, last)
}

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if is_pseudo(inst.row) { expand(e, inst) } else { e.encode(|bytes| encode(inst.row, &inst.slots, bytes)) }
}

pub fn is_costly(_: Type, _: &Constant<'_>) -> bool {
    false
}
