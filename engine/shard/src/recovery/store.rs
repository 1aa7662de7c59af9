//! A pool's segment of records: one for each env, and for each lane a journal, a spare record and an outbox.

use super::journal::{Entries, Journal};
use super::{Progress, Record, outbox};
use crate::ring::{Segment, Shape};
use serde_json::{Value, json};
use std::mem::offset_of;
use std::path::Path;
use weiss_rules::Game;

#[derive(Clone, Copy)]
struct Layout(Shape);

impl Layout {
    #[inline]
    fn record_at(self, offset: usize) -> Record {
        Record { offset, bytes: Record::size(self.0.max_decisions) }
    }

    fn entry_bytes(self) -> usize {
        outbox::BYTES + Record::size(self.0.max_decisions)
    }

    fn lane(self, lane: usize) -> usize {
        let record = Record::size(self.0.max_decisions);
        let lane_bytes = size_of::<Entries>() + record + self.0.outbox_entries() * self.entry_bytes();
        self.0.num_envs as usize * record + lane * lane_bytes
    }

    fn spare(self, lane: usize) -> Record {
        self.record_at(self.lane(lane) + size_of::<Entries>())
    }

    /// Where an entry's game lies, and its record.
    fn entry(self, lane: usize, entry: usize) -> (usize, Record) {
        let spare = self.spare(lane);
        let game = spare.offset + spare.bytes + entry * self.entry_bytes();
        (game, self.record_at(game + outbox::BYTES))
    }
}

/// One lane's handle on it.
pub struct Records {
    pub memory: Segment,
    layout: Layout,
    lane: usize,
    journal: usize,
    stride: usize,
}

impl Records {
    /// What the daemon needs to know: the segment's size, and where each lane's totals lie.
    pub fn describe(shape: Shape) -> Value {
        let (layout, lanes) = (Layout(shape), shape.lanes as usize);
        let totals = (0..lanes).map(|lane| layout.lane(lane) + offset_of!(Entries, totals));
        json!({"size": layout.lane(lanes), "total_names": super::TOTALS, "totals": totals.collect::<Vec<_>>()})
    }

    /// Undoes the task that the lane's last worker died in, if it did.
    pub fn open(path: &Path, shape: Shape, lane: usize) -> Result<Records, String> {
        let layout = Layout(shape);
        let memory = Segment::open(path, layout.lane(shape.lanes as usize))?;
        let stride = Record::size(shape.max_decisions);
        let records = Records { memory, layout, lane, journal: layout.lane(lane), stride };
        if let Some(task) = records.journal().recover().filter(|task| shape.envs_of(lane).contains(&task.env))
        {
            let (record, mut progress) = (records.of(task.env), task.before);
            if records.journal().next_is_fatal() {
                // The game is to be thrown away, and its record kept as it stood, fatal action and all.
                progress.extent = record.progress(&records.memory).extent;
            } else if task.backed_up {
                records.copy_whole(layout.spare(lane), &progress, record);
            }
            records.save(task.env, &progress);
            records.journal().withdraw();
        }
        Ok(records)
    }

    #[inline]
    pub fn of(&self, env: usize) -> Record {
        Record { offset: env * self.stride, bytes: self.stride }
    }

    #[inline(always)]
    pub fn journal(&self) -> Journal<'_> {
        Journal { memory: &self.memory, offset: self.journal }
    }

    #[inline(always)]
    pub fn save(&self, env: usize, progress: &Progress) {
        self.of(env).set_progress(&self.memory, progress);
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
        if entry < self.layout.0.outbox_entries() {
            let (offset, record) = self.layout.entry(self.lane, entry);
            record.set_progress(&self.memory, progress);
            self.of(env).copy_episode(&self.memory, progress.extent, &self.memory, record);
            outbox::put(&self.memory, offset, game);
        }
    }

    /// Reads the game of an entry, which counts through all lanes' outboxes, and returns where its record lies.
    pub fn import(&self, entry: usize, game: &mut Game) -> Option<Record> {
        let entries = self.layout.0.outbox_entries();
        let lane = entry.checked_div(entries).filter(|&lane| lane < self.layout.0.lanes as usize)?;
        let (offset, record) = self.layout.entry(lane, entry % entries);
        outbox::take(&self.memory, offset, game).then_some(record)
    }
}
