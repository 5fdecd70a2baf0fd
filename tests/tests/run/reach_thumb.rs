//! Thumb-2's branches, literals, offsets and frames, on both sides of what each form reaches.

use tablature_lower::Context;
use tablature_lower::authoring::assembly::disassemble;
use tablature_lower::ir::Type;
use tablature_lower::ir::interpret::Datum;
use tablature_tests::{Board, Call, Program, Syntax, Unit, Variant, compare, report};

const START: &str = "tir 1\nfunction @f(%x: i32) -> i32 {\nslot $s size 4 align 4";

fn variant() -> Variant {
    Variant { board: Board::of("thumb").next().unwrap(), is_cramped: false }
}

/// Code of this many bytes that does nothing.
fn filler(bytes: u32) -> String {
    format!("inlineasm (), \"b.w 1f\\n.space {}\\n1:\", \"\", sideeffects", bytes - 4)
}

/// A program whose branch on `test` goes over a store. It gives 1 if it did.
fn forward(test: &str, bytes: u32) -> String {
    format!(
        "{START}\nstore.i32 1, $s, volatile\n%c = icmp {test}\nbranch %c, done, over\nover:\n{}\n\
         store.i32 0, $s, volatile\njump done\ndone:\n%r = load.i32 $s, volatile\nreturn %r\n}}\n",
        filler(bytes)
    )
}

/// A program whose literal lies past so many bytes.
fn literal(bytes: u32) -> String {
    let filler = filler(bytes);
    format!("{START}\nstore.i32 305419896, $s, volatile\n{filler}\n%r = load.i32 $s, volatile\nreturn %r\n}}\n")
}

/// A program whose jump table has a case that lies past so many bytes.
fn table(bytes: u32) -> String {
    let case = |case| format!("c{case}:\n{}\nreturn {case}\n", filler(if case == 2 { bytes } else { 6 }));
    let cases: String = (0..5).map(case).collect();
    format!("{START}\nswitch %x, [0: c0, 1: c1, 2: c2, 3: c3, 4: c4], out\n{cases}out:\nunreachable\n}}\n")
}

/// Whether one of a program's first instructions starts so.
fn has(text: &str, start: &str) -> bool {
    let platform = variant().board.machine().platform;
    let (mut unit, mut context) = (Unit::read(Syntax::Tir, text, platform).unwrap(), Context::checked());
    let code = context.compile(&variant().target(), &unit.module, &mut unit.functions[0]).unwrap();
    let lines = disassemble(platform.assembly, &code.bytes, 0).map_while(|line| line.text).take(7);
    lines.into_iter().any(|line| line.split_whitespace().next() == Some(start))
}

fn native(name: String, text: String, results: &[(u128, u128)]) -> Program {
    let call = |&(argument, result): &(u128, u128)| Call {
        results: Some(vec![Datum::new(Type::I32, result)]),
        ..Call::new("f", vec![Datum::new(Type::I32, argument)])
    };
    Program { is_interpreted: false, ..Program::new(name, text, results.iter().map(call).collect()) }
}

#[test]
#[ignore = "needs qemu-system-arm"]
fn branches_and_literals() {
    let mut programs = Vec::new();
    // Takes the two programs between which the mnemonic comes or goes.
    let mut edge = |make: &dyn Fn(u32) -> String, mnemonic: &str, limit: u32, results: &[(u128, u128)]| {
        let sizes: Vec<u32> = (limit - 64..=limit + 8).step_by(2).collect();
        let near = has(&make(sizes[0]), mnemonic);
        let past = sizes.partition_point(|&bytes| has(&make(bytes), mnemonic) == near);
        assert!(past < sizes.len(), "nothing changes for {mnemonic} at {limit}");
        for bytes in [sizes[past - 1], sizes[past]] {
            programs.push(native(format!("{mnemonic} {bytes}"), make(bytes), results));
        }
    };
    let (taken, cases) = ([(0, 1), (4, 0)], [0, 1, 2, 3, 4].map(|case| (case, case)));
    edge(&|bytes| forward("eq %x, 0", bytes), "cbz", 128, &taken);
    edge(&|bytes| forward("eq %x, 0", bytes), "beq.w", 256, &taken);
    edge(&|bytes| forward("ult %x, 3", bytes), "blo.w", 256, &taken);
    edge(&|bytes| forward("ult %x, 3", bytes), "blo.w", 1 << 20, &taken);
    edge(&table, "tbb", 512, &cases);
    edge(&table, "tbh", 1 << 17, &cases);
    edge(&literal, "ldr.w", 1024, &[(0, 305_419_896)]);
    edge(&literal, "movw", 4096, &[(0, 305_419_896)]);
    programs.push(native("a literal over 1 MiB away".into(), literal(1 << 20 | 64), &[(0, 305_419_896)]));
    report(&programs, &compare(&programs, &[variant()]));
}

#[test]
#[ignore = "needs qemu-system-arm"]
fn offsets_and_frames() {
    let mut programs = Vec::new();
    for offset in [-0x10_0004, -260, -256, -252, 120, 124, 128, 1016, 1020, 1024, 4088, 4092, 4096, 0x12_3454] {
        let text = format!(
            "tir 1\nfunction @at(%base: ptr, %x: i32) -> i32 {{\n%p = ptradd %base, i32 {offset}\n\
             %q = ptradd %base, i32 {next}\n%a = load.i32 %p\n%b = load.i32 %q\n\
             store %x, %p\nstore %a, %q\nreturn %b\n}}\n\
             function @f(%x: i32) -> i32 {{\nslot $s size 8 align 4\nstore.i32 10, $s\nstore.i32 200, $s+4\n\
             %base = ptradd $s, i32 {back}\n%old = call @at(%base, %x) -> i32\n\
             %a = load.i32 $s\n%b = load.i32 $s+4\n%c = sub %a, %b\n%r = add %c, %old\nreturn %r\n}}\n",
            next = offset + 4,
            back = -offset,
        );
        programs.push(native(format!("offset {offset}"), text, &[(3000, 3190)]));
    }
    for size in [504, 508, 512, 1024, 1028, 4092, 4096, 4100, 70_004] {
        let text = format!(
            "tir 1\ndeclare @clobber\nfunction @f(%x: i32) -> i32 {{\nslot $s size {size} align 4\n\
             store %x, $s\nstore %x, $s+{last}\ncall @clobber()\n%a = load.i32 $s\n%b = load.i32 $s+{last}\n\
             %c = add %a, %b\n%r = add %c, %x\nreturn %r\n}}\n",
            last = size - 4,
        );
        programs.push(native(format!("frame {size}"), text, &[(7, 21)]));
    }
    report(&programs, &compare(&programs, &[variant()]));
}
