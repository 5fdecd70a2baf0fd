//! A handful of C functions, enough for small programs.

use super::datum::Datum;
use super::memory::{Memory, Storage};
use super::real::Real;
use super::{Host, Stop, float, printf, undefined};
use crate::{Param, Type};
use alloc::vec::Vec;

/// Where a C program writes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stream {
    /// Standard output.
    Output = 1,
    /// Standard error.
    Error = 2,
}

/// A host that knows these parts of the C library:
///
/// - output: `printf`, `fprintf`, `sprintf`, `snprintf`, `puts`, `fputs`, `putchar`, `putc`, `fputc`, `fwrite` and
///   `fflush`, on `stdout` and `stderr`;
/// - the heap: `malloc`, `calloc`, `realloc`, `aligned_alloc` and `free`;
/// - bytes and strings: `memcpy`, `memmove`, `memset`, `memcmp`, `bcmp`, `memchr`, `strlen`, `strcmp`, `strncmp`,
///   `strcpy`, `strchr` and `atoi`;
/// - mathematics on `double`: `sqrt`, `sin`, `cos`, `tan`, `atan`, `exp`, `log`, `pow` and `fmod`;
/// - ending: `exit` and `abort`.
#[derive(Debug)]
pub struct CLibrary<W> {
    write: W,
}

impl<W: FnMut(Stream, &[u8])> CLibrary<W> {
    /// `write` gets all that the program prints.
    pub fn new(write: W) -> CLibrary<W> {
        CLibrary { write }
    }

    /// Writes to a `FILE *`, which here is the number of its stream, and gives the count of bytes.
    fn print(&mut self, file: u64, bytes: &[u8]) -> Result<u64, Stop> {
        let stream = [Stream::Output, Stream::Error].into_iter().find(|&stream| stream as u64 == file);
        (self.write)(stream.ok_or(Stop::BadAddress(file))?, bytes);
        Ok(bytes.len() as u64)
    }

    /// The bits of a function's result.
    fn run(&mut self, name: &[u8], args: &[Datum], memory: &mut Memory) -> Result<u64, Stop> {
        const OUTPUT: u64 = Stream::Output as u64;
        let arg = |index: usize| args.get(index).map(Datum::low).ok_or(Stop::BadCall);
        let string = |index: usize| memory.read_string(arg(index)?, usize::MAX);
        let formatted = |index: usize| printf::format(string(index)?, &args[index + 1..], memory);
        let double = |index: usize| arg(index).map(f64::from_bits);
        let order = |a: &[u8], b: &[u8]| a.cmp(b) as i64 as u64;
        let found = |start: u64, offset: Option<usize>| offset.map_or(0, |offset| start + offset as u64);
        Ok(match name {
            b"printf" => self.print(OUTPUT, &formatted(0)?)?,
            b"fprintf" => self.print(arg(0)?, &formatted(1)?)?,
            b"sprintf" => write_string(arg(0)?, &formatted(1)?, u64::MAX, memory)?,
            b"snprintf" => write_string(arg(0)?, &formatted(2)?, arg(1)?, memory)?,
            b"puts" => self.print(OUTPUT, &[string(0)?, b"\n"].concat())?,
            b"fputs" => self.print(arg(1)?, string(0)?)?,
            b"putchar" => self.print(OUTPUT, &[arg(0)? as u8]).and(arg(0))? & 0xff,
            b"putc" | b"fputc" => self.print(arg(1)?, &[arg(0)? as u8]).and(arg(0))? & 0xff,
            b"fwrite" => self.print(arg(3)?, memory.read(arg(0)?, arg(1)?.saturating_mul(arg(2)?))?).and(arg(2))?,
            b"fflush" => 0,
            b"malloc" => memory.allocate(arg(0)?, 16).unwrap_or(0),
            b"aligned_alloc" => memory.allocate(arg(1)?, arg(0)?).unwrap_or(0),
            b"calloc" => {
                let size = arg(0)?.saturating_mul(arg(1)?);
                let Ok(new) = memory.allocate(size, 16) else { return Ok(0) };
                memory.fill(new, &Datum::new(Type::I8, 0), size).map(|()| new)?
            }
            b"realloc" => {
                let (old, size) = (arg(0)?, arg(1)?);
                let Ok(new) = memory.allocate(size, 16) else { return Ok(0) };
                if old != 0 {
                    memory.copy(new, old, memory.size_of(old)?.min(size))?;
                    memory.free(old)?;
                }
                new
            }
            b"free" if arg(0)? == 0 => 0,
            b"free" => memory.free(arg(0)?).map(|()| 0)?,
            b"memcpy" | b"memmove" => memory.copy(arg(0)?, arg(1)?, arg(2)?).and(arg(0))?,
            b"memset" => memory.fill(arg(0)?, &Datum::new(Type::I8, arg(1)?.into()), arg(2)?).and(arg(0))?,
            b"memcmp" | b"bcmp" => order(memory.read(arg(0)?, arg(2)?)?, memory.read(arg(1)?, arg(2)?)?),
            b"memchr" => {
                let wanted = arg(1)? as u8;
                found(arg(0)?, memory.read(arg(0)?, arg(2)?)?.iter().position(|&byte| byte == wanted))
            }
            b"strlen" => string(0)?.len() as u64,
            b"strcmp" => order(string(0)?, string(1)?),
            b"strncmp" => {
                let limit = usize::try_from(arg(2)?).unwrap_or(usize::MAX);
                order(memory.read_string(arg(0)?, limit)?, memory.read_string(arg(1)?, limit)?)
            }
            b"strcpy" => memory.copy(arg(0)?, arg(1)?, string(1)?.len() as u64 + 1).and(arg(0))?,
            b"strchr" => {
                let wanted = arg(1)? as u8;
                found(arg(0)?, string(0)?.iter().chain(&[0]).position(|&byte| byte == wanted))
            }
            b"atoi" => leading_number(string(0)?.trim_ascii_start()),
            b"sqrt" => libm::sqrt(double(0)?).to_bits(),
            b"sin" => libm::sin(double(0)?).to_bits(),
            b"cos" => libm::cos(double(0)?).to_bits(),
            b"tan" => libm::tan(double(0)?).to_bits(),
            b"atan" => libm::atan(double(0)?).to_bits(),
            b"exp" => libm::exp(double(0)?).to_bits(),
            b"log" => libm::log(double(0)?).to_bits(),
            b"pow" => libm::pow(double(0)?, double(1)?).to_bits(),
            b"fmod" => libm::fmod(double(0)?, double(1)?).to_bits(),
            b"exit" => return Err(Stop::Exit(args.first().ok_or(Stop::BadCall)?.as_int())),
            b"abort" => return Err(Stop::Abort),
            _ => return Err(undefined(name)),
        })
    }
}

/// Writes as much of a string as fits in `room` bytes with its zero, and gives its whole length.
fn write_string(to: u64, string: &[u8], room: u64, memory: &mut Memory) -> Result<u64, Stop> {
    if let Some(most) = room.checked_sub(1) {
        memory.write(to, &[&string[..most.min(string.len() as u64) as usize], &[0]].concat())?;
    }
    Ok(string.len() as u64)
}

fn leading_number(text: &[u8]) -> u64 {
    let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    let digits = digits.iter().take_while(|byte| byte.is_ascii_digit());
    let number = digits.fold(0u64, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    if text.starts_with(b"-") { number.wrapping_neg() } else { number }
}

impl<W: FnMut(Stream, &[u8])> Host for CLibrary<W> {
    fn call(
        &mut self,
        name: &[u8],
        args: &[Datum],
        results: &[Param],
        memory: &mut Memory,
    ) -> Result<Vec<Datum>, Stop> {
        let bits = self.run(name, args, memory)?;
        let result = |param: &Param| match param.ty {
            Type::F64 => float::encode(Type::F64, &Real::from_f64(f64::from_bits(bits))),
            ty => Datum::new(ty, bits.into()),
        };
        Ok(results.iter().map(result).collect())
    }

    fn data(&mut self, name: &[u8], memory: &mut Memory) -> Option<u64> {
        let stream = match name {
            b"stdout" => Stream::Output,
            b"stderr" => Stream::Error,
            _ => return None,
        };
        let address = memory.create(Storage::Data, 8, 8).ok()?;
        memory.write(address, &(stream as u64).to_le_bytes()).ok().map(|()| address)
    }
}
