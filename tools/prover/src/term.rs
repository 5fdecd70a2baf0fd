//! Terms over bit-vectors, shared and simplified as they are made. A truth value is one bit.
//!
//! The simplifications keep addresses in the form `base + constant`, and make moving bits about a matter of
//! concatenation. So a value that is pushed and popped is the same term again, and many proofs need no solver.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops;

/// The operations on floats that are left to the solver. Operands and results are the floats' bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Float {
    Add,
    Mul,
    Div,
    /// Its fourth operand negates the product.
    Fma,
    Sqrt,
    /// To a whole number, in the rounding mode of this name.
    Round(&'static str),
    Convert,
    FromUnsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// Of at most 128 bits. A wider constant is a concatenation.
    Const(u128),
    Variable(u32),
    /// What memory first holds at an address.
    Byte,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    /// Unsigned, and 0 for a divisor of 0.
    Div,
    Shl,
    LShr,
    AShr,
    /// The lowest part comes first.
    Concat,
    /// From this bit on.
    Extract(u32),
    SExt,
    Eq,
    Ult,
    Ite,
    Float(Float),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Node {
    pub op: Op,
    pub width: u32,
    pub args: Vec<u32>,
}

/// All the terms of one proof. A term's operands have lower numbers than it has.
#[derive(Default)]
pub struct Terms {
    pub nodes: RefCell<Vec<Node>>,
    known: RefCell<HashMap<Node, u32>>,
}

#[derive(Clone, Copy)]
pub struct Term<'t> {
    pub terms: &'t Terms,
    pub id: u32,
    pub op: Op,
    pub width: u32,
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A number whose low bits are set.
pub fn mask(width: u32) -> u128 {
    !u128::MAX.unbounded_shl(width)
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub fn get(&self, id: u32) -> Term<'_> {
        let Node { op, width, .. } = self.nodes.borrow()[id as usize];
        Term { terms: self, id, op, width }
    }

    /// A term just as it is written.
    pub fn raw(&self, op: Op, width: u32, args: &[Term<'_>]) -> Term<'_> {
        let node = Node { op, width, args: args.iter().map(|arg| arg.id).collect() };
        let id = *self.known.borrow_mut().entry(node).or_insert_with_key(|node| {
            self.nodes.borrow_mut().push(node.clone());
            self.count() as u32 - 1
        });
        Term { terms: self, id, op, width }
    }

    pub fn variable(&self, width: u32) -> Term<'_> {
        self.raw(Op::Variable(self.count() as u32), width, &[])
    }

    /// A constant, which is cut or widened with its sign.
    pub fn int(&self, width: u32, number: i128) -> Term<'_> {
        let low = self.raw(Op::Const(number as u128 & mask(width)), width.min(128), &[]);
        if width <= 128 { low } else { low.then(self.int(width - 128, number >> 127)) }
    }

    pub fn truth(&self, holds: bool) -> Term<'_> {
        self.int(1, holds.into())
    }

    /// A constant from its bytes, the lowest first.
    pub fn bytes(&self, width: u32, bytes: &[u8]) -> Term<'_> {
        join((0..width.div_ceil(8) as usize).map(|at| self.int(8, bytes.get(at).map_or(0, |&it| it.into())))).low(width)
    }

    pub fn any<'t>(&'t self, truths: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        truths.into_iter().fold(self.truth(false), |any, truth| any | truth)
    }

    /// For each term, whether one of the roots is made of it.
    pub fn reached(&self, roots: impl IntoIterator<Item = u32>) -> Vec<bool> {
        let (nodes, mut reached) = (self.nodes.borrow(), vec![false; self.count()]);
        roots.into_iter().for_each(|root| reached[root as usize] = true);
        for (id, node) in nodes.iter().enumerate().rev() {
            if reached[id] {
                node.args.iter().for_each(|&arg| reached[arg as usize] = true);
            }
        }
        reached
    }
}

/// Some parts end to end, the first lowest. There must be one.
pub fn join<'t>(parts: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
    let mut all: Vec<Term<'t>> = Vec::new();
    for part in parts.into_iter().flat_map(Term::pieces) {
        let merged = all.last().and_then(|&last| match (last.op, part.op) {
            (Op::Const(low), Op::Const(high)) if last.width + part.width <= 128 => {
                Some(part.terms.int(last.width + part.width, (high << last.width | low) as i128))
            }
            (Op::Extract(from), Op::Extract(next)) if next == from + last.width && last.arg(0) == part.arg(0) => {
                Some(part.arg(0).bits(from, last.width + part.width))
            }
            _ => None,
        });
        all.truncate(all.len() - usize::from(merged.is_some()));
        all.push(merged.unwrap_or(part));
    }
    if let [only] = all[..] { only } else { all[0].terms.raw(Op::Concat, all.iter().map(|it| it.width).sum(), &all) }
}

impl<'t> Term<'t> {
    pub fn arg(self, index: usize) -> Term<'t> {
        let id = self.terms.nodes.borrow()[self.id as usize].args[index];
        self.terms.get(id)
    }

    pub fn args(self) -> Vec<Term<'t>> {
        self.terms.nodes.borrow()[self.id as usize].args.iter().map(|&id| self.terms.get(id)).collect()
    }

    fn pieces(self) -> Vec<Term<'t>> {
        if self.op == Op::Concat { self.args() } else { vec![self] }
    }

    pub fn constant(self) -> Option<u128> {
        if let Op::Const(number) = self.op { Some(number) } else { None }
    }

    fn is_all(self, set: bool) -> bool {
        match self.op {
            Op::Const(number) => number == if set { mask(self.width) } else { 0 },
            Op::Concat => self.width > 128 && self.args().iter().all(|part| part.is_all(set)),
            _ => false,
        }
    }

    /// Whether it is the constant 0, or false.
    pub fn is_zero(self) -> bool {
        self.is_all(false)
    }

    /// A constant of the same width.
    pub fn like(self, number: impl Into<i128>) -> Term<'t> {
        self.terms.int(self.width, number.into())
    }

    /// The constant of the same width that has only this bit.
    pub fn power(self, bit: u32) -> Term<'t> {
        self.like(1).shl_by(bit)
    }

    pub fn bits(self, from: u32, width: u32) -> Term<'t> {
        match self.op {
            _ if width == self.width => self,
            Op::Const(number) => self.terms.int(width, (number >> from) as i128),
            Op::Extract(start) => self.arg(0).bits(start + from, width),
            Op::SExt => {
                let inner = self.arg(0);
                let from = from.min(inner.width - 1);
                inner.bits(from, width.min(inner.width - from)).sext(width)
            }
            Op::Concat => {
                let mut end = 0;
                join(self.args().into_iter().filter_map(|part| {
                    let start = end;
                    end += part.width;
                    let (first, last) = (from.max(start), (from + width).min(end));
                    (first < last).then(|| part.bits(first - start, last - first))
                }))
            }
            _ => self.terms.raw(Op::Extract(from), width, &[self]),
        }
    }

    pub fn low(self, width: u32) -> Term<'t> {
        self.bits(0, width)
    }

    pub fn bit(self, number: u32) -> Term<'t> {
        self.bits(number, 1)
    }

    pub fn sign(self) -> Term<'t> {
        self.bit(self.width - 1)
    }

    /// This, with more bits above it.
    pub fn then(self, high: Term<'t>) -> Term<'t> {
        join([self, high])
    }

    /// Cut, or widened with zeros.
    pub fn zext(self, width: u32) -> Term<'t> {
        if width <= self.width { self.low(width) } else { self.then(self.terms.int(width - self.width, 0)) }
    }

    /// Cut, or widened with its sign.
    pub fn sext(self, width: u32) -> Term<'t> {
        if width <= self.width {
            return self.low(width);
        }
        match (self.op, self.sign().constant()) {
            (_, Some(sign)) => self.then(self.terms.int(width - self.width, -(sign as i128))),
            (Op::SExt, _) => self.arg(0).sext(width),
            _ => self.terms.raw(Op::SExt, width, &[self]),
        }
    }

    pub fn shl_by(self, amount: u32) -> Term<'t> {
        match amount {
            0 => self,
            _ if amount >= self.width => self.like(0),
            _ => self.terms.int(amount, 0).then(self.low(self.width - amount)),
        }
    }

    /// `Shl`, `LShr` or `AShr`, by any amount.
    pub fn shift(self, op: Op, amount: Term<'t>) -> Term<'t> {
        let width = self.width;
        let known =
            amount.low(width.min(128)).constant().filter(|_| width <= 128 || amount.bits(128, width - 128).is_zero());
        match (op, known.map(|amount| amount.min(width.into()) as u32)) {
            _ if self.is_zero() => self,
            (_, None) => self.terms.raw(op, width, &[self, amount]),
            (Op::Shl, Some(by)) => self.shl_by(by),
            (Op::LShr, Some(by)) if by == width => self.like(0),
            (Op::LShr, Some(by)) => self.bits(by, width - by).zext(width),
            (_, Some(by)) => self.bits(by.min(width - 1), (width - by).max(1)).sext(width),
        }
    }

    /// What it is apart from a constant that is added, and that constant.
    pub fn split(self) -> (Option<Term<'t>>, u128) {
        match self.op {
            Op::Const(number) => (None, number),
            Op::Add if let Some(number) = self.arg(1).constant() => (Some(self.arg(0)), number),
            _ => (Some(self), 0),
        }
    }

    pub fn plus(self, number: u128) -> Term<'t> {
        let (base, own) = self.split();
        let sum = self.like(own.wrapping_add(number) as i128);
        base.map_or(sum, |base| if sum.is_zero() { base } else { self.terms.raw(Op::Add, self.width, &[base, sum]) })
    }

    /// The operands of an operation that commutes: a constant last, and else the older first.
    fn ordered(self, other: Term<'t>) -> [Term<'t>; 2] {
        let key = |term: Term<'t>| (term.constant().is_some(), term.id);
        if key(self) <= key(other) { [self, other] } else { [other, self] }
    }

    fn sum(self, op: Op, other: Term<'t>) -> Term<'t> {
        let raw = |a: Term<'t>, b| self.terms.raw(op, self.width, &if op == Op::Add { a.ordered(b) } else { [a, b] });
        if self.width > 128 {
            return if other.is_zero() { self } else { raw(self, other) };
        }
        if op == Op::Add && other.op == Op::Xor && other.arg(1).is_all(true) {
            return (self - other.arg(0)).plus(u128::MAX);
        }
        let ((a, first), (b, second)) = (self.split(), other.split());
        let base = match (a, b) {
            (_, None) => a.unwrap_or(self.like(0)),
            (None, Some(b)) if op == Op::Add => b,
            _ if op == Op::Sub && a == b => self.like(0),
            (_, Some(b)) => raw(a.unwrap_or(self.like(0)), b),
        };
        base.plus(if op == Op::Add { first.wrapping_add(second) } else { first.wrapping_sub(second) })
    }

    fn product(self, other: Term<'t>) -> Term<'t> {
        let [a, b] = self.ordered(other);
        match (a.constant(), b.constant()) {
            (Some(first), Some(second)) => return a.like(first.wrapping_mul(second) as i128),
            (None, Some(number)) => {
                // A factor with few digits, of 1 and -1, is a few shifts.
                let (mut rest, mut digits) = (number, Vec::new());
                while rest != 0 {
                    let (at, adds) = (rest.trailing_zeros(), rest >> rest.trailing_zeros() & 2 == 0);
                    rest = if adds { rest - (1 << at) } else { rest.wrapping_add(1 << at) } & mask(a.width);
                    digits.push((if adds { Op::Add } else { Op::Sub }, at));
                }
                if digits.len() <= 4 {
                    return digits.iter().rfold(a.like(0), |sum, &(op, at)| sum.sum(op, a.shl_by(at)));
                }
            }
            _ => {}
        }
        self.terms.raw(Op::Mul, a.width, &[a, b])
    }

    fn quotient(self, by: Term<'t>) -> Term<'t> {
        match (self.constant(), by.constant()) {
            (Some(first), Some(second)) => self.like(first.checked_div(second).unwrap_or(0) as i128),
            (_, Some(by)) if by.is_power_of_two() => self.shift(Op::LShr, self.like(by.ilog2())),
            _ => self.terms.raw(Op::Div, self.width, &[self, by]),
        }
    }

    /// The bits at which its parts end, or the runs of a constant's bits.
    fn seams(self) -> Vec<u32> {
        let (mut seams, mut start) = (Vec::new(), 0);
        for part in self.pieces() {
            let mut changes = part.constant().map_or(0, |number| (number ^ number >> 1) & mask(part.width - 1));
            while changes != 0 {
                seams.push(start + changes.trailing_zeros() + 1);
                changes &= changes - 1;
            }
            start += part.width;
            seams.push(start);
        }
        seams
    }

    fn bitwise(self, op: Op, other: Term<'t>) -> Term<'t> {
        let [a, b] = self.ordered(other);
        if let (Some(first), Some(second)) = (a.constant(), b.constant()) {
            let number = [first & second, first | second, first ^ second];
            return a.like(number[usize::from(op != Op::And) + usize::from(op == Op::Xor)] as i128);
        }
        let plainly = |a: Term<'t>, b: Term<'t>| match op {
            _ if a == b => Some(if op == Op::Xor { a.like(0) } else { a }),
            _ if b.is_all(op == Op::And) => Some(a),
            _ if a.is_all(op == Op::And) => Some(b),
            Op::Xor => None,
            _ => [a, b].into_iter().find(|it| it.is_all(op == Op::Or)),
        };
        if let Some(result) = plainly(a, b) {
            return result;
        } else if op == Op::Xor && a.op == Op::Xor && b.constant().is_some() && a.arg(1).constant().is_some() {
            return a.arg(0) ^ (a.arg(1) ^ b);
        }
        let (mut seams, mut start) = ([a.seams(), b.seams()].concat(), 0);
        seams.sort_unstable();
        seams.dedup();
        let part = |&end: &u32| {
            let from = std::mem::replace(&mut start, end);
            plainly(a.bits(from, end - from), b.bits(from, end - from))
        };
        let parts = (2..=64).contains(&seams.len()).then(|| seams.iter().map(part).collect::<Option<Vec<_>>>());
        parts.flatten().map_or_else(|| self.terms.raw(op, a.width, &[a, b]), join)
    }

    pub fn equals(self, other: Term<'t>) -> Term<'t> {
        let ([a, b], terms) = (self.ordered(other), self.terms);
        match (a.split(), b.split()) {
            _ if a == b => terms.truth(true),
            ((first, own), (second, others)) if first == second => terms.truth(own == others),
            _ if a.width == 1 => !(a ^ b),
            _ if a.op == Op::Concat && b.constant().is_some() && a.args().len() <= 3 => {
                let low = a.arg(0).width;
                a.arg(0).equals(b.low(low)) & a.bits(low, a.width - low).equals(b.bits(low, a.width - low))
            }
            _ => terms.raw(Op::Eq, 1, &[a, b]),
        }
    }

    /// Whether some bit is set.
    pub fn any(self) -> Term<'t> {
        if self.is_zero() { self.terms.truth(false) } else { !self.equals(self.like(0)) }
    }

    pub fn ult(self, other: Term<'t>) -> Term<'t> {
        match (self.constant(), other.constant()) {
            (Some(first), Some(second)) => self.terms.truth(first < second),
            _ if self == other || other.is_zero() => self.terms.truth(false),
            _ => self.terms.raw(Op::Ult, 1, &[self, other]),
        }
    }

    pub fn less(self, other: Term<'t>, is_signed: bool) -> Term<'t> {
        let bias = if is_signed { self.power(self.width - 1) } else { self.like(0) };
        (self ^ bias).ult(other ^ bias)
    }

    /// One of two terms, by this truth value.
    pub fn choose(self, yes: Term<'t>, no: Term<'t>) -> Term<'t> {
        match self.constant() {
            Some(0) => no,
            Some(_) => yes,
            _ if yes == no => yes,
            _ if yes.width == 1 && (yes.constant().is_some() || no.constant().is_some()) => self & yes | !self & no,
            _ => self.terms.raw(Op::Ite, yes.width, &[self, yes, no]),
        }
    }

    /// Its negation, if a truth value holds.
    pub fn negated_if(self, truth: Term<'t>) -> Term<'t> {
        truth.choose(self.like(0) - self, self)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $by:ident($($op:ident)?);)*) => {$(
        impl<'t> ops::$trait for Term<'t> {
            type Output = Term<'t>;
            fn $method(self, other: Term<'t>) -> Term<'t> {
                debug_assert_eq!(self.width, other.width);
                self.$by($(Op::$op,)? other)
            }
        }
    )*};
}

operators! {
    BitAnd bitand bitwise(And); BitOr bitor bitwise(Or); BitXor bitxor bitwise(Xor);
    Add add sum(Add); Sub sub sum(Sub); Mul mul product(); Div div quotient();
}

impl<'t> ops::Not for Term<'t> {
    type Output = Term<'t>;
    fn not(self) -> Term<'t> {
        self ^ self.like(-1)
    }
}
