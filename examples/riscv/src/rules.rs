//! What RV32IM selects as it is, and the rules that select it. The legaliser rewrites all else into this.

use crate::isa::{KINDS, ROLES, S0, SP, ZERO, rows};
use tablature_lower::authoring::backend::selection;
use tablature_lower::authoring::body::INCOMING;
use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::authoring::macros::rules;
use tablature_lower::authoring::select::hooks;
use tablature_lower::authoring::select::hooks::Register;
use tablature_lower::ir::formats::BinaryMem;

legality! {
    const ROWS;
    ICmp LShr AShr SDiv UDiv SRem URem [I8 I16]                         => Widen(I32);
    SMulH UMulH                        [I32]                            => Legal;
    ZExtLoad SExtLoad                  [INT]                            => Expand;
    Load Store                         [I1 I8 I16 I32 PTR] when ORDERED => Fenced;
    AtomicRmw CmpXchg                  [I8 I16 I32 PTR]                 => Helper;
    LandingPad                         [ALL]                            => Custom;
}

pub static LEGALITY: Legality =
    Legality { stack_align: 16, ..Legality::new(legality_table!(ROWS, BASE), crate::calls::ILP32.word) };

selection! { pub const RULES for crate::calls::ILP32: [ALL], hooks HOOKS; }

/// The names that patterns use.
mod pattern {
    pub use super::names::*;
    pub use tablature_lower::authoring::select::prelude::*;
}

hooks! { static HOOKS;
    maps {
        /// A condition that a branch has, and its code.
        Direct(IntCond): Eq => 0, Ne => 1, Slt => 4, Sge => 5, Ult => 6, Uge => 7;
        /// One that a branch has for swapped operands.
        Swapped(IntCond): Sgt => 4, Sle => 5, Ugt => 6, Ule => 7;
    }
    /// A value's register, or `zero` for a zero.
    z(s, value: Value) -> (register: Register) {
        Some(Register(if s.func.as_const(value) == Some(0) { ZERO.slot() } else { Selector::slot(value) }))
    }
    /// How many bits of a register lie above a value.
    spare(s, value: Value) -> (bits: i64) { Some((32 - s.bits(value)).into()) }
    /// Makes the function save `ra` below where `s0` points.
    frame_record(s) -> () {
        (s.body.needs_frame_pointer, s.body.has_calls) = (true, true);
        Some(())
    }
    /// Points a `va_list` at the first unnamed argument. The prologue has put those in registers below the others.
    va_start(s, list: Value) -> () {
        let started = s.own_placement().and_then(|taken| {
            let saved = 4 * crate::calls::ILP32.unnamed(&taken)[0].len() as u32;
            let first = s.stack_address(INCOMING, taken.stack.wrapping_sub(saved))?;
            let store = Inst::of(Opcode::Store, Type::VOID, &[first, list]);
            s.insert(s.root, store.with_field(BinaryMem::MEM, Mem::aligned(4)))
        });
        s.check(started).map(drop)
    }
}

// A narrow integer's upper bits are unspecified, so most rules serve every width.
rules! { ALL;
    addi:      Sum(x, Const(k)): Int                => Addi(out, x, k);
    add:       Sum(x, y): Int                       => Add(out, x, y);
    subi:      Sub(x, Const(k)): Int                => Addi(out, x, neg(k));
    sub:       Sub(x, y): Int                       => Sub(out, z(x), y);
    mul_shl:   Mul(x, Bit(k)): Int                  => Slli(out, x, k);
    mul:       Mul(x, y): Int                       => Mul(out, x, y);
    mulh:      SMulH(x, y): I32                     => Mulh(out, x, y);
    mulhu:     UMulH(x, y): I32                     => Mulhu(out, x, y);
    div:       SDiv(x, y): I32                      => Div(out, x, y);
    divu:      UDiv(x, y): I32                      => Divu(out, x, y);
    rem:       SRem(x, y): I32                      => Rem(out, x, y);
    remu:      URem(x, y): I32                      => Remu(out, x, y);

    andi:      And(x, Const(k)): Int                => Andi(out, x, k) gives Either;
    and:       And(x, y): Gpr                       => And(out, x, y) gives Either;
    ori:       Or(x, Const(k)): Int                 => Ori(out, x, k) gives Both;
    or:        Or(x, y): Gpr                        => Or(out, x, y) gives Both;
    xori:      Xor(x, Const(k)): Int                => Xori(out, x, k) gives Both;
    xor:       Xor(x, y): Gpr                       => Xor(out, x, y) gives Both;
    slli:      Shl(x, Amount(k)): Int               => Slli(out, x, k);
    sll:       Shl(x, y): Int                       => Sll(out, x, y);
    srli:      LShr(x, Amount(k)): I32              => Srli(out, x, k);
    srl:       LShr(x, y): I32                      => Srl(out, x, y);
    srai:      AShr(x, Amount(k)): I32              => Srai(out, x, k);
    sra:       AShr(x, y): I32                      => Sra(out, x, y);

    to_bool:   Trunc(x): I1                         => Andi(out, x, 1) gives Zeroed;
    trunc:     Trunc(x): Int                        => Same(x);
    anyext:    AnyExt(x): Int                       => Same(x);
    bitcast:   Bitcast(x): Gpr                      => Same(x);
    zext_none: ZExt(x @ Zeroed): Int                => Same(x) gives Zeroed;
    zext_byte: ZExt(x: Byte): Int                   => Andi(out, x, unsigned({-1}, x)) gives Zeroed;
    zext:      ZExt(x): Int                         => Slli(t, x, spare(x)), Srli(out, t, spare(x)) gives Zeroed;
    lb:        SExt(Load(Offset(a, k)): I8): Int    => Load.Sb(out, a, k);
    lh:        SExt(Load(Offset(a, k)): I16): Int   => Load.Sh(out, a, k);
    sext:      SExt(x): Int                         => Slli(t, x, spare(x)), Srai(out, t, spare(x));

    seqz:      ICmp(x, Const(0), {IntCond::Eq})     => Seqz(out, x) gives Zeroed;
    snez:      ICmp(x, Const(0), {IntCond::Ne})     => Snez(out, x) gives Zeroed;
    slti:      ICmp(x, Const(k), {IntCond::Slt})    => Slti(out, x, k) gives Zeroed;
    sltiu:     ICmp(x, Const(k), {IntCond::Ult})    => Sltiu(out, x, k) gives Zeroed;
    eq:        ICmp(x, y, {IntCond::Eq})            => Xor(t, x, y), Seqz(out, t) gives Zeroed;
    ne:        ICmp(x, y, {IntCond::Ne})            => Xor(t, x, y), Snez(out, t) gives Zeroed;
    slt:       ICmp(x, y, {IntCond::Slt})           => Slt(out, x, y) gives Zeroed;
    sgt:       ICmp(x, y, {IntCond::Sgt})           => Slt(out, z(y), x) gives Zeroed;
    sge:       ICmp(x, y, {IntCond::Sge})           => Slt(t, x, y), Xori(out, t, 1) gives Zeroed;
    sle:       ICmp(x, y, {IntCond::Sle})           => Slt(t, y, x), Xori(out, t, 1) gives Zeroed;
    ult:       ICmp(x, y, {IntCond::Ult})           => Sltu(out, x, y) gives Zeroed;
    ugt:       ICmp(x, y, {IntCond::Ugt})           => Sltu(out, z(y), x) gives Zeroed;
    uge:       ICmp(x, y, {IntCond::Uge})           => Sltu(t, x, y), Xori(out, t, 1) gives Zeroed;
    ule:       ICmp(x, y, {IntCond::Ule})           => Sltu(t, y, x), Xori(out, t, 1) gives Zeroed;
    select:    Select(c, x, y): Gpr
        => Slli(top, c, 31), Srai(mask, top, 31), Xor(both, x, z(y)), And(change, both, mask), Xor(out, change, z(y)) gives Both;

    load_at:   Load(Offset(a, k)): Gpr              => Load(out, a, k);
    load:      Load(p): Gpr                         => Load(out, p, 0);
    store_at:  Store(x, Offset(a, k)): Gpr          => Store(z(x), a, k);
    store:     Store(x, p): Gpr                     => Store(z(x), p, 0);
    fence:     Fence(_)                             => Fence(3, 3);
    allocate:  StackAlloc(x) where frame_pointer()  => Allocate(out, x);
    save:      StackSave() where frame_pointer()    => Mv(out, {SP.0});
    restore:   StackRestore(x) where frame_pointer() => Mv({SP.0}, x);
    thread:    ThreadLocalAddr()                    => Thread(out, word(it, 0));
    frame:     FrameAddr() where OwnFrame(it), frame_record()  => Mv(out, {S0.0});
    caller:    ReturnAddr() where OwnFrame(it), frame_record() => Load.W(out, {S0.0}, {-4});
    va_start:  VaStart(list)                        => Run(va_start(list));

    direct:    Branch(ICmp(x, y, Direct(c)))        => Bcond(c, z(x), z(y), taken);
    swapped:   Branch(ICmp(x, y, Swapped(c)))       => Bcond(c, z(y), z(x), taken);
    branch:    Branch(c)                            => Andi(t, c, 1), Bcond(1, t, {ZERO.0}, taken);
    table:     BranchTable(x)                       => Table(t, x);
    indirect:  BranchIndirect(p)                    => Jr(p);
    trap:      Trap()                               => Trap(word(it, 0));
    debug:     Breakpoint()                         => Ebreak();
    define:    FakeDef(): Gpr                       => Define(out);
    observe:   FakeUse(x): Gpr                      => Observe(x);
}
