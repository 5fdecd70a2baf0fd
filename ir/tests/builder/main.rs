//! The builder, against the verifier, the printer and the interpreter.

mod folding;
mod memory;
mod misuse;
mod variables;

use tablature_ir::interpret::{Datum, Interpreter, NoHost, Options};
use tablature_ir::*;

/// Builds `@f` and verifies it.
fn build(params: &[Type], results: &[Type], body: impl FnOnce(&mut Builder)) -> Result<(Module, Function), String> {
    let (mut module, mut b) = (Module::new(), Builder::new(Type::I64));
    let [params, results] = [params, results].map(|types| types.iter().map(|&ty| Param::new(ty)).collect::<Vec<_>>());
    b.start(module.declare("f", SymbolKind::Function).unwrap(), &Signature::new(&params, &results));
    body(&mut b);
    let function = b.finish().map_err(|error| error.to_string())?;
    Verifier::new().verify(function, &module, &Rules::new(Type::I64)).expect("what the builder accepts here is valid");
    Ok((module, b.into_function()))
}

fn run((module, function): &(Module, Function), arguments: &[Datum]) -> Option<Vec<Datum>> {
    let (functions, mut host) = (std::slice::from_ref(function), NoHost);
    Interpreter::new(module, functions, Options::new(Type::I64), &mut host)
        .unwrap()
        .call(function.symbol, arguments)
        .ok()
}

/// The instructions, with ` / ` between them.
fn listing((module, function): &(Module, Function)) -> String {
    let printed = text::function(module, function).to_string();
    printed.lines().filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>().join(" / ")
}

#[test]
fn each_shape_of_method_builds_its_instruction() {
    let built = build(&[Type::PTR, Type::I32X4], &[], |b| {
        let (p, v, slot) = (b.param(0), b.param(1), b.slot(8, Align::B4));
        let x = b.zextload(Type::I32, p, Mem::aligned(1).narrow(1));
        b.set_ranges(x, &[0..2, 5..9]);
        let (sum, carry) = b.with(Flags::NSW).uaddo(x, 7);
        b.store(sum, slot, Mem::aligned(4));
        let order = b.scmp(Type::I8, x, -1);
        b.memset(p, order, 16, Mem::aligned(1));
        let pair = b.shufflevector(Type::I32X2, v, v, &[Some(7), None]);
        let lanes = b.unmerge(Type::I32, pair);
        let old = b.atomicrmw(p, lanes.get(1), Mem::aligned(4).atomic(Ordering::SeqCst), RmwOp::Or);
        let cycles = b.intrinsic(&intrinsics::Readcyclecounter, &[], &[]).get(0);
        let called = b.call(p, &Signature::new(&[Type::I64.into()], &[Type::F32.into(); 2]), &[cycles]);
        b.set_location(Location(9));
        let half = b.fmul(called.get(1), 0.5);
        b.set_location(Location(0));
        let chosen = b.select(carry, 1.0, half);
        b.inlineasm("nop", "r", AsmFlags::SIDE_EFFECTS, &[chosen], &[]);
        let [bad, done, _unused] = b.blocks();
        b.switch(old, &[Case::new(-1, bad)], done);
        b.switch_to(bad);
        b.trap(TrapCode(4));
        b.switch_to(done);
        b.ret(&[]);
    })
    .unwrap();
    let expected = "slot $0 size 8 align 4 / %2 = zextload.i32 %0, narrow 1 align 1, range [0, 2, 5, 9] / \
        %3, %4 = uaddo.i32 nsw %2, 7 / store.i32 %3, $0, align 4 / %5 = scmp.i32 %2, -1 -> i8 / \
        memset %0, %5, i64 16, align 1 / %6 = shufflevector.i32x2 %1, %1, [7, _] / %7, %8 = unmerge.i32x2 %6 -> i32 / \
        %9 = atomicrmw.i32 or %0, %8, align 4 seqcst / %10 = intrinsic llvm.readcyclecounter() -> i64 / \
        %11, %12 = call %0(%10) -> f32, f32 / %13 = fmul.f32 %12, 0.5 !9 / %14 = select.f32 %4, 1.0, %13 / \
        inlineasm (%14), \"nop\", \"r\", sideeffects / switch.i32 %9, [-1: b1], b2 / trap 4 / return / unreachable";
    assert_eq!(listing(&built), expected);
    let printed = format!("{}{}", text::header(&built.0), text::function(&built.0, &built.1));
    assert_eq!(text::Reader::new(printed.as_bytes()).unwrap().next_function(&mut Function::new()), Ok(true));
}
