//! The values at which operations go wrong, and their spelling as `.tir` literals.

use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;

/// A value from its bits, the lowest first.
pub fn from_bits(ty: Type, bit: impl Fn(u32) -> bool) -> Datum {
    let byte = |start: u32| (0..8).fold(0, |byte, at| byte | u8::from(start + at < ty.bits() && bit(start + at)) << at);
    Datum::from_bytes(ty, &(0..ty.bits()).step_by(8).map(byte).collect::<Vec<_>>())
}

fn bit(bytes: &[u8], at: u32) -> bool {
    bytes[at as usize / 8] >> (at % 8) & 1 != 0
}

/// An integer of any width, sign-extended or cut to it.
pub fn int(ty: Type, number: i128) -> Datum {
    from_bits(ty, |at| number >> at.min(127) & 1 != 0)
}

/// A vector of these lanes; or the first, for a scalar type.
pub fn vector(ty: Type, lane: impl FnMut(u32) -> Datum) -> Datum {
    let lanes: Vec<Vec<u8>> = (0..ty.lanes()).map(lane).map(|lane| lane.to_bytes()).collect();
    from_bits(ty, |at| bit(&lanes[(at / ty.lane_bits()) as usize], at % ty.lane_bits()))
}

/// The float `(1 + fraction / 2^64) * 2^exponent`, cut to its precision. An exponent past its range gives an infinity
/// or NaN, and one below it zero or a subnormal.
pub fn float(ty: Type, negative: bool, exponent: i32, fraction: u64) -> Datum {
    let (exponent_bits, places) = match ty {
        Type::F16 => (5, 10),
        Type::F32 => (8, 23),
        Type::F64 => (11, 52),
        Type::F80 => (15, 63),
        _ => (15, 112),
    };
    let field = (exponent + (1 << (exponent_bits - 1)) - 1).clamp(0, (1 << exponent_bits) - 1) as u128;
    // The lowest bit of the fraction fills the places below it.
    let fraction = (u128::from(fraction) << 64 | u128::from((fraction & 1).wrapping_neg())) >> (128 - places);
    let leading = u128::from(ty == Type::F80 && field != 0) << places;
    let bits = u128::from(negative) << (ty.bits() - 1) | field << (ty.bits() - 1 - exponent_bits) | leading | fraction;
    Datum::new(ty, bits)
}

/// The edge values of a scalar type: zero, ±1, the extremes and the places where halves meet; for floats also −0, the
/// infinities, NaN, ties and the ends of the integer ranges.
pub fn edges(ty: Type) -> Vec<Datum> {
    const HALF: u64 = 1 << 63;
    const PAST: i32 = 1 << 20;
    let width = ty.bits();
    let all = if ty.is_float() {
        let greatest = match ty {
            Type::F16 => 15,
            Type::F32 => 127,
            Type::F64 => 1023,
            _ => 16383,
        };
        let both =
            [(-PAST, 0), (0, 0), (-1, 0), (0, HALF), (1, HALF / 2), (PAST, 0), (greatest, !0), (7, 0x1234_5678 << 32)];
        let positive = [(PAST, HALF), (-PAST, HALF / 4), (-2, !0), (-2, 0x5555_5555_5555_5555)];
        let limits = [(7, 0), (15, 0), (23, 1 << 41), (31, 0), (31, HALF), (52, 1 << 12), (63, 0), (63, HALF), (64, 0)];
        let limits = limits.into_iter().filter(|limit| limit.0 <= greatest);
        let signed = both.into_iter().chain(limits).flat_map(|parts| [(false, parts), (true, parts)]);
        let all = signed.chain(positive.map(|parts| (false, parts)));
        all.map(|(negative, (exponent, fraction))| float(ty, negative, exponent, fraction)).collect()
    } else {
        let mut all = [0, 1, -1, 2, -3, 7, i128::from(width) - 1, i128::from(width / 2)].map(|it| int(ty, it)).to_vec();
        all.push(from_bits(ty, |at| at == width - 1));
        all.push(from_bits(ty, |at| at != width - 1));
        all.push(from_bits(ty, |at| at < width / 2));
        all.push(from_bits(ty, |at| at == width / 2));
        all.push(from_bits(ty, |at| 0xd1b5_4a32_d192_ed03_u64 >> ((width - 1 - at) % 61) & 1 != 0));
        all.push(from_bits(ty, |at| at + 1 < width && 0x9e37_79b9_7f4a_7c15_u64 >> (at % 63) & 1 != 0));
        all
    };
    all.iter().enumerate().filter(|(at, value)| !all[..*at].contains(value)).map(|(_, value)| value.clone()).collect()
}

/// A value as a `.tir` literal, without its type.
pub fn literal(value: &Datum) -> String {
    let (ty, bytes) = (value.ty(), value.to_bytes());
    let lane = |index: u32| {
        let digits = from_bits(ty.lane(), |at| bit(&bytes, index * ty.lane_bits() + at)).to_string();
        digits.split_once(' ').unwrap().1.to_owned()
    };
    if ty.is_vector() { format!("<{}>", (0..ty.lanes()).map(lane).collect::<Vec<_>>().join(", ")) } else { lane(0) }
}

/// Lists of arguments: every combination of edge values if there are few enough, else an even spread of them.
pub fn inputs(params: &[Type], most: usize) -> Vec<Vec<Datum>> {
    let choices: Vec<Vec<Datum>> = params.iter().map(|ty| edges(ty.lane())).collect();
    let combinations: usize = choices.iter().map(Vec::len).product();
    let lanes = params.iter().map(|ty| ty.lanes() as usize).max().unwrap_or(1);
    let pick = |param: usize, turn: usize| {
        let combination = turn * 1009 % combinations / choices[..param].iter().map(Vec::len).product::<usize>();
        choices[param][combination % choices[param].len()].clone()
    };
    let arg = |call: usize, param: usize| vector(params[param], |lane| pick(param, call * lanes + lane as usize));
    let calls = combinations.div_ceil(lanes).min(most / lanes.min(4));
    (0..calls).map(|call| (0..params.len()).map(|param| arg(call, param)).collect()).collect()
}
