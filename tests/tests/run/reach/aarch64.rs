//! AArch64's branches, offsets and frames, on both sides of what each form reaches.

use super::Rig;

const RIG: Rig = Rig("aarch64");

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
            assert!(RIG.has(&text, mnemonic), "{mnemonic} over {distance} bytes");
            programs.push(RIG.native(format!("{mnemonic} {distance}"), text, &[(0, 1), (4, 0)]));
        }
    }
    // The farthest case lies past the table, four fillers, and a move and a return after each.
    for (limit, loads) in [(1 << 10, ["ldrb", "ldrsh"]), (1 << 17, ["ldrsh", "ldrsw"])] {
        let mut seen = [false; 2];
        for bytes in (limit - 80..=limit).step_by(16) {
            let (text, cases) = (table(bytes), [0, 1, 2, 3, 4].map(|case| (case, case)));
            seen[loads.iter().position(|load| RIG.has(&text, load)).expect("there is a table")] = true;
            programs.push(RIG.native(format!("table {bytes}"), text, &cases));
        }
        assert_eq!(seen, [true; 2], "{loads:?}");
    }
    RIG.run(&programs);
}

#[test]
#[ignore = "needs qemu-aarch64"]
fn offsets_and_frames() {
    let offsets =
        [-0x100_0008, -520, -512, -257, -256, 255, 257, 504, 512, 32760, 32768, 0xff_eff8, 0xff_f000, 1 << 24];
    let mut programs = Vec::from(offsets.map(|offset| RIG.offset(offset)));
    for size in [208, 224, 240, 464, 480, 496, 4064, 4080, 4096, 4112, 32768, 1 << 22] {
        // With one saved register, and with two.
        programs.extend(["7", "%x"].map(|value| RIG.frame(size, value)));
    }
    RIG.run(&programs);
}
