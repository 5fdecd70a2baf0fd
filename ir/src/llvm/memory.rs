//! Instructions on memory and addresses.

use super::Parser;
use super::attributes::Protect;
use super::body::Typed;
use super::error::Result;
use super::types::{Shape, Ty};
use crate::{Block, Bytes, Flags, Inst, Mem, Opcode, Ordering, RmwOp, SlotLayout, Type, Value};

/// Offsets below this fold into the address of a symbol or a slot. Larger ones could overflow a relocation.
const MAX_FOLDED: u64 = 1 << 20;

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
    pub(super) fn alloca(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        let layout = self.layout(ty)?;
        let (mut align, mut count) = (1u32 << layout.align_log2.min(31), None);
        while self.src.more() {
            let at = self.src.offset();
            if self.src.eat("align") {
                align = 1 << self.src.alignment()?;
            } else if self.src.eat("addrspace") {
                self.default_address_space(at)?;
            } else {
                let (ty, value) = self.simple()?;
                if !ty.is_int() {
                    return self.wrong_type(at, Ty::of(ty), "an integer");
                }
                count = Some(self.resize(Opcode::ZExt, self.types.data.pointer, value)?);
            }
        }
        let needs = if layout.has_buffer || count.is_some() { Protect::WithBuffers } else { Protect::WithAnySlot };
        self.body.needs = self.body.needs.min(needs);
        let fixed = count.map_or(Some(1), |count| self.f.as_const(count));
        let size = fixed.and_then(|count| layout.size.checked_mul(count as u64)).filter(|&size| size < 1 << 30);
        let value = match size {
            Some(size) if self.body.block == Block(0) => {
                let slot = self.f.add_slot(SlotLayout { size: size.max(1) as u32, align })?;
                self.f.add(Inst::new(Opcode::StackAddr, Type::PTR, [slot.0, 0, 0]))?
            }
            _ => {
                let mem = Mem::aligned(align as u64);
                if mem.align() != align {
                    return self.src.fail_at(self.body.place(), "a dynamic `alloca` may be aligned to at most 32,768");
                }
                let bytes = match (size, count) {
                    (None, Some(count)) => self.scale(count, layout.size, Flags::empty())?,
                    _ => self.f.int(self.types.data.pointer, size.unwrap_or(layout.size) as i64)?,
                };
                self.emit(Inst::unary(Opcode::StackAlloc, Type::PTR, bytes).with_small(mem.to_field()))?
            }
        };
        Ok(Typed::of(Type::PTR, value))
    }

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
    fn member_access(&mut self, ty: Ty, index: usize, pointer: Value, mem: Mem) -> Result<(Value, u16)> {
        let scalar = self.scalars(ty)?.start + index;
        let offset = self.types.scalars[scalar].1;
        let address = self.add_offset(pointer, offset as i64, Flags::empty())?;
        Ok((address, mem.with_align(mem.align() as u64 | offset).to_field()))
    }

    #[inline]
    pub(super) fn load(&mut self) -> Result<Typed> {
        let (kind, ty) = (self.access_kind(), self.ty()?);
        let (pointer, mem) = self.access(kind, ty)?;
        let load = |ty, pointer: Value, mem| Inst::new(Opcode::Load, ty, [pointer.0, Bytes::NONE.0, 0]).with_small(mem);
        let value = match ty.simple() {
            Some(simple) if ty != Ty::VOID => self.emit(load(simple, pointer, mem.to_field()))?,
            _ => self.each_member(ty, |parser, index, member| {
                let (pointer, mem) = parser.member_access(ty, index, pointer, mem)?;
                parser.emit(load(member, pointer, mem))
            })?,
        };
        Ok(Typed { ty, value })
    }

    #[inline]
    pub(super) fn store(&mut self) -> Result<Typed> {
        let (kind, stored) = (self.access_kind(), self.typed()?);
        let (pointer, mem) = self.access(kind, stored.ty)?;
        let store = |value, pointer, mem| Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(mem);
        if stored.ty.simple().is_some() {
            self.emit(store(stored.value, pointer, mem.to_field()))?;
            return Ok(Typed::VOID);
        }
        for index in 0..self.scalars(stored.ty)?.len() {
            let (pointer, mem) = self.member_access(stored.ty, index, pointer, mem)?;
            self.emit(store(self.member(stored, index), pointer, mem))?;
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

    /// Takes the flags of a `getelementptr`.
    #[inline(always)]
    pub(super) fn element_flags(&mut self) -> Result<Flags> {
        let usual = if self.src.sees("inbounds nuw ") {
            self.src.advance(12);
            Flags::NUSW | Flags::NUW
        } else if self.src.eat("inbounds") {
            Flags::NUSW
        } else {
            Flags::empty()
        };
        Ok(usual | self.flags()?.flags)
    }

    /// What an index into `ty` counts, unless it picks a field. The first index counts `ty` itself.
    #[inline]
    pub(super) fn element_type(&mut self, ty: Ty, first: bool) -> Option<Ty> {
        if first {
            return Some(ty);
        }
        match self.types.shape(ty) {
            Some(Shape::Array { element, .. }) => Some(element),
            // A vector's lanes have no padding between them.
            _ => ty.simple().filter(|ty| ty.is_vector()).map(|ty| {
                let count = ty.lane().bytes(self.types.data.pointer).into();
                self.types.intern(Shape::Array { count, element: Ty::I8 })
            }),
        }
    }

    /// Takes the operands of a `getelementptr`. All constant indices add up to one offset, which is added last.
    pub(super) fn element_address(&mut self, flags: Flags) -> Result<Typed> {
        let mut ty = self.ty()?;
        let (mut shape, base) = if self.src.sees(", ptr %") {
            self.src.pos += 6;
            (Type::PTR, self.operand(Ty::PTR)?)
        } else {
            self.src.expect(b',')?;
            self.simple()?
        };
        if shape.lane() != Type::PTR {
            return self.wrong_type(self.body.place(), Ty::of(shape), "a pointer");
        }
        let (mut address, mut offset, mut first) = (base, 0i64, true);
        while self.src.more() {
            let at = self.src.offset();
            let element = self.element_type(ty, core::mem::take(&mut first));
            let (index_type, index) = self.index()?;
            if index_type.is_vector() && !self.same_shape(index_type, shape) {
                let vector = index_type.with_lane(Type::PTR).filter(|_| !shape.is_vector());
                let Some(vector) = vector else { return self.wrong_type(at, Ty::of(index_type), "as many lanes") };
                (shape, address) = (vector, self.emit(Inst::unary(Opcode::Splat, vector, address))?);
            }
            let step;
            (ty, step) = match (element, index) {
                (Some(element), Ok(0)) => (element, 0),
                (Some(Ty::I8), Ok(index)) => (Ty::I8, index),
                (Some(element), Ok(index)) => (element, index.wrapping_mul(self.layout(element)?.size as i64)),
                (None, Ok(index)) => self.field(at, ty, index as u64).map(|field| (field.ty, field.offset as i64))?,
                (Some(element), Err(index)) => {
                    let size = self.layout(element)?.size;
                    // With a constant part moved to the end, a partial sum is no longer known to stay in bounds.
                    let flags = if offset == 0 { flags } else { flags - Flags::NUSW };
                    address = self.add_index(address, index, size, flags)?;
                    (element, 0)
                }
                (None, Err(_)) => return self.src.fail_at(at, "only a constant can pick a field of a struct"),
            };
            offset = offset.wrapping_add(step);
        }
        let flags = if address == base { flags } else { flags - Flags::NUSW };
        Ok(Typed::of(shape, self.add_offset(address, offset, flags)?))
    }

    /// Takes an index: its type, and its number if that is known, else its value.
    #[inline(always)]
    fn index(&mut self) -> Result<(Type, Result<i64, Value>)> {
        if self.src.sees("inrange ") {
            self.src.advance(7);
        }
        let (at, ty) = (self.src.offset(), self.simple_type()?);
        match (ty, self.src.peek()) {
            (Type::I64, b'0'..=b'9' | b'-') => Ok((ty, Ok(self.src.integer()?))),
            (Type::I32, b'0'..=b'9' | b'-') => Ok((ty, Ok(self.src.integer()? as i32 as i64))),
            _ if !ty.lane().is_int() => self.wrong_type(at, Ty::of(ty), "an integer"),
            _ => {
                let value = self.operand(Ty::of(ty))?;
                Ok((ty, self.f.as_const(value).or_else(|| self.splat_number(value)).ok_or(value)))
            }
        }
    }

    /// The number in all lanes of a constant vector of `i32`.
    fn splat_number(&self, value: Value) -> Option<i64> {
        let inst =
            Some(&self.f[value]).filter(|inst| inst.opcode == Opcode::WideConst && inst.ty.lane() == Type::I32)?;
        let (first, rest) = self.f.bytes(Bytes(inst.words[0])).as_chunks().0.split_first()?;
        rest.iter().all(|lane| lane == first).then_some(i32::from_le_bytes(*first) as i64)
    }

    /// `index * size`, where `flags` are those of the address that it goes into.
    fn scale(&mut self, index: Value, size: u64, flags: Flags) -> Result<Value> {
        let ty = self.f[index].ty;
        let flags = flags & Flags::NUW | if flags.contains(Flags::NUSW) { Flags::NSW } else { Flags::empty() };
        let (opcode, factor) = match size & u64::MAX >> (64 - ty.lane_bits()) {
            1 => return Ok(index),
            size if size.is_power_of_two() => (Opcode::Shl, size.ilog2() as u64),
            size => (Opcode::Mul, size),
        };
        let factor = self.number(ty, factor as i128)?;
        self.emit(Inst::binary(opcode, ty, index, factor).with_flags(flags))
    }

    pub(super) fn add_index(&mut self, base: Value, index: Value, size: u64, flags: Flags) -> Result<Value> {
        if size == 0 {
            return Ok(base);
        }
        let (shape, ty) = (self.f[base].ty, self.f[index].ty);
        let index = self.resize(Opcode::SExt, self.offset_type(ty), index)?;
        let mut offset = self.scale(index, size, flags)?;
        if shape.is_vector() && !ty.is_vector() {
            offset = self.emit(Inst::unary(Opcode::Splat, self.offset_type(shape), offset))?;
        }
        self.emit(Inst::binary(Opcode::PtrAdd, shape, base, offset).with_flags(flags))
    }

    #[inline]
    pub(super) fn add_offset(&mut self, base: Value, offset: i64, flags: Flags) -> Result<Value> {
        let pointer = self.types.data.pointer;
        let wrap = |number: i64| if pointer == Type::I32 { number as i32 as i64 } else { number };
        let (inst, offset) = (self.f[base], wrap(offset));
        let folded = |old: i64| Some(old.wrapping_add(offset)).filter(|sum| sum.unsigned_abs() < MAX_FOLDED);
        match inst.opcode {
            _ if offset == 0 => return Ok(base),
            Opcode::SymbolAddr if let Some(sum) = folded(inst.int(1)) => {
                return Ok(self.f.symbol_addr(crate::Symbol(inst.words[0]), sum)?);
            }
            Opcode::StackAddr if let Some(sum) = folded(inst.words[1] as i32 as i64) => {
                return Ok(self.f.constant(Inst::new(Opcode::StackAddr, Type::PTR, [inst.words[0], sum as u32, 0]))?);
            }
            Opcode::Const => return Ok(self.f.int(Type::PTR, wrap(inst.int(0).wrapping_add(offset)))?),
            _ => {}
        }
        let offset = match inst.ty {
            Type::PTR => self.f.int(pointer, offset)?,
            shape => self.number(self.offset_type(shape), offset as i128)?,
        };
        self.emit(Inst::binary(Opcode::PtrAdd, inst.ty, base, offset).with_flags(flags))
    }
}
