//! The steps of expansions: their typed operands, and the checks of their rows at compile time.

#![allow(missing_docs, reason = "the macros' code calls these, from a hidden module")]

use crate::ir::Symbol;
use crate::passes::emit::{Emitter, Label, Relocated};
use crate::records::body::MachineInst;
use crate::records::error::{Cause, Refusal, Result};
use tablature_isa_macros::encodings::{Declared, Fault, Kind, Limits};
use tablature_isa_macros::machine::{Effects, Family, Form, Reg, Roles, Slots};

/// A memory operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Memory {
    /// Its base: a register, a part of the frame, or what else the target's hooks have put there.
    pub base: Reg,
    /// What the upper bytes of the base's slot say, such as which stack slot it is.
    pub part: u32,
    /// Its index, or [`Reg::NONE`].
    pub index: Reg,
    /// The logarithm of its scale, or what else the target keeps in that slot.
    pub scale: u32,
    /// Its displacement.
    pub offset: i32,
}

impl Memory {
    /// A base and an offset.
    #[inline(always)]
    pub const fn at(base: Reg, offset: i32) -> Memory {
        Memory { base, part: 0, index: Reg::NONE, scale: 0, offset }
    }

    /// The same with an index and a scale.
    #[inline(always)]
    pub const fn indexed(self, index: Reg, scale: u32) -> Memory {
        Memory { index, scale, ..self }
    }

    /// The operand that starts at a slot.
    #[inline(always)]
    pub fn of(slots: &Slots, at: usize) -> Memory {
        Parameter::read(slots, at)
    }

    /// The register and offset that its base and offset stand for, now that the frame is known.
    #[inline(always)]
    pub fn place(self, e: &Emitter<'_>) -> (Reg, i32) {
        e.address(self.part << 8 | self.base.slot(), self.offset)
    }
}

const NONE: u8 = 0;
const REGISTER: u8 = 1;
const TIED: u8 = 2;
const NUMBER: u8 = 3;
const WIDE: u8 = 4;
const MEMORY: u8 = 5;

/// What may stand for an operand of some form.
///
/// | Operand | Types |
/// |---|---|
/// | A register, tied or not | [`Reg`] |
/// | A number or a distance | `i32`, `u32`, [`Symbol`], or as an argument [`Relocated`] |
/// | A number in two slots | `i64`, or as an argument [`Relocated`] |
/// | Memory | [`Memory`] |
#[diagnostic::on_unimplemented(message = "`{Self}` is the wrong type for this operand of the row")]
pub trait Operand<const FORM: u8> {
    #[doc(hidden)]
    fn write(self, step: &mut Step, at: usize);

    /// The number that must fit, if it is one.
    #[doc(hidden)]
    #[inline(always)]
    fn number(&self) -> Option<i64> {
        None
    }
}

#[diagnostic::on_unimplemented(message = "`{Self}` is the wrong type for this operand of the row")]
pub trait Parameter<const FORM: u8> {
    fn read(slots: &Slots, at: usize) -> Self;
}

macro_rules! operands {
    ($($ty:ty, $form:ident: |$it:ident| $written:expr, |$read:pat_param| $made:expr $(, $number:path)?;)*) => {$(
        impl Operand<$form> for $ty {
            #[inline(always)]
            fn write(self, step: &mut Step, at: usize) {
                let ($it, mut at) = (self, at);
                for slot in $written {
                    (step.slots[at % 8], at) = (slot, at + 1);
                }
            }
            $(#[inline(always)]
            fn number(&self) -> Option<i64> {
                Some($number(*self))
            })?
        }
        impl Parameter<$form> for $ty {
            #[inline(always)]
            fn read(slots: &Slots, at: usize) -> Self {
                let $read = [slots[at % 8], slots[(at + 1) % 8], slots[(at + 2) % 8], slots[(at + 3) % 8]];
                $made
            }
        }
    )*};
}

operands! {
    Reg, REGISTER:    |it| [it.slot()],                   |[slot, ..]| Reg::of(slot);
    Reg, TIED:        |it| [it.slot(); 2],                |[slot, ..]| Reg::of(slot);
    u32, NUMBER:      |it| [it],                          |[slot, ..]| slot, i64::from;
    i32, NUMBER:      |it| [it as u32],                   |[slot, ..]| slot as i32, i64::from;
    Symbol, NUMBER:   |it| [it.slot()],                   |[slot, ..]| Symbol::of(slot);
    i64, WIDE:        |it| [it as u32, (it >> 32) as u32], |[low, high, ..]| i64::from(high) << 32 | i64::from(low), i64::from;
    Memory, MEMORY:   |it| [it.part << 8 | it.base.slot(), it.index.slot(), it.scale, it.offset as u32],
                      |[base, index, scale, offset]| Memory { part: base >> 8, ..Memory::at(Reg::of(base), offset as i32).indexed(Reg::of(index), scale) };
}

macro_rules! relocated {
    ($($form:ident)*) => {$(
        impl Operand<$form> for Relocated {
            #[inline(always)]
            fn write(self, step: &mut Step, _: usize) {
                step.relocated = Some(self);
            }
        }
    )*};
}

relocated!(NUMBER WIDE);

/// One instruction of an expansion.
pub struct Step {
    pub row: u16,
    pub slots: Slots,
    relocated: Option<Relocated>,
}

impl Step {
    #[inline(always)]
    pub fn relocate(&self, e: &mut Emitter<'_>) -> Result<()> {
        match self.relocated {
            Some(relocated) => e.relocate_row(self.row, relocated),
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub fn branch(&self, e: &mut Emitter<'_>, to: Label) -> Result<()> {
        e.branch(&MachineInst::new(self.row, self.slots), to)
    }
}

/// The forms of a row's operands.
pub struct Shape<const A: u8, const B: u8, const C: u8, const D: u8, const E: u8, const F: u8, const G: u8, const H: u8>;

impl<const A: u8, const B: u8, const C: u8, const D: u8, const E: u8, const F: u8, const G: u8, const H: u8>
    Shape<A, B, C, D, E, F, G, H>
{
    #[inline(always)]
    pub fn write(row: u16, operands: impl Operands<Self>, places: [u8; 8]) -> Step {
        let mut step = Step { row, slots: [0; 8], relocated: None };
        operands.write(&mut step, places);
        step
    }

    #[inline(always)]
    pub fn admits(operands: impl Operands<Self>, limits: &AllLimits) -> bool {
        operands.fit(limits)
    }

    #[inline(always)]
    pub fn read<T: Parameters<Self>>(slots: &Slots, places: [u8; 8]) -> T {
        T::read(slots, places)
    }
}

#[diagnostic::on_unimplemented(message = "the row does not take the operands `{Self}`")]
pub trait Operands<S> {
    fn write(self, step: &mut Step, places: [u8; 8]);
    fn fit(self, limits: &AllLimits) -> bool;
}

#[diagnostic::on_unimplemented(message = "the row does not have the operands `{Self}`")]
pub trait Parameters<S> {
    fn read(slots: &Slots, places: [u8; 8]) -> Self;
}

macro_rules! tuples {
    ($([$($ty:ident $form:ident $at:tt)*] [$($none:ident)*];)*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        const _: () = {
            impl<$($ty: Operand<$form>,)* $(const $form: u8),*> Operands<Shape<$($form,)* $($none),*>> for ($($ty,)*) {
                #[inline(always)]
                fn write(self, step: &mut Step, places: [u8; 8]) {
                    $(self.$at.write(step, places[$at].into());)*
                }
                #[inline(always)]
                fn fit(self, limits: &AllLimits) -> bool {
                    $(if let Some(number) = self.$at.number() && !limits[$at].admit_inline(number) {
                        return false;
                    })*
                    true
                }
            }
            impl<$($ty: Parameter<$form>,)* $(const $form: u8),*> Parameters<Shape<$($form,)* $($none),*>> for ($($ty,)*) {
                #[inline(always)]
                fn read(slots: &Slots, places: [u8; 8]) -> Self {
                    ($($ty::read(slots, places[$at].into()),)*)
                }
            }
        };
    )*};
}

tuples! {
    []                                                        [NONE NONE NONE NONE NONE NONE NONE NONE];
    [S A 0]                                                   [NONE NONE NONE NONE NONE NONE NONE];
    [S A 0 T B 1]                                             [NONE NONE NONE NONE NONE NONE];
    [S A 0 T B 1 U C 2]                                       [NONE NONE NONE NONE NONE];
    [S A 0 T B 1 U C 2 V D 3]                                 [NONE NONE NONE NONE];
    [S A 0 T B 1 U C 2 V D 3 W E 4]                           [NONE NONE NONE];
    [S A 0 T B 1 U C 2 V D 3 W E 4 X F 5]                     [NONE NONE];
    [S A 0 T B 1 U C 2 V D 3 W E 4 X F 5 Y G 6]               [NONE];
    [S A 0 T B 1 U C 2 V D 3 W E 4 X F 5 Y G 6 Z H 7]         [];
}

pub const UNEXPANDED: Refusal =
    Cause::Unsupported("an instruction that no alternative of its expansion fits").refusal();

/// The form and slot of a row's operand. A branch's label is not counted.
const fn operand(family: &Family, branches: bool, mut index: usize) -> (u8, u8) {
    let mut operands = family.operands;
    while let [first, rest @ ..] = operands {
        let form = match first.form {
            Form::Label if branches => NONE,
            Form::Use | Form::Def => REGISTER,
            Form::Tied => TIED,
            Form::Wide => WIDE,
            Form::Memory => MEMORY,
            _ => NUMBER,
        };
        if form != NONE && index == 0 {
            return (form, first.slot);
        }
        (operands, index) = (rest, index - (form != NONE) as usize);
    }
    (NONE, 0)
}

pub const fn form(family: &Family, branches: bool, index: usize) -> u8 {
    operand(family, branches, index).0
}

pub const fn slots(family: &Family, branches: bool) -> [u8; 8] {
    let (mut slots, mut index) = ([0; 8], 0);
    while index < slots.len() {
        (slots[index], index) = (operand(family, branches, index).1, index + 1);
    }
    slots
}

/// A family's first row, and how many it has.
pub const fn span(family: &Family) -> (u16, u16) {
    (family.first, if family.sizes.is_empty() { 1 } else { family.sizes.len() as u16 })
}

#[inline(always)]
pub fn place_in(row: u16, (first, count): (u16, u16)) -> Option<usize> {
    if row.wrapping_sub(first) < count { Some(usize::from(row.wrapping_sub(first))) } else { None }
}

/// The span of all pseudo rows, and whether it holds no other.
pub const fn pseudo_span(roles: &[Roles]) -> ((u16, u16), bool) {
    let (mut first, mut end, mut count, mut row) = (0, 0, 0, 0);
    while row < roles.len() as u16 {
        if roles[row as usize].effects.contains(Effects::PSEUDO) {
            (first, end, count) = (if count == 0 { row } else { first }, row + 1, count + 1);
        }
        row += 1;
    }
    ((first, end - first), end - first == count)
}

const fn unsized_fault(step: &Family) -> ! {
    panic!("{}", Fault::new(&["an expansion must name a size of `", step.name, "`"]).text())
}

/// The row of a step that has no size to go by.
pub const fn only_row(step: &Family) -> u16 {
    if step.sizes.len() > 1 { unsized_fault(step) } else { step.first }
}

/// A step's row for each size of its expansion's family. If it `may_lack` one, that is `u16::MAX`.
pub const fn at_sizes<const N: usize>(own: &Family, step: &Family, may_lack: bool) -> [u16; N] {
    if step.sizes.len() < 2 || own.sizes.is_empty() {
        return [only_row(step); N];
    }
    let (mut rows, mut at) = (step.like(own), 0);
    while at < N && !may_lack {
        let (types, mut place) = (own.sizes[at].types, 0);
        while rows[at] == u16::MAX {
            if types.is_empty() || place == step.sizes.len() {
                unsized_fault(step);
            } else if types.without(step.sizes[place].types).is_empty() {
                rows[at] = step.first + place as u16;
            }
            place += 1;
        }
        at += 1;
    }
    rows
}

/// Those of each operand of a row.
pub type AllLimits = [Limits; 8];

/// The limits of some rows of a family, and whether they are all the same. A row that is lacking has another's.
pub const fn limits<const N: usize>(
    rows: &[u16],
    step: &Family,
    roles: &[Roles],
    kinds: &[Kind],
) -> ([AllLimits; N], bool) {
    let (mut all, mut is_uniform, places) = ([[Kind::NONE.limits; 8]; N], true, slots(step, false));
    let (mut first, mut at) = (0, 0);
    while first + 1 < N && rows[first] == u16::MAX {
        first += 1;
    }
    while at < 8 * N {
        let (row, slot) = (if rows[at / 8] == u16::MAX { rows[first] } else { rows[at / 8] }, places[at % 8] as usize);
        let kind = roles[row as usize].kinds[slot];
        all[at / 8][at % 8] = kinds[kind as usize].limits;
        is_uniform &= kinds[kind as usize].is_register() || kind == roles[rows[first] as usize].kinds[slot];
        at += 1;
    }
    (all, is_uniform)
}

/// The first pseudo row that is not among these names.
pub const fn find_unexpanded(declared: &Declared, names: &[&str]) -> Option<Fault> {
    let mut files = declared.files;
    while let [file, later @ ..] = files {
        let mut instances = file.instances;
        while let [instance, rest @ ..] = instances {
            let (name, mut at) = (instance.row.name, 0);
            let is_pseudo = instance.roles.effects.contains(Effects::PSEUDO);
            while is_pseudo && at < names.len() && !names[at].eq_ignore_ascii_case(name) {
                at += 1;
            }
            if is_pseudo && at == names.len() {
                return Some(Fault::new(&["the pseudo row `", name, "` has no expansion"]));
            }
            instances = rest;
        }
        files = later;
    }
    None
}
