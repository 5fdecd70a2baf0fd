//! Runs bare-metal code on the host and counts its instructions, exactly and alike on every host.
//!
//! It knows a machine only by a [`Processor`]: the meanings of its rows, and a few conventions. Give an [`Emulator`] that
//! and an [`Image`], [`run`](Emulator::run) the program or [`call`](Emulator::call) a function, and ask for the [`Profile`].
//!
#![cfg_attr(feature = "thumb", doc = concat!("```\n", include_str!("thumb/example.txt"), "```"))]
#![deny(unsafe_code)]

mod baseline;
mod block;
mod calls;
mod console;
mod emulator;
mod error;
mod image;
mod interpret;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "it calls the code that it compiles")]
mod jit;
#[allow(unsafe_code, reason = "compiled code shares the guest's memory")]
mod memory;
mod processor;
mod profile;
#[cfg(feature = "harness")]
mod runner;
mod semihosting;
#[cfg(feature = "thumb")]
pub mod thumb;
mod translations;

pub use baseline::{Baseline, Rise};
pub use console::{Console, Standard, Stream};
pub use emulator::{Emulator, Options, Returned};
pub use error::{Cause, Error};
pub use image::Image;
pub use processor::{Calling, Processor, Semihosting};
pub use profile::{Call, Function, Profile};
#[cfg(feature = "harness")]
pub use runner::Emulated;

/// The built-in processors. An image gets the first that suits it.
static PROCESSORS: &[&Processor] = &[
    #[cfg(feature = "thumb1")]
    &thumb::CORTEX_M0,
    #[cfg(feature = "thumb1")]
    &thumb::CORTEX_M23,
    #[cfg(feature = "thumb")]
    &thumb::CORTEX_M,
];
