//! Walks the opcode table: each opcode, at each of many types that it takes, on edge values.
//!
//! An opcode that is a function of its fixed operands needs nothing here: its row says what to call it with. Others
//! have a template, or are left to the text tests. One that no program holds fails a test.

use super::proofs::is_in_share;
use std::collections::BTreeSet;
use std::fmt::Write;
use tablature_isa_macros::typing::{Bindings, TypeExpr};
use tablature_lower::ir::interpret::Datum;
use tablature_lower::ir::{FloatCond, IntCond, Opcode, RmwOp, Traits, Type};
use tablature_tests::values::{edges, from_bits, inputs, int, literal, vector};
use tablature_tests::{
    BOARDS, Board, Call, Program, SANDY_BRIDGE, Unit, Variant, compare, is_wanted, on_each_target, report,
};

fn types(target: &str) -> Vec<Type> {
    let odd = |bits| Type::int(bits).unwrap();
    let vectors = [(Type::I1, 4), (Type::I1, 16), (Type::I8, 4), (Type::I32, 3), (Type::I32, 8), (Type::F32, 8)];
    let vectors = vectors.map(|(lane, lanes)| Type::vector(lane, lanes).unwrap());
    let is_of_x86 = |ty: Type| ty == Type::F80 || ty.bits() == 256;
    let is_short = |&ty: &Type| {
        ty != Type::PTR && !vectors.contains(&ty) && (!is_of_x86(ty) || matches!(target, "x86_64" | "i686"))
    };
    let short = (1..).map_while(Type::from_index).filter(is_short);
    // A target without vector registers treats all vectors alike, and 32-bit Arm's C library has no `f128`.
    let is_typical = |ty: &Type| {
        !matches!(target, "thumb" | "thumb1" | "armv7")
            || *ty != Type::F128 && (target == "armv7" || !ty.is_vector() || ty.lanes() <= 4 && ty.bits() != 64)
    };
    short.chain([5, 24, 33, 96, 256].map(odd)).chain(vectors).filter(is_typical).collect()
}

fn is_common(ty: Type) -> bool {
    matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
}

/// The functions of one program, and their calls.
#[derive(Default)]
struct Writer {
    text: String,
    calls: Vec<Call>,
}

impl Writer {
    /// Adds a function whose body turns `%a0`, `%a1` .. into `%r0`, `%r1` ... A narrow integer comes in with stray bits
    /// above it, and goes out extended.
    fn function(&mut self, params: &[Type], results: &[Type], body: &str, most: usize) {
        let name = format!("f{}", self.calls.len());
        let is_narrow = |ty: Type| ty.is_int() && ty.bits() < 64;
        let (mut head, mut before, mut after, mut returned) = (Vec::new(), String::new(), String::new(), Vec::new());
        for (at, &ty) in params.iter().enumerate() {
            head.push(if is_narrow(ty) { format!("%w{at}: i64") } else { format!("%a{at}: {ty}") });
            before += &if is_narrow(ty) { format!("%a{at} = trunc.{ty} %w{at}\n") } else { String::new() };
        }
        for (at, &ty) in results.iter().enumerate() {
            if is_narrow(ty) {
                let cast = if (at + self.text.len()) % 3 == 2 { "sext" } else { "zext" };
                writeln!(after, "%x{at} = {cast}.i64 %r{at}").unwrap();
            }
            returned.push(if is_narrow(ty) { (format!("%x{at}"), Type::I64) } else { (format!("%r{at}"), ty) });
        }
        let (names, types): (Vec<_>, Vec<_>) = returned.into_iter().map(|(name, ty)| (name, ty.to_string())).unzip();
        let (head, names, types) = (head.join(", "), names.join(", "), types.join(", "));
        let slot = if body.contains('$') { "slot $s size 128 align 16\n" } else { "" };
        writeln!(self.text, "function @{name}({head}) -> {types} {{\n{slot}{before}{body}\n{after}return {names}\n}}")
            .unwrap();
        let soil = |arg: Datum| match is_narrow(arg.ty()) {
            true => Datum::new(Type::I64, arg.bits() | 0xa5c3_96e1_5a3c_691d << arg.ty().bits()),
            false => arg,
        };
        self.calls.extend(
            inputs(params, most).into_iter().map(|args| Call::new(&name, args.into_iter().map(soil).collect())),
        );
    }

    /// An opcode on registers, and then on constants.
    fn operation(&mut self, opcode: Opcode, ty: Type, params: &[Type], results: &[Type], words: &[String]) {
        let suffix =
            if matches!(opcode, Opcode::SCmp | Opcode::UCmp) { format!(" -> {}", results[0]) } else { String::new() };
        let line = |index: usize, word: &str, operands: &[String]| {
            let names: Vec<_> = (0..results.len()).map(|at| format!("%r{}", index * results.len() + at)).collect();
            format!("{} = {}.{ty} {word} {}{suffix}\n", names.join(", "), opcode.name(), operands.join(", "))
        };
        let registers: Vec<String> = (0..params.len()).map(|at| format!("%a{at}")).collect();
        let body: String = words.iter().enumerate().map(|(index, word)| line(index, word, &registers)).collect();
        let most = if params.iter().all(|&ty| is_common(ty)) { 200 } else { 48 };
        self.function(params, &results.repeat(words.len()), &body, if words.len() > 2 { most / 2 } else { most });
        let [first, .., last] = *params else { return };
        let width = i128::from(last.lane_bits());
        let constants =
            [(0, first, 3), (params.len() - 1, last, 1), (params.len() - 1, last, width - 1), (1, params[1], 11)];
        let body = constants.iter().enumerate().map(|(index, &(at, ty, number))| {
            let lane =
                |_| if ty.lane().is_float() { edges(ty.lane())[index * 3].clone() } else { int(ty.lane(), number) };
            let mut operands = registers.clone();
            operands[at] = format!("{ty} {}", literal(&vector(ty, lane)));
            line(index, &words[index * 3 % words.len()], &operands)
        });
        self.function(params, &results.repeat(constants.len()), &body.collect::<String>(), 32);
    }
}

/// The conditions or promises to try an opcode with.
fn words(opcode: Opcode) -> Vec<String> {
    let words: Vec<&str> = match opcode {
        Opcode::ICmp => (0..).map_while(IntCond::from_repr).map(Into::into).collect(),
        Opcode::FCmp => (0..).map_while(FloatCond::from_repr).map(Into::into).collect(),
        Opcode::SDiv | Opcode::UDiv | Opcode::AShr => vec!["", "exact"],
        Opcode::Ctlz | Opcode::Cttz | Opcode::ZExt | Opcode::UiToFp => vec!["", "nneg"],
        Opcode::Trunc => vec!["", "nuw", "nsw"],
        _ => vec![""],
    };
    words.into_iter().map(String::from).collect()
}

/// Adds the functions for an opcode whose row does not say enough. Says whether it is such an opcode.
fn template(writer: &mut Writer, opcode: Opcode, t: Type, u: Type) -> bool {
    use Opcode::*;
    let (name, size) = (opcode.name(), t.bits().div_ceil(8));
    let list = |count: u32| (0..count).map(|at| format!("%a{}", at % 3)).collect::<Vec<_>>().join(", ");
    let is_atomic = (t.is_int() || t.is_float()) && matches!(t.bits(), 8 | 16 | 32 | 64) && t != Type::F16;
    let mut add = |params: &[Type], results: &[Type], body: String| writer.function(params, results, &body, 24);
    match opcode {
        Const | FConst | WideConst if (t.is_vector() || t.bits() > 64) == (opcode == WideConst) => {
            let values = inputs(&[t], 40).into_iter().flatten().enumerate();
            let lines: Vec<_> = values.map(|(at, value)| format!("%r{at} = copy.{t} {}\n", literal(&value))).collect();
            add(&[], &vec![t; lines.len()], lines.concat());
        }
        Load => {
            for (offset, align) in [(32, 16), (3, 1)] {
                let at = format!("$s+{offset}, align {align}");
                let guards = format!("store.i8 7, $s+{}\nstore.i8 9, $s+{}\n", offset - 1, offset + size);
                let check = format!("%r1 = load.i8 $s+{}\n%r2 = load.i8 $s+{}", offset - 1, offset + size);
                add(&[t], &[t, Type::I8, Type::I8], format!("{guards}store %a0, {at}\n%r0 = load.{t} {at}\n{check}"));
            }
        }
        ZExtLoad | SExtLoad | IndexedZExtLoad | IndexedSExtLoad => {
            for bytes in [1, 2, 4, 8].into_iter().filter(|bytes| bytes * 8 < t.bits()) {
                let load = match opcode {
                    ZExtLoad | SExtLoad => format!("%r0 = {name}.{t} $s+16, narrow {bytes}"),
                    _ => format!("%r0, _ = {name}.{t} $s, iptr 16, narrow {bytes}"),
                };
                add(&[Type::int(bytes * 8).unwrap()], &[t], format!("store %a0, $s+16\n{load}"));
            }
        }
        IndexedLoad => {
            let store = "%p = indexedstore %a0, $s, iptr 32\n%q = indexedstore %a1, %p, iptr 32\n";
            let load = format!("%r0, %back = indexedload.{t} %q, iptr -32, post\n%r1 = load.{t} %back");
            add(&[t, t], &[t, t], store.to_owned() + &load);
        }
        AtomicRmw if is_atomic => {
            let operations = (0..).map_while(RmwOp::from_repr);
            for operation in operations.filter(|&it| it == RmwOp::Xchg || (it >= RmwOp::FAdd) == t.is_float()) {
                let rmw = format!("atomicrmw {} $s+8, %a1, seqcst", <&str>::from(operation));
                add(&[t, t], &[t, t], format!("store %a0, $s+8, release\n%r0 = {rmw}\n%r1 = load.{t} $s+8, acquire"));
            }
        }
        CmpXchg if is_atomic => {
            let swap = "%r0, %r1 = cmpxchg $s+8, %a1, %a0, seqcst\n%r2, %r3 = cmpxchg $s+8, %a2, %a1, monotonic";
            add(&[t, t, t], &[t, Type::I1, t, Type::I1, t], format!("store %a2, $s+8\n{swap}\n%r4 = load.{t} $s+8"));
        }
        Merge | ConcatVectors if t != u && t.bits() / u.bits() <= 8 => {
            add(&[u; 3], &[t], format!("%r0 = {name}.{t} {}", list(t.bits() / u.bits())));
        }
        BuildVector => add(&[t.lane(); 3], &[t], format!("%r0 = {name}.{t} {}", list(t.lanes()))),
        BuildVectorTrunc if u == Type::I32 => add(&[u; 3], &[t], format!("%r0 = {name}.{t} {}", list(t.lanes()))),
        Unmerge if t != u && t.bits() / u.bits() <= 8 => {
            let names: Vec<_> = (0..t.bits() / u.bits()).map(|at| format!("%r{at}")).collect();
            add(&[t], &vec![u; names.len()], format!("{} = unmerge %a0 -> {u}", names.join(", ")));
        }
        ExtractElement | InsertElement if u == Type::I32 => {
            let element = if opcode == InsertElement { "%a1, " } else { "" };
            let indices =
                ["%index".into(), "i32 0".into(), format!("i32 {}", t.lanes() / 2), format!("i32 {}", t.lanes() - 1)];
            let lines =
                indices.iter().enumerate().map(|(at, index)| format!("\n%r{at} = {name} %a0, {element}{index}"));
            let body = format!("%index = urem %a2, {}{}", t.lanes(), lines.collect::<String>());
            add(&[t, t.lane(), u], &[if opcode == InsertElement { t } else { t.lane() }; 4], body);
        }
        ShuffleVector => {
            let (n, both) = (u.lanes(), 2 * u.lanes());
            let masks: [&dyn Fn(u32) -> u32; 12] = [
                &|_| 1,
                &|at| at + 1,
                &|at| at + n / 2,
                &|at| at ^ 1,
                &|at| n - 1 + both - at % both,
                &|at| at / 2 + at % 2 * n,
                &|at| at / 2 + at % 2 * n + n / 2,
                &|at| at * 2,
                &|at| at * 2 + 1,
                &|at| (at & !1) + at % 2 * n,
                &|at| at + at % 3 % 2 * n,
                &|at| at * at * 5 + at + 3,
            ];
            let line = |(index, mask): (usize, &&dyn Fn(u32) -> u32)| {
                let lanes: Vec<_> = (0..t.lanes()).map(|at| (mask(at) % both).to_string()).collect();
                format!("%r{index} = shufflevector.{t} %a0, %a1, [{}]\n", lanes.join(", "))
            };
            add(&[u, u], &[t; 12], masks.iter().enumerate().map(line).collect());
        }
        Phi => {
            let swap = format!("%r0 = phi.{t} [top: %a0, loop: %r1]\n%r1 = phi.{t} [top: %a1, loop: %r0]\n");
            let count =
                "%n = phi.i8 [top: 0, loop: %m]\n%m = add %n, 1\n%more = icmp ult %m, 4\nbranch %more, loop, out\n";
            add(&[t, t], &[t, t], format!("jump top\ntop:\njump loop\nloop:\n{swap}{count}out:"));
        }
        VScale => add(&[], &[t], format!("%r0 = vscale.{t} {}", literal(&from_bits(t, |at| at == 1)))),
        _ => return !is_plain(opcode),
    }
    true
}

/// Whether an opcode is a function of fixed operands.
fn is_plain(opcode: Opcode) -> bool {
    let has_fields = !opcode.row().fields.is_empty() && !matches!(opcode, Opcode::ICmp | Opcode::FCmp);
    let stands_apart = opcode.traits().intersects(Traits::LOADS | Traits::STORES | Traits::ACTS | Traits::OPEN);
    let takes_addresses = matches!(opcode, Opcode::PtrAdd | Opcode::IntToPtr | Opcode::PtrToInt);
    let has_index = matches!(opcode, Opcode::ExtractElement | Opcode::InsertElement);
    opcode.values() > 0 && !(opcode.has_list() || has_fields || stands_apart || takes_addresses || has_index)
}

/// The programs whose names, such as `add.i32`, are wanted.
pub fn programs(board: &Board, is_wanted: impl Fn(&str) -> bool) -> Vec<Program> {
    let (types, pointer, mut programs) = (types(board.target), board.machine().platform.pointer, Vec::new());
    for &opcode in Opcode::ALL {
        let typing = opcode.typing();
        let members = |variable: u8, t: Option<Type>| {
            let holds =
                |&ty: &Type| typing.domain(variable).is_some_and(|it| it.contains(ty, t.unwrap_or(ty), pointer));
            types.iter().copied().filter(holds).collect::<Vec<_>>()
        };
        for t in members(0, None).into_iter().filter(|t| opcode != Opcode::BSwap || t.lane_bits().is_multiple_of(16)) {
            let (name, mut writer) = (format!("{}.{t}", opcode.name()), Writer::default());
            let mut seconds = members(1, Some(t));
            if opcode.row().variables.len() < 2 || opcode.name().starts_with("indexed") {
                seconds = vec![t];
            } else if matches!(opcode, Opcode::SCmp | Opcode::UCmp) {
                seconds.retain(|u| matches!(u.lane(), Type::I8 | Type::I32));
            }
            // The run-time library of 32-bit x86 converts its long floats only to and from 64 bits.
            let lacks =
                |float: Type, int: Type| matches!(float, Type::F80 | Type::F128) && int.is_int() && int.bits() > 64;
            seconds.retain(|&u| board.target != "i686" || opcode == Opcode::Bitcast || !lacks(t, u) && !lacks(u, t));
            for u in seconds.into_iter().filter(|_| is_wanted(&name)) {
                let mut bindings = Bindings::default();
                bindings.learn(TypeExpr::Variable(0), t);
                bindings.learn(TypeExpr::Variable(1), u);
                let resolve =
                    |exprs: &[TypeExpr]| -> Vec<Type> { exprs.iter().filter_map(|it| it.resolve(&bindings)).collect() };
                if !template(&mut writer, opcode, t, u) {
                    writer.operation(
                        opcode,
                        t,
                        &resolve(opcode.row().values),
                        &resolve(opcode.row().results),
                        &words(opcode),
                    );
                }
            }
            if !writer.calls.is_empty() {
                programs.push(Program::new(name, format!("tir 1\n{}", writer.text), writer.calls));
            }
        }
    }
    programs
}

#[test]
fn every_opcode_has_a_case() {
    let platform = BOARDS[0].machine().platform;
    let walked =
        programs(&BOARDS[0], |_| true).into_iter().map(|it| Unit::read(it.syntax, &it.text, platform).expect(&it.name));
    let files = tablature_tests::text::files();
    let written = files.iter().filter(|file| file.suits(&BOARDS[0]));
    // These four only carry an intrinsic, and each target's intrinsics have tests of their own.
    let mut missing: BTreeSet<Opcode> =
        Opcode::ALL.iter().copied().filter(|it| !it.name().starts_with("intrinsic")).collect();
    for function in walked.chain(written.map(|file| file.unit(platform))).flat_map(|unit| unit.functions) {
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            for value in function.operands(&function[inst]).chain([inst]) {
                missing.remove(&function[value].opcode);
            }
        }
    }
    assert!(missing.is_empty(), "no test runs {missing:?}");
}

fn run(target: &str) {
    let mut variants = Variant::all(target);
    variants.retain(|variant| !variant.is_cramped);
    let share = match target {
        "thumb1" => 10,
        "i686" => 20,
        _ => 1,
    };
    let programs = programs(variants[0].board, |name| is_in_share(name, share))
        .into_iter()
        .step_by(tablature_tests::stride(target));
    // Picolibc's `fma` rounds twice, so on Thumb-2 that opcode runs only on the board that has the instructions.
    let (fused, rest): (Vec<_>, Vec<_>) =
        programs.partition(|program| target.starts_with("thumb") && program.name.starts_with("fma."));
    report(&rest, &compare(&rest, &variants));
    if target == "thumb" && !fused.is_empty() {
        variants.retain(|variant| variant.board.name == "cortex-m7");
        report(&fused, &compare(&fused, &variants));
    }
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
on_each_target!(run; i686 "needs i686-linux-gnu-gcc");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");

#[test]
#[ignore = "needs gcc"]
fn x86_64_without_avx2() {
    let is_wide = |name: &str| ["i16x16", "i32x8", "f32x8"].iter().any(|ty| name.ends_with(ty)) && is_wanted(name);
    let programs = programs(&SANDY_BRIDGE, is_wide);
    report(&programs, &compare(&programs, &[Variant { board: &SANDY_BRIDGE, is_cramped: false }]));
}
