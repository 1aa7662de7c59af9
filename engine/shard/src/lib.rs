//! Batches of games behind shared-memory rings, and the C interface that Python loads.
//!
//! [`ring`] is the memory that both ends map, [`worker`] the end that plays, and [`client`] the end that asks.
//! `record` is what outlives a worker.

mod camera;
pub mod client;
pub mod ffi;
mod prefetch;
mod record;
pub mod ring;
mod spec;
pub mod worker;
