//! The lowerer.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod code;

pub use code::*;
pub use tablature_ir as ir;
pub use tablature_isa as isa;
