//! Ends the run, with a status that the emulator passes on.

use cortex_m_semihosting::{debug, hprintln};

/// Stops the board.
pub fn exit(has_passed: bool) -> ! {
    loop {
        debug::exit(if has_passed { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

/// Says what went wrong, and stops the board.
pub fn fail(what: &str) -> ! {
    hprintln!("{}", what);
    exit(false)
}

/// Fails unless something holds.
pub fn check(holds: bool, otherwise: &str) {
    if !holds {
        fail(otherwise);
    }
}

/// It ignores the message and the place, so the linker drops them all.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    fail("panicked")
}
