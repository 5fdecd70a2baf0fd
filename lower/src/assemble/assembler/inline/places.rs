//! Reads a statement's constraints, and gives each operand a register, memory or a constant that meets its own.

use super::super::{Result, operands};
use super::memory::Base;
use super::{Entry, Planner, bit, braced, condition, copied, failed, label};
use crate::assemble::{Letter, Operand, signs_and_code};
use crate::ir::{Inst, Mem, Opcode, Symbol, Type, Value};
use crate::passes::select::FLOAT_BANK;
use crate::records::body::{Bits, Extent, Width};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::machine::{Reg, RegSet};

/// Each entry is held against all the others, and C compilers allow 30 operands.
const MOST_CONSTRAINTS: usize = 500;

/// What the letters of a constraint allow.
#[derive(Default)]
struct Allowed {
    registers: RegSet,
    memory: bool,
    /// Whether the address of memory may be more than a register.
    offset: bool,
    number: bool,
    symbol: bool,
}

impl Entry<'_> {
    /// The number of the output whose place it takes.
    fn tie(&self) -> Option<usize> {
        self.code.split('|').next()?.parse().ok()
    }
}

impl Planner<'_, '_> {
    fn named(&self, name: &str) -> Result<(Reg, RegSet)> {
        (self.rules.named)(&name.to_ascii_lowercase()).ok_or_else(|| format!("the register `{name}` is not supported"))
    }

    /// How many units a value of this type takes if it is in a float register.
    fn width(&self, ty: Type) -> Width {
        (self.s.target.backend.registers)(self.s.target, self.s.body).width(ty)
    }

    fn extent(&self, width: Width) -> Extent {
        (self.s.target.backend.registers)(self.s.target, self.s.body).extent(width)
    }

    /// The units of a register that has this width if it is for floats.
    fn span(&self, reg: Reg, width: Width) -> RegSet {
        if bit(reg) & !self.s.target.backend.integer_registers != 0 {
            self.extent(width).span(reg.0.into())
        } else {
            bit(reg)
        }
    }

    /// Notes the clobbers, gives the other entries their values, and counts the labels.
    pub(super) fn read<'a>(&mut self, constraints: &'a str, inst: &Inst) -> Result<(Vec<Entry<'a>>, usize)> {
        let (mut arguments, mut results) = (self.s.func.list(inst).to_vec().into_iter(), 0..);
        let (mut entries, mut labels) = (Vec::new(), 0);
        let constraints = operands(constraints);
        if constraints.len() > MOST_CONSTRAINTS {
            return Err(format!("a statement has at most {MOST_CONSTRAINTS} operands and clobbers"));
        }
        for (signs, code) in constraints.into_iter().map(signs_and_code) {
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
                entries.push(Entry { operand: Some(Operand::Symbol(format!("{}f", label(labels)))), ..entry });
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
        self.names_stack_pointer = self.clobbers & bit(self.stack_pointer) != 0;
        let tied: Vec<_> = entries.iter().filter_map(Entry::tie).collect();
        entries.iter_mut().enumerate().for_each(|(at, entry)| self.note_reserved(entry, tied.contains(&at)));
        Ok((entries, labels))
    }

    /// If an entry is a word in the stack pointer or a reserved register, lets it take any register to carry that.
    fn note_reserved(&mut self, entry: &mut Entry<'_>, is_tied: bool) {
        let (backend, func) = (self.s.target.backend, &*self.s.func);
        let unallocated = backend.integer_registers & !self.nameable & !bit(self.rules.frame_pointer);
        let reserved = unallocated | bit(self.stack_pointer);
        let is_word = entry.value.is_none_or(|value| [backend.word, Type::PTR].contains(&func[value].ty));
        // An output that nothing reads is only a clobber, and needs no carrier.
        let is_clobber = entry.is_output && !is_tied && entry.value.is_none_or(|value| !self.s.is_needed(value));
        if let Some((reg, _)) = braced(entry.code).and_then(|name| self.named(name).ok())
            && bit(reg) & reserved & !(if is_clobber { self.rules.link } else { 0 }) != 0
            && is_word
            && entry.high.is_none()
            && !entry.is_indirect
        {
            (entry.reserved, entry.code) = (Some(reg), "r");
            self.clobbers |= bit(reg) & self.rules.link;
            self.names_stack_pointer |= reg == self.stack_pointer;
        }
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
            allowed.offset |= "mogX".contains(letter);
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
    pub(super) fn place(&mut self, entries: &mut [Entry<'_>]) -> Result {
        let mut order = Vec::new();
        for (at, entry) in entries.iter().enumerate().filter(|(_, it)| it.tie().is_none() && it.operand.is_none()) {
            order.push((at, self.allowed(entry)?, entries.iter().position(|other| other.tie() == Some(at))));
        }
        order.sort_by_key(|(at, allowed, _)| {
            // Memory that can do without a register comes last.
            let address = entries[*at].value.filter(|_| entries[*at].is_indirect && allowed.offset);
            let is_in_frame = address.is_some_and(|address| matches!(self.split(address).0, Base::Frame(_)));
            let is_byte = entries[*at].value.is_some_and(|value| matches!(self.s.func[value].ty, Type::I1 | Type::I8));
            let is_byte = (is_byte || condition(entries[*at].code).is_some()) && !allowed.registers.is_power_of_two();
            let choices = allowed.registers & if is_byte { self.rules.bytes } else { RegSet::MAX };
            (choices.count_ones().wrapping_sub(1), entries[*at].high.is_none(), allowed.offset, is_in_frame)
        });
        for (at, allowed, input) in order {
            let input = input.filter(|_| entries[at].is_output);
            let tied = input.map_or([None; 2], |input| [entries[input].value, entries[input].high.flatten()]);
            let (operand, high) = match entries[at].high {
                Some(high) => self.pair(&entries[at], high, &allowed, tied)?,
                None => (self.operand(&entries[at], &allowed, tied[0])?, None),
            };
            if let (Some(input), Some(value)) = (input, tied[0]) {
                (entries[input].high_register, entries[input].reserved) = (high, entries[at].reserved);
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
        let free = self.extent(Width::ONE).starts(allowed.registers & !taken);
        let both = match allowed.registers.count_ones() {
            1 if !self.rules.names_pairs => 0,
            1 => (allowed.registers | allowed.registers << 1) & self.nameable,
            2 => allowed.registers,
            _ => 3u64.unbounded_shl((free & free >> 1 & (u64::MAX / 3)).trailing_zeros()),
        };
        let [low_register, high_register] = Bits(both).map(|reg| Reg(reg as u8)).collect::<Vec<_>>()[..] else {
            return Err(format!("no pair of registers is left for the constraint `{}`", entry.code));
        };
        // The text names such a pair as the one wide register that it overlaps.
        let is_long = both & self.extent(Width::ONE).long != 0;
        if both & self.free[1] != 0 && (low_register.0 % 2 == 1 || is_long || self.width(Type::F64) == Width::ONE) {
            return Err(format!("the constraint `{}` is not the low half of a wider register", entry.code));
        }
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
                self.memory(address, allowed.offset)
            }
            result if entry.is_output => {
                let result = result.filter(|&result| self.s.is_needed(result));
                let own = self.width(ty);
                let width = tied.map_or(own, |value| self.width(self.s.func[value].ty).max(own));
                let sides = [entry.is_early || tied.is_some(), true];
                let reg = self.choose(entry, allowed, (ty, width), sides, result.or(tied).is_some())?;
                // The text may write all of a register that is wider than the result, by its name or by its input.
                let named = braced(entry.code).and_then(|name| self.named(name).ok()).filter(|it| it.0 == reg);
                let units = named.map_or(0, |it| it.1) | self.span(reg, width);
                self.clobbers |= units & !self.span(reg, own);
                tied.map_or(Ok(()), |value| self.input(value, reg))?;
                match result.map(|result| Ok::<_, String>((result, self.type_in(reg, ty)?))).transpose()? {
                    Some((result, written)) if written == ty => self.defs.push((result, reg)),
                    Some((result, written)) => {
                        let written = self.s.temporary(written).map_err(failed)?;
                        self.defs.push((written, reg));
                        self.casts.push((result, written));
                    }
                    None => self.clobbers |= self.span(reg, own),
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
                    self.symbol(Symbol(inst.words[0]), inst.int(1)).map(Operand::Symbol)
                }
                _ if allowed.registers & !self.taken[0] != 0 || allowed.registers != 0 && !allowed.memory => {
                    let reg = self.choose(entry, allowed, (ty, self.width(ty)), [true, false], true)?;
                    self.input(value, reg)?;
                    Ok(if entry.code == "p" { Operand::Memory(reg) } else { Operand::Register(reg, ty) })
                }
                _ if allowed.memory => {
                    let size = ty.bytes(self.s.target.backend.word).next_power_of_two();
                    let address =
                        self.s.add_slot(size, size).and_then(|slot| self.s.stack_address(slot, 0)).map_err(failed)?;
                    self.store(value, address)?;
                    self.memory(address, allowed.offset)
                }
                _ => Err(unmet()),
            },
            None => Err(unmet()),
        }
    }

    pub(super) fn choose_for_address(&mut self) -> Result<Reg> {
        self.choose(
            &Entry { code: "m", ..Entry::default() },
            &Allowed { registers: self.free[0], ..Allowed::default() },
            (Type::PTR, Width::ONE),
            [true; 2],
            true,
        )
    }

    /// Takes a register that no other input, or output, or neither has: of the type's bank and cheap, if it can.
    fn choose(
        &mut self,
        entry: &Entry<'_>,
        allowed: &Allowed,
        (ty, width): (Type, Width),
        sides: [bool; 2],
        holds_value: bool,
    ) -> Result<Reg> {
        let mut taken = (0..2).filter(|&side| sides[side]).fold(0, |set, side| set | self.taken[side]);
        let named = braced(entry.code).map(|name| self.named(name).map(|it| (name, it))).transpose()?;
        if let Some((name, (reg, overlapped))) = named {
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
            taken = busy.fold(0, |set, &(value, reg)| set | self.span(reg, self.width(self.s.func[value].ty)));
        }
        let integers = self.s.target.backend.integer_registers;
        let choices = allowed.registers & (integers & !taken | self.extent(width).starts(self.nameable & !taken));
        let is_byte = matches!(ty, Type::I1 | Type::I8) || condition(entry.code).is_some();
        let choices =
            if is_byte && !allowed.registers.is_power_of_two() { choices & self.rules.bytes } else { choices };
        let other_bank = self.free[!FLOAT_BANK.contains(ty) as usize];
        let best = Bits(choices).min_by_key(|&reg| (other_bank >> reg & 1, self.saved >> reg & 1));
        let reg = Reg(best.ok_or_else(|| format!("no register is left for the constraint `{}`", entry.code))? as u8);
        let span = self.span(reg, width) | named.map_or(0, |(_, (_, overlapped))| overlapped);
        (0..2).filter(|&side| sides[side]).for_each(|side| self.taken[side] |= span);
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

    pub(super) fn input(&mut self, mut value: Value, reg: Reg) -> Result {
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
}
