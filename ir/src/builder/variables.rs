//! Mutable variables, and the phis that they become.
//!
//! While a block is built, a variable's *stay* there holds what it was last set to. Reading it before that gives a
//! placeholder for what it held on entry. When all edges are known, each such stay asks its block's predecessors, which
//! adds stays for the blocks that the variable only passes through. A stay whose inputs are all one value is that value;
//! the others become phis. So no block needs sealing, and nothing recurses. Time and memory follow the sum of the
//! variables' live ranges, counted in blocks.

use super::{Builder, Operand};
use crate::flow::Flow;
use crate::verify::{Part, Subject, require};
use crate::*;

/// A mutable variable of the function being built. As an operand, it is what it holds there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Variable(u32);

/// A value, or with this bit set, what the stay of that number holds on entry.
type Source = u32;
const ENTRY: Source = 1 << 31;
/// What only unreachable blocks give, and the end of a list.
const NOTHING: u32 = u32::MAX;
/// Each sweep finds the needless phis of one more level of nesting, at least. Any that remain only cost time.
const SWEEPS: usize = 12;

#[derive(Clone, Copy, Debug)]
struct Stay {
    block: Block,
    variable: Variable,
    /// The variable's stay before this one.
    earlier: u32,
    /// What it holds at the end.
    last: Source,
    /// What it holds on entry, which is itself until another source is found.
    first: Source,
    /// The node for that, if there is one.
    node: Value,
    /// Its run in the inputs.
    inputs: (u32, u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    /// Each one's type and latest stay.
    declared: Buffer<(Type, u32)>,
    stays: Buffer<Stay>,
    inputs: Buffer<Source>,
    values: Buffer<Value>,
    blocks: Buffer<Block>,
}

impl Builder {
    /// A new variable. Until it is set, what it holds is unspecified.
    pub fn variable(&mut self, ty: Type) -> Variable {
        let variable = self.attempt(Subject::Named("variable"), |b| {
            require(ty != Type::VOID, "a variable cannot be `void`")?;
            b.variables.declared.push((ty, NOTHING))?;
            Ok(Variable(b.variables.declared.count() - 1))
        });
        variable.unwrap_or(Variable(NOTHING))
    }

    /// What a variable holds here.
    pub fn get(&mut self, variable: Variable) -> Value {
        let value = self.attempt(Subject::Named("get"), |b| b.operand(Part::Operand(0), variable.into(), Type::VOID));
        value.unwrap_or(Value::NONE)
    }

    /// Makes a variable hold a value from here on.
    pub fn set(&mut self, variable: Variable, value: impl Into<Operand>) {
        self.set_operand(variable, value.into());
    }

    fn set_operand(&mut self, variable: Variable, operand: Operand) {
        self.attempt(Subject::Named("set"), |b| {
            let ty = b.variables.type_of(variable);
            require(ty != Type::VOID, "this is no variable of this function")?;
            require(!b.has_ended(), "its block has ended; `switch_to` another first")?;
            let value = b.typed(Part::Operand(1), operand, ty)?;
            b.variables.stay(b.block, variable)?.last = value.0;
            Ok(())
        });
    }
}

/// The source that a value stands for.
fn source_of(function: &Function, value: Value) -> Source {
    let inst = &function[value];
    if inst.opcode == Opcode::FakeDef && function.block_of(value) == Block::NONE { inst.words[0] } else { value.0 }
}

impl Variables {
    pub fn clear(&mut self) {
        self.declared.clear();
        self.stays.clear();
        self.inputs.clear();
    }

    pub fn type_of(&self, variable: Variable) -> Type {
        self.declared.get(variable.0 as usize).map_or(Type::VOID, |&(ty, _)| ty)
    }

    fn add_stay(&mut self, block: Block, variable: Variable, earlier: u32) -> Result<u32, OutOfMemory> {
        let own = self.stays.count();
        let (first, last) = (ENTRY | own, ENTRY | own);
        self.stays.push(Stay { block, variable, earlier, last, first, node: Value::NONE, inputs: (0, 0) }).map(|()| own)
    }

    fn stay(&mut self, block: Block, variable: Variable) -> Result<&mut Stay, OutOfMemory> {
        let mut latest = self.declared[variable.0 as usize].1;
        if self.stays.get(latest as usize).is_none_or(|stay| stay.block != block) {
            latest = self.add_stay(block, variable, latest)?;
            self.declared[variable.0 as usize].1 = latest;
        }
        Ok(&mut self.stays[latest as usize])
    }

    pub fn get(&mut self, function: &mut Function, block: Block, variable: Variable) -> Result<Value, OutOfMemory> {
        let (ty, stay) = (self.type_of(variable), self.stay(block, variable)?);
        if stay.last & ENTRY != 0 {
            stay.node = function.add(Inst::new(Opcode::FakeDef, ty, [stay.first, 0, 0]))?;
            stay.last = stay.node.0;
        }
        Ok(Value(stay.last))
    }

    /// Replaces every placeholder with a phi or with the value that it stands for.
    pub fn resolve(&mut self, function: &mut Function, flow: &mut Flow) -> Result<(), OutOfMemory> {
        if self.stays.is_empty() {
            return Ok(());
        }
        for variable in 0..self.declared.count() {
            self.gather(function, flow, Variable(variable))?;
        }
        for sweep in 0..SWEEPS {
            // Stays are in order of their blocks where they were built, and against it where they were asked for.
            let count = self.stays.len();
            let order = (0..count).map(|at| if sweep % 2 == 0 { at } else { count - 1 - at });
            if !order.fold(false, |changed, at| self.simplify(function, at) | changed) {
                break;
            }
        }
        self.make_phis(function, flow)?;
        for block in function.blocks() {
            let mut at = function.first(block);
            while let Some(value) = at {
                let inst = function[value];
                for index in 0..inst.opcode.values() + function.list(&inst).len() {
                    let listed = index.checked_sub(inst.opcode.values());
                    let old = listed.map_or_else(|| inst.arg(index), |at| function.list(&inst)[at]);
                    if source_of(function, old) != old.0 {
                        let new = self.value(function, old.0, function[old].ty)?;
                        function.set_operand(value, index, new);
                    }
                }
                at = function.next(value);
            }
        }
        for stay in self.stays.iter().filter(|stay| stay.node != Value::NONE) {
            if function.block_of(stay.node) == Block::NONE {
                function.inst_mut(stay.node).opcode = Opcode::ImplicitDef;
            }
        }
        Ok(())
    }

    /// Finds the inputs of each of a variable's stays whose entry matters.
    fn gather(&mut self, function: &mut Function, flow: &mut Flow, variable: Variable) -> Result<(), OutOfMemory> {
        let ((ty, latest), added) = (self.declared[variable.0 as usize], self.stays.count());
        let is_own = |stays: &[Stay], at: u32| stays.get(at as usize).is_some_and(|stay| stay.variable == variable);
        // A block's marks are its last stay and its first. It has several if the builder left it and came back.
        let mut at = latest;
        while let Some(&Stay { block, earlier, last, .. }) = self.stays.get(at as usize) {
            let marks = &mut flow.vertices[block.index()].marks;
            if is_own(&self.stays, marks[0]) {
                self.stays[marks[1] as usize].inputs = (self.inputs.count(), 1);
                self.inputs.push(last)?;
            } else {
                marks[0] = at;
            }
            (marks[1], at) = (at, earlier);
        }
        let (mut built, mut asked) = (latest, added);
        loop {
            let at = match self.stays.get(built as usize) {
                Some(stay) => core::mem::replace(&mut built, stay.earlier),
                None if asked == self.stays.count() => return Ok(()),
                None => {
                    asked += 1;
                    asked - 1
                }
            };
            let (Stay { block, node, inputs, .. }, start) = (self.stays[at as usize], self.inputs.count());
            if node == Value::NONE && at < added || inputs.1 != 0 {
                continue;
            }
            if block.0 == 0 {
                self.inputs.push(function.constant(Inst::new(Opcode::ImplicitDef, ty, [0; 3]))?.0)?;
            }
            let mut edges = flow.edges_into(block);
            while let Some(from) = flow.next_predecessor(&mut edges) {
                let mark = &mut flow.vertices[from.index()].marks[0];
                if !is_own(&self.stays, *mark) {
                    *mark = self.add_stay(from, variable, NOTHING)?;
                }
                self.inputs.push(self.stays[*mark as usize].last)?;
            }
            self.stays[at as usize].inputs = (start, self.inputs.count() - start);
        }
    }

    /// The value, phi or `NOTHING` that a source is, as far as is known.
    fn find(&mut self, function: &Function, source: Source) -> Source {
        let start = if source & ENTRY == 0 { source_of(function, Value(source)) } else { source };
        let mut root = start;
        while let Some(stay) = self.stays.get((root ^ ENTRY) as usize).filter(|stay| stay.first != root) {
            root = stay.first;
        }
        let mut at = start;
        while at != root {
            at = core::mem::replace(&mut self.stays[(at ^ ENTRY) as usize].first, root);
        }
        root
    }

    /// Makes a stay the one source that all its inputs are, if there is one. Says whether it did.
    fn simplify(&mut self, function: &Function, at: usize) -> bool {
        let (Stay { first, inputs: (start, count), .. }, mut only) = (self.stays[at], NOTHING);
        if first != ENTRY | at as u32 {
            return false;
        }
        for input in start..start + count {
            match self.find(function, self.inputs[input as usize]) {
                source if source == first || source == NOTHING || source == only => {}
                source if only == NOTHING => only = source,
                _ => return false,
            }
        }
        self.stays[at].first = only;
        true
    }

    fn value(&mut self, function: &mut Function, source: Source, ty: Type) -> Result<Value, OutOfMemory> {
        let (root, undefined) = (self.find(function, source), Inst::new(Opcode::ImplicitDef, ty, [0; 3]));
        match self.stays.get_mut((root ^ ENTRY) as usize) {
            None if root == NOTHING => function.constant(undefined),
            None => Ok(Value(root)),
            Some(stay) if stay.node == Value::NONE => function.add(undefined).inspect(|&node| stay.node = node),
            Some(stay) => Ok(stay.node),
        }
    }

    fn make_phis(&mut self, function: &mut Function, flow: &Flow) -> Result<(), OutOfMemory> {
        for at in 0..self.stays.count() {
            let Stay { block, variable, first, inputs: (start, _), .. } = self.stays[at as usize];
            if first != ENTRY | at {
                continue;
            }
            let (ty, mut edges) = (self.type_of(variable), flow.edges_into(block));
            self.values.clear();
            self.blocks.clear();
            while let Some(from) = flow.next_predecessor(&mut edges) {
                let value = self.value(function, self.inputs[start as usize + self.values.len()], ty)?;
                self.values.push(value)?;
                self.blocks.push(from)?;
            }
            let words = [function.add_values(&self.values)?.0, function.add_blocks(&self.blocks)?.0, 0];
            let phi = self.value(function, first, ty)?;
            function.replace(phi, Inst::new(Opcode::Phi, ty, words));
            function.link(phi, block, function.first(block).unwrap_or(Value::NONE));
        }
        Ok(())
    }
}
