//! Does an operation in a wider type: extends its operands as its meaning needs, and narrows its result.

use super::{Cursor, FLOATS, MORE};
use crate::ir::{Flags, Inst, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// Widens the lanes to `lane`. An integer operation that has no wider equal is expanded.
    pub(crate) fn widen(&mut self, lane: Type) {
        if FLOATS && lane.is_float() {
            return self.widen_float(lane);
        }
        let inst = self.inst;
        let (bits, wide) = (
            self.controlling.lane_bits(),
            if super::WIDE_TYPES { self.int_type(self.controlling, lane.bits()) } else { lane },
        );
        let extensions = match inst.opcode {
            FpToSi | FpToUi if FLOATS => {
                let value = self.cast(FpToSi, wide, inst.arg(0));
                return self.finish_narrowed(value);
            }
            SiToFp | UiToFp if FLOATS => {
                let source = self.cast(if inst.opcode == SiToFp { SExt } else { ZExt }, wide, inst.arg(0));
                let value = self.cast(SiToFp, inst.ty, source);
                return self.finish(value);
            }
            Add | Sub | Mul | And | Or | Xor | Cttz | BSwap | BitReverse => [AnyExt; 2],
            Shl => [AnyExt, ZExt],
            AShr => [SExt, ZExt],
            SDiv | SRem | SMin | SMax | Abs => [SExt; 2],
            ICmp if self.compares_signed() => [SExt; 2],
            UDiv | URem | UMin | UMax | LShr | Ctlz | Ctpop | ICmp => [ZExt; 2],
            _ => return self.expand(),
        };
        let mut new = inst.with_flags(inst.flags & (Flags::EXACT | Flags::NNEG));
        for (index, extension) in extensions.into_iter().enumerate().take(inst.opcode.values()) {
            new.words[index] = self.cast(extension, wide, inst.arg(index)).0;
        }
        if inst.opcode == ICmp {
            let value = self.emit(new);
            return self.finish(value);
        }
        if MORE && inst.opcode == Cttz && !inst.flags.contains(Flags::NNEG) {
            let stop = self.pattern(wide, &|bit| bit >= bits);
            (new.words[0], new.flags) = (self.binary(Or, new.arg(0), stop).0, Flags::NNEG);
        }
        new.ty = wide;
        let (value, spare) = (self.emit(new), i64::from(lane.bits()) - i64::from(bits));
        let value = match inst.opcode {
            Ctlz if MORE => self.binary_int(Add, value, -spare),
            BSwap | BitReverse if MORE => self.binary_int(LShr, value, spare),
            _ => value,
        };
        self.finish_narrowed(value);
    }

    /// Whether a comparison's operands must, or had better, be extended with their signs: -1 is cheaper than 65,535.
    fn compares_signed(&self) -> bool {
        let is_small_negative =
            self.controlling.bits() > 8 && matches!(self.f.as_const(self.inst.arg(1)), Some(-255..0));
        self.inst.int_cond().is_signed() || self.inst.int_cond().is_equality() && is_small_negative
    }

    pub(super) fn finish_narrowed(&mut self, value: Value) {
        let value = self.cast(Trunc, self.inst.ty, value);
        self.finish(value);
    }

    fn widen_float(&mut self, lane: Type) {
        let mut new: Inst = self.inst;
        let wider = |ty: Type| ty.with_lane(lane).filter(|_| ty.lane().is_float() && ty.lane_bits() < lane.bits());
        for index in 0..new.opcode.values() {
            if let Some(wide) = wider(self.ty(new.arg(index))) {
                new.words[index] = self.cast(FpExt, wide, new.arg(index)).0;
            }
        }
        new.ty = wider(new.ty).unwrap_or(new.ty);
        let value = self.emit(new);
        let value = self.cast(FpTrunc, self.inst.ty, value);
        self.finish(value);
    }
}
