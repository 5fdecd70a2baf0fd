//! Inline assembly: from LLVM's template and constraints to one machine instruction with fixed operands.
//!
//! Each operand gets its register here, and memory is reached through a register too. So the text is complete at once,
//! and is assembled on its own into bytes that the emitter copies. If it needs more than bytes, such as a relocation, a
//! symbol or another section, [`finish`](super::finish) assembles it again, into the object.

use super::{Result, Unit, operands};
use crate::assemble::{Assembled, Assembler, Constraints, Letter, Operand, reference_length, signs_and_code};
use crate::body::{Bits, MachineInst, Marks};
use crate::error::Cause;
use crate::ir::{AsmFlags, Bytes, Inst, Linkage, Mem, Opcode, Symbol, Type, Value};
use crate::output::Content;
use crate::platform::Platform;
use crate::select::{FLOAT_BANK, Selector};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;
use tablature_isa_macros::machine::{Reg, RegSet};

/// One entry of the constraint list that is no clobber.
#[derive(Clone, Default)]
struct Entry<'a> {
    is_output: bool,
    is_early: bool,
    /// Whether its argument is the address of the operand.
    is_indirect: bool,
    code: &'a str,
    /// Its argument, or its result if anything reads that.
    value: Option<Value>,
    /// If it takes a pair of registers: its high word in the same way.
    high: Option<Option<Value>>,
    operand: Option<Operand>,
    high_register: Option<Reg>,
}

/// What the letters of a constraint allow.
#[derive(Default)]
struct Allowed {
    registers: RegSet,
    memory: bool,
    number: bool,
    symbol: bool,
}

/// The operands of one statement, as they get their places.
struct Planner<'a, 'b> {
    s: &'a mut Selector<'b>,
    rules: &'static Constraints,
    /// The registers of each bank that can be chosen, and those that can be named.
    free: [RegSet; 2],
    nameable: RegSet,
    saved: RegSet,
    clobbers: RegSet,
    /// The registers that inputs, and outputs, may not take.
    taken: [RegSet; 2],
    uses: Vec<(Value, Reg)>,
    defs: Vec<(Value, Reg)>,
    /// Results, each with the temporary of the other bank that the text writes.
    casts: Vec<(Value, Value)>,
}

pub(in crate::assemble) fn select(s: &mut Selector<'_>, assembler: Assembler) -> crate::Result<()> {
    plan(s, assembler.platform).map_err(|message| {
        s.body.assembly_error = message;
        Cause::Assembly.refusal()
    })
}

fn failed(error: impl ToString) -> String {
    error.to_string()
}

fn plan(s: &mut Selector<'_>, platform: &'static Platform) -> Result {
    let (root, inst) = (s.root, s.func[s.root]);
    let rules = platform.assembly.constraints;
    let [template, constraints] = [1, 2].map(|word| s.func.bytes(Bytes(inst.words[word])).to_vec());
    let constraints = String::from_utf8_lossy(&constraints);
    let flags = AsmFlags::from_bits_retain(inst.small);

    // Whether the function has a frame pointer is not known yet, so that is never chosen.
    let registers = (s.target.backend.registers)(s.target, s.body);
    let banks = registers.banks.map(|bank| bank & !s.target.reserved);
    let (free, nameable) = (banks.map(|bank| bank & !bit(rules.frame_pointer)), banks[0] | banks[1]);
    let (saved, uses, defs, casts) = (registers.saved | rules.link, Vec::new(), Vec::new(), Vec::new());
    let mut planner = Planner { s, rules, free, nameable, saved, clobbers: 0, taken: [0; 2], uses, defs, casts };
    let unique = u64::from(planner.s.func.symbol.0) << 24 | u64::from(root.0);
    let (mut entries, labels) = planner.read(&constraints, &inst, unique)?;
    planner.place(&mut entries)?;

    let is_second = flags.contains(AsmFlags::ALTERNATE_SYNTAX);
    let mut text = expand(&template, &entries, rules, is_second, unique)?;
    for entry in &entries {
        let Some(operand @ Operand::Register(reg, _)) = &entry.operand else { continue };
        if let Some(condition) = condition(entry.code) {
            let test = (rules.test_flags)(condition, *reg).ok_or_else(|| format!("`{condition}` is no condition"))?;
            text.extend(format!("\n{test}").bytes());
        } else if let Some(name) = copied(entry.code) {
            if (rules.named)(name).is_some_and(|(reg, _)| bit(reg) & (free[0] | free[1]) != 0) {
                return Err(format!("the register `{name}` must be reserved for this"));
            }
            let copies = (rules.transfer)(name, &(rules.print)(operand, None, false).unwrap_or_default());
            let copy = Some(&copies[usize::from(entry.is_output)]).filter(|copy| !copy.is_empty());
            text.extend(format!("\n{}", copy.ok_or("this target has no named registers")?).bytes());
        }
    }
    // Each way out of the text meets the others at its end, with its number in the last output.
    if let (Some(Operand::Register(reg, _)), 1..) = (entries.last().and_then(|entry| entry.operand.as_ref()), labels) {
        if (rules.set)(*reg, 0).is_empty() {
            return Err("this target has no labels as operands".into());
        }
        let end = label(unique, 0);
        for number in 0..=labels {
            let (jump, start) = (rules.jump, label(unique, number));
            let lead = if number == 0 { String::new() } else { format!("{jump} {end}\n{start}:\n") };
            text.extend(format!("\n{lead}{}", (rules.set)(*reg, number)).bytes());
        }
        text.extend(format!("\n{end}:").bytes());
    }

    let Planner { s, clobbers, uses, defs, casts, taken, .. } = planner;
    let mut assembled = assemble(platform, s.target.features, text)?;
    assembled.frame_pointer = (taken[0] | taken[1]) & bit(rules.frame_pointer);
    s.body.has_calls |= flags.contains(AsmFlags::ALIGN_STACK) || clobbers & rules.link != 0;
    let mut machine = MachineInst::new(s.target.backend.marker_row, [s.body.assembly.count()]);
    machine.marks = Marks::ASSEMBLY;
    s.body.assembly.push(assembled).map_err(failed)?;
    uses.into_iter().try_for_each(|(value, reg)| s.fixed_use(value, reg)).map_err(failed)?;
    s.push_fixed(machine, &defs, clobbers).map_err(failed)?;
    casts.into_iter().try_for_each(|(result, written)| s.define_as_cast(result, written)).map_err(failed)
}

fn bit(reg: Reg) -> RegSet {
    1u64.unbounded_shl(reg.0.into())
}

/// The condition of an output such as `{@ccz}`.
fn condition(code: &str) -> Option<&str> {
    code.strip_prefix("{@cc")?.strip_suffix('}')
}

/// The register of a constraint such as `{@register:sp}`, which the operand is copied to or from after the text.
fn copied(code: &str) -> Option<&str> {
    code.strip_prefix("{@register:")?.strip_suffix('}')
}

fn braced(code: &str) -> Option<&str> {
    code.strip_prefix('{')?.strip_suffix('}').filter(|_| condition(code).or(copied(code)).is_none())
}

fn label(unique: u64, number: usize) -> String {
    format!("{}goto{unique}_{number}", super::install::PRIVATE.escape_ascii())
}

impl Planner<'_, '_> {
    fn named(&self, name: &str) -> Result<(Reg, RegSet)> {
        (self.rules.named)(&name.to_ascii_lowercase()).ok_or_else(|| format!("the register `{name}` is not supported"))
    }

    /// Notes the clobbers, gives the other entries their values, and counts the labels.
    fn read<'a>(&mut self, constraints: &'a str, inst: &Inst, unique: u64) -> Result<(Vec<Entry<'a>>, usize)> {
        let (mut arguments, mut results) = (self.s.func.list(inst).to_vec().into_iter(), 0..);
        let (mut entries, mut labels) = (Vec::new(), 0);
        for (signs, code) in operands(constraints).into_iter().map(signs_and_code) {
            let [is_output, is_early, is_indirect] = ['=', '&', '*'].map(|sign| signs.contains(sign));
            let entry = Entry { is_output, is_early, is_indirect, code, ..Entry::default() };
            let mut next = || match is_output && !is_indirect {
                true => Ok(results.next().and_then(|index| self.s.func.result(self.s.root, index))),
                false => arguments.next().map(Some).ok_or("there are more constraints than arguments"),
            };
            if signs.contains('~') {
                let name = braced(code).unwrap_or(code);
                self.clobbers |= if matches!(name, "memory" | "cc") { 0 } else { self.named(name)?.1 };
            } else if signs.contains('!') {
                labels += 1;
                entries.push(Entry { operand: Some(Operand::Symbol(label(unique, labels))), ..entry });
            } else {
                entries.push(Entry { value: next()?, high: signs.contains('+').then(next).transpose()?, ..entry });
            }
        }
        if labels > 0 {
            let value = results.next().and_then(|index| self.s.func.result(self.s.root, index));
            entries.push(Entry { is_output: true, code: "r", value, ..Entry::default() });
        }
        let extra_result = results.next().and_then(|index| self.s.func.result(self.s.root, index));
        if arguments.next().is_some() || extra_result.is_some_and(|value| self.s.func[value].ty != Type::VOID) {
            return Err("there are more arguments or results than constraints".into());
        }
        self.taken = [self.clobbers; 2];
        Ok((entries, labels))
    }

    /// The constant that an entry's argument is.
    fn number(&self, entry: &Entry<'_>) -> Option<i64> {
        let low = self.s.func.as_const(entry.value?)?;
        let Some(high) = entry.high else { return Some(low) };
        let bits = self.s.target.backend.word.bits();
        let whole = i128::from(self.s.func.as_const(high?)?) << bits | i128::from(low) & ((1 << bits) - 1);
        whole.try_into().ok()
    }

    fn allowed(&self, entry: &Entry<'_>) -> Result<Allowed> {
        let mut allowed = Allowed::default();
        if let Some(name) = braced(entry.code) {
            return Ok(Allowed { registers: bit(self.named(name)?.0), ..allowed });
        }
        let number = self.number(entry);
        let letters = if condition(entry.code).or(copied(entry.code)).is_some() { "r" } else { entry.code };
        for letter in letters.chars().filter(|&letter| letter != '|') {
            allowed.memory |= "mogX".contains(letter);
            allowed.number |= "ingX".contains(letter);
            allowed.symbol |= "isX".contains(letter);
            match letter {
                'r' | 'g' | 'p' => allowed.registers |= self.free[0],
                'X' => allowed.registers |= self.free[0] | self.free[1],
                'm' | 'o' | 'i' | 'n' | 's' => {}
                _ => match (self.rules.letter)(letter)
                    .ok_or_else(|| format!("the constraint `{letters}` is not supported"))?
                {
                    Letter::Registers(set) => allowed.registers |= set & (self.free[0] | self.free[1]),
                    Letter::Memory => allowed.memory = true,
                    Letter::Symbol => allowed.symbol = true,
                    Letter::Number(test) => allowed.number |= number.is_some_and(test),
                },
            }
        }
        Ok(allowed)
    }

    /// Gives every entry its operand: first those with the fewest registers to choose from.
    fn place(&mut self, entries: &mut [Entry<'_>]) -> Result {
        let tie = |entry: &Entry<'_>| entry.code.split('|').next().and_then(|code| code.parse::<usize>().ok());
        let mut order = Vec::new();
        for (at, entry) in entries.iter().enumerate().filter(|(_, it)| tie(it).is_none() && it.operand.is_none()) {
            order.push((at, self.allowed(entry)?, entries.iter().position(|other| tie(other) == Some(at))));
        }
        order.sort_by_key(|(at, allowed, _)| {
            (allowed.registers.count_ones().wrapping_sub(1), entries[*at].high.is_none())
        });
        for (at, allowed, input) in order {
            let input = input.filter(|_| entries[at].is_output);
            let tied = input.map_or([None; 2], |input| [entries[input].value, entries[input].high.flatten()]);
            let (operand, high) = match entries[at].high {
                Some(high) => self.pair(&entries[at], high, &allowed, tied)?,
                None => (self.operand(&entries[at], &allowed, tied[0])?, None),
            };
            if let (Some(input), Some(value)) = (input, tied[0]) {
                entries[input].high_register = high;
                entries[input].operand = Some(match operand {
                    Operand::Register(reg, _) if high.is_none() => Operand::Register(reg, self.s.func[value].ty),
                    _ => operand.clone(),
                });
            }
            (entries[at].operand, entries[at].high_register) = (Some(operand), high);
        }
        match entries.iter().find(|entry| entry.operand.is_none()) {
            Some(entry) => Err(format!("the constraint `{}` names no output of its own", entry.code)),
            None => Ok(()),
        }
    }

    /// Places an operand of two words: in the only two registers allowed, or else in an even one and the next.
    fn pair(
        &mut self,
        entry: &Entry<'_>,
        high: Option<Value>,
        allowed: &Allowed,
        tied: [Option<Value>; 2],
    ) -> Result<(Operand, Option<Reg>)> {
        if let Some(number) = self.number(entry).filter(|_| allowed.number) {
            return Ok((Operand::Number(number), None));
        }
        let is_read = !entry.is_output || entry.is_early || tied[0].is_some();
        let taken = if is_read { self.taken[0] } else { 0 } | if entry.is_output { self.taken[1] } else { 0 };
        let free = allowed.registers & !taken;
        let both = match allowed.registers.count_ones() {
            1 => (allowed.registers | allowed.registers << 1) & self.nameable,
            2 => allowed.registers,
            _ => 3u64.unbounded_shl((free & free >> 1 & (u64::MAX / 3)).trailing_zeros()),
        };
        let [low_register, high_register] = Bits(both).map(|reg| Reg(reg as u8)).collect::<Vec<_>>()[..] else {
            return Err(format!("no pair of registers is left for the constraint `{}`", entry.code));
        };
        for (value, reg, tied) in [(entry.value, low_register, tied[0]), (high, high_register, tied[1])] {
            let half = Entry { value, code: "r", ..entry.clone() };
            self.operand(&half, &Allowed { registers: bit(reg), ..Allowed::default() }, tied)?;
        }
        let whole = Type::int(2 * self.s.target.backend.word.bits()).unwrap_or_default();
        Ok((Operand::Register(low_register, whole), Some(high_register)))
    }

    fn operand(&mut self, entry: &Entry<'_>, allowed: &Allowed, tied: Option<Value>) -> Result<Operand> {
        let unmet = || format!("the operand cannot meet the constraint `{}`", entry.code);
        let ty = entry.value.or(tied).map_or(self.s.target.backend.word, |value| self.s.func[value].ty);
        match entry.value {
            Some(address) if entry.is_indirect => {
                allowed.memory.then_some(()).ok_or_else(unmet)?;
                tied.map_or(Ok(()), |value| self.store(value, address))?;
                self.memory(address)
            }
            result if entry.is_output => {
                let result = result.filter(|&result| self.s.is_needed(result));
                let reg = self.choose(
                    entry,
                    allowed,
                    ty,
                    [entry.is_early || tied.is_some(), true],
                    result.or(tied).is_some(),
                )?;
                tied.map_or(Ok(()), |value| self.input(value, reg))?;
                match result.map(|result| Ok::<_, String>((result, self.type_in(reg, ty)?))).transpose()? {
                    Some((result, written)) if written == ty => self.defs.push((result, reg)),
                    Some((result, written)) => {
                        let written = self.s.temporary(written).map_err(failed)?;
                        self.defs.push((written, reg));
                        self.casts.push((result, written));
                    }
                    None => self.clobbers |= bit(reg),
                }
                Ok(Operand::Register(reg, ty))
            }
            Some(value) => match self.s.func[value] {
                // A truth value is 0 or 1.
                inst @ Inst { opcode: Opcode::Const, .. } if allowed.number => {
                    Ok(Operand::Number(if ty == Type::I1 { inst.int(0) & 1 } else { inst.int(0) }))
                }
                inst @ Inst { opcode: Opcode::SymbolAddr, .. }
                    if allowed.symbol && (allowed.registers == 0 || entry.code == "X") =>
                {
                    self.symbol(Symbol(inst.words[0]), inst.int(1))
                }
                _ if allowed.registers != 0 => {
                    let reg = self.choose(entry, allowed, ty, [true, false], true)?;
                    self.input(value, reg)?;
                    Ok(if entry.code == "p" { Operand::Memory(reg) } else { Operand::Register(reg, ty) })
                }
                _ if allowed.memory => {
                    let size = ty.bytes(self.s.target.backend.word).next_power_of_two();
                    let address =
                        self.s.add_slot(size, size).and_then(|slot| self.s.stack_address(slot, 0)).map_err(failed)?;
                    self.store(value, address)?;
                    self.memory(address)
                }
                _ => Err(unmet()),
            },
            None => Err(unmet()),
        }
    }

    /// Takes a register that no other input, or output, or neither has: of the type's bank and cheap, if it can.
    fn choose(
        &mut self,
        entry: &Entry<'_>,
        allowed: &Allowed,
        ty: Type,
        sides: [bool; 2],
        holds_value: bool,
    ) -> Result<Reg> {
        let taken = (0..2).filter(|&side| sides[side]).fold(0, |set, side| set | self.taken[side]);
        let mut choices = allowed.registers & !taken;
        if let Some(name) = braced(entry.code) {
            let (reg, overlapped) = self.named(name)?;
            if !holds_value && (overlapped != 0 || reg == Reg::NONE) {
                self.clobbers |= overlapped;
                self.taken[1] |= overlapped;
                self.taken[0] |= if sides[0] { overlapped } else { 0 };
                return Ok(reg);
            } else if allowed.registers & self.nameable == 0 {
                return Err(format!("the register `{name}` is reserved, or cannot hold an operand"));
            }
        }
        if allowed.registers.is_power_of_two() {
            // An input may be in a register that is clobbered.
            let busy = self.uses.iter().filter(|_| sides[0]).chain(self.defs.iter().filter(|_| sides[1]));
            choices = busy.fold(allowed.registers, |set, &(_, reg)| set & !bit(reg));
        }
        let other_bank = self.free[!FLOAT_BANK.contains(ty) as usize];
        let best = Bits(choices).min_by_key(|&reg| (other_bank >> reg & 1, self.saved >> reg & 1));
        let reg = Reg(best.ok_or_else(|| format!("no register is left for the constraint `{}`", entry.code))? as u8);
        (0..2).filter(|&side| sides[side]).for_each(|side| self.taken[side] |= bit(reg));
        Ok(reg)
    }

    /// The type as which a register holds a value's bits.
    fn type_in(&self, reg: Reg, ty: Type) -> Result<Type> {
        let backend = self.s.target.backend;
        match (backend.integer_registers & bit(reg) != 0, FLOAT_BANK.contains(ty), ty.bytes(backend.word)) {
            (true, false, _) | (false, true, _) => Ok(ty),
            (true, _, 4) => Ok(Type::I32),
            (true, _, 8) if backend.word == Type::I64 => Ok(Type::I64),
            (false, _, 4) => Ok(Type::F32),
            (false, _, 8) => Ok(Type::F64),
            _ => Err(format!("that kind of register cannot hold an operand of type `{ty}`")),
        }
    }

    fn input(&mut self, mut value: Value, reg: Reg) -> Result {
        let Inst { opcode, ty, .. } = self.s.func[value];
        let held = self.type_in(reg, ty)?;
        if held != ty {
            value = self.s.insert(self.s.root, Inst::unary(Opcode::Bitcast, held, value)).map_err(failed)?;
        }
        self.uses.extend((opcode != Opcode::ImplicitDef || held != ty).then_some((value, reg)));
        Ok(())
    }

    fn store(&mut self, value: Value, address: Value) -> Result {
        let store = Inst::binary(Opcode::Store, Type::VOID, value, address).with_small(Mem::aligned(1).to_field());
        self.s.insert(self.s.root, store).map(drop).map_err(failed)
    }

    /// The address of memory lasts through the text, so it shares its register with no output.
    fn memory(&mut self, address: Value) -> Result<Operand> {
        let allowed = Allowed { registers: self.free[0], ..Allowed::default() };
        let reg = self.choose(&Entry { code: "m", ..Entry::default() }, &allowed, Type::PTR, [true; 2], true)?;
        self.input(address, reg).map(|()| Operand::Memory(reg))
    }

    fn symbol(&self, symbol: Symbol, offset: i64) -> Result<Operand> {
        let data = self.s.module.get(symbol).ok_or("a run-time helper cannot be an operand")?;
        let mut text = String::from(if data.linkage == Linkage::Private { "\".L" } else { "\"" });
        for &byte in self.s.module.name(symbol) {
            _ = if byte.is_ascii_alphanumeric() || byte == b'_' {
                text.write_char(byte.into())
            } else {
                write!(text, "\\{byte:03o}")
            };
        }
        Ok(Operand::Symbol(if offset == 0 { format!("{text}\"") } else { format!("{text}\"{offset:+}") }))
    }
}

/// The template with its operands in place. Of `$(first$|second$)`, the text of its syntax is kept.
fn expand(
    mut template: &[u8],
    entries: &[Entry<'_>],
    rules: &Constraints,
    is_second: bool,
    unique: u64,
) -> Result<Vec<u8>> {
    let mut text = Vec::from(if is_second { format!("{}\n", rules.second_syntax) } else { String::new() });
    let mut variant = None;
    while let Some(&byte) = template.split_off_first() {
        let start = text.len();
        let length = if byte == b'$' { reference_length(template) } else { Some(0) };
        let code = length.and_then(|length| str::from_utf8(template.split_off(..length)?).ok());
        let code = code.ok_or("`$` has no operand, or `${` no `}`")?;
        match code.trim_matches(['{', '}']) {
            "" | "$" => text.push(byte),
            "(" => variant = Some(0),
            "|" if variant.is_none() => text.push(b'|'),
            "|" => variant = variant.map(|number| number + 1),
            ")" => variant = None,
            ":uid" => text.extend(unique.to_string().bytes()),
            ":comment" => text.extend(b"//"),
            ":private" => text.extend(super::install::PRIVATE),
            code => {
                let (number, modifier) = code.split_once(':').unwrap_or((code, ""));
                let entry = number.parse().ok().and_then(|number: usize| entries.get(number));
                let found = entry.and_then(|entry| Some((entry.operand.as_ref()?, entry.high_register)));
                let (operand, high) = found.ok_or_else(|| format!("there is no operand `{number}`"))?;
                let printed = match (operand, modifier) {
                    (&Operand::Register(low, _), "Q" | "R" | "H") if let Some(high) = high => {
                        let half = Operand::Register(if modifier == "Q" { low } else { high }, Type::PTR);
                        (rules.print)(&half, None, is_second)
                    }
                    (Operand::Number(number), "c") => Some(number.to_string()),
                    (Operand::Number(number), "n") => Some(number.wrapping_neg().to_string()),
                    (Operand::Symbol(name), "c" | "l") => Some(name.clone()),
                    (&Operand::Register(reg, _), "a") => (rules.print)(&Operand::Memory(reg), None, is_second),
                    _ => (rules.print)(operand, modifier.chars().next(), is_second).filter(|_| modifier.len() < 2),
                };
                text.extend(
                    printed.ok_or_else(|| format!("the operand modifier in `${{{code}}}` is not supported"))?.bytes(),
                );
            }
        }
        if variant.is_some_and(|number| number != usize::from(is_second)) {
            text.truncate(start);
        }
    }
    Ok(text)
}

fn assemble(platform: &'static Platform, features: u32, text: Vec<u8>) -> Result<Assembled> {
    if text.trim_ascii().is_empty() {
        return Ok(Assembled::default());
    }
    let mut unit = Unit::assemble(platform, features, &text, true).map_err(failed)?;
    let has_symbols = unit.symbols.all.iter().any(|symbol| symbol.is_shared());
    let instructions = unit.instructions.count;
    let [code, others @ ..] = &mut unit.sections.all[..] else { return Ok(Assembled::default()) };
    let is_finished = others.is_empty() && code.relocations.is_empty() && !has_symbols;
    let ends = code.marks.iter().skip(1).map(|mark| mark.0).chain([code.size as u32]);
    let islands =
        code.marks.iter().zip(ends).filter(|(mark, _)| mark.1 == Content::Data).map(|(mark, end)| (mark.0, end));
    Ok(Assembled {
        islands: islands.collect(),
        bytes: core::mem::take(&mut code.bytes),
        align_log2: code.align_log2,
        instructions,
        frame_pointer: 0,
        unfinished: if is_finished { Vec::new() } else { text },
    })
}
