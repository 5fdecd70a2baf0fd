//! The verifier: a function in, and the first rule that it breaks out.
//!
//! One walk over the blocks' last instructions gives the flow graph and its dominators. One walk over all instructions
//! then checks that each stands where it may, that its operands are defined on every path to it, that its types are
//! those of its row, and what `operands` says of its fields. Types that a row has admitted are remembered, so most
//! instructions cost one comparison. A warm verifier allocates nothing.

mod error;
mod operands;

pub use error::VerifyError;
pub(crate) use error::{Part, Problem, Subject, count, require, same_type, told};
pub(crate) use operands::{check_intrinsic, check_signature, check_types, parts_in};

use crate::flow::Flow;
use crate::{
    Block, Blocks, Buffer, CallKind, Function, Inst, IntrinsicId, Module, Opcode, Traits, Type, Value, classes,
};
use tablature_isa_macros::intrinsics::Table;
use tablature_isa_macros::typing::TypeExpr;

/// What a function is verified against.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Rules<'a> {
    /// The integer type as wide as a pointer.
    pub pointer: Type,
    /// The intrinsics.
    pub intrinsics: Table,
    /// The prefix of the target's own intrinsics. With none, any target's are allowed.
    pub prefix: Option<&'a str>,
    /// Whether the target has the feature of a name.
    pub has_feature: &'a dyn Fn(&str) -> bool,
    /// Whether symbols that the module lacks, and intrinsics that the table lacks, pass.
    #[doc(hidden)]
    pub allows_unknown: bool,
}

impl Rules<'_> {
    /// The rules of any target with pointers this wide, with the built-in intrinsics.
    pub fn new(pointer: Type) -> Self {
        Rules {
            pointer,
            intrinsics: tablature_isa::INTRINSICS,
            prefix: None,
            has_feature: &|_| true,
            allows_unknown: false,
        }
    }
}

/// Checks functions. Keep one for many functions: it reuses its buffers.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    flow: Flow,
    /// For each value, `SEEN` and `LATE`.
    states: Buffer<u8>,
    /// For each opcode, `WAYS` sets of result and operand types that its row admits where addresses are `pointer`.
    admitted: Buffer<u64>,
    pointer: Type,
    cases: Buffer<i64>,
    /// For each block that ends in `invoked`, the block that its call's results dominate, if there is one.
    landings: Buffer<Block>,
}

/// It has been checked.
const SEEN: u8 = 1;
/// It is a call that may unwind to a pad, or stands after one in its block: the pad does not have it.
const LATE: u8 = 2;
const WAYS: usize = 8;

/// One function's check.
struct Check<'a> {
    verifier: &'a mut Verifier,
    function: &'a Function,
    module: &'a Module,
    rules: &'a Rules<'a>,
    /// Whether a `bundlelock` is open.
    locked: bool,
}

impl Verifier {
    /// One that holds no heap yet.
    pub fn new() -> Verifier {
        Verifier::default()
    }

    /// Checks a function whose symbols are those of `module`. Unreachable blocks are allowed.
    #[inline(never)]
    pub fn verify(&mut self, function: &Function, module: &Module, rules: &Rules<'_>) -> Result<(), VerifyError> {
        if self.pointer != rules.pointer || self.admitted.is_empty() {
            self.admitted.reset(Opcode::COUNT * WAYS, u64::MAX)?;
            self.pointer = rules.pointer;
        }
        self.states.reset(function.value_count(), 0)?;
        let mut check = Check { verifier: self, function, module, rules, locked: false };
        check.header()?;
        check.edges()?;
        function.blocks().try_for_each(|block| check.block(block))?;
        function.vouch(crate::Trust::Verifier, rules.pointer);
        Ok(())
    }
}

impl Check<'_> {
    #[cold]
    fn fault(&self, value: Value, problem: Problem) -> VerifyError {
        let inst = &self.function[value];
        let subject = match self.rules.intrinsics.get(IntrinsicId(inst.words[1])) {
            Some(found) if classes::Intrinsic.contains(inst.opcode as u8) => Subject::Named(found.name()),
            _ => Subject::Opcode(inst.opcode),
        };
        VerifyError { at: Some(value), subject, problem }
    }

    fn header(&self) -> Result<(), Problem> {
        let function = self.function;
        require(function.block_count() > 0 && function.sig_count() > 0, "a function must have a block")?;
        let known = |symbol| self.rules.allows_unknown || self.module.get(symbol).is_some();
        let mut symbols = function.selectors.iter().flatten().chain(&function.personality).chain([&function.symbol]);
        require(symbols.all(|&symbol| known(symbol)), "a function's symbols must be those of its module")?;
        for &(symbol, block) in function.labels.iter() {
            let is_inner = (1..function.block_count()).contains(&block.index());
            require(known(symbol) && is_inner, "a label must name a block other than the entry")?;
        }
        let aligned = function.slots.iter().all(|slot| slot.align.is_power_of_two());
        require(aligned, "a stack slot's alignment must be a power of two")?;
        check_signature::<true>(&function.signature(function.sig))
    }

    fn edges(&mut self) -> Result<(), VerifyError> {
        let (function, mut invokes) = (self.function, false);
        self.verifier.flow.start(function.block_count())?;
        for block in function.blocks() {
            let last = function.last(block).ok_or(Problem::Rule("a block is empty, and must end in a terminator"))?;
            let inst = &function[last];
            let mut add = |target: Block| {
                require(target.index() < function.block_count(), "goes to a block that does not exist")?;
                require(target.0 != 0, "goes to the entry block, which nothing may")?;
                Ok(self.verifier.flow.add(block, target)?)
            };
            let outcome = match inst.opcode {
                Opcode::Jump => add(inst.target(0)),
                Opcode::Branch => add(inst.target(1)).and_then(|()| add(inst.target(2))),
                opcode if opcode.traits().contains(Traits::ENDS) => function.targets(inst).try_for_each(add),
                _ => Err(Problem::Rule("is last in its block, which must end in a terminator")),
            };
            outcome.map_err(|problem| self.fault(last, problem))?;
            invokes |= inst.opcode == Opcode::Invoked;
        }
        self.verifier.flow.find_dominators()?;
        self.verifier.landings.clear();
        if invokes { self.invokes() } else { Ok(()) }
    }

    /// Checks the shape of unwinding, and finds the values that pads do not have.
    #[cold]
    fn invokes(&mut self) -> Result<(), VerifyError> {
        let function = self.function;
        let is_pad = |block| {
            let mut opcodes = function.insts(block).map(|value| function[value].opcode);
            opcodes.find(|&opcode| opcode != Opcode::Phi) == Some(Opcode::LandingPad)
        };
        // Here a block's marks say whether it is a pad, and whether one edge alone enters it.
        for block in function.blocks() {
            let marks = [is_pad(block) as u32, (self.verifier.flow.entries(block) == 1) as u32];
            self.verifier.flow.vertices[block.index()].marks = marks;
        }
        self.verifier.landings.reset(function.block_count(), Block::NONE)?;
        for (block, last) in function.blocks().filter_map(|block| Some((block, function.last(block)?))) {
            let (inst, flow) = (&function[last], &self.verifier.flow);
            let mut outcome = function.targets(inst).enumerate().try_for_each(|(index, target)| {
                let unwinds = inst.opcode == Opcode::Invoked && index == 1;
                let holds = unwinds == (flow.vertices[target.index()].marks[0] == 1);
                require(holds, "a block must start with `landingpad` if and only if unwinding enters it")
            });
            if inst.opcode == Opcode::Invoked {
                let (normal, mut calls) = (inst.target(0), 0);
                for value in function.insts(block) {
                    let inst = &function[value];
                    calls += (inst.opcode == Opcode::Call && inst.small == CallKind::Invoke as u16) as usize;
                    self.verifier.states[value.index()] = if calls > 0 { LATE } else { 0 };
                }
                if flow.vertices[normal.index()].marks[1] == 1 && !flow.dominates(normal, block) {
                    self.verifier.landings[block.index()] = normal;
                }
                outcome = outcome.and(count(calls, "invoking calls in its block", 1));
            }
            outcome.map_err(|problem| self.fault(last, problem))?;
        }
        self.verifier.flow.vertices.iter_mut().for_each(|vertex| vertex.marks = [u32::MAX; 2]);
        Ok(())
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn block(&mut self, block: Block) -> Result<(), VerifyError> {
        let function = self.function;
        let mut at = function.first(block);
        while let Some(value) = at {
            at = function.next(value);
            if let Err(problem) = self.instruction(block, value, &function[value]) {
                return Err(self.fault(value, problem));
            }
            self.verifier.states[value.index()] |= SEEN;
        }
        match function.last(block) {
            Some(last) if self.locked => Err(self.fault(last, Problem::Rule("stands inside a locked bundle"))),
            _ => Ok(()),
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn instruction(&mut self, block: Block, value: Value, inst: &Inst) -> Result<(), Problem> {
        let (opcode, mut types) = (inst.opcode, inst.ty.code() as u64);
        let fixed = opcode.values();
        for index in 0..3 {
            if index < fixed {
                types = types << 16 | self.operand(block, inst.arg(index), index)?.code() as u64;
            }
        }
        if opcode.has_list() {
            if opcode == Opcode::Phi {
                return self.phi(block, value, inst);
            }
            for (index, &operand) in self.function.list(inst).iter().enumerate() {
                self.operand(block, operand, fixed + index)?;
            }
        }
        self.types(inst, types)?;
        self.fields(block, value, inst)
    }

    /// Checks an instruction's types against its row. `types` has those of its result and its fixed values.
    #[cfg_attr(feature = "speed", inline(always))]
    fn types(&mut self, inst: &Inst, types: u64) -> Result<(), Problem> {
        let way = types.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - WAYS.ilog2());
        let place = inst.opcode as usize * WAYS + way as usize;
        if self.verifier.admitted[place] == types { Ok(()) } else { self.new_types(inst, types, place) }
    }

    /// Types that lose their place move to the one beside it, so two that take turns are both remembered.
    #[cold]
    fn new_types(&mut self, inst: &Inst, types: u64, place: usize) -> Result<(), Problem> {
        let admitted = &mut self.verifier.admitted;
        if admitted[place ^ 1] != types {
            operands::check_row(self.function, inst, self.rules.pointer)?;
            // The types of a list are no part of the key, so they are checked each time.
            if inst.opcode.row().list.is_none_or(|(_, item)| item == TypeExpr::Free) {
                let displaced = core::mem::replace(&mut admitted[place], types);
                if displaced != u64::MAX {
                    admitted[place ^ 1] = displaced;
                }
            }
        }
        Ok(())
    }

    /// Checks that a value is defined at this point of `block`, and gives its type.
    #[cfg_attr(feature = "speed", inline(always))]
    fn operand(&mut self, block: Block, value: Value, index: usize) -> Result<Type, Problem> {
        let (home, state) = (self.function.block_of(value), self.verifier.states[value.index()]);
        let is_plain = match home {
            _ if home == block || home == Block::NONE => state & SEEN != 0,
            _ => state & LATE == 0 && self.verifier.flow.dominates(home, block),
        };
        if !is_plain {
            self.other_operand(block, value, index)?;
        }
        Ok(self.function[value].ty)
    }

    #[inline(never)]
    fn other_operand(&mut self, block: Block, value: Value, index: usize) -> Result<(), Problem> {
        let (home, part) = (self.function.block_of(value), Part::Operand(index as u32));
        if home == Block::NONE {
            let inst = &self.function[value];
            if !inst.opcode.traits().contains(Traits::FLOATS) {
                return Err(Problem::Part(part, "is an instruction that stands in no block"));
            }
            self.verifier.states[value.index()] = SEEN;
            self.types(inst, inst.ty.code() as u64)?;
            return self.constant(value, inst);
        }
        let flow = &self.verifier.flow;
        match self.verifier.landings.get(home.index()) {
            _ if !flow.is_reachable(block) => Ok(()),
            _ if home == block => Err(Problem::Part(part, "is used before it is defined")),
            Some(&normal) if normal != Block::NONE && flow.dominates(normal, block) => Ok(()),
            _ => Err(Problem::Part(part, "is not defined on every path to here")),
        }
    }

    #[inline(never)]
    fn phi(&mut self, block: Block, value: Value, inst: &Inst) -> Result<(), Problem> {
        let function = self.function;
        // A block's marks say whose predecessor it is, and which phi listed it last.
        match function.prev(value) {
            None => {
                let (mut edges, flow) = (self.verifier.flow.edges_into(block), &mut self.verifier.flow);
                while let Some(from) = flow.next_predecessor(&mut edges) {
                    flow.vertices[from.index()].marks[0] = block.0;
                }
            }
            Some(before) => require(function[before].opcode == Opcode::Phi, "must stand first in its block")?,
        }
        require(block.0 != 0 && inst.ty != Type::VOID, "must have a type, and cannot stand in the entry block")?;
        let (values, blocks) = (function.list(inst), function.block_list(Blocks(inst.words[1])));
        count(values.len(), "values", blocks.len())?;
        for (index, (&incoming, &from)) in values.iter().zip(blocks).enumerate() {
            let part = Part::Operand(index as u32);
            match self.verifier.flow.vertices.get_mut(from.index()).map(|vertex| &mut vertex.marks) {
                Some([of, last]) if *of == block.0 && *last != value.0 => *last = value.0,
                Some([of, _]) if *of == block.0 => return Err(Problem::Part(part, "repeats a predecessor")),
                _ => return Err(Problem::Part(part, "comes from a block that is no predecessor")),
            }
            if function.block_of(incoming) != from {
                self.operand(from, incoming, index)?;
            } else if self.verifier.states[incoming.index()] & LATE != 0
                && function.last(from).is_some_and(|last| function[last].target(1) == block)
            {
                return Err(Problem::Part(part, "is not defined when its call unwinds"));
            }
            same_type(part, function[incoming].ty, inst.ty)?;
        }
        count(blocks.len(), "predecessors listed", self.verifier.flow.vertices[block.index()].predecessors as usize)
    }
}
