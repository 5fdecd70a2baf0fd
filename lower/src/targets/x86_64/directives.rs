//! What x86-64 adds to the assembler's directives.

use super::assembly::{INTEL, register};
use crate::assemble::assembler::Extension;
use tablature_isa_macros::encodings::Names;

pub(crate) static EXTENSION: Extension = Extension {
    starters: b"-*",
    dwarf_registers: Names(
        "16: rip 41: mm0..7 rflags es cs ss ds fs gs 49: eflags 58: fs.base gs.base 64: mxcsr fcw fsw",
    ),
    relocations: (
        "R_X86_64_",
        Names("none 64 pc32 4: plt32 9: gotpcrel 32 32s 16 pc16 8 pc8 19: tlsgd tlsld dtpoff32 gottpoff tpoff32 pc64"),
    ),
    is_register: |state, text| {
        text.strip_prefix('%').or((state & INTEL != 0).then_some(text)).and_then(register).is_some()
    },
    ..Extension::NONE
};
