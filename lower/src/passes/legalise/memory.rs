//! Memory: accesses in pieces, indexed accesses, and copies and fills. Each touches exactly the bytes that it names.

use super::{Cursor, Parts, When};
use crate::ir::{Attributes, Inst, IntCond, Likelihood, Mem, Opcode, Type, Value, c_types};
use Opcode::*;
use arrayvec::ArrayVec;

/// The most accesses that a copy or fill can become.
const MAX_PIECES: usize = 16;

impl Cursor<'_> {
    /// The integer of the greatest power of two bytes up to `bytes`.
    fn piece_type(&mut self, bytes: u32) -> Type {
        self.int_type(self.word, 8 << bytes.max(1).ilog2())
    }

    /// Loads each part of an integer or soft float, in pieces of at most `limit` bytes.
    pub(super) fn load_in_pieces(&mut self, limit: u32) {
        let (inst, (part, count)) = (self.inst, self.shape(self.inst.ty));
        let (size, total) = (self.bytes(part), self.bytes(inst.ty));
        let parts = self.build(count, &mut |c, index| {
            let (mut value, mut offset, end) = (c.int(part, 0), index * size, total.min((index + 1) * size));
            while offset < end {
                let ty = c.piece_type(limit.min(end - offset));
                let piece = c.load(ty, inst.arg(0), offset, inst.mem());
                let piece = c.cast(ZExt, part, piece);
                let piece = c.binary_int(Shl, piece, (offset % size * 8).into());
                (value, offset) = (c.binary(Or, value, piece), offset + c.bytes(ty));
            }
            value
        });
        self.finish_parts(parts);
    }

    /// The converse of [`Cursor::load_in_pieces`]. The spare bits of the last byte are zeros.
    pub(super) fn store_in_pieces(&mut self, limit: u32) {
        let (inst, ty) = (self.inst, self.controlling);
        let (parts, size, total) = (self.parts(inst.arg(0)), self.bytes(self.shape(ty).0), self.bytes(ty));
        let mut offset = 0;
        while offset < total {
            let piece_type = self.piece_type(limit.min(total - offset));
            let mut piece = self.binary_int(LShr, self.part(parts, offset / size), (offset % size * 8).into());
            if ty.bits() < 8 * offset + piece_type.bits() {
                piece = self.extend_within(ZExt, piece, ty.bits() - 8 * offset);
            }
            let piece = self.cast(Trunc, piece_type, piece);
            self.store(piece, inst.arg(1), offset, inst.mem());
            offset += self.bytes(piece_type);
        }
        self.discard();
    }

    /// Makes an extending load plain, an atomic access an exchange, and any other into aligned pieces.
    pub(super) fn expand_access(&mut self) {
        let (inst, mem) = (self.inst, self.inst.mem());
        if let (ZExtLoad | SExtLoad, Some(bytes)) = (inst.opcode, mem.narrow_bytes()) {
            let plain = Mem::aligned(mem.align().into()).atomic(mem.ordering());
            let narrow = self.piece_type(bytes);
            let value = self.load(narrow, inst.arg(0), 0, if mem.is_volatile() { plain.volatile() } else { plain });
            let value = self.cast(if inst.opcode == ZExtLoad { ZExt } else { SExt }, inst.ty, value);
            self.finish(value);
        } else if !self.controlling.is_int() {
            self.access_as_integer();
        } else if mem.is_atomic() && !self.lacks_rare() {
            self.access_by_exchange();
        } else if inst.opcode == Load {
            self.load_in_pieces(mem.align());
        } else {
            self.store_in_pieces(mem.align());
        }
    }

    /// Does a load, store, exchange or select on the integer of its type's size.
    pub(super) fn access_as_integer(&mut self) {
        let (mut new, ty) = (self.inst, self.controlling);
        let bits = self.same_size_int(ty).bits();
        let int = self.int_type(self.word, bits);
        let operands = match new.opcode {
            Load => 0..0,
            Store => 0..1,
            AtomicRmw => 1..2,
            Select => 1..3,
            _ => return self.refuse(),
        };
        for index in operands {
            new.words[index] = self.reinterpret(int, new.arg(index)).0;
        }
        if new.opcode != Store {
            new.ty = int;
        }
        let value = self.emit(new);
        let value = self.reinterpret(self.inst.ty, value);
        self.finish(value);
    }

    pub(super) fn expand_indexed(&mut self) {
        let (inst, mem) = (self.inst, self.inst.mem());
        let first = usize::from(inst.opcode == IndexedStore);
        let (base, offset) = (inst.arg(first), self.resize(SExt, self.word, inst.arg(first + 1)));
        let moved = self.emit(Inst::binary(PtrAdd, Type::PTR, base, offset));
        let address = if mem.is_post_indexed() { base } else { moved };
        let mem = Mem::from_field((inst.small & !Mem::default().post_indexed().to_field()).into());
        let opcode = match inst.opcode {
            IndexedStore => {
                self.store(inst.arg(0), address, 0, mem);
                return self.finish(moved);
            }
            IndexedZExtLoad => ZExtLoad,
            IndexedSExtLoad => SExtLoad,
            _ => Load,
        };
        let value = self.load(inst.ty, address, 0, mem);
        if self.error.is_none() {
            self.f.inst_mut(value).opcode = opcode;
        }
        self.finish_pair(value, moved);
    }

    /// Takes an argument from the stack area whose address is at `cursor`, and moves that on.
    pub fn next_stack_argument(&mut self, cursor: Value, ty: Type) -> Value {
        let word = self.bytes(self.word);
        let (size, mem) = (self.bytes(ty).next_multiple_of(word), Mem::aligned(word.into()));
        let mut address = self.load(Type::PTR, cursor, 0, mem);
        let align = c_types::most_align(self.word);
        if size > word && align > word {
            address = self.round_up(address, align);
        }
        let next = self.offset(address, size.into());
        self.store(next, cursor, 0, mem);
        self.load(ty, address, 0, mem)
    }

    /// The offsets and types that cover a small constant length. The last may overlap the one before.
    fn plan_pieces(&mut self) -> Option<ArrayVec<(u16, Type), MAX_PIECES>> {
        let (inst, mem) = (self.inst, self.inst.mem());
        let length = u32::from(u16::try_from(self.small_const(inst.arg(2))?).ok()?);
        if self.ty(inst.arg(2)).bits() <= 16 && length >> (self.ty(inst.arg(2)).bits() - 1) != 0 {
            return None;
        }
        let limit = usize::from(self.target.inline_stores[usize::from(self.prefers_size())]);
        // A move holds all its bytes in registers at once.
        let limit = match inst.opcode {
            MemMove => limit.min(4),
            _ if mem.is_inline() => MAX_PIECES,
            _ => limit.min(MAX_PIECES),
        };
        let is_plain = !self.f.attributes().contains(Attributes::NO_IMPLICIT_FLOAT)
            && (inst.opcode != MemSet || self.f.as_const(inst.arg(1)).is_some());
        let widest = if is_plain && self.fits(self.target.copy_type) { self.target.copy_type } else { self.word };
        let is_lax = self.is_legal(Store, self.word, When::MISALIGNED);
        let most = if is_lax { u32::MAX } else { mem.align() };
        let (mut pieces, mut offset) = (ArrayVec::new(), 0);
        while offset < length {
            let left = length - offset;
            let overlaps = is_lax && !mem.is_volatile() && left.next_power_of_two() <= length;
            let room = most.min(if overlaps { left.next_power_of_two() } else { left });
            let ty = if room >= self.bytes(widest) { widest } else { self.piece_type(room.min(self.bytes(self.word))) };
            offset = (offset + self.bytes(ty)).min(length);
            (pieces.len() < limit).then_some(())?;
            pieces.try_push(((offset - self.bytes(ty)) as u16, ty)).ok()?;
        }
        Some(pieces)
    }

    pub(super) fn expand_bulk(&mut self) {
        let Some(pieces) = self.plan_pieces() else {
            return if self.inst.mem().is_inline() { self.expand_bulk_in_loops() } else { self.call_helper() };
        };
        let (inst, mem) = (self.inst, self.piece_mem());
        let (to, from) = (inst.arg(0), inst.arg(1));
        let load =
            |c: &mut Self, index: u32| c.load(pieces[index as usize].1, from, pieces[index as usize].0.into(), mem);
        let held = if inst.opcode == MemMove { self.build(pieces.len() as u32, &mut { load }) } else { Parts::EMPTY };
        let (mut fill, mut ahead) = (None, None);
        for (index, &(offset, ty)) in (0..).zip(&pieces) {
            let value = match inst.opcode {
                MemMove => self.part(held, index),
                // Two loads and then two stores may become pairs.
                MemCopy => ahead.take().unwrap_or_else(|| {
                    let value = load(self, index);
                    let has_twin = pieces.get(index as usize + 1).is_some_and(|next| next.1 == ty);
                    ahead = has_twin.then(|| load(self, index + 1));
                    value
                }),
                _ => *fill.insert(self.fill(ty, from, fill)),
            };
            self.store(value, to, offset.into(), mem);
        }
        self.discard();
    }

    /// What holds of each access that a copy or fill becomes.
    fn piece_mem(&self) -> Mem {
        let aligned = Mem::aligned(self.inst.mem().align().into());
        if self.inst.mem().is_volatile() { aligned.volatile() } else { aligned }
    }

    /// A copy or fill that may call nothing: a loop over words, and then the bytes that are left.
    fn expand_bulk_in_loops(&mut self) {
        if self.lacks_rare() {
            return;
        }
        let (inst, word) = (self.inst, self.bytes(self.word));
        let step = if self.is_legal(Store, self.word, When::MISALIGNED) { word } else { inst.mem().align().min(word) };
        let (length, zero, ty) = (self.as_word(inst.arg(2)), self.int(self.word, 0), self.piece_type(step));
        let whole = self.binary_int(And, length, -i64::from(step));
        self.move_in_loop(ty, zero, whole);
        match self.f.as_const(whole) {
            _ if whole == length => {}
            Some(done) => {
                let (to, rest) = (self.offset(inst.arg(0), done), self.binary(Sub, length, whole));
                let from = if inst.opcode == MemCopy { self.offset(inst.arg(1), done) } else { inst.arg(1) };
                let mem = inst.mem().with_align((inst.mem().align() | step).into());
                self.emit(Inst::new(inst.opcode, Type::VOID, [to.0, from.0, rest.0]).with_small(mem.to_field()));
            }
            None => self.move_in_loop(Type::I8, whole, length),
        }
        self.discard();
    }

    /// Copies or fills the pieces between two offsets, which are multiples of their size.
    fn move_in_loop(&mut self, ty: Type, start: Value, end: Value) {
        let (inst, size) = (self.inst, self.bytes(ty));
        let (mem, has_any) = (self.piece_mem(), self.compare(IntCond::Ne, start, end));
        let (mem, is_known) = (mem.with_align((mem.align() | size).into()), self.f.as_const(has_any));
        if is_known == Some(0) {
            return;
        }
        let fill = (inst.opcode == MemSet).then(|| self.fill(ty, inst.arg(1), None));
        let (head, exit) = (self.block(), self.block());
        let entry =
            if is_known.is_some() { self.jump(head) } else { self.branch(has_any, [head, exit], Likelihood::UNKNOWN) };
        self.label(head);
        let offset = self.phi(self.word);
        let at = |c: &mut Self, base: Value| c.emit(Inst::binary(PtrAdd, Type::PTR, base, offset));
        let piece = fill.unwrap_or_else(|| {
            let from = at(self, inst.arg(1));
            self.load(ty, from, 0, mem)
        });
        let to = at(self, inst.arg(0));
        self.store(piece, to, 0, mem);
        let next = self.binary_int(Add, offset, size.into());
        let has_more = self.compare(IntCond::Ne, next, end);
        let back = self.branch(has_more, [head, exit], Likelihood::UNKNOWN);
        self.label(exit);
        self.join(offset, [(start, entry), (next, back)]);
    }

    /// A byte repeated through a type, taken from the piece before if that is as good.
    fn fill(&mut self, ty: Type, byte: Value, before: Option<Value>) -> Value {
        match (before, self.f.as_const(byte)) {
            (Some(before), _) if self.ty(before).is_int() || self.ty(before) == ty => self.cast(Trunc, ty, before),
            (_, Some(byte)) if self.bytes(ty) > 8 => {
                let filled = self.s.bytes.reset(self.bytes(ty) as usize, byte as u8);
                self.check(filled);
                self.bytes_const(ty)
            }
            (_, Some(byte)) => self.int(ty, i64::from_le_bytes([byte as u8; 8])),
            _ => {
                let wide = self.cast(ZExt, ty, byte);
                self.binary_int(Mul, wide, (u64::MAX / 255) as i64)
            }
        }
    }
}
