//! AArch64.

mod assembly;
mod legality;
pub mod platform;

pub use legality::LEGALITY;
pub use platform::PLATFORM;
