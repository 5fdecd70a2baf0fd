//! The passes from IR to bytes, which [`context`] runs in this order: [`legalise`], [`order`], [`select`],
//! [`liveness`], [`allocate`], [`frame`] and [`emit`]. They know a target only by its [`backend`] record.

pub mod allocate;
pub mod backend;
#[cfg(feature = "check")]
pub mod check;
pub mod context;
pub mod emit;
pub mod frame;
pub mod legalise;
pub mod liveness;
pub mod order;
pub mod rooms;
pub mod select;
pub mod views;
