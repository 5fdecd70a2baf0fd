//! Copies, spills and constants of vectors. Those of other values are each mode's own.

use super::expansions::{put, rows};
use super::registers::{after, encoded};
use crate::authoring::emit::expansions;
use crate::ir::Type;
use crate::isa::armv7::thumb::ROLES;
use crate::isa::armv7::*;
use crate::passes::emit::{Constant, Emitter};
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;

type Copy = fn(&mut Emitter<'_>, Type, Reg, Reg) -> Result<()>;
type Access = fn(&mut Emitter<'_>, Type, Reg, (Reg, i32)) -> Result<()>;
pub type Make = fn(&mut Emitter<'_>, Type, Reg, &Constant<'_>) -> Result<()>;

expansions! {
    (e) by put;

    #[inline(always)]
    do copy(usual: Copy, ty: Type, d, m)
        => case (is_quad(ty)), Vorr.Whole16(encoded(d), encoded(m), encoded(m)) | do usual(scalar(ty), encoded(d), encoded(m));
    #[inline(always)]
    do access(usual: Access, ty: Type, t, at: (Reg, i32))
        => case (is_quad(ty)), do usual(Type::F64, encoded(t), at), do usual(Type::F64, after(encoded(t), 1), (at.0, at.1 + 8))
        |  do usual(scalar(ty), encoded(t), at);
    #[inline(always)]
    do constant(usual: Make, ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Wide(bytes)) = (*constant), do vector(usual, encoded(d), bytes.as_chunks().0)
        |  do usual(ty, encoded(d), constant);

    do vector(usual: Make, d, halves: &[[u8; 8]])
        => let ([low, high]) = (halves), if (low == high), let (Some((row, lane))) = (immediate(low, true)), do fill(row, d, lane)
        |  let ([low, high]) = (halves), if (low == high), do vector(usual, d, &[*low]), Vorr.Whole8(after(d, 1), d, d)
        |  let ([low, high]) = (halves), do vector(usual, d, &[*low]), do vector(usual, after(d, 1), &[*high])
        |  let (Some((row, lane))) = (immediate(&halves[0], false)), do fill(row, d, lane)
        |  do usual(Type::F64, d, &Constant::Float(u64::from_le_bytes(halves[0])));
    do fill(row: u16, d, lane: u64) => do put(row, &[d.slot(), lane as u32, (lane >> 32) as u32, 0, 0, 0, 0, 0]);
}

#[inline(always)]
fn is_quad(ty: Type) -> bool {
    ty.bits() == 128
}

/// The type that moves all of a register that is no quad.
#[inline(always)]
fn scalar(ty: Type) -> Type {
    if ty.is_vector() { Type::F64 } else { ty }
}

/// The row that puts these bytes in a double register, or in both halves of a quad, and its operand.
fn immediate(bytes: &[u8; 8], is_quad: bool) -> Option<(u16, u64)> {
    macro_rules! forms {
        ($($row:ident $double:ident $quad:ident $width:literal $flip:literal;)*) => {
            const { [$(([rows::$row.at($double), rows::$row.at($quad)], $width, $flip as i64 as u64)),*] }
        };
    }
    let forms = forms! {
        Vmovi     V2s V4s  32 0;  Vmovi     V4h V8h 16 0;   VmoviByte V8b V16b 8  0;  VmoviOnes V2s V4s 32 0;
        Vmvni     V2s V4s  32 -1; Vmvni     V4h V8h 16 -1;  VmvniOnes V2s V4s 32 -1;  VmoviMask V1d V2d 64 0;
        VfmovI    V2s V4s  32 0;
    };
    let bits = u64::from_le_bytes(*bytes);
    forms.into_iter().find_map(|(rows, width, flip)| {
        let (row, lane) = (rows[usize::from(is_quad)], (bits ^ flip) >> (64 - width));
        (bits.rotate_left(width) == bits && fits(ROLES[usize::from(row)].kinds[1], lane as i64)).then_some((row, lane))
    })
}
