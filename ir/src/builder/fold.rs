//! Folds one pure instruction, whose types have been checked, from its operands alone.
//!
//! It folds scalar integers of up to 64 bits, and addresses. An operation that may trap or is unspecified stays as it
//! is, and so does float arithmetic, whose NaNs differ between hosts.

use crate::{Function, Inst, IntCond, Opcode, OutOfMemory, Traits, Type, Value};

/// The value that `inst` is, if no instruction is needed. Else it may move a constant operand to the right.
pub(super) fn fold(function: &mut Function, inst: &mut Inst) -> Result<Option<Value>, OutOfMemory> {
    use Opcode::*;
    let constant = |function: &Function, inst: &Inst, at| {
        (at < inst.opcode.values()).then(|| function.as_const(inst.arg(at))).flatten()
    };
    if (inst.opcode.traits().contains(Traits::COMMUTES) || inst.opcode == ICmp) && constant(function, inst, 0).is_some()
    {
        inst.words.swap(0, 1);
        inst.small = if inst.opcode == ICmp { inst.int_cond().swapped() as u16 } else { inst.small };
    }
    let (left, right) = (constant(function, inst, 0), constant(function, inst, 1));
    let (lhs, source) = (inst.arg(0), function[inst.arg(0)]);
    let is_word = inst.ty.is_int() && inst.ty.bits() <= 64;
    let number = match (inst.opcode, left, right) {
        (Select, Some(condition), _) => return Ok(Some(inst.arg(if condition != 0 { 1 } else { 2 }))),
        (Select, ..) => return Ok((inst.words[1] == inst.words[2]).then(|| inst.arg(1))),
        (Bitcast, ..) if source.ty == inst.ty => return Ok(Some(lhs)),
        (Trunc, ..) if matches!(source.opcode, ZExt | SExt) && function[source.arg(0)].ty == inst.ty => {
            return Ok(Some(source.arg(0)));
        }
        (Add | Sub | Or | Xor | Shl | LShr | AShr | PtrAdd, _, Some(0))
        | (Mul | SDiv | UDiv, _, Some(1))
        | (And, _, Some(-1)) => return Ok(Some(lhs)),
        (And | Or, ..) if lhs == inst.arg(1) => return Ok(Some(lhs)),
        (PtrAdd, _, Some(offset)) if source.opcode == StackAddr => {
            let sum = i32::try_from(offset).ok().and_then(|offset| offset.checked_add(source.words[1] as i32));
            let moved = sum.map(|sum| Inst::new(StackAddr, Type::PTR, [source.words[0], sum as u32, 0]));
            return moved.map(|inst| function.constant(inst)).transpose();
        }
        (FNeg, ..) if source.opcode == FConst => {
            let bits = source.int(0) ^ 1 << (inst.ty.bits() - 1);
            return function.constant(Inst::new(FConst, inst.ty, [bits as u32, (bits >> 32) as u32, 0])).map(Some);
        }
        // How wide a pointer is, and so how its constant compares, is the target's to say.
        _ if !is_word || source.ty == Type::PTR => None,
        (Mul | And, _, Some(0)) | (Or, _, Some(-1)) => right,
        (Sub | Xor, ..) if lhs == inst.arg(1) => Some(0),
        (Trunc | SExt, Some(number), _) => Some(number),
        (ZExt, Some(number), _) => Some(unsigned(number, source.ty) as i64),
        (_, Some(left), Some(right)) => binary(inst, source.ty, left, right),
        _ => None,
    };
    number.map(|number| function.int(inst.ty, number)).transpose()
}

fn unsigned(number: i64, ty: Type) -> u64 {
    number as u64 & u64::MAX >> (64 - ty.bits())
}

/// The quotient and the remainder. Long division is a tenth of the size of the routines that 32-bit processors call.
fn divide(mut dividend: u64, divisor: u64) -> Option<(u64, u64)> {
    let mut rest = 0u64;
    for _ in 0..64 {
        let (doubled, carries) = (rest << 1 | dividend >> 63, rest >> 63 != 0);
        let fits = carries || doubled >= divisor;
        (dividend, rest) =
            (dividend << 1 | u64::from(fits), if fits { doubled.wrapping_sub(divisor) } else { doubled });
    }
    (divisor != 0).then_some((dividend, rest))
}

/// The result for two constants of type `ty`, which are sign-extended from it. Bits above the result's type are dropped.
fn binary(inst: &Inst, ty: Type, left: i64, right: i64) -> Option<i64> {
    use Opcode::*;
    let (above, below) = (unsigned(left, ty), unsigned(right, ty));
    let shift = (below < ty.bits() as u64).then_some(below as u32);
    Some(match inst.opcode {
        Add => left.wrapping_add(right),
        Sub => left.wrapping_sub(right),
        Mul => left.wrapping_mul(right),
        SDiv | SRem if right == -1 => return None,
        SDiv | SRem | UDiv | URem => {
            let is_signed = matches!(inst.opcode, SDiv | SRem);
            let (quotient, rest) =
                if is_signed { divide(left.unsigned_abs(), right.unsigned_abs()) } else { divide(above, below) }?;
            let (magnitude, sign) =
                if matches!(inst.opcode, SDiv | UDiv) { (quotient, left ^ right) } else { (rest, left) };
            if is_signed && sign < 0 { (magnitude as i64).wrapping_neg() } else { magnitude as i64 }
        }
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        Shl => left << shift?,
        LShr => (above >> shift?) as i64,
        AShr => left >> shift?,
        SMin => left.min(right),
        SMax => left.max(right),
        UMin => above.min(below) as i64,
        UMax => above.max(below) as i64,
        ICmp => {
            let condition = inst.int_cond();
            let order = if condition.is_signed() { left.cmp(&right) } else { above.cmp(&below) };
            i64::from(match condition {
                IntCond::Eq => order.is_eq(),
                IntCond::Ne => order.is_ne(),
                IntCond::Slt | IntCond::Ult => order.is_lt(),
                IntCond::Sge | IntCond::Uge => order.is_ge(),
                IntCond::Sgt | IntCond::Ugt => order.is_gt(),
                IntCond::Sle | IntCond::Ule => order.is_le(),
            })
        }
        _ => return None,
    })
}
