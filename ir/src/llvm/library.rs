//! Intrinsics that are calls of the C library, lane by lane.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use crate::{Attributes, Inst, Mem, Opcode, Param, Passing, Signature, Type, Value, c_types};
use alloc::{format, vec::Vec};

impl Parser<'_> {
    pub(super) fn call_c(&mut self, name: &str, result: Type, args: &[Value]) -> Result<Value> {
        let param = |ty: Type| Param::new(ty).with(if ty == Type::I32 { Passing::SIGN_EXT } else { Passing::empty() });
        let params: Vec<Param> = args.iter().map(|&arg| param(self.f[arg].ty)).collect();
        let results = [Param::new(result)];
        let mut signature = Signature::new(&params, &results[..(result != Type::VOID) as usize]);
        signature.attributes = Attributes::NO_UNWIND;
        let callee = self.library_function(name).and_then(|symbol| self.address_of(symbol))?;
        let words = [callee.0, self.f.add_values(args)?.0, self.f.add_signature(&signature)?.0];
        self.emit(Inst::new(Opcode::Call, result, words))
    }

    /// Calls the C function that does what an intrinsic does, once for each lane.
    pub(super) fn library_call(&mut self, site: &Site) -> Result<Typed> {
        let shape = self.f[site.args[0]].ty;
        let known = |ty: Type| ty.lane().is_float() || ty.lane().is_int();
        if !shape.lane().is_float() || !site.args.iter().all(|&arg| known(self.f[arg].ty)) {
            return self.misused();
        }
        let mut lanes = Vec::new();
        for lane in 0..shape.lanes() {
            let args: Result<Vec<Value>> = site.args.iter().map(|&arg| self.lane(arg, lane)).collect();
            lanes.push(self.library_lane(site, args?)?);
        }
        let value = self.each_member(site.result, |parser, index, ty| {
            let mut parts = Vec::new();
            for results in &lanes {
                let Some(&part) = results.get(index) else { return parser.misused() };
                parts.push(match (parser.f[part].ty, ty.lane()) {
                    (from, to) if from.is_int() && to.is_int() => parser.resize(Opcode::SExt, to, part)?,
                    (Type::F32, Type::F16) => parser.convert(Opcode::FpTrunc, Type::F16, part)?,
                    (_, to) => parser.checked(to, part)?.value,
                });
            }
            if ty.is_vector() { parser.with_list(Opcode::BuildVector, ty, &parts) } else { Ok(parts[0]) }
        })?;
        Ok(Typed { ty: site.result, value })
    }

    fn library_lane(&mut self, site: &Site, mut args: Vec<Value>) -> Result<Vec<Value>> {
        let (int, long) = (c_types::int(self.types.data.pointer), c_types::long(self.types.data.pointer));
        for arg in &mut args {
            *arg = match self.f[*arg].ty {
                Type::F16 => self.convert(Opcode::FpExt, Type::F32, *arg)?,
                ty if ty.is_int() && ty.bits() > int.bits() => return self.misused(),
                ty if ty.is_int() => self.resize(Opcode::SExt, int, *arg)?,
                _ => *arg,
            };
        }
        let ty = self.f[args[0]].ty;
        let bits = site.result.simple().filter(|ty| ty.lane().is_int()).map_or(0, Type::lane_bits);
        let stem = match site.intrinsic.name().trim_start_matches("llvm.") {
            _ if bits > 64 => return self.misused(),
            "lround" if bits > long.bits() => "llround",
            "lrint" if bits > long.bits() => "llrint",
            stem => stem,
        };
        let long_double = if ty == Type::F80 { ty } else { self.types.data.long_double() };
        let Some((suffix, mode)) = c_types::libm_suffix(ty, long_double).zip(c_types::mode(ty)) else {
            return self.misused();
        };
        let name = if stem == "powi" { format!("__powi{mode}2") } else { format!("{stem}{suffix}") };
        // Its own result, and those that it gives through pointers.
        let (result, written): (Type, &[Type]) = match stem {
            "lround" | "lrint" => (long, &[]),
            "llround" | "llrint" => (Type::I64, &[]),
            "frexp" => (ty, &[int]),
            "modf" => (ty, &[ty]),
            "sincos" => (Type::VOID, &[ty, ty]),
            _ => (ty, &[]),
        };
        let given = args.len();
        for &ty in written {
            args.push(self.spare_slot(ty)?);
        }
        let mut results = Vec::from_iter(Some(self.call_c(&name, result, &args)?).filter(|_| result != Type::VOID));
        for (&ty, &slot) in written.iter().zip(&args[given..]) {
            results.push(self.read(ty, slot, Mem::aligned(self.types.data.align(ty)))?);
        }
        Ok(results)
    }
}
