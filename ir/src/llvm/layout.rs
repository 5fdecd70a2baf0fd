//! LLVM's data layout string: the width of pointers and the alignment of each type.

use crate::Type;
use alloc::{vec, vec::Vec};

pub(super) struct DataLayout {
    /// The integer type of addresses.
    pub pointer: Type,
    pointer_align: u64,
    /// The least alignment of a struct that is not packed.
    pub struct_align: u64,
    /// A letter of the string, a width in bits, and the alignment in bytes. Later entries win.
    aligns: Vec<(u8, u64, u64)>,
    /// The same for preferred alignments. That of structs has the letter `a` and no width.
    preferred: Vec<(u8, u64, u64)>,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        let aligns = vec![(b'i', 1, 1), (b'i', 8, 1), (b'i', 16, 2), (b'i', 32, 4), (b'i', 64, 4)];
        DataLayout {
            pointer: Type::I64,
            pointer_align: 8,
            struct_align: 1,
            aligns,
            preferred: vec![(b'i', 64, 8), (b'a', 0, 8)],
        }
    }
}

impl DataLayout {
    pub fn parse(text: &[u8]) -> Result<DataLayout, &'static str> {
        const MALFORMED: &str = "this data layout is malformed";
        let mut layout = DataLayout::default();
        let text = str::from_utf8(text).ok().filter(|text| text.is_ascii() && text.len() <= 1024).ok_or(MALFORMED)?;
        for part in text.split('-').filter(|part| !part.is_empty()) {
            let letter = part.as_bytes()[0];
            let mut fields = part[1..].split(':').map(|field| if field.is_empty() { Ok(0) } else { field.parse() });
            let mut next = || fields.next().and_then(Result::ok).map(|bits: u32| bits as u64).ok_or(MALFORMED);
            let align = |bits: u64| Some((bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two()).ok_or(MALFORMED);
            match letter {
                b'E' => return Err("big-endian data layouts are not supported"),
                b'p' if part[1..].trim_start_matches('0').starts_with(':') => {
                    next()?;
                    layout.pointer = match next()? {
                        16 => Type::I16,
                        32 => Type::I32,
                        64 => Type::I64,
                        _ => return Err("only pointers of 16, 32 or 64 bits are supported"),
                    };
                    layout.pointer_align = align(next()?)?;
                    if next().and_then(|_| next()).is_ok_and(|index| index != layout.pointer.bits().into()) {
                        return Err("an index narrower than its pointer is not supported");
                    }
                }
                b'p' if !part
                    .split([':', '('])
                    .next()
                    .is_some_and(|space| space.contains(|it| matches!(it, '1'..='9'))) =>
                {
                    return Err("flags and names of address space 0 are not supported");
                }
                b'i' | b'f' | b'v' | b'a' => {
                    let (bits, least) = (next()?, align(next()?)?);
                    match letter {
                        b'a' => layout.struct_align = least,
                        _ => layout.aligns.push((letter, bits, least)),
                    }
                    layout.preferred.push((letter, bits, next().map_or(Ok(least), align)?));
                }
                b'A' | b'P' | b'G' if next()? != 0 => return Err("address spaces other than 0 are not supported"),
                b'e' | b'p' | b'm' | b'n' | b'S' | b'F' | b'A' | b'P' | b'G' => {}
                _ => return Err(MALFORMED),
            }
        }
        Ok(layout)
    }

    fn stated(&self, letter: u8, bits: u64) -> Option<u64> {
        self.aligns.iter().rev().find(|entry| (entry.0, entry.1) == (letter, bits)).map(|entry| entry.2)
    }

    /// What is preferred for a scalar or a vector, or with `None` for a struct. It may be less than the type needs.
    pub fn preferred_align(&self, ty: Option<Type>) -> u64 {
        let key = ty.map_or((b'a', 0), |ty| {
            let bits = u64::from(self.bits(ty.lane())) * ty.lanes() as u64;
            match ty {
                _ if ty.is_vector() => (b'v', bits),
                _ if ty.is_int() => (b'i', bits.next_power_of_two().max(8)),
                _ => (if ty == Type::PTR { b'p' } else { b'f' }, bits),
            }
        });
        self.preferred.iter().rev().find(|entry| (entry.0, entry.1) == key).map_or(1, |entry| entry.2)
    }

    /// C's `long double` on the targets that have such a layout.
    pub fn long_double(&self) -> Type {
        match (self.stated(b'f', 80), self.pointer) {
            (Some(_), _) => Type::F80,
            (None, Type::I64) => Type::F128,
            (None, _) => Type::F64,
        }
    }

    /// The width of a scalar.
    pub fn bits(&self, ty: Type) -> u32 {
        if ty == Type::PTR { self.pointer.bits() } else { ty.bits() }
    }

    pub fn vector_align(&self, bits: u64) -> u64 {
        self.stated(b'v', bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
    }

    pub fn align(&self, ty: Type) -> u64 {
        let bits = self.bits(ty.lane()) as u64 * ty.lanes() as u64;
        if ty == Type::PTR {
            self.pointer_align
        } else if ty.is_vector() {
            self.vector_align(bits)
        } else if ty.is_int() {
            // That of the next stated width, or of the widest.
            let widths = self.aligns.iter().filter(|entry| entry.0 == b'i').map(|entry| entry.1);
            let width = widths.clone().filter(|&width| width >= bits).min().or(widths.max());
            width.and_then(|width| self.stated(b'i', width)).unwrap_or(1)
        } else {
            self.stated(b'f', bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
        }
    }
}
