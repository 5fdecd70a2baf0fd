//! The built-in targets. Each folder has the same file names for the same jobs.

#[cfg(feature = "aarch64")]
pub mod aarch64;
#[cfg(any(feature = "aarch64", feature = "thumb"))]
mod arm;
#[cfg(feature = "armv7")]
pub mod armv7;
#[cfg(feature = "i686")]
pub mod i686;
#[cfg(any(feature = "neon", feature = "armv7"))]
mod neon;
#[cfg(feature = "thumb")]
pub mod thumb;
#[cfg(feature = "thumb1")]
pub mod thumb1;
#[cfg(feature = "x86-64")]
pub mod x86_64;
