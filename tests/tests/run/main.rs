//! Compiled code against the interpreter, on every target. `docs/testing.md` says how to run and extend these.

mod abi;
mod arm;
mod awkward_registers;
mod broken_rules;
mod c_signatures;
mod checker;
mod debug;
mod firmware;
mod harness;
mod heap;
mod idioms;
mod lua;
mod oddities;
mod opcodes;
mod overlapping_registers;
mod programs;
mod proofs;
mod random;
mod reach;
mod rules;
mod selection;
mod shapes;
mod sse;
mod text;
mod vector_idioms;
mod vectors;
