//! The directives of Arm's own: functions, and the unwinding tables of `.fnstart` and its kin.
//!
//! A function's directives describe its prologue, so the unwinder's instructions are theirs in reverse. Where Arm's
//! exception-handling ABI allows several forms, the one that GNU as picks is written.

use super::attributes::{describe_machine, set_attribute};
use super::platform::{NONE, PREL31};
use super::unwind::{CANNOT_UNWIND, FINISH, INDEX, Steps, adjust};
use crate::assemble::assembler::{Directives, Extension, Place, Position, Result, Unit, Value};
use crate::output::SectionKind;
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashSet;
use tablature_isa_macros::encodings::Names;

pub(crate) static EXTENSION: Extension = Extension {
    directives: || Some(Box::<Arm>::default()),
    dwarf_registers: Names(
        "r0..15 0: a1..4 v1..8 ip sp lr pc 7: wr 9: sb sl fp 64: s0..31 143: ra_auth_code 256: d0..31",
    ),
    relocations: ("R_ARM_", Names("none 2: abs32 rel32 38: target1 41: target2 prel31")),
    pads_sections: true,
    usual_align_log2: 2,
    step: |state| _ = super::assembly::step(state),
    ..Extension::NONE
};

const SP: u32 = 13;
const FIRST_DOUBLE: u32 = 256;
const AUTHENTICATION_CODE: u32 = 143;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Personality {
    /// The shortest of the ABI's routines that will do.
    #[default]
    Unsaid,
    CannotUnwind,
    Numbered(u8),
    Routine(Value),
}

/// The function between `.fnstart` and `.fnend`.
#[derive(Default)]
struct Function {
    start: Place,
    position: Position,
    personality: Personality,
    /// The unwinder's instructions, last byte first.
    reversed: Vec<u8>,
    /// How far the stack pointer has dropped, and how much of that no instruction undoes yet.
    depth: i64,
    padding: i64,
    /// The register that the frame was last tied to, the depth that it points at, and whether `.setfp` did that.
    base: Option<(u32, i64, bool)>,
    /// Its entry in `.ARM.extab`, once that is written.
    table: Option<Value>,
}

#[derive(Default)]
struct Arm {
    function: Option<Function>,
    /// The routines that each index already makes a linker bring in.
    required: HashSet<(usize, u8)>,
}

impl Directives for Arm {
    fn run(&mut self, unit: &mut Unit, name: &str, list: &[&str]) -> Option<Result> {
        let unwinds = ".fnend .cantunwind .personality .personalityindex .handlerdata .save .vsave .pad .setfp .movsp \
                       .unwind_raw";
        Some(match (name, list) {
            (".thumb_func", []) => {
                unit.expect_function();
                Ok(())
            }
            (".thumb_set", [symbol, value]) => unit.assign_function(symbol, value),
            (".eabi_attribute", [tag, values @ ..]) => set_attribute(unit, tag, values),
            // The assembler goes on to let the instructions in.
            (".arch" | ".cpu" | ".fpu", [value]) => {
                describe_machine(unit, name, &value.to_ascii_lowercase());
                return None;
            }
            (".fnstart", []) => {
                let new = Function { start: unit.here(), position: unit.position(), ..Function::default() };
                self.function.replace(new).map_or(Ok(()), |_| Err("the last `.fnstart` has no `.fnend`".into()))
            }
            _ if !unwinds.split_ascii_whitespace().any(|known| known == name) => return None,
            (".fnend", []) if let Some(function) = self.function.take() => self.end(unit, function),
            _ => match &mut self.function {
                Some(function) if function.table.is_none() => function.run(unit, name, list),
                Some(_) => Err(format!("`{name}` must come before `.handlerdata`")),
                // Compiled code describes its own frame.
                None if unit.is_inline() => Ok(()),
                None => Err(format!("`{name}` has no `.fnstart` before it")),
            },
        })
    }

    fn finish(&mut self) -> Result {
        self.function.take().map_or(Ok(()), |_| Err("`.fnstart` has no `.fnend`".into()))
    }
}

fn register(unit: &Unit, text: &str) -> Result<u32> {
    unit.dwarf_number(&unit.with_registers(text.trim_ascii())).ok_or_else(|| format!("`{text}` is no register"))
}

/// The registers of a list such as `{r4-r7, lr}`, in order.
fn registers(unit: &Unit, text: &str) -> Result<Vec<u32>> {
    let inner = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).ok_or("expected registers in braces")?;
    let mut all = Vec::new();
    for range in inner.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        all.extend(register(unit, first)?..=register(unit, last)?);
    }
    all.sort_unstable();
    all.dedup();
    Ok(all)
}

impl Function {
    fn run(&mut self, unit: &mut Unit, name: &str, list: &[&str]) -> Result {
        let offset = |unit: &mut Unit, at| match unit.optional(list, at)?.unwrap_or(0) {
            offset if offset % 4 == 0 && i32::try_from(offset).is_ok() => Ok(offset),
            offset => Err(format!("the offset {offset} is no multiple of 4, or too large")),
        };
        let core = |unit: &Unit, text| {
            Some(register(unit, text)?).filter(|&it| it < 15).ok_or_else(|| format!("`{text}` cannot hold a frame"))
        };
        match (name, list) {
            (".cantunwind" | ".personality" | ".personalityindex", _) if self.personality != Personality::Unsaid => {
                return Err("the function already has a personality, or `.cantunwind`".into());
            }
            (".cantunwind", []) => self.personality = Personality::CannotUnwind,
            (".personality", [routine]) => self.personality = Personality::Routine(unit.value(routine)?),
            (".personalityindex", [index]) => match unit.number(index)? {
                index @ 0..=2 => self.personality = Personality::Numbered(index as u8),
                _ => return Err("the personality routines are numbered 0 to 2".into()),
            },
            (".handlerdata", []) if self.personality != Personality::CannotUnwind => {
                let words = self.words()?;
                self.write_table(unit, &words)?;
            }
            (".save" | ".vsave", [saved]) => self.save(&registers(unit, saved)?, name == ".vsave")?,
            (".pad", [_]) => {
                let bytes = offset(unit, 0)?;
                (self.depth, self.padding) = (self.depth + bytes, self.padding + bytes);
            }
            (".setfp", [to, from] | [to, from, _]) => {
                let depth = match (core(unit, from)?, self.base) {
                    (SP, _) => self.depth,
                    (from, Some((base, depth, _))) if from == base => depth,
                    _ => return Err("`.setfp` starts from `sp`, or from the register of the last `.movsp`".into()),
                };
                self.base = Some((core(unit, to)?, depth - offset(unit, 2)?, true));
            }
            (".movsp", [to] | [to, _]) if self.base.is_none() && core(unit, to)? != SP => {
                let (to, above) = (core(unit, to)?, offset(unit, 1)?);
                // The register points above the frame's end, so the unwinder comes down again.
                self.flush_padding()?;
                self.padding = -above;
                self.add(&[0x90 | to as u8])?;
                self.base = Some((to, self.depth - above, false));
            }
            (".unwind_raw", [_, bytes @ ..]) if !bytes.is_empty() => {
                let byte = |text: &&str| u8::try_from(unit.number(text)?).map_err(|_| format!("`{text}` is no byte"));
                self.add(&bytes.iter().map(byte).collect::<Result<Vec<_>>>()?)?;
                self.depth += offset(unit, 0)?;
            }
            _ => return Err(format!("`{name}` cannot stand here, or not with these operands")),
        }
        Ok(())
    }

    fn flush_padding(&mut self) -> Result {
        let bytes = i32::try_from(core::mem::take(&mut self.padding)).ok().filter(|&bytes| bytes >= -0x1000);
        let mut steps = Steps::new();
        adjust(&mut steps, bytes.ok_or("the stack pointer moves too far for the unwinder")?);
        // One long instruction, or short ones in either order.
        if steps.first().is_some_and(|&first| first >= 0x80) {
            steps.reverse();
        }
        self.reversed.extend(steps);
        Ok(())
    }

    fn add(&mut self, instruction: &[u8]) -> Result {
        self.flush_padding().map(|()| self.reversed.extend(instruction.iter().rev()))
    }

    /// `is_push` says that double registers were stored without the extra word of `fstmx`.
    fn save(&mut self, saved: &[u32], is_push: bool) -> Result {
        match *saved {
            [first @ (FIRST_DOUBLE..), ..] if let [.., last] = *saved => {
                let (first, last) = ((first - FIRST_DOUBLE) as u8, (last - FIRST_DOUBLE) as u8);
                if usize::from(last - first) + 1 != saved.len() || last > 15 {
                    return Err("the double registers must be consecutive, and among the first 16".into());
                }
                self.depth += 8 * saved.len() as i64 + if is_push { 0 } else { 4 };
                match (is_push, first) {
                    (false, 8) => self.add(&[0xb8 | (last - first)]),
                    _ => self.add(&[if is_push { 0xc9 } else { 0xb3 }, first << 4 | (last - first)]),
                }
            }
            // The code was pushed from r12, so it lies between the registers below and above that.
            [ref core @ .., AUTHENTICATION_CODE] if !is_push => {
                let (below, above) = core.split_at(core.partition_point(|&it| it < 12));
                self.save(above, false)?;
                self.depth += 4;
                self.add(&[0xb4]).and_then(|()| self.save(below, false))
            }
            [] => Ok(()),
            [.., ..16] if !is_push => {
                let mask = saved.iter().fold(0u16, |mask, number| mask | 1 << number);
                let (high, low, run) = (mask >> 4, mask as u8 & 0xf, (mask >> 4).trailing_ones().min(8));
                self.depth += 4 * saved.len() as i64;
                match high >> run << run {
                    _ if high == 0 => {}
                    others @ (0 | 0x400) if run > 0 => self.add(&[0xa0 | (others >> 7) as u8 | (run - 1) as u8])?,
                    _ => self.add(&(0x8000 | high).to_be_bytes())?,
                }
                if low == 0 { Ok(()) } else { self.add(&[0xb1, low]) }
            }
            _ => Err("expected either core registers or double ones".into()),
        }
    }

    /// Settles the personality, and gives the words that hold the unwinder's instructions.
    fn words(&mut self) -> Result<Vec<u32>> {
        if let Some((base, depth, true)) = self.base {
            self.padding += depth - self.depth;
            self.add(&[0x90 | base as u8])?;
        }
        self.flush_padding()?;
        let length = self.reversed.len();
        if self.personality == Personality::Unsaid {
            self.personality = Personality::Numbered((length > 3).into());
        }
        let more_words = |header: usize| u8::try_from((length + header - 1) / 4).ok();
        let header = match self.personality {
            Personality::Numbered(0) => (length <= 3).then(|| Vec::from([0x80])),
            Personality::Numbered(index) => more_words(2).map(|count| [0x80 | index, count].into()),
            _ => more_words(1).map(|count| [count].into()),
        };
        let mut bytes = header.ok_or("the personality routine does not take so many unwinding instructions")?;
        bytes.extend(self.reversed.iter().rev());
        bytes.resize(bytes.len().next_multiple_of(4), FINISH);
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)).collect())
    }

    /// Starts the function's entry in `.ARM.extab`, and stays there.
    fn write_table(&mut self, unit: &mut Unit, words: &[u32]) -> Result {
        let section = unit.section_beside(self.start.0, ".ARM.extab", SectionKind::RODATA);
        unit.enter((section, 0));
        unit.align(2, Some(0), u64::MAX)?;
        self.table = Some(unit.value_at(unit.here()));
        if let Personality::Routine(routine) = self.personality {
            refer(unit, routine)?;
        }
        words.iter().try_for_each(|word| unit.data(&word.to_le_bytes()))
    }
}

/// Appends the 31-bit distance to an address.
fn refer(unit: &mut Unit, to: Value) -> Result {
    unit.relocate_as(unit.here().1, PREL31, to).and(unit.data(&[0; 4]))
}

impl Arm {
    fn end(&mut self, unit: &mut Unit, mut function: Function) -> Result {
        let mut inline = CANNOT_UNWIND;
        if function.table.is_none() && function.personality != Personality::CannotUnwind {
            match (function.words()?, function.personality) {
                (words, Personality::Numbered(0)) => inline = words[0],
                // The routine reads on into a list of handlers, which is empty.
                (words, _) => function.write_table(unit, &[&words[..], &[0]].concat())?,
            }
        }
        let index = unit.section_beside(function.start.0, ".ARM.exidx", INDEX);
        unit.enter(function.position);
        unit.within((index, 0), |unit| {
            unit.align(2, Some(0), u64::MAX)?;
            let entry = unit.here().1;
            refer(unit, unit.value_at(function.start))?;
            if let Personality::Numbered(number) = function.personality
                && self.required.insert((index, number))
            {
                let routine = unit.value(&format!("__aeabi_unwind_cpp_pr{number}"))?;
                unit.relocate_as(entry, NONE, routine)?;
            }
            match function.table {
                Some(table) => refer(unit, table),
                None => unit.data(&inline.to_le_bytes()),
            }
        })
    }
}
