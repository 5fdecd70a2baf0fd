//! Reads what stands outside function bodies. A first pass declares every symbol, so that items may come in any order.

use super::cursor::{Result, fail};
use super::{Reader, VERSION, literals};
use crate::*;
use alloc::string::String;
use alloc::vec::Vec;

/// A signature as it is read.
#[derive(Default)]
pub(super) struct Prototype<'a> {
    /// A definition's names for its parameters, with their offsets.
    pub names: Vec<(usize, &'a str)>,
    pub params: Vec<Param>,
    pub results: Vec<Param>,
    pub named: Option<u16>,
    pub convention: Convention,
    pub attributes: Attributes,
}

impl Prototype<'_> {
    pub fn signature(&self, at: usize) -> Result<Signature<'_>> {
        if self.params.len().max(self.results.len()) > u16::MAX as usize {
            return fail(at, "a signature has at most 65,535 parameters and as many results");
        }
        let Prototype { named, convention, attributes, .. } = *self;
        Ok(Signature { params: &self.params, results: &self.results, named, convention, attributes })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn items(&mut self) -> Result {
        self.cursor.skip_lines();
        if !self.cursor.keyword("tir") {
            return self.cursor.expected(format_args!("the version line `tir {VERSION}`"));
        }
        let (at, version) = (self.cursor.offset(), self.cursor.number::<u32>()?);
        if version == 0 {
            return fail(at, "the format's versions start at 1");
        } else if version > VERSION {
            let remedy = "read it with a later release of Tablature";
            return fail(
                at,
                format_args!("this is version {version} of the format, which is past {VERSION}: {remedy}"),
            );
        }
        self.cursor.end_line()?;
        let (mut starts, mut files) = (Vec::new(), Vec::new());
        self.cursor.skip_lines();
        while self.cursor.peek().is_some() {
            starts.push(self.cursor.at);
            self.declare()?;
            self.cursor.skip_lines();
        }
        for start in starts {
            self.cursor.at = start;
            self.item(&mut files)?;
        }
        Ok(())
    }

    /// Declares the symbol that an item introduces, if it does, and skips the item.
    fn declare(&mut self) -> Result {
        let (start, keyword) = (self.cursor.at, self.cursor.word());
        let kind = match keyword {
            "" => return self.cursor.expected("an item, such as `function` or `data`"),
            "declare" if self.cursor.keyword("data") => Some(SymbolKind::Data),
            "declare" | "function" => Some(SymbolKind::Function),
            "data" | "alias" | "label" => Some(SymbolKind::Data),
            _ => None,
        };
        if let Some(kind) = kind {
            let (at, name) = (self.cursor.offset(), self.cursor.symbol_name()?);
            let is_awaited = |data: &SymbolData| data.kind == kind && !data.flags.contains(SymbolFlags::DEFINED);
            let symbol = match self.symbols.get(&name) {
                Some(&symbol) if keyword == "function" && is_awaited(&self.module[symbol]) => symbol,
                Some(_) => return fail(at, format_args!("`@{}` is declared twice", shown(&name))),
                None => self.module.declare(&name, kind)?,
            };
            self.module[symbol].flags.set(SymbolFlags::DEFINED, keyword != "declare");
            self.symbols.insert(name, symbol);
        }
        self.cursor.skip_statement()?;
        if keyword == "function" {
            self.bodies.push(start);
            self.cursor.skip_lines();
            self.cursor.expect("{")?;
            while !self.cursor.eat("}") {
                if matches!(self.cursor.peek(), None | Some(b'{')) {
                    return fail(start, "this function has no closing `}`");
                }
                self.cursor.skip_lines();
                self.cursor.skip_statement()?;
            }
        }
        Ok(())
    }

    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let (at, name) = (self.cursor.offset(), self.cursor.symbol_name()?);
        let missing = || fail(at, format_args!("`@{}` is not declared; `declare` imports a symbol", shown(&name)));
        self.symbols.get(&name).map_or_else(missing, |&symbol| Ok(symbol))
    }

    pub(super) fn text(&mut self) -> Result<Text> {
        Ok(self.module.add_text(self.cursor.string()?)?)
    }

    fn item(&mut self, files: &mut Vec<FileId>) -> Result {
        let (at, keyword) = (self.cursor.at, self.cursor.word());
        match keyword {
            "target" => self.module.triple = Some(self.text()?),
            "cpu" => self.module.cpu = Some(self.text()?),
            "features" => self.module.features = Some(self.text()?),
            "layout" => self.module.data_layout = Some(self.text()?),
            "source" => self.module.source = Some(self.text()?),
            "assembly" if self.module.assembly.is_some() => return fail(at, "a module has one `assembly` item"),
            "assembly" => self.module.assembly = Some(self.text()?),
            "shared" => self.module.shared = true,
            "pic" | "nopic" => self.module.pic = Some(keyword == "pic"),
            "codemodel" => self.module.code_model = Some(self.text()?),
            "wcharsize" => self.module.wchar_size = self.cursor.number()?,
            "enumsize" => self.module.enum_size = self.cursor.number()?,
            "flags" => while self.cursor.flag(&mut self.module.flags) {},
            "constructor" | "destructor" => {
                let function = self.symbol()?;
                let priority = if self.cursor.keyword("priority") { self.cursor.number()? } else { u16::MAX };
                let Module { constructors, destructors, .. } = &mut self.module;
                if keyword == "constructor" { constructors } else { destructors }
                    .push(Structor { function, priority })?;
            }
            "debug" => self.debug(files)?,
            "declare" | "data" | "alias" | "label" | "function" => return self.symbol_item(keyword),
            _ => return fail(at, format_args!("`{keyword}` is no item; expected one such as `function` or `data`")),
        }
        self.cursor.end_line()
    }

    fn symbol_item(&mut self, keyword: &str) -> Result {
        self.cursor.keyword("data");
        let symbol = self.symbol()?;
        if keyword == "function" {
            return self.prototype(symbol).map(drop);
        }
        let mut is_aligned = false;
        while let (ahead, true) = ({ self.cursor }.word(), self.symbol_word(symbol)?) {
            is_aligned |= ahead == "align";
        }
        match keyword {
            "data" => self.data(symbol, is_aligned)?,
            "alias" => {
                self.cursor.expect("=")?;
                self.module[symbol].kind = SymbolKind::Alias { of: self.symbol()?, offset: self.cursor.addend()? };
            }
            "label" if self.cursor.keyword("in") => {
                self.module[symbol].kind = SymbolKind::Label { within: self.symbol()? }
            }
            "label" => return self.cursor.expected("`in`"),
            _ => {}
        }
        self.cursor.end_line()
    }

    /// Takes one fact of a symbol, if one is next.
    fn symbol_word(&mut self, symbol: Symbol) -> Result<bool> {
        let mut flags = self.module[symbol].flags;
        if let Some(linkage) = self.cursor.choice() {
            self.module[symbol].linkage = linkage;
        } else if let Some(visibility) = self.cursor.choice() {
            self.module[symbol].visibility = visibility;
        } else if { self.cursor }.word() != "defined" && self.cursor.flag(&mut flags) {
            self.module[symbol].flags = flags;
        } else if self.cursor.keyword("align") {
            self.module[symbol].align_log2 = self.cursor.alignment(1 << 32)?;
        } else if self.cursor.keyword("size") {
            self.module[symbol].size = self.cursor.number()?;
        } else if self.cursor.keyword("section") {
            self.module[symbol].section = Some(self.text()?);
        } else if self.cursor.keyword("comdat") {
            self.module[symbol].comdat = Some(self.text()?);
        } else if self.cursor.keyword("prefix") {
            self.module[symbol].prefix = Some(self.text()?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn data(&mut self, symbol: Symbol, is_aligned: bool) -> Result {
        self.cursor.expect("=")?;
        let (mut pieces, mut offset, mut align) = (Vec::new(), 0u64, 1);
        loop {
            let (at, mut bytes) = (self.cursor.offset(), Vec::new());
            let mut size = 0;
            if self.cursor.keyword("zero") {
                size = self.cursor.number()?;
            } else if self.cursor.peek() == Some(b'"') {
                bytes = self.cursor.string()?;
            } else {
                let ty = self.cursor.ty()?;
                align |= Mem::aligned(ty.bytes(self.pointer) as u64 | 16).align();
                if self.cursor.peek() == Some(b'@') {
                    size = ty.bytes(self.pointer) as u64;
                    if ty.is_vector() || ty.is_float() || !matches!(size, 1 | 2 | 4 | 8) {
                        return fail(at, format_args!("`{ty}` cannot hold an address"));
                    }
                    let (symbol, addend) = (self.symbol()?, self.cursor.addend()?);
                    let minus = if self.cursor.eat("-") { Some(self.symbol()?) } else { None };
                    pieces.push(Piece::Address { offset, size: size as u8, symbol, addend, minus });
                } else {
                    bytes = literals::read(&mut self.cursor, ty, self.pointer)?;
                }
            }
            if !bytes.is_empty() {
                size = bytes.len() as u64;
                pieces.push(Piece::Bytes { offset, bytes: self.module.add_text(bytes)? });
            }
            match offset.checked_add(size) {
                Some(end) if end < 1 << 63 => offset = end,
                _ => return fail(at, "this data is too large"),
            }
            if !self.cursor.comma() {
                break;
            }
        }
        if !is_aligned {
            self.module[symbol].align_log2 = align.ilog2() as u8;
        }
        Ok(self.module.define_data(symbol, offset, &pieces)?)
    }

    fn debug(&mut self, files: &mut Vec<FileId>) -> Result {
        let file = |reader: &mut Reader<'_>| {
            let (at, number) = (reader.cursor.offset(), reader.cursor.number::<usize>()?);
            files.get(number).map_or_else(|| fail(at, "no `debug file` before here has this number"), |&file| Ok(file))
        };
        let place = |reader: &mut Reader<'_>| -> Result<SourcePlace> {
            Ok(SourcePlace { file: file(reader)?, line: reader.cursor.number()?, column: reader.cursor.number()? })
        };
        if self.cursor.keyword("place") {
            let place = place(self)?;
            self.module.source_map.add_place(place)?;
        } else if self.cursor.keyword("function") {
            let (symbol, function) = (self.symbol()?, SourceFunction { name: self.text()?, place: place(self)? });
            self.module.source_map.describe(symbol, function)?;
        } else if self.cursor.keyword("unit") {
            let unit = SourceUnit { file: file(self)?, language: self.cursor.number()?, producer: self.text()? };
            self.module.source_map.unit = Some(unit);
        } else if self.cursor.keyword("file") {
            let file = SourceFile { directory: self.text()?, name: self.text()? };
            files.push(self.module.source_map.add_file(file)?);
        } else {
            return self.cursor.expected("`file`, `unit`, `place` or `function`");
        }
        Ok(())
    }

    /// Takes a definition's head, from after its name to its opening brace.
    pub(super) fn prototype(&mut self, symbol: Symbol) -> Result<Prototype<'a>> {
        let mut prototype = Prototype::default();
        self.cursor.expect("(")?;
        while self.cursor.more(prototype.params.is_empty() && prototype.named.is_none(), ")")? {
            if prototype.named.is_some() {
                return self.cursor.expected("`)` after `...`");
            } else if self.cursor.eat("...") {
                prototype.named = Some(prototype.params.len() as u16);
                continue;
            }
            prototype.names.push((self.cursor.offset(), self.cursor.name("%", "a parameter, such as `%x: i32`")?));
            self.cursor.expect(":")?;
            let ty = self.cursor.ty()?;
            prototype.params.push(self.passing(ty)?);
        }
        prototype.results = self.results()?;
        while self.signature_word(&mut prototype)? || self.symbol_word(symbol)? {}
        self.cursor.skip_lines();
        if self.cursor.eat("{") { Ok(prototype) } else { self.cursor.expected("an attribute or `{`") }
    }

    /// Takes the words that say how a value of a type is passed.
    pub(super) fn passing(&mut self, ty: Type) -> Result<Param> {
        let mut param = Param::new(ty);
        loop {
            if self.cursor.keyword("size") {
                param.size = self.cursor.number()?;
            } else if self.cursor.keyword("aligned") {
                param.align_log2 = self.cursor.alignment(1 << 29)?;
            } else if !self.cursor.flag(&mut param.passing) {
                return Ok(param);
            }
        }
    }

    /// Takes `-> type, ...`, if that is next. `_` stands for a type that nothing needs.
    pub(super) fn results(&mut self) -> Result<Vec<Param>> {
        let (mut results, mut more) = (Vec::new(), self.cursor.eat("->"));
        while more {
            let ty = if self.cursor.keyword("_") { Type::VOID } else { self.cursor.ty()? };
            results.push(self.passing(ty)?);
            more = self.cursor.comma();
        }
        Ok(results)
    }

    /// Takes an attribute or a convention, if one is next.
    pub(super) fn signature_word(&mut self, prototype: &mut Prototype<'_>) -> Result<bool> {
        if !self.cursor.keyword("convention") {
            return Ok(self.cursor.flag(&mut prototype.attributes));
        }
        let Some(convention) = self.cursor.choice() else { return self.cursor.expected("a calling convention") };
        prototype.convention = convention;
        Ok(true)
    }
}

fn shown(name: &[u8]) -> String {
    String::from_utf8_lossy(name).escape_debug().collect()
}
