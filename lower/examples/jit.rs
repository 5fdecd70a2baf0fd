//! Builds a function, compiles it into memory, and calls it.

use tablature_lower::ir::{IntCond, Signature, Type};
use tablature_lower::jit::Jit;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut jit = Jit::new()?;
    let (factorial, mut b) = (jit.declare("factorial")?, jit.builder());
    b.start(factorial, &Signature::new(&[Type::I64.into()], &[Type::I64.into()]));
    let (n, product, [again, done]) = (b.variable(Type::I64), b.variable(Type::I64), b.blocks());
    b.set(n, b.param(0));
    b.set(product, 1);
    b.jump(again);
    b.switch_to(again);
    let (times, less) = (b.mul(product, n), b.sub(n, 1));
    b.set(product, times);
    b.set(n, less);
    let more = b.icmp(n, 1, IntCond::Sgt);
    b.branch(more, again, done);
    b.switch_to(done);
    b.ret(&[times]);
    jit.define(b.finish()?)?;
    jit.publish()?;
    // SAFETY: this is the signature that the function was built with.
    let factorial = unsafe { jit.get::<extern "C" fn(i64) -> i64>(factorial)? };
    println!("20! = {}", factorial(20));
    Ok(())
}
