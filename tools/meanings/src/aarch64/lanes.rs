//! Advanced SIMD that moves data: lanes, permutations and immediates.

use super::float::expanded;
use super::shapes::lane;
use super::*;
use crate::neon::{constant, ones};

meanings! { pub(super) static LANES(l) for Any;
    Vmov                      (d, n)                       => d.set(n);
    Vins | VinsSpelt          (d, n: Lane<Any>, i: u32)    => d.set(d.with_lane(i, n));
    VinsLane | VinsLaneSpelt  (d, n, i: u32, j: u32)       => d.set(d.with_lane(i, lane(n, j)));
    Vumov | VumovSpelt | Sdup (d: Lane<Any>, n, i: u32)    => d.set(lane(n, i));
    VsmovW                    (d: I32, n, i: u32)          => d.set(lane(n, i).sext());
    VsmovX                    (d: I64, n, i: u32)          => d.set(lane(n, i).sext());

    Vuzp1  (d, n, m)         => d.set(n.shuffle(m, |at| 2 * at));
    Vuzp2  (d, n, m)         => d.set(n.shuffle(m, |at| 2 * at + 1));
    Vzip1  (d, n, m)         => d.set(n.shuffle(m, |at| at % 2 * n.lanes() + at / 2));
    Vzip2  (d, n, m)         => d.set(n.shuffle(m, |at| at % 2 * n.lanes() + (at + n.lanes()) / 2));
    Vtrn1  (d, n, m)         => d.set(n.shuffle(m, |at| at % 2 * n.lanes() + (at & !1)));
    Vtrn2  (d, n, m)         => d.set(n.shuffle(m, |at| at % 2 * n.lanes() + (at | 1)));
    Vtbl1  (d, t, m)          => d.set(look_up(&[t], m, l.int(0)));
    Vtbl2  (d, t, u, m)       => d.set(look_up(&[t, u], m, l.int(0)));
    Vtbl3  (d, t, u, v, m)    => d.set(look_up(&[t, u, v], m, l.int(0)));
    Vtbl4  (d, t, u, v, w, m) => d.set(look_up(&[t, u, v, w], m, l.int(0)));
    Vtbx1  (d, t, m)          => d.set(look_up(&[t], m, d));
    Vtbx2  (d, t, u, m)       => d.set(look_up(&[t, u], m, d));
    Vtbx3  (d, t, u, v, m)    => d.set(look_up(&[t, u, v], m, d));
    Vtbx4  (d, t, u, v, w, m) => d.set(look_up(&[t, u, v, w], m, d));

    VmoviByte | VmoviMask (d, i: i64) => d.set(i);
    VfmovI    (d: Float<Any>, i: u32) => d.set(constant(l, expanded(i)));
    Vmovi     (d, i: u32, s: u32)     => d.set(i.unbounded_shl(s));
    Vmvni     (d, i: u32, s: u32)     => d.set(!i.unbounded_shl(s));
    VorrI     (d, i: u32, s: u32)     => d.set(d | i.unbounded_shl(s));
    VbicI     (d, i: u32, s: u32)     => d.set(d & !i.unbounded_shl(s));
    VmoviOnes (d, i: u32, s: u32)     => d.set(u64::from(i).unbounded_shl(s) | ones(s));
    VmvniOnes (d, i: u32, s: u32)     => d.set(!(u64::from(i).unbounded_shl(s) | ones(s)));
}

/// The bytes of some registers at some indices, and `missing` where an index is past the last.
fn look_up<'l>(tables: &[Val<'l, Any>], indices: Val<'l, Any>, missing: Val<'l, Any>) -> Val<'l, Any> {
    let (places, numbers, ty) = (indices & 15, indices.lshr(4), indices.ty());
    let places: Vec<_> = (0..ty.lanes()).map(|at| places.lane(at).value()).collect();
    tables.iter().zip(0u32..).fold(missing, |found, (table, number)| {
        let table = table.view::<V128<I8>>().value();
        let picked = indices.lifter().build::<Any>(|b| {
            let bytes: Vec<_> = places.iter().map(|&place| b.extractelement(table, place)).collect();
            b.buildvector(ty, &bytes)
        });
        numbers.eq(number).select(picked, found)
    })
}
