//! A lane's queue of tasks. The client writes them, and the lane's worker does them in order.
//!
//! A task serves a run of envs with neighbouring ids. It takes up a number of the queue for each, and lies at the first.

use super::Player;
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
    /// Has the player `extra` act.
    StepWith,
    /// As `value` tasks of that kind, for one env, which fill a stretch. It may stop sooner.
    Rollout,
    /// Has the player `extra` play the game to its end, and writes only the last row. If the game waits for a function, it
    /// begins as `Answer`.
    Playout,
    /// Takes the env's input as the action of the function that its game waits for, and brings its row up to date.
    /// `extra` is any player that took the step.
    Answer,
    /// Writes the row of the game as it stands.
    Show,
    /// Takes on the saved game that was staged.
    Restore,
    /// Copies a game. `value` is the source: an env of this lane, unless a flag says otherwise. `extra` may be a seed.
    Fork,
    /// Puts the game in entry `value` of the lane's outbox, and writes no row.
    Export,
    /// Writes an observation and no other column. `value` is the seat, or negative for that of the latest row. `extra` is
    /// 0 for the pool's visibility, 1 for public and 2 for full.
    Observe,
    /// Writes the action that the player `extra` would take, with its log-probability and value, and no other column.
    Suggest,
    /// Has the player `extra` play a copy of the game up to the next decision of the seat `value`. It writes the rewards until
    /// then, any ending, and the value there.
    LookAhead,
    /// As `Suggest`, for a player that is a search. It writes the findings too.
    Search,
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
/// A stretch's first row shows the game as it stands.
pub const SHOW_FIRST: u8 = 32;
/// The row that an answer brings up to date is to keep its rewards and its ending.
pub const KEEP_OUTCOME: u8 = 64;

impl Task {
    /// The player of a kind that has one.
    #[inline(always)]
    pub fn player(self) -> Player {
        Player(self.extra)
    }

    /// Its player, if a task of its kind has one.
    #[inline(always)]
    pub fn any_player(self, kind: TaskKind) -> Option<Player> {
        use TaskKind::*;
        let has_one = matches!(kind, StepWith | Rollout | Playout | Suggest | LookAhead | Search);
        (has_one || kind == Answer && self.player() != Player::CALLER).then_some(self.player())
    }

    /// Whether it has the flag.
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
