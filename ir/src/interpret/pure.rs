//! The meaning of the opcodes that depend on their operands alone: lane by lane, or moving lanes about.

use super::datum::Datum;
use super::{Stop, float, integer};
use crate::{Bytes, Function, Inst, Opcode, RmwOp, Type};
use alloc::vec::Vec;
use arrayvec::ArrayVec;

/// Runs `operation` on each lane of the operands, and joins the results into a `ty`.
fn lanewise(ty: Type, args: &[Datum], operation: impl Fn(&[Datum]) -> Result<Datum, Stop>) -> Result<Datum, Stop> {
    let one = |args: &[Datum]| Ok(operation(args)?.poison_if(args.iter().any(Datum::is_poison)));
    if !ty.is_vector() {
        return one(args);
    }
    let lane = |index| one(&args.iter().map(|arg| arg.lane(index)).collect::<ArrayVec<_, 3>>());
    Ok(Datum::join(ty, (0..ty.lanes() as usize).map(lane).collect::<Result<Vec<_>, Stop>>()?))
}

/// An arithmetic operation, a comparison or a cast, of integers or floats.
pub(super) fn arithmetic(inst: &Inst, ty: Type, args: &[Datum]) -> Result<Datum, Stop> {
    if ty.lane().is_float() || args[0].ty.lane().is_float() {
        lanewise(ty, args, |args| Ok(float::apply(inst, ty.lane(), args)))
    } else {
        lanewise(ty, args, |args| integer::apply(inst, ty.lane(), args))
    }
}

fn binary(opcode: Opcode, a: &Datum, b: &Datum) -> Result<Datum, Stop> {
    arithmetic(&Inst::new(opcode, a.ty, [0; 3]), a.ty, &[a.clone(), b.clone()])
}

/// Appends the results of a pure instruction, whose first has the type `ty`.
pub(super) fn apply(
    function: &Function,
    inst: &Inst,
    ty: Type,
    args: &[Datum],
    results: &mut Vec<Datum>,
) -> Result<(), Stop> {
    use Opcode::*;
    let result = match inst.opcode {
        Copy | Bitcast | IntToPtr | PtrToInt | AddrSpaceCast => args[0].slice(0, ty),
        Freeze => Datum { poison: false, ..args[0].clone() },
        Select if args[0].ty.is_vector() => {
            let lane = |index| select(&args[0].lane(index), args[1].lane(index), args[2].lane(index));
            Datum::join(ty, (0..ty.lanes() as usize).map(lane))
        }
        Select => select(&args[0], args[1].clone(), args[2].clone()),
        Merge | BuildVector | ConcatVectors => Datum::join(ty, args.iter().cloned()),
        BuildVectorTrunc => Datum::join(ty, args.iter().map(|arg| arg.slice(0, ty.lane()))),
        Splat => Datum::join(ty, (0..ty.lanes()).map(|_| args[0].clone())),
        Unmerge => {
            results.extend((0..args[0].width()).step_by(ty.bits() as usize).map(|start| args[0].slice(start, ty)));
            return Ok(());
        }
        ShuffleVector => {
            let sources: Vec<Datum> = args[0].lanes().chain(args[1].lanes()).collect();
            let pick = |pair: &[u8; 2]| sources.get(usize::from(u16::from_le_bytes(*pair))).cloned();
            let mask = function.bytes(Bytes(inst.words[2])).as_chunks().0;
            Datum::join(ty, mask.iter().map(|pair| pick(pair).unwrap_or_else(|| Datum::unspecified(ty.lane()))))
        }
        ExtractElement => match args[0].lanes().nth(args[1].count()) {
            Some(lane) => lane.loose_if(!args[1].is_specified()),
            None => Datum::unspecified(ty),
        },
        InsertElement => {
            let at = args[2].count();
            let lanes =
                args[0].lanes().enumerate().map(|(index, lane)| if index == at { args[1].clone() } else { lane });
            Datum::join(ty, lanes).loose_if(at >= ty.lanes() as usize || !args[2].is_specified())
        }
        UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE => {
            results.push(arithmetic(inst, ty, args)?);
            let carries = ty.with_lane(Type::I1).unwrap_or(Type::I1);
            lanewise(carries, args, |args| Ok(integer::carry_out(inst.opcode, args)))?
        }
        opcode => match crate::classes::reduced_by(opcode) {
            Some(step) => reduce(&Inst::new(step, ty, [0; 3]).with_flags(inst.flags), ty, args)?,
            None => arithmetic(inst, ty, args)?,
        },
    };
    results.push(result);
    Ok(())
}

/// For [`Options::flushes_vectors`](super::Options::flushes_vectors).
pub(super) fn loosen_tiny_lanes(opcode: Opcode, args: &[Datum], result: &mut Datum) {
    use Opcode::*;
    let step = crate::classes::reduced_by(opcode).unwrap_or(opcode);
    if !matches!(step, FAdd | FSub | FMul | Fma | FMulAdd | FCmp)
        || args[0].ty.lane() != Type::F32
        || !args[0].ty.is_vector()
    {
        return;
    }
    let is_tiny = |lane: Datum| lane.ty == Type::F32 && (1..27 << 23).contains(&(lane.bits() as u32 & !(1 << 31)));
    let loosened = match result.ty.is_vector() {
        true => {
            let is_loose = |at| args.iter().chain([&*result]).any(|it| is_tiny(it.lane(at)));
            Datum::join(result.ty, result.lanes().enumerate().map(|(at, lane)| lane.loose_if(is_loose(at))))
        }
        false => result.clone().loose_if(args.iter().chain([&*result]).flat_map(Datum::lanes).any(is_tiny)),
    };
    *result = loosened;
}

/// The intrinsic `tablature.swizzle`.
pub(super) fn swizzle(table: &Datum, indices: &Datum) -> Datum {
    let pick = |index: Datum| {
        let byte = table.lanes().nth(index.count()).unwrap_or_else(|| Datum::wrapped(Type::I8, &0.into()));
        byte.loose_if(!index.is_specified())
    };
    Datum::join(table.ty, indices.lanes().map(pick))
}

fn select(condition: &Datum, if_true: Datum, if_false: Datum) -> Datum {
    let (chosen, other) = if condition.bits.is_zero() { (if_false, if_true) } else { (if_true, if_false) };
    if condition.is_specified() { chosen } else { chosen.or_else(&other).poison_if(condition.poison) }
}

/// Folds `step` over the lanes of the first operand, from the second if there is one.
fn reduce(step: &Inst, ty: Type, args: &[Datum]) -> Result<Datum, Stop> {
    let terms: Vec<Datum> = args.get(1).cloned().into_iter().chain(args[0].lanes()).collect();
    let result =
        terms[1..].iter().try_fold(terms[0].clone(), |sum, term| arithmetic(step, ty, &[sum, term.clone()]))?;
    let any_order = args.len() == 1 && matches!(step.opcode, Opcode::FAdd | Opcode::FMul);
    Ok(result.loose_if(any_order && !float::is_order_free(step.opcode, &terms)))
}

/// What `atomicrmw` stores.
pub(super) fn modify(operation: RmwOp, old: &Datum, operand: &Datum) -> Result<Datum, Stop> {
    let opcode = match operation {
        RmwOp::Xchg => return Ok(operand.clone()),
        RmwOp::Nand => {
            return binary(Opcode::Xor, &binary(Opcode::And, old, operand)?, &Datum::wrapped(old.ty, &(-1).into()));
        }
        RmwOp::Add => Opcode::Add,
        RmwOp::Sub => Opcode::Sub,
        RmwOp::And => Opcode::And,
        RmwOp::Or => Opcode::Or,
        RmwOp::Xor => Opcode::Xor,
        RmwOp::SMax => Opcode::SMax,
        RmwOp::SMin => Opcode::SMin,
        RmwOp::UMax => Opcode::UMax,
        RmwOp::UMin => Opcode::UMin,
        RmwOp::FAdd => Opcode::FAdd,
        RmwOp::FSub => Opcode::FSub,
        RmwOp::FMax => Opcode::FMaxNum,
        RmwOp::FMin => Opcode::FMinNum,
        _ => return Err(Stop::Unsupported("this operation of `atomicrmw`")),
    };
    binary(opcode, old, operand)
}
