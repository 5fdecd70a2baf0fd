//! Finding LLVM's bitcode, which a linker would hand to LLVM's code generator unasked.

use crate::report::{self, Stop};
use object::read::archive::ArchiveFile;
use object::read::{ReadCache, ReadCacheOps, ReadRef};
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// How it starts.
pub(crate) const MAGIC: &[u8] = b"BC\xc0\xde";

/// Whether a path names bitcode, or an archive that holds some. Only headers are read.
pub(crate) fn is_in(path: &Path) -> bool {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return false };
    let file = &ReadCache::new(Input(file));
    let starts_at = |offset| file.read_bytes_at(offset, MAGIC.len() as u64) == Ok(MAGIC);
    let has_member = |archive: ArchiveFile<'_, _>| {
        archive.members().map_while(|member| member.ok()).any(|member| starts_at(member.file_range().0))
    };
    starts_at(0) || ArchiveFile::parse(file).is_ok_and(has_member)
}

pub(crate) fn refusal(name: impl Display) -> Stop {
    Stop::new(format_args!("{name} holds LLVM bitcode: build it without `-flto`"))
}

/// Refuses a linker's argument that names some.
pub(crate) fn check(argument: &Path) -> report::Result {
    if is_in(argument) { Err(refusal(argument.display())) } else { Ok(()) }
}

/// `object` reads a `File` only with its feature `std`, which would reach the `no_std` crates that share it.
struct Input(File);

impl ReadCacheOps for Input {
    fn len(&mut self) -> Result<u64, ()> {
        self.0.seek(SeekFrom::End(0)).map_err(drop)
    }

    fn seek(&mut self, offset: u64) -> Result<u64, ()> {
        self.0.seek(SeekFrom::Start(offset)).map_err(drop)
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, ()> {
        self.0.read(bytes).map_err(drop)
    }

    fn read_exact(&mut self, bytes: &mut [u8]) -> Result<(), ()> {
        self.0.read_exact(bytes).map_err(drop)
    }
}
