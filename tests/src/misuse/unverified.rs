//! Functions that the builder accepts, and that break the rules that only the verifier checks.

use super::Tape;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tablature_lower::ir::*;
use tablature_lower::output::{Object, Split};
use tablature_lower::{Context, Machine};

const TYPES: [Type; 14] = {
    use Type as T;
    let (odd, mask) = (T::int(72).unwrap(), T::vector(T::I1, 4).unwrap());
    let wide = T::vector(T::I32, 6).unwrap();
    [T::I32, T::I32, T::PTR, T::I1, T::I8, T::I64, T::I128, odd, T::F32, T::F64, T::I32X4, T::I8X16, mask, wide]
};

/// Builds a function from some bytes and lowers it, with no verifier. That must end in code or an error, and never panic.
/// Says whether the verifier would have refused it.
pub fn lower_unverified(bytes: &[u8]) -> bool {
    let mut tape = Tape(bytes);
    let machine = tape.machine();
    let Some((module, function)) = build(machine, &mut tape, true) else { return false };
    let lower = || {
        let (mut function, mut object) = (function.clone(), Object::new(machine, Split::empty()));
        if let Ok(code) = Context::new().compile(&machine.target(), &module, &mut function) {
            _ = object.add_function(&module, &function, code).map(|()| object.into_elf(&module));
        }
    };
    let lowered = catch_unwind(AssertUnwindSafe(lower));
    let verified = machine.verify(&mut Verifier::new(), &function, &module);
    assert!(
        lowered.is_ok(),
        "for {}, where {verified:?}:\n{}",
        machine.platform.name,
        text::function(&module, &function)
    );
    verified.is_err()
}

/// A function that uses all of the builder if it `is_wild`, and else only arithmetic, memory, variables and calls.
pub(super) fn build(machine: Machine, tape: &mut Tape<'_>, is_wild: bool) -> Option<(Module, Function)> {
    let (mut module, mut other) = (Module::new(), Module::new());
    let own = module.declare("f", SymbolKind::Function).ok()?;
    let kinds = [("g", SymbolKind::Function), ("d", SymbolKind::Data), ("l", SymbolKind::Label { within: own })];
    let mut symbols: Vec<_> = kinds.iter().flat_map(|&(name, kind)| module.declare(name, kind)).collect();
    if is_wild && tape.one_in(8) {
        symbols.extend((0..9).flat_map(|at| other.declare(format!("foreign{at}"), SymbolKind::Data)).last());
    }
    let (b, results, values, variables, blocks) = (Builder::new(machine.pointer()), vec![], vec![], vec![], vec![]);
    let mut maker = Maker { tape, b, is_wild, rare_odds: 3, symbols, results, values, variables, blocks };
    let (params, results) = (maker.params(6), maker.params(3));
    let signature = maker.signature(&params, &results);
    maker.b.start(own, &signature);
    maker.rare_odds = maker.tape.pick(&[3, 10, 40]);
    maker.results = results.iter().map(|result| result.ty).collect();
    maker.values = (0..params.len()).map(|at| maker.b.param(at)).collect();
    maker.blocks = (0..1 + maker.tape.below(7)).map(|_| maker.b.block()).collect();
    maker.variables = [Type::I32, Type::PTR, Type::I64].map(|ty| maker.b.variable(ty)).to_vec();
    for block in [maker.b.current_block()].into_iter().chain(maker.blocks.clone()) {
        maker.b.switch_to(block);
        maker.fill();
    }
    maker.b.finish().ok()?;
    Some((module, maker.b.into_function()))
}

struct Maker<'a, 'b> {
    tape: &'a mut Tape<'b>,
    b: Builder,
    is_wild: bool,
    /// How seldom it makes what is not plain. The lowerer verifies most functions that have such a thing.
    rare_odds: usize,
    symbols: Vec<Symbol>,
    results: Vec<Type>,
    /// What may be used. In a wild function that is all so far, wherever it stands.
    values: Vec<Value>,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
}

impl Maker<'_, '_> {
    fn fill(&mut self) {
        let known = self.values.len();
        for _ in 0..self.tape.below(10) {
            self.attempt(if self.is_wild { Self::any_step } else { Self::plain_step });
        }
        self.attempt(Self::end);
        if !self.b.has_ended() {
            self.b.unreachable();
        }
        if !self.is_wild {
            self.values.truncate(known);
        }
    }

    /// Takes a step back if the builder refuses it.
    fn attempt(&mut self, step: fn(&mut Self)) {
        let (before, known) = (self.b.clone(), self.values.len());
        step(self);
        let probe = self.b.int(Type::I32, 0);
        if self.b.type_of(probe) == Type::VOID {
            self.b = before;
            self.values.truncate(known);
        }
    }

    fn ty(&mut self) -> Type {
        self.tape.pick(&TYPES)
    }

    fn value(&mut self, ty: Type) -> Value {
        let known: Vec<_> = self.values.iter().rev().copied().filter(|&value| self.b.type_of(value) == ty).collect();
        match self.tape.one_in(5) {
            false if !known.is_empty() => self.tape.pick(&known),
            _ if ty == Type::PTR => self.b.value(ty, self.tape.pick(&self.symbols)),
            _ if ty.is_int() => self.b.int(ty, self.tape.below(2) as i64),
            _ => self.b.undef(ty),
        }
    }

    fn list(&mut self, ty: Type) -> Vec<Value> {
        (0..self.tape.below(6)).map(|_| self.value(ty)).collect()
    }

    fn block(&mut self) -> Block {
        self.tape.pick(&self.blocks)
    }

    fn targets(&mut self) -> Vec<Block> {
        (0..self.tape.below(5)).map(|_| self.block()).collect()
    }

    fn params(&mut self, bound: usize) -> Vec<Param> {
        let count = self.tape.below(bound);
        let param = |_| {
            let mut param = Param::new(self.ty());
            if self.is_wild && self.tape.one_in(2 * self.rare_odds) {
                param = param.with(Passing::from_bits_truncate(1 << self.tape.below(6) | 1 << self.tape.below(8)));
                (param.size, param.align_log2) = (self.tape.below(40) as u32, self.tape.below(6) as u8);
            }
            param
        };
        (0..count).map(param).collect()
    }

    fn signature<'a>(&mut self, params: &'a [Param], results: &'a [Param]) -> Signature<'a> {
        let mut signature = Signature::new(params, results);
        if self.is_wild && self.tape.one_in(4) {
            signature.attributes = Attributes::from_bits_truncate(1 << self.tape.below(20));
            signature.named = self.tape.one_in(2).then(|| self.tape.below(params.len() + 1) as u16);
        }
        signature
    }

    fn mem(&mut self) -> Mem {
        let mem = Mem::aligned(1 << self.tape.below(5));
        let ordering = Ordering::from_repr(self.tape.below(7) as u8).unwrap_or_default();
        let odd = [mem.atomic(ordering), mem.narrow(1 << self.tape.below(7)), mem.post_indexed(), mem.volatile()];
        if self.is_wild && self.tape.one_in(self.rare_odds) { self.tape.pick(&odd) } else { mem }
    }

    fn call(&mut self, kind: CallKind) -> Value {
        let (params, results) = (self.params(10), self.params(3));
        let arguments: Vec<_> = params.iter().map(|param| self.value(param.ty)).collect();
        let (signature, callee) = (self.signature(&params, &results), self.value(Type::PTR));
        let results = self.b.call_as(kind, callee.into(), &signature, &arguments);
        self.values.push(results.get(1));
        results.get(0)
    }

    fn plain_step(&mut self) {
        let (ty, variable, mem) = (self.ty(), self.tape.pick(&self.variables), self.mem());
        let (x, y, p) = (self.value(ty), self.value(ty), self.value(Type::PTR));
        let made = match self.tape.below(12) {
            0 => self.b.add(x, y),
            1 => self.b.mul(x, y),
            2 => self.b.shl(x, y),
            3 => self.b.icmp(x, y, IntCond::Slt),
            4 => self.b.fadd(x, y),
            5 | 6 => self.b.load(ty, p, mem),
            7 => return self.b.store(x, p, mem),
            8 => return self.b.set(variable, x),
            9 => self.b.get(variable),
            10 => self.b.copy(x),
            _ => self.call(CallKind::Plain),
        };
        self.values.push(made);
    }

    fn any_step(&mut self) {
        if !self.tape.one_in(self.rare_odds) {
            return self.plain_step();
        }
        let (ty, other, mem, number) = (self.ty(), self.ty(), self.mem(), self.tape.number());
        let (x, y, z, p) = (self.value(ty), self.value(ty), self.value(other), self.value(Type::PTR));
        let (symbol, block) = (self.tape.pick(&self.symbols), self.block());
        let made = match self.tape.below(44) {
            0..4 => {
                let kind = self.tape.pick(&[CallKind::Tail, CallKind::MustTail, CallKind::Invoke, CallKind::Invoke]);
                self.call(kind)
            }
            4..8 => {
                let (values, mut blocks) = (self.list(ty), self.targets());
                blocks.extend(self.tape.one_in(2).then(|| self.b.function().blocks().next()).flatten());
                self.b.phi(ty, &values, &blocks)
            }
            8 | 9 => {
                let catches = self.list(Type::PTR);
                self.b.landingpad(&catches, PadFlags::from_bits_truncate(number as u32)).0
            }
            10 => return self.b.set_personality(symbol),
            11 | 12 => return self.b.define_label(symbol, block),
            13 => {
                let (parts, make) = (self.list(other), self.tape.below(4));
                [Builder::merge, Builder::buildvector, Builder::buildvectortrunc, Builder::concatvectors][make](
                    &mut self.b,
                    ty,
                    &parts,
                )
            }
            14 => {
                let mask: Vec<_> = (0..self.tape.below(8)).map(|_| u16::try_from(self.tape.number()).ok()).collect();
                self.b.shufflevector(other, x, y, &mask)
            }
            15 => self.b.extractelement(x, z),
            16 => self.b.unmerge(other, x).get(1),
            17 => self.b.bswap(x),
            18 => self.b.wideconst(ty, &vec![number as u8; self.tape.below(30)]),
            19 => self.b.fconst(ty, number as u64),
            20 => self.b.zextload(ty, p, mem),
            21 => self.b.sextload(ty, p, mem),
            22 => self.b.indexedload(ty, p, z, mem).0,
            23 => self.b.indexedsextload(ty, p, z, mem).1,
            24 => self.b.indexedstore(x, p, z, mem),
            25 => self.b.atomicrmw(p, x, mem, RmwOp::from_repr(self.tape.below(15) as u8).unwrap_or_default()),
            26 => self.b.cmpxchg(p, x, y, mem).1,
            27 => return self.b.fence(mem),
            28 => return self.b.memcopy(p, symbol, number, mem),
            29 => self.b.threadlocaladdr(symbol),
            30 => self.b.stackalloc(z, mem),
            31 => return self.b.stackrestore(p),
            32 => return self.b.vastart(p),
            33 => self.b.vaarg(ty, p),
            34 => return self.b.bundlelock(self.tape.pick(&[BundlePlacement::Within, BundlePlacement::AtEnd])),
            35 => return self.b.bundleunlock(),
            36 => return self.b.fakekill(x),
            37 => self.b.fakedef(ty),
            38 => self.b.uaddo(x, y).1,
            39 => self.b.freeze(x),
            40 => self.b.select(z, x, y),
            41 => self.b.bitcast(other, x),
            42 => {
                let slot = self.b.slot(number as u64, Align::new(1 << self.tape.below(31)).unwrap_or(Align::B1));
                self.b.stackaddr(slot, self.tape.number() as i32)
            }
            _ => {
                let constraints = self.tape.pick(&["", "=r", "=r,r", "=r,0,r", "m", "=r,=r,i"]);
                self.b.inlineasm("", constraints, AsmFlags::SIDE_EFFECTS, &[x, z][..number as usize % 3], &[ty]).get(0)
            }
        };
        self.values.push(made);
    }

    fn end(&mut self) {
        let (ty, first, second, targets) = (self.ty(), self.block(), self.block(), self.targets());
        let (x, condition, p) = (self.value(ty), self.value(Type::I1), self.value(Type::PTR));
        match self.tape.below(if !self.is_wild {
            8
        } else if self.rare_odds > 3 {
            10
        } else {
            14
        }) {
            0 | 1 => {
                let results: Vec<_> = self.results.clone().into_iter().map(|ty| self.value(ty)).collect();
                self.b.ret(&results)
            }
            2 | 3 => self.b.jump(first),
            4..8 => self.b.branch(condition, first, second),
            8 => {
                let cases: Vec<_> = targets.iter().map(|&block| Case::new(self.tape.number(), block)).collect();
                self.b.switch(x, &cases, first)
            }
            9 => self.b.branchtable(x, &targets),
            10 => self.b.branchindirect(p, &targets),
            11 | 12 => self.b.invoked(first, second),
            _ => self.b.resume(p, 1),
        }
    }
}
