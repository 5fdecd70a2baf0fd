//! What a runner is given: compiled code, and calls that all look alike.
//!
//! A *thunk* for each function loads its arguments from a buffer and stores its results to another, so that a runner
//! needs to know nothing of how values are passed.

use crate::Call;
use crate::unit::Unit;
use std::collections::HashMap;
use tablature_lower::Machine;
use tablature_lower::ir::interpret::Datum;
use tablature_lower::ir::{
    Bytes, Function, Inst, Linkage, Mem, Module, Opcode, OutOfMemory, Param, Signature, Symbol, SymbolFlags,
    SymbolKind, Type, Value,
};
use tablature_lower::output::Object;

/// A compiled program. None of its symbols is global, so that many can be linked together. Like any compiled code, it
/// may call `memcpy` and the run-time helpers.
#[non_exhaustive]
pub struct Job {
    /// The machine that it is for.
    pub machine: Machine,
    /// Its symbols and data.
    pub module: Module,
    /// Its code, ready to become an ELF object or a flat image.
    pub object: Object,
    /// The calls to make, in order. Its data lasts from call to call.
    pub calls: Vec<Invocation>,
}

impl Job {
    pub(crate) fn into_elf(self) -> Result<Vec<u8>, String> {
        let elf = self.object.into_elf(&self.module);
        elf.map(|elf| elf.to_vec()).map_err(|error| error.display(self.machine, &self.module).to_string())
    }
}

/// One call of compiled code.
#[derive(Clone, Debug)]
pub struct Invocation {
    entry: Symbol,
    call: Call,
    /// Whether float results pass over a stack of floats, which quietens a signalling NaN.
    may_quieten: bool,
}

impl Invocation {
    /// The function to call, which to C is `void entry(const void *arguments, void *results)`. Both buffers must be
    /// aligned to 16 bytes.
    pub fn entry(&self) -> Symbol {
        self.entry
    }

    /// What the first buffer must hold.
    pub fn arguments(&self) -> Vec<u8> {
        buffer(&self.call.args, Datum::to_bytes)
    }

    /// What the second must hold afterwards, where [`Invocation::mask`] has a bit set.
    pub fn expected(&self) -> Vec<u8> {
        buffer(self.results(), Datum::to_bytes)
    }

    /// A set bit for each bit of the results that the IR specifies.
    pub fn mask(&self) -> Vec<u8> {
        buffer(self.results(), |result| {
            let mut inverse: Vec<u8> = result.unspecified_bytes().iter().map(|byte| !byte).collect();
            match result.ty() {
                _ if !self.may_quieten => {}
                Type::F32 if f32::from_bits(result.bits() as u32).is_nan() => inverse[2] &= !0x40,
                Type::F64 if f64::from_bits(result.bits() as u64).is_nan() => inverse[6] &= !0x08,
                _ => {}
            }
            Datum::from_bytes(result.ty(), &inverse).to_bytes()
        })
    }

    /// Compares the second buffer, as the call left it, with what it must hold.
    pub fn check(&self, seen: &[u8]) -> Result<(), String> {
        let (expected, mask) = (self.expected(), self.mask());
        if seen.len() < expected.len() {
            return Err(format!("{self} gives {} bytes, not {}", seen.len(), expected.len()));
        }
        if (0..expected.len()).all(|at| (seen[at] ^ expected[at]) & mask[at] == 0) {
            return Ok(());
        }
        let places = offsets(self.results()).into_iter().zip(self.results());
        let results: Vec<_> = places.map(|(offset, result)| Datum::from_bytes(result.ty(), &seen[offset..])).collect();
        Err(format!("{self} gives {results:?}, not {:?}", self.results()))
    }

    fn results(&self) -> &[Datum] {
        self.call.results.as_deref().unwrap_or_default()
    }
}

impl std::fmt::Display for Invocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.call.fmt(f)
    }
}

fn alignment(size: usize) -> usize {
    size.next_power_of_two().min(16)
}

/// Where each value lies in a buffer, and then where the last one ends.
fn offsets(values: &[Datum]) -> Vec<usize> {
    let mut end = 0usize;
    let mut place = |size: usize| {
        end = end.next_multiple_of(alignment(size)) + size;
        end - size
    };
    values.iter().map(|value| value.ty().bits().div_ceil(8) as usize).chain([0]).map(&mut place).collect()
}

fn buffer(values: &[Datum], bytes: impl Fn(&Datum) -> Vec<u8>) -> Vec<u8> {
    let mut buffer = Vec::new();
    for (offset, value) in offsets(values).into_iter().zip(values) {
        buffer.resize(offset, 0);
        buffer.extend(bytes(value));
    }
    buffer
}

/// Makes all that a unit defines local to it.
pub(crate) fn hide_symbols(unit: &mut Unit) {
    for symbol in unit.module.symbols() {
        let data = &mut unit.module[symbol];
        if data.flags.contains(SymbolFlags::DEFINED) && data.linkage != Linkage::Private {
            (data.linkage, data.comdat) = (Linkage::Internal, None);
        }
    }
}

/// Hides a unit's symbols, and gives it a thunk for each function that is called.
pub(crate) fn add_thunks(
    unit: &mut Unit,
    calls: Vec<Call>,
    pointer: Type,
    may_quieten: bool,
) -> Result<Vec<Invocation>, String> {
    hide_symbols(unit);
    let (mut thunks, mut invocations) = (HashMap::new(), Vec::new());
    for call in calls {
        let callee = unit.function(&call.function).ok_or_else(|| format!("there is no @{}", call.function))?;
        let signature = callee.signature(callee.sig);
        let suits = |params: &[Param], values: &[Datum]| {
            let size = |ty: Type| ty.bytes(pointer);
            params.iter().map(|param| size(param.ty)).eq(values.iter().map(|value| size(value.ty())))
        };
        if !suits(signature.params, &call.args) || !call.results.as_ref().is_some_and(|it| suits(signature.results, it))
        {
            return Err(format!("{call} does not have the function's arguments and results"));
        }
        if !thunks.contains_key(&call.function) {
            thunks.insert(call.function.clone(), add_thunk(unit, &call, pointer).map_err(|error| error.to_string())?);
        }
        invocations.push(Invocation { entry: thunks[&call.function], call, may_quieten });
    }
    Ok(invocations)
}

fn add_thunk(unit: &mut Unit, call: &Call, pointer: Type) -> Result<Symbol, OutOfMemory> {
    let symbol = unit.module.declare(format!("thunk.{}", call.function), SymbolKind::Function)?;
    unit.module[symbol].linkage = Linkage::Internal;
    unit.module[symbol].flags |= SymbolFlags::DEFINED;
    let callee = unit.function(&call.function).expect("the function is defined");
    let signature = callee.signature(callee.sig);
    let mut thunk = Function::new();
    thunk.start(symbol, &Signature::new(&[Param::new(Type::PTR); 2], &[]))?;
    let block = thunk.add_block()?;
    let place = |thunk: &mut Function, buffer: usize, offset: usize, ty: Type| {
        let offset = thunk.int(pointer, offset as i64)?;
        let address = thunk.append(block, Inst::binary(Opcode::PtrAdd, Type::PTR, thunk.params[buffer], offset))?;
        Ok((address, Mem::aligned(alignment(ty.bytes(pointer) as usize) as u64).to_field()))
    };
    let mut args = Vec::new();
    for (param, offset) in signature.params.iter().zip(offsets(&call.args)) {
        let (address, mem) = place(&mut thunk, 0, offset, param.ty)?;
        args.push(
            thunk.append(block, Inst::new(Opcode::Load, param.ty, [address.0, Bytes::NONE.0, 0]).with_small(mem))?,
        );
    }
    let words =
        [thunk.symbol_addr(callee.symbol, 0)?.0, thunk.add_values(&args)?.0, thunk.add_signature(&signature)?.0];
    let first = signature.results.first().map_or(Type::VOID, |result| result.ty);
    let mut results: Vec<Value> = vec![thunk.append(block, Inst::new(Opcode::Call, first, words))?];
    for (index, result) in (0..).zip(signature.results).skip(1) {
        results.push(thunk.append(block, Inst::new(Opcode::Result, result.ty, [results[0].0, index, 0]))?);
    }
    for ((param, result), offset) in signature.results.iter().zip(results).zip(offsets(call.results.as_ref().unwrap()))
    {
        let (address, mem) = place(&mut thunk, 1, offset, param.ty)?;
        thunk.append(block, Inst::binary(Opcode::Store, Type::VOID, result, address).with_small(mem))?;
    }
    let nothing = thunk.add_values(&[])?;
    thunk.append(block, Inst::new(Opcode::Return, Type::VOID, [nothing.0, 0, 0]))?;
    unit.functions.push(thunk);
    Ok(symbol)
}
