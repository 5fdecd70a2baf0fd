//! The blocks that have been lifted, and the choice of when to compile them.
//!
//! The blocks of a function form a region. It is compiled, or compiled again with its new blocks, when interpreting has
//! cost about as much as that will.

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

#[derive(Debug)]
pub struct Translation {
    pub block: Block,
    pub place: Place,
    pub function: usize,
    /// None for a block that was cut short, and is used once.
    region: Option<usize>,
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
    by_place: HashMap<Place, usize>,
    regions: Vec<Region>,
    by_function: HashMap<(usize, u64), usize>,
    instructions: usize,
    #[cfg(target_os = "linux")]
    pub compiler: Option<crate::jit::Compiler>,
}

impl Translations {
    #[inline]
    pub fn find(&self, place: Place) -> Option<usize> {
        self.by_place.get(&place).copied()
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
        let region = (most == LONGEST).then(|| {
            let part = (function, (place.0 - functions.0[function].0.start) / REGION_BYTES);
            let region = *self.by_function.entry(part).or_insert(self.regions.len());
            self.regions.resize_with(self.by_function.len(), Region::default);
            self.regions[region].blocks.push(number);
            self.regions[region].instructions += block.addresses.len() as u64;
            self.by_place.insert(place, number);
            region
        });
        self.instructions += block.addresses.len();
        self.all.push(Translation { block, place, function, region });
        Ok(number)
    }

    /// Notes that a block was interpreted, and compiles its region if each instruction there has run `threshold` times.
    pub fn warm(&mut self, block: usize, threshold: u32, memory: &Memory) {
        let Some(number) = self.all[block].region else { return };
        let region = &mut self.regions[number];
        region.heat += self.all[block].block.addresses.len() as u64;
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
