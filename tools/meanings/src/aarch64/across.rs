//! Advanced SIMD on integers that Armv7 lacks: mixed signs, and all lanes at once.

use super::shapes::Sign::{S, U};
use super::shapes::sign_bit;
use super::*;
use core::ops::Add;

meanings! { pub(super) static OWN(l) for Any;
    Vsuqadd | Ssuqadd     (d, n)    => d.set((d ^ sign_bit(d)).uaddsat(n) ^ sign_bit(d));
    Vusqadd | Susqadd     (d, n)    => d.set((d ^ sign_bit(d)).saddsat(n) ^ sign_bit(d));
    Vrbit       (d, n)    => d.set(n.bitreverse());
    Vaddv | Saddp (d: Lane<Any>, n)         => d.set(across(n, Val::add));
    Vsmaxv        (d: Lane<Any>, n)         => d.set(across(n, Val::smax));
    Vumaxv        (d: Lane<Any>, n)         => d.set(across(n, Val::umax));
    Vsminv        (d: Lane<Any>, n)         => d.set(across(n, Val::smin));
    Vuminv        (d: Lane<Any>, n)         => d.set(across(n, Val::umin));
    Vsaddlv       (d: Double<Lane<Any>>, n) => d.set(across(S.extend(n), Val::add));
    Vuaddlv       (d: Double<Lane<Any>>, n) => d.set(across(U.extend(n), Val::add));

    // Ciphers and hashes.
    without {
        Vaese Vaesd Vaesmc Vaesimc Vpmull64 Vsha1c Vsha1p Vsha1m Vsha1su0 Vsha1h Vsha1su1 Vsha256h Vsha256h2 Vsha256su0
        Vsha256su1 Vsha512h Vsha512h2 Vsha512su0 Vsha512su1 Veor3 Vbcax Vrax1 Vxar
    }
}

/// Combines all lanes, from the first on.
pub(super) fn across<'l, X: Vector>(
    n: Val<'l, X>,
    combine: impl Fn(Val<'l, X::Lane>, Val<'l, X::Lane>) -> Val<'l, X::Lane>,
) -> Val<'l, X::Lane> {
    (1..n.lanes()).fold(n.lane(0), |all, at| combine(all, n.lane(at)))
}
