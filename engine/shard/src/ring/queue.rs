//! A lane's queue of tasks. The client writes them, and the lane's worker does them in order.

use super::row::Place;
use super::segment::Plain;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use strum::FromRepr;

/// Running counts of tasks, which wrap around.
#[repr(C, align(64))]
pub struct Lane {
    pub posted: AtomicU32,
    /// Gives each end a cache line of its own.
    _gap: [u32; 15],
    /// The rows of these have been written.
    pub done: AtomicU32,
}

impl Lane {
    pub fn is_busy(&self) -> bool {
        self.posted.load(SeqCst) != self.done.load(SeqCst)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Verb {
    /// `extra` may be the episode's seed.
    Reset,
    /// `value` is the action, and `extra` the bits of its log-probability.
    Step,
    /// `value` is the policy.
    StepWith,
    /// Takes on the saved game that was staged.
    Restore,
    /// `value` is the source: an env of this lane, unless a flag says otherwise. `extra` may be a seed.
    Fork,
    /// Puts the game in entry `value` of the lane's outbox, and writes no row.
    Export,
}

/// What to do to one env, and where its row goes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Task {
    pub extra: u64,
    pub env: u32,
    pub row: u32,
    pub value: i32,
    pub verb: u8,
    pub slot: u8,
    pub flags: u8,
}

pub const HAS_SEED: u8 = 1;
/// What was staged for this env applies.
pub const USE_STAGED: u8 = 2;
pub const REDEAL: u8 = 4;
/// A fork's source is an entry of an outbox.
pub const OUTBOX: u8 = 8;

impl Task {
    #[inline]
    pub fn place(self) -> Place {
        Place { slot: self.slot.into(), row: self.row as usize }
    }

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

// SAFETY: these are `repr(C)` and hold only integers, some of them atomic.
unsafe impl Plain for Lane {}
// SAFETY: as above.
unsafe impl Plain for Task {}
