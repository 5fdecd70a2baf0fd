//! Joins declared rows to the [`fixed`](crate::fixed) language of bit patterns.

use super::{Class, Declared, Fault, Kind};
use crate::fixed::{self, Order, Overlap, Pattern, Placed, Problem, Source};
use crate::machine::{Roles, Slots};

/// Gives an instruction set the [`Encoding`](crate::encodings::Encoding) of [`fixed`](crate::fixed) words.
///
/// It stands beside [`instruction_set!`](crate::instruction_set), and takes the set, its
/// [`Order`](crate::fixed::Order), its [`Codecs`](crate::fixed::Codecs), and perhaps a function for
/// [`Encoding::allows`](crate::encodings::Encoding::allows). It declares the function `encode`.
#[macro_export]
macro_rules! fixed_width {
    ($set:ident, $order:expr, $codecs:ty $(, $allows:expr)? $(,)?) => {
        #[allow(long_running_const_eval)]
        static PARSED: [Result<$crate::fixed::Pattern, $crate::fixed::Error>; ROW_COUNT] =
            $crate::encodings::private::parse_patterns(&DECLARED, $order);
        #[doc(hidden)]
        pub static PATTERNS: [$crate::fixed::Pattern; ROW_COUNT] = $crate::encodings::private::patterns(&PARSED);
        static ENCODER: $crate::fixed::Encoder<ROW_COUNT, { $crate::fixed::count_layouts(&PATTERNS) }> =
            $crate::fixed::Encoder::new(&PATTERNS);
        #[allow(long_running_const_eval)]
        static DECODER: $crate::fixed::Decoder<ROW_COUNT> = $crate::fixed::Decoder::new(&PATTERNS);
        const _: () = if let Some(fault) = $crate::encodings::private::check_patterns(&DECLARED, &PARSED) {
            panic!("{}", fault.text())
        };
        const _: () = if let Some(fault) = $crate::encodings::private::check_overlap(&DECLARED, DECODER.overlap()) {
            panic!("{}", fault.text())
        };

        /// An instruction's word.
        #[doc(hidden)]
        #[inline]
        pub fn word(row: u16, slots: &$crate::machine::Slots) -> $crate::fixed::Word {
            ENCODER.encode::<$codecs>(row as usize, slots)
        }

        /// Writes an instruction and gives its length. Nothing is checked: bits of an operand that do not fit are dropped.
        #[inline]
        pub fn encode(row: u16, slots: &$crate::machine::Slots, bytes: &mut [u8; 16]) -> usize {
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
                DECODER.decode::<$codecs, _>(&ENCODER, bytes).any(|(row, mut slots)| {
                    $crate::encodings::private::find_registers(&ROLES[row], &KINDS, &mut slots).is_some()
                        && take(row as u16, &slots, ENCODER.bytes(row) as usize)
                });
            }

            $(fn allows(row: u16, slots: &$crate::machine::Slots) -> bool {
                $allows(row, slots)
            })?
        }
    };
}

/// Each row's pattern, or what is wrong with it.
pub const fn parse_patterns<const N: usize>(declared: &Declared, order: Order) -> [Result<Pattern, fixed::Error>; N] {
    let (mut parsed, instances, mut at) = ([Ok(Pattern::NONE); N], declared.instances::<N>(), 0);
    let mut placed = [Placed { name: "", slot: 0, field: Kind::NONE.field }; 8];
    while at < N {
        let (instance, mut count) = (instances[at], 0);
        let (row, roles) = (instance.row, &instance.roles);
        let mut operands = row.operands;
        while let ([(name, _), rest @ ..], ..8) = (operands, count) {
            let slot = instance.slots[count];
            let kind = if roles.follows >> slot & 1 == 0 { roles.kinds[slot as usize] } else { 0 };
            placed[count] = Placed { name, slot, field: declared.kinds[kind as usize].field };
            (operands, count) = (rest, count + 1);
        }
        if !row.bits.is_empty() {
            let (operands, constants) = (placed.split_at(count).0, instance.constants());
            let (size, sizes) = (instance.size as usize, row.size_count());
            parsed[at] = fixed::parse(&Source { text: row.bits, operands, size, sizes, constants, order });
        }
        at += 1;
    }
    parsed
}

/// The patterns, with none for a row at fault.
pub const fn patterns<const N: usize>(parsed: &[Result<Pattern, fixed::Error>; N]) -> [Pattern; N] {
    let (mut patterns, mut at) = ([Pattern::NONE; N], 0);
    while at < N {
        if let Ok(pattern) = parsed[at] {
            patterns[at] = pattern;
        }
        at += 1;
    }
    patterns
}

/// The length of the shortest word.
pub const fn unit(mut patterns: &[Pattern]) -> usize {
    while let [pattern, rest @ ..] = patterns {
        if pattern.bytes() == 2 {
            return 2;
        }
        patterns = rest;
    }
    4
}

/// The first fault among the patterns.
pub const fn check_patterns<const N: usize>(
    declared: &Declared,
    parsed: &[Result<Pattern, fixed::Error>; N],
) -> Option<Fault> {
    let mut at = 0;
    while at < N {
        if let Err(error) = &parsed[at] {
            let mut fault = Fault::of(declared.instance(at)).and(&[": `", error.subject, "` ", error.problem.text()]);
            if let Problem::Width(bits @ ..100) = error.problem
                && let Ok(digits) = str::from_utf8(&[b'0' + bits as u8 / 10, b'0' + bits as u8 % 10])
            {
                fault = fault.and(&[", but ", digits]);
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
