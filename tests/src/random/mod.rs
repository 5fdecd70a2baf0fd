//! Random programs that end, and whose results the IR specifies.
//!
//! A [`Plan`] is nested lists of seeds: functions, their blocks, their steps. Any such plan spells a valid program, and
//! a seed means much the same when others are gone, so shrinking is only taking things out.

mod flow;
mod steps;

use crate::{Call, Dice, Failure, Program, Variant, compare};
use quickcheck::{Arbitrary, Gen};
use tablature_harness::private::mix;
use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;

/// What a random program is made from.
#[derive(Clone, Debug)]
pub struct Plan {
    seed: u64,
    /// The types of its values, if the seed does not pick them.
    types: Option<&'static [Type]>,
    /// The first is called from outside, and each may call later ones.
    functions: Vec<Part<Part<u64>>>,
}

/// A function or a block: a seed for its own choices, and what it holds.
#[derive(Clone, Debug)]
struct Part<T> {
    seed: u64,
    items: Vec<T>,
}

impl Arbitrary for Plan {
    fn arbitrary(source: &mut Gen) -> Plan {
        // quickcheck favours extreme numbers, which would make equal seeds.
        let mut dice = Dice((0..4).fold(0, |seed, _| mix(seed) ^ u64::arbitrary(source)));
        let (most_blocks, most_steps) = dice.pick(&[(1, 60), (4, 20), (10, 10), (24, 5), (40, 12)]);
        let block = |dice: &mut Dice| Part {
            seed: dice.roll(),
            items: (0..dice.below(most_steps)).map(|_| dice.roll()).collect(),
        };
        let function = |dice: &mut Dice, scale: usize| Part {
            seed: dice.roll(),
            items: (0..=dice.below(most_blocks) / scale).map(|_| block(dice)).collect(),
        };
        Plan {
            seed: dice.roll(),
            types: None,
            functions: (0..=dice.below(3)).map(|at| function(&mut dice, 1 + 2 * at)).collect(),
        }
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Plan>> {
        let mut smaller: Vec<Plan> = Vec::new();
        let mut add = |change: &dyn Fn(&mut Plan)| {
            smaller.push(self.clone());
            change(smaller.last_mut().unwrap());
        };
        for range in cuts(self.functions.len()).filter(|range| range.len() < self.functions.len()) {
            add(&|plan| drop(plan.functions.drain(range.clone())));
        }
        for (f, function) in self.functions.iter().enumerate() {
            for range in cuts(function.items.len()).filter(|range| range.len() < function.items.len()) {
                add(&|plan| drop(plan.functions[f].items.drain(range.clone())));
            }
            for (b, block) in function.items.iter().enumerate() {
                cuts(block.items.len())
                    .for_each(|range| add(&|plan| drop(plan.functions[f].items[b].items.drain(range.clone()))));
            }
        }
        smaller.sort_by_key(Plan::size);
        Box::new(smaller.into_iter())
    }
}

/// The whole of a list, its halves, its quarters and so on.
fn cuts(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes = std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| (0..length).step_by(size).map(move |start| start..length.min(start + size)))
}

impl Plan {
    /// The plan that a seed stands for.
    pub fn from_seed(seed: u64) -> Plan {
        Plan::arbitrary(&mut Gen::from_size_and_seed(100, seed))
    }

    /// The same plan with values of these types, of which the first is `i32`.
    pub fn with_types(self, types: &'static [Type]) -> Plan {
        Plan { types: Some(types), ..self }
    }

    fn size(&self) -> usize {
        self.functions.iter().flat_map(|function| &function.items).map(|block| 2 + block.items.len()).sum()
    }

    /// The program, for pointers of this integer type.
    pub fn program(&self, name: String, pointer: Type) -> Program {
        let mut dice = Dice(self.seed);
        let call =
            |_| Call::new("entry", vec![Datum::new(Type::I64, (dice.roll() >> dice.pick(&[0, 0, 40, 60])).into())]);
        Program::new(name, flow::module(self, pointer), (0..4).map(call).collect())
    }

    /// A small plan that fails on a variant as this one does, and its failure.
    pub fn minimise(mut self, variant: Variant, mut failure: Failure) -> (Plan, Failure) {
        const BATCH: usize = 8;
        let pointer = variant.board.machine().platform.pointer;
        let mut skipped = 0;
        loop {
            let mut plans: Vec<Plan> = self.shrink().skip(skipped).take(BATCH).collect();
            if plans.is_empty() {
                return (self, failure);
            }
            let programs: Vec<Program> = plans.iter().map(|plan| plan.program(String::new(), pointer)).collect();
            let alike = compare(&programs, &[variant]).into_iter().filter(|found| found.place == failure.place);
            match alike.min_by_key(|found| found.program) {
                Some(found) => (self, skipped, failure) = (plans.swap_remove(found.program), skipped / 2, found),
                None => skipped += BATCH,
            }
        }
    }
}
