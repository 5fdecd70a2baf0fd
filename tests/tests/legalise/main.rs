//! The legaliser by itself: what it makes is valid IR, in register types, and means the same in the interpreter.

mod control;
mod harness;
mod limits;
mod operations;
mod runtime;
mod targets;
