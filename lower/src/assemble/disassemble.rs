//! From bytes to lines of text.

use super::Dialect;
use alloc::string::String;
use core::fmt;
use tablature_isa_macros::encodings::Class;

/// One instruction, or bytes that are none. It prints as `ADDRESS:`, its bytes and its text, with tabs between them.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// The address of its first byte.
    pub address: u64,
    /// Its bytes.
    pub bytes: &'a [u8],
    /// Its assembly text, with addresses for labels; `None` if no row decodes it.
    pub text: Option<String>,
    /// The address that its label stands for, if it has one.
    pub target: Option<u64>,
}

/// What a listing knows of an instruction's place, for a dialect's `referent`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vicinity<'a> {
    /// The text of the instruction before it and the address that this refers to, if it refers to one.
    pub previous: Option<(&'a str, u64)>,
    /// Whether the file is linked, so that a number may be an address.
    pub is_linked: bool,
    /// In a stub of the procedure linkage table: the address of the global offset table.
    pub table: Option<u64>,
}

#[cfg(any(feature = "aarch64", feature = "thumb"))]
impl Vicinity<'_> {
    /// The address that `add d, base, #n` or an operand `[base, #n]` gives, where the base is `pc` or the result of an
    /// `add`, `adr` or `adrp` just before.
    pub(crate) fn follow_base(&self, text: &str, pc: Option<u64>) -> Option<u64> {
        let sum = match text.split_once('[') {
            Some((_, inside)) => inside.split_once(']')?.0,
            None => Some(text.strip_prefix("add ")?.split_once(", ")?.1).filter(|sum| sum.contains(", #"))?,
        };
        let (base, offset) = sum.split_once(", #").unwrap_or((sum, "0"));
        let made = self.previous.and_then(|(text, address)| {
            let (mnemonic, operands) = text.split_once(' ')?;
            (matches!(mnemonic, "add" | "adr" | "adr.w" | "adrp") && operands.split_once(',')?.0 == base)
                .then_some(address)
        });
        Some(if base == "pc" { pc } else { made }?.wrapping_add_signed(offset.parse().ok()?))
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}:", self.address)?;
        self.bytes
            .iter()
            .zip(0..)
            .try_for_each(|(byte, at)| write!(f, "{}{byte:02x}", if at == 0 { '\t' } else { ' ' }))?;
        write!(f, "\t{}", self.text.as_deref().unwrap_or("(unknown)"))
    }
}

/// The instructions in `code`, whose first byte has this address.
pub fn disassemble<'a>(dialect: &'a Dialect, mut code: &'a [u8], mut address: u64) -> impl Iterator<Item = Line<'a>> {
    let (set, mut state) = (&dialect.set, 0);
    core::iter::from_fn(move || {
        code.first()?;
        let (mut text, decoded) = (String::new(), (set.decode)(code));
        let mut length = dialect.skip.map_or(set.unit, |skip| skip(code)).min(code.len());
        let mut target = None;
        if let Some((row, slots, bytes)) = decoded {
            let label = (0..slots.len()).find(|&slot| set.kind(row, slot).class == Class::Label);
            target = label.map(|slot| set.kind(row, slot).target(address, set.kind(row, slot).value(&slots, slot)));
            let shown = (label.unwrap_or(usize::MAX), &format_args!("{:#x}", target.unwrap_or(0)) as &dyn fmt::Display);
            (set.tables)().print(row, &slots, &[shown], &mut text).ok()?;
            length = bytes;
        }
        (dialect.annotate)(&mut state, &mut text, length);
        let line = Line { address, bytes: code.split_off(..length)?, text: decoded.map(|_| text), target };
        address = address.wrapping_add(length as u64);
        Some(line)
    })
}
