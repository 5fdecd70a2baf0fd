//! Where these profiles differ from Cortex-M in what they select as it is.

use super::{has, thumb, vectors};
use crate::isa::armv7::Features;
use crate::isa::generic::intrinsics::Readcyclecounter;
use crate::isa::thumb::intrinsics::{CmpXchgPair, LoadPair};
use crate::passes::backend::Target;
use crate::passes::legalise::prelude::*;
use crate::targets::neon;
use Opcode::*;
use tablature_isa_macros::encodings::private::concatenate;

legality! {
    const ROWS;

    SDiv UDiv SRem URem          [I32] when REDUCIBLE   => Expand;
    SDiv UDiv SRem URem          [I32] if HWDIV_ARM     => Legal;
    SDiv UDiv SRem URem          [I32] if THUMB + HWDIV => Legal;
    SDiv UDiv SRem URem          [I32]                  => Helper;
    Fma                          [F32 F64] unless VFP4  => Helper;
    Load Store AtomicRmw CmpXchg [I64] when ORDERED     => Fenced;
    AtomicRmw                    [I64]                  => Expand;
    Load Store CmpXchg           [I64] when ATOMIC      => Custom;
}

pub const FIND_THREAD_LOCAL: Helper = Helper::new(ThreadLocalAddr, Type::I32, "__tls_get_addr");
pub const PROFILER: Helper = Helper::new(ReturnAddr, Type::VOID, "__gnu_mcount_nc");

const OWN_HELPERS: &[Helper] = &[
    Helper::new(SDiv, Type::I32, "__aeabi_idiv"),
    Helper::new(UDiv, Type::I32, "__aeabi_uidiv"),
    Helper::new(SRem, Type::I32, "__aeabi_idivmod").second_result(),
    Helper::new(URem, Type::I32, "__aeabi_uidivmod").second_result(),
    FIND_THREAD_LOCAL,
    PROFILER,
];

static HELPERS: [Helper; OWN_HELPERS.len() + thumb::legality::HELPERS.len()] =
    concatenate([OWN_HELPERS, thumb::legality::HELPERS]);

fn custom(cursor: &mut Cursor<'_>) {
    match cursor.inst().opcode {
        Load => cursor.load_pair(&LoadPair),
        Store | CmpXchg => cursor.access_pair(&CmpXchgPair),
        // Cortex-M gives 0, and these cores have a counter.
        IntrinsicEffects if cursor.inst().words[1] == Readcyclecounter.id.0 => cursor.refuse(),
        Mul => neon::legality::multiply(cursor),
        Unmerge => neon::legality::unmerge(cursor),
        _ => (thumb::legality::LEGALITY.custom)(cursor),
    }
}

static PLAIN: Legality = Legality {
    table: legality_table!(ROWS, thumb::legality::ROWS, BASE),
    helpers: &HELPERS,
    custom,
    ..thumb::legality::LEGALITY
};

static WITH_VECTORS: Legality = Legality {
    table: legality_table!(vectors::legality::ROWS, ROWS, thumb::legality::ROWS, BASE),
    registers: &[(0, TypeSet::F32.or(TypeSet::F64).or(vectors::legality::TYPES))],
    carriers: vectors::legality::CARRIERS,
    lane_signs: neon::legality::lane_signs,
    idioms: vectors::legality::IDIOMS,
    in_handlers: Some(&PLAIN),
    ..PLAIN
};

pub fn of(target: &Target) -> &'static Legality {
    if has(target, Features::NEON) { &WITH_VECTORS } else { &PLAIN }
}
