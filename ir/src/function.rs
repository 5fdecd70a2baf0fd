//! A function in SSA form: flat arrays, indexed by 32-bit ids.
//!
//! Every value is a node: an [`Inst`] and its place in a block's doubly linked list. Constants and parameters
//! are nodes in no block. Use counts are kept as nodes come and go. A cleared function keeps its room, so a reused one
//! stops allocating.
//!
//! The editing methods here check nothing, and are for the builder, the readers and the legaliser. They take ids of
//! this function only.

use crate::buffer::{Buffer, OutOfMemory, Room};
use crate::entities::*;
use crate::inst::Inst;
use crate::nodes::{Links, Node, Nodes, Short};
use core::ops::Index;
use tablature_isa::Type;
use tablature_isa::generic::{Opcode, Traits};

type Result<T> = core::result::Result<T, OutOfMemory>;

#[derive(Clone, Copy, Debug)]
struct Ends {
    first: Value,
    last: Value,
}

#[derive(Clone, Copy, Debug)]
struct SigData {
    start: u32,
    params: u16,
    results: u16,
    convention: Convention,
    named: Option<u16>,
    attributes: Attributes,
}

/// Constants made lately, by a hash, so that most equal ones share a node.
const RECENT: usize = 32;

/// A function's body.
#[derive(Clone, Debug)]
pub struct Function {
    nodes: Nodes,
    blocks: Buffer<Ends>,
    /// In these pools, a list is its length and then its items.
    value_pool: Buffer<Value>,
    block_pool: Buffer<Block>,
    case_pool: Buffer<Case>,
    byte_pool: Buffer<u8>,
    param_pool: Buffer<Param>,
    sigs: Buffer<SigData>,
    recent: [Short; RECENT],
    /// Room that the builder and the lowerer use in turn.
    pub(crate) spare: (Buffer<u8>, Buffer<u8>),
    /// The symbol that it defines.
    #[doc(hidden)]
    pub symbol: Symbol,
    /// Its own signature, with its attributes.
    #[doc(hidden)]
    pub sig: Sig,
    /// A `Param` node for each parameter.
    #[doc(hidden)]
    pub params: Buffer<Value>,
    #[doc(hidden)]
    pub slots: Buffer<SlotLayout>,
    /// The label symbols that it defines, whose addresses `branchindirect` takes.
    #[doc(hidden)]
    pub labels: Buffer<(Symbol, Block)>,
    /// The routine that unwinding asks about its landing pads.
    #[doc(hidden)]
    pub personality: Option<Symbol>,
    /// The types of exception whose selectors its code knows: 1 for the first, and so on. `None` is any type.
    #[doc(hidden)]
    pub selectors: Buffer<Option<Symbol>>,
    /// Its own CPU and LLVM-style feature list, where they are not the module's.
    #[doc(hidden)]
    pub cpu: Option<Text>,
    #[doc(hidden)]
    pub features: Option<Text>,
    /// The user's source location of each value, 0 for none. It may be shorter than the values, and is empty if unused.
    #[doc(hidden)]
    pub locations: Buffer<u32>,
}

impl Default for Function {
    fn default() -> Self {
        Function::new()
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    #[cfg_attr(feature = "speed", inline(always))]
    fn index(&self, value: Value) -> &Inst {
        &self.nodes.all[value.index()].inst
    }
}

impl Function {
    /// An empty function, which holds no heap.
    pub const fn new() -> Function {
        Function {
            nodes: Nodes::new(),
            spare: (Buffer::new(), Buffer::new()),
            blocks: Buffer::new(),
            value_pool: Buffer::new(),
            block_pool: Buffer::new(),
            case_pool: Buffer::new(),
            byte_pool: Buffer::new(),
            param_pool: Buffer::new(),
            sigs: Buffer::new(),
            recent: [Short::NONE; RECENT],
            symbol: Symbol::NONE,
            sig: Sig::NONE,
            params: Buffer::new(),
            slots: Buffer::new(),
            labels: Buffer::new(),
            personality: None,
            selectors: Buffer::new(),
            cpu: None,
            features: None,
            locations: Buffer::new(),
        }
    }

    /// The symbol that it defines.
    pub fn symbol(&self) -> Symbol {
        self.symbol
    }

    /// Its parameters.
    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// Its own signature.
    pub fn own_signature(&self) -> Signature<'_> {
        self.signature(self.sig)
    }

    /// The source location of an instruction.
    pub fn location(&self, value: Value) -> crate::Location {
        crate::Location(self.locations.get(value.index()).copied().unwrap_or(0))
    }

    /// How many values it has, removed ones too. Every [`Value::index`] is below this.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn value_count(&self) -> usize {
        self.nodes.all.len()
    }

    /// How many blocks it has.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Its blocks, the entry first.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.count()).map(Block)
    }

    /// A block's instructions, in order.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> {
        core::iter::successors(self.first(block), |&value| self.next(value))
    }

    /// A block's first instruction.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn first(&self, block: Block) -> Option<Value> {
        some(self.blocks[block.index()].first)
    }

    /// A block's last instruction.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn last(&self, block: Block) -> Option<Value> {
        some(self.blocks[block.index()].last)
    }

    /// The next instruction in the same block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn next(&self, value: Value) -> Option<Value> {
        some(Value(self.nodes.links(value.index()).next.get()))
    }

    /// The instruction before, in the same block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn prev(&self, value: Value) -> Option<Value> {
        some(Value(self.nodes.links(value.index()).prev.get()))
    }

    /// The block that an instruction stands in; `Block::NONE` for a constant or parameter.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn block_of(&self, value: Value) -> Block {
        Block(self.nodes.links(value.index()).block.get())
    }

    /// The type that an instruction's opcode is keyed by.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn controlling_type(&self, inst: &Inst) -> Type {
        if inst.opcode.traits().contains(Traits::BY_OPERAND) { self[inst.arg(0)].ty } else { inst.ty }
    }

    /// A value's bits, sign-extended, if it is a `const`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn as_const(&self, value: Value) -> Option<i64> {
        let inst = &self[value];
        (inst.opcode == Opcode::Const).then(|| inst.int(0))
    }

    /// An instruction's value list; empty if its opcode has none.
    #[cfg_attr(feature = "speed", inline)]
    pub fn list(&self, inst: &Inst) -> &[Value] {
        if inst.opcode.has_list() { self.values(Values(inst.words[inst.opcode.values()])) } else { &[] }
    }

    /// An instruction's fixed values, and then its list.
    #[inline]
    pub fn operands<'a>(&'a self, inst: &'a Inst) -> impl Iterator<Item = Value> {
        inst.words[..inst.opcode.values()].iter().map(|&word| Value(word)).chain(self.list(inst).iter().copied())
    }

    /// An instruction's result by number. Later ones are the `result` nodes right after it, which may be left out.
    pub fn result(&self, value: Value, index: u32) -> Option<Value> {
        if index == 0 {
            return Some(value);
        }
        core::iter::successors(self.next(value), |&at| self.next(at))
            .take_while(|&at| self[at].opcode == Opcode::Result)
            .find(|&at| self[at].words[1] == index)
    }

    /// The blocks that an instruction may go to, with repeats. A switch's default is first.
    #[cfg(not(feature = "speed"))]
    pub fn targets(&self, inst: &Inst) -> impl Iterator<Item = Block> {
        let (inst, mut next) = (*inst, 0);
        core::iter::from_fn(move || (self.target(&inst, next), next += 1).0)
    }

    #[cfg(not(feature = "speed"))]
    #[inline(never)]
    fn target(&self, inst: &Inst, index: usize) -> Option<Block> {
        let (first, count) = match inst.opcode {
            Opcode::Jump => (0, 1),
            Opcode::Branch => (1, 2),
            Opcode::Invoked => (0, 2),
            Opcode::Switch if index > 0 => return Some(self.cases(Cases(inst.words[1])).get(index - 1)?.block),
            Opcode::Switch => (2, 1),
            Opcode::BranchTable | Opcode::BranchIndirect => {
                return self.block_list(Blocks(inst.words[1])).get(index).copied();
            }
            _ => return None,
        };
        (index < count).then(|| inst.target(first + index))
    }

    /// The blocks that an instruction may go to, with repeats. A switch's default is first.
    #[cfg(feature = "speed")]
    #[inline]
    pub fn targets(&self, inst: &Inst) -> impl Iterator<Item = Block> {
        let [first, second, third] = inst.words;
        let (fixed, count, blocks, cases): ([u32; 2], usize, &[Block], &[Case]) = match inst.opcode {
            Opcode::Jump => ([first, 0], 1, &[], &[]),
            Opcode::Branch => ([second, third], 2, &[], &[]),
            Opcode::Invoked => ([first, second], 2, &[], &[]),
            Opcode::Switch => ([third, 0], 1, &[], self.cases(Cases(second))),
            Opcode::BranchTable | Opcode::BranchIndirect => ([0; 2], 0, self.block_list(Blocks(second)), &[]),
            _ => ([0; 2], 0, &[], &[]),
        };
        fixed
            .into_iter()
            .take(count)
            .map(Block)
            .chain(blocks.iter().copied())
            .chain(cases.iter().map(|case| case.block))
    }

    /// The items of a list of values.
    #[inline]
    pub fn values(&self, list: Values) -> &[Value] {
        &self.value_pool[list.index() + 1..][..self.value_pool[list.index()].index()]
    }

    /// The items of a list of blocks.
    #[inline]
    pub fn block_list(&self, list: Blocks) -> &[Block] {
        &self.block_pool[list.index() + 1..][..self.block_pool[list.index()].index()]
    }

    /// The items of a list of blocks, to repoint.
    pub fn block_list_mut(&mut self, list: Blocks) -> &mut [Block] {
        let length = self.block_pool[list.index()].index();
        &mut self.block_pool[list.index() + 1..][..length]
    }

    /// A switch's cases.
    #[inline]
    pub fn cases(&self, list: Cases) -> &[Case] {
        &self.case_pool[list.index() + 1..][..self.case_pool[list.index()].block.index()]
    }

    /// A run of bytes.
    #[inline]
    pub fn bytes(&self, run: Bytes) -> &[u8] {
        match self.byte_pool.get(run.index()..).and_then(<[u8]>::split_first_chunk) {
            Some((length, rest)) => &rest[..u32::from_le_bytes(*length) as usize],
            None => &[],
        }
    }

    /// A signature.
    #[cfg_attr(feature = "speed", inline)]
    pub fn signature(&self, sig: Sig) -> Signature<'_> {
        let SigData { start, params, results, convention, named, attributes } = self.sigs[sig.index()];
        let (params, rest) = self.param_pool[start as usize..].split_at(params as usize);
        Signature { params, results: &rest[..results as usize], convention, named, attributes }
    }

    /// Its own attributes.
    #[inline]
    pub fn attributes(&self) -> Attributes {
        self.sigs.get(self.sig.index()).map_or(Attributes::empty(), |sig| sig.attributes)
    }
}

#[cfg_attr(feature = "speed", inline(always))]
fn some(value: Value) -> Option<Value> {
    (value != Value::NONE).then_some(value)
}

#[doc(hidden)]
impl Function {
    /// Empties it, and starts the body of `symbol` with a `Param` node for each parameter. It has no block yet.
    pub fn start(&mut self, symbol: Symbol, signature: &Signature<'_>) -> Result<()> {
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
        self.labels.clear();
        self.selectors.clear();
        self.locations.clear();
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

    pub fn cases_mut(&mut self, list: Cases) -> &mut [Case] {
        let length = self.case_pool[list.index()].block.index();
        &mut self.case_pool[list.index() + 1..][..length]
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

    /// The opcode of a node, if there is one with this id.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn opcode_of(&self, value: Value) -> Option<Opcode> {
        self.nodes.all.get(value.index()).map(|node| node.inst.opcode)
    }

    /// An instruction and the one before it, or `Value::NONE`; nothing for that.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn with_prev(&self, value: Value) -> Option<(&Inst, Value)> {
        self.nodes.all.get(value.index()).map(|node| (&node.inst, Value(self.nodes.links(value.index()).prev.get())))
    }

    /// The id of one of [`Function::all_insts`].
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn id_of(&self, inst: &Inst) -> Value {
        Value(
            (core::ptr::from_ref(inst).addr().wrapping_sub(self.nodes.all.as_ptr().addr()) / size_of::<Node>()) as u32,
        )
    }

    /// Every node, in the order of their ids.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn all_insts(&self) -> impl Iterator<Item = &Inst> {
        self.nodes.all.iter().map(|node| &node.inst)
    }

    /// The parameters and results of all signatures.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn all_params(&self) -> &[Param] {
        &self.param_pool
    }

    /// The attributes that any signature has.
    pub fn all_attributes(&self) -> Attributes {
        self.sigs.iter().fold(Attributes::empty(), |all, sig| all | sig.attributes)
    }

    /// The most results that a signature has.
    #[inline]
    pub fn most_results(&self) -> u16 {
        self.sigs.iter().fold(0, |most, sig| most.max(sig.results))
    }

    pub fn sig_count(&self) -> usize {
        self.sigs.len()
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
