//! The directives that choose a section.

use super::expression::integer;
use super::sections::Key;
use super::source::{tag, unquoted};
use super::{Result, Unit};
use crate::output::{SectionFlags, SectionKind};
use alloc::format;

/// The section types of operating systems, processors and applications, which may be given by number.
const OWN_TYPES: core::ops::Range<u128> = 0x6000_0000..1 << 32;

/// The flags in Sun's style, as in `.section name, #alloc, #write`.
const FLAG_WORDS: [(&str, u8); 5] =
    [("#alloc", b'a'), ("#write", b'w'), ("#execinstr", b'x'), ("#tls", b'T'), ("#exclude", b'e')];

/// The names that imply a kind, besides those of [`SectionKind::by_name`]. A `*` stands for any ending.
const IMPLIED: [(&str, SectionKind); 5] = [
    (".init .fini .plt", SectionKind::TEXT),
    (".rodata1 .lrodata .lrodata.*", SectionKind::RODATA),
    (".data1 .got .ldata .ldata.* .persistent .persistent.*", SectionKind::DATA),
    (".noinit .noinit.* .lbss .lbss.* .gnu.linkonce.b.*", SectionKind::BSS),
    (".note*", SectionKind::UNLOADED.typed(SectionKind::NOTE)),
];

fn implied_kind(name: &[u8]) -> SectionKind {
    let is_name =
        |it: &str| it.strip_suffix('*').map_or(name == it.as_bytes(), |start| name.starts_with(start.as_bytes()));
    let listed = || IMPLIED.iter().find(|(names, _)| names.split(' ').any(is_name)).map(|&(_, kind)| kind);
    SectionKind::by_name(name).or_else(listed).unwrap_or(SectionKind::UNLOADED)
}

/// The flags that a string of letters, or a number, stands for. `G` and `?` are none.
fn flags_of(letters: &[u8]) -> Result<SectionFlags> {
    if let Some(number) = str::from_utf8(letters).ok().and_then(integer) {
        let flags = u32::try_from(number).ok().and_then(SectionFlags::from_bits);
        return flags.ok_or_else(|| format!("the section flags {number:#x} are not supported"));
    }
    let flag = |letter: &u8| {
        let known = SectionFlags::LETTERS.iter().find(|(known, _)| known == letter).map(|&(_, flag)| flag);
        known.ok_or_else(|| format!("the section flag `{}` is not supported", letter.escape_ascii()))
    };
    letters.iter().filter(|letter| !b"G?".contains(letter)).map(flag).collect()
}

impl Unit {
    pub(super) fn section_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        let (position, previous) = (self.position(), self.sections.previous);
        Some(match (name, list) {
            (".text" | ".data" | ".bss", [] | [_]) => self.switch_section(name, list.first().copied(), &[]),
            (".section" | ".sect", [name, rest @ ..]) => self.switch_section(name, None, rest),
            (".pushsection", [name, rest @ ..]) => {
                self.sections.pushed.push([position, previous]);
                let subsection = rest.first().copied().filter(|text| !text.starts_with(['"', '#']));
                self.switch_section(name, subsection, &rest[subsection.is_some().into()..])
            }
            (".popsection", []) => match self.sections.pushed.pop() {
                Some([position, previous]) => self.switch(position, previous),
                None => Err("`.popsection` has no `.pushsection`".into()),
            },
            (".previous", []) => self.switch(previous, position),
            (".subsection", [number]) => {
                self.count(number).and_then(|number| self.switch((position.0, number), position))
            }
            (".struct" | ".offset", [] | [_]) => self.optional(list, 0).map(|offset| {
                (self.sections.structure, self.sections.previous) = (Some(offset.unwrap_or(0)), position);
            }),
            _ => return None,
        })
    }

    fn switch(&mut self, to: (usize, u64), previous: (usize, u64)) -> Result {
        (self.sections.previous, self.sections.structure) = (previous, None);
        self.enter(to);
        Ok(())
    }

    /// Takes flags, a type, an entry size, a linked symbol, a group and a unique number, as far as they are given.
    fn switch_section(&mut self, name: &str, subsection: Option<&str>, list: &[&str]) -> Result {
        let mut key = Key::named(&unquoted(name));
        if key.name.is_empty() || key.name.contains(&0) {
            return Err("a section's name is not empty and has no NUL".into());
        }
        let mut rest = list.iter().copied().peekable();
        let mut letters = rest.next_if(|text| text.starts_with('"')).map(unquoted).unwrap_or_default();
        while let Some(&(_, letter)) = FLAG_WORDS.iter().find(|(word, _)| rest.next_if_eq(word).is_some()) {
            letters.push(letter);
        }
        let (flags, mut kind) = (flags_of(&letters)?, implied_kind(&key.name));
        // Flags that contradict the name's replace them.
        let access = SectionFlags::WRITE | SectionFlags::ALLOC | SectionFlags::EXECUTE | SectionFlags::TLS;
        kind.flags = if kind.flags.contains(flags & access) { kind.flags | flags } else { flags };
        if let Some(ty) = rest.next_if(|text| text.starts_with(['@', '%', '"', '#'])) {
            let named = SectionKind::TYPE_NAMES.iter().find(|&&(known, _)| known == tag(ty)).map(|&(_, number)| number);
            let numbered = || integer(tag(ty)).filter(|number| OWN_TYPES.contains(number)).map(|number| number as u32);
            let ty = named.or_else(numbered).ok_or_else(|| format!("the section type `{ty}` is not supported"))?;
            // Old compilers call the arrays of constructors `progbits`.
            if !(SectionKind::INIT_ARRAY..=SectionKind::PREINIT_ARRAY).contains(&kind.ty) {
                kind.ty = ty;
            }
        }
        let mut entry_size = 0;
        if flags.contains(SectionFlags::MERGE) {
            let size = self.count(rest.next().ok_or("the flag `M` needs an entry size")?)?;
            entry_size = size.try_into().map_err(|_| "an entry has at most 255 bytes")?;
        }
        if letters.contains(&b'o') {
            let linked = self.value(rest.next().ok_or("the flag `o` needs a symbol")?)?;
            key.link = Some(self.place_of(linked).ok_or("the flag `o` needs a symbol in a section")?.0);
        }
        if letters.contains(&b'G') {
            let named = rest.next().filter(|_| rest.next() == Some("comdat"));
            key.group = Some(unquoted(named.ok_or("the flag `G` needs a group's name and `comdat`")?));
        } else if letters.contains(&b'?') {
            key.group = self.section().key.group.clone();
        }
        if rest.next_if_eq(&"unique").is_some() {
            key.unique = Some(self.count(rest.next().ok_or("`unique` needs a number")?)?);
        }
        if let Some(extra) = rest.find(|extra| !extra.is_empty()) {
            return Err(format!("`{extra}` is not supported in a section directive"));
        }
        let subsection = subsection.map_or(Ok(0), |text| self.count(text))?;
        let number = self.section_named(key, kind);
        self.switch((number, subsection), self.position())?;
        let section = self.section();
        section.kind.flags |= flags & (SectionFlags::PURE_CODE | SectionFlags::RETAIN);
        section.entry_size = section.entry_size.max(entry_size);
        if section.kind.flags.contains(flags & access) {
            return Ok(());
        }
        self.warn(format!("the section {name} keeps the flags that it first had"))
    }
}
