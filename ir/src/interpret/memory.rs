//! The interpreter's memory: separate objects in an address space of its own, with every access checked.
//!
//! Data and heap objects lie low in the space, and their addresses are used twice only when no others are left. Stack
//! objects lie above them, in the order of their making. A gap follows each object, so a small overrun meets no other.

use super::Stop;
use super::datum::{Datum, ones, plain};
use crate::Type;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
use dashu_int::UBig;

/// How an address space is shared out.
#[derive(Clone, Copy, Debug)]
struct Space {
    /// Where data starts. Nothing lies near null.
    first: u64,
    /// Where data and the heap end, and the stack starts.
    stack: u64,
    end: u64,
    gap: u64,
}

impl Space {
    fn of(pointer: Type) -> Space {
        match pointer.bits() {
            16 => Space { first: 0x100, stack: 0xc000, end: 0x1_0000, gap: 2 },
            bits => Space { first: 0x1_0000, stack: 1 << (bits - 2), end: 2 << (bits - 2), gap: 32 },
        }
    }

    /// The start of an object at or after `top`, and the end of its gap, if that is within `limit`.
    fn fit(&self, top: u64, limit: u64, size: u64, align: u64) -> Option<(u64, u64)> {
        let start = top.checked_next_multiple_of(align.max(1))?;
        Some((start, start.saturating_add(size).saturating_add(self.gap))).filter(|&(_, end)| end <= limit)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Storage {
    Data,
    Constant,
    Heap,
    Stack,
}

#[derive(Clone, Debug)]
struct Object {
    storage: Storage,
    bytes: Vec<u8>,
    /// The unspecified bits of `bytes`.
    loose: Vec<u8>,
}

/// The memory of an interpreted program.
#[derive(Clone, Debug)]
pub struct Memory {
    objects: BTreeMap<u64, Object>,
    pointer: Type,
    space: Space,
    heap_top: u64,
    stack_top: u64,
    /// How many more bytes it may take.
    room: usize,
}

impl Memory {
    pub(super) fn new(pointer: Type, room: usize) -> Memory {
        let space = Space::of(pointer);
        Memory { objects: BTreeMap::new(), pointer, space, heap_top: space.first, stack_top: space.stack, room }
    }

    /// The integer type of addresses.
    pub fn pointer_type(&self) -> Type {
        self.pointer
    }

    /// An address as a value.
    pub fn pointer(&self, address: u64) -> Datum {
        Datum::new(self.pointer, address.into())
    }

    /// Makes a heap object, with unspecified contents. `align` is a power of two.
    pub fn allocate(&mut self, size: u64, align: u64) -> Result<u64, Stop> {
        self.create(Storage::Heap, size, align)
    }

    /// Frees the heap object that starts at `address`.
    pub fn free(&mut self, address: u64) -> Result<(), Stop> {
        self.room += cost(self.size_of(address)? as usize);
        self.objects.remove(&address);
        Ok(())
    }

    /// The size of the heap object that starts at `address`.
    pub fn size_of(&self, address: u64) -> Result<u64, Stop> {
        let object = self.objects.get(&address).filter(|object| object.storage == Storage::Heap);
        object.map(|object| object.bytes.len() as u64).ok_or(Stop::BadAddress(address))
    }

    /// Bytes of one object.
    pub fn read(&self, address: u64, length: u64) -> Result<&[u8], Stop> {
        self.view(address, length).map(|(bytes, _)| bytes)
    }

    /// A set bit for each unspecified bit of what [`Memory::read`] gives.
    pub fn read_unspecified(&self, address: u64, length: u64) -> Result<&[u8], Stop> {
        self.view(address, length).map(|(_, loose)| loose)
    }

    /// The bytes from `address` up to a zero byte, and at most `limit` of them.
    pub fn read_string(&self, address: u64, limit: usize) -> Result<&[u8], Stop> {
        let (start, object) = self.objects.range(..=address).next_back().ok_or(Stop::BadAddress(address))?;
        let rest = usize::try_from(address - start).ok().and_then(|offset| object.bytes.get(offset..));
        let rest = rest.ok_or(Stop::BadAddress(address))?;
        let length = rest.iter().take(limit).position(|&byte| byte == 0).unwrap_or(limit);
        rest.get(..length).ok_or(Stop::BadAddress(address + rest.len() as u64))
    }

    /// Writes bytes into one object.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        let (to, loose) = self.view_mut(address, bytes.len() as u64)?;
        to.copy_from_slice(bytes);
        loose.fill(0);
        Ok(())
    }

    /// Reads a value.
    pub fn load(&self, address: u64, ty: Type) -> Result<Datum, Stop> {
        let ty = plain(ty, self.pointer);
        let (bytes, loose) = self.view(address, ty.bytes(self.pointer).into())?;
        let (bits, loose) = (UBig::from_le_bytes(bytes), UBig::from_le_bytes(loose));
        // A type that does not fill its last byte must find there what a store of that type leaves.
        let foreign = !(&bits >> ty.bits() as usize).is_zero();
        Ok(Datum::masked(ty, bits, loose).poison_if(foreign))
    }

    /// Writes a value. What it leaves over of its last byte is unspecified.
    pub fn store(&mut self, address: u64, datum: &Datum) -> Result<(), Stop> {
        let width = datum.width();
        let (bytes, loose) = self.view_mut(address, width.div_ceil(8) as u64)?;
        spell(&datum.bits, bytes);
        spell(&(&datum.loose | ones(bytes.len() * 8 - width) << width), loose);
        Ok(())
    }

    /// Copies bytes between ranges that may overlap.
    pub fn copy(&mut self, to: u64, from: u64, length: u64) -> Result<(), Stop> {
        let (bytes, loose) = self.view(from, length).map(|(bytes, loose)| (bytes.to_vec(), loose.to_vec()))?;
        let target = self.view_mut(to, length)?;
        target.0.copy_from_slice(&bytes);
        target.1.copy_from_slice(&loose);
        Ok(())
    }

    /// Fills bytes with the low byte of a value.
    pub fn fill(&mut self, to: u64, byte: &Datum, length: u64) -> Result<(), Stop> {
        let (bytes, loose) = self.view_mut(to, length)?;
        bytes.fill(&byte.bits & 0xffu8);
        loose.fill(&byte.loose & 0xffu8);
        Ok(())
    }

    /// Takes from the budget for something that the interpreter keeps elsewhere.
    pub(super) fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.room = self.room.checked_sub(bytes).ok_or(Stop::OutOfMemory)?;
        Ok(())
    }

    pub(super) fn refund(&mut self, bytes: usize) {
        self.room += bytes;
    }

    /// Makes an object: zeroed if it is data, else unspecified.
    pub(super) fn create(&mut self, storage: Storage, size: u64, align: u64) -> Result<u64, Stop> {
        let (space, is_stack) = (self.space, storage == Storage::Stack);
        let (top, limit) = if is_stack { (self.stack_top, space.end) } else { (self.heap_top, space.stack) };
        let reused = || self.find_freed(size, align).filter(|_| !is_stack);
        let (start, end) = space.fit(top, limit, size, align).or_else(reused).ok_or(Stop::OutOfMemory)?;
        let size = usize::try_from(size).map_err(|_| Stop::OutOfMemory)?;
        self.charge(cost(size))?;
        *if is_stack { &mut self.stack_top } else { &mut self.heap_top } = end.max(top);
        let loose = vec![if storage == Storage::Data { 0 } else { 0xff }; size];
        self.objects.insert(start, Object { storage, bytes: vec![0; size], loose });
        Ok(start)
    }

    /// The lowest place for an object among those of the heap.
    fn find_freed(&self, size: u64, align: u64) -> Option<(u64, u64)> {
        let (space, mut top) = (self.space, self.space.first);
        let objects = self.objects.range(..space.stack).map(|(&start, object)| (start, object.bytes.len() as u64));
        objects.chain([(space.stack, 0)]).find_map(|(start, length)| {
            space.fit(core::mem::replace(&mut top, start + length + space.gap), start, size, align)
        })
    }

    /// Forbids writes to the object that starts at `address`.
    pub(super) fn protect(&mut self, address: u64) {
        if let Some(object) = self.objects.get_mut(&address) {
            object.storage = Storage::Constant;
        }
    }

    pub(super) fn stack_mark(&self) -> u64 {
        self.stack_top
    }

    /// Frees the stack objects made since the mark.
    pub(super) fn release(&mut self, mark: u64) {
        while let Some(entry) = self.objects.last_entry().filter(|entry| *entry.key() >= mark) {
            self.room += cost(entry.remove().bytes.len());
        }
        self.stack_top = mark;
    }

    fn view(&self, address: u64, length: u64) -> Result<(&[u8], &[u8]), Stop> {
        if length == 0 {
            return Ok((&[], &[]));
        }
        let (&start, object) = self.objects.range(..=address).next_back().ok_or(Stop::BadAddress(address))?;
        let range = object.range(start, address, length)?;
        Ok((&object.bytes[range.clone()], &object.loose[range]))
    }

    fn view_mut(&mut self, address: u64, length: u64) -> Result<(&mut [u8], &mut [u8]), Stop> {
        if length == 0 {
            return Ok((&mut [], &mut []));
        }
        let (&start, object) = self.objects.range_mut(..=address).next_back().ok_or(Stop::BadAddress(address))?;
        let range = object.range(start, address, length)?;
        if object.storage == Storage::Constant {
            return Err(Stop::ReadOnly(address));
        }
        Ok((&mut object.bytes[range.clone()], &mut object.loose[range]))
    }
}

impl Object {
    fn range(&self, start: u64, address: u64, length: u64) -> Result<Range<usize>, Stop> {
        let end = (address - start).checked_add(length).filter(|&end| end <= self.bytes.len() as u64);
        end.map(|end| (address - start) as usize..end as usize).ok_or(Stop::BadAddress(address))
    }
}

fn cost(size: usize) -> usize {
    size.saturating_add(size_of::<Object>())
}

fn spell(number: &UBig, bytes: &mut [u8]) {
    let digits = number.as_words().iter().flat_map(|word| word.to_le_bytes()).chain(core::iter::repeat(0));
    bytes.iter_mut().zip(digits).for_each(|(byte, digit)| *byte = digit);
}
