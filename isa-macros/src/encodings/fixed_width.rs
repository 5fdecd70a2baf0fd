//! Joins declared rows to the [`fixed`](crate::fixed) language of bit patterns.

use super::{Class, Declared, Fault, Kind};
use crate::fixed::{self, Order, Overlap, Pattern, Placed, Problem, Source};
use crate::machine::{Roles, Slots};

/// Gives an instruction set the [`Encoding`](crate::encodings::Encoding) of [`fixed`](crate::fixed) patterns.
///
/// ```text
/// fixed_width! { Rv32, Order::Little, NoCodecs }
/// fixed_width! { Msp430 [16 32 48], Order::HighHalfFirst, NoCodecs }
/// ```
///
/// It stands beside [`instruction_set!`](crate::instruction_set), and takes the set, the widths in bits that its
/// patterns may have, its [`Order`](crate::fixed::Order), its [`Codecs`](crate::fixed::Codecs), and perhaps a function
/// for [`Encoding::allows`](crate::encodings::Encoding::allows). The widths are whole bytes, up to 128 bits, and are
/// `[16 32]` if left out. It declares the function `encode`.
#[macro_export]
macro_rules! fixed_width {
    ($set:ident, $order:expr, $codecs:ty $(, $allows:expr)? $(,)?) => {
        $crate::fixed_width! { $set [16 32], $order, $codecs $(, $allows)? }
    };
    ($set:ident [$($width:literal)+], $order:expr, $codecs:ty $(, $allows:expr)? $(,)?) => {
        const __WORDS: usize = $crate::encodings::private::count_words(&[$($width),+], $order);
        #[allow(long_running_const_eval)]
        static PARSED: [Result<[$crate::fixed::Pattern; __WORDS], $crate::fixed::Error>; ROW_COUNT] =
            $crate::encodings::private::parse_patterns(&DECLARED, $order, &[$($width),+], __IS_STRICT);
        #[doc(hidden)]
        pub static PATTERNS: [$crate::fixed::Pattern; __WORDS * ROW_COUNT] =
            $crate::encodings::private::patterns(&PARSED);
        #[allow(long_running_const_eval)]
        static ENCODER: $crate::fixed::Encoder<{ __WORDS * ROW_COUNT }, { $crate::fixed::count_layouts(&PATTERNS) }> =
            $crate::fixed::Encoder::new(&PATTERNS);
        #[allow(long_running_const_eval)]
        static DECODER: $crate::fixed::Decoder<ROW_COUNT> = $crate::fixed::Decoder::new(&PATTERNS);
        const _: () = if let Some(fault) =
            $crate::encodings::private::check_patterns(&DECLARED, &PARSED, &[$($width),+])
        {
            panic!("{}", fault.text())
        };
        const _: () = if let Some(fault) = $crate::encodings::private::check_overlap(&DECLARED, DECODER.overlap()) {
            panic!("{}", fault.text())
        };

        /// An instruction's first word.
        #[doc(hidden)]
        #[inline]
        pub fn word(row: u16, slots: &$crate::machine::Slots) -> $crate::fixed::Word {
            ENCODER.encode::<$codecs>(row as usize, slots)
        }

        /// Writes an instruction and gives its length. Nothing is checked: bits of an operand that do not fit are dropped.
        #[inline]
        pub fn encode(row: u16, slots: &$crate::machine::Slots, bytes: &mut [u8; 16]) -> usize {
            if __WORDS > 1 {
                assert!((row as usize) < ROW_COUNT);
                for (at, bytes) in bytes.chunks_exact_mut(4).enumerate().take(__WORDS).skip(1) {
                    let word = ENCODER.encode::<$codecs>(at * ROW_COUNT + row as usize, slots);
                    bytes.copy_from_slice(&word.bits.to_le_bytes());
                }
            }
            let word = word(row, slots);
            bytes[..4].copy_from_slice(&word.bits.to_le_bytes());
            word.bytes as usize
        }

        impl $crate::encodings::Encoding for $set {
            const UNIT: usize = $crate::encodings::private::unit(&PATTERNS);

            #[inline]
            fn encode(row: u16, slots: &$crate::machine::Slots, bytes: &mut [u8; 16]) -> usize {
                encode(row, slots, bytes)
            }

            fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &$crate::machine::Slots, usize) -> bool) {
                DECODER.decode::<$codecs, _, _>(&ENCODER, bytes).any(|(row, mut slots)| {
                    $crate::encodings::private::find_registers(&ROLES[row], &KINDS, &mut slots).is_some()
                        && take(row as u16, &slots, ENCODER.bytes(row) as usize)
                });
            }

            fn encoding_facts(row: u16, note: &mut $crate::encodings::Facts<'_>) {
                static STANDINGS: $crate::fixed::Standings<ROW_COUNT> = $crate::fixed::Standings::new(&PATTERNS);
                ENCODER.tell(row as usize, &STANDINGS, note);
            }

            $(fn allows(row: u16, slots: &$crate::machine::Slots) -> bool {
                $allows(row, slots)
            })?
        }
    };
}

/// How many words the longest of these widths takes.
pub const fn count_words(mut widths: &[u32], order: Order) -> usize {
    let mut most = 0;
    while let [width, rest @ ..] = widths {
        assert!(matches!(*width, 8..=128) && *width % 8 == 0, "a width is a multiple of 8 bits, from 8 to 128");
        assert!(*width % order.unit(*width) == 0, "with `Order::HighHalfFirst`, a width is a multiple of 16 bits");
        (most, widths) = (if *width > most { *width } else { most }, rest);
    }
    most.div_ceil(32) as usize
}

/// Whether two registers of a kind are encoded alike.
const fn is_too_narrow(kind: &Kind) -> bool {
    let (mut registers, mut codes) = (kind.registers, 0u128);
    while registers != 0 && kind.field.codec == 0 && kind.field.bits < 7 {
        codes |= 1 << ((registers.trailing_zeros() >> kind.field.shift) % (1 << kind.field.bits));
        registers &= registers - 1;
    }
    codes != 0 && codes.count_ones() < kind.registers.count_ones()
}

/// A row's words, or what is wrong with its pattern.
type Parsed<const WORDS: usize> = Result<[Pattern; WORDS], fixed::Error>;

/// Parses each row's pattern.
pub const fn parse_patterns<const WORDS: usize, const N: usize>(
    declared: &Declared,
    order: Order,
    widths: &[u32],
    is_strict: bool,
) -> [Parsed<WORDS>; N] {
    let (mut too_narrow, mut kind) = ([false; 256], 0);
    while kind < declared.kinds.len() {
        too_narrow[kind] = is_strict && is_too_narrow(&declared.kinds[kind]);
        kind += 1;
    }
    let (mut parsed, instances, mut at) = ([Ok([Pattern::NONE; WORDS]); N], declared.instances::<N>(), 0);
    let mut placed = [Placed { name: &[], slot: 0, field: Kind::NONE.field }; 8];
    while at < N {
        let (instance, mut count, mut narrow) = (instances[at], 0, None);
        let (row, roles) = (instance.row, &instance.roles);
        let mut operands = row.operands;
        while let ([(name, _), rest @ ..], ..8) = (operands, count) {
            let slot = instance.slots[count];
            let kind = if roles.follows >> slot & 1 == 0 { roles.kinds[slot as usize] as usize } else { 0 };
            placed[count] = Placed { name: name.as_bytes(), slot, field: declared.kinds[kind].field };
            if too_narrow[kind] {
                narrow = Some(*name);
            }
            (operands, count) = (rest, count + 1);
        }
        if !row.bits.is_empty() {
            let (operands, constants) = (placed.split_at(count).0, instance.constants());
            let (size, sizes) = (instance.size as usize, row.size_count());
            parsed[at] = match narrow {
                Some(subject) => Err(fixed::Error { problem: Problem::Narrow, subject }),
                None => fixed::parse(&Source { text: row.bits, operands, size, sizes, constants, order, widths }),
            };
        }
        at += 1;
    }
    parsed
}

/// The first word of each row, then the second of each, and so on, with none for a row at fault.
pub const fn patterns<const WORDS: usize, const N: usize, const ALL: usize>(
    parsed: &[Parsed<WORDS>; N],
) -> [Pattern; ALL] {
    let (mut patterns, mut at) = ([Pattern::NONE; ALL], 0);
    while at < ALL {
        if let Ok(words) = &parsed[at % N] {
            patterns[at] = words[at / N];
        }
        at += 1;
    }
    patterns
}

/// The greatest common divisor of the rows' lengths.
pub const fn unit(mut patterns: &[Pattern]) -> usize {
    let mut unit = 0;
    while let [pattern, rest @ ..] = patterns {
        let mut other = pattern.bytes();
        while other != 0 {
            (unit, other) = (other, unit % other);
        }
        patterns = rest;
    }
    if unit == 0 { 4 } else { unit as usize }
}

/// The first fault among the patterns.
pub const fn check_patterns<const WORDS: usize, const N: usize>(
    declared: &Declared,
    parsed: &[Parsed<WORDS>; N],
    mut widths: &[u32],
) -> Option<Fault> {
    let mut at = 0;
    while at < N {
        if let Err(error) = &parsed[at] {
            let mut fault = Fault::of(declared.instance(at)).and(&[": `", error.subject, "` ", error.problem.text()]);
            if let Problem::Width(bits) = error.problem {
                while let [width, rest @ ..] = widths {
                    let after = match rest {
                        [] => " bits wide, but ",
                        [_] => " or",
                        _ => ",",
                    };
                    (fault, widths) = (fault.and(&[" "]).number(*width as usize).and(&[after]), rest);
                }
                fault = fault.number(bits as usize);
            }
            return Some(fault);
        }
        at += 1;
    }
    None
}

/// The fault of two rows that have an encoding in common.
pub const fn check_overlap(declared: &Declared, overlap: Option<Overlap>) -> Option<Fault> {
    let Some(Overlap { rows: [first, second] }) = overlap else { return None };
    Some(Fault::overlap(declared.instance(first as usize), declared.instance(second as usize)))
}

/// Replaces the bits in each register's slot by the register of its kind that has them.
pub fn find_registers(roles: &Roles, kinds: &[Kind], slots: &mut Slots) -> Option<()> {
    let encoded = !(roles.follows | roles.tied << 1);
    for (at, slot) in slots.iter_mut().enumerate() {
        let kind = &kinds[roles.kinds[at] as usize];
        if kind.class == Class::Register && kind.field.codec == 0 && encoded >> at & 1 != 0 {
            let step = 1 << (kind.field.bits + kind.field.shift);
            *slot = (*slot..128).step_by(step).find(|number| kind.registers >> number & 1 != 0)?;
        }
    }
    Some(())
}
