//! Control flow, the stack, and the rows that change nothing in one thread's state.

use super::flags::*;
use super::*;

meanings! { pub static ALL(l) for I64;
    Jmp | Jmp8 (to: i64)         => l.jump(l.relative::<I64>(to), Transfer::Plain);
    Jcc | Jcc8 (c: u32, to: i64) => branch(holds(l, c), to);
    Jrcxz  (to: i64, c)          => branch(c.eq(0), to);
    Loop   (to: i64, c)          => { c.set(c - 1); branch(c.ne(1), to) };
    Loope  (to: i64, c)          => { c.set(c - 1); branch(c.ne(1) & l.get(ZF), to) };
    Loopne (to: i64, c)          => { c.set(c - 1); branch(c.ne(1) & !l.get(ZF), to) };
    JmpM | JmpNotrack (to)       => l.jump(to, Transfer::Plain);
    Call (to: i64)               => call(l.relative(to));
    CallM | CallNotrack (to)     => call(to);
    Ret  ()                      => l.jump(pop_word(l, l.get(STACK)), Transfer::Return);
    RetI (i: u32)                => { l.jump(pop_word(l, l.get(STACK)), Transfer::Return); l.set(STACK, l.get(STACK) + (l.word().bits() / 8 + i)) };

    Push | PushM | PushI (a) => push_word(a);
    Push16 (a: I16)          => push(a);
    Pop | PopM (a)           => a.set(pop(l, l.get(STACK)));
    Pop16 (a: I16)           => a.set(pop(l, l.get(STACK)));
    Leave ()                 => l.set(FRAME, pop_word(l, l.get(FRAME)));

    Clc ()       => l.set(CF, false);
    Stc ()       => l.set(CF, true);
    Cmc ()       => l.set(CF, !l.get(CF));
    Lahf (a)     => l.set(FLAG_BYTE, IN_BYTE.iter().fold(l.int(2), |all, &(flag, at)| all | l.get(flag).zext::<I8>() << at));
    Sahf (a)     => IN_BYTE.iter().for_each(|&(flag, at)| l.set(flag, l.get(FLAG_BYTE).bit(at)));
    Xlat (a: I8) => a.set(l.load(l.get(State::<I64>::new(isa::RBX)) + a.zext()));

    Nop | Nop2 | Pause | Endbr64 | Endbr32 | Lfence | Mfence | Sfence () => ();
    NopM | Prefetch | Prefetchnta | Prefetcht0 | Prefetcht1 | Prefetcht2 | Prefetchw (m) => ();
    // It faults where a load would.
    Clflush (m: I8) => _ = m.value();
    Ud2 ()     => l.raise(Event::Undefined);
    Ud1 (a, b) => l.raise(Event::Undefined);
    Int3 ()    => l.raise(Event::Breakpoint(3));
}

pub(crate) const STACK: State<I64> = State::new(RSP);
const FRAME: State<I64> = State::new(isa::RBP);
const FLAG_BYTE: State<I8> = State::new(AH);
const IN_BYTE: [(State<I1>, u32); 5] = [(CF, 0), (PF, 2), (AF, 4), (ZF, 6), (SF, 7)];

pub(crate) fn branch(condition: Val<'_, I1>, distance: i64) {
    let l = condition.lifter();
    l.when(condition, || l.jump(l.relative::<I64>(distance), Transfer::Plain))
}

/// The target is read first, since it may be where the return address goes.
pub(crate) fn call(to: Val<'_, I64>) {
    to.lifter().jump(to, Transfer::Call);
    push_word(to.lifter().next())
}

pub(crate) fn push<X: Int>(value: Val<'_, X>) {
    let l = value.lifter();
    let top = l.get(STACK) - value.width() / 8;
    l.store(top, value);
    l.set(STACK, top)
}

pub(crate) fn pop<'l, X: Int>(l: &'l Lifter<'l>, top: Val<'l, I64>) -> Val<'l, X> {
    l.set(STACK, top + l.ty::<X>().bits() / 8);
    l.load(top)
}

/// In 32-bit mode, the stack holds the low half.
fn push_word(value: Val<'_, I64>) {
    if value.lifter().word() == Type::I32 { push(value.trunc::<I32>()) } else { push(value) }
}

fn pop_word<'l>(l: &'l Lifter<'l>, top: Val<'l, I64>) -> Val<'l, I64> {
    if l.word() == Type::I32 { pop::<I32>(l, top).zext() } else { pop(l, top) }
}
