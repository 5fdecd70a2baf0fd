//! `llvm.experimental.constrained.*`: float operations that heed the rounding mode, and whose exceptions count.
//!
//! No pass computes with floats or moves an instruction, but the selector drops one that is unused and folds one into
//! its user. So each is the ordinary instruction, between `freeze`s that hide its operands and its result from patterns,
//! and with a `fakeuse` that holds it in place. Vectors go lane by lane, since a spare lane could raise an exception.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::expand::power;
use super::intrinsics::Site;
use super::types::Ty;
use crate::c_types::float_layout;
use crate::{Flags, FloatCond, IntCond, Opcode, Type, Value};
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use tablature_isa::INTRINSICS;
use tablature_isa_macros::intrinsics::{Becomes, Intrinsic};

#[derive(Clone, Copy)]
pub(super) enum Constrained {
    Arithmetic(Opcode),
    Conversion(Opcode),
    /// A signalling one raises the invalid exception for any NaN.
    Comparison {
        signals: bool,
    },
    /// What the intrinsic of the same name does.
    Function(Intrinsic),
    /// A call of the C library, where the intrinsic of the same name could raise more exceptions.
    Library(Intrinsic),
}

keywords! {
    static INSTRUCTIONS: Constrained = {
        "fadd" => Constrained::Arithmetic(Opcode::FAdd), "fsub" => Constrained::Arithmetic(Opcode::FSub),
        "fmul" => Constrained::Arithmetic(Opcode::FMul), "fdiv" => Constrained::Arithmetic(Opcode::FDiv),
        "frem" => Constrained::Arithmetic(Opcode::FRem),
        "fpext" => Constrained::Conversion(Opcode::FpExt), "fptrunc" => Constrained::Conversion(Opcode::FpTrunc),
        "fptosi" => Constrained::Conversion(Opcode::FpToSi), "fptoui" => Constrained::Conversion(Opcode::FpToUi),
        "sitofp" => Constrained::Conversion(Opcode::SiToFp), "uitofp" => Constrained::Conversion(Opcode::UiToFp),
        "fcmp" => Constrained::Comparison { signals: false }, "fcmps" => Constrained::Comparison { signals: true },
    };
}

impl Constrained {
    pub fn named(name: &[u8]) -> Option<Constrained> {
        let stem = name.strip_prefix(b"llvm.experimental.constrained.")?.split(|&byte| byte == b'.').next()?;
        INSTRUCTIONS.get(stem).or_else(|| {
            let intrinsic = INTRINSICS.find(&[b"llvm.", stem].concat())?;
            match intrinsic.facts().becomes {
                // A target may take `rint` for either.
                _ if stem == b"nearbyint" || stem == b"roundeven" => Some(Constrained::Library(intrinsic)),
                Becomes::Opcode(_) | Becomes::Library => Some(Constrained::Function(intrinsic)),
                _ => None,
            }
        })
    }
}

/// The bits of 2 to the power of `exponent`.
fn two_to(ty: Type, exponent: u32) -> i128 {
    power(ty, (1 << (float_layout(ty).1 - 1)) - 1 + u128::from(exponent)) as i128
}

impl Parser<'_> {
    /// Takes the arguments and attributes of a call that gives a `result`. The intrinsic is named at `at`.
    pub(super) fn constrained(&mut self, operation: Constrained, at: u32, result: Ty) -> Result<Typed> {
        let (mut args, mut words) = (Vec::new(), Vec::new());
        self.src.expect(b'(')?;
        while self.src.next_item(args.is_empty() && words.is_empty(), b')')? {
            if self.src.eat("metadata") {
                self.src.expect(b'!')?;
                words.push(self.src.string()?);
            } else {
                let ty = self.simple_type()?;
                args.push(self.param_attributes().and_then(|_| self.operand(Ty::of(ty)))?);
            }
        }
        self.call_attributes()?;
        let is_number = |ty: Type| ty.lane().is_int() || ty.lane().is_float();
        let ty = result.simple().unwrap_or_default();
        let is_suited = |&arg: &Value| is_number(self.f[arg].ty) && [1, ty.lanes()].contains(&self.f[arg].ty.lanes());
        if !is_number(ty) || !(1..=3).contains(&args.len()) || !args.iter().all(is_suited) {
            return self.misused();
        }
        let mut lanes = Vec::new();
        for lane in 0..ty.lanes() {
            let mut own = ArrayVec::new();
            for &arg in &args {
                own.push(self.lane(arg, lane).and_then(|value| self.frozen(value))?);
            }
            let condition = words.first().and_then(|word| str::from_utf8(word).ok()?.parse::<FloatCond>().ok());
            let site = |intrinsic, args| Site {
                intrinsic,
                result: Ty::of(ty.lane()),
                args,
                align: 1,
                promises: Default::default(),
            };
            let value = match (operation, &own[..], condition) {
                (Constrained::Arithmetic(opcode), &[lhs, rhs], _) => self.op(opcode, lhs, rhs)?,
                (Constrained::Conversion(opcode), &[source], _) => self.strict_conversion(opcode, ty.lane(), source)?,
                (Constrained::Comparison { signals }, &[lhs, rhs], Some(condition)) => {
                    if signals && words.last().is_some_and(|&word| word != b"fpexcept.ignore") {
                        self.test_floats(FloatCond::Uno, lhs, rhs).and_then(|is_nan| self.raise_invalid(is_nan))?;
                    }
                    self.test_floats(condition, lhs, rhs)?
                }
                (Constrained::Function(intrinsic), ..) => self.apply(at, &site(intrinsic, own))?.value,
                (Constrained::Library(intrinsic), ..) => self.library_call(&site(intrinsic, own))?.value,
                _ => return self.misused(),
            };
            self.checked(ty.lane(), value)?;
            self.convert(Opcode::FakeUse, Type::VOID, value)?;
            lanes.push(self.frozen(value)?);
        }
        Ok(Typed::of(ty, if ty.is_vector() { self.with_list(Opcode::BuildVector, ty, &lanes)? } else { lanes[0] }))
    }

    fn frozen(&mut self, value: Value) -> Result<Value> {
        self.convert(Opcode::Freeze, self.f[value].ty, value)
    }

    fn test_floats(&mut self, condition: FloatCond, lhs: Value, rhs: Value) -> Result<Value> {
        Ok(self.compare(Opcode::FCmp, Flags::empty(), condition as u16, lhs, rhs)?.value)
    }

    /// Subtracts infinity from itself if the condition holds, and else zero.
    fn raise_invalid(&mut self, condition: Value) -> Result<()> {
        let (infinity, zero) = (self.number(Type::F32, f32::INFINITY.to_bits().into())?, self.number(Type::F32, 0)?);
        let operand = self.choose(condition, infinity, zero)?;
        let difference = self.op(Opcode::FSub, operand, operand)?;
        self.convert(Opcode::FakeUse, Type::VOID, difference).map(drop)
    }

    /// A target that lacks an unsigned conversion computes two candidates, or counts on rounding to nearest. These
    /// make one signed conversion, and their other steps are exact.
    fn strict_conversion(&mut self, opcode: Opcode, ty: Type, source: Value) -> Result<Value> {
        match (opcode, self.f[source].ty, ty) {
            (Opcode::FpToUi, from @ (Type::F32 | Type::F64 | Type::F80), Type::I32 | Type::I64) => {
                let (top, zero) = (self.number(from, two_to(from, ty.bits() - 1))?, self.number(from, 0)?);
                let minus_one = self.number(from, two_to(from, 0) | 1 << (from.bits() - 1))?;
                self.test_floats(FloatCond::Ole, source, minus_one).and_then(|is_low| self.raise_invalid(is_low))?;
                let is_large = self.test_floats(FloatCond::Oge, source, top)?;
                let rest = self.choose(is_large, top, zero).and_then(|top| self.op(Opcode::FSub, source, top))?;
                let (low, high) = (self.convert(Opcode::FpToSi, ty, rest)?, self.convert(Opcode::ZExt, ty, is_large)?);
                let high = self.op_number(Opcode::Shl, high, (ty.bits() - 1).into())?;
                self.op(Opcode::Xor, low, high)
            }
            (Opcode::UiToFp, from @ Type::I64, Type::F32 | Type::F64) => {
                // The bit that halving drops still counts for the rounding.
                let (half, odd) = (self.op_number(Opcode::LShr, source, 1)?, self.op_number(Opcode::And, source, 1)?);
                let (half, zero) = (self.op(Opcode::Or, half, odd)?, self.number(from, 0)?);
                let is_large = self.test(IntCond::Slt, source, zero)?;
                let signed = self.choose(is_large, half, source)?;
                let (two, one) = (self.number(ty, two_to(ty, 1))?, self.number(ty, two_to(ty, 0))?);
                let (float, factor) = (self.convert(Opcode::SiToFp, ty, signed)?, self.choose(is_large, two, one)?);
                self.op(Opcode::FMul, float, factor)
            }
            // A sum that cancels is -0 when it is rounded down.
            (Opcode::UiToFp, ..) => self.convert(opcode, ty, source).and_then(|it| self.convert(Opcode::FAbs, ty, it)),
            _ => self.convert(opcode, ty, source),
        }
    }
}
