//! The rows of A32 that have no twin in Thumb-2.

use super::*;
use base::integer::{add, add_with_carry, nz, set_nz, sets_flags, shift_by, shifted, subtract};
use base::memory::{advance, bytes, load, load_list, load_two, store_list, store_two};
use base::{Z, join, link, split};
use isa::rows;
use sizes::R0;

meanings! { pub(super) static ALL(l) for I32;
    // A shift by a register sets flags too, and the operation then sets its own.
    AndBy | AndsBy (d, n, m, k: u32, r, c) => d.set(nz(n & shift_by(k, m, r)));
    EorBy | EorsBy (d, n, m, k: u32, r, c) => d.set(nz(n ^ shift_by(k, m, r)));
    OrrBy | OrrsBy (d, n, m, k: u32, r, c) => d.set(nz(n | shift_by(k, m, r)));
    BicBy | BicsBy (d, n, m, k: u32, r, c) => d.set(nz(n & !shift_by(k, m, r)));
    MvnBy | MvnsBy (d, m, k: u32, r, c)    => d.set(nz(!shift_by(k, m, r)));
    AddBy | AddsBy (d, n, m, k: u32, r, c) => d.set(add(n, shift_by(k, m, r), sets_flags(l)));
    SubBy | SubsBy (d, n, m, k: u32, r, c) => d.set(subtract(n, shift_by(k, m, r), sets_flags(l)));
    RsbBy | RsbsBy (d, n, m, k: u32, r, c) => d.set(subtract(shift_by(k, m, r), n, sets_flags(l)));
    AdcBy | AdcsBy (d, n, m, k: u32, r, c) => d.set(add_with_carry(n, shift_by(k, m, r)));
    SbcBy | SbcsBy (d, n, m, k: u32, r, c) => d.set(add_with_carry(n, !shift_by(k, m, r)));
    RscBy | RscsBy (d, n, m, k: u32, r, c) => d.set(add_with_carry(!n, shift_by(k, m, r)));
    Rsc | Rscs (d, n, m, s: u32, c)        => d.set(add_with_carry(!n, shifted(m, s)));
    RscI | RscsI (d, n, i, c)              => d.set(add_with_carry(!n, i));
    TstBy (n, m, k: u32, r, c)             => set_nz(n & shift_by(k, m, r));
    TeqBy (n, m, k: u32, r, c)             => set_nz(n ^ shift_by(k, m, r));
    CmpBy (n, m, k: u32, r, c)             => _ = subtract(n, shift_by(k, m, r), true);
    CmnBy (n, m, k: u32, r, c)             => _ = add(n, shift_by(k, m, r), true);

    // Products that set the flags.
    Muls (d, n, m, c)           => d.set(nz(n * m));
    Mlas (d, n, m, a, c)        => d.set(nz(a + n * m));
    Smulls (low, high, n, m, c) => split(low, high, long_nz(n.sext::<I64>() * m.sext()));
    Umulls (low, high, n, m, c) => split(low, high, long_nz(n.zext::<I64>() * m.zext()));
    Smlals (low, high, n, m, c) => split(low, high, long_nz(join(low, high) + n.sext::<I64>() * m.sext()));
    Umlals (low, high, n, m, c) => split(low, high, long_nz(join(low, high) + n.zext::<I64>() * m.zext()));

    // An index that is shifted, subtracted or written back. In User mode, that mode's accesses are the usual ones.
    LdrUser | LdrPartUser (t: Reg, n, i, c)                  => load(t, step(n, i), false);
    LdrBy (t: Reg, n, g: u32, m, s: u32, c)                  => load(t, n + index(g, m, s), false);
    LdrByPre (t: Reg, n, g: u32, m, s: u32, c)               => load(t, advance(n, index(g, m, s)), false);
    LdrByPost | LdrByUser (t: Reg, n, g: u32, m, s: u32, c)  => load(t, step(n, index(g, m, s)), false);
    LdrPartBy (t: Reg, n, g: u32, m, c)                      => load(t, n + index(g, m, 0), false);
    LdrPartByPre (t: Reg, n, g: u32, m, c)                   => load(t, advance(n, index(g, m, 0)), false);
    LdrPartByPost | LdrPartByUser (t: Reg, n, g: u32, m, c)  => load(t, step(n, index(g, m, 0)), false);
    StrUser | StrPartUser (t: T, n, i, c)                    => l.store(step(n, i), t);
    StrBy (t: T, n, g: u32, m, s: u32, c)                    => l.store(n + index(g, m, s), t);
    StrByPre (t: T, n, g: u32, m, s: u32, c)                 => l.store(advance(n, index(g, m, s)), t);
    StrByPost | StrByUser (t: T, n, g: u32, m, s: u32, c)    => l.store(step(n, index(g, m, s)), t);
    StrPartBy (t: T, n, g: u32, m, c)                        => l.store(n + index(g, m, 0), t);
    StrPartByPre (t: T, n, g: u32, m, c)                     => l.store(advance(n, index(g, m, 0)), t);
    StrPartByPost | StrPartByUser (t: T, n, g: u32, m, c)    => l.store(step(n, index(g, m, 0)), t);
    LdrdBy (t, u, n, g: u32, m, c)                           => load_two(t, u, n + index(g, m, 0));
    LdrdByPre (t, u, n, g: u32, m, c)                        => load_two(t, u, advance(n, index(g, m, 0)));
    LdrdByPost (t, u, n, g: u32, m, c)                       => load_two(t, u, step(n, index(g, m, 0)));
    StrdBy (t, u, n, g: u32, m, c)                           => store_two(t, u, n + index(g, m, 0));
    StrdByPre (t, u, n, g: u32, m, c)                        => store_two(t, u, advance(n, index(g, m, 0)));
    StrdByPost (t, u, n, g: u32, m, c)                       => store_two(t, u, step(n, index(g, m, 0)));

    // Lists that start after their base, or end at it.
    Ldmib (n, list: u32, c)     => load_list(R0, list, n + 4, false);
    LdmibUp (n, list: u32, c)   => load_list(R0, list, step(n, l.int(bytes(list))) + 4, false);
    Ldmda (n, list: u32, c)     => load_list(R0, list, n + (4 - bytes(list)), false);
    LdmdaDown (n, list: u32, c) => load_list(R0, list, advance(n, -bytes(list)) + 4, false);
    Stmib (n, list: u32, c)     => store_list(R0, list, n + 4);
    StmibUp (n, list: u32, c)   => store_list(R0, list, step(n, l.int(bytes(list))) + 4);
    Stmda (n, list: u32, c)     => store_list(R0, list, n + (4 - bytes(list)));
    StmdaDown (n, list: u32, c) => store_list(R0, list, advance(n, -bytes(list)) + 4);

    BlCond (c: u32, to: i64) => l.when(control::holds(l, c), || { link(l); control::jump(l.relative(to), Transfer::Call) });
    PldBy | PldwBy (n, g, m, s) => ();

    without { LdmUser StmUser Srs Rfe MsrI }
}

fn long_nz(result: Val<'_, I64>) -> Val<'_, I64> {
    result.lifter().set(N, result.slt(0));
    result.lifter().set(Z, result.eq(0));
    result
}

fn index(is_subtracted: u32, m: Word<'_>, shift: u32) -> Word<'_> {
    if is_subtracted == 0 { shifted(m, shift) } else { -shifted(m, shift) }
}

/// Adds to a base register, and gives its old value.
fn step<'l>(n: Word<'l>, by: Word<'l>) -> Word<'l> {
    n.set(n + by);
    n
}
