//! Orders the blocks, and finds their edges, loops and frequencies. It reads only the last instructions of blocks.
//!
//! One depth-first search gives the reachable blocks in reverse post-order, the likelier successor first. Walking back
//! from each retreating edge, inner headers first, with union-find, gives each block its loop. Blocks are then placed
//! in that order, each loop in a run of its own. Last, the body's loops are read off the placed order as nested runs
//! that cover every backward edge, so they hold for irreducible flow too. All of it is nearly linear.

mod exits;
mod frequency;

use crate::ir::{Block, Buffer, Function, Opcode, OutOfMemory, Value};
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{OPTIMISE, RARE};
use core::hint::cold_path;
use exits::{after_call, decide};
use frequency::{WHOLE, guess, spread_cold, weigh};

/// On the stack of the search: all below this block has been searched.
const LEAVE: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// Its number in pre-order; `NONE` if it is not reached.
    pre: u32,
    /// The greatest pre-order number below it; `NONE` while it is being searched.
    last: u32,
    edges: Run,
    entry: u32,
    /// The block that last had an edge to it; later, its representative in union-find.
    mark: u32,
    /// The header of the innermost loop that holds it, its own aside.
    header: u32,
    /// If it is a header, how many blocks its loop has; later, where the next of them goes.
    size: u32,
    exit: Exit,
    /// It ends the program, or makes a cold call.
    is_cold: bool,
    is_header: bool,
    is_guessed: bool,
}

#[derive(Default)]
pub(crate) struct Orderer {
    pub nodes: Buffer<Node>,
    /// Blocks to search, and, with [`LEAVE`], those being searched; later, blocks to walk back from.
    pub stack: Buffer<u32>,
    post: Buffer<u32>,
    /// Whether the search met a cold block.
    has_cold: bool,
}

impl Orderer {
    #[inline(never)]
    pub fn run(&mut self, func: &mut Function, body: &mut Body) -> Result<()> {
        let has_loops = self.search(func, body)?;
        if has_loops {
            self.find_headers(body)?;
        }
        self.place(body)?;
        body.loops.clear();
        if has_loops {
            nest(body)?;
        }
        if self.has_cold {
            spread_cold(body);
        }
        weigh(body);
        Ok(())
    }

    fn search(&mut self, func: &mut Function, body: &mut Body) -> Result<bool> {
        let (edges, exit) = (Run(0, 0), Exit::Away);
        let (pre, last, entry, mark, header) = (NONE, NONE, NONE, NONE, NONE);
        let new = Node {
            pre,
            last,
            edges,
            entry,
            mark,
            header,
            size: 1,
            exit,
            is_cold: false,
            is_header: false,
            is_guessed: false,
        };
        self.nodes.reset(func.block_count(), new)?;
        self.stack.clear();
        self.post.clear();
        self.has_cold = false;
        (body.has_invokes, body.is_irreducible) = (false, false);
        body.edges.clear();
        self.post.reserve_ahead(func.block_count())?;
        body.edges.reserve_ahead(2 * func.block_count())?;
        if self.nodes.is_empty() {
            return Err(Cause::Invalid("a function has a block").refusal());
        }
        let (mut count, mut has_loops, mut block) = (0, false, 0);
        loop {
            let node = &mut self.nodes[(block & !LEAVE) as usize];
            if block & LEAVE != 0 {
                node.last = count - 1;
                self.post.push(block & !LEAVE)?;
            } else if node.pre == NONE {
                (node.pre, count) = (count, count + 1);
                self.stack.push(block | LEAVE)?;
                if let Some(next) = self.add_edges(func, body, block)? {
                    block = next;
                    continue;
                }
            } else if node.last == NONE {
                cold_path();
                (node.is_header, has_loops) = (true, true);
            }
            let Some(next) = self.stack.pop() else { return Ok(has_loops) };
            block = next;
        }
    }

    /// Adds a block's edges, each with its share of the block's frequency. Gives the target to search first, and stacks
    /// the others. What is searched last comes first.
    #[cfg_attr(feature = "speed", inline(always))]
    fn add_edges(&mut self, func: &mut Function, body: &mut Body, block: u32) -> Result<Option<u32>> {
        let last = func.last(Block(block)).ok_or(&Cause::Invalid("a block ends with a terminator"))?;
        let start = body.edges.count();
        let is_call = |before: Value| func.opcode_of(before) == Some(Opcode::Call);
        let follows_call = func.with_prev(last).is_some_and(|(_, before)| is_call(before));
        let mut is_cold = false;
        if follows_call {
            cold_path();
            is_cold = after_call(func, last, body.is_for_size())?;
        }
        let inst = &func[last];
        let (exit, first) = match inst.opcode {
            Opcode::Branch if func[inst.arg(0)].opcode != Opcode::Const && inst.words[1] != inst.words[2] => {
                let (share, [_, taken, other]) = (guess(func, inst), inst.words);
                self.nodes[block as usize].is_guessed = inst.small == 0;
                self.add_edge(body, block, taken, share)?;
                self.add_edge(body, block, other, WHOLE - share)?;
                let (first, second) = if share < WHOLE / 2 { (taken, other) } else { (other, taken) };
                self.stack.push(second)?;
                (Exit::Branch, Some(first))
            }
            opcode if opcode == Opcode::Jump || opcode == Opcode::Branch => {
                let to = if opcode == Opcode::Jump { inst.words[0] } else { decide(func, last) };
                self.add_edge(body, block, to, WHOLE)?;
                (Exit::Jump, Some(to))
            }
            opcode => {
                cold_path();
                is_cold |= stops(opcode);
                (self.add_other_edges(func, body, block, last)?, None)
            }
        };
        let node = &mut self.nodes[block as usize];
        (node.edges, node.exit) = (Run(start, body.edges.count()), exit);
        if is_cold {
            cold_path();
            (node.is_cold, self.has_cold) = (true, true);
        }
        Ok(first)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn add_edge(&mut self, body: &mut Body, from: u32, to: u32, frequency: u32) -> Result<(), OutOfMemory> {
        let next = core::mem::replace(&mut self.nodes[to as usize].entry, body.edges.count());
        body.edges.push(Edge { keeps: 0, from, to, next, frequency, arguments: 0, state: NONE, edits: Run(0, 0) })
    }

    #[inline(never)]
    fn add_other_edges(
        &mut self,
        func: &Function,
        body: &mut Body,
        block: u32,
        last: Value,
    ) -> Result<Exit, OutOfMemory> {
        let (inst, start) = (&func[last], body.edges.len());
        if inst.opcode == Opcode::Return {
            return Ok(Exit::Away);
        }
        for to in func.targets(inst) {
            if core::mem::replace(&mut self.nodes[to.index()].mark, block) != block {
                self.add_edge(body, block, to.0, 0)?;
                self.stack.push(to.0)?;
            }
        }
        body.has_invokes |= RARE && inst.opcode == Opcode::Invoked;
        let edges = &mut body.edges[start..];
        let shared = if RARE && inst.opcode == Opcode::Invoked { 1 } else { edges.len() };
        edges.iter_mut().take(shared).for_each(|edge| edge.frequency = WHOLE / shared as u32);
        Ok(if RARE && inst.opcode == Opcode::Invoked { Exit::Invoke } else { Exit::Away })
    }

    fn find(&mut self, mut block: u32) -> u32 {
        while self.nodes[block as usize].mark != block {
            let above = self.nodes[self.nodes[block as usize].mark as usize].mark;
            self.nodes[block as usize].mark = above;
            block = above;
        }
        block
    }

    fn find_headers(&mut self, body: &mut Body) -> Result<()> {
        for (node, block) in self.nodes.iter_mut().zip(0..) {
            node.mark = block;
        }
        // In post-order, a loop comes before those that hold it.
        for at in 0..self.post.len() {
            let header = self.post[at];
            let Node { pre, last, is_header: true, .. } = self.nodes[header as usize] else { continue };
            self.stack.push(header)?;
            while let Some(block) = self.stack.pop() {
                let mut edge = self.nodes[block as usize].entry;
                while let Some(&Edge { from, next, .. }) = body.edges.get(edge as usize) {
                    edge = next;
                    let member = self.find(from);
                    let node = &mut self.nodes[member as usize];
                    if member != header && (pre..=last).contains(&node.pre) {
                        (node.mark, node.header) = (header, header);
                        self.nodes[header as usize].size += self.nodes[member as usize].size;
                        self.stack.push(member)?;
                    } else if OPTIMISE && member != header && block != header {
                        body.is_irreducible = true;
                    }
                }
            }
        }
        Ok(())
    }

    fn place(&mut self, body: &mut Body) -> Result<()> {
        let none = Run(0, 0);
        let blank = BlockInfo {
            live_in: 0,
            live_out: 0,
            ir: Block(0),
            exit: Exit::Away,
            is_cold: false,
            is_header: false,
            stores_phi: false,
            is_guessed: false,
            has_arguments: false,
            frequency: 0,
            within: NONE,
            edges: none,
            entry: NONE,
            phis: none,
            insts: none,
            edits: none,
        };
        body.blocks.reset(self.post.len(), blank)?;
        body.numbers.reset(self.nodes.len(), NONE)?;
        let (mut outside, nodes, numbers, blocks) = (0, &mut *self.nodes, &mut *body.numbers, &mut *body.blocks);
        for &block in self.post.iter().rev() {
            let Node { edges, entry, header, size, exit, is_cold, is_guessed, .. } = nodes[block as usize];
            let cursor = nodes.get_mut(header as usize).map_or(&mut outside, |header| &mut header.size);
            let number = *cursor;
            *cursor += size;
            nodes[block as usize].size = number + 1;
            numbers[block as usize] = number;
            let info = &mut blocks[number as usize];
            (info.ir, info.edges, info.entry) = (Block(block), edges, entry);
            (info.exit, info.is_cold, info.is_guessed) = (exit, is_cold, is_guessed);
        }
        for edge in body.edges.iter_mut() {
            (edge.from, edge.to) = (numbers[edge.from as usize], numbers[edge.to as usize]);
            if edge.to <= edge.from {
                cold_path();
                let header = &mut blocks[edge.to as usize];
                header.within = if header.is_header { header.within.max(edge.from) } else { edge.from };
                header.is_header = true;
            }
        }
        if body.blocks[0].entry != NONE {
            return Err(Cause::Invalid("nothing branches to the entry block").refusal());
        }
        Ok(())
    }
}

#[cfg_attr(feature = "speed", inline(never))]
fn stops(terminator: Opcode) -> bool {
    matches!(terminator, Opcode::Unreachable | Opcode::Trap | Opcode::Resume)
}

/// Reads the loops off the order. It starts from the last block that leads back to each, in its `within`.
fn nest(body: &mut Body) -> Result<()> {
    let (mut open, mut end, blocks) = (NONE, NONE, &mut *body.blocks);
    for number in 0..blocks.len() as u32 + 1 {
        while end < number {
            cold_path();
            let Loop { last, parent, .. } = body.loops[open as usize];
            (open, end) = (parent, NONE);
            if let Some(outer) = body.loops.get_mut(parent as usize) {
                outer.last = outer.last.max(last);
                end = outer.last;
            }
        }
        let Some(block) = blocks.get_mut(number as usize) else { break };
        if block.is_header {
            cold_path();
            let depth = body.loops.get(open as usize).map_or(0, |outer| outer.depth + 1);
            body.loops.push(Loop { header: number, last: block.within, parent: open, depth, ..Loop::default() })?;
            (open, end) = (body.loops.count() - 1, block.within);
        }
        block.within = open;
    }
    Ok(())
}
