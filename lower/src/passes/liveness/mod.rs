//! One backward pass over the machine instructions. It drops dead ones, and notes for the allocator each operand's
//! next use, each value's range, weight and hints, where the flags are live, and what each loop needs.
//!
//! A value is live at a point if the point is within its range *and* its bit is set in that block's word. A value gets
//! a bit at its last use, if that is outside its own block, and gives it back at its definition. When all 63 are taken
//! its range alone decides, which errs on the side of live. Backward edges are not followed: a range is stretched to
//! the end of the outermost loop that holds a use but not the definition, and each loop has a word of its own.

#[cfg(feature = "optimise")]
mod coalesce;
#[cfg(feature = "optimise")]
mod exact;
mod hints;

use crate::ir::{Block, Buffer, Function, Opcode, OutOfMemory, Short, Type, Value};
use crate::passes::backend::Backend;
use crate::passes::emit::Constant;
use crate::passes::select::FLOAT_BANK;
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use hints::{inherit, join};
use tablature_isa_macros::machine::{Effects, Reg, RoleTable};

const SHARED: u64 = 1 << Virtual::SHARED_BIT;
/// How many loops one edge may enter before all values count as live on it.
const MOST_ENTERED: usize = 8;
/// In the place of a constant's weight: it is wanted in a loop only where a register is free.
const CHEAP: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The loops around the current block, outermost first.
    open: Buffer<u32>,
    /// Constants used in the open loops, each with the loop and its weight before that.
    pub constants: Buffer<(u32, u32, u32)>,
    #[cfg(feature = "optimise")]
    refiner: exact::Refiner,
}

struct Pass<'a> {
    backend: &'a Backend,
    roles: RoleTable,
    func: &'a Function,
    scratch: &'a mut Scratch,
    owners: [u32; 64],
    taken: u64,
    live: u64,
    /// The bits that were live at a call since they were taken.
    crossed: u64,
    next_call: u32,
    /// Whether a value has found no bit.
    is_crowded: bool,
    /// How many values have been read and not yet defined.
    undefined: u32,
    block: u32,
    ir: Block,
    block_end: u32,
    frequency: u32,
    within: u32,
    /// The end of the innermost loop, if this block is one of its hot ones; else 0.
    hot_end: u32,
}

#[inline(never)]
pub(crate) fn run(backend: &Backend, func: &Function, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
    body.nexts.clear();
    body.nexts.reserve_ahead(2 * body.insts.len() + body.fixed.len() + body.arguments.len())?;
    body.calls.clear();
    body.wanted.clear();
    body.webs.clear();
    (body.has_exact_webs, body.contested) = (false, 0);
    scratch.open.clear();
    scratch.constants.clear();
    let mut pass = Pass {
        backend,
        roles: backend.roles,
        func,
        scratch,
        owners: [0; 64],
        taken: SHARED,
        live: 0,
        crossed: 0,
        next_call: NONE,
        is_crowded: false,
        undefined: 0,
        block: 0,
        ir: Block(0),
        block_end: 0,
        frequency: 0,
        within: NONE,
        hot_end: 0,
    };
    // The instructions are apart from the rest, which changes while one of them is at hand.
    let mut insts = core::mem::take(&mut body.insts);
    let done = pass.blocks(body, &mut insts);
    body.insts = insts;
    done?;
    // A rule that forgot a result would otherwise give wrong code.
    if pass.undefined != 0 {
        return Err(Cause::Invalid("each value that is read is defined once").refusal());
    }
    #[cfg(feature = "optimise")]
    if let doubts @ 1.. = usize::from(pass.is_crowded) + usize::from(body.is_irreducible)
        && 2 * body.arguments.len() >= (4 - doubts) * body.insts.len()
        && !body.returns_twice
    {
        scratch.refiner.run(backend.roles, body)?;
    }
    Ok(())
}

// The body is a parameter and not a member, so that stores into its arrays are known to leave their addresses alone.
impl Pass<'_> {
    #[inline(never)]
    fn blocks(&mut self, body: &mut Body, all: &mut Buffer<MachineInst>) -> Result<(), OutOfMemory> {
        for number in (0..body.blocks.count()).rev() {
            self.leave(body, number)?;
            let (mut flags_live, mut position) = (false, self.block_end);
            for inst in all[body.blocks[number as usize].insts.range()].iter_mut().rev() {
                position -= 2;
                flags_live = self.inst(body, inst, position, flags_live)?;
            }
            let BlockInfo { phis, is_header, .. } = body.blocks[number as usize];
            for phi in phis.range().rev() {
                self.define(body, body.phis[phi].value, position);
            }
            body.blocks[number as usize].live_in = self.live;
            if self.within != NONE {
                body.loops[self.within as usize].live |= self.live;
                if is_header {
                    cold_path();
                    self.close(body, self.within)?;
                }
            }
        }
        Ok(())
    }

    /// Starts at the end of a block, from what its edges read and what is live after them.
    #[cfg_attr(feature = "speed", inline(always))]
    fn leave(&mut self, body: &mut Body, number: u32) -> Result<(), OutOfMemory> {
        let BlockInfo { frequency, within, edges, ir, .. } = body.blocks[number as usize];
        (self.block, self.ir, self.block_end, self.frequency, self.hot_end) =
            (number, ir, body.end_of(number), frequency, 0);
        if within != self.within {
            cold_path();
            self.open(body, within)?;
        }
        if within != NONE {
            let it = &body.loops[within as usize];
            if frequency >= body.blocks[it.header as usize].frequency / 8 {
                self.hot_end = body.end_of(it.last);
            }
        }
        let mut live = SHARED;
        for edge in &body.edges[edges.range()] {
            let to = &body.blocks[edge.to as usize];
            if edge.to > number {
                live |= if to.within == within { to.live_in } else { self.live_into(body, edge.to) };
            }
        }
        self.live = live & self.taken;
        body.blocks[number as usize].live_out = self.live;
        if body.blocks[number as usize].has_arguments { self.arguments(body, edges) } else { Ok(()) }
    }

    /// What is live into a later block, with the words of the loops that the edge enters.
    #[inline(never)]
    fn live_into(&self, body: &Body, to: u32) -> u64 {
        let BlockInfo { mut live_in, mut within, .. } = body.blocks[to as usize];
        for _ in 0..MOST_ENTERED {
            match body.loops.get(within as usize) {
                Some(it) if it.header > self.block => (live_in, within) = (live_in | it.live, it.parent),
                _ => return live_in,
            }
        }
        u64::MAX
    }

    #[inline(never)]
    fn open(&mut self, body: &Body, mut within: u32) -> Result<(), OutOfMemory> {
        self.within = within;
        let (loops, open) = (&body.loops, &mut self.scratch.open);
        open.resize(loops.get(within as usize).map_or(0, |it| it.depth as usize + 1), NONE)?;
        while let Some(it) = loops.get(within as usize).filter(|it| open[it.depth as usize] != within) {
            open[it.depth as usize] = within;
            within = it.parent;
        }
        Ok(())
    }

    /// At a loop's header: settles its word, and lists the values from outside that it uses.
    #[inline(never)]
    fn close(&mut self, body: &mut Body, within: u32) -> Result<(), OutOfMemory> {
        let (end, start) = (body.end_of(body.loops[within as usize].last), body.wanted.count());
        let live = body.loops[within as usize].live & self.taken;
        for value in Bits(live & !SHARED).map(|bit| self.owners[bit]) {
            let it = &body.virtuals[value as usize];
            if it.next <= end {
                body.wanted.push((value, it.weight))?;
            }
        }
        while let Some(&(value, _, before)) = self.scratch.constants.last().filter(|it| it.1 == within) {
            if !OPTIMISE || before != CHEAP {
                body.wanted.push((value, body.virtuals[value as usize].weight.wrapping_sub(before)))?;
            } else if self.next_call > end {
                body.wanted.push((value, 0))?;
            }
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

    #[cfg_attr(feature = "speed", inline(always))]
    fn arguments(&mut self, body: &mut Body, edges: Run) -> Result<(), OutOfMemory> {
        for edge in edges.range().rev() {
            let Edge { to, arguments, .. } = body.edges[edge];
            let phis = body.blocks[to as usize].phis;
            let mut at = arguments as usize + phis.len();
            for phi in phis.range().rev() {
                at -= 1;
                let (mut value, first) = (body.arguments[at], body.arguments[at]);
                if value != NONE {
                    self.read(body, value, self.block_end, |named| value = named)?;
                    if value != first {
                        cold_path();
                        body.arguments[at] = value;
                    }
                    join(body, body.phis[phi].value, value)?;
                }
            }
        }
        Ok(())
    }

    /// Returns whether the flags are live before the instruction.
    #[cfg_attr(feature = "speed", inline(always))]
    fn inst(
        &mut self,
        body: &mut Body,
        inst: &mut MachineInst,
        position: u32,
        flags_after: bool,
    ) -> Result<bool, OutOfMemory> {
        let roles = self.roles.of(inst.row.into());
        if inst.marks.contains(Marks::DEAD) {
            cold_path();
            return Ok(flags_after);
        }
        let is_read = match roles.defs {
            0 => false,
            1 if SPEED => self.result(body, inst.slots[0], position),
            _ => {
                cold_path();
                self.results(body, inst, roles.defs, position)
            }
        };
        if !is_read
            && !inst.marks.contains(Marks::KEEP)
            && !roles.effects.intersects(Effects::STORES | Effects::ACTS)
            && if roles.effects.contains(Effects::WRITES_FLAGS) { !flags_after } else { roles.defs != 0 }
        {
            cold_path();
            inst.marks |= Marks::DEAD;
            return Ok(flags_after);
        }

        if inst.marks.contains(Marks::EXTRA) {
            cold_path();
            self.extra(body, inst, position)?;
        }
        // Last first, since the allocator takes next uses from the end of the list.
        each_slot!(down slot in roles.uses => {
            let operand = &mut inst.slots[slot];
            if Reg::of(*operand) == VIRTUAL {
                self.read(body, *operand >> 8, position, |named| *operand = named << 8 | VIRTUAL.slot())?;
            }
        });
        if roles.effects.contains(Effects::CONSTRAINS) {
            cold_path();
            if RARE {
                self.hint(body, inst, roles.uses, position);
            }
            inst.marks |= Marks::CONSTRAINED;
        } else if roles.tied != 0 {
            match inst.slots {
                [output, input, ..]
                    if SPEED && roles.tied == 1 && Reg::of(output) == VIRTUAL && Reg::of(input) == VIRTUAL =>
                {
                    inherit(body, input >> 8, output >> 8, position)
                }
                _ => self.hint(body, inst, roles.tied << 1, position),
            }
        }
        if flags_after {
            inst.marks |= Marks::FLAGS_AFTER;
        }
        if roles.effects.contains(Effects::READS_FLAGS) || flags_after && !roles.effects.contains(Effects::WRITES_FLAGS)
        {
            inst.marks |= Marks::FLAGS_BEFORE;
            return Ok(true);
        }
        Ok(false)
    }

    /// Notes what a slot writes, and says whether anything reads that.
    #[cfg_attr(feature = "speed", inline(always))]
    fn result(&mut self, body: &mut Body, operand: u32, position: u32) -> bool {
        Reg::of(operand) != VIRTUAL || self.define(body, operand >> 8, position)
    }

    #[inline(never)]
    fn results(&mut self, body: &mut Body, inst: &MachineInst, slots: u8, position: u32) -> bool {
        Bits(slots.into()).fold(false, |is_read, slot| is_read | self.result(body, inst.slots[slot % 8], position))
    }

    #[inline(never)]
    fn extra(&mut self, body: &mut Body, inst: &mut MachineInst, position: u32) -> Result<(), OutOfMemory> {
        inst.marks |= Marks::CONSTRAINED;
        let Extra { uses, defs, .. } = body.extras[inst.slots[7] as usize];
        for at in defs.range() {
            self.define(body, body.fixed[at] >> 8, position);
        }
        if inst.marks.contains(Marks::CALLS) {
            (self.crossed, self.next_call) = (self.crossed | self.live, position);
            body.calls.push(position)?;
            if self.within != NONE {
                let it = &mut body.loops[self.within as usize];
                it.calls = it.calls.saturating_add(self.frequency);
                if self.hot_end != 0 {
                    it.across_calls = [0, 1].map(|bank| it.across_calls[bank].max(it.defined[bank]));
                }
            }
        }
        for at in uses.range().rev() {
            let (mut value, reg) = (body.fixed[at] >> 8, Reg::of(body.fixed[at]));
            self.read(body, value, position, |named| value = named)?;
            body.fixed[at] = value << 8 | reg.slot();
            body.virtuals[value as usize].hint = reg;
        }
        Ok(())
    }

    /// Notes a use. If the value is another name, `rename` gets the one that is really read.
    #[cfg_attr(feature = "speed", inline(always))]
    fn read(
        &mut self,
        body: &mut Body,
        mut value: u32,
        position: u32,
        rename: impl FnOnce(u32),
    ) -> Result<(), OutOfMemory> {
        let it = &mut body.virtuals[value as usize];
        if it.end == 0 {
            if it.is(Facts::ALIAS) {
                cold_path();
                value = it.link.get();
                rename(value);
            }
            if body.virtuals[value as usize].end == 0 {
                return self.last_use(body, value, position);
            }
        }
        self.earlier_use(body, value, position)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn earlier_use(&mut self, body: &mut Body, value: u32, position: u32) -> Result<(), OutOfMemory> {
        let it = &mut body.virtuals[value as usize];
        if it.is(Facts::COSTLY) && self.hot_end != 0 && it.next > self.hot_end && position != self.block_end {
            cold_path();
            self.note_constant(it, value)?;
        }
        self.live |= 1u64.wrapping_shl(it.bit as u32);
        it.weight = it.weight.wrapping_add(self.frequency);
        body.nexts.push(core::mem::replace(&mut it.next, position.into()))
    }

    /// At the last use of a constant in a hot part of a loop: lists it, if it is worth a register there.
    #[inline(never)]
    fn note_constant(&mut self, it: &mut Virtual, value: u32) -> Result<(), OutOfMemory> {
        let is_costly = |constant| (self.backend.is_costly)(self.func[Value(value)].ty, &constant);
        if Constant::of(self.func, Value(value)).is_none_or(is_costly) {
            return self.scratch.constants.push((value, self.within, it.weight));
        } else if OPTIMISE && self.func[Value(value)].opcode != Opcode::ImplicitDef {
            return self.scratch.constants.push((value, self.within, CHEAP));
        }
        it.facts.remove(Facts::COSTLY);
        Ok(())
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn last_use(&mut self, body: &mut Body, value: u32, position: u32) -> Result<(), OutOfMemory> {
        let (ty, home) = (self.func[Value(value)].ty, self.func.block_of(Value(value)));
        let it = &mut body.virtuals[value as usize];
        describe(it, ty);
        it.end = position.into();
        if home != self.ir {
            if SPEED && (self.func[Value(value)].opcode as u8) < Opcode::Param as u8 && self.hot_end == 0 {
                (it.next, it.weight, it.facts) =
                    (position.into(), self.frequency, it.facts | Facts::REMADE | Facts::COSTLY);
                return body.nexts.push(Short::NONE);
            }
            return self.last_use_from_afar(body, value, position);
        }
        (it.next, it.weight) = (position.into(), self.frequency);
        self.undefined += 1;
        if self.within != NONE {
            self.count(&mut body.loops[self.within as usize], it.bank());
        }
        body.nexts.push(Short::NONE)
    }

    /// The last use of a value that is in no block, or in another.
    #[inline(never)]
    fn last_use_from_afar(&mut self, body: &mut Body, value: u32, position: u32) -> Result<(), OutOfMemory> {
        let (inst, it) = (&self.func[Value(value)], &mut body.virtuals[value as usize]);
        let home = match inst.opcode {
            Opcode::Param if !it.is(Facts::INCOMING) => 0,
            opcode if opcode as u8 <= Opcode::Param as u8 => {
                it.facts |= Facts::REMADE | Facts::COSTLY;
                return self.earlier_use(body, value, position);
            }
            _ => body.numbers.get(self.func.block_of(Value(value)).index()).copied().unwrap_or(self.block),
        };
        self.undefined += 1;
        (it.next, it.weight) = (position.into(), self.frequency);
        let bank = it.bank();
        if home != self.block && self.taken != u64::MAX {
            let bit = self.taken.trailing_ones();
            (self.taken, self.live, self.crossed) =
                (self.taken | 1 << bit, self.live | 1 << bit, self.crossed & !(1 << bit));
            (self.owners[bit as usize % 64], it.bit) = (value, bit as u8);
        } else if OPTIMISE && home != self.block {
            self.is_crowded = true;
        }
        if let Some(around) = body.blocks.get(home as usize).and_then(|it| body.loops.get_mut(it.within as usize)) {
            self.count(around, bank);
        }
        body.nexts.push(Short::NONE)?;
        if home != self.block && self.within != NONE && body.loops[self.within as usize].header > home {
            self.stretch(body, value, home);
        }
        Ok(())
    }

    /// Makes a value live to the end of the outermost open loop that does not hold its block.
    #[inline(never)]
    fn stretch(&self, body: &mut Body, value: u32, home: u32) {
        let (loops, open) = (&body.loops, &self.scratch.open);
        let outermost = open[open.partition_point(|&it| loops[it as usize].header <= home)];
        body.virtuals[value as usize].end = (body.end_of(loops[outermost as usize].last) + 1).into();
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn count(&self, it: &mut Loop, bank: usize) {
        it.defined[bank] += 1;
        if self.hot_end != 0 {
            it.pressure[bank] = it.pressure[bank].max(it.defined[bank]);
        }
    }

    /// Notes a definition, and says whether anything reads it.
    #[cfg_attr(feature = "speed", inline(always))]
    fn define(&mut self, body: &mut Body, value: u32, position: u32) -> bool {
        let it = &mut body.virtuals[value as usize];
        it.def = position.into();
        if it.end == 0 {
            cold_path();
            describe(it, self.func[Value(value)].ty);
            return false;
        }
        self.undefined = self.undefined.wrapping_sub(1);
        let crosses = if it.bit == Virtual::SHARED_BIT {
            it.end > self.next_call
        } else {
            let bit = 1u64.wrapping_shl(it.bit as u32);
            (self.live, self.taken) = (self.live & !bit, self.taken & !bit);
            self.crossed & bit != 0
        };
        if crosses {
            it.facts |= Facts::CROSSES;
        }
        if self.within != NONE {
            let defined = &mut body.loops[self.within as usize].defined[it.bank()];
            *defined = defined.saturating_sub(1);
        }
        true
    }
}

#[cfg_attr(feature = "speed", inline(always))]
fn describe(it: &mut Virtual, ty: Type) {
    if it.ty == Type::VOID {
        it.ty = ty;
    }
    if FLOATS && ty > Type::PTR {
        cold_path();
        it.facts.set(Facts::FLOAT, FLOAT_BANK.contains(ty));
    }
}
