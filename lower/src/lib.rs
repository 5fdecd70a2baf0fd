//! The lowerer.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "aarch64")]
pub mod aarch64;
pub mod abi;
mod allocate;
pub mod assemble;
pub mod backend;
pub mod body;
#[cfg(feature = "check")]
mod check;
mod code;
mod context;
mod dense;
#[cfg(feature = "driver")]
pub mod driver;
pub mod emit;
mod error;
mod frame;
#[cfg(all(feature = "jit", target_os = "linux"))]
pub mod jit;
pub mod legalise;
mod liveness;
mod order;
pub mod output;
pub mod platform;
pub mod select;
mod sort;
#[cfg(feature = "thumb")]
pub mod thumb;
#[cfg(feature = "x86-64")]
pub mod x86_64;

pub use backend::Target;
pub use code::*;
pub use context::Context;
pub use error::{Cause, Error, Refusal, Result};
pub use tablature_ir as ir;
pub use tablature_isa as isa;
pub use tablature_isa_macros as isa_macros;
