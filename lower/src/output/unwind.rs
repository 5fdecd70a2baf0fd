//! `.eh_frame`.
//!
//! A function's unwinding rules are encoded as it is added, at a few bytes each. Its entry is framed when the object
//! is finished, under one common entry for each personality routine.

use super::object::Usual;
use super::{Fault, Object, Place, Result, Section, SectionId, SectionKind, To, TypeNames};
use crate::ir::{Attributes, Buffer, Function, Module, OutOfMemory, Symbol, Type};
use crate::platform::{Formula, Platform, Unwinding};
use crate::{Code, Unwind};
use arrayvec::ArrayString;
use core::fmt::Write;
use gimli::constants::*;
use hashbrown::HashMap;

const RELATIVE: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;
/// Relative to a pointer that the loader fills in, which keeps the tables themselves read-only.
pub(super) const INDIRECT: u8 = DW_EH_PE_indirect.0 | RELATIVE;

/// One function's entry.
#[derive(Clone, Copy, Debug)]
struct Frame {
    code: Place,
    /// Where its rules end in [`Frames::rules`].
    end: u32,
    /// Its personality routine, and its table of call sites.
    handler: Option<(Symbol, SectionId, u32)>,
}

/// The entries of an object's functions.
#[derive(Debug, Default)]
pub(super) struct Frames {
    frames: Buffer<Frame>,
    rules: Buffer<u8>,
    /// The offset within a section of a pointer to each symbol that the tables name.
    pointers: HashMap<(SectionId, Symbol), u32>,
}

/// Appends a number in DWARF's unsigned form.
#[inline]
pub(crate) fn unsigned(out: &mut Buffer<u8>, mut number: u64) -> Result<(), OutOfMemory> {
    while number >= 0x80 {
        out.push(number as u8 | 0x80)?;
        number >>= 7;
    }
    out.push(number as u8)
}

/// Appends a number in DWARF's signed form.
pub(crate) fn signed(out: &mut Buffer<u8>, mut number: i64) -> Result<(), OutOfMemory> {
    while !(-0x40..0x40).contains(&number) {
        out.push(number as u8 | 0x80)?;
        number >>= 7;
    }
    out.push(number as u8 & 0x7f)
}

/// The unit of the offsets at which registers are saved.
pub(super) fn slot_unit(platform: &Platform) -> i32 {
    if platform.pointer == Type::I16 { -2 } else { -4 }
}

/// Appends the rules that hold on entry to any function.
pub(super) fn encode_first_rules(out: &mut Buffer<u8>, platform: &Platform) -> Result<(), OutOfMemory> {
    let Unwinding { number, stack_pointer, return_address, pushed, .. } = platform.unwinding;
    out.extend(&[DW_CFA_def_cfa.0, number(stack_pointer) as u8, pushed])?;
    if pushed != 0 {
        out.extend(&[DW_CFA_offset.0 | return_address, pushed / -slot_unit(platform) as u8])?;
    }
    Ok(())
}

pub(super) fn encode_rules(
    out: &mut Buffer<u8>,
    platform: &Platform,
    rules: &[(u32, Unwind)],
) -> Result<(), OutOfMemory> {
    let unwinding = &platform.unwinding;
    let (mut at, mut base) = (0, Some(unwinding.stack_pointer));
    // In an epilogue: the prologue's rules, and how deep the slots that are still in the frame go.
    let (mut prologue, mut depth) = (None, 0);
    for (index, &(offset, rule)) in rules.iter().enumerate() {
        match offset - core::mem::replace(&mut at, offset) {
            0 => {}
            step @ ..0x40 => out.push(DW_CFA_advance_loc.0 | step as u8)?,
            step @ ..0x100 => out.extend(&[DW_CFA_advance_loc1.0, step as u8])?,
            step @ ..0x1_0000 => out.extend(&[DW_CFA_advance_loc2.0, step as u8, (step >> 8) as u8])?,
            step => {
                out.push(DW_CFA_advance_loc4.0)?;
                out.extend(&step.to_le_bytes())?;
            }
        }
        match rule {
            Unwind::Frame(register, offset) => {
                if base.replace(register) == Some(register) {
                    out.push(DW_CFA_def_cfa_offset.0)?;
                } else {
                    out.push(DW_CFA_def_cfa.0)?;
                    unsigned(out, (unwinding.number)(register).into())?;
                }
                unsigned(out, offset.into())?;
                if offset < depth && register == unwinding.stack_pointer {
                    forget_slots(out, unwinding, &rules[..prologue.unwrap_or(0)], offset, depth)?;
                    depth = offset;
                }
            }
            Unwind::Saved(register, offset) => match ((unwinding.number)(register), offset / slot_unit(platform)) {
                (number @ ..0x40, slots @ 0..) => {
                    out.push(DW_CFA_offset.0 | number as u8)?;
                    unsigned(out, slots as u64)?;
                }
                (number, slots) => {
                    out.push(DW_CFA_offset_extended_sf.0)?;
                    unsigned(out, number.into())?;
                    signed(out, slots.into())?;
                }
            },
            Unwind::Remember => {
                out.push(DW_CFA_remember_state.0)?;
                // Where a call pushes the return address, a red zone keeps the slots as they were.
                if unwinding.pushed == 0 {
                    (prologue, depth) = (prologue.or(Some(index)), u32::MAX);
                }
            }
            Unwind::ToggleSigning => out.push(DW_CFA_AARCH64_negate_ra_state.0)?,
            Unwind::Restore => {
                out.push(DW_CFA_restore_state.0)?;
                (base, depth) = (None, 0);
            }
        }
    }
    Ok(())
}

/// Says that the registers whose slots lie between two depths hold the caller's values again, since a signal or an
/// interrupt overwrites what the stack pointer has left behind.
fn forget_slots(
    out: &mut Buffer<u8>,
    unwinding: &Unwinding,
    prologue: &[(u32, Unwind)],
    kept: u32,
    before: u32,
) -> Result<(), OutOfMemory> {
    for &(_, rule) in prologue {
        match rule {
            Unwind::Saved(register, at @ ..0) if (kept + 1..=before).contains(&at.unsigned_abs()) => {
                match (unwinding.number)(register) {
                    number @ ..0x40 => out.push(DW_CFA_restore.0 | number as u8)?,
                    number => {
                        out.push(DW_CFA_restore_extended.0)?;
                        unsigned(out, number.into())?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl Object {
    pub(super) fn add_frame(&mut self, module: &Module, place: Place, function: &Function, code: &Code) -> Result<()> {
        let unwinding = &self.machine.platform.unwinding;
        let attributes = function.attributes() & (Attributes::NO_UNWIND | Attributes::UNWIND_TABLE);
        let needed = attributes != Attributes::NO_UNWIND || !code.call_sites.is_empty();
        #[cfg(feature = "elf")]
        self.describe(module, function.symbol, place, code, needed && unwinding.describe.is_none())?;
        if let Some(describe) = unwinding.describe {
            return describe(self, place, function, code);
        }
        if !needed {
            return Ok(());
        }
        encode_rules(&mut self.frames.rules, self.machine.platform, &code.unwind)?;
        let mut handler = None;
        if !code.call_sites.is_empty() {
            let personality = function.personality.ok_or(Fault::Unsupported("a landing pad with no personality"))?;
            let section = self.section_beside(module, function.symbol, place.section, Usual::Exceptions)?;
            handler = Some((personality, section, self.add_call_sites(section, function, code, TypeNames::Indirect)?));
        }
        Ok(self.frames.frames.push(Frame { code: place, end: self.frames.rules.count(), handler })?)
    }

    /// Appends a relative address of a pointer to `symbol`, which lies in the section `pointers`.
    pub(super) fn refer_indirectly(&mut self, from: SectionId, pointers: SectionId, symbol: Symbol) -> Result<()> {
        let size = self.machine.platform.pointer_bytes();
        let offset = match self.frames.pointers.get(&(pointers, symbol)) {
            Some(&offset) => offset,
            None => {
                let kind = self.data_relocation(Formula::Absolute, size)?;
                let offset = self[pointers].align(size.ilog2() as u8, 0)? as u32;
                self[pointers].refer(kind, size, To::Symbol(symbol), 0)?;
                self.frames.pointers.try_reserve(1).map_err(|_| OutOfMemory)?;
                *self.frames.pointers.entry((pointers, symbol)).or_insert(offset)
            }
        };
        let kind = self.data_relocation(Formula::Relative, 4)?;
        self[from].refer(kind, 4, To::Section(pointers), offset.into())
    }

    /// Adds `.eh_frame`, if any function has an entry.
    pub(crate) fn add_frames(&mut self) -> Result<Option<SectionId>> {
        let (frames, rules) = (core::mem::take(&mut self.frames.frames), core::mem::take(&mut self.frames.rules));
        if frames.is_empty() {
            return Ok(None);
        }
        let id = self.section(&[b".eh_frame"], SectionKind::RODATA, None)?;
        let align_log2 = self.machine.platform.pointer_bytes().max(4).ilog2() as u8;
        self[id].align(align_log2, 0)?;
        let (_, formula, size) = self.code_encoding();
        let kind = self.data_relocation(formula, size)?;
        let (mut commons, mut from) = (HashMap::<Option<Symbol>, u32>::new(), 0);
        for &Frame { code, end, handler } in frames.iter() {
            let personality = handler.map(|(personality, ..)| personality);
            let common = match commons.get(&personality) {
                Some(&common) => common,
                None => {
                    commons.try_reserve(1).map_err(|_| OutOfMemory)?;
                    *commons.entry(personality).or_insert(self.add_common_entry(id, personality)?)
                }
            };
            let section = &mut self[id];
            let start = section.end();
            section.bytes.extend(&(u64::from(start + 4 - common) << 32).to_le_bytes())?;
            section.refer(kind, size, To::Section(code.section), code.offset as i64)?;
            section.bytes.extend(&code.size.to_le_bytes()[..size.into()])?;
            section.bytes.push(if handler.is_some() { 4 } else { 0 })?;
            if let Some((_, table, offset)) = handler {
                let relative = self.data_relocation(Formula::Relative, 4)?;
                self[id].refer(relative, 4, To::Section(table), offset.into())?;
            }
            let section = &mut self[id];
            section.bytes.extend(&rules[core::mem::replace(&mut from, end) as usize..end as usize])?;
            end_entry(section, start)?;
        }
        Ok(Some(id))
    }

    /// How an entry gives its function's address: the encoding, and the relocation's formula and size. Machines with
    /// 16-bit pointers have no relocation for a 32-bit distance.
    fn code_encoding(&self) -> (u8, Formula, u8) {
        match self.machine.platform.pointer {
            Type::I16 => (DW_EH_PE_udata2.0, Formula::Absolute, 2),
            _ => (RELATIVE, Formula::Relative, 4),
        }
    }

    fn add_common_entry(&mut self, id: SectionId, personality: Option<Symbol>) -> Result<u32> {
        let (platform, (encoding, ..)) = (self.machine.platform, self.code_encoding());
        let start = self[id].grow(8, 0)? as u32;
        let out = &mut self[id].bytes;
        out.extend(if personality.is_some() { b"\x01zPLR\0" } else { b"\x01zR\0" })?;
        out.extend(&[1, slot_unit(platform) as u8 & 0x7f, platform.unwinding.return_address])?;
        match personality {
            Some(personality) => {
                out.extend(&[7, INDIRECT])?;
                // Linkers merge common entries whose relocations name the same symbol, whatever their addends are.
                let mut number = ArrayString::<10>::new();
                write!(number, "{}", personality.0).map_err(|_| OutOfMemory)?;
                let pointers =
                    self.section(&[b".data.rel.ro.personality.", number.as_bytes()], SectionKind::DATA, None)?;
                self.refer_indirectly(id, pointers, personality)?;
                self[id].bytes.extend(&[RELATIVE, encoding])?;
            }
            None => out.extend(&[1, encoding])?,
        }
        encode_first_rules(&mut self[id].bytes, platform)?;
        end_entry(&mut self[id], start)?;
        Ok(start)
    }
}

/// Pads the entry that begins at `start`, and fills in its length.
pub(super) fn end_entry(section: &mut Section, start: u32) -> Result<()> {
    let length = section.align(section.align_log2, DW_CFA_nop.0)? as u32 - start - 4;
    section.at_mut(start.into())[..4].copy_from_slice(&length.to_le_bytes());
    Ok(())
}
