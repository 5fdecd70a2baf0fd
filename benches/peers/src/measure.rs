//! CPU time and peak memory, of this process and of others.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// What some work took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
}

/// The least of several runs, which is the one that was disturbed least.
pub fn best_of(runs: usize, mut run: impl FnMut() -> Cost) -> Cost {
    (0..runs).map(|_| run()).min_by(|one, other| one.seconds.total_cmp(&other.seconds)).unwrap()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// There is one thread, so this needs no locked instruction, which would tax whoever allocates most.
fn count(change: isize) {
    let held = HELD.load(Relaxed) + change;
    HELD.store(held, Relaxed);
    PEAK.store(PEAK.load(Relaxed).max(held), Relaxed);
}

// SAFETY: each call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }
}

fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// The CPU time of some work, and the most that it adds to the heap.
pub fn here(work: impl FnOnce()) -> Cost {
    let held = HELD.load(Relaxed);
    PEAK.store(held, Relaxed);
    let start = thread_seconds();
    work();
    Cost { seconds: thread_seconds() - start, peak_bytes: (PEAK.load(Relaxed) - held) as f64 }
}

/// The CPU time and peak resident memory of a command, which must succeed, and what it prints.
pub fn child(command: &mut Command) -> (Cost, String) {
    // A child's peak starts at its parent's, so the small `time` is the parent.
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
    let start = children_seconds();
    let output = timed.output().expect("GNU time is installed");
    let (seconds, errors) = (children_seconds() - start, String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{:?}: {errors}", command.get_program());
    let kibibytes: f64 = errors.lines().last().unwrap().parse().unwrap();
    (Cost { seconds, peak_bytes: kibibytes * 1024.0 }, String::from_utf8_lossy(&output.stdout).into())
}

fn children_seconds() -> f64 {
    // SAFETY: zeros are a valid record, and the call writes only that.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}
