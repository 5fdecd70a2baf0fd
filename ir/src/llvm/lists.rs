//! LLVM's special arrays: constructors, destructors, and the symbols to keep.

use super::Parser;
use super::error::Result;
use super::items::Pending;
use super::types::Ty;
use crate::{Linkage, Structor, Symbol, SymbolFlags};

/// An entry of `llvm.global_ctors` or `llvm.global_dtors`.
pub(super) struct Listed {
    structor: Structor,
    is_constructor: bool,
    /// It runs only if the linker keeps this module's definition of that global.
    key: Option<Symbol>,
    offset: u32,
}

impl Parser<'_> {
    /// Takes one of the arrays by which LLVM lists constructors and symbols to keep.
    pub(super) fn special_array(&mut self, at: u32, pending: &mut Pending) -> Result<()> {
        let name = self.src.token_at(at).0;
        self.src.eat("appending");
        self.prefixes()?;
        if !self.src.eat("constant") {
            self.src.expect_word("global")?;
        }
        self.ty()?;
        let mut first = true;
        let listed = !self.src.eat("zeroinitializer") && self.src.take(b'[');
        while listed && self.src.next_item(core::mem::take(&mut first), b']')? {
            self.ty()?;
            match name {
                b"@llvm.global_ctors" => pending.structors.push(self.structor(true)?),
                b"@llvm.global_dtors" => pending.structors.push(self.structor(false)?),
                b"@llvm.used" => {
                    let (symbol, _) = self.symbol_and_offset()?;
                    self.module[symbol].flags |= SymbolFlags::USED;
                }
                b"@llvm.compiler.used" | b"@llvm.global.annotations" => self.src.skip_item()?,
                _ => return self.src.unsupported(at, "special variable"),
            }
        }
        while self.src.take(b',') {
            if self.src.eat("align") {
                self.src.alignment()?;
            } else {
                self.src.expect_word("section").and_then(|()| self.src.string())?;
            }
        }
        Ok(())
    }

    fn structor(&mut self, is_constructor: bool) -> Result<Listed> {
        let offset = self.src.offset();
        self.src.expect(b'{')?;
        self.src.expect_word("i32")?;
        let priority = self.src.number()?.try_into().unwrap_or(u16::MAX);
        self.src.expect(b',')?;
        self.src.expect_word("ptr")?;
        let (function, _) = self.symbol_and_offset()?;
        let mut key = None;
        if self.src.take(b',') {
            self.src.expect_word("ptr")?;
            key = self.static_word(Ty::PTR)?.symbol;
        }
        self.src.expect(b'}')?;
        Ok(Listed { structor: Structor { function, priority }, is_constructor, key, offset })
    }

    /// Adds an entry to the module, where it stays or goes with its function.
    pub(super) fn settle_structor(&mut self, Listed { structor, is_constructor, key, offset }: Listed) -> Result<()> {
        let module = &mut self.module;
        if let Some(key) = key {
            let group = |symbol: Symbol| module[symbol].comdat.map(|group| module.text(group));
            let is_local = matches!(module[structor.function].linkage, Linkage::Internal | Linkage::Private);
            if !module[key].flags.contains(SymbolFlags::DEFINED) {
                return Ok(());
            } else if group(key).is_some() && (group(key) != group(structor.function) || !is_local) {
                return self.src.fail_at(offset, "this function must be local, and in the COMDAT of its global");
            }
        }
        Ok(if is_constructor { &mut module.constructors } else { &mut module.destructors }.push(structor)?)
    }
}
