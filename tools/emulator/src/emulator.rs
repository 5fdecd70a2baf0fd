//! The emulator: loads an image, and goes from block to block.

use crate::block::{ADDRESS, Action, Cells, Destination, LONGEST, Outcome, Place, RETURN_ADDRESS, STACK_TOP, ones};
use crate::calls::{Arrival, Calls, Moment};
use crate::image::Functions;
use crate::memory::Memory;
use crate::semihosting::{Host, Reply, Request};
use crate::translations::{Found, Translations};
use crate::{Cause, Console, Error, Image, Processor, Profile, Semihosting, Standard, interpret};
use std::ops::Range;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_meanings::{Event, Transfer};

/// How many instructions lie between two reports of progress.
const SLICE: u64 = 1 << 23;
/// A segment can be read up to a multiple of this, since C libraries read strings by aligned words.
const GRANULE: u64 = 16;

/// How to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Memory that can be read and written, besides the image's and the processor's.
    pub memory: Vec<Range<u64>>,
    /// The most instructions of one run or call.
    pub limit: u64,
    /// What the program gets if it asks.
    pub command_line: String,
    /// How often the instructions of a function run on average before it is compiled, if the host has a JIT. With none,
    /// all is interpreted. It changes no result and no count.
    pub compile_after: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        Options { memory: Vec::new(), limit: u64::MAX, command_line: String::new(), compile_after: Some(100) }
    }
}

/// What a call gave and cost.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Returned {
    /// The registers that hold results.
    pub words: Vec<u64>,
    /// Its instructions, with its callees' and its return.
    pub instructions: u64,
    /// The most bytes of stack that it took.
    pub stack: u64,
}

/// A processor with an image in its memory.
///
/// After an error other than [`Cause::Limit`], what the registers hold is unspecified.
#[derive(Debug)]
pub struct Emulator {
    processor: &'static Processor,
    options: Options,
    image: Image,
    functions: Functions,
    /// It stands before the memory that its code points into.
    translations: Translations,
    memory: Memory,
    cells: Box<Cells>,
    /// Where [`Emulator::run`] goes on, unless the program has ended.
    place: Option<Place>,
    /// Whether the data is still only where it was loaded, and no start-up code has begun to copy it.
    lacks_data: bool,
    instructions: u64,
    interpreted: u64,
    calls: Calls,
    host: Host,
    scratch: Vec<u128>,
}

/// How control goes on after a block.
struct Onward {
    place: Place,
    transfer: Transfer,
    /// If it is a call.
    returns_to: u64,
}

impl Emulator {
    /// Loads an image by the physical addresses of its segments.
    pub fn new(processor: &'static Processor, image: Image, options: &Options) -> Result<Emulator, Error> {
        if image.machine != processor.elf_machine {
            let (found, wanted) = (image.machine, processor.elf_machine);
            return Err(Error::input(format_args!("the image is for ELF machine {found}, and not {wanted}")));
        }
        let (memory, functions) = (load(processor, &image, options)?, Functions::new(&image, processor.code_bit));
        let mut emulator = Emulator {
            processor,
            options: options.clone(),
            calls: Calls::new(&functions),
            image,
            functions,
            translations: Translations::default(),
            memory,
            cells: Box::new([0; _]),
            place: None,
            lacks_data: true,
            instructions: 0,
            interpreted: 0,
            host: Host::new(options.command_line.clone()),
            scratch: Vec::new(),
        };
        // The end of the address space is no address.
        let top = processor.ram.end.min(processor.last_address() & !(GRANULE - 1));
        emulator.set_register(processor.stack_pointer, top.into());
        emulator.place = (processor.reset)(&mut emulator).map(|start| (start & !processor.code_bit, 0));
        Ok(emulator)
    }

    /// Runs the program until it exits, and gives its status. After [`Cause::Limit`], another run goes on from there.
    pub fn run(&mut self, console: &mut dyn Console) -> Result<i32, Error> {
        let start = self.place.take().ok_or_else(|| Error::input("the program has no start, or has ended"))?;
        self.lacks_data = false;
        if self.calls.is_idle() {
            self.calls.begin(self.functions.find(start.0).0, self.now(), &mut self.cells);
        }
        let outcome = self.execute(start, None, console);
        match outcome {
            Err(Error { cause: Cause::Exit(status), .. }) => Ok(status),
            _ => outcome.map(|()| 0),
        }
    }

    /// Calls a function with some words, which are cut to the processor's. Its console is this process's.
    ///
    /// Memory lasts from call to call. If the program has not run, its data is put in place first, as start-up code would.
    /// It cannot be run afterwards.
    pub fn call(&mut self, name: &str, arguments: &[u64]) -> Result<Returned, Error> {
        let processor = self.processor;
        let calling = processor.calling.ok_or_else(|| Error::input("the processor has no calling convention"))?;
        let start = self.image.symbol(name).ok_or_else(|| Error::input(format_args!("the image has no `{name}`")))?;
        self.place_data()?;
        let (before, word, landing) = (self.now(), processor.word_bytes(), processor.last_address() & !1);
        let (in_registers, stacked) = arguments.split_at(arguments.len().min(calling.arguments.len()));
        calling.arguments.iter().zip(in_registers).for_each(|(&reg, &word)| self.set_register(reg, word.into()));
        let mut stack = before.stack.saturating_sub(word * stacked.len() as u64);
        stack -= stack % calling.stack_align.max(1);
        let mut pushed = stacked.to_vec();
        if let Some(link) = calling.link {
            self.set_register(link, (landing | processor.code_bit).into());
        } else {
            stack = stack.saturating_sub(word);
            pushed.insert(0, landing | processor.code_bit);
        }
        let bytes: Vec<u8> = pushed.iter().flat_map(|it| it.to_le_bytes().into_iter().take(word as usize)).collect();
        self.memory.write(stack, &bytes)?;
        self.set_register(processor.stack_pointer, stack.into());

        let start = start & !processor.code_bit;
        self.calls.begin(self.functions.find(start).0, self.now(), &mut self.cells);
        let outcome = self.execute((start, 0), Some(landing), &mut Standard::default());
        let stack = self.calls.end(self.instructions, &mut self.cells);
        self.place = None;
        self.set_register(processor.stack_pointer, before.stack.into());
        let words = calling.results.iter().map(|&reg| self.register(reg) as u64).collect();
        outcome.map(|()| Returned { words, instructions: self.instructions - before.count, stack })
    }

    /// How many instructions have run.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// How many of those were not compiled.
    pub fn interpreted(&self) -> u64 {
        self.interpreted
    }

    /// The counts of all that has run.
    pub fn profile(&self) -> Profile {
        self.calls.profile(&self.functions, self.instructions, &self.cells)
    }

    /// The image.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// What a register or another cell of the meanings holds.
    pub fn register(&self, cell: Reg) -> u128 {
        self.cells[usize::from(cell.0)]
    }

    /// Gives it the low bits of a number.
    pub fn set_register(&mut self, cell: Reg, bits: u128) {
        self.cells[usize::from(cell.0)] = bits & self.processor.meanings.cell_type(cell).map_or(0, ones);
    }

    /// Bytes of memory.
    pub fn read(&self, address: u64, length: u64) -> Result<&[u8], Error> {
        Ok(self.memory.read(address, length)?)
    }

    /// A word of memory, which is as wide as an address.
    pub fn read_word(&self, address: u64) -> Result<u64, Error> {
        Ok(self.memory.read_number(address, self.processor.word_bytes())? as u64)
    }

    /// Writes memory, where the program could. If it has not run, its data is put in place first.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.place_data()?;
        Ok(self.memory.write(address, bytes)?)
    }

    fn place_data(&mut self) -> Result<(), Cause> {
        let lacks_data = std::mem::take(&mut self.lacks_data);
        let mut moved = self.image.segments.iter().filter(|it| lacks_data && it.physical != it.used.start);
        moved.try_for_each(|segment| self.memory.write(segment.used.start, &segment.bytes))
    }

    fn now(&self) -> Moment {
        Moment { count: self.instructions, stack: self.register(self.processor.stack_pointer) as u64 }
    }

    #[cold]
    fn error(&self, cause: Cause, address: u64) -> Error {
        let (function, _) = self.functions.find(address);
        let (range, name) = &self.functions.0[function];
        Error { cause, address: Some(address), symbol: (function != 0).then(|| (name.clone(), address - range.start)) }
    }

    /// Runs until control reaches `landing`. An exit is an error here.
    fn execute(&mut self, start: Place, landing: Option<u64>, console: &mut dyn Console) -> Result<(), Error> {
        let (end, mut report) = (self.instructions.saturating_add(self.options.limit), self.instructions + SLICE);
        let (mut onward, mut last) = (Onward { place: start, transfer: Transfer::Plain, returns_to: 0 }, None);
        while Some(onward.place.0) != landing {
            let Onward { place, transfer, returns_to } = onward;
            let (address, found) = (place.0, self.translations.find(place));
            let (function, is_entry) = match found {
                Some(Found { function, is_entry, .. }) => (function as usize, is_entry),
                None if self.memory.rest(address).is_empty() => {
                    let from = last.and_then(|last: usize| self.translations.all[last].block.addresses.last());
                    return Err(self.error(Cause::Fetch(address), from.copied().unwrap_or(address)));
                }
                None => {
                    let (function, _) = self.functions.find(address);
                    (function, self.functions.is_entry(function, address))
                }
            };
            if transfer != Transfer::Plain || function != self.calls.current {
                let to = Arrival {
                    address,
                    function,
                    is_entry,
                    returns_to: (transfer == Transfer::Call).then_some(returns_to),
                };
                self.calls.arrive(to, self.now(), &mut self.cells).map_err(|cause| self.error(cause, address))?;
            }
            if self.instructions >= report {
                report = self.instructions + SLICE;
                console.progress(self.instructions, &self.functions.0[function].1);
            }
            if self.instructions == end {
                self.place = Some(place);
                return Err(self.error(Cause::Limit(self.options.limit), place.0));
            }
            let (block, outcome) = match found.map(|found| self.run_compiled(found.block as usize, end)) {
                Some((block, Some(outcome))) => (block, outcome),
                Some((block, None)) => self.interpret(self.translations.all[block].place, end)?,
                None => self.interpret(place, end)?,
            };
            last = Some(block);
            onward = match outcome {
                Outcome::Jumped(transfer) => Onward {
                    place: (self.cells[ADDRESS] as u64, 0),
                    transfer,
                    returns_to: self.cells[RETURN_ADDRESS] as u64,
                },
                Outcome::Left { way } => self.leave(block, way, console)?,
                Outcome::Failed { step } => return Err(self.fail(block, step)),
            };
        }
        Ok(())
    }

    /// Runs from a block as far as compiled code goes. Without an outcome, the block that it gives is yet to run.
    #[cfg(target_os = "linux")]
    fn run_compiled(&mut self, block: usize, end: u64) -> (usize, Option<Outcome>) {
        // Compiled code leaves stale the cells that the next block overwrites, so the limit must not fall within that.
        let budget = (end - self.instructions).min(SLICE).saturating_sub(LONGEST);
        let compiler = self.translations.compiler.as_ref();
        let ran = compiler.and_then(|compiler| compiler.run(block, &mut self.cells, &mut self.memory, budget));
        ran.map_or((block, None), |ran| {
            self.instructions += ran.instructions;
            (ran.block, ran.outcome)
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn run_compiled(&mut self, block: usize, _: u64) -> (usize, Option<Outcome>) {
        (block, None)
    }

    /// Runs one block, or as much of it as the limit allows.
    fn interpret(&mut self, place: Place, end: u64) -> Result<(usize, Outcome), Error> {
        let mut found = self.translations.find(place).map(|found| found.block as usize);
        let watched = found.and_then(|block| self.translations.all[block].block.watched.as_ref());
        if watched.is_some_and(|bytes| !self.memory.rest(place.0).starts_with(bytes)) {
            (self.translations, found) = (Translations::default(), None);
        }
        let most = (end - self.instructions).min(LONGEST);
        let found = found.filter(|&block| self.translations.all[block].block.addresses.len() as u64 <= most);
        let sources = (self.processor, &self.memory, &self.functions);
        let number = found
            .map_or_else(|| self.translations.add(sources, place, most), Ok)
            .map_err(|cause| self.error(cause, place.0))?;
        let block = &mut self.translations.all[number].block;
        self.instructions += block.addresses.len() as u64;
        self.interpreted += block.addresses.len() as u64;
        let outcome = interpret::run(block, &mut self.cells, &mut self.memory, &mut self.scratch);
        if let Some(threshold) = self.options.compile_after {
            self.translations.warm(number, threshold, &self.memory, &self.functions);
        }
        Ok((number, outcome))
    }

    fn leave(&mut self, number: usize, way: usize, console: &mut dyn Console) -> Result<Onward, Error> {
        let block = &self.translations.all[number].block;
        let (way, next, last) = (&block.ways[way], block.next, block.addresses.len() - 1);
        let (transfer, address) = (way.transfer, block.addresses[last]);
        let place = match way.to {
            Destination::Known(place) => place,
            Destination::Computed(..) => (self.cells[ADDRESS] as u64, 0),
            Destination::Event(event) => match self.processor.semihosting.filter(|it| it.trap == event) {
                Some(registers) => {
                    self.serve(registers, console).map(|()| next).map_err(|cause| self.error(cause, address))?
                }
                None => return Err(self.stop_at(number, last, Cause::Event(event))),
            },
        };
        Ok(Onward { place, transfer, returns_to: next.0 })
    }

    fn fail(&mut self, block: usize, step: usize) -> Error {
        let address = self.cells[ADDRESS] as u64;
        let (cause, instruction) = match &self.translations.all[block].block.steps[step].action {
            Action::Access(access) if address & access.zeros != 0 => (Cause::Misaligned(address), access.instruction),
            Action::Access(access) if access.stored.is_some() => (Cause::Write(address), access.instruction),
            Action::Access(access) => (Cause::Read(address), access.instruction),
            Action::Compute(operation) => (Cause::Event(Event::Fault), operation.instruction),
            _ => (Cause::Event(Event::Fault), 0),
        };
        self.stop_at(block, instruction, cause)
    }

    /// All of a block was counted when it began, so the instruction that failed is taken back, with those after it.
    fn stop_at(&mut self, block: usize, instruction: usize, cause: Cause) -> Error {
        let addresses = &self.translations.all[block].block.addresses;
        self.instructions -= (addresses.len() - instruction) as u64;
        self.interpreted = self.interpreted.min(self.instructions);
        self.error(cause, addresses[instruction])
    }

    fn serve(&mut self, registers: Semihosting, console: &mut dyn Console) -> Result<(), Cause> {
        let request = Request {
            operation: self.register(registers.operation) as u64,
            parameter: self.register(registers.parameter) as u64,
            word_bytes: self.processor.word_bytes(),
            instructions: self.instructions,
            stack_top: self.cells[STACK_TOP] as u64,
            memory: &mut self.memory,
            console,
        };
        match self.host.serve(request)? {
            Reply::Result(word) => self.set_register(registers.operation, word.into()),
            Reply::Exit(status) => return Err(Cause::Exit(status)),
        }
        Ok(())
    }
}

fn load(processor: &Processor, image: &Image, options: &Options) -> Result<Memory, Error> {
    let devices = processor.devices.iter().map(|&(start, size)| start..start.saturating_add(size));
    let mut writable: Vec<_> = options.memory.iter().cloned().chain([processor.ram.clone()]).chain(devices).collect();
    writable.extend(image.segments.iter().filter(|segment| segment.is_writable).map(|segment| segment.used.clone()));
    let mut readable: Vec<_> = image.segments().chain(image.segments.iter().map(|it| it.used.clone())).collect();
    readable.retain(|range| !range.is_empty());
    let is_outside = |range: &&Range<u64>| !range.is_empty() && range.end - 1 > processor.last_address();
    if let Some(range) = readable.iter().chain(&writable).find(is_outside) {
        return Err(Error::input(format_args!("the memory at {:#x} ends outside the address space", range.start)));
    }
    readable.iter_mut().for_each(|range| range.end = range.end.checked_next_multiple_of(GRANULE).unwrap_or(range.end));
    let mut memory = Memory::new(readable, writable)?;
    image.segments.iter().try_for_each(|segment| memory.load(segment.physical, &segment.bytes))?;
    Ok(memory)
}
