//! The IR.

#![no_std]
