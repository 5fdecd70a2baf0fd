//! Instructions on memory: loads, stores and atomics.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{Flags, Inst, Mem, Opcode, Ordering, RmwOp, Type, Value};

keywords! {
    static ORDERINGS: Ordering = {
        "unordered" => Ordering::Unordered, "monotonic" => Ordering::Monotonic, "acquire" => Ordering::Acquire,
        "release" => Ordering::Release, "acq_rel" => Ordering::AcqRel, "seq_cst" => Ordering::SeqCst,
    };

    static UPDATES: RmwOp = {
        "xchg" => RmwOp::Xchg, "add" => RmwOp::Add, "sub" => RmwOp::Sub, "and" => RmwOp::And, "nand" => RmwOp::Nand,
        "or" => RmwOp::Or, "xor" => RmwOp::Xor, "max" => RmwOp::SMax, "min" => RmwOp::SMin, "umax" => RmwOp::UMax,
        "umin" => RmwOp::UMin, "fadd" => RmwOp::FAdd, "fsub" => RmwOp::FSub, "fmax" => RmwOp::FMax,
        "fmin" => RmwOp::FMin,
    };
}

impl Parser<'_> {
    /// Takes `atomic` and `volatile`, and says whether the first was there.
    #[inline(always)]
    fn access_kind(&mut self) -> (bool, Mem) {
        if !matches!(self.src.peek(), b'a' | b'v') {
            return (false, Mem::default());
        }
        (self.src.eat("atomic"), if self.src.eat("volatile") { Mem::default().volatile() } else { Mem::default() })
    }

    /// Takes an optional `syncscope`, and an ordering.
    fn ordering(&mut self, mut mem: Mem) -> Result<Mem> {
        if self.src.eat("syncscope") {
            self.src.expect(b'(')?;
            if self.src.string()? == b"singlethread" {
                mem = mem.single_thread();
            }
            self.src.expect(b')')?;
        }
        Ok(mem.atomic(self.src.expect_keyword(&ORDERINGS, "an atomic ordering")?))
    }

    /// Takes an optional `, align N` of an access to a `ty`.
    #[inline]
    fn access_align(&mut self, mem: Mem, ty: Ty) -> Result<Mem> {
        let start = self.src.pos;
        if !mem.is_atomic()
            && self.src.sees(", align ")
            && let (digit @ (b'1' | b'2' | b'4' | b'8'), ..b'0') = (self.src.byte(start + 8), self.src.byte(start + 9))
        {
            self.src.advance(9);
            return Ok(mem.with_align((digit - b'0') as u64));
        }
        self.other_align(mem, ty)
    }

    fn other_align(&mut self, mem: Mem, ty: Ty) -> Result<Mem> {
        let size = if mem.is_atomic() { self.layout(ty)?.size } else { 0 };
        let align = if self.src.more() {
            self.src.expect_word("align")?;
            1 << self.src.alignment()?
        } else {
            size.max(1 << self.layout(ty)?.align_log2)
        };
        // No instruction, and no helper of a fixed size, makes it atomic.
        if align < size {
            return self.src.fail_at(self.body.place(), "an atomic access less aligned than its size is not supported");
        }
        Ok(mem.with_align(align))
    }

    /// Takes `, ptr P` and what follows it in a load or a store.
    #[inline(always)]
    fn access(&mut self, (atomic, mem): (bool, Mem), ty: Ty) -> Result<(Value, Mem)> {
        let pointer = if self.src.sees(", ptr %") {
            self.src.pos += 6;
            self.operand(Ty::PTR)?
        } else {
            self.src.expect(b',')?;
            self.value_of(Ty::PTR)?
        };
        let mem = if atomic { self.ordering(mem)? } else { mem };
        Ok((pointer, self.access_align(mem, ty)?))
    }

    /// The address and memory operand of one scalar of an aggregate.
    fn member_access(&mut self, ty: Ty, index: usize, pointer: Value, mem: Mem) -> Result<(Value, Mem)> {
        let scalar = self.scalars(ty)?.start + index;
        let offset = self.types.scalars[scalar].1;
        let address = self.add_offset(pointer, offset as i64, Flags::empty())?;
        Ok((address, mem.with_align(mem.align() as u64 | offset)))
    }

    #[inline]
    pub(super) fn load(&mut self) -> Result<Typed> {
        let (kind, ty) = (self.access_kind(), self.ty()?);
        let (pointer, mem) = self.access(kind, ty)?;
        let value = match ty.simple() {
            Some(simple) if ty != Ty::VOID => self.read(simple, pointer, mem)?,
            _ => self.each_member(ty, |parser, index, member| {
                let (pointer, mem) = parser.member_access(ty, index, pointer, mem)?;
                parser.read(member, pointer, mem)
            })?,
        };
        Ok(Typed { ty, value })
    }

    #[inline]
    pub(super) fn store(&mut self) -> Result<Typed> {
        let (kind, stored) = (self.access_kind(), self.typed()?);
        let (pointer, mem) = self.access(kind, stored.ty)?;
        if stored.ty.simple().is_some() {
            self.write(stored.value, pointer, mem)?;
            return Ok(Typed::VOID);
        }
        for index in 0..self.scalars(stored.ty)?.len() {
            let (pointer, mem) = self.member_access(stored.ty, index, pointer, mem)?;
            self.write(self.member(stored, index), pointer, mem)?;
        }
        Ok(Typed::VOID)
    }

    pub(super) fn fence(&mut self) -> Result<Typed> {
        let mem = self.ordering(Mem::default())?;
        self.emit(Inst::new(Opcode::Fence, Type::VOID, [0; 3]).with_small(mem.to_field())).map(|_| Typed::VOID)
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Typed> {
        self.src.eat("weak");
        let (_, mem) = self.access_kind();
        let pointer = self.value_of(Ty::PTR)?;
        self.src.expect(b',')?;
        let (ty, expected) = self.simple()?;
        self.src.expect(b',')?;
        let new = self.value_of(Ty::of(ty))?;
        let mem = self.ordering(mem)?;
        let ordering = match (mem.ordering(), self.ordering(mem)?.ordering()) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let mem = self.access_align(mem.atomic(ordering), Ty::of(ty))?;
        let inst = Inst::new(Opcode::CmpXchg, ty, [pointer.0, expected.0, new.0]).with_small(mem.to_field());
        let pair = self.types.tuple([ty, Type::I1]);
        self.emit_results(inst, pair)
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Typed> {
        let (_, mem) = self.access_kind();
        let Some(update) = self.src.keyword(&UPDATES) else {
            return self.src.unsupported(self.src.offset(), "atomic operation");
        };
        let pointer = self.value_of(Ty::PTR)?;
        self.src.expect(b',')?;
        let (ty, value) = self.simple()?;
        let mem = self.ordering(mem).and_then(|mem| self.access_align(mem, Ty::of(ty)))?;
        let inst = Inst::new(Opcode::AtomicRmw, ty, [pointer.0, value.0, update as u32]).with_small(mem.to_field());
        Ok(Typed::of(ty, self.emit(inst)?))
    }

    pub(super) fn variadic_argument(&mut self) -> Result<Typed> {
        let list = self.value_of(Ty::PTR)?;
        self.src.expect(b',')?;
        let ty = self.simple_type()?;
        Ok(Typed::of(ty, self.emit(Inst::unary(Opcode::VaArg, ty, list))?))
    }
}
