//! Waking another process: poll while that has been paying off, then sleep on a futex.

use rustix::thread::{futex, sched_getcpu};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};
use zerocopy::FromBytes;

/// How long to poll before sleeping.
const POLL: Duration = Duration::from_millis(1);
/// The longest sleep. It bounds how late Ctrl-C, a dead peer or a tampered bell is noticed.
pub const NAP: Duration = Duration::from_millis(100);

/// One process sleeps on it, and any may ring it.
#[derive(FromBytes)]
#[repr(C, align(64))]
pub struct Bell {
    rings: AtomicU32,
    asleep: AtomicU32,
    core: AtomicU32,
}

impl Bell {
    /// Wakes its owner. Call this after a sequentially consistent write of what the sleeper waits for.
    pub fn ring(&self) {
        if self.is_asleep() {
            self.rings.fetch_add(1, SeqCst);
            let _ = futex::wake(&self.rings, futex::Flags::empty(), 1);
        }
    }

    /// Whether its owner sleeps on it.
    pub fn is_asleep(&self) -> bool {
        self.asleep.load(SeqCst) != 0
    }

    /// Notes where its owner is running.
    pub fn set_core(&self, core: usize) {
        if self.core.load(Relaxed) != core as u32 {
            self.core.store(core as u32, Relaxed);
        }
    }

    /// Where its owner last ran.
    pub fn core(&self) -> usize {
        self.core.load(Relaxed) as usize
    }

    /// Whether its owner may be running on that core.
    pub fn is_awake_on(&self, core: usize) -> bool {
        self.asleep.load(Relaxed) == 0 && self.core() == core
    }

    fn sleep_unless(&self, longest: Duration, is_ready: impl Fn() -> bool) {
        self.asleep.store(1, SeqCst);
        let rings = self.rings.load(SeqCst);
        if !is_ready() {
            let timeout = futex::Timespec { tv_sec: 0, tv_nsec: longest.min(NAP).subsec_nanos().into() };
            // However the wait ends, the caller looks again.
            let _ = futex::wait(&self.rings, futex::Flags::empty(), rings, Some(&timeout));
        }
        self.asleep.store(0, SeqCst);
    }
}

/// Remembers whether the last wait was short enough for polling to be worth a core.
#[derive(Default)]
pub struct Waiter {
    polls: bool,
    /// Whether other threads of its process have a use for the core.
    pub in_background: bool,
}

impl Waiter {
    /// Whether `is_ready` came true. It gives up after `patience`.
    ///
    /// It never polls on a core that a peer `needs`: Linux shares a core evenly even with a task that only
    /// yields, so polling there would halve the speed of the very work that is waited for.
    pub fn wait(
        &mut self,
        bell: &Bell,
        patience: Duration,
        is_ready: impl Fn() -> bool,
        needs: impl Fn(usize) -> bool,
    ) -> bool {
        let start = Instant::now();
        loop {
            let (core, waited) = (sched_getcpu(), start.elapsed());
            bell.set_core(core);
            if is_ready() || waited >= patience {
                self.polls = waited < POLL;
                return is_ready();
            } else if self.polls && !self.in_background && waited < POLL && !needs(core) {
                std::thread::yield_now();
            } else {
                bell.sleep_unless(patience - waited, &is_ready);
            }
        }
    }
}
