//! Advanced SIMD that moves data: lanes, permutations and immediates.

use super::structures::list;
use super::*;

type Bytes = V64<I8>;

meanings! { pub(super) static ALL(l) for Any;
    Vins  (d, t: Lane<Any>, i: u32) => d.set(d.with_lane(i, t));
    Vsmov (t: I32, n, i: u32)       => t.set(n.lane(i).sext());
    Vumov (t: I32, n, i: u32)       => t.set(n.lane(i).zext());

    Vswp (d, m) => { d.set(m); m.set(d) };
    Vtrn (d, m) => permute(d, m, |at, second| at % 2 * d.lanes() + (at & !1) + second);
    Vuzp (d, m) => permute(d, m, |at, second| 2 * at + second);
    Vzip (d, m) => permute(d, m, |at, second| at % 2 * d.lanes() + (at + second * d.lanes()) / 2);

    Vtbl   (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 1, m, l.int(0)));
    Vtblx2 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 2, m, l.int(0)));
    Vtblx3 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 3, m, l.int(0)));
    Vtblx4 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 4, m, l.int(0)));
    Vtbx   (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 1, m, d));
    Vtbxx2 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 2, m, d));
    Vtbxx3 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 3, m, d));
    Vtbxx4 (d: Bytes, t: Reg, m: Bytes) => d.set(look_up(t, 4, m, d));

    Vmovi | VmoviOnes | VmoviByte | VfmovI (d, i: u32) => d.set(i);
    Vmvni | VmvniOnes                      (d, i: u32) => d.set(!i);
    VmoviMask                              (d, i: i64) => d.set(i);
    VorrI                                  (d, i: u32) => d.set(d | i);
    VbicI                                  (d, i: u32) => d.set(d & !i);
}

/// Gives the lanes of the first register, for 0, and of the second, for 1, from the two end to end.
fn permute<'l>(d: Val<'l, Any>, m: Val<'l, Any>, pick: impl Fn(u32, u32) -> u32) {
    d.set(d.shuffle(m, |at| pick(at, 0)));
    m.set(d.shuffle(m, |at| pick(at, 1)));
}

/// The bytes of some registers at some indices, and `missing` where an index is past the last.
fn look_up<'l>(first: Reg, count: u32, indices: Val<'l, Bytes>, missing: Val<'l, Bytes>) -> Val<'l, Bytes> {
    let l = indices.lifter();
    let bytes = list::<Bytes>(first, count, 1).flat_map(|table| (0..8).map(move |at| l.get(table).lane(at)));
    bytes.zip(0u32..).fold(missing, |found, (byte, index)| indices.eq(index).select(byte.splat::<Bytes>(), found))
}
