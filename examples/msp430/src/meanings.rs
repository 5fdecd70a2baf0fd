//! What each row does. As the rows are an operation in some address modes, so are their meanings.
//!
//! The modes take effect in order, so a destination sees a register that the source has stepped. Interrupts and the
//! low-power modes are not modelled: their bits in `sr` only hold their values.

use crate::isa::{self as sizes, CG, Msp430, PC, SP, SR, rows};
use tablature_meanings::prelude::*;

/// MSP430's meanings.
pub static MEANINGS: Meanings = Meanings::new::<Msp430>(
    meaning_table!(crate::isa: TWO_OPERANDS, ONE_OPERAND, EMULATED, OTHERS),
    Type::I16,
    &[
        Bank::new(SP, Type::I16, "sp sr cg r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15"),
        Bank::new(C.0, Type::I1, "c z n v"),
    ],
    &[(sizes::W, Type::I16), (sizes::B, Type::I8)],
);

meaning_template! { static TWO_OPERANDS(l) for I16;
    for {
        Mov  => d.set(s);
        Add  => d.set(sum(d.get(), s, false));
        Addc => d.set(sum(d.get(), s, l.get(C)));
        Subc => d.set(sum(d.get(), !s, l.get(C)));
        Sub  => d.set(sum(d.get(), !s, true));
        Cmp  => _ = sum(d.get(), !s, true);
        Dadd => d.set(decimal_sum(d.get(), s));
        Bit  => _ = logical(d.get() & s, false);
        Bic  => d.set(d.get() & !s);
        Bis  => d.set(d.get() | s);
        Xor  => d.set(exclusive_or(d.get(), s));
        And  => d.set(logical(d.get() & s, false));
    } for s in {
        R (s: Reg)    => if s == PC { l.relative(2) } else { Register(l, s).get() };
        X (s: Reg, x) => Memory(read(l, s) + x).get();
        S (x)         => Memory(l.relative(2) + x).get();
        A (x)         => Memory(x).get();
        N (s: Reg)    => Memory(read(l, s)).get();
        P (s: Reg)    => Memory(step(l, s)).get();
        I (i: T)      => i;
        K (k: T)      => k;
    } for d in {
        R (d: Reg)    => Register(l, d);
        X (d: Reg, y) => Memory(read(l, d) + y);
        S (y)         => Memory(l.next() - 2 + y);
        A (y)         => Memory(y);
    }
}

meaning_template! { static ONE_OPERAND(l) for I16;
    for {
        Rrc  => d.set(shift_right(d.get(), |_| l.get(C)));
        Swpb => d.set(d.get().bswap());
        Rra  => d.set(shift_right(d.get(), |value| value.slt(0)));
        Sxt  => d.set(logical(d.get().trunc::<I8>().sext(), false));
        Push => push(d.get());
        Call => call(d.get().zext());
    } for d in {
        R (s: Reg)    => Register(l, s);
        X (s: Reg, x) => Memory(read(l, s) + x);
        S (x)         => Memory(l.relative(2) + x);
        A (x)         => Memory(x);
        N (s: Reg)    => Memory(read(l, s));
        P (s: Reg)    => Memory(step(l, s));
    }
}

meaning_template! { static EMULATED(l) for I16;
    for {
        Clr  => d.set(l.int(0));
        Inc  => d.set(sum(d.get(), l.int(1), false));
        Incd => d.set(sum(d.get(), l.int(2), false));
        Adc  => d.set(sum(d.get(), l.int(0), l.get(C)));
        Sbc  => d.set(sum(d.get(), l.int(!0), l.get(C)));
        Dec  => d.set(sum(d.get(), l.int(!1), true));
        Decd => d.set(sum(d.get(), l.int(!2), true));
        Tst  => _ = sum(d.get(), l.int(!0), true);
        Dadc => d.set(decimal_sum(d.get(), l.int(0)));
        Inv  => d.set(exclusive_or(d.get(), l.int(-1)));
    } for d in {
        R (d: Reg)    => Register(l, d);
        X (d: Reg, y) => Memory(read(l, d) + y);
        S (y)         => Memory(l.relative(2) + y);
        A (y)         => Memory(y);
    }
}

meanings! { static OTHERS(l) for I16;
    PushI | PushK (i: T)   => push(i);
    CallI (i)              => call(i);
    Jcc (c: u32, to: i64)  => l.when(holds(l, c), || write(PC, l.relative(to)));
    Jmp (to: i64)          => write(PC, l.relative(to));
    BrR (s: Reg)           => write(PC, read(l, s));
    BrX (s: Reg, x)        => write(PC, load(read(l, s) + x));
    BrS (x)                => write(PC, load(l.relative(2) + x));
    BrA (x)                => write(PC, load(x));
    BrI (i)                => write(PC, i);
    Pop (d: Reg)           => write(d, load(step(l, SP)));
    Ret ()                 => l.jump(load::<I16>(step(l, SP)) & !1, Transfer::Return);
    Reti ()                => { write(SR, load(step(l, SP))); l.jump(load::<I16>(step(l, SP)) & !1, Transfer::Return) };
    Clrc () => l.set(C, false);  Setc () => l.set(C, true);
    Clrz () => l.set(Z, false);  Setz () => l.set(Z, true);
    Clrn () => l.set(N, false);  Setn () => l.set(N, true);
    Dint () => write(SR, read(l, SR) & !8);
    Eint () => write(SR, read(l, SR) | 8);
    Nop ()   => ();
    Break () => l.raise(Event::Breakpoint(0));
    Host ()  => l.raise(Event::Supervisor(0));
}

const C: State<I1> = State::new(Reg(64));
const Z: State<I1> = State::new(Reg(65));
const N: State<I1> = State::new(Reg(66));
const OVERFLOW: State<I1> = State::new(Reg(67));
/// Each flag with its place in `sr`, whose cell holds the other bits.
const FLAGS: [(State<I1>, u32); 4] = [(C, 0), (Z, 1), (N, 2), (OVERFLOW, 8)];

type L<'l> = &'l Lifter<'l>;
type Word<'l> = Val<'l, I16>;
/// A byte or a word, by the row's size.
type Data<'l> = Val<'l, T>;

/// Where an operand is.
#[derive(Clone, Copy)]
enum Place<'l> {
    Register(L<'l>, Reg),
    Memory(Word<'l>),
}
use Place::{Memory, Register};

impl<'l> Place<'l> {
    fn get(self) -> Data<'l> {
        match self {
            Register(l, reg) => read(l, reg).trunc(),
            Memory(address) => load(address),
        }
    }

    fn set(self, value: Data<'l>) {
        match self {
            Register(_, reg) => write(reg, value.zext()),
            Memory(address) => store(address, value),
        }
    }
}

fn read(l: L<'_>, reg: Reg) -> Word<'_> {
    let cell = || {
        let value = l.written(reg);
        l.build::<I16>(|_| value)
    };
    match reg {
        PC => l.next(),
        CG => l.int(0),
        SR => FLAGS.iter().fold(cell() & !0x107, |word, &(flag, place)| word | l.get(flag).zext() << place),
        _ => cell(),
    }
}

fn write(reg: Reg, value: Word<'_>) {
    let l = value.lifter();
    match reg {
        PC => return l.jump(value & !1, Transfer::Plain),
        CG => return,
        SR => FLAGS.iter().for_each(|&(flag, place)| l.set(flag, value.bit(place))),
        _ => {}
    }
    l.set(State::new(reg), if reg == SP { value & !1 } else { value });
}

/// A word access ignores the low bit of its address.
fn load<'l, X: Int>(address: Word<'l>) -> Val<'l, X> {
    let l = address.lifter();
    l.load(if l.ty::<X>() == Type::I16 { address & !1 } else { address })
}

fn store<'l>(address: Word<'l>, value: Val<'l, impl Int>) {
    address.lifter().store(if value.width() == 16 { address & !1 } else { address }, value);
}

/// Gives a register, and moves it past an operand. The stack holds only words.
fn step(l: L<'_>, reg: Reg) -> Word<'_> {
    let address = read(l, reg);
    write(reg, address + if l.is_at(sizes::B) && reg != SP { 1 } else { 2 });
    address
}

fn push(value: Val<'_, impl Int>) {
    let top = read(value.lifter(), SP) - 2;
    write(SP, top);
    store(top, value);
}

fn call(target: Word<'_>) {
    push(target.lifter().next::<I16>());
    target.lifter().jump(target & !1, Transfer::Call);
}

fn holds(l: L<'_>, condition: u32) -> Val<'_, I1> {
    match condition {
        0 | 1 => l.get(Z) ^ (condition == 0),
        2 | 3 => l.get(C) ^ (condition == 2),
        4 => l.get(N),
        _ => l.get(N) ^ l.get(OVERFLOW) ^ (condition == 5),
    }
}

/// Sets all four flags, and gives the result.
fn with_flags<'l>(result: Data<'l>, carry: Val<'l, I1>, overflow: impl Operand<'l, I1>) -> Data<'l> {
    let l = result.lifter();
    [(C, carry), (Z, result.eq(0)), (N, result.slt(0))].into_iter().for_each(|(flag, value)| l.set(flag, value));
    l.set(OVERFLOW, overflow);
    result
}

fn sum<'l>(a: Data<'l>, b: Data<'l>, carry: impl Operand<'l, I1>) -> Data<'l> {
    let result = a + b + a.lifter().int::<I1>(carry).zext();
    with_flags(result, (a & b | (a | b) & !result).slt(0), ((a ^ result) & (b ^ result)).slt(0))
}

/// The manual leaves the overflow undefined, and the result too if a digit is over 9.
fn decimal_sum<'l>(a: Data<'l>, b: Data<'l>) -> Data<'l> {
    let l = a.lifter();
    let (result, carry) = (0..a.width()).step_by(4).fold((l.int::<T>(0), l.get(C)), |(result, carry), at| {
        let digit = (a.lshr(at) & 15) + (b.lshr(at) & 15) + carry.zext();
        (result | (digit.ugt(9).select(digit + 6, digit) & 15) << at, digit.ugt(9))
    });
    with_flags(result, carry, l.unspecified())
}

fn logical<'l>(result: Data<'l>, overflow: impl Operand<'l, I1>) -> Data<'l> {
    with_flags(result, result.ne(0), overflow)
}

fn exclusive_or<'l>(a: Data<'l>, b: Data<'l>) -> Data<'l> {
    logical(a ^ b, (a & b).slt(0))
}

fn shift_right<'l>(value: Data<'l>, top: impl Fn(Data<'l>) -> Val<'l, I1>) -> Data<'l> {
    with_flags(value.lshr(1) | top(value).zext() << (value.width() - 1), value.bit(0), false)
}
