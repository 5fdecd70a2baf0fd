//! Where a function's arguments and results are, and what it must keep, as its back end's convention says.
//!
//! The legaliser splits a signature into parts, and the back end places those. A value's bits fill its parts from the
//! lowest, and each lane starts a part or a lane of one.

use crate::image::Image;
use crate::pure::plain;
use crate::{Reason, Result, Subject};
use std::iter::Peekable;
use std::ops::Range;
use tablature_lower::Target;
use tablature_lower::authoring::backend::{Place, Side};
use tablature_lower::authoring::body::Body;
use tablature_lower::authoring::legalise::Legaliser;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::ir::{self, Attributes, Buffer, Function, Param, Passing, Type, c_types};

/// The bytes below the stack pointer that a function may use, where a call pushes a return address of 64 bits.
const RED_ZONE: u64 = 128;
/// The bytes below a function's frame that hold no object of the program's.
const MARGIN: u64 = 256;

/// Some bits of a value in their place.
#[derive(Clone, Copy)]
pub struct Piece {
    pub place: Place,
    /// Its first bit in the place, and in the value.
    pub at: u32,
    pub from: u32,
    pub width: u32,
    /// The bits that it fills, which are more than its own if it is extended.
    pub room: u32,
    pub is_signed: bool,
}

pub struct Convention {
    pub params: Vec<Vec<Piece>>,
    pub results: Vec<Vec<Piece>>,
    /// For results that go to memory: where their address is passed, and that address.
    pub result_pointer: Option<(Place, u64)>,
    /// The parameter that is such an address, if the function has one of its own and gives no result.
    pub returned_param: Option<usize>,
    /// The stack pointer before the call, from which a place on the stack counts.
    pub stack: u64,
    /// How much higher the function leaves it.
    pub popped: u64,
    /// The part of the stack that is the function's to use.
    pub frame: Range<u64>,
    /// How far below the stack pointer an interrupt or a signal leaves that alone.
    pub red_zone: u64,
    /// Where it finds its return address, if the call does not push that.
    pub link: Option<Reg>,
    /// The registers that it must keep, with the count of their bits that it must.
    pub saved: Vec<(Reg, u32)>,
}

type Parts = Peekable<std::vec::IntoIter<(Type, Place)>>;

fn odd_signature() -> Reason {
    Reason::Unmodelled("the way that this signature is passed".into())
}

/// Takes the parts of one value.
fn pieces(param: &Param, carriers: &[(Type, Type)], word: Type, parts: &mut Parts) -> Result<Vec<Piece>> {
    let mut ty = plain(param.ty, word)?;
    while let Some(&(_, carrier)) = carriers.iter().find(|it| it.0 == ty && it.1.bits() == ty.bits()) {
        ty = carrier;
    }
    let (mut pieces, mut from) = (Vec::new(), 0);
    while from < ty.bits() {
        let (part, place) = parts.next().ok_or_else(odd_signature)?;
        // A register of over 128 bits is several cells.
        if part.is_vector() && (!ty.is_vector() || part.lane_bits() < ty.lane_bits() || part.bits() > 128) {
            return Err(odd_signature());
        }
        for lane in 0..part.lanes().min((ty.bits() - from).div_ceil(ty.lane_bits())) {
            let width = part.lane_bits().min(ty.lane_bits() - from % ty.lane_bits());
            let extends = ty.is_int() && param.passing.intersects(Passing::SIGN_EXT | Passing::ZERO_EXT);
            let (room, is_signed) = match extends {
                true => (part.bits().max(c_types::int(word).bits()), param.passing.contains(Passing::SIGN_EXT)),
                // In a vector register, each lane of a mask is 0 or all ones.
                false if part.is_vector() && ty.lane() == Type::I1 => (part.lane_bits(), true),
                false => (width, false),
            };
            pieces.push(Piece { place, at: lane * part.lane_bits(), from, width, room, is_signed });
            from += width;
        }
    }
    Ok(pieces)
}

impl Convention {
    pub fn of(subject: &Subject, image: &Image<'_>, function: &Function) -> Result<Convention> {
        let (target, word) = (&subject.target, subject.machine.pointer());
        let (legality, mut legal) = ((target.backend.legality)(target), function.clone());
        Legaliser::new().run(legality, target.features, &mut legal).map_err(|it| Reason::Refused(it.to_string()))?;
        let (own, legal) = (function.own_signature(), legal.own_signature());
        if legal.params.iter().any(|param| param.passing.contains(Passing::BY_VALUE))
            || own.attributes.intersects(Attributes::INTERRUPT | Attributes::NAKED)
        {
            return Err(odd_signature());
        }
        // There, a function of C's convention leaves a float result on a stack of floats, and pops the pointer to others.
        let is_stacked = legality.stacks_arguments && legal.convention != ir::Convention::Fast;
        if is_stacked && (legal.convention != ir::Convention::C || legal.results.iter().any(|it| it.ty.is_float())) {
            return Err(odd_signature());
        }
        let place = |side, list: &[Param]| -> Result<(Parts, u32)> {
            let mut places = Buffer::new();
            let placement = (target.backend.place)(target, &legal, side, &mut places).map_err(|_| odd_signature())?;
            let parts = list.iter().zip(places.iter()).map(|(part, &place)| Ok((plain(part.ty, word)?, place)));
            Ok((parts.collect::<Result<Vec<_>>>()?.into_iter().peekable(), placement.stack))
        };
        let take = |list: &[Param], mut parts: Parts| {
            let all =
                list.iter().map(|it| pieces(it, legality.carriers, word, &mut parts)).collect::<Result<Vec<_>>>()?;
            if parts.peek().is_some() { Err(odd_signature()) } else { Ok(all) }
        };

        let (mut parts, arguments) = place(Side::Params, legal.params)?;
        let is_pointer = |it: &Param| it.passing.contains(Passing::STRUCT_RETURN);
        let is_demoted = legal.params.first().is_some_and(is_pointer) && !own.params.iter().any(is_pointer);
        let pops = is_stacked
            && legal.params.first().is_some_and(is_pointer)
            && matches!(parts.peek(), Some((_, Place::Stack(_))));
        let hidden = parts.next_if(|_| is_demoted);
        let (mut end, params) = (arguments.next_multiple_of(16), take(own.params, parts)?);
        let area = end;
        let results = if is_demoted {
            // They lie as the fields of a C struct, which is put right above the arguments.
            let field = |result: &Param| {
                let (size, width) = (result.ty.bytes(word), plain(result.ty, word)?.bits());
                let most = match result.ty {
                    Type::I64 | Type::F64 | Type::F80 if legality.stacks_arguments => word.bytes(word),
                    ty if legality.stacks_arguments || ty == Type::F128 => 16,
                    _ => c_types::most_align(word),
                };
                let align = size.next_power_of_two().min(most);
                let place = Place::Stack(end.next_multiple_of(align));
                end = end.next_multiple_of(align) + size.next_multiple_of(align);
                Ok(vec![Piece { place, at: 0, from: 0, width, room: width, is_signed: false }])
            };
            own.results.iter().map(field).collect::<Result<_>>()?
        } else {
            take(own.results, place(Side::Results, legal.results)?.0)?
        };
        let end = if is_demoted { end } else { arguments };

        let ([top, size], unwinding) = (image.map.stack, &subject.machine.platform.unwinding);
        let below = u64::from(image.code.frame_size) + MARGIN;
        if below.max(end.into()) > size / 4 {
            return Err(Reason::Limit("a frame may have 256 KiB, or 2 KiB with 16-bit addresses"));
        }
        let stack = top - size / 2 - u64::from(legality.stack_align);
        let cells = || subject.meanings.cells().filter(|cell| cell.0.0 < 64);
        let registers = (target.backend.registers)(target, &Body::default());
        let types = (1..).map_while(Type::from_index).filter(|&ty| registers.saved_floats.contains(ty));
        let kept = types.map(Type::bits).max().unwrap_or(0);
        let bits = |reg: Reg, ty: Type| {
            if target.backend.integer_registers >> reg.0 & 1 != 0 { ty.bits() } else { ty.bits().min(kept) }
        };
        let is_link = |&reg: &Reg| unwinding.pushed == 0 && (unwinding.number)(reg) == unwinding.return_address.into();
        let link = cells().map(|cell| cell.0).find(is_link);
        // A register that an option withholds from the allocator is the platform's or the user's.
        let usual = (target.backend.registers)(&Target::new(target.backend), &Body::default());
        let places = params.iter().chain(&results).flatten().map(|piece| piece.place).chain(hidden.map(|it| it.1));
        let passing =
            places.fold(0, |set, place| if let Place::Reg(reg @ Reg(..64)) = place { set | 1 << reg.0 } else { set });
        let withheld = usual.banks[0] & (!registers.banks[0] | target.reserved) & !passing;
        let saved = cells().filter(|cell| (registers.saved | withheld) >> cell.0.0 & 1 != 0 && Some(cell.0) != link);
        let has_red_zone = unwinding.pushed == 8 && !own.attributes.contains(Attributes::NO_RED_ZONE);
        Ok(Convention {
            params,
            results,
            result_pointer: hidden.map(|(_, place)| (place, stack + u64::from(area))),
            returned_param: own.params.iter().position(is_pointer).filter(|_| own.results.is_empty()),
            stack,
            popped: if pops { word.bytes(word).into() } else { 0 },
            frame: stack - below..stack + u64::from(end),
            red_zone: if has_red_zone { RED_ZONE } else { 0 },
            link,
            saved: saved.map(|(reg, _, ty)| (reg, bits(reg, ty))).filter(|saved| saved.1 > 0).collect(),
        })
    }
}
