//! Switches, branches, phis, calls, copies and frames.

use crate::harness::{Random, compare, legalise, listing, parse, ty};
use crate::targets::{BARE_16, BARE_32, RICH_64, SCALAR, Target, VECTOR};
use tablature_lower::ir::Type;

fn check(targets: &[Target], source: &str) {
    let mut random = Random(source.len() as u64);
    for target in targets {
        let inputs: Vec<_> = (0..6).map(|_| random.value(ty("i32x48"))).collect();
        compare(target, source, &inputs, (0, Type::I8));
    }
}

fn legalised(target: &Target, source: &str) -> String {
    let (mut module, mut functions) = parse(source, target.legality.pointer);
    legalise(target, &mut module, &mut functions).unwrap();
    listing(&module, &functions)
}

/// A switch whose cases go to up to `targets` blocks, the first of which has a phi that the switch itself feeds.
pub fn switch(t: &str, cases: &[(i64, u32)], targets: u32, default: &str) -> String {
    let list: Vec<_> = cases.iter().map(|(value, target)| format!("{value}: b{target}")).collect();
    let mut source =
        format!("function @f(%p: ptr) {{\nentry:\n%v = load.{t} %p\nswitch %v, [{}], other\n", list.join(", "));
    let mut inputs: Vec<_> = (1..targets).map(|target| format!("b{target}: {target}")).collect();
    inputs.extend(cases.iter().any(|case| case.1 == 0).then(|| "entry: 0".into()));
    inputs.extend(default.starts_with("jump").then(|| "other: -1".into()));
    source.extend((1..targets).map(|target| format!("b{target}:\njump b0\n")));
    source + &format!("other:\n{default}\nb0:\n%r = phi.i64 [{}]\nstore %r, %p\nreturn\n}}", inputs.join(", "))
}

#[test]
fn switches() {
    let mut random = Random(1);
    for round in 0..120 {
        let t = ["i8", "i32", "i64", "i13", "i40", "i16", "i24"][round % 7];
        let (spare, targets) = (64 - ty(t).bits(), 2 + random.below(5));
        let (mut cases, mut value, spread) = (Vec::new(), 0i64, 1 + random.below(6));
        for _ in 0..random.below(24) {
            value = match random.below(14) {
                0 => random.next() as i64 >> random.below(64),
                1 => (i64::MAX >> spare) - 2,
                _ => value.wrapping_add(1 + i64::from(random.below(spread))),
            };
            cases.push((value << spare >> spare, random.below(targets)));
        }
        cases.sort();
        cases.dedup_by_key(|case| case.0);
        cases.reverse();
        let near = cases.iter().flat_map(|case| [-1, 0, 1].map(|step| case.0.wrapping_add(step)));
        let inputs: Vec<_> = near.chain([0, -1]).map(|value| value.to_le_bytes().to_vec()).collect();
        let source = switch(t, &cases, targets, ["jump b0", "jump b0", "unreachable"][round % 3]);
        for target in [&BARE_16, &[BARE_32, RICH_64][round % 2]] {
            compare(target, &source, &inputs, (0, Type::I8));
        }
    }
}

#[test]
fn a_dense_run_beside_an_outlier_is_one_table() {
    let cases: Vec<_> = (0..40).chain([1 << 20]).map(|value| (value, value as u32 % 7)).collect();
    let text = legalised(&RICH_64, &switch("i32", &cases, 7, "jump b0"));
    assert_eq!((text.matches("branchtable").count(), text.matches("icmp").count()), (1, 3), "{text}");
    let text = legalised(&RICH_64, &switch("i32", &cases[..40], 7, "unreachable"));
    assert_eq!((text.matches("branchtable").count(), text.matches("icmp").count()), (1, 0), "{text}");
}

#[test]
fn branches_on_logic() {
    for logic in ["and %x, %y", "or %x, %y", "select %x, %y, 0", "select %x, 1, %y"] {
        for outer in ["or %z, %l", "xor %l, 1", "and %l, %z"] {
            let source = format!(
                "function @f(%p: ptr) {{
                entry:
                    %a = load.i64 %p\n%b = load.i32 %p\n%c = load.i8 %p
                    %x = icmp sgt %a, 5\n%y = icmp ult %b, 77\n%z = icmp slt %c, 0
                    %l = {logic}\n%m = {outer}
                    branch %m, other, end
                other:
                    %o = phi.i64 [entry: 3]
                    jump end
                end:
                    %r = phi.i64 [entry: %a, other: %o]
                    store %r, %p\nreturn\n}}"
            );
            check(SCALAR, &source);
            assert!(!legalised(&RICH_64, &source).contains(&logic[..3]));
        }
    }
}

#[test]
fn a_long_condition_is_split_until_its_phi_is_full() {
    let test = |at| format!("%c{at} = icmp ne %a, {}\n%all{} = and %all{at}, %c{at}\n", at * 3, at + 1);
    let source = format!(
        "function @f(%p: ptr) {{
        entry:
            %a = load.i8 %p\n%all0 = icmp ne %a, -1\n{}
            branch %all80, other, end
        other:
            jump end
        end:
            %r = phi.i8 [entry: %a, other: 1]
            store %r, %p\nreturn\n}}",
        (0..80).map(test).collect::<String>()
    );
    check(SCALAR, &source);
    assert_eq!(legalised(&RICH_64, &source).matches("branch ").count(), 63);
}

#[test]
fn phis_in_loops_out_of_order_and_unreachable() {
    for t in ["i64", "i136", "f64", "i64x2", "i1x4", "i8x24"] {
        let source = format!(
            "function @f(%p: ptr) {{
            entry:
                %first = load.{t} %p, align 8\n%q = ptradd %p, iptr 32\n%second = load.{t} %q, align 8
                jump head
            end:
                store.{t} %chosen, %p, align 8\nstore.{t} %y, %q, align 8\nreturn
            dead:
                %never = freeze.{t} %circle\n%circle = freeze.{t} %never
                jump head
            head:
                %x = phi.{t} [entry: %first, head: %y, dead: %never]
                %y = phi.{t} [entry: %second, head: %chosen, dead: undef]
                %n = phi.i32 [entry: 0, head: %next, dead: 0]
                %next = add %n, 1\n%again = icmp ult %next, 4
                %chosen = select %again, %x, %first
                branch %again, head, end\n}}"
        );
        check(VECTOR, &source);
    }
}

#[test]
fn calls_and_returns() {
    for types in
        ["i64", "i5 f16 i128", "f64 f32 i40 f128", "i256 i8", "i32 i8 i16 ptr i32", "i1x8 f64x3 i64x2", "i32x16"]
    {
        let each = |make: &dyn Fn(usize, &str) -> String, with: &str| {
            types.split(' ').enumerate().map(|(at, t)| make(at, t)).collect::<Vec<_>>().join(with)
        };
        let (results, names) = (each(&|_, t| t.into(), ", "), each(&|at, _| format!("%v{at}"), ", "));
        let source = format!(
            "function @g({}) -> {results} {{\nreturn {names}\n}}
            function @h({}) -> {results} {{\n{returned} = call musttail @g({names}) -> {results}\nreturn {returned}\n}}
            function @f(%p: ptr) {{\n{}\n{returned} = call @h({names}) -> {results}\n{}\nreturn\n}}",
            each(&|at, t| format!("%v{at}: {t}"), ", "),
            each(&|at, t| format!("%v{at}: {t}"), ", "),
            each(&|at, t| format!("%p{at} = ptradd %p, iptr {}\n%v{at} = load.{t} %p{at}, align 8", 8 * at), "\n"),
            each(&|at, _| format!("%q{at} = ptradd %p, iptr {}\nstore %r{at}, %q{at}, align 8", 64 + 24 * at), "\n"),
            returned = each(&|at, _| format!("%r{at}"), ", "),
        );
        check(VECTOR, &source);
        check(&SCALAR[1..3], &source);
    }
}

#[test]
fn copies_and_fills() {
    for (length, align) in (0..36).chain([48, 64, 100]).zip([1, 8, 2, 4].into_iter().cycle()) {
        let source = format!(
            "function @f(%p: ptr) {{
                %near = ptradd %p, iptr 8\n%far = ptradd %p, iptr 88\n%byte = load.i8 %p
                memmove %near, %p, i32 {length}, align {align}
                memcopy %far, %p, i64 {}, align {align}
                memset %far, %byte, i8 {}, align {align}
                memset %p, 129, i32 {}, align {align}
                return\n}}",
            length.min(88),
            length / 2,
            length * 2 / 3
        );
        check(SCALAR, &source);
    }
}

#[test]
fn inline_copies_and_fills_call_nothing() {
    for (length, align) in ["0", "7", "33", "64", "87", "%any"].into_iter().zip([1, 8, 1, 8, 2, 4]) {
        let source = format!(
            "function @f(%p: ptr) {{
                %far = ptradd %p, iptr 96\n%byte = load.i8 %p\n%any = and %byte, 67\n%length = copy.i8 {length}
                memcopy %far, %p, %length, align {align} inline
                memset %p, %byte, %length, align {align} volatile inline
                return\n}}"
        );
        let source = if length == "%any" { source } else { source.replace("%length,", &format!("i8 {length},")) };
        check(SCALAR, &source);
        assert!([BARE_16, BARE_32, RICH_64].iter().all(|target| !legalised(target, &source).contains("call")));
    }
}

#[test]
fn frames() {
    let source =
        "function @g(%s: ptr byvalue size 24) -> i64 {\n%v = load.i64 %s, align 1\nstore.i8 9, %s\nreturn %v\n}
        function @f(%p: ptr) stackprotector {
            slot $big size 128 align 64
            %n = load.i8 %p\n%size = or %n, 32
            %dynamic = stackalloc %size, align 64
            %v = call @g(%p byvalue size 24) -> i64
            store %v, $big+64, align 64\nstore %v, %dynamic, align 64
            %x = load.i64 $big+64\n%y = load.i64 %dynamic\n%r = add %x, %y
            %q = ptradd %p, iptr 8\nstore %r, %q\nreturn\n}";
    check(SCALAR, source);
    let text = legalised(&RICH_64, source);
    assert!(
        text.contains("__stack_chk_fail")
            && !text.lines().any(|line| line.contains("slot") && line.contains("align 64"))
    );
}
