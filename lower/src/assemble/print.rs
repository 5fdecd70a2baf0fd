//! An object as GNU-style assembly text, by decoding its code.
//!
//! An assembler makes the same instructions of the text, at the same offsets: each branch keeps its length, and an
//! instruction with a needlessly long encoding is written as bytes.
//! So tables of offsets, such as `.eh_frame`, are plain data.

use super::dialect::Set;
use super::{Dialect, Site};
use crate::ir::{Linkage, Module, Symbol, SymbolFlags, SymbolKind, Visibility};
use crate::output::{Content, Fault, Object, Reference, Result, Section, SectionFlags, SectionId, SectionKind, To};
use crate::platform::{Fixup, Formula};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;
use core::ops::Range;
use tablature_isa_macros::encodings::Class;
use tablature_isa_macros::machine::Effects;

impl Object {
    /// Adds the module's data, and gives it all as assembly text.
    pub fn into_assembly(mut self, module: &Module) -> Result<String> {
        self.complete(module)?;
        self.bind_helpers(module)?;
        self.check_internal_references(module)?;
        let mut defined = alloc::vec![Vec::new(); self.sections.len()];
        let mut prefix = String::from(".LB");
        for symbol in module.symbols() {
            let name = module.name(symbol);
            let others = [module[symbol].section, module[symbol].comdat].into_iter().flatten();
            if name.is_empty() || others.map(|it| module.text(it)).chain([name]).any(|it| str::from_utf8(it).is_err()) {
                return Err(Fault::Unsupported("a name that is empty or not UTF-8, in assembly text,").of(symbol));
            }
            let is_private = module[symbol].linkage == Linkage::Private;
            while name.starts_with(&prefix.as_bytes()[if is_private { 2 } else { 0 }..]) {
                prefix.push('_');
            }
            self.place(symbol)
                .into_iter()
                .for_each(|place| defined[place.section.0 as usize].push((place.offset, symbol)));
        }
        self.sections
            .iter_mut()
            .for_each(|section| section.references.sort_by_key(|reference| (reference.offset, reference.kind != 0)));
        let dialect = self.machine.assembly();
        let text = (dialect.style.machine)(self.machine.features) + dialect.style.preamble;
        let mut listing = Listing { object: &self, module, dialect, prefix, text };
        for (id, mut symbols) in self.section_ids().zip(defined) {
            if self[id].kind.ty != SectionKind::GROUP {
                symbols.sort_unstable();
                listing.section(id, &symbols)?;
            }
        }
        listing.undefined();
        listing.details();
        Ok(listing.text)
    }
}

struct Listing<'a> {
    object: &'a Object,
    module: &'a Module,
    dialect: &'static Dialect,
    /// What the names of the listing's own labels start with, and no symbol's does.
    prefix: String,
    text: String,
}

/// Appends a line. A string's only failure is the allocator's, which does not return.
macro_rules! line {
    ($listing:expr, $($format:tt)*) => {{
        let _ = writeln!($listing.text, $($format)*);
    }};
}

/// Other assemblers read no more escapes than these in a name, so even a line break stands for itself.
fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(bytes).replace('\\', "\\\\").replace('"', "\\\""))
}

fn is_plain(name: &[u8]) -> bool {
    let is_letter = |&byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    name.iter().all(is_letter) && matches!(name, [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'.', b'A'..=b'z', ..])
}

fn word(name: &[u8]) -> String {
    if is_plain(name) { String::from_utf8_lossy(name).into_owned() } else { quoted(name) }
}

fn plus(addend: i64) -> String {
    if addend == 0 { String::new() } else { format!("{addend:+}") }
}

impl Listing<'_> {
    fn name(&self, symbol: Symbol) -> String {
        let is_private = self.module.get(symbol).is_some_and(|data| data.linkage == Linkage::Private);
        let name = [if is_private { &b".L"[..] } else { b"" }, &self.object.machine.name(self.module, symbol)].concat();
        let lower = String::from_utf8_lossy(&name).to_ascii_lowercase();
        let stem = lower.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_keyword = self.dialect.style.keywords.split_ascii_whitespace().any(|keyword| keyword == stem);
        if is_keyword || (self.dialect.is_reserved)(&lower) { quoted(&name) } else { word(&name) }
    }

    /// The lines around a statement that refers to this, if it needs any.
    fn guards(&self, to: To) -> Option<[&'static str; 2]> {
        let To::Symbol(symbol) = to else { return None };
        (self.dialect.style.guards)(self.name(symbol).trim_matches('"'))
    }

    fn label(&self, section: SectionId, offset: u64) -> String {
        format!("{}{}_{offset:x}", self.prefix, section.0)
    }

    /// A reference's fixup, and its operator.
    fn fixup(&self, kind: u16) -> Result<(&'static Fixup, &'static str)> {
        let format = self.object.machine.format();
        let found = format.fixups.iter().zip(format.operators).find(|(fixup, _)| fixup.kind == kind);
        Ok(found.map(|(fixup, &operator)| (fixup, operator)).ok_or(Fault::UnknownRelocation(kind))?)
    }

    fn expression(&self, operator: &str, to: To, addend: i64) -> String {
        let name = match to {
            To::Symbol(symbol) => self.name(symbol),
            To::Section(section) => self.label(section, 0),
        };
        // An operator that follows binds to the symbol alone.
        match operator.strip_prefix("{}") {
            Some(suffix) => format!("{name}{suffix}{}", plus(addend)),
            None => operator.replace("{}", &(name + &plus(addend))),
        }
    }

    fn declare(&mut self, symbol: Symbol) {
        let (data, name) = (&self.module[symbol], self.name(symbol));
        let is_defined = self.object.place(symbol).is_some();
        match data.linkage {
            Linkage::Weak => line!(self, "\t.weak {name}"),
            Linkage::Common if is_defined => line!(self, "\t.weak {name}"),
            Linkage::Common => line!(self, "\t.comm {name}, {}, {}", data.size.max(1), 1u64 << data.align_log2.min(30)),
            Linkage::External if is_defined => line!(self, "\t.globl {name}"),
            _ => {}
        }
        match data.visibility {
            Visibility::Hidden => line!(self, "\t.hidden {name}"),
            Visibility::Protected => line!(self, "\t.protected {name}"),
            _ => {}
        }
    }

    fn undefined(&mut self) {
        let references = self.object.sections.iter().flat_map(|section| section.references.iter());
        let used: BTreeSet<_> =
            references.filter_map(|to| if let To::Symbol(to) = to.to { Some(to) } else { None }).collect();
        for symbol in self.module.symbols().filter(|&symbol| self.object.place(symbol).is_none()) {
            if used.contains(&symbol) || self.module[symbol].linkage == Linkage::Common {
                self.declare(symbol);
            }
        }
    }

    /// Repeats what the module's own assembly said of symbols.
    fn details(&mut self) {
        for (&symbol, details) in &self.object.details {
            let name = self.name(symbol);
            if let Some(value) = details.value {
                let binding = if self.module[symbol].linkage == Linkage::Weak { "weak" } else { "globl" };
                self.declare(symbol);
                line!(self, "\t.{binding} {name}\n\t.set {name}, {value:#x}");
            }
            for (_, ty) in [(details.is_indirect, "indirect_function"), (details.is_unique, "unique_object")]
                .iter()
                .filter(|it| it.0)
            {
                line!(self, "\t.type {name}, %gnu_{ty}");
            }
            for directive in
                details.flags.map(|(_, by)| by).into_iter().chain(details.is_internal.then_some(".internal"))
            {
                line!(self, "\t{directive} {name}");
            }
            for version in &details.versions {
                line!(
                    self,
                    "\t.symver {name}, {}{}",
                    quoted(version),
                    if details.is_renamed { ", remove" } else { "" }
                );
            }
        }
    }

    fn define(&mut self, symbol: Symbol, ahead: i64) {
        self.declare(symbol);
        let (name, named) =
            (self.name(symbol), crate::output::aliased(self.module, symbol).map_or(symbol, |(of, _)| of));
        let kind = match self.module[named].kind {
            SymbolKind::Data if self.module[named].flags.contains(SymbolFlags::THREAD_LOCAL) => "tls_object",
            SymbolKind::Data => "object",
            _ => "function",
        };
        line!(
            self,
            "\t.type {name}, %{kind}\n\t.size {name}, {}",
            self.object.place(symbol).map_or(0, |place| place.size)
        );
        if ahead == 0 { line!(self, "{name}:") } else { line!(self, "\t.set {name}, .{ahead:+}") }
    }

    fn heading(&mut self, id: SectionId) {
        let section = &self.object[id];
        let SectionKind { ty, flags } = section.kind;
        let letters = SectionFlags::LETTERS.iter().filter(|&&(_, flag)| flags.contains(flag));
        let letters: String = letters.map(|&(letter, _)| letter.into()).chain(section.group.map(|_| 'G')).collect();
        let named = SectionKind::TYPE_NAMES.iter().find(|&&(_, known)| known == ty);
        let mut rest = named.map_or_else(|| format!("{ty:#x}"), |&(name, _)| name.into());
        rest.extend(flags.contains(SectionFlags::MERGE).then(|| format!(", {}", section.entry_size)));
        rest.extend(section.link.map(|link| format!(", {}", self.label(link, 0))));
        rest.extend(section.group.map(|group| format!(", {}, comdat", word(&self.object[group].name))));
        // Other assemblers start with a `.text` whose flags cannot change.
        rest.extend((flags.contains(SectionFlags::PURE_CODE) && *section.name == *b".text").then_some(", unique, 0"));
        line!(self, "\n\t.section {}, \"{letters}\", %{rest}", word(&section.name));
        line!(self, "\t.p2align {}\n{}:", section.align_log2, self.label(id, 0));
    }

    /// The runs of a section that hold instructions, and whether those are of the platform's second mode.
    fn code(section: &Section) -> Vec<(Range<usize>, bool)> {
        let ends = section.marks.iter().skip(1).map(|&(at, _)| at as usize).chain([section.size() as usize]);
        let runs = section.marks.iter().zip(ends).filter(|((_, content), _)| *content != Content::Data);
        runs.map(|(&(start, content), end)| (start as usize..end, content == Content::SecondCode)).collect()
    }

    /// Goes on in the platform's first mode or its second.
    fn set_mode(&mut self, is_second: bool) {
        let dialect = self.object.machine.platform.assembly_in(is_second);
        if !core::ptr::eq(self.dialect, dialect) {
            self.dialect = dialect;
            self.text += dialect.style.preamble;
        }
    }

    /// The slot of a decoded instruction's label, and where it goes.
    fn target(set: &Set, row: u16, slots: &[u32; 8], at: usize) -> Option<(usize, u64)> {
        let slot = (0..slots.len()).find(|&slot| set.kind(row, slot).class == Class::Label)?;
        let kind = set.kind(row, slot);
        Some((slot, kind.target(at as u64, kind.value(slots, slot))))
    }

    fn section(&mut self, id: SectionId, symbols: &[(u64, Symbol)]) -> Result<()> {
        let section = &self.object[id];
        if let Some(directives) = (self.dialect.style.directives_for)(&section.name, section.at(0)) {
            self.text += &directives;
            return Ok(());
        }
        self.heading(id);
        let code = Self::code(section);
        let mut labels = BTreeSet::new();
        for (Range { start: mut at, end }, is_second_mode) in code.iter().cloned() {
            let set = &self.object.machine.platform.assembly_in(is_second_mode).set;
            while at < end {
                let decoded = (set.decode)(&section.at(at as u64)[..end - at]);
                let next = at + decoded.map_or(set.unit, |(.., length)| length);
                let first = section.references.partition_point(|reference| (reference.offset as usize) < at);
                if section.references.get(first).is_none_or(|reference| reference.offset as usize >= next) {
                    labels.extend(
                        decoded.and_then(|(row, slots, _)| Self::target(set, row, &slots, at)).map(|(_, to)| to),
                    );
                }
                at = next;
            }
        }
        labels.remove(&0);

        let (mut symbols, mut references, mut code) = (symbols, &section.references[..], &code[..]);
        let (mut at, mut state, size) = (0, 0, section.size());
        let (padding, mut symbol_end) = (self.object.machine.format().padding, 0);
        loop {
            code = &code[code.iter().take_while(|(run, _)| run.end as u64 <= at).count()..];
            // A function's label takes the mode in which it stands, even if data comes first.
            let is_labelled = symbols.first().is_some_and(|&(offset, _)| offset <= at);
            if let Some(&(_, is_second_mode)) = code.first().filter(|(run, _)| is_labelled || run.start as u64 <= at) {
                self.set_mode(is_second_mode);
            }
            while let Some(&(offset, symbol)) = symbols.first().filter(|&&(offset, _)| offset <= at || at == size) {
                self.define(symbol, offset.wrapping_sub(at) as i64);
                symbol_end =
                    symbol_end.max(offset.saturating_add(self.object.place(symbol).map_or(0, |place| place.size)));
                symbols = &symbols[1..];
            }
            while let Some(offset) = labels.first().copied().filter(|&offset| offset <= at || at == size) {
                let (label, ahead) = (self.label(id, offset), offset.wrapping_sub(at) as i64);
                if ahead == 0 {
                    line!(self, "{label}:")
                } else {
                    line!(self, "\t.set {label}, .{ahead:+}")
                }
                labels.pop_first();
            }
            if at == size {
                return Ok(());
            }
            let next_symbol = symbols.first().map_or(size, |&(offset, _)| offset.min(size));
            let is_gap = || {
                let between = section.at(at).get(..(next_symbol - at) as usize);
                between.is_some_and(|bytes| bytes.iter().all(|&byte| byte == padding))
            };
            at = match code.first().map(|(run, _)| run) {
                Some(run) if run.start as u64 <= at && at == symbol_end && at != 0 && is_gap() => {
                    line!(self, "\t.fill {}, 1, {padding:#x}", next_symbol - at);
                    next_symbol
                }
                Some(run) if run.start as u64 <= at => {
                    let run = at as usize..run.end.min(next_symbol as usize);
                    self.instruction(id, run, &mut references, &mut state)?
                }
                run => {
                    let stops = [run.map(|run| run.start as u64), labels.first().copied()];
                    self.data(section, at..stops.into_iter().flatten().fold(next_symbol, u64::min), &mut references)?
                }
            };
        }
    }

    /// Writes the instruction at the start of `run`, and gives its end.
    fn instruction(
        &mut self,
        id: SectionId,
        run: Range<usize>,
        references: &mut &[Reference],
        state: &mut u32,
    ) -> Result<u64> {
        let (section, Dialect { set, style, .. }) = (&self.object[id], self.dialect);
        let (at, bytes) = (run.start, &section.at(run.start as u64)[..run.len()]);
        let decoded = (set.decode)(bytes);
        let length = decoded.map_or(self.dialect.skip.map_or(set.unit, |skip| skip(bytes)), |(.., length)| length);
        let end = at + length.min(bytes.len());
        let own = &references[..references.iter().take_while(|reference| (reference.offset as usize) < end).count()];
        let mut text = String::new();
        // A call that a linker may rewrite is padded with prefixes, which no row has.
        let follows = |padding: usize| {
            let rest = bytes.get(padding..length).unwrap_or_default();
            let again = (set.decode)(rest).and_then(|(row, slots, _)| (set.encode)(row, &slots, u8::MAX));
            own.first().is_some_and(|first| first.offset as usize > at + padding)
                && again.is_some_and(|it| *it.1 == *rest)
        };
        if decoded.is_none() && [set.unit, 2 * set.unit].into_iter().any(follows) {
            return self.data(section, at as u64..(at + set.unit) as u64, references);
        }
        if let Some((row, slots, _)) = decoded {
            // A linker may need the room of a prefix that changes nothing, and that the text would lose.
            let is_same = |(other, with, shorter): (u16, [u32; 8], usize)| {
                let agrees = |slot: usize| with[slot] == slots[slot] || set.kind(row, slot).class == Class::Label;
                other == row && shorter + set.unit == length && (0..slots.len()).all(agrees)
            };
            if !own.is_empty() && (set.decode)(&bytes[set.unit..]).is_some_and(is_same) {
                return self.data(section, at as u64..(at + set.unit) as u64, references);
            }
            let target = Self::target(set, row, &slots, at);
            let mut operands = Vec::new();
            let mut is_exact = !own.is_empty()
                || (set.encode)(row, &slots, u8::MAX).is_some_and(|(_, again)| *again == bytes[..length]);
            for reference in own {
                let (_, operator) = self.fixup(reference.kind)?;
                if operator.starts_with('.') {
                    line!(self, "\t{}", self.expression(operator, reference.to, reference.addend));
                    continue;
                }
                let operand = self.operand(row, &slots, at..end, reference, operator);
                is_exact &= operand.is_some() && self.guards(reference.to).is_none();
                operands.extend(operand);
            }
            operands.extend(target.filter(|_| operands.is_empty()).map(|(slot, to)| (slot, self.label(id, to))));
            let operands: Vec<(usize, &dyn core::fmt::Display)> =
                operands.iter().map(|(slot, text)| (*slot, text as _)).collect();
            let is_printed = is_exact && (set.tables)().print(row, &slots, &operands, &mut text).is_ok();
            (style.amend)(&mut text);
            if is_printed && !text.is_empty() {
                (self.dialect.annotate)(state, &mut text, length);
                let is_branch = (set.roles)()[row as usize].effects.intersects(Effects::ENDS | Effects::READS_FLAGS);
                let may_shrink = is_branch && target.is_some() && length >= style.long_branch.1;
                line!(self, "\t{}{text}", if may_shrink { style.long_branch.0 } else { "" });
                *references = &references[own.len()..];
                return Ok(end as u64);
            }
        }
        (self.dialect.annotate)(state, &mut text, length);
        let mut at = at as u64;
        while at < end as u64 {
            at = self.data(section, at..end as u64, references)?;
        }
        Ok(at)
    }

    /// The slot that a reference fills in, and its text: the one for which the assembler makes that relocation.
    fn operand(
        &self,
        row: u16,
        slots: &[u32; 8],
        at: Range<usize>,
        reference: &Reference,
        operator: &str,
    ) -> Option<(usize, String)> {
        let (set, lower) = (&self.dialect.set, operator.to_ascii_lowercase());
        (0..slots.len()).find_map(|slot| {
            let class = set.kind(row, slot).class;
            if (set.roles)()[row as usize].kinds[slot] == 0 || class == Class::Register {
                return None;
            }
            let mut slots = *slots;
            if set.kind(row, slot).admits(i32::MAX.into()) && class == Class::Imm {
                slots[slot] = i32::MAX as u32;
            }
            let kind = (set.roles)()[row as usize].kinds[slot];
            let is_displacement = slot.checked_sub(3).is_some_and(|base| set.kind(row, base).class == Class::Memory);
            let is_immediate = class != Class::Label && !is_displacement;
            let is_second_mode = !core::ptr::eq(self.dialect, self.object.machine.platform.assembly);
            let (length, is_marked, format) = (at.len(), is_immediate, self.object.machine.format_in(is_second_mode));
            let (is_direct, is_table) = (false, self.fixup(reference.kind).ok()?.0.formula == Formula::ToGot);
            let site = Site {
                row,
                slots: &slots,
                length,
                slot,
                kind,
                operator: &lower,
                is_marked,
                is_direct,
                is_table,
                format,
            };
            let patch =
                (self.dialect.relocate)(&site).filter(|patch| at.start + patch.offset == reference.offset as usize)?;
            let text = self.expression(operator, reference.to, reference.addend.wrapping_sub(patch.bias));
            Some((slot, if is_immediate { self.dialect.style.address.to_string() + &text } else { text }))
        })
    }

    /// Writes one line of the data in `run`, and gives its end.
    fn data(&mut self, section: &Section, run: Range<u64>, references: &mut &[Reference]) -> Result<u64> {
        if let Some(&Reference { kind, to, addend, .. }) =
            references.first().filter(|first| u64::from(first.offset) <= run.start)
        {
            *references = &references[1..];
            let (fixup, operator) = self.fixup(kind)?;
            let expression = self.expression(operator, to, addend);
            let from_here = if fixup.formula == Formula::Relative && operator == "{}" { " - ." } else { "" };
            let guards = self.guards(to);
            guards.into_iter().for_each(|[before, _]| line!(self, "{before}"));
            let named = self.dialect.style.named_relocations.iter().find(|named| named.0 == kind);
            match fixup.size {
                // Where the place holds the addend, `.reloc` drops it, so it goes into a label.
                size if let Some((_, name)) = named => {
                    let mut target = self.expression("{}", to, addend);
                    if addend != 0 {
                        let label = format!("{}to{}", self.prefix, self.text.len());
                        line!(self, "\t.set {label}, {target}");
                        target = label;
                    }
                    line!(self, "\t.reloc ., {name}, {target}\n\t.zero {size}");
                }
                _ if operator.starts_with('.') => line!(self, "\t{expression}"),
                0 => line!(self, "\t.reloc ., BFD_RELOC_NONE, {expression}"),
                _ if !fixup.is_data() && !operator.starts_with("{}(") => {
                    return Err(Fault::UnknownRelocation(kind).into());
                }
                1 => line!(self, "\t.byte {expression}{from_here}"),
                // GNU as for Arm takes an operator only after this name.
                4 => line!(self, "\t.long {expression}{from_here}"),
                size => line!(self, "\t.{size}byte {expression}{from_here}"),
            }
            guards.into_iter().for_each(|[_, after]| line!(self, "{after}"));
            return Ok(run.start + if operator.starts_with('.') { 0 } else { u64::from(fixup.size) });
        }
        let end = references.first().map_or(run.end, |next| run.end.min(next.offset.into()));
        let bytes = section.at(run.start);
        let bytes = bytes.get(..(end - run.start) as usize).unwrap_or(bytes);
        let zeros = section.first_nonzero(run.start..end) - run.start;
        let is_text = |byte: &&u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
        let text = &bytes[..bytes.iter().take(80).take_while(is_text).count()];
        let length = if zeros >= 4 || bytes.is_empty() {
            line!(self, "\t.zero {zeros}");
            zeros
        } else if text.len() >= 4 || !text.is_empty() && section.kind.flags.contains(SectionFlags::STRINGS) {
            let is_ended = bytes.get(text.len()) == Some(&0);
            let escaped = quoted(text).replace('\n', "\\n").replace('\t', "\\t");
            line!(self, "\t.{} {escaped}", if is_ended { "asciz" } else { "ascii" });
            text.len() as u64 + u64::from(is_ended)
        } else if *section.name == *b".eh_frame" {
            // GNU as tries to shorten what it takes for unwinding steps here, but it does not look into strings.
            let escapes: Vec<_> = bytes.iter().take(16).map(|byte| format!("\\{byte:03o}")).collect();
            line!(self, "\t.ascii \"{}\"", escapes.concat());
            escapes.len() as u64
        } else {
            let numbers: Vec<_> = bytes.iter().take(16).map(u8::to_string).collect();
            line!(self, "\t.byte {}", numbers.join(", "));
            numbers.len() as u64
        };
        Ok(run.start + length)
    }
}
