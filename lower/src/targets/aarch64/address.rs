//! Address modes: which arithmetic an access takes over, and which accesses make pairs.
//!
//! A memory operand has a base, an index, a [`Mode`] and an offset. It has an index or an offset, never both. A base
//! of [`PAGE`] has the id of a `symboladdr` in its upper bytes.

use crate::ir::{Opcode, Ordering, Symbol, Type, Value};
use crate::isa::aarch64::*;
use crate::passes::select::Selector;
use crate::passes::select::hooks::Address;
use crate::records::body::{MachineInst, Marks, VIRTUAL};
use tablature_isa_macros::machine::{Effects, Family, Reg};

const NO_REGISTER: u32 = Reg::NONE.slot();
pub(super) const PAGE: Reg = Reg(0xf3);

bitflags::bitflags! {
    /// The third slot of a memory operand.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Mode: u32 {
        /// The index counts elements, not bytes.
        const SCALED = 1;
        /// The index has 32 bits.
        const WORD = 2;
        /// And those are signed.
        const SIGNED = 4;
        /// The access must stay an instruction of its own.
        const ALONE = 8;
    }
}

/// Whether a symbol is reached from the page of the code. One that may be null is not.
pub(super) fn is_direct(target: &crate::passes::backend::Target, module: &crate::ir::Module, symbol: Symbol) -> bool {
    target.is_local(module, symbol) && !module.get(symbol).is_some_and(crate::ir::SymbolData::may_be_null)
}

/// The farthest from a symbol that a relocation's addend goes.
pub(super) const NEAR: u64 = 1 << 20;

/// The address of a load or store, unless that is ordered.
#[inline(always)]
pub(super) fn of(s: &Selector<'_>, access: Value) -> Option<Address> {
    let inst = &s.func[access];
    match s.plain_address(inst.arg(usize::from(inst.opcode == Opcode::Store))).filter(|_| inst.mem().is_simple()) {
        Some((base, offset)) => Some(Address([Selector::slot(base), NO_REGISTER, 0, offset as u32])),
        None => of_any(s, access),
    }
}

/// The same address, from a pointer that it shares with its neighbours if no offset reaches it.
#[inline(always)]
pub(super) fn nearer(s: &mut Selector<'_>, access: Value, address: Address) -> Option<Address> {
    let Address([base, _, mode, offset]) = address;
    let is_far = (4096..1 << 24).contains(&offset) && Reg::of(base) == VIRTUAL && s.target.tuning().is_some();
    if !is_far {
        return Some(address);
    }
    let (ty, offset) = (s.func.controlling_type(&s.func[access]), i64::from(offset));
    let reaches = |rest| (super::tuning::TUNING.has_mode)(ty, 0, rest);
    // One `add` takes the upper twelve bits.
    let rounded = if reaches(offset & 0xfff) { offset & !0xfff } else { offset };
    let found =
        if reaches(offset) { None } else { s.try_to(|s| s.anchor(Value(base >> 8), offset, rounded, reaches))? };
    Some(found.map_or(address, |(anchor, rest)| Address([Selector::slot(anchor), NO_REGISTER, mode, rest as u32])))
}

#[inline(never)]
fn of_any(s: &Selector<'_>, access: Value) -> Option<Address> {
    let (inst, mem) = (&s.func[access], s.func[access].mem());
    let (pointer, ty) =
        if inst.opcode == Opcode::Store { (inst.arg(1), s.func[inst.arg(0)].ty) } else { (inst.arg(0), inst.ty) };
    let bytes = || mem.narrow_bytes().unwrap_or(ty.bytes(Type::I64));
    let mut mode = Mode::empty();
    if !mem.is_simple() {
        (mem.ordering() <= Ordering::Monotonic).then_some(())?;
        mode = Mode::ALONE;
    }
    let (base, offset) = s.strip_offset(pointer, 0);
    let inst = &s.func[base];
    match inst.opcode {
        Opcode::PtrAdd
            if offset == 0 && s.is_near(base) && !s.is_needed(base) && s.func.as_const(inst.arg(1)).is_none() =>
        {
            let (index, how) = index(s, inst.arg(1), bytes());
            return Some(Address([Selector::slot(inst.arg(0)), Selector::slot(index), (mode | how).bits(), 0]));
        }
        Opcode::SymbolAddr => {
            let (symbol, total) = (Symbol(inst.words[0]), offset.wrapping_add(inst.int(1)));
            let align_log2 = s.module.get(symbol).map_or(0, |it| total.trailing_zeros().min(it.align_log2.into()));
            if is_direct(s.target, s.module, symbol) && total.unsigned_abs() < NEAR && bytes().ilog2() <= align_log2 {
                return Some(Address([base.0 << 8 | PAGE.slot(), NO_REGISTER, Mode::ALONE.bits(), total as u32]));
            }
        }
        _ => {}
    }
    let (base, offset) = s.frame_base(base, offset).map_or((Selector::slot(base), offset), |(base, at)| (base.0, at));
    Some(Address([base, NO_REGISTER, mode.bits(), offset as u32]))
}

fn index(s: &Selector<'_>, mut index: Value, bytes: u32) -> (Value, Mode) {
    let (mut mode, inst) = (Mode::empty(), &s.func[index]);
    if inst.opcode == Opcode::Shl && s.func.as_const(inst.arg(1)) == Some(bytes.ilog2().into()) && s.is_near(index) {
        (index, mode) = (inst.arg(0), Mode::SCALED);
    }
    let inst = &s.func[index];
    let is_extension = matches!(inst.opcode, Opcode::ZExt | Opcode::SExt) && s.func[inst.arg(0)].ty == Type::I32;
    if is_extension && !s.is_needed(index) && (s.is_near(index) || inst.uses() == 1) {
        mode.set(Mode::SIGNED, inst.opcode == Opcode::SExt);
        return (inst.arg(0), mode | Mode::WORD);
    }
    (index, mode)
}

/// What a `Load` or `Store` does at one size.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Access {
    /// The logarithm of its bytes.
    log2: u8,
    is_store: bool,
    /// The row that does it twice, or `u16::MAX`.
    pair: u16,
}

impl Access {
    const fn all<const N: usize>(family: &Family, pair: &Family, is_store: bool) -> [Access; N] {
        let (loads, pairs): ([u16; N], [u16; N]) = (rows::Ldr.like(family), pair.like(family));
        let (mut all, mut at) = ([Access { log2: 0, is_store, pair: 0 }; N], 0);
        while at < N {
            (all[at].log2, all[at].pair) = (KINDS[ROLES[loads[at] as usize].kinds[2] as usize].field.shift, pairs[at]);
            at += 1;
        }
        all
    }

    #[inline(always)]
    fn of(row: u16) -> Option<Access> {
        const LOADS: [Access; rows::Load.sizes.len()] = Access::all(&rows::Load, &rows::LoadPair, false);
        const STORES: [Access; rows::Store.sizes.len()] = Access::all(&rows::Store, &rows::StorePair, true);
        let find = |all: &[Access], first: u16| all.get(usize::from(row.wrapping_sub(first))).copied();
        find(&LOADS, rows::Load.first).or_else(|| find(&STORES, rows::Store.first))
    }

    fn pair_reaches(self, offset: i32) -> bool {
        offset.trailing_zeros() >= self.log2.into() && (-64..64).contains(&(offset >> self.log2))
    }
}

/// The logarithm of the bytes that a `Load` or `Store` moves.
#[inline(always)]
pub(super) fn log2(row: u16) -> u8 {
    Access::of(row).map_or(0, |access| access.log2)
}

/// How many instructions apart two accesses may be and become a pair.
const WINDOW: usize = 6;

/// Joins accesses of neighbours. Of a block's instructions, last first, a later load moves up and an earlier store down.
pub(super) fn pair(target: &crate::passes::backend::Target, insts: &mut [MachineInst]) {
    // By a hash of its row and base, the low bits of the place of the access that was met last.
    let mut places = [u8::MAX / 2; 16];
    for at in 0..insts.len() {
        let (row, base) = (insts[at].row, insts[at].slots[1]);
        if Access::of(row).is_some() {
            let place = &mut places[((base >> 8) + u32::from(row)) as usize % 16];
            let distance = usize::from((at as u8).wrapping_sub(core::mem::replace(place, at as u8)));
            if (1..=WINDOW).contains(&distance)
                && let [later, before @ ..] = &mut insts[at.saturating_sub(distance)..]
            {
                pair_with(target, later, before);
            }
        }
    }
}

#[inline(never)]
fn pair_with(target: &crate::passes::backend::Target, later: &mut MachineInst, before: &mut [MachineInst]) {
    let plain =
        |inst: &MachineInst| Access::of(inst.row).filter(|_| inst.slots[2] == NO_REGISTER && inst.slots[3] == 0);
    let Some(access) = plain(later).filter(|_| !later.marks.contains(Marks::DEAD) && !target.has_exact_locations)
    else {
        return;
    };
    let Some(row) = Some(access.pair).filter(|&row| row != u16::MAX) else { return };
    let [reg, base, _, _, offset, ..] = later.slots;
    let (bytes, offset) = (1 << access.log2, offset as i32);
    // A load passes what does not touch its own element, and a store what touches neither neighbour.
    let (from, to) = if access.is_store { (offset - bytes, offset + 2 * bytes) } else { (offset, offset + bytes) };
    let hinders = Effects::STORES | Effects::ACTS | if access.is_store { Effects::LOADS } else { Effects::empty() };
    for other in before.iter_mut().take(WINDOW).filter(|other| !other.marks.contains(Marks::DEAD)) {
        let (beside, at) = (plain(other).filter(|_| other.slots[1] == base), other.slots[4] as i32);
        if beside.is_some()
            && other.row == later.row
            && at.abs_diff(offset) == bytes as u32
            && access.pair_reaches(at.min(offset))
        {
            let [first, second] = if at < offset { [other.slots[0], reg] } else { [reg, other.slots[0]] };
            // It counts as the earlier of the two, so that a debugger does not stop between them.
            later.origin = other.origin;
            let (stays, goes) = if access.is_store { (later, other) } else { (other, later) };
            (stays.row, stays.slots) = (row, [first, second, base, NO_REGISTER, 0, at.min(offset) as u32, 0, 0]);
            goes.marks |= Marks::DEAD;
            return;
        }
        let is_apart = beside.is_some_and(|it| at >= to || at + (1 << it.log2) <= from);
        if !is_apart
            && (target.backend.roles[other.row as usize].effects.intersects(hinders)
                || other.marks.contains(Marks::KEEP))
        {
            return;
        }
    }
}
