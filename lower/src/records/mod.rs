//! The records that all passes and outputs share. They import nothing else of this crate.

pub mod body;
pub mod code;
#[cfg(feature = "assembler")]
pub mod definitions;
pub mod error;
pub mod features;
pub mod purpose;
pub mod sort;
pub mod statement;

/// The last field of a record that may gain fields. Only a base has one to give, so a literal ends in `..base`.
#[derive(Clone, Copy, Debug)]
pub struct Base;
