//! One worker's part of a pool, and its end of that lane's queue.

use super::context::Context;
use super::env::Env;
use super::saved::Saved;
use super::tasks::{TURN, TaskRunner};
use crate::observe::{self, Scratch};
use crate::prefetch::{Upcoming, claim, fetch};
use crate::ring::{Bells, FIRST_RECORDS, Legal, Ring, Task, TaskKind};
use rustix::thread::sched_getcpu;
use std::mem::offset_of;
use std::sync::atomic::Ordering::SeqCst;
use weiss_rules::action::ACTION_COUNT;
use weiss_rules::observation::tokens::ActionRecord;

/// The envs of a pool that one worker holds.
pub struct Lane {
    pub(super) context: Context,
    pub(super) ring: Ring,
    pub(super) lane: usize,
    /// The worker of each lane.
    pub(super) workers: Vec<usize>,
    pub(super) envs: Vec<Env>,
    /// The latest games that ended in an engine fault, until the daemon collects them.
    pub(super) faults: Vec<Saved>,
    pub(super) scratch: Box<Scratch>,
    /// How many tasks had been posted at the last look.
    pub(super) posted: u32,
}

impl Lane {
    pub fn has_work(&self) -> bool {
        self.ring.lane(self.lane).posted.load(SeqCst) != self.context.records.journal().done()
    }

    /// Does a turn's tasks, if any wait. Whatever the ring holds, only this pool's games can change.
    pub fn serve(&mut self, bells: &Bells) {
        let (posted, done) =
            (self.ring.lane(self.lane).posted.load(SeqCst), self.context.records.journal().done());
        let waiting = posted.wrapping_sub(done);
        if waiting == 0 {
            return;
        }
        if std::mem::replace(&mut self.posted, posted) != posted {
            // Waking this worker may have taken the client's core before it could wake the others.
            let busy = (0..self.workers.len()).filter(|&lane| self.ring.lane(lane).is_busy());
            busy.for_each(|lane| bells.of(self.workers[lane]).ring());
        }
        if waiting as usize > self.ring.layout.queue_length {
            self.context.records.journal().skip_to(posted);
        } else {
            self.work(posted);
        }
        observe::flush();
        self.report();
    }

    fn work(&mut self, posted: u32) {
        let (first, mut steps) = (self.ring.layout.shape.envs_of(self.lane).start, 0);
        while let number = self.context.records.journal().done()
            && number != posted
            && steps < TURN
        {
            let (task, mut upcoming) = (self.task(number), None);
            if self.context.records.journal().parts_done() == 0 {
                fetch::<u8>(
                    self.ring.memory.address(self.ring.layout.task(self.lane, number.wrapping_add(12))),
                );
                upcoming = self.fetch_ahead(first, self.task(number.wrapping_add(2)));
            }
            let Lane { context, ring, envs, faults, scratch, .. } = self;
            TaskRunner { context, ring, faults, scratch, upcoming }.perform(envs, first, task);
            steps += if task.kind == TaskKind::Playout as u8 { TURN } else { 1 };
        }
    }

    #[inline(always)]
    fn task(&self, number: u32) -> Task {
        self.ring.memory.read(self.ring.layout.task(self.lane, number))
    }

    /// Has the cache fetch what a task needs while those before it are done. Past the queue's end lie old tasks,
    /// which do no harm.
    #[inline(always)]
    fn fetch_ahead(&self, first: usize, task: Task) -> Option<Upcoming> {
        let (ring, records) = (&self.ring, &self.context.records);
        let env = self.envs.get((task.env as usize).wrapping_sub(first))?;
        // The head of the env after it, since which line of the record is wanted depends on that.
        claim::<[u8; offset_of!(Env, game)]>(std::ptr::from_ref(env).wrapping_add(1).cast());
        let record = records.of(task.env as usize);
        claim::<u8>(records.memory.address(record.offset));
        claim::<u8>(records.memory.address(record.end(env.progress.extent)));
        claim::<Legal>(ring.memory.address(ring.layout.legal(task.env as usize)));
        if let Some(records) = ring.action_records_address(task.env as usize) {
            claim::<[ActionRecord; FIRST_RECORDS]>(records);
        }
        if let Some(mask) = ring.mask_address(task.place()) {
            claim::<[u8; ACTION_COUNT]>(mask);
        }
        Some(Upcoming::begin(&env.game))
    }

    /// Tells the client how far the queue has got.
    pub(super) fn report(&self) {
        let (lane, header) = (self.ring.lane(self.lane), self.ring.header());
        lane.done.store(self.context.records.journal().done(), SeqCst);
        // A client on this core may as well have it back, and poll for the other workers.
        if header.bell.is_asleep()
            && (self.ring.has_done(header.awaited.load(SeqCst))
                || !lane.is_busy() && header.bell.core() == sched_getcpu())
        {
            header.bell.ring();
        }
    }

    pub fn client_needs(&self, core: usize) -> bool {
        self.ring.header().bell.is_awake_on(core)
    }
}
