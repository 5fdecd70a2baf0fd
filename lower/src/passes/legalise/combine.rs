//! Joins narrow loads, and narrow stores, of neighbouring bytes into one access, with a byte swap if they are the other way round.
//!
//! ```text
//!   zext(load p) << 8 | zext(load p + 1)        =>    bswap(load.i16 p)
//!   store 1, p; store 2, p + 1                  =>    store.i16 0x201, p
//! ```

use super::{Cursor, When};
use crate::ir::{Block, Function, Inst, Opcode, OutOfMemory, Traits, Type, TypeSet, Value};
use Opcode::{BSwap, Const, Copy, LShr, Load, Or, PtrAdd, Shl, StackAddr, Store, Trunc, ZExt};
use arrayvec::ArrayVec;

/// How far apart the accesses may be, for each of them.
const SPREAD: usize = 8;

/// An address as a pointer or a slot, and an offset.
type Place = ((Opcode, u32), i64);

/// A narrow store, and where its bytes come from: a constant, or a value from some byte on.
#[derive(Clone, Copy)]
struct Piece {
    store: Value,
    offset: i64,
    bytes: i64,
    source: Result<u64, (Value, i64)>,
}

/// Whether an instruction may end a run of accesses that can be joined.
#[inline(always)]
pub(super) fn may_combine(f: &Function, inst: &Inst) -> bool {
    let is_piece = |store: &Inst| {
        store.opcode == Store
            && matches!(f[store.arg(0)], Inst { opcode: Const | Trunc, ty: Type::I8 | Type::I16 | Type::I32, .. })
    };
    match inst.opcode {
        Or => matches!([0, 1].map(|at| f[inst.arg(at)].opcode), [ZExt | Shl, _] | [_, ZExt | Shl] | [Or, Or]),
        Store if is_piece(inst) => {
            let mut at = f.prev(f.id_of(inst)).unwrap_or(Value::NONE);
            for _ in 0..SPREAD * 3 / 4 {
                match f.with_prev(at) {
                    Some((inst, _)) if is_piece(inst) => return true,
                    Some((_, before)) => at = before,
                    None => break,
                }
            }
            false
        }
        _ => false,
    }
}

impl Cursor<'_> {
    /// Looks at what the scan has found, the latest first, so that a whole is met before its parts. Then does the scan's work for
    /// what is new.
    #[inline(never)]
    pub(super) fn combine_accesses(&mut self) -> Result<TypeSet, OutOfMemory> {
        let mut seen = 0;
        while let Some(value) = self.s.combinable.pop().filter(|_| self.error.is_none()) {
            let first = self.f.value_count() as u32;
            let joined = match self.f[value].opcode {
                _ if self.f.block_of(value) == Block::NONE => None,
                Or => self.combine_loads(value),
                _ => self.combine_stores(value),
            };
            for new in (first..self.f.value_count() as u32).map(Value).chain(joined.map(|()| value)) {
                seen |= 1 << self.ty(new).index();
                if self.needs_look(&self.f[new]) {
                    self.s.work.push(new)?;
                }
            }
        }
        Ok(TypeSet::from_bits(seen))
    }

    fn place(&self, pointer: Value) -> Place {
        let (mut base, mut offset) = (pointer, 0);
        for _ in 0..3 {
            let inst = &self.f[base];
            match (inst.opcode == PtrAdd).then(|| self.f.as_const(inst.arg(1))).flatten() {
                Some(bytes) if bytes.unsigned_abs() < 1 << 20 => (base, offset) = (inst.arg(0), offset + bytes),
                _ => break,
            }
        }
        match self.f[base] {
            Inst { opcode: StackAddr, words: [slot, more, _], .. } => {
                ((StackAddr, slot), offset + i64::from(more as i32))
            }
            _ => ((Copy, base.0), offset),
        }
    }

    /// Whether the target does an access of so many bytes at once, and gives its type.
    fn joined_type(&self, access: &Inst, bytes: u32, swaps: bool) -> Option<Type> {
        let ty = Type::int(8 * bytes).filter(|_| matches!(bytes, 2 | 4 | 8))?;
        let (part, is_aligned) = (ty.min(self.word), access.mem().align() >= bytes.min(self.bytes(self.word)));
        let is_legal = self.is_legal(access.opcode, part, if is_aligned { When::empty() } else { When::MISALIGNED });
        (is_legal && (!swaps || self.is_legal(BSwap, part.max(self.c_int()), When::empty()))).then_some(ty)
    }

    /// Notes the load that gives each byte of a value, moved up by some bytes. Bytes from `room` on must be none.
    fn find_bytes(&self, value: Value, at: u32, room: u32, loads: &mut [Value; 8], depth: u32) -> Option<()> {
        let inst = &self.f[value];
        (inst.ty.is_int() && (depth == 0 || inst.uses() == 1) && depth < 12).then_some(())?;
        let room = room.min(at + inst.ty.bits() / 8);
        match inst.opcode {
            Load if inst.ty == Type::I8 && inst.mem().is_simple() && at < room => {
                (core::mem::replace(loads.get_mut(at as usize)?, value) == Value::NONE).then_some(())
            }
            ZExt => self.find_bytes(inst.arg(0), at, room, loads, depth + 1),
            Shl if let Some(bits @ 0..64) = self.f.as_const(inst.arg(1)).filter(|bits| bits % 8 == 0) => {
                self.find_bytes(inst.arg(0), at + bits as u32 / 8, room, loads, depth + 1)
            }
            Or => (0..2).try_for_each(|side| self.find_bytes(inst.arg(side), at, room, loads, depth + 1)),
            _ => None,
        }
    }

    fn combine_loads(&mut self, root: Value) -> Option<()> {
        let mut all = [Value::NONE; 8];
        self.find_bytes(root, 0, 8, &mut all, 0)?;
        let low = all.iter().position(|&load| load != Value::NONE)?;
        let loads = &all[low..=all.iter().rposition(|&load| load != Value::NONE)?];
        (loads.len() > 1 && !loads.contains(&Value::NONE)).then_some(())?;
        let place = |load: Value| self.place(self.f[load].arg(0));
        let (base, start) = place(loads[0]);
        let step = [1, -1]
            .into_iter()
            .find(|step| (0..).zip(loads).all(|(at, &load)| place(load) == (base, start + at * step)))?;
        let lowest = self.f[if step > 0 { loads[0] } else { loads[loads.len() - 1] }];
        let ty = self.joined_type(&lowest, loads.len() as u32, step < 0)?;
        // The new load takes the place of the last, so nothing may write between the first and that.
        let before = core::iter::successors(self.f.prev(root), |&at| self.f.prev(at)).take(SPREAD * loads.len());
        let is_barrier = |it: &Inst| it.opcode.traits().contains(Traits::STORES) || it.mem().is_atomic();
        let mut met = before
            .skip_while(|at| !loads.contains(at))
            .take_while(|&at| !is_barrier(&self.f[at]))
            .filter(|at| loads.contains(at));
        let last = met.next()?;
        met.nth(loads.len() - 2)?;
        self.go_to(last);
        let mut value = self.load(ty, lowest.arg(0), 0, lowest.mem());
        self.go_to(root);
        if step < 0 {
            value = self.unary(BSwap, value);
        }
        let (old, value) = (self.inst, self.cast(ZExt, self.inst.ty, value));
        let value = self.binary_int(Shl, value, 8 * low as i64);
        self.finish(value);
        (0..2).for_each(|side| self.remove_unread(old.arg(side), 12));
        Some(())
    }

    /// Removes what only an access that has been replaced was made of.
    fn remove_unread(&mut self, value: Value, depth: u32) {
        let inst = self.f[value];
        let is_part = matches!(inst.opcode, Or | Shl | LShr | ZExt | Trunc | PtrAdd)
            || inst.opcode == Load && inst.mem().is_simple();
        if is_part && inst.uses() == 0 && depth > 0 && self.f.block_of(value) != Block::NONE && self.error.is_none() {
            self.f.remove(value);
            (0..inst.opcode.values()).for_each(|at| self.remove_unread(inst.arg(at), depth - 1));
        }
    }

    fn piece(&self, store: Value, offset: i64) -> Option<Piece> {
        let value = &self.f[self.f[store].arg(0)];
        let source = match value.opcode {
            _ if !matches!(value.ty, Type::I8 | Type::I16 | Type::I32) => return None,
            Const => Ok(value.int(0) as u64 & super::cursor::low_mask(value.ty.bits())),
            Trunc => {
                let whole = &self.f[value.arg(0)];
                let bits = (whole.opcode == LShr).then(|| self.f.as_const(whole.arg(1))).flatten();
                Err(bits
                    .filter(|bits| bits % 8 == 0 && *bits > 0)
                    .map_or((value.arg(0), 0), |bits| (whole.arg(0), bits / 8)))
            }
            _ => return None,
        };
        Some(Piece { store, offset, bytes: (value.ty.bits() / 8).into(), source })
    }

    /// Joins a store with some before it, which only stores to other bytes from the same base lie between.
    fn combine_stores(&mut self, last: Value) -> Option<()> {
        let mut pieces = ArrayVec::<Piece, 8>::new();
        let (mut written, mut base, mut at, mut patience) = (ArrayVec::<(i64, i64), 12>::new(), None, last, SPREAD / 2);
        while patience > 0 {
            let inst = &self.f[at];
            if inst.opcode == Store && inst.mem().is_simple() {
                let ((own, offset), bytes) = (self.place(inst.arg(1)), i64::from(self.bytes(self.ty(inst.arg(0)))));
                let is_apart = written.iter().all(|&(from, to)| to <= offset || offset + bytes <= from);
                if *base.get_or_insert(own) != own || !is_apart || written.try_push((offset, offset + bytes)).is_err() {
                    break;
                }
                self.piece(at, offset).into_iter().for_each(|piece| _ = pieces.try_push(piece));
                patience = SPREAD / 2;
            } else if inst.opcode.traits().intersects(Traits::LOADS | Traits::ACTS) {
                break;
            } else {
                patience -= 1;
            }
            let Some(before) = self.f.prev(at) else { break };
            at = before;
        }
        let own = *pieces.first().filter(|it| it.store == last && pieces.len() > 1)?;
        let mut windows = [8, 4, 2]
            .into_iter()
            .filter(|&bytes| bytes > own.bytes && bytes <= self.bytes(self.word).into())
            .collect::<ArrayVec<i64, 3>>()
            .into_iter();
        windows.find_map(|bytes| {
            let mut starts =
                pieces.iter().map(|it| it.offset).filter(|start| (*start..start + bytes).contains(&own.offset));
            starts.find_map(|start| self.join_stores(&pieces, start, bytes))
        })
    }

    /// Replaces the pieces that fill some bytes by one store, in the place of the latest, which comes first.
    fn join_stores(&mut self, all: &[Piece], start: i64, bytes: i64) -> Option<()> {
        let pieces = || all.iter().filter(|it| it.offset >= start && it.offset + it.bytes <= start + bytes);
        (pieces().map(|it| it.bytes).sum::<i64>() == bytes && pieces().next()?.store == all[0].store).then_some(())?;
        let lowest = *pieces().find(|it| it.offset == start)?;
        let (source, swaps) = match lowest.source {
            Ok(_) => {
                let bits =
                    pieces().try_fold(0, |bits, it| Some(bits | it.source.ok()? << (8 * (it.offset - start))))? as i64;
                // A constant of over 32 bits takes instructions of its own.
                (bytes < 8 || i32::try_from(bits).is_ok() || pieces().count() > 3).then_some((Ok(bits), false))?
            }
            Err((whole, first)) => {
                let runs = |step: i64| {
                    pieces().all(|it| {
                        (step > 0 || it.bytes == 1) && it.source == Err((whole, first + step * (it.offset - start)))
                    })
                };
                let swaps = [false, true].into_iter().find(|&swaps| runs(if swaps { -1 } else { 1 }))?;
                let from = if swaps { first + 1 - bytes } else { first };
                (from + bytes <= (self.ty(whole).bits() / 8).into()).then_some((Err((whole, from)), swaps))?
            }
        };
        let store = self.f[lowest.store];
        let ty = self.joined_type(&store, bytes as u32, swaps)?;
        self.go_to(all[0].store);
        let value = match source {
            Ok(bits) => self.int(ty, bits),
            Err((whole, from)) => {
                let moved = self.binary_int(LShr, whole, 8 * from);
                let value = self.cast(Trunc, ty, moved);
                if swaps { self.unary(BSwap, value) } else { value }
            }
        };
        self.store(value, store.arg(1), 0, store.mem());
        // A debugger must not stop between the first piece's line and this.
        let (joined, location) = (self.f.prev(self.at)?, self.f.location(pieces().next_back()?.store));
        self.f.locations.get_mut(joined.index()).into_iter().for_each(|own| *own = location.0);
        for piece in pieces().filter(|_| self.error.is_none()).collect::<ArrayVec<_, 8>>() {
            let old = self.f[piece.store];
            self.f.remove(piece.store);
            (0..2).for_each(|at| self.remove_unread(old.arg(at), 3));
        }
        Some(())
    }
}
