//! A short cut through the commonest instructions, spaced exactly as LLVM prints them.
//!
//! The full grammar pays for blanks and comments after every token. Here a [`Line`] is matched against fixed text, with
//! its place in a register and no bounds checks. Nothing is added to the function until all of an instruction has
//! matched, and then through the same methods as in the full grammar, in the same order. Whatever does not match,
//! faults included, is left for that grammar, so the short cut changes the cost of a read and never its result.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::keywords::head_of;
use super::locals::Slot;
use super::phis::Source;
use super::types::Ty;
use crate::{Block, Flags, Inst, IntCond, Mem, Opcode, Param, Type, Value};

/// How far a match may run.
const REACH: usize = 256;

/// A window on the text, and a place in it. Reads past `REACH` wrap around, and such a match is thrown away.
#[derive(Clone, Copy)]
struct Line<'a> {
    window: &'a [u8; REACH + 16],
    start: usize,
    at: usize,
}

/// An operand that is not yet a value of the function.
#[derive(Clone, Copy)]
enum Operand {
    Value(Value),
    Number(i64),
}

/// A match gives `None`; after it, only running out of heap can fail.
type Matched<T> = Option<Result<T>>;

/// Unwraps a `Result` in a function that gives a [`Matched`].
macro_rules! or_fail {
    ($outcome:expr) => {
        match $outcome {
            Ok(value) => value,
            Err(failed) => return Some(Err(failed)),
        }
    };
}

const fn four(word: &str) -> u32 {
    head_of(word.as_bytes()) as u32
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn new(text: &'a [u8], start: usize) -> Option<Line<'a>> {
        Some(Line { window: text.get(start..)?.first_chunk()?, start, at: 0 })
    }

    #[inline(always)]
    fn ahead<const N: usize>(&self) -> [u8; N] {
        core::array::from_fn(|index| self.window[self.at % REACH + index])
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.window[self.at % REACH]
    }

    #[inline(always)]
    fn sees(&self, text: &str) -> bool {
        self.window[self.at % REACH..][..text.len()] == *text.as_bytes()
    }

    #[inline(always)]
    fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.at += text.len();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    /// Takes up to nine digits.
    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let digit = |index: usize| (self.window[self.at % REACH + index] as u64).wrapping_sub(b'0' as u64);
        let (mut number, mut length) = (Some(digit(0)).filter(|&first| first < 10)?, 1);
        while length < 10 {
            if digit(length) > 9 {
                self.at += length;
                return Some(number);
            }
            (number, length) = (number * 10 + digit(length), length + 1);
        }
        None
    }

    #[inline(always)]
    fn integer(&mut self) -> Option<i64> {
        if self.eat("-") { Some(-(self.number()? as i64)) } else { Some(self.number()? as i64) }
    }

    /// Takes a common scalar type. The caller checks that a blank or a comma follows.
    #[inline(always)]
    fn ty(&mut self) -> Option<Type> {
        let (ty, length) = match u32::from_le_bytes(self.ahead()) & 0xff_ffff {
            word if word == four("ptr") => (Type::PTR, 3),
            word if word == four("i32") => (Type::I32, 3),
            word if word == four("i64") => (Type::I64, 3),
            word if word as u16 == four("i8") as u16 => (Type::I8, 2),
            word if word == four("i16") => (Type::I16, 3),
            word if word as u16 == four("i1") as u16 => (Type::I1, 2),
            _ => return None,
        };
        self.at += length;
        Some(ty)
    }

    #[inline(always)]
    fn type_and_blank(&mut self) -> Option<Type> {
        let ty = self.ty()?;
        self.expect(" ").map(|()| ty)
    }

    /// Takes `, align N`.
    #[inline(always)]
    fn align(&mut self) -> Option<Mem> {
        self.expect(", align ")?;
        let bytes = self.number().filter(|&bytes| bytes & bytes.wrapping_sub(1) == 0 && (1..=4096).contains(&bytes))?;
        Some(Mem::aligned(bytes))
    }

    /// Whether the next line starts an instruction.
    #[inline(always)]
    fn sees_next_line(&self) -> bool {
        self.sees("\n  ") && matches!(self.ahead(), [_, _, _, b'%' | b'a'..=b'z'])
    }

    /// Checks that the last token is complete, and that the match has not wrapped around.
    #[inline(always)]
    fn ends(&self) -> Option<()> {
        (self.at < REACH && matches!(self.peek(), b'\n' | b',')).then_some(())
    }

    /// Checks that a list of operands is complete.
    #[inline(always)]
    fn ends_list(&self) -> Option<()> {
        (self.at < REACH && (self.sees_next_line() || self.sees(", !"))).then_some(())
    }

    #[inline(always)]
    fn pos(&self) -> usize {
        self.start + self.at
    }
}

impl<'a> Parser<'a> {
    /// Takes a local's name, after its `%`.
    #[inline(always)]
    fn quick_slot(&mut self, line: &mut Line<'a>) -> Option<Slot> {
        if let Some(number) = line.number() {
            return self.body.locals.numbered(number);
        }
        let (slot, length) = self.quick_name(line.pos(), line.at)?;
        line.at += length as usize;
        Some(slot)
    }

    #[inline(never)]
    fn quick_name(&mut self, start: usize, reached: usize) -> Option<(Slot, u32)> {
        let name = self.src.plain_name(start).filter(|name| reached < REACH && !name[0].is_ascii_digit())?;
        Some((self.body.locals.named(name), name.len() as u32))
    }

    /// Takes the name of a value that has been defined with the type `ty`, after its `%`.
    #[inline(always)]
    fn quick_local(&mut self, line: &mut Line<'a>, ty: Type) -> Option<Value> {
        let slot = self.quick_slot(line)?;
        Some(self.body.locals.get(slot)).filter(|local| local.ty == Ty::of(ty)).map(|local| local.value)
    }

    #[inline(always)]
    fn quick_operand(&mut self, line: &mut Line<'a>, ty: Type) -> Option<Operand> {
        if line.eat("%") {
            return self.quick_local(line, ty).map(Operand::Value);
        }
        match ty {
            Type::PTR => line.expect("null").map(|()| Operand::Number(0)),
            Type::I1 if line.eat("true") => Some(Operand::Number(1)),
            Type::I1 => line.expect("false").map(|()| Operand::Number(0)),
            _ => line.integer().map(Operand::Number),
        }
    }

    #[inline(always)]
    fn make(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Number(number) => Ok(self.f.int(ty, number)?),
        }
    }

    /// Takes instructions until the block ends or one does not match.
    #[inline(never)]
    pub(super) fn quick_statements(&mut self) -> Result<()> {
        while let Some(mut line) = Line::new(self.src.text, self.src.pos) {
            let (first, block) = (Value(self.f.value_count() as u32), self.body.block);
            self.body.start_instruction(first, line.start as u32);
            if !line.eat("%") {
                let Some(outcome) = self.quick_effect(&mut line) else { break };
                outcome?;
                self.quick_tail(line, first)?;
                if self.body.block == Block::NONE {
                    break;
                }
                continue;
            }
            let Some(slot) = self.quick_slot(&mut line).filter(|_| line.eat(" = ")) else { break };
            let result = if line.eat("phi ") {
                let Some(ty) = line.type_and_blank().filter(|_| line.sees("[ ") && line.at < REACH) else { break };
                self.src.pos = line.pos();
                self.phi_operands(Ty::of(ty)).and_then(|result| self.tail(first).map(|()| result))?
            } else {
                let Some(outcome) = self.quick_result(&mut line) else { break };
                outcome.and_then(|result| self.quick_tail(line, first).map(|()| result))?
            };
            self.define(slot, result, first, block)?;
        }
        Ok(())
    }

    /// Takes the metadata after an instruction, and moves on to the next.
    #[inline(always)]
    fn quick_tail(&mut self, mut line: Line<'a>, first: Value) -> Result<()> {
        let end = line.pos();
        if line.eat(", !tbaa !") {
            line.number();
        }
        if line.at < REACH && line.sees_next_line() {
            self.src.pos = line.pos() + 3;
        } else if line.at < REACH && matches!(line.ahead(), [b'\n', b'\n', b'0'..=b'9' | b'a'..=b'z']) {
            self.src.pos = line.pos() + 2;
        } else {
            self.src.seek(end);
            return self.tail(first);
        }
        Ok(())
    }

    /// Takes an instruction that has no result.
    #[inline(always)]
    fn quick_effect(&mut self, line: &mut Line<'a>) -> Matched<()> {
        let inst = if line.eat("store ") {
            let ty = line.type_and_blank()?;
            let stored = self.quick_operand(line, ty)?;
            line.expect(", ptr %")?;
            let (pointer, mem) = (self.quick_local(line, Type::PTR)?, line.align()?);
            line.ends()?;
            let stored = or_fail!(self.make(stored, ty));
            return Some(self.write(stored, pointer, mem).map(drop));
        } else if line.eat("br i1 %") {
            let condition = self.quick_local(line, Type::I1)?;
            line.expect(", label %")?;
            let (first_at, first) = (line.pos(), self.quick_slot(line)?);
            line.expect(", label %")?;
            let (second_at, second) = (line.pos(), self.quick_slot(line)?);
            line.ends()?;
            let if_true = or_fail!(self.block_in(first, first_at as u32 - 1));
            let if_false = or_fail!(self.block_in(second, second_at as u32 - 1));
            self.emit(Inst::new(Opcode::Branch, Type::VOID, [condition.0, if_true.0, if_false.0]))
        } else {
            line.expect("br label %")?;
            let (at, slot) = (line.pos(), self.quick_slot(line)?);
            line.ends()?;
            let target = or_fail!(self.block_in(slot, at as u32 - 1));
            self.emit(Inst::new(Opcode::Jump, Type::VOID, [target.0, 0, 0]))
        };
        self.body.block = Block::NONE;
        Some(inst.map(drop))
    }

    /// Takes an instruction that has a result, from its name.
    #[inline(always)]
    fn quick_result(&mut self, line: &mut Line<'a>) -> Matched<Typed> {
        const LOAD: u32 = four("load");
        const GEP: u32 = four("getelementptr");
        const ICMP: u32 = four("icmp");

        let opcode = match u32::from_le_bytes(line.ahead()) {
            LOAD => return self.quick_load(line),
            GEP => return self.quick_address(line),
            ICMP => return self.quick_compare(line),

            _ if line.eat("add ") => Opcode::Add,
            _ if line.eat("zext ") => return self.quick_cast(line, Opcode::ZExt),
            _ if line.eat("and ") => Opcode::And,
            _ if line.eat("sext ") => return self.quick_cast(line, Opcode::SExt),
            _ if line.eat("trunc ") => return self.quick_cast(line, Opcode::Trunc),
            _ if line.eat("or ") => Opcode::Or,
            _ if line.eat("sub ") => Opcode::Sub,
            _ if line.eat("select i1 %") => return self.quick_select(line),
            _ if line.eat("shl ") => Opcode::Shl,
            _ if line.eat("lshr ") => Opcode::LShr,
            _ if line.eat("xor ") => Opcode::Xor,
            _ if line.eat("mul ") => Opcode::Mul,
            _ if line.eat("ashr ") => Opcode::AShr,
            _ if line.eat("ptrtoint ") => return self.quick_cast(line, Opcode::PtrToInt),
            _ => return None,
        };
        let flags = quick_flags(line);
        let (ty, lhs, rhs) = or_fail!(self.quick_pair(line)?);
        Some(self.binary(opcode, flags, lhs, rhs).map(|value| Typed::of(ty, value)))
    }

    /// Takes the type and the two operands that end an instruction.
    #[inline(always)]
    fn quick_pair(&mut self, line: &mut Line<'a>) -> Matched<(Type, Value, Value)> {
        let ty = line.type_and_blank()?;
        let lhs = self.quick_operand(line, ty)?;
        line.expect(", ")?;
        let rhs = self.quick_operand(line, ty)?;
        line.ends()?;
        Some(Ok((ty, or_fail!(self.make(lhs, ty)), or_fail!(self.make(rhs, ty)))))
    }

    #[inline(always)]
    fn quick_load(&mut self, line: &mut Line<'a>) -> Matched<Typed> {
        line.expect("load ")?;
        let ty = line.ty()?;
        line.expect(", ptr %")?;
        let (pointer, mem) = (self.quick_local(line, Type::PTR)?, line.align()?);
        line.ends()?;
        Some(self.read(ty, pointer, mem).map(|value| Typed::of(ty, value)))
    }

    /// Takes a `getelementptr` with one index.
    #[inline(always)]
    fn quick_address(&mut self, line: &mut Line<'a>) -> Matched<Typed> {
        line.expect("getelementptr ")?;
        let mut flags = if line.eat("inbounds ") { Flags::NUSW } else { Flags::empty() };
        flags.set(Flags::NUW, line.eat("nuw "));
        let size = if line.eat("i8, ptr %") {
            1
        } else {
            let ty = line.ty()?;
            line.expect(", ptr %")?;
            self.types.known_layout(Ty::of(ty))?.size
        };
        let base = self.quick_local(line, Type::PTR)?;
        line.expect(", ")?;
        let ty = line.type_and_blank().filter(|&ty| ty == self.types.data.pointer)?;
        let index = self.quick_operand(line, ty)?;
        line.ends_list()?;
        let address = match index {
            Operand::Number(index) => self.add_offset(base, index.wrapping_mul(size as i64), flags),
            Operand::Value(index) if self.f.as_const(index).is_none() => self.add_index(base, index, size, flags),
            Operand::Value(_) => return None,
        };
        Some(address.map(|value| Typed::of(Type::PTR, value)))
    }

    #[inline(always)]
    fn quick_compare(&mut self, line: &mut Line<'a>) -> Matched<Typed> {
        line.expect("icmp ")?;
        line.eat("samesign ");
        let condition = match () {
            _ if line.eat("eq ") => IntCond::Eq,
            _ if line.eat("ne ") => IntCond::Ne,
            _ if line.eat("slt ") => IntCond::Slt,
            _ if line.eat("sgt ") => IntCond::Sgt,
            _ if line.eat("ult ") => IntCond::Ult,
            _ => line.expect("ugt ").map(|()| IntCond::Ugt)?,
        };
        let (_, lhs, rhs) = or_fail!(self.quick_pair(line)?);
        Some(self.compare(Opcode::ICmp, Flags::empty(), condition as u16, lhs, rhs))
    }

    #[inline(always)]
    fn quick_cast(&mut self, line: &mut Line<'a>, opcode: Opcode) -> Matched<Typed> {
        let (flags, from) = (quick_flags(line), line.ty()?);
        line.expect(" %")?;
        let source = self.quick_local(line, from)?;
        line.expect(" to ")?;
        let to = line.ty()?;
        line.ends()?;
        Some(self.cast_value(opcode, flags, source, to))
    }

    #[inline(always)]
    fn quick_select(&mut self, line: &mut Line<'a>) -> Matched<Typed> {
        let condition = self.quick_local(line, Type::I1)?;
        line.expect(", ")?;
        let ty = line.type_and_blank()?;
        let if_true = self.quick_operand(line, ty)?;
        line.expect(", ")?;
        line.type_and_blank().filter(|&second| second == ty)?;
        let if_false = self.quick_operand(line, ty)?;
        line.ends()?;
        let words = [condition.0, or_fail!(self.make(if_true, ty)).0, or_fail!(self.make(if_false, ty)).0];
        Some(self.emit(Inst::new(Opcode::Select, ty, words)).map(|value| Typed::of(ty, value)))
    }

    /// Takes the operands of a phi for as long as they match, and says whether that was all.
    #[inline(never)]
    pub(super) fn quick_incoming(&mut self, ty: Type) -> Result<bool> {
        while let Some(mut line) = Line::new(self.src.text, self.src.pos) {
            let Some(outcome) = self.quick_edge(&mut line, ty) else { break };
            outcome?;
            if line.sees(", [") {
                self.src.pos = line.pos() + 2;
            } else if line.sees_next_line() {
                self.src.pos = line.pos() + 3;
                return Ok(true);
            } else {
                self.src.seek(line.pos());
                return Ok(!self.src.more());
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn quick_edge(&mut self, line: &mut Line<'a>, ty: Type) -> Matched<()> {
        line.expect("[ ")?;
        let offset = line.pos() as u32;
        let source = if line.eat("%") { Ok(self.quick_slot(line)?) } else { Err(self.quick_operand(line, ty)?) };
        line.expect(", %")?;
        let (at, slot) = (line.pos(), self.quick_slot(line)?);
        line.expect(" ]").filter(|()| line.at < REACH)?;
        let source = match source {
            Ok(slot) => Source::Local(slot),
            Err(number) => Source::Value(or_fail!(self.make(number, ty))),
        };
        Some(self.block_in(slot, at as u32 - 1).map(|block| self.body.phis.add_incoming(source, block, offset)))
    }

    /// Takes an argument that has only hints for attributes, if it matches.
    #[inline(always)]
    pub(super) fn quick_argument(&mut self) -> Matched<()> {
        let mut line = Line::new(self.src.text, self.src.pos)?;
        let ty = line.type_and_blank()?;
        line.eat("noundef ");
        line.eat("nonnull ");
        let operand = self.quick_operand(&mut line, ty)?;
        if line.at >= REACH || !matches!(line.peek(), b',' | b')') {
            return None;
        }
        self.src.pos = line.pos();
        let value = or_fail!(self.make(operand, ty));
        self.body.scratch.values.push(value);
        self.body.scratch.params.push(Param::new(ty));
        Some(Ok(()))
    }

    /// Takes a numbered label, with the comment that lists its predecessors.
    #[inline(always)]
    pub(super) fn quick_label(&mut self) -> Option<Slot> {
        /// Where LLVM starts the comment.
        const COLUMN: usize = 50;
        let mut line = Line::new(self.src.text, self.src.pos)?;
        let slot = self.body.locals.numbered(line.number()?)?;
        line.expect(":        ")?;
        if line.window[8..COLUMN] != [b' '; COLUMN - 8] || line.window[COLUMN] != b';' {
            return None;
        }
        line.at = COLUMN;
        loop {
            const ONES: u64 = u64::MAX / 255;
            let others = u64::from_le_bytes(line.ahead()) ^ (ONES * b'\n' as u64);
            let newlines = others.wrapping_sub(ONES) & !others & (ONES * 0x80);
            if newlines != 0 {
                line.at += newlines.trailing_zeros() as usize / 8;
                break;
            }
            line.at += 8;
            (line.at < REACH).then_some(())?;
        }
        (line.at < REACH && line.sees_next_line()).then_some(())?;
        self.src.pos = line.pos() + 3;
        Some(slot)
    }
}

#[inline(always)]
fn quick_flags(line: &mut Line<'_>) -> Flags {
    let mut flags = Flags::empty();
    if line.peek() != b'i' {
        for (word, flag) in [("nuw ", Flags::NUW), ("nsw ", Flags::NSW), ("nneg ", Flags::NNEG)] {
            flags.set(flag, line.eat(word));
        }
        flags.set(Flags::DISJOINT, line.eat("disjoint "));
        flags.set(Flags::EXACT, line.eat("exact "));
    }
    flags
}
