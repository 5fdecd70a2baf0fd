//! Moves, arithmetic and bit operations on the general registers, locked or not.

use super::flags::*;
use super::*;

meanings! { pub static ALL(l) for T;
    MovMr | MovRm | MovRi | MovMi | Movabs | MovWide | Movnti (a, b) => a.set(b);
    Movzx8  (a, b: I8)         => a.set(b.zext());
    Movzx16 (a, b: I16)        => a.set(b.zext());
    Movsx8  (a, b: I8)         => a.set(b.sext());
    Movsx16 (a, b: I16)        => a.set(b.sext());
    Movsxd  (a, b: I32)        => a.set(b.sext());
    Lea     (a, m)             => a.set(m.address());
    MovbeRm | MovbeMr (a, b)   => a.set(b.bswap());
    MovabsLoad  (a, at: I64)   => a.set(l.load(at));
    MovabsStore (at: I64, a)   => l.store(at, a);
    Cmov (a, b, c: u32)        => a.set(holds(l, c).select(b, a));
    Set  (a, c: u32)           => a.set(holds(l, c).zext());
    Cbw  (a: I16)              => a.set(a.view::<I8>().sext());
    Cwde (a: I32)              => a.set(a.view::<I16>().sext());
    Cdqe (a: I64)              => a.set(a.view::<I32>().sext());
    Cdq  (d, a)                => d.set(sign(a));

    AddMr | AddRm | AddMi | LockAddMr | LockAddMi (a, b) => a.set(add(a, b, false));
    SubMr | SubRm | SubMi | LockSubMr | LockSubMi (a, b) => a.set(subtract(a, b, false));
    AndMr | AndRm | AndMi | LockAndMr | LockAndMi (a, b) => a.set(logical(a & b));
    OrMr  | OrRm  | OrMi  | LockOrMr  | LockOrMi  (a, b) => a.set(logical(a | b));
    XorMr | XorRm | XorMi | LockXorMr | LockXorMi (a, b) => a.set(logical(a ^ b));
    AdcMr | AdcRm | AdcMi    (a, b) => a.set(add(a, b, l.get(CF)));
    SbbMr | SbbRm | SbbMi    (a, b) => a.set(subtract(a, b, l.get(CF)));
    CmpMr | CmpRm | CmpMi    (a, b) => _ = subtract(a, b, false);
    TestMr | TestRm | TestMi (a, b) => _ = logical(a & b);
    Inc | LockInc (a) => { a.set(add(a, 1, false)); l.set(CF, l.get(CF)) };
    Dec | LockDec (a) => { a.set(subtract(a, 1, false)); l.set(CF, l.get(CF)) };
    Not | LockNot (a) => a.set(!a);
    Neg | LockNeg (a) => a.set(subtract(l.int(0), a, false));
    Zero (a: I32)     => a.set(logical(l.int(0)));
    CarryMask (a)     => a.set(subtract(l.int(0), 0, l.get(CF)));
    Adcx (a, b)       => add_with(CF, a, b);
    Adox (a, b)       => add_with(OF, a, b);

    ImulRm | ImulRi (a, b) => a.set(multiply(a, b, SIGNED).0);
    ImulRmi (a, b, i)      => a.set(multiply(b, i, SIGNED).0);
    Mul   (a, d, b)        => { let (low, high) = multiply(a, b, UNSIGNED); a.set(low); d.set(high) };
    Imul  (a, d, b)        => { let (low, high) = multiply(a, b, SIGNED); a.set(low); d.set(high) };
    Mul8  (a, b)           => { let (low, high) = multiply(a, b, UNSIGNED); a.set(low); l.set(HIGH, high) };
    Imul8 (a, b)           => { let (low, high) = multiply(a, b, SIGNED); a.set(low); l.set(HIGH, high) };
    Mulx (high, low, d, b) => { low.set(d * b); high.set(d.umulh(b)) };
    Div   (a, d, b)        => divide(a, d, b, UNSIGNED, |remainder| d.set(remainder));
    Idiv  (a, d, b)        => divide(a, d, b, SIGNED, |remainder| d.set(remainder));
    Div8  (a, b)           => divide(a, l.get(HIGH), b, UNSIGNED, |remainder| l.set(HIGH, remainder));
    Idiv8 (a, b)           => divide(a, l.get(HIGH), b, SIGNED, |remainder| l.set(HIGH, remainder));

    ShlMi | ShlCl | SalMi | SalCl (a, n: I8) => shift_left(a, l.int(0), count(n));
    ShrMi | ShrCl (a, n: I8)                 => shift_right(a, l.int(0), count(n));
    SarMi | SarCl (a, n: I8)                 => shift_signed(a, count(n));
    RolMi | RolCl (a, n: I8)                 => rotate(a, count(n), a.rotl(count(n)), 0);
    RorMi | RorCl (a, n: I8)                 => rotate(a, count(n), a.rotr(count(n)), a.width() - 1);
    Shl1 | Sal1 (a)                          => shift_left(a, l.int(0), l.int(1));
    Shr1 (a)                                 => shift_right(a, l.int(0), l.int(1));
    Sar1 (a)                                 => shift_signed(a, l.int(1));
    Rol1 (a)                                 => rotate(a, l.int(1), a.rotl(1), 0);
    Ror1 (a)                                 => rotate(a, l.int(1), a.rotr(1), a.width() - 1);
    ShldMi | ShldCl (a, b, n: I8)            => { shift_left(a, b, count(n)); spoil_past_width(a, count(n)) };
    ShrdMi | ShrdCl (a, b, n: I8)            => { shift_right(a, b, count(n)); spoil_past_width(a, count(n)) };
    Shlx (a, b, n: I8)                       => a.set(b << count(n));
    Shrx (a, b, n: I8)                       => a.set(b.lshr(count(n)));
    Sarx (a, b, n: I8)                       => a.set(b.ashr(count(n)));
    Rorx (a, b, n: I8)                       => a.set(b.rotr(count(n)));
    without { RclMi RclCl Rcl1 RcrMi RcrCl Rcr1 }

    BtRr  | BtMi              (a, n) => _ = test_bit(a, n);
    BtsRr | BtsMi | LockBtsMi (a, n) => a.set(a | test_bit(a, n));
    BtrRr | BtrMi | LockBtrMi (a, n) => a.set(a & !test_bit(a, n));
    BtcRr | BtcMi | LockBtcMi (a, n) => a.set(a ^ test_bit(a, n));
    // These reach past their operand.
    without { BtMr BtsMr BtrMr BtcMr LockBtsMr LockBtrMr LockBtcMr }

    Bsf    (a, b)    => scan(a, b, b.cttz());
    Bsr    (a, b)    => scan(a, b, b.ctlz() ^ (b.width() - 1));
    Tzcnt  (a, b)    => { a.set(b.cttz()); set_only(l, &[(CF, b.eq(0)), (ZF, b.bit(0))]) };
    Lzcnt  (a, b)    => { a.set(b.ctlz()); set_only(l, &[(CF, b.eq(0)), (ZF, b.slt(0))]) };
    Popcnt (a, b)    => { a.set(b.ctpop()); set_and_clear(l, &[(ZF, b.eq(0))]) };
    Bswap  (a)       => a.set(a.bswap());
    Andn   (a, v, b) => a.set(manipulated(!v & b, false));
    Blsr   (v, b)    => v.set(manipulated(b & (b - 1), b.eq(0)));
    Blsmsk (v, b)    => v.set(manipulated(b ^ (b - 1), b.eq(0)));
    Blsi   (v, b)    => v.set(manipulated(b & -b, b.ne(0)));
    Bzhi   (a, b, v) => a.set(manipulated(low_bits(b, v & 255), (v & 255).uge(b.width())));
    Bextr  (a, b, v) => {
        let shifted = (v & 255).ult(b.width()).select(b.lshr(v & 255), 0);
        a.set(manipulated(low_bits(shifted, v.lshr(8) & 255), false));
        unspecify(l, &[SF])
    };
    Pdep   (a, v, b) => a.set(each_bit(b, |at, rank| (v.lshr(rank) & 1) << at));
    Pext   (a, v, b) => a.set(each_bit(b, |at, rank| (v.lshr(at) & 1) << rank));
    Crc32 | Crc32X (a: I32, b) => a.set(crc32c(a, b));

    XchgAx | XchgRr | XchgRm (a, b) => { a.set(b); b.set(a) };
    XchgMr (m, a)                   => { a.set(m); m.set(a) };
    Xadd | LockXadd (m, a)          => { a.set(m); m.set(add(m, a, false)) };
    // If it fails, the machine stores the old value again, which only read-only memory can tell.
    Cmpxchg | LockCmpxchg (m, b, a) => {
        let is_equal = subtract(a, m, false).eq(0);
        l.when(is_equal, || m.set(b));
        l.when(!is_equal, || a.set(m))
    };
    Cmpxchg8b  | LockCmpxchg8b  (m: Double<I32>) => exchange_pair(m);
    Cmpxchg16b | LockCmpxchg16b (m: Double<I64>) => exchange_pair(m);
}

const SIGNED: bool = true;
const UNSIGNED: bool = false;
/// The high half of a byte's product or dividend.
const HIGH: State<T> = State::new(AH);

/// Each bit a copy of the sign.
fn sign(a: Word<'_>) -> Word<'_> {
    a.ashr(a.width() - 1)
}

fn join<'l, X: Int<Bool = I1>>(low: Val<'l, X>, high: Val<'l, X>) -> Val<'l, Double<X>> {
    low.zext() | high.zext::<Double<X>>() << low.width()
}

fn add_with<'l>(flag: State<I1>, a: Word<'l>, b: Word<'l>) {
    let (sum, carry) = carrying(a, b, a.lifter().get(flag));
    a.set(sum);
    a.lifter().set(flag, carry)
}

/// The halves of a product.
fn multiply<'l>(a: Word<'l>, b: Word<'l>, is_signed: bool) -> (Word<'l>, Word<'l>) {
    let (low, high) = (a * b, if is_signed { a.smulh(b) } else { a.umulh(b) });
    let overflows = if is_signed { high.ne(sign(low)) } else { high.ne(0) };
    set_only(a.lifter(), &[(CF, overflows), (OF, overflows)]);
    (low, high)
}

/// A quotient, a remainder and whether there are none. The division itself never traps.
fn try_divide<'l, X: Int<Bool = I1>>(a: Val<'l, X>, b: Val<'l, X>, is_signed: bool) -> ([Val<'l, X>; 2], Val<'l, I1>) {
    let fails = b.eq(0) | (b.eq(-1) & a.eq(lowest(a.lifter())) & is_signed);
    let b = fails.select(1, b);
    (if is_signed { [a.sdiv(b), a.srem(b)] } else { [a.udiv(b), a.urem(b)] }, fails)
}

/// Leaves the quotient in `low`. A dividend that only extends `low` is a case of its own, since that is what compilers
/// give, and a solver cannot relate divisions of two widths in any useful time.
fn divide<'l>(low: Word<'l>, high: Word<'l>, b: Word<'l>, is_signed: bool, set_remainder: impl FnOnce(Word<'l>)) {
    let extend = |it: Word<'l>| if is_signed { it.sext::<Double<T>>() } else { it.zext() };
    let is_narrow = if is_signed { high.eq(sign(low)) } else { high.eq(0) };
    let (narrow, narrow_fails) = try_divide(low, b, is_signed);
    let (wide, wide_fails) = try_divide(join(low, high), extend(b), is_signed);
    unless_faulting(is_narrow.select(narrow_fails, wide_fails | extend(wide[0].trunc()).ne(wide[0])), || {
        low.set(is_narrow.select(narrow[0], wide[0].trunc()));
        set_remainder(is_narrow.select(narrow[1], wide[1].trunc()));
        set_only(low.lifter(), &[])
    })
}

/// The bits of a count that matter. They can reach past a byte or a word.
fn count(n: Val<'_, I8>) -> Word<'_> {
    n.zext::<T>() & (n.lifter().ty::<T>().bits().max(32) - 1)
}

/// `within`, or `beyond` if the count is the width or more.
fn by_count<'l, X: Int<Bool = I1>>(n: Word<'l>, within: Val<'l, X>, beyond: impl Operand<'l, X>) -> Val<'l, X> {
    if n.width() < 32 { n.ult(n.width()).select(within, beyond) } else { within }
}

/// Ends a shift or a rotation. A count of 0 leaves the flags, but still clears the top of a 32-bit operand's register.
fn finish<'l>(a: Word<'l>, n: Word<'l>, result: Word<'l>, carry: Val<'l, I1>, other_flags: impl FnOnce()) {
    let l = a.lifter();
    l.when(n.ne(0), || {
        l.set(CF, carry);
        l.set(OF, n.eq(1).select((a ^ result).slt(0), l.unspecified()));
        other_flags()
    });
    a.set(result)
}

fn rotate<'l>(a: Word<'l>, n: Word<'l>, result: Word<'l>, carry_bit: u32) {
    finish(a, n, result, result.bit(carry_bit), || ())
}

fn shift<'l>(a: Word<'l>, n: Word<'l>, result: Word<'l>, carry: Val<'l, I1>) {
    finish(a, n, result, carry, || {
        describe(result);
        unspecify(a.lifter(), &[AF])
    })
}

fn shift_left<'l>(a: Word<'l>, fill: Word<'l>, n: Word<'l>) {
    shift(a, n, by_count(n, a.fshl(fill, n), 0), by_count(n, a.rotl(n).bit(0), a.lifter().unspecified()))
}

fn shift_right<'l>(a: Word<'l>, fill: Word<'l>, n: Word<'l>) {
    shift(a, n, by_count(n, fill.fshr(a, n), 0), by_count(n, a.rotr(n).slt(0), a.lifter().unspecified()))
}

fn shift_signed<'l>(a: Word<'l>, n: Word<'l>) {
    shift(a, n, by_count(n, a.ashr(n), sign(a)), by_count(n, a.rotr(n).slt(0), a.slt(0)))
}

/// The result and the flags of a double shift are unspecified if it takes a whole word out.
fn spoil_past_width<'l>(a: Word<'l>, n: Word<'l>) {
    let l = a.lifter();
    if a.width() == 16 {
        l.when(n.uge(16), || {
            a.set(l.unspecified());
            set_only(l, &[])
        })
    }
}

/// Copies a bit to the carry flag, and gives its mask.
fn test_bit<'l>(a: Word<'l>, number: Word<'l>) -> Word<'l> {
    let l = a.lifter();
    let mask = l.int::<T>(1) << (number & (a.width() - 1));
    set_only(l, &[(CF, (a & mask).ne(0)), (ZF, l.get(ZF))]);
    mask
}

/// With no bit to find, processors differ even in whether they clear the top of the register.
fn scan<'l>(a: Word<'l>, b: Word<'l>, found: Word<'l>) {
    let l = a.lifter();
    set_only(l, &[(ZF, b.eq(0))]);
    a.set(found);
    l.when(b.eq(0), || a.view::<I64>().set(l.unspecified()))
}

fn low_bits<'l>(a: Word<'l>, count: Word<'l>) -> Word<'l> {
    count.ult(a.width()).select(a & !(a.lifter().int::<T>(-1) << count), a)
}

/// The union of a term for each set bit of a mask, given the bit's number and how many are set below it.
fn each_bit<'l>(mask: Word<'l>, term: impl Fn(u32, Word<'l>) -> Word<'l>) -> Word<'l> {
    let ranked = |at| mask.bit(at).select(term(at, (mask & ((1u64 << at) - 1)).ctpop()), 0);
    (0..mask.width()).fold(mask.lifter().int(0), |all, at| all | ranked(at))
}

fn crc32c<'l>(crc: Val<'l, I32>, data: Word<'l>) -> Val<'l, I32> {
    const CASTAGNOLI: u32 = 0x82f6_3b78;
    (0..data.width()).fold(crc, |crc, at| crc.lshr(1) ^ (crc.bit(0) ^ data.bit(at)).sext::<I32>() & CASTAGNOLI)
}

/// Stores `rcx:rbx` if memory has `rdx:rax`, and otherwise loads that.
fn exchange_pair<X: Int<Bool = I1>>(m: Val<'_, Double<X>>) {
    let (l, [a, d, b, c]) = (m.lifter(), [RAX, isa::RDX, isa::RBX, isa::RCX].map(State::<X>::new));
    let (old, half) = (m + 0, m.width() / 2);
    let is_equal = old.eq(join(l.get(a), l.get(d)));
    l.set(ZF, is_equal);
    l.when(is_equal, || m.set(join(l.get(b), l.get(c))));
    l.when(!is_equal, || {
        l.set(a, old.trunc());
        l.set(d, old.lshr(half).trunc())
    })
}
