//! A pool's segment of records: one for each env, and for each lane a journal, a spare record and an outbox.

use super::journal::{Entries, Journal};
use super::{Progress, Record, outbox};
use crate::ring::{Segment, Shape};
use serde_json::{Value, json};
use std::path::Path;
use weiss_rules::Game;

/// Offsets in bytes. The envs' counters come first, side by side.
#[derive(Clone, Copy)]
struct Layout {
    shape: Shape,
    /// The size of a record, and of its part among the `nears`.
    record: usize,
    near: usize,
    nears: usize,
    lanes: usize,
    /// The rest of each record comes last, and only the memory before them is reserved.
    fars: usize,
}

impl Layout {
    fn new(shape: Shape) -> Layout {
        let (envs, near) = (shape.num_envs as usize, Record::near_size(shape.max_decisions));
        let nears = (envs * size_of::<Progress>()).next_multiple_of(align_of::<Entries>());
        let record = Record::size(shape.max_decisions);
        let layout = Layout { shape, record, near, nears, lanes: nears + envs * near, fars: 0 };
        Layout { fars: layout.lane(shape.lanes as usize), ..layout }
    }

    fn size(&self) -> usize {
        self.fars + self.shape.num_envs as usize * (self.record - self.near)
    }

    fn whole_record(&self) -> usize {
        Record::whole_size(self.shape.max_decisions)
    }

    fn entry_bytes(&self) -> usize {
        outbox::BYTES + self.whole_record()
    }

    fn lane(&self, lane: usize) -> usize {
        let bytes =
            size_of::<Entries>() + self.whole_record() + self.shape.outbox_entries() * self.entry_bytes();
        self.lanes + lane * bytes
    }

    fn spare(&self, lane: usize) -> Record {
        Record::whole(self.lane(lane) + size_of::<Entries>(), self.shape.max_decisions)
    }

    /// Where an entry's game lies, and its record.
    fn entry(&self, lane: usize, entry: usize) -> (usize, Record) {
        let game = self.lane(lane) + size_of::<Entries>() + self.whole_record() + entry * self.entry_bytes();
        (game, Record::whole(game + outbox::BYTES, self.shape.max_decisions))
    }
}

/// One lane's handle on it.
pub struct Records {
    pub memory: Segment,
    layout: Layout,
    lane: usize,
    journal: usize,
}

impl Records {
    /// What the daemon needs to know: the segment's size, and where each lane's totals lie.
    pub fn describe(shape: Shape) -> Value {
        let layout = Layout::new(shape);
        let totals: Vec<_> =
            (0..shape.lanes as usize).map(|lane| layout.lane(lane) + Entries::TOTALS).collect();
        json!({"size": layout.size(), "reserved": layout.fars, "total_names": super::TOTALS, "totals": totals})
    }

    /// Undoes the part of a task that the lane's last worker died in, if it did.
    pub fn open(path: &Path, shape: Shape, lane: usize) -> Result<Records, String> {
        let layout = Layout::new(shape);
        let records =
            Records { memory: Segment::open(path, layout.size())?, layout, lane, journal: layout.lane(lane) };
        records.undo_part();
        Ok(records)
    }

    /// Undoes any part that was begun and not done, and returns the envs that it had reached.
    pub fn undo_part(&self) -> Vec<(usize, Progress)> {
        let journal = self.journal();
        let Some(mut part) = journal.recover(|env| self.of(env).progress(&self.memory).extent.steps) else {
            return Vec::new();
        };
        if let Some((env, progress)) = part.envs.last_mut() {
            if part.is_fatal {
                // The game is to be thrown away, and its record kept as it stood, fatal action and all.
                progress.extent = self.of(*env).progress(&self.memory).extent;
            } else if part.backed_up {
                self.copy_whole(self.layout.spare(self.lane), progress, self.of(*env));
            }
        }
        part.envs.iter().for_each(|(env, progress)| self.of(*env).set_progress(&self.memory, progress));
        journal.commit(journal.done(), journal.envs_done(), journal.rows_done());
        part.envs
    }

    #[inline(always)]
    pub fn of(&self, env: usize) -> Record {
        let Layout { record, near, nears, fars, .. } = self.layout;
        Record {
            progress: env * size_of::<Progress>(),
            near: nears + env * near,
            far: fars + env * (record - near),
            bytes: record,
        }
    }

    #[inline(always)]
    pub fn journal(&self) -> Journal<'_> {
        Journal::at(&self.memory, self.journal)
    }

    /// Begins a part of a task that has `count` envs from `first` on.
    #[inline(always)]
    pub fn begin_part(&self, first: usize, count: usize) {
        self.journal().begin(first, count, self.of(0).progress);
    }

    fn copy_whole(&self, from: Record, progress: &Progress, to: Record) {
        to.set_standing(&self.memory, &from.standing(&self.memory));
        from.copy_episode(&self.memory, progress.extent, &self.memory, to);
    }

    /// Saves an env's episode, before a task replaces it. Adding to one needs no backup.
    pub fn back_up(&self, env: usize, progress: &Progress) {
        if !self.journal().is_backed_up() {
            self.copy_whole(self.of(env), progress, self.layout.spare(self.lane));
            self.journal().note_backup();
        }
    }

    /// Puts an env's game, record and progress in an entry of this lane's outbox.
    pub fn export(&self, env: usize, game: &Game, progress: &Progress, entry: usize) {
        if entry < self.layout.shape.outbox_entries() {
            let (offset, record) = self.layout.entry(self.lane, entry);
            record.set_progress(&self.memory, progress);
            self.of(env).copy_episode(&self.memory, progress.extent, &self.memory, record);
            outbox::put(&self.memory, offset, game);
        }
    }

    /// Reads the game of an entry, which counts through all lanes' outboxes, and returns where its record lies.
    pub fn import(&self, entry: usize, game: &mut Game) -> Option<Record> {
        let entries = self.layout.shape.outbox_entries();
        let lane = entry.checked_div(entries).filter(|&lane| lane < self.layout.shape.lanes as usize)?;
        let (offset, record) = self.layout.entry(lane, entry % entries);
        outbox::take(&self.memory, offset, game).then_some(record)
    }
}
