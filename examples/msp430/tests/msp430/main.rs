//! MSP430 from its rows: the assembler against LLVM's, and the lowerer under the emulator and the prover.

mod programs;
mod proofs;
mod rows;
mod rules;

// What holds the built-in targets' rows to LLVM and to themselves.
#[allow(dead_code)]
#[path = "../../../../tests/tests/rows/llvm.rs"]
mod llvm;
#[path = "../../../../tests/tests/rows/round_trip.rs"]
mod round_trip;

use tablature_tests::samples;
