//! The convention of TI's EABI as LLVM has it, its frames, and the names of its helpers.

use crate::emit;
use crate::isa::*;
use tablature_lower::authoring::backend::{Call, Place, Placement, Saves, Side, conventions, frames};
use tablature_lower::authoring::legalise::Helper;
use tablature_lower::authoring::macros::machine::RegSet;
use tablature_lower::authoring::{Result, body::MachineInst, select::Selector};
use tablature_lower::ir::{Buffer, Convention, Opcode, Passing, Signature, Type, formats::GlobalOffset};
use tablature_lower::{Cause, Target};

conventions! {
    pub EABI {
        word: Type::I16, integers: [R12..R15], integer_results: [R12..R15],
        general: {R4..R15}, saved: {R4..R10}, preferred: {R11..R15},
    }
    VARIADIC: EABI { integers: [] }
    /// For helpers with two operands, of which the first has 64 bits. The IR knows it as `soft_float`.
    SPECIAL: EABI { integers: [R8..R15], saved: {R4..R7} }
}

frames! {
    pub FRAMES {
        convention: EABI, stack: SP, pointer: R4, record: {R4}, align: 2, saves: Saves::Pushes, saves_unnamed: false,
        save: emit::save, restore: emit::restore, add: emit::add,
    }
}

/// A value that finds too few registers leaves them to later ones, which no `Overflow` of a convention says.
pub fn place(_: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    let (params, registers) = match side {
        Side::Results => (signature.results, EABI.integer_results),
        Side::Params if signature.named.is_some() => (signature.params, VARIADIC.integers),
        Side::Params if signature.convention == Convention::SoftFloat => (signature.params, SPECIAL.integers),
        Side::Params => (signature.params, EABI.integers),
    };
    let (mut used, mut free, mut may_split) = (Placement::default(), registers.iter(), true);
    for words in params.chunk_by(|_, next| next.passing.contains(Passing::JOINED)) {
        let is_copy = words[0].passing.contains(Passing::BY_VALUE);
        let takes_registers = !is_copy && (words.len() <= free.len() || words.len() == 2 && may_split);
        may_split &= is_copy || words.len() <= free.len();
        for word in words {
            let reg = if takes_registers { free.next() } else { None };
            places.push(reg.map_or(Place::Stack(used.stack), |&reg| Place::Reg(reg)))?;
            // No frame holds 64 KiB, and the sum must not wrap before it is refused.
            let bytes = if is_copy { word.size.clamp(1, 1 << 16).next_multiple_of(2) } else { 2 };
            used.stack = (used.stack + if reg.is_some() { 0 } else { bytes }).min(1 << 16);
        }
    }
    used.registers[0] = (registers.len() - free.len()) as u8;
    Ok(used)
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    let (callee, is_special) = (s.func[call.callee], usize::from(call.placement.registers[0]) > EABI.integers.len());
    let symbol = callee.field(GlobalOffset::SYMBOL).filter(|_| callee.field(GlobalOffset::OFFSET) == Some(0));
    let inst = match (symbol, call.is_tail) {
        (_, true) if is_special => return Err(Cause::Unsupported("a tail call with arguments in r8").refusal()),
        (Some(symbol), false) => MachineInst::new(rows::Call.first, [symbol.slot()]),
        (Some(symbol), true) => MachineInst::new(rows::Tail.first, [symbol.slot()]),
        (None, false) => MachineInst::new(rows::CallR.first, [s.read(call.callee)]),
        (None, true) => s.fixed_use(call.callee, R11).map(|()| MachineInst::new(rows::TailR.first, []))?,
    };
    Ok((inst, if is_special { SPECIAL } else { EABI }.clobbered()))
}

macro_rules! helpers {
    ($($opcode:ident $($ty:ident $(from $source:ident)? $name:literal $($special:ident)?),+;)*) => {
        &[$($(helpers!(@one $opcode $ty [$($source)?] concat!("__mspabi_", $name))$(.$special())?),+),*]
    };
    (@one $opcode:ident $ty:ident [] $name:expr) => { Helper::new(Opcode::$opcode, Type::$ty, $name) };
    (@one $opcode:ident $ty:ident [$source:ident] $name:expr) => {
        Helper::cast(Opcode::$opcode, Type::$ty, Type::$source, $name)
    };
}

/// Floats are compared by libgcc's usual helpers, since the EABI's leave out NaNs.
pub const HELPERS: &[Helper] = helpers! {
    Mul  I16 "mpyi", I32 "mpyl",  I64 "mpyll"  soft_float;
    SDiv I16 "divi", I32 "divli", I64 "divlli" soft_float;
    UDiv I16 "divu", I32 "divul", I64 "divull" soft_float;
    SRem I16 "remi", I32 "remli", I64 "remlli" soft_float;
    URem I16 "remu", I32 "remul", I64 "remull" soft_float;
    Shl  I16 "slli", I32 "slll",  I64 "sllll"  soft_float;
    LShr I16 "srli", I32 "srll",  I64 "srlll"  soft_float;
    AShr I16 "srai", I32 "sral",  I64 "srall"  soft_float;
    FAdd F32 "addf", F64 "addd" soft_float;
    FSub F32 "subf", F64 "subd" soft_float;
    FMul F32 "mpyf", F64 "mpyd" soft_float;
    FDiv F32 "divf", F64 "divd" soft_float;
    FpExt   F64 from F32 "cvtfd";
    FpTrunc F32 from F64 "cvtdf";
    FpToSi  I32 from F32 "fixfli", I64 from F32 "fixflli", I32 from F64 "fixdli", I64 from F64 "fixdlli";
    FpToUi  I32 from F32 "fixful", I64 from F32 "fixfull", I32 from F64 "fixdul", I64 from F64 "fixdull";
    SiToFp  F32 from I32 "fltlif", F32 from I64 "fltllif", F64 from I32 "fltlid", F64 from I64 "fltllid";
    UiToFp  F32 from I32 "fltulf", F32 from I64 "fltullf", F64 from I32 "fltuld", F64 from I64 "fltulld";
};
