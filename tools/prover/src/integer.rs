//! The integer opcodes, on one lane. Unspecified bits are followed as the interpreter follows them.

use crate::datum::{Datum, in_doubt};
use crate::term::{Op, Term, join};
use tablature_lower::ir::Opcode::{self, *};
use tablature_lower::ir::{Flags, Inst, IntCond, Type};

fn is_signed(opcode: Opcode) -> bool {
    matches!(opcode, SDiv | SRem | SMin | SMax | SMulH | SAddSat | SSubSat | SShlSat | SCmp)
        || matches!(opcode, SAddO | SSubO | SMulO | SAddE | SSubE)
}

fn extend(term: Term<'_>, width: u32, is_signed: bool) -> Term<'_> {
    if is_signed { term.sext(width) } else { term.zext(width) }
}

/// The result of an opcode of the sum, difference or product families, at a width that may be more than its operands'.
fn at_width<'t>(opcode: Opcode, args: &[Datum<'t>], width: u32, is_signed: bool) -> Term<'t> {
    let [a, b] = [0, 1].map(|at| extend(args[at].bits, width, is_signed));
    let carry = args.get(2).map_or(a.like(0), |carry| carry.bits.zext(width));
    match opcode {
        Add | SAddSat | UAddSat | UAddO | SAddO | UAddE | SAddE | PtrAdd => a + b + carry,
        Sub | SSubSat | USubSat | USubO | SSubO | USubE | SSubE => a - b - carry,
        Shl | SShlSat | UShlSat => a.shift(Op::Shl, args[1].bits.zext(width)),
        _ => a * b,
    }
}

/// A sum is judged by its wrapped result, as machines do it, since a solver is slow to match adders of two widths.
fn overflows<'t>(opcode: Opcode, args: &[Datum<'t>], is_signed: bool) -> Term<'t> {
    let (a, b) = (args[0].bits, args[1].bits);
    let (result, carry) =
        (at_width(opcode, args, a.width, false), args.get(2).map_or(a.terms.truth(false), |it| it.bits));
    let is_below = |x: Term<'t>, y: Term<'t>| carry.choose(!y.ult(x), x.ult(y));
    match opcode {
        Add | UAddSat | UAddO | UAddE if !is_signed => is_below(result, a),
        Sub | USubSat | USubO | USubE if !is_signed => is_below(a, b),
        Add | SAddSat | SAddO | SAddE => (a.sign() ^ result.sign()) & (b.sign() ^ result.sign()),
        Sub | SSubSat | SSubO | SSubE => (a.sign() ^ b.sign()) & (a.sign() ^ result.sign()),
        // Its base is unsigned and its offset signed.
        PtrAdd => is_below(result, a) ^ b.sign(),
        _ => {
            let exact = at_width(opcode, args, 2 * a.width, is_signed);
            let loses_all = a.terms.truth(opcode == Shl) & is_over_wide(b) & a.any();
            !extend(exact.low(a.width), exact.width, is_signed).equals(exact) | loses_all
        }
    }
}

/// The second result of an operation that has a carry out.
pub fn carry_out<'t>(opcode: Opcode, args: &[Datum<'t>]) -> Datum<'t> {
    Datum::of(Type::I1, overflows(opcode, args, is_signed(opcode))).loose_if(in_doubt(args))
}

/// Whether a division may trap.
pub fn may_trap<'t>(opcode: Opcode, a: Datum<'t>, b: Datum<'t>) -> Term<'t> {
    let is_least = a.bits.equals(a.bits.power(a.bits.width - 1)) | a.doubt();
    !b.bits.any() | b.doubt() | a.bits.terms.truth(is_signed(opcode)) & is_least & b.bits.equals(b.bits.like(-1))
}

fn quotient<'t>(a: Term<'t>, b: Term<'t>, is_signed: bool) -> Term<'t> {
    if is_signed { (a.negated_if(a.sign()) / b.negated_if(b.sign())).negated_if(a.sign() ^ b.sign()) } else { a / b }
}

fn is_over_wide(amount: Term<'_>) -> Term<'_> {
    !amount.ult(amount.like(amount.width))
}

/// One lane of an integer operation's first result, whose type is `ty`.
pub fn apply<'t>(inst: &Inst, ty: Type, args: &[Datum<'t>]) -> Option<Datum<'t>> {
    let (opcode, is_signed, a, b) = (inst.opcode, is_signed(inst.opcode), args[0], args[args.len().min(2) - 1]);
    let (x, y, width, terms) = (a.bits, b.bits, a.bits.width, a.bits.terms);
    let result = match opcode {
        Add | Sub | Mul | PtrAdd | UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE => {
            let loose = args.iter().fold(x.like(0), |loose, arg| loose | arg.loose.zext(width));
            Datum::masked(ty, at_width(opcode, args, width, false), loose | (x.like(0) - loose))
        }
        And | Or | Xor if a.loose.is_zero() && b.loose.is_zero() => Datum::of(
            ty,
            if opcode == And {
                x & y
            } else if opcode == Or {
                x | y
            } else {
                x ^ y
            },
        ),
        And => Datum::masked(ty, x & y, (a.loose | b.loose) & (x | a.loose) & (y | b.loose)),
        Or => Datum::masked(ty, x | y, (a.loose | b.loose) & (!x | a.loose) & (!y | b.loose)),
        Xor => Datum::masked(ty, x ^ y, a.loose | b.loose),
        Shl | LShr | AShr | RotL | RotR | FShl | FShr | BSwap | BitReverse | Trunc | ZExt | SExt | AnyExt => {
            move_bits(opcode, ty, args)
        }
        ICmp => compare(inst.int_cond(), a, b),
        _ => {
            let zeros = |order: &mut dyn Iterator<Item = u32>| {
                order
                    .zip((0..width).rev())
                    .fold(x.like(width), |rest, (at, count)| x.bit(at).choose(x.like(count), rest))
            };
            let bits = match opcode {
                SDiv | UDiv => quotient(x, y, is_signed),
                SRem | URem => x - quotient(x, y, is_signed) * y,
                SMin | UMin => x.less(y, is_signed).choose(x, y),
                SMax | UMax => x.less(y, is_signed).choose(y, x),
                SMulH | UMulH => at_width(opcode, args, 2 * width, is_signed).bits(width, width),
                SCmp | UCmp => y.less(x, is_signed).zext(ty.bits()) - x.less(y, is_signed).zext(ty.bits()),
                Abs => x.negated_if(x.sign()),
                Ctlz => zeros(&mut (0..width)),
                Cttz => zeros(&mut (0..width).rev()),
                Ctpop => count_ones(x).zext(width),
                SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
                    let least = x.power(width - 1);
                    let bound =
                        if is_signed { x.sign().choose(least, !least) } else { x.like(-i8::from(opcode != USubSat)) };
                    overflows(opcode, args, is_signed).choose(bound, at_width(opcode, args, width, false))
                }
                _ => return None,
            };
            let is_open = match opcode {
                SShlSat | UShlSat => is_over_wide(y),
                SDiv | UDiv | SRem | URem => may_trap(opcode, a, b),
                _ => terms.truth(false),
            };
            Datum::of(ty, bits).loose_if(is_open | in_doubt(args))
        }
    };
    Some(if inst.flags.is_empty() {
        result
    } else {
        result.poison_if(in_doubt(args) | breaks_promise(inst, result.bits, args))
    })
}

/// The count of set bits, with as few bits as it needs.
fn count_ones(x: Term<'_>) -> Term<'_> {
    let (half, width) = (x.width / 2, x.width.ilog2() + 1);
    if half == 0 {
        x
    } else {
        count_ones(x.low(half)).zext(width) + count_ones(x.bits(half, x.width - half)).zext(width)
    }
}

fn breaks_promise<'t>(inst: &Inst, result: Term<'t>, args: &[Datum<'t>]) -> Term<'t> {
    let (opcode, x, y) = (inst.opcode, args[0].bits, args[args.len().min(2) - 1].bits);
    let breaks = |flag| {
        Some(match (opcode, flag) {
            (Add | Sub | Mul | Shl, Flags::NUW | Flags::NSW) => overflows(opcode, args, flag == Flags::NSW),
            (PtrAdd, Flags::NUW) => overflows(Add, args, false),
            (PtrAdd, Flags::NUSW) => overflows(PtrAdd, args, false),
            (Trunc, Flags::NUW | Flags::NSW) => !extend(result, x.width, flag == Flags::NSW).equals(x),
            (SDiv | UDiv, Flags::EXACT) => !(result * y).equals(x),
            (LShr | AShr, Flags::EXACT) => !result.shift(Op::Shl, y).equals(x),
            (Or, Flags::DISJOINT) => (x & y).any(),
            (ZExt, Flags::NNEG) => x.sign(),
            (Ctlz | Cttz, Flags::NNEG) => !x.any(),
            (Abs, Flags::NSW) => result.sign(),
            _ => return None,
        })
    };
    let all = [Flags::NUW, Flags::NSW, Flags::NUSW, Flags::EXACT, Flags::DISJOINT, Flags::NNEG];
    x.terms.any(all.into_iter().filter(|&flag| inst.flags.contains(flag)).filter_map(breaks))
}

/// The operations in which each bit of the result is one bit of an operand, or zero.
fn move_bits<'t>(opcode: Opcode, ty: Type, args: &[Datum<'t>]) -> Datum<'t> {
    let (high, low, amount) = (args[0], args[usize::from(args.len() == 3)], args[args.len() - 1]);
    let (width, by) = (high.bits.width, amount.bits);
    let modulo = |it: Term<'t>| {
        if width.is_power_of_two() { it & it.like(width - 1) } else { it - it / it.like(width) * it.like(width) }
    };
    let moved = |high: Term<'t>, low: Term<'t>| {
        let reversed = |unit: u32| join((0..width / unit).rev().map(|at| high.bits(at * unit, unit)));
        let funnel = |op| low.then(high).shift(op, modulo(by).zext(2 * width));
        match opcode {
            Shl => high.shift(Op::Shl, by),
            LShr => high.shift(Op::LShr, by),
            AShr => high.shift(Op::AShr, by),
            RotL | FShl => funnel(Op::Shl).bits(width, width),
            RotR | FShr => funnel(Op::LShr).low(width),
            BSwap => reversed(8),
            BitReverse => reversed(1),
            _ => extend(high, ty.bits(), opcode == SExt),
        }
    };
    let result = Datum::masked(ty, moved(high.bits, low.bits), moved(high.loose, low.loose));
    match opcode {
        AnyExt => Datum { loose: high.loose.then(by.terms.int(ty.bits() - width, -1)), ..result },
        Shl | LShr | AShr => result.loose_if(is_over_wide(by) | amount.doubt()),
        RotL | RotR | FShl | FShr if width.is_power_of_two() => result.loose_if(modulo(amount.loose).any()),
        RotL | RotR | FShl | FShr => result.loose_if(amount.doubt()),
        _ => result,
    }
}

pub fn compare<'t>(condition: IntCond, a: Datum<'t>, b: Datum<'t>) -> Datum<'t> {
    use IntCond::*;
    let (x, y, is_signed, loose) = (a.bits, b.bits, condition.is_signed(), a.loose | b.loose);
    let holds = match condition {
        Eq => x.equals(y),
        Ne => !x.equals(y),
        Slt | Ult => x.less(y, is_signed),
        Sge | Uge => !x.less(y, is_signed),
        Sgt | Ugt => y.less(x, is_signed),
        Sle | Ule => !y.less(x, is_signed),
    };
    let may_be_equal = !((x ^ y) & !loose).any();
    Datum::of(Type::I1, holds).loose_if(if condition.is_equality() { loose.any() & may_be_equal } else { loose.any() })
}
