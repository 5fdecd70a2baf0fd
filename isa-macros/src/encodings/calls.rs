//! Assembling by calls, such as `asm.add(x0, x1, x2)?`, into a buffer and without a heap.
//!
//! Each row is a method. That an operand is a register, a number, a label or memory of the right instruction set is
//! checked by the compiler; its width and range are checked by the call, which takes the one size that fits.

use core::fmt;
use core::marker::PhantomData;

use arrayvec::ArrayVec;

use super::{Class, Instruction, InstructionError, InstructionSet, Kind, Spec};
use crate::machine::{Family, Reg, Size, Slots};

/// Declares a [`Register`] constant for each of these names, which must be those of the assembly text.
#[macro_export]
macro_rules! register_names {
    ($set:ty: $($name:ident)*) => {$(
        #[doc = concat!("The register `", stringify!($name), "`.")]
        #[allow(non_upper_case_globals)]
        pub const $name: $crate::encodings::Register<$set> = $crate::encodings::Register::named(stringify!($name));
    )*};
}

/// Declares `Assembler`, to which each file adds its rows.
#[cfg(feature = "calls")]
#[doc(hidden)]
#[macro_export]
macro_rules! __assembler {
    ($set:ident) => {
        type AssembledSet = $set;

        /// Writes instructions into a buffer. It has a method for each row with bits, and its writer's for the rest.
        #[derive(Debug)]
        pub struct Assembler<'a, const LABELS: usize = 64>(pub $crate::encodings::Writer<'a, $set, LABELS>);

        impl<'a> Assembler<'a> {
            /// One that starts at the buffer's first byte, with room for 64 labels and as many open references to them.
            pub fn new(buffer: &'a mut [u8]) -> Self {
                Assembler($crate::encodings::Writer::new(buffer))
            }
        }

        impl<const LABELS: usize> Assembler<'_, LABELS> {
            /// Gives the next instruction its size, where its operands do not.
            pub fn sized(&mut self, size: $crate::machine::Size) -> &mut Self {
                self.0.set_size(size);
                self
            }
        }

        impl<'a, const LABELS: usize> core::ops::Deref for Assembler<'a, LABELS> {
            type Target = $crate::encodings::Writer<'a, $set, LABELS>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<const LABELS: usize> core::ops::DerefMut for Assembler<'_, LABELS> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }
    };
}

/// Adds these methods to `Assembler`.
#[cfg(feature = "calls")]
#[doc(hidden)]
#[macro_export]
macro_rules! __calls {
    ($($methods:tt)*) => {
        #[allow(clippy::too_many_arguments, unused_variables)]
        impl<const LABELS: usize> Assembler<'_, LABELS> {
            $($methods)*
        }
    };
}

/// Declares one row's method if it has bits. The name may be a keyword. `$columns` and `$words` are a template's.
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    (@rows $($name:ident $row:tt)*) => {
        $crate::encodings::private::paste! { $($crate::__call! { [<$name:snake>] $row })* }
    };
    ($method:ident ([] $($pseudo:tt)*)) => {};
    (break $row:tt) => { $crate::__call! { r#break $row } };
    (const $row:tt) => { $crate::__call! { r#const $row } };
    (continue $row:tt) => { $crate::__call! { r#continue $row } };
    (do $row:tt) => { $crate::__call! { r#do $row } };
    (for $row:tt) => { $crate::__call! { r#for $row } };
    (if $row:tt) => { $crate::__call! { r#if $row } };
    (in $row:tt) => { $crate::__call! { r#in $row } };
    (loop $row:tt) => { $crate::__call! { r#loop $row } };
    (match $row:tt) => { $crate::__call! { r#match $row } };
    (mod $row:tt) => { $crate::__call! { r#mod $row } };
    (move $row:tt) => { $crate::__call! { r#move $row } };
    (return $row:tt) => { $crate::__call! { r#return $row } };
    (static $row:tt) => { $crate::__call! { r#static $row } };
    (type $row:tt) => { $crate::__call! { r#type $row } };
    (use $row:tt) => { $crate::__call! { r#use $row } };
    (yield $row:tt) => { $crate::__call! { r#yield $row } };
    ($method:ident ($bits:tt $name:ident $doc:tt $columns:tt $words:tt $($operand:ident: $($spec:ident)+),* $(,)?)) => {
        #[doc = concat! $doc]
        pub fn $method(
            &mut self,
            $($operand: impl $crate::encodings::Argument<
                AssembledSet,
                { let $columns = $words; $crate::encodings::private::sort(&[$($spec),+], &KINDS) },
            >),*
        ) -> Result<(), $crate::encodings::CallError> {
            self.0.call(const { $crate::encodings::private::span(&rows::$name) }, &[$($operand.given()),*])
        }
    };
}

#[cfg(not(feature = "calls"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __assembler {
    ($set:ident) => {};
}

#[cfg(not(feature = "calls"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __calls {
    ($($row:tt)*) => {};
}

/// A register of the set `S`, by one of its names, which says its width too.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Register<S>(&'static str, PhantomData<S>);

impl<S> Register<S> {
    /// The register that assembly text calls so. A call refuses one that there is not.
    pub const fn named(name: &'static str) -> Self {
        Register(name, PhantomData)
    }
}

/// A memory operand, for a set that has operands of that form.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Memory<S> {
    parts: [Given; 4],
    set: PhantomData<S>,
}

impl<S> Memory<S> {
    /// What lies at a displacement from a base.
    pub const fn at(base: Register<S>, displacement: i32) -> Self {
        let parts = [Given::Name(base.0), Given::Absent, Given::Number(0), Given::Number(displacement as i64)];
        Memory { parts, set: PhantomData }
    }

    /// With an index added, shifted left by so many bits.
    #[must_use]
    pub const fn indexed(mut self, index: Register<S>, shift: u8) -> Self {
        (self.parts[1], self.parts[2]) =
            (Given::Name(index.0), Given::Number(if shift < 4 { shift as i64 } else { -1 }));
        self
    }
}

/// A place in the code, which may be used before it is bound. It belongs to the [`Writer`] that made it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(usize);

/// What a caller gives for one slot.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Given {
    Absent,
    Name(&'static str),
    Number(i64),
    Label(Label),
}

const REGISTER: char = 'r';
const NUMBER: char = 'i';
const LABEL: char = 'l';
const MEMORY: char = 'm';
const EITHER: char = 'e';

/// What may be an operand of a row of `S`. `SORT` is `'r'` for a register, `'i'` for a number or a name such as a
/// condition's, `'l'` for a label, `'m'` for memory, and `'e'` for either a register or memory. It is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be this operand of an instruction of `{S}`")]
pub trait Argument<S, const SORT: char> {
    #[doc(hidden)]
    fn given(self) -> [Given; 4];
}

macro_rules! arguments {
    ($($ty:ty: $sort:ident |$it:ident| $first:expr;)*) => {$(
        impl<S> Argument<S, $sort> for $ty {
            fn given(self) -> [Given; 4] {
                let $it = self;
                [$first, Given::Absent, Given::Absent, Given::Absent]
            }
        }
    )*};
}

arguments! {
    Register<S>: REGISTER |register| Given::Name(register.0);
    Register<S>: EITHER |register| Given::Name(register.0);
    &'static str: NUMBER |name| Given::Name(name);
    i32: NUMBER |number| Given::Number(number.into());
    u32: NUMBER |number| Given::Number(number.into());
    i64: NUMBER |number| Given::Number(number);
    u64: NUMBER |number| Given::Number(number as i64);
    Label: LABEL |label| Given::Label(label);
}

impl<S> Argument<S, MEMORY> for Memory<S> {
    fn given(self) -> [Given; 4] {
        self.parts
    }
}

impl<S> Argument<S, EITHER> for Memory<S> {
    fn given(self) -> [Given; 4] {
        self.parts
    }
}

/// The `SORT` of the operand that these words declare.
pub const fn sort(mut specs: &[Spec], kinds: &[Kind]) -> char {
    let mut sort = REGISTER;
    while let [spec, rest @ ..] = specs {
        sort = match kinds[if let [(_, kind), ..] = spec.by_size { *kind } else { spec.kind } as usize].class {
            _ if spec.role & Spec::RM != 0 => return EITHER,
            Class::Imm | Class::Wide => NUMBER,
            Class::Label => LABEL,
            Class::Memory => MEMORY,
            Class::Register | Class::None => sort,
        };
        specs = rest;
    }
    sort
}

/// The row numbers of a family and of its memory form.
pub const fn span(family: &Family) -> core::ops::Range<u16> {
    let last = if let Some(memory) = family.memory { memory } else { family };
    family.first..last.first + if last.sizes.is_empty() { 1 } else { last.sizes.len() as u16 }
}

/// Why a call wrote nothing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum CallError {
    /// There is no such instruction.
    Instruction(InstructionError),
    /// The operands fit several sizes, and none was given.
    Size,
    /// The buffer is full.
    NoRoom,
    /// There are too many labels, or references to labels that are not bound.
    TooManyLabels,
    /// A label is bound twice, is used and never bound, or is another writer's.
    Label,
    /// The instruction at this offset does not reach its label.
    OutOfReach(usize),
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CallError::Instruction(error) => error.fmt(f),
            CallError::Size => f.write_str("the operands fit several sizes: name one with `sized`"),
            CallError::NoRoom => f.write_str("the buffer is full"),
            CallError::TooManyLabels => f.write_str("too many labels, or references to labels that are not yet bound"),
            CallError::Label => f.write_str("a label is bound twice, or is used and never bound"),
            CallError::OutOfReach(at) => write!(f, "the instruction at offset {at} does not reach its label"),
        }
    }
}

impl core::error::Error for CallError {}

impl From<InstructionError> for CallError {
    fn from(error: InstructionError) -> Self {
        CallError::Instruction(error)
    }
}

/// An instruction whose label is not yet bound.
#[derive(Clone, Copy, Debug)]
struct Open {
    label: Label,
    offset: usize,
    row: u16,
    slot: usize,
    slots: Slots,
}

/// A buffer that fills with instructions of `S`, with room for `LABELS` labels and as many open references to them.
#[derive(Debug)]
pub struct Writer<'a, S, const LABELS: usize> {
    buffer: &'a mut [u8],
    length: usize,
    size: Option<u8>,
    labels: ArrayVec<Option<usize>, LABELS>,
    open: ArrayVec<Open, LABELS>,
    set: PhantomData<S>,
}

impl<'a, S: InstructionSet, const LABELS: usize> Writer<'a, S, LABELS> {
    /// One that starts at the buffer's first byte.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Writer { buffer, length: 0, size: None, labels: ArrayVec::new(), open: ArrayVec::new(), set: PhantomData }
    }

    /// How many bytes it has written.
    pub fn offset(&self) -> usize {
        self.length
    }

    /// Writes these bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), CallError> {
        self.buffer[self.length..].get_mut(..bytes.len()).ok_or(CallError::NoRoom)?.copy_from_slice(bytes);
        self.length += bytes.len();
        Ok(())
    }

    /// Writes an instruction.
    pub fn instruction(&mut self, instruction: Instruction<S>) -> Result<(), CallError> {
        self.bytes(&instruction.encode()?)
    }

    /// A new label.
    pub fn label(&mut self) -> Result<Label, CallError> {
        self.labels.try_push(None).map_err(|_| CallError::TooManyLabels)?;
        Ok(Label(self.labels.len() - 1))
    }

    /// Puts a label where the next instruction will be.
    pub fn bind(&mut self, label: Label) -> Result<(), CallError> {
        *self.labels.get_mut(label.0).filter(|place| place.is_none()).ok_or(CallError::Label)? = Some(self.length);
        while let Some(at) = self.open.iter().position(|open| open.label == label) {
            let Open { offset, row, slot, mut slots, .. } = self.open[at];
            let kind = &S::kinds()[S::roles()[row as usize].kinds[slot] as usize];
            let distance = Some((self.length - offset) as i64).filter(|&it| kind.reaches(offset as u64, it));
            distance.and_then(|it| kind.store(it, &mut slots, slot)).ok_or(CallError::OutOfReach(offset))?;
            let bytes = Instruction::<S>::new(row, &slots)?.encode()?;
            self.buffer[offset..][..bytes.len()].copy_from_slice(&bytes);
            self.open.swap_remove(at);
        }
        Ok(())
    }

    /// The code, once every label that it uses is bound.
    pub fn finish(&self) -> Result<&[u8], CallError> {
        if self.open.is_empty() { Ok(&self.buffer[..self.length]) } else { Err(CallError::Label) }
    }

    #[doc(hidden)]
    pub fn set_size(&mut self, size: Size) {
        self.size = Some(size.id);
    }

    /// Writes the one of `rows` that takes these operands.
    #[doc(hidden)]
    pub fn call(&mut self, rows: core::ops::Range<u16>, operands: &[[Given; 4]]) -> Result<(), CallError> {
        let (size, entries) = (self.size.take(), S::tables().entries);
        let (mut found, mut error) = (None, InstructionError::Operands.into());
        for row in rows.filter(|&row| size.is_none_or(|size| entries[row as usize].size == size)) {
            match self.fit(row, operands) {
                Ok(_) if found.is_some() => return Err(CallError::Size),
                Ok(fitted) => found = Some(fitted),
                Err(CallError::Instruction(_)) => {}
                Err(other) => error = other,
            }
        }
        let (instruction, open) = found.ok_or(error)?;
        if open.is_some() && self.open.is_full() {
            return Err(CallError::TooManyLabels);
        }
        self.instruction(instruction)?;
        self.open.extend(open);
        Ok(())
    }

    fn fit(&self, row: u16, operands: &[[Given; 4]]) -> Result<(Instruction<S>, Option<Open>), CallError> {
        let (kinds, offset) = (S::roles()[row as usize].kinds.map(|kind| &S::kinds()[kind as usize]), self.length);
        let (mut slots, mut given, mut waits) = (Slots::default(), 0, None);
        for (first, parts) in S::tables().operands(row).zip(operands) {
            let is_memory = parts[3] != Given::Absent;
            if is_memory != (kinds[first].class == Class::Memory) {
                return Err(InstructionError::Operands.into());
            }
            for (slot, &part) in (first..).zip(&parts[..if is_memory { 4 } else { 1 }]) {
                let (kind, mut error) = (kinds[slot], InstructionError::Operands.into());
                let value = match part {
                    Given::Absent => Some(Reg::NONE.0.into()),
                    Given::Number(number) => Some(number),
                    Given::Name(name) => kind
                        .names
                        .find(name, |_| true)
                        .filter(|found| found.1 == name.len())
                        .map(|found| found.0.into()),
                    Given::Label(label) => {
                        error = CallError::OutOfReach(offset);
                        let place = *self.labels.get(label.0).ok_or(CallError::Label)?;
                        waits = place.is_none().then_some((label, slot));
                        let distance = place.map(|place| place as i64 - offset as i64);
                        distance
                            .map_or(Some(kind.limits.min.max(0)), |it| kind.reaches(offset as u64, it).then_some(it))
                    }
                };
                value.and_then(|value| kind.store(value, &mut slots, slot)).ok_or(error)?;
            }
            given |= 1 << first;
        }
        let instruction = Instruction::complete(row, &slots, given)?;
        Ok((instruction, waits.map(|(label, slot)| Open { label, offset, row, slot, slots: *instruction.slots() })))
    }
}
