//! A worker's shard: its shares of every pool, and the loop that serves them.

mod commands;
mod config;
mod context;
mod env;
mod fork;
mod rehearsal;
mod rows;
mod saved;
mod share;
mod spread;
mod tasks;
mod trap;

pub use commands::Command;

use crate::ring::{Bells, NAP, Segment, Waiter};
use serde_json::Value;
use share::Share;
use spread::Spreader;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One thread serves, and another may give commands meanwhile.
pub struct Shard {
    shares: Mutex<BTreeMap<u64, Share>>,
    /// How many commands wait for the lock.
    commands: AtomicUsize,
    bells: Bells,
    /// A count of the serving thread's rounds, by which the daemon tells that it doesn't hang.
    pulse: Segment,
    worker: usize,
}

/// What the serving thread keeps from one round to the next.
#[derive(Default)]
pub struct Habits {
    waiter: Waiter,
    spreader: Spreader,
    rounds: u64,
}

impl Shard {
    pub fn open(bells: &Path, pulse: &Path, worker: usize) -> Result<Shard, String> {
        Ok(Shard {
            shares: Mutex::default(),
            commands: AtomicUsize::new(0),
            bells: Bells::open(bells, worker + 1)?,
            pulse: Segment::open(pulse, size_of::<AtomicU64>())?,
            worker,
        })
    }

    fn shares(&self) -> MutexGuard<'_, BTreeMap<u64, Share>> {
        // A command that panics only reads games or builds new ones, so the others are intact.
        self.shares.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_work(&self) -> bool {
        self.shares().values().any(Share::has_work)
    }

    /// Waits a while for tasks, and gives a turn to each pool that has any.
    pub fn serve_once(&self, habits: &mut Habits) {
        while self.commands.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        habits.rounds += 1;
        self.pulse.get::<AtomicU64>(0).store(habits.rounds, Relaxed);
        let mut shares = self.shares();
        let has_work = || shares.values().any(Share::has_work) || self.commands.load(SeqCst) > 0;
        let needs = |core| shares.values().any(|share| share.client_needs(core));
        // Only a real wait says anything about whether polling pays.
        if has_work() || habits.waiter.wait(self.bells.of(self.worker), NAP, has_work, needs) {
            habits.spreader.make_room(&self.bells, self.worker);
            shares.values_mut().for_each(|share| share.serve(&self.bells));
        }
    }

    /// Takes the shares from the serving thread, between two of its rounds.
    fn interrupt(&self) -> MutexGuard<'_, BTreeMap<u64, Share>> {
        self.commands.fetch_add(1, SeqCst);
        self.bells.of(self.worker).ring();
        let shares = self.shares();
        self.commands.fetch_sub(1, SeqCst);
        shares
    }

    /// A share is built and dropped while the other pools are served, since a large one takes a while.
    pub fn command(&self, pool: u64, command: Command) -> Result<Value, String> {
        match command {
            Command::Open(open) if !self.interrupt().contains_key(&pool) => {
                let share = Share::open(*open)?;
                self.interrupt().insert(pool, share);
            }
            Command::Close {} => {
                let share = self.interrupt().remove(&pool);
                drop(share);
            }
            _ => {
                let mut shares = self.interrupt();
                return shares
                    .get_mut(&pool)
                    .ok_or_else(|| format!("this worker has no pool {pool}"))?
                    .run(command);
            }
        }
        Ok(Value::Null)
    }
}
