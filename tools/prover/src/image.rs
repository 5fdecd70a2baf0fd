//! A compiled function in its place, and the places of all else that has an address.

use crate::{Reason, Result, Subject};
use std::cell::RefCell;
use tablature_lower::ir::{Function, Module, Symbol, SymbolKind};
use tablature_lower::{Code, Context};

/// The most bytes of code with its constants.
const MOST_CODE: usize = 0x3f00;

/// Where things lie. No address is rounder than it must be.
#[derive(Clone, Copy)]
pub struct Map {
    pub code: u64,
    /// Where the function returns to. It is above all the code.
    pub caller: u64,
    symbols: [u64; 2],
    /// Where a counterexample has its memory, and how far from that a pointer to it may be.
    pub scratch: [u64; 2],
    /// The end of the stack, and its most bytes.
    pub stack: [u64; 2],
}

impl Map {
    fn of(bits: u32) -> Map {
        let (symbols, scratch) = ([0x0804_1231, 0x1000_0000], [0x1234_0000, 1 << 20]);
        let wide = Map { code: 0x0801_2341, caller: 0x0803_0104, symbols, scratch, stack: [0x2020_0000, 1 << 20] };
        match bits {
            ..32 => Map {
                code: 0x4401,
                caller: 0x8404,
                symbols: [0x8501, 0xf000],
                scratch: [0x1000, 0x800],
                stack: [0x4000, 0x2000],
            },
            32 => wide,
            _ => Map { stack: [0x7ffd_1240_0000, 1 << 20], ..wide },
        }
    }
}

pub struct Image<'a> {
    pub module: &'a Module,
    pub map: Map,
    pub code: Code,
    /// The code, its constants and its table of addresses, from `map.code` on.
    pub bytes: Vec<u8>,
    pub code_bit: u64,
    /// The symbols that have been asked for, with their addresses and sizes.
    pub symbols: RefCell<Vec<(Symbol, u64, u64)>>,
}

impl<'a> Image<'a> {
    pub fn new(context: &mut Context, subject: &Subject, module: &'a Module, function: &Function) -> Result<Image<'a>> {
        let machine = &subject.machine;
        let code = match context.compile(&subject.target, module, &mut function.clone()) {
            Ok(code) => code.clone(),
            Err(error) => return Err(Reason::Refused(context.describe(error).to_string())),
        };
        if code.bytes.len() + code.data.len() > MOST_CODE / 2 {
            return Err(Reason::Limit("a function's code and constants may have 8,000 bytes"));
        }
        let (mut map, linking) = (Map::of(machine.pointer().bits()), machine.linking());
        map.code = map.code.next_multiple_of(1 << code.align_log2);
        let (code_bit, mut bytes) = (linking.code_bit.into(), vec![0; MOST_CODE]);
        let own = RefCell::new(vec![(function.symbol, map.code | code_bit, 0)]);
        let image = Image { module, map, code, bytes: Vec::new(), code_bit, symbols: own };
        let placed = image.code.place(&linking, &mut bytes, map.code, &mut |symbol| image.address(symbol).ok());
        bytes.truncate(placed.map_err(|error| Reason::Unmodelled(error.display(*machine, module).to_string()))?);
        Ok(Image { bytes, ..image })
    }

    /// A symbol's address, which it gets when it is first asked for.
    pub fn address(&self, symbol: Symbol) -> Result<u64> {
        if let Some(&(_, offset)) = self.code.labels.iter().find(|label| label.0 == symbol) {
            return Ok((self.map.code + u64::from(offset)) | self.code_bit);
        }
        let mut symbols = self.symbols.borrow_mut();
        if let Some(known) = symbols.iter().find(|known| known.0 == symbol) {
            return Ok(known.1);
        }
        let (size, align, bit) = match self.module.get(symbol) {
            Some(data) if matches!(data.kind, SymbolKind::Alias { .. }) => {
                return Err(Reason::Unmodelled("an alias".into()));
            }
            Some(data) if data.kind == SymbolKind::Data => (data.size.min(1 << 40), 1 << data.align_log2.min(30), 0),
            _ => (0, 4, self.code_bit),
        };
        // An import has no size, so a gap follows each.
        let free = symbols[1..].last().map_or(self.map.symbols[0], |last| last.1 + last.2 + 257);
        let address = free.next_multiple_of(align) | bit;
        if address + size > self.map.symbols[1] {
            return Err(Reason::Limit("a function's symbols may have 120 MB, or 27 KB with 16-bit addresses"));
        }
        symbols.push((symbol, address, size));
        Ok(address)
    }

    /// The bytes from an address on, if it is within the image.
    pub fn from(&self, address: u64) -> Option<&[u8]> {
        self.bytes.get(usize::try_from(address.checked_sub(self.map.code)?).ok()?..).filter(|rest| !rest.is_empty())
    }
}
