//! What MSP430 selects as it is, and the rules that select it. The legaliser rewrites all else into this.

use crate::calls::{EABI, HELPERS};
use crate::isa::{KINDS, R4, ROLES, SP, rows};
use tablature_lower::authoring::backend::selection;
use tablature_lower::authoring::body::INCOMING;
use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::authoring::macros::rules;
use tablature_lower::authoring::select::hooks;
use tablature_lower::ir::formats::BinaryMem;

legality! {
    const ROWS;
    SDiv UDiv SRem URem                   [INT] when REDUCIBLE         => Expand;
    Mul SDiv UDiv SRem URem Shl LShr AShr [I8]                         => Widen(I16);
    Shl LShr AShr                         [I16 I32 I64] when CONSTANT  => Legal;
    Mul                                   [I16] when CONSTANT          => Legal;
    Mul Shl LShr AShr                     [I16 I32 I64]                => Helper;
    SDiv UDiv SRem URem                   [I16]                        => Helper;
    BSwap UAddO USubO UAddE USubE         [I16]                        => Legal;
    ZExtLoad SExtLoad                     [INT]                        => Expand;
    Load Store                            [I16 PTR] when MISALIGNED    => Expand;
    CmpXchg                               [I8 I16 PTR]                 => Helper;
    AtomicRmw                             [I8 I16 PTR] when ARITHMETIC => Helper;
    AtomicRmw                             [I8 I16] when BITWISE        => Helper;
    LandingPad ThreadLocalAddr            [ALL]                        => Custom;
}

pub static LEGALITY: Legality =
    Legality { helpers: HELPERS, result_registers: [4, 0], ..Legality::new(legality_table!(ROWS, BASE), EABI.word) };

selection! { pub const RULES for EABI: [ALL], conditions [TESTS], hooks HOOKS; }

/// The names that patterns use.
mod pattern {
    pub use super::names::*;
    pub use tablature_lower::authoring::select::prelude::*;
}

const NE: u32 = 0;
const LO: u32 = 2;
const HS: u32 = 3;

hooks! { static HOOKS;
    maps {
        /// A condition that a jump has, and its code.
        Direct(IntCond): Ne => NE, Eq => 1, Ult => LO, Uge => HS, Sge => 5, Slt => 6;
        /// One that a jump has for swapped operands.
        Swapped(IntCond): Ugt => LO, Ule => HS, Sle => 5, Sgt => 6;
        /// The condition under which a sum has carried, or a difference has borrowed.
        Carry(Opcode): UAddO | UAddE => HS, USubO | USubE => LO;
    }
    /// Points a `va_list` at the first unnamed argument.
    va_start(s, list: Value) -> () {
        let started = s.own_placement().and_then(|taken| {
            let store = Inst::of(Opcode::Store, Type::VOID, &[s.stack_address(INCOMING, taken.stack)?, list]);
            s.insert(s.root, store.with_field(BinaryMem::MEM, Mem::aligned(2)))
        });
        s.check(started).map(drop)
    }
}

// As in the manual, the source comes first. A byte operation clears the rest of its register.
rules! { ALL;
    add_k:     Sum(x, Const(k)): Int                 => AddKR(k, out, x);
    add_minus: Sum(x, Const(k)): Int                 => SubKR(neg(k), out, x);
    add_i:     Sum(x, Const(k)): Int                 => AddIR(k, out, x);
    add:       Sum(x, y): Int                        => AddRR(y, out, x);
    sub_k:     Sub(x, Const(k)): Int                 => SubKR(k, out, x);
    sub:       Sub(x, y): Int                        => SubRR(y, out, x);
    mul:       Mul(x, Const(k)): I16                 => Times(out, x, k);

    addo:      UAddO(x, y): I16                      => AddRR(y, out, x);
    subo:      USubO(x, y): I16                      => SubRR(y, out, x);
    add_chain: UAddE(x, y, Fresh(Carry({HS}))): I16  => AddcRR(y, out, x);
    sub_chain: USubE(x, y, Fresh(Carry({LO}))): I16  => SubcRR(y, out, x);
    adde:      UAddE(x, y, c): I16                   => BitKR(1, c), AddcRR(y, out, x);
    sube:      USubE(x, y, c): I16                   => InvR(t, c), BitKR(1, t), SubcRR(y, out, x);
    carried:   Result(_): I1                         => Set(out, Carry(producer(it))) gives Zeroed;

    and_k:     And(x, Const(k)): Int                 => AndKR(k, out, x);
    and_i:     And(x, Const(k)): Int                 => AndIR(k, out, x);
    and_not:   And(x, Xor(y, Const({-1}))): Gpr      => BicRR(y, out, x);
    and:       And(x, y): Gpr                        => AndRR(y, out, x);
    or_k:      Or(x, Const(k)): Int                  => BisKR(k, out, x);
    or_i:      Or(x, Const(k)): Int                  => BisIR(k, out, x);
    or:        Or(x, y): Gpr                         => BisRR(y, out, x);
    xor_k:     Xor(x, Const(k)): Gpr                 => XorKR(k, out, x);
    xor_i:     Xor(x, Const(k)): Int                 => XorIR(k, out, x);
    xor:       Xor(x, y): Gpr                        => XorRR(y, out, x);
    shl:       Shl(x, Const(k)): I16                 => Shl(out, x, k);
    lshr:      LShr(x, Const(k)): I16                => Lshr(out, x, k);
    ashr:      AShr(x, Const(k)): I16                => Ashr(out, x, k);
    bswap:     BSwap(x): I16                         => SwpbR(out, x);

    trunc:     Trunc(x): Gpr                         => Same(x);
    anyext:    AnyExt(x): Int                        => Same(x);
    bitcast:   Bitcast(x): Gpr                       => Same(x);
    zext_none: ZExt(x @ Zeroed): Int                 => Same(x) gives Zeroed;
    zext_bit:  ZExt(x: I1): Int                      => AndKR.W(1, out, x) gives Zeroed;
    zext:      ZExt(x): Int                          => MovRR.B(x, out) gives Zeroed;
    sext_bit:  SExt(x: I1): Int                      => AndKR(1, bit, x), DecR(less, bit), InvR(out, less);
    sext:      SExt(x): Int                          => SxtR.W(out, x);
    set:       ICmp(_, _)                            => Set(out, flags(it)) gives Zeroed;
    select:    Select(c, x, y): Gpr                  => Choose(out, y, x, flags(c));

    load:      Load(Offset(a, k)): Gpr               => Load(out, a, k);
    store:     Store(x, Offset(a, k)): Gpr           => Store(x, a, k);
    fence:     Fence(_)                              => Marker();
    allocate:  StackAlloc(x) where frame_pointer()   => Allocate(out, x);
    save:      StackSave() where frame_pointer()     => MovRR({SP.0}, out);
    restore:   StackRestore(x) where frame_pointer() => MovRR.W(x, {SP.0});
    frame:     FrameAddr() where OwnFrame(it), frame_pointer()  => MovRR({R4.0}, out);
    caller:    ReturnAddr() where OwnFrame(it), frame_pointer() => Load(out, {R4.0}, 2);
    va_start:  VaStart(list)                         => Run(va_start(list));

    branch:    Branch(c)                             => Jcc(flags(c), taken);
    table:     BranchTable(x)                        => AddRR.W(x, t, x), Table(t);
    indirect:  BranchIndirect(p)                     => BrR(p);
    trap:      Trap()                                => Trap(word(it, 0));
    debug:     Breakpoint()                          => Break();
    define:    FakeDef(): Gpr                        => Define(out);
    observe:   FakeUse(x): Gpr                       => Observe(x);
}

rules! { TESTS;
    cmp_k:     ICmp(x, Const(k), Direct(c)): Int     => CmpKR(k, x), Holds(c);
    cmp_i:     ICmp(x, Const(k), Direct(c)): Int     => CmpIR(k, x), Holds(c);
    cmp:       ICmp(x, y, Direct(c)): Int            => CmpRR(y, x), Holds(c);
    swapped:   ICmp(x, y, Swapped(c)): Int           => CmpRR(x, y), Holds(c);
    carry:     Fresh(Carry(c))                       => Holds(c);
    bit:       x                                     => BitKR.W(1, x), Holds({NE});
}
