//! The meaning of the opcodes that read or write memory, variadic arguments among them.

use super::datum::{Datum, plain, wrap};
use super::memory::{Memory, Storage};
use super::{Stop, VaList, pure};
use crate::{Bytes, Function, Inst, IntCond, Opcode, Param, Passing, RmwOp, Type};
use alloc::vec::Vec;
use dashu_int::IBig;

/// Appends the results of an instruction that has a memory operand, whose first has the type `ty`. Says whether
/// unspecified bits chose what it touched.
pub(super) fn apply(
    memory: &mut Memory,
    function: &Function,
    inst: &Inst,
    ty: Type,
    args: &[Datum],
    results: &mut Vec<Datum>,
) -> Result<bool, Stop> {
    use Opcode::*;
    let aligned = |pointer: &Datum| match pointer.low() {
        address if address.is_multiple_of(inst.mem().align().into()) => Ok(address),
        address => Err(Stop::Misaligned(address)),
    };
    let pointer = memory.pointer_type();
    // The address of an indexed access, and what it writes back.
    let indexed = |base: &Datum, offset: &Datum| {
        let next = pure::arithmetic(&Inst::new(PtrAdd, pointer, [0; 3]), pointer, &[base.clone(), offset.clone()])?;
        Ok::<_, Stop>((aligned(if inst.mem().is_post_indexed() { base } else { &next })?, next))
    };
    let steering = match inst.opcode {
        Load | ZExtLoad | SExtLoad => {
            let datum = load(memory, inst, ty, aligned(&args[0])?)?;
            let broken = !is_within(&datum, function.bytes(Bytes(inst.words[1])));
            results.push(datum.poison_if(broken));
            args
        }
        IndexedLoad | IndexedZExtLoad | IndexedSExtLoad => {
            let (address, next) = indexed(&args[0], &args[1])?;
            results.extend([load(memory, inst, ty, address)?, next]);
            args
        }
        Store => {
            memory.store(aligned(&args[1])?, &args[0])?;
            &args[1..]
        }
        IndexedStore => {
            let (address, next) = indexed(&args[1], &args[2])?;
            memory.store(address, &args[0])?;
            results.push(next);
            &args[1..]
        }
        AtomicRmw => {
            let old = memory.load(aligned(&args[0])?, ty)?;
            memory.store(args[0].low(), &pure::modify(RmwOp::from_field(inst.words[2]), &old, &args[1])?)?;
            results.push(old);
            &args[..1]
        }
        CmpXchg => {
            let old = memory.load(aligned(&args[0])?, ty)?;
            let compare = Inst::new(ICmp, Type::I1, [0; 3]).with_small(IntCond::Eq as u16);
            let equal = pure::arithmetic(&compare, Type::I1, &[old.clone(), args[1].clone()])?;
            let new = if equal.bits.is_zero() { &old } else { &args[2] };
            memory.store(args[0].low(), &new.clone().loose_if(!equal.is_specified()))?;
            results.extend([old, equal]);
            &args[..1]
        }
        StackAlloc => {
            let address = memory.create(Storage::Stack, args[0].low(), inst.mem().align().into())?;
            results.push(memory.pointer(address));
            args
        }
        _ if args[2].bits.is_zero() => &args[2..],
        MemSet => {
            memory.fill(aligned(&args[0])?, &args[1], args[2].low())?;
            return Ok(!args[0].is_specified() || !args[2].is_specified());
        }
        _ => {
            let (to, from, length) = (aligned(&args[0])?, aligned(&args[1])?, args[2].low());
            memory.copy(to, from, length)?;
            if inst.opcode == MemCopy && to != from && to.abs_diff(from) < length {
                memory.fill(to, &Datum::unspecified(Type::I8), length)?;
            }
            args
        }
    };
    Ok(!steering.iter().all(Datum::is_specified))
}

fn load(memory: &Memory, inst: &Inst, ty: Type, address: u64) -> Result<Datum, Stop> {
    let extension = match inst.opcode {
        Opcode::ZExtLoad | Opcode::IndexedZExtLoad => Opcode::ZExt,
        Opcode::SExtLoad | Opcode::IndexedSExtLoad => Opcode::SExt,
        _ => return memory.load(address, ty),
    };
    let narrow = inst.mem().narrow_bytes().and_then(|bytes| Type::int(bytes * 8)).unwrap_or(ty);
    pure::arithmetic(&Inst::new(extension, ty, [0; 3]), ty, &[memory.load(address, narrow)?])
}

/// Whether every lane surely lies in one of the ranges, which may wrap around. With no ranges, all do.
fn is_within(datum: &Datum, ranges: &[u8]) -> bool {
    let number = |bytes: [u8; 8]| IBig::from(i64::from_le_bytes(bytes));
    let holds = |lane: &Datum, &[from, to]: &[[u8; 8]; 2]| {
        wrap(&(lane.unsigned() - number(from)), lane.width()) < wrap(&(number(to) - number(from)), lane.width())
    };
    let ranges = ranges.as_chunks().0.as_chunks().0;
    ranges.is_empty()
        || datum.is_specified() && datum.lanes().all(|lane| ranges.iter().any(|range| holds(&lane, range)))
}

/// Where a variadic argument lies that follows one that ends at `end`.
fn next_argument(end: u64, param: &Param, pointer: Type) -> u64 {
    let slot = u64::from(pointer.bits() / 8);
    let natural =
        u64::from(param.ty.bytes(pointer)).next_power_of_two().min(crate::c_types::most_align(pointer).into());
    let least = if param.passing.contains(Passing::JOINED) { 1 } else { slot };
    end.checked_next_multiple_of(natural.max(least).max(1 << param.align_log2.min(12))).unwrap_or(0)
}

/// Puts a call's variadic arguments on the stack, and gives their address.
pub(super) fn spill_arguments(memory: &mut Memory, params: &[Param], args: &[Datum]) -> Result<u64, Stop> {
    let pointer = memory.pointer_type();
    let by_value = |param: &Param| param.passing.contains(Passing::BY_VALUE);
    let mut end = 0;
    let mut place = |param: &Param| {
        let offset = next_argument(end, param, pointer);
        end = offset + u64::from(if by_value(param) { param.size } else { param.ty.bytes(pointer) });
        offset
    };
    let offsets: Vec<u64> = params.iter().map(&mut place).collect();
    let align = params.iter().map(|param| 1 << param.align_log2.min(12)).fold(16, u64::max);
    let start = memory.create(Storage::Stack, end.next_multiple_of(16), align)?;
    for ((param, arg), offset) in params.iter().zip(args).zip(offsets) {
        match by_value(param) {
            true => memory.copy(start + offset, arg.low(), param.size.into())?,
            false => memory.store(start + offset, arg)?,
        }
    }
    Ok(start)
}

impl VaList {
    pub(super) fn start(self, memory: &mut Memory, list: u64, arguments: u64) -> Result<(), Stop> {
        memory.write(list, self.image)?;
        memory.store(list.wrapping_add(self.cursor.into()), &memory.pointer(arguments))
    }

    pub(super) fn copy(self, memory: &mut Memory, to: u64, from: u64) -> Result<(), Stop> {
        memory.copy(to, from, (self.image.len() as u64).max((memory.pointer_type().bits() / 8).into()))
    }

    pub(super) fn take(self, memory: &mut Memory, list: u64, ty: Type) -> Result<Datum, Stop> {
        let (pointer, cursor) = (memory.pointer_type(), list.wrapping_add(self.cursor.into()));
        let address = next_argument(memory.load(cursor, pointer)?.low(), &Param::new(ty), pointer);
        let datum = memory.load(address, plain(ty, pointer))?;
        let end = (address + u64::from(ty.bytes(pointer))).next_multiple_of((pointer.bits() / 8).into());
        memory.store(cursor, &memory.pointer(end))?;
        Ok(datum)
    }
}
