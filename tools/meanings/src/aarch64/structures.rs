//! Advanced SIMD that loads and stores structures.

use super::*;

meanings! { pub(super) static STRUCTURES(l) for Any;
    Vld1   (t, n: I64)          => t.set(l.load(n));
    Vld1x2 (t, u, n: I64)       => whole(&[t, u], n, |t, at| t.set(l.load(at)));
    Vld1x3 (t, u, v, n: I64)    => whole(&[t, u, v], n, |t, at| t.set(l.load(at)));
    Vld1x4 (t, u, v, w, n: I64) => whole(&[t, u, v, w], n, |t, at| t.set(l.load(at)));
    Vst1   (t, n: I64)          => l.store(n, t);
    Vst1x2 (t, u, n: I64)       => whole(&[t, u], n, |t, at| l.store(at, t));
    Vst1x3 (t, u, v, n: I64)    => whole(&[t, u, v], n, |t, at| l.store(at, t));
    Vst1x4 (t, u, v, w, n: I64) => whole(&[t, u, v, w], n, |t, at| l.store(at, t));

    Vld2 (t, u, n: I64)       => load_interleaved(&[t, u], n);
    Vld3 (t, u, v, n: I64)    => load_interleaved(&[t, u, v], n);
    Vld4 (t, u, v, w, n: I64) => load_interleaved(&[t, u, v, w], n);
    Vst2 (t, u, n: I64)       => store_interleaved(&[t, u], n);
    Vst3 (t, u, v, n: I64)    => store_interleaved(&[t, u, v], n);
    Vst4 (t, u, v, w, n: I64) => store_interleaved(&[t, u, v, w], n);

    Vld1r (t, n: I64)          => replicate(&[t], n);
    Vld2r (t, u, n: I64)       => replicate(&[t, u], n);
    Vld3r (t, u, v, n: I64)    => replicate(&[t, u, v], n);
    Vld4r (t, u, v, w, n: I64) => replicate(&[t, u, v, w], n);

    Vld1Lane (t, n: I64, i: u32)          => load_lane(&[t], n, i);
    Vld2Lane (t, u, n: I64, i: u32)       => load_lane(&[t, u], n, i);
    Vld3Lane (t, u, v, n: I64, i: u32)    => load_lane(&[t, u, v], n, i);
    Vst1Lane (t, n: I64, i: u32)          => store_lane(&[t], n, i);
    Vst2Lane (t, u, n: I64, i: u32)       => store_lane(&[t, u], n, i);
    Vst3Lane (t, u, v, n: I64, i: u32)    => store_lane(&[t, u, v], n, i);
    Vst4Lane (t, u, v, w, n: I64, i: u32) => store_lane(&[t, u, v, w], n, i);

    // The lowerer emits none of these.
    without {
        Vld1Post Vld1Step Vld1x2Post Vld1x2Step Vld1x3Post Vld1x3Step Vld1x4Post Vld1x4Step Vld2Post Vld2Step Vld3Post
        Vld3Step Vld4Post Vld4Step Vld1rPost Vld1rStep Vld2rPost Vld2rStep Vld3rPost Vld3rStep Vld4rPost Vld4rStep
        Vst1Post Vst1Step Vst1x2Post Vst1x2Step Vst1x3Post Vst1x3Step Vst1x4Post Vst1x4Step Vst2Post Vst2Step Vst3Post
        Vst3Step Vst4Post Vst4Step Vld4Lane Vld1LanePost Vld1LaneStep Vld2LanePost Vld2LaneStep Vld3LanePost
        Vld3LaneStep Vld4LanePost Vld4LaneStep Vst1LanePost Vst1LaneStep Vst2LanePost Vst2LaneStep Vst3LanePost
        Vst3LaneStep Vst4LanePost Vst4LaneStep
    }
}

/// Visits each register, with its place among whole registers.
fn whole<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>, visit: impl Fn(Val<'l, Any>, Val<'l, I64>)) {
    registers.iter().zip(0u32..).for_each(|(&t, index)| visit(t, start + index * t.ty().bits() / 8));
}

/// Each register, with the place of its member in one structure.
fn members<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>) -> impl Iterator<Item = (Val<'l, Any>, Val<'l, I64>)> {
    registers.iter().zip(0u32..).map(move |(&t, index)| (t, start + index * t.width() / 8))
}

/// The bytes of one structure.
fn stride(registers: &[Val<'_, Any>]) -> u32 {
    registers.iter().map(|t| t.width() / 8).sum()
}

fn replicate<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>) {
    members(registers, start).for_each(|(t, at)| t.set(t.lifter().load::<Lane<Any>>(at).splat()));
}

fn load_lane<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>, lane: u32) {
    members(registers, start).for_each(|(t, at)| t.set(t.with_lane(lane, t.lifter().load(at))));
}

fn store_lane<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>, lane: u32) {
    members(registers, start).for_each(|(t, at)| t.lifter().store(at, t.lane(lane)));
}

fn load_interleaved<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>) {
    let (l, stride) = (start.lifter(), stride(registers));
    for (t, at) in members(registers, start) {
        let lanes: Vec<_> = (0..t.lanes()).map(|lane| l.load::<Lane<Any>>(at + lane * stride).value()).collect();
        let ty = t.ty();
        t.set(l.build(|b| b.buildvector(ty, &lanes)));
    }
}

fn store_interleaved<'l>(registers: &[Val<'l, Any>], start: Val<'l, I64>) {
    (0..registers[0].lanes()).for_each(|lane| store_lane(registers, start + lane * stride(registers), lane));
}
