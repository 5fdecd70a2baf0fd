//! The immediate operands of generic instructions.

use core::fmt;

bitflags::bitflags! {
    /// Promises that an instruction makes. Where one is broken, its result is unspecified.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u8 {
        /// No unsigned wrap.
        const NUW = 1 << 0;
        /// No signed wrap.
        const NSW = 1 << 1;
        /// An address plus a signed offset does not wrap.
        const NUSW = 1 << 2;
        /// A division or right shift leaves no remainder.
        const EXACT = 1 << 3;
        /// The operands of `or` share no set bit.
        const DISJOINT = 1 << 4;
        /// The operand of a cast is not negative; that of `ctlz` or `cttz` is not zero.
        const NNEG = 1 << 5;
        /// No operand or result is NaN.
        const NNAN = 1 << 6;
        /// No operand or result is infinite.
        const NINF = 1 << 7;
    }
}

/// No member of an enum has the name that was parsed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct UnknownName;

impl UnknownName {
    #[doc(hidden)]
    #[inline]
    pub const fn new(_: &str) -> UnknownName {
        UnknownName
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unknown name")
    }
}

impl core::error::Error for UnknownName {}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident $variant_doc:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
        #[cfg_attr(feature = "names", derive(strum::EnumString, strum::IntoStaticStr))]
        #[cfg_attr(feature = "names", strum(serialize_all = "lowercase"))]
        #[cfg_attr(feature = "names", strum(parse_err_ty = UnknownName, parse_err_fn = UnknownName::new))]
        #[repr(u8)]
        pub enum $name {
            #[default]
            $(#[doc = $variant_doc] $variant,)*
        }

        impl $name {
            /// The choice that `as u8` makes this number of.
            #[inline]
            pub const fn from_repr(number: u8) -> Option<$name> {
                match number {
                    $(_ if number == $name::$variant as u8 => Some($name::$variant),)*
                    _ => None,
                }
            }

            /// The choice that an instruction's field holds; the first for bits that name none.
            #[inline]
            #[doc(hidden)]
            pub const fn from_field(bits: u32) -> $name {
                match $name::from_repr(bits as u8) {
                    Some(choice) => choice,
                    None => [$($name::$variant),*][0],
                }
            }
        }
    )*};
}

choices! {
    /// A comparison of integers.
    // Each is next to its inverse.
    IntCond {
        Eq "Equal.", Ne "Not equal.",
        Slt "Less, signed.", Sge "Greater or equal, signed.", Sgt "Greater, signed.", Sle "Less or equal, signed.",
        Ult "Less, unsigned.", Uge "Greater or equal, unsigned.",
        Ugt "Greater, unsigned.", Ule "Less or equal, unsigned.",
    }

    /// A comparison of floats.
    // From the lowest, its number's bits accept equal, greater, less and unordered.
    FloatCond {
        False "Never.", Oeq "Equal.", Ogt "Greater.", Oge "Greater or equal.", Olt "Less.", Ole "Less or equal.",
        One "Less or greater.", Ord "Neither is NaN.", Uno "Either is NaN.", Ueq "Equal or unordered.",
        Ugt "Greater or unordered.", Uge "Not less.", Ult "Less or unordered.", Ule "Not greater.", Une "Not equal.",
        True "Always.",
    }

    /// How an access is ordered among threads.
    Ordering {
        NotAtomic "Not atomic.", Unordered "Never torn.", Monotonic "C's relaxed.", Acquire "C's acquire.",
        Release "C's release.", AcqRel "Acquire and release.", SeqCst "Sequentially consistent.",
    }

    /// What `atomicrmw` stores, from the old value and its operand.
    #[non_exhaustive]
    RmwOp {
        Xchg "The operand.", Add "The sum.", Sub "The difference.", And "Bitwise and.", Nand "Bitwise and, inverted.",
        Or "Bitwise or.", Xor "Bitwise exclusive or.", SMax "The signed maximum.", SMin "The signed minimum.",
        UMax "The unsigned maximum.", UMin "The unsigned minimum.", FAdd "The float sum.",
        FSub "The float difference.", FMax "As `fmaxnum`.", FMin "As `fminnum`.",
    }

    /// How a call relates to its caller's frame.
    #[non_exhaustive]
    CallKind {
        Plain "An ordinary call.",
        Tail "The callee reads nothing in the caller's frame, so the call may become a jump.",
        MustTail "The call must become a jump; a return of its results follows it.",
        Invoke "If it unwinds, control goes to the pad of the `invoked` that ends its block.",
    }

    /// Where a locked group lies in its bundle.
    #[non_exhaustive]
    BundlePlacement {
        Within "Anywhere inside one.", AtEnd "It ends on a boundary.", Padded "Padding after it reaches a boundary.",
    }
}

impl IntCond {
    /// The comparison that holds when this one does not.
    #[inline]
    pub const fn inverse(self) -> IntCond {
        IntCond::from_field(self as u32 ^ 1)
    }

    /// The comparison that says the same of swapped operands.
    #[inline]
    pub const fn swapped(self) -> IntCond {
        use IntCond::*;
        [Eq, Ne, Sgt, Sle, Slt, Sge, Ugt, Ule, Ult, Uge][self as usize]
    }

    /// Whether it orders its operands as signed.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, IntCond::Slt | IntCond::Sge | IntCond::Sgt | IntCond::Sle)
    }

    /// Whether it is `Eq` or `Ne`.
    #[inline]
    pub const fn is_equality(self) -> bool {
        matches!(self, IntCond::Eq | IntCond::Ne)
    }
}

impl FloatCond {
    /// The comparison that holds when this one does not.
    #[inline]
    pub const fn inverse(self) -> FloatCond {
        FloatCond::from_field(self as u32 ^ 15)
    }

    /// The comparison that says the same of swapped operands.
    #[inline]
    pub const fn swapped(self) -> FloatCond {
        let bits = self as u32;
        FloatCond::from_field(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1)
    }
}

bitflags::bitflags! {
    /// How inline assembly is read and placed.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct AsmFlags: u16 {
        /// It counts even when no result is used.
        const SIDE_EFFECTS = 1 << 0;
        /// It needs the stack aligned as for a call.
        const ALIGN_STACK = 1 << 1;
        /// It is in the target's second syntax.
        const ALTERNATE_SYNTAX = 1 << 2;
    }

    /// What a landing pad is entered for, besides the exceptions that it catches.
    // The text form has these bits as a number, so they never change.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct PadFlags: u32 {
        /// It runs cleanups.
        const CLEANUP = 1 << 0;
        /// After its catches, it has a filter that lets no exception through.
        const FILTER = 1 << 1;
    }
}

/// A memory operand: what is known of an access besides its address and its value's type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Mem(u16);

impl Mem {
    const VOLATILE: u16 = 1 << 4;
    const ORDERING: u16 = 7 << 5;
    const SIZE: u16 = 7 << 8;
    const POST_INDEXED: u16 = 1 << 11;
    const SINGLE_THREAD: u16 = 1 << 12;
    const INLINE: u16 = 1 << 13;

    /// A plain access at a multiple of `bytes`, of which only the lowest set bit counts, up to 32,768.
    #[inline]
    pub const fn aligned(bytes: u64) -> Mem {
        Mem((bytes | 1 << 15).trailing_zeros() as u16 * (bytes != 0) as u16)
    }

    /// The same access at a multiple of `bytes`.
    #[inline]
    pub const fn with_align(self, bytes: u64) -> Mem {
        Mem(self.0 & !15 | Mem::aligned(bytes).0)
    }

    /// The same access, never dropped, merged, split or repeated.
    #[inline]
    pub const fn volatile(self) -> Mem {
        Mem(self.0 | Mem::VOLATILE)
    }

    /// The same access, ordered. For `cmpxchg`, one ordering serves success and failure.
    #[inline]
    pub const fn atomic(self, ordering: Ordering) -> Mem {
        Mem(self.0 & !Mem::ORDERING | (ordering as u16) << 5)
    }

    /// The same access, ordered only against signal handlers of its own thread.
    #[inline]
    pub const fn single_thread(self) -> Mem {
        Mem(self.0 | Mem::SINGLE_THREAD)
    }

    /// For an extending load: reads `bytes`, a power of two up to 64.
    #[inline]
    pub const fn narrow(self, bytes: u32) -> Mem {
        Mem(self.0 & !Mem::SIZE | ((bytes.trailing_zeros() as u16 + 1) << 8 & Mem::SIZE))
    }

    /// For an indexed access: at the base, before the offset is added.
    #[inline]
    pub const fn post_indexed(self) -> Mem {
        Mem(self.0 | Mem::POST_INDEXED)
    }

    /// For `memcopy` and `memset`: never by a call of the C library, as in the code of `memcpy` itself.
    #[inline]
    pub const fn inline(self) -> Mem {
        Mem(self.0 | Mem::INLINE)
    }

    /// Whether a copy or fill must not become a call.
    #[inline]
    pub const fn is_inline(self) -> bool {
        self.0 & Mem::INLINE != 0
    }

    /// The alignment in bytes.
    #[inline]
    pub const fn align(self) -> u32 {
        1 << (self.0 & 15)
    }

    /// Whether it is volatile.
    #[inline]
    pub const fn is_volatile(self) -> bool {
        self.0 & Mem::VOLATILE != 0
    }

    /// Its ordering.
    #[inline]
    pub const fn ordering(self) -> Ordering {
        Ordering::from_field((self.0 & Mem::ORDERING) as u32 >> 5)
    }

    /// Whether it is atomic at any ordering.
    #[inline]
    pub const fn is_atomic(self) -> bool {
        self.0 & Mem::ORDERING != 0
    }

    /// Whether it is neither volatile nor atomic.
    #[inline]
    pub const fn is_simple(self) -> bool {
        self.0 & (Mem::VOLATILE | Mem::ORDERING) == 0
    }

    /// Whether it states nothing but an alignment.
    #[doc(hidden)]
    #[inline]
    pub const fn is_aligned_only(self) -> bool {
        self.0 < 16
    }

    /// Whether it is ordered only within its thread.
    #[inline]
    pub const fn is_single_thread(self) -> bool {
        self.0 & Mem::SINGLE_THREAD != 0
    }

    /// The bytes that an extending load reads.
    #[inline]
    pub const fn narrow_bytes(self) -> Option<u32> {
        match (self.0 & Mem::SIZE) >> 8 {
            0 => None,
            size => Some(1 << (size - 1)),
        }
    }

    /// Whether an indexed access is at its base.
    #[inline]
    pub const fn is_post_indexed(self) -> bool {
        self.0 & Mem::POST_INDEXED != 0
    }

    /// As an instruction stores it.
    #[doc(hidden)]
    #[inline]
    pub const fn to_field(self) -> u16 {
        self.0
    }

    /// The inverse of `to_field`.
    #[doc(hidden)]
    #[inline]
    pub const fn from_field(bits: u32) -> Mem {
        Mem(bits as u16)
    }
}

/// A number of the user's own, by which a `trap` is known in the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct TrapCode(pub u32);

/// How often a branch goes to its first target.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Likelihood(u16);

impl Likelihood {
    /// Nothing is known.
    pub const UNKNOWN: Likelihood = Likelihood(0);

    /// From how often each target is taken.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub const fn from_weights(first: u32, second: u32) -> Likelihood {
        let (mut rest, total, mut share) = (first as u64 * 0xfffe, first as u64 + second as u64, 0);
        if total == 0 {
            return Likelihood::UNKNOWN;
        } else if cfg!(feature = "speed") {
            return Likelihood((rest / total) as u16 + 1);
        }
        // Long division keeps the routine for 64 bits out of firmware.
        let (mut bit, mut step) = (1 << 15, total << 15);
        while bit != 0 {
            if rest >= step {
                (rest, share) = (rest - step, share | bit);
            }
            (bit, step) = (bit >> 1, step >> 1);
        }
        Likelihood(share + 1)
    }

    /// The first target's share of 65,536, if known.
    #[inline]
    pub const fn share(self) -> Option<u16> {
        if self.0 == 0 { None } else { Some(self.0) }
    }

    /// As an instruction stores it.
    #[doc(hidden)]
    #[inline]
    pub const fn to_field(self) -> u16 {
        self.0
    }

    /// The inverse of `to_field`.
    #[doc(hidden)]
    #[inline]
    pub const fn from_field(bits: u32) -> Likelihood {
        Likelihood(bits as u16)
    }
}
