//! Gives each branch its length, and puts it into the code.
//!
//! All start at their shortest, and each round lengthens those that do not reach. Real code settles in two or three
//! rounds. If a chain of them has not after a few more, all take their longest forms, so the cost stays linear.

use super::{Emitter, Label};
use crate::backend::Reach;
use crate::body::{MachineInst, Marks, NONE, Run};
use crate::dense::Dense;
use crate::error::{Cause, Result};
use crate::ir::{Buffer, BundlePlacement};

const MOST_ROUNDS: u32 = 12;
/// The most bytes of code in a function.
const MOST_BYTES: u64 = 1 << 30;

/// A branch or an alignment, for which the code has one byte so far.
#[derive(Clone, Copy)]
struct Item {
    /// The offset of that byte.
    offset: u32,
    /// How many bytes all items before it add.
    shift: u32,
    size: u32,
    /// Its labels in `Scratch::targets`.
    targets: Run,
    /// The index of its length; for an alignment, the logarithm.
    form: u8,
    /// None for an alignment.
    reaches: &'static [Reach],
}

#[derive(Default)]
pub(super) struct Scratch {
    items: Dense<Item>,
    insts: Dense<MachineInst>,
    targets: Dense<u32>,
    /// For each label, how many items come before it.
    before: Dense<u32>,
    distances: Buffer<i32>,
    draft: Buffer<u8>,
    /// Whether `draft` and the code have traded buffers since the function began.
    is_traded: bool,
}

impl Scratch {
    /// Gives each buffer its old job back, so that each grows only to what that needs.
    pub fn trade_back(&mut self, bytes: &mut Buffer<u8>) {
        if core::mem::take(&mut self.is_traded) {
            core::mem::swap(&mut self.draft, bytes);
        }
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.insts.clear();
        self.targets.clear();
    }

    /// Notes that a label lies after all items so far.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        *self.before.checked(label.0 as usize) = self.items.count();
    }

    pub fn make_room(&mut self, labels: usize) -> Result<()> {
        let length = labels.max(self.before.len());
        Ok(self.before.resize(length, 0)?)
    }

    /// The final offset of a label. The last item stands past all code.
    #[cfg_attr(feature = "speed", inline(always))]
    fn place(&self, offsets: &[u32], label: u32) -> u32 {
        offsets[label as usize].wrapping_add(self.items[self.before[label as usize] as usize].shift)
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
    fn item(&mut self, inst: &MachineInst, first_target: u32, form: u8, reaches: &'static [Reach]) -> Result<()> {
        let (offset, scratch) = (self.offset(), &mut self.scratch.relax);
        let targets = Run(first_target, scratch.targets.count());
        scratch.items.push(Item { offset, shift: 0, size: 0, targets, form, reaches })?;
        scratch.insts.push(*inst)?;
        self.barrier = offset + 1;
        Ok(self.code.bytes.push(0)?)
    }

    /// Emits an instruction whose length depends on the distance to a label.
    #[inline]
    pub fn branch(&mut self, inst: &MachineInst, to: Label) -> Result<()> {
        let first = self.scratch.relax.targets.count();
        self.scratch.relax.targets.push(to.0)?;
        self.item(inst, first, 0, (self.backend.reaches)(inst))
    }

    /// Emits an instruction that has the current block's jump table in line. Its entries all lead forward: a jump
    /// after it stands for each target that lies behind.
    pub fn branch_table(&mut self, inst: &MachineInst) -> Result<()> {
        let (table, first) = (self.table()?, self.scratch.relax.targets.count());
        let (blocks, stubs) = (self.func.block_list(table), self.scratch.offsets.count());
        for &block in blocks {
            if self.scratch.offsets[self.edge_label(block).0 as usize] != NONE {
                let behind = self.edge_label(block);
                let stub = self.label()?;
                // Until the stub is bound, its count of items holds its target.
                self.scratch.relax.before[stub.0 as usize] = behind.0;
                self.scratch.edge_to[self.body.numbers[block.index()] as usize] = stub.0;
            }
            let label = self.edge_label(block);
            self.scratch.relax.targets.push(label.0)?;
        }
        self.item(inst, first, 0, (self.backend.reaches)(inst))?;
        for stub in stubs..self.scratch.offsets.count() {
            let behind = Label(self.scratch.relax.before[stub as usize]);
            self.bind(Label(stub));
            self.branch(&self.backend.jump, behind)?;
        }
        Ok(())
    }

    /// Pads to a multiple of a power of two.
    pub fn align(&mut self, log2: u8) -> Result<()> {
        self.pad_before(log2, BundlePlacement::AtEnd)
    }

    /// Padding that places a group of bytes in its bundle. The slots of its instruction hold the group's length, 0 so
    /// far, and its placement.
    fn pad_before(&mut self, log2: u8, placement: BundlePlacement) -> Result<()> {
        self.code.align_log2 = self.code.align_log2.max(log2);
        self.item(&MachineInst::new(0, [0, placement as u32]), self.scratch.relax.targets.count(), log2, &[])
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
        let Scratch { items, insts, .. } = &mut self.scratch.relax;
        let (Some(item), Some(padding)) = (items.last().filter(|item| item.reaches.is_empty()), insts.last_mut())
        else {
            return Err(Cause::Unsupported("a locked group that branches or loads a literal").refusal());
        };
        padding.slots[0] = end - item.offset - 1;
        if padding.slots[0] > 1 << log2 {
            return Err(Cause::Limit("a locked group fits a bundle").refusal());
        }
        if padding.slots[1] == BundlePlacement::Padded as u32 { self.align(log2) } else { Ok(()) }
    }

    /// Gives the items their sizes and shifts by their present forms.
    fn measure(&mut self) -> Result<()> {
        let (mut shift, unit) = (0i64, (1 << self.backend.unit_log2) - 1);
        let Scratch { items, insts, .. } = &mut self.scratch.relax;
        for (item, inst) in items.iter_mut().zip(insts.iter()) {
            item.shift = shift as u32;
            item.size = match item.reaches.get(item.form as usize) {
                Some(reach) => (reach.size as u32 + reach.entry as u32 * item.targets.len() as u32 + unit) & !unit,
                None => {
                    let (mask, [length, placement, ..]) = ((1 << item.form) - 1, inst.slots);
                    let room = item.offset.wrapping_add(item.shift).wrapping_neg() & mask;
                    match placement == BundlePlacement::AtEnd as u32 {
                        true => room.wrapping_sub(length) & mask,
                        false => room * (length > room) as u32,
                    }
                }
            };
            shift += item.size as i64 - 1;
        }
        if (self.code.bytes.len() as i64 + shift) as u64 > MOST_BYTES {
            return Err(Cause::Limit("a function has at most 1 GiB of code").refusal());
        }
        Ok(())
    }

    /// Lengthens the branches that do not reach, and says whether there was one.
    fn lengthen(&mut self) -> Result<bool> {
        let (scratch, offsets) = (&mut self.scratch.relax, &self.scratch.offsets);
        let mut changed = false;
        for at in 0..scratch.items.len() {
            let Item { offset, shift, targets, mut form, reaches, .. } = scratch.items[at];
            for &label in &scratch.targets[targets.range()] {
                let distance = scratch.place(offsets, label).wrapping_sub(offset.wrapping_add(shift)) as i32;
                loop {
                    let reach = reaches
                        .get(form as usize)
                        .ok_or(&Cause::Limit("a branch is within its longest form's reach"))?;
                    if (reach.least..=reach.most).contains(&distance) {
                        break;
                    }
                    (form, changed) = (form + 1, true);
                }
            }
            scratch.items[at].form = form;
        }
        Ok(changed)
    }

    pub(super) fn relax(&mut self) -> Result<()> {
        // An alignment to one byte, past the end, gives every offset an item after it.
        self.align(0)?;
        for round in 1.. {
            self.measure()?;
            if !self.lengthen()? {
                break;
            }
            if round == MOST_ROUNDS {
                for item in self.scratch.relax.items.iter_mut().filter(|item| !item.reaches.is_empty()) {
                    item.form = item.reaches.len() as u8 - 1;
                }
            }
        }
        self.correct_offsets();

        let (relocations, islands) = (self.code.relocations.len(), self.code.islands.len());
        let mut draft = core::mem::take(&mut self.scratch.relax.draft);
        core::mem::swap(&mut draft, &mut self.code.bytes);
        self.code.bytes.clear();
        let copied = self.copy(&draft);
        (self.scratch.relax.draft, self.scratch.relax.is_traded) = (draft, true);
        if self.code.relocations.len() != relocations {
            crate::sort::by_key(&mut self.code.relocations, |it| it.offset as u64);
        }
        if self.code.islands.len() != islands {
            crate::sort::by_key(&mut self.code.islands, |it| it.0 as u64);
        }
        copied
    }

    fn correct_offsets(&mut self) {
        let (scratch, offsets, code) = (&self.scratch.relax, &self.scratch.offsets[..], &mut *self.code);
        scratch.correct(code.relocations.iter_mut().map(|it| &mut it.offset));
        scratch.correct(code.islands.iter_mut().flat_map(|(from, to)| [from, to]));
        scratch.correct(code.unfinished.iter_mut().map(|it| &mut it.offset));
        scratch.correct(code.traps.iter_mut().map(|it| &mut it.0));
        scratch.correct(code.locations.iter_mut().map(|it| &mut it.0));
        scratch.correct(code.unwind.iter_mut().map(|it| &mut it.0));
        scratch.correct(code.call_sites.iter_mut().map(|it| &mut it.end));
        let labels = code.labels.iter_mut().map(|it| &mut it.1).chain(code.call_sites.iter_mut().map(|it| &mut it.pad));
        labels.for_each(|label| *label = scratch.place(offsets, *label));
        for relocation in code.data_relocations.iter_mut() {
            if let Some(entry) = code.data[relocation.offset as usize..].first_chunk_mut() {
                relocation.addend += scratch.place(offsets, u32::from_le_bytes(core::mem::take(entry))) as i64;
            }
        }
    }

    fn copy(&mut self, draft: &[u8]) -> Result<()> {
        let mut from = 0;
        for at in 0..self.scratch.relax.items.len() {
            let scratch = &mut self.scratch.relax;
            let (Item { offset, size, targets, form, reaches, .. }, inst) = (scratch.items[at], scratch.insts[at]);
            // Most runs are short, and a copy of fixed length needs no call.
            let end = self.code.bytes.len() + offset as usize - from;
            match draft[from..].first_chunk::<32>().filter(|_| offset as usize - from <= 32) {
                Some(chunk) => self.code.bytes.extend(chunk)?,
                None => self.code.bytes.extend(&draft[from..offset as usize])?,
            }
            self.code.bytes.truncate(end);
            from = offset as usize + 1;
            let start = self.code.bytes.count();
            let distance =
                |scratch: &Scratch, label: u32| scratch.place(&self.scratch.offsets, label).wrapping_sub(start) as i32;
            debug_assert!(
                scratch.targets[targets.range()].iter().all(|&label| self.scratch.offsets[label as usize] != NONE)
            );
            if reaches.is_empty() {
                (self.backend.pad)(self, size)?;
            } else if let [label] = scratch.targets[targets.range()] {
                let distances = [distance(scratch, label)];
                (self.backend.branch)(self, &inst, form as usize, &distances)?;
            } else {
                let mut distances = core::mem::take(&mut scratch.distances);
                distances.clear();
                scratch.targets[targets.range()]
                    .iter()
                    .try_for_each(|&label| distances.push(distance(scratch, label)))?;
                (self.backend.branch)(self, &inst, form as usize, &distances)?;
                self.scratch.relax.distances = distances;
            }
            if self.offset() != start + size {
                return Err(Cause::Invalid("a target's branch has the length that it states").refusal());
            }
        }
        Ok(())
    }
}
