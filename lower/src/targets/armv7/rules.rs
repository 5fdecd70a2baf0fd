//! The rules that come before Thumb-2's.

use super::expansions::rows;
use super::hooks;
use super::thumb::calls::AAPCS;
use super::thumb::platform::TLS_IE32;
use super::thumb::rules::SCALAR;
use crate::abi::common::ThreadModel::{InitialExec, LocalExec};
use crate::authoring::backend::{Rules, selection};
use crate::isa::armv7::KINDS;
use crate::isa::armv7::thumb::ROLES;
use tablature_isa_macros::rules;

mod pattern {
    pub use super::hooks::names::*;
    pub use crate::targets::thumb::rules::pattern::*;
}

selection! { pub(super) const OWN for AAPCS: [SHARING], hooks &hooks::THUMB; }

/// Thumb-2's rules, with the hooks of each mode.
pub(super) const THUMB: Rules = Rules { hooks: &hooks::THUMB, ..SCALAR };
pub(super) const ARM: Rules = Rules { hooks: &hooks::ARM, ..SCALAR };

/// The barrier's option for the cores that share an operating system.
const INNER: u32 = 11;

rules! { SHARING;
    fence_thread:  Fence(_ @ OneThread)           => ;
    fence_inner:   Fence(_)                       => Dmb({INNER});
    load_pair:     LoadPair(_)                    => Run(load_pair());
    exchange_pair: CmpXchgPair(_, _, _, _, _)     => Run(exchange_pair());

    initial_exec:  ThreadLocalAddr() where is(model(it), {InitialExec})
        => Relative(offset, word(it, 0), 0, {TLS_IE32}), Add(out, thread_pointer(), offset, 0);
    dynamic:       ThreadLocalAddr() where less(model(it), {LocalExec}) => Run(find_thread_local(it));
}
