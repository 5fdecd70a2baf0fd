//! x86-64.

mod legality;

pub use legality::LEGALITY;

pub mod platform;

pub use platform::PLATFORM;
