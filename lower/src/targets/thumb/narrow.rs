//! Takes a 16-bit row in place of a 32-bit one, wherever the registers and the flags allow.
//!
//! Rules select wide rows, which suit any register. In goes such a row once its registers are known; out comes the
//! first of its narrow forms that fits, or the row itself. What a form asks of each slot is derived from the two rows'
//! kinds, so trying one is four masks and a comparison.

use super::tables::word;
use crate::isa::thumb::rows::*;
use crate::isa::thumb::{KINDS, ROLES};
use tablature_isa_macros::fixed::Word;
use tablature_isa_macros::machine::{Effects, Family, Slots};

/// What an instruction may do to the flags.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Flags {
    /// Nothing reads them before they are next set.
    Dead = 1,
    /// They must be what the wide row leaves.
    Live = 2,
    /// As `Live`, inside an IT block. There a narrow row with a result sets none.
    InBlock = 4,
}

/// Lists pairs of rows slot by slot. Slots of the wide row that share a name must be equal, and a `0` must be zero.
macro_rules! pairs {
    ($($wide:ident($($has:tt)*) => $narrow:ident($($takes:tt)*);)*) => {
        &[$((&$wide, concat!($(stringify!($has)),*), &$narrow, concat!($(stringify!($takes)),*))),*]
    };
}

type Pair = (&'static Family, &'static str, &'static Family, &'static str);

static PAIRS: &[Pair] = pairs! {
    AddI(d n i)    => AddsI3(d n i);   AddI(d d i)    => AddsI8(d d i);
    AddI(d n i)    => AddSp(d n i);    AddI(d d i)    => RaiseSp(d d i);
    SubI(d n i)    => SubsI3(d n i);   SubI(d d i)    => SubsI8(d d i);   SubI(d d i)  => LowerSp(d d i);
    AddsI(d n i)   => AddsI3(d n i);   AddsI(d d i)   => AddsI8(d d i);
    SubsI(d n i)   => SubsI3(d n i);   SubsI(d d i)   => SubsI8(d d i);
    RsbI(d n 0)    => NegsN(d n);      RsbsI(d n 0)   => NegsN(d n);
    MovI(d i)      => MovsI8(d i);     CmpI(n i)      => CmpI8(n i);

    Add(d d m 0)   => AddN(d d m);     Add(d m d 0)   => AddN(d d m);     Add(d n m 0) => AddsN(d n m);
    Adds(d n m 0)  => AddsN(d n m);
    Sub(d n m 0)   => SubsN(d n m);    Subs(d n m 0)  => SubsN(d n m);
    And(d d m 0)   => AndsN(d d m);    And(d m d 0)   => AndsN(d d m);
    Ands(d d m 0)  => AndsN(d d m);    Ands(d m d 0)  => AndsN(d d m);
    Orr(d d m 0)   => OrrsN(d d m);    Orr(d m d 0)   => OrrsN(d d m);
    Orrs(d d m 0)  => OrrsN(d d m);    Orrs(d m d 0)  => OrrsN(d d m);
    Eor(d d m 0)   => EorsN(d d m);    Eor(d m d 0)   => EorsN(d d m);
    Mul(d d m)     => MulsN(d d m);    Mul(d m d)     => MulsN(d d m);
    Bic(d d m 0)   => BicsN(d d m);    Mvn(d m 0)     => MvnsN(d m);      Mov(d m)     => MovN(d m);
    Cmp(n m 0)     => CmpN(n m);       Cmp(n m 0)     => CmpHigh(n m);
    Cmn(n m 0)     => CmnN(n m);       Tst(n m 0)     => TstN(n m);

    LslI(d m i)    => LslsIN(d m i);   LsrI(d m i)    => LsrsIN(d m i);   AsrI(d m i)  => AsrsIN(d m i);
    LslsI(d m i)   => LslsIN(d m i);   LsrsI(d m i)   => LsrsIN(d m i);
    Lsl(d d m)     => LslsN(d d m);    Lsr(d d m)     => LsrsN(d d m);
    Asr(d d m)    => AsrsN(d d m);
    Sxtb(d m 0)    => SxtbN(d m);      Sxth(d m 0)    => SxthN(d m);
    Uxtb(d m 0)    => UxtbN(d m);      Uxth(d m 0)    => UxthN(d m);

    Ldr(t n i)     => LdrN(t n i);     Ldr(t n i)     => LdrSp(t n i);    LdrR(t n m 0) => LdrRN(t n m);
    Str(t n i)     => StrN(t n i);     Str(t n i)     => StrSp(t n i);    StrR(t n m 0) => StrRN(t n m);
    Udf(i)        => UdfN(i);
};

/// Those for the rows of `more-operations`.
static MORE_PAIRS: &[Pair] = pairs! {
    Adc(d d m 0)  => AdcsN(d d m);  Adc(d m d 0)  => AdcsN(d d m);
    Adcs(d d m 0) => AdcsN(d d m);  Adcs(d m d 0) => AdcsN(d d m);
    Sbc(d d m 0)  => SbcsN(d d m);  Sbcs(d d m 0) => SbcsN(d d m);  Ror(d d m) => RorsN(d d m);
    Rev(d m)      => RevN(d m);     Rev16(d m)    => Rev16N(d m);   Revsh(d m) => RevshN(d m);
};

const fn pair(index: usize) -> Option<&'static Pair> {
    match index.checked_sub(PAIRS.len()) {
        None => Some(&PAIRS[index]),
        Some(index) if crate::records::features::MORE && index < MORE_PAIRS.len() => Some(&MORE_PAIRS[index]),
        _ => None,
    }
}

/// The rows that may have a narrow form.
const WIDE_ROWS: usize = Load.first as usize;

/// One narrow form of a wide row at one size.
#[derive(Clone, Copy)]
struct Form {
    /// For each wide slot, the bits that must equal those of `wanted`.
    masks: [u32; 4],
    wanted: [u8; 4],
    row: u16,
    /// For each narrow slot, the wide one that it takes.
    from: [u8; 3],
    /// The wide slot that must name the same register as the first.
    tied: u8,
    /// The [`Flags`] under which it will do.
    when: u8,
    /// The place of the wide row's next form; 0 for none.
    next: u8,
}

impl Form {
    const NONE: Form = Form { masks: [0; 4], wanted: [0; 4], row: 0, from: [0; 3], tied: 0, when: 0, next: 0 };

    #[cfg_attr(feature = "speed", inline(always))]
    fn takes(&self, slots: &Slots, flags: Flags) -> bool {
        let wrong = |at: usize| (slots[at] ^ u32::from(self.wanted[at])) & self.masks[at];
        let tied = (slots[0] ^ slots[self.tied as usize % 4]) & 0xff;
        wrong(0) | wrong(1) | wrong(2) | wrong(3) | tied == 0 && (self.when == u8::MAX || self.when & flags as u8 != 0)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn operands(&self, slots: &Slots) -> Slots {
        let operand = |at: usize| slots[self.from[at] as usize % 4];
        [operand(0), operand(1), operand(2), 0, 0, 0, 0, 0]
    }

    const fn new(wide: u16, has: &[u8], row: u16, takes: &[u8]) -> Form {
        let (long, short) = (&ROLES[wide as usize], &ROLES[row as usize]);
        let when = match (long.effects.contains(Effects::WRITES_FLAGS), short.effects.contains(Effects::WRITES_FLAGS)) {
            (false, true) => Flags::Dead as u8 | Flags::InBlock as u8,
            (true, true) if short.defs != 0 => Flags::Dead as u8 | Flags::Live as u8,
            _ => u8::MAX,
        };
        let (mut form, mut at) = (Form { row, when, ..Form::NONE }, 0);
        while at < has.len() {
            if has[at] == b'0' {
                form.masks[at] = u32::MAX;
            } else if has[at] == has[0] {
                form.tied = at as u8;
            }
            let mut to = 0;
            while to < takes.len() {
                if takes[to] == has[at] {
                    let kind = &KINDS[short.kinds[to] as usize];
                    form.from[to] = at as u8;
                    (form.masks[at], form.wanted[at]) = match kind.only() {
                        Some(register) => (0xff, register.0),
                        None if kind.is_register() => (if kind.field.bits == 3 { 0xf8 } else { 0 }, 0),
                        None if short.kinds[to] == long.kinds[at] => (0, 0),
                        None => (!(kind.limits.max as u32), 0),
                    };
                }
                to += 1;
            }
            at += 1;
        }
        form
    }
}

/// How many pairs there are, and how many forms.
const COUNTS: (usize, usize) = {
    let (mut pairs, mut forms) = (0, 1);
    while let Some((_, _, narrow, _)) = pair(pairs) {
        (pairs, forms) = (pairs + 1, forms + if narrow.sizes.is_empty() { 1 } else { narrow.sizes.len() });
    }
    (pairs, forms)
};

/// For each row, the place of its first form; and the forms, of which the one at place 0 never fits.
static TABLE: ([u8; WIDE_ROWS], [Form; COUNTS.1]) = {
    let (mut firsts, mut forms, mut count, mut pairs) = ([0; WIDE_ROWS], [Form::NONE; COUNTS.1], 1, COUNTS.0);
    while pairs > 0 {
        pairs -= 1;
        let (wide, has, narrow, takes) = pair(pairs).unwrap();
        let mut size = 0;
        while size == 0 || size < narrow.sizes.len() {
            let long = if narrow.sizes.is_empty() { wide.first } else { wide.at(narrow.sizes[size]) };
            let form = Form::new(long, has.as_bytes(), narrow.first + size as u16, takes.as_bytes());
            forms[count] = Form { next: firsts[long as usize], ..form };
            firsts[long as usize] = count as u8;
            (count, size) = (count + 1, size + 1);
        }
    }
    (firsts, forms)
};

/// A [`Form`] in under a third of the room. `tests` are places in a list of masks and the bits wanted under them.
#[derive(Clone, Copy)]
struct Packed {
    tests: [u8; 4],
    row: u8,
    /// Two bits for each of `from`, and two for `tied`.
    slots: u8,
    when: u8,
    next: u8,
}

/// The table for builds without the feature `speed`.
static PACKED: ([u8; WIDE_ROWS], [Packed; COUNTS.1], [(i16, u8); 16]) = {
    let mut forms = [Packed { tests: [0; 4], row: 0, slots: 0, when: 0, next: 0 }; COUNTS.1];
    let (mut tests, mut count, mut at) = ([(0, 0); 16], 0, 0);
    while at < 4 * COUNTS.1 {
        let (Form { masks, wanted, row, from: [first, second, third], tied, when, next }, slot) =
            (TABLE.1[at / 4], at % 4);
        let (test, mut place) = ((masks[slot] as i16, wanted[slot]), 0);
        assert!(test.0 as u32 == masks[slot] && row < 256);
        while place < count && (tests[place].0 != test.0 || tests[place].1 != test.1) {
            place += 1;
        }
        (tests[place], count) = (test, count + (place == count) as usize);
        let (form, slots) = (&mut forms[at / 4], first | second << 2 | third << 4 | tied << 6);
        (form.tests[slot], form.row, form.slots, form.when, form.next) = (place as u8, row as u8, slots, when, next);
        at += 1;
    }
    (TABLE.0, forms, tests)
};

fn shortest_by_packed(row: u16, slots: &Slots, flags: Flags) -> Word {
    let mut at = *PACKED.0.get(row as usize).unwrap_or(&0);
    while at != 0 {
        let form = &PACKED.1[at as usize];
        let slot = |place: usize| slots[usize::from(form.slots >> (2 * place)) % 4];
        let (mut wrong, mut operands) = ((slots[0] ^ slot(3)) & 0xff, [0; 8]);
        for (place, test) in form.tests.into_iter().enumerate() {
            let (mask, wanted) = PACKED.2[usize::from(test) % 16];
            wrong |= (slots[place] ^ u32::from(wanted)) & mask as u32;
            operands[place] = slot(place);
        }
        if wrong == 0 && form.when & flags as u8 != 0 {
            operands[3] = 0;
            return word(form.row.into(), &operands);
        }
        at = form.next;
    }
    word(row, slots)
}

/// The shortest word that does what `row` does with these operands.
#[inline]
pub fn shortest(row: u16, slots: &Slots, flags: Flags) -> Word {
    if !crate::records::features::SPEED {
        return shortest_by_packed(row, slots, flags);
    }
    let (mut at, mut row, mut slots, narrowed) = (*TABLE.0.get(row as usize).unwrap_or(&0), row, slots, &mut [0; 8]);
    while at != 0 {
        let form = &TABLE.1[at as usize];
        if form.takes(slots, flags) {
            *narrowed = form.operands(slots);
            (row, slots) = (form.row, narrowed);
            break;
        }
        at = form.next;
    }
    word(row, slots)
}

/// The same for a row that is a constant, for which it shrinks to the tests of its own forms.
#[cfg(feature = "speed")]
#[inline(always)]
pub fn shortest_of<const ROW: u16>(slots: &Slots, flags: Flags) -> Word {
    use crate::isa::thumb::{PATTERNS, immediates::Immediates};
    const fn form(row: u16, mut skipped: usize) -> Form {
        let mut form = TABLE.1[if (row as usize) < WIDE_ROWS { TABLE.0[row as usize] } else { 0 } as usize];
        while skipped > 0 {
            (form, skipped) = (TABLE.1[form.next as usize], skipped - 1);
        }
        form
    }
    macro_rules! try_forms {
        ($($number:literal)*) => {$(
            if const { form(ROW, $number).when != 0 } && const { form(ROW, $number) }.takes(slots, flags) {
                let operands = const { form(ROW, $number) }.operands(slots);
                return const { PATTERNS[form(ROW, $number).row as usize] }.encode::<Immediates>(&operands);
            }
        )*};
    }
    try_forms!(0 1 2 3);
    const { assert!(form(ROW, 4).when == 0) };
    const { PATTERNS[ROW as usize] }.encode::<Immediates>(slots)
}
