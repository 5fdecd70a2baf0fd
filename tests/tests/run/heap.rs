//! The lowerer and the heap: running out is an error at any allocation, and a warm context needs none.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tablature_lower::ir::Function;
use tablature_lower::ir::text::Reader;
use tablature_lower::{Cause, Context};
use tablature_tests::random::Plan;
use tablature_tests::{ARMV7_BOARDS, BOARDS, Board, Syntax, Unit, Variant, text};

thread_local! {
    /// How many more allocations this thread may make.
    static ALLOWED: Cell<u64> = const { Cell::new(u64::MAX) };
}

struct Rationed;

// SAFETY: it gives the system allocator's blocks, or null. The provided `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(left) = ALLOWED.get().checked_sub(1) else { return std::ptr::null_mut() };
        ALLOWED.set(left);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

fn rationed<T>(allowed: u64, work: impl FnOnce() -> T) -> T {
    ALLOWED.set(allowed);
    let outcome = work();
    ALLOWED.set(u64::MAX);
    outcome
}

fn units(board: &Board) -> Vec<Unit> {
    let platform = board.machine().platform;
    let random = (0..2).map(|seed| Plan::from_seed(seed).program(String::new(), platform.pointer));
    let random = random.map(|program| Unit::read(Syntax::Tir, &program.text, platform).unwrap());
    // The assembler, which inline assembly needs, does not ration its heap.
    let files = text::files().into_iter().filter(|file| {
        file.suits(board)
            && !file.text.contains("asm \"")
            && !file.text.contains("asm sideeffect")
            && !file.text.contains("inlineasm")
    });
    files.map(|file| file.unit(platform)).chain(random).collect()
}

#[test]
fn each_allocation_may_fail() {
    for board in BOARDS.iter().filter(|board| Board::of(board.target).next().unwrap().name == board.name) {
        let (target, mut failures) = (Variant { board, is_cramped: true }.target(), 0);
        for unit in units(board) {
            let Some(original) = unit.functions.iter().max_by_key(|function| function.value_count()) else { continue };
            let expected = Context::new().compile(&target, &unit.module, &mut original.clone()).unwrap().bytes.clone();
            for allowed in 0.. {
                let (mut context, mut function) = (Context::new(), original.clone());
                let outcome = rationed(allowed, || context.compile(&target, &unit.module, &mut function));
                let code = match outcome {
                    Ok(code) => {
                        assert_eq!(code.bytes, expected, "a failed allocation went unreported");
                        break;
                    }
                    Err(error) => {
                        assert_eq!(error.cause, Cause::OutOfMemory, "{} with {allowed} allocations", board.name);
                        context.compile(&target, &unit.module, &mut original.clone()).unwrap()
                    }
                };
                assert_eq!(code.bytes, expected, "{}: the context is spoilt after {allowed} allocations", board.name);
                failures += 1;
            }
        }
        assert!(failures > 100);
    }
}

#[test]
fn a_warm_context_allocates_nothing() {
    for board in BOARDS.iter().chain(Board::of("thumb1").take(1)).chain(&ARMV7_BOARDS[..1]) {
        let (target, mut context) = (Variant { board, is_cramped: false }.target(), Context::new());
        let (pointer, mut function) = (board.machine().platform.pointer, Function::new());
        for seed in 0..8 {
            let program = Plan::from_seed(seed).program(String::new(), pointer);
            // Lowering adds to the function, which must be warm too.
            for allowed in [u64::MAX, 0] {
                let mut reader = Reader::with_pointer(program.text.as_bytes(), pointer).unwrap();
                while reader.next_function(&mut function).unwrap() {
                    rationed(allowed, || context.compile(&target, reader.module(), &mut function).map(drop))
                        .expect(board.name);
                }
            }
        }
    }
}
