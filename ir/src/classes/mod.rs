//! Classes of instructions, as typed views with named accessors.
//!
//! Each name here is both a constant, the class's set of opcodes, and a type, its view. A view is an [`Instruction`] and
//! nothing more, and dereferences to its first parent's view, so it has that one's accessors too.
//!
//! ```
//! use tablature_ir::classes::{AnyLoad, MemOperation};
//! use tablature_ir::{Function, Value};
//!
//! fn is_plain_load(function: &Function, value: Value) -> bool {
//!     function.view(value).cast::<AnyLoad>().is_some_and(|load| load.upcast::<MemOperation>().is_simple())
//! }
//! ```

mod accessors;

pub use accessors::{Condition, reduced_by};
pub use tablature_isa::generic::classes::*;
pub use tablature_isa_macros::classes::Class;

use crate::{Flags, Function, Inst, Opcode, Type, Value};
use tablature_isa_macros::formats::Place;
use tablature_isa_macros::predicates::Subject;

/// Any value of a function, to look at.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'f> {
    function: &'f Function,
    value: Value,
}

/// The view of a class. Only [`classes!`](crate::classes!) implements it.
pub trait View<'f>: Copy {
    /// Its opcodes.
    const CLASS: Class;

    #[doc(hidden)]
    fn assume(instruction: Instruction<'f>) -> Self;
}

/// The first and last opcode of a class that has all between them, so that its test is one comparison.
const fn as_run(class: &Class) -> Option<(u8, u8)> {
    let (mut first, mut last, mut count, mut opcode) = (0, 0, 0, 0);
    while opcode < 256 {
        if class.contains(opcode as u8) {
            (first, last, count) = (if count == 0 { opcode } else { first }, opcode, count + 1);
        }
        opcode += 1;
    }
    if last - first + 1 == count { Some((first as u8, last as u8)) } else { None }
}

impl Function {
    /// A value of this function, to look at.
    #[inline(always)]
    pub fn view(&self, value: Value) -> Instruction<'_> {
        Instruction { function: self, value }
    }
}

impl<'f> Instruction<'f> {
    /// Whether it is a member of a class.
    #[inline(always)]
    pub fn is<C: View<'f>>(self) -> bool {
        match const { as_run(&C::CLASS) } {
            Some((first, last)) => (self.opcode() as u8).wrapping_sub(first) <= last - first,
            None => C::CLASS.contains(self.opcode() as u8),
        }
    }

    /// Its view as a member of a class, if it is one.
    #[inline(always)]
    pub fn cast<C: View<'f>>(self) -> Option<C> {
        self.is::<C>().then(|| C::assume(self))
    }

    /// Itself. On a view, this forgets the class.
    #[inline(always)]
    pub fn instruction(self) -> Instruction<'f> {
        self
    }

    /// Its function.
    #[inline(always)]
    pub fn function(self) -> &'f Function {
        self.function
    }

    /// Its record.
    #[inline(always)]
    pub fn inst(self) -> &'f Inst {
        &self.function[self.value]
    }

    /// What it does.
    #[inline(always)]
    pub fn opcode(self) -> Opcode {
        self.inst().opcode
    }

    /// Its id, which is also its first result.
    #[inline(always)]
    pub fn result(self) -> Value {
        self.value
    }

    /// The type of its first result, or `void`.
    #[inline(always)]
    pub fn ty(self) -> Type {
        self.inst().ty
    }

    /// Its promises, each of which makes its result unspecified if it is broken.
    #[inline(always)]
    pub fn poison_flags(self) -> Flags {
        self.inst().flags
    }

    /// Its fixed values, and then its list.
    pub fn operands(self) -> impl Iterator<Item = Value> + 'f {
        self.function.operands(self.inst())
    }
}

impl<'f> View<'f> for Instruction<'f> {
    const CLASS: Class = Class::ALL;

    #[inline(always)]
    fn assume(instruction: Instruction<'f>) -> Self {
        instruction
    }
}

impl Subject for Instruction<'_> {
    fn format(&self) -> u8 {
        self.opcode().format_id()
    }

    fn field(&self, place: Place) -> u64 {
        place.read(&self.inst().words, self.inst().small)
    }

    fn operand_type(&self, operand: usize) -> Option<Type> {
        self.operands().nth(operand).map(|value| self.function[value].ty)
    }
}

/// Declares classes of one's own, with their views: `Name: Parent + Parent = [Opcode Opcode];`
///
/// A class has its own opcodes and those of its descendants in the same call. One that has an opcode which a built-in
/// parent lacks does not compile. `Opcode` and the parents must be in scope.
///
/// ```
/// use tablature_ir::classes::IntBinOp;
/// use tablature_ir::{Opcode, Value};
///
/// tablature_ir::classes! {
///     /// A quotient or a remainder.
///     Division: IntBinOp = [SDiv UDiv SRem URem];
/// }
///
/// impl Division<'_> {
///     fn divisor(self) -> Value {
///         self.rhs()
///     }
/// }
/// ```
#[macro_export]
macro_rules! classes {
    ($($rows:tt)*) => {
        $crate::class_sets! { $($rows)* }
        $crate::class_views! { $($rows)* }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! class_views {
    ($($(#[$doc:meta])* $name:ident $(: $first:ident $(+ $parent:ident)*)? = [$($opcode:ident)*];)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'f> {
            parent: $crate::class_views!(@parent 'f $($first)?),
        }

        impl<'f> $name<'f> {
            /// Its view as a member of a class that holds all of this one. For any other class, this does not compile.
            #[inline(always)]
            pub fn upcast<C: $crate::classes::View<'f>>(self) -> C {
                const { assert!($name.is_within(&C::CLASS), "an upcast must go to a class that holds this one") };
                C::assume(self.instruction())
            }
        }

        impl<'f> $crate::classes::View<'f> for $name<'f> {
            const CLASS: $crate::classes::Class = $name;

            #[inline(always)]
            fn assume(instruction: $crate::classes::Instruction<'f>) -> Self {
                $name { parent: $crate::classes::View::assume(instruction) }
            }
        }

        impl<'f> ::core::ops::Deref for $name<'f> {
            type Target = $crate::class_views!(@parent 'f $($first)?);

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.parent
            }
        }
    )*};
    (@parent $f:lifetime) => { $crate::classes::Instruction<$f> };
    (@parent $f:lifetime $parent:ident) => { $parent<$f> };
}

tablature_isa::with_generic_classes!(class_views);
