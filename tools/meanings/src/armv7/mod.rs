//! The meanings of Armv7-A and Armv7-R in User mode. A row that Cortex-M has, and its twin in A32, share [its
//! meaning](crate::thumb), and leave out what that does.
//!
//! The cell `thumb` says which instruction set the next instruction is of: [`MEANINGS`] is for A32, and [`THUMB_MEANINGS`]
//! for Thumb-2. `d16` to `d31` are two cells each. Rows that use a status register, a processor mode or a coprocessor have
//! no meaning, but for the one that reads the thread pointer. Nor have the estimates of Advanced SIMD, whose rows do not set
//! `FPSCR.QC` or check alignment.

/// Declares meanings for the first row of each line.
macro_rules! vector_meanings {
    ($vis:vis static $list:ident($l:ident) for $usual:ty; $($row:ident $(| $other:ident)* ($($operands:tt)*) => $body:expr;)*) => {
        meanings! { $vis static $list($l) for $usual; $($row ($($operands)*) => $body;)* }
    };
}

mod arm;
mod float;
mod lanes;
#[allow(clippy::duplicate_mod)]
#[path = "../neon/integer.rs"]
mod neon;
#[allow(clippy::duplicate_mod)]
#[path = "../neon/shapes.rs"]
mod shapes;
mod shared;
mod structures;

use crate::Table;
use crate::declare::{Joined, join};
use crate::prelude::*;
use crate::thumb::{self as base, A32, FPSCR, L, N, THUMB, Word, control, word};
use tablature_lower::authoring::macros::machine::Size;
use tablature_lower::isa::armv7::{self as isa, D16, If, TWINS, thumb::rows};
use tablature_lower::isa::thumb::{self as sizes, PC};

/// The meanings of Thumb-2 mode.
pub static THUMB_MEANINGS: Meanings = Meanings {
    read: base::MEANINGS.read,
    around: base::MEANINGS.around,
    variant: A32 + 1,
    ..Meanings::new::<isa::thumb::Thumb>(THUMB_TABLE, Type::I32, BANKS, &TYPES)
};

/// The meanings of A32 mode.
pub static MEANINGS: Meanings = Meanings {
    read: |l, reg, ty| if reg == PC { l.relative::<I32>(8).value() } else { l.read_cells(reg, ty) },
    write: |l, reg, value| match reg {
        PC if base::integer::sets_flags(l) => _ = l.refuse("returns from an exception"),
        PC => control::exchange(l.build(|_| value), Transfer::Plain),
        _ => l.write_cells(reg, value, false),
    },
    around: under_condition,
    variant: A32,
    second_mode: Some(&THUMB_MEANINGS),
    ..Meanings::new::<isa::Arm>(Table { declared: &isa::DECLARED, rows: &JOINED.0 }, Type::I32, BANKS, &TYPES)
};

static THUMB_TABLE: Table = meaning_table!(tablature_lower::isa::armv7::thumb:
    base::integer::ALL, base::memory::ALL, base::control::ALL, base::float::ALL, base::dsp::ALL, base::system::ALL, shared::ALL,
    neon::SAME_WIDTH, neon::LONG, neon::NARROWING, neon::MOVES, float::ALL, lanes::ALL, structures::ALL
);

#[allow(long_running_const_eval)]
static JOINED: Joined<{ isa::ROW_COUNT }> = {
    let (mut twins, mut row) = ([None; isa::ROW_COUNT], 0);
    while row < TWINS.len() {
        if TWINS[row] != u16::MAX {
            twins[TWINS[row] as usize] = THUMB_TABLE.rows[row];
        }
        row += 1;
    }
    join(&twins, &[arm::ALL], &[], &isa::DECLARED)
};

const _: () = if let Some(fault) = &JOINED.1 {
    panic!("{}", fault.text())
};

const BANKS: &[Bank] = &[
    base::BANKS[0],
    base::BANKS[1],
    base::BANKS[2],
    Bank::new(N.0, Type::I1, "n z c v q ge0 ge1 ge2 ge3 fpscr_n fpscr_z fpscr_c fpscr_v monitor"),
    Bank::new(FPSCR.0, Type::I32, "fpscr"),
    Bank::new(THUMB.0, Type::I1, "thumb"),
    Bank::new(THREAD_POINTER.0, Type::I32, "tpidruro"),
    Bank::new(
        D16,
        Type::I32,
        "d16l d16h d17l d17h d18l d18h d19l d19h d20l d20h d21l d21h d22l d22h d23l d23h \
         d24l d24h d25l d25h d26l d26h d27l d27h d28l d28h d29l d29h d30l d30h d31l d31h",
    ),
];

#[rustfmt::skip]
const VECTORS: &[(Size, Type)] = {
    use isa::*;
    &[
        (V8b, Type::I8X8), (V4h, Type::I16X4), (V2s, Type::I32X2), (V1d, Type::I64X1), (Whole8, Type::I8X8),
        (V16b, Type::I8X16), (V8h, Type::I16X8), (V4s, Type::I32X4), (V2d, Type::I64X2), (Whole16, Type::I8X16),
    ]
};

static TYPES: [(Size, Type); base::MEANINGS.sizes.len() + VECTORS.len()] =
    tablature_lower::authoring::macros::encodings::private::concatenate([base::MEANINGS.sizes, VECTORS]);

/// The register that a lane is picked from.
type Whole = V64<Any>;

const THREAD_POINTER: State<I32> = base::cell(87);

fn under_condition<'l>(l: L<'l>, meaning: &dyn Fn()) {
    let slot = l.instance().roles.kinds.iter().position(|&kind| kind == If.id());
    match slot.map_or(0, |slot| l.fetched().slots[slot]) {
        0 => meaning(),
        condition => l.when(control::holds(l, condition ^ 14), meaning),
    }
}
