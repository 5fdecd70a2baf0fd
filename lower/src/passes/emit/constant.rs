//! Values that have no instruction, as a target is asked to make them.

use crate::ir::{Bytes, Function, Opcode, Symbol, Type, Value};
use crate::records::body::LOCAL;
use crate::records::features::{FLOATS, WIDE_TYPES};

/// A value that is made wherever it is needed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Constant<'a> {
    /// A pointer, or an integer of 32 bits or more, sign-extended; a narrower integer, zero-extended.
    Int(i64),
    /// A float's bits.
    Float(u64),
    /// A vector's or a wide scalar's bytes.
    Wide(&'a [u8]),
    /// A symbol's address plus an offset.
    Symbol(Symbol, i64),
    /// An address in the frame: a base for [`Emitter::address`](super::Emitter::address), and an offset.
    Frame(u32, i32),
    /// Anything.
    Undefined,
}

impl<'a> Constant<'a> {
    /// What a value is, if it stands outside the stream and is no parameter.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn of(func: &'a Function, value: Value) -> Option<Constant<'a>> {
        let inst = &func[value];
        Some(match inst.opcode {
            Opcode::Const => Constant::Int(match inst.ty {
                Type::I1 | Type::I8 | Type::I16 => {
                    inst.int(0) & crate::passes::select::hooks::low_bits(inst.ty.lane_bits())
                }
                _ => inst.int(0),
            }),
            Opcode::FConst if FLOATS => Constant::Float(inst.int(0) as u64),
            Opcode::WideConst if WIDE_TYPES => Constant::Wide(func.bytes(Bytes(inst.words[0]))),
            Opcode::SymbolAddr => Constant::Symbol(Symbol(inst.words[0]), inst.int(1)),
            Opcode::StackAddr => Constant::Frame(inst.words[0] << 8 | LOCAL.slot(), inst.words[1] as i32),
            Opcode::ImplicitDef => Constant::Undefined,
            _ => return None,
        })
    }
}
