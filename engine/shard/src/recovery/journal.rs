//! What makes each task happen exactly once, wherever a worker dies.
//!
//! A task is done in parts, each of which takes some of its envs further. Before a part, the worker saves those envs'
//! counters in the journal. The part then adds to their records and writes their rows, and one store counts it as done. The
//! next worker undoes a part that was begun and not done, and goes on from there in the queue.
//!
//! Most tasks are one part. A part ends early with an env whose record it has replaced, since there is one backup, and a
//! playout has a part for each turn, so that a worker can serve others between them. A stretch that a worker has died in
//! has a part for each step, so that its game can be ended at the very step that is to blame.

use super::Progress;
use crate::ring::{Cells, MAX_RUN, Segment};
use std::mem::offset_of;
use std::sync::atomic::{Ordering, compiler_fence};

/// A step that was under way at the death of this many workers in a row is held to be the cause.
const STRIKES: u64 = 3;

#[derive(Clone, Copy)]
pub enum Total {
    Steps,
    Games,
    Faults,
    Saturated,
}

pub const TOTALS: [&str; 4] = ["steps", "games", "faults", "saturated"];

/// The journal's words.
#[derive(Clone, Copy)]
enum Word {
    /// The number of the first task that is not done, in the high half. The low half has [`BEGUN`], and how many of that
    /// task's envs are done, and above them how many rows of a stretch.
    Position,
    /// The task's first env, and the index in it of the env that the part has reached.
    FirstEnv,
    Reached,
    /// Whether the lane's spare record holds that of this env.
    BackedUp,
    /// Which step the latest deaths came in, and how many they were.
    Struck,
    Strikes,
    /// 1 + the queue's number for an env whose game is to be thrown away.
    Condemned,
    /// The first of the [`TOTALS`].
    Totals,
}

const WORDS: usize = Word::Totals as usize + TOTALS.len();
/// A part is under way.
const BEGUN: u64 = 1 << 31;

/// How one lane's journal lies in memory.
#[repr(C, align(64))]
pub struct Entries {
    words: [u64; WORDS],
    /// How the task's envs stood before the part, by their index in it.
    before: [Progress; MAX_RUN],
}

impl Entries {
    pub const TOTALS: usize = offset_of!(Entries, words) + Word::Totals as usize * size_of::<u64>();
}

/// A part that a dead worker left half done.
pub struct Unfinished {
    /// Each env that it had reached, and how it stood before. The last was under way.
    pub envs: Vec<(usize, Progress)>,
    pub backed_up: bool,
    /// Whether the last env's game is to be thrown away.
    pub is_fatal: bool,
}

/// One lane's journal.
pub struct Journal<'a> {
    memory: &'a Segment,
    offset: usize,
    words: Cells<'a, u64>,
}

impl<'a> Journal<'a> {
    #[inline(always)]
    pub fn at(memory: &'a Segment, offset: usize) -> Journal<'a> {
        Journal { memory, offset, words: memory.cells(offset + offset_of!(Entries, words), WORDS) }
    }

    #[inline(always)]
    fn get(&self, word: Word) -> u64 {
        self.words.get(word as usize)
    }

    /// The reader is a later process, which sees every store that was made. So only the compiler could reorder them.
    #[inline(always)]
    fn set(&self, word: Word, value: u64) {
        compiler_fence(Ordering::SeqCst);
        self.words.set(word as usize, value);
        compiler_fence(Ordering::SeqCst);
    }

    fn before(&self, index: usize) -> usize {
        self.offset + offset_of!(Entries, before) + index * size_of::<Progress>()
    }

    /// The number of the first task that is not done.
    #[inline(always)]
    pub fn done(&self) -> u32 {
        (self.get(Word::Position) >> 32) as u32
    }

    /// How many of that task's envs are.
    #[inline(always)]
    pub fn envs_done(&self) -> usize {
        (self.get(Word::Position) as u8).into()
    }

    /// How many of its rows are, which for a stretch is not the same.
    #[inline(always)]
    pub fn rows_done(&self) -> usize {
        ((self.get(Word::Position) >> 8) as u8).into()
    }

    /// Whether a worker has died in that task, which has so many envs.
    pub fn is_suspect(&self, count: usize) -> bool {
        let index = ((self.get(Word::Struck) >> 32) as u32).wrapping_sub(self.done());
        self.get(Word::Strikes) > 0 && (index as usize) < count
    }

    /// Begins a part of a task that has `count` envs from `first` on. The counters of all envs lie at `progress`.
    #[inline(always)]
    pub fn begin(&self, first: usize, count: usize, progress: usize) {
        let (next, size) = (self.envs_done(), size_of::<Progress>());
        assert!(next < count && count <= MAX_RUN);
        self.memory.copy_from(
            self.before(next),
            self.memory,
            progress + (first + next) * size,
            (count - next) * size,
        );
        self.set(Word::FirstEnv, first as u64);
        self.set(Word::BackedUp, 0);
        self.reach(next);
        self.set(Word::Position, self.get(Word::Position) | BEGUN);
    }

    /// The part goes on to the task's env of this index.
    #[inline(always)]
    pub fn reach(&self, index: usize) {
        self.set(Word::Reached, index as u64);
    }

    #[inline(always)]
    pub fn is_backed_up(&self) -> bool {
        self.get(Word::BackedUp) != 0
    }

    pub fn note_backup(&self) {
        self.set(Word::BackedUp, 1);
    }

    /// Ends any part. All tasks before this number are done, and so many envs and rows of that one.
    #[inline(always)]
    pub fn commit(&self, number: u32, envs: usize, rows: usize) {
        self.set(Word::Position, u64::from(number) << 32 | (rows << 8 | envs) as u64);
    }

    /// For a new worker: counts a strike against the step that was under way, if any was. The caller is to undo its part.
    /// `steps_of` says how far an env's record has got.
    pub fn recover(&self, steps_of: impl FnOnce(usize) -> u32) -> Option<Unfinished> {
        if self.condemned().is_some_and(|index| !(self.envs_done()..MAX_RUN).contains(&index)) {
            self.forget_strikes();
        }
        let (first, reached) =
            (self.get(Word::FirstEnv) as usize, self.get(Word::Reached) as usize % MAX_RUN);
        let before = |index| (first + index, self.memory.read::<Progress>(self.before(index)));
        (self.get(Word::Position) & BEGUN != 0).then(|| {
            let number = self.done().wrapping_add(reached as u32);
            let step = u64::from(number) << 32 | u64::from(steps_of(first + reached));
            let strikes = if self.get(Word::Struck) == step { self.get(Word::Strikes) + 1 } else { 1 };
            self.set(Word::Strikes, strikes);
            self.set(Word::Struck, step);
            if strikes >= STRIKES {
                self.set(Word::Condemned, u64::from(number) + 1);
            }
            Unfinished {
                envs: (self.envs_done()..=reached).map(before).collect(),
                backed_up: self.is_backed_up(),
                is_fatal: self.condemned() == Some(reached),
            }
        })
    }

    /// The index, counted from the next task's first env, of one whose game is to be thrown away.
    #[inline(always)]
    pub fn condemned(&self) -> Option<usize> {
        self.get(Word::Condemned)
            .checked_sub(1)
            .map(|number| (number as u32).wrapping_sub(self.done()) as usize)
    }

    /// That game has been thrown away. Its number comes round again.
    pub fn forget_strikes(&self) {
        self.set(Word::Strikes, 0);
        self.set(Word::Condemned, 0);
    }

    #[inline(always)]
    pub fn count(&self, total: Total, more: u32) {
        let index = Word::Totals as usize + total as usize;
        self.words.set(index, self.words.get(index).wrapping_add(more.into()));
    }
}
