//! Spells a rule's pattern as IR: any opcode of a class, any types that suit, immediates at the ends of their fields,
//! and a guess from a short catalogue wherever a hook stands.

use super::opcodes;
use crate::dice::Dice;
use crate::values::{edges, int, literal, vector};
use std::collections::HashMap;
use std::fmt::Write;
use tablature_isa_macros::rules::{Head, Term};
use tablature_isa_macros::typing::{Bindings, TypeExpr};
use tablature_lower::ir::{FloatCond, IntCond, Opcode, RmwOp, Traits, Type, TypeSet};

/// One try: a module whose function `@f` may hold the pattern, and that function's parameters. A try that `extends`
/// widens its result with zeros, and so shows what the rule leaves above that.
pub(super) fn spell(
    pattern: &Term,
    is_condition: bool,
    extends: bool,
    dice: Dice,
    pointer: Type,
) -> Option<(String, Vec<Type>)> {
    let mut speller = Speller { extends, ..Speller::new(dice, pointer) };
    Some((speller.function(pattern, is_condition)?, speller.params))
}

/// One try for a prover, whose function calls nothing: its pointers are parameters, and its memory is left as it is.
pub(super) struct Bare {
    pub text: String,
    /// The opcodes, types and conditions that stand for the pattern's.
    pub shape: String,
    /// The width of each number that was free to choose, or 0 if the rule does not look at it.
    pub numbers: Vec<u32>,
}

/// Such a try. `forced` gives one of its numbers, by their order, another value.
pub(super) fn spell_bare(
    (pattern, is_condition): (&Term, bool),
    extends: bool,
    dice: Dice,
    pointer: Type,
    forced: Option<(usize, i128)>,
) -> Option<Bare> {
    let mut speller = Speller { extends, is_bare: true, forced, ..Speller::new(dice, pointer) };
    Some(Bare { text: speller.function(pattern, is_condition)?, shape: speller.shape, numbers: speller.numbers })
}

struct Speller {
    dice: Dice,
    pointer: Type,
    params: Vec<Type>,
    body: String,
    /// What each of the pattern's variables stands for.
    bound: HashMap<&'static str, (String, Type)>,
    /// What the function returns.
    results: Vec<(String, Type)>,
    /// A number that recurs, since many patterns relate their constants.
    theme: u32,
    count: usize,
    extends: bool,
    is_bare: bool,
    /// Whether vectors may have 256 bits.
    is_wide: bool,
    forced: Option<(usize, i128)>,
    shape: String,
    numbers: Vec<u32>,
}

/// Whether a pattern names a vector of 256 bits.
fn has_wide(term: &Term) -> bool {
    let names_wide = term.types != TypeSet::ALL && !term.types.and(TypeSet::V256).is_empty();
    names_wide || term.arguments.iter().any(has_wide)
}

impl Speller {
    fn new(mut dice: Dice, pointer: Type) -> Speller {
        let theme = [dice.pick(&[8, 16, 32]), 1 + dice.below(31) as u32, 1 + dice.below(4) as u32][dice.below(3)];
        let (params, body, bound, results, count, extends, is_bare, forced, shape, numbers) = Default::default();
        let is_wide = false;
        Speller {
            dice,
            pointer,
            params,
            body,
            bound,
            results,
            theme,
            count,
            extends,
            is_bare,
            is_wide,
            forced,
            shape,
            numbers,
        }
    }

    fn candidates(&self) -> impl Iterator<Item = Type> + use<> {
        let (counts, omitted) = if self.is_wide { (5, TypeSet::EMPTY) } else { (4, TypeSet::V256) };
        let masks = (1..=counts).filter_map(|log| Type::vector(Type::I1, 1 << log));
        let omitted = omitted.or(TypeSet::I128).or(TypeSet::F80);
        (1..).map_while(Type::from_index).filter(move |&ty| !omitted.contains(ty)).chain(masks)
    }

    /// A number that was free to choose, unless another is forced in its place.
    fn free(&mut self, width: u32, number: i128) -> i128 {
        self.numbers.push(width);
        self.forced.filter(|forced| forced.0 + 1 == self.numbers.len()).map_or(number, |forced| forced.1)
    }

    fn emit(&mut self, operation: String) -> String {
        self.count += 1;
        writeln!(self.body, "    %v{} = {operation}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    /// A module whose function `@f` holds the pattern, and returns all that it gives or stores.
    fn function(&mut self, pattern: &Term, is_condition: bool) -> Option<String> {
        self.is_wide = has_wide(pattern);
        let root = self.term(pattern, is_condition.then_some(Type::I1))?;
        let mut condition =
            (root.1 == Type::I1 && (is_condition || !self.extends && self.dice.one_in(3))).then(|| root.0.clone());
        if condition.is_some() && self.dice.one_in(2) {
            let (a, b) = (self.param(Type::I32), self.param(Type::I32));
            let chosen = self.emit(format!("select {}, {a}, {b}", condition.take()?));
            self.results.push((chosen, Type::I32));
        } else if root.0.starts_with("branch") {
            condition = root.0.strip_prefix("branch ").map(String::from);
        } else if condition.is_none() && root.1 != Type::VOID {
            self.results.push(root);
        }
        let has_area = self.body.contains("@area");
        let mut results = Vec::new();
        for (name, ty) in self.results.clone() {
            results.push(match ty {
                Type::PTR => (self.emit(format!("ptrtoint.iptr {name}")), self.pointer),
                Type::I1 | Type::I8 | Type::I16 | Type::I32 if self.extends || self.dice.one_in(3) => {
                    let cast = if self.extends { "zext" } else { self.dice.word("zext sext") };
                    (self.emit(format!("{cast}.i64 {name}")), Type::I64)
                }
                _ => (name, ty),
            });
        }
        if has_area && !self.is_bare {
            results.push((self.emit("call @digest() -> i32".into()), Type::I32));
        }
        let values: String = results.iter().map(|result| format!(", {}", result.0)).collect();
        let types: String = results.iter().map(|result| format!(", {}", result.1)).collect();
        let params: Vec<String> = self.params.iter().enumerate().map(|(at, ty)| format!("%p{at}: {ty}")).collect();
        let end = match condition {
            Some(condition) => {
                format!("branch {condition}, yes, no\nyes:\n    return 1{values}\nno:\n    return 0{values}")
            }
            None => format!("return 0{values}"),
        };
        let memory = MEMORY.to_owned() + &crate::program::checksum("0", "@area", 64);
        let (memory, start) = match (has_area, self.is_bare) {
            (true, false) => (&*memory, "    call @reset()\n"),
            (true, true) => ("data @area internal align 16 = zero 64\n", ""),
            _ => ("", ""),
        };
        let attribute = self.dice.pick(&["", "", "", "minsize"]);
        let (params, body) = (params.join(", "), &self.body);
        Some(format!("tir 1\n{memory}function @f({params}) -> i32{types} {attribute} {{\n{start}{body}    {end}\n}}\n"))
    }

    /// A new parameter. A narrow one may have stray bits above it.
    fn param(&mut self, ty: Type) -> String {
        let is_cut = matches!(ty, Type::I1 | Type::I8 | Type::I16 | Type::I32) && self.dice.one_in(2);
        self.params.push(match ty {
            Type::PTR => self.pointer,
            _ if is_cut && (ty == Type::I32 || self.dice.one_in(2)) => Type::I64,
            _ if is_cut => Type::I32,
            _ => ty,
        });
        let name = format!("%p{}", self.params.len() - 1);
        match ty {
            Type::PTR => self.emit(format!("inttoptr.ptr {name}")),
            _ if is_cut => self.emit(format!("trunc.{ty} {name}")),
            _ => name,
        }
    }

    /// A number at the edge of some immediate field, or a mask.
    fn number(&mut self, width: u32) -> i128 {
        let dice = &mut self.dice;
        let bits = if dice.one_in(2) {
            self.theme
        } else {
            dice.pick(&[0, 1, 2, 3, 4, 5, 7, 8, 11, 12, 15, 16, 24, 31, 32, 63])
        };
        let (bits, shift) =
            (bits % width, if dice.one_in(2) { self.theme % width } else { dice.below(width as usize) as u32 });
        match dice.below(16) {
            0..3 => bits.into(),
            3 => (width - bits).into(),
            4 => (width - 1).into(),
            5 | 6 => (1 << bits) - 1,
            7 => 1 << bits,
            8 => -(1 << bits),
            9 => !(1 << bits),
            10 => ((1 << bits) - 1) << shift,
            11 => !(((1 << bits) - 1) << shift),
            12 => (1 << bits) + 1,
            13 => 1 - (1 << bits),
            _ => dice.pick(&[0, 0, 1, -1]),
        }
    }

    fn constant(&mut self, ty: Type, number: Option<i64>) -> String {
        let lane = if ty == Type::PTR { self.pointer } else { ty.lane() };
        let value = match number {
            Some(number) => int(lane, number.into()),
            None if lane.is_float() && !self.dice.one_in(4) => self.dice.pick(&edges(lane)),
            None if lane.is_float() => int(lane, 0),
            None => {
                let number = self.number(lane.bits());
                int(lane, self.free(lane.bits(), number))
            }
        };
        format!("{ty} {}", literal(&if ty.is_vector() { vector(ty, |_| value.clone()) } else { value }))
    }

    /// An address in the area, in one of the shapes that address modes take.
    fn address(&mut self) -> String {
        let (offset, pointer) = (16 * self.dice.below(3 - usize::from(self.is_wide)) as i64, self.pointer);
        if self.dice.one_in(6) {
            return format!("@area+{offset}");
        }
        let detour = self.dice.pick(&[0, 0, 16, -16, 240, 256, -256, 1008, 1024, 4080, 4096, 32752, 65536]);
        let (base, detour) = if self.is_bare {
            self.params.push(Type::PTR);
            (format!("%p{}", self.params.len() - 1), self.free(pointer.bits(), detour.into()) as i64)
        } else {
            (self.emit(format!("call @hide(ptr @area, iptr {}) -> ptr", offset - detour)), detour)
        };
        let base = if detour == 0 { base } else { self.emit(format!("ptradd {base}, iptr {detour}")) };
        if !self.dice.one_in(3) {
            return base;
        }
        let (number, shift) = (self.param(pointer), self.dice.below(4));
        let index = if self.is_bare { number } else { self.emit(format!("and {number}, {}", 16 >> shift)) };
        let index = if shift == 0 { index } else { self.emit(format!("shl {index}, {shift}")) };
        self.emit(format!("ptradd {base}, {index}"))
    }

    /// Something that a hook might be looking for.
    fn guess(&mut self, ty: Type) -> String {
        let narrow = ty.with_lane(self.dice.pick(&[Type::I1, Type::I8, Type::I16, Type::I32])).unwrap_or(ty);
        let operation = match self.dice.below(12) {
            0..5 => return self.constant(ty, None),
            5 if ty != Type::PTR => format!("load.{ty} {}", self.address()),
            _ if ty == Type::PTR || ty.lane().is_float() => return self.param(ty),
            _ if ty == Type::I1 && self.dice.one_in(2) => {
                let (of, opcode) =
                    (self.dice.pick(&[Type::I32, self.pointer]), self.dice.word("uaddo saddo usubo ssubo umulo smulo"));
                let operation = format!("{opcode} {}, {}", self.param(of), self.param(of));
                self.count += 1;
                writeln!(self.body, "    %sum{0}, %v{0} = {operation}", self.count).unwrap();
                return format!("%v{}", self.count);
            }
            _ if ty == Type::I1 => {
                format!("icmp {} {}, {}", self.dice.word("eq slt ugt"), self.param(Type::I32), self.param(Type::I32))
            }
            6 | 7 if narrow.bits() < ty.bits() => {
                format!("{}.{ty} {}", self.dice.word("zext sext"), self.param(narrow))
            }
            8 => format!("{} {}, {}", self.dice.word("add sub and or xor mul"), self.param(ty), self.param(ty)),
            9 => format!("{} {}, {}", self.dice.word("and and add xor"), self.param(ty), self.constant(ty, None)),
            _ => {
                let amount = self.constant(ty, Some((self.theme % ty.lane_bits()).into()));
                format!("{} {}, {amount}", self.dice.word("shl shl lshr ashr rotr"), self.param(ty))
            }
        };
        self.emit(operation)
    }

    /// Spells a pattern, as a value of the type `wanted` if there is one.
    fn term(&mut self, term: &Term, wanted: Option<Type>) -> Option<(String, Type)> {
        let is_constant = matches!(term.head, Some(Head::Constant(_)));
        let name =
            if is_constant && term.name == "_" { term.arguments.first().map_or("_", |it| it.name) } else { term.name };
        if let Some(known) = self.bound.get(name) {
            return Some(known.clone());
        }
        let spelt = if let Some(Head::Node { .. }) = term.head {
            let opcode = self.dice.pick(&opcodes(term));
            self.node(opcode, term, wanted)?
        } else {
            let allowed: Vec<Type> = self.candidates().filter(|&ty| term.types.contains(ty)).collect();
            let ty = wanted.unwrap_or_else(|| self.dice.pick(&allowed));
            write!(self.shape, " {ty}").unwrap();
            match term.head {
                _ if is_constant => (self.constant(ty, term.arguments.first().and_then(|it| it.number)), ty),
                // A hook that must give a number is most likely looking for that constant.
                Some(_) if let [Term { number: number @ Some(_), .. }] = *term.arguments => {
                    (self.constant(ty, number), ty)
                }
                Some(_) => (self.guess(ty), ty),
                // What a rule gives may rest on operands that have zeros above them.
                None if self.extends && matches!(ty, Type::I8 | Type::I16) && !self.dice.one_in(3) => {
                    let (before, address) = (self.numbers.len(), self.address());
                    self.numbers[before..].fill(0);
                    (self.emit(format!("load.{ty} {address}")), ty)
                }
                None if self.dice.one_in(5) => {
                    let (before, guess) = (self.numbers.len(), self.guess(ty));
                    // The rule takes any value here, so these are not its immediates.
                    self.numbers[before..].fill(0);
                    (guess, ty)
                }
                None => (self.param(ty), ty),
            }
        };
        if name != "_" {
            self.bound.insert(name, spelt.clone());
        }
        Some(spelt)
    }

    /// The bindings of an opcode's type variables that suit a pattern.
    fn typings(&self, opcode: Opcode, term: &Term, wanted: Option<Type>) -> Vec<Bindings> {
        let (row, typing) = (opcode.row(), opcode.typing());
        let is_root = self.bound.is_empty() && self.body.is_empty() && self.params.is_empty();
        let members = |variable: u8, t: Option<Type>| -> Vec<Type> {
            let Some(domain) = typing.domain(variable).filter(|_| row.variables.len() > variable.into()) else {
                return vec![Type::VOID];
            };
            let is_native = |ty: &Type| ty.is_vector() || !ty.is_int() || ty.bits() <= self.pointer.bits();
            self.candidates()
                .filter(|&ty| domain.contains(ty, t.unwrap_or(ty), self.pointer))
                .filter(is_native)
                .collect()
        };
        let pairs = members(0, None).into_iter().flat_map(|t| members(1, Some(t)).into_iter().map(move |u| (t, u)));
        let suited = pairs.filter_map(|(t, u)| {
            let mut bindings = Bindings::default();
            bindings.learn(TypeExpr::Variable(0), t);
            bindings.learn(TypeExpr::Variable(1), u);
            let result = row.results.first().and_then(|it| it.resolve(&bindings));
            let fits = |(expr, argument): (&TypeExpr, &Term)| {
                let ty = expr.resolve(&bindings).unwrap_or_default();
                argument.types.contains(ty) && self.bound.get(argument.name).is_none_or(|known| known.1 == ty)
            };
            let tested = if is_root && t != Type::VOID { t } else { result.unwrap_or_default() };
            // Where a pattern allows any type, a vector is seldom meant.
            let is_likely = term.types != TypeSet::ALL || !t.is_vector() || wanted.is_some() || self.theme % 4 == 1;
            let suits = term.types.contains(tested) && wanted.is_none_or(|it| Some(it) == result) && is_likely;
            (suits && row.values.iter().zip(term.arguments).all(fits)).then_some(bindings)
        });
        suited.collect()
    }

    fn node(&mut self, opcode: Opcode, term: &Term, wanted: Option<Type>) -> Option<(String, Type)> {
        use Opcode::*;
        // These act on the frame, on control or on ranges of memory, and are left to the text tests.
        let is_stack = matches!(opcode, StackAlloc | StackSave | StackRestore | FrameAddr | ReturnAddr);
        let is_bulk = matches!(opcode, MemCopy | MemMove | MemSet | VaStart | VaCopy | VaArg);
        if is_stack || is_bulk || opcode == Breakpoint || opcode != Branch && opcode.traits().contains(Traits::ENDS) {
            return None;
        }
        let (row, typings) = (opcode.row(), self.typings(opcode, term, wanted));
        let bindings = (!typings.is_empty()).then(|| self.dice.pick(&typings))?;
        let t = bindings.get(0).unwrap_or_default();
        let accesses = opcode.traits().intersects(Traits::LOADS | Traits::STORES);
        let mut operands = Vec::new();
        for (at, (expr, &role)) in row.values.iter().zip(row.value_names).enumerate() {
            let (ty, argument) =
                (expr.resolve(&bindings)?, term.arguments.get(at).copied().unwrap_or(Term::name("_", TypeSet::ALL)));
            operands.push(if accesses && matches!(role, "pointer" | "base") {
                self.place(&argument)
            } else if accesses && role == "offset" {
                let offset = self.dice.pick(&[-16, 0, 8, 16]);
                format!("iptr {}", self.free(self.pointer.bits(), offset))
            } else {
                self.term(&argument, Some(ty))?.0
            });
        }
        let small = term.arguments.get(row.values.len()).and_then(|it| it.number);
        let mut choice = |count: usize| small.map_or_else(|| self.dice.below(count), |small| small as usize) as u32;
        let word: &str = match opcode {
            Branch => return Some((format!("branch {}", operands[0]), Type::VOID)),
            ICmp => IntCond::from_field(choice(14) % 10).into(),
            FCmp => FloatCond::from_field(choice(16)).into(),
            AtomicRmw => RmwOp::from_field(self.dice.below(11) as u32).into(),
            Or => self.dice.word(" disjoint"),
            ZExt | UiToFp | Ctlz | Cttz => self.dice.word(" nneg"),
            Add | Sub | Shl | Trunc => self.dice.word("    nuw nsw"),
            _ => "",
        };
        write!(
            self.shape,
            " {}.{t} {}",
            opcode.name(),
            if matches!(opcode, ICmp | FCmp | AtomicRmw) { word } else { "" }
        )
        .unwrap();
        match opcode {
            ZExtLoad | SExtLoad | IndexedZExtLoad | IndexedSExtLoad => {
                operands.push(format!("narrow {}", self.dice.pick(&[1, 2, 4])))
            }
            Fence => {
                let ordering = self.dice.word("acquire release acqrel seqcst");
                operands.push(format!("{ordering} {}", self.dice.word(" singlethread")))
            }
            AtomicRmw | CmpXchg => operands.push(self.dice.word("monotonic acquire release acqrel seqcst").into()),
            Load | Store if self.dice.one_in(5) && t.bits() <= 128 => operands.push("seqcst".into()),
            ShuffleVector => {
                let (start, stride, jump) =
                    (self.dice.below(4), self.dice.below(3), self.dice.below(2) * t.lanes() as usize);
                let mask = (0..t.lanes() as usize)
                    .map(|at| ((start + at * stride + at % 2 * jump) % (2 * t.lanes() as usize)).to_string());
                operands.push(format!("[{}]", mask.collect::<Vec<_>>().join(", ")));
            }
            _ => {}
        }
        if opcode.name().starts_with("indexed") && self.dice.one_in(2) {
            let last = operands.last_mut()?;
            *last += if last.starts_with("narrow") { " post" } else { ", post" };
        }
        let results: Vec<Type> = row.results.iter().filter_map(|it| it.resolve(&bindings)).collect();
        self.count += 1;
        let names: Vec<String> = (0..results.len()).map(|at| format!("%v{}_{at}", self.count)).collect();
        let (left, ty) =
            (if names.is_empty() { "" } else { " = " }, if t == Type::VOID { String::new() } else { format!(".{t}") });
        writeln!(self.body, "    {}{left}{}{ty} {word} {}", names.join(", "), opcode.name(), operands.join(", "))
            .unwrap();
        let mut given = names.into_iter().zip(results).map(|(name, ty)| match ty {
            // An address is worth the same everywhere only as a distance.
            Type::PTR if opcode.name().starts_with("indexed") && !self.is_bare => {
                (self.emit(format!("call @distance({name}) -> iptr")), self.pointer)
            }
            _ => (name, ty),
        });
        let (first, later) = (given.next(), given.collect::<Vec<_>>());
        self.results.extend(later);
        Some(first.filter(|_| opcode != AtomicRmw || self.dice.one_in(2)).unwrap_or_default())
    }

    /// The address that a pattern's pointer operand stands for.
    fn place(&mut self, term: &Term) -> String {
        let address = self.bound.get(term.name).map(|known| known.0.clone()).unwrap_or_else(|| self.address());
        if term.name != "_" {
            self.bound.insert(term.name, (address.clone(), Type::PTR));
        }
        address
    }
}

/// The area that addresses lead into, and the functions that fill it, hide its address from selection, and sum it up.
/// The last lacks its body.
const MEMORY: &str = r#"data @area align 16 = zero 64
data @initial constant align 16 = "\81\02\f3\04\05\86\07\c8 the area starts out \ff\00\80 with these \91\a2\b3 bytes \7f\00\01\fe, \c4\d5 and no more"
function @reset() {
    memcopy @area, @initial, iptr 64, align 16
    return
}
function @hide(%base: ptr, %offset: iptr) -> ptr {
    %sum = ptradd %base, %offset
    return %sum
}
function @distance(%place: ptr) -> iptr {
    %to = ptrtoint.iptr %place
    %from = ptrtoint.iptr @area
    %distance = sub %to, %from
    return %distance
}
function @digest() -> i32 {
"#;
