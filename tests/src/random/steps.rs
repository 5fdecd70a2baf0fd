//! Spells a block's steps: expressions, accesses and calls.
//!
//! Each keeps clear of what the IR leaves unspecified: divisors are made safe, shifts are cut to the width, addresses
//! stay inside an area, and a NaN becomes zero before its bits can matter. Operands are often made on the spot, since
//! that is what selection folds.

use super::flow::Callee;
use super::{Dice, mix};
use crate::values::{edges, float, int, literal, vector};
use tablature_lower::ir::Type;

/// A value that may be used.
#[derive(Clone)]
pub(super) struct Named {
    pub name: String,
    pub ty: Type,
    /// Picks go by this and not by position, so that they last when other values go.
    pub id: u64,
}

pub(super) struct Steps<'a> {
    pub text: String,
    pub known: Vec<Named>,
    /// Pointers to areas of memory.
    pub areas: Vec<String>,
    pub has_local: bool,
    pub dice: Dice,
    types: &'a [Type],
    pointer: Type,
    callees: &'a [Callee],
    count: usize,
    depth: usize,
}

/// The few types that a program computes with, so that its values feed each other.
pub(super) fn palette(dice: &mut Dice, pointer: Type) -> Vec<Type> {
    use Type as T;
    let odd = |bits| Type::int(bits).unwrap();
    let lanes = |lane, lanes| Type::vector(lane, lanes).unwrap();
    // The run-time libraries of 32-bit targets have no `f128`.
    let widest = if pointer == T::I64 { T::F128 } else { T::F64 };
    let extras = match dice.below(11) {
        0..3 => vec![T::I32, T::I64],
        3..5 => vec![T::I1, T::I8, T::I8, T::I16, T::I16, T::I64],
        5 => vec![T::I64, T::I128, odd(3), odd(12), odd(24), odd(40), odd(65), odd(136)],
        6 | 7 => vec![T::F32, T::F64, T::F32, T::F64, T::I64, T::I8],
        8 => vec![T::I8X16, T::I16X8, T::I32X4, T::I64X2, T::F32X4, T::F64X2, T::I16X4, T::F32, T::I32X8, T::F64X4],
        9 => {
            let shapes = [(odd(24), 4), (odd(12), 2), (T::I8, 17), (T::I16, 1), (T::I64, 3), (T::I128, 2), (T::F32, 5)];
            shapes.map(|(lane, count)| lanes(lane, count)).to_vec()
        }
        _ => vec![T::F16, widest, T::F64, T::I8X8, T::F32X2, lanes(T::I8, 4), lanes(T::I32, 3), lanes(T::I16, 16)],
    };
    [T::I32].into_iter().chain((0..=dice.below(3)).map(|_| dice.pick(&extras))).collect()
}

fn truth_of(ty: Type) -> Type {
    ty.with_lane(Type::I1).unwrap()
}

impl<'a> Steps<'a> {
    pub fn new(types: &'a [Type], pointer: Type, callees: &'a [Callee]) -> Steps<'a> {
        let (text, known, areas) = (String::new(), Vec::new(), vec!["@memory".into()]);
        Steps { text, known, areas, has_local: false, dice: Dice(0), types, pointer, callees, count: 0, depth: 0 }
    }

    pub fn begin(&mut self, seed: u64) {
        self.dice = Dice(seed);
    }

    pub fn line(&mut self, lines: &str) {
        self.text.extend(lines.lines().flat_map(|line| ["    ", line, "\n"]));
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("%v{}", self.count)
    }

    fn learn(&mut self, name: &str, ty: Type) -> Named {
        self.known.push(Named { name: name.into(), ty, id: self.dice.roll() });
        self.known[self.known.len() - 1].clone()
    }

    /// An instruction whose result later steps may use, unless it is an address.
    pub fn emit(&mut self, ty: Type, operation: String) -> String {
        let name = self.fresh();
        self.line(&format!("{name} = {operation}"));
        if ty != Type::PTR && (self.depth == 0 || self.dice.one_in(4)) {
            self.learn(&name, ty);
        }
        name
    }

    pub fn phi(&mut self) -> Named {
        let (name, ty) = (self.fresh(), self.dice.pick(self.types));
        self.learn(&name, ty)
    }

    pub fn existing(&mut self, ty: Type) -> Option<String> {
        let (key, is_recent) = (self.dice.roll(), self.dice.one_in(2));
        let alike = self.known.iter().rev().filter(|it| it.ty == ty).take(if is_recent { 2 } else { usize::MAX });
        alike.max_by_key(|it| mix(it.id ^ key)).map(|it| it.name.clone())
    }

    fn splat(&self, ty: Type, number: i128) -> String {
        literal(&vector(ty, |_| int(ty.lane(), number)))
    }

    pub fn constant(&mut self, ty: Type) -> String {
        let (dice, lane) = (&mut self.dice, ty.lane());
        let (is_uniform, seed) = (dice.one_in(2), dice.roll());
        literal(&vector(ty, |index| {
            let mut dice = Dice(seed + if is_uniform { 0 } else { index.into() });
            let (shift, length) = (dice.below(lane.bits().min(100) as usize), 1 + dice.below(24));
            match dice.below(8) {
                0 => dice.pick(&edges(lane)),
                _ if lane.is_float() => {
                    float(lane, dice.one_in(3), dice.below(9) as i32 - 3, dice.roll() << (64 - length))
                }
                1 => int(lane, 1 << shift),
                2 => int(lane, ((1 << length) - 1) << (shift * dice.below(2))),
                3 => int(lane, !(((1 << length) - 1) << shift)),
                4 => int(lane, i128::from(dice.roll() as i64) >> shift.min(60)),
                5 => int(lane, (1 << (length % 17)) * dice.pick(&[1, -1]) + dice.pick(&[-1, 0, 1])),
                _ => int(lane, dice.below(40) as i128 - 8),
            }
        }))
    }

    /// A value that is no constant.
    pub fn value(&mut self, ty: Type) -> String {
        let is_made = self.depth < 3 && self.dice.one_in(2 + self.depth);
        if let Some(name) = self.existing(ty).filter(|_| !is_made) {
            return name;
        }
        self.depth += 1;
        let name = if self.depth > 3 { self.load(ty) } else { self.expression(ty) };
        self.depth -= 1;
        name
    }

    fn operand(&mut self, ty: Type) -> String {
        if self.dice.one_in(3) { self.constant(ty) } else { self.value(ty) }
    }

    pub fn step(&mut self, seed: u64) {
        self.begin(seed);
        let ty = self.dice.pick(self.types);
        match self.dice.below(26) {
            0..3 => self.observe_any(),
            3..6 => self.store(ty),
            6 => self.modify(),
            7 if self.callees.is_empty() || self.dice.one_in(2) => self.line("call @clobber()"),
            7 => {
                let area = self.dice.pick(&self.areas);
                self.call(&area);
            }
            8 if self.dice.one_in(3) => self.block_operation(),
            8 => drop(self.condition()),
            9 if self.dice.one_in(2) => self.walk(),
            9 => self.exchange(),
            _ => drop(self.expression(ty)),
        }
    }

    pub fn call(&mut self, area: &str) -> Vec<Named> {
        let callee = &self.callees[self.dice.below(self.callees.len())];
        self.call_of(callee, area, "")
    }

    /// The results of a tail call, at times, if some callee has results of these types.
    pub fn tail_call(&mut self, results: &[Type]) -> Option<Vec<String>> {
        let callee = self.callees.iter().find(|callee| callee.results == results).filter(|_| self.dice.one_in(2))?;
        Some(self.call_of(callee, "%area", "tail ").into_iter().map(|result| result.name).collect())
    }

    fn call_of(&mut self, callee: &Callee, area: &str, flag: &str) -> Vec<Named> {
        let code = match self.dice.one_in(4) {
            true => self.emit(Type::PTR, format!("load.ptr @address.{}", callee.name)),
            false => format!("@{}", callee.name),
        };
        let args = callee.params.iter().map(|&(ty, passing)| match self.operand(ty) {
            name if name.starts_with('%') => format!(", {name} {passing}"),
            constant => format!(", {ty} {constant} {passing}"),
        });
        let args: String = args.collect();
        let names: Vec<String> = callee.results.iter().map(|_| self.fresh()).collect();
        let types: Vec<String> = callee.results.iter().map(Type::to_string).collect();
        self.line(&format!("{} = call {flag}{code}({area}{args}) -> {}", names.join(", "), types.join(", ")));
        names.iter().zip(&callee.results).map(|(name, &ty)| self.learn(name, ty)).collect()
    }

    /// Mixes a value into `@hash`.
    pub fn observe(&mut self, value: &Named) {
        self.depth += 4;
        let (mut ty, mut name) = (Type::int(value.ty.bits()).unwrap(), self.settled(value.ty, value.name.clone()));
        if ty != value.ty {
            name = self.emit(ty, format!("bitcast.{ty} {name}"));
        }
        while ty.bits() > 32 {
            let half = Type::int((ty.bits().next_power_of_two() / 2).max(32)).unwrap();
            let high = self.emit(ty, format!("lshr {name}, {}", half.bits()));
            let [high, low] = [high, name].map(|part| self.emit(half, format!("trunc.{half} {part}")));
            (ty, name) = (half, self.emit(half, format!("sub {low}, {high}")));
        }
        let name = self.resize(name, ty, Type::I32);
        let [old, turned, new] = [(); 3].map(|()| self.fresh());
        self.line(&format!(
            "{old} = load.i32 @hash\n{turned} = rotl {old}, 5\n{new} = add {turned}, {name}\nstore {new}, @hash"
        ));
        self.depth -= 4;
    }

    pub fn observe_any(&mut self) {
        let key = self.dice.roll();
        if let Some(value) = self.known.iter().max_by_key(|it| mix(it.id ^ key)).cloned() {
            self.observe(&value);
        }
    }

    /// The value, with zero in the place of a NaN.
    fn settled(&mut self, ty: Type, name: String) -> String {
        if !ty.lane().is_float() {
            return name;
        }
        let is_number = self.emit(truth_of(ty), format!("fcmp ord {name}, {name}"));
        self.emit(ty, format!("select {is_number}, {name}, {}", self.splat(ty, 0)))
    }

    fn resize(&mut self, name: String, from: Type, to: Type) -> String {
        let cast = match from.lane_bits().cmp(&to.lane_bits()) {
            std::cmp::Ordering::Equal => return name,
            std::cmp::Ordering::Less => self.dice.word("zext sext"),
            std::cmp::Ordering::Greater => "trunc",
        };
        self.emit(to, format!("{cast}.{to} {name}"))
    }

    /// An address with room for `size` bytes, and the words that state its alignment.
    fn address(&mut self, size: usize) -> (String, String) {
        let align = if self.dice.one_in(8) { 1 } else { size.next_power_of_two().min(16) };
        let (mut base, mut offset) = (self.dice.pick(&self.areas), (self.dice.below(96) / align * align) as i64);
        if self.depth < 3 && self.dice.one_in(3) {
            let ty = self.dice.pick(&[Type::I8, Type::I32, self.pointer]);
            let number = self.value(ty);
            let index = self.emit(ty, format!("and {number}, 7"));
            let mut index = self.resize(index, ty, self.pointer);
            if align > 1 {
                index = self.emit(self.pointer, format!("shl {index}, {}", align.ilog2()));
            }
            base = self.emit(Type::PTR, format!("ptradd {base}, {index}"));
        } else if self.dice.one_in(6) {
            let detour = self.dice.pick(&[-256, 264, -4096, 4000, -40_000, 1 << 20]);
            let detour = if self.pointer == Type::I16 { detour % 32_000 } else { detour };
            base = self.emit(Type::PTR, format!("ptradd {base}, iptr {detour}"));
            offset -= detour;
        }
        let address = match base.starts_with('%') {
            _ if offset == 0 => base,
            true => self.emit(Type::PTR, format!("ptradd {base}, iptr {offset}")),
            false => format!("{base}+{offset}"),
        };
        (address, format!("align {align}{}", if self.dice.one_in(12) { " volatile" } else { "" }))
    }

    /// The type that stands for `ty` in memory, where every bit must be specified.
    fn stored(ty: Type) -> Type {
        if ty.is_int() { Type::int(ty.bits().next_multiple_of(8)).unwrap() } else { ty }
    }

    fn load(&mut self, ty: Type) -> String {
        if ty.lane() == Type::I1 && ty.is_vector() {
            let constant = self.constant(ty);
            return self.emit(ty, format!("copy.{ty} {constant}"));
        }
        let stored = Steps::stored(ty);
        let (address, mem) = self.address(stored.bits() as usize / 8);
        let name = self.fresh();
        self.line(&format!("{name} = load.{stored} {address}, {mem}"));
        if self.dice.one_in(8) && self.depth < 3 {
            self.store(Type::I32);
        }
        if ty.is_int() && self.depth == 0 {
            self.learn(&name, stored);
        }
        // A signalling NaN would leave much unspecified.
        let name = self.settled(stored, name);
        self.resize(name, stored, ty)
    }

    fn store(&mut self, ty: Type) {
        self.depth += 1;
        let stored = Steps::stored(ty);
        let value = match self.dice.one_in(5) {
            true => self.constant(stored),
            false => {
                let value = self.value(ty);
                let value = self.settled(ty, value);
                self.resize(value, ty, stored)
            }
        };
        let (address, mem) = self.address(stored.bits() as usize / 8);
        self.line(&format!("store.{stored} {value}, {address}, {mem}"));
        self.depth -= 1;
    }

    /// Changes an integer in memory.
    fn modify(&mut self) {
        let ty = self.dice.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
        let (operand, operation) = (self.operand(ty), self.dice.word("add sub and or xor"));
        let (address, mem) = self.address(ty.bits() as usize / 8);
        if mem == "align 4" && ty == Type::I32 && self.dice.one_in(2) {
            self.emit(ty, format!("atomicrmw.{ty} {operation} {address}, {operand}, seqcst"));
            return;
        }
        self.depth += 1;
        let old = self.emit(ty, format!("load.{ty} {address}, {mem}"));
        let new = self.emit(ty, format!("{operation} {old}, {operand}"));
        self.line(&format!("store {new}, {address}, {mem}"));
        self.depth -= 1;
    }

    /// Compares and swaps, with an expected value that is right half of the time.
    fn exchange(&mut self) {
        let ty = self.dice.pick(&[Type::I8, Type::I16, Type::I32]);
        let (area, offset) = (self.dice.pick(&self.areas), self.dice.below(24) * ty.bits() as usize / 8);
        let place = self.emit(Type::PTR, format!("ptradd {area}, iptr {offset}"));
        let expected = if self.dice.one_in(2) { self.emit(ty, format!("load.{ty} {place}")) } else { self.operand(ty) };
        let (new, old, is_done) = (self.operand(ty), self.fresh(), self.fresh());
        self.line(&format!("{old}, {is_done} = cmpxchg.{ty} {place}, {expected}, {new}, seqcst"));
        self.learn(&old, ty);
        self.learn(&is_done, Type::I1);
    }

    /// Neighbouring accesses, by a pointer that moves or by offsets from one: what indexed and paired forms are for.
    fn walk(&mut self) {
        let ty = self.dice.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
        let (area, stride) = (self.dice.pick(&self.areas), i64::from(ty.bits() / 8) * self.dice.pick(&[1, 1, -1, 2]));
        let (mut base, moves) = (self.emit(Type::PTR, format!("ptradd {area}, iptr 96")), self.dice.one_in(2));
        let stores = self.dice.pick(&[1, 2, usize::MAX]);
        for turn in 1..=2 + self.dice.below(3) as i64 {
            let next =
                self.emit(Type::PTR, format!("ptradd {base}, iptr {}", if moves { stride } else { turn * stride }));
            let place = if self.dice.one_in(3) { &base } else { &next };
            if self.dice.one_in(stores) {
                let value = self.existing(ty).unwrap_or_else(|| self.constant(ty));
                self.line(&format!("store.{ty} {value}, {place}"));
            } else {
                self.emit(ty, format!("load.{ty} {place}"));
            }
            if moves {
                base = next;
            }
        }
    }

    /// The index of a lane, which may be known only at run time.
    fn lane_index(&mut self, ty: Type) -> String {
        if !self.dice.one_in(4) {
            // An index is unsigned, so the narrowest type that holds it has its top bit set.
            let lane = self.dice.below(ty.lanes() as usize);
            return format!("i{} {lane}", self.dice.pick(&[lane.max(1).ilog2() + 1, 8, 32, 32, 64]));
        }
        let number = self.value(Type::I32);
        self.emit(Type::I32, format!("urem {number}, {}", ty.lanes()))
    }

    fn block_operation(&mut self) {
        let (to, length) = (self.address(1).0, self.dice.below(33));
        let line = match self.dice.below(3) {
            0 => format!("memset {to}, {}", self.operand(Type::I8)),
            1 => format!("memmove {to}, {}", self.address(1).0),
            _ => format!("memcopy {to}, @initial+{}", self.dice.below(64)),
        };
        self.line(&format!("{line}, iptr {length}, align 1"));
    }

    pub fn condition(&mut self) -> String {
        match self.existing(Type::I1).filter(|_| self.dice.one_in(4)) {
            Some(name) => name,
            None => {
                let scalars: Vec<Type> = self.types.iter().map(|ty| ty.lane()).collect();
                let ty = self.dice.pick(&scalars);
                self.compare(ty)
            }
        }
    }

    fn compare(&mut self, ty: Type) -> String {
        self.depth += 1;
        let (a, b) = (self.value(ty), if self.dice.one_in(4) { self.splat(ty, 0) } else { self.operand(ty) });
        self.depth -= 1;
        let test = match ty.lane().is_float() {
            true => format!("fcmp {}", self.dice.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une")),
            false => format!("icmp {}", self.dice.word("eq ne slt sge sgt sle ult uge ugt ule")),
        };
        self.emit(truth_of(ty), format!("{test} {a}, {b}"))
    }

    fn expression(&mut self, ty: Type) -> String {
        match self.dice.below(16) {
            0 | 1 => self.load(ty),
            2 | 3 => self.convert(ty),
            4 => {
                let condition =
                    if ty.is_vector() && !self.dice.one_in(4) { self.compare(ty) } else { self.condition() };
                let (a, b) = (self.operand(ty), self.operand(ty));
                self.emit(ty, format!("select.{ty} {condition}, {a}, {b}"))
            }
            5..8 if ty.is_vector() => self.lanes(ty),
            5..12 if ty == Type::I1 => self.condition(),
            _ if ty.lane().is_float() => self.float(ty),
            _ => self.integer(ty),
        }
    }

    fn convert(&mut self, ty: Type) -> String {
        let other = self.dice.pick(self.types);
        if other.is_vector() && !ty.is_vector() && other.lane() == ty {
            let (source, index) = (self.value(other), self.lane_index(other));
            let reduction = self.dice.word("add mul and or xor smin smax umin umax");
            return match ty.is_int() && self.dice.one_in(3) {
                true => self.emit(ty, format!("reduce{reduction} {source}")),
                false => self.emit(ty, format!("extractelement {source}, {index}")),
            };
        }
        if other != ty && other.bits() == ty.bits() && self.dice.one_in(2) {
            let source = self.value(other);
            let source = self.settled(other, source);
            let cast = self.fresh();
            self.line(&format!("{cast} = bitcast.{ty} {source}"));
            return self.settled(ty, cast);
        }
        let lane = if other.lane() == ty.lane() {
            self.dice.pick(&[Type::I1, Type::I8, Type::I16, Type::I64])
        } else {
            other.lane()
        };
        let from =
            ty.with_lane(if ty.is_vector() && lane.bits() * ty.lanes() > 256 { Type::I8 } else { lane }).unwrap();
        let source = match from.lane() {
            Type::I1 if ty.is_vector() => self.compare(ty),
            Type::I1 => self.condition(),
            _ => self.value(from),
        };
        let cast = match (from.lane().is_float(), ty.lane().is_float()) {
            (false, false) => return self.resize(source, from, ty),
            (false, true) => self.dice.word("sitofp uitofp"),
            (true, false) => self.dice.word("fptosisat fptouisat"),
            (true, true) if from.bits() < ty.bits() => "fpext",
            (true, true) => "fptrunc",
        };
        self.emit(ty, format!("{cast}.{ty} {source}"))
    }

    fn lanes(&mut self, ty: Type) -> String {
        let count = ty.lanes() as usize;
        let operation = match self.dice.below(4) {
            0 => format!("splat.{ty} {}", self.value(ty.lane())),
            1 => {
                format!("insertelement {}, {}, {}", self.value(ty), self.operand(ty.lane()), self.lane_index(ty))
            }
            _ => {
                let (start, stride, noise) =
                    (self.dice.below(count), self.dice.below(3), self.dice.pick(&[1, 1, 2 * count]));
                let mask =
                    (0..count).map(|at| ((start + at * stride + self.dice.below(noise)) % (2 * count)).to_string());
                let mask = mask.collect::<Vec<_>>().join(", ");
                format!("shufflevector.{ty} {}, {}, [{mask}]", self.value(ty), self.value(ty))
            }
        };
        self.emit(ty, operation)
    }

    fn float(&mut self, ty: Type) -> String {
        let a = self.value(ty);
        let operation = match self.dice.below(12) {
            // Picolibc's `trunc` spoils some large doubles on 32-bit Arm.
            0 if self.dice.one_in(4) && (self.pointer == Type::I64 || ty.lane() != Type::F64) => format!("ftrunc {a}"),
            0 | 1 => format!("{} {a}", self.dice.word("fneg fabs fneg fabs fsqrt ffloor fceil")),
            2 => format!("{} {a}, {}", self.dice.word("fminimum fmaximum"), self.operand(ty)),
            3 => {
                let sign = self.value(ty);
                format!("fcopysign {a}, {}", self.settled(ty, sign))
            }
            4 => format!("{}.{ty} {}, {a}", self.dice.word("fsub fdiv"), self.constant(ty)),
            _ => format!("{} {a}, {}", self.dice.word("fadd fadd fsub fmul fmul fdiv"), self.operand(ty)),
        };
        self.emit(ty, operation)
    }

    fn integer(&mut self, ty: Type) -> String {
        let (a, width) = (self.value(ty), ty.lane_bits() as usize);
        let operation = match self.dice.below(24) {
            0..5 if width > 1 => {
                let shift = self.dice.word("shl shl lshr lshr ashr ashr rotl rotr");
                let amount = if self.dice.one_in(4) {
                    let number = self.value(ty);
                    self.emit(ty, format!("and {number}, {}", self.splat(ty, (1 << width.ilog2()) - 1)))
                } else {
                    let amount = if self.dice.one_in(3) { 1 + self.dice.below(3) } else { self.dice.below(width) };
                    self.splat(ty, (amount % width) as i128)
                };
                format!("{shift} {a}, {amount}")
            }
            5 if width >= 8 => {
                let divisor = if self.dice.one_in(2) {
                    let number = self.value(ty);
                    let number = self.emit(ty, format!("and {number}, {}", self.splat(ty, -3)));
                    self.emit(ty, format!("or {number}, {}", self.splat(ty, 1)))
                } else {
                    let divisor = self.dice.pick(&[2, 3, 4, 7, 10, 16, 60, -2, -5, -8, 1_000_003]);
                    self.splat(ty, divisor)
                };
                format!("{} {a}, {divisor}", self.dice.word("sdiv udiv srem urem"))
            }
            6 if width.is_multiple_of(16) => {
                format!("{} {a}", self.dice.word("abs ctlz cttz ctpop bswap bitreverse freeze copy"))
            }
            7 if !ty.is_vector() => {
                let (b, opcode) = (self.operand(ty), self.dice.word("uaddo saddo usubo ssubo umulo smulo"));
                let (result, carry) = (self.fresh(), self.fresh());
                self.line(&format!("{result}, {carry} = {opcode} {a}, {b}"));
                self.learn(&carry, Type::I1);
                return self.learn(&result, ty).name;
            }
            8 => format!(
                "{} {a}, {}",
                self.dice.word("smin smax umin umax uaddsat saddsat usubsat ssubsat umulh smulh"),
                self.operand(ty)
            ),
            9 if self.dice.one_in(2) => {
                format!("{} {a}, {}, {}", self.dice.word("fshl fshr"), self.value(ty), self.operand(ty))
            }
            9 => format!("xor {a}, {}", self.splat(ty, -1)),
            10 => format!("sub.{ty} {}, {a}", if self.dice.one_in(2) { self.splat(ty, 0) } else { self.constant(ty) }),
            // The operands are cut so that the promise holds.
            11 if (8..=64).contains(&width) => {
                let (b, low) = (self.value(ty), (1 << (1 + self.dice.below(width - 3))) - 1);
                let a = self.emit(ty, format!("and {a}, {}", self.splat(ty, low)));
                let b = self.emit(ty, format!("and {b}, {}", self.splat(ty, ((1 << (width - 2)) - 1) & !low)));
                format!("{} {a}, {b}", self.dice.pick(&["or disjoint", "add nuw nsw", "sub nsw"]))
            }
            12 if width > 1 && !ty.is_vector() && self.dice.one_in(3) => {
                format!("{} {a}, {} -> {ty}", self.dice.word("scmp ucmp"), self.operand(ty))
            }
            _ => format!("{} {a}, {}", self.dice.word("add add add sub sub mul and and or xor xor"), self.operand(ty)),
        };
        self.emit(ty, operation)
    }
}
