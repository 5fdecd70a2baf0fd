//! The builder's methods for opcodes, derived from their rows.
//!
//! A method takes the result's type unless its operands give that, then the values, and then the fields. It returns the
//! results. Opcodes whose fields say what they take and give have methods of their own, in `calls`.

use super::{Builder, Operand, Recipe, Subject};
use crate::*;
use tablature_isa_macros::formats::{Packed, Place};
use tablature_isa_macros::typing::TypeExpr;

impl Recipe {
    pub(super) const fn of(opcode: Opcode) -> Recipe {
        let item = if let Some((_, item)) = opcode.row().list { item } else { TypeExpr::Free };
        Recipe { typing: opcode.typing(), item }
    }
}

const fn places(opcode: Opcode) -> [Option<Place>; 3] {
    let (format, mut places, mut at) = (opcode.format(), [None; 3], 0);
    while at < format.fields.len() {
        (places[at], at) = (Some(format.place(at)), at + 1);
    }
    places
}

/// An instruction with the bits of its fields.
#[cfg_attr(feature = "speed", inline(always))]
fn with_fields(opcode: Opcode, ty: Type, places: [Option<Place>; 3], fields: &[u64]) -> Inst {
    let mut inst = Inst::new(opcode, ty, [0; 3]);
    for (place, &bits) in places.iter().zip(fields) {
        place.inspect(|place| place.write(&mut inst.words, &mut inst.small, bits));
    }
    inst
}

impl Builder {
    /// Builds an instruction that has no field and no list, by a call that takes half the flash.
    #[inline(never)]
    fn build_plain(&mut self, recipe: &Recipe, (opcode, ty): (Opcode, Type), operands: &[Operand]) -> Results {
        self.build(recipe, Inst::new(opcode, ty, [0; 3]), operands, &[])
    }

    /// The bits of a field that lies in one of the function's pools.
    pub(super) fn pooled<T: Packed>(&mut self, add: impl FnOnce(&mut Function) -> Result<T, OutOfMemory>) -> u64 {
        self.attempt(&Subject::Function, |b| Ok(add(&mut b.function)?)).map_or(0, T::pack)
    }
}

/// What a method takes for a field of a kind, and the field's bits from that.
#[rustfmt::skip]
macro_rules! field {
    (Bytes)     => { &[u8] };
    (Mask)      => { &[Option<u16>] };
    (Blocks)    => { &[Block] };
    (Cases)     => { &[Case] };
    (Int)       => { i64 };
    (Float)     => { u64 };
    (Offset)    => { i32 };
    (Index)     => { u32 };
    ($kind:ident) => { $kind };
    (Bytes $b:ident $it:ident)  => { $b.pooled(|function| function.add_bytes($it)) };
    (Blocks $b:ident $it:ident) => { $b.pooled(|function| function.add_blocks($it)) };
    (Cases $b:ident $it:ident)  => { $b.pooled(|function| function.add_cases($it)) };
    (Mask $b:ident $it:ident)   => {
        $b.pooled(|function| function.add_chunks($it.iter().map(|lane| lane.unwrap_or(u16::MAX).to_le_bytes())))
    };
    ($kind:ident $b:ident $it:ident) => { $it.pack() };
}

/// One method, from `Name "text" (docs) (traits) (variables) (types of values) (values) (list) (fields) (results)`.
macro_rules! method {
    (Const $($rest:tt)*) => {};
    (Param $($rest:tt)*) => {};
    (Result $($rest:tt)*) => {};
    (Return $($rest:tt)*) => {};
    (Branch $($rest:tt)*) => {};
    (FakeKill $($rest:tt)*) => {};
    (Trap $text:literal $docs:tt $($rest:tt)*) => { method!(@usual Trap $text $docs () () () (code TrapCode) ()); };
    (LandingPad $text:literal $docs:tt $($rest:tt)*) => {
        method!(@usual LandingPad $text $docs () () (catches) (flags PadFlags) (PTR I32));
    };
    ($name:ident $text:literal $docs:tt ($(LOADS)? $(STORES)? $(ACTS)? OPEN) $($rest:tt)*) => {};
    // The result's type is an argument if it is `U`, or if it is `T` and no value has that.
    ($name:ident $text:literal $docs:tt $traits:tt $variables:tt $types:tt $values:tt $list:tt $fields:tt (U)) => {
        method!(@usual $name $text $docs (ty) $values $list $fields (U));
    };
    ($name:ident $text:literal $docs:tt $traits:tt $variables:tt (T $($types:tt)*) $($rest:tt)*) => {
        method!(@usual $name $text $docs () $($rest)*);
    };
    ($name:ident $text:literal $docs:tt $traits:tt $variables:tt ($first:ident T $($types:tt)*) $($rest:tt)*) => {
        method!(@usual $name $text $docs () $($rest)*);
    };
    ($name:ident $text:literal $docs:tt $traits:tt (T $($variables:tt)*) $types:tt $($rest:tt)*) => {
        method!(@usual $name $text $docs (ty) $($rest)*);
    };
    ($name:ident $text:literal $docs:tt $traits:tt $variables:tt $types:tt $($rest:tt)*) => {
        method!(@usual $name $text $docs () $($rest)*);
    };
    // A load has no ranges until `set_ranges` gives it some.
    (@usual $name:ident $text:literal $docs:tt $ty:tt $values:tt $list:tt ($mem:ident Mem $ranges:ident Ranges) $results:tt) => {
        method!(@results $name $text $docs $ty $values $list ($mem Mem) (Bytes::NONE.pack()) $results);
    };
    (@usual $name:ident $text:literal $docs:tt $ty:tt $values:tt $list:tt $fields:tt $results:tt) => {
        method!(@results $name $text $docs $ty $values $list $fields () $results);
    };
    (
        @results $name:ident $text:literal ($($doc:literal)*) ($($ty:ident)?) ($($value:ident)*) ($($list:ident)?)
        ($($field:ident $kind:ident)*) ($($usual:expr)?) $results:tt
    ) => {
        paste::paste! {
            $(#[doc = $doc])*
            #[inline]
            pub fn [<$text>](
                &mut self, $($ty: Type,)? $($value: impl Into<Operand>,)* $($list: &[Value],)? $($field: field!($kind),)*
            ) -> method!(@type $results) {
                let (ty, list): (Type, &[Value]) = ([$($ty,)? Type::VOID][0], [$($list,)? &[]][0]);
                let fields = [$(field!($kind self $field),)* $($usual)?];
                let recipe = &const { Recipe::of(Opcode::$name) };
                if !cfg!(feature = "speed") && const { Opcode::$name.format().fields.is_empty() && !Opcode::$name.has_list() } {
                    return method!(@give $results self.build_plain(recipe, (Opcode::$name, ty), &[$($value.into()),*]));
                }
                let inst = with_fields(Opcode::$name, ty, const { places(Opcode::$name) }, &fields);
                method!(@give $results self.build(recipe, inst, &[$($value.into()),*], list))
            }
        }
    };
    (@type ()) => { () };
    (@type ($first:ident)) => { Value };
    (@type ($first:ident $second:ident)) => { (Value, Value) };
    (@give () $built:expr) => { _ = $built };
    (@give ($first:ident) $built:expr) => { $built.get(0) };
    (@give ($first:ident $second:ident) $built:expr) => {{
        let results = $built;
        (results.get(0), results.get(1))
    }};
}

macro_rules! methods {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident $text:literal [$($variable:ident: $domain:expr),*]
        (
            $($value:ident: $type:ident $(($of:ident))?),* $(=> $list:ident $(: $item:expr)?)?
            $(; $($field:ident: $kind:ident),*)?
        )
        -> ($($result:ident $(($result_of:ident))?),*) [$($trait:ident)*];
    )*) => {
        /// A method for each opcode.
        #[allow(clippy::unused_unit)]
        impl Builder {$(
            method! {
                $name $text ($($doc)*) ($($trait)*) ($($variable)*) ($($type)*) ($($value)*) ($($list)?)
                ($($($field $kind)*)?) ($($result)*)
            }
        )*}
    };
}

tablature_isa::with_generic_opcodes!(methods);
