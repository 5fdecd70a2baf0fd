//! Gives each branch its length, and puts it into the code.
//!
//! All start at their shortest, and each round lengthens those that do not reach. Real code settles in one to three
//! rounds. If a chain of them has not after a few more, all take their longest forms, so the cost stays linear.

use super::{Emitter, Label};
use crate::ir::{Buffer, BundlePlacement, OutOfMemory};
use crate::passes::backend::{Backend, Reach};
use crate::records::body::{MachineInst, Marks, NONE, Run};
use crate::records::error::{Cause, Result};
use crate::records::features::{MORE, RARE, SPEED, UNWINDS};
use core::hint::cold_path;

const MOST_ROUNDS: u32 = 12;
/// The most bytes of code in a function.
const MOST_BYTES: u32 = 1 << 30;
const OUT_OF_REACH: Cause = Cause::Limit("a branch is within its longest form's reach");
const TOO_LONG: Cause = Cause::Limit("a function has at most 1 GiB of code");

/// A branch or an alignment, for which the code has one byte so far.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    /// The offset of that byte.
    offset: u32,
    /// How many bytes all items before it add.
    shift: u32,
    size: u32,
    /// A branch's label.
    target: u32,
    /// The nearest and farthest that a branch reaches as it is. Those of a table or an alignment admit no distance.
    least: i32,
    most: i32,
    kind: Kind,
    /// The index of its length; for an alignment, the logarithm.
    form: u8,
    inst: MachineInst,
}

impl Item {
    fn table(&self) -> Run {
        Run(self.inst.slots[6], self.inst.slots[7])
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Branch,
    /// The last two slots of its instruction hold the run of its labels in `Scratch::targets`.
    Table,
    /// The slots of its instruction hold the length of the group that it places, and how.
    Alignment,
}

/// Where a label is.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    offset: u32,
    /// How many items come before it.
    before: u32,
}

const UNBOUND: Spot = Spot { offset: NONE, before: 0 };

#[derive(Default)]
pub(crate) struct Scratch {
    pub items: Buffer<Item>,
    /// The blocks' labels come first, then the edges', then the target's own.
    pub labels: Buffer<Spot>,
    targets: Buffer<u32>,
    /// How many bytes the items add so far.
    shift: u32,
    distances: Buffer<i32>,
    pub draft: Buffer<u8>,
    /// Whether the code has the draft's buffer, as it does until its branches have their lengths.
    is_lent: bool,
}

/// The distance from an item to a label, in a round that has come to it, and has moved it by `growth`.
#[cfg_attr(feature = "speed", inline(always))]
fn distance(items: &[Item], at: usize, Spot { offset, before }: Spot, growth: u32) -> i32 {
    debug_assert!(offset != NONE);
    let place =
        offset.wrapping_add(items[before as usize].shift).wrapping_add(if before as usize > at { growth } else { 0 });
    place.wrapping_sub(items[at].offset).wrapping_sub(items[at].shift) as i32
}

/// Moves items by `growth`, up to the first that does not reach its label, and gives that one.
#[cfg_attr(feature = "speed", inline(always))]
fn next_unfit(items: &mut [Item], labels: &[Spot], from: usize, growth: u32, takes_longest: bool) -> Option<usize> {
    (from..items.len()).find(|&at| {
        items[at].shift = items[at].shift.wrapping_add(growth);
        let Item { least, most, target, .. } = items[at];
        takes_longest || !(least..=most).contains(&distance(items, at, labels[target as usize], growth))
    })
}

impl Scratch {
    /// Gives the code the draft's buffer. Each buffer keeps one job, and so grows only to what that needs.
    pub fn lend_draft(&mut self, bytes: &mut Buffer<u8>) {
        if !core::mem::replace(&mut self.is_lent, true) {
            core::mem::swap(&mut self.draft, bytes);
        }
    }

    /// Gets ready for a function with so many blocks and edges.
    pub fn start(&mut self, labels: usize) -> Result<(), OutOfMemory> {
        self.items.clear();
        self.items.reserve_ahead(labels / 2)?;
        self.targets.clear();
        self.shift = 0;
        self.labels.reset(labels, UNBOUND)
    }

    /// How many branches and alignments lie at or after an offset.
    pub fn items_since(&self, offset: u32) -> u32 {
        (self.items.len() - self.items.partition_point(|item| item.offset < offset)) as u32
    }

    /// The final offset of a label. The last item stands past all code.
    #[cfg_attr(feature = "speed", inline(always))]
    fn place(&self, label: u32) -> u32 {
        let Spot { offset, before } = self.labels[label as usize];
        debug_assert!(offset != NONE);
        offset.wrapping_add(self.items[before as usize].shift)
    }

    /// Gives an item the first form from its own on that reaches, and returns its size.
    #[inline(never)]
    fn resize(&mut self, backend: &Backend, at: usize, growth: u32, takes_longest: bool) -> Result<u32> {
        let item = &self.items[at];
        let place = item.offset.wrapping_add(item.shift);
        if place > MOST_BYTES {
            return Err(TOO_LONG.refusal());
        } else if item.kind == Kind::Alignment {
            let (mask, [length, placement, ..]) = ((1 << item.form) - 1, item.inst.slots);
            let room = place.wrapping_neg() & mask;
            let is_at_end = placement == BundlePlacement::AtEnd as u32;
            self.items[at].size =
                if is_at_end { room.wrapping_sub(length) & mask } else { room * (length > room) as u32 };
            return Ok(self.items[at].size);
        }
        let (reaches, is_table) = ((backend.reaches)(&item.inst), item.kind == Kind::Table);
        let labels = if is_table { &self.targets[item.table().range()] } else { core::slice::from_ref(&item.target) };
        let mut form = if takes_longest { reaches.len() - 1 } else { item.form.into() };
        let unit = (1 << backend.unit_log2) - 1;
        let (reach, size) = loop {
            let reach = reaches.get(form).ok_or(&OUT_OF_REACH)?;
            let size = (u32::from(reach.size) + u32::from(reach.entry) * labels.len() as u32 + unit) & !unit;
            // What lies ahead moves with this item's own growth.
            let growth = growth.wrapping_add(size).wrapping_sub(item.size);
            let distance = |label: u32| distance(&self.items, at, self.labels[label as usize], growth);
            if labels.iter().all(|&label| (reach.least..=reach.most).contains(&distance(label))) {
                break (reach, size);
            }
            form += 1;
        };
        let item = &mut self.items[at];
        (item.form, item.size) = (form as u8, size);
        if !is_table {
            (item.least, item.most) = (reach.least, reach.most);
        }
        Ok(size)
    }

    /// Corrects offsets that are in order.
    fn correct<'a>(&self, offsets: impl Iterator<Item = &'a mut u32>) {
        let mut at = 0;
        for offset in offsets {
            while self.items[at].offset < *offset {
                at += 1;
            }
            *offset = offset.wrapping_add(self.items[at].shift);
        }
    }
}

impl Emitter<'_> {
    /// A new label, to be bound.
    pub fn label(&mut self) -> Result<Label> {
        self.scratch.relax.labels.push(UNBOUND)?;
        Ok(Label(self.scratch.relax.labels.count() - 1))
    }

    /// Puts a label at the next byte.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.barrier = self.offset();
        let scratch = &mut self.scratch.relax;
        scratch.labels[label.0 as usize] = Spot { offset: self.barrier, before: scratch.items.count() };
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn item(&mut self, kind: Kind, inst: &MachineInst, target: u32, reach: Reach) -> Result<()> {
        let (offset, scratch) = (self.offset(), &mut self.scratch.relax);
        let (Reach { least, most, .. }, size, shift) = (reach, reach.size.into(), scratch.shift);
        scratch.shift = shift.wrapping_add(size).wrapping_sub(1);
        scratch.items.push(Item { offset, shift, size, target, least, most, kind, form: 0, inst: *inst })?;
        self.barrier = offset + 1;
        Ok(self.code.bytes.push(0)?)
    }

    /// Adds an item that each round looks at anew.
    fn rare_item(&mut self, kind: Kind, inst: &MachineInst, form: u8) -> Result<()> {
        self.item(kind, inst, 0, Reach { least: 1, most: 0, size: 0, entry: 0 })?;
        let items = &mut self.scratch.relax.items;
        let last = items.len() - 1;
        items[last].form = form;
        Ok(())
    }

    /// Emits an instruction whose length depends on the distance to a label.
    #[cfg_attr(feature = "speed", inline)]
    pub fn branch(&mut self, inst: &MachineInst, to: Label) -> Result<()> {
        self.item(Kind::Branch, inst, to.0, (self.backend.reaches)(inst)[0])
    }

    /// Emits an instruction that has the current block's jump table in line. Its entries all lead forward: a jump
    /// after it stands for each target that lies behind.
    pub fn branch_table(&mut self, inst: &MachineInst) -> Result<()> {
        let (table, first) = (self.table()?, self.scratch.relax.targets.count());
        let (blocks, stubs) = (self.func.block_list(table), self.scratch.relax.labels.count());
        for &block in blocks {
            let behind = self.edge_label(block);
            if self.scratch.relax.labels[behind.0 as usize].offset != NONE {
                let stub = self.label()?;
                // Until the stub is bound, its count of items holds its target.
                self.scratch.relax.labels[stub.0 as usize].before = behind.0;
                self.scratch.edge_to[self.body.numbers[block.index()] as usize] = stub.0;
            }
            let label = self.edge_label(block);
            self.scratch.relax.targets.push(label.0)?;
        }
        let mut inst = *inst;
        (inst.slots[6], inst.slots[7]) = (first, self.scratch.relax.targets.count());
        self.rare_item(Kind::Table, &inst, 0)?;
        for stub in stubs..self.scratch.relax.labels.count() {
            let behind = Label(self.scratch.relax.labels[stub as usize].before);
            self.bind(Label(stub));
            self.branch(&self.backend.jump, behind)?;
        }
        Ok(())
    }

    /// Pads to a multiple of a power of two.
    pub fn align(&mut self, log2: u8) -> Result<()> {
        self.pad_before(log2, BundlePlacement::AtEnd)
    }

    /// Padding that places a group of bytes, which is empty so far, in its bundle.
    fn pad_before(&mut self, log2: u8, placement: BundlePlacement) -> Result<()> {
        self.code.align_log2 = self.code.align_log2.max(log2);
        self.rare_item(Kind::Alignment, &MachineInst::new(0, [0, placement as u32]), log2)
    }

    /// At either end of a locked group.
    pub(super) fn bundle(&mut self, marker: &MachineInst) -> Result<()> {
        let (log2, end) = (self.target.bundle_log2.min(12), self.offset());
        self.barrier = end;
        if log2 == 0 {
            return Ok(());
        } else if marker.marks.contains(Marks::LOCKS) {
            return self.pad_before(log2, BundlePlacement::from_field(self.func[marker.origin].small.into()));
        }
        let Some(item) = self.scratch.relax.items.last_mut().filter(|item| item.kind == Kind::Alignment) else {
            return Err(Cause::Unsupported("a locked group that branches or loads a literal").refusal());
        };
        let padding = &mut item.inst;
        padding.slots[0] = end - item.offset - 1;
        if padding.slots[0] > 1 << log2 {
            return Err(Cause::Limit("a locked group fits a bundle").refusal());
        }
        if padding.slots[1] == BundlePlacement::Padded as u32 { self.align(log2) } else { Ok(()) }
    }

    /// Gives each item the size that it needs as far as is known, and says whether any size has changed.
    #[inline(never)]
    fn round(&mut self, takes_longest: bool) -> Result<bool> {
        let (scratch, mut growth, mut changed) = (&mut self.scratch.relax, 0u32, false);
        let mut from = 0;
        while let Some(at) = next_unfit(&mut scratch.items, &scratch.labels, from, growth, takes_longest) {
            let size = scratch.items[at].size;
            let new = match scratch.items[at] {
                // The next round will try the next form.
                Item { kind: Kind::Branch, form, ref inst, .. } if !takes_longest => {
                    let reach = (self.backend.reaches)(inst).get(usize::from(form) + 1).ok_or(&OUT_OF_REACH)?;
                    let item = &mut scratch.items[at];
                    (item.form, item.size, item.least, item.most) =
                        (form + 1, reach.size.into(), reach.least, reach.most);
                    changed = true;
                    item.size
                }
                _ => scratch.resize(self.backend, at, growth, takes_longest)?,
            };
            (growth, changed, from) = (growth.wrapping_add(new).wrapping_sub(size), changed || new != size, at + 1);
        }
        Ok(changed)
    }

    pub(super) fn relax(&mut self) -> Result<()> {
        // A last item, which is always within reach, gives every offset one after it.
        let anywhere = Reach { least: i32::MIN, most: i32::MAX, size: 0, entry: 0 };
        self.item(Kind::Alignment, &MachineInst::new(0, []), 0, anywhere)?;
        for round in 1.. {
            if !self.round(round == MOST_ROUNDS)? {
                break;
            }
        }
        if self.scratch.relax.items.last().is_none_or(|last| last.offset.wrapping_add(last.shift) > MOST_BYTES) {
            return Err(TOO_LONG.refusal());
        }
        self.correct_offsets();
        #[cfg(feature = "elf")]
        if self.has_locations {
            let super::Scratch { relax, trace, .. } = &mut *self.scratch;
            relax.correct(trace.steps.iter_mut().map(|it| &mut it.0));
            trace.frame = Some(self.frame);
        }

        let (relocations, islands) = (self.code.relocations.len(), self.code.islands.len());
        let mut draft = core::mem::take(&mut self.scratch.relax.draft);
        core::mem::swap(&mut draft, &mut self.code.bytes);
        self.code.bytes.clear();
        let items = core::mem::take(&mut self.scratch.relax.items);
        let copied = self.copy(&draft, &items);
        self.scratch.relax.items = items;
        (self.scratch.relax.draft, self.scratch.relax.is_lent) = (draft, false);
        if self.code.relocations.len() != relocations {
            crate::records::sort::by_key(&mut self.code.relocations, |it| it.offset as u64);
        }
        if self.code.islands.len() != islands {
            crate::records::sort::by_key(&mut self.code.islands, |it| it.0 as u64);
        }
        copied
    }

    fn correct_offsets(&mut self) {
        let (scratch, code) = (&self.scratch.relax, &mut *self.code);
        scratch.correct(code.relocations.iter_mut().map(|it| &mut it.offset));
        scratch.correct(code.islands.iter_mut().flat_map(|(from, to)| [from, to]));
        scratch.correct(code.traps.iter_mut().map(|it| &mut it.0));
        if MORE {
            scratch.correct(code.locations.iter_mut().map(|it| &mut it.0));
        }
        if UNWINDS {
            scratch.correct(code.unwind.iter_mut().map(|it| &mut it.0));
        }
        if RARE {
            scratch.correct(code.unfinished.iter_mut().map(|it| &mut it.offset));
            scratch.correct(code.call_sites.iter_mut().map(|it| &mut it.end));
            let labels =
                code.labels.iter_mut().map(|it| &mut it.1).chain(code.call_sites.iter_mut().map(|it| &mut it.pad));
            labels.for_each(|label| *label = scratch.place(*label));
        }
        for relocation in code.data_relocations.iter_mut() {
            let (mut label, width) = ([0; 4], self.backend.word.bits().min(32) as usize / 8);
            if let Some(entry) = code.data.get_mut(relocation.offset as usize..).and_then(|it| it.get_mut(..width)) {
                label[..width].swap_with_slice(entry);
                relocation.addend += scratch.place(u32::from_le_bytes(label)) as i64;
            }
        }
    }

    #[inline(never)]
    fn copy(&mut self, draft: &[u8], items: &Buffer<Item>) -> Result<()> {
        let mut from = 0;
        for item in items.iter() {
            let (length, bytes) = (item.offset as usize - from, &mut self.code.bytes);
            // Most runs are short, and a copy of fixed length needs no call.
            let is_copied = SPEED
                && length <= 48
                && draft
                    .get(from..from + 48)
                    .is_some_and(|run| bytes.write_in_room::<48>(|room| (room.copy_from_slice(run), length).1));
            if !is_copied {
                cold_path();
                bytes.extend(&draft[from..item.offset as usize])?;
            }
            from = item.offset as usize + 1;
            let (start, scratch) = (bytes.count(), &mut self.scratch.relax);
            let distance =
                |Spot { offset, before }| offset.wrapping_add(items[before as usize].shift).wrapping_sub(start) as i32;
            match item.kind {
                Kind::Branch => {
                    let distances = [distance(scratch.labels[item.target as usize])];
                    (self.backend.branch)(self, &item.inst, item.form.into(), &distances)?
                }
                Kind::Alignment if item.size == 0 => {}
                Kind::Alignment => (self.backend.pad)(self, item.size)?,
                Kind::Table => {
                    cold_path();
                    let mut distances = core::mem::take(&mut scratch.distances);
                    distances.clear();
                    for &label in &scratch.targets[item.table().range()] {
                        distances.push(distance(scratch.labels[label as usize]))?;
                    }
                    (self.backend.branch)(self, &item.inst, item.form.into(), &distances)?;
                    self.scratch.relax.distances = distances;
                }
            }
            if self.offset() != start + item.size {
                return Err(Cause::Invalid("a target's branch has the length that it states").refusal());
            }
        }
        Ok(())
    }
}
