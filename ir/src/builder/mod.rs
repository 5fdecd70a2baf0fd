//! The builder: calls in, one for each instruction, and a [`Function`] out.
//!
//! `methods` derives a method from each opcode's row, and all of them end in `Builder::build`. That types the
//! literals, checks the row, folds, reuses an equal instruction or appends a new one. `variables` turns mutable variables
//! into phis when the function is finished. The first failure is kept, and nothing is built after it. A warm builder
//! allocates nothing, and a program links only the rows of the methods that it calls.

#[cfg(feature = "variables")]
mod bindings;
mod calls;
mod fold;
mod methods;
mod variables;

pub use calls::Results;
pub use variables::Variable;

use crate::verify::{Part, Problem, Subject, check_signature, check_types, require, same_type, told};
use crate::*;
use arrayvec::ArrayVec;
use core::fmt;
use tablature_isa_macros::typing::{Bindings, TypeExpr, Typing};
use variables::Variables;

type Outcome<T> = Result<T, Problem>;

/// What an instruction can take, by `From`. A number has the type that the instruction's other operands imply.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Operand {
    /// A value.
    Value(Value),
    /// What a variable holds here.
    Variable(Variable),
    /// An integer, which must fit its type as signed or as unsigned.
    Int(i64),
    /// A float, as an `f64` and as an `f32`. Rounding it where it is made keeps soft floats out of firmware.
    #[doc(hidden)]
    Float(f64, f32),
    /// A symbol's address.
    Symbol(Symbol),
    /// A stack slot's address.
    Slot(StackSlot),
}

macro_rules! operands {
    ($($variant:ident: $($ty:ty)*;)*) => {$($(
        impl From<$ty> for Operand {
            #[inline]
            fn from(from: $ty) -> Operand {
                Operand::$variant(from.into())
            }
        }
    )*)*};
}

operands! { Value: Value; Variable: Variable; Int: i32 u32 i64 bool; Symbol: Symbol; Slot: StackSlot; }

impl From<f64> for Operand {
    #[inline]
    fn from(number: f64) -> Operand {
        Operand::Float(number, number as f32)
    }
}

impl From<f32> for Operand {
    #[inline]
    fn from(number: f32) -> Operand {
        Operand::Float(number.into(), number)
    }
}

/// The first misuse of a [`Builder`], or the heap's running out. It holds no heap, and displays as the name of the
/// instruction or method, and the cause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BuildError {
    error: VerifyError,
    location: u32,
}

impl BuildError {
    /// What [`Builder::set_location`] had last been given.
    pub fn location(&self) -> Location {
        Location(self.location)
    }

    /// Whether the heap ran out.
    pub fn is_out_of_memory(&self) -> bool {
        self.error.is_out_of_memory()
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl core::error::Error for BuildError {}

/// Builds functions, one after another. Each opcode is a method with its name in the text form.
///
/// No method fails where it is called: [`Builder::finish`] gives the first error. The builder checks types and the shape
/// of blocks; the [`Verifier`] checks the rest, such as that a value is defined on every path to its use.
///
/// ```
/// use tablature_ir::{Builder, IntCond, Module, Signature, SymbolKind, Type};
///
/// let mut module = Module::new();
/// let symbol = module.declare("factorial", SymbolKind::Function)?;
///
/// let mut b = Builder::new(Type::I64);
/// b.start(symbol, &Signature::new(&[Type::I32.into()], &[Type::I32.into()]));
/// let (n, product) = (b.variable(Type::I32), b.variable(Type::I32));
/// let [again, done] = b.blocks();
/// b.set(n, b.param(0));
/// b.set(product, 1);
/// b.jump(again);
///
/// b.switch_to(again);
/// let (times, less) = (b.mul(product, n), b.sub(n, 1));
/// b.set(product, times);
/// b.set(n, less);
/// let more = b.icmp(n, 1, IntCond::Sgt);
/// b.branch(more, again, done);
///
/// b.switch_to(done);
/// let result = b.get(product);
/// b.ret(&[result]);
/// assert_eq!(b.finish()?.block_count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    function: Function,
    pointer: Type,
    /// `Block::NONE` unless a function is being built.
    block: Block,
    error: Option<BuildError>,
    flags: Flags,
    location: u32,
    /// Pure instructions made lately, by a hash.
    recent: [Value; RECENT],
    variables: Variables,
}

const RECENT: usize = 32;

/// What `build` needs of an opcode's row.
struct Recipe {
    typing: Typing,
    item: TypeExpr,
}

/// Whether the lowerer relies on a rule for this instruction that the verifier checks and the builder does not.
#[inline]
fn has_unchecked_rules(inst: &Inst) -> bool {
    use Opcode::*;
    match inst.opcode {
        Load | Store | MemCopy | MemMove | MemSet => inst.mem().with_align(1).volatile() != Mem::aligned(1).volatile(),
        Call => inst.small > CallKind::Tail as u16,
        BSwap => !inst.ty.lane_bits().is_multiple_of(16),
        WideConst | Phi | Merge | BuildVector | BuildVectorTrunc | ConcatVectors | ShuffleVector | ThreadLocalAddr
        | VaStart | LandingPad | Invoked | BranchIndirect | BundleLock | BundleUnlock | Fence => true,
        opcode => opcode.is_in(&classes::MemOperation),
    }
}

impl Builder {
    /// A builder for a target on which `pointer` is the integer type of addresses. It holds no heap yet.
    pub fn new(pointer: Type) -> Builder {
        Builder {
            function: Function::new(),
            pointer,
            block: Block::NONE,
            error: None,
            flags: Flags::empty(),
            location: 0,
            recent: [Value::NONE; RECENT],
            variables: Variables::default(),
        }
    }

    /// The integer type as wide as a pointer.
    pub fn pointer(&self) -> Type {
        self.pointer
    }

    /// Starts the body of `symbol`, in its entry block. It drops the last function, and any error.
    pub fn start(&mut self, symbol: Symbol, signature: &Signature<'_>) {
        (self.block, self.error, self.flags, self.location) = (Block(0), None, Flags::empty(), 0);
        self.recent = [Value::NONE; RECENT];
        self.variables.clear();
        self.variables.share_rooms(&mut self.function, true);
        self.attempt(&Subject::Named("start"), |b| {
            b.function.start(symbol, signature)?;
            b.function.add_block()?;
            b.function.vouch(Trust::Builder, b.pointer);
            b.check_signature(signature)
        });
    }

    /// Gives the function, or the first error since [`Builder::start`]. Every block must have ended, but for those that
    /// are empty and that nothing goes to.
    pub fn finish(&mut self) -> Result<&mut Function, BuildError> {
        self.attempt(&Subject::Named("finish"), |b| {
            b.link_blocks()?;
            Ok(b.variables.resolve(&mut b.function)?)
        });
        self.block = Block::NONE;
        self.variables.share_rooms(&mut self.function, false);
        self.error.map_or(Ok(&mut self.function), Err)
    }

    /// The function so far. Until it is finished, it has no phis for variables.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Frees all the heap but the function's, and gives that.
    pub fn into_function(mut self) -> Function {
        self.function.spare = Default::default();
        self.function
    }

    /// A parameter, counted from 0. To use one that does not exist is an error.
    pub fn param(&self, index: usize) -> Value {
        self.function.params.get(index).copied().unwrap_or(Value::NONE)
    }

    /// A value's type; `void` if it is none of this function's.
    pub fn type_of(&self, value: Value) -> Type {
        if value.index() < self.function.value_count() { self.function[value].ty } else { Type::VOID }
    }

    /// A new block.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub fn block(&mut self) -> Block {
        self.attempt(&Subject::Named("block"), |b| Ok(b.function.add_block()?)).unwrap_or(Block::NONE)
    }

    /// Several new blocks.
    pub fn blocks<const N: usize>(&mut self) -> [Block; N] {
        core::array::from_fn(|_| self.block())
    }

    /// Goes on building at the end of a block. Blocks may be filled in any order.
    pub fn switch_to(&mut self, block: Block) {
        self.attempt(&Subject::Named("switch_to"), |b| {
            require(block.index() < b.function.block_count(), "this block does not exist")?;
            b.block = block;
            Ok(())
        });
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        self.block
    }

    /// Whether the current block has its terminator, so that it takes no more instructions.
    pub fn has_ended(&self) -> bool {
        self.block.index() < self.function.block_count()
            && self
                .function
                .last(self.block)
                .is_some_and(|last| self.function[last].opcode.traits().contains(Traits::ENDS))
    }

    /// A piece of the frame, of `size` bytes at a multiple of `align`. As an operand, it is its address.
    pub fn slot(&mut self, size: u64, align: Align) -> StackSlot {
        let slot = self.attempt(&Subject::Named("slot"), |b| {
            require(size <= u32::MAX.into(), "a slot must be smaller than 4 GiB")?;
            Ok(b.function.add_slot(SlotLayout { size: size as u32, align: 1 << align.log2() })?)
        });
        slot.unwrap_or(StackSlot::NONE)
    }

    /// Makes `label`, a [`SymbolKind::Label`] within this function, the address of a block.
    pub fn define_label(&mut self, label: Symbol, block: Block) {
        self.function.distrust();
        self.attempt(&Subject::Named("define_label"), |b| Ok(b.function.labels.push((label, block))?));
    }

    /// Names the routine that unwinding asks about this function's landing pads.
    pub fn set_personality(&mut self, routine: Symbol) {
        self.function.personality = Some(routine);
    }

    /// Gives the instructions from here on a source location, which the output maps code back to.
    pub fn set_location(&mut self, location: Location) {
        self.location = location.0;
    }

    /// Gives the next instruction these flags, as in `b.with(Flags::NSW).add(x, 1)`.
    pub fn with(&mut self, flags: Flags) -> &mut Builder {
        self.flags = flags;
        self
    }

    /// A constant of an integer or pointer type, which it must fit as signed or as unsigned.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.value(ty, Operand::Int(value))
    }

    /// A constant of `f32` or `f64`.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.value(ty, value)
    }

    /// An operand as a value, which must have the type `ty`.
    pub fn value(&mut self, ty: Type, operand: impl Into<Operand>) -> Value {
        let operand = operand.into();
        self.attempt(&Subject::Named("value"), |b| b.typed(Part::Operand(0), operand, ty)).unwrap_or(Value::NONE)
    }

    /// Fails the function for a reason of the caller's, unless it has failed already.
    #[doc(hidden)]
    pub fn fail(&mut self, subject: &'static str, reason: &'static str) {
        self.attempt::<()>(&Subject::Named(subject), |_| Err(Problem::Rule(reason)));
    }

    /// Runs a step unless one has failed, and keeps its failure.
    #[inline(always)]
    fn attempt<T>(&mut self, subject: &Subject, step: impl FnOnce(&mut Builder) -> Outcome<T>) -> Option<T> {
        if !self.is_open(subject) {
            return None;
        }
        step(self).inspect_err(|problem| self.keep(subject, problem)).ok()
    }

    /// Whether a function is being built, and nothing has failed.
    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn is_open(&mut self, subject: &Subject) -> bool {
        if self.block == Block::NONE && self.error.is_none() {
            self.keep(subject, &Problem::Rule(told("no function has been started")));
        }
        self.error.is_none()
    }

    #[cold]
    #[inline(never)]
    fn keep(&mut self, &subject: &Subject, &problem: &Problem) {
        self.error = Some(BuildError { error: VerifyError { at: None, subject, problem }, location: self.location });
    }

    fn check_signature(&mut self, signature: &Signature<'_>) -> Outcome<()> {
        if signature.params.iter().chain(signature.results).any(|it| it.passing.contains(Passing::JOINED)) {
            self.function.distrust();
        }
        check_signature::<false>(signature)
    }

    /// Checks the ends of blocks, and records their edges.
    fn link_blocks(&mut self) -> Outcome<()> {
        let function = &mut self.function;
        for block in function.blocks() {
            let Some(last) = function.last(block) else { continue };
            require(function[last].opcode.traits().contains(Traits::ENDS), "a block does not end in a terminator")?;
            for target in function.targets(&function[last]) {
                require(target.0 != 0, "a branch goes to the entry block, which nothing may")?;
                require(target.index() < function.block_count(), "a branch goes to a block that does not exist")?;
                require(function.last(target).is_some(), "a branch goes to an empty block")?;
                self.variables.add_edge(block, target, function.block_count())?;
            }
        }
        require(function.last(Block(0)).is_some(), "the entry block is empty")?;
        for block in function.blocks() {
            if function.last(block).is_none() {
                function.append(block, Inst::new(Opcode::Unreachable, Type::VOID, [0; 3]))?;
            }
        }
        Ok(())
    }

    /// The type that an operand has of itself; `void` for a number.
    fn own_type(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.type_of(value),
            Operand::Variable(variable) => self.variables.type_of(variable),
            Operand::Int(_) | Operand::Float(..) => Type::VOID,
            Operand::Symbol(_) | Operand::Slot(_) => Type::PTR,
        }
    }

    /// An operand's value. A number gets the type `ty`.
    fn operand(&mut self, part: Part, operand: Operand, ty: Type) -> Outcome<Value> {
        let is_known = self.own_type(operand) != Type::VOID;
        let function = &mut self.function;
        let float = |bits: u64| Inst::new(Opcode::FConst, ty, [bits as u32, (bits >> 32) as u32, 0]);
        Ok(match operand {
            Operand::Value(value) if is_known => value,
            Operand::Variable(variable) if is_known => self.variables.get(function, self.block, variable)?,
            Operand::Symbol(symbol) => function.symbol_addr(symbol, 0)?,
            Operand::Slot(slot) if slot.index() < function.slots.len() => {
                function.constant(Inst::new(Opcode::StackAddr, Type::PTR, [slot.0, 0, 0]))?
            }
            Operand::Value(_) | Operand::Variable(_) | Operand::Slot(_) => {
                return Err(Problem::Part(part, told("is no value of this function")));
            }
            _ if ty == Type::VOID => {
                return Err(Problem::Part(part, told("needs a type: make it with `int` or `float`")));
            }
            Operand::Float(_, number) if ty == Type::F32 => function.constant(float(number.to_bits().into()))?,
            Operand::Float(number, _) if ty == Type::F64 => function.constant(float(number.to_bits()))?,
            Operand::Int(number) if ty.is_int() && ty.bits() > 64 => {
                let low = function.int(Type::I64, number)?;
                self.place(Inst::unary(Opcode::SExt, ty, low))?
            }
            Operand::Int(number) if ty.is_int() || ty == Type::PTR => {
                let bits = if ty == Type::PTR { self.pointer } else { ty }.bits().clamp(1, 64);
                if number >> (bits - 1) != -1 && number >> (bits - 1) >> 1 != 0 {
                    return Err(Problem::Literal(part, ty));
                }
                function.int(ty, number)?
            }
            _ => return Err(Problem::Literal(part, ty)),
        })
    }

    fn typed(&mut self, part: Part, operand: Operand, ty: Type) -> Outcome<Value> {
        let value = self.operand(part, operand, ty)?;
        same_type(part, self.function[value].ty, ty).map(|()| value)
    }

    /// Builds `inst`, whose fields are set, and whose type is too if its operands do not give it.
    #[inline(never)]
    fn build(&mut self, recipe: &Recipe, inst: Inst, operands: &[Operand], list: &[Value]) -> Results {
        let built = self.attempt(&Subject::Opcode(inst.opcode), |b| b.try_build(recipe, inst, operands, list));
        built.unwrap_or(Results::NONE)
    }

    fn try_build(&mut self, recipe: &Recipe, mut inst: Inst, operands: &[Operand], list: &[Value]) -> Outcome<Results> {
        let (typing, mut bindings) = (&recipe.typing, Bindings::default());
        let (result, exprs) = (typing.results().first(), typing.params());
        result.inspect(|&&expr| bindings.learn(expr, inst.ty));
        exprs.iter().zip(operands).for_each(|(&expr, &operand)| bindings.learn(expr, self.own_type(operand)));
        let mut parts = ArrayVec::<_, 4>::new();
        for (index, (&expr, &operand)) in exprs.iter().zip(operands).enumerate().take(3) {
            let part = Part::Operand(index as u32);
            let value = self.operand(part, operand, typing.literal_type(&bindings, expr, self.pointer))?;
            inst.words[index] = value.0;
            _ = parts.try_push((part, expr, self.function[value].ty));
        }
        if let Some(&expr) = result {
            inst.ty = expr.resolve(&bindings).unwrap_or_default();
            _ = parts.try_push((Part::Result(0), expr, inst.ty));
        }
        let items = list.iter().zip(exprs.len() as u32..);
        let items = items.map(|(&value, index)| (Part::Operand(index), recipe.item, self.type_of(value)));
        check_types(typing, self.pointer, parts.iter().copied().chain(items))?;
        if inst.opcode.has_list() {
            inst.words[exprs.len()] = self.function.add_values(list)?.0;
        }
        inst.flags = core::mem::take(&mut self.flags);
        match typing.results() {
            [_, second] => self.append_all(inst, &mut second.resolve(&bindings).into_iter()),
            _ => self.place(inst).map(Results::one),
        }
    }

    /// A value that is `inst`: a constant, one that is there already, or a new instruction.
    fn place(&mut self, mut inst: Inst) -> Outcome<Value> {
        let traits = inst.opcode.traits();
        if traits.contains(Traits::FLOATS) {
            let is_known = inst.opcode != Opcode::StackAddr || inst.arg(0).index() < self.function.slots.len();
            require(is_known, "its slot does not exist")?;
            if has_unchecked_rules(&inst) {
                self.function.distrust();
            }
            return Ok(self.function.constant(inst)?);
        }
        let is_pure = !traits.intersects(Traits::LOADS | Traits::ACTS) && inst.opcode.values() > 0;
        if !is_pure || self.has_ended() {
            return self.append(inst);
        }
        if let Some(value) = fold::fold(&mut self.function, &mut inst)? {
            return Ok(value);
        }
        let [first, second, third] = inst.words;
        let key = (first << 16 ^ second << 8 ^ third ^ (inst.opcode as u32) << 24).wrapping_add(inst.small.into());
        let place = (key.wrapping_mul(0x9e37_79b9) >> (32 - RECENT.ilog2())) as usize;
        let earlier = self.recent[place];
        if earlier != Value::NONE
            && self.function.block_of(earlier) == self.block
            && (Inst { uses: 0, ..self.function[earlier] }) == inst
        {
            return Ok(earlier);
        }
        self.recent[place] = self.append(inst)?;
        Ok(self.recent[place])
    }

    #[inline(never)]
    fn append(&mut self, inst: Inst) -> Outcome<Value> {
        require(!self.has_ended(), "its block has ended; `switch_to` another first")?;
        if has_unchecked_rules(&inst) {
            self.function.distrust();
        }
        let value = self.function.append(self.block, inst)?;
        if self.location != 0 {
            self.function.set_location(value, self.location)?;
        }
        Ok(value)
    }

    /// Appends an instruction and its later results, whose ids follow its own.
    fn append_all(&mut self, inst: Inst, later: &mut dyn Iterator<Item = Type>) -> Outcome<Results> {
        let mut results = Results::one(self.append(inst)?);
        for ty in later {
            self.append(Inst::new(Opcode::Result, ty, [results.first.0, results.count, 0]))?;
            results.count += 1;
        }
        Ok(results)
    }
}
