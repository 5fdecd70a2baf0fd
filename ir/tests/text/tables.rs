//! Formats, predicates, classes and intrinsics, on functions written as text.

use tablature_ir::classes::{self, Instruction};
use tablature_ir::*;
use tablature_isa::INTRINSICS;
use tablature_isa_macros::intrinsics::{Memory, Table, Usage};
use tablature_isa_macros::predicates::{Predicate, Test};

/// Hands `check` the instructions of a block, and its function's parameters.
fn with_block<const N: usize>(body: &str, check: impl FnOnce([Instruction<'_>; N], [Value; 5])) {
    let source = format!("tir 1\nfunction @f(%p: ptr, %a: i32, %b: i32, %l: i64, %v: i16x4) {{\n{body}\nreturn }}");
    let (mut reader, mut function) =
        (text::Reader::new(source.replace(" / ", "\n").leak().as_bytes()).unwrap(), Function::new());
    reader.next_function(&mut function).unwrap();
    Verifier::new().verify(&function, reader.module(), &Rules::new(Type::I64)).unwrap();
    let mut views = function.blocks().flat_map(|block| function.insts(block)).map(|value| function.view(value));
    check(
        [(); N].map(|()| views.find(|view| view.opcode() != Opcode::Result).unwrap()),
        function.params().try_into().unwrap(),
    );
}

#[test]
fn formats_and_controlling_operands_are_derived() {
    assert_eq!(Opcode::Load.format().to_string(), "Load(mem: Mem, ranges: Ranges, values: 1)");
    assert_eq!(Opcode::Store.format(), Opcode::IndexedLoad.format());
    let opcodes = [Opcode::Store, Opcode::ICmp, Opcode::SCmp, Opcode::Select, Opcode::SiToFp, Opcode::StackAlloc];
    assert_eq!(opcodes.map(Opcode::controlling_operand), [Some(0), Some(0), Some(0), None, None, None]);
    assert!(Opcode::ALL.iter().all(|&opcode| Opcode::from_name(opcode.name()) == Some(opcode)));
}

#[allow(dead_code)]
mod own {
    use tablature_ir::kinds;

    tablature_isa_macros::formats! {
        Listed(0 + list; Index);
        Second(2; Offset) by 1;
    }
    tablature_isa_macros::opcodes! {
        Four "four" [T: INT] (a: T, b: T, c: T, d: T; lane: Index) -> (T) [];
        Put "put" [T: ANY] (to: PTR, value: T; at: Offset) -> () [];
    }
}

#[test]
fn an_opcode_with_no_exact_format_takes_the_listed_one() {
    use own::Opcode::{Four, Put};
    assert_eq!((Four.format().name, Four.values(), Four.has_list()), ("Listed", 0, true));
    assert_eq!(Put.controlling_operand(), Some(1));
}

#[test]
fn predicates_tell_apart_instructions_of_one_controlling_type() {
    tablature_isa_macros::features! { A = "a"; B = "b"; }
    let [none, one, both] = [Features::empty(), Features::A, Features::all()].map(Features::erased);
    const FROM_I64: Predicate = Predicate::Type(0, TypeSet::I64);
    const WIDE: Predicate = Predicate::And(&[FROM_I64, Predicate::Features(Features::all().erased())]);
    const EITHER: Predicate = Predicate::Or(&[WIDE, Predicate::Not(&FROM_I64)]);
    with_block("sitofp.f32 %a / sitofp.f32 %l / vscale.i32 -128", |[narrow, wide, scaled], _| {
        assert_eq!([WIDE.holds(&narrow, both), WIDE.holds(&wide, both), WIDE.holds(&wide, one)], [false, true, false]);
        assert_eq!([EITHER.holds(&narrow, none), EITHER.holds(&wide, none)], [true, false]);
        let field = formats::NullaryInt::INT;
        let passed = [Test::FitsSigned(8), Test::FitsUnsigned(64), Test::MultipleOf(64), Test::Equals(-128)];
        let failed = [Test::FitsSigned(7), Test::FitsUnsigned(32), Test::MultipleOf(3), Test::Equals(128)];
        assert!(
            passed
                .iter()
                .all(|&test| field.passes(test).holds(&scaled, none) && !field.passes(test).holds(&wide, none))
        );
        assert!(!failed.iter().any(|&test| field.passes(test).holds(&scaled, none)));
        assert_eq!([scaled.inst().field(field), wide.inst().field(field)], [Some(-128), None]);
    });
}

#[test]
fn a_record_is_made_of_its_values_and_fields() {
    with_block("atomicrmw sub %p, %a, seqcst", |[update], [p, a, ..]| {
        let mem = Mem::aligned(4).atomic(Ordering::SeqCst);
        let made = Inst::of(Opcode::AtomicRmw, Type::I32, &[p, a]).with_field(formats::Update::MEM, mem);
        assert_eq!(made.with_field(formats::Update::OPERATION, RmwOp::Sub), *update.inst());
        assert_eq!([made.value(1), made.value(2)], [Some(a), None]);
        assert_eq!(
            [p, update.result()].map(|value| update.function().parent(value).map(Block::index)),
            [None, Some(0)]
        );
    });
}

#[test]
fn a_class_has_its_descendants_opcodes() {
    let members = |class: classes::Class| {
        let opcodes = Opcode::ALL.iter().filter(|&&opcode| opcode.is_in(&class));
        opcodes.map(|opcode| opcode.name()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(members(classes::LoadStore), "load zextload sextload store");
    assert_eq!(members(classes::AddSubCarryOut), "uaddo saddo usubo ssubo uadde sadde usube ssube");
    assert_eq!(members(classes::ExtOrTruncOp), "trunc zext sext anyext");
    assert!(
        classes::IndexedSExtLoad.is_within(&classes::MemOperation)
            && !classes::IndexedLoad.is_within(&classes::AnyLoad)
    );
}

mod several_parents {
    use tablature_ir::Opcode;
    use tablature_ir::classes::IntBinOp;

    tablature_ir::classes! {
        Commuting = [FAdd];
        MinMax: IntBinOp + Commuting = [SMin SMax];
    }

    #[test]
    fn a_user_s_class_is_within_each() {
        super::with_block("smax %a, %b / sdiv %a, %b", |[greater, quotient], [_, _, b, ..]| {
            let view = greater.cast::<MinMax>().unwrap();
            assert_eq!((view.rhs(), view.upcast::<Commuting>().result()), (b, greater.result()));
            assert!(greater.is::<Commuting>() && !quotient.is::<Commuting>());
        });
    }
}

#[test]
fn views_of_memory_name_their_operands() {
    let body = "sextload.i32 %p, narrow 2 unordered, range [1, 4, 7, 9] / store %p, null, volatile / \
                %x, %q = indexedload.i1 %p, %l, post / indexedstore %a, %p, %l / memset %p, 0, %l / memcopy %p, %p, i8 200";
    with_block::<6>(body, |all @ [load, store, stepping, stepped, ..], [p, a, _, l, _]| {
        let accesses = all.map(|view: Instruction<'_>| view.cast::<classes::MemOperation>().unwrap());
        assert_eq!(accesses.map(|it| it.size(Type::I32)), [Some(2), Some(4), Some(1), Some(4), None, Some(200)]);
        assert_eq!(accesses.map(|it| it.is_unordered()), [true, false, true, true, true, true]);
        let load = load.cast::<classes::SExtLoad>().unwrap();
        assert_eq!((load.pointer(), load.align(), load.is_atomic(), load.is_simple()), (p, 2, true, false));
        assert_eq!(load.ranges().collect::<Vec<_>>(), [1..4, 7..9]);
        let store = store.cast::<classes::Store>().unwrap();
        assert_eq!((store.value(), store.function().as_const(store.pointer())), (p, Some(0)));
        let stepping = stepping.cast::<classes::IndexedLoad>().unwrap();
        assert_eq!((stepping.base(), stepping.offset(), stepping.is_post()), (p, l, true));
        assert_eq!(stepping.write_back().map(|value| stepping.function()[value].ty), Some(Type::PTR));
        let stepped = stepped.cast::<classes::IndexedStore>().unwrap();
        assert_eq!((stepped.value(), stepped.base(), stepped.offset(), stepped.is_pre()), (a, p, l, true));
    });
}

#[test]
fn other_views_name_their_operands() {
    let body = "%c = icmp ult %a, %b / %d, %o = ssube %a, %b, %c / %w, _, %y = unmerge %v -> i16 / merge.i64 %b, %a / \
                shufflevector.i16x2 %v, undef, [_, 3] / insertelement %v, %y, i8 255 / select %o, %b, %a / \
                intrinsic llvm.readcyclecounter() / shl nuw nsw %a, %b";
    with_block(body, |[compare, borrow, parts, whole, shuffle, insert, select, call, shift], [_, a, b, _, v]| {
        let compare = compare.cast::<classes::ICmp>().unwrap();
        assert_eq!((compare.condition(), compare.lhs(), compare.rhs()), (IntCond::Ult, a, b));
        let borrow = borrow.cast::<classes::AddSubCarryInOut>().unwrap();
        assert_eq!((borrow.carry_in(), borrow.is_sub(), borrow.is_signed()), (compare.result(), true, true));
        let select = select.cast::<classes::Select>().unwrap();
        assert_eq!((Some(select.condition()), select.if_true(), select.if_false()), (borrow.carry_out(), b, a));
        let insert = insert.cast::<classes::InsertVectorElement>().unwrap();
        assert_eq!((insert.vector(), insert.constant_index()), (v, Some(255)));
        let results: Vec<_> = parts.cast::<classes::Unmerge>().unwrap().results().collect();
        assert_eq!(results, [Some(parts.result()), None, Some(insert.element()), None]);
        assert_eq!(whole.cast::<classes::Merge>().unwrap().sources(), [b, a]);
        assert_eq!(shuffle.cast::<classes::ShuffleVector>().unwrap().mask().collect::<Vec<_>>(), [None, Some(3)]);
        let call = call.cast::<classes::Intrinsic>().unwrap();
        assert!(call.is(intrinsics::Readcyclecounter.id) && call.has_side_effects() && !call.is_convergent());
        assert_eq!((shift.cast::<classes::Shl>().unwrap().amount(), shift.is::<classes::BinOp>()), (b, false));
        let mut function = shift.function().clone();
        assert_eq!(function.drop_poison_flags(shift.result()), Flags::NUW | Flags::NSW);
        assert_eq!(function.view(shift.result()).poison_flags(), Flags::empty());
    });
}

#[test]
fn each_reduction_knows_its_scalar_opcode() {
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| opcode.is_in(&classes::VecReduce)) {
        let scalar = &opcode.name()["reduce".len()..];
        with_block(
            &format!("{}.{} undef", opcode.name(), if scalar.starts_with('f') { "f32x4" } else { "i8x8" }),
            |[view], _| {
                let found = view.cast::<classes::VecReduce>().unwrap().scalar_opcode();
                assert_eq!(found.name().trim_end_matches("num"), scalar);
            },
        );
    }
}

#[test]
fn intrinsics_are_found_by_each_name() {
    for intrinsic in INTRINSICS.iter() {
        assert_eq!(
            [INTRINSICS.find(intrinsic.name().as_bytes()), INTRINSICS.get(intrinsic.id())],
            [Some(intrinsic); 2]
        );
    }
    let names = ["llvm.memcpy.p0.p0.i64", "llvm.memcpy.inline.p0.p0.i32", "llvm.trap.i32", "llvm.abs.other", "llvm.ab"];
    let found = names.map(|name| INTRINSICS.find(name.as_bytes()).map(|found| found.enum_name()));
    assert_eq!(found, [Some("Memcpy"), Some("MemcpyInline"), None, None, None]);
    let stop = INTRINSICS.find_enum("", "Debugtrap");
    assert_eq!(["__builtin_debugtrap", "__debugbreak"].map(|name| INTRINSICS.find_builtin("any", name)), [stop; 2]);
    assert_eq!(Opcode::replacing(stop.unwrap().facts()), Some(Opcode::Breakpoint));
    assert_eq!(intrinsics::Memcpy.memory, Memory::READS | Memory::WRITES | Memory::ARGUMENT);
    assert_eq!(intrinsics::Memcpy.params().nth(1).unwrap().usage, Usage::NO_CAPTURE | Usage::READ_ONLY);
}

#[test]
fn target_sets_tile_the_table_in_order() {
    let (sets, all): (Vec<_>, Vec<_>) = (INTRINSICS.target_sets().collect(), INTRINSICS.iter().collect());
    assert!(sets.is_sorted_by(|a, b| a.name < b.name && a.offset + a.count == b.offset));
    assert!(sets.iter().all(|set| all[set.offset..][..set.count].iter().all(|each| each.prefix() == set.name)));
    assert_eq!(sets.iter().map(|set| set.count).sum::<usize>(), all.len());
}

#[test]
fn a_user_s_set_is_consulted_first() {
    tablature_isa_macros::intrinsics! {
        set 128 "mine";
        Abs "llvm.abs" [] (I8) -> (I8) [];
    }
    static TABLE: Table = INTRINSICS.with(&[&SET]);
    assert_eq!(TABLE.find(b"llvm.abs").map(|found| found.id()), Some(Abs.id));
}
