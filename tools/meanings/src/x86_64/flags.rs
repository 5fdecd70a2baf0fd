//! The status flags, and the operations that set them.

use super::*;

pub const CF: State<I1> = State::new(Reg(128));
pub const PF: State<I1> = State::new(Reg(129));
pub const AF: State<I1> = State::new(Reg(130));
pub const ZF: State<I1> = State::new(Reg(131));
pub const SF: State<I1> = State::new(Reg(132));
pub const OF: State<I1> = State::new(Reg(133));

/// An integer of the row's size.
pub type Word<'l> = Val<'l, T>;

/// Whether the condition with a code holds. An odd code is the opposite of the one before it.
pub fn holds<'l>(l: &'l Lifter<'l>, code: u32) -> Val<'l, I1> {
    let condition = match code >> 1 {
        0 => l.get(OF),
        1 => l.get(CF),
        2 => l.get(ZF),
        3 => l.get(CF) | l.get(ZF),
        4 => l.get(SF),
        5 => l.get(PF),
        6 => l.get(SF) ^ l.get(OF),
        _ => l.get(ZF) | l.get(SF) ^ l.get(OF),
    };
    condition ^ (code & 1)
}

pub fn unspecify<'l>(l: &'l Lifter<'l>, flags: &[State<I1>]) {
    flags.iter().for_each(|&flag| l.set(flag, l.unspecified::<I1>()))
}

/// Sets some flags, and leaves the others unspecified.
pub fn set_only<'l>(l: &'l Lifter<'l>, flags: &[(State<I1>, Val<'l, I1>)]) {
    unspecify(l, &[CF, PF, AF, ZF, SF, OF]);
    flags.iter().for_each(|&(flag, value)| l.set(flag, value))
}

/// Sets some flags, and clears the others.
pub fn set_and_clear<'l>(l: &'l Lifter<'l>, flags: &[(State<I1>, Val<'l, I1>)]) {
    [CF, PF, AF, ZF, SF, OF].into_iter().for_each(|flag| l.set(flag, false));
    flags.iter().for_each(|&(flag, value)| l.set(flag, value))
}

/// The values of the flags that say whether floats are equal, unordered, or the first is less. A NaN sets all three.
pub fn relation<'l, X: Real<Bool = I1>>(
    [equal, unordered, less]: [State<I1>; 3],
    a: Val<'l, X>,
    b: Val<'l, X>,
) -> [(State<I1>, Val<'l, I1>); 3] {
    [(equal, FloatCond::Ueq), (unordered, FloatCond::Uno), (less, FloatCond::Ult)]
        .map(|(flag, condition)| (flag, a.fcmp(condition, b)))
}

/// Sets the flags that the result alone decides.
pub fn describe<'l, X: Int<Bool = I1>>(result: Val<'l, X>) {
    let l = result.lifter();
    l.set(ZF, result.eq(0));
    l.set(SF, result.slt(0));
    l.set(PF, !result.trunc::<I8>().ctpop().bit(0))
}

/// The result of a logical operation, with its flags.
pub fn logical<'l, X: Int<Bool = I1>>(result: Val<'l, X>) -> Val<'l, X> {
    let l = result.lifter();
    set_only(l, &[(CF, l.int(false)), (OF, l.int(false))]);
    describe(result);
    result
}

/// The result of a BMI operation, with its flags.
pub fn manipulated<'l>(result: Word<'l>, carry: impl Operand<'l, I1>) -> Word<'l> {
    let l = result.lifter();
    set_only(l, &[(CF, l.int(carry)), (OF, l.int(false)), (ZF, result.eq(0)), (SF, result.slt(0))]);
    result
}

/// A sum, and its carry out.
pub fn carrying<'l>(a: Word<'l>, b: Word<'l>, carry: Val<'l, I1>) -> (Word<'l>, Val<'l, I1>) {
    let sum = a + b + carry.zext();
    (sum, carry.select(sum.ule(a), sum.ult(a)))
}

pub fn add<'l>(a: Word<'l>, b: impl Operand<'l, T>, carry: impl Operand<'l, I1>) -> Word<'l> {
    let (l, b) = (a.lifter(), a.lifter().int(b));
    let (sum, carry) = carrying(a, b, l.int(carry));
    set_only(l, &[(CF, carry), (OF, ((a ^ sum) & (b ^ sum)).slt(0)), (AF, (a ^ b ^ sum).bit(4))]);
    describe(sum);
    sum
}

pub fn subtract<'l>(a: Word<'l>, b: impl Operand<'l, T>, borrow: impl Operand<'l, I1>) -> Word<'l> {
    let (l, b, borrow) = (a.lifter(), a.lifter().int(b), a.lifter().int::<I1>(borrow));
    let (rest, borrow) = (a - b - borrow.zext(), borrow.select(a.ule(b), a.ult(b)));
    set_only(l, &[(CF, borrow), (OF, ((a ^ b) & (a ^ rest)).slt(0)), (AF, (a ^ b ^ rest).bit(4))]);
    describe(rest);
    rest
}
