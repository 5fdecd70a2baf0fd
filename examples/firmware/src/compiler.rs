//! From a filter program to code in RAM.

use crate::filter::Program;
use crate::translate::translate;
use tablature_lower::Linking;
use tablature_lower::ir::{Builder, Module, Symbol, Type};
use tablature_lower::isa::thumb::Features;
use tablature_lower::output::Fault;
use tablature_lower::{Cause, Code, Context, Target};

// Of the two cores, only the Cortex-M4 has compare-and-swap.
#[cfg(target_has_atomic = "32")]
use tablature_lower::thumb as own;
#[cfg(not(target_has_atomic = "32"))]
use tablature_lower::thumb1 as own;

/// A Cortex-M0's target drops these features.
const TARGET: Target = own::target(Features::DSP.union(Features::FP).union(Features::HARD_FLOAT));
// A constant, so that the rest of the platform, with its names, stays out of the image.
const LINKING: Linking = own::PLATFORM.linking();

/// Room for code.
#[repr(align(4))]
#[derive(PartialEq)]
pub struct Ram(pub [u8; 4096]);

/// Why there is no code.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    OutOfHeap,
    OutOfRoom,
    Other,
}

/// All that the compiler keeps between functions.
pub struct Compiler {
    /// The function calls firmware by address, so it names no symbol, and this stays empty.
    module: Module,
    builder: Builder,
    context: Context,
    /// How many IR instructions the latest function had.
    pub instructions: usize,
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler { module: Module::new(), builder: Builder::new(Type::I32), context: Context::new(), instructions: 0 }
    }
}

impl Compiler {
    /// Builds a program's IR, and lowers it.
    #[inline(never)]
    pub fn compile(&mut self, program: &Program) -> Result<&Code, Failure> {
        let failure = |is_heap| if is_heap { Failure::OutOfHeap } else { Failure::Other };
        let function = translate(&mut self.builder, Symbol::ANONYMOUS, program);
        let function = function.map_err(|error| failure(error.is_out_of_memory()))?;
        self.instructions = function.blocks().map(|block| function.insts(block).count()).sum();
        self.context
            .compile(&TARGET, &self.module, function)
            .map_err(|error| failure(error.cause == Cause::OutOfMemory))
    }
}

/// Writes code where it will run, and gives its length.
#[inline(never)]
pub fn place(code: &Code, ram: &mut [u8]) -> Result<usize, Failure> {
    let placed = code.place(&LINKING, ram, ram.as_ptr().addr() as u64, &mut |_| None);
    placed.map_err(|error| if matches!(error.fault, Fault::NoRoom(_)) { Failure::OutOfRoom } else { Failure::Other })
}

/// Filters some samples, at least one, and gives the checksum.
///
/// # Safety
/// `ram` is executable, and [`place`] has put a filter at its start.
pub unsafe fn call(ram: &Ram, samples: &[i16]) -> i32 {
    // The stores must be complete, and nothing fetched before them, when the code is called.
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
    // SAFETY: the bytes are a whole function of this type.
    let filter: extern "C" fn(*const i16, *const i16) -> i32 =
        unsafe { core::mem::transmute(ram.0.as_ptr().add(LINKING.code_bit.into())) };
    filter(samples.as_ptr(), samples.as_ptr_range().end)
}
