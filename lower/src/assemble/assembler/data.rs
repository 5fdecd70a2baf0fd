//! The directives that make data and padding.

use super::expression::integer;
use super::sections::Key;
use super::{Result, Unit, source};
use crate::output::{Content, SectionKind};
use alloc::format;
use alloc::vec::Vec;

/// From this run on, no LEB128 number shrinks. One can push a label over an alignment and back for ever.
const STUBBORN_RUNS: u32 = 12;

/// What a directive makes of each operand.
#[derive(Clone, Copy)]
enum Item {
    /// A number or an address of so many bytes.
    Integer(u8),
    Octa,
    Single,
    Double,
    Leb128 {
        is_signed: bool,
    },
    /// Characters of so many bytes.
    Text {
        width: usize,
        is_ended: bool,
    },
    /// An instruction's bits, in so many bytes if that is said.
    Instruction(Option<usize>),
}

/// The length that each LEB128 number in turn had in the run before.
#[derive(Debug, Default)]
pub(super) struct Lengths {
    all: Vec<u8>,
    pub next: usize,
}

/// A number in DWARF's form.
pub(crate) fn leb128(mut number: i128, is_signed: bool) -> Vec<u8> {
    let (last, mut bytes) = (if is_signed { -0x40..0x40 } else { 0..0x80 }, Vec::new());
    while !last.contains(&number) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8 & 0x7f);
    bytes
}

/// A float, which may start as `0f1.5` does.
fn float<T: core::str::FromStr>(text: &str) -> Result<T> {
    let (sign, digits) = text.split_at(text.starts_with(['-', '+']).into());
    let digits = digits.trim_ascii_start();
    let marked = digits.strip_prefix('0').and_then(|rest| rest.strip_prefix(['f', 'F', 'd', 'D', 'e', 'E', 'r', 'R']));
    [sign, marked.unwrap_or(digits)].concat().parse().map_err(|_| format!("`{text}` is no number"))
}

impl Unit {
    fn item_of(&self, name: &str) -> Option<Item> {
        Some(match name {
            ".byte" | ".dc.b" => Item::Integer(1),
            ".short" | ".hword" | ".value" | ".2byte" | ".dc" | ".dc.w" => Item::Integer(2),
            ".long" | ".int" | ".4byte" | ".dc.l" => Item::Integer(4),
            ".quad" | ".xword" | ".dword" | ".8byte" => Item::Integer(8),
            ".word" => Item::Integer(self.dialect.word),
            ".dc.a" => Item::Integer(self.platform.pointer_bytes()),
            ".octa" => Item::Octa,
            ".float" | ".single" | ".dc.s" => Item::Single,
            ".double" | ".dc.d" => Item::Double,
            ".uleb128" | ".sleb128" => Item::Leb128 { is_signed: name == ".sleb128" },
            ".ascii" => Item::Text { width: 1, is_ended: false },
            ".asciz" | ".string" | ".string8" => Item::Text { width: 1, is_ended: true },
            ".string16" => Item::Text { width: 2, is_ended: true },
            ".string32" => Item::Text { width: 4, is_ended: true },
            ".string64" => Item::Text { width: 8, is_ended: true },
            ".inst" => Item::Instruction(None),
            ".inst.n" => Item::Instruction(Some(2)),
            ".inst.w" => Item::Instruction(Some(4)),
            _ => return None,
        })
    }

    pub(super) fn data_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        if let Some(item) = self.item_of(name) {
            // Every item takes its room, so that one error moves nothing.
            return Some(list.iter().map(|text| self.item(item, text)).fold(Ok(()), Result::and));
        }
        let (stem, suffix) = name.split_at(name.rfind('.').filter(|&at| at > 0).unwrap_or(name.len()));
        Some(match (name, list) {
            (".ltorg" | ".pool", []) => {
                self.flush_pool();
                Ok(())
            }
            (".align", []) => self.alignment_directive(name, &["0"]),
            (".even", []) => self.align(1, Some(0), u64::MAX),
            (
                ".align" | ".balign" | ".balignw" | ".balignl" | ".p2align" | ".p2alignw" | ".p2alignl",
                [_, rest @ ..],
            ) if rest.len() <= 2 => self.alignment_directive(name, list),
            (".org", [to] | [to, _]) => {
                self.optional(list, 1).and_then(|fill| self.move_to(to, fill.unwrap_or(0) as u8))
            }
            (".zero" | ".space" | ".skip", [_] | [_, _]) => self.block(".b", list),
            (_, [_] | [_, _]) if matches!(stem, ".ds" | ".dcb") => self.block(suffix, list),
            (".fill", [_] | [_, _] | [_, _, _]) => self.fill(list),
            (".nop" | ".nops", [] | [_] | [_, _]) => self.nops(name, list),
            (".ident", _) => self.identify(list),
            _ => return None,
        })
    }

    fn item(&mut self, item: Item, text: &str) -> Result {
        match item {
            Item::Integer(size) if text.is_empty() => {
                self.data(&[0; 8][..size.into()]).and(self.warn("a missing value is taken to be 0".into()))
            }
            Item::Integer(size) => {
                let term = self.term(text).map(|term| self.left_to_linker(text, term));
                self.datum(term, size)
            }
            Item::Octa => {
                let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
                let wide = integer(digits).map(|number| if is_negative { number.wrapping_neg() } else { number });
                let number = wide.map_or_else(|| self.number(text).map(|number| number as u128), Ok)?;
                self.data(&number.to_le_bytes())
            }
            Item::Single => self.data(&float::<f32>(text)?.to_le_bytes()),
            Item::Double => self.data(&float::<f64>(text)?.to_le_bytes()),
            Item::Leb128 { is_signed } => self.leb128_item(text, is_signed),
            Item::Text { width, is_ended } => self.string_item(text, width, is_ended),
            Item::Instruction(length) => self.instruction_item(text, length),
        }
    }

    fn leb128_item(&mut self, text: &str, is_signed: bool) -> Result {
        let wide = integer(text).and_then(|number| i128::try_from(number).ok());
        let widen = |number: i64| if is_signed { number.into() } else { i128::from(number as u64) };
        let number = wide.map_or_else(|| self.number(text).map(widen), Ok);
        let mut bytes = leb128(*number.as_ref().unwrap_or(&0), is_signed);
        let Lengths { all, next } = &mut self.lengths;
        all.resize(all.len().max(*next + 1), 0);
        while self.run >= STUBBORN_RUNS && bytes.len() < all[*next].into() {
            bytes.iter_mut().for_each(|byte| *byte |= 0x80);
            bytes.push(if number.as_ref().is_ok_and(|&number| number < 0) { 0x7f } else { 0 });
        }
        (all[*next], *next) = (bytes.len() as u8, *next + 1);
        self.data(&bytes).and(number.map(drop))
    }

    fn string_item(&mut self, mut text: &str, width: usize, is_ended: bool) -> Result {
        let mut all = Vec::new();
        while !text.is_empty() {
            let (bytes, rest) = source::string(text).ok_or_else(|| format!("`{text}` is no string"))?;
            all.extend(bytes);
            text = rest.trim_ascii_start();
            all.extend((is_ended && text.is_empty()).then_some(0));
        }
        if width > 1 {
            all = all.iter().flat_map(|&byte| u64::from(byte).to_le_bytes().into_iter().take(width)).collect();
        }
        self.data(&all)
    }

    /// An instruction's bits: as many units as they need, the highest first.
    fn instruction_item(&mut self, text: &str, length: Option<usize>) -> Result {
        let (word, unit) = (self.number(text)?, self.dialect.set.unit);
        let length = length.unwrap_or(if unit == 2 && (0..=0xffff).contains(&word) { 2 } else { 4 });
        if !matches!(word >> (8 * length), 0 | -1) || length < unit {
            return Err(format!("`{text}` is no instruction of {length} bytes"));
        }
        self.place_row();
        (self.dialect.extension.step)(&mut self.state);
        let aligned = self.expect_instruction();
        word.to_le_bytes()[..length].rchunks(unit.max(2)).try_for_each(|part| self.repeat(part, 1, Content::Code))?;
        aligned
    }

    pub(super) fn alignment(&mut self, text: &str, is_bytes: bool) -> Result<u8> {
        let value = self.count(text)?;
        let log2 = if is_bytes {
            Some(value.max(1)).filter(|bytes| bytes.is_power_of_two()).map(|bytes| bytes.ilog2().into())
        } else {
            Some(value)
        };
        log2.filter(|&log2| log2 <= if self.is_inline { 21 } else { 24 })
            .map(|log2| log2 as u8)
            .ok_or_else(|| "an alignment is a power of two up to 16 MiB, and 2 MiB in inline assembly".into())
    }

    fn alignment_directive(&mut self, name: &str, list: &[&str]) -> Result {
        let is_bytes = name.starts_with(".balign") || name == ".align" && self.dialect.aligns_by_bytes;
        let (align_log2, fill) = (self.alignment(list[0], is_bytes)?, self.optional(list, 1)?);
        let align_log2 =
            if name == ".align" && align_log2 == 0 { self.dialect.extension.usual_align_log2 } else { align_log2 };
        let most = self.optional(list, 2)?.filter(|&most| most > 0).unwrap_or(-1) as u64;
        let (width, fill) = match fill {
            Some(fill) if name.ends_with('w') => (2, fill),
            Some(fill) if name.ends_with('l') => (4, fill),
            _ => return self.align(align_log2, fill.map(|fill| fill as u8), most),
        };
        match self.gap_to(align_log2) {
            gap if gap > most => Ok(()),
            gap if gap % width != 0 => Err(format!("a gap of {gap} bytes cannot be filled with items of {width}")),
            gap => self.repeat(&fill.to_le_bytes()[..width as usize], gap / width, Content::Data),
        }
    }

    /// Takes a count of items, whose kind is a suffix such as `.w`, and their value.
    fn block(&mut self, suffix: &str, list: &[&str]) -> Result {
        let (count, text) = (self.count(list[0])?, list.get(1).copied().filter(|text| !text.is_empty()).unwrap_or("0"));
        let bytes = match suffix {
            ".s" => float::<f32>(text)?.to_le_bytes().to_vec(),
            ".d" => float::<f64>(text)?.to_le_bytes().to_vec(),
            ".b" => self.number(text)?.to_le_bytes()[..1].to_vec(),
            "" | ".w" => self.number(text)?.to_le_bytes()[..2].to_vec(),
            ".l" => self.number(text)?.to_le_bytes()[..4].to_vec(),
            _ => return Err(format!("items of the kind `{suffix}` are not supported")),
        };
        self.repeat(&bytes, count, Content::Data)
    }

    fn fill(&mut self, list: &[&str]) -> Result {
        let (count, size, value) = (self.count(list[0])?, self.optional(list, 1)?, self.optional(list, 2)?);
        let bytes = u64::from(value.unwrap_or(0) as u32).to_le_bytes();
        let item = usize::try_from(size.unwrap_or(1)).ok().and_then(|size| bytes.get(..size));
        self.repeat(item.ok_or("an item of `.fill` has at most 8 bytes")?, count, Content::Data)
    }

    /// `.nops` takes a size and the longest instruction to fill it with. `.nop` takes a least size, and uses the shortest.
    fn nops(&mut self, name: &str, list: &[&str]) -> Result {
        let (size, unit) = (list.first().map_or(Ok(0), |text| self.count(text))?, self.dialect.set.unit);
        if name == ".nop" {
            self.place_row();
            return self.pad_with_code(size.max(1).next_multiple_of(unit as u64), unit, Content::Code);
        }
        let longest =
            self.optional(list, 1)?.filter(|&longest| longest > 0).and_then(|longest| longest.try_into().ok());
        self.pad_with_code(size, longest.unwrap_or(usize::MAX), Content::Code)
    }

    /// Adds strings to `.comment`.
    fn identify(&mut self, list: &[&str]) -> Result {
        let flags = SectionKind::STRINGS.flags - SectionKind::RODATA.flags;
        let section = self.section_named(Key::named(b".comment"), SectionKind::UNLOADED.with(flags));
        self.within((section, 0), |unit| {
            if unit.section().size == 0 {
                unit.section().entry_size = 1;
                unit.data(&[0])?;
            }
            list.iter().try_for_each(|text| unit.string_item(text, 1, true))
        })
    }
}
