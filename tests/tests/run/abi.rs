//! Random C signatures, called both ways between our code and GCC's.
//!
//! One C file is compiled twice, by Clang and us and by GCC. Each half calls the other's functions, and checks every
//! scalar that it receives. `SEEDS=FROM..TO` in the environment picks other signatures.

use std::fmt::Write;
use tablature_lower::driver::{self, Options};
use tablature_tests::{Board, Dice, Scratch, Syntax, Unit, Variant, on_each_target, seeds, seeds_of};

#[derive(Clone)]
enum Shape {
    Scalar(&'static str),
    Array(Box<Shape>, usize),
    /// Its name and its members. Of a union, only the first is used.
    Record(String, Vec<Shape>),
}

struct Writer {
    dice: Dice,
    has_wide_types: bool,
    has_only_floats: bool,
    types: String,
    count: usize,
}

impl Writer {
    fn scalar(&mut self) -> Shape {
        let usual = [
            "_Bool",
            "signed char",
            "unsigned char",
            "short",
            "unsigned short",
            "int",
            "long long",
            "char *",
            "float",
            "double",
        ];
        Shape::Scalar(match self.dice.below(12) {
            _ if self.has_only_floats => self.dice.pick(&["float", "double"]),
            0 if self.has_wide_types => self.dice.pick(&["__int128", "long double", "floats", "pair"]),
            0..3 => self.dice.pick(&["float", "double"]),
            _ => self.dice.pick(&usual),
        })
    }

    fn shape(&mut self, depth: usize) -> Shape {
        if depth > 2 || !self.dice.one_in(3) {
            return self.scalar();
        }
        let uniform = self.dice.one_in(3).then(|| Shape::Scalar(self.dice.pick(&["float", "double"])));
        let keyword = if self.dice.one_in(6) { "union" } else { "struct" };
        let count = if keyword == "struct" && depth == 0 && self.dice.one_in(12) { 0 } else { 1 + self.dice.below(4) };
        let member = |_| match uniform.clone().unwrap_or_else(|| self.shape(depth + 1)) {
            shape if self.dice.one_in(6) => {
                Shape::Array(Box::new(shape), self.dice.pick(&[1, 2, 3, 5, if depth == 0 { 7 } else { 2 }]))
            }
            shape => shape,
        };
        let mut members: Vec<Shape> = (0..count).map(member).collect();
        self.count += 1;
        let name = format!("{keyword} t{}", self.count);
        let aligned = if self.dice.one_in(10) { self.dice.pick(&["_Alignas(16) ", "_Alignas(32) "]) } else { "" };
        let fields: String = members.iter().enumerate().map(|(at, it)| it.declare(&format!("m{at}")) + "; ").collect();
        writeln!(self.types, "{name} {{ {}{fields}}};", if count == 0 { "" } else { aligned }).unwrap();
        members.truncate(if keyword == "union" { 1 } else { count });
        Shape::Record(name, members)
    }

    /// Appends statements that fill a variable, and ones that check it.
    fn visit(&mut self, shape: &Shape, place: &str, fill: &mut String, check: &mut String) {
        match shape {
            Shape::Array(item, count) => {
                (0..*count).for_each(|at| self.visit(item, &format!("{place}[{at}]"), fill, check))
            }
            Shape::Record(_, members) => {
                members.iter().enumerate().for_each(|(at, it)| self.visit(it, &format!("{place}.m{at}"), fill, check));
            }
            Shape::Scalar("floats") => {
                self.visit(&Shape::Array(Box::new(Shape::Scalar("float")), 4), place, fill, check)
            }
            Shape::Scalar("pair") => self.visit(&Shape::Array(Box::new(Shape::Scalar("int")), 2), place, fill, check),
            Shape::Scalar(ty) => {
                let value = match *ty {
                    "float" | "double" | "long double" => format!("({ty}){}.25", self.dice.below(9999)),
                    "__int128" => format!("((__int128){} << 70 | {})", self.dice.below(9999), self.dice.below(9999)),
                    "_Bool" => self.dice.below(2).to_string(),
                    _ => format!("({ty}){:#x}", self.dice.roll()),
                };
                write!(fill, "{place} = {value}; ").unwrap();
                write!(check, "CHECK({place}, {value}) ").unwrap();
            }
        }
    }

    /// The callee and the caller of one signature.
    fn case(&mut self, seed: u64) -> String {
        self.dice = Dice(seed);
        let is_variadic = self.dice.one_in(4);
        let result = self.shape(0);
        let mut params: Vec<Shape> = (0..self.dice.pick(&[1, 2, 4, 7, 10, 18])).map(|_| self.shape(0)).collect();
        let named = if is_variadic { 1 + self.dice.below(params.len()) } else { usize::MAX };
        for param in params.iter_mut().skip(named - 1) {
            if let Shape::Scalar(
                ty @ ("_Bool" | "signed char" | "unsigned char" | "short" | "unsigned short" | "float"),
            ) = param
            {
                *ty = if *ty == "float" { "double" } else { "int" };
            }
        }
        let [mut fill, mut check, mut fill_result, mut check_result, mut list] = [const { String::new() }; 5];
        let mut declared = Vec::new();
        for (at, param) in params.iter().enumerate() {
            let declaration = param.declare(&format!("a{at}"));
            write!(fill, "{declaration}; ").unwrap();
            if at < named {
                declared.push(declaration);
            } else {
                write!(check, "{declaration} = va_arg(list, {}); ", param.declare("")).unwrap();
            }
            self.visit(param, &format!("a{at}"), &mut fill, &mut check);
        }
        if named != usize::MAX {
            declared.push("...".into());
            list = format!("va_list list; va_start(list, a{});", named - 1);
        }
        self.visit(&result, "r", &mut fill_result, &mut check_result);
        let args: Vec<String> = (0..params.len()).map(|at| format!("a{at}")).collect();
        let (result, declared, args) = (result.declare(""), declared.join(", "), args.join(", "));
        format!(
            "{result} THEIRS(callee{seed})({declared});\n\
             {result} OURS(callee{seed})({declared}) {{ {list} {check} {result} r; {fill_result} return r; }}\n\
             void OURS(caller{seed})(void) {{ {fill} {result} r = THEIRS(callee{seed})({args}); {check_result} }}\n"
        )
    }
}

impl Shape {
    fn declare(&self, name: &str) -> String {
        match self {
            Shape::Scalar(ty) => format!("{ty} {name}"),
            Shape::Record(ty, _) => format!("{ty} {name}"),
            Shape::Array(item, count) => item.declare(&format!("{name}[{count}]")),
        }
    }
}

const PRELUDE: &str = r#"#include <stdarg.h>
#include <stdio.h>
#ifdef __clang__
#define OURS(name) tablature_##name
#define THEIRS(name) gcc_##name
#else
#define OURS(name) gcc_##name
#define THEIRS(name) tablature_##name
#endif
#define CHECK(place, value) if (place != value) printf("%s: %s\n", __func__, #place);
typedef float floats __attribute__((vector_size(16)));
typedef int pair __attribute__((vector_size(8)));
"#;

fn check(variant: Variant, seeds: &[u64], has_only_floats: bool) {
    let (board, platform) = (variant.board, variant.board.machine().platform);
    let has_wide_types = platform.pointer_bytes() == 8;
    let mut writer = Writer { dice: Dice(0), has_wide_types, has_only_floats, types: String::new(), count: 0 };
    let cases: String = seeds.iter().map(|&seed| writer.case(seed)).collect();
    let calls: String = seeds
        .iter()
        .map(|seed| format!("gcc_caller{seed}(); void tablature_caller{seed}(); tablature_caller{seed}();\n"))
        .collect();
    let main = format!("#ifndef __clang__\nint main(void) {{\n{calls}puts(\"done\");\n}}\n#endif\n");
    let scratch = Scratch::default();
    let source = scratch.write("abi.c", [PRELUDE, &writer.types, &cases, &main].concat());
    let unit = Unit::read(Syntax::Llvm, &board.emit_llvm(&source, &["-O1"]), platform).unwrap();
    let ours = scratch.write("ours.o", unit.compile(variant).unwrap());
    board.link(["-O0".into(), source, ours], &scratch.path("abi")).unwrap();
    let output = board.run(&scratch.path("abi"), 60);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "done\n", "{}: {}", board.name, output.status);
}

fn run(target: &str) {
    for (index, board) in (0..).zip(Board::of(target)) {
        check(Variant { board, is_cramped: false }, &seeds_of(target, index * 60..index * 60 + 60), false);
    }
}

/// A single fills the gap that a double has left before it.
#[test]
#[ignore = "needs arm-none-eabi-gcc, picolibc and qemu-system-arm"]
fn singles_and_doubles_share_registers() {
    let board = Board::of("thumb").find(|board| board.name == "cortex-m7").unwrap();
    for is_cramped in [false, true] {
        check(Variant { board, is_cramped }, &seeds(0..60), true);
    }
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
on_each_target!(run; i686 "needs i686-linux-gnu-gcc");
on_each_target!(run; armv7 "needs arm-linux-gnueabihf-gcc and qemu-user");

#[test]
fn a_forced_tail_call_that_needs_more_stack_than_it_was_given_is_refused() {
    let values = ["%x"; 12].join(", ");
    let function =
        |params: &str| format!("tir 1\ndeclare @g\nfunction @f({params}) {{\ncall musttail @g({values})\nreturn\n}}\n");
    let roomy: String = (1..12).map(|at| format!(", %y{at}: i64")).collect();
    for board in ["x86_64", "aarch64", "thumb"].map(|target| Board::of(target).next().unwrap()) {
        let mut options = Options::default();
        options.choice.triple = Some(board.triple.into());
        driver::compile(function(&format!("%x: i64{roomy}")).as_bytes(), &options).unwrap();
        let error = driver::compile(function("%x: i64").as_bytes(), &options).unwrap_err().to_string();
        assert!(error.contains("this `musttail` call is not supported"), "{}: {error}", board.name);
    }
}
