//! All that comes after lowering.
//!
//! An [`Object`] gathers a module's code and data into sections, and becomes an ELF file, a flat image or assembly
//! text. [`Code::place`](crate::Code::place) puts one function into memory with no more ado.

mod call_sites;
mod data;
#[cfg(feature = "elf")]
mod debug;
mod details;
#[cfg(feature = "elf")]
mod elf;
mod error;
mod image;
mod interposition;
#[cfg(any(feature = "elf", feature = "assembler"))]
pub(crate) mod lines;
mod object;
#[cfg(feature = "elf")]
mod pairs;
mod place;
#[cfg(any(feature = "x86-64", feature = "aarch64"))]
mod properties;
mod section;
mod unwind;

pub(crate) use call_sites::TypeNames;
#[cfg(feature = "jit")]
pub(crate) use data::Commons;
#[cfg(feature = "assembler")]
pub(crate) use details::Details;
#[cfg(feature = "elf")]
pub use elf::Elf;
pub use error::{Error, Fault, Result};
pub use image::Image;
#[cfg(any(feature = "assembler", feature = "jit"))]
pub(crate) use object::aliased;
pub use object::{Object, Place, Split};
#[doc(hidden)]
pub use section::{Content, Reference, Section, SectionFlags, SectionId, SectionKind, To};
#[allow(unused_imports, reason = "only some targets write such numbers")]
pub(crate) use unwind::unsigned;
