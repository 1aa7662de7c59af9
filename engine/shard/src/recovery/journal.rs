//! What makes each task happen exactly once, wherever a worker dies.
//!
//! Before a task, the worker saves its env's counters in the journal. The task then changes the env's record and writes
//! its row, and one store counts it as done. The next worker undoes a task that was begun and not done, and
//! takes it again from the queue.

use super::Progress;
use crate::ring::Segment;
use std::mem::offset_of;
use std::sync::atomic::{Ordering, compiler_fence};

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

/// How one lane's journal lies in memory.
#[repr(C, align(64))]
pub struct Entries {
    /// How many tasks of the queue are done.
    done: u32,
    /// One more than that while a task is under way.
    begun: u32,
    /// Whether the lane's spare record holds that of the task's env.
    backed_up: u32,
    env: u32,
    before: Progress,
    /// The deaths during the task numbered `struck`.
    strikes: u32,
    struck: u32,
    pub totals: [u64; TOTALS.len()],
}

/// A task that a dead worker left half done.
pub struct Unfinished {
    pub env: usize,
    pub before: Progress,
    pub backed_up: bool,
}

/// One lane's journal.
#[derive(Clone, Copy)]
pub struct Journal<'a> {
    pub memory: &'a Segment,
    pub offset: usize,
}

macro_rules! at {
    ($journal:expr, $field:ident) => {
        $journal.offset + offset_of!(Entries, $field)
    };
}

impl Journal<'_> {
    #[inline(always)]
    fn get(self, offset: usize) -> u32 {
        self.memory.read(offset)
    }

    /// The reader is a later process, which sees every store that was made. So only the compiler could reorder them.
    #[inline(always)]
    fn set_in_order(self, offset: usize, value: u32) {
        compiler_fence(Ordering::SeqCst);
        self.memory.write(offset, &value);
        compiler_fence(Ordering::SeqCst);
    }

    /// How many tasks are done.
    #[inline(always)]
    pub fn done(self) -> u32 {
        self.get(at!(self, done))
    }

    #[inline(always)]
    fn next(self) -> u32 {
        self.done().wrapping_add(1)
    }

    #[inline(always)]
    pub fn begin(self, env: usize, before: &Progress) {
        self.memory.write(at!(self, env), &(env as u32));
        self.memory.write(at!(self, before), before);
        self.memory.write(at!(self, backed_up), &0u32);
        self.set_in_order(at!(self, begun), self.next());
    }

    pub fn is_backed_up(self) -> bool {
        self.get(at!(self, backed_up)) != 0
    }

    pub fn note_backup(self) {
        self.set_in_order(at!(self, backed_up), 1);
    }

    #[inline(always)]
    pub fn finish(self) {
        self.set_in_order(at!(self, done), self.next());
    }

    /// Passes over tasks that name no env of the lane, or that cannot be in the queue.
    pub fn skip_to(self, done: u32) {
        self.withdraw();
        self.set_in_order(at!(self, done), done);
        self.withdraw();
    }

    /// For a new worker: counts a strike against the task that was under way, if any was.
    pub fn recover(self) -> Option<Unfinished> {
        (self.get(at!(self, begun)) == self.next()).then(|| {
            self.memory.write(at!(self, strikes), &self.strikes().saturating_add(1));
            self.memory.write(at!(self, struck), &self.next());
            let (env, before) = (self.get(at!(self, env)) as usize, self.memory.read(at!(self, before)));
            Unfinished { env, before, backed_up: self.is_backed_up() }
        })
    }

    /// The task has been undone.
    pub fn withdraw(self) {
        self.set_in_order(at!(self, begun), self.done());
    }

    /// The deaths during the next task.
    #[inline(always)]
    fn strikes(self) -> u32 {
        if self.get(at!(self, struck)) == self.next() { self.get(at!(self, strikes)) } else { 0 }
    }

    #[inline(always)]
    pub fn next_is_fatal(self) -> bool {
        self.strikes() >= STRIKES
    }

    #[inline(always)]
    pub fn count(self, total: Total, more: u32) {
        let offset = at!(self, totals) + total as usize * size_of::<u64>();
        self.memory.write(offset, &self.memory.read::<u64>(offset).wrapping_add(more.into()));
    }
}
