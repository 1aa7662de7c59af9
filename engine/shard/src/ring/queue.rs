//! A lane's queue of tasks. The client writes them, and the lane's worker does them in order.
//!
//! A task serves a run of envs with neighbouring ids. It takes up a number of the queue for each, and lies at the first.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use strum::FromRepr;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The most envs of a task.
pub const MAX_RUN: usize = 64;

/// Running counts of the envs of tasks, which wrap around.
#[derive(FromBytes)]
#[repr(C, align(64))]
pub struct LaneCounts {
    /// Of the tasks that the client has posted.
    pub posted: AtomicU32,
    /// Gives each end a cache line of its own.
    _gap: [AtomicU32; 15],
    /// Of those whose rows have all been written.
    pub done: AtomicU32,
}

impl LaneCounts {
    /// Whether any task is not done.
    pub fn is_busy(&self) -> bool {
        self.posted.load(SeqCst) != self.done.load(SeqCst)
    }
}

/// What a task does to each of its envs.
#[derive(Clone, Copy, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum TaskKind {
    /// Starts a new game. `extra` may be its seed.
    Reset,
    /// Takes the action that is the env's input.
    Step,
    /// Takes an action drawn from the logits that begin at the env's input. `value` is 1 to take the highest.
    Sample,
    /// Has a built-in policy act. `value` is the policy.
    StepWith,
    /// As `extra` tasks of that kind, for one env, which fill a stretch. It may stop sooner.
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

/// What to do to a run of envs, and where their rows go.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Task {
    /// A number whose meaning depends on the kind.
    pub extra: u64,
    /// The first env.
    pub env: u32,
    /// The index of the first row.
    pub row: u32,
    /// Another number whose meaning depends on the kind.
    pub value: i32,
    /// A [`TaskKind`].
    pub kind: u8,
    /// The slot of its rows.
    pub slot: u8,
    /// How many envs it serves.
    pub count: u8,
    /// Some of the flags below.
    pub flags: u8,
}

/// `extra` is a seed.
pub const HAS_SEED: u8 = 1;
/// What was staged for this env applies.
pub const USE_STAGED: u8 = 2;
/// The copy is to be redealt.
pub const REDEAL: u8 = 4;
/// A fork's source is an entry of an outbox.
pub const OUTBOX: u8 = 8;
/// The client takes the rows one by one, so their legal actions are not packed together.
pub const LOOSE: u8 = 16;

impl Task {
    /// Whether it has the flag.
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
