//! What the shared lowerer asks of a target: a record of tables, and a few functions for what is no pattern.

pub(crate) mod audit;
mod convention;
mod declare;
mod frames;
mod tuning;

pub use crate::records::Base;
pub use crate::records::body::Registers;
pub use convention::{Convention, Members, Overflow, Pairs, list_registers};
pub use frames::{Frames, Last, Save, Saves};
pub(crate) use frames::{MOST_SHORT_FRAME, SHORT_FRAME_LIMIT};
pub use tuning::Tuning;

use crate::ir::{Buffer, Param, Passing, Signature, Type, Value};
use crate::passes::emit::{Constant, Emitter};
use crate::passes::legalise::Legality;
use crate::passes::select::{HookFn, Selector};
use crate::records::body::{Body, MachineInst};
use crate::records::error::Result;
use crate::records::purpose::Numbers;
use core::ops::RangeInclusive;
use tablature_isa_macros::machine::{Reg, RegSet, RoleTable};
use tablature_isa_macros::rules::Table;

/// A machine to compile for, with its options.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Target {
    /// Its instruction set and conventions.
    pub backend: &'static Backend,
    /// The bits of its instruction set's `Features` that may be used.
    pub features: u32,
    /// Options of its calling convention, which each target defines.
    pub abi: u32,
    /// Whether code must be position-independent.
    pub pic: bool,
    /// Registers that are never allocated.
    pub reserved: RegSet,
    /// The logarithm of the size of the bundles that locked groups must not cross; 0 for no bundles.
    pub bundle_log2: u8,
    /// What inline assembly needs. Without it, that is refused.
    pub assembler: Option<crate::assemble::Assembler>,
    /// The relocations of its object format.
    pub(crate) relocations: Option<Numbers>,
    /// Whether the function at hand has locations of the user's own, so that its accesses must stay apart.
    pub(crate) has_exact_locations: bool,
    /// Whether a function must have passed the verifier, even if the builder vouches for it.
    #[cfg_attr(not(feature = "rare-operations"), allow(dead_code))]
    pub(crate) verifies: bool,
}

impl Target {
    /// A target with no optional feature, for static code.
    pub const fn new(backend: &'static Backend) -> Target {
        Target {
            backend,
            features: 0,
            abi: 0,
            pic: false,
            reserved: 0,
            bundle_log2: 0,
            assembler: None,
            relocations: None,
            has_exact_locations: false,
            verifies: false,
        }
    }

    /// Whether it has all of these features.
    #[inline(always)]
    pub const fn has(&self, features: u32) -> bool {
        features & !self.features == 0
    }

    /// Whether a symbol's address needs no indirection.
    #[inline]
    pub(crate) fn is_local(&self, module: &crate::ir::Module, symbol: crate::ir::Symbol) -> bool {
        // A shared object's export has the address that the executable gives it, even if nothing may interpose it.
        !self.pic || module.get(symbol).is_some_and(|it| it.is_local() && !(module.shared && it.is_exported()))
    }
}

impl core::fmt::Debug for Target {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let Target { features, abi, pic, reserved, .. } = self;
        write!(f, "Target {{ features: {features:#x}, abi: {abi:#x}, pic: {pic}, reserved: {reserved:#x} }}")
    }
}

/// Compiled rules, with the hooks that they call.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Rules {
    /// Rules for instructions.
    pub instructions: &'static Table,
    /// Rules that leave an `i1` in the flags, for the `flags` hook.
    pub conditions: &'static Table,
    /// Their hooks, from [`hooks!`](macro@crate::authoring::select::hooks); [`SHARED`](crate::passes::select::hooks::SHARED) if they have none of their own.
    pub hooks: &'static [HookFn],
    /// What must see a whole function once it is selected, for these rules to be right.
    #[cfg(feature = "vectors")]
    pub(crate) finish: Option<fn(&mut Selector<'_>) -> Result<()>>,
}

impl Rules {
    /// Two tables from `rule_table!`, and their hooks.
    pub const fn new(instructions: &'static Table, conditions: &'static Table, hooks: &'static [HookFn]) -> Rules {
        Rules {
            instructions,
            conditions,
            hooks,
            #[cfg(feature = "vectors")]
            finish: None,
        }
    }

    /// These rules and then a back end's own. `N` is one more than the length of its `rules`.
    pub const fn before<const N: usize>(self, base: &Backend) -> [Rules; N] {
        let mut all = [self; N];
        all.split_at_mut(1).1.copy_from_slice(base.rules);
        all
    }
}

/// Where one argument or result is passed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Place {
    /// In a register.
    Reg(Reg),
    /// At this offset from the stack pointer at the call.
    Stack(u32),
}

/// Which half of a signature is placed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    /// Its parameters.
    Params,
    /// Its results, which must all be in registers.
    Results,
}

/// What a list of arguments takes in all.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Placement {
    /// Bytes of stack.
    pub stack: u32,
    /// How many argument registers of each bank.
    pub registers: [u8; 2],
    /// The integer argument registers that hold parts of by-value aggregates, a bit each by their place in the list.
    pub homed: u32,
    /// The same for the float registers that are taken, where gaps may be filled.
    pub filled: u32,
}

impl Placement {
    /// Places a list of plain integers and pointers in these registers and then in words, if it is one. Nearly all are.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(crate) fn plain(list: &[Param], registers: &[Reg], word: u32, places: &mut Buffer<Place>) -> Option<Placement> {
        let special = (Passing::SIGN_EXT | Passing::ZERO_EXT).complement();
        let is_plain = |it: &Param| it.ty <= Type::PTR && !it.passing.intersects(special) && it.align_log2 == 0;
        (crate::records::features::SPEED && list.len() < 256 && list.iter().all(is_plain)).then_some(())?;
        places.reserve(list.len()).ok()?;
        let held = list.len().min(registers.len());
        registers[..held].iter().try_for_each(|&reg| places.push(Place::Reg(reg))).ok()?;
        let stacked = (list.len() - held) as u32;
        (0..stacked).try_for_each(|at| places.push(Place::Stack(at * word))).ok()?;
        Some(Placement { registers: [held as u8, 0], stack: stacked * word, ..Placement::default() })
    }
}

/// A call whose arguments are placed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call {
    /// What is called.
    pub callee: Value,
    /// Whether it leaves this function, by a jump.
    pub is_tail: bool,
    /// Whether the callee is variadic.
    pub is_variadic: bool,
    /// Whether it hands on this function's variadic arguments. The target must then [`Selector::forward`] each register
    /// that may hold one.
    pub forwards: bool,
    /// What its arguments take.
    pub placement: Placement,
}

/// One length of a branch, and the distances from its first byte that it reaches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// The farthest back.
    pub least: i32,
    /// The farthest forward.
    pub most: i32,
    /// Its bytes.
    pub size: u8,
    /// Its further bytes for each target, if it has a table in line. The sum is rounded up to the code's unit.
    pub entry: u8,
}

impl Reach {
    /// A branch of `size` bytes, with no table, that reaches these distances.
    pub const fn new(distances: RangeInclusive<i32>, size: u8) -> Reach {
        Reach { least: *distances.start(), most: *distances.end(), size, entry: 0 }
    }
}

/// See [`Extras::fold_spill`].
pub type FoldSpill = fn(&mut MachineInst, usize, Type, u32) -> bool;

/// An instruction set and its conventions. It gains no field: what is new goes among the [`Extras`].
#[derive(Clone, Copy)]
pub struct Backend {
    /// The integer type of addresses and registers.
    pub word: Type,
    /// The logarithm of the bytes that all instructions are a multiple of.
    pub unit_log2: u8,
    /// The registers of the first bank, for integers and pointers.
    pub integer_registers: RegSet,
    /// Each row's roles.
    pub roles: RoleTable,
    /// Each operand kind's registers.
    pub register_sets: &'static [RegSet],
    /// Whether an immediate fits an operand kind.
    pub fits: fn(u8, i64) -> bool,
    /// What the legaliser must rewrite.
    pub legality: fn(&Target) -> &'static Legality,
    /// The rules, consulted in this order.
    pub rules: &'static [Rules],
    /// A pseudo row with no operand and no code, which carries the fixed registers of a function's entry or of inline
    /// assembly. So it has every effect.
    pub marker_row: u16,
    /// A pseudo row with no operand that leaves the function, epilogue and all.
    pub return_row: u16,
    /// The type that a temporary in a float register is spilled as.
    pub widest_float: fn(&Target) -> Type,

    /// The registers that a function may use, once its instructions are selected.
    pub registers: fn(&Target, &Body) -> Registers,
    /// Appends a place for each parameter or result.
    pub place: fn(&Target, &Signature<'_>, Side, &mut Buffer<Place>) -> Result<Placement>,
    /// The instruction of a call, and the registers that it clobbers. It may add fixed uses.
    pub call: fn(&mut Selector<'_>, &Call) -> Result<(MachineInst, RegSet)>,
    /// Whether making a constant is worth a register throughout a loop.
    pub is_costly: fn(Type, &Constant<'_>) -> bool,

    /// Lays out the frame, from the emitter's body into its `frame`, and emits the function's first instructions.
    pub prologue: fn(&mut Emitter<'_>) -> Result<()>,
    /// Emits an instruction, unless it is the conditional branch that ends a block.
    pub emit: fn(&mut Emitter<'_>, &MachineInst) -> Result<()>,
    /// Emits `to = from`, within a bank. This and the next three keep the flags if the emitter says that they are live.
    pub copy: fn(&mut Emitter<'_>, Type, Reg, Reg) -> Result<()>,
    /// Loads a register from a base and an offset of any size.
    pub load: fn(&mut Emitter<'_>, Type, Reg, (Reg, i32)) -> Result<()>,
    /// Stores a register there.
    pub store: fn(&mut Emitter<'_>, Type, Reg, (Reg, i32)) -> Result<()>,
    /// Makes a constant in a register. It may use no other allocated register.
    pub constant: fn(&mut Emitter<'_>, Type, Reg, &Constant<'_>) -> Result<()>,
    /// An unconditional branch.
    pub jump: MachineInst,
    /// Makes a conditional branch go when it did not.
    pub invert: fn(&mut MachineInst),
    /// The lengths of a branch, shortest first. The last must reach anywhere in a function.
    pub reaches: fn(&MachineInst) -> &'static [Reach],
    /// Emits a branch at the length with this index, given the distance of each target from its first byte.
    pub branch: fn(&mut Emitter<'_>, &MachineInst, usize, &[i32]) -> Result<()>,
    /// Emits this many bytes that do nothing.
    pub pad: fn(&mut Emitter<'_>, u32) -> Result<()>,

    /// What it may leave out.
    pub extras: Extras,
}

#[cfg(feature = "jit")]
impl Backend {
    pub(crate) fn architecture(&self) -> crate::records::code::Architecture {
        (self.word, self.unit_log2, self.integer_registers)
    }
}

/// The optional parts of a [`Backend`]. Start from [`Extras::NONE`].
#[derive(Clone, Copy)]
pub struct Extras {
    /// Faster ways through some rules, from [`shortcuts!`](crate::authoring::select::shortcuts).
    pub shortcuts: Option<&'static crate::passes::select::Shortcuts>,
    /// Where a function also returns its `STRUCT_RETURN` pointer.
    pub struct_return: Option<Reg>,
    /// Whether a callee widens a narrow result to 32 bits, as its signature asks, so that callers can rely on it.
    pub extends_results: bool,
    /// Whether a `tail` call stays a call, since a jump would cost more. A `musttail` one is still a jump.
    pub avoids_tail_calls: bool,
    /// Sees each load, store and `ptradd` whose pointer has other uses before the rules do, to call [`Selector::form_indexed`].
    pub index: Option<fn(&mut Selector<'_>) -> bool>,
    /// Sees a block's instructions, last first, once they are selected. It may rewrite them, or mark them dead.
    pub peephole: Option<fn(&Target, &mut [MachineInst])>,
    /// Makes an instruction read this slot's value, of this type, from the frame, if it can. The new base is given.
    pub fold_spill: Option<FoldSpill>,
    /// What the feature `optimise` may assume. Without it, most of that feature does nothing.
    pub tuning: Option<&'static Tuning>,
    /// Emits what follows the last block, such as literals.
    pub finish: Option<fn(&mut Emitter<'_>) -> Result<()>>,
    /// Marks a place that an indirect branch may reach. Without it, a module that asks for control-flow protection is
    /// refused. The targets of jump tables are not marked.
    pub landing: Option<fn(&mut Emitter<'_>) -> Result<()>>,
    /// The relocations for a copy of this back end whose own prologue does not call [`Emitter::use_relocations`].
    pub relocations: Numbers,
    /// Whether a call whose results the function returns at once may be a jump, where the target has conditions of its own.
    #[cfg(feature = "rare-operations")]
    #[doc(hidden)]
    pub may_jump: Option<fn(&Selector<'_>, Value) -> bool>,
    #[cfg(feature = "rare-operations")]
    #[doc(hidden)]
    pub hardening: Option<&'static crate::passes::emit::hardening::Hardening>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Extras {
    /// None of them.
    pub const NONE: Extras = Extras {
        shortcuts: None,
        struct_return: None,
        extends_results: false,
        avoids_tail_calls: false,
        index: None,
        peephole: None,
        fold_spill: None,
        tuning: None,
        finish: None,
        landing: None,
        relocations: Numbers::NONE,
        #[cfg(feature = "rare-operations")]
        may_jump: None,
        #[cfg(feature = "rare-operations")]
        hardening: None,
        _base: Base,
    };
}
