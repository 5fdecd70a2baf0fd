//! What the selector makes of intrinsics' facts, known bits and locked groups, seen through rules laid over x86-64.

use tablature_isa_macros::{intrinsics, rule_table, rules};
use tablature_lower::authoring::assembly::disassemble;
use tablature_lower::authoring::backend::{Backend, Rules};
use tablature_lower::authoring::macros::intrinsics::Facts;
use tablature_lower::ir::{
    Block, BundlePlacement, Function, Inst, Module, Opcode, Param, Signature, SymbolKind, Type, Value,
};
use tablature_lower::isa::x86_64::rows;
use tablature_lower::{Cause, Context, Target, x86_64};

mod pattern {
    pub use super::acme::{Blend, Count, Halt, Wait};
    pub use tablature_lower::authoring::select::hooks::pattern::*;
}

mod acme {
    super::intrinsics! { set 200 "acme";
        Blend "acme.blend" [] (I64, I64) -> (I64) [COMMUTATIVE];
        Count "acme.count" [] (I64) -> (I64) [];
        Halt  "acme.halt"  [] () -> () [NO_RETURN SIDE_EFFECTS];
        Wait  "acme.wait"  [] () -> () [SIDE_EFFECTS];
    }
}

rules! { ACME;
    blend_not: Blend(x, Xor(y, Const({-1}))) => SubRm(out, x, y);
    blend:     Blend(x, y)                   => AddRm(out, x, y);
    count:     Count(x)                      => Bsf(out, x);
    halt:      Halt()                        => Int3();
    wait:      Wait()                        => Lfence();
    wide_add:  Add(x, y): I32                => AddRm.X(out, x, y);
    wide_and:  And(x, Const(4)): I32         => AndMi.X(out, x, 4) gives Clear;
}
rule_table! { static INSTRUCTIONS = [ACME]; }
rule_table! { static CONDITIONS = []; }

const OWN: Rules = Rules::new(&INSTRUCTIONS, &CONDITIONS, tablature_lower::authoring::select::hooks::SHARED);
static BACKEND: Backend = Backend { rules: &[OWN, x86_64::BACKEND.rules[0]], ..x86_64::BACKEND };

/// A function of a pointer and an integer, in one block.
struct Body(Function);

impl Body {
    fn add(&mut self, inst: Inst) -> Value {
        self.0.append(Block(0), inst).unwrap()
    }

    fn call(&mut self, facts: &Facts, ty: Type, arguments: &[Value]) -> Value {
        let list = self.0.add_values(arguments).unwrap();
        self.add(Inst::new(Opcode::for_intrinsic(facts), ty, [list.0, facts.id.0, 0]))
    }

    fn load(&mut self, pointer: Value) -> Value {
        self.add(Inst::new(Opcode::Load, Type::I64, [pointer.0, u32::MAX, 0]))
    }
}

/// The offset and mnemonic of each instruction.
fn compile(bundle_log2: u8, build: impl Fn(&mut Body, Value, Value) -> Value) -> Result<Vec<(u64, String)>, Cause> {
    let (mut module, mut body) = (Module::new(), Body(Function::new()));
    let symbol = module.declare("f", SymbolKind::Function).unwrap();
    let (params, results) = ([Param::new(Type::PTR), Param::new(Type::I64)], [Param::new(Type::I64)]);
    body.0.start(symbol, &Signature::new(&params, &results)).unwrap();
    body.0.add_block().unwrap();
    let (pointer, number) = (body.0.params[0], body.0.params[1]);
    let result = build(&mut body, pointer, number);
    let list = body.0.add_values(&[result]).unwrap();
    body.add(Inst::new(Opcode::Return, Type::VOID, [list.0, 0, 0]));

    let (mut target, mut context) = (Target::new(&BACKEND), Context::checked());
    target.bundle_log2 = bundle_log2;
    let code = context.compile(&target, &module, &mut body.0).map_err(|error| error.cause)?;
    let lines = disassemble(x86_64::PLATFORM.assembly, &code.bytes, 0);
    Ok(lines.map(|line| (line.address, line.text.unwrap().split_whitespace().next().unwrap().to_owned())).collect())
}

/// The mnemonics, but for copies and loads.
fn work(build: impl Fn(&mut Body, Value, Value) -> Value) -> Vec<String> {
    compile(0, build).unwrap().into_iter().map(|line| line.1).filter(|name| name != "mov").collect()
}

#[test]
fn an_extension_goes_only_if_every_rule_clears_the_upper_bits() {
    let moves = |opcode: Opcode| {
        let lines = compile(0, |body, pointer, _| {
            let (loaded, four) = (
                body.add(Inst::new(Opcode::Load, Type::I32, [pointer.0, u32::MAX, 0])),
                body.0.int(Type::I32, 4).unwrap(),
            );
            let result =
                body.add(Inst::binary(opcode, Type::I32, loaded, if opcode == Opcode::And { four } else { loaded }));
            body.add(Inst::unary(Opcode::ZExt, Type::I64, result))
        });
        lines.unwrap().iter().skip(1).filter(|line| line.1 == "mov").count()
    };
    // By a 32-bit row, by `gives`, and by neither.
    assert_eq!([Opcode::Xor, Opcode::And, Opcode::Add].map(moves), [0, 0, 1]);
}

#[test]
fn a_dead_call_goes_only_if_it_is_pure() {
    let found = work(|body, _, number| {
        body.call(&acme::Count, Type::I64, &[number]);
        body.call(&acme::Wait, Type::VOID, &[]);
        number
    });
    assert_eq!(found, ["lfence", "ret"]);
}

#[test]
fn a_commutative_call_matches_either_way() {
    let found = work(|body, pointer, number| {
        let (loaded, ones) = (body.load(pointer), body.0.int(Type::I64, -1).unwrap());
        let inverse = body.add(Inst::binary(Opcode::Xor, Type::I64, number, ones));
        body.call(&acme::Blend, Type::I64, &[inverse, loaded])
    });
    assert_eq!(found, ["sub", "ret"]);
}

#[test]
fn a_load_is_folded_across_a_call_that_cannot_write() {
    let first = |waits: bool| {
        let lines = compile(0, |body, pointer, number| {
            let loaded = body.load(pointer);
            let count = body.call(&acme::Count, Type::I64, &[number]);
            if waits {
                body.call(&acme::Wait, Type::VOID, &[]);
            }
            body.add(Inst::binary(Opcode::Sub, Type::I64, count, loaded))
        });
        lines.unwrap().remove(0).1
    };
    assert_eq!([first(false), first(true)], ["bsf", "mov"]);
}

#[test]
fn nothing_follows_a_call_that_does_not_return() {
    let found = work(|body, _, number| {
        body.call(&acme::Halt, Type::VOID, &[]);
        body.call(&acme::Wait, Type::VOID, &[]);
        number
    });
    assert_eq!(found, ["int3"]);
}

/// Where a group of 3-byte fences, after `before` others, starts, and where the fence after it does.
fn place(before: usize, fences: usize, placement: BundlePlacement) -> Result<(u64, u64), Cause> {
    let lines = compile(4, |body, _, number| {
        let wait = |body: &mut Body, count: usize| (0..count).for_each(|_| _ = body.call(&acme::Wait, Type::VOID, &[]));
        wait(body, before);
        body.add(Inst::new(Opcode::BundleLock, Type::VOID, [0; 3]).with_small(placement as u16));
        wait(body, fences);
        body.add(Inst::new(Opcode::BundleUnlock, Type::VOID, [0; 3]));
        wait(body, 1);
        number
    })?;
    let offsets: Vec<u64> = lines.iter().filter(|line| line.1 == "lfence").map(|line| line.0).collect();
    Ok((offsets[before], offsets[before + fences]))
}

#[test]
fn a_locked_group_stays_within_its_bundle() {
    assert_eq!(place(3, 2, BundlePlacement::Within), Ok((9, 15)));
    assert_eq!(place(4, 2, BundlePlacement::Within), Ok((16, 22)));
    assert_eq!(place(1, 2, BundlePlacement::AtEnd), Ok((10, 16)));
    assert_eq!(place(1, 2, BundlePlacement::Padded), Ok((3, 16)));
    assert_eq!(place(0, 6, BundlePlacement::Within), Err(Cause::Limit("a locked group fits a bundle")));
}
