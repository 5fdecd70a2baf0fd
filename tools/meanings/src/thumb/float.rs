//! The floating-point unit.

use super::*;

type F = Float<T>;

/// The bits of `FPSCR` beside its flags. The A and R profiles also have those of saturation and of short vectors.
fn writable(l: L<'_>) -> u32 {
    if l.variant() == CORTEX_M { 0x07c0_009f } else { 0x0ff7_009f }
}

meanings! { pub(crate) static ALL(l) for F;
    // Arithmetic.
    Vadd   (d, n, m) => d.set(n.fadd(m));
    Vsub   (d, n, m) => d.set(n.fsub(m));
    Vmul   (d, n, m) => d.set(n.fmul(m));
    Vnmul  (d, n, m) => d.set(n.fmul(m).fneg());
    Vdiv   (d, n, m) => d.set(n.fdiv(m));
    Vmla   (d, n, m) => d.set(d.fadd(n.fmul(m)));
    Vmls   (d, n, m) => d.set(d.fsub(n.fmul(m)));
    Vnmla  (d, n, m) => d.set(d.fneg().fsub(n.fmul(m)));
    Vnmls  (d, n, m) => d.set(n.fmul(m).fsub(d));
    Vfma   (d, n, m) => d.set(n.fma(m, d));
    Vfms   (d, n, m) => d.set(n.fneg().fma(m, d));
    Vfnma  (d, n, m) => d.set(n.fneg().fma(m, d.fneg()));
    Vfnms  (d, n, m) => d.set(n.fma(m, d.fneg()));
    Vmaxnm (d, n, m) => d.set(n.fcmp(FloatCond::Uno, m).select(n.fmaxnumieee(m), n.fmaximum(m)));
    Vminnm (d, n, m) => d.set(n.fcmp(FloatCond::Uno, m).select(n.fminnumieee(m), n.fminimum(m)));
    Vabs   (d, m)    => d.set(m.fabs());
    Vneg   (d, m)    => d.set(m.fneg());
    Vsqrt  (d, m)    => d.set(m.fsqrt());

    // Comparisons, and a choice by `eq`, `vs`, `ge` or `gt`.
    Vcmp | Vcmpe         (d, m) => compare(d, m);
    VcmpZero | VcmpeZero (d)    => compare(d, constant(l, 0.0));
    Vsel (d: T, n: T, m: T, c: u32) => d.set(control::holds(l, [0, 6, 10, 12][c as usize]).select(n, m));

    // Rounding.
    Vrintr | Vrintx (d, m)         => d.set(m.froundeven());
    Vrintz          (d, m)         => d.set(m.ftrunc());
    Vrint           (d, m, r: u32) => d.set(round(m, r));

    // Conversions.
    VcvtWiden    (d: F64, m: F32)            => d.set(m.fpext());
    VcvtNarrow   (d: F32, m: F64)            => d.set(m.fptrunc());
    VcvtFromHalf (d, m: I32, h: u32)         => d.set(m.lshr(16 * h).trunc::<I16>().bitcast::<F16>().fpext());
    VcvtToHalf   (d: I32, m, h: u32)         => d.set(d & 0xffff_0000u32 >> (16 * h) | m.fptrunc::<F16>().bitcast::<I16>().zext() << (16 * h));
    VcvtFromInt  (d, m: I32, s: u32)         => d.set(from_integer(m, s != 0));
    VcvtToInt    (d: I32, m, s: u32)         => d.set(to_integer(m, s != 0));
    Vcvtr        (d: I32, m, s: u32)         => d.set(to_integer(m.froundeven(), s != 0));
    VcvtRounded  (d: I32, m, s: u32, r: u32) => d.set(to_integer(round(m, r), s != 0));
    VcvtFromQ16  (d, u: u32, f: u32)         => d.set(from_integer(d.view::<I16>(), u == 0).fmul(constant(l, 1.0 / scale(f))));
    VcvtFromQ32  (d, u: u32, f: u32)         => d.set(from_integer(d.view::<I32>(), u == 0).fmul(constant(l, 1.0 / scale(f))));
    VcvtToQ16    (d: T, u: u32, f: u32)      => d.set(to_fixed::<I16>(d.view(), u == 0, f));
    VcvtToQ32    (d: T, u: u32, f: u32)      => d.set(to_fixed::<I32>(d.view(), u == 0, f));

    // Moves.
    VmovI               (d, i: u32)                      => d.set(constant(l, f32::from_bits(i).into()));
    Vmov                (d: T, m: T)                     => d.set(m);
    VmovToS | VmovFromS (d: I32, m: I32)                 => d.set(m);
    VmovToLane          (d: Reg, x: u32, t: I32)         => l.set(half(d, x), t);
    VmovFromLane        (t: I32, n: Reg, x: u32)         => t.set(l.get(half(n, x)));
    VmovToD             (m: Reg, t: I32, u: I32)         => { l.set(half(m, 0), t); l.set(half(m, 1), u) };
    VmovFromD           (t: I32, u: I32, m: Reg)         => { t.set(l.get(half(m, 0))); u.set(l.get(half(m, 1))) };
    VmovToTwo | VmovFromTwo (d: I32, e: I32, m: I32, o: I32) => { d.set(m); e.set(o) };

    // The status register, whose reserved bits stay 0.
    Vmsr      (t: I32) => { unpack(t, placed_flags()); l.set(FPSCR, t & writable(l)) };
    Vmrs      (t: I32) => t.set(pack(l, placed_flags()) | l.get(FPSCR));
    VmrsFlags ()       => FLAGS.into_iter().zip(FLOAT_FLAGS).for_each(|(to, from)| l.set(to, l.get(from)));
}

fn placed_flags() -> impl Iterator<Item = (State<I1>, u32)> {
    FLOAT_FLAGS.into_iter().zip([31, 30, 29, 28])
}

fn half(double: Reg, index: u32) -> State<I32> {
    word(Reg(double.0 + index as u8))
}

/// A number that either size holds exactly.
fn constant(l: L<'_>, number: f64) -> Val<'_, F> {
    l.int::<T>(if l.is_at(sizes::S) { (number as f32).to_bits().into() } else { number.to_bits() }).bitcast()
}

fn scale(fraction_bits: u32) -> f64 {
    (1u64 << fraction_bits) as f64
}

fn compare<'l>(d: Val<'l, F>, m: Val<'l, F>) {
    let conditions = [FloatCond::Olt, FloatCond::Oeq, FloatCond::Uge, FloatCond::Uno];
    FLOAT_FLAGS.into_iter().zip(conditions).for_each(|(flag, condition)| d.lifter().set(flag, d.fcmp(condition, m)));
}

/// As a `Rounding` operand says.
fn round(value: Val<'_, F>, rounding: u32) -> Val<'_, F> {
    [Val::fround, Val::froundeven, Val::fceil, Val::ffloor][rounding as usize](value)
}

fn from_integer<X: Int<Bool = I1>>(value: Val<'_, X>, is_signed: bool) -> Val<'_, F> {
    if is_signed { value.sitofp() } else { value.uitofp() }
}

fn to_integer<X: Int<Bool = I1>>(value: Val<'_, F>, is_signed: bool) -> Val<'_, X> {
    if is_signed { value.fptosisat() } else { value.fptouisat() }
}

/// A fixed-point number of type `X`, extended to fill the register.
fn to_fixed<X: Int<Bool = I1>>(value: Val<'_, F>, is_signed: bool, fraction_bits: u32) -> Val<'_, T> {
    let fixed = to_integer::<X>(value.fmul(constant(value.lifter(), scale(fraction_bits))), is_signed);
    if is_signed { fixed.sext() } else { fixed.zext() }
}
