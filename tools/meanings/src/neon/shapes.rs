//! The types and operations that let one meaning serve a vector row and its scalar twin, signed or not.

use super::*;

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident: |$size:ident| $resolved:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(super) struct $name;
        impl Int for $name {}
        impl Vector for $name {
            type Lane = Lane<$name>;
        }
        impl Ty for $name {
            type Bool = Mask<$name>;
            const IS_SIZED: bool = true;
            fn resolve($size: Type) -> Option<Type> {
                $resolved
            }
        }
    )*};
}

shapes! {
    /// What a long row reads and a narrowing one writes: 64 bits of a vector, or a scalar.
    Narrow: |size| if size.is_vector() { V64::<V>::resolve(size) } else { Some(size) };
    /// Each two lanes as one.
    Paired: |size| Type::vector(Type::int(2 * size.lane_bits())?, size.lanes() / 2);
}

pub(super) type Wide = Double<Narrow>;

/// The high half of a 128-bit operand, or all of a smaller one.
pub(super) fn half(n: Val<'_, Any>) -> Val<'_, Narrow> {
    if n.ty().bits() == 128 { n.shuffle(n, |at| at + n.lanes() / 2) } else { n.view() }
}

/// Writes it.
pub(super) fn set_half<'l>(d: Val<'l, Any>, value: Val<'l, Narrow>) {
    if d.ty().bits() == 128 { d.set(d.view::<Narrow>().shuffle(value, |at| at)) } else { d.view().set(value) }
}

/// One lane of an operand's whole register.
pub(super) fn lane(n: Val<'_, Any>, index: u32) -> Val<'_, Lane<Any>> {
    n.view::<Whole>().lane(index)
}

/// The same in each lane of a type.
pub(super) fn element<X: Ty>(n: Val<'_, Any>, index: u32) -> Val<'_, X> {
    let (lane, ty) = (lane(n, index).value(), n.lifter().ty::<X>());
    n.lifter().build(|b| {
        let lane = b.bitcast(ty.lane(), lane);
        if ty.is_vector() { b.splat(ty, lane) } else { lane }
    })
}

/// Combines the neighbouring lanes of two vectors that lie end to end.
pub(super) fn pairwise<'l, X: Vector>(
    n: Val<'l, X>,
    m: Val<'l, X>,
    combine: impl Fn(Val<'l, X>, Val<'l, X>) -> Val<'l, X>,
) -> Val<'l, X> {
    combine(n.shuffle(m, |at| 2 * at), n.shuffle(m, |at| 2 * at + 1))
}

/// How lanes are read: as signed, or as unsigned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    S,
    U,
}

impl Sign {
    pub(super) fn extend<X: Int>(self, n: Val<'_, X>) -> Val<'_, Double<X>> {
        if self == Sign::S { n.sext() } else { n.zext() }
    }

    /// An operand's [`half`], extended.
    pub(super) fn long(self, n: Val<'_, Any>) -> Val<'_, Wide> {
        self.extend(half(n))
    }

    /// Its [`element`], extended.
    pub(super) fn long_element(self, n: Val<'_, Any>, index: u32) -> Val<'_, Wide> {
        self.extend(element(n, index))
    }

    /// The nearest number with half as many bits.
    pub(super) fn saturate<X: Int>(self, n: Val<'_, Double<X>>) -> Val<'_, X> {
        let most = crate::neon::ones(n.width() / 2);
        if self == Sign::S { n.smin(most >> 1).smax(!(most >> 1)) } else { n.umin(most) }.trunc()
    }

    /// The magnitude of the difference.
    pub(super) fn distance<'l, X: Int>(self, n: Val<'l, X>, m: Val<'l, X>) -> Val<'l, X> {
        if self == Sign::S { n.smax(m) - n.smin(m) } else { n.umax(m) - n.umin(m) }
    }

    /// The sums of each two lanes.
    pub(super) fn pair_sums(self, n: Val<'_, Paired>) -> Val<'_, Paired> {
        let half = n.width() / 2;
        self.down(n << half, half) + self.down(n, half)
    }

    /// Shifts right by up to the whole width.
    pub(super) fn down<X: Int>(self, n: Val<'_, X>, by: u32) -> Val<'_, X> {
        match self {
            Sign::S => n.ashr(by.min(n.width() - 1)),
            Sign::U if by < n.width() => n.lshr(by),
            Sign::U => n.lifter().int(0),
        }
    }

    /// The same, rounding halves up.
    pub(super) fn rounded<X: Int>(self, n: Val<'_, X>, by: u32) -> Val<'_, X> {
        self.down(n, by) + (self.down(n, by.wrapping_sub(1)) & 1)
    }

    /// Shifts right by any unsigned amounts.
    fn right<'l>(self, n: Val<'l, Any>, by: Val<'l, Any>) -> Val<'l, Any> {
        if self == Sign::S { n.ashr(by.umin(n.width() - 1)) } else { by.ult(n.width()).select(n.lshr(by), 0) }
    }

    /// Shifts left by any, saturating.
    pub(super) fn saturating<'l>(self, n: Val<'l, Any>, by: Val<'l, Any>) -> Val<'l, Any> {
        let limit = if self == Sign::S { n.ashr(n.width() - 1) ^ !sign_bit(n) } else { n.lifter().int(-1) };
        self.right(left(n, by), by).eq(n).select(left(n, by), limit)
    }

    /// Shifts by the signed low byte of each lane of `m`, to the right if that is negative.
    pub(super) fn shift<'l>(self, n: Val<'l, Any>, m: Val<'l, Any>, options: &[Shift]) -> Val<'l, Any> {
        let by = (m << (m.width() - 8)).ashr(m.width() - 8);
        let up = if options.contains(&Shift::Saturates) { self.saturating(n, by) } else { left(n, by) };
        let down = self.right(n, -by);
        by.slt(0).select(if options.contains(&Shift::Rounds) { down + (self.right(n, !by) & 1) } else { down }, up)
    }
}

/// What a shift by a register may do besides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shift {
    Saturates,
    Rounds,
}

fn left<'l>(n: Val<'l, Any>, by: Val<'l, Any>) -> Val<'l, Any> {
    by.ult(n.width()).select(n << by, 0)
}

pub(super) fn sign_bit(n: Val<'_, Any>) -> u64 {
    1 << (n.width() - 1)
}
