//! Generic operations on 64- and 128-bit vectors, in Advanced SIMD instructions.
//!
//! Above a 64-bit vector, a register's bits are unspecified.

mod hooks;
pub(super) mod idioms;
mod intrinsics;
pub(super) mod legality;
mod rules;
mod shuffles;

pub(super) use intrinsics::INTRINSICS;
pub(super) use intrinsics::shape;
pub(super) use rules::RULES;

use crate::isa::aarch64::{V4s, V8h, V16b, immediates, rows};
use crate::records::body::MachineInst;
use tablature_isa_macros::machine::Reg;

/// The one instruction that puts these 64 bits in both halves of a register, if there is one.
pub(super) fn move_immediate(to: Reg, bits: u64) -> Option<MachineInst> {
    let repeats = |width: u32| bits.rotate_left(width) == bits;
    if repeats(8) {
        return Some(MachineInst::new(const { rows::VmoviByte.at(V16b) }, [to.slot(), bits as u8 as u32]));
    }
    let forms = const {
        [
            (16, rows::Vmovi.at(V8h), 0),
            (16, rows::Vmvni.at(V8h), u64::MAX),
            (32, rows::Vmovi.at(V4s), 0),
            (32, rows::Vmvni.at(V4s), u64::MAX),
        ]
    };
    let shifted = forms.into_iter().filter(|form| repeats(form.0)).find_map(|(width, row, flip)| {
        let lane = ((bits ^ flip) >> (64 - width)) as u32;
        let shift = lane.trailing_zeros() & 24;
        (lane >> shift < 256).then(|| MachineInst::new(row, [to.slot(), lane >> shift, shift]))
    });
    shifted.or_else(|| {
        let short = immediates::float(f32::from_bits(bits as u32).into()).filter(|_| repeats(32))?;
        Some(MachineInst::new(const { rows::VfmovI.at(V4s) }, [to.slot(), short]))
    })
}
