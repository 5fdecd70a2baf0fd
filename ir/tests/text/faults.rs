//! Each fault's message and place.

use super::*;
use tablature_isa_macros::intrinsics::Table;

/// Each line of `faults.txt` is a body with ` / ` between its lines, then `=>`, the message, `|` and the text there.
#[test]
fn each_fault_in_a_body_is_named_and_placed() {
    let cases = include_str!("faults.txt").lines().filter_map(|line| line.split_once(" => "));
    let mut wrong = String::new();
    for (body, expected) in cases {
        let head = "tir 1\ndeclare @g\nfunction @f(%i: i32, %l: i64, %c: i1, %p: ptr, %f: f32, %v: i32x4) {";
        let outcome = reprint(&format!("{head}\n{}\n}}", body.trim().replace(" / ", "\n")));
        let found = outcome.err().unwrap_or("valid".into());
        if found != expected {
            wrong += &format!("{body} => {found}\n");
        }
    }
    assert!(wrong.is_empty(), "these differ:\n{wrong}");
}

#[test]
fn each_fault_in_a_module_is_named_and_placed() {
    for (source, expected) in [
        ("", "expected the version line `tir 1`, found the end of the text | "),
        ("tir 2", "this is version 2 of the format, which is past 1: read it with a later release of Tablature | 2"),
        ("tir 1\ndeclare @a\ndata @a = zero 1", "`@a` is declared twice | @a = zero 1"),
        ("tir 1\ndeclare @\"a\\00\"", "a symbol's name cannot hold a zero byte | @\"a\\00\""),
        ("tir 1\ndata @a = ptr @b", "`@b` is not declared; `declare` imports a symbol | @b"),
        ("tir 1\ndata @a = f32 @a", "`f32` cannot hold an address | f32 @a"),
        ("tir 1\ndata @a = \"open\n", "this string does not end on its line | \"open"),
        ("tir 1\ndata @a align 3 = zero 1", "an alignment here is a power of two up to 4294967296 | 3 = zero 1"),
        ("tir 1\nfunction @f() {\nreturn", "this function has no closing `}` | function @f() {"),
        ("tir 1\nfunction @f() {}", "a function must have a block | function @f() {}"),
        ("tir 1\nfunction @f() fastest {}", "expected an attribute or `{`, found `fastest` | fastest {}"),
    ] {
        assert_eq!(reprint(source), Err(expected.into()));
    }
}

mod acme {
    tablature_isa_macros::intrinsics! {
        set 127 "acme";
        Shift "acme.shift" [T: INT_VECTORS] (T, I32.right_shift(T)) -> (T) [] feature("simd");
        Split "acme.split" [T: INT, U: FLOAT] (T) -> (half(T), U) [SIDE_EFFECTS];
    }
}

#[test]
fn calls_of_intrinsics_are_held_against_their_facts() {
    static TABLE: Table = tablature_isa::INTRINSICS.with(&[&acme::SET]);
    let check = |call: &str, change: fn(&mut Rules<'_>)| {
        let mut rules = Rules::new(Type::I64);
        rules.intrinsics = TABLE;
        change(&mut rules);
        let source = format!("tir 1\nfunction @f(%v: i16x4, %i: i32) {{\n{call}\nreturn\n}}");
        reprint_with(source.as_bytes(), &rules).map(drop).map_err(|error| error.split(" | ").next().unwrap().to_owned())
    };
    let good = "intrinsic acme.shift(%v, 16)";
    assert_eq!(check(good, |rules| rules.prefix = Some("acme")), Ok(()));
    assert_eq!(check("%a, %b = intrinsic acme.split(%i) -> i16, f32", |_| {}), Ok(()));
    let faults = [
        check("intrinsic acme.shift(%v, 17)", |_| {}),
        check("intrinsic acme.shift(%v, %i)", |_| {}),
        check("intrinsic acme.shift(%i, 1)", |_| {}),
        check("intrinsic acme.shift(%v)", |_| {}),
        check("%a, %b = intrinsic acme.split(%i) -> i16, i8", |_| {}),
        check(good, |rules| rules.has_feature = &|name| name != "simd"),
        check(good, |rules| rules.prefix = Some("other")),
    ];
    let expected = [
        "acme.shift: argument 2 is 17, must be 1 to 16",
        "acme.shift: argument 2 is not a constant, and must be one",
        "acme.shift: argument 1 is `i32`, must be a vector of integers",
        "acme.shift: the count of arguments is 1, must be 2",
        "acme.split: result 2 is `i8`, must be a float",
        "acme.shift: needs the target feature `simd`",
        "acme.shift: is an intrinsic of `acme`, not of this target",
    ];
    assert_eq!(faults.map(Result::unwrap_err), expected);
}

#[test]
fn a_deep_flow_graph_needs_no_deep_stack() {
    let blocks: String = (0..20_000).map(|at| format!("b{at}: branch %c, b{}, b{}\n", at + 1, at / 2)).collect();
    let source = format!("tir 1\nfunction @f(%c: i1) {{\njump b0\n{blocks}b20000: return\n}}");
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(move || reprint(&source).map(drop));
    assert_eq!(thread.unwrap().join().unwrap(), Ok(()));
}
