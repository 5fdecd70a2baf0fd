//! The cases of a rule that a prover takes. It covers all values of their parameters, so they differ in what is no
//! parameter: opcodes, types, conditions and immediates.

use super::spell::spell_bare;
use super::{Rule, TRIES, fired_in, has_intrinsic, opcodes};
use crate::dice::Dice;
use crate::unit::Unit;
use crate::{Program, Syntax};
use std::collections::BTreeSet;
use tablature_isa_macros::rules::Term;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::{Function, Module, Opcode, Type, TypeSet};
use tablature_lower::{Context, Target};

/// How many cases a rule gets before one must bring a new shape, and how many it gets at most.
const LEAST: usize = 4;
const MOST: usize = 20;

impl Rule {
    /// Programs whose one function makes it fire, has no loop, calls no function and takes its pointers as parameters.
    ///
    /// There is one for each choice of opcodes, types and conditions that the tries come upon, up to 20. Then each
    /// number of the first case that has any is varied in turn. It takes each value from 0 to its width at which the
    /// rule still fires; and of the powers of two, their negations and the numbers next below, those that fire it
    /// where the next does not.
    pub fn cases_to_prove(&self, platform: &Platform, target: &Target) -> Vec<Program> {
        let (Dice(seed), pattern) = (Dice::named(self.name().as_bytes()), &self.source.pattern);
        let spell = |attempt: u64, forced| {
            let extends = attempt.is_multiple_of(2) && !pattern.types.without(TypeSet::VECTOR).is_empty();
            spell_bare((pattern, self.id.1), extends, Dice(seed ^ attempt << 48), platform.pointer, forced)
        };
        let mut context = Context::new();
        let mut fires = |text: &str| {
            let unit = Unit::read(Syntax::Tir, text, platform);
            unit.is_ok_and(|unit| fired_in(&mut context, &unit.module, unit.functions, target).contains(&self.id))
        };
        let (mut texts, mut shapes, mut varied) = (Vec::new(), BTreeSet::new(), None);
        let tries = if target.has(self.source.features) && !self.has_intrinsic() { 2 * TRIES } else { 0 };
        for (attempt, case) in (0..tries).filter_map(|attempt| Some((attempt, spell(attempt, None)?))) {
            if (texts.len() < LEAST || !shapes.contains(&case.shape))
                && !texts.contains(&case.text)
                && fires(&case.text)
            {
                varied = varied.or(case.numbers.iter().any(|&width| width > 0).then_some((attempt, case.numbers)));
                shapes.insert(case.shape);
                texts.push(case.text);
            }
            if texts.len() == MOST || !texts.is_empty() && attempt >= TRIES / 2 {
                break;
            }
        }
        let (attempt, widths) = varied.unwrap_or_default();
        for (at, width) in widths.into_iter().enumerate().filter(|it| it.1 > 0) {
            let numbers = candidates(width);
            let case = |&number| spell(attempt, Some((at, number))).map(|case| case.text).filter(|text| fires(text));
            let cases: Vec<_> = numbers.iter().map(case).collect();
            let is_inner =
                |at: usize| [at.wrapping_sub(1), at + 1].iter().all(|&at| cases.get(at).is_some_and(Option::is_some));
            for (index, case) in cases.iter().enumerate() {
                let is_wanted = (0..=width.into()).contains(&numbers[index]) || !is_inner(index);
                texts.extend(case.clone().filter(|text| is_wanted && !texts.contains(text)));
            }
        }
        let program = |(at, text)| Program::new(format!("rule {} ({at})", self.name()), text, Vec::new());
        texts.into_iter().enumerate().map(|case| Program { rule: Some(*self), ..program(case) }).collect()
    }

    /// Whether its pattern holds an intrinsic, to which the IR gives no meaning.
    #[doc(hidden)]
    pub fn has_intrinsic(&self) -> bool {
        has_intrinsic(&self.source.pattern)
    }

    /// Whether it computes, loads, stores or branches on integers and pointers. That leaves out the rules that need a
    /// float or a vector, and those for the frame, unwinding, variadic arguments and thread-local variables.
    pub fn is_integer(&self) -> bool {
        use Opcode::*;
        let is_of_frame = |opcode| {
            matches!(opcode, StackAlloc | StackSave | StackRestore | FrameAddr | ReturnAddr | ThreadLocalAddr)
                || matches!(opcode, VaStart | VaCopy | VaArg | LandingPad)
        };
        takes_integers(&self.source.pattern) && !self.opcodes().into_iter().any(is_of_frame)
    }

    /// A test of whether a rule fires in a function.
    #[doc(hidden)]
    pub fn fired_in(module: &Module, function: &Function, target: &Target) -> impl Fn(&Rule) -> bool + use<> {
        let fired = fired_in(&mut Context::new(), module, [function.clone()], target);
        move |rule| fired.contains(&rule.id)
    }
}

/// The values to try for a number, in their order as signed ones.
fn candidates(width: u32) -> Vec<i128> {
    let powers = (0..width.min(64)).flat_map(|bit| [1 << bit, (1 << bit) - 1, -(1 << bit), !(1 << bit)]);
    let spare = 128 - width.min(64);
    let all: BTreeSet<i128> = powers.chain(0..=width.into()).map(|number| number << spare >> spare).collect();
    all.into_iter().collect()
}

fn takes_integers(term: &Term) -> bool {
    const INTEGERS: [Type; 6] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::PTR];
    let suits = |opcode: &Opcode| {
        let holds =
            |variable: u8, ty, t| opcode.typing().domain(variable).is_none_or(|it| it.contains(ty, t, Type::I64));
        let all = |variable: u8| opcode.row().variables.len() <= variable.into();
        INTEGERS.iter().any(|&t| (all(0) || holds(0, t, t)) && (all(1) || INTEGERS.iter().any(|&u| holds(1, u, t))))
    };
    let opcodes = opcodes(term);
    INTEGERS.iter().any(|&ty| term.types.contains(ty))
        && (opcodes.is_empty() || opcodes.iter().any(suits))
        && term.arguments.iter().all(takes_integers)
}
