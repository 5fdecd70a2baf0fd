//! Value types, and sets of them as tables use them.

use core::fmt;

/// The type of a value: an integer of any width, a float, a pointer, or a fixed vector of those.
///
/// Each type has one representation. The types that machines hold in a register have small codes, so a table can
/// be indexed by type and a set of types is one word.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
#[repr(transparent)]
pub struct Type(u16);

/// A bit for each [`Type::index`]. Builds that lower no vectors need fewer.
#[doc(hidden)]
#[cfg(feature = "vectors")]
pub type TypeBits = u64;
#[doc(hidden)]
#[cfg(not(feature = "vectors"))]
pub type TypeBits = u32;

/// The length of a table by [`Type::index`].
#[doc(hidden)]
pub const PLACES: usize = TypeBits::BITS as usize;

/// `ODD_INT | bits`.
const ODD_INT: u16 = 0x4000;
/// `ODD_VECTOR | (lanes - 1) << 7 | lane`, where `lane` is a short code, or `32 + bits` for an odd integer.
const ODD_VECTOR: u16 = 0x8000;

/// Declares the types that have small codes. A build that lowers no vectors has no room for the `wide` ones in a set, so
/// there they are odd vectors.
macro_rules! short_types {
    ($($code:literal $name:ident $lane:ident $lanes:literal $bits:literal $doc:literal;)* wide { $($wide:tt)* }) => {
        #[cfg(feature = "vectors")]
        short_types! { $($code $name $lane $lanes $bits $doc;)* $($wide)* }
        #[cfg(not(feature = "vectors"))]
        short_types! { $($code $name $lane $lanes $bits $doc;)* }
        #[cfg(not(feature = "vectors"))]
        short_types! { odd $($wide)* }
    };
    (odd $($code:literal $name:ident $lane:ident $lanes:literal $bits:literal $doc:literal;)*) => {
        impl Type {
            $(#[doc = $doc] pub const $name: Type = Type::vector(Type::$lane, $lanes).unwrap();)*
        }
        impl TypeSet {
            $(#[doc = $doc] pub const $name: TypeSet = TypeSet::EMPTY;)*
        }
    };
    ($($code:literal $name:ident $lane:ident $lanes:literal $bits:literal $doc:literal;)*) => {
        impl Type {
            $(#[doc = $doc] pub const $name: Type = Type($code);)*
        }
        impl TypeSet {
            $(#[doc = $doc] pub const $name: TypeSet = TypeSet(1 << $code);)*
            /// The name of the constant for each [`Type::index`].
            #[doc(hidden)]
            pub const NAMES: &[&str] = &[$(stringify!($name),)* "ODD_INT", "ODD_VECTOR"];
        }
        const SHORT: u16 = [$($code),*].len() as u16;
        static LANE: [u8; SHORT as usize] = [$(Type::$lane.0 as u8),*];
        static LANES: [u8; SHORT as usize] = [$($lanes),*];
        static LANE_BITS: [u8; SHORT as usize] = [$($bits),*];
    };
}

short_types! {
     0 VOID  VOID 1   0 "No value.";
     1 I1    I1   1   1 "A truth value.";
     2 I8    I8   1   8 "An 8-bit integer.";
     3 I16   I16  1  16 "A 16-bit integer.";
     4 I32   I32  1  32 "A 32-bit integer.";
     5 I64   I64  1  64 "A 64-bit integer.";
     6 I128  I128 1 128 "A 128-bit integer.";
     7 PTR   PTR  1   0 "An address, as wide as the target makes it.";
     8 F16   F16  1  16 "IEEE binary16.";
     9 F32   F32  1  32 "IEEE binary32.";
    10 F64   F64  1  64 "IEEE binary64.";
    11 F80   F80  1  80 "The 80-bit extended format.";
    12 F128  F128 1 128 "IEEE binary128.";
    13 I8X8  I8   8   8 "Eight `i8` lanes.";
    14 I16X4 I16  4  16 "Four `i16` lanes.";
    15 I32X2 I32  2  32 "Two `i32` lanes.";
    16 I64X1 I64  1  64 "One `i64` lane.";
    17 F16X4 F16  4  16 "Four `f16` lanes.";
    18 F32X2 F32  2  32 "Two `f32` lanes.";
    19 F64X1 F64  1  64 "One `f64` lane.";
    20 I8X16 I8  16   8 "Sixteen `i8` lanes.";
    21 I16X8 I16  8  16 "Eight `i16` lanes.";
    22 I32X4 I32  4  32 "Four `i32` lanes.";
    23 I64X2 I64  2  64 "Two `i64` lanes.";
    24 F16X8 F16  8  16 "Eight `f16` lanes.";
    25 F32X4 F32  4  32 "Four `f32` lanes.";
    26 F64X2 F64  2  64 "Two `f64` lanes.";
    wide {
        27 I8X32  I8  32  8 "Thirty-two `i8` lanes.";
        28 I16X16 I16 16 16 "Sixteen `i16` lanes.";
        29 I32X8  I32  8 32 "Eight `i32` lanes.";
        30 I64X4  I64  4 64 "Four `i64` lanes.";
        31 F32X8  F32  8 32 "Eight `f32` lanes.";
        32 F64X4  F64  4 64 "Four `f64` lanes.";
    }
}

impl Type {
    /// The widest integer, in bits.
    pub const MAX_BITS: u32 = 8192;
    /// The most lanes in a vector.
    pub const MAX_LANES: u32 = 256;

    /// The integer type of this width; `None` for 0 or past [`Type::MAX_BITS`].
    #[inline]
    pub const fn int(bits: u32) -> Option<Type> {
        Some(match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            128 => Type::I128,
            2..=Type::MAX_BITS => Type(ODD_INT | bits as u16),
            _ => return None,
        })
    }

    /// The vector of `lanes` lanes of `lane`; `None` past [`Type::MAX_LANES`], or for a lane that is no scalar or an
    /// odd integer over 64 bits.
    pub const fn vector(lane: Type, lanes: u32) -> Option<Type> {
        if lanes == 0 || lanes > Type::MAX_LANES || lane.0 == 0 || lane.is_vector() {
            return None;
        }
        let mut code = Type::I8X8.0;
        while code < SHORT {
            if LANE[code as usize] as u16 == lane.0 && LANES[code as usize] as u32 == lanes {
                return Some(Type(code));
            }
            code += 1;
        }
        let lane = match lane.0.checked_sub(ODD_INT) {
            None => lane.0,
            Some(bits @ ..64) => 32 + bits,
            Some(_) => return None,
        };
        Some(Type(ODD_VECTOR | (lanes as u16 - 1) << 7 | lane))
    }

    /// A vector's lane type; a scalar's own.
    #[inline]
    pub const fn lane(self) -> Type {
        match self.0 {
            code @ ..SHORT => Type(LANE[code as usize] as u16),
            ..ODD_VECTOR => self,
            code if code & 0x7f < 32 => Type(code & 0x7f),
            code => Type(ODD_INT | ((code & 0x7f) - 32)),
        }
    }

    /// A vector's count of lanes; 1 for a scalar.
    #[inline]
    pub const fn lanes(self) -> u32 {
        match self.0 {
            code @ ..SHORT => LANES[code as usize] as u32,
            ..ODD_VECTOR => 1,
            code => (code as u32 >> 7 & 0xff) + 1,
        }
    }

    /// The type of the same shape with `lane` for its lanes.
    pub const fn with_lane(self, lane: Type) -> Option<Type> {
        if self.is_vector() { Type::vector(lane, self.lanes()) } else { Some(lane) }
    }

    /// The width of one lane. A pointer's is the target's to say, and 0 here.
    #[inline]
    pub const fn lane_bits(self) -> u32 {
        if self.0 < SHORT {
            return LANE_BITS[self.0 as usize] as u32;
        }
        match self.lane().0 {
            code @ ..SHORT => LANE_BITS[code as usize] as u32,
            code => (code - ODD_INT) as u32,
        }
    }

    /// The width of all lanes together. A pointer's is the target's to say, and 0 here.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.lane_bits() * self.lanes()
    }

    /// The bytes that a store of this type writes, where `pointer` is the integer type of addresses.
    #[inline]
    pub const fn bytes(self, pointer: Type) -> u32 {
        let lane = if self.lane().0 == Type::PTR.0 { pointer } else { self };
        (lane.lane_bits() * self.lanes()).div_ceil(8)
    }

    /// Whether this is a scalar integer.
    #[inline]
    pub const fn is_int(self) -> bool {
        TypeSet::INT.contains(self)
    }

    /// Whether this is a scalar float.
    #[inline]
    pub const fn is_float(self) -> bool {
        TypeSet::FLOAT.contains(self)
    }

    /// Whether this is a vector, of one lane or more.
    #[inline]
    pub const fn is_vector(self) -> bool {
        TypeSet::VECTOR.contains(self)
    }

    /// This type's place in a table by type. Odd integers share one place, and odd vectors another.
    #[inline]
    #[doc(hidden)]
    pub const fn index(self) -> usize {
        if self.0 < PLACES as u16 {
            return self.0 as usize;
        }
        core::hint::cold_path();
        SHORT as usize + (self.0 >= ODD_VECTOR) as usize
    }

    /// [`Type::index`], for a type that is neither an odd integer nor an odd vector.
    #[doc(hidden)]
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn short_index(self) -> usize {
        debug_assert!(self.0 < SHORT);
        self.0 as usize % PLACES
    }

    /// The one type with this [`Type::index`], if there is just one.
    #[inline]
    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Option<Type> {
        if index < SHORT as usize { Some(Type(index as u16)) } else { None }
    }

    /// As a number, for a table that also holds other things.
    #[doc(hidden)]
    #[inline]
    pub const fn to_field(self) -> u16 {
        self.0
    }

    /// The inverse of `to_field`.
    #[doc(hidden)]
    #[inline]
    pub const fn from_field(bits: u32) -> Type {
        Type(bits as u16)
    }

    /// A number that no other type has.
    #[doc(hidden)]
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn code(self) -> u16 {
        self.0
    }

    /// Equality, for `const fn`s.
    #[inline]
    pub const fn is(self, other: Type) -> bool {
        self.0 == other.0
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lane() {
            Type::VOID => f.write_str("void"),
            Type::PTR => f.write_str("ptr"),
            lane => write!(f, "{}{}", if lane.is_float() { 'f' } else { 'i' }, lane.bits()),
        }?;
        if self.is_vector() { write!(f, "x{}", self.lanes()) } else { Ok(()) }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of types, in one word. Odd integers are in it all together or not at all, and so are odd vectors.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[repr(transparent)]
pub struct TypeSet(TypeBits);

impl TypeSet {
    /// No type.
    pub const EMPTY: TypeSet = TypeSet(0);
    /// Every integer whose width is not 1, 8, 16, 32, 64 or 128.
    pub const ODD_INT: TypeSet = TypeSet(1 << SHORT);
    /// Every vector that is not in [`TypeSet::V64`], [`TypeSet::V128`] or [`TypeSet::V256`].
    pub const ODD_VECTOR: TypeSet = TypeSet(2 << SHORT);
    /// Scalar integers.
    pub const INT: TypeSet = TypeSet::span(Type::I1, Type::I128).or(TypeSet::ODD_INT);
    /// Scalar floats.
    pub const FLOAT: TypeSet = TypeSet::span(Type::F16, Type::F128);
    /// 64-bit vectors of 8- to 64-bit numbers.
    pub const V64: TypeSet = TypeSet::span(Type::I8X8, Type::F64X1);
    /// 128-bit vectors of 8- to 64-bit numbers.
    pub const V128: TypeSet = TypeSet::span(Type::I8X16, Type::F64X2);
    /// 256-bit vectors of 8- to 64-bit integers, of `f32` and of `f64`. It is empty without the Cargo feature `vectors`.
    pub const V256: TypeSet = TypeSet((1 << SHORT) - (2 << Type::F64X2.0));
    /// Vectors.
    pub const VECTOR: TypeSet = TypeSet::V64.or(TypeSet::V128).or(TypeSet::V256).or(TypeSet::ODD_VECTOR);
    /// Every type, `void` too.
    pub const ALL: TypeSet = TypeSet((4 << SHORT) - 1);

    /// The types from `first` to `last`, in the order of [`Type::index`].
    #[doc(hidden)]
    pub const fn span(first: Type, last: Type) -> TypeSet {
        TypeSet((2 << last.index()) - (1 << first.index()))
    }

    /// The set of these types, with every odd integer or odd vector if one is among them.
    pub const fn of(types: &[Type]) -> TypeSet {
        let (mut set, mut at) = (0, 0);
        while at < types.len() {
            set |= 1 << types[at].index();
            at += 1;
        }
        TypeSet(set)
    }

    /// The union.
    #[inline]
    pub const fn or(self, other: TypeSet) -> TypeSet {
        TypeSet(self.0 | other.0)
    }

    /// The intersection.
    #[inline]
    pub const fn and(self, other: TypeSet) -> TypeSet {
        TypeSet(self.0 & other.0)
    }

    /// The difference.
    #[inline]
    pub const fn without(self, other: TypeSet) -> TypeSet {
        TypeSet(self.0 & !other.0)
    }

    /// Whether `ty` is a member.
    #[inline]
    pub const fn contains(self, ty: Type) -> bool {
        self.0 >> ty.index() & 1 != 0
    }

    /// [`TypeSet::contains`], for a type that has a [`Type::short_index`].
    #[doc(hidden)]
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn has_short(self, ty: Type) -> bool {
        self.0 >> ty.short_index() & 1 != 0
    }

    /// Whether a type is a member, or has no [`Type::short_index`].
    #[doc(hidden)]
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn has_or_is_odd(self, ty: Type) -> bool {
        ty.0 >= PLACES as u16 || self.0 >> ty.0 & 1 != 0
    }

    /// Whether there is no member.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// One bit for each [`Type::index`].
    #[inline]
    #[doc(hidden)]
    pub const fn bits(self) -> TypeBits {
        self.0
    }

    /// The inverse of [`TypeSet::bits`].
    #[inline]
    #[doc(hidden)]
    pub const fn from_bits(bits: TypeBits) -> TypeSet {
        TypeSet(bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_gives_back_its_lane_and_count() {
        let ints = (1..=64).chain([128]).filter_map(Type::int);
        for lane in ints.chain([Type::PTR, Type::F16, Type::F32, Type::F64, Type::F80, Type::F128]) {
            for lanes in 1..=Type::MAX_LANES {
                let vector = Type::vector(lane, lanes).unwrap();
                assert_eq!((vector.lane(), vector.lanes(), vector.is_vector()), (lane, lanes, true));
                assert_eq!(vector.bits(), lane.bits() * lanes);
            }
        }
    }

    #[test]
    fn limits_are_refused() {
        assert_eq!(Type::int(Type::MAX_BITS).map(Type::bits), Some(Type::MAX_BITS));
        assert_eq!([Type::int(0), Type::int(Type::MAX_BITS + 1)], [None, None]);
        assert_eq!([Type::vector(Type::I8, 257), Type::vector(Type::I8X8, 2)], [None, None]);
    }
}
