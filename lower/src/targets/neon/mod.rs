//! What AArch64 and Armv7 share of Advanced SIMD: hooks, the shapes of shuffles, and the rules that read alike.

pub mod hooks;
pub mod legality;
pub mod rules;
pub mod shuffles;
