//! What Arm's C intrinsics for Advanced SIMD have in common on AArch64 and Armv7.

pub mod elements;
pub mod family;
mod header;
pub mod shape;

/// Declares the functions of a target's module, from the table in its `families`.
macro_rules! interface {
    () => {
        pub use crate::neon::family::{Member, Name};
        pub use crate::neon::shape::{Class, Form, Shape};
        pub(crate) use families::HEADER;

        /// Every intrinsic that `arm_neon.h` declares, family by family.
        pub fn members() -> impl ExactSizeIterator<Item = Member> + Clone {
            HEADER.members()
        }

        /// Writes `arm_neon.h`, which stock Clang accepts in C and C++.
        pub fn write_header(out: &mut dyn core::fmt::Write) -> core::fmt::Result {
            HEADER.write(out)
        }

        /// Writes `BUILTIN(name, "prototype", "attributes")` for each builtin, with Clang's letters.
        pub fn write_builtins(out: &mut dyn core::fmt::Write) -> core::fmt::Result {
            HEADER.write_builtins(out)
        }

        /// Writes `OVERLOAD(name, mask)` for each builtin that takes a type code. The mask has the bit of each code that it takes.
        pub fn write_overloads(out: &mut dyn core::fmt::Write) -> core::fmt::Result {
            HEADER.write_overloads(out)
        }

        /// Writes `IMMEDIATE(name, type code, position, low, high)` for each constant argument of a builtin at each of its
        /// types. Positions count the builtin's arguments from 0.
        pub fn write_immediates(out: &mut dyn core::fmt::Write) -> core::fmt::Result {
            HEADER.write_immediates(out)
        }
    };
}
pub(crate) use interface;
