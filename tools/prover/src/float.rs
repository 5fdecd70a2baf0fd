//! The float opcodes, on one lane of an IEEE format.
//!
//! Only what rounds goes to the solver's theory of floats, with signs and NaNs taken out first, so that equal
//! operations meet. The rest is done on the bits.

use crate::datum::Datum;
use crate::term::{Float, Op, Term, mask};
use tablature_lower::ir::Opcode::{self, *};
use tablature_lower::ir::{Flags, Inst, Type};

/// The widths of a float's fields.
#[derive(Clone, Copy)]
pub struct Format {
    pub exponent: u32,
    pub fraction: u32,
}

impl Format {
    pub fn of(width: u32) -> Format {
        let exponent = [5, 8, 11, 15][(width.ilog2() as usize).clamp(4, 7) - 4];
        Format { exponent, fraction: width - 1 - exponent }
    }

    fn bias(self) -> u128 {
        mask(self.exponent - 1)
    }

    fn infinity(self) -> u128 {
        mask(self.exponent) << self.fraction
    }

    fn quiet_nan(self) -> u128 {
        self.infinity() | 1 << (self.fraction - 1)
    }

    /// The bits of a power of two, or of infinity.
    fn power(self, exponent: u32) -> u128 {
        ((self.bias() + u128::from(exponent)) << self.fraction).min(self.infinity())
    }
}

/// For the bits of a float.
impl<'t> Term<'t> {
    fn format(self) -> Format {
        Format::of(self.width)
    }

    fn with_sign(self, sign: Term<'t>) -> Term<'t> {
        self.low(self.width - 1).then(sign)
    }

    fn magnitude(self) -> Term<'t> {
        self.low(self.width - 1).zext(self.width)
    }

    fn is_below(self, bound: u128) -> Term<'t> {
        self.magnitude().ult(self.like(bound as i128))
    }

    fn is_nan(self) -> Term<'t> {
        !self.is_below(self.format().infinity() + 1)
    }

    fn is_infinite(self) -> Term<'t> {
        self.magnitude().equals(self.like(self.format().infinity() as i128))
    }

    fn signals(self) -> Term<'t> {
        self.is_nan() & !self.bit(self.format().fraction - 1)
    }

    /// Whether two numbers are equal, and whether the first is less, with -0 below +0.
    fn order(self, other: Term<'t>) -> (Term<'t>, Term<'t>) {
        let (a, b, sign) = (self.magnitude(), other.magnitude(), self.sign());
        let is_less = (sign ^ other.sign()).choose(sign, sign.choose(b.ult(a), a.ult(b)));
        (self.equals(other) | !(a | b).any(), is_less)
    }
}

/// A result, which is some quiet NaN if a truth value says so.
fn encode<'t>(ty: Type, bits: Term<'t>, is_nan: Term<'t>) -> Datum<'t> {
    let quiet = bits.like(bits.format().quiet_nan() as i128);
    Datum::masked(ty, is_nan.choose(quiet, bits), is_nan.choose(!quiet, bits.like(0)))
}

/// What the solver makes of some floats, with a sign where that is known.
fn rounded<'t>(operation: Float, ty: Type, args: &[Term<'t>], sign: Option<Term<'t>>) -> Datum<'t> {
    let terms = args[0].terms;
    let bits = terms.raw(Op::Float(operation), ty.bits(), args);
    let is_nan = terms.any(args.iter().chain([&bits]).filter(|it| it.width > 1).map(|it| it.is_nan()));
    encode(ty, sign.map_or(bits, |sign| bits.with_sign(sign)), is_nan)
}

/// Whether its unspecified bits do more than choose among quiet NaNs.
fn is_unsettled(datum: Datum<'_>) -> Term<'_> {
    let quiet = datum.bits.like(datum.bits.format().quiet_nan() as i128);
    datum.doubt() & ((datum.loose & quiet).any() | !(datum.bits & quiet).equals(quiet))
}

/// Some bits that a value admits, which for a NaN are those of a NaN.
pub fn keep_nan<'t>(datum: Datum<'t>, chosen: Term<'t>) -> Term<'t> {
    let is_sure = datum.bits.is_nan() & !(datum.loose & chosen.like(chosen.format().infinity() as i128)).any();
    (is_sure & !chosen.is_nan()).choose(datum.bits, chosen)
}

/// A result of arithmetic, without the choice of a NaN that signals.
pub fn keep_quiet(datum: Datum<'_>) -> Datum<'_> {
    Datum { loose: datum.loose & !datum.loose.power(datum.bits.format().fraction - 1), ..datum }
}

/// One lane of an operation that takes or gives a float. `ty` is the result's type.
pub fn apply<'t>(inst: &Inst, ty: Type, args: &[Datum<'t>]) -> Option<Datum<'t>> {
    let (source, x, terms) = (args[0], args[0].bits, args[0].bits.terms);
    let promises = |flag| terms.truth(inst.flags.contains(flag));
    let result = match inst.opcode {
        _ if ty == Type::F80 || source.ty == Type::F80 => return None,
        FNeg => Datum { bits: x.with_sign(!x.sign()), ..source },
        FAbs => Datum::masked(ty, x.magnitude(), source.loose.magnitude()),
        FCopySign => Datum::masked(ty, x.with_sign(args[1].bits.sign()), source.loose.with_sign(args[1].loose.sign())),
        SiToFp | UiToFp => {
            let sign = if inst.opcode == SiToFp { x.sign() } else { terms.truth(false) };
            let bits = terms.raw(Op::Float(Float::FromUnsigned), ty.bits(), &[x.negated_if(sign)]).with_sign(sign);
            Datum::of(ty, bits).loose_if(source.doubt()).poison_if(promises(Flags::NNEG) & (x.sign() | source.doubt()))
        }
        opcode => {
            let mut result = compute(inst, ty, &args.iter().map(|arg| arg.bits).collect::<Vec<_>>())?;
            if ty.is_float() && !matches!(opcode, FMinNumIeee | FMaxNumIeee) {
                let signals = terms.any(args.iter().map(|arg| arg.bits.signals()));
                result.loose = result.loose | signals.sext(result.bits.format().fraction).zext(ty.bits());
            }
            result.loose_if(terms.any(args.iter().map(|&arg| is_unsettled(arg))))
        }
    };
    let breaks = |&it: &Datum<'t>| {
        is_unsettled(it) | promises(Flags::NNAN) & it.bits.is_nan() | promises(Flags::NINF) & it.bits.is_infinite()
    };
    let promised = |it: &&Datum<'t>| it.ty.is_float() && inst.flags.intersects(Flags::NNAN | Flags::NINF);
    Some(result.poison_if(terms.any(args.iter().chain([&result]).filter(promised).map(breaks))))
}

fn compute<'t>(inst: &Inst, ty: Type, args: &[Term<'t>]) -> Option<Datum<'t>> {
    let (a, b, terms) = (args[0], args[args.len().min(2) - 1], args[0].terms);
    let (magnitudes, sign) = ([a.magnitude(), b.magnitude()], a.sign() ^ b.sign());
    let product = || rounded(Float::Mul, ty, &magnitudes, Some(sign));
    let fused = || rounded(Float::Fma, ty, &[magnitudes[0], magnitudes[1], args[2], sign], None);
    let whole = |mode| rounded(Float::Round(mode), ty, &[a], None);
    Some(match inst.opcode {
        FAdd => rounded(Float::Add, ty, &[a, b], None),
        FSub => rounded(Float::Add, ty, &[a, b.with_sign(!b.sign())], None),
        FMul => product(),
        FDiv => rounded(Float::Div, ty, &magnitudes, Some(sign)),
        Fma => fused(),
        FMulAdd => rounded(Float::Add, ty, &[product().bits, args[2]], None).or_else(fused()),
        FSqrt => rounded(Float::Sqrt, ty, &[a], None),
        FFloor => whole("RTN"),
        FCeil => whole("RTP"),
        FTrunc => whole("RTZ"),
        FRound => whole("RNA"),
        FRoundEven | FRint => whole("RNE"),
        FpExt | FpTrunc => rounded(Float::Convert, ty, &[a], None),
        FMinNum | FMaxNum | FMinNumIeee | FMaxNumIeee | FMinimum | FMaximum => extreme(inst.opcode, ty, a, b),
        FpToSi | FpToUi | FpToSiSat | FpToUiSat => to_integer(inst.opcode, ty, a),
        FCmp => {
            let ((is_equal, is_less), holds) =
                (a.order(b), |relation| terms.truth(inst.float_cond() as u8 & relation != 0));
            let ordered = is_equal.choose(holds(1), is_less.choose(holds(4), holds(2)));
            Datum::of(Type::I1, (a.is_nan() | b.is_nan()).choose(holds(8), ordered))
        }
        _ => return None,
    })
}

fn extreme<'t>(opcode: Opcode, ty: Type, a: Term<'t>, b: Term<'t>) -> Datum<'t> {
    let ((is_equal, is_less), signals) = (a.order(b), a.signals() | b.signals());
    let best =
        if matches!(opcode, FMinNum | FMinNumIeee | FMinimum) { is_less.choose(a, b) } else { is_less.choose(b, a) };
    if matches!(opcode, FMinimum | FMaximum) {
        return encode(ty, best, a.is_nan() | b.is_nan());
    }
    let is_ieee = a.terms.truth(matches!(opcode, FMinNumIeee | FMaxNumIeee));
    let other = encode(ty, a.is_nan().choose(b, a), a.is_nan() & b.is_nan() | is_ieee & signals);
    let ordered = Datum::of(ty, a).or_else(Datum::of(ty, b)).or_unless(is_equal, Datum::of(ty, best));
    other.loose_if(signals & !is_ieee).or_unless(a.is_nan() | b.is_nan(), ordered)
}

fn to_integer(opcode: Opcode, ty: Type, x: Term<'_>) -> Datum<'_> {
    let (format @ Format { exponent, fraction }, width, terms) = (x.format(), ty.bits(), x.terms);
    let is_signed = matches!(opcode, FpToSi | FpToSiSat);
    let (digits, wide) = (width - u32::from(is_signed), width.max(exponent) + fraction + 1);
    let scale = x.bits(fraction, exponent).plus(format.bias().wrapping_neg());
    let scaled = x.low(fraction).then(terms.truth(true)).zext(wide).shift(Op::Shl, scale.zext(wide));
    let zero = terms.int(width, 0);
    let number = x.is_below(format.power(0)).choose(zero, scaled.bits(fraction, width)).negated_if(x.sign());
    // The least magnitude that is past the range, on each side.
    let above = format.power(digits);
    let below = if is_signed {
        (above + (1 << fraction.saturating_sub(digits))).min(format.infinity())
    } else {
        format.power(0)
    };
    let fits = x.sign().choose(x.is_below(below), x.is_below(above));
    let least = if is_signed { zero.power(digits) } else { zero };
    let result = Datum::of(ty, fits.choose(number, x.is_nan().choose(zero, x.sign().choose(least, !least))));
    if matches!(opcode, FpToSi | FpToUi) { result.loose_if(!fits) } else { result }
}
