//! Address modes: which arithmetic an access takes over, and, once the frame is known, which instructions do it.
//!
//! A memory operand has a base, an index, a [`Mode`] and an offset. It has an index or an offset, never both. A base
//! of [`PAGE`] has the id of a `symboladdr` in its upper bytes.

use super::emit::{SCRATCH, put, put_for};
use super::{constants, platform::*};
use crate::ir::{Opcode, Ordering, Symbol, Type, Value};
use crate::isa::aarch64::*;
use crate::passes::emit::Emitter;
use crate::passes::emit::steps::UNEXPANDED;
use crate::passes::select::Selector;
use crate::passes::select::hooks::Address;
use crate::records::body::MachineInst;
use crate::records::body::Marks;
use crate::records::error::Result;
use tablature_isa_macros::machine::{Effects, Family, Reg, Size};

const NO_REGISTER: u32 = Reg::NONE.slot();
const PAGE: Reg = Reg(0xf3);

bitflags::bitflags! {
    /// The third slot of a memory operand.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Mode: u32 {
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

/// Emits a `Load` or a `Store`.
pub(super) fn access(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [reg, base, index, mode, offset, ..] = inst.slots;
    Access::of(inst.row).ok_or(UNEXPANDED)?.emit(e, Reg::of(reg), [base, index, mode, offset])
}

/// Emits a `LoadPair` or a `StorePair`.
pub(super) fn access_pair(e: &mut Emitter<'_>, row: u16, regs: [Reg; 2], [base, .., offset]: [u32; 4]) -> Result<()> {
    Access::of_pair(row).ok_or(UNEXPANDED)?.twice(e, regs, e.address(base, offset as i32))
}

/// A load or store at some size: its place among the sizes of `Ldr`, times two, plus one for a store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Access(u8);

const fn place(size: Size) -> usize {
    (rows::Ldr.at(size) - rows::Ldr.first) as usize
}

/// For each size of `Ldr`: the logarithm of its bytes, and its place among the sizes of `Ldp`, if it has one.
static SIZES: [(u8, Option<u8>); 14] = {
    let (mut sizes, mut at) = ([(0, None); 14], 0);
    while at < sizes.len() {
        sizes[at].0 = KINDS[ROLES[rows::Ldr.first as usize + at].kinds[2] as usize].field.shift;
        if at < rows::Ldp.sizes.len() {
            sizes[place(rows::Ldp.sizes[at])].1 = Some(at as u8);
        }
        at += 1;
    }
    sizes
};

impl Access {
    pub const fn load(size: Size) -> Access {
        Access(2 * place(size) as u8)
    }

    pub const fn as_store(self) -> Access {
        Access(self.0 | 1)
    }

    /// That of a `Load` or `Store` row.
    #[inline(always)]
    pub const fn of(row: u16) -> Option<Access> {
        match (row.wrapping_sub(rows::Load.first) as usize, row.wrapping_sub(rows::Store.first) as usize) {
            (size, _) if size < rows::Load.sizes.len() => Some(Access(2 * size as u8)),
            (_, size) if size < rows::Store.sizes.len() => Some(Access(2 * size as u8 + 1)),
            _ => None,
        }
    }

    /// That of each half of a `LoadPair` or `StorePair` row.
    pub fn of_pair(row: u16) -> Option<Access> {
        let find = |first: u16| SIZES.iter().position(|size| size.1.is_some_and(|at| first + u16::from(at) == row));
        match usize::from(row.wrapping_sub(rows::StorePair.first)) < rows::StorePair.sizes.len() {
            true => Some(Access(2 * find(rows::StorePair.first)? as u8 + 1)),
            false => Some(Access(2 * find(rows::LoadPair.first)? as u8)),
        }
    }

    const fn is_store(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    fn log2(self) -> u32 {
        SIZES[self.0 as usize / 2].0.into()
    }

    /// Its row in the one of two families that goes its way.
    #[inline(always)]
    fn row(self, load: &Family, store: &Family) -> u16 {
        (if self.is_store() { store.first } else { load.first }) + u16::from(self.0 / 2)
    }

    #[inline(always)]
    fn pair_row(self, load: &Family, store: &Family) -> Option<u16> {
        Some(if self.is_store() { store.first } else { load.first } + u16::from(SIZES[self.0 as usize / 2].1?))
    }

    /// The row that takes this offset as it is.
    #[inline(always)]
    fn row_for(self, offset: i32) -> Option<u16> {
        if (offset as u32).rotate_right(self.log2()) < 1 << 12 {
            Some(self.row(&rows::Ldr, &rows::Str))
        } else {
            (-256..256).contains(&offset).then(|| self.row(&rows::Ldur, &rows::Stur))
        }
    }

    fn pair_reaches(self, offset: i32) -> bool {
        offset.trailing_zeros() >= self.log2() && (-64..64).contains(&(offset >> self.log2()))
    }

    /// Emits it for a memory operand.
    #[inline(always)]
    pub fn emit(self, e: &mut Emitter<'_>, reg: Reg, [base, index, mode, offset]: [u32; 4]) -> Result<()> {
        let mode = Mode::from_bits_retain(mode);
        if Reg::of(base) == PAGE {
            let symbol = Symbol(e.func[Value(base >> 8)].words[0]);
            return self.at_page(e, reg, crate::Referent::Symbol(symbol), (offset as i32).into());
        }
        if index == NO_REGISTER {
            let (base, offset) = e.address(base, offset as i32);
            return if mode.is_empty() {
                self.near_another(e, reg, base, offset)
            } else {
                self.alone(e, reg, base, offset)
            };
        }
        let row = match (mode.contains(Mode::WORD), mode.contains(Mode::SCALED)) {
            (false, false) => self.row(&rows::LdrR, &rows::StrR),
            (false, true) => self.row(&rows::LdrRs, &rows::StrRs),
            (true, false) => self.row(&rows::LdrRe, &rows::StrRe),
            (true, true) => self.row(&rows::LdrRes, &rows::StrRes),
        };
        put(e, row, [reg.slot(), base, index, mode.contains(Mode::SIGNED).into()])
    }

    /// Emits it for an aligned address that the linker gives.
    pub fn at_page(self, e: &mut Emitter<'_>, reg: Reg, referent: crate::Referent, addend: i64) -> Result<()> {
        const LOW: [u16; 5] =
            [LDST8_ABS_LO12_NC, LDST16_ABS_LO12_NC, LDST32_ABS_LO12_NC, LDST64_ABS_LO12_NC, LDST128_ABS_LO12_NC];
        put_for(e, rows::Adrp.first, [SCRATCH], (ADR_PREL_PG_HI21, referent, addend))?;
        put_for(
            e,
            self.row(&rows::Ldr, &rows::Str),
            [reg.slot(), SCRATCH],
            (LOW[self.log2() as usize], referent, addend),
        )
    }

    /// Emits it at any offset, by itself.
    #[inline(always)]
    fn alone(self, e: &mut Emitter<'_>, reg: Reg, base: Reg, offset: i32) -> Result<()> {
        match self.row_for(offset) {
            Some(row) => put(e, row, [reg.slot(), base.slot(), offset as u32]),
            None => self.far(e, reg, base, offset),
        }
    }

    #[cold]
    fn far(self, e: &mut Emitter<'_>, reg: Reg, base: Reg, offset: i32) -> Result<()> {
        match self.row_for(offset & 0xfff).filter(|_| offset.unsigned_abs() < 0xff_f000) {
            Some(row) => {
                constants::add(e, Reg::of(SCRATCH), base, (offset & !0xfff).into())?;
                put(e, row, [reg.slot(), SCRATCH, offset as u32 & 0xfff])
            }
            None => {
                constants::int(e, Reg::of(SCRATCH), offset as u64)?;
                put(e, self.row(&rows::LdrR, &rows::StrR), [reg.slot(), base.slot(), SCRATCH])
            }
        }
    }

    /// Emits it at any offset, as a pair with the instruction before if that is its neighbour.
    #[inline(always)]
    pub fn near_another(self, e: &mut Emitter<'_>, reg: Reg, base: Reg, offset: i32) -> Result<()> {
        let [end, kind, other, other_offset, ..] = e.state;
        let own_kind = u32::from(self.0) << 8 | base.slot();
        let (step, low) = (offset.wrapping_sub(other_offset as i32), offset.min(other_offset as i32));
        if (end, kind) == (e.offset(), own_kind)
            && step.unsigned_abs() == 1 << self.log2()
            && end > e.barrier
            && (self.is_store() || other != base.slot() && other != reg.slot())
            && let Some(row) = self.pair_row(&rows::Ldp, &rows::Stp).filter(|_| self.pair_reaches(low))
        {
            e.code.bytes.truncate(end as usize - 4);
            (e.code.instructions, e.state[0]) = (e.code.instructions - 1, 0);
            let [first, second] = if step > 0 { [other, reg.slot()] } else { [reg.slot(), other] };
            return put(e, row, [first, second, base.slot(), low as u32]);
        }
        (e.state[0], e.state[1], e.state[2], e.state[3]) = (e.offset() + 4, own_kind, reg.slot(), offset as u32);
        self.alone(e, reg, base, offset)
    }

    /// Emits it twice, for two registers and the elements from a base and an offset on.
    pub fn twice(self, e: &mut Emitter<'_>, regs: [Reg; 2], (base, offset): (Reg, i32)) -> Result<()> {
        if let Some(row) = self.pair_row(&rows::Ldp, &rows::Stp).filter(|_| self.pair_reaches(offset)) {
            return put(e, row, [regs[0].slot(), regs[1].slot(), base.slot(), offset as u32]);
        }
        // A load into the base comes last.
        let order = if regs[0] == base { [1, 0] } else { [0, 1] };
        order.into_iter().try_for_each(|half| self.alone(e, regs[half], base, offset + ((half as i32) << self.log2())))
    }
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
    let Some(row) = access.pair_row(&rows::LoadPair, &rows::StorePair) else { return };
    let [reg, base, _, _, offset, ..] = later.slots;
    let (bytes, offset) = (1 << access.log2(), offset as i32);
    // A load passes what does not touch its own element, and a store what touches neither neighbour.
    let (from, to) = if access.is_store() { (offset - bytes, offset + 2 * bytes) } else { (offset, offset + bytes) };
    let hinders = Effects::STORES | Effects::ACTS | if access.is_store() { Effects::LOADS } else { Effects::empty() };
    for other in before.iter_mut().take(WINDOW).filter(|other| !other.marks.contains(Marks::DEAD)) {
        let (beside, at) = (plain(other).filter(|_| other.slots[1] == base), other.slots[4] as i32);
        if beside == Some(access) && at.abs_diff(offset) == bytes as u32 && access.pair_reaches(at.min(offset)) {
            let [first, second] = if at < offset { [other.slots[0], reg] } else { [reg, other.slots[0]] };
            let (stays, goes) = if access.is_store() { (later, other) } else { (other, later) };
            (stays.row, stays.slots) = (row, [first, second, base, NO_REGISTER, 0, at.min(offset) as u32, 0, 0]);
            goes.marks |= Marks::DEAD;
            return;
        }
        let is_apart = beside.is_some_and(|it| at >= to || at + (1 << it.log2()) <= from);
        if !is_apart
            && (target.backend.roles[other.row as usize].effects.intersects(hinders)
                || other.marks.contains(Marks::KEEP))
        {
            return;
        }
    }
}
