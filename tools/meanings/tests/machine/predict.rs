//! Runs an instruction's meaning in the interpreter. Each use of the state is a call of the host, which notes it.

use crate::cases::Case;
use tablature_lower::isa::InstructionSet;
use tablature_meanings::ir::interpret::{Datum, Host, Interpreter, Memory, Options, Stop};
use tablature_meanings::ir::{
    Builder, Function, Module, Param, Rules, Signature, Symbol, SymbolKind, Type, Value, Verifier,
};
use tablature_meanings::prelude::Reg;
use tablature_meanings::{Environment, Event, Exit, Fetched, LiftError, Meanings};

/// A load or a store that happens.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: u64,
    pub bytes: usize,
    pub is_load: bool,
}

/// What a meaning says that a case does.
pub struct Outcome {
    /// The cells that it reads.
    pub reads: Vec<Reg>,
    /// The cells that it writes.
    pub writes: Vec<(Reg, Datum)>,
    pub accesses: Vec<Access>,
    pub window: Vec<u8>,
    /// The unspecified bits of the window.
    pub unspecified: Vec<u8>,
    /// Where it jumps to.
    pub jump: Option<u64>,
    pub event: Option<Event>,
    /// The context of the next instruction.
    pub context: u32,
}

impl Outcome {
    pub fn is_specified(&self) -> bool {
        self.writes.iter().all(|write| write.1.is_specified()) && self.unspecified == [0; crate::WINDOW_BYTES]
    }
}

/// What a call of the host stands for. Its arguments are its number, a guard, and then an address or a value or both.
#[derive(Clone, Copy)]
enum Step {
    Read(Reg),
    Write(Reg),
    Load,
    Store,
    Jump,
    Raise(Event),
}

struct Recorder<'a> {
    meanings: &'a Meanings,
    builder: Builder,
    host: Symbol,
    steps: Vec<Step>,
    reads: Vec<(Reg, Type, Value)>,
}

impl Recorder<'_> {
    fn call(&mut self, step: Step, guard: Option<Value>, operands: &[Value], result: Option<Type>) -> Option<Value> {
        let b = &mut self.builder;
        let first = [b.int(Type::I32, self.steps.len() as i64), guard.unwrap_or_else(|| b.int(Type::I1, -1))];
        let arguments = [&first, operands].concat();
        let params: Vec<Param> = arguments.iter().map(|&value| b.type_of(value).into()).collect();
        self.steps.push(step);
        let results = b.call(self.host, &Signature::new(&params, result.map(Param::from).as_slice()), &arguments);
        result.map(|_| results.get(0))
    }
}

impl Environment for Recorder<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn read(&mut self, cell: Reg) -> Value {
        if let Some(earlier) = self.reads.iter().find(|it| it.0 == cell) {
            return earlier.2;
        }
        let ty = self.meanings.banks.iter().filter(|bank| bank.first <= cell).max_by_key(|bank| bank.first).unwrap().ty;
        let value = self.call(Step::Read(cell), None, &[], Some(ty)).unwrap();
        self.reads.push((cell, ty, value));
        value
    }

    fn write(&mut self, cell: Reg, value: Value) {
        self.call(Step::Write(cell), None, &[value], None);
    }

    fn load(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value {
        self.call(Step::Load, guard, &[address], Some(ty)).unwrap()
    }

    fn store(&mut self, value: Value, address: Value, guard: Option<Value>) {
        self.call(Step::Store, guard, &[address, value], None);
    }
}

/// A lifted instruction.
pub struct Program {
    module: Module,
    function: Function,
    word: Type,
    steps: Vec<Step>,
    context: u32,
    pub fetched: Fetched,
    /// The cells that it reads.
    pub reads: Vec<(Reg, Type)>,
}

impl Program {
    /// None if the meaning declines the operands.
    pub fn lift(meanings: &Meanings, fetched: Fetched) -> Result<Option<Program>, String> {
        let (mut module, mut builder) = (Module::new(), Builder::new(meanings.word));
        let [own, host] = ["lifted", "host"].map(|name| module.declare(name, SymbolKind::Function).unwrap());
        builder.start(own, &Signature::new(&[], &[]));
        let mut recorder = Recorder { meanings, builder, host, steps: Vec::new(), reads: Vec::new() };
        let lifted = match meanings.lift_into(&fetched, &mut recorder) {
            Err(LiftError::Refused(..)) => return Ok(None),
            lifted => lifted.map_err(|error| error.to_string())?,
        };
        for (guard, exit) in lifted.exits {
            match exit {
                Exit::Jump(target, _) => recorder.call(Step::Jump, guard, &[target], None),
                Exit::Event(event) => recorder.call(Step::Raise(event), guard, &[], None),
                _ => return Err(format!("the tester does not know {exit:?}")),
            };
        }
        let Recorder { mut builder, steps, reads, .. } = recorder;
        builder.ret(&[]);
        builder.finish().map_err(|error| error.to_string())?;
        let (function, word) = (builder.into_function(), meanings.word);
        let reads = reads.iter().map(|read| (read.0, read.1)).collect();
        Ok(Some(Program { module, function, word, steps, context: lifted.context, fetched, reads }))
    }

    pub fn verify(&self, verifier: &mut Verifier) -> Result<(), String> {
        verifier.verify(&self.function, &self.module, &Rules::new(self.word)).map_err(|error| error.to_string())
    }

    /// The types of the lanes that it computes with.
    pub fn lanes(&self) -> impl Iterator<Item = Type> {
        let function = &self.function;
        function.blocks().flat_map(|block| function.insts(block)).map(|value| function[value].ty.lane())
    }

    /// Memory outside the window, which starts at `window`, reads as zeros.
    pub fn predict<S: InstructionSet>(&self, case: &Case<S>, window: u64) -> Result<Outcome, String> {
        let outcome = Outcome {
            reads: self.reads.iter().map(|read| read.0).collect(),
            writes: Vec::new(),
            accesses: Vec::new(),
            window: case.window.clone(),
            unspecified: vec![0; case.window.len()],
            jump: None,
            event: None,
            context: self.context,
        };
        let mut host = Player { steps: &self.steps, case, window, outcome };
        let functions = std::slice::from_ref(&self.function);
        Interpreter::new(&self.module, functions, Options::new(self.word), &mut host)
            .and_then(|mut interpreter| interpreter.call(self.function.symbol(), &[]))
            .map_err(|error| error.to_string())?;
        Ok(host.outcome)
    }
}

struct Player<'a, S> {
    steps: &'a [Step],
    case: &'a Case<S>,
    window: u64,
    outcome: Outcome,
}

fn specified(datum: &Datum) -> Result<u64, Stop> {
    datum.is_specified().then(|| datum.bits() as u64).ok_or(Stop::Unsupported("an unspecified guard or address"))
}

impl<S> Player<'_, S> {
    /// Notes an access, and gives its place in the window.
    fn access(&mut self, address: u64, ty: Type, is_load: bool) -> Option<std::ops::Range<usize>> {
        let bytes = ty.bits().div_ceil(8) as usize;
        self.outcome.accesses.push(Access { address, bytes, is_load });
        let start = usize::try_from(address.checked_sub(self.window)?).ok()?;
        (start <= self.outcome.window.len() - bytes).then(|| start..start + bytes)
    }
}

impl<S: InstructionSet> Host for Player<'_, S> {
    fn call(&mut self, _: &[u8], args: &[Datum], results: &[Param], _: &mut Memory) -> Result<Vec<Datum>, Stop> {
        if specified(&args[1])? == 0 {
            return Ok(results.iter().map(|result| Datum::unspecified(result.ty)).collect());
        }
        match self.steps[args[0].bits() as usize] {
            Step::Read(cell) => return Ok(vec![Datum::from_bytes(results[0].ty, self.case.bytes(cell))]),
            Step::Write(cell) => self.outcome.writes.push((cell, args[2].clone())),
            Step::Load => {
                let place = self.access(specified(&args[2])?, results[0].ty, true);
                return Ok(vec![Datum::from_bytes(results[0].ty, &self.outcome.window[place.unwrap_or(0..0)])]);
            }
            Step::Store => {
                if let Some(place) = self.access(specified(&args[2])?, args[3].ty(), false) {
                    self.outcome.window[place.clone()].copy_from_slice(&args[3].to_bytes());
                    self.outcome.unspecified[place].copy_from_slice(&args[3].unspecified_bytes());
                }
            }
            _ if self.outcome.jump.is_some() || self.outcome.event.is_some() => {}
            Step::Jump => (self.outcome.jump, self.outcome.context) = (Some(specified(&args[2])?), 0),
            Step::Raise(event) => self.outcome.event = Some(event),
        }
        Ok(Vec::new())
    }
}
