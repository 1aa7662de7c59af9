//! What makes each task happen exactly once, wherever a worker dies.
//!
//! Before a task, the journal takes down how its env stands. The task then changes the env's record and writes
//! its row, and one store counts it as done. The next worker undoes a task that was begun and not done, and
//! takes it again from the queue.

use super::Progress;
use crate::ring::Plain;
use std::sync::atomic::{AtomicU32, Ordering, compiler_fence};

/// A task that was under way at the death of this many workers in a row is held to be the cause.
const STRIKES: u32 = 3;

#[derive(Clone, Copy)]
pub enum Total {
    Steps,
    Games,
    Faults,
    Saturated,
}

pub const TOTALS: [&str; 4] = ["steps", "games", "faults", "saturated"];

/// One lane's.
#[repr(C, align(64))]
pub struct Journal {
    /// How many tasks of the queue are done.
    done: AtomicU32,
    /// One more than that while a task is under way.
    begun: AtomicU32,
    /// Whether the lane's spare record holds that of the task's env.
    backed_up: AtomicU32,
    env: u32,
    before: Progress,
    /// The deaths during the task numbered `struck`.
    strikes: u32,
    struck: u32,
    pub totals: [u64; TOTALS.len()],
}

// SAFETY: it is `repr(C)` and holds only integers, some of them atomic.
unsafe impl Plain for Journal {}

/// A task that a dead worker left half done.
pub struct Unfinished {
    pub env: usize,
    pub before: Progress,
    pub backed_up: bool,
}

/// The reader is a later process, which sees every store that was made. So only the compiler could reorder them.
#[inline]
fn set_in_order(cell: &AtomicU32, value: u32) {
    compiler_fence(Ordering::SeqCst);
    cell.store(value, Ordering::Relaxed);
    compiler_fence(Ordering::SeqCst);
}

impl Journal {
    #[inline]
    pub fn done(&self) -> u32 {
        self.done.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn begin(&mut self, env: usize, before: &Progress) {
        (self.env, self.before, *self.backed_up.get_mut()) = (env as u32, *before, 0);
        set_in_order(&self.begun, self.done().wrapping_add(1));
    }

    pub fn is_backed_up(&self) -> bool {
        self.backed_up.load(Ordering::Relaxed) != 0
    }

    pub fn note_backup(&self) {
        set_in_order(&self.backed_up, 1);
    }

    #[inline]
    pub fn finish(&self) {
        set_in_order(&self.done, self.done().wrapping_add(1));
    }

    /// Passes over tasks that name no env of the lane, or that cannot be in the queue.
    pub fn skip_to(&self, done: u32) {
        set_in_order(&self.begun, self.done());
        set_in_order(&self.done, done);
        set_in_order(&self.begun, done);
    }

    /// For a new worker: counts a strike against the task that was under way, if any was.
    pub fn recover(&mut self) -> Option<Unfinished> {
        let next = self.done().wrapping_add(1);
        (*self.begun.get_mut() == next).then(|| {
            self.strikes = if self.struck == next { self.strikes.saturating_add(1) } else { 1 };
            self.struck = next;
            Unfinished { env: self.env as usize, before: self.before, backed_up: self.is_backed_up() }
        })
    }

    /// The task has been undone.
    pub fn withdraw(&self) {
        set_in_order(&self.begun, self.done());
    }

    pub fn next_is_fatal(&self) -> bool {
        self.strikes >= STRIKES && self.struck == self.done().wrapping_add(1)
    }

    #[inline]
    pub fn count(&mut self, total: Total, more: u32) {
        self.totals[total as usize] = self.totals[total as usize].wrapping_add(more.into());
    }
}
