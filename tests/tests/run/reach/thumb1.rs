//! Thumb-1's branches, literals, tables, offsets and frames, on both sides of what each form reaches.

use super::Rig;
use tablature_lower::Context;
use tablature_tests::{Board, Program, Syntax, Unit, Variant, compare, report};

const RIG: Rig = Rig("thumb1");
const START: &str = "tir 1\nfunction @f(%x: i32) -> i32 {\nslot $s size 4 align 4";

/// Code of this many bytes that does nothing.
fn filler(bytes: u32) -> String {
    format!("inlineasm (), \"bl 1f\\n.space {}\\n1:\", \"~{{lr}}\", sideeffects", bytes - 4)
}

/// A program whose branch on `test` goes over a store. It gives 1 if it did.
fn forward(test: &str, bytes: u32) -> String {
    format!(
        "{START}\nstore.i32 1, $s, volatile\n%c = icmp {test}\nbranch %c, done, over\nover:\n{}\n\
         store.i32 0, $s, volatile\njump done\ndone:\n%r = load.i32 $s, volatile\nreturn %r\n}}\n",
        filler(bytes)
    )
}

/// A program whose number and address lie past so many bytes. `shift` moves the second load by a halfword.
fn literals(shift: &str, bytes: u32) -> String {
    format!(
        "tir 1\ndata @d align 4 = zero 8\nfunction @f(%x: i32) -> i32 {{\ninlineasm (), \"{shift}\", \"\", sideeffects\n\
         store.i32 305419896, @d+4, volatile\n{}\n%r = load.i32 @d+4, volatile\nreturn %r\n}}\n",
        filler(bytes)
    )
}

/// A program whose jump table has a case that lies past so many bytes.
fn table(bytes: u32) -> String {
    let case = |case| format!("c{case}:\n{}\nreturn {case}\n", filler(if case == 2 { bytes } else { 6 }));
    let cases: String = (0..5).map(case).collect();
    format!("{START}\nswitch %x, [0: c0, 1: c1, 2: c2, 3: c3, 4: c4], out\n{cases}out:\nunreachable\n}}\n")
}

/// The bytes of a program's function.
fn size(variant: Variant, text: &str) -> u32 {
    let mut unit = Unit::read(Syntax::Tir, text, variant.board.machine().platform).unwrap();
    Context::checked().compile(&variant.target(), &unit.module, &mut unit.functions[0]).unwrap().bytes.len() as u32
}

#[test]
#[ignore = "needs qemu-system-arm"]
fn branches_literals_and_tables() {
    for variant in Board::of("thumb1").map(|board| Variant { board, is_cramped: false }) {
        let mut programs = Vec::<Program>::new();
        // Takes the programs around the first size at which the code grows by more than its filler and its padding.
        let mut edge = |make: &dyn Fn(u32) -> String, limit: u32, results: &[(u128, u128)]| {
            let sizes: Vec<u32> = (limit - 64..=limit + 8).step_by(4).collect();
            let excess = |bytes: u32| size(variant, &make(bytes)) - bytes;
            let near = excess(sizes[0]);
            let past = sizes.partition_point(|&bytes| excess(bytes) == near);
            assert!(past < sizes.len(), "nothing changes at {limit} on {variant}:\n{}", make(limit));
            for bytes in (sizes[past - 1] - 2..=sizes[past]).step_by(2) {
                programs.push(RIG.native(format!("{limit} {bytes}"), make(bytes), results));
            }
        };
        let (taken, cases) = ([(0, 1), (4, 0)], [0, 1, 2, 3, 4].map(|case| (case, case)));
        edge(&|bytes| forward("ult %x, 3", bytes), 256, &taken);
        edge(&|bytes| forward("ult %x, 3", bytes), 2048, &taken);
        edge(&|bytes| forward("eq %x, 0", bytes), 2048, &taken);
        if variant.board.name == "cortex-m23" {
            edge(&|bytes| forward("eq %x, 0", bytes), 128, &taken);
        }
        edge(&table, 512, &cases);
        edge(&table, 1 << 16, &cases);
        for shift in ["", "nop"] {
            edge(&|bytes| literals(shift, bytes), 1024, &[(0, 305_419_896)]);
        }
        programs.push(RIG.native("a branch over 1 MiB".into(), forward("ne %x, 4", 1 << 20), &taken));
        report(&programs, &compare(&programs, &[variant]));
    }
}

/// It has no register to save, and no place where control does not fall through.
#[test]
#[ignore = "needs qemu-system-arm"]
fn a_long_leaf_loop_jumps_far_and_over_its_literals() {
    let number = |step: u32| 0x9e37_79b9u32.wrapping_mul(step + 1);
    let step = |at| format!("%t{at} = xor %v{at}, {}\n%v{} = add %t{at}, %n\n", number(at) as i32, at + 1);
    let text = format!(
        "tir 1\nfunction @f(%x: i32) -> i32 {{\nentry:\njump top\ntop:\n%v0 = phi.i32 [entry: 0, top: %v400]\n\
         %n = phi.i32 [entry: %x, top: %m]\n{}%m = sub %n, 1\n%c = icmp ne %m, 0\nbranch %c, top, out\nout:\nreturn %v400\n}}\n",
        (0..400).map(step).collect::<String>()
    );
    // A step has a load, two operations and a literal.
    assert!(size(RIG.variant(), &text) < 400 * 10 + 80, "some literals are out of reach");
    let result = (1..=3).rev().fold(0, |sum, n| (0..400).fold(sum, |sum: u32, at| (sum ^ number(at)).wrapping_add(n)));
    RIG.run(&[RIG.native("a long loop".into(), text, &[(3, result.into())])]);
}

#[test]
#[ignore = "needs qemu-system-arm"]
fn offsets_and_frames() {
    let offsets = [-0x10_0004, -260, -256, -8, -4, 120, 124, 128, 252, 256, 512, 0x12_3454];
    let mut programs = Vec::from(offsets.map(|offset| RIG.offset(offset)));
    for size in [504, 508, 512, 1016, 1020, 1024, 1028, 1280, 1520, 1524, 1528, 4096, 70_004] {
        programs.push(RIG.frame(size, "%x"));
    }
    // A comparison's flags are live while its `select` gets an address, a constant and a spilled value from afar.
    for (size, growth) in [(2000, ""), (70_000, ""), (300, "%g = stackalloc i32 8\nstore %x, %g")] {
        let text = format!(
            "tir 1\ndeclare @clobber\nfunction @f(%x: i32) -> i32 {{\nslot $s size {size} align 4\nslot $t size {} align 4\n\
             {growth}\nstore.i32 5, $t\nstore.i8 9, $t+3\nstore.i32 6, $s+4\n%y = mul %x, %x\ninlineasm (), \"\", \
             \"~{{r0}},~{{r1}},~{{r2}},~{{r3}},~{{r4}},~{{r5}},~{{r6}}\", sideeffects\n%c = icmp sgt %x, 3\n\
             %p = select.ptr %c, $t, $s+4\n%k = select %c, %y, -300\n%v = load.i32 %p\n%r = add %v, %k\nreturn %r\n}}\n",
            size + 4
        );
        programs.push(RIG.native(format!("flags {size}"), text, &[(4, 0x0900_0015), (3, 0xffff_feda)]));
    }
    RIG.run(&programs);
}
