//! Changes a function, and keeps its lists and use counts true.
//!
//! The hidden methods check nothing, and are for the builder, the readers and the legaliser. They take ids of this
//! function only.

use super::{Ends, Function, RECENT, SigData};
use crate::buffer::{Buffer, OutOfMemory, Room};
use crate::entities::*;
use crate::nodes::{Links, Node, Short};
use crate::{Flags, Inst, Opcode, Type};

type Result<T> = core::result::Result<T, OutOfMemory>;

impl Function {
    /// The items of a list of blocks, to repoint.
    pub fn block_list_mut(&mut self, list: Blocks) -> &mut [Block] {
        self.distrust();
        let length = self.block_pool[list.index()].index();
        &mut self.block_pool[list.index() + 1..][..length]
    }

    /// Takes back all that an instruction's flags promise, and gives what they were.
    pub fn drop_poison_flags(&mut self, value: Value) -> Flags {
        core::mem::take(&mut self.inst_mut(value).flags)
    }
}

#[doc(hidden)]
impl Function {
    /// Empties it, and starts the body of `symbol` with a `Param` node for each parameter. It has no block yet.
    pub fn start(&mut self, symbol: Symbol, signature: &Signature<'_>) -> Result<()> {
        self.distrust();
        self.nodes.clear();
        self.blocks.clear();
        self.value_pool.clear();
        self.block_pool.clear();
        self.case_pool.clear();
        self.byte_pool.clear();
        self.param_pool.clear();
        self.sigs.clear();
        self.params.clear();
        self.slots.clear();
        self.canary = StackSlot::NONE;
        self.markers.clear();
        self.labels.clear();
        self.selectors.clear();
        self.locations.clear();
        #[cfg(feature = "variables")]
        self.bindings.clear();
        self.recent = [Short::NONE; RECENT];
        (self.symbol, self.personality, self.cpu, self.features) = (symbol, None, None, None);
        self.sig = self.add_signature(signature)?;
        for (index, param) in signature.params.iter().enumerate() {
            let value = self.add(Inst::new(Opcode::Param, param.ty, [index as u32, 0, 0]))?;
            self.params.push(value)?;
        }
        Ok(())
    }

    #[inline]
    pub fn add_block(&mut self) -> Result<Block> {
        if !cfg!(feature = "large-functions") && self.blocks.len() == Short::MOST {
            return Err(OutOfMemory);
        }
        self.blocks.push(Ends { first: Value::NONE, last: Value::NONE })?;
        Ok(Block(self.blocks.count() - 1))
    }

    /// A node in no block. Its operands are counted as used.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn add(&mut self, inst: Inst) -> Result<Value> {
        self.push(inst, Value::NONE, Block::NONE)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn push(&mut self, inst: Inst, prev: Value, block: Block) -> Result<Value> {
        let value = Value(self.nodes.all.count());
        self.nodes
            .push(Inst { uses: 0, ..inst }, Links { prev: prev.0.into(), block: block.0.into(), ..Links::NONE })?;
        self.count_uses(&inst, 1);
        Ok(value)
    }

    /// A new instruction at the end of a block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn append(&mut self, block: Block, inst: Inst) -> Result<Value> {
        let prev = self.blocks[block.index()].last;
        let value = self.push(inst, prev, block)?;
        self.mark.outdate();
        let ends = &mut self.blocks[block.index()];
        ends.last = value;
        match self.nodes.links_mut(prev.index()) {
            Some(links) => links.next = value.0.into(),
            None => ends.first = value,
        }
        Ok(value)
    }

    /// A new instruction before another, with that one's location.
    #[cfg_attr(feature = "speed", inline)]
    pub fn insert_before(&mut self, before: Value, inst: Inst) -> Result<Value> {
        let Links { prev, block, .. } = *self.nodes.links(before.index());
        let (prev, block) = (Value(prev.get()), Block(block.get()));
        let value = self.push(inst, prev, block)?;
        self.join(block, value, before);
        self.join(block, prev, value);
        if let Some(&location @ 1..) = self.locations.get(before.index()) {
            self.set_location(value, location)?;
        }
        Ok(value)
    }

    /// Makes two nodes of a block neighbours. `Value::NONE` stands for its start or its end.
    #[cfg_attr(feature = "speed", inline(always))]
    fn join(&mut self, block: Block, first: Value, second: Value) {
        match self.nodes.links_mut(first.index()) {
            Some(links) => links.next = second.0.into(),
            None => self.blocks[block.index()].first = second,
        }
        match self.nodes.links_mut(second.index()) {
            Some(links) => links.prev = first.0.into(),
            None => self.blocks[block.index()].last = first,
        }
    }

    /// Puts a node that is in no block into `block`, before `next`, or last for `Value::NONE`.
    pub fn link(&mut self, value: Value, block: Block, next: Value) {
        let prev = match self.nodes.links_mut(next.index()) {
            Some(links) => Value(links.prev.get()),
            None => self.blocks[block.index()].last,
        };
        self.join(block, prev, value);
        self.join(block, value, next);
        if let Some(links) = self.nodes.links_mut(value.index()) {
            links.block = block.0.into();
        }
    }

    /// Takes an instruction out of its block. Its operands still count as used.
    #[cfg_attr(feature = "speed", inline)]
    pub fn unlink(&mut self, value: Value) {
        if let Some(links) = self.nodes.links_mut(value.index()) {
            let Links { prev, next, block } = core::mem::replace(links, Links::NONE);
            self.join(Block(block.get()), Value(prev.get()), Value(next.get()));
        }
    }

    /// Rooms for the lowerer to use: without `large-functions`, those of the links and the lists of values, which it
    /// is soon done with; and the two spare ones.
    pub fn rooms(&mut self) -> (Option<[Room<'_>; 2]>, Room<'_>, Room<'_>) {
        #[cfg(feature = "large-functions")]
        let read = None;
        #[cfg(not(feature = "large-functions"))]
        let read = Some([self.nodes.links.room(), self.value_pool.room()]);
        (read, self.spare.0.room(), self.spare.1.room())
    }

    /// Takes an instruction out of its block, and leaves an `undef` under its id.
    pub fn remove(&mut self, value: Value) {
        let old = self.vacate(value);
        self.count_uses(&old, -1);
    }

    /// The same, but gives back the instruction, whose operands still count as used.
    #[cfg_attr(feature = "speed", inline(always))]
    fn vacate(&mut self, value: Value) -> Inst {
        self.unlink(value);
        let inst = &mut self.nodes.all[value.index()].inst;
        core::mem::replace(inst, Inst { uses: inst.uses, ..Inst::new(Opcode::ImplicitDef, inst.ty, [0; 3]) })
    }

    /// Removes an instruction, and gives its operation to another node, which keeps its id, its place and its uses.
    pub fn transfer(&mut self, from: Value, to: Value) {
        let (new, inst) = (self.vacate(from), &mut self.nodes.all[to.index()].inst);
        let old = core::mem::replace(inst, Inst { uses: inst.uses, ..new });
        self.count_uses(&old, -1);
    }

    /// Gives a node another operation. It keeps its id, its place and its uses.
    #[cfg_attr(feature = "speed", inline)]
    pub fn replace(&mut self, value: Value, inst: Inst) {
        let old = self[value];
        self.nodes.all[value.index()].inst = Inst { uses: old.uses, ..inst };
        self.count_uses(&old, -1);
        self.count_uses(&inst, 1);
    }

    /// Changes one operand, counted as [`Function::operands`] gives them.
    pub fn set_operand(&mut self, value: Value, index: usize, operand: Value) {
        let inst = &mut self.nodes.all[value.index()].inst;
        let fixed = inst.opcode.values();
        let old = match index.checked_sub(fixed) {
            None => Value(core::mem::replace(&mut inst.words[index], operand.0)),
            Some(at) => core::mem::replace(&mut self.value_pool[inst.words[fixed] as usize + 1 + at], operand),
        };
        self.count_use(old, -1);
        self.count_use(operand, 1);
    }

    /// An instruction's flags and immediates, to change. Its opcode and value operands must stay.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn inst_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.nodes.all[value.index()].inst
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn count_use(&mut self, value: Value, change: i16) {
        let uses = &mut self.nodes.all[value.index()].inst.uses;
        if *uses != u16::MAX {
            *uses = uses.wrapping_add_signed(change);
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn count_uses(&mut self, inst: &Inst, change: i16) {
        let fixed = inst.opcode.values();
        if fixed > 0 {
            self.count_use(inst.arg(0), change);
            if fixed > 1 {
                self.count_use(inst.arg(1), change);
                if fixed > 2 {
                    self.count_use(inst.arg(2), change);
                }
            }
        }
        if inst.opcode.has_list() {
            self.count_list(inst.words[fixed] as usize, change);
        }
    }

    #[inline(never)]
    fn count_list(&mut self, list: usize, change: i16) {
        for at in 0..self.value_pool[list].index() {
            self.count_use(self.value_pool[list + 1 + at], change);
        }
    }

    /// A node for an operation that stands outside the stream: one made lately if it is equal, else a new one.
    #[cfg_attr(feature = "speed", inline)]
    pub fn constant(&mut self, inst: Inst) -> Result<Value> {
        let key = inst.words[0].wrapping_add(inst.words[1].wrapping_mul(61)) ^ (inst.ty.index() as u32) << 20;
        let place = ((key ^ (inst.opcode as u32) << 25).wrapping_mul(0x9e37_79b9) >> 27) as usize;
        if let Some(Node { inst: old, .. }) = self.nodes.all.get(self.recent[place].index())
            && (old.words, old.opcode, old.ty) == (inst.words, inst.opcode, inst.ty)
        {
            return Ok(Value(self.recent[place].get()));
        }
        let value = Value(self.nodes.all.count());
        self.nodes.push(Inst { uses: 0, ..inst }, Links::NONE)?;
        self.recent[place] = value.0.into();
        Ok(value)
    }

    /// The `const` of a type of up to 64 bits, from the low bits of `bits`. A pointer's are taken as they are.
    #[cfg_attr(feature = "speed", inline)]
    pub fn int(&mut self, ty: Type, bits: i64) -> Result<Value> {
        let spare = 64u32.wrapping_sub(ty.lane_bits()) & 63;
        let bits = bits << spare >> spare;
        self.constant(Inst::new(Opcode::Const, ty, [bits as u32, (bits >> 32) as u32, 0]))
    }

    #[inline]
    pub fn symbol_addr(&mut self, symbol: Symbol, offset: i64) -> Result<Value> {
        self.constant(Inst::new(Opcode::SymbolAddr, Type::PTR, [symbol.0, offset as u32, (offset >> 32) as u32]))
    }

    pub fn add_slot(&mut self, layout: SlotLayout) -> Result<StackSlot> {
        self.slots.push(layout)?;
        Ok(StackSlot(self.slots.count() - 1))
    }

    /// A list, whose items count as used once an instruction has it. No two instructions share one.
    #[cfg_attr(feature = "speed", inline)]
    pub fn add_values(&mut self, values: &[Value]) -> Result<Values> {
        Ok(Values(add_list(&mut self.value_pool, &[Value(values.len() as u32)], values)?))
    }

    #[cfg_attr(feature = "speed", inline)]
    pub fn add_blocks(&mut self, blocks: &[Block]) -> Result<Blocks> {
        Ok(Blocks(add_list(&mut self.block_pool, &[Block(blocks.len() as u32)], blocks)?))
    }

    /// Gives a phi one more input, in new lists.
    pub fn add_input(&mut self, phi: Value, value: Value, from: Block) -> Result<()> {
        let [values, blocks, _] = self[phi].words;
        let count = self.value_pool[values as usize].0;
        let values = lengthen(&mut self.value_pool, values, count, [Value(count + 1), value])?;
        let blocks = lengthen(&mut self.block_pool, blocks, count, [Block(count + 1), from])?;
        self.inst_mut(phi).words = [values, blocks, 0];
        self.count_use(value, 1);
        Ok(())
    }

    /// A list of the `count` blocks that an iterator gives.
    pub(crate) fn add_blocks_from(&mut self, count: usize, mut blocks: impl Iterator<Item = Block>) -> Result<Blocks> {
        let list = Blocks(self.block_pool.count());
        self.block_pool.push(Block(count as u32))?;
        blocks.try_for_each(|block| self.block_pool.push(block)).map(|()| list)
    }

    pub fn add_cases(&mut self, cases: &[Case]) -> Result<Cases> {
        Ok(Cases(add_list(&mut self.case_pool, &[Case { value: 0, block: Block(cases.len() as u32) }], cases)?))
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> Result<Bytes> {
        Ok(Bytes(add_list(&mut self.byte_pool, &(bytes.len() as u32).to_le_bytes(), bytes)?))
    }

    /// A run of bytes, from pieces of one size.
    pub fn add_chunks<const N: usize>(&mut self, mut chunks: impl ExactSizeIterator<Item = [u8; N]>) -> Result<Bytes> {
        let run = add_list(&mut self.byte_pool, &((N * chunks.len()) as u32).to_le_bytes(), &[])?;
        chunks.try_for_each(|chunk| self.byte_pool.extend(&chunk)).map(|()| Bytes(run))
    }

    /// A signature of at most 65,535 parameters and as many results.
    #[cfg_attr(feature = "speed", inline)]
    pub fn add_signature(&mut self, signature: &Signature<'_>) -> Result<Sig> {
        let Signature { params, results, convention, named, attributes } = *signature;
        let count = |list: &[Param]| u16::try_from(list.len()).map_err(|_| OutOfMemory);
        let start = add_list(&mut self.param_pool, params, results)?;
        self.sigs.push(SigData {
            start,
            params: count(params)?,
            results: count(results)?,
            convention,
            named,
            attributes,
        })?;
        Ok(Sig(self.sigs.count() - 1))
    }

    pub fn attributes_mut(&mut self, sig: Sig) -> &mut Attributes {
        &mut self.sigs[sig.index()].attributes
    }

    #[inline(never)]
    pub fn set_location(&mut self, value: Value, location: u32) -> Result<()> {
        self.locations.resize(self.locations.len().max(value.index() + 1), 0)?;
        self.locations[value.index()] = location;
        Ok(())
    }
}

fn lengthen<T: Copy>(pool: &mut Buffer<T>, list: u32, count: u32, [head, last]: [T; 2]) -> Result<u32> {
    let start = pool.count();
    pool.push(head)?;
    (list + 1..=list + count).try_for_each(|at| pool.push(pool[at as usize]))?;
    pool.push(last).map(|()| start)
}

#[inline]
fn add_list<T: Copy>(pool: &mut Buffer<T>, head: &[T], items: &[T]) -> Result<u32> {
    let start = pool.count();
    if !cfg!(feature = "speed") {
        return pool.extend(head).and_then(|()| pool.extend(items)).map(|()| start);
    }
    pool.reserve(head.len() + items.len())?;
    for &item in head.iter().chain(items) {
        pool.push(item)?;
    }
    Ok(start)
}
