//! What the conventions of several targets have in common.

use crate::ir::{Inst, Mem, Module, ModuleFlags, Opcode, Symbol, SymbolData, SymbolFlags, Type, Value};
use crate::passes::backend::Target;
use crate::passes::select::Selector;
use crate::records::body::MachineInst;
use crate::records::error::Result;
use tablature_isa_macros::machine::{Reg, RegSet};

/// `vastart`: stores each value at its offset in the list.
pub(crate) fn fill_list(s: &mut Selector<'_>, list: Value, fields: [(u8, Value); 4]) -> Result<()> {
    for (offset, value) in fields {
        let (mem, offset) = (Mem::aligned((offset | 8).into()), s.int(Type::I64, offset.into())?);
        let pointer = s.insert(s.root, Inst::binary(Opcode::PtrAdd, Type::PTR, list, offset))?;
        s.insert(s.root, Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(mem.to_field()))?;
    }
    Ok(())
}

/// Selects the root, an intrinsic, as one instruction that has its arguments and its two results in these registers.
pub(crate) fn in_fixed_registers(
    s: &mut Selector<'_>,
    inst: MachineInst,
    (arguments, [first, second]): (&[Reg], [Reg; 2]),
    clobbers: RegSet,
) -> Result<()> {
    let root = s.func[s.root];
    for (index, &reg) in arguments.iter().enumerate().take(s.func.list(&root).len()) {
        s.fixed_use(s.func.list(&root)[index], reg)?;
    }
    let results = [(Some(s.root), first), (s.func.result(s.root, 1), second)].into_iter();
    let needed: arrayvec::ArrayVec<_, 2> =
        results.filter_map(|(value, reg)| Some((value.filter(|&value| s.is_needed(value))?, reg))).collect();
    s.push_fixed(inst, &needed, clobbers | 1 << first.0 | 1 << second.0)
}

/// Whether a call of a symbol reads its address from the global offset table, and so needs no PLT entry.
#[inline(always)]
pub(crate) fn skips_plt(module: &Module, symbol: Symbol) -> bool {
    match module.get(symbol) {
        Some(data) => data.flags.contains(SymbolFlags::NO_PLT) && !data.is_local(),
        None => module.flags.contains(ModuleFlags::NO_PLT),
    }
}

/// The ELF models of thread-local storage, from the most general to the quickest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ThreadModel {
    GeneralDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}

impl ThreadModel {
    /// The model that a thread-local asks for, or the quicker one that an executable allows.
    pub(crate) fn of(target: &Target, module: &Module, symbol: Symbol) -> ThreadModel {
        let (data, is_executable) = (module.get(symbol), !(module.shared && target.pic));
        let asks = |model| data.is_some_and(|data| data.flags.contains(model));
        if asks(SymbolFlags::LOCAL_EXEC) || is_executable && data.is_some_and(SymbolData::is_local) {
            ThreadModel::LocalExec
        } else if asks(SymbolFlags::INITIAL_EXEC) || is_executable {
            ThreadModel::InitialExec
        } else if asks(SymbolFlags::LOCAL_DYNAMIC) {
            ThreadModel::LocalDynamic
        } else {
            ThreadModel::GeneralDynamic
        }
    }
}
