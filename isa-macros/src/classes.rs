//! Classes of opcodes, as constant bit sets.
//!
//! A class declares its parents and its own opcodes. Its members are those and all its descendants' members, so a
//! member of a class is always a member of its parents.

use crate::encodings::Fault;
use crate::formats::same;

/// A named set of opcodes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Class {
    name: &'static str,
    parents: &'static [&'static str],
    opcodes: [u64; 4],
    pub(crate) commutes: bool,
}

impl Class {
    /// The class of every opcode.
    pub const ALL: Class = Class { name: "Instruction", parents: &[], opcodes: [u64::MAX; 4], commutes: false };

    #[doc(hidden)]
    pub const fn new(name: &'static str, parents: &'static [&'static str], mut own: &[u8]) -> Class {
        let mut opcodes = [0; 4];
        while let [opcode, rest @ ..] = own {
            opcodes[*opcode as usize / 64] |= 1 << (*opcode % 64);
            own = rest;
        }
        Class { name, parents, opcodes, commutes: false }
    }

    /// The same, for rules that take its first two operands either way round.
    pub const fn commuting(self) -> Class {
        Class { commutes: true, ..self }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The names of the classes that it is declared within.
    pub const fn parents(&self) -> &'static [&'static str] {
        self.parents
    }

    /// Its members: bit `n % 64` of word `n / 64` stands for the opcode numbered `n`.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn opcodes(&self) -> [u64; 4] {
        self.opcodes
    }

    /// Whether the opcode of this number is a member.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn contains(&self, opcode: u8) -> bool {
        self.opcodes[opcode as usize / 64] >> (opcode % 64) & 1 != 0
    }

    /// Whether all its members are in another class.
    pub const fn is_within(&self, other: &Class) -> bool {
        let (own, other) = (self.opcodes, other.opcodes);
        own[0] & !other[0] | own[1] & !other[1] | own[2] & !other[2] | own[3] & !other[3] == 0
    }

    /// A fault unless it is within its parent, which a parent declared elsewhere cannot ensure.
    #[doc(hidden)]
    pub const fn check(&self, parent: &Class) -> Option<Fault> {
        if !self.is_within(parent) {
            let problem = "`, which lacks one of its opcodes: a parent declared with it must come first";
            return Some(Fault::new(&["class `", self.name, "` is not within `", parent.name, problem]));
        }
        None
    }
}

/// Gives each class the members of its descendants. Parents come before their children.
#[doc(hidden)]
pub const fn derive<const N: usize>(mut classes: [Class; N]) -> [Class; N] {
    let mut child = N;
    while child > 0 {
        child -= 1;
        let Class { mut parents, opcodes: [a, b, c, d], .. } = classes[child];
        while let [name, rest @ ..] = parents {
            let mut at = child;
            while at > 0 {
                at -= 1;
                if same(classes[at].name, name) {
                    let [e, f, g, h] = classes[at].opcodes;
                    (classes[at].opcodes, at) = ([a | e, b | f, c | g, d | h], 0);
                }
            }
            parents = rest;
        }
    }
    classes
}

/// Declares classes as sets of opcodes: `Name: Parent + Parent = [Opcode Opcode];`
///
/// It needs `Opcode` in scope, and any parents from elsewhere. It gives a [`Class`] constant for each row, and `CLASSES`.
/// A rule may name one in place of an opcode.
#[macro_export]
macro_rules! class_sets {
    ($($(#[$doc:meta])* $name:ident $(: $first:ident $(+ $parent:ident)*)? = [$($opcode:ident)*];)*) => {
        /// Every class declared here, parents first.
        pub static CLASSES: &[$crate::classes::Class] =
            &$crate::classes::derive([$($crate::classes::Class::new(
                stringify!($name),
                &[$(stringify!($first) $(, stringify!($parent))*)?],
                &[$(Opcode::$opcode as u8),*],
            )),*]);

        enum ClassNumber { $($name,)* }

        $(
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::classes::Class = CLASSES[ClassNumber::$name as usize];
        )*

        const _: () = {$($(
            let mut parents: &[$crate::classes::Class] = &[$first $(, $parent)*];
            while let [parent, rest @ ..] = parents {
                if let Some(fault) = $name.check(parent) {
                    panic!("{}", fault.text());
                }
                parents = rest;
            }
        )?)*};
    };
}
