//! The trainer's end of a ring: it checks a whole order, posts it, waits, and gathers the rows.

mod flight;
mod forks;
mod order;
mod queues;
mod ragged;
mod rollout;
mod sample;

pub use order::{Order, Refusal};

use crate::ring::{Bells, Column, Place, Ring, Shape, Task};
use flight::Flight;
use forks::Forks;
use order::Checks;
use queues::Queues;
use ragged::Ragged;
use rollout::Rollout;
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use strum::VariantArray;

/// How many rows ahead cache lines are asked for.
const LOOKAHEAD: usize = 12;

/// What a client needs to attach to a pool.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    /// The path of the pool's ring.
    pub ring: PathBuf,
    /// The path of the workers' bells.
    pub bells: PathBuf,
    /// The ring's shape.
    pub shape: Shape,
    /// The worker of each lane.
    pub workers: Vec<usize>,
    /// Whether an illegal action refuses the whole order.
    pub refuse_illegal: bool,
    /// Whether legal ids are gathered with the rows.
    pub pack_legal: bool,
}

/// The caller's own memory for a job's rows.
pub trait Destination {
    /// The room for `bytes` bytes of a column, from `offset` on. The offset counts through all of the job's steps.
    fn room(&mut self, column: Column, offset: usize, bytes: usize) -> &mut [u8];
}

/// What is left to do of an order.
enum Job {
    Nothing,
    Settle,
    Receive(usize),
    /// The rows of a step are to come.
    Rows,
    Rollout(Box<Rollout>),
    Observations,
}

/// The trainer's end of one pool's ring.
pub struct Client {
    queues: Queues,
    shape: Shape,
    checks: Checks,
    job: Job,
    /// The job's envs, and whether they are all of the pool's, in order.
    envs: Vec<u32>,
    all_envs: bool,
    named: Vec<bool>,
    /// Whether every env is known to have had its first game.
    all_started: bool,
    flight: Flight,
    forks: Forks,
    /// Where the job's rows go.
    pub slot: usize,
    /// The parts of the job's batch whose size depends on the games.
    pub ragged: Ragged,
    /// How many jobs have been finished with rows.
    pub batches: usize,
    /// How many steps the last of those took.
    pub steps: usize,
}

impl Client {
    /// Maps the ring.
    pub fn open(attachment: Attachment) -> Result<Client, String> {
        let Attachment { ring, bells, shape, workers, refuse_illegal, pack_legal } = attachment;
        let bells = Bells::open(&bells, workers.iter().max().map_or(0, |last| last + 1))?;
        let (envs, mut ragged) = (shape.num_envs as usize, Ragged::default());
        ragged.packs_legal = pack_legal;
        ragged.clear(&shape);
        Ok(Client {
            queues: Queues::new(Ring::open(&ring, shape)?, bells, workers),
            shape,
            checks: Checks::new(refuse_illegal),
            job: Job::Nothing,
            envs: Vec::with_capacity(envs),
            all_envs: false,
            named: vec![false; envs],
            all_started: false,
            flight: Flight::new(envs),
            forks: Forks::new(&shape),
            slot: 0,
            ragged,
            batches: 0,
            steps: 0,
        })
    }

    /// Whether the daemon has given the pool up.
    pub fn is_lost(&self) -> bool {
        self.queues.ring.header().lost.load(Relaxed) != 0
    }

    /// Sets the share of finished games whose records are wanted.
    pub fn set_record_rate(&self, rate: f64) {
        self.queues.ring.header().record_rate.store(rate.to_bits(), Relaxed);
    }

    /// How many steps have been sent and not received.
    pub fn in_flight(&self) -> usize {
        self.flight.count()
    }

    /// Has an interrupted job end with what it has posted, or a rollout with its round. One that was only waiting ends at once.
    pub fn cut_short(&mut self) {
        match &mut self.job {
            Job::Rows => {}
            Job::Rollout(rollout) => rollout.cut_short(),
            job => *job = Job::Nothing,
        }
    }

    /// Forgets every step in flight, but keeps the records of the games that those already taken have ended.
    pub fn discard_flight(&mut self) {
        self.flight.discard(0..self.shape.num_envs, |env, task| {
            if self.queues.is_done(env, task) {
                self.ragged.keep_record(&self.queues.ring, env);
            }
        });
    }

    /// Waits for the steps in flight that the order may discard, and returns whether they are done. A job with
    /// rows must have been finished, since they would be written over.
    pub fn make_way(&mut self, order: Order, patience: Duration) -> bool {
        self.job = Job::Nothing;
        self.forks.clear();
        !order.starts_afresh() || self.queues.wait(0, patience)
    }

    /// Checks the whole order, and posts it if it is sound. [`Self::make_way`] comes first.
    pub fn begin(&mut self, env_ids: Option<&[i64]>, order: Order) -> Result<(), Refusal> {
        if let Order::Receive(count) = order {
            self.job = Job::Receive(count.min(self.flight.count()));
            return Ok(());
        }
        self.select(env_ids).and_then(|()| self.check_ready(order)).map_err(Refusal::Usage)?;
        if let Order::Settle = order {
            self.job = Job::Settle;
            return Ok(());
        }
        let (slot, in_flight) = (self.next_slot(), self.flight.count());
        if let Order::Rollout { policy, steps } = order {
            let mut rollout = Box::new(Rollout::new(policy, steps, slot, &self.shape));
            rollout.post(&mut self.queues, &self.envs);
            (self.job, self.slot) = (Job::Rollout(rollout), slot);
            self.ragged.clear(&self.shape);
            return Ok(());
        }
        if let Err(refusal) = self.write_tasks(order, slot) {
            self.queues.withdraw();
            self.flight.truncate(in_flight);
            return Err(refusal);
        }
        if order.starts_afresh() {
            let keep_record = |env, _| self.ragged.keep_record(&self.queues.ring, env);
            self.flight.discard(self.envs.iter().copied(), keep_record);
        }
        self.forks.write_round(&mut self.queues);
        self.queues.post();
        match order {
            Order::Send(_) => {}
            Order::Observe { .. } => self.job = Job::Observations,
            _ => {
                (self.job, self.slot) = (Job::Rows, slot);
                self.ragged.clear(&self.shape);
            }
        }
        Ok(())
    }

    fn next_slot(&self) -> usize {
        (self.slot + 1) % self.shape.flight_slot()
    }

    fn check_id(&self, id: i64) -> Result<u32, String> {
        let env = u32::try_from(id).ok().filter(|&env| env < self.shape.num_envs);
        env.ok_or_else(|| format!("env id {id} is not between 0 and {}", self.shape.num_envs - 1))
    }

    fn select(&mut self, env_ids: Option<&[i64]>) -> Result<(), String> {
        if env_ids.is_none() && self.all_envs {
            return Ok(());
        }
        self.all_envs = env_ids.is_none();
        self.envs.clear();
        let Some(ids) = env_ids else {
            self.envs.extend(0..self.shape.num_envs);
            return Ok(());
        };
        let named = ids.iter().try_for_each(|&id| {
            let env = self.check_id(id)?;
            if std::mem::replace(&mut self.named[env as usize], true) {
                return Err(format!("env id {id} is repeated"));
            }
            self.envs.push(env);
            Ok(())
        });
        self.envs.iter().for_each(|&env| self.named[env as usize] = false);
        named
    }

    /// The envs whose games the order reads must have one, and no step in flight.
    fn check_ready(&mut self, order: Order) -> Result<(), String> {
        if let Order::Fork { rows, .. } = order {
            return rows.iter().try_for_each(|row| self.check_idle(&[self.check_id(row[0].cast_signed())?]));
        } else if !order.starts_afresh() {
            self.check_idle(&self.envs)?;
            self.all_started |= self.all_envs;
        }
        Ok(())
    }

    fn check_idle(&self, envs: &[u32]) -> Result<(), String> {
        // A worker may be writing the decision of an env that has a step in flight, so that is ruled out first.
        let is_new = |env: &&u32| self.queues.ring.legal(**env as usize).started == 0;
        if let Some(env) = self.flight.first_among(envs) {
            Err(format!("env {env} has a step in flight: call recv() first"))
        } else if let Some(env) = envs.iter().take_while(|_| !self.all_started).find(is_new) {
            Err(format!("env {env} has no game yet: call reset() first"))
        } else {
            Ok(())
        }
    }

    fn write_tasks(&mut self, order: Order, slot: usize) -> Result<(), Refusal> {
        // Each of the usual orders gets a loop of its own, with no match in it.
        match order {
            Order::Step(_) => self.write_each(order, slot),
            Order::StepWith(_) => self.write_each(order, slot),
            Order::Logits32 { .. } => self.write_each(order, slot),
            _ => self.write_each(order, slot),
        }
    }

    #[inline(always)]
    fn write_each(&mut self, order: Order, slot: usize) -> Result<(), Refusal> {
        // These leave the latest batches as they are.
        let is_apart = matches!(order, Order::Send(_) | Order::Observe { .. });
        let slot = if is_apart { self.shape.flight_slot() } else { slot } as u8;
        for (row, &env) in self.envs.iter().enumerate() {
            if let Some(&later) = self.envs.get(row + LOOKAHEAD) {
                order.fetch_ahead(row + LOOKAHEAD, &self.queues.ring, later as usize);
            }
            let place = Task { env, row: if is_apart { env } else { row as u32 }, slot, ..Task::default() };
            let task = order.task(place, row, &self.queues.ring, &mut self.checks)?;
            match order {
                Order::Fork { .. } => self.forks.add(task),
                Order::Send(_) => self.flight.add(env, self.queues.write(task)),
                _ => _ = self.queues.write(task),
            }
        }
        Ok(())
    }

    /// Goes on with the job for about `patience` at most, and returns whether it is finished. The rows are copied
    /// to the destination, which a rollout and an observation must have. Otherwise they are left in [`Self::slot`].
    pub fn advance(&mut self, patience: Duration, mut destination: Option<impl Destination>) -> bool {
        let mut start = None;
        loop {
            let pending = match &self.job {
                Job::Nothing => return true,
                Job::Receive(count) => self.flight.count() - count,
                Job::Rollout(rollout) => rollout.under_way() / 2,
                Job::Settle | Job::Rows | Job::Observations => 0,
            };
            if !self.queues.wait(pending, patience) {
                return false;
            }
            let goes_on = match &mut self.job {
                Job::Nothing | Job::Settle => false,
                &mut Job::Receive(count) => {
                    self.receive(count, destination.as_mut());
                    false
                }
                Job::Rows if !self.forks.is_finished() => {
                    self.forks.write_round(&mut self.queues);
                    self.queues.post();
                    true
                }
                Job::Rows => {
                    self.collect(destination.as_mut());
                    false
                }
                Job::Observations => {
                    self.fetch_apart(Column::Obs, destination.as_mut());
                    false
                }
                Job::Rollout(rollout) => {
                    let destination = destination.as_mut().expect("a rollout has a destination");
                    rollout.read(&self.queues, &self.envs, &mut self.ragged, destination);
                    let goes_on = rollout.post(&mut self.queues, &self.envs);
                    if !goes_on {
                        (self.batches, self.steps) = (self.batches + 1, rollout.steps_done);
                    }
                    goes_on
                }
            };
            if !goes_on {
                self.job = Job::Nothing;
                return true;
            } else if start.get_or_insert_with(Instant::now).elapsed() > patience {
                return false;
            }
        }
    }

    fn collect(&mut self, destination: Option<&mut impl Destination>) {
        let ring = &self.queues.ring;
        (self.batches, self.steps) = (self.batches + 1, 1);
        self.ragged.gather(ring, &self.envs, |row| Place { slot: self.slot, row });
        let Some(destination) = destination else { return };
        for &column in Column::VARIANTS {
            let bytes = self.envs.len() * column.row_bytes(&self.shape);
            ring.memory.read_into(ring.layout.column(self.slot, column), destination.room(column, 0, bytes));
        }
    }

    /// A step in flight leaves its row at its env's index of a slot for the purpose, and it is fetched from there.
    fn receive(&mut self, count: usize, mut destination: Option<&mut impl Destination>) {
        (self.all_envs, self.slot) = (false, self.next_slot());
        (self.batches, self.steps) = (self.batches + 1, 1);
        self.flight.land(count, &self.queues, &mut self.envs);
        self.ragged.clear(&self.shape);
        let place = |row: usize| Place { slot: self.shape.flight_slot(), row: self.envs[row] as usize };
        self.ragged.gather(&self.queues.ring, &self.envs, place);
        Column::VARIANTS.iter().for_each(|&column| self.fetch_apart(column, destination.as_deref_mut()));
    }

    /// Gathers the job's entries of a column from the slot of steps in flight.
    fn fetch_apart(&self, column: Column, mut destination: Option<&mut impl Destination>) {
        let ring = &self.queues.ring;
        let [from, to] = [self.shape.flight_slot(), self.slot].map(|slot| ring.layout.column(slot, column));
        let (width, mut filled) = (column.row_bytes(&self.shape), 0);
        for run in self.envs.chunk_by(|&env, &next| env + 1 == next) {
            let (source, bytes) = (from + run[0] as usize * width, run.len() * width);
            match &mut destination {
                Some(destination) => ring.memory.read_into(source, destination.room(column, filled, bytes)),
                None => ring.memory.copy_from(to + filled, &ring.memory, source, bytes),
            }
            filled += bytes;
        }
    }
}
