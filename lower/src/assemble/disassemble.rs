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
        if let Some((row, slots, bytes)) = decoded {
            let label = (0..slots.len()).find(|&slot| set.kind(row, slot).class == Class::Label);
            let target =
                label.map_or(0, |slot| set.kind(row, slot).target(address, set.kind(row, slot).value(&slots, slot)));
            let target = (label.unwrap_or(usize::MAX), &format_args!("{target:#x}") as &dyn fmt::Display);
            (set.tables)().print(row, &slots, &[target], &mut text).ok()?;
            length = bytes;
        }
        (dialect.annotate)(&mut state, &mut text, length);
        let line = Line { address, bytes: code.split_off(..length)?, text: decoded.map(|_| text) };
        address = address.wrapping_add(length as u64);
        Some(line)
    })
}
