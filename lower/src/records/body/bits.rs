//! Walks over sets of registers and slots.

use tablature_isa_macros::machine::RegSet;

/// Runs a block for each slot in a mask, `up` or `down`. For speed the usual slots are tested one by one, as a loop would
/// spill all that the block needs.
macro_rules! each_slot {
    (up $slot:ident in $mask:expr => $block:block) => {{
        let mask: u8 = $mask;
        each_slot!(@ $slot mask $block 0 1);
        if !$crate::records::features::SPEED || mask > 3 {
            each_slot!(@ $slot mask $block 2);
            for $slot in Bits(if $crate::records::features::SPEED { mask & !7 } else { mask }.into()) {
                let $slot = $slot % 8;
                $block
            }
        }
    }};
    (down $slot:ident in $mask:expr => $block:block) => {{
        let mask: u8 = $mask;
        if !$crate::records::features::SPEED || mask > 3 {
            let mut rest = u32::from(if $crate::records::features::SPEED { mask & !7 } else { mask });
            while let Some($slot) = rest.checked_ilog2() {
                rest &= !(1 << $slot);
                let $slot = $slot as usize % 8;
                $block
            }
            each_slot!(@ $slot mask $block 2);
        }
        each_slot!(@ $slot mask $block 1 0);
    }};
    (@ $slot:ident $mask:ident $block:block $($number:literal)*) => {$(
        if $crate::records::features::SPEED && $mask >> $number & 1 != 0 {
            let $slot: usize = $number;
            $block
        }
    )*};
}
pub(crate) use each_slot;

/// Questions to a set of registers. Each takes many instructions on a 32-bit core, so a small build has one copy.
pub(crate) trait Members {
    /// Its lowest member, or 64.
    fn lowest(self) -> u32;
    /// How many it has.
    fn members(self) -> u32;
}

impl Members for RegSet {
    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn members(self) -> u32 {
        self.count_ones()
    }
}

/// The members of a set of registers or slots, lowest first.
#[derive(Clone, Copy)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn next(&mut self) -> Option<usize> {
        let lowest = core::num::NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize & 63)
    }
}
