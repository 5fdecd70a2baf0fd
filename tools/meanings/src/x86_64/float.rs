//! SSE on floats, scalar and packed, and moves of whole `xmm` registers. A scalar result keeps the lanes above it.

use super::flags::*;
use super::vector::{evens, keep_lanes, odds};
use super::*;

type Floats = Float<V>;
type Doubles = Float<V128<I64>>;
type Halved = Half<V128<I64>>;

meanings! { pub static ALL(l) for Float<Any>;
    Movaps | MovapsMr | Movups | MovupsMr | Movapd | MovapdMr | Movupd | MovupdMr (a: I128, b: I128) => a.set(b);
    MovsMr | MovsRr | MovdFromXmm (a: T, b: T)  => a.set(b);
    MovsRm | Movq | MovdToXmm (a: I128, b: T)   => a.set(b.zext());
    MovqMr (a: I64, b: I64)                     => if a.is_memory() { a.set(b) } else { a.view::<I128>().set(b.zext()) };
    MovdWideToXmm (a: I128, b: I64)             => a.set(b.zext());
    MovdWideFromXmm (a: I64, b: I64)            => a.set(b);
    ZeroXmm (a: I128)                           => a.set(0);
    OnesXmm (a: I128)                           => a.set(-1);

    Fadd (a, b) => a.set(a.fadd(b));
    Fmul (a, b) => a.set(a.fmul(b));
    Fsub (a, b) => a.set(a.fsub(b));
    Fdiv (a, b) => a.set(a.fdiv(b));
    Sqrt (a, b) => a.set(b.fsqrt());
    Fmin (a, b) => a.set(a.fcmp(FloatCond::Olt, b).select(a, b));
    Fmax (a, b) => a.set(a.fcmp(FloatCond::Ogt, b).select(a, b));
    Round (a, b, i: u32) => a.set(match i & 7 { 0 => b.froundeven(), 1 => b.ffloor(), 2 => b.fceil(), 3 => b.ftrunc(), _ => b.frint() });

    Hadd   (a: Floats, b: Floats) => a.set(evens(a, b).fadd(odds(a, b)));
    Hsub   (a: Floats, b: Floats) => a.set(evens(a, b).fsub(odds(a, b)));
    Addsub (a: Floats, b: Floats) => a.set(a.fsub(b).shuffle(a.fadd(b), |i| i + i % 2 * a.lanes()));
    Dp (a: Floats, b: Floats, i: u32) => {
        let pairs = keep_lanes(a.fmul(b), i >> 4);
        let pairs = pairs.fadd(pairs.shuffle(pairs, |i| i ^ 1));
        a.set(keep_lanes(if a.lanes() == 2 { pairs } else { pairs.fadd(pairs.shuffle(pairs, |i| i ^ 2)) }, i))
    };

    Fcmp | FcmpI (a, b, c: u32) => a.view::<Any>().set(a.fcmp(predicate(l, c), b).sext());
    Ucomis | Comis (a: Float<T>, b: Float<T>) => set_and_clear(l, &relation([ZF, PF, CF], a, b));

    Cvtss2sd  (a: F64, b: F32)                    => a.set(b.fpext());
    Cvtsd2ss  (a: F32, b: F64)                    => a.set(b.fptrunc());
    Cvtsi32   (a: Float<T>, b: I32)               => a.set(b.sitofp());
    Cvtsi64   (a: Float<T>, b: I64)               => a.set(b.sitofp());
    Cvttss2si (a: T, b: F32)                      => a.set(to_integer(b));
    Cvttsd2si (a: T, b: F64)                      => a.set(to_integer(b));
    Cvtss2si  (a: T, b: F32)                      => a.set(to_integer(b.frint()));
    Cvtsd2si  (a: T, b: F64)                      => a.set(to_integer(b.frint()));
    Cvtdq2ps  (a: Floats, b: V)                   => a.set(b.sitofp());
    Cvttps2dq (a: V, b: Floats)                   => a.set(to_integer(b));
    Cvtps2dq  (a: V, b: Floats)                   => a.set(to_integer(b.frint()));
    Cvtps2pd  (a: Floats, b: Float<Half<V>>)      => a.set(b.fpext());
    Cvtdq2pd  (a: Floats, b: Half<V>)             => a.set(b.sitofp());
    Cvtpd2ps  (a: I128, b: Doubles)               => a.set(b.fptrunc::<Float<Halved>>().bitcast::<I64>().zext());
    Cvttpd2dq (a: I128, b: Doubles)               => a.set(to_integer::<_, Halved>(b).bitcast::<I64>().zext());
    Cvtpd2dq  (a: I128, b: Doubles)               => a.set(to_integer::<_, Halved>(b.frint()).bitcast::<I64>().zext());

    Fmadd132  (a, v, b) => a.set(a.fma(b, v));
    Fmadd213  (a, v, b) => a.set(v.fma(a, b));
    Fmadd231  (a, v, b) => a.set(v.fma(b, a));
    Fmsub132  (a, v, b) => a.set(a.fma(b, v.fneg()));
    Fmsub213  (a, v, b) => a.set(v.fma(a, b.fneg()));
    Fmsub231  (a, v, b) => a.set(v.fma(b, a.fneg()));
    Fnmadd132 (a, v, b) => a.set(a.fneg().fma(b, v));
    Fnmadd213 (a, v, b) => a.set(v.fneg().fma(a, b));
    Fnmadd231 (a, v, b) => a.set(v.fneg().fma(b, a));
    Fnmsub132 (a, v, b) => a.set(a.fneg().fma(b, v.fneg()));
    Fnmsub213 (a, v, b) => a.set(v.fneg().fma(a, b.fneg()));
    Fnmsub231 (a, v, b) => a.set(v.fneg().fma(b, a.fneg()));
}

/// The second eight need a VEX prefix. The fifth bit only says whether a NaN raises an exception.
fn predicate(l: &Lifter<'_>, number: u32) -> FloatCond {
    use FloatCond::*;
    let count = if isa::Encoder::of(l.fetched().row).is_vex() { 16 } else { 8 };
    [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord, Ueq, Ult, Ule, False, One, Oge, Ogt, True][number as usize % count]
}

/// Rounds towards zero. A NaN, or a float that is out of range, gives the lowest integer.
pub fn to_integer<'l, X: Real, Y: Int<Bool = X::Bool>>(float: Val<'l, X>) -> Val<'l, Y> {
    let lowest = lowest::<Y>(float.lifter());
    float.fabs().fcmp(FloatCond::Olt, lowest.uitofp()).select(float.fptosi::<Y>(), lowest)
}
