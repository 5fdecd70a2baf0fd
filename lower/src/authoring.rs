//! All that it takes to describe a target, or to add to a built-in one. A program that only generates code needs none
//! of it.
//!
//! | Step | With | Gives |
//! |---|---|---|
//! | Rows | [`macros::prelude`] | Encoder, decoder, printer and parser |
//! | What is legal | [`legalise`] | Wide integers, soft floats, vectors and switches, rewritten |
//! | Rules | [`macros::rules`](mod@macros::rules), [`select`] | Selection |
//! | Calls and frames | [`backend`], [`body`], [`emit`] | A [`Target`](crate::Target) |
//! | Names and relocations | [`platform`], [`assembly`], [`c_abi`] | A [`Machine`](crate::Machine): objects, assembly and the driver |
//!
//! A target's crate keeps working in later releases. Where a record may gain fields, it is made by a function, or its
//! literal ends in `..base`. Rows, registers, feature bits and relocation types pass as plain numbers, which the
//! target's own declarations give; those of a built-in target's rows and features may change, so use their names.

pub use crate::records::error::{Refusal, Result};
pub use tablature_isa_macros as macros;

/// A target's assembly language, and the constraints of its inline assembly.
pub mod assembly {
    pub use crate::assemble::constraints::{Assembler, Constraints, Letter, Operand};
    pub use crate::assemble::dialect::{Dialect, Patch, Set, Site, Spellings, Style, operands};
    pub use crate::assemble::disassemble::disassemble;
}

/// The record of tables and functions that the shared lowerer works from.
pub mod backend {
    #[doc(hidden)]
    pub use crate::passes::backend::list_registers;
    pub use crate::passes::backend::{
        Backend, Call, Extras, FoldSpill, Place, Placement, Reach, Registers, Rules, Side, Tuning,
    };
    pub use crate::passes::backend::{Convention, Frames, Last, Members, Overflow, Pairs, Save, Saves};
    #[doc(inline)]
    pub use crate::{__backend as backend, __conventions as conventions, __frames as frames, __selection as selection};

    /// What the macros' code calls.
    #[doc(hidden)]
    pub mod private {
        pub use crate::passes::backend::audit::{find_misplaced, find_unselected};
    }
}

/// A function as machine instructions.
pub mod body {
    pub use crate::records::body::{Bits, Body, INCOMING, LOCAL, MachineInst, Marks, OUTGOING, SPILL, VIRTUAL};
}

/// How a target tells [`abi`](crate::abi) to pass C's types.
pub mod c_abi {
    pub use crate::abi::classify::{Classify, Layout, Pass, Position};
}

/// What a target's functions write code with.
pub mod emit {
    pub use crate::passes::emit::steps::{Memory, Operand};
    pub use crate::passes::emit::{Constant, Emitter, Frame, Label, Literal, Relocated};
    pub use crate::records::purpose::Purpose;
    #[doc(inline)]
    pub use crate::{__branches as branches, __expansions as expansions};

    /// What the macros' code calls.
    #[doc(hidden)]
    pub mod private {
        pub use crate::passes::emit::branches::{label_slot, reach};
        pub use crate::passes::emit::steps::*;
    }
}

/// What a target has no rule for, and how to rewrite that.
pub mod legalise {
    pub use crate::passes::legalise::{Action, BASE, Cursor, Edge, Helper, Legality, Parts, When, prelude};
    #[doc(hidden)]
    pub use crate::passes::legalise::{Legaliser, SCOPE};
}

/// A target's names, object files and unwinding.
pub mod platform {
    #[doc(inline)]
    pub use crate::__fixups as fixups;
    pub use crate::platform::{
        Annotate, Describe, Extras, FeatureNames, Fixup, Format, Formula, PLATFORMS, Platform, Relocations, Triple,
        Unwinding,
    };
    pub use crate::records::purpose::Numbers;

    /// What the macro's code calls.
    #[doc(hidden)]
    pub mod private {
        pub use crate::platform::derive::{Declaration, Operands};
        pub use crate::platform::relocations::{Use, check, count_numbers, count_uses, fixups, numbers, uses};
        pub use crate::records::purpose::Number;
    }
}

/// What rules and their hooks see of a function.
pub mod select {
    #[cfg(feature = "speed")]
    #[doc(hidden)]
    pub use crate::passes::select::Source;
    pub use crate::passes::select::vocabulary::prelude;
    pub use crate::passes::select::{HookFn, Selector, Shortcuts, hooks};
    #[doc(inline)]
    pub use crate::{__hooks as hooks, __shortcuts as shortcuts};
}
