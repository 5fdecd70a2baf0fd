//! x86-64.

mod legality;
mod long_double;

pub use legality::LEGALITY;

pub mod platform;

pub use platform::PLATFORM;
