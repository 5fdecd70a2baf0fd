//! `f80`. Its values are held as integers; each operation takes them through memory to the x87 stack and back.

use super::rules::pattern;
use crate::isa::x86_64::intrinsics::*;
use crate::isa::x86_64::{ST0, ST1, rows};
use crate::passes::legalise::prelude::*;
use tablature_isa_macros::rules;

rules! { pub(super) X87;
    x87_add:      X87Add(p)     => Fld80(mem(p)), Fld80(mem_at(p, 16)), Faddp({ST1.0}, {ST0.0}), Fstp80(mem(p));
    x87_sub:      X87Sub(p)     => Fld80(mem(p)), Fld80(mem_at(p, 16)), Fsubp({ST1.0}, {ST0.0}), Fstp80(mem(p));
    x87_mul:      X87Mul(p)     => Fld80(mem(p)), Fld80(mem_at(p, 16)), Fmulp({ST1.0}, {ST0.0}), Fstp80(mem(p));
    x87_div:      X87Div(p)     => Fld80(mem(p)), Fld80(mem_at(p, 16)), Fdivp({ST1.0}, {ST0.0}), Fstp80(mem(p));
    x87_compare:  X87Compare(p) => Fld80(mem_at(p, 16)), Fld80(mem(p)), Fucompp(), Fnstsw(mem(p));
    x87_sqrt:     X87Sqrt(p)    => Fld80(mem(p)), Fsqrt(), Fstp80(mem(p));
    x87_from_f32: X87FromF32(p) => Fld.S(mem(p)), Fstp80(mem(p));
    x87_from_f64: X87FromF64(p) => Fld.D(mem(p)), Fstp80(mem(p));
    x87_from_i64: X87FromI64(p) => Fild.X(mem(p)), Fstp80(mem(p));
    x87_to_f32:   X87ToF32(p)   => Fld80(mem(p)), Fstp.S(mem(p));
    x87_to_f64:   X87ToF64(p)   => Fld80(mem(p)), Fstp.D(mem(p));
    x87_push:     X87Push(p)    => Fld80(mem(p));
    x87_pop:      X87Pop(p)     => Fstp80(mem(p));
}

/// Results travel on the x87 stack.
pub(super) fn transfer(cursor: &mut Cursor<'_>, access: Opcode, address: Value) {
    cursor.intrinsic(if access == Opcode::Load { &X87Push } else { &X87Pop }, Type::VOID, &[address]);
}

pub(super) fn compute(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let operation = match (inst.opcode, cursor.ty(inst.arg(0)), inst.ty) {
        (Opcode::FAdd, ..) => &X87Add,
        (Opcode::FSub, ..) => &X87Sub,
        (Opcode::FMul, ..) => &X87Mul,
        (Opcode::FDiv, ..) => &X87Div,
        (Opcode::FCmp, ..) => &X87Compare,
        (Opcode::FSqrt, ..) => &X87Sqrt,
        (Opcode::FpExt, Type::F32, _) => &X87FromF32,
        (Opcode::FpExt, Type::F64, _) => &X87FromF64,
        (Opcode::SiToFp, ..) => &X87FromI64,
        (Opcode::FpTrunc, _, Type::F32) => &X87ToF32,
        (Opcode::FpTrunc, _, Type::F64) => &X87ToF64,
        _ => return cursor.refuse(),
    };
    let (slot, mem) = cursor.temporary(32);
    for index in 0..inst.opcode.values() {
        cursor.store(inst.arg(index), slot, 16 * index as u32, mem);
    }
    cursor.intrinsic(operation, Type::VOID, &[slot]);
    let value = if inst.opcode == Opcode::FCmp {
        let status = cursor.load(Type::I16, slot, 0, mem);
        holds(cursor, inst.float_cond(), status)
    } else {
        cursor.load(inst.ty, slot, 0, mem)
    };
    cursor.finish(value);
}

/// Whether a condition accepts the relation in a status word.
fn holds(cursor: &mut Cursor<'_>, condition: FloatCond, status: Value) -> Value {
    /// The bits C3, C2 and C0 for equal, greater, less and unordered: the order of a condition's own bits.
    const RELATIONS: [i64; 4] = [0x4000, 0, 0x0100, 0x4500];
    let (relation, mut any) = (cursor.binary_int(Opcode::And, status, 0x4500), cursor.int(Type::I1, 0));
    for (_, bits) in (0..).zip(RELATIONS).filter(|(index, _)| condition as u8 >> index & 1 != 0) {
        let is_so = cursor.compare_int(IntCond::Eq, relation, bits);
        any = cursor.binary(Opcode::Or, any, is_so);
    }
    any
}
