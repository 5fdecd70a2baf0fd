//! What is read computes what the text says, however the text is spaced.

use crate::{MEANINGS, PRINTED, print, read};
use tablature_ir::interpret::{CLibrary, Datum, Interpreter, NoHost, Options};
use tablature_ir::{Type, Value};

#[test]
fn each_function_gives_its_number() {
    for (source, count) in [(MEANINGS, 21), (PRINTED, 1)] {
        let (module, functions) = read(source);
        let mut host = CLibrary::new(|_, _: &[u8]| ());
        let mut interpreter = Interpreter::new(&module, &functions, Options::new(Type::I64), &mut host).unwrap();
        let cases: Vec<&str> = source.split("\n; gives ").skip(1).collect();
        assert_eq!(cases.len(), count);
        for case in cases {
            let expected: i64 = case.lines().next().unwrap().parse().unwrap();
            let name = case.split(['@', '(']).nth(1).unwrap();
            let results = interpreter.call(interpreter.find(name).unwrap(), &[]).expect(name);
            assert_eq!(results, [Datum::new(Type::I64, expected as u64 as u128)], "{name}");
        }
    }
}

#[test]
fn every_set_of_float_classes_is_told_apart() {
    // One float of each class, in the order of the bits that stand for them.
    let singles =
        [0x7f80_0001, 0xffc0_0000, 0xff80_0000, 0x8080_0000, 0x807f_ffff, 0x8000_0000, 0, 1, 0x7f7f_ffff, 0x7f80_0000];
    let (top, one, sign) = (0x7fffu128 << 64, 1 << 63, 1 << 79);
    let extended = [
        top | one | 1,
        top | 3 << 62,
        sign | top | one,
        sign | 1 << 64 | one,
        sign | 1,
        sign,
        0,
        one - 1,
        1 << 64 | one,
        top | one,
    ];
    for (ty, name, suffix, samples) in [(Type::F32, "float", "f32", singles), (Type::F80, "x86_fp80", "f80", extended)]
    {
        let define = |set| {
            format!(
                "define i1 @f{set}({name} %x) {{ %r = call i1 @llvm.is.fpclass.{suffix}({name} %x, i32 {set}) ret i1 %r }}\n"
            )
        };
        let (module, functions) = read(&(0..1024).map(define).collect::<String>());
        let mut host = NoHost;
        let mut interpreter = Interpreter::new(&module, &functions, Options::new(Type::I64), &mut host).unwrap();
        for (set, function) in (0..).zip(&functions) {
            for (class, bits) in samples.into_iter().enumerate() {
                let results = interpreter.call(function.symbol, &[Datum::new(ty, bits)]).unwrap();
                assert_eq!(results, [Datum::new(Type::I1, set >> class & 1)], "{name}: class {class} in set {set}");
            }
        }
    }
}

/// The same tokens with other blanks. Strings, and lines that hold one, stay as they are.
fn respaced(source: &str, respace: impl Fn(&str) -> String) -> String {
    let line = |line: &str| if line.contains('"') { format!("{line}\n") } else { respace(line) };
    source.lines().map(line).collect()
}

#[test]
fn spacing_changes_nothing() {
    let spacings: [fn(&str) -> String; 7] = [
        |line| format!("{line} ; }}\r"),
        |line| format!("{line}\r\n"),
        |line| format!("{}\n", line.replace(' ', "\t")),
        |line| format!("{}\n", line.replace(' ', "  ").replace(',', " ,")),
        |line| format!("{} ; }} \" {{\n\n", line.replace(", ", ",")),
        |line| format!("{} ", line.split(';').next().unwrap().trim()),
        |line| format!("{}\n", line.split(';').next().unwrap().replace(", ", "\n  , ").replace(" = ", " =\n")),
    ];
    let nodes = |source: &str| -> Vec<Vec<_>> {
        read(source).1.iter().map(|f| (0..f.value_count() as u32).map(|value| f[Value(value)]).collect()).collect()
    };
    for source in [MEANINGS, PRINTED] {
        for (number, respace) in spacings.into_iter().enumerate() {
            let other = format!("\u{feff}{}", respaced(source, respace));
            assert_eq!(print(&other), print(source), "spacing {number}");
            assert_eq!(nodes(&other), nodes(source), "spacing {number}");
        }
    }
}
