//! The security extension of Armv8-M: entry functions, and calls of non-secure code.
//!
//! Non-secure code must find nothing in a register but what it is given. Each other one that it can read gets a value
//! that it knows anyway: the address at which it is entered. The steps are those that Baseline has too.

use super::calls::{assign, call_inst, has};
use super::special_calls::{NON_SECURE, put};
use crate::authoring::emit::expansions;
use crate::ir::{Attributes, Passing, Sig, Signature, Symbol, Type};
use crate::isa::thumb::*;
use crate::passes::backend::{Call, Place, Side, Target};
use crate::passes::emit::Emitter;
use crate::passes::emit::hardening::{Hardening, SECURES};
use crate::passes::select::Selector;
use crate::records::body::{Bits, MachineInst};
use crate::records::error::{Cause, Result};
use crate::records::features::RARE;
use crate::targets::arm::cc::EQ;
use tablature_isa_macros::machine::{Reg, RegSet};

/// Only a linker makes the gateways, so a build that writes no objects leaves all this out.
pub const CMSE: bool = RARE && cfg!(feature = "elf");

#[cfg_attr(not(feature = "rare-operations"), allow(dead_code))]
pub static HARDENING: Hardening =
    if CMSE { Hardening { honours: SECURES, enter: check_entry, ..Hardening::NONE } } else { Hardening::NONE };

/// The place in the emitter's state of the most bytes that a call has pushed.
pub const PUSHED: usize = 2;

/// The bytes that `vlstm` fills.
const FLOAT_STATE: u32 = 136;
/// The numbers of special registers, and the bit of the second that says that the float registers hold secrets.
const APSR: u32 = 0;
const CONTROL: u32 = 20;
const SFPA: u32 = 8;
/// r4 to r7, and the operand of `vpush` for d8 to d15.
const LOW_SAVED: u32 = 0xf0;
const SAVED_FLOATS: u32 = 0xffff_0000;

/// The registers that one side of a signature fills.
fn filled(signature: &Signature<'_>, side: Side) -> RegSet {
    let (mut set, mut list) = (0, if side == Side::Params { signature.params } else { signature.results }.iter());
    assign(signature, side, &mut |place| {
        if let (Some(param), Place::Reg(reg)) = (list.next(), place) {
            set |= ((1 << param.ty.bytes(Type::I32).div_ceil(4)) - 1) << reg.0;
        }
    });
    set
}

/// Refuses what cannot cross between the states. `given` is the side that secure code gives.
fn check(target: &Target, signature: &Signature<'_>, given: Side) -> Result<()> {
    let placement = assign(signature, Side::Params, &mut drop);
    let is_in_memory =
        signature.params.iter().any(|it| it.passing.intersects(Passing::STRUCT_RETURN | Passing::BY_VALUE));
    let mut given = if given == Side::Params { signature.params } else { signature.results }.iter();
    Err(match () {
        _ if !has(target, Features::SECURE) => Cause::Unsupported("without `8msecext`, CMSE").refusal(),
        _ if placement.stack != 0
            || is_in_memory
            || signature.params.iter().any(|it| it.passing.contains(Passing::NEST)) =>
        {
            Cause::Unsupported("under CMSE, an argument or a result outside the usual registers").refusal()
        }
        _ if given
            .any(|it| it.ty.bytes(Type::I32) < 4 && !it.passing.intersects(Passing::SIGN_EXT | Passing::ZERO_EXT)) =>
        {
            Cause::Unsupported("under CMSE, a narrow value that is not extended").refusal()
        }
        _ => return Ok(()),
    })
}

pub fn is_entry(attributes: Attributes) -> bool {
    CMSE && attributes.contains(Attributes::SECURE_ENTRY)
}

fn check_entry(e: &mut Emitter<'_>) -> Result<()> {
    match e.func.own_signature() {
        _ if !is_entry(e.body.attributes) => Ok(()),
        own if own.named.is_some() => Err(Cause::Unsupported("a variadic CMSE entry function").refusal()),
        own => check(e.target, &own, Side::Results),
    }
}

/// The instruction of a call, if it is one of non-secure code. In place of a symbol, it has the registers of its
/// arguments: s0 to s15 in the high half and r0 to r3 in the low one, with bit 4 set if it gives floats.
pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<Option<MachineInst>> {
    let signature = s.func.signature(Sig(s.func[s.root].words[2]));
    let is_non_secure = signature.attributes.contains(Attributes::NON_SECURE_CALL);
    if call.is_tail && (is_non_secure || is_entry(s.body.attributes)) {
        return Err(Cause::Unsupported("under CMSE, a `musttail` call").refusal());
    } else if !is_non_secure {
        return Ok(None);
    }
    check(s.target, &signature, Side::Params)?;
    let (arguments, gives_floats) = (filled(&signature, Side::Params), filled(&signature, Side::Results) >> S0.0 != 0);
    let passed = (arguments >> S0.0 << 16 | arguments & 0xf) as u32 | u32::from(gives_floats) << 4;
    s.fixed_use(call.callee, R12)?;
    Ok(Some(call_inst(false, R12.slot(), Symbol(passed), NON_SECURE)))
}

/// Emits the call of the address in r12.
pub fn call_out(e: &mut Emitter<'_>, passed: u32) -> Result<()> {
    // Baseline allocates no high register, and has no floating-point unit. On Mainline, other code may use one.
    let (is_baseline, arguments) = (e.body.registers.banks[0] >> R8.0 == 0, RegSet::from(passed & 0xf));
    e.state[PUSHED] = 32 + if is_baseline { 0 } else { FLOAT_STATE };
    save_core(e)?;
    match passed >> 4 {
        _ if is_baseline => branch_out(e, arguments),
        0 => call_lazily(e, arguments),
        _ => call_with_floats(e, arguments | RegSet::from(passed >> 16) << S0.0),
    }?;
    restore_core(e)
}

/// Emits the return of an entry function, after its epilogue.
pub fn ret(e: &mut Emitter<'_>) -> Result<()> {
    let kept = filled(&e.func.own_signature(), Side::Results);
    if has(e.target, Features::FP) {
        clear_used_floats(e, 0xffff << S0.0 & !kept)?;
    }
    clear(e, LR, (0xf | 1 << R12.0) & !kept)?;
    branch_back(e)
}

fn clear(e: &mut Emitter<'_>, known: Reg, registers: RegSet) -> Result<()> {
    Bits(registers).try_for_each(|number| overwrite(e, Reg(number as u8), known))
}

expansions! {
    (e) by put;

    do overwrite(d, known) => case (d >= S0), VmovToS(d, known) | MovN(d, known);
    do clear_flags(known)  => case (has(e.target, Features::DSP)), MsrAll(APSR, known) | Msr(APSR, known);
    do clear_floats(known, registers: RegSet, t)
        => do clear(known, registers), Vmrs(t), BicI(t, t, 0x9fu32), BicI(t, t, 0xf800_0000u32), Vmsr(t);
    // Secure code that has used no float register may not even have turned the unit on.
    do clear_used_floats(registers: RegSet)
        => Mrs(R12, CONTROL), TstI(R12, SFPA), Branch(EQ) -> idle, do clear_floats(LR, registers, R12), idle:;
    do branch_back() => do clear_flags(LR), Bxns(LR);

    // This leaves the callee's address in r4, without the low bit that would keep the core in the secure state.
    do save_core()
        => PushN(LOW_SAVED), MovN(R4, R8), MovN(R5, R9), MovN(R6, R10), MovN(R7, R11), PushN(LOW_SAVED),
           MovN(R4, R12), LsrsIN(R4, R4, 1), LslsIN(R4, R4, 1);
    do restore_core() => PopN(LOW_SAVED), MovN(R8, R4), MovN(R9, R5), MovN(R10, R6), MovN(R11, R7), PopN(LOW_SAVED);
    do branch_out(arguments: RegSet) => do clear(R4, 0x1fef & !arguments), do clear_flags(R4), Blxns(R4);
    // The machine saves and clears the float registers once they are used. Using one before `vlldm` avoids the erratum
    // CVE-2021-35465.
    do call_lazily(arguments: RegSet)
        => LowerSp(SP, FLOAT_STATE), Vlstm(SP), do branch_out(arguments), Mrs(R12, CONTROL), TstI(R12, SFPA), Branch(EQ) -> idle,
           Vmov.S(S0, S0), idle:, Vlldm(SP), RaiseSp(SP, FLOAT_STATE);
    do call_with_floats(arguments: RegSet)
        => Vpush.Pair(SAVED_FLOATS), Vmrs(R5), PushN(1u32 << R4.0 | 1 << R5.0), do clear_floats(R4, !0 << S0.0 & !arguments, R5),
           do branch_out(arguments), PopN(1u32 << R4.0 | 1 << R5.0), Vmsr(R5), Vpop.Pair(SAVED_FLOATS);
}
