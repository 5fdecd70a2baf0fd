//! The AAPCS, in its base and VFP forms.
//!
//! Two things in it do not suit an allocator whose values each lie in one register or on the stack:
//!
//! - A by-value aggregate may start in r0 to r3. A list with one gets a *home area* of 16 bytes below its stack
//!   arguments, so that the aggregate is whole in memory. The caller loads those registers from there, and the callee
//!   pushes them there.
//! - With the double-precision unit only even single registers are allocated. A value in an odd one is *staged* in a
//!   double register that the list leaves free, and moved at the call, the entry or the return.

use crate::backend::{Call, Place, Placement, Registers, Side, Target};
use crate::body::{Bits, Body, MachineInst};
use crate::error::Result;
use crate::features::{FLOATS, RARE};
use crate::ir::{Attributes, Buffer, Convention, Inst, Opcode, Param, Passing, Sig, Signature, Type, TypeSet};
use crate::isa::thumb::{DOUBLES, Features, LR, R0, R1, R2, R3, R6, R7, R12, S0, SINGLES, rows};
use crate::select::Selector;
use tablature_isa_macros::machine::{Reg, RegSet};

/// r4 to r11, and s16 to s31.
pub const SAVED: RegSet = 0x0ff0 | 0xffff << 48;
/// r0 to r12, and lr.
pub const GENERAL: RegSet = 0x1fff | 1 << LR.0;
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

/// Whether r7 points to a frame record.
pub fn has_frame_pointer(body: &Body) -> bool {
    let always = Attributes::FRAME_POINTER | Attributes::INTERRUPT | Attributes::REALIGN_STACK;
    RARE && (body.needs_frame_pointer
        || body.attributes.intersects(always)
        || body.has_calls && body.attributes.contains(Attributes::FRAME_POINTER_IF_CALLS))
}

/// The registers that the target or its features keep out of use.
pub fn reserved(target: &Target) -> RegSet {
    let asked = (target.features / Features::RESERVE_R6.bits()) & 0x3f;
    target.reserved | RegSet::from(asked) << R6.0
}

pub fn registers(target: &Target, body: &Body) -> Registers {
    let floats = if has(target, Features::FP64) { DOUBLES } else { SINGLES } as RegSet;
    let taken = reserved(target) | RegSet::from(has_frame_pointer(body)) << R7.0;
    let banks = [GENERAL & !taken, if FLOATS && has(target, Features::FP) { floats & !taken } else { 0 }];
    Registers { banks, saved: SAVED, preferred: 0xff, exception: 0, saved_floats: TypeSet::ALL }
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

/// What a list of arguments has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// The count of core registers that are used or passed over.
    pub core: u32,
    /// The bytes of stack, without a home area.
    pub stack: u32,
    /// The core registers that hold parts of by-value aggregates.
    pub homed: u32,
    singles: u32,
    odd: u32,
    /// Whether a float has gone to the stack, after which all do.
    floats_overflowed: bool,
}

impl Layout {
    /// Places a list. Offsets count from the stack arguments, so those in a home area wrap around.
    pub fn of(signature: &Signature<'_>, side: Side, put: &mut impl FnMut(Place)) -> Layout {
        let list = if side == Side::Params { signature.params } else { signature.results };
        let mut layout = Layout::default();
        // Nearly every list is of single words.
        let special = Passing::JOINED | Passing::BY_VALUE | Passing::NEST;
        let is_word =
            |param: &Param| !param.ty.is_float() && !param.passing.intersects(special) && param.align_log2 == 0;
        if !FLOATS && !RARE || list.iter().all(is_word) {
            let count = list.len() as u32;
            (0..count).for_each(|at| put(if at < 4 { Place::Reg(Reg(at as u8)) } else { Place::Stack(4 * (at - 4)) }));
            return Layout { core: count.min(4), stack: 4 * count.saturating_sub(4), ..layout };
        }
        for group in list.chunk_by(|a, b| b.passing.contains(Passing::JOINED) && a.ty.is_float() == b.ty.is_float()) {
            let first = &group[0];
            let is_wide =
                first.ty == Type::F64 || first.align_log2 >= 3 && (side == Side::Params || first.ty.is_float());
            if FLOATS && first.ty.is_float() {
                layout.floats(group, is_wide, put);
            } else if first.passing.contains(Passing::NEST) {
                put(Place::Reg(R12));
            } else {
                layout.words(group, is_wide, put);
            }
        }
        layout
    }

    /// Takes the lowest run of free registers that holds the whole group, which may fill a gap that a double left.
    fn floats(&mut self, group: &[Param], is_wide: bool, put: &mut dyn FnMut(Place)) {
        let each = |param: &Param| param.ty.bits() / 32;
        // Only a double starts in an even register. One that travels as two singles has its alignment on both.
        let has_doubles =
            group.iter().any(|param| param.ty == Type::F64) || group.get(1).is_some_and(|it| it.align_log2 >= 3);
        let count = group.iter().fold(0u32, |count, param| count.next_multiple_of(each(param)) + each(param)).min(17);
        // A group that is aligned to 16 bytes is of 128-bit vectors, which start where a quad register does.
        let (run, step) = ((1 << count) - 1, if group[0].align_log2 >= 4 { 4 } else { 1 + usize::from(has_doubles) });
        let found = (0..17 - count).step_by(step).find(|at| self.singles & run << at == 0 && !self.floats_overflowed);
        let Some(mut at) = found else {
            (self.floats_overflowed, self.stack) =
                (true, self.stack.next_multiple_of(4 << u32::from(is_wide || has_doubles)));
            return group.iter().for_each(|param| put(self.on_stack(4 * each(param))));
        };
        self.singles |= run << at;
        for param in group {
            at = at.next_multiple_of(each(param));
            put(Place::Reg(Reg(S0.0 + at as u8)));
            (self.odd, at) = (self.odd | (at & 1) << at, at + each(param));
        }
    }

    /// A group may run on from r3 to the stack, unless something is there already.
    fn words(&mut self, group: &[Param], is_wide: bool, put: &mut dyn FnMut(Place)) {
        let by_value = group[0].passing.contains(Passing::BY_VALUE).then(|| group[0].size.min(1 << 30).div_ceil(4));
        if is_wide {
            self.core = self.core.next_multiple_of(2);
        }
        if self.stack != 0 && self.core + by_value.unwrap_or(0) + (group.len() - by_value.iter().len()) as u32 > 4 {
            self.core = 4;
        }
        if is_wide && self.core == 4 {
            self.stack = self.stack.next_multiple_of(8);
        }
        if let Some(words) = by_value {
            let (first, held) = (self.core, words.min(4 - self.core));
            (self.homed, self.core) = (self.homed | ((1 << held) - 1) << first, first + held);
            let rest = self.on_stack(4 * (words - held));
            put(if held == 0 { rest } else { Place::Stack((4 * first).wrapping_sub(HOME)) });
        }
        for _ in by_value.iter().len()..group.len() {
            put(if self.core < 4 { Place::Reg(Reg(R0.0 + self.core as u8)) } else { self.on_stack(4) });
            self.core = 4.min(self.core + 1);
        }
    }

    fn on_stack(&mut self, bytes: u32) -> Place {
        let start = self.stack;
        self.stack = (start + bytes).min(1 << 31);
        Place::Stack(start)
    }

    /// The bytes of its home area.
    pub fn home(&self) -> u32 {
        if self.homed == 0 { 0 } else { HOME }
    }

    pub fn staging(&self, target: &Target) -> Staging {
        Staging(if has(target, Features::FP64) { self.odd | self.singles << 16 } else { 0 })
    }
}

/// The staging of a list, without the work of placing it where the target has none.
pub fn staging(target: &Target, signature: &Signature<'_>, side: Side) -> Staging {
    if FLOATS && has(target, Features::FP64) {
        Layout::of(signature, side, &mut drop).staging(target)
    } else {
        Staging(0)
    }
}

pub fn place(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    let list = if side == Side::Params { signature.params } else { signature.results };
    Placement::plain(list, &[R0, R1, R2, R3], places).map_or_else(|| place_any(target, signature, side, places), Ok)
}

#[inline(never)]
fn place_any(target: &Target, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
    places.reserve(signature.params.len().max(signature.results.len()))?;
    let layout = Layout::of(signature, side, &mut |place| _ = places.push(place));
    if (FLOATS || RARE) && layout.homed | layout.odd != 0 {
        for place in places.iter_mut() {
            *place = match *place {
                Place::Stack(offset) => Place::Stack(offset.wrapping_add(layout.home())),
                Place::Reg(reg) => {
                    Place::Reg(layout.staging(target).pairs().find(|pair| pair.0 == reg).map_or(reg, |pair| pair.1))
                }
            };
        }
    }
    if RARE && layout.stack + layout.home() >= 1 << 30 {
        return Err(crate::Cause::Limit("a call has less than 1 GiB of arguments").refusal());
    }
    Ok(Placement {
        stack: layout.stack + layout.home(),
        registers: [layout.core as u8, layout.singles.count_ones() as u8],
    })
}

/// The slots of `Call` and `TailCall` after the first, which is the callee's register or none.
pub mod slot {
    pub const SYMBOL: usize = 1;
    pub const HOMED: usize = 2;
    pub const STAGED_PARAMS: usize = 3;
    pub const STAGED_RESULTS: usize = 4;
}

pub fn call(s: &mut Selector<'_>, call: &Call) -> Result<(MachineInst, RegSet)> {
    let mut inst =
        MachineInst::new(if call.is_tail { rows::TailCall.first } else { rows::Call.first }, [Reg::NONE.slot()]);
    if crate::features::RARE && call.forwards {
        (call.placement.registers[0]..4).try_for_each(|at| s.forward(Reg(R0.0 + at), Type::I32))?;
    }
    let signature = s.func.signature(Sig(s.func[s.root].words[2]));
    if RARE && call.placement.stack >= HOME {
        inst.slots[slot::HOMED] = Layout::of(&signature, Side::Params, &mut drop).homed;
        // The stack pointer passes the home area for the call, and an `.ARM.exidx` entry holds for a whole function.
        s.body.needs_frame_pointer |=
            inst.slots[slot::HOMED] != 0 && !call.is_tail && super::unwind::is_described(s.body.attributes);
    }
    inst.slots[slot::STAGED_PARAMS] = staging(s.target, &signature, Side::Params).0;
    inst.slots[slot::STAGED_RESULTS] = staging(s.target, &signature, Side::Results).0;
    match s.func[call.callee] {
        Inst { opcode: Opcode::SymbolAddr, words: [symbol, 0, 0], .. } if !has(s.target, Features::LONG_CALLS) => {
            inst.slots[slot::SYMBOL] = symbol;
        }
        // The epilogue, or loading from the home area, would overwrite any other register.
        _ if RARE && (call.is_tail || inst.slots[slot::HOMED] != 0) => {
            if signature.params.iter().any(|param| param.passing.contains(Passing::NEST)) {
                return Err(crate::Cause::Unsupported("this indirect call with a static chain").refusal());
            }
            s.fixed_use(call.callee, R12)?;
            inst.slots[0] = R12.slot();
        }
        _ => inst.slots[0] = s.read(call.callee),
    }
    Ok((inst, (GENERAL | SINGLES as RegSet) & !SAVED))
}
