//! The AAPCS, in its base and VFP forms.
//!
//! With the double-precision unit only even single registers are allocated. A value in an odd one is *staged* in a double
//! register that the list leaves free, and moved at the call, the entry or the return.

use super::emit::{copy, put_slots};
use super::frame::leave;
use super::memory;
use super::platform::{THM_CALL, THM_JUMP24};
use crate::authoring::backend::conventions;
use crate::authoring::emit::expansions;
use crate::ir::{Buffer, Convention, Inst, Opcode, Passing, Sig, Signature, Symbol, SymbolData, Type};
use crate::isa::thumb::*;
use crate::passes::backend::{Call, Overflow, Pairs, Place, Placement, Registers, Side, Target};
use crate::passes::emit::Emitter;
use crate::passes::select::Selector;
use crate::records::body::{Bits, Body, MachineInst};
use crate::records::code::{Referent, Unwind};
use crate::records::error::Result;
use crate::records::features::{FLOATS, RARE};
use tablature_isa_macros::machine::{Reg, RegSet};

conventions! {
    /// The VFP form. Under the base form the legaliser has made integers of the floats.
    pub AAPCS {
        integers: [R0..R3], integer_results: [R0..R3], floats: [S0..S15], float_results: [S0..S15], chain: Some(R12),
        pairs: Pairs::Even, overflow: Overflow::SplitIfFirst, back_fills: true, copies_take_registers: true,
        general: {R0..R12 LR}, vector: {S0..S31}, saved: {R4..R11 S16..S31}, preferred: {R0..R7},
    }
}

/// The bytes of a home area.
pub const HOME: u32 = 16;

pub fn has(target: &Target, features: Features) -> bool {
    target.features & features.bits() == features.bits()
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
    let floats = if has(target, Features::FP64) { DOUBLES } else { SINGLES } as RegSet;
    let absent = AAPCS.vector & !if FLOATS && has(target, Features::FP) { floats } else { 0 };
    super::frame::FRAMES.registers(body, reserved(target) | absent)
}

/// Which single registers are staged, in the low half, and which hold part of an argument, in the high half.
#[derive(Clone, Copy, Default)]
pub struct Staging(pub u32);

impl Staging {
    /// Each odd register, with the one that stands for it.
    pub fn pairs(self) -> impl Iterator<Item = (Reg, Reg)> {
        let taken = self.0 >> 16;
        let free = Bits((!(taken | taken >> 1) & 0x5555_5555).into());
        Bits((self.0 & 0xffff).into()).zip(free).map(|(odd, even)| (Reg(S0.0 + odd as u8), Reg(S0.0 + even as u8)))
    }
}

#[inline(never)]
pub fn assign(signature: &Signature<'_>, side: Side, put: &mut dyn FnMut(Place)) -> Placement {
    AAPCS.assign(signature, side, put)
}

/// The staging of a list. Only the double-precision unit has any.
pub fn staging(target: &Target, signature: &Signature<'_>, side: Side) -> Staging {
    if !FLOATS || !has(target, Features::FP64) {
        return Staging(0);
    }
    let mut odd = 0;
    let placement = assign(signature, side, &mut |place| match place {
        Place::Reg(reg) if reg >= S0 => odd |= u32::from(reg.0 & 1) << (reg.0 - S0.0),
        _ => {}
    });
    Staging(odd | placement.filled << 16)
}

pub fn place(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    AAPCS.place_plain(signature, side, places).map_or_else(|| place_any(target, signature, side, places), Ok)
}

#[inline(never)]
fn place_any(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    let placement = AAPCS.place_by(signature, places, |put| assign(signature, side, put))?;
    if FLOATS && placement.filled & 0xaaaa != 0 {
        for (odd, staged) in staging(target, signature, side).pairs() {
            places.iter_mut().filter(|place| **place == Place::Reg(odd)).for_each(|place| *place = Place::Reg(staged));
        }
    }
    Ok(placement)
}

/// A `Call` or `TailCall`. `callee` is the slot of a register, or of none.
pub fn call_inst(is_tail: bool, callee: u32, symbol: Symbol, homed: u32) -> MachineInst {
    MachineInst::new(if is_tail { rows::TailCall.first } else { rows::Call.first }, [callee, symbol.slot(), homed])
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    if RARE && call.forwards {
        AAPCS.forward(s, call, None)?;
    }
    let signature = s.func.signature(Sig(s.func[s.root].words[2]));
    let homed = if RARE { call.placement.homed } else { 0 };
    // The stack pointer passes the home area for the call, and an `.ARM.exidx` entry holds for a whole function.
    s.body.needs_frame_pointer |= homed != 0 && !call.is_tail && super::unwind::is_described(s.body.attributes);
    let staged = [staging(s.target, &signature, Side::Params).0, staging(s.target, &signature, Side::Results).0];
    let (callee, symbol) = match s.func[call.callee] {
        Inst { opcode: Opcode::SymbolAddr, words: [symbol, 0, 0], .. } if !has(s.target, Features::LONG_CALLS) => {
            (Reg::NONE.slot(), Symbol(symbol))
        }
        // The epilogue, or loading from the home area, would overwrite any other register.
        _ if RARE && (call.is_tail || homed != 0) => {
            if signature.params.iter().any(|param| param.passing.contains(Passing::NEST)) {
                return Err(crate::Cause::Unsupported("this indirect call with a static chain").refusal());
            }
            s.fixed_use(call.callee, R12)?;
            (R12.slot(), Symbol::NONE)
        }
        _ => (s.read(call.callee), Symbol::NONE),
    };
    let mut inst = call_inst(call.is_tail, callee, symbol, homed);
    [inst.slots[3], inst.slots[4]] = staged;
    Ok((inst, AAPCS.clobbered()))
}

/// Moves a call's staged parameters, on side 0, or its staged results.
pub fn stage(e: &mut Emitter<'_>, inst: &MachineInst, side: usize) -> Result<()> {
    if !FLOATS || inst.slots[3 + side] == 0 {
        return Ok(());
    }
    Staging(inst.slots[3 + side]).pairs().try_for_each(|(odd, staged)| match side {
        0 => copy(e, Type::F32, odd, staged),
        _ => copy(e, Type::F32, staged, odd),
    })
}

expansions! {
    (e) by put_slots;

    do call_out(callee, symbol: Symbol, homed: u32)
        => case (!RARE || homed == 0), do link(callee, symbol)
        |  case (e.frame.has_pointer),
           do load_home(homed, (SP, 0)), AddI(SP, SP, HOME), do link(callee, symbol), SubI(SP, SP, HOME)
        |  do load_home(homed, (SP, 0)), AddI(SP, SP, HOME),
           do Emitter::unwind(Unwind::Remember), do Emitter::unwind(Unwind::Frame(SP, e.code.frame_size - HOME)),
           do link(callee, symbol), SubI(SP, SP, HOME), do Emitter::unwind(Unwind::Restore);
    do tail_call(callee, symbol: Symbol, homed: u32)
        => do load_home(homed, e.frame.incoming), do leave(false, &|e| jump(e, callee, symbol));

    do link(callee, symbol: Symbol)
        => case (callee == Reg::NONE), do relocated(BL, symbol) | Blx(callee);
    // A linker turns a jump to an absent weak function into a `nop`.
    do jump(callee, symbol: Symbol)
        => case (callee != Reg::NONE), Bx(callee)
        |  case (e.module.get(symbol).is_some_and(SymbolData::may_be_null)), do relocated(B_W, symbol), Bx(LR)
        |  do relocated(B_W, symbol);
}

const BL: (u32, u16) = (fixed_bits(rows::Bl.first), THM_CALL);
const B_W: (u32, u16) = (fixed_bits(rows::Jump.first), THM_JUMP24);

/// Emits a branch from its row's fixed bits. The relocation gives all the others, so the encoder is not needed.
fn relocated(e: &mut Emitter<'_>, (bits, kind): (u32, u16), symbol: Symbol) -> Result<()> {
    e.relocate(e.offset(), kind, Referent::Symbol(symbol), -4)?;
    e.code.instructions += 1;
    Ok(e.code.bytes.extend(&bits.to_le_bytes())?)
}

/// Loads the argument registers that hold parts of by-value aggregates.
fn load_home(e: &mut Emitter<'_>, homed: u32, (base, start): (Reg, i32)) -> Result<()> {
    Bits(homed.into()).try_for_each(|reg| memory::load(e, Type::I32, Reg(reg as u8), (base, start + 4 * reg as i32)))
}
