//! The legaliser by itself: what it makes is valid IR, in register types, and means the same in the interpreter.
//! `words` goes on to machine code, for a target with 16-bit words.

mod control;
mod harness;
mod limits;
mod operations;
mod runtime;
mod targets;
mod words;
