//! Advanced SIMD that loads and stores structures. Each is a list of lanes of double registers, in the order of memory.

use super::*;
use sizes::SP;

meanings! { pub(super) static ALL(l) for I32;
    Vld1     (t: Reg, n, a: u32, m: Reg) => load(n, m, whole(l, t, spacing(l)));
    VldThree (t: Reg, n, a: u32, m: Reg) => load(n, m, whole(l, t, 3));
    VldFour  (t: Reg, n, a: u32, m: Reg) => load(n, m, whole(l, t, 4));
    Vld2     (t: Reg, n, a: u32, m: Reg) => load(n, m, interleaved(l, t, 2));
    Vld3     (t: Reg, n, a: u32, m: Reg) => load(n, m, interleaved(l, t, 3));
    Vld4     (t: Reg, n, a: u32, m: Reg) => load(n, m, interleaved(l, t, 4));
    VldPairs (t: Reg, n, a: u32, m: Reg) => load(n, m, pairs(l, t));
    Vst1     (t: Reg, n, a: u32, m: Reg) => store(n, m, whole(l, t, spacing(l)));
    VstThree (t: Reg, n, a: u32, m: Reg) => store(n, m, whole(l, t, 3));
    VstFour  (t: Reg, n, a: u32, m: Reg) => store(n, m, whole(l, t, 4));
    Vst2     (t: Reg, n, a: u32, m: Reg) => store(n, m, interleaved(l, t, 2));
    Vst3     (t: Reg, n, a: u32, m: Reg) => store(n, m, interleaved(l, t, 3));
    Vst4     (t: Reg, n, a: u32, m: Reg) => store(n, m, interleaved(l, t, 4));
    VstPairs (t: Reg, n, a: u32, m: Reg) => store(n, m, pairs(l, t));

    VldLane1 (t: Reg, i: u32, n, a: u32, m: Reg) => load(n, m, structure(l, t, 1, i));
    VldLane2 (t: Reg, i: u32, n, a: u32, m: Reg) => load(n, m, structure(l, t, 2, i));
    VldLane3 (t: Reg, i: u32, n, a: u32, m: Reg) => load(n, m, structure(l, t, 3, i));
    VldLane4 (t: Reg, i: u32, n, a: u32, m: Reg) => load(n, m, structure(l, t, 4, i));
    VstLane1 (t: Reg, i: u32, n, a: u32, m: Reg) => store(n, m, structure(l, t, 1, i));
    VstLane2 (t: Reg, i: u32, n, a: u32, m: Reg) => store(n, m, structure(l, t, 2, i));
    VstLane3 (t: Reg, i: u32, n, a: u32, m: Reg) => store(n, m, structure(l, t, 3, i));
    VstLane4 (t: Reg, i: u32, n, a: u32, m: Reg) => store(n, m, structure(l, t, 4, i));

    Vld1r           (t: Reg, n, a: u32, m: Reg) => { l.set(State::<Any>::new(t), l.load::<Lane<Any>>(n).splat::<Any>()); advance(n, m, 1) };
    Vld2r           (t: Reg, n, a: u32, m: Reg) => replicate(n, m, t, 2);
    Vld3r           (t: Reg, n, a: u32, m: Reg) => replicate(n, m, t, 3);
    Vld4r | Vld4rAt (t: Reg, n, a: u32, m: Reg) => replicate(n, m, t, 4);
}

type Lanes = Vec<(State<Whole>, u32)>;

/// So many double registers, so far apart.
pub(super) fn list<X: Ty>(first: Reg, count: u32, step: u32) -> impl Iterator<Item = State<X>> {
    (0..count).map(move |at| State::new(Reg(first.0.wrapping_add((2 * at * step) as u8))))
}

/// How many double registers the row's size has.
fn spacing(l: L<'_>) -> u32 {
    l.ty::<Any>().bits() / 64
}

fn whole(l: L<'_>, first: Reg, count: u32) -> Lanes {
    list(first, count, 1).flat_map(|double| (0..l.ty::<Whole>().lanes()).map(move |lane| (double, lane))).collect()
}

fn structure(l: L<'_>, first: Reg, members: u32, lane: u32) -> Lanes {
    list(first, members, spacing(l)).map(|double| (double, lane)).collect()
}

fn interleaved(l: L<'_>, first: Reg, members: u32) -> Lanes {
    (0..l.ty::<Whole>().lanes()).flat_map(|lane| structure(l, first, members, lane)).collect()
}

fn pairs(l: L<'_>, first: Reg) -> Lanes {
    list::<Whole>(first, 2, 1).flat_map(|half| interleaved(l, half.0, 2)).collect()
}

/// The address of a lane so many on.
fn place(base: Word<'_>, lanes: u32) -> Word<'_> {
    base + lanes * base.lifter().ty::<Any>().lane_bits() / 8
}

/// Moves the base after an access of so many lanes.
fn advance(base: Word<'_>, by: Reg, lanes: u32) {
    match by {
        PC => {}
        SP => base.set(place(base, lanes)),
        _ => base.set(base + base.lifter().get(word(by))),
    }
}

fn load(base: Word<'_>, by: Reg, lanes: Lanes) {
    let l = base.lifter();
    let mut doubles: Vec<_> = lanes.iter().map(|it| it.0.0.0).collect();
    doubles.sort_unstable();
    doubles.dedup();
    for double in doubles.into_iter().map(|number| State::<Whole>::new(Reg(number))) {
        let own = lanes.iter().zip(0..).filter(|(it, _)| it.0.0 == double.0);
        l.set(double, own.fold(l.get(double), |all, (it, at)| all.with_lane(it.1, l.load(place(base, at)))));
    }
    advance(base, by, lanes.len() as u32);
}

fn store(base: Word<'_>, by: Reg, lanes: Lanes) {
    let l = base.lifter();
    lanes.iter().zip(0..).for_each(|(&(double, lane), at)| l.store(place(base, at), l.get(double).lane(lane)));
    advance(base, by, lanes.len() as u32);
}

fn replicate(base: Word<'_>, by: Reg, first: Reg, members: u32) {
    let l = base.lifter();
    for ((double, _), at) in structure(l, first, members, 0).into_iter().zip(0..) {
        l.set(double, l.load::<<Whole as Vector>::Lane>(place(base, at)).splat::<Whole>());
    }
    advance(base, by, members);
}
