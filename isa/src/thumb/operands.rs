//! The operand kinds and sizes.

use super::immediates::*;
use super::syntax::*;
use super::*;

pub(super) const CORE_NAMES: &str = "r0..12 sp lr pc 9: sb sl fp ip r13..15 0: a1..4 v1..8 7: wr";
pub(super) const SINGLE_NAMES: &str = "32: s0..31";
pub(super) const DOUBLE_NAMES: &str = "32: d0 34: d1 36: d2 38: d3 40: d4 42: d5 44: d6 46: d7 \
                            48: d8 50: d9 52: d10 54: d11 56: d12 58: d13 60: d14 62: d15";
const SPECIAL_NAMES: &str = "apsr iapsr eapsr xpsr 5: ipsr epsr iepsr msp psp \
                             16: primask basepri basepri_max faultmask control 3: psr";
const SETTING_NAMES: &str = "apsr_nzcvq iapsr_nzcvq eapsr_nzcvq xpsr_nzcvq 0: apsr iapsr eapsr xpsr \
                             5: ipsr epsr iepsr msp psp 16: primask basepri basepri_max faultmask control 3: psr";
const SPECIAL_V8_NAMES: &str = "10: msplim psplim 136: msp_ns psp_ns msplim_ns psplim_ns \
                                144: primask_ns basepri_ns 147: faultmask_ns control_ns 152: sp_ns";
const CORE_REGISTER: Kind = Kind::register(CORE, CORE_NAMES, 4);

/// The even single registers, which name the double ones.
pub const DOUBLES: u128 = SINGLES & 0x5555_5555 << 32;

/// A branch's target, in halfwords from 4 bytes past the branch.
const fn branch(halfwords: Kind) -> Kind {
    halfwords.scaled(1).label().biased(4)
}

/// A set of core registers, one bit each, in `bits` bits.
const fn list(bits: u8, test: fn(i64) -> bool) -> Kind {
    Kind::custom(bits, test).range(1, 0xffff).syntax(print_list, parse_list)
}

/// Consecutive float registers, one bit for each single one.
const fn run(field: Kind) -> Kind {
    field.range(1, u32::MAX as i64).multiple_of(1).wrapping(32).codec(RUN).syntax(print_list, parse_list)
}

fn is_double_run(set: i64) -> bool {
    (set + (set & -set)) & set == 0 && (set ^ set >> 1) & 0x5555_5555 == 0
}

kinds! {
    Low = Kind::register(0xff, CORE_NAMES, 3);
    Gpr = CORE_REGISTER.without(SP).without(PC);
    Sp = CORE_REGISTER.without(PC);
    Pc = CORE_REGISTER.without(SP);
    Any = CORE_REGISTER;
    #[doc(hidden)]
    Maybe = CORE_REGISTER.without(SP).without(PC).optional();
    #[doc(hidden)]
    Address = Kind::memory(CORE_REGISTER.without(PC), Maybe, U2, Word);
    OnlySp = Kind::fixed(SP, CORE_NAMES);
    OnlyR0 = Kind::fixed(R0, CORE_NAMES);
    OnlyR1 = Kind::fixed(R1, CORE_NAMES);
    Single = Kind::register(SINGLES, SINGLE_NAMES, 5);
    NotLast = Kind::register(SINGLES, SINGLE_NAMES, 5).without(S31);
    Double = Kind::register(DOUBLES, DOUBLE_NAMES, 5);

    U1 = Kind::unsigned(1);
    U2 = Kind::unsigned(2);
    U3 = Kind::unsigned(3);
    U4 = Kind::unsigned(4);
    U5 = Kind::unsigned(5);
    U8 = Kind::unsigned(8);
    U12 = Kind::unsigned(12);
    U16 = Kind::unsigned(16);
    #[doc(hidden)]
    Word = Kind::signed(32).wrapping(32);
    /// A byte anywhere in a word, or repeated through it.
    Modified = Kind::custom(12, |value| modified(value as u32).is_some()).range(0, u32::MAX as i64).wrapping(32).codec(MODIFIED);
    /// The bits of an `f32` with 4 bits of fraction and 3 of exponent. A double constant has those of the equal `f32`.
    Fraction = Kind::custom(8, |bits| is_fraction(bits as u32)).wrapping(32).codec(FRACTION).syntax(print_float, parse_float);

    /// What [`lsl`], [`lsr`], [`asr`] and [`ror`] give.
    Shift = Kind::unsigned(7).syntax(print_shift, parse_shift);
    Left = Kind::unsigned(5).range(1, 31);
    Right = Kind::unsigned(5).range(1, 32).codec(ZERO_IS_32);
    Rotation = Kind::unsigned(2).scaled(3);
    Width = Kind::unsigned(5).range(1, 32).codec(LESS_ONE);
    HalfWidth = Kind::unsigned(4).range(1, 16).codec(LESS_ONE);
    Inserted = Kind::unsigned(5).range(1, 32).codec(LAST_BIT);
    Point16 = Kind::unsigned(5).range(0, 16).codec(FROM_16);
    Point32 = Kind::unsigned(5).range(1, 32).codec(FROM_32);

    Halves5 = Kind::unsigned(5).scaled(1);
    Words5 = Kind::unsigned(5).scaled(2);
    Words7 = Kind::unsigned(7).scaled(2);
    Words8 = Kind::unsigned(8).scaled(2);
    Below8 = Kind::unsigned(8).range(-255, -1).codec(NEGATED);
    Below12 = Kind::unsigned(12).range(-4095, -1).codec(NEGATED);
    Step = Kind::unsigned(9).range(-255, 255).codec(UP_AT_8);
    Around = Kind::unsigned(9).scaled(2).range(-1020, 1020).codec(UP_AT_10);

    Ahead = branch(Kind::unsigned(6));
    Rel9 = branch(Kind::signed(8));
    Rel12 = branch(Kind::signed(11));
    Rel21 = branch(Kind::signed(20));
    Rel25 = branch(Kind::signed(24)).flipped(3 << 22);

    LowList = list(8, |set| set < 0x100);
    PushList = list(9, |set| set & 0xbf00 == 0).codec(LR_AT_8);
    PopList = list(9, |set| set & 0x7f00 == 0).codec(PC_AT_8);
    StoreList = list(16, |set| set & 0xa000 == 0 && set.count_ones() > 1);
    LoadList = list(16, |set| set & 0x2000 == 0 && set < 0xc000 && set.count_ones() > 1);
    SingleRun = run(Kind::custom(13, |set| (set + (set & -set)) & set == 0));
    DoubleRun = run(Kind::custom(13, is_double_run));
    /// The same without the low bit of its count of words, which the row sets.
    PaddedRun = run(Kind::custom(12, is_double_run).scaled(1));

    Cond = Kind::unsigned(4).range(0, 13).named("eq ne hs lo mi pl vs vc hi ls ge lt gt le 2: cs cc");
    /// The letters after `it`: see [`then`].
    Then = Kind::unsigned(4).range(0, 14).codec(IT_MASK).named("1: t e tt te et ee ttt tte tet tee ett ete eet eee");
    /// The mask of an IT block that has no condition, and so no `e`.
    Always = Kind::custom(4, |mask| mask.count_ones() == 1).range(1, 8).named("1: tttt ttt 4: tt 8: t");
    Selector = Kind::unsigned(2).named("eq vs ge gt");
    Hinted = Kind::unsigned(3).range(0, 4).named("nop yield wfe wfi sev");
    /// The numbers past these are those of `dbg`.
    HintNumber = Kind::unsigned(8).range(0, 239);
    Domain = Kind::custom(4, |option| option & 2 != 0).range(2, 15).named("2: oshst osh 6: nshst nsh 10: ishst ish 14: st sy 6: unst un 10: shst sh");
    System = Kind::unsigned(4).range(15, 15).named("15: sy");
    Masks = Kind::unsigned(2).range(1, 3).named("1: f i if 3: fi");
    Special = Kind::custom(8, |number| matches!(number, 0..=3 | 5..=9 | 16..=20)).named(SPECIAL_NAMES);
    Setting = Kind::custom(8, |number| matches!(number, 0..=3 | 5..=9 | 16..=20)).named(SETTING_NAMES);
    SpecialV8 = Kind::custom(8, |number| matches!(number, 10 | 11 | 136..=139 | 144 | 145 | 147 | 148 | 152)).named(SPECIAL_V8_NAMES);
    Status = Kind::unsigned(2).named(SPECIAL_NAMES);
    Viewpoint = Kind::unsigned(2).named("1: t a at");
    Coprocessor = Kind::unsigned(3).named("p0..7");
    Cr = Kind::unsigned(4).named("c0..15 0: cr0..15");
    Second = Kind::unsigned(1).named("1: 2");
    Long = Kind::unsigned(1).named("1: l");

    Lanes = Kind::custom(3, |prefix| prefix != 3).range(0, 6).named("s q sh 4: u uq uh");
    Half = Kind::unsigned(1).named("b t");
    Halves = Kind::unsigned(2).named("bb bt tb tt");
    Crossed = Kind::unsigned(1).named("1: x");
    Rounded = Kind::unsigned(1).named("1: r");
    Rounding = Kind::unsigned(2).named("a n p m");
    Signed = Kind::unsigned(1).named("u s");
    Unsigned = Kind::unsigned(1).named("s u");
}

sizes! {
    B:    Gpr    [I1 I8]   "size=00 sx=0 bh=b";
    H:    Gpr    [I16]     "size=01 sx=0 bh=h";
    W:    Any    [I32 PTR] "size=10 sx=0 bh=";
    Sb:   Gpr    []        "size=00 sx=1 bh=sb";
    Sh:   Gpr    []        "size=01 sx=1 bh=sh";
    S:    Single [F32]     "sz=0 T=f32";
    D:    Double [F64]     "sz=1 T=f64" if FP64;
    Pair: Double [F64]     "sz=1";
}

sized_kinds! {
    Near { B: U5, H: Halves5, W: Words5 }
    Stored { B: Gpr, H: Gpr, W: Sp }
    #[doc(hidden)]
    Held { B: Gpr, H: Gpr, W: Gpr, Sb: Gpr, Sh: Gpr, S: Single, D: Double, Pair: Double }
    Run { S: SingleRun, Pair: DoubleRun }
}
