//! The selection rules whose rows have the same names and operands on both machines.

/// The names that they use, but for `Lanes`, which is the vectors that a machine's usual rows take.
#[allow(non_upper_case_globals, dead_code, reason = "a build may have one of the machines")]
pub mod pattern {
    pub use super::super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    use crate::ir::TypeSet;

    macro_rules! sets {
        ($($name:ident = $($member:ident)|+;)*) => {
            $(pub const $name: TypeSet = TypeSet::EMPTY$(.or(TypeSet::$member))+;)*
        };
    }

    sets! {
        Vector = V64 | V128;
        Bytes = I8X8 | I8X16;
        Halves = I16X4 | I16X8 | F16X4 | F16X8;
        Words = I32X2 | I32X4 | F32X2 | F32X4;
        Doubles = I64X1 | I64X2 | F64X1 | F64X2;
        Singles = F32X2 | F32X4;
        Floats = F32X2 | F32X4 | F64X2;
        AnyFloats = F16X4 | F16X8 | F32X2 | F32X4 | F64X1 | F64X2;
        I8X16 = I8X16;
        I16X8 = I16X8;
        I32X4 = I32X4;
        I64X1 = I64X1;
        I64X2 = I64X2;
    }
}

/// Declares the lists `ARITHMETIC`, `BITS` and `COMPARES`. Bitwise rows have the size that is given, or else their type's.
macro_rules! shared {
    ($(.$whole:ident)?) => {
        rules! { ARITHMETIC;
            mla:          Add(a, Mul(x, y)): Lanes                             => Vmla(out, a, x, y);
            mls:          Sub(a, Mul(x, y)): Lanes                             => Vmls(out, a, x, y);
            usra:         Add(a, LShr(x, Each(k))): Lanes                      => VusraI(out, a, x, k);
            usra_or:      Or(a, LShr(x, Each(k))): Lanes where Disjoint(it)    => VusraI(out, a, x, k);
            ssra:         Add(a, AShr(x, Each(k))): Lanes                      => VssraI(out, a, x, k);
            neg:          Sub(Each(0), x): Lanes                               => Vneg(out, x);
            add:          Add(x, y): Lanes                                     => Vadd(out, x, y);
            sub:          Sub(x, y): Lanes                                     => Vsub(out, x, y);
            sqadd:        SAddSat(x, y): Lanes                                 => Vsqadd(out, x, y);
            uqadd:        UAddSat(x, y): Lanes                                 => Vuqadd(out, x, y);
            sqsub:        SSubSat(x, y): Lanes                                 => Vsqsub(out, x, y);
            uqsub:        USubSat(x, y): Lanes                                 => Vuqsub(out, x, y);
            mul:          Mul(x, y): Lanes                                     => Vmul(out, x, y);
            smin:         SMin(x, y): Lanes                                    => Vsmin(out, x, y);
            smax:         SMax(x, y): Lanes                                    => Vsmax(out, x, y);
            umin:         UMin(x, y): Lanes                                    => Vumin(out, x, y);
            umax:         UMax(x, y): Lanes                                    => Vumax(out, x, y);
            abs:          Abs(x): Lanes                                        => Vabs(out, x);

            fabd:         FAbs(FSub(x, y)): Floats                             => Vfabd(out, x, y);
            fadd:         FAdd(x, y): Floats                                   => Vfadd(out, x, y);
            fsub:         FSub(x, y): Floats                                   => Vfsub(out, x, y);
            fmul:         FMul(x, y): Floats                                   => Vfmul(out, x, y);
            fneg:         FNeg(x): Floats                                      => Vfneg(out, x);
            fabs:         FAbs(x): Floats                                      => Vfabs(out, x);
            fcvtzs:       ToSigned(x): Lanes                                   => Vfcvtzs(out, x);
            fcvtzu:       ToUnsigned(x): Lanes                                 => Vfcvtzu(out, x);
            scvtf:        SiToFp(x): Floats                                    => Vscvtf(out, x);
            ucvtf:        UiToFp(x): Floats                                    => Vucvtf(out, x);
            rshrn:        Trunc(LShr(Add(x, Each(c)), Each(k))): V64 where rounds(c, k) => Vrshrn(out, x, k);
            shrn:         Trunc(LShr(x, Each(k))): V64                         => Vshrn(out, x, k);
            xtn:          Trunc(x): V64                                        => Vxtn(out, x);
        }

        rules! { BITS;
            // What a loop carries stays in its register, and so does a constant mask.
            bit:          Or(And(m, x), And(Xor(m, Each({-1})), y)): Vector where is(opcode(y), {Opcode::Phi})
                => Vbit$(.$whole)?(out, y, x, m);
            bif:          Or(And(m, x), And(Xor(m, Each({-1})), y)): Vector where is(opcode(x), {Opcode::Phi})
                => Vbif$(.$whole)?(out, x, y, m);
            bif_k:        Or(And(x, m @ Each(k)), And(y, Each(j))): Vector where is(not(k), j) => Vbif$(.$whole)?(out, x, y, m);
            bsl:          Or(And(m, x), And(Xor(m, Each({-1})), y)): Vector    => Vbsl$(.$whole)?(out, m, x, y);
            bic:          And(x, Xor(y, Each({-1}))): Vector                   => Vbic$(.$whole)?(out, x, y);
            orn:          Or(x, Xor(y, Each({-1}))): Vector                    => Vorn$(.$whole)?(out, x, y);
            not:          Xor(x, Each({-1})): Vector                           => Vmvn$(.$whole)?(out, x);
            and:          And(x, y): Vector                                    => Vand$(.$whole)?(out, x, y);
            orr:          Or(x, y): Vector                                     => Vorr$(.$whole)?(out, x, y);
            eor:          Xor(x, y): Vector                                    => Veor$(.$whole)?(out, x, y);
            shl_i:        Shl(x, Each(k)): Lanes                               => VshlI(out, x, k);
            lshr_i:       LShr(x, Each(k)): Lanes                              => VushrI(out, x, k);
            ashr_i:       AShr(x, Each(k)): Lanes                              => VsshrI(out, x, k);
            shl:          Shl(x, y): Lanes                                     => Vushl(out, x, y);
            lshr:         LShr(x, y): Lanes                                    => Vneg(t, y), Vushl(out, x, t);
            ashr:         AShr(x, y): Lanes                                    => Vneg(t, y), Vsshl(out, x, t);
        }

        rules! { COMPARES;
            cmtst:        SExt(ICmp(And(x, y), Each(0), {IntCond::Ne})): Lanes => Vcmtst(out, x, y);
            ne_0:         SExt(ICmp(x, Each(0), {IntCond::Ne})): Lanes         => Vcmtst(out, x, x);
            eq_0:         SExt(ICmp(x, Each(0), {IntCond::Eq})): Lanes         => VcmeqZero(out, x);
            gt_0:         SExt(ICmp(x, Each(0), {IntCond::Sgt})): Lanes        => VcmgtZero(out, x);
            lt_0:         SExt(ICmp(x, Each(0), {IntCond::Slt})): Lanes        => VcmltZero(out, x);
            eq:           SExt(ICmp(x, y, {IntCond::Eq})): Lanes               => Vcmeq(out, x, y);
            sgt:          SExt(ICmp(x, y, {IntCond::Sgt})): Lanes              => Vcmgt(out, x, y);
            sge:          SExt(ICmp(x, y, {IntCond::Sge})): Lanes              => Vcmge(out, x, y);
            ugt:          SExt(ICmp(x, y, {IntCond::Ugt})): Lanes              => Vcmhi(out, x, y);
            uge:          SExt(ICmp(x, y, {IntCond::Uge})): Lanes              => Vcmhs(out, x, y);
            slt:          SExt(ICmp(x, y, {IntCond::Slt})): Lanes              => Vcmgt(out, y, x);
            sle:          SExt(ICmp(x, y, {IntCond::Sle})): Lanes              => Vcmge(out, y, x);
            ult:          SExt(ICmp(x, y, {IntCond::Ult})): Lanes              => Vcmhi(out, y, x);
            ule:          SExt(ICmp(x, y, {IntCond::Ule})): Lanes              => Vcmhs(out, y, x);
            ne:           SExt(ICmp(x, y, {IntCond::Ne})): Lanes               => Vcmeq(t, x, y), Vmvn$(.$whole)?(out, t);
            oeq:          SExt(FCmp(x, y, {FloatCond::Oeq})): Lanes            => Vfcmeq(out, x, y);
            ogt:          SExt(FCmp(x, y, {FloatCond::Ogt})): Lanes            => Vfcmgt(out, x, y);
            oge:          SExt(FCmp(x, y, {FloatCond::Oge})): Lanes            => Vfcmge(out, x, y);
        }
    };
}
pub(crate) use shared;

/// Declares a list with the rules in braces once for each line.
macro_rules! shape {
    ($list:ident ($($parameters:tt)*) { $($rules:tt)* } $($lines:tt)*) => {
        macro_rules! $list {
            ($($parameters)*) => { rules! { $list; $($rules)* } };
        }
        $list! { $($lines)* }
    };
}
pub(crate) use shape;
