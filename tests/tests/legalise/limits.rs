//! Large inputs, a failing heap, and what is refused.

use crate::control::switch;
use crate::harness::{compare, parse};
use crate::targets::{BARE_32, HALVES_64, RICH_32, RICH_64};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tablature_lower::Cause;
use tablature_lower::authoring::legalise::Legaliser;
use tablature_lower::authoring::legalise::prelude::*;
use tablature_lower::ir::Symbol;

thread_local! {
    /// How many more allocations succeed before one fails.
    static ALLOWED: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Failing;

// SAFETY: it is the system's allocator, but for a null pointer now and then.
unsafe impl GlobalAlloc for Failing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match ALLOWED.replace(ALLOWED.get().wrapping_sub(1)) {
            0 => std::ptr::null_mut(),
            // SAFETY: the caller's promises are passed on.
            _ => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static HEAP: Failing = Failing;

const BUSY: &str = "function @f(%p: ptr, %a: i72, %x: f64, %v: i16x6) -> i72, i64, i64, f64 stackprotector {
    slot $big size 64 align 64
entry:
    %n = trunc.i8 %a
    %q = udiv %a, 77
    %m = icmp ult %v, <1, 2, 3, 4, 5, 6>
    switch %n, [1: loop, 2: end, 3: loop, 5: end, 6: loop, 90: end], end
loop:
    %i = phi.i72 [entry: %q, loop: %j]
    %j = mul %i, %a
    %old = atomicrmw umax %p, i16 7, seqcst
    memcopy $big, %p, i32 23, align 1
    %again = fcmp one %x, 2.0
    branch %again, loop, end
end:
    %r = phi.i72 [entry: 0, loop: %j]
    %w = select %m, %v, <0, 0, 0, 0, 0, 0>
    %s = reduceadd %w
    %t = sext.i64 %s
    %u = sdiv %t, 10
    %k = call @f(%p, %r, %x, %w) -> i72, i64, i64, f64
    return %k, %t, %u, %x
}";

#[test]
fn each_failed_allocation_is_an_error() {
    for target in [RICH_32, HALVES_64] {
        let original = parse(BUSY, target.legality.pointer).1.remove(0);
        for allowed in 0.. {
            let (mut legaliser, mut f) = (Legaliser::new(), original.clone());
            ALLOWED.set(allowed);
            let outcome = legaliser.run(target.legality, target.features, &mut f);
            if ALLOWED.replace(usize::MAX) <= allowed {
                assert!(outcome.is_ok() && allowed > 20);
                break;
            }
            assert_eq!(outcome.map_err(|error| error.cause), Err(Cause::OutOfMemory));
            legaliser.run(target.legality, target.features, &mut original.clone()).unwrap();
        }
    }
}

#[test]
fn a_huge_switch_into_a_huge_phi() {
    let cases: Vec<_> = (0..20_000).rev().map(|case| (i64::from(case) * 37, case % 10_000)).collect();
    let inputs = [0i64, 37 * 19_999, 37 * 10_000, 37 * 1234, 38].map(|value| value.to_le_bytes().to_vec());
    compare(&BARE_32, &switch("i32", &cases, 10_000, "jump b0"), &inputs, (0, Type::I8));
}

/// How many operands the legaliser leaves in a function with this body, which may name the labels `@l0` to `@l{size}`.
fn operands(size: usize, body: &str) -> usize {
    let declared = joined(0..=size, "", |at| format!("label @l{at} private in @f\n"));
    let mut f = parse(&format!("{declared}function @f(%x: i32, %p: ptr) {{\n{body}}}"), Type::I64).1.remove(0);
    Legaliser::new().run(RICH_64.legality, RICH_64.features, &mut f).unwrap();
    f.blocks().flat_map(|block| f.insts(block)).map(|value| f.operands(&f[value]).count()).sum()
}

fn joined(numbers: impl Iterator<Item = usize>, between: &str, text: impl Fn(usize) -> String) -> String {
    numbers.map(text).collect::<Vec<_>>().join(between)
}

#[test]
fn phis_do_not_multiply_with_the_branches_that_lead_to_them() {
    fn switch(size: usize, case: &str, default: &str) -> String {
        let cases = joined(0..size, ", ", |at| format!("{}: {case}", at * 997));
        let phis = joined(0..size, "", |at| format!("%a{at} = phi.i32 [entry: {at}, other: %x]\n"));
        format!("entry:\nswitch %x, [{cases}], {default}\nother:\njump join\njoin:\n{phis}return\n")
    }
    fn ladder(size: usize) -> String {
        let labels = joined(0..=size, "", |at| format!("label @l{at} = b{at}\n"));
        let rung = |at| format!("branchindirect %p, [b{at}, b0]\nb{at}:\n%v{at} = phi.i32 [b{}: %x]\n", at - 1);
        format!("{labels}entry:\njump b0\nb0:\n{}return\n", joined(1..=size, "", rung))
    }
    for shape in [|size| switch(size, "other", "join"), |size| switch(size, "join", "other"), ladder] {
        let (small, large) = (operands(100, &shape(100)), operands(400, &shape(400)));
        assert!(large < 5 * small, "{small} operands become {large} in\n{}", shape(3));
    }
}

#[test]
fn what_has_no_lowering_is_refused_at_its_place() {
    let mut f = parse("function @f(%p: ptr) {\n%x = load.f80 %p\n%y = fpow %x, %x\nreturn\n}", Type::I64).1.remove(0);
    let power = f.insts(f.blocks().next().unwrap()).nth(1);
    let error = Legaliser::new().run(RICH_64.legality, RICH_64.features, &mut f).unwrap_err();
    assert_eq!((error.cause, error.at), (Cause::NoLowering(Opcode::FPow, Type::F80), power));
}

#[test]
fn two_arguments_for_one_register_are_refused() {
    for params in
        ["%a: f64 nest", "%a: i128 nest", "%a: ptr nest, %b: ptr nest", "%a: ptr structreturn, %b: ptr structreturn"]
    {
        let mut f = parse(&format!("function @f({params}) {{\nreturn\n}}"), Type::I64).1.remove(0);
        let error = Legaliser::new().run(RICH_64.legality, RICH_64.features, &mut f).unwrap_err();
        assert!(matches!(error.cause, Cause::Unsupported(_)), "{params}: {error}");
    }
}

#[test]
fn the_canary_comes_before_the_slots_that_indirect_branches_need() {
    let source = "label @a private in @f\nfunction @f(%p: ptr) -> ptr stackprotector {\nslot $array size 16 align 1
        label @a = a\nentry:\nbranchindirect %p, [a]\na:\n%q = load.ptr $array\nbranchindirect %q, [a, b]\nb:\nreturn %q\n}";
    let mut f = parse(source, Type::I64).1.remove(0);
    Legaliser::new().run(RICH_64.legality, RICH_64.features, &mut f).unwrap();
    assert_eq!((f.canary.index(), f.slots.len()), (1, 3));
}

#[test]
fn rows_that_go_round_in_a_circle_end_in_an_error() {
    legality! {
        const ROWS;
        Add [I32] => Custom;
    }
    static CIRCLE: Legality = Legality {
        custom: |cursor| {
            let same = cursor.emit(cursor.inst());
            cursor.finish(same);
        },
        ..Legality::new(legality_table!(ROWS, BASE), Type::I32)
    };
    let mut f = parse("function @f(%a: i32) -> i32 {\n%r = add %a, %a\nreturn %r\n}", Type::I32).1.remove(0);
    assert!(matches!(Legaliser::new().run(&CIRCLE, 0, &mut f).unwrap_err().cause, Cause::Limit(_)));
}

#[test]
fn only_helpers_have_names() {
    assert!([0, 7, 1 << 31, u32::MAX].iter().all(|&symbol| RICH_64.legality.helper_name(Symbol(symbol)).is_none()));
}
