//! Loads and stores of one register or two, and atomic operations.

use super::*;

meanings! { pub(super) static MEMORY(l) for T;
    Ldr | Ldur | LdrAny | Ldtr | LdrR | LdrRx (t, n: I64, m: I64) => load(t, n + m);
    Str | Stur | StrAny | Sttr | StrR | StrRx (t, n: I64, m: I64) => l.store(n + m, t);
    LdrRs | LdrRxs (t, n: I64, m: I64)         => load(t, n + scaled(m));
    StrRs | StrRxs (t, n: I64, m: I64)         => l.store(n + scaled(m), t);
    LdrRe          (t, n: I64, m: I32, e: u32) => load(t, n + index(m, e));
    StrRe          (t, n: I64, m: I32, e: u32) => l.store(n + index(m, e), t);
    LdrRes         (t, n: I64, m: I32, e: u32) => load(t, n + scaled(index(m, e)));
    StrRes         (t, n: I64, m: I32, e: u32) => l.store(n + scaled(index(m, e)), t);
    LdrPre         (t, n: I64, i: I64)         => load(t, pre(n, i));
    StrPre         (t, n: I64, i: I64)         => l.store(pre(n, i), t);
    LdrPost        (t, n: I64, i: I64)         => load(t, post(n, i));
    StrPost        (t, n: I64, i: I64)         => l.store(post(n, i), t);
    LdrLiteral     (t, at: i64)                => load(t, l.relative(at));

    Ldp | Ldnp (t, u, n: I64, i: I64) => load_pair(t, u, n + i);
    Stp | Stnp (t, u, n: I64, i: I64) => store_pair(t, u, n + i);
    LdpPre     (t, u, n: I64, i: I64) => load_pair(t, u, pre(n, i));
    StpPre     (t, u, n: I64, i: I64) => store_pair(t, u, pre(n, i));
    LdpPost    (t, u, n: I64, i: I64) => load_pair(t, u, post(n, i));
    StpPost    (t, u, n: I64, i: I64) => store_pair(t, u, post(n, i));

    Prfm | Prfum | PrfmR | PrfmRs (p: u32, n: I64, m: I64)         => ();
    PrfmRx | PrfmRxs | Rprfm      (p: u32, n: I64, m: I64)         => ();
    PrfmRe | PrfmRes              (p: u32, n: I64, m: I32, e: u32) => ();
    PrfmLiteral                   (p: u32, at: i64)                => ();

    // Exclusive and ordered access.
    Ldar | Ldapr (t, n: I64)            => load(t, n);
    Ldlar        (t, n: I64)            => load(t, n);
    Stlr | Stllr (t, n: I64)            => l.store(n, t);
    Ldxr | Ldaxr (t, n: I64)            => load(t, monitored(n));
    Ldxp | Ldaxp (t, u, n: I64)         => load_pair(t, u, monitored(n));
    Stxr | Stlxr (s: I32, t, n: I64)    => s.set(exclusively(n, || l.store(n, t)));
    Stxp | Stlxp (s: I32, t, u, n: I64) => s.set(exclusively(n, || store_pair(t, u, n)));
    Clrex        ()                     => l.set(EXCLUSIVE, false);
    ClrexI       (i: u32)               => l.set(EXCLUSIVE, false);

    // Atomic operations.
    Swp  (t, s, n: I64, o: u32)         => { load(t, n); l.store(n, s) };
    LdOp (t, s, n: I64, o: u32, p: u32) => t.set(update(n, p, s));
    StOp (s, n: I64, o: u32, p: u32)    => _ = update(n, p, s);
    Cas  (s, t, n: I64, o: u32) => {
        let old = l.load::<T>(n);
        l.when(old.eq(s), || l.store(n, t));
        s.set(old)
    };
    Casp (s, r, t, u, n: I64, o: u32) => {
        let [first, second] = [n, n + t.width() / 8].map(|at| l.load::<T>(at));
        l.when(first.eq(s) & second.eq(r), || store_pair(t, u, n));
        s.set(first);
        r.set(second)
    };
}

fn load<'l>(t: Val<'l, T>, address: Val<'l, I64>) {
    let (l, loaded) = (t.lifter(), t.lifter().load::<T>(address));
    if l.is_at(sizes::Sbw) || l.is_at(sizes::Shw) {
        t.view::<I32>().set(loaded.sext())
    } else if l.is_at(sizes::Sbx) || l.is_at(sizes::Shx) || l.is_at(sizes::Swx) {
        t.view::<I64>().set(loaded.sext())
    } else {
        t.set(loaded)
    }
}

fn load_pair<'l>(t: Val<'l, T>, u: Val<'l, T>, address: Val<'l, I64>) {
    load(t, address);
    load(u, address + t.width() / 8);
}

fn store_pair<'l>(t: Val<'l, T>, u: Val<'l, T>, address: Val<'l, I64>) {
    t.lifter().store(address, t);
    t.lifter().store(address + t.width() / 8, u);
}

fn index(m: Val<'_, I32>, is_signed: u32) -> Val<'_, I64> {
    if is_signed == 0 { m.zext() } else { m.sext() }
}

fn scaled(index: Val<'_, I64>) -> Val<'_, I64> {
    index << (index.lifter().ty::<T>().bits() / 8).trailing_zeros()
}

/// Adds to a base, and gives the sum.
fn pre<'l>(base: Val<'l, I64>, offset: Val<'l, I64>) -> Val<'l, I64> {
    base.set(base + offset);
    base + offset
}

/// Adds to a base, and gives what it was.
fn post<'l>(base: Val<'l, I64>, offset: Val<'l, I64>) -> Val<'l, I64> {
    base.set(base + offset);
    base
}

fn monitored(address: Val<'_, I64>) -> Val<'_, I64> {
    address.lifter().set(EXCLUSIVE, true);
    address.lifter().set(EXCLUSIVE_ADDRESS, address);
    address
}

/// Gives the status, which is 0 if it stores.
fn exclusively<'l>(address: Val<'l, I64>, store: impl FnOnce()) -> Val<'l, I32> {
    let l = address.lifter();
    let passes = l.get(EXCLUSIVE) & l.get(EXCLUSIVE_ADDRESS).eq(address);
    l.when(passes, store);
    l.set(EXCLUSIVE, false);
    (!passes).zext()
}

/// Gives what the memory held.
fn update<'l>(address: Val<'l, I64>, operation: u32, s: Val<'l, T>) -> Val<'l, T> {
    let old = s.lifter().load::<T>(address);
    let new = match operation {
        0 => old + s,
        1 => old & !s,
        2 => old ^ s,
        3 => old | s,
        4 => old.smax(s),
        5 => old.smin(s),
        6 => old.umax(s),
        _ => old.umin(s),
    };
    s.lifter().store(address, new);
    old
}
