//! x86-64.

mod legality;

pub use legality::LEGALITY;
