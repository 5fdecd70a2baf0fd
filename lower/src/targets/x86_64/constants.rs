//! Makes constants and addresses in registers, each by its shortest instruction.

use super::emit::{FROM_RIP, put_known, put_slots, put_vector, relative};
use super::moves::copy;
use super::vex::has_avx;
use crate::authoring::emit::{Memory, Purpose, Relocated, expansions};
use crate::ir::{Module, Symbol, SymbolData, SymbolFlags, SymbolKind, Type, Value};
use crate::isa::x86_64::*;
use crate::passes::backend::Target;
use crate::passes::emit::{Constant, Emitter};
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};

expansions! {
    (e) by const put_known;

    do constant(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do integer(d, if ty == Type::I32 { k as u32 as i64 } else { k })
        |  do other(ty, d, constant);
    #[inline(always)]
    do integer(d, k: i64)
        => case (k == 0 && !e.flags_live), Zero(d) | case (k >> 32 == 0), MovRi.W(d, k as u32) | do long(d, k);
    #[inline(always)]
    do offset(d, n, k: i32) => case (k == 0), do copy(Type::PTR, d, n) | Lea.X(d, Memory::at(n, k));
    do address(d, to: Relocated) => Lea.X(d, FROM_RIP), do relative(0, to);
    do from_table(d, s: Symbol) => MovRm.memory.X(d, FROM_RIP), do relative(0, Relocated::to(Purpose::GotLoad, s));
}

expansions! {
    (e) by put_slots;

    #[inline(never)]
    do long(d, k: i64) => case (k as i32 as i64 == k), MovMi.X(d, k as i32) | Movabs(d, k);
    #[inline(never)]
    do other(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Frame(base, k)) = (*constant), let (n, k) = (e.address(base, k)), do offset(d, n, k)
        |  let (Constant::Symbol(s, k)) = (*constant), do symbol(d, s, k)
        |  let (Constant::Float(bits)) = (*constant), do vector(d, &bits.to_le_bytes()[..if ty == Type::F64 { 8 } else { 4 }])
        |  let (Constant::Wide(bytes)) = (*constant), do vector(d, bytes)
        |  if (*constant == Constant::Undefined);
    do symbol(d, s: Symbol, k: i64)
        => case (!is_direct(e.target, e.module, s)), do from_table(d, s), do step(d, k)
        |  case (k.unsigned_abs() < 1 << 24), do address(d, Relocated::new(Purpose::Distance, Referent::Symbol(s), k))
        |  do address(d, Relocated::to(Purpose::Distance, s)), do step(d, k);
    // An offset of over 32 bits goes through a borrowed register, which waits below the red zone.
    do step(d, k: i64)
        => case (k == 0) | let (Ok(k)) = (i32::try_from(k)), Lea.X(d, Memory::at(d, k))
        |  let t = (if d == RAX { RCX } else { RAX }), Lea.X(RSP, Memory::at(RSP, -128)), Push(t), Movabs(t, k),
           Lea.X(d, Memory::at(d, 0).indexed(t, 0)), Pop(t), Lea.X(RSP, Memory::at(RSP, 128));
}

expansions! {
    (e) by put_vector;

    do vector(d, bytes: &[u8])
        => case (!is_pooled(e.target, bytes)), do uniform(d, bytes)
        | let unit = (repeated(e, bytes)), let at = (e.pool(unit)?),
          do pooled(d, unit.len(), bytes.len(), FROM_RIP), do relative(0, Relocated::new(Purpose::Distance, Referent::Data, at.into()));
    /// Makes all zeros, or all ones.
    do uniform(d, bytes: &[u8])
        => case (bytes[0] == 0), do clear(d) | case (bytes.len() == 32), PcmpeqYmm.PW(d, d, d)
        | case (has_avx(e.target)), PcmpeqVex.PW(d, d, d) | OnesXmm(d);
    do clear(d) => case (has_avx(e.target)), XorpsVex(d, d, d) | ZeroXmm(d);
    /// Fills so many bytes of a register with copies of a constant.
    do pooled(d, unit: usize, whole: usize, at: Memory)
        => case (whole == 4), MovsRm.S(d, at) | case (whole == 8), MovsRm.D(d, at)
        | case ((unit, whole) == (4, 16)), VbroadcastssM(d, at) | case ((unit, whole) == (8, 16)), Movddup.memory(d, at)
        | case ((unit, whole) == (4, 32)), VbroadcastssMYmm(d, at) | case ((unit, whole) == (8, 32)), VbroadcastsdM(d, at)
        | case ((unit, whole) == (16, 32)), Vbroadcastf128(d, at)
        | case (whole == 32), MovupsYmm.memory(d, at) | Movaps.memory(d, at);
}

/// Whether a constant must be loaded.
pub(crate) fn is_pooled(target: &Target, bytes: &[u8]) -> bool {
    let is_ones = bytes == [0xff; 16] || bytes == [0xff; 32] && target.has(Features::AVX2.bits());
    !is_ones && bytes.iter().any(|&byte| byte != 0)
}

/// The shortest start of a constant that a load can repeat to give all of it.
pub(crate) fn repeated<'a>(e: &Emitter<'_>, bytes: &'a [u8]) -> &'a [u8] {
    let repeats = |&unit: &usize| unit < bytes.len() && bytes[unit..] == bytes[..bytes.len() - unit];
    let unit = [4, 8, 16].into_iter().filter(|_| has_avx(e.target) && bytes.len() >= 16).find(repeats);
    &bytes[..unit.unwrap_or(bytes.len())]
}

pub(crate) fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    match *constant {
        Constant::Int(bits) => bits as u32 as i64 != bits && bits as i32 as i64 != bits,
        Constant::Frame(..) | Constant::Undefined => false,
        _ => true,
    }
}

/// Whether a symbol's address is its distance from `rip`. That of an imported function is not, even in static code: GNU
/// ld would give a PLT entry, and not tell the function's library to use the same.
#[inline]
pub(crate) fn is_direct(target: &Target, module: &Module, symbol: Symbol) -> bool {
    let is_imported_function = |it: &SymbolData| {
        !it.flags.contains(SymbolFlags::DEFINED) && it.kind == SymbolKind::Function && it.is_exported()
    };
    target.is_local(module, symbol) && !module.get(symbol).is_some_and(is_imported_function)
}

/// The offset of a float or wide constant in the read-only data.
pub(crate) fn pool(e: &mut Emitter<'_>, value: Value) -> Result<u32> {
    let func = e.func;
    match Constant::of(func, value) {
        Some(Constant::Float(bits)) => e.pool(&bits.to_le_bytes()[..func[value].ty.bits() as usize / 8]),
        Some(Constant::Wide(bytes)) => e.pool(bytes),
        _ => Err(Cause::Invalid("only floats and wide constants are pooled").refusal()),
    }
}
