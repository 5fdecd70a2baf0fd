//! The operand kinds that these profiles add to Cortex-M's, or have otherwise.

use super::immediates::*;
use super::syntax::*;
use crate::thumb::*;
use tablature_isa_macros::encodings::prelude::{Kind, Reg, Spec, kinds};

/// The number of d16, from which those of d17 to d31 go up in twos. They are odd, since the bit that tells an odd single
/// register from an even one tells these from d0 to d15.
pub const D16: Reg = Reg(97);

const DOUBLE_NAMES: &str = "32: d0 34: d1 36: d2 38: d3 40: d4 42: d5 44: d6 46: d7 \
                            48: d8 50: d9 52: d10 54: d11 56: d12 58: d13 60: d14 62: d15 \
                            97: d16 99: d17 101: d18 103: d19 105: d20 107: d21 109: d22 111: d23 \
                            113: d24 115: d25 117: d26 119: d27 121: d28 123: d29 125: d30 127: d31";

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
}
