//! Takes a 16-bit row in place of a 32-bit one, wherever the registers and the flags allow.
//!
//! Rules select wide rows, which suit any register. In goes such a row once its registers are known; out comes the
//! first of its narrow forms that fits, or the row itself. What a form asks of each slot is derived from the two rows'
//! kinds, so trying one is four masks and a comparison.

use super::tables::word;
use crate::isa::thumb::rows::*;
use crate::isa::thumb::{KINDS, ROLES, SP};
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

/// One narrow form of a wide row at one size.
#[derive(Clone, Copy)]
struct Form {
    /// For each wide slot, the bits that must be clear. [`ONLY_SP`] asks for that register.
    masks: [i16; 4],
    row: u8,
    /// Two bits for each narrow slot, the wide one that it takes; and two for the wide slot that must name the same
    /// register as the first.
    slots: u8,
    /// The [`Flags`] under which it will do.
    when: u8,
    /// The place of the wide row's next form; 0 for none.
    next: u8,
}

const ONLY_SP: i16 = 0xff;

impl Form {
    const NONE: Form = Form { masks: [0; 4], row: 0, slots: 0, when: 0, next: 0 };

    /// The narrow row's operands, if it takes these.
    #[inline(always)]
    fn narrow(&self, slots: &Slots, flags: Flags) -> Option<Slots> {
        let slot = |place: usize| slots[usize::from(self.slots >> (2 * place)) % 4];
        let mut wrong = (slots[0] ^ slot(3)) & 0xff;
        for (slot, mask) in slots.iter().zip(self.masks) {
            wrong |= (slot ^ if mask == ONLY_SP { SP.slot() } else { 0 }) & mask as u32;
        }
        let is_allowed = self.when == u8::MAX || self.when & flags as u8 != 0;
        (wrong == 0 && is_allowed).then(|| [slot(0), slot(1), slot(2), 0, 0, 0, 0, 0])
    }

    const fn new(wide: u16, has: &[u8], row: u16, takes: &[u8]) -> Form {
        let (long, short) = (&ROLES[wide as usize], &ROLES[row as usize]);
        let when = match (long.effects.contains(Effects::WRITES_FLAGS), short.effects.contains(Effects::WRITES_FLAGS)) {
            (false, true) => Flags::Dead as u8 | Flags::InBlock as u8,
            (true, true) if short.defs != 0 => Flags::Dead as u8 | Flags::Live as u8,
            _ => u8::MAX,
        };
        let (mut form, mut at) = (Form { row: row as u8, when, ..Form::NONE }, 0);
        assert!(row < 256);
        while at < has.len() {
            if has[at] == b'0' {
                form.masks[at] = -1;
            } else if has[at] == has[0] {
                form.slots = form.slots & 0x3f | (at as u8) << 6;
            }
            let mut to = 0;
            while to < takes.len() {
                if takes[to] == has[at] {
                    let kind = &KINDS[short.kinds[to] as usize];
                    form.slots = form.slots & !(3 << (2 * to)) | (at as u8) << (2 * to);
                    form.masks[at] = match kind.only() {
                        Some(SP) => ONLY_SP,
                        Some(_) => panic!("a narrow row's fixed register is the stack pointer"),
                        None if kind.is_register() && kind.field.bits == 3 => 0xf8,
                        None if kind.is_register() || short.kinds[to] == long.kinds[at] => 0,
                        None => !(kind.limits.max as i16),
                    };
                }
                to += 1;
            }
            at += 1;
        }
        form
    }
}

/// How many pairs there are, how many forms, and one more than the last wide row.
const COUNTS: (usize, usize, usize) = {
    let (mut pairs, mut forms, mut end) = (0, 1, 0);
    while let Some((wide, _, narrow, _)) = pair(pairs) {
        (pairs, forms) = (pairs + 1, forms + if narrow.sizes.is_empty() { 1 } else { narrow.sizes.len() });
        while end <= wide.first as usize + wide.sizes.len() {
            end += 1;
        }
    }
    (pairs, forms, end)
};

/// For each row, the place of its first form; and the forms, of which the one at place 0 never fits.
static TABLE: ([u8; COUNTS.2], [Form; COUNTS.1]) = {
    let (mut firsts, mut forms, mut count, mut pairs) = ([0; COUNTS.2], [Form::NONE; COUNTS.1], 1, COUNTS.0);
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

/// The shortest word that does what `row` does with these operands.
#[inline]
pub fn shortest(row: u16, slots: &Slots, flags: Flags) -> Word {
    let mut at = *TABLE.0.get(usize::from(row)).unwrap_or(&0);
    while at != 0 {
        let form = &TABLE.1[usize::from(at)];
        if let Some(operands) = form.narrow(slots, flags) {
            return word(form.row.into(), &operands);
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
        let mut form = TABLE.1[if (row as usize) < COUNTS.2 { TABLE.0[row as usize] } else { 0 } as usize];
        while skipped > 0 {
            (form, skipped) = (TABLE.1[form.next as usize], skipped - 1);
        }
        form
    }
    macro_rules! try_forms {
        ($($number:literal)*) => {$(
            if const { form(ROW, $number).when != 0 } && let Some(operands) = const { form(ROW, $number) }.narrow(slots, flags) {
                return const { PATTERNS[form(ROW, $number).row as usize] }.encode::<Immediates>(&operands);
            }
        )*};
    }
    try_forms!(0 1 2 3);
    const { assert!(form(ROW, 4).when == 0) };
    const { PATTERNS[ROW as usize] }.encode::<Immediates>(slots)
}
