//! The rows that these profiles add to Thumb-2. Their twins in A32 have the same meanings.

use super::*;
use base::memory::{advance, bytes, load_two, store_exclusive};
use base::{MONITOR, join, link};

use sizes::{S0, SP};

meanings! { pub(super) static ALL(l) for I32;
    BlxI (to: i64) => exchange_and_link(l, to);

    Ldrexd (t, u, n)    => { load_two(t, u, n); l.set(MONITOR, true) };
    Strexd (d, t, u, n) => d.set(store_exclusive(n, join(t, u)));

    Pldw | PldwBelow (n, i) => ();
    PldwR (n, m, s)         => ();
    MrcThread (t)           => t.set(l.get(THREAD_POINTER));

    VldmHigh (n, list: u32)     => load_doubles(list, n);
    VldmUpHigh (n, list: u32)   => { load_doubles(list, n); n.set(n + 2 * bytes(list)) };
    VldmDownHigh (n, list: u32) => load_doubles(list, advance(n, -2 * bytes(list)));
    VpopHigh (list: u32)        => { let top = l.get(word(SP)); load_doubles(list, top); l.set(word(SP), top + 2 * bytes(list)) };
    VstmHigh (n, list: u32)     => store_doubles(list, n);
    VstmUpHigh (n, list: u32)   => { store_doubles(list, n); n.set(n + 2 * bytes(list)) };
    VstmDownHigh (n, list: u32) => store_doubles(list, advance(n, -2 * bytes(list)));
    VpushHigh (list: u32)       => { let top = l.get(word(SP)) - 2 * bytes(list); store_doubles(list, top); l.set(word(SP), top) };

    without {
        Smc Hvc SubsPc Eret Srsdb Srsia Rfedb Rfeia MrsPsr MsrPsr CpsN Cps CpsBoth CpsMode
        McrSystem MrcSystem MrcFlags McrrSystem MrrcSystem VmsrUnit VmrsUnit
    }
}

fn exchange_and_link(l: L<'_>, distance: i64) {
    let target = l.relative::<I32>(distance);
    link(l);
    control::exchange(if l.variant() == A32 { target | 1 } else { target & !3 }, Transfer::Call);
}

/// The double registers of a list, each with its offset in memory.
fn doubles(list: u32) -> impl Iterator<Item = (State<I64>, i32)> {
    let numbers = (0..32).filter(move |number| list >> number & 1 != 0);
    numbers
        .map(|number: u8| State::new(Reg(if number < 16 { S0.0 } else { D16.0 } + number % 16 * 2)))
        .zip((0..).step_by(8))
}

fn load_doubles(list: u32, address: Word<'_>) {
    let l = address.lifter();
    doubles(list).for_each(|(double, offset)| l.set(double, l.load::<I64>(address + offset)));
}

fn store_doubles(list: u32, address: Word<'_>) {
    let l = address.lifter();
    doubles(list).for_each(|(double, offset)| l.store(address + offset, l.get(double)));
}
