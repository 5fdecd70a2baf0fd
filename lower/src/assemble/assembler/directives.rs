//! The directives that all targets share.

use super::expression::integer;
use super::source::{self, Input};
use super::symbols::{Definition, Id, Type};
use super::{Result, Unit, operands};
use crate::ir::{Linkage, Visibility};
use crate::output::{Content, SectionFlags, SectionKind};
use crate::platform::{Fixup, Formula};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// Those that say nothing of what the program does.
const IGNORED: [&str; 8] = [".file", ".ident", ".loc", ".addrsig", ".addrsig_sym", ".func", ".endfunc", ".noaltmacro"];

/// The section types of processors and applications, which may be given by number.
const OWN_TYPES: core::ops::Range<u128> = 0x7000_0000..1 << 32;

/// The bytes of a string, or the text itself if it has no quotes.
fn unquoted(text: &str) -> Vec<u8> {
    source::string(text).filter(|(_, rest)| rest.is_empty()).map_or_else(|| text.into(), |(bytes, _)| bytes)
}

/// The word in `@word`, `%word` or `"word"`.
fn tag(text: &str) -> &str {
    text.trim_matches(['@', '%', '#', '"'])
}

/// A number in DWARF's form.
pub(super) fn leb128(mut number: i128, is_signed: bool) -> Vec<u8> {
    let (last, mut bytes) = (if is_signed { -0x40..0x40 } else { 0..0x80 }, Vec::new());
    while !last.contains(&number) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8 & 0x7f);
    bytes
}

impl Unit {
    pub(super) fn directive(&mut self, name: &str, rest: &str, input: &mut Input) -> Result {
        if let Some(outcome) = (self.dialect.directive)(&mut self.state, name, rest) {
            return Ok(outcome?);
        }
        let list = operands(rest);
        match (name, &list[..]) {
            _ if IGNORED.contains(&name) => Ok(()),
            (".arch" | ".arch_extension" | ".cpu" | ".fpu", _) => {
                self.features = u32::MAX;
                Ok(())
            }
            _ if name.starts_with(".cfi_") => self.frame_directive(name, &list),
            (".error", _) => Err(String::from_utf8_lossy(&unquoted(rest)).into()),
            (".set" | ".equ" | ".thumb_set", [symbol, value]) => self.assign(&unquoted(symbol), value),
            (".reloc", [".", "BFD_RELOC_NONE", symbol]) => {
                self.mark(Fixup::for_data(self.platform.format.fixups, Formula::Absolute, 0), symbol)
            }
            (_, [symbol]) if let fixup @ Some(_) = self.marked_by(name) => self.mark(fixup, symbol),

            (".macro", [_, ..]) => input.define(rest),
            (".purgem", [_]) => input.forget(rest),
            (".irp", [_, ..]) => input.repeat_over_list(rest),
            (".rept", [count]) => {
                let count = self.count(count);
                input.repeat("\\", (0..*count.as_ref().unwrap_or(&0)).map(|_| "")).and(count.map(drop))
            }
            (".else" | ".elseif" | ".endif", _) => input.end_branch(name),
            _ if name.starts_with(".if") => {
                let mut holds = self.condition(name, rest, &list);
                while let Some(next) = input.branch(holds == Ok(true))? {
                    holds = holds.and_then(|_| self.number(&next)).map(|value| value != 0);
                }
                holds.map(drop)
            }
            _ => {
                let done = self.section_directive(name, &list).or_else(|| self.symbol_directive(name, &list));
                let done = done.or_else(|| self.data_directive(name, &list));
                done.unwrap_or_else(|| {
                    Err(format!("the directive `{name}` is not supported, or not with these operands"))
                })
            }
        }
    }

    /// Puts a relocation here that takes no room.
    fn mark(&mut self, fixup: Option<&'static Fixup>, symbol: &str) -> Result {
        let symbol = self.symbol(symbol)?;
        self.relocate(self.here().1, fixup.ok_or("this target has no such relocation")?, symbol, 0)
    }

    /// The relocation that a directive of the target's own stands for.
    fn marked_by(&self, directive: &str) -> Option<&'static Fixup> {
        let format = &self.platform.format;
        let at = format.operators.iter().position(|operator| operator.strip_suffix(" {}") == Some(directive))?;
        format.fixups.get(at)
    }

    fn condition(&mut self, name: &str, rest: &str, list: &[&str]) -> Result<bool> {
        Ok(match (&name[3..], list) {
            ("" | "ne", _) => self.number(rest)? != 0,
            ("eq", _) => self.number(rest)? == 0,
            ("lt", _) => self.number(rest)? < 0,
            ("le", _) => self.number(rest)? <= 0,
            ("gt", _) => self.number(rest)? > 0,
            ("ge", _) => self.number(rest)? >= 0,
            (test @ ("b" | "nb"), _) => rest.is_empty() == (test == "b"),
            (test @ ("c" | "nc"), [left, right]) => (left == right) == (test == "c"),
            (test @ ("def" | "ndef"), [symbol]) => {
                let id = self.symbol(symbol)?;
                (self.symbols[id].run == self.run) == (test == "def")
            }
            _ => return Err(format!("the directive `{name}` is not supported, or not with these operands")),
        })
    }

    fn count(&mut self, text: &str) -> Result<u64> {
        self.number(text)?.try_into().map_err(|_| format!("`{text}` is negative"))
    }

    /// The value of an operand that may be left out.
    fn optional(&mut self, list: &[&str], at: usize) -> Result<Option<i64>> {
        list.get(at).filter(|text| !text.is_empty()).map(|text| self.number(text)).transpose()
    }

    fn alignment(&mut self, text: &str, is_bytes: bool) -> Result<u8> {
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

    fn symbol(&mut self, text: &str) -> Result<Id> {
        let (name, _) =
            source::name(text).filter(|(_, rest)| rest.is_empty()).ok_or_else(|| format!("`{text}` is no name"))?;
        Ok(self.symbols.named(&name, self.origin))
    }

    fn section_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        let sections = &mut self.sections;
        match (name, list) {
            (".text" | ".data" | ".bss", []) => return Some(self.switch_section(&[name])),
            (".section", [_, ..]) => return Some(self.switch_section(list)),
            (".pushsection", [_, ..]) => {
                sections.pushed.push((sections.current, sections.previous));
                return Some(self.switch_section(list));
            }
            (".popsection", []) => match sections.pushed.pop() {
                Some(pushed) => (sections.current, sections.previous) = pushed,
                None => return Some(Err("`.popsection` has no `.pushsection`".into())),
            },
            (".previous", []) => core::mem::swap(&mut sections.current, &mut sections.previous),
            _ => return None,
        }
        Some(Ok(()))
    }

    /// Takes a name, flags, a type, an entry size, a linked symbol and a group, as far as they are given.
    fn switch_section(&mut self, list: &[&str]) -> Result {
        let (name, letters) = (unquoted(list[0]), list.get(1).map_or(Vec::new(), |text| unquoted(text)));
        if name.is_empty() || name.contains(&0) {
            return Err("a section's name is not empty and has no NUL".into());
        }
        let mut kind = SectionKind::by_name(&name).unwrap_or(SectionKind::UNLOADED);
        for &letter in letters.iter().filter(|&&letter| letter != b'G') {
            let known = SectionFlags::LETTERS.iter().find(|&&(known, _)| known == letter);
            kind = kind
                .with(known.ok_or_else(|| format!("the section flag `{}` is not supported", letter.escape_ascii()))?.1);
        }
        let mut rest = list.iter().skip(2);
        if let Some(ty) = rest.next() {
            let named = SectionKind::TYPE_NAMES.iter().find(|&&(known, _)| known == tag(ty)).map(|&(_, number)| number);
            let known =
                named.or(integer(tag(ty)).filter(|number| OWN_TYPES.contains(number)).map(|number| number as u32));
            kind = kind.typed(known.ok_or_else(|| format!("the section type `{ty}` is not supported"))?);
        }
        let mut entry_size = 0;
        if kind.flags.contains(SectionFlags::MERGE) {
            let size = self.count(rest.next().ok_or("the flag `M` needs an entry size")?)?;
            entry_size = size.try_into().map_err(|_| "an entry has at most 255 bytes")?;
        }
        let mut link = None;
        if letters.contains(&b'o') {
            let symbol = self.symbol(rest.next().ok_or("the flag `o` needs a symbol")?)?;
            link = Some(self.symbols.place(symbol).ok_or("the flag `o` needs a symbol in a section")?.0);
        }
        let mut group = None;
        if letters.contains(&b'G') {
            let named = rest.next().filter(|_| rest.next() == Some(&"comdat"));
            group = Some(unquoted(named.ok_or("the flag `G` needs a group's name and `comdat`")?));
        }
        if let Some(extra) = rest.next().filter(|&&extra| extra != "unique") {
            return Err(format!("`{extra}` is not supported in a section directive"));
        }
        let number = self.section_named((name, group), kind);
        self.sections.previous = core::mem::replace(&mut self.sections.current, number);
        let section = self.section();
        section.kind.flags |= kind.flags & SectionFlags::PURE_CODE;
        section.entry_size = section.entry_size.max(entry_size);
        if link.is_some_and(|link| *section.link.get_or_insert(link) != link) {
            return Err("a section is linked to only one other: give this one a name of its own".into());
        }
        Ok(())
    }

    fn symbol_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        let mut each = |list: &[&str], change: &dyn Fn(&mut super::symbols::Symbol)| {
            list.iter().try_for_each(|text| self.symbol(text).map(|id| change(&mut self.symbols[id])))
        };
        Some(match (name, list) {
            (".globl" | ".global", _) => each(list, &|it| {
                it.linkage = it.linkage.filter(|&old| old == Linkage::Weak).or(Some(Linkage::External))
            }),
            (".weak", _) => each(list, &|it| it.linkage = Some(Linkage::Weak)),
            (".local", _) => each(list, &|it| it.linkage = Some(Linkage::Internal)),
            (".hidden" | ".internal", _) => each(list, &|it| it.visibility = Visibility::Hidden),
            (".protected", _) => each(list, &|it| it.visibility = Visibility::Protected),
            (".extern", _) => each(list, &|_| {}),
            (".type", [symbol, ty]) => match tag(ty) {
                "function" | "STT_FUNC" => each(&[symbol], &|it| it.ty = Type::Function),
                "object" | "tls_object" | "STT_OBJECT" => each(&[symbol], &|it| it.ty = Type::Data),
                "notype" | "STT_NOTYPE" => each(&[symbol], &|it| it.ty = Type::None),
                _ => Err(format!("the symbol type `{ty}` is not supported")),
            },
            (".thumb_func", []) => {
                self.symbols.function_follows = true;
                Ok(())
            }
            (".size", [symbol, size]) => {
                self.count(size).and_then(|size| self.symbol(symbol).map(|id| self.symbols[id].size = size))
            }
            (".comm" | ".lcomm", [_, _] | [_, _, _]) => self.common(name, list),
            _ => return None,
        })
    }

    fn common(&mut self, name: &str, list: &[&str]) -> Result {
        let (id, size) = (self.symbol(list[0])?, self.count(list[1])?);
        let align_log2 = list.get(2).map_or(Ok(size.clamp(1, 16).ilog2() as u8), |text| self.alignment(text, true))?;
        (self.symbols[id].size, self.symbols[id].ty) = (size, Type::Data);
        if name == ".comm" && self.symbols[id].linkage != Some(Linkage::Internal) {
            return self.define(id, Definition::Common(align_log2));
        }
        let zeros = self.section_named((b".bss".into(), None), SectionKind::BSS);
        let current = core::mem::replace(&mut self.sections.current, zeros);
        let placed =
            self.align(align_log2, None, u64::MAX).and_then(|()| self.define(id, Definition::Place(self.here())));
        let filled = self.repeat(&[0], size, Content::Data);
        self.sections.current = current;
        placed.and(filled)
    }

    fn data_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        let item: fn(&mut Self, &str, &str) -> Result = match name {
            ".byte" | ".short" | ".hword" | ".value" | ".2byte" | ".long" | ".int" | ".4byte" | ".word" | ".quad"
            | ".xword" | ".dword" | ".8byte" => Self::number_item,
            ".octa" | ".float" | ".single" | ".double" | ".uleb128" | ".sleb128" => Self::encoded_item,
            ".ascii" | ".asciz" | ".string" => Self::string_item,
            ".inst" | ".inst.n" | ".inst.w" => Self::instruction_item,
            ".ltorg" | ".pool" => return Some(self.flush_pool()),
            ".zero" | ".space" | ".skip" | ".fill" | ".org" | ".align" | ".balign" | ".p2align"
                if (1..=3).contains(&list.len()) =>
            {
                return Some(self.padding(name, list));
            }
            _ => return None,
        };
        // Every item takes its room, so that one error moves nothing.
        Some(list.iter().map(|text| item(self, name, text)).fold(Ok(()), Result::and))
    }

    fn number_item(&mut self, name: &str, text: &str) -> Result {
        let size = match name {
            ".byte" => 1,
            ".short" | ".hword" | ".value" | ".2byte" => 2,
            ".long" | ".int" | ".4byte" => 4,
            ".word" => self.dialect.word,
            _ => 8,
        };
        let term = self.term(text);
        self.datum(term, size)
    }

    fn encoded_item(&mut self, name: &str, text: &str) -> Result {
        let bad = |_| format!("`{text}` is no number");
        let bytes = match name {
            ".octa" => integer(text).map_or_else(|| self.number(text).map(|n| n as u128), Ok)?.to_le_bytes().to_vec(),
            ".uleb128" => leb128((self.number(text)? as u64).into(), false),
            ".sleb128" => leb128(self.number(text)?.into(), true),
            ".double" => text.parse::<f64>().map_err(bad)?.to_le_bytes().to_vec(),
            _ => text.parse::<f32>().map_err(bad)?.to_le_bytes().to_vec(),
        };
        self.data(&bytes)
    }

    fn string_item(&mut self, name: &str, mut text: &str) -> Result {
        loop {
            let (bytes, rest) =
                source::string(text).ok_or_else(|| format!("`{text}` is no string, or has a bad escape"))?;
            self.data(&bytes)?;
            text = rest.trim_ascii_start();
            if text.is_empty() {
                return self.data(if name == ".ascii" { &[] } else { &[0] });
            }
        }
    }

    /// An instruction's bits: as many units as they need, the highest first.
    fn instruction_item(&mut self, name: &str, text: &str) -> Result {
        let (word, unit) =
            (u32::try_from(self.number(text)?).map_err(|error| error.to_string())?, self.dialect.set.unit);
        let length = if unit == 2 && name != ".inst.w" && word <= 0xffff { 2 } else { 4 };
        word.to_le_bytes()[..length].rchunks(unit.max(2)).try_for_each(|part| self.repeat(part, 1, Content::Code))
    }

    fn padding(&mut self, name: &str, list: &[&str]) -> Result {
        let (second, third) = (self.optional(list, 1)?, self.optional(list, 2)?);
        match name {
            ".org" => self.move_to(list[0], second.unwrap_or(0) as u8),
            ".align" | ".balign" | ".p2align" => {
                let align_log2 =
                    self.alignment(list[0], name == ".balign" || name == ".align" && self.dialect.aligns_by_bytes)?;
                self.align(
                    align_log2,
                    second.map(|fill| fill as u8),
                    third.filter(|&most| most > 0).unwrap_or(-1) as u64,
                )
            }
            _ => {
                let (count, (size, value)) =
                    (self.count(list[0])?, if name == ".fill" { (second, third) } else { (None, second) });
                let bytes = u64::from(value.unwrap_or(0) as u32).to_le_bytes();
                let item = usize::try_from(size.unwrap_or(1)).ok().and_then(|size| bytes.get(..size));
                self.repeat(item.ok_or("an item of `.fill` has at most 8 bytes")?, count, Content::Data)
            }
        }
    }
}
