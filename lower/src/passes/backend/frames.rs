//! Frames as rows, and the one builder of prologues, epilogues and their unwinding steps.
//!
//! The builder parts the registers to be saved into *saves*, each as many as one instruction takes, and lays out the
//! frame. The target only says how to make a save and how to move the stack pointer. From the caller down:
//!
//! ```text
//! stack arguments | unnamed arguments | saved registers | locals | outgoing arguments
//! ```
//!
//! Where the saves are one [block](Saves::Block) and the locals are few, those go above the saved registers, so that one
//! instruction makes the whole frame. A frame pointer points at its own saved value. An epilogue undoes the saves in
//! reverse, between steps that keep the unwinding rules for the code after it.

use super::{Base, Convention, Placement, Registers};
use crate::ir::{Attributes, Type};
use crate::passes::emit::{Emitter, Frame};
use crate::records::body::{Bits, Body};
use crate::records::code::Unwind;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, MORE, RARE, UNWINDS};
use tablature_isa_macros::machine::{Reg, RegSet};

/// How a machine saves registers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Saves {
    /// Each instruction pushes one register.
    Pushes,
    /// Each pushes a list of registers of one bank, the lowest number at the lowest address.
    Lists,
    /// The stack pointer moves once, and then each instruction stores one register.
    Block,
    /// The same, but each stores up to two of one bank, and the first also moves the stack pointer.
    PairedBlock,
}

/// The registers that one instruction saves or restores.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Save {
    /// The registers, the lowest number at the lowest address.
    pub registers: RegSet,
    /// The offset of the first from the stack pointer, once that has moved.
    pub offset: i32,
    /// The bytes by which the instruction moves the stack pointer: down before it saves, and up after it restores.
    pub step: i32,
}

impl Save {
    /// Its first register.
    #[inline]
    pub fn first(&self) -> Reg {
        Reg(self.registers.trailing_zeros() as u8)
    }

    /// Its last register.
    #[inline]
    pub fn last(&self) -> Reg {
        Reg(63 - self.registers.leading_zeros() as u8)
    }
}

/// What ends an epilogue: a return, or the jump of a tail call.
pub type Last<'a> = &'a dyn Fn(&mut Emitter<'_>) -> Result<()>;

type Shrink = fn(&mut Emitter<'_>, i32, bool) -> Result<()>;

/// How a target's frames are made. [`frames!`](crate::authoring::backend::frames) declares one.
#[derive(Clone, Copy)]
pub struct Frames {
    /// The convention, for its word and its registers.
    pub convention: Convention,
    /// The stack pointer.
    pub stack: Reg,
    /// The frame pointer.
    pub pointer: Reg,
    /// The register that a call leaves its return address in. With none, the call pushes it.
    pub link: Option<Reg>,
    /// The registers that a function with a frame pointer saves first, next to each other, if it saves them at all.
    pub record: RegSet,
    /// Whether any other function does so too, since no instruction saves both those and the rest.
    pub parts_record: bool,
    /// The alignment of the stack pointer at a call.
    pub align: u32,
    /// The bytes below the stack pointer that a function which calls nothing may use.
    pub red_zone: u32,
    /// How registers are saved.
    pub saves: Saves,
    /// The largest block that its first save can make, if that is of one register and if it is of two.
    pub reach: (u32, u32),
    /// Whether a variadic function's prologue saves the registers of its unnamed arguments, below the stack arguments.
    pub saves_unnamed: bool,
    /// Whether stack arguments are read by way of the frame pointer whenever there is one.
    pub prefers_pointer: bool,
    /// The register that returns if it is restored in the link register's place.
    pub counter: Option<Reg>,
    /// The saved registers that unwinding tables name.
    pub described: RegSet,
    /// The attributes of functions that may be entered with the stack less aligned. An interrupt handler is refused
    /// unless it is among them.
    pub realigns: Attributes,

    /// Adds to the registers that must be saved any that the instructions need beside them.
    pub widen: fn(&Emitter<'_>, RegSet) -> RegSet,
    /// Emits a save.
    pub save: fn(&mut Emitter<'_>, Save) -> Result<()>,
    /// Undoes one.
    pub restore: fn(&mut Emitter<'_>, Save) -> Result<()>,
    /// Emits `to = from + offset`, where either may be the stack pointer, which must not pass its final value.
    pub add: fn(&mut Emitter<'_>, Reg, Reg, i32) -> Result<()>,
    /// Lowers the stack pointer for the locals, with any probes, where `add` will not do.
    pub grow: Option<fn(&mut Emitter<'_>, i32) -> Result<()>>,
    /// Raises it again, where `add` will not do. It is told whether a return follows.
    pub shrink: Option<Shrink>,
    /// Sets it to the frame pointer plus an offset in one step, where `add` will not do.
    pub reset: Option<fn(&mut Emitter<'_>, i32) -> Result<()>>,
    /// Rounds it down to its alignment.
    pub realign: fn(&mut Emitter<'_>) -> Result<()>,
    /// Emits what comes before the first save, once the frame is laid out.
    #[doc(hidden)]
    pub before_saves: Option<fn(&mut Emitter<'_>) -> Result<()>>,
    #[doc(hidden)]
    pub _base: Base,
}

/// Declares constants of [`Frames`](crate::authoring::backend::Frames), as
/// [`conventions!`](crate::authoring::backend::conventions) does.
#[macro_export]
#[doc(hidden)]
macro_rules! __frames {
    ($($rows:tt)*) => { $crate::__records! { Frames; $($rows)* } };
}

const UNDESCRIBED: Cause = Cause::Unsupported("a frame that its target does not describe");

/// The most bytes in a frame where words have 16 bits, so that each offset in it is a positive word.
pub(crate) const MOST_SHORT_FRAME: u32 = i16::MAX as u32;
pub(crate) const SHORT_FRAME_LIMIT: Cause = Cause::Limit("with 16-bit words, a frame has under 32 KiB");

#[inline(always)]
const fn bit(reg: Reg) -> RegSet {
    if reg.0 < 64 { 1 << reg.0 } else { 0 }
}

impl Emitter<'_> {
    /// For a step that moves the stack pointer by several instructions: notes that `base` now lies so many bytes below
    /// where the stack pointer was when the step began.
    #[inline(always)]
    pub fn note_base(&mut self, base: Reg, below: i32) -> Result<()> {
        if !UNWINDS || self.frame.is_anchored {
            return Ok(());
        }
        let rule = Unwind::Frame(base, self.frame.depth.wrapping_add_signed(below));
        if self.code.unwind.last().is_some_and(|last| last.1 == rule) { Ok(()) } else { self.unwind(rule) }
    }

    /// Notes that a step has lowered the stack pointer.
    #[inline(always)]
    fn note_step(&mut self, bytes: i32) -> Result<()> {
        self.frame.depth = self.frame.depth.wrapping_add_signed(bytes);
        if bytes == 0 { Ok(()) } else { self.note_base(self.frame.stack, 0) }
    }
}

// These are inlined into a target's own functions, where the fields are constants.
impl Frames {
    /// Single stores, and no step: those are for a target to give.
    pub const PLAIN: Frames = Frames {
        convention: Convention::PLAIN,
        stack: Reg::NONE,
        pointer: Reg::NONE,
        link: None,
        record: 0,
        parts_record: false,
        align: 16,
        red_zone: 0,
        saves: Saves::Block,
        reach: (0, 0),
        saves_unnamed: true,
        prefers_pointer: false,
        counter: None,
        described: RegSet::MAX,
        realigns: Attributes::empty(),
        widen: |_, saved| saved,
        save: |_, _| Err(UNDESCRIBED.refusal()),
        restore: |_, _| Err(UNDESCRIBED.refusal()),
        add: |_, _, _, _| Err(UNDESCRIBED.refusal()),
        grow: None,
        shrink: None,
        reset: None,
        realign: |_| Err(UNDESCRIBED.refusal()),
        before_saves: None,
        _base: Base,
    };

    /// Whether a function keeps a frame pointer.
    #[inline(always)]
    pub fn has_pointer(&self, body: &Body) -> bool {
        let asked = if body.has_calls { Attributes::FRAME_POINTER_IF_CALLS } else { Attributes::empty() };
        self.moves_stack(body) || RARE && body.attributes.intersects(asked | Attributes::FRAME_POINTER)
    }

    /// Whether the stack pointer is at no known distance from the saved registers.
    #[inline(always)]
    fn moves_stack(&self, body: &Body) -> bool {
        RARE && (body.needs_frame_pointer || body.attributes.intersects(self.realigns))
    }

    /// What [`Backend::registers`](super::Backend::registers) must give, less some registers.
    #[inline(always)]
    pub fn registers(&self, body: &Body, taken: RegSet) -> Registers {
        self.convention.registers(taken | if self.has_pointer(body) { bit(self.pointer) } else { 0 })
    }

    #[inline(always)]
    fn is_block(&self) -> bool {
        matches!(self.saves, Saves::Block | Saves::PairedBlock)
    }

    #[inline(always)]
    fn bytes(&self, registers: RegSet) -> u32 {
        self.convention.word_bytes() * crate::records::body::Members::members(registers)
    }

    /// The registers of arguments that are pushed, of which no convention preserves any.
    #[inline(always)]
    fn arguments(&self) -> RegSet {
        if RARE && self.saves == Saves::Lists { self.convention.clobbered() & !self.link.map_or(0, bit) } else { 0 }
    }

    /// The registers of the next save, among those that are left.
    #[inline(always)]
    fn next_save(&self, left: RegSet, has_pointer: bool) -> RegSet {
        let record = if has_pointer || RARE && self.parts_record { self.record } else { 0 };
        let floats = if FLOATS { self.convention.vector } else { 0 };
        let mut part = left;
        for earlier in [!floats, record, self.arguments()] {
            part = if left & earlier != 0 { left & earlier } else { part };
        }
        let lowest = |set: RegSet| set & set.wrapping_neg();
        match self.saves {
            Saves::Pushes | Saves::Block => lowest(part),
            Saves::Lists => part,
            Saves::PairedBlock => lowest(part) | lowest(part & part.wrapping_sub(1)),
        }
    }

    /// What [`Backend::prologue`](super::Backend::prologue) must do. `own` gives what the function's parameters take.
    #[inline(always)]
    pub fn prologue(&self, e: &mut Emitter<'_>, own: impl FnOnce(&Emitter<'_>) -> Placement) -> Result<()> {
        let (body, word, stack) = (e.body, self.convention.word_bytes(), self.stack);
        if MORE && self.convention.word != e.target.backend.word {
            return Err(Cause::Unsupported("a convention whose word is not its back end's").refusal());
        }
        let entry = if self.link.is_none() { word } else { 0 };
        e.frame = Frame { locals: (stack, 0), incoming: (stack, entry as i32), stack, depth: entry, ..e.frame };
        e.code.frame_size = entry;
        if RARE && body.attributes.contains(Attributes::INTERRUPT) && !self.realigns.contains(Attributes::INTERRUPT) {
            return Err(Cause::Unsupported("an interrupt handler").refusal());
        } else if RARE && body.attributes.contains(Attributes::NAKED) {
            return if body.locals == 0 {
                Ok(())
            } else {
                Err(Cause::Unsupported("a naked function with locals").refusal())
            };
        }
        let is_variadic = RARE && self.saves_unnamed && e.func.own_signature().named.is_some();
        let placement =
            if is_variadic || RARE && self.convention.copies_take_registers { own(e) } else { Placement::default() };
        let unnamed = if is_variadic { self.convention.unnamed(&placement) } else { [&[][..]; 2] };
        let (has_pointer, link) = (self.has_pointer(body), self.link.map_or(0, bit));
        let mut saved = body.used & (self.convention.saved | link);
        saved |= if has_pointer {
            bit(self.pointer) | link
        } else if body.has_calls {
            link
        } else {
            0
        };
        saved = (self.widen)(e, saved);

        let round = |bytes: u32| bytes.next_multiple_of(self.align);
        let float = if self.is_block() { (e.target.backend.widest_float)(e.target) } else { self.convention.word };
        let outgoing = round(body.outgoing);
        let is_leaf = !body.has_calls && !self.moves_stack(body);
        // The bytes of the block, if there is one; those below the saves; and the place of the locals among all these.
        let (mut block, mut below, mut locals) = (0, outgoing + body.locals, outgoing);
        let unnamed_bytes = [round(word * unnamed[0].len() as u32), float.bytes(float) * unnamed[1].len() as u32];
        if self.is_block() {
            let (top, kept, own) = (unnamed_bytes[0] + unnamed_bytes[1], round(self.bytes(saved)), round(body.locals));
            let reach = if self.next_save(saved, has_pointer).is_power_of_two() { self.reach.0 } else { self.reach.1 };
            // The canary lies among the locals, and must come between a dynamic allocation and the saved registers.
            let is_guarded = body.needs_frame_pointer && body.attributes.contains(Attributes::STACK_PROTECTOR);
            (block, below, locals) = match saved {
                0 => (0, top + own + outgoing, outgoing),
                _ if top + kept + own <= reach && !is_guarded => (top + kept + own, outgoing, outgoing + kept),
                _ => (top + kept, own + outgoing, outgoing),
            };
        } else {
            // Arguments are pushed from the first that is unnamed or in the home area on.
            let first =
                placement.homed.trailing_zeros().min((self.convention.integers.len() - unnamed[0].len()) as u32);
            let pushed = self.convention.integers.iter().skip(first as usize).filter(|_| RARE);
            saved |= pushed.fold(0, |set, &reg| set | bit(reg)) & self.arguments();
            let short = (entry + self.bytes(saved) + below).wrapping_neg() % self.align;
            if !is_leaf || below != 0 {
                // In a list, one more register takes no instruction. The highest costs nothing more, or else a preferred one.
                let spare = self.convention.saved & self.convention.general & body.registers.banks[0] & !saved;
                let is_short =
                    saved & self.convention.saved & self.convention.general & !self.convention.preferred == 0;
                match (if is_short { spare & self.convention.preferred } else { spare }).checked_ilog2() {
                    Some(reg) if self.saves == Saves::Lists && short == word && below == 0 => saved |= 1 << reg,
                    _ => below += short,
                }
            }
        }
        if self.convention.word == Type::I16 && entry + self.bytes(saved).max(block) + below > MOST_SHORT_FRAME {
            return Err(SHORT_FRAME_LIMIT.refusal());
        }
        let in_red_zone = is_leaf && below <= self.red_zone && !body.attributes.contains(Attributes::NO_RED_ZONE);
        let size = if self.red_zone != 0 && in_red_zone { 0 } else { below };
        e.frame = Frame { saved, size, has_pointer, block, ..e.frame };

        if RARE && let Some(before_saves) = self.before_saves {
            before_saves(e)?;
        }
        self.save_all(e)?;
        let (above, anchor) = (e.frame.depth, e.frame.anchor);
        if size != 0 {
            match self.grow {
                Some(grow) => grow(e, size as i32),
                None => (self.add)(e, stack, stack, -(size as i32)),
            }?;
            e.note_step(size as i32)?;
        }
        e.code.frame_size = above + below;
        // Each place is at a depth below the stack arguments.
        let place = |by_pointer: bool, depth: u32| match by_pointer {
            true => (self.pointer, anchor.wrapping_sub(depth) as i32),
            false => (stack, (above + size).wrapping_sub(depth) as i32),
        };
        e.frame.locals = place(RARE && body.needs_frame_pointer, above + below - locals);
        let by_pointer = self.moves_stack(body) || self.prefers_pointer && has_pointer;
        e.frame.incoming = place(by_pointer, self.convention.home(&placement));
        if RARE && body.attributes.intersects(self.realigns) {
            e.code.frame_size += self.align - word;
            (self.realign)(e)?;
        }
        let banks = [(self.convention.word, 0), (float, unnamed_bytes[0])];
        for (registers, (ty, end)) in unnamed.into_iter().zip(banks).filter(|_| is_variadic && self.is_block()) {
            for (&reg, left) in registers.iter().zip((1..=registers.len() as u32).rev()) {
                (e.target.backend.store)(e, ty, reg, place(by_pointer, end + left * ty.bytes(ty)))?;
            }
        }
        Ok(())
    }

    /// Makes the saves, and sets the frame pointer before the stack pointer moves on from its save.
    #[inline(always)]
    fn save_all(&self, e: &mut Emitter<'_>) -> Result<()> {
        let (Frame { block, has_pointer, .. }, stack) = (e.frame, self.stack);
        if self.saves == Saves::Block && block != 0 {
            (self.add)(e, stack, stack, -(block as i32))?;
            e.note_step(block as i32)?;
        }
        let mut left = e.frame.saved;
        while left != 0 {
            let (registers, offset) = (self.next_save(left, has_pointer), self.bytes(e.frame.saved & !left) as i32);
            let save = match self.saves {
                Saves::Pushes | Saves::Lists => Save { registers, offset: 0, step: self.bytes(registers) as i32 },
                Saves::PairedBlock if offset == 0 => Save { registers, offset, step: block as i32 },
                Saves::PairedBlock | Saves::Block => Save { registers, offset, step: 0 },
            };
            left &= !registers;
            e.saves().push(save)?;
            (self.save)(e, save)?;
            e.note_step(save.step)?;
            let mut depth = e.frame.depth - save.offset as u32;
            for reg in Bits(if UNWINDS || RARE { save.registers } else { 0 }) {
                if self.described >> reg & 1 != 0 && self.arguments() >> reg & 1 == 0 {
                    e.unwind(Unwind::Saved(Reg(reg as u8), -(depth as i32)))?;
                }
                if has_pointer && reg == self.pointer.0.into() {
                    e.frame.anchor = depth;
                }
                depth -= self.convention.word_bytes();
            }
            if RARE && e.frame.anchor != 0 && !e.frame.is_anchored && (left == 0 || !self.is_block()) {
                (self.add)(e, self.pointer, stack, (e.frame.depth - e.frame.anchor) as i32)?;
                e.unwind(Unwind::Frame(self.pointer, e.frame.anchor))?;
                e.frame.is_anchored = true;
            }
        }
        Ok(())
    }

    /// Undoes the prologue, and then emits `last`, unless that is a return and restoring has made it.
    #[inline(always)]
    pub fn epilogue(&self, e: &mut Emitter<'_>, returns: bool, last: Last<'_>) -> Result<()> {
        let (frame @ Frame { saved, size, block, depth, anchor, .. }, stack) = (e.frame, self.stack);
        if saved == 0 && size == 0 {
            return last(e);
        }
        if UNWINDS {
            e.unwind(Unwind::Remember)?;
        }
        let offset = (anchor + size).wrapping_sub(depth) as i32;
        match (self.moves_stack(e.body), self.reset, self.shrink) {
            (true, Some(reset), _) => reset(e, offset)?,
            (true, None, _) => (self.add)(e, stack, self.pointer, offset)?,
            _ if size == 0 => {}
            (_, _, Some(shrink)) => shrink(e, size as i32, returns)?,
            (_, _, None) => (self.add)(e, stack, stack, size as i32)?,
        }
        e.note_step(-(size as i32))?;
        let (link, mut has_left) = (self.link.map_or(0, bit), false);
        for index in (0..e.saves().len()).rev() {
            let mut save = e.saves()[index];
            if let Some(counter) = self.counter.filter(|_| returns && index == 0 && save.registers & link != 0) {
                (save.registers, has_left) = (save.registers ^ (link | bit(counter)), true);
            }
            match save.registers & self.arguments() {
                0 => (self.restore)(e, save)?,
                // They may hold results by now.
                _ => (self.add)(e, stack, stack, save.step)?,
            }
            e.frame.depth -= save.step as u32;
            let restores_pointer = RARE && e.frame.is_anchored && save.registers & bit(self.pointer) != 0;
            e.frame.is_anchored &= !restores_pointer;
            if !has_left && (save.step != 0 || restores_pointer) {
                e.note_base(stack, 0)?;
            }
        }
        if self.saves == Saves::Block && block != 0 {
            (self.add)(e, stack, stack, block as i32)?;
            e.note_step(-(block as i32))?;
        }
        if !has_left {
            last(e)?;
        }
        e.frame = frame;
        if UNWINDS { e.unwind(Unwind::Restore) } else { Ok(()) }
    }
}
