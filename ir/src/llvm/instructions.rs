//! The dispatch on an instruction's name; flags, arithmetic, comparisons and casts.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{CallKind, Flags, FloatCond, Inst, IntCond, Opcode, Type, Value};

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Binary(Opcode),
    Cast(Opcode),
    Compare(Opcode),
    Unary(Opcode),
    GetElementPtr,
    Select,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
    Phi,
    Alloca,
    Load,
    Store,
    Fence,
    CmpXchg,
    AtomicRmw,
    VaArg,
    Call,
    Prefixed(CallKind),
    Invoke,
    CallBr,
    LandingPad,
    Br,
    Switch,
    IndirectBr,
    Ret,
    Resume,
    Unreachable,
    Refused,
}

/// The flags of an instruction, and whether it may reorder float operations.
#[derive(Clone, Copy, Default)]
pub(super) struct Promises {
    pub flags: Flags,
    pub reassociate: bool,
}

const fn promise(flags: Flags) -> Promises {
    Promises { flags, reassociate: false }
}

use Operation::*;

keywords! {
    static OPERATIONS: Operation = {
        "load" => Load, "getelementptr" => GetElementPtr, "br" => Br, "store" => Store, "call" => Call, "phi" => Phi,
        "icmp" => Compare(Opcode::ICmp), "fcmp" => Compare(Opcode::FCmp),
        "tail" => Prefixed(CallKind::Tail), "musttail" => Prefixed(CallKind::MustTail),
        "notail" => Prefixed(CallKind::Plain),
        "add" => Binary(Opcode::Add), "sub" => Binary(Opcode::Sub), "mul" => Binary(Opcode::Mul),
        "sdiv" => Binary(Opcode::SDiv), "udiv" => Binary(Opcode::UDiv),
        "srem" => Binary(Opcode::SRem), "urem" => Binary(Opcode::URem),
        "and" => Binary(Opcode::And), "or" => Binary(Opcode::Or), "xor" => Binary(Opcode::Xor),
        "shl" => Binary(Opcode::Shl), "lshr" => Binary(Opcode::LShr), "ashr" => Binary(Opcode::AShr),
        "fadd" => Binary(Opcode::FAdd), "fsub" => Binary(Opcode::FSub), "fmul" => Binary(Opcode::FMul),
        "fdiv" => Binary(Opcode::FDiv), "frem" => Binary(Opcode::FRem),
        "fneg" => Unary(Opcode::FNeg), "freeze" => Unary(Opcode::Freeze),
        "trunc" => Cast(Opcode::Trunc), "zext" => Cast(Opcode::ZExt), "sext" => Cast(Opcode::SExt),
        "fptrunc" => Cast(Opcode::FpTrunc), "fpext" => Cast(Opcode::FpExt),
        "fptoui" => Cast(Opcode::FpToUi), "fptosi" => Cast(Opcode::FpToSi),
        "uitofp" => Cast(Opcode::UiToFp), "sitofp" => Cast(Opcode::SiToFp),
        "ptrtoint" | "ptrtoaddr" => Cast(Opcode::PtrToInt), "inttoptr" => Cast(Opcode::IntToPtr),
        "bitcast" => Cast(Opcode::Bitcast), "addrspacecast" => Cast(Opcode::AddrSpaceCast),
        "select" => Select, "extractelement" => ExtractElement, "insertelement" => InsertElement,
        "shufflevector" => ShuffleVector, "extractvalue" => ExtractValue, "insertvalue" => InsertValue,
        "alloca" => Alloca, "fence" => Fence, "cmpxchg" => CmpXchg, "atomicrmw" => AtomicRmw, "va_arg" => VaArg,
        "invoke" => Invoke, "callbr" => CallBr, "landingpad" => LandingPad, "resume" => Resume,
        "switch" => Switch, "indirectbr" => IndirectBr, "ret" => Ret, "unreachable" => Unreachable,
        "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => Refused,
    };

    static FLAGS: Promises = {
        "nuw" => promise(Flags::NUW), "nsw" => promise(Flags::NSW), "inbounds" | "nusw" => promise(Flags::NUSW),
        "exact" => promise(Flags::EXACT), "disjoint" => promise(Flags::DISJOINT), "nneg" => promise(Flags::NNEG),
        "nnan" => promise(Flags::NNAN), "ninf" => promise(Flags::NINF),
        "samesign" | "nsz" | "arcp" | "contract" | "afn" => promise(Flags::empty()),
        "reassoc" => Promises { flags: Flags::empty(), reassociate: true },
        "fast" => Promises { flags: Flags::NNAN.union(Flags::NINF), reassociate: true },
    };

    static INT_CONDITIONS: IntCond = {
        "eq" => IntCond::Eq, "ne" => IntCond::Ne,
        "slt" => IntCond::Slt, "sge" => IntCond::Sge, "sgt" => IntCond::Sgt, "sle" => IntCond::Sle,
        "ult" => IntCond::Ult, "uge" => IntCond::Uge, "ugt" => IntCond::Ugt, "ule" => IntCond::Ule,
    };
}

impl Parser<'_> {
    #[inline]
    pub(super) fn operation(&mut self) -> Option<Operation> {
        self.src.keyword(&OPERATIONS)
    }

    #[inline]
    pub(super) fn flags(&mut self) -> Result<Promises> {
        match self.src.eight().to_le_bytes() {
            [b'i', ..=b'9', ..] | [b'p' | b'v' | b'%' | b'[', ..] => Ok(Promises::default()),
            _ => self.some_flags(),
        }
    }

    fn some_flags(&mut self) -> Result<Promises> {
        let mut all = Promises::default();
        while let Some(one) = self.src.keyword(&FLAGS) {
            all = Promises { flags: all.flags | one.flags, reassociate: all.reassociate | one.reassociate };
            if self.src.peek() == b'i' && self.src.byte(self.src.pos + 1) != b'n' {
                return Ok(all);
            }
        }
        if self.src.eat("inrange") {
            self.src.skip_brackets()?;
        }
        Ok(all)
    }

    /// Takes an instruction, from its name up to its metadata.
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Result<Typed> {
        let at = self.src.offset();
        let Some(operation) = self.operation() else { return self.no_instruction() };
        match operation {
            Binary(opcode) => {
                let flags = self.flags()?.flags;
                let (ty, lhs) = self.simple()?;
                self.src.expect(b',')?;
                let rhs = self.operand(Ty::of(ty))?;
                Ok(Typed::of(ty, self.binary(opcode, flags, lhs, rhs)?))
            }
            Cast(opcode) => self.flags().and_then(|promises| self.cast(opcode, promises.flags)),
            Compare(opcode) => {
                let (flags, condition) = self.condition(opcode)?;
                let (ty, lhs) = self.simple()?;
                self.src.expect(b',')?;
                let rhs = self.operand(Ty::of(ty))?;
                self.compare(opcode, flags, condition, lhs, rhs)
            }
            Unary(opcode) => self.unary(opcode),
            GetElementPtr => self.element_flags().and_then(|flags| self.element_address(flags)),
            Select => self.flags().and_then(|_| self.select()),
            ExtractElement | InsertElement | ShuffleVector => self.vector_operation(operation),
            ExtractValue => self.extract_value(),
            InsertValue => self.insert_value(),
            Phi => self.phi(),
            Alloca => self.alloca(),
            Load => self.load(),
            Store => self.store(),
            Fence => self.fence(),
            CmpXchg => self.compare_exchange(),
            AtomicRmw => self.read_modify_write(),
            VaArg => self.variadic_argument(),
            Call => self.call(CallKind::Plain),
            Prefixed(kind) => self.src.expect_word("call").and_then(|()| self.call(kind)),
            Invoke => self.invoke(),
            CallBr => self.assembly_goto(),
            LandingPad => self.landing_pad(),
            Br => self.branch(),
            Switch => self.switch(),
            IndirectBr => self.indirect_branch(),
            Ret => self.ret(),
            Resume => self.resume(),
            Unreachable => self.terminate(Inst::new(Opcode::Unreachable, Type::VOID, [0; 3])),
            Refused => self.src.unsupported(at, "instruction"),
        }
    }

    #[cold]
    fn no_instruction(&mut self) -> Result<Typed> {
        if self.src.sees("#dbg_") {
            return self.debug_record().map(|()| Typed::VOID);
        }
        if self.src.peek() == b'}' || self.src.sees_label() {
            return self.src.fail("the block before this has no terminator, such as `br` or `ret`");
        }
        if self.body.place() == self.src.offset() && !self.src.starts_line() && !self.src.word().is_empty() {
            return self.src.unsupported(self.src.offset(), "instruction or attribute");
        }
        self.src.expected("an instruction")
    }

    /// Takes an operation whose operands stand in brackets, and gives its value of type `ty`.
    pub(super) fn constant_expression(&mut self, ty: Ty) -> Result<Value> {
        let (at, operation) = (self.src.offset(), self.operation());
        let (flags, condition) = match operation {
            Some(Compare(opcode)) => self.condition(opcode)?,
            _ => (self.flags()?.flags, 0),
        };
        let Some(operation) = operation.filter(|_| self.src.take(b'(')) else {
            self.src.pos = at as usize;
            return self.src.expected(format_args!("a value of type {}", self.types.show(ty)));
        };
        let result = match operation {
            GetElementPtr => self.element_address(flags)?,
            Cast(opcode) => self.cast(opcode, flags)?,
            Select => self.select()?,
            ExtractElement | InsertElement | ShuffleVector => self.vector_operation(operation)?,
            Binary(opcode) | Compare(opcode) => {
                let (ty, lhs) = self.simple()?;
                self.src.expect(b',')?;
                let rhs = self.value_of(Ty::of(ty))?;
                match operation {
                    Binary(_) => Typed::of(ty, self.binary(opcode, flags, lhs, rhs)?),
                    _ => self.compare(opcode, flags, condition, lhs, rhs)?,
                }
            }
            _ => return self.src.unsupported(at, "constant expression"),
        };
        self.src.expect(b')')?;
        if result.ty == ty { Ok(result.value) } else { self.other_type(at, result.ty, ty) }
    }

    #[inline]
    fn condition(&mut self, opcode: Opcode) -> Result<(Flags, u16)> {
        if opcode == Opcode::ICmp {
            self.src.eat("samesign");
            return Ok((Flags::empty(), self.src.expect_keyword(&INT_CONDITIONS, "a condition")? as u16));
        }
        let (flags, word) = (self.flags()?.flags, self.src.word());
        let condition = str::from_utf8(word).ok().and_then(|word| word.parse::<FloatCond>().ok());
        let Some(condition) = condition else { return self.src.expected("a condition") };
        self.src.advance(word.len());
        Ok((flags, condition as u16))
    }

    fn unary(&mut self, opcode: Opcode) -> Result<Typed> {
        let (flags, source) = (self.flags()?.flags, self.typed()?);
        let value = self.each_member(source.ty, |parser, index, ty| {
            parser.emit(Inst::unary(opcode, ty, parser.member(source, index)).with_flags(flags))
        })?;
        Ok(Typed { ty: source.ty, value })
    }

    fn cast(&mut self, opcode: Opcode, flags: Flags) -> Result<Typed> {
        let (_, source) = self.simple()?;
        self.src.expect_word("to")?;
        let to = self.simple_type()?;
        self.cast_value(opcode, flags, source, to)
    }

    #[inline]
    pub(super) fn cast_value(&mut self, opcode: Opcode, flags: Flags, source: Value, to: Type) -> Result<Typed> {
        let from = self.f[source].ty;
        let value = match opcode {
            Opcode::Bitcast | Opcode::AddrSpaceCast if from == to => source,
            Opcode::PtrToInt if from.lane() == Type::PTR && to.lane().is_int() && self.same_shape(from, to) => {
                let address = self.reinterpret(opcode, self.offset_type(from), source)?;
                self.resize(Opcode::ZExt, to, address)?
            }
            Opcode::IntToPtr if to.lane() == Type::PTR && from.lane().is_int() && self.same_shape(from, to) => {
                let address = self.resize(Opcode::ZExt, self.offset_type(to), source)?;
                self.reinterpret(opcode, to, address)?
            }
            _ => self.emit(Inst::unary(opcode, to, source).with_flags(flags))?,
        };
        Ok(Typed::of(to, value))
    }

    pub(super) fn same_shape(&self, a: Type, b: Type) -> bool {
        (a.is_vector(), a.lanes()) == (b.is_vector(), b.lanes())
    }

    /// The integer type as wide as a pointer, in the shape of `ty`.
    #[inline]
    pub(super) fn offset_type(&self, ty: Type) -> Type {
        ty.with_lane(self.types.data.pointer).unwrap_or(self.types.data.pointer)
    }

    /// A cast between an address and an integer of its width.
    fn reinterpret(&mut self, opcode: Opcode, to: Type, source: Value) -> Result<Value> {
        match self.f.as_const(source) {
            Some(bits) => Ok(self.f.int(to, bits)?),
            None => self.emit(Inst::unary(opcode, to, source)),
        }
    }

    fn select(&mut self) -> Result<Typed> {
        let (_, condition) = self.simple()?;
        self.src.expect(b',')?;
        let if_true = self.typed()?;
        self.src.expect(b',')?;
        let if_false = Typed { ty: if_true.ty, value: self.value_of(if_true.ty)? };
        let value = self.each_member(if_true.ty, |parser, index, _| {
            parser.choose(condition, parser.member(if_true, index), parser.member(if_false, index))
        })?;
        Ok(Typed { ty: if_true.ty, value })
    }
}
