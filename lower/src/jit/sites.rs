//! From an address in compiled code back to its function, trap and source location.

use crate::Code;
use crate::ir::{Location, Symbol, TrapCode};
use std::boxed::Box;

/// What is known of one address in compiled code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The function that holds it.
    pub function: Symbol,
    /// Its offset in that function's code.
    pub offset: usize,
    /// The code of the `trap` that starts there, if one does.
    pub trap: Option<TrapCode>,
    /// The source location that holds there.
    pub location: Location,
}

/// What is kept of one function's [`Code`].
#[derive(Debug)]
pub(super) struct Sites {
    pub function: Symbol,
    /// The address of its first byte, once it is published.
    pub start: usize,
    size: usize,
    traps: Box<[(u32, u32)]>,
    locations: Box<[(u32, u32)]>,
}

impl Sites {
    pub fn new(function: Symbol, code: &Code) -> Sites {
        let (traps, locations) = (code.traps[..].into(), code.locations[..].into());
        Sites { function, start: 0, size: code.bytes.len(), traps, locations }
    }

    /// Puts a batch's functions in the order that [`Sites::find`] needs.
    pub fn sort(all: &mut [Sites]) {
        all.sort_unstable_by_key(|each| (each.start, each.size));
    }

    pub fn find(sorted: &[Sites], address: usize) -> Option<Site> {
        sorted[..sorted.partition_point(|each| each.start <= address)].last()?.at(address)
    }

    fn at(&self, address: usize) -> Option<Site> {
        let offset = address.checked_sub(self.start).filter(|&offset| offset < self.size)?;
        let latest = |map: &[(u32, u32)]| map[..map.partition_point(|&(at, _)| at as usize <= offset)].last().copied();
        Some(Site {
            function: self.function,
            offset,
            trap: latest(&self.traps).filter(|&(at, _)| at as usize == offset).map(|(_, code)| TrapCode(code)),
            location: latest(&self.locations).map_or(Location::NONE, |(_, location)| Location(location)),
        })
    }
}
