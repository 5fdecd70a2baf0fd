//! Made-up targets, which between them take every path of the legaliser.

use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::ir::Convention;

pub struct Target {
    pub name: &'static str,
    pub legality: &'static Legality,
    pub features: u32,
}

#[derive(Clone, Copy)]
struct Features(u32);

impl Features {
    const SINGLE: Features = Features(1);
    const DOUBLE: Features = Features(2);
    const RICH: Features = Features(4);
    const V128: Features = Features(8);
    const V64: Features = Features(16);

    const fn bits(self) -> u32 {
        self.0
    }
}

legality! {
    const NARROW;
    UMulH                                           [I32]                            => Legal;
    UAddO UAddE USubO USubE SAddE SSubE SMulH       [I32] if RICH                    => Legal;
    RotR Ctlz BSwap BitReverse                      [I32] if RICH                    => Legal;
    SRem URem                                       [I32]                            => Expand;
    ICmp LShr AShr SDiv UDiv SRem URem              [I8 I16]                         => Widen(I32);
    Load Store AtomicRmw CmpXchg                    [I8 I16 I32] when ORDERED        => Fenced;
    Load Store ZExtLoad SExtLoad                    [I16 I32 PTR] when MISALIGNED unless RICH => Expand;
    Load Store                                      [F32] when MISALIGNED            => AsInteger;
    FCmp                                            [F32] when TWO_TESTS             => Expand;
}

legality! {
    const WIDE;
    UMulH                                           [I64]                            => Legal;
    FShr                                            [I32 I64] when CONSTANT if RICH  => Legal;
    RotL                                            [I32 I64] if RICH                => Legal;
    Ctlz Cttz                                       [I32 I64] when NONZERO if RICH   => Legal;
    FpToUi                                          [I64] from [F32 F64]             => Expand;
    UiToFp                                          [F32 F64] from [I64]             => Expand;
    Select                                          [FLOAT]                          => Expand;
    Load Store                                      [I8 I16 I32 I64] when SEQ_CST    => Expand;

    Add Sub Mul And Or Xor FAdd FSub FMul           [V64 V128]                       => Legal;
    Shl LShr AShr InsertElement ExtractElement      [V64 V128] when CONSTANT         => Legal;
    ICmp FCmp                                       [V64 V128] when BASIC            => Legal;
    ICmp FCmp UMulH SMulH Ctpop Ctlz Cttz BSwap     [V64 V128]                       => Expand;
    ShuffleVector                                   [V64 V128] if RICH               => Legal;
    SiToFp                                          [F32X4] from [I32X4]             => Legal;
    Splat                                           [V128] unless V64                => Expand;
    Splat BuildVector ReduceAdd                     [V64 V128] if V64                => Legal;
    ConcatVectors Unmerge                           [V128] if V64                    => Legal;
    ZExt SExt FpExt                                 [I16X8 I32X4 F64X2] from [I8X8 I16X4 F32X2] => Legal;
    Trunc                                           [I16X4] from [I32X4]             => Legal;
}

legality! {
    const SHORT;
    UMulH                                           [I16] unless RICH                => Legal;
    UAddO UAddE USubO USubE                         [I16] if RICH                    => Legal;
    Shl LShr AShr                                   [I16 I32 I64] when CONSTANT if RICH => Legal;
    Mul Shl LShr AShr                               [I16 I32 I64] if RICH            => Helper;
    SDiv UDiv SRem URem                             [I16] if RICH                    => Helper;
    ICmp LShr AShr SDiv UDiv SRem URem              [I8]                             => Widen(I16);
    Load Store ZExtLoad SExtLoad                    [I16 PTR] when MISALIGNED        => Expand;
}

const REGISTERS: &[(u32, TypeSet)] = &[
    (Features::SINGLE.0, TypeSet::F32),
    (Features::DOUBLE.0, TypeSet::F64.or(TypeSet::F128)),
    (Features::V128.0, TypeSet::V128.without(TypeSet::F16X8)),
    (Features::V64.0, TypeSet::V64.without(TypeSet::F16X4)),
];

static BITS_16: Legality = Legality {
    registers: REGISTERS,
    long_double: Type::F128,
    result_registers: [8, 2],
    ..Legality::new(legality_table!(SHORT, BASE), Type::I16)
};

static BITS_32: Legality = Legality {
    registers: REGISTERS,
    helpers: &[
        Helper::new(Opcode::FAdd, Type::F64, "__adddf3").soft_float(),
        Helper::new(Opcode::URem, Type::I64, "udivmod").second_result(),
        Helper::compare(FloatCond::Olt, Type::F64, "is_less"),
    ],
    hard_float: |_, signature| signature.convention != Convention::SoftFloat && signature.params.len() != 3,
    result_registers: [4, 4],
    ..Legality::new(legality_table!(NARROW, BASE), Type::I32)
};

static BITS_64: Legality =
    Legality { registers: REGISTERS, copy_type: Type::I8X16, ..Legality::new(legality_table!(WIDE, BASE), Type::I64) };

pub const BARE_16: Target = Target { name: "bare 16", legality: &BITS_16, features: 0 };
pub const RICH_16: Target = Target { name: "rich 16", legality: &BITS_16, features: 1 | 4 };
pub const BARE_32: Target = Target { name: "bare 32", legality: &BITS_32, features: 0 };
pub const RICH_32: Target = Target { name: "rich 32", legality: &BITS_32, features: 1 | 4 };
pub const BARE_64: Target = Target { name: "bare 64", legality: &BITS_64, features: 1 | 2 | 8 };
pub const RICH_64: Target = Target { name: "rich 64", legality: &BITS_64, features: 1 | 2 | 4 | 8 };
pub const HALVES_64: Target = Target { name: "64 with halves", legality: &BITS_64, features: 1 | 2 | 4 | 8 | 16 };

pub const SCALAR: &[Target] = &[BARE_16, BARE_32, RICH_16, RICH_32, BARE_64, RICH_64];
pub const VECTOR: &[Target] = &[BARE_16, RICH_32, BARE_64, RICH_64, HALVES_64];
