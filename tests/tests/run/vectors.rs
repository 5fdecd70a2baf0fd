//! Shuffles of many shapes, moves of each lane, and shifts by one amount: what the walk over opcodes only samples.

use std::fmt::Write;
use tablature_lower::ir::Type;
use tablature_tests::values::from_bits;
use tablature_tests::{Call, Dice, Program, SANDY_BRIDGE, Variant, compare, on_each_target, report, seeds};

/// A mask of one of the shapes that machines have instructions for, or of none, in groups of lanes.
fn mask(dice: &mut Dice, lanes: usize) -> String {
    let group = (1 << dice.below(3)).min(lanes / 2);
    let (count, shape, swap, has_gaps) = (lanes / group, dice.below(11), dice.one_in(4), dice.one_in(3));
    let (start, half, sources) = (dice.below(count), dice.below(2), 1 + dice.below(2));
    let picks: Vec<usize> = (0..count)
        .map(|at| match shape {
            0 => at / 2 + half * count / 2 + at % 2 * count,
            1 => 2 * at + half,
            2 => at + start,
            3 => start,
            4 => at ^ start,
            5 => at + dice.below(2) * count,
            6 if at * 2 / count == half => half * count / 2 + dice.below(count / 2),
            6 => at,
            7 => dice.below(count) + at * 2 / count * count,
            8 => at + usize::from(at == 0) * count,
            9 => (at * 4 + start) % (2 * count),
            _ => dice.below(2 * count),
        })
        .map(|pick| (pick % (sources * count) + usize::from(swap) * count) % (2 * count))
        .collect();
    let lane = |at: usize| match has_gaps && dice.one_in(3) {
        true => "_".into(),
        false => (picks[at / group] * group + at % group).to_string(),
    };
    (0..lanes).map(lane).collect::<Vec<_>>().join(", ")
}

fn program(ty: Type, seed: u64) -> Program {
    let (mut dice, lanes, lane) = (Dice(seed << 8 | ty.index() as u64), ty.lanes() as usize, ty.lane());
    let mut bodies: Vec<_> =
        (0..5 * lanes).map(|_| format!("%r = shufflevector.{ty} %a, %b, [{}]", mask(&mut dice, lanes))).collect();
    for at in 0..lanes {
        let from = dice.below(lanes);
        bodies.push(format!("%x = extractelement %b, i32 {from}\n%r = insertelement %a, %x, i32 {at}"));
    }
    for shift in ["shl", "lshr", "ashr"].into_iter().filter(|_| lane.is_int()) {
        let amount = format!("%x = extractelement %b, i32 1\n%n = and %x, {}\n%s = splat.{ty} %n", lane.bits() - 1);
        bodies.push(format!("{amount}\n%r = {shift} %a, %s"));
        let amount = dice.below(lane.bits() as usize).to_string();
        bodies.push(format!("%r = {shift} %a, <{}>", vec![amount; lanes].join(", ")));
    }
    let (mut text, mut calls) = (String::from("tir 1\n"), Vec::new());
    for (index, body) in bodies.iter().enumerate() {
        writeln!(text, "function @f{index}(%a: {ty}, %b: {ty}) -> {ty} {{\n{body}\nreturn %r\n}}").unwrap();
        let args = [0; 2].map(|_| [0; 4].map(|_| dice.roll()));
        let args = args.map(|words| from_bits(ty, |bit| words[bit as usize / 64] >> (bit % 64) & 1 != 0));
        calls.push(Call::new(format!("f{index}"), args.into()));
    }
    Program::new(format!("{ty}, seed {seed}"), text, calls)
}

fn run(target: &str) {
    let types = [Type::I8X16, Type::I16X8, Type::I32X4, Type::I64X2, Type::F32X4, Type::F64X2, Type::I8X8, Type::I16X4];
    let programs: Vec<_> = seeds(0..2).into_iter().flat_map(|seed| types.map(|ty| program(ty, seed))).collect();
    report(&programs, &compare(&programs, &Variant::all(target)));
}

#[test]
#[ignore = "needs gcc"]
fn x86_64_at_256_bits() {
    let types = [Type::I8X32, Type::I16X16, Type::I32X8, Type::I64X4, Type::F32X8, Type::F64X4];
    let programs: Vec<_> = seeds(0..1).into_iter().flat_map(|seed| types.map(|ty| program(ty, seed))).collect();
    let variants = [&Variant::all("x86_64")[1..], &[Variant { board: &SANDY_BRIDGE, is_cramped: false }]].concat();
    report(&programs, &compare(&programs, &variants));
}

on_each_target!(run; x86_64 "needs gcc", i686 "needs i686-linux-gnu-gcc", aarch64 "needs aarch64-linux-gnu-gcc and qemu-user");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");
