//! Single operations on what programs seldom hold: odd types, constants in every place, and `undef`, with the result
//! going into memory, a call or a phi. Such results are mostly unspecified, so the functions are only lowered, with the
//! allocation checker on. `SEEDS=FROM..TO` in the environment picks others.

use std::fmt::Write;
use tablature_lower::ir::Type;
use tablature_tests::{BOARDS, Board, Dice, Syntax, Unit, Variant, seeds};

struct Writer {
    dice: Dice,
    body: String,
}

fn shaped(lane: Type, lanes: Option<u32>) -> Type {
    lanes.map_or(lane, |lanes| Type::vector(lane, lanes).unwrap())
}

impl Writer {
    fn int(&mut self) -> Type {
        Type::int(self.dice.pick(&[1, 1, 2, 7, 8, 8, 16, 24, 32, 32, 33, 64, 64, 128])).unwrap()
    }

    fn float(&mut self) -> Type {
        self.dice.pick(&[Type::F16, Type::F32, Type::F32, Type::F64, Type::F64, Type::F128])
    }

    fn any(&mut self) -> Type {
        let choices = [self.int(), self.float(), Type::PTR];
        self.dice.pick(&choices)
    }

    fn emit(&mut self, operation: String) -> String {
        let name = format!("%v{}", self.body.len());
        writeln!(self.body, "{name} = {operation}").unwrap();
        name
    }

    fn value(&mut self, ty: Type) -> String {
        let operation = match self.dice.below(13) {
            0..5 => format!("load.{ty} %p, align {}", self.dice.word("1 4 16")),
            5 | 6 => format!("call @g() -> {ty}"),
            7 => return format!("{ty} undef"),
            8..11 if ty.lane() == Type::I1 => {
                let compared = ty.with_lane(self.int()).unwrap();
                format!("icmp.{compared} ult {}", self.values(compared, 2))
            }
            8..11 if ty.lane().is_int() && ty.lane_bits() > 1 => {
                let narrow = Some(self.int()).filter(|lane| lane.bits() < ty.lane_bits()).unwrap_or(Type::I1);
                format!("{}.{ty} {}", self.dice.word("sext zext"), self.value(ty.with_lane(narrow).unwrap()))
            }
            _ if ty == Type::PTR => return format!("ptr {}", self.dice.word("null @g $s+4")),
            _ if ty.lane() == Type::PTR => return format!("{ty} undef"),
            _ if ty.lane().is_float() => return format!("{ty} {}", self.dice.word("0x0 0x1 0x3c00")),
            _ => return format!("{ty} {}", self.dice.word(if ty.lane_bits() > 2 { "0 -1 1 2 5" } else { "0 -1 1" })),
        };
        self.emit(operation)
    }

    fn values(&mut self, ty: Type, count: usize) -> String {
        (0..count).map(|_| self.value(ty)).collect::<Vec<_>>().join(", ")
    }

    /// An operation, and the type of its last result.
    fn operation(&mut self) -> (String, Type) {
        let lanes = self.dice.pick(&[1, 2, 3, 4, 4, 5, 8, 16, 17]);
        let shape = Some(lanes).filter(|_| !self.dice.one_in(5));
        let [int, other, float, any, truth] =
            [self.int(), self.int(), self.float(), self.any(), Type::I1].map(|lane| shaped(lane, shape));
        let (vector, index) = (shaped(any.lane(), Some(lanes)), self.int());
        let (opcodes, ty, operands, result) = match self.dice.below(20) {
            0 | 1 => ("add sub mul sdiv udiv srem urem smin umax and xor", int, self.values(int, 2), int),
            2 | 3 => ("shl lshr ashr rotl rotr umulh smulh uaddsat ssubsat sshlsat", int, self.values(int, 2), int),
            4 => ("abs ctlz cttz ctpop bitreverse freeze copy", int, self.value(int), int),
            5 => ("fshl fshr", int, self.values(int, 3), int),
            6 => ("uaddo ssubo umulo smulo", int, self.values(int, 2), truth),
            7 => ("fadd fdiv frem fminnum fmaximum fcopysign fpow", float, self.values(float, 2), float),
            8 => ("fneg fabs fsqrt ffloor", float, self.value(float), float),
            9 => ("icmp", int, format!("{} {}", self.dice.word("eq slt uge"), self.values(int, 2)), truth),
            10 => ("fcmp", float, format!("{} {}", self.dice.word("one olt uno"), self.values(float, 2)), truth),
            11 => {
                let condition = self.dice.pick(&[Type::I1, truth]);
                ("select", any, format!("{}, {}", self.value(condition), self.values(any, 2)), any)
            }
            12 => ("extractelement", vector, format!("{}, {}", self.value(vector), self.value(index)), any.lane()),
            13 => {
                let operands = [vector, any.lane(), index].map(|ty| self.value(ty));
                ("insertelement", vector, operands.join(", "), vector)
            }
            14 => {
                let result = shaped(any.lane(), Some(self.dice.pick(&[1, 2, 3, 4, 8, 16, 19])));
                let lane = |_| Some(self.dice.below(3 * lanes as usize)).filter(|&lane| lane < 2 * lanes as usize);
                let mask = (0..result.lanes()).map(lane).map(|lane| lane.map_or("_".into(), |lane| lane.to_string()));
                let mask = mask.collect::<Vec<_>>().join(", ");
                ("shufflevector", result, format!("{}, [{mask}]", self.values(vector, 2)), result)
            }
            15 if int.is_vector() => ("reduceadd reducemul reduceor reducesmax", int, self.value(int), int.lane()),
            16 => ("fptosi fptoui fptosisat fptouisat", int, self.value(float), int),
            17 => ("sitofp uitofp", float, self.value(int), float),
            18 if int.bits() < other.bits() => ("zext sext anyext", other, self.value(int), other),
            18 if int.bits() > other.bits() => ("trunc", other, self.value(int), other),
            _ => {
                let (from, lane) = (self.dice.pick(&[int, float]), other.lane());
                let parts = Type::vector(lane, from.bits() / lane.bits()).filter(|to| to.bits() == from.bits());
                let mut pair = [from, parts.or(Type::int(from.bits())).unwrap()];
                pair.rotate_left(self.dice.below(2));
                ("bitcast", pair[1], self.value(pair[0]), pair[1])
            }
        };
        let opcode = self.dice.word(opcodes);
        let first = if ["uaddo", "ssubo", "umulo", "smulo"].contains(&opcode) { "%first, " } else { "" };
        let stated = if opcode == "extractelement" { String::new() } else { format!(".{ty}") };
        (format!("{first}%r = {opcode}{stated} {operands}"), result)
    }
}

fn module(seed: u64) -> String {
    let mut writer = Writer { dice: Dice(seed), body: String::new() };
    let (operation, ty) = writer.operation();
    let end = match writer.dice.below(4) {
        0 => "store %r, %p, align 1\nreturn %r".into(),
        1 => "call @g(%r, %r)\nreturn %r".into(),
        2 => "call @g(%p, ..., %r)\nreturn %r".into(),
        _ => format!("branch %c, a, b\na:\njump b\nb:\n%m = phi.{ty} [top: %r, a: undef]\nreturn %m"),
    };
    let head = format!("tir 1\ndeclare @g\nfunction @f(%p: ptr, %c: i1) -> {ty} {{\nslot $s size 16 align 8\ntop:");
    format!("{head}\n{}{operation}\n{end}\n}}\n", writer.body)
}

#[test]
fn are_lowered() {
    let mut failures = Vec::new();
    let boards = Vec::from_iter(BOARDS.iter().chain(Board::of("thumb1")));
    for seed in seeds(0..2000) {
        let (board, text) = (boards[seed as usize % boards.len()], module(seed));
        let platform = board.machine().platform;
        let unit = Unit::read(Syntax::Tir, &text, platform).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let error = unit.lower(Variant { board, is_cramped: seed % 4 == 0 }).err();
        // The run-time libraries of 32-bit targets have no helpers for 128 bits.
        let lacks_helper = |error: &String| platform.pointer == Type::I32 && error.contains("128` has no lowering");
        let is_too_wide = |error: &String| error.contains("a type wider than any");
        let report = |error| format!("seed {seed} on {}: {error}\n{text}", board.name);
        failures.extend(error.filter(|error| !lacks_helper(error) && !is_too_wide(error)).map(report));
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures[..failures.len().min(5)].join("\n"));
}
