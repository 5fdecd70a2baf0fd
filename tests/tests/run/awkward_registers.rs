//! Registers whose numbers mean something else in some encodings, with the allocator left no others.

use tablature_lower::Context;
use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;
use tablature_tests::{Board, Call, Program, Syntax, Unit, Variant, compare, report};

/// Each pointer is a base with no offset, and with an index; each byte is compared, stored and extended.
const TEXT: &str = "tir 1
declare @clobber
data @bytes = i32 0x04830201, i32 0
function @f(%x: i8, %at: iptr) -> i8, i32, i1 {
    %p = ptradd @bytes, %at
    call @clobber()
    %q = ptradd %p, %at
    %a = load.i8 %p, volatile
    %b = load.i8 %q, volatile
    %less = icmp slt %b, %x
    store %x, %p, volatile
    %c = load.i8 %p, volatile
    store %a, %p, volatile
    %wide = sext.i32 %b
    return %c, %wide, %less
}
";

fn confined(target: &str, registers: u64) -> Variant {
    let board = Board { cramped: registers, ..*Board::of(target).next().unwrap() };
    Variant { board: Box::leak(board.into()), is_cramped: true }
}

fn code(variant: Variant, text: &str) -> Vec<u8> {
    let mut unit = Unit::read(Syntax::Tir, text, variant.board.machine().platform).unwrap();
    Context::checked().compile(&variant.target(), &unit.module, &mut unit.functions[0]).unwrap().bytes.to_vec()
}

/// As a base, rbp and r13 need an offset, and r12 needs an index byte as rsp does. `sil` and `dil` need a prefix.
#[test]
#[ignore = "needs gcc"]
fn x86_64_bases_and_bytes() {
    let call = |at| Call::new("f", vec![Datum::new(Type::I8, 9), Datum::new(Type::I64, at)]);
    let (programs, mut seen) = ([Program::new("bytes", TEXT.into(), vec![call(0), call(1)])], String::new());
    let variants = [5, 12, 13].map(|base| confined("x86_64", 1 << base | 0xc0));
    for variant in variants {
        let code = code(variant, TEXT);
        seen.extend(variant.board.machine().disassemble(&code, 0).filter_map(|line| line.text));
    }
    for part in ["[rbp", "[r12", "[r13", "[rsp", "sil"] {
        assert!(seen.contains(part), "no {part} in {seen}");
    }
    report(&programs, &compare(&programs, &variants));
}

/// The compare that takes high registers is unpredictable with two low ones.
#[test]
fn thumb_compares_two_low_registers_in_the_low_form() {
    let text = "tir 1\nfunction @f(%a: i32, %b: i32) -> i1 {\n%less = icmp slt %a, %b\nreturn %less\n}\n";
    assert_eq!(code(confined("thumb", 0xff), text)[..2], 0x4288u16.to_le_bytes());
}
