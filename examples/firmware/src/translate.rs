//! From a filter program to IR.

use crate::filter::{self, DEPTH, INPUT, OUTPUT, Program, VARIABLES, Word};
use tablature_lower::ir::{BuildError, Builder, Function, IntCond, Mem, Signature, Symbol, Type};

/// Builds `fn(first: *const i16, end: *const i16) -> i32`, which filters at least one sample.
pub fn translate<'a>(b: &'a mut Builder, symbol: Symbol, program: &Program) -> Result<&'a mut Function, BuildError> {
    b.start(symbol, &Signature::new(&[Type::PTR.into(); 2], &[Type::I32.into()]));
    let (next, checksum, [again, done]) = (b.variable(Type::PTR), b.variable(Type::I32), b.blocks());
    let (zero, mut variables) = (b.int(Type::I32, 0), [checksum; VARIABLES]);
    for variable in &mut variables {
        *variable = b.variable(Type::I32);
        b.set(*variable, zero);
    }
    b.set(checksum, zero);
    b.set(next, b.param(0));
    b.jump(again);

    b.switch_to(again);
    let sample = b.load(Type::I16, next, Mem::aligned(2));
    let sample = b.sext(Type::I32, sample);
    b.set(variables[INPUT], sample);
    let (mut stack, mut depth, mut ends, mut open) = ([zero; DEPTH + 1], 0usize, [done; DEPTH], 0);
    for &word in program.words() {
        let (below, top) = (stack[depth.saturating_sub(1)], stack[depth]);
        let (pops, pushed) = match word {
            Word::Number(number) => (0, Some(b.int(Type::I32, number.into()))),
            Word::Get(name) => (0, Some(b.get(variables[usize::from(name)]))),
            Word::Add => (2, Some(b.add(below, top))),
            Word::Subtract => (2, Some(b.sub(below, top))),
            Word::Multiply => (2, Some(b.mul(below, top))),
            Word::Min => (2, Some(b.smin(below, top))),
            Word::Max => (2, Some(b.smax(below, top))),
            Word::ShiftRight => {
                let amount = b.and(top, 31);
                (2, Some(b.ashr(below, amount)))
            }
            Word::Less => {
                let holds = b.icmp(below, top, IntCond::Slt);
                (2, Some(b.zext(Type::I32, holds)))
            }
            Word::Set(name) => {
                b.set(variables[usize::from(name)], top);
                (1, None)
            }
            Word::If(_) => {
                let (holds, [then, end]) = (b.icmp(top, 0, IntCond::Ne), b.blocks());
                b.branch(holds, then, end);
                b.switch_to(then);
                (ends[open], open) = (end, open + 1);
                (1, None)
            }
            Word::End => {
                open -= 1;
                b.jump(ends[open]);
                b.switch_to(ends[open]);
                (0, None)
            }
            Word::Emit => {
                let address = b.int(Type::PTR, (filter::emit as *const ()).addr() as i64);
                b.call(address, &Signature::new(&[Type::I32.into()], &[]), &[top]);
                (1, None)
            }
        };
        depth -= pops;
        if let Some(value) = pushed {
            (stack[depth + 1], depth) = (value, depth + 1);
        }
    }
    let scaled = b.mul(checksum, 31);
    let (sum, moved) = (b.add(scaled, variables[OUTPUT]), b.ptradd(next, 2));
    b.set(checksum, sum);
    b.set(next, moved);
    let has_more = b.icmp(moved, b.param(1), IntCond::Ult);
    b.branch(has_more, again, done);

    b.switch_to(done);
    b.ret(&[sum]);
    b.finish()
}
