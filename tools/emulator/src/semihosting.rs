//! The calls of Arm's semihosting. Only the console can be opened, and time is the count of instructions, so a program
//! reaches nothing else of the host and runs alike each time.

use crate::memory::Memory;
use crate::{Cause, Console, Stream};

const OPEN: u64 = 0x01;
const CLOSE: u64 = 0x02;
const WRITEC: u64 = 0x03;
const WRITE0: u64 = 0x04;
const WRITE: u64 = 0x05;
const READ: u64 = 0x06;
const READC: u64 = 0x07;
const ISERROR: u64 = 0x08;
const ISTTY: u64 = 0x09;
const SEEK: u64 = 0x0a;
const FLEN: u64 = 0x0c;
const TMPNAM: u64 = 0x0d;
const REMOVE: u64 = 0x0e;
const RENAME: u64 = 0x0f;
const CLOCK: u64 = 0x10;
const TIME: u64 = 0x11;
const SYSTEM: u64 = 0x12;
const ERRNO: u64 = 0x13;
const GET_CMDLINE: u64 = 0x15;
const HEAPINFO: u64 = 0x16;
const EXIT: u64 = 0x18;
const EXIT_EXTENDED: u64 = 0x20;
const ELAPSED: u64 = 0x30;
const TICKFREQ: u64 = 0x31;

/// The reason of an exit that is no failure of the machine.
const APPLICATION_EXIT: u64 = 0x20026;
const EBADF: u64 = 9;
const EACCES: u64 = 13;
const INSTRUCTIONS_A_SECOND: u64 = 1_000_000_000;

/// The handles. Picolibc uses C's descriptors without opening them, so those work too; but `OPEN` never gives 0.
const UNOPENED_INPUT: u64 = 0;
const OUTPUT: u64 = 1;
const ERROR: u64 = 2;
const INPUT: u64 = 3;
/// The file that names the extensions: an exit with a status, and a stream for errors.
const FEATURES: u64 = 4;
const FEATURE_BYTES: &[u8] = b"SHFB\x03";

/// What lasts from call to call.
#[derive(Debug, Default)]
pub struct Host {
    command_line: String,
    errno: u64,
    features_read: usize,
}

/// A call, and what it may use.
pub struct Request<'a> {
    pub operation: u64,
    pub parameter: u64,
    pub word_bytes: u64,
    pub instructions: u64,
    pub stack_top: u64,
    pub memory: &'a mut Memory,
    pub console: &'a mut dyn Console,
}

pub enum Reply {
    Result(u64),
    Exit(i32),
}

impl Request<'_> {
    fn word(&self, address: u64, index: u64) -> Result<u64, Cause> {
        Ok(self.memory.read_number(address.wrapping_add(index * self.word_bytes), self.word_bytes)? as u64)
    }

    /// The first fields of the parameter block.
    fn fields<const N: usize>(&self) -> Result<[u64; N], Cause> {
        let mut fields = [0; N];
        for (field, index) in fields.iter_mut().zip(0..) {
            *field = self.word(self.parameter, index)?;
        }
        Ok(fields)
    }

    fn set_word(&mut self, address: u64, index: u64, word: u64) -> Result<(), Cause> {
        self.memory
            .write(address.wrapping_add(index * self.word_bytes), &word.to_le_bytes()[..self.word_bytes as usize])
    }

    fn print(&mut self, stream: Stream, address: u64, length: u64) -> Result<u64, Cause> {
        self.console.write(stream, self.memory.read(address, length)?).map(|()| 0).map_err(Cause::Console)
    }

    fn input(&mut self, most: u64) -> Result<Vec<u8>, Cause> {
        let mut bytes = vec![0; most.min(1 << 16) as usize];
        let length = self.console.read(&mut bytes).map_err(Cause::Console)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    fn signed(&self, word: u64) -> i64 {
        (word as i64) << (64 - 8 * self.word_bytes) >> (64 - 8 * self.word_bytes)
    }

    fn exit(&self, [reason, status]: [u64; 2]) -> Reply {
        Reply::Exit(if self.signed(reason) == self.signed(APPLICATION_EXIT) { self.signed(status) as i32 } else { 1 })
    }
}

impl Host {
    pub fn new(command_line: String) -> Host {
        Host { command_line, ..Host::default() }
    }

    fn fail(&mut self, errno: u64) -> u64 {
        self.errno = errno;
        u64::MAX
    }

    pub fn serve(&mut self, mut it: Request<'_>) -> Result<Reply, Cause> {
        Ok(Reply::Result(match it.operation {
            EXIT if it.word_bytes < 8 => return Ok(it.exit([it.parameter, 0])),
            EXIT | EXIT_EXTENDED => return Ok(it.exit(it.fields()?)),
            WRITEC => it.print(Stream::Output, it.parameter, 1)?,
            WRITE0 => {
                let length = it.memory.rest(it.parameter).iter().take_while(|&&byte| byte != 0).count() as u64;
                it.memory.read(it.parameter, length + 1)?;
                it.print(Stream::Output, it.parameter, length)?
            }
            WRITE => match it.fields()? {
                [OUTPUT, address, length] => it.print(Stream::Output, address, length)?,
                [ERROR, address, length] => it.print(Stream::Error, address, length)?,
                [.., length] => self.fail(EBADF).min(length),
            },
            READC => it.input(1)?.first().map_or(u64::MAX, |&byte| byte.into()),
            READ => self.read(&mut it)?,
            OPEN => {
                let [name, mode, length] = it.fields()?;
                match (it.memory.read(name, length)?, mode) {
                    (b":tt", ..12) => [INPUT, OUTPUT, ERROR][mode as usize / 4],
                    (b":semihosting-features", ..2) => {
                        self.features_read = 0;
                        FEATURES
                    }
                    _ => self.fail(EACCES),
                }
            }
            CLOSE | ISTTY | FLEN => match (it.operation, it.fields()?) {
                (ISTTY, [..=INPUT]) => 1,
                (FLEN, [FEATURES]) => FEATURE_BYTES.len() as u64,
                (_, [..=FEATURES]) => 0,
                _ => self.fail(EBADF),
            },
            SEEK => match it.fields()? {
                [FEATURES, position] => {
                    self.features_read = position.min(FEATURE_BYTES.len() as u64) as usize;
                    0
                }
                _ => self.fail(EBADF),
            },
            TMPNAM | REMOVE | RENAME | SYSTEM => self.fail(EACCES),
            ISERROR => (it.signed(it.word(it.parameter, 0)?) < 0).into(),
            ERRNO => self.errno,
            CLOCK => it.instructions / (INSTRUCTIONS_A_SECOND / 100),
            TIME => it.instructions / INSTRUCTIONS_A_SECOND,
            TICKFREQ => INSTRUCTIONS_A_SECOND,
            ELAPSED => it.memory.write(it.parameter, &it.instructions.to_le_bytes()).map(|()| 0)?,
            GET_CMDLINE => match it.fields()? {
                [buffer, room] if room > self.command_line.len() as u64 => {
                    it.memory.write(buffer, &[self.command_line.as_bytes(), &[0]].concat())?;
                    it.set_word(it.parameter, 1, self.command_line.len() as u64).map(|()| 0)?
                }
                _ => u64::MAX,
            },
            // The heap's base and limit, and the stack's. A zero leaves the linker's choice.
            HEAPINFO => {
                let [block] = it.fields()?;
                (0..).zip([0, 0, it.stack_top, 0]).try_for_each(|(index, word)| it.set_word(block, index, word))?;
                0
            }
            unknown => return Err(Cause::Semihosting(unknown)),
        }))
    }

    /// Gives how many bytes it did not read.
    fn read(&mut self, it: &mut Request<'_>) -> Result<u64, Cause> {
        let [handle, address, length] = it.fields()?;
        let bytes = match handle {
            INPUT | UNOPENED_INPUT => it.input(length)?,
            FEATURES => {
                let bytes: Vec<_> = FEATURE_BYTES[self.features_read..].iter().copied().take(length as usize).collect();
                self.features_read += bytes.len();
                bytes
            }
            _ => return Ok(self.fail(EBADF).min(length)),
        };
        it.memory.write(address, &bytes).map(|()| length - bytes.len() as u64)
    }
}
