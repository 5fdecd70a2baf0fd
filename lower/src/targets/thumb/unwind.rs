//! `.ARM.exidx` and `.ARM.extab`: for each function, the steps that undo its prologue, or that there are none.
//!
//! The entry of a function with landing pads names its personality routine, and ends in its table of call sites.

use super::legality::{END_CLEANUP, PERSONALITIES};
use super::platform::{NONE, PREL31, TARGET2};
use crate::ir::{Attributes, Buffer, Function, Inst, Opcode, Type, Value};
use crate::isa::thumb::SP;
use crate::output::{Fault, Object, Place, Reference, Result, SectionFlags, SectionId, SectionKind, To, TypeNames};
use crate::passes::legalise::Helper;
use crate::passes::select::Selector;
use crate::{Code, Unwind};
use arrayvec::ArrayVec;

pub(super) const INDEX: SectionKind = SectionKind::RODATA.typed(0x7000_0001).with(SectionFlags::LINK_ORDER);
pub(super) const CANNOT_UNWIND: u32 = 1;
pub(super) const FINISH: u8 = 0xb0;

/// The unwinder's instructions. No frame needs more: three adjustments, three pops and one move.
pub(super) type Steps = ArrayVec<u8, 32>;

pub(super) fn adjust(steps: &mut Steps, bytes: i32) {
    let mut words = bytes / 4;
    if words > 0x80 {
        let mut rest = words - 0x81;
        steps.push(0xb2);
        while rest >= 0x80 {
            steps.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        return steps.push(rest as u8);
    }
    while words != 0 {
        let step = words.clamp(-0x40, 0x40);
        steps.push((step.unsigned_abs() - 1) as u8 | u8::from(step < 0) << 6);
        words -= step;
    }
}

fn steps(code: &Code) -> Option<Steps> {
    let (mut base, mut at, mut saved) = (SP, 0, ArrayVec::<(i32, u8), 17>::new());
    for (_, rule) in code.unwind.iter().take_while(|(_, rule)| *rule != Unwind::Remember) {
        match *rule {
            Unwind::Frame(register, offset) => (base, at) = (register, -(offset as i32)),
            Unwind::Saved(register, offset) => saved.try_push((offset, register.0)).ok()?,
            _ => {}
        }
    }
    saved.sort_unstable();
    let mut steps = Steps::new();
    if base != SP {
        steps.push(0x90 | base.0);
    }
    // What one instruction pushed lies in the order of its numbers.
    for group in saved.chunk_by(|a, b| a.1 < b.1 && a.1 / 32 == b.1 / 32) {
        let ((start, first), count) = (group[0], group.len() as u8);
        adjust(&mut steps, start - at);
        let list = group.iter().fold(0u16, |list, &(_, register)| list | 1 << (register % 16)) >> 4;
        at = start + i32::from(count) * if first < 32 { 4 } else { 8 };
        match list {
            _ if first >= 32 => steps.push(0xd0 | (count - 1)),
            _ if count > 1 && list == 0x400 | ((1 << (count - 1)) - 1) => steps.push(0xa8 | (count - 2)),
            _ => steps.extend((0x8000 | list).to_be_bytes()),
        }
    }
    adjust(&mut steps, -at);
    Some(steps)
}

/// The section of tables that goes with one of code.
fn beside(object: &mut Object, start: &[u8], kind: SectionKind, code: SectionId) -> Result<SectionId> {
    let mut name = Buffer::new();
    name.extend(if *object[code].name == *b".text" { &[] } else { &object[code].name })?;
    let id = object.section(&[start, &name], kind, object[code].group)?;
    object[id].align(2, 0)?;
    Ok(id)
}

/// Whether a function gets an entry that unwinds it.
pub fn is_described(attributes: Attributes, has_pads: bool) -> bool {
    has_pads || attributes.contains(Attributes::UNWIND_TABLE) || !attributes.contains(Attributes::NO_UNWIND)
}

/// Makes a call that resumes unwinding end the cleanup instead, if the personality routine is C++'s, which has begun one.
pub fn choose_resumption(s: &mut Selector<'_>, callee: Value) {
    let resume = Helper::new(Opcode::Resume, Type::VOID, "").symbol();
    if matches!(s.func[callee], Inst { opcode: Opcode::SymbolAddr, words: [symbol, ..], .. } if symbol == resume.0)
        && s.func
            .personality
            .is_some_and(|it| s.module.get(it).is_some() && s.module.name(it) == b"__gxx_personality_v0")
    {
        s.func.replace(callee, Inst::new(Opcode::SymbolAddr, Type::PTR, [END_CLEANUP.symbol().0, 0, 0]));
    }
}

pub fn describe(object: &mut Object, place: Place, function: &Function, code: &Code) -> Result<()> {
    let index = beside(object, b".ARM.exidx", INDEX, place.section)?;
    let offset = object[index].size() as u32;
    object[index].link = Some(place.section);
    object[index].refer(PREL31, 4, To::Section(place.section), place.offset as i64)?;
    let has_pads = !code.call_sites.is_empty();
    if !is_described(function.attributes(), has_pads) {
        return object[index].append(&CANNOT_UNWIND.to_le_bytes());
    }

    let steps = steps(code).ok_or(Fault::Unsupported("unwinding through this frame"))?;
    let is_long = has_pads || steps.len() > 3;
    // The entry names its routine only by number, so this makes the linker bring it in, and the unwinder with it. A
    // firmware's linker script may not provide for that, and a program that does unwind has both anyway.
    if !has_pads && (function.attributes().contains(Attributes::UNWIND_TABLE) || function.personality.is_some()) {
        let to = To::Symbol(PERSONALITIES[usize::from(is_long)].symbol());
        object[index].references.push(Reference { offset, kind: NONE, to, addend: 0 })?;
    }
    let (mut table, more_words) = (index, (steps.len() as u8 + 1 - u8::from(has_pads)) / 4);
    if is_long {
        table = beside(object, b".ARM.extab", SectionKind::RODATA, place.section)?;
        let start = object[table].size() as i64;
        object[index].refer(PREL31, 4, To::Section(table), start)?;
    }
    let header: &[u8] = if has_pads {
        let personality = function.personality.ok_or(Fault::Unsupported("a landing pad with no personality"))?;
        object[table].refer(PREL31, 4, To::Symbol(personality), 0)?;
        &[more_words]
    } else if is_long {
        &[0x81, more_words]
    } else {
        &[0x80]
    };
    let mut bytes = header.iter().chain(&steps).copied();
    for _ in 0..=if is_long { more_words } else { 0 } {
        let word = [(); 4].map(|()| bytes.next().unwrap_or(FINISH));
        object[table].append(&u32::from_be_bytes(word).to_le_bytes())?;
    }
    if has_pads {
        object.add_call_sites(table, function, code, TypeNames::Words(TARGET2))?;
        return object[table].align(2, 0).map(drop);
    }
    // A long entry goes on with a list of handlers, which is empty.
    object[table].grow(4 * u64::from(is_long), 0).map(drop)
}
