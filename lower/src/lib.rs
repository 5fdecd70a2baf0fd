//! The lowerer.

#![no_std]

pub use tablature_ir as ir;
pub use tablature_isa as isa;
