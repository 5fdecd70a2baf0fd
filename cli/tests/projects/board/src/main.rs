#![no_std]
#![no_main]

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{entry, exception};
use cortex_m_semihosting::{debug, hprintln};

static TICKS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    _ = TICKS.fetch_update(Relaxed, Relaxed, |ticks| (ticks < 3).then_some(ticks + 1));
}

#[entry]
fn main() -> ! {
    // SAFETY: nothing else uses the timer.
    let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(10_000);
    timer.enable_interrupt();
    timer.enable_counter();
    while TICKS.load(Relaxed) < 3 {
        cortex_m::asm::wfi();
    }
    let ticks = TICKS.load(Relaxed);
    hprintln!("{} {}", ticks as f32 * 1.25, u64::MAX / u64::from(ticks));
    finish(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    finish(debug::EXIT_FAILURE)
}

fn finish(status: debug::ExitStatus) -> ! {
    debug::exit(status);
    loop {
        cortex_m::asm::wfi();
    }
}
