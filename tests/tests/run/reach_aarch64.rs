//! AArch64's branches, offsets and frames, on both sides of what each form reaches.

use tablature_lower::Context;
use tablature_lower::authoring::assembly::disassemble;
use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;
use tablature_tests::{Board, Call, Program, Syntax, Unit, Variant, compare, report};

fn variant() -> Variant {
    Variant { board: Board::of("aarch64").next().unwrap(), is_cramped: false }
}

/// Code of this many bytes that does nothing.
fn filler(bytes: u32) -> String {
    format!("inlineasm (), \"b 1f\\n.space {}\\n1:\", \"\", sideeffects", bytes - 4)
}

/// A program whose branch, on `test` of `%x`, goes `distance` bytes over a store. It gives 1 if it did.
fn forward(test: &str, distance: u32) -> String {
    let filler = filler(distance - 8);
    format!(
        "tir 1\nfunction @f(%x: i64) -> i64 {{\nslot $s size 8 align 8\nstore.i64 1, $s, volatile\n{test}\n\
         branch %c, done, over\nover:\n{filler}\nstore.i64 0, $s, volatile\njump done\n\
         done:\n%r = load.i64 $s, volatile\nreturn %r\n}}\n"
    )
}

/// A program whose jump table has a case that lies past so many bytes.
fn table(bytes: u32) -> String {
    let cases: String = (0..5).map(|case| format!("c{case}:\n{}\nreturn {case}\n", filler(bytes / 4))).collect();
    format!(
        "tir 1\nfunction @f(%x: i64) -> i64 {{\nswitch %x, [0: c0, 1: c1, 2: c2, 3: c3, 4: c4], out\n\
         {cases}out:\nunreachable\n}}\n"
    )
}

/// Whether one of a program's first instructions has this mnemonic.
fn has(text: &str, mnemonic: &str) -> bool {
    let platform = variant().board.machine().platform;
    let (mut unit, mut context) = (Unit::read(Syntax::Tir, text, platform).unwrap(), Context::checked());
    let code = context.compile(&variant().target(), &unit.module, &mut unit.functions[0]).unwrap();
    let lines = disassemble(platform.assembly, &code.bytes, 0).take_while(|line| line.text.is_some()).take(6);
    lines.filter_map(|line| line.text).any(|line| line.split_whitespace().next() == Some(mnemonic))
}

fn native(name: String, text: String, results: &[(u128, u128)]) -> Program {
    let call = |&(argument, result): &(u128, u128)| Call {
        results: Some(vec![Datum::new(Type::I64, result)]),
        ..Call::new("f", vec![Datum::new(Type::I64, argument)])
    };
    Program { is_interpreted: false, ..Program::new(name, text, results.iter().map(call).collect()) }
}

#[test]
#[ignore = "needs qemu-aarch64"]
fn branches() {
    let mut programs = Vec::new();
    let kinds = [
        ("%bit = and %x, 4\n%c = icmp eq %bit, 0", ["tbz", "tbnz"], 1 << 15),
        ("%c = icmp eq %x, 0", ["cbz", "cbnz"], 1 << 20),
        ("%c = icmp ult %x, 3", ["b.lo", "b.hs"], 1 << 20),
    ];
    for (test, mnemonics, limit) in kinds {
        for (distance, mnemonic) in [limit - 4, limit].into_iter().zip(mnemonics) {
            let text = forward(test, distance);
            assert!(has(&text, mnemonic), "{mnemonic} over {distance} bytes");
            programs.push(native(format!("{mnemonic} {distance}"), text, &[(0, 1), (4, 0)]));
        }
    }
    // The farthest case lies past the table, four fillers, and a move and a return after each.
    for (limit, loads) in [(1 << 10, ["ldrb", "ldrsh"]), (1 << 17, ["ldrsh", "ldrsw"])] {
        let mut seen = [false; 2];
        for bytes in (limit - 80..=limit).step_by(16) {
            let (text, cases) = (table(bytes), [0, 1, 2, 3, 4].map(|case| (case, case)));
            seen[loads.iter().position(|load| has(&text, load)).expect("there is a table")] = true;
            programs.push(native(format!("table {bytes}"), text, &cases));
        }
        assert_eq!(seen, [true; 2], "{loads:?}");
    }
    report(&programs, &compare(&programs, &[variant()]));
}

#[test]
#[ignore = "needs qemu-aarch64"]
fn offsets_and_frames() {
    let mut programs = Vec::new();
    for offset in [-0x100_0008, -520, -512, -257, -256, 255, 257, 504, 512, 32760, 32768, 0xff_eff8, 0xff_f000, 1 << 24]
    {
        let text = format!(
            "tir 1\nfunction @at(%base: ptr, %x: i64) -> i64 {{\n%p = ptradd %base, i64 {offset}\n\
             %q = ptradd %base, i64 {next}\n%a = load.i64 %p\n%b = load.i64 %q\n\
             store %x, %p\nstore %a, %q\nreturn %b\n}}\n\
             function @f(%x: i64) -> i64 {{\nslot $s size 16 align 8\nstore.i64 10, $s\nstore.i64 200, $s+8\n\
             %base = ptradd $s, i64 {back}\n%old = call @at(%base, %x) -> i64\n\
             %a = load.i64 $s\n%b = load.i64 $s+8\n%c = sub %a, %b\n%r = add %c, %old\nreturn %r\n}}\n",
            next = offset + 8,
            back = -offset,
        );
        programs.push(native(format!("offset {offset}"), text, &[(3000, 3190)]));
    }
    for size in [208, 224, 240, 464, 480, 496, 4064, 4080, 4096, 4112, 32768, 1 << 22] {
        // With one saved register, and with two.
        for value in ["7", "%x"] {
            let text = format!(
                "tir 1\ndeclare @clobber\nfunction @f(%x: i64) -> i64 {{\nslot $s size {size} align 8\n\
                 store %x, $s\nstore %x, $s+{last}\ncall @clobber()\n%a = load.i64 $s\n%b = load.i64 $s+{last}\n\
                 %c = add %a, %b\n%r = add %c, {value}\nreturn %r\n}}\n",
                last = size - 8,
            );
            programs.push(native(format!("frame {size} {value}"), text, &[(7, 21)]));
        }
    }
    report(&programs, &compare(&programs, &[variant()]));
}
