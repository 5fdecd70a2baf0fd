//! Runs a batch of jobs in one executable, which a C compiler links.
//!
//! Each job becomes an object whose only global symbol is its table of calls, which `driver.c` makes. The driver
//! compares results itself, because output is slow under semihosting. A crash costs the batch one more link.

mod scratch;

pub use scratch::Scratch;

use crate::{Invocation, Job, Runner};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tablature_lower::ir::{Module, OutOfMemory, Piece, SymbolFlags, SymbolKind, Type};

/// The bytes of objects in one executable, which must fit a microcontroller's flash.
const BATCH_BYTES: usize = 3 << 20;
/// The size of each of the driver's buffers.
const BUFFER_BYTES: usize = 8192;

/// A [`Runner`] that links ELF objects with a driver in C, and runs the executable under `timeout`.
///
/// Of a C library the driver needs only `putchar`, `exit`, `abort`, `malloc`, `memcpy` and `memset`. It gives programs two
/// functions that the interpreter also knows: `clobber()` changes every register that a call may, and `guarded(i32 size)`
/// gives memory that ends where its page does. With `TABLATURE_KEEP` set in the environment, the files are kept.
///
/// The driver is for machines of 32 and 64 bits with a few megabytes of memory. For a smaller one, implement [`Runner`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Toolchain {
    /// The command that compiles C and links. It takes GCC's options.
    pub compiler: Vec<String>,
    /// What follows the objects in that command: libraries, or the sources of a run-time.
    pub libraries: Vec<String>,
    /// The command that runs an executable, whose path follows it. None runs it on the host.
    pub emulator: Vec<String>,
    /// C text that lists the registers, so that each call is checked to keep the convention. It may be empty.
    ///
    /// ```c
    /// #define STACK_ALIGNMENT 16
    /// /* The registers that calls preserve. */
    /// #define PRESERVED(X) X(long, s1) X(long, s2)
    /// #define RESERVE(type, name) register type saved_##name __asm__(#name);
    /// PRESERVED(RESERVE)
    /// /* Changes the others, and reads the stack pointer as it was at the call. */
    /// #define SPOIL(stack) __asm__ volatile("li t0, -43; li t1, -43; mv %0, sp" : "=r"(stack))
    /// ```
    pub header: String,
    /// How long one executable, with some hundreds of jobs, may run before the job at hand is taken to hang. It starts at 20.
    pub seconds: u32,
}

/// A job as an object file.
struct Written {
    index: usize,
    calls: Vec<Invocation>,
    path: PathBuf,
}

impl Toolchain {
    /// One with these commands, whose words are parted by blanks.
    pub fn new(compiler: &str, emulator: &str) -> Toolchain {
        let words = |line: &str| line.split_whitespace().map(String::from).collect();
        Toolchain {
            compiler: words(compiler),
            libraries: Vec::new(),
            emulator: words(emulator),
            header: String::new(),
            seconds: 20,
        }
    }

    /// Makes an executable from C files, objects and options, or gives the compiler's complaint.
    #[doc(hidden)]
    pub fn link(&self, inputs: impl IntoIterator<Item = PathBuf>, executable: &Path) -> io::Result<Result<(), String>> {
        let (program, options) = self.compiler.split_first().ok_or_else(|| io::Error::other("there is no compiler"))?;
        let mut command = Command::new(program);
        command.args(options).args(["-O1", "-w"]).args(inputs).args(&self.libraries).arg("-o").arg(executable);
        let output = output_of(&mut command)?;
        Ok(if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) })
    }

    /// Runs an executable in its folder, for `seconds` at most.
    #[doc(hidden)]
    pub fn execute(&self, executable: &Path, seconds: u32) -> io::Result<Output> {
        let mut command = Command::new("timeout");
        command.arg(seconds.to_string()).args(&self.emulator).arg(executable);
        output_of(command.current_dir(executable.parent().unwrap_or(Path::new("."))))
    }

    fn run_batch(
        &self,
        mut left: Vec<Written>,
        scratch: &Scratch,
        outcomes: &mut [Result<(), String>],
    ) -> io::Result<()> {
        let driver = format!("#define BUFFER_BYTES {BUFFER_BYTES}\n{}\n{}", self.header, include_str!("driver.c"));
        let driver = scratch.try_write("driver.c", driver)?;
        while !left.is_empty() {
            let tables: String = left.iter().map(|it| format!("TABLE(calls_{})\n", it.index)).collect();
            scratch.try_write("tables.h", tables)?;
            let inputs = [driver.clone()].into_iter().chain(left.iter().map(|it| it.path.clone()));
            if let Err(complaint) = self.link(inputs, &scratch.path("batch"))? {
                let before = left.len();
                left.retain(|it| {
                    let Some((_, why)) = complaint.split_once(&*it.path.to_string_lossy()) else { return true };
                    outcomes[it.index] = Err(format!("does not link{}", why.lines().take(2).collect::<String>()));
                    false
                });
                if left.len() == before {
                    return Err(io::Error::other(format!("the driver does not link: {complaint}")));
                }
                continue;
            }
            let output = self.execute(&scratch.path("batch"), self.seconds)?;
            let mut started = 0usize;
            for line in String::from_utf8_lossy(&output.stdout).lines() {
                match line.split(' ').collect::<Vec<_>>()[..] {
                    ["#"] => started += 1,
                    ["#", call, seen] if let Some(job) = left.get(started.wrapping_sub(1)) => {
                        let fault = describe(&job.calls, call, seen);
                        outcomes[job.index] = Err(fault.unwrap_or_else(|| format!("the driver prints `{line}`")));
                    }
                    _ => {}
                }
            }
            if started > left.len() {
                break;
            } else if started == 0 {
                return Err(io::Error::other(format!("the driver does not start: {output:?}")));
            }
            let how =
                if output.status.code() == Some(124) { "hangs".into() } else { format!("crashes ({})", output.status) };
            outcomes[left[started - 1].index] = Err(how);
            left.drain(..started);
        }
        Ok(())
    }
}

impl Runner for Toolchain {
    fn run(&self, jobs: Vec<Job>) -> io::Result<Vec<Result<(), String>>> {
        let (scratch, mut outcomes) = (Scratch::new()?, vec![Ok(()); jobs.len()]);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for (index, mut job) in jobs.into_iter().enumerate() {
            let calls = std::mem::take(&mut job.calls);
            let fits = |call: &Invocation| call.arguments().len().max(call.expected().len()) <= BUFFER_BYTES;
            let added = match calls.iter().all(fits) {
                true => add_table(&mut job.module, index, &calls, job.machine.pointer()).map_err(|it| it.to_string()),
                false => Err(format!("a call has over {BUFFER_BYTES} bytes of arguments or results")),
            };
            match added.and_then(|()| job.into_elf()) {
                Err(what) => outcomes[index] = Err(what),
                Ok(object) => {
                    bytes += object.len();
                    if bytes > BATCH_BYTES {
                        bytes = object.len();
                        self.run_batch(std::mem::take(&mut batch), &scratch, &mut outcomes)?;
                    }
                    batch.push(Written { index, calls, path: scratch.try_write(&format!("{index}.o"), object)? });
                }
            }
        }
        self.run_batch(batch, &scratch, &mut outcomes)?;
        Ok(outcomes)
    }
}

fn output_of(command: &mut Command) -> io::Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.map_err(|error| io::Error::new(error.kind(), format!("cannot run {:?}: {error}", command.get_program())))
}

/// `seen` is the results' buffer in hexadecimal, or the name of a register that the call changed.
fn describe(calls: &[Invocation], number: &str, seen: &str) -> Option<String> {
    let call = calls.get(usize::from_str_radix(number, 16).ok()?)?;
    let Some(hex) = seen.strip_prefix('=') else { return Some(format!("{call} does not preserve {seen}")) };
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
    call.check(&bytes.collect::<Option<Vec<_>>>()?).err()
}

/// Adds `calls_INDEX` as `driver.c` reads it.
fn add_table(module: &mut Module, index: usize, calls: &[Invocation], pointer: Type) -> Result<(), OutOfMemory> {
    let (word, mut pieces, mut end) = (pointer.bytes(pointer) as usize, Vec::new(), 0);
    for run in calls.chunk_by(|a, b| a.entry() == b.entry()) {
        let counts = [run.len(), run[0].arguments().len(), run[0].expected().len()];
        let mut bytes: Vec<u8> = counts.iter().flat_map(|&count| (count as u32).to_le_bytes()).collect();
        for call in run {
            bytes.extend([call.arguments(), call.expected(), call.mask()].concat());
        }
        let symbol = run[0].entry();
        pieces.push(Piece::Address { offset: end as u64, size: word as u8, symbol, addend: 0, minus: None });
        pieces.push(Piece::Bytes { offset: (end + word) as u64, bytes: module.add_text(&bytes)? });
        end = (end + word + bytes.len()).next_multiple_of(word);
    }
    let table = module.declare(format!("calls_{index}"), SymbolKind::Data)?;
    module[table].align_log2 = 3;
    module[table].flags |= SymbolFlags::CONSTANT;
    module.define_data(table, (end + word) as u64, &pieces)
}
