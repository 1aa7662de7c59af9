//! What outlives a worker: each env's episode record, and each lane's journal.
//!
//! They lie in a segment that the daemon owns and clients never map.

mod journal;
mod outbox;
mod record;
mod store;

pub use journal::{TOTALS, Total};
pub use record::*;
pub use store::Records;
