//! The passes from IR to bytes, which [`context`] runs in this order: `lifetimes`, [`legalise`], [`order`], `loops`,
//! [`select`], [`liveness`], [`allocate`], [`frame`] and [`emit`]. They know a target only by its [`backend`] record.

pub mod allocate;
pub mod backend;
#[cfg(feature = "check")]
pub mod check;
pub mod context;
pub mod emit;
pub mod frame;
pub mod legalise;
#[cfg(feature = "rare-operations")]
pub mod lifetimes;
pub mod liveness;
#[cfg(feature = "optimise")]
pub mod loops;
pub mod order;
pub mod rooms;
pub mod select;
#[cfg(feature = "elf")]
pub mod variables;
pub mod views;
