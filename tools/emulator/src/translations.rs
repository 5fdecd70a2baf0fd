//! The blocks that have been lifted, and the choice of when to compile them.
//!
//! The blocks of a function that have run more than a few times form a region. It is compiled, or compiled again with its
//! new blocks, when interpreting them has cost about as much as that will.

use crate::block::{self, Block, LONGEST, Place};
use crate::image::Functions;
use crate::memory::Memory;
use crate::{Cause, Processor};
use hashbrown::HashMap;

/// A larger function has a region for each so many bytes.
const REGION_BYTES: u64 = 16 << 10;
/// What compiling costs besides its instructions, as a count of those.
const OVERHEAD: u64 = 16;
/// When so many instructions have been lifted, all are dropped.
const CAPACITY: usize = 1 << 19;

const RECENT: usize = 1 << 12;

#[derive(Debug)]
pub struct Translation {
    pub block: Block,
    pub place: Place,
    runs: u32,
}

/// All that is needed to enter a block. It is small, since each call and return reads one.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub block: u32,
    pub function: u32,
    /// Whether the function starts there.
    pub is_entry: bool,
}

#[derive(Debug, Default)]
struct Region {
    blocks: Vec<usize>,
    instructions: u64,
    /// How many were interpreted since it was last compiled.
    heat: u64,
    has_failed: bool,
}

#[derive(Debug, Default)]
pub struct Translations {
    pub all: Vec<Translation>,
    by_place: HashMap<Place, Found>,
    /// The latest of those, by the low bits of their addresses.
    recent: Vec<Option<(Place, Found)>>,
    regions: Vec<Region>,
    by_function: HashMap<(u32, u64), usize>,
    instructions: usize,
    #[cfg(target_os = "linux")]
    pub compiler: Option<crate::jit::Compiler>,
}

impl Translations {
    #[inline]
    pub fn find(&mut self, place: Place) -> Option<Found> {
        let recent = self.recent.get_mut(place.0 as usize / 2 % RECENT)?;
        if recent.is_none_or(|recent| recent.0 != place) {
            *recent = Some((place, *self.by_place.get(&place)?));
        }
        recent.map(|recent| recent.1)
    }

    /// Lifts a block of at most so many instructions. The numbers of earlier blocks may be of no use afterwards.
    pub fn add(
        &mut self,
        (processor, memory, functions): (&Processor, &Memory, &Functions),
        place: Place,
        most: u64,
    ) -> Result<usize, Cause> {
        let (function, end) = functions.find(place.0);
        let block = block::lift(processor, memory, place, end, most)?;
        if self.instructions > CAPACITY {
            *self = Translations::default();
        }
        let number = self.all.len();
        // A block that the limit has cut short is used once.
        if most == LONGEST {
            let is_entry = functions.is_entry(function, place.0);
            self.by_place.insert(place, Found { block: number as u32, function: function as u32, is_entry });
            self.recent.resize(RECENT, None);
        }
        self.instructions += block.addresses.len();
        self.all.push(Translation { block, place, runs: 0 });
        Ok(number)
    }

    /// Notes that a block was interpreted, and compiles its region if each instruction there has run `threshold` times.
    pub fn warm(&mut self, block: usize, threshold: u32, memory: &Memory, functions: &Functions) {
        let (place, length) = (self.all[block].place, self.all[block].block.addresses.len() as u64);
        let Some(found) = self.find(place).filter(|found| found.block as usize == block) else { return };
        let runs = self.all[block].runs;
        self.all[block].runs = runs.saturating_add(1);
        if runs < threshold / 8 {
            return;
        }
        let part = (found.function, (place.0 - functions.0[found.function as usize].0.start) / REGION_BYTES);
        let number = *self.by_function.entry(part).or_insert(self.regions.len());
        self.regions.resize_with(self.by_function.len(), Region::default);
        let region = &mut self.regions[number];
        if runs == threshold / 8 {
            region.blocks.push(block);
            region.instructions += length;
        }
        region.heat += length;
        if !region.has_failed && region.heat >= u64::from(threshold) * (region.instructions + OVERHEAD) {
            region.heat = 0;
            self.regions[number].has_failed = self.compile(number, memory).is_none();
        }
    }

    #[cfg(target_os = "linux")]
    fn compile(&mut self, region: usize, memory: &Memory) -> Option<()> {
        let blocks = self.regions[region].blocks.iter().map(|&at| (at, self.all[at].place, &self.all[at].block));
        self.compiler = self.compiler.take().or_else(crate::jit::Compiler::new);
        self.compiler.as_mut()?.compile(region, &blocks.collect::<Vec<_>>(), memory)
    }

    #[cfg(not(target_os = "linux"))]
    fn compile(&mut self, _: usize, _: &Memory) -> Option<()> {
        None
    }
}
