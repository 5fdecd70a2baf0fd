//! The macro that declares generic opcodes.

bitflags::bitflags! {
    /// What holds for every instruction of an opcode.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Traits: u16 {
        /// Its first two operands may trade places.
        const COMMUTES = 1 << 0;
        /// Reads memory.
        const LOADS = 1 << 1;
        /// May write memory.
        const STORES = 1 << 2;
        /// Counts even when no result is used.
        const ACTS = 1 << 3;
        /// Ends its block.
        const ENDS = 1 << 4;
        /// Stands outside the instruction stream, and is available everywhere in its function.
        const FLOATS = 1 << 5;
        /// Its controlling type is that of its first value operand, which its result's need not be.
        const BY_OPERAND = 1 << 6;
    }
}

/// Declares the generic opcodes: `Name "text" [type variables] (values ..list; immediates) -> (results) [traits];`
#[macro_export]
macro_rules! opcodes {
    ($(
        $(#[$doc:meta])*
        $name:ident $text:literal [$($variable:ident: $set:ident),*]
        ($($value:ident: $value_type:expr),* $(=> $list:ident)? $(; $($field:ident: $kind:ident),*)?)
        -> ($($result:expr),*) [$($trait:ident)*];
    )*) => {
        /// A target-independent operation.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum Opcode {
            $($(#[$doc])* $name,)*
        }

        impl Opcode {
            /// How many there are.
            pub const COUNT: usize = [$(Opcode::$name),*].len();
            /// Every opcode, in the order of their numbers.
            pub const ALL: &[Opcode] = &[$(Opcode::$name),*];

            /// Its name in the text form.
            pub const fn name(self) -> &'static str {
                static NAMES: [&str; Opcode::COUNT] = [$($text),*];
                NAMES[self as usize]
            }

            /// How many fixed value operands it has.
            #[inline]
            pub const fn values(self) -> usize {
                static VALUES: [u8; Opcode::COUNT] = [$(<[&str]>::len(&[$(stringify!($value)),*]) as u8),*];
                VALUES[self as usize] as usize
            }

            /// Whether a list of values follows the fixed ones.
            #[inline]
            pub const fn has_list(self) -> bool {
                static LISTS: [bool; Opcode::COUNT] = [$(!stringify!($($list)?).is_empty()),*];
                LISTS[self as usize]
            }

            /// What holds for all its instructions.
            #[inline]
            pub const fn traits(self) -> $crate::opcodes::Traits {
                use $crate::opcodes::Traits;
                static TRAITS: [Traits; Opcode::COUNT] = [$(Traits::empty()$(.union(Traits::$trait))*),*];
                TRAITS[self as usize]
            }
        }
    };
}
