//! Mutable variables, and the phis that they become.
//!
//! While a block is built, a variable's *stay* there holds what it was last set to. Reading it before that gives a
//! placeholder for what it held on entry. When all edges are known, the variables are resolved one at a time. Each block
//! with a placeholder asks its predecessors, and so do those that the variable only passes through. A block whose inputs
//! are all one value has that value; the others get phis. So no block needs sealing, and nothing recurses.
//!
//! Time follows the sum of the variables' live ranges, counted in blocks. Memory follows the blocks and the stays only.

use super::{Builder, Operand};
use crate::verify::{Part, Subject, require};
use crate::*;

/// A mutable variable of the function being built. As an operand, it is what it holds there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Variable(u32);

/// A value, or with this bit set, what the variable holds on entry to the block of that number.
type Source = u32;
const ENTRY: Source = 1 << 31;
/// What only unreachable blocks give, and the end of a list.
const NOTHING: u32 = u32::MAX;
/// Each sweep finds the needless phis of one more level of nesting, at least. Any that remain only cost time.
const SWEEPS: usize = 12;

#[derive(Clone, Copy, Debug)]
struct Stay {
    block: Short,
    /// The variable's stay before this one.
    earlier: Short,
    /// What it holds at the end.
    last: Short,
    /// The placeholder for what it holds at the start, if there is one.
    node: Short,
}

/// A block, and what is known there of the variable that was last resolved in it.
#[derive(Clone, Copy, Debug)]
struct Visit {
    /// The latest edge into it.
    edge: u32,
    /// The list of its predecessors, which its phis share.
    predecessors: Blocks,
    variable: u32,
    /// What the variable holds at the end.
    last: Source,
    /// What it holds on entry, which is itself until another source is found.
    first: Source,
    /// The node for that, if there is one.
    node: Value,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    /// Each one's type and latest stay.
    declared: Buffer<(Type, u32)>,
    stays: Buffer<Stay>,
    visits: Buffer<Visit>,
    /// Each edge's source, and the edge before it into the same block.
    edges: Buffer<(Block, u32)>,
    /// The blocks on entry to which the variable being resolved matters.
    asked: Buffer<Block>,
    values: Buffer<Value>,
}

impl Builder {
    /// A new variable. Until it is set, what it holds is unspecified.
    pub fn variable(&mut self, ty: Type) -> Variable {
        let variable = self.attempt(&Subject::Named("variable"), |b| {
            require(ty != Type::VOID, "a variable cannot be `void`")?;
            b.variables.declared.push((ty, NOTHING))?;
            Ok(Variable(b.variables.declared.count() - 1))
        });
        variable.unwrap_or(Variable(NOTHING))
    }

    /// What a variable holds here.
    pub fn get(&mut self, variable: Variable) -> Value {
        let value = self.attempt(&Subject::Named("get"), |b| b.operand(Part::Operand(0), variable.into(), Type::VOID));
        value.unwrap_or(Value::NONE)
    }

    /// Makes a variable hold a value from here on.
    pub fn set(&mut self, variable: Variable, value: impl Into<Operand>) {
        self.set_operand(variable, value.into());
    }

    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn set_operand(&mut self, variable: Variable, operand: Operand) {
        self.attempt(&Subject::Named("set"), |b| {
            let ty = b.variables.type_of(variable);
            require(ty != Type::VOID, "this is no variable of this function")?;
            require(!b.has_ended(), "its block has ended; `switch_to` another first")?;
            let value = b.typed(Part::Operand(1), operand, ty)?;
            b.variables.stay(b.block, variable)?.last = value.0.into();
            Ok(())
        });
    }
}

/// If a value is a placeholder: the value that it stands for, or `NOTHING` until that is known; its variable; its block.
fn placeholder(function: &Function, value: Value) -> Option<[u32; 3]> {
    let inst = &function[value];
    (inst.opcode == Opcode::FakeDef && function.block_of(value) == Block::NONE).then_some(inst.words)
}

/// The value that a value stands for, as far as is known. It shortens the way there.
fn root(function: &mut Function, mut value: Value) -> Value {
    let mut root = value;
    while let Some([next, ..]) = placeholder(function, root).filter(|words| words[0] != NOTHING) {
        root = Value(next);
    }
    while value != root {
        value = Value(core::mem::replace(&mut function.inst_mut(value).words[0], root.0));
    }
    root
}

/// Makes a placeholder stand for a value. In code that never runs, that may be the placeholder itself.
fn forward(function: &mut Function, node: Value, to: Value) {
    let to = root(function, to);
    match function.inst_mut(node) {
        inst if to == node => *inst = Inst { opcode: Opcode::ImplicitDef, words: [0; 3], ..*inst },
        inst => inst.words[0] = to.0,
    }
}

impl Variables {
    pub fn clear(&mut self) {
        self.declared.clear();
        self.stays.clear();
        self.visits.clear();
        self.edges.clear();
    }

    /// Takes the room that a function has to spare, or gives it back. Without the feature `speed`, the lowerer uses it.
    pub fn share_rooms(&mut self, function: &mut Function, is_taken: bool) {
        if !cfg!(feature = "speed") {
            let (_, first, second) = function.rooms();
            Room::gather(&mut [first, self.stays.room()], is_taken.into());
            Room::gather(&mut [second, self.declared.room()], is_taken.into());
        }
    }

    pub fn type_of(&self, variable: Variable) -> Type {
        self.declared.get(variable.0 as usize).map_or(Type::VOID, |&(ty, _)| ty)
    }

    fn stay(&mut self, block: Block, variable: Variable) -> Result<&mut Stay, OutOfMemory> {
        let latest = &mut self.declared[variable.0 as usize].1;
        if self.stays.get(*latest as usize).is_none_or(|stay| stay.block != block.0) {
            if self.stays.len() == Short::MOST {
                return Err(OutOfMemory);
            }
            self.stays.push(Stay {
                block: block.0.into(),
                earlier: (*latest).into(),
                last: Short::NONE,
                node: Short::NONE,
            })?;
            *latest = self.stays.count() - 1;
        }
        Ok(&mut self.stays[*latest as usize])
    }

    pub fn get(&mut self, function: &mut Function, block: Block, variable: Variable) -> Result<Value, OutOfMemory> {
        let (ty, stay) = (self.type_of(variable), self.stay(block, variable)?);
        if stay.last == Short::NONE {
            stay.node = function.add(Inst::new(Opcode::FakeDef, ty, [NOTHING, variable.0, block.0]))?.0.into();
            stay.last = stay.node;
        }
        Ok(Value(stay.last.get()))
    }

    /// Notes an edge, unless it repeats one, among `blocks` blocks. A block's edges are noted together.
    pub fn add_edge(&mut self, from: Block, to: Block, blocks: usize) -> Result<(), OutOfMemory> {
        if self.stays.is_empty() {
            return Ok(());
        }
        let latest = &mut Self::sized(&mut self.visits, blocks)?[to.index()].edge;
        if self.edges.get(*latest as usize).is_none_or(|edge| edge.0 != from) {
            self.edges.push((from, core::mem::replace(latest, self.edges.count())))?;
        }
        Ok(())
    }

    fn sized(visits: &mut Buffer<Visit>, blocks: usize) -> Result<&mut [Visit], OutOfMemory> {
        let (predecessors, node) = (Blocks::NONE, Value::NONE);
        visits.resize(blocks, Visit { edge: NOTHING, predecessors, variable: NOTHING, last: 0, first: 0, node })?;
        Ok(visits)
    }

    /// Replaces every placeholder with a phi or with the value that it stands for.
    pub fn resolve(&mut self, function: &mut Function) -> Result<(), OutOfMemory> {
        if self.stays.is_empty() {
            return Ok(());
        }
        Self::sized(&mut self.visits, function.block_count())?;
        for variable in 0..self.declared.count() {
            self.gather(function, variable)?;
            for sweep in 0..SWEEPS {
                // Blocks tend to be asked against the flow, but not those of a loop.
                let (count, mut changed) = (self.asked.len(), false);
                for at in 0..count {
                    changed |= self.simplify(function, self.asked[if sweep % 2 == 0 { count - 1 - at } else { at }]);
                }
                if !changed {
                    break;
                }
            }
            for at in 0..self.asked.len() {
                self.settle(function, self.asked[at], self.declared[variable as usize].0)?;
            }
        }
        for value in (0..function.value_count() as u32).map(Value) {
            let inst = function[value];
            for index in 0..inst.opcode.values() + function.list(&inst).len() {
                let listed = index.checked_sub(inst.opcode.values());
                let old = listed.map_or_else(|| inst.arg(index), |at| function.list(&inst)[at]);
                let new = root(function, old);
                if new != old {
                    function.set_operand(value, index, new);
                }
            }
        }
        #[cfg(feature = "variables")]
        for at in 0..function.bindings.terms.len() {
            if let debug::Term::Value(value, bits) = function.bindings.terms[at] {
                function.bindings.terms[at] = debug::Term::Value(root(function, value), bits);
            }
        }
        for node in self.stays.iter().map(|stay| Value(stay.node.get())).filter(|&node| node != Value::NONE) {
            if function.block_of(node) == Block::NONE {
                function.inst_mut(node).opcode = Opcode::ImplicitDef;
            }
        }
        Ok(())
    }

    /// Makes a block's visit this variable's, with what it holds at the end, unless it is. Says whether it was not.
    fn enter(&mut self, block: Block, variable: u32, last: Source) -> bool {
        let visit = &mut self.visits[block.index()];
        let is_new = visit.variable != variable;
        if is_new {
            *visit = Visit { variable, last, first: ENTRY | block.0, node: Value::NONE, ..*visit };
        }
        is_new
    }

    /// Lists the blocks on entry to which a variable matters, and gives them and their predecessors their visits.
    fn gather(&mut self, function: &mut Function, variable: u32) -> Result<(), OutOfMemory> {
        self.asked.clear();
        let latest = self.declared[variable as usize].1;
        let mut at = latest;
        while let Some(&Stay { block, earlier, last, node }) = self.stays.get(at as usize) {
            let (block, last, node) = (Block(block.get()), Value(last.get()), Value(node.get()));
            self.enter(block, variable, last.0);
            // A block has several stays if the builder left it and came back.
            let later = core::mem::replace(&mut self.visits[block.index()].node, node);
            if later != Value::NONE {
                forward(function, later, last);
            }
            at = earlier.get();
        }
        at = latest;
        while let Some(&Stay { block, earlier, node, .. }) = self.stays.get(at as usize) {
            if node != Short::NONE && node == self.visits[block.index()].node.0 {
                self.asked.push(Block(block.get()))?;
            }
            at = earlier.get();
        }
        at = 0;
        while let Some(block) = self.asked.get(at as usize) {
            let mut edge = self.visits[block.index()].edge;
            while let Some(&(from, before)) = self.edges.get(edge as usize) {
                if self.enter(from, variable, ENTRY | from.0) {
                    self.asked.push(from)?;
                }
                edge = before;
            }
            at += 1;
        }
        Ok(())
    }

    /// The value, phi or `NOTHING` that the variable is at the end of a block, as far as is known.
    fn at_end(&mut self, function: &mut Function, block: Block) -> Source {
        let Visit { variable, mut last, .. } = self.visits[block.index()];
        if last & ENTRY == 0 {
            last = root(function, Value(last)).0;
            if let Some([_, owner, block]) = placeholder(function, Value(last))
                && owner == variable
            {
                last = ENTRY | block;
            }
        }
        self.find(last)
    }

    fn find(&mut self, mut source: Source) -> Source {
        let mut root = source;
        while let Some(visit) = self.visits.get((root ^ ENTRY) as usize).filter(|visit| visit.first != root) {
            root = visit.first;
        }
        while source != root {
            source = core::mem::replace(&mut self.visits[(source ^ ENTRY) as usize].first, root);
        }
        root
    }

    /// Gives a block the one source that all its inputs are, if there is one. Says whether it did.
    fn simplify(&mut self, function: &mut Function, block: Block) -> bool {
        let (Visit { first, mut edge, .. }, mut only) = (self.visits[block.index()], NOTHING);
        if first != ENTRY | block.0 || block.0 == 0 {
            return false;
        }
        while let Some(&(from, before)) = self.edges.get(edge as usize) {
            match self.at_end(function, from) {
                source if source == first || source == NOTHING || source == only => {}
                source if only == NOTHING => only = source,
                _ => return false,
            }
            edge = before;
        }
        self.visits[block.index()].first = only;
        true
    }

    /// The node for what [`Variables::find`] gave.
    fn value(&mut self, function: &mut Function, source: Source, ty: Type) -> Result<Value, OutOfMemory> {
        let undefined = Inst::new(Opcode::ImplicitDef, ty, [0; 3]);
        match self.visits.get_mut((source ^ ENTRY) as usize) {
            _ if source == NOTHING || source == ENTRY => function.constant(undefined),
            None => Ok(Value(source)),
            Some(visit) if visit.node == Value::NONE => function.add(undefined).inspect(|&node| visit.node = node),
            Some(visit) => Ok(visit.node),
        }
    }

    /// Makes a block's phi if it needs one, and else forwards its placeholder.
    fn settle(&mut self, function: &mut Function, block: Block, ty: Type) -> Result<(), OutOfMemory> {
        let (Visit { node, edge: latest, mut predecessors, .. }, source) =
            (self.visits[block.index()], self.find(ENTRY | block.0));
        let is_phi = source == ENTRY | block.0 && block.0 != 0;
        if !is_phi && node == Value::NONE {
            return Ok(());
        }
        let value = self.value(function, source, ty)?;
        if !is_phi {
            forward(function, node, value);
            return Ok(());
        }
        self.values.clear();
        let mut edge = latest;
        while let Some(&(from, before)) = self.edges.get(edge as usize) {
            let input = self.at_end(function, from);
            let input = self.value(function, input, ty)?;
            self.values.push(input)?;
            edge = before;
        }
        if predecessors == Blocks::NONE {
            let edges = core::iter::successors(self.edges.get(latest as usize), |edge| self.edges.get(edge.1 as usize));
            predecessors = function.add_blocks_from(self.values.len(), edges.map(|edge| edge.0))?;
            self.visits[block.index()].predecessors = predecessors;
        }
        let words = [function.add_values(&self.values)?.0, predecessors.0, 0];
        function.replace(value, Inst::new(Opcode::Phi, ty, words));
        function.link(value, block, function.first(block).unwrap_or(Value::NONE));
        Ok(())
    }
}
