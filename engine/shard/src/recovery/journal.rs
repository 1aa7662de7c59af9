//! What makes each task happen exactly once, wherever a worker dies.
//!
//! Before a task, the worker saves its env's counters in the journal. The task then changes the env's record and writes
//! its row, and one store counts it as done. The next worker undoes a task that was begun and not done, and
//! takes it again from the queue.
//!
//! A long task is done in parts, and each part counts as a task does. So a worker can serve others between two parts, and
//! the next worker goes on from the last whole one.

use super::Progress;
use crate::ring::Segment;
use std::mem::offset_of;
use std::sync::atomic::{Ordering, compiler_fence};

/// A task that was under way at the death of this many workers in a row is held to be the cause.
const STRIKES: u64 = 3;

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
    /// How many tasks of the queue are done, in the high half, and how many parts of the next, in the low half.
    position: u64,
    /// One more than that while a part is under way.
    begun: u64,
    /// Whether the lane's spare record holds that of the task's env.
    backed_up: u64,
    env: u64,
    before: Progress,
    /// The deaths during the part whose `begun` was `struck`.
    strikes: u64,
    struck: u64,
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
    fn get(self, offset: usize) -> u64 {
        self.memory.read(offset)
    }

    /// The reader is a later process, which sees every store that was made. So only the compiler could reorder them.
    #[inline(always)]
    fn set_in_order(self, offset: usize, value: u64) {
        compiler_fence(Ordering::SeqCst);
        self.memory.write(offset, &value);
        compiler_fence(Ordering::SeqCst);
    }

    /// How many tasks are done.
    #[inline(always)]
    pub fn done(self) -> u32 {
        (self.position() >> 32) as u32
    }

    /// How many parts of the next task are done.
    #[inline(always)]
    pub fn parts_done(self) -> usize {
        self.position() as u32 as usize
    }

    #[inline(always)]
    fn position(self) -> u64 {
        self.get(at!(self, position))
    }

    #[inline(always)]
    fn next(self) -> u64 {
        self.position().wrapping_add(1)
    }

    #[inline(always)]
    pub fn begin(self, env: usize, before: &Progress) {
        self.memory.write(at!(self, env), &(env as u64));
        self.memory.write(at!(self, before), before);
        self.memory.write(at!(self, backed_up), &0u64);
        self.set_in_order(at!(self, begun), self.next());
    }

    pub fn is_backed_up(self) -> bool {
        self.get(at!(self, backed_up)) != 0
    }

    pub fn note_backup(self) {
        self.set_in_order(at!(self, backed_up), 1);
    }

    /// Counts the part as done, and with the last its task.
    #[inline(always)]
    pub fn finish(self, is_last: bool) {
        let next_task = u64::from(self.done().wrapping_add(1)) << 32;
        self.set_in_order(at!(self, position), if is_last { next_task } else { self.next() });
    }

    /// Passes over tasks that name no env of the lane, or that cannot be in the queue.
    pub fn skip_to(self, done: u32) {
        self.withdraw();
        self.set_in_order(at!(self, position), u64::from(done) << 32);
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
        self.set_in_order(at!(self, begun), self.position());
    }

    /// The deaths during the next part.
    #[inline(always)]
    fn strikes(self) -> u64 {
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
