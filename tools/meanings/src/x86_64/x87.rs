//! The x87 unit. `st0` is always the top of its stack, so a push or a pop moves every cell.

use super::flags::*;
use super::float::to_integer;
use super::*;
use isa::{ST1, ST7};

pub const C0: State<I1> = State::new(Reg(140));
const C2: State<I1> = State::new(Reg(141));
const C3: State<I1> = State::new(Reg(142));

type Extended<'l> = Val<'l, F80>;

meanings! { pub static ALL(l) for F80;
    Fld    (m: Float<T>) => push(m.fpext());
    Fild   (m: T)        => push(m.sitofp());
    Fld80  (m)           => push(m);
    FldSt  (i: Reg)      => push(st(l, i));
    Fldz   ()            => push(l.int::<I32>(0).sitofp());
    Fld1   ()            => push(l.int::<I32>(1).sitofp());
    Fst    (m: Float<T>) => m.set(take(l, 0).fptrunc());
    Fstp   (m: Float<T>) => m.set(take(l, 1).fptrunc());
    Fist   (m: T)        => m.set(to_integer(take(l, 0).frint()));
    Fistp  (m: T)        => m.set(to_integer(take(l, 1).frint()));
    Fisttp (m: T)        => m.set(to_integer(take(l, 1)));
    Fstp80 (m)           => m.set(take(l, 1));
    FstSt  (i: Reg)      => put(i, top(l));
    FstpSt (i: Reg)      => put_and_pop(i, top(l));
    Fxch   (i: Reg)      => { put(ST0, st(l, i)); put(i, top(l)) };

    Fchs    () => put(ST0, top(l).fneg());
    Fabs    () => put(ST0, top(l).fabs());
    Fsqrt   () => put(ST0, top(l).fsqrt());
    Frndint () => put(ST0, top(l).frint());

    FaddM  (m: Float<T>) => put(ST0, top(l).fadd(m.fpext()));
    FmulM  (m: Float<T>) => put(ST0, top(l).fmul(m.fpext()));
    FsubM  (m: Float<T>) => put(ST0, top(l).fsub(m.fpext()));
    FdivM  (m: Float<T>) => put(ST0, top(l).fdiv(m.fpext()));
    FsubrM (m: Float<T>) => put(ST0, m.fpext::<F80>().fsub(top(l)));
    FdivrM (m: Float<T>) => put(ST0, m.fpext::<F80>().fdiv(top(l)));

    FaddTop  | FaddSt  (a: Reg, b: Reg) => put(a, st(l, a).fadd(st(l, b)));
    FmulTop  | FmulSt  (a: Reg, b: Reg) => put(a, st(l, a).fmul(st(l, b)));
    FsubTop  | FsubSt  (a: Reg, b: Reg) => put(a, st(l, a).fsub(st(l, b)));
    FdivTop  | FdivSt  (a: Reg, b: Reg) => put(a, st(l, a).fdiv(st(l, b)));
    FsubrTop | FsubrSt (a: Reg, b: Reg) => put(a, st(l, b).fsub(st(l, a)));
    FdivrTop | FdivrSt (a: Reg, b: Reg) => put(a, st(l, b).fdiv(st(l, a)));

    Faddp  (a: Reg, b: Reg) => put_and_pop(a, st(l, a).fadd(st(l, b)));
    Fmulp  (a: Reg, b: Reg) => put_and_pop(a, st(l, a).fmul(st(l, b)));
    Fsubp  (a: Reg, b: Reg) => put_and_pop(a, st(l, a).fsub(st(l, b)));
    Fdivp  (a: Reg, b: Reg) => put_and_pop(a, st(l, a).fdiv(st(l, b)));
    Fsubrp (a: Reg, b: Reg) => put_and_pop(a, st(l, b).fsub(st(l, a)));
    Fdivrp (a: Reg, b: Reg) => put_and_pop(a, st(l, b).fdiv(st(l, a)));

    FcomSt  | Fucom   (i: Reg) => compare(st(l, i), 0);
    FcompSt | Fucomp  (i: Reg) => compare(st(l, i), 1);
    Fcompp  | Fucompp ()       => compare(st(l, ST1), 2);
    Fcomi   | Fucomi  (a: Reg, b: Reg) => set_and_clear(l, &relation([ZF, PF, CF], st(l, a), st(l, b)));
    Fcompi  | Fucompi | Fcomip | Fucomip (a: Reg, b: Reg) => { set_and_clear(l, &relation([ZF, PF, CF], st(l, a), st(l, b))); pop(l, 1) };
    Fnstsw  | FnstswAx (a: I16) => a.set([(C0, 8), (C2, 10), (C3, 14)].iter().fold(l.unspecified(), |word: Val<'_, I16>, &(code, at)| {
        word & !(1 << at) | l.get(code).zext::<I16>() << at
    }));
}

fn st<'l>(l: &'l Lifter<'l>, place: Reg) -> Extended<'l> {
    l.get(State::new(place))
}

fn top<'l>(l: &'l Lifter<'l>) -> Extended<'l> {
    st(l, ST0)
}

/// The cells that it empties become unspecified.
fn pop<'l>(l: &'l Lifter<'l>, count: u8) {
    for to in (ST0.0..=ST7.0).filter(|_| count > 0) {
        let from = Reg(to + count);
        l.set(State::<F80>::new(Reg(to)), if from <= ST7 { st(l, from) } else { l.unspecified() })
    }
}

/// Pops `count` values, and gives the old top.
fn take<'l>(l: &'l Lifter<'l>, count: u8) -> Extended<'l> {
    unspecify(l, &[C0, C2, C3]);
    pop(l, count);
    top(l)
}

fn put(place: Reg, value: Extended<'_>) {
    unspecify(value.lifter(), &[C0, C2, C3]);
    value.lifter().set(State::new(place), value)
}

fn push(value: Extended<'_>) {
    let l = value.lifter();
    put(ST0, value);
    (ST0.0..ST7.0).for_each(|from| l.set(State::new(Reg(from + 1)), st(l, Reg(from))))
}

fn put_and_pop(place: Reg, value: Extended<'_>) {
    take(value.lifter(), 1);
    if place != ST0 {
        put(Reg(place.0 - 1), value)
    }
}

/// Compares the top with a value in the condition codes, and pops `count` values.
fn compare(other: Extended<'_>, count: u8) {
    let l = other.lifter();
    relation([C3, C2, C0], take(l, count), other).into_iter().for_each(|(code, value)| l.set(code, value))
}
