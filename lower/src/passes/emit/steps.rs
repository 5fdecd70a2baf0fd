//! The steps of expansions: their typed operands, and the checks of their rows at compile time.

#![allow(missing_docs, reason = "the macros' code calls these, from a hidden module")]

use crate::ir::Symbol;
use crate::passes::emit::{Emitter, Label, Relocated};
use crate::records::body::MachineInst;
use crate::records::error::{Cause, Refusal, Result};
use tablature_isa_macros::encodings::{Class, Declared, Fault, Kind};
use tablature_isa_macros::machine::{Effects, Family, Form, Reg, Roles, Slots};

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
/// | Memory | Its four slots, as `[u32; 4]` |
#[diagnostic::on_unimplemented(message = "`{Self}` is the wrong type for this operand of the row")]
pub trait Operand<const FORM: u8> {
    #[doc(hidden)]
    fn write(self, step: &mut Step, at: usize);
}

#[diagnostic::on_unimplemented(message = "`{Self}` is the wrong type for this operand of the row")]
pub trait Parameter<const FORM: u8> {
    fn read(slots: &Slots, at: usize) -> Self;
}

macro_rules! operands {
    ($($ty:ty, $form:ident: |$it:ident| $written:expr, |$read:pat_param| $made:expr;)*) => {$(
        impl Operand<$form> for $ty {
            #[inline(always)]
            fn write(self, step: &mut Step, at: usize) {
                let ($it, mut at) = (self, at);
                for slot in $written {
                    (step.slots[at % 8], at) = (slot, at + 1);
                }
            }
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
    u32, NUMBER:      |it| [it],                          |[slot, ..]| slot;
    i32, NUMBER:      |it| [it as u32],                   |[slot, ..]| slot as i32;
    Symbol, NUMBER:   |it| [it.slot()],                   |[slot, ..]| Symbol::of(slot);
    i64, WIDE:        |it| [it as u32, (it >> 32) as u32], |[low, high, ..]| i64::from(high) << 32 | i64::from(low);
    [u32; 4], MEMORY: |it| it,                            |slots| slots;
}

impl Operand<NUMBER> for Relocated {
    #[inline(always)]
    fn write(self, step: &mut Step, _: usize) {
        step.relocated = Some(self);
    }
}

impl Operand<WIDE> for Relocated {
    #[inline(always)]
    fn write(self, step: &mut Step, _: usize) {
        step.relocated = Some(self);
    }
}

/// One instruction of an expansion.
pub struct Step {
    pub row: u16,
    pub slots: Slots,
    relocated: Option<Relocated>,
}

impl Step {
    /// Whether each operand is one that its kind holds.
    #[inline(always)]
    pub fn fits(&self, roles: &Roles, kinds: &[Kind]) -> bool {
        let mut fits = true;
        for at in 0..8 {
            let kind = &kinds[usize::from(roles.kinds[at])];
            fits &= kind.class == Class::None || kind.admits(kind.value(&self.slots, at));
        }
        fits
    }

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
    pub fn read<T: Parameters<Self>>(slots: &Slots, places: [u8; 8]) -> T {
        T::read(slots, places)
    }
}

#[diagnostic::on_unimplemented(message = "the row does not take the operands `{Self}`")]
pub trait Operands<S> {
    fn write(self, step: &mut Step, places: [u8; 8]);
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

/// A step's row for each size of a pseudo row.
pub const fn at_sizes<const N: usize>(sizes: &[tablature_isa_macros::machine::Size], step: &Family) -> [u16; N] {
    let (mut rows, mut at) = ([step.first; N], 0);
    while step.sizes.len() > 1 && at < N {
        let (mut same, mut serving, mut place) = (None, None, step.sizes.len());
        while at < sizes.len() && place > 0 {
            place -= 1;
            let (own, other) = (&sizes[at], &step.sizes[place]);
            if own.id == other.id {
                same = Some(place);
            } else if !own.types.is_empty() && own.types.without(other.types).is_empty() {
                serving = Some(place);
            }
        }
        let ((Some(place), _) | (_, Some(place))) = (same, serving) else {
            panic!("{}", Fault::new(&["an expansion must name a size of `", step.name, "`"]).text())
        };
        (rows[at], at) = (step.first + place as u16, at + 1);
    }
    rows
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
