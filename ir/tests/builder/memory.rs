//! A failed allocation is an error, and a warm builder and verifier make none.

use super::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOWED: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Rationed;

// SAFETY: it hands every request to the system's allocator, or refuses it.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(left) = ALLOWED.get().checked_sub(1) else { return std::ptr::null_mut() };
        ALLOWED.set(left);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the system's allocator gave it.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static HEAP: Rationed = Rationed;

/// Builds and verifies a loop with so many allocations. A failure says whether it was for memory.
fn rationed(allowed: usize, b: &mut Builder, verifier: &mut Verifier, module: &Module) -> Result<(), bool> {
    ALLOWED.set(allowed);
    let (symbol, params) = (module.symbols().next().unwrap(), [Param::new(Type::I32)]);
    b.start(symbol, &Signature::new(&params, &params));
    let (x, slot, [again, done]) = (b.variable(Type::I32), b.slot(4, Align::B4), b.blocks());
    b.set(x, b.param(0));
    b.jump(again);
    b.switch_to(again);
    for location in 0..20 {
        b.set_location(Location(location));
        let argument = b.add(x, location);
        let result = b.call(symbol, &Signature::new(&params, &params), &[argument]).get(0);
        b.store(result, slot, Mem::aligned(4));
        b.set(x, result);
    }
    b.switch(x, &[Case::new(3, again), Case::new(1, again)], done);
    b.switch_to(done);
    let result = b.get(x);
    b.ret(&[result]);
    let outcome = b.finish().map_err(|error| error.is_out_of_memory()).and_then(|function| {
        verifier.verify(function, module, &Rules::new(Type::I64)).map_err(|error| error.is_out_of_memory())
    });
    ALLOWED.set(usize::MAX);
    outcome
}

#[test]
fn each_allocation_may_fail_and_warm_ones_are_none() {
    let mut module = Module::new();
    module.declare("f", SymbolKind::Function).unwrap();
    for allowed in 0.. {
        let (mut b, mut verifier) = (Builder::new(Type::I64), Verifier::new());
        let first = rationed(allowed, &mut b, &mut verifier, &module);
        assert_ne!(first, Err(false));
        assert_eq!(rationed(usize::MAX, &mut b, &mut verifier, &module), Ok(()));
        assert_eq!(rationed(0, &mut b, &mut verifier, &module), Ok(()));
        if first.is_ok() {
            return assert!(allowed > 10);
        }
    }
}
