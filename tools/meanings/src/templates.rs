//! Meanings for the rows of a template, multiplied out as the rows are.

/// Declares a list of meanings for the rows that a template of `encodings!` makes.
///
/// ```text
/// meaning_template! { static ARITHMETIC(l) for T;
///     for {
///         Mov => d.set(s);
///         Add => d.set(d + s);
///     } for s in {
///         R (s)       => s;
///         X (base, x) => l.load(base + x);
///     } for d in {
///         R (d) => d;
///     }
/// }
/// ```
///
/// There is a meaning for every way to choose one line from each table, here for `MovRR`, `MovXR`, `AddRR` and `AddXR`. Its
/// row's name and its operands are those of its lines, joined in order. Each later table gives a value to its variable,
/// in order, and the first table has the body. All else is as in [`meanings!`](crate::meanings).
#[macro_export]
macro_rules! meaning_template {
    (
        $vis:vis static $list:ident($l:ident) for $usual:ty;
        for { $($name:ident $(($($operand:ident $(: $ty:ty)?),*))? => $body:expr;)+ }
        $(for $variable:ident in { $($part:ident $(($($own:ident $(: $own_ty:ty)?),*))? => $value:expr;)+ })+
    ) => {
        $crate::meaning_template! {
            @next [$vis static $list($l) for $usual;] [$([($name [$($($operand $(: $ty)?),*)?] $body)])+]
            $([$(($part [$($($own $(: $own_ty)?),*)?] $variable $value))+])+
        }
    };
    // Each item is the lines that are chosen so far.
    (@next $head:tt [$($item:tt)+] $table:tt $($tables:tt)*) => {
        $crate::meaning_template! { @pair $head [$($item $table)+] $($tables)* }
    };
    (@pair $head:tt [$($item:tt [$($line:tt)+])+] $($tables:tt)*) => {
        $crate::meaning_template! { @join $head [$($($item $line)+)+] $($tables)* }
    };
    (@join $head:tt [$([$($chosen:tt)+] $line:tt)+] $($tables:tt)*) => {
        $crate::meaning_template! { @next $head [$([$($chosen)+ $line])+] $($tables)* }
    };
    (@next $head:tt [$([
        ($name:ident [$($operand:ident $(: $ty:ty)?),*] $body:expr)
        $(($part:ident [$($own:ident $(: $own_ty:ty)?),*] $variable:ident $value:expr))+
    ])+]) => {
        $crate::meaning_template! { @list $head $(
            [$name $($part)+] ($($operand $(: $ty)?,)* $($($own $(: $own_ty)?,)*)+) { $(let $variable = $value;)+ $body }
        )+ }
    };
    (@list [$($head:tt)+] $([$($part:ident)+] ($($operand:ident $(: $ty:ty)?,)*) $body:tt)+) => {
        $crate::private::paste! {
            $crate::meanings! { $($head)+ $([<$($part)+>] ($($operand $(: $ty)?),*) => $body;)+ }
        }
    };
}
