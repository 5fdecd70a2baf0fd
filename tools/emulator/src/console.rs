//! All that a program can reach of the host.

use std::io::{self, IsTerminal, Read, Write};
use std::time::{Duration, Instant};
pub use tablature_lower::ir::interpret::Stream;

/// A program's input and output.
pub trait Console {
    /// Takes its output.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Gives some of its input, or none at the end.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = buffer;
        Ok(0)
    }

    /// Hears every few million instructions how many have run, and in which function the program is.
    fn progress(&mut self, instructions: u64, function: &str) {
        let _ = (instructions, function);
    }
}

/// Collects both streams.
impl Console for Vec<u8> {
    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }
}

const PROGRESS_AFTER: Duration = Duration::from_secs(1);
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// This process's standard streams. If standard error is a terminal, a long run shows its progress there.
#[derive(Debug, Default)]
pub struct Standard {
    only_error: bool,
    /// Whether standard output, and standard error, are within a line.
    is_mid_line: [bool; 2],
    next_progress: Option<Instant>,
    shows_progress: bool,
}

impl Standard {
    /// One that leaves standard output free, and writes the program's output to standard error.
    pub fn only_error() -> Standard {
        Standard { only_error: true, ..Standard::default() }
    }

    /// Writes out what is buffered, and leaves standard error at the start of a line.
    pub fn finish(&mut self) -> io::Result<()> {
        self.hide_progress()?;
        io::stdout().flush()?;
        let [output, error] = std::mem::take(&mut self.is_mid_line);
        if error || output && io::stdout().is_terminal() { writeln!(io::stderr()) } else { Ok(()) }
    }

    fn hide_progress(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.shows_progress) { io::stderr().write_all(b"\r\x1b[K") } else { Ok(()) }
    }
}

impl Console for Standard {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.hide_progress()?;
        let is_error = self.only_error || stream != Stream::Output;
        if let Some(&last) = bytes.last() {
            self.is_mid_line[usize::from(is_error)] = last != b'\n';
        }
        if is_error { io::stderr().write_all(bytes) } else { io::stdout().write_all(bytes) }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.hide_progress()?;
        io::stdout().flush()?;
        io::stdin().read(buffer)
    }

    fn progress(&mut self, instructions: u64, function: &str) {
        let (now, [output, error]) = (Instant::now(), self.is_mid_line);
        let is_line_free = || io::stderr().is_terminal() && !error && !(output && io::stdout().is_terminal());
        if now >= *self.next_progress.get_or_insert(now + PROGRESS_AFTER) && is_line_free() {
            (self.next_progress, self.shows_progress) = (Some(now + PROGRESS_EVERY), true);
            _ = write!(io::stderr(), "\r{} million instructions, in {function:.40}\x1b[K", instructions / 1_000_000);
        }
    }
}
