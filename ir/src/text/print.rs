//! Prints functions. Constants stand where they are used, and later results on the line of their instruction.

use super::literals;
use super::print_module::{Words, addend, facts, list, name, quoted};
use crate::*;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use tablature_isa_macros::intrinsics::Table;
use tablature_isa_macros::typing::TypeExpr;

/// A function, a block or an instruction, which displays as its text.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    module: &'a Module,
    function: &'a Function,
    intrinsics: Table,
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Extent {
    Renumbered,
    Function,
    Block(Block),
    Instruction(Value),
}

/// A function's definition, after an empty line. Its values are numbered in the order in which they stand.
pub fn function<'a>(module: &'a Module, function: &'a Function) -> Listing<'a> {
    Listing { module, function, intrinsics: tablature_isa::INTRINSICS, extent: Extent::Renumbered }
}

/// One block, with its label. Values are numbered by their ids.
pub fn block<'a>(module: &'a Module, function: &'a Function, block: Block) -> Listing<'a> {
    Listing { extent: Extent::Block(block), ..self::function(module, function) }
}

/// One instruction, with no line end. Values are numbered by their ids.
pub fn instruction<'a>(module: &'a Module, function: &'a Function, value: Value) -> Listing<'a> {
    Listing { extent: Extent::Instruction(value), ..self::function(module, function) }
}

impl Listing<'_> {
    /// The same, with values numbered by their ids.
    #[must_use]
    pub fn with_ids(self) -> Self {
        Listing { extent: if self.extent == Extent::Renumbered { Extent::Function } else { self.extent }, ..self }
    }

    /// The same, with the intrinsics of this table in place of the built-in ones.
    #[must_use]
    pub fn with_intrinsics(self, intrinsics: Table) -> Self {
        Listing { intrinsics, ..self }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Listing { module, function, intrinsics, extent } = *self;
        let mut printer = Printer { module, function, intrinsics, numbers: Vec::new() };
        if extent == Extent::Renumbered {
            printer.numbers = vec![u32::MAX; function.value_count()];
            let insts = function.blocks().flat_map(|block| function.insts(block));
            let named = function.params.iter().copied().chain(insts.filter(|&value| is_named(&function[value])));
            named.zip(0..).for_each(|(value, number)| printer.numbers[value.index()] = number);
        }
        match extent {
            Extent::Renumbered | Extent::Function => printer.definition(f),
            Extent::Block(block) => printer.block(f, block),
            Extent::Instruction(value) => printer.instruction(f, value).map(drop),
        }
    }
}

fn is_named(inst: &Inst) -> bool {
    inst.ty != Type::VOID || inst.uses() > 0
}

pub(super) struct Printer<'a> {
    module: &'a Module,
    pub function: &'a Function,
    intrinsics: Table,
    /// Empty if ids serve.
    numbers: Vec<u32>,
}

impl Printer<'_> {
    pub fn symbol(&self, symbol: Symbol) -> impl Display {
        name(self.module, symbol)
    }

    fn number(&self, value: Value) -> u32 {
        self.numbers.get(value.index()).copied().unwrap_or(value.0)
    }

    fn definition(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (module, function) = (self.module, self.function);
        if function.sig_count() == 0 {
            return Ok(());
        }
        let signature = function.signature(function.sig);
        write!(f, "\nfunction {}", self.symbol(function.symbol))?;
        write_signature(f, &signature, |f, index, ty| write!(f, "%{}: {ty}", self.number(function.params[index])))?;
        writeln!(f, "{} {{", facts(module, function.symbol))?;
        for (keyword, text) in [("cpu", function.cpu), ("features", function.features)] {
            text.map_or(Ok(()), |text| writeln!(f, "    {keyword} {}", quoted(module, text)))?;
        }
        function.personality.map_or(Ok(()), |symbol| writeln!(f, "    personality {}", self.symbol(symbol)))?;
        for selector in function.selectors.iter() {
            match *selector {
                Some(symbol) => writeln!(f, "    selector {}", self.symbol(symbol))?,
                None => writeln!(f, "    selector null")?,
            }
        }
        for (index, SlotLayout { size, align }) in function.slots.iter().enumerate() {
            writeln!(f, "    slot ${index} size {size} align {align}")?;
        }
        for &(symbol, block) in function.labels.iter() {
            writeln!(f, "    label {} = b{}", self.symbol(symbol), block.0)?;
        }
        function.blocks().try_for_each(|block| self.block(f, block))?;
        writeln!(f, "}}")
    }

    fn block(&self, f: &mut fmt::Formatter<'_>, block: Block) -> fmt::Result {
        writeln!(f, "b{}:", block.0)?;
        let mut at = self.function.first(block);
        while let Some(value) = at {
            f.write_str("    ")?;
            at = self.function.next(self.instruction(f, value)?);
            writeln!(f)?;
        }
        Ok(())
    }

    /// A literal has its type before it, unless that is `implied`.
    fn operand(&self, f: &mut fmt::Formatter<'_>, value: Value, implied: bool) -> fmt::Result {
        let inst = &self.function[value];
        match inst.opcode {
            _ if self.function.block_of(value) != Block::NONE => write!(f, "%{}", self.number(value)),
            Opcode::SymbolAddr => write!(f, "{}{}", self.symbol(Symbol(inst.words[0])), addend(inst.int(1))),
            Opcode::StackAddr => write!(f, "${}{}", inst.words[0], addend(inst.words[1] as i32 as i64)),
            Opcode::Const if inst.ty == Type::PTR && inst.int(0) == 0 => f.write_str("null"),
            Opcode::Const | Opcode::FConst | Opcode::WideConst | Opcode::ImplicitDef => {
                if !implied {
                    write!(f, "{} ", inst.ty)?;
                }
                match inst.opcode {
                    Opcode::ImplicitDef => f.write_str("undef"),
                    Opcode::WideConst => literals::write_wide(f, inst.ty, self.function.bytes(Bytes(inst.words[0]))),
                    _ => literals::write_scalar(f, inst.ty, inst.int(0) as u64),
                }
            }
            _ => write!(f, "%{}", self.number(value)),
        }
    }

    /// Prints an instruction with its later results, and gives the last of those.
    fn instruction(&self, f: &mut fmt::Formatter<'_>, value: Value) -> Result<Value, fmt::Error> {
        let (function, inst) = (self.function, &self.function[value]);
        let (mut results, mut last) = (vec![Some(value)], value);
        while let Some(next) = function.next(last)
            && let &Inst { opcode: Opcode::Result, words: [of, index, _], .. } = &function[next]
            && of == value.0
            && (results.len()..1 << 16).contains(&(index as usize))
        {
            results.resize(index as usize, None);
            results.push(Some(next));
            last = next;
        }
        if is_named(inst) {
            let names = list(&results, |f, result| match *result {
                Some(result) => write!(f, "%{}", self.number(result)),
                None => f.write_str("_"),
            });
            write!(f, "{names} = ")?;
        }
        let (row, is_intrinsic) = (inst.opcode.row(), classes::Intrinsic.contains(inst.opcode as u8));
        f.write_str(if is_intrinsic { Opcode::Intrinsic } else { inst.opcode }.name())?;
        if row.variables.iter().any(|&(variable, _)| variable == TypeExpr::Variable(0)) {
            write!(f, ".{}", function.controlling_type(inst))?;
        }
        Words(inst.flags).fmt(f)?;
        self.leading_fields(f, inst)?;
        match inst.opcode {
            Opcode::Call => self.call(f, value, inst)?,
            _ => self.operands(f, inst, is_intrinsic)?,
        }
        let is_open = row.traits.contains(Traits::OPEN) && inst.opcode != Opcode::Call;
        if inst.ty != Type::VOID && (is_open || matches!(row.results, [TypeExpr::Variable(1..), ..])) {
            let stated = if row.results.is_empty() { &results[..] } else { &results[..1] };
            let types = list(stated, |f, result| match *result {
                Some(result) => function[result].ty.fmt(f),
                None => f.write_str("_"),
            });
            write!(f, " -> {types}")?;
        }
        if let Some(location @ 1..) = function.locations.get(value.index()) {
            write!(f, " !{location}")?;
        }
        Ok(last)
    }

    fn operands(&self, f: &mut fmt::Formatter<'_>, inst: &Inst, is_intrinsic: bool) -> fmt::Result {
        let (function, row) = (self.function, inst.opcode.row());
        let values: Vec<_> = function.operands(inst).collect();
        let operands = list(values.iter().enumerate(), |f, (index, &value)| {
            let is_implied = match row.values.get(index).copied().or(row.list.map(|(_, item)| item)) {
                Some(TypeExpr::Fixed(ty)) => ty == function[value].ty,
                Some(TypeExpr::Variable(0)) => function.controlling_type(inst) == function[value].ty,
                _ => false,
            };
            if inst.opcode == Opcode::Phi {
                let from = function.block_list(Blocks(inst.words[1])).get(index);
                write!(f, "b{}: ", from.unwrap_or(&Block::NONE).0)?;
            }
            self.operand(f, value, is_implied)
        });
        if inst.opcode == Opcode::Phi {
            return write!(f, " [{operands}]");
        } else if is_intrinsic {
            let found = self.intrinsics.get(IntrinsicId(inst.words[1]));
            return write!(f, " {}({operands})", found.map_or("unknown", |found| found.name()));
        } else if row.list.is_some() && !row.fields.is_empty() {
            write!(f, " ({operands})")?;
        } else if !values.is_empty() {
            write!(f, " {operands}")?;
        }
        self.trailing_fields(f, inst, !values.is_empty() || row.list.is_some())
    }

    fn call(&self, f: &mut fmt::Formatter<'_>, value: Value, inst: &Inst) -> fmt::Result {
        let (function, arguments) = (self.function, self.function.list(inst));
        f.write_str(" ")?;
        self.operand(f, inst.arg(0), true)?;
        write_signature(f, &function.signature(Sig(inst.words[2])), |f, index, ty| {
            let Some(&argument) = arguments.get(index) else { return ty.fmt(f) };
            // A reader knows the type of a value only once it has met its definition.
            let home = function.block_of(argument);
            if home != Block::NONE && (home > function.block_of(value) || argument == value) {
                write!(f, "{ty} ")?;
            }
            self.operand(f, argument, false)
        })
    }
}

/// From the opening parenthesis to the attributes. `param` prints a parameter, given its number and type.
fn write_signature(
    f: &mut fmt::Formatter<'_>,
    signature: &Signature<'_>,
    param: impl Fn(&mut fmt::Formatter<'_>, usize, Type) -> fmt::Result,
) -> fmt::Result {
    let passing = |f: &mut fmt::Formatter<'_>, param: &Param| {
        Words(param.passing).fmt(f)?;
        if param.size != 0 {
            write!(f, " size {}", param.size)?;
        }
        if param.align_log2 != 0 { write!(f, " aligned {}", 1u64 << (param.align_log2 & 63)) } else { Ok(()) }
    };
    let named = signature.named.map_or(usize::MAX, usize::from);
    let params = list(0..signature.params.len() + (named <= signature.params.len()) as usize, |f, place| {
        if place == named {
            return f.write_str("...");
        }
        let index = place - (place > named) as usize;
        param(f, index, signature.params[index].ty)?;
        passing(f, &signature.params[index])
    });
    write!(f, "({params})")?;
    if !signature.results.is_empty() {
        write!(f, " -> {}", list(signature.results, |f, result| result.ty.fmt(f).and_then(|()| passing(f, result))))?;
    }
    if signature.convention != Convention::C {
        write!(f, " convention {}", <&str>::from(signature.convention))?;
    }
    Words(signature.attributes).fmt(f)
}
