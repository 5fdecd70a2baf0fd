//! The rules for the commonest opcodes, as functions. They do what the matcher does, at a quarter of its cost.
//!
//! There is one for each opcode, and the compiler derives it from that opcode's bucket. A type stands for each entry of
//! the bucket, and one for each operation of the entry's bytecode. A generic function does one operation, on bytes that
//! are constants, and goes on to that for the next type. Inlining then leaves what one would write by hand.

use super::Selector;
use super::hooks::HookFn;
use super::matcher::Goal;
use super::operations::{Attempt, Cursor, Fits, OPERATIONS, Operation, call, hook};
use crate::ir::{Inst, Opcode, Traits, Type, TypeSet, Value};
use crate::passes::backend::{Backend, Rules};
use core::marker::PhantomData;
use tablature_isa_macros::rules::{Entry, Table, code};
use tablature_isa_macros::types::PLACES;

/// Selects an instruction, or puts a condition in the flags, as [`Selector::apply`] does.
type Function = fn(&mut Selector<'_>, Value) -> Option<i64>;

/// Names the rules that [`Shortcuts`] are derived from.
pub trait Source {
    /// The rules.
    const RULES: Rules;
    /// The back end whose rows they name.
    const BACKEND: &'static Backend;
}

/// Functions that stand for some buckets of a target's rules, and make selection faster. Each rule costs about 300 bytes.
pub struct Shortcuts {
    tables: [&'static Table; 2],
    functions: [&'static [(Opcode, Function)]; 2],
}

macro_rules! functions {
    ($source:ident, $goal:ident: $($opcode:ident)*) => {
        &[$((Opcode::$opcode, bucket::<First<$source, { Goal::$goal as usize }, { Opcode::$opcode as usize }>>)),*]
    };
}

impl Shortcuts {
    /// Derives them.
    pub const fn of<S: Source>() -> Shortcuts {
        Shortcuts {
            tables: [S::RULES.instructions, S::RULES.conditions],
            functions: [
                const {
                    functions!(S, Instruction: Load Store PtrAdd Add Sub And Or Xor Mul Shl LShr AShr ZExt SExt Trunc ICmp Select Branch UMin)
                },
                const { functions!(S, Condition: ICmp And Or Select) },
            ],
        }
    }
}

/// For each goal and opcode, a shortcut or else the matcher.
pub(super) struct Dispatch {
    /// The address of the back end that it is for.
    backend: usize,
    pub functions: [[Function; Opcode::COUNT]; 2],
}

impl Default for Dispatch {
    fn default() -> Dispatch {
        let mut functions: [[Function; _]; _] = [[instruction; _], [condition; _]];
        functions[Goal::Instruction as usize][Opcode::Call as usize] = |s, call| s.guarded(|s| s.call(call));
        for opcode in [Opcode::PtrToInt, Opcode::IntToPtr] {
            functions[Goal::Instruction as usize][opcode as usize] =
                |s, cast| s.guarded(|s| s.same(cast, s.func[cast].arg(0)));
        }
        Dispatch { backend: 0, functions }
    }
}

fn instruction(s: &mut Selector<'_>, value: Value) -> Option<i64> {
    s.any_inst(value)
}

fn condition(s: &mut Selector<'_>, value: Value) -> Option<i64> {
    s.apply(value, Goal::Condition)
}

impl Dispatch {
    /// Takes each of a back end's shortcuts that no rule laid over them comes before.
    #[inline]
    pub fn prepare(&mut self, backend: &'static Backend) {
        if self.backend != core::ptr::from_ref(backend).addr() {
            self.fill(backend);
        }
    }

    #[cold]
    fn fill(&mut self, backend: &'static Backend) {
        *self = Dispatch { backend: core::ptr::from_ref(backend).addr(), ..Dispatch::default() };
        let Some(shortcuts) = backend.extras.shortcuts else { return };
        for goal in [Goal::Instruction, Goal::Condition] {
            for &(opcode, function) in shortcuts.functions[goal as usize] {
                let mut tables = backend.rules.iter().map(|rules| goal.table(rules));
                let first = tables.find(|table| table.start(opcode as usize) != 0);
                if first.is_some_and(|first| core::ptr::eq(first, shortcuts.tables[goal as usize])) {
                    self.functions[goal as usize][opcode as usize] = function;
                }
            }
        }
    }
}

/// A place in a bucket: an entry, and an offset in the table's bytecode.
///
/// What comes next is a constant, so that each chain ends: the compiler would follow a call in a dead branch for ever.
trait Place: Sized {
    const HOOKS: &'static [HookFn];
    const FITS: Fits;
    const TABLE: &'static Table;
    const GOAL: Goal;
    const OPCODE: Opcode;
    const INDEX: usize;
    const ENTRY: Entry = Self::TABLE.entries[Self::INDEX];
    const OFFSET: usize = Self::ENTRY.code as usize >> 3;

    /// Tries this entry and those after it.
    const FROM_ENTRY: fn(&mut Selector<'_>, &Root) -> Option<i64> =
        if Self::ENTRY.code == 0 { otherwise::<Self> } else { entry::<Self> };
    /// This operation with its operands. Unlike the table, a copy is in sight of the optimiser.
    const BYTES: [u8; 32] = bytes_at(Self::TABLE, Self::OFFSET);
    const HOOK: Option<HookFn> =
        if Self::BYTES[0] == code::HOOK { Some(hook(Self::BYTES[1], Self::HOOKS)) } else { None };
    const OPERATION: Operation = OPERATIONS[Self::BYTES[0] as usize];
    /// If it starts an instruction at a size: the row for each type, or none.
    const ROWS: Option<[u16; PLACES]> =
        if Self::BYTES[0] == code::SIZED && Self::BYTES[4] == 0xff { Some(rows_by_type(&Self::BYTES)) } else { None };
    /// Does the operations after this one.
    const REST: fn(&mut Selector<'_>, &mut Attempt, &mut bool) -> Option<()> =
        if code::ends(Self::BYTES[0]) { matched } else { operation::<NextOperation<Self>> };
}

struct First<S, const GOAL: usize, const OPCODE: usize>(PhantomData<S>);
struct NextEntry<P>(PhantomData<P>);
struct NextOperation<P>(PhantomData<P>);

impl<S: Source, const GOAL: usize, const OPCODE: usize> Place for First<S, GOAL, OPCODE> {
    const HOOKS: &'static [HookFn] = S::RULES.hooks;
    const FITS: Fits = Fits::of(S::BACKEND);
    const TABLE: &'static Table = Self::GOAL.table(&S::RULES);
    const GOAL: Goal = [Goal::Instruction, Goal::Condition][GOAL];
    const OPCODE: Opcode = Opcode::ALL[OPCODE];
    const INDEX: usize = Self::TABLE.start(OPCODE);
}

macro_rules! within {
    () => {
        const HOOKS: &'static [HookFn] = P::HOOKS;
        const FITS: Fits = P::FITS;
        const TABLE: &'static Table = P::TABLE;
        const GOAL: Goal = P::GOAL;
        const OPCODE: Opcode = P::OPCODE;
    };
}

impl<P: Place> Place for NextEntry<P> {
    within!();
    const INDEX: usize = P::INDEX + 1;
}

impl<P: Place> Place for NextOperation<P> {
    within!();
    const INDEX: usize = P::INDEX;
    const OFFSET: usize = P::OFFSET + code::length(P::TABLE.code.split_at(P::OFFSET).1);
}

/// What all entries look at first, loaded once.
#[derive(Clone, Copy)]
struct Root {
    value: Value,
    inst: Inst,
    ty: Type,
    /// The opcodes of the first two operands.
    operands: [Option<Opcode>; 2],
    /// How many machine instructions there were.
    start: usize,
}

fn bucket<P: Place>(s: &mut Selector<'_>, value: Value) -> Option<i64> {
    if const { matches!((P::GOAL, P::OPCODE), (Goal::Instruction, Opcode::Load | Opcode::Store | Opcode::PtrAdd)) }
        && s.is_indexed(P::OPCODE)
    {
        return Some(0);
    }
    let inst = s.func[value].with_opcode(P::OPCODE);
    let ty = if const { P::OPCODE.traits().contains(Traits::BY_OPERAND) } { s.func[inst.arg(0)].ty } else { inst.ty };
    let operands = [s.func.opcode_of(inst.arg(0)), s.func.opcode_of(inst.arg(1))];
    let root = Root { value, inst, ty, operands, start: s.body.insts.len() };
    P::FROM_ENTRY(s, &root)
}

/// No rule of this bucket matched, so those of the other tables get their turn.
#[inline(always)]
fn otherwise<P: Place>(s: &mut Selector<'_>, root: &Root) -> Option<i64> {
    core::hint::cold_path();
    if const { matches!(P::GOAL, Goal::Instruction) } { instruction(s, root.value) } else { condition(s, root.value) }
}

#[inline(always)]
fn is_one_of(found: Option<Opcode>, opcodes: Option<[u8; 2]>) -> bool {
    match (opcodes, found) {
        (Some([first, second]), Some(found)) => found as u8 == first || found as u8 == second,
        (opcodes, _) => opcodes.is_none(),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn entry<P: Place>(s: &mut Selector<'_>, root: &Root) -> Option<i64> {
    if is_one_of(root.operands[0], const { accepted(P::TABLE, P::ENTRY, 0) })
        && is_one_of(root.operands[1], const { accepted(P::TABLE, P::ENTRY, 1) })
        && (const { P::ENTRY.types().bits() == TypeSet::ALL.bits() } || const { P::ENTRY.types() }.has_short(root.ty))
    {
        let (mut attempt, mut has_acted) = (Attempt::new(root.value, root.ty, P::FITS), false);
        attempt.start(&root.inst, const { P::ENTRY.code as u8 & 7 });
        if operation::<P>(s, &mut attempt, &mut has_acted).is_some() {
            s.note_fired(P::TABLE, P::OFFSET, P::GOAL)?;
            return Some(attempt.condition);
        }
        if has_acted {
            s.take_back(root.start)?;
        }
    }
    NextEntry::<P>::FROM_ENTRY(s, root)
}

const fn accepted(table: &Table, entry: Entry, operand: u32) -> Option<[u8; 2]> {
    table.accepted(entry, operand, [Opcode::Const as u8, Opcode::FConst as u8])
}

const fn bytes_at(table: &Table, offset: usize) -> [u8; 32] {
    let (mut bytes, rest) = ([0; _], table.code.split_at(offset).1);
    let length = code::length(rest);
    bytes.split_at_mut(length).0.copy_from_slice(rest.split_at(length).0);
    bytes
}

const fn rows_by_type(sized: &[u8; 32]) -> [u16; PLACES] {
    let (mut rows, mut index) = ([u16::MAX; _], 0);
    while index < 2 * code::SIZES {
        let size = sized[5 + index / 2] >> (index % 2 * 4) & 15;
        if size != 15 {
            rows[index] = u16::from_le_bytes([sized[1], sized[2]]) + size as u16;
        }
        index += 1;
    }
    rows
}

#[inline(always)]
fn matched(_: &mut Selector<'_>, _: &mut Attempt, _: &mut bool) -> Option<()> {
    Some(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn operation<P: Place>(s: &mut Selector<'_>, attempt: &mut Attempt, has_acted: &mut bool) -> Option<()> {
    let mut at = Cursor(const { P::BYTES.split_at(1).1 });
    *has_acted |= const { code::acts(P::BYTES[0]) };
    match P::HOOK {
        Some(hook) => call(hook, s, attempt, &mut Cursor(const { P::BYTES.split_at(2).1 }))?,
        None if const { P::ROWS.is_some() } => {
            attempt.begin(const { &P::ROWS }.as_ref()?, const { P::BYTES[3] != 0 })?
        }
        None => P::OPERATION(s, attempt, &mut at)?,
    }
    P::REST(s, attempt, has_acted)
}
