//! Compiles functions into this process's memory, on Linux.
//!
//! [`Jit::define`] lowers a function, and [`Jit::publish`] links all that is new, with the module's new data, into one
//! batch of pages. An external function is called by way of a stub, so its address never changes and it can be defined
//! again; a batch is freed when all its functions have been replaced or removed. Internal functions are called directly.
//! They and data are defined once, and keep their batch for the life of the JIT.
//!
//! ```
#![doc = include_str!("../../examples/jit.rs")]
//! ```

mod pages;
mod process;
mod sites;

pub use sites::Site;

use crate::ir::{Builder, Function, Linkage, Module, OutOfMemory, Symbol, SymbolKind, Verifier, VerifyError};
use crate::output::{self, Commons, Fault, Image, Object, Split};
use crate::platform::{Machine, MachineError};
use crate::{Code, Context, Target};
use core::marker::PhantomData;
use core::ops::{Deref, Range};
use core::{fmt, mem};
use hashbrown::HashMap;
use pages::Pages;
use process::Registration;
use sites::Sites;
use std::io::{self, Write};
use std::string::{String, ToString};
use std::vec::Vec;

/// The bytes of a stub.
const STUB: usize = 16;

/// Why a JIT could not do what it was asked. It stays usable.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The host is no supported target.
    Host(MachineError),
    /// A function breaks a rule of the IR.
    Invalid(VerifyError),
    /// A function could not be lowered.
    Lower(crate::Error),
    /// A symbol could not be linked; the text is the message, with its name.
    Link(output::Error, String),
    /// Assembly text could not be assembled.
    Assembly(crate::assemble::Error),
    /// The system refused memory, or the `perf` map.
    System(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Host(error) => error.fmt(f),
            Error::Invalid(error) => error.fmt(f),
            Error::Lower(error) => error.fmt(f),
            Error::Assembly(error) => error.fmt(f),
            Error::Link(_, message) => message.fmt(f),
            Error::System(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::System(error)
    }
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Error {
        Error::Lower(error.into())
    }
}

/// A compiled function, which cannot outlive its JIT or a change to it. It dereferences to the function pointer `F`.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'jit, F>(F, PhantomData<&'jit Jit>);

impl<F> Deref for Entry<'_, F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0
    }
}

/// What a symbol stands for.
#[derive(Clone, Copy, Debug)]
enum Binding {
    /// An import, or a definition that stays.
    Fixed(u64),
    /// An external function's stub, and the start of the batch that holds its code now.
    Stub(u64, Option<usize>),
}

/// The pages of one call of `publish`.
#[derive(Debug)]
struct Batch {
    pages: Range<usize>,
    /// How many symbols are bound to it.
    users: usize,
    /// Its functions.
    sites: Vec<Sites>,
    _frames: Option<Registration>,
}

/// A module whose functions are compiled into this process, and the owner of their code.
pub struct Jit {
    machine: Machine,
    module: Module,
    context: Context,
    verifier: Verifier,
    /// What is defined and not yet published, and its functions and their labels.
    pending: Object,
    pending_code: Vec<Symbol>,
    pending_sites: Vec<Sites>,
    /// Data and aliases that had no definition at the last publication, and how many symbols the module had then.
    awaited: Vec<Symbol>,
    seen: usize,
    bindings: HashMap<Symbol, Binding>,
    /// Room for stubs.
    stubs: Range<usize>,
    perf_map: Option<std::fs::File>,
    /// In the order of their addresses. They stand before the pages, so as to be dropped first.
    batches: Vec<Batch>,
    pages: Pages,
}

static_assertions::assert_impl_all!(Jit: Send, Sync);
static_assertions::assert_impl_all!(Context: Send);

impl fmt::Debug for Jit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jit").field("bindings", &self.bindings).finish_non_exhaustive()
    }
}

impl Jit {
    /// A JIT with an empty module, for the host's CPU.
    pub fn new() -> Result<Jit, Error> {
        let machine = Machine::host().map_err(Error::Host)?;
        Jit::with_object(Module::new(), Object::new(machine, Split::empty()))
    }

    /// A JIT with a module, of which the functions in `pending` are defined.
    pub(crate) fn with_object(module: Module, pending: Object) -> Result<Jit, Error> {
        Ok(Jit {
            machine: pending.machine,
            pending_code: module.symbols().filter(|&symbol| pending.place(symbol).is_some()).collect(),
            pending_sites: Vec::new(),
            module,
            context: Context::new(),
            verifier: Verifier::new(),
            pending,
            awaited: Vec::new(),
            seen: 0,
            bindings: HashMap::new(),
            stubs: 0..0,
            perf_map: None,
            batches: Vec::new(),
            pages: Pages::new()?,
        })
    }

    /// The host, which knows its CPU's features and how C's types are passed.
    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// The target, for lowering functions with contexts of one's own.
    pub fn target(&self) -> Target {
        self.machine.target()
    }

    /// A builder for the host's pointers. One serves for any number of functions.
    pub fn builder(&self) -> Builder {
        Builder::new(self.machine.platform.pointer)
    }

    /// The module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module, to declare symbols and define data.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// Declares a function. If it is never defined or imported, it is looked up in the process by its name.
    pub fn declare(&mut self, name: &str) -> Result<Symbol, Error> {
        Ok(self.module.declare(name, SymbolKind::Function)?)
    }

    /// Declares a function or data object of the host program, at any distance.
    pub fn import(&mut self, name: &str, address: *const ()) -> Result<Symbol, Error> {
        let symbol = self.declare(name)?;
        self.bindings.insert(symbol, Binding::Fixed(address.expose_provenance() as u64));
        Ok(symbol)
    }

    /// From now on, lists each function in `/tmp/perf-PID.map`, where `perf` looks for names.
    pub fn write_perf_map(&mut self) -> Result<(), Error> {
        use std::os::unix::fs::OpenOptionsExt;
        let path = std::format!("/tmp/perf-{}.map", std::process::id());
        let mut options = std::fs::File::options();
        self.perf_map = Some(options.create(true).append(true).custom_flags(libc::O_NOFOLLOW).open(path)?);
        Ok(())
    }

    /// Verifies and lowers a function, which may change it. It can be called once it is published.
    pub fn define(&mut self, function: &mut Function) -> Result<(), Error> {
        self.machine.verify(&mut self.verifier, function, &self.module).map_err(Error::Invalid)?;
        let mut context = mem::take(&mut self.context);
        let code = context.compile(&self.target(), &self.module, function).map_err(Error::Lower);
        let outcome = code.and_then(|code| self.add(function, code));
        self.context = context;
        outcome
    }

    /// Defines a function that was lowered elsewhere, such as on another thread, for [`Jit::target`]. If the system has no
    /// room for it, all that is not yet published is dropped.
    pub fn add(&mut self, function: &Function, code: &Code) -> Result<(), Error> {
        let symbol = function.symbol;
        if self.pending.place(symbol).is_some() || matches!(self.bindings.get(&symbol), Some(Binding::Fixed(_))) {
            return Err(self.link_error(Fault::Redefined.of(symbol)));
        }
        if let Err(error) = self.pending.add_function(&self.module, function, code) {
            self.take_pending();
            return Err(self.link_error(error));
        }
        self.pending_code.push(symbol);
        self.pending_sites.push(Sites::new(symbol, code));
        self.pending_code.extend(code.labels.iter().map(|&(label, _)| label));
        Ok(())
    }

    /// Makes what has been defined callable, and frees the code that it replaces. If a symbol cannot be found, the new
    /// functions are dropped and the old ones stay.
    pub fn publish(&mut self) -> Result<(), Error> {
        #[cfg_attr(not(feature = "assembler"), allow(unused_mut))]
        let (mut object, mut symbols, mut sites) = self.take_pending();
        let has_assembly = self.module.assembly.is_some();
        #[cfg(feature = "assembler")]
        crate::assemble::finish(&mut self.module, &mut object).map_err(Error::Assembly)?;
        if has_assembly {
            let is_code = |symbol| matches!(self.module[symbol].kind, SymbolKind::Function | SymbolKind::Label { .. });
            symbols = self.module.symbols().filter(|&it| is_code(it) && object.place(it).is_some()).collect();
        }
        let is_data =
            |&symbol: &Symbol| matches!(self.module[symbol].kind, SymbolKind::Data | SymbolKind::Alias { .. });
        self.awaited.extend((self.seen..self.module.symbols().len()).map(|at| Symbol(at as u32)).filter(is_data));
        self.seen = self.module.symbols().len();
        let (image, frames) = self.lay_out(object).map_err(|error| self.link_error(error))?;
        symbols.extend(self.awaited.iter().filter(|&&symbol| image.object.place(symbol).is_some()));
        if symbols.is_empty() {
            return Ok(());
        }
        for &symbol in &symbols {
            let data = &self.module[symbol];
            let is_external = !matches!(data.linkage, Linkage::Internal | Linkage::Private);
            if data.kind == SymbolKind::Function && is_external && !self.bindings.contains_key(&symbol) {
                if self.stubs.is_empty() {
                    self.stubs = self.pages.take(1, 1)?;
                }
                self.bindings.insert(symbol, Binding::Stub(self.stubs.start as u64, None));
                self.stubs.start += STUB;
            }
        }

        let pages = self.pages.take(image.size(), image.align() as usize)?;
        let start = pages.start;
        self.link(&image, pages.clone()).inspect_err(|_| self.pages.release(pages.clone()))?;
        // SAFETY: `lay_out` ended the section, and a batch is dropped before its pages.
        let _frames = frames.and_then(|offset| unsafe { Registration::new(start + offset as usize) });
        for each in &mut sites {
            each.start = start + image.offset_of(&self.module, each.function).unwrap_or(0) as usize;
        }
        self.batches.insert(self.batch_at(start), Batch { pages, users: 0, sites, _frames });
        self.awaited.retain(|&symbol| image.object.place(symbol).is_none());
        self.bind(&image, start, &symbols)
    }

    /// Frees an external function's code, as far as no other function shares its pages. Until it is defined again, a
    /// call of it faults.
    pub fn remove(&mut self, symbol: Symbol) -> Result<(), Error> {
        let Some(&Binding::Stub(stub, Some(batch))) = self.bindings.get(&symbol) else {
            return Err(self.link_error(Fault::Undefined.of(symbol)));
        };
        self.point_stubs(&mut [(stub, 0)])?;
        self.bindings.insert(symbol, Binding::Stub(stub, None));
        self.leave(batch);
        Ok(())
    }

    /// The address of a function or data object that has been published or imported.
    pub fn address(&self, symbol: Symbol) -> Option<*mut u8> {
        match *self.bindings.get(&symbol)? {
            Binding::Stub(_, None) => None,
            Binding::Fixed(address) | Binding::Stub(address, _) => {
                Some(core::ptr::with_exposed_provenance_mut(address as usize))
            }
        }
    }

    /// A published function, as a pointer of the type `F`.
    ///
    /// # Safety
    /// `F` must be an `extern "C"` or `extern "C-unwind"` function pointer with the function's signature, and calling
    /// the function must be sound. No code of this JIT may run during a change to it, nor return into a function that
    /// has been replaced or removed; the borrow sees to that unless the pointer is copied out.
    pub unsafe fn get<F: Copy>(&self, symbol: Symbol) -> Result<Entry<'_, F>, Error> {
        const { assert!(size_of::<F>() == size_of::<*mut u8>(), "`F` must be a function pointer") };
        let address = self.address(symbol).ok_or_else(|| self.link_error(Fault::Undefined.of(symbol)))?;
        // SAFETY: the sizes are equal, and the caller vouches for the type.
        Ok(Entry(unsafe { mem::transmute_copy(&address) }, PhantomData))
    }

    /// What lies at an address in its functions, such as that of a fault. For a return address, ask about the byte
    /// before. It allocates nothing, so a signal handler may call it.
    pub fn site(&self, address: *const u8) -> Option<Site> {
        self.batches.get(self.batch_at(address.addr()))?.sites.iter().find_map(|each| each.at(address.addr()))
    }

    /// The bytes of memory that its code, data and stubs take.
    pub fn memory_used(&self) -> usize {
        self.pages.used()
    }

    /// The place of the first batch that ends past an address.
    fn batch_at(&self, address: usize) -> usize {
        self.batches.partition_point(|batch| batch.pages.end <= address)
    }

    fn link_error(&self, error: output::Error) -> Error {
        Error::Link(error, error.display(self.machine, &self.module).to_string())
    }

    fn take_pending(&mut self) -> (Object, Vec<Symbol>, Vec<Sites>) {
        let object = mem::replace(&mut self.pending, Object::new(self.machine, Split::empty()));
        (object, mem::take(&mut self.pending_code), mem::take(&mut self.pending_sites))
    }

    /// Adds the new data, and gives the image with the offset of its unwinding tables.
    fn lay_out(&self, mut object: Object) -> output::Result<(Image, Option<u64>)> {
        object.add_data(&self.module, self.awaited.iter().copied(), Commons::Place)?;
        let frames = object.add_frames()?;
        if let Some(frames) = frames {
            object[frames].grow(4, 0)?;
        }
        object.bind_helpers(&self.module)?;
        let is_far = |object: &Object, symbol| {
            object.place(symbol).is_none()
                || !matches!(self.module[symbol].linkage, Linkage::Internal | Linkage::Private)
        };
        let image = Image::new(object, self.pages.page as u64, &is_far)?;
        let frames = frames.and_then(|frames| image.section_offset(frames));
        Ok((image, frames))
    }

    fn link(&mut self, image: &Image, pages: Range<usize>) -> Result<(), Error> {
        let (module, base) = (&self.module, pages.start as u64);
        let mut found = HashMap::new();
        let mut resolve = |symbol| match (self.bindings.get(&symbol), image.offset_of(module, symbol)) {
            (Some(&Binding::Stub(stub, _)), _) => Some(stub),
            (_, Some(offset)) => Some(base + offset),
            (Some(&Binding::Fixed(address)), None) => Some(address),
            (None, None) => *found.entry(symbol).or_insert_with(|| process::find(&self.machine.name(module, symbol))),
        };
        let write = |bytes: &mut [u8]| image.write(module, bytes, base, &mut resolve);
        self.pages.edit(pages, image.writable as usize, write)?.map_err(|error| self.link_error(error))
    }

    /// Binds the symbols of a batch that has been linked.
    fn bind(&mut self, image: &Image, start: usize, symbols: &[Symbol]) -> Result<(), Error> {
        let (mut stubs, mut replaced, mut names, mut users) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for &symbol in symbols {
            let (Some(offset), Some(place)) = (image.offset_of(&self.module, symbol), image.object.place(symbol))
            else {
                continue;
            };
            let (address, kind) = (start as u64 + offset, self.module[symbol].kind);
            match self.bindings.get_mut(&symbol) {
                Some(Binding::Stub(stub, batch)) => {
                    stubs.push((*stub, address));
                    replaced.extend(batch.replace(start));
                }
                _ => _ = self.bindings.insert(symbol, Binding::Fixed(address)),
            }
            users += usize::from(!matches!(kind, SymbolKind::Label { .. }));
            if self.perf_map.is_some() && kind == SymbolKind::Function {
                writeln!(names, "{address:x} {:x} {}", place.size, self.machine.name(&self.module, symbol))?;
            }
        }
        let batch = self.batch_at(start);
        self.batches[batch].users = users;
        self.point_stubs(&mut stubs)?;
        replaced.into_iter().for_each(|batch| self.leave(batch));
        Ok(self.perf_map.as_mut().map_or(Ok(()), |file| file.write_all(&names))?)
    }

    /// Makes each stub jump to its address.
    fn point_stubs(&mut self, stubs: &mut [(u64, u64)]) -> io::Result<()> {
        let (page, far_jump) = (self.pages.page, self.machine.platform.far_jump);
        crate::sort::by_key(stubs, |&(stub, _)| stub);
        for on_page in stubs.chunk_by(|one, other| one.0 as usize / page == other.0 as usize / page) {
            let start = on_page[0].0 as usize / page * page;
            self.pages.edit(start..start + page, page, |bytes| {
                for &(stub, address) in on_page {
                    bytes[stub as usize - start..][..STUB].copy_from_slice(&far_jump(address));
                }
            })?;
        }
        Ok(())
    }

    /// Notes that one symbol fewer is bound to a batch, and frees it after the last.
    fn leave(&mut self, start: usize) {
        let at = self.batch_at(start);
        self.batches[at].users -= 1;
        if self.batches[at].users == 0 {
            // The batch goes first, as the unwinder must forget its pages before they do.
            let pages = self.batches.remove(at).pages;
            self.pages.release(pages);
        }
    }
}
