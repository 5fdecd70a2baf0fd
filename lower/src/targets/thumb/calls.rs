//! The AAPCS, in its base and VFP forms.

use super::emit::put_slots;
use super::frame::leave;
use super::mode::{KINDS, ROLES};
use crate::authoring::backend::conventions;
use crate::authoring::emit::{Relocated, expansions};
use crate::ir::{Buffer, Convention, Inst, Opcode, Passing, Sig, Signature, Symbol, SymbolData, Type};
use crate::isa::thumb::*;
use crate::passes::backend::{Call, Overflow, Pairs, Place, Placement, Registers, Side, Target};
use crate::passes::emit::Emitter;
use crate::passes::select::Selector;
use crate::records::body::{Bits, Body, MachineInst};
use crate::records::code::Unwind;
use crate::records::error::Result;
use crate::records::features::{FLOATS, RARE};
use crate::targets::thumb::{security, special_calls};
use tablature_isa_macros::machine::{Reg, RegSet};

conventions! {
    /// The VFP form. Under the base form the legaliser has made integers of the floats.
    pub AAPCS {
        integers: [R0..R3], integer_results: [R0..R3], floats: [S0..S15], float_results: [S0..S15], chain: Some(R12),
        pairs: Pairs::Even, overflow: Overflow::SplitIfFirst, back_fills: true, copies_take_registers: true,
        general: {R0..R12 LR}, vector: {S0..S31}, float_unit: Some(Type::F32),
        saved: {R4..R11 S16..S31}, preferred: {R0..R7}, exception: {R0 R1},
    }
}

/// The bytes of a home area.
pub const HOME: u32 = 16;

pub fn has(target: &Target, features: Features) -> bool {
    target.has(features.bits())
}

pub fn is_hard_float(features: u32, signature: &Signature<'_>) -> bool {
    signature.named.is_none()
        && match signature.convention {
            Convention::SoftFloat => false,
            Convention::HardFloat => true,
            _ => features & Features::HARD_FLOAT.bits() != 0,
        }
}

/// The registers that the target or its features keep out of use.
pub fn reserved(target: &Target) -> RegSet {
    let asked = (target.features / Features::RESERVE_R6.bits()) & 0x3f;
    target.reserved | RegSet::from(asked) << R6.0
}

pub fn registers(target: &Target, body: &Body) -> Registers {
    let absent = match FLOATS && has(target, Features::FP) {
        // A double register goes by the number of its low half, so reserving that reserves both.
        true if has(target, Features::FP64) => (target.reserved & DOUBLES as RegSet) << 1,
        true => 0,
        false => AAPCS.vector,
    };
    super::frame::FRAMES.registers(body, reserved(target) | absent)
}

#[inline(never)]
pub fn assign(signature: &Signature<'_>, side: Side, put: &mut dyn FnMut(Place)) -> Placement {
    AAPCS.assign(signature, side, put)
}

pub fn place(_: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    AAPCS.place_plain(signature, side, places).map_or_else(|| place_any(signature, side, places), Ok)
}

#[inline(never)]
fn place_any(signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    AAPCS.place_by(signature, places, |put| assign(signature, side, put))
}

/// A `Call` or `TailCall`. `callee` is the slot of a register, or of none.
pub fn call_inst(is_tail: bool, callee: u32, symbol: Symbol, homed: u32) -> MachineInst {
    MachineInst::new(if is_tail { rows::TailCall.first } else { rows::Call.first }, [callee, symbol.slot(), homed])
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if security::CMSE
        && let Some(inst) = security::call(s, call)?
    {
        return Ok((inst, AAPCS.clobbered()));
    }
    if RARE && call.forwards {
        AAPCS.forward(s, call, None)?;
    }
    let homed = if RARE { call.placement.homed } else { 0 };
    if RARE && s.func.personality.is_some() {
        super::unwind::choose_resumption(s, call.callee);
    }
    // The stack pointer passes the home area for the call, and an `.ARM.exidx` entry holds for a whole function.
    s.body.needs_frame_pointer |=
        homed != 0 && !call.is_tail && super::unwind::is_described(s.body.attributes, s.body.has_invokes);
    let (callee, symbol) = match s.func[call.callee] {
        Inst { opcode: Opcode::SymbolAddr, words: [symbol, 0, 0], .. } if !has(s.target, Features::LONG_CALLS) => {
            (Reg::NONE.slot(), Symbol(symbol))
        }
        // The epilogue, or loading from the home area, would overwrite any other register.
        _ if RARE && (call.is_tail || homed != 0) => {
            let signature = s.func.signature(Sig(s.func[s.root].words[2]));
            if signature.params.iter().any(|param| param.passing.contains(Passing::NEST)) {
                return Err(crate::Cause::Unsupported("this indirect call with a static chain").refusal());
            }
            s.fixed_use(call.callee, R12)?;
            (R12.slot(), Symbol::NONE)
        }
        _ => (s.read(call.callee), Symbol::NONE),
    };
    Ok((call_inst(call.is_tail, callee, symbol, homed), AAPCS.clobbered()))
}

expansions! {
    (e) by put_slots;

    do call_out(callee, symbol: Symbol, homed: u32)
        => case (!RARE || homed == 0), do link(callee, symbol)
         | case (homed >= special_calls::FIRST), do special_calls::expand(homed, symbol.0)
        |  case (e.frame.has_pointer),
           do load_home(homed, (SP, 0)), AddI(SP, SP, HOME), do link(callee, symbol),
           do Emitter::on_return_and_landing(lower_to_home)
        |  do load_home(homed, (SP, 0)), AddI(SP, SP, HOME),
           do Emitter::unwind(Unwind::Remember), do Emitter::unwind(Unwind::Frame(SP, e.code.frame_size - HOME)),
           do link(callee, symbol), SubI(SP, SP, HOME), do Emitter::unwind(Unwind::Restore);
    do lower_to_home() => SubI(SP, SP, HOME);
    do tail_call(callee, symbol: Symbol, homed: u32)
        => do load_home(homed, e.frame.incoming), do leave(false, &|e| jump(e, callee, symbol));

    do link(callee, symbol: Symbol)
        => case (callee == Reg::NONE), Bl(Relocated::call(symbol)) | Blx(callee);
    // A linker turns a jump to an absent weak function into a `nop`.
    do jump(callee, symbol: Symbol)
        => case (callee != Reg::NONE), Bx(callee)
        |  case (e.module.get(symbol).is_some_and(SymbolData::may_be_null)), Jump(Relocated::call(symbol)), Bx(LR)
        |  Jump(Relocated::call(symbol));
}

/// Loads the argument registers that hold parts of by-value aggregates.
pub(crate) fn load_home(e: &mut Emitter<'_>, homed: u32, (base, start): (Reg, i32)) -> Result<()> {
    let load = e.target.backend.load;
    Bits(homed.into()).try_for_each(|reg| load(e, Type::I32, Reg(reg as u8), (base, start + 4 * reg as i32)))
}
