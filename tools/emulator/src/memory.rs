//! The guest's memory: a few ranges of addresses, each backed by zeroed pages of the host.

use crate::{Cause, Error};
use std::alloc::{self, Layout};
use std::ops::Range;

/// The most bytes that all ranges may have together. The host only spends pages on those that are touched.
const MOST_BYTES: u64 = 1 << 31;

/// Addresses that lie end to end in the host too. Compiled code reads these records.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Window {
    pub start: u64,
    pub length: u64,
    pub host: *mut u8,
}

impl Window {
    fn locate(&self, address: u64, size: u64) -> Option<*mut u8> {
        let offset = address.wrapping_sub(self.start);
        (offset < self.length && size <= self.length - offset).then(|| self.host.wrapping_add(offset as usize))
    }
}

/// Its windows never change.
#[derive(Debug)]
pub struct Memory {
    /// Each owns an allocation.
    readable: Vec<Window>,
    /// Each is a part of one of those.
    writable: Vec<Window>,
}

// SAFETY: it owns what its pointers lead to, and writes there only through `&mut self`.
unsafe impl Send for Memory {}

/// The same addresses, in order and in as few ranges as can be.
fn merge(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    ranges
}

impl Memory {
    /// What is writable is readable too.
    pub fn new(readable: Vec<Range<u64>>, writable: Vec<Range<u64>>) -> Result<Memory, Error> {
        let readable = merge([readable, writable.clone()].concat());
        if readable.iter().map(|range| range.end - range.start).sum::<u64>() > MOST_BYTES {
            return Err(Error::input(format_args!("memory may have {} GiB at most", MOST_BYTES >> 30)));
        }
        let mut memory = Memory { readable: Vec::new(), writable: Vec::new() };
        for Range { start, end } in readable {
            let length = end - start;
            // SAFETY: the size is not zero.
            let host = Layout::array::<u8>(length as usize).map(|layout| unsafe { alloc::alloc_zeroed(layout) });
            let host = host.ok().filter(|host| !host.is_null());
            let host = host.ok_or_else(|| Error::input(format_args!("the host cannot reserve {length} bytes")))?;
            memory.readable.push(Window { start, length, host });
        }
        for Range { start, end } in merge(writable) {
            let found = memory.locate(false, start, end - start);
            memory.writable.extend(found.map(|(_, host)| Window { start, length: end - start, host }));
        }
        Ok(memory)
    }

    pub fn windows(&self, to_write: bool) -> &[Window] {
        if to_write { &self.writable } else { &self.readable }
    }

    /// The number of the window that holds all of an access, and its place in the host.
    pub fn locate(&self, to_write: bool, address: u64, size: u64) -> Option<(usize, *mut u8)> {
        self.windows(to_write).iter().enumerate().find_map(|(at, window)| Some((at, window.locate(address, size)?)))
    }

    /// Whether any of these bytes can be written.
    pub fn may_change(&self, address: u64, size: u64) -> bool {
        self.writable.iter().any(|it| address < it.start + it.length && it.start < address.saturating_add(size))
    }

    /// All the bytes from an address to the end of its window.
    pub fn rest(&self, address: u64) -> &[u8] {
        let Some((at, host)) = self.locate(false, address, 1) else { return &[] };
        let Window { start, length, .. } = self.readable[at];
        // SAFETY: they lie within that window's allocation.
        unsafe { std::slice::from_raw_parts(host, (start + length - address) as usize) }
    }

    pub fn read(&self, address: u64, size: u64) -> Result<&[u8], Cause> {
        usize::try_from(size).ok().and_then(|size| self.rest(address).get(..size)).ok_or(Cause::Read(address))
    }

    /// A number of up to 16 bytes.
    pub fn read_number(&self, address: u64, size: u64) -> Result<u128, Cause> {
        self.read(address, size).map(number)
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Cause> {
        self.copy(true, address, bytes)
    }

    /// Writes even what is read-only, which must not have been lifted yet.
    pub fn load(&mut self, address: u64, bytes: &[u8]) -> Result<(), Cause> {
        self.copy(false, address, bytes)
    }

    fn copy(&mut self, must_be_writable: bool, address: u64, bytes: &[u8]) -> Result<(), Cause> {
        if !bytes.is_empty() {
            let (_, host) = self.locate(must_be_writable, address, bytes.len() as u64).ok_or(Cause::Write(address))?;
            // SAFETY: a window has room for them there, and nothing else borrows it.
            unsafe { host.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
        Ok(())
    }
}

/// From bytes with the least significant first.
pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte))
}

impl Drop for Memory {
    fn drop(&mut self) {
        for window in &self.readable {
            // SAFETY: `new` allocated it with this layout.
            unsafe { alloc::dealloc(window.host, Layout::from_size_align_unchecked(window.length as usize, 1)) };
        }
    }
}
