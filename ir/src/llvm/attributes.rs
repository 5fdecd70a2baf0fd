//! Attributes of parameters and functions, and calling conventions.
//!
//! Each keyword is acted on, known to be a mere hint, or refused. String attributes are open-ended and LLVM ignores
//! those that it does not know, so of them only the ones that change code are listed.

use super::Parser;
use super::error::Result;
use super::types::Ty;
use crate::{Attributes, Convention, Passing};
use alloc::borrow::Cow;

/// The bytes between two probes of a large frame.
const PROBE_INTERVAL: u64 = 4096;

/// What the attributes of a parameter or a result say.
#[derive(Clone, Copy)]
pub(super) struct ParamAttributes {
    pub passing: Passing,
    pub align_log2: Option<u8>,
    pub stack_align_log2: Option<u8>,
    /// The type of the by-value copy, or an `elementtype` that is an integer.
    pub copied: Ty,
}

impl ParamAttributes {
    pub const NONE: ParamAttributes =
        ParamAttributes { passing: Passing::empty(), align_log2: None, stack_align_log2: None, copied: Ty::NONE };
}

/// Which frames get a stack protector.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Protect {
    #[default]
    Never,
    WithBuffers,
    WithAnySlot,
    Always,
}

/// What a function is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct Machine<'a> {
    pub cpu: Option<&'a [u8]>,
    features: Option<&'a [u8]>,
    soft_float: bool,
}

impl<'a> Machine<'a> {
    pub fn features(&self) -> Option<Cow<'a, [u8]>> {
        const SOFT: &[u8] = b"+soft-float";
        match self.features.unwrap_or_default() {
            listed if !self.soft_float || listed.split(|&byte| byte == b',').any(|it| it == SOFT) => {
                self.features.map(Cow::Borrowed)
            }
            [] => Some(SOFT.into()),
            listed => Some([listed, b",", SOFT].concat().into()),
        }
    }
}

/// What the attributes of a function or a call say.
#[derive(Clone, Copy, Default)]
pub(super) struct Group<'a> {
    pub flags: Attributes,
    protect: Protect,
    /// Whether the stack protector is to guard arrays of fewer than eight bytes.
    guards_small: bool,
    pub no_plt: bool,
    pub align_log2: u8,
    pub machine: Machine<'a>,
    /// The place of an attribute that asks for code which cannot be made. It is refused where a body has it.
    pub refused: Option<u32>,
    /// Why the function may not be called, if it may not.
    pub forbidden: Option<&'a [u8]>,
    /// The routine that `-pg` has it call.
    pub profiler: Option<&'a str>,
    /// The protections that it turns off, whatever the module's flags say.
    pub exempt: Attributes,
}

impl<'a> Group<'a> {
    pub fn merge(&mut self, other: &Group<'a>) {
        self.flags |= other.flags;
        self.protect = self.protect.max(other.protect);
        self.align_log2 = self.align_log2.max(other.align_log2);
        let Machine { cpu, features, soft_float } = &mut self.machine;
        (*cpu, *features) = (other.machine.cpu.or(*cpu), other.machine.features.or(*features));
        *soft_float |= other.machine.soft_float;
        (self.refused, self.forbidden) = (self.refused.or(other.refused), self.forbidden.or(other.forbidden));
        self.guards_small |= other.guards_small;
        self.no_plt |= other.no_plt;
        self.profiler = self.profiler.or(other.profiler);
        self.exempt |= other.exempt;
    }

    pub fn protection(&self) -> Protect {
        if self.protect == Protect::WithBuffers && self.guards_small { Protect::WithAnySlot } else { self.protect }
    }
}

#[derive(Clone, Copy)]
enum OfParam {
    Hint,
    Passed(Passing),
    Element,
    Align,
    StackAlign,
    Refused,
}

#[derive(Clone, Copy)]
enum OfFunction {
    Hint,
    Flag(Attributes),
    Protector(Protect),
    NoPlt,
    Align,
    Refused,
}

#[derive(Clone, Copy)]
enum Keyed {
    Cpu,
    Features,
    FramePointer,
    SoftFloat,
    BufferSize,
    ProbeSize,
    Forbidden,
    Profiler,
    SignedReturn,
    SigningKey,
    Zeroing,
    /// Unless its value turns it off.
    Flag(Attributes),
    /// Unless its value turns it off.
    Refused,
    /// Even at a call.
    AlwaysRefused,
}

#[derive(Clone, Copy)]
enum Named {
    Is(Convention),
    /// That of C, but that the callee keeps more registers. A call need not rely on that, but a body would have to.
    SavesMore,
    Refused,
}

keywords! {
    static OF_PARAM: OfParam = {
        "noundef" | "nonnull" | "noalias" | "nocapture" | "captures" | "readonly" | "readnone" | "writeonly"
        | "dereferenceable" | "dereferenceable_or_null" | "range" | "returned" | "immarg" | "nofree" | "writable"
        | "initializes" | "dead_on_unwind" | "dead_on_return" | "nofpclass" | "allocalign" | "allocptr"
        | "noext" => OfParam::Hint,
        "elementtype" => OfParam::Element,
        "signext" => OfParam::Passed(Passing::SIGN_EXT),
        "zeroext" => OfParam::Passed(Passing::ZERO_EXT),
        "sret" => OfParam::Passed(Passing::STRUCT_RETURN),
        "byval" => OfParam::Passed(Passing::BY_VALUE),
        "nest" => OfParam::Passed(Passing::NEST),
        "inreg" => OfParam::Passed(Passing::IN_REGISTER),
        "align" => OfParam::Align,
        "alignstack" => OfParam::StackAlign,
        "byref" | "inalloca" | "preallocated" | "swiftself" | "swiftasync" | "swifterror" => OfParam::Refused,
    };

    static OF_FUNCTION: OfFunction = {
        "allockind" | "allocsize" | "alwaysinline" | "argmemonly" | "builtin" | "convergent"
        | "disable_sanitizer_instrumentation" | "hot" | "inaccessiblememonly" | "inaccessiblemem_or_argmemonly"
        | "inlinehint" | "jumptable" | "memory" | "mustprogress" | "nobuiltin" | "nocallback"
        | "nocreateundeforpoison" | "nodivergencesource" | "noduplicate" | "nofree" | "noinline" | "nomerge"
        | "nooutline" | "noprofile" | "norecurse" | "nosanitize_bounds" | "nosanitize_coverage"
        | "nosync" | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optnone" | "readnone" | "readonly"
        | "sanitize_address" | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_thread" | "sanitize_type"
        | "sanitize_numerical_stability" | "sanitize_realtime" | "sanitize_realtime_blocking"
        | "sanitize_alloc_token" | "skipprofile" | "speculatable" | "vscale_range" | "willreturn" | "writeonly"
        | "coro_elide_safe" | "coro_only_destroy_when_complete" | "strictfp" => OfFunction::Hint,
        "noreturn" => OfFunction::Flag(Attributes::NO_RETURN),
        "returns_twice" => OfFunction::Flag(Attributes::RETURNS_TWICE),
        "cold" => OfFunction::Flag(Attributes::COLD),
        "nounwind" => OfFunction::Flag(Attributes::NO_UNWIND),
        "optsize" => OfFunction::Flag(Attributes::OPT_SIZE),
        "minsize" => OfFunction::Flag(Attributes::MIN_SIZE.union(Attributes::OPT_SIZE)),
        "noredzone" => OfFunction::Flag(Attributes::NO_RED_ZONE),
        "naked" => OfFunction::Flag(Attributes::NAKED),
        "uwtable" => OfFunction::Flag(Attributes::UNWIND_TABLE),
        "noimplicitfloat" => OfFunction::Flag(Attributes::NO_IMPLICIT_FLOAT),
        "alignstack" => OfFunction::Flag(Attributes::REALIGN_STACK),
        "nocf_check" => OfFunction::Flag(Attributes::NO_CF_CHECK),
        "nonlazybind" => OfFunction::NoPlt,
        "ssp" => OfFunction::Protector(Protect::WithBuffers),
        "sspstrong" => OfFunction::Protector(Protect::WithAnySlot),
        "sspreq" => OfFunction::Protector(Protect::Always),
        "align" => OfFunction::Align,
        "safestack" | "shadowcallstack" | "speculative_load_hardening" | "sanitize_memtag" | "presplitcoroutine"
        | "fn_ret_thunk_extern" | "hybrid_patchable" => OfFunction::Refused,
    };

    static KEYED: Keyed = {
        "target-cpu" => Keyed::Cpu,
        "target-features" => Keyed::Features,
        "frame-pointer" => Keyed::FramePointer,
        "use-soft-float" => Keyed::SoftFloat,
        "stack-protector-buffer-size" => Keyed::BufferSize,
        "stack-probe-size" => Keyed::ProbeSize,
        "dontcall-error" => Keyed::Forbidden,
        "interrupt" => Keyed::Flag(Attributes::INTERRUPT),
        "disable-tail-calls" => Keyed::Flag(Attributes::NO_TAIL_CALLS),
        "no-jump-tables" => Keyed::Flag(Attributes::NO_JUMP_TABLES),
        "stackrealign" => Keyed::Flag(Attributes::REALIGN_STACK),
        "branch-target-enforcement" => Keyed::Flag(Attributes::BRANCH_TARGETS),
        "cmse_nonsecure_entry" => Keyed::Flag(Attributes::SECURE_ENTRY),
        "cmse_nonsecure_call" => Keyed::Flag(Attributes::NON_SECURE_CALL),
        "sign-return-address" => Keyed::SignedReturn,
        "sign-return-address-key" => Keyed::SigningKey,
        "zero-call-used-regs" => Keyed::Zeroing,
        "instrument-function-entry-inlined" => Keyed::Profiler,
        "split-stack" | "patchable-function" | "patchable-function-entry" | "patchable-function-prefix" | "fentry-call"
        | "instrument-function-exit-inlined" | "function-instrument"
        | "xray-instruction-threshold" | "ptrauth-returns" | "no_caller_saved_registers" | "save-fp"
        | "indirect-tls-seg-refs" | "aarch64-jump-table-hardening" | "ptrauth-indirect-gotos" | "loader-replaceable"
        | "bss-section" | "data-section" | "rodata-section" | "relro-section" | "implicit-section-name"
        | "instrument-function-entry" | "instrument-function-exit"
        | "branch-protection-pauth-lr" | "ptrauth-calls" | "ptrauth-auth-traps" | "aarch64_pstate_sm_compatible"
        | "aarch64_za_state_agnostic" => Keyed::Refused,
        "no_callee_saved_registers" | "aarch64_pstate_sm_enabled" | "aarch64_pstate_sm_body"
        | "aarch64_new_za" | "aarch64_in_za" | "aarch64_out_za" | "aarch64_inout_za" | "aarch64_preserves_za"
        | "aarch64_new_zt0" | "aarch64_in_zt0" | "aarch64_out_zt0" | "aarch64_inout_zt0" | "aarch64_preserves_zt0"
        | "trap-func-name" => Keyed::AlwaysRefused,
    };

    static ZEROING: Attributes = {
        "used" => Attributes::ZERO_USED, "all" => Attributes::ZERO_ALL,
        "gpr" => Attributes::ZERO_ONLY_GENERAL, "arg" => Attributes::ZERO_ONLY_ARGUMENTS,
    };

    static CONVENTIONS: Named = {
        "ccc" | "x86_64_sysvcc" => Named::Is(Convention::C),
        "fastcc" => Named::Is(Convention::Fast),
        "coldcc" => Named::Is(Convention::Cold),
        "arm_aapcscc" => Named::Is(Convention::SoftFloat),
        "arm_aapcs_vfpcc" => Named::Is(Convention::HardFloat),
        "x86_stdcallcc" => Named::Is(Convention::StdCall),
        "x86_fastcallcc" => Named::Is(Convention::FastCall),
        "x86_thiscallcc" => Named::Is(Convention::ThisCall),
        "preserve_mostcc" | "preserve_allcc" => Named::SavesMore,
        "cc" | "tailcc" | "ghccc" | "anyregcc" | "swiftcc" | "swifttailcc" | "cxx_fast_tlscc" | "graalcc"
        | "preserve_nonecc" | "win64cc" | "x86_intrcc" | "x86_regcallcc"
        | "x86_vectorcallcc" | "arm_apcscc"
        | "aarch64_vector_pcs" | "aarch64_sve_vector_pcs" | "msp430_intrcc" | "avr_intrcc" | "avr_signalcc"
        | "m68k_rtdcc" | "riscv_vector_cc" => Named::Refused,
    };
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn convention(&mut self, has_body: bool) -> Result<Convention> {
        let at = self.src.offset();
        match self.src.keyword(&CONVENTIONS) {
            None => Ok(Convention::C),
            Some(Named::Is(convention)) => Ok(convention),
            Some(Named::SavesMore) if !has_body => Ok(Convention::C),
            Some(_) => self.src.unsupported(at, "calling convention"),
        }
    }

    /// Takes the attributes of a parameter or a result.
    #[inline]
    pub(super) fn param_attributes(&mut self) -> Result<ParamAttributes> {
        // Most have this one alone.
        self.src.eat("noundef");
        if matches!(self.src.peek(), b'a'.. | b'"') { self.more_param_attributes() } else { Ok(ParamAttributes::NONE) }
    }

    fn more_param_attributes(&mut self) -> Result<ParamAttributes> {
        let mut found = ParamAttributes::NONE;
        loop {
            let at = self.src.offset();
            match self.src.keyword(&OF_PARAM) {
                None if self.src.peek() == b'"' => drop(self.string_attribute()?),
                None => return Ok(found),
                Some(OfParam::Element) if self.src.sees("(i") => {
                    self.src.expect(b'(')?;
                    found.copied = self.ty()?;
                    self.src.expect(b')')?;
                }
                Some(OfParam::Hint | OfParam::Element) => self.skip_arguments()?,
                Some(OfParam::Passed(Passing::BY_VALUE)) => {
                    self.src.expect(b'(')?;
                    (found.copied, found.passing) = (self.ty()?, found.passing | Passing::BY_VALUE);
                    self.src.expect(b')')?;
                }
                Some(OfParam::Passed(passing)) => {
                    found.passing |= passing;
                    self.skip_arguments()?;
                }
                Some(OfParam::Align) => found.align_log2 = Some(self.alignment_argument()?),
                Some(OfParam::StackAlign) => found.stack_align_log2 = Some(self.alignment_argument()?),
                Some(OfParam::Refused) => return self.src.unsupported(at, "attribute"),
            }
        }
    }

    fn skip_arguments(&mut self) -> Result<()> {
        if self.src.peek() == b'(' { self.src.skip_brackets() } else { Ok(()) }
    }

    /// Takes ` N`, `(N)` or `=N`.
    fn alignment_argument(&mut self) -> Result<u8> {
        let bracketed = !self.src.take(b'=') && self.src.take(b'(');
        let log2 = self.src.alignment()?;
        if bracketed {
            self.src.expect(b')')?;
        }
        Ok(log2)
    }

    fn string_attribute(&mut self) -> Result<(&'a [u8], &'a [u8])> {
        Ok((self.src.string()?, if self.src.take(b'=') { self.src.string()? } else { &[] }))
    }

    /// Takes one attribute of a function, other than a group's number, if one is next.
    pub(super) fn function_attribute(&mut self, group: &mut Group<'a>) -> Result<bool> {
        let at = self.src.offset();
        if self.src.peek() == b'"' {
            let (key, value) = self.string_attribute()?;
            let on = !matches!(value, b"false" | b"none" | b"0" | b"skip" | b"xray-never");
            let is_below =
                |limit: u64| str::from_utf8(value).is_ok_and(|it| it.parse().is_ok_and(|it: u64| it < limit));
            match KEYED.get(key) {
                Some(Keyed::Cpu) => group.machine.cpu = Some(value),
                Some(Keyed::Features) => group.machine.features = Some(value),
                Some(Keyed::FramePointer) => match value {
                    b"none" => {}
                    b"non-leaf" | b"non-leaf-no-reserve" => group.flags |= Attributes::FRAME_POINTER_IF_CALLS,
                    _ => group.flags |= Attributes::FRAME_POINTER,
                },
                Some(Keyed::Flag(Attributes::INTERRUPT)) if matches!(value, b"SWI" | b"UNDEF") => {
                    group.flags |= Attributes::INTERRUPT | Attributes::SYNCHRONOUS;
                }
                Some(Keyed::Flag(flag)) if on => group.flags |= flag,
                Some(Keyed::Flag(flag @ Attributes::BRANCH_TARGETS)) => group.exempt |= flag,
                Some(Keyed::SignedReturn) => {
                    group.exempt |= Attributes::SIGN_RETURN | Attributes::SIGN_LEAF_RETURN;
                    match value {
                        b"none" => {}
                        b"non-leaf" => group.flags |= Attributes::SIGN_RETURN,
                        b"all" => group.flags |= Attributes::SIGN_RETURN | Attributes::SIGN_LEAF_RETURN,
                        _ => group.refused = Some(at),
                    }
                }
                Some(Keyed::SigningKey) if value != b"a_key" => group.refused = Some(at),
                Some(Keyed::Zeroing) if on => {
                    for word in value.split(|&byte| byte == b'-') {
                        match ZEROING.get(word) {
                            Some(flag) => group.flags |= flag,
                            None => group.refused = Some(at),
                        }
                    }
                }
                Some(Keyed::Profiler) => match str::from_utf8(value.strip_prefix(b"\\01").unwrap_or(value)) {
                    Ok("llvm.arm.gnu.eabi.mcount") => group.flags |= Attributes::PROFILED,
                    Ok(name @ ("mcount" | "_mcount" | "__mcount" | "__cyg_profile_func_enter_bare")) => {
                        group.profiler = Some(name)
                    }
                    _ => group.refused = Some(at),
                },
                Some(Keyed::Refused) if on => group.refused = Some(at),
                Some(Keyed::SoftFloat) => group.machine.soft_float = on,
                Some(Keyed::BufferSize) => group.guards_small = is_below(8),
                Some(Keyed::ProbeSize) if is_below(PROBE_INTERVAL) => group.refused = Some(at),
                Some(Keyed::Forbidden) => group.forbidden = Some(value),
                Some(Keyed::AlwaysRefused) => return self.src.unsupported(at, "attribute"),
                _ => {}
            }
            return Ok(true);
        }
        match self.src.keyword(&OF_FUNCTION) {
            None => return Ok(false),
            Some(OfFunction::Hint) => {}
            Some(OfFunction::Flag(Attributes::REALIGN_STACK)) => {
                group.flags |= Attributes::REALIGN_STACK;
                if self.alignment_argument()? > 4 {
                    group.refused = Some(at);
                }
            }
            Some(OfFunction::Flag(flag)) => group.flags |= flag,
            Some(OfFunction::Protector(protect)) => group.protect = protect,
            Some(OfFunction::NoPlt) => group.no_plt = true,
            Some(OfFunction::Align) => group.align_log2 = self.alignment_argument()?,
            Some(OfFunction::Refused) => group.refused = Some(at),
        }
        self.skip_arguments()?;
        Ok(true)
    }

    /// Takes what follows `attributes`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.src.expect(b'#')?;
        let number = self.src.number()?;
        self.src.expect(b'=')?;
        self.src.expect(b'{')?;
        let mut group = Group::default();
        while self.function_attribute(&mut group)? {}
        if !self.src.word().is_empty() {
            return self.src.unsupported(self.src.offset(), "attribute");
        }
        self.groups.push(number, group);
        self.src.expect(b'}')
    }
}
