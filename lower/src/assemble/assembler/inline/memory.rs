//! Memory operands.
//!
//! Where every instruction takes any address, an operand prints as its address: a slot of the frame or a global takes no
//! register, and the fields of one object share one. Elsewhere some instructions take only a bare register, so an operand
//! gets that while any is left, and an offset from the frame or from another operand's register after that.

use super::super::Result;
use super::super::scope::quoted;
use super::Planner;
use crate::assemble::Operand;
use crate::ir::{Attributes, Inst, Linkage, Opcode, Symbol, SymbolFlags, Value};
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::machine::Reg;

/// What an address is an offset from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    /// A part of the frame, as [`Emitter::address`](crate::passes::emit::Emitter::address) takes it.
    Frame(u32),
    Symbol(Symbol),
    Value(Value),
}

impl Planner<'_, '_> {
    pub(super) fn split(&self, address: Value) -> (Base, i64) {
        let (pointer, offset) = self.s.strip_offset(address, 0);
        match (self.s.frame_base(pointer, offset), self.s.func[pointer]) {
            (Some((base, offset)), _) => (Base::Frame(base.0), offset),
            (_, inst @ Inst { opcode: Opcode::SymbolAddr, .. }) if inst.int(1).unsigned_abs() < 1 << 30 => {
                (Base::Symbol(Symbol(inst.words[0])), offset + inst.int(1))
            }
            _ => (Base::Value(pointer), offset),
        }
    }

    /// Places the memory at an address. Unless it `may_have_offset`, that is in a register.
    pub(super) fn memory(&mut self, address: Value, may_have_offset: bool) -> Result<Operand> {
        let (base, offset) = self.split(address);
        if let Some(&(.., reg)) = self.addresses.iter().find(|it| (it.0, it.1) == (base, offset)) {
            return Ok(Operand::Memory(reg));
        } else if may_have_offset && self.rules.prefers_addresses {
            if let Base::Value(pointer) = base
                && self.addresses.iter().all(|it| it.0 != base)
            {
                self.hold(pointer, base, 0)?;
            }
            if let Some(operand) = self.without_register(base, offset) {
                return Ok(operand);
            }
        }
        match self.hold(address, base, offset) {
            Err(error) if may_have_offset => self.without_register(base, offset).ok_or(error),
            held => held.map(Operand::Memory),
        }
    }

    /// Puts an address in a register. It lasts through the text, so it shares that with no output.
    fn hold(&mut self, address: Value, base: Base, offset: i64) -> Result<Reg> {
        let reg = self.choose_for_address()?;
        self.addresses.push((base, offset, reg));
        self.input(address, reg).map(|()| reg)
    }

    /// An operand that takes no further register, if the target has one.
    fn without_register(&mut self, base: Base, offset: i64) -> Option<Operand> {
        let operand = match base {
            // The stack pointer is no fixed base for a text that says that it changes that.
            Base::Frame(slot) if !self.names_stack_pointer => {
                // A text that pushes may count on a frame pointer that was asked for.
                let has_pointer = self.s.body.attributes.contains(Attributes::FRAME_POINTER);
                self.s.body.needs_frame_pointer |= has_pointer && self.rules.prefers_addresses;
                Operand::Frame(slot, offset.try_into().ok()?)
            }
            Base::Symbol(symbol) if self.rules.prefers_addresses && self.is_near(symbol, offset) => {
                Operand::Global(self.symbol(symbol, offset).ok()?)
            }
            _ => match *self.addresses.iter().find(|it| it.0 == base)? {
                (_, held, reg) if held == offset => Operand::Memory(reg),
                (_, held, reg) => Operand::Displaced(reg, (offset - held).try_into().ok()?),
            },
        };
        let sample =
            if let Operand::Frame(..) = operand { &Operand::Displaced(self.stack_pointer, 0) } else { &operand };
        (self.rules.print)(sample, None, false).and(Some(operand))
    }

    /// Whether an instruction can reach a global by its name.
    fn is_near(&self, symbol: Symbol, offset: i64) -> bool {
        let module = self.s.module;
        module.get(symbol).is_some_and(|data| !data.flags.contains(SymbolFlags::THREAD_LOCAL))
            && !module.name(symbol).is_empty()
            && self.s.target.is_local(module, symbol)
            && offset.unsigned_abs() < 1 << 24
    }

    /// The expression for an address in a symbol.
    pub(super) fn symbol(&mut self, symbol: Symbol, offset: i64) -> Result<String> {
        let data = self.s.module.get(symbol).ok_or("a run-time helper cannot be an operand")?;
        let prefix = if data.linkage == Linkage::Private { super::super::install::PRIVATE } else { b"" };
        let name = [prefix, self.s.module.name(symbol)].concat();
        let text = if offset == 0 { quoted(&name) } else { format!("{}{offset:+}", quoted(&name)) };
        self.symbols.push((name, symbol));
        Ok(text)
    }
}
