//! Armv7's literals, offsets and frames, on both sides of what each form reaches.

use super::Rig;
use tablature_tests::{Variant, compare, report};

const RIG: Rig = Rig("armv7");

/// A program that needs a value from a literal, which lies past so many bytes. It gives 77.
fn literal(make: &str, bytes: u32) -> String {
    format!(
        "tir 1\ndeclare @clobber\ndata @own align 4 = i32 77\nfunction @f(%x: i32) -> i32 {{\nslot $s size 8 align 8\n{make}\n\
         inlineasm (), \"b 1f\\n.space {bytes}\\n1:\", \"\", sideeffects\n%r = load.i32 $s, volatile\nreturn %r\n}}\n"
    )
}

#[test]
#[ignore = "needs arm-linux-gnueabihf-gcc and qemu-user"]
fn literals() {
    let makers = [
        "%v = load.i32 @own, volatile\nstore %v, $s, volatile",
        "%p = ptrtoint.i32 @clobber\n%c = icmp ne %p, 0\n%v = select %c, i32 77, i32 0\nstore %v, $s, volatile",
        "store.i32 305419896, $s, volatile\n%k = load.i32 $s, volatile\n%v = sub %k, 305419819\nstore %v, $s, volatile",
        "%d = sitofp.f64 %x\n%e = fadd %d, 77.125\n%v = fptosi.i32 %e\nstore %v, $s, volatile",
        "%d = sitofp.f32 %x\n%e = fadd %d, 77.125\n%v = fptosi.i32 %e\nstore %v, $s, volatile",
    ];
    let sizes = || (968..1032).chain(4040..4104).step_by(4);
    let program = |make: &str, bytes| RIG.native(format!("{make} {bytes}"), literal(make, bytes), &[(0, 77)]);
    let programs: Vec<_> = makers.iter().flat_map(|make| sizes().map(move |bytes| program(make, bytes))).collect();
    assert!(!RIG.has(&literal(makers[2], 4000), "movt") && RIG.has(&literal(makers[2], 4100), "movt"));
    report(&programs, &compare(&programs, &Variant::all("armv7")[..3]));
}

#[test]
#[ignore = "needs arm-linux-gnueabihf-gcc and qemu-user"]
fn offsets_and_frames() {
    let offsets = [-0x10_0004, -4096, -4092, -260, -256, -252, 248, 252, 256, 4088, 4092, 4096, 0x12_3454];
    let mut programs = Vec::from(offsets.map(|offset| RIG.offset(offset)));
    programs.extend([252, 256, 1020, 1028, 2044, 4092, 4096, 4100, 70_004].map(|size| RIG.frame(size, "%x")));
    RIG.run(&programs);
}
