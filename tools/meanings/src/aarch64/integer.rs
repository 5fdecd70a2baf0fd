//! Integer data processing.

use super::flags::{adc, adcs, adds, compare_if, holds, subs, tested};
use super::*;
use crate::neon::{insert, leading_signs, ones};

meanings! { pub(super) static INTEGER(l) for T;
    Adr  (d: I64, to: i64) => d.set(l.relative(to));
    Adrp (d: I64, to: i64) => d.set(l.relative::<I64>(to) & -4096);

    // Moves.
    Mov | MovzI | MovnI | MovMask (d, m) => d.set(m);
    MovToSp (n)            => l.set(State::new(SP), n);
    MovSp   (d)            => d.set(sp(l));
    Movz    (d, i, s)      => d.set(i << s);
    Movn    (d, i, s)      => d.set(!(i << s));
    Movk    (d, i, s: u32) => d.set(insert(d, i, s, 16));

    // Add and subtract.
    Add | AddI | AddI4k | AddMinus | AddMinus4k (d, n, m) => d.set(n + m);
    Sub | SubI | SubI4k | SubMinus              (d, n, m) => d.set(n - m);
    Adds | AddsI          (d, n, m) => d.set(adds(n, m));
    Subs | SubsI          (d, n, m) => d.set(subs(n, m));
    Cmn | CmnI            (n, m)    => _ = adds(n, m);
    Cmp | CmpI | CmpI4k   (n, m)    => _ = subs(n, m);
    AddsMinus             (d, n, i) => d.set(subs(n, -i));
    CmpMinus | CmpMinus4k (n, i)    => _ = adds(n, -i);
    Neg    (d, m)    => d.set(-m);
    Negs   (d, m)    => d.set(subs(l.int(0), m));
    AddHi  (d, n, i) => d.set(n + (i << 12));
    SubHi  (d, n, i) => d.set(n - (i << 12));
    AddsHi (d, n, i) => d.set(adds(n, i << 12));
    SubsHi (d, n, i) => d.set(subs(n, i << 12));
    CmnHi  (n, i)    => _ = adds(n, i << 12);
    CmpHi  (n, i)    => _ = subs(n, i << 12);

    // The same, of a shifted register.
    AddRs  (d, n, m, s: u32, i) => d.set(n + shifted(m, s, i));
    SubRs  (d, n, m, s: u32, i) => d.set(n - shifted(m, s, i));
    AddsRs (d, n, m, s: u32, i) => d.set(adds(n, shifted(m, s, i)));
    SubsRs (d, n, m, s: u32, i) => d.set(subs(n, shifted(m, s, i)));
    CmnRs  (n, m, s: u32, i)    => _ = adds(n, shifted(m, s, i));
    CmpRs  (n, m, s: u32, i)    => _ = subs(n, shifted(m, s, i));
    NegRs  (d, m, s: u32, i)    => d.set(-shifted(m, s, i));
    NegsRs (d, m, s: u32, i)    => d.set(subs(l.int(0), shifted(m, s, i)));

    // Of an extended register.
    AddRe   (d, n, m, e: u32, i) => d.set(n + (extended(m, e) << i));
    SubRe   (d, n, m, e: u32, i) => d.set(n - (extended(m, e) << i));
    AddsRe  (d, n, m, e: u32, i) => d.set(adds(n, extended(m, e) << i));
    SubsRe  (d, n, m, e: u32, i) => d.set(subs(n, extended(m, e) << i));
    CmnRe   (n, m, e: u32, i)    => _ = adds(n, extended(m, e) << i);
    CmpRe   (n, m, e: u32, i)    => _ = subs(n, extended(m, e) << i);
    AddRx   (d, n, m, e, i)      => d.set(n + (m << i));
    SubRx   (d, n, m, e, i)      => d.set(n - (m << i));
    AddsRx  (d, n, m, e, i)      => d.set(adds(n, m << i));
    SubsRx  (d, n, m, e, i)      => d.set(subs(n, m << i));
    CmnRx   (n, m, e, i)         => _ = adds(n, m << i);
    CmpRx   (n, m, e, i)         => _ = subs(n, m << i);
    AddSp   (d, m, i)            => d.set(sp(l) + (m << i));
    SubSp   (d, m, i)            => d.set(sp(l) - (m << i));
    AddsSp  (d, m, i)            => d.set(adds(sp(l), m << i));
    SubsSp  (d, m, i)            => d.set(subs(sp(l), m << i));
    CmnSp   (m, i)               => _ = adds(sp(l), m << i);
    CmpSp   (m, i)               => _ = subs(sp(l), m << i);
    AddToSp (n, m, i)            => l.set(State::new(SP), n + (m << i));
    SubToSp (n, m, i)            => l.set(State::new(SP), n - (m << i));

    // With the carry.
    Adc  (d, n, m) => d.set(adc(n, m));
    Sbc  (d, n, m) => d.set(adc(n, !m));
    Ngc  (d, m)    => d.set(adc(l.int(0), !m));
    Adcs (d, n, m) => d.set(adcs(n, m));
    Sbcs (d, n, m) => d.set(adcs(n, !m));
    Ngcs (d, m)    => d.set(adcs(l.int(0), !m));

    // Logical.
    And | AndI   (d, n, m) => d.set(n & m);
    Orr | OrrI   (d, n, m) => d.set(n | m);
    Eor | EorI   (d, n, m) => d.set(n ^ m);
    Ands | AndsI (d, n, m) => d.set(tested(n & m));
    Tst | TstI   (n, m)    => _ = tested(n & m);
    Bic    (d, n, m)            => d.set(n & !m);
    Orn    (d, n, m)            => d.set(n | !m);
    Eon    (d, n, m)            => d.set(n ^ !m);
    Bics   (d, n, m)            => d.set(tested(n & !m));
    Mvn    (d, m)               => d.set(!m);
    AndRs  (d, n, m, s: u32, i) => d.set(n & shifted(m, s, i));
    OrrRs  (d, n, m, s: u32, i) => d.set(n | shifted(m, s, i));
    EorRs  (d, n, m, s: u32, i) => d.set(n ^ shifted(m, s, i));
    BicRs  (d, n, m, s: u32, i) => d.set(n & !shifted(m, s, i));
    OrnRs  (d, n, m, s: u32, i) => d.set(n | !shifted(m, s, i));
    EonRs  (d, n, m, s: u32, i) => d.set(n ^ !shifted(m, s, i));
    AndsRs (d, n, m, s: u32, i) => d.set(tested(n & shifted(m, s, i)));
    BicsRs (d, n, m, s: u32, i) => d.set(tested(n & !shifted(m, s, i)));
    TstRs  (n, m, s: u32, i)    => _ = tested(n & shifted(m, s, i));
    MvnRs  (d, m, s: u32, i)    => d.set(!shifted(m, s, i));

    // Shifts and bit fields.
    Lsl | LslI  (d, n, m)              => d.set(n << (m & (n.width() - 1)));
    Lsr | LsrI  (d, n, m)              => d.set(n.lshr(m & (n.width() - 1)));
    Asr | AsrI  (d, n, m)              => d.set(n.ashr(m & (n.width() - 1)));
    Ror | RorI  (d, n, m)              => d.set(n.rotr(m));
    Extr        (d, n, m, i)           => d.set(n.fshr(m, i));
    Sxtb        (d, n: I8)             => d.set(n.sext());
    Sxth        (d, n: I16)            => d.set(n.sext());
    Sxtw        (d: I64, n: I32)       => d.set(n.sext());
    Uxtb        (d: I32, n: I8)        => d.set(n.zext());
    Uxth        (d: I32, n: I16)       => d.set(n.zext());
    Sbfx        (d, n, at: u32, w: u32) => d.set(signed_field(n, at, w));
    Ubfx        (d, n, at: u32, w: u32) => d.set(n.lshr(at) & ones(w));
    Bfxil       (d, n, at: u32, w: u32) => d.set(insert(d, n.lshr(at), 0, w));
    Sbfiz       (d, n, at: u32, w: u32) => d.set(signed_field(n, 0, w) << at);
    Ubfiz       (d, n, at: u32, w: u32) => d.set((n & ones(w)) << at);
    Bfi         (d, n, at: u32, w: u32) => d.set(insert(d, n, at, w));
    Bfc         (d, at: u32, w: u32)    => d.set(insert(d, l.int(0), at, w));
    Sbfm        (d, n, r: u32, s: u32)  => d.set(moved(n, r, s, |from, to, w| signed_field(n, from, w) << to));
    Ubfm        (d, n, r: u32, s: u32)  => d.set(moved(n, r, s, |from, to, w| (n.lshr(from) & ones(w)) << to));
    Bfm         (d, n, r: u32, s: u32)  => d.set(moved(n, r, s, |from, to, w| insert(d, n.lshr(from), to, w)));

    // Conditional.
    Ccmn | CcmnI (n, m, f: I64, c: u32) => compare_if(c, f, || _ = adds(n, m));
    Ccmp | CcmpI (n, m, f: I64, c: u32) => compare_if(c, f, || _ = subs(n, m));
    Csel | Fcsel (d, n, m, c: u32)      => d.set(holds(l, c).select(n, m));
    Csinc (d, n, m, c: u32) => d.set(holds(l, c).select(n, m + 1));
    Csinv (d, n, m, c: u32) => d.set(holds(l, c).select(n, !m));
    Csneg (d, n, m, c: u32) => d.set(holds(l, c).select(n, -m));
    Cset  (d, c: u32)       => d.set(holds(l, c).zext());
    Csetm (d, c: u32)       => d.set(holds(l, c).sext());
    Cinc  (d, n, c: u32)    => d.set(holds(l, c).select(n + 1, n));
    Cinv  (d, n, c: u32)    => d.set(holds(l, c).select(!n, n));
    Cneg  (d, n, c: u32)    => d.set(holds(l, c).select(-n, n));

    // Bits and bytes.
    Rbit   (d, n) => d.set(n.bitreverse());
    Rev    (d, n) => d.set(n.bswap());
    Rev32  (d, n) => d.set(n.bswap().rotr(32));
    Rev16  (d, n) => d.set((n & EVEN_BYTES) << 8 | n.lshr(8) & EVEN_BYTES);
    Clz    (d, n) => d.set(n.ctlz());
    Cls    (d, n) => d.set(leading_signs(n));
    Crc32  (d: I32, n: I32, m) => d.set(crc(n, m, 0xedb8_8320));
    Crc32c (d: I32, n: I32, m) => d.set(crc(n, m, 0x82f6_3b78));

    // Multiply and divide. Dividing by 1 gives the minimum, as a quotient that overflows must.
    Udiv   (d, n, m) => d.set(m.eq(0).select(0, n.udiv(m.eq(0).select::<T>(1, m))));
    Sdiv   (d, n, m) => {
        let traps = m.eq(0) | m.eq(-1) & n.eq(1u64 << (n.width() - 1));
        d.set(m.eq(0).select(0, n.sdiv(traps.select::<T>(1, m))))
    };
    Mul    (d, n, m)              => d.set(n * m);
    Mneg   (d, n, m)              => d.set(-(n * m));
    Madd   (d, n, m, a)           => d.set(a + n * m);
    Msub   (d, n, m, a)           => d.set(a - n * m);
    Smulh  (d, n, m)              => d.set(n.smulh(m));
    Umulh  (d, n, m)              => d.set(n.umulh(m));
    Smull  (d, n: I32, m: I32)    => d.set(n.sext::<T>() * m.sext());
    Umull  (d, n: I32, m: I32)    => d.set(n.zext::<T>() * m.zext());
    Smnegl (d, n: I32, m: I32)    => d.set(-(n.sext::<T>() * m.sext()));
    Umnegl (d, n: I32, m: I32)    => d.set(-(n.zext::<T>() * m.zext()));
    Smaddl (d, n: I32, m: I32, a) => d.set(a + n.sext::<T>() * m.sext());
    Umaddl (d, n: I32, m: I32, a) => d.set(a + n.zext::<T>() * m.zext());
    Smsubl (d, n: I32, m: I32, a) => d.set(a - n.sext::<T>() * m.sext());
    Umsubl (d, n: I32, m: I32, a) => d.set(a - n.zext::<T>() * m.zext());
}

const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

fn sp<'l>(l: &'l Lifter<'l>) -> Val<'l, T> {
    l.get(State::new(SP))
}

fn shifted<'l>(m: Val<'l, T>, shift: u32, amount: Val<'l, T>) -> Val<'l, T> {
    match shift {
        0 => m << amount,
        1 => m.lshr(amount),
        2 => m.ashr(amount),
        _ => m.rotr(amount),
    }
}

fn extended(m: Val<'_, T>, extension: u32) -> Val<'_, T> {
    match extension {
        0 => m.view::<I8>().zext(),
        1 => m.view::<I16>().zext(),
        2 => m.view::<I32>().zext(),
        4 => m.view::<I8>().sext(),
        5 => m.view::<I16>().sext(),
        6 => m.view::<I32>().sext(),
        _ => m,
    }
}

fn signed_field(n: Val<'_, T>, at: u32, width: u32) -> Val<'_, T> {
    (n << n.width().wrapping_sub(at.wrapping_add(width))).ashr(n.width().wrapping_sub(width))
}

/// Tells `with` where a bit-field move takes its field from, where it puts it, and its width.
fn moved<'l>(n: Val<'l, T>, r: u32, s: u32, with: impl Fn(u32, u32, u32) -> Val<'l, T>) -> Val<'l, T> {
    let (r, s) = (r % n.width(), s % n.width());
    if s >= r { with(r, 0, s - r + 1) } else { with(0, n.width() - r, s + 1) }
}

fn crc<'l>(start: Val<'l, I32>, data: Val<'l, T>, polynomial: u32) -> Val<'l, I32> {
    let step = |rest: Val<'l, I64>, _| rest.lshr(1) ^ -(rest & 1) & polynomial;
    (0..data.width()).fold(start.zext::<I64>() ^ data.zext(), step).trunc()
}
