//! What pseudo rows, constants, far offsets and branches become. `t6` is never allocated, so any of this may use it.

use crate::calls::FRAMES;
use crate::isa::*;
use tablature_lower::authoring::Result;
use tablature_lower::authoring::backend::{Last, Save};
use tablature_lower::authoring::body::MachineInst;
use tablature_lower::authoring::emit::Purpose::{self, High, Low, ThreadHigh, ThreadLow};
use tablature_lower::authoring::emit::{Constant, Emitter, Relocated, branches, expansions};
use tablature_lower::authoring::macros::machine::{Effects, Reg, Slots};
use tablature_lower::ir::{Symbol, Type};
use tablature_lower::{Cause, Referent};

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
    /// A load or a store at any offset.
    do access(row: u16, t, place: (Reg, i32))
        => Load[row](t, place.0, place.1)
        |  do add(T6, place.0, place.1.wrapping_sub(low(place.1))), Load[row](t, T6, low(place.1));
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

pub fn inst(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    match ROLES[usize::from(inst.row)].effects {
        _ if is_pseudo(inst.row) => expand(e, inst),
        // The base may be a part of the frame.
        Effects::LOADS | Effects::STORES => {
            access(e, inst.row, inst.reg(0), e.address(inst.slots[1], inst.slots[2] as i32))
        }
        _ => put(e, inst.row, &inst.slots),
    }
}

pub fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    matches!(*constant, Constant::Symbol(..)) || matches!(*constant, Constant::Int(value) if high(value as i32) != 0)
}

pub fn constant(e: &mut Emitter<'_>, _: Type, to: Reg, constant: &Constant<'_>) -> Result<()> {
    match *constant {
        Constant::Int(value) => add(e, to, ZERO, value as i32),
        Constant::Symbol(symbol, offset) => address(e, to, [High, Low], Referent::Symbol(symbol), offset),
        Constant::Frame(base, offset) => {
            let (base, offset) = e.address(base, offset);
            add(e, to, base, offset)
        }
        _ => Err(Cause::Unsupported("a constant that is no integer or address").refusal()),
    }
}
