//! The DSP extension. A lane is computed in a word of its own, which has room for its carry.

use super::*;

meanings! { pub(crate) static ALL(l) for I32;
    // Packing, extension and saturation.
    Pkhbt   (d, n, m, i: u32) => d.set(n & 0xffff | m << i & !0xffff);
    Pkhtb   (d, n, m, i: u32) => d.set(n & !0xffff | m.ashr(i.min(31)) & 0xffff);
    Sxtab   (d, n, m, r: u32) => d.set(n + field(rotated(m, r), 0, 8, true));
    Uxtab   (d, n, m, r: u32) => d.set(n + field(rotated(m, r), 0, 8, false));
    Sxtah   (d, n, m, r: u32) => d.set(n + field(rotated(m, r), 0, 16, true));
    Uxtah   (d, n, m, r: u32) => d.set(n + field(rotated(m, r), 0, 16, false));
    Sxtab16 (d, n, m, r: u32) => d.set(lanes(l, 16, |low| n.lshr(low) + field(m, (low + r) % 32, 8, true)));
    Uxtab16 (d, n, m, r: u32) => d.set(lanes(l, 16, |low| n.lshr(low) + field(m, (low + r) % 32, 8, false)));
    Sxtb16  (d, m, r: u32)    => d.set(lanes(l, 16, |low| field(m, (low + r) % 32, 8, true)));
    Uxtb16  (d, m, r: u32)    => d.set(rotated(m, r) & 0x00ff_00ff);
    Ssat16  (d, b: u32, n)    => d.set(saturate_halves(n, b, true));
    Usat16  (d, b: u32, n)    => d.set(saturate_halves(n, b, false));

    // Sums of lanes. The last argument says which lanes subtract, by their lowest bits.
    Add8  (p: u32, d, n, m) => d.set(parallel(p, 8, n, m, |_| false));
    Sub8  (p: u32, d, n, m) => d.set(parallel(p, 8, n, m, |_| true));
    Add16 (p: u32, d, n, m) => d.set(parallel(p, 16, n, m, |_| false));
    Sub16 (p: u32, d, n, m) => d.set(parallel(p, 16, n, m, |_| true));
    Asx   (p: u32, d, n, m) => d.set(parallel(p, 16, n, m.rotr(16), |low| low == 0));
    Sax   (p: u32, d, n, m) => d.set(parallel(p, 16, n, m.rotr(16), |low| low != 0));
    Sel   (d, n, m)         => d.set(m ^ (n ^ m) & (pack(l, GE.into_iter().zip([0, 8, 16, 24])) * 0xff));
    Usad8  (d, n, m)        => d.set(add_distances(l.int(0), n, m));
    Usada8 (d, n, m, a)     => d.set(add_distances(a, n, m));

    // Saturating sums.
    Qadd  (d, m, n) => d.set(saturated(m.saddsat(n), m + n, l.int(false)));
    Qsub  (d, m, n) => d.set(saturated(m.ssubsat(n), m - n, l.int(false)));
    Qdadd (d, m, n) => { let twice = n.saddsat(n); d.set(saturated(m.saddsat(twice), m + twice, twice.ne(n + n))) };
    Qdsub (d, m, n) => { let twice = n.saddsat(n); d.set(saturated(m.ssubsat(twice), m - twice, twice.ne(n + n))) };

    // Products of halves, and the high words of products.
    Smulxy (d, n, m, h: u32)    => d.set(half(n, h >> 1) * half(m, h & 1));
    Smlaxy (d, n, m, a, h: u32) => d.set(accumulate(a, half(n, h >> 1) * half(m, h & 1)));
    Smulw  (d, n, m, h: u32)    => d.set(n.smulh(half(m, h) << 16));
    Smlaw  (d, n, m, a, h: u32) => d.set(accumulate(a, n.smulh(half(m, h) << 16)));
    Smuad  (d, n, m, x: u32)    => d.set(accumulate(product(n, m, 0, x), product(n, m, 1, x)));
    Smusd  (d, n, m, x: u32)    => d.set(product(n, m, 0, x) - product(n, m, 1, x));
    Smlad  (d, n, m, a, x: u32) => d.set(narrow(a.sext::<I64>() + product(n, m, 0, x).sext() + product(n, m, 1, x).sext()));
    Smlsd  (d, n, m, a, x: u32) => d.set(accumulate(a, product(n, m, 0, x) - product(n, m, 1, x)));
    Smmul  (d, n, m, r: u32)    => d.set(high_word(n.sext::<I64>() * m.sext(), r));
    Smmla  (d, n, m, a, r: u32) => d.set(a + high_word(n.sext::<I64>() * m.sext(), r));
    Smmls  (d, n, m, a, r: u32) => d.set(a + high_word(-(n.sext::<I64>() * m.sext()), r));

    // Products added to 64 bits.
    Smlalxy (low, high, n, m, h: u32) => split(low, high, join(low, high) + (half(n, h >> 1) * half(m, h & 1)).sext());
    Smlald  (low, high, n, m, x: u32) => split(low, high, join(low, high) + product(n, m, 0, x).sext() + product(n, m, 1, x).sext());
    Smlsld  (low, high, n, m, x: u32) => split(low, high, join(low, high) + (product(n, m, 0, x) - product(n, m, 1, x)).sext());
    Umaal   (low, high, n, m)         => split(low, high, n.zext::<I64>() * m.zext() + low.zext() + high.zext());
}

/// A word from its lanes, each of which is made from the number of its lowest bit.
fn lanes<'l>(l: L<'l>, width: u32, mut lane: impl FnMut(u32) -> Word<'l>) -> Word<'l> {
    (0..32).step_by(width as usize).fold(l.int(0), |word, low| word | (lane(low) & ones(width)) << low)
}

fn saturate_halves(n: Word<'_>, bits: u32, is_signed: bool) -> Word<'_> {
    let result = lanes(n.lifter(), 16, |low| clamp(field(n, low, 16, true), bits, is_signed));
    note_saturation(result.ne(n));
    result
}

/// Adds or subtracts lanes, as a `Lanes` prefix says.
fn parallel<'l>(prefix: u32, width: u32, n: Word<'l>, m: Word<'l>, subtracts: fn(u32) -> bool) -> Word<'l> {
    let (l, is_signed) = (n.lifter(), prefix < 4);
    lanes(l, width, |low| {
        let (n, m) = (field(n, low, width, is_signed), field(m, low, width, is_signed));
        let exact = if subtracts(low) { n - m } else { n + m };
        match prefix & 3 {
            0 => {
                let is_ge = exact.sge(if is_signed || subtracts(low) { 0 } else { 1 << width });
                (low / 8..(low + width) / 8).for_each(|byte| l.set(GE[byte as usize], is_ge));
                exact
            }
            1 => clamp(exact, width, is_signed),
            _ => exact.lshr(1),
        }
    })
}

fn add_distances<'l>(a: Word<'l>, n: Word<'l>, m: Word<'l>) -> Word<'l> {
    [0, 8, 16, 24].into_iter().fold(a, |sum, low| sum + (field(n, low, 8, false) - field(m, low, 8, false)).abs())
}

/// A saturated result, which sets `Q` if it is not the wrapped one.
fn saturated<'l>(result: Word<'l>, wrapped: Word<'l>, had_saturated: Bit<'l>) -> Word<'l> {
    note_saturation(result.ne(wrapped) | had_saturated);
    result
}

fn half(value: Word<'_>, index: u32) -> Word<'_> {
    field(value, 16 * index, 16, true)
}

/// One half of `n` times the same half of `m`, or the other one if they are crossed.
fn product<'l>(n: Word<'l>, m: Word<'l>, index: u32, crossed: u32) -> Word<'l> {
    half(n, index) * half(m, index ^ crossed)
}

/// A sum that wraps, and then sets `Q`.
fn accumulate<'l>(a: Word<'l>, b: Word<'l>) -> Word<'l> {
    let sum = a + b;
    note_saturation(sum.slt(a) ^ b.slt(0));
    sum
}

/// The low word of a sum, which sets `Q` if that is not all of it.
fn narrow(sum: Val<'_, I64>) -> Word<'_> {
    let low: Word<'_> = sum.trunc();
    note_saturation(sum.ne(low.sext()));
    low
}

fn high_word(product: Val<'_, I64>, rounded: u32) -> Word<'_> {
    (product + (rounded << 31)).lshr(32).trunc()
}
