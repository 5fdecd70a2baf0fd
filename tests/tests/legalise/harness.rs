//! Runs a program before and after legalisation. Its `@f` takes the address of some bytes, and changes them.

use crate::runtime::Runtime;
use crate::targets::Target;
use tablature_lower::authoring::legalise::Legaliser;
use tablature_lower::ir::interpret::{Datum, Interpreter, Options, Stop};
use tablature_lower::ir::{Function, Module, Opcode, Rules, Symbol, SymbolKind, Type, Value, Verifier, text};

/// A type, by its name.
pub fn ty(name: &str) -> Type {
    match (name.split_once('x'), name) {
        (Some((lane, lanes)), _) => Type::vector(ty(lane), lanes.parse().unwrap()).unwrap(),
        (_, "ptr") => Type::PTR,
        _ if let Some(bits) = name.strip_prefix('i') => Type::int(bits.parse().unwrap()).unwrap(),
        _ => [Type::F16, Type::F32, Type::F64, Type::F80, Type::F128]
            .into_iter()
            .find(|ty| ty.to_string() == name)
            .unwrap(),
    }
}

pub fn parse(source: &str, pointer: Type) -> (Module, Vec<Function>) {
    let source = format!("tir 1\n{source}\n");
    let mut reader = text::Reader::with_pointer(source.as_bytes(), pointer).unwrap_or_else(|e| panic!("{e}\n{source}"));
    let (mut functions, mut function) = (Vec::new(), Function::new());
    while reader.next_function(&mut function).unwrap_or_else(|e| panic!("{e} at {}\n{source}", e.offset())) {
        Verifier::new()
            .verify(&function, reader.module(), &Rules::new(pointer))
            .unwrap_or_else(|e| panic!("{e}\n{source}"));
        functions.push(function.clone());
    }
    (reader.into_module(), functions)
}

/// A seeded source of numbers.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb).rotate_left(29)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        (self.next() % u64::from(limit)) as u32
    }

    /// The bytes of a value, which is often at an edge of its type.
    pub fn value(&mut self, ty: Type) -> Vec<u8> {
        let width = if ty.lane() == Type::PTR { 64 } else { ty.lane_bits() };
        let bits: Vec<bool> = (0..ty.lanes()).flat_map(|_| self.lane(ty.lane(), width)).collect();
        bits.chunks(8).map(|byte| byte.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
    }

    fn lane(&mut self, ty: Type, width: u32) -> Vec<bool> {
        let (kind, place, small) = (self.below(9), self.below(width), self.below(width + 1));
        let mut bits: Vec<bool> = (0..width)
            .map(|bit| match kind {
                0 => false,
                1 => true,
                2 => bit + 1 == width,
                3 => bit + 1 != width,
                4 => bit == place,
                5 | 6 => small.unbounded_shr(bit) & 1 != 0,
                7 if bit > place => small % 2 == 0,
                _ => self.next() & 1 != 0,
            })
            .collect();
        let exponent = [(Type::F16, 5), (Type::F32, 8), (Type::F64, 11), (Type::F128, 15)].iter().find(|of| of.0 == ty);
        if let (Some(&(_, length)), 1..) = (exponent, self.below(4)) {
            let bias = (1 << (length - 1)) - 1;
            let power = [2 * bias + 1, bias - 1 + self.below(8), bias + self.below(140), bias + 31, bias + 63];
            let power = power[self.below(5) as usize].min(2 * bias + 1);
            (0..length).for_each(|bit| bits[(width - 1 - length + bit) as usize] = power >> bit & 1 != 0);
        }
        bits
    }
}

pub fn listing(module: &Module, functions: &[Function]) -> String {
    functions.iter().map(|function| text::function(module, function).to_string()).collect()
}

/// Legalises a program, declares its helpers, and checks that it is valid IR in register types.
pub fn legalise(target: &Target, module: &mut Module, functions: &mut [Function]) -> Result<(), String> {
    let mut legaliser = Legaliser::new();
    for f in functions {
        legaliser.run(target.legality, target.features, f).map_err(|error| error.to_string())?;
        for value in (0..f.value_count() as u32).map(Value) {
            if let (Opcode::SymbolAddr, Some(name)) =
                (f[value].opcode, target.legality.helper_name(Symbol(f[value].words[0])))
            {
                let kind = if name.ends_with("guard") { SymbolKind::Data } else { SymbolKind::Function };
                let known = module.symbols().find(|&symbol| module.name(symbol) == name.as_bytes());
                f.inst_mut(value).words[0] = known.unwrap_or_else(|| module.declare(name.as_bytes(), kind).unwrap()).0;
            }
        }
        Verifier::new()
            .verify(f, module, &Rules::new(target.legality.pointer))
            .map_err(|error| format!("{error} at {:?}", error.at()))?;
        let registers = target.legality.register_types(target.features);
        let mut uses = vec![0; f.value_count()];
        for value in f.blocks().flat_map(|block| f.insts(block)) {
            let is_mask = |value: Value| matches!(f[value].opcode, Opcode::ICmp | Opcode::FCmp) && f[value].uses() == 1;
            let fits = |value: Value| registers.contains(f[value].ty) || is_mask(value);
            if f[value].opcode == Opcode::Switch || !f.operands(&f[value]).chain([value]).all(fits) {
                return Err(format!("{:?} is left", f[value]));
            }
            f.operands(&f[value]).for_each(|operand| uses[operand.index()] += 1);
        }
        if let Some(value) = (0..f.value_count() as u32)
            .map(Value)
            .find(|&value| ![uses[value.index()], 0xffff].contains(&f[value].uses()))
        {
            return Err(format!("the uses of {:?} are miscounted", f[value]));
        }
    }
    Ok(())
}

/// What `@f` leaves of an input: the value in view, and all the other bytes with a mask of their unspecified bits.
type Outcome = Result<(Datum, Vec<(u8, u8)>), Stop>;

fn run(module: &Module, functions: &[Function], pointer: Type, inputs: &[Vec<u8>], view: (u64, Type)) -> Vec<Outcome> {
    let (host, mut options) = (&mut Runtime, Options::new(pointer));
    options.steps = 1 << 22;
    let mut interpreter = Interpreter::new(module, functions, options, host).unwrap();
    let each = |input: &Vec<u8>| {
        let length = input.len() as u64;
        let address = interpreter.memory().allocate(length, 64)?;
        interpreter.memory().write(address, input)?;
        let argument = interpreter.memory().pointer(address);
        interpreter.call(interpreter.find("f").unwrap(), &[argument]).map_err(|error| error.stop)?;
        let memory = interpreter.memory();
        let value = memory.load(address + view.0, view.1)?;
        let (bytes, loose) = (memory.read(address, length)?, memory.read_unspecified(address, length)?);
        let mut bytes: Vec<_> = bytes.iter().copied().zip(loose.iter().copied()).collect();
        bytes[view.0 as usize..][..view.1.bytes(pointer) as usize].fill((0, 0xff));
        Ok((value, bytes))
    };
    inputs.iter().map(each).collect()
}

/// The interpreter knows nothing of what is computed from a NaN that it made, so there the bits that it holds count.
fn admits_value(expected: &Datum, actual: &Datum) -> bool {
    let is_nan = expected.ty().lane().is_float() && !expected.is_specified();
    expected.admits(actual) || is_nan && expected.admits(&Datum::from_bytes(actual.ty(), &actual.to_bytes()))
}

/// Checks that the bytes end up the same. `view` is the offset and type of a value that is compared whole.
pub fn compare(target: &Target, source: &str, inputs: &[Vec<u8>], view: (u64, Type)) {
    let pointer = target.legality.pointer;
    let (mut module, mut functions) = parse(source, pointer);
    let expected = run(&module, &functions, pointer, inputs, view);
    let admits = |(expected, actual): (&(u8, u8), &(u8, u8))| (expected.0 ^ actual.0 | actual.1) & !expected.1 == 0;
    let outcome = legalise(target, &mut module, &mut functions).and_then(|()| {
        let actual = run(&module, &functions, pointer, inputs, view);
        for (input, pair) in inputs.iter().zip(expected.into_iter().zip(actual)) {
            match pair {
                (Err(Stop::Division | Stop::Unreachable), _) => {}
                (Ok(expected), Ok(actual))
                    if admits_value(&expected.0, &actual.0) && expected.1.iter().zip(&actual.1).all(admits) => {}
                (expected, actual) => {
                    return Err(format!(
                        "{:?}\nbecame {:?}\nfrom {input:02x?}",
                        expected.map(|it| it.0),
                        actual.map(|it| it.0)
                    ));
                }
            }
        }
        Ok(())
    });
    if let Err(error) = outcome {
        panic!("on {}: {error}\n{source}\n{}", target.name, listing(&module, &functions));
    }
}
