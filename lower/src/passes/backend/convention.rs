//! Calling conventions as rows, and the one routine that places arguments by them.
//!
//! The legaliser has split each value into parts that fit registers. Parts that are `JOINED` and of one bank form a
//! *group*. Each group in turn takes the next argument registers of its bank, and what gets none takes the next bytes of
//! the stack. Under the AAPCS, with `pairs: Even` and `overflow: SplitIfFirst`:
//!
//! ```text
//! (i32, i32 aligned 8, i32 joined, i32)  =>  r0, r2, r3, [sp]
//! ```

use super::{Base, Call, Place, Placement, Registers, Side};
use crate::ir::{Buffer, Param, Passing, Signature, Type, TypeSet};
use crate::passes::select::Selector;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, RARE};
use tablature_isa_macros::machine::{Reg, RegSet};

/// Where an integer argument that is aligned to two words starts.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Pairs {
    /// In the next register.
    Any,
    /// In an even one.
    Even,
    /// In an even one if it is among a variadic call's unnamed arguments.
    EvenIfUnnamed,
}

/// What a group does if too few registers are left for it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Overflow {
    /// It takes those, and runs on to the stack.
    Split,
    /// The same, but an aligned pair of integers stays whole, and leaves the last register to a later argument.
    SplitUnlessPair,
    /// It is split if nothing is on the stack yet, and is otherwise as [`Overflow::Whole`].
    SplitIfFirst,
    /// All of it goes to the stack, and no later argument takes a register of its bank.
    Whole,
}

/// How the later members of a group lie on the stack.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Members {
    /// Each as an argument of its own would.
    Aligned,
    /// Each in the next word.
    Words,
    /// Each in the next byte.
    Packed,
}

/// A calling convention. [`conventions!`](crate::authoring::backend::conventions) declares one.
#[derive(Clone, Copy, Debug)]
pub struct Convention {
    /// The integer type of registers and stack slots. The back end, its legality and its platform can take theirs from here.
    pub word: Type,
    /// The registers that pass integers and pointers, in order. At most 31.
    pub integers: &'static [Reg],
    /// Those that pass floats and vectors.
    pub floats: &'static [Reg],
    /// Those that return integers and pointers.
    pub integer_results: &'static [Reg],
    /// Those that return floats and vectors.
    pub float_results: &'static [Reg],
    /// The register of a static chain, if that is no ordinary argument.
    pub chain: Option<Reg>,
    /// The register of a pointer to the results, if that is no ordinary argument.
    pub result_pointer: Option<Reg>,
    /// Where a wide integer starts.
    pub pairs: Pairs,
    /// What a group does that does not fit.
    pub overflow: Overflow,
    /// How a group lies on the stack.
    pub members: Members,
    /// The greatest alignment that an argument gets on the stack.
    pub most_align: u32,
    /// Whether a float takes an aligned run of registers, one for each of its words, and a later argument may fill the gap
    /// before that. `float_unit` must then be of one word.
    pub back_fills: bool,
    /// Whether a by-value aggregate may start in the integer registers. A list with one gets a *home area* for those
    /// registers below its stack arguments, so that the aggregate is whole in memory. The target's calls load them from
    /// there.
    pub copies_take_registers: bool,

    /// The registers that may be allocated: for integers and pointers.
    pub general: RegSet,
    /// The same for floats and vectors.
    pub vector: RegSet,
    /// The type that each float register number holds, if a wider value takes several: see [`Registers::float_unit`].
    pub float_unit: Option<Type>,
    /// Those that calls preserve.
    pub saved: RegSet,
    /// The types whose whole value a saved float register keeps.
    pub saved_floats: TypeSet,
    /// Those to take first.
    pub preferred: RegSet,
    /// Those that hold the exception and its selector at a landing pad.
    pub exception: RegSet,
    #[doc(hidden)]
    pub _base: Base,
}

/// Declares constants of [`Convention`](crate::authoring::backend::Convention): `NAME { field: value, .. }`, or
/// `NAME: BASE { .. }` for one that differs from another. A field that is left out is the base's, or else
/// [`Convention::PLAIN`](crate::authoring::backend::Convention::PLAIN)'s.
///
/// Registers in brackets are a list, and in braces a set; `A..B` includes both ends. Any other value that is more than a
/// path or a call stands in parentheses.
///
/// ```
/// use tablature_lower::authoring::backend::{Pairs, conventions};
/// tablature_lower::authoring::macros::registers! { GPR = 0: R0 R1 R2 R3 R4 R5; }
/// conventions! {
///     C { integers: [R0..R3], integer_results: [R0 R1], pairs: Pairs::Even, general: {R0..R5}, saved: {R4 R5} }
///     FAST: C { integers: [R0..R5], saved: {} }
/// }
/// assert_eq!((FAST.integers.len(), FAST.pairs, C.clobbered()), (6, Pairs::Even, 0b1111));
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __conventions {
    ($($rows:tt)*) => { $crate::__records! { Convention; $($rows)* } };
}

#[macro_export]
#[doc(hidden)]
macro_rules! __records {
    ($record:ident; $(
        $(#[$doc:meta])* $vis:vis $name:ident $(: $base:path)?
        { $($field:ident: $value:tt $(:: $path:ident)* $(($($argument:tt)*))?),* $(,)? }
    )*) => {$(
        $(#[$doc])*
        #[allow(unused_parens)]
        $vis const $name: $crate::authoring::backend::$record = $crate::authoring::backend::$record {
            $($field: $crate::__records!(@value $value $(:: $path)* $(($($argument)*))?),)*
            ..[$($base,)? $crate::authoring::backend::$record::PLAIN][0]
        };
    )*};
    (@value {$($first:ident $(.. $last:ident)?)*}) => {
        0 $(| (u64::MAX >> (63 - [$($last,)? $first][0].0)) & (u64::MAX << $first.0))*
    };
    (@value [$($first:ident $(.. $last:ident)?)*]) => {{
        use $crate::authoring::{backend::list_registers, macros::machine::Reg};
        const RUNS: &[[Reg; 2]] = &[$([$first, [$($last,)? $first][0]]),*];
        &const { list_registers::<{ list_registers::<0>(RUNS).1 }>(RUNS).0 }
    }};
    (@value $($value:tt)*) => { $($value)* };
}

/// The registers of some runs, as far as they fit, and their count.
#[doc(hidden)]
pub const fn list_registers<const N: usize>(mut runs: &[[Reg; 2]]) -> ([Reg; N], usize) {
    let (mut list, mut count) = ([Reg::NONE; N], 0);
    while let [[Reg(first), Reg(last)], rest @ ..] = runs {
        let mut number = *first;
        while number <= *last {
            if count < N {
                list[count] = Reg(number);
            }
            (number, count) = (number + 1, count + 1);
        }
        runs = rest;
    }
    (list, count)
}

/// Offsets stop here, so that they cannot wrap before the list is refused.
const MOST_BYTES: u32 = 1 << 29;

#[inline(always)]
fn bank_of(param: &Param) -> usize {
    usize::from(FLOATS && (param.ty.is_float() || param.ty.is_vector()))
}

// These are inlined into a target's own functions, where the fields are constants.
impl Convention {
    /// Words of 32 bits, no registers, and all arguments on the stack.
    pub const PLAIN: Convention = Convention {
        word: Type::I32,
        integers: &[],
        floats: &[],
        integer_results: &[],
        float_results: &[],
        chain: None,
        result_pointer: None,
        pairs: Pairs::Any,
        overflow: Overflow::Split,
        members: Members::Words,
        most_align: 8,
        back_fills: false,
        copies_take_registers: false,
        general: 0,
        vector: 0,
        float_unit: None,
        saved: 0,
        saved_floats: TypeSet::ALL,
        preferred: 0,
        exception: 0,
        _base: Base,
    };

    #[inline(always)]
    pub(super) const fn word_bytes(&self) -> u32 {
        self.word.bytes(self.word)
    }

    /// The registers that may be allocated and that a call does not preserve.
    #[inline(always)]
    pub const fn clobbered(&self) -> RegSet {
        (self.general | self.vector) & !self.saved
    }

    /// Its registers, less some.
    #[inline(always)]
    pub const fn registers(&self, taken: RegSet) -> Registers {
        let Convention { general, vector, saved, preferred, exception, saved_floats, float_unit, .. } = *self;
        Registers {
            banks: [general & !taken, vector & !taken],
            saved,
            preferred,
            exception,
            saved_floats,
            float_unit,
            #[cfg(feature = "vectors")]
            long: 0,
        }
    }

    /// The argument registers of each bank that no parameter takes.
    #[inline(always)]
    pub fn unnamed(&self, Placement { registers: [integers, floats], .. }: &Placement) -> [&'static [Reg]; 2] {
        [(self.integers, integers), (self.floats, floats)].map(|(all, &used)| all.get(used.into()..).unwrap_or(&[]))
    }

    /// Hands the registers of a function's own unnamed arguments on to a call that forwards them: the integers, and the
    /// floats if they have a type.
    pub fn forward(&self, s: &mut Selector<'_>, call: &Call, float: Option<Type>) -> Result<()> {
        for (registers, ty) in self.unnamed(&call.placement).into_iter().zip([Some(self.word), float]) {
            registers.iter().try_for_each(|&reg| ty.map_or(Ok(()), |ty| s.forward(reg, ty)))?;
        }
        Ok(())
    }

    /// The bytes of a list's home area.
    #[inline(always)]
    pub fn home(&self, placement: &Placement) -> u32 {
        let has_home = RARE && self.copies_take_registers && placement.homed != 0;
        if has_home { self.word_bytes() * self.integers.len() as u32 } else { 0 }
    }

    /// As [`Backend::place`](super::Backend::place), for a list of plain integers. Nearly all are.
    #[inline(always)]
    pub fn place_plain(&self, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Option<Placement> {
        match side {
            Side::Params => Placement::plain(signature.params, self.integers, self.word_bytes(), places),
            Side::Results => Placement::plain(signature.results, self.integer_results, self.word_bytes(), places),
        }
    }

    /// What [`Backend::place`](super::Backend::place) must do.
    #[inline(always)]
    pub fn place(&self, signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
        self.place_by(signature, places, |put| self.assign(signature, side, put))
    }

    /// The same, with a function that does [`Convention::assign`], so that a target links that only once.
    #[inline(always)]
    #[doc(hidden)]
    pub fn place_by(
        &self,
        signature: &Signature<'_>,
        places: &mut Buffer<Place>,
        assign: impl FnOnce(&mut dyn FnMut(Place)) -> Placement,
    ) -> Result<Placement> {
        places.reserve(signature.params.len().max(signature.results.len()))?;
        let mut placement = assign(&mut |place| _ = places.push(place));
        let home = self.home(&placement);
        for place in places.iter_mut().filter(|_| home != 0) {
            if let Place::Stack(offset) = place {
                *offset = offset.wrapping_add(home);
            }
        }
        placement.stack += home;
        let is_too_large = RARE && placement.stack >= MOST_BYTES;
        if is_too_large { Err(Cause::Limit("arguments take under 512 MiB").refusal()) } else { Ok(placement) }
    }

    /// Gives `put` each place in turn. Offsets count from the stack arguments, so those in a home area wrap around.
    #[inline(always)]
    pub fn assign(&self, signature: &Signature<'_>, side: Side, put: &mut dyn FnMut(Place)) -> Placement {
        let (mut rest, banks) = match side {
            Side::Params => (signature.params, [self.integers, self.floats]),
            Side::Results => (signature.results, [self.integer_results, self.float_results]),
        };
        let (mut used, word, mut floats_overflowed) = (Placement::default(), self.word_bytes(), false);
        while let [first, later @ ..] = rest {
            let (bank, is_copy) = (bank_of(first), RARE && first.passing.contains(Passing::BY_VALUE));
            let is_member =
                |it: &&Param| (FLOATS || RARE) && it.passing.contains(Passing::JOINED) && bank_of(it) == bank;
            let is_unnamed =
                RARE && signature.named.is_some_and(|named| usize::from(named) + rest.len() <= signature.params.len());
            let group;
            (group, rest) = rest.split_at(1 + later.iter().take_while(is_member).count());
            let own = [(Passing::NEST, self.chain), (Passing::STRUCT_RETURN, self.result_pointer)];
            if RARE && let Some(reg) = own.iter().find_map(|it| it.1.filter(|_| first.passing.contains(it.0))) {
                group.iter().for_each(|_| put(Place::Reg(reg)));
                continue;
            }

            // How many of its members, or of a copy's words, get registers.
            let (registers, mut align, mut held) = (banks[bank], self.alignment(first, is_copy), 0);
            if bank == 1 && self.back_fills {
                let has_doubles;
                (held, has_doubles) =
                    self.back_fill(group, if floats_overflowed { &[] } else { registers }, &mut used, put);
                (floats_overflowed, align) = (held == 0, if has_doubles { 2 * word } else { align });
            } else if side == Side::Params && signature.named.is_some() && TypeSet::V256.contains(first.ty) {
                // A variadic function saves only 128 bits of each register, so LLVM gives it none that is wider.
            } else if !is_copy || self.copies_take_registers {
                let starts_pair = |it: &Param| (FLOATS || RARE) && bank == 0 && u32::from(it.align_log2) > word.ilog2();
                let is_even = starts_pair(first)
                    && side == Side::Params
                    && (self.pairs == Pairs::Even || self.pairs == Pairs::EvenIfUnnamed && is_unnamed);
                let next = usize::from(used.registers[bank]);
                let next = (next + usize::from(is_even && next % 2 != 0)).min(registers.len());
                let wanted = if is_copy { first.size.div_ceil(word) as usize } else { group.len() };
                let (free, mut passed) = (registers.len() - next, 0);
                match self.overflow {
                    _ if wanted <= free => held = wanted,
                    Overflow::SplitUnlessPair if !is_copy && free != 0 && starts_pair(&group[free - 1]) => {
                        held = free - 1
                    }
                    Overflow::Split | Overflow::SplitUnlessPair => held = free,
                    Overflow::SplitIfFirst if used.stack == 0 => held = free,
                    Overflow::SplitIfFirst | Overflow::Whole => passed = free,
                }
                used.registers[bank] = (next + held + passed) as u8;
                if is_copy && (held != 0 || wanted == 0 && free != 0) {
                    used.homed |= ((1 << held) - 1) << next;
                    let in_home = (word * next as u32).wrapping_sub(word * registers.len() as u32);
                    put(Place::Stack(if held == 0 { used.stack } else { in_home }));
                    used.stack =
                        (used.stack + word * (wanted - held).min(MOST_BYTES as usize / 4) as u32).min(MOST_BYTES);
                    continue;
                }
                registers[next..].iter().take(held).for_each(|&reg| put(Place::Reg(reg)));
            }

            for (index, param) in group.iter().enumerate().skip(held) {
                let align = match self.members {
                    _ if !FLOATS && !RARE => word,
                    _ if index == 0 => align,
                    Members::Aligned => self.alignment(param, false),
                    Members::Words => word,
                    Members::Packed => 1,
                };
                let offset = (used.stack + align - 1) & !(align - 1);
                put(Place::Stack(offset));
                let size = if is_copy { param.size.min(MOST_BYTES) } else { self.size_of(param) };
                used.stack = (offset + size).min(MOST_BYTES);
            }
            used.stack = used.stack.next_multiple_of(word);
        }
        used
    }

    #[inline(always)]
    fn size_of(&self, param: &Param) -> u32 {
        if FLOATS { param.ty.bytes(self.word) } else { self.word_bytes() }
    }

    /// The alignment of an argument on the stack.
    #[inline(always)]
    fn alignment(&self, param: &Param, is_copy: bool) -> u32 {
        let (size, word) = (self.size_of(param), self.word_bytes());
        let own = if !is_copy && size > word { size.next_power_of_two() } else { 1 << param.align_log2.min(29) };
        own.min(self.most_align).max(word)
    }

    /// Puts a group of floats in the lowest run of free registers that holds it all. Gives how many members that
    /// placed, and whether the group has a float of two words.
    #[inline(always)]
    fn back_fill(
        &self,
        group: &[Param],
        registers: &[Reg],
        used: &mut Placement,
        put: &mut dyn FnMut(Place),
    ) -> (usize, bool) {
        let (word, all) = (self.word_bytes(), registers.len() as u32);
        let words = |param: &Param| self.size_of(param).div_ceil(word);
        // A double that travels as two singles has its alignment on both.
        let has_doubles = group.iter().any(|it| words(it) > 1)
            || group.get(1).is_some_and(|it| u32::from(it.align_log2) > word.ilog2());
        let count = group.iter().fold(0u32, |count, it| count.next_multiple_of(words(it)) + words(it)).min(all + 1);
        // A group that is aligned to four words is of vectors, which start where a register of that width does.
        let is_wide =
            u32::from(group[0].align_log2) > word.ilog2() + 1 || cfg!(feature = "vectors") && words(&group[0]) == 4;
        let step = if is_wide { 4 } else { 1 + usize::from(has_doubles) };
        let run = u32::MAX >> (32 - count);
        let Some(mut at) = (0..all + 1 - count).step_by(step).find(|at| used.filled & run << at == 0) else {
            return (0, has_doubles);
        };
        used.filled |= run << at;
        used.registers[1] = used.filled.count_ones() as u8;
        for param in group {
            at = at.next_multiple_of(words(param));
            put(Place::Reg(registers[at as usize]));
            at += words(param);
        }
        (group.len(), has_doubles)
    }
}
