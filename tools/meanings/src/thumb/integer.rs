//! Data processing. A row that sets the flags shares its meaning with the row that does not: see [`sets_flags`].

use super::*;
use tablature_lower::authoring::macros::machine::Effects;
use tablature_lower::isa::thumb::immediates;

meanings! { pub(crate) static ALL(l) for I32;
    // Sums.
    AddI | AddsI | Addw | AddsN | AddsI3 | AddSp (d, n, m) => d.set(add(n, m, sets_flags(l)));
    SubI | SubsI | Subw | SubsN | SubsI3         (d, n, m) => d.set(subtract(n, m, sets_flags(l)));
    AddsI8 | RaiseSp (d, m)            => d.set(add(d, m, sets_flags(l)));
    SubsI8 | LowerSp (d, m)            => d.set(subtract(d, m, sets_flags(l)));
    Add | Adds       (d, n, m, s: u32) => d.set(add(n, shifted(m, s), sets_flags(l)));
    Sub | Subs       (d, n, m, s: u32) => d.set(subtract(n, shifted(m, s), sets_flags(l)));
    Rsb | Rsbs       (d, n, m, s: u32) => d.set(subtract(shifted(m, s), n, sets_flags(l)));
    RsbI | RsbsI     (d, n, m)         => d.set(subtract(m, n, sets_flags(l)));
    NegsN            (d, n)            => d.set(subtract(l.int(0), n, sets_flags(l)));
    Adc | Adcs       (d, n, m, s: u32) => d.set(add_with_carry(n, shifted(m, s)));
    AdcI | AdcsI     (d, n, m)         => d.set(add_with_carry(n, m));
    AdcsN            (d, m)            => d.set(add_with_carry(d, m));
    Sbc | Sbcs       (d, n, m, s: u32) => d.set(add_with_carry(n, !shifted(m, s)));
    SbcI | SbcsI     (d, n, m)         => d.set(add_with_carry(n, !m));
    SbcsN            (d, m)            => d.set(add_with_carry(d, !m));
    AddToSp          (d)               => d.set(l.get(word(SP)) + d);
    AddN             (d: Reg, m)       => set_or_jump(d, l.get(word(d)) + m, Transfer::Plain);
    AdrN | Adr | AdrBack (d, i)        => d.set(aligned_pc(l) + i);

    // Comparisons, which set the flags in an IT block too.
    CmpI | CmpI8 | CmpN | CmpHigh (n, m) => _ = subtract(n, m, true);
    CmnI | CmnN (n, m)         => _ = add(n, m, true);
    Cmp         (n, m, s: u32) => _ = subtract(n, shifted(m, s), true);
    Cmn         (n, m, s: u32) => _ = add(n, shifted(m, s), true);
    TstN        (n, m)         => set_nz(n & m);
    Tst         (n, m, s: u32) => set_nz(n & shift_c(m, s));
    Teq         (n, m, s: u32) => set_nz(n ^ shift_c(m, s));
    TstI        (n, i: u32)    => set_nz(n & expand_c(l, i));
    TeqI        (n, i: u32)    => set_nz(n ^ expand_c(l, i));

    // Logic.
    And | Ands   (d, n, m, s: u32) => d.set(nz(n & shift_c(m, s)));
    Bic | Bics   (d, n, m, s: u32) => d.set(nz(n & !shift_c(m, s)));
    Orr | Orrs   (d, n, m, s: u32) => d.set(nz(n | shift_c(m, s)));
    Orn | Orns   (d, n, m, s: u32) => d.set(nz(n | !shift_c(m, s)));
    Eor | Eors   (d, n, m, s: u32) => d.set(nz(n ^ shift_c(m, s)));
    Mvn | Mvns   (d, m, s: u32)    => d.set(nz(!shift_c(m, s)));
    AndI | AndsI (d, n, i: u32)    => d.set(nz(n & expand_c(l, i)));
    BicI | BicsI (d, n, i: u32)    => d.set(nz(n & !expand_c(l, i)));
    OrrI | OrrsI (d, n, i: u32)    => d.set(nz(n | expand_c(l, i)));
    OrnI | OrnsI (d, n, i: u32)    => d.set(nz(n | !expand_c(l, i)));
    EorI | EorsI (d, n, i: u32)    => d.set(nz(n ^ expand_c(l, i)));
    MvnI | MvnsI (d, i: u32)       => d.set(nz(!expand_c(l, i)));
    AndsN        (d, m)            => d.set(nz(d & m));
    BicsN        (d, m)            => d.set(nz(d & !m));
    OrrsN        (d, m)            => d.set(nz(d | m));
    EorsN        (d, m)            => d.set(nz(d ^ m));
    MvnsN        (d, m)            => d.set(nz(!m));

    // Moves.
    Mov | Movs | MovsN | MovsI8 | Movw (d, m) => d.set(nz(m));
    MovI | MovsI (d, i: u32)      => d.set(nz(expand_c(l, i)));
    Movt         (d, i)           => d.set(d & 0xffff | i << 16);
    MovN         (d: Reg, m: Reg) => set_or_jump(d, l.get(word(m)), control::return_if(m == LR));

    // Shifts.
    LslI | LslsI | LslsIN (d, m, i: u32) => d.set(nz(shift_c(m, immediates::lsl(i))));
    LsrI | LsrsI | LsrsIN (d, m, i: u32) => d.set(nz(shift_c(m, immediates::lsr(i))));
    AsrI | AsrsI | AsrsIN (d, m, i: u32) => d.set(nz(shift_c(m, immediates::asr(i))));
    RorI | RorsI          (d, m, i: u32) => d.set(nz(shift_c(m, immediates::ror(i))));
    Rrx | Rrxs (d, m)    => d.set(nz(shift_c(m, immediates::RRX)));
    Lsl | Lsls (d, n, m) => d.set(shift_by(LSL, n, m));
    Lsr | Lsrs (d, n, m) => d.set(shift_by(LSR, n, m));
    Asr | Asrs (d, n, m) => d.set(shift_by(ASR, n, m));
    Ror | Rors (d, n, m) => d.set(shift_by(ROR, n, m));
    LslsN      (d, m)    => d.set(shift_by(LSL, d, m));
    LsrsN      (d, m)    => d.set(shift_by(LSR, d, m));
    AsrsN      (d, m)    => d.set(shift_by(ASR, d, m));
    RorsN      (d, m)    => d.set(shift_by(ROR, d, m));

    // Saturation and bit fields.
    Ssat    (d, b: u32, n, i: u32)     => d.set(saturate(n << i, b, true));
    SsatAsr (d, b: u32, n, i: u32)     => d.set(saturate(n.ashr(i), b, true));
    Usat    (d, b: u32, n, i: u32)     => d.set(saturate(n << i, b, false));
    UsatAsr (d, b: u32, n, i: u32)     => d.set(saturate(n.ashr(i), b, false));
    Sbfx    (d, n, low: u32, w: u32)   => d.set(field(n, low, w, true));
    Ubfx    (d, n, low: u32, w: u32)   => d.set(field(n, low, w, false));
    Bfi     (d, n, low: u32, w: u32)   => d.set(d & !(ones(w) << low) | (n & ones(w)) << low);
    Bfc     (d, low: u32, w: u32)      => d.set(d & !(ones(w) << low));

    // Extension and reordering.
    SxtbN          (d, m: I8)     => d.set(m.sext());
    SxthN          (d, m: I16)    => d.set(m.sext());
    UxtbN          (d, m: I8)     => d.set(m.zext());
    UxthN          (d, m: I16)    => d.set(m.zext());
    Sxtb           (d, m, r: u32) => d.set(rotated(m, r).trunc::<I8>().sext());
    Sxth           (d, m, r: u32) => d.set(rotated(m, r).trunc::<I16>().sext());
    Uxtb           (d, m, r: u32) => d.set(rotated(m, r) & 0xff);
    Uxth           (d, m, r: u32) => d.set(rotated(m, r) & 0xffff);
    Rev | RevN     (d, m)         => d.set(m.bswap());
    Rev16 | Rev16N (d, m)         => d.set(m.bswap().rotr(16));
    Revsh | RevshN (d, m)         => d.set(m.trunc::<I16>().bswap().sext());
    Rbit           (d, m)         => d.set(m.bitreverse());
    Clz            (d, m)         => d.set(m.ctlz());

    // Multiplication and division.
    MulsN (d, n)            => d.set(nz(n * d));
    Mul   (d, n, m)         => d.set(n * m);
    Mla   (d, n, m, a)      => d.set(a + n * m);
    Mls   (d, n, m, a)      => d.set(a - n * m);
    Smull (low, high, n, m) => split(low, high, n.sext::<I64>() * m.sext());
    Umull (low, high, n, m) => split(low, high, n.zext::<I64>() * m.zext());
    Smlal (low, high, n, m) => split(low, high, join(low, high) + n.sext::<I64>() * m.sext());
    Umlal (low, high, n, m) => split(low, high, join(low, high) + n.zext::<I64>() * m.zext());
    Udiv  (d, n, m)         => { let is_zero = m.eq(0); d.set(is_zero.select(0, n.udiv(is_zero.select(1, m)))) };
    // The opcode leaves the divisors 0 and -1 open.
    Sdiv  (d, n, m)         => { let is_edge = (m + 1).ule(1); d.set(is_edge.select(-n & m, n.sdiv(is_edge.select(1, m)))) };
}

const LSL: u32 = 0;
const LSR: u32 = 1;
const ASR: u32 = 2;
const ROR: u32 = 3;

/// Whether the mnemonic has its `s`, which a 16-bit row loses in an IT block.
pub(crate) fn sets_flags(l: L<'_>) -> bool {
    let fetched = l.fetched();
    l.instance().roles.effects.contains(Effects::WRITES_FLAGS) && (fetched.length == 4 || fetched.context == 0)
}

pub(crate) fn set_nz(result: Word<'_>) {
    result.lifter().set(N, result.slt(0));
    result.lifter().set(Z, result.eq(0));
}

pub(crate) fn nz(result: Word<'_>) -> Word<'_> {
    if sets_flags(result.lifter()) {
        set_nz(result);
    }
    result
}

pub(crate) fn add<'l>(n: Word<'l>, m: Word<'l>, with_flags: bool) -> Word<'l> {
    let (l, sum) = (n.lifter(), n + m);
    if with_flags {
        set_nz(sum);
        l.set(C, sum.ult(n));
        l.set(OVERFLOW, sum.slt(n) ^ m.slt(0));
    }
    sum
}

pub(crate) fn subtract<'l>(n: Word<'l>, m: Word<'l>, with_flags: bool) -> Word<'l> {
    let (l, difference) = (n.lifter(), n - m);
    if with_flags {
        let is_negative = difference.slt(0);
        l.set(N, is_negative);
        l.set(Z, n.eq(m));
        l.set(C, n.uge(m));
        l.set(OVERFLOW, n.slt(m) ^ is_negative);
    }
    difference
}

pub(crate) fn add_with_carry<'l>(n: Word<'l>, m: Word<'l>) -> Word<'l> {
    let (l, partial) = (n.lifter(), n + m);
    let sum = partial + l.get(C).zext();
    if sets_flags(l) {
        l.set(C, partial.ult(n) | sum.ult(partial));
        l.set(OVERFLOW, ((sum ^ n) & (sum ^ m)).slt(0));
    }
    nz(sum)
}

/// A register under a `Shift` operand.
pub(crate) fn shifted(m: Word<'_>, shift: u32) -> Word<'_> {
    match (shift & 3, shift >> 2) {
        (LSL, amount) => m << amount,
        (LSR, 0) => m.lifter().int(0),
        (LSR, amount) => m.lshr(amount),
        (ASR, 0) => m.ashr(31),
        (ASR, amount) => m.ashr(amount),
        (_, 0) => m.lifter().get(C).zext::<I32>() << 31 | m.lshr(1),
        (_, amount) => m.rotr(amount),
    }
}

/// The same, where the last bit shifted out is the carry.
fn shift_c(m: Word<'_>, shift: u32) -> Word<'_> {
    if shift != 0 && sets_flags(m.lifter()) {
        let last = match (shift & 3, shift >> 2) {
            (LSL, amount) => 32 - amount,
            (ROR, 0) => 0,
            (_, amount) => (amount + 31) % 32,
        };
        m.lifter().set(C, m.bit(last));
    }
    shifted(m, shift)
}

/// A modified immediate. The top bit of one that is a rotated byte is the carry.
fn expand_c(l: L<'_>, value: u32) -> Word<'_> {
    let is_rotated = if l.variant() == A32 { value > 0xff } else { immediates::modified(value) >= Some(0x400) };
    if sets_flags(l) && is_rotated {
        l.set(C, value >> 31);
    }
    l.int(value)
}

/// A shift by the low byte of a register.
pub(crate) fn shift_by<'l>(kind: u32, n: Word<'l>, m: Word<'l>) -> Word<'l> {
    let by = |amount: Word<'l>| match kind {
        LSL => amount.ult(32).select(n << (amount & 31), 0),
        LSR => amount.ult(32).select(n.lshr(amount & 31), 0),
        ASR => n.ashr(amount.umin(31)),
        _ => n.rotr(amount),
    };
    let (l, amount) = (n.lifter(), m & 0xff);
    if sets_flags(l) {
        l.set(C, amount.eq(0).select(l.get(C), by(amount - 1).bit(if kind == LSL { 31 } else { 0 })));
    }
    nz(by(amount))
}

fn saturate(value: Word<'_>, bits: u32, is_signed: bool) -> Word<'_> {
    let result = clamp(value, bits, is_signed);
    note_saturation(result.ne(value));
    result
}

/// Arithmetic may write `pc`, and then ignores the Thumb bit.
fn set_or_jump(d: Reg, value: Word<'_>, transfer: Transfer) {
    if d == PC { control::jump(value & !1, transfer) } else { value.lifter().set(word(d), value) }
}
