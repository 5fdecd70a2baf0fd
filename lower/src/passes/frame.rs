//! Decides where spilled values are stored, and lays out the stack slots and spill slots.
//!
//! A value is stored either at each place where the allocator gave up its register, or once at its definition,
//! whichever costs less. Spill slots are shared by values whose ranges are apart, and the most used lie lowest, where
//! offsets are shortest. The IR's own slots follow, the smallest first. In a frame that grows, all lie the other way up.
//!
//! A target may have registers that its instructions cannot compute in. Those take the place of the hottest spill slots.

use crate::ir::{Attributes, Buffer, Function, Opcode, OutOfMemory, Type, Value};
use crate::passes::backend::Target;
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, LARGE, OPTIMISE, RARE};

/// The most bytes of slots and outgoing arguments in a frame.
pub(crate) const MOST_BYTES: u64 = 1 << 30;
pub(crate) const TOO_LARGE: Cause = Cause::Limit("a frame has at most 1 GiB");

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    size: u32,
    /// The last position of the value that has it now; later, its offset.
    end: u32,
    references: u32,
}

#[derive(Default)]
pub(crate) struct Scratch {
    pub slots: Buffer<Slot>,
    pub order: Buffer<u32>,
}

#[inline(never)]
pub(crate) fn run(target: &Target, func: &Function, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
    let backend = target.backend;
    body.spilled.clear();
    #[cfg(feature = "optimise")]
    {
        body.has_spill_registers = false;
    }
    if !LARGE && (body.virtuals.len() > MOST_SHORT_VALUES || body.edits.len() > crate::ir::Short::MOST) {
        return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_LARGE));
    }
    let has_spills = body.edits.iter().any(|edit| edit.kind.touches_slot());
    let bytes = body.cost_of_bytes();
    let mut spills = 0;
    if has_spills {
        count_references(body, bytes)?;
        place_stores(func, body, bytes);
        spills = share_slots(target, body, scratch)?;
    }

    scratch.order.clear();
    for slot in (0..func.slots.count()).filter(|&slot| !RARE || body.slot_offsets[slot as usize] & Body::PINNED == 0) {
        scratch.order.push(slot)?;
    }
    if RARE && body.attributes.contains(Attributes::STACK_PROTECTOR) {
        // The lowerer's own slots lie lowest, then the IR's in their order, and then the canary.
        crate::records::sort::by_key(&mut scratch.order, |&slot| u64::from(slot <= func.canary.0) << 32 | slot as u64);
    } else {
        crate::records::sort::by_key(&mut scratch.order, |&slot| {
            (func.slots[slot as usize].size as u64) << 32 | slot as u64
        });
    }
    // From a frame pointer, the shortest offsets are at the top.
    let is_reversed = OPTIMISE && body.needs_frame_pointer && !body.attributes.contains(Attributes::STACK_PROTECTOR);
    let mut offset = if is_reversed { 0 } else { spills as u64 };
    if is_reversed {
        scratch.order.reverse();
    }
    for &slot in scratch.order.iter() {
        let layout = func.slots[slot as usize];
        offset += offset.wrapping_neg() & u64::from(layout.align.max(1) - 1);
        body.slot_offsets[slot as usize] = offset as u32;
        offset += layout.size as u64;
    }
    if is_reversed && has_spills {
        offset = (offset + u64::from(spills))
            .next_multiple_of(scratch.slots.iter().map(|it| it.size).max().unwrap_or(1).into());
    }
    if offset + u64::from(body.outgoing) > MOST_BYTES {
        return Err(TOO_LARGE.refusal());
    }
    for &value in body.spilled.iter() {
        let it = &mut body.virtuals[value as usize];
        let Slot { end: start, size, .. } = scratch.slots[it.link.index()];
        #[cfg(feature = "optimise")]
        if start & Body::IN_REGISTER != 0 {
            it.link = start.into();
            continue;
        }
        it.link = (if is_reversed { offset as u32 - start - size } else { start }).into();
    }
    body.locals = (offset as u32).next_multiple_of(backend.word.bits() / 8);
    Ok(())
}

/// Lists the slots in use. Afterwards a slot's `next` counts its references, and a value's `weight` is the cost of its
/// scattered stores.
fn count_references(body: &mut Body, bytes: u32) -> Result<(), OutOfMemory> {
    let Body { blocks, edges, edits, virtuals, webs, spilled, .. } = body;
    let (edits, virtuals) = (&**edits, &mut **virtuals);
    for block in blocks.iter().filter(|it| !it.edits.is_empty()) {
        count_run(&edits[block.edits.range()], block.frequency + bytes, virtuals, webs, spilled)?;
    }
    for edge in edges.iter().filter(|it| !it.edits.is_empty()) {
        count_run(&edits[edge.edits.range()], edge.frequency + bytes, virtuals, webs, spilled)?;
    }
    Ok(())
}

#[cfg_attr(feature = "speed", inline(always))]
fn count_run(
    edits: &[Edit],
    cost: u32,
    virtuals: &mut [Virtual],
    webs: &[Web],
    spilled: &mut Buffer<u32>,
) -> Result<(), OutOfMemory> {
    for edit in edits {
        if !edit.kind.touches_slot() {
            continue;
        }
        let it = &mut virtuals[edit.value.index()];
        if edit.kind == EditKind::Spill {
            let so_far = if it.is(Facts::HAS_STORES) { it.weight } else { 0 };
            (it.weight, it.facts) = (so_far.saturating_add(cost), it.facts | Facts::HAS_STORES);
        }
        let home = it.home(edit.value.get(), webs);
        let it = &mut virtuals[home as usize];
        if it.is(Facts::SPILLED) {
            it.next = (it.next.get() + 1).into();
        } else {
            (it.next, it.facts) = (1.into(), it.facts | Facts::SPILLED);
            spilled.push(home)?;
        }
    }
    Ok(())
}

fn place_stores(func: &Function, body: &mut Body, bytes: u32) {
    for at in 0..body.edits.len() {
        let (kind, value) = (body.edits[at].kind, body.edits[at].value.get());
        if kind != EditKind::Spill || !body.virtuals[value as usize].is(Facts::HAS_STORES) {
            continue;
        }
        let (scattered, def) = (body.virtuals[value as usize].weight, body.virtuals[value as usize].def.get());
        body.virtuals[value as usize].facts.remove(Facts::HAS_STORES);
        let is_phi = func[Value(value)].opcode == Opcode::Phi;
        // Without `large-functions`, the links of the IR have given up their room by now.
        let number = match LARGE.then(|| body.numbers.get(func.block_of(Value(value)).index())).flatten() {
            Some(&number) if is_phi || number != NONE && body.holds(number, def) => number,
            _ => body.block_at(def),
        };
        let block = &mut body.blocks[number as usize];
        if scattered <= block.frequency + bytes {
            continue;
        }
        if is_phi {
            block.stores_phi = true;
        } else {
            let marks = &mut body.insts[(def / 2 - 1 - number) as usize].marks;
            if marks.contains(Marks::LOCKED) {
                continue;
            }
            *marks |= Marks::STORES_RESULT;
        }
        body.virtuals[value as usize].facts |= Facts::STORED_AT_DEF;
    }
}

/// Gives each spilled value a slot, in its `link`, and each of those its offset. It returns the bytes that they all take.
fn share_slots(target: &Target, body: &mut Body, scratch: &mut Scratch) -> Result<u32> {
    let Body { spilled, virtuals, returns_twice, .. } = body;
    let (slots, word) = (&mut scratch.slots, target.backend.word);
    slots.clear();
    crate::records::sort::by_distinct_key(spilled, |&value| {
        (virtuals[value as usize].def.get() as u64) << 32 | value as u64
    });
    // The search for a free slot is bounded, and goes on from where the last one ended.
    let (mut cursor, least) =
        (0, if target.tuning().is_some_and(|it| it.spills_32_bits) { 4 } else { word.bytes(word) });
    for &value in spilled.iter() {
        let it = &mut virtuals[value as usize];
        let size = if !FLOATS || it.ty <= word.min(Type::I32) {
            least
        } else {
            it.ty.bytes(word).max(least).next_power_of_two()
        };
        let (mut tries, count) = (if RARE && *returns_twice { 0 } else { slots.len().min(64) }, slots.len());
        while tries > 0 && !(it.def > slots[cursor].end && slots[cursor].size == size) {
            (cursor, tries) = (if cursor + 1 == count { 0 } else { cursor + 1 }, tries - 1);
        }
        if tries == 0 {
            cursor = count;
        }
        if cursor == slots.len() {
            slots.push(Slot { size, end: 0, references: 0 })?;
        }
        let slot = &mut slots[cursor];
        (slot.end, slot.references, it.link) =
            (it.end.get().max(it.def.get()), slot.references + it.next.get(), (cursor as u32).into());
    }
    scratch.order.clear();
    (0..slots.count()).try_for_each(|slot| scratch.order.push(slot))?;
    let rank = |slot: &Slot| (slot.size as u64) << 56 | (!slot.references as u64 & 0xff_ffff) << 32;
    crate::records::sort::by_key(&mut scratch.order, |&slot| rank(&slots[slot as usize]) | slot as u64);
    #[cfg(feature = "optimise")]
    if let Some(spare @ 1..) = target.tuning().map(|it| (it.spill_registers)(target)) {
        move_to_registers(target, spare, body, slots, &mut scratch.order);
    }
    let mut offset = 0u32;
    for &slot in scratch.order.iter() {
        let slot = &mut slots[slot as usize];
        slot.end = offset.next_multiple_of(slot.size);
        offset = slot.end + slot.size;
    }
    Ok(offset)
}

/// Gives the hottest slots of a word one of the `spare` registers each, and takes them out of the `order`.
#[cfg(feature = "optimise")]
#[inline(never)]
fn move_to_registers(target: &Target, mut spare: u64, body: &mut Body, slots: &mut [Slot], order: &mut Buffer<u32>) {
    /// How often a slot must be used to be worth saving a register for. Each use gains about a cycle.
    const WORTH_SAVING: u32 = 64 * ONCE;
    let (saved, word) = (body.registers.saved, target.backend.word);
    // Inline assembly may name any register, and a second return finds the saved ones as they were at the first.
    if body.returns_twice || !body.assembly.is_empty() {
        return;
    }
    spare &= !(body.used | target.reserved | if body.has_calls { !saved } else { 0 });
    spare &= if body.is_for_size() { !saved } else { !0 };
    slots.iter_mut().for_each(|slot| slot.references = 0);
    let runs = body.blocks.iter().map(|it| (it.edits, it.frequency));
    for (edits, frequency) in runs.chain(body.edges.iter().map(|it| (it.edits, it.frequency))) {
        for edit in body.edits[edits.range()].iter().filter(|edit| edit.kind.touches_slot()) {
            let home = &body.virtuals[body.home(edit.value.get()) as usize];
            let uses = &mut slots[home.link.index()].references;
            *uses = uses.saturating_add(if home.is(Facts::FLOAT) { 0 } else { frequency });
        }
    }
    for reg in Bits(spare & !saved).chain(Bits(spare & saved)) {
        let least = if saved >> reg & 1 != 0 { WORTH_SAVING } else { 1 };
        let fitting = slots.iter_mut().filter(|slot| slot.references >= least && slot.size <= word.bytes(word));
        let Some(slot) = fitting.max_by_key(|slot| slot.references) else { break };
        (slot.end, slot.references) = (Body::IN_REGISTER | reg as u32, 0);
        (body.used, body.has_spill_registers) = (body.used | 1 << reg, true);
    }
    order.retain(|&slot| slots[slot as usize].end & Body::IN_REGISTER == 0);
}
