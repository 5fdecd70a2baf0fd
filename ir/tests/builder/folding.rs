//! Folding and reuse keep the interpreter's meaning.

use super::*;

type Operation = fn(&mut Builder, Value, Value) -> Value;

macro_rules! operations {
    ($($method:ident)*; $($condition:ident)*) => {
        [$(|b, x, y| b.$method(x, y),)* $(|b, x, y| b.icmp(x, y, IntCond::$condition),)*
         |b, x, _| b.zext(Type::int(b.type_of(x).bits() + 3).unwrap(), x),
         |b, x, _| b.sext(Type::int(b.type_of(x).bits() + 3).unwrap(), x)]
    };
}

#[test]
fn any_mix_of_constants_gives_what_the_instruction_would() {
    let operations: [Operation; _] = operations! {
        add sub mul sdiv udiv srem urem and or xor shl lshr ashr smin smax umin umax;
        Eq Ne Slt Sge Sgt Sle Ult Uge Ugt Ule
    };
    let mut folded = 0;
    for ty in [Type::I1, Type::I8, Type::I64] {
        let least = -1 << (ty.bits() - 1);
        let edges = if ty == Type::I1 { vec![0, -1] } else { vec![0, 1, -1, 7, least] };
        for (index, operation) in operations.iter().enumerate() {
            for (x, y) in edges.iter().flat_map(|&x| edges.iter().map(move |&y| (x, y))) {
                let mut result = Type::VOID;
                _ = build(&[ty], &[], |b| {
                    let value = operation(b, b.param(0), b.param(0));
                    result = b.type_of(value);
                });
                let [plain, others @ ..] = [0, 1, 2, 3].map(|constants| {
                    let built = build(&[ty, ty], &[result], |b| {
                        let x = if constants & 1 != 0 { b.int(ty, x) } else { b.param(0) };
                        let y = if constants & 2 != 0 { b.int(ty, y) } else { b.param(1) };
                        let value = operation(b, x, y);
                        folded += b.function().as_const(value).is_some() as u32;
                        b.ret(&[value]);
                    });
                    run(&built.unwrap(), &[x, y].map(|number| Datum::new(ty, number as u128)))
                });
                let Some(plain) = plain else { continue };
                for other in others {
                    assert!(plain[0].admits(&other.unwrap()[0]), "operation {index} of {ty} on {x}, {y}");
                }
            }
        }
    }
    assert!(folded > 1000, "{folded}");
}

#[test]
fn equal_expressions_are_shared_within_a_block_only() {
    let built = build(&[Type::I32, Type::PTR], &[], |b| {
        let (x, p, next) = (b.param(0), b.param(1), b.block());
        assert_eq!(b.add(x, 3), b.add(3, x));
        assert_ne!(b.add(x, 3), b.with(Flags::NUW).add(x, 3));
        assert_ne!(b.load(Type::I8, p, Mem::aligned(1)), b.load(Type::I8, p, Mem::aligned(1)));
        let wide = b.sext(Type::I64, x);
        assert_eq!((b.trunc(Type::I32, wide), b.mul(x, 1), b.select(true, x, 5)), (x, x, x));
        b.jump(next);
        b.switch_to(next);
        b.add(x, 3);
        b.ret(&[]);
    });
    assert_eq!(listing(&built.unwrap()).matches("add").count(), 3);
}
