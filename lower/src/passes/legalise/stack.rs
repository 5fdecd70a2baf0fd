//! The frame: nothing asks more alignment of it than the stack has, and a by-value argument is a slot of its own.

use super::Cursor;
use crate::ir::{Block, CallKind, Inst, Mem, Opcode, Passing, SlotLayout, Type, Value, classes};
use crate::passes::backend::{MOST_SHORT_FRAME, SHORT_FRAME_LIMIT};
use crate::passes::frame::{MOST_BYTES, TOO_LARGE};
use crate::passes::views::{self, sig_of};
use Opcode::*;

impl Cursor<'_> {
    /// Rounds an integer or an address up to a multiple of `align`.
    pub fn round_up(&mut self, value: Value, align: u32) -> Value {
        let number = self.as_word(value);
        let number = self.binary_int(Add, number, i64::from(align) - 1);
        let number = self.binary_int(And, number, -i64::from(align));
        if self.ty(value) == Type::PTR { self.reinterpret(Type::PTR, number) } else { number }
    }

    /// Enlarges each slot that is more aligned than the stack, and rounds its address up on entry.
    pub(super) fn align_slots(&mut self) {
        let most = u32::from(self.target.stack_align);
        let (true, Some(first)) = (self.f.slots.iter().any(|slot| slot.align > most), self.f.first(Block(0))) else {
            return;
        };
        if self.lacks_rare() {
            return;
        }
        self.go_to(first);
        let values = self.f.value_count() as u32;
        let bases = self.build(self.f.slots.count(), &mut |c, index| match c.f.slots[index as usize] {
            SlotLayout { size, align } if align > most => {
                c.f.slots[index as usize] = SlotLayout { size: size.saturating_add(align - most), align: most };
                // A node of its own, since all the others that name the slot are about to be replaced.
                let address = c.f.add(Inst::new(StackAddr, Type::PTR, [index, 0, 0]));
                c.check(address).map_or(first, |address| c.round_up(address, align))
            }
            _ => first,
        });
        for value in (0..values).map(Value) {
            let Inst { opcode, words: [slot, offset, _], .. } = self.f[value];
            if opcode == StackAddr && self.part(bases, slot) != first {
                let address = self.offset(self.part(bases, slot), (offset as i32).into());
                self.forward(value, address);
            }
        }
    }

    /// Makes the size a word and a multiple of the stack's alignment, and takes more where more is asked.
    pub(super) fn expand_stack_alloc(&mut self) {
        let (size, align, most) = (self.inst.arg(0), self.inst.mem().align(), u32::from(self.target.stack_align));
        let bits = self.ty(size).bits().min(64);
        match self.small_const(size).map_or(0, |bytes| bytes as u64 & super::cursor::low_mask(bits)) {
            bytes if bytes > MOST_SHORT_FRAME.into() && self.word == Type::I16 => return self.fail(SHORT_FRAME_LIMIT),
            bytes if bytes > MOST_BYTES => return self.fail(TOO_LARGE),
            _ => {}
        }
        let rounding = self.f.view(size).cast::<classes::And>().map_or(size, |and| and.rhs());
        let is_rounded =
            self.ty(size) == self.word && self.f.as_const(rounding).is_some_and(|c| c % i64::from(most) == 0);
        if align > most || !is_rounded {
            let size = self.as_word(size);
            let size = self.binary_int(Add, size, align.saturating_sub(most).into());
            let size = self.round_up(size, most);
            let start =
                self.emit(Inst::unary(StackAlloc, Type::PTR, size).with_small(Mem::aligned(most.into()).to_field()));
            let address = if align > most { self.round_up(start, align) } else { start };
            self.finish(address);
        }
    }

    /// Copies each by-value argument to a new slot right before its call. The selector puts that slot where the callee
    /// looks for it.
    pub(super) fn copy_by_value_arguments(&mut self) {
        if self.lacks_rare() {
            return;
        }
        for call in (0..self.f.value_count() as u32).map(Value) {
            if self.f[call].opcode != Call || self.f.block_of(call) == Block::NONE {
                continue;
            }
            self.go_to(call);
            let mark = self.align_arguments();
            for index in 0..self.f.list(&self.inst).len() {
                let Some(&param) = self.f.signature(sig_of(&self.inst)).params.get(index) else { break };
                let is_in_place = self.inst.small == CallKind::MustTail as u16
                    && self.f.params.get(index) == Some(&self.f.list(&self.inst)[index]);
                if !param.passing.contains(Passing::BY_VALUE) || is_in_place {
                    continue;
                }
                let align = 1u32 << param.align_log2.min(15);
                let held = align.clamp(self.bytes(self.word), self.target.stack_align.into());
                let copy = self.slot(SlotLayout { size: param.size, align: held });
                let (source, length) = (self.f.list(&self.inst)[index], self.int(self.word, param.size.into()));
                let mem = Mem::aligned(align.min(self.bytes(self.word)).into());
                // The arguments of `memcpy` would lie over the copies.
                let mem = if self.target.stacks_arguments { mem.inline() } else { mem };
                self.emit(Inst::new(MemCopy, Type::VOID, [copy.0, source.0, length.0]).with_small(mem.to_field()));
                self.f.set_operand(call, 1 + index, copy);
                if self.inst.small == CallKind::Tail as u16 {
                    self.f.inst_mut(call).small = CallKind::Plain as u16;
                }
            }
            if let (Some(mark), Some(next)) = (mark, self.after(call)) {
                self.go_to(next);
                self.emit(Inst::unary(StackRestore, Type::VOID, mark));
            }
        }
    }

    /// Lowers the stack for a call whose arguments there are more aligned than it is, and gives the mark to restore.
    fn align_arguments(&mut self) -> Option<Value> {
        let call = self.f.view(self.at).cast::<views::Call>()?;
        let copies = call.signature().params.iter().filter(|param| param.passing.contains(Passing::BY_VALUE));
        let aligns =
            copies.map(|param| param.align_log2).chain(self.stacks_wide_vector(sig_of(&self.inst)).then_some(5));
        let (align, most) = (1 << aligns.max()?.min(15), i64::from(self.target.stack_align));
        (align > most && !call.is_of_kind(CallKind::MustTail)).then_some(())?;
        let mark = self.emit(Inst::new(StackSave, Type::PTR, [0; 3]));
        let address = self.as_word(mark);
        let excess = self.binary_int(And, address, align - most);
        self.emit(Inst::unary(StackAlloc, Type::PTR, excess).with_small(Mem::aligned(most as u64).to_field()));
        Some(mark)
    }
}
