//! The operand kinds, how each is packed, and the formats.

use super::ids::*;
use super::immediates::*;
use tablature_isa_macros::formats::Packed;
use tablature_isa_macros::intrinsics::IntrinsicId;

tablature_isa_macros::operand_kinds! {
    /// A value.
    Value:           Value           = Value     Word;
    /// A list of values.
    Values:          Values          = List      Word;
    /// A signed number.
    Int:             i64             = Immediate Pair;
    /// The bits of a float.
    Float:           u64             = Immediate Pair;
    /// A distance in bytes.
    Offset:          i32             = Immediate Word;
    /// The number of a lane, result or parameter, or a code.
    Index:           u32             = Immediate Word;
    /// A comparison of integers.
    IntCond:         IntCond         = Immediate Small;
    /// A comparison of floats.
    FloatCond:       FloatCond       = Immediate Small;
    /// A memory operand.
    Mem:             Mem             = Immediate Small;
    /// What an atomic update stores.
    RmwOp:           RmwOp           = Immediate Word;
    /// How a call relates to its caller's frame.
    CallKind:        CallKind        = Immediate Small;
    /// How often a branch is taken.
    Likelihood:      Likelihood      = Immediate Small;
    /// How inline assembly is read and placed.
    AsmFlags:        AsmFlags        = Immediate Small;
    /// Where a locked group lies in its bundle.
    BundlePlacement: BundlePlacement = Immediate Small;
    /// A wide constant, or text.
    Bytes:           Bytes           = Immediate Word;
    /// A shuffle mask: a little-endian `u16` a lane, 0xffff where the lane is unspecified.
    Mask:            Bytes           = Immediate Word;
    /// Little-endian `i64` pairs, from and up to; or none.
    Ranges:          Bytes           = Immediate Word;
    /// A block.
    Block:           Block           = Entity    Word;
    /// A list of blocks, such as a jump table.
    Blocks:          Blocks          = Entity    Word;
    /// A switch's cases.
    Cases:           Cases           = Entity    Word;
    /// A function or a global.
    Symbol:          Symbol          = Entity    Word;
    /// A stack slot.
    StackSlot:       StackSlot       = Entity    Word;
    /// A signature.
    Sig:             Sig             = Entity    Word;
    /// An intrinsic.
    IntrinsicId:     IntrinsicId     = Entity    Word;
}

tablature_isa_macros::formats! {
    /// No operand.
    Nullary      (0);
    /// One value.
    Unary        (1);
    /// Two values.
    Binary       (2);
    /// Three values.
    Ternary      (3);
    /// Any number of values.
    Multiary     (0 + list);
    /// An integer.
    NullaryInt   (0; Int);
    /// A float.
    NullaryFloat (0; Float);
    /// A wide constant.
    NullaryBytes (0; Bytes);
    /// A number or code.
    NullaryIndex (0; Index);
    /// A value and a number.
    UnaryIndex   (1; Index);
    /// A symbol.
    Global       (0; Symbol);
    /// A place at an offset from a symbol.
    GlobalOffset (0; Symbol, Int as offset);
    /// A place in a stack slot.
    SlotOffset   (0; StackSlot as slot, Offset);
    /// A value for each of some blocks.
    Phi          (0 + list; Blocks);
    /// A comparison of integers.
    IntCompare   (2; IntCond as condition);
    /// A comparison of floats.
    FloatCompare (2; FloatCond as condition);
    /// A shuffle.
    Shuffle      (2; Mask);
    /// A memory operand alone.
    NullaryMem   (0; Mem);
    /// A value and a memory operand.
    UnaryMem     (1; Mem);
    /// Two values and a memory operand.
    BinaryMem    (2; Mem);
    /// Three values and a memory operand.
    TernaryMem   (3; Mem);
    /// A load.
    Load         (1; Mem, Ranges);
    /// An atomic update.
    Update       (2; Mem, RmwOp as operation) by 1;
    /// A call.
    Call         (1 + list; CallKind as kind, Sig as signature);
    /// A call of an intrinsic.
    Intrinsic    (0 + list; IntrinsicId as id);
    /// Inline assembly.
    Assembly     (0 + list; Bytes as template, Bytes as constraints, AsmFlags as dialect);
    /// A landing pad.
    Pad          (0 + list; Index as cleanup);
    /// The start of a locked group.
    Bundle       (0; BundlePlacement as placement);
    /// One block.
    Jump         (0; Block);
    /// One of two blocks, by a value.
    Branch       (1; Block as if_true, Block as if_false, Likelihood);
    /// One of two blocks, by how a call ended.
    Invoked      (0; Block as normal, Block as pad);
    /// One of many blocks, by cases.
    Switch       (1; Cases, Block as default);
    /// One of many blocks, by a table.
    Table        (1; Blocks);
}

macro_rules! packed {
    ($($ty:ident)*: |$value:ident| $pack:expr, |$bits:ident| $unpack:expr) => {$(
        impl Packed for $ty {
            #[inline(always)]
            fn pack(self) -> u64 {
                let $value = self;
                $pack as u64
            }

            #[inline(always)]
            fn unpack($bits: u64) -> $ty {
                $unpack
            }
        }
    )*};
}

packed!(IntCond FloatCond RmwOp CallKind BundlePlacement: |choice| choice, |bits| Self::from_field(bits as u32));
packed!(Mem Likelihood: |field| field.to_field(), |bits| Self::from_field(bits as u32));
packed!(AsmFlags: |flags| flags.bits(), |bits| Self::from_bits_retain(bits as u16));
packed!(PadFlags: |flags| flags.bits(), |bits| Self::from_bits_retain(bits as u32));
packed!(TrapCode Value Values Block Blocks Cases Bytes StackSlot Sig Symbol: |id| id.0, |bits| Self(bits as u32));
