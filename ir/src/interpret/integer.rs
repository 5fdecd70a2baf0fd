//! The meaning of the integer opcodes, on one lane: the mathematical result, wrapped.
//!
//! Unspecified bits are followed exactly through bitwise operations, shifts and casts, and upwards through sums and
//! products. In any other operand they leave the whole result unspecified.

use super::Stop;
use super::datum::{Datum, ones, wrap};
use crate::{Flags, Inst, IntCond, Opcode, Type};
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// How an operation reads its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Signed,
    Unsigned,
}

impl Reading {
    fn of(opcode: Opcode) -> Reading {
        use Opcode::*;
        match opcode {
            SDiv | SRem | SMin | SMax | SMulH | SAddSat | SSubSat | SShlSat | SAddO | SSubO | SMulO | SAddE | SSubE
            | SCmp | Abs => Reading::Signed,
            _ => Reading::Unsigned,
        }
    }

    fn number(self, datum: &Datum) -> IBig {
        if self == Reading::Signed { datum.signed() } else { datum.unsigned() }
    }

    fn clamp(self, number: IBig, width: usize) -> IBig {
        let most = IBig::from(ones(width - usize::from(self == Reading::Signed)));
        number.clamp(if self == Reading::Signed { !&most } else { IBig::ZERO }, most)
    }

    /// The result of an opcode of the sum, difference or product families, before it wraps.
    fn exact(self, opcode: Opcode, args: &[Datum]) -> IBig {
        use Opcode::*;
        let (a, b) = (self.number(&args[0]), self.number(&args[1]));
        let carry = args.get(2).map_or(IBig::ZERO, Datum::unsigned);
        match opcode {
            Add | SAddSat | UAddSat | UAddO | SAddO | UAddE | SAddE => a + b + carry,
            Sub | SSubSat | USubSat | USubO | SSubO | USubE | SSubE => a - b - carry,
            PtrAdd => a + args[1].signed(),
            Shl | SShlSat | UShlSat => a << args[1].count().min(args[0].width()),
            _ => a * b,
        }
    }

    fn overflows(self, opcode: Opcode, args: &[Datum]) -> bool {
        let exact = self.exact(opcode, args);
        self.clamp(exact.clone(), args[0].width()) != exact
    }
}

fn in_doubt(args: &[Datum]) -> bool {
    !args.iter().all(Datum::is_specified)
}

/// The second result of an operation that has a carry out.
pub(super) fn carry_out(opcode: Opcode, args: &[Datum]) -> Datum {
    Datum::truth(Reading::of(opcode).overflows(opcode, args)).loose_if(in_doubt(args))
}

/// One lane of an integer operation's first result, whose type is `ty`.
pub(super) fn apply(inst: &Inst, ty: Type, args: &[Datum]) -> Result<Datum, Stop> {
    use Opcode::*;
    let (opcode, reading, width) = (inst.opcode, Reading::of(inst.opcode), args[0].width());
    let (a, b) = (&args[0], &args[args.len().min(2) - 1]);
    let result = match opcode {
        Add | Sub | Mul | PtrAdd | UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE => {
            let lowest = args.iter().filter_map(|arg| arg.loose.trailing_zeros()).min();
            let loose = lowest.map_or(UBig::ZERO, |lowest| ones(width) << lowest);
            Datum::masked(ty, wrap(&reading.exact(opcode, args), width), loose)
        }
        And | Or | Xor => bitwise(opcode, a, b),
        Shl | LShr | AShr | RotL | RotR | FShl | FShr | BSwap | BitReverse | Trunc | ZExt | SExt | AnyExt => {
            move_bits(opcode, ty, args)
        }
        ICmp => compare(inst.int_cond(), a, b),
        _ => {
            let (x, y) = (reading.number(a), reading.number(b));
            let number = match opcode {
                SDiv | UDiv | SRem | URem if y.is_zero() || reading.clamp(&x / &y, width) != &x / &y => {
                    return Err(Stop::Division);
                }
                SDiv | UDiv => x / y,
                SRem | URem => x % y,
                SMin | UMin => x.min(y),
                SMax | UMax => x.max(y),
                SMulH | UMulH => (x * y) >> width,
                SCmp | UCmp => IBig::from(x.cmp(&y) as i8),
                Abs => x.unsigned_abs().into(),
                Ctlz => IBig::from(width - a.bits.bit_len()),
                Cttz => IBig::from(a.bits.trailing_zeros().unwrap_or(width)),
                Ctpop => IBig::from(a.bits.count_ones()),
                _ => reading.clamp(reading.exact(opcode, args), width),
            };
            let over_wide = matches!(opcode, SShlSat | UShlSat) && b.count() >= width;
            Datum::wrapped(ty, &number).loose_if(over_wide || in_doubt(args))
        }
    };
    let broken = !inst.flags.is_empty() && (in_doubt(args) || breaks_promise(inst, &result, args));
    Ok(result.poison_if(broken))
}

fn breaks_promise(inst: &Inst, result: &Datum, args: &[Datum]) -> bool {
    use Opcode::*;
    let (a, b) = (&args[0], &args[args.len().min(2) - 1]);
    let promises = |flag| inst.flags.contains(flag);
    match inst.opcode {
        Add | Sub | Mul | Shl => {
            promises(Flags::NUW) && Reading::Unsigned.overflows(inst.opcode, args)
                || promises(Flags::NSW) && Reading::Signed.overflows(inst.opcode, args)
        }
        PtrAdd => {
            promises(Flags::NUW) && Reading::Unsigned.overflows(Add, args)
                || promises(Flags::NUSW) && Reading::Unsigned.overflows(PtrAdd, args)
        }
        Trunc => promises(Flags::NUW) && result.bits != a.bits || promises(Flags::NSW) && result.signed() != a.signed(),
        SDiv => promises(Flags::EXACT) && result.signed() * b.signed() != a.signed(),
        UDiv => promises(Flags::EXACT) && &result.bits * &b.bits != a.bits,
        LShr | AShr => promises(Flags::EXACT) && a.bits.trailing_zeros().is_some_and(|zeros| zeros < b.count()),
        Or => promises(Flags::DISJOINT) && !(&a.bits & &b.bits).is_zero(),
        ZExt => promises(Flags::NNEG) && a.is_negative(),
        Ctlz | Cttz => promises(Flags::NNEG) && a.bits.is_zero(),
        Abs => promises(Flags::NSW) && result.is_negative(),
        _ => false,
    }
}

fn bitwise(opcode: Opcode, a: &Datum, b: &Datum) -> Datum {
    let either = &a.loose | &b.loose;
    let may_be_clear = |datum: &Datum| (&datum.bits ^ ones(datum.width())) | &datum.loose;
    let (bits, loose) = match opcode {
        Opcode::And => (&a.bits & &b.bits, either & (&a.bits | &a.loose) & (&b.bits | &b.loose)),
        Opcode::Or => (&a.bits | &b.bits, either & may_be_clear(a) & may_be_clear(b)),
        _ => (&a.bits ^ &b.bits, either),
    };
    Datum::masked(a.ty, bits, loose)
}

/// The operations in which each bit of the result is one bit of an operand, or zero.
fn move_bits(opcode: Opcode, ty: Type, args: &[Datum]) -> Datum {
    use Opcode::*;
    let (width, amount) = (args[0].width(), &args[args.len() - 1]);
    let (shift, turn) = (amount.count().min(width), &amount.bits % width);
    let moved = |high: &UBig, low: &UBig| {
        let extended = |to: usize| if high.bit(width - 1) { high | ones(to) << width } else { high.clone() };
        let reversed = |unit: usize| {
            (0..width).step_by(unit).fold(UBig::ZERO, |result, start| result << unit | high >> start & ones(unit))
        };
        match opcode {
            Shl => high << shift,
            LShr => high >> shift,
            AShr => extended(width) >> shift,
            RotL | FShl => (high << width | low) >> (width - turn),
            RotR | FShr => (high << width | low) >> turn,
            BSwap => reversed(8),
            BitReverse => reversed(1),
            SExt => extended(ty.bits() as usize),
            _ => high.clone(),
        }
    };
    let (high, low) = (&args[0], &args[usize::from(args.len() == 3)]);
    let mut loose = moved(&high.loose, &low.loose);
    if opcode == AnyExt {
        loose |= ones(ty.bits() as usize) << width;
    }
    let doubt = match opcode {
        Shl | LShr | AShr => shift == width || !amount.is_specified(),
        RotL | RotR | FShl | FShr if width.is_power_of_two() => &amount.loose % width != 0,
        RotL | RotR | FShl | FShr => !amount.is_specified(),
        _ => false,
    };
    Datum::masked(ty, moved(&high.bits, &low.bits), loose).loose_if(doubt)
}

fn compare(condition: IntCond, a: &Datum, b: &Datum) -> Datum {
    use IntCond::*;
    let order = if condition.is_signed() { a.signed().cmp(&b.signed()) } else { a.bits.cmp(&b.bits) };
    let holds = match condition {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Slt | Ult => order.is_lt(),
        Sge | Uge => order.is_ge(),
        Sgt | Ugt => order.is_gt(),
        Sle | Ule => order.is_le(),
    };
    let loose = &a.loose | &b.loose;
    let surely_unequal = || ((&a.bits ^ &b.bits) | &loose) != loose;
    Datum::truth(holds).loose_if(!(loose.is_zero() || condition.is_equality() && surely_unequal()))
}
