//! The lowerer.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "aarch64")]
pub mod aarch64;
mod code;
mod error;
pub mod legalise;
pub mod output;
pub mod platform;
#[cfg(feature = "x86-64")]
pub mod x86_64;

pub use code::*;
pub use error::{Cause, Error, Result};
pub use tablature_ir as ir;
pub use tablature_isa as isa;
