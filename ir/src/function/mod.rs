//! A function in SSA form: flat arrays, indexed by 32-bit ids.
//!
//! Every value is a node: an [`Inst`] and its place in a block's doubly linked list. Constants and parameters
//! are nodes in no block. Use counts are kept as nodes come and go. A cleared function keeps its room, so a reused one
//! stops allocating. This file reads a function, and `edit` changes one.

mod edit;
mod trust;

pub use trust::Trust;

use crate::buffer::Buffer;
use crate::entities::*;
use crate::inst::Inst;
use crate::nodes::{Node, Nodes, Short};
use core::ops::Index;
use tablature_isa::Type;
use tablature_isa::generic::{Opcode, Traits};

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

/// A function's body. Its methods may panic on an id of another function.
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
    mark: trust::Mark,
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
    /// Its lifetime markers. Those of one block are in their order.
    #[doc(hidden)]
    pub markers: Buffer<Value>,
    /// The slot of the stack protector's canary, once the lowerer has added it.
    #[doc(hidden)]
    pub canary: StackSlot,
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
    #[cfg(feature = "variables")]
    #[doc(hidden)]
    pub bindings: crate::debug::Bindings,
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
            mark: trust::Mark::none(),
            symbol: Symbol::NONE,
            sig: Sig::NONE,
            params: Buffer::new(),
            slots: Buffer::new(),
            markers: Buffer::new(),
            canary: StackSlot::NONE,
            labels: Buffer::new(),
            personality: None,
            selectors: Buffer::new(),
            cpu: None,
            features: None,
            locations: Buffer::new(),
            #[cfg(feature = "variables")]
            bindings: crate::debug::Bindings::new(),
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

    /// The block that an instruction stands in; `None` for a constant or parameter.
    #[inline]
    pub fn parent(&self, value: Value) -> Option<Block> {
        Some(self.block_of(value)).filter(|&block| block != Block::NONE)
    }

    /// As [`Function::parent`], with `Block::NONE` for none.
    #[doc(hidden)]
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

/// What only the verifier, the printer and the lowerer ask.
#[doc(hidden)]
impl Function {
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
}
