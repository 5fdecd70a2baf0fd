//! Fails each of the compiler's allocations in turn, and tries each buffer that is too small for the code. Each must give
//! an error, after which the same compiler must give the right bytes.

#![no_std]
#![no_main]

use core::sync::atomic::Ordering::Relaxed;
use cortex_m_semihosting::hprintln;
use tablature_firmware::compiler::{Compiler, Failure, Ram, place};
use tablature_firmware::filter::Program;
use tablature_firmware::heap::{ALLOCATIONS, FAILING};
use tablature_firmware::{check, exit, fail};

#[cortex_m_rt::entry]
fn main() -> ! {
    let (program, mut compiler, mut right) = (Program::receive(), Compiler::default(), Ram([0; _]));
    let code = compiler.compile(&program).unwrap_or_else(|_| fail("the filter does not compile"));
    let (bytes, allocations) = (place(code, &mut right.0).unwrap_or(0), ALLOCATIONS.load(Relaxed));
    check(bytes > 0 && allocations > 0, "there is nothing to starve");
    let recovers = |compiler: &mut Compiler| {
        let mut ram = Ram([0; _]);
        compiler.compile(&program).and_then(|code| place(code, &mut ram.0)) == Ok(bytes) && ram == right
    };

    for room in 0..bytes {
        let mut ram = Ram([0; _]);
        check(place(code, &mut ram.0[..room]) == Err(Failure::OutOfRoom), "a buffer that is too small did");
        check(ram.0[room..].iter().all(|&byte| byte == 0), "code was written past its buffer");
    }
    check(recovers(&mut compiler), "too small a buffer left its mark");

    for failing in 0..allocations {
        compiler = Compiler::default();
        FAILING.store(ALLOCATIONS.load(Relaxed) + failing, Relaxed);
        check(compiler.compile(&program).err() == Some(Failure::OutOfHeap), "a failed allocation went unreported");
        check(recovers(&mut compiler), "a failed allocation left its mark");
    }
    hprintln!("survived each of {} allocations failing, and each of {} buffers too small", allocations, bytes);
    exit(true)
}
