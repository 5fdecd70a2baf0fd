//! Hooks: the Rust functions that rules call, and those that all targets share.

use super::Selector;
use super::matcher::Goal;
pub use super::vocabulary::SHARED;
use crate::ir::{Flags, Inst, IntCond, Opcode, Passing, Type, Value};
use crate::records::body::LOCAL;
use tablature_isa_macros::rules::{MOST_VARIABLES, Sort};

/// A rule's variables, with room for four from any of them.
#[doc(hidden)]
pub type Variables = [i64; MOST_VARIABLES + 4];

/// A hook as the matcher calls it: with the places of its inputs, a byte each, and that of its first output. `false`
/// means no match.
pub type HookFn = fn(&mut Selector<'_>, &mut Variables, u32, usize) -> bool;

/// A register operand as its slot has it: a value from [`Selector::slot`], a register, or a part of the frame.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Register(pub u32);

/// The four slots of a memory operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Address(pub [u32; 4]);

/// What a hook takes or gives.
#[doc(hidden)]
pub trait Operand {
    const SORT: Sort;
    fn take(from: &Variables, at: usize) -> Self;
    fn give(self, to: &mut Variables, at: usize);
}

macro_rules! operands {
    ($($ty:ty: $sort:ident, $take:expr, $give:expr;)*) => {$(
        impl Operand for $ty {
            const SORT: Sort = Sort::$sort;
            #[cfg_attr(feature = "speed", inline(always))]
            fn take(from: &Variables, at: usize) -> Self {
                $take(from[at % MOST_VARIABLES])
            }
            #[cfg_attr(feature = "speed", inline(always))]
            fn give(self, to: &mut Variables, at: usize) {
                to[at % MOST_VARIABLES] = $give(self);
            }
        }
    )*};
}

operands! {
    Value: Value, |it| Value(it as u32), |it: Value| it.0 as i64;
    i64: Number, |it| it, |it| it;
    Register: Register, |it| Register(it as u32), |it: Register| it.0 as i64;
}

impl Operand for Address {
    const SORT: Sort = Sort::Address;
    fn take(from: &Variables, at: usize) -> Self {
        Address(core::array::from_fn(|part| from[at % MOST_VARIABLES + part] as u32))
    }
    #[cfg_attr(feature = "speed", inline(always))]
    fn give(self, to: &mut Variables, at: usize) {
        let [base, index, scale, offset] = self.0;
        let at = at % MOST_VARIABLES;
        (to[at], to[at + 1], to[at + 2], to[at + 3]) = (base.into(), index.into(), scale.into(), offset.into());
    }
}

/// Declares hooks: a module `names` with a constant for each, which rules name, and the array of their functions,
/// which starts with the [shared](crate::authoring::select::hooks::SHARED) ones.
///
/// Each is `Name(selector, input: Sort, ..) -> (output: Sort, ..) { body }`. A sort is `Value`, `i64`, [`Register`] or
/// [`Address`]. The body gives an `Option` of the outputs, as a tuple if there are several, and `None` declines.
/// `for Const` before the arrow says that it declines all but constants, so that the sieve can pass over its rules.
///
/// Two sorts of hook are rows, which come first. A map gives a number for some variants of an enum, and declines the
/// others. A [`Predicate`](crate::authoring::macros::predicates::Predicate) tests an instruction, as in `where Wide(it)`.
///
/// ```text
/// hooks! { static HOOKS;
///     maps { code(IntCond): Eq => 0, Ne => 1; }
///     predicates { Wide = Predicate::Type(0, TypeSet::I64); }
///     spare(s, value: Value) -> (bits: i64) { Some((32 - s.bits(value)).into()) }
/// }
/// ```
///
/// `static HOOKS after OTHERS;` goes on from another such array.
#[macro_export]
#[doc(hidden)]
macro_rules! __hooks {
    ($vis:vis static $array:ident; $($rest:tt)*) => { $crate::__hooks! { @after $crate::authoring::select::hooks::SHARED; $vis static $array; $($rest)* } };
    ($vis:vis static $array:ident after $before:path; $($rest:tt)*) => { $crate::__hooks! { @after $before; $vis static $array; $($rest)* } };
    (@after $before:expr; $vis:vis static $array:ident; maps {
        $($(#[$doc:meta])* $name:ident($enum:ident): $($($variant:ident)|+ => $number:expr),+;)*
    } $($rest:tt)*) => {
        $crate::__hooks! { @after $before; $vis static $array; $($rest)* $(
            $(#[$doc])*
            $name(_, key: i64) -> (number: i64) {
                match key {
                    $(_ if $(key == $enum::$variant as i64)||+ => Some(const { $number as i64 }),)+
                    _ => None,
                }
            }
        )* }
    };
    (@after $before:expr; $vis:vis static $array:ident; predicates {
        $($(#[$doc:meta])* $name:ident = $predicate:expr;)*
    } $($rest:tt)*) => {
        $crate::__hooks! { @after $before; $vis static $array; $($rest)* $(
            $(#[$doc])*
            $name(s, value: $crate::ir::Value) -> () {
                let features = $crate::authoring::macros::machine::FeatureSet(s.target.features);
                const { &$predicate }.holds(&s.func.view(value), features).then_some(())
            }
        )* }
    };
    (@after $before:expr; $vis:vis static $array:ident; $(
        $(#[$doc:meta])*
        $name:ident($selector:pat $(, $input:ident: $input_sort:ty)*) $(for $opcode:ident)? -> ($($output:ident: $output_sort:ty),*) $body:block
    )*) => {
        /// The hooks, as rules name them.
        #[allow(non_camel_case_types, non_upper_case_globals, unused_imports)]
        pub mod names {
            use super::*;
            const BEFORE: usize = <[$crate::authoring::select::HookFn]>::len($before);
            enum HookId { $($name),* }
            $(
                $(#[$doc])*
                pub const $name: $crate::authoring::macros::rules::Hook = $crate::authoring::macros::rules::Hook {
                    id: (BEFORE + HookId::$name as usize) as u8,
                    inputs: &[$(<$input_sort as $crate::authoring::select::hooks::Operand>::SORT),*],
                    outputs: &[$(<$output_sort as $crate::authoring::select::hooks::Operand>::SORT),*],
                    constant: match [$($crate::ir::Opcode::$opcode as u8,)? 0u8].as_slice() {
                        [__opcode, _] => Some(*__opcode),
                        _ => None,
                    },
                };
            )*
        }
        /// The hooks' functions.
        #[allow(unused, clippy::double_parens)]
        $vis static $array: &[$crate::authoring::select::HookFn] = &$crate::authoring::select::hooks::joined::<{ <[$crate::authoring::select::HookFn]>::len($before) + [$(stringify!($name)),*].len() }>($before, &[$({
            use $crate::authoring::select::{Selector, hooks::{Operand, Variables}};
            #[inline(always)]
            fn run($selector: &mut Selector<'_> $(, $input: $input_sort)*) -> Option<($($output_sort),*)> $body
            #[inline(always)]
            fn hook(selector: &mut Selector<'_>, variables: &mut Variables, mut inputs: u32, mut to: usize) -> bool {
                $(let $input = Operand::take(variables, inputs as u8 as usize); inputs >>= 8;)*
                let Some(($($output),*)) = run(selector $(, $input)*) else { return false };
                $($output.give(variables, to); to += 1;)*
                true
            }
            hook
        }),*]);
    };
}

/// One list of hooks after another.
#[doc(hidden)]
pub const fn joined<const N: usize>(first: &[HookFn], second: &[HookFn]) -> [HookFn; N] {
    assert!(N <= 256, "there are at most 256 hooks");
    let mut all: [HookFn; N] = [|_, _, _, _| false; N];
    let (start, rest) = all.split_at_mut(first.len());
    start.copy_from_slice(first);
    rest.copy_from_slice(second);
    all
}

__hooks! { @after &[]; pub(super) static BASIC;
    /// Leaves an `i1` in the flags, by the table of conditions, and gives the machine's condition for true.
    flags(s, value: Value) -> (condition: i64) {
        s.conditions += 1;
        s.select(value, Goal::Condition)
    }
    /// Asks for a value's instruction, though no register is read.
    keep(s, value: Value) -> () { s.need(value); Some(()) }
    /// The negation.
    neg(_, k: i64) -> (n: i64) { Some(k.wrapping_neg()) }
    /// The complement.
    not(_, k: i64) -> (n: i64) { Some(!k) }
    /// The sum.
    plus(_, a: i64, b: i64) -> (n: i64) { Some(a.wrapping_add(b)) }
    /// The difference.
    minus(_, a: i64, b: i64) -> (n: i64) { Some(a.wrapping_sub(b)) }
    /// The width of a value's lanes.
    width(s, value: Value) -> (bits: i64) { Some(s.bits(value) as i64) }
    /// A constant's bits as unsigned, at the width of a value.
    unsigned(s, k: i64, like: Value) -> (n: i64) { Some(k & low_bits(s.bits(like))) }
    /// A word of an instruction.
    word(s, value: Value, index: i64) -> (n: i64) { Some(*s.func[value].words.get(index as usize)? as i64) }
    /// A value's id, for a pseudo row that reads the instruction when it is emitted.
    id(_, value: Value) -> (n: i64) { Some(value.0 as i64) }
    /// A constant in a register, of a value's type.
    constant(s, k: i64, like: Value) -> (value: Value) { s.try_to(|s| s.int(s.func[like].ty, k)) }
    /// Notes that the function needs a frame pointer.
    frame_pointer(s) -> () { s.body.needs_frame_pointer = true; Some(()) }
    /// Two numbers in order.
    less(_, a: i64, b: i64) -> () { (a < b).then_some(()) }

    /// A constant with one bit set, and that bit's number.
    Bit(s, value: Value) for Const -> (index: i64) {
        let bits = s.func.as_const(value)? & low_bits(s.bits(value));
        (bits as u64).is_power_of_two().then(|| bits.trailing_zeros() as i64)
    }
    /// A constant whose set bits are its lowest, and their count.
    LowMask(s, value: Value) for Const -> (count: i64) {
        let bits = s.func.as_const(value)? & low_bits(s.bits(value));
        (bits != 0 && bits & bits.wrapping_add(1) == 0).then(|| bits.trailing_ones() as i64)
    }
    /// A constant shift amount below the width.
    Amount(s, value: Value) for Const -> (amount: i64) { s.func.as_const(value).filter(|&k| (k as u64) < s.bits(value) as u64) }
    /// The condition `eq` or `ne`.
    Equality(_, condition: i64) -> () { IntCond::from_field(condition as u32).is_equality().then_some(()) }
    /// A condition that is not signed.
    Unsigned(_, condition: i64) -> () { (!IntCond::from_field(condition as u32).is_signed()).then_some(()) }
    /// A memory operand that is neither volatile nor atomic.
    Simple(_, mem: i64) -> () { crate::ir::Mem::from_field(mem as u32).is_simple().then_some(()) }
    /// The memory operand of an indexed access that is at its base.
    PostIndexed(_, mem: i64) -> () { crate::ir::Mem::from_field(mem as u32).is_post_indexed().then_some(()) }
    /// A memory operand with this ordering.
    Ordered(_, mem: i64) -> (ordering: i64) { Some(crate::ir::Mem::from_field(mem as u32).ordering() as i64) }
    /// An `or` of values that share no bit, which is so also their sum.
    Disjoint(s, value: Value) -> () { s.func[value].flags.contains(Flags::DISJOINT).then_some(()) }
    /// An instruction with the `nneg` flag.
    NotNegative(s, value: Value) -> () { s.func[value].flags.contains(Flags::NNEG).then_some(()) }
    /// An integer narrower than 32 bits whose register has zeros above it, as [`Selector::is_extended`] says.
    Zeroed(s, value: Value) -> () { s.is_extended(value, Passing::ZERO_EXT, 2).then_some(()) }
    /// An integer narrower than 32 bits whose register has its sign above it, up to 32 bits.
    Signed(s, value: Value) -> () { s.is_extended(value, Passing::SIGN_EXT, 0).then_some(()) }
    /// A second result whose producer, of this opcode, is the last instruction before the root. So it is still in the
    /// flags, if that is where the target leaves it.
    Fresh(s, value: Value) -> (opcode: i64) { s.fresh_producer(value).map(|opcode| opcode as i64) }
    /// A comparison.
    Compare(s, value: Value) -> () { matches!(s.func[value].opcode, Opcode::ICmp | Opcode::FCmp).then_some(()) }
    /// An instruction whose first result no one reads.
    Unused(s, value: Value) -> () { (s.func[value].uses() == 0).then_some(()) }
    /// An instruction that only the root wants.
    single(s, value: Value) -> () { s.can_fold(value).then_some(()) }
    /// Two equal numbers.
    is(_, a: i64, b: i64) -> () { (a == b).then_some(()) }
    /// The opcode of the instruction that a `result` belongs to.
    producer(s, result: Value) -> (opcode: i64) { Some(s.func[s.func[result].arg(0)].opcode as i64) }
    /// An address as a base, which may be a stack slot, and a constant offset of 32 bits.
    Offset(s, pointer: Value) -> (base: Register, offset: i64) {
        let (base, offset) = s.strip_offset(pointer, 0);
        Some(s.frame_base(base, offset).unwrap_or((Register(Selector::slot(base)), offset)))
    }
}

/// A mask of the low `bits` bits.
#[inline]
pub const fn low_bits(bits: u32) -> i64 {
    (u64::MAX >> (64u32.wrapping_sub(bits) & 63)) as i64
}

impl Selector<'_> {
    /// The width of a value's lanes.
    #[inline]
    pub fn bits(&self, value: Value) -> u32 {
        match self.func[value].ty {
            Type::PTR => self.target.backend.word.lane_bits(),
            ty => ty.lane_bits(),
        }
    }

    /// Whether a value is computed in the root's block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is_near(&self, value: Value) -> bool {
        self.func.block_of(value) == self.block
    }

    /// Whether a symbol's address needs no indirection.
    #[inline]
    pub fn is_local(&self, symbol: crate::ir::Symbol) -> bool {
        self.target.is_local(self.module, symbol)
    }

    /// Asks for the values that these slots name.
    pub fn read_slots(&mut self, slots: &[u32]) {
        for &slot in slots.iter().filter(|&&slot| slot as u8 == crate::records::body::VIRTUAL.0) {
            self.need(Value(slot >> 8));
        }
    }

    /// If a value is a second result whose producer is the last instruction before the root, asks for that and gives
    /// its opcode.
    pub fn fresh_producer(&mut self, value: Value) -> Option<Opcode> {
        let func = &*self.func;
        let producer = (func[value].opcode == Opcode::Result).then(|| func[value].arg(0))?;
        let before = core::iter::successors(func.prev(self.root), |&at| func.prev(at));
        let last = before.take(4).find(|&at| func[at].opcode != Opcode::Result)?;
        (last == producer).then(|| self.need(producer)).map(|()| self.func[producer].opcode)
    }

    /// A pointer as a value in a register plus an offset, where it is plain that no address mode does more with it.
    #[cfg_attr(feature = "speed", inline(always))]
    #[allow(dead_code, reason = "a build may have no target")]
    pub(crate) fn plain_address(&self, pointer: Value) -> Option<(Value, i32)> {
        let is_opaque = |opcode| !matches!(opcode, Opcode::PtrAdd | Opcode::SymbolAddr | Opcode::StackAddr);
        let inst = crate::records::features::SPEED.then(|| &self.func[pointer])?;
        if inst.opcode != Opcode::PtrAdd {
            return is_opaque(inst.opcode).then_some((pointer, 0));
        } else if pointer != self.root && self.is_needed(pointer) {
            return Some((pointer, 0));
        }
        let offset = self.func.as_const(inst.arg(1)).filter(|offset| (1 - (1 << 28)..1 << 28).contains(offset))?;
        is_opaque(self.func[inst.arg(0)].opcode).then_some((inst.arg(0), offset as i32))
    }

    /// Moves constant terms of an address, wherever they are added, into an offset that stays within 31 bits.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn strip_offset(&self, mut pointer: Value, mut offset: i64) -> (Value, i64) {
        for _ in 0..3 {
            let inst = &self.func[pointer];
            // A sum that a later instruction reads is in a register anyway, and its base may be free to die.
            if inst.opcode != Opcode::PtrAdd || pointer != self.root && self.is_needed(pointer) {
                break;
            }
            match self.func.as_const(inst.arg(1)) {
                Some(more) if more.unsigned_abs() < 1 << 28 => (pointer, offset) = (inst.arg(0), offset + more),
                _ => break,
            }
        }
        (pointer, offset)
    }

    /// A stack address as a base, and its offset plus `offset`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn frame_base(&self, pointer: Value, offset: i64) -> Option<(Register, i64)> {
        let Inst { opcode: Opcode::StackAddr, words: [slot, more, _], .. } = self.func[pointer] else { return None };
        let offset = offset + more as i32 as i64;
        (offset.unsigned_abs() < 1 << 30).then_some((Register(slot << 8 | LOCAL.slot()), offset))
    }
}

/// The basic names of patterns: opcodes, classes, hooks and sets of types. The [`prelude`](crate::authoring::select::prelude)
/// has these and more.
#[allow(non_upper_case_globals)]
pub mod pattern {
    pub use super::names::*;
    pub use crate::ir::Opcode::*;
    use crate::ir::TypeSet;
    pub use crate::isa::generic::classes::{BinOp, CastOp, ExtOp, FBinOp, IntBinOp, LogicalBinOp, Shift};

    macro_rules! sets {
        ($($name:ident = $($member:ident)|+ $doc:literal;)*) => {$(
            #[doc = $doc]
            pub const $name: TypeSet = TypeSet::EMPTY$(.or(TypeSet::$member))+;
        )*};
    }

    sets! {
        I1 = I1 "`i1`.";
        I8 = I8 "`i8`.";
        I16 = I16 "`i16`.";
        I32 = I32 "`i32`.";
        I64 = I64 "`i64`.";
        Ptr = PTR "`ptr`.";
        F32 = F32 "`f32`.";
        F64 = F64 "`f64`.";
        F128 = F128 "`f128`.";
        Byte = I1 | I8 "What memory holds in a byte.";
        Narrow = I8 | I16 "The integers narrower than 32 bits, but `i1`.";
        Short = I1 | I8 | I16 | I32 "The integers of up to 32 bits.";
        Long = I64 | PTR "`i64` and `ptr`.";
        Full = I32 | I64 | PTR "What fills a register, or its 32-bit half.";
        Int = I8 | I16 | I32 | I64 | PTR "What an integer register holds, but `i1`.";
        Gpr = I1 | I8 | I16 | I32 | I64 | PTR "What an integer register holds.";
        Float = F32 | F64 "`f32` and `f64`.";
        V64 = V64 "The 64-bit vectors.";
        V128 = V128 "The 128-bit vectors.";
    }
}
