//! Expansions as data: each row says an operation in simpler ones, at any width and for vectors too.
//!
//! A step is an opcode, or a comparison's condition, and up to three arguments: four bytes. `A`, `B` and `C` are the
//! operands. A constant has the type of the value beside it, and a cast names its result's type last.

use super::Cursor;
use crate::ir::c_types::float_layout;
use crate::ir::{FloatCond, IntCond, Opcode, Type, Value, classes};

const A: u8 = 0;
const B: u8 = 1;
const C: u8 = 2;
const FIRST_STEP: u8 = 3;
const MAX_VALUES: usize = 20;

/// Names that number themselves from a first value.
macro_rules! arguments {
    ($first:expr; $($(#[$doc:meta])* $name:ident)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum Argument { _Before = $first - 1, $($name),* }
        $($(#[$doc])* const $name: u8 = Argument::$name as u8;)*
    };
}

arguments! {
    MAX_VALUES as isize;
    ZERO ONE TWO FOUR ONES
    /// The width of the controlling type.
    BITS
    /// One less than the width.
    TOP
    /// Eight less than the width.
    TOP_BYTE
    /// The signed extremes.
    MIN MAX
    /// These bytes, repeated.
    X55 X33 X0F X01
    /// The bit that makes a NaN quiet.
    QUIET
    /// As floats, for a result of n bits: 2^(n-1), its negation, and 2^n.
    HALF_RANGE LEAST RANGE
    /// The controlling type, and the result's.
    T R
    /// The integer as wide as the controlling type, and one at least twice as wide.
    INT DOUBLE
    NONE
}

const INT_CONDS: u8 = Opcode::COUNT as u8;
const FLOAT_CONDS: u8 = INT_CONDS + 10;
const _: () = assert!(Opcode::COUNT + 10 + 16 <= 256);

macro_rules! step {
    (Int $condition:ident) => {
        INT_CONDS + IntCond::$condition as u8
    };
    (Float $condition:ident) => {
        FLOAT_CONDS + FloatCond::$condition as u8
    };
    ($opcode:ident) => {
        Opcode::$opcode as u8
    };
}

/// Each recipe is a head of its opcode, its count of steps and its results, and then its steps.
macro_rules! recipes {
    ($($opcode:ident: $($name:ident = $($word:ident)+ ($($argument:ident),+)),+ => $first:ident $(, $second:ident)?;)*) => {
        const LENGTH: usize = 0 $(+ 1 + [$(stringify!($name)),+].len())*;
        static RECIPES: [[u8; 4]; LENGTH] = {
            let (mut table, mut end) = ([[0; 4]; LENGTH], 0);
            $({
                let head = end;
                $(
                    end += 1;
                    let arguments = [$($argument,)+ NONE, NONE];
                    table[end] = [step!($($word)+), arguments[0], arguments[1], arguments[2]];
                    let $name = FIRST_STEP + (end - head - 1) as u8;
                    assert!(($name as usize) < MAX_VALUES);
                )+
                table[head] = [Opcode::$opcode as u8, (end - head) as u8, $first, [$($second,)? NONE][0]];
                end += 1;
            })*
            assert!(end == LENGTH);
            table
        };
    };
}

recipes! {
    SMin: c = Int Slt(A, B), r = Select(c, A, B) => r;
    SMax: c = Int Sgt(A, B), r = Select(c, A, B) => r;
    UMin: c = Int Ult(A, B), r = Select(c, A, B) => r;
    UMax: c = Int Ugt(A, B), r = Select(c, A, B) => r;
    Abs:  s = AShr(A, TOP), x = Xor(A, s), r = Sub(x, s) => r;
    SRem: q = SDiv(A, B), p = Mul(q, B), r = Sub(A, p) => r;
    URem: q = UDiv(A, B), p = Mul(q, B), r = Sub(A, p) => r;
    SCmp: g = Int Sgt(A, B), x = ZExt(g, R), l = Int Slt(A, B), y = ZExt(l, R), r = Sub(x, y) => r;
    UCmp: g = Int Ugt(A, B), x = ZExt(g, R), l = Int Ult(A, B), y = ZExt(l, R), r = Sub(x, y) => r;
    SMulH: x = SExt(A, DOUBLE), y = SExt(B, DOUBLE), p = Mul(x, y), h = LShr(p, BITS), r = Trunc(h, T) => r;
    UMulH: x = ZExt(A, DOUBLE), y = ZExt(B, DOUBLE), p = Mul(x, y), h = LShr(p, BITS), r = Trunc(h, T) => r;

    UAddO: s = Add(A, B), c = Int Ult(s, A) => s, c;
    USubO: s = Sub(A, B), c = Int Ult(A, B) => s, c;
    SAddO: s = Add(A, B), x = Xor(s, A), y = Xor(s, B), z = And(x, y), o = Int Slt(z, ZERO) => s, o;
    SSubO: s = Sub(A, B), x = Xor(s, A), y = Xor(A, B), z = And(x, y), o = Int Slt(z, ZERO) => s, o;
    UMulO: p = Mul(A, B), h = UMulH(A, B), o = Int Ne(h, ZERO) => p, o;
    SMulO: p = Mul(A, B), h = SMulH(A, B), s = AShr(p, TOP), o = Int Ne(h, s) => p, o;
    UAddE: k = ZExt(C, T), t = Add(A, B), s = Add(t, k), x = Int Ult(t, A), y = Int Ult(s, t), c = Or(x, y) => s, c;
    USubE: k = ZExt(C, T), t = Sub(A, B), s = Sub(t, k), x = Int Ult(A, B), y = Int Ult(t, k), c = Or(x, y) => s, c;
    SAddE: k = ZExt(C, T), t = Add(A, B), s = Add(t, k),
           x = Xor(s, A), y = Xor(s, B), z = And(x, y), o = Int Slt(z, ZERO) => s, o;
    SSubE: k = ZExt(C, T), t = Sub(A, B), s = Sub(t, k),
           x = Xor(s, A), y = Xor(A, B), z = And(x, y), o = Int Slt(z, ZERO) => s, o;

    UAddSat: n = Xor(B, ONES), m = UMin(A, n), r = Add(m, B) => r;
    USubSat: m = UMax(A, B), r = Sub(m, B) => r;
    SAddSat: g = AShr(A, TOP), l = Xor(g, MAX), s = SAddO(A, B), o = Result(s), r = Select(o, l, s) => r;
    SSubSat: g = AShr(A, TOP), l = Xor(g, MAX), s = SSubO(A, B), o = Result(s), r = Select(o, l, s) => r;
    UShlSat: s = Shl(A, B), b = LShr(s, B), c = Int Eq(b, A), r = Select(c, s, ONES) => r;
    SShlSat: g = AShr(A, TOP), l = Xor(g, MAX), s = Shl(A, B), b = AShr(s, B), c = Int Eq(b, A),
             r = Select(c, s, l) => r;

    // The second shift is in two, as its whole amount may be the width.
    FShl: n = URem(C, BITS), m = Sub(TOP, n), h = Shl(A, n), t = LShr(B, ONE), l = LShr(t, m), r = Or(h, l) => r;
    FShr: n = URem(C, BITS), m = Sub(TOP, n), l = LShr(B, n), t = Shl(A, ONE), h = Shl(t, m), r = Or(h, l) => r;
    Cttz: n = Xor(A, ONES), d = Add(A, ONES), m = And(n, d), r = Ctpop(m) => r;
    Ctpop: a = LShr(A, ONE), b = And(a, X55), pairs = Sub(A, b),
           c = And(pairs, X33), d = LShr(pairs, TWO), e = And(d, X33), nibbles = Add(c, e),
           f = LShr(nibbles, FOUR), g = Add(nibbles, f), bytes = And(g, X0F),
           sums = Mul(bytes, X01), r = LShr(sums, TOP_BYTE) => r;

    FNeg: a = Bitcast(A, INT), x = Xor(a, MIN), r = Bitcast(x, T) => r;
    FAbs: a = Bitcast(A, INT), x = And(a, MAX), r = Bitcast(x, T) => r;
    FCopySign: a = Bitcast(A, INT), b = Bitcast(B, INT), m = And(a, MAX), s = And(b, MIN), x = Or(m, s),
               r = Bitcast(x, T) => r;
    FMulAdd: p = FMul(A, B), r = FAdd(p, C) => r;
    FMinNum: c = Float Olt(B, A), m = Select(c, B, A), n = Float Uno(A, A), r = Select(n, B, m) => r;
    FMaxNum: c = Float Ogt(B, A), m = Select(c, B, A), n = Float Uno(A, A), r = Select(n, B, m) => r;
    // Equal operands differ at most in the sign of a zero.
    FMinimum: a = Bitcast(A, INT), b = Bitcast(B, INT), x = Or(a, b), z = Bitcast(x, T),
              c = Float Olt(A, B), m = Select(c, A, B), e = Float Oeq(A, B), o = Select(e, z, m),
              s = FAdd(A, B), n = Float Uno(A, B), r = Select(n, s, o) => r;
    FMaximum: a = Bitcast(A, INT), b = Bitcast(B, INT), x = And(a, b), z = Bitcast(x, T),
              c = Float Ogt(A, B), m = Select(c, A, B), e = Float Oeq(A, B), o = Select(e, z, m),
              s = FAdd(A, B), n = Float Uno(A, B), r = Select(n, s, o) => r;
    // A NaN signals if its quiet bit is clear.
    FMinNumIeee: a = Bitcast(A, INT), p = Float Uno(A, A), x = Select(p, a, ONES),
                 b = Bitcast(B, INT), q = Float Uno(B, B), y = Select(q, b, ONES), z = And(x, y), w = And(z, QUIET),
                 s = FAdd(A, B), m = FMinNum(A, B), c = Int Eq(w, ZERO), r = Select(c, s, m) => r;
    FMaxNumIeee: a = Bitcast(A, INT), p = Float Uno(A, A), x = Select(p, a, ONES),
                 b = Bitcast(B, INT), q = Float Uno(B, B), y = Select(q, b, ONES), z = And(x, y), w = And(z, QUIET),
                 s = FAdd(A, B), m = FMaxNum(A, B), c = Int Eq(w, ZERO), r = Select(c, s, m) => r;

    FpToUi: small = FpToSi(A, R), d = FSub(A, HALF_RANGE), i = FpToSi(d, R), large = Xor(i, MIN),
            c = Float Olt(A, HALF_RANGE), r = Select(c, small, large) => r;
    // Halving keeps the low bit, so that the one rounding is right.
    UiToFp: h = LShr(A, ONE), l = And(A, ONE), x = Or(h, l), c = Int Slt(A, ZERO), i = Select(c, x, A),
            f = SiToFp(i, R), d = FAdd(f, f), r = Select(c, d, f) => r;
    FpToSiSat: i = FpToSi(A, R), l = Float Ole(A, LEAST), x = Select(l, MIN, i),
               h = Float Oge(A, HALF_RANGE), y = Select(h, MAX, x), n = Float Uno(A, A), r = Select(n, ZERO, y) => r;
    FpToUiSat: i = FpToUi(A, R), p = Float Ogt(A, ZERO), x = Select(p, i, ZERO),
               h = Float Oge(A, RANGE), r = Select(h, ONES, x) => r;
}

impl Cursor<'_> {
    /// Rewrites the instruction by its recipe, or calls a helper if it has none.
    pub(super) fn follow_recipe(&mut self) {
        let mut rest = &RECIPES[..];
        while let [[opcode, count, first, second], tail @ ..] = rest {
            let steps;
            (steps, rest) = tail.split_at(usize::from(*count));
            if *opcode != self.inst.opcode as u8 {
                continue;
            }
            let mut values = [self.at; MAX_VALUES];
            values[..3].copy_from_slice(&self.inst.words.map(Value));
            for (index, step) in steps.iter().enumerate() {
                values[usize::from(FIRST_STEP) + index] = self.step(*step, &values);
            }
            return match values.get(usize::from(*second)) {
                Some(&second) => self.finish_pair(values[usize::from(*first)], second),
                None => self.finish(values[usize::from(*first)]),
            };
        }
        self.call_helper();
    }

    fn step(&mut self, [code, arguments @ ..]: [u8; 4], values: &[Value; MAX_VALUES]) -> Value {
        let skipped = usize::from(code == Opcode::Select as u8);
        let beside = arguments[skipped..].iter().find_map(|&argument| values.get(usize::from(argument)));
        let ty = beside.map_or(self.inst.ty, |&value| self.ty(value));
        let [a, b, c] = arguments.map(|argument| match values.get(usize::from(argument)) {
            Some(&value) => value,
            None if argument < T => self.named_constant(argument, ty),
            None => self.at,
        });
        let Some(&opcode) = Opcode::ALL.get(usize::from(code)) else {
            return match code.checked_sub(FLOAT_CONDS) {
                Some(condition) => self.compare_floats(FloatCond::from_field(condition.into()), a, b),
                None => self.compare(IntCond::from_field((code - INT_CONDS).into()), a, b),
            };
        };
        let to = match arguments[1] {
            T => self.controlling,
            R => self.inst.ty,
            INT => self.same_size_int(self.controlling),
            DOUBLE => self.int_type(ty, (2 * ty.lane_bits()).max(if ty.is_vector() { 0 } else { self.c_int().bits() })),
            NONE if opcode == Opcode::Result => {
                let flag = self.int_type(ty, 1);
                return self.result(a, 1, flag);
            }
            NONE => return self.unary(opcode, a),
            _ if opcode == Opcode::Select => return self.select(a, b, c),
            // An amount that was reduced for a wider shift needs no second mask.
            BITS if opcode == Opcode::URem && self.is_masked(a, ty.lane_bits()) => return a,
            _ => return self.binary(opcode, a, b),
        };
        self.cast(opcode, to, a)
    }

    fn is_masked(&self, value: Value, limit: u32) -> bool {
        let mask = self.f.view(value).cast::<classes::And>().and_then(|and| self.small_const(and.rhs()));
        mask.is_some_and(|mask| (mask as u64) < limit.into())
    }

    fn named_constant(&mut self, name: u8, ty: Type) -> Value {
        let (bits, top) = (i64::from(self.controlling.lane_bits()), ty.lane_bits().wrapping_sub(1));
        let quiet = float_layout(self.controlling).0 - 1 - u32::from(self.controlling == Type::F80);
        let range = self.inst.ty.lane_bits();
        match name {
            ..=TOP_BYTE => self.int(ty, [0, 1, 2, 4, -1, bits, bits - 1, bits - 8][usize::from(name - ZERO)]),
            MIN | MAX if crate::records::features::SPEED && ty.is_int() && top < 64 => {
                self.int(ty, (-1 << top) ^ -i64::from(name == MAX))
            }
            MIN | MAX => self.pattern(ty, &|bit| (bit == top) == (name == MIN)),
            X55..=X01 => {
                self.pattern(ty, &|bit| [0x55, 0x33, 0x0f, 0x01][usize::from(name - X55)] >> (bit % 8) & 1 != 0)
            }
            QUIET => self.pattern(ty, &|bit| bit == quiet),
            _ => self.power_of_two(ty, range - u32::from(name != RANGE), name == LEAST),
        }
    }

    /// A power of two as a float, or an infinity if it is too large.
    pub(super) fn power_of_two(&mut self, ty: Type, exponent: u32, negative: bool) -> Value {
        let (fraction, width) = float_layout(ty);
        let infinite = (1 << width) - 1;
        let high = (infinite / 2 + exponent).min(infinite) | u32::from(negative) << width;
        self.pattern(ty, &|bit| match bit.checked_sub(fraction) {
            Some(bit) => high >> bit & 1 != 0,
            None => ty == Type::F80 && bit == 63,
        })
    }
}
