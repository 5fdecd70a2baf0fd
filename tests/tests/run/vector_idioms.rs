//! Random vector code in the shapes that the legaliser looks for, and in shapes that just miss them.

use std::fmt::Write;
use tablature_lower::ir::Type;
use tablature_tests::values::{edges, int, vector};
use tablature_tests::{Call, Dice, Program, SANDY_BRIDGE, Variant, compare, on_each_target, report, seeds};

const FUNCTIONS: usize = 40;

/// Writes one function of two vectors of narrow lanes, which it works on in wide ones.
struct Writer<'a> {
    dice: &'a mut Dice,
    lanes: usize,
    narrow: u32,
    wide: u32,
    /// How many lanes of a parameter there are for each of the result.
    stride: usize,
    is_signed: bool,
    /// The entry block, and the loop after it.
    blocks: [String; 2],
    count: usize,
}

impl Writer<'_> {
    fn emit_in(&mut self, block: usize, operation: String) -> String {
        self.count += 1;
        writeln!(self.blocks[block], "%v{} = {operation}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    fn emit(&mut self, operation: String) -> String {
        self.emit_in(1, operation)
    }

    fn ty(&self, bits: u32) -> String {
        format!("i{bits}x{}", self.lanes)
    }

    /// The word for the function's sign, or seldom for the other.
    fn by_sign(&mut self, signed: &'static str, unsigned: &'static str) -> &'static str {
        if self.is_signed != self.dice.one_in(10) { signed } else { unsigned }
    }

    /// A number, or seldom its neighbour.
    fn near(&mut self, number: i64) -> i64 {
        number + self.dice.pick(&[0, 0, 0, 0, 0, 0, 1, -1])
    }

    fn shuffle(&mut self, bits: u32, sources: &str, lanes: usize, pick: impl Fn(usize) -> usize) -> String {
        let picks = Vec::from_iter((0..lanes).map(|lane| pick(lane).to_string()));
        self.emit(format!("shufflevector.i{bits}x{lanes} {sources}, [{}]", picks.join(", ")))
    }

    /// One field of a parameter, perhaps by way of memory.
    fn field(&mut self) -> String {
        let (name, stride, field) = (self.dice.word("a b"), self.stride, self.dice.below(self.stride));
        let length = self.lanes * stride - self.dice.pick(&[0, 0, stride - 1 - field]);
        let load = format!("load.i{}x{length} ${name}", self.narrow);
        let whole = if self.dice.one_in(2) { self.emit(load) } else { format!("%{name}") };
        if stride == 1 {
            return whole;
        }
        self.shuffle(self.narrow, &format!("{whole}, undef"), self.lanes, |lane| lane * stride + field)
    }

    fn leaf(&mut self) -> String {
        let (ty, extension) = (self.ty(self.wide), self.by_sign("sext", "zext"));
        match self.dice.below(9) {
            0 => {
                let edge =
                    self.dice.pick(&[2, 77, -3, 1 << (self.narrow - 1), -1 << (self.narrow - 1), 1 << self.narrow]);
                format!("{ty} {}", self.near(edge))
            }
            1 => {
                let lane = self.emit_in(0, "extractelement %b, i32 1".into());
                let lane = self.emit_in(0, format!("{extension}.i{} {lane}", self.wide));
                self.emit_in(0, format!("splat.{ty} {lane}"))
            }
            _ => {
                let field = self.field();
                self.emit(format!("{extension}.{ty} {field}"))
            }
        }
    }

    fn binary(&mut self, opcode: &str, depth: u32) -> String {
        let a = self.value(depth);
        let b = if self.dice.one_in(8) { a.clone() } else { self.value(depth) };
        self.emit(format!("{opcode} {a}, {b}"))
    }

    fn compare(&mut self, depth: u32) -> String {
        let condition = self.dice.word("eq ne slt sle sgt sge ult ule ugt uge");
        self.binary(&format!("icmp {condition}"), depth)
    }

    fn value(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.dice.one_in(8)) else { return self.leaf() };
        let (narrow, shift) = (self.narrow, self.dice.word("lshr ashr"));
        let operation = match self.dice.below(12) {
            0 => {
                let (a, b, amount) =
                    (self.value(depth), self.value(depth), self.dice.pick(&[1, 1, 1, 2, narrow - 1, narrow]));
                let rounding = self.dice.pick(&[0, 1 << (amount - 1)]);
                let rounding = self.near(rounding);
                let first = if rounding == 0 { a } else { self.emit(format!("add {a}, {rounding}")) };
                format!("{shift} {}, {amount}", self.emit(format!("add {first}, {b}")))
            }
            1 => format!("abs {}", self.binary("sub", depth)),
            2 => format!("{shift} {}, {}", self.binary("mul", depth), self.near(narrow.into())),
            3 => format!("add {}, {}", self.binary("mul", depth), self.binary("mul", depth)),
            4 => return self.binary("mul", depth),
            5 => return self.clamp(depth),
            6 => format!("select {}, {}, {}", self.compare(depth), self.value(depth), self.value(depth)),
            7 => {
                let (mask, kept, opcode) = (self.compare(depth), self.value(depth), self.dice.word("add sub or xor"));
                let (bit, change) = (self.emit(format!("zext.{} {mask}", self.ty(self.wide))), self.leaf());
                match self.dice.below(3) {
                    0 => format!("{opcode} {kept}, {bit}"),
                    1 => format!("select {mask}, {}, {kept}", self.emit(format!("{opcode} {kept}, {change}"))),
                    _ => format!("select {mask}, {kept}, {}", self.emit(format!("{opcode} {change}, {kept}"))),
                }
            }
            8 => format!(
                "{} {}, {}",
                self.dice.word("shl lshr ashr udiv"),
                self.value(depth),
                1 + self.dice.below(self.wide as usize - 1)
            ),
            9 => {
                let (opcode, limit) = (self.dice.word("shl lshr ashr"), self.dice.pick(&[narrow, self.wide]));
                let (ty, lane) = (self.ty(self.wide), self.emit_in(0, "extractelement %a, i32 0".into()));
                let lane = self.emit_in(0, format!("zext.i{} {lane}", self.wide));
                let lane = self.emit_in(0, format!("and {lane}, {}", limit - 1));
                let amounts = if self.dice.one_in(2) {
                    self.emit_in(0, format!("splat.{ty} {lane}"))
                } else {
                    let any = self.leaf();
                    self.emit(format!("and {any}, {}", limit - 1))
                };
                format!("{opcode} {}, {amounts}", self.value(depth))
            }
            _ => {
                let opcode = self.dice.word("add add sub sub and or xor smin smax umin umax");
                return self.binary(opcode, depth);
            }
        };
        self.emit(operation)
    }

    fn clamp(&mut self, depth: u32) -> String {
        let (mut value, half) = (self.value(depth), 1i64 << (self.narrow - 1));
        let (least, most) = if self.by_sign("signed", "") == "signed" { (-half, half - 1) } else { (0, 2 * half - 1) };
        let mut bounds = [("smax", least), (self.dice.word("smin smin umin"), most)];
        bounds.rotate_left(self.dice.below(2));
        for (opcode, bound) in bounds.into_iter().skip(self.dice.pick(&[0, 0, 1])) {
            let bound = self.near(bound);
            value = self.emit(format!("{opcode} {value}, {bound}"));
        }
        value
    }

    /// What the function returns, and its type.
    fn result(&mut self) -> (String, String) {
        let (depth, wide, narrow, lanes) = (self.dice.pick(&[0, 1, 1, 1, 2]), self.wide, self.narrow, self.lanes);
        let (operation, ty) = match self.dice.below(12) {
            0 | 1 => return (self.value(depth), self.ty(wide)),
            2..5 => {
                let (ty, term) = (self.ty(wide), self.value(depth));
                let sum = self.emit(format!("{} %total, {term}", if lanes == 8 { "sub" } else { "add" }));
                self.blocks[1].insert_str(0, &format!("%total = phi.{ty} [entry: 3, again: {sum}]\n"));
                let total = self.emit(format!("reduceadd {sum}"));
                // A lane that is looked at must keep its own sum.
                let seen = self.dice.pick(&["%total", &sum, &term]).to_owned();
                let lane =
                    if self.dice.one_in(5) { self.emit(format!("extractelement {seen}, i32 1")) } else { "0".into() };
                (format!("xor {total}, {lane}"), format!("i{wide}"))
            }
            5 if lanes % 2 == 0 && lanes > 2 => {
                let (sources, first) = (format!("{}, undef", self.value(depth)), self.dice.below(2));
                let [a, b] =
                    [first, 1 - first].map(|field| self.shuffle(wide, &sources, lanes / 2, |lane| 2 * lane + field));
                (format!("add {a}, {b}"), format!("i{wide}x{}", lanes / 2))
            }
            6 => {
                let (mask, ty) = (self.compare(depth), format!("i{}x{lanes}", self.dice.word("8 16 32 64")));
                let bits = self.emit(format!("bitcast.i{lanes} {mask}"));
                if self.dice.one_in(2) {
                    (format!("zext.i64 {bits}"), "i64".into())
                } else {
                    (format!("sext.{ty} {mask}"), ty)
                }
            }
            7 => {
                let (source, ty) = (
                    if self.dice.one_in(2) { self.field() } else { self.value(depth) },
                    format!("{}x{lanes}", self.dice.word("f32 f64")),
                );
                (format!("{}.{ty} {source}", self.by_sign("sitofp", "uitofp")), ty)
            }
            8 => {
                let ([a, b, c, d], fields) = ([0; 4].map(|_| self.field()), 2 + self.dice.below(3));
                let halves =
                    [(a, b), (c, d)].map(|(a, b)| self.shuffle(narrow, &format!("{a}, {b}"), 2 * lanes, |lane| lane));
                let records = self
                    .shuffle(narrow, &halves.join(", "), fields * lanes, |lane| lane % fields * lanes + lane / fields);
                writeln!(self.blocks[1], "store {records}, $out").unwrap();
                let ty = format!("i{narrow}x{}", fields * lanes);
                (format!("load.{ty} $out"), ty)
            }
            _ => {
                let value = if self.dice.one_in(2) { self.clamp(depth) } else { self.value(depth.max(1)) };
                let ty = format!("i{}x{lanes}", self.dice.pick(&[narrow, narrow, narrow, 8, wide / 2]));
                (format!("trunc.{ty} {value}"), ty)
            }
        };
        (self.emit(operation), ty)
    }
}

fn program(seed: u64) -> Program {
    let (mut dice, mut text, mut calls) = (Dice(seed), String::from("tir 1\n"), Vec::new());
    for index in 0..FUNCTIONS {
        let (narrow, wide) = dice.pick(&[(8, 16), (8, 32), (8, 32), (16, 32), (16, 32), (32, 64), (16, 64), (8, 64)]);
        let (lanes, stride) = (dice.pick(&[2, 3, 4, 4, 8, 8, 12, 16, 16, 32]), dice.pick(&[1, 1, 1, 1, 2, 2, 3, 4]));
        let lanes = lanes.min(512 / narrow as usize / stride.max(2));
        let (lane, is_signed) = (Type::int(narrow).unwrap(), dice.one_in(2));
        let given = Type::vector(lane, (lanes * stride) as u32).unwrap();
        let mut writer =
            Writer { dice: &mut dice, lanes, narrow, wide, stride, is_signed, blocks: Default::default(), count: 0 };
        let ((result, ty), [entry, body]) = (writer.result(), writer.blocks);
        writeln!(
            text,
            "function @f{index}(%a: {given}, %b: {given}) -> {ty} {{
            slot $a size 64 align 16\nslot $b size 64 align 16\nslot $out size 128 align 16
            entry:\nstore %a, $a\nstore %b, $b\n{entry}jump again
            again:\n%round = phi.i32 [entry: 0, again: 1]\n{body}%is_first = icmp eq %round, 0\nbranch %is_first, again, done
            done:\nreturn {result}\n}}"
        )
        .unwrap();
        // In the first calls nearly all lanes are extremes, so that neighbours overflow together.
        let extremes = [-1, 1 << (narrow - 1), (1 << (narrow - 1)) - 1].map(|number| int(lane, number)).to_vec();
        for choices in [extremes.clone(), extremes, edges(lane), edges(lane)] {
            let mut pick = |_| if dice.one_in(4) { int(lane, dice.roll().into()) } else { dice.pick(&choices) };
            calls.push(Call::new(format!("f{index}"), vec![vector(given, &mut pick), vector(given, &mut pick)]));
        }
    }
    Program::new(format!("seed {seed}"), text, calls)
}

fn run(target: &str) {
    let programs: Vec<_> = seeds(0..6).into_iter().map(program).collect();
    let without_avx2 = (target == SANDY_BRIDGE.target).then_some(Variant { board: &SANDY_BRIDGE, is_cramped: false });
    report(&programs, &compare(&programs, &[&Variant::all(target), without_avx2.as_slice()].concat()));
}

on_each_target!(run; x86_64 "needs gcc", aarch64 "needs aarch64-linux-gnu-gcc and qemu-user");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");
