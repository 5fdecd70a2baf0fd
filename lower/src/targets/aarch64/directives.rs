//! What AArch64 adds to the assembler's directives.

use crate::assemble::assembler::{Directives, Extension, Result, Unit};
use alloc::boxed::Box;
use tablature_isa_macros::encodings::Names;

pub(super) static EXTENSION: Extension = Extension {
    directives: || Some(Box::new(AArch64)),
    dwarf_registers: Names("16: ip0 ip1 34: ra_sign_state 46: vg 64: h0..31"),
    relocations: ("R_AARCH64_", Names("none 257: abs64 abs32 abs16 prel64 prel32 prel16 282: jump26 call26")),
    ..Extension::NONE
};

/// In `st_other`: the function keeps more registers than the base procedure call standard asks.
const VARIANT_PCS: u8 = 0x80;

struct AArch64;

impl Directives for AArch64 {
    fn run(&mut self, unit: &mut Unit, name: &str, list: &[&str]) -> Option<Result> {
        (name == ".variant_pcs" && list.len() == 1).then(|| unit.flag_symbols(list, VARIANT_PCS, ".variant_pcs"))
    }
}
