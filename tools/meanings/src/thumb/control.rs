//! Branches, IT blocks, exceptions and hints.

use super::*;
use crate::Fetched;

meanings! { pub(crate) static ALL(l) for I32;
    BCond | BCondN (c: u32, to: i64) => branch_if(holds(l, c), to);
    Cbz            (n, to: i64)      => branch_if(n.eq(0), to);
    Cbnz           (n, to: i64)      => branch_if(n.ne(0), to);
    Jump | JumpN   (to: i64)         => jump(l.relative(to), Transfer::Plain);
    Bl             (to: i64)         => { link(l); jump(l.relative(to), Transfer::Call) };
    Blx            (m)               => { link(l); exchange(m, Transfer::Call) };
    Bx             (m: Reg)          => exchange(l.get(word(m)), return_if(m == LR));
    Tbb            (n, m)            => jump(l.relative(4) + (l.load::<I8>(n + m).zext() << 1), Transfer::Plain);
    Tbh            (n, m)            => jump(l.relative(4) + (l.load::<I16>(n + (m << 1)).zext() << 1), Transfer::Plain);
    It             (c: u32, m: u32)  => start_it_block(l, c, m);
    ItAlways       (m: u32)          => { refuse_in_it_block(l); l.set_context(0xe0 | m) };

    Svc          (i: u32) => l.raise(Event::Supervisor(i));
    Bkpt         (i: u32) => l.raise(Event::Breakpoint(i));
    Udf | UdfN   (i)      => l.raise(Event::Undefined);

    Hint | HintN | HintI | HintIN (h) => ();
}

/// Whether the flags meet a condition. An odd one is the inverse of the one before it.
pub(crate) fn holds(l: L<'_>, condition: u32) -> Bit<'_> {
    let is_less = || l.get(N) ^ l.get(OVERFLOW);
    let (test, is_for_odd) = match condition >> 1 {
        0 => (l.get(Z), false),
        1 => (l.get(C), false),
        2 => (l.get(N), false),
        3 => (l.get(OVERFLOW), false),
        4 => (l.get(C) & !l.get(Z), false),
        5 => (is_less(), true),
        6 => (is_less() | l.get(Z), true),
        _ => return l.int(true),
    };
    test ^ (is_for_odd != (condition & 1 != 0))
}

fn start_it_block(l: L<'_>, condition: u32, then: u32) {
    refuse_in_it_block(l);
    // A 1 stands above the letters, each of which is 1 for `e`.
    let (letters, more) = (then + 1, (then + 1).ilog2());
    let low_bits = (letters ^ (condition & 1).wrapping_neg()) & ones(more);
    l.set_context(condition << 4 | (low_bits << 1 | 1) << (3 - more));
}

/// Puts a meaning under the condition of its IT block, and advances the block.
pub(crate) fn in_it_block<'l>(l: L<'l>, meaning: &dyn Fn()) {
    let Fetched { row, context, .. } = *l.fetched();
    l.set_context(if context & 7 == 0 { 0 } else { context & 0xe0 | context << 1 & 0x1f });
    if context == 0 || row == rows::Bkpt.first { meaning() } else { l.when(holds(l, context >> 4), meaning) }
}

fn refuse_in_it_block(l: L<'_>) {
    if l.fetched().context != 0 {
        l.refuse("is unpredictable in an IT block");
    }
}

fn branch_if(condition: Bit<'_>, distance: i64) {
    let l = condition.lifter();
    refuse_in_it_block(l);
    l.when(condition, || l.jump(l.relative::<I32>(distance), Transfer::Plain));
}

pub(crate) fn jump(target: Word<'_>, transfer: Transfer) {
    let l = target.lifter();
    if l.fetched().context & 7 != 0 {
        l.refuse("is unpredictable before the end of an IT block");
    }
    l.jump(target, transfer);
}

/// A jump to an address whose Thumb bit selects the instruction set.
pub(crate) fn exchange(target: Word<'_>, transfer: Transfer) {
    let l = target.lifter();
    match l.variant() {
        CORTEX_M => l.when((target & 1).eq(0), || l.raise(Event::Fault)),
        _ => l.set(THUMB, target.bit(0)),
    }
    jump(target & !1, transfer);
}

pub(crate) fn return_if(is_return: bool) -> Transfer {
    if is_return { Transfer::Return } else { Transfer::Plain }
}
