//! One file's rows: as declared, as an [`Instance`] for each size, and as the families that rules name.
//!
//! Building never fails. A row's fault is a value, which one constant per file turns into a compile error, since a
//! panic in a table that others read is reported again by each of them.

use super::templates::{Line, check_lines};
use super::text_check::check_text;
use super::{Class, Fault, Kind, Spec};
use crate::machine::{Effects, Family, Form, Operand, Roles, Size};

/// A row as it is declared.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its name.
    pub name: &'static str,
    /// Its sizes, if it has several.
    pub sizes: &'static [Size],
    /// Its operands' names and declarations.
    pub operands: &'static [(&'static str, &'static [Spec])],
    /// Its assembly text.
    pub text: &'static str,
    /// Its bit pattern; empty for a pseudo-instruction.
    pub bits: &'static str,
    /// The bits of the features that it needs.
    pub features: u32,
    /// The effects that it declares.
    pub effects: &'static [Effects],
    /// The lines of the template that made it, the template's row last. Any other row has at most itself.
    pub lines: &'static [Line],
}

/// A row at one size, and with a register or with memory: what a row number stands for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The declaration.
    pub row: &'static Row,
    /// The place of its size among the row's.
    pub size: u8,
    /// The first slot of the row's `Rm` operand, if it has one.
    pub rm: Option<u8>,
    /// Whether that operand is memory here.
    pub memory: bool,
    /// Each operand's first slot.
    pub slots: [u8; 8],
    /// A bit for the first slot of each operand.
    pub starts: u8,
    /// What its slots are.
    pub roles: Roles,
    /// A bit for each operand that is `Unprinted`.
    pub(super) unprinted: u8,
    fault: Option<&'static (&'static str, &'static [Spec])>,
}

/// One call of [`encodings!`](super::prelude::encodings).
#[derive(Debug)]
pub struct File {
    /// Its module.
    pub path: &'static str,
    /// Its rows.
    pub rows: &'static [Row],
    /// Their instances, in the order of their numbers.
    pub instances: &'static [Instance],
    /// A line for each row: its name, a space before each operand's, a tab, and its text.
    pub text: &'static str,
    /// What [`check`] has found.
    pub findings: &'static Findings,
}

/// What checking a file's rows finds.
#[derive(Debug)]
pub struct Findings {
    /// The first fault among their operands and texts.
    pub fault: Option<Fault>,
    /// Whether some text has a `{#}`.
    pub requires_hash: bool,
}

impl Row {
    /// How many sizes it comes in.
    pub const fn size_count(&self) -> usize {
        if self.sizes.is_empty() { 1 } else { self.sizes.len() }
    }

    /// 2 if it has an `Rm` operand, else 1.
    const fn forms(&self) -> usize {
        let mut operands = self.operands;
        while let [(_, specs), rest @ ..] = operands {
            let mut specs = *specs;
            while let [spec, rest @ ..] = specs {
                if spec.role & Spec::RM != 0 {
                    return 2;
                }
                specs = rest;
            }
            operands = rest;
        }
        1
    }
}

impl Instance {
    const BLANK: Instance = Instance {
        row: &Row { name: "", sizes: &[], operands: &[], text: "", bits: "", features: 0, effects: &[], lines: &[] },
        size: 0,
        rm: None,
        memory: false,
        slots: [0; 8],
        starts: 0,
        roles: Roles { uses: 0, defs: 0, early: 0, tied: 0, follows: 0, effects: Effects::empty(), kinds: [0; 8] },
        unprinted: 0,
        fault: None,
    };

    /// What its size gives names to.
    pub const fn constants(&self) -> &'static str {
        if self.row.sizes.is_empty() { "" } else { self.row.sizes[self.size as usize].constants }
    }

    const fn new(row: &'static Row, size: usize, memory: bool, mut effects: u16, kinds: &[Kind]) -> Instance {
        let mut new = Instance { row, size: size as u8, memory, ..Instance::BLANK };
        let (id, own) =
            if row.sizes.is_empty() { (u8::MAX, 0) } else { (row.sizes[size].id, row.sizes[size].register) };
        let (mut operands, mut which, mut slot) = (row.operands, 0, 0);
        while let [operand, rest @ ..] = operands {
            let (mut specs, mut role, mut kind) = (operand.1, 0, own);
            while let [spec, rest @ ..] = specs {
                let mut choices = spec.by_size;
                if spec.role == 0 {
                    kind = spec.kind;
                }
                while let [(size, choice), rest @ ..] = choices {
                    (kind, choices) = (if *size == id { *choice } else { kind }, rest);
                }
                (role, specs) = (role | spec.role, rest);
            }
            if role & Spec::RM != 0 {
                new.rm = Some(slot as u8);
                kind = if memory { kinds[kind as usize].parts[0] } else { kind };
                role |= if role & Spec::TIED == 0 { Spec::USE } else { 0 };
            }
            let (of, tied) = (&kinds[kind as usize], role & Spec::TIED == Spec::TIED);
            let width = match of.class {
                _ if role & Spec::RM != 0 => 4,
                Class::Memory => 4,
                Class::Wide => 2,
                _ => 1 + tied as usize,
            };
            if kind == 0 || slot + width > 8 || role & !Spec::UNPRINTED != 0 && !of.is_register() {
                new.fault = Some(operand);
                break;
            }
            let (roles, bit) = (&mut new.roles, 1 << slot);
            (new.slots[which], roles.kinds[slot]) = (slot as u8, kind);
            new.starts |= bit;
            if role & Spec::UNPRINTED != 0 {
                new.unprinted |= 1 << which;
            }
            match of.class {
                Class::Memory => {
                    [roles.kinds[slot + 1], roles.kinds[slot + 2], roles.kinds[slot + 3]] = of.parts;
                    roles.uses |= 3 << slot;
                    effects |= if role & Spec::USE != 0 { Effects::LOADS.bits() } else { 0 };
                    effects |= if role & Spec::DEF != 0 { Effects::STORES.bits() } else { 0 };
                }
                Class::Register => {
                    if tied {
                        (roles.kinds[slot + 1], roles.tied, roles.uses) =
                            (kind, roles.tied | bit, roles.uses | bit << 1);
                    }
                    if role & Spec::DEF != 0 {
                        roles.defs |= bit
                    } else {
                        roles.uses |= bit
                    }
                    if role & Spec::NEXT != 0 || (of.registers as u64).is_power_of_two() {
                        effects |= Effects::CONSTRAINS.bits();
                    }
                    roles.early |= if role & Spec::EARLY != 0 { bit } else { 0 };
                    roles.follows |= if role & Spec::NEXT != 0 { bit } else { 0 };
                }
                _ => {}
            }
            (operands, which, slot) = (rest, which + 1, slot + width);
        }
        new.roles.effects = Effects::from_bits_retain(effects);
        new
    }
}

/// How many instances these rows have.
pub const fn count(mut rows: &[Row]) -> usize {
    let mut count = 0;
    while let [row, rest @ ..] = rows {
        (count, rows) = (count + row.size_count() * row.forms(), rest);
    }
    count
}

/// For each row, its sizes with a register, and then with memory.
pub const fn instances<const N: usize>(mut rows: &'static [Row], kinds: &[Kind]) -> [Instance; N] {
    let (mut instances, mut at) = ([Instance::BLANK; N], 0);
    while let [row, rest @ ..] = rows {
        let (mut effects, mut declared) = (if row.bits.is_empty() { Effects::PSEUDO.bits() } else { 0 }, row.effects);
        while let [effect, rest @ ..] = declared {
            (effects, declared) = (effects | effect.bits(), rest);
        }
        let (sizes, forms, mut form) = (row.size_count(), row.forms(), 0);
        while form < sizes * forms {
            instances[at] = Instance::new(row, form % sizes, form >= sizes, effects, kinds);
            (at, form) = (at + 1, form + 1);
        }
        rows = rest;
    }
    instances
}

/// How many operands the families of these rows have.
pub const fn count_operands(mut rows: &[Row]) -> usize {
    let mut count = 0;
    while let [row, rest @ ..] = rows {
        (count, rows) = (count + row.operands.len() * row.forms(), rest);
    }
    count
}

/// The operands of each family in turn.
pub const fn operands<const N: usize>(file: &File, kinds: &[Kind]) -> [Operand; N] {
    let mut operands = [Operand { name: "", form: Form::Imm, slot: 0, registers: 0, zero_extends: 0 }; N];
    let (mut instances, mut first, mut next) = (file.instances, 0, 0);
    while let [Instance { row, size, slots, roles, .. }, rest @ ..] = instances {
        if *size == 0 {
            (first, next) = (next, next + row.operands.len());
        }
        let mut which = 0;
        while first + which < next && which < 8 {
            let (slot, operand) = (slots[which], &mut operands[first + which]);
            let kind = &kinds[roles.kinds[slot as usize] as usize];
            (operand.name, operand.slot) = (row.operands[which].0, slot);
            operand.registers |= kind.registers as u64;
            operand.zero_extends |= (kind.zero_extends as u64).unbounded_shl(*size as u32);
            operand.form = match kind.class {
                Class::Register if roles.tied >> slot & 1 != 0 => Form::Tied,
                Class::Register if roles.defs >> slot & 1 != 0 => Form::Def,
                Class::Register => Form::Use,
                Class::Wide => Form::Wide,
                Class::Label => Form::Label,
                Class::Memory => Form::Memory,
                Class::Imm | Class::None => Form::Imm,
            };
            which += 1;
        }
        instances = rest;
    }
    operands
}

/// For each row, its memory form; for a row with no `Rm` operand, its only form.
pub const fn twins<const N: usize>(rows: &[Row], mut first: usize, mut pool: &'static [Operand]) -> [Family; N] {
    let mut twins = [Family { name: "", first: 0, sizes: &[], operands: &[], features: 0, memory: None }; N];
    let mut at = 0;
    while at < N {
        let row @ &Row { name, sizes, features, .. } = &rows[at];
        let operands;
        if row.forms() == 2 {
            (first, pool) = (first + row.size_count(), pool.split_at(row.operands.len()).1);
        }
        (operands, pool) = pool.split_at(row.operands.len());
        twins[at] = Family { name, first: first as u16, sizes, operands, features, memory: None };
        (at, first) = (at + 1, first + row.size_count());
    }
    twins
}

/// For each row, the family that its name stands for.
pub const fn families<const N: usize>(
    rows: &[Row],
    mut first: usize,
    mut pool: &'static [Operand],
    twins: &'static [Family; N],
) -> [Family; N] {
    let (mut families, mut at) = (*twins, 0);
    while at < N {
        let (family, twin) = (&mut families[at], &twins[at]);
        if twin.first as usize != first {
            (family.first, family.memory) = (first as u16, Some(twin));
            (family.operands, pool) = pool.split_at(twin.operands.len());
        }
        (first, pool) = (twin.first as usize + rows[at].size_count(), pool.split_at(twin.operands.len()).1);
        at += 1;
    }
    families
}

/// Checks a file's instances.
pub const fn check(instances: &[Instance], kinds: &[Kind], is_strict: bool) -> Findings {
    let mut requires_hash = false;
    Findings { fault: first_fault(instances, kinds, is_strict, &mut requires_hash), requires_hash }
}

const fn first_fault(all: &[Instance], kinds: &[Kind], is_strict: bool, requires_hash: &mut bool) -> Option<Fault> {
    let mut instances = all;
    while let [instance, rest @ ..] = instances {
        if let Some((name, _)) = instance.fault {
            let problem = "` has no kind there, has a role but is a number, or lies past the eighth slot";
            return Some(Fault::of(instance).and(&[": operand `", name, problem]));
        }
        instances = rest;
    }
    instances = all;
    while let [first, rest @ ..] = instances {
        if first.size == 0 && !first.memory {
            if let Some(fault) = check_lines(first) {
                return Some(fault);
            }
            if let Some(fault) = check_text(instances, kinds, is_strict, requires_hash) {
                return Some(fault);
            }
        }
        instances = rest;
    }
    None
}
