//! The pipeline, and the buffers that it reuses.

use super::{allocate, emit, frame, liveness, order, select};
use crate::ir::{Function, Module, OutOfMemory};
use crate::passes::backend::Target;
use crate::passes::legalise::Legaliser;
use crate::passes::rooms::Stage;
use crate::records::body::Body;
use crate::records::code::Code;
use crate::records::error::{Error, Result};
use crate::records::features::{MORE, RARE, SPEED};

/// A pass after which a function can be printed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "driver", derive(strum::Display, strum::EnumString))]
#[cfg_attr(feature = "driver", strum(serialize_all = "lowercase"))]
#[cfg_attr(feature = "driver", strum(parse_err_ty = crate::ir::UnknownName, parse_err_fn = crate::ir::UnknownName::new))]
#[cfg_attr(not(feature = "driver"), allow(dead_code))]
#[non_exhaustive]
pub enum Pass {
    /// Rewrites what the target has no rule for.
    Legalise,
    /// Orders the blocks, and finds loops and frequencies.
    Order,
    /// Selects machine instructions.
    Select,
    /// Gives values their registers.
    Allocate,
    /// Encodes.
    Emit,
}

/// Lowers functions, one after another. It owns every buffer, so once it is warm it allocates nothing.
#[derive(Default)]
pub struct Context {
    #[cfg(feature = "rare-operations")]
    lifetimes: super::lifetimes::Lifetimes,
    legaliser: Legaliser,
    #[cfg(feature = "optimise")]
    loops: super::loops::Scratch,
    pub(crate) orderer: order::Orderer,
    select: select::Scratch,
    pub(crate) liveness: liveness::Scratch,
    pub(crate) allocator: allocate::Allocator,
    pub(crate) frame: frame::Scratch,
    pub(crate) emit: emit::Scratch,
    pub(crate) code: Code,
    #[cfg(feature = "elf")]
    variables: super::variables::Tracker,
    #[cfg(feature = "check")]
    checker: Option<crate::passes::check::Checker>,
    /// The verifier, and what it said of the last function.
    #[cfg(feature = "rare-operations")]
    verifier: (crate::ir::Verifier, Option<crate::ir::VerifyError>),
}

static_assertions::assert_impl_all!(Context: Send);

impl Context {
    /// A context that holds no heap yet.
    #[inline(never)]
    pub fn new() -> Context {
        Context::default()
    }

    /// A context that proves each register allocation right, or fails. It is several times slower, and running out of
    /// heap aborts it.
    #[cfg(feature = "check")]
    pub fn checked() -> Context {
        Context { checker: Some(Default::default()), ..Context::default() }
    }

    /// Whether inline assembly sees the symbols and macros that the functions lowered from now on define, as it would
    /// in one file. Call it again for each module. At first, a statement sees only those of the module's assembly and
    /// of its own function.
    #[cfg(feature = "assembler")]
    pub fn share_assembly(&mut self, share: bool) {
        self.emit.scope = crate::records::statement::Scope::new(share);
    }

    /// The message of the error that this context gave last, with what only the context knows of it.
    pub fn describe(&self, error: Error) -> impl core::fmt::Display {
        core::fmt::from_fn(move |f| match error.cause {
            crate::Cause::Assembly => write!(f, "in inline assembly: {}", self.allocator.body.assembly_error),
            #[cfg(feature = "rare-operations")]
            crate::Cause::Invalid(_) if let Some(fault) = self.verifier.1 => write!(f, "invalid IR: {fault}"),
            _ => write!(f, "{error}"),
        })
    }

    /// Takes the rules that have matched since the last call: the instruction, the place of the rule's tables among the
    /// target's, whether it is a rule for a condition, and its number. Nothing is noted before the first call.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn take_fired(&mut self) -> crate::ir::Buffer<(crate::ir::Value, u8, bool, u16)> {
        self.select.fired.replace(Default::default()).unwrap_or_default()
    }

    /// Lowers a function of a module, which should have passed the verifier.
    ///
    /// Invalid IR is safe to pass. It gives [`Cause::Invalid`](crate::Cause::Invalid), or code that must not be run. A
    /// function that has not passed the verifier is verified here, unless the builder has checked all the rules that
    /// lowering relies on. A build without the feature `rare-operations` has no room for that, and may panic instead.
    ///
    /// The function is rewritten on the way, and is good for nothing afterwards but to be started again. After an
    /// error, the context is as usable as before.
    pub fn compile(&mut self, target: &Target, module: &Module, func: &mut Function) -> Result<&Code, Error> {
        #[cfg(feature = "elf")]
        {
            self.emit.trace.is_on =
                !(func.locations.is_empty() && func.bindings.all.is_empty()) && self.variables.start(module, func)?;
        }
        let outcome = self.compile_watched(target, module, func, |_, _, _| Ok(())).map(drop);
        #[cfg(feature = "elf")]
        if core::mem::take(&mut self.emit.trace.is_on) && outcome.is_ok() {
            let lowered =
                super::variables::Lowered { target, module, func, body: &self.allocator.body, emitted: &self.emit };
            self.variables.finish(&lowered, &mut self.code).map_err(|refusal| refusal.explain(func))?;
        }
        outcome.map(|()| &self.code)
    }

    /// As [`Context::compile`], and calls `after` between the passes.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(crate) fn compile_watched(
        &mut self,
        target: &Target,
        module: &Module,
        func: &mut Function,
        after: impl FnMut(Pass, &mut Function, &Body) -> Result<(), OutOfMemory>,
    ) -> Result<&Code, Error> {
        #[cfg(feature = "rare-operations")]
        self.verify(target, module, func)?;
        // Debug information must not change the code, but a user's own locations may.
        let is_exact = MORE && !func.locations.is_empty() && module.source_map.files().is_empty();
        let target = if is_exact { &Target { has_exact_locations: true, ..*target } } else { target };
        let legality = (target.backend.legality)(target);
        #[cfg(feature = "armv7")]
        let legality = legality.of_function(func);
        if MORE && legality.pointer != target.backend.word {
            return Err(crate::Cause::Unsupported("a legality whose word is not its back end's").into());
        }
        #[cfg(feature = "rare-operations")]
        if !func.markers.is_empty() {
            self.lifetimes.run(func)?;
        }
        #[cfg(feature = "optimise")]
        {
            self.legaliser.combines = target.tuning().is_some() && !target.has_exact_locations;
        }
        self.legaliser.run(legality, target.features, func)?;
        let lowered = self.lower(target, module, func, after);
        self.enter(func, Stage::Done);
        lowered.map_err(|refusal| refusal.explain(func))?;
        Ok(&self.code)
    }

    /// Verifies a function, unless it is trusted as far as its target asks.
    #[cfg(feature = "rare-operations")]
    #[inline(always)]
    fn verify(&mut self, target: &Target, module: &Module, func: &mut Function) -> Result<(), Error> {
        use crate::ir::{Rules, Trust};
        let ((verifier, fault), word) = (&mut self.verifier, target.backend.word);
        *fault = None;
        if func.trust(word) < if target.verifies { Trust::Verifier } else { Trust::Builder } {
            // A target's own intrinsics are in no table that is known here.
            let mut rules = Rules::new(word);
            rules.allows_unknown = true;
            *fault = verifier.verify(func, module, &rules).err();
        }
        #[cfg(feature = "jit")]
        {
            let is_verified = func.trust(word) == Trust::Verifier;
            self.code.verified = is_verified.then_some((func.symbol, target.backend.architecture()));
        }
        func.distrust();
        fault.map_or(Ok(()), |fault| match fault.is_out_of_memory() {
            true => Err(OutOfMemory.into()),
            false => Err(Error { at: fault.at(), ..crate::Cause::Invalid("it must verify").into() }),
        })
    }

    #[inline(always)]
    fn enter(&mut self, func: &mut Function, stage: Stage) {
        if !SPEED {
            self.share_rooms(func, stage);
        }
    }

    /// The passes over a legal function.
    #[cfg_attr(feature = "speed", inline(always))]
    fn lower(
        &mut self,
        target: &Target,
        module: &Module,
        func: &mut Function,
        mut after: impl FnMut(Pass, &mut Function, &Body) -> Result<(), OutOfMemory>,
    ) -> Result<()> {
        let backend = target.backend;
        if !RARE
            && (backend.extras.index.is_some()
                || backend.extras.fold_spill.is_some()
                || backend.extras.struct_return.is_some())
        {
            return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_RARE));
        }
        after(Pass::Legalise, func, &self.allocator.body)?;
        self.enter(func, Stage::Order);
        let body = &mut self.allocator.body;
        body.attributes = func.attributes();
        self.orderer.run(func, body)?;
        #[cfg(feature = "optimise")]
        if let Some(tuning) = target.tuning().filter(|_| !body.loops.is_empty()) {
            super::loops::run(tuning, func, body, &mut self.loops)?;
        }
        after(Pass::Order, func, body)?;
        select::run(target, module, func, body, &mut self.select)?;
        after(Pass::Select, func, body)?;
        self.enter(func, Stage::Liveness);
        liveness::run(backend, func, &mut self.allocator.body, &mut self.liveness)?;
        #[cfg(feature = "check")]
        self.checker.iter_mut().for_each(|checker| checker.record(&self.allocator.body));
        self.enter(func, Stage::Allocate);
        self.allocator.run(target, func)?;
        after(Pass::Allocate, func, &self.allocator.body)?;
        self.enter(func, Stage::Frame);
        frame::run(target, func, &mut self.allocator.body, &mut self.frame)?;
        self.enter(func, Stage::Emit);
        let body = &mut self.allocator.body;
        #[cfg(feature = "assembler")]
        self.emit.scope.start_function();
        emit::run(target, module, func, body, &mut self.emit, &mut self.code).inspect_err(|_| {
            if RARE && let Some(message) = self.emit.assembly_error.take() {
                body.assembly_error = message;
            }
        })?;
        #[cfg(feature = "check")]
        self.checker.iter().try_for_each(|checker| checker.check(backend, body, &self.emit))?;
        Ok(())
    }

    /// The record of the rules that fire, which is kept only if it is there.
    #[cfg(feature = "driver")]
    pub(crate) fn fired(&mut self) -> &mut Option<crate::ir::Buffer<(crate::ir::Value, u8, bool, u16)>> {
        &mut self.select.fired
    }
}
