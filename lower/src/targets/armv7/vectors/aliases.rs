//! Other ways to write the instructions of Advanced SIMD, in either mode.

use super::super::thumb::aliases::ALIASES as BASE;
use crate::assemble::aliases::{Form, aliases, among, split_mnemonic};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

// Those without a type are tried on a mnemonic's stem.
aliases! {
    is_reserved: BASE.is_reserved;

    preferred {}

    fallbacks {
        "vadd|vsub|vmul|vmax|vmin|vabd|vhadd|vhsub|vrhadd|vqadd|vqsub|vaddw|vsubw|vpadd|vpmax|vpmin D, M" => "= D, D, M";
        "vand|vbic|vorr|vorn|veor|vtst|vceq|vcge|vcgt|vcle|vclt|vacge|vacgt|vacle|vaclt D, M"             => "= D, D, M";
        "vshl|vqshl|vqshlu|vrshl|vqrshl|vshr|vrshr|vsra|vrsra|vsli|vsri D, M"                             => "= D, D, M";
        "vqdmulh|vqrdmulh|vrecps|vrsqrts D, M" => "= D, D, M";
        "vext D, M, #I"                        => "= D, D, M, #I";
        "vcle|vclt|vacle|vaclt D, N, M"        => "vcge|vcgt|vacge|vacgt D, M, N";
        "vmov D, M"                            => "vorr D, M, M";

        "vzip.32|vuzp.32 D, M"                 => "vtrn.32 D, M";
        "vext.16 D, N, M, #I"                  => "vext.8 D, N, M, #2 * (I)";
        "vext.32 D, N, M, #I"                  => "vext.8 D, N, M, #4 * (I)";
        "vext.64 D, N, M, #I"                  => "vext.8 D, N, M, #8 * (I)";
        "vmov.i16|vand.i16 D, #I"              => "vmvn.i16|vbic.i16 D, #(I) ^ 0xffff";
        "vmov.i32|vand.i32 D, #I"              => "vmvn.i32|vbic.i32 D, #(I) ^ 0xffffffff";
    }
}

/// Those that take any type, and need none.
const BITWISE: &str = "vand vbic vorr vorn veor vbsl vbit vbif vmvn vswp";

/// The ways to write an instruction besides its own. A type may say more than the instruction needs.
pub fn others(text: &str) -> Vec<String> {
    let mut texts = Vec::new();
    if !text.starts_with(['v', 'V']) {
        return texts;
    }
    let (word, operands) = split_mnemonic(text);
    let (stem, written) = word.split_at(word.find('.').unwrap_or(word.len()));
    let width = written.strip_prefix('.').map(|ty| ty.strip_prefix(['s', 'u', 'i', 'p', 'f']).unwrap_or(ty));
    let width = width.filter(|width| among("8 16 32 64", width));
    for form in ALIASES.expand(stem, operands) {
        let integer = width.filter(|_| written.contains(['s', 'u'])).map(|width| format!(".i{width}"));
        let none = width.filter(|_| among(BITWISE, &form.mnemonic) && (stem != "vmov" || written != ".f64"));
        let types =
            [Some(written.into()), integer, width.map(|width| format!(".{width}")), none.map(|_| String::new())];
        let typed =
            types.into_iter().flatten().flat_map(|ty| ALIASES.expand(&(form.mnemonic.clone() + &ty), &form.operands));
        for other in typed.map(|Form { mnemonic, operands, .. }| format!("{mnemonic} {operands}")) {
            if !texts.contains(&other) {
                texts.push(other);
            }
        }
    }
    texts.split_off(1)
}
