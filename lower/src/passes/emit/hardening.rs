//! Hardening that a function's attributes ask for. A target lists the attributes that it honours, and any other is refused.

use super::Emitter;
use crate::ir::Attributes;
use crate::passes::backend::Target;
use crate::records::error::{Cause, Result};

pub(crate) const SIGNS: Attributes = Attributes::SIGN_RETURN.union(Attributes::SIGN_LEAF_RETURN);
pub(crate) const ZEROES: Attributes = Attributes::ZERO_USED
    .union(Attributes::ZERO_ALL)
    .union(Attributes::ZERO_ONLY_GENERAL)
    .union(Attributes::ZERO_ONLY_ARGUMENTS);
pub(crate) const SECURES: Attributes = Attributes::SECURE_ENTRY.union(Attributes::NON_SECURE_CALL);

static REFUSALS: [(Attributes, Cause); 5] = [
    (Attributes::PROFILED, Cause::Unsupported("a call of `__gnu_mcount_nc`")),
    (Attributes::BRANCH_TARGETS, Cause::Unsupported("`branch-target-enforcement`")),
    (SIGNS, Cause::Unsupported("`sign-return-address`")),
    (ZEROES, Cause::Unsupported("`zero-call-used-regs`")),
    (SECURES, Cause::Unsupported("a CMSE entry function or call")),
];

/// What a target does about the attributes that ask for hardening.
pub struct Hardening {
    pub(crate) honours: Attributes,
    /// Starts a function that has any of them, before its prologue and its early exits.
    pub(crate) enter: fn(&mut Emitter<'_>) -> Result<()>,
    /// Marks a place past the entry that an indirect branch may reach.
    pub(crate) landing: fn(&mut Emitter<'_>) -> Result<()>,
}

impl Hardening {
    pub(crate) const NONE: Hardening =
        Hardening { honours: Attributes::empty(), enter: |_| Ok(()), landing: |_| Ok(()) };

    /// That of a target, if it honours these attributes.
    #[cold]
    pub(crate) fn of(target: &Target, attributes: Attributes) -> Result<&'static Hardening> {
        #[cfg(feature = "rare-operations")]
        let own = target.backend.extras.hardening.unwrap_or(&Hardening::NONE);
        #[cfg(not(feature = "rare-operations"))]
        let (own, _) = (&Hardening::NONE, target);
        let lacking = REFUSALS.iter().find(|(asked, _)| asked.intersects(attributes - own.honours));
        lacking.map_or(Ok(own), |(_, cause)| Err(cause.refusal()))
    }
}
