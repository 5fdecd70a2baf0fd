//! One backward pass over the machine instructions. It drops dead ones, and notes for the allocator each operand's
//! next use, each value's range, weight and hints, where the flags are live, and what each loop needs.
//!
//! A value is live at a point if the point is within its range *and* its bit is set in that block's word. A value gets
//! a bit at its last use, if that is outside its own block, and gives it back at its definition. When all 63 are taken
//! its range alone decides, which errs on the side of live. Backward edges are not followed: a range is stretched to
//! the end of the outermost loop that holds a use but not the definition, and each loop has a word of its own.

use crate::backend::Backend;
use crate::body::*;
use crate::emit::Constant;
use crate::error::{Cause, Result};
use crate::ir::{Buffer, Function, Opcode, Type, Value};
use crate::select::FLOAT_BANK;
use tablature_isa_macros::machine::{Effects, Reg, Roles};

const SHARED: u64 = 1 << Virtual::SHARED_BIT;
/// How many loops one edge may enter before all values count as live on it.
const MOST_ENTERED: usize = 8;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The loops around the current block, outermost first.
    open: Buffer<u32>,
    /// Costly constants used in the open loops, each with the loop and its weight before that.
    constants: Buffer<(u32, u32, u32)>,
}

struct Pass<'a> {
    backend: &'a Backend,
    func: &'a Function,
    /// Held by value, so that stores into its arrays are known to leave their addresses alone.
    body: Body,
    scratch: &'a mut Scratch,
    owners: [u32; 64],
    taken: u64,
    live: u64,
    /// The bits that were live at a call since they were taken.
    crossed: u64,
    next_call: u32,
    /// How many values have been read and not yet defined.
    undefined: u32,
    block: u32,
    block_end: u32,
    frequency: u32,
    within: u32,
    /// The end of the innermost loop, if this block is one of its hot ones; else 0.
    hot_end: u32,
}

#[inline(never)]
pub(crate) fn run(backend: &Backend, func: &Function, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
    body.nexts.clear();
    body.calls.clear();
    body.wanted.clear();
    body.webs.clear();
    scratch.open.clear();
    scratch.constants.clear();
    let mut pass = Pass {
        backend,
        func,
        body: core::mem::take(body),
        scratch,
        owners: [0; 64],
        taken: SHARED,
        live: 0,
        crossed: 0,
        next_call: NONE,
        undefined: 0,
        block: 0,
        block_end: 0,
        frequency: 0,
        within: NONE,
        hot_end: 0,
    };
    // The instructions are apart from the rest, which changes while one of them is at hand.
    let mut insts = core::mem::take(&mut pass.body.insts);
    let done = (0..pass.body.blocks.count()).rev().try_for_each(|block| pass.block(block, &mut insts));
    *body = Body { insts, ..pass.body };
    done?;
    // A rule that forgot a result would otherwise give wrong code.
    if pass.undefined == 0 { Ok(()) } else { Err(Cause::Invalid("each value that is read is defined once").refusal()) }
}

impl Pass<'_> {
    #[inline(never)]
    fn block(&mut self, number: u32, all: &mut [MachineInst]) -> Result<()> {
        let BlockInfo { frequency, within, edges, insts, phis, is_header, .. } = self.body.blocks[number as usize];
        (self.block, self.block_end, self.frequency) = (number, self.body.end_of(number), frequency);
        if within != self.within {
            self.open(within)?;
        }
        self.hot_end = match self.body.loops.get(within as usize) {
            Some(it) if frequency >= self.body.blocks[it.header as usize].frequency / 8 => self.body.end_of(it.last),
            _ => 0,
        };

        self.live = SHARED;
        for edge in edges.range() {
            let to = self.body.edges[edge].to;
            if to > number {
                self.live |= self.live_into(to);
            }
        }
        self.live &= self.taken;
        self.body.blocks[number as usize].live_out = self.live;
        for edge in edges.range().rev() {
            self.arguments(edge)?;
        }

        let (mut flags_live, mut position) = (false, self.block_end);
        for inst in all[insts.range()].iter_mut().rev() {
            position -= 2;
            flags_live = self.inst(inst, position, flags_live)?;
        }
        for phi in phis.range().rev() {
            let value = self.body.phis[phi].value;
            self.define(value, position);
        }

        self.body.blocks[number as usize].live_in = self.live;
        if let Some(it) = self.body.loops.get_mut(within as usize) {
            it.live |= self.live;
        }
        if is_header { self.close(within) } else { Ok(()) }
    }

    /// What is live into a later block, with the words of the loops that the edge enters.
    #[cfg_attr(feature = "speed", inline(always))]
    fn live_into(&self, to: u32) -> u64 {
        let BlockInfo { mut live_in, mut within, .. } = self.body.blocks[to as usize];
        for _ in 0..MOST_ENTERED {
            match self.body.loops.get(within as usize) {
                Some(it) if it.header > self.block => (live_in, within) = (live_in | it.live, it.parent),
                _ => return live_in,
            }
        }
        u64::MAX
    }

    fn open(&mut self, mut within: u32) -> Result<()> {
        self.within = within;
        let (loops, open) = (&self.body.loops, &mut self.scratch.open);
        open.resize(loops.get(within as usize).map_or(0, |it| it.depth as usize + 1), NONE)?;
        while let Some(it) = loops.get(within as usize).filter(|it| open[it.depth as usize] != within) {
            open[it.depth as usize] = within;
            within = it.parent;
        }
        Ok(())
    }

    /// At a loop's header: settles its word, and lists the values from outside that it uses.
    fn close(&mut self, within: u32) -> Result<()> {
        let body = &mut self.body;
        let (end, start) = (body.end_of(body.loops[within as usize].last), body.wanted.count());
        let live = body.loops[within as usize].live & self.taken;
        for value in Bits(live & !SHARED).map(|bit| self.owners[bit]) {
            let it = &body.virtuals[value as usize];
            if it.next <= end {
                body.wanted.push((value, it.weight))?;
            }
        }
        while let Some(&(value, _, before)) = self.scratch.constants.last().filter(|it| it.1 == within) {
            body.wanted.push((value, body.virtuals[value as usize].weight - before))?;
            self.scratch.constants.pop();
        }
        let it = &mut body.loops[within as usize];
        (it.live, it.wanted) = (live, Run(start, body.wanted.count()));
        if self.next_call <= end {
            self.crossed |= live;
        }
        let Loop { parent, calls, pressure, .. } = *it;
        if let Some(outer) = body.loops.get_mut(parent as usize) {
            outer.live |= live;
            outer.calls = outer.calls.saturating_add(calls);
            outer.pressure = [0, 1].map(|bank| outer.pressure[bank].max(outer.defined[bank] + pressure[bank]));
        }
        Ok(())
    }

    fn arguments(&mut self, edge: usize) -> Result<()> {
        let Edge { to, arguments, .. } = self.body.edges[edge];
        let phis = self.body.blocks[to as usize].phis;
        for index in (0..phis.len()).rev() {
            let (at, phi) = (arguments as usize + index, self.body.phis[phis.0 as usize + index].value);
            if self.body.arguments[at] == NONE {
                continue;
            }
            let value = self.read(self.body.arguments[at], self.block_end)?;
            self.body.arguments[at] = value;
            let Virtual { facts, hint, .. } = self.body.virtuals[phi as usize];
            let it = &mut self.body.virtuals[value as usize];
            if it.hint == Reg::NONE {
                it.hint = hint;
            }
            if facts.intersects(Facts::CROSSES | Facts::FEEDS_CROSSING) {
                it.facts |= Facts::FEEDS_CROSSING;
            }
            let joined = if it.is(Facts::REMADE) { phi } else { value };
            self.join(phi, joined)?;
        }
        Ok(())
    }

    /// Puts two values in one web.
    fn join(&mut self, phi: u32, value: u32) -> Result<()> {
        let body = &mut self.body;
        let [first, second] = [phi, value].map(|it| match &body.virtuals[it as usize] {
            it if it.is(Facts::IN_WEB) => body.find_web(it.web),
            _ => NONE,
        });
        let mut web = first.min(second);
        if web == NONE {
            web = body.webs.count();
            body.webs.push(Web { parent: web, owner: NONE, active: [NONE; 3], hint: Reg::NONE })?;
        } else if let Some(other) = body.webs.get_mut(first.max(second) as usize) {
            other.parent = web;
        }
        for member in [phi, value] {
            let it = &mut body.virtuals[member as usize];
            (it.web, it.facts) = (web, it.facts | Facts::IN_WEB);
        }
        Ok(())
    }

    /// Returns whether the flags are live before the instruction.
    #[cfg_attr(feature = "speed", inline(always))]
    fn inst(&mut self, inst: &mut MachineInst, position: u32, flags_after: bool) -> Result<bool> {
        let Roles { mut uses, defs, tied, effects, .. } = self.backend.roles[inst.row as usize];
        let writes_flags = effects.contains(Effects::WRITES_FLAGS);
        if inst.marks.contains(Marks::DEAD) {
            return Ok(flags_after);
        }
        let mut is_read = false;
        for slot in Bits(defs as u64) {
            let operand = inst.slots[slot % 8];
            is_read |= Reg::of(operand) != VIRTUAL || self.define(operand >> 8, position);
        }
        let is_idle = !is_read
            && !inst.marks.contains(Marks::KEEP)
            && !effects.intersects(Effects::STORES | Effects::ACTS)
            && if writes_flags { !flags_after } else { defs != 0 };
        if is_idle {
            inst.marks |= Marks::DEAD;
            return Ok(flags_after);
        }

        if inst.marks.contains(Marks::EXTRA) {
            inst.marks |= Marks::CONSTRAINED;
            self.extra(inst, position)?;
        }
        // Last first, since the allocator takes next uses from the end of the list.
        while let Some(slot) = uses.checked_ilog2() {
            uses ^= 1 << slot;
            let operand = &mut inst.slots[slot as usize % 8];
            if Reg::of(*operand) == VIRTUAL {
                *operand = self.read(*operand >> 8, position)? << 8 | VIRTUAL.slot();
            }
        }
        if tied != 0 || effects.contains(Effects::CONSTRAINS) {
            self.hint(inst, position);
        }

        let flags_before = effects.contains(Effects::READS_FLAGS) || flags_after && !writes_flags;
        if flags_after {
            inst.marks |= Marks::FLAGS_AFTER;
        }
        if flags_before {
            inst.marks |= Marks::FLAGS_BEFORE;
        }
        Ok(flags_before)
    }

    /// Points inputs at their fixed registers, or at what their tied outputs want.
    fn hint(&mut self, inst: &mut MachineInst, position: u32) {
        let roles = &self.backend.roles[inst.row as usize];
        let is_constrained = roles.effects.contains(Effects::CONSTRAINS);
        if is_constrained {
            inst.marks |= Marks::CONSTRAINED;
        }
        for slot in Bits(if is_constrained { roles.uses } else { roles.tied << 1 } as u64) {
            let (operand, output) = (inst.slots[slot % 8], inst.slots[(slot + 7) % 8]);
            let allowed = self.backend.register_sets[roles.kinds[slot % 8] as usize];
            if Reg::of(operand) != VIRTUAL {
                continue;
            } else if allowed.is_power_of_two() {
                self.body.virtuals[operand as usize >> 8].hint = Reg(allowed.trailing_zeros() as u8);
            } else if roles.tied << 1 >> slot & 1 != 0 && Reg::of(output) == VIRTUAL {
                self.inherit(operand >> 8, output >> 8, position);
            }
        }
    }

    /// An input that dies into its tied output wants what that wants.
    fn inherit(&mut self, input: u32, output: u32, position: u32) {
        let Virtual { hint, web, facts, .. } = self.body.virtuals[output as usize];
        let it = &mut self.body.virtuals[input as usize];
        if it.end == position {
            it.hint = hint;
            if !it.is(Facts::IN_WEB) {
                it.web = web;
            }
            if facts.intersects(Facts::CROSSES | Facts::FEEDS_CROSSING) {
                it.facts |= Facts::FEEDS_CROSSING;
            }
        }
    }

    fn extra(&mut self, &MachineInst { marks, slots, .. }: &MachineInst, position: u32) -> Result<()> {
        let Extra { uses, defs, .. } = *self.body.extras.checked(slots[7] as usize);
        for at in defs.range() {
            self.define(self.body.fixed[at] >> 8, position);
        }
        if marks.contains(Marks::CALLS) {
            (self.crossed, self.next_call) = (self.crossed | self.live, position);
            self.body.calls.push(position)?;
            if let Some(it) = self.body.loops.get_mut(self.within as usize) {
                it.calls = it.calls.saturating_add(self.frequency);
                if self.hot_end != 0 {
                    it.across_calls = [0, 1].map(|bank| it.across_calls[bank].max(it.defined[bank]));
                }
            }
        }
        for at in uses.range().rev() {
            let (operand, reg) = (self.body.fixed[at], Reg::of(self.body.fixed[at]));
            let value = self.read(operand >> 8, position)?;
            self.body.fixed[at] = value << 8 | reg.slot();
            self.body.virtuals[value as usize].hint = reg;
        }
        Ok(())
    }

    /// Notes a use, and gives the value that is really read.
    #[cfg_attr(feature = "speed", inline(always))]
    fn read(&mut self, mut value: u32, position: u32) -> Result<u32> {
        if self.body.virtuals.checked(value as usize).is(Facts::ALIAS) {
            value = self.body.virtuals[value as usize].link;
        }
        if self.body.virtuals[value as usize].end == 0 {
            self.last_use(value, position);
        }
        let it = &mut self.body.virtuals[value as usize];
        let (next, weight) = (it.next, it.weight);
        (it.next, it.weight) = (position, weight.saturating_add(self.frequency));
        self.live |= 1u64.wrapping_shl(it.bit as u32);
        if it.is(Facts::COSTLY) && self.hot_end != 0 && next > self.hot_end && position != self.block_end {
            self.scratch.constants.push((value, self.within, weight))?;
        }
        self.body.nexts.push(next)?;
        Ok(value)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn describe(&mut self, value: u32) -> &mut Virtual {
        let (ty, it) = (self.func[Value(value)].ty, &mut self.body.virtuals[value as usize]);
        if it.ty == Type::VOID {
            it.ty = ty;
        }
        if ty > Type::PTR && FLOAT_BANK.contains(ty) {
            it.facts |= Facts::FLOAT;
        }
        it
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn last_use(&mut self, value: u32, position: u32) {
        let (inst, in_loop) = (&self.func[Value(value)], self.within != NONE);
        let it = self.describe(value);
        it.end = position;
        let home = match inst.opcode {
            Opcode::Param if !it.is(Facts::INCOMING) => 0,
            opcode if opcode as u8 <= Opcode::Param as u8 => {
                it.facts |= Facts::REMADE;
                if !self.body.loops.is_empty() {
                    let constant = Constant::of(self.func, Value(value));
                    if constant.is_none_or(|constant| (self.backend.is_costly)(inst.ty, &constant)) {
                        self.body.virtuals[value as usize].facts |= Facts::COSTLY;
                    }
                }
                return;
            }
            _ => self.body.numbers.get(self.func.block_of(Value(value)).index()).copied().unwrap_or(self.block),
        };
        self.undefined += 1;
        if home != self.block {
            self.outlives_block(value, home);
        } else if in_loop {
            self.count(value, self.within);
        }
    }

    fn count(&mut self, value: u32, within: u32) {
        let bank = self.body.virtuals[value as usize].bank();
        if let Some(it) = self.body.loops.get_mut(within as usize) {
            it.defined[bank] += 1;
            if self.hot_end != 0 {
                it.pressure[bank] = it.pressure[bank].max(it.defined[bank]);
            }
        }
    }

    fn outlives_block(&mut self, value: u32, home: u32) {
        let (loops, open) = (&self.body.loops, &self.scratch.open);
        if let Some(&outermost) = open.get(open.partition_point(|&it| loops[it as usize].header <= home)) {
            self.body.virtuals[value as usize].end = self.body.end_of(loops[outermost as usize].last) + 1;
        }
        if self.taken != u64::MAX {
            let bit = self.taken.trailing_ones();
            self.taken |= 1 << bit;
            self.crossed &= !(1 << bit);
            self.owners[bit as usize] = value;
            self.body.virtuals[value as usize].bit = bit as u8;
        }
        self.count(value, self.body.blocks.get(home as usize).map_or(NONE, |it| it.within));
    }

    /// Notes a definition, and says whether anything reads it.
    #[cfg_attr(feature = "speed", inline(always))]
    fn define(&mut self, value: u32, position: u32) -> bool {
        let it = self.body.virtuals.checked(value as usize);
        it.def = position;
        if it.end == 0 {
            self.describe(value);
            return false;
        }
        self.undefined = self.undefined.wrapping_sub(1);
        let crosses = if it.bit == Virtual::SHARED_BIT {
            self.next_call < it.end
        } else {
            let bit = 1u64.wrapping_shl(it.bit as u32);
            (self.live, self.taken) = (self.live & !bit, self.taken & !bit);
            self.crossed & bit != 0
        };
        if crosses {
            it.facts |= Facts::CROSSES;
        }
        if let Some(around) = self.body.loops.get_mut(self.within as usize) {
            around.defined[it.bank()] = around.defined[it.bank()].saturating_sub(1);
        }
        true
    }
}
