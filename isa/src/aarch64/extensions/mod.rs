//! What the extensions up to Armv8.2 add to Advanced SIMD: ciphers and hashes, products, and half precision.

use super::*;

pub(super) mod half;
pub mod intrinsics;
pub(super) mod products;
