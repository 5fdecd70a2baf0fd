//! Expansions: what a pseudo-instruction, a constant or a step of a frame becomes once registers are known.
//!
//! [`expansions!`](crate::authoring::emit::expansions) makes a function of each row, so operands are Rust's typed
//! expressions and cost what hand-written code would. `steps` has what that code calls.

/// Declares what pseudo-instructions and named sequences become.
///
/// ```text
/// expansions! {
///     expand(e, it, size) by put;
///
///     Magnitude(d, n)              => SubsI(d, n, 0), It(MI, 8), RsbI(d, d, 0);
///     Exchange(old, new, p)        => again:, Ldxr(old, p), Stxr(X16, new, p), Cb.W(1, X16) -> again;
///     Marker                       => ;
///     do constant(d, k: u32)       => MovI(d, k) | MvnI(d, !k) | Movw(d, k & 0xffff), Movt(d, k >> 16);
///     do load[row: Load](d, base, k: i32) => Ldr(d, base, k) | do constant(d, k as u32), LdrR(d, base, d, 0);
/// }
/// ```
///
/// The first line names the function that expands a [`MachineInst`](crate::authoring::body::MachineInst), its emitter, that
/// instruction, and the place of its size among its row's. `put(emitter, row, &slots)` emits each step. Pseudo rows that
/// never reach the emitter, such as branches, follow as `except Name ..`. Any other that has no expansion is a compile
/// error, and `is_pseudo(row)` tells them all. A row that starts with `do` is a function, which takes the emitter and then
/// its parameters. With `[row: Family]` it first takes a row of that family, whose size its steps have. A block that has only
/// functions starts with `(e) by put;`, or with `(e) by const put;` to call `put::<ROW>(emitter, &slots)`.
///
/// A parameter is a [`Reg`](crate::authoring::macros::machine::Reg) unless it has a type. Each argument's type must suit
/// its operand; see [`Operand`](crate::authoring::emit::Operand). The first alternative wins whose conditions hold, whose
/// rows the target has the features and the size for, and whose numbers fit. Of the last, only the conditions are tested.
///
/// | Step | Meaning |
/// |---|---|
/// | `Row(a, b)` | Emits a row at the pseudo row's size. Where nothing is tested, it may be the size that serves that one's types. |
/// | `Row.W(a, b)`, `Row.memory.W(a, b)` | At this size; the same in its memory form |
/// | `Row[number](a, b)` | Emits the row of this number, which has the operands that `Row` has |
/// | `Row(a) -> name` | A branch to a local label, at whatever length it needs. The label's operand is left out. |
/// | `name:` | A local label |
/// | `do function(a, b)` | Calls a function with the emitter and these arguments |
/// | `if (condition)` | A condition of the alternative |
/// | `case (condition)` | The same, first in an alternative but the last, where it alone decides and nothing else is tested |
/// | `let name = (value)` | Names a value, which is computed before any step is emitted |
/// | `let (pattern) = (value)` | The same, on the condition that it matches |
///
/// The calling file brings the instruction set's `rows`, sizes, `ROLES`, `KINDS` and `DECLARED` into scope.
#[macro_export]
#[doc(hidden)]
macro_rules! __expansions {
    (($e:ident) by const $put:ident; $($rows:tt)*) => { $crate::__expansions! { @parse [] ($e it size [const $put]) $($rows)* } };
    (($e:ident) by $put:path; $($rows:tt)*) => { $crate::__expansions! { @parse [] ($e it size [$put]) $($rows)* } };
    ($vis:vis $expand:ident($e:ident, $it:ident, $size:ident) by $put:path $(, except $($other:ident)+)?; $($rows:tt)*) => {
        $crate::__expansions! { @parse [$vis $expand $($($other)+)?] ($e $it $size [$put]) $($rows)* }
    };
    (
        @parse $dispatch:tt $names:tt
        $(
            $(#[$attribute:meta])* $name:ident $($function:ident $([$own_row:ident: $own:ident])?)?
            $(($($param:ident $(: $ty:ty)?),*))? => $($(
                $head:ident $($word:ident $(:: $path:ident)*)? $(. $sized:ident)* $([$row:expr])? $(($($argument:tt)*))?
                $(= $value:tt)? $(-> $label:ident)? $(:)?
            ),+)|*;
        )*
    ) => {
        $crate::__expansions! {
            @rows $dispatch $names $([
                [$(#[$attribute])*] $name [$($function $($own_row $own)?)?] [$(($($param: [$($ty)?]),*))?]
                $([$({
                    $head [$($word $(:: $path)*)?] [$($sized)*] [$($row)?] [$(($($argument)*))?] [$($value)?] [$($label)?]
                })+])*
            ] $name)*
        }
    };
    (@rows [] $names:tt $($row:tt do)*) => { $($crate::__expansions! { @function $names $row })* };
    (@rows [$vis:vis $expand:ident $($other:ident)*] $names:tt $($row:tt $name:ident)*) => {
        const _: () = if let Some(fault) = $crate::authoring::emit::private::find_unexpanded(
            &DECLARED,
            &[$(stringify!($name),)* $(stringify!($other)),*],
        ) {
            panic!("{}", fault.text())
        };
        $crate::__expansions! { @dispatch $vis $expand $names $names $($row)* }
        $($crate::__expansions! { @function $names $row })*
    };
    (@dispatch $vis:vis $expand:ident ($e:ident $it:ident $size:ident $put:tt) $names:tt $($row:tt)*) => {
        /// Whether a row is a pseudo-instruction.
        #[inline(always)]
        #[allow(dead_code)]
        $vis fn is_pseudo(row: u16) -> bool {
            use $crate::authoring::{emit::private, macros::machine::Effects};
            const SPAN: ((u16, u16), bool) = private::pseudo_span(ROLES);
            private::place_in(row, SPAN.0).is_some() && (SPAN.1 || ROLES[usize::from(row)].effects.contains(Effects::PSEUDO))
        }

        /// Emits what a pseudo-instruction stands for.
        #[inline(never)]
        #[allow(unused_variables, unused_parens, unused_labels, unreachable_code, irrefutable_let_patterns, clippy::double_parens)]
        $vis fn $expand(
            $e: &mut $crate::authoring::emit::Emitter<'_>,
            $it: &$crate::authoring::body::MachineInst,
        ) -> $crate::authoring::Result<()> {
            $($crate::__expansions! { @pseudo $names $row })*
            Err($crate::authoring::emit::private::UNEXPANDED)
        }
    };

    (@function ($e:ident $it:ident $size:ident $put:tt) [[$($attribute:tt)*] do [$function:ident $($row:ident $own:ident)?] [($($param:ident: $ty:tt),*)] $($steps:tt)*]) => {
        $($attribute)*
        #[allow(unused_variables, unused_parens, unused_labels, unreachable_code, irrefutable_let_patterns)]
        #[allow(clippy::double_parens, clippy::too_many_arguments)]
        pub(crate) fn $function(
            $e: &mut $crate::authoring::emit::Emitter<'_>,
            $($row: u16,)?
            $($param: $crate::__expansions!(@type $ty)),*
        ) -> $crate::authoring::Result<()> {
            $(let Some($size) = $crate::authoring::emit::private::place_in($row, const { $crate::authoring::emit::private::span(&rows::$own) }) else {
                return Err($crate::authoring::emit::private::UNEXPANDED);
            };)?
            $crate::__expansions! { @alternatives ($e [$($own $size)?] $put) $($steps)* }
        }
    };
    (@function $($rest:tt)*) => {};
    (@pseudo $names:tt [$attributes:tt do $($rest:tt)*]) => {};
    (@pseudo ($e:ident $it:ident $size:ident $put:tt) [$attributes:tt $name:ident [] $params:tt $($steps:tt)*]) => {
        if let Some($size) = $crate::__expansions!(@size $it $name) {
            $crate::__expansions! { @read $it $name false $params }
            $crate::__expansions! { @alternatives ($e [$name $size] $put) $($steps)* }
        }
    };
    (@size $it:ident $name:ident) => {
        $crate::authoring::emit::private::place_in($it.row, const { $crate::authoring::emit::private::span(&rows::$name) })
    };
    (@read $it:ident $name:ident $branches:literal []) => {};
    (@read $it:ident $name:ident $branches:literal [($($param:ident: $ty:tt),*)]) => {
        let ($($param,)*): ($($crate::__expansions!(@type $ty),)*) =
            <$crate::__expansions!(@shape (rows::$name) $branches)>::read(
                &$it.slots,
                const { $crate::authoring::emit::private::slots(&rows::$name, $branches) },
            );
    };
    (@type []) => { $crate::authoring::macros::machine::Reg };
    (@type [$ty:ty]) => { $ty };
    (@shape $family:tt $branches:literal) => { $crate::__expansions!(@shape $family $branches 0 1 2 3 4 5 6 7) };
    (@shape $family:tt $branches:literal $($index:literal)*) => {
        $crate::authoring::emit::private::Shape<$({ $crate::authoring::emit::private::form(&$family, $branches, $index) }),*>
    };

    (@alternatives $context:tt) => { return Ok(()); };
    (@alternatives $context:tt [$($step:tt)*]) => {
        $crate::__expansions! { @alternative $context false $($step)* }
        return Err($crate::authoring::emit::private::UNEXPANDED);
    };
    (@alternatives $context:tt [{ case $($condition:tt)* } $($step:tt)*] $($rest:tt)*) => {
        $crate::__expansions! { @alternative $context false { if $($condition)* } $($step)* }
        $crate::__expansions! { @alternatives $context $($rest)* }
    };
    (@alternatives $context:tt [$($step:tt)*] $($rest:tt)*) => {
        $crate::__expansions! { @alternative $context true $($step)* }
        $crate::__expansions! { @alternatives $context $($rest)* }
    };
    (@alternative ($e:ident [$($own:ident)*] $put:tt) $tests:literal $($step:tt)*) => {
        $crate::__expansions! { @steps ($e [$($own)* $tests] $put) $tests $($step)* }
    };
    (@steps $context:tt $tests:literal $($step:tt)*) => {
        'alternative: {
            $($crate::__expansions! { @test $context 'alternative $tests $step })*
            $($crate::__expansions! { @label $context $step })*
            $($crate::__expansions! { @emit $context $step })*
            return Ok(());
        }
    };

    (@test $context:tt $out:lifetime $tests:literal { if [] [] [] [$condition:tt] [] [] }) => {
        let holds: bool = $condition;
        if !holds {
            break $out;
        }
    };
    (@test $context:tt $out:lifetime $tests:literal { let [$name:ident] [] [] [] [$value:tt] [] }) => { let $name = $value; };
    (@test $context:tt $out:lifetime $tests:literal { let [] [] [] [($($pattern:pat),+)] [$value:tt] [] }) => {
        let ($($pattern),+) = $value else { break $out };
    };
    (@test $context:tt $out:lifetime $tests:literal { do $($rest:tt)* }) => {};
    (@test ($e:ident $own:tt $put:tt) $out:lifetime $tests:literal { $name:ident [] $sized:tt $row:tt [$arguments:tt] [] [] }) => {
        $crate::__expansions! { @fits $e $own $out $tests $name $sized $row $arguments }
    };
    (@test $($rest:tt)*) => {};
    (@fits $e:ident $own:tt $out:lifetime $tests:literal $name:ident [memory $($size:ident)?] $($rest:tt)*) => {
        $crate::__expansions! { @admits $e $own $out $tests (*rows::$name.memory.unwrap()) [$($size)?] $($rest)* }
    };
    (@fits $e:ident $own:tt $out:lifetime $tests:literal $name:ident $($rest:tt)*) => {
        $crate::__expansions! { @admits $e $own $out $tests (rows::$name) $($rest)* }
    };
    (@admits $e:ident $own:tt $out:lifetime $tests:literal $family:tt $sized:tt $row:tt ($($argument:expr),*)) => {
        if $tests {
            use $crate::authoring::emit::private;
            const ROWS: &[u16] = &$crate::__expansions!(@choices $own $family $sized $row);
            const LIMITS: ([private::AllLimits; ROWS.len()], bool) = private::limits(ROWS, &$family, ROLES, &KINDS);
            let place = if const { ROWS.len() > 1 } { $crate::__expansions!(@place $own) } else { 0 };
            let limits = if const { LIMITS.1 } { const { &LIMITS.0[0] } } else { &(const { &LIMITS.0 })[place] };
            if ROWS[place] == u16::MAX
                || !$e.target.has(const { $family.features })
                || !<$crate::__expansions!(@shape $family false)>::admits(($($argument,)*), limits)
            {
                break $out;
            }
        }
    };
    (@place [$own:ident $size:ident $($tests:literal)?]) => { $size };
    (@place $own:tt) => { 0 };
    (@label ($e:ident $($context:tt)*) { $name:ident [] [] [] [] [] [] }) => { let $name = $e.label()?; };
    (@label $($rest:tt)*) => {};

    (@emit $context:tt { if $($rest:tt)* }) => {};
    (@emit $context:tt { let $($rest:tt)* }) => {};
    (@emit ($e:ident $($context:tt)*) { $name:ident [] [] [] [] [] [] }) => { $e.bind($name); };
    (@emit ($e:ident $($context:tt)*) { do [$($function:tt)*] [] [] [($($argument:expr),*)] [] [] }) => {
        $($function)*($e $(, $argument)*)?;
    };
    (@emit ($e:ident $own:tt $put:tt) { $name:ident [] $sized:tt $row:tt [$arguments:tt] [] [] }) => {
        let step = $crate::__expansions!(@step $own $name $sized $row false $arguments);
        step.relocate($e)?;
        $crate::__expansions!(@put $put $e step $own $name $sized)?;
    };
    (@emit ($e:ident $own:tt $put:tt) { $name:ident [] $sized:tt $row:tt [$arguments:tt] [] [$label:ident] }) => {
        $crate::__expansions!(@step $own $name $sized $row true $arguments).branch($e, $label)?;
    };

    (@put [const $put:ident] $e:ident $step:ident [$tests:literal] $name:ident [memory $($size:ident)?]) => {
        $put::<{ ($crate::__expansions!(@choices [] (*rows::$name.memory.unwrap()) [$($size)?] []))[0] }>($e, &$step.slots)
    };
    (@put [const $put:ident] $e:ident $step:ident [$tests:literal] $name:ident $sized:tt) => {
        $put::<{ ($crate::__expansions!(@choices [] (rows::$name) $sized []))[0] }>($e, &$step.slots)
    };
    (@put [$put:path] $e:ident $step:ident $($rest:tt)*) => { $put($e, $step.row, &$step.slots) };

    (@step $own:tt $name:ident [memory $($size:ident)?] $row:tt $branches:literal $arguments:tt) => {
        $crate::__expansions!(@write $own (*rows::$name.memory.unwrap()) [$($size)?] $row $branches $arguments)
    };
    (@step $own:tt $name:ident $sized:tt $row:tt $branches:literal $arguments:tt) => {
        $crate::__expansions!(@write $own (rows::$name) $sized $row $branches $arguments)
    };
    (@write $own:tt $family:tt $sized:tt $row:tt $branches:literal ($($argument:expr),*)) => {
        <$crate::__expansions!(@shape $family $branches)>::write(
            $crate::__expansions!(@row $own $family $sized $row),
            ($($argument,)*),
            const { $crate::authoring::emit::private::slots(&$family, $branches) },
        )
    };
    (@row $own:tt $family:tt [] [$row:expr]) => { $row };
    (@row $own:tt $family:tt $sized:tt []) => {{
        const ROWS: &[u16] = &$crate::__expansions!(@choices $own $family $sized []);
        if const { ROWS.len() > 1 && $family.sizes.len() > 1 } { ROWS[$crate::__expansions!(@place $own)] } else { const { ROWS[0] } }
    }};
    (@choices $own:tt $family:tt [] [$row:expr]) => { [$family.first] };
    (@choices $own:tt $family:tt [$size:ident] []) => { [$family.at($size)] };
    (@choices [$own:ident $size:ident $($tests:literal)?] $family:tt [] []) => {{
        use $crate::authoring::emit::private::{at_sizes, span};
        at_sizes::<{ span(&rows::$own).1 as usize }>(&rows::$own, &$family, false $(|| $tests)?)
    }};
    (@choices $own:tt $family:tt [] []) => { [$crate::authoring::emit::private::only_row(&$family)] };
}
