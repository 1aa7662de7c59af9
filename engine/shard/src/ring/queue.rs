//! A lane's queue of tasks. The client writes them, and the lane's worker does them in order.

use super::row::Place;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use strum::FromRepr;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// Running counts of tasks, which wrap around.
#[derive(FromBytes)]
#[repr(C, align(64))]
pub struct LaneCounts {
    /// How many tasks the client has posted.
    pub posted: AtomicU32,
    /// Gives each end a cache line of its own.
    _gap: [AtomicU32; 15],
    /// The rows of these have been written.
    pub done: AtomicU32,
}

impl LaneCounts {
    /// Whether any task is not done.
    pub fn is_busy(&self) -> bool {
        self.posted.load(SeqCst) != self.done.load(SeqCst)
    }
}

/// What a task does.
#[derive(Clone, Copy, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum TaskKind {
    /// Starts a new game. `extra` may be its seed.
    Reset,
    /// Takes an action. `value` is the action, and `extra` the bits of its log-probability.
    Step,
    /// Has a built-in policy act. `value` is the policy.
    StepWith,
    /// As `extra` tasks of that kind, which fill a [`super::Stretch`] from its row on. It may stop sooner.
    Rollout,
    /// Has the policy `value` play the game to its end, and writes only the last row.
    Playout,
    /// Takes on the saved game that was staged.
    Restore,
    /// Copies a game. `value` is the source: an env of this lane, unless a flag says otherwise. `extra` may be a seed.
    Fork,
    /// Puts the game in entry `value` of the lane's outbox, and writes no row.
    Export,
    /// Writes an observation and no other column. `value` is the seat, or negative for that of the latest row. `extra` is
    /// 0 for the pool's visibility, 1 for public and 2 for full.
    Observe,
}

/// What to do to one env, and where its row goes.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Task {
    /// A number whose meaning depends on the kind.
    pub extra: u64,
    /// The env.
    pub env: u32,
    /// The index of its row.
    pub row: u32,
    /// Another number whose meaning depends on the kind.
    pub value: i32,
    /// A [`TaskKind`].
    pub kind: u8,
    /// The slot of its row.
    pub slot: u8,
    /// Some of the flags below.
    pub flags: u16,
}

/// `extra` is a seed.
pub const HAS_SEED: u16 = 1;
/// What was staged for this env applies.
pub const USE_STAGED: u16 = 2;
/// The copy is to be redealt.
pub const REDEAL: u16 = 4;
/// A fork's source is an entry of an outbox.
pub const OUTBOX: u16 = 8;

impl Task {
    /// Where its row goes.
    #[inline]
    pub fn place(self) -> Place {
        Place { slot: self.slot.into(), row: self.row as usize }
    }

    /// Whether it has the flag.
    pub fn has(self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}
