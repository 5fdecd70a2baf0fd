//! SSE on integer lanes, and shuffles and other moves of lanes.

use super::flags::*;
use super::*;

type Bytes = V128<I8>;
type Words = V128<I16>;
type Dwords = V128<I32>;
type Qwords = V128<I64>;

meanings! { pub static ALL(l) for V;
    Movdqa | MovdqaMr | Movdqu | MovdquMr | Lddqu | Movntdqa | Movntdq | Movntp (a: I128, b: I128) => a.set(b);
    MovlpRm | MovlpMr (a: I64, b: I64)          => a.set(b);
    MovhpRm | Movlhps (a: Qwords, b: Lane<I64>) => a.set(a.with_lane(1, b));
    MovhpMr | Movhlps (a: Lane<I64>, b: Qwords) => a.set(b.lane(1));
    Movddup  (a: Qwords, b: Lane<I64>)          => a.set(b.splat());
    Movsldup (a: Dwords, b: Dwords)             => a.set(b.shuffle(b, |i| i & !1));
    Movshdup (a: Dwords, b: Dwords)             => a.set(b.shuffle(b, |i| i | 1));
    Movmskp  (a: I32, b)                        => a.set(signs(b));
    Pmovmskb (a: I32, b: Bytes)                 => a.set(signs(b));
    Maskmovdqu (a: Bytes, b: Bytes, d: I64)     => (0..16).for_each(|i| l.when(b.lane(i).slt(0), || l.store(d + i, a.lane(i))));

    Padd   (a, b)           => a.set(a + b);
    Psub   (a, b)           => a.set(a - b);
    Padds  (a, b)           => a.set(a.saddsat(b));
    Paddus (a, b)           => a.set(a.uaddsat(b));
    Psubs  (a, b)           => a.set(a.ssubsat(b));
    Psubus (a, b)           => a.set(a.usubsat(b));
    Pavg   (a, b)           => a.set((a | b) - (a ^ b).lshr(1));
    Pcmpeq | Pcmpeqq (a, b) => a.set(a.eq(b).sext());
    Pcmpgt | Pcmpgtq (a, b) => a.set(a.sgt(b).sext());
    Pminub | Pminu (a, b)   => a.set(a.umin(b));
    Pmaxub | Pmaxu (a, b)   => a.set(a.umax(b));
    Pminsw | Pmins (a, b)   => a.set(a.smin(b));
    Pmaxsw | Pmaxs (a, b)   => a.set(a.smax(b));
    Pabs  (a, b)            => a.set(b.abs());
    Psign (a, b)            => a.set(b.slt(0).select(-a, b.eq(0).select(0, a)));

    Pand  | Andps  | Andpd  (a: I128, b: I128) => a.set(a & b);
    Pandn | Andnps | Andnpd (a: I128, b: I128) => a.set(!a & b);
    Por   | Orps   | Orpd   (a: I128, b: I128) => a.set(a | b);
    Pxor  | Xorps  | Xorpd  (a: I128, b: I128) => a.set(a ^ b);
    Ptest (a: I128, b: I128)                   => set_and_clear(l, &[(ZF, (a & b).eq(0)), (CF, (!a & b).eq(0))]);

    Pmullw | Pmulld (a, b) => a.set(a * b);
    Pmulhw    (a, b)       => a.set(a.smulh(b));
    Pmulhuw   (a, b)       => a.set(a.umulh(b));
    Pmuludq   (a, b)       => a.set(unsigned_halves(a)[0] * unsigned_halves(b)[0]);
    Pmuldq    (a, b)       => a.set(signed_halves(a)[0] * signed_halves(b)[0]);
    Pmaddwd   (a, b)       => { let (x, y) = (signed_halves(a), signed_halves(b)); a.set(x[0] * y[0] + x[1] * y[1]) };
    Pmaddubsw (a, b)       => { let (x, y) = (unsigned_halves(a), signed_halves(b)); a.set((x[0] * y[0]).saddsat(x[1] * y[1])) };
    Pmulhrsw  (a, b)       => a.set((a.sext::<Double<V>>() * b.sext() + 0x4000).lshr(15).trunc());
    Phadd     (a, b)       => a.set(evens(a, b) + odds(a, b));
    Phsub     (a, b)       => a.set(evens(a, b) - odds(a, b));
    Phaddsw   (a, b)       => a.set(evens(a, b).saddsat(odds(a, b)));
    Phsubsw   (a, b)       => a.set(evens(a, b).ssubsat(odds(a, b)));
    Packsswb | Packssdw (a, b) => a.set(pack(a, b, -1 << (a.width() - 1)));
    Packuswb | Packusdw (a, b) => a.set(pack(a, b, 0));
    Psadbw (a: V, b: Bytes)          => a.set(distances(8, a.view(), |lane| 8 * lane, b, |lane| 8 * lane));
    Mpsadbw (a: V, b: Bytes, i: u32) => a.set(distances(4, a.view(), |lane| lane + (i & 4), b, |_| i % 4 * 4));
    Phminposuw (a: I128, b) => {
        let least = (0..8).fold(l.int::<I32>(-1), |least, i| least.umin(b.lane(i).zext::<I32>() << 16 | i));
        a.set(least.rotl(16).zext())
    };

    Pmovsxbw | Pmovsxwd | Pmovsxdq (a, b: Half<V>) => a.set(b.sext());
    Pmovzxbw | Pmovzxwd | Pmovzxdq (a, b: Half<V>) => a.set(b.zext());
    Pmovsxbd | Pmovsxwq (a, b: Half<Half<V>>)      => a.set(b.sext());
    Pmovzxbd | Pmovzxwq (a, b: Half<Half<V>>)      => a.set(b.zext());
    Pmovsxbq (a, b: Half<Half<Half<V>>>)           => a.set(b.sext());
    Pmovzxbq (a, b: Half<Half<Half<V>>>)           => a.set(b.zext());

    Psll | PsllI (a, n: I128) => a.set((a << amount(n)) & in_range(n));
    Psrl | PsrlI (a, n: I128) => a.set(a.lshr(amount(n)) & in_range(n));
    Psra | PsraI (a, n: I128) => a.set(a.ashr(amount(n)));
    Pslldq (a: Bytes, n: u32) => a.set(a.shuffle(l.int(0), |i| i.checked_sub(n).unwrap_or(16)));
    Psrldq (a: Bytes, n: u32) => a.set(a.shuffle(l.int(0), |i| (i + n).min(16)));

    Punpckl | Unpckl (a, b)                 => a.set(a.shuffle(b, |i| i / 2 + i % 2 * a.lanes()));
    Punpckh | Unpckh (a, b)                 => a.set(a.shuffle(b, |i| (i + a.lanes()) / 2 + i % 2 * a.lanes()));
    Shuf.PS (a, b, k: u32)                  => a.set(a.shuffle(b, |i| pick(k, i) + i / 2 * 4));
    Shuf.PD (a, b, k: u32)                  => a.set(a.shuffle(b, |i| (k >> i & 1) + 2 * i));
    Pshufd  (a: Dwords, b: Dwords, k: u32)  => a.set(b.shuffle(b, |i| pick(k, i)));
    Pshuflw (a: Words, b: Words, k: u32)    => a.set(b.shuffle(b, |i| if i < 4 { pick(k, i) } else { i }));
    Pshufhw (a: Words, b: Words, k: u32)    => a.set(b.shuffle(b, |i| if i < 4 { i } else { 4 + pick(k, i - 4) }));
    Pshufb  (a: I128, b: Bytes)             => a.view().set(b.slt(0).select(0, (0..16).fold(b, |all, i| {
        all.with_lane(i, a.lshr((b.lane(i) & 15).zext::<I128>() << 3).trunc())
    })));
    Palignr (a: Bytes, b: Bytes, n: u32)    => a.set(if n < 16 { b.shuffle(a, |i| i + n) } else { a.shuffle(l.int(0), |i| (i + n - 16).min(16)) });
    Blend   (a, b, k: u32)                  => a.set(blend(a, b, k));
    Pblendw (a: Words, b: Words, k: u32)    => a.set(blend(a, b, k));
    Blendv  (a, b, m)                       => a.set(m.slt(0).select(b, a));
    Pblendvb (a: Bytes, b: Bytes, m: Bytes) => a.set(m.slt(0).select(b, a));

    Pinsrb | Pinsrw | Pinsrd | Pinsrq (a, b: Lane<V>, i: u32) => a.set(a.with_lane(i % a.lanes(), b));
    Insertps  (a, b, i: u32)          => a.set(keep_lanes(a.with_lane(i >> 4 & 3, b.lane(i >> 6)), !i));
    InsertpsM (a, b: Lane<V>, i: u32) => a.set(keep_lanes(a.with_lane(i >> 4 & 3, b), !i));
    Pextrb | Pextrw | PextrwMr | Pextrd | Pextrq | Extractps (a: Lane<V>, b, i: u32) => {
        let lane = b.lane(i % b.lanes());
        if a.is_memory() { a.set(lane) } else { a.view::<I64>().set(lane.zext()) }
    };
}

pub fn evens<'l, X: Vector>(a: Val<'l, X>, b: Val<'l, X>) -> Val<'l, X> {
    a.shuffle(b, |i| 2 * i)
}

pub fn odds<'l, X: Vector>(a: Val<'l, X>, b: Val<'l, X>) -> Val<'l, X> {
    a.shuffle(b, |i| 2 * i + 1)
}

/// The lanes of `b` whose bits are set, and the others of `a`.
pub fn blend<'l, X: Vector>(a: Val<'l, X>, b: Val<'l, X>, bits: u32) -> Val<'l, X> {
    a.shuffle(b, |i| i + (bits >> i & 1) * a.lanes())
}

/// The lanes whose bits are set, and zeros.
pub fn keep_lanes<X: Vector>(a: Val<'_, X>, bits: u32) -> Val<'_, X> {
    blend(a.lifter().int::<I128>(0).bitcast(), a, bits)
}

/// One of the four fields of a shuffle's immediate.
fn pick(fields: u32, index: u32) -> u32 {
    fields >> (2 * index) & 3
}

/// The sign of each lane, as a bit.
pub fn signs<X: Vector<Lane: Int>>(a: Val<'_, X>) -> Val<'_, I32> {
    (0..a.lanes()).fold(a.lifter().int(0), |all, i| all | a.lane(i).slt(0).zext::<I32>() << i)
}

/// The low and the high half of each lane.
fn unsigned_halves(a: Val<'_, V>) -> [Val<'_, V>; 2] {
    [a & ((1u64 << (a.width() / 2)) - 1), a.lshr(a.width() / 2)]
}

fn signed_halves(a: Val<'_, V>) -> [Val<'_, V>; 2] {
    [a << (a.width() / 2), a].map(|it| it.ashr(a.width() / 2))
}

/// Narrows the signed lanes of two operands, to the range that starts at `least`.
fn pack<'l>(a: Val<'l, V>, b: Val<'l, V>, least: i64) -> Val<'l, V> {
    let most = least + (1 << a.width()) - 1;
    let [a, b] = [a, b].map(|it| it.view::<V128<Double<V>>>().smax(least).smin(most).bitcast::<V>());
    evens(a, b)
}

/// In each lane, the sum of the distances between two runs of bytes, whose starts depend on the lane.
fn distances<'l>(
    length: u32,
    a: Val<'l, Bytes>,
    in_a: impl Fn(u32) -> u32,
    b: Val<'l, Bytes>,
    in_b: impl Fn(u32) -> u32,
) -> Val<'l, V> {
    let l = a.lifter();
    let distance = |i, j| (a.lane(i).zext::<Lane<V>>() - b.lane(j).zext()).abs();
    (0..l.ty::<V>().lanes()).fold(l.int(0), |all, lane| {
        all.with_lane(lane, (0..length).fold(l.int(0), |sum, i| sum + distance(in_a(lane) + i, in_b(lane) + i)))
    })
}

/// A shift's count, which is the low half of its operand, held below the lanes' width.
fn amount(count: Val<'_, I128>) -> Val<'_, V> {
    count.trunc::<I64>().umin(count.lifter().ty::<V>().lane_bits() - 1).trunc::<Lane<V>>().splat()
}

/// All ones, unless the count shifts every bit out.
fn in_range(count: Val<'_, I128>) -> Val<'_, V> {
    count.trunc::<I64>().ult(count.lifter().ty::<V>().lane_bits()).sext::<Lane<V>>().splat()
}
