//! Runs the rule harness's programs in this process, with no C compiler, linker or QEMU.

use crate::image::Segment;
use crate::{Emulator, Error, Image, Options, Processor};
use std::io;
use tablature_harness::{Invocation, Job, Runner};
use tablature_lower::authoring::body::Body;
use tablature_lower::authoring::macros::machine::Reg;

/// The most instructions of one call.
const LIMIT: u64 = 50_000_000;
/// What the buffers and each program start at a multiple of.
const ALIGNMENT: u64 = 1 << 10;

/// A [`Runner`] for any machine that has a [`Processor`] with a calling convention.
///
/// Each call starts with a mark in every register that may be allocated, and fails unless the integer registers that calls
/// preserve still have theirs.
#[derive(Clone, Debug)]
pub struct Emulated {
    processor: &'static Processor,
    library: Image,
}

impl Emulated {
    /// The `library` has what programs may call, such as `memcpy` and the target's helpers. They are linked against it,
    /// and loaded above it. Their stack is the processor's RAM.
    pub fn new(processor: &'static Processor, library: Image) -> Emulated {
        Emulated { processor, library }
    }

    fn run_job(&self, Job { machine, module, object, calls, .. }: Job) -> Result<(), Error> {
        let longest = calls.iter().map(|call| call.arguments().len().max(call.expected().len())).max().unwrap_or(0);
        let room = (longest as u64).next_multiple_of(16);
        let end = self.library.segments.iter().map(|segment| segment.used.end).max().unwrap_or(ALIGNMENT);
        let start = end.next_multiple_of(ALIGNMENT);
        let used = start..start + 2 * room;
        let mut image =
            Image::link_against(object, &module, used.end.next_multiple_of(ALIGNMENT), Some(&self.library))?;
        image.segments.extend(self.library.segments.iter().cloned());
        image.segments.push(Segment { physical: start, used, bytes: Vec::new(), is_writable: true });
        image.symbols.extend(self.library.symbols.iter().cloned());
        let mut emulator = Emulator::new(self.processor, image, &Options { limit: LIMIT, ..Options::default() })?;

        let target = machine.target();
        let registers = (target.backend.registers)(&target, &Body::default());
        let is_in = |set: u64, reg: Reg| set.checked_shr(reg.0.into()).is_some_and(|rest| rest & 1 != 0);
        let make = |call: &Invocation| {
            let mut marks = Vec::new();
            for (reg, name, _) in self.processor.meanings.cells() {
                if is_in(registers.banks[0] | registers.banks[1], reg) {
                    emulator.set_register(reg, u128::MAX / 0xff * u128::from(0x80 | reg.0));
                }
                if is_in(registers.saved & registers.banks[0], reg)
                    && self.processor.calling.is_some_and(|it| it.link != Some(reg))
                {
                    marks.push((reg, name, emulator.register(reg)));
                }
            }
            emulator.write(start, &call.arguments())?;
            emulator.write(start + room, &vec![0xa5; room as usize])?;
            let entry = String::from_utf8_lossy(module.name(call.entry()));
            emulator
                .call(&entry, &[start, start + room])
                .map_err(|error| Error::input(format_args!("{call}: {error}")))?;
            if let Some((_, name, _)) = marks.iter().find(|(reg, _, mark)| emulator.register(*reg) != *mark) {
                return Err(Error::input(format_args!("{call} does not preserve `{name}`")));
            }
            call.check(if room == 0 { &[] } else { emulator.read(start + room, room)? }).map_err(Error::input)
        };
        calls.iter().try_for_each(make)
    }
}

impl Runner for Emulated {
    fn run(&self, jobs: Vec<Job>) -> io::Result<Vec<Result<(), String>>> {
        Ok(jobs.into_iter().map(|job| self.run_job(job).map_err(|error| error.to_string())).collect())
    }
}
