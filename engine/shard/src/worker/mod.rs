//! A worker's shard: its shares of every pool, and the loop that serves them.

mod commands;
mod config;
mod env;
mod record;
mod rows;

pub use commands::Command;
pub use record::Records;

use crate::ring::{Bells, Waiter};
use rows::Share;
use serde_json::Value;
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
    pub fn serve_once(&self, waiter: &mut Waiter) {
        while self.commands.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        let mut shares = self.shares();
        waiter.wait(self.bells.of(self.worker), || {
            shares.values().any(Share::has_request) || self.commands.load(SeqCst) > 0
        });
        shares.values_mut().for_each(Share::serve);
    }

    pub fn command(&self, pool: u64, command: Command) -> Result<Value, String> {
        self.commands.fetch_add(1, SeqCst);
        self.bells.of(self.worker).ring();
        let mut shares = self.shares();
        self.commands.fetch_sub(1, SeqCst);
        commands::run(&mut shares, pool, command)
    }
}
