//! A function's flow graph and its dominators.
//!
//! This is Lengauer and Tarjan's algorithm with path compression, O(edges × log blocks), with explicit stacks. The
//! dominator tree is then numbered so that a block's descendants are a range, and a query is one comparison.

use crate::{Block, Buffer, OutOfMemory};

const NONE: u32 = u32::MAX;

/// What is kept of each block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    /// The heads of its lists of edges, out and in.
    out: u32,
    into: u32,
    /// Its number in depth-first order; `NONE` if it is unreachable.
    number: u32,
    pub predecessors: u32,
    /// The range of the tree's numbers that it dominates. Its own is the first; `NONE` if it is unreachable.
    start: u32,
    size: u32,
    /// For the caller's use.
    pub marks: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: u32,
    to: u32,
    next_out: u32,
    next_in: u32,
}

/// The next edge of a walk over predecessors.
pub(crate) struct Walk(u32);

/// A reachable block, by its number in depth-first order. So are all the members but the first.
#[derive(Clone, Copy, Debug)]
struct Visit {
    block: u32,
    parent: u32,
    /// In the forest of finished blocks: an ancestor, and the block of least `semi` on the way there.
    ancestor: u32,
    best: u32,
    semi: u32,
    dominator: u32,
    /// The head of the list of blocks whose `semi` this is, and the next in the list that this is in.
    bucket: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Flow {
    pub(crate) vertices: Buffer<Vertex>,
    edges: Buffer<Edge>,
    visits: Buffer<Visit>,
    stack: Buffer<u32>,
}

impl Flow {
    pub fn start(&mut self, blocks: usize) -> Result<(), OutOfMemory> {
        self.edges.clear();
        let marks = [NONE; 2];
        let blank = Vertex { out: NONE, into: NONE, number: NONE, predecessors: 0, start: NONE, size: 0, marks };
        self.vertices.reset(blocks, blank)
    }

    /// Adds an edge, unless it repeats one. A block's edges are added together.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn add(&mut self, from: Block, to: Block) -> Result<(), OutOfMemory> {
        let (id, target) = (self.edges.count(), &mut self.vertices[to.index()]);
        let next_in = target.into;
        if self.edges.get(next_in as usize).is_some_and(|last| last.from == from.0) {
            return Ok(());
        }
        (target.into, target.predecessors) = (id, target.predecessors + 1);
        let next_out = core::mem::replace(&mut self.vertices[from.index()].out, id);
        self.edges.push(Edge { from: from.0, to: to.0, next_out, next_in })
    }

    /// Starts a walk over a block's predecessors, during which their marks may change.
    #[inline]
    pub(crate) fn edges_into(&self, block: Block) -> Walk {
        Walk(self.vertices[block.index()].into)
    }

    #[inline]
    pub(crate) fn next_predecessor(&self, walk: &mut Walk) -> Option<Block> {
        let edge = self.edges.get(walk.0 as usize)?;
        walk.0 = edge.next_in;
        Some(Block(edge.from))
    }

    pub fn find_dominators(&mut self) -> Result<(), OutOfMemory> {
        self.search()?;
        self.stack.reserve(self.visits.len())?;
        let (visits, vertices, edges) = (&mut *self.visits, &mut *self.vertices, &*self.edges);
        for current in (0..visits.len() as u32).rev() {
            let Visit { block, parent, mut bucket, .. } = visits[current as usize];
            while bucket != NONE {
                let best = least(visits, &mut self.stack, bucket, current)?;
                let dominator = if visits[best as usize].semi < current { best } else { current };
                let visit = &mut visits[bucket as usize];
                (visit.dominator, bucket) = (dominator, visit.next);
            }
            let (mut semi, mut at) = (parent, vertices[block as usize].into);
            while let Some(edge) = edges.get(at as usize) {
                semi = semi.min(match vertices[edge.from as usize].number {
                    from if from <= current || from == NONE => from,
                    from => {
                        let best = least(visits, &mut self.stack, from, current)?;
                        visits[best as usize].semi
                    }
                });
                at = edge.next_in;
            }
            // With the parent as semidominator, the dominator is the parent, which it is set to already.
            if semi != parent {
                visits[current as usize].next = core::mem::replace(&mut visits[semi as usize].bucket, current);
            }
            visits[current as usize].semi = semi;
        }
        // From here `best` is the size of a subtree, and `next` the first number that its children have not taken.
        for current in 0..visits.len() {
            let Visit { dominator, semi, .. } = visits[current];
            let dominator = if dominator == semi { dominator } else { visits[dominator as usize].dominator };
            (visits[current].dominator, visits[current].best) = (dominator, 1);
        }
        for current in (1..visits.len()).rev() {
            let Visit { dominator, best, .. } = visits[current];
            visits[dominator as usize].best += best;
        }
        visits[0].next = 0;
        for current in 0..visits.len() {
            let Visit { block, dominator, best: size, .. } = visits[current];
            let start = visits[dominator as usize].next;
            visits[dominator as usize].next += size;
            visits[current].next = start + 1;
            let vertex = &mut vertices[block as usize];
            (vertex.start, vertex.size) = (start, size);
        }
        Ok(())
    }

    /// Numbers the blocks depth first, using up their lists of edges out.
    fn search(&mut self) -> Result<(), OutOfMemory> {
        let visit = |block, parent, own| {
            let (ancestor, dominator) = (parent, parent);
            Visit { block, parent, ancestor, best: own, semi: own, dominator, bucket: NONE, next: NONE }
        };
        self.visits.clear();
        self.visits.push(visit(0, 0, 0))?;
        self.vertices[0].number = 0;
        let (mut current, mut block) = (0, 0);
        loop {
            let vertex = &mut self.vertices[block as usize];
            if let Some(edge) = self.edges.get(vertex.out as usize) {
                vertex.out = edge.next_out;
                let (target, number) = (&mut self.vertices[edge.to as usize], self.visits.count());
                if target.number == NONE {
                    target.number = number;
                    self.visits.push(visit(edge.to, current, number))?;
                    (current, block) = (number, edge.to);
                }
            } else if current == 0 {
                return Ok(());
            } else {
                current = self.visits[current as usize].parent;
                block = self.visits[current as usize].block;
            }
        }
    }

    /// Whether every path from the entry to `block` passes `dominator`. That holds of an unreachable `block`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (above, own) = (&self.vertices[dominator.index()], self.vertices[block.index()].start);
        own.wrapping_sub(above.start) < above.size || own == NONE
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.vertices[block.index()].start != NONE
    }

    /// How many edges enter a block from blocks that it does not dominate.
    pub fn entries(&self, block: Block) -> usize {
        let mut walk = self.edges_into(block);
        core::iter::from_fn(|| self.next_predecessor(&mut walk)).filter(|&from| !self.dominates(block, from)).count()
    }
}

/// The block of least semidominator on the path up from `from` through the blocks numbered above `current`.
#[cfg_attr(feature = "speed", inline(always))]
fn least(visits: &mut [Visit], stack: &mut Buffer<u32>, from: u32, current: u32) -> Result<u32, OutOfMemory> {
    let mut top = from;
    while visits[top as usize].ancestor > current {
        stack.push(top)?;
        top = visits[top as usize].ancestor;
    }
    let Visit { ancestor, mut best, .. } = visits[top as usize];
    while let Some(below) = stack.pop() {
        let own = visits[below as usize].best;
        best = if visits[best as usize].semi < visits[own as usize].semi { best } else { own };
        (visits[below as usize].ancestor, visits[below as usize].best) = (ancestor, best);
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    /// The definition: with `removed` gone, the entry no longer reaches `block`.
    fn is_cut_off(edges: &[(u32, u32)], removed: u32, block: u32) -> bool {
        let mut reached: Vec<u32> = [0].into_iter().filter(|&entry| entry != removed).collect();
        while let Some(&(_, to)) =
            edges.iter().find(|&(from, to)| *to != removed && reached.contains(from) && !reached.contains(to))
        {
            reached.push(to);
        }
        !reached.contains(&block)
    }

    #[test]
    fn dominators_of_random_graphs_meet_the_definition() {
        let (mut flow, mut seed) = (Flow::default(), 1u32);
        let mut below = |limit: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) % limit
        };
        for _ in 0..600 {
            let blocks = 2 + below(11);
            let mut edges: Vec<_> = (0..below(3 * blocks)).map(|_| (below(blocks), 1 + below(blocks - 1))).collect();
            edges.sort_by_key(|&(from, _)| from);
            flow.start(blocks as usize).unwrap();
            edges.iter().for_each(|&(from, to)| flow.add(Block(from), Block(to)).unwrap());
            flow.find_dominators().unwrap();
            for (above, block) in (0..blocks * blocks).map(|pair| (pair / blocks, pair % blocks)) {
                let found = flow.dominates(Block(above), Block(block));
                assert_eq!(found, is_cut_off(&edges, above, block), "{above} over {block} in {edges:?}");
            }
        }
    }
}
