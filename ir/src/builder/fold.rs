//! Folds one pure instruction, whose types have been checked, from its operands alone.
//!
//! It folds scalar integers of up to 64 bits, and addresses. An operation that may trap or is unspecified stays as it
//! is, and so does float arithmetic, whose NaNs differ between hosts.

use crate::{Function, Inst, IntCond, Opcode, OutOfMemory, Traits, Type, Value};

/// The value that `inst` is, if no instruction is needed. Else it may move a constant operand to the right.
pub(super) fn fold(function: &mut Function, inst: &mut Inst) -> Result<Option<Value>, OutOfMemory> {
    use Opcode::*;
    let is_constant = |function: &Function, value| function[value].opcode == Const;
    if (inst.opcode.traits().contains(Traits::COMMUTES) || inst.opcode == ICmp) && is_constant(function, inst.arg(0)) {
        inst.words.swap(0, 1);
        inst.small = if inst.opcode == ICmp { inst.int_cond().swapped() as u16 } else { inst.small };
    }
    let (lhs, source) = (inst.arg(0), function[inst.arg(0)]);
    let right = if inst.opcode.values() > 1 { function.as_const(inst.arg(1)) } else { None };
    // The right operand, if it is one of the constants that operations simplify for.
    let (small, is_known) =
        (right.filter(|number| (-1..=1).contains(number)).map(|it| it as i8), source.opcode == Const);
    let is_word = inst.ty.is_int() && inst.ty.bits() <= 64;
    let number = match (inst.opcode, small) {
        (Select, _) if is_known => return Ok(Some(inst.arg(if source.int(0) != 0 { 1 } else { 2 }))),
        (Select, _) => return Ok((inst.words[1] == inst.words[2]).then(|| inst.arg(1))),
        (Bitcast, _) if source.ty == inst.ty => return Ok(Some(lhs)),
        (Trunc, _) if matches!(source.opcode, ZExt | SExt) && function[source.arg(0)].ty == inst.ty => {
            return Ok(Some(source.arg(0)));
        }
        (Add | Sub | Or | Xor | Shl | LShr | AShr | PtrAdd, Some(0))
        | (Mul | SDiv | UDiv, Some(1))
        | (And, Some(-1)) => return Ok(Some(lhs)),
        (And | Or, _) if lhs == inst.arg(1) => return Ok(Some(lhs)),
        (PtrAdd, _)
            if source.opcode == StackAddr
                && let Some(offset) = right =>
        {
            let sum = i32::try_from(offset).ok().and_then(|offset| offset.checked_add(source.words[1] as i32));
            let moved = sum.map(|sum| Inst::new(StackAddr, Type::PTR, [source.words[0], sum as u32, 0]));
            return moved.map(|inst| function.constant(inst)).transpose();
        }
        (FNeg, _) if source.opcode == FConst => {
            let bits = source.int(0) ^ 1 << (inst.ty.bits() - 1);
            return function.constant(Inst::new(FConst, inst.ty, [bits as u32, (bits >> 32) as u32, 0])).map(Some);
        }
        // How wide a pointer is, and so how its constant compares, is the target's to say.
        _ if !is_word || source.ty == Type::PTR => None,
        (Mul | And, Some(0)) | (Or, Some(-1)) => right,
        (Sub | Xor, _) if lhs == inst.arg(1) => Some(0),
        (Trunc | SExt, _) if is_known => Some(source.int(0)),
        (ZExt, _) if is_known => Some(unsigned(source.int(0), source.ty) as i64),
        _ if is_known && let Some(right) = right => binary(inst, source.ty, source.int(0), right),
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
        SMin | SMax | UMin | UMax => {
            let is_less = if matches!(inst.opcode, SMin | SMax) { left < right } else { above < below };
            if is_less == matches!(inst.opcode, SMin | UMin) { left } else { right }
        }
        ICmp => {
            let is_less = if inst.int_cond().is_signed() { left < right } else { above < below };
            // A bit each for greater, equal and less.
            let holds: u8 = match inst.int_cond() {
                IntCond::Eq => 0b010,
                IntCond::Ne => 0b101,
                IntCond::Slt | IntCond::Ult => 0b001,
                IntCond::Sge | IntCond::Uge => 0b110,
                IntCond::Sgt | IntCond::Ugt => 0b100,
                IntCond::Sle | IntCond::Ule => 0b011,
            };
            i64::from(holds >> if is_less { 0 } else { 1 + u8::from(left != right) } & 1)
        }
        _ => return None,
    })
}
