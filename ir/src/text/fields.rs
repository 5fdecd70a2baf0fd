//! The text of each operand kind, read and printed.
//!
//! A choice, such as a condition, stands before an instruction's values. Other fields follow them in the format's order,
//! and those that have a usual value may be left out.

use super::body::Body;
use super::cursor::{Result, fail};
use super::literals::{self, Escaped};
use super::print::Printer;
use super::print_module::{Words, list};
use crate::*;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use tablature_isa_macros::formats::{Packed, Place};

/// The kind and place of each of an opcode's fields.
fn fields(opcode: Opcode) -> impl Iterator<Item = (OperandKind, Place)> {
    let format = opcode.format();
    format.fields.iter().enumerate().map(|(at, (_, kind))| (OperandKind::ALL[kind.id as usize], format.place(at)))
}

fn is_leading(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(kind, IntCond | FloatCond | RmwOp | CallKind | BundlePlacement)
}

impl Body<'_, '_> {
    pub fn leading_fields(&mut self, inst: &mut Inst) -> Result {
        let cursor = &mut self.reader.cursor;
        for (kind, place) in fields(inst.opcode).filter(|&(kind, _)| is_leading(kind)) {
            let (bits, what) = match kind {
                OperandKind::IntCond => (cursor.choice().map(IntCond::pack), "a condition, such as `eq` or `slt`"),
                OperandKind::FloatCond => (cursor.choice().map(FloatCond::pack), "a condition, such as `oeq` or `ult`"),
                OperandKind::RmwOp => (cursor.choice().map(RmwOp::pack), "an operation, such as `xchg` or `add`"),
                OperandKind::CallKind => (cursor.choice().map(CallKind::pack).or(Some(0)), ""),
                _ => (cursor.choice().map(BundlePlacement::pack).or(Some(0)), ""),
            };
            place.write(&mut inst.words, &mut inst.small, bits.map_or_else(|| cursor.expected(what), Ok)?);
        }
        Ok(())
    }

    /// `ty` is the controlling type, and `follows` says whether an operand came before.
    pub fn trailing_fields(&mut self, inst: &mut Inst, ty: Type, mut follows: bool) -> Result {
        for (kind, place) in fields(inst.opcode).filter(|&(kind, _)| !is_leading(kind)) {
            let before = self.reader.cursor;
            let bits = if let Some(usual) = self.usual(inst.opcode, kind, ty) {
                let found = if !follows || self.reader.cursor.comma() { self.optional(kind, usual)? } else { None };
                if found.is_none() {
                    self.reader.cursor = before;
                }
                found.unwrap_or(usual)
            } else {
                self.separator(follows)?;
                self.required(kind, ty)?
            };
            place.write(&mut inst.words, &mut inst.small, bits);
            follows = true;
        }
        Ok(())
    }

    /// What a field holds if it is left out.
    fn usual(&self, opcode: Opcode, kind: OperandKind, ty: Type) -> Option<u64> {
        match kind {
            OperandKind::Mem if opcode == Opcode::StackAlloc => Some(Mem::aligned(16).pack()),
            OperandKind::Mem if ty == Type::VOID => Some(Mem::aligned(1).pack()),
            OperandKind::Mem => Some(Mem::aligned(ty.bytes(self.reader.pointer) as u64 | 16).pack()),
            OperandKind::Ranges => Some(Bytes::NONE.pack()),
            OperandKind::Likelihood | OperandKind::AsmFlags => Some(0),
            _ => None,
        }
    }

    fn optional(&mut self, kind: OperandKind, usual: u64) -> Result<Option<u64>> {
        let cursor = &mut self.reader.cursor;
        let start = cursor.offset();
        let bits = match kind {
            OperandKind::Mem => self.mem(Mem::unpack(usual))?.pack(),
            OperandKind::Ranges if cursor.keyword("range") => {
                let bounds = self.bracketed(|body| body.reader.cursor.number().map(i64::to_le_bytes))?;
                self.function.add_bytes(bounds.as_flattened())?.pack()
            }
            OperandKind::Likelihood if cursor.keyword("share") => cursor.number::<u16>()? as u64,
            OperandKind::Likelihood if cursor.keyword("weights") => {
                Likelihood::from_weights(cursor.number()?, cursor.number()?).pack()
            }
            OperandKind::AsmFlags => {
                let mut flags = AsmFlags::empty();
                while cursor.flag(&mut flags) {}
                flags.pack()
            }
            _ => usual,
        };
        Ok((self.reader.cursor.offset() > start).then_some(bits))
    }

    fn mem(&mut self, mut mem: Mem) -> Result<Mem> {
        let (cursor, mut align) = (&mut self.reader.cursor, None);
        loop {
            mem = if cursor.keyword("align") {
                align = Some(1 << cursor.alignment(1 << 15)?);
                mem
            } else if cursor.keyword("narrow") {
                let bytes = 1 << cursor.alignment(64)?;
                mem.narrow(bytes).with_align(bytes as u64)
            } else if cursor.keyword("volatile") {
                mem.volatile()
            } else if cursor.keyword("singlethread") {
                mem.single_thread()
            } else if cursor.keyword("post") {
                mem.post_indexed()
            } else if cursor.keyword("inline") {
                mem.inline()
            } else if let Some(ordering) = cursor.choice() {
                mem.atomic(ordering)
            } else {
                return Ok(align.map_or(mem, |bytes| mem.with_align(bytes)));
            };
        }
    }

    fn bracketed<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.reader.cursor.expect("[")?;
        while self.reader.cursor.more(items.is_empty(), "]")? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes a literal of a scalar type of up to 64 bits, and gives its bits, sign-extended unless it is a float.
    fn bits(&mut self, ty: Type) -> Result<u64> {
        let ty = if ty.bits() == 0 || ty.bits() > 64 || ty.is_vector() { Type::I64 } else { ty };
        let bits = literals::low_bits(&literals::read(&mut self.reader.cursor, ty, ty)?);
        let spare = if ty.is_float() { 0 } else { 64 - ty.bits() };
        Ok(((bits as i64) << spare >> spare) as u64)
    }

    fn required(&mut self, kind: OperandKind, ty: Type) -> Result<u64> {
        let cursor = &mut self.reader.cursor;
        Ok(match kind {
            OperandKind::Int | OperandKind::Float => self.bits(ty)?,
            OperandKind::Offset => cursor.number::<i32>()?.pack(),
            OperandKind::Index => cursor.number::<u32>()?.pack(),
            OperandKind::Bytes => self.function.add_bytes(&cursor.string()?)?.pack(),
            OperandKind::Block => self.block()?.pack(),
            OperandKind::Symbol => self.reader.symbol()?.pack(),
            OperandKind::StackSlot => self.slot()?.pack(),
            OperandKind::Mask => {
                let lanes = self.bracketed(|Body { reader, .. }| match reader.cursor.keyword("_") {
                    true => Ok([0xff; 2]),
                    false => reader.cursor.number().map(u16::to_le_bytes),
                })?;
                self.function.add_bytes(lanes.as_flattened())?.pack()
            }
            OperandKind::Blocks => {
                let blocks = self.bracketed(Body::block)?;
                self.function.add_blocks(&blocks)?.pack()
            }
            OperandKind::Cases => {
                let cases = self.bracketed(|body| {
                    let value = body.bits(ty)? as i64;
                    body.reader.cursor.expect(":")?;
                    Ok(Case { value, block: body.block()? })
                })?;
                self.function.add_cases(&cases)?.pack()
            }
            _ => return fail(cursor.offset(), format_args!("a field of the kind `{kind:?}` cannot stand here")),
        })
    }
}

impl Printer<'_> {
    pub fn leading_fields(&self, f: &mut fmt::Formatter<'_>, inst: &Inst) -> fmt::Result {
        for (kind, place) in fields(inst.opcode).filter(|&(kind, _)| is_leading(kind)) {
            let word: &str = match (kind, place.read(&inst.words, inst.small)) {
                (OperandKind::IntCond, bits) => IntCond::unpack(bits).into(),
                (OperandKind::FloatCond, bits) => FloatCond::unpack(bits).into(),
                (OperandKind::RmwOp, bits) => RmwOp::unpack(bits).into(),
                (_, 0) => continue,
                (OperandKind::CallKind, bits) => CallKind::unpack(bits).into(),
                (_, bits) => BundlePlacement::unpack(bits).into(),
            };
            write!(f, " {word}")?;
        }
        Ok(())
    }

    pub fn trailing_fields(&self, f: &mut fmt::Formatter<'_>, inst: &Inst, mut follows: bool) -> fmt::Result {
        let function = self.function;
        for (kind, place) in fields(inst.opcode).filter(|&(kind, _)| !is_leading(kind)) {
            let bits = place.read(&inst.words, inst.small);
            let is_usual = match kind {
                OperandKind::Ranges => Bytes::unpack(bits) == Bytes::NONE,
                OperandKind::Likelihood | OperandKind::AsmFlags => bits == 0,
                _ => false,
            };
            if is_usual {
                continue;
            }
            if core::mem::replace(&mut follows, true) {
                f.write_char(',')?;
            }
            let bytes = || function.bytes(Bytes::unpack(bits));
            match kind {
                OperandKind::Mem => write_mem(f, inst.opcode, Mem::unpack(bits)),
                OperandKind::AsmFlags => write!(f, "{}", Words(AsmFlags::unpack(bits))),
                OperandKind::Likelihood => write!(f, " share {bits}"),
                OperandKind::Int => write!(f, " {}", bits as i64),
                OperandKind::Float => write!(f, " {bits:#x}"),
                OperandKind::Offset => write!(f, " {}", bits as i32),
                OperandKind::Bytes => write!(f, " \"{}\"", Escaped(bytes())),
                OperandKind::Block => write!(f, " b{bits}"),
                OperandKind::StackSlot => write!(f, " ${bits}"),
                OperandKind::Symbol => write!(f, " {}", self.symbol(Symbol::unpack(bits))),
                OperandKind::Ranges => {
                    let bounds = bytes().as_chunks().0;
                    write!(f, " range [{}]", list(bounds, |f, &bound| write!(f, "{}", i64::from_le_bytes(bound))))
                }
                OperandKind::Mask => {
                    let lanes = list(bytes().as_chunks().0, |f, &lane| match u16::from_le_bytes(lane) {
                        u16::MAX => f.write_char('_'),
                        lane => write!(f, "{lane}"),
                    });
                    write!(f, " [{lanes}]")
                }
                OperandKind::Blocks => {
                    let blocks = function.block_list(Blocks::unpack(bits));
                    write!(f, " [{}]", list(blocks, |f, block| write!(f, "b{}", block.0)))
                }
                OperandKind::Cases => {
                    let cases = function.cases(Cases::unpack(bits));
                    write!(f, " [{}]", list(cases, |f, case| write!(f, "{}: b{}", case.value, case.block.0)))
                }
                _ => write!(f, " {bits}"),
            }?;
        }
        Ok(())
    }
}

fn write_mem(f: &mut fmt::Formatter<'_>, opcode: Opcode, mem: Mem) -> fmt::Result {
    if let Some(bytes) = mem.narrow_bytes() {
        write!(f, " narrow {bytes}")?;
    }
    if opcode != Opcode::Fence || mem.align() > 1 {
        write!(f, " align {}", mem.align())?;
    }
    let words = [
        (mem.is_volatile(), "volatile"),
        (mem.is_atomic(), mem.ordering().into()),
        (mem.is_single_thread(), "singlethread"),
        (mem.is_post_indexed(), "post"),
        (mem.is_inline(), "inline"),
    ];
    words.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| write!(f, " {word}"))
}
