//! Compiles functions into this process's memory, on Linux.
//!
//! [`Jit::define`] lowers a function, and [`Jit::publish`] links all that is new, with the module's new data, into one
//! batch of pages. An external function is called by way of a stub, so its address never changes and it can be defined
//! again; a batch is freed when all its functions have been replaced or removed. Internal functions are called directly.
//! They and data are defined once, and keep their batch for the life of the JIT.
//!
//! Other threads may run published code while more is defined and published. See [`Jit::get`] for the rules.
//!
//! ```
#![doc = include_str!("../../examples/jit.rs")]
//! ```

mod error;
mod frames;
mod link;
mod pages;
mod process;
#[cfg(feature = "driver")]
pub(crate) mod program;
mod sites;
mod stubs;

pub use error::Error;
pub use sites::Site;

use crate::ir::{Builder, Function, Module, Symbol, SymbolKind, Verifier};
use crate::output::{self, Fault, Image, Object, Split};
use crate::platform::Machine;
use crate::{Code, Context, Target};
use core::marker::PhantomData;
use core::ops::Deref;
use core::{fmt, mem};
use hashbrown::HashMap;
use link::Loaded;
use pages::Pages;
use sites::Sites;
use std::io::Write;
use std::vec::Vec;
use stubs::{Stub, Stubs};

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
    Stub(Stub, Option<usize>),
}

/// The pages of one call of `publish`.
#[derive(Debug)]
struct Batch {
    loaded: Loaded,
    /// How many symbols are bound to it.
    users: usize,
    /// Its functions, in the order of their addresses.
    sites: Vec<Sites>,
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
    /// Without them, no function can be replaced.
    stubs: Option<Stubs>,
    searches_process: bool,
    keeps_old_code: bool,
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
        #[cfg_attr(not(feature = "assembler"), allow(unused_mut))]
        let mut context = Context::new();
        #[cfg(feature = "assembler")]
        context.share_assembly(true);
        Ok(Jit {
            machine,
            module: Module::new(),
            context,
            verifier: Verifier::new(),
            pending: Object::new(machine, Split::empty()),
            pending_code: Vec::new(),
            pending_sites: Vec::new(),
            awaited: Vec::new(),
            seen: 0,
            bindings: HashMap::new(),
            stubs: Stubs::new(&machine.platform.extras),
            searches_process: true,
            keeps_old_code: false,
            perf_map: None,
            batches: Vec::new(),
            pages: Pages::new(machine.platform)?,
        })
    }

    /// The host, which knows its CPU's features and how C's types are passed.
    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// The target, for lowering functions with contexts of one's own. They verify each function first.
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

    /// Declares a function. If it is external and never defined, it is looked up in the process by its name.
    pub fn declare(&mut self, name: &str) -> Result<Symbol, Error> {
        Ok(self.module.declare(name, SymbolKind::Function)?)
    }

    /// Declares a function or data object of the host program, at any distance.
    pub fn import(&mut self, name: &str, address: *const ()) -> Result<Symbol, Error> {
        let symbol = self.declare(name)?;
        self.bindings.insert(symbol, Binding::Fixed(address.expose_provenance() as u64));
        Ok(symbol)
    }

    /// Whether external symbols that are neither defined nor imported are looked up in the process, as they are at
    /// first. If not, publishing a use of one is an error. The run-time helpers that the compiler itself calls, such
    /// as `memcpy`, are always looked up, unless an import or an external function has the name.
    pub fn search_process(&mut self, search: bool) {
        self.searches_process = search;
    }

    /// Whether the code of replaced and removed functions stays until [`Jit::free_old_code`]. At first it is freed at
    /// once. Keep it if a thread may be inside a function, or about to enter it, when that is replaced.
    pub fn keep_old_code(&mut self, keep: bool) {
        self.keeps_old_code = keep;
    }

    /// Frees the code that [`Jit::keep_old_code`] has kept, once no thread can be inside it.
    pub fn free_old_code(&mut self) {
        self.batches.extract_if(.., |batch| batch.users == 0).for_each(|batch| batch.loaded.free(&mut self.pages));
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
        let (machine, module, symbol) = (self.machine, &self.module, function.symbol);
        let name =
            |cause: &dyn fmt::Display| error::intern(std::format!("in `{}`: {cause}", machine.name(module, symbol)));
        let verified = machine.verify(&mut self.verifier, function, module);
        verified.map_err(|error| Error::Invalid(name(&error).map_or(error, |message| error.with_message(message))))?;
        let (mut context, target) = (mem::take(&mut self.context), self.target());
        let outcome = match context.compile(&target, module, function) {
            Ok(code) => self.add_verified(function, code),
            Err(error) => Err(Error::Lower(crate::Error { message: name(&context.describe(error)), ..error })),
        };
        self.context = context;
        outcome
    }

    /// Defines a function that was lowered elsewhere, such as on another thread, for [`Jit::target`]. Code of a function
    /// that has not passed the verifier is refused. If the system has no room for it, all that is not yet published is dropped.
    pub fn add(&mut self, function: &Function, code: &Code) -> Result<(), Error> {
        if code.verified != Some((function.symbol, self.target().backend.architecture())) {
            let unverified =
                Fault::Unsupported("code that was not lowered from this function, verified, for `Jit::target`");
            return Err(self.link_error(unverified.of(function.symbol)));
        }
        self.add_verified(function, code)
    }

    fn add_verified(&mut self, function: &Function, code: &Code) -> Result<(), Error> {
        let (symbol, labels) = (function.symbol, code.labels.iter().map(|&(label, _)| label));
        if self.pending.place(symbol).is_some() || matches!(self.bindings.get(&symbol), Some(Binding::Fixed(_))) {
            return Err(self.link_error(Fault::Redefined.of(symbol)));
        } else if labels.clone().any(|label| self.module.get(label).is_none()) {
            return Err(self.link_error(Fault::Unsupported("a label of another module").of(symbol)));
        }
        if let Err(error) = self.pending.add_function(&self.module, function, code) {
            self.take_pending();
            return Err(self.link_error(error));
        }
        self.pending_code.extend([symbol].into_iter().chain(labels));
        self.pending_sites.push(Sites::new(symbol, code));
        Ok(())
    }

    /// Makes what has been defined callable on every thread, and frees the code that it replaces. If a symbol cannot be
    /// found, the new functions are dropped and the old ones stay.
    pub fn publish(&mut self) -> Result<(), Error> {
        let (mut object, mut symbols, mut sites) = self.take_pending();
        let count = self.module.symbols().len();
        if count < self.seen || symbols.iter().any(|symbol| symbol.index() >= count) {
            return Err(self.link_error(Fault::Unsupported("replacing a JIT's module").into()));
        }
        let has_assembly = self.module.assembly.is_some() || !object.unfinished.is_empty();
        #[cfg(feature = "assembler")]
        {
            // Later functions see the module's assembly too, though `finish` takes it away. That reports any error.
            _ = self.context.emit.scope.enter(self.machine.assembler(), &self.module);
            crate::assemble::finish(&mut self.module, &mut object).map_err(Error::Assembly)?;
        }
        if has_assembly {
            symbols = self.module.symbols().filter(|&symbol| object.place(symbol).is_some()).collect();
            // Assembly can make an alias of any symbol.
            (self.awaited, self.seen) = (Vec::new(), 0);
        }
        self.await_data();
        let is_bound = |symbol| self.bindings.contains_key(&symbol);
        let image = link::complete(&mut object, &self.module, self.awaited.iter().copied(), is_bound)
            .and_then(|()| Image::new(object, self.pages.page as u64, &link::is_far(&self.module)))
            .map_err(|error| self.link_error(error))?;
        symbols.extend(self.awaited.iter().filter(|&&symbol| image.object.place(symbol).is_some()));
        symbols.sort_unstable_by_key(|symbol| symbol.0);
        symbols.dedup();
        if symbols.is_empty() {
            return Ok(());
        }

        let mut first_defined = symbols.clone();
        first_defined.retain(|symbol| !self.bindings.contains_key(symbol));
        let loaded = self.add_stubs(&first_defined).and_then(|()| self.load(&image));
        let loaded =
            loaded.inspect_err(|_| first_defined.iter().for_each(|symbol| _ = self.bindings.remove(symbol)))?;
        let start = loaded.pages.start;
        for each in &mut sites {
            each.start = start + image.offset_of(&self.module, each.function).unwrap_or(0) as usize;
        }
        Sites::sort(&mut sites);
        self.batches.insert(self.batch_at(start), Batch { loaded, users: 0, sites });
        self.awaited.retain(|&symbol| image.object.place(symbol).is_none());
        self.bind(&image, start, &symbols)
    }

    /// Frees an external function's code, as far as no other function shares its pages. Until it is defined again, a
    /// call of it faults.
    pub fn remove(&mut self, symbol: Symbol) -> Result<(), Error> {
        let Some(&Binding::Stub(stub, Some(batch))) = self.bindings.get(&symbol) else {
            return Err(self.link_error(Fault::Undefined.of(symbol)));
        };
        stub.point(&self.pages, 0);
        self.bindings.insert(symbol, Binding::Stub(stub, None));
        self.leave(batch);
        Ok(())
    }

    /// The address of a function or data object that has been published or imported.
    pub fn address(&self, symbol: Symbol) -> Option<*mut u8> {
        let address = match *self.bindings.get(&symbol)? {
            Binding::Stub(stub, batch) => batch.map(|_| stub.address)?,
            Binding::Fixed(address) => address as usize,
        };
        Some(core::ptr::with_exposed_provenance_mut(address))
    }

    /// A published function, as a pointer of the type `F`.
    ///
    /// # Safety
    /// `F` must be an `extern "C"` or `extern "C-unwind"` function pointer with the function's signature, and calling
    /// the function must be sound.
    ///
    /// The pointer may be copied out, and called on any thread while the JIT changes. Then no code may run once it is
    /// freed: that of a function that is replaced or removed, unless [`Jit::keep_old_code`] is on, and all code when
    /// the JIT is dropped. That includes handlers that the code has registered, such as with `atexit`.
    pub unsafe fn get<F: Copy>(&self, symbol: Symbol) -> Result<Entry<'_, F>, Error> {
        const { assert!(size_of::<F>() == size_of::<*mut u8>(), "`F` must be a function pointer") };
        let address = self.address(symbol).ok_or_else(|| self.link_error(Fault::Undefined.of(symbol)))?;
        // SAFETY: the sizes are equal, and the caller vouches for the type.
        Ok(Entry(unsafe { mem::transmute_copy(&address) }, PhantomData))
    }

    /// What lies at an address in its functions, such as that of a fault. For a return address, ask about the byte
    /// before. It allocates nothing, so a signal handler may call it.
    pub fn site(&self, address: *const u8) -> Option<Site> {
        Sites::find(&self.batches.get(self.batch_at(address.addr()))?.sites, address.addr())
    }

    /// The bytes of memory that its code, data and stubs take.
    pub fn memory_used(&self) -> usize {
        self.pages.used()
    }

    /// The place of the first batch that ends past an address.
    fn batch_at(&self, address: usize) -> usize {
        self.batches.partition_point(|batch| batch.loaded.pages.end <= address)
    }

    fn link_error(&self, error: output::Error) -> Error {
        Error::link(error, self.machine, &self.module)
    }

    fn take_pending(&mut self) -> (Object, Vec<Symbol>, Vec<Sites>) {
        let object = mem::replace(&mut self.pending, Object::new(self.machine, Split::empty()));
        (object, mem::take(&mut self.pending_code), mem::take(&mut self.pending_sites))
    }

    /// Notes the module's new data and aliases. An alias of what is published needs no batch, and is bound at once.
    fn await_data(&mut self) {
        let Jit { module, bindings, awaited, seen, .. } = self;
        let is_data = |&symbol: &Symbol| matches!(module[symbol].kind, SymbolKind::Data | SymbolKind::Alias { .. });
        awaited.extend(
            (*seen..module.symbols().len())
                .map(|at| Symbol(at as u32))
                .filter(is_data)
                .filter(|symbol| !bindings.contains_key(symbol)),
        );
        *seen = module.symbols().len();
        awaited.retain(|&symbol| {
            let address = match output::aliased(module, symbol).map(|(of, offset)| (of, bindings.get(&of), offset)) {
                _ if module[symbol].flags.contains(crate::ir::SymbolFlags::INDIRECT) => return true,
                Some((of, Some(&Binding::Fixed(address)), offset)) if of != symbol => {
                    address.wrapping_add_signed(offset)
                }
                Some((of, Some(&Binding::Stub(stub, _)), 0)) if of != symbol => stub.address as u64,
                _ => return true,
            };
            bindings.entry(symbol).or_insert(Binding::Fixed(address));
            false
        });
    }

    /// Gives a stub to each external function among some symbols.
    fn add_stubs(&mut self, symbols: &[Symbol]) -> Result<(), Error> {
        let Some(stubs) = &mut self.stubs else { return Ok(()) };
        for &symbol in symbols {
            if self.module[symbol].kind == SymbolKind::Function && !link::is_private(&self.module, symbol) {
                self.bindings.insert(symbol, Binding::Stub(stubs.take(&mut self.pages)?, None));
            }
        }
        Ok(())
    }

    fn load(&mut self, image: &Image) -> Result<Loaded, Error> {
        let Jit { machine, module, bindings, searches_process, pages, .. } = self;
        let is_sought = |symbol| module.get(symbol).is_none() || *searches_process && !link::is_private(module, symbol);
        let resolve = |base: u64, symbol| match (bindings.get(&symbol), image.offset_of(module, symbol)) {
            (Some(&Binding::Stub(stub, _)), _) => Some(stub.address as u64),
            (_, Some(offset)) => Some(base.wrapping_add(offset)),
            (Some(&Binding::Fixed(address)), None) => Some(address),
            (None, None) => is_sought(symbol).then(|| process::find(&machine.name(module, symbol)))?,
        };
        // SAFETY: it becomes a batch, and those are dropped before the pages.
        unsafe { Loaded::new(image, module, pages, resolve) }
    }

    /// Binds the symbols of a batch that has been linked.
    fn bind(&mut self, image: &Image, start: usize, symbols: &[Symbol]) -> Result<(), Error> {
        let (mut stubs, mut names, mut users) = (Vec::new(), Vec::new(), 0);
        for &symbol in symbols {
            let (Some(offset), Some(place)) = (image.offset_of(&self.module, symbol), image.object.place(symbol))
            else {
                continue;
            };
            let (address, kind) = (start.wrapping_add(offset as usize), self.module[symbol].kind);
            match self.bindings.get_mut(&symbol) {
                Some(Binding::Stub(stub, batch)) => {
                    stubs.push((*stub, address, batch.replace(start)));
                    users += 1;
                }
                _ => {
                    self.bindings.insert(symbol, Binding::Fixed(address as u64));
                    users += usize::from(!matches!(kind, SymbolKind::Label { .. }));
                }
            }
            if self.perf_map.is_some() && kind == SymbolKind::Function {
                writeln!(names, "{address:x} {:x} {}", place.size, self.machine.name(&self.module, symbol))?;
            }
        }
        let batch = self.batch_at(start);
        self.batches[batch].users = users;
        // A running thread can enter a replacement at once, so every core must first see the new functions' pointers.
        let point = |is_replaced: bool| {
            let chosen = stubs.iter().filter(|(.., old)| old.is_some() == is_replaced);
            chosen.map(|&(stub, address, _)| stub.point(&self.pages, address)).count()
        };
        if (1..stubs.len()).contains(&point(false)) {
            self.pages.synchronise();
        }
        point(true);
        stubs.into_iter().filter_map(|(.., old)| old).for_each(|batch| self.leave(batch));
        Ok(self.perf_map.as_mut().map_or(Ok(()), |file| file.write_all(&names))?)
    }

    /// Notes that one symbol fewer is bound to a batch, and frees it after the last.
    fn leave(&mut self, start: usize) {
        let at = self.batch_at(start);
        self.batches[at].users -= 1;
        if self.batches[at].users == 0 && !self.keeps_old_code {
            self.batches.remove(at).loaded.free(&mut self.pages);
        }
    }
}
