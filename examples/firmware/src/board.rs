//! The MPS2 board or the micro:bit, as QEMU has them: a way in for files, and gauges for instructions, stack and flash.

use core::ffi::CStr;
use core::ptr;
use cortex_m_semihosting::{hprint, nr, syscall};

/// What some work gives, and the instructions that it takes, to the nearest 40.
#[cfg(target_has_atomic = "32")]
pub fn count<T>(work: impl FnOnce() -> T) -> (T, usize) {
    // SAFETY: this is the board's free-running counter.
    let ticks = || unsafe { ptr::read_volatile(0x4002_8018 as *const u32) };
    let start = ticks();
    let result = work();
    (result, ticks().wrapping_sub(start) as usize * 40)
}

/// What some work gives, and the instructions that it takes, to the nearest 1,000.
#[cfg(not(target_has_atomic = "32"))]
pub fn count<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let register = |offset: usize| (0x4000_8000 + offset) as *mut u32;
    // The nRF51's first timer is stopped, cleared, made to count 32 bits at 1 MHz, and started.
    for (offset, bits) in [(4, 1), (0xc, 1), (0x508, 3), (0x510, 4), (0, 1)] {
        // SAFETY: these are its registers.
        unsafe { ptr::write_volatile(register(offset), bits) };
    }
    let result = work();
    // SAFETY: the first register captures the count in the second.
    let ticks = unsafe {
        ptr::write_volatile(register(0x40), 1);
        ptr::read_volatile(register(0x540))
    };
    (result, ticks as usize * 1000)
}

/// The bytes of stack that some work takes.
#[inline(never)]
pub fn stack_of(work: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0xdead_c0de;
    let top = cortex_m::register::msp::read() as usize;
    // The top few words are left to this function's own calls.
    let words = (top - (32 << 10)..top - 64).step_by(4).map(|address| address as *mut u32);
    for word in words.clone() {
        // SAFETY: this is the stack's own RAM, below all that is in use.
        unsafe { word.write_volatile(PAINT) };
    }
    work();
    // SAFETY: as above.
    words.into_iter().find(|word| unsafe { word.read_volatile() } != PAINT).map_or(0, |lowest| top - lowest.addr())
}

/// The image's bytes of flash, and of static RAM.
pub fn image_size() -> (usize, usize) {
    unsafe extern "C" {
        static __sidata: u8;
        static __sdata: u8;
        static __edata: u8;
        static __ebss: u8;
    }
    let [stored, start, data, end] =
        [&raw const __sidata, &raw const __sdata, &raw const __edata, &raw const __ebss].map(|it| it.addr());
    (stored + data - start, end - start)
}

/// Receives a file from the host.
pub fn receive<'a>(name: &CStr, buffer: &'a mut [u8]) -> Option<&'a str> {
    // SAFETY: the host reads the name, and writes no more than the buffer holds.
    let unread = unsafe {
        let file = syscall!(OPEN, name.as_ptr(), nr::open::R_BINARY, name.count_bytes());
        syscall!(READ, file, buffer.as_mut_ptr(), buffer.len())
    };
    let length = buffer.len().checked_sub(unread).filter(|&length| length != 0 && unread != 0)?;
    str::from_utf8(&buffer[..length]).ok()
}

/// Prints named figures on one line. The images share it, so that printing weighs the same in each.
#[inline(never)]
pub fn report(figures: &[(&str, usize)]) {
    for (name, figure) in figures {
        hprint!("{}={} ", name, figure);
    }
    hprint!("\n");
}
