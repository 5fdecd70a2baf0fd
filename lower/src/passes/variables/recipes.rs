//! Says each binding in terms of what the finished code has: values in registers and spill slots, the frame, and constants.
//!
//! A value that no instruction makes, since its users fold it, is computed from its operands. DWARF's numbers are as wide as
//! an address and a register's high bits are unspecified, so a number is extended before any operation that reads those.

use super::state::Source;
use super::{Lowered, Tracker, slot_of};
use crate::ir::debug::{Binding, Term};
use crate::ir::{Buffer, Opcode, Passing, SourceVariable, SymbolFlags, Type, Value};
use crate::passes::backend::{Place, Side};
use crate::passes::emit::Constant;
use crate::passes::emit::trace::Step;
use crate::records::body::*;
use crate::records::code::{Code, VariableRange};
use crate::records::error::Result;
use arrayvec::ArrayVec;
use gimli::constants::*;

/// How many operations deep a value is computed from others, and from the frame alone.
const DEPTH: u32 = 4;
const STATIC_DEPTH: u32 = 8;
const MOST_ATOMS: usize = 64;
/// How many of a variable's recipes are searched for an equal one.
const MOST_COMPARED: usize = 8;
/// The most lifetime markers of a slot whose variable is followed.
const MOST_MARKERS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The bits are in the place of its one value.
    Held,
    /// The whole variable lies at its one term, which is an address in the frame.
    Home,
    /// Its terms are a location description, once its values are read from their places.
    Expression,
}

#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub form: Form,
    pub terms: Run,
    /// The bits of the variable that it is for.
    pub bits: Run,
    /// A hash of each of its values.
    pub mask: u64,
    /// The recipe to follow where this one's values are nowhere, if there is one.
    pub fallback: u32,
}

/// What a value may be computed from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Anything,
    Parameters,
    Frame,
}

/// From a time on, an atom has a recipe, or none.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub time: u32,
    /// Its order among those of its time.
    rank: u32,
    pub atom: u32,
    pub recipe: u32,
    /// The recipe before it, while it holds.
    pub before: u32,
}

/// A binding, or a lifetime marker, of the variable at hand.
#[derive(Clone, Copy)]
struct Bound {
    time: u32,
    rank: u32,
    bits: Run,
    recipe: u32,
}

/// Where a scope's code ends: the offset, and the last block.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub end: u32,
    pub last: u32,
}

/// A variable whose place changes.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    /// Its place among the code's.
    pub number: u32,
    pub atoms: Run,
    pub extent: Extent,
    /// The masks of its present recipes, while `ranges` watches it; else 0.
    pub mask: u64,
    pub latest_range: u32,
}

#[derive(Default)]
pub(super) struct Book {
    pub recipes: Buffer<Recipe>,
    pub terms: Buffer<Term>,
    pub variables: Buffer<Variable>,
    /// Each one's variable and bits.
    pub atoms: Buffer<(u32, Run)>,
    /// In the order of time.
    pub writes: Buffer<Write>,
    pub has_stack_parameters: bool,
    sorted: Buffer<(SourceVariable, u32)>,
    bound: Buffer<Bound>,
    /// By scope, from the first that has code.
    extents: Buffer<Extent>,
    places: Buffer<Place>,
    /// By stack slot, whether others have been given its space.
    is_shared: Buffer<bool>,
}

/// The bit of a value in a mask. The two highest are for `ranges`.
pub(super) fn hash(value: u32) -> u64 {
    1 << (value % 61)
}

/// An address that is known but for relocation, plus an offset.
pub(super) fn moved(address: Term, by: i64) -> Option<Term> {
    match address {
        Term::Frame(offset) => Some(Term::Frame(offset.checked_add(by.try_into().ok()?)?)),
        Term::Based(reg, offset) => Some(Term::Based(reg, offset.checked_add(by.try_into().ok()?)?)),
        Term::Symbol(symbol, offset) => Some(Term::Symbol(symbol, offset.wrapping_add(by))),
        _ => None,
    }
}

/// An expression in the making.
struct Cook<'a> {
    lowered: &'a Lowered<'a>,
    values: &'a [super::state::Tracked],
    terms: ArrayVec<Term, 64>,
    reads: Reads,
}

impl Cook<'_> {
    fn push(&mut self, term: Term) -> Option<()> {
        let is_linked =
            |flags: SymbolFlags| flags & (SymbolFlags::DEFINED | SymbolFlags::THREAD_LOCAL) == SymbolFlags::DEFINED;
        match (term, &mut self.terms[..]) {
            // Debug information must not make a program need a symbol.
            (Term::Symbol(symbol, _), _) if !is_linked(self.lowered.module.get(symbol)?.flags) => return None,
            (Term::Extend(0, _), _) => return None,
            (Term::Extend(bits @ ..64, is_signed), [.., Term::Int(number)]) => {
                let high = *number << (64 - bits);
                *number = if is_signed { high >> (64 - bits) } else { (high as u64 >> (64 - bits)) as i64 };
            }
            (Term::Extend(bits, _), _) if bits >= self.lowered.word_bits() => {}
            (Term::Op(operation), [.., address, Term::Int(offset)])
                if operation == DW_OP_plus
                    && let Some(sum) = moved(*address, *offset) =>
            {
                *address = sum;
                self.terms.pop();
            }
            _ => self.terms.try_push(term).ok()?,
        }
        Some(())
    }

    fn push_all(&mut self, terms: &[Term]) -> Option<()> {
        terms.iter().try_for_each(|&term| self.push(term))
    }

    /// Pushes an operation on two numbers of so many bits.
    fn operate(&mut self, operation: DwOp, bits: u32) -> Option<()> {
        let (swap, clean) = (Term::Op(DW_OP_swap), Term::Extend(bits, false));
        if [DW_OP_shr, DW_OP_shra, DW_OP_eq, DW_OP_ne].contains(&operation) && bits < self.lowered.word_bits() {
            self.push_all(&[clean, swap, Term::Extend(bits, operation == DW_OP_shra), swap])?;
        } else if operation == DW_OP_shl {
            self.push(clean)?;
        }
        self.push(Term::Op(operation))
    }

    fn push_constant(&mut self, constant: Constant<'_>) -> Option<()> {
        let lowered = self.lowered;
        self.push(match constant {
            Constant::Int(number) => Term::Int(number),
            Constant::Float(bits) => Term::Int(bits as i64),
            Constant::Symbol(symbol, offset) => Term::Symbol(symbol, offset),
            Constant::Frame(base, offset) if base >> 8 == INCOMING => {
                lowered.frame_address(|it| it.incoming, offset)?
            }
            Constant::Frame(base, offset) => {
                let start = *lowered.body.slot_offsets.get(base as usize >> 8).filter(|&at| at & Body::PINNED == 0)?;
                lowered.frame_address(|it| it.locals, offset.wrapping_add(start as i32))?
            }
            _ => return None,
        })
    }

    /// Pushes a value, with any bits above its own.
    fn push_value(&mut self, value: Value, depth: u32, reads: Reads) -> Option<()> {
        let Lowered { func, body, .. } = *self.lowered;
        let (it, inst) = (body.virtuals.get(value.index())?, &func[value]);
        let (own, is_held) = (Term::Value(value, 0), it.end != 0 && !it.is(Facts::REMADE) && reads == Reads::Anything);
        let argument = |offset: u32| Constant::Frame(INCOMING << 8, offset as i32);
        match self.values[value.index()].source {
            Source::Copied(offset) => return self.push_constant(argument(offset)),
            Source::Itself if let Some(constant) = Constant::of(func, value) => return self.push_constant(constant),
            Source::Itself if !is_held => {}
            _ if reads == Reads::Frame => return None,
            Source::Itself | Source::Register(_) => return self.push(own),
            Source::Stack(offset) => return self.push_constant(argument(offset)).and(self.push(Term::Op(DW_OP_deref))),
            Source::Distance(limit, is_above) => {
                self.push_value(Some(limit).filter(|_| is_held)?, depth.checked_sub(1)?, reads)?;
                return self.push_all(&[own, Term::Op(if is_above { DW_OP_minus } else { DW_OP_plus })]);
            }
        }
        let (depth, extends) = (depth.checked_sub(1)?, matches!(inst.opcode, Opcode::ZExt | Opcode::SExt));
        let named = it.is(Facts::ALIAS).then(|| Value(it.link.get()));
        if let Some(named) =
            named.filter(|&it| reads == Reads::Anything && (!extends || func[it].opcode == Opcode::FakeDef))
        {
            return self.push_value(named, depth, reads);
        }
        let operation = match inst.opcode {
            Opcode::Phi if let &[only] = func.list(inst) => return self.push_value(only, depth, reads),
            Opcode::Copy | Opcode::Bitcast => return self.push_value(inst.arg(0), depth, reads),
            _ if inst.ty > Type::PTR => return None,
            Opcode::Trunc | Opcode::AnyExt | Opcode::PtrToInt | Opcode::IntToPtr | Opcode::ZExt | Opcode::SExt => {
                self.push_value(inst.arg(0), depth, reads)?;
                let bits = func[inst.arg(0)].ty.bits();
                return if extends { self.push(Term::Extend(bits, inst.opcode == Opcode::SExt)) } else { Some(()) };
            }
            Opcode::Add | Opcode::PtrAdd => DW_OP_plus,
            Opcode::Sub => DW_OP_minus,
            Opcode::Mul => DW_OP_mul,
            Opcode::And => DW_OP_and,
            Opcode::Or => DW_OP_or,
            Opcode::Xor => DW_OP_xor,
            Opcode::Shl => DW_OP_shl,
            Opcode::LShr => DW_OP_shr,
            Opcode::AShr => DW_OP_shra,
            _ => return None,
        };
        (0..2).try_for_each(|index| self.push_value(inst.arg(index), depth, reads))?;
        self.operate(operation, inst.ty.bits())
    }

    /// Pushes a binding's terms, and gives the bits of the result; 0 for a constant.
    fn push_binding(&mut self, binding: &Binding) -> Option<u32> {
        let (terms, word) = (&self.lowered.func.bindings.terms[binding.terms.range()], self.lowered.word_bits());
        let mut widths = ArrayVec::<u32, 16>::new();
        for &term in terms {
            let width = match term {
                Term::Value(value, bits) => {
                    let start = self.terms.len();
                    if !binding.is_address || self.push_value(value, STATIC_DEPTH, Reads::Frame).is_none() {
                        self.terms.truncate(start);
                        self.push_value(value, DEPTH, self.reads)?;
                    }
                    if bits == 0 { word } else { bits }
                }
                Term::Int(_) => self.push(term).map(|()| 0)?,
                Term::Symbol(..) => self.push(term).map(|()| word)?,
                Term::Extend(bits, _) => self.push(term).and(widths.pop()).map(|_| bits)?,
                Term::Op(operation) if [DW_OP_not, DW_OP_neg].contains(&operation) => {
                    self.push(term).and(widths.pop())?
                }
                Term::Op(operation) if operation != DW_OP_deref => {
                    let bits = widths.pop()?.max(widths.pop()?);
                    self.operate(operation, bits).map(|()| bits)?
                }
                _ => self.push(term).and(widths.pop()).map(|_| word)?,
            };
            (width <= word || terms.len() == 1).then_some(())?;
            widths.try_push(width).ok()?;
        }
        if let [width] = widths[..] { Some(width) } else { None }
    }

    /// Makes the terms say where some bits of a variable are.
    fn describe(&mut self, binding: &Binding, bits: Run) -> Option<Form> {
        let (width, size, word) = (self.push_binding(binding)?, bits.len() as u32, self.lowered.word_bits());
        if !binding.is_address && (1..size).contains(&width) {
            (size <= word).then_some(())?;
            self.push(Term::Extend(width, false))?;
        }
        match self.terms[..] {
            _ if binding.is_address && !bits.0.is_multiple_of(8) => return None,
            [address @ (Term::Frame(_) | Term::Based(..))] if binding.is_address => {
                self.terms[0] = moved(address, -i64::from(bits.0 / 8))?;
                return Some(Form::Home);
            }
            _ if binding.is_address => {}
            [Term::Value(..)] => return Some(Form::Held),
            [Term::Int(number)] if size <= 64 => self.terms[0] = Term::Implicit(number, size.div_ceil(8) as u8),
            [_, Term::Op(last)] if last == DW_OP_deref => self.terms.truncate(1),
            _ => self.push(Some(Term::Op(DW_OP_stack_value)).filter(|_| size <= word)?)?,
        }
        let is_float = |term: &Term| matches!(*term, Term::Value(value, _) if self.lowered.is_float(value.0));
        (!self.terms.iter().any(is_float)).then_some(Form::Expression)
    }
}

impl Tracker {
    /// Lists the code's variables, with the places of those that never move, and the writes of all others.
    pub(super) fn write_recipes(&mut self, lowered: &Lowered<'_>, code: &mut Code) -> Result<()> {
        self.note_sources(lowered)?;
        self.find_shared_slots(lowered)?;
        let first_scope = self.measure_scopes(lowered, code)?;
        let Book { recipes, terms, variables, atoms, writes, sorted, .. } = &mut self.book;
        recipes.clear();
        terms.clear();
        variables.clear();
        atoms.clear();
        writes.clear();
        sorted.clear();
        code.variables.ranges.clear();
        code.variables.terms.clear();
        (0..).zip(lowered.func.bindings.all.iter()).try_for_each(|(at, it)| sorted.push((it.variable, at)))?;
        sorted.sort_unstable_by_key(|&(it, at)| ((it.scope.index() as u64) << 32 | u64::from(it.entry.0), at));
        let mut start = 0;
        while let Some(&(variable, _)) = self.book.sorted.get(start) {
            let count = self.book.sorted[start..].iter().take_while(|it| it.0 == variable).count();
            let is_outermost =
                lowered.module.source_map.tree.scope(variable.scope).is_some_and(|it| it.parent.is_none());
            let extent = match variable.scope.index().checked_sub(first_scope).filter(|_| !is_outermost) {
                Some(at) => self.book.extents.get(at).copied().unwrap_or_default(),
                None => Extent { end: NONE, last: NONE },
            };
            if extent.end != 0 {
                self.add_variable(lowered, code, start..start + count, extent)?;
            }
            start += count;
        }
        self.book.writes.sort_unstable_by_key(|it| u64::from(it.time) << 32 | u64::from(it.rank));
        Ok(())
    }

    /// Notes where the parameters come in, whether or not the code reads them, and which counters have changed.
    fn note_sources(&mut self, &Lowered { target, func, body, .. }: &Lowered<'_>) -> Result<()> {
        let (values, signature) = (&mut self.state.values, func.own_signature());
        values.reset(body.virtuals.len(), super::state::Tracked::NEW)?;
        self.book.places.clear();
        (target.backend.place)(target, &signature, Side::Params, &mut self.book.places)?;
        self.book.has_stack_parameters = self.book.places.iter().any(|place| matches!(place, Place::Stack(_)));
        for ((value, param), &place) in func.params.iter().zip(signature.params).zip(self.book.places.iter()) {
            values[value.index()].source = match place {
                Place::Reg(reg) => Source::Register(reg),
                Place::Stack(offset) if param.passing.contains(Passing::BY_VALUE) => Source::Copied(offset),
                Place::Stack(offset) => Source::Stack(offset),
            };
        }
        for &(counter, limit, is_above) in func.bindings.distances.iter() {
            values[counter.index()].source = Source::Distance(limit, is_above);
        }
        Ok(())
    }

    fn find_shared_slots(&mut self, &Lowered { func, .. }: &Lowered<'_>) -> Result<()> {
        self.book.is_shared.reset(func.slots.len(), false)?;
        self.markers.sort_unstable_by_key(|it| (it.slot, it.time));
        for marker in self.markers.iter() {
            // A slot whose address is computed, to align it, may be any.
            let now = slot_of(func, marker.address);
            for slot in [now, marker.slot].into_iter().filter(|_| now != marker.slot) {
                self.book.is_shared.get_mut(slot as usize).into_iter().for_each(|it| *it = true);
            }
        }
        Ok(())
    }

    /// Finds where each scope ends. Gives the first that has code of its own.
    fn measure_scopes(&mut self, lowered: &Lowered<'_>, code: &Code) -> Result<usize> {
        let (tree, moments) = (&lowered.module.source_map.tree, &self.moments);
        let scope_at = |time: u32| Some(tree.scope_at(moments.get(time as usize)?.location)?.index());
        let scopes = code.locations.iter().filter_map(|it| scope_at(it.1));
        let (first, end) = scopes.fold((usize::MAX, 0), |(first, end), it| (first.min(it), end.max(it + 1)));
        let extents = &mut self.book.extents;
        extents.reset(end.saturating_sub(first), Extent::default())?;
        let (mut steps, mut block, mut scope) = (lowered.emitted.trace.steps.iter().peekable(), 0, None);
        for (at, &(offset, time)) in code.locations.iter().enumerate() {
            while let Some(step) = steps.next_if(|step| step.0 <= offset) {
                block = if let Step::Block(number) = step.1 { number } else { block };
            }
            scope = scope_at(time).or(scope);
            if let Some(extent) = scope.map(|it| &mut extents[it - first]) {
                *extent =
                    Extent { end: code.locations.get(at + 1).map_or(NONE, |it| it.0), last: extent.last.max(block) };
            }
        }
        for at in (0..extents.len()).rev() {
            let (Extent { end, last }, parent) = (extents[at], tree.scopes.get(first + at).and_then(|it| it.parent));
            if let Some(outer) = parent.and_then(|it| extents.get_mut(it.index().checked_sub(first)?)) {
                *outer = Extent { end: outer.end.max(end), last: outer.last.max(last) };
            }
        }
        Ok(first)
    }

    /// The recipe of a binding, which may be one of those from `first` on.
    fn add_recipe(
        &mut self,
        lowered: &Lowered<'_>,
        binding: &Binding,
        bits: Run,
        first: usize,
        reads: Reads,
    ) -> Result<u32> {
        // Until the code has taken a parameter apart, it is found where it came in.
        let fallback = match self.origins[binding.order as usize].is_at_entry && reads == Reads::Anything {
            true => self.add_recipe(lowered, binding, bits, first, Reads::Parameters)?,
            false => NONE,
        };
        let mut cook = Cook { lowered, values: &self.state.values, terms: ArrayVec::new(), reads };
        let Some(form) = cook.describe(binding, bits) else { return Ok(fallback) };
        let (terms, book) = (cook.terms, &mut self.book);
        let is_equal = |it: &Recipe| {
            it.form == form && (it.bits == bits || form == Form::Home) && book.terms[it.terms.range()] == terms[..]
        };
        if let Some(at) = (first..book.recipes.len()).rev().take(MOST_COMPARED).find(|&at| is_equal(&book.recipes[at]))
        {
            return Ok(at as u32);
        }
        let (start, mut mask) = (book.terms.count(), book.recipes.get(fallback as usize).map_or(0, |it| it.mask));
        book.terms.extend(&terms)?;
        for term in &terms {
            if let Term::Value(value, _) = *term {
                (self.state.values[value.index()].is_wanted, mask) = (true, mask | hash(value.0));
            }
        }
        book.recipes.push(Recipe { form, terms: Run(start, book.terms.count()), bits, mask, fallback })?;
        Ok(book.recipes.count() - 1)
    }

    /// Adds the variable of a run of the sorted bindings.
    fn add_variable(
        &mut self,
        lowered: &Lowered<'_>,
        code: &mut Code,
        sorted: core::ops::Range<usize>,
        extent: Extent,
    ) -> Result<()> {
        let (variable, first) = (self.book.sorted[sorted.start].0, self.book.recipes.len());
        let bytes = lowered.module.source_map.tree.size_of(variable.entry).filter(|&bytes| bytes != 0);
        let whole = Run(0, bytes.map_or(lowered.word_bits(), |bytes| 8 * bytes.min(1 << 28) as u32));
        let (mut has_addresses_only, mut marked) = (true, NONE);
        self.book.bound.clear();
        for at in sorted {
            let index = self.book.sorted[at].1;
            let binding = &lowered.func.bindings.all[index as usize];
            let (super::Origin { time, slot, .. }, (from, count)) =
                (self.origins[binding.order as usize], binding.fragment);
            let bits = if count == 0 { whole } else { Run(from.min(whole.1), from.saturating_add(count).min(whole.1)) };
            if bits.is_empty() {
                continue;
            }
            // While its slot is dead, the space holds another variable.
            let markers = match self.book.is_shared.get(slot as usize) {
                Some(true) => {
                    self.markers.partition_point(|it| it.slot < slot)
                        ..self.markers.partition_point(|it| it.slot <= slot)
                }
                _ => 0..0,
            };
            let recipe = if markers.len() > MOST_MARKERS {
                NONE
            } else {
                self.add_recipe(lowered, binding, bits, first, Reads::Anything)?
            };
            let rank = 1 + 2 * binding.order + u32::from(index != binding.order);
            self.book.bound.push(Bound { time, rank, bits, recipe })?;
            if !markers.is_empty() && recipe != NONE && core::mem::replace(&mut marked, slot) != slot {
                for it in &self.markers[markers] {
                    let recipe = if it.is_start { recipe } else { NONE };
                    self.book.bound.push(Bound { time: it.time, rank: 0, bits, recipe })?;
                }
            }
            has_addresses_only &= binding.is_address;
        }
        let (book, variables) = (&mut self.book, &mut code.variables);
        let Some(recipe) = book.recipes.get(first) else { return Ok(()) };
        let is_settled = book.bound.iter().all(|it| it.recipe as usize == first);
        if has_addresses_only && is_settled && recipe.mask == 0 && book.bound.iter().any(|it| it.bits == whole) {
            let terms =
                crate::ir::debug::Run(variables.terms.count(), variables.terms.count() + recipe.terms.len() as u32);
            variables.terms.extend(&book.terms[recipe.terms.range()])?;
            variables.all.push((variable, variables.ranges.count()))?;
            return Ok(variables.ranges.push(VariableRange {
                start: 0,
                end: code.bytes.count(),
                terms,
                next: NONE,
            })?);
        }
        let atoms = book.add_writes(whole)?;
        book.variables.push(Variable { number: variables.all.count(), atoms, extent, mask: 0, latest_range: NONE })?;
        Ok(variables.all.push((variable, NONE))?)
    }
}

impl Book {
    /// Cuts the variable at hand into atoms, and gives those. If it has too many, only what binds it whole is kept.
    fn add_writes(&mut self, whole: Run) -> Result<Run> {
        let mut cuts = ArrayVec::<u32, { MOST_ATOMS + 1 }>::from_iter([0, whole.1]);
        let mut ends = self.bound.iter().filter(|it| it.bits != whole).flat_map(|it| [it.bits.0, it.bits.1]);
        let fits = ends.all(|end| cuts.binary_search(&end).err().is_none_or(|at| cuts.try_insert(at, end).is_ok()));
        if !fits {
            cuts = ArrayVec::from_iter([0, whole.1]);
        }
        let first = self.atoms.count();
        cuts.windows(2).try_for_each(|pair| self.atoms.push((self.variables.count(), Run(pair[0], pair[1]))))?;
        for &Bound { time, rank, bits, recipe } in self.bound.iter() {
            let recipe = if fits || bits == whole { recipe } else { NONE };
            for (atom, pair) in (first..).zip(cuts.windows(2)) {
                if bits.0 < pair[1] && pair[0] < bits.1 {
                    self.writes.push(Write { time, rank, atom, recipe, before: NONE })?;
                }
            }
        }
        Ok(Run(first, self.atoms.count()))
    }
}
