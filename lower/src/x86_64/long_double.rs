//! `f80`. Its values are held as integers; each operation takes them through memory to the x87 stack and back.

use crate::legalise::prelude::*;

/// Runs x87 instructions on the memory at `address`, which they call `$0`.
fn run(cursor: &mut Cursor<'_>, code: &str, address: Value) {
    cursor.assembly(Type::VOID, code, "r,~{memory}", &[address]);
}

/// Results travel on the x87 stack.
pub(super) fn transfer(cursor: &mut Cursor<'_>, access: Opcode, address: Value) {
    run(cursor, if access == Opcode::Load { "fldt ($0)" } else { "fstpt ($0)" }, address);
}

pub(super) fn compute(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let code = match (inst.opcode, cursor.ty(inst.arg(0)), inst.ty) {
        (Opcode::FAdd, ..) => "fldt 16($0); fldt ($0); fadd %st(1), %st; fstpt ($0); fstp %st(0)",
        (Opcode::FSub, ..) => "fldt 16($0); fldt ($0); fsub %st(1), %st; fstpt ($0); fstp %st(0)",
        (Opcode::FMul, ..) => "fldt 16($0); fldt ($0); fmul %st(1), %st; fstpt ($0); fstp %st(0)",
        (Opcode::FDiv, ..) => "fldt 16($0); fldt ($0); fdiv %st(1), %st; fstpt ($0); fstp %st(0)",
        (Opcode::FCmp, ..) => "fldt 16($0); fldt ($0); fucompp; fnstsw ($0)",
        (Opcode::FSqrt, ..) => "fldt ($0); fsqrt; fstpt ($0)",
        (Opcode::FpExt, Type::F32, _) => "flds ($0); fstpt ($0)",
        (Opcode::FpExt, Type::F64, _) => "fldl ($0); fstpt ($0)",
        (Opcode::FpTrunc, _, Type::F32) => "fldt ($0); fstps ($0)",
        (Opcode::FpTrunc, _, Type::F64) => "fldt ($0); fstpl ($0)",
        _ => return cursor.refuse(),
    };
    let (slot, mem) = cursor.temporary(32);
    for index in 0..inst.opcode.values() {
        cursor.store(inst.arg(index), slot, 16 * index as u32, mem);
    }
    run(cursor, code, slot);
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
