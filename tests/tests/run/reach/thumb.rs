//! Thumb-2's branches, literals, offsets and frames, on both sides of what each form reaches.

use super::Rig;

const RIG: Rig = Rig("thumb");

const START: &str = "tir 1\nfunction @f(%x: i32) -> i32 {\nslot $s size 4 align 4";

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

#[test]
#[ignore = "needs qemu-system-arm"]
fn branches_and_literals() {
    let mut programs = Vec::new();
    // Takes the two programs between which the mnemonic comes or goes.
    let mut edge = |make: &dyn Fn(u32) -> String, mnemonic: &str, limit: u32, results: &[(u128, u128)]| {
        let sizes: Vec<u32> = (limit - 64..=limit + 8).step_by(2).collect();
        let near = RIG.has(&make(sizes[0]), mnemonic);
        let past = sizes.partition_point(|&bytes| RIG.has(&make(bytes), mnemonic) == near);
        assert!(past < sizes.len(), "nothing changes for {mnemonic} at {limit}");
        for bytes in [sizes[past - 1], sizes[past]] {
            programs.push(RIG.native(format!("{mnemonic} {bytes}"), make(bytes), results));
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
    programs.push(RIG.native("a literal over 1 MiB away".into(), literal(1 << 20 | 64), &[(0, 305_419_896)]));
    RIG.run(&programs);
}

#[test]
#[ignore = "needs qemu-system-arm"]
fn offsets_and_frames() {
    let offsets = [-0x10_0004, -260, -256, -252, 120, 124, 128, 1016, 1020, 1024, 4088, 4092, 4096, 0x12_3454];
    let mut programs = Vec::from(offsets.map(|offset| RIG.offset(offset)));
    for size in [504, 508, 512, 1024, 1028, 4092, 4096, 4100, 70_004] {
        programs.push(RIG.frame(size, "%x"));
    }
    RIG.run(&programs);
}
