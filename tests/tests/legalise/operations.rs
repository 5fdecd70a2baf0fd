//! Each operation at each kind of type, on values at the edges, with operands in memory and as constants.
//!
//! `TABLATURE_ROUNDS=N` tries N inputs on every target, and not three on one. `ONLY=NAME` keeps to the targets so named.

use crate::harness::{Random, compare, ty};
use crate::targets::{SCALAR, Target, VECTOR};
use tablature_lower::ir::Type;

const INTS: &str = "i1 i5 i8 i16 i24 i32 i40 i64 i96 i128 i136";
const FLOATS: &str = "f16 f32 f64 f128";
const INT_VECTORS: &str = "i1x4 i8x4 i16x8 i32x3 i64x4 i5x2 i32x1";
const FLOAT_VECTORS: &str = "f32x2 f32x4 f64x3";

/// Runs `body`, which makes `%r` from `%a`, `%b` and `%c`.
fn check(targets: &[Target], operands: &[&str], result: &str, body: &str) {
    let mut random =
        Random(body.bytes().chain(result.bytes()).fold(1, |hash, byte| hash * 31 % 0xffff_fffb + u64::from(byte)));
    let sizes = operands.iter().chain([&result]).map(|name| ty(name).bytes(Type::I64) as usize + 1);
    let stride = sizes.max().unwrap().next_multiple_of(8);
    let mut source = String::from("function @f(%p: ptr) {\n");
    for (index, (name, ty)) in ["a", "b", "c"].iter().zip(operands).enumerate() {
        source += &format!("%p{name} = ptradd %p, iptr {}\n%{name} = load.{ty} %p{name}, align 8\n", index * stride);
    }
    let place = operands.len() * stride;
    source += &format!("{body}\n%pr = ptradd %p, iptr {place}\nstore.{result} %r, %pr, align 8\nreturn\n}}");
    // Each case runs on one of its targets, unless more rounds are asked for.
    let asked = std::env::var("TABLATURE_ROUNDS").ok().map(|rounds| rounds.parse().unwrap());
    let (rounds, chosen) = (asked.unwrap_or(3), random.below(targets.len() as u32) as usize);
    let targets = if asked.is_some() { targets } else { &targets[chosen..=chosen] };
    for target in targets.iter().filter(|target| tablature_tests::is_wanted(target.name)) {
        let input = |_| {
            let mut values: Vec<_> = operands.iter().chain([&result]).map(|name| random.value(ty(name))).collect();
            if operands.get(1) == operands.first() && random.below(6) == 0 {
                values[1] = values[0].clone();
            }
            values.iter_mut().for_each(|value| value.resize(stride, 0xa5));
            values.concat()
        };
        compare(target, &source, &(0..rounds).map(input).collect::<Vec<_>>(), (place as u64, ty(result)));
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_whitespace()
}

fn with_lane(name: &str, lane: &str) -> String {
    ty(name).with_lane(ty(lane)).unwrap().to_string()
}

fn constant(name: &str, value: i128) -> String {
    let spare = 128u32.saturating_sub(ty(name).lane_bits());
    let lane = (value << spare >> spare).to_string();
    if ty(name).is_vector() { format!("<{}>", vec![lane; ty(name).lanes() as usize].join(", ")) } else { lane }
}

fn integer_operations(targets: &[Target], types: &str) {
    let binary = "add sub mul sdiv udiv srem urem smin smax umin umax smulh umulh saddsat uaddsat ssubsat usubsat and \
                  or xor shl lshr ashr sshlsat ushlsat rotl rotr";
    for t in words(types) {
        let flag = &with_lane(t, "i1");
        for opcode in words(binary) {
            check(targets, &[t, t], t, &format!("%r = {opcode} %a, %b"));
        }
        let swaps = ty(t).lane_bits().is_multiple_of(16).then_some("bswap");
        for opcode in words("abs ctlz cttz ctpop bitreverse freeze copy").chain(swaps) {
            check(targets, &[t], t, &format!("%r = {opcode} %a"));
        }
        for opcode in words("fshl fshr") {
            check(targets, &[t, t, t], t, &format!("%r = {opcode} %a, %b, %c"));
        }
        for opcode in words("uaddo saddo usubo ssubo umulo smulo uadde sadde usube ssube") {
            let carry = if opcode.ends_with('e') { ", %c" } else { "" };
            check(targets, &[t, t, flag], t, &format!("%r, %o = {opcode} %a, %b{carry}"));
            check(targets, &[t, t, flag], flag, &format!("%s, %r = {opcode} %a, %b{carry}"));
        }
        for condition in words("eq ne slt sge sgt sle ult uge ugt ule") {
            check(targets, &[t, t], flag, &format!("%r = icmp {condition} %a, %b"));
        }
        for opcode in words("scmp ucmp") {
            check(targets, &[t, t], &with_lane(t, "i8"), &format!("%r = {opcode} %a, %b -> {}", with_lane(t, "i8")));
        }
        check(targets, &[flag, t, t], t, "%r = select %a, %b, %c");
        check(targets, &["i1", t, t], t, "%r = select %a, %b, %c");
    }
}

#[test]
fn integers() {
    integer_operations(SCALAR, INTS);
}

#[test]
fn vectors_of_integers() {
    integer_operations(VECTOR, INT_VECTORS);
}

#[test]
fn constant_operands() {
    let divisors = [1, -1, 2, -8, 3, 7, -7, 10, 14, 641, 1 << 31, (1 << 31) + 1, 1_000_000_007 << 20, i64::MIN.into()];
    for t in words("i8 i16 i32 i40 i64 i128 i16x4") {
        let bits = i128::from(ty(t).lane_bits());
        for value in divisors.map(|value| constant(t, value)) {
            for opcode in words("sdiv udiv srem urem mul") {
                check(&SCALAR[..5], &[t], t, &format!("%r = {opcode} %a, {value}"));
            }
            for opcode in words("sdiv udiv") {
                let body = format!("%q = {opcode} %a, {value}\n%m = mul %q, {value}\n%r = {opcode} exact %m, {value}");
                check(&SCALAR[..5], &[t], t, &body);
            }
        }
        for value in [0, 1, bits / 2 - 1, bits / 2, bits / 2 + 1, bits - 1].map(|value| constant(t, value)) {
            for operation in ["shl %a", "lshr %a", "ashr %a", "rotl %a", "rotr %a", "fshl %a, %b", "fshr %a, %b"] {
                check(SCALAR, &[t, t], t, &format!("%r = {operation}, {value}"));
            }
        }
    }
    for t in words("i16 i32 i64 i128") {
        for value in [0, -1, 5, -5, 1 << 32, (1 << 32) - 1, 1 << 64, (1 << 64) - 1].map(|value| constant(t, value)) {
            for condition in words("eq ne slt sge sgt sle ult uge ugt ule") {
                let near = format!("%d = sext.{t} %b\n%n = add %d, {value}\n%x = select %c, %n, %a");
                check(&SCALAR[..5], &[t, "i2", "i1"], "i1", &format!("{near}\n%r = icmp {condition} %x, {value}"));
            }
            check(SCALAR, &[t], t, &format!("%s = add %a, {value}\n%r = sub.{t} {value}, %s"));
        }
    }
}

#[test]
fn extended_operands() {
    for (narrow, t) in [("i16", "i32"), ("i32", "i64"), ("i64", "i128"), ("i64", "i192")] {
        for (first, second) in [("zext", "zext"), ("sext", "sext"), ("zext", "sext")] {
            let both = format!("%x = {first}.{t} %a\n%y = {second}.{t} %b");
            for opcode in words("add sub mul udiv urem smin umax") {
                check(SCALAR, &[narrow, narrow], t, &format!("{both}\n%r = {opcode} %x, %y"));
            }
            for opcode in words("shl lshr ashr") {
                check(SCALAR, &[narrow, narrow], t, &format!("{both}\n%n = and %y, 63\n%r = {opcode} %x, %n"));
            }
        }
    }
}

#[test]
fn floats() {
    let binary = "fadd fsub fmul fdiv fminnum fmaxnum fminnumieee fmaxnumieee fminimum fmaximum fcopysign";
    for (targets, t) in words(FLOATS).map(|t| (SCALAR, t)).chain(words(FLOAT_VECTORS).map(|t| (VECTOR, t))) {
        for opcode in words(binary) {
            check(targets, &[t, t], t, &format!("%r = {opcode} %a, %b"));
        }
        for opcode in words("fneg fabs fsqrt ffloor fceil ftrunc fround froundeven frint") {
            check(targets, &[t], t, &format!("%r = {opcode} %a"));
        }
        for opcode in words("fma fmuladd") {
            check(targets, &[t, t, t], t, &format!("%r = {opcode} %a, %b, %c"));
        }
        for condition in words("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true") {
            check(targets, &[t, t], &with_lane(t, "i1"), &format!("%r = fcmp {condition} %a, %b"));
        }
        check(targets, &[&with_lane(t, "i1"), t, t], t, "%r = select %a, %b, %c");
    }
}

fn conversions(targets: &[Target], types: &[String]) {
    for (from, to) in
        types.iter().flat_map(|from| types.iter().map(move |to| (from, to))).filter(|(from, to)| from != to)
    {
        let widens = ty(from).bits() < ty(to).bits();
        let opcodes = match (ty(from).lane().is_int(), ty(to).lane().is_int()) {
            (true, true) => ["trunc", "zext sext anyext"][usize::from(widens)],
            (false, false) => ["fptrunc", "fpext"][usize::from(widens)],
            (true, false) => "sitofp uitofp",
            (false, true) => "fptosi fptoui fptosisat fptouisat",
        };
        // Past two words, `f128` converts only where those hold its significand.
        let is_huge = [from, to].map(|name| ty(name).bits() > 64) == [true; 2] && (from == "f128" || to == "f128");
        let targets = if is_huge { &SCALAR[4..] } else { targets };
        for opcode in words(opcodes) {
            check(targets, &[from], to, &format!("%r = {opcode}.{to} %a"));
        }
    }
}

#[test]
fn scalar_conversions() {
    conversions(SCALAR, &words(INTS).chain(words(FLOATS)).map(String::from).collect::<Vec<_>>());
}

#[test]
fn vector_conversions() {
    for lanes in [2, 4, 7] {
        conversions(
            VECTOR,
            &words("i1 i8 i16 i32 i64 f32 f64").map(|lane| format!("{lane}x{lanes}")).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn bitcasts() {
    let groups = [
        "i4 i1x4 i2x2",
        "i16 f16 i1x16 i8x2",
        "i32 f32 i1x32 i8x4 i32x1",
        "i64 f64 i16x4 f32x2 f64x1",
        "i96 i32x3 i8x12 i24x4",
        "i128 f128 i8x16 f64x2 i1x128",
        "i256 i32x8 f64x4 i128x2",
    ];
    for group in groups {
        for (from, to) in words(group).flat_map(|from| words(group).map(move |to| (from, to))) {
            check(VECTOR, &[from], to, &format!("%r = bitcast.{to} %a"));
        }
    }
    check(SCALAR, &["i24", "i24", "i24"], "i72", "%r = merge.i72 %c, %a, %b");
    check(SCALAR, &["i96"], "i32", "%x, %y, %z = unmerge %a -> i32\n%d = sub %x, %y\n%r = xor %d, %z");
}

#[test]
fn lanes_and_shuffles() {
    let mut random = Random(7);
    for t in words("i1x4 i1x17 i8x8 i8x16 i16x3 i16x16 i32x2 i32x4 i64x2 i5x4 f32x8 f64x1 ptrx2") {
        let (lane, lanes) = (&ty(t).lane().to_string(), ty(t).lanes());
        for index in ["%i".into(), "i32 0".into(), format!("i64 {}", lanes - 1)] {
            let bound = format!("%i = urem %c, {lanes}");
            check(VECTOR, &[t, lane, "i8"], lane, &format!("{bound}\n%r = extractelement %a, {index}"));
            check(VECTOR, &[t, lane, "i8"], t, &format!("{bound}\n%r = insertelement %a, %b, {index}"));
        }
        check(VECTOR, &[lane], t, &format!("%r = splat.{t} %a"));
        let list: Vec<_> = (0..lanes).map(|_| ["%a", "%b"][random.below(2) as usize]).collect();
        check(VECTOR, &[lane, lane], t, &format!("%r = buildvector.{t} {}", list.join(", ")));
        let triple = &format!("{lane}x{}", 3 * lanes);
        check(VECTOR, &[t, t], triple, &format!("%r = concatvectors.{triple} %a, %b, %a"));
        check(VECTOR, &[triple], t, &format!("%x, %r, %z = unmerge %a -> {t}"));
        for count in [1, 2, lanes, lanes, lanes.div_ceil(2), 2 * lanes] {
            let to = &format!("{lane}x{count}");
            let picks: Vec<_> = (0..count).map(|_| random.below(2 * lanes + 1)).collect();
            let mask: Vec<_> =
                picks.iter().map(|&pick| if pick < 2 * lanes { pick.to_string() } else { "_".into() }).collect();
            check(VECTOR, &[t, t], to, &format!("%r = shufflevector.{to} %a, %b, [{}]", mask.join(", ")));
            let mut body = format!("%v{count} = copy.{to} undef\n");
            for (at, pick) in (0..count).rev().zip(picks) {
                let before = if at + 1 == count { "undef".into() } else { format!("%v{}", at + 1) };
                body += &format!(
                    "%e{at} = extractelement %{}, i32 {}\n",
                    ["a", "b", "a"][(pick / lanes) as usize],
                    pick % lanes
                );
                body += &format!("%v{at} = insertelement.{to} {before}, %e{at}, i32 {at}\n");
            }
            check(VECTOR, &[t, t], to, &format!("{body}%r = copy %v0"));
        }
    }
}

#[test]
fn reductions() {
    for t in words("i1x3 i1x8 i1x32 i8x16 i16x4 i32x8 i32x5 i64x2") {
        for name in words("add mul and or xor smax smin umax umin") {
            check(VECTOR, &[t], &ty(t).lane().to_string(), &format!("%r = reduce{name} %a"));
        }
    }
    for t in words("f32x4 f64x4") {
        let lane = &ty(t).lane().to_string();
        for operation in ["fmax %a", "fmin %a", "fmaximum %a", "fminimum %a", "seqfadd %a, %b", "seqfmul %a, %b"] {
            check(VECTOR, &[t, lane], lane, &format!("%r = reduce{operation}"));
        }
    }
}

#[test]
fn masks_of_mixed_widths() {
    for (first, second) in [("i32x8", "i8x8"), ("i8x2", "i64x2"), ("i16x4", "i32x4")] {
        let body =
            "%m = icmp slt %a, %b\n%x = bitreverse %c\n%n = icmp ugt %c, %x\n%k = xor %m, %n\n%r = select %k, %c, %x";
        check(VECTOR, &[first, first, second], second, body);
    }
}

#[test]
fn atomics() {
    for t in words("i8 i32 i64") {
        for operation in words("xchg add sub and nand or xor smax smin umax umin") {
            check(SCALAR, &[t, t], t, &format!("%r = atomicrmw {operation} %pa, %b, acqrel"));
        }
        check(SCALAR, &[t, t, t], t, "%r, %done = cmpxchg %pa, %b, %c, seqcst");
        check(SCALAR, &[t, t, t], "i1", "%old, %r = cmpxchg %pa, %b, %c, release");
    }
    for t in words("i16 i64 f32 f64 ptr") {
        check(SCALAR, &[t, t], t, &format!("%r = load.{t} %pa, seqcst\nstore %b, %pa, seqcst"));
        check(SCALAR, &[t, t], t, "%r = atomicrmw xchg %pa, %b, monotonic");
    }
    check(
        SCALAR,
        &["i16", "i16"],
        "f32",
        "%x = sitofp.f32 %b\nstore.f32 1.5, %pa\n%r = atomicrmw fadd %pa, %x, seqcst",
    );
}

#[test]
fn misaligned_and_indexed_accesses() {
    for t in words("i16 i32 i56 i64 f32 f64 ptr i16x3") {
        let body = format!(
            "%x = ptradd %pa, iptr 1\n%y = ptradd %pb, iptr 2\n%r = load.{t} %x, align 1\nstore %r, %y, align 2"
        );
        check(SCALAR, &["i128", "i128"], t, &body);
    }
    for load in ["zextload.i64 %pa, narrow 2", "sextload.i128 %pa, narrow 4", "sextload.i32 %pa, align 1 narrow 2"] {
        check(SCALAR, &["i32"], load.split(['.', ' ']).nth(1).unwrap(), &format!("%r = {load}"));
    }
    for index in ["", ", post"] {
        let body =
            format!("%r, %next = indexedload.i64 %pa, iptr 8{index}\n%last = indexedstore %b, %next, iptr 8{index}");
        check(SCALAR, &["i128", "i64"], "i64", &format!("{body}\nstore.i8 1, %last"));
    }
}
