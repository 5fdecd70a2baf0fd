//! Calls of `llvm.*` functions. The row of the intrinsic table says what each becomes.

use super::Parser;
use super::body::Typed;
use super::constrained::Constrained;
use super::error::{Failed, Result};
use super::instructions::Promises;
use super::types::Ty;
use crate::verify::{VerifyError, check_intrinsic};
use crate::{Flags, Inst, Mem, Opcode, Type, Value};
use arrayvec::ArrayVec;
use tablature_isa::generic::intrinsics as row;
use tablature_isa::{INTRINSICS, builtins};
use tablature_isa_macros::intrinsics::{Becomes, Facts, Intrinsic};
use tablature_isa_macros::typing::TypeExpr;

/// The most scalars that a call of an intrinsic may pass.
const MAX_ARGUMENTS: usize = 16;

/// A global that names no symbol.
#[derive(Clone, Copy)]
pub(super) enum Builtin {
    /// Its name starts with `llvm.`, and it has a row.
    Intrinsic(Intrinsic),
    /// One of our C headers declares it.
    Declared(builtins::Builtin),
    /// It has no row, and others do its work.
    Substituted(builtins::Substitute),
    Constrained(Constrained),
    Unknown,
}

impl Builtin {
    pub fn named(name: &[u8]) -> Option<Builtin> {
        if name.starts_with(b"llvm.") {
            let found = INTRINSICS.find(name).map(Builtin::Intrinsic);
            let found = found.or_else(|| Constrained::named(name).map(Builtin::Constrained));
            let found = found.or_else(|| builtins::Substitute::find(name).map(Builtin::Substituted));
            return Some(found.unwrap_or(Builtin::Unknown));
        }
        name.starts_with(builtins::PREFIX.as_bytes())
            .then(|| builtins::Builtin::find(name))
            .flatten()
            .map(Builtin::Declared)
    }
}

/// A call of an intrinsic, as it was read.
pub(super) struct Site {
    pub intrinsic: Intrinsic,
    pub result: Ty,
    pub args: ArrayVec<Value, MAX_ARGUMENTS>,
    /// The least alignment that its pointer arguments state.
    pub align: u64,
    pub promises: Promises,
}

impl Parser<'_> {
    /// Takes a call's arguments and attributes. The intrinsic is named at `at`.
    pub(super) fn intrinsic(&mut self, builtin: Builtin, at: u32, result: Ty, promises: Promises) -> Result<Typed> {
        let intrinsic = match builtin {
            Builtin::Intrinsic(intrinsic) => intrinsic,
            Builtin::Declared(builtin) => return self.builtin(builtin, at, result),
            Builtin::Substituted(substitute) => return self.substitute(substitute, at, result),
            Builtin::Constrained(operation) => return self.constrained(operation, at, result),
            Builtin::Unknown => return self.src.unsupported(at, "intrinsic"),
        };
        let facts = intrinsic.facts();
        let is_marker = [row::LifetimeStart.id, row::LifetimeEnd.id].contains(&facts.id) && self.keeps_lifetimes();
        if facts.becomes == Becomes::Nothing && !is_marker {
            if !(self.body.has_source && self.debug_call(facts)?) {
                self.skip_call()?;
            }
            return if result == Ty::VOID {
                Ok(Typed::VOID)
            } else {
                Ok(Typed { ty: result, value: self.unspecified(result)? })
            };
        }
        if [row::ReadRegister.id, row::ReadVolatileRegister.id, row::WriteRegister.id].contains(&facts.id) {
            return self.named_register(result);
        }
        let mut element = None;
        let mut site = Site { intrinsic, result, args: ArrayVec::new(), align: u64::MAX, promises };
        if facts.id == row::AllowRuntimeCheck.id {
            return self.skip_call().and_then(|()| self.apply(at, &site));
        }
        self.body.scratch.values.clear();
        self.src.expect(b'(')?;
        let mut first = true;
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            let (ty, attributes) = (self.ty()?, self.param_attributes()?);
            let value = self.operand(ty)?;
            self.list_values(Typed { ty, value })?;
            if ty.simple().is_some_and(|ty| ty.lane() == Type::PTR) {
                site.align = site.align.min(1 << attributes.align_log2.unwrap_or(0));
                element = element.or(attributes.copied.simple().filter(|ty| ty.is_int()));
            }
        }
        self.call_attributes()?;
        if site.args.try_extend_from_slice(&self.body.scratch.values).is_err() {
            return self.misused();
        }
        match element {
            Some(element) => self.at_element_type(at, site, element),
            None => self.apply(at, &site),
        }
    }

    /// LLVM passes a whole register to and from an access of an `elementtype`. A row has that type as its variable.
    fn at_element_type(&mut self, at: u32, mut site: Site, element: Type) -> Result<Typed> {
        let facts = site.intrinsic.facts();
        for (argument, param) in site.args.iter_mut().zip(facts.params()) {
            if param.ty == TypeExpr::Variable(0) && self.f[*argument].ty.is_int() {
                *argument = self.resize(Opcode::ZExt, element, *argument)?;
            }
        }
        let whole = site.result.simple().filter(|ty| ty.is_int() && facts.results() == [TypeExpr::Variable(0)]);
        let Some(whole) = whole else { return self.apply(at, &site) };
        let narrow = self.apply(at, &Site { result: Ty::of(element), ..site })?;
        Ok(Typed::of(whole, self.resize(Opcode::ZExt, whole, narrow.value)?))
    }

    /// Emits what a call of the intrinsic that is named at `at` becomes.
    pub(super) fn apply(&mut self, at: u32, site: &Site) -> Result<Typed> {
        self.translate(at, site).or_else(|failed| self.blame(site, failed))
    }

    /// Says which argument is wrong, in the verifier's words, if the row finds one.
    #[cold]
    fn blame(&mut self, site: &Site, failed: Failed) -> Result<Typed> {
        let (facts, result) = (site.intrinsic.facts(), site.result.simple().map(|ty| (0, ty)));
        let Err(problem) = check_intrinsic(&self.f, facts, self.types.data.pointer, &site.args, result.into_iter())
        else {
            return Err(failed);
        };
        self.src.fail_at(self.body.place(), format_args!("{}: {}", site.intrinsic.name(), VerifyError::from(problem)))
    }

    fn translate(&mut self, at: u32, site: &Site) -> Result<Typed> {
        let facts = site.intrinsic.facts();
        match (facts.becomes, Opcode::replacing(facts), site.result.simple()) {
            // The verifier checks these against their rows.
            (Becomes::Itself, ..) => self.as_itself(facts, site),
            (Becomes::Nothing, ..) => self.lifetime_marker(facts, site),
            _ if site.args.len() < facts.params().len() => self.misused(),
            (_, Some(opcode), _) => self.as_opcode(opcode, site),
            (Becomes::Argument, _, Some(ty)) if let Some(index) = facts.returned() => {
                self.checked(ty, site.args[index])
            }
            (_, _, Some(Type::I1)) if facts.id == row::IsConstant.id => {
                let is_manifest = site.args.iter().all(|&arg| self.is_literal(arg));
                Ok(Typed::of(Type::I1, self.number(Type::I1, is_manifest.into())?))
            }
            (Becomes::Constant(number), _, Some(ty)) if ty.is_int() => {
                Ok(Typed::of(ty, self.number(ty, number as i128)?))
            }
            (Becomes::Library, ..) => self.library_call(site),
            (Becomes::Expansion, ..) => self.expand(at, site),
            _ => self.misused(),
        }
    }

    #[cold]
    pub(super) fn misused<T>(&mut self) -> Result<T> {
        self.src.fail_at(self.body.place(), "the arguments or the result of this call do not suit its intrinsic")
    }

    /// A value as the result of a call that states the type `ty`.
    pub(super) fn checked(&mut self, ty: Type, value: Value) -> Result<Typed> {
        if self.f[value].ty == ty { Ok(Typed::of(ty, value)) } else { self.misused() }
    }

    /// An argument that must be a constant.
    pub(super) fn immediate(&mut self, value: Value) -> Result<i64> {
        self.f.as_const(value).map_or_else(|| self.misused(), Ok)
    }

    /// Steps over the rest of a call that needs no code, so that its arguments do not count as used.
    fn skip_call(&mut self) -> Result<()> {
        self.src.skip_brackets()?;
        while self.src.peek() == b'#' && self.src.byte(self.src.pos + 1) != b'd' {
            self.src.name(1)?;
        }
        if self.src.peek() == b'[' {
            self.src.skip_brackets()?;
        }
        self.call_attributes().map(drop)
    }

    fn as_itself(&mut self, facts: &Facts, site: &Site) -> Result<Typed> {
        let words = [self.f.add_values(&site.args)?.0, facts.id.0, 0];
        self.emit_results(Inst::new(Opcode::for_intrinsic(facts), Type::VOID, words), site.result)
    }

    fn as_opcode(&mut self, opcode: Opcode, site: &Site) -> Result<Typed> {
        use Opcode::*;
        let args = &site.args[..];
        let mut inst = Inst::new(opcode, Type::VOID, [0; 3]);
        for (word, arg) in inst.words.iter_mut().zip(args).take(opcode.values()) {
            *word = arg.0;
        }
        if site.result.simple().is_some_and(|ty| ty.lane().is_float()) {
            inst.flags = site.promises.flags & (Flags::NNAN | Flags::NINF);
        }
        match opcode {
            Ctlz | Cttz if self.immediate(args[1])? != 0 => inst.flags = Flags::NNEG,
            FShl | FShr if args[0] == args[1] => {
                inst = Inst::binary(if opcode == FShl { RotL } else { RotR }, Type::VOID, args[0], args[2]);
            }
            MemCopy | MemMove | MemSet => {
                let is_inline = [row::MemcpyInline.id, row::MemsetInline.id].contains(&site.intrinsic.id());
                let mem = if is_inline { Mem::aligned(site.align).inline() } else { Mem::aligned(site.align) };
                inst.small = if self.immediate(args[3])? != 0 { mem.volatile() } else { mem }.to_field();
                if !self.f[args[2]].ty.is_int() {
                    return self.misused();
                }
                inst.words[2] = self.resize(ZExt, self.types.data.pointer, args[2])?.0;
            }
            FrameAddr | ReturnAddr => inst.words[0] = self.immediate(args[0])? as u32,
            // Naming the variable has already given this thread's address of it.
            ThreadLocalAddr => return self.checked(site.result.simple().unwrap_or_default(), args[0]),
            ReduceSeqFAdd | ReduceSeqFMul if site.promises.reassociate => {
                let (reduce, combine) = if opcode == ReduceSeqFAdd { (ReduceFAdd, FAdd) } else { (ReduceFMul, FMul) };
                let lanes = self.emit(Inst::unary(reduce, self.f[args[0]].ty, args[1]))?;
                inst = Inst::binary(combine, Type::VOID, lanes, args[0]);
            }
            ReduceSeqFAdd | ReduceSeqFMul => inst.words.swap(0, 1),
            Trap => {
                inst.words[0] = args.first().map_or(Ok(0), |&code| self.immediate(code))? as u8 as u32;
                return self.trap(inst);
            }
            _ if opcode.values() == 2
                && self.is_literal(args[0])
                && opcode.traits().contains(crate::Traits::COMMUTES) =>
            {
                inst.words.swap(0, 1);
            }
            _ => {}
        }
        self.emit_results(inst, site.result)
    }

    fn trap(&mut self, inst: Inst) -> Result<Typed> {
        let first = Value(self.f.value_count() as u32);
        self.emit(inst)?;
        self.tail(first)?;
        if self.src.eat("unreachable") {
            self.body.block = crate::Block::NONE
        } else {
            self.open_rest()?
        }
        Ok(Typed::VOID)
    }
}
