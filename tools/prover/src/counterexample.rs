//! Writes the inputs on which code goes wrong as a text test: the function, a call, and what the IR says it gives.
//!
//! A test's values are literals and no addresses. So where memory takes part, or only some bits of a result are
//! specified, the call is of a second function that sets the scene.

use crate::convention::Convention;
use crate::datum::Datum;
use crate::execute::State;
use crate::image::Image;
use crate::memory::{initial, is_within};
use crate::solver::{Solver, number};
use crate::source::Source;
use crate::term::Term;
use crate::{Counterexample, Reason, Result, Subject};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use tablature_lower::authoring::backend::Place;
use tablature_lower::ir::{Function, Passing, SymbolFlags, Type, text};

/// The bytes of memory that a test has for pointers to lead to.
const SCRATCH: u64 = 512;

pub struct Witness<'t, 'a> {
    pub subject: &'a Subject,
    pub image: &'a Image<'a>,
    pub function: &'a Function,
    pub convention: &'a Convention,
    pub source: &'a Source<'t>,
    pub args: &'a [Datum<'t>],
    pub entry: &'a State<'t>,
    pub faults: &'a [(Term<'t>, String)],
}

/// The values of terms, by their numbers.
struct Values(BTreeMap<u32, Vec<u8>>);

impl Values {
    fn number(&self, term: Term<'_>) -> u64 {
        number(&self.0[&term.id])
    }

    fn bit(&self, term: Term<'_>, at: u32) -> bool {
        self.0[&term.id][at as usize / 8] >> (at % 8) & 1 != 0
    }

    fn literal(&self, ty: Type, term: Term<'_>) -> String {
        let (width, lanes) = (ty.lane_bits(), 0..ty.lanes());
        let digit = |lane: u32, start: u32| {
            let bits =
                (start..width.min(start + 4)).rfold(0, |it, at| it << 1 | u8::from(self.bit(term, lane * width + at)));
            format!("{bits:x}")
        };
        let lane =
            |lane| format!("0x{}", (0..width.div_ceil(4)).rev().map(|at| digit(lane, 4 * at)).collect::<String>());
        let lanes = lanes.map(lane).collect::<Vec<_>>().join(", ");
        if ty.is_vector() { format!("<{lanes}>") } else { lanes }
    }
}

/// A symbol as `.tir` writes it.
fn operand(name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let letter = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:02x}") };
    let quote = if name.iter().all(is_plain) && !name.is_empty() { "" } else { "\"" };
    format!("@{quote}{}{quote}", name.iter().map(letter).collect::<String>())
}

impl<'t> Witness<'t, '_> {
    pub fn find(&self, solver: &mut Solver, goes_wrong: Term<'t>) -> Result<Counterexample> {
        let (source, terms) = (self.source, goes_wrong.terms);
        let mut watched: Vec<_> = self.faults.iter().map(|fault| fault.0).chain([source.returns]).collect();
        watched.extend(
            self.args.iter().chain(&source.results).flat_map(|it| [it.bits, it.loose, !it.loose, it.bits & !it.loose]),
        );
        watched.extend(self.registers().map(|reg| reg.1));
        let mut is_tidy = terms.truth(true);
        for access in &source.accesses {
            watched.extend(access.bytes().flat_map(|byte| self.byte(byte)).chain([access.guard]));
            let scratch = access.address.like(self.image.map.scratch[0]);
            let is_fixed = terms.truth(access.address.constant().is_some());
            is_tidy = is_tidy & (!access.guard | is_fixed | is_within(access.address, scratch, SCRATCH / 2));
        }
        let model = match solver.example(goes_wrong & is_tidy, &watched)? {
            None => solver.example(goes_wrong, &watched)?.ok_or(Reason::Solver("its answers disagree".into()))?,
            Some(model) => model,
        };
        let values = Values(watched.iter().map(|term| term.id).zip(model).collect());
        let fault = self.faults.iter().find(|fault| values.number(fault.0) != 0).map_or("", |fault| &fault.1);
        Ok(Counterexample { fault: fault.into(), test: self.test(fault, &values) })
    }

    /// A byte's address, what it holds at first and at last, and its unspecified bits then.
    fn byte(&self, address: Term<'t>) -> [Term<'t>; 4] {
        let last = self.source.memory.load(address, 1, initial);
        [address, initial(address).bits, last.bits, last.loose]
    }

    /// The registers that hold arguments.
    fn registers(&self) -> impl Iterator<Item = (&'static str, Term<'t>)> {
        let places = self.convention.params.iter().flatten().map(|piece| piece.place);
        let used: BTreeSet<_> =
            places.filter_map(|place| if let Place::Reg(reg) = place { Some(reg) } else { None }).collect();
        used.into_iter().map(|reg| (self.subject.name_of(reg), self.entry.cells[&reg]))
    }

    /// An address as an operand, if it leads to the scratch memory or to data of the module.
    fn place(&self, address: u64, scratch: &str, is_written: bool) -> Option<String> {
        let ([start, reach], module) = (self.image.map.scratch, self.image.module);
        if address.abs_diff(start) < reach {
            return Some(format!("@{scratch}{:+}", address.wrapping_sub(start) as i64));
        }
        let &(symbol, start, _) =
            self.image.symbols.borrow().iter().find(|it| (it.1..it.1 + it.2).contains(&address))?;
        let is_usable = !is_written || !module[symbol].flags.contains(SymbolFlags::CONSTANT);
        is_usable.then(|| format!("{}+{}", operand(module.name(symbol)), address - start))
    }

    fn test(&self, fault: &str, values: &Values) -> String {
        let (module, machine) = (self.image.module, &self.subject.machine);
        let mut test =
            format!("{}; On {}, {} goes wrong: {fault}.\n", text::header(module), machine.triple.name(), machine.cpu);
        for (name, term) in self.registers() {
            let ty = Type::int(term.width).unwrap_or(Type::I8);
            _ = writeln!(test, "; On entry, {name} holds {}.", values.literal(ty, term));
        }
        let run = self.run(values).filter(|_| values.number(self.source.returns) != 0);
        let (line, scene) = run.unwrap_or_else(|| {
            let args: Vec<_> = self.args.iter().map(|arg| values.literal(arg.ty, arg.bits)).collect();
            (format!("; No test can make this call, whose arguments are ({}).", args.join(", ")), String::new())
        });
        format!("{test}{line}\n{}{scene}", text::function(module, self.function))
    }

    /// The line that makes the call, and the items that it needs.
    fn run(&self, values: &Values) -> Option<(String, String)> {
        let (module, word, signature) =
            (self.image.module, self.subject.machine.pointer(), self.function.own_signature());
        let is_free = |name: &String| module.symbols().all(|symbol| module.name(symbol) != name.as_bytes());
        let unused = |name: &str| (0..).map(|count| format!("{name}{}", "_".repeat(count))).find(is_free);
        let (scratch, caller) = (unused("scratch")?, unused("counterexample")?);
        let callee = operand(module.name(self.function.symbol));
        let as_place =
            |datum: Datum<'t>| self.place(values.number(datum.bits), &scratch, false).filter(|_| datum.ty == word);
        let is_all_clear = |term: Term<'t>| values.0[&term.id].iter().all(|&byte| byte == 0);

        let (mut body, mut after, mut seen) = (String::new(), String::new(), BTreeSet::new());
        // The second function's results: each one's name, type and expected value.
        let mut given: Vec<[String; 3]> = Vec::new();
        let mut args = Vec::new();
        for (at, (&arg, param)) in self.args.iter().zip(signature.params).enumerate() {
            let passing = [
                (Passing::SIGN_EXT, " signext"),
                (Passing::ZERO_EXT, " zeroext"),
                (Passing::STRUCT_RETURN, " structreturn"),
                (Passing::NEST, " nest"),
            ];
            let passing: String = passing.iter().filter(|it| param.passing.contains(it.0)).map(|it| it.1).collect();
            _ = match (as_place(arg), param.ty.lane() == Type::PTR) {
                (Some(place), true) => writeln!(body, "    %a{at} = copy.ptr {place}"),
                (Some(place), false) => writeln!(body, "    %a{at} = ptrtoint.{word} {place}"),
                (None, true) => {
                    writeln!(body, "    %a{at} = inttoptr.{} {} {}", param.ty, arg.ty, values.literal(arg.ty, arg.bits))
                }
                (None, false) => writeln!(body, "    %a{at} = copy.{} {}", arg.ty, values.literal(arg.ty, arg.bits)),
            };
            args.push(format!("%a{at}{passing}"));
        }
        let mut is_plain = signature.params.iter().chain(signature.results).all(|it| it.ty.lane() != Type::PTR);
        for (at, (&result, param)) in self.source.results.iter().zip(signature.results).enumerate() {
            let (ty, mut name) = (result.ty, format!("%r{at}"));
            let mut then = |operation: String| {
                name += "_";
                _ = writeln!(after, "    {name} = {}", operation.replace('#', &name[..name.len() - 1]));
            };
            if param.ty != ty {
                then(format!("ptrtoint.{ty} #"));
            }
            let (ty, expected) = if is_all_clear(!result.loose) {
                (ty, "undef".into())
            } else if !is_all_clear(result.loose) {
                let int = Type::int(ty.bits())?;
                then(format!("bitcast.{int} #"));
                then(format!("and #, {}", values.literal(int, !result.loose)));
                is_plain = false;
                (int, values.literal(int, result.bits & !result.loose))
            } else if let Some(place) = as_place(result) {
                then("inttoptr.ptr #".into());
                then(format!("icmp eq #, {place}"));
                is_plain = false;
                (Type::I1, "1".into())
            } else {
                (ty, values.literal(ty, result.bits))
            };
            given.push([name, ty.to_string(), expected]);
        }
        let results =
            |given: &[[String; 3]], column: usize| given.iter().map(|it| &*it[column]).collect::<Vec<_>>().join(", ");
        if is_plain && !callee.contains('"') && self.source.accesses.is_empty() {
            let args: Vec<_> = self.args.iter().map(|arg| values.literal(arg.ty, arg.bits)).collect();
            return Some((format!("; run: {callee}({}) = {}", args.join(", "), results(&given, 2)), String::new()));
        }

        let taken = self.source.accesses.iter().filter(|access| values.number(access.guard) != 0);
        let mut touched: Vec<_> =
            taken.flat_map(|it| it.bytes().map(|byte| self.byte(byte).map(|it| values.number(it)))).collect();
        // The byte on each side shows a write that is too wide.
        let [start, reach] = self.image.map.scratch;
        let exists = |&side: &u64| {
            self.place(side, "", true).is_some()
                && (side.abs_diff(start) >= reach || side.wrapping_sub(start) < SCRATCH)
        };
        let sides = touched.iter().flat_map(|byte| [byte[0].wrapping_sub(1), byte[0].wrapping_add(1)]);
        let sides: Vec<_> = sides.filter(exists).collect();
        touched.extend(sides.into_iter().map(|side| [side, 0xa5, 0xa5, 0]));
        for [address, first, last, loose] in touched.into_iter().filter(|byte| seen.insert(byte[0])) {
            let (place, name) = (self.place(address, &scratch, true)?, format!("%m{}", given.len()));
            _ = writeln!(body, "    store.i8 {first:#x}, {place}");
            if loose == 0 {
                _ = writeln!(after, "    {name} = load.i8 {place}");
                given.push([name, "i8".into(), format!("{last:#x}")]);
            }
        }
        let names: Vec<_> = (0..signature.results.len()).map(|at| format!("%r{at}")).collect();
        let types: Vec<_> = signature.results.iter().map(|result| result.ty.to_string()).collect();
        let call = format!("call {callee}({})", args.join(", "));
        let call =
            if names.is_empty() { call } else { format!("{} = {call} -> {}", names.join(", "), types.join(", ")) };
        let [names, types, expected] = [0, 1, 2].map(|column| results(&given, column));
        let arrow = if given.is_empty() { "" } else { " -> " };
        let scene = format!(
            "\ndata @{scratch} align 256 = zero {SCRATCH}\n\nfunction @{caller}(){arrow}{types} {{\n{body}    {call}\n{after}    return {names}\n}}\n"
        );
        Some((format!("; run: @{caller}() = {expected}"), scene))
    }
}
