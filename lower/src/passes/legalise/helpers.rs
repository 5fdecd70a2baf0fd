//! Calls to the run-time library: libgcc or compiler-rt, libm and libatomic.
//!
//! A helper's symbol has its top bit set, and spells the opcode, its type and one detail. Its name is put together from
//! those on demand, unless the target has its own.

use super::{Cursor, Legality};
use crate::ir::{
    Attributes, CallKind, Convention, FloatCond, Inst, IntCond, Likelihood, Mem, Opcode, Ordering, Param, RmwOp,
    Signature, Symbol, Type, Value, c_types,
};
use crate::passes::views;
use Opcode::*;
use arrayvec::{ArrayString, ArrayVec};

/// The detail is a source type's index, a float condition or an `atomicrmw`'s operation.
const fn symbol(opcode: Opcode, ty: Type, detail: u8) -> Symbol {
    Symbol(1 << 31 | (opcode as u32) << 16 | (ty.index() as u32) << 8 | detail as u32)
}

const CANARY: Symbol = symbol(FakeDef, Type::VOID, 0);
const CANARY_CHANGED: Symbol = symbol(Trap, Type::VOID, 0);

/// The usual names. `%` is GCC's mode of the type and `$` that of the source, `~` is libm's suffix, `#` the size in
/// bytes, and `?` the word that the detail picks.
macro_rules! names {
    ($($opcode:ident $name:literal)*) => {
        static OPCODES: &[Opcode] = &[$($opcode),*];
        static NAMES: &str = concat!($($name, " "),*);
    };
}

names! {
    SDiv "__div%3"  UDiv "__udiv%3"  SRem "__mod%3"  URem "__umod%3"  Mul "__mul%3"
    Shl "__ashl%3"  LShr "__lshr%3"  AShr "__ashr%3"
    FAdd "__add%3"  FSub "__sub%3"   FMul "__mul%3"  FDiv "__div%3"   FCmp "__?%2"
    FpExt "__extend$%2"  FpToSi "__fix$%"     SiToFp "__float$%"
    FpTrunc "__trunc$%2" FpToUi "__fixuns$%"  UiToFp "__floatun$%"
    FRem "fmod~"  FPow "pow~"  Fma "fma~"  FSqrt "sqrt~"  FMinNum "fmin~"  FMaxNum "fmax~"
    FFloor "floor~"  FCeil "ceil~"  FTrunc "trunc~"  FRound "round~"  FRoundEven "roundeven~"  FRint "rint~"
    MemCopy "memcpy"  MemMove "memmove"  MemSet "memset"
    Load "__atomic_load_#"  Store "__atomic_store_#"  CmpXchg "__atomic_compare_exchange_#"  AtomicRmw "__atomic_?_#"
    Resume "_Unwind_Resume"  FakeDef "__stack_chk_guard"  Trap "__stack_chk_fail"
}

const COMPARISONS: &str = " eq gt ge lt le   unord";
const UPDATES: &str = "exchange fetch_add fetch_sub fetch_and fetch_nand fetch_or fetch_xor";

fn word(words: &str, index: usize) -> Option<&[u8]> {
    words.as_bytes().split(|&byte| byte == b' ').nth(index).filter(|word| !word.is_empty())
}

/// A helper that a target names or calls in its own way.
#[derive(Clone, Copy, Debug)]
pub struct Helper {
    symbol: Symbol,
    name: &'static str,
    convention: Convention,
    result: u8,
}

impl Helper {
    /// The function that does `opcode` on `ty`, which is `void` for a copy, a fill or `resume`.
    pub const fn new(opcode: Opcode, ty: Type, name: &'static str) -> Helper {
        Helper { symbol: symbol(opcode, ty, 0), name, convention: Convention::C, result: 0 }
    }

    /// The function that converts `source` to `ty`.
    pub const fn cast(opcode: Opcode, ty: Type, source: Type, name: &'static str) -> Helper {
        Helper { symbol: symbol(opcode, ty, source.index() as u8), ..Helper::new(opcode, ty, name) }
    }

    /// The function that gives 1 or 0 for one of `Oeq`, `Ogt`, `Oge`, `Olt`, `Ole` and `Uno`.
    pub const fn compare(condition: FloatCond, ty: Type, name: &'static str) -> Helper {
        Helper { symbol: symbol(FCmp, ty, condition as u8), ..Helper::new(FCmp, ty, name) }
    }

    /// The symbol that stands for it.
    pub const fn symbol(&self) -> Symbol {
        self.symbol
    }

    /// The same, taking and giving floats in integer registers.
    pub const fn soft_float(self) -> Helper {
        Helper { convention: Convention::SoftFloat, ..self }
    }

    fn is_soft(&self) -> bool {
        self.convention == Convention::SoftFloat
    }

    /// The same, giving two results of which the second is wanted.
    pub const fn second_result(self) -> Helper {
        Helper { result: 1, ..self }
    }
}

impl Legality {
    fn own_helper(&self, symbol: Symbol) -> Option<&'static Helper> {
        self.helpers.iter().find(|helper| helper.symbol == symbol)
    }

    /// The name of a run-time helper that legalised code refers to; `None` for any other symbol.
    pub fn helper_name(&self, symbol: Symbol) -> Option<ArrayString<32>> {
        if let Some(helper) = self.own_helper(symbol) {
            return ArrayString::from(helper.name).ok();
        }
        let [detail, ty, opcode, 0x80] = symbol.0.to_le_bytes() else { return None };
        let (detail, ty) = (usize::from(detail), Type::from_index(ty.into())?);
        let mut name = ArrayString::new();
        for letter in word(NAMES, OPCODES.iter().position(|&known| known as u8 == opcode)?)? {
            let letters: &[u8] = match letter {
                b'%' => c_types::mode(ty)?.as_bytes(),
                b'$' => c_types::mode(Type::from_index(detail)?)?.as_bytes(),
                b'?' => word(if opcode == FCmp as u8 { COMPARISONS } else { UPDATES }, detail)?,
                b'#' if ty.is_int() => word("1 2 4 8 16", ty.index().checked_sub(Type::I8.index())?)?,
                b'#' => return None,
                b'~' => c_types::libm_suffix(ty, self.long_double)?.as_bytes(),
                _ => core::slice::from_ref(letter),
            };
            for &letter in letters {
                name.try_push(char::from(letter & 0x7f)).ok()?;
            }
        }
        Some(name)
    }
}

impl Cursor<'_> {
    /// Rewrites the instruction as the `Helper` action does.
    pub fn call_helper(&mut self) {
        let (inst, mut ty) = (self.inst, self.controlling);
        let mut arguments: ArrayVec<Value, 5> = (0..inst.opcode.values()).map(|index| inst.arg(index)).collect();
        let mut detail = 0;
        #[cfg(feature = "vectors")]
        if ty.is_vector() {
            return self.scalarise();
        }
        match inst.opcode {
            FCmp => return self.compare_by_helper(),
            CmpXchg | Load | Store | AtomicRmw | Resume if self.lacks_rare() => return,
            CmpXchg => return self.exchange_by_helper(),
            FpToSi | FpToUi | SiToFp | UiToFp if super::WIDE_TYPES && !self.has_conversion_helper() => {
                return self.convert_unfit();
            }
            FpToSi | FpToUi | SiToFp | UiToFp | FpExt | FpTrunc => detail = self.ty(inst.arg(0)).index() as u8,
            // With wider words the amount is passed whole, which suits a helper that takes either that or an `int`.
            Shl | LShr | AShr if self.word == Type::I16 => arguments[1] = self.resize(ZExt, self.c_int(), arguments[1]),
            MemCopy | MemSet if inst.mem().is_inline() => return self.expand(),
            MemCopy | MemMove | MemSet => {
                arguments[2] = self.as_word(arguments[2]);
                if inst.opcode == MemSet {
                    arguments[1] = self.cast(ZExt, self.c_int(), arguments[1]);
                }
            }
            Load | Store | AtomicRmw => {
                match inst.opcode {
                    Store => arguments.swap(0, 1),
                    AtomicRmw => detail = RmwOp::from_field(inst.words[2]) as u8,
                    _ => {}
                }
                arguments.push(self.c_ordering(inst.mem().ordering()));
            }
            Resume => {
                self.call(symbol(Resume, Type::VOID, 0), &arguments[..1], Type::VOID);
                let end = self.emit(Inst::new(Unreachable, Type::VOID, [0; 3]));
                return self.finish(end);
            }
            _ => {}
        }
        if ty == Type::PTR {
            ty = self.word;
        }
        let value = self.call(symbol(inst.opcode, ty, detail), &arguments, inst.ty);
        self.finish(value);
    }

    fn has_conversion_helper(&self) -> bool {
        let int = if self.inst.ty.is_int() { self.inst.ty } else { self.ty(self.inst.arg(0)) };
        int.bits().is_power_of_two() && (32..=self.helper_bits()).contains(&int.bits())
    }

    /// Calls a helper that has one result, or none for `void`.
    fn call(&mut self, symbol: Symbol, arguments: &[Value], result: Type) -> Value {
        if !matches!(self.inst.opcode, MemCopy | MemMove | MemSet) && self.target.helper_name(symbol).is_none() {
            self.refuse();
        }
        let own = self.target.own_helper(symbol);
        let wanted = own.map_or(0, |helper| helper.result);
        let widened;
        let arguments = match *arguments {
            // A helper that takes a half in an integer register takes it as C's `unsigned short`.
            [half] if super::WIDE_TYPES && self.ty(half) == Type::F16 && own.is_some_and(Helper::is_soft) => {
                let bits = self.cast(Bitcast, Type::I16, half);
                widened = [self.cast(ZExt, self.c_int(), bits)];
                &widened
            }
            _ => arguments,
        };
        let params: ArrayVec<Param, 5> = arguments.iter().map(|&argument| Param::new(self.ty(argument))).collect();
        let results = [Param::new(result); 2];
        let mut signature = Signature::new(&params, &results[..usize::from(u8::from(result != Type::VOID) + wanted)]);
        signature.convention = own.map_or(Convention::C, |helper| helper.convention);
        signature.attributes = match symbol {
            CANARY_CHANGED => Attributes::NO_RETURN | Attributes::NO_UNWIND | Attributes::COLD,
            _ if self.inst.opcode == Resume => Attributes::NO_RETURN | Attributes::COLD,
            _ => Attributes::NO_UNWIND,
        };
        let sig = self.f.add_signature(&signature);
        let sig = self.check(sig).map_or(0, |sig| sig.0);
        let (callee, arguments) = (self.floating(SymbolAddr, Type::PTR, [symbol.0, 0, 0]), self.list(arguments));
        let call = Inst::new(Call, result, [callee.0, 0, sig]).with_small(CallKind::Plain as u16);
        let call = self.emit_with_list(call, arguments);
        if wanted == 0 { call } else { self.result(call, 1, result) }
    }

    /// The usual helpers give a number that compares with zero as their operands do with each other.
    fn compare_by_helper(&mut self) {
        let (inst, condition) = (self.inst, self.inst.float_cond());
        let is_inverted = condition == FloatCond::Ord || condition > FloatCond::Uno;
        let asked = if is_inverted { condition.inverse() } else { condition };
        let test = match asked {
            FloatCond::Oeq => IntCond::Eq,
            FloatCond::Ogt => IntCond::Sgt,
            FloatCond::Oge => IntCond::Sge,
            FloatCond::Olt => IntCond::Slt,
            FloatCond::Ole => IntCond::Sle,
            FloatCond::Uno => IntCond::Ne,
            _ => return self.expand(),
        };
        let symbol = symbol(FCmp, self.controlling, asked as u8);
        let test = if self.target.own_helper(symbol).is_some() { IntCond::Ne } else { test };
        let answer = self.call(symbol, &[inst.arg(0), inst.arg(1)], self.c_int());
        let value = self.compare_int(if is_inverted { test.inverse() } else { test }, answer, 0);
        self.finish(value);
    }

    /// C's number for an ordering.
    fn c_ordering(&mut self, ordering: Ordering) -> Value {
        self.int(self.c_int(), if ordering > Ordering::Monotonic { ordering as i64 - 1 } else { 0 })
    }

    fn exchange_by_helper(&mut self) {
        let (inst, ordering) = (self.inst, self.inst.mem().ordering());
        let (expected, mem) = self.temporary(self.bytes(inst.ty));
        self.store(inst.arg(1), expected, 0, mem);
        let on_failure = match ordering {
            Ordering::Release => Ordering::Monotonic,
            Ordering::AcqRel => Ordering::Acquire,
            _ => ordering,
        };
        let arguments = [inst.arg(0), expected, inst.arg(2), self.c_ordering(ordering), self.c_ordering(on_failure)];
        let int = self.same_size_int(inst.ty);
        let answer = self.call(symbol(CmpXchg, int, 0), &arguments, Type::I8);
        let (found, done) = (self.load(inst.ty, expected, 0, mem), self.cast(Trunc, Type::I1, answer));
        self.finish_pair(found, done);
    }

    /// The canary of a C library that keeps it in `__stack_chk_guard`.
    pub(super) fn global_canary(&mut self) -> Value {
        let address = self.floating(SymbolAddr, Type::PTR, [CANARY.0, 0, 0]);
        self.load(Type::PTR, address, 0, Mem::aligned(self.bytes(self.word).into()).volatile())
    }

    /// Gives a guarded function its canary's slot, right after the IR's own slots, and gives its address.
    pub(super) fn reserve_canary(&mut self) -> Option<(Value, Mem)> {
        let attributes = self.f.attributes() & (Attributes::STACK_PROTECTOR | Attributes::NAKED);
        (attributes == Attributes::STACK_PROTECTOR).then(|| {
            self.f.canary = crate::ir::StackSlot(self.f.slots.count());
            self.temporary(self.bytes(self.word))
        })
    }

    /// Keeps the canary in a new slot, the first after the IR's own, and checks it before each return.
    pub(super) fn protect_stack(&mut self, (slot, mem): (Value, Mem)) {
        let Some(first) = self.f.first(crate::ir::Block(0)) else { return };
        self.go_to(first);
        let canary = (self.target.canary)(self);
        self.store(canary, slot, 0, mem.volatile());
        for block in self.f.blocks() {
            let Some(mut exit) = self.f.last(block).filter(|&last| self.f[last].opcode == Return) else { continue };
            if let Some(call) = views::Call::before(self.f, exit).filter(|call| call.is_of_kind(CallKind::MustTail)) {
                exit = call.result();
            }
            self.go_to(exit);
            let (kept, canary) = (self.load(Type::PTR, slot, 0, mem.volatile()), (self.target.canary)(self));
            let (is_same, targets) = (self.compare(IntCond::Eq, kept, canary), [self.block(), self.block()]);
            self.branch(is_same, targets, Likelihood::from_weights(1, 0));
            self.label(targets[1]);
            self.call(CANARY_CHANGED, &[], Type::VOID);
            self.emit(Inst::new(Unreachable, Type::VOID, [0; 3]));
            self.label(targets[0]);
        }
    }
}
