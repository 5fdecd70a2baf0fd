//! Misuse is an error that names the instruction, and never a panic.

use super::*;

#[test]
fn each_misuse_is_named() {
    type Body = fn(&mut Builder);
    let cases: [(Body, &str); _] = [
        (|b| _ = b.add(b.param(0), b.param(1)), "add: operand 2 is `f64`, must be `i8`"),
        (|b| _ = b.add(b.param(0), 256), "add: operand 2 is no constant of `i8`"),
        (|b| _ = b.add(b.param(0), -129), "add: operand 2 is no constant of `i8`"),
        (|b| _ = b.fadd(b.param(1), 1), "fadd: operand 2 is no constant of `f64`"),
        (|b| _ = b.add(1, 2), "add: operand 1 needs a type: make it with `int` or `float`"),
        (|b| _ = b.abs(b.param(2)), "abs: operand 1 is no value of this function"),
        (|b| _ = b.load(Type::I8, b.param(0), Mem::aligned(1)), "load: operand 1 is `i8`, must be `ptr`"),
        (|b| _ = b.buildvector(Type::I8X8, &[b.param(9)]), "buildvector: operand 1 is `void`, must be `i8`"),
        (|b| _ = b.undef(Type::VOID), "undef: the result is `void`, must be any type"),
        (|b| _ = b.call(0, &Signature::new(&[], &[]), &[b.param(0)]), "call: the count of arguments is 1, must be 0"),
        (|b| b.ret(&[b.param(0)]), "return: the count of results is 1, must be 0"),
        (|b| (0..2).for_each(|code| b.trap(TrapCode(code))), "trap: its block has ended; `switch_to` another first"),
        (|b| b.breakpoint(), "finish: a block does not end in a terminator"),
        (|b| b.jump(b.current_block()), "finish: a branch goes to the entry block, which nothing may"),
        (|b| b.blocks::<1>().into_iter().for_each(|to| b.jump(to)), "finish: a branch goes to an empty block"),
        (|b| _ = b.slot(1 << 32, Align::B4), "slot: a slot must be smaller than 4 GiB"),
        (|_| {}, "finish: the entry block is empty"),
    ];
    for (body, expected) in cases {
        assert_eq!(build(&[Type::I8, Type::F64], &[], body).err().as_deref(), Some(expected));
    }
}

#[test]
fn the_first_error_is_kept_until_the_next_start() {
    let (mut b, signature) = (Builder::new(Type::I32), Signature::new(&[], &[]));
    b.ret(&[]);
    assert_eq!(b.finish().unwrap_err().to_string(), "return: no function has been started");
    let symbol = Module::new().declare("f", SymbolKind::Function).unwrap();
    b.start(symbol, &signature);
    let variable = b.variable(Type::I32);
    b.set_location(Location(12));
    b.set(variable, 0.5);
    b.set_location(Location(13));
    let poisoned = b.get(variable);
    b.ret(&[poisoned]);
    let error = b.finish().unwrap_err();
    assert_eq!(
        (error.to_string().as_str(), error.location()),
        ("set: operand 2 is no constant of `i32`", Location(12))
    );
    b.start(symbol, &signature);
    b.ret(&[]);
    assert!(b.finish().is_ok());
}
