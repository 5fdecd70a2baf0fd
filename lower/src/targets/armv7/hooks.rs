//! What the rules ask of Rust, and the hooks that stand in for some of Thumb-2's.

use super::expansions::rows;
use super::legality::FIND_THREAD_LOCAL;
use super::registers::LONG;
use super::thumb::calls::{AAPCS, call_inst};
use super::thumb::hooks::{self as base, NONE};
use super::{a32, has, thumb};
use crate::abi::common::{ThreadModel, in_fixed_registers};
use crate::ir::{Opcode, Symbol, Type, Value};
use crate::isa::armv7::{Features, immediates::rotated};
use crate::isa::thumb::{LR, R0, R1, R2, R3, R4, R5, R12};
use crate::passes::select::hooks::{Address, Register, low_bits};
use crate::passes::select::{HookFn, Selector};
use crate::records::body::{LOCAL, MachineInst, Marks};
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;
use tablature_isa_macros::rules::Hook;

/// In A32, halves and signed bytes take no scale, and an offset of 8 bits.
#[cfg_attr(feature = "speed", inline(always))]
fn address(s: &mut Selector<'_>, pointer: Value) -> Result<Address> {
    let found @ Address([register, _, scale, offset]) = base::address(s, pointer, false)?;
    let is_far = scale != 0 || (offset as i32).unsigned_abs() > 255 && Reg::of(register) != LOCAL;
    let root = &s.func[s.root];
    let is_part = || root.opcode == Opcode::SExt || s.func.controlling_type(root) == Type::I16;
    Ok(if is_far && is_part() { base::displaced(pointer, 0) } else { found })
}

fn read_thread_pointer(s: &mut Selector<'_>) -> Result<Value> {
    if !has(s.target, Features::READ_TP) {
        return base::call_for_thread_pointer(s);
    }
    let pointer = s.temporary(Type::PTR)?;
    s.push(MachineInst::new(rows::MrcThread.first, [Selector::slot(pointer)])).map(|()| pointer)
}

fn call_for_thread_local(s: &mut Selector<'_>, address: Value) -> Result<()> {
    let (index, mut call) = (s.temporary(Type::PTR)?, call_inst(false, NONE, FIND_THREAD_LOCAL.symbol(), 0));
    let slots = [Selector::slot(index), s.func[address].words[0], 0, thumb::platform::TLS_GD32.into()];
    s.push(MachineInst::new(rows::Relative.first, slots))?;
    s.fixed_use(index, R0)?;
    (call.marks, s.body.has_calls) = (Marks::CALLS, true);
    s.push_fixed(call, &[(address, R0)], AAPCS.clobbered() | LONG)
}

crate::hooks! { pub static HOOKS after base::HOOKS;
    /// The model by which a thread-local is found.
    model(s, value: Value) -> (model: i64) { Some(ThreadModel::of(s.target, s.module, Symbol(s.func[value].words[0])) as i64) }
    /// Finds any thread-local, by a call.
    find_thread_local(s, value: Value) -> () { s.try_to(|s| call_for_thread_local(s, value)) }
    /// Selects a `LoadPair`.
    load_pair(s) -> () { s.try_to(|s| in_fixed_registers(s, MachineInst::new(rows::LoadPair.first, []), (&[R2], [R0, R1]), 0)) }
    /// Selects a `CmpXchgPair`.
    exchange_pair(s) -> () {
        let inst = MachineInst::new(rows::ExchangePair.first, []);
        s.try_to(|s| in_fixed_registers(s, inst, (&[R12, R2, R3, R4, R5], [R0, R1]), 1 << LR.0))
    }

    /// For `thread_pointer`.
    own_pointer(s) -> (pointer: Value) { s.try_to(|s| read_thread_pointer(s)) }
    /// For `mem`.
    arm_mem(s, pointer: Value) -> (m: Address) { s.try_to(|s| address(s, pointer)) }
    /// For `frame`.
    arm_frame(s, depth: i64) -> (record: Value) { s.try_to(|s| base::frame_record(s, a32::mode::POINTER, depth)) }
    /// For `Source`.
    ArmSource(s, value: Value) -> (register: Register, number: i64) {
        let is_one_move = |k: u32| k <= 0xffff || rotated(k).or(rotated(!k)).is_some();
        let number = s.func.as_const(value).map(|k| k & low_bits(s.bits(value))).filter(|&k| is_one_move(k as u32));
        Some(number.map_or((Register(Selector::slot(value)), 0), |number| (Register(NONE), number)))
    }
}

/// The hooks, with the second of each pair in the place of the first.
const fn replacing(mut pairs: &[[Hook; 2]]) -> [HookFn; HOOKS.len()] {
    let mut all: [HookFn; _] = *HOOKS.first_chunk().unwrap();
    while let [[old, new], rest @ ..] = pairs {
        (all[old.id as usize], pairs) = (HOOKS[new.id as usize], rest);
    }
    all
}

pub static THUMB: [HookFn; HOOKS.len()] = replacing(&[[base::names::thread_pointer, names::own_pointer]]);

pub static ARM: [HookFn; HOOKS.len()] = replacing(&[
    [base::names::thread_pointer, names::own_pointer],
    [base::names::mem, names::arm_mem],
    [base::names::frame, names::arm_frame],
    [base::names::Source, names::ArmSource],
]);
