//! Loads and stores, of core and float registers.

use super::*;

meanings! { pub(crate) static ALL(l) for I32;
    // One register.
    Ldr | LdrBelow | Ldrt | LdrN | LdrSp (t: Reg, n: Reg, i) => load(t, base(l, n) + i, false);
    LdrR    (t: Reg, n, m, s)   => load(t, n + (m << s), false);
    LdrRN   (t: Reg, n, m)      => load(t, n + m, false);
    LdrPost (t: Reg, n: Reg, i) => { load(t, base(l, n), n == SP); l.set(word(n), base(l, n) + i) };
    LdrPre  (t: Reg, n, i)      => load(t, advance(n, i), false);
    LdrBack (t: Reg, i)         => load(t, aligned_pc(l) + i, false);
    LdrPc   (t, i)              => t.set(l.load(aligned_pc(l) + i));
    Vldr    (d: T, n: Reg, i)   => d.set(l.load(base(l, n) + i));
    Str | StrBelow | Strt | StrN | StrSp | StrRN | Vstr (t: T, n, i) => l.store(n + i, t);
    StrR    (t: T, n, m, s)     => l.store(n + (m << s), t);
    StrPost (t: T, n, i)        => { l.store(n, t); n.set(n + i) };
    StrPre  (t: T, n, i)        => l.store(advance(n, i), t);

    // Two registers.
    Ldrd     (t, u, n: Reg, i) => load_two(t, u, base(l, n) + i);
    LdrdPost (t, u, n, i)      => { load_two(t, u, n); n.set(n + i) };
    LdrdPre  (t, u, n, i)      => load_two(t, u, advance(n, i));
    Strd     (t, u, n, i)      => store_two(t, u, n + i);
    StrdPost (t, u, n, i)      => { store_two(t, u, n); n.set(n + i) };
    StrdPre  (t, u, n, i)      => store_two(t, u, advance(n, i));

    // Several registers.
    Ldm | LdmBase (n, list: u32) => load_list(R0, list, n, false);
    LdmUp | LdmN  (n, list: u32) => { n.set(n + bytes(list)); load_list(R0, list, n, false) };
    Ldmdb         (n, list: u32) => load_list(R0, list, n - bytes(list), false);
    LdmDown       (n, list: u32) => load_list(R0, list, advance(n, -bytes(list)), false);
    Pop | PopN    (list: u32)    => pop(l, R0, list);
    Stm           (n, list: u32) => store_list(R0, list, n);
    StmUp | StmN  (n, list: u32) => { store_list(R0, list, n); n.set(n + bytes(list)) };
    Stmdb         (n, list: u32) => store_list(R0, list, n - bytes(list));
    StmDown       (n, list: u32) => store_list(R0, list, advance(n, -bytes(list)));
    Push | PushN  (list: u32)    => push(l, R0, list);
    Vldm          (n, list: u32) => load_list(S0, list, n, false);
    VldmUp        (n, list: u32) => { load_list(S0, list, n, false); n.set(n + bytes(list)) };
    VldmDown      (n, list: u32) => load_list(S0, list, advance(n, -bytes(list)), false);
    Vpop          (list: u32)    => pop(l, S0, list);
    Vstm          (n, list: u32) => store_list(S0, list, n);
    VstmUp        (n, list: u32) => { store_list(S0, list, n); n.set(n + bytes(list)) };
    VstmDown      (n, list: u32) => store_list(S0, list, advance(n, -bytes(list)));
    Vpush         (list: u32)    => push(l, S0, list);

    // Exclusive and ordered access.
    Lda               (t: Reg, n)  => load(t, n, false);
    Stl               (t: T, n)    => l.store(n, t);
    Ldrex             (t, n, i)    => { t.set(l.load(n + i)); l.set(MONITOR, true) };
    LdrexPart | Ldaex (t: Reg, n)  => { load(t, n, false); l.set(MONITOR, true) };
    Strex             (d, t, n, i) => d.set(store_exclusive(n + i, t));
    StrexPart | Stlex (d, t: T, n) => d.set(store_exclusive(n, t));
    Clrex             ()           => l.set(MONITOR, false);
}

fn base(l: L<'_>, n: Reg) -> Word<'_> {
    if n == PC { aligned_pc(l) } else { l.get(word(n)) }
}

/// Adds to a base register, and gives its new value.
pub(crate) fn advance<'l>(n: Word<'l>, step: impl Operand<'l, I32>) -> Word<'l> {
    let address = n + step;
    n.set(address);
    address
}

fn set_or_exchange(t: Reg, value: Word<'_>, is_pop: bool) {
    if t == PC { control::exchange(value, control::return_if(is_pop)) } else { value.lifter().set(word(t), value) }
}

/// Loads at the row's size, and extends as that says.
pub(crate) fn load(t: Reg, address: Word<'_>, is_pop: bool) {
    let l = address.lifter();
    let (value, is_signed) = (l.load::<T>(address), l.is_at(sizes::Sb) || l.is_at(sizes::Sh));
    set_or_exchange(t, if is_signed { value.sext() } else { value.zext() }, is_pop);
}

pub(crate) fn load_two<'l>(t: Word<'l>, u: Word<'l>, address: Word<'l>) {
    t.set(t.lifter().load(address));
    u.set(t.lifter().load(address + 4));
}

pub(crate) fn store_two<'l>(t: Word<'l>, u: Word<'l>, address: Word<'l>) {
    t.lifter().store(address, t);
    t.lifter().store(address + 4, u);
}

pub(crate) fn bytes(list: u32) -> i32 {
    4 * list.count_ones() as i32
}

/// The registers of a list whose bit 0 stands for `first`, each with its offset in memory.
fn members(first: Reg, list: u32) -> impl Iterator<Item = (Reg, i32)> {
    (0..32).filter(move |bit| list >> bit & 1 != 0).map(move |bit| Reg(first.0 + bit)).zip((0..).step_by(4))
}

pub(crate) fn load_list(first: Reg, list: u32, address: Word<'_>, is_pop: bool) {
    members(first, list).for_each(|(t, offset)| set_or_exchange(t, address.lifter().load(address + offset), is_pop));
}

pub(crate) fn store_list(first: Reg, list: u32, address: Word<'_>) {
    let l = address.lifter();
    members(first, list).for_each(|(t, offset)| l.store(address + offset, l.get(word(t))));
}

fn pop(l: L<'_>, first: Reg, list: u32) {
    let top = l.get(word(SP));
    load_list(first, list, top, true);
    l.set(word(SP), top + bytes(list));
}

fn push(l: L<'_>, first: Reg, list: u32) {
    let top = l.get(word(SP)) - bytes(list);
    store_list(first, list, top);
    l.set(word(SP), top);
}

/// Gives 0 if it has stored.
pub(crate) fn store_exclusive<'l>(address: Word<'l>, value: Val<'l, impl Ty>) -> Word<'l> {
    let l = address.lifter();
    l.when(l.get(MONITOR), || l.store(address, value));
    l.set(MONITOR, false);
    (!l.get(MONITOR)).zext()
}
