//! Receives a filter, compiles it into RAM, runs it, and holds the result against the interpreter's. Then it starves the
//! compiler of heap and of room, at each point in turn.

#![no_std]
#![no_main]

mod translate;

use core::sync::atomic::Ordering::Relaxed;
use cortex_m_semihosting::hprintln;
use tablature_firmware::board::{self, ALLOCATIONS, FAILING, PEAK_HEAP};
use tablature_firmware::filter::{self, Program};
use tablature_firmware::{exit, fail};
use tablature_lower::ir::{Builder, Module, Symbol, SymbolKind, Type};
use tablature_lower::isa::thumb::Features;
use tablature_lower::output::Fault;
use tablature_lower::Linking;
use tablature_lower::{Cause, Code, Context, Target, thumb};

const TARGET: Target = thumb::target(Features::DSP.union(Features::FP).union(Features::HARD_FLOAT));
// A constant, so that the rest of the platform, with its names, stays out of the image.
const LINKING: Linking = thumb::PLATFORM.linking();

#[repr(align(4))]
#[derive(PartialEq)]
struct Ram([u8; 4096]);

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    OutOfHeap,
    OutOfRoom,
    Other,
}

struct Compiler {
    builder: Builder,
    context: Context,
    /// How many IR instructions the latest function had.
    instructions: usize,
}

impl Compiler {
    fn new() -> Compiler {
        Compiler { builder: Builder::new(Type::I32), context: Context::new(), instructions: 0 }
    }

    #[inline(never)]
    fn compile(&mut self, (module, symbol, program): Source<'_>) -> Result<&Code, Failure> {
        let failure = |is_heap| if is_heap { Failure::OutOfHeap } else { Failure::Other };
        let function = translate::translate(&mut self.builder, symbol, program);
        let function = function.map_err(|error| failure(error.is_out_of_memory()))?;
        self.instructions = function.blocks().map(|block| function.insts(block).count()).sum();
        self.context.compile(&TARGET, module, function).map_err(|error| failure(error.cause == Cause::OutOfMemory))
    }
}

type Source<'a> = (&'a Module, Symbol, &'a Program);

#[inline(never)]
fn place(code: &Code, ram: &mut [u8]) -> Result<usize, Failure> {
    let placed = code.place(&LINKING, ram, ram.as_ptr().addr() as u64, &mut |_| None);
    placed.map_err(|error| if matches!(error.fault, Fault::NoRoom(_)) { Failure::OutOfRoom } else { Failure::Other })
}

fn check(holds: bool, otherwise: &str) {
    if !holds {
        fail(otherwise);
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (program, samples) =
        (Program::receive().unwrap_or_else(|| fail("no valid program in filter.txt")), filter::samples());
    let mut module = Module::new();
    let symbol = module.declare("filter", SymbolKind::Function).unwrap_or_else(|_| fail("no heap"));
    let (source, mut compiler, mut ram) = ((&module, symbol, &program), Compiler::new(), Ram([0; _]));

    let (mut outcome, before) = ((Err(Failure::Other), 0), ALLOCATIONS.load(Relaxed));
    let stack = board::stack_of(&mut || outcome = board::count(|| place(compiler.compile(source)?, &mut ram.0)));
    let (allocations, heap) = (ALLOCATIONS.load(Relaxed) - before, PEAK_HEAP.load(Relaxed) + size_of::<Compiler>());
    let (bytes, cost) = (outcome.0.unwrap_or_else(|_| fail("the filter does not compile")), outcome.1);
    hprintln!("compiled {} IR instructions to {} bytes in {} instructions", compiler.instructions, bytes, cost);

    // The stores must be complete, and nothing fetched before them, when the code is called.
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
    // SAFETY: the bytes are a whole function of this type, and RAM is executable on this board.
    let compiled: extern "C" fn(*const i16, *const i16) -> i32 =
        unsafe { core::mem::transmute(ram.0.as_ptr().add(LINKING.code_bit.into())) };
    let (ours, fast) =
        board::count(|| (compiled(samples.as_ptr(), samples.as_ptr_range().end), filter::take_emitted()));
    let (theirs, slow) = board::count(|| (program.interpret(&samples), filter::take_emitted()));
    hprintln!("compiled: checksum {} and {} in {} instructions, {} times faster", ours.0, ours.1, fast, slow / fast);
    check(ours == theirs, "the compiled filter differs from the interpreted one");

    let (mut again, before) = (Ram([0; _]), ALLOCATIONS.load(Relaxed));
    let code = compiler.compile(source).unwrap_or_else(|_| fail("the filter does not compile twice"));
    check(ALLOCATIONS.load(Relaxed) == before, "a warm compiler allocated");
    check((0..bytes).all(|room| place(code, &mut again.0[..room]) == Err(Failure::OutOfRoom)), "too little room did");
    for failing in 0..allocations {
        compiler = Compiler::new();
        FAILING.store(ALLOCATIONS.load(Relaxed) + failing, Relaxed);
        check(compiler.compile(source).err() == Some(Failure::OutOfHeap), "a failed allocation went unreported");
        let placed = compiler.compile(source).and_then(|code| place(code, &mut again.0));
        check(placed == Ok(bytes) && again == ram, "a failed allocation left its mark");
    }
    hprintln!("survived each of {} allocations failing, and each of {} buffers too small", allocations, bytes);

    let (flash, ram) = board::image_size();
    hprintln!("image {} {} {} {}", flash, ram, heap, stack);
    exit(true)
}
