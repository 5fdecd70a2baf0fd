//! What the rules of this mode ask of Rust, after x86-64's hooks.

use super::addresses::offset_table;
use super::isa::{RAX, RBX, RCX, RDX, RSI, rows};
use crate::abi::common::{ThreadModel, in_fixed_registers};
use crate::ir::{Symbol, Value};
use crate::passes::select::hooks::Register;
use crate::records::body::{INCOMING, MachineInst, Marks};
use tablature_isa_macros::machine::Reg;

crate::hooks! { pub(super) static HOOKS after crate::targets::x86_64::HOOKS;
    /// The global offset table, or no register in static code.
    got(s) -> (table: Register) {
        Some(Register(if s.target.pic { Selector::slot(s.try_to(offset_table)?) } else { Reg::NONE.slot() }))
    }
    /// The address of the first argument that has no name.
    unnamed(s) -> (address: Value) { s.try_to(|s| s.own_placement().and_then(|own| s.stack_address(INCOMING, own.stack))) }
    /// `lock cmpxchg8b`, which has more fixed registers than a row has slots.
    exchange_words(s) -> () {
        let inst = MachineInst::new(rows::LockCmpxchg8b.first, [RSI.slot(), Reg::NONE.slot()]);
        s.try_to(|s| in_fixed_registers(s, inst, (&[RSI, RAX, RDX, RBX, RCX], [RAX, RDX]), 0))
    }
    /// Finds a thread-local by a call, if its model is a dynamic one.
    call_for_thread(s, result: Value, symbol: i64) -> () {
        let model = ThreadModel::of(s.target, s.module, Symbol(symbol as u32));
        matches!(model, ThreadModel::GeneralDynamic | ThreadModel::LocalDynamic).then_some(())?;
        s.body.has_calls = true;
        let call = MachineInst { marks: Marks::CALLS, ..MachineInst::new(rows::ThreadCall.first, [symbol as u32]) };
        s.try_to(|s| offset_table(s).and_then(|table| s.fixed_use(table, RBX)))?;
        s.try_to(|s| s.push_fixed(call, &[(result, RAX)], super::calls::SYSTEM_V.clobbered()))
    }
}
