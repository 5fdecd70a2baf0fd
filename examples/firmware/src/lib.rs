//! What the two filter images share: the board, the filter language and its interpreter.

#![no_std]

pub mod board;
mod exit;
pub mod filter;

pub use exit::{exit, fail};
