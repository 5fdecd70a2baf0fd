//! Random C signatures, classified for the builder and held against GCC's.
//!
//! For each, we build a relay. GCC calls it, and it passes its arguments on to GCC behind two more, so that a mistake on
//! the way in is not undone on the way out. It does so twice, and returns the first result.

use std::fmt::Write;
use tablature_lower::abi::{CAbi, CSignature, CType, Error};
use tablature_lower::ir::{Builder, Module, SymbolKind, Type, text};
use tablature_tests::{Board, Dice, SANDY_BRIDGE, Scratch, Syntax, Unit, Variant, on_each_target, seeds_of};

/// A type, with its name in C and the path to each scalar in it.
#[derive(Clone)]
struct Shape {
    ty: CType,
    name: String,
    leaves: Vec<String>,
}

struct Writer {
    abi: CAbi,
    pointer: Type,
    long_double: Type,
    has_wide_vectors: bool,
    has_short_vectors: bool,
    dice: Dice,
    c: String,
}

impl Writer {
    fn scalar(&mut self, is_float: bool) -> Shape {
        let c = self.abi;
        let scalars = [
            ("float", c.scalar(Type::F32)),
            ("double", c.scalar(Type::F64)),
            ("signed char", c.signed(Type::I8)),
            ("unsigned short", c.unsigned(Type::I16)),
            ("int", c.signed(Type::I32)),
            ("long long", c.signed(Type::I64)),
            ("void *", c.scalar(Type::PTR)),
            ("floats", c.scalar(Type::F32X4)),
            ("pair", c.scalar(Type::I32X2)),
            ("bytes", c.scalar(Type::I8X8)),
            ("long double", c.scalar(self.long_double)),
            ("__int128", c.signed(Type::I128)),
        ];
        let (name, ty) = match self.dice.below(if is_float { 4 } else { 3 }) {
            0 if self.has_wide_vectors && self.dice.one_in(2) => ("wide", c.scalar(Type::F32X8)),
            0 if is_float => scalars[7 + self.dice.below(3)],
            _ if is_float => scalars[self.dice.below(2)],
            0 => scalars[self.dice.below(if self.pointer == Type::I64 { scalars.len() } else { 10 })],
            _ => scalars[self.dice.below(7)],
        };
        let is_lacking = !self.has_short_vectors && matches!(name, "pair" | "bytes");
        let (name, ty) = if is_lacking { scalars[10] } else { (name, ty) };
        Shape { ty, name: name.into(), leaves: vec![String::new()] }
    }

    fn shape(&mut self, depth: usize, is_float: bool) -> Shape {
        if depth > 1 || !self.dice.one_in(2 + 2 * depth) {
            return self.scalar(is_float);
        }
        let (is_union, is_float) = (self.dice.one_in(5), is_float || self.dice.one_in(3));
        let (mut members, mut fields, mut leaves) = (Vec::new(), String::new(), Vec::new());
        for at in 0..1 + self.dice.below(3) {
            let (member, count) = (self.shape(depth + 1, is_float), self.dice.pick(&[1, 1, 1, 1, 1, 1, 2, 3, 9]));
            members.push(self.abi.array(member.ty, count));
            write!(fields, "{} m{at}[{count}]; ", member.name).unwrap();
            leaves.extend(
                [0, count - 1].iter().flat_map(|i| member.leaves.iter().map(move |it| format!(".m{at}[{i}]{it}"))),
            );
        }
        let ty = if is_union { self.abi.union(&members) } else { self.abi.structure(&members) };
        let name = format!("{} t{}", if is_union { "union" } else { "struct" }, self.c.len());
        writeln!(self.c, "{name} {{ {fields}}}; _Static_assert(sizeof({name}) == {}, \"size\");", ty.size()).unwrap();
        leaves.dedup();
        Shape { ty, name, leaves }
    }

    /// Writes the C of one signature, and gives the relay's text.
    fn case(&mut self, seed: u64, module: &mut Module) -> String {
        self.dice = Dice(seed);
        let result = self.shape(0, false);
        // Many floats leave no register for the last.
        let (count, is_float) = self.dice.pick(&[(1, false), (2, false), (4, false), (9, false), (12, true)]);
        let params: Vec<_> = (0..count).map(|_| self.shape(0, is_float)).collect();
        // GCC crashes on a `va_arg` of some aggregates that hold one wide vector.
        let crashes = |it: &Shape| self.has_wide_vectors && it.ty.size() == 32 && it.name != "wide";
        let is_variadic = self.dice.one_in(4) && !params.iter().any(crashes);
        let [mut globals, mut fill, mut declared, mut taken, mut checks, mut passed] = [const { String::new() }; 6];
        let check = |shape: &Shape, got: &str, given: &str| -> String {
            shape.leaves.iter().map(|leaf| format!("SAME({got}{leaf}, {given}{leaf}) ")).collect()
        };
        for (at, param @ Shape { name, .. }) in params.iter().enumerate() {
            let (given, got) = (format!("g{seed}_{at}"), format!("a{at}"));
            let promoted = match name.as_str() {
                "float" => "double",
                "signed char" | "unsigned short" => "int",
                _ => name,
            };
            globals += &format!("static {name} {given}; ");
            fill += &format!("FILL({given}) ");
            declared += &format!(", {name} {got}");
            taken += &format!("{name} {got} = va_arg(list, {promoted}); ");
            passed += &format!(", {given}");
            checks += &check(param, &got, &given);
        }
        let (rest, taken) = if is_variadic {
            (", ...", format!("va_list list; va_start(list, x); {taken}"))
        } else {
            (&*declared, String::new())
        };
        let (name, returned) = (&result.name, check(&result, "r", &format!("r{seed}[0]")));
        writeln!(
            self.c,
            "{globals} static {name} r{seed}[2]; {name} relay{seed}({});\n\
             {name} callee{seed}(int turn, double x{rest}) {{ {taken} {checks} return r{seed}[turn]; }}\n\
             void caller{seed}(void) {{ {fill} FILL(r{seed}) {name} r = relay{seed}({}); {returned} }}",
            &declared[2..],
            &passed[2..]
        )
        .unwrap();

        let (c, types): (_, Vec<_>) = (self.abi, params.iter().map(|param| param.ty).collect());
        let leading = [c.signed(Type::I32), c.scalar(Type::F64)];
        let own = CSignature::new(&c, &types, Some(result.ty)).unwrap();
        let theirs = match is_variadic {
            true => CSignature::variadic(&c, &leading, &types, Some(result.ty)),
            false => CSignature::new(&c, &[&leading, &types[..]].concat(), Some(result.ty)),
        };
        let [relay, callee] =
            ["relay", "callee"].map(|it| module.declare(format!("{it}{seed}"), SymbolKind::Function).unwrap());
        let mut b = Builder::new(self.pointer);
        let arguments = own.start(&mut b, relay).unwrap();
        let [first, _] = [0, 1].map(|turn| {
            let values = [&[b.int(Type::I32, turn), b.float(Type::F64, 1.0)], arguments.params()].concat();
            theirs.as_ref().unwrap().call(&mut b, callee, &values).unwrap()
        });
        own.ret(&mut b, &arguments, first);
        text::function(module, b.finish().unwrap()).to_string().replacen(" {", " nounwind {", 1)
    }
}

/// No float that `FILL` makes is a NaN. Only the first ten bytes of a `long double` are sure to be kept.
const PRELUDE: &str = r#"#include <stdarg.h>
#include <stdio.h>
#include <string.h>
static unsigned state;
static void fill(unsigned char *to, unsigned size) { while (size--) *to++ = 0x81 + (state += 37) % 61; }
#define FILL(place) fill((unsigned char *)&place, sizeof place);
#define SAME(got, given) if (memcmp(&got, &given, _Generic(got, long double: sizeof got > 8 ? 10 : 8, default: sizeof got))) \
    printf("%s: %s\n", __func__, #got);
typedef float floats __attribute__((vector_size(16)));
typedef float wide __attribute__((vector_size(32)));
typedef int pair __attribute__((vector_size(8)));
typedef char bytes __attribute__((vector_size(8)));
"#;

fn run(target: &str) {
    for (index, board) in
        (0..).zip(Board::of(target).chain([&SANDY_BRIDGE].into_iter().filter(|it| it.target == target)))
    {
        let (machine, seeds) = (board.machine(), seeds_of(target, index * 80..index * 80 + 80));
        let long_double = if machine.platform.data_layout.contains("f80") { Type::F80 } else { Type::F128 };
        let mut writer = Writer {
            abi: machine.c_abi().unwrap(),
            pointer: machine.pointer(),
            long_double,
            has_wide_vectors: machine.has_feature("avx-abi"),
            has_short_vectors: target != "i686",
            dice: Dice(0),
            c: PRELUDE.into(),
        };
        let mut module = Module::new();
        let relays: String = seeds.iter().map(|&seed| writer.case(seed, &mut module)).collect();
        let calls: String = seeds.iter().map(|seed| format!("caller{seed}(); ")).collect();
        let scratch = Scratch::default();
        let source = scratch.write("relay.c", format!("{}int main(void) {{ {calls}puts(\"done\"); }}\n", writer.c));
        let unit = Unit::read(Syntax::Tir, &format!("{}{relays}", text::header(&module)), machine.platform).unwrap();
        let ours = scratch.write("relay.o", unit.compile(Variant { board, is_cramped: false }).unwrap());
        board.link(["-O0".into(), source, ours], &scratch.path("relay")).unwrap();
        let output = board.run(&scratch.path("relay"), 60);
        assert_eq!(String::from_utf8_lossy(&output.stdout), "done\n", "{}: {}", board.name, output.status);
    }
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
on_each_target!(run; i686 "needs i686-linux-gnu-gcc");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");

#[test]
fn what_no_convention_defines_is_refused() {
    for target in ["x86_64", "aarch64", "thumb"] {
        let c = Board::of(target).next().unwrap().machine().c_abi().unwrap();
        let error = |ty| CSignature::new(&c, &[c.structure(&[c.scalar(Type::PTR), ty])], None).err();
        let vector = |lane, lanes| Type::vector(lane, lanes).unwrap();
        for ty in [vector(Type::F32, 8), vector(Type::F32, 3), vector(Type::I8, 4), Type::F64X1, Type::int(24).unwrap()]
        {
            assert_eq!(error(c.scalar(ty)), Some(Error::UndefinedType), "{target} {ty}");
        }
        assert_eq!(error(c.scalar(Type::F80)).is_none(), target == "x86_64");
        assert_eq!(error(c.array(c.scalar(Type::F32), 0)), Some(Error::UndefinedType));
        assert_eq!(error(c.array(c.scalar(Type::F32), 1 << 28)), Some(Error::TooLarge));
    }
}

#[test]
fn halves_make_no_homogeneous_aggregate_on_cortex_m() {
    let c = Board::of("thumb").last().unwrap().machine().c_abi().unwrap();
    let signature = CSignature::new(&c, &[c.structure(&[c.scalar(Type::F16); 2])], None).unwrap();
    assert_eq!(signature.lowered().params, [Type::I32.into()]);
}
