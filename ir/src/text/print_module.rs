//! Prints what stands outside function bodies.

use super::cursor::is_word_byte;
use super::literals::Escaped;
use super::{VERSION, spelling};
use crate::*;
use core::fmt::{self, Display, Write};

/// The version line and all of a module but the functions that it defines, which [`function`](super::function) prints.
pub fn header(module: &Module) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "tir {VERSION}")?;
        let Module { triple, cpu, features, data_layout, source, assembly, code_model, .. } = *module;
        let keywords = ["target", "cpu", "features", "layout", "source", "assembly", "codemodel"];
        for (keyword, text) in
            keywords.into_iter().zip([triple, cpu, features, data_layout, source, assembly, code_model])
        {
            text.map_or(Ok(()), |text| writeln!(f, "{keyword} {}", quoted(module, text)))?;
        }
        if module.shared {
            writeln!(f, "shared")?;
        }
        module.pic.map_or(Ok(()), |pic| writeln!(f, "{}", if pic { "pic" } else { "nopic" }))?;
        if !module.flags.is_empty() {
            writeln!(f, "flags{}", Words(module.flags))?;
        }
        for (keyword, size) in [("wcharsize", module.wchar_size), ("enumsize", module.enum_size)] {
            if size != 0 {
                writeln!(f, "{keyword} {size}")?;
            }
        }
        module.symbols().try_for_each(|symbol| write_symbol(f, module, symbol))?;
        for (keyword, list) in [("constructor", &module.constructors), ("destructor", &module.destructors)] {
            for &Structor { function, priority } in list.iter() {
                writeln!(f, "{keyword} {} priority {priority}", name(module, function))?;
            }
        }
        write_source_map(f, module)
    })
}

fn write_symbol(f: &mut fmt::Formatter<'_>, module: &Module, symbol: Symbol) -> fmt::Result {
    let (data, own, facts) = (&module[symbol], name(module, symbol), facts(module, symbol));
    match (data.kind, data.flags.contains(SymbolFlags::DEFINED)) {
        (SymbolKind::Function, true) => Ok(()),
        (SymbolKind::Function, false) => writeln!(f, "declare {own}{facts}"),
        (SymbolKind::Data, false) => writeln!(f, "declare data {own}{facts}"),
        (SymbolKind::Label { within }, _) => writeln!(f, "label {own}{facts} in {}", name(module, within)),
        (SymbolKind::Alias { of, offset }, _) => {
            writeln!(f, "alias {own}{facts} = {}{}", name(module, of), addend(offset))
        }
        (SymbolKind::Data, true) => {
            write!(f, "data {own}{facts} =")?;
            write_data(f, module, symbol)?;
            writeln!(f)
        }
    }
}

fn write_data(f: &mut fmt::Formatter<'_>, module: &Module, symbol: Symbol) -> fmt::Result {
    let mut end = 0;
    let mut separators = [" "].into_iter().chain(core::iter::repeat(",\n    "));
    let mut separator = || separators.next().unwrap_or_default();
    for piece @ (&Piece::Bytes { offset, .. } | &Piece::Address { offset, .. }) in module.pieces(symbol) {
        if offset > end {
            write!(f, "{}zero {}", separator(), offset - end)?;
        }
        match *piece {
            Piece::Bytes { bytes, .. } => {
                write!(f, "{}{}", separator(), quoted(module, bytes))?;
                end = offset + module.text(bytes).len() as u64;
            }
            Piece::Address { size, symbol, addend: more, minus, .. } => {
                write!(f, "{}i{} {}{}", separator(), size as u32 * 8, name(module, symbol), addend(more))?;
                minus.map_or(Ok(()), |minus| write!(f, " - {}", name(module, minus)))?;
                end = offset + size as u64;
            }
        }
    }
    let size = module[symbol].size;
    if size > end || end == 0 { write!(f, "{}zero {}", separator(), size - end) } else { Ok(()) }
}

fn write_source_map(f: &mut fmt::Formatter<'_>, module: &Module) -> fmt::Result {
    let map = &module.source_map;
    let shown = |at: SourcePlace| fmt::from_fn(move |f| write!(f, "{} {} {}", at.file.index(), at.line, at.column));
    for file in map.files() {
        writeln!(f, "debug file {} {}", quoted(module, file.directory), quoted(module, file.name))?;
    }
    if let Some(SourceUnit { file, language, producer }) = map.unit {
        writeln!(f, "debug unit {} {language} {}", file.index(), quoted(module, producer))?;
    }
    for (symbol, function) in module.symbols().filter_map(|symbol| Some((symbol, map.function(symbol)?))) {
        let (own, source) = (name(module, symbol), quoted(module, function.name));
        writeln!(f, "debug function {own} {source} {}", shown(function.place))?;
    }
    (1..)
        .map_while(|location| map.place(crate::Location(location)))
        .try_for_each(|place| writeln!(f, "debug place {}", shown(place)))
}

/// A symbol's facts that are not the usual ones, each after a blank.
pub(super) fn facts(module: &Module, symbol: Symbol) -> impl Display {
    fmt::from_fn(move |f| {
        let Some(data) = module.get(symbol) else { return Ok(()) };
        if data.linkage != Linkage::default() {
            write!(f, " {}", <&str>::from(data.linkage))?;
        }
        if data.visibility != Visibility::default() {
            write!(f, " {}", <&str>::from(data.visibility))?;
        }
        Words(data.flags - SymbolFlags::DEFINED).fmt(f)?;
        let has_contents = data.kind == SymbolKind::Data && data.flags.contains(SymbolFlags::DEFINED);
        if data.align_log2 != 0 || has_contents {
            write!(f, " align {}", 1u64 << (data.align_log2 & 63))?;
        }
        for (keyword, text) in [("section", data.section), ("comdat", data.comdat), ("prefix", data.prefix)] {
            text.map_or(Ok(()), |text| write!(f, " {keyword} {}", quoted(module, text)))?;
        }
        if data.size != 0 && !has_contents { write!(f, " size {}", data.size) } else { Ok(()) }
    })
}

pub(super) fn name(module: &Module, symbol: Symbol) -> impl Display {
    fmt::from_fn(move |f| match module.get(symbol).map(|data| module.text(data.name)) {
        Some(name) if !name.is_empty() && name.iter().all(|&byte| is_word_byte(byte)) => {
            write!(f, "@{}", Escaped(name))
        }
        Some(name) => write!(f, "@\"{}\"", Escaped(name)),
        None => write!(f, "@\"helper {:#x}\"", symbol.0),
    })
}

pub(super) fn quoted(module: &Module, text: Text) -> impl Display {
    fmt::from_fn(move |f| write!(f, "\"{}\"", Escaped(module.text(text))))
}

pub(super) fn addend(addend: i64) -> impl Display {
    fmt::from_fn(move |f| if addend == 0 { Ok(()) } else { write!(f, "{addend:+}") })
}

/// Items with commas between them.
pub(super) fn list<I: IntoIterator + Clone>(
    items: I,
    write: impl Fn(&mut fmt::Formatter<'_>, I::Item) -> fmt::Result,
) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            write(f, item)
        })
    })
}

/// The names of some flags, each after a blank.
pub(super) struct Words<F>(pub F);

impl<F: bitflags::Flags> Display for Words<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.0.iter_names().flat_map(|(name, _)| [' '].into_iter().chain(spelling(name)));
        letters.try_for_each(|letter| f.write_char(letter))
    }
}
