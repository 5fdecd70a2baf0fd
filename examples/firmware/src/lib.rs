//! What the images share: the board, the filter language, its interpreter and its compiler.

#![no_std]

pub mod board;
pub mod compiler;
mod exit;
pub mod filter;
pub mod heap;
mod translate;

pub use exit::{check, exit, fail};
