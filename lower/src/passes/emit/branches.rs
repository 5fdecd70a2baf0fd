//! The forms of branches as rows. A form's size and reach are derived from its instructions' lengths and its label's kind.

use crate::passes::backend::Reach;
use tablature_isa_macros::encodings::Kind;
use tablature_isa_macros::machine::{Family, Form, Roles};

/// Declares the functions `reaches` and `branch` of a [`Backend`](crate::authoring::backend::Backend), from the forms of
/// each branch, shortest first.
///
/// ```text
/// branches! {
///     (e, it, size) by put, length;
///
///     J()                 => J() -> to;
///     Bcond(c: u32, a, b) => Bcond(c, a, b) -> to | Bcond(c ^ 1, a, b) -> past, J() -> to;
/// }
/// ```
///
/// Parameters and steps are as in [`expansions!`](crate::authoring::emit::expansions), without the label's operand. One
/// step of a form goes `to` the branch's target, and others may go `past` the form or fill a delay slot.
/// `if (condition)` after the
/// parameters makes a row hold only for some operands. `length` is a `const fn` that gives the bytes of a row. Branches
/// with a table in line have no rows: `else MODULE` on the first line leaves them to that module's `reaches` and `branch`.
#[macro_export]
#[doc(hidden)]
macro_rules! __branches {
    (
        ($e:ident, $it:ident, $size:ident) by $put:path, $length:path $(, else $($other:ident)::+)?;
        $(
            $name:ident ($($param:ident $(: $ty:ty)?),*) $(if $condition:tt)? =>
            $($($head:ident $(. $sized:ident)? $([$row:expr])? ($($argument:tt)*) $(-> $label:ident)?),+)|+;
        )*
    ) => {
        /// The lengths of a branch, shortest first.
        #[allow(unused_variables, unused_parens)]
        pub(crate) fn reaches($it: &$crate::authoring::body::MachineInst) -> &'static [$crate::authoring::backend::Reach] {
            $(if let Some($size) = $crate::__expansions!(@size $it $name) {
                $crate::__expansions! { @read $it $name true [($($param: [$($ty)?]),*)] }
                if true $(&& $condition)? {
                    const FORMS: &[$crate::authoring::backend::Reach] = &[$($crate::authoring::emit::private::reach(
                        &[$((&rows::$head, $length(rows::$head.first), stringify!($($label)?))),+],
                        ROLES,
                        &KINDS,
                    )),+];
                    return FORMS;
                }
            })*
            $crate::__branches!(@else [$($($other)::+::reaches($it))?] &const { [$crate::authoring::backend::Reach::new(i32::MIN..=i32::MAX, 1)] })
        }

        /// Emits a branch at one of its lengths.
        #[allow(unused_variables, unused_parens, unused_assignments, unused_mut)]
        pub(crate) fn branch(
            $e: &mut $crate::authoring::emit::Emitter<'_>,
            $it: &$crate::authoring::body::MachineInst,
            form: usize,
            distances: &[i32],
        ) -> $crate::authoring::Result<()> {
            $(if let (Some($size), &[distance]) = ($crate::__expansions!(@size $it $name), distances) {
                $crate::__expansions! { @read $it $name true [($($param: [$($ty)?]),*)] }
                if true $(&& $condition)? {
                    let mut index = 0;
                    $(if form == index {
                        // Both count from the start of the next step.
                        let (mut to, mut past) = (distance, 0 $(+ const { $length(rows::$head.first) as i32 })+);
                        $(
                            let mut step =
                                $crate::__expansions!(@step [$name $size] $head [$($sized)?] [$($row)?] true ($($argument)*));
                            $(step.slots[const { $crate::authoring::emit::private::label_slot(&rows::$head) }] =
                                $crate::__branches!(@$label to past) as u32;)?
                            $put($e, step.row, &step.slots)?;
                            let length = const { $length(rows::$head.first) as i32 };
                            (to, past) = (to.wrapping_sub(length), past - length);
                        )+
                        return Ok(());
                    }
                    index += 1;)+
                }
            })*
            $crate::__branches!(@else [$($($other)::+::branch($e, $it, form, distances))?] Err($crate::authoring::emit::private::UNEXPANDED))
        }
    };
    (@else [] $otherwise:expr) => { $otherwise };
    (@else [$call:expr] $otherwise:expr) => { $call };
    (@to $to:ident $past:ident) => { $to };
    (@past $to:ident $past:ident) => { $past };
}

/// The slot of a row's label.
pub const fn label_slot(family: &Family) -> usize {
    let mut operands = family.operands;
    while let [first, rest @ ..] = operands {
        if matches!(first.form, Form::Label) {
            return first.slot as usize;
        }
        operands = rest;
    }
    panic!(
        "{}",
        tablature_isa_macros::encodings::Fault::new(&["a branch's step `", family.name, "` has no label"]).text()
    )
}

/// The reach of a form, from each of its steps, that one's bytes, and where it goes.
pub const fn reach(mut steps: &[(&Family, u8, &str)], roles: &[Roles], kinds: &[Kind]) -> Reach {
    let (mut size, mut reach) = (0, None);
    while let [(family, bytes, label), rest @ ..] = steps {
        if matches!(label.as_bytes(), b"to") {
            assert!(reach.is_none(), "only one step of a branch's form goes `to` its target");
            let limits = kinds[roles[family.first as usize].kinds[label_slot(family)] as usize].limits;
            reach = Some((size as i32 + limits.min as i32, (size as i32).saturating_add(limits.max as i32)));
        }
        (size, steps) = (size + *bytes, rest);
    }
    let (least, most) = reach.expect("one step of a branch's form must go `to` its target");
    Reach::new(least..=most, size)
}
