//! AArch64.

mod legality;
pub mod platform;

pub use legality::LEGALITY;
pub use platform::PLATFORM;
