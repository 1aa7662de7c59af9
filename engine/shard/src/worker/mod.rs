//! A worker's shard: its shares of every pool, and the loop that serves them.

mod commands;
mod config;
mod env;
mod record;
mod rows;
mod spread;

pub use commands::Command;
pub use record::Records;

use crate::ring::{Bells, Waiter};
use rows::Share;
use serde_json::Value;
use spread::Spreader;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One thread serves, and others may give commands meanwhile.
pub struct Shard {
    shares: Mutex<BTreeMap<u64, Share>>,
    /// How many commands wait for the lock.
    commands: AtomicUsize,
    bells: Bells,
    worker: usize,
}

/// What the serving thread keeps from one round to the next.
#[derive(Default)]
pub struct Habits {
    waiter: Waiter,
    spreader: Spreader,
}

impl Shard {
    pub fn open(bells: &Path, worker: usize) -> Result<Shard, String> {
        Ok(Shard {
            shares: Mutex::default(),
            commands: AtomicUsize::new(0),
            bells: Bells::open(bells, worker + 1)?,
            worker,
        })
    }

    fn shares(&self) -> MutexGuard<'_, BTreeMap<u64, Share>> {
        // A command that panics only reads games or builds new ones, so the others are intact.
        self.shares.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits a while for requests, and serves one of each pool that has any, so that pools take turns.
    pub fn serve_once(&self, habits: &mut Habits) {
        while self.commands.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        let mut shares = self.shares();
        let has_work = || shares.values().any(Share::has_request) || self.commands.load(SeqCst) > 0;
        let needs = |core| shares.values().any(|share| share.client_needs(core));
        let woken = habits.waiter.wait(self.bells.of(self.worker), has_work, needs);
        if woken {
            habits.spreader.make_room(&self.bells, self.worker);
            shares.values_mut().for_each(|share| share.serve(&self.bells));
        }
    }

    pub fn command(&self, pool: u64, command: Command) -> Result<Value, String> {
        self.commands.fetch_add(1, SeqCst);
        self.bells.of(self.worker).ring();
        let mut shares = self.shares();
        self.commands.fetch_sub(1, SeqCst);
        commands::run(&mut shares, pool, command)
    }
}
