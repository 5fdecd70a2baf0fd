//! What pseudo rows, constants, far offsets and branches become. `t6` is never allocated, so any of this may use it.

use crate::calls::FRAMES;
use crate::isa::*;
use tablature_lower::Referent;
use tablature_lower::authoring::Result;
use tablature_lower::authoring::backend::{Last, Save};
use tablature_lower::authoring::body::MachineInst;
use tablature_lower::authoring::emit::Purpose::{self, High, Low, ThreadHigh, ThreadLow};
use tablature_lower::authoring::emit::{Constant, Emitter, Relocated, branches, expansions};
use tablature_lower::authoring::macros::machine::{Reg, Slots};
use tablature_lower::ir::{Symbol, Type};

expansions! {
    expand(e, it, size) by put;

    Call(callee: Symbol)      => Jal(RA, Relocated::call(callee));
    CallR(callee)             => Jalr(RA, callee, 0);
    Return                    => do leave(&ret);
    Tail(callee: Symbol)      => do leave(&|e| jump(e, callee));
    TailR                     => do leave(&jump_to_t1);
    Trap(code: u32)           => do Emitter::trap(code), Unimp();
    Allocate(d, bytes)        => Sub(SP, SP, bytes), do add(d, SP, e.body.outgoing.next_multiple_of(16) as i32);
    Thread(d, symbol: Symbol) => do address(d, [ThreadHigh, ThreadLow], Referent::Symbol(symbol), 0), Add(d, d, TP);
    Table(t, index)           => let table = (e.distance_table(0)?), do address(T6, [High, Low], Referent::Data, table.into()),
                                 Slli(t, index, 2), Add(t, t, T6), Load.W(t, t, 0), Add(t, t, T6), Jr(t);
    Marker                    => ;
    Define                    => ;
    Observe                   => ;

    do ret()                  => Ret();
    do jump(callee: Symbol)   => J(Relocated::call(callee));
    do jump_to_t1()           => Jr(T1);
    do nop()                  => Nop();
    do save(save: Save)       => Store.W(save.first(), SP, save.offset);
    do restore(save: Save)    => Load.W(save.first(), SP, save.offset);

    do add(d, a, k: i32)
        => if (d == a && k == 0)
        |  Addi(d, a, k)
        |  if (a == ZERO), Lui(d, high(k)), do add(d, d, low(k))
        |  do add(T6, ZERO, k), Add(d, a, T6);
    do load_at[row: Load](t, at: (Reg, i32))
        => Load(t, at.0, at.1) | do add(T6, at.0, at.1.wrapping_sub(low(at.1))), Load(t, T6, low(at.1));
    do store_at[row: Store](t, at: (Reg, i32))
        => Store(t, at.0, at.1) | do add(T6, at.0, at.1.wrapping_sub(low(at.1))), Store(t, T6, low(at.1));

    do copy(_ty: Type, d, a)              => do add(d, a, 0);
    do load(_ty: Type, t, at: (Reg, i32))  => do load_at(rows::Load.at(W), t, at);
    do store(_ty: Type, t, at: (Reg, i32)) => do store_at(rows::Store.at(W), t, at);
    do constant(_ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do add(d, ZERO, k as i32)
        |  let (Constant::Symbol(symbol, k)) = (*constant), do address(d, [High, Low], Referent::Symbol(symbol), k)
        |  let (Constant::Frame(base, k)) = (*constant), let (a, k) = (e.address(base, k)), do add(d, a, k);
    /// An address, or an offset from the thread pointer, by a pair of relocations.
    do address(d, parts: [Purpose; 2], to: Referent, k: i64)
        => Lui(d, Relocated::new(parts[0], to, k)), Addi(d, d, Relocated::new(parts[1], to, k));
}

branches! {
    (e, it, size) by put, length;

    J()                 => J() -> to;
    Bcond(c: u32, a, b) => Bcond(c, a, b) -> to | Bcond(c ^ 1, a, b) -> past, J() -> to;
}

const fn length(_: u16) -> u8 {
    4
}

fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    e.encode(|bytes| encode(row, slots, bytes))
}

/// The part of a number that `lui` makes.
pub fn high(value: i32) -> u32 {
    value.wrapping_add(0x800) as u32 >> 12
}

/// What must be added to that.
fn low(value: i32) -> i32 {
    value << 20 >> 20
}

fn leave(e: &mut Emitter<'_>, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, false, last)
}

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    // The base of an access may be a part of the frame.
    let place = |e: &Emitter<'_>| e.address(inst.slots[1], inst.slots[2] as i32);
    match inst.row {
        row if is_pseudo(row) => expand(e, inst),
        row if rows::Load.has(row) => load_at(e, row, inst.reg(0), place(e)),
        row if rows::Store.has(row) => store_at(e, row, inst.reg(0), place(e)),
        row => put(e, row, &inst.slots),
    }
}

pub fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    matches!(*constant, Constant::Symbol(..)) || matches!(*constant, Constant::Int(value) if high(value as i32) != 0)
}
