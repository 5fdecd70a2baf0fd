//! Orders the blocks, and finds their edges, loops and frequencies. It reads only the last instructions of blocks.
//!
//! One depth-first search gives the reachable blocks in reverse post-order, the likelier successor first. Walking back
//! from each retreating edge, inner headers first, with union-find, gives each block its loop. Blocks are then placed
//! in that order, each loop in a run of its own. Last, the body's loops are read off the placed order as nested runs
//! that cover every backward edge, so they hold for irreducible flow too. All of it is nearly linear.

use crate::body::*;
use crate::dense::Dense;
use crate::error::{Cause, Result};
use crate::ir::{Attributes, Block, Buffer, CallKind, Function, Inst, IntCond, Likelihood, Opcode, Sig, Type};

/// How many times a loop is taken to run.
const TRIPS: u32 = 8;
/// Shares of a branch are out of this.
const WHOLE: u32 = 1 << 16;
/// An edge with less than this share is cold.
const COLD: u32 = WHOLE / 64;

#[derive(Clone, Copy)]
struct Node {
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
}

#[derive(Default)]
pub(crate) struct Orderer {
    nodes: Dense<Node>,
    /// Blocks being searched, each with its next edge; later, blocks to walk back from.
    stack: Buffer<(u32, u32)>,
    post: Buffer<u32>,
    /// Whether the search met a block that [`is_open_end`].
    has_open_end: bool,
}

impl Orderer {
    #[inline(never)]
    pub fn run(&mut self, func: &mut Function, body: &mut Body) -> Result<()> {
        let mut has_loops = self.search(func, body)?;
        if self.has_open_end && self.close_open_ends(func, body) {
            has_loops = self.search(func, body)?;
        }
        if has_loops {
            self.find_headers(body)?;
        }
        self.place(body)?;
        body.loops.clear();
        if has_loops {
            nest(body)?;
        }
        weigh(func, body);
        Ok(())
    }

    fn search(&mut self, func: &mut Function, body: &mut Body) -> Result<bool> {
        let (edges, exit) = (Run(0, 0), Exit::Away);
        let (pre, last, entry, mark, header) = (NONE, NONE, NONE, NONE, NONE);
        let new = Node { pre, last, edges, entry, mark, header, size: 1, exit, is_cold: false, is_header: false };
        self.nodes.reset(func.block_count(), new)?;
        self.stack.clear();
        self.post.clear();
        self.has_open_end = false;
        body.edges.clear();
        if self.nodes.is_empty() {
            return Err(Cause::Invalid("a function has a block").refusal());
        }
        let (mut count, mut has_loops, mut block) = (0, false, 0);
        loop {
            self.nodes[block as usize].pre = count;
            count += 1;
            self.add_edges(func, body, block)?;
            self.stack.push((block, 0))?;
            block = loop {
                let Some((top, tried)) = self.stack.last_mut() else { return Ok(has_loops) };
                let node = &mut self.nodes[*top as usize];
                if *tried as usize == node.edges.len() {
                    node.last = count - 1;
                    self.post.push(*top)?;
                    self.stack.pop();
                    continue;
                }
                // What is searched last comes first.
                let first_is_rarer =
                    node.exit == Exit::Branch && body.edges[node.edges.0 as usize].frequency < WHOLE / 2;
                let edge = if first_is_rarer { node.edges.0 + *tried } else { node.edges.1 - 1 - *tried };
                *tried += 1;
                let to = body.edges[edge as usize].to;
                let next = &mut self.nodes[to as usize];
                if next.pre == NONE {
                    break to;
                }
                next.is_header |= next.last == NONE;
                has_loops |= next.last == NONE;
            };
        }
    }

    /// Adds a block's edges, each with its share of the block's frequency.
    fn add_edges(&mut self, func: &mut Function, body: &mut Body, block: u32) -> Result<()> {
        let last = func.last(Block(block)).ok_or(&Cause::Invalid("a block ends with a terminator"))?;
        simplify(func, last)?;
        let (inst, start) = (func[last], body.edges.count());
        let before = func.prev(last).map(|before| &func[before]).filter(|before| before.opcode == Opcode::Call);
        let is_cold = matches!(inst.opcode, Opcode::Unreachable | Opcode::Trap | Opcode::Resume)
            || before.is_some_and(|call| func.signature(Sig(call.words[2])).attributes.contains(Attributes::COLD));
        self.has_open_end |= is_open_end(func, last);
        let mut add = |to: Block, share: u32| -> Result<()> {
            let node = self.nodes.checked(to.index());
            if node.mark != block {
                let next = core::mem::replace(&mut node.entry, body.edges.count());
                let (from, to, edits) = (block, to.0, Run(0, 0));
                node.mark = block;
                body.edges.push(Edge {
                    keeps: 0,
                    from,
                    to,
                    next,
                    frequency: share,
                    arguments: 0,
                    state: NONE,
                    edits,
                })?;
            }
            Ok(())
        };
        let exit = match inst.opcode {
            Opcode::Jump => add(inst.target(0), WHOLE).map(|()| Exit::Jump)?,
            Opcode::Branch => {
                let share = guess(func, &inst);
                add(inst.target(1), share)?;
                add(inst.target(2), WHOLE - share).map(|()| Exit::Branch)?
            }
            Opcode::Invoked => {
                add(inst.target(0), WHOLE)?;
                add(inst.target(1), 0).map(|()| Exit::Invoke)?
            }
            _ => {
                func.targets(&inst).try_for_each(|to| add(to, 0))?;
                let edges = &mut (**body.edges)[start as usize..];
                let share = WHOLE / edges.len().max(1) as u32;
                edges.iter_mut().for_each(|edge| edge.frequency = share);
                Exit::Away
            }
        };
        let node = &mut self.nodes[block as usize];
        (node.edges, node.exit, node.is_cold) = (Run(start, body.edges.count()), exit, is_cold);
        Ok(())
    }

    /// Makes an arm of a branch that is an open end go on to the other arm, and says whether there was one.
    ///
    /// Optimisers leave such arms where a program's behaviour is undefined, and programs do get there. Any code is right
    /// then, but running on into whatever lies next is the worst.
    #[cold]
    fn close_open_ends(&self, func: &mut Function, body: &Body) -> bool {
        let mut changed = false;
        for &block in self.post.iter() {
            let last = func.last(Block(block)).filter(|&last| is_open_end(func, last));
            let entry = body.edges.get(self.nodes[block as usize].entry as usize).filter(|edge| edge.next == NONE);
            let (Some(last), Some(entry)) = (last, entry) else { continue };
            let Node { exit: Exit::Branch, edges, .. } = self.nodes[entry.from as usize] else { continue };
            let other = body.edges[edges.range()].iter().map(|edge| edge.to).find(|&to| to != block).unwrap_or(block);
            if func.first(Block(other)).is_some_and(|first| func[first].opcode != Opcode::Phi) {
                func.replace(last, Inst::new(Opcode::Jump, Type::VOID, [other, 0, 0]));
                changed = true;
            }
        }
        changed
    }

    fn find(&mut self, mut block: u32) -> u32 {
        while self.nodes[block as usize].mark != block {
            let above = self.nodes[self.nodes[block as usize].mark as usize].mark;
            self.nodes[block as usize].mark = above;
            block = above;
        }
        block
    }

    fn find_headers(&mut self, body: &Body) -> Result<()> {
        for &block in self.post.iter() {
            self.nodes[block as usize].mark = block;
        }
        // In post-order, a loop comes before those that hold it.
        for at in 0..self.post.len() {
            let header = self.post[at];
            let Node { pre, last, is_header: true, .. } = self.nodes[header as usize] else { continue };
            self.stack.push((header, 0))?;
            while let Some((block, _)) = self.stack.pop() {
                let mut edge = self.nodes[block as usize].entry;
                while let Some(&Edge { from, next, .. }) = body.edges.get(edge as usize) {
                    edge = next;
                    let member = self.find(from);
                    let node = &mut self.nodes[member as usize];
                    if member != header && (pre..=last).contains(&node.pre) {
                        (node.mark, node.header) = (header, header);
                        self.nodes[header as usize].size += self.nodes[member as usize].size;
                        self.stack.push((member, 0))?;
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
        let mut outside = 0;
        for &block in self.post.iter().rev() {
            let Node { edges, entry, header, size, exit, is_cold, .. } = self.nodes[block as usize];
            let cursor = self.nodes.get_mut(header as usize).map_or(&mut outside, |header| &mut header.size);
            let number = *cursor;
            *cursor += size;
            self.nodes[block as usize].size = number + 1;
            body.numbers[block as usize] = number;
            let info = &mut body.blocks[number as usize];
            (info.ir, info.exit, info.is_cold, info.edges, info.entry) = (Block(block), exit, is_cold, edges, entry);
        }
        for edge in body.edges.iter_mut() {
            (edge.from, edge.to) = (body.numbers[edge.from as usize], body.numbers[edge.to as usize]);
        }
        if body.blocks[0].entry != NONE {
            return Err(Cause::Invalid("nothing branches to the entry block").refusal());
        }
        Ok(())
    }
}

/// Whether an instruction is an `unreachable` after a store, and not after something like a call that may well stop.
pub(crate) fn is_open_end(func: &Function, last: crate::ir::Value) -> bool {
    func[last].opcode == Opcode::Unreachable && func.prev(last).is_some_and(|it| func[it].opcode == Opcode::Store)
}

/// Makes a branch that has no choice a jump, and a jump from a tail call to a bare return a return.
fn simplify(func: &mut Function, last: crate::ir::Value) -> Result<()> {
    let inst = func[last];
    if inst.opcode == Opcode::Branch {
        let target = match func.as_const(inst.arg(0)) {
            Some(0) => inst.words[2],
            None if inst.words[1] != inst.words[2] => return Ok(()),
            _ => inst.words[1],
        };
        func.replace(last, Inst::new(Opcode::Jump, Type::VOID, [target, 0, 0]));
    } else if inst.opcode == Opcode::Jump
        && let Some(call) = func.prev(last)
        && func[call].opcode == Opcode::Call
        && func[call].small == CallKind::Tail as u16
        && let (Some(first), Some(end)) = (func.first(inst.target(0)), func.last(inst.target(0)))
        && func[end].opcode == Opcode::Return
        && !func.attributes().intersects(Attributes::OPT_SIZE | Attributes::MIN_SIZE)
    {
        let results: &[_] = match func.list(&func[end]) {
            [] if first == end => &[],
            // The call is last in its block, so only this edge can bring it to the phi.
            &[phi] if phi == first && func.next(phi) == Some(end) && func[phi].opcode == Opcode::Phi => {
                let (values, blocks) = (func.list(&func[phi]), func.block_list(crate::ir::Blocks(func[phi].words[1])));
                let here = func.block_of(last);
                if !values.iter().zip(blocks).take(64).any(|(&value, &block)| (value, block) == (call, here)) {
                    return Ok(());
                }
                &[call]
            }
            _ => return Ok(()),
        };
        let list = func.add_values(results)?;
        func.replace(last, Inst::new(Opcode::Return, Type::VOID, [list.0, 0, 0]));
    }
    Ok(())
}

/// The share of a branch's first target: as stated, or by the habits of programs.
fn guess(func: &Function, branch: &Inst) -> u32 {
    if let Some(share) = Likelihood::from_field(branch.small as u32).share() {
        return share as u32;
    }
    let condition = &func[branch.arg(0)];
    if condition.opcode != Opcode::ICmp {
        return WHOLE / 2;
    }
    let (is_pointer, number) = (func[condition.arg(1)].ty == Type::PTR, func.as_const(condition.arg(1)));
    match (condition.int_cond(), is_pointer, number) {
        (IntCond::Eq, true, _) | (IntCond::Eq, _, Some(0 | -1)) | (IntCond::Slt, _, Some(0 | 1)) => WHOLE * 3 / 8,
        (IntCond::Ne, true, _) | (IntCond::Ne, _, Some(0 | -1)) | (IntCond::Sgt, _, Some(0 | -1)) => WHOLE * 5 / 8,
        _ => WHOLE / 2,
    }
}

fn nest(body: &mut Body) -> Result<()> {
    let mut open = NONE;
    for number in 0..=body.blocks.count() {
        while let Some(&Loop { last, parent, .. }) = body.loops.get(open as usize).filter(|it| it.last < number) {
            open = parent;
            if let Some(outer) = body.loops.get_mut(parent as usize) {
                outer.last = outer.last.max(last);
            }
        }
        if number == body.blocks.count() {
            break;
        }
        let sources = body.entries(number).map(|edge| body.edges[edge as usize].from);
        if let Some(last) = sources.filter(|&from| from >= number).max() {
            let depth = body.loops.get(open as usize).map_or(0, |outer| outer.depth + 1);
            body.loops.push(Loop { header: number, last, parent: open, depth, ..Loop::default() })?;
            body.blocks[number as usize].is_header = true;
            open = body.loops.count() - 1;
        }
        body.blocks[number as usize].within = open;
    }
    Ok(())
}

/// Turns the edges' shares into frequencies, and finds the cold blocks.
fn weigh(func: &Function, body: &mut Body) {
    let (blocks, edges, loops) = (&mut body.blocks, &mut body.edges, &body.loops);
    // A block that can only go on to cold ones is cold.
    for number in (1..blocks.len()).rev() {
        let out = &edges[blocks[number].edges.range()];
        let is_cold = |edge: &Edge| edge.to as usize > number && blocks[edge.to as usize].is_cold;
        blocks[number].is_cold |= !out.is_empty() && out.iter().all(is_cold);
    }
    (blocks[0].frequency, blocks[0].is_cold) = (ONCE, false);
    for number in 0..blocks.len() {
        let BlockInfo { mut frequency, within, is_header, edges: out, exit, ir, .. } = blocks[number];
        let inner = loops.get(within as usize);
        // Guesses can make more leave a loop than entered it, so nothing runs more often than the loop around it.
        let around = if is_header { inner.and_then(|it| loops.get(it.parent as usize)) } else { inner };
        frequency = frequency.min(around.map_or(ONCE, |it| blocks[it.header as usize].frequency));
        // Only edges that are not cold have added to it.
        blocks[number].is_cold |= frequency == 0;
        let is_cold = blocks[number].is_cold;
        frequency = if is_header { frequency.max(1).saturating_mul(TRIPS).min(1 << 26) } else { frequency.max(1) };
        blocks[number].frequency = frequency;

        let out = &mut edges[out.range()];
        if let (Exit::Branch, [first, second]) = (exit, &mut *out)
            && func.last(ir).is_some_and(|last| func[last].small == 0)
        {
            let rank = |edge: &Edge| match inner {
                _ if edge.to as usize > number && blocks[edge.to as usize].is_cold => 0,
                Some(it) if edge.to < it.header || edge.to > it.last => 1,
                _ => 2,
            };
            let (a, b) = (rank(first), rank(second));
            if a != b {
                let rare = if a.min(b) == 0 { COLD / 8 } else { WHOLE / TRIPS };
                first.frequency = if a < b { rare } else { WHOLE - rare };
                second.frequency = WHOLE - first.frequency;
            }
        }
        for edge in out {
            let is_warm = !is_cold && (edge.frequency >= COLD || exit == Exit::Away);
            edge.frequency = ((frequency as u64 * edge.frequency as u64) >> 16).max(1) as u32;
            if is_warm && edge.to as usize > number {
                let to = &mut blocks[edge.to as usize].frequency;
                *to = to.saturating_add(edge.frequency);
            }
        }
    }
}
