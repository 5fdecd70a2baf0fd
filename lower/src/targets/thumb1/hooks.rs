//! What the rules ask of Rust, besides the hooks of Thumb-2: address modes, and the carry flag.

use crate::ir::{Inst, Opcode, RmwOp, Type, Value};
use crate::isa::thumb::rows;
use crate::passes::select::Selector;
use crate::passes::select::hooks::{Address, Register, low_bits};
use crate::records::body::MachineInst;
use crate::records::error::Result;
use crate::targets::thumb::hooks::{self as thumb, NONE};

/// The part of an offset that an access of so many bytes can hold: five bits, in its own units.
pub(super) fn held(bytes: u32, offset: i64) -> i64 {
    offset & i64::from(31 * bytes)
}

/// The address mode that does the most of a pointer's arithmetic.
fn address(s: &mut Selector<'_>, pointer: Value, bytes: u32) -> Result<Address> {
    let displaced = |base: Value, offset: i64| Address([Selector::slot(base), NONE, 0, offset as u32]);
    let indexed = |base: Value, index: Value| Address([Selector::slot(base), Selector::slot(index), 0, 0]);
    let (base, offset) = s.strip_offset(pointer, 0);
    let inst = s.func[base];
    // The neighbouring parts of a slot or an object share one register.
    Ok(match (s.frame_base(base, offset), inst.opcode) {
        (Some((slot, offset @ 0..1024)), _) if bytes == 4 => Address([slot.0, NONE, 0, offset as u32]),
        (Some((_, offset)), _) => {
            displaced(s.stack_address(inst.words[0], (offset - held(bytes, offset)) as u32)?, held(bytes, offset))
        }
        (_, Opcode::SymbolAddr) if let whole @ 0..0x4000_0000 = inst.int(1).wrapping_add(offset) => {
            let start =
                Inst::new(Opcode::SymbolAddr, Type::PTR, [inst.words[0], (whole - held(bytes, whole)) as u32, 0]);
            displaced(s.constant(start)?, held(bytes, whole))
        }
        (_, Opcode::PtrAdd) if offset == 0 && s.is_near(base) && !s.is_needed(base) => {
            indexed(inst.arg(0), inst.arg(1))
        }
        _ if held(bytes, offset) == offset => displaced(base, offset),
        _ if (-7..0).contains(&offset) => displaced(pointer, 0),
        _ => indexed(base, s.int(Type::I32, offset)?),
    })
}

crate::hooks! { pub(super) static HOOKS after thumb::HOOKS;
    maps {
        /// The row that an `atomicrmw` does between its load and its store.
        operation(RmwOp): Xchg => rows::MovN.first, Add => rows::AddsN.first, Sub => rows::SubsN.first,
                          And => rows::AndsN.first, Or => rows::OrrsN.first, Xor => rows::EorsN.first;
    }

    /// The address mode of a pointer, for an access of so many bits.
    mem(s, pointer: Value, bits: i64) -> (m: Address) { s.try_to(|s| address(s, pointer, (bits as u32).div_ceil(8))) }
    /// The same if it has an index, as a load that extends a sign must.
    indexed(s, pointer: Value, bits: i64) -> (m: Address) {
        s.try_to(|s| address(s, pointer, bits as u32 / 8)).filter(|it| it.0[1] != NONE)
    }
    /// A number that `movs` takes.
    byte(_, k: i64) -> (same: i64) { (0..256).contains(&k).then_some(k) }
    /// A word whose set bits are its highest: how many are clear.
    gap(_, k: i64) -> (count: i64) { (k as u32).wrapping_neg().is_power_of_two().then(|| k.trailing_zeros().into()) }
    /// One side of a `Choose`: no register and a number if `movs` makes that, else the value's register.
    Source(s, value: Value) -> (register: Register, number: i64) {
        let number = s.func.as_const(value).map(|k| k & low_bits(s.bits(value))).filter(|k| (0..256).contains(k));
        Some(number.map_or((Register(Selector::slot(value)), 0), |number| (Register(NONE), number)))
    }
    /// Puts a carry in the carry flag, or the inverse of a borrow if `is_borrow` is 1, unless it is still there.
    carry(s, bit: Value, is_borrow: i64) -> () {
        let setters = [[Opcode::UAddO, Opcode::UAddE], [Opcode::USubO, Opcode::USubE]][is_borrow as usize % 2];
        if s.func[bit].uses() == 1 && s.fresh_producer(bit).is_some_and(|producer| setters.contains(&producer)) {
            return Some(());
        }
        s.try_to(|s| {
            let mut bit = bit;
            for (row, amount) in [(rows::MvnsN.first, 0), (rows::LsrsIN.first, 1)].into_iter().skip(usize::from(is_borrow == 0)) {
                let source = s.read(bit);
                bit = s.temporary(Type::I32)?;
                s.push(MachineInst::new(row, [Selector::slot(bit), source, amount]))?;
            }
            Ok(())
        })
    }
}
