//! Runs the MSP430 instructions that the test target emits. A call of an address below the program is a helper's.

use crate::runtime::{self, Runtime};
use tablature_lower::ir::interpret::{Datum, Host, Interpreter, NoHost, Options};
use tablature_lower::ir::{Module, Param, Type};

/// Where programs start.
pub const BASE: u16 = 0x200;
const PC: usize = 0;
const SP: usize = 1;

pub struct Stepper {
    pub memory: Vec<u8>,
    registers: [u16; 16],
    /// The operands of the last `cmp`; a `bit` compares with zero.
    compared: (u16, u16),
    helpers: Vec<String>,
}

impl Stepper {
    pub fn new() -> Stepper {
        Stepper { memory: vec![0xa5; 1 << 16], registers: [0; 16], compared: (0, 0), helpers: vec![String::new()] }
    }

    /// The address that stands for a helper.
    pub fn helper(&mut self, name: &[u8]) -> u64 {
        let name = String::from_utf8_lossy(name).into_owned();
        let index = self.helpers.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.helpers.push(name);
            self.helpers.len() - 1
        });
        2 * index as u64
    }

    pub fn word(&self, address: u16) -> u16 {
        assert!(address >= BASE && address.is_multiple_of(2), "a word is read at {address:#x}");
        u16::from_le_bytes([0, 1].map(|byte| self.memory[usize::from(address) + byte]))
    }

    fn set_word(&mut self, address: u16, word: u16) {
        assert!(address >= BASE && address.is_multiple_of(2), "a word is written at {address:#x}");
        self.memory[address.into()..][..2].copy_from_slice(&word.to_le_bytes());
    }

    /// The word that a register points to, which then points to the next.
    fn take(&mut self, register: usize) -> u16 {
        self.registers[register] += 2;
        self.word(self.registers[register] - 2)
    }

    fn push(&mut self, word: u16) {
        self.registers[SP] -= 2;
        self.set_word(self.registers[SP], word);
    }

    /// Calls a function with up to four words, and gives the four that may hold its results.
    pub fn call(&mut self, function: u16, arguments: &[u16]) -> [u16; 4] {
        let before: [u16; 16] = std::array::from_fn(|at| if at == SP { 0xfff0 } else { 0x1111 * at as u16 });
        self.registers = before;
        self.registers[12..][..arguments.len()].copy_from_slice(arguments);
        self.push(0);
        self.registers[PC] = function;
        for _ in 0..20_000_000 {
            match self.registers[PC] {
                0 => {
                    assert_eq!(self.registers[SP..=10], before[SP..=10], "a call keeps these registers");
                    return *self.registers.last_chunk().unwrap();
                }
                address @ ..BASE => self.run_helper(&self.helpers[usize::from(address / 2)].clone()),
                _ => self.step(),
            }
        }
        panic!("the program does not end, and is at {:#x}", self.registers[PC])
    }

    fn source(&mut self, register: usize, mode: u16, is_byte: bool) -> u16 {
        match mode {
            0 => self.registers[register],
            1 => match self.take(PC).wrapping_add(self.registers[register]) {
                address if is_byte => self.memory[usize::from(address)].into(),
                address => self.word(address),
            },
            _ => self.take(register),
        }
    }

    fn step(&mut self) {
        let inst = self.take(PC);
        let (to, mode, is_byte) = (usize::from(inst & 15), inst >> 4 & 3, inst & 0x40 != 0);
        if inst >> 13 == 1 {
            let (a, b) = self.compared;
            let (signed_a, signed_b) = (a as i16, b as i16);
            let holds = [a != b, a == b, a < b, a >= b, false, signed_a >= signed_b, signed_a < signed_b, true];
            if holds[usize::from(inst >> 10 & 7)] {
                self.registers[PC] = self.registers[PC].wrapping_add_signed((inst << 6) as i16 >> 5);
            }
            return;
        }
        let source = self.source(if inst >> 12 == 1 { to } else { usize::from(inst >> 8 & 15) }, mode, is_byte);
        let old = self.registers[to];
        match (inst >> 12, inst >> 7 & 7) {
            (1, 3) => self.registers[to] = source as i8 as u16,
            (1, 4) => self.push(source),
            (1, 5) => {
                self.push(self.registers[PC]);
                self.registers[PC] = source;
            }
            (4, _) if inst & 0x80 != 0 => match self.take(PC).wrapping_add(old) {
                address if is_byte => self.memory[usize::from(address)] = source as u8,
                address => self.set_word(address, source),
            },
            (4, _) => self.registers[to] = source,
            (5, _) => self.registers[to] = old.wrapping_add(source),
            (8, _) => self.registers[to] = old.wrapping_sub(source),
            (9, _) => self.compared = (old, source),
            (11, _) => self.compared = (old & source, 0),
            (13, _) => self.registers[to] = old | source,
            (14, _) => self.registers[to] = old ^ source,
            (15, _) => self.registers[to] = old & source,
            _ => panic!("{inst:#06x} is before {:#x}", self.registers[PC]),
        }
    }

    fn run_helper(&mut self, name: &str) {
        self.registers[PC] = self.take(SP);
        let stacked = (0..8).map(|index| self.word(self.registers[SP].saturating_add(2 * index) & !1));
        let words: Vec<u16> = self.registers[12..].iter().copied().chain(stacked).collect();
        let [first, second, third] = [0, 1, 2].map(|index| usize::from(words[index]));
        let mut results = Vec::new();
        match name {
            "clobber" => {}
            "memcpy" | "memmove" => self.memory.copy_within(second..second + third, first),
            "memset" => self.memory[first..][..third].fill(second as u8),
            _ if let Some(size) = name.strip_prefix("__atomic_compare_exchange_") => {
                let size = size.parse().unwrap();
                let is_equal = self.memory[first..][..size] == self.memory[second..][..size];
                let new: Vec<u8> = words[2..].iter().flat_map(|word| word.to_le_bytes()).take(size).collect();
                match is_equal {
                    true => self.memory[first..][..size].copy_from_slice(&new),
                    false => self.memory.copy_within(first..first + size, second),
                }
                results.push(is_equal.into());
            }
            _ => results = shift_or_multiply(name, &words).unwrap_or_else(|| interpret(name, &words)),
        }
        self.registers[11..].fill(0xdead);
        self.registers[12..][..results.len()].copy_from_slice(&results);
    }
}

/// The commonest helpers, for which the interpreter is too slow.
fn shift_or_multiply(name: &str, words: &[u16]) -> Option<Vec<u16>> {
    let (count, operation) =
        [(1, "hi3"), (2, "si3"), (4, "di3")].into_iter().find_map(|it| Some((it.0, name.strip_suffix(it.1)?)))?;
    let [a, b] = [0, count].map(|at| words[at..][..count].iter().rfold(0, |all, &word| all << 16 | u64::from(word)));
    let (amount, spare) = (words[count].into(), 64 - 16 * count);
    let result = match operation {
        "__mul" => a.wrapping_mul(b),
        "__ashl" => a.wrapping_shl(amount),
        "__lshr" => a.wrapping_shr(amount),
        "__ashr" => ((a << spare) as i64 >> spare).wrapping_shr(amount) as u64,
        _ => return None,
    };
    Some((0..count).map(|index| (result >> (16 * index)) as u16).collect())
}

fn interpret(name: &str, words: &[u16]) -> Vec<u16> {
    let (module, host) = (Module::new(), &mut NoHost);
    let mut interpreter = Interpreter::new(&module, &[], Options::new(Type::I16), host).unwrap();
    let arguments: Vec<_> = words.iter().map(|&word| Datum::new(Type::I16, word.into())).collect();
    let results = vec![Param::new(Type::I16); if runtime::gives_int(name) { 1 } else { 4 }];
    let results = Runtime.call(name.as_bytes(), &arguments, &results, interpreter.memory());
    results.unwrap_or_else(|stop| panic!("{name}: {stop}")).iter().map(|result| result.bits() as u16).collect()
}
