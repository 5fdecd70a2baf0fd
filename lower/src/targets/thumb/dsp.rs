//! Finds the operands of multiplications of halves, and of those that accumulate in two words.
//!
//! The legaliser has split a 64-bit sum into a `uaddo` and a `uadde`, and a product into a `mul` and its high half.

use crate::ir::{Function, Opcode, Type, Value};
use crate::passes::select::Selector;

/// The operand of an instruction of this opcode whose other operand is this number.
fn by(func: &Function, value: Value, opcode: Opcode, number: i64) -> Option<Value> {
    let inst = &func[value];
    (inst.opcode == opcode && func.as_const(inst.arg(1)) == Some(number)).then(|| inst.arg(0))
}

/// The source of a `sext` from 16 bits.
fn extended(func: &Function, value: Value) -> Option<Value> {
    (func[value].opcode == Opcode::SExt).then(|| func[value].arg(0)).filter(|&source| func[source].ty == Type::I16)
}

pub(super) fn half(func: &Function, value: Value) -> Option<(Value, i64)> {
    if let Some(source) = by(func, value, Opcode::AShr, 16) {
        return Some(by(func, source, Opcode::Shl, 16).map_or((source, 1), |low| (low, 0)));
    }
    // A load extends for nothing.
    extended(func, value).filter(|&source| func[source].opcode != Opcode::Load).map(|source| (source, 0))
}

pub(super) fn any_half(func: &Function, value: Value) -> Option<(Value, i64)> {
    let is_own = extended(func, value).is_some()
        || func[value].opcode == Opcode::IndexedSExtLoad
        || func.as_const(value).is_some_and(|number| i16::try_from(number).is_ok());
    half(func, value).or(is_own.then_some((value, 0)))
}

/// A sum of two words and a product.
pub(super) struct Accumulation {
    /// What makes the product's high half: `smulh`, `umulh`, or `ashr` if the low half is all of it.
    pub opcode: Opcode,
    pub addend: [Value; 2],
    pub factors: [Value; 2],
}

/// The two words of each addend of a `uadde` and the `uaddo` before it, if nothing else wants their carries.
fn addends(s: &Selector<'_>, high: Value, carry: Value) -> Option<[[Value; 2]; 2]> {
    let func = &*s.func;
    let low = func.prev(carry).filter(|_| func.next(carry) == Some(high) && func[carry].uses() == 1)?;
    let is_chain = func[low].opcode == Opcode::UAddO && func[high].opcode == Opcode::UAddE;
    (is_chain && func[carry].opcode == Opcode::Result && func.result(high, 1).is_none())
        .then(|| [low, high].map(|sum| [func[sum].arg(0), func[sum].arg(1)]))
        .filter(|[_, highs]| !highs.contains(&low))
}

/// The factors of which two words are the product.
fn factors(s: &Selector<'_>, low: Value, high: Value) -> Option<[Value; 2]> {
    let (product, other) = (&s.func[low], &s.func[high]);
    (product.opcode == Opcode::Mul && s.can_fold(high)).then_some(())?;
    let factors = [product.arg(0), product.arg(1)];
    let is_it = match other.opcode {
        Opcode::SMulH | Opcode::UMulH => factors == [other.arg(0), other.arg(1)] && product.uses() == 1,
        _ => by(s.func, high, Opcode::AShr, 31) == Some(low) && product.uses() == 2,
    };
    is_it.then_some(factors)
}

pub(super) fn accumulation(s: &Selector<'_>, high: Value, carry: Value) -> Option<Accumulation> {
    let [lows, highs] = addends(s, high, carry)?;
    [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().find_map(|(low, high)| {
        let (factors, addend) = (factors(s, lows[low], highs[high])?, [lows[1 - low], highs[1 - high]]);
        Some(Accumulation { opcode: s.func[highs[high]].opcode, addend, factors })
    })
}

/// Two words and the factors of an unsigned product, whose sum is the root's.
pub(super) fn double_accumulation(s: &Selector<'_>, carry: Value) -> Option<(Value, Value, Value, Value)> {
    let (func, [lows, [high, zero]]) = (&*s.func, addends(s, s.root, carry)?);
    (func.as_const(zero) == Some(0) && func[high].opcode == Opcode::UAddE && s.can_fold(high)).then_some(())?;
    let inner = accumulation(s, high, func[high].arg(2))?;
    let low = func[func[high].arg(2)].arg(0);
    // Its uses are the outer sum and its carry.
    let second = lows[1 - lows.iter().position(|&it| it == low && func[low].uses() == 2)?];
    let is_it = inner.opcode == Opcode::UMulH && func.as_const(inner.addend[1]) == Some(0);
    is_it.then_some((inner.addend[0], second, inner.factors[0], inner.factors[1]))
}
