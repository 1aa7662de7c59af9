//! A worker's shard: its lanes of every pool, and the loop that serves them.

mod affinity;
mod commands;
mod config;
mod context;
mod env;
mod fork;
mod guides;
mod lane;
mod lineup;
mod operations;
mod planted_fault;
mod players;
mod pulse;
mod questions;
#[cfg(test)]
mod recovery_tests;
mod resimulation;
mod rows;
pub(crate) mod sample;
mod saved;
mod scratch;
mod tasks;

pub use commands::Command;

use crate::ring::{Bells, NAP, Waiter};
use affinity::Affinity;
use lane::Lane;
use pulse::Pulse;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A worker's lanes of every pool. One thread serves, and another may give commands meanwhile.
pub struct Shard {
    lanes: Mutex<BTreeMap<u64, Lane>>,
    /// How many commands wait for the lock.
    commands: AtomicUsize,
    bells: Bells,
    pulse: Pulse,
    worker: usize,
}

/// What the serving thread keeps from one round to the next.
#[derive(Default)]
pub struct ServeState {
    waiter: Waiter,
    affinity: Affinity,
}

impl Shard {
    /// Maps the bells and the pulse, for the worker of this index.
    pub fn open(bells: &Path, pulse: &Path, worker: usize) -> Result<Shard, String> {
        Ok(Shard {
            lanes: Mutex::default(),
            commands: AtomicUsize::new(0),
            bells: Bells::open(bells, worker + 1)?,
            pulse: Pulse::open(pulse)?,
            worker,
        })
    }

    fn lanes(&self) -> MutexGuard<'_, BTreeMap<u64, Lane>> {
        // A command that panics only reads games or builds new ones, so the others are intact.
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether any pool has a task waiting.
    pub fn has_work(&self) -> bool {
        self.lanes().values().any(Lane::has_work)
    }

    /// Waits a while for tasks, and gives a turn to each pool that has any.
    pub fn serve_once(&self, serving: &mut ServeState) {
        while self.commands.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        self.pulse.beat();
        let mut lanes = self.lanes();
        let has_work = || lanes.values().any(Lane::has_work) || self.commands.load(SeqCst) > 0;
        let needs = |core| lanes.values().any(|lane| lane.client_needs(core));
        // Only a real wait says anything about whether polling pays.
        if has_work() || serving.waiter.wait(self.bells.of(self.worker), NAP, has_work, needs) {
            serving.affinity.make_room(&self.bells, self.worker);
            lanes.values_mut().for_each(|lane| lane.serve(&self.bells));
        }
    }

    /// Takes the lanes from the serving thread, between two of its rounds.
    fn interrupt(&self) -> MutexGuard<'_, BTreeMap<u64, Lane>> {
        self.commands.fetch_add(1, SeqCst);
        self.bells.of(self.worker).ring();
        let lanes = self.lanes();
        self.commands.fetch_sub(1, SeqCst);
        lanes
    }

    /// A lane is built and dropped while the other pools are served, since a large one takes a while.
    pub fn command(&self, pool: u64, command: Command) -> Result<Value, String> {
        match command {
            Command::Open(open) if !self.interrupt().contains_key(&pool) => {
                let lane = Lane::open(*open, self.pulse.clone())?;
                self.interrupt().insert(pool, lane);
            }
            Command::Close {} => {
                let lane = self.interrupt().remove(&pool);
                drop(lane);
            }
            _ => {
                let mut lanes = self.interrupt();
                return lanes
                    .get_mut(&pool)
                    .ok_or_else(|| format!("this worker has no pool {pool}"))?
                    .run(command);
            }
        }
        Ok(Value::Null)
    }
}
