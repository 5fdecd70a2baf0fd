//! Declares an instruction set as rows, and compiles the rows into tables.
//!
//! A target's module calls [`registers!`](crate::registers), [`features!`](crate::features), [`kinds!`](crate::kinds),
//! [`sizes!`](crate::sizes) and perhaps [`sized_kinds!`](crate::sized_kinds). Each of its row files calls
//! [`encodings!`](prelude::encodings) once, and [`instruction_set!`](crate::instruction_set) joins the files. What a
//! row's bit pattern means is left to an [`Encoding`]; [`fixed_width!`](crate::fixed_width) gives the one for rows of a
//! fixed length each. Out come an [`InstructionSet`] and, through [`Instruction`], its encoder, decoder, printer and
//! parser.
//!
//! Each table is a `static` of its own, so a program pays only for those that it uses. The ones that a lowerer reads
//! hold no pointer. Building them takes time linear in the rows.

mod calls;
mod declare;
mod facts;
mod fault;
mod fixed_width;
mod instruction;
mod kinds;
mod names;
mod rows;
mod tables;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod text_check;

pub use calls::{Argument, CallError, Label, Memory, Register, Writer};
pub use instruction::{Encoded, Encoding, Instruction, InstructionError, InstructionSet};
pub use kinds::{Class, Kind, Spec};
pub use names::Names;
pub use text::{Cursor, Printer};
#[doc(hidden)]
pub use {
    facts::{Fact, Facts, Slice},
    fault::Fault,
    instruction::Tables,
    kinds::Limits,
    rows::{File, Instance, Row},
    tables::Declared,
    text::{Evaluate, Literals, Substitute},
};

/// What the macros expand to.
#[doc(hidden)]
pub mod private {
    pub use super::calls::{sort, span};
    pub use super::fixed_width::{
        check_overlap, check_patterns, count_words, find_registers, parse_patterns, patterns, unit,
    };
    pub use super::rows::{Findings, check, count, count_operands, families, instances, operands, twins};
    pub use super::tables::{concatenate, join, register_sets};
    pub use super::templates::{Filled, Line};
    pub use super::text::Entry;
    pub use crate::bytes::utf8;
    pub use bitflags::bitflags;
    pub use paste::paste;
}

/// All that a target's declarations name.
pub mod prelude {
    pub use super::kinds::roles::*;
    pub use super::{Cursor, Encoding, Instruction, InstructionSet, Kind, Names, Printer, Spec};
    #[doc(inline)]
    pub use crate::__encodings as encodings;
    pub use crate::fixed::{Codecs, NoCodecs, Order};
    pub use crate::machine::{Effects, Reg, RegSet, Roles, Slots};
    pub use crate::{features, fixed_width, instruction_set, kinds, register_names, registers, sized_kinds, sizes};

    macro_rules! effects {
        ($($name:ident)*) => {$(
            #[doc = concat!("[`Effects::", stringify!($name), "`], as a row names it.")]
            pub const $name: Effects = Effects::$name;
        )*};
    }
    effects!(READS_FLAGS WRITES_FLAGS LOADS STORES ACTS COMMUTES ENDS);
}
