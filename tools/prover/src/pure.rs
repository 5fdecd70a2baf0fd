//! The opcodes that depend on their operands alone: lane by lane, or moving lanes about.

use crate::datum::Datum;
use crate::term::Terms;
use crate::{Reason, Result, float, integer};
use tablature_lower::ir::Opcode::{self, *};
use tablature_lower::ir::{Bytes, Function, Inst, RmwOp, Traits, Type, classes};

/// The widest value.
const MOST_BITS: u32 = 1024;

/// `ty` with the integer type `pointer` in the place of pointers.
pub fn plain(ty: Type, pointer: Type) -> Result<Type> {
    let ty = if ty.lane() == Type::PTR { ty.with_lane(pointer).unwrap_or(pointer) } else { ty };
    if ty.bits() > MOST_BITS { Err(Reason::Limit("a value may have 1,024 bits")) } else { Ok(ty) }
}

pub fn unmodelled(opcode: Opcode) -> Reason {
    Reason::Unmodelled(format!("`{}`", opcode.name()))
}

/// Runs `operation` on each lane of the operands, and joins the results into a `ty`.
fn lanewise<'t>(
    ty: Type,
    args: &[Datum<'t>],
    operation: impl Fn(&[Datum<'t>]) -> Result<Datum<'t>>,
) -> Result<Datum<'t>> {
    let terms = args[0].bits.terms;
    let one = |args: &[Datum<'t>]| Ok(operation(args)?.poison_if(terms.any(args.iter().map(|arg| arg.is_poison()))));
    if !ty.is_vector() {
        return one(args);
    }
    let lane = |index| one(&args.iter().map(|arg| arg.lane(index)).collect::<Vec<_>>());
    Ok(Datum::join(ty, (0..ty.lanes()).map(lane).collect::<Result<Vec<_>>>()?))
}

/// An arithmetic operation, a comparison or a cast, of integers or floats.
pub fn arithmetic<'t>(inst: &Inst, ty: Type, args: &[Datum<'t>]) -> Result<Datum<'t>> {
    let apply = if ty.lane().is_float() || args[0].ty.lane().is_float() { float::apply } else { integer::apply };
    let lacking = || Reason::Unmodelled(format!("`{}` of `{}`", inst.opcode.name(), args[0].ty.lane()));
    lanewise(ty, args, |args| apply(inst, ty.lane(), args).ok_or_else(lacking))
}

pub fn operate<'t>(opcode: Opcode, ty: Type, args: &[Datum<'t>]) -> Result<Datum<'t>> {
    arithmetic(&Inst::new(opcode, ty, [0; 3]), ty, args)
}

/// The results of a pure instruction, whose first has the type `ty`.
pub fn apply<'t>(
    terms: &'t Terms,
    function: &Function,
    inst: &Inst,
    ty: Type,
    args: &[Datum<'t>],
) -> Result<Vec<Datum<'t>>> {
    let is_at = |index: Datum<'t>, lane: u32| {
        let wide = index.bits.zext(index.bits.width.max(16));
        wide.equals(wide.like(lane))
    };
    Ok(vec![match inst.opcode {
        Const | FConst | VScale => Datum::of(ty, terms.int(ty.bits(), inst.int(0).into())),
        WideConst => Datum::of(ty, terms.bytes(ty.bits(), function.bytes(Bytes(inst.words[0])))),
        ImplicitDef | FakeDef => Datum::unspecified(terms, ty),
        opcode if args.is_empty() || opcode.traits().intersects(Traits::LOADS | Traits::ACTS) => {
            return Err(unmodelled(opcode));
        }
        Copy | Bitcast | IntToPtr | PtrToInt | AddrSpaceCast => args[0].slice(0, ty),
        Freeze => Datum { poison: terms.truth(false), ..args[0] },
        Select if args[0].ty.is_vector() => {
            Datum::join(ty, (0..ty.lanes()).map(|at| select(args[0].lane(at), args[1].lane(at), args[2].lane(at))))
        }
        Select => select(args[0], args[1], args[2]),
        Merge | BuildVector | ConcatVectors => Datum::join(ty, args.iter().copied()),
        BuildVectorTrunc => Datum::join(ty, args.iter().map(|arg| arg.slice(0, ty.lane()))),
        Splat => Datum::join(ty, (0..ty.lanes()).map(|_| args[0])),
        Unmerge => return Ok((0..args[0].ty.bits() / ty.bits()).map(|at| args[0].slice(at * ty.bits(), ty)).collect()),
        ShuffleVector => {
            let sources: Vec<_> = args[0].lanes().chain(args[1].lanes()).collect();
            let pick = |pair: &[u8; 2]| sources.get(usize::from(u16::from_le_bytes(*pair))).copied();
            let mask = function.bytes(Bytes(inst.words[2])).as_chunks().0;
            Datum::join(ty, mask.iter().map(|pair| pick(pair).unwrap_or(Datum::unspecified(terms, ty.lane()))))
        }
        ExtractElement => {
            let pick = |rest, (at, lane): (u32, Datum<'t>)| lane.or_unless(is_at(args[1], at), rest);
            (0..).zip(args[0].lanes()).fold(Datum::unspecified(terms, ty), pick).loose_if(args[1].doubt())
        }
        InsertElement => {
            let lanes = (0..).zip(args[0].lanes()).map(|(at, lane)| args[1].or_unless(is_at(args[2], at), lane));
            Datum::join(ty, lanes).loose_if(!terms.any((0..ty.lanes()).map(|at| is_at(args[2], at))) | args[2].doubt())
        }
        UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE => {
            let carries = ty.with_lane(Type::I1).unwrap_or(Type::I1);
            let carries = lanewise(carries, args, |args| Ok(integer::carry_out(inst.opcode, args)))?;
            return Ok(vec![arithmetic(inst, ty, args)?, carries]);
        }
        // Their order is open, which no one term can say.
        ReduceFAdd | ReduceFMul if args[0].ty.lanes() > 2 => return Err(unmodelled(inst.opcode)),
        opcode if let Some(step) = classes::reduced_by(opcode) => {
            let (step, skipped) = (Inst::new(step, ty, [0; 3]).with_flags(inst.flags), 2 - args.len());
            let start = args.get(1).copied().unwrap_or(args[0].lane(0));
            args[0].lanes().skip(skipped).try_fold(start, |sum, lane| arithmetic(&step, ty, &[sum, lane]))?
        }
        _ => arithmetic(inst, ty, args)?,
    }])
}

fn select<'t>(condition: Datum<'t>, if_true: Datum<'t>, if_false: Datum<'t>) -> Datum<'t> {
    let chosen = if_true.or_unless(condition.bits, if_false);
    if condition.loose.is_zero() {
        return chosen;
    }
    let either = Datum { bits: chosen.bits, ..if_true.or_else(if_false) };
    either.poison_if(condition.poison).or_unless(condition.loose, chosen)
}

/// What `atomicrmw` stores.
pub fn modify<'t>(operation: RmwOp, old: Datum<'t>, operand: Datum<'t>) -> Result<Datum<'t>> {
    let opcode = match operation {
        RmwOp::Xchg => return Ok(operand),
        RmwOp::Nand => return operate(And, old.ty, &[old, operand]).map(|it| Datum { bits: !it.bits, ..it }),
        RmwOp::Add => Add,
        RmwOp::Sub => Sub,
        RmwOp::And => And,
        RmwOp::Or => Or,
        RmwOp::Xor => Xor,
        RmwOp::SMax => SMax,
        RmwOp::SMin => SMin,
        RmwOp::UMax => UMax,
        RmwOp::UMin => UMin,
        RmwOp::FAdd => FAdd,
        RmwOp::FSub => FSub,
        RmwOp::FMax => FMaxNum,
        RmwOp::FMin => FMinNum,
        _ => return Err(unmodelled(AtomicRmw)),
    };
    operate(opcode, old.ty, &[old, operand])
}
