//! The operand kinds that these profiles add to Cortex-M's, or have otherwise.

use super::immediates::*;
use super::neon::syntax::*;
use super::syntax::*;
use crate::thumb::immediates::{FROM_16, FROM_32};
use crate::thumb::*;
use tablature_isa_macros::encodings::prelude::{Kind, Reg, Spec, kinds, sized_kinds, sizes};

/// The number of d16, from which those of d17 to d31 go up in twos. They are odd, since the bit that tells an odd single
/// register from an even one tells these from d0 to d15.
pub const D16: Reg = Reg(97);

pub(super) const DOUBLE_NAMES: &str = "32: d0 34: d1 36: d2 38: d3 40: d4 42: d5 44: d6 46: d7 \
                            48: d8 50: d9 52: d10 54: d11 56: d12 58: d13 60: d14 62: d15 \
                            97: d16 99: d17 101: d18 103: d19 105: d20 107: d21 109: d22 111: d23 \
                            113: d24 115: d25 117: d26 119: d27 121: d28 123: d29 125: d30 127: d31";

/// A quad register goes by the number of its low half.
pub(super) const QUAD_NAMES: &str = "32: q0 36: q1 40: q2 44: q3 48: q4 52: q5 56: q6 60: q7 \
                                     97: q8 101: q9 105: q10 109: q11 113: q12 117: q13 121: q14 125: q15";

/// The first of `COUNT` double registers that are `STEP` apart.
const fn list<const COUNT: u32, const STEP: u32>() -> Kind {
    let registers = DOUBLES | ((0x5555_5555_u128 >> (2 * (COUNT - 1) * STEP)) << D16.0);
    Kind::register(registers, DOUBLE_NAMES, 5).syntax(print_whole::<COUNT, STEP>, parse_whole::<COUNT, STEP>)
}

/// The same, of which all lanes get one element.
const fn filled<const COUNT: u32, const STEP: u32>() -> Kind {
    list::<COUNT, STEP>().syntax(print_filled::<COUNT, STEP>, parse_filled::<COUNT, STEP>)
}

/// The same, with the lane that the next operand holds.
const fn laned<const COUNT: u32, const STEP: u32>() -> Kind {
    list::<COUNT, STEP>().syntax(print_laned::<COUNT, STEP>, parse_laned::<COUNT, STEP>)
}

/// An address's alignment in bits, by its name, or 0 for none.
const fn alignment(bits: u8, most: i64, names: &'static str) -> Kind {
    Kind::unsigned(bits).range(0, most).named(names).syntax(print_alignment, parse_alignment)
}

/// A lane of so many bits, spelt in hexadecimal.
const fn lane_of(bits: u8, encoded: u8, test: fn(i64) -> bool) -> Kind {
    Kind::custom(encoded, test).range(0, (1 << bits) - 1).wrapping(bits).hex()
}

const fn like(kind: Spec) -> Kind {
    crate::thumb::KINDS[kind.id() as usize]
}

/// A branch's target, in words or halfwords from 8 bytes past the branch.
const fn branch(scale: u8) -> Kind {
    Kind::signed(26 - scale).scaled(scale).label().biased(8)
}

kinds! {
    base: crate::thumb {
        Double = Kind::register(DOUBLES | 0x5555_5555 << D16.0, DOUBLE_NAMES, 5);
        // Of the M profile's special registers, only APSR is left.
        Special = like(Special).test(|number| number == 0);
        Setting = like(Setting).test(|number| number == 0);
        Status = like(Status).range(0, 0);
    }

    /// The first of a pair.
    Even = Kind::register(0x1555, like(Any).names.0, 4);

    /// The condition of an A32 instruction: the manual's number, exclusive-or 14.
    If = Kind::custom(4, |condition| condition != 1).range(0, 15).flipped(14).named("al 2: gt le ge lt hi ls vs vc mi pl hs lo eq ne 12: cs cc");
    Zero = Kind::unsigned(0);
    U24 = Kind::unsigned(24);
    /// A byte that is rotated by an even amount.
    Rotated = like(Modified).test(|value| rotated(value as u32).is_some()).codec(ROTATED);
    Shifter = Kind::unsigned(2).named("lsl lsr asr ror 0: asl");
    Offset = Kind::unsigned(13).range(-4095, 4095).codec(UP_AT_12);
    /// 1 if an index is subtracted.
    Minus = Kind::unsigned(1).codec(INVERTED).syntax(print_mark::<'-'>, parse_mark::<'-'>);
    /// 1 if a base is written back.
    Bang = Kind::unsigned(1).syntax(print_mark::<'!'>, parse_mark::<'!'>);
    Direction = Kind::unsigned(2).named("da ia db ib");

    Rel26 = branch(2);
    ToThumb = branch(1);
    ToArm = Kind::signed(23).scaled(2).label().biased(4).with_aligned_pc(2).flipped(3 << 22);

    List = like(StoreList).test(|_| true);
    Several = like(StoreList).test(|set| set & 0x2000 == 0 && set.count_ones() > 1);
    /// Consecutive double registers, one bit each, that go past d15.
    HighRun = Kind::custom(12, |set| set >> 16 != 0 && (set + (set & -set)) & set == 0 && set.count_ones() <= 16)
        .range(1, u32::MAX as i64).wrapping(32).codec(HIGH_RUN).named("d0..31").syntax(print_list, parse_list);

    Parallel = like(Lanes).codec(PLUS_ONE);
    Psr = Kind::unsigned(1).named("apsr spsr 0: cpsr");
    /// The bytes of a status register, and 16 for the saved one.
    Fields = Kind::custom(5, |fields| fields & 15 != 0).range(1, 31).syntax(print_fields, parse_fields);
    Effect = Kind::unsigned(1).named("ie id");
    Interrupts = Kind::unsigned(3).range(1, 7).named("1: f i if a af ai aif 3: fi 5: fa ia iaf 7: afi 7: ifa 7: fai 7: fia");
    Control = Kind::unsigned(1).named("p14 p15");
    Unit = Kind::custom(4, |number| matches!(number, 0 | 6..=10)).range(0, 10).named("fpsid 6: mvfr1 mvfr0 fpexc fpinst fpinst2");
    Written = Kind::custom(4, |number| matches!(number, 0 | 8..=10)).range(0, 10).named("fpsid 8: fpexc fpinst fpinst2");

    // Advanced SIMD.
    Quad      = Kind::register(0x1111_1111 << S0.0 | 0x1111_1111 << D16.0, QUAD_NAMES, 5);
    /// d0 to d7, and d0 to d15.
    Eighth    = Kind::register(0x5555 << S0.0, DOUBLE_NAMES, 3).scaled(1);
    Sixteenth = Kind::register(DOUBLES, DOUBLE_NAMES, 4).scaled(1);
    List1     = list::<1, 1>();
    List2     = list::<2, 1>();
    List3     = list::<3, 1>();
    List4     = list::<4, 1>();
    Spaced2   = list::<2, 2>();
    Spaced3   = list::<3, 2>();
    Spaced4   = list::<4, 2>();
    Filled1   = filled::<1, 1>();
    Filled2   = filled::<2, 1>();
    Filled3   = filled::<3, 1>();
    Filled4   = filled::<4, 1>();
    FilledSpaced2 = filled::<2, 2>();
    FilledSpaced3 = filled::<3, 2>();
    FilledSpaced4 = filled::<4, 2>();
    Laned1    = laned::<1, 1>();
    Laned2    = laned::<2, 1>();
    Laned3    = laned::<3, 1>();
    Laned4    = laned::<4, 1>();
    LanedSpaced2 = laned::<2, 2>();
    LanedSpaced3 = laned::<3, 2>();
    LanedSpaced4 = laned::<4, 2>();
    Unaligned = alignment(0, 0, "");
    At16      = alignment(1, 1, "1: 16");
    At32      = alignment(1, 1, "1: 32");
    At64      = alignment(1, 1, "1: 64");
    /// It is always there.
    At128     = alignment(0, 0, "128");
    To64      = alignment(2, 1, "1: 64");
    To128     = alignment(2, 2, "1: 64 128");
    To256     = alignment(2, 3, "1: 64 128 256");
    /// What is added to a base after its access: a register; the bytes moved, for `sp`; or nothing, for `pc`.
    After     = like(Any).syntax(print_after, parse_after);
    U6        = Kind::unsigned(6);
    Left8     = Kind::unsigned(3).range(1, 7);
    Left16    = Kind::unsigned(4).range(1, 15);
    Down8     = Kind::unsigned(3).range(1, 8).codec(FROM_8);
    Down16    = Kind::unsigned(4).range(1, 16).codec(FROM_16);
    Down32    = Kind::unsigned(5).range(1, 32).codec(FROM_32);
    Down64    = Kind::unsigned(6).range(1, 64).codec(FROM_64);
    Octet     = lane_of(8, 8, |_| true);
    /// A lane with one byte that is not zero.
    InHalf    = lane_of(16, 9, |lane| one_byte(lane as u32).is_some()).codec(ONE_BYTE);
    InWord    = lane_of(32, 10, |lane| one_byte(lane as u32).is_some()).codec(ONE_BYTE);
    /// A byte that is not zero, above 8 or 16 ones.
    OverOnes  = lane_of(32, 9, |lane| over_ones(lane as u32).is_some()).codec(OVER_ONES);
    /// Eight bytes that are each 0 or all ones.
    ByteMask  = Kind::unsigned(8).codec(BYTE_MASK).wide().test(|bytes| bytes as u64 == byte_mask(mask_bits(bytes as u64))).hex();
}

// In bits: `q`, `size` and `L` are the manual's fields; `immh` stands before a shift's amount, and `one` after a lane's
// number. In text: `E` is the width of a lane, and `W` twice that. The `Whole` sizes are of rows that know no lanes.
sizes! {
    base: crate::thumb;
    V8b:  Double [I8X8]        "q=0 size=00 immh=001 L=0 one=1 E=8 W=16";
    V16b: Quad   [I8X16]       "q=1 size=00 immh=001 L=0 one=1 E=8 W=16";
    V4h:  Double [I16X4]       "q=0 size=01 immh=01 L=0 one=10 E=16 W=32";
    V8h:  Quad   [I16X8]       "q=1 size=01 immh=01 L=0 one=10 E=16 W=32";
    V2s:  Double [I32X2 F32X2] "q=0 size=10 immh=1 L=0 one=100 E=32 W=64";
    V4s:  Quad   [I32X4 F32X4] "q=1 size=10 immh=1 L=0 one=100 E=32 W=64";
    V1d:  Double [I64X1 F64X1] "q=0 size=11 immh= L=1 E=64";
    V2d:  Quad   [I64X2 F64X2] "q=1 size=11 immh= L=1 E=64";
    Whole8:  Double [I8X8 I16X4 I32X2 I64X1 F32X2 F64X1]  "q=0";
    Whole16: Quad   [I8X16 I16X8 I32X4 I64X2 F32X4 F64X2] "q=1";
}

sized_kinds! {
    /// A lane's number in a double register.
    Element  { V8b: U3, V16b: U3, V4h: U2, V8h: U2, V2s: U1, V4s: U1 }
    /// The register whose lane multiplies.
    ByLane   { V4h: Eighth, V8h: Eighth, V2s: Sixteenth, V4s: Sixteenth }
    Byte     { Whole8: U3, Whole16: U4 }
    Up       { V8b: U3, V16b: U3, V4h: U4, V8h: U4, V2s: U5, V4s: U5, V1d: U6, V2d: U6 }
    Within   { V8b: Left8, V4h: Left16, V2s: Left }
    Down     { V8b: Down8, V16b: Down8, V4h: Down16, V8h: Down16, V2s: Down32, V4s: Down32, V1d: Down64, V2d: Down64 }
    OneByte  { V4h: InHalf, V8h: InHalf, V2s: InWord, V4s: InWord }
    /// The double registers of one vector; or those of one half of each of several vectors.
    One      { V8b: List1, V16b: List2, V4h: List1, V8h: List2, V2s: List1, V4s: List2, V1d: List1, V2d: List2 }
    Two      { V8b: List2, V16b: Spaced2, V4h: List2, V8h: Spaced2, V2s: List2, V4s: Spaced2 }
    Three    { V8b: List3, V16b: Spaced3, V4h: List3, V8h: Spaced3, V2s: List3, V4s: Spaced3 }
    Four     { V8b: List4, V16b: Spaced4, V4h: List4, V8h: Spaced4, V2s: List4, V4s: Spaced4 }
    OneAll   { V8b: Filled1, V16b: Filled2, V4h: Filled1, V8h: Filled2, V2s: Filled1, V4s: Filled2 }
    TwoAll   { V8b: Filled2, V16b: FilledSpaced2, V4h: Filled2, V8h: FilledSpaced2, V2s: Filled2, V4s: FilledSpaced2 }
    ThreeAll { V8b: Filled3, V16b: FilledSpaced3, V4h: Filled3, V8h: FilledSpaced3, V2s: Filled3, V4s: FilledSpaced3 }
    FourAll  { V8b: Filled4, V16b: FilledSpaced4, V4h: Filled4, V8h: FilledSpaced4, V2s: Filled4, V4s: FilledSpaced4 }
    TwoAt    { V8b: Laned2, V4h: Laned2, V8h: LanedSpaced2, V2s: Laned2, V4s: LanedSpaced2 }
    ThreeAt  { V8b: Laned3, V4h: Laned3, V8h: LanedSpaced3, V2s: Laned3, V4s: LanedSpaced3 }
    FourAt   { V8b: Laned4, V4h: Laned4, V8h: LanedSpaced4, V2s: Laned4, V4s: LanedSpaced4 }
    /// The alignment of a vector; or that of a structure of one, two or four elements.
    OfVector { V8b: To64, V16b: To128, V4h: To64, V8h: To128, V2s: To64, V4s: To128, V1d: To64, V2d: To128 }
    OfOne    { V8b: Unaligned, V16b: Unaligned, V4h: At16, V8h: At16, V2s: At32, V4s: At32 }
    OfTwo    { V8b: At16, V16b: At16, V4h: At32, V8h: At32, V2s: At64, V4s: At64 }
    OfFour   { V8b: At32, V16b: At32, V4h: At64, V8h: At64, V2s: At64, V4s: At64 }
    /// The same for one lane, where words may have more.
    OfLanes  { V8b: At32, V4h: At64, V8h: At64, V2s: To128, V4s: To128 }
}
