//! Products of factors that fit half their lanes, and sums of neighbouring lanes or of such products.

use super::super::{Cursor, When};
use super::Sign;
use super::idioms::{Idiom, Offer};
use crate::ir::{Opcode, Type, Value};
use Opcode::*;
use arrayvec::ArrayVec;

impl Cursor<'_> {
    /// The factors of a `mul`, if they fit half its lanes.
    fn half_factors(&self, product: Value, sign: Sign) -> Option<[Value; 2]> {
        let bits = self.ty(product).lane_bits() / 2;
        self.operands_of(product, &[Mul]).filter(|factors| self.all_fit(factors, sign, bits))
    }

    /// The same if they are signed, and narrowable too.
    fn narrow_factors(&self, product: Value) -> Option<[Value; 2]> {
        let bits = self.ty(product).lane_bits() / 2;
        self.operands_of(product, &[Mul]).filter(|factors| self.are_narrowable(factors, bits))?;
        self.half_factors(product, Sign::Signed)
    }

    /// The type that has the halves of each lane of `ty` as lanes of their own.
    fn halved_lanes(&self, ty: Type) -> Option<Type> {
        Type::vector(self.with_lane_bits(ty, ty.lane_bits() / 2)?.lane(), 2 * ty.lanes())
    }

    pub(super) fn widening_product(&mut self) -> Option<Value> {
        let (product, ty) = (self.at, self.inst.ty);
        let (bits, halves) = (ty.lane_bits() / 2, self.halved_lanes(ty)?);
        let half = self.with_lane_bits(ty, bits)?;
        if let Some(offer) = self.offer(Idiom::PairProducts, halves, ty.lane())
            && let Some(factors @ [a, b]) = self.half_factors(product, Sign::Signed)
            && self.is_worth_clearing(factors)
            // Two long vectors cost more to extend than their low and high products do to interleave.
            && (a == b || self.shape(ty).1 == 1 || self.is_outside(a) || self.is_outside(b) || !self.are_narrowable(&factors, bits))
        {
            return Some(self.product_beside_zero(offer, halves, factors));
        }
        Sign::BOTH.into_iter().find_map(|sign| {
            let factors = self.half_factors(product, sign)?;
            let (is_cheap, high) = (self.are_narrowable(&factors, bits), sign.pick(SMulH, UMulH));
            if let Some(offer) = self.offer(Idiom::Product(sign), half, ty.lane()) {
                let factors = if is_cheap {
                    self.narrow_both(factors, bits)
                } else {
                    (!self.has(Mul, ty))
                        .then(|| factors.map(|it| self.hoisted(&[it], &mut |c| c.cast(Trunc, half, it))))?
                };
                Some(self.apply(offer, &factors))
            } else if let Some(offer) = self.offer(Idiom::EvenProduct(sign), halves, ty.lane()) {
                let factors = factors.map(|factor| {
                    let masked = self.with_constant(factor, &[And]).filter(|&(_, mask)| mask == (1 << bits) - 1);
                    self.cast(Bitcast, halves, masked.map_or(factor, |(unmasked, _)| unmasked))
                });
                Some(self.apply(offer, &factors))
            } else {
                // Interleaving across the halves of a wider register costs more than the narrow products save.
                let is_short = self.shape(ty).0.bits() <= 128 && !self.extends_at_once(ty);
                (is_cheap && is_short && self.has(high, half) && self.has(Mul, half)).then_some(())?;
                let [a, b] = self.narrow_both(factors, bits);
                let parts = [Mul, high].map(|opcode| self.binary(opcode, a, b));
                let pairs = self.interleave(parts);
                Some(self.cast(Bitcast, ty, pairs))
            }
        })
    }

    /// Whether a factor gets zeros in its high halves for nothing, or a plain `mul` is more than one instruction.
    fn is_worth_clearing(&self, factors: [Value; 2]) -> bool {
        let ty = self.inst.ty;
        let is_free = |&factor: &Value| {
            self.range(factor).0 >= 0
                || self.is_outside(factor)
                || self.extended_bits(factor) == Some(ty.lane_bits() / 2)
        };
        factors.iter().any(is_free) || !self.is_legal(Mul, self.shape(ty).0, When::CONSTANT)
    }

    /// A `mul` by a power of two, or by a sum or difference of two, as shifts.
    #[cfg(any(feature = "x86-64", feature = "neon", feature = "armv7"))]
    pub(crate) fn product_by_shifts(&mut self) -> Option<Value> {
        let (source, bits) = (self.inst.arg(0), self.inst.ty.lane_bits());
        let factor = self.small_const(self.inst.arg(1)).filter(|&factor| factor > 0)? as u64;
        let low = 1 << factor.trailing_zeros();
        let (opcode, high) =
            [(Add, factor - low), (Sub, factor + low)].into_iter().find(|it| it.1.count_ones() <= 1)?;
        let [high, low] = [high, low].map(|power| match power.checked_ilog2().filter(|&amount| amount < bits) {
            Some(amount) => self.binary_int(Shl, source, amount.into()),
            None => self.int(self.inst.ty, 0),
        });
        Some(if opcode == Add { self.binary(Add, low, high) } else { self.binary(Sub, high, low) })
    }

    /// A product as the sum of a pair, whose second is 0 because one factor has zeros in its high halves.
    fn product_beside_zero(&mut self, offer: Offer, halves: Type, [a, b]: [Value; 2]) -> Value {
        let (ty, bits) = (self.inst.ty, halves.lane_bits());
        let cost = |factor| (self.range(factor).0 < 0, !self.is_outside(factor));
        let [a, b] = if cost(b) < cost(a) { [b, a] } else { [a, b] };
        let mut prepare = |factor: Value, must_clear: bool| {
            let mask = (1 << bits) - 1;
            let cleared = self.hoisted(&[factor], &mut |c| match c.f[factor].opcode {
                _ if c.range(factor).0 >= 0 => factor,
                WideConst => c.constant_lanes(ty, &|c, lane| c.constant_lane(factor, lane) & mask),
                // An extension with zeros is the cheaper one.
                SExt if c.extended_bits(factor) == Some(bits) => {
                    let narrow = c.narrow(factor, bits);
                    c.cast(ZExt, ty, narrow)
                }
                _ if must_clear => c.binary_int(And, factor, mask as i64),
                _ => factor,
            });
            self.cast(Bitcast, halves, cleared)
        };
        let first = prepare(a, true);
        let second = if a == b { first } else { prepare(b, false) };
        self.apply(offer, &[first, second])
    }

    /// The vector whose even and odd lanes these are, if a shuffle has taken them from one.
    fn common_whole(&self, [even, odd]: [Value; 2]) -> Option<[Value; 2]> {
        (self.strided(even)? == (2, 0) && self.strided(odd)? == (2, 1)).then_some(())?;
        let [first, second] = [even, odd].map(|it| [0, 1].map(|index| self.source(it, index)));
        (self.is_equal(first[0], second[0]) && self.is_equal(first[1], second[1])).then_some(first)
    }

    /// The lanes of two vectors in turn.
    fn interleave(&mut self, pair: [Value; 2]) -> Value {
        let (lane, lanes) = (self.ty(pair[0]).lane(), self.ty(pair[0]).lanes());
        let ty = self.vector_type(lane, 2 * lanes);
        if let Some(sources) = self.common_whole(pair) {
            self.first_lanes(ty, sources)
        } else if pair.iter().all(|&it| self.f[it].opcode == WideConst) {
            self.constant_lanes(ty, &|c, lane| c.constant_lane(pair[lane as usize % 2], lane / 2))
        } else {
            self.hoisted(&pair, &mut |c| c.shuffle(ty, pair, &|lane| Some(lane / 2 + lane % 2 * lanes)))
        }
    }

    /// Nothing for constants or for the fields of one vector, and little for what may be outside a loop.
    fn cost_to_interleave(&self, [a, b]: [Value; 2]) -> u32 {
        let is_constant = [a, b].iter().all(|&it| self.f[it].opcode == WideConst);
        let is_free = is_constant || self.common_whole([a, b]).or(self.common_whole([b, a])).is_some();
        if is_free { 0 } else { 2 - u32::from(self.is_outside(a) && self.is_outside(b)) }
    }

    /// A sum with its products taken two at a time, as neighbours.
    pub(super) fn sum_of_products(&mut self) -> Option<Value> {
        let (ty, bits) = (self.inst.ty, self.inst.ty.lane_bits() / 2);
        let offer = self.offer(Idiom::PairProducts, self.halved_lanes(ty)?, ty.lane())?;
        (self.inst.opcode == Add && !self.is_summed(self.at)).then_some(())?;
        let (mut terms, mut waiting, mut has_paired) = (ArrayVec::<Value, 8>::new(), None, false);
        for term in self.terms(self.at) {
            let is_own = self.is_used_once(term) && !self.is_outside(term);
            match self.narrow_factors(term).filter(|_| is_own) {
                Some(second) if let Some((_, first)) = waiting.take() => {
                    let [[a, b], [mut c, mut d]] = [first, second].map(|factors| self.narrow_both(factors, bits));
                    let cost =
                        |pairs: [[Value; 2]; 2]| pairs.map(|pair| self.cost_to_interleave(pair)).iter().sum::<u32>();
                    if cost([[a, d], [b, c]]) < cost([[a, c], [b, d]]) {
                        (c, d) = (d, c);
                    }
                    let is_reversed = self.common_whole([c, a]).or(self.common_whole([d, b])).is_some();
                    let pairs = if is_reversed { [[c, a], [d, b]] } else { [[a, c], [b, d]] };
                    let factors = pairs.map(|pair| self.interleave(pair));
                    terms.push(self.apply(offer, &factors));
                    has_paired = true;
                }
                Some(first) => waiting = Some((term, first)),
                None => terms.push(term),
            }
        }
        terms.extend(waiting.map(|(term, _)| term));
        has_paired.then(|| self.add_up(&terms))?
    }

    /// The sum of the even and the odd lanes of one vector.
    pub(super) fn sum_of_pairs(&mut self) -> Option<Value> {
        let (ty, [a, b]) = (self.inst.ty, self.operands_of(self.at, &[Add])?);
        let sources = self.common_whole([a, b]).or(self.common_whole([b, a]))?;
        let long = Type::vector(ty.lane(), 2 * ty.lanes())?;
        if self.ty(sources[0]) == long
            && let Some(sums) = self.pair_products(sources[0], false).or_else(|| self.widening_pair_sums(sources[0], 1))
        {
            return Some(sums);
        }
        let offer = self.offer(Idiom::AddPairs, long, ty.lane())?;
        let whole = self.first_lanes(long, sources);
        Some(self.apply(offer, &[whole]))
    }

    /// The sums of neighbours in a product, or in an extension, which is a product by 1. If it `fills`, there is at
    /// least a register of them, with zeros after the last.
    pub(super) fn pair_products(&mut self, value: Value, fills: bool) -> Option<Value> {
        let (ty, bits) = (self.ty(value), self.ty(value).lane_bits() / 2);
        let offer = self.offer(Idiom::PairProducts, self.with_lane_bits(ty, bits)?, ty.lane())?;
        let factors = if self.extended_bits(value).is_some_and(|from| from <= bits) {
            self.all_fit(&[value], Sign::Signed, bits).then(|| [self.int(ty, 1), value])?
        } else {
            self.narrow_factors(value)?
        };
        let [mut a, mut b] = self.narrow_both(factors, bits);
        if fills && ty.lanes() < offer.step {
            if !matches!(self.f[a].opcode, WideConst | Load) {
                (a, b) = (b, a);
            }
            let filled = self.zero_padded(offer.from, a);
            (a, b) = (filled, if a == b { filled } else { self.cut(offer.from, b, 0, offer.step) });
        }
        Some(self.apply(offer, &[a, b]))
    }

    /// The sums of neighbours in an extension that doubles its lanes' width this many times, taken as often.
    pub(super) fn widening_pair_sums(&mut self, value: Value, doublings: u32) -> Option<Value> {
        let (ty, bits) = (self.ty(value), self.extended_bits(value)?);
        let idiom = Idiom::PairSums(if self.f[value].opcode == SExt { Sign::Signed } else { Sign::Unsigned });
        (doublings > 0 && bits << doublings == ty.lane_bits()).then_some(())?;
        self.offer(idiom, self.with_lane_bits(ty, bits)?, Type::int(2 * bits)?)?;
        let narrow = self.narrow(value, bits);
        (1..=doublings).try_fold(narrow, |sums, doubled| {
            Some(self.apply(self.offer(idiom, self.ty(sums), Type::int(bits << doubled)?)?, &[sums]))
        })
    }
}
